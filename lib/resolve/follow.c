/* References to assets whose path or ID in the result is not what a side knew. Each side's text is rewritten
 * before it is merged, while it is still certain which asset it means. */
#include "resolve/resolve.h"

#include "base/path.h"
#include "engine/assets.h"

static sct_map count_owners(const sct_plan *plan, sct_side side) {
    sct_map owners = { .arena = plan->arena };
    SCT_EACH (sct_planned_asset *const, planned, plan->assets)
        sct_map_tally(&owners, (*planned)->versions[side].id);
    return owners;
}

static sct_strs classes_declared(const sct_plan *plan, const sct_changed_asset *asset, sct_side side) {
    const sct_asset_rules *rules = sct_asset_rules_of(asset->engine);
    sct_file file = { .name = sct_path_name(asset->versions[side].path) };
    if (!rules->count_class_uses || !sct_engine_has_type(asset->engine, file.name, SCT_FILE_CLASS))
        return (sct_strs){ 0 };
    sct_scan scan = { plan->arena, .node = &(sct_asset_node){ .file = &file, .path = file.name },
                      .text = sct_asset_own_text(plan->op, asset, side) };
    rules->scan(&scan);
    return scan.names;
}

static void list_lost_classes(sct_plan *plan, sct_side side) {
    sct_asset_keys *keys = &plan->keys[side];
    keys->classes = (sct_lost_classes){ 0 };
    SCT_EACH (sct_planned_asset *const, planned, plan->assets) {
        if (side == SCT_BASE || (*planned)->deleter != sct_other_side(side)) continue;
        sct_strs names = classes_declared(plan, (*planned)->asset, side);
        SCT_EACH (const sct_str, name, names)
            SCT_PUSH(plan->arena, keys->classes, (sct_lost_class){ *name, *planned });
    }
}

/* If a side has one ID on two assets, its references may mean either, so they are not changed. */
void sct_plan_index_keys(sct_plan *plan) {
    sct_map kept = plan->unified = (sct_map){ .arena = plan->arena };
    SCT_EACH (sct_planned_asset *const, planned, plan->assets)
        sct_map_add(&kept, (*planned)->id, (size_t)(planned - plan->assets.items));
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        sct_asset_keys *keys = &plan->keys[side];
        keys->by_id = keys->by_path = keys->names = (sct_map){ .arena = plan->arena };
        sct_map owners = count_owners(plan, side);
        for (size_t i = 0; i < plan->assets.count; i++) {
            const sct_planned_asset *planned = plan->assets.items[i];
            const sct_asset_version *version = &planned->versions[side];
            bool has_own_id = version->id.len && sct_map_tallied(&owners, version->id) == 1;
            if (sct_str_eq(version->id, planned->id) ? version->id.len && planned->wants_users : has_own_id)
                sct_map_add(&keys->by_id, version->id, i);
            if (has_own_id && sct_asset_has_two_ids(planned->versions) && !sct_map_has(&kept, version->id))
                sct_map_add(&plan->unified, version->id, i);
            if (!version->files[0].object.len ||
                (!planned->wants_users && sct_str_eq(version->path, planned->path)))
                continue;
            sct_map_add(&keys->by_path, version->path, i);
            sct_map_add(&keys->names, sct_path_name(version->path), i);
        }
        list_lost_classes(plan, side);
    }
}

void sct_tally_ids(sct_map *counts, const sct_engine *engine, sct_str text) {
    const sct_asset_id_rules *rules = sct_asset_id_rules_of(engine);
    for (sct_span span = { 0 }; rules && (span = rules->find(text, span.end)).end;) {
        sct_str id = rules->read(counts->arena, sct_span_text(text, span));
        if (sct_map_has(counts, id)) sct_map_tally(counts, id);
    }
}

/* One repository may hold two copies of a project. */
static bool means_own_projects(const sct_plan *plan, const sct_planned_asset *user,
                               const sct_planned_asset *target, sct_str id) {
    sct_project *project = sct_asset_project(plan->op, user->asset);
    return project && project != sct_asset_project(plan->op, target->asset) &&
           sct_asset_project(plan->op, target->asset) && sct_project_asset(project, id);
}

