/* Texture resources: image files, embedded images, parts of atlases, and gradients. */
#include "godot/draw/draw.h"

enum { MAX_DEPTH = 8, PLACEHOLDER_SIZE = 32, GRADIENT_SIDE = 64, MAX_STOPS = 4 };

static sct_godot_texture placeholder(sct_vec2 size) {
    sct_image image = { .is_missing = true, .part = { 0, 0, size.x, size.y } };
    return (sct_godot_texture){ image, size, .pixel = { 1, 1 } };
}

static sct_godot_texture whole(sct_texture *texture) {
    if (!texture) return placeholder(SCT_VEC2(PLACEHOLDER_SIZE, PLACEHOLDER_SIZE));
    sct_vec2 size = { (float)texture->width, (float)texture->height };
    return (sct_godot_texture){ sct_image_of(texture), size, { 0, 0 }, { 1, 1 } };
}

/* Godot 3 keeps a texture's filter with the file; Godot 4, with the node. */
static sct_godot_texture read_file(sct_godot_scene *s, sct_file *file) {
    sct_doc *import = sct_godot_import_settings(s, file);
    sct_texture_import how = { sct_read_float(sct_godot_setting(import, "svg/scale"), 1), true };
    sct_godot_texture texture = whole(sct_list_texture(s->list, s->base.entity, file, how));
    if (!sct_read_bool(sct_godot_setting(import, "flags/filter"), true)) texture.image.flags |= SCT_NEAREST;
    if (sct_read_int(sct_godot_setting(import, "flags/repeat"), 0)) texture.image.flags |= SCT_REPEAT;
    return texture;
}

static sct_color color_along(const sct_node *gradient, float at) {
    float offsets[MAX_STOPS] = { 0, 1 }, channels[4 * MAX_STOPS] = { 0, 0, 0, 1, 1, 1, 1, 1 }, mixed[4];
    size_t count = sct_read_floats(offsets, MAX_STOPS, sct_node_get(gradient, "offsets")), after = 0;
    sct_read_floats(channels, SCT_COUNT(channels), sct_node_get(gradient, "colors"));
    while (after + 1 < (count ? count : 2) && offsets[after] < at) after++;
    size_t before = after ? after - 1 : 0;
    float width = offsets[after] - offsets[before];
    float part = width > 0 ? sct_clamp((at - offsets[before]) / width, 0, 1) : 1;
    for (size_t i = 0; i < 4; i++)
        mixed[i] =
            255 * sct_clamp(channels[4 * before + i] * (1 - part) + channels[4 * after + i] * part, 0, 1);
    return (sct_color){ mixed[0], mixed[1], mixed[2], mixed[3] };
}

static sct_godot_texture make_gradient(sct_godot_scene *s, sct_resolved resource) {
    const sct_node *fields = resource.fields, *gradient = sct_godot_resource(s, resource, "gradient").fields;
    bool is_2d = sct_str_ends(resource.type, "2D"), radial = SCT_INT_AT(fields, "fill", 0) != 0;
    sct_vec3 from = SCT_VEC3_AT(fields, "fill_from", SCT_ZERO), back = sct_times(from, -1);
    sct_vec3 along = sct_plus(SCT_VEC3_AT(fields, "fill_to", SCT_VEC3(1, 0, 0)), back);
    sct_texture *texture = SCT_NEW(s->arena, sct_texture);
    if (sct_texture_allocate(texture, s->arena, GRADIENT_SIDE, GRADIENT_SIDE, NULL) != SCT_OK)
        return whole(NULL);
    for (size_t i = 0; i < GRADIENT_SIDE * GRADIENT_SIDE; i++) {
        size_t row = i / GRADIENT_SIDE;
        sct_vec3 p = sct_plus(
            sct_times(SCT_VEC3((float)(i % GRADIENT_SIDE), (float)row, 0), 1.0f / (GRADIENT_SIDE - 1)), back);
        sct_color c = color_along(gradient, radial ? sct_length(p) / sct_length(along)
                                                   : sct_dot(p, along) / sct_dot(along, along));
        memcpy(texture->pixels + 4 * i,
               (const uint8_t[]){ (uint8_t)c.r, (uint8_t)c.g, (uint8_t)c.b, (uint8_t)c.a }, 4);
    }
    sct_godot_texture made = whole(texture);
    made.size = SCT_VEC2(SCT_FLOAT_AT(fields, "width", is_2d ? 64 : 256),
                         SCT_FLOAT_AT(fields, "height", is_2d ? 64 : 1));
    made.pixel = SCT_VEC2(made.size.x / GRADIENT_SIDE, made.size.y / GRADIENT_SIDE);
    return made;
}

/* Its bytes are a header, and then each mipmap's length and its PNG or WebP file. */
static sct_texture *read_portable(sct_godot_scene *s, const sct_node *fields) {
    enum { HEADER = 20 };
    sct_str bytes = sct_godot_bytes(s->arena, sct_node_get(fields, "_data")),
            image = sct_str_head(sct_str_from(bytes, HEADER + 4), sct_packed_uint(bytes, HEADER, 4));
    if (sct_str_starts(image, SCT_GODOT_PNG_TAG)) image = sct_str_from(image, strlen(SCT_GODOT_PNG_TAG));
    sct_texture *texture = SCT_NEW(s->arena, sct_texture);
    return sct_texture_decode(texture, s->arena, image, 1, NULL) == SCT_OK ? texture : NULL;
}

