/* Entities that one side renamed, where other files name them by path. The lines that the other side has
 * written in those files get the new names. Paths inside the renamed entity's own scene are updated when that
 * scene is merged. */
#include "resolve/resolve.h"

#include "base/path.h"
#include "diff/diff.h"
#include "engine/edit.h"
#include "project/referrers.h"
#include "scene/entity_refs.h"
#include "text/lines.h"

typedef struct follower {
    sct_operation *op;
    sct_side side; /* whose paths follow */
    sct_entity_set renamed;
    sct_strs new_names; /* by their numbers in the set */
    sct_map by_path;    /* the assets whose own file that side has changed */
    sct_changed_assets assets;
} follower;

/* Adds what the other side renamed in a scene, and returns its project if there was anything. */
static sct_project *add_renamed(follower *f, const sct_changed_asset *asset) {
    sct_operation *op = f->op;
    sct_workspace *tree = op->trees[f->side];
    sct_str path = asset->versions[f->side].path;
    const sct_str texts[] = { sct_asset_own_text(op, asset, SCT_BASE),
                              sct_asset_own_text(op, asset, sct_other_side(f->side)) };
    const char *shown = sct_operation_show(op, path);
    sct_file *file = sct_asset_own_file(op, asset, f->side);
    sct_project *project = file ? sct_project_around(tree, file, asset->engine) : NULL;
    sct_arena *scratch = sct_arena_child(op->arena);
    sct_changes *changes = sct_changes_new(scratch);
    sct_expansion *x = NULL;
    size_t before = f->renamed.count;
    if (project)
        (void)sct_compare(changes, NULL, shown, texts, (const char *const[]){ shown, shown }, 0, NULL);
    SCT_EACH (const sct_change, change, changes->list) {
        if (change->kind != SCT_RENAMED || !change->is_entity) continue;
        if (!x && sct_expand(&x, scratch, project, file, NULL) != SCT_OK) break;
        SCT_EACH (struct sct_scene_entity *const, entity, x->entities) {
            if (!sct_str_is((*entity)->id, change->old_id)) continue;
            sct_entity_set_add(&f->renamed, x, *entity);
            SCT_PUSH(op->arena, f->new_names, sct_str_copy(op->arena, sct_path_name(sct_str_of(change->id))));
        }
    }
    sct_arena_free(scratch);
    return f->renamed.count > before ? project : NULL;
}

static bool is_new_line(sct_operation *op, const sct_changed_asset *asset, const sct_entity_ref *ref) {
    sct_span line = { sct_line_start(ref->text, ref->span.start), sct_line_end(ref->text, ref->span.start) };
    return sct_str_find(sct_asset_own_text(op, asset, SCT_BASE), sct_span_text(ref->text, line)) ==
           SCT_NO_INDEX;
}

/* A script or an animation that several scenes share may also serve an entity that kept the name. */
static bool is_shared(sct_project *project, const sct_file *file) {
    sct_strs names = { 0 };
    if (sct_engine_has_type(project->engine, file->name, SCT_FILE_SCENE | SCT_FILE_PREFAB)) return false;
    sct_project_add_names(&names, project, file);
    return sct_project_referrers(project, names).count > 1;
}

static void follow(follower *f, sct_project *project, const sct_entity_ref *ref) {
    sct_arena *arena = f->op->arena;
    size_t index = sct_map_get(&f->by_path, sct_git_path(f->op->git, ref->file->path));
    if (index == SCT_NO_INDEX || !ref->path.len || ref->flags & (SCT_PATH_PARTIAL | SCT_PATH_GUESS)) return;
    sct_changed_asset *user = f->assets.items[index];
    if (sct_map_has(&f->renamed.by_file, ref->file->path) || !is_new_line(f->op, user, ref) ||
        is_shared(project, ref->file))
        return;
    sct_edits names = { .arena = arena };
    SCT_EACH (const sct_path_step, step, ref->steps) {
        size_t renamed = sct_entity_set_find(&f->renamed, arena, step->entity, true);
        uint32_t start = (uint32_t)(step->name.ptr - ref->path.ptr);
        if (renamed != SCT_NO_INDEX && sct_str_eq(step->name, step->entity->name))
            sct_edit_replace(&names, (sct_span){ start, start + (uint32_t)step->name.len },
                             f->new_names.items[renamed]);
    }
    if (names.count)
        sct_asset_add_renamed(
            f->op, user, f->side, ref->span,
            project->engine->edit->format_path(arena, ref, sct_splice(arena, ref->path, &names)));
}

static void follow_side(follower *f) {
    SCT_VEC(sct_project *) projects = { 0 };
    sct_map seen = { .arena = f->op->arena };
    for (size_t i = 0; i < f->assets.count; i++)
        if (sct_asset_is_edited_by(f->assets.items[i], f->side))
            sct_map_add(&f->by_path, f->assets.items[i]->versions[f->side].path, i);
    SCT_EACH (sct_changed_asset *const, entry, f->assets) {
        const sct_changed_asset *asset = *entry;
        const sct_engine *engine = asset->engine;
        if (!f->by_path.count || !engine->edit || !engine->edit->format_path ||
            !sct_asset_own_object(asset, SCT_BASE).len || !sct_asset_own_object(asset, f->side).len ||
            !sct_asset_is_edited_by(asset, sct_other_side(f->side)) ||
            !sct_engine_has_type(engine, asset->versions[f->side].path, SCT_FILE_SCENE | SCT_FILE_PREFAB))
            continue;
        sct_project *project = add_renamed(f, asset);
        if (project && sct_map_add(&seen, project->root->path, 0)) SCT_PUSH(f->op->arena, projects, project);
    }
    SCT_EACH (sct_project *const, project, projects) {
        sct_entity_refs users = sct_entity_set_users(&f->renamed, *project, true);
        SCT_EACH (const sct_entity_ref, ref, users) follow(f, *project, ref);
    }
}

void sct_follow_renamed_entities(sct_operation *op, sct_changed_assets assets, sct_side side) {
    follow_side(&(follower){
        op, sct_other_side(side), { .arena = op->arena }, .by_path.arena = op->arena, .assets = assets });
}
