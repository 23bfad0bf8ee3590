/* Pictures of scenes in which each pixel knows its entity. No display or GPU is needed.
 *
 * Drawing is done by an optional module, which sct_renderer_open loads: a program that never calls it neither
 * needs nor pays for Mesa. scenetool-drawing(7) says what is drawn. Pixels count from the top left. */
#ifndef SCENETOOL_RENDER_H
#define SCENETOOL_RENDER_H

#include <scenetool/base.h>

SCT_BEGIN_DECLS

typedef struct sct_renderer_opts {
    size_t size;
    const sct_log *log;        /* is told what cannot be drawn; it must outlive the renderer */
    const char *backend;       /* "osmesa" or "egl"; by default the first of them that works */
    const char *module_folder; /* by default that of the library, or of the program that it is linked into */
} sct_renderer_opts;
#define SCT_RENDERER_OPTS(...) ((sct_renderer_opts){ .size = sizeof(sct_renderer_opts), __VA_ARGS__ })

/* One OpenGL context, and the files that it has read: open another to see files that have changed since. It
 * may be used by one thread at a time, and leaves that thread with no current context. */
typedef struct sct_renderer sct_renderer;

/* SCT_ERR_UNAVAILABLE says what to install. */
SCT_API sct_status sct_renderer_open(sct_renderer **out, const sct_renderer_opts *opts, sct_error *err);
SCT_API void sct_renderer_free(sct_renderer *renderer);

enum {
    SCT_RENDER_FIT = 1,       /* show the bulk of the scene, whatever cameras there are */
    SCT_RENDER_SMOOTH = 2,    /* take four samples for each pixel's colour; IDs are never smoothed */
    SCT_RENDER_COLLIDERS = 4, /* the two overlays, which change no ID */
    SCT_RENDER_NAMES = 8,
    SCT_RENDER_ALL_HITS = 16, /* sct_pick also finds what is covered */
    SCT_RENDER_ANGLE = 32     /* fit the view from `yaw` and `pitch` */
};

enum { SCT_RENDER_MOST_PIXELS = 8192 }; /* along each side */

typedef struct sct_render_opts {
    size_t size;
    uint64_t flags;
    uint32_t width, height;       /* by default the project's own size, or else 1280 by 720 */
    const char *camera;           /* an entity's ID, name or path; by default the scene's main camera */
    const char *const *highlight; /* IDs, or patterns for names or paths, ending with NULL */
    double alpha_threshold;       /* a pixel no more opaque than this has the ID of what is behind it */

    /* Where the path is a pack's: */
    const char *scene;         /* an ID, a path or a name; by default the start scene */
    const char *const *mounts; /* packs to lay over it, ending with NULL */

    sct_str text; /* with a ptr, draw this in place of what the scene's file holds */

    /* Each of these two is a list like `highlight`, and takes in the entities' descendants: */
    const char *const *frame; /* fit the view to these */
    const char *const *hide;  /* leave these out */

    double yaw, pitch; /* in degrees: from the front round to the right, and from level up to overhead */
} sct_render_opts;
#define SCT_RENDER_OPTS(...) ((sct_render_opts){ .size = sizeof(sct_render_opts), __VA_ARGS__ })

typedef struct sct_area {
    uint32_t x, y, width, height;
} sct_area;

/* All that a picture hands out lives until it is freed, which may be after its renderer is. */
typedef struct sct_picture {
    uint32_t width, height;
    const uint8_t *rgba; /* rows from the top; alpha means nothing */
    const int32_t *ids;  /* for each pixel, an index for sct_picture_entity, or -1 */
    const char *camera;  /* its path; empty if none was used */
    const char *backend;
} sct_picture;

typedef struct sct_drawn {
    const char *id, *name; /* the name is a path, as `Level/Door` */
    size_t instance;       /* the entity of the scene's own file that it is a part of, or SCT_NO_INDEX */
    uint32_t color;        /* in the pick map, as 0xrrggbb; 0 if it has no pixels */
    uint32_t pixels;
    sct_area bounds;
} sct_drawn;

/* Something that the picture lacks, or shows as a stand-in. */
typedef struct sct_omission {
    const char *what;
    size_t count;  /* of entities */
    size_t entity; /* the first of them, or SCT_NO_INDEX */
} sct_omission;

typedef struct sct_hit {
    size_t entity;
    uint32_t pixels; /* that it has, or changed, in the area */
} sct_hit;

/* Draws a scene or a prefab. A fault in an asset is an omission, not a failure. */
SCT_API sct_status sct_render(sct_picture **out, sct_renderer *renderer, const char *path,
                              const sct_render_opts *opts, sct_error *err);

/* The same, and finds the entities in `area`, which is cut to the picture. Hits are in order of their pixels,
 * most first; covered ones follow, from front to back. */
SCT_API sct_status sct_pick(sct_picture **out, sct_renderer *renderer, const char *path, sct_area area,
                            const sct_render_opts *opts, sct_error *err);
SCT_API void sct_picture_free(sct_picture *picture);

/* Each of these gives NULL past the end. */
SCT_API const sct_drawn *sct_picture_entity(const sct_picture *picture, size_t index);
SCT_API const sct_omission *sct_picture_omission(const sct_picture *picture, size_t index);
SCT_API const sct_hit *sct_picture_hit(const sct_picture *picture, size_t index);

/* Writes the screenshot and the pick map as PNG, and the legend as JSON. Any path may be NULL. No file is
 * replaced unless all could be written. */
SCT_API sct_status sct_picture_save(const sct_picture *picture, const char *screenshot, const char *pick_map,
                                    const char *legend, sct_error *err);

/* Counts the pixels in which a channel differs from the image at `path` by more than `tolerance` of 255. The
 * picture's hits become the entities that have such pixels now. Another size is SCT_ERR_ARGUMENT. */
SCT_API sct_status sct_picture_compare(size_t *changed, sct_picture *picture, const char *path,
                                       unsigned tolerance, sct_error *err);

typedef struct sct_gallery_entry {
    size_t index, count;
    const char *file, *screenshot;
    const sct_picture *picture; /* NULL if the file could not be drawn, which the log has been told */
} sct_gallery_entry;

/* The entry lives until this returns. */
typedef void sct_gallery_progress(void *user, const sct_gallery_entry *entry);

#define SCT_CONTACT_SHEET "contact-sheet.png"

/* Draws every scene and prefab under `folder` into `into`, each at its own path with `.png` added, and then
 * SCT_CONTACT_SHEET. The sheet has the fitted view of a scene whose camera shows little. A file that lacks
 * the camera or the entities that the options name is drawn without them. `progress` may be NULL. */
SCT_API sct_status sct_render_folder(sct_renderer *renderer, const char *folder, const char *into,
                                     const sct_render_opts *opts, sct_gallery_progress *progress, void *user,
                                     sct_error *err);

SCT_END_DECLS

#endif
