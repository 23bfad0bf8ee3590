/* Expanding prefab instances. At every level, a prefab's fileID for an object inside an instance is the XOR
 * of the two fileIDs. So an instance's `salt` is the XOR of the instances around it, and one table of salted
 * IDs serves all levels. A scene does not follow that rule, so each of its instances has its own part of the
 * table. */
#include "base/number.h"
#include "base/path.h"
#include "document/hierarchy.h"
#include "unity/unity.h"

#include <inttypes.h>

typedef struct sct_scene_component scene_component;
typedef struct sct_scene_entity scene_entity;

uint64_t sct_unity_id_bits(sct_str file_id) {
    int64_t number;
    return sct_parse_i64(&number, file_id) ? (uint64_t)number : 0;
}

const sct_ref *sct_unity_ref_of(const sct_doc *doc, uint32_t referrer, sct_ref_kind kind, uint8_t flags) {
    sct_refs refs = sct_doc_refs_of(doc, referrer);
    SCT_EACH (const sct_ref, ref, refs)
        if (ref->kind == kind && (ref->flags & flags) == flags) return ref;
    return NULL;
}

/* Before 2018.3, an instance that was disconnected has all its objects in the file. */
static sct_placement placement(sct_doc *doc, const sct_object *object) {
    sct_refs refs = sct_doc_refs_of(doc, sct_object_index(doc, object));
    SCT_EACH (const sct_ref, ref, refs)
        if (ref->object != SCT_NONE && sct_str_is(ref->field, "m_RootGameObject") &&
            doc->objects.items[ref->object].role == SCT_ROLE_ENTITY)
            return (sct_placement){ 0 };
    return (sct_placement){ true, .source = sct_unity_ref_of(doc, sct_object_index(doc, object),
                                                             SCT_REF_ASSET, SCT_REF_SOURCE) };
}

typedef struct salted {
    uint64_t id, outermost;
} salted;

static salted salt(sct_instance *instance, sct_str file_id) {
    return (salted){ sct_unity_derived_id(instance->salt, sct_unity_id_bits(file_id)),
                     sct_instance_outermost(instance)->object };
}

static void name_component(sct_expansion *x, sct_instance *instance, sct_str file_id,
                           scene_component *component) {
    if (!instance->outer) return;
    salted *name = SCT_NEW(x->arena, salted);
    *name = salt(instance, file_id);
    sct_expansion_name(x, SCT_BYTES_OF(*name), component);
}

static scene_component *find_salted(sct_expansion *x, salted name) {
    return sct_expansion_named(x, SCT_BYTES_OF(name));
}

static scene_component *find(sct_expansion *x, sct_instance *instance, sct_str key) {
    if (instance->outer) {
        scene_component *component = find_salted(x, salt(instance, key));
        const sct_instance *home = component ? component->instance : NULL;
        while (home && home != instance) home = home->outer;
        return home ? component : NULL;
    }
    const sct_doc *doc = instance->doc;
    for (uint32_t i = 0; doc->kind == SCT_DOC_PREFAB && i < doc->objects.count; i++) {
        if (!(doc->objects.items[i].flags & SCT_OBJECT_INSTANCE)) continue;
        uint64_t id =
            sct_unity_derived_id(sct_unity_id_bits(doc->objects.items[i].id), sct_unity_id_bits(key));
        scene_component *component = find_salted(x, (salted){ id, i });
        if (component) return component;
    }
    return NULL;
}

sct_str sct_unity_override_target(sct_arena *arena, const scene_component *component) {
    if (!component->instance->outer || !component->instance->outer->outer) return component->key;
    return sct_str_format(arena, "%" PRIu64,
                          sct_unity_derived_id(component->instance->salt, sct_unity_id_bits(component->key)));
}

static scene_entity *add_entity(sct_expansion *x, scene_component *game_object) {
    scene_entity *entity = sct_expansion_entity(x, game_object->instance, game_object->object);
    sct_entity_add_component(entity, game_object);
    if (game_object->instance->outer)
        entity->id = sct_str_join(x->arena, x->scene->doc->objects.items[entity->object].id, ':',
                                  sct_unity_override_target(x->arena, game_object));
    return entity;
}

