/* What the commands that draw share. */
#ifndef CMD_DRAWING_H
#define CMD_DRAWING_H

#include "command.h"

/* clang-format off */
#define VIEW_OPTIONS \
    { "size", "WxH", "the size in pixels (default: the project's, or 1280x720)", 0 }, \
    { "camera", "NAME", "use this camera instead of the main one", 0 }, \
    { "fit", NULL, "frame the bulk of the scene (the default if it has no camera)", 0 }, \
    { "frame", "ENTITY", "frame an entity, by ID or by a pattern for its name; may be repeated", 0 }, \
    { "angle", "YAW,PITCH", "look from this direction, or from the top, front, back, left or right", 0 }, \
    { "hide", "ENTITY", "leave out an entity and its descendants; may be repeated", 0 }, \
    { "alpha-threshold", "A", "pick through pixels whose alpha is at most A (default: 0)", 0 }, \
    { "scene", "ID", "in a pack, use this scene instead of the start scene", 0 }, \
    { "mount", "PACK", "mount this pack on top of the first; may be repeated", 0 }, \
    { "backend", "osmesa|egl", "the OpenGL backend (default: the first that works)", 0 }
/* clang-format on */

/* Reads `count` whole numbers, separated by `separator`. */
bool read_numbers(uint32_t *out, size_t count, const char *text, char separator);

/* Each of these prints what is wrong, and returns false or NULL. */
bool read_view_options(sct_render_opts *out, const invocation *call);
sct_renderer *open_renderer(const invocation *call);

/* Writes the review page if --html is given. It prints what is wrong and returns false. */
bool write_review(const invocation *call, const sct_changes *changes, sct_review_opts sides);

/* A line for each of the picture's hits: `ID<tab>name`. */
void print_hits(const sct_picture *picture);
void write_hits(sct_json *json, const char *key, const sct_picture *picture);

#endif
