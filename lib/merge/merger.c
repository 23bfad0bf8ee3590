/* One pass of a merge: merge each object, join them, validate the result, and repeat until it is valid. */
#include "merge/merger.h"

#include "merge/merged.h"

#include "base/parallel.h"
#include "compare/names.h"
#include "text/lines.h"

#include <inttypes.h>

/* Each round repairs every problem that it finds. Real merges take only a few. */
enum { MAX_ROUNDS = 200 };
enum { MAX_BATCHES = 64, MIN_THREADED_BYTES = 512 << 10 };

static sct_str key_of(const sct_merger *merger, const sct_conflict_record *conflict) {
    size_t index = (size_t)(conflict->triple - merger->triples.items);
    uint64_t hash = sct_hash(conflict->field, merger->numbers ? merger->numbers[index] : index);
    hash = sct_hash(sct_str_of(conflict->code ? conflict->code : conflict->reason), hash);
    return sct_str_format(merger->arena, "%016" PRIx64, hash);
}

/* The last decision about it that is one of its choices, or NULL. */
static const sct_decision *find_decision(const sct_merger *merger, const sct_conflict_record *conflict) {
    const sct_decision *found = NULL;
    for (size_t i = 0; i < merger->opts->decision_count; i++) {
        const sct_decision *decision = &merger->opts->decisions[i];
        bool fits =
            decision->choice <= SCT_TAKE_BASE ||
            (decision->choice <= SCT_TAKE_BOTH_REVERSED && conflict->choices & 1U << decision->choice &&
             (decision->choice != SCT_TAKE_VALUE || decision->value));
        if (fits && sct_str_is(conflict->key, decision->key)) found = decision;
    }
    return found;
}

static void join(sct_merger *merger, sct_conflict_record *first, const sct_conflict_record *next) {
    for (size_t i = 0; merger->round > 0 && i < first->others.count; i++)
        if (sct_str_eq(first->others.items[i], next->field)) return;
    first->choices &= ~(1U << SCT_TAKE_VALUE);
    SCT_PUSH(merger->arena, first->others, next->field);
    for (sct_side side = SCT_BASE; side < SCT_SIDES && first->others.count < SCT_MAX_FIELDS_SHOWN; side++) {
        const char *a = first->values[side].ptr, *b = next->values[side].ptr;
        if (a || b)
            first->values[side] = sct_str_format(merger->arena, "%s; %s", a ? a : "(none)", b ? b : "(none)");
    }
}

/* A conflict that has a decision of its own stays apart, as it was when that was made. */
sct_side sct_merger_resolve(sct_decision *taken, sct_merger *merger, sct_conflict_records *list,
                            sct_conflict_record conflict) {
    conflict.key = key_of(merger, &conflict);
    conflict.field = sct_str_copy(merger->arena, conflict.field);
    conflict.cause = sct_str_copy(merger->arena, conflict.cause);
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        if (conflict.values[side].ptr)
            conflict.values[side] = sct_str_copy(merger->arena, conflict.values[side]);
    const sct_merge_rules *rules = merger->book.rules;
    conflict.separates = merger->noise && list != &merger->conflicts &&
                         !(conflict.choices & SCT_BOTH_CHOICES) && rules->can_separate &&
                         rules->can_separate(merger->versions, conflict.triple->objects, conflict.field);
    if (conflict.separates) conflict.choices |= SCT_BOTH_CHOICES;
    const sct_decision *decision = find_decision(merger, &conflict);
    conflict.choice = decision ? decision->choice : merger->opts->favor;
    bool is_known = false; /* a slot is merged again when it gains a pin */
    for (size_t i = 0; (merger->round > 0 || conflict.cause.len) && i < list->count && !is_known; i++) {
        sct_conflict_record *earlier = &list->items[i];
        is_known = sct_str_eq(earlier->key, conflict.key);
        if (is_known || decision || !conflict.cause.len || !sct_str_eq(earlier->cause, conflict.cause) ||
            earlier->choice == SCT_TAKE_VALUE)
            continue;
        join(merger, earlier, &conflict);
        conflict.choice = earlier->choice;
        is_known = true;
    }
    if (!is_known) SCT_PUSH(merger->arena, *list, conflict);
    if (taken) *taken = decision ? *decision : (sct_decision){ .choice = conflict.choice };
    return sct_side_chosen(conflict.choice, merger->winner);
}

