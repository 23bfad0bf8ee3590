/* Entries that only make sense together: those that an engine groups, such as the three overrides of one
 * position; items that claim the same name; and parallel arrays. If both sides changed such a group, all of
 * it comes from one side. */
#include "base/number.h"
#include "base/path.h"
#include "compare/names.h"
#include "compare/pairing.h"
#include "merge/fields.h"

typedef struct group {
    sct_str name;
    SCT_VEC(uint32_t) entries;
    size_t length; /* of parallel arrays, in the base; else SCT_NO_INDEX */
} group;
typedef SCT_VEC(group) groups;

static size_t length_of(const sct_node *list) {
    sct_str packed = sct_node_packed(list);
    size_t count = 0;
    for (; packed.len; count++) sct_str_cut(&packed, ',');
    return count ? count : sct_node_count(list);
}

/* A typed or named list holds its items in its last child. */
static const sct_node *list_in(const sct_node *value) {
    if (!value || value->kind != SCT_CALL) return value && value->kind == SCT_LIST ? value : NULL;
    if (value->first && value->first->next && value->first->next->kind == SCT_LIST) return value->first->next;
    bool holds_texts = value->first && value->first->flags & SCT_NODE_QUOTED && value->first->next;
    return holds_texts || value->flags & SCT_NODE_PACKED ? value : NULL;
}

static sct_str format_lengths(sct_arena *arena, const size_t lengths[SCT_SIDES]) {
    return sct_str_format(arena, "%zu %zu %zu", lengths[SCT_BASE], lengths[SCT_OURS], lengths[SCT_THEIRS]);
}

/* Lists whose lengths are equal in every version are taken to be parallel arrays. */
static sct_str lengths_of(const sct_field_merger *fm, const sct_field *collection,
                          const sct_entry_triple *entry) {
    const sct_node *base = list_in(entry->values[SCT_BASE]), *ours = list_in(entry->values[SCT_OURS]),
                   *theirs = list_in(entry->values[SCT_THEIRS]);
    if (!base || !ours || !theirs) return SCT_STR("");
    sct_shape shape = sct_rule_for(fm->book, sct_any_version(collection->values), entry->values).shape;
    if (shape != SCT_PLAIN && base == entry->values[SCT_BASE] && base->kind == SCT_LIST) return SCT_STR("");
    return format_lengths(fm->arena, (size_t[]){ length_of(base), length_of(ours), length_of(theirs) });
}

/* A packed scalar does not say how large its items are. Take the size that makes it parallel to another list,
 * or else the first that fits. */
static sct_str packed_lengths_of(const sct_field_merger *fm, const sct_entry_triple *entry,
                                 const sct_map *known) {
    static const size_t item_sizes[] = { 4, 1, 2, 8 };
    size_t bytes[SCT_SIDES];
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        const sct_node *value = entry->values[side];
        if (!value || value->kind != SCT_SCALAR) return SCT_STR("");
        bytes[side] = fm->book->rules->packed_size(value->text);
        if (bytes[side] == 0 && (side == SCT_BASE || value->text.len)) return SCT_STR("");
    }
    sct_str first = SCT_STR("");
    for (const size_t *size = item_sizes; size < item_sizes + SCT_COUNT(item_sizes); size++) {
        if (bytes[0] % *size || bytes[1] % *size || bytes[2] % *size) continue;
        sct_str lengths =
            format_lengths(fm->arena, (size_t[]){ bytes[0] / *size, bytes[1] / *size, bytes[2] / *size });
        if (sct_map_has(known, lengths)) return lengths;
        if (first.len == 0) first = lengths;
    }
    return first;
}

/* The engine reads only one of two equal keys, which would hide an edit to the other. */
static void group_repeated_keys(sct_str *names, sct_arena *arena, sct_entry_triples entries) {
    sct_map counts = { .arena = arena };
    SCT_EACH (const sct_entry_triple, entry, entries)
        sct_map_tally(&counts, sct_any_version(entry->values)->key);
    for (size_t i = 0; i < entries.count && counts.count < entries.count; i++) {
        sct_str key = sct_any_version(entries.items[i].values)->key;
        if (sct_map_tallied(&counts, key) > 1 && sct_str_eq(sct_str_head(entries.items[i].key, key.len), key))
            names[i] = key;
    }
}

