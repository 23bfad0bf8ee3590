/* A text that is gathered as borrowed pieces and copied once, on all cores if it is large. */
#ifndef SCT_BASE_ROPE_H
#define SCT_BASE_ROPE_H

#include "base/str.h"

/* Start one as { .arena = arena }. */
typedef struct sct_rope {
    sct_arena *arena;
    SCT_VEC(struct sct_strand) strands;
    size_t len;
} sct_rope;

void sct_rope_add(sct_rope *rope, sct_str piece);

/* The whole, in `arena` and with a terminator. */
sct_str sct_rope_join(sct_arena *arena, const sct_rope *rope);

#endif
