/* A queue of numbered tasks, from which each thread takes the next. */
#include "base/parallel.h"

#include "base/os.h"

#include <stdatomic.h>

typedef struct queue {
    sct_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
} queue;

typedef struct worker {
    queue *queue;
    sct_arena *arena;
    size_t index; /* of the last task that it took */
    sct_status status;
    sct_error err;
} worker;

static sct_status take_tasks(sct_arena *arena, void *context, sct_error *err) {
    worker *w = context;
    while ((w->index = atomic_fetch_add(&w->queue->next, 1)) < w->queue->count)
        SCT_TRY(w->queue->task(arena, w->queue->context, w->index, err));
    return SCT_OK;
}

static void work(void *context) {
    worker *w = context;
    w->status = sct_arena_run(w->arena, take_tasks, w, &w->err);
    if (w->status != SCT_OK) atomic_store(&w->queue->next, w->queue->count);
}

sct_status sct_parallel_for(sct_arena *arena, size_t count, unsigned threads, sct_task *task, void *context,
                            sct_error *err) {
    queue tasks = { .task = task, .context = context, .count = count };
    if (threads == 0 && count > 1) threads = sct_os_core_count();
    if (threads > SCT_OS_MAX_THREADS) threads = SCT_OS_MAX_THREADS;
    if (threads > count) threads = (unsigned)count;
    if (threads <= 1) return take_tasks(arena, &(worker){ .queue = &tasks }, err);

    worker *workers = SCT_NEW_ARRAY(arena, worker, threads);
    void *contexts[SCT_OS_MAX_THREADS];
    for (unsigned i = 0; i < threads; i++) {
        workers[i].queue = &tasks;
        workers[i].arena = sct_arena_child(arena);
        contexts[i] = &workers[i];
    }
    sct_os_run_threads(work, contexts, threads);

    const worker *failed = NULL;
    for (const worker *w = workers; w < workers + threads; w++)
        if (w->status != SCT_OK && (!failed || w->index < failed->index)) failed = w;
    if (!failed) return SCT_OK;
    if (failed->status == SCT_ERR_MEMORY) sct_arena_exhausted(arena);
    if (err) *err = failed->err;
    return failed->status;
}

enum { CHUNK_BYTES = 8 << 20 };

typedef struct concatenation {
    sct_strs parts;
    char *whole;
} concatenation;

static sct_status copy_chunk(sct_arena *arena, void *context, size_t chunk, sct_error *err) {
    (void)arena, (void)err;
    const concatenation *c = context;
    size_t start = chunk * CHUNK_BYTES, end = start + CHUNK_BYTES;
    for (size_t i = 0, at = 0; i < c->parts.count && at < end; at += c->parts.items[i++].len) {
        size_t skipped = at < start ? start - at : 0;
        sct_str inside = sct_str_from(sct_str_head(c->parts.items[i], end - at), skipped);
        if (inside.len) memcpy(c->whole + at + skipped, inside.ptr, inside.len);
    }
    return SCT_OK;
}

sct_str sct_parallel_concat(sct_arena *arena, sct_strs parts) {
    size_t length = 0;
    SCT_EACH (const sct_str, part, parts) length += part->len;
    concatenation c = { parts, sct_alloc(arena, length + 1) };
    (void)sct_parallel_for(arena, length / CHUNK_BYTES + 1, 0, copy_chunk, &c, NULL);
    c.whole[length] = '\0';
    return (sct_str){ c.whole, length };
}
