/* Walking the scene: transforms, the camera, sorting groups, and the function that draws each component. */
#include "unity/draw/draw.h"

static const struct {
    const char *types;
    sct_unity_drawer *draw;
    bool is_flat;
} drawers[] = {
    { "SpriteRenderer", sct_unity_draw_sprite, true },
    { "TilemapRenderer", sct_unity_draw_tiles, true },
    { "MeshRenderer Renderer SkinnedMeshRenderer", sct_unity_draw_mesh, false },
    { "Terrain", sct_unity_draw_terrain, false },
    { "LineRenderer", sct_unity_draw_line, true },
    { "TextMesh", sct_unity_draw_text_mesh, true },
    { "MonoBehaviour", sct_unity_draw_graphic, true },
};

#define UNDRAWN_TYPES "ParticleSystem SpriteShapeRenderer SpriteMask VisualEffect Projector BillboardRenderer"

static const sct_vec3 to_right_handed = { 1, 1, -1 };

static const sct_node *own_fields(const sct_unity_scene *s, const sct_unity_node *n) {
    return sct_component_fields(s->base.expansion, n->entity->components);
}

static bool is_model_instance(const struct sct_scene_entity *entity) {
    return entity->instance->state == SCT_SOURCE_FOREIGN && entity->instance->root == entity;
}

static void update_node(sct_unity_scene *s, sct_unity_node *n) {
    n->active = SCT_BOOL_AT(own_fields(s, n), "m_IsActive", true) && (!n->parent || n->parent->active);
    if (is_model_instance(n->entity) && n->active)
        n->model = sct_list_model(s->list, n->entity->index, n->entity->instance->file);
    sct_resolved transform = sct_unity_component(s, n, "Transform RectTransform");
    sct_affine local = sct_unity_read_transform(transform.fields,
                                                n->model ? sct_unity_model_root(s, n->model) : SCT_IDENTITY);
    n->on_screen = n->parent && n->parent->on_screen;
    if (sct_str_is(transform.type, "RectTransform"))
        sct_unity_place_rect(s, n, transform.fields, local);
    else
        n->world = n->parent ? sct_compose(n->parent->world, local) : local;
    if (n->active && !n->on_screen)
        sct_list_place(s->list, n->entity->index, n->world.origin, false);
    else
        sct_list_set_position(s->list, n->entity->index, n->world.origin, n->on_screen);
}

static void read_nodes(sct_unity_scene *s) {
    s->count = s->base.expansion->entities.count;
    s->nodes = SCT_NEW_ARRAY(s->arena, sct_unity_node, s->count);
    for (uint32_t i = 0; i < s->count; i++) {
        const struct sct_scene_entity *entity = s->base.expansion->entities.items[i];
        s->nodes[i] =
            (sct_unity_node){ entity, .parent = entity->parent ? &s->nodes[entity->parent->index] : NULL };
    }
    for (s->base.entity = 0; s->base.entity < s->count; s->base.entity++)
        update_node(s, &s->nodes[s->base.entity]);
}

static bool has_skybox(const sct_unity_scene *s) {
    sct_doc *doc = s->list->doc;
    SCT_EACH (const sct_object, object, doc->objects)
        if (sct_str_is(object->type, "RenderSettings"))
            return sct_unity_file_id(sct_node_get(sct_unity_fields(doc, object), "m_SkyboxMaterial")).len > 0;
    return false;
}

static void use_background(sct_unity_scene *s, const sct_node *camera) {
    enum { SKYBOX = 1 };
    sct_list *list = s->list;
    list->background = SCT_RGB_AT(camera, "m_BackGroundColor", 0.19f, 0.3f, 0.47f);
    if (SCT_INT_AT(camera, "m_ClearFlags", SKYBOX) != SKYBOX || SCT_BOOL_AT(camera, "orthographic", false) ||
        !has_skybox(s))
        return;
    list->background = (sct_color){ 0.78f, 0.84f, 0.86f, 1 };
    list->sky = (sct_color){ 0.4f, 0.52f, 0.7f, 1 };
}

