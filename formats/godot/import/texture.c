/* A .ctex: a header for the texture, one for its image, and then each mipmap as a WebP or PNG file, or raw.
 * We have no encoder for a GPU's own formats, so a texture that asks for one is stored without loss. */
#include "godot/import/import.h"

#include <math.h>

enum { MODE_LOSSY = 1, MODE_RAW = 3, MODE_BASIS = 4 };
enum { STORED_RAW, STORED_AS_PNG, STORED_AS_WEBP };
enum { MAX_SIDE = 32768, MAX_BASIS_SIDE = 16384, MAX_WEBP_SIDE = 16383 };

const char *sct_godot_unsupported_by_textures(const sct_node *settings) {
    enum { FIRST_ROUGHNESS_CHANNEL = 2 };
    if (sct_godot_int_setting(settings, "process/hdr_as_srgb", false)) return "process/hdr_as_srgb";
    bool filters_roughness =
        sct_godot_int_setting(settings, "mipmaps/generate", false) &&
        sct_godot_int_setting(settings, "roughness/mode", 0) >= FIRST_ROUGHNESS_CHANNEL &&
        sct_node_text(sct_node_get(settings, "roughness/src_normal")).len;
    return filters_roughness ? "roughness/src_normal" : NULL;
}

static bool is_normal_map(const sct_node *settings) {
    return sct_godot_int_setting(settings, "compress/normal_map", 0) == 1;
}

static uint32_t longer_side(const sct_godot_image *image) {
    return image->width > image->height ? image->width : image->height;
}

static uint32_t scaled_side(uint32_t side, uint32_t to, uint32_t from) {
    uint64_t scaled = (uint64_t)side * to / from;
    return scaled ? (uint32_t)scaled : 1;
}

static void limit_size(sct_godot_image *image, const sct_import *import, int32_t mode) {
    int32_t asked = sct_godot_int_setting(import->settings, "process/size_limit", 0);
    uint32_t limit = mode == MODE_LOSSY   ? MAX_WEBP_SIDE
                     : mode == MODE_BASIS ? MAX_BASIS_SIDE
                                          : MAX_SIDE,
             side = longer_side(image);
    if (asked > 0 && (uint32_t)asked < limit) limit = (uint32_t)asked;
    if (side <= limit) return;
    *image = sct_godot_image_resize(import->arena, image, scaled_side(image->width, limit, side),
                                    scaled_side(image->height, limit, side));
    if (is_normal_map(import->settings)) sct_godot_image_normalize(image);
}

static void process(sct_godot_image *image, const sct_import *import) {
    const sct_node *settings = import->settings;
    const int32_t sources[] = { sct_godot_int_setting(settings, "process/channel_remap/red", 0),
                                sct_godot_int_setting(settings, "process/channel_remap/green", 1),
                                sct_godot_int_setting(settings, "process/channel_remap/blue", 2),
                                sct_godot_int_setting(settings, "process/channel_remap/alpha", 3) };
    sct_godot_image_remap(image, import->arena, sources);
    if (sct_godot_int_setting(settings, "process/fix_alpha_border", true))
        sct_godot_image_fix_alpha_border(image, import->arena);
    if (sct_godot_int_setting(settings, "process/premult_alpha", false)) sct_godot_image_premultiply(image);
    if (sct_godot_int_setting(settings, "process/normal_map_invert_y", false))
        sct_godot_image_invert_green(image);
}

static double within(double value, double most) {
    return fmin(fmax(value, 0), most);
}

/* Without loss, the effort changes no pixel. Unless the project sets it, ours is lower than the engine's:
 * that takes about half the time, for a few percent in size. */
static sct_godot_webp_opts choose_webp(const sct_node *settings, bool is_lossy) {
    double method =
               sct_godot_real_setting(settings, "textures/webp_compression/compression_method", 1 + is_lossy),
           effort =
               sct_godot_real_setting(settings, "textures/webp_compression/lossless_compression_factor", 0),
           quality = within(sct_godot_real_setting(settings, "compress/lossy_quality", 0.7), 1);
    return (sct_godot_webp_opts){ !is_lossy, (int)within(method, 6),
                                  is_lossy ? (float)quality * 100 : (float)within(effort, 100) };
}

