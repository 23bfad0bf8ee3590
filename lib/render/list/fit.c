/* Fitting a view to the bulk of a scene, or to some of its entities.
 *
 * The bulk starts as the box round the densest half of the shapes, and grows by taking in its neighbours.
 * What it never reaches is a stray, and what dwarfs it is a backdrop. */
#include "render/list/shapes.h"

#include <float.h>

enum {
    DWARFING = 4,  /* how many times larger a backdrop or a HUD is than the bulk */
    MANY = 16,     /* fewer things may be the parts of one character, in a level that is one large picture */
    SKY_SIZE = 20, /* a smaller mesh round a few things is taken for a chest or a hut */
    BOX_VERTICES = 24,
    VAST = 40,      /* how many times larger a ground or a gap is than what would be a speck beside it */
    MAX_PASSES = 64 /* of growth, in each of which the bulk can treble */
};

/* In the space of the view. */
typedef struct box {
    sct_vec3 min, max;
} box;

static const box no_box = { { FLT_MAX, FLT_MAX, FLT_MAX }, { -FLT_MAX, -FLT_MAX, -FLT_MAX } };

static bool is_empty(box b) {
    return b.min.x > b.max.x;
}

static box join(box a, box b) {
    return (box){ { fminf(a.min.x, b.min.x), fminf(a.min.y, b.min.y), fminf(a.min.z, b.min.z) },
                  { fmaxf(a.max.x, b.max.x), fmaxf(a.max.y, b.max.y), fmaxf(a.max.z, b.max.z) } };
}

static sct_vec3 centre_of(box b) {
    return sct_times(sct_plus(b.min, b.max), 0.5f);
}

/* Depth counts in neither of these two. */
static float size_of(box b) {
    return fmaxf(b.max.x - b.min.x, b.max.y - b.min.y);
}

static float gap_between(box a, box b) {
    return fmaxf(fmaxf(a.min.x - b.max.x, b.min.x - a.max.x), fmaxf(a.min.y - b.max.y, b.min.y - a.max.y));
}

static box bounds_of(const sct_mesh *mesh, sct_affine m) {
    box b = no_box;
    for (size_t i = 0; i < (mesh ? mesh->vertices.count : 4); i++) {
        sct_vec3 p = mesh ? mesh->vertices.items[i].position : SCT_VEC3((float)(i & 1), (float)(i >> 1), 0);
        p = sct_map_point(&m, p);
        b = join(b, (box){ p, p });
    }
    return b;
}

/* Plain ground */

/* What an entity draws of the level, in the space of the world. */
typedef struct extent {
    box bounds;
    float size; /* its longest side */
} extent;

static bool is_wide_and_flat(extent e) {
    sct_vec3 sides = sct_minus(e.bounds.max, e.bounds.min);
    float shortest = fminf(sides.x, fminf(sides.y, sides.z));
    return VAST * shortest < e.size && DWARFING * (sct_dot(sides, SCT_ONE) - e.size - shortest) > e.size;
}

static bool is_alike(sct_color a, sct_color b) {
    return fabsf(a.r - b.r) + fabsf(a.g - b.g) + fabsf(a.b - b.b) + fabsf(a.a - b.a) < 0.1f;
}

/* Whether an entity is one simple shape with no picture on it, or tiles of one colour with no gaps. */
static bool is_plain(sct_arena *scratch, const sct_list *list, uint32_t entity, box bounds) {
    sct_map tiles = { .arena = scratch };
    sct_color first = { 0 };
    double area = 0;
    SCT_EACH (const sct_item, item, list->items) {
        if (item->entity != entity || !sct_is_level(item)) continue;
        if (item->mesh) return !item->tile && item->mesh->vertices.count <= BOX_VERTICES && !item->texture;
        if (item->texture && !item->tile) return false;
        area += sct_item_area(item);
        if (!item->texture || !sct_map_add(&tiles, SCT_BYTES_OF(item->tile), 0)) continue;
        sct_color color = sct_texture_mean(item->texture, item->uv);
        if (tiles.count == 1) first = color;
        if (!is_alike(color, first)) return false;
    }
    return area > 0.9f * (bounds.max.x - bounds.min.x) * (bounds.max.y - bounds.min.y);
}

