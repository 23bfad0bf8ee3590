/* Open addressing with linear probing, at most half full. */
#include "base/map.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct sct_map_slot {
    const char *key;
    uint32_t length, hash; /* a hash of 0 marks a free slot */
    size_t value;
} slot;

uint64_t sct_hash(sct_str bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.len ? bytes.ptr : "", bytes.len, seed);
}

static uint32_t hash_key(sct_str key) {
    return (uint32_t)sct_hash(key, 0) | 0x80000000U;
}

static slot *probe(const sct_map *map, sct_str key, uint32_t hash) {
    for (size_t i = hash;; i++) {
        slot *s = &map->slots[i & (map->capacity - 1)];
        if (!s->hash || (s->hash == hash && sct_str_eq((sct_str){ s->key, s->length }, key))) return s;
    }
}

void sct_map_reserve(sct_map *map, size_t count) {
    if (count * 2 <= map->capacity) return;
    size_t capacity = 8;
    while (capacity < count * 2) capacity *= 2;
    slot *slots = SCT_NEW_ARRAY(map->arena, slot, capacity);
    for (size_t i = 0; i < map->capacity; i++) {
        if (!map->slots[i].hash) continue;
        size_t at = map->slots[i].hash;
        while (slots[at & (capacity - 1)].hash) at++;
        slots[at & (capacity - 1)] = map->slots[i];
    }
    map->slots = slots;
    map->capacity = capacity;
}

size_t sct_map_get(const sct_map *map, sct_str key) {
    if (map->count == 0) return SCT_NO_INDEX;
    const slot *s = probe(map, key, hash_key(key));
    return s->hash ? s->value : SCT_NO_INDEX;
}

void sct_map_prefetch(const sct_map *map, sct_str key) {
    if (map->capacity) __builtin_prefetch(&map->slots[hash_key(key) & (map->capacity - 1)]);
}

size_t *sct_map_at(sct_map *map, sct_str key) {
    sct_map_reserve(map, map->count + 1);
    uint32_t hash = hash_key(key);
    slot *s = probe(map, key, hash);
    if (!s->hash) {
        *s = (slot){ key.ptr, (uint32_t)key.len, hash, SCT_NO_INDEX };
        map->count++;
    }
    return &s->value;
}
