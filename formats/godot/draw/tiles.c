/* Tile maps of both versions. A cell is 12 bytes, of which the first four are its x and y. */
#include "godot/draw/draw.h"

#include <stdio.h>

enum { FLIP_H = 1, FLIP_V = 2, TRANSPOSE = 4, MAX_LAYERS = 256 };

typedef struct cell {
    int x, y;
    uint32_t rank; /* in the file */
    uint32_t source, column, row, alternative;
    unsigned flips;
} cell;
typedef SCT_VEC(cell) cells;

typedef struct tile {
    sct_godot_texture texture; /* of no size if the set lacks the tile */
    sct_vec2 offset;
    sct_color color;
    unsigned flips;
    int z;
    float sort_y;
    sct_points outline; /* of its first collider */
} tile;

typedef struct map {
    sct_godot_scene *s;
    const sct_godot_node *node;
    sct_resolved set;
    sct_item item;
    bool sorts_y;
    float sort_y;
} map;

static int compare_cells(const void *left, const void *right) {
    const cell *a = left, *b = right;
    if (a->y != b->y) return SCT_ORDER(a->y, b->y);
    return a->x != b->x ? SCT_ORDER(a->x, b->x) : SCT_ORDER(a->rank, b->rank);
}

static cell read_cell(sct_str bytes, bool is_3) {
    uint32_t words[6];
    for (size_t i = 0; i < 6; i++) words[i] = sct_packed_uint(bytes, 2 * i, 2);
    int x = (int16_t)words[0], y = (int16_t)words[1];
    if (is_3)
        return (cell){ x, y, 0, words[2] | (words[3] & 0x1fff) << 16, words[4], words[5], 0, words[3] >> 13 };
    return (cell){ x, y, 0, words[2], words[3], words[4], words[5] & 0xfff, words[5] >> 12 & 7 };
}

static cells read_cells(const map *m, sct_str bytes, size_t size) {
    cells all = { 0 };
    for (; bytes.len >= size; bytes = sct_str_from(bytes, size)) {
        SCT_PUSH(m->s->arena, all, read_cell(sct_str_head(bytes, size), m->s->is_3));
        all.items[all.count - 1].rank = (uint32_t)all.count;
    }
    SCT_SORT(all, compare_cells);
    return all;
}

static tile read_tile_3(const map *m, const cell *c) {
    const sct_node *set = m->set.fields;
    tile t = { .texture = sct_godot_texture_of(
                   m->s, sct_godot_follow(m->s, m->set, sct_godot_field(set, "%u/texture", c->source))) };
    sct_rect region = sct_godot_rect(sct_godot_field(set, "%u/region", c->source));
    if (sct_read_int(sct_godot_field(set, "%u/tile_mode", c->source), 0)) {
        sct_vec2 size =
            sct_read_vec2(sct_godot_field(set, "%u/autotile/tile_size", c->source), SCT_VEC2(64, 64));
        float gap = sct_read_float(sct_godot_field(set, "%u/autotile/spacing", c->source), 0);
        region = (sct_rect){ region.x + (float)c->column * (size.x + gap),
                             region.y + (float)c->row * (size.y + gap), size.x, size.y };
    }
    if (region.width != 0) t.texture = sct_godot_crop(t.texture, region);
    t.offset = sct_read_vec2(sct_godot_field(set, "%u/tex_offset", c->source), SCT_VEC2(0, 0));
    t.color = sct_read_color(sct_godot_field(set, "%u/modulate", c->source), SCT_WHITE);
    t.z = sct_read_int(sct_godot_field(set, "%u/z_index", c->source), 0);
    const sct_node *shape = sct_node_first(sct_godot_field(set, "%u/shapes", c->source));
    sct_resolved polygon = sct_godot_follow(m->s, m->set, sct_node_get(shape, "shape"));
    t.outline = sct_godot_points(m->s->arena, sct_node_get_any(polygon.fields, "points segments"));
    SCT_EACH (sct_vec2, point, t.outline)
        *point = SCT_VEC2(point->x - t.texture.size.x / 2, point->y - t.texture.size.y / 2);
    return t;
}