static sct_str unique_value(const sct_entry_triple *entry, sct_side side, const char *field) {
    return sct_node_text(sct_node_find(entry->values[side], sct_str_of(field)));
}

/* The two sides have given the same name to different items. */
static void group_same_names(sct_str *names, sct_arena *arena, sct_entry_triples entries, const char *field) {
    sct_map ours = { .arena = arena };
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        for (size_t i = 0; i < entries.count; i++) {
            sct_str name = unique_value(&entries.items[i], side, field);
            if (name.len == 0 || sct_str_eq(name, unique_value(&entries.items[i], SCT_BASE, field)) ||
                sct_str_eq(name, unique_value(&entries.items[i], sct_other_side(side), field)))
                continue;
            size_t other = side == SCT_OURS ? SCT_NO_INDEX : sct_map_get(&ours, name);
            if (side == SCT_OURS) sct_map_add(&ours, name, i);
            if (other != SCT_NO_INDEX) names[i] = names[other] = name;
        }
    }
}

/* A reference, a text or a map, which is unlikely to turn up under another key by chance. */
static sct_str distinctive_value(const sct_field_merger *fm, const sct_node *value) {
    sct_field_rule rule = sct_rule_of(fm->book, NULL, value);
    bool is_map = value->kind == SCT_MAP && value->first && rule.shape == SCT_PLAIN;
    return value->flags & SCT_NODE_QUOTED || rule.is_reference || is_map ? sct_describe(fm->arena, value)
                                                                         : SCT_STR("");
}

/* A key that both sides lack may have been renamed by one, and renamed or removed by the other. */
static void group_renamed_keys(sct_str *names, const sct_field_merger *fm, sct_entry_triples entries) {
    sct_map gone = { .arena = fm->arena };
    for (size_t i = 0; i < entries.count; i++) {
        const sct_node *const *values = entries.items[i].values;
        if (values[SCT_OURS] || values[SCT_THEIRS]) continue;
        sct_str value = distinctive_value(fm, values[SCT_BASE]);
        if (value.len) sct_map_add(&gone, value, i);
    }
    for (size_t i = 0; i < entries.count && gone.count; i++) {
        const sct_node *const *values = entries.items[i].values;
        if (values[SCT_BASE]) continue;
        size_t old = sct_map_get(&gone, distinctive_value(fm, sct_any_version(values)));
        if (old != SCT_NO_INDEX) names[i] = names[old] = names[old].len ? names[old] : entries.items[old].key;
    }
}

static void add_to_group(groups *found, sct_map *by_name, sct_str name, uint32_t entry, bool by_length) {
    size_t *index = sct_map_at(by_name, name);
    uint64_t length = SCT_NO_INDEX;
    if (*index >= found->count) {
        if (by_length)
            (void)sct_parse_digits(&length, sct_str_head(name, sct_str_find(name, SCT_STR(" "))), 10);
        *index = found->count;
        SCT_PUSH(by_name->arena, *found, (group){ .name = name, .length = (size_t)length });
    }
    SCT_PUSH(by_name->arena, found->items[*index].entries, entry);
}

static groups find_groups(const sct_field_merger *fm, const sct_field *collection, const sct_field_rule *rule,
                          sct_entry_triples entries) {
    bool is_map = sct_any_version(collection->values)->kind == SCT_MAP;
    sct_str *names = SCT_NEW_ARRAY(fm->arena, sct_str, entries.count);
    if (fm->book->rules->group_fields)
        fm->book->rules->group_fields(names, fm->book, collection->values, &entries);
    if (rule->unique) group_same_names(names, fm->arena, entries, rule->unique);
    if (is_map) group_renamed_keys(names, fm, entries);
    if (is_map) group_repeated_keys(names, fm->arena, entries);
    sct_map by_name = { .arena = fm->arena };
    groups found = { 0 };
    for (uint32_t i = 0; i < entries.count; i++) {
        bool by_length = is_map && names[i].len == 0;
        if (by_length) names[i] = lengths_of(fm, collection, &entries.items[i]);
        if (names[i].len) add_to_group(&found, &by_name, names[i], i, by_length);
    }
    for (uint32_t i = 0; i < entries.count && is_map && fm->book->rules->packed_size; i++) {
        sct_str lengths = names[i].len ? SCT_STR("") : packed_lengths_of(fm, &entries.items[i], &by_name);
        if (lengths.len) add_to_group(&found, &by_name, lengths, i, true);
    }
    return found;
}

