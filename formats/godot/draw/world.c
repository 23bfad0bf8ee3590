/* The 3D world: transforms, the camera, the background, models and grid maps. */
#include "godot/draw/draw.h"

#include "base/path.h"

#define UNDRAWN_TYPES "GPUParticles3D CPUParticles3D MultiMeshInstance3D Decal FogVolume"

/* Godot's importer replaces or drops the characters that a node's name cannot have. */
static sct_str node_name(const sct_godot_scene *s, sct_str name) {
    sct_buf clean = { .arena = s->arena };
    for (size_t i = 0; i < name.len; i++) {
        bool allowed = !strchr(".:@/\"%", name.ptr[i]);
        if (allowed || !s->is_3) sct_buf_add_char(&clean, (char)(allowed ? name.ptr[i] : '_'));
    }
    return sct_buf_str(&clean);
}

static bool is_model_root(const sct_godot_node *n) {
    return n->entity->instance->state == SCT_SOURCE_FOREIGN && n->entity->instance->root == n->entity;
}

/* A node that the scene names inside a model starts with the transform that the model gives it. */
static sct_affine bind_to_model(sct_godot_scene *s, sct_godot_node *n) {
    if (is_model_root(n)) {
        n->model = sct_list_model(s->list, n->entity->index, n->entity->instance->file);
        if (n->model) n->named = SCT_NEW_ARRAY(s->arena, sct_godot_node *, n->model->nodes.count);
        return SCT_IDENTITY;
    }
    const sct_godot_node *root = sct_godot_node_of(s, n->entity->instance->root);
    for (size_t i = 0;
         root->model && root->entity->instance == n->entity->instance && i < root->model->nodes.count; i++) {
        const sct_model_node *part = &root->model->nodes.items[i];
        if (root->named[i] || !sct_str_eq(node_name(s, part->name), n->entity->name)) continue;
        root->named[i] = n;
        sct_affine local = part->local;
        local.origin = sct_times(local.origin, root->model_scale);
        return local;
    }
    return SCT_IDENTITY;
}

static sct_affine local_transform(const sct_node *fields, sct_affine fallback) {
    if (sct_node_get(fields, "transform")) return sct_godot_transform_3d(sct_node_get(fields, "transform"));
    if (!sct_node_get_any(fields, "position translation rotation rotation_degrees scale")) return fallback;
    sct_vec3 angles = SCT_VEC3_AT(fields, "rotation",
                                  sct_times(SCT_VEC3_AT(fields, "rotation_degrees", SCT_ZERO), SCT_DEGREE));
    return sct_transform(SCT_VEC3_ANY(fields, "position translation", SCT_ZERO), sct_euler(angles, "zxy"),
                         SCT_VEC3_AT(fields, "scale", SCT_ONE));
}

void sct_godot_update_3d(sct_godot_scene *s, sct_godot_node *n) {
    n->world = local_transform(n->object.fields, bind_to_model(s, n));
    sct_doc *import = n->model ? sct_godot_import_settings(s, n->model->file) : NULL;
    if (n->model)
        n->model_scale = n->model->unit * sct_read_float(sct_godot_setting(import, "nodes/root_scale"), 1);
    if (!n->parent || n->parent->kind != SCT_GODOT_3D) return;
    n->visible &= n->parent->visible;
    if (!SCT_BOOL_AT(n->object.fields, "top_level", false))
        n->world = sct_compose(n->parent->world, n->world);
}