static sct_rect atlas_region(const sct_node *atlas, const cell *c) {
    sct_vec2 size = SCT_VEC2_AT(atlas, "texture_region_size", 16, 16),
             gap = SCT_VEC2_AT(atlas, "separation", 0, 0);
    sct_vec2 margins = SCT_VEC2_AT(atlas, "margins", 0, 0);
    sct_vec2 span =
        sct_read_vec2(sct_godot_field(atlas, "%u:%u/size_in_atlas", c->column, c->row), SCT_VEC2(1, 1));
    return (sct_rect){ margins.x + (float)c->column * (size.x + gap.x),
                       margins.y + (float)c->row * (size.y + gap.y), span.x * (size.x + gap.x) - gap.x,
                       span.y * (size.y + gap.y) - gap.y };
}

static tile read_tile_4(const map *m, const cell *c) {
    sct_resolved source =
        sct_godot_follow(m->s, m->set, sct_godot_field(m->set.fields, "sources/%u", c->source));
    const sct_node *atlas = source.fields;
    char name[48];
    snprintf(name, sizeof name, "%u:%u/%u", c->column, c->row, c->alternative);
    if (sct_str_is(source.type, "TileSetScenesCollectionSource"))
        sct_list_omit(m->s->list, m->item.entity, "tiles that are scenes");
    if (!sct_node_get(atlas, name)) return (tile){ 0 };
    sct_vec2 origin = sct_read_vec2(sct_godot_field(atlas, "%s/texture_origin", name), SCT_VEC2(0, 0));
    return (tile){
        .texture = sct_godot_crop(sct_godot_texture_at(m->s, source, "texture"), atlas_region(atlas, c)),
        .offset = { -origin.x, -origin.y },
        .color = sct_read_color(sct_godot_field(atlas, "%s/modulate", name), SCT_WHITE),
        .flips = (sct_read_bool(sct_godot_field(atlas, "%s/flip_h", name), false) ? FLIP_H : 0) |
                 (sct_read_bool(sct_godot_field(atlas, "%s/flip_v", name), false) ? FLIP_V : 0) |
                 (sct_read_bool(sct_godot_field(atlas, "%s/transpose", name), false) ? TRANSPOSE : 0),
        .z = sct_read_int(sct_godot_field(atlas, "%s/z_index", name), 0),
        .sort_y = sct_read_float(sct_godot_field(atlas, "%s/y_sort_origin", name), 0),
        .outline = sct_godot_points(m->s->arena,
                                    sct_godot_field(atlas, "%s/physics_layer_0/polygon_0/points", name)),
    };
}

static const tile *find_tile(const map *m, const cell *c) {
    const uint32_t key[] = { c->source, c->column, c->row, c->alternative };
    void **slot = sct_draw_slot(&m->s->base, m->node, 0, SCT_BYTES_OF(key));
    if (*slot) return *slot;
    tile *t = *slot = SCT_NEW(m->s->arena, tile);
    *t = m->s->is_3 ? read_tile_3(m, c) : read_tile_4(m, c);
    return t;
}

/* The middle of a cell. A set whose offset axis is vertical is the same with x and y exchanged, in which the
 * layouts named for "right" and for "down" change places. */
