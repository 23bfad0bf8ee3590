/* The draw list: what an engine makes of a scene, and all that the renderer knows of it. */
#ifndef SCT_RENDER_LIST_H
#define SCT_RENDER_LIST_H

#include "project/project.h"
#include "render/list/geometry.h"

#include <scenetool/render.h>

typedef struct sct_assets sct_assets;

/* RGBA, not premultiplied, in rows from the top. */
typedef struct sct_texture {
    uint32_t width, height;
    uint8_t *pixels;
    sct_arena *arena; /* frees the renderer's copy too */
    unsigned handle;  /* of that copy, or 0 */
    bool has_mipmaps;
} sct_texture;

typedef struct sct_vertex {
    sct_vec3 position, normal;
    sct_vec2 uv; /* from the texture's top left */
    sct_color color;
} sct_vertex;

/* The front of a triangle ABC is where AB x AC points. */
typedef struct sct_mesh {
    SCT_VEC(sct_vertex) vertices;
    SCT_VEC(uint32_t) indexes;
    bool is_lines;
} sct_mesh;

typedef enum sct_shading {
    SCT_TEXTURED,   /* the colour times the texture */
    SCT_CIRCLE,     /* the disc or ring that fills the quad */
    SCT_GLYPH,      /* the texture's alpha is a distance field */
    SCT_PLACEHOLDER /* hatched */
} sct_shading;

enum {
    SCT_ON_SCREEN = 1 << 0, /* placed in pixels from the top left, whatever the view */
    SCT_TEST_DEPTH = 1 << 1,
    SCT_WRITE_DEPTH = 1 << 2,
    SCT_ONE_SIDED = 1 << 3,
    SCT_LIT = 1 << 4,
    SCT_OPAQUE = 1 << 5, /* alpha counts only against the cutoff */
    SCT_ADDITIVE = 1 << 6,
    SCT_NEAREST = 1 << 7,
    SCT_REPEAT = 1 << 8, /* else nothing outside the item's part of the texture is read */
    SCT_MIPMAPS = 1 << 9,
    SCT_OVERLAY = 1 << 10,  /* drawn last, and with no ID */
    SCT_BACKDROP = 1 << 11, /* ignored when a view is fitted */
    SCT_SCROLLS = 1 << 12,  /* on the screen, but a part of the level that a 2D camera has put there */
    SCT_HUD = 1 << 13,      /* a user interface that is placed in the world */
    SCT_EFFECT = 1 << 14,   /* what a shader would make of it is unknown, so it may not cover anything */
    SCT_GROUND = 1 << 15,   /* a backdrop that the level stands on */
    SCT_DEPTH = SCT_TEST_DEPTH | SCT_WRITE_DEPTH,
    SCT_SOLID = SCT_DEPTH | SCT_ONE_SIDED | SCT_LIT | SCT_OPAQUE | SCT_REPEAT | SCT_MIPMAPS
};

typedef struct sct_item {
    sct_affine transform;
    const sct_mesh *mesh; /* NULL for the square from (0, 0) to (1, 1), whose UVs are its corners */
    sct_texture *texture; /* NULL for white */
    sct_rect uv;          /* what the UVs from 0 to 1 are mapped to */
    sct_color color;
    int64_t order;         /* lower is drawn first, */
    float distance;        /* then greater, and then what was added first */
    float cutoff;          /* no pixel whose alpha is not above this is drawn */
    float thickness, fade; /* of a circle, as parts of its radius */
    uint32_t entity;
    uint32_t cell, tile; /* of a tile map: hashes of the cell's coordinates and of its content; else 0 */
    uint16_t flags;
    uint8_t shading;
} sct_item;

/* Whether an item stays on the screen wherever the camera goes, as a menu does. */
static inline bool sct_is_fixed(const sct_item *item) {
    return (item->flags & (SCT_ON_SCREEN | SCT_SCROLLS)) == SCT_ON_SCREEN;
}

/* Whether an item is a visible part of what a designer built. */
static inline bool sct_is_level(const sct_item *item) {
    return !sct_is_fixed(item) && !(item->flags & (SCT_OVERLAY | SCT_BACKDROP)) && item->color.a > 0;
}

typedef struct sct_list_entity {
    sct_str id, name;
    uint32_t parent;   /* an earlier entity, or SCT_NONE */
    uint32_t instance; /* the entity of the scene's own file that it is a part of, or SCT_NONE */
    sct_vec3 position; /* where its name goes in the overlay */
    bool is_placed, on_screen;
    bool has_position; /* also true of what gets no name, such as a control or an inactive object */
    const struct sct_instance *root_of; /* the innermost instance whose root it is, or NULL */
} sct_list_entity;

/* A camera looks along its pose's -z, with y up: a mirrored pose gives another handedness. */
typedef struct sct_view {
    sct_affine pose;
    float fov;    /* vertical, in radians; 0 for an orthographic view, */
    float height; /* which spans this much */
    float near, far;
} sct_view;

typedef struct sct_list_omission {
    sct_str what;
    size_t count;
    uint32_t first; /* of the entities that are counted */
} sct_list_omission;