static scene_component *add_opaque(sct_expansion *x, sct_instance *instance, sct_str key, uint32_t tag,
                                   sct_str type) {
    scene_component *component = sct_expansion_opaque_component(x, instance, key);
    component->tag = tag;
    component->type = type;
    name_component(x, instance, key, component);
    if (instance->root) sct_entity_add_component(instance->root, component);
    return component;
}

static sct_str target_of(const sct_node *overrides, const char *path) {
    SCT_EACH_CHILD (override, overrides)
        if (sct_str_is(sct_node_text(sct_node_get(override, "propertyPath")), path))
            return sct_unity_file_id(sct_node_get(override, "target"));
    return SCT_STR("");
}

/* Without a source, the root is recognised by the fields that Unity always overrides in it. Old models number
 * a GameObject 300000 below its Transform. */
static void build_opaque(sct_expansion *x, sct_instance *instance, const sct_node *overrides) {
    enum { OLD_TRANSFORMS = 400000, OLD_GAME_OBJECTS = 100000 };
    sct_str transform = target_of(overrides, "m_RootOrder"), root = target_of(overrides, "m_Name");
    if (!transform.len) transform = target_of(overrides, "m_LocalRotation.w");
    SCT_EACH_CHILD (override, overrides)
        if (sct_str_is(sct_unity_file_id(sct_node_get(override, "target")), SCT_UNITY_MODEL_ROOT_TRANSFORM))
            transform = SCT_STR("");
    uint64_t old = sct_unity_id_bits(transform) - OLD_TRANSFORMS;
    if (old < OLD_GAME_OBJECTS && instance->state == SCT_SOURCE_FOREIGN &&
        !sct_path_has_extension(instance->file->name, "prefab"))
        root = sct_str_format(x->arena, "%" PRIu64, old + OLD_GAME_OBJECTS);
    if (!root.len || (!transform.len && instance->state == SCT_SOURCE_FOREIGN))
        root = SCT_STR(SCT_UNITY_MODEL_ROOT);
    if (!transform.len) transform = SCT_STR(SCT_UNITY_MODEL_ROOT_TRANSFORM);
    instance->root =
        add_entity(x, add_opaque(x, instance, root, SCT_UNITY_GAME_OBJECT, SCT_STR("GameObject")));
    add_opaque(x, instance, transform, SCT_UNITY_TRANSFORM, SCT_STR("Transform"));
    instance->root->name = instance->file ? sct_path_stem(instance->file->name) : SCT_STR("Missing Prefab");
}

/* The component of an instance that `reference` points to, from `field` of `object` in the outer file. */
static scene_component *find_target(sct_expansion *x, sct_instance *instance, uint32_t object,
                                    const sct_node *reference, sct_str field) {
    sct_str key = sct_unity_file_id(reference);
    scene_component *component = key.len ? sct_expansion_find(x, instance, key) : NULL;
    if (component || !key.len) return component;
    if (!instance->doc) return add_opaque(x, instance, key, 0, SCT_STR(""));
    SCT_PUSH(x->arena, x->stale_refs,
             (sct_stale_ref){ instance->outer, object, reference->span.start, field, key,
                              instance->contains_opaque,
                              object == instance->object ? SCT_STALE_FIELD : SCT_STALE_OBJECT });
    return NULL;
}

static void modify(sct_expansion *x, sct_instance *instance, const sct_node *fields) {
    SCT_EACH_CHILD (entry, sct_unity_modification(fields, "m_Modifications")) {
        sct_str path = sct_node_text(sct_node_get(entry, "propertyPath"));
        scene_component *component =
            find_target(x, instance, instance->object, sct_node_get(entry, "target"), path);
        if (!component) continue;
        sct_component_override(x, component,
                               (sct_override){ instance->outer, instance->object, path, entry, NULL });
        if (component->entity && component == component->entity->components && sct_str_is(path, "m_Name"))
            component->entity->name = sct_node_text(sct_node_get(entry, "value"));
    }
    SCT_EACH_CHILD (list, sct_node_get(fields, "m_Modification")) {
        if (!sct_str_starts(list->key, "m_Removed")) continue;
        SCT_EACH_CHILD (item, list) {
            scene_component *component = find_target(x, instance, instance->object, item, list->key);
            if (component) component->removed = true;
            if (component && component->entity && component == component->entity->components)
                component->entity->removed = true;
        }
    }
}

