/* The public calls, which check their arguments and hand over to the drawing module. */
#include "render/module.h"

#include <math.h>

typedef struct open_call {
    sct_renderer_opts opts;
    sct_renderer *renderer;
} open_call;

static sct_status open_renderer(sct_arena *arena, void *context, sct_error *err) {
    open_call *c = context;
    const void *module;
    SCT_TRY(sct_module_load(&module, arena, c->opts.module_folder, "draw", err));
    c->renderer = SCT_NEW(arena, sct_renderer);
    *c->renderer = (sct_renderer){ .arena = arena, .module = module, .log = c->opts.log };
    sct_draw_call call = { .renderer = c->renderer, .backend = c->opts.backend };
    return c->renderer->module->open(arena, &call, err);
}

sct_status sct_renderer_open(sct_renderer **out, const sct_renderer_opts *opts, sct_error *err) {
    *out = NULL;
    open_call c = { 0 };
    sct_arena *kept;
    SCT_TRY(sct_opts_read(&c.opts, sizeof c.opts, opts, err));
    SCT_TRY(sct_call(&kept, open_renderer, &c, err));
    *out = c.renderer;
    return SCT_OK;
}

void sct_renderer_free(sct_renderer *renderer) {
    if (renderer) sct_arena_free(renderer->arena);
}

static sct_status read_opts(sct_render_opts *out, const sct_render_opts *opts, sct_error *err) {
    SCT_TRY(sct_opts_read(out, sizeof *out, opts, err));
    if (out->width > SCT_RENDER_MOST_PIXELS || out->height > SCT_RENDER_MOST_PIXELS)
        return sct_fail(err, SCT_ERR_LIMIT, NULL, "a picture has at most %d pixels along each side",
                        SCT_RENDER_MOST_PIXELS);
    if (!out->width != !out->height)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "give both a width and a height, or neither");
    if (!(out->alpha_threshold >= 0 && out->alpha_threshold < 1))
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                        "the alpha threshold must be at least 0 and less than 1");
    if (out->flags & SCT_RENDER_ANGLE && !(fabs(out->yaw) <= 360 && fabs(out->pitch) <= 90))
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                        "the yaw must be from -360 to 360 degrees, and the pitch from -90 to 90");
    if (out->flags & SCT_RENDER_ANGLE || (out->frame && *out->frame)) out->flags |= SCT_RENDER_FIT;
    if (out->camera && out->flags & SCT_RENDER_FIT)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "choose either a fitted view or a camera, not both");
    return SCT_OK;
}

static sct_status draw(sct_picture **out, sct_draw_call call, const sct_render_opts *opts, sct_error *err) {
    *out = NULL;
    sct_arena *kept;
    SCT_TRY(read_opts(&call.opts, opts, err));
    SCT_TRY(sct_call(&kept, call.renderer->module->render, &call, err));
    *out = &call.picture->shown;
    return SCT_OK;
}

sct_status sct_render(sct_picture **out, sct_renderer *renderer, const char *path,
                      const sct_render_opts *opts, sct_error *err) {
    return draw(out, (sct_draw_call){ .renderer = renderer, .path = path }, opts, err);
}

sct_status sct_pick(sct_picture **out, sct_renderer *renderer, const char *path, sct_area area,
                    const sct_render_opts *opts, sct_error *err) {
    return draw(out, (sct_draw_call){ .renderer = renderer, .path = path, .area = &area }, opts, err);
}

sct_status sct_render_folder(sct_renderer *renderer, const char *folder, const char *into,
                             const sct_render_opts *opts, sct_gallery_progress *progress, void *user,
                             sct_error *err) {
    sct_draw_call call = { renderer, .path = folder, .output = into, .progress = progress, .user = user };
    SCT_TRY(read_opts(&call.opts, opts, err));
    return sct_call(NULL, renderer->module->render_folder, &call, err);
}

