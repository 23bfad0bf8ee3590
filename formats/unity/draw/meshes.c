/* Meshes: built in, saved as text, or part of a model. */
#include "unity/draw/draw.h"

#include "base/path.h"

/* A Mesh that is saved as text, as level editors make them. Its vertices are streams of hexadecimal bytes. */

enum { POSITION = 0, MAX_STREAMS = 4, FLOAT = 0, HALF = 1 };

typedef struct channel {
    size_t start, stride; /* a stride of 0 if the mesh lacks it */
    bool is_half;
} channel;

sct_str sct_unity_decode_hex(sct_arena *arena, sct_str text) {
    sct_buf bytes = { .arena = arena };
    for (size_t i = 0; i + 1 < text.len; i += 2)
        sct_buf_add_char(&bytes, (char)(sct_hex_value(text.ptr[i]) * 16 + sct_hex_value(text.ptr[i + 1])));
    return sct_buf_str(&bytes);
}

static size_t channel_size(const sct_node *fields) {
    static const size_t sizes[] = { 4, 2, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4 };
    return sizes[(size_t)SCT_INT_AT(fields, "format", FLOAT) % SCT_COUNT(sizes)] *
           (size_t)(SCT_INT_AT(fields, "dimension", 0) & 7);
}

/* Streams follow one another, each starting at a multiple of 16. */
static channel find_channel(const sct_node *channels, size_t index, size_t vertex_count) {
    size_t strides[MAX_STREAMS] = { 0 }, start = 0;
    SCT_EACH_CHILD (each, channels)
        strides[SCT_INT_AT(each, "stream", 0) & (MAX_STREAMS - 1)] += channel_size(each);
    const sct_node *fields = sct_node_at(channels, index);
    int stream = SCT_INT_AT(fields, "stream", 0) & (MAX_STREAMS - 1),
        format = SCT_INT_AT(fields, "format", FLOAT);
    if (channel_size(fields) == 0 || format > HALF) return (channel){ 0 };
    for (int i = 0; i < stream; i++) start += (strides[i] * vertex_count + 15) / 16 * 16;
    return (channel){ start + (size_t)(SCT_INT_AT(fields, "offset", 0) & 255), strides[stream],
                      format == HALF };
}

static float read_value(sct_str bytes, channel c, size_t vertex, size_t index) {
    size_t offset = c.start + vertex * c.stride + index * (c.is_half ? 2 : 4);
    return c.stride ? sct_packed_float(bytes, offset, c.is_half) : 0;
}

static void read_vertices(sct_mesh *mesh, sct_arena *arena, const sct_node *data) {
    const sct_node *channels = sct_node_get(data, "m_Channels");
    sct_str bytes = sct_unity_decode_hex(arena, SCT_TEXT_AT(data, "_typelessdata"));
    size_t count = (size_t)SCT_INT_AT(data, "m_VertexCount", 0);
    channel position = find_channel(channels, POSITION, count);
    /* Tangents moved before the UVs in 2018. */
    channel uv = find_channel(channels, sct_node_count(channels) > 8 ? 4 : 3, count);
    for (size_t i = 0; position.stride && i < count && i < bytes.len / position.stride; i++) {
        sct_vec3 at = { read_value(bytes, position, i, 0), read_value(bytes, position, i, 1),
                        read_value(bytes, position, i, 2) };
        sct_vec2 texel = { read_value(bytes, uv, i, 0), 1 - read_value(bytes, uv, i, 1) };
        SCT_PUSH(arena, mesh->vertices, (sct_vertex){ at, .uv = texel, .color = SCT_WHITE });
    }
}

static void read_triangles(sct_mesh *mesh, sct_arena *arena, const sct_node *submesh, sct_str bytes,
                           size_t size) {
    size_t first = (size_t)SCT_INT_AT(submesh, "firstByte", 0),
           count = (size_t)SCT_INT_AT(submesh, "indexCount", 0);
    if (SCT_INT_AT(submesh, "topology", 0) != 0 || first > bytes.len || count > (bytes.len - first) / size)
        return;
    for (size_t i = 0; i < count - count % 3; i++) {
        uint32_t index =
            sct_packed_uint(bytes, first + i * size, size) + (uint32_t)SCT_INT_AT(submesh, "baseVertex", 0);
        SCT_PUSH(arena, mesh->indexes, index < mesh->vertices.count ? index : 0);
    }
}

typedef SCT_VEC(sct_mesh) submeshes;

static void read_submeshes(submeshes *out, sct_arena *arena, const sct_node *fields) {
    sct_mesh shared = { 0 };
    read_vertices(&shared, arena, sct_node_get(fields, "m_VertexData"));
    sct_str indexes = sct_unity_decode_hex(arena, SCT_TEXT_AT(fields, "m_IndexBuffer"));
    SCT_EACH_CHILD (submesh, shared.vertices.count ? sct_node_get(fields, "m_SubMeshes") : NULL) {
        sct_mesh mesh = shared;
        read_triangles(&mesh, arena, submesh, indexes, SCT_INT_AT(fields, "m_IndexFormat", 0) ? 4 : 2);
        sct_mesh_find_normals(&mesh);
        SCT_PUSH(arena, *out, mesh);
    }
}

