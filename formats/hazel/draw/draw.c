/* Drawing as Hazel does in Play mode: meshes, then sprites, then circles, then text, each in file order.
 * Every pixel writes depth, and at equal depth the first one drawn wins. */
#include "hazel/draw/draw.h"

#include "base/path.h"
#include "document/hierarchy.h"
#include "render/assets/assets.h"

typedef enum pass { MESHES, SPRITES, CIRCLES, TEXT } pass;

/* The entity being drawn. */
typedef struct walker {
    sct_list *list;
    sct_arena *scratch; /* holds its tree */
    uint32_t entity;    /* in the list */
    uint32_t rank;      /* in the file */
    const sct_node *body;
    sct_affine world;
    sct_map *files; /* for each path or handle seen so far, an index in `found` */
    sct_files *found;
} walker;

/* Hazel's quad, in a plane whose y is down. */
#define UNIT_QUAD ((sct_rect){ -0.5f, -0.5f, 1, 1 })

static sct_item item_of(const walker *w, pass which) {
    sct_item item = sct_item_of(w->entity, sct_scaled(w->world, SCT_VEC3(1, -1, 1)), SCT_DEPTH);
    item.order = (int64_t)which << 32 | w->rank;
    return item;
}

/* Whether a value is a path or a handle, and not one of the ways of saying "none". */
static bool names_asset(const sct_node *value) {
    return sct_node_text(value).len && !sct_str_among(value->text, "0 null ~");
}

/* The file that such a value names, or NULL and an omission. */
static sct_file *find_asset(const walker *w, const sct_node *value) {
    sct_list *list = w->list;
    uint64_t handle;
    bool is_handle = sct_hazel_read_u64(&handle, value->text);
    if (!sct_map_has(w->files, value->text)) {
        sct_ref ref = { .kind = SCT_REF_ASSET };
        *(is_handle ? &ref.asset : &ref.path) =
            is_handle ? sct_hazel_id_key(w->scratch, value->text) : value->text;
        sct_map_add(w->files, sct_str_copy(list->arena, value->text), w->found->count);
        SCT_PUSH(list->arena, *w->found, sct_project_resolve(list->project, list->file, &ref).file);
    }
    sct_file *file = w->found->items[sct_map_get(w->files, value->text)];
    if (file) return file;
    const sct_asset *listed = is_handle ? sct_project_asset(list->project, value->text) : NULL;
    if (is_handle && !listed)
        sct_list_omit(list, w->entity, "the asset %.*s: no registry lists it", SCT_FMT(value->text));
    else
        sct_list_omit(list, w->entity, "%.*s: the file is missing",
                      SCT_FMT(listed ? listed->path : value->text));
    return NULL;
}

static sct_color read_color(const sct_node *component) {
    return sct_read_color(sct_node_get_any(component, "Color color"), SCT_WHITE);
}

/* Hazel's UVs start at the bottom of the image. Tiling is a number, or in some forks a pair. */
static sct_rect read_uvs(const sct_node *sprite) {
    const sct_node *tiling =
        sct_node_get_any(sprite, "TilingFactor tilingFactor Tiling TillingFactor Tiling_factor TextureScale");
    float both = sct_read_float(tiling, 1);
    sct_vec2 times = sct_read_vec2(tiling, SCT_VEC2(both, both));
    sct_vec2 start = SCT_VEC2_AT(sprite, "UVStart", 0, 0), end = SCT_VEC2_AT(sprite, "UVEnd", 1, 1);
    return (sct_rect){ start.x * times.x, 1 - end.y * times.y, (end.x - start.x) * times.x,
                       (end.y - start.y) * times.y };
}

/* Some forks cut a sheet into cells, which they count from its bottom left. */
static sct_rect read_cell(const sct_node *sprite, const sct_texture *sheet) {
    sct_vec2 cell = SCT_VEC2_AT(sprite, "SpriteCoords", 0, 0), size = SCT_VEC2_AT(sprite, "SpriteSize", 0, 0);
    float width = size.x / (float)sheet->width, height = size.y / (float)sheet->height;
    return (sct_rect){ cell.x * width, 1 - (cell.y + 1) * height, width, height };
}

