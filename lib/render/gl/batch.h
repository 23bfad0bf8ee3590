/* Turns items into vertices, each carrying its entity, and draws neighbours of one look in one call. */
#ifndef SCT_RENDER_BATCH_H
#define SCT_RENDER_BATCH_H

#include "render/gl/gl.h"

typedef struct sct_batch {
    sct_gl *gl;
    sct_arena *arena;
    const sct_list *list;
    float alpha_threshold;
    sct_projection world, screen;
    sct_vec3 light;
    sct_item look; /* of what is waiting */
    SCT_VEC(sct_gl_vertex) vertices;
    SCT_VEC(uint32_t) indexes;
} sct_batch;

sct_batch sct_batch_start(sct_gl *gl, sct_arena *arena, const sct_list *list, float alpha_threshold);
void sct_batch_add(sct_batch *batch, const sct_item *item);
void sct_batch_flush(sct_batch *batch);

#endif
