/* What goes by name in a scene: the paths in animation clips and scripts, and the methods of events. */
#include "base/path.h"
#include "common/classes.h"
#include "common/dead_paths.h"
#include "unity/unity.h"

typedef struct sct_scene_entity scene_entity;
typedef struct sct_scene_component scene_component;

typedef struct walker {
    sct_entity_refs *out;
    sct_expansion *x;
    sct_entity_finder finder;
} walker;

/* With `start` NULL, the first name is that of any GameObject, if only one has it. */
static void add_path(walker *w, sct_entity_ref ref, scene_entity *start) {
    sct_str rest = ref.path;
    bool is_first_anywhere = !start && !sct_str_starts(rest, "/");
    ref.start = start;
    rest = sct_str_from(rest, sct_str_starts(rest, "/"));
    for (scene_entity *at = start; rest.len;) {
        sct_str name = sct_str_cut(&rest, '/');
        size_t count = 0;
        bool is_first = ref.steps.count == 0;
        if (is_first && is_first_anywhere)
            SCT_EACH (scene_entity *const, entity, w->x->entities)
                if (sct_str_eq((*entity)->name, name)) at = count++ ? NULL : *entity;
        if (!(is_first && is_first_anywhere) && (at || is_first)) at = sct_find_child(&w->finder, at, name);
        SCT_PUSH(w->x->arena, ref.steps,
                 (sct_path_step){ name, at, .is_anywhere = is_first && is_first_anywhere });
        ref.target = at;
    }
    ref.outcome = ref.target ? SCT_FOUND : SCT_ELSEWHERE;
    if (ref.steps.count) SCT_PUSH(w->x->arena, *w->out, ref);
}

const sct_node *sct_unity_animated_path(const sct_node *list, const sct_node *item) {
    return sct_str_ends(list->key, "Curves")     ? sct_node_get(item, "path")
           : sct_str_is(list->key, "m_Elements") ? sct_node_get(item, "m_Path")
                                                 : NULL;
}

/* Each path of a clip is taken once, at its first curve. */
static void add_clip(walker *w, scene_entity *animator, sct_file *file, const sct_node *clip) {
    sct_map seen = { .arena = w->x->arena };
    SCT_EACH_CHILD (curves, clip) {
        SCT_EACH_CHILD (curve, curves) {
            const sct_node *path = sct_unity_animated_path(curves, curve);
            if (path && sct_map_add(&seen, path->text, 0))
                add_path(w,
                         (sct_entity_ref){ SCT_IN_ANIMATION, 0, file, file->doc->text, path->span, path->key,
                                           path->text, .holder = animator },
                         animator);
        }
    }
}

/* An override controller lists pairs. A null reference is not in the index, so an original that is followed
 * by an override has been replaced, and is never played. */
static void skip_replaced_clips(sct_project *project, sct_file *file, sct_map *seen) {
    const sct_refs refs = file->doc->refs;
    for (size_t i = 0; i + 1 < refs.count; i++) {
        const sct_ref *original = &refs.items[i], *override = original + 1;
        if (!sct_str_is(override->field, "m_OverrideClip")) continue;
        bool is_played = false;
        SCT_EACH (const sct_ref, other, refs)
            is_played |=
                sct_str_is(other->field, "m_OverrideClip") && sct_str_eq(other->asset, original->asset);
        const sct_file *clip = is_played ? NULL : sct_project_resolve(project, file, original).file;
        if (clip && sct_path_has_extension(clip->name, "anim")) sct_map_add(seen, clip->path, 0);
    }
}