static void draw_sprite(const walker *w, const sct_node *sprite) {
    sct_item item = item_of(w, SPRITES);
    item.color = read_color(sprite);
    const sct_node *texture =
        sct_node_get_any(sprite, "TextureHandle TexturePath Texture TextureFilepath TextureUUID texture");
    if (texture && texture->kind == SCT_MAP) texture = sct_node_get_any(texture, "m_filepath Path FilePath");
    if (names_asset(texture)) {
        sct_file *file = find_asset(w, texture);
        item.texture = file ? sct_list_texture(w->list, w->entity, file, (sct_texture_import){ 0 }) : NULL;
        bool is_cell = item.texture && SCT_BOOL_ANY(sprite, "IsSpriteSheet HasSpriteSheet", false);
        item.uv = is_cell ? read_cell(sprite, item.texture) : read_uvs(sprite);
        item.flags |= is_cell ? SCT_NEAREST : SCT_REPEAT;
        if (!item.texture) item.shading = SCT_PLACEHOLDER;
    }
    sct_add_rect(w->list, item, UNIT_QUAD);
}

static void draw_circle(const walker *w, const sct_node *circle) {
    sct_item item = item_of(w, CIRCLES);
    item.shading = SCT_CIRCLE;
    item.color = read_color(circle);
    item.color.a = fmaxf(item.color.a, 1e-6f); /* a clear circle still writes depth and its ID */
    item.thickness = SCT_FLOAT_ANY(circle, "Thickness thickness", 1);
    item.fade = SCT_FLOAT_ANY(circle, "Fade fade", 0.005f);
    sct_add_rect(w->list, item, UNIT_QUAD);
}

/* The public engine takes each byte for a character. */
static sct_str as_bytes(sct_arena *arena, sct_str text) {
    sct_buf ascii = { .arena = arena };
    for (size_t i = 0; i < text.len; i++)
        sct_buf_add_char(&ascii, (char)(text.ptr[i] & 0x80 ? '?' : text.ptr[i]));
    return sct_buf_str(&ascii);
}

static void draw_text(const walker *w, const sct_node *component) {
    sct_list *list = w->list;
    if (SCT_BOOL_AT(component, "ScreenSpace", false)) {
        sct_list_omit(list, w->entity, "text in screen space");
        return;
    }
    sct_text text = {
        .string = SCT_TEXT_ANY(component, "TextString Text text"),
        .letter_gap = SCT_FLOAT_ANY(component, "Kerning kerning KerningOffset", 0),
        .line_gap = SCT_FLOAT_ANY(component, "LineSpacing lineSpacing LineSpace", 0),
        .box.width = SCT_FLOAT_AT(component, "MaxWidth", 0),
        .on_baseline = true,
    };
    text.wraps = text.box.width > 0;
    if (list->doc->dialect == SCT_HAZEL_PUBLIC) text.string = as_bytes(w->scratch, text.string);
    const sct_node *font = sct_node_get_any(component, "FontHandle FontPath FontFilepath");
    bool is_default = !names_asset(font) ||
                      (sct_str_is(font->key, "FontHandle") && !sct_project_asset(list->project, font->text));
    if (!is_default) text.font = sct_list_font(list, w->entity, find_asset(w, font));
    sct_item item = item_of(w, TEXT);
    item.color = read_color(component);
    sct_add_text(list, item, &text);
}

static void draw_collider(const walker *w, const sct_node *collider) {
    if (!sct_list_shows_colliders(w->list)) return;
    sct_str type = collider->key;
    bool flat = sct_str_has(type, "2D");
    sct_affine turned = sct_unscaled(w->world), at = w->world;
    at.origin = sct_map_point(flat ? &turned : &w->world, SCT_VEC3_AT(collider, "Offset", SCT_ZERO));
    float radius = SCT_FLOAT_AT(collider, "Radius", 0.5f);
    if (sct_str_starts(type, "Box")) {
        const sct_node *half = sct_node_get_any(collider, "HalfSize Size");
        sct_add_wire_box(w->list, w->entity, at,
                         sct_times(sct_read_vec3(half, SCT_VEC3(0.5f, 0.5f, flat ? 0 : 0.5f)), 2));
    } else if (sct_str_starts(type, "Circle") || sct_str_starts(type, "Sphere")) {
        turned.origin = at.origin; /* only the scale along x counts */
        sct_add_wire_capsule(w->list, w->entity, turned, radius * sct_length(w->world.x), 0, flat);
    } else if (sct_str_starts(type, "Capsule")) {
        float stem = SCT_FLOAT_AT(collider, "Height", 2 * SCT_FLOAT_AT(collider, "HalfHeight", 0.5f));
        sct_add_wire_capsule(w->list, w->entity, at, radius, stem + 2 * radius, flat);
    } else {
        sct_list_omit(w->list, w->entity, "the outline of a %.*s", SCT_FMT(type));
    }
}

