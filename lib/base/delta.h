/* A delta turns one text into another. scenetool-history(5) has its format. */
#ifndef SCT_BASE_DELTA_H
#define SCT_BASE_DELTA_H

#include "base/str.h"

sct_str sct_delta_make(sct_arena *arena, sct_str from, sct_str to);

/* Returns false if the delta is damaged, or cannot have been made from `from`. */
bool sct_delta_apply(sct_str *out, sct_arena *arena, sct_str from, sct_str delta);

#endif
