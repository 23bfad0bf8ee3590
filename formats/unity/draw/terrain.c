/* Terrain: its heights, coloured by the mean colours of its layers. Unity saves the data in binary even in a
 * project that saves all else as text, but older versions and other tools write it as text. */
#include "unity/draw/draw.h"

#include "base/binary_io.h"
#include "base/path.h"
#include "text/lines.h"
#include "unity/draw/serialized.h"

enum { MAX_STEPS = 256, MAX_LAYERS = 16, PER_MAP = 4, FULL_HEIGHT = 32766 };

/* A square of pixels, each with the weights of four layers. */
typedef struct splat_map {
    sct_str pixels;
    size_t side, first; /* the byte of a pixel that its first layer has */
} splat_map;

typedef struct terrain {
    sct_str heights; /* a square of 16-bit numbers, in rows along x */
    sct_vec3 scale;  /* the distance between them, and the full height */
    sct_color colors[MAX_LAYERS];
    splat_map maps[MAX_LAYERS / PER_MAP];
} terrain;

static const sct_color bare = { 0.6f, 0.6f, 0.56f, 1 };

/* The file is a texture, or a TerrainLayer that names one. */
static sct_color layer_color(sct_unity_scene *s, sct_file *file) {
    if (file && sct_path_has_extension(file->name, "terrainlayer asset")) {
        sct_resolved layer = sct_unity_main_object(s, file);
        file = sct_follow(layer, sct_node_get(layer.fields, "m_DiffuseTexture")).file;
    }
    const sct_texture *texture =
        file ? sct_unity_find_texture(s, (sct_link){ SCT_FOUND, .file = file }).texture : NULL;
    return texture ? sct_texture_mean(texture, SCT_WHOLE_TEXTURE) : bare;
}

static void read_text(terrain *t, sct_unity_scene *s, sct_resolved data) {
    const sct_node *heightmap = sct_node_get(data.fields, "m_Heightmap"),
                   *layer = sct_node_first(sct_node_get_any(sct_node_get(data.fields, "m_SplatDatabase"),
                                                            "m_TerrainLayers m_Splats"));
    t->heights = sct_unity_decode_hex(s->arena, SCT_TEXT_AT(heightmap, "m_Heights"));
    t->scale = SCT_VEC3_AT(heightmap, "m_Scale", SCT_ONE);
    const sct_node *texture = sct_node_get(layer, "texture");
    t->colors[0] = layer_color(s, sct_follow(data, texture ? texture : layer).file);
}

static uint64_t read_number(sct_unity_value value, const char *name) {
    sct_str bytes = sct_unity_value_bytes(sct_unity_member(value, name));
    return sct_take_le(&bytes, 8);
}

static splat_map read_map(const sct_unity_binary *file, sct_unity_value reference) {
    enum { RGBA = 4, ARGB = 5 };
    sct_unity_value texture = sct_unity_binary_find(file, read_number(reference, "m_PathID"));
    uint64_t format = read_number(texture, "m_TextureFormat"),
             side = read_number(texture, "m_Width") & 0xffff;
    sct_str pixels = sct_unity_value_bytes(sct_unity_member(texture, "image data"));
    if ((format != RGBA && format != ARGB) || pixels.len < 4 * side * side) return (splat_map){ 0 };
    return (splat_map){ pixels, side, format == ARGB };
}

static void read_binary(terrain *t, sct_unity_scene *s, sct_str bytes, uint64_t id) {
    sct_unity_binary file;
    if (!sct_unity_binary_open(&file, s->arena, bytes)) return;
    sct_unity_value data = sct_unity_binary_find(&file, id),
                    heightmap = sct_unity_member(data, "m_Heightmap"),
                    paint = sct_unity_member(data, "m_SplatDatabase");
    t->heights = sct_unity_value_bytes(sct_unity_member(heightmap, "m_Heights"));
    sct_str scale = sct_unity_value_bytes(sct_unity_member(heightmap, "m_Scale"));
    t->scale = SCT_VEC3(sct_packed_float(scale, 0, false), sct_packed_float(scale, 4, false),
                        sct_packed_float(scale, 8, false));
    for (size_t i = 0; i < MAX_LAYERS; i++) {
        sct_unity_value layer = sct_unity_element(sct_unity_member(paint, "m_TerrainLayers"), i);
        if (!layer.layout)
            layer = sct_unity_member(sct_unity_element(sct_unity_member(paint, "m_Splats"), i), "texture");
        uint64_t other = read_number(layer, "m_FileID") - 1;
        t->colors[i] =
            layer_color(s, other < file.guids.count
                               ? sct_project_target_by_id(s->list->project, file.guids.items[other]).file
                               : NULL);
    }
    for (size_t i = 0; i < SCT_COUNT(t->maps); i++)
        t->maps[i] = read_map(&file, sct_unity_element(sct_unity_member(paint, "m_AlphaTextures"), i));
}

