/* A merge driver on a path in Git LFS is given pointers, and must give one back. */
#ifndef SCT_VCS_LFS_H
#define SCT_VCS_LFS_H

#include "vcs/git.h"

/* If the texts are pointers whose content can all be had, replaces them by it and returns their repository,
 * which is the one around the working directory. Else it changes nothing, and returns NULL. */
sct_git *sct_lfs_unwrap(sct_arena *arena, const char *path, sct_str *texts, size_t count);

/* Stores a text in LFS, and replaces it by its pointer. */
sct_status sct_lfs_wrap(sct_str *text, sct_git *git, sct_error *err);

#endif
