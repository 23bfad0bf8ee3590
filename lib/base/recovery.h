/* The journal of a transaction, and what the next process does with one that was left. */
#ifndef SCT_BASE_RECOVERY_H
#define SCT_BASE_RECOVERY_H

#include "base/transaction.h"

#define SCT_JOURNAL_PLANNED SCT_STATE_FOLDER "/planned"
#define SCT_JOURNAL_PENDING SCT_STATE_FOLDER "/pending"
#define SCT_JOURNAL_HEADER "scenetool pending 1\n"
#define SCT_JOURNAL_MOVES_HEADER "scenetool pending 2\n"
#define SCT_JOURNAL_MOVE "move"

/* Names a file's content in the journal. */
sct_str sct_content_mark(sct_arena *arena, sct_str content);

/* sct_transaction_recover, for a caller that holds the lock of `root`, which is a real path. */
sct_status sct_recover_locked(sct_arena *arena, sct_str root, const sct_log *log, sct_error *err);

#endif
