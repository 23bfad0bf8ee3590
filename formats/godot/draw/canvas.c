/* The canvas: what nodes inherit, the 2D camera, layers and parallax, and the order of drawing. */
#include "godot/draw/draw.h"

enum { MAX_Z = 4096, MAX_LAYER = 1 << 20, MAX_DEPTH = 1000, MAX_COPIES = 16 };

static const struct {
    const char *types;
    sct_godot_drawer *draw;
} drawers[] = {
    { "Sprite2D AnimatedSprite2D", sct_godot_draw_sprite },
    { "TileMap TileMapLayer", sct_godot_draw_tiles },
    { "Polygon2D", sct_godot_draw_polygon },
    { "Line2D", sct_godot_draw_line },
    { "TouchScreenButton", sct_godot_draw_touch_button },
};

#define CANVAS_TEXTURES "textures/canvas_textures/"
#define UNDRAWN_TYPES                                                                                        \
    "GPUParticles2D CPUParticles2D MeshInstance2D MultiMeshInstance2D Light2D PointLight2D "                 \
    "DirectionalLight2D CanvasModulate"

static bool is_on_canvas(const sct_godot_node *n) {
    return n->kind == SCT_GODOT_2D || n->kind == SCT_GODOT_CONTROL;
}

static sct_affine transform_at(const sct_node *fields, sct_vec2 position) {
    float degrees = SCT_FLOAT_ANY(fields, "rotation_degrees rect_rotation", 0);
    float angle = SCT_FLOAT_AT(fields, "rotation", degrees * SCT_DEGREE),
          slant = angle + SCT_FLOAT_AT(fields, "skew", 0);
    sct_vec2 scale = SCT_VEC2_ANY(fields, "scale rect_scale", 1, 1);
    return (sct_affine){ { cosf(angle) * scale.x, sinf(angle) * scale.x, 0 },
                         { -sinf(slant) * scale.y, cosf(slant) * scale.y, 0 },
                         { 0, 0, 1 },
                         { position.x, position.y, 0 } };
}

static sct_affine local_transform(sct_godot_scene *s, sct_godot_node *n) {
    const sct_node *fields = n->object.fields;
    if (n->kind != SCT_GODOT_CONTROL) return transform_at(fields, SCT_VEC2_AT(fields, "position", 0, 0));
    sct_godot_place_control(s, n);
    sct_vec2 pivot = SCT_VEC2_ANY(fields, "pivot_offset rect_pivot_offset", 0, 0);
    return sct_moved(transform_at(fields, SCT_VEC2(n->rect.x + pivot.x, n->rect.y + pivot.y)),
                     SCT_VEC3(-pivot.x, -pivot.y, 0));
}

/* 0 inherits. The project counts its default filters from 0, and nodes count theirs from 1. */
static int inherited(const sct_node *fields, const char *key, int above) {
    int own = SCT_INT_AT(fields, key, 0);
    return own ? own : above;
}

/* A node inherits only from a parent that is itself on the canvas. */
void sct_godot_update_2d(sct_godot_scene *s, sct_godot_node *n) {
    const sct_node *fields = n->object.fields;
    n->layer = n->kind == SCT_GODOT_LAYER ? n : n->parent ? n->parent->layer : NULL;
    n->visible = SCT_BOOL_AT(fields, "visible", true);
    n->world = SCT_IDENTITY;
    if (!is_on_canvas(n)) return;
    sct_godot_node top = { .world = SCT_IDENTITY, .modulate = SCT_WHITE };
    top.visible = !n->layer || n->layer->visible;
    if (n->parent && is_on_canvas(n->parent)) {
        top = *n->parent;
    } else {
        const sct_node *filter = sct_godot_setting(s->settings, CANVAS_TEXTURES "default_texture_filter");
        const sct_node *repeats = sct_godot_setting(s->settings, CANVAS_TEXTURES "default_texture_repeat");
        top.filter = sct_read_int(filter, 1) % 3 == 0 ? 1 : 2;
        top.repeat = 1 + sct_read_int(repeats, 0);
    }
    n->visible &= top.visible && !n->is_hidden_tab;
    if (SCT_BOOL_AT(fields, "top_level", false))
        top.world = SCT_IDENTITY, top.modulate = SCT_WHITE, top.z = 0;
    n->world = sct_compose(top.world, local_transform(s, n));
    n->modulate = sct_tint(top.modulate, SCT_COLOR_AT(fields, "modulate"));
    int z = SCT_INT_AT(fields, "z_index", 0) + (SCT_BOOL_AT(fields, "z_as_relative", true) ? top.z : 0);
    n->z = z > MAX_Z ? MAX_Z : z < -MAX_Z ? -MAX_Z : z;
    n->filter = inherited(fields, "texture_filter", top.filter);
    n->repeat = inherited(fields, "texture_repeat", top.repeat);
    n->sorts_y = SCT_BOOL_ANY(fields, "y_sort_enabled cell_y_sort sort_enabled", sct_godot_is(n, "YSort"));
}

