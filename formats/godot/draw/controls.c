/* What each kind of control shows, and the size that this needs. */
#include "godot/draw/controls.h"

#define TEXTURE_KEYS "texture texture_normal texture_under texture_progress"

static const sct_color pale = { 0.875f, 0.875f, 0.875f, 1 }, faded = { 0.875f, 0.875f, 0.875f, 0.5f },
                       handle = { 1, 1, 1, 0.75f }, dark = { 0.1f, 0.1f, 0.1f, 1 };

static sct_vec2 text_size(sct_godot_scene *s, const sct_text *text) {
    sct_vec2 size = sct_text_size(s->list, text);
    return SCT_VEC2(ceilf(size.x), size.y);
}

/* Rectangles, panels and pictures */

static void draw_color(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    item.color = sct_tint(item.color, SCT_COLOR_AT(n->object.fields, "color"));
    sct_add_rect(s->list, item, sct_godot_box(n));
}

static void draw_nine_patch(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    sct_godot_draw_style(s, item, (sct_godot_style_box){ .resource = n->object }, sct_godot_box(n));
}

static void draw_panel(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    sct_godot_draw_style(s, item, sct_godot_find_style(s, n, "panel bg"), sct_godot_box(n));
}

static sct_vec2 measure_separator(sct_godot_scene *s, const sct_godot_node *n) {
    float separation = sct_godot_constant(s, n, "separation", 4);
    return sct_godot_is(n, "VSeparator") ? SCT_VEC2(separation, 3) : SCT_VEC2(3, separation);
}

static void draw_separator(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    sct_godot_style_box style = sct_godot_find_style(s, n, "separator");
    sct_vec2 size = sct_godot_padded(SCT_VEC2(0, 0), style.margins);
    if (!style.resource.fields) size = SCT_VEC2(1, 1), style.color = (sct_color){ 0.5f, 0.5f, 0.5f, 1 };
    sct_rect line = sct_godot_box(n);
    if (sct_godot_is(n, "VSeparator"))
        line.x = ceilf((line.width - size.x) / 2), line.width = size.x;
    else
        line.y = ceilf((line.height - size.y) / 2), line.height = size.y;
    sct_godot_draw_style(s, item, style, line);
}

/* Godot 4's stretch modes. Godot 3's TextureRect has an extra first one, which scales only when expanded. */
enum { SCALE, TILE, KEEP, KEEP_CENTRED, ASPECT, ASPECT_CENTRED, ASPECT_COVERED };

static bool ignores_texture_size(const sct_node *fields) {
    return SCT_INT_AT(fields, "expand_mode", 0) || SCT_BOOL_ANY(fields, "expand ignore_texture_size", false);
}

static int stretch_mode(const sct_godot_scene *s, const sct_godot_node *n) {
    const sct_node *fields = n->object.fields;
    if (!s->is_3) return SCT_INT_AT(fields, "stretch_mode", sct_godot_is(n, "TextureRect") ? SCALE : KEEP);
    int mode = SCT_INT_AT(fields, "stretch_mode", 0) - sct_godot_is(n, "TextureRect");
    bool needs_expand = mode < 0 || !sct_godot_is(n, "TextureRect");
    return needs_expand && !ignores_texture_size(fields) ? KEEP : mode < 0 ? SCALE : mode;
}

static sct_vec2 measure_texture(sct_godot_scene *s, const sct_godot_node *n) {
    enum { IGNORE_SIZE = 1, FIT_WIDTH, FIT_WIDTH_IN_PROPORTION, FIT_HEIGHT, FIT_HEIGHT_IN_PROPORTION };
    sct_vec2 size = sct_godot_texture_at(s, n->object, TEXTURE_KEYS).size;
    switch (size.x > 0 && size.y > 0 ? SCT_INT_AT(n->object.fields, "expand_mode", 0) : IGNORE_SIZE) {
    case FIT_WIDTH: return SCT_VEC2(n->rect.height, 0);
    case FIT_WIDTH_IN_PROPORTION: return SCT_VEC2(n->rect.height * size.x / size.y, 0);
    case FIT_HEIGHT: return SCT_VEC2(0, n->rect.width);
    case FIT_HEIGHT_IN_PROPORTION: return SCT_VEC2(0, n->rect.width * size.y / size.x);
    default: return ignores_texture_size(n->object.fields) ? SCT_VEC2(0, 0) : size;
    }
}

