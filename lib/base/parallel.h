/* Spreading independent tasks over the cores. */
#ifndef SCT_BASE_PARALLEL_H
#define SCT_BASE_PARALLEL_H

#include "base/str.h"

/* `arena` belongs to the thread that runs the task, and lasts as long as the caller's. A task must allocate
 * only from it and its children. */
typedef sct_status sct_task(sct_arena *arena, void *context, size_t index, sct_error *err);

/* Runs tasks 0 to count - 1, on at most `threads` threads (0: one a core). If any fail, it returns the
 * failure of the lowest, whatever the timing; higher ones may or may not have run. */
sct_status sct_parallel_for(sct_arena *arena, size_t count, unsigned threads, sct_task *task, void *context,
                            sct_error *err);

/* As sct_str_concat, for a text so large that clearing its memory is worth sharing. */
sct_str sct_parallel_concat(sct_arena *arena, sct_strs parts);

#endif
