/* Unity stores each link at both ends. If a child or component is missing from its parent's list, and is in
 * no other list, the only repair is to add it. A pasted object is in that state. */
#include "document/hierarchy.h"
#include "unity/ids/ids.h"

void sct_unity_insert_item(sct_edits *edits, const sct_doc *doc, const sct_node *list,
                           const sct_node *previous, sct_str item) {
    sct_str text = doc->text;
    sct_buf out = { .arena = edits->arena };
    if (list->flags & SCT_NODE_INLINE && list->first) {
        sct_edit_insert(edits, list->span.end - 1, sct_str_format(edits->arena, ", %.*s", SCT_FMT(item)));
        return;
    }
    int indent = (int)sct_column_of(text, list->first ? list->first->entry : list->entry);
    for (const char *dash = "- "; item.len; dash = "  ")
        sct_buf_format(&out, "%s%*s%s%s", sct_line_ending(text).ptr, indent, "", dash,
                       sct_str_copy(edits->arena, sct_str_cut(&item, '\n')).ptr);
    if (!list->first)
        sct_edit_replace(edits, (sct_span){ list->entry + (uint32_t)list->key.len + 1, list->span.end },
                         SCT_STR(""));
    uint32_t after = previous ? previous->span.end : list->first ? list->entry : list->span.end;
    sct_edit_insert(edits, sct_line_end(text, after), sct_buf_str(&out));
}

/* In any other class, a field of this name is not a link, so the error would stay. */
static bool has_list(const sct_object *parent, const char *key) {
    if (strcmp(key, "m_Component") == 0) return parent->tag == SCT_UNITY_GAME_OBJECT;
    return strcmp(key, "m_Roots") == 0 ? parent->tag == SCT_UNITY_SCENE_ROOTS
                                       : sct_unity_is_transform(parent);
}

static void append(const sct_repairer *repairer, uint32_t parent, const char *key, uint32_t child) {
    sct_doc *doc = repairer->doc;
    const sct_object *object = &doc->objects.items[child];
    const sct_node *list = sct_node_get(sct_unity_fields(doc, &doc->objects.items[parent]), key),
                   *last = NULL;
    if (!list || list->kind != SCT_LIST || sct_object_is_shared(object) ||
        sct_object_is_shared(&doc->objects.items[parent]) || !has_list(&doc->objects.items[parent], key))
        return;
    SCT_EACH_CHILD (entry, list) last = entry;
    sct_buf text = { .arena = repairer->changes->arena };
    bool is_component = strcmp(key, "m_Component") == 0;
    if (is_component && last && list->flags & SCT_NODE_INLINE) return;
    if (is_component && last && !sct_node_get(last, "component"))
        sct_buf_format(&text, "%u: ", (unsigned)object->tag); /* up to Unity 5.4 */
    else if (is_component)
        sct_buf_add(&text, SCT_STR("component: "));
    sct_buf_format(&text, "{fileID: %.*s}", SCT_FMT(object->id));
    sct_unity_insert_item(sct_changeset_edit(repairer->changes, repairer->project, repairer->file), doc, list,
                          last, sct_buf_str(&text));
    sct_repair_note note = { sct_object_label(text.arena, doc, child), .new_id = object->id };
    note.reason = sct_str_format(text.arena, "added to %s, where it was missing", key).ptr;
    repairer->report(repairer, list->entry, note);
}

/* A parent lists an instance by the stand-in for its root's transform. */
static void list_instances(const sct_repairer *repairer, sct_arena *scratch, const uint8_t *listed) {
    sct_doc *doc = repairer->doc;
    sct_expansion *x;
    if (!sct_doc_has_role(doc, SCT_ROLE_STAND_IN) ||
        sct_expand(&x, scratch, repairer->project, repairer->file, NULL) != SCT_OK)
        return;
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        const struct sct_scene_component *component = x->scene->components[i];
        if (doc->objects.items[i].role != SCT_ROLE_STAND_IN || listed[i] || !component ||
            !component->entity ||
            component != sct_entity_component_of_class(component->entity, "Transform RectTransform"))
            continue;
        const sct_instance *instance = sct_instance_outermost(component->instance);
        const sct_ref *parent = sct_unity_ref_of(doc, instance->object, SCT_REF_PARENT, 0);
        if (instance->root == component->entity && parent && parent->object != SCT_NONE)
            append(repairer, parent->object, "m_Children", i);
    }
}

/* For each object, a bit for each kind of list that has it. */
static const uint8_t *find_listed(sct_arena *arena, const sct_doc *doc) {
    uint8_t *listed = SCT_NEW_ARRAY(arena, uint8_t, doc->objects.count);
    SCT_EACH (const sct_ref, ref, doc->refs)
        if ((ref->kind == SCT_REF_CHILD || ref->kind == SCT_REF_COMPONENT) && ref->object != SCT_NONE)
            listed[ref->object] |= (uint8_t)(1U << ref->kind);
    return listed;
}

/* Whether the reference is to a parent or an owner, and no list has its referrer. */
static bool is_unlisted(const sct_ref *ref, const uint8_t *listed) {
    return (ref->kind == SCT_REF_PARENT || ref->kind == SCT_REF_OWNER) && ref->object != SCT_NONE &&
           !(ref->flags & SCT_REF_ONE_WAY) && !(listed[ref->referrer] & 1U << sct_ref_opposite(ref->kind));
}

bool sct_unity_needs_no_repair(sct_doc *doc, bool is_changed) {
    const uint8_t *listed = find_listed(doc->arena, doc);
    SCT_EACH (const sct_ref, ref, doc->refs)
        if (is_unlisted(ref, listed)) return false;
    return !(is_changed && sct_doc_has_role(doc, SCT_ROLE_STAND_IN)) &&
           !sct_unity_unlisted_roots(doc->arena, doc).count;
}

sct_status sct_unity_repair(const sct_repairer *repairer, sct_error *err) {
    (void)err;
    sct_doc *doc = repairer->doc;
    bool renumbered = sct_changeset_has_changed(repairer->changes, repairer->file);
    if (repairer->is_commit && !renumbered) return SCT_OK;
    sct_arena *scratch = sct_arena_child(repairer->changes->arena);
    const uint8_t *listed = find_listed(scratch, doc);
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (!is_unlisted(ref, listed)) continue;
        if (ref->kind == SCT_REF_PARENT) append(repairer, ref->object, "m_Children", ref->referrer);
        if (ref->kind == SCT_REF_OWNER && !sct_unity_is_transform(&doc->objects.items[ref->referrer]))
            append(repairer, ref->object, "m_Component", ref->referrer);
    }
    sct_objects roots = sct_unity_unlisted_roots(scratch, doc);
    SCT_EACH (const uint32_t, root, roots)
        append(repairer, sct_object_index(doc, sct_doc_find(doc, SCT_STR(SCT_UNITY_SCENE_ROOTS_ID))),
               "m_Roots", *root);
    if (renumbered) list_instances(repairer, scratch, listed);
    sct_arena_free(scratch);
    return SCT_OK;
}
