/* Drawing Unity: opaque meshes first; then sprites, tiles and the rest by sorting layer, order and distance;
 * and last the screen-space canvases. The world is left-handed, which only the view accounts for. */
#ifndef SCT_UNITY_DRAW_DRAW_H
#define SCT_UNITY_DRAW_DRAW_H

#include "render/list/scene.h"
#include "render/list/shader.h"
#include "unity/unity.h"

typedef struct sct_unity_node sct_unity_node;

struct sct_unity_node {
    const struct sct_scene_entity *entity;
    sct_unity_node *parent;
    bool active;
    sct_affine world;
    const sct_model *model; /* the model that it is an instance of, or NULL */

    /* With a RectTransform: */
    bool has_rect, is_placed; /* by a layout group, which has set `rect` in the parent's space */
    sct_rect rect;            /* in its own space, with y up */
    bool on_screen;
    int64_t order;
    const sct_unity_node *canvas; /* the outermost above it, or NULL */
    float plane_distance, alpha, pixels_per_unit;
};

typedef struct sct_unity_scene {
    sct_draw_scene base;
    sct_list *list;
    sct_arena *arena;
    sct_unity_node *nodes;
    size_t count;
    const sct_node *sorting_layers;
    sct_vec3 sort_axis; /* zero to sort by the distance from the camera */
    uint32_t culling_mask;
    float camera_height; /* of what the main camera would see in 2D, even if it is not used */
} sct_unity_scene;

#define SCT_UNITY_OPAQUE_ORDER (INT64_MIN / 2)

typedef void sct_unity_drawer(sct_unity_scene *s, const sct_unity_node *n, sct_resolved component);

/* scene.c */
sct_status sct_unity_draw(sct_list *list, sct_error *err);

/* settings.c */

/* The first component of this class, or with this field; enabled or not. */
sct_resolved sct_unity_component(const sct_unity_scene *s, const sct_unity_node *n, const char *types);
sct_resolved sct_unity_script_with(const sct_unity_scene *s, const sct_unity_node *n, const char *field);

/* The object that a reference leads to, in the scene or in another text file. */
sct_resolved sct_unity_follow(sct_unity_scene *s, sct_resolved referrer, const sct_node *value);

/* The first object of a text file, which may be NULL. */
sct_resolved sct_unity_main_object(sct_unity_scene *s, sct_file *file);

/* The importer's settings in a file's .meta, or NULL. */
const sct_node *sct_unity_importer(sct_unity_scene *s, const sct_file *file);

/* Records that a link to this kind of asset leads nowhere. */
void sct_unity_omit_link(sct_unity_scene *s, sct_link link, const char *kind);

static inline bool sct_unity_is_built_in(sct_link link) {
    return sct_str_starts(link.asset, "0000000000000000");
}

void sct_unity_read_layers(sct_unity_scene *s);
void sct_unity_read_sort_axis(sct_unity_scene *s, const sct_unity_node *camera); /* which may be NULL */
int64_t sct_unity_order(const sct_unity_scene *s, const sct_node *renderer);
float sct_unity_distance(const sct_unity_scene *s, sct_vec3 position);

/* sprites.c */

typedef struct sct_unity_sprite {
    sct_image image; /* one that is missing may still have a size */
    sct_vec2 pivot;  /* from the bottom left, as parts of its size */
    sct_edges border;
    float pixels_per_unit;
} sct_unity_sprite;

/* NULL for none. */
const sct_unity_sprite *sct_unity_find_sprite(sct_unity_scene *s, sct_resolved referrer,
                                              const sct_node *value);
sct_image sct_unity_find_texture(sct_unity_scene *s, sct_link link);

/* A renderer's item, with its tint and order, in a plane whose y is down. */
sct_item sct_unity_flat_item(sct_unity_scene *s, sct_resolved renderer, sct_affine world);

/* At its own size, with its pivot at the item's origin. */
void sct_unity_add_sprite(sct_list *list, sct_item item, const sct_unity_sprite *sprite,
                          sct_vec2 fallback_size);

sct_unity_drawer sct_unity_draw_sprite, sct_unity_draw_line, sct_unity_draw_text_mesh;

/* tiles.c */
sct_unity_drawer sct_unity_draw_tiles;

/* ui.c */

/* Sets the rectangle, the transform and the order of a node that has a RectTransform. */
void sct_unity_place_rect(sct_unity_scene *s, sct_unity_node *n, const sct_node *transform, sct_affine local);

sct_unity_drawer sct_unity_draw_graphic;

/* A TextAnchor, which is numbered in rows from the top left, as an alignment. */
sct_vec2 sct_unity_anchor(int anchor);

/* Four numbers, or one `rgba`. */
sct_color sct_unity_read_color(const sct_node *value);

/* meshes.c */
sct_unity_drawer sct_unity_draw_mesh, sct_unity_draw_mesh_collider;

/* A renderer's material. It has no fields if there is none at that index, or it is not a .mat file. */
sct_resolved sct_unity_material(sct_unity_scene *s, sct_resolved renderer, size_t index);

/* Adds a surface, with a material if that has fields. */
void sct_unity_add_surface(sct_unity_scene *s, sct_item item, sct_resolved material);

sct_str sct_unity_decode_hex(sct_arena *arena, sct_str text);

/* terrain.c */
sct_unity_drawer sct_unity_draw_terrain;

/* shader.c */

typedef struct sct_unity_shader {
    sct_shader base;
    const sct_node *map; /* the property with the main texture, or NULL */
} sct_unity_shader;

/* The name of an entry of a material's properties, and its value. An entry is `NAME: value`, or in old files
 * a pair of `first` and `second`, in a list or under `data`. */
sct_str sct_unity_property(const sct_node **value, const sct_node *entry);

/* NULL unless the material's shader is a file of the project. */
const sct_unity_shader *sct_unity_shader_of(sct_unity_scene *s, sct_resolved material);

/* Applies the shader of a 2D renderer or a UI graphic to its items, which are those from `first` on. */
void sct_unity_shade_flat(sct_unity_scene *s, sct_resolved component, size_t first);

/* models.c */

/* A transform's fields over `fallback`, of which they may set only some parts. */
sct_affine sct_unity_read_transform(const sct_node *fields, sct_affine fallback);

/* The default transform of the root of an instance of the model. */
sct_affine sct_unity_model_root(sct_unity_scene *s, const sct_model *model);
void sct_unity_draw_model(sct_unity_scene *s, const sct_unity_node *n);

/* The node whose mesh has this fileID, or NULL; and the transform from that mesh's space to Unity's. */
const sct_model_node *sct_unity_find_mesh(sct_unity_scene *s, const sct_model *model, sct_str file_id);
sct_affine sct_unity_mesh_space(sct_unity_scene *s, const sct_model *model, const sct_model_node *node);

/* Draws a node's mesh with the renderer's materials, where it has them, and else with the importer's. */
void sct_unity_add_model_mesh(sct_unity_scene *s, const sct_model *model, const sct_model_node *node,
                              sct_resolved renderer, sct_affine world);

/* colliders.c */
sct_unity_drawer sct_unity_draw_collider;

#endif
