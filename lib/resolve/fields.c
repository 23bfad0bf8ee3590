/* Fields that one side renamed in a script. The values, overrides and animations that the other side has
 * saved under the old name get the new one. */
#include "resolve/resolve.h"

#include "base/number.h"
#include "engine/edit.h"
#include "project/selection.h"
#include "scene/entity_refs.h"

typedef struct renamer {
    sct_operation *op;
    sct_side side;
    sct_changed_assets assets;
    const sct_changed_asset *script;
} renamer;

/* Where one version of a document has the script's field under the name `old`. An animation does not say
 * whose field it means, so the scenes that play it are asked. */
static sct_field_places find_places(const renamer *r, const sct_changed_asset *asset, sct_side side,
                                    sct_str old, sct_str new) {
    sct_operation *op = r->op;
    const sct_engine *engine = r->script->engine;
    sct_field_places own = { 0 };
    if (asset->engine != engine || sct_is_never_document(asset->versions[side].path) ||
        sct_str_find(sct_asset_own_text(op, asset, side), old) == SCT_NO_INDEX)
        return own;
    sct_file *file = sct_asset_own_file(op, asset, side), *script = sct_asset_own_file(op, r->script, side);
    sct_project *project = sct_asset_own_project(op, asset, side);
    if (!project || !script) return own;
    sct_field_renaming renaming = { project, script, old, new, { 0 } };
    sct_files scenes = { 0 };
    if (sct_entity_rules_of(engine)->names_are_ids &&
        !sct_engine_has_type(engine, file->name, SCT_FILE_SCENE | SCT_FILE_PREFAB))
        scenes = sct_scenes_using(project, file);
    SCT_PUSH(op->arena, scenes, file);
    SCT_EACH (sct_file *const, scene, scenes) {
        sct_arena *scratch = sct_arena_child(op->arena);
        sct_expansion *x;
        if (sct_expand(&x, scratch, project, *scene, NULL) == SCT_OK) engine->edit->find_field(&renaming, x);
        sct_arena_free(scratch);
    }
    sct_field_places all = sct_renaming_places(&renaming);
    SCT_EACH (const sct_field_place, place, all)
        if (place->file == file && place->owner == SCT_THIS_FIELD) SCT_PUSH(op->arena, own, *place);
    return own;
}

/* Whether an unrelated field would hardly have this value too. An engine that saves every field gives a new
 * one its initial value. */
static bool is_distinct(const renamer *r, sct_str field, sct_str value) {
    const sct_merge_rules *rules = sct_merge_rules_of(r->script->engine);
    sct_str initial = rules->initial_value
                          ? rules->initial_value(sct_asset_own_text(r->op, r->script, r->side), field)
                          : SCT_STR("");
    bool has_digit = false, is_zero = true;
    for (size_t i = 0; i < value.len; i++) {
        has_digit |= sct_is_digit(value.ptr[i]);
        is_zero &= !sct_is_digit(value.ptr[i]) || value.ptr[i] == '0';
    }
    return initial.ptr && value.len && !sct_str_among(value, "[] true false 1") && !(has_digit && is_zero) &&
           !sct_str_eq(initial, value) && !sct_numbers_equal(initial, value);
}

/* Whether the renamer has carried all of some file's values over to the new name. */
static bool has_moved_values(const renamer *r, const sct_field_rename *rename) {
    SCT_EACH (sct_changed_asset *const, asset, r->assets) {
        if (!sct_asset_is_edited_by(*asset, r->side)) continue;
        sct_field_places old = find_places(r, *asset, SCT_BASE, rename->old, rename->new);
        if (old.count == 0) continue;
        sct_field_places new = find_places(r, *asset, r->side, rename->new, rename->old);
        bool is_same = old.count == new.count, has_distinct = false;
        for (size_t i = 0; i < old.count && is_same; i++) {
            sct_str value = sct_field_place_value(&old.items[i]);
            is_same = sct_str_eq(value, sct_field_place_value(&new.items[i]));
            has_distinct |= is_distinct(r, rename->new, value);
        }
        if (is_same && has_distinct) return true;
    }
    return false;
}

