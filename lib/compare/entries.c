#include "compare/entries.h"

#include "base/number.h"
#include "project/settings.h"

sct_rulebook sct_rulebook_make(sct_arena *arena, const sct_engine *engine, const sct_settings *settings) {
    const sct_merge_rules *rules = sct_merge_rules_of(engine);
    sct_rulebook book = { arena, rules, sct_syntax_of(engine), sct_word_rules_of(engine),
                          .first_rules.arena = arena };
    for (size_t i = 0; rules->fields[i].names; i++)
        for (sct_str names = sct_str_of(rules->fields[i].names); names.len;)
            sct_map_add(&book.first_rules, sct_str_cut(&names, ' '), i);
    if (!settings) return book;
    SCT_EACH (const sct_str, name, settings->merge_ignore)
        SCT_PUSH(arena, book.project,
                 (sct_field_rule){ .names = sct_str_copy(arena, *name).ptr, .shape = SCT_DERIVED });
    SCT_EACH (const sct_list_key, list, settings->merge_lists) {
        sct_buf keys = { .arena = arena };
        SCT_EACH (const sct_str, key, list->keys)
            sct_buf_format(&keys, "%s%.*s", keys.len ? "+" : "", SCT_FMT(*key));
        sct_field_rule rule = { sct_str_copy(arena, list->field).ptr, .shape = SCT_ORDERED };
        if (keys.len) rule.keys = sct_buf_str(&keys).ptr;
        SCT_PUSH(arena, book.project, rule);
    }
    return book;
}

sct_field_rule sct_rule_for(const sct_rulebook *book, const sct_node *parent,
                            const sct_node *const values[SCT_SIDES]) {
    sct_str name = sct_any_version(values)->key;
    SCT_EACH (const sct_field_rule, rule, book->project)
        if (sct_str_is(name, rule->names)) return *rule;
    const sct_field_rule *table = book->rules->fields;
    for (size_t i = sct_map_get(&book->first_rules, name); i != SCT_NO_INDEX && table[i].names; i++)
        if (sct_str_among(name, table[i].names) &&
            (!table[i].types || sct_str_among(book->type, table[i].types)) &&
            sct_fields_match(parent, table[i].when))
            return table[i];
    for (sct_side side = SCT_BASE; side < SCT_SIDES && book->rules->infer_rule; side++) {
        if (!values[side]) continue;
        const sct_field_rule *rule = book->rules->infer_rule(book->type, parent, values[side]);
        if (rule) return *rule;
    }
    return (sct_field_rule){ .shape = SCT_PLAIN };
}

static bool is_blank(const sct_node *value) {
    return !value || (value->kind == SCT_SCALAR && value->text.len == 0 && !(value->flags & SCT_NODE_QUOTED));
}

bool sct_has_keyed_entries(const sct_field_rule *rule, const sct_node *const values[SCT_SIDES]) {
    const sct_node *first = NULL;
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        const sct_node *value = values[side];
        if (is_blank(value)) continue;
        if (value->kind == SCT_SCALAR || value->flags & (SCT_NODE_PACKED | SCT_NODE_ALIAS)) return false;
        if (first && first->first && value->first &&
            (first->kind != value->kind || !sct_str_eq(first->text, value->text)))
            return false;
        if (!first || !first->first) first = value;
    }
    return first && rule->shape != SCT_WHOLE &&
           (first->kind == SCT_MAP || (rule->shape >= SCT_SET && rule->shape <= SCT_POSITIONAL));
}

static sct_str key_from_fields(sct_arena *arena, const char *choices, const sct_node *item) {
    for (sct_str rest = sct_str_of(choices); rest.len;) {
        sct_buf key = { .arena = arena };
        const sct_node *part = item;
        for (sct_str fields = sct_str_cut(&rest, ' '); fields.len && part;) {
            part = sct_node_find(item, sct_str_cut(&fields, '+'));
            if (key.len) sct_buf_add_char(&key, ' ');
            sct_node_describe(&key, part);
        }
        if (part) return sct_buf_str(&key);
    }
    return (sct_str){ 0 };
}

