/* Conflicts of meaning. Two sets of edits can each be sound and still make a broken file together: a
 * reference to what the other side deleted, a cycle of parents. So the result is checked, and each fault that
 * neither side has is a conflict. It is settled by taking a little more from the winner, and the merge is
 * tried again; at worst all that is involved comes from the winner, whose own file does not have the fault.
 */
#include "base/path.h"
#include "check/finding.h"
#include "check/structure.h"
#include "merge/merger.h"
#include "scene/hierarchy.h"

typedef struct judge {
    sct_merger *merger;
    sct_doc *result;
    sct_arena *arena;
    sct_map slot_by_key;
    sct_map inherited; /* how often a side has each fault */
    bool progress;
} judge;

static sct_slot *find_slot(judge *j, sct_str key) {
    const sct_merger *merger = j->merger;
    for (size_t i = j->slot_by_key.count ? merger->matches.count : 0; i < merger->matches.count; i++)
        for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
            if (merger->matches.items[i].objects[side])
                sct_map_add(&j->slot_by_key, merger->matches.items[i].objects[side]->key, i);
    size_t index = key.len ? sct_map_get(&j->slot_by_key, key) : SCT_NO_INDEX;
    return index == SCT_NO_INDEX ? NULL : &merger->slots[index];
}

/* A large number is a reference if any version has an object with that ID. */
static void find_flaws(judge *j, sct_doc *doc) {
    if (doc->checked) return;
    doc->checked = true;
    sct_check_structure(doc);
    if (j->merger->book.rules->find_flaws) j->merger->book.rules->find_flaws(doc);
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (ref->kind != SCT_REF_NUMBER || ref->object != SCT_NONE || !find_slot(j, ref->target)) continue;
        SCT_PUSH(doc->arena, doc->flaws,
                 (sct_flaw){ SCT_RULE_DANGLING_REFERENCE, SCT_WARNING, ref->holder, ref->target_span.start,
                             "", NULL, ref->target });
    }
}

/* A dangling reference or a repeated ID is the same fault wherever it is held. */
static sct_str signature(const judge *j, const sct_doc *doc, sct_flaw flaw) {
    if (flaw.rule == SCT_RULE_DANGLING_REFERENCE || flaw.rule == SCT_RULE_DUPLICATE_ID)
        flaw.object = SCT_NONE;
    uint64_t hash = sct_flaw_signature(doc, &flaw);
    return sct_str_copy(j->arena, (sct_str){ (const char *)&hash, sizeof hash });
}

/* Aligning can move a side's object under one that the side has deleted, so a reference to an object that
 * some version has counts as dangling before only if it did so in the side's own text. */
static bool learn_inherited(judge *j) {
    sct_versions *versions = j->merger->versions;
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        sct_doc *const docs[] = { versions->docs[side], versions->originals[side] };
        for (size_t i = 0; i < SCT_COUNT(docs); i++) {
            if (!sct_doc_survey_like(docs[i], j->result)) return false;
            find_flaws(j, docs[i]);
            SCT_EACH (const sct_flaw, flaw, docs[i]->flaws)
                if (docs[i] == versions->originals[side] || flaw->rule != SCT_RULE_DANGLING_REFERENCE ||
                    !find_slot(j, flaw->subject))
                    sct_map_add(&j->inherited, signature(j, docs[i], *flaw), 0);
        }
    }
    return true;
}

static bool pin_whole(sct_slot *slot, sct_side side) {
    if (!slot || slot->pinned) return false;
    slot->pinned = true;
    slot->side = side;
    slot->done = false;
    return true;
}

static bool pin_mentions(judge *j, sct_slot *slot, const sct_slot *of, sct_side side) {
    if (!slot || !of || slot->pinned || !slot->match->objects[SCT_OURS] || !slot->match->objects[SCT_THEIRS])
        return false;
    sct_str word = sct_path_name(sct_match_any(of->match)->id);
    SCT_EACH (const sct_pin, pin, sct_dispute_of(slot).pins)
        if (sct_str_eq(pin->word, word)) return false;
    if (word.len == 0) return false;
    SCT_PUSH(j->merger->arena, sct_open_dispute(j->merger, slot)->pins, (sct_pin){ word, side });
    slot->done = false;
    return true;
}

static bool presence_differs(const sct_slot *slot, sct_side side) {
    return slot && !slot->text.ptr != !slot->match->objects[side];
}

/* Takes the least that could help: whether the two objects exist, then what each says of the other, then all.
 */
static bool mend(judge *j, sct_slot *holder, sct_slot *target, sct_side side) {
    if ((holder && !holder->done) || (target && !target->done))
        return true; /* wait for what this round has changed */
    if (presence_differs(target, side) && pin_whole(target, side)) return true;
    if (presence_differs(holder, side) && pin_whole(holder, side)) return true;
    bool forward = pin_mentions(j, holder, target, side), backward = pin_mentions(j, target, holder, side);
    return forward || backward || pin_whole(holder, side) || pin_whole(target, side);
}

/* A fault that follows from how a conflict was settled is a part of that conflict, and goes its way. */
static bool follows_from_conflict(sct_side *side, const judge *j, const sct_slot *slot) {
    if (!slot || !(slot->pinned || sct_dispute_of(slot).pins.count || sct_dispute_of(slot).clashes.count))
        return false;
    *side = slot->pinned ? slot->side
            : sct_dispute_of(slot).pins.count
                ? sct_dispute_of(slot).pins.items[0].side
                : sct_side_chosen(sct_dispute_of(slot).clashes.items[0].choice, j->merger->winner);
    return true;
}

