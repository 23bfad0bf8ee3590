/* Writing files as a step that can be undone. */
#ifndef SCT_CHANGE_UNDO_H
#define SCT_CHANGE_UNDO_H

#include "base/str.h"
#include "base/transaction.h"

/* Commits the transaction, whose paths are relative to `here`, together with its undo step. */
sct_status sct_commit_with_undo(sct_arena *arena, const char *name, const sct_transaction *given,
                                sct_str here, sct_error *err);

#endif
