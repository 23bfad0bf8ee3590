/* What two sides' edits can break together in a Unity file, beyond what `check` looks for. */
#include "compare/versions.h"
#include "unity/merge/merge.h"

enum { ANIMATOR_CONTROLLER = 91, ANIMATOR_STATE = 1102, ANIMATOR_STATE_MACHINE = 1107 };

static sct_str text_of(const sct_node *map, const char *key) {
    return sct_node_text(sct_node_get(map, key));
}

/* Prefab instances: what a side has removed from one cannot be edited, or be a parent. */

typedef struct removals {
    sct_doc *doc;
    const sct_object *instance;
    const sct_node *overrides;
    sct_strs components, game_objects; /* the fileIDs of those that the base does not remove */
    sct_expansion *source;             /* NULL if the prefab is not available */
    sct_str named, rotated;            /* see is_root */
} removals;

static sct_strs newly_removed(sct_arena *arena, const sct_node *fields, const sct_node *base_fields,
                              const char *list) {
    sct_map before = { .arena = arena };
    sct_strs ids = { 0 };
    SCT_EACH_CHILD (item, sct_unity_modification(base_fields, list))
        sct_map_add(&before, sct_unity_file_id(item), 0);
    SCT_EACH_CHILD (item, sct_unity_modification(fields, list))
        if (sct_unity_file_id(item).len && !sct_map_has(&before, sct_unity_file_id(item)))
            SCT_PUSH(arena, ids, sct_unity_file_id(item));
    return ids;
}

static sct_expansion *expand_source(sct_versions *versions, sct_arena *arena, const sct_node *fields) {
    sct_file *file;
    sct_project *project = sct_versions_project(&file, versions);
    sct_str guid = sct_unity_guid(arena, text_of(sct_node_get(fields, "m_SourcePrefab"), "guid"));
    sct_file *prefab = project && guid.len ? sct_project_target_by_id(project, guid).file : NULL;
    sct_expansion *source;
    sct_error err;
    return prefab && sct_expand(&source, arena, project, prefab, &err) == SCT_OK ? source : NULL;
}

/* The fileID of the one object that has an override of this property, or nothing. */
static sct_str only_target(const sct_node *overrides, const char *path) {
    sct_str only = { 0 };
    size_t count = 0;
    SCT_EACH_CHILD (override, overrides) {
        if (!sct_str_is(text_of(override, "propertyPath"), path)) continue;
        sct_str id = sct_unity_file_id(sct_node_get(override, "target"));
        if (count++ && !sct_str_eq(id, only)) return SCT_STR("");
        only = id;
    }
    return only;
}

/* The root is never removed. It is the one object with a name, and the one with a rotation, among overrides
 * that Unity always writes. */
static bool is_root(const removals *r, sct_str id) {
    return sct_str_eq(id, r->named) || sct_str_eq(id, r->rotated);
}

/* Only the prefab says which objects are inside another. Without it, any but the root may be. */
static bool may_be_inside(const removals *r, sct_str id, sct_str game_object) {
    if (!r->source) return !is_root(r, id);
    const struct sct_scene_component *part = sct_expansion_find(r->source, r->source->scene, id);
    const struct sct_scene_component *whole = sct_expansion_find(r->source, r->source->scene, game_object);
    if (!part || !whole) return !is_root(r, id);
    const struct sct_scene_entity *at = part->entity;
    while (at && at != whole->entity) at = at->parent;
    return at != NULL;
}

/* The fileID of what was removed and takes this object with it, or nothing. */
static sct_str removed_with(const removals *r, sct_str id) {
    SCT_EACH (const sct_str, component, r->components)
        if (sct_str_eq(*component, id)) return id;
    SCT_EACH (const sct_str, game_object, r->game_objects)
        if (id.len && (sct_str_eq(*game_object, id) || may_be_inside(r, id, *game_object)))
            return *game_object;
    return SCT_STR("");
}

static void report_removed(const removals *r, const sct_object *user, sct_str used, sct_str removed,
                           sct_str what) {
    sct_str names = sct_str_join(r->doc->arena, used, '\n', removed);
    bool is_certain = r->source || r->game_objects.count == 0 || sct_str_eq(used, removed);
    sct_merge_problem(r->doc, SCT_RULE_STALE_OVERRIDE, user, r->instance->key, names,
                      "it %.*s, which %s removed from the prefab instance", SCT_FMT(what),
                      is_certain ? "is" : "may be");
}

static void check_overrides(const removals *r) {
    SCT_EACH_CHILD (override, r->overrides) {
        sct_str id = sct_unity_file_id(sct_node_get(override, "target")), removed = removed_with(r, id);
        sct_str value = sct_unity_file_id(sct_node_get(override, "objectReference"));
        if (removed.len)
            report_removed(r, r->instance, id, removed,
                           sct_str_format(r->doc->arena, "sets %.*s to %.*s on object %.*s",
                                          SCT_FMT(text_of(override, "propertyPath")),
                                          SCT_FMT(value.len ? value : text_of(override, "value")),
                                          SCT_FMT(id)));
    }
}

