/* Conflicts that cover several objects, which must all come from one side.
 *
 * One side may delete an entity with its components and children, while the other changes several of them.
 * They can only stay or go together, so they are one conflict, along with other deleted objects that they
 * refer to. */
#include "compare/names.h"
#include "merge/merger.h"

/* Disjoint sets of slots: each slot leads to the leader of its set, which has SCT_NONE. */
static uint32_t leader_of(uint32_t *leaders, uint32_t slot) {
    uint32_t leader = slot;
    while (leaders[leader] != SCT_NONE) leader = leaders[leader];
    for (uint32_t next; slot != leader; slot = next) {
        next = leaders[slot];
        leaders[slot] = leader;
    }
    return leader;
}

static void unite(uint32_t *leaders, uint32_t a, uint32_t b) {
    a = leader_of(leaders, a);
    b = leader_of(leaders, b);
    if (a != b) leaders[a > b ? a : b] = a > b ? b : a;
}

typedef struct grouping {
    sct_merger *merger;
    sct_side deleter;
    uint32_t *subtrees, *linked; /* the second also joins subtrees that refer to one another */
} grouping;

static bool is_deleted(const grouping *g, const sct_slot *slot) {
    const sct_object *const *objects = slot ? slot->triple->objects : NULL;
    return slot && objects[SCT_BASE] && !objects[g->deleter] && objects[sct_other_side(g->deleter)];
}

static bool has_conflict(const grouping *g, const sct_slot *slot) {
    return is_deleted(g, slot) && !slot->pinned && sct_conflicts_of(slot).records.count;
}

static uint32_t index_of(const grouping *g, const sct_slot *slot) {
    return (uint32_t)(slot - g->merger->slots);
}

/* A resource is often shared, so it joins the set of its user only if it has a conflict itself. */
static void follow_references(const grouping *g, const sct_slot *referrer) {
    sct_side keeper = sct_other_side(g->deleter);
    const sct_doc *doc = g->merger->versions->docs[keeper];
    const sct_object *object = referrer->triple->objects[keeper];
    sct_refs refs = sct_doc_refs_of(doc, sct_object_index(doc, object));
    SCT_EACH (const sct_ref, ref, refs) {
        const sct_slot *target =
            ref->object == SCT_NONE ? NULL : sct_merger_slot(g->merger, doc->objects.items[ref->object].key);
        if (!target || !is_deleted(g, target)) continue;
        const sct_object *used = target->triple->objects[keeper];
        bool is_shared =
            used->role == SCT_ROLE_RESOURCE && sct_lifetime_of(g->merger->book.rules, used) != SCT_ALWAYS;
        if (is_shared && !has_conflict(g, target)) continue;
        unite(g->linked, index_of(g, referrer), index_of(g, target));
        if (is_shared || sct_ref_opposite(ref->kind) >= 0 || object->role == SCT_ROLE_SETTINGS)
            unite(g->subtrees, index_of(g, referrer), index_of(g, target));
    }
}

/* The slot of a reference's target, if that is deleted and is saved only while in use; else NULL. */
static const sct_slot *resource_of(const grouping *g, const sct_ref *ref) {
    const sct_doc *doc = g->merger->versions->docs[sct_other_side(g->deleter)];
    const sct_object *used = ref->object == SCT_NONE ? NULL : &doc->objects.items[ref->object];
    if (!used || sct_lifetime_of(g->merger->book.rules, used) != SCT_WHEN_USED) return NULL;
    const sct_slot *target = sct_merger_slot(g->merger, used->key);
    return is_deleted(g, target) ? target : NULL;
}

/* The resources of one field, such as the frames of an animation, were deleted or changed by one action. */
static void link_resources(const grouping *g) {
    const sct_doc *doc = g->merger->versions->docs[sct_other_side(g->deleter)];
    const sct_ref *last = NULL;
    const sct_slot *last_target = NULL;
    SCT_EACH (const sct_ref, ref, doc->refs) {
        const sct_slot *target = resource_of(g, ref);
        if (!target || !has_conflict(g, target)) continue;
        if (last && last->referrer == ref->referrer && sct_str_eq(last->field, ref->field))
            unite(g->linked, index_of(g, last_target), index_of(g, target));
        last = ref;
        last_target = target;
    }
}

/* A reference as its file spells it, or nothing. */
static sct_str text_of_ref(sct_doc *doc, const sct_ref *ref) {
    const sct_node *node = sct_doc_body(doc, &doc->objects.items[ref->referrer]);
    while (node && sct_ref_of_value(sct_doc_refs_of(doc, ref->referrer), node) != ref) {
        node = node->first;
        while (node && node->span.end <= ref->target_span.start) node = node->next;
    }
    return node ? sct_doc_slice(doc, node->span) : SCT_STR("");
}

/* The editor drops a resource that nothing uses, so to keep one is to keep its uses too. A user that has
 * conflicts of its own is left to those. */
