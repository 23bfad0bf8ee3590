/* The version that --base names, as a workspace. */
#ifndef SCT_VCS_BASE_H
#define SCT_VCS_BASE_H

#include "project/workspace.h"

/* `base` is an earlier version of the file `scope`, or a revision of the repository around it. With NULL it
 * is HEAD, and `*out` is NULL if there is none. */
sct_status sct_base_open(sct_workspace **out, sct_workspace *present, const sct_file *scope, const char *base,
                         sct_error *err);

#endif
