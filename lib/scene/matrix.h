/* An entity's place in its parent's space, in doubles, so that a result can be saved as a float with no
 * error. */
#ifndef SCT_SCENE_MATRIX_H
#define SCT_SCENE_MATRIX_H

#include <stdbool.h>

/* The columns of the basis are the axes. */
typedef struct sct_matrix {
    double basis[3][3], origin[3];
} sct_matrix;

#define SCT_IDENTITY_MATRIX ((sct_matrix){ .basis = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } })

/* The same as editors show it. The rotation is a quaternion: x, y, z, w. */
typedef struct sct_transform_parts {
    double position[3], rotation[4], scale[3];
} sct_transform_parts;

sct_matrix sct_matrix_join(const sct_transform_parts *parts);

/* The axes keep the signs that `parts->scale` has, unless the mirroring changes. A sheared or flat basis has
 * no rotation and scale; then this sets only the position, and returns false. */
bool sct_matrix_split(sct_transform_parts *parts, const sct_matrix *transform);

sct_matrix sct_matrix_multiply(const sct_matrix *outer, const sct_matrix *inner);

/* Returns false if the basis is flat. */
bool sct_matrix_invert(sct_matrix *out, const sct_matrix *transform);

#endif
