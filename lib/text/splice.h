/* The writer. It never prints a tree: it copies the file, with some spans replaced. */
#ifndef SCT_TEXT_SPLICE_H
#define SCT_TEXT_SPLICE_H

#include "text/node.h"

typedef struct sct_edit {
    sct_span span;
    sct_str text;
    size_t serial;
} sct_edit;

/* Start one as { .arena = arena }. */
typedef struct sct_edits {
    sct_arena *arena;
    sct_edit *items;
    size_t count, capacity;
} sct_edits;

/* `text` is borrowed. Insertions at one offset come out in the order in which they were made. */
void sct_edit_replace(sct_edits *edits, sct_span span, sct_str text);

static inline void sct_edit_insert(sct_edits *edits, uint32_t offset, sct_str text) {
    sct_edit_replace(edits, (sct_span){ offset, offset }, text);
}

/* Comes out before all other insertions at its offset. */
void sct_edit_insert_first(sct_edits *edits, uint32_t offset, sct_str text);

/* Removes the whole lines that `span` touches. */
void sct_edit_remove_lines(sct_edits *edits, sct_str source, sct_span span);

/* `source` with the edits made, with a terminator; `source` itself if there are none. An edit that starts
 * inside another is dropped: its text is gone already. */
sct_str sct_splice(sct_arena *arena, sct_str source, sct_edits *edits);

#endif
