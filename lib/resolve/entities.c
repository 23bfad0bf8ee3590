/* Entities that one side renamed, moved or deleted, where other files use them. Uses inside the entity's own
 * scene are handled when that scene is merged. */
#include "resolve/resolve.h"

#include "base/path.h"
#include "change/paths.h"
#include "diff/diff.h"
#include "document/hierarchy.h"
#include "engine/edit.h"
#include "engine/instances.h"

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

static bool is_scene_in_all_trees(const sct_changed_asset *asset) {
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        if (!sct_asset_own_object(asset, side).len || !is_scene(asset, side)) return false;
    return true;
}

static sct_map index_by_id(const sct_expansion *x) {
    sct_map by_id = { .arena = x->arena };
    SCT_EACH (scene_entity *const, entity, x->entities) sct_map_add(&by_id, (*entity)->id, (*entity)->index);
    return by_id;
}

void sct_add_users(sct_map *paths, sct_operation *op, const sct_changed_asset *asset, sct_side side) {
    sct_project *project = sct_asset_own_project(op, asset, side);
    sct_files users =
        project ? sct_scenes_using(project, sct_asset_own_file(op, asset, side)) : (sct_files){ 0 };
    SCT_EACH (sct_file *const, user, users) sct_map_add(paths, sct_git_path(op->git, (*user)->path), 0);
}

/* By name, since a file that was only moved is the same one. */
static bool is_same_file(const sct_file *a, const sct_file *b) {
    return !a || (b && sct_str_eq(a->name, b->name));
}

static bool has_replaced(sct_expansion *old, sct_expansion *new) {
    sct_map by_id = index_by_id(new);
    SCT_EACH (scene_entity *const, entity, old->entities) {
        size_t index = (*entity)->is_inner ? SCT_NO_INDEX : sct_map_get(&by_id, (*entity)->id);
        const scene_entity *now = index == SCT_NO_INDEX ? NULL : new->entities.items[index];
        if (now && (((*entity)->instance != old->scene &&
                     !is_same_file((*entity)->instance->file, now->instance->file)) ||
                    !is_same_file(sct_component_script(old, (*entity)->components).file,
                                  sct_component_script(new, now->components).file)))
            return true;
    }
    return false;
}

void sct_add_users_of_replaced(sct_map *paths, sct_operation *op, sct_changed_assets assets, sct_side side) {
    sct_arena *scratch = sct_arena_child(op->arena);
    SCT_EACH (sct_changed_asset *const, asset, assets) {
        if (!sct_asset_is_edited_by(*asset, side) || !is_scene(*asset, side)) continue;
        sct_expansion *old = sct_asset_expand(scratch, op, *asset, SCT_BASE),
                      *new = old ? sct_asset_expand(scratch, op, *asset, side) : NULL;
        if (new &&has_replaced(old, new)) sct_add_users(paths, op, *asset, sct_other_side(side));
        sct_arena_reset(scratch);
    }
    sct_arena_free(scratch);
}

/* One version of a scene, and how it differs from the base. */
typedef struct version {
    const sct_changes *changes;
    sct_map by_id[2]; /* its renames and moves, by the entity's ID in the base and here */
    sct_expansion *x;
    sct_map entities;
} version;

enum { IN_BASE, IN_VERSION };

/* An ID of the base as the version has it, or the other way round; empty if the entity is not there. Where
 * IDs are paths, an entity's changes with its ancestors', and a new entity may take one that has become free.
 */
static sct_str translate(const version *v, sct_str id, size_t from) {
    sct_str changed = id;
    for (; changed.len && !sct_map_has(&v->by_id[from], changed); changed = sct_path_folder(changed))
        if (sct_map_has(&v->by_id[!from], changed)) return SCT_STR("");
    if (changed.len == 0) return id;
    const sct_change *change = &v->changes->list.items[sct_map_get(&v->by_id[from], changed)];
    return SCT_CONCAT(v->changes->arena, sct_str_of(from == IN_BASE ? change->id : change->old_id),
                      sct_str_from(id, changed.len));
}

static const scene_entity *find_entity(const version *v, sct_str id) {
    size_t index = sct_map_get(&v->entities, id);
    return index == SCT_NO_INDEX ? NULL : v->x->entities.items[index];
}

