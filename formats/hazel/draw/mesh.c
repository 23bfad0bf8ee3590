/* Meshes of the later dialects. A component names a mesh asset, which names a model and some of its parts. */
#include "hazel/draw/draw.h"

#include "base/path.h"

#define MESH_KEYS "AssetID Mesh MeshSourceHandle MeshSource ModelPath Filepath MeshType"

/* The editor makes these for each project, and few projects commit the models behind them. */
static const struct {
    const char *name;
    sct_solid solid;
} stock_shapes[] = {
    { "Cube", { .kind = SCT_BOX } },
    { "Plane", { .kind = SCT_PLANE } },
    { "Sphere", { .kind = SCT_CAPSULE, .radius = 0.5f } },
    { "Capsule", { .kind = SCT_CAPSULE, .radius = 0.5f, .height = 2 } },
    { "Cylinder", { .kind = SCT_CYLINDER, .radius = 0.5f, .other_radius = 0.5f, .height = 1 } },
    { "Cone", { .kind = SCT_CYLINDER, .radius = 0.5f, .height = 1 } },
    { "Torus", { .kind = SCT_TORUS, .radius = 0.5f, .other_radius = 0.125f } },
};

/* The map under the one key of an asset's file. */
static const sct_node *read_asset(const sct_hazel_subject *s, sct_file *file) {
    sct_doc *doc = sct_list_doc(s->list, s->entity, file);
    return doc && doc->objects.count ? sct_node_first(sct_doc_body(doc, doc->objects.items)) : NULL;
}

static void apply_material(sct_item *item, const sct_hazel_subject *s, const sct_node *component,
                           size_t slot) {
    const sct_node *handle =
        sct_node_lookup(sct_node_get(component, "MaterialTable"), sct_str_format(s->scratch, "%zu", slot));
    const sct_node *material =
        sct_hazel_names_asset(handle) ? read_asset(s, sct_hazel_find_asset(s, handle)) : component;
    const sct_node *color = sct_node_get_any(material, "AlbedoColor Albedo Color");
    const sct_node *map = sct_node_get_any(material, "AlbedoMap AlbedoMapPath");
    item->color = sct_read_color(color, item->color);
    sct_file *file = sct_hazel_names_asset(map) ? sct_hazel_find_asset(s, map) : NULL;
    if (file) item->texture = sct_list_texture(s->list, s->entity, file, (sct_texture_import){ 0 });
    item->order = s->rank;
}

static bool is_listed(const sct_node *indexes, size_t index) {
    SCT_EACH_CHILD (item, indexes)
        if (sct_read_int(item, -1) == (int)index) return true;
    return !sct_node_first(indexes);
}

static void add_part(const sct_hazel_subject *s, const sct_node *component, const sct_model *model,
                     const sct_model_part *part, sct_affine transform) {
    sct_item item = sct_model_item(s->list, s->entity, transform, model, part);
    apply_material(&item, s, component, part->material->index);
    sct_list_add(s->list, &item);
}

/* An entity for one part has that part's transform already. */
static void add_model(const sct_hazel_subject *s, const sct_node *component, const sct_model *model,
                      const sct_node *indexes) {
    int only = SCT_INT_AT(component, "SubmeshIndex", -1);
    if (only >= 0) {
        if ((size_t)only < model->part_count) add_part(s, component, model, &model->parts[only], s->world);
        return;
    }
    const sct_affine *poses = sct_model_poses(s->scratch, model);
    sct_affine in_metres = sct_scaled(s->world, sct_times(SCT_ONE, model->unit));
    for (size_t i = 0; i < model->nodes.count; i++)
        SCT_EACH (const sct_model_part *const, part, model->nodes.items[i].parts)
            if (is_listed(indexes, (size_t)(*part - model->parts)))
                add_part(s, component, model, *part, sct_compose(in_metres, poses[i]));
}

static void add_stock_shape(const sct_hazel_subject *s, const sct_node *component, sct_str path) {
    sct_str file = sct_path_name(sct_path_forward(s->scratch, path)), name = sct_str_cut(&file, '.');
    for (size_t i = 0; i < SCT_COUNT(stock_shapes); i++) {
        if (!sct_str_eq_nocase(name, sct_str_of(stock_shapes[i].name))) continue;
        sct_item item = sct_item_of(s->entity, s->world, SCT_SOLID);
        item.mesh = sct_solid_mesh(s->list, stock_shapes[i].solid);
        apply_material(&item, s, component, 0);
        sct_list_add(s->list, &item);
        return;
    }
    sct_add_solid_stand_in(s->list, s->entity, s->world);
}

void sct_hazel_draw_mesh(const sct_hazel_subject *s, const sct_node *component) {
    const sct_node *named = sct_node_get_any(component, MESH_KEYS), *indexes = NULL;
    if (!named) sct_list_omit(s->list, s->entity, "a %.*s that names no model", SCT_FMT(component->key));
    if (!named || !sct_hazel_names_asset(named)) return;
    /* Since 2024 the root of a dynamic mesh only names it, and its descendants draw the parts. */
    if (sct_str_is(component->key, "MeshComponent") && sct_str_is(named->key, "AssetID") &&
        !sct_node_get(component, "SubmeshIndex") && sct_node_first(sct_node_get(s->body, "Children")))
        return;
    const sct_asset *listed = sct_project_asset(s->list->project, named->text);
    sct_file *file = sct_hazel_find_asset(s, named);
    if (file && sct_path_has_extension(file->name, "hmesh hsmesh hzm")) {
        const sct_node *mesh = read_asset(s, file), *source = sct_node_get_any(mesh, "MeshSource MeshAsset");
        indexes = sct_node_get(mesh, "SubmeshIndices");
        file = sct_hazel_names_asset(source) ? sct_hazel_find_asset(s, source) : NULL;
    }
    const sct_model *model = file ? sct_list_model(s->list, s->entity, file) : NULL;
    if (model)
        add_model(s, component, model, indexes);
    else
        add_stock_shape(s, component, listed ? listed->path : named->text);
}
