/* Tilemaps. A cell holds indexes into tables of sprites, matrices and colours, so no tile asset is read. */
#include "unity/draw/draw.h"

typedef SCT_VEC(const sct_node *) table;

typedef struct cell {
    sct_vec3 at;
    sct_vec3 rank;
    const sct_node *fields;
} cell;

static table read_table(sct_arena *arena, const sct_node *tilemap, const char *key) {
    table t = { 0 };
    SCT_EACH_CHILD (entry, sct_node_get(tilemap, key)) SCT_PUSH(arena, t, sct_node_get(entry, "m_Data"));
    return t;
}

static size_t index_in(table t, const sct_node *fields, const char *key) {
    size_t index = (size_t)SCT_INT_AT(fields, key, -1);
    return index < t.count ? index : SCT_NO_INDEX;
}

static const sct_node *look_up(table t, const sct_node *fields, const char *key) {
    size_t index = index_in(t, fields, key);
    return index == SCT_NO_INDEX ? NULL : t.items[index];
}

/* Its keys are `e`, the row and the column. */
static sct_affine read_matrix(const sct_node *matrix) {
    float e[3][4] = { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 } };
    SCT_EACH_CHILD (entry, matrix) {
        if (entry->key.len != 3) continue;
        size_t row = (size_t)(entry->key.ptr[1] - '0'), column = (size_t)(entry->key.ptr[2] - '0');
        if (row < 3 && column < 4) e[row][column] = sct_read_float(entry, 0);
    }
    return (sct_affine){ { e[0][0], e[1][0], e[2][0] },
                         { e[0][1], e[1][1], e[2][1] },
                         { e[0][2], e[1][2], e[2][2] },
                         { e[0][3], e[1][3], e[2][3] } };
}

typedef struct grid {
    sct_vec3 size, gap, anchor;
    int layout;
    size_t swizzle;
} grid;

static grid read_grid(const sct_unity_scene *s, const sct_unity_node *n, const sct_node *tilemap) {
    const sct_node *fields = NULL;
    for (; n && !fields; n = n->parent) fields = sct_unity_component(s, n, "Grid").fields;
    return (grid){ SCT_VEC3_AT(fields, "m_CellSize", SCT_ONE), SCT_VEC3_AT(fields, "m_CellGap", SCT_ZERO),
                   SCT_VEC3_AT(tilemap, "m_TileAnchor", SCT_VEC3(0.5f, 0.5f, 0)),
                   SCT_INT_AT(fields, "m_CellLayout", 0), (size_t)SCT_INT_AT(fields, "m_CellSwizzle", 0) };
}

static sct_vec3 locate(const grid *g, sct_vec3 at) {
    enum { RECTANGLE, HEXAGON, ISOMETRIC, Z_AS_Y };
    static const char swizzles[][4] = { "xyz", "xzy", "yxz", "yzx", "zxy", "zyx" };
    sct_vec3 step = sct_plus(g->size, g->gap), in = sct_plus(at, g->anchor);
    float v[] = { at.x * step.x + g->anchor.x * g->size.x, at.y * step.y + g->anchor.y * g->size.y,
                  in.z * step.z };
    if (g->layout == HEXAGON) {
        v[0] = (in.x + (fmodf(at.y, 2) != 0 ? 0.5f : 0)) * step.x;
        v[1] = in.y * 0.75f * step.y;
    } else if (g->layout != RECTANGLE) {
        v[0] = (in.x - in.y) * step.x / 2;
        v[1] = (in.x + in.y + (g->layout == Z_AS_Y ? v[2] : 0)) * step.y / 2;
    }
    const char *order = swizzles[g->swizzle % SCT_COUNT(swizzles)];
    return SCT_VEC3(v[order[0] - 'x'], v[order[1] - 'x'], v[order[2] - 'x']);
}

static int compare_cells(const void *left, const void *right) {
    const cell *a = left, *b = right;
    if (a->rank.z != b->rank.z) return SCT_ORDER(a->rank.z, b->rank.z);
    if (a->rank.y != b->rank.y) return SCT_ORDER(a->rank.y, b->rank.y);
    return a->rank.x != b->rank.x ? SCT_ORDER(a->rank.x, b->rank.x)
                                  : SCT_ORDER(a->fields->entry, b->fields->entry);
}

typedef SCT_VEC(cell) cells;

/* The sort order names the corner that is drawn first: bottom left, bottom right, top left or top right. */
static cells read_cells(sct_arena *arena, const sct_node *tilemap, int corner) {
    cells all = { 0 };
    SCT_EACH_CHILD (entry, sct_node_get(tilemap, "m_Tiles")) {
        sct_vec3 at = SCT_VEC3_AT(entry, "first", SCT_ZERO);
        const sct_node *fields = sct_node_get(entry, "second");
        if (fields)
            SCT_PUSH(arena, all,
                     (cell){ at, { corner & 1 ? -at.x : at.x, corner & 2 ? -at.y : at.y, at.z }, fields });
    }
    SCT_SORT(all, compare_cells);
    return all;
}

void sct_unity_draw_tiles(sct_unity_scene *s, const sct_unity_node *n, sct_resolved renderer) {
    enum { INDIVIDUAL = 1 };
    sct_arena *arena = s->arena;
    sct_resolved tilemap = sct_unity_component(s, n, "Tilemap");
    table sprites = read_table(arena, tilemap.fields, "m_TileSpriteArray"),
          colors = read_table(arena, tilemap.fields, "m_TileColorArray"),
          matrices = read_table(arena, tilemap.fields, "m_TileMatrixArray");
    const sct_unity_sprite **found = SCT_NEW_ARRAY(arena, const sct_unity_sprite *, sprites.count);
    grid g = read_grid(s, n, tilemap.fields);
    sct_affine orientation = read_matrix(sct_node_get(tilemap.fields, "m_TileOrientationMatrix"));
    sct_item item = sct_unity_flat_item(s, renderer, n->world);
    sct_color tint = SCT_COLOR_AT(tilemap.fields, "m_Color");
    bool sorts_each = SCT_INT_AT(renderer.fields, "m_Mode", 0) == INDIVIDUAL;
    cells all = read_cells(arena, tilemap.fields, SCT_INT_AT(renderer.fields, "m_SortOrder", 0));
    SCT_EACH (const cell, c, all) {
        size_t index = index_in(sprites, c->fields, "m_TileSpriteIndex");
        if (index == SCT_NO_INDEX ||
            (!found[index] && !(found[index] = sct_unity_find_sprite(s, tilemap, sprites.items[index]))))
            continue;
        sct_affine at = sct_compose(sct_moved(n->world, locate(&g, c->at)), orientation);
        item.transform =
            sct_scaled(sct_compose(at, read_matrix(look_up(matrices, c->fields, "m_TileMatrixIndex"))),
                       SCT_VEC3(1, -1, 1));
        item.color =
            sct_tint(tint, sct_read_color(look_up(colors, c->fields, "m_TileColorIndex"), SCT_WHITE));
        if (sorts_each) item.distance = sct_unity_distance(s, at.origin);
        size_t first = s->list->items.count;
        sct_unity_add_sprite(s->list, item, found[index], SCT_VEC2(g.size.x, g.size.y));
        const uint64_t content = sct_hash(SCT_TEXT_AT(sprites.items[index], "fileID"),
                                          sct_hash(SCT_TEXT_AT(sprites.items[index], "guid"), 0));
        sct_list_set_cell(s->list, first, c->at, SCT_BYTES_OF(content));
    }
}
