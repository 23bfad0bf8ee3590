/* Expanding a scene for drawing, and following its references into other files. */
#include "render/list/scene.h"

#include "base/binary_io.h"

static uint32_t instance_of(const struct sct_scene_entity *entity) {
    const sct_instance *outermost = sct_instance_outermost(entity->instance);
    return outermost && outermost->root != entity ? outermost->root->index : SCT_NONE;
}

static void omit_source(sct_list *list, const sct_instance *instance) {
    static const char *const reasons[] = {
        [SCT_SOURCE_MISSING] = "its source is missing",
        [SCT_SOURCE_DAMAGED] = "the file is damaged",
        [SCT_SOURCE_CYCLE] = "the file contains an instance of itself",
        [SCT_SOURCE_DEFERRED] = "the game loads it later",
    };
    if (!reasons[instance->state] || !instance->root || instance->root->removed) return;
    sct_str path = instance->file ? sct_project_path(list->project, instance->file) : SCT_STR("an instance");
    sct_list_omit(list, instance->root->index, "%.*s: %s", SCT_FMT(path), reasons[instance->state]);
}

sct_status sct_draw_scene_open(sct_draw_scene *out, sct_list *list, sct_error *err) {
    *out = (sct_draw_scene){ list, list->arena, .entity = SCT_NONE };
    SCT_TRY(sct_expand(&out->expansion, list->arena, list->project, list->file, err));
    SCT_EACH (struct sct_scene_entity *const, entry, out->expansion->entities) {
        const struct sct_scene_entity *entity = *entry;
        sct_list_add_entity(list, entity->id, entity->name.len ? entity->name : entity->id,
                            entity->parent ? entity->parent->index : SCT_NONE, instance_of(entity));
        if (entity->instance->root == entity) list->entities.items[entity->index].root_of = entity->instance;
    }
    SCT_EACH (sct_instance *const, instance, out->expansion->instances) omit_source(list, *instance);
    return SCT_OK;
}

void **sct_draw_slot(sct_draw_scene *scene, const void *owner, uint64_t number, sct_str text) {
    const uint64_t parts[] = { (uintptr_t)owner, number, sct_hash(text, 0) };
    return sct_slots_at(&scene->slots, scene->arena, SCT_BYTES_OF(parts));
}

sct_resolved sct_resolve(sct_expansion *expansion, struct sct_scene_component *component) {
    if (!component) return (sct_resolved){ 0 };
    const sct_node *fields = sct_component_fields(expansion, component);
    return (sct_resolved){ expansion, component, fields, component->type, .file = component->instance->file };
}

sct_resolved sct_resolve_in_file(sct_draw_scene *scene, sct_file *file, sct_str key) {
    sct_resolved missing = { .file = file, .is_missing = true };
    if (!sct_list_doc(scene->list, scene->entity, file)) return missing;
    void **slot = sct_draw_slot(scene, file, 0, SCT_STR("expansion"));
    sct_expansion *expansion = *slot;
    if (!expansion && sct_expand(&expansion, scene->arena, scene->list->project, file, NULL) != SCT_OK)
        return missing;
    *slot = expansion;
    struct sct_scene_component *component = sct_expansion_find(expansion, expansion->scene, key);
    if (!component)
        sct_list_omit(scene->list, scene->entity, "an object that %s no longer has", file->name.ptr);
    return component ? sct_resolve(expansion, component) : missing;
}

sct_file *sct_draw_sidecar(sct_draw_scene *scene, const sct_file *file, const char *suffix) {
    return sct_workspace_find(scene->list->assets->workspace, file->parent,
                              sct_str_format(scene->arena, "%s%s", file->name.ptr, suffix), NULL);
}

uint32_t sct_draw_add_part(sct_draw_scene *scene, sct_str id, sct_str name, uint32_t parent) {
    uint32_t instance = scene->list->entities.items[parent].instance;
    return sct_list_add_entity(scene->list, id, name, parent, instance == SCT_NONE ? parent : instance);
}

uint32_t sct_packed_uint(sct_str bytes, size_t offset, size_t size) {
    return offset + size <= bytes.len ? (uint32_t)sct_load_le(bytes.ptr + offset, (unsigned)size) : 0;
}

float sct_packed_float(sct_str bytes, size_t offset, bool is_half) {
    uint32_t bits = sct_packed_uint(bytes, offset, is_half ? 2 : 4);
    float value;
    if (is_half) {
        int exponent = (int)(bits >> 10 & 31);
        value = ldexpf((float)((bits & 1023) | (exponent ? 1024 : 0)), (exponent ? exponent : 1) - 25);
        return bits >> 15 ? -value : value;
    }
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}
