/* The pictures of a scene: through its camera, as a whole, and close up around its changes. The page lays the
 * close-ups over the whole scene, so a large level is sharp where a reviewer zooms in. */
#include "base/binary_io.h"
#include "render/review/review.h"

enum {
    MOST_PIXELS = 4 << 20, /* of the whole scene */
    MOST_IDS = 1 << 20,
    MOST_CLOSE_UPS = 24,
    LEAST_CLOSE_UP_WIDTH = 384,
    /* How many pixels across a typical shape is given: */
    LEAST_FOR_SHAPE = 8,
    MOST_IN_WHOLE_SCENE = 16,
    MOST_IN_CLOSE_UP = 128,
    MOST_FOR_PLACE = 256 /* in its close-up */
};

enum { ROW_ABOVE = -2 }; /* in a run of IDs */

typedef struct view {
    sct_json *json;
    sct_gl *gl;
    sct_comparison *comparison;
    sct_view_side sides[SCT_VERSIONS];
    const sct_list *list; /* of either side; both have the same size */
    bool is_fitted;
    sct_bounds_list differences; /* outside these the two sides have the same pixels */
} view;

/* A picture of a part of a view. It has `scale` colours along each side of an ID. */
typedef struct area {
    sct_bounds bounds;
    uint32_t width, height, scale;
} area;

static float width_of(sct_bounds b) {
    return b.right - b.left;
}

static float height_of(sct_bounds b) {
    return b.bottom - b.top;
}

static bool contains(sct_bounds outer, sct_bounds inner) {
    return outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right &&
           outer.bottom >= inner.bottom;
}

static sct_bounds bounds_of_list(const sct_list *list) {
    return (sct_bounds){ 0, 0, (float)list->width, (float)list->height };
}

/* Where the two sides may differ. Most commits change little, and only that part is drawn twice. */

static bool looks_alike(const sct_list *a, const sct_list *b) {
    return sct_str_eq(SCT_BYTES_OF(a->view), SCT_BYTES_OF(b->view)) &&
           sct_str_eq(SCT_BYTES_OF(a->background), SCT_BYTES_OF(b->background)) &&
           sct_str_eq(SCT_BYTES_OF(a->sky), SCT_BYTES_OF(b->sky)) &&
           sct_str_eq(SCT_BYTES_OF(a->light), SCT_BYTES_OF(b->light));
}

/* Of all that decides an item's pixels and ID, but for its turn. The two sides share their textures. */
static const uint64_t *hash_items(sct_map *set, sct_comparison *c, const sct_view_side *side) {
    uint64_t *hashes = SCT_NEW_ARRAY(c->arena, uint64_t, side->list->items.count);
    sct_map_reserve(set, side->list->items.count);
    for (size_t i = 0; i < side->list->items.count; i++) {
        sct_item item = side->list->items.items[i];
        uint64_t mesh = sct_comparison_hash_mesh(c, item.mesh);
        item.mesh = NULL, item.order = 0, item.distance = 0;
        if (item.entity != SCT_NONE) item.entity = side->compared[item.entity];
        hashes[i] = sct_hash(SCT_BYTES_OF(item), mesh);
        sct_map_add(set, SCT_BYTES_OF(hashes[i]), 0);
    }
    return hashes;
}

static void add_difference(view *v, size_t side, size_t item) {
    if (!(v->sides[side].list->items.items[item].flags & SCT_OVERLAY))
        SCT_PUSH(v->comparison->arena, v->differences, v->sides[side].bounds[item]);
}

/* Walks both lists in step. What it passes over on both is the same items in the same order. */
static void find_differences(view *v) {
    sct_comparison *c = v->comparison;
    sct_map in_before = { .arena = c->arena }, in_after = { .arena = c->arena };
    const uint64_t *before = hash_items(&in_before, c, &v->sides[SCT_BEFORE]),
                   *after = hash_items(&in_after, c, &v->sides[SCT_AFTER]);
    size_t before_count = v->sides[SCT_BEFORE].list->items.count,
           after_count = v->sides[SCT_AFTER].list->items.count;
    for (size_t i = 0, k = 0; i < before_count || k < after_count;) {
        if (i < before_count && k < after_count && before[i] == after[k])
            i++, k++;
        else if (i == before_count || (k < after_count && !sct_map_has(&in_before, SCT_BYTES_OF(after[k]))))
            add_difference(v, SCT_AFTER, k++);
        else if (k == after_count || !sct_map_has(&in_after, SCT_BYTES_OF(before[i])))
            add_difference(v, SCT_BEFORE, i++);
        else
            add_difference(v, SCT_BEFORE, i++), add_difference(v, SCT_AFTER, k++);
    }
}