static void draw_texture(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    sct_godot_texture texture = sct_godot_texture_at(s, n->object, TEXTURE_KEYS);
    int mode = texture.image.is_missing ? SCALE : stretch_mode(s, n);
    sct_vec2 size = texture.size;
    sct_rect box = sct_godot_box(n), rect = box;
    if (size.x == 0) return;
    if (mode == TILE) {
        sct_add_patch(s->list, item, box, texture.image,
                      (sct_patch){ .scale = 1, .tile_x = true, .tile_y = true });
        return;
    }
    if (mode == KEEP || mode == KEEP_CENTRED)
        rect = (sct_rect){ (box.width - size.x) / 2, (box.height - size.y) / 2, size.x, size.y };
    if (mode == ASPECT || mode == ASPECT_CENTRED) rect = sct_rect_fit(box, size, false);
    if (mode == KEEP || mode == ASPECT) rect.x = rect.y = 0;
    if (mode == ASPECT_COVERED)
        texture = sct_godot_crop(texture, sct_rect_fit((sct_rect){ 0, 0, size.x, size.y },
                                                       SCT_VEC2(box.width, box.height), false));
    if (SCT_BOOL_AT(n->object.fields, "flip_h", false)) rect.x += rect.width, rect.width = -rect.width;
    if (SCT_BOOL_AT(n->object.fields, "flip_v", false)) rect.y += rect.height, rect.height = -rect.height;
    sct_godot_add_texture(s->list, item, rect, texture);
}

/* Labels and text fields */

static sct_str upper_case(sct_arena *arena, sct_str text) {
    sct_buf upper = { .arena = arena };
    for (size_t i = 0; i < text.len; i++)
        sct_buf_add_char(&upper, (char)(sct_is_letter(text.ptr[i]) ? text.ptr[i] & ~0x20 : text.ptr[i]));
    return sct_buf_str(&upper);
}

/* Justified text is set from the left or the top. */
static float alignment(const sct_godot_node *n, const char *keys, float fallback) {
    return fmodf(SCT_FLOAT_ANY(n->object.fields, keys, 2 * fallback), 3) / 2;
}

static sct_text label_text(sct_godot_scene *s, const sct_godot_node *n) {
    const sct_node *fields = n->object.fields,
                   *settings = sct_godot_resource(s, n->object, "label_settings").fields;
    sct_text text = sct_godot_font(s, n, "");
    text.string = SCT_TEXT_AT(fields, "text");
    if (SCT_BOOL_AT(fields, "uppercase", false)) text.string = upper_case(s->arena, text.string);
    text.align =
        SCT_VEC2(alignment(n, "horizontal_alignment align", 0), alignment(n, "vertical_alignment valign", 0));
    text.line_gap =
        settings ? SCT_FLOAT_AT(settings, "line_spacing", 3) : sct_godot_constant(s, n, "line_spacing", 3);
    text.wraps = n->rect.width > 0 &&
                 (SCT_INT_AT(fields, "autowrap_mode", 0) || SCT_BOOL_AT(fields, "autowrap", false));
    text.box = sct_godot_inset(sct_godot_box(n), sct_godot_find_style(s, n, "normal").margins);
    return text;
}

static sct_vec2 measure_label(sct_godot_scene *s, const sct_godot_node *n) {
    const sct_node *fields = n->object.fields;
    sct_text text = label_text(s, n);
    sct_vec2 size = text_size(s, &text);
    bool wraps = SCT_INT_AT(fields, "autowrap_mode", 0) || SCT_BOOL_AT(fields, "autowrap", false),
         is_cut = SCT_BOOL_AT(fields, "clip_text", false) || SCT_INT_AT(fields, "text_overrun_behavior", 0);
    return sct_godot_padded(SCT_VEC2(wraps || is_cut ? 1 : size.x, wraps && is_cut ? 1 : size.y),
                            sct_godot_find_style(s, n, "normal").margins);
}

static void draw_label(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    const sct_node *settings = sct_godot_resource(s, n->object, "label_settings").fields;
    sct_text text = label_text(s, n);
    sct_godot_draw_style(s, item, sct_godot_find_style(s, n, "normal"), sct_godot_box(n));
    sct_godot_add_text(s, n, item, &text,
                       settings ? SCT_COLOR_AT(settings, "font_color")
                                : sct_godot_color(s, n, "font_color", SCT_WHITE));
}

