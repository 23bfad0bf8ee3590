/* Components, other files' objects, importers, and the project's settings for sorting. */
#include "unity/draw/draw.h"

sct_resolved sct_unity_component(const sct_unity_scene *s, const sct_unity_node *n, const char *types) {
    return sct_resolve(s->base.expansion, sct_entity_component_of_class(n->entity, types));
}

sct_resolved sct_unity_script_with(const sct_unity_scene *s, const sct_unity_node *n, const char *field) {
    for (struct sct_scene_component *component = n->entity->components; component;
         component = component->next) {
        if (component->tag != SCT_UNITY_MONO_BEHAVIOUR) continue;
        sct_resolved script = sct_resolve(s->base.expansion, component);
        if (sct_node_get(script.fields, field) && SCT_BOOL_AT(script.fields, "m_Enabled", true))
            return script;
    }
    return (sct_resolved){ 0 };
}

sct_resolved sct_unity_follow(sct_unity_scene *s, sct_resolved referrer, const sct_node *value) {
    sct_link link = sct_follow(referrer, value);
    return link.file ? sct_resolve_in_file(&s->base, link.file, link.object)
                     : sct_resolve(referrer.expansion, link.component);
}

const sct_node *sct_unity_importer(sct_unity_scene *s, const sct_file *file) {
    void **slot = sct_draw_slot(&s->base, file, 0, SCT_STR("importer"));
    sct_doc *meta =
        *slot ? NULL : sct_list_doc(s->list, s->base.entity, sct_draw_sidecar(&s->base, file, ".meta"));
    SCT_EACH_CHILD (entry, meta && meta->objects.count ? sct_doc_body(meta, meta->objects.items) : NULL)
        if (sct_str_ends(entry->key, "Importer")) *slot = (void *)entry;
    return *slot;
}

void sct_unity_omit_link(sct_unity_scene *s, sct_link link, const char *kind) {
    const sct_asset *known =
        link.file || !link.asset.len ? NULL : sct_project_asset(s->list->project, link.asset);
    if (link.file)
        sct_list_omit(s->list, s->base.entity, "a %s that %.*s does not have", kind,
                      SCT_FMT(sct_project_path(s->list->project, link.file)));
    else if (known)
        sct_list_omit(s->list, s->base.entity, "%.*s: the file is missing", SCT_FMT(known->path));
    else
        sct_list_omit(s->list, s->base.entity, "a %s that is not in the project", kind);
}

sct_resolved sct_unity_main_object(sct_unity_scene *s, sct_file *file) {
    sct_doc *doc = sct_list_doc(s->list, SCT_NONE, file);
    return doc && doc->objects.count ? sct_resolve_in_file(&s->base, file, doc->objects.items[0].key)
                                     : (sct_resolved){ 0 };
}

static sct_resolved project_settings(sct_unity_scene *s, const char *path) {
    return sct_unity_main_object(
        s, sct_workspace_find(s->list->assets->workspace, s->list->project->root, sct_str_of(path), NULL));
}

/* The camera's renderer in a scriptable pipeline. A 2D renderer's sort axis replaces the project's. */
static sct_resolved pipeline_renderer(sct_unity_scene *s, sct_resolved graphics,
                                      const sct_unity_node *camera) {
    sct_resolved quality = project_settings(s, "ProjectSettings/QualitySettings.asset");
    const sct_node *level = sct_node_at(sct_node_get(quality.fields, "m_QualitySettings"),
                                        (size_t)SCT_INT_AT(quality.fields, "m_CurrentQuality", 0));
    sct_resolved pipeline = sct_unity_follow(s, quality, sct_node_get(level, "customRenderPipeline"));
    if (!pipeline.fields)
        pipeline = sct_unity_follow(s, graphics, sct_node_get(graphics.fields, "m_CustomRenderPipeline"));
    const sct_node *script = camera ? sct_unity_script_with(s, camera, "m_RendererIndex").fields : NULL;
    int chosen = SCT_INT_AT(script, "m_RendererIndex", -1);
    size_t index = (size_t)(chosen >= 0 ? chosen : SCT_INT_AT(pipeline.fields, "m_DefaultRendererIndex", 0));
    return sct_unity_follow(s, pipeline,
                            sct_node_at(sct_node_get(pipeline.fields, "m_RendererDataList"), index));
}

void sct_unity_read_layers(sct_unity_scene *s) {
    s->sorting_layers =
        sct_node_get(project_settings(s, "ProjectSettings/TagManager.asset").fields, "m_SortingLayers");
}

/* An Isometric Z As Y grid works only with the sort axis that Unity's manual gives, so a project that has
 * saved none must set it from a script. */
static sct_vec3 axis_for_grids(const sct_unity_scene *s) {
    enum { Z_AS_Y = 3 };
    for (const sct_unity_node *n = s->nodes; n < s->nodes + s->count; n++) {
        const sct_node *grid = sct_unity_component(s, n, "Grid").fields;
        if (n->active && SCT_INT_AT(grid, "m_CellLayout", 0) == Z_AS_Y)
            return SCT_VEC3(0, 1, -SCT_VEC3_AT(grid, "m_CellSize", SCT_ONE).y / 2 - 0.01f);
    }
    return SCT_ZERO;
}

void sct_unity_read_sort_axis(sct_unity_scene *s, const sct_unity_node *camera) {
    enum { CUSTOM_AXIS = 3 };
    s->sort_axis = axis_for_grids(s);
    sct_resolved graphics = project_settings(s, "ProjectSettings/GraphicsSettings.asset");
    const sct_node *const sources[] = { graphics.fields, pipeline_renderer(s, graphics, camera).fields };
    for (size_t i = 0; i < SCT_COUNT(sources); i++)
        if (SCT_INT_AT(sources[i], "m_TransparencySortMode", 0) == CUSTOM_AXIS)
            s->sort_axis = SCT_VEC3_AT(sources[i], "m_TransparencySortAxis", SCT_ZERO);
}

/* A renderer's layer ID is signed and the project's is not. */
static int64_t layer_rank(const sct_unity_scene *s, uint32_t id) {
    int64_t rank = 0;
    SCT_EACH_CHILD (layer, s->sorting_layers) {
        if ((uint32_t)sct_unity_id_bits(SCT_TEXT_AT(layer, "uniqueID")) == id) return rank;
        rank++;
    }
    return id ? layer_rank(s, 0) : 0;
}

/* With no list of layers, the rank that is saved in the renderer is used. */
int64_t sct_unity_order(const sct_unity_scene *s, const sct_node *renderer) {
    uint32_t id = (uint32_t)sct_unity_id_bits(SCT_TEXT_AT(renderer, "m_SortingLayerID"));
    int64_t layer = SCT_INT_AT(renderer, "m_SortingLayer", 0);
    if (s->sorting_layers) layer = layer_rank(s, id) - layer_rank(s, 0);
    return layer * (1 << 26) + SCT_INT_AT(renderer, "m_SortingOrder", 0);
}

float sct_unity_distance(const sct_unity_scene *s, sct_vec3 position) {
    const sct_view *view = &s->list->view;
    if (sct_length(s->sort_axis) > 0) return sct_dot(position, s->sort_axis);
    sct_vec3 away = sct_minus(position, view->pose.origin);
    return view->fov != 0 ? sct_length(away) : -sct_dot(away, view->pose.z);
}
