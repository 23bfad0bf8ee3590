/* Components and their fields. A script is named by its file, whose name Unity requires to match the class. A
 * value inside a prefab instance is written as an override. */
#include "base/number.h"
#include "base/path.h"
#include "common/script.h"
#include "text/yaml.h"
#include "unity/edit/edit.h"

#include <math.h>

#include <float.h>

#define BOOL_KEYS "m_IsActive m_Enabled m_IsTrigger m_FlipX m_FlipY m_UseGravity m_IsKinematic m_Simulated"
#define INTEGER_KEYS "fileID type m_Layer m_SortingOrder m_SortingLayerID m_BodyType m_Bits m_RootOrder"

#define ENABLED "m_Enabled: 1\n"
#define COLLIDER "m_Material: {fileID: 0}\nm_IsTrigger: 0\n" ENABLED "serializedVersion: 2\n"
#define COLLIDER_2D                                                                                          \
    ENABLED "m_Density: 1\nm_Material: {fileID: 0}\nm_IsTrigger: 0\nm_UsedByEffector: 0\nm_Offset: {x: 0, "  \
            "y: 0}\nserializedVersion: 2\n"
#define CENTER "\nm_Center: {x: 0, y: 0, z: 0}"

/* Unity gives a field that is left out its default, so these hold only what people set. */
static const sct_unity_class classes[] = {
    { "GameObject", SCT_UNITY_GAME_OBJECT,
      "m_Layer: 0\nm_Name: GameObject\nm_TagString: Untagged\nm_IsActive: 1" },
    { "Transform", SCT_UNITY_TRANSFORM,
      "m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}\nm_LocalPosition: {x: 0, y: 0, z: 0}\nm_LocalScale: {x: 1, "
      "y: 1, z: 1}" },
    { "Rigidbody", 54,
      "serializedVersion: 2\nm_Mass: 1\nm_Drag: 0\nm_AngularDrag: 0.05\nm_UseGravity: 1\nm_IsKinematic: 0" },
    { "Rigidbody2D", 50,
      "serializedVersion: 4\nm_BodyType: 0\nm_Simulated: 1\nm_Mass: 1\nm_LinearDrag: 0\nm_AngularDrag: "
      "0.05\nm_GravityScale: 1\nm_Constraints: 0" },
    { "BoxCollider", 65, COLLIDER "m_Size: {x: 1, y: 1, z: 1}" CENTER },
    { "SphereCollider", 135, COLLIDER "m_Radius: 0.5" CENTER },
    { "BoxCollider2D", 61, COLLIDER_2D "m_Size: {x: 1, y: 1}" },
    { "CircleCollider2D", 58, COLLIDER_2D "m_Radius: 0.5" },
    { "SpriteRenderer", 212,
      ENABLED "m_Materials:\n- {fileID: 10754, guid: 0000000000000000f000000000000000, type: "
              "0}\nm_SortingLayerID: 0\nm_SortingOrder: 0\n"
              "m_Sprite: {fileID: 0}\nm_Color: {r: 1, g: 1, b: 1, a: 1}\nm_FlipX: 0\nm_FlipY: 0" },
};

const sct_unity_class *sct_unity_class_named(sct_str name) {
    for (size_t i = 0; i < SCT_COUNT(classes); i++)
        if (sct_str_is(name, classes[i].name)) return &classes[i];
    return NULL;
}

/* Unity decodes what is not ASCII only in double quotes, and else prefers single ones. */
static void format_text(sct_buf *out, sct_str text) {
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] >= ' ' && (unsigned char)text.ptr[i] < 0x7f) continue;
        sct_yaml_quote(out, text, true);
        return;
    }
    size_t start = out->len;
    if (text.len) sct_yaml_format_text(out, text);
    if (out->len - start == text.len) return;
    out->len = start;
    sct_yaml_single_quote(out, text);
}

const sct_syntax sct_unity_syntax = { .format_text = format_text,
                                      .format_answer = sct_yaml_format_answer,
                                      .reference_key = "fileID" };

const sct_asset *sct_unity_script_named(sct_project *project, sct_str name) {
    sct_project_index(project);
    SCT_EACH (const sct_asset, asset, project->assets)
        if (sct_path_has_extension(asset->path, "cs") &&
            sct_str_eq(sct_path_stem(sct_path_name(asset->path)), name))
            return asset;
    return NULL;
}