/* The entity of `old` that one of `new` is, or NULL. */
static const scene_entity *counterpart(const version *old, const version *new, const scene_entity *entity) {
    return find_entity(old, translate(old, translate(new, entity->id, IN_VERSION), IN_BASE));
}

/* The new parent may be new itself, as when something is wrapped in a container. An entity that both sides
 * renamed is a conflict of its scene. */
static void add_change(sct_entity_changes *out, const version *old, const version *new,
                       const sct_change *change) {
    sct_arena *arena = out->entities.arena;
    const scene_entity *now = find_entity(new, sct_str_of(change->id)),
                       *entity = now ? counterpart(old, new, now) : NULL, *parent = NULL;
    if (!entity) return;
    if (change->kind == SCT_RENAMED) {
        if (sct_str_is(entity->name, change->before))
            sct_entity_change_of(out, old->x, entity)->new_name = sct_str_copy(arena, now->name);
        return;
    }
    sct_str between = SCT_STR("");
    for (const scene_entity *above = now->parent; above && !(parent = counterpart(old, new, above));
         above = above->parent)
        between = SCT_CONCAT(arena, SCT_STR("/"), above->name, between);
    sct_entity_changes_move(out, old->x, entity, parent);
    sct_entity_change_of(out, old->x, entity)->new_ancestors = between;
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
        if (sct_str_find(sct_asset_own_text(r->op, *user, SCT_BASE), name) != SCT_NO_INDEX) return true;
        if (sct_str_find(text, name) != SCT_NO_INDEX || sct_str_has(text, "\\x") ||
            sct_str_has(text, "\\u") || (change->kind == SCT_MOVED && sct_str_has(text, "../")))
            return true;
    }
    return false;
}

static version compare_with_base(sct_arena *arena, sct_operation *op, const sct_changed_asset *scene,
                                 sct_side side) {
    const char *shown = sct_operation_show(op, scene->versions[side].path);
    const sct_str texts[] = { sct_asset_own_text(op, scene, SCT_BASE), sct_asset_own_text(op, scene, side) };
    sct_changes *changes = sct_changes_new(arena);
    if (sct_asset_is_edited_by(scene, side))
        (void)sct_compare(changes, NULL, shown, texts, (const char *const[]){ shown, shown },
                          SCT_DIFF_UNNAMED, NULL);
    version v = { changes, .by_id = { { .arena = arena }, { .arena = arena } } };
    for (size_t i = 0; i < changes->list.count; i++) {
        const sct_change *change = &changes->list.items[i];
        if (!is_path_change(change)) continue;
        sct_map_add(&v.by_id[IN_BASE], sct_str_of(change->old_id), i);
        sct_map_add(&v.by_id[IN_VERSION], sct_str_of(change->id), i);
    }
    return v;
}

static bool read_entities(version *v, sct_operation *op, const sct_changed_asset *scene, sct_side side) {
    v->x = sct_asset_expand(v->changes->arena, op, scene, side);
    if (v->x) v->entities = index_by_id(v->x);
    return v->x;
}

static void read_scene(renamer *r, sct_arena *scratch, sct_changed_asset *scene) {
    version new = compare_with_base(scratch, r->op, scene, r->side);
    bool matters = false;
    SCT_EACH (const sct_change, change, new.changes->list)
        matters = matters || (is_path_change(change) && may_be_named(r, change));
    if (!matters || !read_entities(&new, r->op, scene, r->side)) return;
    SCT_PUSH(r->op->arena, r->scenes, scene);
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        if (side == r->side) continue;
        version old = compare_with_base(scratch, r->op, scene, side);
        if (!read_entities(&old, r->op, scene, side)) continue;
        SCT_EACH (const sct_change, change, new.changes->list)
            if (is_path_change(change)) add_change(&r->changes[side], &old, &new, change);
    }
}

