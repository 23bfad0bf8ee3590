/* The checks of assets' IDs and of the files that hold them. */
#include "base/path.h"
#include "check/checker.h"
#include "engine/assets.h"
#include "engine/project.h"
#include "project/embedded.h"
#include "project/referrers.h"

static const sct_asset *next_duplicate(const sct_project *project, const sct_asset *asset) {
    return asset->next_duplicate == SCT_NONE ? NULL : &project->assets.items[asset->next_duplicate];
}

static bool covers(const sct_checker *checker, const sct_asset *asset) {
    return sct_selection_covers(&checker->selection, asset->id_file) ||
           sct_selection_covers(&checker->selection, asset->file);
}

/* The others are told against one owner: one that is really there, and for choice one that nobody asked
 * about, so that whoever was asked about gets an answer. */
static void report_duplicates(sct_checker *checker, sct_project *project, const sct_asset *first) {
    const sct_asset *held = first;
    for (const sct_asset *asset = first; asset; asset = next_duplicate(project, asset)) {
        int order = !asset->file != !held->file ? SCT_ORDER(!held->file, !asset->file)
                                                : SCT_ORDER(covers(checker, held), covers(checker, asset));
        if (order > 0 || (order == 0 && sct_path_compare_by_name(asset->path, held->path) < 0)) held = asset;
    }
    for (const sct_asset *asset = first; asset; asset = next_duplicate(project, asset)) {
        if (asset == held || (asset->file && asset->file == held->file) || !covers(checker, asset)) continue;
        sct_problem problem = { SCT_RULE_DUPLICATE_ASSET_ID,
                                asset->file ? SCT_ERROR : SCT_WARNING,
                                SCT_NONE,
                                asset->offset,
                                .hint = sct_project_is_read_only(project, asset->id_file)
                                            ? "a downloaded package cannot be changed here; tell its authors"
                                            : "run `scenetool fix`",
                                .subject = asset->id };
        sct_checker_problem(checker, project, asset->id_file, problem,
                            "%.*s has the ID %.*s, which is also that of %.*s", SCT_FMT(asset->path),
                            SCT_FMT(asset->id), SCT_FMT(held->path));
    }
}

/* Digits that repeat or count, at any short stride. One random ID in ten thousand million would pass for it.
 */
static bool looks_invented(sct_str id) {
    enum { DIGITS = 32, MOST_STRIDE = 16, TELLING = 16 };
    for (size_t stride = 1; id.len == DIGITS && stride <= MOST_STRIDE; stride++) {
        unsigned steps[16] = { 0 };
        for (size_t i = stride; i < DIGITS; i++)
            steps[(unsigned)(sct_hex_value(id.ptr[i]) - sct_hex_value(id.ptr[i - stride])) % 16]++;
        if (steps[0] >= TELLING || steps[1] >= TELLING || steps[15] >= TELLING) return true;
    }
    return false;
}

static void check_asset(sct_checker *checker, sct_project *project, const sct_asset *asset) {
    if (asset->next_duplicate != SCT_NONE && sct_project_asset(project, asset->id) == asset)
        report_duplicates(checker, project, asset);
    if (!asset->file || !covers(checker, asset) || !looks_invented(asset->id) ||
        sct_project_is_read_only(project, asset->id_file))
        return;
    sct_problem problem = { SCT_RULE_INVENTED_ID,
                            SCT_WARNING,
                            SCT_NONE,
                            asset->offset,
                            .hint = "`scenetool fix --renew PATH` replaces it and every reference",
                            .subject = asset->id };
    sct_checker_problem(checker, project, asset->id_file, problem,
                        "the ID of %.*s, %.*s, looks made up, so someone else's asset may have it too",
                        SCT_FMT(asset->path), SCT_FMT(asset->id));
}

static bool holds_a_file(sct_workspace *workspace, sct_file *folder) {
    sct_files children = sct_workspace_children(workspace, folder);
    return children.count > 0 || folder->failure;
}

