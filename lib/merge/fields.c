/* Merging one field: by its bytes if they decide, else entry by entry, else by comparing values. */
#include "merge/fields.h"

#include "compare/names.h"
#include "compare/pairing.h"

static bool is_word_byte(char c) {
    return sct_is_letter(c) || sct_is_digit(c) || c == '_';
}

static bool mentions(sct_str text, sct_str word) {
    for (size_t from = 0, at; (at = sct_str_find(sct_str_from(text, from), word)) != SCT_NO_INDEX;
         from += at + 1) {
        size_t start = from + at, end = start + word.len;
        if ((start == 0 || !is_word_byte(text.ptr[start - 1])) &&
            (end == text.len || !is_word_byte(text.ptr[end])))
            return true;
    }
    return false;
}

static const sct_pin *find_pin(const sct_field_merger *fm, const sct_str texts[SCT_SIDES]) {
    SCT_EACH (const sct_pin, pin, sct_conflicts_of(fm->slot).pins)
        if (mentions(texts[SCT_OURS], pin->word) || mentions(texts[SCT_THEIRS], pin->word)) return pin;
    return NULL;
}

static sct_merged_entry take_answer(sct_field_merger *fm, const sct_field *field, sct_side side,
                                    const char *typed) {
    sct_answer answer = { sct_str_of(typed), fm->merger->versions->docs[side], field->parent,
                          field->values[side], field->values[sct_other_side(side)] };
    sct_str value;
    const char *refusal = fm->book->syntax->format_answer(&value, fm->arena, &answer);
    if (!refusal) return sct_entry_with_value(fm, field, side, value);
    SCT_EACH (sct_conflict_record, conflict, sct_edit_conflicts(fm->merger, fm->slot)->records)
        if (sct_str_eq(conflict->field, sct_buf_str(&fm->path)))
            conflict->refusal =
                sct_str_format(fm->merger->arena, "%s cannot have that value: %s", fm->path.ptr, refusal).ptr;
    return sct_entry_take(fm, field, side);
}

sct_side sct_field_resolve(sct_decision *taken, sct_field_merger *fm, sct_conflict_record conflict) {
    conflict.field = sct_buf_str(&fm->path);
    conflict.triple = fm->slot->triple;
    if (fm->book->rules->cause_of)
        conflict.cause = fm->book->rules->cause_of(conflict.triple->objects, conflict.field);
    return sct_merger_resolve(taken, fm->merger, &sct_edit_conflicts(fm->merger, fm->slot)->records,
                              conflict);
}

sct_side sct_field_settle(sct_field_merger *fm, const sct_field_triple *parts, size_t count) {
    sct_side winner;
    const char *reason =
        fm->merger->noise ? sct_noise_settle(&winner, fm->merger->noise, fm->book, parts, count) : NULL;
    if (!reason) return SCT_SIDES;
    sct_slot_settle(fm->merger, fm->slot, sct_buf_str(&fm->path), reason, winner);
    return winner;
}

static sct_field_triple triple_of(sct_field_merger *fm, const sct_field *field) {
    return (sct_field_triple){ fm->slot->triple,
                               sct_buf_str(&fm->path),
                               field->parent,
                               { field->values[0], field->values[1], field->values[2] } };
}

static sct_side settle(sct_field_merger *fm, const sct_field *field) {
    sct_field_triple triple = triple_of(fm, field);
    return sct_field_settle(fm, &triple, 1);
}

/* An entry that one side removed stays removed if the other only saved it again. */
static sct_side settle_removal(sct_field_merger *fm, const sct_field *field) {
    sct_side keeper = field->values[SCT_OURS] ? SCT_OURS : SCT_THEIRS;
    sct_field_triple triple = triple_of(fm, field);
    const char *reason =
        fm->merger->noise ? sct_change_is_resave(fm->merger->noise, fm->book, &triple, keeper) : NULL;
    if (!reason || !field->values[keeper]->first) return settle(fm, field);
    sct_slot_settle(fm->merger, fm->slot, triple.path, reason, sct_other_side(keeper));
    return sct_other_side(keeper);
}

/* How many items all versions of a list start with. */
static size_t count_shared_start(const sct_field *list) {
    const sct_node *items[SCT_SIDES];
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        if (!list->values[side] || list->values[side]->kind != SCT_LIST) return 0;
        items[side] = list->values[side]->first;
    }
    for (size_t count = 0;; count++) {
        if (!items[0] || !items[1] || !items[2] || !sct_nodes_identical(items[0], items[1]) ||
            !sct_nodes_identical(items[0], items[2]))
            return count;
        for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) items[side] = items[side]->next;
    }
}

