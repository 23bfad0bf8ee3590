#include "base/path.h"
#include "check/checker.h"
#include "engine/project.h"
#include "project/embedded.h"
#include "project/graph.h"
#include "project/referrers.h"
#include "text/lines.h"

typedef struct use {
    sct_project *project;
    sct_file *referrer;
    sct_doc *doc;
    const sct_ref *ref;
    sct_target target;
    sct_str wanted; /* the path or ID, as written */
    sct_map *had;   /* what the referrer's earlier versions want; its arena is NULL until they are read */
} use;

static sct_problem problem_at(const use *u, sct_rule rule, sct_severity severity, const char *hint) {
    return (sct_problem){
        rule, severity, u->ref->referrer, sct_ref_offset(u->ref), .hint = hint, .subject = u->wanted
    };
}

static const char *noun(const sct_ref *ref) {
    return ref->flags & SCT_REF_SOURCE ? "prefab" : ref->flags & SCT_REF_SCRIPT ? "script" : "asset";
}

static const char *hint_for_missing(const use *u, sct_str path) {
    sct_str name = sct_path_name(sct_path_forward(u->doc->arena, path));
    sct_files files =
        name.len && u->project->root_kind != SCT_ROOT_LONE ? sct_project_files(u->project) : (sct_files){ 0 };
    for (size_t i = 0; i < files.count; i++)
        if (sct_str_eq_nocase(files.items[i]->name, name))
            return sct_str_format(u->doc->arena, "has it moved to %.*s?",
                                  SCT_FMT(sct_project_path(u->project, files.items[i])))
                .ptr;
    return "restore the file, or point the reference at another";
}

static void report_missing(const use *u) {
    sct_doc *doc = u->doc;
    bool breaks = u->ref->flags & SCT_REF_NEEDED && u->project->root_kind != SCT_ROOT_LONE;
    sct_problem problem =
        problem_at(u, SCT_RULE_MISSING_ASSET, breaks ? SCT_ERROR : SCT_WARNING,
                   hint_for_missing(u, u->target.asset ? u->target.asset->path : u->ref->path));
    if (u->target.asset)
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "%.*s names %.*s, which has an ID but is not there", SCT_FMT(u->ref->field),
                         SCT_FMT(u->target.asset->path));
    else if (u->ref->path.len)
        sct_problems_add(&doc->problems, doc->arena, problem, "%.*s names %.*s, which is not there",
                         SCT_FMT(u->ref->field), SCT_FMT(u->wanted));
    else
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "%.*s names the %s %.*s, and none in the project has that ID",
                         SCT_FMT(u->ref->field), noun(u->ref), SCT_FMT(u->wanted));
}

/* Packages hold scripts, shaders and materials, but seldom the prefabs that a scene places. */
static void report_doubtful(const use *u) {
    sct_severity severity = u->ref->flags & SCT_REF_NEEDED ? SCT_WARNING : SCT_INFO;
    sct_problem problem =
        problem_at(u, SCT_RULE_MISSING_ASSET, severity,
                   "it was deleted, unless it is in a package or a binary file that cannot be read here");
    sct_problems_add(&u->doc->problems, u->doc->arena, problem,
                     "%.*s names the %s %.*s, which is not on this disk", SCT_FMT(u->ref->field),
                     noun(u->ref), SCT_FMT(u->wanted));
}

static sct_str wanted_by(const sct_ref *ref) {
    return ref->path.len ? ref->path : ref->asset.len ? ref->asset : ref->target;
}

static sct_file *referrer_in(const use *u, sct_project *other) {
    sct_file *same = sct_workspace_at(other->workspace, u->referrer->path);
    return same ? same
                : sct_workspace_find(other->workspace, other->root, sct_project_path(u->project, u->referrer),
                                     NULL);
}

/* What the reference leads to in another version. A path counts from its referrer, which may be new. */
static sct_target resolve_in(const use *u, sct_project *other) {
    sct_file *referrer = referrer_in(u, other);
    if (referrer) return sct_project_resolve(other, referrer, u->ref);
    return sct_project_target_by_id(other, u->ref->asset.len ? u->ref->asset : u->ref->target);
}

