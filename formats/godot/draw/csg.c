/* CSG shapes. A CSG polygon is an outline that is swept along z, round y, or along a path. */
#include "godot/draw/draw.h"

enum { MAX_SIDES = 360, STEPS_PER_SEGMENT = 12, MAX_QUADS = 1 << 17 };

/* The planes that the outline passes through. */
typedef SCT_VEC(sct_affine) sections;

static sct_affine turned(sct_vec3 angles) {
    return sct_transform(SCT_ZERO, sct_euler(angles, "zxy"), SCT_ONE);
}

static sections spin(sct_arena *arena, const sct_node *fields) {
    sections all = { 0 };
    int sides = (int)sct_clamp(SCT_FLOAT_AT(fields, "spin_sides", 8), 3, MAX_SIDES);
    float step = SCT_FLOAT_AT(fields, "spin_degrees", 360) * SCT_DEGREE / (float)sides;
    for (int i = 0; i <= sides; i++) SCT_PUSH(arena, all, turned(SCT_VEC3(0, (float)i * step, 0)));
    return all;
}

static const sct_godot_node *find_node(const sct_godot_scene *s, const sct_godot_node *n, sct_str path) {
    while (n && path.len) {
        sct_str name = sct_str_cut(&path, '/');
        const sct_godot_node *next = sct_str_is(name, "..") ? n->parent : sct_str_is(name, ".") ? n : NULL;
        SCT_GODOT_EACH_CHILD (s, child, n)
            if (sct_str_eq(child->entity->name, name)) next = child;
        n = next;
    }
    return n;
}

/* As a Curve3D saves it. The handles are relative to the position. */
typedef struct curve_point {
    sct_vec3 in, out, position;
} curve_point;

static sct_vec3 mix(sct_vec3 a, sct_vec3 b, float t) {
    return sct_plus(a, sct_times(sct_minus(b, a), t));
}

static sct_vec3 point_between(curve_point from, curve_point to, float t) {
    sct_vec3 p[] = { from.position, sct_plus(from.position, from.out), sct_plus(to.position, to.in),
                     to.position };
    for (size_t count = 3; count > 0; count--)
        for (size_t i = 0; i < count; i++) p[i] = mix(p[i], p[i + 1], t);
    return p[0];
}

/* Points along a curve, each as a section that is not yet turned. */
static sections sample_curve(sct_arena *arena, const sct_node *curve, bool is_joined) {
    sections all = { 0 };
    size_t count;
    const curve_point *points = (const curve_point *)sct_godot_floats(
        &count, arena, sct_node_get(sct_node_get(curve, "_data"), "points"));
    count /= sizeof *points / sizeof(float);
    if (count < 2) return all;
    size_t segments = count - !(is_joined || SCT_BOOL_AT(curve, "closed", false));
    for (size_t step = 0; step <= segments * STEPS_PER_SEGMENT; step++) {
        size_t i = step / STEPS_PER_SEGMENT;
        float t = (float)(step % STEPS_PER_SEGMENT) / STEPS_PER_SEGMENT;
        SCT_PUSH(arena, all,
                 sct_moved(SCT_IDENTITY, point_between(points[i % count], points[(i + 1) % count], t)));
    }
    return all;
}

/* The outline stays upright: the curve's tilts are ignored. */
static sections follow_path(sct_godot_scene *s, const sct_godot_node *n) {
    const sct_node *fields = n->object.fields;
    const sct_godot_node *path =
        find_node(s, n, sct_node_text(sct_node_first(sct_node_get(fields, "path_node"))));
    if (!sct_godot_is(path, "Path3D")) return (sections){ 0 };
    sections all = sample_curve(s->arena, sct_godot_resource(s, path->object, "curve").fields,
                                SCT_BOOL_AT(fields, "path_joined", false));
    for (size_t i = 0; SCT_INT_AT(fields, "path_rotation", 2) && i < all.count; i++) {
        sct_vec3 back = sct_minus(all.items[i - (i > 0)].origin, all.items[i + (i + 1 < all.count)].origin);
        sct_vec3 angles = { -atan2f(back.y, hypotf(back.x, back.z)), atan2f(back.x, back.z), 0 };
        all.items[i] = sct_compose(all.items[i], turned(angles));
    }
    if (!SCT_BOOL_AT(fields, "path_local", false))
        SCT_EACH (sct_affine, section, all) *section = sct_compose(path->world, *section);
    return all;
}

