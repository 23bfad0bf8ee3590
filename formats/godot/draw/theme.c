/* Themes: a control's overrides, then the themes of its ancestors, then the project's, and last the engine's
 * own. */
#include "godot/draw/controls.h"

typedef struct theme_value {
    sct_resolved referrer;
    const sct_node *value; /* NULL if no theme has it */
} theme_value;

static const sct_node *find_item(const sct_node *fields, sct_str prefix, const char *kind,
                                 const char *names) {
    for (sct_str rest = sct_str_of(names); fields && rest.len;) {
        sct_str name = sct_str_cut(&rest, ' ');
        const sct_node *value = sct_godot_field(fields, "%.*s%s/%.*s", SCT_FMT(prefix), kind, SCT_FMT(name));
        if (value && !sct_str_is(sct_node_text(value), "null")) return value;
    }
    return NULL;
}

/* The class whose items a class falls back on. */
static sct_str base_class(sct_str type) {
    static const char *const bases[][2] = {
        { "CheckBox CheckButton OptionButton MenuButton ColorPickerButton", "Button" },
        { "HBoxContainer VBoxContainer", "BoxContainer" },
        { "HSlider VSlider", "Slider" },
        { "HSeparator VSeparator", "Separator" },
        { "SpinBox", "LineEdit" },
        { "CodeEdit", "TextEdit" },
    };
    for (size_t i = 0; i < SCT_COUNT(bases); i++)
        if (sct_str_among(type, bases[i][0])) return sct_str_of(bases[i][1]);
    return SCT_STR("");
}

static const sct_node *find_in_theme(sct_godot_scene *s, const sct_node *theme, const sct_godot_node *n,
                                     const char *kind, const char *names) {
    if (!theme) return NULL;
    sct_str variation = SCT_TEXT_AT(n->object.fields, "theme_type_variation");
    const sct_str types[] = { variation,
                              sct_node_text(sct_godot_field(theme, "%.*s/base_type", SCT_FMT(variation))),
                              n->object.type, base_class(n->object.type) };
    const sct_node *value = NULL;
    for (size_t i = 0; !value && i < SCT_COUNT(types); i++)
        if (types[i].len)
            value = find_item(theme, sct_str_format(s->arena, "%.*s/", SCT_FMT(types[i])), kind, names);
    if (!value && strcmp(kind, "fonts") == 0) value = sct_node_get(theme, "default_font");
    if (!value && strcmp(kind, "font_sizes") == 0) value = sct_node_get(theme, "default_font_size");
    return value;
}

/* An item of a kind such as `colors`, by any of the words of `names`. */
static theme_value theme_item(sct_godot_scene *s, const sct_godot_node *n, const char *kind,
                              const char *names) {
    sct_str prefix = sct_str_of(s->is_3 ? "custom_" : "theme_override_");
    theme_value found = { n->object, find_item(n->object.fields, prefix, kind, names) };
    for (const sct_godot_node *at = n; !found.value; at = at->parent) {
        bool inherits = at && at->kind == SCT_GODOT_CONTROL;
        found.referrer = inherits ? sct_godot_resource(s, at->object, "theme")
                                  : sct_godot_project_resource(s, "theme/custom");
        found.value = find_in_theme(s, found.referrer.fields, n, kind, names);
        if (!inherits) break;
    }
    return found;
}

float sct_godot_constant(sct_godot_scene *s, const sct_godot_node *n, const char *names, float fallback) {
    return sct_read_float(theme_item(s, n, "constants", names).value, fallback);
}

sct_color sct_godot_color(sct_godot_scene *s, const sct_godot_node *n, const char *names,
                          sct_color fallback) {
    return sct_read_color(theme_item(s, n, "colors", names).value, fallback);
}

static sct_resolved theme_resource(sct_godot_scene *s, const sct_godot_node *n, const char *kind,
                                   const char *names) {
    theme_value found = theme_item(s, n, kind, names);
    return sct_godot_follow(s, found.referrer, found.value);
}

sct_godot_texture sct_godot_icon(sct_godot_scene *s, const sct_godot_node *n, const char *names) {
    return sct_godot_texture_of(s, theme_resource(s, n, "icons", names));
}

/* Style boxes */

#define DARK(alpha)                                                                                          \
    { 0.1f, 0.1f, 0.1f, alpha }
#define BLACK                                                                                                \
    { 0, 0, 0, 0.6f }
#define LIGHT                                                                                                \
    { 1, 1, 1, 0.4f }
#define SLATE                                                                                                \
    { 0.24f, 0.23f, 0.27f, 1 }
#define COAL                                                                                                 \
    { 0.145f, 0.145f, 0.165f, 1 }
#define FIELDS "LineEdit TextEdit CodeEdit SpinBox ItemList Tree"
#define PLAIN_BUTTONS "Button ColorPickerButton"

