/* Giving entities a new parent. As in the editors, each stays where it is in the world. */
#include "base/number.h"
#include "edit/edit.h"

#include <math.h>

typedef struct sct_scene_entity scene_entity;

/* The last of `parent` and its ancestors whose transform counts for a child in this space; or NULL. */
static const scene_entity *top_of_chain(const sct_edit_rules *rules, const scene_entity *parent, int space) {
    const scene_entity *top = NULL;
    for (; parent; parent = parent->parent) {
        sct_local_transform local = rules->local_transform(parent);
        if (local.space != space) break;
        top = parent;
        if (local.ignores_parent) break;
    }
    return top;
}

static bool is_within(const scene_entity *entity, const scene_entity *top) {
    while (entity && entity != top) entity = entity->parent;
    return entity == top;
}

/* Multiplies the transforms from `first` up to `end`, without that. Returns false if one is not known. */
static bool multiply_chain(sct_matrix *out, const sct_edit_rules *rules, const scene_entity *first,
                           const scene_entity *end) {
    *out = SCT_IDENTITY_MATRIX;
    for (; first != end; first = first->parent) {
        sct_local_transform local = rules->local_transform(first);
        if (local.known != SCT_KNOWN_WHOLE) return false;
        *out = sct_matrix_multiply(&local.value, out);
    }
    return true;
}

/* From the space of one parent to that of another. What lies above both does not matter. */
static bool change_of_space(sct_matrix *out, const sct_edit_rules *rules, int space, const scene_entity *from,
                            const scene_entity *to) {
    const scene_entity *from_top = top_of_chain(rules, from, space), *to_top = top_of_chain(rules, to, space),
                       *from_end = from_top ? from_top->parent : from, *to_end = to_top ? to_top->parent : to;
    if (from_top && from_top == to_top) {
        for (from_end = from; !is_within(to, from_end);) from_end = from_end->parent;
        to_end = from_end;
    }
    sct_matrix old, new, inverse;
    if (!multiply_chain(&old, rules, from, from_end) || !multiply_chain(&new, rules, to, to_end) ||
        !sct_matrix_invert(&inverse, &new))
        return false;
    *out = sct_matrix_multiply(&inverse, &old);
    return true;
}

static bool is_near(double a, double b) {
    return fabs(a - b) < 1e-6;
}

static bool turns_or_scales(const sct_matrix *change) {
    for (int i = 0; i < 9; i++)
        if (!is_near(change->basis[i / 3][i % 3], i / 3 == i % 3)) return true;
    return false;
}

/* A saved angle has seven digits, so what is computed from it is rounded to what was meant. */
static sct_str format_rounded(sct_arena *arena, double value) {
    double rounded = round(value * 1000) / 1000 + 0.0;
    return sct_format_number(arena, is_near(value, rounded) ? rounded : value, false, 0);
}

/* Only the numbers that differ are assigned, so that an instance gets no needless override. A map may have
 * its axes in any order. */
static void assign_numbers(sct_entity_assignments *out, sct_arena *arena, const scene_entity *entity,
                           const sct_field_numbers *field) {
    const sct_node *old = sct_entity_field(entity, sct_str_of(field->name)).node;
    bool has_keys = old && old->kind == SCT_MAP, differs = false;
    sct_buf text = { .arena = arena };
    for (size_t i = 0; i < field->count; i++) {
        sct_str key = has_keys ? (sct_str){ &"xyzw"[i], 1 } : SCT_STR("");
        const sct_node *number = has_keys            ? sct_node_lookup(old, key)
                                 : field->count == 1 ? old
                                                     : sct_node_at(old, i);
        bool is_kept = is_near(field->values[i], sct_node_number(number, NAN));
        if (i) sct_buf_add(&text, SCT_STR(", "));
        if (has_keys) sct_buf_format(&text, "%s%.*s: ", i ? "" : "{", SCT_FMT(key));
        sct_buf_add(&text, is_kept ? sct_node_text(number) : format_rounded(arena, field->values[i]));
        differs |= !is_kept;
    }
    if (has_keys) sct_buf_add_char(&text, '}');
    if (differs)
        SCT_PUSH(arena, *out,
                 (sct_entity_assignment){ entity->index,
                                          sct_assignment_of(arena, sct_str_of(field->name),
                                                            &(sct_node){ .text = sct_buf_str(&text) }) });
}

