/* Editing Hazel's entities. A component is named by its key, with or without the suffix `Component`. */
#include "hazel/edit/edit.h"
#include "base/number.h"
#include "base/path.h"
#include "change/yaml_edit.h"
#include "text/lines.h"
#include "text/yaml.h"

#include <math.h>

#define SUFFIX "Component"
#define PUBLIC (1U << SCT_HAZEL_PUBLIC | 1U << SCT_HAZEL_PUBLIC_LIKE)
#define BIG (1U << SCT_HAZEL_BIG)
#define WHITE "Color: [1, 1, 1, 1]\n"
#define ROTATION_AND_SCALE "Rotation: [0, 0, 0]\nScale: [1, 1, 1]"
#define PHYSICS_MATERIAL "Density: 1\nFriction: 0.5\nRestitution: 0\nRestitutionThreshold: 0.5"
#define ORTHOGRAPHIC                                                                                         \
    "  PerspectiveFar: 1000\n  OrthographicSize: 10\n  OrthographicNear: -1\n  OrthographicFar: "            \
    "1\nPrimary: true"

/* What the editor gives a new component. */
static const struct {
    const char *name;
    unsigned dialects;
    const char *fields;
} templates[] = {
    { "Tag", PUBLIC | BIG, "Tag: Entity" },
    { "Transform", PUBLIC, "Translation: [0, 0, 0]\n" ROTATION_AND_SCALE },
    { "Transform", BIG, "Position: [0, 0, 0]\n" ROTATION_AND_SCALE },
    { "Camera", PUBLIC,
      "Camera:\n  ProjectionType: 1\n  PerspectiveFOV: 0.785398185\n  PerspectiveNear: "
      "0.00999999978\n" ORTHOGRAPHIC "\nFixedAspectRatio: false" },
    { "Camera", BIG,
      "Camera:\n  ProjectionType: 0\n  PerspectiveFOV: 45\n  PerspectiveNear: 0.100000001\n" ORTHOGRAPHIC },
    { "Script", PUBLIC, "ClassName: \"\"" },
    { "SpriteRenderer", PUBLIC, WHITE "TilingFactor: 1" },
    { "SpriteRenderer", BIG, WHITE "Texture: 0\nTilingFactor: 1\nUVStart: [0, 0]\nUVEnd: [1, 1]" },
    { "CircleRenderer", PUBLIC, WHITE "Thickness: 1\nFade: 0.00499999989" },
    { "Rigidbody2D", PUBLIC, "BodyType: Static\nFixedRotation: false" },
    { "BoxCollider2D", PUBLIC, "Offset: [0, 0]\nSize: [0.5, 0.5]\n" PHYSICS_MATERIAL },
    { "CircleCollider2D", PUBLIC, "Offset: [0, 0]\nRadius: 0.5\n" PHYSICS_MATERIAL },
    { "Text", PUBLIC, "TextString: \"\"\n" WHITE "Kerning: 0\nLineSpacing: 0" },
    { "Text", BIG, "TextString: \"\"\nFontHandle: 0\n" WHITE "LineSpacing: 0\nKerning: 0\nMaxWidth: 10" },
};

/* Fields that are written only when they have a value. */
static const struct {
    const char *name, *fields;
} optional[] = {
    { "SpriteRenderer", "TexturePath: \"\"" },
    { "Script", "ScriptFields: []" },
};

const sct_syntax sct_hazel_syntax = {
    .format_text = sct_yaml_format_text,
    .format_answer = sct_yaml_format_answer,
    .dash_indent = 2,
    .empty_on_own_line = true,
    .comment = '#',
};

static sct_str stem_of(sct_str name) {
    return sct_str_ends(name, SUFFIX) ? sct_str_head(name, name.len - strlen(SUFFIX)) : name;
}

static sct_str template_of(const sct_doc *doc, sct_str name) {
    for (size_t i = 0; i < SCT_COUNT(templates); i++)
        if (templates[i].dialects & 1U << doc->dialect && sct_str_is(stem_of(name), templates[i].name))
            return sct_str_of(templates[i].fields);
    return SCT_STR("");
}

