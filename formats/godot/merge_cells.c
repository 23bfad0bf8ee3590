/* Cells as a dictionary by position. Most are alike in every version, and a run of those is set aside. One
 * entry, under the position of its first, says where. */
#include "godot/merging.h"

#include "base/number.h"

typedef struct version {
    sct_godot_cell_records cells;
    sct_map by_position;
} version;

typedef struct grid {
    version versions[SCT_SIDES];
    size_t count;
    bool in_space;
    size_t *run_lengths; /* for each cell of ours, of the run that it starts; else 0 */
    size_t first_aside;  /* where the cells of ours have been set aside */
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
    sct_buf_add_char(out, '"');
    sct_buf_add_integer(out, y + 0x8000);
    sct_buf_add_char(out, ' ');
    sct_buf_add_integer(out, x + 0x8000);
    sct_buf_add(out, SCT_STR("\\n"));
    for (size_t i = 0; i < (in_space ? 3 : 2); i++) sct_godot_add_argument(out, i, (int[]){ x, y, z }[i]);
    sct_buf_add(out, SCT_STR("\": "));
}

static void spell_call(sct_buf *out, sct_str name, const uint32_t *numbers, size_t count) {
    sct_buf_add(out, name);
    sct_buf_add_char(out, '(');
    for (size_t i = 0; i < count; i++) sct_godot_add_argument(out, i, numbers[i]);
    sct_buf_add_char(out, ')');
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
            spell_call(&text, SCT_STR("Run"),
                       (uint32_t[]){ (uint32_t)(g->first_aside + in_ours), (uint32_t)run }, 2);
        else
            spell_call(&text, SCT_STR("Cell"), cell->words, SCT_COUNT(cell->words));
    }
    sct_buf_add_char(&text, '}');
    return sct_buf_str(&text);
}

void sct_godot_spell_cell_maps(sct_str *out, sct_godot_cell_records *aside, sct_arena *arena,
                               const sct_godot_cell_records *versions, size_t count, bool in_space) {
    sct_arena *scratch = sct_arena_child(arena);
    grid g = { .count = count, .in_space = in_space, .first_aside = aside->count };
    for (size_t side = 0; side < count; side++) g.versions[side] = index_cells(&g, scratch, versions[side]);
    SCT_RESERVE(arena, *aside, aside->count + g.versions[SCT_OURS].cells.count);
    SCT_EACH (const sct_godot_cell_record, cell, g.versions[SCT_OURS].cells) SCT_PUSH(arena, *aside, *cell);
    size_t our_count = g.versions[SCT_OURS].cells.count;
    g.run_lengths = SCT_NEW_ARRAY(scratch, size_t, our_count);
    for (size_t i = 0; i < our_count; i += g.run_lengths[i] ? g.run_lengths[i] : 1)
        g.run_lengths[i] = measure_run(&g, i);
    for (size_t side = 0; side < count; side++) out[side] = spell_version(arena, &g, g.versions[side].cells);
    sct_arena_free(scratch);
}

sct_godot_cell_records sct_godot_read_cell_map(sct_arena *arena, const sct_node *dictionary,
                                               sct_godot_cell_records aside) {
    sct_godot_cell_records cells = { 0 };
    SCT_EACH_CHILD (entry, dictionary) {
        sct_godot_cell_record numbers = { { 0 } };
        size_t count = 0;
        SCT_EACH_CHILD (argument, entry) {
            int64_t number;
            if (count < SCT_COUNT(numbers.words) && sct_parse_i64(&number, argument->text))
                numbers.words[count++] = (uint32_t)number;
        }
        if (!sct_str_is(entry->text, "Run")) {
            SCT_PUSH(arena, cells, numbers);
            continue;
        }
        for (size_t at = numbers.words[0]; at < aside.count && at - numbers.words[0] < numbers.words[1]; at++)
            SCT_PUSH(arena, cells, aside.items[at]);
    }
    return cells;
}
