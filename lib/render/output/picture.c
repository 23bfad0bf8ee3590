/* A picture, its legend, and their files. */
#include "change/output.h"
#include "render/output/output.h"

#include "base/file.h"
#include "base/parallel.h"

#include <scenetool/json.h>
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

/* The legend: each entity's pixels and bounds in the ID buffer, and its colour in the pick map. */

enum { MAX_NEIGHBOURS = 15, TRIES = 32, FAR_ENOUGH = 120, DARKEST = 40 };

/* Of the entities that touch one, those that get their colours before it does. */
typedef struct neighbours {
    uint32_t count;
    int32_t ids[MAX_NEIGHBOURS];
} neighbours;

static void add_neighbour(neighbours *all, int32_t a, int32_t b) {
    if (a == b || b < 0) return;
    neighbours *later = &all[a > b ? a : b];
    int32_t earlier = a > b ? b : a;
    for (uint32_t i = 0; i < later->count; i++)
        if (later->ids[i] == earlier) return;
    if (later->count < MAX_NEIGHBOURS) later->ids[later->count++] = earlier;
}

/* Runs come from the top down. */
static void add_run(sct_drawn *entity, uint32_t x, uint32_t y, uint32_t length) {
    sct_area *box = &entity->bounds;
    if (entity->pixels == 0) *box = (sct_area){ x, y, length, 1 };
    uint32_t right = box->x + box->width > x + length ? box->x + box->width : x + length;
    if (x < box->x) box->x = x;
    box->width = right - box->x;
    box->height = y + 1 - box->y;
    entity->pixels += length;
}

static void index_row(sct_full_picture *picture, neighbours *all, uint32_t y) {
    uint32_t width = picture->shown.width;
    const int32_t *row = picture->shown.ids + (size_t)y * width, *above = y ? row - width : row;
    for (uint32_t x = 0, end = 0; x < width; x = end) {
        while (end < width && row[end] == row[x]) end++;
        if (row[x] < 0) continue;
        add_run(&picture->entities.items[row[x]], x, y, end - x);
        if (x) add_neighbour(all, row[x], row[x - 1]);
        for (uint32_t i = x; i < end; i++)
            if (i == x || above[i] != above[i - 1]) add_neighbour(all, row[x], above[i]);
    }
}

/* Roberts' R3 sequence: however many are taken, they are spread evenly through the cube. */
static uint32_t color_at(uint32_t index) {
    static const uint32_t steps[] = { 0xd1b54a33, 0xabc98389, 0x8cb92ba7 };
    uint32_t color = 0;
    for (size_t i = 0; i < 3; i++)
        color = color << 8 | (DARKEST + (((index * steps[i]) >> 16) * (256 - DARKEST) >> 16));
    return color;
}

static bool is_distinct(const sct_full_picture *picture, const neighbours *nearby, uint32_t color) {
    for (uint32_t i = 0; i < nearby->count; i++) {
        uint32_t other = picture->entities.items[nearby->ids[i]].color;
        int distance = 0;
        for (int shift = 0; shift < 24; shift += 8)
            distance += abs((int)(color >> shift & 255) - (int)(other >> shift & 255));
        if (distance < FAR_ENOUGH) return false;
    }
    return true;
}

/* Sets each entity's pixels, bounds and colour. */
static void picture_index(sct_full_picture *picture, sct_arena *scratch) {
    neighbours *all = SCT_NEW_ARRAY(scratch, neighbours, picture->entities.count);
    for (uint32_t y = 0; y < picture->shown.height; y++) index_row(picture, all, y);
    uint8_t *used = SCT_NEW_ARRAY(scratch, uint8_t, 1 << 21);
    uint32_t next = 1;
    for (size_t i = 0; i < picture->entities.count; i++) {
        sct_drawn *entity = &picture->entities.items[i];
        for (unsigned tries = 0; entity->pixels && !entity->color; tries++) {
            uint32_t color = color_at(next++);
            if (used[color / 8] >> color % 8 & 1 || (tries < TRIES && !is_distinct(picture, &all[i], color)))
                continue;
            used[color / 8] |= (uint8_t)(1u << color % 8);
            entity->color = color;
        }
    }
}

static void begin_entity(sct_json *json, const char *key, const sct_drawn *entity) {
    sct_json_begin_object(json, key);
    sct_json_string(json, "id", entity->id);
    sct_json_string(json, "name", entity->name);
}

