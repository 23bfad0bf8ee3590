/* A tilemap's cells hold indexes into tables, which each save numbers in its own way. With one set of tables
 * in every version, equal indexes mean equal tiles, and the cells merge like any other keyed list. */
#include "base/number.h"
#include "text/lines.h"
#include "text/yaml.h"
#include "unity/merge/merge.h"

#include <inttypes.h>

static const struct {
    const char *index, *table;
} palettes[] = {
    { "m_TileIndex", "m_TileAssetArray" },
    { "m_TileSpriteIndex", "m_TileSpriteArray" },
    { "m_TileMatrixIndex", "m_TileMatrixArray" },
    { "m_TileColorIndex", "m_TileColorArray" },
    { "m_TileObjectToInstantiateIndex", "m_TileObjectToInstantiateArray" },
};

enum { AXES = 3 };
static const char *const axes[AXES] = { "x", "y", "z" };

static int64_t integer(const sct_node *node) {
    int64_t value = 0;
    bool fits = sct_parse_i64(&value, sct_node_text(node)) && value >= INT32_MIN && value <= UINT32_MAX;
    return fits ? value : 0;
}

/* Cells are saved by z, y and x; the key's first line sorts that way. */
sct_str sct_unity_cell_key(sct_arena *arena, const sct_node *tile) {
    const int64_t bias = (int64_t)1 << 32;
    const sct_node *cell = sct_node_get(tile, "first");
    int64_t x = integer(sct_node_get(cell, "x")), y = integer(sct_node_get(cell, "y")),
            z = integer(sct_node_get(cell, "z"));
    return sct_str_format(arena, "%" PRId64 " %" PRId64 " %" PRId64 "\n%" PRId64 ", %" PRId64 ", %" PRId64,
                          z + bias, y + bias, x + bias, x, y, z);
}

static const sct_node *index_in(const sct_node *tile, size_t palette) {
    return sct_node_get(sct_node_get(tile, "second"), palettes[palette].index);
}

/* The slot that an index names, or SIZE_MAX. */
static size_t slot_named(const sct_node *index) {
    uint64_t at;
    return sct_parse_digits(&at, sct_node_text(index), 10) && at < UINT32_MAX ? (size_t)at : SIZE_MAX;
}

/* One table for all versions. It starts as ours, so that our indexes stay. */
typedef struct shared_table {
    sct_strs data; /* each slot's `m_Data: ...` */
    sct_map by_value;
    sct_span places[SCT_SIDES]; /* of each version's own; empty if it has none */
} shared_table;

/* For each slot of a table, how many cells use it. */
typedef SCT_VEC(size_t) uses;

/* What the result needs of a tilemap whose tables are shared. */
typedef struct tilemap {
    sct_str key;
    uses omitted[SCT_COUNT(palettes)]; /* by the cells that the versions' texts lack */
    int64_t low[AXES], high[AXES];
} tilemap;
typedef SCT_VEC(tilemap) tilemaps;

typedef SCT_VEC(const sct_node *) slots;

static slots slots_of(sct_arena *arena, const sct_node *fields, size_t palette) {
    slots found = { 0 };
    SCT_EACH_CHILD (slot, sct_node_get(fields, palettes[palette].table)) SCT_PUSH(arena, found, slot);
    return found;
}

/* What a slot holds: all that follows its count of uses. */
static const sct_node *content_of(const sct_node *slot) {
    return slot->first && sct_str_is(slot->first->key, "m_RefCount") ? slot->first->next : slot->first;
}

static sct_str data_text(const sct_doc *doc, const sct_node *slot) {
    const sct_node *first = content_of(slot);
    if (!first || slot->kind != SCT_MAP) return SCT_STR("m_Data: {fileID: 0}");
    return sct_doc_slice(
        doc, (sct_span){ first->entry, (slot->flags & SCT_NODE_INLINE ? first : slot)->span.end });
}

