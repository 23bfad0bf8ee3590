/* The errors that stop a build, and the warnings about what it leaves out. */
#include "base/path.h"
#include "engine/assets.h"
#include "engine/project.h"
#include "project/reach.h"

#include <stdio.h>

typedef struct checker {
    sct_graph *graph;
    bool allow_missing, is_game;
    sct_map reported, elsewhere;
    size_t errors, ignored;
    const char *first_rule;
} checker;

/* `project -> scene -> script`, with `...` in a very long chain. */
static void add_chain(sct_buf *out, const sct_asset_node *node) {
    enum { MAX_SHOWN = 12 };
    const sct_asset_node *chain[MAX_SHOWN];
    size_t count = 0, skipped = 0;
    for (; node; node = node->via) {
        skipped += count == MAX_SHOWN;
        chain[count < MAX_SHOWN ? count++ : count - 1] = node;
    }
    for (size_t i = count; i-- > 0;)
        sct_buf_format(out, "%s%s%s", chain[i]->path.ptr, skipped && i == count - 1 ? " -> ..." : "",
                       i ? " -> " : "");
}

static void report(checker *c, const sct_asset_node *node, sct_finding finding) {
    sct_buf hint = { .arena = c->graph->arena };
    if (finding.hint && *finding.hint) sct_buf_format(&hint, "%s; ", finding.hint);
    if (node->via) {
        sct_buf_add(&hint, SCT_STR("reached by "));
        add_chain(&hint, node);
    } else {
        sct_buf_format(&hint, "%s is %s", node->path.ptr, node->why_root);
    }
    finding.hint = finding.severity == SCT_INFO ? NULL : sct_buf_str(&hint).ptr;
    finding.file = sct_graph_show(c->graph, node);
    if (finding.severity == SCT_ERROR && c->errors++ == 0) c->first_rule = finding.rule;
    sct_log_finding(c->graph->project->workspace->log, &finding);
}

/* The project's folder has such a fault too, so it does no harm in a file that the game does not load. */
static void report_fault(checker *c, const sct_asset_node *node, sct_finding finding) {
    if (node->is_optional && finding.severity == SCT_ERROR) finding.severity = SCT_WARNING;
    report(c, node, finding);
}

static sct_finding use_finding(const checker *c, const sct_use *use, sct_severity severity,
                               const char *what) {
    sct_str name = use->lost.len ? use->lost : sct_use_text(use);
    sct_str message =
        sct_str_format(c->graph->arena, "%.*s refers to %.*s, %s", SCT_FMT(use->field), SCT_FMT(name), what);
    return (sct_finding){ severity, use->line, use->column, sct_rule_id(SCT_RULE_MISSING_ASSET),
                          .message = message.ptr };
}

/* Working games ship with stale IDs, so this is an error only if the file is needed or still listed. */
static void report_missing(checker *c, const sct_asset_node *node, const sct_use *use) {
    bool stops = (use->flags & SCT_USE_NEEDED || use->lost.len) && !c->allow_missing;
    const char *what = use->flags & SCT_USE_OUTSIDE     ? "which is outside the project, and is never packed"
                       : use->path.len || use->lost.len ? "which is missing"
                                                        : "but no asset has that ID";
    sct_finding finding = use_finding(c, use, stops ? SCT_ERROR : SCT_WARNING, what);
    if (use->flags & SCT_USE_OUTSIDE && c->graph->project->root_kind == SCT_ROOT_LONE)
        finding.hint = "an empty " SCT_SETTINGS_FILE " in a folder above makes that the project's root";
    report_fault(c, node, finding);
}

static void report_needed_secret(checker *c, const sct_asset_node *node, const sct_use *use) {
    bool stops = use->flags & SCT_USE_NEEDED && !c->allow_missing;
    sct_finding finding =
        use_finding(c, use, stops ? SCT_ERROR : SCT_WARNING, "which contains a key or a credential");
    finding.hint =
        c->is_game ? "add it with --include to give it to every player, or go without it with --allow-missing"
                   : "add it with --include to give it to every player, or leave it out with --exclude";
    report_fault(c, node, finding);
}

/* A script that names a class cannot be compiled without it. */
static void report_excluded(checker *c, const sct_asset_node *node, const sct_use *use) {
    bool is_needed = use->flags & SCT_USE_NEEDED || (c->is_game && use->flags & SCT_USE_CLASS);
    sct_finding finding = use_finding(c, use, is_needed ? SCT_WARNING : SCT_INFO, "which is excluded");
    if (is_needed && c->is_game && !c->allow_missing && !node->is_optional) {
        finding.severity = SCT_ERROR;
        finding.hint = "stop excluding it, or give --allow-missing if another package has it";
    }
    report(c, node, finding);
}

static void report_wrong_case(checker *c, const sct_asset_node *node, const sct_use *use) {
    sct_project *project = c->graph->project;
    sct_str right =
        use->flags & SCT_USE_RELATIVE
            ? sct_path_relative(c->graph->arena, node->file->parent->path, use->target->file->path)
            : c->graph->rules->format_moved_path(project, use, use->path, use->target->path);
    bool engine_opens_it = !(use->flags & (SCT_USE_GUESS | SCT_USE_URI));
    sct_severity severity = engine_opens_it ? sct_project_rules_of(project->engine)->wrong_case : SCT_WARNING;
    sct_str what = sct_str_format(c->graph->arena, "but the file is %s", use->target->path.ptr);
    sct_finding finding = use_finding(c, use, severity, what.ptr);
    finding.rule = sct_rule_id(SCT_RULE_PATH_CASE);
    finding.hint = sct_str_format(c->graph->arena, "write %.*s", SCT_FMT(right)).ptr;
    report_fault(c, node, finding);
}

