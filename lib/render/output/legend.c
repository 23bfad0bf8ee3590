/* What the ID buffer says of each entity, and the colour that stands for it. */
#include "render/output/output.h"

#include <stdlib.h>

enum { MOST_NEIGHBOURS = 15, TRIES = 32, FAR_ENOUGH = 120, DARKEST = 40 };

/* Of the entities that touch one, those that get their colours before it does. */
typedef struct neighbours {
    uint32_t count;
    int32_t ids[MOST_NEIGHBOURS];
} neighbours;

static void meet(neighbours *all, int32_t a, int32_t b) {
    if (a == b || b < 0) return;
    neighbours *later = &all[a > b ? a : b];
    int32_t earlier = a > b ? b : a;
    for (uint32_t i = 0; i < later->count; i++)
        if (later->ids[i] == earlier) return;
    if (later->count < MOST_NEIGHBOURS) later->ids[later->count++] = earlier;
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

static void survey_row(sct_full_picture *picture, neighbours *all, uint32_t y) {
    uint32_t width = picture->shown.width;
    const int32_t *row = picture->shown.ids + (size_t)y * width, *above = y ? row - width : row;
    for (uint32_t x = 0, end = 0; x < width; x = end) {
        while (end < width && row[end] == row[x]) end++;
        if (row[x] < 0) continue;
        add_run(&picture->entities.items[row[x]], x, y, end - x);
        if (x) meet(all, row[x], row[x - 1]);
        for (uint32_t i = x; i < end; i++)
            if (i == x || above[i] != above[i - 1]) meet(all, row[x], above[i]);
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

static bool stands_out(const sct_full_picture *picture, const neighbours *nearby, uint32_t color) {
    for (uint32_t i = 0; i < nearby->count; i++) {
        uint32_t other = picture->entities.items[nearby->ids[i]].color;
        int distance = 0;
        for (int shift = 0; shift < 24; shift += 8)
            distance += abs((int)(color >> shift & 255) - (int)(other >> shift & 255));
        if (distance < FAR_ENOUGH) return false;
    }
    return true;
}

void sct_picture_survey(sct_full_picture *picture, sct_arena *scratch) {
    neighbours *all = SCT_NEW_ARRAY(scratch, neighbours, picture->entities.count);
    for (uint32_t y = 0; y < picture->shown.height; y++) survey_row(picture, all, y);
    uint8_t *used = SCT_NEW_ARRAY(scratch, uint8_t, 1 << 21);
    uint32_t next = 1;
    for (size_t i = 0; i < picture->entities.count; i++) {
        sct_drawn *entity = &picture->entities.items[i];
        for (unsigned tries = 0; entity->pixels && !entity->color; tries++) {
            uint32_t color = color_at(next++);
            if (used[color / 8] >> color % 8 & 1 || (tries < TRIES && !stands_out(picture, &all[i], color)))
                continue;
            used[color / 8] |= (uint8_t)(1u << color % 8);
            entity->color = color;
        }
    }
}

void sct_buf_add_json(sct_buf *out, sct_str text) {
    sct_buf_add_char(out, '"');
    for (size_t length; text.len; text = sct_str_from(text, length ? length : 1)) {
        unsigned char c = (unsigned char)*text.ptr;
        length = sct_utf8_length(text);
        if (c == '"' || c == '\\') sct_buf_add_char(out, '\\');
        if (length == 0 || c < ' ' || c == '<' || c == 0x7f)
            sct_buf_format(out, "\\u%04x", length ? c : 0xfffdu);
        else
            sct_buf_add(out, sct_str_head(text, length));
    }
    sct_buf_add_char(out, '"');
}

static void add_identity(sct_buf *out, const sct_drawn *entity) {
    sct_buf_add(out, SCT_STR("{\"id\": "));
    sct_buf_add_json(out, sct_str_of(entity->id));
    sct_buf_add(out, SCT_STR(", \"name\": "));
    sct_buf_add_json(out, sct_str_of(entity->name));
}

static void add_entities(sct_buf *out, const sct_full_picture *picture) {
    const char *separator = "";
    SCT_EACH (const sct_drawn, entity, picture->entities) {
        if (entity->pixels == 0) continue;
        sct_buf_format(out, "%s\n  ", separator);
        separator = ",";
        add_identity(out, entity);
        sct_buf_format(out, ", \"color\": \"#%06x\", \"pixels\": %u, \"bounds\": [%u, %u, %u, %u]",
                       entity->color, entity->pixels, entity->bounds.x, entity->bounds.y,
                       entity->bounds.width, entity->bounds.height);
        if (entity->instance != SCT_NO_INDEX) {
            sct_buf_add(out, SCT_STR(", \"instance\": "));
            add_identity(out, &picture->entities.items[entity->instance]);
            sct_buf_add_char(out, '}');
        }
        sct_buf_add_char(out, '}');
    }
}

sct_str sct_legend_json(sct_arena *arena, const sct_full_picture *picture) {
    sct_buf out = { .arena = arena };
    sct_buf_format(&out, "{\"width\": %u, \"height\": %u, \"entities\": [", picture->shown.width,
                   picture->shown.height);
    add_entities(&out, picture);
    sct_buf_add(&out, SCT_STR("\n], \"not_drawn\": ["));
    SCT_EACH (const sct_omission, omission, picture->omissions) {
        sct_buf_format(&out, "%s\n  {\"what\": ", omission == picture->omissions.items ? "" : ",");
        sct_buf_add_json(&out, sct_str_of(omission->what));
        sct_buf_format(&out, ", \"count\": %zu}", omission->count);
    }
    sct_buf_add(&out, SCT_STR("\n]}\n"));
    return sct_buf_str(&out);
}
