/* The text of merged entries and collections, with the indentation, spacing and comments of the versions. */
#include "merge/fields.h"
#include "text/lines.h"

static sct_str text_of(const sct_field_merger *fm, sct_side side) {
    return fm->merger->versions->docs[side]->text;
}

static uint32_t column_of(const sct_field_merger *fm, sct_side side, const sct_node *node) {
    return sct_column_of(text_of(fm, side), node->entry);
}

static bool is_block(const sct_node *collection) {
    return collection && !(collection->flags & SCT_NODE_INLINE);
}

sct_field sct_field_of_entries(const sct_field *collection, const sct_node *const entries[SCT_SIDES]) {
    sct_field field = { .parent = sct_any_version(collection->values) };
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        field.values[side] = entries[side];
        field.in_block[side] = is_block(collection->values[side]);
    }
    return field;
}

static uint32_t end_of(const sct_field_merger *fm, sct_side side, const sct_node *node, bool in_block) {
    uint32_t line_end = in_block ? sct_line_end(text_of(fm, side), node->span.end) : node->span.end;
    return node->next && node->next->entry < line_end ? node->span.end : line_end;
}

static sct_str between(const sct_field_merger *fm, sct_side side, uint32_t start, uint32_t end) {
    return sct_span_text(text_of(fm, side), (sct_span){ start, end });
}

sct_merged_entry sct_entry_take(const sct_field_merger *fm, const sct_field *field, sct_side side) {
    const sct_node *node = field->values[side];
    if (!node) return (sct_merged_entry){ .side = side };
    uint32_t end = end_of(fm, side, node, field->in_block[side]);
    return (sct_merged_entry){ between(fm, side, node->entry, end), side, node, { 0 } };
}

/* What follows a value on its line. In a block collection, that belongs to the last entry. */
static sct_str pick_tail(const sct_field_merger *fm, const sct_field *field) {
    sct_str tails[SCT_SIDES] = { { 0 } };
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        const sct_node *node = field->values[side];
        if (node && !(node->first && is_block(node)))
            tails[side] = between(fm, side, node->span.end, end_of(fm, side, node, field->in_block[side]));
    }
    return sct_pick_layout(tails);
}

sct_merged_entry sct_entry_with_value(const sct_field_merger *fm, const sct_field *field, sct_side side,
                                      sct_str value) {
    const sct_node *node = field->values[side];
    sct_buf text = { .arena = fm->arena };
    sct_buf_add(&text, between(fm, side, node->entry, node->span.start));
    if (value.len && sct_str_ends(sct_buf_str(&text), ":")) sct_buf_add_char(&text, ' ');
    sct_buf_add(&text, value);
    sct_buf_add(&text, pick_tail(fm, field));
    return (sct_merged_entry){ sct_buf_str(&text), side, node, { 0 } };
}

sct_merged_entry sct_entry_take_value(const sct_field_merger *fm, const sct_field *field, sct_side side) {
    const sct_node *value = field->values[side];
    if (!value || (value->first && is_block(value))) return sct_entry_take(fm, field, side);
    return sct_entry_with_value(fm, field, side, sct_span_text(text_of(fm, side), value->span));
}

sct_str sct_entry_gap(const sct_field_merger *fm, const sct_field *field,
                      const sct_node *const previous[SCT_SIDES]) {
    sct_str gaps[SCT_SIDES] = { { 0 } };
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        if (previous[side] && field->values[side])
            gaps[side] = between(fm, side, end_of(fm, side, previous[side], field->in_block[side]),
                                 field->values[side]->entry);
    return sct_pick_layout(gaps);
}

/* The version whose layout the result copies: ours, if it has any entries. */
static sct_side sample_side(const sct_field *collection) {
    return sct_node_first(collection->values[SCT_OURS])     ? SCT_OURS
           : sct_node_first(collection->values[SCT_THEIRS]) ? SCT_THEIRS
                                                            : SCT_BASE;
}

bool sct_entries_can_join(const sct_field *collection) {
    const sct_node *sample = collection->values[sample_side(collection)];
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        const sct_node *version = collection->values[side];
        if (!sct_node_first(version) || is_block(version) == is_block(sample)) continue;
        SCT_EACH_CHILD (item, version) /* only a one-line item can go from one style to the other */
            if (version->kind != SCT_LIST || (item->first && is_block(item))) return false;
    }
    return true;
}

