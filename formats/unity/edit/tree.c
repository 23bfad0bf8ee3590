/* Making, copying, moving and removing GameObjects. New documents wait until the step ends, and are then put
 * where Unity would save them: in a scene by fileID, and in a prefab at the end. */
#include "common/script.h"
#include "unity/edit/edit.h"

#include <inttypes.h>

typedef struct document {
    int64_t id;
    sct_str text;
} document;

typedef struct pending {
    SCT_VEC(document) documents;
    sct_map stripped; /* for a component of an instance, an index in `stripped_ids` */
    sct_strs stripped_ids;
    sct_map children;            /* for a parent, its number of children so far */
    bool is_old, has_root_order; /* saved before Unity 2018.3; saved with m_RootOrder */
} pending;

static pending *pending_of(sct_scene_editor *editor) {
    if (editor->pending) return editor->pending;
    pending *p = editor->pending = SCT_NEW(editor->arena, pending);
    p->stripped.arena = p->children.arena = editor->arena;
    p->is_old = sct_str_has(editor->doc->text, "  m_PrefabInternal:");
    p->has_root_order = sct_str_has(editor->doc->text, " m_RootOrder");
    for (size_t i = 0; i < editor->doc->objects.count; i++)
        if (editor->doc->objects.items[i].role == SCT_ROLE_STAND_IN &&
            sct_map_add(&p->stripped, SCT_BYTES_OF(editor->x->scene->components[i]), p->stripped_ids.count))
            SCT_PUSH(editor->arena, p->stripped_ids, editor->doc->objects.items[i].id);
    return p;
}

static void add_text(sct_scene_editor *editor, sct_str id, sct_str text) {
    pending *p = pending_of(editor);
    SCT_PUSH(editor->arena, p->documents, (document){ (int64_t)sct_unity_id_bits(id), text });
}

static void add_document(sct_scene_editor *editor, uint32_t class_id, sct_str type, sct_str id,
                         const char *mark, sct_str fields) {
    add_text(editor, id,
             sct_str_format(editor->arena, "--- !u!%u &%s%s\n%.*s:\n  %s", (unsigned)class_id, id.ptr, mark,
                            SCT_FMT(type), sct_yaml_indent(editor->arena, fields, 2).ptr));
}

static int compare_documents(const void *a, const void *b) {
    return SCT_ORDER(((const document *)a)->id, ((const document *)b)->id);
}

/* Where the first document goes in a file that has none. */
static uint32_t preamble_end(sct_str text) {
    return (uint32_t)(sct_str_end(sct_str_trim(text)) - text.ptr);
}

static void finish(sct_scene_editor *editor) {
    pending *p = editor->pending;
    if (!p) return;
    const sct_object *all = editor->doc->objects.items;
    bool sorted = editor->doc->kind == SCT_DOC_SCENE;
    size_t before = 0;
    if (sorted) SCT_SORT(p->documents, compare_documents);
    SCT_EACH (const document, d, p->documents) {
        while (before + 1 < editor->doc->objects.count &&
               (!sorted || (int64_t)sct_unity_id_bits(all[before + 1].id) < d->id))
            before++;
        sct_editor_insert(editor,
                          editor->doc->objects.count ? all[before].span.end : preamble_end(editor->doc->text),
                          "\n%s", d->text.ptr);
    }
}

static sct_str new_stripped_id(sct_scene_editor *editor, sct_str instance, sct_str source) {
    if (editor->doc->kind != SCT_DOC_PREFAB) return sct_editor_new_id(editor);
    return sct_str_format(editor->arena, "%" PRIu64,
                          sct_unity_derived_id(sct_unity_id_bits(instance), sct_unity_id_bits(source)));
}

static void add_stripped(sct_scene_editor *editor, const struct sct_scene_component *component, sct_str id,
                         sct_str link, sct_str instance) {
    bool is_old = pending_of(editor)->is_old;
    add_document(editor, component->tag, component->type, id, " stripped",
                 sct_str_format(editor->arena, "%s: %s\n%s: {fileID: %.*s}%s",
                                is_old ? "m_PrefabParentObject" : "m_CorrespondingSourceObject", link.ptr,
                                is_old ? "m_PrefabInternal" : "m_PrefabInstance", SCT_FMT(instance),
                                is_old ? "" : "\nm_PrefabAsset: {fileID: 0}"));
}

