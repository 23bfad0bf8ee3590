#include "base/rope.h"

#include "base/parallel.h"

enum { SHARE_BYTES = 1 << 20 };

typedef struct sct_strand {
    const char *from;
    size_t end; /* in the whole */
} strand;

static size_t start_of(const sct_rope *rope, size_t index) {
    return index ? rope->strands.items[index - 1].end : 0;
}

/* Pieces that lie side by side become one. */
void sct_rope_add(sct_rope *rope, sct_str piece) {
    size_t count = rope->strands.count;
    strand *last = count ? &rope->strands.items[count - 1] : NULL;
    rope->len += piece.len;
    if (last && last->from + (last->end - start_of(rope, count - 1)) == piece.ptr)
        last->end = rope->len;
    else if (piece.len)
        SCT_PUSH(rope->arena, rope->strands, (strand){ piece.ptr, rope->len });
}

typedef struct joining {
    const sct_rope *rope;
    char *whole;
} joining;

static sct_status copy_share(sct_arena *arena, void *context, size_t share, sct_error *err) {
    (void)arena, (void)err;
    const joining *j = context;
    const strand *strands = j->rope->strands.items;
    size_t at = share * SHARE_BYTES, end = j->rope->len - at < SHARE_BYTES ? j->rope->len : at + SHARE_BYTES,
           i = 0;
    for (size_t past = j->rope->strands.count; i < past;) {
        size_t middle = i + (past - i) / 2;
        if (strands[middle].end <= at)
            i = middle + 1;
        else
            past = middle;
    }
    for (size_t until; at < end; at = until, i++) {
        until = strands[i].end < end ? strands[i].end : end;
        memcpy(j->whole + at, strands[i].from + (at - start_of(j->rope, i)), until - at);
    }
    return SCT_OK;
}

sct_str sct_rope_join(sct_arena *arena, const sct_rope *rope) {
    joining j = { rope, sct_alloc(arena, rope->len + 1) };
    (void)sct_parallel_for(arena, (rope->len + SHARE_BYTES - 1) / SHARE_BYTES, 0, copy_share, &j, NULL);
    j.whole[rope->len] = '\0';
    return (sct_str){ j.whole, rope->len };
}
