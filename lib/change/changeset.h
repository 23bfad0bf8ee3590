/* The changes that one command makes to a project's files. `fix`, `mv`, `set`, `add`, `dup` and `rm` all go
 * through it: each new text is read back and checked in memory, and then all are written as one undo step. */
#ifndef SCT_CHANGE_CHANGESET_H
#define SCT_CHANGE_CHANGESET_H

#include <scenetool/project.h>

#include "base/transaction.h"
#include "project/referrers.h"
#include "text/splice.h"
#include "workspace/store.h"

typedef struct sct_changeset {
    sct_arena *arena;
    sct_workspace *workspace;   /* the files as of the last sct_changeset_apply */
    sct_overlay_store *overlay; /* the files with every change so far */
    sct_transaction transaction;
    struct sct_changeset *batch; /* a project handle's, which takes the commit in place of the disk */

    SCT_VEC(struct sct_planned_edits *) planned;
    sct_map planned_by_path;
    sct_map moved; /* true for a move's source and target, false for the folders above them */
} sct_changeset;

sct_changeset *sct_changeset_new(sct_workspace *workspace);

/* Starts a change set on the disk or, if there is a `handle`, on top of that handle's uncommitted edits. */
sct_status sct_changeset_open(sct_changeset **out, sct_arena *arena, sct_project_handle *handle,
                              const char *folder, const sct_log *log, sct_error *err);

/* Plans edits of an existing file, or a new file at an absolute path. */
sct_edits *sct_changeset_edit(sct_changeset *changes, sct_project *project, sct_file *file);
void sct_changeset_create(sct_changeset *changes, sct_project *project, sct_str path, sct_str text);

/* The same as sct_changeset_edit, for what sct_workspace_peek_doc gave. The edits must not borrow from it. */
sct_edits *sct_changeset_edit_doc(sct_changeset *changes, sct_project *project, sct_file *file, sct_doc *doc);

/* Returns the new object ID for a reference, or an empty string to leave the reference alone. */
typedef sct_str sct_remap(const void *context, sct_file_ref use);

/* Plans edits that update every reference in the project to an object in `asset`. */
void sct_changeset_remap(sct_changeset *changes, sct_project *project, const sct_file *asset,
                         sct_remap *remap, const void *context);

/* Applies the planned edits in memory. If there were any, `workspace` is replaced by a new one. */
sct_status sct_changeset_apply(sct_changeset *changes, sct_error *err);

enum {
    SCT_WRITE_REMOVES = 1,     /* the new text may have fewer objects */
    SCT_WRITE_COPIES = 2,      /* copied objects may repeat the warnings of their originals */
    SCT_WRITE_KEEPS_TREES = 4, /* the caller will need the tree of every object */
    SCT_WRITE_DROPS_BEFORE = 8 /* the old text does not outlive the call */
};

/* Gives the file at an absolute path a new text. `before` is its document, or NULL for a new file. If
 * `before` is valid, this fails unless the new text parses and has no new error. `after` may be NULL. */
sct_status sct_changeset_write(sct_doc **after, sct_changeset *changes, sct_project *project, sct_str path,
                               sct_doc *before, sct_str text, unsigned flags, sct_error *err);

/* Fails if a sparse checkout leaves the file off the disk. `file` may be NULL. */
sct_status sct_changeset_require_present(const sct_changeset *changes, const sct_file *file, sct_error *err);

/* Moves a file or folder to an absolute path. To edit the file too, use its old path. */
void sct_changeset_move(sct_changeset *changes, sct_project *project, const sct_file *file, sct_str to);

static inline bool sct_changeset_has_changed(const sct_changeset *changes, const sct_file *file) {
    return sct_map_has(&changes->overlay->by_path, file->path);
}

/* The number of changed files, and their changes as a unified diff. */
size_t sct_changeset_file_count(const sct_changeset *changes);
sct_str sct_changeset_patch(const sct_changeset *changes);

/* Writes everything or nothing, as one undo step with this name. */
sct_status sct_changeset_commit(sct_changeset *changes, const char *name, sct_error *err);

#endif
