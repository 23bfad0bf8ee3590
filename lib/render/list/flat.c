/* Flat shapes: rectangles, images, nine-patches, polygons and wide lines. */
#include "render/list/shapes.h"

sct_image sct_image_of(sct_texture *texture) {
    if (!texture) return (sct_image){ .is_missing = true };
    return (sct_image){ texture, { 0, 0, (float)texture->width, (float)texture->height }, false, 0 };
}

sct_color sct_texture_mean(const sct_texture *texture, sct_rect part) {
    enum { SAMPLES = 987, STRIDE = 610 }; /* a Fibonacci lattice, which no pattern of stripes lines up with */
    float mean[4] = { 0 };
    for (size_t i = 0; i < SAMPLES; i++) {
        float u = part.x + part.width * ((float)(i * STRIDE % SAMPLES) + 0.5f) / SAMPLES,
              v = part.y + part.height * ((float)i + 0.5f) / SAMPLES;
        size_t x = (size_t)sct_clamp(u * (float)texture->width, 0, (float)texture->width - 1),
               y = (size_t)sct_clamp(v * (float)texture->height, 0, (float)texture->height - 1);
        const uint8_t *pixel = texture->pixels + 4 * (y * texture->width + x);
        for (size_t k = 0; k < 4; k++) mean[k] += (float)pixel[k] / (255 * SAMPLES);
    }
    return (sct_color){ mean[0], mean[1], mean[2], mean[3] };
}

void sct_add_rect(sct_list *list, sct_item item, sct_rect rect) {
    if (rect.width == 0 || rect.height == 0) return;
    item.transform = sct_scaled(sct_moved(item.transform, SCT_VEC3(rect.x, rect.y, 0)),
                                SCT_VEC3(rect.width, rect.height, 1));
    sct_list_add(list, &item);
}

void sct_add_image(sct_list *list, sct_item item, sct_rect rect, sct_image image) {
    item.flags |= image.flags;
    item.texture = image.texture;
    if (image.is_missing) item.shading = SCT_PLACEHOLDER;
    if (image.texture) {
        float width = (float)image.texture->width, height = (float)image.texture->height;
        item.uv = (sct_rect){ image.part.x / width, image.part.y / height, image.part.width / width,
                              image.part.height / height };
    }
    sct_add_rect(list, item, rect);
}

/* The part, from 0 to 1, of a side that lies between two edges. */
static sct_vec2 part_within(float start, float length, float min, float max) {
    float a = sct_clamp((min - start) / length, 0, 1), b = sct_clamp((max - start) / length, 0, 1);
    return SCT_VEC2(fminf(a, b), fabsf(b - a));
}

/* Moves the vertices inside, which is right for a rectangle with round corners. `m` takes them to the window.
 */
static const sct_mesh *clip_mesh(sct_arena *arena, const sct_mesh *mesh, sct_affine m, sct_rect window) {
    sct_mesh *clipped = SCT_NEW(arena, sct_mesh);
    clipped->indexes = mesh->indexes;
    SCT_EACH (const sct_vertex, vertex, mesh->vertices) {
        sct_vertex moved = *vertex;
        sct_vec3 p = sct_map_point(&m, vertex->position);
        moved.position.x += (sct_clamp(p.x, window.x, window.x + window.width) - p.x) / m.x.x;
        moved.position.y += (sct_clamp(p.y, window.y, window.y + window.height) - p.y) / m.y.y;
        SCT_PUSH(arena, clipped->vertices, moved);
    }
    return clipped;
}

void sct_list_clip(sct_list *list, size_t first, sct_affine frame, sct_rect window) {
    frame.z = sct_unit(sct_cross(frame.x, frame.y));
    sct_affine into = sct_inverse(frame);
    for (size_t i = first; i < list->items.count && isnormal(sct_determinant(&frame)); i++) {
        sct_item *item = &list->items.items[i];
        sct_affine m = sct_compose(into, item->transform);
        if (fabsf(m.x.y) > 1e-3f * fabsf(m.x.x) || fabsf(m.y.x) > 1e-3f * fabsf(m.y.y)) continue;
        if (item->mesh) {
            if (!item->texture && !(item->flags & (SCT_OVERLAY | SCT_TEST_DEPTH)) && isnormal(m.x.x * m.y.y))
                item->mesh = clip_mesh(list->arena, item->mesh, m, window);
            continue;
        }
        sct_vec2 across = part_within(m.origin.x, m.x.x, window.x, window.x + window.width);
        sct_vec2 down = part_within(m.origin.y, m.y.y, window.y, window.y + window.height);
        item->transform = sct_scaled(sct_moved(item->transform, SCT_VEC3(across.x, down.x, 0)),
                                     SCT_VEC3(across.y, down.y, 1));
        sct_rect uv = item->uv;
        item->uv = (sct_rect){ uv.x + across.x * uv.width, uv.y + down.x * uv.height, across.y * uv.width,
                               down.y * uv.height };
    }
}

