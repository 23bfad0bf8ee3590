#include "compare/pairing.h"

#include "base/number.h"
#include "text/sequence.h"

/* A value that more items than this share is not used to find candidates, which keeps the work linear. It
 * still counts against certainty. */
enum { MAX_SHARERS = 32 };

/* A field's name without its prefix: `m_`, `_`, or the `<>` of a C# backing field. */
static sct_str bare_name(sct_str key) {
    if (sct_str_starts(key, "<"))
        key = sct_str_head(sct_str_from(key, 1), sct_str_find(key, SCT_STR(">")) - 1);
    return sct_str_from(key, sct_str_starts(key, "m_") ? 2 : sct_str_starts(key, "_"));
}

/* `itemId`, `item_id` and `ID` end with the word `id`; `grid` does not. */
static bool ends_with_word(sct_str name, const char *words, bool may_have_more) {
    for (sct_str rest = sct_str_of(words); rest.len;) {
        sct_str word = sct_str_cut(&rest, ' ');
        if (name.len < word.len || !sct_str_eq_nocase(sct_str_from(name, name.len - word.len), word))
            continue;
        const char *start = sct_str_end(name) - word.len;
        if (start == name.ptr || (may_have_more && (start[-1] == '_' || *start != word.ptr[0]))) return true;
    }
    return false;
}

static sct_item_key key_kind(sct_str key, bool is_first) {
    if (ends_with_word(bare_name(key), "id guid uid uuid key handle", is_first)) return SCT_BY_ID;
    return ends_with_word(bare_name(key), "name title", is_first) ? SCT_BY_NAME : SCT_BY_LABELS;
}

static bool is_label(sct_str key, const sct_node *scalar) {
    double number;
    if (scalar->flags & SCT_NODE_QUOTED) return scalar->text.len > 0;
    if (!sct_parse_double(&number, scalar->text))
        return scalar->text.len > 0 && !sct_str_among(scalar->text, "true false null");
    bool is_handle = scalar->text.len > 9 && !sct_str_has(scalar->text, ".");
    return is_handle || ends_with_word(bare_name(key), "id key handle name type kind time", true);
}

static uint64_t hash_value(const sct_node *value, uint64_t seed) {
    seed = sct_hash(value->text, seed);
    SCT_EACH_CHILD (child, value) seed = hash_value(child, sct_hash(child->key, seed));
    return seed;
}

/* Each run of three numbers, so that an insertion leaves the others as they were. */
static void add_packed(sct_features *item, sct_arena *arena, sct_str numbers, uint64_t place) {
    while (numbers.len) {
        uint64_t hash = place;
        for (int i = 0; i < 3; i++) hash = sct_hash(sct_str_trim(sct_str_cut(&numbers, ',')), hash);
        SCT_PUSH(arena, item->values, hash);
    }
}

/* A value inside a list is not a label: the list may grow, and the item is still the same. */
static void add_value(sct_features *item, const sct_rulebook *book, const sct_node *parent, sct_str key,
                      const sct_node *value, uint64_t place, bool in_list) {
    bool is_reference = value->first && sct_rule_of(book, parent, value).is_reference;
    if (value->flags & SCT_NODE_PACKED) {
        add_packed(item, book->arena, sct_node_packed(value), place);
    } else if (!value->first || is_reference) {
        uint64_t hash = hash_value(value, place);
        SCT_PUSH(book->arena, item->values, hash);
        if (!in_list && (is_reference || (value->kind == SCT_SCALAR && is_label(key, value))))
            item->keys[SCT_BY_LABELS] += hash;
    } else {
        uint64_t index = 0;
        SCT_EACH_CHILD (child, value) {
            bool is_number = child->kind == SCT_SCALAR && !child->key.len && !is_label(child->key, child);
            add_value(item, book, value, child->key, child,
                      sct_hash(child->key, place + (is_number ? ++index : 0)),
                      in_list || value->kind == SCT_LIST);
        }
    }
}

void sct_features_add_value(sct_features *item, const sct_rulebook *book, sct_str key,
                            const sct_node *value) {
    add_value(item, book, NULL, key, value, sct_hash(key, 0), false);
}

static bool is_key(sct_str key, const sct_node *value, bool is_first, sct_item_key kind) {
    return (value->first || value->text.len) && key_kind(key, is_first) == kind;
}