static sct_vec2 measure_rich_text(sct_godot_scene *s, const sct_godot_node *n) {
    if (!SCT_BOOL_ANY(n->object.fields, "fit_content fit_content_height", false)) return SCT_VEC2(0, 0);
    sct_edges margins = sct_godot_find_style(s, n, "normal").margins;
    sct_vec2 size = sct_godot_rich_text(s, n, NULL, sct_godot_inset(sct_godot_box(n), margins));
    return sct_godot_padded(
        SCT_VEC2(SCT_INT_AT(n->object.fields, "autowrap_mode", 1) ? 1 : ceilf(size.x), size.y), margins);
}

static void draw_rich_text(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    sct_godot_style_box style = sct_godot_find_style(s, n, "normal");
    sct_godot_draw_style(s, item, style, sct_godot_box(n));
    sct_godot_rich_text(s, n, &item, sct_godot_inset(sct_godot_box(n), style.margins));
}

/* A field is at least four letters wide. */
static sct_vec2 measure_field(sct_godot_scene *s, const sct_godot_node *n) {
    sct_text text = sct_godot_font(s, n, "");
    text.string = SCT_STR("MMMM");
    return sct_godot_padded(text_size(s, &text), sct_godot_find_style(s, n, "normal").margins);
}

static void draw_field(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    const sct_node *fields = n->object.fields;
    sct_godot_style_box style = sct_godot_find_style(s, n, "normal");
    if (!SCT_BOOL_AT(fields, "flat", false)) sct_godot_draw_style(s, item, style, sct_godot_box(n));
    sct_text text = sct_godot_font(s, n, "");
    text.string = sct_godot_is(n, "SpinBox")
                      ? sct_str_format(s->arena, "%g", SCT_FLOAT_AT(fields, "value", 0))
                      : SCT_TEXT_AT(fields, "text");
    sct_color color = text.string.len ? sct_godot_color(s, n, "font_color", pale)
                                      : sct_godot_color(s, n, "font_placeholder_color", faded);
    if (!text.string.len) text.string = SCT_TEXT_AT(fields, "placeholder_text");
    text.align = SCT_VEC2(alignment(n, "alignment align", 0), sct_godot_is(n, "LineEdit SpinBox") ? 0.5f : 0);
    text.wraps = SCT_INT_AT(fields, "wrap_mode", 0) || SCT_BOOL_AT(fields, "wrap_enabled", false);
    text.box = sct_godot_inset(sct_godot_box(n), style.margins);
    sct_godot_add_text(s, n, item, &text, color);
}

static void draw_item_list(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    draw_panel(s, n, item);
    sct_text text = sct_godot_font(s, n, "");
    text.box = sct_godot_inset(sct_godot_box(n), sct_godot_find_style(s, n, "panel bg").margins);
    sct_color color = sct_godot_color(s, n, "font_color", (sct_color){ 0.65f, 0.65f, 0.65f, 1 });
    for (int i = 0; text.line_height > 0 && i < SCT_INT_AT(n->object.fields, "item_count", 0) &&
                    text.box.y < n->rect.height;
         i++) {
        text.string = sct_node_text(sct_godot_field(n->object.fields, "item_%d/text", i));
        sct_godot_add_text(s, n, item, &text, color);
        text.box.y += text.line_height + 4;
    }
}

/* Buttons */

typedef struct button {
    bool is_on;
    sct_godot_style_box style;
    sct_color color;
    sct_text text;
    sct_godot_texture icon, mark; /* the mark is a check box's box, a switch, or the arrow of a list */
    sct_vec2 mark_size;
    sct_edges margins; /* round the icon and the text */
    float gap;
} button;

static void read_mark(button *b, sct_godot_scene *s, const sct_godot_node *n) {
    if (sct_godot_is(n, "OptionButton")) {
        b->mark = sct_godot_icon(s, n, "arrow");
        b->mark_size = SCT_VEC2(12, 12);
    } else if (sct_godot_is(n, "CheckButton")) {
        b->mark = sct_godot_icon(s, n, b->is_on ? "checked on" : "unchecked off");
        b->mark_size = s->is_3 ? SCT_VEC2(64, 32) : SCT_VEC2(32, 16);
    } else if (sct_godot_is(n, "CheckBox")) {
        bool is_radio = sct_node_get_any(n->object.fields, "button_group group");
        b->mark = sct_godot_icon(
            s, n,
            sct_str_format(s->arena, "%s%schecked", is_radio ? "radio_" : "", b->is_on ? "" : "un").ptr);
        b->mark_size = SCT_VEC2(16, 16);
    }
    if (b->mark.size.x > 0) b->mark_size = b->mark.size;
    if (b->mark_size.x > 0)
        *(sct_godot_is(n, "CheckBox") ? &b->margins.left : &b->margins.right) += b->mark_size.x + b->gap;
}

