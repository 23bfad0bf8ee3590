/* The tables of the index, used where they lie. */
#include "reader/layer.h"

#include <inttypes.h>

bool sct_table_take(sct_table *out, uint64_t *place, const char *shape) {
    *out = (sct_table){ .place = *place, .count = (uint32_t)sct_load_le(shape + SCT_SHAPE_ROWS, 4) };
    memcpy(out->widths, shape + SCT_SHAPE_WIDTHS, sizeof out->widths);
    for (size_t i = 0; i < SCT_MOST_COLUMNS; i++) {
        if (out->widths[i] > sizeof(uint64_t)) return false;
        out->row_bytes += out->widths[i];
    }
    uint64_t leaves = ((uint64_t)out->count + SCT_LEAF_ROWS - 1) / SCT_LEAF_ROWS;
    *place += (uint64_t)out->count * out->row_bytes + leaves * SCT_LEAF_SUM_BYTES;
    return true;
}

sct_status sct_layer_row(sct_row *out, const sct_layer *layer, unsigned which, uint64_t index,
                         sct_error *err) {
    const sct_table *table = &layer->tables[which];
    if (index >= table->count) return sct_layer_damaged(err, layer, "its index points past its own end");
    uint64_t first = index - index % SCT_LEAF_ROWS, rows = table->count - first;
    uint64_t place = table->place + first * table->row_bytes + first / SCT_LEAF_ROWS * SCT_LEAF_SUM_BYTES;
    size_t size = (size_t)(rows < SCT_LEAF_ROWS ? rows : SCT_LEAF_ROWS) * table->row_bytes;
    const char *leaf = layer->bytes.ptr + place, *cell = leaf + (index - first) * table->row_bytes;
    if (sct_pack_sum(leaf, size, place) != sct_load_le(leaf + size, SCT_LEAF_SUM_BYTES))
        return sct_layer_damaged(err, layer, "the rows of its index at byte %" PRIu64 " are wrong", place);
    for (size_t i = 0; i < SCT_MOST_COLUMNS; cell += table->widths[i++])
        out->at[i] = sct_load_le(cell, table->widths[i]);
    return SCT_OK;
}

sct_status sct_layer_search(size_t *out, const sct_layer *layer, unsigned which, uint64_t first,
                            uint64_t second, sct_error *err) {
    *out = 0;
    for (size_t end = layer->tables[which].count; *out < end;) {
        size_t middle = *out + (end - *out) / 2;
        sct_row row;
        SCT_TRY(sct_layer_row(&row, layer, which, middle, err));
        if (sct_row_precedes(&row, first, second))
            *out = middle + 1;
        else
            end = middle;
    }
    return SCT_OK;
}
