/* Godot 4's importers. They are a module of their own, so that no other job pays for the decoders.
 *
 * Their settings are the [params] of an .import file, and a few that godot.h names. A product's
 * name is what follows the engine's usual stem, such as `.ctex`. Where the engine's arithmetic shows in a
 * result, ours has the same precision and order, so that the two are equal to the bit. */
#ifndef SCT_GODOT_IMPORT_IMPORT_H
#define SCT_GODOT_IMPORT_IMPORT_H

#include "engine/import.h"
#include "godot/package/resource.h"

/* importers.c */

extern const sct_import_module sct_godot_import_module;

/* A setting's value, or `fallback`. Each takes `true` for 1, as the engine does. */
double sct_godot_real_setting(const sct_node *settings, const char *name, double fallback);
int32_t sct_godot_int_setting(const sct_node *settings, const char *name, int32_t fallback);

/* Whether the project is for Godot 4.`minor` or later. */
bool sct_godot_is_at_least(const sct_node *settings, int minor);

#define sct_godot_damaged(err, ...) sct_fail(err, SCT_ERR_SYNTAX, NULL, __VA_ARGS__)

/* Each importer. */
sct_status sct_godot_import_texture(sct_import *import, sct_error *err);
sct_status sct_godot_import_wav(sct_import *import, sct_error *err);
sct_status sct_godot_import_ogg(sct_import *import, sct_error *err);
sct_status sct_godot_import_mp3(sct_import *import, sct_error *err);
sct_status sct_godot_import_font(sct_import *import, sct_error *err);
sct_status sct_godot_import_translations(sct_import *import, sct_error *err);

const char *sct_godot_unsupported_by_textures(const sct_node *settings);
const char *sct_godot_unsupported_by_fonts(const sct_node *settings);

/* Images. */

/* Rows from the top, with no padding. A pixel is grey, grey and alpha, RGB or RGBA, in bytes. */
typedef struct sct_godot_image {
    uint32_t width, height, channels;
    uint8_t *pixels;
} sct_godot_image;

static inline size_t sct_godot_pixel_count(const sct_godot_image *image) {
    return (size_t)image->width * image->height;
}

/* image_codecs.c */

sct_status sct_godot_image_decode(sct_godot_image *out, const sct_import *import, sct_error *err);

typedef struct sct_godot_webp_opts {
    bool is_lossless;
    int method;
    float quality;
} sct_godot_webp_opts;

/* Both append. */
sct_status sct_godot_encode_webp(sct_buf *out, const sct_godot_image *image, sct_godot_webp_opts opts,
                                 sct_error *err);
sct_status sct_godot_encode_png(sct_buf *out, const sct_godot_image *image, sct_error *err);

/* image.c */

/* The pixels are not cleared. */
sct_godot_image sct_godot_image_new(sct_arena *arena, uint32_t width, uint32_t height, uint32_t channels);

sct_godot_image sct_godot_image_resize(sct_arena *arena, const sct_godot_image *image, uint32_t width,
                                       uint32_t height);

/* The next mipmap. */
sct_godot_image sct_godot_image_halve(sct_arena *arena, const sct_godot_image *image, bool is_normal_map);

/* `sources` has the engine's number for where each of red, green, blue and alpha comes from. */
void sct_godot_image_remap(sct_godot_image *image, sct_arena *arena, const int32_t sources[4]);

void sct_godot_image_normalize(sct_godot_image *image);
void sct_godot_image_invert_green(sct_godot_image *image);
void sct_godot_image_premultiply(sct_godot_image *image);

/* Gives each clear pixel the colour of the nearest visible one, so that filtering shows no dark fringe. */
void sct_godot_image_fix_alpha_border(sct_godot_image *image, sct_arena *arena);

/* wav_codecs.c */

/* Samples from -1 to 1, with the channels of each frame side by side. */
typedef struct sct_godot_sound {
    float *samples;
    size_t frames;
    uint32_t channels, rate;
} sct_godot_sound;

sct_str sct_godot_encode_pcm(sct_arena *arena, const sct_godot_sound *sound, unsigned sample_bytes);
sct_str sct_godot_encode_adpcm(sct_arena *arena, const sct_godot_sound *sound);
sct_str sct_godot_encode_qoa(sct_arena *arena, const sct_godot_sound *sound);

#endif
