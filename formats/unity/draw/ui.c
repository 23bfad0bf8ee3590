/* Unity UI: its graphics, and their layout. Their scripts' GUIDs have changed between versions, so components
 * are recognised by their fields. */
#include "unity/draw/draw.h"

sct_vec2 sct_unity_anchor(int anchor) {
    int row = anchor / 3;
    return SCT_VEC2((float)(anchor % 3) / 2, (float)row / 2);
}

sct_color sct_unity_read_color(const sct_node *value) {
    if (!sct_node_get(value, "rgba")) return sct_read_color(value, SCT_WHITE);
    uint64_t bits = sct_unity_id_bits(SCT_TEXT_AT(value, "rgba"));
    return (sct_color){ (float)(bits & 255) / 255, (float)(bits >> 8 & 255) / 255,
                        (float)(bits >> 16 & 255) / 255, (float)(bits >> 24 & 255) / 255 };
}

/* A bar filled along an axis is cut short. A radial fill is drawn whole unless it is empty. */
static void fill(sct_rect *rect, sct_rect *part, const sct_node *fields) {
    enum { HORIZONTAL, VERTICAL };
    float kept = sct_clamp(SCT_FLOAT_AT(fields, "m_FillAmount", 1), 0, 1);
    int method = SCT_INT_AT(fields, "m_FillMethod", HORIZONTAL),
        origin = SCT_INT_AT(fields, "m_FillOrigin", 0);
    sct_rect *const both[] = { rect, part };
    for (size_t i = 0; i < SCT_COUNT(both); i++) {
        sct_rect *r = both[i];
        if (method == HORIZONTAL || kept == 0) r->x += origin ? r->width * (1 - kept) : 0, r->width *= kept;
        if (method == VERTICAL) r->y += origin ? 0 : r->height * (1 - kept), r->height *= kept;
    }
}

static void draw_image(sct_unity_scene *s, const sct_unity_node *n, sct_resolved script, sct_item item,
                       sct_rect box) {
    enum { SIMPLE, SLICED, TILED, FILLED };
    const sct_node *fields = script.fields;
    const sct_unity_sprite *sprite = sct_unity_find_sprite(s, script, sct_node_get(fields, "m_Sprite"));
    int type = SCT_INT_AT(fields, "m_Type", SIMPLE);
    if (!sprite) {
        sct_add_rect(s->list, item, box);
    } else if (type == SLICED || type == TILED) {
        float scale = n->pixels_per_unit / sprite->pixels_per_unit /
                      SCT_FLOAT_AT(fields, "m_PixelsPerUnitMultiplier", 1);
        sct_add_patch(s->list, item, box, sprite->image,
                      (sct_patch){ sprite->border, scale, type == TILED, type == TILED,
                                   !SCT_BOOL_AT(fields, "m_FillCenter", true), true });
    } else {
        sct_image image = sprite->image;
        if (SCT_BOOL_AT(fields, "m_PreserveAspect", false))
            box = sct_rect_fit(box, SCT_VEC2(image.part.width, image.part.height), false);
        if (type == FILLED) fill(&box, &image.part, fields);
        sct_add_image(s->list, item, box, image);
    }
}

static sct_text read_text(sct_unity_scene *s, sct_resolved script) {
    const sct_node *data = sct_node_get(script.fields, "m_FontData");
    return (sct_text){
        .string = sct_strip_markup(s->arena, SCT_TEXT_AT(script.fields, "m_Text"), "<>"),
        .font = sct_list_font(s->list, s->base.entity, sct_follow(script, sct_node_get(data, "m_Font")).file),
        .size = SCT_FLOAT_AT(data, "m_FontSize", 14),
        .align = sct_unity_anchor(SCT_INT_AT(data, "m_Alignment", 0)),
        .wraps = SCT_INT_AT(data, "m_HorizontalOverflow", 0) == 0,
    };
}

/* TextMesh Pro. Its font is an atlas, which names the file that it was made from. Alignments are bits: left,
 * centre and right from 1, and top, middle and bottom from 256. */
