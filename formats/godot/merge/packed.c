/* Tile cells are packed into one array, and animation tracks are numbered by position. Where they differ in
 * every version, each is unpacked into a dictionary with real keys, which merges like any other, and is
 * packed again afterwards. The key of such a property has a space and a word that says what it is. */
#include "base/number.h"
#include "godot/merge/merge.h"

#define TRACK "track "

/* Cells as a dictionary by position. Most are equal in every version, so each run of those is set aside, and
 * replaced by one entry at the position of its first cell. */

typedef struct version {
    sct_godot_cell_records cells;
    sct_map by_position;
} version;

typedef struct grid {
    version versions[SCT_SIDES];
    size_t count;
    bool is_3d;
    const char *cell_call;
    size_t *run_lengths; /* for each cell of ours, of the run that it starts; else 0 */
    size_t first_aside;  /* where the cells of ours have been set aside */
} grid;

static sct_str position_of(const grid *g, const sct_godot_cell_record *cell) {
    return (sct_str){ (const char *)cell->words, g->is_3d ? 8 : 4 };
}

/* A later record replaces an earlier one. */
static version index_cells(const grid *g, sct_arena *arena, sct_godot_cell_records all) {
    enum { LOOK_AHEAD = 16 };
    version v = { all, { .arena = arena } };
    sct_map_reserve(&v.by_position, all.count);
    for (size_t i = 0; i < all.count; i++) {
        if (i + LOOK_AHEAD < all.count)
            sct_map_prefetch(&v.by_position, position_of(g, &all.items[i + LOOK_AHEAD]));
        *sct_map_at(&v.by_position, position_of(g, &all.items[i])) = i;
    }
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

/* How many cells are equal in every version, from this one of ours on. */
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
static void format_key(sct_buf *out, const sct_godot_cell_record *cell, bool is_3d) {
    int x = (int16_t)(cell->words[0] & 0xffff), y = (int16_t)(cell->words[0] >> 16),
        z = (int16_t)(cell->words[1] & 0xffff);
    sct_buf_add_char(out, '"');
    sct_buf_add_integer(out, y + 0x8000);
    sct_buf_add_char(out, ' ');
    sct_buf_add_integer(out, x + 0x8000);
    sct_buf_add(out, SCT_STR("\\n"));
    for (size_t i = 0; i < (is_3d ? 3 : 2); i++) sct_godot_add_argument(out, i, (int[]){ x, y, z }[i]);
    sct_buf_add(out, SCT_STR("\": "));
}

static void format_call(sct_buf *out, sct_str name, const uint32_t *numbers, size_t count) {
    sct_buf_add(out, name);
    sct_buf_add_char(out, '(');
    for (size_t i = 0; i < count; i++) sct_godot_add_argument(out, i, numbers[i]);
    sct_buf_add_char(out, ')');
}

static sct_str format_version(sct_arena *arena, const grid *g, sct_godot_cell_records cells) {
    sct_buf text = { .arena = arena };
    sct_buf_add_char(&text, '{');
    for (size_t i = 0, run; i < cells.count; i += run ? run : 1) {
        sct_godot_cell_record *cell = &cells.items[i];
        size_t in_ours = sct_map_get(&g->versions[SCT_OURS].by_position, position_of(g, cell));
        run = in_ours == SCT_NO_INDEX ? 0 : g->run_lengths[in_ours];
        if (i) sct_buf_add(&text, SCT_STR(", "));
        format_key(&text, cell, g->is_3d);
        if (run)
            format_call(&text, SCT_STR(SCT_GODOT_RUN),
                        (uint32_t[]){ (uint32_t)(g->first_aside + in_ours), (uint32_t)run }, 2);
        else
            format_call(&text, sct_str_of(g->cell_call), cell->words, SCT_COUNT(cell->words));
    }
    sct_buf_add_char(&text, '}');
    return sct_buf_str(&text);
}

/* What all versions share is added to `aside`. */
static void format_cell_maps(sct_str *out, sct_godot_cell_records *aside, sct_arena *arena,
                             const sct_godot_cell_records *versions, size_t count, const char *cell_call) {
    sct_arena *scratch = sct_arena_child(arena);
    grid g = { .count = count,
               .is_3d = strcmp(cell_call, SCT_GODOT_GRID_CELL) == 0,
               .cell_call = cell_call,
               .first_aside = aside->count };
    for (size_t side = 0; side < count; side++) g.versions[side] = index_cells(&g, scratch, versions[side]);
    SCT_RESERVE(arena, *aside, aside->count + g.versions[SCT_OURS].cells.count);
    SCT_EACH (const sct_godot_cell_record, cell, g.versions[SCT_OURS].cells) SCT_PUSH(arena, *aside, *cell);
    size_t our_count = g.versions[SCT_OURS].cells.count;
    g.run_lengths = SCT_NEW_ARRAY(scratch, size_t, our_count);
    for (size_t i = 0; i < our_count; i += g.run_lengths[i] ? g.run_lengths[i] : 1)
        g.run_lengths[i] = measure_run(&g, i);
    for (size_t side = 0; side < count; side++) out[side] = format_version(arena, &g, g.versions[side].cells);
    sct_arena_free(scratch);
}

static sct_godot_cell_records read_cell_map(sct_arena *arena, const sct_node *dictionary,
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
        if (!sct_str_is(entry->text, SCT_GODOT_RUN)) {
            SCT_PUSH(arena, cells, numbers);
            continue;
        }
        for (size_t at = numbers.words[0]; at < aside.count && at - numbers.words[0] < numbers.words[1]; at++)
            SCT_PUSH(arena, cells, aside.items[at]);
    }
    return cells;
}