static sct_vec3 locate_4(const map *m, const cell *c) {
    enum { STACKED, STACKED_OFFSET, STAIRS_RIGHT, STAIRS_DOWN, DIAMOND_RIGHT, DIAMOND_DOWN };
    static const float overlaps[] = { 1, 0.5f, 1, 0.75f };
    const sct_node *set = m->set.fields;
    int shape = SCT_INT_AT(set, "tile_shape", 0) & 3,
        layout = shape ? SCT_INT_AT(set, "tile_layout", STACKED) : -1;
    bool vertical = shape && SCT_INT_AT(set, "tile_offset_axis", 0);
    float along = (float)(vertical ? c->y : c->x), across = (float)(vertical ? c->x : c->y);
    bool odd = (vertical ? c->x : c->y) & 1;
    sct_vec2 at = { along, across };
    switch (vertical && layout >= STAIRS_RIGHT ? layout ^ 1 : layout) {
    case STACKED: at.x += odd ? 0.5f : 0; break;
    case STACKED_OFFSET: at.x += odd ? 0 : 0.5f; break;
    case STAIRS_RIGHT: at.x += across / 2; break;
    case STAIRS_DOWN: at = SCT_VEC2(along / 2, 2 * across + along); break;
    case DIAMOND_RIGHT: at = SCT_VEC2((along + across) / 2, across - along); break;
    case DIAMOND_DOWN: at = SCT_VEC2((along - across) / 2, across + along); break;
    default: break;
    }
    at.y *= overlaps[shape];
    sct_vec2 size = SCT_VEC2_AT(set, "tile_size", 16, 16);
    return SCT_VEC3(((vertical ? at.y : at.x) + 0.5f) * size.x, ((vertical ? at.x : at.y) + 0.5f) * size.y,
                    0);
}

/* The top left of a cell's box. */
static sct_vec3 locate_3(const map *m, const cell *c) {
    enum { SQUARE, ISOMETRIC, CUSTOM };
    static const sct_vec2 half_offsets[] = { { 0.5f, 0 }, { 0, 0.5f }, { 0, 0 }, { -0.5f, 0 }, { 0, -0.5f } };
    const sct_node *fields = m->node->object.fields;
    sct_vec2 size = SCT_VEC2_AT(fields, "cell_size", 64, 64);
    sct_vec2 half = half_offsets[(size_t)SCT_INT_AT(fields, "cell_half_offset", 2) % SCT_COUNT(half_offsets)];
    int mode = SCT_INT_AT(fields, "mode", SQUARE);
    sct_affine grid = mode == CUSTOM ? sct_godot_transform_2d(sct_node_get(fields, "cell_custom_transform"))
                                     : sct_scaling(size.x, size.y, 1);
    if (mode == ISOMETRIC)
        grid = sct_compose(
            grid, (sct_affine){ { 0.5f, 0.5f, 0 }, { -0.5f, 0.5f, 0 }, { 0, 0, 1 }, { -0.5f, 0, 0 } });
    return sct_map_point(
        &grid, SCT_VEC3((float)c->x + (c->y & 1 ? half.x : 0), (float)c->y + (c->x & 1 ? half.y : 0), 0));
}

/* Transposes first, and then flips. */
static sct_affine flipped(sct_affine m, unsigned flips) {
    m = sct_scaled(m, SCT_VEC3(flips & FLIP_H ? -1 : 1, flips & FLIP_V ? -1 : 1, 1));
    return flips & TRANSPOSE ? (sct_affine){ m.y, m.x, m.z, m.origin } : m;
}

/* In Godot 3 a tile is anchored at its cell's top left, and its offset is flipped with it. `at` becomes the
 * point that it is sorted by. */
static sct_vec3 middle_3(sct_vec3 *at, const map *m, const cell *c, const tile *t) {
    const sct_node *fields = m->node->object.fields;
    sct_vec2 cell_size = SCT_VEC2_AT(fields, "cell_size", 64, 64), size = t->texture.size;
    if (c->flips & TRANSPOSE) size = SCT_VEC2(size.y, size.x);
    if (SCT_BOOL_AT(fields, "centered_textures", false)) size = cell_size;
    sct_affine turn =
        flipped(sct_moved(SCT_IDENTITY, sct_plus(*at, SCT_VEC3(size.x / 2, size.y / 2, 0))), c->flips);
    at->y += cell_size.y * SCT_FLOAT_AT(fields, "cell_tile_origin", 0) / 2;
    return sct_map_point(&turn, SCT_VEC3(t->offset.x, t->offset.y, 0));
}