/* Git stores no empty folder, so its sidecar is often left over in a project that works. */
static void check_sidecar(sct_checker *checker, sct_project *project, sct_file *sidecar) {
    sct_str name = sct_path_stem(sidecar->name);
    bool wrong_case;
    sct_file *asset = sct_workspace_find(checker->workspace, sidecar->parent, name, &wrong_case);
    if (asset && (wrong_case || !asset->is_folder || holds_a_file(checker->workspace, asset))) return;
    const char *mark = sct_project_rules_of(project->engine)->folder_mark;
    const sct_doc *doc = sct_workspace_doc(checker->workspace, sidecar, NULL);
    bool of_folder = asset || (mark && (sct_str_has(doc->text, mark) || sct_path_extension(name).len == 0));
    sct_problem problem = { SCT_RULE_ORPHANED_SIDECAR,
                            of_folder && !checker->is_staged ? SCT_INFO : SCT_WARNING, SCT_NONE,
                            .subject = SCT_STR("orphan") };
    problem.hint =
        of_folder ? "delete it, or commit a file in the folder" : "delete it, or restore the asset";
    sct_checker_problem(checker, project, sidecar, problem,
                        of_folder ? "its folder, %.*s, has no files, so no other clone has that folder"
                                  : "its asset, %.*s, is not there",
                        SCT_FMT(name));
}

static void report_no_sidecar(sct_checker *checker, sct_project *project, sct_file *file,
                              sct_sidecar sidecar) {
    sct_str name = sct_str_format(checker->arena, "%.*s%s", SCT_FMT(file->name), sidecar.suffix);
    sct_problem problem = { SCT_RULE_MISSING_SIDECAR, sidecar.severity, SCT_NONE,
                            .subject = SCT_STR("sidecar"),
                            .hint =
                                "commit the one that the editor made; if it is lost, run `scenetool fix`" };
    if (!sidecar.always_has_id && !checker->is_staged &&
        sct_project_referrers(project, (sct_strs){ &file->name, 1, 1 }).count == 0)
        problem.severity = SCT_INFO; /* such as a picture for the README */
    bool wrong_case;
    const sct_file *other = sct_workspace_find(checker->workspace, file->parent, name, &wrong_case);
    const char *path = sct_str_format(checker->arena, "%s%s", file->path.ptr, sidecar.suffix).ptr;
    if (other) {
        problem.rule = SCT_RULE_PATH_CASE;
        problem.hint = "rename one of the two: only Windows and macOS ignore case";
        sct_checker_problem(checker, project, file, problem,
                            "its ID is in %s, whose name differs in letter case", other->name.ptr);
    } else if (checker->is_staged && sct_os_stat(path).kind == SCT_REGULAR) {
        problem.hint = "stage it too";
        sct_checker_problem(checker, project, file, problem,
                            "%s, which holds its ID, is on the disk but not staged", name.ptr);
    } else {
        sct_checker_problem(checker, project, file, problem,
                            "it has no %s, so each clone will give it a different ID", name.ptr);
    }
}

static void check_file(sct_checker *checker, sct_project *project, sct_file *file) {
    if (sct_project_is_sidecar(project, file)) check_sidecar(checker, project, file);
    sct_sidecar sidecar = sct_project_sidecar(project, file);
    if (!sidecar.suffix || sidecar.optional || sct_project_asset_of(project, file)) return;
    if (!sidecar.file) {
        if (!file->is_folder || holds_a_file(checker->workspace, file))
            report_no_sidecar(checker, project, file, sidecar);
        return;
    }
    const sct_doc *doc = sct_workspace_doc(checker->workspace, sidecar.file, NULL);
    if (doc->engine && (doc->error.text || !sidecar.always_has_id)) return;
    sct_problem problem = { SCT_RULE_MISSING_ID, sidecar.severity, SCT_NONE, doc->asset_id_span.start,
                            .hint = "run `scenetool fix`" };
    sct_checker_problem(checker, project, sidecar.file, problem, "it holds no ID that the engine reads");
}

static bool is_asset(const sct_project *project, const sct_file *file) {
    return sct_asset_rules_of(project->engine)->is_asset(project, sct_project_path(project, file));
}

/* As with declared IDs, the one that is not reported is for choice one that nobody asked about. */
static void check_embedded_id(sct_checker *checker, sct_project *project, sct_file *file) {
    sct_str id = sct_project_embedded_id(project, file);
    if (id.len == 0 || !is_asset(project, file)) return;
    const sct_file *owner = sct_project_target_by_id(project, id).file;
    sct_files others = sct_project_files_embedding(project, id);
    SCT_EACH (sct_file *const, other, others)
        if (!owner && is_asset(project, *other) &&
            (sct_str_compare((*other)->path, file->path) < 0 ||
             !sct_selection_covers(&checker->selection, *other)))
            owner = *other;
    if (!owner) return;
    sct_problem problem = { SCT_RULE_DUPLICATE_ASSET_ID, SCT_ERROR, SCT_NONE, .subject = id,
                            .hint = "delete the copy, or make it again in the editor" };
    sct_checker_problem(checker, project, file, problem, "%.*s has the %s %.*s, which is also that of %.*s",
                        SCT_FMT(sct_project_path(project, file)),
                        sct_project_rules_of(project->engine)->embedded_id_noun, SCT_FMT(id),
                        SCT_FMT(sct_project_path(project, owner)));
}