static sct_text read_pro_text(sct_unity_scene *s, const sct_unity_node *n, sct_resolved script) {
    const sct_node *fields = script.fields;
    int bits = SCT_INT_AT(fields, "m_HorizontalAlignment", 0) | SCT_INT_AT(fields, "m_VerticalAlignment", 0);
    int old = SCT_INT_AT(fields, "m_textAlignment", 0xffff);
    if (old != 0xffff) bits = old;
    sct_str source = SCT_TEXT_AT(sct_unity_follow(s, script, sct_node_get(fields, "m_fontAsset")).fields,
                                 "m_SourceFontFileGUID");
    sct_text text = { .string = sct_strip_markup(s->arena, SCT_TEXT_AT(fields, "m_text"), "<>") };
    sct_file *font = source.len ? sct_project_target_by_id(s->list->project, source).file : NULL;
    text.font = sct_list_font(s->list, s->base.entity, font);
    text.size = SCT_FLOAT_AT(fields, "m_fontSize", 36);
    if (sct_entity_component_of_class(n->entity, "MeshRenderer")) text.size *= 0.1f;
    text.align.x = bits & 4 ? 1 : bits & 0x22 ? 0.5f : 0;
    text.align.y = bits & 0x400 ? 1 : bits & 0x3a00 ? 0.5f : 0;
    text.wraps = SCT_BOOL_ANY(fields, "m_TextWrappingMode m_enableWordWrapping", true);
    return text;
}

/* The preferred size of a node's text or image. */
static sct_vec2 preferred_size(sct_unity_scene *s, const sct_unity_node *n) {
    sct_resolved plain = sct_unity_script_with(s, n, "m_FontData"),
                 pro = sct_unity_script_with(s, n, "m_text");
    if (!plain.fields && !pro.fields)
        return SCT_VEC2_AT(sct_unity_component(s, n, "RectTransform").fields, "m_SizeDelta", 0, 0);
    sct_text text = plain.fields ? read_text(s, plain) : read_pro_text(s, n, pro);
    text.wraps = false;
    sct_vec2 size = sct_text_size(s->list, &text);
    return SCT_VEC2(size.x * 1.001f, size.y);
}

void sct_unity_draw_graphic(sct_unity_scene *s, const sct_unity_node *n, sct_resolved script) {
    const sct_node *fields = script.fields;
    if (!n->has_rect || n->alpha <= 0 || !sct_node_get_any(fields, "m_Color m_fontColor")) return;
    if (!SCT_BOOL_AT(sct_unity_script_with(s, n, "m_ShowMaskGraphic").fields, "m_ShowMaskGraphic", true))
        return;
    sct_item item = sct_item_of(n->entity->index, sct_scaled(n->world, SCT_VEC3(1, -1, 1)),
                                n->on_screen ? SCT_ON_SCREEN : SCT_TEST_DEPTH | (n->canvas ? SCT_HUD : 0));
    const sct_node *renderer = sct_unity_component(s, n, "MeshRenderer").fields;
    item.color = sct_unity_read_color(sct_node_get_any(fields, "m_fontColor m_Color"));
    item.color.a *= n->alpha;
    item.order = renderer ? sct_unity_order(s, renderer) : n->order;
    if (n->canvas || renderer)
        item.distance = sct_unity_distance(s, (n->canvas ? n->canvas : n)->world.origin);
    if (n->canvas && n->on_screen) item.distance = n->canvas->plane_distance;
    sct_rect box = { n->rect.x, -n->rect.y - n->rect.height, n->rect.width, n->rect.height };
    if (sct_node_get(fields, "m_Sprite")) {
        draw_image(s, n, script, item, box);
    } else if (sct_node_get(fields, "m_UVRect")) {
        sct_add_image(s->list, item, box,
                      sct_unity_find_texture(s, sct_follow(script, sct_node_get(fields, "m_Texture"))));
    } else if (sct_node_get_any(fields, "m_FontData m_text")) {
        sct_text text = sct_node_get(fields, "m_text") ? read_pro_text(s, n, script) : read_text(s, script);
        text.box = box;
        sct_add_text(s->list, item, &text);
    }
}

/* The layout of RectTransforms: canvases, anchors, and layout groups, whose results are often not saved. */

