/* Making assignments. Two for one entity may touch the same text, so they never share a step. */
#include "edit/edit.h"

typedef struct setter {
    sct_scene_editor *editor;
    sct_writes writes;
    const sct_assignment *model_for; /* the assignment that `model` was looked up for */
    const sct_node *model;
} setter;

/* Another entity's value of this field, which shows that the field's name is not a typo. */
static const sct_node *model_of(setter *s, const sct_assignment *assignment) {
    if (s->model_for != assignment) s->model = NULL;
    for (size_t i = 0; s->model_for != assignment && !s->model && i < s->editor->x->entities.count; i++)
        s->model = sct_entity_field(sct_editor_entity(s->editor, i), assignment->field).node;
    s->model_for = assignment;
    return s->model;
}

static bool can_add_field(setter *s, const sct_assignment *assignment, const sct_field_ref *ref) {
    if (!ref->component || ref->top || assignment->op != '=' ||
        ref->step.ptr + ref->step.len != sct_str_end(assignment->field))
        return false;
    return assignment->force || (s->editor->rules->writes_any_field && model_of(s, assignment));
}

static sct_status write_all(sct_scene_editor *editor, sct_writes writes,
                            const struct sct_scene_entity *entity, const sct_field_ref *ref, sct_error *err) {
    if (writes.count == 0) return SCT_OK;
    return sct_editor_refuse(editor, entity, editor->rules->write(editor, entity, ref, writes), err);
}

/* An instance may override one axis of a vector, and take the others from its source. */
static void drop_inherited(sct_writes *writes, const sct_scene_editor *editor,
                           const sct_assignment *assignment, const sct_field_ref *ref) {
    size_t kept = 0;
    SCT_EACH (const sct_write, write, *writes)
        if (!sct_editor_inherits(editor, ref->component, write->node, assignment->field))
            writes->items[kept++] = *write;
    writes->count = kept;
}

static sct_status plan_writes(sct_scene_editor *editor, sct_writes *writes,
                              const struct sct_scene_entity *entity, const sct_assignment *assignment,
                              const sct_field_ref *ref, sct_error *err) {
    writes->count = 0;
    const char *why = sct_assignment_plan(writes, editor->arena, entity->engine, assignment, ref);
    drop_inherited(writes, editor, assignment, ref);
    return why ? sct_editor_refuse(editor, entity, why, err) : write_all(editor, *writes, entity, ref, err);
}

static sct_status plan_field(setter *s, const struct sct_scene_entity *entity,
                             const sct_assignment *assignment, sct_error *err) {
    sct_scene_editor *editor = s->editor;
    sct_field_ref ref = sct_entity_field(entity, assignment->field);
    if (ref.component) sct_editor_propagate(editor, ref.component, assignment->field);
    if (ref.node && ref.component == entity->components &&
        ref.node == sct_entity_field(entity, SCT_STR("name")).node &&
        !sct_str_eq(entity->name, assignment->text))
        sct_editor_note_change(editor, entity, assignment->text);
    if (ref.component && sct_editor_inherits(editor, ref.component, ref.top, assignment->field))
        return SCT_OK;
    sct_assignment by_id = *assignment;
    if (ref.node && editor->rules->id_for_path)
        by_id.text = editor->rules->id_for_path(editor, ref.node, by_id.text);
    if (ref.node) return plan_writes(editor, &s->writes, entity, &by_id, &ref, err);
    if (!can_add_field(s, assignment, &ref))
        return sct_entity_fail_no_field(editor->arena, entity, assignment->field, editor->doc->path, err);
    sct_write write = sct_assignment_new_field(assignment, assignment->force ? NULL : s->model);
    return write_all(editor, (sct_writes){ &write, 1, 1 }, entity, &ref, err);
}

