/* Git, run as a program with no shell. Only the thread that opened a repository may use it.
 *
 * A git command that fails is never taken for the answer "no". As with ferror, the first failure is kept, and
 * a job calls sct_git_status before it writes or reports anything. */
#ifndef SCT_GIT_GIT_H
#define SCT_GIT_GIT_H

#include "base/map.h"
#include "workspace/workspace.h"

typedef struct sct_git {
    sct_arena *arena;
    sct_str top;            /* the work tree's absolute path; every command runs there */
    sct_strs environment;   /* of every command */
    sct_os_process *reader; /* `cat-file --batch`, once it is needed */
    sct_str lfs_folder;     /* found on first use */
    sct_status status;      /* of the first failure */
    sct_error error;
} sct_git;

#define SCT_GIT_SUBMODULE_MODE "160000"

/* A list of arguments, without `git` itself. */
#define SCT_GIT_ARGS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* The options that make a command list changes for sct_git_take_change, whatever the user's configuration. */
#define SCT_GIT_RAW "--raw", "-z", "--no-abbrev", "--no-color", "--no-relative", "-l1000"
#define SCT_GIT_LOG "log", SCT_GIT_RAW, "--root", "--no-show-signature", "--encoding=UTF-8"

/* Lists the files that are tracked or could be added. */
#define SCT_GIT_ALL_FILES "ls-files", "-z", "--cached", "--others", "--exclude-standard"

/* The repository that contains this absolute path, or NULL. It starts no process. */
sct_git *sct_git_find(sct_arena *arena, sct_str path);

/* The repository around a folder, or with NULL the working directory. Fails if there is none. */
sct_status sct_git_open(sct_git **out, sct_arena *arena, const char *folder, sct_error *err);

/* The same, but the folder may also be a bare repository, which then stands in for the work tree. */
sct_status sct_git_open_any(sct_git **out, sct_arena *arena, const char *folder, sct_error *err);

/* A variable of git's environment, with a NULL ptr for one that is not set. */
sct_str sct_git_variable(const sct_git *git, const char *name);
void sct_git_set_variable(sct_git *git, const char *name, sct_str value);

/* Runs a command to its end. `out` may be NULL. Any exit status but 0 is SCT_ERR_IO, with git's message. */
sct_status sct_git_run(sct_str *out, sct_git *git, const char *const *args, sct_str input, sct_error *err);

/* A command's output without its last line ending; a NULL ptr if the command fails. */
sct_str sct_git_ask(sct_git *git, const char *const *args);

/* The same, for a command such as `config --get`, whose exit status 1 means that there is no such thing. */
sct_str sct_git_look_up(sct_git *git, const char *const *args);

/* The value of a configuration key; a NULL ptr if it is not set. */
sct_str sct_git_config(sct_git *git, const char *key);

/* Fails if any query or read has failed. `git` may be NULL. */
sct_status sct_git_status(const sct_git *git, sct_error *err);

/* The ID of the commit that is checked out; nothing on a branch that has none yet. */
sct_str sct_git_head(sct_git *git);

/* The absolute path of one of git's own files, such as `hooks` or `MERGE_HEAD`. */
sct_str sct_git_own_path(sct_git *git, const char *name);

/* The absolute path of the `.git` folder that all work trees share. */
sct_str sct_git_common_folder(sct_git *git);

/* The object ID of a revision that a user gave, where `A...B` is their merge base; or SCT_ERR_NOT_FOUND. */
sct_status sct_git_find_revision(sct_str *out, sct_git *git, const char *revision, sct_error *err);

/* A blob that the repository must have, with a terminator. For an LFS pointer it gives the content if that
 * has been fetched. */
sct_status sct_git_read(sct_str *out, sct_arena *arena, sct_git *git, sct_str object, sct_error *err);

/* The same, but an LFS pointer stays one. */
sct_status sct_git_read_blob(sct_str *out, sct_arena *arena, sct_git *git, sct_str object, sct_error *err);

/* The content of an LFS pointer, if it has been fetched; or else `text` itself. It never downloads. */
sct_str sct_git_follow_pointer(sct_arena *arena, sct_git *git, sct_str text);

