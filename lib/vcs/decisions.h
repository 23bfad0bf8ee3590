/* Decisions about a file's conflicts, kept between runs of `resolve`. scenetool-files(5) has the format. */
#ifndef SCT_VCS_DECISIONS_H
#define SCT_VCS_DECISIONS_H

#include <scenetool/merge.h>

#include "base/str.h"

typedef SCT_VEC(sct_decision) sct_decisions;

/* `name` tells one file's three stages from any others. A file that is absent or damaged holds no decisions.
 */
sct_decisions sct_decisions_load(sct_arena *arena, sct_str root, uint64_t name);

/* With no decisions, it removes the file. */
sct_status sct_decisions_save(sct_arena *arena, sct_str root, uint64_t name, sct_decisions decisions,
                              sct_error *err);

#endif
