/* The list of a build's inputs, for Make and Ninja. */
#ifndef SCT_PACK_DEPFILE_H
#define SCT_PACK_DEPFILE_H

#include "asset/reach.h"

/* `others` are the inputs that are no members, as they open from the working directory. */
sct_str sct_depfile_text(const sct_reach *reach, const char *output, sct_strs others);

#endif
