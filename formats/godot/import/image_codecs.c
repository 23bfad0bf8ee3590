/* Image files. The engine chooses a decoder by the extension alone, and keeps the file's own channels. */
#include "base/cairo_pixels.h"
#include "godot/import/import.h"

#include <librsvg/rsvg.h>
#include <math.h>
#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>
#include <webp/encode.h>

enum { MAX_PIXELS = 16384 * 16384, MAX_SVG_SIDE = 16384 };

static sct_status allocate(sct_godot_image *out, sct_arena *arena, uint32_t width, uint32_t height,
                           uint32_t channels, sct_error *err) {
    if (width == 0 || height == 0 || (uint64_t)width * height > MAX_PIXELS)
        return sct_fail(err, SCT_ERR_LIMIT, NULL, "the image is %u by %u, and Godot takes 1 to %d pixels",
                        (unsigned)width, (unsigned)height, MAX_PIXELS);
    *out = sct_godot_image_new(arena, width, height, channels);
    return SCT_OK;
}

static void free_png(void *png) {
    png_image_free(png);
}

static sct_status decode_png(sct_godot_image *out, sct_arena *arena, sct_str file, sct_error *err) {
    png_image *png = SCT_NEW(arena, png_image);
    png->version = PNG_IMAGE_VERSION;
    sct_arena_defer(arena, free_png, png);
    if (png_image_begin_read_from_memory(png, file.ptr, file.len)) {
        png->format &= PNG_FORMAT_RGBA;
        png->flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
        SCT_TRY(allocate(out, arena, png->width, png->height, PNG_IMAGE_PIXEL_CHANNELS(png->format), err));
        if (png_image_finish_read(png, NULL, out->pixels, 0, NULL)) return SCT_OK;
    }
    return sct_godot_damaged(err, "the PNG image is damaged (%s)", png->message);
}

static void free_jpeg(void *jpeg) {
    tjDestroy(jpeg);
}

static sct_status decode_jpeg(sct_godot_image *out, sct_arena *arena, sct_str file, sct_error *err) {
    const unsigned char *bytes = (const unsigned char *)file.ptr;
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg) sct_arena_exhausted(arena);
    sct_arena_defer(arena, free_jpeg, jpeg);
    int width = 0, height = 0, sampling, space = TJCS_RGB;
    if (tjDecompressHeader3(jpeg, bytes, file.len, &width, &height, &sampling, &space) == 0) {
        bool is_grey = space == TJCS_GRAY;
        SCT_TRY(allocate(out, arena, (uint32_t)width, (uint32_t)height, is_grey ? 1 : 3, err));
        if (tjDecompress2(jpeg, bytes, file.len, out->pixels, width, 0, height,
                          is_grey ? TJPF_GRAY : TJPF_RGB,
                          TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS) == 0)
            return SCT_OK;
    }
    if (space == TJCS_CMYK || space == TJCS_YCCK)
        return sct_fail(err, SCT_ERR_FORMAT, NULL, "the JPEG image is in CMYK, which Godot cannot read");
    return sct_godot_damaged(err, "the JPEG image is damaged (%s)", tjGetErrorStr2(jpeg));
}

static sct_status decode_webp(sct_godot_image *out, sct_arena *arena, sct_str file, sct_error *err) {
    const uint8_t *bytes = (const uint8_t *)file.ptr;
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(bytes, file.len, &features) == VP8_STATUS_OK) {
        if (features.has_animation)
            return sct_fail(err, SCT_ERR_FORMAT, NULL, "the WebP image is animated, which Godot cannot read");
        SCT_TRY(allocate(out, arena, (uint32_t)features.width, (uint32_t)features.height,
                         features.has_alpha ? 4 : 3, err));
        size_t stride = (size_t)out->width * out->channels;
        if ((features.has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(bytes, file.len, out->pixels,
                                                                          stride * out->height, (int)stride))
            return SCT_OK;
    }
    return sct_godot_damaged(err, "the WebP image is damaged");
}