static void use_camera(sct_godot_scene *s, const sct_godot_node *n) {
    enum { ORTHOGONAL = 1, FRUSTUM };
    const sct_node *fields = n->object.fields;
    float narrowing =
        SCT_INT_AT(fields, "keep_aspect", 1) ? 1 : (float)s->list->height / (float)s->list->width;
    sct_vec3 offset = { SCT_FLOAT_AT(fields, "h_offset", 0), SCT_FLOAT_AT(fields, "v_offset", 0), 0 };
    sct_view view = { sct_moved(sct_unscaled(n->world), offset), .near = SCT_FLOAT_AT(fields, "near", 0.05f),
                      .far = SCT_FLOAT_AT(fields, "far", s->is_3 ? 100 : 4000) };
    int projection = SCT_INT_AT(fields, "projection", 0);
    float size = SCT_FLOAT_AT(fields, "size", 1) * narrowing;
    if (projection == ORTHOGONAL) {
        view.height = size;
    } else if (projection == FRUSTUM) {
        sct_vec2 shift = SCT_VEC2_AT(fields, "frustum_offset", 0, 0);
        view.fov = 2 * atanf(size / 2 / view.near);
        view.pose.z = sct_map_direction(&view.pose, SCT_VEC3(-shift.x / view.near, -shift.y / view.near, 1));
    } else {
        view.fov =
            2 * atanf(tanf(SCT_FLOAT_AT(fields, "fov", s->is_3 ? 70 : 75) * SCT_DEGREE / 2) * narrowing);
    }
    sct_list_use_camera(s->list, n->entity->index, view);
}

/* The last that is current, or else the first of all. */
static void find_camera(sct_godot_scene *s) {
    const sct_godot_node *chosen = NULL;
    for (const sct_godot_node *n = s->nodes; n < s->nodes + s->count; n++)
        if (sct_godot_is(n, "Camera3D XRCamera3D ClippedCamera3D InterpolatedCamera3D") &&
            sct_list_wants_camera(s->list, n->entity->index,
                                  !chosen || SCT_BOOL_AT(n->object.fields, "current", false)))
            chosen = n;
    s->list->view.pose = sct_fitted_pose(s->list, true);
    if (chosen) use_camera(s, chosen);
}

static sct_color pixel_of(const sct_texture *texture, uint32_t eighths) {
    const uint8_t *p = texture->pixels + 4 * (size_t)texture->width * (texture->height * eighths / 8);
    return (sct_color){ (float)p[0] / 255, (float)p[1] / 255, (float)p[2] / 255, 1 };
}

/* A sky is drawn only as a gradient from its horizon to its top. */
static void use_environment(sct_godot_scene *s, sct_resolved environment) {
    enum { CLEAR, COLOR, SKY };
    sct_list *list = s->list;
    int mode = SCT_INT_AT(environment.fields, "background_mode", CLEAR);
    if (mode == COLOR) list->background = SCT_RGB_AT(environment.fields, "background_color", 0, 0, 0);
    if (mode != SKY) return;
    sct_resolved sky = sct_godot_resource(s, environment, "sky background_sky");
    if (!s->is_3) sky = sct_godot_resource(s, sky, "sky_material");
    list->sky = SCT_RGB_AT(sky.fields, "sky_top_color", 0.385f, 0.454f, 0.55f);
    list->background = SCT_RGB_AT(sky.fields, "sky_horizon_color", 0.646f, 0.656f, 0.671f);
    const sct_texture *panorama = sct_godot_texture_at(s, sky, "panorama").image.texture;
    if (panorama) list->sky = pixel_of(panorama, 3), list->background = pixel_of(panorama, 5);
}

typedef struct placed_part {
    sct_affine world;
    uint32_t entity;
    bool visible;
} placed_part;

/* A part that the scene does not name gets an entity of its own. assimp's own root is the instance's. */
static placed_part place_part(sct_godot_scene *s, const sct_godot_node *root, size_t index,
                              placed_part above) {
    const sct_model_node *part = &root->model->nodes.items[index];
    const sct_godot_node *named = root->named[index];
    if (named) return (placed_part){ named->world, named->entity->index, named->visible };
    sct_affine local = part->local;
    local.origin = sct_times(local.origin, root->model_scale);
    above.world = sct_compose(above.world, local);
    above.visible &= !sct_str_ends(part->name, "colonly") && !sct_str_ends(part->name, "-noimp") &&
                     !sct_str_ends(part->name, "-navmesh");
    if (index == 0 &&
        (!sct_path_has_extension(root->model->file->name, "gltf glb") || sct_str_is(part->name, "ROOT")))
        return above;
    sct_str name = node_name(s, part->name);
    sct_str id = sct_godot_child_path(s->arena, s->list->entities.items[above.entity].id, name);
    above.entity = sct_draw_add_part(&s->base, id, name, above.entity);
    return above;
}