static const sct_type_info *type_info(sct_type_cache *cache, sct_str name, const char *aliases) {
    sct_type_info *info = sct_type_cache_at(cache, name);
    if (info->name.ptr) return info;
    const sct_unity_class *known = aliases ? NULL : sct_unity_class_named(name);
    sct_str text = sct_str_of(known ? known->fields : "");
    *info = (sct_type_info){ sct_str_copy(cache->arena, name), aliases,
                             known ? sct_parse_yaml(NULL, cache->arena, text) : NULL, .defaults_text = text };
    return info;
}

const sct_type_info *sct_unity_type_named(sct_type_cache *cache, sct_str name) {
    if (sct_unity_class_named(name)) return type_info(cache, name, NULL);
    return sct_unity_script_named(cache->project, name) ? type_info(cache, name, "MonoBehaviour") : NULL;
}

static sct_str class_of_script(sct_expansion *x, struct sct_scene_component *component) {
    sct_link script = sct_component_script(x, component);
    if (script.file && !sct_path_has_extension(script.file->name, "dll"))
        return sct_path_stem(script.file->name);
    sct_str name = sct_unity_script_class(script.asset, component->fields);
    return name.len ? name : component->type;
}

static void find_type(sct_type_cache *cache, sct_expansion *x, struct sct_scene_component *component) {
    if (component->tag == SCT_UNITY_MONO_BEHAVIOUR)
        component->info = type_info(cache, class_of_script(x, component), "MonoBehaviour");
    else if (component->type.len)
        component->info = type_info(cache, component->type,
                                    sct_str_is(component->type, "RectTransform") ? "Transform" : NULL);
}

/* Where the source cannot be read, overrides alone make up a vector, so the map is not marked as inline. */
static bool has_axes_in_order(const sct_node *map) {
    const char *axis = "xyzw";
    SCT_EACH_CHILD (child, map)
        if (child->key.len != 1 || child->key.ptr[0] != *axis++) return false;
    return sct_node_count(map) >= 3;
}

/* No version prints a float with more than nine digits. */
static bool is_double(sct_str number) {
    size_t digits = 0;
    for (size_t i = 0; i < number.len && sct_to_lower(number.ptr[i]) != 'e'; i++)
        digits += sct_is_digit(number.ptr[i]) && (digits || number.ptr[i] != '0');
    return digits > FLT_DECIMAL_DIG && sct_str_has(number, ".");
}

sct_value_type sct_unity_value_type(const sct_node *parent, const sct_node *node) {
    (void)parent;
    if (sct_node_get(node, "fileID") || node->kind == SCT_LIST) return SCT_TYPE_LITERAL;
    if (node->kind == SCT_MAP) return has_axes_in_order(node) ? SCT_TYPE_VECTOR : sct_infer_type(node);
    if (node->key.len == 1) return sct_infer_type(node);
    if (sct_str_among(node->key, "m_Name m_Text m_text m_TagString guid")) return SCT_TYPE_TEXT;
    if (sct_str_among(node->key, BOOL_KEYS)) return SCT_TYPE_BOOL;
    if (sct_str_among(node->key, INTEGER_KEYS)) return SCT_TYPE_INTEGER;
    if (sct_infer_type(node) != SCT_TYPE_FLOAT) return SCT_TYPE_TEXT;
    return is_double(node->text) ? SCT_TYPE_DOUBLE : SCT_TYPE_FLOAT;
}

/* Unless the project says otherwise, Unity breaks a reference after a comma that passes column 80. */
static bool wraps(sct_scene_editor *editor) {
    size_t *known = sct_map_at(&editor->marks, SCT_STR("wraps"));
    if (*known == SCT_NO_INDEX) *known = sct_str_has(editor->doc->text, "  type: 3}");
    return *known;
}