/* The engine's own theme, in Godot 4 and then in Godot 3, whose pictures are stood in for by their main
 * colours. */
static const struct {
    const char *types, *names;
    struct {
        sct_edges margins;
        sct_color color;
    } in[2];
} stock_styles[] = {
    { PLAIN_BUTTONS, "normal", { { { 4, 4, 4, 4 }, DARK(0.6f) }, { { 6, 3, 6, 3 }, SLATE } } },
    { PLAIN_BUTTONS, "pressed", { { { 4, 4, 4, 4 }, BLACK }, { { 6, 3, 6, 3 }, COAL } } },
    { PLAIN_BUTTONS, "disabled", { { { 4, 4, 4, 4 }, DARK(0.3f) }, { { 6, 3, 6, 3 }, SLATE } } },
    { "OptionButton",
      "normal pressed disabled",
      { { { 8, 4, 8, 4 }, DARK(0.6f) }, { { 6, 3, 9, 3 }, SLATE } } },
    { "CheckBox MenuButton",
      "normal pressed disabled",
      { { .margins = { 4, 4, 4, 4 } }, { .margins = { 4, 4, 4, 4 } } } },
    { "CheckButton",
      "normal pressed disabled",
      { { .margins = { 6, 4, 6, 4 } }, { .margins = { 6, 4, 6, 4 } } } },
    { FIELDS, "normal panel", { { { 4, 4, 4, 4 }, DARK(0.6f) }, { { 5, 5, 5, 5 }, COAL } } },
    { "Panel", "panel", { { .color = DARK(0.6f) }, { .color = COAL } } },
    { "PanelContainer", "panel", { { .color = DARK(0.6f) }, { { 7, 7, 7, 7 }, COAL } } },
    { "TabContainer", "panel", { { .color = DARK(0.6f) }, { { 4, 8, 4, 4 }, SLATE } } },
    { "TabContainer TabBar",
      "tab_selected",
      { { { 10, 4, 10, 4 }, DARK(0.6f) }, { { 16, 4, 16, 4 }, SLATE } } },
    { "TabContainer TabBar", "tab_unselected", { { { 10, 4, 10, 4 }, BLACK }, { { 16, 6, 16, 4 }, COAL } } },
    { "HSlider VSlider HScrollBar VScrollBar",
      "slider scroll",
      { { { 4, 4, 4, 4 }, DARK(0.6f) }, { { 4, 4, 4, 4 }, COAL } } },
    { "HSlider VSlider HScrollBar VScrollBar",
      "grabber_area grabber",
      { { { 4, 4, 4, 4 }, LIGHT }, { { 4, 4, 4, 4 }, SLATE } } },
    { "ProgressBar", "background", { { { 2, 2, 2, 2 }, DARK(0.3f) }, { .color = COAL } } },
    { "ProgressBar", "fill", { { { 2, 2, 2, 2 }, LIGHT }, { .color = LIGHT } } },
};

/* The four values whose keys start with `prefix`. Those that are absent or negative stay as they were. */
static sct_edges read_edges(const sct_node *fields, const char *prefix, sct_edges edges) {
    static const char *const sides[] = { "left", "top", "right", "bottom" };
    float *values[] = { &edges.left, &edges.top, &edges.right, &edges.bottom };
    for (size_t i = 0; i < SCT_COUNT(sides); i++) {
        float value = sct_read_float(sct_godot_field(fields, "%s%s", prefix, sides[i]), -1);
        if (value >= 0) *values[i] = value;
    }
    return edges;
}

static sct_edges read_border(const sct_node *style) {
    return read_edges(style, "border_width_",
                      read_edges(style, "texture_margin_", read_edges(style, "margin_", (sct_edges){ 0 })));
}

sct_godot_style_box sct_godot_find_style(sct_godot_scene *s, const sct_godot_node *n, const char *names) {
    sct_godot_style_box style = { .resource = theme_resource(s, n, "styles", names) };
    const sct_node *fields = style.resource.fields;
    style.margins = read_edges(fields, "content_margin_", read_border(fields));
    sct_str rest = sct_str_of(names), name = sct_str_cut(&rest, ' ');
    for (size_t i = 0; !fields && i < SCT_COUNT(stock_styles); i++) {
        if (!sct_godot_is(n, stock_styles[i].types) || !sct_str_among(name, stock_styles[i].names)) continue;
        style.margins = stock_styles[i].in[s->is_3].margins;
        style.color = stock_styles[i].in[s->is_3].color;
    }
    return style;
}

static void fill_rounded(sct_list *list, sct_item item, sct_rect rect, const float radii[4],
                         sct_color color) {
    item.color = sct_tint(item.color, color);
    item.mesh = sct_mesh_polygon(list->arena, sct_rounded_outline(list->arena, rect, radii));
    if (rect.width > 0 && rect.height > 0) sct_list_add(list, &item);
}

