/* Putting the merged objects in order, and joining them into a file. */
#include "base/parallel.h"
#include "merge/merger.h"
#include "text/lines.h"

typedef struct layout {
    sct_merger *merger;
    const sct_merge_rules *rules;
    sct_arena *arena;
    sct_order_items top, *within; /* the top-level slots, and for each slot those that it contains */
    sct_conflict_records *conflicts;
    sct_strs parts; /* of the result, which are joined in the end */
} layout;

static sct_order_item order_item(const sct_merger *merger, uint32_t index) {
    const sct_object_triple *triple = merger->slots[index].triple;
    bool (*is_displaced)(sct_doc *, const sct_object *) = merger->book.rules->is_displaced;
    sct_order_item item = { sct_triple_any(triple)->key, { SCT_NONE, SCT_NONE, SCT_NONE }, index };
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        sct_doc *doc = merger->versions->docs[side];
        const sct_object *object = triple->objects[side];
        if (object &&
            !(is_displaced && doc != merger->versions->originals[side] && is_displaced(doc, object)))
            item.places[side] = sct_object_index(doc, object);
    }
    return item;
}

static void group_slots(layout *l) {
    const sct_merger *merger = l->merger;
    sct_map kept = { .arena = l->arena };
    l->within = l->rules->container ? SCT_NEW_ARRAY(l->arena, sct_order_items, merger->triples.count) : NULL;
    SCT_RESERVE(l->arena, l->top, merger->triples.count);
    for (size_t i = 0; l->within && i < merger->triples.count; i++)
        if (merger->slots[i].text.ptr) sct_map_add(&kept, sct_triple_any(merger->slots[i].triple)->key, i);
    for (uint32_t i = 0; i < merger->triples.count; i++) {
        const sct_object_triple *triple = merger->slots[i].triple;
        if (!merger->slots[i].text.ptr) continue;
        size_t outer = SCT_NO_INDEX;
        const sct_doc *doc = merger->versions->docs[sct_triple_side(triple)];
        for (sct_str key = { 0 }; l->within && outer == SCT_NO_INDEX; outer = sct_map_get(&kept, key)) {
            key = l->rules->container(doc, sct_triple_any(triple), key);
            if (key.len == 0) break;
        }
        sct_order_items *group = l->within && outer != SCT_NO_INDEX ? &l->within[outer] : &l->top;
        SCT_PUSH(l->arena, *group, order_item(merger, i));
    }
}

/* Reverses the other side's order if it runs against the leader's, so that its additions land next to the
 * right neighbours. */
static void orient(sct_order_items group, sct_side leader) {
    sct_side other = sct_other_side(leader);
    int64_t agreement = 0;
    const sct_order_item *last = NULL;
    SCT_EACH (const sct_order_item, item, group) {
        if (item->places[SCT_OURS] == SCT_NONE || item->places[SCT_THEIRS] == SCT_NONE) continue;
        bool we_ascend = last && last->places[SCT_OURS] < item->places[SCT_OURS];
        if (last) agreement += we_ascend == (last->places[SCT_THEIRS] < item->places[SCT_THEIRS]) ? 1 : -1;
        last = item;
    }
    SCT_EACH (sct_order_item, item, group)
        if (agreement < 0 && item->places[other] != SCT_NONE)
            item->places[other] = SCT_NONE - 1 - item->places[other];
}

static bool is_reordered(const layout *l, sct_side before, sct_side after) {
    return sct_find_reorderings(l->arena, l->merger->versions, l->merger->triples, before, after).count > 0;
}

static sct_side resolve(const layout *l, uint32_t outer, const char *reason) {
    sct_conflict_record conflict = { .reason = reason, .triple = l->merger->slots[outer].triple };
    return sct_merger_resolve(NULL, l->merger, l->conflicts, conflict);
}

/* Where saving shuffles the file, the order is ours unless theirs differs in a way that matters. */
static sct_side find_leader(layout *l, uint32_t outer) {
    if (!is_reordered(l, SCT_OURS, SCT_THEIRS) || !is_reordered(l, SCT_BASE, SCT_THEIRS)) return SCT_OURS;
    if (!is_reordered(l, SCT_BASE, SCT_OURS)) return SCT_THEIRS;
    const char *reason = "both sides changed the order in which its entities are drawn";
    return resolve(l, outer, reason) == SCT_THEIRS ? SCT_THEIRS : SCT_OURS;
}

static void order_within(layout *l, uint32_t outer) {
    sct_order_items *group = &l->within[outer];
    sct_side winner = SCT_OURS;
    if (group->count < 2) return;
    if (l->rules->saves_reversed) {
        if (sct_triple_any(l->merger->slots[group->items->tag].triple)->role == SCT_ROLE_ENTITY)
            winner = find_leader(l, outer);
        orient(*group, winner);
    }
    if (l->rules->nested_order_matters && sct_orders_conflict(l->arena, *group))
        winner = resolve(l, outer, "both sides reordered its children");
    sct_order_merge(l->arena, group, l->rules->nested_order_matters, winner, NULL);
}

