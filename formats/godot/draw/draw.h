/* Drawing Godot 3 and 4. The 3D world comes first, through the list's view. The canvas follows, placed on the
 * screen by its own camera, unless it is all that there is and is to be fitted. */
#ifndef SCT_GODOT_DRAW_H
#define SCT_GODOT_DRAW_H

#include "godot/godot.h"
#include "render/list/scene.h"
#include "render/list/shader.h"

typedef enum sct_godot_kind {
    SCT_GODOT_PLAIN,
    SCT_GODOT_LAYER,
    SCT_GODOT_2D,
    SCT_GODOT_CONTROL,
    SCT_GODOT_3D
} sct_godot_kind;

typedef struct sct_godot_node sct_godot_node;

struct sct_godot_node {
    const struct sct_scene_entity *entity;
    sct_godot_node *parent;
    sct_resolved object; /* its type is Godot 4's name for it */
    sct_godot_kind kind;
    bool visible;
    sct_affine world; /* on a canvas: within its layer */

    /* On a canvas: */
    sct_godot_node *layer; /* NULL in the world's */
    sct_color modulate;
    int z, filter, repeat;
    bool sorts_y;

    /* A control's: */
    sct_rect rect; /* in its parent */
    sct_vec2 minimum;
    float scrolled_height;         /* of what is in it, if it has a scroll bar */
    bool is_placed, is_hidden_tab; /* by a container */

    /* Of a model's root, and of the nodes in it that the scene names: */
    const sct_model *model;
    float model_scale;
    sct_godot_node **named; /* for each of the model's nodes; or NULL */
};

typedef struct sct_godot_scene {
    sct_draw_scene base;
    sct_list *list;
    sct_arena *arena;
    bool is_3; /* Godot 3 */
    sct_doc *settings;
    sct_godot_node *nodes;
    size_t count;
    sct_vec2 viewport;
    sct_affine stretch; /* from the viewport to the picture */
    sct_affine camera;  /* from the world's canvas to the viewport */
    bool has_world, fits_canvas;
} sct_godot_scene;

static inline sct_godot_node *sct_godot_node_of(const sct_godot_scene *s,
                                                const struct sct_scene_entity *entity) {
    return entity ? &s->nodes[entity->index] : NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SCT_GODOT_EACH_CHILD(s, child, parent)                                                               \
    for (sct_godot_node *child = sct_godot_node_of(s, (parent)->entity->first_child); (child);               \
         (child) = sct_godot_node_of(s, (child)->entity->next_sibling))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool sct_godot_is(const sct_godot_node *n, const char *types) {
    return n && n->object.type.len && sct_str_among(n->object.type, types);
}

/* scene.c */
sct_status sct_godot_draw(sct_list *list, sct_error *err);

/* resource.c */

/* A value of project.godot or of an .import file, which may be NULL, under one of `keys` in any section. */
const sct_node *sct_godot_setting(sct_doc *settings, const char *keys);
sct_doc *sct_godot_import_settings(sct_godot_scene *s, const sct_file *file);

/* The resource that a path or a UID names, or that a setting of the project does. */
sct_resolved sct_godot_named_resource(sct_godot_scene *s, sct_str named);
sct_resolved sct_godot_project_resource(sct_godot_scene *s, const char *keys);

/* The resource that a value leads to, or the one under the first of `keys`. */
sct_resolved sct_godot_follow(sct_godot_scene *s, sct_resolved referrer, const sct_node *value);
sct_resolved sct_godot_resource(sct_godot_scene *s, sct_resolved referrer, const char *keys);

/* A field whose key is given as a printf format. */
const sct_node *sct_godot_field(const sct_node *fields, const char *format, ...) SCT_PRINTF(2, 3);

sct_rect sct_godot_rect(const sct_node *value);
sct_affine sct_godot_transform_2d(const sct_node *value);
sct_affine sct_godot_transform_3d(const sct_node *value);
float *sct_godot_floats(size_t *count, sct_arena *arena, const sct_node *value);
sct_points sct_godot_points(sct_arena *arena, const sct_node *value);

/* An array of bytes, or of 32-bit integers as their bytes. */
sct_str sct_godot_bytes(sct_arena *arena, const sct_node *value);

/* texture.c */

typedef struct sct_godot_texture {
    sct_image image;
    sct_vec2 size;  /* as the engine counts it; 0 for none */
    sct_vec2 inset; /* where the image lies in that */
    sct_vec2 pixel; /* the size of one of the image's pixels */
} sct_godot_texture;

sct_godot_texture sct_godot_texture_of(sct_godot_scene *s, sct_resolved resource);
sct_godot_texture sct_godot_texture_at(sct_godot_scene *s, sct_resolved referrer, const char *keys);
sct_godot_texture sct_godot_crop(sct_godot_texture texture, sct_rect region);
void sct_godot_add_texture(sct_list *list, sct_item item, sct_rect rect, sct_godot_texture texture);

/* shader.c */

typedef struct sct_godot_shader {
    sct_shader base;
    bool places_itself; /* on the screen, wherever its mesh is */
    bool is_additive, is_inside_out;
    unsigned lacks; /* flags of a solid item */
} sct_godot_shader;

/* NULL unless the material is a ShaderMaterial. */
const sct_godot_shader *sct_godot_shader_of(sct_godot_scene *s, sct_resolved material);

/* canvas.c */

/* Sets a node's transform, visibility and colour from its parent's. */
void sct_godot_update_2d(sct_godot_scene *s, sct_godot_node *n);
void sct_godot_draw_canvas(sct_godot_scene *s);

/* sprites.c. Each drawer is given an item with the node's transform, tint, filter and order. */
typedef void sct_godot_drawer(sct_godot_scene *s, sct_godot_node *n, sct_item item);
sct_godot_drawer sct_godot_draw_sprite, sct_godot_draw_polygon, sct_godot_draw_line,
    sct_godot_draw_touch_button;

/* tiles.c */
sct_godot_drawer sct_godot_draw_tiles;

/* layout.c */
void sct_godot_place_control(sct_godot_scene *s, sct_godot_node *n);
void sct_godot_measure_control(sct_godot_scene *s, sct_godot_node *n);

/* controls.c */
sct_godot_drawer sct_godot_draw_control;

/* world.c */
void sct_godot_update_3d(sct_godot_scene *s, sct_godot_node *n);
void sct_godot_draw_world(sct_godot_scene *s);

/* mesh.c */

/* Draws a mesh resource, with the material overrides of `owner`. */
void sct_godot_draw_mesh(sct_godot_scene *s, sct_resolved mesh, sct_resolved owner, sct_affine transform);

/* Orders an item before the canvas: opaque items first, and then the rest from back to front. */
void sct_godot_order_in_world(const sct_godot_scene *s, sct_item *item);

/* Adds a surface with the owner's override, or else `material`, or else the item's own material. */
void sct_godot_add_surface(sct_godot_scene *s, sct_item item, sct_resolved owner, size_t index,
                           sct_resolved material);

/* csg.c */
void sct_godot_draw_csg(sct_godot_scene *s, const sct_godot_node *n);

/* colliders.c */
void sct_godot_draw_collider(sct_godot_scene *s, const sct_godot_node *n, sct_affine transform);

/* Fills the collision polygons and light occluders of a 2D level that has little else to show. */
void sct_godot_draw_bare_walls(sct_godot_scene *s);

#endif
