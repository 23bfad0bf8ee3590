/* Earlier versions of a file, which tell who had an ID first. */
#ifndef SCT_EDIT_EARLIER_H
#define SCT_EDIT_EARLIER_H

#include "project/workspace.h"
#include "vcs/git.h"

/* Start one with its first three fields; nothing is read until it is asked. */
typedef struct sct_earlier {
    sct_workspace *workspace;
    const sct_file *file;
    const char *base; /* a file, a revision, or NULL for HEAD */

    bool started, has_log;
    sct_git *git;
    sct_strs names; /* of the versions, for sct_git_read */
    SCT_VEC(sct_doc *) versions;
} sct_earlier;

/* Fails unless `base` is NULL, a file that can be read, or a revision of the repository around `scope`. */
sct_status sct_earlier_check_base(sct_workspace *workspace, const sct_file *scope, const char *base,
                                  sct_error *err);

/* The base at age 0, and then the commits that changed the file, newest first; NULL past the oldest. A
 * version is surveyed, or has a fault and no objects. */
sct_doc *sct_earlier_version(sct_earlier *earlier, size_t age);

#endif