static void keep_uses(const grouping *g) {
    sct_doc *doc = g->merger->versions->docs[sct_other_side(g->deleter)];
    SCT_EACH (const sct_ref, ref, doc->refs) {
        const sct_slot *target = resource_of(g, ref);
        if (!target || !target->pinned || target->side == g->deleter) continue;
        sct_slot *user = sct_merger_slot(g->merger, doc->objects.items[ref->referrer].key);
        if (user && user->triple->objects[SCT_BASE] && !sct_conflicts_of(user).records.count)
            (void)sct_slot_pin_word(g->merger, user, text_of_ref(doc, ref), target->side);
    }
}

static const char *group_reason(sct_arena *arena, sct_side deleter, size_t others) {
    const char *ours = deleter == SCT_OURS ? "deleted" : "changed",
               *theirs = deleter == SCT_OURS ? "changed" : "deleted";
    sct_str reason = sct_str_format(arena, "we %s it and %zu related object%s, and they %s them", ours,
                                    others, others > 1 ? "s" : "", theirs);
    return reason.ptr;
}

static void group_deletions(sct_merger *merger, sct_arena *arena, sct_side deleter) {
    size_t count = merger->triples.count;
    grouping g = { merger, deleter, sct_indexes_none(arena, count), sct_indexes_none(arena, count) };
    uint32_t *first = sct_indexes_none(arena, count), *others = SCT_NEW_ARRAY(arena, uint32_t, count);
    bool *subtree_conflicts = SCT_NEW_ARRAY(arena, bool, count);
    for (size_t i = 0; i < count; i++)
        if (is_deleted(&g, &merger->slots[i])) follow_references(&g, &merger->slots[i]);
    link_resources(&g);
    for (uint32_t i = 0; i < count; i++) {
        if (!has_conflict(&g, &merger->slots[i])) continue;
        uint32_t *reported = &first[leader_of(g.linked, i)];
        subtree_conflicts[leader_of(g.subtrees, i)] = true;
        if (*reported == SCT_NONE) *reported = i;
        if (*reported == i) continue;
        sct_conflict_records *own = &merger->slots[i].conflicts->records;
        if (own->items->keeping)
            merger->slots[*reported].conflicts->records.items->keeping = own->items->keeping;
        own->count = 0;
        others[*reported]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!is_deleted(&g, &merger->slots[i]) || !subtree_conflicts[leader_of(g.subtrees, i)]) continue;
        sct_conflict_record *conflict = merger->slots[first[leader_of(g.linked, i)]].conflicts->records.items;
        if (others[i] && !conflict->code) conflict->reason = group_reason(merger->arena, deleter, others[i]);
        sct_slot_pin(&merger->slots[i], sct_side_chosen(conflict->choice, merger->winner));
    }
    keep_uses(&g);
}

bool sct_merger_group_deletions(sct_merger *merger) {
    bool has_grouped = false;
    for (sct_side deleter = SCT_OURS; deleter < SCT_SIDES; deleter++) {
        bool any = false;
        for (size_t i = 0; i < merger->triples.count && !any; i++)
            any = merger->slots[i].conflicts &&
                  has_conflict(&(grouping){ .merger = merger, .deleter = deleter }, &merger->slots[i]);
        sct_doc *const *docs = merger->versions->docs;
        if (!any || !sct_doc_index_incremental(docs[sct_other_side(deleter)], merger->previous)) continue;
        sct_arena *scratch = sct_arena_child(merger->arena);
        group_deletions(merger, scratch, deleter);
        sct_arena_free(scratch);
        has_grouped = true;
    }
    return has_grouped;
}

/* Both sides added a node with one name, and gave it children with the same names too. */

static const sct_conflict_record *addition_conflict(const sct_slot *slot) {
    sct_conflict_records records = slot ? sct_conflicts_of(slot).records : (sct_conflict_records){ 0 };
    return records.count == 1 && records.items->field.len == 0 && !slot->triple->objects[SCT_BASE]
               ? records.items
               : NULL;
}

bool sct_merger_group_additions(sct_merger *merger) {
    const sct_merge_rules *rules = merger->book.rules;
    bool has_grouped = false;
    for (size_t i = 0; i < merger->triples.count && rules->container; i++) {
        sct_slot *slot = &merger->slots[i];
        const sct_conflict_record *own = addition_conflict(slot), *outermost = NULL;
        if (!own || slot->pinned || own->choice != merger->opts->favor) continue;
        for (sct_str key = { 0 };
             (key = rules->container(merger->versions->docs[SCT_OURS], sct_triple_any(slot->triple), key))
                 .len;) {
            const sct_conflict_record *outer = addition_conflict(sct_merger_slot(merger, key));
            if (outer && outer->separates) outermost = outer;
        }
        if (!outermost) continue;
        slot->conflicts->records.count = 0;
        has_grouped |= sct_slot_pin(slot, sct_side_chosen(outermost->choice, merger->winner));
    }
    return has_grouped;
}