static void build(sct_expansion *x, sct_instance *instance);

static sct_instance *build_inner(sct_expansion *x, sct_instance *outer, uint32_t index) {
    sct_instance *instance = sct_expansion_instantiate(x, outer, index);
    if (!instance) return NULL;
    const sct_object *object = &outer->doc->objects.items[index];
    const sct_node *fields = sct_unity_fields(outer->doc, object);
    if (outer->outer) instance->salt = outer->salt ^ sct_unity_id_bits(object->id);
    if (instance->doc) build(x, instance);
    if (!instance->root) build_opaque(x, instance, sct_unity_modification(fields, "m_Modifications"));
    if (!outer->outer) instance->root->id = object->id;
    outer->components[index] = instance->root->components;
    modify(x, instance, fields);
    return instance;
}

static void bind_stand_in(sct_expansion *x, sct_instance *outer, uint32_t index, sct_instance *const *inner) {
    const sct_object *object = &outer->doc->objects.items[index];
    const sct_ref *owner = sct_unity_ref_of(outer->doc, index, SCT_REF_OWNER, 0);
    if (!owner || owner->object == SCT_NONE || !inner[owner->object]) return;
    const sct_node *source = sct_node_get_any(sct_unity_fields(outer->doc, object),
                                              "m_CorrespondingSourceObject m_PrefabParentObject");
    scene_component *component =
        source ? find_target(x, inner[owner->object], index, source, source->key) : NULL;
    if (!component) return;
    outer->components[index] = component;
    name_component(x, outer, object->key, component);
    if (component->tag) return;
    component->tag = object->tag;
    component->type = object->type;
}

/* An entity's list gives the order. A component that is on no list was added to an instance's object. */
static void add_components(sct_expansion *x, sct_instance *instance, sct_ref_kind kind) {
    const sct_object *all = instance->doc->objects.items;
    SCT_EACH (const sct_ref, ref, instance->doc->refs) {
        if (ref->kind != kind || ref->object == SCT_NONE) continue;
        uint32_t part = kind == SCT_REF_COMPONENT ? ref->object : ref->referrer;
        uint32_t owner = kind == SCT_REF_COMPONENT ? ref->referrer : ref->object;
        const uint32_t *entity_of = sct_doc_hierarchy(instance->doc)->entity_of;
        if (all[part].role != SCT_ROLE_COMPONENT || entity_of[part] != entity_of[owner]) continue;
        scene_component *component = sct_expansion_component(x, instance, part),
                        *host = instance->components[owner];
        if (!component->entity && host && host->entity) sct_entity_add_component(host->entity, component);
    }
}

/* Where an object goes that was added under an instance's transform. */
static uint32_t added_position(sct_doc *doc, uint32_t instance, const sct_object *transform) {
    SCT_EACH_CHILD (added, sct_unity_modification(sct_unity_fields(doc, &doc->objects.items[instance]),
                                                  "m_AddedGameObjects")) {
        if (!sct_str_eq(sct_unity_file_id(sct_node_get(added, "addedObject")), transform->id)) continue;
        double index = sct_node_number(sct_node_get(added, "insertIndex"), -1);
        return index >= 0 && index < SCT_NONE ? (uint32_t)index : SCT_NONE;
    }
    return transform->rank;
}

