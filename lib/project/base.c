#include "base/file.h"
#include "base/path.h"
#include "engine/project.h"
#include "git/git.h"
#include "project/project.h"
#include "project/revisions.h"
#include "workspace/store.h"

static sct_status patch_with_file(const sct_store **out, sct_workspace *present, const sct_file *scope,
                                  const char *base, sct_error *err) {
    sct_overlay_store *overlay = sct_overlay_store_new(present->arena, present->store);
    sct_overlay_file file = { .path = scope->path };
    if (scope->is_folder)
        return sct_fail(err, SCT_ERR_ARGUMENT, base,
                        "a file can be the base of one file only; name that one");
    SCT_TRY(sct_file_read(&file.text, present->arena, sct_base_path(present, base), err));
    sct_overlay_store_set(overlay, file);
    *out = &overlay->store;
    return SCT_OK;
}

const char *sct_base_path(const sct_workspace *workspace, const char *base) {
    const char *path = sct_path_in(workspace->arena, workspace->working_folder.ptr, base);
    sct_file_kind kind = path ? sct_os_stat(path).kind : SCT_ABSENT;
    return kind == SCT_REGULAR || kind == SCT_SPECIAL ? path : NULL;
}

sct_status sct_base_open(sct_workspace **out, sct_workspace *present, const sct_file *scope, sct_git *git,
                         const char *base, sct_error *err) {
    const sct_store *store = NULL;
    if (sct_base_path(present, base))
        SCT_TRY(patch_with_file(&store, present, scope, base, err));
    else if (git)
        SCT_TRY(sct_git_store(&store, git, base, err));
    else
        return sct_fail(err, SCT_ERR_NOT_FOUND, base,
                        "no such file, and no git repository in which it could be a revision");
    if (!sct_base_path(present, base)) store = sct_git_store_with_submodules(store, NULL);
    *out = sct_workspace_version(present, store);
    return SCT_OK;
}

sct_file *sct_base_file(sct_workspace *base, sct_workspace *present, sct_str path) {
    sct_file *old = sct_workspace_at(base, path), *file = old ? NULL : sct_workspace_at(present, path);
    sct_project *project = sct_project_around(present, file, NULL);
    if (!project) return old;
    bool is_sidecar = sct_project_is_sidecar(project, file);
    if (is_sidecar) file = sct_workspace_at(present, sct_path_stem(path));
    const sct_asset *asset = file ? sct_project_asset_of(project, file) : NULL;
    sct_project *before = asset ? sct_project_version(project, base) : NULL;
    for (const sct_asset *was = before ? sct_project_asset(before, asset->id) : NULL; was;
         was = was->next_duplicate == SCT_NONE ? NULL : &before->assets.items[was->next_duplicate])
        if (was->file && !sct_workspace_at(present, was->file->path))
            return is_sidecar ? was->id_file : was->file;
    return NULL;
}

static size_t count_shared_paths(sct_project *old, const sct_project *project) {
    sct_files files = sct_project_files(old);
    size_t count = 0;
    SCT_EACH (sct_file *const, file, files)
        count +=
            sct_workspace_find(project->workspace, project->root, sct_project_path(old, *file), NULL) != NULL;
    return count;
}

sct_project *sct_base_project(sct_workspace *base, const sct_project *project, const sct_git *git) {
    sct_project *best = sct_project_version(project, base);
    if (!git || !project->project_file || (best && best->project_file)) return best;
    sct_workspace_walk(&(sct_files){ 0 }, base, sct_workspace_at(base, git->top)); /* it finds the projects */
    for (size_t i = 0, most = 0; i < base->projects.count; i++) {
        sct_project *old = base->projects.items[i];
        bool is_gone = old->engine == project->engine && old->project_file &&
                       !sct_workspace_at(project->workspace, old->project_file->path);
        size_t shared = is_gone ? count_shared_paths(old, project) : 0;
        if (shared > most) best = old, most = shared;
    }
    return best;
}