#define STRIPPED_COLUMN strlen("  m_CorrespondingSourceObject: ")

/* The fileID of a component in this file. One inside an instance gets a stripped object if it has none. */
static sct_str local_id(sct_scene_editor *editor, const struct sct_scene_component *component) {
    if (component->instance == editor->x->scene) return component->key;
    pending *p = pending_of(editor);
    size_t *index = sct_map_at(&p->stripped, sct_str_copy(editor->arena, SCT_BYTES_OF(component)));
    if (*index < p->stripped_ids.count) return p->stripped_ids.items[*index];
    sct_str instance = editor->doc->objects.items[sct_instance_outermost(component->instance)->object].id,
            id = new_stripped_id(editor, instance, sct_unity_override_target(editor->arena, component));
    *index = p->stripped_ids.count;
    SCT_PUSH(editor->arena, p->stripped_ids, id);
    add_stripped(editor, component, id, sct_unity_source_link(editor, STRIPPED_COLUMN, component), instance);
    return id;
}

static struct sct_scene_component *transform_of(const struct sct_scene_entity *entity) {
    return sct_entity_component_of_class(entity, "Transform RectTransform");
}

static sct_str father_id(sct_scene_editor *editor, const struct sct_scene_entity *parent) {
    return parent && transform_of(parent) ? local_id(editor, transform_of(parent)) : SCT_STR("0");
}

static sct_str link_to(sct_scene_editor *editor, sct_str id) {
    return sct_str_format(editor->arena, "{fileID: %.*s}", SCT_FMT(id));
}

/* Before 2022 an instance has no list of what was added to it. */
static const char *list_as_added(sct_scene_editor *editor, const struct sct_scene_component *host,
                                 const char *list_name, sct_str id) {
    const sct_node *list = sct_unity_modification_list(editor, host, list_name);
    if (!list) return NULL;
    sct_str link = sct_unity_source_link(editor, strlen("    - targetCorrespondingSourceObject: "), host);
    return sct_yaml_add_item(
        editor, list, NULL,
        sct_str_format(editor->arena, "targetCorrespondingSourceObject: %s\ninsertIndex: -1\naddedObject: %s",
                       link.ptr, link_to(editor, id).ptr));
}

/* Adds a transform to its parent's children, or a transform or an instance to the scene's roots. */
static const char *add_child(sct_scene_editor *editor, const struct sct_scene_entity *parent, sct_str id) {
    const sct_object *roots = sct_doc_find(editor->doc, SCT_STR(SCT_UNITY_SCENE_ROOTS_ID));
    struct sct_scene_component *father = parent ? transform_of(parent) : NULL;
    if (parent && !father) return "the parent has no Transform";
    if (father && father->instance != editor->x->scene)
        return list_as_added(editor, father, "m_AddedGameObjects", id);
    if (!father && !roots) return NULL;
    const sct_node *list = father ? sct_node_get(sct_component_fields(editor->x, father), "m_Children")
                                  : sct_node_get(sct_unity_fields(editor->doc, roots), "m_Roots");
    return sct_yaml_add_item(editor, list, NULL, link_to(editor, id));
}

static size_t next_order(sct_scene_editor *editor, const struct sct_scene_entity *parent) {
    size_t *count = sct_map_at(&pending_of(editor)->children, parent ? parent->id : SCT_STR(""));
    if (*count == SCT_NO_INDEX) {
        *count = 0;
        for (const struct sct_scene_entity *at = parent ? parent->first_child : editor->x->first_root; at;
             at = at->next_sibling)
            ++*count;
    }
    return (*count)++;
}

/* A prefab has one root. */
static const struct sct_scene_entity *parent_in(const sct_scene_editor *editor,
                                                const struct sct_scene_entity *wanted) {
    return wanted || editor->doc->kind != SCT_DOC_PREFAB || !editor->x->entities.count
               ? wanted
               : editor->x->first_root;
}

