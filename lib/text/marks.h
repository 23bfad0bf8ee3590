/* A bit for each byte that may end a plain scalar of YAML: a NUL, a line end, or one of `:#,[]{}`. With them
 * the scanner leaps from mark to mark. */
#ifndef SCT_TEXT_MARKS_H
#define SCT_TEXT_MARKS_H

#include "base/bytes.h"
#include "text/node.h"

/* A way to mark `count` blocks of 32 bytes. Byte i is bit i % 8 of bits[i / 8]. */
typedef void sct_marker(unsigned char *bits, const char *bytes, size_t count);

/* The way that needs nothing of the processor, and the fastest that this one has. */
sct_marker sct_mark_portably;
sct_marker *sct_fastest_marker(void);

typedef struct sct_marks {
    const char *start;
    const unsigned char *bits;
} sct_marks;

/* Marks a range of `text`, which has a terminator, and the byte after it. All that follows counts as marked.
 */
sct_marks sct_marks_find(sct_arena *arena, sct_str text, sct_span range, sct_marker *marker);

/* The first mark at or after `p`, which lies in the range or at its end. */
static inline const char *sct_next_mark(sct_marks marks, const char *p) {
    enum { SURE_BITS = 56 };
    for (;; p += SURE_BITS) {
        size_t at = (size_t)(p - marks.start);
        uint64_t bits = sct_load_word(marks.bits + at / 8) >> at % 8;
        if (bits) return p + __builtin_ctzll(bits);
    }
}

#endif