/* What would have to change in one tree, in every project that has one of the scenes. */
static sct_path_updates find_updates(const renamer *r, sct_side side) {
    sct_arena *arena = r->op->arena;
    sct_path_updates all = { 0 };
    sct_map seen = { .arena = arena };
    SCT_EACH (sct_changed_asset *const, scene, r->scenes) {
        sct_project *project = sct_asset_own_project(r->op, *scene, side);
        if (!project || !sct_map_add(&seen, project->root->path, 0)) continue;
        sct_path_updates own = sct_update_paths(project, &r->changes[side]);
        SCT_EACH (const sct_path_edit, edit, own.edits) SCT_PUSH(arena, all.edits, *edit);
        SCT_EACH (const sct_path_problem, problem, own.problems) SCT_PUSH(arena, all.problems, *problem);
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

/* A file in which some path cannot follow is left whole. */
static bool can_follow(const renamer *r, const sct_changed_asset *user, const sct_path_updates *updates) {
    sct_side side = sct_other_side(r->side);
    const sct_file *file = sct_asset_own_file(r->op, user, side);
    if (!file || sct_map_has(&r->changes[side].entities.by_file, file->path)) return false;
    SCT_EACH (const sct_path_problem, problem, updates->problems) {
        if (problem->file != file || problem->is_doubt) continue;
        sct_operation_warn(r->op, user->versions[side].path,
                           sct_str_format(r->op->arena,
                                          "its paths do not follow what %s renamed or moved: %s",
                                          sct_side_pronoun(r->side), problem->message));
        return false;
    }
    return true;
}

/* The base follows too, so that the file's merge sees only the other side's edits, a removal among them. A
 * file in which the renamer has left the old paths is left alone. */
static void follow(const renamer *r, sct_changed_assets assets) {
    sct_operation *op = r->op;
    sct_side side = sct_other_side(r->side);
    sct_path_updates updates = find_updates(r, side), in_base = find_updates(r, SCT_BASE);
    sct_map unsure = { .arena = op->arena };
    if (updates.edits.count) sct_add_users_of_replaced(&unsure, op, assets, r->side);
    SCT_EACH (sct_changed_asset *const, user, r->users) {
        sct_path_edits own = edits_in(op, updates.edits, *user, side),
                       old = edits_in(op, in_base.edits, *user, SCT_BASE);
        bool is_updated = old.count == 0 || sct_asset_is_edited_by(*user, r->side);
        SCT_EACH (const sct_path_edit, edit, old)
            is_updated &= sct_str_find(sct_asset_own_text(op, *user, r->side), edit->text) != SCT_NO_INDEX;
        if (!is_updated || sct_map_has(&unsure, (*user)->versions[side].path) ||
            !can_follow(r, *user, &updates))
            continue;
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
            is_scene_in_all_trees(*asset))
            read_scene(r, scratch, *asset);
        sct_arena_reset(scratch);
    }
    sct_arena_free(scratch);
    if (r->scenes.count) follow(r, assets);
}

void sct_follow_renamed_entities(sct_operation *op, sct_changed_assets assets, sct_side side) {
    for (const sct_engine *const *engine = sct_engines; *engine; engine++) {
        renamer r = { op, side, .engine = *engine };
        for (size_t i = 0; i < SCT_SIDES; i++) r.changes[i].entities.arena = op->arena;
        if ((*engine)->edit && (*engine)->edit->write_path) follow_engine(&r, assets);
    }
}

/* The second of two new entities with one name gets another, and its own side's other files follow. */

/* The two texts have the same entities in the same order. */
static sct_entity_changes find_new_names(sct_arena *arena, sct_expansion *x, sct_str renamed) {
    sct_entity_changes changes = { .entities.arena = arena };
    sct_doc *before = x->scene->doc, *after = sct_doc_open(arena, before->path, renamed, before->engine);
    if (!sct_doc_index(after)) return changes;
    const sct_hierarchy *old = sct_doc_hierarchy(before), *new = sct_doc_hierarchy(after);
    SCT_EACH (scene_entity *const, entity, x->entities) {
        uint32_t index = (*entity)->is_inner ? SCT_NONE : old->entity_of[(*entity)->object];
        if (index >= new->entities.count) continue;
        sct_str name = after->objects.items[new->entities.items[index].object].name;
        if (!sct_str_eq(name, before->objects.items[(*entity)->object].name))
            sct_entity_change_of(&changes, x, *entity)->new_name = name;
    }
    return changes;
}

/* Nothing shows whose entity a path means in a file that the user has put together. */
static void warn_of_hand_work(sct_operation *op, const sct_planned_asset *user,
                              const sct_entity_changes *changes, const char *scene) {
    if (!sct_asset_file_is_text(user->asset, user->path)) return;
    SCT_EACH (const sct_entity_change, change, *changes)
        if (sct_str_find(sct_planned_text(op, user->files), change->old_name) != SCT_NO_INDEX)
            sct_operation_warn(op, user->path,
                               sct_str_format(op->arena,
                                              "you staged this file, so it was not updated; check whether "
                                              "each path in it means %.*s or %.*s of %s",
                                              SCT_FMT(change->old_name), SCT_FMT(change->new_name), scene));
}

void sct_follow_separated(sct_plan *plan, const sct_planned_asset *scene, sct_side side) {
    sct_operation *op = plan->op;
    const sct_merged *content = scene->files[0].content;
    sct_expansion *x = content && content->separated[side].ptr && is_scene(scene->asset, side)
                           ? sct_asset_expand(plan->arena, op, scene->asset, side)
                           : NULL;
    if (!x) return;
    const char *shown = sct_operation_show(op, scene->path);
    sct_entity_changes changes = find_new_names(plan->arena, x, content->separated[side]);
    if (changes.count == 0) return;
    sct_path_updates updates = sct_update_paths(x->project, &changes);
    SCT_EACH (const sct_path_problem, problem, updates.problems)
        sct_operation_warn(op, sct_git_path(op->git, problem->file->path),
                           sct_str_format(op->arena, "a path here does not follow the new name in %s: %s",
                                          shown, problem->message));
    SCT_EACH (sct_planned_asset *const, user, plan->assets) {
        if (*user == scene) continue;
        if ((*user)->files[0].is_by_hand) warn_of_hand_work(op, *user, &changes, shown);
        sct_path_edits edits = edits_in(op, updates.edits, (*user)->asset, side);
        SCT_EACH (const sct_path_edit, edit, edits)
            SCT_PUSH(plan->arena, (*user)->separated[side],
                     (sct_mention){ NULL, edit->span, .text = edit->text });
    }
}

/* A deleted entity is a conflict of its scene if the other side has a new use for it in another file. */

/* Finding uses expands every scene that has this one, so this is asked first. */
static bool may_be_used(sct_operation *op, sct_changed_assets users, const sct_changed_asset *scene,
                        const version *deleted, sct_side keeper) {
    SCT_EACH (const sct_change, change, deleted->changes->list) {
        if (!change->is_entity || change->kind != SCT_REMOVED) continue;
        sct_str name = sct_path_name(sct_str_of(change->name)), id = scene->versions[keeper].id;
        SCT_EACH (sct_changed_asset *const, user, users) {
            sct_str text = *user == scene ? SCT_STR("") : sct_asset_own_text(op, *user, keeper);
            if (sct_str_find(text, name) != SCT_NO_INDEX ||
                (id.len && !sct_entity_rules_of(scene->engine)->names_are_ids &&
                 sct_str_find(text, id) != SCT_NO_INDEX))
                return true;
        }
    }
    return false;
}

/* An override, or anything else that names an object by its own ID and its file's. */
static void add_uses_by_id(sct_entity_refs *out, sct_expansion *x, sct_file *user, sct_str id) {
    sct_doc *doc = sct_workspace_doc(x->project->workspace, user, NULL);
    if (!doc->engine || !sct_doc_index(doc)) return;
    const sct_expansion_rules *rules = doc->engine->instances;
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (!ref->target.len || !sct_str_eq(ref->asset, id)) continue;
        if (sct_str_among(ref->field, rules ? rules->removal_fields : NULL)) continue;
        const struct sct_scene_component *part = sct_expansion_find(x, x->scene, ref->target);
        if (part && part->entity)
            SCT_PUSH(x->arena, *out, (sct_entity_ref){ .file = user, .target = part->entity });
    }
}