/* Unpacking the versions, and packing the result. */

typedef struct unpacker {
    sct_versions *versions;
    sct_edits *edits;
    const sct_node *bodies[SCT_SIDES];
    size_t side_count;
    sct_godot_cell_records *aside;
} unpacker;

static bool all_differ(const sct_str *texts, size_t count) {
    return !sct_str_eq(texts[0], texts[1]) &&
           (count < 3 || (!sct_str_eq(texts[0], texts[2]) && !sct_str_eq(texts[1], texts[2])));
}

/* The array of a property's cells. Godot 3's oldest tile format has two words to a cell, not three. */
const sct_node *sct_godot_cell_array(const sct_node *body, sct_str key) {
    const sct_node *property = sct_node_lookup(body, key);
    if (sct_str_is(key, "data")) return sct_node_get(property, "cells");
    if (sct_str_is(key, "tile_map_data")) return property;
    bool has_three_words = sct_node_number(sct_node_get(body, "format"), 1) != 0;
    return sct_str_ends(key, "tile_data") && has_three_words ? property : NULL;
}

static bool is_set_twice(const sct_node *body, sct_str key) {
    size_t count = 0;
    SCT_EACH_CHILD (property, body) count += sct_str_eq(property->key, key);
    return count > 1;
}

static void unpack_cells(unpacker *u, sct_str key) {
    sct_arena *arena = u->versions->arena;
    const sct_node *arrays[SCT_SIDES] = { NULL };
    sct_str texts[SCT_SIDES] = { { 0 } };
    sct_godot_cell_records cells[SCT_SIDES] = { { 0 } };
    for (sct_side side = SCT_BASE; side < u->side_count; side++) {
        if (is_set_twice(u->bodies[side], key)) return;
        arrays[side] = sct_godot_cell_array(u->bodies[side], key);
        if (arrays[side]) texts[side] = sct_doc_slice(u->versions->docs[side], arrays[side]->span);
    }
    if (!all_differ(texts, u->side_count)) return;
    for (sct_side side = SCT_BASE; side < u->side_count; side++)
        if (arrays[side] && !sct_godot_read_cell_records(&cells[side], arena, arrays[side])) return;
    bool is_3d = sct_str_is(key, "data");
    sct_str lead = is_3d ? SCT_STR("\"cells" SCT_GODOT_CELLS "\": ")
                         : SCT_CONCAT(arena, key, SCT_STR(SCT_GODOT_CELLS " = "));
    const char *flat_call =
        u->versions->docs[SCT_OURS]->dialect == SCT_GODOT_3 ? SCT_GODOT_3_CELL : SCT_GODOT_CELL;
    format_cell_maps(texts, u->aside, arena, cells, u->side_count, is_3d ? SCT_GODOT_GRID_CELL : flat_call);
    for (sct_side side = SCT_BASE; side < u->side_count; side++)
        if (arrays[side])
            sct_edit_replace(&u->edits[side], sct_node_entry_span(arrays[side]),
                             SCT_CONCAT(arena, lead, texts[side]));
}