sct_str sct_unity_format_link(sct_scene_editor *editor, size_t column, sct_str file_id, sct_str guid,
                              sct_str type_number) {
    enum { WIDTH = 80 };
    sct_str head =
        sct_str_format(editor->arena, "{fileID: %.*s, guid: %.*s,", SCT_FMT(file_id), SCT_FMT(guid));
    return sct_str_format(editor->arena, "%s%s type: %.*s}", head.ptr,
                          column + head.len > WIDTH && wraps(editor) ? "\n " : "", SCT_FMT(type_number));
}

static const sct_node *instance_fields(sct_scene_editor *editor,
                                       const struct sct_scene_component *component) {
    return sct_unity_fields(editor->doc,
                            &editor->doc->objects.items[sct_instance_outermost(component->instance)->object]);
}

sct_str sct_unity_source_link(sct_scene_editor *editor, size_t column,
                              const struct sct_scene_component *component) {
    const sct_node *source =
        sct_node_get_any(instance_fields(editor, component), "m_SourcePrefab m_ParentPrefab");
    return sct_unity_format_link(editor, column, sct_unity_override_target(editor->arena, component),
                                 sct_node_text(sct_node_get(source, "guid")),
                                 sct_node_text(sct_node_get(source, "type")));
}

const sct_node *sct_unity_modification_list(sct_scene_editor *editor,
                                            const struct sct_scene_component *component, const char *list) {
    return sct_unity_modification(instance_fields(editor, component), list);
}

static sct_str property_path(sct_arena *arena, const sct_node *root, const sct_node *node) {
    const sct_node *chain[SCT_MAX_DEPTH];
    sct_buf path = { .arena = arena };
    for (size_t i = 0, count = sct_node_chain(chain, root, node); i < count; i++) {
        const sct_node *parent = i ? chain[i - 1] : root;
        size_t index = 0;
        for (const sct_node *at = parent->first; at != chain[i]; at = at->next) index++;
        if (parent->kind == SCT_LIST)
            sct_buf_format(&path, ".Array.data[%zu]", index);
        else
            sct_buf_format(&path, "%s%.*s", i ? "." : "", SCT_FMT(chain[i]->key));
    }
    return sct_buf_str(&path);
}

/* Overrides are sorted by their target's fileID, as a signed number. */
static const char *set_override(sct_scene_editor *editor, const struct sct_scene_component *component,
                                sct_str path, sct_write write) {
    bool is_link = sct_node_get(write.tree, "fileID") && write.type == SCT_TYPE_LITERAL;
    const sct_node *entry = NULL, *list = sct_unity_modification_list(editor, component, "m_Modifications"),
                   *previous = NULL;
    for (const sct_override *old = component->overrides; old; old = old->next)
        if (old->author == editor->x->scene && sct_str_eq(old->path, path)) entry = old->entry;
    write.parent = NULL;
    write.node = sct_node_get(entry, is_link ? "objectReference" : "value");
    if (write.node) return sct_yaml_write(editor, &write);
    int64_t target = (int64_t)sct_unity_id_bits(sct_unity_override_target(editor->arena, component));
    SCT_EACH_CHILD (item, list)
        if ((int64_t)sct_unity_id_bits(sct_unity_file_id(sct_node_get(item, "target"))) <= target)
            previous = item;
    sct_str formatted = sct_yaml_format_write(editor->arena, &sct_unity_syntax, &write);
    path = sct_yaml_format_write(editor->arena, &sct_unity_syntax,
                                 &(sct_write){ .type = SCT_TYPE_TEXT, .text = path });
    sct_str lines =
        sct_str_format(editor->arena, "target: %s\npropertyPath: %.*s\nvalue: %.*s\nobjectReference: %s",
                       sct_unity_source_link(editor, strlen("    - target: "), component).ptr, SCT_FMT(path),
                       SCT_FMT(is_link ? SCT_STR("") : formatted), is_link ? formatted.ptr : "{fileID: 0}");
    return sct_yaml_add_item(editor, list, previous, lines);
}

