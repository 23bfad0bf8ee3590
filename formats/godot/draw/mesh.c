/* Meshes and their materials. */
#include "godot/draw/draw.h"

#include "base/path.h"

/* An ArrayMesh's surfaces, which are saved as GPU vertex buffers. Only positions and UVs are read: almost
 * every version packs normals differently, so they are recalculated. */

enum { HAS_COLOR = 1 << 3, HAS_UV = 1 << 4 };

typedef enum encoding { FLOATS, HALVES, FRACTIONS } encoding;

typedef struct channel {
    sct_str bytes;
    size_t offset, stride;
    encoding encoding;
    float min[3], range[3]; /* of fractions */
} channel;

static float read_value(const channel *c, size_t vertex, size_t index) {
    size_t at = c->offset + vertex * c->stride + index * (c->encoding == FLOATS ? 4 : 2);
    if (c->encoding != FRACTIONS) return sct_packed_float(c->bytes, at, c->encoding == HALVES);
    return c->min[index] + c->range[index] * (float)sct_packed_uint(c->bytes, at, 2) / 65535;
}

/* One array holds everything, and each part has a bit, nine above its own, that says it is compressed. */
static void find_channels_3(channel *position, channel *uv, sct_str bytes, size_t count, uint64_t format) {
    enum { COMPRESSED = 9, OCTAHEDRAL = 1 << 21 };
    static const size_t sizes[][2] = { { 12, 8 }, { 12, 4 }, { 16, 4 }, { 16, 4 } };
    *position = (channel){ .bytes = bytes,
                           .stride = bytes.len / count,
                           .encoding = format >> COMPRESSED & 1 ? HALVES : FLOATS };
    *uv = *position;
    uv->encoding = format >> COMPRESSED & HAS_UV ? HALVES : FLOATS;
    for (size_t part = 0; part < SCT_COUNT(sizes); part++) {
        size_t size = sizes[part][format >> (COMPRESSED + part) & 1];
        if (format & OCTAHEDRAL && (part == 1 || part == 2)) size = part == 2 && size == 4 ? 0 : 4;
        if (format >> part & 1) uv->offset += size;
    }
}

/* Since 4.2 all positions come first, and may be fractions of the bounding box. */
static void find_channels_4(channel *position, channel *uv, sct_arena *arena, const sct_node *surface,
                            size_t count, uint64_t format) {
    bool compressed = format >> 29 & 1, positions_first = format >> 35 & 1;
    sct_str bytes = sct_godot_bytes(arena, sct_node_get(surface, "vertex_data")),
            more = sct_godot_bytes(arena, sct_node_get(surface, "attribute_data"));
    float box[6] = { 0 };
    sct_read_floats(box, SCT_COUNT(box), sct_node_get(surface, "aabb"));
    sct_vec2 scale = SCT_VEC2_AT(surface, "uv_scale", 0, 0);
    size_t stride = !positions_first ? bytes.len / count : compressed ? 8 : 12;
    encoding form = compressed ? FRACTIONS : FLOATS;
    *position = (channel){ bytes, 0, stride, form, { box[0], box[1], box[2] }, { box[3], box[4], box[5] } };
    *uv = (channel){
        more, format & HAS_COLOR ? 4 : 0,     more.len / count,
        form, { -scale.x / 2, -scale.y / 2 }, { scale.x != 0 ? scale.x : 1, scale.y != 0 ? scale.y : 1 }
    };
}

/* Godot's front faces are clockwise. */
static bool read_indexes(sct_mesh *mesh, sct_arena *arena, const sct_node *surface) {
    sct_str bytes = sct_godot_bytes(arena, sct_node_get_any(surface, "index_data array_index_data"));
    size_t count = bytes.len ? (size_t)SCT_INT_AT(surface, "index_count", 0) : mesh->vertices.count;
    if (count == 0 || (bytes.len && bytes.len != 2 * count && bytes.len != 4 * count)) return false;
    for (size_t i = 0, size = bytes.len / count; i < count - count % 3; i++) {
        size_t corner = i + 2 - 2 * (i % 3);
        uint32_t index = size ? sct_packed_uint(bytes, corner * size, size) : (uint32_t)corner;
        if (index >= mesh->vertices.count) return false;
        SCT_PUSH(arena, mesh->indexes, index);
    }
    return true;
}