static const sct_type_info *type_info(sct_type_cache *cache, sct_str key) {
    sct_type_info *info = sct_type_cache_at(cache, key);
    if (info->name.ptr) return info;
    sct_str text = template_of(cache->doc, key);
    for (size_t i = 0; i < SCT_COUNT(optional) && text.len && 1U << cache->doc->dialect & PUBLIC; i++)
        if (sct_str_is(stem_of(key), optional[i].name))
            text = sct_str_format(cache->arena, "%s\n%s", text.ptr, optional[i].fields);
    const sct_node *defaults = text.len ? sct_parse_yaml(NULL, cache->arena, text) : NULL;
    const char *alias = sct_str_copy(cache->arena, stem_of(key)).ptr;
    *info = (sct_type_info){ sct_str_copy(cache->arena, key), alias, defaults, .defaults_text = text };
    return info;
}

static const sct_type_info *type_named(sct_type_cache *cache, sct_str name) {
    if (!template_of(cache->doc, name).len) return type_info(cache, name);
    return type_info(cache, sct_str_format(cache->arena, "%.*s" SUFFIX, SCT_FMT(stem_of(name))));
}

static void find_type(sct_type_cache *cache, sct_expansion *x, struct sct_scene_component *component) {
    (void)x;
    component->info = type_info(cache, component->type);
}

static const char *axes(const sct_node *vector) {
    return sct_str_is(vector->key, "Rotation") && sct_node_count(vector) == 4 ? "wxyz" : "xyzw";
}

static sct_value_type type_of_script_field(sct_str type, const sct_node *data) {
    if (sct_str_among(type, "String Char")) return SCT_TYPE_TEXT;
    if (sct_str_is(type, "Double")) return SCT_TYPE_DOUBLE;
    bool is_whole = sct_str_has(type, "Int") || sct_str_among(type, "Short UShort Long ULong Entity");
    return is_whole ? SCT_TYPE_INTEGER : sct_infer_type(data);
}

static sct_value_type type(const sct_node *parent, const sct_node *node) {
    sct_str key = node->key;
    if (node->kind != SCT_SCALAR || !key.len) return sct_infer_type(node);
    if (sct_str_among(key, "Tag Name TextString ClassName ModuleName ScriptName")) return SCT_TYPE_TEXT;
    if (sct_str_among(key, "Data Value"))
        return type_of_script_field(sct_node_text(sct_node_get(parent, "Type")), node);
    bool is_whole = sct_str_ends(key, "Type") || sct_str_ends(key, "Handle") || sct_str_ends(key, "ID") ||
                    sct_str_is(key, "Texture");
    return is_whole && sct_infer_type(node) == SCT_TYPE_FLOAT ? SCT_TYPE_INTEGER : sct_infer_type(node);
}

/* The path counts from the asset folder, as in the registry, or from the project's root. */
static sct_str id_for_path(sct_scene_editor *editor, const sct_node *value, sct_str text) {
    sct_project *project = editor->project;
    uint64_t handle;
    if (!sct_str_has(text, ".") || sct_is_plain_decimal(text) || type(NULL, value) == SCT_TYPE_TEXT ||
        !sct_hazel_read_u64(&handle, sct_node_text(value)))
        return text;
    sct_project_index(project);
    sct_str path = sct_path_forward(editor->arena, text);
    const sct_file *file = sct_workspace_find(project->workspace, project->asset_folder, path, NULL);
    if (!file) file = sct_workspace_find(project->workspace, project->root, path, NULL);
    const sct_asset *asset = file ? sct_project_asset_of(project, file) : NULL;
    return asset ? asset->id : text;
}

static const char *write_values(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                const sct_field_ref *ref, sct_writes writes) {
    (void)entity;
    if (ref->is_default) return sct_yaml_add_field(editor, ref, writes);
    SCT_EACH (const sct_write, write, writes) SCT_TRY_WHY(sct_yaml_write(editor, write));
    return NULL;
}

