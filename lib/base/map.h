/* Hashing, and a hash map from strings to indexes. It cannot be iterated, so no output depends on its
 * order. */
#ifndef SCT_BASE_MAP_H
#define SCT_BASE_MAP_H

#include "base/str.h"

/* XXH3, 64 bits. The value is the same on every system, so it may be stored. */
uint64_t sct_hash(sct_str bytes, uint64_t seed);

/* Start one as { .arena = arena }. Keys are borrowed. */
typedef struct sct_map {
    sct_arena *arena;
    struct sct_map_slot *slots;
    size_t count, capacity;
} sct_map;

/* Makes room for `count` keys at once. */
void sct_map_reserve(sct_map *map, size_t count);

/* The value of `key`, or SCT_NO_INDEX. */
size_t sct_map_get(const sct_map *map, sct_str key);

/* Starts to load the place of `key`, so that a loop over a large map need not wait for memory. */
void sct_map_prefetch(const sct_map *map, sct_str key);

/* Where the value of `key` is kept, until the next key is added. A new key starts as SCT_NO_INDEX. */
size_t *sct_map_at(sct_map *map, sct_str key);

static inline bool sct_map_has(const sct_map *map, sct_str key) {
    return sct_map_get(map, key) != SCT_NO_INDEX;
}

/* Gives `key` a value unless it has one, and returns whether it was new. */
static inline bool sct_map_add(sct_map *map, sct_str key, size_t value) {
    size_t *kept = sct_map_at(map, key);
    if (*kept != SCT_NO_INDEX) return false;
    *kept = value;
    return true;
}

/* Counts one more of `key`, and returns how many there were before. */
static inline size_t sct_map_tally(sct_map *map, sct_str key) {
    size_t *kept = sct_map_at(map, key);
    if (*kept == SCT_NO_INDEX) *kept = 0;
    return (*kept)++;
}

/* How many of `key` sct_map_tally has counted. */
static inline size_t sct_map_tallied(const sct_map *map, sct_str key) {
    size_t count = sct_map_get(map, key);
    return count == SCT_NO_INDEX ? 0 : count;
}

#endif
