/* Sprites, as their importers slice them, and the other flat renderers. */
#include "unity/draw/draw.h"

#include "base/path.h"

/* Sprites that come with the editor or its packages, as squares with round corners. */
static const struct stock_sprite {
    const char *ids; /* a built-in fileID, or a package's GUID */
    uint32_t side;
    float radius, border, pixels_per_unit;
} stock_sprites[] = {
    { "10905 10907 10911 10917", 32, 8, 10, 200 },
    { "10913", 40, 20, 0, 200 },
    { "311925a002f4447b3a28927169b83ea6", 1, 0, 0, 1 },
    { "a86470a33a6bf42c4b3595704624658b", 256, 128, 0, 256 },
};

sct_image sct_unity_find_texture(sct_unity_scene *s, sct_link link) {
    enum { POINT = 0 };
    if (link.outcome == SCT_NO_TARGET) return (sct_image){ 0 };
    if (!link.file) sct_unity_omit_link(s, link, "texture");
    if (!link.file) return sct_image_of(NULL);
    sct_image image = sct_image_of(
        sct_list_texture(s->list, s->base.entity, link.file, (sct_texture_import){ .bleed = true }));
    if (SCT_INT_AT(sct_node_get(sct_unity_importer(s, link.file), "textureSettings"), "filterMode", 1) ==
        POINT)
        image.flags = SCT_NEAREST;
    return image;
}

/* The stored pivot counts only when the alignment is "custom". */
static sct_vec2 read_pivot(const sct_node *fields) {
    static const sct_vec2 alignments[] = { { 0.5f, 0.5f }, { 0, 1 }, { 0.5f, 1 }, { 1, 1 }, { 0, 0.5f },
                                           { 1, 0.5f },    { 0, 0 }, { 0.5f, 0 }, { 1, 0 } };
    size_t alignment = (size_t)SCT_INT_AT(fields, "alignment", sct_node_get(fields, "m_Pivot") ? 9 : 0);
    if (alignment < SCT_COUNT(alignments)) return alignments[alignment];
    return SCT_VEC2_ANY(fields, "pivot spritePivot m_Pivot", 0.5f, 0.5f);
}

/* Reads an importer, an entry of its sprite sheet, or a Sprite asset. Rectangles start at the bottom left. */
static void read_slice(sct_unity_sprite *sprite, const sct_node *fields) {
    const sct_node *rect = sct_node_get_any(fields, "rect m_Rect"),
                   *border = sct_node_get_any(fields, "border spriteBorder m_Border");
    sprite->pivot = read_pivot(fields);
    sprite->border = (sct_edges){ SCT_FLOAT_AT(border, "x", 0), SCT_FLOAT_AT(border, "w", 0),
                                  SCT_FLOAT_AT(border, "z", 0), SCT_FLOAT_AT(border, "y", 0) };
    if (!rect) return;
    float height = SCT_FLOAT_AT(rect, "height", 0);
    sprite->image.part = (sct_rect){ SCT_FLOAT_AT(rect, "x", 0),
                                     sprite->image.part.height - SCT_FLOAT_AT(rect, "y", 0) - height,
                                     SCT_FLOAT_AT(rect, "width", 0), height };
}

static const sct_node *find_in_sheet(const sct_node *importer, sct_str file_id) {
    const sct_node *sprites = sct_node_get(sct_node_get(importer, "spriteSheet"), "sprites");
    SCT_EACH_CHILD (entry, sprites)
        if (sct_str_eq(SCT_TEXT_AT(entry, "internalID"), file_id)) return entry;
    sct_str name = sct_unity_imported_name(importer, file_id);
    SCT_EACH_CHILD (entry, sprites)
        if (name.len && sct_str_eq(SCT_TEXT_AT(entry, "name"), name)) return entry;
    return NULL;
}