/* `link` is the entity's own parent reference, which inside an instance is more exact than the hierarchy. */
static void attach(sct_expansion *x, sct_instance *instance, const sct_hierarchy_node *node,
                   const sct_ref *link) {
    sct_doc *doc = instance->doc;
    const scene_component *own = instance->components[node->object], *parent = NULL;
    if (!own) return;
    uint32_t position = SCT_NONE;
    if (node->parent != SCT_NONE) {
        uint32_t above = sct_doc_hierarchy(doc)->entities.items[node->parent].object;
        parent = instance->components[above];
        const scene_component *exact = link ? instance->components[link->object] : NULL;
        if (exact && exact->entity && doc->objects.items[link->object].role == SCT_ROLE_STAND_IN) {
            parent = exact;
            position = added_position(doc, above, &doc->objects.items[link->referrer]);
        }
    }
    if (parent)
        sct_entity_attach(x, own->entity, parent->entity, position);
    else if (!instance->outer || instance->root)
        sct_entity_attach(x, own->entity, instance->outer ? instance->root : NULL, SCT_NONE);
    if (!instance->root) instance->root = own->entity;
}

static void attach_all(sct_expansion *x, sct_instance *instance) {
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(instance->doc);
    const sct_ref **links = SCT_NEW_ARRAY(x->arena, const sct_ref *, hierarchy->entities.count);
    SCT_EACH (const sct_ref, ref, instance->doc->refs)
        if (ref->kind == SCT_REF_PARENT && ref->object != SCT_NONE &&
            hierarchy->entity_of[ref->referrer] != SCT_NONE)
            links[hierarchy->entity_of[ref->referrer]] = ref;
    for (size_t i = 0; i < hierarchy->entities.count; i++)
        attach(x, instance, &hierarchy->entities.items[hierarchy->walk[i]], links[hierarchy->walk[i]]);
}

static void build(sct_expansion *x, sct_instance *instance) {
    const sct_doc *doc = instance->doc;
    const sct_object *all = doc->objects.items;
    sct_instance **inner = SCT_NEW_ARRAY(x->arena, sct_instance *, doc->objects.count);
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        if (all[i].role == SCT_ROLE_STAND_IN || all[i].flags & SCT_OBJECT_INSTANCE) continue;
        scene_component *component = sct_expansion_component(x, instance, i);
        name_component(x, instance, all[i].key, component);
        if (all[i].role == SCT_ROLE_ENTITY) add_entity(x, component);
    }
    for (uint32_t i = 0; i < doc->objects.count; i++) inner[i] = build_inner(x, instance, i);
    for (uint32_t i = 0; i < doc->objects.count; i++)
        if (all[i].role == SCT_ROLE_STAND_IN) bind_stand_in(x, instance, i, inner);
    add_components(x, instance, SCT_REF_COMPONENT);
    add_components(x, instance, SCT_REF_OWNER);
    attach_all(x, instance);
}

static sct_link follow(sct_expansion *x, scene_component *component, sct_instance *origin,
                       const sct_node *value) {
    (void)component;
    sct_ref ref = { .kind = SCT_REF_ASSET,
                    .target = sct_unity_file_id(value),
                    .asset = sct_unity_guid(x->arena, sct_node_text(sct_node_get(value, "guid"))) };
    if (ref.target.len == 0) return (sct_link){ 0 };
    return ref.asset.len ? sct_expansion_link(x, origin, &ref)
                         : sct_link_to(sct_expansion_find(x, origin, ref.target));
}

static const sct_node *fields_of(const sct_node *body) {
    return body->first;
}

/* Applying overrides.
 *
 * path: step ('.' step)*
 * step: key | 'Array.size' | 'Array.data[' index ']' | 'managedReferences[' rid ']' */

/* A size is only a number in the file, so the items that sizes add to one expansion are limited. */
enum { MAX_ADDED_ITEMS = 1 << 22 };

static bool is_size(const sct_override *override) {
    return sct_str_ends(override->path, ".Array.size");
}

/* The link to item `index` of a list. With `grow` the items before it are made; without, it may be NULL. */
static sct_node **item_link(sct_expansion *x, sct_node *list, uint64_t index, bool grow,
                            sct_instance *author) {
    if (list->kind == SCT_MAP || index > MAX_ADDED_ITEMS) return NULL;
    if (list->kind == SCT_SCALAR)
        list->flags |= SCT_NODE_QUOTED; /* packed or absent: its size is not known */
    list->kind = SCT_LIST;
    sct_node **link = sct_overridden_children(x, list);
    for (; index > 0; index--, link = &(*link)->next) {
        if (*link) continue;
        if (!grow || x->added_nodes++ > MAX_ADDED_ITEMS) return NULL;
        *link = sct_overridden_new(x, NULL, author);
    }
    return link;
}