static void add_package_ids(sct_asset_checker *checker, sct_str path) {
    sct_workspace *workspace = checker->project->workspace;
    if (checker->staged && !sct_path_within(path, checker->git->top))
        workspace = sct_workspace_version(workspace, &sct_disk);
    sct_file *folder = sct_workspace_at(workspace, path);
    sct_files files = { 0 };
    if (folder) sct_workspace_walk(&files, workspace, folder);
    SCT_EACH (sct_file *const, file, files) {
        bool has_asset = sct_project_is_sidecar(checker->project, *file) &&
                         sct_workspace_at(workspace, sct_path_stem((*file)->path));
        sct_str id = has_asset ? sct_workspace_doc(workspace, *file, NULL)->asset_id
                               : sct_read_embedded_id(checker->project->engine, workspace, *file);
        if (id.len) sct_map_add(&checker->package_ids, id, 0);
    }
}

static bool is_in_local_package(sct_asset_checker *checker, const use *u) {
    const sct_project_rules *rules = sct_project_rules_of(u->project->engine);
    if (rules->local_packages && !checker->package_ids.arena) {
        checker->package_ids.arena = u->project->workspace->arena;
        sct_strs paths = rules->local_packages(u->project);
        SCT_EACH (const sct_str, path, paths) add_package_ids(checker, *path);
    }
    return sct_map_has(&checker->package_ids, u->ref->asset);
}

static bool has_package_cache(const sct_project *project) {
    const char *cache = sct_project_rules_of(project->engine)->package_cache;
    sct_arena *arena = project->workspace->arena;
    return cache &&
           sct_os_stat(sct_path_join(arena, project->root->path, sct_str_of(cache)).ptr).kind == SCT_FOLDER;
}

/* The index has no downloaded packages, but the disk can show that an asset has moved into one. */
static bool is_in_downloaded_package(sct_asset_checker *checker, const use *u) {
    sct_workspace *index = u->project->workspace;
    if (!checker->staged || !has_package_cache(u->project)) return false;
    if (!checker->on_disk)
        checker->on_disk = sct_project_version(u->project, sct_workspace_version(index, &sct_disk));
    const sct_file *file = checker->on_disk ? resolve_in(u, checker->on_disk).file : NULL;
    return file && sct_project_is_read_only(checker->on_disk, file);
}

/* The path of the asset that a reference has lost since that version, or nothing. */
static sct_str find_lost_in(sct_asset_checker *checker, const use *u, sct_project *earlier) {
    sct_target was = earlier ? resolve_in(u, earlier) : (sct_target){ 0 };
    if ((!was.file && (!was.asset || u->target.asset)) || is_in_local_package(checker, u) ||
        is_in_downloaded_package(checker, u))
        return SCT_STR("");
    return was.file ? sct_project_path(earlier, was.file) : was.asset->path;
}

static void read_earlier_referrer(const use *u, sct_project *earlier) {
    sct_file *old = referrer_in(u, earlier);
    if (!old) old = sct_base_file(earlier->workspace, u->project->workspace, u->referrer->path);
    if (!old || old->is_folder) return;
    sct_doc *doc = u->doc->engine ? sct_workspace_doc(earlier->workspace, old, NULL)
                                  : sct_source_open(u->doc->arena, earlier, old);
    if (u->doc->engine) (void)sct_doc_index(doc);
    SCT_EACH (const sct_ref, ref, doc->refs) sct_map_add(u->had, wanted_by(ref), 0);
}

/* Only for such a reference is it worth asking git for more than the earlier versions. */
static bool is_new(const sct_asset_checker *checker, const use *u) {
    if (!checker->git || checker->is_parent) return false;
    if (!u->had->arena) {
        u->had->arena = u->doc->arena;
        SCT_EACH (sct_project *const, earlier, checker->earlier)
            if (*earlier) read_earlier_referrer(u, *earlier);
    }
    return !sct_map_has(u->had, u->wanted);
}

/* An asset that was deleted with its users left in place has moved to a package, or is an old error. */
static bool had_users(const sct_asset_checker *checker, const use *u) {
    sct_str name = sct_path_name(u->wanted);
    SCT_EACH (sct_project *const, earlier, checker->earlier)
        if (*earlier && sct_project_referrers(*earlier, (sct_strs){ &name, 1, 1 }).count) return true;
    return false;
}