/* With SCT_SIDES, the text is of no one side. In an asset's own files, its ID always means itself. */
static void find_ids(sct_mentions *out, const sct_plan *plan, const sct_planned_asset *user, sct_side side,
                     sct_str text) {
    const sct_asset_id_rules *rules = sct_asset_id_rules_of(user->asset->engine);
    for (sct_span span = { 0 }; rules && (span = rules->find(text, span.end)).end;) {
        sct_str written = sct_span_text(text, span), id = rules->read(plan->arena, written);
        bool is_own = side < SCT_SIDES && id.len && sct_str_eq(id, user->versions[side].id);
        size_t index = side < SCT_SIDES ? sct_map_get(&plan->keys[side].by_id, id) : SCT_NO_INDEX;
        if (index == SCT_NO_INDEX) index = sct_map_get(&plan->unified, id);
        if (!is_own && index == SCT_NO_INDEX) continue;
        sct_planned_asset *target = is_own ? NULL : plan->assets.items[index];
        if (target && means_own_projects(plan, user, target, id)) continue;
        sct_str new_id = target ? target->id : user->id;
        bool changes = new_id.len && !sct_str_eq(new_id, id); /* one ID can have several spellings */
        SCT_PUSH(plan->arena, *out, (sct_mention){ target, span, .text = changes ? new_id : written });
    }
}

/* Resolving paths takes an index of the whole project, so this is asked first. */
static bool has_any_name(const sct_map *names, sct_str text) {
    for (size_t start = 0, i = 0; names->count && i <= text.len; i++) {
        int c = i < text.len ? text.ptr[i] : '\n';
        bool ends_path = c && strchr("\"'\r\n?#)],}", c),
             starts_path = c == '/' || c == '\\' || (c == ' ' && i && text.ptr[i - 1] == ':');
        if ((ends_path || starts_path) && sct_map_has(names, (sct_str){ text.ptr + start, i - start }))
            return true;
        if (starts_path || c == '"' || c == '\n') start = i + 1;
    }
    return false;
}

static sct_graph *graph_of(sct_plan *plan, sct_project *project) {
    SCT_EACH (sct_graph *const, graph, plan->op->graphs)
        if ((*graph)->project == project) return *graph;
    sct_graph *graph;
    (void)sct_graph_of(&graph, project, 1,
                       NULL); /* it can fail only in the IDs of paths, which are not needed */
    SCT_PUSH(plan->op->arena, plan->op->graphs, graph);
    return graph;
}

static void find_paths(sct_mentions *out, sct_plan *plan, const sct_planned_asset *user, size_t file,
                       sct_side side, sct_str text) {
    sct_operation *op = plan->op;
    sct_workspace *tree = op->trees[side];
    sct_file *own = sct_workspace_at(
        tree, sct_operation_absolute(
                  op, sct_asset_file_path(plan->arena, user->asset, user->versions[side].path, file)));
    sct_project *project =
        own && user->asset->engine->assets ? sct_project_of(tree, own, user->asset->engine) : NULL;
    if (!project || project->root_kind == SCT_ROOT_LONE) return;
    sct_graph *graph = graph_of(plan, project);
    sct_asset_node *node = sct_graph_node(graph, own);
    if (!node) return;
    sct_graph_scan(graph, (sct_asset_nodes){ &node, 1, 0 });
    sct_str root = project->root->path,
            user_path = sct_path_relative(plan->arena, root, sct_operation_absolute(op, user->path));
    SCT_EACH (const sct_use, use, node->uses) {
        if (!use->target || !use->path.len || !use->path_span.end ||
            use->flags & (SCT_USE_BINARY | SCT_USE_TAIL))
            continue;
        size_t index = sct_map_get(&plan->keys[side].by_path, sct_git_path(op->git, use->target->file->path));
        sct_planned_asset *target = index == SCT_NO_INDEX ? NULL : plan->assets.items[index];
        sct_str path = target ? sct_path_relative(plan->arena, root, sct_operation_absolute(op, target->path))
                              : use->target->path;
        sct_str moved = sct_str_starts(path, "../")
                            ? (sct_str){ 0 }
                            : sct_use_after_move(graph, node, use, text, user_path, path);
        if (moved.ptr && sct_path_would_end_string(use, text, moved)) {
            sct_operation_warn(
                op, user->path,
                sct_str_format(
                    plan->arena,
                    "line %u must now name %.*s, but the apostrophe would end its string; change it by hand",
                    (unsigned)use->line, SCT_FMT(moved)));
            moved.ptr = NULL;
        }
        if (target || moved.ptr)
            SCT_PUSH(plan->arena, *out,
                     (sct_mention){ target, use->path_span,
                                    .text = moved.ptr ? moved : sct_span_text(text, use->path_span) });
    }
}