/* `in_object` lets a value be described by what its object's other fields say, as a tile is. */
static void describe_versions(sct_str out[SCT_SIDES], const sct_field_merger *fm, const sct_field *field,
                              bool in_object) {
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        const sct_node *value = field->values[side],
                       *fields = in_object ? sct_fields_in(fm->bodies[side], fm->book->type) : NULL;
        if (value && fm->book->rules->display_value) value = fm->book->rules->display_value(value);
        out[side] = sct_describe_value(fm->book, fm->arena,
                                       (sct_value_site){ value, fields, field->values[SCT_BASE] });
    }
}

/* A long list is cut short, so it is shown from its first difference. */
static sct_conflict_record conflict_of(const sct_field_merger *fm, const sct_field *field,
                                       const char *reason) {
    sct_conflict_record conflict = { .reason = reason };
    bool is_long = false, read_alike = false;
    describe_versions(conflict.values, fm, field, true);
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        read_alike |= sct_str_eq(conflict.values[side], conflict.values[(side + 1) % SCT_SIDES]);
    if (read_alike) describe_versions(conflict.values, fm, field, false);
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        is_long |= sct_str_ends(conflict.values[side], "…");
    size_t shared = is_long ? count_shared_start(field) : 0;
    for (sct_side side = SCT_BASE; side < SCT_SIDES && shared; side++) {
        sct_node rest = { .first = sct_node_at(field->values[side], shared - 1)->next, .kind = SCT_LIST };
        conflict.values[side] = SCT_CONCAT(fm->arena, rest.first ? SCT_STR("[…, ") : SCT_STR("[…"),
                                           sct_str_from(sct_describe_briefly(fm->arena, &rest), 1));
    }
    return conflict;
}

static sct_merged_entry resolve(sct_field_merger *fm, const sct_field *field, const char *reason,
                                bool as_whole) {
    sct_conflict_record conflict = conflict_of(fm, field, reason);
    sct_side side = field->values[SCT_OURS] ? SCT_OURS : SCT_THEIRS;
    if (!field->values[side]->first || field->values[side]->flags & SCT_NODE_INLINE)
        conflict.choices |= 1U << SCT_TAKE_VALUE;
    sct_merged_entry both;
    bool can_keep_both = !as_whole && sct_can_keep_both(fm, field);
    if (can_keep_both) conflict.choices |= SCT_BOTH_CHOICES;
    sct_decision taken;
    sct_side winner = sct_field_resolve(&taken, fm, conflict);
    if (can_keep_both && sct_first_of_both(taken.choice) != SCT_SIDES &&
        sct_merge_parts(&both, fm, field, winner))
        return both;
    return taken.choice == SCT_TAKE_VALUE ? take_answer(fm, field, side, taken.value)
                                          : sct_entry_take(fm, field, winner);
}

/* A field that one side renamed gets the other side's edit. `merged` has the result of each entry. */
static void follow_renames(sct_merged_entry *merged, sct_field_merger *fm, const sct_field *map,
                           sct_entry_triples entries, sct_side *forced) {
    const sct_object *const *objects = fm->slot->triple->objects;
    if (!fm->merger->noise || !map->values[SCT_BASE] ||
        sct_field_path_in(sct_buf_str(&fm->path), fm->book->type).len)
        return;
    for (size_t i = 0; i < entries.count; i++) {
        const sct_node *const *old = entries.items[i].values;
        sct_side editor = old[SCT_OURS] ? SCT_OURS : SCT_THEIRS, renamer = sct_other_side(editor);
        if (!old[SCT_BASE] || !old[editor] || old[renamer] || forced[i] != SCT_SIDES ||
            sct_values_equal(fm->book, map->values[editor], old[SCT_BASE], old[editor]))
            continue;
        const sct_node *new =
            sct_find_renamed_field(fm->merger->noise, renamer, objects[renamer], map->values[SCT_BASE],
                                   map->values[renamer], old[SCT_BASE]);
        sct_str key = old[SCT_BASE]->key;
        sct_field field = sct_field_of_entries(map, old);
        sct_merged_entry edit = sct_entry_take(fm, &field, editor);
        for (size_t k = 0; k < entries.count && new; k++) {
            if (entries.items[k].values[renamer] != new || entries.items[k].values[editor] ||
                forced[k] != SCT_SIDES || merged[k].text.ptr ||
                !sct_str_eq(sct_str_head(edit.text, key.len), key))
                continue;
            edit.text = SCT_CONCAT(fm->arena, new->key, sct_str_from(edit.text, key.len));
            merged[k] = edit;
            forced[i] = renamer;
            sct_slot_settle(fm->merger, fm->slot, key,
                            sct_str_format(fm->merger->arena, "%s renamed it to %.*s, which gets %s value",
                                           renamer == SCT_OURS ? "we" : "they", SCT_FMT(new->key),
                                           renamer == SCT_OURS ? "their" : "our")
                                .ptr,
                            SCT_SIDES);
        }
    }
}