static bool has_field(const renamer *r, const sct_changed_asset *script, sct_side side, sct_str field) {
    sct_project *project = sct_asset_own_project(r->op, script, side);
    return project &&
           script->engine->edit->has_field(project, sct_asset_own_file(r->op, script, side), field);
}

/* The paths of the files in which the old name may now mean another field. */
static sct_map find_unsure(const renamer *r, sct_str old) {
    sct_map paths = { .arena = r->op->arena };
    sct_add_users_of_replaced(&paths, r->op, r->assets, r->side);
    SCT_EACH (sct_changed_asset *const, asset, r->assets)
        if ((*asset)->engine == r->script->engine && sct_asset_is_edited_by(*asset, r->side) &&
            sct_str_find(sct_asset_own_text(r->op, *asset, SCT_BASE), old) == SCT_NO_INDEX &&
            has_field(r, *asset, r->side, old))
            sct_add_users(&paths, r->op, *asset, sct_other_side(r->side));
    return paths;
}

/* The base follows too, so that the file's merge sees only the other side's edits, a removal among them. A
 * file in which the renamer has left the old name is left alone. */
static void follow(const renamer *r, const sct_field_rename *rename) {
    const sct_side sides[] = { sct_other_side(r->side), SCT_BASE };
    sct_map unsure = find_unsure(r, rename->old);
    SCT_EACH (sct_changed_asset *const, asset, r->assets) {
        if (!sct_asset_is_edited_by(*asset, sides[0]) ||
            sct_map_has(&unsure, (*asset)->versions[sides[0]].path) ||
            find_places(r, *asset, r->side, rename->old, rename->new).count)
            continue;
        for (size_t i = 0; i < SCT_COUNT(sides); i++) {
            sct_field_places places = find_places(r, *asset, sides[i], rename->old, rename->new);
            SCT_EACH (const sct_field_place, place, places)
                sct_asset_add_renamed(r->op, *asset, sides[i], place->span, place->text);
        }
    }
}

/* A name that may have become either of two, or that two may have become, does not follow. Nor does one that
 * the script still inherits. */
static void follow_script(const renamer *r) {
    sct_operation *op = r->op;
    sct_field_renames proven = { 0 }, possible = r->script->engine->edit->find_field_renames(
                                          op->arena, r->script->versions[r->side].path,
                                          sct_asset_own_text(op, r->script, SCT_BASE),
                                          sct_asset_own_text(op, r->script, r->side));
    sct_map counts = { .arena = op->arena };
    SCT_EACH (const sct_field_rename, rename, possible) {
        if ((!rename->is_sure && !has_moved_values(r, rename)) ||
            has_field(r, r->script, r->side, rename->old))
            continue;
        SCT_PUSH(op->arena, proven, *rename);
        sct_map_tally(&counts, rename->old);
        sct_map_tally(&counts, rename->new);
    }
    SCT_EACH (const sct_field_rename, rename, proven)
        if (sct_map_tallied(&counts, rename->old) == 1 && sct_map_tallied(&counts, rename->new) == 1)
            follow(r, rename);
}

void sct_follow_renamed_fields(sct_operation *op, sct_changed_assets assets, sct_side side) {
    SCT_EACH (sct_changed_asset *const, entry, assets) {
        const sct_changed_asset *script = *entry;
        const sct_engine *engine = script->engine;
        if (engine->edit && engine->edit->find_field_renames && sct_asset_is_edited_by(script, side) &&
            sct_asset_own_object(script, SCT_BASE).len &&
            sct_engine_has_type(engine, script->versions[side].path, SCT_FILE_SCRIPT))
            follow_script(&(renamer){ op, side, assets, script });
    }
}
