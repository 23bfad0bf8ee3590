/* The `replace` job: points the users of one asset at another, and refuses what that would break. */
#include "change/rework.h"
#include "document/problems.h"
#include "engine/edit.h"
#include "engine/project.h"

typedef struct request {
    const char *old, *new;
    const char *const *paths;
    size_t count;
} request;

typedef struct replacer {
    sct_rework *rework;
    sct_graph *graph;
    sct_replacement replacement;
    sct_asset_node *old, *new;
    sct_files scopes;
    sct_files scenes; /* that change */
} replacer;

static sct_severity blocking_severity(const replacer *r) {
    return r->rework->opts.flags & SCT_REWORK_FORCE ? SCT_WARNING : SCT_ERROR;
}

static void update_refs(replacer *r, const sct_asset_node *user, sct_doc *doc, sct_map *done) {
    sct_project *project = r->graph->project;
    sct_edits *edits = sct_changeset_edit(r->rework->changes, project, user->file);
    sct_locator locator = { .text = doc->text };
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (ref->kind != SCT_REF_ASSET || sct_project_resolve(project, user->file, ref).file != r->old->file)
            continue;
        sct_use place = { .offset = sct_ref_offset(ref) };
        sct_map_add(done, SCT_CONCAT(done->arena, SCT_BYTES_OF(place.offset)), 0);
        sct_locate(&place.line, &place.column, &locator, place.offset);
        const char *why = project->engine->edit->retarget(&r->replacement, edits, doc, ref);
        if (why)
            sct_rework_skip(r->rework, blocking_severity(r), user, &place, "%s", why);
        else if (!(ref->flags & SCT_REF_REDUNDANT))
            sct_rework_add_step(r->rework, SCT_STEP_EDIT, doc->path, place.line, r->old->path, r->new->path);
    }
    if (sct_doc_has_entities(doc)) SCT_PUSH(r->graph->arena, r->scenes, user->file);
}

static bool is_alphanumeric(sct_str text, size_t offset) {
    return offset < text.len && (sct_is_letter(text.ptr[offset]) || sct_is_digit(text.ptr[offset]));
}

/* Of an ID in a text only the first use is known, so the others are searched for. */
static void update_text(const replacer *r, const sct_asset_node *user, const sct_use *use, sct_str text) {
    sct_graph *graph = r->graph;
    sct_edits *edits = sct_changeset_edit(r->rework->changes, graph->project, user->file);
    sct_str id = sct_str_copy(graph->arena, sct_str_of(sct_graph_format_id(graph, r->new->id).text)),
            path = graph->rules->format_moved_path(graph->project, use, SCT_STR(""), r->new->path);
    if (use->path.len)
        sct_edit_replace(edits, use->path_span,
                         sct_use_after_move(graph, user, use, text, user->path, r->new->path));
    for (size_t at = 0, found;
         !use->path.len && (found = sct_str_find(sct_str_from(text, at), use->asset)) != SCT_NO_INDEX;) {
        at += found + use->asset.len;
        if (!is_alphanumeric(text, at) && !is_alphanumeric(text, at - use->asset.len - 1))
            sct_edit_replace(edits, (sct_span){ (uint32_t)(at - use->asset.len), (uint32_t)at },
                             r->new->declared ? id : path);
    }
    sct_rework_add_step(r->rework, SCT_STEP_EDIT, sct_graph_show(graph, user), use->line, r->old->path,
                        r->new->path);
}

static bool is_replaced(const replacer *r, const sct_use *use) {
    return use->target == r->old && !(use->flags & (SCT_USE_MENTION | SCT_USE_CONTENT | SCT_USE_SIDECAR));
}