static void assign_id(sct_scene_editor *editor, sct_new_entity *new_entity) {
    new_entity->id = sct_editor_new_id(editor);
    new_entity->parent = parent_in(editor, new_entity->parent);
    if (!new_entity->name.len) new_entity->name = SCT_STR("GameObject");
}

static sct_buf start_fields(sct_scene_editor *editor) {
    sct_buf fields = { .arena = editor->arena };
    sct_buf_add(&fields, SCT_STR("m_ObjectHideFlags: 0\n"));
    if (pending_of(editor)->is_old)
        sct_buf_format(&fields, "m_PrefabParentObject: {fileID: 0}\nm_PrefabInternal: {fileID: %s}\n",
                       sct_doc_find(editor->doc, SCT_STR("100100000")) ? "100100000" : "0");
    else
        sct_buf_add(&fields, SCT_STR("m_CorrespondingSourceObject: {fileID: 0}\nm_PrefabInstance: {fileID: "
                                     "0}\nm_PrefabAsset: {fileID: 0}\n"));
    return fields;
}

/* Up to 5.4, a GameObject lists each component under its class ID. */
static sct_str component_item(sct_scene_editor *editor, uint32_t class_id, sct_str id) {
    bool by_class = pending_of(editor)->is_old && sct_str_has(editor->doc->text, "  - 4: {fileID");
    return by_class ? sct_str_format(editor->arena, "%u: {fileID: %s}", (unsigned)class_id, id.ptr)
                    : sct_str_format(editor->arena, "component: {fileID: %s}", id.ptr);
}

static const char *create(sct_scene_editor *editor, const sct_new_entity *new_entity) {
    sct_str transform = sct_editor_new_id(editor),
            item = component_item(editor, SCT_UNITY_TRANSFORM, transform);
    sct_buf fields = start_fields(editor);
    int version = sct_is_digit(item.ptr[0]) ? 4 : pending_of(editor)->is_old ? 5 : 6;
    sct_buf_format(&fields, "serializedVersion: %d\nm_Component:\n- %s\nm_Layer: 0\nm_Name: ", version,
                   item.ptr);
    sct_unity_syntax.format_text(&fields, new_entity->name);
    sct_buf_add(&fields, SCT_STR("\nm_TagString: Untagged\nm_Icon: {fileID: 0}\nm_NavMeshLayer: "
                                 "0\nm_StaticEditorFlags: 0\nm_IsActive: 1"));
    add_document(editor, SCT_UNITY_GAME_OBJECT, SCT_STR("GameObject"), new_entity->id, "",
                 sct_buf_str(&fields));
    fields = start_fields(editor);
    sct_buf_format(&fields, "m_GameObject: {fileID: %s}\n%s\nm_Children: []\nm_Father: %s\n",
                   new_entity->id.ptr, sct_unity_class_named(SCT_STR("Transform"))->fields,
                   link_to(editor, father_id(editor, new_entity->parent)).ptr);
    if (pending_of(editor)->has_root_order)
        sct_buf_format(&fields, "m_RootOrder: %zu\n", next_order(editor, new_entity->parent));
    sct_buf_add(&fields, SCT_STR("m_LocalEulerAnglesHint: {x: 0, y: 0, z: 0}"));
    add_document(editor, SCT_UNITY_TRANSFORM, SCT_STR("Transform"), transform, "", sct_buf_str(&fields));
    return add_child(editor, new_entity->parent, transform);
}

