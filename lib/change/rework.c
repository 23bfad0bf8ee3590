/* What `mv`, `register`, `replace` and `rename-field` share: scanning the project, listing the steps, and
 * committing them. */
#include "change/rework.h"

#include "base/path.h"
#include "engine/engine.h"

typedef struct rework_call {
    sct_rework *rework;
    const char *path;
    sct_planner *plan;
    const void *context;
    sct_rework_opts opts;
} rework_call;

void sct_rework_add_step(sct_rework *rework, sct_step_kind kind, const char *file, uint32_t line,
                         sct_str before, sct_str after) {
    sct_arena *arena = rework->arena;
    SCT_PUSH(arena, rework->steps,
             (sct_step){ kind, line, file, sct_str_copy(arena, before).ptr, sct_str_copy(arena, after).ptr });
}

sct_status sct_rework_edit(sct_rework *rework, const sct_asset_node *node, sct_str text, sct_edits *edits,
                           sct_error *err) {
    if (edits->count == 0) return SCT_OK;
    sct_doc *before = sct_doc_open(rework->arena, sct_graph_show(rework->graph, node), text, NULL);
    sct_status status = sct_changeset_write(NULL, rework->changes, rework->graph->project, node->file->path,
                                            before, sct_splice(rework->arena, text, edits), 0, err);
    sct_arena_free(before->arena);
    return status;
}

void sct_rework_skip(sct_rework *rework, sct_severity severity, const sct_asset_node *node,
                     const sct_use *use, const char *format, ...) {
    va_list args;
    va_start(args, format);
    sct_finding finding = { severity, use ? use->line : 0, use ? use->column : 0,
                            .file = sct_graph_show(rework->graph, node),
                            .message = sct_str_vformat(rework->arena, format, args).ptr };
    va_end(args);
    rework->left += severity == SCT_ERROR;
    sct_log_finding(rework->opts.log, &finding);
}

sct_status sct_rework_require_whole(const sct_rework *rework, sct_error *err) {
    if (rework->left == 0) return SCT_OK;
    return sct_fail(err, SCT_ERR_FORMAT, NULL,
                    "nothing was changed: %zu place%s would break; change %s first, or use --force",
                    rework->left, sct_plural(rework->left), rework->left == 1 ? "it" : "them");
}

const char *sct_rework_show(const sct_rework *rework, sct_str path) {
    const sct_project *project = rework->graph->project;
    sct_file file = { .path = sct_path_join(rework->arena, project->root->path, path) };
    return sct_workspace_show(rework->arena, project->workspace, &file);
}

static sct_status run(sct_arena *arena, void *context, sct_error *err) {
    rework_call *r = context;
    sct_rework *rework = r->rework = SCT_NEW(arena, sct_rework);
    *rework = (sct_rework){ .arena = arena, .opts = r->opts };
    SCT_TRY(sct_changeset_open(&rework->changes, arena, r->opts.project, NULL, r->opts.log, err));
    SCT_TRY(sct_graph_around(&rework->graph, rework->changes->workspace, r->path, err));
    sct_graph_scan_all(rework->graph);
    SCT_TRY(r->plan(rework, r->context, err));
    if (r->opts.flags & SCT_REWORK_DRY_RUN) return SCT_OK;
    if (rework->name)
        return sct_changeset_file_count(rework->changes)
                   ? sct_changeset_commit(rework->changes, rework->name, err)
                   : SCT_OK;
    return sct_changeset_commit(rework->changes, rework->changes->transaction.moves.count ? "mv" : "fix",
                                err);
}

sct_status sct_rework_run(sct_rework **out, const char *path, sct_planner *plan, const void *context,
                          const sct_rework_opts *opts, sct_error *err) {
    rework_call r = { .path = path, .plan = plan, .context = context };
    sct_arena *kept;
    *out = NULL;
    SCT_TRY(sct_opts_read(&r.opts, sizeof r.opts, opts, err));
    SCT_TRY(sct_call(&kept, run, &r, err));
    *out = r.rework;
    return SCT_OK;
}

static sct_status plan_registry(sct_rework *rework, const void *path, sct_error *err) {
    const sct_registry_rules *rules = rework->graph->rules->registry;
    if (rules) return rules->plan(rework, err);
    return sct_fail(err, SCT_ERR_ARGUMENT, path, "a %s project has no asset registry",
                    rework->graph->project->engine->title);
}

sct_status sct_register(sct_rework **out, const char *project, const sct_rework_opts *opts, sct_error *err) {
    return sct_rework_run(out, project ? project : ".", plan_registry, project, opts, err);
}

void sct_rework_free(sct_rework *rework) {
    if (rework) sct_arena_free(rework->arena);
}

const sct_step *sct_rework_step(const sct_rework *rework, size_t index) {
    return index < rework->steps.count ? &rework->steps.items[index] : NULL;
}

size_t sct_rework_left_count(const sct_rework *rework) {
    return rework->left;
}