void sct_list_mark_ground(sct_list *list) {
    sct_arena *scratch = sct_arena_child(list->arena);
    extent *extents = SCT_NEW_ARRAY(scratch, extent, list->entities.count);
    SCT_EACH (const sct_item, item, list->items) {
        if (!sct_is_level(item)) continue;
        extent *e = &extents[item->entity];
        e->bounds = join(e->size > 0 ? e->bounds : no_box, bounds_of(item->mesh, item->transform));
        e->size = fmaxf(size_of(e->bounds), e->bounds.max.z - e->bounds.min.z);
    }
    uint32_t ground = 0;
    float second = 0;
    for (uint32_t i = 1; i < list->entities.count; i++) {
        second = fmaxf(second, fminf(extents[i].size, extents[ground].size));
        if (extents[i].size > extents[ground].size) ground = i;
    }
    if (second > 0 && extents[ground].size > VAST * second && is_wide_and_flat(extents[ground]) &&
        is_plain(scratch, list, ground, extents[ground].bounds)) {
        SCT_EACH (sct_item, item, list->items)
            if (item->entity == ground) item->flags |= SCT_BACKDROP | SCT_GROUND;
    }
    sct_arena_free(scratch);
}

/* Measuring */

/* An item of the world. */
typedef struct shape {
    sct_item *item;
    box bounds;
    float weight; /* 0 if it does not decide the view */
    bool is_chosen;
} shape;

typedef struct fitter {
    sct_list *lists;
    size_t count;
    sct_arena *scratch;
    sct_affine pose, to_view;
    SCT_VEC(shape) shapes;
    float total; /* of their weights */
    box core;    /* round the densest half of their centres */
} fitter;

static fitter measure(sct_list *lists, size_t count, const bool *const *chosen) {
    sct_affine pose = lists[count - 1].view.pose;
    fitter f = { lists, count, sct_arena_child(lists->arena), pose, .to_view = sct_inverse(pose) };
    for (size_t i = 0; i < count; i++) {
        const float *weights = sct_list_weights(f.scratch, &lists[i]);
        SCT_EACH (sct_item, item, lists[i].items) {
            if (item->flags & SCT_ON_SCREEN) continue;
            box bounds = bounds_of(item->mesh, sct_compose(f.to_view, item->transform));
            bool counts = sct_is_level(item) && size_of(bounds) > 0;
            if (!is_empty(bounds))
                SCT_PUSH(f.scratch, f.shapes,
                         (shape){ item, bounds, counts ? weights[item->entity] / (float)count : 0,
                                  chosen && chosen[i] && chosen[i][item->entity] });
        }
    }
    return f;
}

static box find_all(const fitter *f) {
    box all = no_box;
    SCT_EACH (const shape, s, f->shapes) all = join(all, s->bounds);
    return all;
}

/* The bulk */

typedef struct sample {
    float value, weight;
} sample;

static int compare_samples(const void *left, const void *right) {
    return SCT_ORDER(((const sample *)left)->value, ((const sample *)right)->value);
}

/* The shortest span of values that has more than half of the weight. */
static sct_vec2 densest_half(sample *samples, size_t count, float total) {
    sct_sort(samples, count, sizeof *samples, compare_samples);
    sct_vec2 best = { samples[0].value, samples[count - 1].value };
    double within = 0;
    for (size_t low = 0, high = 0; high < count; high++) {
        within += samples[high].weight;
        while (within > 0.501 * total) {
            if (samples[high].value - samples[low].value < best.y - best.x)
                best = SCT_VEC2(samples[low].value, samples[high].value);
            within -= samples[low++].weight;
        }
    }
    return best;
}

/* Sets the core, and returns the size of a small shape. */
static float find_core(fitter *f) {
    enum { X, Y, Z, SIZE, MEASURES };
    sample *samples = SCT_NEW_ARRAY(f->scratch, sample, f->shapes.count);
    sct_vec2 spans[MEASURES];
    for (size_t which = 0; which < MEASURES; which++) {
        size_t count = 0;
        SCT_EACH (const shape, s, f->shapes) {
            sct_vec3 centre = centre_of(s->bounds);
            const float values[] = { centre.x, centre.y, centre.z, size_of(s->bounds) };
            if (s->weight > 0) samples[count++] = (sample){ values[which], s->weight };
        }
        spans[which] = densest_half(samples, count, f->total);
    }
    f->core = (box){ { spans[X].x, spans[Y].x, spans[Z].x }, { spans[X].y, spans[Y].y, spans[Z].y } };
    return spans[SIZE].x;
}

static bool is_backdrop(const shape *s, box bulk, float size, float total) {
    const sct_item *item = s->item;
    float times = size_of(s->bounds) / size;
    bool is_simple = !item->mesh || item->mesh->vertices.count <= BOX_VERTICES,
         is_picture = !item->mesh && item->texture,
         covers = s->bounds.min.x <= bulk.min.x && s->bounds.min.y <= bulk.min.y &&
                  s->bounds.max.x >= bulk.max.x && s->bounds.max.y >= bulk.max.y;
    if (total < MANY) return total >= SCT_FEW && is_simple && !is_picture && times > DWARFING;
    return times > (covers && (is_simple || total >= 4 * MANY) ? 1.6f : DWARFING);
}