static const char *override_value(sct_scene_editor *editor, const struct sct_scene_component *component,
                                  sct_str path, const sct_node *value) {
    sct_arena *arena = editor->arena;
    if (value->kind == SCT_SCALAR)
        return set_override(editor, component, path,
                            (sct_write){ .type = SCT_TYPE_TEXT, .text = value->text });
    if (sct_node_get(value, "fileID"))
        return set_override(editor, component, path, (sct_write){ .type = SCT_TYPE_LITERAL, .tree = value });
    bool is_list = value->kind == SCT_LIST;
    sct_node size = { .text = sct_str_format(arena, "%zu", sct_node_count(value)) };
    if (is_list)
        SCT_TRY_WHY(
            override_value(editor, component, sct_str_format(arena, "%s.Array.size", path.ptr), &size));
    size_t index = 0;
    SCT_EACH_CHILD (child, value) {
        sct_str inner = is_list ? sct_str_format(arena, "%s.Array.data[%zu]", path.ptr, index++)
                                : sct_str_join(arena, path, '.', child->key);
        SCT_TRY_WHY(override_value(editor, component, inner, child));
    }
    return NULL;
}

static const char *write_override(sct_scene_editor *editor, const sct_field_ref *ref,
                                  const sct_write *write) {
    const struct sct_scene_component *component = ref->component;
    const sct_node *root = ref->is_default ? component->info->defaults : component->fields;
    sct_str path =
        ref->top ? property_path(editor->arena, root, write->node) : sct_str_copy(editor->arena, ref->step);
    if (sct_node_get(write->parent, "fileID"))
        return "inside an instance, set the whole reference, as in {fileID: N}";
    if (sct_str_starts(path, "references."))
        return "a [SerializeReference] value inside an instance cannot be set";
    if (write->type != SCT_TYPE_LITERAL) return set_override(editor, component, path, *write);
    if (ref->top && (!write->tree || write->tree->kind != write->node->kind))
        return write->node->kind == SCT_LIST ? "the field takes a list such as [1, 2]"
                                             : "the field takes a reference such as {fileID: 0}";
    if (ref->top && sct_values_match(write->node, write->tree)) return NULL;
    return override_value(editor, component, path,
                          write->tree ? write->tree : &(sct_node){ .text = write->text });
}

/* Unity writes a vector as a map. Only a constructor tells what four numbers are. */
static const char *name_axes(sct_arena *arena, sct_write *write) {
    sct_str text = sct_str_trim(write->text);
    size_t count = sct_node_count(write->tree);
    if (!write->tree || sct_str_starts(text, "[") || sct_str_starts(text, "{")) return NULL;
    const char *axes = sct_str_starts(text, "Color") ? "rgba" : "xyzw";
    if (count > 4 || (count == 4 ? !sct_is_letter(text.ptr[0]) : *axes == 'r'))
        return "the value's type is not known; name it, as in Color(1, 0, 0, 1) or Quaternion(0, 0, 0, 1), "
               "or write a list in square brackets";
    sct_node *map = SCT_NEW(arena, sct_node), **tail = &map->first;
    *map = (sct_node){ .kind = SCT_MAP, .flags = SCT_NODE_INLINE };
    SCT_EACH_CHILD (number, write->tree) {
        *tail = SCT_NEW(arena, sct_node);
        **tail = (sct_node){ .key = { axes++, 1 }, .text = number->text };
        tail = &(*tail)->next;
    }
    write->tree = map;
    return NULL;
}

const char *sct_unity_write(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                            const sct_field_ref *ref, sct_writes writes) {
    (void)entity;
    bool is_own = ref->component->instance == editor->x->scene;
    if (ref->top && sct_str_among(ref->top->key, "m_GameObject m_Component m_Father m_Children"))
        return "that field is part of the hierarchy; use parent=, add, dup and rm";
    if (!ref->top) SCT_TRY_WHY(name_axes(editor->arena, writes.items));
    if (ref->top && sct_node_get(writes.items->node, "fileID") && !writes.items->tree)
        SCT_TRY_WHY(sct_unity_reference_to(&writes.items->tree, editor, ref, writes.items->text));
    const sct_node *leftover = sct_unity_leftover_of(editor->doc, ref);
    if (leftover) sct_edit_replace(&editor->edits, leftover->span, writes.items->text);
    if (is_own && ref->is_default) return sct_yaml_add_field(editor, ref, writes);
    SCT_EACH (const sct_write, write, writes) {
        if (ref->top && sct_node_get(write->node, "fileID") && !sct_node_get(write->tree, "fileID"))
            return "the field takes a reference such as {fileID: 0}";
        SCT_TRY_WHY(is_own ? sct_yaml_write(editor, write) : write_override(editor, ref, write));
    }
    return NULL;
}