/* The deleting side may have moved the class. Asking that reads all its scripts, so it comes last. */
static void find_classes(sct_mentions *out, sct_plan *plan, const sct_planned_asset *user, sct_side side) {
    const sct_changed_asset *asset = user->asset;
    const sct_asset_rules *rules = sct_asset_rules_of(asset->engine);
    sct_str path = user->versions[side].path;
    if (!rules->count_class_uses || !sct_asset_file_is_text(asset, path)) return;
    sct_str text = sct_asset_own_text(plan->op, asset, side);
    SCT_EACH (const sct_lost_class, lost, plan->keys[side].classes) {
        size_t at = sct_str_find(text, lost->name);
        if (at == SCT_NO_INDEX || !rules->count_class_uses(plan->arena, path, text, lost->name)) continue;
        sct_project *project = sct_project_above(plan->op->trees[sct_other_side(side)],
                                                 sct_operation_absolute(plan->op, path), asset->engine);
        if (project && rules->has_class(project, lost->name)) continue;
        sct_span span = { (uint32_t)at, (uint32_t)(at + lost->name.len) };
        SCT_PUSH(plan->arena, *out, (sct_mention){ lost->script, span, lost->name, .is_class = true });
    }
}

/* A side may change an asset's ID and leave a file with the old one. That is no edit against the other
 * side's. */
static bool is_passed_over(const sct_planned_asset *user, size_t file, sct_side side) {
    sct_str base = user->versions[SCT_BASE].files[file].object;
    return side != SCT_BASE && sct_str_eq(user->versions[side].files[file].object, base) &&
           !sct_str_eq(user->versions[sct_other_side(side)].files[file].object, base);
}

sct_mentions sct_plan_mentions(sct_plan *plan, const sct_planned_asset *user, size_t file, sct_side side) {
    const sct_asset_keys *keys = &plan->keys[side];
    const sct_asset_version *version = &user->versions[side];
    sct_mentions found = { 0 };
    for (size_t i = 0; !file && i < user->asset->renamed[side].count; i++)
        SCT_PUSH(plan->arena, found, user->asset->renamed[side].items[i]);
    for (size_t i = 0; !file && i < user->separated[side].count; i++)
        SCT_PUSH(plan->arena, found, user->separated[side].items[i]);
    if (!file && keys->classes.count) find_classes(&found, plan, user, side);
    bool keeps_id = !version->id.len || sct_str_eq(version->id, user->id);
    sct_side id_side = is_passed_over(user, file, side) ? SCT_BASE : side;
    if ((keeps_id && plan->keys[id_side].by_id.count + keys->by_path.count + plan->unified.count == 0) ||
        (!file && !sct_asset_file_is_text(user->asset, version->path)))
        return found;
    sct_str text = sct_operation_text(plan->op, version->files[file].object);
    if (sct_is_binary(text)) return found;
    find_ids(&found, plan, user, id_side, text);
    bool changes_folder = !file && !sct_str_eq(sct_path_folder(version->path), sct_path_folder(user->path));
    if ((changes_folder && sct_asset_rules_of(user->asset->engine)->has_path_ids) ||
        has_any_name(&keys->names, text))
        find_paths(&found, plan, user, file, side, text);
    return found;
}

static sct_str rewrite(sct_arena *arena, sct_str text, sct_mentions mentions) {
    sct_edits edits = { .arena = arena };
    SCT_EACH (const sct_mention, mention, mentions)
        if (!sct_str_eq(sct_span_text(text, mention->span), mention->text))
            sct_edit_replace(&edits, mention->span, mention->text);
    return edits.count ? sct_splice(arena, text, &edits) : (sct_str){ 0 };
}

sct_str sct_plan_follow(sct_plan *plan, const sct_planned_asset *user, size_t file, sct_side side) {
    sct_mentions mentions = sct_plan_mentions(plan, user, file, side);
    return mentions.count
               ? rewrite(plan->arena, sct_operation_text(plan->op, user->versions[side].files[file].object),
                         mentions)
               : (sct_str){ 0 };
}

sct_str sct_plan_follow_ids(const sct_plan *plan, const sct_planned_asset *user, sct_str text) {
    sct_mentions mentions = { 0 };
    if (plan->unified.count && !sct_is_binary(text)) find_ids(&mentions, plan, user, SCT_SIDES, text);
    return rewrite(plan->arena, text, mentions);
}