/* The shapes within `reach` of the bulk. `outside` is given the weight of the others. */
static box gather(float *outside, const fitter *f, box bulk, float size, float reach) {
    box found = no_box;
    *outside = 0;
    SCT_EACH (const shape, s, f->shapes) {
        if (s->weight == 0 || is_backdrop(s, bulk, size, f->total)) continue;
        if (gap_between(bulk, s->bounds) <= reach)
            found = join(found, s->bounds);
        else
            *outside += s->weight;
    }
    return found;
}

/* The bulk crosses a gap as wide as itself, and a wider one the more there is beyond it. */
static box grow(const fitter *f, box bulk, float small) {
    const float patience = 40;
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        float size = fmaxf(size_of(bulk), small), outside;
        box grown = join(bulk, gather(&outside, f, bulk, size, size));
        if (size_of(grown) == size_of(bulk) && outside > 0)
            grown = join(grown, gather(&outside, f, bulk, size, size * (1 + patience * outside / f->total)));
        if (size_of(grown) == size_of(bulk)) return grown;
        bulk = grown;
    }
    return bulk;
}

/* Things may be so far apart that a view of half of them would show none. The largest is then the start. */
static box without_specks(const fitter *f, box bulk) {
    box largest = no_box;
    double sizes = 0;
    SCT_EACH (const shape, s, f->shapes) {
        if (s->weight == 0) continue;
        sizes += size_of(s->bounds) / (float)f->count;
        if (is_empty(largest) || size_of(s->bounds) > size_of(largest)) largest = s->bounds;
    }
    return VAST * sizes < size_of(bulk) ? grow(f, largest, 0) : bulk;
}

/* Overlays and backdrops count only if there is nothing else, so that an overlay does not move the view. */
static box find_bulk(fitter *f) {
    double total = 0;
    SCT_EACH (const shape, s, f->shapes) total += s->weight;
    f->total = (float)total;
    if (total > 0) {
        float small = find_core(f);
        return without_specks(f, grow(f, f->core, small));
    }
    box all = find_all(f);
    return is_empty(all) ? (box){ { -5, -5, -1 }, { 5, 5, 1 } } : all;
}

/* What is in the way */

/* The share of the other shapes whose centres are in a mesh's own bounds, and the mean of those centres. */
static float share_inside(sct_vec3 *mean, const fitter *f, const shape *outer, float others) {
    box own = bounds_of(outer->item->mesh, SCT_IDENTITY);
    sct_affine into = sct_inverse(sct_compose(f->to_view, outer->item->transform));
    float inside = 0;
    *mean = SCT_ZERO;
    SCT_EACH (const shape, s, f->shapes) {
        sct_vec3 p = sct_map_point(&into, centre_of(s->bounds));
        if (s->item->mesh == outer->item->mesh && size_of(s->bounds) == size_of(outer->bounds))
            continue; /* itself, in any of the lists */
        if (p.x > own.min.x && p.x < own.max.x && p.y > own.min.y && p.y < own.max.y && p.z > own.min.z &&
            p.z < own.max.z)
            inside += s->weight, *mean = sct_plus(*mean, sct_times(p, s->weight));
    }
    *mean = sct_times(*mean, 1 / inside);
    return inside / others;
}

/* The corners of a triangle in the world, from a point that is given in the mesh's space. */
static void read_triangle(sct_vec3 out[3], const sct_item *item, size_t first, sct_vec3 from) {
    for (size_t i = 0; i < 3; i++) {
        sct_vec3 corner = item->mesh->vertices.items[item->mesh->indexes.items[first + i]].position;
        out[i] = sct_map_direction(&item->transform, sct_minus(corner, from));
    }
}

/* Whether a mesh hides most of the sky from a point, by Van Oosterom and Strackee's solid angle. */
static bool is_roof_over(const sct_item *item, sct_vec3 point) {
    float angle = 0;
    for (size_t i = 0; i + 2 < item->mesh->indexes.count; i += 3) {
        sct_vec3 t[3];
        read_triangle(t, item, i, point);
        sct_vec3 a = sct_unit(t[0]), b = sct_unit(t[1]), c = sct_unit(t[2]);
        if (a.y + b.y + c.y > 0)
            angle += 2 * atan2f(fabsf(sct_dot(a, sct_cross(b, c))),
                                1 + sct_dot(a, b) + sct_dot(b, c) + sct_dot(c, a));
    }
    return angle > 0.7f * 2 * SCT_PI;
}