/* Commits add the scripts of packages all the time, so for those a hook asks git only what is quick. */
static bool is_usual(const use *u) {
    return !u->doc->engine || (u->target.doubtful && !(u->ref->flags & SCT_REF_NEEDED));
}

static sct_str find_lost_in_history(sct_asset_checker *checker, const use *u) {
    if ((checker->staged && is_usual(u)) || !is_new(checker, u)) return SCT_STR("");
    if (!checker->has_older) checker->older = sct_older_versions(u->project, checker->git);
    checker->has_older = true;
    SCT_EACH (sct_workspace *const, older, checker->older) {
        sct_str path = find_lost_in(checker, u, sct_project_version(u->project, *older));
        if (path.len && !had_users(checker, u)) return path;
    }
    return SCT_STR("");
}

/* The file that the commit needs for this reference, and that only the disk has; or NULL. */
static const sct_file *find_unstaged(sct_asset_checker *checker, const use *u) {
    if (!checker->staged || !is_new(checker, u)) return NULL;
    bool with_edits = !is_usual(u);
    sct_workspace *index = u->project->workspace,
                  *version = checker->has_unstaged[with_edits]
                                 ? NULL
                                 : sct_unstaged_version(index, checker->git, with_edits);
    checker->has_unstaged[with_edits] = true;
    if (version) checker->unstaged[with_edits] = sct_project_version(u->project, version);
    sct_project *unstaged = checker->unstaged[with_edits];
    sct_target target = unstaged ? resolve_in(u, unstaged) : (sct_target){ 0 };
    if (!target.file || sct_project_is_read_only(unstaged, target.file)) return NULL;
    return target.asset && sct_workspace_at(index, target.file->path) ? target.asset->id_file : target.file;
}

static void report_unstaged(const use *u, const sct_file *file) {
    sct_problems_add(&u->doc->problems, u->doc->arena,
                     problem_at(u, SCT_RULE_MISSING_ASSET, SCT_ERROR, "stage it too"),
                     "%.*s needs %.*s, which is on the disk but not staged", SCT_FMT(u->ref->field),
                     SCT_FMT(sct_path_relative(u->doc->arena, u->project->root->path, file->path)));
}

/* Assets move into a package by whole folders. */
static bool has_lost_folder(const use *u, sct_str path) {
    sct_str folder = sct_path_folder(path);
    return folder.len && !sct_workspace_find(u->project->workspace, u->project->root, folder, NULL);
}

/* With no packages on the disk, nothing shows what one that the change adds has in it. */
static bool may_be_in_new_package(const sct_asset_checker *checker, const use *u, sct_str path) {
    const sct_project_rules *rules = sct_project_rules_of(u->project->engine);
    if (!rules->has_new_package || !has_lost_folder(u, path) || has_package_cache(u->project)) return false;
    SCT_EACH (sct_project *const, earlier, checker->earlier)
        if (*earlier && rules->has_new_package(u->project, *earlier)) return true;
    return false;
}

static void report_lost(const sct_asset_checker *checker, const use *u, sct_str path) {
    sct_doc *doc = u->doc;
    sct_problem problem =
        problem_at(u, SCT_RULE_MISSING_ASSET, SCT_ERROR, "give it that ID back, or change the reference too");
    if (sct_workspace_find(u->project->workspace, u->project->root, path, NULL)) {
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "%.*s names %.*s by the ID %.*s, which that file no longer has",
                         SCT_FMT(u->ref->field), SCT_FMT(path),
                         SCT_FMT(u->ref->asset.len ? u->ref->asset : u->wanted));
        return;
    }
    problem.hint = hint_for_missing(u, path);
    if (may_be_in_new_package(checker, u, path)) {
        problem.severity = SCT_WARNING;
        problem.hint = "restore it, unless it has moved into the package that this change adds";
    }
    sct_problems_add(&doc->problems, doc->arena, problem, "%.*s names the %s %.*s, which is no longer there",
                     SCT_FMT(u->ref->field), noun(u->ref), SCT_FMT(path));
}

/* A reference that is found by its path still loads, so it is an error only in the very change that takes its
 * ID away: not in a merge, one of whose sides has done that already. */
static bool has_just_lost_id(const sct_asset_checker *checker, const use *u) {
    if (!u->ref->asset.len || sct_project_asset(u->project, u->ref->asset)) return false;
    SCT_EACH (sct_project *const, earlier, checker->earlier)
        if (!*earlier || !sct_project_asset(*earlier, u->ref->asset)) return false;
    return checker->earlier.count > 0;
}

