/* Entities that one side renamed or moved, where the other side's files name them by path. Paths inside the
 * entity's own scene are updated when that scene is merged. */
#include "resolve/resolve.h"

#include "base/path.h"
#include "change/paths.h"
#include "diff/diff.h"
#include "engine/edit.h"

typedef struct sct_scene_entity scene_entity;

typedef struct renamer {
    sct_operation *op;
    sct_side side;
    const sct_engine *engine;
    sct_changed_assets users; /* the other side's edited files that may hold paths */
    sct_changed_assets scenes;
    sct_entity_changes changes[SCT_SIDES]; /* for the trees that have the old names */
} renamer;

static bool is_scene(const sct_changed_asset *asset, sct_side side) {
    return sct_engine_has_type(asset->engine, asset->versions[side].path, SCT_FILE_SCENE | SCT_FILE_PREFAB);
}

static sct_project *project_of(sct_operation *op, const sct_changed_asset *asset, sct_side side) {
    sct_file *file = sct_asset_own_file(op, asset, side);
    return file ? sct_project_around(op->trees[side], file, asset->engine) : NULL;
}

static sct_expansion *expand(sct_arena *arena, sct_operation *op, const sct_changed_asset *scene,
                             sct_side side) {
    sct_project *project = project_of(op, scene, side);
    sct_expansion *x;
    return project && sct_expand(&x, arena, project, sct_asset_own_file(op, scene, side), NULL) == SCT_OK
               ? x
               : NULL;
}

static sct_map index_by_id(const sct_expansion *x) {
    sct_map by_id = { .arena = x->arena };
    SCT_EACH (scene_entity *const, entity, x->entities) sct_map_add(&by_id, (*entity)->id, (*entity)->index);
    return by_id;
}

/* One scene, as the renamer has it and as another tree does. */
typedef struct scene_pair {
    const sct_expansion *new, *old;
    sct_map new_by_id, old_by_id;
    const sct_changes *changes;
    sct_map by_new_id, old_ids; /* of the changes that may give an entity another ID */
} scene_pair;

/* NULL for a new entity. Where IDs are paths, an entity's ID changes with its ancestors', and a new entity
 * may take one that has become free. */
static const scene_entity *old_version(const scene_pair *pair, sct_str id) {
    sct_str changed = id;
    for (; changed.len && !sct_map_has(&pair->by_new_id, changed); changed = sct_path_folder(changed))
        if (sct_map_has(&pair->old_ids, changed)) return NULL;
    if (changed.len)
        id = SCT_CONCAT(pair->old->arena,
                        sct_str_of(pair->changes->list.items[sct_map_get(&pair->by_new_id, changed)].old_id),
                        sct_str_from(id, changed.len));
    size_t index = sct_map_get(&pair->old_by_id, id);
    return index == SCT_NO_INDEX ? NULL : pair->old->entities.items[index];
}

/* The new parent may be new itself, as when something is wrapped in a container. */
static void add_change(sct_entity_changes *out, const scene_pair *pair, const sct_change *change) {
    sct_arena *arena = out->entities.arena;
    size_t index = sct_map_get(&pair->new_by_id, sct_str_of(change->id));
    const scene_entity *old = old_version(pair, sct_str_of(change->id));
    if (index == SCT_NO_INDEX || !old) return;
    const scene_entity *new = pair->new->entities.items[index], *above = new->parent, *parent = NULL;
    if (change->kind == SCT_RENAMED) {
        sct_entity_change_of(out, pair->old, old)->new_name = sct_str_copy(arena, new->name);
        return;
    }
    sct_str between = SCT_STR("");
    for (; above && !(parent = old_version(pair, above->id)); above = above->parent)
        between = SCT_CONCAT(arena, SCT_STR("/"), above->name, between);
    sct_entity_changes_move(out, pair->old, old, parent);
    sct_entity_change_of(out, pair->old, old)->new_ancestors = between;
}

static bool is_path_change(const sct_change *change) {
    return change->is_entity && (change->kind == SCT_RENAMED || change->kind == SCT_MOVED);
}

/* Following paths reads the whole project, so this is asked first. An escape may hide the name, and a move
 * also breaks paths that go up. */
static bool may_be_named(const renamer *r, const sct_change *change) {
    sct_str name = sct_path_name(sct_str_of(change->kind == SCT_RENAMED ? change->before : change->name));
    SCT_EACH (sct_changed_asset *const, user, r->users) {
        sct_str text = sct_asset_own_text(r->op, *user, sct_other_side(r->side));
        if (sct_str_find(text, name) != SCT_NO_INDEX || sct_str_has(text, "\\x") ||
            sct_str_has(text, "\\u") || (change->kind == SCT_MOVED && sct_str_has(text, "../")))
            return true;
    }
    return false;
}