/* The places in one tree that cannot do without these entities of it, and perhaps some that use others. */
static sct_entity_refs find_uses(sct_operation *op, sct_changed_assets users, const sct_changed_asset *scene,
                                 sct_side side, sct_expansion *x, const sct_entity_set *set) {
    sct_entity_refs all = sct_entity_set_users(set, x->project, false), needed = { 0 };
    SCT_EACH (const sct_entity_ref, ref, all)
        if (ref->file != x->scene->file && !(ref->flags & (SCT_PATH_OPTIONAL | SCT_PATH_GUESS)))
            SCT_PUSH(x->arena, needed, *ref);
    sct_str id = scene->versions[side].id;
    SCT_EACH (sct_changed_asset *const, user, users)
        if (*user != scene && id.len && sct_str_find(sct_asset_own_text(op, *user, side), id) != SCT_NO_INDEX)
            add_uses_by_id(&needed, x, sct_asset_own_file(op, *user, side), id);
    return needed;
}

/* For each entity of the set, how many of the uses are in this file. */
static size_t *count_uses(sct_entity_refs uses, const sct_entity_set *set, const sct_file *file) {
    size_t *counts = SCT_NEW_ARRAY(set->arena, size_t, set->count);
    SCT_EACH (const sct_entity_ref, use, uses) {
        size_t index =
            use->file == file ? sct_entity_set_find(set, set->arena, use->target, false) : SCT_NO_INDEX;
        if (index != SCT_NO_INDEX) counts[index]++;
    }
    return counts;
}