static bool is_lfs_pointer(const use *u) {
    sct_arena *scratch = sct_arena_child(u->doc->arena);
    sct_str head;
    bool pointer =
        !u->target.file->is_folder &&
        sct_workspace_read(&head, scratch, u->project->workspace, u->target.file, 1024, NULL) == SCT_OK &&
        sct_is_lfs_pointer(head);
    sct_arena_free(scratch);
    return pointer;
}

/* The engine goes by the ID if it knows it, and else by the path. An asset with no ID is its sidecar's error.
 */
static void check_agreement(const sct_asset_checker *checker, const use *u) {
    sct_doc *doc = u->doc;
    if (!doc->engine || !u->ref->asset.len || !u->ref->path.len ||
        u->project->root_kind != SCT_ROOT_PROJECT_FILE)
        return;
    sct_target by_path = sct_project_resolve_path(u->project, u->referrer, u->ref);
    sct_str own = sct_project_id_of(u->project, u->target.file),
            actual = sct_project_path(u->project, u->target.file);
    sct_problem problem = problem_at(u, SCT_RULE_ID_MISMATCH, SCT_WARNING, "run `scenetool fix`");
    if (has_just_lost_id(checker, u)) problem.severity = SCT_ERROR;
    if (by_path.file && by_path.file != u->target.file) {
        problem.hint = "correct whichever is not meant";
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "its path names %.*s, but its ID is that of %.*s, which is what loads",
                         SCT_FMT(u->wanted), SCT_FMT(actual));
    } else if (!by_path.file) {
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "%.*s is not there; by its ID, it has moved to %.*s", SCT_FMT(u->wanted),
                         SCT_FMT(actual));
    } else if (own.len && !sct_str_eq(own, u->ref->asset)) {
        problem.offset = u->ref->asset_span.start;
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "no asset has the ID %.*s; that of %.*s is %.*s", SCT_FMT(u->ref->asset),
                         SCT_FMT(actual), SCT_FMT(own));
    } else if (!own.len &&
               (problem.severity == SCT_ERROR || sct_project_sidecar(u->project, u->target.file).optional)) {
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "it knows %.*s by the ID %.*s, which that file has lost", SCT_FMT(actual),
                         SCT_FMT(u->ref->asset));
    } else if (by_path.wrong_case && !u->target.wrong_case) {
        problem.rule = SCT_RULE_PATH_CASE;
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "%.*s is found only by its ID: the file is %.*s", SCT_FMT(u->wanted),
                         SCT_FMT(actual));
    }
}

/* A model loads without a file that it names beside itself. */
static sct_severity wrong_case_severity(const use *u) {
    bool is_optional =
        !u->doc->engine && u->ref->path_start == SCT_START_AT_FOLDER && !(u->ref->flags & SCT_REF_NEEDED);
    return is_optional ? SCT_WARNING : sct_project_rules_of(u->project->engine)->wrong_case;
}

static void check_found(sct_asset_checker *checker, const use *u) {
    sct_doc *doc = u->doc;
    sct_str field = u->ref->field, actual = sct_project_path(u->project, u->target.file);
    if (u->target.wrong_case)
        sct_problems_add(
            &doc->problems, doc->arena,
            problem_at(u, SCT_RULE_PATH_CASE, wrong_case_severity(u),
                       "spell the path as the file is spelled: only Windows and macOS ignore case"),
            "%.*s names %.*s, but the file is %.*s", SCT_FMT(field), SCT_FMT(u->wanted), SCT_FMT(actual));
    if (u->target.absolute)
        sct_problems_add(&doc->problems, doc->arena,
                         problem_at(u, SCT_RULE_ABSOLUTE_PATH, SCT_WARNING, "make the path relative"),
                         "%.*s is an absolute path, which opens on one machine only; here it is %.*s",
                         SCT_FMT(field), SCT_FMT(actual));
    check_agreement(checker, u);
    if (!checker->staged && sct_map_add(&checker->told, u->target.file->path, 0) && !u->target.file->doc &&
        is_lfs_pointer(u))
        sct_problems_add(&doc->problems, doc->arena,
                         problem_at(u, SCT_RULE_LFS_POINTER, SCT_ERROR, "run `git lfs pull`"),
                         "LFS content not fetched: %.*s is only its pointer", SCT_FMT(actual));
}