typedef struct sct_list {
    /* Set before the engine's draw function is called: */
    sct_arena *arena;
    sct_assets *assets;
    sct_project *project;
    sct_file *file;
    sct_doc *doc; /* indexed */
    const sct_render_opts *opts;
    uint32_t width, height; /* the engine may change them unless `opts` has them */

    /* Filled in by the engine: */
    SCT_VEC(sct_list_entity) entities;
    SCT_VEC(sct_item) items;
    sct_color background;
    sct_color sky;   /* unless its alpha is 0, the background fades to it towards the top */
    uint32_t camera; /* an entity, or SCT_NONE */
    bool has_view;   /* else the view is fitted, from the direction of its pose */
    sct_view view;
    sct_vec3 light;  /* towards it; zero for one over the viewer's shoulder */
    bool first_wins; /* at equal depth */

    SCT_VEC(sct_list_omission) omissions;
    sct_map omission_by_text;
    sct_map omitted; /* each pair of an omission and an entity, which may be reported many times */
    bool is_full;
} sct_list;

/* The draw function of an engine with a draw/ folder. */
typedef struct sct_draw_rules {
    const sct_engine *engine;
    sct_status (*draw)(sct_list *list, sct_error *err);
} sct_draw_rules;

/* The Makefile writes it; it ends with a NULL engine. */
extern const sct_draw_rules sct_all_draw_rules[];

/* list.c */

enum { SCT_MAX_ITEMS = 4 << 20 };

sct_list sct_list_start(sct_arena *arena, sct_assets *assets, const sct_render_opts *opts);
uint32_t sct_list_add_entity(sct_list *list, sct_str id, sct_str name, uint32_t parent, uint32_t instance);
void sct_list_place(sct_list *list, uint32_t entity, sct_vec3 position, bool on_screen);

/* The same for an entity that the overlay of names leaves out. */
void sct_list_set_position(sct_list *list, uint32_t entity, sct_vec3 position, bool on_screen);

/* `Level/Door`, with a terminator. */
sct_str sct_list_path(sct_arena *arena, const sct_list *list, uint32_t entity);

/* Whether `pattern` is the entity's ID, or matches its name or its path. */
bool sct_list_matches(const sct_list *list, uint32_t entity, const char *pattern);

/* Adds their descendants to the chosen entities. `chosen` has a flag for each entity. */
void sct_list_choose_descendants(const sct_list *list, bool *chosen);

/* Flags the entities that match any of the patterns, which end with NULL, and their descendants. It returns
 * the first pattern that matches none, or NULL. */
const char *sct_list_choose(bool **chosen, const sct_list *list, const char *const *patterns);

/* Removes the items and the places of the chosen entities. */
void sct_list_hide(sct_list *list, const bool *chosen);

/* Keeps either the world or the screen layers. The screen becomes a world whose y runs down, so that a view
 * can frame a part of it. */
void sct_list_keep_layer(sct_list *list, bool on_screen);

/* For each entity, how much one of its items counts for. An entity of one item or one text counts for 1, and
 * a tile map for the root of its number of tiles. */
const float *sct_list_weights(sct_arena *arena, const sct_list *list);

enum { SCT_FEW = 4 }; /* a scene that counts for less is too small to be a level */

/* Whether the picture is to be taken through this camera. `is_main` says that the engine would use it. */
bool sct_list_wants_camera(const sct_list *list, uint32_t entity, bool is_main);
void sct_list_use_camera(sct_list *list, uint32_t entity, sct_view view);

/* A white square. */
sct_item sct_item_of(uint32_t entity, sct_affine transform, unsigned flags);

/* Of its square or its triangles. */
float sct_item_area(const sct_item *item);

void sct_list_add(sct_list *list, const sct_item *item);

/* Records that the items from `first` on draw a cell of a tile map. `tile` is any bytes that identify what
 * the cell holds. */
void sct_list_set_cell(sct_list *list, size_t first, sct_vec3 coordinates, sct_str tile);

/* Gives the items from `first` on one distance. */
void sct_list_set_distance(sct_list *list, size_t first, float distance);

/* Puts the items from `first` on in the order of drawing. */
void sct_list_sort(sct_list *list, size_t first);

/* Records that something of an entity, or of none, is not drawn as the engine would draw it. */
void sct_list_omit(sct_list *list, uint32_t entity, const char *format, ...) SCT_PRINTF(3, 4);

/* view.c */

/* The pose that the options ask for. By default it looks down from the front right on a scene with depth, and
 * straight at a flat one. */
sct_affine sct_fitted_pose(const sct_list *list, bool has_depth);

/* Takes a point to clip space: x, y and z by `to_clip`, and w by the other two. */
typedef struct sct_projection {
    sct_affine to_clip;
    sct_vec3 w_axis;
    float w_origin;
    bool mirrors;
} sct_projection;

/* The top of the picture is at y = -1, so that rows are read back from the top. */
sct_projection sct_list_projection(const sct_list *list, bool on_screen);

/* fit.c */

/* Flags a plain ground that is so vast that all else is a speck on it. */
void sct_list_mark_ground(sct_list *list);

/* Gives lists of the same size one orthographic view of the bulk of their items: strays and backdrops may lie
 * outside it. It opens up what encloses the rest, and hides a HUD that would dwarf it. */
void sct_fit_views(sct_list *lists, size_t count);

/* The same, but the view frames the chosen entities, and the walls in front of them are cut away. Each list
 * has a flag for each entity in `chosen`, or NULL. The lists keep their world or their screen layers,
 * whichever those entities are in. If none has a shape or a place, this fits the views and returns false. */
bool sct_frame_views(sct_list *lists, size_t count, const bool *const *chosen);

/* labels.c: adds the overlay of names, once the view is final. */
void sct_list_add_names(sct_list *list);

#endif
