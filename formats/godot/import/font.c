/* A FontFile holds the font's file as it is. Glyphs that the editor would draw ahead are left for the game to
 * draw when it first needs them. */
#include "base/number.h"
#include "godot/import/import.h"

#include <freetype/freetype.h>

enum {
    HINTING_NONE = 0,
    HINTING_LIGHT = 1,
    HINTING_LIGHT_UNLESS_PIXELS = 3,
    HINTING_NORMAL_UNLESS_PIXELS = 4
};
enum { SUBPIXELS_NONE = 0, SUBPIXELS_AUTO = 1, SUBPIXELS_AUTO_UNLESS_PIXELS = 4 };

static const sct_node *items_of(const sct_node *value) {
    return value && value->kind == SCT_CALL ? sct_node_at(value, sct_node_count(value) - 1) : value;
}

/* A fallback may also be a whole object, such as a SystemFont. */
const char *sct_godot_unsupported_by_fonts(const sct_node *settings) {
    SCT_EACH_CHILD (font, items_of(sct_node_get(settings, "fallbacks")))
        if (font->kind == SCT_CALL && !(sct_str_is(font->text, "Resource") && font->first))
            return "fallbacks";
    return NULL;
}

static uint64_t big_endian_at(sct_str file, size_t offset, size_t size) {
    uint64_t value = 0;
    for (size_t i = offset; i < offset + size && i < file.len; i++)
        value = value << 8 | (unsigned char)file.ptr[i];
    return value;
}

/* FreeType passes over a table that is not all there, and the font then has no glyphs to show. */
static bool is_cut_short(sct_str file) {
    enum { COUNT = 4, FIRST_TABLE = 12, TABLE_BYTES = 16, PLACE = 8, SIZE = 12, PADDING = 3 };
    if (big_endian_at(file, 0, 4) != 0x10000 && !sct_str_starts(file, "OTTO")) return false;
    for (size_t i = 0; i < big_endian_at(file, COUNT, 2); i++) {
        size_t table = FIRST_TABLE + i * TABLE_BYTES;
        if (big_endian_at(file, table + PLACE, 4) + big_endian_at(file, table + SIZE, 4) > file.len + PADDING)
            return true;
    }
    return false;
}

static void close_freetype(void *library) {
    FT_Done_FreeType(library);
}

static sct_status open_face(FT_Face *out, sct_arena *arena, sct_str file, sct_error *err) {
    FT_Library library;
    if (FT_Init_FreeType(&library) != 0) sct_arena_exhausted(arena);
    sct_arena_defer(arena, close_freetype, library);
    FT_Error error = FT_New_Memory_Face(library, (const FT_Byte *)file.ptr, (FT_Long)file.len, 0, out);
    if (error == FT_Err_Out_Of_Memory) sct_arena_exhausted(arena);
    if (is_cut_short(file)) return sct_godot_damaged(err, "the font is cut short");
    if (error == FT_Err_Unknown_File_Format) return sct_godot_damaged(err, "it is damaged, or is no font");
    return error ? sct_godot_damaged(err, "the font is damaged (FreeType's error %d)", error) : SCT_OK;
}

static bool has_only_right_angles(const FT_Outline *outline) {
    for (int contour = 0, first = 0; contour < outline->n_contours; first = outline->contours[contour++] + 1)
        for (int i = first, last = outline->contours[contour]; i <= last; i++) {
            FT_Vector from = outline->points[i], to = outline->points[i < last ? i + 1 : first];
            if (FT_CURVE_TAG(outline->tags[i]) != FT_CURVE_TAG_ON || (from.x != to.x && from.y != to.y))
                return false;
        }
    return true;
}

static bool is_pixel_font(FT_Face face, const sct_node *settings) {
    FT_Int32 flags = FT_LOAD_NO_BITMAP;
    if (sct_godot_int_setting(settings, "force_autohinter", false)) flags |= FT_LOAD_FORCE_AUTOHINT;
    int32_t size = sct_godot_int_setting(settings, "multichannel_signed_distance_field", false)
                       ? sct_godot_int_setting(settings, "msdf_size", 48)
                       : 16;
    (void)FT_Set_Pixel_Sizes(face, 0, (FT_UInt)size);
    FT_UInt glyph;
    FT_ULong character = FT_Get_First_Char(face, &glyph);
    if (glyph == 0) return false;
    for (; glyph; character = FT_Get_Next_Char(face, character, &glyph))
        if (FT_Load_Glyph(face, glyph, flags) == 0 && !has_only_right_angles(&face->glyph->outline))
            return false;
    return true;
}

