/* Classifying the nodes, sizing the viewport, and then drawing the world and the canvas. */
#include "godot/draw/draw.h"

#include "base/path.h"

static const char *const renamed[][2] = {
    { "Sprite", "Sprite2D" },
    { "AnimatedSprite", "AnimatedSprite2D" },
    { "Spatial", "Node3D" },
    { "Camera", "Camera3D" },
    { "ARVRCamera", "XRCamera3D" },
    { "ARVROrigin", "XROrigin3D" },
    { "ARVRController", "XRController3D" },
    { "ARVRAnchor", "XRAnchor3D" },
    { "MeshInstance", "MeshInstance3D" },
    { "Particles", "GPUParticles3D" },
    { "DirectionalLight", "DirectionalLight3D" },
    { "Particles2D", "GPUParticles2D" },
    { "TextureProgress", "TextureProgressBar" },
    { "Viewport", "SubViewport" },
    { "Tabs", "TabBar" },
    { "ToolButton", "Button" },
};

/* Godot 3's names for 3D nodes, which Godot 4 ends with `3D`. */
#define OLD_3D_TYPES                                                                                         \
    "StaticBody KinematicBody RigidBody VehicleBody VehicleWheel SoftBody Area CollisionShape "              \
    "CollisionPolygon "                                                                                      \
    "Path PathFollow RayCast SpringArm Skeleton BoneAttachment OmniLight SpotLight CPUParticles "            \
    "MultiMeshInstance CSGBox CSGSphere CSGCylinder CSGTorus CSGMesh CSGPolygon CSGCombiner ClippedCamera "  \
    "InterpolatedCamera RemoteTransform Navigation NavigationMeshInstance VisibilityNotifier "               \
    "VisibilityEnabler"

static const struct {
    sct_godot_kind kind;
    const char *types, *endings;
} kinds[] = {
    { SCT_GODOT_LAYER, "CanvasLayer ParallaxBackground", "" },
    { SCT_GODOT_2D,
      "TileMap TileMapLayer YSort ParallaxLayer TouchScreenButton CanvasGroup CanvasModulate BackBufferCopy",
      "2D" },
    { SCT_GODOT_3D, "GridMap Decal GIProbe VoxelGI ReflectionProbe BakedLightmap LightmapGI FogVolume",
      "3D" },
    { SCT_GODOT_CONTROL, "Control Panel CheckBox ItemList Tree SpinBox VideoPlayer VideoStreamPlayer",
      "Container Button Rect Label Bar Edit Slider Separator" },
};

static sct_str modern_type(sct_arena *arena, sct_str type) {
    for (size_t i = 0; i < SCT_COUNT(renamed); i++)
        if (sct_str_is(type, renamed[i][0])) return sct_str_of(renamed[i][1]);
    return type.len && sct_str_among(type, OLD_3D_TYPES) ? sct_str_format(arena, "%.*s3D", SCT_FMT(type))
                                                         : type;
}

static sct_godot_kind kind_of(const sct_godot_node *n) {
    for (size_t i = 0; i < SCT_COUNT(kinds); i++) {
        if (sct_godot_is(n, kinds[i].types)) return kinds[i].kind;
        for (sct_str rest = sct_str_of(kinds[i].endings); rest.len;) {
            sct_str ending = sct_str_cut(&rest, ' '), type = n->object.type;
            if (type.len >= ending.len && sct_str_eq(sct_str_from(type, type.len - ending.len), ending))
                return kinds[i].kind;
        }
    }
    /* An extension's class, or a scene that cannot be read, is classified by the properties that it sets. */
    const sct_instance *source = n->entity->instance;
    if (source->state == SCT_SOURCE_FOREIGN && !sct_path_has_extension(source->file->name, "scn res"))
        return SCT_GODOT_3D;
    if (sct_node_get(n->object.fields, "transform")) return SCT_GODOT_3D;
    return sct_node_get(n->object.fields, "position") ? SCT_GODOT_2D : SCT_GODOT_PLAIN;
}

static void read_nodes(sct_godot_scene *s) {
    s->count = s->base.expansion->entities.count;
    s->nodes = SCT_NEW_ARRAY(s->arena, sct_godot_node, s->count);
    for (size_t i = 0; i < s->count; i++) {
        const struct sct_scene_entity *entity = s->base.expansion->entities.items[i];
        sct_godot_node *n = &s->nodes[i];
        *n = (sct_godot_node){ entity, sct_godot_node_of(s, entity->parent),
                               .object = sct_resolve(s->base.expansion, entity->components) };
        n->object.type = modern_type(s->arena, n->object.type);
        n->kind = kind_of(n);
        if (n->kind != SCT_GODOT_3D && entity->instance->state == SCT_SOURCE_FOREIGN &&
            entity->instance->root == entity)
            sct_list_omit(s->list, entity->index, "%.*s: the file is binary",
                          SCT_FMT(sct_project_path(s->list->project, entity->instance->file)));
    }
}

