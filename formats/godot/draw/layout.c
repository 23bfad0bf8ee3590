/* The layout of controls. Sizes are measured from the leaves up, and then positions are set from the root
 * down. */
#include "godot/draw/controls.h"

enum { FILL = 1, EXPAND = 2, SHRINK_CENTRE = 4, SHRINK_END = 8, MAX_LINES = 256 };

#define ROWS "HBoxContainer HSplitContainer HFlowContainer BoxContainer"
#define COLUMNS "VBoxContainer VSplitContainer VFlowContainer"

static bool is_laid_out(const sct_godot_node *n) {
    return n->kind == SCT_GODOT_CONTROL && SCT_BOOL_AT(n->object.fields, "visible", true) &&
           !SCT_BOOL_AT(n->object.fields, "top_level", false);
}

static bool is_container(const sct_godot_node *n) {
    return sct_str_ends(n->object.type, "Container");
}

static float along(sct_vec2 v, int axis) {
    return axis ? v.y : v.x;
}

static int size_flags(const sct_godot_node *n, int axis) {
    if (axis == 0) return SCT_INT_AT(n->object.fields, "size_flags_horizontal", FILL);
    return SCT_INT_AT(n->object.fields, "size_flags_vertical",
                      sct_godot_is(n, "Label") ? SHRINK_CENTRE : FILL);
}

static sct_edges padding(sct_godot_scene *s, const sct_godot_node *n) {
    if (sct_godot_is(n, "MarginContainer"))
        return (sct_edges){ sct_godot_constant(s, n, "margin_left", 0),
                            sct_godot_constant(s, n, "margin_top", 0),
                            sct_godot_constant(s, n, "margin_right", 0),
                            sct_godot_constant(s, n, "margin_bottom", 0) };
    if (!sct_godot_is(n, "PanelContainer TabContainer ScrollContainer")) return (sct_edges){ 0 };
    sct_edges edges = sct_godot_find_style(s, n, "panel bg").margins;
    if (sct_godot_is(n, "TabContainer")) edges.top += sct_godot_tabs_height(s, n);
    return edges;
}

enum { NO_SCROLLING, SCROLL_IF_NEEDED, ALWAYS_A_BAR, NEVER_A_BAR };

static int scroll_mode(const sct_godot_node *n, int axis) {
    const char *name = axis ? "vertical" : "horizontal";
    if (!sct_godot_is(n, "ScrollContainer")) return NO_SCROLLING;
    return sct_read_int(sct_godot_field(n->object.fields, "%s_scroll_mode", name),
                        sct_read_bool(sct_godot_field(n->object.fields, "scroll_%s_enabled", name), true));
}

/* Every container is a grid: a box has one row or one column, and the rest put all children in one cell. */
typedef struct lines {
    float size[MAX_LINES], stretch[MAX_LINES], gap;
    size_t count;
} lines;

static size_t line_of(const sct_godot_node *n, size_t child, int axis) {
    size_t columns = sct_godot_is(n, ROWS) && !SCT_BOOL_AT(n->object.fields, "vertical", false) ? MAX_LINES
                     : sct_godot_is(n, "GridContainer") ? (size_t)SCT_INT_AT(n->object.fields, "columns", 1)
                                                        : 1;
    if (!sct_godot_is(n, ROWS " " COLUMNS " GridContainer") || columns == 0) return 0;
    size_t line = axis ? child / columns : child % columns;
    return line < MAX_LINES ? line : MAX_LINES - 1;
}

/* Returns the minimum size of all the lines. */
static float measure_lines(lines *out, sct_godot_scene *s, const sct_godot_node *n, int axis) {
    const char *names = axis ? "separation v_separation vseparation" : "separation h_separation hseparation";
    *out = (lines){ .gap = sct_godot_constant(s, n, names, 4) };
    size_t index = 0;
    SCT_GODOT_EACH_CHILD (s, child, n) {
        if (!is_laid_out(child)) continue;
        size_t line = line_of(n, index++, axis);
        out->size[line] = fmaxf(out->size[line], along(child->minimum, axis));
        if (size_flags(child, axis) & EXPAND)
            out->stretch[line] = SCT_FLOAT_AT(child->object.fields, "size_flags_stretch_ratio", 1);
        if (line >= out->count) out->count = line + 1;
    }
    float total = out->count ? -out->gap : 0;
    for (size_t i = 0; i < out->count; i++) total += out->size[i] + out->gap;
    return total;
}

void sct_godot_measure_control(sct_godot_scene *s, sct_godot_node *n) {
    sct_vec2 need = sct_godot_content_size(s, n);
    if (is_container(n)) {
        lines all;
        sct_vec2 children = { scroll_mode(n, 0) ? 0 : measure_lines(&all, s, n, 0), 0 };
        children.y = scroll_mode(n, 1) ? 0 : measure_lines(&all, s, n, 1);
        children = sct_godot_padded(children, padding(s, n));
        need = SCT_VEC2(fmaxf(need.x, children.x), children.y);
    }
    sct_vec2 custom = SCT_VEC2_ANY(n->object.fields, "custom_minimum_size rect_min_size", 0, 0);
    n->minimum = SCT_VEC2(fmaxf(need.x, custom.x), fmaxf(need.y, custom.y));
}