static void write_entity(sct_json *json, const sct_full_picture *picture, const sct_drawn *entity) {
    const uint32_t bounds[] = { entity->bounds.x, entity->bounds.y, entity->bounds.width,
                                entity->bounds.height };
    char color[16];
    snprintf(color, sizeof color, "#%06x", entity->color);
    begin_entity(json, NULL, entity);
    sct_json_string(json, "color", color);
    sct_json_uint(json, "pixels", entity->pixels);
    sct_json_begin_array(json, "bounds");
    for (size_t i = 0; i < SCT_COUNT(bounds); i++) sct_json_uint(json, NULL, bounds[i]);
    sct_json_end_array(json);
    if (entity->instance != SCT_NO_INDEX) {
        begin_entity(json, "instance", &picture->entities.items[entity->instance]);
        sct_json_end_object(json);
    }
    sct_json_end_object(json);
}

static sct_str legend_json(sct_arena *arena, const sct_full_picture *picture) {
    sct_buf out = { .arena = arena };
    sct_json json = { .write = sct_buf_write, .user = &out, .flags = SCT_JSON_FOR_HTML };
    sct_json_begin_object(&json, NULL);
    sct_json_uint(&json, "width", picture->shown.width);
    sct_json_uint(&json, "height", picture->shown.height);
    sct_json_begin_array(&json, "entities");
    SCT_EACH (const sct_drawn, entity, picture->entities)
        if (entity->pixels) write_entity(&json, picture, entity);
    sct_json_end_array(&json);
    sct_json_begin_array(&json, "not_drawn");
    SCT_EACH (const sct_omission, omission, picture->omissions) {
        sct_json_begin_object(&json, NULL);
        sct_json_string(&json, "what", omission->what);
        sct_json_uint(&json, "count", omission->count);
        sct_json_end_object(&json);
    }
    sct_json_end_array(&json);
    sct_json_end_object(&json);
    return sct_buf_str(&out);
}

/* From a draw list to a picture: its colours, its IDs and its list of entities. */

sct_texture sct_shrink(sct_arena *arena, const uint8_t *rgba, uint32_t width, uint32_t height,
                       uint32_t factor) {
    sct_texture small = { .width = width / factor, .height = height / factor, .arena = arena };
    uint8_t *to = small.pixels = sct_alloc(arena, (size_t)small.width * small.height * 4);
    for (size_t y = 0; y < small.height; y++) {
        for (size_t x = 0; x < small.width; x++, to += 4) {
            uint32_t sums[3] = { 0 }, count = factor * factor;
            for (size_t row = y * factor; row < (y + 1) * factor; row++)
                for (size_t column = x * factor; column < (x + 1) * factor; column++)
                    for (size_t i = 0; i < 3; i++) sums[i] += rgba[4 * (row * width + column) + i];
            for (size_t i = 0; i < 3; i++) to[i] = (uint8_t)((sums[i] + count / 2) / count);
            to[3] = 255;
        }
    }
    return small;
}

static void describe(sct_full_picture *picture, const sct_list *list) {
    sct_arena *arena = picture->arena;
    SCT_RESERVE(arena, picture->entities, list->entities.count);
    for (uint32_t i = 0; i < list->entities.count; i++)
        SCT_PUSH(arena, picture->entities,
                 (sct_drawn){ .id = sct_str_copy(arena, list->entities.items[i].id).ptr,
                              .name = sct_list_path(arena, list, i).ptr,
                              .instance = sct_public_index(list->entities.items[i].instance) });
    SCT_EACH (const sct_list_omission, omission, list->omissions)
        SCT_PUSH(arena, picture->omissions,
                 (sct_omission){ sct_str_copy(arena, omission->what).ptr, omission->count,
                                 sct_public_index(omission->first) });
    picture->shown.camera = list->camera == SCT_NONE ? "" : picture->entities.items[list->camera].name;
}

/* One pass fills both buffers, unless smoothing or an alpha threshold needs a separate pass for each. */
static sct_status fill(sct_full_picture *picture, sct_gl *gl, const sct_list *list, sct_error *err) {
    uint32_t width = list->width, height = list->height,
             scale = list->opts->flags & SCT_RENDER_SMOOTH ? 2 : 1;
    size_t count = (size_t)width * height;
    sct_pass colors = { .scale = scale, .area = { 0, 0, width * scale, height * scale } };
    sct_pass ids = { 1, { 0, 0, width, height }, .alpha_threshold = (float)list->opts->alpha_threshold };
    picture->shown.ids = ids.ids = sct_alloc(picture->arena, count * sizeof *ids.ids);
    picture->shown.rgba = colors.rgba =
        sct_alloc(scale > 1 ? list->arena : picture->arena, count * scale * scale * 4);
    if (scale == 1 && ids.alpha_threshold == 0)
        ids.rgba = colors.rgba;
    else
        SCT_TRY(sct_gl_draw(gl, list, &colors, err));
    if (scale > 1)
        picture->shown.rgba =
            sct_shrink(picture->arena, colors.rgba, width * scale, height * scale, scale).pixels;
    return sct_gl_draw(gl, list, &ids, err);
}