static void add_animations(walker *w, scene_entity *animator, sct_file *file, sct_map *seen) {
    if (!file || !sct_path_has_extension(file->name, "anim controller overridecontroller mask") ||
        !sct_map_add(seen, file->path, 0))
        return;
    sct_doc *doc = sct_workspace_doc(w->x->project->workspace, file, NULL);
    if (!sct_doc_index(doc)) return;
    SCT_EACH (const sct_object, object, doc->objects)
        if (sct_str_among(object->type, "AnimationClip AvatarMask"))
            add_clip(w, animator, file, sct_unity_fields(doc, object));
    skip_replaced_clips(w->x->project, file, seen);
    SCT_EACH (const sct_ref, ref, doc->refs)
        add_animations(w, animator, sct_project_resolve(w->x->project, file, ref).file, seen);
}

static void add_animator(walker *w, scene_component *component) {
    if (!sct_str_among(component->type, "Animator Animation")) return;
    const sct_node *fields = sct_component_fields(w->x, component);
    sct_map seen = { .arena = w->x->arena };
    add_animations(w, component->entity,
                   sct_component_follow(w->x, component, sct_node_get(fields, "m_Controller")).file, &seen);
    SCT_EACH_CHILD (clip, sct_node_get(fields, "m_Animations"))
        add_animations(w, component->entity, sct_component_follow(w->x, component, clip).file, &seen);
}

/* A track of a timeline, with its clips and the tracks under it. */
static void add_track(walker *w, scene_entity *animator, sct_file *file, const sct_object *object,
                      sct_map *seen) {
    sct_doc *doc = file->doc;
    if (!object || !sct_map_add(seen, SCT_CONCAT(w->x->arena, SCT_BYTES_OF(object)), 0)) return;
    if (sct_str_is(object->type, "AnimationClip")) add_clip(w, animator, file, sct_unity_fields(doc, object));
    sct_refs refs = sct_doc_refs_of(doc, sct_object_index(doc, object));
    SCT_EACH (const sct_ref, ref, refs)
        if (ref->kind == SCT_REF_ASSET)
            add_animations(w, animator, sct_project_resolve(w->x->project, file, ref).file, seen);
        else if (ref->object != SCT_NONE &&
                 sct_str_among(ref->field, "m_InfiniteClip m_Asset m_Clip m_Children"))
            add_track(w, animator, file, &doc->objects.items[ref->object], seen);
}

/* A director binds each track to the Animator that it plays on. */
static void add_director(walker *w, scene_component *director) {
    SCT_EACH_CHILD (binding, sct_node_get(sct_component_fields(w->x, director), "m_SceneBindings")) {
        sct_link track = sct_component_follow(w->x, director, sct_node_get(binding, "key"));
        const scene_component *bound =
            sct_component_follow(w->x, director, sct_node_get(binding, "value")).component;
        if (!track.file || track.file->is_folder || !bound || !bound->entity || bound->entity->removed)
            continue;
        sct_doc *doc = sct_workspace_doc(w->x->project->workspace, track.file, NULL);
        if (sct_doc_index(doc))
            add_track(w, bound->entity, track.file, sct_doc_find(doc, track.object),
                      &(sct_map){ .arena = w->x->arena });
    }
}

/* `transform.Find("Path")` and `GameObject.Find("Path")`. Without a holder, they are not followed, and those
 * on another's transform count too. */
static void add_lookups(walker *w, scene_entity *holder, const sct_script *script) {
    SCT_EACH (const sct_token, string, script->tokens) {
        if (string->kind != SCT_TOKEN_STRING || string->is_interpolated ||
            !sct_token_is_sign(string + 1, ")") || !sct_token_is_sign(string - 1, "(") ||
            !sct_token_is_word(string - 2, "Find"))
            continue;
        bool is_own =
            sct_token_is_word(string - 4, "transform") &&
            (!sct_token_is_sign(string - 5, ".") || sct_token_is_word(string - 6, "this gameObject"));
        uint32_t start = (uint32_t)(string->text.ptr - script->text.ptr);
        sct_entity_ref ref = { SCT_IN_SCRIPT,
                               0,
                               script->file,
                               script->text,
                               { start, start + (uint32_t)string->text.len },
                               string[-2].text,
                               string->text,
                               .holder = holder };
        bool is_global = sct_token_is_word(string - 4, "GameObject");
        if (!is_own)
            ref.flags = SCT_PATH_LOOSE | (is_global && !sct_str_has(ref.path, "/") ? SCT_PATH_SEARCH : 0);
        if (is_own || is_global || (!holder && sct_token_is_word(string - 4, "transform parent root")))
            add_path(w, ref, is_own ? holder : NULL);
    }
}

