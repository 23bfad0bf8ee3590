/* Removing, copying and instantiating subtrees, and giving the copies new save IDs. */
#include "document/hierarchy.h"
#include "edit/edit.h"

/* For each entity, the index in `*roots` of the topmost selected one that it is or is under, or SCT_NONE. */
static uint32_t *find_subtrees(sct_entities *roots, sct_scene_editor *editor, sct_entities selected) {
    uint32_t *root_of = SCT_NEW_ARRAY(editor->arena, uint32_t, editor->x->entities.count);
    SCT_EACH (struct sct_scene_entity *const, entity, selected) root_of[(*entity)->index] = true;
    for (size_t i = 0; i < editor->x->entities.count; i++) {
        struct sct_scene_entity *entity = sct_editor_entity(editor, i);
        uint32_t above = entity->parent ? root_of[entity->parent->index] : SCT_NONE;
        bool is_root = above == SCT_NONE && root_of[i];
        root_of[i] = is_root ? (uint32_t)roots->count : above;
        if (is_root) SCT_PUSH(editor->arena, *roots, entity);
    }
    return root_of;
}

/* The same for each object of the file. One that has no component, such as a stale stripped object, goes with
 * its entity in the file's hierarchy. */
static uint32_t *objects_by_root(sct_scene_editor *editor, const uint32_t *root_of) {
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(editor->doc);
    struct sct_scene_component *const *components = editor->x->scene->components;
    uint32_t *by_object = SCT_NEW_ARRAY(editor->arena, uint32_t, editor->doc->objects.count);
    for (size_t i = 0; i < editor->doc->objects.count; i++) {
        const struct sct_scene_component *component = components[i];
        if ((!component || !component->entity || component->entity->removed) &&
            hierarchy->entity_of[i] != SCT_NONE)
            component = components[hierarchy->entities.items[hierarchy->entity_of[i]].object];
        const struct sct_scene_entity *entity = component ? component->entity : NULL;
        while (entity && entity->removed) entity = entity->parent;
        by_object[i] = entity ? root_of[entity->index] : SCT_NONE;
    }
    return by_object;
}

const char *sct_removal_blocked(const sct_removal *removal, uint32_t referrer, sct_str field) {
    sct_scene_editor *editor = removal->editor;
    return sct_why(editor->arena, "%s refers to it in %.*s; use --clear-refs to clear such references",
                   sct_object_label(editor->arena, editor->doc, referrer).ptr, SCT_FMT(field));
}

void sct_copying_report_cleared(const sct_copying *copying, uint32_t referrer, sct_str field) {
    sct_scene_editor *from = copying->from;
    sct_log_note(from->project->workspace->log, SCT_WARNING, copying->to->doc->path,
                 "%s: %.*s referred to something that was not copied, and was cleared",
                 sct_object_label(from->arena, from->doc, referrer).ptr, SCT_FMT(field));
}

/* An empty `type` means all of the entity's components. */
static void propagate_removal(sct_scene_editor *editor, const struct sct_scene_entity *entity, sct_str type) {
    SCT_EACH_COMPONENT (component, entity)
        if (!type.len || sct_type_is(component->info, type))
            sct_editor_propagate(editor, component, SCT_WHOLE_COMPONENT);
}

sct_status sct_editor_remove(size_t *count, sct_scene_editor *editor, sct_entities selected,
                             sct_str component, bool clear, sct_error *err) {
    sct_removal removal = { editor, .component = component, .clear = clear,
                            .removed = SCT_NEW_ARRAY(editor->arena, bool, editor->doc->objects.count) };
    if (component.len) {
        SCT_EACH (struct sct_scene_entity *const, entity, selected) {
            if (sct_entity_component(*entity, component)) SCT_PUSH(editor->arena, removal.roots, *entity);
            propagate_removal(editor, *entity, component);
        }
    } else {
        const uint32_t *root_of = find_subtrees(&removal.roots, editor, selected),
                       *by_object = objects_by_root(editor, root_of);
        for (size_t i = 0; i < editor->x->entities.count; i++) {
            const struct sct_scene_entity *entity = sct_editor_entity(editor, i);
            if (root_of[i] == SCT_NONE) continue;
            *count += !entity->is_inner || removal.roots.items[root_of[i]] == entity;
            propagate_removal(editor, entity, component);
            sct_editor_note_change(editor, entity, (sct_str){ 0 });
        }
        for (size_t i = 0; i < editor->doc->objects.count; i++) removal.removed[i] = by_object[i] != SCT_NONE;
    }
    if (removal.roots.count == 0) return SCT_OK;
    SCT_TRY(sct_editor_refuse(editor, removal.roots.count == 1 ? removal.roots.items[0] : NULL,
                              editor->rules->remove(&removal), err));
    return sct_editor_apply(editor, false, err);
}