static sct_side choose_order(sct_field_merger *fm, const sct_field *collection, const sct_field_rule *rule) {
    if (rule->is_unordered) {
        sct_slot_settle(fm->merger, fm->slot, sct_buf_str(&fm->path),
                        "both sides reordered it, and any order works", SCT_OURS);
        return SCT_OURS;
    }
    sct_side winner = settle(fm, collection);
    return winner != SCT_SIDES
               ? winner
               : sct_field_resolve(NULL, fm, conflict_of(fm, collection, "both sides reordered it"));
}

static sct_merged_entry merge_entries(sct_field_merger *fm, const sct_field *collection,
                                      const sct_field_rule *rule) {
    sct_entry_triples entries = sct_entry_triples_of(fm->book, rule, collection->values);
    sct_merged_entry *merged = SCT_NEW_ARRAY(fm->arena, sct_merged_entry, entries.count);
    sct_side *forced = sct_resolve_groups(merged, fm, collection, rule, entries);
    follow_renames(merged, fm, collection, entries, forced);
    sct_order_items kept = { 0 };
    SCT_RESERVE(fm->arena, kept, entries.count);
    size_t path_length = fm->path.len;
    for (uint32_t i = 0; i < entries.count; i++) {
        const sct_entry_triple *entry = &entries.items[i];
        sct_field field = sct_field_of_entries(collection, entry->values);
        sct_path_add_step(&fm->path, fm->book, field.parent, entry->key);
        if (!merged[i].text.ptr)
            merged[i] = forced[i] == SCT_SIDES ? sct_merge_field(fm, &field, false)
                                               : sct_entry_take(fm, &field, forced[i]);
        merged[i].gap = sct_entry_gap(fm, &field, entry->previous);
        fm->path.len = path_length;
        sct_order_item item = { entry->key, { entry->places[0], entry->places[1], entry->places[2] }, i };
        if (merged[i].text.ptr) SCT_PUSH(fm->arena, kept, item);
    }
    /* The order of keys is kept, since it can matter: a script must come before its variables. */
    sct_side winner = SCT_OURS;
    if (rule->shape == SCT_ORDERED && sct_orders_conflict(fm->arena, kept))
        winner = choose_order(fm, collection, rule);
    sct_order_merge(fm->arena, &kept, rule->shape != SCT_SET, winner, NULL);
    sct_merged_entries ordered = { 0 };
    SCT_RESERVE(fm->arena, ordered, kept.count);
    SCT_EACH (const sct_order_item, placed, kept) SCT_PUSH(fm->arena, ordered, merged[placed->tag]);
    return sct_entries_join(fm, collection, ordered);
}

/* Indexes shift when one side inserts or removes, and the other's edits would land on the wrong items. */
static bool keeps_its_length(const sct_field *list) {
    size_t count = sct_node_count(list->values[SCT_BASE]);
    return sct_node_count(list->values[SCT_OURS]) == count &&
           sct_node_count(list->values[SCT_THEIRS]) == count;
}

static bool equal(const sct_field_merger *fm, const sct_field *field, sct_side a, sct_side b) {
    return sct_values_equal(fm->book, field->parent, field->values[a], field->values[b]);
}

static sct_merged_entry merge_by_value(sct_field_merger *fm, const sct_field *field,
                                       const sct_field_rule *rule) {
    const sct_node *const *values = field->values;
    bool both_have = values[SCT_OURS] && values[SCT_THEIRS];
    if (rule->shape == SCT_DERIVED) {
        fm->slot->by_winner |= both_have;
        return sct_entry_take_value(fm, field,
                                    both_have          ? fm->merger->winner
                                    : values[SCT_OURS] ? SCT_THEIRS
                                                       : SCT_OURS);
    }
    if (equal(fm, field, SCT_BASE, SCT_THEIRS)) return sct_entry_take_value(fm, field, SCT_OURS);
    if (equal(fm, field, SCT_BASE, SCT_OURS)) return sct_entry_take_value(fm, field, SCT_THEIRS);
    if (equal(fm, field, SCT_OURS, SCT_THEIRS)) return sct_entry_take_value(fm, field, SCT_OURS);
    sct_merged_entry merged;
    bool divisible = both_have && values[SCT_BASE] && (rule->shape == SCT_PLAIN || rule->shape == SCT_TEXT);
    if (divisible && sct_merge_parts(&merged, fm, field, rule->is_unordered ? SCT_OURS : SCT_SIDES))
        return merged;
    sct_side winner = both_have ? settle(fm, field) : settle_removal(fm, field);
    if (winner != SCT_SIDES) return sct_entry_take_value(fm, field, winner);
    const char *reason = !values[SCT_THEIRS] ? "we changed it, and they removed it"
                         : !values[SCT_OURS] ? "we removed it, and they changed it"
                         : values[SCT_BASE]  ? "both sides changed it"
                                             : "both sides added it, differently";
    return resolve(fm, field, reason,
                   rule->shape == SCT_WHOLE && (rule->names || sct_any_version(values)->kind != SCT_CALL));
}