static button read_button(sct_godot_scene *s, const sct_godot_node *n) {
    const sct_node *fields = n->object.fields;
    bool is_disabled = SCT_BOOL_AT(fields, "disabled", false);
    button b = { SCT_BOOL_ANY(fields, "button_pressed pressed", false), .text = sct_godot_font(s, n, "") };
    b.style = sct_godot_find_style(s, n, is_disabled ? "disabled" : b.is_on ? "pressed" : "normal");
    b.color = is_disabled ? sct_godot_color(s, n, "font_disabled_color font_color_disabled", faded)
              : b.is_on   ? sct_godot_color(s, n, "font_pressed_color font_color_pressed", SCT_WHITE)
                          : sct_godot_color(s, n, "font_color", pale);
    const sct_node *chosen =
        sct_godot_field(fields, "popup/item_%d/text", SCT_INT_AT(fields, "selected", -1));
    b.text.string = chosen ? sct_node_text(chosen) : SCT_TEXT_AT(fields, "text");
    b.text.align =
        SCT_VEC2(alignment(n, "alignment align", sct_godot_is(n, "Button MenuButton") ? 0.5f : 0), 0.5f);
    b.icon = sct_godot_texture_at(s, n->object, "icon");
    b.gap = sct_godot_constant(s, n, "h_separation hseparation", 4);
    b.margins = b.style.margins;
    read_mark(&b, s, n);
    return b;
}

static sct_vec2 measure_button(sct_godot_scene *s, const sct_godot_node *n) {
    const sct_node *fields = n->object.fields, *choice;
    button b = read_button(s, n);
    sct_vec2 icon = SCT_BOOL_AT(fields, "expand_icon", false) ? SCT_VEC2(0, 0) : b.icon.size,
             size = b.text.string.len || s->is_3 ? text_size(s, &b.text) : SCT_VEC2(0, 0);
    for (int i = 0;
         (choice = sct_godot_field(fields, "popup/item_%d/text", i)) && sct_godot_is(n, "OptionButton");
         i++) {
        b.text.string = sct_node_text(choice);
        size.x = fmaxf(size.x, text_size(s, &b.text).x);
    }
    if (SCT_BOOL_AT(fields, "clip_text", false) || SCT_INT_AT(fields, "autowrap_mode", 0)) size.x = 0;
    size.x = SCT_INT_AT(fields, "icon_alignment", 0) == 1
                 ? fmaxf(size.x, icon.x)
                 : size.x + icon.x + (size.x > 0 && icon.x > 0 ? b.gap : 0);
    return sct_godot_padded(SCT_VEC2(size.x, fmaxf(size.y, fmaxf(icon.y, b.mark_size.y))), b.margins);
}

/* A line through points that run from 0 to 1 across a rectangle. */
static void draw_stroke(sct_godot_scene *s, sct_item item, sct_rect rect, const sct_vec2 points[3],
                        sct_color color) {
    sct_points line = { 0 };
    for (size_t i = 0; i < 3; i++)
        SCT_PUSH(s->arena, line,
                 SCT_VEC2(rect.x + points[i].x * rect.width, rect.y + points[i].y * rect.height));
    item.mesh = sct_mesh_stroke(s->arena, line, 2, false);
    item.color = sct_tint(item.color, color);
    sct_list_add(s->list, &item);
}

