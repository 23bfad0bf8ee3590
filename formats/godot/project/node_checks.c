/* Paths that lead to no node, connections to no method, and names that are claimed twice. A script can add
 * nodes while the game runs, so a dead path is never an error. */
#include "base/path.h"
#include "common/dead_paths.h"
#include "godot/project/node_refs.h"
#include "godot/read/grammar.h"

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
           is_own(x, ref) && !script_expects(x, ref->holder, sct_missing_name(ref));
}

static sct_entity_refs all_paths(sct_expansion *x) {
    return sct_godot_paths_of(x, x->entities);
}

/* A scene may be meant to be completed by those that place it or inherit from it. A script or an animation
 * may serve several scenes, each of which has only some of its nodes. */
static void check_paths(sct_expansion *x, sct_entities nodes) {
    sct_entity_refs refs = sct_godot_paths_of(x, nodes);
    sct_map live = { .arena = x->arena }, shared = live, told = live;
    SCT_EACH (const sct_entity_ref, ref, refs) {
        if (!is_dead(x, ref)) continue;
        sct_str key = sct_entity_ref_key(x->arena, ref);
        sct_add_live_paths(&live, x->project, x->scene->file, all_paths);
        if (sct_map_has(&live, key)) continue;
        sct_str problem = SCT_CONCAT(x->arena, ref->file->path, sct_missing_name(ref),
                                     ref->kind == SCT_IN_ANIMATION ? SCT_STR("") : SCT_BYTES_OF(ref->holder));
        if (!sct_map_add(&told, problem, 0)) continue;
        bool may_be_shared = ref->file != x->scene->file && !(ref->flags & SCT_PATH_AT_START);
        if (may_be_shared) sct_add_live_paths(&shared, x->project, ref->file, all_paths);
        bool may_be_meant = ref->flags & SCT_PATH_LOOSE || (may_be_shared && sct_map_has(&shared, key));
        sct_report_dead_path(x, ref, ref->holder ? section_of(x, ref->holder) : SCT_NONE,
                             may_be_meant ? SCT_INFO : SCT_WARNING, "node");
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

/* Classes */

static void check_class_name(sct_project *project, sct_file *file, sct_doc *doc) {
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

bool sct_godot_is_global_name(sct_project *project, sct_str name) {
    return sct_class_files(project, name, SCT_GDSCRIPT).count ||
           sct_class_files(project, name, SCT_CSHARP).count || sct_godot_class_named(name) ||
           sct_godot_project_setting(project, "autoload", sct_str_copy(project->workspace->arena, name).ptr);
}

static bool is_member(sct_project *project, sct_script *script, sct_str name) {
    sct_scripts family = sct_script_family(project, script);
    SCT_EACH (sct_script *const, member, family)
        if (sct_script_declaration(*member, "class const enum var", name)) return true;
    return false;
}

/* Unlike the name of a node, as in `$Level/Player`. */
static bool is_used_as_class(const sct_token *word) {
    if (word->kind != SCT_TOKEN_WORD || sct_token_is_sign(word - 1, word->after_space ? "." : ".$%/"))
        return false;
    return sct_token_is_word(word - 1, "extends is as") || sct_token_is_sign(word - 1, ":>[") ||
           sct_token_is_sign(word + 1, ".");
}

static size_t count_class_uses(sct_arena *arena, sct_str code, sct_str name) {
    sct_script script = { .tokens = sct_tokenize(arena, code, SCT_GDSCRIPT) };
    size_t count = 0;
    SCT_EACH (const sct_token, word, script.tokens)
        count += sct_str_eq(word->text, name) && is_used_as_class(word);
    return sct_script_declaration(&script, "class const enum var", name) ? 0 : count;
}

size_t sct_godot_count_class_uses(sct_arena *arena, sct_str path, sct_str text, sct_str name) {
    if (sct_path_has_extension(path, "gd")) return count_class_uses(arena, text, name);
    if (!sct_str_has(text, "script/source")) return 0;
    sct_doc *doc = sct_doc_open(arena, sct_str_copy(arena, path).ptr, text, NULL);
    size_t count = 0;
    SCT_EACH (const sct_object, object, doc->objects)
        count += count_class_uses(arena, sct_node_text(sct_godot_built_in_source(doc, object)), name);
    return count;
}

static bool has_extension(sct_project *project) {
    sct_files files = sct_project_files(project);
    SCT_EACH (sct_file *const, file, files)
        if (sct_path_has_extension((*file)->name, "gdextension gdns")) return true;
    return false;
}

/* An unknown name may be anything, unless it was a script's class before. An extension may have taken it
 * over. */
static void check_lost_classes(sct_project *project, sct_project *earlier, sct_script *script, sct_doc *doc) {
    sct_map seen = { .arena = doc->arena };
    SCT_EACH (const sct_token, word, script->tokens) {
        if (!is_used_as_class(word) || !sct_map_add(&seen, word->text, 0)) continue;
        sct_files had = sct_class_files(earlier, word->text, SCT_GDSCRIPT);
        if (had.count == 0 || sct_godot_is_global_name(project, word->text) ||
            is_member(project, script, word->text))
            continue;
        sct_problem problem = { SCT_RULE_MISSING_ASSET,
                                has_extension(project) ? SCT_WARNING : SCT_ERROR,
                                SCT_NONE,
                                (uint32_t)(word->text.ptr - script->text.ptr),
                                .hint = "restore the class, or change this script too",
                                .subject = word->text };
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "no script declares the class %.*s any more; %.*s did", SCT_FMT(word->text),
                         SCT_FMT(sct_project_path(earlier, had.items[0])));
    }
}

void sct_godot_check_script(sct_project *project, sct_project *earlier, sct_file *file, sct_doc *doc) {
    if (!sct_path_has_extension(file->name, "gd")) return;
    if (sct_str_has(doc->text, "class_name")) check_class_name(project, file, doc);
    if (earlier) check_lost_classes(project, earlier, sct_script_of(project, file), doc);
}

sct_files sct_godot_users_of_lost_class(sct_project *before, sct_file *old, sct_project *project) {
    const sct_script *was = sct_script_of(before, old);
    const sct_token *name = was ? sct_script_declaration(was, "class_name", SCT_STR("")) : NULL;
    sct_files users = { 0 };
    if (!name || sct_godot_is_global_name(project, name->text)) return users;
    sct_files files = sct_project_files(project);
    SCT_EACH (sct_file *const, file, files) {
        const sct_script *script = sct_script_of(project, *file);
        if (script && sct_str_find(script->text, name->text) != SCT_NO_INDEX)
            SCT_PUSH(project->workspace->arena, users, *file);
    }
    return users;
}

/* A library has animations of its own, and may name others. */
static bool has_new_track(sct_arena *arena, sct_str old, sct_str now) {
    return sct_str_has(now, "type=\"Animation") &&
           (sct_has_new_value(arena, old, now, "NodePath(") || sct_has_new_value(arena, old, now, " path="));
}

bool sct_godot_edit_affects_scenes(sct_project *before, sct_file *old, sct_project *project, sct_file *file) {
    if (sct_path_has_extension(file->name, "tres"))
        return has_new_track(project->workspace->arena, sct_workspace_doc(before->workspace, old, NULL)->text,
                             sct_workspace_doc(project->workspace, file, NULL)->text);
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