static sct_script *script_of(sct_expansion *x, scene_component *component) {
    bool has_one = component && component->tag == SCT_UNITY_MONO_BEHAVIOUR;
    return has_one ? sct_script_of(x->project, sct_component_script(x, component).file) : NULL;
}

static void add_player(walker *w, scene_component *component) {
    if (sct_str_is(component->type, "PlayableDirector"))
        add_director(w, component);
    else
        add_animator(w, component);
}

void sct_unity_add_paths(sct_entity_refs *out, sct_expansion *x) {
    walker w = { out, x, .finder.x = x };
    SCT_EACH (scene_entity *const, entity, x->entities) {
        for (scene_component *component = (*entity)->components; component; component = component->next) {
            add_player(&w, component);
            sct_scripts family = sct_script_family(x->project, script_of(x, component));
            SCT_EACH (sct_script *const, script, family) add_lookups(&w, *entity, *script);
        }
    }
}

void sct_unity_add_script_paths(sct_entity_refs *out, sct_project *project, sct_file *file) {
    sct_expansion nothing = { .arena = project->workspace->arena };
    const sct_script *script = sct_project_is_read_only(project, file) ? NULL : sct_script_of(project, file);
    if (script) add_lookups(&(walker){ out, &nothing, .finder.x = &nothing }, NULL, script);
}

/* Dead paths */

static sct_entity_refs animation_paths(sct_expansion *x) {
    sct_entity_refs refs = { 0 };
    walker w = { &refs, x, .finder.x = x };
    SCT_EACH (scene_entity *const, entity, x->entities)
        for (scene_component *component = (*entity)->components; component; component = component->next)
            add_player(&w, component);
    return refs;
}

/* The children of a model are not known, and nor is the name of an instance that does not override it. A path
 * may also mean any of several siblings with one name. */
static bool is_dead(const sct_entity_ref *ref) {
    const scene_entity *last = ref->holder;
    for (size_t i = 0; !ref->target && i < ref->steps.count && last->instance->doc; i++) {
        const sct_path_step *step = &ref->steps.items[i];
        for (const scene_entity *child = last->first_child; child; child = child->next_sibling)
            if (child != step->entity && (child->name.len == 0 || sct_str_eq(child->name, step->name)))
                return false;
        if (!step->entity) return true;
        last = step->entity;
    }
    return false;
}

/* A clip may serve several objects, each of which has only some of its targets. A mask may list a whole rig.
 */
static void check_animator(walker *w, scene_component *animator) {
    sct_project *project = w->x->project;
    sct_map told = { .arena = w->x->arena };
    w->out->count = 0;
    add_animator(w, animator);
    SCT_EACH (const sct_entity_ref, ref, *w->out) {
        if (sct_path_has_extension(ref->file->name, "mask") || !is_dead(ref) ||
            sct_map_has(&told, sct_missing_name(ref)))
            continue;
        project->live_paths.arena = project->workspace->arena;
        sct_add_live_paths(&project->live_paths, project, ref->file, animation_paths);
        if (sct_map_has(&project->live_paths, sct_entity_ref_key(w->x->arena, ref))) continue;
        sct_map_add(&told, sct_missing_name(ref), 0);
        sct_report_dead_path(w->x, ref, animator->object, SCT_WARNING, "GameObject");
    }
}

/* Events */