/* Keeps a span of `size` that starts at `start` within a camera's limits. The far limit wins. */
static float limit(float start, float size, const sct_node *camera, const char *near, const char *far) {
    if (!SCT_BOOL_AT(camera, "limit_enabled", true)) return start;
    return fminf(fmaxf(start, SCT_FLOAT_AT(camera, near, -1e7f)), SCT_FLOAT_AT(camera, far, 1e7f) - size);
}

static void use_camera(sct_godot_scene *s, const sct_godot_node *n) {
    const sct_node *fields = n->object.fields;
    sct_vec2 zoom = SCT_VEC2_AT(fields, "zoom", 1, 1), offset = SCT_VEC2_AT(fields, "offset", 0, 0);
    if (!isnormal(zoom.x * zoom.y)) zoom = SCT_VEC2(1, 1);
    if (!s->is_3) zoom = SCT_VEC2(1 / zoom.x, 1 / zoom.y);
    sct_vec2 size = { s->viewport.x * zoom.x, s->viewport.y * zoom.y };
    float anchor = SCT_INT_AT(fields, "anchor_mode", 1) ? 0.5f : 0;
    float left = limit(n->world.origin.x - anchor * size.x, size.x, fields, "limit_left", "limit_right");
    float top = limit(n->world.origin.y - anchor * size.y, size.y, fields, "limit_top", "limit_bottom");
    sct_vec3 at = { left + offset.x + anchor * size.x, top + offset.y + anchor * size.y, 0 };
    bool turns = SCT_BOOL_AT(fields, "rotating", !SCT_BOOL_AT(fields, "ignore_rotation", true));
    sct_quat rotation = sct_euler(SCT_VEC3(0, 0, turns ? atan2f(n->world.x.y, n->world.x.x) : 0), "z");
    sct_affine pose = sct_transform(at, rotation, SCT_VEC3(zoom.x, zoom.y, 1));
    s->camera = sct_inverse(sct_moved(pose, SCT_VEC3(-anchor * s->viewport.x, -anchor * s->viewport.y, 0)));
    s->list->camera = n->entity->index;
}

/* In Godot 4 the first that is enabled stays current; in Godot 3 each that is current takes over. */
static void find_camera(sct_godot_scene *s) {
    for (size_t i = 0; i < s->count; i++) {
        const sct_godot_node *n = &s->nodes[s->is_3 ? s->count - 1 - i : i];
        bool is_main = s->is_3 ? SCT_BOOL_AT(n->object.fields, "current", false)
                               : SCT_BOOL_AT(n->object.fields, "enabled", true);
        if (sct_godot_is(n, "Camera2D") && sct_list_wants_camera(s->list, n->entity->index, is_main))
            use_camera(s, n);
    }
}

/* How a node's layer gets to the picture. */
typedef struct canvas {
    sct_affine transform;
    int64_t order;
    unsigned flags; /* for its items */
} canvas;

static unsigned level_flags(const sct_godot_scene *s) {
    return s->fits_canvas ? 0 : SCT_ON_SCREEN | SCT_SCROLLS;
}

static canvas canvas_of_layer(const sct_godot_scene *s, const sct_godot_node *n) {
    const sct_node *fields = n->object.fields;
    float layer = sct_clamp(SCT_FLOAT_AT(fields, "layer", sct_godot_is(n, "ParallaxBackground") ? -100 : 1),
                            -MAX_LAYER, MAX_LAYER);
    bool follows = SCT_BOOL_ANY(fields, "follow_viewport_enabled follow_viewport_enable", false);
    sct_affine own = transform_at(fields, SCT_VEC2_AT(fields, "offset", 0, 0));
    int64_t order = ((int64_t)layer * (1 << 24) + n->entity->index + 1) * (8 * MAX_Z);
    if (follows && s->fits_canvas) return (canvas){ own, order, 0 };
    return (canvas){ sct_compose(s->stretch, follows ? sct_compose(s->camera, own) : own), order,
                     follows ? level_flags(s) : SCT_ON_SCREEN };
}

static float wrap(float at, float period) {
    return period > 0 ? at - period * ceilf(at / period) : at;
}