void sct_check_asset_ids(sct_checker *checker, sct_project *project) {
    if (!sct_engine_has_any(project->engine, SCT_FILE_SIDECAR) || project->root_kind == SCT_ROOT_LONE) return;
    sct_project_index(project);
    SCT_EACH (const sct_asset, asset, project->assets) check_asset(checker, project, asset);
    sct_files files = sct_project_files(project);
    SCT_EACH (sct_file *const, file, files) {
        if (!sct_selection_covers(&checker->selection, *file)) continue;
        check_file(checker, project, *file);
        check_embedded_id(checker, project, *file);
    }
}

/* IDs that other things rely on, and that are not what they were in the base. */

enum { MOST_NAMED = 5 };

/* Files that still hold the old ID are broken by the change. With none, only what lies outside can be. */
static void report(sct_checker *checker, sct_project *project, sct_file *file, sct_problem problem,
                   sct_str change, sct_files referrers) {
    sct_buf who = { .arena = checker->arena };
    for (size_t i = 0; i < referrers.count && i < MOST_NAMED; i++)
        sct_buf_format(&who, "%s%s", i ? ", " : "; the old one is still in ",
                       sct_workspace_show(checker->arena, checker->workspace, referrers.items[i]));
    if (referrers.count > MOST_NAMED) sct_buf_format(&who, " and %zu more", referrers.count - MOST_NAMED);
    problem.severity = referrers.count ? SCT_ERROR : SCT_WARNING;
    problem.hint = referrers.count ? "`scenetool fix` with the same --base restores it"
                                   : "what was saved or linked with the old one no longer finds it";
    sct_checker_problem(checker, project, file, problem, "%s%s", change.ptr, sct_buf_str(&who).ptr);
}

static void check_assets(sct_checker *checker, sct_project *project, sct_project *base) {
    SCT_EACH (const sct_asset, asset, project->assets) {
        if (!asset->file || !(sct_selection_covers(&checker->selection, asset->id_file) ||
                              sct_selection_covers(&checker->selection, asset->file)))
            continue;
        const sct_file *before = sct_workspace_at(base->workspace, asset->file->path);
        const sct_asset *old = before ? sct_project_asset_of(base, before) : NULL;
        if (!old || !old->id.len || sct_project_asset(project, old->id)) continue;
        sct_str id = old->id;
        report(
            checker, project, asset->id_file,
            (sct_problem){ SCT_RULE_CHANGED_ID, .object = SCT_NONE, .offset = asset->offset, .subject = id },
            sct_str_format(checker->arena, "the ID of %.*s changed from %.*s to %.*s", SCT_FMT(asset->path),
                           SCT_FMT(id), SCT_FMT(asset->id)),
            sct_project_referrers(project, (sct_strs){ &id, 1, 1 }));
    }
}

void sct_check_changed_ids(sct_checker *checker, sct_project *project, const sct_save_ids *ids) {
    sct_project *base = sct_project_version(project, checker->base);
    if (!base) return;
    sct_project_index(project);
    check_assets(checker, project, base);
    sct_save_ids before = sct_save_ids_read(base, ids->fields);
    const sct_str *lost = sct_save_ids_lost(checker->arena, ids, &before);
    for (size_t i = 0; i < ids->all.count; i++) {
        const sct_save_id *id = &ids->all.items[i];
        if (!lost[i].len || !sct_selection_covers(&checker->selection, id->author->file)) continue;
        report(checker, project, id->author->file,
               sct_save_id_problem(checker->arena, id, SCT_RULE_CHANGED_ID, SCT_WARNING),
               sct_str_format(checker->arena, "%s: its stable ID changed: %s was %.*s, and is %.*s",
                              sct_entity_path(checker->arena, id->component->entity).ptr,
                              id->field->field.ptr, SCT_FMT(lost[i]),
                              SCT_FMT(id->value.len ? id->value : SCT_STR("not set"))),
               sct_save_id_referrers(project, id->field, lost[i]));
    }
}