sct_status sct_review_save(sct_renderer *renderer, const sct_changes *changes, const char *path,
                           const sct_review_opts *opts, sct_error *err) {
    sct_draw_call call = { .renderer = renderer, .output = path, .changes = changes };
    SCT_TRY(sct_opts_read(&call.review, sizeof call.review, opts, err));
    if (call.review.flags & SCT_REVIEW_FILES && !(call.review.before && call.review.after))
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "a review of two files needs both their paths");
    return sct_call(NULL, renderer->module->review, &call, err);
}

static sct_status start_close_ups(sct_arena *arena, void *context, sct_error *err) {
    (void)err;
    sct_draw_call *call = context;
    sct_close_ups *kept = SCT_NEW(arena, sct_close_ups);
    *kept = *call->close_ups;
    kept->assets_arena = sct_arena_child(arena);
    kept->scratch = sct_arena_child(arena);
    call->close_ups = kept;
    return SCT_OK;
}

sct_status sct_close_ups_open(sct_close_ups **out, const char *module_folder, const char *repository,
                              const char *const revisions[2], sct_error *err) {
    sct_close_ups given = { .repository = repository, .revisions = { revisions[0], revisions[1] } };
    SCT_TRY(sct_renderer_open(&given.renderer, &SCT_RENDERER_OPTS(.module_folder = module_folder), err));
    sct_draw_call call = { .close_ups = &given };
    sct_status status = sct_arena_run(given.renderer->arena, start_close_ups, &call, err);
    if (status != SCT_OK) sct_renderer_free(given.renderer);
    *out = status == SCT_OK ? call.close_ups : NULL;
    return status;
}

sct_status sct_close_ups_draw(sct_close_ups *close_ups, sct_close_up *wanted, sct_error *err) {
    sct_renderer *renderer = close_ups->renderer;
    sct_draw_call call = { .close_ups = close_ups, .close_up = wanted };
    sct_status status = sct_arena_run(renderer->arena, renderer->module->close_up, &call, err);
    if (status == SCT_ERR_MEMORY) close_ups->assets[1] = NULL; /* they may be half made */
    return status;
}

/* The textures must go before the context. */
void sct_close_ups_free(sct_close_ups *close_ups) {
    if (!close_ups) return;
    sct_arena_free(close_ups->scratch);
    sct_arena_free(close_ups->assets_arena);
    sct_renderer_free(close_ups->renderer);
}

static sct_full_picture *whole(const sct_picture *picture) {
    return (sct_full_picture *)picture;
}

void sct_picture_free(sct_picture *picture) {
    if (picture) sct_arena_free(whole(picture)->arena);
}

const sct_drawn *sct_picture_entity(const sct_picture *picture, size_t index) {
    return index < whole(picture)->entities.count ? &whole(picture)->entities.items[index] : NULL;
}

const sct_omission *sct_picture_omission(const sct_picture *picture, size_t index) {
    return index < whole(picture)->omissions.count ? &whole(picture)->omissions.items[index] : NULL;
}

const sct_hit *sct_picture_hit(const sct_picture *picture, size_t index) {
    return index < whole(picture)->hits.count ? &whole(picture)->hits.items[index] : NULL;
}

sct_status sct_picture_save(const sct_picture *picture, const char *screenshot, const char *pick_map,
                            const char *legend, sct_error *err) {
    sct_draw_call call = { NULL, whole(picture), .output = screenshot, .pick_map = pick_map,
                           .legend = legend };
    return sct_call(NULL, call.picture->module->save, &call, err);
}

sct_status sct_picture_compare(size_t *changed, sct_picture *picture, const char *path, unsigned tolerance,
                               sct_error *err) {
    sct_draw_call call = { .picture = whole(picture), .path = path, .tolerance = tolerance };
    sct_status status = sct_arena_run(call.picture->arena, call.picture->module->compare, &call, err);
    *changed = call.changed;
    return status;
}
