#include "pack/table.h"

static void measure(sct_table_writer *table, const sct_row *row) {
    table->count++;
    for (size_t i = 0; i < SCT_MOST_COLUMNS; i++)
        while (table->widths[i] < sizeof(uint64_t) && row->at[i] >> 8 * table->widths[i]) table->widths[i]++;
}

void sct_table_add(sct_table_writer *table, const sct_row *row) {
    if (!table->measured) {
        measure(table, row);
        return;
    }
    sct_buf *out = table->out;
    if (table->written % SCT_LEAF_ROWS == 0) table->leaf = out->len;
    for (size_t i = 0; i < SCT_MOST_COLUMNS; i++) sct_buf_add_le(out, table->widths[i], row->at[i]);
    if (++table->written % SCT_LEAF_ROWS && table->written < table->count) return;
    sct_buf_add_le(out, SCT_LEAF_SUM_BYTES,
                   sct_pack_sum(out->ptr + table->leaf, out->len - table->leaf, table->place + table->leaf));
}

void sct_table_begin(sct_table_writer *table, char *shape) {
    table->measured = true;
    sct_store_le(shape + SCT_SHAPE_ROWS, 4, table->count);
    memcpy(shape + SCT_SHAPE_WIDTHS, table->widths, sizeof table->widths);
}
