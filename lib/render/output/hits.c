/* Questions that the ID buffer answers: what is here, where is this, and whose pixels changed. */
#include "render/output/output.h"

#include "base/file.h"

#include <stdlib.h>

static int compare_hits(const void *left, const void *right) {
    const sct_hit *a = left, *b = right;
    return a->pixels != b->pixels ? SCT_ORDER(b->pixels, a->pixels) : SCT_ORDER(a->entity, b->entity);
}

/* Appends a hit for each entity with a tally, and clears the tallies. Says whether there was any. */
static bool add_hits(sct_full_picture *picture, uint32_t *tallies) {
    size_t first = picture->hits.count;
    for (size_t i = 0; i < picture->entities.count; tallies[i++] = 0)
        if (tallies[i]) SCT_PUSH(picture->arena, picture->hits, (sct_hit){ i, tallies[i] });
    if (picture->hits.count == first) return false;
    sct_sort(picture->hits.items + first, picture->hits.count - first, sizeof(sct_hit), compare_hits);
    return true;
}

static void tally(uint32_t *tallies, const int32_t *ids, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (ids[i] >= 0) tallies[ids[i]]++;
}

/* Covered entities are found by drawing the area again without those found so far. */
static sct_status add_covered_hits(sct_full_picture *picture, sct_gl *gl, const sct_list *list, sct_area area,
                                   uint32_t *tallies, sct_error *err) {
    size_t count = (size_t)area.width * area.height, done = 0;
    bool *hidden = SCT_NEW_ARRAY(list->arena, bool, picture->entities.count);
    sct_pass pass = { 1, area, (float)list->opts->alpha_threshold, .hidden = hidden };
    pass.ids = SCT_NEW_ARRAY(list->arena, int32_t, count);
    do {
        while (done < picture->hits.count) hidden[picture->hits.items[done++].entity] = true;
        SCT_TRY(sct_gl_draw(gl, list, &pass, err));
        tally(tallies, pass.ids, count);
    } while (add_hits(picture, tallies));
    return SCT_OK;
}

sct_status sct_picture_pick(sct_full_picture *picture, sct_gl *gl, const sct_list *list, sct_area area,
                            sct_error *err) {
    if (area.x >= list->width || area.y >= list->height || !area.width || !area.height)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "%u,%u is outside the picture, which is %ux%u", area.x,
                        area.y, list->width, list->height);
    if (area.width > list->width - area.x) area.width = list->width - area.x;
    if (area.height > list->height - area.y) area.height = list->height - area.y;
    uint32_t *tallies = SCT_NEW_ARRAY(list->arena, uint32_t, picture->entities.count);
    for (size_t y = area.y; y < area.y + area.height; y++)
        tally(tallies, picture->shown.ids + y * list->width + area.x, area.width);
    if (!add_hits(picture, tallies) || !(list->opts->flags & SCT_RENDER_ALL_HITS)) return SCT_OK;
    return add_covered_hits(picture, gl, list, area, tallies, err);
}

static bool is_chosen(const sct_picture *picture, const bool *chosen, int64_t x, int64_t y) {
    if (x < 0 || y < 0 || x >= picture->width || y >= picture->height) return false;
    int32_t id = picture->ids[y * picture->width + x];
    return id >= 0 && chosen[id];
}

void sct_picture_outline(sct_picture *picture, const bool *chosen) {
    static const int around[][2] = { { -1, 0 },  { 1, 0 }, { 0, -1 }, { 0, 1 },
                                     { -1, -1 }, { 1, 1 }, { -1, 1 }, { 1, -1 } };
    for (int64_t y = 0; y < picture->height; y++) {
        for (int64_t x = 0; x < picture->width; x++) {
            bool inside = is_chosen(picture, chosen, x, y), on_edge = false;
            for (size_t i = 0; i < SCT_COUNT(around) && !on_edge; i++)
                on_edge = is_chosen(picture, chosen, x + around[i][0], y + around[i][1]) != inside;
            if (on_edge)
                memcpy((uint8_t *)picture->rgba + 4 * (y * picture->width + x),
                       (const uint8_t[]){ 255, 140, 0 }, 3);
        }
    }
}

static sct_status read_image(sct_texture *out, sct_arena *arena, const char *path, sct_error *err) {
    sct_str bytes;
    sct_error why;
    SCT_TRY(sct_file_read(&bytes, arena, path, err));
    sct_status status = sct_texture_decode(out, arena, bytes, 1, &why);
    return status == SCT_OK ? SCT_OK : sct_fail(err, status, path, "%s", why.text);
}

sct_status sct_compare_job(sct_arena *arena, void *context, sct_error *err) {
    sct_draw_call *call = context;
    const sct_picture *now = &call->picture->shown;
    sct_arena *scratch = sct_arena_child(arena);
    sct_texture old;
    SCT_TRY(read_image(&old, scratch, call->path, err));
    if (old.width != now->width || old.height != now->height)
        return sct_fail(err, SCT_ERR_ARGUMENT, call->path, "the image is %ux%u, but the picture is %ux%u",
                        old.width, old.height, now->width, now->height);
    uint32_t *tallies = SCT_NEW_ARRAY(scratch, uint32_t, call->picture->entities.count);
    for (size_t i = 0; i < (size_t)now->width * now->height; i++) {
        bool differs = false;
        for (size_t at = 4 * i; at < 4 * i + 3; at++)
            differs |= (unsigned)abs(old.pixels[at] - now->rgba[at]) > call->tolerance;
        call->changed += differs;
        if (differs && now->ids[i] >= 0) tallies[now->ids[i]]++;
    }
    call->picture->hits.count = 0;
    add_hits(call->picture, tallies);
    sct_arena_free(scratch);
    return SCT_OK;
}