static bool differs(const sct_field_merger *fm, const sct_field *collection, sct_entry_triples entries,
                    const group *g, sct_side a, sct_side b) {
    SCT_EACH (const uint32_t, i, g->entries)
        if (!sct_values_equal(fm->book, sct_any_version(collection->values), entries.items[*i].values[a],
                              entries.items[*i].values[b]))
            return true;
    return false;
}

/* The items of one of a group's lists, however it is saved. */
static sct_strs items_of(sct_arena *arena, const sct_entry_triple *entry, sct_side side, const group *g) {
    const sct_node *value = entry->values[side];
    if (value->kind != SCT_SCALAR && !(value->flags & SCT_NODE_PACKED))
        return sct_describe_items(arena, list_in(value));
    sct_strs items = { 0 };
    for (sct_str rest = sct_node_packed(value); rest.len;)
        SCT_PUSH(arena, items, sct_str_trim(sct_str_cut(&rest, ',')));
    size_t step = value->kind == SCT_SCALAR ? entry->values[SCT_BASE]->text.len / g->length : 0;
    for (size_t at = 0; step && at < value->text.len; at += step)
        SCT_PUSH(arena, items, sct_str_head(sct_str_from(value->text, at), step));
    return items;
}

static sct_features no_features(void *context, int list, size_t index) {
    (void)context, (void)list, (void)index;
    return (sct_features){ 0 };
}

/* Whether a list identifies the item at each index. Numbers and vectors do not, unless the list's name says
 * that they are keys. */
static bool holds_keys(const sct_field_merger *fm, const sct_entry_triple *entry) {
    sct_features first = { 0 };
    const sct_node *list = list_in(entry->values[SCT_BASE]);
    if (list && list->first && !(list->flags & SCT_NODE_PACKED))
        sct_features_add_value(&first, fm->book, SCT_STR(""), list->first);
    return first.keys[SCT_BY_LABELS] || sct_str_has_nocase(entry->key, SCT_STR("key")) ||
           sct_str_has_nocase(entry->key, SCT_STR("ids"));
}

enum { EDITED = 1, REPLACED = 2 };

/* Records what a side did at each index. Returns false if it moved items to other indexes. */
static bool note_changes(uint8_t *changes, const sct_field_merger *fm, const sct_entry_triple *entry,
                         const group *g, sct_side side) {
    sct_strs old = items_of(fm->arena, entry, SCT_BASE, g), new = items_of(fm->arena, entry, side, g);
    if (old.count != new.count) return false;
    const sct_node *list = list_in(entry->values[SCT_BASE]);
    sct_pairing pairing =
        list && list->kind == SCT_LIST
            ? sct_pair_list_items(fm->book, list, list_in(entry->values[side]), old, new)
            : sct_pair_items(fm->arena, &(sct_pairing_input){ { old, new }, no_features, NULL, false });
    bool is_keys = holds_keys(fm, entry);
    for (size_t i = 0; i < old.count; i++) {
        uint32_t partner = pairing.partners[0][i];
        if (sct_str_eq(old.items[i], new.items[i])) continue;
        if (partner != SCT_NONE && partner != i) return false;
        changes[i] |= is_keys && (partner == SCT_NONE || pairing.doubtful[i]) ? EDITED | REPLACED : EDITED;
    }
    return true;
}

/* An edit at an index would land on another item if the other side has shifted the lists, or has replaced
 * the item there. */
static bool indexes_conflict(const sct_field_merger *fm, sct_entry_triples entries, const group *g) {
    uint8_t *ours = SCT_NEW_ARRAY(fm->arena, uint8_t, g->length),
            *theirs = SCT_NEW_ARRAY(fm->arena, uint8_t, g->length);
    SCT_EACH (const uint32_t, i, g->entries) {
        const sct_entry_triple *entry = &entries.items[*i];
        if (sct_values_equal(fm->book, NULL, entry->values[SCT_OURS], entry->values[SCT_THEIRS]))
            continue; /* both saw the same indexes */
        if (!note_changes(ours, fm, entry, g, SCT_OURS) || !note_changes(theirs, fm, entry, g, SCT_THEIRS))
            return true;
    }
    for (size_t i = 0; i < g->length; i++)
        if (ours[i] && theirs[i] && (ours[i] | theirs[i]) & REPLACED) return true;
    return false;
}