/* The lens is the camera itself, or a Cinemachine camera's. */
static void use_camera(sct_unity_scene *s, const sct_unity_node *n, const sct_node *camera,
                       const sct_node *lens) {
    bool flat = SCT_BOOL_AT(camera, "orthographic", false);
    float fov = SCT_FLOAT_AT(lens, "field of view", SCT_FLOAT_AT(lens, "FieldOfView", 60));
    sct_list_use_camera(
        s->list, n->entity->index,
        (sct_view){ sct_scaled(sct_unscaled(n->world), to_right_handed), flat ? 0 : fov * SCT_DEGREE,
                    2 * SCT_FLOAT_AT(lens, "orthographic size", SCT_FLOAT_AT(lens, "OrthographicSize", 5)),
                    SCT_FLOAT_AT(lens, "near clip plane", SCT_FLOAT_AT(lens, "NearClipPlane", 0.3f)),
                    SCT_FLOAT_AT(lens, "far clip plane", SCT_FLOAT_AT(lens, "FarClipPlane", 1000)) });
    const sct_node *mask = sct_node_get(camera, "m_CullingMask");
    if (mask) s->culling_mask = (uint32_t)sct_unity_id_bits(SCT_TEXT_AT(mask, "m_Bits"));
}

/* The one tagged MainCamera; or else, of those that draw to the screen, the one that draws first. */
static void find_camera(sct_unity_scene *s) {
    const sct_unity_node *chosen = NULL;
    const sct_node *camera = NULL;
    float best = INFINITY;
    for (const sct_unity_node *n = s->nodes; n < s->nodes + s->count; n++) {
        const sct_node *fields = sct_unity_component(s, n, "Camera").fields;
        if (!fields) continue;
        bool draws = n->active && SCT_BOOL_AT(fields, "m_Enabled", true) &&
                     !sct_unity_file_id(sct_node_get(fields, "m_TargetTexture")).len;
        bool is_main = sct_str_is(SCT_TEXT_AT(own_fields(s, n), "m_TagString"), "MainCamera");
        float rank = is_main ? -1e30f : SCT_FLOAT_AT(fields, "m_Depth", 0);
        if (rank >= best ||
            !(s->list->opts->camera ? sct_list_wants_camera(s->list, n->entity->index, draws) : draws))
            continue;
        chosen = n, camera = fields, best = rank;
    }
    s->camera_height = 2 * SCT_FLOAT_AT(camera, "orthographic size", 5);
    use_background(s, camera);
    sct_unity_read_sort_axis(s, chosen);
    if (chosen && sct_list_wants_camera(s->list, chosen->entity->index, true))
        use_camera(s, chosen, camera, camera);
}

/* A Cinemachine camera is a place and a lens for the real one, so it is used only when it is asked for. */
static void find_virtual_camera(sct_unity_scene *s) {
    const sct_node *real = NULL;
    for (const sct_unity_node *n = s->nodes; !real && n < s->nodes + s->count; n++)
        real = sct_unity_component(s, n, "Camera").fields;
    for (const sct_unity_node *n = s->nodes; n < s->nodes + s->count; n++) {
        if (!sct_list_wants_camera(s->list, n->entity->index, false)) continue;
        const sct_node *lens = sct_node_get(sct_unity_script_with(s, n, "m_Lens").fields, "m_Lens");
        if (!lens) lens = sct_node_get(sct_unity_script_with(s, n, "Lens").fields, "Lens");
        if (!lens) continue;
        use_background(s, real);
        use_camera(s, n, real, lens);
    }
}

/* A scene with more meshes than sprites is fitted from above. */
static void choose_fitted_pose(sct_unity_scene *s) {
    ptrdiff_t meshes = 0;
    for (const sct_unity_node *n = s->nodes; n < s->nodes + s->count; n++) {
        if (!n->active || n->has_rect) continue;
        meshes += is_model_instance(n->entity) ||
                  sct_entity_component_of_class(n->entity, "MeshFilter SkinnedMeshRenderer Terrain");
        meshes -= sct_entity_component_of_class(n->entity, "SpriteRenderer TilemapRenderer") != NULL;
    }
    s->list->view.pose =
        sct_compose(sct_scaled(SCT_IDENTITY, to_right_handed), sct_fitted_pose(s->list, meshes > 0));
}