static void draw_cell(const map *m, const cell *c) {
    const tile *t = find_tile(m, c);
    sct_vec3 at = m->s->is_3 ? locate_3(m, c) : locate_4(m, c);
    sct_vec3 middle =
        m->s->is_3 ? middle_3(&at, m, c, t) : sct_plus(at, SCT_VEC3(t->offset.x, t->offset.y, 0));
    sct_item item = m->item;
    item.transform = flipped(sct_moved(item.transform, middle), c->flips ^ t->flips);
    item.color = sct_tint(item.color, t->color);
    item.order += t->z;
    if (m->sorts_y)
        item.distance = -sct_map_point(&m->node->world, SCT_VEC3(at.x, at.y + m->sort_y + t->sort_y, 0)).y;
    sct_vec2 size = t->texture.size;
    size_t first = m->s->list->items.count;
    sct_godot_add_texture(m->s->list, item, (sct_rect){ -size.x / 2, -size.y / 2, size.x, size.y },
                          t->texture);
    if (t->outline.count)
        sct_add_wire_line(m->s->list, item.entity,
                          flipped(sct_moved(m->node->world, m->s->is_3 ? middle : at), c->flips), t->outline,
                          true);
    const uint32_t content[] = { c->source, c->column, c->row, c->alternative, c->flips };
    sct_list_set_cell(m->s->list, first, SCT_VEC3((float)c->x, (float)c->y, 0), SCT_BYTES_OF(content));
}

/* A later record of a cell replaces an earlier one. */
static void draw_cells(const map *m, sct_str bytes, size_t size) {
    cells all = read_cells(m, bytes, size);
    size_t first = m->s->list->items.count;
    SCT_EACH (const cell, c, all)
        if (c + 1 == all.items + all.count || c[1].x != c->x || c[1].y != c->y) draw_cell(m, c);
    if (!m->sorts_y || m->node->sorts_y) return;
    sct_list_sort(m->s->list, first);
    sct_list_set_distance(m->s->list, first, 0);
}

static void draw_layer(map m, unsigned index) {
    const sct_node *fields = m.node->object.fields,
                   *data = sct_godot_field(fields, "layer_%u/tile_data", index);
    if (!data || !sct_read_bool(sct_godot_field(fields, "layer_%u/enabled", index), true)) return;
    m.item.color = sct_tint(m.item.color,
                            sct_read_color(sct_godot_field(fields, "layer_%u/modulate", index), SCT_WHITE));
    m.item.order += sct_read_int(sct_godot_field(fields, "layer_%u/z_index", index), 0);
    m.sorts_y = sct_read_bool(sct_godot_field(fields, "layer_%u/y_sort_enabled", index), false);
    m.sort_y = sct_read_float(sct_godot_field(fields, "layer_%u/y_sort_origin", index), 0);
    draw_cells(&m, sct_godot_bytes(m.s->arena, data), 12);
}

void sct_godot_draw_tiles(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    const sct_node *fields = n->object.fields;
    map m = { s,    n,          sct_godot_resource(s, n->object, "tile_set"),
              item, n->sorts_y, SCT_FLOAT_AT(fields, "y_sort_origin", 0) };
    sct_str bytes = sct_godot_bytes(s->arena, sct_node_get_any(fields, "tile_map_data tile_data"));
    if (s->is_3) {
        draw_cells(&m, bytes, SCT_INT_AT(fields, "format", 0) ? 12 : 8);
    } else if (sct_godot_is(n, "TileMapLayer")) {
        if (SCT_BOOL_AT(fields, "enabled", true))
            draw_cells(&m, sct_str_from(bytes, 2), 12); /* after a version */
    } else {
        for (unsigned i = 0; i < MAX_LAYERS; i++) draw_layer(m, i);
    }
}
