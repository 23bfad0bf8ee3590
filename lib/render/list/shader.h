/* Custom shaders, which cannot be run. An engine says what it can tell from a shader's source and its
 * material's parameters, and the items are then drawn with their main texture and colour, or left out as
 * effects. */
#ifndef SCT_RENDER_SHADER_H
#define SCT_RENDER_SHADER_H

#include "render/list/shapes.h"

typedef struct sct_shader {
    bool is_filter;      /* it redraws what is behind it */
    bool is_translucent; /* it decides the alpha, or blends in a way of its own */
    bool ignores_image;  /* of a sprite or a control */

    /* The main texture and colour, each with its rank, or 0 if there is none: */
    sct_image image;
    sct_color color;
    int image_rank, color_rank;
} sct_shader;

enum { SCT_MAYBE_MAIN = 1, SCT_SURELY_MAIN };

/* Whether a parameter of this name is a main texture or colour: one of the two above, or 0. */
int sct_parameter_rank(sct_str name);

/* A shader's source without its comments. */
sct_str sct_shader_code(sct_arena *arena, sct_str source);

/* Gives a mesh's item the shader's look. If it is an effect, this records an omission and returns false. */
bool sct_shade_mesh(sct_list *list, sct_item *item, const sct_shader *shader);

/* The same for the flat items from `first` on, which it removes if they are an effect. `screens` is the size
 * of them all, as a share of what a camera sees. */
void sct_shade_flat(sct_list *list, size_t first, const sct_shader *shader, float screens);

/* The area of the items from `first` on, tiles aside. */
float sct_list_area(const sct_list *list, size_t first);

/* Removes from a sorted list the effects that would be drawn over something. */
void sct_list_drop_effects(sct_list *list);

#endif