static void read_imported(sct_unity_sprite *sprite, sct_unity_scene *s, sct_link link) {
    enum { SHEET = 2 };
    const sct_node *importer = sct_unity_importer(s, link.file);
    const sct_node *entry =
        SCT_INT_AT(importer, "spriteMode", 1) == SHEET ? find_in_sheet(importer, link.object) : importer;
    if (importer && !entry) {
        sct_unity_omit_link(s, link, "sprite");
        return;
    }
    sprite->image = sct_unity_find_texture(s, link);
    sprite->pixels_per_unit = SCT_FLOAT_AT(importer, "spritePixelsToUnits", 100);
    read_slice(sprite, entry);
}

static void read_asset(sct_unity_sprite *sprite, sct_unity_scene *s, sct_resolved asset) {
    if (!asset.fields) return;
    sprite->image = sct_unity_find_texture(
        s, sct_follow(asset, sct_node_get(sct_node_get(asset.fields, "m_RD"), "texture")));
    sprite->pixels_per_unit = SCT_FLOAT_AT(asset.fields, "m_PixelsToUnits", 100);
    read_slice(sprite, asset.fields);
}

static void read_stock(sct_unity_sprite *sprite, sct_unity_scene *s, sct_link link) {
    for (const struct stock_sprite *stock = stock_sprites; stock < stock_sprites + SCT_COUNT(stock_sprites);
         stock++) {
        if (!sct_str_among(sct_unity_is_built_in(link) ? link.object : link.asset, stock->ids)) continue;
        sprite->image = sct_image_of(sct_rounded_texture(s->list->assets, stock->side, stock->radius));
        sprite->border = (sct_edges){ stock->border, stock->border, stock->border, stock->border };
        sprite->pixels_per_unit = stock->pixels_per_unit;
        return;
    }
    sct_unity_omit_link(s, link, "sprite");
}

/* A failure is not cached, so that each entity's omission is counted. */
const sct_unity_sprite *sct_unity_find_sprite(sct_unity_scene *s, sct_resolved referrer,
                                              const sct_node *value) {
    sct_link link = sct_follow(referrer, value);
    if (link.outcome == SCT_NO_TARGET) return NULL;
    void **slot = sct_draw_slot(&s->base, link.component, sct_unity_id_bits(link.object), link.asset);
    sct_unity_sprite *sprite = *slot;
    if (sprite && !sprite->image.is_missing) return sprite;
    sprite = *slot = SCT_NEW(s->arena, sct_unity_sprite);
    *sprite = (sct_unity_sprite){ .image.is_missing = true, .pivot = { 0.5f, 0.5f }, .pixels_per_unit = 100 };
    if (link.component || (link.file && sct_path_has_extension(link.file->name, "asset")))
        read_asset(sprite, s, sct_unity_follow(s, referrer, value));
    else if (link.file)
        read_imported(sprite, s, link);
    else
        read_stock(sprite, s, link);
    return sprite;
}

sct_item sct_unity_flat_item(sct_unity_scene *s, sct_resolved renderer, sct_affine world) {
    sct_item item = sct_item_of(s->base.entity, sct_scaled(world, SCT_VEC3(1, -1, 1)), SCT_TEST_DEPTH);
    item.color = SCT_COLOR_AT(renderer.fields, "m_Color");
    item.order = sct_unity_order(s, renderer.fields);
    item.distance = sct_unity_distance(s, world.origin);
    return item;
}

static sct_rect around_pivot(const sct_unity_sprite *sprite, sct_vec2 size) {
    return (sct_rect){ -sprite->pivot.x * size.x, (sprite->pivot.y - 1) * size.y, size.x, size.y };
}

static sct_vec2 own_size(const sct_unity_sprite *sprite, sct_vec2 fallback) {
    sct_rect part = sprite->image.part;
    float unit = sprite->pixels_per_unit;
    return part.width > 0 ? SCT_VEC2(part.width / unit, part.height / unit) : fallback;
}

void sct_unity_add_sprite(sct_list *list, sct_item item, const sct_unity_sprite *sprite,
                          sct_vec2 fallback_size) {
    sct_add_image(list, item, around_pivot(sprite, own_size(sprite, fallback_size)), sprite->image);
}

