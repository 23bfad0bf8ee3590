/* Orders that follow from the hierarchy: each entity's index among its siblings, and the order of the
 * documents in the file. */
#include "document/hierarchy.h"
#include "unity/merge/merge.h"

/* The object that holds an entity's m_RootOrder: its transform, or the instance itself. */
static const sct_object *rank_owner(const sct_doc *doc, uint32_t entity_object) {
    const sct_object *objects = doc->objects.items;
    if (objects[entity_object].flags & SCT_OBJECT_INSTANCE) return &objects[entity_object];
    sct_refs refs = sct_doc_refs_of(doc, entity_object);
    SCT_EACH (const sct_ref, ref, refs)
        if (ref->kind == SCT_REF_COMPONENT && ref->object != SCT_NONE &&
            sct_unity_is_transform(&objects[ref->object]))
            return &objects[ref->object];
    return &objects[entity_object];
}

/* NULL for an instance that also reorders its own children: only the prefab could say which override belongs
 * to its root. */
static const sct_node *rank_field(sct_doc *doc, const sct_object *owner) {
    const sct_node *fields = sct_unity_fields(doc, owner), *found = sct_node_get(fields, "m_RootOrder");
    SCT_EACH_CHILD (override, sct_node_find(fields, SCT_STR("m_Modification.m_Modifications"))) {
        if (!sct_str_is(sct_node_text(sct_node_get(override, "propertyPath")), "m_RootOrder")) continue;
        if (found) return NULL;
        found = sct_node_get(override, "value");
    }
    return found;
}

static bool has_right_ranks(sct_doc *doc, uint32_t first) {
    const sct_hierarchy_node *all = sct_doc_hierarchy(doc)->entities.items;
    for (uint32_t at = first, index = 0; at != SCT_NONE; at = all[at].next_sibling, index++) {
        uint32_t rank = rank_owner(doc, all[at].object)->rank;
        if (rank != SCT_NONE && rank != index) return false;
    }
    return true;
}

/* A hash of some siblings and their indexes. */
static uint64_t hash_siblings(sct_doc *doc, uint32_t first) {
    const sct_hierarchy_node *all = sct_doc_hierarchy(doc)->entities.items;
    uint64_t hash = 0;
    for (uint32_t at = first; at != SCT_NONE; at = all[at].next_sibling)
        hash = sct_hash(doc->objects.items[all[at].object].key, hash + rank_owner(doc, all[at].object)->rank);
    return hash;
}

/* Indexes that were already wrong on a side are left alone. */
static bool is_as_on_a_side(const sct_versions *versions, const sct_doc *result, const sct_object *parent,
                            uint64_t hash) {
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        sct_doc *doc = versions->docs[side];
        if (!sct_doc_index_incremental(doc, result)) continue;
        const sct_hierarchy *hierarchy = sct_doc_hierarchy(doc);
        const sct_object *same = parent ? sct_doc_find(doc, parent->key) : NULL;
        uint32_t entity = same ? hierarchy->entity_of[sct_object_index(doc, same)] : SCT_NONE;
        if (parent && entity == SCT_NONE) continue;
        uint32_t first = parent ? hierarchy->entities.items[entity].first_child : hierarchy->first_root;
        if (hash_siblings(doc, first) == hash) return true;
    }
    return false;
}

static void renumber(sct_edits *edits, const sct_versions *versions, sct_doc *result,
                     const sct_object *parent, uint32_t first) {
    if (has_right_ranks(result, first) ||
        is_as_on_a_side(versions, result, parent, hash_siblings(result, first)))
        return;
    const sct_hierarchy_node *all = sct_doc_hierarchy(result)->entities.items;
    for (uint32_t at = first, index = 0; at != SCT_NONE; at = all[at].next_sibling, index++) {
        const sct_object *owner = rank_owner(result, all[at].object);
        const sct_node *field =
            owner->rank != SCT_NONE && owner->rank != index ? rank_field(result, owner) : NULL;
        if (field) sct_edit_replace(edits, field->span, sct_str_format(edits->arena, "%u", (unsigned)index));
    }
}