void sct_merger_settle(sct_merger *merger, sct_settled_records *list, sct_settled_record settled) {
    settled.field = sct_str_copy(merger->arena, settled.field);
    SCT_PUSH(merger->arena, *list, settled);
}

void sct_slot_settle(sct_merger *merger, sct_slot *slot, sct_str field, const char *reason, sct_side winner) {
    if (!slot->settled) slot->settled = SCT_NEW(merger->arena, sct_settled_records);
    sct_merger_settle(merger, slot->settled, (sct_settled_record){ slot->triple, field, reason, winner });
}

bool sct_slot_pin_word(sct_merger *merger, sct_slot *slot, sct_str word, sct_side side) {
    if (!slot || slot->pinned || !slot->triple->objects[SCT_OURS] || !slot->triple->objects[SCT_THEIRS] ||
        !word.len)
        return false;
    SCT_EACH (const sct_pin, pin, sct_conflicts_of(slot).pins)
        if (sct_str_eq(pin->word, word)) return false;
    SCT_PUSH(merger->arena, sct_edit_conflicts(merger, slot)->pins,
             (sct_pin){ sct_str_copy(merger->arena, word), side });
    slot->done = false;
    return true;
}

/* Merging one object. Bytes decide wherever they can, so only what both sides changed is parsed. */

static sct_str text_in(const sct_merger *merger, const sct_slot *slot, sct_side side) {
    const sct_object *object = slot->triple->objects[side];
    return object ? sct_doc_slice(merger->versions->docs[side], object->span) : (sct_str){ 0 };
}

static bool read_bodies(const sct_node *bodies[SCT_SIDES], sct_merger *merger, const sct_slot *slot) {
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        const sct_object *object = slot->triple->objects[side];
        bodies[side] = object ? sct_doc_peek(merger->book.arena, merger->versions->docs[side], object) : NULL;
        merger->found_unreadable |= object && object->role != SCT_ROLE_FRAME && !bodies[side];
    }
    return !merger->found_unreadable;
}

/* Returns the path of the first field in which two bodies differ, and leaves its two values in `values`. */
static sct_str find_difference(const sct_rulebook *book, const sct_node *values[SCT_SIDES]) {
    sct_buf path = { .arena = book->arena };
    for (const sct_node *parent = NULL; values[0] && values[1];) {
        sct_field_rule rule = sct_rule_for(book, parent, values);
        sct_entry_triples entries = sct_has_keyed_entries(&rule, values)
                                        ? sct_entry_triples_of(book, &rule, values)
                                        : (sct_entry_triples){ 0 };
        size_t i = 0;
        parent = values[1];
        while (i < entries.count &&
               sct_values_equal(book, parent, entries.items[i].values[0], entries.items[i].values[1]))
            i++;
        if (i == entries.count) break;
        sct_str name = sct_name_item(book, parent, &entries.items[i]);
        sct_path_add_step(&path, book, parent, name.len ? name : entries.items[i].key);
        memcpy(values, entries.items[i].values, sizeof entries.items[i].values);
    }
    return sct_buf_str(&path);
}

void sct_describe_difference(sct_str shown[2], const sct_rulebook *book, const sct_node *a,
                             const sct_node *b) {
    const sct_node *values[SCT_SIDES] = { a, b };
    sct_str field = find_difference(book, values);
    for (size_t i = 0; i < 2; i++) {
        const sct_node *value =
            values[i] && book->rules->display_value ? book->rules->display_value(values[i]) : values[i];
        shown[i] = sct_str_format(
            book->arena, "%s = %s", field.ptr,
            value ? sct_describe_value(book, book->arena, (sct_value_site){ .value = value }).ptr : "(none)");
    }
}

/* A conflict over the whole object. It shows the first field in which the two versions differ. */
static sct_str resolve_whole(sct_merger *merger, sct_slot *slot, const sct_node *const bodies[SCT_SIDES],
                             sct_conflict_record conflict) {
    const sct_side sides[] = { bodies[SCT_BASE] ? SCT_BASE : SCT_OURS,
                               bodies[SCT_THEIRS] ? SCT_THEIRS : SCT_OURS };
    sct_str shown[2];
    sct_describe_difference(shown, &merger->book, bodies[sides[0]], bodies[sides[1]]);
    for (size_t i = 0; i < SCT_COUNT(sides); i++) conflict.values[sides[i]] = shown[i];
    conflict.triple = slot->triple;
    sct_side winner = sct_merger_resolve(NULL, merger, &sct_edit_conflicts(merger, slot)->records, conflict);
    return text_in(merger, slot, winner);
}

