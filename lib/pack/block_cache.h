/* Compressed blocks, kept in a folder under the digest of all that decides their bytes. It only ever saves
 * time: an entry that is absent, damaged or cannot be written is a miss. scenetool-pack(5) has the format. */
#ifndef SCT_PACK_BLOCK_CACHE_H
#define SCT_PACK_BLOCK_CACHE_H

#include "pack/cargo.h"

#include <stdatomic.h>

/* An entry is a header and then the block, so that it is read and written in one piece. */
enum { SCT_BLOCK_CACHE_HEADER_BYTES = 32 };

typedef struct sct_block_cache {
    const char *folder;   /* NULL for no cache */
    sct_map used;         /* names of the entries that this build asks for */
    uint64_t spare_bytes; /* how much other builds' entries may take */
    atomic_bool grew, failed;
} sct_block_cache;

void sct_block_cache_open(sct_block_cache *cache, sct_arena *arena, const char *folder, const sct_log *log);

/* Keeps the entry from being dropped. Only for the thread that opened the cache. */
void sct_block_cache_will_use(sct_block_cache *cache, sct_digest key);

/* `entry` has room for a header and `most` bytes. A size of 0 says that the block does not compress. */
bool sct_block_cache_get(char *entry, size_t *size, size_t most, sct_arena *arena,
                         const sct_block_cache *cache, sct_digest key);
void sct_block_cache_put(sct_block_cache *cache, sct_arena *arena, sct_digest key, char *entry, size_t size);

/* Drops other builds' entries if they have grown too many. */
void sct_block_cache_close(sct_block_cache *cache, sct_arena *arena, const sct_log *log);

#endif
