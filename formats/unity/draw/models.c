/* Models as Unity imports them: x is negated, lengths become metres, and each node's origin moves to its
 * pivot. The fileID of an object in a model is a hash of its class and its path. */
#include "unity/draw/draw.h"

#include "base/path.h"

#include <inttypes.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

sct_affine sct_unity_read_transform(const sct_node *fields, sct_affine fallback) {
    sct_vec3 scale = { sct_length(fallback.x), sct_length(fallback.y), sct_length(fallback.z) };
    if (sct_determinant(&fallback) < 0) scale = sct_times(scale, -1);
    sct_affine turn = sct_scaled(sct_unscaled(fallback), sct_times(SCT_ONE, scale.x < 0 ? -1 : 1));
    const sct_node *rotation = sct_node_get(fields, "m_LocalRotation");
    if (rotation) turn = sct_transform(SCT_ZERO, sct_read_quat(rotation), SCT_ONE);
    turn.origin = SCT_VEC3_AT(fields, "m_LocalPosition", fallback.origin);
    return sct_scaled(turn, SCT_VEC3_AT(fields, "m_LocalScale", scale));
}

static const sct_node *mesh_settings(sct_unity_scene *s, const sct_model *model) {
    return sct_node_get(sct_unity_importer(s, model->file), "meshes");
}

sct_affine sct_unity_mesh_space(sct_unity_scene *s, const sct_model *model, const sct_model_node *node) {
    const sct_node *settings = mesh_settings(s, model);
    float scale = SCT_FLOAT_AT(settings, "globalScale", 1) *
                  (SCT_BOOL_AT(settings, "useFileScale", true) ? model->unit : 1);
    return sct_moved(sct_scaling(-scale, scale, scale), sct_times(node->pivot, -1));
}

static sct_affine imported_local(sct_unity_scene *s, const sct_model *model, size_t index) {
    const sct_model_node *node = &model->nodes.items[index],
                         *parent = index ? &model->nodes.items[node->parent] : node;
    sct_affine local = node->local;
    if (index && node->parent == 0) local = sct_compose(parent->local, local);
    return sct_compose(sct_unity_mesh_space(s, model, parent),
                       sct_compose(local, sct_inverse(sct_unity_mesh_space(s, model, node))));
}

/* A lone node at the top becomes the root itself. */
static size_t root_node(sct_unity_scene *s, const sct_model *model) {
    size_t tops = 0;
    SCT_EACH (const sct_model_node, node, model->nodes) tops += node->parent == 0;
    return tops == 1 && sct_path_has_extension(model->file->name, "fbx") &&
           !SCT_BOOL_AT(mesh_settings(s, model), "preserveHierarchy", false);
}

sct_affine sct_unity_model_root(sct_unity_scene *s, const sct_model *model) {
    return root_node(s, model) ? imported_local(s, model, 1) : SCT_IDENTITY;
}

static sct_str hashed_id(sct_arena *arena, const char *type, sct_str path) {
    sct_str text = sct_str_format(arena, "Type:%s->%.*s0", type, SCT_FMT(path));
    return sct_str_format(arena, "%" PRId64, (int64_t)XXH64(text.ptr, text.len, 0));
}

const sct_model_node *sct_unity_find_mesh(sct_unity_scene *s, const sct_model *model, sct_str file_id) {
    void **slot = sct_draw_slot(&s->base, model, 0, file_id);
    if (*slot) return *slot;
    sct_str name = sct_unity_imported_name(sct_unity_importer(s, model->file), file_id);
    size_t meshes = 0;
    sct_model_node *last = NULL;
    SCT_EACH (sct_model_node, node, model->nodes) {
        if (node->parts.count == 0) continue;
        if (sct_str_eq(node->name, name) || sct_str_eq(hashed_id(s->arena, "Mesh", node->name), file_id))
            return *slot = node;
        meshes++;
        last = node;
    }
    return *slot = meshes == 1 ? last : NULL;
}

/* The .mat file that the importer maps a material to; in old projects, one of that name beside the model. */
static sct_resolved imported_material(sct_unity_scene *s, const sct_model *model,
                                      const sct_model_material *material) {
    const sct_node *importer = sct_unity_importer(s, model->file);
    sct_file *file = NULL;
    SCT_EACH_CHILD (entry, sct_node_get(importer, "externalObjects")) {
        if (!sct_str_eq(SCT_TEXT_AT(sct_node_get(entry, "first"), "name"), material->name)) continue;
        file = sct_project_target_by_id(s->list->project, SCT_TEXT_AT(sct_node_get(entry, "second"), "guid"))
                   .file;
    }
    sct_str path = sct_str_format(s->arena, "Materials/%s.mat", material->name.ptr);
    if (!file && SCT_INT_AT(sct_node_get(importer, "materials"), "materialLocation", 0) == 0)
        file = sct_workspace_find(s->list->assets->workspace, model->file->parent, path, NULL);
    if (!file || !sct_path_has_extension(file->name, "mat")) return (sct_resolved){ 0 };
    return sct_resolve_in_file(&s->base, file, SCT_STR("2100000"));
}