/* When one side has upgraded to SceneRoots, the roots that the other side added are not in that list yet. */
void sct_unity_list_new_roots(sct_edits *edits, const sct_versions *versions, sct_doc *result) {
    if (!sct_doc_has_entities(result) || result->objects.count == 0) return;
    const sct_object *list = &result->objects.items[result->objects.count - 1];
    sct_doc *ours = versions->docs[SCT_OURS], *theirs = versions->docs[SCT_THEIRS];
    if (list->tag != SCT_UNITY_SCENE_ROOTS) return;
    if (!sct_doc_find(ours, list->key) == !sct_doc_find(theirs, list->key)) return;
    const sct_node *roots = sct_node_get(sct_unity_fields(result, list), "m_Roots");
    if (!sct_node_first(roots) || roots->flags & SCT_NODE_INLINE) return;
    sct_map listed = { .arena = edits->arena };
    SCT_EACH_CHILD (root, roots) sct_map_add(&listed, sct_unity_file_id(root), 0);
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(result);
    const sct_hierarchy_node *all = hierarchy->entities.items;
    for (uint32_t at = hierarchy->first_root; at != SCT_NONE; at = all[at].next_sibling) {
        sct_str key = rank_owner(result, all[at].object)->key;
        sct_str line =
            sct_str_format(edits->arena, "%s  - {fileID: %.*s}", versions->line_end.ptr, SCT_FMT(key));
        if (sct_map_add(&listed, key, 0)) sct_edit_insert(edits, roots->span.end, line);
    }
}

static bool has_ranks(const sct_doc *doc) {
    SCT_EACH (const sct_object, object, doc->objects)
        if (object->rank != SCT_NONE) return true;
    return false;
}

void sct_unity_renumber_siblings(sct_edits *edits, const sct_versions *versions, sct_doc *result) {
    if (!sct_doc_has_entities(result) || !has_ranks(result)) return;
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(result);
    if (result->kind == SCT_DOC_SCENE) renumber(edits, versions, result, NULL, hierarchy->first_root);
    SCT_EACH (const sct_hierarchy_node, node, hierarchy->entities) {
        const sct_object *parent = &result->objects.items[node->object];
        bool has_hidden_children = parent->flags & SCT_OBJECT_INSTANCE;
        if (node->first_child != SCT_NONE && !has_hidden_children)
            renumber(edits, versions, result, parent, node->first_child);
    }
}

typedef struct sorted {
    bool after_the_rest;
    sct_str leader; /* the key of the object that it is written behind, or its own */
    size_t rank;    /* among those behind one leader */
    uint32_t object;
} sorted;

static int compare_sorted(const void *left, const void *right) {
    const sorted *a = left, *b = right;
    int order = a->after_the_rest != b->after_the_rest ? SCT_ORDER(a->after_the_rest, b->after_the_rest)
                                                       : sct_compare_naturally(a->leader, b->leader);
    if (order == 0) order = SCT_ORDER(a->rank, b->rank);
    return order ? order : SCT_ORDER(a->object, b->object);
}

/* In a prefab, each GameObject is followed by its components, and each instance by its stand-ins. */
static sorted *describe_order(sct_arena *arena, sct_doc *doc, bool as_prefab) {
    sorted *order = SCT_NEW_ARRAY(arena, sorted, doc->objects.count);
    const sct_object *objects = doc->objects.items;
    for (uint32_t i = 0; i < doc->objects.count; i++)
        order[i] = (sorted){ as_prefab && objects[i].tag == SCT_UNITY_PREFAB_INSTANCE, objects[i].key, 0, i };
    if (!as_prefab || !sct_doc_index(doc)) return order;
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(doc);
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        uint32_t entity = hierarchy->entity_of[i],
                 leader = entity == SCT_NONE ? i : hierarchy->entities.items[entity].object;
        if (leader != i)
            order[i] = (sorted){ order[leader].after_the_rest, objects[leader].key, SIZE_MAX, i };
    }
    for (size_t i = 0; i < doc->refs.count; i++)
        if (doc->refs.items[i].kind == SCT_REF_COMPONENT && doc->refs.items[i].object != SCT_NONE)
            order[doc->refs.items[i].object].rank = i + 1;
    return order;
}