#define OVER_EVERYTHING (INT64_MAX / 2)

/* The two groups have the same fields, so only their scripts tell them apart. */
#define VERTICAL_GROUP "59f8146938fff824cb5fd77236b75775 1297475563"

static float canvas_scale(const sct_unity_scene *s, const sct_node *scaler) {
    enum { CONSTANT, WITH_SCREEN, MATCH = 0, EXPAND = 1 };
    if (SCT_INT_AT(scaler, "m_UiScaleMode", CONSTANT) != WITH_SCREEN)
        return SCT_FLOAT_AT(scaler, "m_ScaleFactor", 1);
    sct_vec2 reference = SCT_VEC2_AT(scaler, "m_ReferenceResolution", 800, 600);
    float across = (float)s->list->width / reference.x, down = (float)s->list->height / reference.y;
    int mode = SCT_INT_AT(scaler, "m_ScreenMatchMode", MATCH);
    if (mode != MATCH) return mode == EXPAND ? fminf(across, down) : fmaxf(across, down);
    return across * powf(down / across, SCT_FLOAT_AT(scaler, "m_MatchWidthOrHeight", 0));
}

/* Returns whether the canvas is in screen space, in which case its own transform is ignored. */
static bool start_canvas(sct_unity_scene *s, sct_unity_node *n, const sct_node *canvas) {
    enum { OVERLAY, CAMERA, WORLD };
    const sct_node *scaler = sct_unity_script_with(s, n, "m_UiScaleMode").fields;
    int mode = SCT_INT_AT(canvas, "m_RenderMode", OVERLAY);
    bool has_camera = sct_unity_file_id(sct_node_get(canvas, "m_Camera")).len > 0;
    n->order = sct_unity_order(s, canvas) +
               (mode == OVERLAY || (mode == CAMERA && !has_camera) ? OVER_EVERYTHING : 0);
    n->pixels_per_unit = SCT_FLOAT_AT(scaler, "m_ReferencePixelsPerUnit", 100);
    n->canvas = n;
    if (mode == WORLD) return false;
    float scale = canvas_scale(s, scaler), width = (float)s->list->width, height = (float)s->list->height;
    n->on_screen = true;
    n->plane_distance = mode == CAMERA && has_camera ? SCT_FLOAT_AT(canvas, "m_PlaneDistance", 100) : 0;
    n->rect = (sct_rect){ -width / scale / 2, -height / scale / 2, width / scale, height / scale };
    n->world = sct_scaled(sct_translation(width / 2, height / 2), SCT_VEC3(scale, -scale, scale));
    return true;
}

static float along(sct_vec2 v, int axis) {
    return axis ? v.y : v.x;
}