sct_rect sct_rect_fit(sct_rect rect, sct_vec2 size, bool cover) {
    if (size.x <= 0 || size.y <= 0) return rect;
    float scale = (cover ? fmaxf : fminf)(rect.width / size.x, rect.height / size.y);
    return (sct_rect){ rect.x + (rect.width - size.x * scale) / 2,
                       rect.y + (rect.height - size.y * scale) / 2, size.x * scale, size.y * scale };
}

/* Along one axis of a nine-patch: where a slice goes, and which pixels it shows. */
typedef struct slice {
    float at, size, from, pixels;
    bool is_middle;
} slice;

enum { MAX_SLICES = 512 };

typedef struct slices {
    slice items[MAX_SLICES];
    size_t count;
} slices;

static void add_tiles(slices *out, slice middle, float scale, bool backwards) {
    float step = middle.pixels * scale;
    if (!(step > 0 && middle.size / step < MAX_SLICES - 4)) step = middle.size;
    for (size_t i = 0; (float)i * step < middle.size * 0.9999f; i++) {
        float done = (float)i * step, size = fminf(step, middle.size - done),
              pixels = middle.pixels * size / step;
        out->items[out->count++] = backwards ? (slice){ middle.at + middle.size - done - size, size,
                                                        middle.from + middle.pixels - pixels, pixels, true }
                                             : (slice){ middle.at + done, size, middle.from, pixels, true };
    }
}

/* Borders that do not fit shrink together. */
static void cut(slices *out, slice all, float before, float after, float scale, bool tiles, bool backwards) {
    float fit = (before + after) * scale > all.size ? all.size / (before + after) : scale;
    slice middle = { all.at + before * fit, all.size - (before + after) * fit, all.from + before,
                     all.pixels - before - after, true };
    out->count = 0;
    out->items[out->count++] = (slice){ all.at, before * fit, all.from, before, false };
    out->items[out->count++] =
        (slice){ middle.at + middle.size, after * fit, middle.from + middle.pixels, after, false };
    if (tiles)
        add_tiles(out, middle, scale, backwards);
    else
        out->items[out->count++] = middle;
}

void sct_add_patch(sct_list *list, sct_item item, sct_rect rect, sct_image image, sct_patch patch) {
    if (!image.texture || rect.width <= 0 || rect.height <= 0) {
        sct_add_image(list, item, rect, image);
        return;
    }
    slices columns, rows;
    cut(&columns, (slice){ rect.x, rect.width, image.part.x, image.part.width, false }, patch.border.left,
        patch.border.right, patch.scale, patch.tile_x, false);
    cut(&rows, (slice){ rect.y, rect.height, image.part.y, image.part.height, false }, patch.border.top,
        patch.border.bottom, patch.scale, patch.tile_y, patch.from_bottom);
    for (const slice *row = rows.items; row < rows.items + rows.count; row++) {
        for (const slice *column = columns.items; column < columns.items + columns.count; column++) {
            if (patch.hollow && row->is_middle && column->is_middle) continue;
            image.part = (sct_rect){ column->from, row->from, column->pixels, row->pixels };
            sct_add_image(list, item, (sct_rect){ column->at, row->at, column->size, row->size }, image);
        }
    }
}

/* Triangles for filled outlines and for wide lines. */

static void add_vertex(sct_arena *arena, sct_mesh *mesh, sct_vec2 p) {
    SCT_PUSH(arena, mesh->vertices, (sct_vertex){ { p.x, p.y, 0 }, { 0, 0, 1 }, p, SCT_WHITE });
}

static void add_triangle(sct_arena *arena, sct_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    SCT_PUSH(arena, mesh->indexes, a);
    SCT_PUSH(arena, mesh->indexes, b);
    SCT_PUSH(arena, mesh->indexes, c);
}

