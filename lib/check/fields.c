/* The engine drops a value that is saved under a name which its script no longer has. Working projects are
 * full of such values, from fields that were removed on purpose, so only the change that renames one is told.
 */
#include "base/number.h"
#include "base/path.h"
#include "check/checker.h"
#include "engine/edit.h"
#include "engine/merge.h"
#include "project/referrers.h"

typedef struct changed_script {
    sct_checker *checker;
    sct_project *project;
    sct_file *file;
    sct_str text;
} changed_script;

/* An engine that saves every field has mostly saved initial values, which the new field gets anyway. */
static bool is_lost(const changed_script *script, const sct_field_place *place) {
    const sct_merge_rules *rules = sct_merge_rules_of(script->project->engine);
    if (place->owner == SCT_BOTH_FIELDS) return false;
    sct_str initial = rules->initial_value ? rules->initial_value(script->text, place->text) : (sct_str){ 0 },
            value = sct_field_place_value(place);
    if (!initial.ptr || value.len == 0) return true;
    if (initial.len == 0) return !sct_str_among(value, "0 []") && !sct_str_ends(value, ": 0}");
    return !sct_str_eq(initial, value) && !sct_numbers_equal(initial, value);
}

static sct_files find_losers(const changed_script *script, const sct_field_rename *rename) {
    sct_project *project = script->project;
    sct_field_renaming renaming = { project, script->file, rename->old, rename->new, { 0 } };
    sct_strs names = { 0 };
    sct_project_add_script_names(&names, project, script->file);
    sct_files users = sct_project_all_referrers(project, names), losers = { 0 };
    SCT_EACH (sct_file *const, user, users) {
        sct_arena *scratch = sct_arena_child(script->checker->arena);
        sct_expansion *x;
        if (sct_str_find(sct_workspace_doc(project->workspace, *user, NULL)->text, rename->old) !=
                SCT_NO_INDEX &&
            sct_expand(&x, scratch, project, *user, NULL) == SCT_OK)
            project->engine->edit->find_field(&renaming, x);
        sct_arena_free(scratch);
    }
    sct_field_places places = sct_renaming_places(&renaming);
    SCT_EACH (const sct_field_place, place, places)
        if (is_lost(script, place)) SCT_PUSH(script->checker->arena, losers, place->file);
    sct_files_sort(&losers);
    return losers;
}

static void check_rename(const changed_script *script, const sct_field_rename *rename) {
    sct_arena *arena = script->checker->arena;
    const sct_merge_rules *rules = sct_merge_rules_of(script->project->engine);
    if (rules->was_renamed && rules->was_renamed(arena, script->text, rename->old, rename->new)) return;
    sct_files losers = find_losers(script, rename);
    if (losers.count == 0) return;
    sct_problem problem = { SCT_RULE_RENAMED_FIELD, SCT_WARNING, SCT_NONE,
                            (uint32_t)(rename->new.ptr - script->text.ptr),
                            .subject = sct_str_copy(arena, rename->old) };
    problem.hint =
        sct_str_format(arena, "run `scenetool rename-field %.*s %.*s %.*s`",
                       SCT_FMT(sct_path_stem(script->file->name)), SCT_FMT(rename->old), SCT_FMT(rename->new))
            .ptr;
    sct_str others =
        losers.count > 1 ? sct_str_format(arena, " and %zu more", losers.count - 1) : SCT_STR("");
    sct_checker_problem(
        script->checker, script->project, script->file, problem,
        "%.*s is now %.*s, so the values that are saved under the old name are lost: in %.*s%s",
        SCT_FMT(rename->old), SCT_FMT(rename->new),
        SCT_FMT(sct_project_path(script->project, losers.items[0])), others.ptr);
}

static void check_script(sct_checker *checker, sct_project *project, sct_file *file, sct_project *earlier) {
    const sct_file *old = sct_base_file(earlier->workspace, project->workspace, file->path);
    changed_script script = { checker, project, file, { 0 } };
    sct_arena *scratch = sct_arena_child(checker->arena);
    sct_str before;
    sct_field_renames renames = { 0 };
    if (old && sct_workspace_read(&before, scratch, earlier->workspace, old, SIZE_MAX, NULL) == SCT_OK &&
        sct_workspace_read(&script.text, scratch, project->workspace, file, SIZE_MAX, NULL) == SCT_OK &&
        !sct_str_eq(before, script.text))
        renames = project->engine->edit->find_field_renames(scratch, file->name, before, script.text);
    sct_map told = { .arena = scratch };
    SCT_EACH (const sct_field_rename, rename, renames)
        if (rename->is_sure && sct_map_add(&told, rename->old, 0)) check_rename(&script, rename);
    sct_arena_free(scratch);
}

void sct_check_renamed_fields(sct_checker *checker, sct_project *project, sct_project *earlier) {
    const sct_edit_rules *rules = project->engine->edit;
    if (!earlier || !rules || !rules->find_field_renames || project->root_kind == SCT_ROOT_LONE) return;
    sct_files files = sct_project_files(project);
    SCT_EACH (sct_file *const, file, files)
        if (sct_selection_covers(&checker->selection, *file) && !(*file)->is_folder &&
            sct_engine_has_type(project->engine, (*file)->name, SCT_FILE_SCRIPT))
            check_script(checker, project, *file, earlier);
}
