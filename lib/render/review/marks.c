/* The marks that the page draws over a view: the bounds of each change, the shapes of colliders, markers for
 * what draws nothing, changed cells, and arrows for moves. They are lines, so they stay sharp at any zoom. */
#include "render/review/review.h"

/* A collider that is a whole level's mesh would hide the level. */
enum { MOST_LINE_POINTS = 2000 };

typedef struct marked_cell {
    sct_change_kind kind;
    sct_vec2 corners[4];
} marked_cell;

/* What is drawn for an entity and for those that it owns. */
typedef struct mark {
    sct_bounds bounds[SCT_VERSIONS];
    sct_points lines[SCT_VERSIONS]; /* in pairs */
    bool has_pixels[SCT_VERSIONS], is_marker[SCT_VERSIONS];
    SCT_VEC(marked_cell) cells;
    sct_points arrows; /* in pairs */
} mark;

typedef struct marking {
    const sct_comparison *comparison;
    const sct_view_side *sides;
    sct_bounds
        *drawn;   /* for each compared entity: the largest that is marked of it or under it, afterwards */
    mark **marks; /* for each compared entity that is an owner */
    const sct_list_entity **entities[SCT_VERSIONS]; /* for each compared entity, the one in the view's list */
} marking;

/* From the list to the picture */

typedef struct projector {
    sct_projection world, screen;
    float width, height;
} projector;

static projector projector_of(const sct_list *list) {
    return (projector){ sct_list_projection(list, false), sct_list_projection(list, true), (float)list->width,
                        (float)list->height };
}

/* Fails for a point behind the camera. */
static bool project(sct_vec2 *out, const projector *p, sct_vec3 point, bool on_screen) {
    const sct_projection *lens = on_screen ? &p->screen : &p->world;
    sct_vec3 clip = sct_map_point(&lens->to_clip, point);
    float w = sct_dot(lens->w_axis, point) + lens->w_origin;
    *out = SCT_VEC2((clip.x / w + 1) / 2 * p->width, (clip.y / w + 1) / 2 * p->height);
    return w > 0 && isfinite(out->x + out->y);
}

static bool project_in_item(sct_vec2 *out, const projector *p, const sct_item *item, sct_vec3 point) {
    return project(out, p, sct_map_point(&item->transform, point), item->flags & SCT_ON_SCREEN);
}

static sct_bounds with_point(sct_bounds bounds, sct_vec2 point) {
    return sct_bounds_join(bounds, (sct_bounds){ point.x, point.y, point.x, point.y });
}

/* The least and the greatest corner of the box around a mesh. */
static const sct_vec3 *mesh_box(sct_slots *known, sct_arena *arena, const sct_mesh *mesh) {
    static const sct_vec3 square[] = { { 0, 0, 0 }, { 1, 1, 0 } };
    if (!mesh || !mesh->vertices.count) return square;
    const uintptr_t key = (uintptr_t)mesh;
    void **slot = sct_slots_at(known, arena, SCT_BYTES_OF(key));
    if (*slot) return *slot;
    sct_vec3 *box = *slot = SCT_NEW_ARRAY(arena, sct_vec3, 2);
    box[0] = box[1] = mesh->vertices.items->position;
    SCT_EACH (const sct_vertex, vertex, mesh->vertices) {
        sct_vec3 p = vertex->position;
        box[0] = SCT_VEC3(fminf(box[0].x, p.x), fminf(box[0].y, p.y), fminf(box[0].z, p.z));
        box[1] = SCT_VEC3(fmaxf(box[1].x, p.x), fmaxf(box[1].y, p.y), fmaxf(box[1].z, p.z));
    }
    return box;
}

/* What reaches behind the camera may cover any part of the picture. */
static sct_bounds bounds_of_item(const projector *p, const sct_item *item, const sct_vec3 *box) {
    sct_bounds bounds = SCT_NO_BOUNDS;
    bool is_in_front = true;
    for (unsigned corner = 0; corner < (item->mesh ? 8 : 4); corner++) {
        sct_vec2 at;
        if (project_in_item(&at, p, item,
                            SCT_VEC3(box[corner & 1].x, box[corner >> 1 & 1].y, box[corner >> 2].z)))
            bounds = with_point(bounds, at);
        else
            is_in_front = false;
    }
    return is_in_front || !sct_has_bounds(bounds) ? bounds : SCT_EVERYWHERE;
}