/* The shared table's index for a slot of one version's own. */
static size_t share_slot(shared_table *shared, const sct_doc *doc, slots own, size_t at, bool is_ours) {
    sct_buf value = { .arena = shared->by_value.arena };
    for (const sct_node *part = content_of(own.items[at]); part; part = part->next)
        sct_node_describe(&value, part);
    if (sct_map_add(&shared->by_value, sct_buf_str(&value), is_ours ? at : shared->data.count) && !is_ours)
        SCT_PUSH(value.arena, shared->data, data_text(doc, own.items[at]));
    return sct_map_get(&shared->by_value, sct_buf_str(&value));
}

/* A slot that no cell uses holds garbage, so values are only read through cells. It returns false if omitted
 * cells would need another index. */
static bool renumber_cells(sct_edits *edits, shared_table *shared, const sct_doc *doc, const sct_node *fields,
                           size_t palette, uses omitted, bool is_ours) {
    sct_arena *arena = edits->arena;
    slots own = slots_of(arena, fields, palette);
    sct_str *new_indexes = SCT_NEW_ARRAY(arena, sct_str, own.count);
    for (size_t i = 0; is_ours && i < own.count; i++)
        SCT_PUSH(arena, shared->data, data_text(doc, own.items[i]));
    for (size_t i = 0; i < omitted.count; i++)
        if (omitted.items[i] && (i >= own.count || share_slot(shared, doc, own, i, is_ours) != i))
            return false;
    SCT_EACH_CHILD (tile, sct_node_get(fields, "m_Tiles")) {
        const sct_node *index = index_in(tile, palette);
        size_t at = slot_named(index);
        if (at >= own.count) continue;
        if (new_indexes[at].len == 0)
            new_indexes[at] = sct_str_format(arena, "%zu", share_slot(shared, doc, own, at, is_ours));
        if (!sct_str_eq(new_indexes[at], index->text)) sct_edit_replace(edits, index->span, new_indexes[at]);
    }
    return true;
}

static void count_cells(uses *counts, const sct_node *cells, size_t palette) {
    SCT_EACH_CHILD (tile, cells) {
        size_t at = slot_named(index_in(tile, palette));
        if (at < counts->count) counts->items[at]++;
    }
}

/* A few cells are parsed at a time. It returns false if they cannot be read. */
static bool count_omitted(tilemap *map, sct_arena *scratch, sct_str text) {
    enum { BYTES_AT_ONCE = 16 << 10 };
    sct_str next_cell =
        SCT_CONCAT(scratch, SCT_STR("\n"), sct_str_head(text, sct_str_find(text, SCT_STR("-")) + 1));
    sct_arena *nodes = sct_arena_child(scratch);
    sct_reader reader = { nodes, nodes, .text = text };
    for (sct_span some = { 0 }; some.end < text.len; some.start = some.end) {
        size_t rest = sct_str_find(sct_str_from(text, some.start + BYTES_AT_ONCE), next_cell);
        some.end = (uint32_t)(rest == SCT_NO_INDEX ? text.len : some.start + BYTES_AT_ONCE + rest + 1);
        const sct_node *cells = sct_yaml_read(&reader, some, SCT_YAML_NO_COMMENTS);
        if (!cells) return false;
        for (size_t i = 0; i < SCT_COUNT(palettes); i++) count_cells(&map->omitted[i], cells, i);
        sct_arena_reset(nodes);
    }
    return true;
}

static uses no_uses(sct_arena *arena, size_t count) {
    return (uses){ SCT_NEW_ARRAY(arena, size_t, count), count, count };
}

/* `fields` are ours. */
static bool count_all_omitted(tilemap *map, sct_arena *scratch, const sct_versions *versions,
                              const sct_node *fields) {
    for (size_t i = 0; i < SCT_COUNT(palettes); i++)
        map->omitted[i] = no_uses(versions->arena, sct_node_count(sct_node_get(fields, palettes[i].table)));
    SCT_EACH (const sct_shared_run, run, versions->omitted)
        if (sct_str_eq(run->object, map->key) && sct_str_is(run->field, "m_Tiles") &&
            !count_omitted(map, scratch, run->text))
            return false;
    return true;
}