void sct_unity_draw_sprite(sct_unity_scene *s, const sct_unity_node *n, sct_resolved renderer) {
    enum { SIMPLE, SLICED, TILED, CENTRE = 0 };
    const sct_node *fields = renderer.fields;
    const sct_unity_sprite *sprite = sct_unity_find_sprite(s, renderer, sct_node_get(fields, "m_Sprite"));
    if (!sprite) return;
    sct_vec3 flip = { SCT_BOOL_AT(fields, "m_FlipX", false) ? -1 : 1,
                      SCT_BOOL_AT(fields, "m_FlipY", false) ? -1 : 1, 1 };
    sct_item item = sct_unity_flat_item(s, renderer, sct_scaled(n->world, flip));
    int mode = SCT_INT_AT(fields, "m_DrawMode", SIMPLE);
    sct_vec2 size = SCT_VEC2_AT(fields, "m_Size", 1, 1);
    sct_rect rect = around_pivot(sprite, mode == SIMPLE ? own_size(sprite, size) : size);
    if (SCT_INT_AT(fields, "m_SpriteSortPoint", CENTRE) == CENTRE) {
        sct_vec3 middle = { rect.x + rect.width / 2, rect.y + rect.height / 2, 0 };
        item.distance = sct_unity_distance(s, sct_map_point(&item.transform, middle));
    }
    if (mode == SIMPLE)
        sct_add_image(s->list, item, rect, sprite->image);
    else
        sct_add_patch(s->list, item, rect, sprite->image,
                      (sct_patch){ sprite->border, 1 / sprite->pixels_per_unit, mode == TILED, mode == TILED,
                                   false, true });
}

/* A band of one width and colour, flat in the plane of x and y. */
void sct_unity_draw_line(sct_unity_scene *s, const sct_unity_node *n, sct_resolved renderer) {
    const sct_node *fields = renderer.fields, *style = sct_node_get(fields, "m_Parameters"),
                   *positions = sct_node_get(fields, "m_Positions");
    sct_points points = { 0 };
    SCT_EACH_CHILD (position, positions)
        SCT_PUSH(s->arena, points, SCT_VEC2(SCT_FLOAT_AT(position, "x", 0), -SCT_FLOAT_AT(position, "y", 0)));
    sct_affine space = SCT_BOOL_AT(fields, "m_UseWorldSpace", true) ? SCT_IDENTITY : n->world;
    sct_item item = sct_unity_flat_item(
        s, renderer, sct_moved(space, SCT_VEC3(0, 0, SCT_FLOAT_AT(sct_node_first(positions), "z", 0))));
    float width = SCT_FLOAT_AT(style, "widthMultiplier", 1) *
                  sct_read_float(sct_node_find(style, SCT_STR("widthCurve.m_Curve.0.value")), 1);
    item.color = SCT_COLOR_AT(sct_node_get(style, "colorGradient"), "key0");
    item.mesh = sct_mesh_stroke(s->arena, points, width, SCT_BOOL_AT(fields, "m_Loop", false));
    sct_list_add(s->list, &item);
}

void sct_unity_draw_text_mesh(sct_unity_scene *s, const sct_unity_node *n, sct_resolved component) {
    const sct_node *fields = component.fields;
    sct_resolved renderer = sct_unity_component(s, n, "MeshRenderer");
    if (!SCT_BOOL_AT(renderer.fields, "m_Enabled", true)) return;
    sct_item item = sct_unity_flat_item(s, renderer, n->world);
    item.color = sct_unity_read_color(sct_node_get(fields, "m_Color"));
    float points = SCT_FLOAT_AT(fields, "m_FontSize", 0);
    sct_text text = { .string = sct_strip_markup(s->arena, SCT_TEXT_AT(fields, "m_Text"), "<>"),
                      .font = sct_list_font(s->list, item.entity,
                                            sct_follow(component, sct_node_get(fields, "m_Font")).file),
                      .size = (points > 0 ? points : 13) * SCT_FLOAT_AT(fields, "m_CharacterSize", 1) / 10,
                      .align = sct_unity_anchor(SCT_INT_AT(fields, "m_Anchor", 0)) };
    sct_add_text(s->list, item, &text);
}
