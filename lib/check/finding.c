#include "check/finding.h"

#include "scene/hierarchy.h"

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

uint64_t sct_flaw_signature(const sct_doc *doc, const sct_flaw *flaw) {
    /* These are told once a file, at whichever object comes first. */
    bool of_asset = flaw->rule == SCT_RULE_MISSING_ASSET || flaw->rule == SCT_RULE_PATH_CASE ||
                    flaw->rule == SCT_RULE_ID_MISMATCH;
    sct_str holder =
        flaw->object == SCT_NONE || of_asset ? SCT_STR("") : doc->objects.items[flaw->object].key;
    return sct_hash(flaw->subject, sct_hash(holder, sct_hash(sct_str_of(sct_rule_id(flaw->rule)), 0)));
}

sct_str sct_flaw_message(sct_arena *arena, sct_doc *doc, const sct_flaw *flaw) {
    if (flaw->object == SCT_NONE) return sct_str_copy(arena, sct_str_of(flaw->text));
    return sct_str_format(arena, "%s: %s", sct_object_label(arena, doc, flaw->object).ptr, flaw->text);
}

sct_finding sct_finding_make(sct_arena *arena, sct_doc *doc, const sct_flaw *flaw, sct_locator *locator) {
    sct_finding finding = {
        .severity = flaw->severity,
        .rule = sct_rule_id(flaw->rule),
        .file = doc->path,
        .message = sct_flaw_message(arena, doc, flaw).ptr,
        .hint = flaw->hint ? flaw->hint : "",
        .excerpt = "",
        .fingerprint = sct_flaw_signature(doc, flaw),
    };
    sct_locate(&finding.line, &finding.column, locator, flaw->offset);
    bool about_whole_file = flaw->offset == 0 && flaw->rule != SCT_RULE_CONFLICT_MARKERS;
    if (!about_whole_file) add_excerpt(&finding, arena, doc->text, flaw->offset);
    return finding;
}

static int compare_flaws(const void *left, const void *right) {
    const sct_flaw *a = left, *b = right;
    if (a->offset != b->offset) return SCT_ORDER(a->offset, b->offset);
    return a->rule != b->rule ? SCT_ORDER(a->rule, b->rule) : strcmp(a->text, b->text);
}

void sct_flaws_sort(sct_flaws *flaws) {
    SCT_SORT(*flaws, compare_flaws);
}

void sct_log_flaw(const sct_log *log, sct_doc *doc, const sct_flaw *flaw) {
    sct_finding finding = sct_finding_make(doc->arena, doc, flaw, &(sct_locator){ .text = doc->text });
    sct_log_finding(log, &finding);
}
