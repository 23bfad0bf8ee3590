/* What making a step and taking it back share. */
#ifndef SCT_EDIT_DEED_H
#define SCT_EDIT_DEED_H

#include "edit/ledger.h"

/* Paths are absolute. A change whose `after` has a NULL ptr deletes its file. */
typedef struct sct_deed {
    sct_strs roots;
    sct_file_changes changes;
    sct_file_moves moves;
} sct_deed;

/* Adds to `step` the actions that would take the deed back. */
void sct_deed_add_opposite(sct_ledger_step *step, const sct_ledger *ledger, const sct_deed *d);

/* Does it, and stores the ledgers, in one transaction. */
sct_status sct_deed_perform(sct_arena *arena, const sct_deed *d, sct_file_changes ledgers, sct_error *err);

#endif
