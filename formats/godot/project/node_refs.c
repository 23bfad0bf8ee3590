/* Following node paths through an expanded scene, as the engine does once the scene is loaded. */
#include "godot/project/node_refs.h"

#include "base/path.h"

typedef struct sct_scene_entity scene_entity;

typedef struct walker {
    sct_entity_refs *out;
    sct_expansion *x;
    sct_entity_finder finder;
    sct_map unique_names; /* by owner and name */
    sct_entities climbed; /* the nodes that `..` has left */
} walker;

/* Where a path has got to. With no node, the outcome says why. */
typedef struct position {
    scene_entity *node;
    sct_outcome outcome;
    bool is_foreign;
} position;

static const sct_node *property(sct_expansion *x, const scene_entity *node, const char *name) {
    return sct_node_get(sct_component_fields(x, node->components), name);
}

scene_entity *sct_godot_owner(const scene_entity *node) {
    const sct_instance *at = node->instance;
    while (at && at->root == node) at = at->outer;
    return at ? at->root : NULL;
}

bool sct_godot_has_unique_name(sct_expansion *x, const scene_entity *node) {
    return sct_str_is(sct_node_text(property(x, node, "unique_name_in_owner")), "true");
}

static sct_str unique_key(sct_arena *arena, const scene_entity *owner, sct_str name) {
    return SCT_CONCAT(arena, SCT_BYTES_OF(owner), name);
}

/* Among the nodes that `from` owns, and then among those of its owner. */
static scene_entity *find_unique(walker *w, const scene_entity *from, sct_str name) {
    sct_expansion *x = w->x;
    if (!w->unique_names.arena) {
        w->unique_names.arena = x->arena;
        SCT_EACH (scene_entity *const, node, x->entities)
            if (sct_godot_has_unique_name(x, *node))
                sct_map_add(&w->unique_names, unique_key(x->arena, sct_godot_owner(*node), (*node)->name),
                            (*node)->index);
    }
    size_t index = sct_map_get(&w->unique_names, unique_key(x->arena, from, name));
    if (index == SCT_NO_INDEX && from->parent)
        index = sct_map_get(&w->unique_names, unique_key(x->arena, sct_godot_owner(from), name));
    return index < x->entities.count ? x->entities.items[index] : NULL;
}

static scene_entity *find_descendant(const scene_entity *top, sct_str name) {
    for (scene_entity *at = top->first_child; at;) {
        if (sct_str_eq(at->name, name)) return at;
        scene_entity *next = at->first_child;
        for (; at != top && !next; at = at->parent) next = at->next_sibling;
        at = next;
    }
    return NULL;
}

static bool is_opaque(const scene_entity *node) {
    return node && node->components->object == SCT_NONE;
}

static position take_step(walker *w, position at, sct_str name, bool is_unique) {
    if (!at.node) return at;
    scene_entity *next =
        is_unique ? find_unique(w, at.node, name) : sct_find_child(&w->finder, at.node, name);
    if (next) return (position){ next, SCT_FOUND, false };
    bool is_foreign = is_opaque(at.node) || (is_unique && is_opaque(sct_godot_owner(at.node)));
    return (position){ NULL, is_foreign ? SCT_ELSEWHERE : SCT_MISSING, is_foreign };
}

/* path: {('.' | '..' | ['%'] name) '/'} [':' property]. The steps are added to `ref`, which may be NULL. */
static position follow(walker *w, position at, sct_str path, bool is_unique, sct_entity_ref *ref) {
    if (ref && sct_str_starts(path, "/")) at = (position){ NULL, SCT_ELSEWHERE, false };
    for (sct_str rest = sct_str_cut(&path, ':'); rest.len; is_unique = false) {
        sct_str name = sct_str_cut(&rest, '/');
        if (sct_str_is(name, "..") && at.node) {
            SCT_PUSH(w->x->arena, w->climbed, at.node);
            at = (position){ at.node->parent, at.node->parent ? SCT_FOUND : SCT_ELSEWHERE, false };
        }
        if (name.len == 0 || sct_str_among(name, ". ..")) continue;
        is_unique |= sct_str_starts(name, "%");
        name = sct_str_from(name, sct_str_starts(name, "%"));
        at = take_step(w, at, name, is_unique);
        if (ref)
            SCT_PUSH(w->x->arena, ref->steps, (sct_path_step){ name, at.node, at.is_foreign, is_unique });
    }
    return at;
}