/* The engine's own icons are not ours to ship, so these are shapes like them. */
static void draw_stock_mark(sct_godot_scene *s, const sct_godot_node *n, sct_item item, sct_rect rect,
                            bool is_on) {
    static const sct_vec2 arrow[] = { { 0.15f, 0.35f }, { 0.5f, 0.7f }, { 0.85f, 0.35f } },
                          tick[] = { { 0.25f, 0.5f }, { 0.42f, 0.68f }, { 0.75f, 0.32f } };
    sct_color back = is_on ? handle : (sct_color){ 0.1f, 0.1f, 0.1f, 0.5f };
    sct_rect inner = sct_godot_inset(rect, (sct_edges){ 1, 1, 1, 1 });
    if (sct_godot_is(n, "OptionButton")) {
        draw_stroke(s, item, rect, arrow, handle);
    } else if (sct_godot_is(n, "CheckButton")) {
        float side = inner.height - 4;
        sct_godot_fill(s->list, item, inner, inner.height, back);
        sct_godot_fill(s->list, item,
                       (sct_rect){ inner.x + (is_on ? inner.width - side - 2 : 2), inner.y + 2, side, side },
                       side, is_on ? dark : faded);
    } else {
        sct_godot_fill(s->list, item, inner, sct_node_get_any(n->object.fields, "button_group group") ? 8 : 2,
                       back);
        if (is_on) draw_stroke(s, item, rect, tick, dark);
    }
}

static void draw_mark(sct_godot_scene *s, const sct_godot_node *n, sct_item item, const button *b) {
    float right = sct_godot_is(n, "OptionButton") ? sct_godot_constant(s, n, "arrow_margin", 4)
                                                  : b->style.margins.right;
    sct_rect rect = { sct_godot_is(n, "CheckBox") ? b->style.margins.left
                                                  : n->rect.width - right - b->mark_size.x,
                      floorf((n->rect.height - b->mark_size.y) / 2), b->mark_size.x, b->mark_size.y };
    if (b->mark.size.x > 0)
        sct_godot_add_texture(s->list, item, rect, b->mark);
    else if (rect.width > 0)
        draw_stock_mark(s, n, item, rect, b->is_on);
}

/* Returns the room that is left for the text. */
static sct_rect draw_icon(sct_godot_scene *s, const sct_godot_node *n, sct_item item, const button *b,
                          sct_rect room) {
    float side = alignment(n, "icon_alignment", 0);
    sct_rect rect = { 0, 0, b->icon.size.x, b->icon.size.y };
    if (SCT_BOOL_AT(n->object.fields, "expand_icon", false)) rect = sct_rect_fit(room, b->icon.size, false);
    rect.x = floorf(room.x + (room.width - rect.width) * side);
    rect.y = floorf(room.y + (room.height - rect.height) * alignment(n, "vertical_icon_alignment", 0.5f));
    sct_godot_add_texture(s->list, item, rect, b->icon);
    float taken = rect.width + b->gap;
    return sct_godot_inset(room, (sct_edges){ side == 0 ? taken : 0, 0, side == 1 ? taken : 0, 0 });
}

static void draw_button(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    button b = read_button(s, n);
    if (!SCT_BOOL_AT(n->object.fields, "flat", false))
        sct_godot_draw_style(s, item, b.style, sct_godot_box(n));
    draw_mark(s, n, item, &b);
    b.text.box = sct_godot_inset(sct_godot_box(n), b.margins);
    b.text.wraps = SCT_INT_AT(n->object.fields, "autowrap_mode", 0);
    if (b.icon.size.x > 0) b.text.box = draw_icon(s, n, item, &b, b.text.box);
    sct_godot_add_text(s, n, item, &b.text, b.color);
}

/* Bars and sliders */

/* How full a bar is, from 0 to 1. */
static float ratio(const sct_node *fields) {
    float min = SCT_FLOAT_AT(fields, "min_value", 0);
    return sct_clamp(
        (SCT_FLOAT_AT(fields, "value", 0) - min) / (SCT_FLOAT_AT(fields, "max_value", 100) - min), 0, 1);
}

/* A bar that fills round or from its middle is drawn as if it filled from the left. */
static sct_rect filled_part(const sct_godot_node *n, sct_rect all) {
    enum { FROM_RIGHT = 1, FROM_TOP, FROM_BOTTOM };
    float empty = 1 - ratio(n->object.fields);
    switch (SCT_INT_AT(n->object.fields, "fill_mode", 0)) {
    case FROM_RIGHT: return sct_godot_inset(all, (sct_edges){ .left = empty * all.width });
    case FROM_TOP: return sct_godot_inset(all, (sct_edges){ .bottom = empty * all.height });
    case FROM_BOTTOM: return sct_godot_inset(all, (sct_edges){ .top = empty * all.height });
    default: return sct_godot_inset(all, (sct_edges){ .right = empty * all.width });
    }
}

