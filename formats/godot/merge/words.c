/* What Godot's editor calls the things in its files. */
#include "base/number.h"
#include "godot/merge/merge.h"

/* The keys that a merge gives to cells and to groups of layers are not the editor's. */
static sct_field_name name_field(sct_arena *arena, sct_str type, const sct_node *fields, sct_str path) {
    size_t cells = sct_str_find(path, SCT_STR(SCT_GODOT_CELLS));
    sct_str cell = sct_str_from(path, cells == SCT_NO_INDEX ? cells : cells + strlen(SCT_GODOT_CELLS "."));
    if (cells != SCT_NO_INDEX &&
        (sct_str_ends(sct_str_head(path, cells), "data") || sct_str_starts(path, "data.cells")))
        path = sct_str_format(arena, cell.len ? "%.*s[%.*s]" : "%.*s%.*s", SCT_FMT(sct_str_head(path, cells)),
                              SCT_FMT(cell));
    if (!sct_str_is(type, "TileMap") || !sct_str_starts(path, "layer_") || sct_str_has(path, "/"))
        return (sct_field_name){ .field = path };
    sct_str number = sct_str_from(path, strlen("layer_")),
            name = sct_node_text(sct_node_lookup(fields, sct_str_join(arena, path, '/', SCT_STR("name"))));
    if (sct_str_is(number, "*")) return (sct_field_name){ .field = SCT_STR("layers") };
    return (sct_field_name){ .field = sct_str_format(arena, name.len ? "layer %.*s (%.*s)" : "layer %.*s%.*s",
                                                     SCT_FMT(number), SCT_FMT(name)) };
}

/* Cells. */

static void add_turns(sct_buf *out, unsigned bits) {
    static const char *const turns[] = { "flipped across", "flipped over", "transposed" };
    for (size_t i = 0; i < SCT_COUNT(turns); i++)
        if (bits >> i & 1) sct_buf_format(out, ", %s", turns[i]);
}

static sct_godot_cell_record record_of(const sct_node *call) {
    sct_godot_cell_record cell = { { 0 } };
    for (size_t i = 0; i < SCT_COUNT(cell.words); i++) {
        uint64_t word;
        if (sct_parse_digits(&word, sct_node_text(sct_node_at(call, i)), 10)) cell.words[i] = (uint32_t)word;
    }
    return cell;
}

static void describe_cell(sct_buf *out, const sct_node *call) {
    sct_godot_cell_record cell = record_of(call);
    unsigned second = cell.words[1], low = cell.words[2] & 0xffff, high = cell.words[2] >> 16;
    if (sct_str_is(call->text, SCT_GODOT_GRID_CELL)) {
        sct_buf_format(out, "item %u, orientation %u", low, high & 0x1f);
    } else if (sct_str_is(call->text, SCT_GODOT_3_CELL)) {
        sct_buf_format(out, "tile %u", second & 0x1fffffff);
        if (low || high) sct_buf_format(out, ", subtile %u,%u", low, high);
        add_turns(out, second >> 29);
    } else {
        sct_buf_format(out, "tile %u,%u of source %u", second >> 16, low, second & 0xffff);
        if (high & 0xfff) sct_buf_format(out, ", alternative %u", high & 0xfff);
        add_turns(out, high >> 12);
    }
}

static bool holds_cells(sct_str type, sct_str field) {
    (void)type;
    return sct_str_ends(field, "data" SCT_GODOT_CELLS) || sct_str_is(field, "cells" SCT_GODOT_CELLS);
}

/* Reads packed or unpacked cells. Those in runs are the same in every version, and are only counted. */
static bool read_cells(sct_godot_cell_records *out, size_t *shared, sct_arena *arena, const sct_node *value) {
    if (!holds_cells(SCT_STR(""), value->key))
        return sct_field_is_among(value->key, "*tile_data tile_map_data cells") &&
               sct_godot_read_cell_records(out, arena, value);
    SCT_EACH_CHILD (entry, value) {
        if (sct_str_is(entry->text, SCT_GODOT_RUN))
            *shared += record_of(entry).words[1];
        else
            SCT_PUSH(arena, *out, record_of(entry));
    }
    return true;
}

static bool describe(sct_buf *out, sct_value_site site) {
    const sct_node *value = site.value;
    sct_godot_cell_records cells = { 0 }, old = { 0 };
    size_t shared = 0, painted = 0;
    if (value->kind == SCT_CALL &&
        sct_str_among(value->text, SCT_GODOT_CELL " " SCT_GODOT_3_CELL " " SCT_GODOT_GRID_CELL)) {
        describe_cell(out, value);
        return true;
    }
    if (value->kind == SCT_SCALAR || !read_cells(&cells, &shared, out->arena, value)) return false;
    sct_buf_format(out, "%zu cell%s", cells.count + shared, sct_plural(cells.count + shared));
    if (!site.base || !read_cells(&old, &shared, out->arena, site.base)) return true;
    sct_map in_base = { .arena = out->arena };
    SCT_EACH (const sct_godot_cell_record, cell, old) sct_map_add(&in_base, SCT_BYTES_OF(*cell), 0);
    SCT_EACH (const sct_godot_cell_record, cell, cells)
        painted += !sct_map_has(&in_base, SCT_BYTES_OF(*cell));
    if (painted) sct_buf_format(out, " (%zu painted)", painted);
    return true;
}

const sct_word_rules sct_godot_words = {
    .class_of = sct_godot_class_of,
    .name_field = name_field,
    .describe = describe,
    .holds_cells = holds_cells,
    .place_fields = "position rect_position transform translation",
    .key_fields = "text texture script mesh shape stream atlas region tile_map_data *tile_data",
    .dull_fields = SCT_GODOT_HEADER " metadata/* __meta__ format layout_mode anchors_preset anchor_* grow_* "
                                    "size_flags_* resource_local_to_scene " SCT_GODOT_EDGES,
    .overrides_are_entities = true,
};