/* `=` takes a list or one tag; `+=` and `-=` add and remove them. */
static const char *plan_tags(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                             const sct_assignment *assignment) {
    sct_arena *arena = editor->arena;
    sct_str what = SCT_CONCAT(arena, assignment->field, SCT_BYTES_OF(assignment->op), assignment->text);
    /* The parentheses in `Boss (hard)` are part of the name. */
    const sct_node *list = sct_str_ends(sct_str_trim(assignment->text), ")") ? NULL : assignment->tree;
    sct_strs given = { 0 }, tags = { 0 };
    sct_map seen = { .arena = arena };
    if (!strchr("=+-", assignment->op) || (list && list->kind != SCT_LIST))
        return sct_why(arena,
                       "%.*s takes a name or a list of names, with =, += or -=", SCT_FMT(assignment->field));
    SCT_EACH_CHILD (item, list) SCT_PUSH(arena, given, sct_node_text(item));
    if (!list && assignment->text.len) SCT_PUSH(arena, given, assignment->text);
    SCT_EACH (const sct_str, tag, given)
        if (sct_map_add(&seen, *tag, 0) && assignment->op != '-') SCT_PUSH(arena, tags, *tag);
    SCT_EACH (const sct_str, tag, entity->tags)
        if (assignment->op != '=' && sct_map_add(&seen, *tag, 0)) SCT_PUSH(arena, tags, *tag);
    sct_editor_propagate(editor, entity->components, what);
    return editor->rules->set_tags(editor, entity, tags,
                                   sct_editor_inherits(editor, entity->components, NULL, what));
}

static sct_status plan(setter *s, const sct_entity_assignment *item, sct_error *err) {
    sct_scene_editor *editor = s->editor;
    const struct sct_scene_entity *entity = sct_editor_entity(editor, item->entity);
    const sct_assignment *assignment = item->assignment;
    bool is_scene = sct_doc_has_entities(editor->doc);
    if (!is_scene && sct_str_is(assignment->field, "name"))
        return sct_editor_refuse(
            editor, entity,
            "name= renames only what is in a scene or a prefab; to rename a file, use `scenetool mv`", err);
    if (is_scene && sct_str_among(assignment->field, sct_entity_rules_of(entity->engine)->tag_list))
        return sct_editor_refuse(editor, entity, plan_tags(editor, entity, assignment), err);
    return plan_field(s, entity, assignment, err);
}

static bool is_rename(const sct_scene_editor *editor, const sct_assignment *assignment) {
    return editor->rules->rename && sct_doc_has_entities(editor->doc) &&
           sct_str_is(assignment->field, "name");
}

/* `names` has a NULL ptr for each entity that is given none. */
static sct_status plan_names(sct_scene_editor *editor, const sct_str *names, sct_error *err) {
    SCT_EACH (struct sct_scene_entity *const, item, editor->x->entities) {
        const struct sct_scene_entity *entity = *item;
        sct_str name = names[entity->index].ptr ? names[entity->index] : entity->name;
        if (!sct_str_eq(name, entity->name) || sct_editor_new_parent(editor, entity) != entity->parent)
            SCT_TRY(sct_editor_refuse(editor, entity, editor->rules->rename(editor, entity, name), err));
    }
    return SCT_OK;
}

sct_status sct_editor_set(sct_scene_editor *editor, sct_entity_assignments assignments, bool last,
                          sct_error *err) {
    size_t count = editor->x->entities.count, *planned = SCT_NEW_ARRAY(editor->arena, size_t, count),
           rounds = 0;
    size_t *round_of = SCT_NEW_ARRAY(editor->arena, size_t, assignments.count);
    sct_str *names = SCT_NEW_ARRAY(editor->arena, sct_str, editor->rules->rename ? count : 0);
    bool renames = editor->moving && editor->rules->rename;
    for (size_t i = 0; i < assignments.count; i++) {
        const sct_entity_assignment *item = &assignments.items[i];
        bool waits = is_rename(editor, item->assignment);
        round_of[i] = waits ? SIZE_MAX : planned[item->entity]++;
        if (waits) names[item->entity] = item->assignment->text;
        if (!waits && round_of[i] == rounds) rounds++;
        renames |= waits;
    }
    for (size_t round = 0; round < rounds + renames; round++) {
        setter s = { .editor = editor };
        for (size_t i = 0; i < assignments.count; i++)
            if (round_of[i] == round) SCT_TRY(plan(&s, &assignments.items[i], err));
        if (round == rounds) SCT_TRY(plan_names(editor, names, err));
        SCT_TRY(sct_editor_apply(editor, last && round + 1 == rounds + renames, err));
        if (editor->x->entities.count != count)
            return sct_editor_refuse(editor, NULL, "this would change which entities the scene has", err);
    }
    return SCT_OK;
}
