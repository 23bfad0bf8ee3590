/* Flat things for a draw list: pictures, patches, polygons and text. Each is laid out in the plane of its
 * item's transform with y downwards, as an image is; an engine whose y is up mirrors the transform. */
#ifndef SCT_RENDER_FLAT_H
#define SCT_RENDER_FLAT_H

#include "render/list/list.h"

typedef SCT_VEC(sct_vec2) sct_points;

/* A part of a texture, or of one that is missing. */
typedef struct sct_image {
    sct_texture *texture; /* NULL for plain white */
    sct_rect part;        /* in its pixels */
    bool is_missing;      /* a stand-in is drawn */
    uint16_t flags;       /* for the item: how it is filtered */
} sct_image;

/* All of a texture. With NULL it is missing, and has no size. */
sct_image sct_image_of(sct_texture *texture);

typedef struct sct_edges {
    float left, top, right, bottom;
} sct_edges;

/* An image whose border keeps its size. */
typedef struct sct_patch {
    sct_edges border; /* in pixels */
    float scale;      /* the size of a pixel */
    bool tile_x, tile_y, hollow;
    bool from_bottom; /* where tiles start */
} sct_patch;

/* flat.c */
void sct_add_rect(sct_list *list, sct_item item, sct_rect place);
void sct_add_image(sct_list *list, sct_item item, sct_rect place, sct_image image);
void sct_add_patch(sct_list *list, sct_item item, sct_rect place, sct_image image, sct_patch patch);

/* Cuts the items from `first` on to a rectangle in the plane of `frame`. Meshes, and rectangles that are
 * turned against the frame, stay whole. */
void sct_list_clip(sct_list *list, size_t first, sct_affine frame, sct_rect window);

/* The largest rectangle of the proportions of `size` within `place`, or the least that covers it; centred. */
sct_rect sct_rect_fit(sct_rect place, sct_vec2 size, bool cover);

/* polygon.c. Each vertex is white, and has its position as its UV. */

/* The inside of an outline that may be concave; its vertices are the points. */
sct_mesh *sct_mesh_polygon(sct_arena *arena, sct_points outline);

/* A band along a line, with mitred corners. It has two vertices for each point. */
sct_mesh *sct_mesh_stroke(sct_arena *arena, sct_points line, float width, bool closed);

/* The outline of a rectangle with round corners, clockwise from the top left. */
sct_points sct_rounded_outline(sct_arena *arena, sct_rect place, const float radii[4]);

/* text.c */

typedef struct sct_font sct_font;

typedef struct sct_text {
    sct_str string; /* UTF-8 */
    sct_font *font; /* NULL for Open Sans */
    float size;     /* of an em; 0 for that at which a line is one unit high */
    float letter_gap, line_gap;
    sct_rect box;     /* that the text is aligned in */
    sct_vec2 align;   /* 0 for the left or the top, to 1 for the right or the bottom */
    bool wraps;       /* at the box's width */
    bool on_baseline; /* the box's y is that of the first baseline */
} sct_text;

sct_vec2 sct_text_size(sct_list *list, const sct_text *text);
void sct_add_text(sct_list *list, sct_item item, const sct_text *text);

/* Without tags such as `<b>` or `[/color]`, whose brackets are the two characters given. */
sct_str sct_strip_markup(sct_arena *arena, sct_str text, const char brackets[2]);

#endif