/* From an absolute path to git's, which is relative to the top of the work tree; and back. */
sct_str sct_git_path(const sct_git *git, sct_str path);
sct_str sct_git_absolute(const sct_git *git, sct_str path);

/* The files of a revision, or with NULL those of the index, as if they lay in the work tree. */
sct_status sct_git_store(const sct_store **out, sct_git *git, const char *revision, sct_error *err);

/* The same for a revision that may never be looked at: git is not run before that. */
const sct_store *sct_git_lazy_store(sct_git *git, const char *revision);

/* If the working folder of a new workspace on the disk is in a sparse checkout, adds what that leaves out. */
sct_status sct_git_add_sparse_files(sct_workspace *workspace, sct_error *err);

/* Paths are git's. The old one is empty for a file that was added, and the new one for one that was deleted.
 * An object is empty where there is no file, and for a file of the work tree that differs from the index. */
typedef struct sct_git_change {
    sct_str old_path, old_mode, old_object, path, object;
    sct_str old_commit; /* of a submodule */
} sct_git_change;
typedef SCT_VEC(sct_git_change) sct_git_changes;

/* Takes the change that a listing starts with, if it starts with one. */
bool sct_git_take_change(sct_git_change *out, sct_str *listing);

/* The store as it was before these changes. This costs far less than listing a revision. */
const sct_store *sct_git_store_before(const sct_store *store, sct_git_changes changes);

/* An earlier store, with the files that its submodules had, if those commits are available and the disk has
 * the submodules' present state. If `index` is not NULL, only the submodules that it has changed are
 * added. */
const sct_store *sct_git_store_with_submodules(const sct_store *store, const sct_store *index);

/* The index with some files as the disk has them, and some left out. Paths are git's. */
const sct_store *sct_git_store_with(const sct_store *index, sct_strs from_disk, sct_strs left_out);

/* The mode and the object ID of a file in such a store; or nothing. */
sct_str sct_git_store_mode(const sct_store *store, sct_str path);
sct_str sct_git_store_object(const sct_store *store, sct_str path);

/* For each of git's paths under a folder, the number of the commit that added its file, counted from the
 * oldest. A file that was moved unchanged keeps its number. It reads the whole history. */
sct_map sct_git_commit_order(sct_git *git, sct_str folder);

typedef struct sct_git_deleted {
    sct_map by_path;
    sct_git_changes changes;
} sct_git_deleted;

/* For each path that was ever deleted, its last deletion. It reads the whole history. */
sct_git_deleted sct_git_deleted_files(sct_git *git, sct_str folder);

/* A merge driver on a path in Git LFS is given pointers. If all their content is available, this replaces
 * them by it and returns the repository around `folder`. Else it changes nothing, and returns NULL. */
sct_git *sct_lfs_unwrap(sct_arena *arena, const char *folder, const char *path, sct_str *texts, size_t count);

/* Stores a text in LFS, and replaces it by its pointer. */
sct_status sct_lfs_wrap(sct_str *text, sct_git *git, sct_error *err);

/* The name of our merge driver and mergetool in version control's configuration. */
#define SCT_DRIVER "scenetool"

/* The lines that `init` puts around its own block in a file that others edit too. */
#define SCT_OUR_BLOCK_START "# >>> scenetool: `scenetool init --undo` takes this out"
#define SCT_OUR_BLOCK_END "# <<< scenetool"

/* The value of one attribute for a path: `unspecified`, `set`, `unset`, or its text. */
sct_str sct_git_attribute(sct_git *git, const char *path, const char *attribute);

/* The team's merge attribute for one of git's paths, if our lines in `info/attributes` hide a rule that
 * `init` would not have overridden; else nothing. */
sct_str sct_hidden_merge_attribute(sct_git *git, const char *path);

/* `text` with our block replaced by `block`, which may be empty. A new block goes at the end, or after a `#!`
 * line. Removing it again restores the original bytes. */
sct_str sct_with_block(sct_arena *arena, sct_str text, sct_str block);

/* The same, with the block moved to the start. */
sct_str sct_with_first_block(sct_arena *arena, sct_str text, sct_str block);

/* Our block in `text`, or nothing. */
sct_str sct_block_of(sct_str text);

#endif