/* Overrides come in any order, and are all that is known of a model's Transform. */
static bool get_axes(double *out, size_t count, const struct sct_scene_entity *entity, const char *field) {
    const sct_field_ref ref = sct_entity_field(entity, sct_str_of(field));
    for (size_t i = 0; i < count; i++)
        if ((ref.is_default && ref.component->object == SCT_NONE) ||
            !sct_parse_double(&out[i], sct_node_text(sct_node_lookup(ref.node, (sct_str){ &"xyzw"[i], 1 }))))
            return false;
    return true;
}

static bool get_rotation(sct_transform_parts *parts, const struct sct_scene_entity *entity) {
    return get_axes(parts->rotation, 4, entity, "Transform.m_LocalRotation");
}

/* A scale that is not known counts as 1. */
static bool get_scale(sct_transform_parts *parts, const struct sct_scene_entity *entity) {
    if (get_axes(parts->scale, 3, entity, "Transform.m_LocalScale")) return true;
    parts->scale[0] = parts->scale[1] = parts->scale[2] = 1;
    return false;
}

/* A RectTransform's place depends on the size of its parent. */
sct_local_transform sct_unity_local_transform(const struct sct_scene_entity *entity) {
    sct_local_transform local = { .space = 1 };
    sct_transform_parts parts = { 0 };
    if (sct_entity_component(entity, SCT_STR("RectTransform")) ||
        !get_axes(parts.position, 3, entity, "Transform.m_LocalPosition"))
        return local;
    bool has_rotation = get_rotation(&parts, entity), has_scale = get_scale(&parts, entity);
    local.known = has_rotation && has_scale ? SCT_KNOWN_WHOLE : SCT_KNOWN_POSITION;
    local.value = sct_matrix_join(&parts);
    return local;
}

/* An instance of a model overrides its position and rotation, but seldom its scale. It can still be turned.
 */
bool sct_unity_transform_fields(sct_field_numbers out[SCT_MAX_TRANSFORM_FIELDS],
                                const struct sct_scene_entity *entity, const sct_matrix *transform) {
    sct_transform_parts parts = { 0 };
    bool has_rotation = get_rotation(&parts, entity), has_scale = get_scale(&parts, entity),
         is_whole = sct_matrix_split(&parts, transform);
    out[0] = sct_field_numbers_of("Transform.m_LocalPosition", parts.position, 3);
    out[1] = sct_field_numbers_of("Transform.m_LocalRotation", parts.rotation, 4);
    if (has_scale) out[2] = sct_field_numbers_of("Transform.m_LocalScale", parts.scale, 3);
    for (int axis = 0; axis < 3 && !has_scale; axis++) is_whole &= fabs(parts.scale[axis] - 1) < 1e-6;
    return has_rotation && is_whole;
}

static const char *name_field(const struct sct_scene_entity *entity) {
    (void)entity;
    return "GameObject.m_Name";
}

/* Many games copy Unity's GuidComponent sample, whose field of this name holds bytes. */
static sct_save_type save_id_type(sct_str script, sct_str field) {
    sct_save_type declared = sct_script_field_type(script, field);
    return declared != SCT_SAVE_AS_TEXT && sct_str_ends(field, "serializedGuid") ? SCT_SAVE_AS_BYTES
                                                                                 : declared;
}

const sct_entity_rules sct_unity_entity_rules = {
    .save_id_type = save_id_type,
    .key_prefix = "m_",
    .hidden_keys =
        "m_ObjectHideFlags m_CorrespondingSourceObject m_PrefabInstance m_PrefabAsset m_PrefabInternal "
        "m_PrefabParentObject m_GameObject m_Component m_Father m_Children m_EditorHideFlags "
        "serializedVersion",
    .enabled_field = "GameObject.m_IsActive",
    .tag_field = "GameObject.m_TagString",
    .no_tag = "Untagged",
    .find_type = find_type,
    .name_field = name_field,
    .add_paths = sct_unity_add_paths,
    .add_script_paths = sct_unity_add_breakable_paths,
    .add_objects = sct_unity_add_objects,
};
