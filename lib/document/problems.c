/* Problems, their fingerprints, and the findings that are made from them. */
#include "document/problems.h"

#include "document/hierarchy.h"
#include "engine/engine.h"

#include <scenetool/check.h>

/* The same format without its words. */
__attribute__((format_arg(2))) static const char *conversions_of(sct_arena *arena, const char *format) {
    sct_buf out = { .arena = arena };
    while ((format = strchr(format, '%'))) {
        size_t length = 2 + strcspn(format + 1, "%cdfgisuxX");
        sct_buf_format(&out, "%.*s\n", (int)length, format);
        format += length;
    }
    return sct_buf_str(&out).ptr;
}

void sct_problems_vadd(sct_problems *problems, sct_arena *arena, sct_problem problem, const char *format,
                       va_list args) {
    va_list again;
    va_copy(again, args);
    sct_str text = sct_str_vformat(arena, format, args);
    problem.text = text.ptr;
    if (!problem.subject.len && !problem.values.ptr)
        problem.values = sct_str_vformat(arena, conversions_of(arena, format), again);
    if (!problem.subject.len) problem.subject = text;
    va_end(again);
    SCT_PUSH(arena, *problems, problem);
}

void sct_problems_add(sct_problems *problems, sct_arena *arena, sct_problem problem, const char *format,
                      ...) {
    va_list args;
    va_start(args, format);
    sct_problems_vadd(problems, arena, problem, format, args);
    va_end(args);
}

void sct_doc_problem(sct_doc *doc, sct_problem problem, const char *format, ...) {
    va_list args;
    va_start(args, format);
    sct_problems_vadd(&doc->problems, doc->arena, problem, format, args);
    va_end(args);
}

/* A line can be megabytes long. */
static void add_excerpt(sct_finding *finding, sct_arena *arena, sct_str text, uint32_t offset) {
    enum { BEFORE = 80, AFTER = 100 };
    uint32_t before = finding->column - 1 < BEFORE ? finding->column - 1 : BEFORE;
    if (offset < before || offset > text.len) return;
    sct_str shown = sct_str_head(sct_str_from(text, offset - before), before + AFTER);
    shown.len = sct_line_end(shown, 0);
    finding->excerpt = sct_str_copy(arena, shown).ptr;
    finding->excerpt_column = before + 1;
}

uint64_t sct_problem_signature(const sct_doc *doc, const sct_problem *problem) {
    /* These are reported once per file, at whichever object comes first. */
    bool of_asset = problem->rule == SCT_RULE_MISSING_ASSET || problem->rule == SCT_RULE_PATH_CASE ||
                    problem->rule == SCT_RULE_ID_MISMATCH;
    bool has_object = problem->object != SCT_NONE && !of_asset;
    sct_str key = has_object ? doc->objects.items[problem->object].key : SCT_STR("");
    return sct_hash(problem->subject, sct_hash(key, sct_hash(sct_str_of(sct_rule_id(problem->rule)), 0)));
}

sct_str sct_problem_message(sct_arena *arena, sct_doc *doc, const sct_problem *problem) {
    if (problem->object == SCT_NONE) return sct_str_copy(arena, sct_str_of(problem->text));
    return sct_str_format(arena, "%s: %s", sct_object_label(arena, doc, problem->object).ptr, problem->text);
}

sct_finding sct_finding_make(sct_arena *arena, sct_doc *doc, const sct_problem *problem,
                             sct_locator *locator) {
    sct_problem wordless = *problem; /* so that a stored fingerprint outlasts a rewording */
    if (problem->values.ptr) wordless.subject = problem->values;
    sct_finding finding = {
        .severity = problem->severity,
        .rule = sct_rule_id(problem->rule),
        .file = doc->path,
        .message = sct_problem_message(arena, doc, problem).ptr,
        .hint = problem->hint ? problem->hint : "",
        .excerpt = "",
        .fingerprint = sct_problem_signature(doc, &wordless),
    };
    sct_locate(&finding.line, &finding.column, locator, problem->offset);
    bool about_whole_file = problem->offset == 0 && problem->rule != SCT_RULE_CONFLICT_MARKERS;
    if (!about_whole_file) add_excerpt(&finding, arena, doc->text, problem->offset);
    return finding;
}

static int compare_problems(const void *left, const void *right) {
    const sct_problem *a = left, *b = right;
    if (a->offset != b->offset) return SCT_ORDER(a->offset, b->offset);
    return a->rule != b->rule ? SCT_ORDER(a->rule, b->rule) : strcmp(a->text, b->text);
}

void sct_problems_sort(sct_problems *problems) {
    SCT_SORT(*problems, compare_problems);
}

void sct_log_problem(const sct_log *log, sct_doc *doc, const sct_problem *problem) {
    sct_finding finding = sct_finding_make(doc->arena, doc, problem, &(sct_locator){ .text = doc->text });
    sct_log_finding(log, &finding);
}

#define ROW(constant, name, summary) { name, summary },
static const sct_rule_info rules[] = { SCT_RULES(ROW) };

const char *sct_rule_id(sct_rule rule) {
    return rules[rule].name;
}

const sct_rule_info *sct_rule_at(size_t index) {
    return index < SCT_RULE_COUNT ? &rules[index] : NULL;
}