/* The pixels of an area's IDs in which the two sides may differ. */
static sct_area differing_part(const view *v, area a) {
    sct_bounds all = SCT_NO_BOUNDS;
    SCT_EACH (const sct_bounds, difference, v->differences) {
        sct_bounds within = sct_bounds_overlap(*difference, a.bounds);
        if (sct_has_bounds(within)) all = sct_bounds_join(all, within);
    }
    if (!sct_has_bounds(all)) return (sct_area){ 0 };
    float width = (float)a.width, height = (float)a.height, zoom = width / width_of(a.bounds);
    uint32_t left = (uint32_t)sct_clamp((all.left - a.bounds.left) * zoom - 1, 0, width),
             top = (uint32_t)sct_clamp((all.top - a.bounds.top) * zoom - 1, 0, height),
             right = (uint32_t)sct_clamp((all.right - a.bounds.left) * zoom + 2, 0, width),
             bottom = (uint32_t)sct_clamp((all.bottom - a.bounds.top) * zoom + 2, 0, height);
    return (sct_area){ left, top, right - left, bottom - top };
}

/* Drawing an area */

/* The colours and the IDs of a part of an area. */
typedef struct drawing {
    sct_pass colors, ids;
} drawing;

/* A fitted view is orthographic, so an area of it is the same view, moved and made smaller. */
static sct_list list_of_area(sct_arena *arena, const view *v, const sct_view_side *side, area a,
                             sct_area part) {
    float pixel = width_of(a.bounds) / (float)a.width;
    sct_bounds wanted = { a.bounds.left + ((float)part.x - 1) * pixel,
                          a.bounds.top + ((float)part.y - 1) * pixel,
                          a.bounds.left + (float)(part.x + part.width + 1) * pixel,
                          a.bounds.top + (float)(part.y + part.height + 1) * pixel };
    sct_list list = *side->list;
    list.arena = arena;
    list.items.items = NULL;
    list.items.count = list.items.capacity = 0;
    for (size_t i = 0; i < side->list->items.count; i++) {
        const sct_item *item = &side->list->items.items[i];
        if (!(item->flags & SCT_OVERLAY) && sct_has_bounds(sct_bounds_overlap(side->bounds[i], wanted)))
            SCT_PUSH(arena, list.items, *item);
    }
    if (!v->is_fitted) return list;
    float unit = list.view.height / (float)list.height;
    sct_vec3 middle = { a.bounds.left + a.bounds.right - (float)list.width,
                        (float)list.height - a.bounds.top - a.bounds.bottom, 0 };
    list.view.pose = sct_moved(list.view.pose, sct_times(middle, unit / 2));
    /* The view is only as deep as what is in it, and a floor that goes on beyond it comes nearer. */
    float deeper = contains(bounds_of_list(&list), a.bounds) ? 0 : 2 * unit * sct_length(middle);
    list.view.near -= deeper, list.view.far += deeper;
    list.view.height = height_of(a.bounds) * unit;
    list.width = a.width, list.height = a.height;
    list.sky.a = 0; /* its gradient would not line up from one area to the next */
    return list;
}

/* The IDs are those of the compared entities. */
static sct_status draw(drawing *out, sct_arena *arena, const view *v, const sct_view_side *side, area a,
                       sct_area part, sct_error *err) {
    size_t count = (size_t)part.width * part.height;
    sct_area scaled = { part.x * a.scale, part.y * a.scale, part.width * a.scale, part.height * a.scale };
    *out = (drawing){ { a.scale, scaled, .rgba = sct_alloc(arena, 4 * count * a.scale * a.scale) },
                      { 1, part, (float)SCT_FAINT_ALPHA, .ids = sct_alloc(arena, count * sizeof(int32_t)) } };
    if (!count) return SCT_OK;
    sct_list list = list_of_area(arena, v, side, a, part);
    SCT_TRY(sct_gl_draw(v->gl, &list, &out->colors, err));
    SCT_TRY(sct_gl_draw(v->gl, &list, &out->ids, err));
    for (int32_t *id = out->ids.ids; id < out->ids.ids + count; id++)
        if (*id >= 0) *id = (int32_t)side->compared[*id];
    return SCT_OK;
}

