/* Fonts, whose glyphs are made into distance fields when they are first used. */
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "render/assets/assets.h"

#include <stb/stb_truetype.h>

/* The field is 0.5 on the outline, and runs from 0 to 1 over twice the padding. shaders.c relies on this. */
enum { PIXELS_PER_EM = 48, PADDING = 4 };

struct sct_font {
    sct_assets *assets;
    stbtt_fontinfo info;
    sct_line_metrics metrics;
    float em; /* in the font's own units */
};

static size_t big_endian(sct_str bytes, size_t offset, size_t size) {
    size_t value = 0;
    for (size_t i = offset; i < offset + size && i < bytes.len; i++)
        value = value << 8 | (uint8_t)bytes.ptr[i];
    return value;
}

/* stb_truetype trusts its input, so a file that was cut short must not reach it. */
static bool has_all_tables(sct_str bytes) {
    size_t end = 12 + 16 * big_endian(bytes, 4, 2);
    for (size_t entry = 12; entry < end; entry += 16)
        if (big_endian(bytes, entry + 8, 4) + big_endian(bytes, entry + 12, 4) > bytes.len) return false;
    return end <= bytes.len;
}

static sct_status load_font(void **out, sct_assets *assets, sct_file *file, sct_str bytes, const void *how,
                            sct_error *err) {
    (void)file, (void)how;
    void **loaded = sct_assets_slot(assets->shared, "font data", bytes);
    *out = *loaded;
    if (*loaded) return SCT_OK;
    sct_font *font = SCT_NEW(assets->arena, sct_font);
    const unsigned char *data = (const unsigned char *)sct_str_copy(assets->arena, bytes).ptr;
    int ascent = 0, descent = 0, gap = 0;
    if (has_all_tables(bytes) && stbtt_GetFontOffsetForIndex(data, 0) == 0 &&
        stbtt_InitFont(&font->info, data, 0))
        stbtt_GetFontVMetrics(&font->info, &ascent, &descent, &gap);
    if (descent > 0) descent = 0; /* some pixel fonts have the wrong sign */
    if (ascent <= descent)
        return sct_fail(err, SCT_ERR_FORMAT, NULL, "not a complete TrueType or OpenType font");
    font->assets = assets;
    font->em = fmaxf(16, roundf(1 / stbtt_ScaleForMappingEmToPixels(&font->info, 1)));
    font->metrics = (sct_line_metrics){ (float)ascent / font->em, (float)(ascent - descent) / font->em };
    *out = *loaded = font;
    return SCT_OK;
}

static void try_font(void **slot, sct_assets *assets, sct_str folder, const char *style) {
    const char *path =
        sct_path_join(assets->arena, folder, sct_str_format(assets->arena, "OpenSans-%s.ttf", style)).ptr;
    sct_str bytes;
    if (sct_file_read(&bytes, assets->arena, path, NULL) == SCT_OK)
        (void)load_font(slot, assets, NULL, bytes, NULL, NULL);
}

sct_font *sct_open_sans(sct_assets *assets, const char *style) {
    static const char *const folders[] = { "/usr/share/fonts/truetype/open-sans",
                                           "/usr/share/fonts/open-sans", "/usr/share/fonts/TTF",
                                           "/usr/share/fonts/truetype", "/usr/local/share/fonts/open-sans" };
    void **slot = sct_assets_slot(assets, "default font", sct_str_of(style));
    if (SCT_ON_WINDOWS && !*slot)
        try_font(slot, assets, sct_os_own_folder(assets->arena), style); /* from the zip */
    for (size_t i = 0; !SCT_ON_WINDOWS && !*slot && i < SCT_COUNT(folders); i++)
        try_font(slot, assets, sct_str_of(folders[i]), style);
    return *slot;
}

sct_font *sct_default_font(sct_assets *assets) {
    return sct_open_sans(assets, "Regular");
}

sct_font *sct_list_font(sct_list *list, uint32_t entity, sct_file *file) {
    return file ? sct_asset_get(list, entity, file, "font", load_font, NULL) : NULL;
}

sct_line_metrics sct_font_metrics(const sct_font *font) {
    return font->metrics;
}

static void free_field(void *field) {
    stbtt_FreeSDF(field, NULL);
}

/* stb_truetype makes no distance field from cubic outlines, so a plain bitmap is used for those. */
static void draw_glyph(sct_glyph *glyph, sct_font *font, int index) {
    sct_arena *arena = font->assets->arena;
    int width = 0, height = 0, x, y;
    float scale = PIXELS_PER_EM / font->em;
    unsigned char *field =
        font->info.glyf ? stbtt_GetGlyphSDF(&font->info, scale, index, PADDING, 128, 128.0f / PADDING, &width,
                                            &height, &x, &y)
                        : stbtt_GetGlyphBitmap(&font->info, scale, scale, index, &width, &height, &x, &y);
    if (!field) return;
    sct_arena_defer(arena, free_field, field);
    sct_texture *texture = SCT_NEW(arena, sct_texture);
    if (sct_texture_allocate(texture, arena, width, height, NULL) != SCT_OK) return;
    for (int i = 0; i < width * height; i++) texture->pixels[4 * i + 3] = field[i];
    glyph->texture = texture;
    glyph->box = (sct_rect){ (float)x / PIXELS_PER_EM, (float)y / PIXELS_PER_EM, (float)width / PIXELS_PER_EM,
                             (float)height / PIXELS_PER_EM };
}

const sct_glyph *sct_font_glyph(sct_font *font, uint32_t character) {
    const uintptr_t key[] = { (uintptr_t)font, character };
    void **slot = sct_assets_slot(font->assets, "glyph", SCT_BYTES_OF(key));
    if (*slot) return *slot;
    sct_glyph *glyph = SCT_NEW(font->assets->arena, sct_glyph);
    int index = stbtt_FindGlyphIndex(&font->info, (int)character), advance;
    if (index == 0 && character != '?') {
        *glyph = *sct_font_glyph(font, '?');
        glyph->is_missing = true;
    } else {
        stbtt_GetGlyphHMetrics(&font->info, index, &advance, NULL);
        glyph->advance = (float)advance / font->em;
        glyph->index = index;
        draw_glyph(glyph, font, index);
    }
    return *slot = glyph;
}

float sct_font_kerning(sct_font *font, uint32_t left, uint32_t right) {
    if (left <= ' ' || right <= ' ') return 0;
    return (float)stbtt_GetGlyphKernAdvance(&font->info, sct_font_glyph(font, left)->index,
                                            sct_font_glyph(font, right)->index) /
           font->em;
}