static void replace_tables(sct_edits edits[SCT_SIDES], const shared_table *shared, size_t palette,
                           sct_str line_end) {
    sct_buf table = { .arena = edits->arena };
    sct_buf_format(&table, "%s:%s", palettes[palette].table, shared->data.count ? "" : " []");
    SCT_EACH (const sct_str, data, shared->data)
        sct_buf_format(&table, "%s  - m_RefCount: 0%s    %.*s", line_end.ptr, line_end.ptr, SCT_FMT(*data));
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        if (shared->places[side].end)
            sct_edit_replace(&edits[side], shared->places[side], sct_buf_str(&table));
}

static const sct_node *bound(const sct_node *fields, const char *name, size_t axis) {
    return sct_node_get(sct_node_get(fields, name), axes[axis]);
}

/* The editor only ever grows the bounds, so the result's are those that hold both sides'. */
static void widen(tilemap *map, const sct_node *fields, bool is_first) {
    for (size_t axis = 0; axis < AXES; axis++) {
        int64_t low = integer(bound(fields, "m_Origin", axis)),
                high = low + integer(bound(fields, "m_Size", axis));
        if (is_first || low < map->low[axis]) map->low[axis] = low;
        if (is_first || high > map->high[axis]) map->high[axis] = high;
    }
}

/* A tree is many times the size of its text, so only one is held at a time. */
static const sct_node *peek_fields(sct_arena *scratch, const sct_doc *doc, sct_str key) {
    const sct_object *object = sct_doc_find(doc, key);
    sct_arena_reset(scratch);
    return object ? sct_node_first(sct_doc_peek(scratch, doc, object)) : NULL;
}

/* A table that no cell has an index for may be used in a way that is not known here, and would be emptied. */
static bool is_understood(const sct_node *fields) {
    const sct_node *tiles = sct_node_get(fields, "m_Tiles");
    for (size_t i = 0; i < SCT_COUNT(palettes) && sct_node_first(tiles); i++) {
        const sct_node *tile = sct_node_first(sct_node_get(fields, palettes[i].table)) ? tiles->first : NULL;
        for (; tile && !index_in(tile, i); tile = tile->next)
            if (!tile->next) return false;
    }
    return tiles;
}

/* Fills in the bounds of `map`. If it returns false, it has planned no edit. */
static bool share_tables(sct_edits edits[SCT_SIDES], tilemap *map, sct_versions *versions) {
    sct_arena *scratch = sct_arena_child(versions->arena);
    const size_t earlier[SCT_SIDES] = { edits[0].count, edits[1].count, edits[2].count };
    bool understood = true;
    shared_table tables[SCT_COUNT(palettes)];
    for (size_t i = 0; i < SCT_COUNT(palettes); i++)
        tables[i] = (shared_table){ .by_value.arena = versions->arena };
    for (size_t s = 0; s < SCT_SIDES; s++) {
        sct_side side = sct_preferred_side(s);
        const sct_doc *doc = versions->docs[side];
        const sct_node *fields = doc ? peek_fields(scratch, doc, map->key) : NULL;
        understood &= !doc || is_understood(fields);
        if (side == SCT_OURS) versions->needs_all_items |= !count_all_omitted(map, scratch, versions, fields);
        if (side != SCT_BASE) widen(map, fields, side == SCT_OURS);
        for (size_t i = 0; i < SCT_COUNT(palettes) && fields; i++) {
            const sct_node *own = sct_node_get(fields, palettes[i].table);
            if (own) tables[i].places[side] = sct_node_entry_span(own);
            versions->needs_all_items |=
                !renumber_cells(&edits[side], &tables[i], doc, fields, i, map->omitted[i], side == SCT_OURS);
        }
    }
    sct_arena_free(scratch);
    for (size_t i = 0; i < SCT_COUNT(palettes); i++) replace_tables(edits, &tables[i], i, versions->line_end);
    for (sct_side side = SCT_BASE; side < SCT_SIDES && !understood; side++) edits[side].count = earlier[side];
    return understood;
}