/* Writing it */

/* Pairs of a length and an ID. Browsers may add noise to a picture that a script reads, so a pick map would
 * not do. */
static void write_runs(sct_json *json, const sct_pass *pass) {
    size_t width = pass->area.width, count = width * pass->area.height;
    const int32_t *ids = pass->ids;
    sct_json_begin_array(json, "runs");
    for (size_t at = 0, end = 0; at < count; at = end) {
        while (at >= width && end < count && ids[end] == ids[end - width]) end++;
        bool repeats = end > at;
        while (!repeats && end < count && ids[end] == ids[at]) end++;
        sct_json_uint(json, NULL, end - at);
        sct_json_int(json, NULL, repeats ? ROW_ABOVE : ids[at]);
    }
    sct_json_end_array(json);
}

/* The earlier picture is clear wherever the later is the same. So it is small, and it shows the difference.
 * It is empty if they are the same throughout. */
static sct_str difference_png(sct_arena *arena, const sct_pass *before, const sct_pass *after) {
    sct_area part = before->area;
    uint8_t *own = before->rgba;
    bool differs = false;
    for (size_t y = part.y; y < part.y + part.height; y++) {
        const uint8_t *later = after->rgba + 4 * (y * after->area.width + part.x);
        for (size_t x = 0; x < part.width; x++, own += 4, later += 4) {
            bool is_same = memcmp(own, later, 3) == 0;
            own[3] = 255;
            if (is_same) memset(own, 0, 4);
            differs |= !is_same;
        }
    }
    return differs ? sct_png_encode(arena, before->rgba, part.width, part.height, 4) : SCT_STR("");
}

static void write_side(sct_json *json, sct_arena *arena, const drawing *own, const drawing *later) {
    sct_area part = own->ids.area, size = own->colors.area;
    sct_buf png = { .arena = arena };
    if (!later)
        sct_base64_encode(
            &png, sct_png_screenshot(arena, &(sct_full_picture){ .shown = { size.width, size.height,
                                                                            .rgba = own->colors.rgba } }));
    else
        sct_base64_encode(&png, difference_png(arena, &own->colors, &later->colors));
    sct_json_begin_object(json, NULL);
    sct_json_uint(json, "x", part.x);
    sct_json_uint(json, "y", part.y);
    sct_json_uint(json, "width", part.width);
    sct_json_string(json, "png", png.len ? sct_buf_str(&png).ptr : NULL);
    write_runs(json, &own->ids);
    sct_json_end_object(json);
}

static sct_status write_picture(const view *v, area a, sct_error *err) {
    sct_arena *scratch = sct_arena_child(v->comparison->arena);
    drawing drawings[SCT_VERSIONS];
    const drawing *later = v->sides[SCT_AFTER].list ? &drawings[SCT_AFTER] : NULL;
    sct_area whole = { 0, 0, a.width, a.height }, parts[] = { later ? differing_part(v, a) : whole, whole };
    for (size_t side = 0; side < SCT_VERSIONS; side++)
        if (v->sides[side].list)
            SCT_TRY(draw(&drawings[side], scratch, v, &v->sides[side], a, parts[side], err));
    sct_json_begin_object(v->json, NULL);
    sct_write_bounds(v->json, "bounds", a.bounds);
    sct_json_uint(v->json, "width", a.width);
    sct_json_uint(v->json, "height", a.height);
    sct_json_uint(v->json, "scale", a.scale);
    sct_json_begin_array(v->json, "sides");
    for (size_t side = 0; side < SCT_VERSIONS; side++) {
        if (v->sides[side].list)
            write_side(v->json, scratch, &drawings[side], side == SCT_BEFORE ? later : NULL);
        else
            sct_json_string(v->json, NULL, NULL);
    }
    sct_json_end_array(v->json);
    sct_json_end_object(v->json);
    sct_arena_free(scratch);
    return SCT_OK;
}