static sections find_sections(sct_godot_scene *s, const sct_godot_node *n) {
    enum { SPIN = 1, PATH };
    const sct_node *fields = n->object.fields;
    int mode = SCT_INT_AT(fields, "mode", 0);
    if (mode == SPIN) return spin(s->arena, fields);
    if (mode == PATH) return follow_path(s, n);
    sections all = { 0 };
    SCT_PUSH(s->arena, all, SCT_IDENTITY);
    SCT_PUSH(s->arena, all, sct_moved(SCT_IDENTITY, SCT_VEC3(0, 0, -SCT_FLOAT_AT(fields, "depth", 1))));
    return all;
}

/* No vertex is shared, so that edges are sharp. */
static void add_corner(sct_arena *arena, sct_mesh *mesh, const sct_affine *section, sct_vec2 at) {
    SCT_PUSH(arena, mesh->indexes, (uint32_t)mesh->vertices.count);
    SCT_PUSH(arena, mesh->vertices,
             (sct_vertex){ sct_map_point(section, SCT_VEC3(at.x, at.y, 0)), .uv = at, .color = SCT_WHITE });
}

/* A closed mesh that is inside out has a negative volume. */
static void face_outwards(sct_mesh *mesh) {
    sct_vertex *v = mesh->vertices.items;
    double volume = 0;
    for (size_t i = 0; i < mesh->vertices.count; i += 3)
        volume += sct_dot(v[i].position, sct_cross(v[i + 1].position, v[i + 2].position));
    for (uint32_t i = 0; volume < 0 && i < mesh->indexes.count; i++)
        mesh->indexes.items[i] = (uint32_t)mesh->indexes.count - 1 - i;
    sct_mesh_find_normals(mesh);
}

static sct_mesh *sweep(sct_arena *arena, sct_points outline, sections along) {
    static const size_t corners[][2] = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 1, 1 }, { 0, 1 }, { 0, 0 } };
    sct_mesh *mesh = SCT_NEW(arena, sct_mesh);
    const sct_mesh *cap = sct_mesh_polygon(arena, outline);
    SCT_EACH (const uint32_t, index, cap->indexes)
        add_corner(arena, mesh, along.items, outline.items[*index]);
    for (size_t i = cap->indexes.count; i-- > 0;)
        add_corner(arena, mesh, &along.items[along.count - 1], outline.items[cap->indexes.items[i]]);
    for (size_t section = 0; section + 1 < along.count; section++)
        for (size_t point = 0; point < outline.count; point++)
            for (size_t i = 0; i < SCT_COUNT(corners); i++)
                add_corner(arena, mesh, &along.items[section + corners[i][0]],
                           outline.items[(point + corners[i][1]) % outline.count]);
    face_outwards(mesh);
    return mesh;
}

static void draw_polygon(sct_godot_scene *s, const sct_godot_node *n) {
    sct_vec2 square[] = { { 0, 0 }, { 0, 1 }, { 1, 1 }, { 1, 0 } };
    const sct_node *saved = sct_node_get(n->object.fields, "polygon");
    sct_points outline =
        saved ? sct_godot_points(s->arena, saved) : (sct_points){ square, SCT_COUNT(square), 0 };
    sections along = find_sections(s, n);
    if (outline.count < 3) return;
    if (!along.count || along.count > MAX_QUADS / outline.count) {
        sct_list_omit(s->list, n->entity->index, "a CSG polygon with %s",
                      along.count ? "too many faces" : "no path");
        return;
    }
    sct_item item = sct_item_of(n->entity->index, n->world, SCT_SOLID);
    item.mesh = sweep(s->arena, outline, along);
    sct_godot_add_surface(s, item, n->object, 0, sct_godot_resource(s, n->object, "material"));
}

void sct_godot_draw_csg(sct_godot_scene *s, const sct_godot_node *n) {
    for (const sct_godot_node *at = n; at->parent && sct_str_starts(at->parent->object.type, "CSG");
         at = at->parent) {
        if (SCT_INT_AT(at->object.fields, "operation", 0) == 0) continue;
        sct_list_omit(s->list, n->entity->index, "what CSG shapes cut away");
        return;
    }
    if (sct_godot_is(n, "CSGPolygon3D"))
        draw_polygon(s, n);
    else if (sct_godot_is(n, "CSGMesh3D"))
        sct_godot_draw_mesh(s, sct_godot_resource(s, n->object, "mesh"), n->object, n->world);
    else if (!sct_godot_is(n, "CSGCombiner3D"))
        sct_godot_draw_mesh(s, n->object, n->object, n->world);
}