/* A submesh of a Mesh that is saved as text, or NULL. */
static const sct_mesh *read_submesh(sct_unity_scene *s, const sct_node *mesh, size_t index) {
    void **slot = sct_draw_slot(&s->base, mesh, 0, SCT_STR("submeshes"));
    if (!*slot) read_submeshes(*slot = SCT_NEW(s->arena, submeshes), s->arena, mesh);
    const submeshes *all = *slot;
    return index < all->count ? &all->items[index] : NULL;
}

/* Mesh renderers and their materials. */

static const struct built_in {
    const char *file_id;
    sct_solid solid;
    float size;
} built_ins[] = {
    { "10202", { .kind = SCT_BOX }, 1 },
    { "10206", { .kind = SCT_CYLINDER, .radius = 0.5f, .other_radius = 0.5f, .height = 2 }, 1 },
    { "10207", { .kind = SCT_CAPSULE, .radius = 0.5f }, 1 },
    { "10208", { .kind = SCT_CAPSULE, .radius = 0.5f, .height = 2 }, 1 },
    { "10209", { .kind = SCT_PLANE }, 10 },
    { "10210", { .kind = SCT_QUAD }, 1 },
};

/* Built-in shaders that take no light, and those of them that blend. */
#define UNLIT_SHADERS "10750 10751 10752 10753 10755 10770"
#define BLENDING_SHADERS "10750 10753 10770 30"

static const sct_node *property(const sct_node *material, const char *table, const char *name) {
    const sct_node *value;
    SCT_EACH_CHILD (entry, sct_node_get(sct_node_get(material, "m_SavedProperties"), table))
        if (sct_str_is(sct_unity_property(&value, entry), name)) return value;
    return NULL;
}

static int int_property(const sct_node *material, const char *name, int fallback) {
    return sct_read_int(property(material, "m_Floats", name), fallback);
}

/* A material keeps its earlier shaders' properties, so the new name is not tried for a built-in shader. */
static const sct_node *base_property(const sct_node *material, bool built_in, const char *table,
                                     const char *new_name, const char *old_name) {
    const sct_node *value = built_in ? NULL : property(material, table, new_name);
    return value ? value : property(material, table, old_name);
}

static sct_rect read_tiling(const sct_node *map) {
    sct_vec2 scale = SCT_VEC2_AT(map, "m_Scale", 1, 1), offset = SCT_VEC2_AT(map, "m_Offset", 0, 0);
    return (sct_rect){ offset.x, 1 - scale.y - offset.y, scale.x, scale.y };
}

static bool apply_shader(sct_item *item, sct_unity_scene *s, const sct_node *material,
                         const sct_unity_shader *shader) {
    sct_shader base = shader->base;
    base.is_translucent |= int_property(material, "_Surface", 0) != 0;
    item->flags = int_property(material, "_Cull", 2) == 2 ? SCT_SOLID : SCT_SOLID & ~SCT_ONE_SIDED;
    item->uv = read_tiling(shader->map);
    item->cutoff = int_property(material, "_AlphaClip", 0) ? 0.5f : 0;
    return sct_shade_mesh(s->list, item, &base);
}

static void apply_material(sct_item *item, sct_unity_scene *s, sct_resolved material) {
    enum { CUTOUT = 1, FADE = 2 };
    const sct_node *fields = material.fields;
    sct_link shader = sct_follow(material, sct_node_get(fields, "m_Shader"));
    bool built_in = sct_unity_is_built_in(shader);
    const sct_node *map = base_property(fields, built_in, "m_TexEnvs", "_BaseMap", "_MainTex");
    sct_image image = sct_unity_find_texture(s, sct_follow(material, sct_node_get(map, "m_Texture")));
    int mode = built_in                              ? int_property(fields, "_Mode", 0)
               : int_property(fields, "_Surface", 0) ? FADE
                                                     : int_property(fields, "_AlphaClip", 0);
    unsigned flags = SCT_SOLID | image.flags;
    if (mode >= FADE || (built_in && sct_str_among(shader.object, BLENDING_SHADERS)))
        flags &= ~(unsigned)(SCT_OPAQUE | SCT_WRITE_DEPTH);
    if (built_in && sct_str_among(shader.object, UNLIT_SHADERS)) flags &= ~(unsigned)SCT_LIT;
    if (!built_in && int_property(fields, "_Cull", 2) != 2) flags &= ~(unsigned)SCT_ONE_SIDED;
    item->flags = (uint16_t)flags;
    item->texture = image.texture;
    item->uv = read_tiling(map);
    item->color =
        sct_read_color(base_property(fields, built_in, "m_Colors", "_BaseColor", "_Color"), SCT_WHITE);
    item->cutoff = mode == CUTOUT ? sct_read_float(property(fields, "m_Floats", "_Cutoff"), 0.5f) : 0;
}