/* Leaves only the triangles that show the viewer the same side as they show the point. */
static void open_up(const fitter *f, sct_item *item, sct_vec3 point) {
    sct_arena *arena = f->lists->arena;
    sct_mesh *far_side = SCT_NEW(arena, sct_mesh);
    far_side->vertices = item->mesh->vertices;
    for (size_t i = 0; i + 2 < item->mesh->indexes.count; i += 3) {
        sct_vec3 t[3];
        read_triangle(t, item, i, point);
        sct_vec3 normal = sct_cross(sct_minus(t[1], t[0]), sct_minus(t[2], t[0]));
        if (sct_dot(normal, t[0]) * sct_dot(normal, f->pose.z) >= 0) continue;
        for (size_t k = i; k < i + 3; k++) SCT_PUSH(arena, far_side->indexes, item->mesh->indexes.items[k]);
    }
    item->mesh = far_side;
    item->flags &= (uint16_t)~SCT_ONE_SIDED;
}

/* Opens the meshes that the scene is inside, such as a sky box or a room. Returns whether there were any. */
static bool open_enclosures(fitter *f, box bulk) {
    enum { MAX_TRIED = 32 };
    struct {
        shape *outer;
        sct_vec3 middle;
    } found[MAX_TRIED];
    size_t tried = 0, count = 0;
    SCT_EACH (shape, s, f->shapes) {
        float size = size_of(s->bounds), others = f->total - s->weight * (float)f->count;
        if (!s->item->mesh || s->weight == 0 || s->is_chosen || others <= 0 || size < size_of(bulk) / 2 ||
            (others < SCT_FEW && size < SKY_SIZE) || gap_between(s->bounds, f->core) > 0)
            continue;
        if (tried++ == MAX_TRIED) break;
        if (share_inside(&found[count].middle, f, s, others) >= 0.7f &&
            is_roof_over(s->item, found[count].middle))
            found[count++].outer = s;
    }
    for (size_t i = 0; i < count; i++) {
        open_up(f, found[i].outer->item, found[i].middle);
        found[i].outer->weight = 0;
    }
    return count > 0;
}

/* Whether a mesh is between the viewer and a point in its space, and more than `clearance` from the point. */
static bool is_in_front_of(const fitter *f, const sct_item *item, sct_vec3 point, float clearance) {
    for (size_t i = 0; i + 2 < item->mesh->indexes.count; i += 3) {
        sct_vec3 t[3];
        read_triangle(t, item, i, point);
        float a = sct_dot(sct_cross(t[1], t[2]), f->pose.z), b = sct_dot(sct_cross(t[2], t[0]), f->pose.z),
              c = sct_dot(sct_cross(t[0], t[1]), f->pose.z), sum = a + b + c;
        if (sum != 0 && a / sum >= 0 && b / sum >= 0 && c / sum >= 0 &&
            sct_dot(t[0], sct_cross(t[1], t[2])) / sum > clearance)
            return true;
    }
    return false;
}

/* Opens the walls and roofs that hide the middle of what is framed. */
static void open_walls(const fitter *f, box framed) {
    sct_vec3 middle = sct_map_point(&f->pose, centre_of(framed));
    SCT_EACH (const shape, s, f->shapes) {
        sct_item *item = s->item;
        if (s->is_chosen || !item->mesh || !(item->flags & SCT_WRITE_DEPTH) ||
            size_of(s->bounds) < size_of(framed) || gap_between(s->bounds, framed) > 0)
            continue;
        sct_affine into = sct_inverse(item->transform);
        sct_vec3 point = sct_map_point(&into, middle);
        if (is_in_front_of(f, item, point, size_of(framed) / 4)) open_up(f, item, point);
    }
}

/* A HUD that would dwarf the rest is made transparent. */
static void hide_large_hud(fitter *f) {
    box hud = no_box, rest = no_box;
    SCT_EACH (const shape, s, f->shapes) {
        box *kind = s->item->flags & SCT_HUD ? &hud : &rest;
        if (s->weight > 0) *kind = join(*kind, s->bounds);
    }
    if (is_empty(hud) || is_empty(rest) || size_of(join(hud, rest)) <= DWARFING * size_of(rest)) return;
    SCT_EACH (shape, s, f->shapes)
        if (s->item->flags & SCT_HUD && !s->is_chosen) s->item->color.a = s->weight = 0;
}

/* The views */

