/* What a material's properties, and the source of its shader or shader graph, tell of its look. */
#include "unity/draw/draw.h"

static bool has_any(sct_str source, const char *const *phrases) {
    for (; *phrases; phrases++)
        if (sct_str_has(source, *phrases)) return true;
    return false;
}

static void read_source(sct_shader *out, sct_str source) {
    out->is_filter =
        has_any(source, (const char *[]){ "GrabPass", "_CameraOpaqueTexture", "SceneColorNode", NULL });
    out->is_translucent =
        has_any(source, (const char *[]){ "Blend SrcAlpha", "Blend One One", "Blend DstColor",
                                          "alpha:", "\"m_SurfaceType\": 1", NULL });
    out->ignores_image = source.len && !sct_str_has(source, "_MainTex");
}

/* A material keeps the properties of its earlier shaders, which this one's source does not mention. It does
 * not mention the textures that are set on a graph's nodes either. */
static int rank_of(sct_str name, sct_str source) {
    int rank = sct_parameter_rank(name);
    if (!source.len || sct_str_has(source, name.ptr)) return rank;
    return rank && sct_str_has(name, "_Texture_") ? SCT_MAYBE_MAIN : 0;
}

static void read_properties(sct_unity_shader *out, sct_unity_scene *s, sct_resolved material,
                            sct_str source) {
    const sct_node *saved = sct_node_get(material.fields, "m_SavedProperties"), *value;
    sct_shader *base = &out->base;
    SCT_EACH_CHILD (entry, sct_node_get(saved, "m_Colors")) {
        int rank = rank_of(sct_str_copy(s->arena, sct_unity_property(&value, entry)), source);
        if (rank <= base->color_rank || SCT_FLOAT_AT(value, "a", 1) <= 0) continue; /* vectors are here too */
        base->color = sct_read_color(value, SCT_WHITE);
        base->color_rank = rank;
    }
    SCT_EACH_CHILD (entry, sct_node_get(saved, "m_TexEnvs")) {
        int rank = rank_of(sct_str_copy(s->arena, sct_unity_property(&value, entry)), source);
        sct_link link = sct_follow(material, sct_node_get(value, "m_Texture"));
        if (rank <= base->image_rank || !link.file ||
            (rank == SCT_MAYBE_MAIN && !sct_parameter_rank(link.file->name)))
            continue;
        sct_image image = sct_unity_find_texture(s, link);
        if (image.texture) base->image = image, base->image_rank = rank, out->map = value;
    }
}

sct_str sct_unity_property(const sct_node **value, const sct_node *entry) {
    const sct_node *first = sct_node_get(entry, "first");
    *value = first ? sct_node_get(entry, "second") : sct_node_first(entry);
    return first ? SCT_TEXT_AT(first, "name") : *value ? (*value)->key : SCT_STR("");
}

const sct_unity_shader *sct_unity_shader_of(sct_unity_scene *s, sct_resolved material) {
    sct_file *file = sct_follow(material, sct_node_get(material.fields, "m_Shader")).file;
    if (!file) return NULL;
    void **slot = sct_draw_slot(&s->base, material.fields, 0, SCT_STR("shader"));
    if (*slot) return *slot;
    sct_unity_shader *shader = *slot = SCT_NEW(s->arena, sct_unity_shader);
    sct_str source = sct_shader_code(s->arena, sct_assets_bytes(s->list->assets, file));
    read_source(&shader->base, source);
    read_properties(shader, s, material, source);
    return shader;
}

void sct_unity_shade_flat(sct_unity_scene *s, sct_resolved component, size_t first) {
    const sct_node *value = sct_node_get(component.fields, "m_Material");
    if (!value) value = sct_node_first(sct_node_get(component.fields, "m_Materials"));
    sct_list *list = s->list;
    if (first == list->items.count) return;
    const sct_unity_shader *shader = sct_unity_shader_of(s, sct_unity_follow(s, component, value));
    if (!shader) return;
    sct_shader flat = shader->base;
    float screens = sct_list_area(list, first) / (float)list->width / (float)list->height;
    if (!(list->items.items[first].flags & SCT_ON_SCREEN)) {
        screens *= (float)list->height * (float)list->height / (s->camera_height * s->camera_height);
        flat.is_translucent = false; /* as every sprite is */
    }
    sct_shade_flat(list, first, &flat, screens);
}
