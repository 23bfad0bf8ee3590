/* `set` on a scene, planned while it is surveyed. */
#ifndef SCT_ENTITY_SWEEP_H
#define SCT_ENTITY_SWEEP_H

#include "entity/sheet.h"
#include "scene/rider.h"

/* A rider for the document that is shown as `path`. All that it is given must outlive it. */
sct_rider *sct_sweep_new(sct_arena *arena, const char *path, const sct_sieve *sieve, const sct_order *orders,
                         size_t order_count);

/* Selects from the outline of that document, and plans the orders as one step. It returns false if that takes
 * a whole sheet. */
bool sct_sweep_finish(sct_records *selected, sct_sheet *outline);

#endif