static bool comes_from(const struct sct_scene_entity *entity, const sct_file *file) {
    for (const sct_instance *at = entity->instance; at->outer; at = at->outer)
        if (at->file == file) return true;
    return false;
}

static sct_status check_source(const sct_scene_editor *to, const sct_scene_editor *from, sct_error *err) {
    bool both_lone = to->project->root_kind == SCT_ROOT_LONE && from->project->root_kind == SCT_ROOT_LONE;
    if (to->rules == from->rules && (to->project == from->project || both_lone)) return SCT_OK;
    return sct_fail(err, SCT_ERR_ARGUMENT, from->doc->path,
                    "this file belongs to another engine or project than %s", to->doc->path);
}

static sct_status name_copies(sct_scene_editor *editor, sct_strs ids, sct_str name, sct_error *err) {
    const sct_assignment assignment = { SCT_STR("name"), name, .op = '=' };
    sct_entity_assignments assignments = { 0 };
    SCT_EACH (const sct_str, id, ids) {
        const struct sct_scene_entity *entity = sct_editor_find(editor, *id);
        if (!entity)
            return sct_editor_refuse(editor, NULL, "the changed file would lack the new entity", err);
        if (name.len && !editor->rules->rename)
            SCT_PUSH(editor->arena, assignments, (sct_entity_assignment){ entity->index, &assignment });
    }
    SCT_TRY(sct_editor_set(editor, assignments, false, err));
    return sct_editor_new_save_ids(editor, ids, false, err);
}

sct_status sct_editor_copy(sct_strs *ids, sct_scene_editor *to, sct_scene_editor *from, sct_entities selected,
                           const struct sct_scene_entity *parent, sct_str name, sct_error *err) {
    SCT_TRY(check_source(to, from, err));
    sct_copying copying = { from, to, .name = name, .parent = parent };
    const uint32_t *root_of = find_subtrees(&copying.roots, from, selected);
    SCT_EACH (struct sct_scene_entity *const, root, copying.roots)
        if ((*root)->is_inner)
            return sct_editor_refuse(
                from, *root, "this is inside an instance; copy the instance, or edit its source", err);
    for (size_t i = 0; i < from->x->entities.count; i++)
        if (root_of[i] != SCT_NONE && from != to && comes_from(sct_editor_entity(from, i), to->file))
            return sct_editor_refuse(from, sct_editor_entity(from, i),
                                     "the target file would contain an instance of itself", err);
    copying.root_of = objects_by_root(from, root_of);
    copying.ids = SCT_NEW_ARRAY(to->arena, sct_str, copying.roots.count);
    SCT_EACH (const sct_object, object, from->doc->objects) {
        uint32_t root = copying.root_of[sct_object_index(from->doc, object)];
        const char *why = "this subtree has a missing or duplicate ID; run `scenetool fix` first";
        if (root != SCT_NONE && (sct_object_is_shared(object) || object->flags & SCT_OBJECT_BAD_ID))
            return sct_editor_refuse(from, copying.roots.items[root], why, err);
    }
    to->copying = true;
    SCT_TRY(sct_editor_refuse(to, NULL, to->rules->copy(&copying), err));
    SCT_TRY(sct_editor_apply(to, false, err));
    *ids = (sct_strs){ copying.ids, copying.roots.count, 0 };
    return name_copies(to, *ids, name, err);
}