static bool is_parallel(const group *g) {
    return g->length != SCT_NO_INDEX;
}

static bool is_conflict(const sct_field_merger *fm, const sct_field *collection, sct_entry_triples entries,
                        const group *g) {
    return g->entries.count > 1 && differs(fm, collection, entries, g, SCT_BASE, SCT_OURS) &&
           differs(fm, collection, entries, g, SCT_BASE, SCT_THEIRS) &&
           differs(fm, collection, entries, g, SCT_OURS, SCT_THEIRS) &&
           (!is_parallel(g) || indexes_conflict(fm, entries, g));
}

static sct_str describe_group(const sct_field_merger *fm, sct_entry_triples entries, const group *g,
                              sct_side side) {
    enum { MAX_BYTES = 400 };
    sct_buf text = { .arena = fm->arena };
    SCT_EACH (const uint32_t, i, g->entries) {
        const sct_entry_triple *entry = &entries.items[*i];
        const sct_node *value = entry->values[side];
        if (!value || text.len > MAX_BYTES ||
            sct_rule_for(fm->book, NULL, entry->values).shape == SCT_DERIVED)
            continue;
        if (fm->book->rules->display_value) value = fm->book->rules->display_value(value);
        sct_str shown = sct_str_from(entry->key, sct_str_find_last(entry->key, '\n') + 1),
                label = sct_str_cut(&shown, ' ');
        if (g->name.len && sct_path_within(label, g->name) && label.len > g->name.len)
            label = sct_str_from(label, g->name.len + 1);
        sct_buf_format(&text, "%s%.*s: %s", text.len ? ", " : "", SCT_FMT(label),
                       sct_describe_value(fm->book, fm->arena,
                                          (sct_value_site){ value, .base = entry->values[SCT_BASE] })
                           .ptr);
    }
    return text.len ? sct_buf_str(&text) : (sct_str){ 0 };
}

/* Whether a side has only appended to each of a group's parallel arrays. */
static bool only_appends(const sct_field_merger *fm, sct_entry_triples entries, const group *g,
                         sct_side side) {
    SCT_EACH (const uint32_t, i, g->entries) {
        const sct_node *base = entries.items[*i].values[SCT_BASE], *own = entries.items[*i].values[side];
        if (base->kind != SCT_LIST || own->kind != SCT_LIST || own->flags & SCT_NODE_ALIAS) return false;
        const sct_node *item = own->first;
        for (const sct_node *old = base->first; old; old = old->next, item = item->next)
            if (!item || !sct_values_equal(fm->book, own, old, item)) return false;
    }
    return true;
}

/* A serialized dictionary cannot have one key twice. Its keys come first. */
static bool can_append_both(const sct_field_merger *fm, const sct_field *collection,
                            sct_entry_triples entries, const group *g) {
    if (!is_parallel(g) || !only_appends(fm, entries, g, SCT_OURS) ||
        !only_appends(fm, entries, g, SCT_THEIRS))
        return false;
    SCT_EACH (const uint32_t, i, g->entries) {
        sct_field list = sct_field_of_entries(collection, entries.items[*i].values);
        if (!sct_entries_can_join(&list)) return false;
    }
    sct_map keys = { .arena = fm->arena };
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        sct_strs items = sct_describe_items(fm->arena, entries.items[g->entries.items[0]].values[side]);
        for (size_t i = g->length; i < items.count; i++)
            if (!sct_map_add(&keys, items.items[i], i)) return false;
    }
    return true;
}