/* Returns NULL, or what could not be kept. */
static const char *keep_place(sct_entity_assignments *out, sct_scene_editor *editor,
                              const scene_entity *entity, const scene_entity *parent) {
    const char *unknown =
        "its place in the world cannot be worked out, so it keeps its local values, and may "
        "appear elsewhere";
    sct_local_transform local = editor->rules->local_transform(entity);
    sct_matrix change;
    if (!local.space || local.ignores_parent) return NULL;
    if (!change_of_space(&change, editor->rules, local.space, entity->parent, parent)) return unknown;
    bool turns = turns_or_scales(&change);
    if (!turns && is_near(hypot(hypot(change.origin[0], change.origin[1]), change.origin[2]), 0)) return NULL;
    if (local.known == SCT_KNOWN_NOTHING) return unknown;
    sct_matrix moved = sct_matrix_multiply(&change, &local.value);
    sct_field_numbers fields[SCT_MAX_TRANSFORM_FIELDS] = { 0 };
    bool is_whole = editor->rules->transform_fields(fields, entity, &moved);
    size_t count = turns && is_whole ? SCT_COUNT(fields) : 1; /* the position is first */
    for (size_t i = 0; i < count && fields[i].name; i++)
        assign_numbers(out, editor->arena, entity, &fields[i]);
    return !turns || is_whole ? NULL : "it keeps its position, but turns or stretches with its new parent";
}

static const char *why_unmovable(const scene_entity *entity, const scene_entity *parent) {
    if (entity == parent) return "an entity cannot be its own parent";
    if (is_within(parent, entity)) return "the new parent is one of this entity's descendants";
    return entity->is_inner ? "this is inside an instance, and can be moved only in its own file" : NULL;
}

sct_status sct_editor_start_moves(sct_entity_assignments *out, sct_scene_editor *editor,
                                  sct_entities selected, const scene_entity *parent, sct_error *err) {
    sct_arena *arena = editor->arena;
    const sct_str what = SCT_STR("parent");
    if (!editor->rules->reparent || !sct_doc_has_entities(editor->doc))
        return sct_editor_refuse(editor, NULL, "the objects in this file have no parents", err);
    if (!parent && (editor->doc->kind == SCT_DOC_PREFAB || editor->rules->has_one_root))
        parent = editor->x->first_root;
    editor->new_parent = parent ? parent->index : SCT_NONE;
    SCT_EACH (scene_entity *const, item, selected) {
        const scene_entity *entity = *item;
        if (entity->parent == parent ||
            (entity->is_inner && sct_editor_inherits(editor, entity->components, NULL, what)))
            continue;
        SCT_TRY(sct_editor_refuse(editor, entity, why_unmovable(entity, parent), err));
        if (entity->components) sct_editor_propagate(editor, entity->components, what);
        if (!editor->moving) editor->moving = SCT_NEW_ARRAY(arena, bool, editor->x->entities.count);
        editor->moving[entity->index] = true;
        sct_entity_changes_move(editor->changed, editor->x, entity, parent);
        const char *lost = keep_place(out, editor, entity, parent);
        if (lost) sct_editor_warn(editor, entity, lost);
    }
    return SCT_OK;
}

sct_status sct_editor_finish_moves(sct_scene_editor *editor, sct_error *err) {
    sct_entities moved = { 0 };
    SCT_EACH (scene_entity *const, entity, editor->x->entities)
        if (editor->moving[(*entity)->index]) SCT_PUSH(editor->arena, moved, *entity);
    if (moved.count == 0) return SCT_OK;
    const char *why = editor->rules->reparent(editor, moved, sct_editor_new_parent(editor, moved.items[0]));
    SCT_TRY(sct_editor_refuse(editor, moved.count == 1 ? moved.items[0] : NULL, why, err));
    return sct_editor_apply(editor, true, err);
}