static sct_str key_of(sct_arena *arena, const sct_field_rule *rule, const sct_node *parent,
                      const sct_node *item, size_t index) {
    if (rule->shape == SCT_POSITIONAL) return sct_str_format(arena, "%zu", index);
    sct_str key = rule->key_of ? rule->key_of(arena, item) : key_from_fields(arena, rule->keys, item);
    if (key.ptr) return key;
    if (parent->kind == SCT_MAP) return item->key;
    return sct_describe(arena, item);
}

typedef struct collector {
    const sct_field_rule *rule;
    sct_entry_triples entries;
    sct_map by_key, repeats; /* `repeats` is for the current version */
    bool has_repeats;
} collector;

/* The n-th duplicate of a key pairs with the n-th in the other versions. */
static size_t find_entry(collector *g, sct_side side, sct_str key) {
    sct_arena *arena = g->by_key.arena;
    size_t *index = sct_map_at(&g->by_key, key);
    if (*index < g->entries.count && g->entries.items[*index].values[side]) {
        g->has_repeats = true;
        key = sct_str_format(arena, "%.*s (%zu)", SCT_FMT(key), sct_map_tally(&g->repeats, key) + 2);
        index = sct_map_at(&g->by_key, key);
    }
    if (*index < g->entries.count && !g->entries.items[*index].values[side]) return *index;
    SCT_PUSH(arena, g->entries, (sct_entry_triple){ .key = key, .places = { SCT_NONE, SCT_NONE, SCT_NONE } });
    return *index = g->entries.count - 1;
}

/* Most entries are the same as in ours and in the same order, and then their keys need not be computed. */
static bool is_entry_at(const collector *g, size_t index, sct_side side, const sct_node *item) {
    const sct_entry_triple *entry = index < g->entries.count ? &g->entries.items[index] : NULL;
    const sct_node *ours = entry && !entry->values[side] ? entry->values[SCT_OURS] : NULL;
    return ours && !g->has_repeats && g->rule->shape != SCT_POSITIONAL && sct_str_eq(ours->key, item->key) &&
           sct_nodes_identical(ours, item);
}

sct_entry_triples sct_entry_triples_of(const sct_rulebook *book, const sct_field_rule *rule,
                                       const sct_node *const values[SCT_SIDES]) {
    sct_arena *arena = book->arena;
    collector g = { rule, .by_key.arena = arena };
    size_t count = sct_node_count(values[SCT_OURS]);
    SCT_RESERVE(arena, g.entries, count + count / 8);
    sct_map_reserve(&g.by_key, count);
    for (size_t s = 0; s < SCT_SIDES; s++) {
        sct_side side = sct_preferred_side(s);
        const sct_node *previous = NULL;
        uint32_t place = 0;
        size_t index = 0;
        g.repeats = (sct_map){ .arena = arena };
        SCT_EACH_CHILD (item, values[side]) {
            if (!is_entry_at(&g, index, side, item))
                index = find_entry(&g, side, key_of(arena, rule, values[side], item, place));
            sct_entry_triple *entry = &g.entries.items[index++];
            entry->values[side] = item;
            entry->previous[side] = previous;
            entry->places[side] = place++;
            previous = item;
        }
    }
    return g.entries;
}

bool sct_entries_reordered(sct_arena *arena, sct_entry_triples entries, sct_side a, sct_side b) {
    uint32_t *places = SCT_NEW_ARRAY(arena, uint32_t, entries.count), last = 0;
    SCT_EACH (const sct_entry_triple, entry, entries)
        if (entry->values[a] && entry->values[b]) places[entry->places[a]] = entry->places[b] + 1;
    for (size_t i = 0; i < entries.count; i++) {
        if (places[i] && places[i] < last) return true;
        if (places[i]) last = places[i];
    }
    return false;
}

static bool numbers_equal(const sct_rulebook *book, sct_str a, sct_str b) {
    if (sct_str_eq(a, b) || book->exact) return sct_str_eq(a, b);
    if (book->in_geometry) return sct_numbers_close(a, b);
    bool may_be_text = !book->syntax->typed_scalars && (sct_is_padded_number(a) || sct_is_padded_number(b));
    return !may_be_text && sct_numbers_equal(a, b);
}

static bool scalars_equal(const sct_rulebook *book, const sct_field_rule *rule, const sct_node *a,
                          const sct_node *b) {
    if (book->syntax->typed_scalars && (a->flags ^ b->flags) & SCT_NODE_QUOTED) return false;
    bool is_text = rule->shape == SCT_TEXT || (a->flags | b->flags) & SCT_NODE_QUOTED;
    return is_text ? sct_str_eq(a->text, b->text) : numbers_equal(book, a->text, b->text);
}

