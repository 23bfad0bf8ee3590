/* Earlier versions of the files, as workspaces. */
#ifndef SCT_PROJECT_REVISIONS_H
#define SCT_PROJECT_REVISIONS_H

#include "git/git.h"
#include "workspace/workspace.h"

typedef SCT_VEC(sct_workspace *) sct_workspaces;

/* The path that opens what --base gives, if that is a file; NULL if it is a revision, or NULL itself. */
const char *sct_base_path(const sct_workspace *workspace, const char *base);

/* `base` is an earlier version of the file `scope`, or a revision of `git`, which may be NULL. */
sct_status sct_base_open(sct_workspace **out, sct_workspace *present, const sct_file *scope, sct_git *git,
                         const char *base, sct_error *err);

/* What a file of `present` was in `base`: the one at its path, or else the asset with its ID, or that asset's
 * sidecar, if it has moved since. NULL if the file is new. */
sct_file *sct_base_file(sct_workspace *base, sct_workspace *present, sct_str path);

/* What a project was in `base`, also if it has moved to another folder of `git` since; or NULL. `git` may be
 * NULL. */
sct_project *sct_base_project(sct_workspace *base, const sct_project *project, const sct_git *git);

/* What else the history has had of a project: both sides of a merge that is checked out, and HEAD with every
 * file that was ever deleted. It reads the whole history. */
sct_workspaces sct_older_versions(const sct_project *project, sct_git *git);

typedef struct sct_deleted_assets {
    sct_map by_id;
    sct_strs paths; /* from the root: the last that each had */
} sct_deleted_assets;

/* The assets whose sidecars were deleted, in the history of the project's repository or since its last
 * commit. They may be back by now. There are none if git cannot tell. */
sct_deleted_assets sct_find_deleted_assets(const sct_project *project);

/* The index with the new files that could be staged, and `with_edits` the changed ones, as the disk has them;
 * NULL if there are none. */
sct_workspace *sct_unstaged_version(sct_workspace *index, sct_git *git, bool with_edits);

/* The commit that is about to be made: the index, its parents, and what differs between them. */

typedef struct sct_parent {
    sct_str commit;
    sct_workspace *workspace;
    sct_git_changes changes; /* from it to the index */
    sct_map renamed;         /* from a path in the index to its change */
} sct_parent;

typedef struct sct_staged {
    sct_git *git;
    sct_workspace *workspace; /* of the index */
    sct_str folder;           /* git's own, for this work tree */
    SCT_VEC(sct_parent)
    parents;          /* HEAD, if there is one, and then what is being merged, squashed or picked */
    sct_strs changed; /* absolute paths that differ from HEAD's, deleted ones too, each once */
} sct_staged;

/* `paths` narrow what counts as changed; with none, it is all under `folder`, which is as for
 * sct_workspace_open_in. */
sct_status sct_staged_open(sct_staged **out, sct_arena *arena, const char *const *paths, size_t count,
                           const char *folder, const sct_log *log, sct_error *err);

/* The same for the files that the pre-commit framework lists. If it was given a range of commits, they take
 * the place of the one that is about to be made. `*out` is NULL if it lists files that are not part of
 * either. */
sct_status sct_staged_open_listed(sct_staged **out, sct_arena *arena, const char *const *paths, size_t count,
                                  const char *folder, const sct_log *log, sct_error *err);

/* Fails if the commit would hold a temp file, or may hold half of a change that was interrupted. It first
 * clears those away, so that the files can be staged again. */
sct_status sct_staged_check_whole(const sct_staged *staged, sct_error *err);

/* The file that a parent has at an absolute path of the index, or had before it was renamed; or NULL. */
sct_file *sct_parent_file(const sct_staged *staged, const sct_parent *parent, sct_str path);

/* The changed files that the index has, the folders above them, and the sidecars or assets of all these. */
sct_files sct_staged_files(const sct_staged *staged);

/* The pre-commit framework, which runs hooks in its own way. */

/* The files, by git's paths, whose unstaged changes it has taken out of the work tree while its hooks run. It
 * loses those changes if a hook stages others in the same lines. */
sct_strs sct_pre_commit_stashed(sct_git *git);

/* The commit that `--from-ref` and `--to-ref`, or a push, start from; else nothing. */
sct_str sct_pre_commit_base(sct_git *git);

#endif
