/* Expanding instanced and inherited scenes. An entity's ID is its path from the scene's root, which is ".",
 * and an instance's `prefix` is the path of its own root. An entity has one component, whose type is the
 * node's class. Its fields are the header of the section that created the node, and then its properties. */
#include "base/path.h"
#include "godot/godot.h"

typedef struct sct_scene_component scene_component;
typedef struct sct_scene_entity scene_entity;

static sct_placement placement(sct_doc *doc, const sct_object *object) {
    const sct_node *source = sct_godot_attribute(sct_doc_body(doc, object), "instance");
    return (sct_placement){ true, !source, sct_godot_external_ref(doc, source) };
}

static sct_str full_path(sct_expansion *x, const sct_instance *instance, sct_str path) {
    if (sct_str_starts(path, "./")) path = sct_str_from(path, 2);
    if (!instance->prefix.len) return path;
    return sct_str_is(path, ".") ? instance->prefix : sct_godot_child_path(x->arena, instance->prefix, path);
}

static scene_component *find(sct_expansion *x, sct_instance *instance, sct_str key) {
    return sct_expansion_named(x, full_path(x, instance, key));
}

static scene_component *add_node(sct_expansion *x, scene_component *component, sct_str path) {
    scene_entity *entity = sct_expansion_entity(x, component->instance, component->object);
    entity->id = path;
    sct_entity_add_component(entity, component);
    sct_expansion_name(x, path, component);
    return component;
}

/* The nearest node at or above `path`; `*rest` is what is left of the path. */
static scene_component *nearest(sct_str *rest, const sct_expansion *x, sct_str path) {
    for (sct_str at = path;; at = sct_godot_parent_path(at)) {
        scene_component *component = sct_expansion_named(x, at);
        bool is_root = sct_str_is(at, ".");
        *rest = is_root && at.ptr != path.ptr ? path : sct_str_from(path, at.len + 1);
        if (component || is_root) return component;
    }
}

/* The nodes of a model are not known, so each one that is mentioned is assumed to exist. */
static scene_component *assume_nodes(sct_expansion *x, scene_component *above, sct_str rest) {
    for (size_t depth = 0; rest.len; depth++) {
        if (depth == SCT_MAX_DEPTH) return NULL;
        sct_str name = sct_str_cut(&rest, '/');
        scene_component *component = sct_expansion_opaque_component(
            x, above->instance, sct_godot_child_path(x->arena, above->key, name));
        add_node(x, component, sct_godot_child_path(x->arena, above->entity->id, name));
        component->entity->name = name;
        sct_entity_attach(x, component->entity, above->entity, SCT_NONE);
        above = component;
    }
    return above;
}

static sct_str unique_id_of(const sct_instance *instance, uint32_t object) {
    const sct_node *body = sct_doc_body(instance->doc, &instance->doc->objects.items[object]);
    return sct_node_text(sct_godot_attribute(body, "unique_id"));
}

static bool has_unique_id(const scene_component *component, sct_str id) {
    for (sct_instance *at = component->instance; at->outer && at->root == component->entity; at = at->outer)
        if (sct_str_eq(unique_id_of(at->outer, at->object), id)) return true;
    return component->object != SCT_NONE &&
           sct_str_eq(unique_id_of(component->instance, component->object), id);
}

/* Since 4.6, a node that was renamed in its own scene is found again by its ID. */
static scene_component *find_by_id(const scene_entity *top, sct_str id) {
    for (const scene_entity *at = top->first_child; at;) {
        if (has_unique_id(at->components, id)) return at->components;
        const scene_entity *next = at->first_child;
        for (; at != top && !next; at = at->parent) next = at->next_sibling;
        at = next;
    }
    return NULL;
}

static sct_str last_id(const sct_node *ids) {
    sct_str last = sct_node_text(ids), packed = sct_node_packed(ids);
    SCT_EACH_CHILD (id, ids) last = id->text;
    while (packed.len) last = sct_str_trim(sct_str_cut(&packed, ','));
    return last;
}