/* Expanding lines share what the others leave, but keep their minimum size. Returns the space left. */
static float share(lines *all, float spare) {
    float room = spare, shares = 0;
    for (size_t i = 0; i < all->count; i++)
        if (all->stretch[i] > 0) room += all->size[i], shares += all->stretch[i];
    if (shares == 0) return spare;
    for (size_t i = 0; i < all->count; i++) {
        if (all->stretch[i] <= 0 || all->size[i] <= room * all->stretch[i] / shares) continue;
        all->stretch[i] = 0;
        return share(all, spare);
    }
    for (size_t i = 0; i < all->count; i++)
        if (all->stretch[i] > 0) all->size[i] = room * all->stretch[i] / shares;
    return 0;
}

static void fit_child(sct_godot_node *child, int axis, float start, float room, int flags) {
    float size = flags & FILL ? room : along(child->minimum, axis);
    start += floorf((room - size) * (flags & SHRINK_END ? 1 : flags & SHRINK_CENTRE ? 0.5f : 0));
    *(axis ? &child->rect.y : &child->rect.x) = start;
    *(axis ? &child->rect.height : &child->rect.width) = size;
    child->is_placed = true;
}

static int flags_within(const sct_godot_node *n, const sct_godot_node *child, int axis) {
    if (sct_godot_is(n, "CenterContainer")) return SHRINK_CENTRE;
    if (sct_godot_is(n, "TabContainer")) return FILL;
    if (sct_godot_is(n, "ScrollContainer") && !(size_flags(child, axis) & EXPAND)) return 0;
    return size_flags(child, axis);
}

static void hide_other_tabs(sct_godot_scene *s, const sct_godot_node *n) {
    int index = 0;
    SCT_GODOT_EACH_CHILD (s, child, n)
        if (child->kind == SCT_GODOT_CONTROL)
            child->is_hidden_tab = index++ != SCT_INT_AT(n->object.fields, "current_tab", 0);
}

static void arrange(sct_godot_scene *s, const sct_godot_node *n, int axis, float start, float room) {
    lines all;
    float spare = fmaxf(0, room - measure_lines(&all, s, n, axis)), starts[MAX_LINES];
    bool has_lines = line_of(n, 1, axis) != 0 || sct_godot_is(n, "GridContainer");
    if (!has_lines) all.stretch[0] = 1;
    start += floorf(share(&all, spare) * SCT_FLOAT_AT(n->object.fields, "alignment", 0) / 2);
    for (size_t i = 0; i < all.count; start += all.size[i++] + all.gap) starts[i] = start;
    size_t index = 0;
    SCT_GODOT_EACH_CHILD (s, child, n) {
        if (!is_laid_out(child)) continue;
        size_t line = line_of(n, index++, axis);
        fit_child(child, axis, starts[line], all.size[line], flags_within(n, child, axis));
    }
}

/* A control that needs more than its anchors give grows to its start, its end, or both ways. */
static void anchor(float *start, float *size, const sct_godot_node *n, int axis, float room) {
    static const char *const sides[][2] = { { "left", "right" }, { "top", "bottom" } };
    const sct_node *fields = n->object.fields;
    float edges[2];
    for (size_t i = 0; i < 2; i++) {
        const sct_node *offset = sct_godot_field(fields, "offset_%s", sides[axis][i]);
        edges[i] = room * sct_read_float(sct_godot_field(fields, "anchor_%s", sides[axis][i]), 0) +
                   sct_read_float(offset ? offset : sct_godot_field(fields, "margin_%s", sides[axis][i]), 0);
    }
    int grow = SCT_INT_AT(fields, axis ? "grow_vertical" : "grow_horizontal", 1);
    *size = fmaxf(edges[1] - edges[0], along(n->minimum, axis));
    *start = edges[0] - (*size - (edges[1] - edges[0])) * (grow == 0 ? 1 : grow == 2 ? 0.5f : 0);
}

void sct_godot_place_control(sct_godot_scene *s, sct_godot_node *n) {
    const sct_godot_node *parent = n->parent;
    sct_vec2 room = parent && parent->kind == SCT_GODOT_2D ? SCT_VEC2(0, 0) : s->viewport;
    if (parent && parent->kind == SCT_GODOT_CONTROL) room = SCT_VEC2(parent->rect.width, parent->rect.height);
    if (!n->is_placed) {
        anchor(&n->rect.x, &n->rect.width, n, 0, room.x);
        anchor(&n->rect.y, &n->rect.height, n, 1, room.y);
    }
    if (!is_container(n)) return;
    if (sct_godot_is(n, "TabContainer")) hide_other_tabs(s, n);
    sct_rect inner = sct_godot_inset(sct_godot_box(n), padding(s, n));
    if (scroll_mode(n, 1) != NO_SCROLLING && scroll_mode(n, 1) != NEVER_A_BAR) {
        lines all;
        float height = measure_lines(&all, s, n, 1);
        n->scrolled_height = height > inner.height || scroll_mode(n, 1) == ALWAYS_A_BAR ? height : 0;
        if (n->scrolled_height > 0) inner.width -= sct_godot_bar_width(s);
        inner.y -= sct_clamp(SCT_FLOAT_AT(n->object.fields, "scroll_vertical", 0), 0,
                             fmaxf(0, height - inner.height));
    }
    arrange(s, n, 0, inner.x, inner.width);
    arrange(s, n, 1, inner.y, inner.height);
}