void sct_godot_fill(sct_list *list, sct_item item, sct_rect rect, float radius, sct_color color) {
    fill_rounded(list, item, rect, (const float[]){ radius, radius, radius, radius }, color);
}

static void draw_flat(sct_list *list, sct_item item, const sct_node *style, sct_rect rect) {
    float radii[] = { SCT_FLOAT_AT(style, "corner_radius_top_left", 0),
                      SCT_FLOAT_AT(style, "corner_radius_top_right", 0),
                      SCT_FLOAT_AT(style, "corner_radius_bottom_right", 0),
                      SCT_FLOAT_AT(style, "corner_radius_bottom_left", 0) };
    if (SCT_BOOL_AT(style, "draw_center", true))
        fill_rounded(list, item, rect, radii, SCT_RGB_AT(style, "bg_color", 0.6f, 0.6f, 0.6f));
    sct_edges border = read_border(style);
    float width = fmaxf(fmaxf(border.left, border.right), fmaxf(border.top, border.bottom));
    if (width == 0) return;
    item.color = sct_tint(item.color, SCT_RGB_AT(style, "border_color", 0.8f, 0.8f, 0.8f));
    if (border.left == width && border.top == width && border.right == width && border.bottom == width) {
        for (size_t i = 0; i < 4; i++) radii[i] -= width / 2;
        sct_rect middle = { rect.x + width / 2, rect.y + width / 2, rect.width - width, rect.height - width };
        item.mesh =
            sct_mesh_stroke(list->arena, sct_rounded_outline(list->arena, middle, radii), width, true);
        sct_list_add(list, &item);
        return;
    }
    sct_add_rect(list, item, (sct_rect){ rect.x, rect.y, border.left, rect.height });
    sct_add_rect(list, item, (sct_rect){ rect.x, rect.y, rect.width, border.top });
    sct_add_rect(list, item, (sct_rect){ rect.x + rect.width, rect.y, -border.right, rect.height });
    sct_add_rect(list, item, (sct_rect){ rect.x, rect.y + rect.height, rect.width, -border.bottom });
}

/* A NinePatchRect has the fields of a StyleBoxTexture. */
static void draw_patch(sct_godot_scene *s, sct_item item, sct_resolved style, sct_rect rect) {
    const sct_node *fields = style.fields;
    sct_godot_texture texture = sct_godot_texture_at(s, style, "texture");
    sct_rect region = sct_godot_rect(sct_node_get(fields, "region_rect"));
    if (texture.size.x == 0) return;
    if (region.width != 0) texture = sct_godot_crop(texture, region);
    item.color = sct_tint(item.color, SCT_COLOR_AT(fields, "modulate_color"));
    sct_patch patch = { read_border(fields), 1, .hollow = !SCT_BOOL_AT(fields, "draw_center", true) };
    if (sct_str_is(style.type, "NinePatchRect"))
        patch.border = read_edges(fields, "patch_margin_", (sct_edges){ 0 });
    patch.tile_x = SCT_INT_AT(fields, "axis_stretch_horizontal", 0);
    patch.tile_y = SCT_INT_AT(fields, "axis_stretch_vertical", 0);
    sct_add_patch(s->list, item, rect, texture.image, patch);
}

static void draw_rule(sct_list *list, sct_item item, const sct_node *style, sct_rect rect) {
    float thickness = SCT_FLOAT_AT(style, "thickness", 1), before = SCT_FLOAT_AT(style, "grow_begin", 1),
          both = before + SCT_FLOAT_AT(style, "grow_end", 1);
    item.color = sct_tint(item.color, SCT_RGB_AT(style, "color", 0, 0, 0));
    sct_add_rect(list, item,
                 SCT_BOOL_AT(style, "vertical", false)
                     ? (sct_rect){ rect.x, rect.y - before, thickness, rect.height + both }
                     : (sct_rect){ rect.x - before, rect.y, rect.width + both, thickness });
}

void sct_godot_draw_style(sct_godot_scene *s, sct_item item, sct_godot_style_box style, sct_rect rect) {
    sct_resolved box = style.resource;
    sct_edges more = read_edges(box.fields, "expand_margin_", (sct_edges){ 0 });
    rect = sct_godot_inset(rect, (sct_edges){ -more.left, -more.top, -more.right, -more.bottom });
    if (sct_str_is(box.type, "StyleBoxFlat"))
        draw_flat(s->list, item, box.fields, rect);
    else if (sct_str_is(box.type, "StyleBoxTexture") || sct_str_is(box.type, "NinePatchRect"))
        draw_patch(s, item, box, rect);
    else if (sct_str_is(box.type, "StyleBoxLine"))
        draw_rule(s->list, item, box.fields, rect);
    else if (style.color.a > 0)
        sct_godot_fill(s->list, item, rect, 3, style.color);
}