/* From where a parallax layer was saved to where the camera has scrolled it. */
static sct_affine scroll_layer(const sct_godot_scene *s, const sct_godot_node *n) {
    const sct_node *fields = n->object.fields, *background = n->parent->object.fields;
    float zoom = SCT_BOOL_AT(background, "scroll_ignore_camera_zoom", false) ? 1 : sct_length(s->camera.x);
    sct_vec2 base = SCT_VEC2_AT(background, "scroll_base_offset", 0, 0),
             rate = SCT_VEC2_AT(background, "scroll_base_scale", 1, 1);
    sct_vec2 speed = SCT_VEC2_AT(fields, "motion_scale", 1, 1),
             shift = SCT_VEC2_AT(fields, "motion_offset", 0, 0);
    sct_vec2 period = SCT_VEC2_AT(fields, "motion_mirroring", 0, 0), middle = { 0, 0 };
    if (s->is_3 && s->list->camera != SCT_NONE) middle = SCT_VEC2(s->viewport.x / 2, s->viewport.y / 2);
    sct_vec3 saved = n->world.origin;
    float x =
        middle.x + (base.x + s->camera.origin.x * rate.x - middle.x) * speed.x + (shift.x + saved.x) * zoom;
    float y =
        middle.y + (base.y + s->camera.origin.y * rate.y - middle.y) * speed.y + (shift.y + saved.y) * zoom;
    sct_affine scrolled = sct_translation(wrap(x, period.x * zoom), wrap(y, period.y * zoom));
    return sct_moved(sct_scaled(scrolled, SCT_VEC3(zoom, zoom, 1)), sct_times(saved, -1));
}

static sct_affine scroll_parallax(const sct_godot_scene *s, const sct_godot_node *n) {
    const sct_node *fields = n->object.fields;
    sct_vec3 corner = sct_inverse(s->camera).origin;
    sct_vec2 speed = SCT_VEC2_AT(fields, "scroll_scale", 1, 1),
             shift = SCT_VEC2_AT(fields, "scroll_offset", 0, 0);
    sct_vec2 period = SCT_VEC2_AT(fields, "repeat_size", 0, 0);
    float x = corner.x + wrap(shift.x - corner.x * speed.x, period.x * n->world.x.x);
    float y = corner.y + wrap(shift.y - corner.y * speed.y, period.y * n->world.y.y);
    return sct_translation(x - n->world.origin.x, y - n->world.origin.y);
}

/* Repeats the items from `first` on along one axis, until they have crossed the picture. */
static void repeat(sct_list *list, size_t first, sct_vec3 step) {
    size_t end = list->items.count;
    float length = sct_length(step), reach = (float)(list->width > list->height ? list->width : list->height);
    for (int copy = 1; length > 0 && copy < MAX_COPIES && (float)(copy - 1) * length < reach; copy++) {
        for (size_t i = first; i < end; i++) {
            sct_item item = list->items.items[i];
            item.transform.origin = sct_plus(item.transform.origin, sct_times(step, (float)copy));
            sct_list_add(list, &item);
        }
    }
}

static sct_resolved material_of(sct_godot_scene *s, const sct_godot_node *n) {
    while (n->parent && SCT_BOOL_AT(n->object.fields, "use_parent_material", false)) n = n->parent;
    return sct_godot_resource(s, n->object, "material");
}

/* A picture on a layer over a level is there to be seen through, whatever its shader's source suggests. */
static void shade(sct_godot_scene *s, const sct_godot_node *n, sct_item item, size_t first,
                  sct_shader shader) {
    bool on_screen = item.flags & SCT_ON_SCREEN;
    float area = n->kind == SCT_GODOT_CONTROL
                     ? fabsf(sct_determinant(&item.transform)) * n->rect.width * n->rect.height
                     : sct_list_area(s->list, first);
    shader.is_translucent |=
        n->layer && item.order > 0 && s->nodes->kind != SCT_GODOT_CONTROL && s->nodes != n->layer;
    sct_shade_flat(
        s->list, first, &shader,
        area / (on_screen ? (float)s->list->width * (float)s->list->height : s->viewport.x * s->viewport.y));
}

static void draw_content(sct_godot_scene *s, sct_godot_node *n, sct_item item) {
    enum { ADD = 1 };
    sct_resolved material = material_of(s, n);
    const sct_godot_shader *shader = sct_godot_shader_of(s, material);
    if (shader ? shader->is_additive : SCT_INT_AT(material.fields, "blend_mode", 0) == ADD)
        item.flags |= SCT_ADDITIVE;
    size_t first = s->list->items.count;
    if (n->kind == SCT_GODOT_CONTROL) sct_godot_draw_control(s, n, item);
    for (size_t i = 0; i < SCT_COUNT(drawers); i++)
        if (sct_godot_is(n, drawers[i].types)) drawers[i].draw(s, n, item);
    if (sct_godot_is(n, UNDRAWN_TYPES)) sct_list_omit(s->list, item.entity, "%.*s", SCT_FMT(n->object.type));
    if (shader) shade(s, n, item, first, shader->base);
}

static bool is_only_a_mask(const sct_godot_node *n) {
    enum { CLIP_ONLY = 1 };
    return n->entity->first_child && SCT_INT_AT(n->object.fields, "clip_children", 0) == CLIP_ONLY;
}