/* A stripped object is saved while something uses it. If both sides have it, the problem is reported at each
 * user. */
static void check_stripped(const removals *r, const sct_versions *versions) {
    sct_doc *doc = r->doc;
    sct_str *removed = SCT_NEW_ARRAY(doc->arena, sct_str, doc->objects.count);
    SCT_EACH (const sct_ref, ref, doc->refs) {
        const sct_object *stripped = &doc->objects.items[ref->referrer];
        if (ref->object != sct_object_index(doc, r->instance) || stripped->role != SCT_ROLE_STAND_IN)
            continue;
        const sct_node *source = sct_node_get(sct_unity_fields(doc, stripped), "m_CorrespondingSourceObject");
        sct_str id = sct_unity_file_id(source), cause = removed_with(r, id);
        if (sct_doc_find_peer(versions->docs[SCT_OURS], stripped) &&
            sct_doc_find_peer(versions->docs[SCT_THEIRS], stripped))
            removed[ref->referrer] = cause;
        else if (cause.len)
            report_removed(r, stripped, id, cause,
                           sct_str_format(doc->arena, "uses object %.*s", SCT_FMT(id)));
    }
    SCT_EACH (const sct_ref, ref, doc->refs)
        if (ref->object != SCT_NONE && removed[ref->object].len)
            report_removed(r, &doc->objects.items[ref->referrer], ref->target, removed[ref->object],
                           sct_str_format(doc->arena, "has %.*s set to %.*s", SCT_FMT(ref->field),
                                          SCT_FMT(ref->target)));
}

/* An instance that has been given another prefab cannot use overrides that were made for the first. */
static void check_source(const removals *r, const sct_node *fields, const sct_node *base_fields) {
    sct_str now = text_of(sct_node_get(fields, "m_SourcePrefab"), "guid"),
            before = text_of(sct_node_get(base_fields, "m_SourcePrefab"), "guid");
    sct_str names = sct_str_join(r->doc->arena, before, '\n', now);
    SCT_EACH_CHILD (override, sct_str_eq(now, before) ? NULL : r->overrides)
        if (sct_str_eq(text_of(sct_node_get(override, "target"), "guid"), before))
            sct_merge_problem(r->doc, SCT_RULE_STALE_OVERRIDE, r->instance, SCT_STR(""), names,
                              "it sets %.*s to %.*s in a prefab that it is no longer an instance of",
                              SCT_FMT(text_of(override, "propertyPath")),
                              SCT_FMT(text_of(override, "value")));
}

/* The text from the lists of what is removed to the end, which has the source too. */
static sct_str text_after_overrides(const sct_doc *doc, const sct_object *instance) {
    sct_str text = sct_doc_slice(doc, instance->span);
    return sct_str_from(text, sct_str_find(text, SCT_STR(" m_Removed")));
}

static void check_instance(sct_versions *versions, sct_doc *doc, const sct_object *instance) {
    sct_doc *base = versions->docs[SCT_BASE];
    const sct_object *old = sct_doc_find_peer(base, instance);
    if (!old || sct_objects_identical(base, old, doc, instance)) return;
    sct_str rest = text_after_overrides(doc, instance);
    if (rest.len && sct_str_eq(rest, text_after_overrides(base, old))) return;
    const sct_node *fields = sct_unity_fields(doc, instance), *base_fields = sct_unity_fields(base, old);
    removals r = { doc, instance, .overrides = sct_unity_modification(fields, "m_Modifications") };
    r.components = newly_removed(doc->arena, fields, base_fields, "m_RemovedComponents");
    r.game_objects = newly_removed(doc->arena, fields, base_fields, "m_RemovedGameObjects");
    check_source(&r, fields, base_fields);
    if (r.components.count + r.game_objects.count == 0) return;
    if (r.game_objects.count) r.source = expand_source(versions, doc->arena, fields);
    r.named = only_target(r.overrides, "m_Name");
    r.rotated = only_target(r.overrides, "m_LocalRotation.w");
    check_overrides(&r);
    check_stripped(&r, versions);
}

/* Managed references: a `rid` names an entry of its object's RefIds. Those below 0 are null. */

static void check_rids(sct_doc *doc, const sct_object *object, const sct_map *entries,
                       const sct_node *value) {
    SCT_EACH_CHILD (field, value) {
        check_rids(doc, object, entries, field);
        if (!sct_str_is(field->key, "rid") || sct_str_starts(field->text, "-") ||
            sct_map_has(entries, field->text))
            continue;
        sct_merge_problem(doc, SCT_RULE_MISSING_FIELD, object, SCT_STR(""), field->text,
                          "it uses the managed reference %.*s, which it does not have", SCT_FMT(field->text));
    }
}