static position position_of(scene_entity *node) {
    return (position){ node, node ? SCT_FOUND : SCT_ELSEWHERE, false };
}

static void add_path(walker *w, sct_entity_ref ref, position start, bool is_unique) {
    position end = follow(w, start, ref.path, is_unique, &ref);
    ref.outcome = start.node ? end.outcome : SCT_ELSEWHERE;
    ref.target = end.node;
    ref.start = sct_str_starts(ref.path, "/") ? NULL : start.node;
    SCT_PUSH(w->x->arena, *w->out, ref);
}

/* `ref` has its file and that file's text. */
static void add_string(walker *w, sct_entity_ref ref, const sct_node *string, position start) {
    if (!string || !(string->flags & SCT_NODE_QUOTED) || string->text.len == 0) return;
    const char *written = ref.text.ptr + string->span.start;
    ref.span = (sct_span){ string->span.start + (*written == '"' ? 1 : 2), string->span.end - 1 };
    ref.path = string->text;
    add_path(w, ref, start, false);
}

static const sct_node *node_path_in(const sct_node *value) {
    return value && value->kind == SCT_CALL && sct_str_is(value->text, "NodePath") ? value->first : NULL;
}

static void add_values(walker *w, sct_entity_ref ref, const sct_node *value, position start) {
    add_string(w, ref, node_path_in(value), start);
    SCT_EACH_CHILD (child, value)
        if (child->first) add_values(w, ref, child, start);
}

/* Resources */

/* A section of some file: a sub_resource, or the [resource] of a .tres file. */
typedef struct resource {
    sct_file *file;
    sct_doc *doc;
    const sct_object *object; /* NULL if there is none that can be read */
} resource;

static resource resource_of(sct_project *project, sct_file *file, sct_doc *doc, const sct_node *value) {
    const sct_ref *external = sct_godot_external_ref(doc, value);
    if (!external)
        return (resource){ file, doc, sct_doc_find(doc, sct_godot_resource_key(doc->arena, value)) };
    file = sct_project_resolve(project, file, external).file;
    if (!file || !sct_path_has_extension(file->name, "tres")) return (resource){ 0 };
    doc = sct_workspace_doc(project->workspace, file, NULL);
    return (resource){ file, doc, sct_doc_index(doc) ? sct_doc_find(doc, SCT_STR(":resource")) : NULL };
}

/* The resources of one node that hold paths, which all count from one other node. */
typedef struct resource_user {
    scene_entity *node;
    position start;
    sct_map seen;
    size_t depth;
} resource_user;

static void add_resources(walker *w, resource_user *user, sct_file *file, sct_doc *doc,
                          const sct_node *value);

/* A key's path is a value of the animated node. Only a method knows where the path that it is given starts.
 */
static void add_keys(walker *w, sct_entity_ref ref, const sct_node *keys, const sct_node *track,
                     position root) {
    bool is_property = track && sct_str_has(track->text, ":") && !sct_str_starts(track->text, "/");
    ref.flags = is_property ? SCT_PATH_OPTIONAL : SCT_PATH_LOOSE;
    add_values(w, ref, keys, is_property ? follow(w, root, track->text, false, NULL) : position_of(NULL));
}

/* An Animation has `tracks/N/path`, a SceneReplicationConfig `properties/N/path`, and a node of an
 * AnimationTree lists tracks in `filters`. */
