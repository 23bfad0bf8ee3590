/* Sprites, circles, text and colliders. */
#include "hazel/draw/draw.h"

/* Hazel's quad, in a plane whose y is down. */
#define UNIT_QUAD ((sct_rect){ -0.5f, -0.5f, 1, 1 })

sct_item sct_hazel_item(const sct_hazel_subject *s, sct_hazel_stage stage) {
    sct_item item = sct_item_of(s->entity, sct_scaled(s->world, SCT_VEC3(1, -1, 1)), SCT_DEPTH);
    item.order = (int64_t)stage << 32 | s->rank;
    return item;
}

bool sct_hazel_names_asset(const sct_node *value) {
    return sct_node_text(value).len && !sct_str_among(value->text, "0 null ~");
}

sct_file *sct_hazel_find_asset(const sct_hazel_subject *s, const sct_node *value) {
    sct_list *list = s->list;
    uint64_t handle;
    bool is_handle = sct_hazel_read_u64(&handle, value->text);
    if (!sct_map_has(s->files, value->text)) {
        sct_ref ref = { .kind = SCT_REF_ASSET };
        *(is_handle ? &ref.asset : &ref.path) =
            is_handle ? sct_hazel_id_key(s->scratch, value->text) : value->text;
        sct_map_add(s->files, sct_str_copy(list->arena, value->text), s->found->count);
        SCT_PUSH(list->arena, *s->found, sct_project_resolve(list->project, list->file, &ref).file);
    }
    sct_file *file = s->found->items[sct_map_get(s->files, value->text)];
    if (file) return file;
    const sct_asset *listed = is_handle ? sct_project_asset(list->project, value->text) : NULL;
    if (is_handle && !listed)
        sct_list_omit(list, s->entity, "the asset %.*s: no registry lists it", SCT_FMT(value->text));
    else
        sct_list_omit(list, s->entity, "%.*s: the file is missing",
                      SCT_FMT(listed ? listed->path : value->text));
    return NULL;
}

static sct_color read_color(const sct_node *component) {
    return sct_read_color(sct_node_get_any(component, "Color color"), SCT_WHITE);
}

/* Hazel's UVs count from the bottom of the image. Tiling is a number, or in some forks a pair. */
static sct_rect read_uvs(const sct_node *sprite) {
    const sct_node *tiling =
        sct_node_get_any(sprite, "TilingFactor tilingFactor Tiling TillingFactor Tiling_factor TextureScale");
    float both = sct_read_float(tiling, 1);
    sct_vec2 times = sct_read_vec2(tiling, SCT_VEC2(both, both));
    sct_vec2 start = SCT_VEC2_AT(sprite, "UVStart", 0, 0), end = SCT_VEC2_AT(sprite, "UVEnd", 1, 1);
    return (sct_rect){ start.x * times.x, 1 - end.y * times.y, (end.x - start.x) * times.x,
                       (end.y - start.y) * times.y };
}

/* Some forks cut a sheet into cells, which they count from its bottom left. */
static sct_rect read_cell(const sct_node *sprite, const sct_texture *sheet) {
    sct_vec2 cell = SCT_VEC2_AT(sprite, "SpriteCoords", 0, 0), size = SCT_VEC2_AT(sprite, "SpriteSize", 0, 0);
    float width = size.x / (float)sheet->width, height = size.y / (float)sheet->height;
    return (sct_rect){ cell.x * width, 1 - (cell.y + 1) * height, width, height };
}

void sct_hazel_draw_sprite(const sct_hazel_subject *s, const sct_node *sprite) {
    sct_item item = sct_hazel_item(s, SCT_HAZEL_SPRITES);
    item.color = read_color(sprite);
    const sct_node *texture =
        sct_node_get_any(sprite, "TextureHandle TexturePath Texture TextureFilepath TextureUUID texture");
    if (texture && texture->kind == SCT_MAP) texture = sct_node_get_any(texture, "m_filepath Path FilePath");
    if (sct_hazel_names_asset(texture)) {
        sct_file *file = sct_hazel_find_asset(s, texture);
        item.texture = file ? sct_list_texture(s->list, s->entity, file, (sct_texture_import){ 0 }) : NULL;
        bool is_cell =
            item.texture && sct_read_bool(sct_node_get_any(sprite, "IsSpriteSheet HasSpriteSheet"), false);
        item.uv = is_cell ? read_cell(sprite, item.texture) : read_uvs(sprite);
        item.flags |= is_cell ? SCT_NEAREST : SCT_REPEAT;
        if (!item.texture) item.shading = SCT_STAND_IN;
    }
    sct_add_rect(s->list, item, UNIT_QUAD);
}

