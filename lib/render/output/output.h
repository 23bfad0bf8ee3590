/* Drawing a scene file, and writing the picture and what is derived from it. */
#ifndef SCT_RENDER_OUTPUT_H
#define SCT_RENDER_OUTPUT_H

#include "git/git.h"
#include "render/assets/assets.h"
#include "render/gl/gl.h"

/* scene.c */

/* Past this, the assets that have been read are dropped before the next picture. */
#define SCT_MAX_KEPT_BYTES ((size_t)1 << 30)

/* Runs `job` with the renderer's assets open, so that running out of memory in them unwinds to here. */
sct_status sct_with_assets(sct_arena *arena, sct_job *job, sct_draw_call *call, sct_error *err);
void sct_drop_assets(void *renderer);

/* Makes a file's draw list, whose view may still need fitting. A NULL `project` means the file's own. */
sct_status sct_list_scene(sct_list *out, sct_arena *arena, sct_project *project, sct_assets *assets,
                          sct_file *file, const sct_render_opts *opts, sct_error *err);

/* The same, but a list that is to be fitted keeps its screen layers. */
sct_status sct_list_all_layers(sct_list *out, sct_arena *arena, sct_project *project, sct_assets *assets,
                               sct_file *file, const sct_render_opts *opts, sct_error *err);

/* Draws a file, fitting the view if need be, and logs what was left out. With `strict`, a camera or an entity
 * that the options name and the file lacks is a failure. */
sct_status sct_draw_file(sct_full_picture **out, sct_arena *arena, const sct_draw_call *call, sct_file *file,
                         bool strict, sct_error *err);

/* Draws a file with other options than the call's, and logs nothing. */
sct_status sct_draw_quietly(sct_full_picture **out, sct_arena *arena, sct_renderer *renderer, sct_file *file,
                            const sct_render_opts *opts, sct_error *err);

/* picture.c */

/* Draws a list whose view is final. The picture is in `arena`, and does not need the list afterwards. */
sct_status sct_picture_draw(sct_full_picture **out, sct_arena *arena, sct_renderer *renderer, sct_list *list,
                            sct_error *err);

/* The average of each block of `factor` by `factor` pixels. */
sct_texture sct_shrink(sct_arena *arena, const uint8_t *rgba, uint32_t width, uint32_t height,
                       uint32_t factor);

/* `channels` is 3 for RGB, or 4 for RGBA. */
sct_str sct_png_encode(sct_arena *arena, const uint8_t *pixels, uint32_t width, uint32_t height,
                       int channels);
sct_str sct_png_screenshot(sct_arena *arena, const sct_full_picture *picture);
sct_job sct_save_job;

/* camera.c */

/* Whether to show the fitted view first: the list has no view, or through it the level is blank, mostly out
 * of sight or behind a menu. The list is one that was made without SCT_RENDER_FIT. */
sct_status sct_prefers_fit(bool *out, sct_gl *gl, const sct_list *list, sct_error *err);

/* Sets `shows_little` in a picture that has just been drawn from the list. */
sct_status sct_picture_judge(sct_full_picture *picture, sct_gl *gl, const sct_list *list, sct_error *err);

/* hits.c */
sct_status sct_picture_pick(sct_full_picture *picture, sct_gl *gl, const sct_list *list, sct_area area,
                            sct_error *err);

/* Colours the pixels on both sides of the edge of the chosen entities. */
void sct_picture_outline(sct_picture *picture, const bool *chosen);

sct_job sct_compare_job;

/* gallery.c */
sct_job sct_gallery_job;

/* review/review.c */

/* A pixel this faint is a glow or a shadow, and the reviewer means what is behind it. */
#define SCT_FAINT_ALPHA 0.2

/* The assets of two revisions, of which NULL is the work tree; with no `revisions`, the disk's for both.
 * Nothing outside a scene's project is read. */
sct_status sct_review_open_assets(sct_assets **out, sct_arena *arena, const char *repository,
                                  const char *const *revisions, const sct_log *log, sct_error *err);
sct_job sct_review_job;

/* review/close_up.c */
sct_job sct_close_up_job;

#endif