static sct_node *array_item(sct_expansion *x, sct_node *list, sct_str step, sct_instance *author) {
    uint64_t index;
    sct_str_cut(&step, '[');
    if (!sct_parse_digits(&index, sct_str_cut(&step, ']'), 10) || index > MAX_ADDED_ITEMS) return NULL;
    bool grow = list->kind == SCT_SCALAR || list->flags & SCT_NODE_QUOTED;
    return item_link(x, list, index + 1, grow, author) ? *item_link(x, list, index, false, author) : NULL;
}

static void resize(sct_expansion *x, sct_node *list, const sct_node *size, sct_instance *author) {
    uint64_t count;
    sct_node **end =
        sct_parse_digits(&count, sct_node_text(size), 10) ? item_link(x, list, count, true, author) : NULL;
    if (!end) return;
    *end = NULL;
    sct_overridden_claim(x, list, author);
    list->flags &= (uint8_t)~SCT_NODE_QUOTED;
}

static sct_node *managed_data(sct_expansion *x, sct_node *fields, sct_str step, sct_instance *author) {
    sct_str_cut(&step, '[');
    sct_str rid = sct_str_cut(&step, ']');
    sct_node *list =
        sct_overridden_entry(x, sct_overridden_entry(x, fields, SCT_STR("references")), SCT_STR("RefIds"));
    sct_node **link = item_link(x, list, 0, false, author);
    while (link && *link && !sct_str_eq(sct_node_text(sct_node_get(*link, "rid")), rid))
        link = &(*link)->next;
    if (!link) return NULL;
    if (!*link) {
        *link = sct_overridden_new(x, NULL, author);
        sct_overridden_entry(x, *link, SCT_STR("rid"))->text = rid;
    }
    return sct_overridden_entry(x, *link, SCT_STR("data"));
}

static void apply(sct_expansion *x, sct_node *at, const sct_override *override) {
    const sct_node *value = sct_node_get(override->entry, "value"),
                   *reference = sct_node_get(override->entry, "objectReference");
    sct_str rest = override->path;
    for (size_t depth = 0; at && rest.len; depth++) {
        if (depth == SCT_MAX_DEPTH) return;
        sct_str step = sct_str_cut(&rest, '.');
        if (sct_str_is(step, "Array") && sct_str_is(rest, "size")) {
            resize(x, at, value, override->author);
            return;
        }
        if (sct_str_is(step, "Array") && rest.len)
            at = array_item(x, at, sct_str_cut(&rest, '.'), override->author);
        else if (sct_str_starts(step, "managedReferences["))
            at = rest.len ? managed_data(x, at, step, override->author) : NULL;
        else
            at = sct_overridden_entry(x, at, step);
    }
    if (!at || override->path.len == 0) return;
    bool is_reference =
        sct_unity_file_id(reference).len || (sct_node_get(at, "fileID") && !sct_node_text(value).len);
    if (is_reference ? reference : value)
        sct_overridden_set(x, at, is_reference ? reference : value, override->author);
}

/* Each file's array sizes are applied before its items. Items past the end are leftovers, and ignored. */
static void apply_overrides(sct_expansion *x, sct_node *fields, const sct_override *overrides) {
    for (const sct_override *first = overrides, *end; first; first = end) {
        for (end = first; end && end->author == first->author; end = end->next)
            if (is_size(end)) apply(x, fields, end);
        for (const sct_override *override = first; override != end; override = override->next)
            if (!is_size(override)) apply(x, fields, override);
    }
}

const sct_expansion_rules sct_unity_expansion_rules = {
    .placement = placement,
    .build = build,
    .find = find,
    .removal_fields = "m_RemovedComponents m_RemovedGameObjects",
    .fields = fields_of,
    .apply = apply_overrides,
    .follow = follow,
    .placed_kind = SCT_DOC_PREFAB,
    .script_key = "m_Script",
};