typedef struct mention {
    uint32_t object;
    const sct_node *attribute;
    sct_str path;
    const sct_node *ids; /* may be NULL */
    sct_stale_kind kind;
} mention;

/* The node that a section refers to. If there is none, it records a stale reference. */
static scene_component *find_mentioned(sct_expansion *x, sct_instance *instance, mention m) {
    sct_str rest, path = full_path(x, instance, m.path);
    scene_component *above = nearest(&rest, x, path);
    if (!above || rest.len == 0) return above;
    scene_component *renamed = last_id(m.ids).len ? find_by_id(above->entity, last_id(m.ids)) : NULL;
    if (renamed) sct_expansion_name(x, path, renamed);
    if (renamed) return renamed;
    if (above->object == SCT_NONE) return assume_nodes(x, above, rest);
    SCT_PUSH(x->arena, x->stale_refs,
             (sct_stale_ref){ instance, m.object, m.attribute->span.start, m.attribute->key, m.path, false,
                              m.kind });
    return NULL;
}

static void add_overrides(sct_expansion *x, sct_instance *instance, uint32_t index,
                          scene_component *component) {
    instance->components[index] = component;
    SCT_EACH_CHILD (entry, sct_doc_body(instance->doc, &instance->doc->objects.items[index]))
        sct_component_override(x, component, (sct_override){ instance, index, entry->key, entry, NULL });
}

static void build(sct_expansion *x, sct_instance *instance);

static scene_component *build_inner(sct_expansion *x, sct_instance *instance, sct_str path) {
    instance->prefix = path;
    if (instance->doc) build(x, instance);
    if (!instance->root)
        instance->root = add_node(x, sct_expansion_opaque_component(x, instance, SCT_STR(".")), path)->entity;
    add_overrides(x, instance->outer, instance->object, instance->root->components);
    return instance->root->components;
}

static uint32_t position_of(const sct_node *body) {
    double index = sct_node_number(sct_godot_attribute(body, "index"), -1);
    return index >= 0 && index < SCT_NONE ? (uint32_t)index : SCT_NONE;
}

static void build_node(sct_expansion *x, sct_instance *instance, uint32_t index) {
    const sct_object *object = &instance->doc->objects.items[index];
    const sct_node *body = sct_doc_body(instance->doc, object), *parent = sct_godot_attribute(body, "parent");
    if (!parent == (instance->root != NULL)) return; /* a second root, or a child before the first */
    scene_component *above = NULL, *component;
    if (parent)
        above = find_mentioned(x, instance,
                               (mention){ index, parent, parent->text,
                                          sct_godot_attribute(body, "parent_id_path"), SCT_STALE_PARENT });
    if (parent && !(object->flags & SCT_OBJECT_INSTANCE) && !sct_godot_attribute(body, "type")) {
        mention own = { index, sct_godot_attribute(body, "name"), object->key,
                        sct_godot_attribute(body, "unique_id"), SCT_STALE_OBJECT };
        if (above && (component = find_mentioned(x, instance, own)))
            add_overrides(x, instance, index, component);
        return;
    }
    sct_str path = full_path(x, instance, object->key);
    sct_instance *inner = sct_expansion_instantiate(x, instance, index);
    component =
        inner ? build_inner(x, inner, path) : add_node(x, sct_expansion_component(x, instance, index), path);
    component->entity->name = object->name;
    if (parent)
        sct_entity_attach(x, component->entity, above ? above->entity : instance->root, position_of(body));
    if (!parent) instance->root = component->entity;
    if (!parent && !instance->outer) sct_entity_attach(x, component->entity, NULL, SCT_NONE);
}

