/* Paths that lead to no node, connections to no method, and names that are claimed twice. A script can add
 * nodes while the game runs, so a dead path is never an error. */
#include "base/path.h"
#include "godot/project/node_refs.h"
#include "godot/read/grammar.h"
#include "text/lines.h"

typedef struct sct_scene_entity scene_entity;

/* Where this scene's own file gives a node a property, or NULL. */
static const sct_node *own_property(sct_expansion *x, const scene_entity *node, const char *name) {
    const sct_node *value = sct_node_get(sct_component_fields(x, node->components), name);
    return value && sct_component_origin(node->components, value) == x->scene ? value : NULL;
}

/* The scene's own section for a node, or else for the instance that it is in. */
static uint32_t section_of(const sct_expansion *x, const scene_entity *node) {
    const sct_object *object = sct_doc_find(x->scene->doc, node->id);
    return object ? sct_object_index(x->scene->doc, object) : node->object;
}

/* Dead paths */

static sct_str missing_name(const sct_entity_ref *ref) {
    SCT_EACH (const sct_path_step, step, ref->steps)
        if (!step->entity) return step->name;
    return SCT_STR("");
}

/* What an instance brings with it is checked in its own scene. */
static bool is_own(sct_expansion *x, const sct_entity_ref *ref) {
    if (ref->file == x->scene->file) return true;
    if (ref->kind == SCT_IN_SCRIPT) return own_property(x, ref->holder, "script");
    return ref->kind == SCT_IN_ANIMATION && ref->holder->instance == x->scene;
}

static bool has_step(sct_str path, sct_str name) {
    while (path.len) {
        sct_str step = sct_str_cut(&path, '/');
        if (sct_str_eq(sct_str_from(step, sct_str_starts(step, "%")), name)) return true;
    }
    return false;
}

/* A script that tests for the node, or has its name in a string, expects it to come and go. */
static bool script_expects(sct_expansion *x, const scene_entity *node, sct_str name) {
    sct_scripts family = sct_script_family(x->project, node ? sct_godot_script_of(x, node) : NULL);
    SCT_EACH (sct_script *const, script, family) {
        sct_lookups lookups = sct_godot_lookups(x->project, *script);
        SCT_EACH (const sct_godot_lookup, lookup, lookups)
            if (lookup->flags & (SCT_PATH_OPTIONAL | SCT_PATH_GUESS) && has_step(lookup->path, name))
                return true;
    }
    return false;
}

static bool is_dead(sct_expansion *x, const sct_entity_ref *ref) {
    return ref->outcome == SCT_MISSING && !(ref->flags & (SCT_PATH_OPTIONAL | SCT_PATH_PARTIAL)) &&
           is_own(x, ref) && !script_expects(x, ref->holder, missing_name(ref));
}

/* Notes the places whose paths lead to a node in a scene that uses this file. */
static void add_live_paths(sct_map *live, sct_project *project, const sct_file *file) {
    if (!sct_map_add(live, file->path, 0)) return;
    sct_files scenes = sct_scenes_using(project, file);
    SCT_EACH (sct_file *const, scene, scenes) {
        sct_arena *scratch = sct_arena_child(live->arena);
        sct_expansion *x;
        sct_entity_refs refs = { 0 };
        if (sct_expand(&x, scratch, project, *scene, NULL) == SCT_OK)
            refs = sct_godot_paths_of(x, x->entities);
        SCT_EACH (const sct_entity_ref, ref, refs)
            if (ref->outcome == SCT_FOUND && !sct_map_has(live, sct_entity_ref_key(scratch, ref)))
                sct_map_add(live, sct_entity_ref_key(live->arena, ref), 0);
        sct_arena_free(scratch);
    }
}

static void report_dead_path(sct_expansion *x, const sct_entity_ref *ref, sct_severity severity) {
    sct_doc *doc = x->scene->doc;
    bool is_here = ref->file == x->scene->file;
    sct_str path = sct_str_head(ref->path, sct_str_find(ref->path, SCT_STR(":"))), place = ref->field;
    uint32_t section = is_here ? sct_doc_object_at(doc, ref->span.start) : section_of(x, ref->holder),
             line = 0, column;
    sct_problem problem = { SCT_RULE_NODE_PATH, severity, section,
                            is_here ? ref->span.start : doc->objects.items[section].id_span.start,
                            .hint = "correct the path, or restore the node" };
    problem.subject =
        is_here ? sct_str_copy(doc->arena, path) : sct_str_join(doc->arena, ref->file->name, ' ', path);
    if (!is_here) sct_locate(&line, &column, &(sct_locator){ .text = ref->text }, ref->span.start);
    if (ref->kind == SCT_IN_SCRIPT) place = SCT_STR("the script");
    if (!is_here)
        place = sct_str_format(x->arena, "%.*s:%u", SCT_FMT(sct_project_path(x->project, ref->file)),
                               (unsigned)line);
    sct_problems_add(&doc->problems, doc->arena, problem, "%.*s has the path %.*s, which leads to no node",
                     SCT_FMT(place), SCT_FMT(path));
}