static const char *name_field(const struct sct_scene_entity *entity) {
    static const char *const fields[] = { "Tag.Tag",   "Tag.Name", "Name.Name", "Identity.Name",
                                          "Base.Name", "Tag.name", "Tag.tag" };
    for (size_t i = 0; i < SCT_COUNT(fields); i++)
        if (sct_entity_field(entity, sct_str_of(fields[i])).node) return fields[i];
    return fields[0];
}

/* A material, or another file that is no scene, has an entity for each of its top-level maps. */
static void add_objects(sct_expansion *x) {
    sct_doc *doc = x->scene->doc;
    SCT_EACH (const sct_object, object, doc->objects) {
        const sct_node *map =
            object->role == SCT_ROLE_ASSET ? NULL : sct_node_first(sct_doc_body(doc, object));
        if (!map || map->kind != SCT_MAP) continue;
        struct sct_scene_entity *entity = sct_expansion_add_object(x, sct_object_index(doc, object), NULL);
        entity->id = entity->components->type = map->key;
        entity->name = sct_path_stem(x->scene->file->name);
        entity->components->fields = map;
    }
}

const sct_entity_rules sct_hazel_entity_rules = {
    .item_name = "Name",
    .tag_field = "Tag.Tag",
    .find_type = find_type,
    .add_objects = add_objects,
    .axes = axes,
    .name_field = name_field,
};

/* Making, copying, moving and removing entities. New ones go at the end of the list. */

#define PARENT_KEYS "Parent ParentID parentId ParentHandle ParentUUID"

static const sct_node *body_of(sct_scene_editor *editor, const struct sct_scene_entity *entity) {
    return sct_doc_body(editor->doc, &editor->doc->objects.items[entity->object]);
}

static void assign_id(sct_scene_editor *editor, sct_new_entity *new_entity) {
    new_entity->id = sct_editor_new_id(editor);
    if (!new_entity->name.len) new_entity->name = SCT_STR("Entity");
}

/* A key of the entity itself, or of one of its components. */
static const sct_node *find_link(const sct_node *entity, const char *keys) {
    const sct_node *found = sct_node_get_any(entity, keys);
    SCT_EACH_CHILD (component, entity) found = found ? found : sct_node_get_any(component, keys);
    return found;
}

static int dash_column(const sct_doc *doc, const sct_object *entity) {
    return (int)strspn(doc->text.ptr + entity->body_span.start, " ");
}

static const sct_object *last_entity(const sct_doc *doc) {
    for (size_t i = doc->objects.count; i-- > 0;)
        if (doc->objects.items[i].role == SCT_ROLE_ENTITY) return &doc->objects.items[i];
    return NULL;
}

/* Removes the `[]` of an empty list of entities, and returns where the first entity goes. */
static uint32_t open_list(sct_scene_editor *editor) {
    const sct_doc *doc = editor->doc;
    bool is_first = sct_editor_mark(editor, "opened", 0);
    SCT_EACH (const sct_object, frame, doc->objects) {
        if (frame->role != SCT_ROLE_FRAME || frame->tag != SCT_ROLE_ENTITY) continue;
        sct_str rest = sct_str_trim(sct_str_from(doc->text, frame->span.end));
        uint32_t end =
            sct_str_starts(rest, "[]") ? (uint32_t)(rest.ptr + 2 - doc->text.ptr) : frame->span.end;
        if (is_first) sct_edit_replace(&editor->edits, (sct_span){ frame->span.end, end }, SCT_STR(""));
        return end;
    }
    uint32_t end = doc->objects.count ? doc->objects.items[doc->objects.count - 1].span.end : 0;
    if (is_first) sct_editor_insert(editor, end, "\nEntities:");
    return end;
}

/* `lines` are what follows the dash, not indented. */
static void append_entity(sct_scene_editor *editor, sct_str lines) {
    const sct_object *last = last_entity(editor->doc);
    int column = last ? dash_column(editor->doc, last) : sct_hazel_syntax.dash_indent;
    sct_editor_insert(editor, last ? last->span.end : open_list(editor), "\n%*s- %s", column, "",
                      sct_yaml_indent(editor->arena, lines, column + 2).ptr);
}