static void read_scene(renamer *r, sct_arena *scratch, sct_changed_asset *scene) {
    sct_operation *op = r->op;
    const char *shown = sct_operation_show(op, scene->versions[r->side].path);
    const sct_str texts[] = { sct_asset_own_text(op, scene, SCT_BASE),
                              sct_asset_own_text(op, scene, r->side) };
    sct_changes *changes = sct_changes_new(scratch);
    (void)sct_compare(changes, NULL, shown, texts, (const char *const[]){ shown, shown }, SCT_DIFF_UNNAMED,
                      NULL);
    scene_pair pair = { .changes = changes, .by_new_id.arena = scratch, .old_ids.arena = scratch };
    bool matters = false;
    for (size_t i = 0; i < changes->list.count; i++) {
        const sct_change *change = &changes->list.items[i];
        if (!is_path_change(change)) continue;
        sct_map_add(&pair.by_new_id, sct_str_of(change->id), i);
        sct_map_add(&pair.old_ids, sct_str_of(change->old_id), i);
        matters = matters || may_be_named(r, change);
    }
    if (!matters || !(pair.new = expand(scratch, op, scene, r->side))) return;
    SCT_PUSH(op->arena, r->scenes, scene);
    pair.new_by_id = index_by_id(pair.new);
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        if (side == r->side || !(pair.old = expand(scratch, op, scene, side))) continue;
        pair.old_by_id = index_by_id(pair.old);
        SCT_EACH (const sct_change, change, changes->list)
            if (is_path_change(change)) add_change(&r->changes[side], &pair, change);
    }
}

/* What would have to change in one tree, in every project that has one of the scenes. */
static sct_path_edits find_edits(const renamer *r, sct_side side) {
    sct_path_edits all = { 0 };
    sct_map seen = { .arena = r->op->arena };
    SCT_EACH (sct_changed_asset *const, scene, r->scenes) {
        sct_project *project = project_of(r->op, *scene, side);
        if (!project || !sct_map_add(&seen, project->root->path, 0)) continue;
        sct_path_updates updates = sct_update_paths(project, &r->changes[side]);
        SCT_EACH (const sct_path_edit, edit, updates.edits) SCT_PUSH(r->op->arena, all, *edit);
    }
    return all;
}

static sct_path_edits edits_in(sct_operation *op, sct_path_edits all, const sct_changed_asset *asset,
                               sct_side side) {
    const sct_file *file = sct_asset_own_file(op, asset, side);
    sct_path_edits own = { 0 };
    SCT_EACH (const sct_path_edit, edit, all)
        if (edit->file == file) SCT_PUSH(op->arena, own, *edit);
    return own;
}

/* The base follows too, so that the file's merge sees only the other side's edits. A file in which the
 * renamer has left the old paths is left alone. */
static void follow(const renamer *r) {
    sct_operation *op = r->op;
    sct_side side = sct_other_side(r->side);
    sct_path_edits all = find_edits(r, side), all_in_base = all.count ? find_edits(r, SCT_BASE) : all;
    SCT_EACH (sct_changed_asset *const, user, r->users) {
        sct_path_edits own = edits_in(op, all, *user, side), old = edits_in(op, all_in_base, *user, SCT_BASE);
        if (own.count == 0 || sct_map_has(&r->changes[side].entities.by_file, own.items->file->path))
            continue;
        bool is_updated = old.count == 0 || sct_asset_is_edited_by(*user, r->side);
        SCT_EACH (const sct_path_edit, edit, old)
            is_updated &= sct_str_find(sct_asset_own_text(op, *user, r->side), edit->text) != SCT_NO_INDEX;
        if (!is_updated) continue;
        SCT_EACH (const sct_path_edit, edit, own)
            sct_asset_add_renamed(op, *user, side, edit->span, edit->text);
        SCT_EACH (const sct_path_edit, edit, old)
            sct_asset_add_renamed(op, *user, SCT_BASE, edit->span, edit->text);
    }
}

/* Where names are no IDs, only animations and scripts hold paths. */
static void follow_engine(renamer *r, sct_changed_assets assets) {
    sct_side other = sct_other_side(r->side);
    SCT_EACH (sct_changed_asset *const, asset, assets)
        if ((*asset)->engine == r->engine && sct_asset_is_edited_by(*asset, other) &&
            sct_asset_file_is_text(*asset, (*asset)->versions[other].path) &&
            (sct_entity_rules_of(r->engine)->names_are_ids || !is_scene(*asset, other)))
            SCT_PUSH(r->op->arena, r->users, *asset);
    sct_arena *scratch = sct_arena_child(r->op->arena);
    SCT_EACH (sct_changed_asset *const, asset, assets) {
        if (r->users.count && (*asset)->engine == r->engine && sct_asset_is_edited_by(*asset, r->side) &&
            is_scene(*asset, r->side) && sct_asset_own_object(*asset, SCT_BASE).len &&
            sct_asset_own_object(*asset, other).len)
            read_scene(r, scratch, *asset);
        sct_arena_reset(scratch);
    }
    sct_arena_free(scratch);
    if (r->scenes.count) follow(r);
}

void sct_follow_renamed_entities(sct_operation *op, sct_changed_assets assets, sct_side side) {
    for (const sct_engine *const *engine = sct_engines; *engine; engine++) {
        renamer r = { op, side, .engine = *engine };
        for (size_t i = 0; i < SCT_SIDES; i++) r.changes[i].entities.arena = op->arena;
        if ((*engine)->edit && (*engine)->edit->write_path) follow_engine(&r, assets);
    }
}