static void draw_self(sct_godot_scene *s, sct_godot_node *n, const canvas *c) {
    s->base.entity = n->entity->index;
    sct_item item = sct_item_of(n->entity->index, sct_compose(c->transform, n->world), c->flags);
    if (n->kind == SCT_GODOT_2D)
        sct_list_place(s->list, item.entity, item.transform.origin, c->flags & SCT_ON_SCREEN);
    if (n->kind == SCT_GODOT_CONTROL)
        sct_list_set_position(s->list, item.entity, item.transform.origin, c->flags & SCT_ON_SCREEN);
    if (!n->layer) sct_godot_draw_collider(s, n, n->world);
    if (!n->visible || is_only_a_mask(n)) return;
    item.color = sct_tint(n->modulate, SCT_COLOR_AT(n->object.fields, "self_modulate"));
    item.order = c->order + n->z;
    item.distance = n->sorts_y ? -n->world.origin.y : 0;
    item.flags |= (uint16_t)((n->filter % 2 ? SCT_NEAREST : 0) | (n->repeat > 1 ? SCT_REPEAT : 0));
    draw_content(s, n, item);
}

static canvas enter(const sct_godot_scene *s, const sct_godot_node *n, canvas c) {
    if (n->kind == SCT_GODOT_LAYER) return canvas_of_layer(s, n);
    if (sct_godot_is(n, "ParallaxLayer") && sct_godot_is(n->parent, "ParallaxBackground"))
        c.transform = sct_compose(c.transform, scroll_layer(s, n));
    if (sct_godot_is(n, "Parallax2D")) {
        c.transform = sct_compose(c.transform, scroll_parallax(s, n));
        c.flags |= SCT_BACKDROP;
    }
    /* Levels are built of lone rectangles and labels too, but not of these. */
    if (n->parent && n->parent->kind == SCT_GODOT_2D &&
        (sct_godot_is(n, "Control Panel") || sct_str_ends(n->object.type, "Container")))
        c.flags |= SCT_HUD;
    return c;
}

/* A control that is a mask is taken for a rectangle. */
static bool clips(const sct_godot_node *n) {
    return n->kind == SCT_GODOT_CONTROL &&
           (SCT_INT_AT(n->object.fields, "clip_children", 0) ||
            SCT_BOOL_ANY(n->object.fields, "clip_contents rect_clip_content",
                         sct_godot_is(n, "ScrollContainer RichTextLabel TextEdit CodeEdit ItemList")));
}

static bool is_behind(const sct_godot_node *n) {
    return SCT_BOOL_AT(n->object.fields, "show_behind_parent", false);
}

/* Under a node that sorts by y, an item's distance is minus the y of the subtree that it moves with. Sorting
 * nodes that nest make one list, which is sorted when the outermost is done. */
static void draw_tree(sct_godot_scene *s, sct_godot_node *n, canvas c, unsigned depth) {
    if (depth == MAX_DEPTH) {
        sct_list_omit(s->list, n->entity->index, "nodes more than %d deep", MAX_DEPTH);
        return;
    }
    size_t first = s->list->items.count;
    c = enter(s, n, c);
    SCT_GODOT_EACH_CHILD (s, child, n)
        if (is_behind(child)) draw_tree(s, child, c, depth + 1);
    if (is_on_canvas(n)) draw_self(s, n, &c);
    SCT_GODOT_EACH_CHILD (s, child, n)
        if (!is_behind(child)) draw_tree(s, child, c, depth + 1);
    if (clips(n))
        sct_list_clip(s->list, first, sct_compose(c.transform, n->world),
                      (sct_rect){ 0, 0, n->rect.width, n->rect.height });
    sct_vec2 period = SCT_VEC2_ANY(n->object.fields, "motion_mirroring repeat_size", 0, 0);
    if (c.flags & SCT_ON_SCREEN && (period.x > 0 || period.y > 0)) {
        sct_affine placed = sct_compose(c.transform, n->world);
        repeat(s->list, first, sct_times(placed.x, period.x));
        repeat(s->list, first, sct_times(placed.y, period.y));
    }
    bool is_sorted = n->parent && n->parent->sorts_y;
    if (n->sorts_y && !is_sorted) sct_list_sort(s->list, first);
    if (n->sorts_y != is_sorted) sct_list_set_distance(s->list, first, is_sorted ? -n->world.origin.y : 0);
}

void sct_godot_draw_canvas(sct_godot_scene *s) {
    find_camera(s);
    canvas world = { s->fits_canvas ? SCT_IDENTITY : sct_compose(s->stretch, s->camera), 0, level_flags(s) };
    if (s->has_world) world.flags = SCT_ON_SCREEN;
    if (s->count) draw_tree(s, s->nodes, world, 0);
    if (s->fits_canvas) sct_godot_draw_bare_walls(s);
}