/* Text */

/* Godot 3 keeps the size with the font. Either version may wrap the file in resources. */
static sct_font *read_font(float *size, sct_godot_scene *s, sct_resolved font) {
    for (int depth = 0; font.fields && depth < 4; depth++) {
        if (sct_str_is(font.type, "DynamicFont")) *size = SCT_FLOAT_AT(font.fields, "size", 16);
        const sct_node *fallback = sct_node_get(font.fields, "fallbacks");
        while (sct_node_first(fallback) && !sct_str_ends(fallback->text, "Resource"))
            fallback = sct_node_at(fallback, sct_node_count(fallback) - 1);
        const sct_node *inner = sct_node_get_any(font.fields, "font_data font_path base_font");
        font = sct_godot_follow(s, font, inner ? inner : fallback);
    }
    return font.fields || font.is_missing ? NULL : sct_list_font(s->list, s->base.entity, font.file);
}

/* FreeType rounds the ascent and the descent up. Letters start on whole pixels, except in Godot 4's small
 * text. */
void sct_godot_set_font_size(sct_godot_scene *s, sct_text *text, float size) {
    const sct_font *font = text->font ? text->font : sct_default_font(s->list->assets);
    sct_line_metrics metrics = font ? sct_font_metrics(font) : (sct_line_metrics){ 1, 1 };
    text->size = size;
    text->ascent = ceilf(metrics.ascent * size - 0.01f);
    text->line_height = text->ascent + ceilf((metrics.height - metrics.ascent) * size - 0.01f);
    text->has_whole_pixels = s->is_3 || size > 20;
}

sct_text sct_godot_font(sct_godot_scene *s, const sct_godot_node *n, const char *style) {
    sct_resolved settings = sct_godot_resource(s, n->object, "label_settings"),
                 font = sct_godot_resource(s, settings, "font");
    if (!font.fields && !font.file)
        font = theme_resource(s, n, "fonts", sct_str_format(s->arena, "%sfont", style).ptr);
    if (!font.fields && !font.file) font = sct_godot_project_resource(s, "theme/custom_font");
    const sct_node *themed =
        theme_item(s, n, "font_sizes", sct_str_format(s->arena, "%sfont_size", style).ptr).value;
    float size = sct_read_float(settings.fields ? sct_node_get(settings.fields, "font_size") : themed, 16);
    sct_text text = { .font = read_font(&size, s, font) };
    if (!text.font && s->is_3) /* the engine's own font is a bitmap of this size */
        return (sct_text){ .size = 13, .ascent = 11, .line_height = 14, .has_whole_pixels = true };
    if (!text.font)
        text.font = sct_open_sans(s->list->assets, strstr(style, "bold")      ? "Bold"
                                                   : strstr(style, "italics") ? "SemiboldItalic"
                                                                              : "Semibold");
    sct_godot_set_font_size(s, &text, size);
    return text;
}

static void add_moved_text(sct_list *list, sct_item item, sct_text text, sct_vec2 by, sct_color color) {
    text.box.x += by.x;
    text.box.y += by.y;
    item.color = sct_tint(item.color, color);
    if (color.a > 0) sct_add_text(list, item, &text);
}

/* An outline is copies of the text, all round it. The engine's reaches about a quarter of its size. */
void sct_godot_add_text(sct_godot_scene *s, const sct_godot_node *n, sct_item item, const sct_text *text,
                        sct_color color) {
    const sct_color clear = { 0 }, black = { 0, 0, 0, 1 };
    const sct_node *settings = sct_godot_resource(s, n->object, "label_settings").fields;
    sct_color shadow = sct_read_color(sct_node_get(settings, "shadow_color"), clear),
              outline = SCT_COLOR_AT(settings, "outline_color");
    sct_vec2 offset = SCT_VEC2_AT(settings, "shadow_offset", 1, 1);
    float reach = SCT_FLOAT_AT(settings, "outline_size", 0) / 4;
    if (!settings) {
        shadow = sct_godot_color(s, n, "font_shadow_color font_color_shadow", clear);
        outline = sct_godot_color(s, n, "font_outline_color", black);
        offset = SCT_VEC2(sct_godot_constant(s, n, "shadow_offset_x", 1),
                          sct_godot_constant(s, n, "shadow_offset_y", 1));
        reach = sct_godot_constant(s, n, "outline_size", 0) / 4;
    }
    add_moved_text(s->list, item, *text, offset, shadow);
    for (int eighth = 0; reach > 0 && eighth < 8; eighth++) {
        float angle = (float)eighth * SCT_PI / 4;
        add_moved_text(s->list, item, *text, SCT_VEC2(reach * cosf(angle), reach * sinf(angle)), outline);
    }
    add_moved_text(s->list, item, *text, SCT_VEC2(0, 0), color);
}
