/* What has parts but no keys: a list's items, and a text's lines. They merge only where it is plain which
 * part each side changed. Two insertions at one place are a conflict, since nobody has chosen their order. */
#include "merge/pieces.h"
#include "text/sequence.h"

typedef struct list_merge {
    sct_weaver *w;
    const sct_field *list;
    sct_strs descriptions[SCT_SIDES];
    SCT_VEC(const sct_node *) items[SCT_SIDES];
    sct_pieces pieces;
    sct_map taken; /* how often the result has each description */
} list_merge;

static sct_field item_at(const list_merge *m, const size_t at[SCT_SIDES]) {
    const sct_node *items[SCT_SIDES];
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        items[side] = at[side] < m->items[side].count ? m->items[side].items[at[side]] : NULL;
    return sct_field_of_members(m->list, items);
}

static void take_items(list_merge *m, const sct_region *region, sct_side side) {
    for (size_t i = region->start[side]; i < region->end[side]; i++) {
        size_t at[SCT_SIDES] = { SCT_NO_INDEX, SCT_NO_INDEX, SCT_NO_INDEX };
        const sct_node *previous[SCT_SIDES] = { NULL };
        at[side] = i;
        previous[side] = i ? m->items[side].items[i - 1] : NULL;
        sct_field item = item_at(m, at);
        sct_piece piece = sct_piece_take(m->w, &item, side);
        piece.gap = sct_piece_gap(m->w, &item, previous);
        SCT_PUSH(m->w->arena, m->pieces, piece);
        sct_map_tally(&m->taken, m->descriptions[side].items[i]);
    }
}

static size_t length_in(const sct_region *region, sct_side side) {
    return region->end[side] - region->start[side];
}

static bool keeps_length(const sct_region *region) {
    return length_in(region, SCT_OURS) == length_in(region, SCT_BASE) &&
           length_in(region, SCT_THEIRS) == length_in(region, SCT_BASE);
}

static void merge_in_place(list_merge *m, const sct_region *region) {
    size_t path_length = m->w->path.len;
    for (size_t i = 0; i < length_in(region, SCT_BASE); i++) {
        const size_t at[SCT_SIDES] = { region->start[SCT_BASE] + i, region->start[SCT_OURS] + i,
                                       region->start[SCT_THEIRS] + i };
        sct_field item = item_at(m, at);
        sct_buf_format(&m->w->path, "[%zu]", at[SCT_BASE]);
        sct_piece piece = sct_merge_field(m->w, &item);
        SCT_PUSH(m->w->arena, m->pieces, piece);
        m->w->path.len = path_length;
        bool ours_unchanged = sct_str_eq(m->descriptions[SCT_BASE].items[at[SCT_BASE]],
                                         m->descriptions[SCT_OURS].items[at[SCT_OURS]]);
        sct_side side = ours_unchanged ? SCT_THEIRS : SCT_OURS;
        sct_map_tally(&m->taken, m->descriptions[side].items[at[side]]);
    }
}

/* Which of several equal items a side removed, or put something beside, cannot be told. */
static bool is_ambiguous(const list_merge *m, sct_regions regions) {
    sct_map seen = { .arena = m->w->arena };
    bool repeats = false, shifts = false;
    SCT_EACH (const sct_str, item, m->descriptions[SCT_BASE]) repeats |= !sct_map_add(&seen, *item, 0);
    SCT_EACH (const sct_region, region, regions) shifts |= !keeps_length(region);
    return repeats && shifts;
}

/* A move is a removal and an insertion, so it can undo the other side's removal, or double its insertion. */
static bool counts_hold(const list_merge *m) {
    sct_map counts[SCT_SIDES] = { { .arena = m->w->arena },
                                  { .arena = m->w->arena },
                                  { .arena = m->w->arena } };
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        SCT_EACH (const sct_str, item, m->descriptions[side]) sct_map_tally(&counts[side], *item);
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        SCT_EACH (const sct_str, item, m->descriptions[side]) {
            size_t base = sct_map_tallied(&counts[SCT_BASE], *item),
                   ours = sct_map_tallied(&counts[SCT_OURS], *item);
            size_t theirs = sct_map_tallied(&counts[SCT_THEIRS], *item),
                   got = sct_map_tallied(&m->taken, *item);
            size_t most = ours == base ? theirs : theirs == base || ours > theirs ? ours : theirs;
            if (got > most || (base && ours == base && theirs == base && got != base)) return false;
        }
    }
    return true;
}

static bool merge_regions(list_merge *m) {
    sct_regions regions = sct_sequence_diff3(m->w->arena, m->descriptions, false);
    if (is_ambiguous(m, regions)) return false;
    SCT_EACH (const sct_region, region, regions) {
        if (!region->changed[SCT_OURS] && region->changed[SCT_THEIRS])
            take_items(m, region, SCT_THEIRS);
        else if (!region->changed[SCT_THEIRS] ||
                 sct_region_agrees(region, m->descriptions, SCT_OURS, SCT_THEIRS))
            take_items(m, region, SCT_OURS);
        else if (keeps_length(region))
            merge_in_place(m, region);
        else
            return false;
    }
    return counts_hold(m);
}

bool sct_merge_items(sct_piece *out, sct_weaver *w, const sct_field *list) {
    list_merge m = { .w = w, .list = list, .taken.arena = w->arena };
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        if (list->values[side]->kind != SCT_LIST || list->values[side]->flags & SCT_NODE_ALIAS) return false;
        m.descriptions[side] = sct_describe_items(w->arena, list->values[side]);
        SCT_EACH_CHILD (item, list->values[side]) SCT_PUSH(w->arena, m.items[side], item);
    }
    size_t clash_count = sct_dispute_of(w->slot).clashes.count;
    if (sct_pieces_can_join(list) && merge_regions(&m)) {
        *out = sct_pieces_join(w, list, m.pieces);
        return true;
    }
    sct_open_dispute(w->merger, w->slot)->clashes.count =
        clash_count; /* the list as a whole is the conflict */
    return false;
}

bool sct_merge_lines(sct_piece *out, sct_weaver *w, const sct_field *text) {
    sct_strs lines[SCT_SIDES];
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        if (!sct_str_has(sct_node_text(text->values[side]), "\n")) return false;
        lines[side] = sct_split_lines(w->arena, text->values[side]->text);
    }
    sct_buf merged = { .arena = w->arena }, spelled = { .arena = w->arena };
    sct_regions regions = sct_sequence_diff3(w->arena, lines, true);
    SCT_EACH (const sct_region, region, regions) {
        if (region->changed[SCT_OURS] && region->changed[SCT_THEIRS] &&
            !sct_region_agrees(region, lines, SCT_OURS, SCT_THEIRS))
            return false;
        sct_side side = region->changed[SCT_THEIRS] ? SCT_THEIRS : SCT_OURS;
        for (size_t i = region->start[side]; i < region->end[side]; i++)
            sct_buf_add(&merged, lines[side].items[i]);
    }
    w->book->rules->spell_text(&spelled, sct_buf_str(&merged));
    *out = sct_piece_with_value(w, text, SCT_OURS, sct_buf_str(&spelled));
    return true;
}