/* Choosing the areas of a fitted view. A zoom is a picture's pixels for one of the view's. */

typedef SCT_VEC(float) floats;

static int compare_floats(const void *a, const void *b) {
    return SCT_ORDER(*(const float *)a, *(const float *)b);
}

static float median(floats all) {
    SCT_SORT(all, compare_floats);
    return all.count ? all.items[all.count / 2] : 1;
}

/* The zoom that gives a typical shape enough pixels: for a sprite as many as its texture has, within limits.
 */
static float typical_zoom(const view *v, float most) {
    floats zooms = { 0 };
    const sct_view_side *side = &v->sides[v->sides[SCT_AFTER].list ? SCT_AFTER : SCT_BEFORE];
    for (size_t i = 0; i < side->list->items.count; i++) {
        const sct_item *item = &side->list->items.items[i];
        float size = fmaxf(width_of(side->bounds[i]), height_of(side->bounds[i])), wanted = most;
        if (!(size > 0) || item->flags & SCT_OVERLAY || item->shading == SCT_GLYPH) continue;
        if (!item->mesh && !item->texture) wanted = MOST_IN_WHOLE_SCENE;
        if (!item->mesh && item->texture)
            wanted = fmaxf(fabsf(item->uv.width) * (float)item->texture->width,
                           fabsf(item->uv.height) * (float)item->texture->height);
        SCT_PUSH(v->comparison->arena, zooms, sct_clamp(wanted, LEAST_FOR_SHAPE, most) / size);
    }
    return median(zooms);
}

/* In a large picture, outlines need only half as many pixels as colours do. */
static area area_around(sct_bounds middle, float width, float height, float zoom) {
    float scale = width * height > MOST_IDS ? 2 : 1;
    float columns = ceilf(width / scale), rows = ceilf(height / scale), reach = scale / zoom / 2;
    float x = (middle.left + middle.right) / 2, y = (middle.top + middle.bottom) / 2;
    return (area){ { x - columns * reach, y - rows * reach, x + columns * reach, y + rows * reach },
                   (uint32_t)columns,
                   (uint32_t)rows,
                   (uint32_t)scale };
}

static float zoom_of(area a) {
    return (float)(a.width * a.scale) / width_of(a.bounds);
}

/* Of what is drawn within a window. */
static sct_bounds drawn_within(const view *v, sct_bounds window) {
    sct_bounds drawn = SCT_NO_BOUNDS;
    for (const sct_view_side *side = v->sides; side < v->sides + SCT_VERSIONS; side++) {
        for (size_t i = 0; side->list && i < side->list->items.count; i++) {
            sct_bounds within = sct_bounds_overlap(side->bounds[i], window);
            if (sct_has_bounds(within) && !(side->list->items.items[i].flags & SCT_OVERLAY))
                drawn = sct_bounds_join(drawn, within);
        }
    }
    return drawn;
}

static area whole_area(const view *v, float sharp) {
    const float margin = 16, most_along_a_side = 4096;
    sct_bounds used = drawn_within(v, bounds_of_list(v->list));
    if (!sct_has_bounds(used)) used = bounds_of_list(v->list);
    float width = width_of(used) + 2 * margin, height = height_of(used) + 2 * margin;
    float most = fminf(sqrtf(MOST_PIXELS / (width * height)), most_along_a_side / fmaxf(width, height));
    float least = typical_zoom(v, MOST_IN_WHOLE_SCENE);
    if (least > most) least /= 2; /* the close-ups make up for it */
    /* Where textures are drawn with all their pixels, a whole multiple keeps those even. */
    float zoom = fminf(least == sharp ? least * fmaxf(1, roundf(1 / least)) : fmaxf(least, 1), most);
    return area_around(used, width * zoom, height * zoom, zoom);
}

/* As sharp as the scene's textures are, unless the place would then be too small or needlessly large. The
 * page frames a place with its surroundings, so those are in it too. */