/* A length that is absent counts as 100%, and a percentage is of the view box. */
static double svg_length(RsvgLength length, double box) {
    static const double pixels_per_unit[] = {
        [RSVG_UNIT_PX] = 1,        [RSVG_UNIT_EM] = 1,         [RSVG_UNIT_EX] = 1,
        [RSVG_UNIT_IN] = 96,       [RSVG_UNIT_CM] = 96 / 2.54, [RSVG_UNIT_MM] = 96 / 25.4,
        [RSVG_UNIT_PT] = 96. / 72, [RSVG_UNIT_PC] = 16
    };
    bool is_absolute = length.unit != RSVG_UNIT_PERCENT && length.unit < SCT_COUNT(pixels_per_unit);
    return length.length * (is_absolute ? pixels_per_unit[length.unit] : box);
}

/* Without a size or a view box, the picture is as large as what is drawn. */
static RsvgRectangle svg_area(RsvgHandle *svg) {
    RsvgLength width, height;
    RsvgRectangle box = { 0 };
    gboolean has_box;
    rsvg_handle_get_intrinsic_dimensions(svg, NULL, &width, NULL, &height, &has_box, &box);
    if (!has_box && (width.unit == RSVG_UNIT_PERCENT || height.unit == RSVG_UNIT_PERCENT))
        (void)rsvg_handle_get_geometry_for_layer(svg, NULL, &(RsvgRectangle){ 0, 0, 1, 1 }, &box, NULL, NULL);
    return (RsvgRectangle){ has_box || width.unit != RSVG_UNIT_PERCENT ? 0 : box.x,
                            has_box || height.unit != RSVG_UNIT_PERCENT ? 0 : box.y,
                            svg_length(width, box.width), svg_length(height, box.height) };
}

static uint32_t svg_side(double length, float scale) {
    return (uint32_t)fminf(fmaxf(roundf((float)length * scale), 1), MAX_SVG_SIDE);
}

/* The engine stretches the picture to the image, whose sides are rounded. It draws a curve as lines that are
 * within a sixth of a pixel of it. */
static bool paint_svg(sct_godot_image *image, RsvgHandle *svg, RsvgRectangle area, GError **error) {
    int width = (int)image->width, height = (int)image->height;
    memset(image->pixels, 0, 4 * sct_godot_pixel_count(image));
    if (!(area.width > 0 && area.height > 0)) return true;
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(image->pixels, CAIRO_FORMAT_ARGB32, width, height, 4 * width);
    cairo_t *cairo = cairo_create(surface);
    cairo_set_tolerance(cairo, 1. / 6);
    cairo_scale(cairo, width / area.width, height / area.height);
    cairo_translate(cairo, -area.x, -area.y);
    bool painted =
        rsvg_handle_render_document(svg, cairo, &(RsvgRectangle){ 0, 0, area.width, area.height }, error);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    sct_cairo_to_rgba(image->pixels, sct_godot_pixel_count(image));
    return painted;
}

static sct_status fail_svg(GError *error, sct_error *err) {
    sct_str why = sct_str_trim(sct_str_of(error ? error->message : "it cannot be drawn"));
    sct_error_set(err, NULL, "the SVG image is damaged (%.*s)", SCT_FMT(why));
    g_clear_error(&error);
    return SCT_ERR_SYNTAX;
}

/* With no base address, librsvg loads nothing that the file refers to. What the engine does not draw is
 * turned off, and so this machine's fonts make no difference either. */
static sct_status decode_svg(sct_godot_image *out, sct_arena *arena, sct_str file, float scale,
                             sct_error *err) {
    static const guint8 style[] = "text { display: none !important } * { filter: none !important; "
                                  "marker: none !important; mix-blend-mode: normal !important }";
    GError *error = NULL;
    RsvgHandle *svg = rsvg_handle_new_from_data((const guint8 *)file.ptr, file.len, &error);
    if (!svg) return fail_svg(error, err);
    sct_arena_defer(arena, g_object_unref, svg);
    rsvg_handle_set_dpi(svg, 96);
    if (!rsvg_handle_set_stylesheet(svg, style, sizeof style - 1, &error)) return fail_svg(error, err);
    RsvgRectangle area = svg_area(svg);
    SCT_TRY(allocate(out, arena, svg_side(area.width, scale), svg_side(area.height, scale), 4, err));
    return paint_svg(out, svg, area, &error) ? SCT_OK : fail_svg(error, err);
}