sct_view_side sct_view_side_of(const sct_comparison *c, size_t side, const sct_list *list) {
    if (!list) return (sct_view_side){ 0 };
    projector p = projector_of(list);
    sct_slots boxes = { 0 };
    sct_bounds *bounds = SCT_NEW_ARRAY(c->arena, sct_bounds, list->items.count);
    for (size_t i = 0; i < list->items.count; i++) {
        const sct_item *item = &list->items.items[i];
        bounds[i] = bounds_of_item(&p, item, mesh_box(&boxes, c->arena, item->mesh));
    }
    return (sct_view_side){ list, sct_comparison_match(c, side, list), bounds };
}

/* Gathering the marks */

static void add_lines(sct_points *lines, sct_arena *arena, const projector *p, const sct_item *item) {
    const sct_mesh *mesh = item->mesh;
    if (!mesh || !mesh->is_lines || lines->count + mesh->indexes.count > MOST_LINE_POINTS) return;
    for (size_t i = 0; i + 1 < mesh->indexes.count; i += 2) {
        sct_vec2 from, to;
        if (!project_in_item(&from, p, item, mesh->vertices.items[mesh->indexes.items[i]].position) ||
            !project_in_item(&to, p, item, mesh->vertices.items[mesh->indexes.items[i + 1]].position))
            continue;
        SCT_PUSH(arena, *lines, from);
        SCT_PUSH(arena, *lines, to);
    }
}

/* A flat cell has its own corners, and a solid one those of its bounds. */
static marked_cell cell_of(sct_change_kind kind, const projector *p, const sct_item *item, sct_bounds b) {
    static const sct_vec3 corners[] = { { 0, 0, 0 }, { 1, 0, 0 }, { 1, 1, 0 }, { 0, 1, 0 } };
    marked_cell boxed = {
        kind, { { b.left, b.top }, { b.right, b.top }, { b.right, b.bottom }, { b.left, b.bottom } }
    };
    marked_cell flat = boxed;
    for (size_t i = 0; i < SCT_COUNT(corners); i++)
        if (item->mesh || !project_in_item(&flat.corners[i], p, item, corners[i])) return boxed;
    return flat;
}

static void add_items(marking *m, size_t side) {
    const sct_comparison *c = m->comparison;
    const sct_view_side *s = &m->sides[side];
    projector p = projector_of(s->list);
    for (size_t i = 0; i < s->list->items.count; i++) {
        const sct_item *item = &s->list->items.items[i];
        uint32_t entity = item->entity == SCT_NONE ? SCT_NONE : s->compared[item->entity];
        if (entity == SCT_NONE || c->entities.items[entity].owner == SCT_NONE ||
            !sct_has_bounds(s->bounds[i]))
            continue;
        mark *owner = m->marks[c->entities.items[entity].owner];
        bool by_cells = c->entities.items[entity].has_changed_cells, is_collider = item->flags & SCT_OVERLAY;
        sct_change_kind kind = SCT_CHANGED;
        if (by_cells && !sct_comparison_cell(&kind, c, entity, item->cell)) continue;
        owner->bounds[side] = sct_bounds_join(owner->bounds[side], s->bounds[i]);
        if (side == SCT_AFTER) m->drawn[entity] = sct_bounds_join(m->drawn[entity], s->bounds[i]);
        owner->has_pixels[side] |= !is_collider;
        if (is_collider && !item->tile) add_lines(&owner->lines[side], c->arena, &p, item);
        if (by_cells && !is_collider && (side == SCT_AFTER || kind == SCT_REMOVED))
            SCT_PUSH(c->arena, owner->cells, cell_of(kind, &p, item, s->bounds[i]));
    }
}

static bool locate(sct_vec2 *out, const marking *m, size_t side, uint32_t entity) {
    const sct_list_entity *e = m->entities[side][entity];
    if (!e || !e->has_position) return false;
    projector p = projector_of(m->sides[side].list);
    return project(out, &p, e->position, e->on_screen);
}

/* What has no position of its own, such as a timer, is marked at its parent's, unless that is the scene's. */
static void add_marker(marking *m, size_t side, uint32_t entity) {
    const sct_compared *all = m->comparison->entities.items;
    mark *own = m->marks[entity];
    if (own->cells.count || sct_has_bounds(own->bounds[side]) || !m->entities[side][entity]) return;
    while (all[entity].sides[side] && !all[entity].sides[side]->has_position) {
        entity = all[entity].parent;
        if (entity == SCT_NONE || all[entity].parent == SCT_NONE) return;
    }
    sct_vec2 at;
    own->is_marker[side] = locate(&at, m, side, entity);
    if (own->is_marker[side]) own->bounds[side] = with_point(SCT_NO_BOUNDS, at);
}

/* An origin may lie far from what is drawn, and a group's middle on something else, so the arrow is shifted
 * to end within the largest part. */
