/* The packed arrays that hold a TileMap's, a TileMapLayer's or a GridMap's cells: twelve bytes to a cell. */
#ifndef SCT_GODOT_CELL_DATA_H
#define SCT_GODOT_CELL_DATA_H

#include "text/node.h"

typedef struct sct_godot_cell_record {
    uint32_t words[3];
} sct_godot_cell_record;
typedef SCT_VEC(sct_godot_cell_record) sct_godot_cell_records;

/* From this `format` on, bytes are spelled in base 64. */
enum { SCT_GODOT_BASE64_FORMAT = 4 };

/* Appends an array of integers, or of bytes in decimal or base 64. It returns false unless that is whole
 * cells.
 */
bool sct_godot_read_cell_records(sct_godot_cell_records *out, sct_arena *arena, const sct_node *array);

/* Appends a number, after a comma unless its `index` is 0. */
void sct_godot_add_argument(sct_buf *out, size_t index, int64_t number);

/* Appends the array as a file of this `format` spells it. */
void sct_godot_spell_cell_records(sct_buf *out, sct_godot_cell_records cells, bool as_bytes, unsigned format);

#endif