static void draw_texture_bar(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    static const char *const layers[][2] = { { "texture_under", "tint_under" },
                                             { "texture_progress", "tint_progress" },
                                             { "texture_over", "tint_over" } };
    for (size_t i = 0; i < SCT_COUNT(layers); i++) {
        sct_godot_texture texture = sct_godot_texture_at(s, n->object, layers[i][0]);
        sct_rect all = { 0, 0, texture.size.x, texture.size.y };
        sct_rect rect = SCT_BOOL_AT(n->object.fields, "nine_patch_stretch", false) ? sct_godot_box(n) : all;
        if (i == 1) all = filled_part(n, all), rect = filled_part(n, rect);
        sct_item layer = item;
        layer.color = sct_tint(item.color, SCT_COLOR_AT(n->object.fields, layers[i][1]));
        sct_godot_add_texture(s->list, layer, rect, sct_godot_crop(texture, all));
    }
}

static bool shows_percentage(const sct_godot_node *n) {
    return SCT_BOOL_ANY(n->object.fields, "show_percentage percent_visible", true);
}

static sct_vec2 measure_progress(sct_godot_scene *s, const sct_godot_node *n) {
    return sct_godot_padded(SCT_VEC2(0, shows_percentage(n) ? sct_godot_font(s, n, "").line_height : 0),
                            sct_godot_find_style(s, n, "background bg").margins);
}

static void draw_progress(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    sct_text text = sct_godot_font(s, n, "");
    text.box = sct_godot_box(n);
    sct_godot_draw_style(s, item, sct_godot_find_style(s, n, "background bg"), text.box);
    sct_godot_draw_style(s, item, sct_godot_find_style(s, n, "fill fg"), filled_part(n, text.box));
    text.string = sct_str_format(s->arena, "%d%%", (int)(100 * ratio(n->object.fields) + 0.001f));
    text.align = SCT_VEC2(0.5f, 0.5f);
    if (shows_percentage(n))
        sct_godot_add_text(s, n, item, &text,
                           sct_godot_color(s, n, "font_color", (sct_color){ 0.95f, 0.95f, 0.95f, 1 }));
}

/* Sliders and scroll bars are worked out as if they were horizontal. */
static sct_rect upright_if(bool is_vertical, sct_rect r) {
    return is_vertical ? (sct_rect){ r.y, r.x, r.height, r.width } : r;
}

static sct_rect grabber_of(sct_godot_scene *s, const sct_godot_node *n) {
    sct_vec2 size = sct_godot_icon(s, n, "grabber").size;
    return size.x > 0 ? (sct_rect){ 0, 0, size.x, size.y } : (sct_rect){ 0, 0, 16, 16 };
}

static sct_vec2 measure_slider(sct_godot_scene *s, const sct_godot_node *n) {
    sct_vec2 track = sct_godot_padded(SCT_VEC2(0, 0), sct_godot_find_style(s, n, "slider").margins);
    sct_rect grabber = grabber_of(s, n);
    return sct_godot_is(n, "VSlider") ? SCT_VEC2(fmaxf(track.x, grabber.width), track.y)
                                      : SCT_VEC2(track.x, fmaxf(track.y, grabber.height));
}

static void draw_slider(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    bool is_vertical = sct_godot_is(n, "VSlider");
    sct_godot_style_box style = sct_godot_find_style(s, n, "slider");
    sct_vec2 least = sct_godot_padded(SCT_VEC2(0, 0), style.margins);
    sct_rect box = upright_if(is_vertical, sct_godot_box(n)),
             grabber = upright_if(is_vertical, grabber_of(s, n));
    float thickness = is_vertical ? least.x : least.y, part = ratio(n->object.fields);
    grabber.x = floorf((box.width - grabber.width) * (is_vertical ? 1 - part : part));
    grabber.y = floorf(box.height / 2) - floorf(grabber.height / 2);
    sct_rect track = { 0, floorf((box.height - thickness) / 2), box.width, thickness }, filled = track;
    filled.width = grabber.x + grabber.width / 2;
    if (is_vertical) filled.x = filled.width, filled.width = box.width - filled.x;
    sct_godot_draw_style(s, item, style, upright_if(is_vertical, track));
    sct_godot_draw_style(s, item, sct_godot_find_style(s, n, "grabber_area"),
                         upright_if(is_vertical, filled));
    sct_godot_texture icon = sct_godot_icon(s, n, "grabber");
    sct_godot_add_texture(s->list, item, upright_if(is_vertical, grabber), icon);
    if (icon.size.x == 0)
        sct_godot_fill(s->list, item,
                       sct_godot_inset(upright_if(is_vertical, grabber), (sct_edges){ 1, 1, 1, 1 }), 8,
                       handle);
}

