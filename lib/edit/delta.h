/* What turns one text into another. scenetool-history(5) has the format. */
#ifndef SCT_EDIT_DELTA_H
#define SCT_EDIT_DELTA_H

#include "base/str.h"

sct_str sct_delta_make(sct_arena *arena, sct_str from, sct_str to);

/* It returns false if the delta is damaged, or plainly not one of `from`. */
bool sct_delta_apply(sct_str *out, sct_arena *arena, sct_str from, sct_str delta);

#endif