static sct_merged_entry append_both(const sct_field_merger *fm, const sct_field *list, size_t shared,
                                    sct_side first) {
    sct_merged_entries items = { 0 };
    const sct_side sides[] = { first, sct_other_side(first) };
    for (size_t i = 0; i < SCT_COUNT(sides); i++) {
        for (const sct_node *item = sct_node_at(list->values[sides[i]], i ? shared : 0); item;
             item = item->next) {
            const sct_node *versions[SCT_SIDES] = { NULL };
            versions[sides[i]] = item;
            sct_field field = sct_field_of_entries(list, versions);
            SCT_PUSH(fm->arena, items, sct_entry_take(fm, &field, sides[i]));
        }
    }
    return sct_entries_join(fm, list, items);
}

static sct_field_triple *parts_of(sct_field_merger *fm, const sct_field *collection,
                                  sct_entry_triples entries, const group *g) {
    sct_field_triple *parts = SCT_NEW_ARRAY(fm->arena, sct_field_triple, g->entries.count);
    for (size_t i = 0; i < g->entries.count; i++) {
        const sct_entry_triple *entry = &entries.items[g->entries.items[i]];
        sct_buf path = { .arena = fm->arena };
        sct_buf_add(&path, sct_buf_str(&fm->path));
        sct_path_add_step(&path, fm->book, sct_any_version(collection->values), entry->key);
        parts[i] = (sct_field_triple){ fm->slot->triple,
                                       sct_buf_str(&path),
                                       sct_any_version(collection->values),
                                       { entry->values[0], entry->values[1], entry->values[2] } };
    }
    return parts;
}

static sct_side ask(sct_merged_entry *merged, sct_field_merger *fm, const sct_field *collection,
                    sct_entry_triples entries, const group *g) {
    sct_conflict_record conflict = { .reason = "both sides changed it" };
    if (is_parallel(g)) {
        conflict.reason = "both sides changed parallel arrays, whose items are linked by index";
        conflict.code = "both sides changed lists that run in parallel";
    }
    bool can_keep_both = can_append_both(fm, collection, entries, g);
    if (can_keep_both) conflict.choices = SCT_BOTH_CHOICES;
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        conflict.values[side] = describe_group(fm, entries, g, side);
    if (!conflict.code && conflict.values[SCT_BASE].ptr &&
        !conflict.values[SCT_OURS].ptr != !conflict.values[SCT_THEIRS].ptr) {
        conflict.code = conflict.reason;
        conflict.reason = conflict.values[SCT_OURS].ptr ? "we changed it, and they removed it"
                                                        : "we removed it, and they changed it";
    }
    sct_decision taken;
    sct_side winner = sct_field_resolve(&taken, fm, conflict);
    if (!can_keep_both || sct_first_of_both(taken.choice) == SCT_SIDES) return winner;
    SCT_EACH (const uint32_t, i, g->entries) {
        sct_field list = sct_field_of_entries(collection, entries.items[*i].values);
        merged[*i] = append_both(fm, &list, g->length, winner);
    }
    return winner;
}

/* The fields of a cache have their side already. */
static bool is_in_cache(const sct_field_merger *fm, sct_entry_triples entries, const group *g) {
    return fm->slot->cache &&
           sct_field_is_among(entries.items[g->entries.items[0]].key, fm->slot->cache->fields);
}

sct_side *sct_resolve_groups(sct_merged_entry *merged, sct_field_merger *fm, const sct_field *collection,
                             const sct_field_rule *rule, sct_entry_triples entries) {
    sct_side *forced = SCT_NEW_ARRAY(fm->arena, sct_side, entries.count);
    for (size_t i = 0; i < entries.count; i++) forced[i] = SCT_SIDES;
    groups found = find_groups(fm, collection, rule, entries);
    size_t path_length = fm->path.len;
    SCT_EACH (const group, g, found) {
        if (is_in_cache(fm, entries, g) || !is_conflict(fm, collection, entries, g)) continue;
        const sct_field_triple *parts = parts_of(fm, collection, entries, g);
        sct_path_add_step(&fm->path, fm->book, sct_any_version(collection->values),
                          is_parallel(g) ? entries.items[g->entries.items[0]].key : g->name);
        sct_side winner = sct_field_settle(fm, parts, g->entries.count);
        if (winner == SCT_SIDES) winner = ask(merged, fm, collection, entries, g);
        fm->path.len = path_length;
        SCT_EACH (const uint32_t, i, g->entries) forced[*i] = winner;
    }
    return forced;
}