static sct_unity_node *next_arranged(sct_unity_scene *s, const struct sct_scene_entity *entity) {
    for (; entity; entity = entity->next_sibling) {
        sct_unity_node *n = &s->nodes[entity->index];
        if (SCT_BOOL_AT(sct_component_fields(s->base.expansion, entity->components), "m_IsActive", true) &&
            sct_entity_component_of_class(entity, "RectTransform") &&
            !SCT_BOOL_AT(sct_unity_script_with(s, n, "m_IgnoreLayout").fields, "m_IgnoreLayout", false))
            return n;
    }
    return NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_ARRANGED(s, child, parent)                                                                      \
    for (sct_unity_node *child = next_arranged(s, (parent)->entity->first_child); (child);                   \
         (child) = next_arranged(s, (child)->entity->next_sibling))
/* NOLINTEND(bugprone-macro-parentheses) */

static float wanted_size(sct_unity_scene *s, const sct_unity_node *n, const sct_node *group, int axis) {
    if (sct_node_get(group, "m_CellSize")) return along(SCT_VEC2_AT(group, "m_CellSize", 100, 100), axis);
    if (!SCT_BOOL_AT(group, axis ? "m_ChildControlHeight" : "m_ChildControlWidth", true))
        return along(SCT_VEC2_AT(sct_unity_component(s, n, "RectTransform").fields, "m_SizeDelta", 0, 0),
                     axis);
    const sct_node *element = sct_unity_script_with(s, n, "m_IgnoreLayout").fields;
    float preferred = SCT_FLOAT_AT(element, axis ? "m_PreferredHeight" : "m_PreferredWidth", -1);
    return fmaxf(preferred >= 0 ? preferred : along(preferred_size(s, n), axis),
                 SCT_FLOAT_AT(element, axis ? "m_MinHeight" : "m_MinWidth", 0));
}

/* One axis of a group, measured from its left or its top. */
typedef struct track {
    const sct_node *group;
    int axis;
    float start, room, gap, align;
    size_t stride, lines; /* a child's line is its index over the stride, modulo the lines */
} track;

static void set_span(sct_unity_node *child, const sct_rect *parent, int axis, float start, float size) {
    *(axis ? &child->rect.y : &child->rect.x) =
        axis ? parent->y + parent->height - start - size : parent->x + start;
    *(axis ? &child->rect.height : &child->rect.width) = size;
    child->is_placed = true;
}

static void arrange_axis(sct_unity_scene *s, const sct_unity_node *n, track t) {
    float *sizes = SCT_NEW_ARRAY(s->arena, float, 2 * t.lines), *starts = sizes + t.lines,
          spare = t.room + t.gap;
    size_t index = 0;
    if (t.stride == 0 || t.lines == 0) return;
    EACH_ARRANGED (s, child, n) {
        size_t line = index++ / t.stride % t.lines;
        sizes[line] = fmaxf(sizes[line], wanted_size(s, child, t.group, t.axis));
    }
    for (size_t i = 0; i < t.lines; i++) spare -= sizes[i] + t.gap;
    bool expands =
        SCT_BOOL_AT(t.group, t.axis ? "m_ChildForceExpandHeight" : "m_ChildForceExpandWidth", false);
    bool controls = SCT_BOOL_AT(t.group, t.axis ? "m_ChildControlHeight" : "m_ChildControlWidth", true);
    bool is_cross = t.lines == 1 && !sct_node_get(t.group, "m_CellSize");
    float extra = (expands && spare > 0) || is_cross ? spare / (float)t.lines : 0;
    float at = t.start + (spare - extra * (float)t.lines) * t.align;
    for (size_t i = 0; i < t.lines; at += sizes[i++] + extra + t.gap) starts[i] = at;
    index = 0;
    EACH_ARRANGED (s, child, n) {
        size_t line = index++ / t.stride % t.lines;
        float cell = sizes[line] + extra,
              size = expands && controls ? cell : wanted_size(s, child, t.group, t.axis);
        set_span(child, &n->rect, t.axis, starts[line] + (cell - size) * t.align, size);
    }
}

static size_t count_columns(sct_resolved group, size_t count, float room) {
    enum { FLEXIBLE, COLUMNS, ROWS };
    const sct_node *script = sct_node_get(group.fields, "m_Script");
    bool is_vertical = sct_str_among(SCT_TEXT_AT(script, "guid"), VERTICAL_GROUP) ||
                       sct_str_among(SCT_TEXT_AT(script, "fileID"), VERTICAL_GROUP);
    if (!sct_node_get(group.fields, "m_CellSize")) return is_vertical ? 1 : count;
    float gap = SCT_VEC2_AT(group.fields, "m_Spacing", 0, 0).x,
          fixed = SCT_FLOAT_AT(group.fields, "m_ConstraintCount", 2);
    int constraint = SCT_INT_AT(group.fields, "m_Constraint", FLEXIBLE);
    float columns = (room + gap + 0.001f) / (SCT_VEC2_AT(group.fields, "m_CellSize", 100, 100).x + gap);
    if (constraint == COLUMNS) columns = fixed;
    if (constraint == ROWS) columns = ceilf((float)count / fixed);
    return (size_t)sct_clamp(columns, 1, (float)count);
}

/* Every group is treated as a grid, of one row or one column if need be. */
static void arrange(sct_unity_scene *s, const sct_unity_node *n) {
    sct_resolved group = sct_unity_script_with(s, n, "m_ChildAlignment");
    size_t count = 0;
    if (group.fields)
        EACH_ARRANGED (s, child, n) count++;
    if (count == 0) return;
    const sct_node *pad = sct_node_get(group.fields, "m_Padding");
    float both = SCT_FLOAT_AT(group.fields, "m_Spacing", 0), left = SCT_FLOAT_AT(pad, "m_Left", 0),
          top = SCT_FLOAT_AT(pad, "m_Top", 0);
    sct_vec2 gap = SCT_VEC2_AT(group.fields, "m_Spacing", both, both),
             align = sct_unity_anchor(SCT_INT_AT(group.fields, "m_ChildAlignment", 0));
    sct_vec2 room = { n->rect.width - left - SCT_FLOAT_AT(pad, "m_Right", 0),
                      n->rect.height - top - SCT_FLOAT_AT(pad, "m_Bottom", 0) };
    size_t columns = count_columns(group, count, room.x), rows = (count + columns - 1) / columns;
    arrange_axis(s, n, (track){ group.fields, 0, left, room.x, gap.x, align.x, 1, columns });
    arrange_axis(s, n, (track){ group.fields, 1, top, room.y, gap.y, align.y, columns, rows });
}

/* The rectangle in its parent's space. A prefab has no canvas above it, so it is given the screen's size. */
static sct_rect anchored(const sct_unity_scene *s, const sct_unity_node *n, const sct_node *transform,
                         sct_vec2 pivot) {
    sct_rect in =
        n->parent ? n->parent->rect : (sct_rect){ 0, 0, (float)s->list->width, (float)s->list->height };
    if (!n->parent && s->list->doc->kind != SCT_DOC_PREFAB) in = (sct_rect){ 0 };
    sct_vec2 min = SCT_VEC2_AT(transform, "m_AnchorMin", 0.5f, 0.5f),
             max = SCT_VEC2_AT(transform, "m_AnchorMax", 0.5f, 0.5f);
    sct_vec2 delta = SCT_VEC2_AT(transform, "m_SizeDelta", 0, 0),
             at = SCT_VEC2_AT(transform, "m_AnchoredPosition", 0, 0);
    return (sct_rect){ in.x + in.width * min.x + at.x - delta.x * pivot.x,
                       in.y + in.height * min.y + at.y - delta.y * pivot.y,
                       in.width * (max.x - min.x) + delta.x, in.height * (max.y - min.y) + delta.y };
}

static void inherit(sct_unity_node *n) {
    const sct_unity_node *above = n->parent;
    while (above && !above->has_rect) above = above->parent;
    n->has_rect = true;
    n->canvas = above ? above->canvas : NULL;
    n->order = above ? above->order : 0;
    n->alpha = above ? above->alpha : 1;
    n->pixels_per_unit = above ? above->pixels_per_unit : 100;
}

void sct_unity_place_rect(sct_unity_scene *s, sct_unity_node *n, const sct_node *transform,
                          sct_affine local) {
    inherit(n);
    const sct_node *canvas = sct_unity_component(s, n, "Canvas").fields,
                   *group = sct_unity_component(s, n, "CanvasGroup").fields;
    if (SCT_BOOL_AT(group, "m_Enabled", true)) n->alpha *= SCT_FLOAT_AT(group, "m_Alpha", 1);
    if (!SCT_BOOL_AT(canvas, "m_Enabled", true)) n->alpha = 0;
    if (n->canvas && SCT_BOOL_AT(canvas, "m_OverrideSorting", false))
        n->order = sct_unity_order(s, canvas) + (n->order > OVER_EVERYTHING / 2 ? OVER_EVERYTHING : 0);
    if (n->canvas || !canvas || !start_canvas(s, n, canvas)) {
        sct_vec2 pivot = SCT_VEC2_AT(transform, "m_Pivot", 0.5f, 0.5f);
        sct_rect r = n->is_placed ? n->rect : anchored(s, n, transform, pivot);
        local.origin = SCT_VEC3(r.x + pivot.x * r.width, r.y + pivot.y * r.height, local.origin.z);
        n->rect = (sct_rect){ -pivot.x * r.width, -pivot.y * r.height, r.width, r.height };
        n->world = n->parent ? sct_compose(n->parent->world, local) : local;
    }
    if (n->active) arrange(s, n);
}