static const char *add_component(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                 sct_str name, const sct_node *fields) {
    (void)fields;
    const sct_unity_class *known = sct_unity_class_named(name);
    const sct_asset *script = known ? NULL : sct_unity_script_named(editor->project, name);
    if (!known && !script)
        return sct_why(editor->arena,
                       "%.*s is neither a script of the project nor a component that scenetool-add(1) lists",
                       SCT_FMT(name));
    struct sct_scene_component *host = entity->components;
    if (!host) return "this entity has no GameObject";
    uint32_t class_id = known ? known->id : SCT_UNITY_MONO_BEHAVIOUR;
    for (const struct sct_scene_component *other = host; other; other = other->next)
        if (sct_unity_components_conflict(class_id, other->tag))
            return sct_why(editor->arena,
                           "this GameObject has a %.*s, and Unity does not allow a %.*s beside that",
                           SCT_FMT(other->type), SCT_FMT(name));
    sct_str id = sct_editor_new_id(editor);
    sct_buf lines = start_fields(editor);
    sct_buf_format(&lines, "m_GameObject: %s\n%s", link_to(editor, local_id(editor, host)).ptr,
                   known ? known->fields : "");
    if (script)
        sct_buf_format(&lines,
                       "m_Enabled: 1\nm_EditorHideFlags: 0\nm_Script: {fileID: 11500000, guid: %.*s, type: "
                       "3}\nm_Name: \nm_EditorClassIdentifier: ",
                       SCT_FMT(script->id));
    add_document(editor, class_id, known ? name : SCT_STR("MonoBehaviour"), id, "", sct_buf_str(&lines));
    if (host->instance != editor->x->scene) return list_as_added(editor, host, "m_AddedComponents", id);
    return sct_yaml_add_item(editor, sct_node_get(sct_component_fields(editor->x, host), "m_Component"), NULL,
                             component_item(editor, class_id, id));
}

static bool can_instantiate(const sct_scene_editor *source) {
    return source->doc->kind == SCT_DOC_PREFAB;
}

/* The fileID by which other files refer to a component of a prefab. */
static sct_str id_in_prefab(sct_scene_editor *prefab, const struct sct_scene_component *component) {
    if (component->instance == prefab->x->scene) return component->key;
    sct_str instance = prefab->doc->objects.items[sct_instance_outermost(component->instance)->object].id;
    return new_stripped_id(prefab, instance, sct_unity_override_target(prefab->arena, component));
}

static void add_override(sct_buf *lines, sct_str link, const char *path, sct_str value) {
    sct_buf_format(lines, "  - target: %s\n    propertyPath: %s\n    value: ",
                   sct_yaml_indent(lines->arena, link, 4).ptr, path);
    sct_unity_syntax.format_text(lines, value);
    sct_buf_add(lines, SCT_STR("\n    objectReference: {fileID: 0}\n"));
}

static const char *instantiate(sct_scene_editor *editor, const sct_new_entity *new_entity,
                               sct_scene_editor *source) {
    const sct_asset *asset = sct_project_asset_of(editor->project, source->file);
    const struct sct_scene_component *transform = transform_of(source->x->first_root);
    if (!asset || !transform) return "the prefab has no GUID or no Transform; run `scenetool check` on it";
    bool is_old = pending_of(editor)->is_old;
    if (is_old && editor->doc->kind == SCT_DOC_PREFAB) return "before Unity 2018.3, prefabs cannot be nested";
    sct_str type = sct_str_of(is_old ? "2" : "3"), root = id_in_prefab(source, transform),
            father = father_id(editor, new_entity->parent);
    size_t column = strlen("    - target: ");
    sct_buf lines = { .arena = editor->arena };
    sct_buf_format(&lines,
                   "m_ObjectHideFlags: 0\nserializedVersion: 2\nm_Modification:\n  m_TransformParent: %s\n  "
                   "m_Modifications:\n",
                   link_to(editor, father).ptr);
    add_override(&lines,
                 sct_unity_format_link(editor, column,
                                       id_in_prefab(source, source->x->first_root->components), asset->id,
                                       type),
                 "m_Name", new_entity->name);
    if (pending_of(editor)->has_root_order)
        add_override(&lines, sct_unity_format_link(editor, column, root, asset->id, type), "m_RootOrder",
                     sct_str_format(editor->arena, "%zu", next_order(editor, new_entity->parent)));
    sct_buf_add(&lines, SCT_STR("  m_RemovedComponents: []\n"));
    if (sct_str_has(editor->doc->text, "m_RemovedGameObjects:") ||
        sct_doc_find(editor->doc, SCT_STR(SCT_UNITY_SCENE_ROOTS_ID)))
        sct_buf_format(&lines,
                       "  m_RemovedGameObjects: []\n  m_AddedGameObjects: []\n  m_AddedComponents: []\n");
    sct_buf_format(&lines, "%s: {fileID: 100100000, guid: %.*s, type: %s}%s",
                   is_old ? "m_ParentPrefab" : "m_SourcePrefab", SCT_FMT(asset->id), type.ptr,
                   is_old ? "\nm_IsPrefabParent: 0" : "");
    add_document(editor, SCT_UNITY_PREFAB_INSTANCE, sct_str_of(is_old ? "Prefab" : "PrefabInstance"),
                 new_entity->id, "", sct_buf_str(&lines));
    if (!new_entity->parent) return add_child(editor, NULL, new_entity->id);
    sct_str id = new_stripped_id(editor, new_entity->id, root);
    add_stripped(editor, transform, id, sct_unity_format_link(editor, STRIPPED_COLUMN, root, asset->id, type),
                 new_entity->id);
    return add_child(editor, new_entity->parent, id);
}