static sct_side settle(judge *j, const sct_flaw *flaw, const sct_slot *holder, const sct_slot *target) {
    sct_side side;
    if (follows_from_conflict(&side, j, target) || follows_from_conflict(&side, j, holder)) return side;
    sct_clash clash = { .match = holder->match,
                        .reason =
                            sct_str_format(j->merger->arena, "with both sides' edits, %s", flaw->text).ptr };
    if (flaw->rule == SCT_RULE_DANGLING_REFERENCE && target && !target->text.ptr) {
        clash.other = target->match;
        clash.reason = target->match->objects[SCT_OURS] ? "we refer to what they deleted:"
                                                        : "they refer to what we deleted:";
        SCT_EACH (const sct_ref, ref, j->result->refs)
            if (ref->target_span.start == flaw->offset) clash.field = ref->field;
    }
    return sct_merger_settle(NULL, j->merger, &j->merger->clashes, clash);
}

static bool mend_cycle(judge *j, uint32_t root, sct_side side) {
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(j->result);
    bool *in_cycle = SCT_NEW_ARRAY(j->arena, bool, hierarchy->entities.count), progress = false;
    for (int pass = 0; pass < 2; pass++) {
        SCT_EACH (const sct_ref, ref, j->result->refs) {
            uint32_t entity = hierarchy->entity_of[ref->holder];
            if (ref->kind != SCT_REF_PARENT || ref->object == SCT_NONE || entity == SCT_NONE) continue;
            for (uint32_t at = hierarchy->entity_of[ref->object];
                 pass == 0 && entity == root && at != SCT_NONE; at = hierarchy->entities.items[at].parent)
                in_cycle[at] = true;
            if (pass == 1 && in_cycle[entity])
                progress |= mend(j, find_slot(j, j->result->objects.items[ref->holder].key),
                                 find_slot(j, ref->target), side);
        }
    }
    return progress;
}

/* What is written only while it is used comes and goes with its users, and that is no conflict. */
static bool follow_demand(judge *j, const sct_flaw *flaw, sct_slot *holder, sct_slot *target) {
    sct_demand (*demand)(const sct_object *) = j->merger->book.rules->demand;
    if (!demand || flaw->rule != SCT_RULE_DANGLING_REFERENCE || !target || target->text.ptr || target->pinned)
        return false;
    if (demand(sct_match_any(target->match)) == SCT_ALWAYS || target->needed) {
        bool unused = demand(sct_match_any(holder->match)) == SCT_POINTER;
        SCT_EACH (const sct_ref, ref, j->result->refs) unused &= ref->object != flaw->object;
        return unused && pin_whole(holder, holder->match->objects[SCT_OURS] ? SCT_THEIRS : SCT_OURS);
    }
    target->needed = true;
    target->done = false;
    return true;
}

static void handle(judge *j, const sct_flaw *flaw, bool by_demand) {
    sct_slot *holder =
        flaw->object == SCT_NONE ? NULL : find_slot(j, j->result->objects.items[flaw->object].key);
    sct_slot *target = find_slot(j, flaw->subject);
    if (!holder) holder = target; /* settling a conflict may have given it another key */
    if (!holder) return;
    if (by_demand) {
        j->progress |= follow_demand(j, flaw, holder, target);
        return;
    }
    SCT_EACH (const sct_clash, clash, sct_dispute_of(holder).clashes)
        if (clash->choice == SCT_TAKE_VALUE)
            return; /* what a person typed is not replaced behind their back */
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(j->result);
    uint32_t entity = flaw->object == SCT_NONE ? SCT_NONE : hierarchy->entity_of[flaw->object];
    bool is_cycle = !target && flaw->rule == SCT_RULE_HIERARCHY && entity != SCT_NONE &&
                    hierarchy->entities.items[entity].in_cycle;
    sct_side side = settle(j, flaw, holder, target);
    j->progress |= is_cycle ? mend_cycle(j, entity, side) : mend(j, holder, target, side);
}

sct_verdict sct_merger_judge(sct_merger *merger, sct_doc *result) {
    sct_arena *arena = result->arena;
    judge j = { merger, result, arena, { .arena = arena }, { .arena = arena }, false };
    find_flaws(&j, result);
    if (result->flaws.count == 0) return SCT_SOUND;
    if (!learn_inherited(&j)) return SCT_HOPELESS;
    sct_flaws fresh = { 0 };
    SCT_EACH (const sct_flaw, flaw, result->flaws)
        if (!sct_map_has(&j.inherited, signature(&j, result, *flaw))) SCT_PUSH(arena, fresh, *flaw);
    for (int pass = 0; pass < 2 && !j.progress; pass++)
        SCT_EACH (const sct_flaw, flaw, fresh) handle(&j, flaw, pass == 0);
    if (fresh.count == 0) return SCT_SOUND;
    merger->fault =
        sct_str_copy(
            merger->arena,
            sct_str_of(
                sct_finding_make(arena, result, fresh.items, &(sct_locator){ .text = result->text }).message))
            .ptr;
    return j.progress ? SCT_TRY_AGAIN : SCT_HOPELESS;
}
