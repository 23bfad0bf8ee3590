/* Multiplying, inverting and splitting transforms. */
#include "scene/matrix.h"

#include <math.h>
#include <string.h>

sct_matrix sct_matrix_join(const sct_transform_parts *parts) {
    double x = parts->rotation[0], y = parts->rotation[1], z = parts->rotation[2], w = parts->rotation[3];
    double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    sct_matrix t = { .basis = { { 1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w) },
                                { s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w) },
                                { s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y) } } };
    for (int row = 0; row < 3; row++)
        for (int axis = 0; axis < 3; axis++) t.basis[row][axis] *= parts->scale[axis];
    memcpy(t.origin, parts->position, sizeof t.origin);
    return t;
}

static double cofactor(const sct_matrix *t, int row, int column) {
    int r1 = (row + 1) % 3, r2 = (row + 2) % 3, c1 = (column + 1) % 3, c2 = (column + 2) % 3;
    return t->basis[r1][c1] * t->basis[r2][c2] - t->basis[r1][c2] * t->basis[r2][c1];
}

static double determinant(const sct_matrix *t) {
    return t->basis[0][0] * cofactor(t, 0, 0) + t->basis[0][1] * cofactor(t, 0, 1) +
           t->basis[0][2] * cofactor(t, 0, 2);
}

/* Shepperd's method: each row of `products` is the quaternion times four times one of its own parts, and the
 * largest part gives the least error. */
static void get_quaternion(double out[4], const sct_matrix *rotation) {
    const double(*r)[3] = rotation->basis;
    const double products[4][4] = {
        { 1 + r[0][0] - r[1][1] - r[2][2], r[0][1] + r[1][0], r[0][2] + r[2][0], r[2][1] - r[1][2] },
        { r[0][1] + r[1][0], 1 - r[0][0] + r[1][1] - r[2][2], r[1][2] + r[2][1], r[0][2] - r[2][0] },
        { r[0][2] + r[2][0], r[1][2] + r[2][1], 1 - r[0][0] - r[1][1] + r[2][2], r[1][0] - r[0][1] },
        { r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1], 1 + r[0][0] + r[1][1] + r[2][2] },
    };
    int largest = 3;
    for (int i = 0; i < 3; i++)
        if (products[i][i] > products[largest][largest]) largest = i;
    double divisor = copysign(2 * sqrt(products[largest][largest]), products[largest][3]);
    for (int i = 0; i < 4; i++) out[i] = products[largest][i] / divisor;
}

bool sct_matrix_split(sct_transform_parts *parts, const sct_matrix *transform) {
    const double(*basis)[3] = transform->basis;
    double scale[3], volume = determinant(transform);
    memcpy(parts->position, transform->origin, sizeof parts->position);
    for (int axis = 0; axis < 3; axis++)
        scale[axis] =
            copysign(hypot(hypot(basis[0][axis], basis[1][axis]), basis[2][axis]), parts->scale[axis]);
    double box = scale[0] * scale[1] * scale[2];
    if (volume == 0 || fabs(volume / box) < 1 - 1e-8) return false; /* only right angles fill the box */
    if (volume / box < 0) scale[0] = -scale[0];
    sct_matrix rotation = { 0 };
    for (int row = 0; row < 3; row++)
        for (int axis = 0; axis < 3; axis++) rotation.basis[row][axis] = basis[row][axis] / scale[axis];
    get_quaternion(parts->rotation, &rotation);
    memcpy(parts->scale, scale, sizeof scale);
    return true;
}

sct_matrix sct_matrix_multiply(const sct_matrix *outer, const sct_matrix *inner) {
    sct_matrix product = { 0 };
    for (int row = 0; row < 3; row++) {
        product.origin[row] = outer->origin[row];
        for (int i = 0; i < 3; i++) {
            product.origin[row] += outer->basis[row][i] * inner->origin[i];
            for (int axis = 0; axis < 3; axis++)
                product.basis[row][axis] += outer->basis[row][i] * inner->basis[i][axis];
        }
    }
    return product;
}

bool sct_matrix_invert(sct_matrix *out, const sct_matrix *transform) {
    double volume = determinant(transform);
    *out = (sct_matrix){ 0 };
    if (volume == 0) return false;
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++) {
            out->basis[row][axis] = cofactor(transform, axis, row) / volume;
            out->origin[row] -= out->basis[row][axis] * transform->origin[axis];
        }
    }
    return true;
}