/* The new asset may be made from the old one, as a variant is. */
static bool is_user(const replacer *r, const sct_asset_node *node) {
    bool is_within = r->scopes.count == 0, uses = false;
    const sct_asset_node *asset = node->owner ? node->owner : node;
    SCT_EACH (sct_file *const, scope, r->scopes) is_within |= sct_file_within(asset->file, *scope);
    SCT_EACH (const sct_use, use, node->uses) uses |= is_replaced(r, use);
    if (is_within && node->error.message && sct_engine_expected(node->path))
        sct_rework_skip(r->rework, SCT_WARNING, node, NULL, "this file was not searched: %s",
                        node->error.message);
    return is_within && uses && asset != r->old && asset != r->new;
}

static void update_user(replacer *r, const sct_asset_node *user) {
    sct_doc *doc = sct_workspace_doc(r->graph->project->workspace, user->file, NULL);
    sct_map done = { .arena = r->graph->arena };
    if (sct_doc_index(doc)) update_refs(r, user, doc, &done);
    SCT_EACH (const sct_use, use, user->uses) {
        if (!is_replaced(r, use) || sct_map_has(&done, SCT_BYTES_OF(use->offset))) continue;
        if (use->flags & SCT_USE_CLASS)
            sct_rework_skip(r->rework, SCT_WARNING, user, use,
                            "this script names the class %s, and is not changed", use->asset.ptr);
        else if (use->flags & SCT_USE_BINARY || !r->graph->rules->has_path_ids)
            sct_rework_skip(r->rework, blocking_severity(r), user, use,
                            "this use of %s cannot be changed here; change it in the editor",
                            r->old->path.ptr);
        else if (!use->path.len && !r->new->declared && r->graph->rules->registry)
            sct_rework_skip(r->rework, blocking_severity(r), user, use, SCT_NOT_REGISTERED);
        else
            update_text(r, user, use, doc->text);
    }
}

/* What is wrong between a scene and what it uses. The document's own list is left as it was. */
static sct_problems problems_of(sct_project *project, sct_file *file) {
    sct_arena *arena = project->workspace->arena, *scratch = sct_arena_child(arena);
    const sct_project_rules *rules = sct_project_rules_of(project->engine);
    sct_problems problems = { 0 };
    sct_expansion *x;
    if (!file || sct_expand(&x, scratch, project, file, NULL) != SCT_OK) return problems;
    sct_doc *doc = x->scene->doc;
    size_t own = doc->problems.count;
    if (rules->check_scene) rules->check_scene(x);
    for (size_t i = own; i < doc->problems.count; i++)
        if (doc->problems.items[i].severity != SCT_INFO) SCT_PUSH(arena, problems, doc->problems.items[i]);
    doc->problems.count = own;
    SCT_EACH (const sct_stale_ref, stale, x->stale_refs)
        if (stale->author == x->scene && !stale->doubtful)
            sct_problems_add(
                &problems, arena,
                (sct_problem){ SCT_RULE_STALE_OVERRIDE, SCT_WARNING, stale->object, .offset = stale->offset },
                "%.*s names %.*s, which would no longer be there", SCT_FMT(stale->field),
                SCT_FMT(stale->target));
    SCT_EACH (sct_instance *const, instance, x->instances)
        if ((*instance)->state == SCT_SOURCE_CYCLE && (*instance)->file == file)
            sct_problems_add(&problems, arena,
                             (sct_problem){ SCT_RULE_INSTANCE_CYCLE, SCT_ERROR, .object = SCT_NONE },
                             "the file would contain an instance of itself");
    sct_arena_free(scratch);
    return problems;
}

static void report_new_problems(const replacer *r, sct_project *after, sct_file *old) {
    sct_file *file = sct_workspace_at(after->workspace, old->path);
    sct_problems now = problems_of(after, file),
                 before = now.count ? problems_of(r->graph->project, old) : now;
    sct_map known = { .arena = r->graph->arena };
    SCT_EACH (const sct_problem, problem, before) sct_map_add(&known, problem->subject, 0);
    SCT_EACH (sct_problem, problem, now) {
        if (!sct_map_add(&known, problem->subject, 0)) continue;
        if (problem->rule != SCT_RULE_INSTANCE_CYCLE) problem->severity = blocking_severity(r);
        r->rework->left += problem->severity == SCT_ERROR;
        sct_log_problem(r->rework->opts.log, file->doc, problem);
    }
}