/* Whether every version has the tilemap, and no two are equal. */
static bool all_differ(const sct_versions *versions, sct_str key) {
    sct_str texts[SCT_SIDES] = { { 0 } };
    for (sct_side side = SCT_BASE; side < SCT_SIDES && versions->docs[side]; side++) {
        const sct_object *object = sct_doc_find(versions->docs[side], key);
        if (!object || sct_object_is_shared(object) || !sct_str_is(object->type, "Tilemap")) return false;
        texts[side] = sct_doc_slice(versions->docs[side], object->span);
        for (sct_side earlier = SCT_BASE; earlier < side; earlier++)
            if (sct_str_eq(texts[earlier], texts[side])) return false;
    }
    return true;
}

/* The notes are the tilemaps whose tables are shared. */
void sct_unity_normalize_tiles(sct_versions *versions) {
    sct_edits *edits = sct_versions_new_edits(versions);
    tilemaps *shared = versions->notes = SCT_NEW(versions->arena, tilemaps);
    SCT_EACH (const sct_object, object, versions->docs[SCT_OURS]->objects) {
        tilemap map = { .key = object->key };
        if (object->tag == SCT_UNITY_TILEMAP && all_differ(versions, map.key) &&
            share_tables(edits, &map, versions))
            SCT_PUSH(versions->arena, *shared, map);
    }
    sct_versions_apply(versions, edits);
}

static void count_uses(sct_edits *edits, const sct_node *fields, size_t palette, uses omitted) {
    slots table = slots_of(edits->arena, fields, palette);
    uses counts = no_uses(edits->arena, table.count);
    for (size_t i = 0; i < omitted.count && i < table.count; i++) counts.items[i] = omitted.items[i];
    count_cells(&counts, sct_node_get(fields, "m_Tiles"), palette);
    for (size_t i = 0; i < table.count; i++) {
        const sct_node *count = sct_node_get(table.items[i], "m_RefCount"),
                       *data = sct_node_get(table.items[i], "m_Data");
        if (count && counts.items[i])
            sct_edit_replace(edits, count->span, sct_str_format(edits->arena, "%zu", counts.items[i]));
        /* A free slot must not keep an asset in use. */
        if (!counts.items[i] && sct_unity_file_id(data).len)
            sct_edit_replace(edits, data->span, SCT_STR("{fileID: 0}"));
    }
}

static void set_bounds(sct_edits *edits, const sct_node *fields, const tilemap *map) {
    for (size_t axis = 0; axis < AXES; axis++) {
        const sct_node *origin = bound(fields, "m_Origin", axis), *size = bound(fields, "m_Size", axis);
        if (!origin || !size) continue;
        sct_edit_replace(edits, origin->span, sct_str_format(edits->arena, "%" PRId64, map->low[axis]));
        sct_edit_replace(edits, size->span,
                         sct_str_format(edits->arena, "%" PRId64, map->high[axis] - map->low[axis]));
    }
}

void sct_unity_count_tiles(sct_edits *edits, const sct_versions *versions, sct_doc *result) {
    const tilemaps *shared = versions->notes;
    sct_arena *scratch = sct_arena_child(edits->arena);
    SCT_EACH (const tilemap, map, *shared) {
        const sct_node *fields = peek_fields(scratch, result, map->key);
        for (size_t palette = 0; palette < SCT_COUNT(palettes); palette++)
            count_uses(edits, fields, palette, map->omitted[palette]);
        set_bounds(edits, fields, map);
    }
    sct_arena_free(scratch);
}
