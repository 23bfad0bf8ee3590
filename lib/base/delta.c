/* An edit of many entities changes a little of many lines, so the texts are compared line by line and only
 * the differences are stored. If added or removed lines shift them, the whole changed part is stored. */
#include "base/delta.h"

#include "base/binary_io.h"
#include "base/file.h"
#include "base/simd.h"

#include <zstd.h>

enum { FAST = -1 };

static size_t shared_end(sct_str a, sct_str b) {
    size_t most = a.len < b.len ? a.len : b.len, same = 0;
    while (most - same >= SCT_LANES &&
           memcmp(sct_str_end(a) - same - SCT_LANES, sct_str_end(b) - same - SCT_LANES, SCT_LANES) == 0)
        same += SCT_LANES;
    while (same < most && a.ptr[a.len - same - 1] == b.ptr[b.len - same - 1]) same++;
    return same;
}

static void add_frame(sct_buf *delta, sct_str bytes) {
    size_t room = ZSTD_compressBound(bytes.len);
    size_t size = ZSTD_compress(sct_buf_reserve(delta, room), room, bytes.ptr, bytes.len, FAST);
    if (ZSTD_isError(size)) sct_arena_exhausted(delta->arena);
    delta->len += size;
}

static sct_str rest_of_line(sct_str text) {
    return sct_str_cut(&text, '\n');
}

/* Gives up, and returns false, once most of the text so far is new. */
static bool find_patches(sct_buf *patches, sct_buf *added_text, sct_str from, sct_str to) {
    enum { TRIAL_BYTES = 4096 };
    const size_t whole = to.len;
    while (from.len || to.len) {
        size_t kept = sct_str_shared_start(from, to);
        from = sct_str_from(from, kept);
        to = sct_str_from(to, kept);
        sct_str old = to.len ? rest_of_line(from) : from, new = from.len ? rest_of_line(to) : to;
        size_t same = shared_end(old, new);
        sct_binary_add_number(patches, kept);
        sct_binary_add_number(patches, old.len - same);
        sct_binary_add_number(patches, new.len - same);
        sct_buf_add(added_text, sct_str_head(new, new.len - same));
        from = sct_str_from(from, old.len - same);
        to = sct_str_from(to, new.len - same);
        if (added_text->len + patches->len > TRIAL_BYTES + (whole - to.len) / 4 * 3) return false;
    }
    return true;
}

sct_str sct_delta_make(sct_arena *arena, sct_str from, sct_str to) {
    size_t head = sct_str_shared_start(from, to);
    from = sct_str_from(from, head);
    to = sct_str_from(to, head);
    size_t tail = shared_end(from, to);
    from.len -= tail;
    to.len -= tail;
    sct_arena *scratch = sct_arena_child(arena);
    sct_buf delta = { .arena = scratch }, patches = { .arena = scratch }, added_text = { .arena = scratch };
    sct_binary_add_number(&delta, head);
    sct_binary_add_number(&delta, tail);
    bool uses_patches =
        from.len && find_patches(&patches, &added_text, from, to) && added_text.len + patches.len < to.len;
    add_frame(&delta, uses_patches ? sct_buf_str(&added_text) : to);
    if (uses_patches) add_frame(&delta, sct_buf_str(&patches));
    sct_str made = sct_str_copy(arena, sct_buf_str(&delta));
    sct_arena_free(scratch);
    return made;
}

static bool take_frame(sct_str *out, sct_arena *arena, sct_str *rest) {
    size_t packed = ZSTD_findFrameCompressedSize(rest->ptr, rest->len);
    uint64_t size = ZSTD_getFrameContentSize(rest->ptr, rest->len);
    if (ZSTD_isError(packed) || size > SCT_MAX_FILE_BYTES) return false;
    char *bytes = sct_alloc(arena, (size_t)size + 1);
    *out = (sct_str){ bytes, (size_t)size };
    if (ZSTD_decompress(bytes, out->len, rest->ptr, packed) != size) return false;
    *rest = sct_str_from(*rest, packed);
    return true;
}

static bool apply_patches(sct_buf *text, sct_str from, sct_str added_text, sct_binary_reader patches) {
    while (patches.rest.len) {
        uint64_t kept = sct_binary_read_number(&patches), dropped = sct_binary_read_number(&patches),
                 added = sct_binary_read_number(&patches);
        if (patches.failed || kept > from.len || dropped > from.len - kept || added > added_text.len)
            return false;
        sct_buf_add(text, sct_str_head(from, (size_t)kept));
        sct_buf_add(text, sct_str_head(added_text, (size_t)added));
        from = sct_str_from(from, (size_t)(kept + dropped));
        added_text = sct_str_from(added_text, (size_t)added);
    }
    sct_buf_add(text, added_text);
    return true;
}

bool sct_delta_apply(sct_str *out, sct_arena *arena, sct_str from, sct_str delta) {
    sct_binary_reader reader = { delta, false }, patches = { { 0 }, false };
    uint64_t head = sct_binary_read_number(&reader), tail = sct_binary_read_number(&reader);
    sct_str added_text;
    if (head > from.len || tail > from.len - head || !take_frame(&added_text, arena, &reader.rest))
        return false;
    if (reader.rest.len && (!take_frame(&patches.rest, arena, &reader.rest) || reader.rest.len)) return false;
    sct_buf text = { .arena = arena };
    sct_buf_reserve(&text, from.len + added_text.len);
    sct_buf_add(&text, sct_str_head(from, (size_t)head));
    sct_str middle = sct_str_from(sct_str_head(from, from.len - (size_t)tail), (size_t)head);
    if (!apply_patches(&text, middle, added_text, patches)) return false;
    sct_buf_add(&text, sct_str_from(from, from.len - (size_t)tail));
    *out = sct_buf_str(&text);
    return true;
}
