/* Getting the versions of a file ready to be compared. */
#ifndef SCT_MERGE_VERSIONS_H
#define SCT_MERGE_VERSIONS_H

#include <scenetool/diff.h>

#include "merge/rules.h"

/* The bytes of an input, with a terminator. */
sct_status sct_input_read(sct_str *out, sct_arena *arena, sct_input input, sct_error *err);

/* Opens `count` versions, all with the line ends of ours, and lets their format align them. An empty text is
 * a version with no objects. `path` is the file's own. It returns the first version that cannot be read, or
 * is of another engine, with its fault; or NULL. */
const sct_doc *sct_versions_open(sct_versions *out, sct_arena *arena, const char *path, const sct_str *texts,
                                 size_t count);

/* The first version that has a fault, or NULL. */
const sct_doc *sct_versions_faulty(const sct_versions *versions);

#endif