static unsigned choose_storage(const sct_node *settings, const sct_godot_image *image, int32_t mode) {
    if (mode == MODE_LOSSY) return STORED_AS_WEBP;
    if (mode == MODE_RAW) return STORED_RAW;
    bool needs_png = longer_side(image) > MAX_WEBP_SIDE ||
                     sct_godot_int_setting(settings, "textures/lossless_compression/force_png", false);
    return needs_png ? STORED_AS_PNG : STORED_AS_WEBP;
}

static void add_headers(sct_buf *out, const sct_godot_image *image, unsigned storage, unsigned mipmaps) {
    enum { VERSION = 1, HAS_MIPMAPS = 1 << 23, RESERVED_BYTES = 12 };
    static const uint8_t format_by_channels[] = { [1] = 0, [2] = 1, [3] = 4, [4] = 5 };
    sct_buf_add(out, SCT_STR("GST2"));
    sct_buf_add_le(out, 4, VERSION);
    sct_buf_add_le(out, 4, image->width);
    sct_buf_add_le(out, 4, image->height);
    sct_buf_add_le(out, 4, mipmaps ? HAS_MIPMAPS : 0);
    sct_buf_add_le(out, 4, UINT32_MAX); /* a limit on mipmaps, which the engine does not use */
    sct_buf_add_repeated(out, '\0', RESERVED_BYTES);

    sct_buf_add_le(out, 4, storage);
    sct_buf_add_le(out, 2, image->width);
    sct_buf_add_le(out, 2, image->height);
    sct_buf_add_le(out, 4, mipmaps);
    sct_buf_add_le(out, 4, format_by_channels[image->channels]);
}

static sct_status add_level(sct_buf *out, const sct_godot_image *image, unsigned storage,
                            sct_godot_webp_opts webp, sct_error *err) {
    if (storage == STORED_RAW) {
        sct_buf_add(out,
                    (sct_str){ (const char *)image->pixels, sct_godot_pixel_count(image) * image->channels });
        return SCT_OK;
    }
    size_t start = out->len;
    sct_buf_add_le(out, 4, 0);
    if (storage == STORED_AS_PNG) sct_buf_add(out, SCT_STR(SCT_GODOT_PNG_TAG));
    SCT_TRY(storage == STORED_AS_PNG ? sct_godot_encode_png(out, image, err)
                                     : sct_godot_encode_webp(out, image, webp, err));
    sct_store_le(out->ptr + start, 4, out->len - start - 4);
    return SCT_OK;
}

sct_status sct_godot_import_texture(sct_import *import, sct_error *err) {
    const sct_node *settings = import->settings;
    int32_t mode = sct_godot_int_setting(settings, "compress/mode", 0);
    sct_godot_image image;
    SCT_TRY(sct_godot_image_decode(&image, import, err));
    limit_size(&image, import, mode);
    process(&image, import);

    unsigned storage = choose_storage(settings, &image, mode), mipmaps = 0;
    if (sct_godot_int_setting(settings, "mipmaps/generate", false))
        for (uint32_t side = longer_side(&image); side > 1; side /= 2) mipmaps++;
    sct_buf out = { .arena = import->arena };
    add_headers(&out, &image, storage, mipmaps);
    for (unsigned level = 0; level <= mipmaps; level++) {
        if (level) image = sct_godot_image_halve(import->arena, &image, is_normal_map(settings));
        SCT_TRY(add_level(&out, &image, storage, choose_webp(settings, mode == MODE_LOSSY), err));
    }
    SCT_PUSH(import->arena, import->products, (sct_product){ SCT_STR(".ctex"), sct_buf_str(&out) });
    return SCT_OK;
}