static sct_str resolve_outside_use(sct_merger *merger, sct_slot *slot, sct_side keeper, const char *user) {
    sct_conflict_record conflict = { .code = keeper == SCT_OURS
                                                 ? "they deleted it, and we made a new use of it"
                                                 : "we deleted it, and they made a new use of it",
                                     .triple = slot->triple,
                                     .keeping = sct_choice_of(keeper) };
    conflict.reason = sct_str_format(merger->arena, "%s in %s", conflict.code, user).ptr;
    conflict.values[SCT_BASE] = conflict.values[keeper] = SCT_STR("(present)");
    return text_in(merger, slot,
                   sct_merger_resolve(NULL, merger, &sct_edit_conflicts(merger, slot)->records, conflict));
}

static sct_str merge_deletion(sct_merger *merger, sct_slot *slot, sct_side keeper) {
    sct_str kept = text_in(merger, slot, keeper);
    const sct_node *bodies[SCT_SIDES];
    if (slot->needed) return kept;
    const char *user = merger->outside_users ? merger->outside_users[slot - merger->slots] : NULL;
    if (user) return resolve_outside_use(merger, slot, keeper, user);
    if (sct_str_eq(kept, text_in(merger, slot, SCT_BASE)) || !read_bodies(bodies, merger, slot))
        return (sct_str){ 0 };
    bool is_pointer = sct_lifetime_of(merger->book.rules, slot->triple->objects[keeper]) == SCT_POINTER;
    sct_rulebook book = merger->book;
    book.ignores_removals = true; /* a removed child is merged as an object of its own */
    bool is_edited = !sct_values_equal(&book, NULL, bodies[SCT_BASE], bodies[keeper]);
    slot->hides_edit = is_pointer && is_edited;
    if (is_pointer || !is_edited) return (sct_str){ 0 };
    sct_field_triple whole = { slot->triple, SCT_STR(""), .values = { bodies[0], bodies[1], bodies[2] } };
    const char *noise = merger->noise ? sct_change_is_resave(merger->noise, &book, &whole, keeper) : NULL;
    if (noise) {
        sct_slot_settle(merger, slot, SCT_STR(""), noise, sct_other_side(keeper));
        return (sct_str){ 0 };
    }
    const char *reason =
        keeper == SCT_OURS ? "we changed it, and they deleted it" : "we deleted it, and they changed it";
    return resolve_whole(merger, slot, bodies, (sct_conflict_record){ .reason = reason });
}

static sct_str merge_parsed(sct_merger *merger, sct_slot *slot, const sct_node *const bodies[SCT_SIDES]) {
    sct_str leads[SCT_SIDES] = { { 0 } }, tails[SCT_SIDES] = { { 0 } };
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        if (!bodies[side]) continue;
        const sct_doc *doc = merger->versions->docs[side];
        sct_span span = slot->triple->objects[side]->span;
        uint32_t end = sct_line_end(doc->text, bodies[side]->span.end);
        leads[side] = sct_doc_slice(doc, (sct_span){ span.start, bodies[side]->entry });
        tails[side] = sct_doc_slice(doc, (sct_span){ end < span.end ? end : span.end, span.end });
    }
    sct_str body = sct_merge_bodies(merger, slot, bodies);
    return SCT_CONCAT(merger->arena, sct_pick_layout(leads), body, sct_pick_layout(tails));
}

static bool is_identical(const sct_merger *merger, const sct_slot *slot, sct_side a, sct_side b) {
    sct_doc *const *docs = merger->versions->docs;
    return sct_objects_identical(docs[a], slot->triple->objects[a], docs[b], slot->triple->objects[b]);
}

static const sct_conflict_record both_added = { .reason = "both sides added it, differently" };
static const sct_conflict_record new_class = { .reason =
                                                   "one side changed its class, and the other edited it",
                                               .code =
                                                   "one side changed its class, and the other changed it" };