static void check_use(checker *c, const sct_asset_node *node, const sct_use *use) {
    if (use->flags & SCT_USE_COMPUTED) {
        sct_finding finding = { SCT_WARNING, use->line, use->column,
                                .hint = "add what it may load with --include" };
        const char *what = " is given a computed path, which cannot be followed";
        finding.message = SCT_CONCAT(c->graph->arena, use->field, sct_str_of(what)).ptr;
        report(c, node, finding);
        return;
    }
    bool fine = use->target && use->target->reached && !(use->flags & SCT_USE_WRONG_CASE);
    if (fine || use->flags & (SCT_USE_MENTION | SCT_USE_CONTENT | SCT_USE_SIDECAR)) return;
    if (use->outcome == SCT_ELSEWHERE) {
        const char *what =
            "which is not in the project: it is built in, comes from a package, or was deleted";
        sct_severity severity = use->flags & SCT_USE_NEEDED ? SCT_WARNING : SCT_INFO;
        if (sct_map_add(&c->elsewhere, sct_use_text(use), 0))
            report(c, node, use_finding(c, use, severity, what));
        return;
    }
    size_t *reported = sct_map_at(&c->reported, sct_use_text(use)), weight = use->flags & SCT_USE_NEEDED;
    if (*reported != SCT_NO_INDEX && *reported >= weight) return;
    *reported = weight;
    if (!use->target)
        report_missing(c, node, use);
    else if (use->target->is_withheld)
        report_needed_secret(c, node, use);
    else if (!use->target->reached)
        report_excluded(c, node, use);
    else
        report_wrong_case(c, node, use);
}

static bool has_rule(const sct_finding *finding, sct_rule rule) {
    return strcmp(finding->rule, sct_rule_id(rule)) == 0;
}

/* A file that we cannot read or import may work in the editor, so that is an error even if it is optional. */
static void report_node_error(checker *c, const sct_asset_node *node) {
    sct_finding error = node->error;
    bool is_pointer = has_rule(&error, SCT_RULE_LFS_POINTER);
    if (is_pointer && c->allow_missing) error.severity = SCT_WARNING;
    if (is_pointer || has_rule(&error, SCT_RULE_UNREADABLE) || has_rule(&error, SCT_RULE_MISSING_ASSET))
        report(c, node, error);
    else
        report_fault(c, node, error);
}

static void check_node(checker *c, const sct_asset_node *node) {
    if (node->error.message) report_node_error(c, node);
    sct_finding error = { SCT_ERROR, .rule = sct_rule_id(SCT_RULE_UNREADABLE),
                          .message = node->file->failure };
    if (error.message) report(c, node, error);
    if (node->next_duplicate) {
        sct_str message =
            sct_str_format(c->graph->arena, "asset ID %s is also used by %s",
                           sct_graph_format_id(c->graph, node->id).text, node->next_duplicate->path.ptr);
        report_fault(c, node,
                     (sct_finding){ SCT_ERROR, .rule = sct_rule_id(SCT_RULE_DUPLICATE_ASSET_ID),
                                    .message = message.ptr, .hint = "run `scenetool fix`" });
    }
    c->reported = (sct_map){ .arena = c->graph->arena };
    SCT_EACH (const sct_use, use, node->uses) check_use(c, node, use);
}

/* A file or folder that could not be read may have been a root. */
static void report_unreadable(const sct_graph *graph, const sct_asset_node *node) {
    const char *why = node->escapes && node->file->is_link ? "this is a symbolic link to outside the project"
                                                           : node->file->failure;
    if (why && !node->reached && graph->rules->is_asset(graph->project, node->path))
        sct_log_note(graph->project->workspace->log, SCT_WARNING, sct_graph_show(graph, node), "left out: %s",
                     why);
}

enum { MAX_IGNORED_WARNINGS = 20 };

static void report_withheld(checker *c, const sct_asset_node *node) {
    if (!node->is_withheld) return;
    bool is_secret =
        node->is_secret || sct_is_secret(c->graph->arena, c->graph->rules, node->path, SCT_STR(""));
    c->ignored += !is_secret;
    sct_log_note(c->graph->project->workspace->log,
                 is_secret || c->ignored <= MAX_IGNORED_WARNINGS ? SCT_WARNING : SCT_INFO,
                 sct_graph_show(c->graph, node), "left out: %s; to pack it, name it with --include",
                 is_secret ? "the file contains a key or a credential" : "git ignores the file");
}

sct_status sct_reach_check(size_t *elsewhere, const sct_reach *reach, bool allow_missing, bool is_game,
                           sct_error *err) {
    sct_graph *graph = reach->graph;
    checker c = { graph, allow_missing, is_game, .elsewhere.arena = graph->arena };
    SCT_EACH (sct_asset_node *const, node, reach->nodes) check_node(&c, *node);
    SCT_EACH (sct_asset_node *const, node, graph->nodes) report_unreadable(graph, *node);
    SCT_EACH (sct_asset_node *const, node, graph->nodes) report_withheld(&c, *node);
    if (c.ignored > MAX_IGNORED_WARNINGS)
        sct_log_note(graph->project->workspace->log, SCT_WARNING, NULL,
                     "left out: %zu more that git ignores (see --verbose)", c.ignored - MAX_IGNORED_WARNINGS);
    *elsewhere = c.elsewhere.count;
    if (c.errors == 0) return SCT_OK;
    sct_error_set(err, NULL, "nothing was packed, because of %zu error%s in the project", c.errors,
                  c.errors == 1 ? "" : "s");
    snprintf(err->rule, sizeof err->rule, "%s", c.first_rule);
    return SCT_ERR_SYNTAX;
}