/* Objects whose identity is in doubt are safe while only one side has changed them. If the other side has
 * too, its edit might land on the wrong object, so they are one conflict. */

static bool differ(sct_merger *merger, const sct_object_triple *triple, sct_side a, sct_side b) {
    sct_doc *const *docs = merger->versions->docs;
    const sct_object *const *objects = triple->objects;
    if (!objects[a] || !objects[b]) return objects[a] != objects[b];
    if (sct_objects_identical(docs[a], objects[a], docs[b], objects[b])) return false;
    sct_arena *scratch = merger->book.arena;
    merger->book.type = objects[a]->type;
    sct_field_triple bodies = { triple, .path = SCT_STR("") };
    bodies.values[a] = sct_doc_peek(scratch, docs[a], objects[a]);
    bodies.values[b] = sct_doc_peek(scratch, docs[b], objects[b]);
    bool equal = a == SCT_BASE ? sct_change_is_generated(merger->noise, &merger->book, &bodies, b) != NULL
                               : sct_values_equal(&merger->book, NULL, bodies.values[a], bodies.values[b]);
    sct_arena_reset(scratch);
    return !equal;
}

/* The object whose change by the other side makes the doubt a conflict, or NULL. An object that both sides
 * lack may survive as one that only the doubt's side has. */
static const sct_object_triple *find_touched(sct_merger *merger, const sct_doubt *doubt) {
    const sct_object_triple *gone = NULL;
    bool sides_differ = false;
    SCT_EACH (const uint32_t, index, doubt->triples) {
        const sct_object_triple *triple = &merger->triples.items[*index];
        if (doubt->only_first_matters && index != doubt->triples.items) break;
        if (sct_triple_side(triple) == SCT_BASE) gone = triple;
        if (!differ(merger, triple, SCT_OURS, SCT_THEIRS)) continue;
        sides_differ = true;
        if (triple->objects[SCT_BASE] &&
            (doubt->has_new_user || differ(merger, triple, SCT_BASE, sct_other_side(doubt->side))))
            return triple;
    }
    return sides_differ ? gone : NULL;
}

/* Each side shows the first field that it changed, and the base shows how those were. */
static void describe_changes(sct_str values[SCT_SIDES], sct_merger *merger, const sct_object_triple *triple) {
    const sct_node *bodies[SCT_SIDES];
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        bodies[side] = triple->objects[side]
                           ? sct_doc_peek(merger->arena, merger->versions->docs[side], triple->objects[side])
                           : NULL;
    merger->book.type = sct_triple_any(triple)->type;
    sct_str old = { 0 };
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        if (!bodies[side]) continue;
        if (!bodies[SCT_BASE] || sct_values_equal(&merger->book, NULL, bodies[SCT_BASE], bodies[side])) {
            values[side] = bodies[SCT_BASE] ? SCT_STR("(unchanged)") : SCT_STR("(added)");
            continue;
        }
        sct_str shown[2];
        sct_describe_difference(shown, &merger->book, bodies[SCT_BASE], bodies[side]);
        values[side] = shown[1];
        old = old.len && !sct_str_eq(old, shown[0]) ? SCT_CONCAT(merger->arena, old, SCT_STR("; "), shown[0])
                                                    : shown[0];
    }
    if (bodies[SCT_BASE]) values[SCT_BASE] = old.len ? old : SCT_STR("(present)");
}

static sct_side resolve_doubt(sct_merger *merger, const sct_doubt *doubt, const sct_object_triple *touched) {
    SCT_EACH (const uint32_t, index, doubt->triples)
        if (merger->slots[*index].pinned) return merger->slots[*index].side; /* part of an earlier doubt */
    static const char *const who[SCT_SIDES] = { [SCT_OURS] = "we", [SCT_THEIRS] = "they" };
    sct_side other = sct_other_side(doubt->side);
    const char *did = !touched->objects[other] ? "deleted"
                      : doubt->has_new_user    ? "added a use of"
                                               : "changed";
    sct_str reason =
        sct_str_format(merger->arena, "%s %s, and %s %s it", who[doubt->side], doubt->what, who[other], did);
    sct_conflict_record conflict = { .reason = reason.ptr, .triple = touched };
    describe_changes(conflict.values, merger, touched);
    return sct_merger_resolve(NULL, merger, &merger->conflicts, conflict);
}

void sct_merger_resolve_doubts(sct_merger *merger) {
    SCT_EACH (const sct_doubt, doubt, merger->versions->doubts) {
        const sct_object_triple *touched = find_touched(merger, doubt);
        if (!touched) continue;
        sct_side side = resolve_doubt(merger, doubt, touched);
        SCT_EACH (const uint32_t, index, doubt->triples) sct_slot_pin(&merger->slots[*index], side);
    }
}
