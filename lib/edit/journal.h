/* Changing files as one step that can be undone. scenetool-history(5) has the format. */
#ifndef SCT_EDIT_JOURNAL_H
#define SCT_EDIT_JOURNAL_H

#include "base/transaction.h"

/* As sct_transaction_commit and sct_transaction_move. With nothing to change, they write nothing at all. */
sct_status sct_journal_commit(sct_arena *arena, const char *name, sct_strs roots, sct_file_changes changes,
                              sct_error *err);
sct_status sct_journal_move(sct_arena *arena, const char *name, sct_str root, sct_file_changes changes,
                            sct_file_moves moves, sct_error *err);

#endif
