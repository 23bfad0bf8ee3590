#include "drawing.h"

#include "output.h"

#include <stdlib.h>
#include <string.h>

bool read_numbers(uint32_t *out, size_t count, const char *text, char separator) {
    for (size_t i = 0; i < count; i++) {
        char *end;
        unsigned long long number = strtoull(text, &end, 10);
        if (*text < '0' || *text > '9' || number > UINT32_MAX || *end != (i + 1 < count ? separator : '\0'))
            return false;
        out[i] = (uint32_t)number;
        text = end + 1;
    }
    return true;
}

static bool read_angle(sct_render_opts *opts, const invocation *call) {
    static const char *const sides[][2] = { { "top", "0,90" },   { "bottom", "0,-90" }, { "front", "0,0" },
                                            { "back", "180,0" }, { "left", "-90,0" },   { "right", "90,0" } };
    const char *text = option_value(call, "angle");
    if (!text) return true;
    for (size_t i = 0; i < COUNT(sides); i++)
        if (strcmp(text, sides[i][0]) == 0) text = sides[i][1];
    char *comma, *end = NULL;
    opts->flags |= SCT_RENDER_ANGLE;
    opts->yaw = strtod(text, &comma);
    if (comma != text && *comma == ',') opts->pitch = strtod(comma + 1, &end);
    if (end && end != comma + 1 && !*end) return true;
    usage_error(call,
                "--angle takes degrees such as 45,30, or top, bottom, front, back, left or right, not %s",
                text);
    return false;
}

bool read_view_options(sct_render_opts *out, const invocation *call) {
    const char *size = option_value(call, "size"), *threshold = option_value(call, "alpha-threshold");
    uint32_t sides[2] = { 0 };
    if (size && !(read_numbers(sides, 2, size, 'x') && sides[0] && sides[1])) {
        usage_error(call, "--size takes a width and a height, such as 1920x1080, not %s", size);
        return false;
    }
    char *end = NULL;
    *out = SCT_RENDER_OPTS(.width = sides[0], .height = sides[1], .camera = option_value(call, "camera"),
                           .scene = option_value(call, "scene"), .mounts = option_values(call, "mount"),
                           .frame = option_values(call, "frame"), .hide = option_values(call, "hide"),
                           .flags = has_option(call, "fit") ? SCT_RENDER_FIT : 0,
                           .alpha_threshold = threshold ? strtod(threshold, &end) : 0);
    if (!end || (end != threshold && !*end)) return read_angle(out, call);
    usage_error(call, "--alpha-threshold takes a number such as 0.5, not %s", threshold);
    return false;
}

sct_renderer *open_renderer(const invocation *call) {
    sct_renderer *renderer;
    sct_error err;
    if (sct_renderer_open(&renderer,
                          &SCT_RENDERER_OPTS(.log = &call->log, .backend = option_value(call, "backend")),
                          &err) != SCT_OK)
        print_error(&err);
    return renderer;
}

bool write_review(const invocation *call, const sct_changes *changes, sct_review_opts sides) {
    const char *path = option_value(call, "html");
    if (!path) return true;
    sct_renderer *renderer = open_renderer(call);
    sct_error err;
    bool written = renderer && sct_review_save(renderer, changes, path, &sides, &err) == SCT_OK;
    if (renderer && !written) print_error(&err);
    sct_renderer_free(renderer);
    return written;
}

void print_hits(const sct_picture *picture) {
    const sct_hit *hit;
    for (size_t i = 0; (hit = sct_picture_hit(picture, i)); i++) {
        const sct_drawn *entity = sct_picture_entity(picture, hit->entity);
        print_text(stdout, entity->id);
        putchar('\t');
        print_text(stdout, entity->name);
        putchar('\n');
    }
}

static void begin_entity(sct_json *json, const char *key, const sct_drawn *entity) {
    sct_json_begin_object(json, key);
    sct_json_string(json, "id", entity->id);
    sct_json_string(json, "name", entity->name);
}

void write_hits(sct_json *json, const char *key, const sct_picture *picture) {
    const sct_hit *hit;
    sct_json_begin_array(json, key);
    for (size_t i = 0; (hit = sct_picture_hit(picture, i)); i++) {
        const sct_drawn *entity = sct_picture_entity(picture, hit->entity);
        const sct_drawn *instance = sct_picture_entity(picture, entity->instance);
        begin_entity(json, NULL, entity);
        sct_json_uint(json, "pixels", hit->pixels);
        if (instance) {
            begin_entity(json, "instance", instance);
            sct_json_end_object(json);
        }
        sct_json_end_object(json);
    }
    sct_json_end_array(json);
}
