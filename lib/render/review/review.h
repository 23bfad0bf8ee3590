/* The review page: review.c chooses the files, comparison.c finds what differs between the two versions of a
 * scene, views.c draws them, and marks.c says where the differences are. types.js describes what they write.
 */
#ifndef SCT_RENDER_REVIEW_H
#define SCT_RENDER_REVIEW_H

#include "render/output/output.h"

#include <scenetool/json.h>

enum { SCT_BEFORE, SCT_AFTER, SCT_VERSIONS };

/* comparison.c */

/* What an entity draws on one side, as sums of hashes. Its position is not part of them. */
typedef struct sct_appearance {
    uint64_t shape, pixels;
    bool is_drawn, has_cells;
} sct_appearance;

/* An entity of either version, or of both. */
typedef struct sct_compared {
    const sct_list_entity *sides[SCT_VERSIONS]; /* NULL where it is not */
    sct_appearance appearances[SCT_VERSIONS];
    uint32_t parent, instance; /* compared entities, or SCT_NONE */
    bool is_listed;            /* a change names it */
    const sct_file *source;    /* the changed file that it is an instance of, or NULL */
    bool has_moved, has_changed_cells;

    /* The entity under which the page lists and marks it: itself, an ancestor or SCT_NONE. */
    uint32_t owner;
    const char *difference; /* in words; NULL if it looks the same and stands where it stood */
} sct_compared;

typedef struct sct_comparison {
    sct_arena *arena;
    const sct_list *lists[SCT_VERSIONS];                /* NULL for a side that cannot be drawn */
    SCT_VEC(sct_compared) entities;                     /* each after its parent */
    uint32_t *compared[SCT_VERSIONS];                   /* for each entity of a list */
    sct_map by_id[SCT_VERSIONS], by_path[SCT_VERSIONS]; /* to an entity of that list */
    sct_slots hashes;                                   /* of meshes, and of parts of textures */
    sct_map cell_indexes;
    SCT_VEC(struct sct_compared_cell) cells;
} sct_comparison;

typedef SCT_VEC(const sct_change *) sct_listed_changes;

/* The lists are fitted ones with all their layers and colliders. `changed_files` has the absolute paths of
 * the changed files that the scene uses. */
sct_comparison *sct_comparison_new(sct_arena *arena, const sct_list *const lists[SCT_VERSIONS],
                                   sct_listed_changes changes, const sct_map *changed_files);

/* The compared entity that a change is to, or SCT_NONE. */
uint32_t sct_comparison_find(const sct_comparison *c, const sct_change *change);

/* The compared entity for each entity of another list of one side, such as the one through its camera. */
const uint32_t *sct_comparison_match(const sct_comparison *c, size_t side, const sct_list *list);

/* Of its content, since each side loads its own models. It is 0 for none. */
uint64_t sct_comparison_hash_mesh(sct_comparison *c, const sct_mesh *mesh);

/* Whether a cell of a tile map differs, and if so whether it was added, removed or changed. */
bool sct_comparison_cell(sct_change_kind *out, const sct_comparison *c, uint32_t entity, uint32_t cell);

/* marks.c. Places are in pixels of the list's size, and may lie outside it. */

typedef struct sct_bounds {
    float left, top, right, bottom;
} sct_bounds;

#define SCT_NO_BOUNDS ((sct_bounds){ INFINITY, INFINITY, -INFINITY, -INFINITY })
#define SCT_EVERYWHERE ((sct_bounds){ -1e6f, -1e6f, 1e6f, 1e6f })

static inline bool sct_has_bounds(sct_bounds b) {
    return b.left <= b.right && b.top <= b.bottom;
}

static inline sct_bounds sct_bounds_join(sct_bounds a, sct_bounds b) {
    return (sct_bounds){ fminf(a.left, b.left), fminf(a.top, b.top), fmaxf(a.right, b.right),
                         fmaxf(a.bottom, b.bottom) };
}

static inline sct_bounds sct_bounds_overlap(sct_bounds a, sct_bounds b) {
    return (sct_bounds){ fmaxf(a.left, b.left), fmaxf(a.top, b.top), fminf(a.right, b.right),
                         fminf(a.bottom, b.bottom) };
}

/* One side of a view. */
typedef struct sct_view_side {
    const sct_list *list;     /* whose view is final; NULL if this side cannot be drawn */
    const uint32_t *compared; /* for each of its entities */
    const sct_bounds *bounds; /* for each of its items */
} sct_view_side;

typedef SCT_VEC(sct_bounds) sct_bounds_list;

sct_view_side sct_view_side_of(const sct_comparison *c, size_t side, const sct_list *list);

/* Writes a view's "marks", and "earlier_marks" if its camera changed. Returns the places that a reviewer will
 * look at: first each whole mark, and then their parts. */
sct_bounds_list sct_write_marks(sct_json *json, const sct_comparison *c, const sct_view_side *sides);

/* The page's numbers are whole, so it counts in sixty-fourths of a pixel. */
void sct_write_bounds(sct_json *json, const char *key, sct_bounds bounds);

/* views.c */

typedef struct sct_view_request {
    const char *label;
    const sct_list *lists[SCT_VERSIONS]; /* of one size, with their views final; one may be NULL */
    bool is_fitted, has_close_ups;       /* only a fitted view can have close-ups */
} sct_view_request;

/* Draws one of a scene's "views", and writes it with its marks. */
sct_status sct_write_view(sct_json *json, sct_gl *gl, sct_comparison *c, const sct_view_request *request,
                          sct_error *err);

#endif