/* Returns the field of `tracks/N/field`, and sets `prefix` to what comes before it. */
static sct_str track_field(sct_str *prefix, const sct_node *property) {
    if (!property) return SCT_STR("");
    sct_str rest = property->key;
    uint64_t number;
    if (!sct_str_is(sct_str_cut(&rest, '/'), "tracks") ||
        !sct_parse_digits(&number, sct_str_cut(&rest, '/'), 10))
        return SCT_STR("");
    *prefix = sct_str_head(property->key, property->key.len - rest.len);
    return rest;
}

/* A track is identified by its type and path. Returns the property after it. */
static const sct_node *unpack_track(unpacker *u, sct_side side, const sct_node *first, sct_str prefix) {
    sct_arena *arena = u->versions->arena;
    sct_buf name = { .arena = arena }, fields = { .arena = arena }, text = { .arena = arena };
    const sct_node *property = first, *last = first;
    sct_buf_add(&name, SCT_STR(TRACK));
    for (sct_str own = prefix, field; (field = track_field(&own, property)).len && sct_str_eq(own, prefix);
         last = property, property = property->next) {
        if (sct_str_among(field, "type path"))
            sct_buf_format(&name, "%s%.*s", name.len > strlen(TRACK) ? " " : "",
                           SCT_FMT(property->first ? property->first->text : property->text));
        sct_buf_format(&fields, "%s\"%.*s\": ", fields.len ? ", " : "", SCT_FMT(field));
        sct_buf_add(&fields, sct_doc_slice(u->versions->docs[side], property->span));
    }
    sct_godot_quote(&text, sct_buf_str(&name));
    sct_buf_format(&text, " = {%s}", sct_buf_str(&fields).ptr);
    sct_edit_replace(&u->edits[side], (sct_span){ first->entry, last->span.end }, sct_buf_str(&text));
    return property;
}

static void unpack_object(unpacker *u, sct_str key) {
    sct_str texts[SCT_SIDES] = { { 0 } }, prefix;
    const sct_object *objects[SCT_SIDES] = { NULL };
    for (sct_side side = SCT_BASE; side < u->side_count; side++) {
        objects[side] = sct_doc_find(u->versions->docs[side], key);
        if (objects[side]) texts[side] = sct_doc_slice(u->versions->docs[side], objects[side]->span);
        if ((!objects[side] && side != SCT_BASE) || (objects[side] && sct_object_is_shared(objects[side])))
            return;
    }
    if (!all_differ(texts, u->side_count) || (u->side_count < SCT_SIDES && !objects[SCT_BASE])) return;
    bool may_be_packed = false;
    for (sct_side side = SCT_BASE; side < u->side_count; side++)
        may_be_packed |= sct_str_has(texts[side], "data") || sct_str_has(texts[side], "tracks/");
    if (!may_be_packed) return;
    for (sct_side side = SCT_BASE; side < u->side_count; side++)
        u->bodies[side] = objects[side] ? sct_doc_body(u->versions->docs[side], objects[side]) : NULL;
    SCT_EACH_CHILD (property, u->bodies[SCT_OURS])
        if (sct_str_ends(property->key, "data")) unpack_cells(u, property->key);
    SCT_EACH_CHILD (property, u->side_count < SCT_SIDES ? u->bodies[SCT_BASE]
                                                        : NULL) /* a diff counts what was erased */
        if (sct_str_ends(property->key, "data") && !sct_node_lookup(u->bodies[SCT_OURS], property->key))
            unpack_cells(u, property->key);
    for (sct_side side = SCT_BASE; side < u->side_count; side++)
        for (const sct_node *property = sct_node_first(u->bodies[side]); property;)
            property =
                track_field(&prefix, property).len ? unpack_track(u, side, property, prefix) : property->next;
}