static void draw_model(sct_godot_scene *s, const sct_godot_node *root) {
    const sct_model *model = root->model;
    placed_part *placed = SCT_NEW_ARRAY(s->arena, placed_part, model->nodes.count);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const sct_model_node *node = &model->nodes.items[i];
        placed[i] = place_part(
            s, root, i, i ? placed[node->parent] : (placed_part){ root->world, root->entity->index, true });
        sct_affine transform = sct_scaled(placed[i].world, sct_times(SCT_ONE, root->model_scale));
        for (size_t k = 0; placed[i].visible && k < node->parts.count; k++)
            sct_godot_add_surface(
                s, sct_model_item(s->list, placed[i].entity, transform, model, node->parts.items[k]),
                root->named[i] ? root->named[i]->object : (sct_resolved){ 0 }, k, (sct_resolved){ 0 });
    }
}

/* The 24 orientations are six ways to face, each then turned about z by quarters. */
static sct_quat orientation(uint32_t index) {
    static const sct_vec3 facings[] = { { 0, 0, 0 }, { 1, 0, 0 }, { 2, 0, 0 },
                                        { 3, 0, 0 }, { 0, 1, 0 }, { 0, -1, 2 } };
    sct_vec3 quarters = sct_plus(facings[index / 4 % SCT_COUNT(facings)], SCT_VEC3(0, 0, (float)(index % 4)));
    return sct_euler(sct_times(quarters, SCT_PI / 2), "xyz");
}

static float cell_coordinate(sct_str cell, size_t axis, const sct_node *fields) {
    bool centred = sct_read_bool(sct_godot_field(fields, "cell_center_%c", "xyz"[axis]), true);
    return (float)(int16_t)sct_packed_uint(cell, 2 * axis, 2) + (centred ? 0.5f : 0);
}

static void draw_grid(sct_godot_scene *s, const sct_godot_node *n) {
    const sct_node *fields = n->object.fields;
    sct_resolved library = sct_godot_resource(s, n->object, "mesh_library theme");
    sct_vec3 size = SCT_VEC3_AT(fields, "cell_size", SCT_VEC3(2, 2, 2));
    sct_str bytes = sct_godot_bytes(s->arena, sct_node_get(sct_node_get(fields, "data"), "cells"));
    for (; bytes.len >= 12; bytes = sct_str_from(bytes, 12)) {
        uint32_t item = sct_packed_uint(bytes, 8, 2);
        sct_vec3 at = { cell_coordinate(bytes, 0, fields) * size.x,
                        cell_coordinate(bytes, 1, fields) * size.y,
                        cell_coordinate(bytes, 2, fields) * size.z };
        sct_resolved mesh = library;
        if (!library.is_missing)
            mesh = sct_godot_follow(s, library, sct_godot_field(library.fields, "item/%u/mesh", item));
        sct_affine cell = sct_transform(at, orientation(sct_packed_uint(bytes, 10, 1) & 31),
                                        sct_times(SCT_ONE, SCT_FLOAT_AT(fields, "cell_scale", 1)));
        const sct_node *local = sct_godot_field(library.fields, "item/%u/mesh_transform", item);
        cell = sct_compose(cell, sct_godot_transform_3d(local));
        size_t first = s->list->items.count;
        if (library.is_missing || (mesh.is_missing && !mesh.file))
            sct_add_placeholder_box(s->list, n->entity->index, sct_scaled(sct_moved(n->world, at), size));
        else
            sct_godot_draw_mesh(s, mesh, (sct_resolved){ 0 }, sct_compose(n->world, cell));
        sct_list_set_cell(s->list, first, at, sct_str_head(bytes, 11)); /* the last byte is padding */
    }
}