sct_status sct_godot_image_decode(sct_godot_image *out, const sct_import *import, sct_error *err) {
    if (import->source.len == 0) return sct_godot_damaged(err, "the image is an empty file");
    if (sct_str_is(import->extension, "png")) return decode_png(out, import->arena, import->source, err);
    if (sct_str_is(import->extension, "webp")) return decode_webp(out, import->arena, import->source, err);
    if (!sct_str_is(import->extension, "svg")) return decode_jpeg(out, import->arena, import->source, err);
    double scale = fmin(sct_godot_real_setting(import->settings, "svg/scale", 1), MAX_PIXELS);
    return decode_svg(out, import->arena, import->source, (float)fmax(scale, 0), err);
}

static void copy_as_argb(uint32_t *into, const sct_godot_image *image) {
    size_t green = image->channels > 2, blue = 2 * green, alpha = image->channels - 1;
    uint32_t opaque = image->channels % 2 ? 0xff : 0;
    const uint8_t *pixel = image->pixels;
    for (size_t i = 0, count = sct_godot_pixel_count(image); i < count; i++, pixel += image->channels)
        into[i] = (pixel[alpha] | opaque) << 24 | (uint32_t)pixel[0] << 16 | (uint32_t)pixel[green] << 8 |
                  pixel[blue];
}

static void clear_writer(void *writer) {
    WebPMemoryWriterClear(writer);
}

sct_status sct_godot_encode_webp(sct_buf *out, const sct_godot_image *image, sct_godot_webp_opts opts,
                                 sct_error *err) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
        return sct_fail(err, SCT_ERR_UNAVAILABLE, NULL, "libwebp is not the version that was built with");
    config.lossless = config.exact = opts.is_lossless;
    config.method = opts.method;
    config.quality = opts.quality;
    config.use_sharp_yuv = 1;

    sct_arena *scratch = sct_arena_child(out->arena);
    WebPMemoryWriter *writer = SCT_NEW(scratch, WebPMemoryWriter);
    WebPMemoryWriterInit(writer);
    sct_arena_defer(scratch, clear_writer, writer);
    picture.use_argb = 1;
    picture.width = picture.argb_stride = (int)image->width;
    picture.height = (int)image->height;
    picture.argb = sct_alloc(scratch, 4 * sct_godot_pixel_count(image));
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = writer;
    copy_as_argb(picture.argb, image);
    bool encoded = WebPEncode(&config, &picture);
    WebPEncodingError why = picture.error_code;
    WebPPictureFree(&picture);
    if (why == VP8_ENC_ERROR_OUT_OF_MEMORY || why == VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY)
        sct_arena_exhausted(scratch);
    if (encoded) sct_buf_add(out, (sct_str){ (const char *)writer->mem, writer->size });
    sct_arena_free(scratch);
    return encoded ? SCT_OK : sct_fail(err, SCT_ERR_LIMIT, NULL, "libwebp cannot encode it (error %d)", why);
}

sct_status sct_godot_encode_png(sct_buf *out, const sct_godot_image *image, sct_error *err) {
    static const png_uint_32 formats[] = { PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA };
    png_image png = { .version = PNG_IMAGE_VERSION,
                      .width = image->width,
                      .height = image->height,
                      .format = formats[image->channels - 1] };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    if (!png_image_write_to_memory(&png, sct_buf_reserve(out, size), &size, 0, image->pixels, 0, NULL))
        return sct_fail(err, SCT_ERR_LIMIT, NULL, "libpng cannot encode it (%s)", png.message);
    out->len += size;
    return SCT_OK;
}