/* The key before each ID in the file's lists of children; empty if they are bare IDs. */
static sct_str child_key(sct_scene_editor *editor) {
    SCT_EACH (const sct_ref, ref, editor->doc->refs) {
        if (ref->kind != SCT_REF_CHILD) continue;
        const sct_node *item = sct_node_first(
            find_link(sct_doc_body(editor->doc, &editor->doc->objects.items[ref->referrer]), "Children"));
        return sct_node_first(item) ? item->first->key : SCT_STR("");
    }
    return SCT_STR("Handle");
}

static const char *check_children(sct_scene_editor *editor, const struct sct_scene_entity *parent) {
    if (!parent || !find_link(body_of(editor, parent), "NextSiblingID ChildID ChildCount ChildrenCount"))
        return NULL;
    return "this version of Hazel links or counts children in a way that scenetool cannot write";
}

static const char *add_child(sct_scene_editor *editor, const struct sct_scene_entity *parent, sct_str id) {
    const sct_node *body = body_of(editor, parent), *children = find_link(body, "Children");
    SCT_TRY_WHY(check_children(editor, parent));
    if (!children && editor->doc->dialect == SCT_HAZEL_BIG) {
        if (sct_editor_mark(editor, "opened", body->span.end))
            SCT_TRY_WHY(sct_yaml_add_entry(editor, body, SCT_STR("Children:")));
        return sct_yaml_add_entry(editor, body,
                                  sct_str_format(editor->arena, "  - Handle: %.*s", SCT_FMT(id)));
    }
    if (!children) return NULL;
    sct_str key = child_key(editor);
    sct_str item = key.len ? sct_str_format(editor->arena, "%.*s: %.*s", SCT_FMT(key), SCT_FMT(id)) : id;
    return sct_yaml_add_item(editor, children, NULL, item);
}

static void add_template(sct_buf *lines, sct_str key, sct_str fields) {
    sct_buf_format(lines, "%.*s:\n  %s", SCT_FMT(key), sct_yaml_indent(lines->arena, fields, 2).ptr);
}

static const char *create(sct_scene_editor *editor, const sct_new_entity *new_entity) {
    bool is_big = editor->doc->dialect == SCT_HAZEL_BIG;
    if (editor->doc->dialect == SCT_HAZEL_FORK)
        return "the components that this fork of Hazel needs are not known; copy an entity with `scenetool "
               "dup`";
    if (new_entity->parent && !is_big) return "entities have no parents in this version of Hazel";
    sct_buf lines = { .arena = editor->arena };
    sct_buf_format(&lines, "Entity: %s\nTagComponent:\n  Tag: ", new_entity->id.ptr);
    sct_yaml_format_text(&lines, new_entity->name);
    if (is_big)
        sct_buf_format(&lines, "\nParent: %.*s\nChildren:\n  []",
                       SCT_FMT(new_entity->parent ? new_entity->parent->id : SCT_STR("0")));
    sct_buf_add_char(&lines, '\n');
    add_template(&lines, SCT_STR("TransformComponent"), template_of(editor->doc, SCT_STR("Transform")));
    if (new_entity->parent) SCT_TRY_WHY(add_child(editor, new_entity->parent, new_entity->id));
    append_entity(editor, sct_buf_str(&lines));
    return NULL;
}

static const char *add_component(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                 sct_str name, const sct_node *fields) {
    sct_str known = template_of(editor->doc, name);
    sct_buf lines = { .arena = editor->arena };
    if (known.len) {
        add_template(&lines, type_named(&editor->types, name)->name, known);
    } else if (sct_node_first(fields) && sct_str_ends(name, "Component")) {
        sct_buf_format(&lines, "%.*s:", SCT_FMT(name));
        sct_yaml_format_block(&lines, &sct_hazel_syntax, fields, 2);
    } else {
        return sct_why(editor->arena,
                       "the fields of %.*s are not known; give its full name and all of its fields",
                       SCT_FMT(name));
    }
    return sct_yaml_add_entry(editor, body_of(editor, entity), sct_buf_str(&lines));
}