static float signed_area(sct_vec2 a, sct_vec2 b, sct_vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool same_point(sct_vec2 a, sct_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

/* Whether the corner after `first` can be cut off. `sign` is the sign of the outline's area. */
static bool is_ear(const sct_vec2 *points, const uint32_t *next, uint32_t first, float sign) {
    uint32_t last = next[next[first]];
    sct_vec2 a = points[first], b = points[next[first]], c = points[last];
    if (signed_area(a, b, c) * sign <= 0) return signed_area(a, b, c) == 0;
    for (uint32_t i = next[last]; i != first; i = next[i]) {
        sct_vec2 p = points[i];
        if (same_point(p, a) || same_point(p, b) || same_point(p, c)) continue;
        if (signed_area(a, b, p) * sign >= 0 && signed_area(b, c, p) * sign >= 0 &&
            signed_area(c, a, p) * sign >= 0)
            return false;
    }
    return true;
}

/* Ear clipping. An outline that crosses itself runs out of ears, and the rest of it is left empty. */
sct_mesh *sct_mesh_polygon(sct_arena *arena, sct_points outline) {
    sct_mesh *mesh = SCT_NEW(arena, sct_mesh);
    uint32_t left = (uint32_t)outline.count, *next = SCT_NEW_ARRAY(arena, uint32_t, left);
    float area = 0;
    for (uint32_t i = 0; i < left; i++) {
        next[i] = (i + 1) % left;
        area += signed_area(outline.items[0], outline.items[i], outline.items[next[i]]);
        add_vertex(arena, mesh, outline.items[i]);
    }
    for (uint32_t at = 0, misses = 0; left >= 3 && misses < left; at = next[at], misses++) {
        if (!is_ear(outline.items, next, at, area < 0 ? -1 : 1)) continue;
        add_triangle(arena, mesh, at, next[at], next[next[at]]);
        next[at] = next[next[at]];
        left--;
        misses = 0;
    }
    return mesh;
}

static sct_vec3 side_of(sct_vec2 from, sct_vec2 to) {
    return sct_unit(SCT_VEC3(from.y - to.y, to.x - from.x, 0));
}

sct_mesh *sct_mesh_stroke(sct_arena *arena, sct_points line, float width, bool closed) {
    sct_mesh *mesh = SCT_NEW(arena, sct_mesh);
    uint32_t count = (uint32_t)line.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t before = i || closed ? (i + count - 1) % count : i;
        uint32_t after = i + 1 < count || closed ? (i + 1) % count : i;
        sct_vec2 p = line.items[i];
        sct_vec3 in = side_of(line.items[before], p), out = side_of(p, line.items[after]);
        sct_vec3 mitre = sct_unit(sct_plus(in, out));
        mitre = sct_times(mitre, width / 2 / fmaxf(0.5f, fmaxf(sct_dot(mitre, in), sct_dot(mitre, out))));
        add_vertex(arena, mesh, SCT_VEC2(p.x + mitre.x, p.y + mitre.y));
        add_vertex(arena, mesh, SCT_VEC2(p.x - mitre.x, p.y - mitre.y));
        if (after == i) continue;
        add_triangle(arena, mesh, 2 * i, 2 * i + 1, 2 * after);
        add_triangle(arena, mesh, 2 * after, 2 * i + 1, 2 * after + 1);
    }
    return mesh;
}

sct_points sct_rounded_outline(sct_arena *arena, sct_rect rect, const float radii[4]) {
    enum { STEPS = 8 };
    sct_points points = { 0 };
    for (int corner = 0; corner < 4; corner++) {
        float radius = sct_clamp(radii[corner], 0, fminf(rect.width, rect.height) / 2);
        float x = corner == 1 || corner == 2 ? rect.x + rect.width - radius : rect.x + radius;
        float y = corner >= 2 ? rect.y + rect.height - radius : rect.y + radius;
        for (int step = 0; step <= (radius > 0 ? STEPS : 0); step++) {
            float angle = ((float)corner + 2 + (float)step / STEPS) * SCT_PI / 2;
            SCT_PUSH(arena, points, SCT_VEC2(x + radius * cosf(angle), y + radius * sinf(angle)));
        }
    }
    return points;
}
