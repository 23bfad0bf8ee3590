/* The shapes that can be added to a draw list.
 *
 * Flat ones are images, nine-patches, polygons and text. Each is laid out in the plane of its item's
 * transform with y downwards, as an image is; an engine whose y is up mirrors the transform. */
#ifndef SCT_RENDER_SHAPES_H
#define SCT_RENDER_SHAPES_H

#include "render/list/list.h"

typedef SCT_VEC(sct_vec2) sct_points;

/* A part of a texture, or of one that is missing. */
typedef struct sct_image {
    sct_texture *texture; /* NULL for plain white */
    sct_rect part;        /* in its pixels */
    bool is_missing;      /* a placeholder is drawn */
    uint16_t flags;       /* for the item: how it is filtered */
} sct_image;

/* All of a texture. With NULL it is missing, and has no size. */
sct_image sct_image_of(sct_texture *texture);

/* The mean colour of a sample of the pixels in a part of it, which is given as UVs. */
sct_color sct_texture_mean(const sct_texture *texture, sct_rect part);
#define SCT_WHOLE_TEXTURE ((sct_rect){ 0, 0, 1, 1 })

typedef struct sct_edges {
    float left, top, right, bottom;
} sct_edges;

/* A nine-patch: an image whose border keeps its size. */
typedef struct sct_patch {
    sct_edges border; /* in pixels */
    float scale;      /* the size of a pixel */
    bool tile_x, tile_y, hollow;
    bool from_bottom; /* where tiles start */
} sct_patch;

/* flat.c */
void sct_add_rect(sct_list *list, sct_item item, sct_rect rect);
void sct_add_image(sct_list *list, sct_item item, sct_rect rect, sct_image image);
void sct_add_patch(sct_list *list, sct_item item, sct_rect rect, sct_image image, sct_patch patch);

/* Clips the items from `first` on to a rectangle in the plane of `frame`. Solids, textured meshes and what is
 * rotated against the frame are not clipped. */
void sct_list_clip(sct_list *list, size_t first, sct_affine frame, sct_rect window);

/* The largest rectangle shaped like `size` inside `rect`, or the smallest that covers it; centred. */
sct_rect sct_rect_fit(sct_rect rect, sct_vec2 size, bool cover);

/* In the meshes below, each vertex is white and has its position as its UV. */

/* The inside of an outline that may be concave; its vertices are the points. */
sct_mesh *sct_mesh_polygon(sct_arena *arena, sct_points outline);

/* A band along a line, with mitred corners. It has two vertices for each point. */
sct_mesh *sct_mesh_stroke(sct_arena *arena, sct_points line, float width, bool closed);

/* The outline of a rectangle with round corners, clockwise from the top left. */
sct_points sct_rounded_outline(sct_arena *arena, sct_rect rect, const float radii[4]);

/* text.c */

typedef struct sct_font sct_font;

typedef struct sct_text {
    sct_str string; /* UTF-8 */
    sct_font *font; /* NULL for Open Sans */
    float size;     /* of an em; 0 to make a line one unit high */
    float letter_gap, line_gap;
    float ascent, line_height; /* 0 for the font's own; with them, lines start on whole units */
    bool has_whole_pixels;     /* each letter's advance is rounded */
    sct_rect box;              /* that the text is aligned in */
    sct_vec2 align;            /* 0 for the left or the top, to 1 for the right or the bottom */
    bool wraps;                /* at the box's width */
    bool on_baseline;          /* the box's y is that of the first baseline */
} sct_text;

sct_vec2 sct_text_size(sct_list *list, const sct_text *text);
void sct_add_text(sct_list *list, sct_item item, const sct_text *text);

/* Without tags such as `<b>` or `[/color]`, whose brackets are the two characters given. */
sct_str sct_strip_markup(sct_arena *arena, sct_str text, const char brackets[2]);

/* Solid ones are the primitives that engines have built in, and the wireframes of colliders. All are centred
 * on the origin, and round ones have y as their axis. Meshes live as long as the list's assets. */

typedef enum sct_solid_kind {
    SCT_BOX,      /* of side 1 */
    SCT_PRISM,    /* the same, with its top drawn in to a ridge along z */
    SCT_QUAD,     /* of side 1, facing +z */
    SCT_PLANE,    /* of side 1, facing +y */
    SCT_CYLINDER, /* `radius` at the bottom, `other_radius` at the top */
    SCT_CAPSULE,  /* with a `height` of no more than its diameter, a sphere */
    SCT_TORUS     /* a tube of `other_radius` */
} sct_solid_kind;

typedef struct sct_solid {
    sct_solid_kind kind;
    float radius, other_radius, height;
    int sides; /* 0 for enough to look round */
} sct_solid;

#define SCT_SOLID_OF(...) ((sct_solid){ .kind = __VA_ARGS__ })
#define SCT_SPHERE SCT_SOLID_OF(SCT_CAPSULE, .radius = 0.5f)

/* solid.c */
const sct_mesh *sct_solid_mesh(sct_list *list, sct_solid solid);

/* Gives each vertex the mean normal of its triangles. */
void sct_mesh_find_normals(sct_mesh *mesh);

/* A hatched box of side 1, for a model that cannot be drawn. */
void sct_add_placeholder_box(sct_list *list, uint32_t entity, sct_affine transform);

/* These add to the overlay of colliders, if it is wanted. Flat ones lie in the plane of x and y. */

static inline bool sct_list_shows_colliders(const sct_list *list) {
    return list->opts->flags & SCT_RENDER_COLLIDERS;
}

void sct_add_wire_line(sct_list *list, uint32_t entity, sct_affine transform, sct_points points, bool closed);

/* With no depth, a rectangle. */
void sct_add_wire_box(sct_list *list, uint32_t entity, sct_affine transform, sct_vec3 size);

/* With a height of no more than its diameter, a circle or a sphere. */
void sct_add_wire_capsule(sct_list *list, uint32_t entity, sct_affine transform, float radius, float height,
                          bool flat);
void sct_add_wire_cylinder(sct_list *list, uint32_t entity, sct_affine transform, float radius, float height);

/* The edges of a mesh's triangles. */
void sct_add_wire_mesh(sct_list *list, uint32_t entity, sct_affine transform, const sct_mesh *mesh);

#endif
