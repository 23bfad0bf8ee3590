/* The textures, fonts and models of one workspace. Each is read once, however many pictures use it. */
#ifndef SCT_RENDER_ASSETS_H
#define SCT_RENDER_ASSETS_H

#include "render/assets/codec.h"
#include "render/list/shapes.h"

/* A cache of pointers by key. Start it with zeroes. */
typedef struct sct_slots {
    sct_map by_key;
    SCT_VEC(void **) all;
} sct_slots;

/* The slot for a key, which is NULL at first. It never moves. */
void **sct_slots_at(sct_slots *slots, sct_arena *arena, sct_str key);

struct sct_assets {
    sct_arena *arena;
    sct_workspace *workspace;
    sct_slots slots;
    sct_assets *shared;   /* keeps images and fonts: these assets, or another revision's in the same arena */
    size_t bytes;         /* roughly, of all that is held */
    const sct_file *root; /* of the scene that is being drawn */
};

/* assets.c */

/* They are freed with `arena`. */
sct_status sct_assets_open(sct_assets **out, sct_arena *arena, const sct_store *store, const sct_log *log,
                           sct_error *err);

bool sct_assets_may_read(const sct_assets *assets, const sct_file *file);

/* A cache slot for something that is made in the assets' arena. */
void **sct_assets_slot(sct_assets *assets, const char *kind, sct_str key);

/* Makes an asset from a file's bytes, which last only as long as the call. */
typedef sct_status sct_asset_loader(void **out, sct_assets *assets, sct_file *file, sct_str bytes,
                                    const void *how, sct_error *err);

/* Loads a file once for each `kind`. On failure it records an omission and returns NULL. */
void *sct_asset_get(sct_list *list, uint32_t entity, sct_file *file, const char *kind, sct_asset_loader *load,
                    const void *how);

/* A file's bytes, which are kept. They are empty, with no omission, if it is NULL or cannot be read. */
sct_str sct_assets_bytes(sct_assets *assets, sct_file *file);

/* An indexed document, or NULL and an omission. */
sct_doc *sct_list_doc(sct_list *list, uint32_t entity, sct_file *file);

/* texture.c */

typedef struct sct_texture_import {
    float scale; /* of a vector image; 0 for 1 */
    bool bleed;  /* colours transparent pixels like their neighbours, so that filtering leaves no dark rim */
} sct_texture_import;

sct_status sct_texture_decode(sct_texture *out, sct_arena *arena, sct_str bytes, float scale, sct_error *err);

/* NULL and an omission if it cannot be read. */
sct_texture *sct_list_texture(sct_list *list, uint32_t entity, sct_file *file, sct_texture_import import);

/* A white disc, or a square with round corners, for the sprites that engines have built in. */
sct_texture *sct_rounded_texture(sct_assets *assets, uint32_t side, float radius);

/* font.c. Sizes are in ems. */

typedef struct sct_glyph {
    sct_texture *texture; /* NULL for a blank */
    sct_rect box;         /* from the pen on the baseline */
    float advance;
    int index;       /* in the font */
    bool is_missing; /* the font lacks the character, so this is its question mark */
} sct_glyph;

typedef struct sct_line_metrics {
    float ascent, height;
} sct_line_metrics;

/* Both return NULL if the font cannot be read; the second also records an omission. */
sct_font *sct_default_font(sct_assets *assets);
sct_font *sct_list_font(sct_list *list, uint32_t entity, sct_file *file);

/* A style of the default font, such as "Bold"; or NULL if it is not installed. */
sct_font *sct_open_sans(sct_assets *assets, const char *style);

sct_line_metrics sct_font_metrics(const sct_font *font);
const sct_glyph *sct_font_glyph(sct_font *font, uint32_t character);
float sct_font_kerning(sct_font *font, uint32_t left, uint32_t right);

/* model.c */

/* NULL and an omission if it cannot be read. */
const sct_model *sct_list_model(sct_list *list, uint32_t entity, sct_file *file);

/* An item for a part, with the model's own material. */
sct_item sct_model_item(sct_list *list, uint32_t entity, sct_affine transform, const sct_model *model,
                        const sct_model_part *part);

/* For each node, from its own space to the model's. */
const sct_affine *sct_model_poses(sct_arena *arena, const sct_model *model);

#endif
