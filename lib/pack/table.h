/* Writing one table of a pack's index. */
#ifndef SCT_PACK_TABLE_H
#define SCT_PACK_TABLE_H

#include "reader/layout.h"

/* Start one as { .out = index, .place = ... }. Add every row twice: first it is only measured, and after
 * sct_table_begin it is written. */
typedef struct sct_table_writer {
    sct_buf *out;
    uint64_t place; /* of `out` in the file */
    bool measured;
    uint64_t count, written;
    uint8_t widths[SCT_MOST_COLUMNS];
    size_t leaf; /* where the open one starts in `out` */
} sct_table_writer;

void sct_table_add(sct_table_writer *table, const sct_row *row);

/* Fills in the table's shape in the footer. */
void sct_table_begin(sct_table_writer *table, char *shape);

#endif