static bool is_in_order(sct_arena *arena, sct_doc *doc, bool as_prefab) {
    const sorted *order = as_prefab ? describe_order(arena, doc, true) : NULL;
    const sct_object *objects = doc->objects.items;
    for (size_t i = 1; i < doc->objects.count; i++)
        if ((order ? compare_sorted(&order[i - 1], &order[i])
                   : sct_compare_naturally(objects[i - 1].key, objects[i].key)) > 0)
            return false;
    return true;
}

/* Neighbours that ours has too are either in order, or show that ours was not sorted. */
static bool is_newly_unsorted(const sct_doc *result, const sct_doc *ours) {
    const sct_object *objects = result->objects.items, *before = NULL;
    for (size_t i = 0; i < result->objects.count; i++) {
        const sct_object *in_ours =
            sct_doc_find_near(ours, &objects[i], before ? sct_object_index(ours, before) + 1 : 0);
        bool is_new = !before || in_ours != before + 1;
        if (i && is_new && sct_compare_naturally(objects[i - 1].key, objects[i].key) > 0) return true;
        before = in_ours;
    }
    return false;
}

/* Order means nothing, but using the editor's avoids a large diff at the next save. An unsorted file stays
 * unsorted. */
sct_doc *sct_unity_sort_documents(const sct_versions *versions, sct_doc *result) {
    sct_arena *arena = result->arena;
    if (result->kind != SCT_DOC_PREFAB && !is_newly_unsorted(result, versions->docs[SCT_OURS])) return result;
    for (int as_prefab = 0; as_prefab <= (result->kind == SCT_DOC_PREFAB); as_prefab++) {
        if (is_in_order(arena, result, as_prefab)) return result;
        if (!is_in_order(arena, versions->docs[SCT_OURS], as_prefab)) continue;
        sorted *order = describe_order(arena, result, as_prefab);
        uint32_t *objects = SCT_NEW_ARRAY(arena, uint32_t, result->objects.count);
        sct_sort(order, result->objects.count, sizeof *order, compare_sorted);
        for (size_t i = 0; i < result->objects.count; i++) objects[i] = order[i].object;
        return sct_doc_rearranged(arena, result, objects, result->objects.count);
    }
    return result;
}

/* Before SceneRoots, only m_RootOrder has the order of a scene's roots, and each insertion renumbers that. */
sct_reorderings sct_unity_find_reordered_roots(sct_arena *arena, sct_doc *before, sct_doc *after,
                                               const uint32_t *old_indexes) {
    sct_reorderings found = { 0 };
    if (after->kind != SCT_DOC_SCENE || sct_doc_find(after, SCT_STR(SCT_UNITY_SCENE_ROOTS_ID))) return found;
    const sct_hierarchy *old = sct_doc_hierarchy(before), *new = sct_doc_hierarchy(after);
    uint32_t *old_ranks = sct_indexes_none(arena, before->objects.count), rank = 0;
    for (uint32_t root = old->first_root; root != SCT_NONE; root = old->entities.items[root].next_sibling)
        old_ranks[old->entities.items[root].object] = rank++;
    rank = 0;
    for (uint32_t root = new->first_root; root != SCT_NONE; root = new->entities.items[root].next_sibling) {
        uint32_t object = new->entities.items[root].object;
        if (old_indexes[object] == SCT_NONE || old_ranks[old_indexes[object]] == SCT_NONE) continue;
        if (old_ranks[old_indexes[object]] < rank)
            SCT_PUSH(arena, found, (sct_reordering){ "place among the roots", object, SCT_NONE });
        rank = old_ranks[old_indexes[object]];
    }
    return found;
}