/* A partial clone would download each old file by itself. */
static sct_git_changes deleted_in_history(const sct_project *project, sct_git *git) {
    bool is_partial =
        sct_git_look_up(git, SCT_GIT_ARGS("config", "--get-regexp", "^remote\\..*\\.promisor$")).len;
    return is_partial ? (sct_git_changes){ 0 } : sct_git_deleted_files(git, project->root->path).changes;
}

static void add_deleted(sct_deleted_assets *out, const sct_project *project, sct_git *git,
                        const sct_git_change *change) {
    sct_str path = sct_git_absolute(git, change->old_path), text;
    if (!sct_engine_has_type(project->engine, path, SCT_FILE_SIDECAR) ||
        !sct_path_within(path, project->root->path))
        return;
    sct_arena *scratch = sct_arena_child(git->arena);
    if (sct_git_read(&text, scratch, git, change->old_object, NULL) == SCT_OK) {
        sct_str id = sct_project_rules_of(project->engine)->read_id(scratch, text).id;
        if (id.len && sct_map_add(&out->by_id, sct_str_copy(git->arena, id), out->paths.count))
            SCT_PUSH(git->arena, out->paths,
                     sct_path_relative(git->arena, project->root->path, sct_path_stem(path)));
    }
    sct_arena_free(scratch);
}

sct_deleted_assets sct_find_deleted_assets(const sct_project *project) {
    sct_deleted_assets found = { .by_id.arena = project->workspace->arena };
    sct_git *git = sct_git_find(found.by_id.arena, project->root->path);
    if (!git || !sct_git_head(git).len) return found;
    sct_str uncommitted = sct_git_ask(
        git, SCT_GIT_ARGS("diff-index", SCT_GIT_RAW, "--no-renames", "--diff-filter=D", "HEAD", "--"));
    for (sct_git_change change; sct_git_take_change(&change, &uncommitted);)
        add_deleted(&found, project, git, &change);
    sct_git_changes deleted = deleted_in_history(project, git);
    SCT_EACH (const sct_git_change, change, deleted) add_deleted(&found, project, git, change);
    return found;
}

sct_workspaces sct_older_versions(const sct_project *project, sct_git *git) {
    sct_workspaces versions = { 0 };
    const sct_store *store;
    if (!sct_git_head(git).len) return versions;
    sct_str parents = sct_git_ask(git, SCT_GIT_ARGS("rev-parse", "HEAD^@"));
    for (bool is_merge = sct_str_has(parents, "\n"); is_merge && parents.len;)
        if (sct_git_store(&store, git, sct_str_copy(git->arena, sct_str_cut(&parents, '\n')).ptr, NULL) ==
            SCT_OK)
            SCT_PUSH(git->arena, versions, sct_workspace_version(project->workspace, store));
    sct_git_changes deleted = deleted_in_history(project, git);
    SCT_EACH (sct_git_change, change, deleted) change->path = change->old_path; /* it may be back since */
    if (sct_git_store(&store, git, "HEAD", NULL) == SCT_OK)
        SCT_PUSH(git->arena, versions,
                 sct_workspace_version(project->workspace, sct_git_store_before(store, deleted)));
    return versions;
}

/* Git lists another repository as one entry, with a slash after it. */
sct_workspace *sct_unstaged_version(sct_workspace *index, sct_git *git, bool with_edits) {
    sct_strs paths = { 0 };
    sct_str listing = sct_git_ask(git, SCT_GIT_ARGS("ls-files", "-z", "--others", "--exclude-standard",
                                                    with_edits ? "--modified" : NULL));
    while (listing.len) {
        sct_str path = sct_str_cut(&listing, '\0');
        SCT_PUSH(git->arena, paths, sct_str_head(path, path.len - sct_str_ends(path, "/")));
    }
    return paths.count
               ? sct_workspace_version(index, sct_git_store_with(index->store, paths, (sct_strs){ 0 }))
               : NULL;
}
