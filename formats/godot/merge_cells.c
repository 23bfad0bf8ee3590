/* Cells as a dictionary by position. Most are alike in every version, and a run of those stays packed, as one
 * entry under the position of its first. */
#include "godot/merging.h"

#include <inttypes.h>

typedef struct version {
    sct_godot_cell_records cells;
    sct_map by_position;
} version;

typedef struct grid {
    version versions[SCT_SIDES];
    size_t count;
    bool in_space;
    size_t *run_lengths; /* for each cell of ours, of the run that it starts; else 0 */
} grid;

static sct_str position_of(const grid *g, const sct_godot_cell_record *cell) {
    return (sct_str){ (const char *)cell->words, g->in_space ? 8 : 4 };
}

/* A later record replaces an earlier one. */
static version index_cells(const grid *g, sct_arena *arena, sct_godot_cell_records all) {
    version v = { all, { .arena = arena } };
    sct_map_reserve(&v.by_position, all.count);
    for (size_t i = 0; i < all.count; i++) *sct_map_at(&v.by_position, position_of(g, &all.items[i])) = i;
    if (v.by_position.count == all.count) return v;
    v.cells = (sct_godot_cell_records){ 0 };
    for (size_t i = 0; i < all.count; i++) {
        size_t *index = sct_map_at(&v.by_position, position_of(g, &all.items[i]));
        if (*index != i) continue;
        *index = v.cells.count;
        SCT_PUSH(arena, v.cells, all.items[i]);
    }
    return v;
}

/* How many cells every version has alike, from this one of ours on. */
static size_t measure_run(const grid *g, size_t start) {
    const sct_godot_cell_record *ours = &g->versions[SCT_OURS].cells.items[start];
    sct_godot_cell_records rests[SCT_SIDES] = { { 0 } };
    for (size_t side = 0; side < g->count; side++) {
        const version *v = &g->versions[side];
        size_t at = sct_map_get(&v->by_position, position_of(g, ours));
        if (at == SCT_NO_INDEX) return 0;
        rests[side] = (sct_godot_cell_records){ v->cells.items + at, v->cells.count - at, 0 };
    }
    for (size_t length = 0;; length++)
        for (size_t side = 0; side < g->count; side++)
            if (length == rests[side].count || length == rests[SCT_OURS].count ||
                memcmp(&rests[side].items[length], &ours[length], sizeof *ours) != 0)
                return length;
}

/* The key's first line sorts as Godot 3 saves cells, by y and then x. */
static void spell_key(sct_buf *out, const sct_godot_cell_record *cell, bool in_space) {
    int x = (int16_t)(cell->words[0] & 0xffff), y = (int16_t)(cell->words[0] >> 16),
        z = (int16_t)(cell->words[1] & 0xffff);
    sct_buf_format(out, "\"%d %d\\n%d, %d", y + 0x8000, x + 0x8000, x, y);
    if (in_space) sct_buf_format(out, ", %d", z);
    sct_buf_add(out, SCT_STR("\": "));
}

static sct_str spell_version(sct_arena *arena, const grid *g, sct_godot_cell_records cells) {
    sct_buf text = { .arena = arena };
    sct_buf_add_char(&text, '{');
    for (size_t i = 0, run; i < cells.count; i += run ? run : 1) {
        sct_godot_cell_record *cell = &cells.items[i];
        size_t in_ours = sct_map_get(&g->versions[SCT_OURS].by_position, position_of(g, cell));
        run = in_ours == SCT_NO_INDEX ? 0 : g->run_lengths[in_ours];
        if (i) sct_buf_add(&text, SCT_STR(", "));
        spell_key(&text, cell, g->in_space);
        if (run)
            sct_godot_spell_cell_records(&text, (sct_godot_cell_records){ cell, run, 0 }, true,
                                         SCT_GODOT_BASE64_FORMAT);
        else
            sct_buf_format(&text, "Cell(%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")", cell->words[0],
                           cell->words[1], cell->words[2]);
    }
    sct_buf_add_char(&text, '}');
    return sct_buf_str(&text);
}

void sct_godot_spell_cell_maps(sct_str *out, sct_arena *arena, const sct_godot_cell_records *versions,
                               size_t count, bool in_space) {
    sct_arena *scratch = sct_arena_child(arena);
    grid g = { .count = count, .in_space = in_space };
    for (size_t side = 0; side < count; side++) g.versions[side] = index_cells(&g, scratch, versions[side]);
    size_t our_count = g.versions[SCT_OURS].cells.count;
    g.run_lengths = SCT_NEW_ARRAY(scratch, size_t, our_count);
    for (size_t i = 0; i < our_count; i += g.run_lengths[i] ? g.run_lengths[i] : 1)
        g.run_lengths[i] = measure_run(&g, i);
    for (size_t side = 0; side < count; side++) out[side] = spell_version(arena, &g, g.versions[side].cells);
    sct_arena_free(scratch);
}

sct_godot_cell_records sct_godot_read_cell_map(sct_arena *arena, const sct_node *dictionary) {
    sct_godot_cell_records cells = { 0 };
    SCT_EACH_CHILD (entry, dictionary) {
        if (sct_godot_read_cell_records(&cells, arena, entry)) continue;
        double words[3] = { 0 };
        sct_node_numbers(words, 3, entry);
        SCT_PUSH(arena, cells,
                 (sct_godot_cell_record){ { (uint32_t)(int64_t)words[0], (uint32_t)(int64_t)words[1],
                                            (uint32_t)(int64_t)words[2] } });
    }
    return cells;
}