static void add_arrow(marking *m, uint32_t entity) {
    const sct_compared *all = m->comparison->entities.items, *e = &all[entity];
    bool is_carried = e->parent != SCT_NONE && (all[e->parent].has_moved || all[e->parent].is_listed);
    sct_vec2 from, to;
    if (!e->has_moved || (e->owner != entity && is_carried) || !locate(&from, m, SCT_BEFORE, entity) ||
        !locate(&to, m, SCT_AFTER, entity))
        return;
    mark *owner = m->marks[e->owner];
    sct_bounds b = m->drawn[entity];
    if (!sct_has_bounds(b) && e->owner != entity) return;
    bool is_inside =
        !sct_has_bounds(b) || (to.x > b.left && to.x < b.right && to.y > b.top && to.y < b.bottom);
    sct_vec2 end = is_inside ? to : SCT_VEC2((b.left + b.right) / 2, (b.top + b.bottom) / 2);
    SCT_PUSH(m->comparison->arena, owner->arrows, SCT_VEC2(end.x + from.x - to.x, end.y + from.y - to.y));
    SCT_PUSH(m->comparison->arena, owner->arrows, end);
}

static float span_of(sct_bounds b) {
    return b.right - b.left + b.bottom - b.top;
}

static marking gather(const sct_comparison *c, const sct_view_side *sides) {
    marking m = { c, sides, SCT_NEW_ARRAY(c->arena, sct_bounds, c->entities.count),
                  .marks = SCT_NEW_ARRAY(c->arena, mark *, c->entities.count) };
    for (uint32_t i = 0; i < c->entities.count; i++) {
        m.drawn[i] = SCT_NO_BOUNDS;
        if (c->entities.items[i].owner != i) continue;
        m.marks[i] = SCT_NEW(c->arena, mark);
        m.marks[i]->bounds[SCT_BEFORE] = m.marks[i]->bounds[SCT_AFTER] = SCT_NO_BOUNDS;
    }
    for (size_t side = 0; side < SCT_VERSIONS; side++) {
        const sct_view_side *s = &sides[side];
        m.entities[side] = SCT_NEW_ARRAY(c->arena, const sct_list_entity *, c->entities.count);
        if (!s->list) continue;
        for (size_t i = s->list->entities.count; i-- > 0;)
            if (s->compared[i] != SCT_NONE) m.entities[side][s->compared[i]] = &s->list->entities.items[i];
        add_items(&m, side);
    }
    for (uint32_t i = (uint32_t)c->entities.count; i-- > 0;) {
        const sct_compared *e = &c->entities.items[i];
        for (size_t side = 0; m.marks[i] && side < SCT_VERSIONS; side++) add_marker(&m, side, i);
        add_arrow(&m, i);
        if (e->parent != SCT_NONE && e->owner != i && span_of(m.drawn[i]) > span_of(m.drawn[e->parent]))
            m.drawn[e->parent] = m.drawn[i];
    }
    return m;
}

/* Writing them */

static void write_point(sct_json *json, sct_vec2 point) {
    const float parts = 64, farthest = 1e12f;
    sct_json_int(json, NULL, llroundf(sct_clamp(point.x * parts, -farthest, farthest)));
    sct_json_int(json, NULL, llroundf(sct_clamp(point.y * parts, -farthest, farthest)));
}

static void write_points(sct_json *json, const char *key, const sct_vec2 *points, size_t count) {
    sct_json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) write_point(json, points[i]);
    sct_json_end_array(json);
}

void sct_write_bounds(sct_json *json, const char *key, sct_bounds b) {
    write_points(json, key, (const sct_vec2[]){ { b.left, b.top }, { b.right, b.bottom } }, 2);
}

static void write_side(sct_json *json, const mark *m, size_t side) {
    if (!sct_has_bounds(m->bounds[side])) {
        sct_json_string(json, NULL, NULL);
        return;
    }
    sct_json_begin_object(json, NULL);
    sct_write_bounds(json, "bounds", m->bounds[side]);
    sct_json_string(json, "shows",
                    m->has_pixels[side]  ? "pixels"
                    : m->is_marker[side] ? "marker"
                                         : "collider");
    write_points(json, "lines", m->lines[side].items, m->lines[side].count);
    sct_json_end_object(json);
}

