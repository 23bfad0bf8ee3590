/* Summing up: a few words in the place of many changes. */
#include "base/number.h"
#include "diff/diff.h"

#include <inttypes.h>

enum { KINDS = SCT_CHANGED + 1, AXES = 3 };

/* `14 cells painted, 1 erased`, from a count and a verb for each kind of change. */
static void add_counts(sct_buf *out, const size_t counts[KINDS], const char *noun,
                       const char *const verbs[KINDS]) {
    for (size_t kind = 0, start = out->len; kind < KINDS; kind++) {
        if (counts[kind] == 0) continue;
        if (out->len == start)
            sct_buf_format(out, "%zu %s%s %s", counts[kind], noun, sct_plural(counts[kind]), verbs[kind]);
        else
            sct_buf_format(out, ", %zu %s", counts[kind], verbs[kind]);
    }
}

/* Tiles. */

static sct_cell_change cell_change_of(const sct_entry_triple *entry) {
    sct_str rest = sct_str_from(entry->key, sct_str_find_last(entry->key, '\n') + 1);
    int64_t at[AXES] = { 0 };
    for (size_t axis = 0; axis < AXES; axis++)
        (void)sct_parse_i64(&at[axis], sct_str_trim(sct_str_cut(&rest, ',')));
    return (sct_cell_change){ sct_kind_of_change(entry->values), (int32_t)at[0], (int32_t)at[1],
                              (int32_t)at[2] };
}

/* Cells that lie close together have one place. The others have the corners of the box around them. */
static void add_area(sct_buf *out, const sct_cell_change *cells, size_t count) {
    enum { CLOSE = 16 };
    int64_t low[AXES], high[AXES], middle[AXES];
    bool is_close = true;
    for (size_t axis = 0; axis < AXES; axis++) {
        low[axis] = INT64_MAX, high[axis] = INT64_MIN;
        for (size_t i = 0; i < count; i++) {
            int64_t at = (const int32_t[]){ cells[i].x, cells[i].y, cells[i].z }[axis];
            if (at < low[axis]) low[axis] = at;
            if (at > high[axis]) high[axis] = at;
        }
        middle[axis] = (low[axis] + high[axis]) / 2;
        is_close &= high[axis] - low[axis] < CLOSE;
    }
    const int64_t *points[] = { is_close ? middle : low, high };
    const char *const words[] = { count == 1 ? ", at" : is_close ? ", around" : ", from", " to" };
    for (size_t i = 0; i < (is_close ? 1 : 2); i++) {
        sct_buf_format(out, "%s %" PRId64 ",%" PRId64, words[i], points[i][0], points[i][1]);
        if (low[2] || high[2]) sct_buf_format(out, ",%" PRId64, points[i][2]);
    }
}

void sct_sum_up_cells(sct_comparer *comparer, const sct_rulebook *book, sct_str field, const sct_node *parent,
                      sct_entry_triples cells) {
    SCT_VEC(sct_cell_change) changed = { 0 };
    size_t counts[KINDS] = { 0 };
    SCT_EACH (const sct_entry_triple, cell, cells) {
        if (sct_values_equal(book, parent, cell->values[SCT_BASE], cell->values[SCT_OURS])) continue;
        SCT_PUSH(comparer->kept, changed, cell_change_of(cell));
        counts[sct_kind_of_change(cell->values)]++;
    }
    if (changed.count == 0) return;
    sct_buf words = { .arena = comparer->kept };
    add_counts(&words, counts, "cell", (const char *const[]){ "painted", "erased", "repainted" });
    add_area(&words, changed.items, changed.count);
    sct_change *change = sct_comparer_add(comparer, SCT_CHANGED, field, (sct_str){ 0 }, (sct_str){ 0 });
    change->summary = sct_buf_str(&words).ptr;
    change->cells = changed.items;
    change->cell_count = changed.count;
}