/* A project with a stretch mode shows its whole viewport at any size; others are drawn pixel for pixel. */
static void find_viewport(sct_godot_scene *s) {
    sct_list *list = s->list;
    const sct_node *x = sct_godot_setting(s->settings, "window/size/viewport_width window/size/width");
    const sct_node *y = sct_godot_setting(s->settings, "window/size/viewport_height window/size/height");
    float width = sct_clamp(sct_read_float(x, s->is_3 ? 1024 : 1152), 1, SCT_RENDER_MOST_PIXELS);
    float height = sct_clamp(sct_read_float(y, s->is_3 ? 600 : 648), 1, SCT_RENDER_MOST_PIXELS);
    if (!list->opts->width) list->width = (uint32_t)width, list->height = (uint32_t)height;
    sct_str mode = sct_node_text(sct_godot_setting(s->settings, "window/stretch/mode"));
    bool stretches = mode.len && !sct_str_is(mode, "disabled");
    float scale = stretches ? fminf((float)list->width / width, (float)list->height / height) : 1;
    s->viewport = SCT_VEC2((float)list->width / scale, (float)list->height / scale);
    s->stretch = sct_scaling(scale, scale, 1);
}

/* The nodes under a SubViewport or a window are not part of this picture. */
static bool has_own_viewport(sct_godot_scene *s, sct_godot_node *n) {
    bool is_window = sct_godot_is(n, "Window Popup PopupMenu PopupPanel PopupDialog WindowDialog "
                                     "AcceptDialog ConfirmationDialog FileDialog");
    if (!n->parent || (!is_window && !sct_godot_is(n, "SubViewport"))) return false;
    if (SCT_BOOL_AT(n->object.fields, "visible", !is_window))
        sct_list_omit(s->list, n->entity->index, "what is in a %.*s", SCT_FMT(n->object.type));
    return true;
}

static void lay_out(sct_godot_scene *s) {
    for (size_t i = s->count; i-- > 0;) {
        s->base.entity = (uint32_t)i;
        if (s->nodes[i].kind == SCT_GODOT_CONTROL) sct_godot_measure_control(s, &s->nodes[i]);
    }
    for (s->base.entity = 0; s->base.entity < s->count; s->base.entity++)
        sct_godot_update_2d(s, &s->nodes[s->base.entity]);
}

static void update_nodes(sct_godot_scene *s) {
    bool *apart = SCT_NEW_ARRAY(s->arena, bool, s->count);
    for (size_t i = 0; i < s->count; i++) {
        sct_godot_node *n = &s->nodes[i];
        apart[i] = (n->parent && apart[n->parent->entity->index]) || has_own_viewport(s, n);
        if (apart[i]) n->kind = SCT_GODOT_PLAIN, n->object.type = SCT_STR("");
    }
    /* The height of wrapped text depends on its width, which the first round finds. */
    bool has_controls = false;
    for (size_t i = 0; i < s->count; i++) has_controls |= s->nodes[i].kind == SCT_GODOT_CONTROL;
    if (has_controls) lay_out(s);
    lay_out(s);
    for (s->base.entity = 0; s->base.entity < s->count; s->base.entity++)
        if (s->nodes[s->base.entity].kind == SCT_GODOT_3D) sct_godot_update_3d(s, &s->nodes[s->base.entity]);
}

sct_status sct_godot_draw(sct_list *list, sct_error *err) {
    sct_godot_scene s = {
        .list = list, .arena = list->arena, .is_3 = list->doc->dialect == SCT_GODOT_3, .camera = SCT_IDENTITY
    };
    SCT_TRY(sct_draw_scene_open(&s.base, list, err));
    s.settings = sct_list_doc(list, SCT_NONE, list->project->project_file);
    const char *keys = "environment/defaults/default_clear_color environment/default_clear_color";
    list->background =
        sct_read_color(sct_godot_setting(s.settings, keys), (sct_color){ 0.3f, 0.3f, 0.3f, 1 });
    find_viewport(&s);
    read_nodes(&s);
    update_nodes(&s);
    for (size_t i = 0; i < s.count; i++) s.has_world |= s.nodes[i].kind == SCT_GODOT_3D;
    if (s.has_world) {
        sct_godot_draw_world(&s);
    } else {
        s.fits_canvas = list->opts->flags & SCT_RENDER_FIT;
        list->view.pose = sct_scaling(1, -1, 1);
    }
    sct_godot_draw_canvas(&s);
    if (s.has_world || s.fits_canvas) return SCT_OK;
    /* Overlays are in the world, so they need a view that matches the canvas's camera. */
    sct_affine middle = sct_moved(sct_inverse(s.camera), SCT_VEC3(s.viewport.x / 2, s.viewport.y / 2, 0));
    list->view = (sct_view){ sct_compose(middle, list->view.pose), 0, s.viewport.y, -1, 1 };
    list->has_view = true;
    return SCT_OK;
}