static bool packed_equal(const sct_rulebook *book, sct_str a, sct_str b) {
    if (sct_str_eq(a, b)) return true;
    while (a.len && b.len)
        if (!numbers_equal(book, sct_str_trim(sct_str_cut(&a, ',')), sct_str_trim(sct_str_cut(&b, ','))))
            return false;
    return a.len == b.len;
}

static bool entries_equal(const sct_rulebook *book, const sct_field_rule *rule,
                          const sct_node *const values[SCT_SIDES]) {
    sct_entry_triples entries = sct_entry_triples_of(book, rule, values);
    bool ignores_removals = book->ignores_removals && rule->shape == SCT_ORDERED;
    SCT_EACH (const sct_entry_triple, entry, entries) {
        if (ignores_removals && !entry->values[SCT_OURS]) continue;
        if (!sct_values_equal(book, sct_any_version(values), entry->values[SCT_BASE],
                              entry->values[SCT_OURS]))
            return false;
    }
    return ignores_removals || rule->shape != SCT_ORDERED ||
           !sct_entries_reordered(book->arena, entries, SCT_BASE, SCT_OURS);
}

bool sct_values_equal(const sct_rulebook *book, const sct_node *parent, const sct_node *a,
                      const sct_node *b) {
    if (a == b || (a && b && sct_nodes_identical(a, b))) return true;
    const sct_node *values[SCT_SIDES] = { a, b };
    sct_field_rule rule = sct_rule_for(book, parent, values);
    if (rule.shape == SCT_DERIVED && !book->exact) return true;
    if (!a || !b) return false;
    sct_rulebook inner = *book;
    inner.in_geometry |= rule.is_geometry;
    if (a->kind == SCT_SCALAR && b->kind == SCT_SCALAR) return scalars_equal(&inner, &rule, a, b);
    if (sct_has_keyed_entries(&rule, values)) {
        inner.arena = sct_arena_child(book->arena);
        bool equal = entries_equal(&inner, &rule, values);
        sct_arena_free(inner.arena);
        return equal;
    }
    if (a->kind != b->kind || !sct_str_eq(a->text, b->text))
        return !a->first && !b->first && (is_blank(a) || is_blank(b));
    if (a->flags & b->flags & SCT_NODE_PACKED)
        return packed_equal(&inner, sct_node_packed(a), sct_node_packed(b));
    const sct_node *x = a->first, *y = b->first;
    while (x && y && sct_str_eq(x->key, y->key) && sct_values_equal(&inner, a, x, y))
        x = x->next, y = y->next;
    return !x && !y;
}

sct_str sct_describe(sct_arena *arena, const sct_node *value) {
    sct_buf text = { .arena = arena };
    sct_node_describe(&text, value);
    return sct_buf_str(&text);
}

sct_strs sct_describe_items(sct_arena *arena, const sct_node *list) {
    sct_strs items = { 0 };
    SCT_EACH_CHILD (item, list) SCT_PUSH(arena, items, sct_describe(arena, item));
    return items;
}

sct_str sct_describe_briefly(sct_arena *arena, const sct_node *value) {
    return value ? sct_str_shorten(arena, sct_describe(arena, value), SCT_MAX_BRIEF_BYTES) : (sct_str){ 0 };
}

void sct_path_add_step(sct_buf *path, const sct_rulebook *book, const sct_node *parent, sct_str key) {
    if (parent->kind == SCT_MAP && sct_str_among(key, book->rules->hidden_keys)) return;
    key = sct_str_from(key, sct_str_find_last(key, '\n') + 1);
    bool is_key = parent->kind == SCT_MAP;
    if (path->len || !is_key) sct_buf_add_char(path, is_key ? '.' : '[');
    sct_buf_add(path, key);
    if (!is_key) sct_buf_add_char(path, ']');
}

sct_str sct_field_path_in(sct_str path, sct_str type) {
    sct_str rest = sct_str_from(path, type.len);
    if (!sct_str_eq(sct_str_head(path, type.len), type)) return path;
    return rest.len == 0 || rest.ptr[0] == '[' ? rest : rest.ptr[0] == '.' ? sct_str_from(rest, 1) : path;
}
