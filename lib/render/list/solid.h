/* The shapes that engines have built in, and the wire outlines of colliders. All are centred on the origin,
 * and round ones turn about y. Meshes live as long as the list's assets. */
#ifndef SCT_RENDER_SOLID_H
#define SCT_RENDER_SOLID_H

#include "render/list/flat.h"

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
void sct_add_solid_stand_in(sct_list *list, uint32_t entity, sct_affine transform);

/* wire.c. Each adds to the overlay of colliders, or does nothing if that is not wanted. Flat ones lie in the
 * plane of x and y. */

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