static sct_texture *read_pixels(sct_godot_scene *s, const sct_node *image) {
    const sct_node *data = sct_node_get(image, "data");
    sct_str bytes = sct_godot_bytes(s->arena, sct_node_get(data, "data")),
            format = SCT_TEXT_AT(data, "format");
    int width = SCT_INT_AT(data, "width", 0), height = SCT_INT_AT(data, "height", 0);
    size_t size = sct_str_is(format, "RGBA8") ? 4 : 3, count = (size_t)width * (size_t)height;
    sct_texture *texture = SCT_NEW(s->arena, sct_texture);
    if (!sct_str_among(format, "RGBA8 RGB8") || bytes.len / size < count ||
        sct_texture_allocate(texture, s->arena, width, height, NULL) != SCT_OK)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        texture->pixels[4 * i + 3] = 255;
        memcpy(texture->pixels + 4 * i, bytes.ptr + size * i, size);
    }
    return texture;
}

/* The image that a texture holds in the scene's own text, or NULL. */
static sct_texture *read_embedded(sct_godot_scene *s, sct_resolved resource) {
    if (sct_str_is(resource.type, "PortableCompressedTexture2D")) return read_portable(s, resource.fields);
    if (!sct_str_is(resource.type, "ImageTexture")) return NULL;
    return read_pixels(s, sct_godot_resource(s, resource, "image").fields);
}

sct_godot_texture sct_godot_crop(sct_godot_texture texture, sct_rect region) {
    sct_vec2 size = { region.width, region.height }, pixel = texture.pixel;
    if (texture.image.is_missing) return placeholder(size);
    sct_rect part = texture.image.part;
    texture.image.part =
        (sct_rect){ part.x + (region.x - texture.inset.x) / pixel.x,
                    part.y + (region.y - texture.inset.y) / pixel.y, size.x / pixel.x, size.y / pixel.y };
    return (sct_godot_texture){ texture.image, size, { 0, 0 }, pixel };
}

static sct_godot_texture read_texture(sct_godot_scene *s, sct_resolved resource, unsigned depth) {
    const sct_node *fields = resource.fields;
    if (resource.is_missing || depth == MAX_DEPTH) return whole(NULL);
    if (!fields)
        return resource.file ? read_file(s, resource.file) : (sct_godot_texture){ .pixel = { 1, 1 } };
    if (sct_str_starts(resource.type, "GradientTexture")) return make_gradient(s, resource);
    sct_texture *embedded = read_embedded(s, resource);
    if (embedded) return whole(embedded);
    if (!sct_str_among(resource.type, "AtlasTexture CanvasTexture AnimatedTexture")) {
        sct_list_omit(s->list, s->base.entity, "a texture of the kind %.*s", SCT_FMT(resource.type));
        return placeholder(SCT_VEC2_AT(fields, "size", PLACEHOLDER_SIZE, PLACEHOLDER_SIZE));
    }
    sct_godot_texture inner =
        read_texture(s, sct_godot_resource(s, resource, "atlas diffuse_texture frame_0/texture"), depth + 1);
    sct_rect region = sct_godot_rect(sct_node_get(fields, "region")),
             margin = sct_godot_rect(sct_node_get(fields, "margin"));
    if (inner.size.x == 0) return inner;
    if (region.width != 0 && region.height != 0) inner = sct_godot_crop(inner, region);
    inner.size = SCT_VEC2(inner.size.x + margin.width, inner.size.y + margin.height);
    inner.inset = SCT_VEC2(margin.x, margin.y);
    return inner;
}

/* A failure is not cached, so that each entity's omission is counted. */
sct_godot_texture sct_godot_texture_of(sct_godot_scene *s, sct_resolved resource) {
    const void *owner = resource.fields ? (const void *)resource.fields : resource.file;
    void **slot = sct_draw_slot(&s->base, owner, resource.is_missing, SCT_STR("texture"));
    if (*slot) return *(sct_godot_texture *)*slot;
    sct_godot_texture texture = read_texture(s, resource, 0);
    if (texture.image.texture) *slot = memcpy(SCT_NEW(s->arena, sct_godot_texture), &texture, sizeof texture);
    return texture;
}

sct_godot_texture sct_godot_texture_at(sct_godot_scene *s, sct_resolved referrer, const char *keys) {
    return sct_godot_texture_of(s, sct_godot_resource(s, referrer, keys));
}

void sct_godot_add_texture(sct_list *list, sct_item item, sct_rect rect, sct_godot_texture texture) {
    if (texture.size.x == 0 || texture.size.y == 0 || (!texture.image.texture && !texture.image.is_missing))
        return;
    float across = rect.width / texture.size.x, down = rect.height / texture.size.y;
    sct_add_image(list, item,
                  (sct_rect){ rect.x + texture.inset.x * across, rect.y + texture.inset.y * down,
                              texture.image.part.width * texture.pixel.x * across,
                              texture.image.part.height * texture.pixel.y * down },
                  texture.image);
}