static area close_up_of(sct_bounds place, float sharp) {
    const float most_zoom = 256, surroundings = 2.5f, aspect = 1.5f;
    float size = fmaxf(width_of(place), height_of(place));
    float zoom = size > 0 ? sct_clamp(sharp * size, LEAST_FOR_SHAPE, MOST_FOR_PLACE) / size : sharp;
    zoom = fminf(zoom, most_zoom);
    float width = fmaxf(LEAST_CLOSE_UP_WIDTH, surroundings * size * zoom);
    return area_around(place, width, width / aspect, zoom);
}

/* A close-up is not needed if a picture has its place nearly as sharp, and must not blur the whole scene. */
static bool is_needed(area close_up, sct_bounds place, const area *areas, size_t count) {
    const float nearly = 0.55f;
    for (size_t i = 0; i < count; i++)
        if (zoom_of(areas[i]) >= nearly * zoom_of(close_up) && contains(areas[i].bounds, place)) return false;
    return zoom_of(close_up) > zoom_of(*areas) || !sct_has_bounds(sct_bounds_overlap(place, areas->bounds));
}

static sct_status write_fitted_pictures(const view *v, sct_bounds_list places, sct_error *err) {
    float sharp = typical_zoom(v, MOST_IN_CLOSE_UP);
    area areas[1 + MOST_CLOSE_UPS] = { whole_area(v, sharp) };
    size_t count = 1;
    sct_bounds drawn = drawn_within(v, SCT_EVERYWHERE);
    for (size_t i = 0; i < places.count && count < SCT_COUNT(areas); i++) {
        sct_bounds place = sct_bounds_overlap(places.items[i], drawn);
        if (!sct_has_bounds(place)) continue;
        areas[count] = close_up_of(place, sharp);
        count += is_needed(areas[count], place, areas, count);
    }
    for (size_t i = 0; i < count; i++) SCT_TRY(write_picture(v, areas[i], err));
    return SCT_OK;
}

/* The views */

/* A game of few pixels is drawn larger, as it is played. */
static area camera_area(const sct_list *list) {
    uint32_t longest = list->width > list->height ? list->width : list->height;
    return (area){ bounds_of_list(list), list->width, list->height, longest < 1280 ? 1280 / longest : 1 };
}

/* What a fitted view has beyond its pictures. A side that is not drawn takes the other's. */
static void write_backgrounds(const view *v) {
    sct_json_begin_array(v->json, "backgrounds");
    for (const sct_view_side *side = v->sides; side < v->sides + SCT_VERSIONS; side++) {
        sct_color color = (side->list ? side->list : v->list)->background;
        const float channels[] = { color.r, color.g, color.b };
        sct_json_begin_array(v->json, NULL);
        for (size_t i = 0; i < SCT_COUNT(channels); i++)
            sct_json_int(v->json, NULL, lroundf(255 * sct_clamp(channels[i], 0, 1)));
        sct_json_end_array(v->json);
    }
    sct_json_end_array(v->json);
}

sct_status sct_write_view(sct_json *json, sct_gl *gl, sct_comparison *c, const sct_view_request *request,
                          sct_error *err) {
    view v = { json, gl, c, .is_fitted = request->is_fitted };
    for (size_t side = 0; side < SCT_VERSIONS; side++) {
        v.sides[side] = sct_view_side_of(c, side, request->lists[side]);
        if (request->lists[side]) v.list = request->lists[side];
    }
    const sct_list *before = request->lists[SCT_BEFORE], *after = request->lists[SCT_AFTER];
    if (before && after && looks_alike(before, after))
        find_differences(&v);
    else
        SCT_PUSH(c->arena, v.differences, SCT_EVERYWHERE);
    sct_json_begin_object(json, NULL);
    sct_json_string(json, "label", request->label);
    if (v.is_fitted) write_backgrounds(&v);
    sct_bounds_list places = sct_write_marks(json, c, v.sides);
    sct_json_begin_array(json, "pictures");
    if (v.is_fitted)
        SCT_TRY(write_fitted_pictures(&v, request->has_close_ups ? places : (sct_bounds_list){ 0 }, err));
    else
        SCT_TRY(write_picture(&v, camera_area(v.list), err));
    sct_json_end_array(json);
    sct_json_end_object(json);
    return SCT_OK;
}