void sct_unity_add_surface(sct_unity_scene *s, sct_item item, sct_resolved material) {
    const sct_unity_shader *shader = sct_unity_shader_of(s, material);
    if (shader && !apply_shader(&item, s, material.fields, shader)) return;
    if (!shader && material.fields) apply_material(&item, s, material);
    item.order = item.flags & SCT_OPAQUE ? SCT_UNITY_OPAQUE_ORDER : 0;
    item.distance = item.flags & SCT_OPAQUE ? 0 : sct_unity_distance(s, item.transform.origin);
    sct_list_add(s->list, &item);
}

sct_resolved sct_unity_material(sct_unity_scene *s, sct_resolved renderer, size_t index) {
    const sct_node *value = sct_node_at(sct_node_get(renderer.fields, "m_Materials"), index);
    sct_link link = sct_follow(renderer, value);
    if (link.outcome == SCT_MISSING) sct_unity_omit_link(s, link, "material");
    if (link.file && !sct_path_has_extension(link.file->name, "mat asset")) return (sct_resolved){ 0 };
    return sct_unity_follow(s, renderer, value);
}

/* A mesh from any source. One of the first three is set, unless the mesh cannot be read. */
typedef struct source {
    const struct built_in *built_in;
    const sct_node *saved;
    const sct_model_node *node;
    const sct_model *model;
} source;

static source find_source(sct_unity_scene *s, sct_resolved referrer, sct_link link) {
    source found = { 0 };
    for (size_t i = 0; sct_unity_is_built_in(link) && i < SCT_COUNT(built_ins); i++)
        if (sct_str_is(link.object, built_ins[i].file_id)) return (source){ .built_in = &built_ins[i] };
    if (link.component || (link.file && sct_path_has_extension(link.file->name, "asset mesh prefab"))) {
        found.saved = sct_unity_follow(s, referrer, sct_node_get(referrer.fields, "m_Mesh")).fields;
        if (!found.saved || read_submesh(s, found.saved, 0)) return found;
        sct_list_omit(s->list, s->base.entity, "meshes that are saved compressed");
        return (source){ 0 };
    }
    if (link.file && !(found.model = sct_list_model(s->list, s->base.entity, link.file))) return found;
    if (found.model) found.node = sct_unity_find_mesh(s, found.model, link.object);
    if (!found.node) sct_unity_omit_link(s, link, "mesh");
    return found;
}

/* Our solids are right-handed, and a quad faces +z. */
static sct_affine built_in_space(const struct built_in *shape, sct_affine world) {
    return sct_scaled(world, SCT_VEC3(shape->size, shape->size, -shape->size));
}

/* A model's scale says nothing of its size, so its placeholder is one unit wide. */
void sct_unity_draw_mesh(sct_unity_scene *s, const sct_unity_node *n, sct_resolved renderer) {
    sct_resolved referrer =
        sct_node_get(renderer.fields, "m_Mesh") ? renderer : sct_unity_component(s, n, "MeshFilter");
    sct_link link = sct_follow(referrer, sct_node_get(referrer.fields, "m_Mesh"));
    if (link.outcome == SCT_NO_TARGET) return;
    source found = find_source(s, referrer, link);
    sct_item item = sct_item_of(n->entity->index, n->world, SCT_SOLID);
    if (found.built_in) {
        item.transform = built_in_space(found.built_in, n->world);
        item.mesh = sct_solid_mesh(s->list, found.built_in->solid);
        sct_unity_add_surface(s, item, sct_unity_material(s, renderer, 0));
    } else if (found.saved) {
        for (size_t i = 0; (item.mesh = read_submesh(s, found.saved, i)); i++)
            sct_unity_add_surface(s, item, sct_unity_material(s, renderer, i));
    } else if (found.node) {
        sct_unity_add_model_mesh(s, found.model, found.node, renderer, n->world);
    } else {
        sct_add_placeholder_box(s->list, item.entity, sct_unscaled(n->world));
    }
}

void sct_unity_draw_mesh_collider(sct_unity_scene *s, const sct_unity_node *n, sct_resolved collider) {
    sct_link link = sct_follow(collider, sct_node_get(collider.fields, "m_Mesh"));
    if (link.outcome == SCT_NO_TARGET) return;
    source found = find_source(s, collider, link);
    uint32_t entity = n->entity->index;
    const sct_mesh *mesh;
    if (found.built_in)
        sct_add_wire_mesh(s->list, entity, built_in_space(found.built_in, n->world),
                          sct_solid_mesh(s->list, found.built_in->solid));
    for (size_t i = 0; found.saved && (mesh = read_submesh(s, found.saved, i)); i++)
        sct_add_wire_mesh(s->list, entity, n->world, mesh);
    for (size_t i = 0; found.node && i < found.node->parts.count; i++)
        sct_add_wire_mesh(s->list, entity,
                          sct_compose(n->world, sct_unity_mesh_space(s, found.model, found.node)),
                          &found.node->parts.items[i]->mesh);
}