/* Meshes of the later dialects. A component names a mesh asset, which names a model and some of its parts. */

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
static const sct_node *read_asset(const walker *w, sct_file *file) {
    sct_doc *doc = sct_list_doc(w->list, w->entity, file);
    return doc && doc->objects.count ? sct_node_first(sct_doc_body(doc, doc->objects.items)) : NULL;
}

static void apply_material(sct_item *item, const walker *w, const sct_node *component, size_t slot) {
    const sct_node *handle =
        sct_node_lookup(sct_node_get(component, "MaterialTable"), sct_str_format(w->scratch, "%zu", slot));
    const sct_node *material = names_asset(handle) ? read_asset(w, find_asset(w, handle)) : component;
    const sct_node *color = sct_node_get_any(material, "AlbedoColor Albedo Color");
    const sct_node *map = sct_node_get_any(material, "AlbedoMap AlbedoMapPath");
    item->color = sct_read_color(color, item->color);
    sct_file *file = names_asset(map) ? find_asset(w, map) : NULL;
    if (file) item->texture = sct_list_texture(w->list, w->entity, file, (sct_texture_import){ 0 });
    item->order = w->rank;
}

static bool is_listed(const sct_node *indexes, size_t index) {
    SCT_EACH_CHILD (item, indexes)
        if (sct_read_int(item, -1) == (int)index) return true;
    return !sct_node_first(indexes);
}

static void add_part(const walker *w, const sct_node *component, const sct_model *model,
                     const sct_model_part *part, sct_affine transform) {
    sct_item item = sct_model_item(w->list, w->entity, transform, model, part);
    apply_material(&item, w, component, part->material->index);
    sct_list_add(w->list, &item);
}

/* An entity for one part has that part's transform already. */
static void add_model(const walker *w, const sct_node *component, const sct_model *model,
                      const sct_node *indexes) {
    int only = SCT_INT_AT(component, "SubmeshIndex", -1);
    if (only >= 0) {
        if ((size_t)only < model->part_count) add_part(w, component, model, &model->parts[only], w->world);
        return;
    }
    const sct_affine *poses = sct_model_poses(w->scratch, model);
    sct_affine in_metres = sct_scaled(w->world, sct_times(SCT_ONE, model->unit));
    for (size_t i = 0; i < model->nodes.count; i++)
        SCT_EACH (const sct_model_part *const, part, model->nodes.items[i].parts)
            if (is_listed(indexes, (size_t)(*part - model->parts)))
                add_part(w, component, model, *part, sct_compose(in_metres, poses[i]));
}

static void add_stock_shape(const walker *w, const sct_node *component, sct_str path) {
    sct_str file = sct_path_name(sct_path_forward(w->scratch, path)), name = sct_str_cut(&file, '.');
    for (size_t i = 0; i < SCT_COUNT(stock_shapes); i++) {
        if (!sct_str_eq_nocase(name, sct_str_of(stock_shapes[i].name))) continue;
        sct_item item = sct_item_of(w->entity, w->world, SCT_SOLID);
        item.mesh = sct_solid_mesh(w->list, stock_shapes[i].solid);
        apply_material(&item, w, component, 0);
        sct_list_add(w->list, &item);
        return;
    }
    sct_add_placeholder_box(w->list, w->entity, w->world);
}

