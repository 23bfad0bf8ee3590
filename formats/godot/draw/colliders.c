/* The outlines of collision shapes. Godot 3 saves a box's half size, and a capsule without its caps. */
#include "godot/draw/draw.h"

static sct_vec3 box_size(const sct_node *fields, bool is_3, bool flat) {
    sct_vec3 size = flat ? SCT_VEC3(20, 20, 0) : sct_times(SCT_ONE, is_3 ? 2 : 1);
    return is_3 ? sct_times(SCT_VEC3_AT(fields, "extents", sct_times(size, 0.5f)), 2)
                : SCT_VEC3_AT(fields, "size", size);
}

static void draw_capsule(sct_godot_scene *s, const sct_node *fields, sct_affine m, float radius, bool flat) {
    float height = s->is_3 ? SCT_FLOAT_AT(fields, "height", flat ? 20 : 1) + 2 * radius
                           : SCT_FLOAT_AT(fields, "height", flat ? 30 : 2);
    if (s->is_3 && !flat) m = (sct_affine){ m.x, m.z, m.y, m.origin };
    sct_add_wire_capsule(s->list, s->base.entity, m, radius, height, flat);
}

static void draw_faces(sct_godot_scene *s, const sct_node *data, sct_affine transform) {
    sct_arena *arena = s->arena;
    size_t count;
    const float *numbers = sct_godot_floats(&count, arena, data);
    sct_mesh *mesh = SCT_NEW(arena, sct_mesh);
    for (uint32_t i = 0; i < count / 9 * 3; i++, numbers += 3) {
        SCT_PUSH(arena, mesh->vertices,
                 (sct_vertex){ .position = { numbers[0], numbers[1], numbers[2] }, .color = SCT_WHITE });
        SCT_PUSH(arena, mesh->indexes, i);
    }
    sct_add_wire_mesh(s->list, s->base.entity, transform, mesh);
}

static void draw_shape(sct_godot_scene *s, sct_resolved shape, sct_affine transform, bool flat) {
    sct_list *list = s->list;
    uint32_t entity = s->base.entity;
    const sct_node *fields = shape.fields;
    float radius = SCT_FLOAT_AT(fields, "radius", flat ? 10 : s->is_3 ? 1 : 0.5f);
    sct_vec2 ends[] = { SCT_VEC2_AT(fields, "a", 0, 0), SCT_VEC2_AT(fields, "b", 0, 10) };
    if (sct_str_starts(shape.type, "Rectangle") || sct_str_starts(shape.type, "Box"))
        sct_add_wire_box(list, entity, transform, box_size(fields, s->is_3, flat));
    else if (sct_str_starts(shape.type, "Circle") || sct_str_starts(shape.type, "Sphere"))
        sct_add_wire_capsule(list, entity, transform, radius, 0, flat);
    else if (sct_str_starts(shape.type, "Capsule"))
        draw_capsule(s, fields, transform, radius, flat);
    else if (sct_str_starts(shape.type, "Cylinder"))
        sct_add_wire_cylinder(list, entity, transform, radius, SCT_FLOAT_AT(fields, "height", 2));
    else if (sct_str_is(shape.type, "SegmentShape2D"))
        sct_add_wire_line(list, entity, transform, (sct_points){ ends, SCT_COUNT(ends), 0 }, false);
    else if (flat && sct_node_get_any(fields, "points segments"))
        sct_add_wire_line(list, entity, transform,
                          sct_godot_points(list->arena, sct_node_get_any(fields, "points segments")), true);
    else if (sct_str_starts(shape.type, "ConcavePolygon"))
        draw_faces(s, sct_node_get(fields, "data"), transform);
    else if (fields)
        sct_list_omit(list, entity, "the outline of a %.*s", SCT_FMT(shape.type));
}

void sct_godot_draw_collider(sct_godot_scene *s, const sct_godot_node *n, sct_affine transform) {
    const sct_node *fields = n->object.fields;
    if (!sct_list_shows_colliders(s->list) || SCT_BOOL_AT(fields, "disabled", false)) return;
    if (sct_godot_is(n, "CollisionShape2D CollisionShape3D"))
        draw_shape(s, sct_godot_resource(s, n->object, "shape"), transform, n->kind == SCT_GODOT_2D);
    if (sct_godot_is(n, "CollisionPolygon2D CollisionPolygon3D"))
        sct_add_wire_line(s->list, s->base.entity, transform,
                          sct_godot_points(s->arena, sct_node_get(fields, "polygon")), true);
}

/* Walls that only a script or a light makes visible */

/* An occluder under a collision polygon repeats it. */
static const sct_node *wall_outline(sct_godot_scene *s, const sct_godot_node *n) {
    if (n->layer || !n->visible) return NULL;
    if (sct_godot_is(n, "CollisionPolygon2D") && sct_godot_is(n->parent, "StaticBody2D"))
        return sct_node_get(n->object.fields, "polygon");
    if (sct_godot_is(n, "LightOccluder2D") && !sct_godot_is(n->parent, "CollisionPolygon2D"))
        return sct_node_get(sct_godot_resource(s, n->object, "occluder").fields, "polygon");
    return NULL;
}

/* A plain rectangle that is much larger than the walls is their background. */
static bool shows_little_beside(const sct_list *list, float walls) {
    float shown = 0;
    SCT_EACH (const sct_item, item, list->items) {
        float area = sct_is_level(item) ? sct_item_area(item) : 0;
        if (item->mesh || item->texture || area < 1.5f * walls) shown += area;
    }
    return shown < walls / 4;
}

void sct_godot_draw_bare_walls(sct_godot_scene *s) {
    SCT_VEC(sct_item) walls = { 0 };
    float area = 0;
    for (const sct_godot_node *n = s->nodes; n < s->nodes + s->count; n++) {
        s->base.entity = n->entity->index;
        const sct_node *outline = wall_outline(s, n);
        if (!outline) continue;
        sct_item item = sct_item_of(n->entity->index, n->world, 0);
        item.mesh = sct_mesh_polygon(s->arena, sct_godot_points(s->arena, outline));
        item.color = (sct_color){ 0.55f, 0.6f, 0.65f, 0.6f };
        item.order = n->z;
        area += sct_item_area(&item);
        SCT_PUSH(s->arena, walls, item);
    }
    if (walls.count && shows_little_beside(s->list, area))
        SCT_EACH (const sct_item, item, walls) sct_list_add(s->list, item);
}