static int compare_ranks(const void *left, const void *right) {
    const sct_order_item *a = left, *b = right;
    return a->places[0] != b->places[0] ? SCT_ORDER(a->places[0], b->places[0])
                                        : SCT_ORDER(a->places[1], b->places[1]);
}

static void order_top(layout *l) {
    sct_order_merge(l->arena, &l->top, false, SCT_OURS, &l->merger->top_sorted);
    if (!l->rules->rank) return;
    for (uint32_t i = 0; i < l->top.count; i++) { /* the places are reused as sort keys */
        sct_order_item *item = &l->top.items[i];
        item->places[0] = l->rules->rank(sct_triple_any(l->merger->slots[item->tag].triple));
        item->places[1] = i;
    }
    SCT_SORT(l->top, compare_ranks);
}

/* Most parts follow one another in a version's text, and are then copied as one. */
static void add(layout *l, sct_str part) {
    sct_str *last = l->parts.count ? &l->parts.items[l->parts.count - 1] : NULL;
    if (last && sct_str_end(*last) == part.ptr)
        last->len += part.len;
    else if (part.len)
        SCT_PUSH(l->arena, l->parts, part);
}

/* The text between two objects, if they are neighbours in this version; else a NULL ptr. */
static sct_str gap_in(const layout *l, sct_side side, const sct_object_triple *before,
                      const sct_object_triple *after) {
    const sct_doc *doc = l->merger->versions->docs[side];
    const sct_object *a = before->objects[side], *b = after->objects[side];
    return a && b && a + 1 == b ? sct_doc_slice(doc, (sct_span){ a->span.end, b->span.start })
                                : (sct_str){ 0 };
}

static void add_usual_gap(layout *l, const sct_object_triple *before, const sct_object_triple *after) {
    const char *gap =
        l->rules->gap ? l->rules->gap(sct_triple_any(before), after ? sct_triple_any(after) : NULL) : "";
    add(l, sct_with_line_ending(l->arena, sct_str_of(gap), l->merger->versions->line_end));
}

static void add_gap(layout *l, const sct_object_triple *before, const sct_object_triple *after) {
    sct_str gap = gap_in(l, SCT_OURS, before, after);
    if (!gap.ptr) gap = gap_in(l, SCT_THEIRS, before, after);
    if (!gap.ptr) add_usual_gap(l, before, after);
    add(l, gap.ptr ? gap : l->merger->versions->line_end);
}

static void add_file_start(layout *l) {
    sct_str starts[SCT_SIDES] = { { 0 } };
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        const sct_doc *doc = l->merger->versions->docs[side];
        if (doc->objects.count) starts[side] = sct_str_head(doc->text, doc->objects.items[0].span.start);
    }
    if (!sct_pick_layout(starts).ptr) starts[SCT_OURS] = l->merger->versions->docs[SCT_OURS]->text;
    add(l, sct_pick_layout(starts));
}

/* The `[]` after a frame is its empty list, and not part of the file's ending. */
static void add_file_end(layout *l, const sct_object_triple *last) {
    sct_str ends[SCT_SIDES] = { { 0 } };
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        const sct_doc *doc = l->merger->versions->docs[side];
        if (doc->objects.count == 0) continue;
        const sct_object *final = &doc->objects.items[doc->objects.count - 1];
        ends[side] = sct_str_from(doc->text, final->span.end);
        if (final->role == SCT_ROLE_FRAME)
            ends[side] = sct_str_from(ends[side], sct_str_find(ends[side], SCT_STR("]")) + 1);
    }
    if (last) add_usual_gap(l, last, NULL);
    add(l, sct_pick_layout(ends));
}

sct_str sct_merger_lay_out(sct_merger *merger, sct_arena *arena, sct_conflict_records *conflicts) {
    layout l = { merger, merger->book.rules, sct_arena_child(arena), .conflicts = conflicts };
    group_slots(&l);
    order_top(&l);
    add_file_start(&l);
    const sct_object_triple *last = NULL;
    SCT_VEC(sct_order_items) pending = { 0 }; /* not recursion: a hierarchy can be very deep */
    SCT_PUSH(l.arena, pending, l.top);
    while (pending.count) {
        sct_order_items *rest = &pending.items[--pending.count];
        if (rest->count == 0) continue;
        uint32_t index = rest->items++->tag;
        pending.count += --rest->count > 0;
        if (last) add_gap(&l, last, merger->slots[index].triple);
        add(&l, merger->slots[index].text);
        last = merger->slots[index].triple;
        if (!l.within) continue;
        order_within(&l, index);
        SCT_PUSH(l.arena, pending, l.within[index]);
    }
    add_file_end(&l, last);
    sct_str text = sct_parallel_concat(arena, l.parts);
    sct_arena_free(l.arena);
    return text;
}