/* If anything was unpacked, the notes are the cells that were set aside. */
void sct_godot_unpack(sct_versions *versions) {
    const sct_doc *base = versions->docs[SCT_BASE], *ours = versions->docs[SCT_OURS];
    unpacker u = { versions, sct_versions_new_edits(versions),
                   .side_count = versions->docs[SCT_THEIRS] ? 3 : 2,
                   .aside = SCT_NEW(versions->arena, sct_godot_cell_records) };
    size_t guess = 0;
    SCT_EACH (const sct_object, object, ours->objects) {
        const sct_object *old = sct_doc_find_next(base, object, &guess);
        if (!old || !sct_objects_identical(base, old, ours, object)) unpack_object(&u, object->key);
    }
    if (u.edits[SCT_BASE].count || u.edits[SCT_OURS].count || u.edits[SCT_THEIRS].count)
        versions->notes = u.aside;
    sct_versions_apply(versions, u.edits);
}

bool sct_godot_has_tracks(const sct_node *unpacked_body) {
    SCT_EACH_CHILD (property, unpacked_body)
        if (sct_str_starts(property->key, TRACK)) return true;
    return false;
}

static void repack_cells(sct_edits *edits, const sct_versions *versions, const sct_node *dictionary) {
    unsigned ours = versions->docs[SCT_OURS]->dialect, theirs = versions->docs[SCT_THEIRS]->dialect;
    const sct_godot_cell_records *aside = versions->notes;
    sct_str key = sct_str_head(dictionary->key, dictionary->key.len - strlen(SCT_GODOT_CELLS));
    sct_godot_cell_records cells = read_cell_map(edits->arena, dictionary, *aside);
    sct_buf text = { .arena = edits->arena };
    sct_buf_format(&text, sct_str_is(key, "cells") ? "\"%.*s\": " : "%.*s = ", SCT_FMT(key));
    sct_godot_format_cell_records(&text, cells, sct_str_is(key, "tile_map_data"),
                                  ours > theirs ? ours : theirs);
    sct_edit_replace(edits, sct_node_entry_span(dictionary), sct_buf_str(&text));
}

static void repack_track(sct_edits *edits, const sct_doc *doc, const sct_node *track, size_t number,
                         sct_str line_end) {
    sct_buf text = { .arena = edits->arena };
    SCT_EACH_CHILD (field, track) {
        sct_buf_format(&text, "%stracks/%zu/%.*s = ", text.len ? line_end.ptr : "", number,
                       SCT_FMT(field->key));
        sct_buf_add(&text, sct_doc_slice(doc, field->span));
    }
    sct_edit_replace(edits, sct_node_entry_span(track), sct_buf_str(&text));
}

void sct_godot_repack(sct_edits *edits, const sct_versions *versions, sct_doc *result) {
    if (!versions->notes) return;
    SCT_EACH (const sct_object, object, result->objects) {
        sct_str text = sct_doc_slice(result, object->span);
        if (!sct_str_has(text, SCT_GODOT_CELLS) && !sct_str_has(text, TRACK)) continue;
        size_t tracks = 0;
        SCT_EACH_CHILD (property, sct_doc_body(result, object)) {
            const sct_node *cells = sct_str_ends(property->key, SCT_GODOT_CELLS)
                                        ? property
                                        : sct_node_get(property, "cells" SCT_GODOT_CELLS);
            if (cells && cells->kind == SCT_MAP) repack_cells(edits, versions, cells);
            if (sct_str_starts(property->key, TRACK) && property->kind == SCT_MAP)
                repack_track(edits, result, property, tracks++, versions->line_end);
        }
    }
}