static sct_str *renumber(sct_copying *copying) {
    sct_doc *doc = copying->from->doc;
    sct_str *new_ids = SCT_NEW_ARRAY(copying->to->arena, sct_str, doc->objects.count);
    for (uint32_t i = 0; i < doc->objects.count; i++)
        if (copying->root_of[i] != SCT_NONE && doc->objects.items[i].role != SCT_ROLE_STAND_IN)
            new_ids[i] = sct_editor_new_id(copying->to);
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        const sct_ref *owner = sct_unity_ref_of(doc, i, SCT_REF_OWNER, 0);
        if (copying->root_of[i] == SCT_NONE || new_ids[i].len || !owner || owner->object == SCT_NONE)
            continue;
        const sct_node *source = sct_node_get_any(sct_unity_fields(doc, &doc->objects.items[i]),
                                                  "m_CorrespondingSourceObject m_PrefabParentObject");
        new_ids[i] = new_stripped_id(copying->to, new_ids[owner->object], sct_unity_file_id(source));
    }
    return new_ids;
}

/* The first number after the key, which serves a Transform and an override alike. */
static sct_str with_order(sct_arena *arena, sct_str text, size_t order) {
    size_t key = sct_str_find(text, SCT_STR(" m_RootOrder"));
    if (key == SCT_NO_INDEX) return text;
    size_t start = key + strcspn(text.ptr + key, "-0123456789"),
           length = strspn(text.ptr + start, "0123456789");
    return length ? sct_str_format(arena, "%.*s%zu%s", (int)start, text.ptr, order, text.ptr + start + length)
                  : text;
}

/* The fileID that a parent lists for the copy of an instance: that of its stripped Transform. */
static sct_str copied_transform_id(sct_copying *copying, const struct sct_scene_component *transform,
                                   const sct_str *new_ids, sct_str instance) {
    sct_scene_editor *from = copying->from;
    for (size_t i = 0; i < from->doc->objects.count; i++)
        if (from->x->scene->components[i] == transform && new_ids[i].len) return new_ids[i];
    sct_str id = new_stripped_id(copying->to, instance, sct_unity_override_target(from->arena, transform));
    add_stripped(copying->to, transform, id, sct_unity_source_link(from, STRIPPED_COLUMN, transform),
                 instance);
    return id;
}

/* The fileID that names the parent, in an entity's Transform or in its instance. */
static const sct_node *father_link(sct_doc *doc, uint32_t object) {
    const sct_node *fields = sct_unity_fields(doc, &doc->objects.items[object]),
                   *link = sct_node_get(fields, "m_Father");
    return sct_node_get(link ? link : sct_unity_modification(fields, "m_TransformParent"), "fileID");
}

/* Copies the object that links a root to its parent, and marks it as `done`. */
static const char *copy_root(sct_copying *copying, size_t index, const sct_str *new_ids, bool *done) {
    sct_scene_editor *from = copying->from, *to = copying->to;
    const struct sct_scene_entity *root = copying->roots.items[index];
    const struct sct_scene_entity *parent = parent_in(to, sct_copying_parent(copying, root));
    const struct sct_scene_component *transform = transform_of(root);
    if (!transform) return "this GameObject has no Transform";
    bool is_instance = transform->instance != from->x->scene;
    uint32_t object = is_instance ? root->object : transform->object;
    sct_str text =
        sct_yaml_copy(copying, object, new_ids, father_link(from->doc, object), father_id(to, parent));
    add_text(to, new_ids[object], with_order(to->arena, text, next_order(to, parent)));
    done[object] = true;
    copying->ids[index] = new_ids[root->object];
    return add_child(to, parent,
                     is_instance && parent ? copied_transform_id(copying, transform, new_ids, new_ids[object])
                                           : new_ids[object]);
}