/* A scene may be meant to be completed by those that place it or inherit from it. A script or an animation
 * may serve several scenes, each of which has only some of its nodes. */
static void check_paths(sct_expansion *x, sct_entities nodes) {
    sct_entity_refs refs = sct_godot_paths_of(x, nodes);
    sct_map live = { .arena = x->arena }, shared = live, told = live;
    SCT_EACH (const sct_entity_ref, ref, refs) {
        if (!is_dead(x, ref)) continue;
        sct_str key = sct_entity_ref_key(x->arena, ref);
        add_live_paths(&live, x->project, x->scene->file);
        if (sct_map_has(&live, key)) continue;
        sct_str problem = SCT_CONCAT(x->arena, ref->file->path, missing_name(ref),
                                     ref->kind == SCT_IN_ANIMATION ? SCT_STR("") : SCT_BYTES_OF(ref->holder));
        if (!sct_map_add(&told, problem, 0)) continue;
        bool may_be_shared = ref->file != x->scene->file && !(ref->flags & SCT_PATH_AT_START);
        if (may_be_shared) add_live_paths(&shared, x->project, ref->file);
        bool may_be_meant = ref->flags & SCT_PATH_LOOSE || (may_be_shared && sct_map_has(&shared, key));
        report_dead_path(x, ref, may_be_meant ? SCT_INFO : SCT_WARNING);
    }
}

/* Connections */

/* Whether a node surely lacks a method or a signal. Godot 3's classes are not listed, but none of their
 * methods is named as the editor names the target of a connection. */
static bool lacks_member(sct_expansion *x, const scene_entity *node, sct_str name, bool is_signal) {
    sct_script *script = sct_godot_script_of(x, node);
    sct_scripts family = sct_script_family(x->project, script);
    if (!script && sct_component_script(x, node->components).outcome != SCT_NO_TARGET) return false;
    if (node->components->object == SCT_NONE ||
        (script && (!script->engine_class.len || (is_signal && script->language == SCT_CSHARP))))
        return false;
    SCT_EACH (sct_script *const, member, family)
        if (is_signal ? sct_script_declaration(*member, "signal", name) != NULL
                      : sct_script_has_method(*member, name))
            return false;
    if (sct_godot_version(x->project, x->scene->doc) < SCT_GODOT_V4)
        return !is_signal && sct_str_starts(name, "_on_");
    const sct_godot_class *class = sct_godot_class_named(node->components->type);
    if (!class || (script && !sct_godot_class_named(script->engine_class))) return false;
    for (; class; class = sct_godot_base_class(class))
        if (sct_str_among(name, is_signal ? class->signals : class->methods)) return false;
    return true;
}

/* A scene that places this one, or inherits from it, may give the node another script. */
static bool is_supplied_elsewhere(sct_expansion *x, const scene_entity *node, sct_str name, bool is_signal) {
    sct_str key = sct_entity_key(x->arena, node, x->scene);
    sct_files scenes = sct_scenes_using(x->project, x->scene->file);
    bool is_supplied = false;
    for (size_t i = 0; i < scenes.count && !is_supplied; i++) {
        sct_arena *scratch = sct_arena_child(x->arena);
        sct_expansion *outer;
        sct_entities nodes = { 0 };
        if (sct_expand(&outer, scratch, x->project, scenes.items[i], NULL) == SCT_OK) nodes = outer->entities;
        SCT_EACH (scene_entity *const, other, nodes)
            for (const sct_instance *at = (*other)->instance; at; at = at->outer)
                is_supplied |= at->file == x->scene->file &&
                               sct_str_eq(sct_entity_key(scratch, *other, at), key) &&
                               !lacks_member(outer, *other, name, is_signal);
        sct_arena_free(scratch);
    }
    return is_supplied;
}

static void check_end(sct_expansion *x, uint32_t section, bool is_signal) {
    sct_doc *doc = x->scene->doc;
    const sct_node *body = sct_doc_body(doc, &doc->objects.items[section]),
                   *name = sct_godot_attribute(body, is_signal ? "signal" : "method");
    const struct sct_scene_component *end =
        sct_expansion_find(x, x->scene, sct_node_text(sct_godot_attribute(body, is_signal ? "from" : "to")));
    if (!name || !end || !end->entity || !lacks_member(x, end->entity, name->text, is_signal) ||
        is_supplied_elsewhere(x, end->entity, name->text, is_signal))
        return;
    sct_problem problem = { SCT_RULE_MISSING_METHOD,
                            SCT_WARNING,
                            section,
                            name->span.start,
                            .hint = "correct the name, or remove the connection",
                            .subject = name->key };
    sct_problems_add(&doc->problems, doc->arena, problem, "%s has no %.*s %.*s",
                     sct_entity_path(x->arena, end->entity).ptr, SCT_FMT(name->key), SCT_FMT(name->text));
}

