/* What a scene names may be someone else's doing, so what is published of it stays within its project. */
#ifndef SCT_PROJECT_FENCE_H
#define SCT_PROJECT_FENCE_H

#include "project/workspace.h"

/* Whether a path leads through a folder of version control, or through our own. */
bool sct_is_version_control(sct_str path);

/* Whether a file lies outside `root` or in such a folder, by its path or through a link. */
bool sct_file_escapes(sct_arena *arena, const sct_file *root, const sct_file *file);

#endif