/* The grabber starts at `start` and is `length` long, as parts of the bar. */
static void draw_bar(sct_godot_scene *s, const sct_godot_node *bar, sct_item item, sct_rect rect, float start,
                     float length) {
    bool is_vertical = sct_godot_is(bar, "VScrollBar");
    sct_rect grabber = upright_if(is_vertical, rect);
    float all = grabber.width;
    grabber.width = sct_clamp(all * length, fminf(grabber.height, all), all);
    grabber.x += (all - grabber.width) * start;
    sct_godot_draw_style(s, item, sct_godot_find_style(s, bar, "scroll"), rect);
    sct_godot_draw_style(s, item, sct_godot_find_style(s, bar, "grabber"), upright_if(is_vertical, grabber));
}

static sct_vec2 measure_scroll_bar(sct_godot_scene *s, const sct_godot_node *n) {
    (void)n;
    return SCT_VEC2(sct_godot_bar_width(s), sct_godot_bar_width(s));
}

static void draw_scroll_bar(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    const sct_node *fields = n->object.fields;
    float page = SCT_FLOAT_AT(fields, "page", 0) /
                 (SCT_FLOAT_AT(fields, "max_value", 100) - SCT_FLOAT_AT(fields, "min_value", 0));
    draw_bar(s, n, item, sct_godot_box(n), sct_clamp(ratio(fields) / (1 - page), 0, 1), page);
}

static void draw_scroll_container(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    sct_godot_node bar = { .parent = n, .object.type = SCT_STR("VScrollBar"), .kind = SCT_GODOT_CONTROL };
    float width = sct_godot_bar_width(s);
    draw_panel(s, n, item);
    if (n->scrolled_height > 0)
        draw_bar(s, &bar, item, (sct_rect){ n->rect.width - width, 0, width, n->rect.height },
                 sct_clamp(SCT_FLOAT_AT(n->object.fields, "scroll_vertical", 0) /
                               (n->scrolled_height - n->rect.height),
                           0, 1),
                 n->rect.height / n->scrolled_height);
}

/* Tabs */

static sct_godot_style_box tab_style(sct_godot_scene *s, const sct_godot_node *n, bool is_current) {
    return sct_godot_find_style(s, n, is_current ? "tab_selected tab_fg" : "tab_unselected tab_bg");
}

float sct_godot_tabs_height(sct_godot_scene *s, const sct_godot_node *n) {
    if (!SCT_BOOL_AT(n->object.fields, "tabs_visible", true)) return 0;
    sct_vec2 line = { 0, sct_godot_font(s, n, "").line_height };
    return fmaxf(sct_godot_padded(line, tab_style(s, n, true).margins).y,
                 sct_godot_padded(line, tab_style(s, n, false).margins).y);
}

/* A tab bar lists its titles. A container's are its children's names, unless it lists others. */
static sct_strs read_titles(sct_godot_scene *s, const sct_godot_node *n) {
    sct_strs titles = { 0 };
    SCT_GODOT_EACH_CHILD (s, child, n)
        if (child->kind == SCT_GODOT_CONTROL && sct_godot_is(n, "TabContainer"))
            SCT_PUSH(s->arena, titles, child->entity->name);
    for (size_t i = 0;; i++) {
        const sct_node *title = sct_godot_field(n->object.fields, "tab_%zu/title", i);
        if (!title && i >= titles.count) return titles;
        if (i == titles.count) SCT_PUSH(s->arena, titles, SCT_STR(""));
        if (title) titles.items[i] = sct_node_text(title);
    }
}

