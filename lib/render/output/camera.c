/* Judging what a camera shows. Scripts move cameras and close menus, so as it was saved a level is often out
 * of view, or covered. */
#include "render/output/output.h"

#include <stdlib.h>

enum { COLUMNS = 320, LEAST_CONTRAST = 12 };

/* A menu dims what is behind it by more than this, and a vignette by less. */
#define COVERING_ALPHA 0.3f

/* A picture, of which every `step`th pixel is looked at. */
typedef struct grid {
    const uint8_t *rgba;
    const int32_t *ids;
    size_t width, height, step;
} grid;

/* Shares of the picture, from 0 to 1. */
typedef struct survey {
    float level, menus;
    float covered; /* by the menus: of its middle, or of all of it if that is more */
    float detail;  /* where the colour changes, outside the menus */
    bool *is_seen; /* for each entity */
} survey;

/* For each entity, whether it is on a screen layer in front of the level. */
static const bool *find_menus(sct_arena *arena, const sct_list *list) {
    bool *is_menu = SCT_NEW_ARRAY(arena, bool, list->entities.count), has_level = false;
    SCT_EACH (const sct_item, item, list->items) {
        has_level |= sct_is_level(item);
        if (has_level && sct_is_fixed(item) && !(item->flags & SCT_OVERLAY)) is_menu[item->entity] = true;
    }
    return is_menu;
}

static bool differ(const uint8_t *a, const uint8_t *b) {
    return abs(a[0] - b[0]) > LEAST_CONTRAST || abs(a[1] - b[1]) > LEAST_CONTRAST ||
           abs(a[2] - b[2]) > LEAST_CONTRAST;
}

static bool is_in_middle(size_t at, size_t length) {
    return 4 * at >= length && 4 * at < 3 * length;
}

static survey look(sct_arena *arena, const sct_list *list, grid g) {
    const bool *is_menu = find_menus(arena, list);
    bool *is_seen = SCT_NEW_ARRAY(arena, bool, list->entities.count);
    float all = 0, level = 0, covered = 0, covered_middle = 0, edges = 0;
    for (size_t y = 0; y < g.height; y += g.step) {
        for (size_t x = 0; x < g.width; x += g.step) {
            size_t at = y * g.width + x, left = x ? at - g.step : at, above = y ? at - g.step * g.width : at;
            int32_t id = g.ids[at];
            all++;
            if (id >= 0) is_seen[id] = true;
            if (id >= 0 && is_menu[id]) {
                covered++;
                covered_middle += (float)(is_in_middle(x, g.width) && is_in_middle(y, g.height));
            } else {
                level += (float)(id >= 0);
                edges += (float)(differ(g.rgba + 4 * at, g.rgba + 4 * left) ||
                                 differ(g.rgba + 4 * at, g.rgba + 4 * above));
            }
        }
    }
    return (survey){ level / all, covered / all, fmaxf(covered, 4 * covered_middle) / all, edges / all,
                     is_seen };
}

/* A solid that has pixels is taken to be in view. */
static bool is_in_view(const sct_item *item, const sct_projection *p) {
    if (item->mesh && !(item->flags & SCT_ON_SCREEN)) return true;
    sct_vec3 centre = item->mesh ? SCT_ZERO : SCT_VEC3(0.5f, 0.5f, 0);
    for (size_t i = 0, count = item->mesh ? item->mesh->vertices.count : 0; i < count; i++)
        centre = sct_plus(centre, sct_times(item->mesh->vertices.items[i].position, 1 / (float)count));
    centre = sct_map_point(&item->transform, centre);
    sct_vec3 clip = sct_map_point(&p->to_clip, centre);
    float w = 0.98f * (sct_dot(p->w_axis, centre) + p->w_origin);
    return fabsf(clip.x) < w && fabsf(clip.y) < w;
}

/* Returns the share of the level that can be seen, and sets what the whole of it counts for. */
static double share_seen(double *total, sct_arena *arena, const sct_list *list, const bool *is_seen) {
    const float *weights = sct_list_weights(arena, list);
    const sct_projection world = sct_list_projection(list, false), screen = sct_list_projection(list, true);
    double seen = *total = 0;
    SCT_EACH (const sct_item, item, list->items) {
        if (!sct_is_level(item)) continue;
        *total += weights[item->entity];
        if (is_seen[item->entity] && is_in_view(item, item->flags & SCT_ON_SCREEN ? &screen : &world))
            seen += weights[item->entity];
    }
    return *total > 0 ? seen / *total : 1;
}

static bool has_ground(const sct_list *list) {
    SCT_EACH (const sct_item, item, list->items)
        if (item->flags & SCT_GROUND) return true;
    return false;
}

static bool shows_little(const sct_list *list, grid g) {
    sct_arena *scratch = sct_arena_child(list->arena);
    survey s = look(scratch, list, g);
    double total, seen = share_seen(&total, scratch, list, s.is_seen);
    sct_arena_free(scratch);
    /* A few things behind a menu are its decoration, unless they stand on a ground. */
    if (s.covered > 0.5f) return total >= SCT_FEW || has_ground(list);
    /* Nobody chose the view of a scene that has no camera. */
    if (list->camera == SCT_NONE) return seen < 0.5;
    /* A player that carries its camera and its HUD is a speck between them. */
    bool is_carried = list->entities.items[list->camera].parent != SCT_NONE;
    if (is_carried && total > 0 && s.menus > s.level && s.level < 0.01f) return true;
    /* The less is in view, the more that part must show. A corner of a 3D level never tells its plan. */
    return (seen < 0.5 && s.detail < 0.02f) || (seen < 0.15 && (s.detail < 0.06f || list->view.fov != 0));
}

static uint32_t step_for(const sct_list *list) {
    uint32_t step = list->width / COLUMNS;
    return step && step <= list->height ? step : 1;
}

sct_status sct_prefers_fit(bool *out, sct_gl *gl, const sct_list *list, sct_error *err) {
    *out = !list->has_view;
    if (*out) return SCT_OK;
    uint32_t step = step_for(list), width = list->width / step, height = list->height / step;
    sct_pass pass = { 1, { 0, 0, width, height }, COVERING_ALPHA, .shrinking = step };
    pass.rgba = SCT_NEW_ARRAY(list->arena, uint8_t, (size_t)width * height * 4);
    pass.ids = SCT_NEW_ARRAY(list->arena, int32_t, (size_t)width * height);
    SCT_TRY(sct_gl_draw(gl, list, &pass, err));
    *out = shows_little(list, (grid){ pass.rgba, pass.ids, width, height, 1 });
    return SCT_OK;
}

/* Most pictures show enough, which spares the second pass. */
sct_status sct_picture_judge(sct_full_picture *picture, sct_gl *gl, const sct_list *list, sct_error *err) {
    const sct_picture *p = &picture->shown;
    if (!list->has_view ||
        !shows_little(list, (grid){ p->rgba, p->ids, p->width, p->height, step_for(list) }))
        return SCT_OK;
    return sct_prefers_fit(&picture->shows_little, gl, list, err);
}