static const char *copy_entity(sct_strs *copies, sct_copying *copying, uint32_t index,
                               const sct_str *new_ids) {
    sct_doc *doc = copying->from->doc;
    sct_arena *arena = copying->to->arena;
    const sct_object *object = &doc->objects.items[index];
    const struct sct_scene_entity *root = copying->roots.items[copying->root_of[index]];
    const struct sct_scene_entity *parent = sct_copying_parent(copying, root);
    const sct_node *link = NULL;
    if (root->object == index) {
        copying->ids[copying->root_of[index]] = new_ids[index];
        if (parent != root->parent) link = find_link(sct_doc_body(doc, object), PARENT_KEYS);
        if (parent != root->parent && parent && !link) return "these entities have no field for a parent";
        if (parent) SCT_TRY_WHY(add_child(copying->to, parent, new_ids[index]));
    }
    sct_str text = sct_yaml_copy(copying, index, new_ids, link, parent ? parent->id : SCT_STR("0"));
    int column = dash_column(doc, object) + 2;
    text = sct_str_from(text, object->body_span.start - object->span.start + (size_t)column);
    SCT_PUSH(arena, *copies,
             sct_yaml_indent(arena, sct_with_line_ending(arena, text, SCT_STR("\n")), -column));
    return NULL;
}

/* A child's link may go at the very end of the list, so the links come before the entities. */
static const char *copy(sct_copying *copying) {
    size_t count = copying->from->doc->objects.count;
    sct_str *new_ids = SCT_NEW_ARRAY(copying->to->arena, sct_str, count);
    sct_strs copies = { 0 };
    for (size_t i = 0; i < count; i++)
        if (copying->root_of[i] != SCT_NONE) new_ids[i] = sct_editor_new_id(copying->to);
    for (uint32_t i = 0; i < count; i++)
        if (new_ids[i].len) SCT_TRY_WHY(copy_entity(&copies, copying, i, new_ids));
    SCT_EACH (const sct_str, lines, copies) append_entity(copying->to, *lines);
    return NULL;
}

/* Forks differ in how they write "none", so it is copied from an entity at the top. */
static const char *set_parent(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                              const struct sct_scene_entity *parent) {
    const sct_node *body = body_of(editor, entity), *link = find_link(body, PARENT_KEYS),
                   *none = find_link(body_of(editor, editor->x->first_root), PARENT_KEYS);
    sct_str id = parent ? parent->id : sct_node_text(none).len ? none->text : SCT_STR("0");
    if (link) return sct_yaml_write(editor, &(sct_write){ link, .type = SCT_TYPE_INTEGER, .text = id });
    if (editor->doc->dialect == SCT_HAZEL_BIG)
        return sct_yaml_add_entry(editor, body, sct_str_format(editor->arena, "Parent: %.*s", SCT_FMT(id)));
    bool has_only_children = !none && (!parent || find_link(body_of(editor, parent), "Children"));
    return has_only_children ? NULL : "entities have no parents in this version of Hazel";
}

static const char *reparent(sct_scene_editor *editor, sct_entities moved,
                            const struct sct_scene_entity *parent) {
    bool *is_listed = SCT_NEW_ARRAY(editor->arena, bool, editor->doc->objects.count);
    SCT_EACH (struct sct_scene_entity *const, entity, moved) {
        if (sct_object_is_shared(&editor->doc->objects.items[(*entity)->object]) ||
            (parent && sct_object_is_shared(&editor->doc->objects.items[parent->object])))
            return "an ID is a duplicate; run `scenetool fix` first";
        SCT_TRY_WHY(check_children(editor, (*entity)->parent));
        SCT_TRY_WHY(set_parent(editor, *entity, parent));
        if (parent) SCT_TRY_WHY(add_child(editor, parent, (*entity)->id));
        is_listed[(*entity)->object] = true;
    }
    sct_yaml_unlink(editor, is_listed, "");
    return NULL;
}