static sct_str merge_present(sct_merger *merger, sct_slot *slot, const sct_str texts[SCT_SIDES]) {
    const sct_object *const *objects = slot->triple->objects;
    const sct_node *bodies[SCT_SIDES];
    if (is_identical(merger, slot, SCT_OURS, SCT_THEIRS)) return texts[SCT_OURS];
    if (objects[SCT_BASE] && sct_conflicts_of(slot).pins.count == 0 && !slot->cache) {
        if (is_identical(merger, slot, SCT_BASE, SCT_THEIRS)) return texts[SCT_OURS];
        if (is_identical(merger, slot, SCT_BASE, SCT_OURS)) return texts[SCT_THEIRS];
    }
    /* One side's list of objects is the other's plain value, and the two have no fields in common. */
    merger->found_unreadable |=
        (objects[SCT_OURS]->role == SCT_ROLE_FRAME) != (objects[SCT_THEIRS]->role == SCT_ROLE_FRAME);
    if (objects[SCT_OURS]->role == SCT_ROLE_FRAME || !read_bodies(bodies, merger, slot))
        return sct_pick_layout(texts);
    /* Without a base, a field that only one side has may also have been deleted by the other. Settings are
     * written by the engine, so there a missing field only means an older version. */
    bool by_field = objects[SCT_BASE] || objects[SCT_OURS]->role == SCT_ROLE_SETTINGS ||
                    sct_lifetime_of(merger->book.rules, objects[SCT_OURS]) != SCT_ALWAYS;
    const sct_node *ours = bodies[SCT_OURS]->first, *theirs = bodies[SCT_THEIRS]->first;
    if (ours && theirs && sct_str_eq(ours->key, objects[SCT_OURS]->type) &&
        !sct_str_eq(ours->key, theirs->key) && objects[SCT_OURS]->role != SCT_ROLE_SETTINGS)
        return resolve_whole(merger, slot, bodies, new_class);
    if (by_field || sct_values_equal(&merger->book, NULL, bodies[SCT_OURS], bodies[SCT_THEIRS]))
        return merge_parsed(merger, slot, bodies);
    sct_field_triple whole = { slot->triple, SCT_STR(""), .values = { NULL, bodies[1], bodies[2] } };
    const char *noise = merger->noise ? sct_additions_agree(merger->noise, &merger->book, &whole) : NULL;
    if (!noise) return resolve_whole(merger, slot, bodies, both_added);
    sct_str text = merge_parsed(merger, slot, bodies);
    if (!slot->settled && !slot->cache) sct_slot_settle(merger, slot, SCT_STR(""), noise, SCT_SIDES);
    return text;
}

static sct_str merge_slot(sct_merger *merger, sct_slot *slot) {
    sct_str texts[SCT_SIDES] = { text_in(merger, slot, SCT_BASE), text_in(merger, slot, SCT_OURS),
                                 text_in(merger, slot, SCT_THEIRS) };
    if (texts[SCT_OURS].ptr && texts[SCT_THEIRS].ptr) return merge_present(merger, slot, texts);
    sct_side side = texts[SCT_OURS].ptr ? SCT_OURS : SCT_THEIRS;
    return texts[SCT_BASE].ptr && texts[side].ptr ? merge_deletion(merger, slot, side) : texts[side];
}

static void merge_object(sct_merger *merger, sct_slot *slot) {
    slot->done = true;
    slot->settled = NULL;
    if (slot->pinned) { /* its conflicts are still reported, but no longer decide anything */
        slot->text = text_in(merger, slot, slot->side);
        return;
    }
    if (slot->needed && slot->conflicts && !slot->conflicts->pins.count)
        slot->conflicts->records.count = 0; /* it was not deleted after all */
    merger->book.type = sct_triple_any(slot->triple)->type;
    slot->text = merge_slot(merger, slot);
    sct_arena_reset(merger->book.arena);
}

/* Merging the file. */

static sct_doc *if_readable(sct_merger *merger, sct_doc *result) {
    if (sct_doc_reads_back(result)) return result;
    merger->error = sct_str_copy(merger->arena, sct_str_of(result->error.text)).ptr;
    return NULL;
}

typedef struct batches {
    const sct_merger *merger;
    size_t count;
    bool found_unreadable[MAX_BATCHES];
} batches;

static sct_status merge_batch(sct_arena *arena, void *context, size_t batch, sct_error *err) {
    (void)err;
    batches *s = context;
    sct_merger own = *s->merger;
    own.arena = arena;
    own.book.arena = sct_arena_child(arena);
    own.noise = NULL;
    size_t size = own.triples.count / s->count + 1;
    for (size_t i = batch * size; i < (batch + 1) * size && i < own.triples.count; i++) {
        sct_slot before = own.slots[i];
        if (before.done || before.conflicts) continue;
        merge_object(&own, &own.slots[i]);
        if (sct_conflicts_of(&own.slots[i]).records.count) own.slots[i] = before;
    }
    s->found_unreadable[batch] = own.found_unreadable;
    sct_arena_free(own.book.arena);
    return SCT_OK;
}