/* Names */

static void check_unique_names(sct_expansion *x) {
    sct_doc *doc = x->scene->doc;
    sct_map first = { .arena = x->arena };
    SCT_EACH (scene_entity *const, entry, x->entities) {
        const scene_entity *node = *entry;
        if (sct_godot_owner(node) != x->scene->root || !sct_godot_has_unique_name(x, node) ||
            sct_map_add(&first, node->name, node->index))
            continue;
        const scene_entity *other = x->entities.items[sct_map_get(&first, node->name)],
                           *own = own_property(x, node, "unique_name_in_owner") ? node : other;
        const sct_node *flag = own_property(x, own, "unique_name_in_owner");
        if (!flag || sct_str_eq(node->id, other->id)) continue;
        sct_problem problem = { SCT_RULE_DUPLICATE_NAME,
                                SCT_WARNING,
                                section_of(x, own),
                                flag->entry,
                                .hint = "rename one, or turn off its unique name",
                                .subject = node->name };
        sct_problems_add(&doc->problems, doc->arena, problem, "%s has the unique name %%%.*s too",
                         sct_entity_path(x->arena, own == node ? other : node).ptr, SCT_FMT(node->name));
    }
}

/* Only what the file's own sections say is checked, so the work does not grow with the instances. */
void sct_godot_check_scene(sct_expansion *x) {
    if (!x->scene->root) return;
    sct_doc *doc = x->scene->doc;
    sct_entities nodes = { 0 }; /* a path, a script or an animation is never a plain value */
    bool has_unique_names = false;
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        const sct_object *section = &doc->objects.items[i];
        if (section->tag == SCT_GODOT_CONNECTION) {
            check_end(x, i, true);
            check_end(x, i, false);
        }
        if (section->tag != SCT_GODOT_NODE || !x->scene->components[i]) continue;
        bool has_compound_value = false;
        SCT_EACH_CHILD (entry, sct_doc_body(doc, section)) {
            has_compound_value |= entry->first && !sct_str_is(entry->key, SCT_GODOT_HEADER);
            has_unique_names |= sct_str_is(entry->key, "unique_name_in_owner");
        }
        if (has_compound_value) SCT_PUSH(x->arena, nodes, x->scene->components[i]->entity);
    }
    check_paths(x, nodes);
    if (has_unique_names) check_unique_names(x);
}

void sct_godot_check_script(sct_project *project, sct_file *file, sct_doc *doc) {
    if (!sct_path_has_extension(file->name, "gd") || !sct_str_has(doc->text, "class_name")) return;
    const sct_script *script = sct_script_of(project, file);
    const sct_token *name = sct_script_declaration(script, "class_name", SCT_STR(""));
    if (name && sct_str_is(name->text, "_CLASS_")) return; /* a template, which the editor fills in */
    sct_files files = name ? sct_class_files(project, name->text, SCT_GDSCRIPT) : (sct_files){ 0 };
    SCT_EACH (sct_file *const, other, files) {
        if (*other == file || !name || name->is_indented) continue;
        sct_problem problem = { SCT_RULE_DUPLICATE_NAME,
                                SCT_ERROR,
                                SCT_NONE,
                                (uint32_t)(name->text.ptr - script->text.ptr),
                                .hint = "rename one of the classes, or delete the copy",
                                .subject = name->text };
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "%.*s declares the class %.*s too, so only one of the two scripts will load",
                         SCT_FMT(sct_project_path(project, *other)), SCT_FMT(name->text));
        return;
    }
}

bool sct_godot_script_affects_scenes(sct_project *before, sct_file *old, sct_project *project,
                                     sct_file *file) {
    sct_script *was = sct_script_of(before, old), *now = sct_script_of(project, file);
    if (!was || !now) return false;
    sct_lookups had = sct_godot_lookups(before, was), has = sct_godot_lookups(project, now);
    sct_map paths = { .arena = project->workspace->arena };
    SCT_EACH (const sct_godot_lookup, lookup, had)
        if (!(lookup->flags & (SCT_PATH_LOOSE | SCT_PATH_OPTIONAL))) sct_map_add(&paths, lookup->path, 0);
    SCT_EACH (const sct_godot_lookup, lookup, has)
        if (!(lookup->flags & (SCT_PATH_LOOSE | SCT_PATH_OPTIONAL)) && !sct_map_has(&paths, lookup->path))
            return true;
    return sct_script_has_lost_member(was, now);
}