static bool read_surface(sct_mesh *mesh, sct_arena *arena, const sct_node *surface) {
    const sct_node *old = sct_node_get(surface, "array_data");
    size_t count = (size_t)SCT_INT_AT(surface, "vertex_count", 0);
    uint64_t format = (uint64_t)fmin(fabs(sct_node_number(sct_node_get(surface, "format"), 0)), 1e18);
    if (count == 0 || SCT_INT_AT(surface, "primitive", -1) != (old ? 4 : 3)) return false;
    channel position, uv;
    if (old)
        find_channels_3(&position, &uv, sct_godot_bytes(arena, old), count, format);
    else
        find_channels_4(&position, &uv, arena, surface, count, format);
    if (position.bytes.len / 8 < count) return false;
    for (size_t i = 0; i < count; i++) {
        sct_vertex vertex = { .position = { read_value(&position, i, 0), read_value(&position, i, 1),
                                            read_value(&position, i, 2) },
                              .color = SCT_WHITE };
        if (format & HAS_UV) vertex.uv = SCT_VEC2(read_value(&uv, i, 0), read_value(&uv, i, 1));
        SCT_PUSH(arena, mesh->vertices, vertex);
    }
    return read_indexes(mesh, arena, surface);
}

/* NULL unless the surface is one of triangles. */
static const sct_mesh *sct_godot_read_surface(sct_godot_scene *s, const sct_node *surface) {
    void **slot = sct_draw_slot(&s->base, surface, 0, SCT_STR("surface"));
    sct_mesh *mesh = *slot;
    if (!mesh) {
        mesh = *slot = SCT_NEW(s->arena, sct_mesh);
        if (!read_surface(mesh, s->arena, surface)) mesh->indexes.count = 0;
        sct_mesh_find_normals(mesh);
    }
    return mesh->indexes.count ? mesh : NULL;
}

/* Mesh resources and their materials. */

#define BEFORE_CANVAS (INT64_MIN / 2)

void sct_godot_order_in_world(const sct_godot_scene *s, sct_item *item) {
    item->order = BEFORE_CANVAS + !(item->flags & SCT_OPAQUE);
    item->distance = item->flags & SCT_OPAQUE ? 0 : -sct_dot(item->transform.origin, s->list->view.pose.z);
}

/* As a sky box or an outline is. */
static void turn_inside_out(sct_item *item, sct_godot_scene *s) {
    void **slot = sct_draw_slot(&s->base, item->mesh, 0, SCT_STR("inside out"));
    if (!*slot) {
        sct_mesh *turned = *slot = SCT_NEW(s->arena, sct_mesh);
        turned->vertices = item->mesh->vertices;
        for (size_t i = item->mesh->indexes.count; i-- > 0;)
            SCT_PUSH(s->arena, turned->indexes, item->mesh->indexes.items[i]);
    }
    item->mesh = *slot;
}

static bool apply_shader(sct_item *item, sct_godot_scene *s, const sct_godot_shader *shader) {
    item->flags = (uint16_t)(SCT_SOLID & ~shader->lacks);
    item->cutoff = 0;
    if (shader->is_inside_out) turn_inside_out(item, s);
    return sct_shade_mesh(s->list, item,
                          shader->places_itself ? &(sct_shader){ .is_filter = true } : &shader->base);
}

static void apply_material(sct_item *item, sct_godot_scene *s, sct_resolved material) {
    enum { SCISSOR = 2, CULL_FRONT = 1 };
    const sct_node *fields = material.fields;
    sct_image image = sct_godot_texture_at(s, material, "albedo_texture").image;
    sct_vec2 scale = SCT_VEC2_AT(fields, "uv1_scale", 1, 1), offset = SCT_VEC2_AT(fields, "uv1_offset", 0, 0);
    int old_mode = SCT_BOOL_AT(fields, "flags_transparent", false);
    if (SCT_BOOL_AT(fields, "params_use_alpha_scissor", false)) old_mode = SCISSOR;
    int transparency = SCT_INT_AT(fields, "transparency", old_mode);
    unsigned flags = SCT_SOLID | (image.flags & SCT_NEAREST) |
                     (SCT_INT_AT(fields, "texture_filter", 3) % 2 ? 0 : SCT_NEAREST);
    if (transparency && transparency != SCISSOR) flags &= ~(unsigned)(SCT_OPAQUE | SCT_WRITE_DEPTH);
    int culling = SCT_INT_ANY(fields, "cull_mode params_cull_mode", 0);
    if (culling == CULL_FRONT) turn_inside_out(item, s);
    if (culling > CULL_FRONT) flags &= ~(unsigned)SCT_ONE_SIDED;
    if (!SCT_INT_AT(fields, "shading_mode", !SCT_BOOL_AT(fields, "flags_unshaded", false)))
        flags &= ~(unsigned)SCT_LIT;
    item->flags = (uint16_t)flags;
    item->texture = image.texture;
    item->color = SCT_COLOR_AT(fields, "albedo_color");
    item->uv = (sct_rect){ offset.x, offset.y, scale.x, scale.y };
    item->cutoff = transparency == SCISSOR ? SCT_FLOAT_AT(fields, "alpha_scissor_threshold", 0.5f) : 0;
}

