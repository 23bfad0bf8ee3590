/* With no base address, librsvg loads nothing that an image refers to. */
#include "base/cairo_pixels.h"
#include "render/assets/codec.h"

#include <librsvg/rsvg.h>

static bool paint(sct_texture *texture, RsvgHandle *image) {
    int width = (int)texture->width, height = (int)texture->height;
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(texture->pixels, CAIRO_FORMAT_ARGB32, width, height, 4 * width);
    cairo_t *cairo = cairo_create(surface);
    bool painted = rsvg_handle_render_document(image, cairo, &(RsvgRectangle){ 0, 0, width, height }, NULL);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    sct_cairo_to_rgba(texture->pixels, (size_t)texture->width * texture->height);
    return painted;
}

static sct_status decode(sct_texture *out, sct_arena *arena, sct_str bytes, float scale, sct_error *err) {
    RsvgHandle *image = rsvg_handle_new_from_data((const guint8 *)bytes.ptr, bytes.len, NULL);
    if (!image) return sct_fail(err, SCT_ERR_SYNTAX, NULL, "the image is damaged");
    sct_arena_defer(arena, g_object_unref, image);
    rsvg_handle_set_dpi(image, 96);
    RsvgRectangle box = { 0 };
    if (!rsvg_handle_get_intrinsic_size_in_pixels(image, &box.width, &box.height))
        rsvg_handle_get_intrinsic_dimensions(image, NULL, NULL, NULL, NULL, NULL, &box);
    SCT_TRY(sct_texture_allocate(out, arena, round(box.width * scale), round(box.height * scale), err));
    return paint(out, image) ? SCT_OK : sct_fail(err, SCT_ERR_SYNTAX, NULL, "the image cannot be drawn");
}

static const sct_image_codec codec = { decode };
SCT_MODULE(codec)