sct_status sct_editor_instantiate(sct_strs *ids, sct_scene_editor *to, sct_scene_editor *from,
                                  const struct sct_scene_entity *parent, sct_str name, sct_error *err) {
    SCT_TRY(check_source(to, from, err));
    sct_entities all = from->x->entities;
    bool is_cycle = from->file == to->file;
    SCT_EACH (struct sct_scene_entity *const, entity, all) is_cycle |= comes_from(*entity, to->file);
    if (all.count == 0) return sct_editor_refuse(from, NULL, "the file has no entities", err);
    if (!to->rules->instantiate || !to->rules->can_instantiate(from))
        return sct_editor_copy(ids, to, from, all, parent, name, err);
    if (is_cycle) return sct_editor_refuse(to, NULL, "the file would contain an instance of itself", err);
    sct_new_entity new_entity = { .name = name.len ? name : all.items[0]->name, .parent = parent };
    to->rules->assign_id(to, &new_entity);
    SCT_TRY(sct_editor_refuse(to, NULL, to->rules->instantiate(to, &new_entity, from), err));
    SCT_TRY(sct_editor_apply(to, false, err));
    SCT_PUSH(to->arena, *ids, new_entity.id);
    return name_copies(to, *ids, SCT_STR(""), err);
}

/* Save IDs */

static struct sct_scene_component *
component_with_script(sct_scene_editor *editor, const struct sct_scene_entity *entity, sct_str script) {
    const sct_entity_rules *rules = sct_entity_rules_of(entity->engine);
    SCT_EACH_COMPONENT (component, entity)
        if (sct_script_is(editor->project, sct_component_script(editor->x, component), script))
            return rules->script_component ? rules->script_component(component) : component;
    return NULL;
}

sct_save_fields sct_entity_save_fields(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                       sct_id_fields fields) {
    sct_save_fields found = { 0 };
    SCT_EACH (const sct_id_field, field, fields) {
        struct sct_scene_component *scripted = component_with_script(editor, entity, field->script);
        if (!scripted) continue;
        sct_str name =
            sct_str_format(editor->arena, "%.*s.%.*s", SCT_FMT(scripted->info->name), SCT_FMT(field->field));
        SCT_PUSH(editor->arena, found,
                 (sct_save_field){ name, field->field, sct_component_script(editor->x, scripted).file,
                                   sct_entity_field(entity, name).node });
    }
    return found;
}

/* A new save ID, as a person would type it. */
static sct_str new_value(sct_scene_editor *editor, const sct_save_field *id, sct_str old) {
    sct_save_value like = sct_save_value_like(editor->project, id->script, id->field, id->node);
    sct_str value = sct_save_value_new(editor->arena, like, old, sct_editor_random(editor));
    if (!like.is_bytes || (id->node && id->node->kind == SCT_SCALAR)) return value;
    bool is_call = id->node && id->node->kind == SCT_CALL;
    sct_buf list = { .arena = editor->arena };
    sct_buf_format(&list, "%.*s%c", SCT_FMT(is_call ? id->node->text : SCT_STR("")), is_call ? '(' : '[');
    for (size_t i = 0; i < value.len; i += 2)
        sct_buf_format(&list, "%s%d", i ? ", " : "",
                       sct_hex_value(value.ptr[i]) << 4 | sct_hex_value(value.ptr[i + 1]));
    sct_buf_add_char(&list, is_call ? ')' : ']');
    return sct_buf_str(&list);
}

sct_status sct_editor_new_save_ids(sct_scene_editor *editor, sct_strs ids, bool only_unset, sct_error *err) {
    sct_id_fields fields;
    SCT_TRY(sct_id_fields_gather(&fields, editor->project, NULL, err));
    if (fields.count == 0 || editor->doc->kind == SCT_DOC_PREFAB) return SCT_OK; /* its instances need them */
    sct_entities tops = { 0 }, roots = { 0 };
    SCT_EACH (const sct_str, id, ids) SCT_PUSH(editor->arena, tops, sct_editor_find(editor, *id));
    const uint32_t *root_of = find_subtrees(&roots, editor, tops);
    sct_entity_assignments assignments = { 0 };
    for (size_t i = 0; i < editor->x->entities.count; i++) {
        if (root_of[i] == SCT_NONE) continue;
        sct_save_fields found = sct_entity_save_fields(editor, sct_editor_entity(editor, i), fields);
        SCT_EACH (const sct_save_field, id, found) {
            sct_save_form form;
            sct_str old = sct_save_id_value(&form, editor->arena, id->node);
            if (only_unset && old.len) continue;
            sct_assignment *assignment =
                sct_assignment_of(editor->arena, id->path, &(sct_node){ .text = new_value(editor, id, old) });
            assignment->force = true;
            SCT_PUSH(editor->arena, assignments, (sct_entity_assignment){ i, assignment });
        }
    }
    return sct_editor_set(editor, assignments, false, err);
}