void sct_godot_add_surface(sct_godot_scene *s, sct_item item, sct_resolved owner, size_t index,
                           sct_resolved material) {
    sct_resolved chosen = sct_godot_resource(s, owner, "material_override");
    const char *key = s->is_3 ? "material" : "surface_material_override";
    if (!chosen.fields)
        chosen = sct_godot_follow(s, owner, sct_godot_field(owner.fields, "%s/%zu", key, index));
    if (!chosen.fields) chosen = material;
    const sct_godot_shader *shader = sct_godot_shader_of(s, chosen);
    if (shader && !apply_shader(&item, s, shader)) return;
    if (!shader && chosen.fields) apply_material(&item, s, chosen);
    sct_godot_order_in_world(s, &item);
    sct_list_add(s->list, &item);
}

typedef struct shape {
    sct_solid solid;
    sct_affine transform;
} shape;

static shape sized(sct_solid solid, sct_vec3 size) {
    return (shape){ solid, sct_scaled(SCT_IDENTITY, size) };
}

static shape read_plane(const sct_node *fields, bool is_quad) {
    enum { FACE_X, FACE_Y, FACE_Z };
    sct_vec2 size = SCT_VEC2_AT(fields, "size", is_quad ? 1 : 2, is_quad ? 1 : 2);
    int facing = SCT_INT_AT(fields, "orientation", is_quad ? FACE_Z : FACE_Y);
    sct_vec3 angles = { facing == FACE_Y ? -SCT_PI / 2 : 0, facing == FACE_X ? SCT_PI / 2 : 0, 0 };
    sct_vec3 centre = SCT_VEC3_AT(fields, "center_offset", SCT_ZERO), scale = { size.x, size.y, 1 };
    return (shape){ { .kind = SCT_QUAD }, sct_transform(centre, sct_euler(angles, "xy"), scale) };
}

/* Godot 3's capsule lies along z. */
static shape read_capsule(const sct_node *fields, bool is_3) {
    float radius = SCT_FLOAT_AT(fields, "radius", is_3 ? 1 : 0.5f);
    float height =
        is_3 ? SCT_FLOAT_AT(fields, "mid_height", 1) + 2 * radius : SCT_FLOAT_AT(fields, "height", 2);
    return (shape){ SCT_SOLID_OF(SCT_CAPSULE, .radius = radius, .height = height),
                    sct_transform(SCT_ZERO, sct_euler(SCT_VEC3(is_3 ? SCT_PI / 2 : 0, 0, 0), "x"), SCT_ONE) };
}

/* Reads a primitive mesh or a CSG shape. Godot 3's are twice the size by default. */
static bool read_shape(shape *out, sct_str type, const sct_node *fields, bool is_3) {
    float unit = is_3 ? 2 : 1, radius = SCT_FLOAT_AT(fields, "radius", unit / 2);
    float inner = SCT_FLOAT_AT(fields, "inner_radius", unit / 2),
          outer = SCT_FLOAT_AT(fields, "outer_radius", unit);
    sct_vec3 size = { SCT_FLOAT_AT(fields, "width", unit), SCT_FLOAT_AT(fields, "height", unit),
                      SCT_FLOAT_AT(fields, "depth", unit) };
    size = SCT_VEC3_AT(fields, "size", size);
    if (sct_str_among(type, "BoxMesh CubeMesh CSGBox3D PrismMesh"))
        *out = sized(SCT_SOLID_OF(sct_str_is(type, "PrismMesh") ? SCT_PRISM : SCT_BOX), size);
    else if (sct_str_among(type, "SphereMesh CSGSphere3D"))
        *out = sized(SCT_SPHERE,
                     SCT_VEC3(2 * radius, sct_str_is(type, "SphereMesh") ? size.y : 2 * radius, 2 * radius));
    else if (sct_str_is(type, "CylinderMesh"))
        *out =
            sized(SCT_SOLID_OF(SCT_CYLINDER, SCT_FLOAT_AT(fields, "bottom_radius", unit / 2),
                               SCT_FLOAT_AT(fields, "top_radius", unit / 2),
                               SCT_FLOAT_AT(fields, "height", 2), SCT_INT_AT(fields, "radial_segments", 0)),
                  SCT_ONE);
    else if (sct_str_is(type, "CSGCylinder3D"))
        *out = sized(SCT_SOLID_OF(SCT_CYLINDER, radius, SCT_BOOL_AT(fields, "cone", false) ? 0 : radius,
                                  SCT_FLOAT_AT(fields, "height", 2 / unit), SCT_INT_AT(fields, "sides", 8)),
                     SCT_ONE);
    else if (sct_str_among(type, "TorusMesh CSGTorus3D"))
        *out = sized(
            SCT_SOLID_OF(SCT_TORUS, .radius = (inner + outer) / 2, .other_radius = fabsf(outer - inner) / 2),
            SCT_ONE);
    else if (sct_str_among(type, "PlaneMesh QuadMesh"))
        *out = read_plane(fields, sct_str_is(type, "QuadMesh"));
    else if (sct_str_is(type, "CapsuleMesh"))
        *out = read_capsule(fields, is_3);
    else
        return false;
    return true;
}