/* Reports an asset that is known to be the project's own, and says whether it was one. */
static bool report_own(sct_asset_checker *checker, const use *u) {
    bool is_foreign = u->target.outcome == SCT_ELSEWHERE && !u->target.doubtful;
    /* Without its registry, all of a project's assets look like the engine's own. */
    if (u->ref->flags & SCT_REF_UNUSED ||
        (is_foreign && (u->project->registry || sct_engine_has_any(u->project->engine, SCT_FILE_SIDECAR))))
        return false;
    sct_str lost = { 0 };
    SCT_EACH (sct_project *const, earlier, checker->earlier)
        if (!lost.len) lost = find_lost_in(checker, u, *earlier);
    const sct_file *unstaged = lost.len ? NULL : find_unstaged(checker, u);
    if (!lost.len && !unstaged && (u->target.outcome == SCT_MISSING || u->target.doubtful))
        lost = find_lost_in_history(checker, u);
    if (unstaged) report_unstaged(u, unstaged);
    if (lost.len) report_lost(checker, u, lost);
    return unstaged || lost.len;
}

/* Without the packages on the disk, only the history can show that an unknown ID was the project's own. */
static bool report_deleted(sct_asset_checker *checker, const use *u) {
    const sct_project_rules *rules = sct_project_rules_of(u->project->engine);
    if (!u->target.doubtful || u->ref->flags & SCT_REF_UNUSED || !rules->may_be_in_package || checker->staged)
        return false;
    if (!checker->deleted.by_id.arena) checker->deleted = sct_find_deleted_assets(u->project);
    size_t index = sct_map_get(&checker->deleted.by_id, u->ref->asset);
    if (index >= checker->deleted.paths.count) return false;
    sct_str path = checker->deleted.paths.items[index];
    if (rules->may_be_in_package(u->project, path) || is_in_local_package(checker, u)) return false;
    bool may_have_moved = has_lost_folder(u, path),
         breaks = u->ref->flags & SCT_REF_NEEDED && !may_have_moved;
    sct_problem problem =
        problem_at(u, SCT_RULE_MISSING_ASSET, breaks ? SCT_ERROR : SCT_WARNING,
                   may_have_moved ? "restore it from git, unless it has moved into a package"
                                  : "restore it from git, or point the reference at another");
    sct_problems_add(&u->doc->problems, u->doc->arena, problem, "%.*s names the %s %.*s, which was deleted",
                     SCT_FMT(u->ref->field), noun(u->ref), SCT_FMT(path));
    return true;
}

static void check_absent(sct_asset_checker *checker, const use *u) {
    if (report_own(checker, u) || u->ref->flags & SCT_REF_GUESS || report_deleted(checker, u)) return;
    if (u->target.outcome == SCT_MISSING)
        report_missing(u);
    else if (u->target.doubtful &&
             (sct_map_add(&checker->told, u->wanted, 0) || u->ref->flags & SCT_REF_NEEDED))
        report_doubtful(u);
}

void sct_check_asset_refs(sct_asset_checker *checker, sct_file *file, sct_doc *doc) {
    sct_map told_here = { .arena = doc->arena }, had = { 0 };
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (ref->flags & SCT_REF_REDUNDANT || (ref->kind != SCT_REF_ASSET && ref->kind != SCT_REF_NUMBER))
            continue;
        use u = { checker->project, file, doc, ref, .wanted = wanted_by(ref), .had = &had };
        size_t *told = sct_map_at(&told_here, u.wanted),
               weight = ref->flags & SCT_REF_NEEDED ? 2 : !(ref->flags & (SCT_REF_UNUSED | SCT_REF_GUESS));
        if (*told != SCT_NO_INDEX && *told >= weight)
            continue; /* once a file, unless a later use matters more */
        *told = weight;
        u.target = sct_project_resolve(u.project, file, ref);
        if (u.target.outcome == SCT_FOUND && !u.target.is_generated && !(ref->flags & SCT_REF_GUESS))
            check_found(checker, &u);
        else if (u.target.outcome != SCT_FOUND && (ref->kind == SCT_REF_ASSET || ref->object == SCT_NONE))
            check_absent(checker, &u);
    }
}