/* The defaults that look at the glyphs came with 4.4 and 4.7. */
static void add_sharpness(sct_godot_resource_writer *r, FT_Face face, const sct_node *settings) {
    int32_t subpixels = sct_godot_int_setting(
                settings, "subpixel_positioning",
                sct_godot_is_at_least(settings, 4) ? SUBPIXELS_AUTO_UNLESS_PIXELS : SUBPIXELS_AUTO),
            hinting = sct_godot_int_setting(settings, "hinting",
                                            sct_godot_is_at_least(settings, 7) ? HINTING_LIGHT_UNLESS_PIXELS
                                                                               : HINTING_LIGHT);
    bool hinting_depends = hinting == HINTING_LIGHT_UNLESS_PIXELS || hinting == HINTING_NORMAL_UNLESS_PIXELS,
         subpixels_depend = subpixels == SUBPIXELS_AUTO_UNLESS_PIXELS,
         is_pixels = (hinting_depends || subpixels_depend) && is_pixel_font(face, settings);
    if (subpixels_depend) subpixels = is_pixels ? SUBPIXELS_NONE : SUBPIXELS_AUTO;
    if (hinting_depends)
        hinting = is_pixels ? HINTING_NONE : hinting - HINTING_LIGHT_UNLESS_PIXELS + HINTING_LIGHT;
    sct_godot_put_int(sct_godot_property(r, "subpixel_positioning"), subpixels);
    sct_godot_put_int(sct_godot_property(r, "hinting"), hinting);
}

static void add_rendering(sct_godot_resource_writer *r, const sct_node *settings) {
    static const struct {
        const char *name;
        bool is_flag;
        int32_t fallback;
    } properties[] = {
        { "antialiasing", false, 1 },
        { "generate_mipmaps", true, false },
        { "disable_embedded_bitmaps", true, true },
        { "keep_rounding_remainders", true, true },
        { "multichannel_signed_distance_field", true, false },
        { "msdf_pixel_range", false, 8 },
        { "msdf_size", false, 48 },
        { "allow_system_fallback", true, true },
        { "force_autohinter", true, false },
        { "modulate_color_glyphs", true, false },
    };
    for (size_t i = 0; i < SCT_COUNT(properties); i++) {
        int32_t value = sct_godot_int_setting(settings, properties[i].name, properties[i].fallback);
        sct_buf *out = sct_godot_property(r, properties[i].name);
        if (properties[i].is_flag)
            sct_godot_put_bool(out, value);
        else
            sct_godot_put_int(out, value);
    }
    sct_godot_put_real(sct_godot_property(r, "oversampling"),
                       sct_godot_real_setting(settings, "oversampling", 0));
}

static void add_overrides(sct_godot_resource_writer *r, const sct_node *map, const char *kind) {
    SCT_EACH_CHILD (entry, map) {
        sct_str name =
            sct_str_format(r->objects.arena, "%s_support_override/%.*s", kind, SCT_FMT(entry->key));
        sct_godot_put_bool(sct_godot_property(r, name.ptr), sct_str_is(entry->text, "true"));
    }
}

/* A feature is named by its tag as a number, or by text. */
static void add_features(sct_godot_resource_writer *r, const sct_node *features) {
    sct_buf *out = sct_godot_property(r, "opentype_feature_overrides");
    sct_godot_put_collection(out, SCT_GODOT_DICTIONARY, sct_node_count(features));
    SCT_EACH_CHILD (feature, features) {
        int64_t tag, value = sct_str_is(feature->text, "true");
        if (sct_parse_i64(&tag, feature->key))
            sct_godot_put_int(out, tag);
        else
            sct_godot_put_string(out, feature->key);
        (void)sct_parse_i64(&value, feature->text);
        sct_godot_put_int(out, value);
    }
}

/* Each is `Resource(path)` or `Resource(uid, path)`; an empty slot is `null`. */
static void add_fallbacks(sct_godot_resource_writer *r, const sct_node *fonts) {
    size_t count = 0;
    SCT_EACH_CHILD (font, fonts) count += font->kind == SCT_CALL;
    sct_godot_put_collection(sct_godot_property(r, "fallbacks"), SCT_GODOT_ARRAY, count);
    SCT_EACH_CHILD (font, fonts) {
        if (font->kind != SCT_CALL) continue;
        uint64_t uid = sct_godot_uid_number(sct_node_text(font->first));
        sct_godot_put_external(
            &r->objects, sct_godot_add_external(r, SCT_STR("Font"), sct_node_text(items_of(font)), uid));
    }
}

sct_status sct_godot_import_font(sct_import *import, sct_error *err) {
    const sct_node *settings = import->settings;
    FT_Face face;
    SCT_TRY(open_face(&face, import->arena, import->source, err));
    sct_godot_resource_writer r = sct_godot_resource_new(import->arena);
    sct_godot_begin_object(&r, "FontFile");
    add_fallbacks(&r, items_of(sct_node_get(settings, "fallbacks")));
    sct_godot_put_bytes(sct_godot_property(&r, "data"), import->source);
    add_rendering(&r, settings);
    add_sharpness(&r, face, settings);
    add_features(&r, sct_node_get(settings, "opentype_features"));
    add_overrides(&r, sct_node_get(settings, "language_support"), "language");
    add_overrides(&r, sct_node_get(settings, "script_support"), "script");
    sct_str file = sct_godot_int_setting(settings, "compress", true) ? sct_godot_resource_compress(&r)
                                                                     : sct_godot_resource_finish(&r);
    SCT_PUSH(import->arena, import->products, (sct_product){ SCT_STR(".fontdata"), file });
    return SCT_OK;
}