static void draw_surfaces(sct_godot_scene *s, sct_resolved mesh, sct_resolved owner, sct_item item) {
    const sct_node *listed = sct_node_get(mesh.fields, "_surfaces"), *surface;
    for (size_t i = 0;
         (surface = listed ? sct_node_at(listed, i) : sct_godot_field(mesh.fields, "surfaces/%zu", i)); i++) {
        if ((item.mesh = sct_godot_read_surface(s, surface)))
            sct_godot_add_surface(s, item, owner, i,
                                  sct_godot_follow(s, mesh, sct_node_get(surface, "material")));
        else
            sct_list_omit(s->list, item.entity, "surfaces that are not whole lists of triangles");
    }
}

static void draw_file(sct_godot_scene *s, sct_file *file, sct_resolved owner, sct_item item) {
    const sct_model *model = sct_list_model(s->list, item.entity, file);
    if (!model) sct_add_placeholder_box(s->list, item.entity, item.transform);
    for (size_t i = 0; model && i < model->part_count; i++) {
        sct_item part = sct_model_item(s->list, item.entity, item.transform, model, &model->parts[i]);
        sct_godot_add_surface(s, part, owner, i, (sct_resolved){ 0 });
    }
}

/* The importer saves a model's meshes in binary beside it, so the model is the best substitute for one. */
static sct_file *find_model_beside(sct_godot_scene *s, const sct_file *file) {
    static const char *const extensions[] = { "glb", "gltf", "obj", "dae", "fbx" };
    sct_file *model = NULL;
    for (size_t i = 0; file && !model && i < SCT_COUNT(extensions); i++) {
        sct_str name = sct_str_join(s->arena, sct_path_stem(file->name), '.', sct_str_of(extensions[i]));
        model = sct_workspace_find(s->list->assets->workspace, file->parent, name, NULL);
    }
    return model;
}

void sct_godot_draw_mesh(sct_godot_scene *s, sct_resolved mesh, sct_resolved owner, sct_affine transform) {
    sct_item item = sct_item_of(s->base.entity, transform, SCT_SOLID);
    sct_file *model = mesh.fields ? NULL : mesh.is_missing ? find_model_beside(s, mesh.file) : mesh.file;
    shape found;
    if (mesh.fields && read_shape(&found, mesh.type, mesh.fields, s->is_3)) {
        item.mesh = sct_solid_mesh(s->list, found.solid);
        item.transform = sct_compose(transform, found.transform);
        if (SCT_BOOL_ANY(mesh.fields, "flip_faces invert_faces", false)) turn_inside_out(&item, s);
        sct_godot_add_surface(s, item, owner, 0, sct_godot_resource(s, mesh, "material"));
    } else if (sct_str_is(mesh.type, "ArrayMesh")) {
        draw_surfaces(s, mesh, owner, item);
    } else if (model) {
        draw_file(s, model, owner, item);
    } else if (mesh.fields || mesh.is_missing) {
        if (mesh.fields) sct_list_omit(s->list, item.entity, "a mesh of the kind %.*s", SCT_FMT(mesh.type));
        sct_add_placeholder_box(s->list, item.entity, transform);
    }
}