static void draw_mesh(const walker *w, const sct_node *component) {
    const sct_node *named = sct_node_get_any(component, MESH_KEYS), *indexes = NULL;
    if (!named) sct_list_omit(w->list, w->entity, "a %.*s that names no model", SCT_FMT(component->key));
    if (!named || !names_asset(named)) return;
    /* Since 2024 the root of a dynamic mesh only names it, and its descendants draw the parts. */
    if (sct_str_is(component->key, "MeshComponent") && sct_str_is(named->key, "AssetID") &&
        !sct_node_get(component, "SubmeshIndex") && sct_node_first(sct_node_get(w->body, "Children")))
        return;
    const sct_asset *listed = sct_project_asset(w->list->project, named->text);
    sct_file *file = find_asset(w, named);
    if (file && sct_path_has_extension(file->name, "hmesh hsmesh hzm")) {
        const sct_node *mesh = read_asset(w, file), *source = sct_node_get_any(mesh, "MeshSource MeshAsset");
        indexes = sct_node_get(mesh, "SubmeshIndices");
        file = names_asset(source) ? find_asset(w, source) : NULL;
    }
    const sct_model *model = file ? sct_list_model(w->list, w->entity, file) : NULL;
    if (model)
        add_model(w, component, model, indexes);
    else
        add_stock_shape(w, component, listed ? listed->path : named->text);
}

/* Walking the scene: transforms, the camera, and the function that draws each component */

static const struct {
    const char *types; /* without `Component` */
    void (*draw)(const walker *w, const sct_node *component);
} drawers[] = {
    { "SpriteRenderer Sprite SpriteRenderer2D", draw_sprite },
    { "CircleRenderer CircleRenderer2D", draw_circle },
    { "Text TextRenderer TextMesh", draw_text },
    { "Mesh StaticMesh Submesh MeshRenderer StaticMeshRenderer", draw_mesh },
};

/* Components with these words in their names are probably visible, but are not drawn. */
static const char *const undrawn_words[] = { "Particle", "Terrain",    "Tilemap", "Skybox",
                                             "SkyLight", "Background", "Ui",      "UI" };

static sct_affine read_transform(const sct_node *entity) {
    const sct_node *transform = sct_node_get_any(entity, "TransformComponent Transform");
    const sct_node *rotation = sct_node_get_any(transform, "Rotation rotation");
    float r[4] = { 0 };
    sct_quat turn = sct_read_floats(r, 4, rotation) == 4 ? (sct_quat){ r[1], r[2], r[3], r[0] }
                                                         : sct_euler(SCT_VEC3(r[0], r[1], r[2]), "xyz");
    return sct_transform(SCT_VEC3_ANY(transform, "Translation Position translation position", SCT_ZERO), turn,
                         SCT_VEC3_ANY(transform, "Scale Size scale", SCT_ONE));
}

#define NEAR_KEYS "PerspectiveNear perspectiveNear PerspectiveNearClip m_perspective_near"
#define FAR_KEYS "PerspectiveFar perspectiveFar PerspectiveFarClip m_perspective_far"
#define ORTHOGRAPHIC_NEAR_KEYS "OrthographicNear orthographicNear OrthographicNearClip m_orthographic_near"
#define ORTHOGRAPHIC_FAR_KEYS "OrthographicFar orthographicFar OrthographicFarClip m_orthographic_far"

static sct_view read_view(const sct_node *component, sct_affine pose, bool is_big) {
    const sct_node *lens = sct_node_get_any(component, "Camera camera");
    if (!lens || lens->kind != SCT_MAP) lens = component;
    sct_str type = SCT_TEXT_ANY(lens, "ProjectionType projectionType m_projection_type");
    float size = 2 * SCT_FLOAT_ANY(lens, "Size Distance", 5);
    if (type.len ? !sct_str_among(type, "0 Perspective") : !is_big)
        return (sct_view){ pose, 0,
                           SCT_FLOAT_ANY(lens, "OrthographicSize orthographicSize m_orthographic_size", size),
                           SCT_FLOAT_ANY(lens, ORTHOGRAPHIC_NEAR_KEYS, -1),
                           SCT_FLOAT_ANY(lens, ORTHOGRAPHIC_FAR_KEYS, 1) };
    /* Some dialects use degrees. A value above 180 is an angle in radians that has wrapped around. */
    float fov =
        SCT_FLOAT_ANY(lens, "PerspectiveFOV perspectiveFOV PerspectiveVerticalFOV m_perspective_fov", 45);
    return (sct_view){ pose, is_big || (fov > SCT_PI && fov < 180) ? fov * SCT_DEGREE : fov, 0,
                       SCT_FLOAT_ANY(lens, NEAR_KEYS, is_big ? 0.1f : 0.01f),
                       SCT_FLOAT_ANY(lens, FAR_KEYS, 1000) };
}

