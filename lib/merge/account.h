/* The account of a merge: what came from which side. */
#ifndef SCT_MERGE_ACCOUNT_H
#define SCT_MERGE_ACCOUNT_H

#include <scenetool/merge.h>

#include "merge/rules.h"

/* How the result differs from the base, each change with its origin; NULL if the texts are no engine's. It is
 * worked out by comparing the files, apart from the merge itself. */
sct_changes *sct_account_for(sct_arena *arena, const sct_merge_opts *opts, const sct_str texts[SCT_SIDES],
                             sct_str result);

#endif