static sct_merged_entry join_none(const sct_field_merger *fm, const sct_field *collection) {
    for (size_t i = 0; i < SCT_SIDES; i++) {
        const sct_node *version = collection->values[sct_preferred_side(i)];
        if (version && !version->first) return sct_entry_take(fm, collection, sct_preferred_side(i));
    }
    sct_side side = sample_side(collection);
    const sct_node *sample = collection->values[side];
    /* A whole body has no key to put brackets after: it is a section of settings, and just ends. */
    if (!collection->parent && is_block(sample))
        return (sct_merged_entry){ SCT_STR(""), side, sample, { 0 } };
    sct_str head = between(fm, side, sample->entry, sample->first->entry);
    const char *brackets = sample->kind == SCT_MAP ? "{}" : sample->kind == SCT_LIST ? "[]" : "()";
    sct_buf text = { .arena = fm->arena };
    sct_buf_add(&text, sct_str_trim(head));
    bool is_indented = column_of(fm, side, sample->first) > column_of(fm, side, sample);
    bool on_own_line = fm->book->syntax->empty_on_own_line && is_indented;
    if (is_block(sample)) sct_buf_add(&text, on_own_line ? sct_str_from(head, text.len) : SCT_STR(" "));
    sct_buf_add(&text, sct_str_of(is_block(sample) ? brackets : brackets + 1));
    return (sct_merged_entry){ sct_buf_str(&text), side, sample, { 0 } };
}

static sct_str default_gap(const sct_field_merger *fm, const sct_field *collection, sct_side side,
                           uint32_t column) {
    const sct_node *sample = collection->values[side];
    sct_str line_end = fm->merger->versions->line_end;
    if (is_block(sample)) return sct_str_format(fm->arena, "%s%*s", line_end.ptr, (int)column, "");
    if (sample->first->next) return between(fm, side, sample->first->span.end, sample->first->next->entry);
    const char *(*separator)(const sct_node *) = fm->book->syntax->separator;
    return sct_with_line_ending(fm->arena, sct_str_of(separator ? separator(sample) : ", "), line_end);
}

static void add_entry(sct_buf *out, const sct_field_merger *fm, const sct_field *collection,
                      const sct_node *sample, uint32_t column, const sct_merged_entry *entry) {
    bool from_block = is_block(collection->values[entry->side]);
    sct_str text = entry->text;
    if (from_block != is_block(sample))
        text = between(fm, entry->side, entry->node->span.start, entry->node->span.end);
    if (!from_block && is_block(sample)) sct_buf_add(out, SCT_STR("- "));
    bool may_shift = from_block && is_block(sample);
    sct_buf_add_shifted(out, text, may_shift ? (int64_t)column - column_of(fm, entry->side, entry->node) : 0);
}

/* An entry keeps the blank lines and comments before it, if they have the collection's indentation. */
static bool gap_fits(sct_str gap, sct_str usual, bool in_block) {
    if (!gap.ptr) return false;
    if (!in_block) return sct_str_eq(sct_str_trim(gap), sct_str_trim(usual));
    return gap.len >= usual.len && sct_str_eq(sct_str_from(gap, gap.len - usual.len), usual);
}

/* The text from the key to the first entry. Theirs is taken only for a new comment or tag. */
static sct_str pick_head(const sct_field_merger *fm, const sct_field *collection, sct_side side) {
    sct_str heads[SCT_SIDES] = { { 0 } };
    const sct_node *sample = collection->values[side];
    uint32_t column = column_of(fm, side, sample->first);
    for (sct_side s = SCT_BASE; s < SCT_SIDES; s++) {
        const sct_node *version = collection->values[s];
        if (!sct_node_first(version) || is_block(version) != is_block(sample)) continue;
        if (!is_block(sample) || column_of(fm, s, version->first) == column)
            heads[s] = between(fm, s, version->entry, version->first->entry);
    }
    return sct_pick_layout(heads);
}

sct_merged_entry sct_entries_join(const sct_field_merger *fm, const sct_field *collection,
                                  sct_merged_entries entries) {
    if (entries.count == 0) return join_none(fm, collection);
    sct_side side = sample_side(collection);
    const sct_node *sample = collection->values[side], *last = sample->first;
    while (last->next) last = last->next;
    uint32_t column = is_block(sample) ? column_of(fm, side, sample->first) : 0;
    sct_str usual = default_gap(fm, collection, side, column);
    sct_buf text = { .arena = fm->arena };
    sct_buf_add(&text, pick_head(fm, collection, side));
    SCT_EACH (const sct_merged_entry, entry, entries) {
        if (entry != entries.items)
            sct_buf_add(&text, gap_fits(entry->gap, usual, is_block(sample)) ? entry->gap : usual);
        add_entry(&text, fm, collection, sample, column, entry);
    }
    if (!is_block(sample)) {
        sct_buf_add(&text, between(fm, side, last->span.end, sample->span.end));
        sct_buf_add(&text, pick_tail(fm, collection));
    }
    return (sct_merged_entry){ sct_buf_str(&text), side, sample, { 0 } };
}
