/* Content is read twice, a chunk at a time: for its digests, and then only where the cache lacks it. File
 * times are never asked. */
#include "pack/cargo.h"

#include "base/parallel.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

sct_digest sct_digest_of(const void *bytes, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (sct_digest){ hash.low64, hash.high64 };
}

static sct_status fail_changed(const sct_item *item, sct_error *err) {
    return sct_fail(err, SCT_ERR_CHANGED, item->source,
                    "another program changed it meanwhile, so nothing was written; run the command again");
}

/* With `file` NULL, from the item's bytes. */
static sct_status read_chunk(char *into, sct_os_file *file, const sct_item *item, size_t chunk,
                             sct_error *err) {
    size_t size = sct_chunk_size(item->size, chunk), got = size;
    if (file)
        SCT_TRY(sct_os_read(&got, file, into, size, err));
    else
        memcpy(into, item->bytes.ptr + chunk * SCT_PACK_MOST_BLOCK_BYTES, size);
    return got == size ? SCT_OK : fail_changed(item, err);
}

static sct_status digest_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    sct_item *item = (sct_item *)context + index;
    sct_arena *scratch = sct_arena_child(arena);
    sct_os_file *file = NULL;
    if (!item->bytes.ptr) SCT_TRY(sct_os_open(&file, scratch, item->source, err));
    item->size = file ? sct_os_size(file) : item->bytes.len;
    item->chunks = SCT_NEW_ARRAY(arena, sct_digest, sct_chunk_count(item->size) + 1);
    char *buffer = sct_alloc(scratch, sct_chunk_size(item->size, 0) + 1);
    XXH3_state_t whole;
    XXH3_64bits_reset(&whole);
    for (size_t i = 0; i < sct_chunk_count(item->size); i++) {
        SCT_TRY(read_chunk(buffer, file, item, i, err));
        item->chunks[i] = sct_digest_of(buffer, sct_chunk_size(item->size, i));
        XXH3_64bits_update(&whole, buffer, sct_chunk_size(item->size, i));
    }
    item->hash = XXH3_64bits_digest(&whole);
    sct_arena_free(scratch);
    return SCT_OK;
}

sct_status sct_items_digest(sct_arena *arena, sct_items items, unsigned threads, sct_error *err) {
    return sct_parallel_for(arena, items.count, threads, digest_task, items.items, err);
}

sct_status sct_item_read(char *into, sct_arena *arena, const sct_item *item, size_t chunk, sct_error *err) {
    sct_arena *scratch = sct_arena_child(arena);
    sct_os_file *file = NULL;
    if (!item->bytes.ptr) SCT_TRY(sct_os_open(&file, scratch, item->source, err));
    if (file && chunk) SCT_TRY(sct_os_seek(file, (uint64_t)chunk * SCT_PACK_MOST_BLOCK_BYTES, err));
    SCT_TRY(read_chunk(into, file, item, chunk, err));
    sct_arena_free(scratch);
    sct_digest now = sct_digest_of(into, sct_chunk_size(item->size, chunk));
    return memcmp(&now, &item->chunks[chunk], sizeof now) == 0 ? SCT_OK : fail_changed(item, err);
}