static void find_uses_in_scene(sct_arena *arena, sct_operation *op, sct_changed_assets users,
                               sct_changed_asset *scene, sct_side deleter) {
    sct_side keeper = sct_other_side(deleter);
    version deleted = compare_with_base(arena, op, scene, deleter);
    if (!may_be_used(op, users, scene, &deleted, keeper)) return;
    version base = compare_with_base(arena, op, scene, SCT_BASE),
            kept = compare_with_base(arena, op, scene, keeper);
    if (!read_entities(&deleted, op, scene, deleter) || !read_entities(&base, op, scene, SCT_BASE) ||
        !read_entities(&kept, op, scene, keeper))
        return;
    sct_entity_set old_set = { .arena = arena }, new_set = { .arena = arena };
    sct_entities lost = { 0 };
    SCT_EACH (scene_entity *const, entity, kept.x->entities) {
        const scene_entity *old = (*entity)->is_inner ? NULL : counterpart(&base, &kept, *entity);
        if (!old || counterpart(&deleted, &kept, *entity)) continue;
        sct_entity_set_add(&old_set, base.x, old);
        sct_entity_set_add(&new_set, kept.x, *entity);
        SCT_PUSH(arena, lost, *entity);
    }
    if (lost.count == 0) return;
    sct_entity_refs new_uses = find_uses(op, users, scene, keeper, kept.x, &new_set);
    if (new_uses.count == 0) return;
    const uint32_t *entity_of = sct_doc_hierarchy(kept.x->scene->doc)->entity_of;
    sct_entity_refs old_uses = find_uses(op, users, scene, SCT_BASE, base.x, &old_set);
    SCT_EACH (sct_changed_asset *const, user, users) {
        const size_t *now = count_uses(new_uses, &new_set, sct_asset_own_file(op, *user, keeper)),
                     *before = count_uses(old_uses, &old_set, sct_asset_own_file(op, *user, SCT_BASE));
        for (size_t i = 0; i < lost.count; i++)
            if (now[i] > before[i])
                SCT_PUSH(op->arena, scene->outside_uses,
                         (sct_outside_use){ keeper, entity_of[lost.items[i]->object],
                                            sct_operation_show(op, (*user)->versions[keeper].path) });
    }
}

void sct_find_uses_of_deleted(sct_operation *op, sct_changed_assets assets, sct_side side) {
    sct_side keeper = sct_other_side(side);
    sct_changed_assets users = { 0 };
    SCT_EACH (sct_changed_asset *const, asset, assets)
        if (sct_asset_is_edited_by(*asset, keeper) && sct_asset_deleter((*asset)->versions) == SCT_BASE &&
            sct_asset_file_is_text(*asset, (*asset)->versions[keeper].path))
            SCT_PUSH(op->arena, users, *asset);
    sct_arena *scratch = sct_arena_child(op->arena);
    SCT_EACH (sct_changed_asset *const, scene, assets) {
        if (users.count && sct_asset_is_edited_by(*scene, side) && is_scene_in_all_trees(*scene))
            find_uses_in_scene(scratch, op, users, *scene, side);
        sct_arena_reset(scratch);
    }
    sct_arena_free(scratch);
}