static const sct_node *key_field(const sct_node *item, sct_item_key kind) {
    SCT_EACH_CHILD (field, item)
        if (is_key(field->key, field, field == item->first, kind)) return field;
    return NULL;
}

sct_str sct_item_name(const sct_node *item) {
    return sct_node_text(key_field(item, SCT_BY_NAME));
}

void sct_features_add(sct_features *item, const sct_rulebook *book, sct_str key, const sct_node *value,
                      bool is_first) {
    for (sct_item_key kind = SCT_BY_ID; kind <= SCT_BY_NAME; kind++) {
        if (item->keys[kind] || !is_key(key, value, is_first, kind)) continue;
        item->keys[kind] = hash_value(value, 0);
        return;
    }
    sct_features_add_value(item, book, key, value);
}

sct_features sct_features_of(const sct_rulebook *book, const sct_node *list, const sct_node *item) {
    sct_features features = { 0 };
    if (!item->first || sct_rule_of(book, list, item).shape == SCT_WHOLE) return features;
    if (item->kind != SCT_MAP) add_value(&features, book, list, item->key, item, 0, true);
    SCT_EACH_CHILD (field, item->kind == SCT_MAP ? item : NULL)
        sct_features_add(&features, book, field->key, field, field == item->first);
    return features;
}

/* Similarity. Each item's values are sorted by now. */

static size_t count_shared(const sct_features *a, const sct_features *b) {
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < a->values.count && j < b->values.count;) {
        uint64_t x = a->values.items[i], y = b->values.items[j];
        shared += x == y;
        i += x <= y;
        j += y <= x;
    }
    return shared;
}

/* Below 0 if two items share less than half of their values, and above 0 if more. */
static int compare_with_half(size_t shared, const sct_features *a, const sct_features *b) {
    return shared ? SCT_ORDER(4 * shared, a->values.count + b->values.count) : -1;
}

typedef struct occurrence {
    uint64_t value;
    uint32_t item;
} occurrence;

/* The items of one list by their values. */
typedef struct value_index {
    const sct_features *items;
    SCT_VEC(occurrence) occurrences; /* sorted */
    size_t *buckets; /* where the values with the same top bits start, and one past the last */
    unsigned shift;  /* from a value, which is a hash, to those bits */
    uint32_t *hits;  /* all 0 between searches */
    SCT_VEC(uint32_t) found;
} value_index;

typedef struct pairer {
    sct_arena *arena;
    const sct_pairing_input *input;
    size_t counts[2];
    sct_pairing result;
    sct_features *features[2];
    bool *unchanged[2];
    value_index changed[2], all[2];
} pairer;