#define INHERITED_METHODS                                                                                    \
    "BroadcastMessage CancelInvoke SendMessage SendMessageUpwards StartCoroutine StopAllCoroutines "         \
    "StopCoroutine set_enabled set_name set_tag set_useGUILayout set_runInEditMode set_hideFlags"

/* An event sets a property through `set_NAME`. */
static bool has_member(const sct_script *script, sct_str method) {
    if (!sct_str_starts(method, "set_")) return sct_script_has_method(script, method);
    SCT_EACH (const sct_token, token, script->tokens)
        if (sct_str_eq(token->text, sct_str_from(method, strlen("set_")))) return true;
    return false;
}

/* Most calls are to the script's own methods, which spares reading the others. */
static bool lacks_method(sct_project *project, sct_script *script, sct_str method) {
    if (!script || sct_str_among(method, INHERITED_METHODS) || has_member(script, method)) return false;
    sct_scripts family = sct_script_family(project, script);
    SCT_EACH (sct_script *const, member, family)
        if (has_member(*member, method)) return false;
    return sct_str_is(script->engine_class, "MonoBehaviour");
}

/* A call whose m_CallState is 0 is turned off. */
static void check_calls(sct_expansion *x, scene_component *component, const sct_node *value) {
    const sct_node *method = sct_node_get(value, "m_MethodName");
    SCT_EACH_CHILD (child, method ? NULL : value)
        if (child->first) check_calls(x, component, child);
    if (!method || method->text.len == 0 || sct_component_origin(component, method) != x->scene ||
        sct_node_number(sct_node_get(value, "m_CallState"), 1) == 0)
        return;
    sct_script *script =
        script_of(x, sct_component_follow(x, component, sct_node_get(value, "m_Target")).component);
    if (!script || !lacks_method(x->project, script, method->text)) return;
    sct_doc *doc = x->scene->doc;
    sct_problem problem = { SCT_RULE_MISSING_METHOD,
                            SCT_WARNING,
                            component->instance == x->scene ? component->object : component->entity->object,
                            method->span.start,
                            .hint = "choose the method again in the Inspector, or remove the call",
                            .subject = sct_str_copy(doc->arena, method->text) };
    sct_problems_add(&doc->problems, doc->arena, problem, "an event calls %.*s, which %s does not have",
                     SCT_FMT(method->text), script->file->name.ptr);
}

static bool names_method(const sct_expansion *x, const scene_component *component) {
    const sct_doc *doc = x->scene->doc;
    for (const sct_override *override = component->overrides; override; override = override->next)
        if (override->author == x->scene && sct_str_ends(override->path, ".m_MethodName")) return true;
    return component->instance == x->scene && component->tag == SCT_UNITY_MONO_BEHAVIOUR &&
           sct_str_has(sct_doc_slice(doc, doc->objects.items[component->object].body_span), "m_MethodName");
}

void sct_unity_check_scene(sct_expansion *x) {
    walker w = { &(sct_entity_refs){ 0 }, x, .finder.x = x };
    SCT_EACH (scene_entity *const, entity, x->entities)
        for (scene_component *component = (*entity)->components; component; component = component->next) {
            if (component->instance == x->scene) check_animator(&w, component);
            if (names_method(x, component)) check_calls(x, component, sct_component_fields(x, component));
        }
}

bool sct_unity_edit_affects_scenes(sct_project *before, sct_file *old, sct_project *project, sct_file *file) {
    sct_workspace *workspace = project->workspace;
    if (sct_path_has_extension(file->name, "anim controller overridecontroller"))
        return sct_has_new_value(workspace->arena, sct_workspace_doc(before->workspace, old, NULL)->text,
                                 sct_workspace_doc(workspace, file, NULL)->text,
                                 sct_path_has_extension(file->name, "anim") ? " path: " : " guid: ");
    const sct_script *was = sct_script_of(before, old), *now = sct_script_of(project, file);
    return was && now && sct_script_has_lost_member(was, now);
}