/* An override in an outer scene may reach into the instance that was replaced. */
static void check_scenes(replacer *r) {
    sct_project *project = r->graph->project,
                *after = sct_project_version(project, r->rework->changes->workspace);
    if (r->old->type != SCT_ASSET_SCENE && r->old->type != SCT_ASSET_PREFAB &&
        r->old->type != SCT_ASSET_MODEL && r->old->type != SCT_ASSET_SCRIPT)
        return;
    for (size_t i = 0, count = r->scenes.count; i < count; i++) {
        sct_files users = sct_scenes_using(project, r->scenes.items[i]);
        SCT_EACH (sct_file *const, user, users) SCT_PUSH(r->graph->arena, r->scenes, *user);
    }
    sct_files_sort(&r->scenes);
    SCT_EACH (sct_file *const, scene, r->scenes) report_new_problems(r, after, *scene);
}

static sct_status find_asset(sct_asset_node **out, sct_graph *graph, const char *word, sct_error *err) {
    *out = sct_graph_named(graph, word);
    if (*out && !(*out)->file->is_folder && !(*out)->owner && !(*out)->escapes) return SCT_OK;
    return sct_fail(err, SCT_ERR_NOT_FOUND, NULL, "no asset of the project has the path or the ID %s", word);
}

static sct_status plan(sct_rework *rework, const void *context, sct_error *err) {
    const request *asked = context;
    sct_project *project = rework->graph->project;
    const sct_edit_rules *rules = project->engine->edit;
    replacer r = { rework, rework->graph, .scenes.count = 0 };
    rework->name = "replace";
    SCT_TRY(sct_engine_require(project->engine, rules && rules->retarget ? rules : NULL, "replacing an asset",
                               NULL, err));
    SCT_TRY(find_asset(&r.old, r.graph, asked->old, err));
    SCT_TRY(find_asset(&r.new, r.graph, asked->new, err));
    if (r.old == r.new) return sct_fail(err, SCT_ERR_ARGUMENT, asked->new, "an asset cannot replace itself");
    if (!r.new->declared && !r.graph->rules->has_path_ids)
        return sct_fail(err, SCT_ERR_ARGUMENT, asked->new,
                        "this asset has no ID yet; open the project in the editor");
    for (size_t i = 0; i < asked->count; i++) {
        sct_file *scope;
        SCT_TRY(sct_workspace_locate(&scope, project->workspace, asked->paths[i], err));
        SCT_PUSH(rework->arena, r.scopes, scope);
    }
    r.replacement = (sct_replacement){ project, r.old->file, .new = r.new->file };
    if (!(rework->opts.flags & SCT_REWORK_FORCE) && !rules->can_replace(&r.replacement))
        return sct_fail(err, SCT_ERR_ARGUMENT, asked->new,
                        "this is not the same kind of asset as %s; if it fits all the same, use --force",
                        asked->old);
    for (size_t i = 0; i < r.graph->nodes.count; i++)
        if (is_user(&r, r.graph->nodes.items[i])) update_user(&r, r.graph->nodes.items[i]);
    if (!rework->left) SCT_TRY(sct_changeset_apply(rework->changes, err));
    if (!rework->left) check_scenes(&r);
    return sct_rework_require_whole(rework, err);
}

sct_status sct_replace(sct_rework **out, const char *old_asset, const char *new_asset,
                       const char *const *paths, size_t count, const sct_rework_opts *opts, sct_error *err) {
    *out = NULL;
    if (!old_asset || !new_asset)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "name the old asset and the new one");
    return sct_rework_run(out, sct_os_exists(old_asset) ? old_asset : ".", plan,
                          &(request){ old_asset, new_asset, paths, count }, opts, err);
}