/* Three numbers are radians about X, then Y, then Z. Four are a quaternion, with w first. */
static bool get_parts(sct_transform_parts *out, const struct sct_scene_entity *entity) {
    double r[4];
    if (sct_entity_numbers(r, 4, entity, "Transform.Rotation")) {
        *out = (sct_transform_parts){ .rotation = { r[1], r[2], r[3], r[0] } };
    } else {
        if (!sct_entity_numbers(r, 3, entity, "Transform.Rotation")) return false;
        double sx = sin(r[0] / 2), cx = cos(r[0] / 2), sy = sin(r[1] / 2), cy = cos(r[1] / 2),
               sz = sin(r[2] / 2), cz = cos(r[2] / 2);
        *out =
            (sct_transform_parts){ .rotation = { sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz,
                                                 cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz } };
    }
    return sct_entity_numbers(out->position, 3, entity, "Transform.Position") &&
           sct_entity_numbers(out->scale, 3, entity, "Transform.Scale");
}

/* A fork may have other units, or save the place in the world. */
static sct_local_transform local_transform(const struct sct_scene_entity *entity) {
    sct_transform_parts parts;
    if (entity->instance->doc->dialect != SCT_HAZEL_BIG || !get_parts(&parts, entity))
        return (sct_local_transform){ .space = 1 };
    return (sct_local_transform){ 1, SCT_KNOWN_WHOLE, .value = sct_matrix_join(&parts) };
}

static sct_field_numbers euler_angles(const double quaternion[4]) {
    sct_transform_parts turn = { .scale = { 1, 1, 1 } };
    memcpy(turn.rotation, quaternion, sizeof turn.rotation);
    const sct_matrix t = sct_matrix_join(&turn);
    double level = hypot(t.basis[0][0], t.basis[1][0]);
    bool is_upright = level < 1e-6;
    return (sct_field_numbers){
        "Transform.Rotation",
        3,
        { is_upright ? atan2(-t.basis[1][2], t.basis[1][1]) : atan2(t.basis[2][1], t.basis[2][2]),
          atan2(-t.basis[2][0], level), is_upright ? 0 : atan2(t.basis[1][0], t.basis[0][0]) }
    };
}

static bool transform_fields(sct_field_numbers out[SCT_MAX_TRANSFORM_FIELDS],
                             const struct sct_scene_entity *entity, const sct_matrix *transform) {
    sct_transform_parts parts = { 0 };
    bool is_known = get_parts(&parts, entity), is_whole = sct_matrix_split(&parts, transform);
    const double *q = parts.rotation;
    out[0] = sct_field_numbers_of("Transform.Position", parts.position, 3);
    out[1] = sct_node_count(sct_entity_field(entity, SCT_STR("Transform.Rotation")).node) == 4
                 ? (sct_field_numbers){ "Transform.Rotation", 4, { q[3], q[0], q[1], q[2] } }
                 : euler_angles(q);
    out[2] = sct_field_numbers_of("Transform.Scale", parts.scale, 3);
    return is_known && is_whole;
}

static const char *remove_entities(sct_removal *removal) {
    sct_scene_editor *editor = removal->editor;
    const sct_object *last = last_entity(editor->doc);
    SCT_EACH (struct sct_scene_entity *const, entity, removal->roots) {
        const struct sct_scene_component *component = sct_entity_component(*entity, removal->component);
        if (component)
            sct_edit_remove_lines(&editor->edits, editor->doc->text, sct_node_entry_span(component->fields));
    }
    size_t left = 0;
    for (size_t i = 0; i < editor->x->entities.count; i++)
        left += !removal->removed[sct_editor_entity(editor, i)->object];
    if (left == 0) sct_editor_insert(editor, last->span.end, "\n  []");
    return sct_yaml_remove(removal, "");
}

const sct_edit_rules sct_hazel_edit_rules = {
    .float_digits = 9,
    .default_components = "Tag Transform",
    .type_named = type_named,
    .type = type,
    .id_for_path = id_for_path,
    .write = write_values,
    .assign_id = assign_id,
    .create = create,
    .add_component = add_component,
    .copy = copy,
    .reparent = reparent,
    .local_transform = local_transform,
    .transform_fields = transform_fields,
    .can_replace = sct_hazel_can_replace,
    .retarget = sct_hazel_retarget,
    .find_field = sct_hazel_find_field,
    .remove = remove_entities,
};