/* Whether one side may have renamed an item, or reused its name, while the other changed or removed it. */
static bool has_renamed_items(const sct_field_merger *fm, const sct_field *list, const sct_field_rule *rule) {
    const sct_node *const *lists = list->values;
    if (!lists[SCT_BASE] || !lists[SCT_OURS] || !lists[SCT_THEIRS]) return false;
    sct_entry_triples entries = sct_entry_triples_of(fm->book, rule, lists);
    sct_strs old = sct_describe_items(fm->arena, lists[SCT_BASE]);
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        sct_pairing pairing = sct_pair_list_items(fm->book, lists[SCT_BASE], lists[side], old,
                                                  sct_describe_items(fm->arena, lists[side]));
        SCT_EACH (const sct_entry_triple, entry, entries) {
            const sct_node *base = entry->values[SCT_BASE], *other = entry->values[sct_other_side(side)];
            uint32_t at = entry->places[SCT_BASE];
            bool goes_by_id = sct_item_name(base).len && !sct_str_eq(sct_item_name(base), entry->key);
            if (!base || goes_by_id ||
                (!pairing.doubtful[at] && pairing.partners[0][at] == entry->places[side]))
                continue;
            bool is_plain_conflict = other && !entry->values[side]; /* removed and changed */
            if (!is_plain_conflict && !sct_values_equal(fm->book, lists[side], base, other)) return true;
        }
    }
    return false;
}

static bool same_text(sct_str a, sct_str b) {
    return !a.ptr == !b.ptr && sct_str_eq(a, b);
}

sct_merged_entry sct_merge_field(sct_field_merger *fm, const sct_field *field, bool as_whole) {
    sct_merged_entry versions[SCT_SIDES];
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) versions[side] = sct_entry_take(fm, field, side);
    const sct_str texts[SCT_SIDES] = { versions[0].text, versions[1].text, versions[2].text };
    if (same_text(texts[SCT_OURS], texts[SCT_THEIRS])) return versions[SCT_OURS];
    const sct_pin *pin = find_pin(fm, texts);
    const sct_generated_rule *cache = fm->slot->cache;
    sct_str own_path = cache ? sct_field_path_in(sct_buf_str(&fm->path), fm->book->type) : SCT_STR("");
    if (cache && sct_field_is_among(own_path, cache->fields)) return versions[fm->slot->cache_side];
    bool bytes_decide = !pin && (!cache || own_path.len);
    if (bytes_decide && same_text(texts[SCT_BASE], texts[SCT_THEIRS])) return versions[SCT_OURS];
    if (bytes_decide && same_text(texts[SCT_BASE], texts[SCT_OURS])) return versions[SCT_THEIRS];
    sct_field_rule rule = sct_rule_for(fm->book, field->parent, field->values);
    if (as_whole || (rule.keys_are_names && has_renamed_items(fm, field, &rule))) rule.shape = SCT_WHOLE;
    bool by_entry = field->values[SCT_OURS] && field->values[SCT_THEIRS] && rule.shape != SCT_DERIVED &&
                    sct_has_keyed_entries(&rule, field->values) && sct_entries_can_join(field) &&
                    (rule.shape != SCT_POSITIONAL || keeps_its_length(field));
    if (by_entry) return merge_entries(fm, field, &rule);
    return pin ? versions[pin->side] : merge_by_value(fm, field, &rule);
}

sct_str sct_merge_bodies(sct_merger *merger, sct_slot *slot, const sct_node *const bodies[SCT_SIDES]) {
    sct_field_merger fm = { merger, slot, merger->book.arena, &merger->book, { .arena = merger->book.arena },
                            bodies };
    sct_field field = { NULL, { bodies[0], bodies[1], bodies[2] }, { true, true, true } };
    return sct_merge_field(&fm, &field, false).text;
}