static float height_to_show(const fitter *f, box b) {
    const float margin = 1.1f;
    float height =
        fmaxf(b.max.y - b.min.y, (b.max.x - b.min.x) * (float)f->lists->height / (float)f->lists->width);
    return height > 0 ? margin * height : 1;
}

/* The view is as deep as all that lies across it, up to `headroom` in front of the box. */
static void finish(fitter *f, box b, float height, float headroom) {
    sct_vec3 centre = centre_of(b),
             half = { height / 2 * (float)f->lists->width / (float)f->lists->height, height / 2, 0 };
    box window = { sct_minus(centre, half), sct_plus(centre, half) }, across = b;
    SCT_EACH (const shape, s, f->shapes)
        if (gap_between(window, s->bounds) <= 0) across = join(across, s->bounds);
    float front = fminf(across.max.z, b.max.z + headroom), slack = 1 + (front - across.min.z) / 100;
    sct_view view = { sct_moved(f->pose, centre), .height = height, .near = centre.z - front - slack,
                      .far = centre.z - across.min.z + slack };
    for (size_t i = 0; i < f->count; i++) {
        f->lists[i].view = view;
        f->lists[i].camera = SCT_NONE;
    }
    sct_arena_free(f->scratch);
}

static box clear_the_way(fitter *f) {
    hide_large_hud(f);
    box bulk = find_bulk(f);
    return open_enclosures(f, bulk) ? find_bulk(f) : bulk;
}

void sct_fit_views(sct_list *lists, size_t count) {
    fitter f = measure(lists, count, NULL);
    box bulk = clear_the_way(&f);
    box ground = no_box; /* a few things do not tell a level without some of it */
    SCT_EACH (const shape, s, f.shapes)
        if (s->item->flags & SCT_GROUND && f.total < SCT_FEW) ground = join(ground, s->bounds);
    float least = is_empty(ground) ? 0 : 2 * size_of(ground) / VAST;
    finish(&f, bulk, fmaxf(height_to_show(&f, bulk), least), INFINITY);
}

/* Whether all that the chosen entities draw is on a screen layer. If they draw nothing, their places tell, or
 * else the whole scene. */
static bool is_on_screen(const sct_list *list, const bool *chosen) {
    size_t own[2] = { 0 }, places[2] = { 0 }, all[2] = { 0 };
    SCT_EACH (const sct_item, item, list->items) {
        bool on_screen = item->flags & SCT_ON_SCREEN;
        own[on_screen] += chosen && chosen[item->entity];
        all[on_screen] += !(item->flags & SCT_OVERLAY);
    }
    for (size_t i = 0; chosen && i < list->entities.count; i++)
        places[list->entities.items[i].on_screen] += chosen[i] && list->entities.items[i].has_position;
    const size_t *counts = own[false] || own[true] ? own : places[false] || places[true] ? places : all;
    return counts[true] && !counts[false];
}

/* The box round what is chosen. An entity that draws nothing is a square of `side` at its place. */
static box find_chosen(const fitter *f, const bool *const *chosen, float side) {
    box drawn = no_box, places = no_box;
    SCT_EACH (const shape, s, f->shapes)
        if (s->is_chosen) drawn = join(drawn, s->bounds);
    if (!is_empty(drawn)) return drawn;
    sct_vec3 half = { side / 2, side / 2, 0 };
    for (size_t i = 0; i < f->count; i++) {
        for (size_t k = 0; chosen[i] && k < f->lists[i].entities.count; k++) {
            const sct_list_entity *entity = &f->lists[i].entities.items[k];
            sct_vec3 at = sct_map_point(&f->to_view, entity->position);
            if (chosen[i][k] && entity->has_position)
                places = join(places, (box){ sct_minus(at, half), sct_plus(at, half) });
        }
    }
    return places;
}

bool sct_frame_views(sct_list *lists, size_t count, const bool *const *chosen) {
    const float surroundings = 1.5f;
    bool on_screen = false;
    for (size_t i = 0; i < count; i++) on_screen |= is_on_screen(&lists[i], chosen[i]);
    for (size_t i = 0; i < count; i++) sct_list_keep_layer(&lists[i], on_screen);
    fitter f = measure(lists, count, chosen);
    box bulk = clear_the_way(&f);
    float whole = height_to_show(&f, bulk);
    box framed = find_chosen(&f, chosen, whole / 8);
    if (is_empty(framed)) {
        finish(&f, bulk, whole, INFINITY);
        return false;
    }
    open_walls(&f, framed);
    float height = height_to_show(&f, framed);
    height = fmaxf(height, fminf(surroundings * height, height_to_show(&f, join(bulk, find_all(&f)))));
    finish(&f, framed, height, height);
    return true;
}