static void check_managed_references(sct_doc *base, sct_doc *doc, const sct_object *object) {
    const sct_object *old = sct_doc_find_peer(base, object);
    if (!old || sct_objects_identical(base, old, doc, object) ||
        !sct_str_has(sct_doc_slice(doc, object->span), " RefIds:"))
        return;
    const sct_node *fields = sct_unity_fields(doc, object);
    sct_map entries = { .arena = doc->arena };
    SCT_EACH_CHILD (entry, sct_node_find(fields, SCT_STR("references.RefIds")))
        sct_map_add(&entries, text_of(entry, "rid"), 0);
    check_rids(doc, object, &entries, fields);
}

/* Animator controllers: parameters and states are used by name. */

#define PARAMETER_USES                                                                                       \
    "m_ConditionEvent m_BlendParameter m_BlendParameterY m_DirectBlendParameter "                            \
    "m_SpeedParameter m_MirrorParameter m_CycleOffsetParameter m_TimeParameter"

typedef struct parameters {
    sct_doc *doc;
    const sct_object *controller;
    sct_map types;
} parameters;

/* By m_ConditionMode, the values of m_Type that it can test: Float is 1, Int 3, Bool 4 and Trigger 9. */
static bool can_test(sct_str mode, size_t type) {
    if (sct_str_among(mode, "1 2")) return type == 4 || type == 9;
    return sct_str_among(mode, "3 4") ? type == 1 || type == 3 : !sct_str_among(mode, "6 7") || type == 3;
}

static void check_parameter_uses(const parameters *p, const sct_object *user, const sct_node *value) {
    SCT_EACH_CHILD (field, value) {
        if (field->first) check_parameter_uses(p, user, field);
        if (!field->text.len || !sct_str_among(field->key, PARAMETER_USES)) continue;
        size_t type = sct_map_get(&p->types, field->text);
        if (type != SCT_NO_INDEX && can_test(text_of(value, "m_ConditionMode"), type)) continue;
        sct_merge_problem(p->doc, SCT_RULE_MISSING_FIELD, user, p->controller->key, field->text,
                          "it uses the parameter %.*s, which %s", SCT_FMT(field->text),
                          type == SCT_NO_INDEX ? "the controller does not have" : "is of another type");
    }
}

static void check_state_names(sct_doc *doc, const sct_object *machine) {
    sct_map states = { .arena = doc->arena };
    SCT_EACH_CHILD (item, sct_node_get(sct_unity_fields(doc, machine), "m_ChildStates")) {
        const sct_object *state = sct_doc_find(doc, sct_unity_file_id(sct_node_get(item, "m_State")));
        if (!state || state->tag != ANIMATOR_STATE ||
            sct_map_add(&states, state->name, sct_object_index(doc, state)))
            continue;
        sct_str other = doc->objects.items[sct_map_get(&states, state->name)].key;
        sct_merge_problem(doc, SCT_RULE_DUPLICATE_ID, state, other, state->name,
                          "two states of one state machine are named %.*s", SCT_FMT(state->name));
    }
}

static void check_controller(sct_doc *doc, const sct_object *controller) {
    parameters p = { doc, controller, { .arena = doc->arena } };
    SCT_EACH_CHILD (parameter, sct_node_get(sct_unity_fields(doc, controller), "m_AnimatorParameters")) {
        double type = sct_node_number(sct_node_get(parameter, "m_Type"), 0);
        sct_map_add(&p.types, text_of(parameter, "m_Name"), type > 0 && type < 10 ? (size_t)type : 0);
    }
    SCT_EACH (const sct_object, object, doc->objects) {
        if (object->tag == ANIMATOR_STATE_MACHINE) check_state_names(doc, object);
        if (object->tag != SCT_UNITY_MONO_BEHAVIOUR)
            check_parameter_uses(&p, object, sct_unity_fields(doc, object));
    }
}

void sct_unity_find_merge_problems(sct_versions *versions, sct_doc *doc) {
    const sct_object *controller = NULL;
    sct_unity_find_component_problems(versions->docs[SCT_BASE], doc);
    SCT_EACH (const sct_object, object, doc->objects) {
        if (object->tag == SCT_UNITY_PREFAB_INSTANCE) check_instance(versions, doc, object);
        if (object->tag == SCT_UNITY_MONO_BEHAVIOUR)
            check_managed_references(versions->docs[SCT_BASE], doc, object);
        if (object->tag == ANIMATOR_CONTROLLER && !controller) controller = object;
    }
    if (controller) check_controller(doc, controller);
}