void sct_unity_add_model_mesh(sct_unity_scene *s, const sct_model *model, const sct_model_node *node,
                              sct_resolved renderer, sct_affine world) {
    sct_affine transform = sct_compose(world, sct_unity_mesh_space(s, model, node));
    for (size_t i = 0; i < node->parts.count; i++) {
        const sct_model_part *part = node->parts.items[i];
        sct_resolved material = sct_unity_material(s, renderer, i);
        if (!material.fields) material = imported_material(s, model, part->material);
        sct_item item = material.fields ? sct_item_of(s->base.entity, transform, SCT_SOLID)
                                        : sct_model_item(s->list, s->base.entity, transform, model, part);
        item.mesh = &part->mesh;
        sct_unity_add_surface(s, item, material);
    }
}

typedef struct placed_part {
    sct_affine world;
    sct_str path, name; /* the path that fileIDs are hashed from, and the name in the old tables */
    uint32_t entity;
    bool active;
} placed_part;

/* The old tables list a name once for each class, whose number starts the fileID. */
static sct_str part_id(sct_unity_scene *s, const sct_model *model, const placed_part *part, const char *type,
                       uint64_t class_id) {
    enum { CLASS_STEP = 100000 };
    const sct_node *importer = sct_unity_importer(s, model->file);
    SCT_EACH_CHILD (entry, sct_node_get(importer, "fileIDToRecycleName"))
        if (sct_str_eq(entry->text, part->name) && sct_unity_id_bits(entry->key) / CLASS_STEP == class_id)
            return entry->key;
    SCT_EACH_CHILD (entry, sct_node_get(importer, "internalIDToNameTable")) {
        const sct_node *id = sct_node_first(sct_node_get(entry, "first"));
        if (id && sct_str_eq(SCT_TEXT_AT(entry, "second"), part->name) &&
            sct_unity_id_bits(id->key) == class_id)
            return id->text;
    }
    if (class_id == SCT_UNITY_GAME_OBJECT) return hashed_id(s->arena, type, part->path);
    return hashed_id(s->arena, type, sct_str_format(s->arena, "%s/%s", part->path.ptr, type));
}

/* The overrides of one of the model's objects. */
static sct_resolved overrides_of(sct_unity_scene *s, const sct_unity_node *n, sct_str file_id) {
    return sct_resolve(s->base.expansion,
                       sct_expansion_find(s->base.expansion, n->entity->instance, file_id));
}

static placed_part place_part(sct_unity_scene *s, const sct_unity_node *n, size_t index, placed_part part) {
    sct_arena *arena = s->arena;
    part.name = n->model->nodes.items[index].name;
    part.path = sct_str_format(arena, "%s/%s", part.path.ptr, part.name.ptr);
    struct sct_scene_component game_object = { .instance = n->entity->instance };
    game_object.key = part_id(s, n->model, &part, "GameObject", SCT_UNITY_GAME_OBJECT);
    sct_resolved own = overrides_of(s, n, game_object.key),
                 transform =
                     overrides_of(s, n, part_id(s, n->model, &part, "Transform", SCT_UNITY_TRANSFORM));
    part.active &= SCT_BOOL_AT(own.fields, "m_IsActive", true) && !(own.component && own.component->removed);
    part.world = sct_compose(part.world,
                             sct_unity_read_transform(transform.fields, imported_local(s, n->model, index)));
    sct_str id = sct_str_format(arena, "%.*s:%s", SCT_FMT(s->list->doc->objects.items[n->entity->object].id),
                                sct_str_copy(arena, sct_unity_override_target(arena, &game_object)).ptr);
    part.entity = sct_draw_add_part(&s->base, id, part.name, part.entity);
    return part;
}

/* Of meshes that are named for a level of detail, only _LOD0 is drawn. */
static bool is_lower_lod(sct_str name) {
    return name.len > 5 && sct_str_ends(sct_str_head(name, name.len - 1), "_LOD") &&
           name.ptr[name.len - 1] != '0';
}

void sct_unity_draw_model(sct_unity_scene *s, const sct_unity_node *n) {
    enum { MESH_RENDERER = 23 };
    const sct_model *model = n->model;
    placed_part *placed = SCT_NEW_ARRAY(s->arena, placed_part, model->nodes.count);
    for (size_t root = root_node(s, model), i = root; i < model->nodes.count; i++) {
        const sct_model_node *node = &model->nodes.items[i];
        placed[i] = i == root ? (placed_part){ n->world, SCT_STR("//RootNode/root"), SCT_STR("//RootNode"),
                                               n->entity->index, true }
                              : place_part(s, n, i, placed[node->parent]);
        if (!placed[i].active || node->parts.count == 0 || is_lower_lod(node->name)) continue;
        sct_resolved renderer =
            overrides_of(s, n, part_id(s, model, &placed[i], "MeshRenderer", MESH_RENDERER));
        s->base.entity = placed[i].entity;
        if (SCT_BOOL_AT(renderer.fields, "m_Enabled", true) &&
            !(renderer.component && renderer.component->removed))
            sct_unity_add_model_mesh(s, model, node, renderer, placed[i].world);
    }
    s->base.entity = n->entity->index;
}