/* Returns the width of the row of tabs, and draws it from `x` unless `item` is NULL. */
static float set_tabs(sct_godot_scene *s, const sct_godot_node *n, const sct_item *item, float x) {
    sct_strs titles = read_titles(s, n);
    sct_text text = sct_godot_font(s, n, "");
    sct_rect tab = { x, 0, 0, sct_godot_tabs_height(s, n) };
    text.align.y = 0.5f;
    for (size_t i = 0; tab.height > 0 && i < titles.count; i++, tab.x += tab.width) {
        bool is_current = (int)i == SCT_INT_AT(n->object.fields, "current_tab", 0);
        sct_godot_style_box style = tab_style(s, n, is_current);
        text.string = titles.items[i];
        tab.width = sct_godot_padded(text_size(s, &text), style.margins).x;
        if (!item) continue;
        text.box = sct_godot_inset(tab, style.margins);
        sct_godot_draw_style(s, *item, style, tab);
        if (is_current && !style.resource.fields)
            sct_godot_fill(s->list, *item, (sct_rect){ tab.x, 0, tab.width, 2 }, 0, handle);
        sct_godot_add_text(s, n, *item, &text,
                           is_current ? sct_godot_color(s, n, "font_selected_color font_color_fg",
                                                        (sct_color){ 0.95f, 0.95f, 0.95f, 1 })
                                      : sct_godot_color(s, n, "font_unselected_color font_color_bg",
                                                        (sct_color){ 0.7f, 0.7f, 0.7f, 1 }));
    }
    return tab.x - x;
}

static sct_vec2 measure_tabs(sct_godot_scene *s, const sct_godot_node *n) {
    return SCT_VEC2(SCT_BOOL_AT(n->object.fields, "clip_tabs", true) ? 0 : set_tabs(s, n, NULL, 0),
                    sct_godot_tabs_height(s, n));
}

static void draw_tabs(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    float side = alignment(n, "tab_alignment tab_align", s->is_3 ? 0.5f : 0), margin = 0;
    if (sct_godot_is(n, "TabContainer")) {
        sct_rect page = sct_godot_inset(sct_godot_box(n), (sct_edges){ .top = sct_godot_tabs_height(s, n) });
        sct_godot_draw_style(s, item, sct_godot_find_style(s, n, "panel"), page);
        margin = sct_godot_constant(s, n, "side_margin", 8);
    }
    set_tabs(s, n, &item, floorf(margin + (n->rect.width - 2 * margin - set_tabs(s, n, NULL, 0)) * side));
}

/* The kinds */

static const struct kind {
    const char *types;
    sct_godot_drawer *draw;
    sct_vec2 (*measure)(sct_godot_scene *s, const sct_godot_node *n); /* NULL if it needs no room */
} kinds[] = {
    { "Label", draw_label, measure_label },
    { "Button OptionButton MenuButton LinkButton CheckBox CheckButton ColorPickerButton", draw_button,
      measure_button },
    { "ColorRect", draw_color, NULL },
    { "TextureRect TextureButton", draw_texture, measure_texture },
    { "NinePatchRect", draw_nine_patch, NULL },
    { "Panel PanelContainer Tree", draw_panel, NULL },
    { "RichTextLabel", draw_rich_text, measure_rich_text },
    { "LineEdit SpinBox", draw_field, measure_field },
    { "TextEdit CodeEdit", draw_field, NULL },
    { "ItemList", draw_item_list, NULL },
    { "HSeparator VSeparator", draw_separator, measure_separator },
    { "ProgressBar", draw_progress, measure_progress },
    { "TextureProgressBar", draw_texture_bar, measure_texture },
    { "HSlider VSlider", draw_slider, measure_slider },
    { "HScrollBar VScrollBar", draw_scroll_bar, measure_scroll_bar },
    { "ScrollContainer", draw_scroll_container, NULL },
    { "TabContainer TabBar", draw_tabs, measure_tabs },
};

static const struct kind *kind_of(const sct_godot_node *n) {
    for (size_t i = 0; i < SCT_COUNT(kinds); i++)
        if (sct_godot_is(n, kinds[i].types)) return &kinds[i];
    return NULL;
}

sct_vec2 sct_godot_content_size(sct_godot_scene *s, const sct_godot_node *n) {
    const struct kind *kind = kind_of(n);
    return kind && kind->measure ? kind->measure(s, n) : SCT_VEC2(0, 0);
}

void sct_godot_draw_control(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    const struct kind *kind = kind_of(n);
    if (kind) {
        kind->draw(s, n, item);
    } else if (!sct_godot_is(n, "Control ReferenceRect") && !sct_str_ends(n->object.type, "Container")) {
        sct_list_omit(s->list, item.entity, "%.*s", SCT_FMT(n->object.type));
        sct_add_image(s->list, item, sct_godot_box(n), sct_image_of(NULL));
    }
}