/* Only the most detailed level of a group is drawn. */
static void drop_lower_lods(sct_unity_scene *s, const sct_unity_node *n) {
    sct_resolved group = sct_unity_component(s, n, "LODGroup");
    const sct_node *levels = sct_node_get(group.fields, "m_LODs");
    for (int keeping = 0; keeping < 2; keeping++) {
        for (const sct_node *level = sct_node_first(levels); level; level = keeping ? NULL : level->next) {
            SCT_EACH_CHILD (entry, sct_node_get(level, "renderers")) {
                struct sct_scene_component *renderer =
                    sct_follow(group, sct_node_get(entry, "renderer")).component;
                if (renderer) renderer->removed = !keeping;
            }
        }
    }
}

static void draw_component(sct_unity_scene *s, const sct_unity_node *n, sct_resolved component) {
    if (!SCT_BOOL_AT(component.fields, "m_Enabled", true)) return;
    for (size_t i = 0, first = s->list->items.count; i < SCT_COUNT(drawers); i++) {
        if (!sct_str_among(component.type, drawers[i].types)) continue;
        drawers[i].draw(s, n, component);
        if (drawers[i].is_flat) sct_unity_shade_flat(s, component, first);
    }
    if (sct_str_has(component.type, "Collider") && sct_list_shows_colliders(s->list))
        sct_unity_draw_collider(s, n, component);
    if (sct_str_among(component.type, UNDRAWN_TYPES))
        sct_list_omit(s->list, n->entity->index, "%.*s", SCT_FMT(component.type));
    if (sct_str_is(component.type, "Light") && SCT_INT_AT(component.fields, "m_Type", 1) == 1)
        s->list->light = sct_times(n->world.z, -1);
}

static void draw_node(sct_unity_scene *s, const sct_unity_node *n) {
    bool culled =
        !n->on_screen && !(s->culling_mask >> (SCT_INT_AT(own_fields(s, n), "m_Layer", 0) & 31) & 1);
    if (!n->active || culled) return;
    s->base.entity = n->entity->index;
    drop_lower_lods(s, n);
    if (n->model)
        sct_unity_draw_model(s, n);
    else if (is_model_instance(n->entity))
        sct_add_placeholder_box(s->list, n->entity->index, sct_unscaled(n->world));
    for (struct sct_scene_component *component = n->entity->components->next; component;
         component = component->next)
        if (component->object != SCT_NONE && !component->removed)
            draw_component(s, n, sct_resolve(s->base.expansion, component));
}

/* A sorting group's items are sorted among themselves, and then all take the group's order. A mask clips its
 * items to its rectangle. */
static void finish_subtree(sct_unity_scene *s, const sct_unity_node *n, size_t first) {
    if (n->has_rect && (sct_unity_script_with(s, n, "m_ShowMaskGraphic").fields ||
                        sct_unity_script_with(s, n, "m_Softness").fields))
        sct_list_clip(s->list, first, n->world, n->rect);
    const sct_node *group = sct_unity_component(s, n, "SortingGroup").fields;
    if (!group || !SCT_BOOL_AT(group, "m_Enabled", true)) return;
    sct_list_sort(s->list, first);
    sct_list_set_distance(s->list, first, sct_unity_distance(s, n->world.origin));
    for (size_t i = first; i < s->list->items.count; i++)
        s->list->items.items[i].order = sct_unity_order(s, group);
}

static void draw_nodes(sct_unity_scene *s) {
    size_t *firsts = SCT_NEW_ARRAY(s->arena, size_t, s->count);
    for (const sct_unity_node *n = s->nodes; n < s->nodes + s->count; n++) {
        firsts[n->entity->index] = s->list->items.count;
        draw_node(s, n);
        if (n->entity->first_child) continue;
        for (const sct_unity_node *done = n; done; done = done->entity->next_sibling ? NULL : done->parent)
            finish_subtree(s, done, firsts[done->entity->index]);
    }
}

sct_status sct_unity_draw(sct_list *list, sct_error *err) {
    sct_unity_scene s = { .list = list, .arena = list->arena, .culling_mask = UINT32_MAX };
    SCT_TRY(sct_draw_scene_open(&s.base, list, err));
    sct_unity_read_layers(&s);
    read_nodes(&s);
    choose_fitted_pose(&s);
    find_camera(&s);
    if (list->opts->camera) find_virtual_camera(&s);
    draw_nodes(&s);
    return SCT_OK;
}