static const char *copy(sct_copying *copying) {
    size_t count = copying->from->doc->objects.count;
    const sct_str *new_ids = renumber(copying);
    bool *done = SCT_NEW_ARRAY(copying->to->arena, bool, count);
    for (size_t i = 0; i < copying->roots.count; i++) SCT_TRY_WHY(copy_root(copying, i, new_ids, done));
    for (uint32_t i = 0; i < count; i++)
        if (new_ids[i].len && !done[i])
            add_text(copying->to, new_ids[i], sct_yaml_copy(copying, i, new_ids, NULL, SCT_STR("")));
    return NULL;
}

/* Unity 2022.2 writes -1 for every child. */
static const char *set_order(sct_scene_editor *editor, const struct sct_scene_entity *entity, size_t order) {
    sct_field_ref ref = sct_entity_field(entity, SCT_STR("Transform.m_RootOrder"));
    double old = sct_node_number(ref.node, -1);
    if (!ref.node || entity->is_inner || old == (double)order ||
        (old < 0 && sct_editor_new_parent(editor, entity)))
        return NULL;
    sct_write write = { ref.node, ref.parent, SCT_TYPE_INTEGER,
                        .text = sct_str_format(editor->arena, "%zu", order) };
    return sct_unity_write(editor, entity, &ref, (sct_writes){ &write, 1, 1 });
}

/* The siblings after an entity that moves away take its place. */
static const char *close_gaps(sct_scene_editor *editor, const struct sct_scene_entity *parent) {
    size_t order = 0;
    bool has_gap = false;
    if (!sct_editor_mark(editor, "renumbered", parent ? parent->index : SCT_NONE)) return NULL;
    for (const struct sct_scene_entity *at = parent ? parent->first_child : editor->x->first_root; at;
         at = at->next_sibling) {
        if (has_gap && !editor->moving[at->index]) SCT_TRY_WHY(set_order(editor, at, order));
        has_gap |= editor->moving[at->index];
        order += !editor->moving[at->index];
    }
    return NULL;
}

static const char *reparent(sct_scene_editor *editor, sct_entities moved,
                            const struct sct_scene_entity *parent) {
    sct_doc *doc = editor->doc;
    SCT_EACH (struct sct_scene_entity *const, item, moved) {
        const struct sct_scene_entity *entity = *item;
        const struct sct_scene_component *transform = transform_of(entity);
        if (!transform) return "this GameObject has no Transform";
        bool is_instance = transform->instance != editor->x->scene;
        const sct_node *link = father_link(doc, is_instance ? entity->object : transform->object);
        if (!link) return "this GameObject has no field for its parent; save the file in the editor first";
        sct_edit_replace(&editor->edits, link->span, father_id(editor, parent));
        SCT_TRY_WHY(
            add_child(editor, parent, is_instance && !parent ? entity->id : local_id(editor, transform)));
        SCT_TRY_WHY(set_order(editor, entity, next_order(editor, parent)));
        SCT_TRY_WHY(close_gaps(editor, entity->parent));
    }
    bool *is_listed = SCT_NEW_ARRAY(editor->arena, bool, doc->objects.count);
    for (size_t i = 0; i < doc->objects.count; i++) {
        const struct sct_scene_component *component = editor->x->scene->components[i];
        const sct_object *object = &doc->objects.items[i];
        is_listed[i] = component && component->entity && !component->entity->removed &&
                       editor->moving[component->entity->index] &&
                       (sct_unity_is_transform(object) || object->flags & SCT_OBJECT_INSTANCE);
    }
    sct_yaml_unlink(editor, is_listed, "addedObject");
    return NULL;
}

static const char *list_as_removed(sct_scene_editor *editor, const struct sct_scene_component *component,
                                   const char *list_name) {
    const sct_node *list = sct_unity_modification_list(editor, component, list_name);
    if (!list) return "before Unity 2022, a GameObject cannot be removed from an instance; set enabled=false";
    return sct_yaml_add_item(editor, list, NULL, sct_unity_source_link(editor, 0, component));
}