static void add_resource(walker *w, resource_user *user, resource r) {
    if (!r.object || !sct_map_add(&user->seen, SCT_CONCAT(w->x->arena, SCT_BYTES_OF(r.object)), 0)) return;
    const sct_node *body = sct_doc_body(r.doc, r.object), *before = NULL, *track_path = NULL;
    SCT_EACH_CHILD (entry, body) {
        sct_entity_ref ref = { SCT_IN_ANIMATION, .file = r.file, .text = r.doc->text, .field = entry->key,
                               .holder = user->node };
        bool is_off = before && sct_str_ends(before->key, "/enabled") && sct_str_is(before->text, "false");
        if (is_off || sct_str_is(entry->key, "filters")) ref.flags = SCT_PATH_OPTIONAL;
        before = entry;
        if (sct_str_matches(entry->key, SCT_STR("tracks/*/path")) ||
            sct_str_matches(entry->key, SCT_STR("properties/*/path")))
            add_string(w, ref, track_path = node_path_in(entry), user->start);
        else if (sct_str_matches(entry->key, SCT_STR("tracks/*/keys")))
            add_keys(w, ref, entry, track_path, user->start);
        else if (!sct_str_starts(entry->key, "tracks/"))
            add_resources(w, user, r.file, r.doc, entry);
        SCT_EACH_CHILD (track, sct_str_is(entry->key, "filters") ? entry : NULL)
            add_string(w, ref, node_path_in(track) ? node_path_in(track) : track, user->start);
    }
}

static void add_resources(walker *w, resource_user *user, sct_file *file, sct_doc *doc,
                          const sct_node *value) {
    if (user->depth == SCT_MAX_DEPTH) return;
    user->depth++;
    if (value->kind == SCT_CALL && sct_str_among(value->text, "SubResource ExtResource"))
        add_resource(w, user, resource_of(w->x->project, file, doc, value));
    SCT_EACH_CHILD (child, value)
        if (child->first) add_resources(w, user, file, doc, child);
    user->depth--;
}

static position follow_property(walker *w, scene_entity *node, const char *name, sct_str otherwise) {
    const sct_node *string = node_path_in(property(w->x, node, name));
    sct_str path = string ? string->text : otherwise;
    return path.len && path.ptr[0] != '/' ? follow(w, position_of(node), path, false, NULL)
                                          : position_of(NULL);
}

/* An AnimationTree takes its root from its player, if it has one. */
static position animation_root(walker *w, scene_entity *node) {
    scene_entity *player = follow_property(w, node, "anim_player", SCT_STR("")).node;
    return follow_property(w, player ? player : node, "root_node", SCT_STR(".."));
}

static bool holds_animations(const scene_entity *node, sct_str key) {
    sct_str type = node->components->type;
    return (type.len == 0 || sct_str_starts(type, "Animation")) &&
           (sct_str_among(key, "libraries tree_root") || sct_str_starts(key, "libraries/") ||
            sct_str_starts(key, "anims/"));
}

static position start_of_property(walker *w, scene_entity *node, sct_str key) {
    if (sct_str_is(key, "root_motion_track")) return animation_root(w, node);
    if (sct_str_is(key, "bones") && sct_str_is(node->components->type, "Polygon2D"))
        return follow_property(w, node, "skeleton", SCT_STR(""));
    return position_of(node);
}

/* A script may use a NodePath of its own from any node, as for a place in the next level. Only the editor
 * writes one that starts with `..`, or that is listed in `node_paths` to become a node. */
static bool is_loose_variable(walker *w, const scene_entity *node, const sct_instance *origin,
                              const sct_node *entry) {
    if (sct_str_has(sct_span_text(origin->doc->text, entry->span), "NodePath(\"..")) return false;
    const sct_node *header = property(w->x, node, SCT_GODOT_HEADER);
    for (const sct_override *override = node->components->overrides; override; override = override->next)
        if (override->author == origin && sct_str_is(override->path, SCT_GODOT_HEADER))
            header = override->entry;
    SCT_EACH_CHILD (name, sct_node_get(header, "node_paths"))
        if (sct_str_eq(name->text, entry->key)) return false;
    sct_scripts family = sct_script_family(w->x->project, sct_godot_script_of(w->x, node));
    SCT_EACH (sct_script *const, script, family)
        if (sct_script_declaration(*script, "var NodePath", entry->key)) return true;
    return sct_str_starts(entry->key, "metadata/") || sct_str_is(entry->key, "__meta__");
}