/* Threads do what has no conflict in a large file. The rest may need evidence, which only this one can read.
 */
static bool merge_slots(sct_merger *merger) {
    bool is_large = merger->versions->docs[SCT_OURS]->text.len >= MIN_THREADED_BYTES;
    batches s = { merger, is_large && merger->round == 0 ? MAX_BATCHES : 0, { false } };
    if (s.count) (void)sct_parallel_for(merger->arena, s.count, 0, merge_batch, &s, NULL);
    for (size_t i = 0; i < s.count; i++) merger->found_unreadable |= s.found_unreadable[i];
    for (size_t i = 0; i < merger->triples.count && !merger->found_unreadable; i++)
        if (!merger->slots[i].done) merge_object(merger, &merger->slots[i]);
    return !merger->found_unreadable;
}

static sct_doc *assemble(sct_merger *merger, sct_arena *round, sct_conflict_records *order_conflicts) {
    const sct_doc *ours = merger->versions->docs[SCT_OURS];
    if (!merge_slots(merger)) return NULL;
    if (merger->round == 0 && sct_merger_group_deletions(merger) && !merge_slots(merger)) return NULL;
    if (merger->round == 0 && sct_merger_group_additions(merger) && !merge_slots(merger)) return NULL;
    if (sct_versions_unreadable(merger->versions)) return NULL;
    sct_str text = sct_merger_lay_out(merger, round, order_conflicts);
    if (sct_versions_unreadable(merger->versions)) return NULL; /* each step may index a version */
    sct_doc *result = sct_doc_open_incremental(round, text, ours->engine, ours);
    const sct_merge_rules *rules = merger->book.rules;
    sct_key_changes key_changes = { 0 };
    if (sct_doc_index_incremental(result, merger->previous ? merger->previous : ours) && rules->finish)
        result = rules->finish(&key_changes, merger->versions, result);
    merger->rekeyed = (sct_map){ .arena = round };
    SCT_EACH (const sct_key_change, key_change, key_changes) {
        const sct_slot *slot = sct_merger_slot(merger, key_change->old_key);
        if (slot) sct_map_add(&merger->rekeyed, key_change->key, (size_t)(slot - merger->slots));
    }
    return if_readable(merger, result);
}

static void make_slots(sct_merger *merger, const sct_merger *earlier) {
    merger->slots = sct_alloc(merger->arena, merger->triples.count * sizeof *merger->slots);
    for (size_t i = 0; i < merger->triples.count; i++) {
        const sct_slot *same = earlier ? &earlier->slots[i] : NULL;
        bool is_reusable =
            same && !same->conflicts && !same->pinned && !same->needed && !same->by_winner && !same->cache;
        merger->slots[i] = is_reusable ? *same : (sct_slot){ .triple = &merger->triples.items[i] };
    }
}

sct_doc *sct_merger_run(sct_merger *merger, const sct_merger *earlier) {
    make_slots(merger, earlier);
    if (earlier) {
        merger->previous = earlier->previous;
        merger->cache = earlier->cache;
        merger->top_sorted = earlier->top_sorted;
    }
    sct_merger_resolve_doubts(merger);
    sct_merger_resolve_caches(merger);
    for (sct_arena *last_round = NULL; merger->round < MAX_ROUNDS; merger->round++) {
        sct_arena *round = sct_arena_child(merger->arena);
        sct_conflict_records order_conflicts = { 0 };
        sct_doc *result = assemble(merger, round, &order_conflicts);
        sct_arena_free(last_round);
        last_round = round;
        merger->previous = result;
        sct_verdict verdict = result ? sct_merger_validate(merger, result) : SCT_UNMERGEABLE;
        if (verdict == SCT_UNMERGEABLE) break;
        if (verdict == SCT_TRY_AGAIN) continue;
        SCT_EACH (const sct_conflict_record, conflict, order_conflicts)
            SCT_PUSH(merger->arena, merger->conflicts, *conflict);
        const sct_merge_rules *rules = merger->book.rules;
        return rules->tidy ? if_readable(merger, rules->tidy(merger->versions, result)) : result;
    }
    return NULL;
}