static void write_mark(sct_json *json, const mark *m, uint32_t entity) {
    sct_json_begin_object(json, NULL);
    sct_json_uint(json, "entity", entity);
    sct_json_begin_array(json, "sides");
    for (size_t side = 0; side < SCT_VERSIONS; side++) write_side(json, m, side);
    sct_json_end_array(json);
    sct_json_begin_array(json, "cells");
    SCT_EACH (const marked_cell, cell, m->cells) {
        sct_json_begin_object(json, NULL);
        sct_json_string(json, "kind", sct_change_kind_name(cell->kind));
        write_points(json, "corners", cell->corners, SCT_COUNT(cell->corners));
        sct_json_end_object(json);
    }
    sct_json_end_array(json);
    write_points(json, "arrows", m->arrows.items, m->arrows.count);
    sct_json_end_object(json);
}

static void add_parts(sct_bounds_list *places, sct_arena *arena, const mark *m) {
    for (size_t side = 0; side < SCT_VERSIONS; side++)
        if (sct_has_bounds(m->bounds[side])) SCT_PUSH(arena, *places, m->bounds[side]);
    SCT_EACH (const marked_cell, cell, m->cells)
        SCT_PUSH(arena, *places, with_point(with_point(SCT_NO_BOUNDS, cell->corners[0]), cell->corners[2]));
}

static sct_bounds_list write_marks(sct_json *json, const char *key, const sct_comparison *c,
                                   const sct_view_side *sides) {
    marking m = gather(c, sides);
    sct_bounds_list places = { 0 }, parts = { 0 };
    sct_json_begin_array(json, key);
    for (uint32_t i = 0; i < c->entities.count; i++) {
        const mark *own = m.marks[i];
        if (!own) continue;
        sct_bounds whole = sct_bounds_join(own->bounds[SCT_BEFORE], own->bounds[SCT_AFTER]);
        if (!sct_has_bounds(whole)) continue;
        write_mark(json, own, i);
        SCT_PUSH(c->arena, places, whole);
        add_parts(&parts, c->arena, own);
    }
    sct_json_end_array(json);
    SCT_EACH (const sct_bounds, part, parts) SCT_PUSH(c->arena, places, *part);
    return places;
}

/* A 2D camera may have put a part of the level on the screen. A fitted list still has it in the world. */
static bool is_scrolled(const sct_comparison *c, size_t side, const sct_view_side *s, uint32_t entity) {
    if (entity == SCT_NONE || s->compared[entity] == SCT_NONE) return false;
    const sct_list_entity *fitted = c->entities.items[s->compared[entity]].sides[side];
    return s->list->entities.items[entity].on_screen && fitted && !fitted->on_screen;
}

/* One side as another camera sees it. */
static sct_view_side seen_through(const sct_comparison *c, size_t side, const sct_view_side *s,
                                  sct_view camera) {
    projector p = projector_of(s->list);
    sct_affine to_world = sct_compose(sct_inverse(p.world.to_clip), p.screen.to_clip);
    sct_list *list = SCT_NEW(c->arena, sct_list);
    *list = (sct_list){ .width = s->list->width, .height = s->list->height, .view = camera };
    for (uint32_t i = 0; i < s->list->entities.count; i++) {
        sct_list_entity entity = s->list->entities.items[i];
        if (is_scrolled(c, side, s, i)) {
            entity.position = sct_map_point(&to_world, entity.position);
            entity.on_screen = false;
        }
        SCT_PUSH(c->arena, list->entities, entity);
    }
    SCT_EACH (const sct_item, own, s->list->items) {
        sct_item item = *own;
        if (item.flags & SCT_SCROLLS && is_scrolled(c, side, s, item.entity)) {
            item.transform = sct_compose(to_world, item.transform);
            item.flags &= (uint16_t) ~(SCT_ON_SCREEN | SCT_SCROLLS);
        }
        SCT_PUSH(c->arena, list->items, item);
    }
    return sct_view_side_of(c, side, list);
}

/* A mark shows both sides in one picture, so all of it must be seen through that picture's camera. */
sct_bounds_list sct_write_marks(sct_json *json, const sct_comparison *c, const sct_view_side *sides) {
    const sct_list *before = sides[SCT_BEFORE].list, *after = sides[SCT_AFTER].list;
    if (!before || !after || sct_str_eq(SCT_BYTES_OF(before->view), SCT_BYTES_OF(after->view)))
        return write_marks(json, "marks", c, sides);
    const sct_view_side earlier[] = { sides[SCT_BEFORE],
                                      seen_through(c, SCT_AFTER, &sides[SCT_AFTER], before->view) };
    const sct_view_side later[] = { seen_through(c, SCT_BEFORE, &sides[SCT_BEFORE], after->view),
                                    sides[SCT_AFTER] };
    write_marks(json, "earlier_marks", c, earlier);
    return write_marks(json, "marks", c, later);
}