static void add_properties(walker *w, scene_entity *node) {
    resource_user user = { node, .seen.arena = w->x->arena };
    SCT_EACH_CHILD (entry, sct_component_fields(w->x, node->components)) {
        const sct_instance *origin = sct_component_origin(node->components, entry);
        if (!entry->first || !origin->doc || sct_str_is(entry->key, SCT_GODOT_HEADER)) continue;
        bool is_animation = holds_animations(node, entry->key);
        if (is_animation || sct_str_is(entry->key, "replication_config")) {
            user.start =
                is_animation ? animation_root(w, node) : follow_property(w, node, "root_path", SCT_STR(".."));
            add_resources(w, &user, origin->file, origin->doc, entry);
            continue;
        }
        sct_entity_ref ref = { SCT_IN_FIELD, .file = origin->file, .text = origin->doc->text,
                               .field = entry->key, .holder = node };
        size_t first = w->out->count;
        add_values(w, ref, entry, start_of_property(w, node, entry->key));
        if (first == w->out->count || !is_loose_variable(w, node, origin, entry)) continue;
        for (size_t i = first; i < w->out->count; i++) w->out->items[i].flags = SCT_PATH_LOOSE;
    }
}

/* A ViewportTexture's path counts from the root of its scene. Only a script knows where the paths in its own
 * resources start. */
static void add_other_resources(walker *w) {
    sct_doc *doc = w->x->scene->doc;
    SCT_EACH (const sct_object, object, doc->objects) {
        if (object->tag != SCT_GODOT_INTERNAL || !(sct_str_among(object->type, "ViewportTexture Resource") ||
                                                   sct_str_starts(object->type, "SkeletonMod")))
            continue;
        bool is_texture = sct_str_is(object->type, "ViewportTexture");
        SCT_EACH_CHILD (entry, sct_doc_body(doc, object))
            add_values(w,
                       (sct_entity_ref){ SCT_IN_FIELD, is_texture ? 0 : SCT_PATH_LOOSE, w->x->scene->file,
                                         doc->text, .field = entry->key },
                       entry, position_of(is_texture ? w->x->scene->root : NULL));
    }
}

/* Scripts */

sct_script *sct_godot_script_of(sct_expansion *x, const scene_entity *node) {
    sct_link link = sct_component_script(x, node->components);
    if (!link.component) return sct_script_of(x->project, link.file);
    const sct_node *source = sct_node_get(sct_component_fields(x, link.component), "script/source");
    const sct_instance *instance = link.component->instance;
    return source && source->flags & SCT_NODE_QUOTED
               ? sct_script_built_in(x->project, instance->file, instance->doc->text, source->span)
               : NULL;
}

static sct_entity_ref ref_of_lookup(const sct_script *script, const sct_godot_lookup *lookup) {
    uint32_t start = (uint32_t)(lookup->path.ptr - script->text.ptr);
    return (sct_entity_ref){ SCT_IN_SCRIPT,
                             lookup->flags |
                                 (script->language == SCT_BUILT_IN_GDSCRIPT ? SCT_PATH_BUILT_IN : 0),
                             script->file,
                             script->text,
                             { start, start + (uint32_t)lookup->path.len },
                             lookup->field,
                             .path = lookup->path };
}