static bool goes_with_source(const sct_scene_editor *editor, const struct sct_scene_component *component) {
    return component && sct_editor_inherits(editor, component, NULL, SCT_WHOLE_COMPONENT);
}

/* Removes the first component of this name, apart from those that are removed from their source. */
static const char *remove_component(sct_removal *removal, const struct sct_scene_entity *entity,
                                    sct_map *removed) {
    SCT_EACH_COMPONENT (component, entity) {
        if (!sct_type_is(component->info, removal->component)) continue;
        if (component->tag == SCT_UNITY_GAME_OBJECT || sct_type_is(component->info, SCT_STR("Transform")))
            return "that component cannot be removed from a GameObject";
        sct_map_add(removed, sct_str_copy(removed->arena, SCT_BYTES_OF(component)), 0);
        if (goes_with_source(removal->editor, component)) continue;
        return component->instance == removal->editor->x->scene
                   ? NULL
                   : list_as_removed(removal->editor, component, "m_RemovedComponents");
    }
    return NULL;
}

/* Overrides of an object that is removed from the source would have no target. */
static void remove_stale_overrides(sct_removal *removal, sct_instance *instance) {
    sct_scene_editor *editor = removal->editor;
    const sct_node *fields = sct_unity_fields(editor->doc, &editor->doc->objects.items[instance->object]);
    SCT_EACH_CHILD (list, sct_node_get(fields, "m_Modification")) {
        if (!sct_str_among(list->key, "m_Modifications m_RemovedComponents m_RemovedGameObjects")) continue;
        SCT_EACH_CHILD (item, list) {
            const sct_node *target = sct_node_get(item, "target");
            if (goes_with_source(editor, sct_expansion_find(editor->x, instance,
                                                            sct_unity_file_id(target ? target : item))))
                sct_yaml_remove_item(removal, list, item);
        }
    }
}

static const char *remove_entity(sct_scene_editor *editor, const struct sct_scene_entity *entity) {
    if (editor->doc->kind == SCT_DOC_PREFAB && !entity->parent && !entity->is_inner)
        return "the root of a prefab cannot be removed";
    if (!entity->is_inner || goes_with_source(editor, entity->components)) return NULL;
    return list_as_removed(editor, entity->components, "m_RemovedGameObjects");
}

static const char *remove_entities(sct_removal *removal) {
    sct_scene_editor *editor = removal->editor;
    sct_map removed = { .arena = editor->arena };
    SCT_EACH (struct sct_scene_entity *const, entity, removal->roots)
        SCT_TRY_WHY(removal->component.len ? remove_component(removal, *entity, &removed)
                                           : remove_entity(editor, *entity));
    SCT_EACH (sct_instance *const, instance, editor->x->instances)
        if (editor->propagated && (*instance)->outer == editor->x->scene)
            remove_stale_overrides(removal, *instance);
    struct sct_scene_component *const *components = editor->x->scene->components;
    for (size_t i = 0; i < editor->doc->objects.count; i++)
        removal->removed[i] |= sct_map_has(&removed, SCT_BYTES_OF(components[i]));
    return sct_yaml_remove(removal, "addedObject");
}

const sct_edit_rules sct_unity_edit_rules = {
    .can_replace = sct_unity_can_replace,
    .retarget = sct_unity_retarget,
    .find_field = sct_unity_find_field,
    .find_field_renames = sct_script_field_renames,
    .has_field = sct_script_has_field,
    .write_path = sct_unity_write_path,
    .reparent = reparent,
    .local_transform = sct_unity_local_transform,
    .transform_fields = sct_unity_transform_fields,
    .bools_are_digits = true,
    .numbers_may_be_text = true,
    .default_components = "GameObject Transform",
    .type_named = sct_unity_type_named,
    .type = sct_unity_value_type,
    .write = sct_unity_write,
    .assign_id = assign_id,
    .create = create,
    .can_instantiate = can_instantiate,
    .instantiate = instantiate,
    .add_component = add_component,
    .copy = copy,
    .remove = remove_entities,
    .finish = finish,
};
