/* Decoding images: WebP and SVG in modules of their own, and the rest with stb_image. */
#include "render/assets/assets.h"

#include <stb/stb_image.h>

static sct_status decode_with_stb(sct_texture *out, sct_arena *arena, sct_str bytes, sct_error *err) {
    const stbi_uc *data = (const stbi_uc *)bytes.ptr;
    int length = bytes.len < INT32_MAX ? (int)bytes.len : 0, width, height, channels;
    if (!stbi_info_from_memory(data, length, &width, &height, &channels))
        return sct_fail(err, SCT_ERR_FORMAT, NULL, "the image format is not supported");
    SCT_TRY(sct_texture_allocate(out, arena, width, height, err));
    stbi_uc *pixels = stbi_load_from_memory(data, length, &width, &height, &channels, 4);
    bool whole = pixels && (uint32_t)width == out->width && (uint32_t)height == out->height;
    if (whole) memcpy(out->pixels, pixels, (size_t)out->width * out->height * 4);
    stbi_image_free(pixels);
    return whole ? SCT_OK : sct_fail(err, SCT_ERR_SYNTAX, NULL, "the image is damaged");
}

sct_status sct_texture_decode(sct_texture *out, sct_arena *arena, sct_str bytes, float scale,
                              sct_error *err) {
    sct_str head = sct_str_head(bytes, 4096);
    bool is_webp = sct_str_starts(head, "RIFF") && sct_str_starts(sct_str_from(head, 8), "WEBP");
    bool is_svg = head.len && !memchr(head.ptr, 0, head.len) && sct_str_has(head, "<svg");
    if (!is_webp && !is_svg) return decode_with_stb(out, arena, bytes, err);
    const void *codec;
    SCT_TRY(sct_module_load(&codec, arena, NULL, is_webp ? "webp" : "svg", err));
    return ((const sct_image_codec *)codec)->decode(out, arena, bytes, scale > 0 ? scale : 1, err);
}

static void bleed(sct_texture *texture) {
    size_t width = texture->width, height = texture->height;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            uint8_t *pixel = texture->pixels + 4 * (y * width + x);
            for (size_t i = 0; pixel[3] == 0 && i < 9; i++) {
                size_t near_x = x + i % 3 - 1, near_y = y + i / 3 - 1; /* huge past the top or left */
                if (near_x >= width || near_y >= height) continue;
                const uint8_t *near = texture->pixels + 4 * (near_y * width + near_x);
                if (near[3]) memcpy(pixel, near, 3);
            }
        }
    }
}

static sct_status load_texture(void **out, sct_assets *assets, sct_file *file, sct_str bytes, const void *how,
                               sct_error *err) {
    (void)file;
    const sct_texture_import *import = how;
    const uint64_t key[] = { sct_hash(bytes, import->bleed), sct_hash(SCT_BYTES_OF(import->scale), 0) };
    void **decoded = sct_assets_slot(assets->shared, "image", SCT_BYTES_OF(key));
    *out = *decoded;
    if (*decoded) return SCT_OK;
    sct_texture *texture = SCT_NEW(assets->arena, sct_texture);
    SCT_TRY(sct_texture_decode(texture, assets->arena, bytes, import->scale, err));
    if (import->bleed) bleed(texture);
    assets->bytes += (size_t)texture->width * texture->height * 8; /* the renderer has a copy */
    *out = *decoded = texture;
    return SCT_OK;
}

sct_texture *sct_list_texture(sct_list *list, uint32_t entity, sct_file *file, sct_texture_import import) {
    return sct_asset_get(list, entity, file, import.bleed ? "bled texture" : "texture", load_texture,
                         &import);
}

sct_texture *sct_rounded_texture(sct_assets *assets, uint32_t side, float radius) {
    const float key[] = { (float)side, radius };
    void **slot = sct_assets_slot(assets->shared, "rounded", SCT_BYTES_OF(key));
    if (*slot) return *slot;
    sct_texture *texture = SCT_NEW(assets->arena, sct_texture);
    if (sct_texture_allocate(texture, assets->arena, side, side, NULL) != SCT_OK) return NULL;
    memset(texture->pixels, 255, (size_t)side * side * 4);
    float half = (float)side / 2;
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            float across = fmaxf(0, fabsf((float)x + 0.5f - half) - half + radius);
            float down = fmaxf(0, fabsf((float)y + 0.5f - half) - half + radius);
            texture->pixels[4 * (y * side + x) + 3] =
                (uint8_t)(255 * sct_clamp(radius + 0.5f - hypotf(across, down), 0, 1));
        }
    }
    return *slot = texture;
}