static int compare_values(const void *a, const void *b) {
    return SCT_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static int compare_occurrences(const void *left, const void *right) {
    const occurrence *a = left, *b = right;
    return a->value != b->value ? SCT_ORDER(a->value, b->value) : SCT_ORDER(a->item, b->item);
}

/* Counts an item's distinct values in their buckets or, once there is room, puts each at its bucket's end. */
static void add_occurrences(value_index *index, uint32_t item) {
    const sct_features *features = &index->items[item];
    SCT_EACH (const uint64_t, value, features->values) {
        if (value != features->values.items && *value == value[-1]) continue;
        size_t *bucket = &index->buckets[*value >> index->shift];
        if (index->occurrences.items)
            index->occurrences.items[--*bucket] = (occurrence){ *value, item };
        else
            ++*bucket;
    }
}

static value_index *index_of(pairer *p, int list, bool only_changed) {
    value_index *index = only_changed ? &p->changed[list] : &p->all[list];
    if (index->items) return index;
    index->items = p->features[list];
    index->hits = SCT_NEW_ARRAY(p->arena, uint32_t, p->counts[list]);
    size_t bucket_count = 2;
    for (index->shift = 63; bucket_count < 2 * p->counts[list]; index->shift--) bucket_count *= 2;
    size_t *buckets = index->buckets = SCT_NEW_ARRAY(p->arena, size_t, bucket_count + 1);
    for (uint32_t i = 0; i < p->counts[list]; i++)
        if (!only_changed || !p->unchanged[list][i]) add_occurrences(index, i);
    for (size_t i = 1; i <= bucket_count; i++) buckets[i] += buckets[i - 1];
    index->occurrences.count = buckets[bucket_count];
    index->occurrences.items = SCT_NEW_ARRAY(p->arena, occurrence, index->occurrences.count + 1);
    for (uint32_t i = (uint32_t)p->counts[list]; i-- > 0;)
        if (!only_changed || !p->unchanged[list][i]) add_occurrences(index, i);
    for (size_t i = 0; i < bucket_count; i++)
        sct_sort(index->occurrences.items + buckets[i], buckets[i + 1] - buckets[i], sizeof(occurrence),
                 compare_occurrences);
    return index;
}

static size_t first_occurrence(const value_index *index, uint64_t value) {
    const size_t *bucket = &index->buckets[value >> index->shift];
    size_t low = bucket[0];
    for (size_t high = bucket[1]; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (index->occurrences.items[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Finds the items that share a rare value with this one. Returns how many of its values are common. */
static size_t find_candidates(sct_arena *arena, value_index *index, const sct_features *item) {
    const occurrence *all = index->occurrences.items;
    size_t common = 0, count = index->occurrences.count;
    index->found.count = 0;
    SCT_EACH (const uint64_t, value, item->values) {
        size_t at = first_occurrence(index, *value);
        if (at + MAX_SHARERS < count && all[at + MAX_SHARERS].value == *value) {
            common++;
            continue;
        }
        for (; at < count && all[at].value == *value; at++)
            if (index->hits[all[at].item]++ == 0) SCT_PUSH(arena, index->found, all[at].item);
    }
    return common;
}

/* Which items share the most values with one. */
typedef struct ranking {
    uint32_t best;    /* SCT_NONE if none was found */
    size_t shared;    /* by the best */
    size_t runner_up; /* no other item shares more than this */
} ranking;

static ranking rank(sct_arena *arena, value_index *index, const sct_features *item) {
    size_t common = find_candidates(arena, index, item);
    ranking r = { SCT_NONE, 0, common };
    SCT_EACH (const uint32_t, other, index->found) {
        size_t shared =
            index->hits[*other] + common < r.runner_up ? 0 : count_shared(item, &index->items[*other]);
        size_t lesser = shared > r.shared ? r.shared : shared;
        index->hits[*other] = 0;
        if (lesser > r.runner_up) r.runner_up = lesser;
        if (shared <= r.shared) continue;
        r.best = *other;
        r.shared = shared;
    }
    return r;
}

/* The steps, most reliable first. */

static void join(pairer *p, size_t old, size_t now) {
    p->result.partners[0][old] = p->result.likeliest[old] = (uint32_t)now;
    p->result.partners[1][now] = (uint32_t)old;
}

static bool is_free(const pairer *p, int list, size_t index) {
    return p->result.partners[list][index] == SCT_NONE;
}

/* Those that kept their order go first, so that equal items pair with their nearest. */
static void pair_unchanged(pairer *p, const sct_strs contents[2]) {
    sct_hunks hunks = sct_sequence_diff(p->arena, contents[0], contents[1]);
    SCT_PUSH(p->arena, hunks, (sct_hunk){ p->counts[0], p->counts[0], p->counts[1], p->counts[1] });
    size_t old = 0, now = 0, *next = SCT_NEW_ARRAY(p->arena, size_t, p->counts[0]);
    SCT_EACH (const sct_hunk, hunk, hunks) {
        while (old < hunk->old_start) join(p, old++, now++);
        old = hunk->old_end;
        now = hunk->new_end;
    }
    sct_map first = { .arena = p->arena };
    for (old = p->counts[0]; old-- > 0;) {
        if (!is_free(p, 0, old)) continue;
        size_t *head = sct_map_at(&first, contents[0].items[old]);
        next[old] = *head;
        *head = old;
    }
    for (now = 0; now < p->counts[1]; now++) {
        size_t *head = is_free(p, 1, now) ? sct_map_at(&first, contents[1].items[now]) : NULL;
        if (!head || *head == SCT_NO_INDEX) continue;
        join(p, *head, now);
        *head = next[*head];
    }
}

static sct_str keys_up_to(const sct_features *item, sct_item_key kind) {
    return (sct_str){ (const char *)item->keys, (kind + 1) * sizeof *item->keys };
}

static void pair_by_key(pairer *p, sct_item_key kind) {
    sct_map owners[2] = { { .arena = p->arena }, { .arena = p->arena } };
    const size_t several = SCT_NO_INDEX - 1;
    for (int list = 0; list < 2; list++) {
        for (size_t i = 0; i < p->counts[list]; i++) {
            const sct_features *item = &p->features[list][i];
            if (item->keys[kind] && !sct_map_add(&owners[list], keys_up_to(item, kind), i))
                *sct_map_at(&owners[list], keys_up_to(item, kind)) = several;
        }
    }
    for (size_t old = 0; old < p->counts[0]; old++) {
        sct_str key = keys_up_to(&p->features[0][old], kind);
        size_t now = sct_map_get(&owners[1], key);
        if (now < several && sct_map_get(&owners[0], key) == old && is_free(p, 0, old) && is_free(p, 1, now))
            join(p, old, now);
    }
}

/* A name may have been swapped, or given to a new item. Then another changed item is much more similar to one
 * of the pair than the two are to each other. */
static void doubt_reused_key(pairer *p, uint32_t old) {
    const uint32_t pair[2] = { old, p->result.partners[0][old] };
    size_t own = count_shared(&p->features[0][pair[0]], &p->features[1][pair[1]]);
    for (int list = 0; list < 2; list++) {
        const sct_features *item = &p->features[list][pair[list]];
        ranking r = rank(p->arena, index_of(p, !list, true), item);
        size_t most = r.shared > r.runner_up ? r.shared : r.runner_up;
        bool halves_the_difference = most > own && 2 * (most - own) >= item->values.count - own;
        if (!halves_the_difference || compare_with_half(most, item, item) < 0) continue;
        uint32_t others_partner = r.shared > r.runner_up ? p->result.partners[!list][r.best] : SCT_NONE;
        if (others_partner != SCT_NONE &&
            count_shared(&p->features[!list][r.best], &p->features[list][others_partner]) >= most)
            continue;
        p->result.doubtful[old] = true;
        if (r.shared < most) continue;
        uint32_t likely[2] = { list ? r.best : old, list ? pair[1] : r.best };
        p->result.doubtful[likely[0]] = true;
        p->result.likeliest[likely[0]] = likely[1];
    }
}

static bool is_clearly_best(pairer *p, uint32_t old, uint32_t now, bool among_changed) {
    ranking forward = rank(p->arena, index_of(p, 1, among_changed), &p->features[0][old]),
            backward = rank(p->arena, index_of(p, 0, among_changed), &p->features[1][now]);
    bool is_mutual = backward.best == old && forward.best == now;
    return is_mutual && forward.shared > forward.runner_up && backward.shared > backward.runner_up;
}

/* An item that is as similar to an unchanged item as to its partner may just be one more of that kind. */
static void pair_by_similarity(pairer *p, uint32_t old, uint32_t any_changed) {
    const sct_features *item = &p->features[0][old];
    ranking r = rank(p->arena, index_of(p, 1, true), item);
    const sct_features *best = r.best != SCT_NONE && is_free(p, 1, r.best) ? &p->features[1][r.best] : NULL;
    int similarity = best ? compare_with_half(r.shared, item, best) : -1;
    if (similarity < 0 && compare_with_half(r.runner_up, item, item) < 0) return;
    p->result.doubtful[old] = true;
    p->result.likeliest[old] = r.best != SCT_NONE ? r.best : any_changed;
    if (similarity < 0 || !is_clearly_best(p, old, r.best, true)) return;
    join(p, old, r.best);
    bool same_values = r.shared == item->values.count && r.shared == best->values.count;
    bool same_keys = memcmp(item->keys, best->keys, sizeof item->keys) == 0;
    bool is_certain = same_keys ? similarity > 0 : p->input->follows_renames && same_values;
    p->result.doubtful[old] = !is_certain || !is_clearly_best(p, old, r.best, false);
}

/* An item that has moved and has other labels may only share its name with the old one, as two lines of
 * dialogue by one speaker do. */
static void doubt_moved_items(pairer *p) {
    uint32_t *anchors = sct_indexes_none(p->arena, p->counts[1]); /* the last unchanged item before each */
    for (uint32_t now = 1; now < p->counts[1]; now++)
        anchors[now] = p->unchanged[1][now - 1] ? p->result.partners[1][now - 1] : anchors[now - 1];
    for (uint32_t old = 0, anchor = SCT_NONE; old < p->counts[0]; old++) {
        uint32_t now = p->result.partners[0][old];
        if (p->unchanged[0][old]) anchor = old;
        if (p->unchanged[0][old] || now == SCT_NONE || p->features[0][old].keys[SCT_BY_ID]) continue;
        bool same_labels = p->features[0][old].keys[SCT_BY_LABELS] == p->features[1][now].keys[SCT_BY_LABELS];
        p->result.doubtful[old] |= anchors[now] != anchor && !same_labels;
    }
}

static void pair_changed(pairer *p) {
    for (int list = 0; list < 2; list++) {
        sct_features *all = p->features[list] = SCT_NEW_ARRAY(p->arena, sct_features, p->counts[list]);
        for (size_t i = 0; i < p->counts[list]; i++) {
            all[i] = p->input->features(p->input->context, list, i);
            SCT_SORT(all[i].values, compare_values);
        }
    }
    for (sct_item_key kind = SCT_BY_ID; kind < SCT_ITEM_KEYS; kind++) pair_by_key(p, kind);
    for (uint32_t old = 0; old < p->counts[0]; old++)
        if (!p->unchanged[0][old] && !is_free(p, 0, old)) doubt_reused_key(p, old);
    if (!p->input->follows_renames) doubt_moved_items(p);
    uint32_t any_changed = 0;
    while (p->unchanged[1][any_changed]) any_changed++;
    for (uint32_t old = 0; old < p->counts[0]; old++)
        if (is_free(p, 0, old)) pair_by_similarity(p, old, any_changed);
}

sct_pairing sct_pair_items(sct_arena *arena, const sct_pairing_input *input) {
    pairer p = { arena, input, .counts = { input->contents[0].count, input->contents[1].count } };
    bool has_changed[2] = { false };
    p.result.doubtful = SCT_NEW_ARRAY(arena, bool, p.counts[0]);
    for (int list = 0; list < 2; list++) p.result.partners[list] = sct_indexes_none(arena, p.counts[list]);
    p.result.likeliest = sct_indexes_none(arena, p.counts[0]);
    pair_unchanged(&p, input->contents);
    for (int list = 0; list < 2; list++) {
        p.unchanged[list] = SCT_NEW_ARRAY(arena, bool, p.counts[list]);
        for (size_t i = 0; i < p.counts[list]; i++) {
            p.unchanged[list][i] = !is_free(&p, list, i);
            has_changed[list] |= is_free(&p, list, i);
        }
    }
    if (has_changed[0] && has_changed[1]) pair_changed(&p);
    return p.result;
}

typedef struct list_reader {
    const sct_rulebook *book;
    const sct_node *lists[2], *next[2];
    bool ids_are_positions;
} list_reader;

/* Whether the items' IDs count up by one, as they do when a tool numbers them after each change. */
static bool is_numbered(const sct_node *list) {
    int64_t last = 0, id;
    SCT_EACH_CHILD (item, list) {
        if (!sct_parse_i64(&id, sct_node_text(key_field(item, SCT_BY_ID))) ||
            (item == list->first ? id < 0 || id > 1 : id != last + 1))
            return false;
        last = id;
    }
    return true;
}

static sct_features next_features(void *context, int list, size_t index) {
    list_reader *reader = context;
    const sct_node *item = index ? reader->next[list] : reader->lists[list]->first;
    reader->next[list] = item->next;
    sct_features features = sct_features_of(reader->book, reader->lists[list], item);
    if (reader->ids_are_positions) features.keys[SCT_BY_ID] = 0;
    return features;
}

sct_pairing sct_pair_list_items(const sct_rulebook *book, const sct_node *old, const sct_node *now,
                                sct_strs old_contents, sct_strs new_contents) {
    list_reader reader = { book, { old, now }, .ids_are_positions = is_numbered(old) && is_numbered(now) };
    sct_pairing_input input = { { old_contents, new_contents }, next_features, &reader, false };
    return sct_pair_items(book->arena, &input);
}