/* A sprite or a label, whose pixels have y down. */
static void draw_flat(sct_godot_scene *s, sct_godot_node *n) {
    const sct_node *fields = n->object.fields;
    bool is_label = sct_godot_is(n, "Label3D");
    float pixel = SCT_FLOAT_AT(fields, "pixel_size", is_label ? 0.005f : 0.01f);
    sct_affine plane = n->world;
    if (SCT_INT_AT(fields, "billboard", 0)) {
        plane = sct_scaled(s->list->view.pose, SCT_VEC3(sct_length(plane.x), sct_length(plane.y), 1));
        plane.origin = n->world.origin;
    } else if (SCT_INT_AT(fields, "axis", 2) != 2) {
        bool lies = SCT_INT_AT(fields, "axis", 2) == 1;
        plane = lies ? (sct_affine){ plane.x, sct_times(plane.z, -1), plane.y, plane.origin }
                     : (sct_affine){ sct_times(plane.z, -1), plane.y, plane.x, plane.origin };
    }
    sct_item item =
        sct_item_of(n->entity->index, sct_scaled(plane, SCT_VEC3(pixel, -pixel, 1)),
                    SCT_TEST_DEPTH | (SCT_INT_AT(fields, "texture_filter", 3) % 2 ? 0 : SCT_NEAREST));
    item.color = SCT_COLOR_AT(fields, "modulate");
    sct_godot_order_in_world(s, &item);
    sct_text text = { .string = SCT_TEXT_AT(fields, "text"),
                      .size = SCT_FLOAT_AT(fields, "font_size", 32),
                      .align = { 0.5f, 0.5f } };
    if (is_label)
        sct_add_text(s->list, item, &text);
    else
        sct_godot_draw_sprite(s, n, item);
}

static void draw_node(sct_godot_scene *s, sct_godot_node *n) {
    if (n->model)
        draw_model(s, n);
    else if (is_model_root(n))
        sct_add_placeholder_box(s->list, n->entity->index, n->world);
    else if (sct_godot_is(n, "MeshInstance3D"))
        sct_godot_draw_mesh(s, sct_godot_resource(s, n->object, "mesh"), n->object, n->world);
    else if (sct_godot_is(n, "GridMap"))
        draw_grid(s, n);
    else if (sct_godot_is(n, "Sprite3D AnimatedSprite3D Label3D"))
        draw_flat(s, n);
    else if (sct_godot_is(n, UNDRAWN_TYPES))
        sct_list_omit(s->list, n->entity->index, "%.*s", SCT_FMT(n->object.type));
    else if (sct_str_starts(n->object.type, "CSG"))
        sct_godot_draw_csg(s, n);
    else if (sct_godot_is(n, "DirectionalLight3D"))
        s->list->light = n->world.z;
}

void sct_godot_draw_world(sct_godot_scene *s) {
    find_camera(s);
    use_environment(s, sct_godot_project_resource(
                           s, "environment/defaults/default_environment environment/default_environment"));
    for (sct_godot_node *n = s->nodes; n < s->nodes + s->count; n++) {
        s->base.entity = n->entity->index;
        if (sct_godot_is(n, "WorldEnvironment") || n->entity->index == s->list->camera)
            use_environment(s, sct_godot_resource(s, n->object, "environment"));
        if (n->kind != SCT_GODOT_3D) continue;
        sct_list_place(s->list, n->entity->index, n->world.origin, false);
        sct_godot_draw_collider(s, n, n->world);
        if (n->visible) draw_node(s, n);
    }
}