sct_status sct_picture_draw(sct_full_picture **out, sct_arena *arena, sct_renderer *renderer, sct_list *list,
                            sct_error *err) {
    sct_full_picture *picture = *out = SCT_NEW(arena, sct_full_picture);
    picture->arena = arena;
    picture->module = renderer->module;
    picture->shown =
        (sct_picture){ .width = list->width, .height = list->height, .backend = renderer->gl->backend };
    if (list->opts->flags & SCT_RENDER_NAMES) sct_list_add_names(list);
    SCT_TRY(fill(picture, renderer->gl, list, err));
    describe(picture, list);
    picture_index(picture, list->arena);
    return SCT_OK;
}

/* Writing a picture's files. */

static void append(void *buf, void *bytes, int size) {
    sct_buf_add(buf, (sct_str){ bytes, (size_t)size });
}

sct_str sct_png_encode(sct_arena *arena, const uint8_t *pixels, uint32_t width, uint32_t height,
                       int channels) {
    sct_buf png = { .arena = arena };
    if (!stbi_write_png_to_func(append, &png, (int)width, (int)height, channels, pixels, 0))
        sct_arena_exhausted(arena);
    return sct_buf_str(&png);
}

sct_str sct_png_screenshot(sct_arena *arena, const sct_full_picture *picture) {
    size_t count = (size_t)picture->shown.width * picture->shown.height;
    uint8_t *rgb = sct_alloc(arena, 3 * count);
    for (size_t i = 0; i < count; i++) memcpy(rgb + 3 * i, picture->shown.rgba + 4 * i, 3);
    return sct_png_encode(arena, rgb, picture->shown.width, picture->shown.height, 3);
}

static sct_str pick_map(sct_arena *arena, const sct_full_picture *picture) {
    size_t count = (size_t)picture->shown.width * picture->shown.height;
    uint8_t *rgb = sct_alloc(arena, 3 * count);
    for (size_t i = 0; i < count; i++) {
        int32_t id = picture->shown.ids[i];
        uint32_t color = id < 0 ? 0 : picture->entities.items[id].color;
        memcpy(rgb + 3 * i,
               (const uint8_t[]){ (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color }, 3);
    }
    return sct_png_encode(arena, rgb, picture->shown.width, picture->shown.height, 3);
}

typedef struct output {
    const char *path;
    sct_output_kind kind;
    sct_str (*make)(sct_arena *arena, const sct_full_picture *picture);
    const sct_full_picture *picture;
    sct_temp_file *temp_file;
} output;

static sct_status write_output(sct_arena *arena, void *context, size_t index, sct_error *err) {
    const output *o = (const output *)context + index;
    return o->path ? sct_temp_file_write(o->temp_file, o->make(arena, o->picture), err) : SCT_OK;
}

sct_status sct_save_job(sct_arena *arena, void *context, sct_error *err) {
    const sct_draw_call *call = context;
    sct_outputs claims = { arena, .input = call->picture->scene };
    output outputs[] = { { call->output, SCT_OUTPUT_PICTURE, sct_png_screenshot, call->picture, NULL },
                         { call->pick_map, SCT_OUTPUT_PICTURE, pick_map, call->picture, NULL },
                         { call->legend, SCT_OUTPUT_LEGEND, legend_json, call->picture, NULL } };
    for (output *o = outputs; o < outputs + SCT_COUNT(outputs); o++) {
        if (o->path) SCT_TRY(sct_output_claim(&claims, o->path, o->kind, err));
        if (o->path) SCT_TRY(sct_temp_file_open(&o->temp_file, arena, o->path, err));
    }
    SCT_TRY(sct_parallel_for(arena, SCT_COUNT(outputs), 0, write_output, outputs, err));
    for (output *o = outputs; o < outputs + SCT_COUNT(outputs); o++)
        if (o->path) SCT_TRY(sct_temp_file_publish(o->temp_file, err));
    return SCT_OK;
}