/* At a point whose coordinates run from 0 to 1. */
static sct_color color_at(const terrain *t, sct_vec2 at) {
    sct_color sum = { 0 };
    for (size_t i = 0; i < MAX_LAYERS; i++) {
        const splat_map *map = &t->maps[i / PER_MAP];
        if (!map->side) continue;
        size_t x = (size_t)(at.x * (float)(map->side - 1)), y = (size_t)(at.y * (float)(map->side - 1));
        float weight = (uint8_t)map->pixels.ptr[4 * (y * map->side + x) + (i + map->first) % PER_MAP];
        sct_color c = t->colors[i];
        sum = (sct_color){ sum.r + weight * c.r, sum.g + weight * c.g, sum.b + weight * c.b, sum.a + weight };
    }
    return sum.a > 0 ? (sct_color){ sum.r / sum.a, sum.g / sum.a, sum.b / sum.a, 1 } : t->colors[0];
}

static void build_mesh(sct_mesh *mesh, sct_arena *arena, const terrain *t) {
    size_t count = t->heights.len / 2, side = (size_t)sqrt((double)count);
    if (side < 2 || side * side != count || !isnormal(t->scale.x * t->scale.z)) return;
    uint32_t steps = side > MAX_STEPS ? MAX_STEPS : (uint32_t)side - 1;
    for (uint32_t row = 0; row <= steps; row++) {
        for (uint32_t column = 0; column <= steps; column++) {
            size_t x = column * (side - 1) / steps, z = row * (side - 1) / steps;
            float height = (float)sct_packed_uint(t->heights, 2 * (z * side + x), 2) / FULL_HEIGHT;
            sct_vec3 position = { (float)x * t->scale.x, height * t->scale.y, (float)z * t->scale.z };
            sct_vec2 at = { (float)column / (float)steps, (float)row / (float)steps };
            SCT_PUSH(arena, mesh->vertices, (sct_vertex){ position, .color = color_at(t, at) });
            if (!row || !column) continue;
            uint32_t here = (uint32_t)mesh->vertices.count - 1, before = here - steps - 1;
            const uint32_t corners[] = { before - 1, here - 1, here, here, before, before - 1 };
            for (size_t i = 0; i < SCT_COUNT(corners); i++) SCT_PUSH(arena, mesh->indexes, corners[i]);
        }
    }
    sct_mesh_find_normals(mesh);
}

static const sct_mesh *read_terrain(sct_unity_scene *s, sct_resolved component) {
    const sct_node *value = sct_node_get(component.fields, "m_TerrainData");
    sct_link link = sct_follow(component, value);
    if (!link.file && !link.component) {
        if (link.outcome != SCT_NO_TARGET) sct_unity_omit_link(s, link, "terrain");
        return NULL;
    }
    terrain t = { 0 };
    sct_str bytes = sct_assets_bytes(s->list->assets, link.file);
    if (sct_is_binary(bytes))
        read_binary(&t, s, bytes, sct_unity_id_bits(link.object));
    else
        read_text(&t, s, sct_unity_follow(s, component, value));
    sct_mesh *mesh = SCT_NEW(s->arena, sct_mesh);
    build_mesh(mesh, s->arena, &t);
    if (mesh->indexes.count) return mesh;
    sct_list_omit(s->list, s->base.entity, "a terrain whose heights cannot be read");
    return NULL;
}

/* A terrain is never rotated or scaled. */
void sct_unity_draw_terrain(sct_unity_scene *s, const sct_unity_node *n, sct_resolved component) {
    if (!SCT_BOOL_AT(component.fields, "m_DrawHeightmap", true)) return;
    sct_item item = sct_item_of(n->entity->index, sct_moved(SCT_IDENTITY, n->world.origin), SCT_SOLID);
    if ((item.mesh = read_terrain(s, component))) sct_unity_add_surface(s, item, (sct_resolved){ 0 });
}