void sct_hazel_draw_circle(const sct_hazel_subject *s, const sct_node *circle) {
    sct_item item = sct_hazel_item(s, SCT_HAZEL_CIRCLES);
    item.shading = SCT_CIRCLE;
    item.color = read_color(circle);
    item.color.a = fmaxf(item.color.a, 1e-6f); /* a clear circle still writes depth and its ID */
    item.thickness = sct_read_float(sct_node_get_any(circle, "Thickness thickness"), 1);
    item.fade = sct_read_float(sct_node_get_any(circle, "Fade fade"), 0.005f);
    sct_add_rect(s->list, item, UNIT_QUAD);
}

/* The public engine takes each byte for a character. */
static sct_str as_bytes(sct_arena *arena, sct_str text) {
    sct_buf ascii = { .arena = arena };
    for (size_t i = 0; i < text.len; i++)
        sct_buf_add_char(&ascii, (char)(text.ptr[i] & 0x80 ? '?' : text.ptr[i]));
    return sct_buf_str(&ascii);
}

void sct_hazel_draw_text(const sct_hazel_subject *s, const sct_node *component) {
    sct_list *list = s->list;
    if (SCT_BOOL_AT(component, "ScreenSpace", false)) {
        sct_list_omit(list, s->entity, "text in screen space");
        return;
    }
    sct_text text = {
        .string = sct_node_text(sct_node_get_any(component, "TextString Text text")),
        .letter_gap = sct_read_float(sct_node_get_any(component, "Kerning kerning KerningOffset"), 0),
        .line_gap = sct_read_float(sct_node_get_any(component, "LineSpacing lineSpacing LineSpace"), 0),
        .box.width = SCT_FLOAT_AT(component, "MaxWidth", 0),
        .on_baseline = true,
    };
    text.wraps = text.box.width > 0;
    if (list->doc->dialect == SCT_HAZEL_PUBLIC) text.string = as_bytes(s->scratch, text.string);
    const sct_node *font = sct_node_get_any(component, "FontHandle FontPath FontFilepath");
    bool is_default = !sct_hazel_names_asset(font) ||
                      (sct_str_is(font->key, "FontHandle") && !sct_project_asset(list->project, font->text));
    if (!is_default) text.font = sct_list_font(list, s->entity, sct_hazel_find_asset(s, font));
    sct_item item = sct_hazel_item(s, SCT_HAZEL_TEXT);
    item.color = read_color(component);
    sct_add_text(list, item, &text);
}

void sct_hazel_draw_collider(const sct_hazel_subject *s, const sct_node *collider) {
    if (!sct_list_shows_colliders(s->list)) return;
    sct_str type = collider->key;
    bool flat = sct_str_has(type, "2D");
    sct_affine turned = sct_unscaled(s->world), at = s->world;
    at.origin = sct_map_point(flat ? &turned : &s->world, SCT_VEC3_AT(collider, "Offset", SCT_ZERO));
    float radius = SCT_FLOAT_AT(collider, "Radius", 0.5f);
    if (sct_str_starts(type, "Box")) {
        const sct_node *half = sct_node_get_any(collider, "HalfSize Size");
        sct_add_wire_box(s->list, s->entity, at,
                         sct_times(sct_read_vec3(half, SCT_VEC3(0.5f, 0.5f, flat ? 0 : 0.5f)), 2));
    } else if (sct_str_starts(type, "Circle") || sct_str_starts(type, "Sphere")) {
        turned.origin = at.origin; /* only the scale along x counts */
        sct_add_wire_capsule(s->list, s->entity, turned, radius * sct_length(s->world.x), 0, flat);
    } else if (sct_str_starts(type, "Capsule")) {
        float stem = SCT_FLOAT_AT(collider, "Height", 2 * SCT_FLOAT_AT(collider, "HalfHeight", 0.5f));
        sct_add_wire_capsule(s->list, s->entity, at, radius, stem + 2 * radius, flat);
    } else {
        sct_list_omit(s->list, s->entity, "the outline of a %.*s", SCT_FMT(type));
    }
}