static void find_ends(sct_expansion *x, sct_instance *instance, uint32_t index) {
    const sct_node *body = sct_doc_body(instance->doc, &instance->doc->objects.items[index]);
    SCT_EACH_CHILD (end, sct_node_get(body, SCT_GODOT_HEADER)) {
        if (!sct_str_among(end->key, "from to path") || sct_str_starts(end->text, "..")) continue;
        const char *ids = sct_str_is(end->key, "from") ? "from_uid_path" : "to_uid_path";
        mention m = { index, end, end->text, sct_godot_attribute(body, ids), SCT_STALE_REFERENCE };
        find_mentioned(x, instance, m);
    }
}

static void build(sct_expansion *x, sct_instance *instance) {
    const sct_doc *doc = instance->doc;
    sct_map_reserve(&x->by_name, doc->objects.count);
    for (uint32_t i = 0; i < doc->objects.count; i++)
        if (doc->objects.items[i].tag == SCT_GODOT_NODE) build_node(x, instance, i);
    for (uint32_t i = 0; i < doc->objects.count && !instance->outer; i++)
        if (doc->objects.items[i].tag == SCT_GODOT_CONNECTION ||
            doc->objects.items[i].tag == SCT_GODOT_EDITABLE)
            find_ends(x, instance, i);
}

/* A header in an outer file only adds to the node's groups. */
static void add_groups(sct_expansion *x, sct_node *fields, const sct_override *header) {
    SCT_EACH_CHILD (group, sct_node_get(header->entry, "groups")) {
        sct_node *groups =
            sct_overridden_entry(x, sct_overridden_entry(x, fields, header->path), SCT_STR("groups"));
        sct_node **link = sct_overridden_children(x, groups);
        while (*link && !sct_str_eq((*link)->text, group->text)) link = &(*link)->next;
        groups->kind = SCT_LIST;
        if (!*link) *link = sct_overridden_new(x, group, header->author);
    }
}

static void apply(sct_expansion *x, sct_node *fields, const sct_override *overrides) {
    for (const sct_override *override = overrides; override; override = override->next)
        if (sct_str_is(override->path, SCT_GODOT_HEADER))
            add_groups(x, fields, override);
        else
            sct_overridden_set(x, sct_overridden_entry(x, fields, override->path), override->entry,
                               override->author);
}

/* A path that is absolute, or goes by a unique name, depends on the running game. */
static sct_link follow_node_path(sct_expansion *x, const scene_entity *at, sct_str text) {
    sct_str path = sct_str_cut(&text, ':');
    if (!at || path.len == 0) return (sct_link){ 0 };
    if (sct_str_starts(path, "/") || sct_str_has(path, "%")) return (sct_link){ .outcome = SCT_ELSEWHERE };
    path = sct_path_join(x->arena, at->id, path);
    if (sct_str_starts(path, "..")) return (sct_link){ .outcome = SCT_ELSEWHERE };
    return sct_link_to(sct_expansion_named(x, path.len ? path : SCT_STR(".")));
}

static sct_link follow(sct_expansion *x, scene_component *component, sct_instance *origin,
                       const sct_node *value) {
    const sct_ref *external = sct_godot_external_ref(origin->doc, value);
    if (external) return sct_expansion_link(x, origin, external);
    sct_str key = sct_godot_resource_key(x->arena, value);
    if (key.len) return sct_link_to(sct_expansion_find(x, origin, key));
    if (value->kind == SCT_CALL && sct_str_is(value->text, "NodePath"))
        return follow_node_path(x, component->entity, sct_node_text(value->first));
    sct_ref ref = { .kind = SCT_REF_ASSET, .asset = sct_godot_uid(x->arena, sct_node_text(value)) };
    if (sct_str_starts(sct_node_text(value), "res://")) ref.path = value->text;
    return ref.asset.len || ref.path.len ? sct_expansion_link(x, origin, &ref) : (sct_link){ 0 };
}

const sct_expansion_rules sct_godot_expansion_rules = {
    .placement = placement,
    .build = build,
    .find = find,
    .apply = apply,
    .follow = follow,
    .placed_kind = SCT_DOC_SCENE,
    .script_key = "script",
};
