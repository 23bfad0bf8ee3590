/* The interface between the library and its drawing module.
 *
 * Only this folder's own files are in the library. Its subfolders, with each engine's draw/ folder, make
 * scenetool-draw.so, which has a private copy of the rest. Each file in codecs/ is a further module, so a
 * picture loads only the codecs that it needs. Only paths and plain data cross between them. */
#ifndef SCT_RENDER_MODULE_H
#define SCT_RENDER_MODULE_H

#include "base/module.h"

#include <scenetool/review.h>

typedef struct sct_draw_module sct_draw_module;

struct sct_renderer {
    sct_arena *arena;
    const sct_draw_module *module;
    const sct_log *log;
    struct sct_gl *gl;
    struct sct_assets *assets; /* of the disk; NULL until they are needed */
};

typedef struct sct_full_picture {
    sct_picture shown; /* first, so that a pointer to it can be cast to this struct */
    sct_arena *arena;
    const sct_draw_module *module;
    const char *scene; /* the path that a caller asked for, or NULL */
    bool shows_little; /* of the level, which a fitted view would show */
    SCT_VEC(sct_drawn) entities;
    SCT_VEC(sct_omission) omissions;
    SCT_VEC(sct_hit) hits;
} sct_full_picture;

/* Pictures of an object in two revisions, for `resolve --web`. */
typedef struct sct_close_ups {
    sct_renderer *renderer;
    const char *repository, *revisions[2]; /* borrowed */
    sct_arena *assets_arena, *scratch;
    struct sct_assets *assets[2]; /* the second is NULL until they are open */
} sct_close_ups;

enum { SCT_CLOSE_UP_WIDTH = 640, SCT_CLOSE_UP_HEIGHT = 400 };

typedef struct sct_close_up_side {
    sct_str path; /* of the scene, from the top of the repository; empty if this revision lacks it */

    /* These are the result, which lasts until the next one: */
    const char *png;  /* in base64; NULL if there is no picture */
    const char *note; /* why there is none, or why it does not show the object; else NULL */
    sct_area bounds;  /* of the object, in pixels; empty if its place is not known */
    sct_strs not_drawn;
} sct_close_up_side;

typedef struct sct_close_up {
    sct_str id; /* of an object of the file; empty for the whole scene */
    sct_close_up_side sides[2];
} sct_close_up;

sct_status sct_close_ups_open(sct_close_ups **out, const char *module_folder, const char *repository,
                              const char *const revisions[2], sct_error *err);
sct_status sct_close_ups_draw(sct_close_ups *close_ups, sct_close_up *wanted, sct_error *err);
void sct_close_ups_free(sct_close_ups *close_ups);

/* A public call's arguments and results. Each job uses those that its call has. */
typedef struct sct_draw_call {
    sct_renderer *renderer;
    sct_full_picture *picture;
    sct_render_opts opts;
    const char *path, *backend;
    const sct_area *area;
    const char *output, *pick_map, *legend;
    unsigned tolerance;
    size_t changed;
    sct_gallery_progress *progress;
    void *user;
    const sct_changes *changes;
    sct_review_opts review;
    sct_close_ups *close_ups;
    sct_close_up *close_up;
} sct_draw_call;

/* The context of each is an sct_draw_call. */
struct sct_draw_module {
    sct_job *open, *render, *save, *compare, *render_folder, *review, *close_up;
};

#endif