typedef struct camera {
    uint32_t entity, rank;
    sct_view view;
} camera;

static void consider_camera(camera *best, const walker *w, const sct_node *component) {
    bool is_main = SCT_BOOL_ANY(component, "Primary primary IsPrimary IsMain", true);
    if (w->rank < best->rank && sct_list_wants_camera(w->list, w->entity, is_main))
        *best = (camera){ w->entity, w->rank,
                          read_view(component, w->world, w->list->doc->dialect == SCT_HAZEL_BIG) };
}

static void draw_component(const walker *w, const sct_node *component, camera *best) {
    sct_str type = component->key;
    if (sct_str_ends(type, "Component")) type.len -= strlen("Component");
    if (component->kind != SCT_MAP || sct_str_is(type, "Tag") || sct_str_is(type, "Transform")) return;
    for (size_t i = 0; i < SCT_COUNT(drawers); i++) {
        if (!sct_str_among(type, drawers[i].types)) continue;
        if (SCT_BOOL_AT(component, "Visible", true)) drawers[i].draw(w, component);
        return;
    }
    if (sct_str_is(type, "Camera")) consider_camera(best, w, component);
    if (sct_str_has(type, "Collider")) draw_collider(w, component);
    for (size_t i = 0; i < SCT_COUNT(undrawn_words); i++)
        if (sct_str_has(type, undrawn_words[i]))
            sct_list_omit(w->list, w->entity, "%.*s", SCT_FMT(component->key));
}

/* Whether a view from the front would miss something: a mesh, or a sprite that is turned out of its plane. */
static bool has_depth(const sct_list *list) {
    SCT_EACH (const sct_item, item, list->items) {
        const sct_affine *m = &item->transform;
        if (item->flags & SCT_OVERLAY) continue;
        if (item->mesh || fabsf(m->x.z) > sct_length(m->x) / 2 || fabsf(m->y.z) > sct_length(m->y) / 2)
            return true;
    }
    return false;
}

sct_status sct_hazel_draw(sct_list *list, sct_error *err) {
    (void)err;
    const sct_hierarchy *tree = sct_doc_hierarchy(list->doc);
    sct_affine *worlds = sct_alloc(list->arena, tree->entities.count * sizeof *worlds);
    uint32_t *listed_as = SCT_NEW_ARRAY(list->arena, uint32_t, tree->entities.count);
    walker w = { list, sct_arena_child(list->arena), .files = &(sct_map){ .arena = list->arena },
                 .found = &(sct_files){ 0 } };
    camera best = { .rank = SCT_NONE };
    SCT_RESERVE(list->arena, list->entities, tree->entities.count);
    SCT_RESERVE(list->arena, list->items, tree->entities.count);
    for (size_t i = 0; i < tree->entities.count; i++) {
        const sct_hierarchy_node *node = &tree->entities.items[w.rank = tree->walk[i]];
        const sct_object *object = &list->doc->objects.items[node->object];
        bool is_root = node->parent == SCT_NONE;
        w.entity = listed_as[w.rank] =
            sct_list_add_entity(list, object->id, object->name.len ? object->name : SCT_STR("Entity"),
                                is_root ? SCT_NONE : listed_as[node->parent], SCT_NONE);
        w.body = sct_doc_peek(w.scratch, list->doc, object);
        sct_affine local = read_transform(w.body);
        w.world = worlds[w.rank] = is_root ? local : sct_compose(worlds[node->parent], local);
        sct_list_place(list, w.entity, w.world.origin, false);
        SCT_EACH_CHILD (component, w.body)
            if (sct_node_lookup(w.body, component->key) == component) draw_component(&w, component, &best);
        sct_arena_reset(w.scratch);
    }
    list->background = (sct_color){ 0.1f, 0.1f, 0.1f, 1 };
    list->first_wins = true;
    if (best.rank != SCT_NONE) sct_list_use_camera(list, best.entity, best.view);
    if (!list->has_view) list->view.pose = sct_fitted_pose(list, has_depth(list));
    return SCT_OK;
}