static void add_lookup(walker *w, scene_entity *node, const sct_script *script,
                       const sct_godot_lookup *lookup) {
    sct_entity_ref ref = ref_of_lookup(script, lookup);
    ref.holder = node;
    bool is_unique = sct_str_is(lookup->start, "%");
    w->climbed = (sct_entities){ 0 };
    position start = follow(w, position_of(ref.flags & SCT_PATH_LOOSE ? NULL : node),
                            is_unique ? SCT_STR("") : lookup->start, false, NULL);
    ref.climbed = w->climbed;
    if (!start.node && lookup->start.len && !is_unique) ref.flags |= SCT_PATH_LOOSE;
    if (!(ref.flags & SCT_PATH_SEARCH) || !start.node) {
        add_path(w, ref, start, is_unique);
        return;
    }
    ref.start = start.node;
    ref.target = find_descendant(start.node, ref.path);
    ref.outcome = ref.target ? SCT_FOUND : SCT_ELSEWHERE;
    SCT_PUSH(w->x->arena, ref.steps, (sct_path_step){ ref.path, ref.target, false, true });
    SCT_PUSH(w->x->arena, *w->out, ref);
}

static void add_script(walker *w, scene_entity *node) {
    sct_scripts family = sct_script_family(w->x->project, sct_godot_script_of(w->x, node));
    SCT_EACH (sct_script *const, script, family) {
        sct_lookups lookups = sct_godot_lookups(w->x->project, *script);
        SCT_EACH (const sct_godot_lookup, lookup, lookups)
            if (!(lookup->flags & SCT_PATH_GUESS) || (*script)->language == SCT_BUILT_IN_GDSCRIPT)
                add_lookup(w, node, *script, lookup);
    }
}

void sct_godot_add_script_paths(sct_entity_refs *out, sct_project *project, sct_file *file) {
    sct_script *script = sct_script_of(project, file);
    if (!script) return;
    walker w = { out, &(sct_expansion){ .arena = project->workspace->arena }, .finder.x = NULL };
    sct_lookups lookups = sct_godot_lookups(project, script);
    SCT_EACH (const sct_godot_lookup, lookup, lookups) add_lookup(&w, NULL, script, lookup);
}

/* The section that creates a node holds it. One that overrides a node of an instance only refers to it. */
static void add_header(walker *w, uint32_t index) {
    const sct_instance *scene = w->x->scene;
    const sct_object *object = &scene->doc->objects.items[index];
    const sct_node *header = sct_node_first(sct_doc_body(scene->doc, object));
    scene_entity *node =
        object->tag == SCT_GODOT_NODE && scene->components[index] ? scene->components[index]->entity : NULL;
    bool creates = sct_node_get_any(header, "type instance instance_placeholder");
    SCT_EACH_CHILD (attribute, header) {
        sct_entity_ref ref = { SCT_IN_HEADER, .file = scene->file, .text = scene->doc->text,
                               .field = attribute->key, .holder = creates ? node : NULL };
        if (sct_str_among(attribute->key, "name parent")) ref.child = node;
        if (sct_str_among(attribute->key, "parent from to path owner"))
            add_string(w, ref, attribute, position_of(scene->root));
        else if (sct_str_is(attribute->key, "name") && node && node->parent)
            add_string(w, ref, attribute, position_of(node->parent));
        if (!sct_str_is(attribute->key, "binds")) continue;
        ref.kind = SCT_IN_FIELD; /* only the method knows where these start */
        ref.flags = SCT_PATH_LOOSE;
        add_values(w, ref, attribute, position_of(NULL));
    }
}

static void add_nodes(walker *w, sct_entities nodes) {
    SCT_EACH (scene_entity *const, node, nodes) {
        add_properties(w, *node);
        add_script(w, *node);
    }
    add_other_resources(w);
}

void sct_godot_add_paths(sct_entity_refs *out, sct_expansion *x) {
    walker w = { out, x, .finder.x = x };
    for (uint32_t i = 0; i < x->scene->doc->objects.count; i++)
        if (x->scene->doc->objects.items[i].tag >= SCT_GODOT_NODE) add_header(&w, i);
    add_nodes(&w, x->entities);
}

sct_entity_refs sct_godot_paths_of(sct_expansion *x, sct_entities nodes) {
    sct_entity_refs refs = { 0 };
    add_nodes(&(walker){ &refs, x, .finder.x = x }, nodes);
    return refs;
}
