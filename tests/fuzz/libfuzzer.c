/* libFuzzer's entry points; FUZZ_TARGET in the environment names the target. Changing single bytes mostly
 * makes text that no reader takes, so text is also changed by the word, the line and the block. */
#include "fuzz/fuzz.h"
#include "support/support.h"
#include "text/lines.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static const fuzz_target *target;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    for (target = fuzz_targets; target->name; target++)
        if (sct_str_is(sct_str_of(getenv("FUZZ_TARGET")), target->name)) return 0;
    fuzz_fail("FUZZ_TARGET names no target");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_run(target, (sct_str){ (const char *)data, size });
    return 0;
}

typedef struct mutation {
    char *bytes;
    size_t size, most;
    uint64_t seed;
} mutation;

static uint32_t below(mutation *m, size_t bound) {
    return (uint32_t)test_random(&m->seed, bound);
}

static sct_str text_of(const mutation *m) {
    return (sct_str){ m->bytes, m->size };
}

static bool is_in_word(char c) {
    return sct_is_letter(c) || sct_is_digit(c) || c == '_' || c == '.' || c == '-';
}

static sct_str word_at(const mutation *m, size_t at) {
    while (at < m->size && !is_in_word(m->bytes[at])) at++;
    size_t start = at;
    while (start && at < m->size && is_in_word(m->bytes[start - 1])) start--;
    while (at < m->size && is_in_word(m->bytes[at])) at++;
    return (sct_str){ m->bytes + start, at - start };
}

static sct_str any_word(mutation *m, bool numeric) {
    sct_str word = word_at(m, below(m, m->size));
    for (int tries = 0; numeric && tries < 20 && !(word.len && sct_is_digit(word.ptr[word.len - 1])); tries++)
        word = word_at(m, below(m, m->size));
    return word;
}

static sct_str any_lines(mutation *m, size_t most) {
    uint32_t start = sct_line_start(text_of(m), below(m, m->size)), end = start;
    for (uint32_t count = 1 + below(m, most); count; count--) end = sct_line_after(text_of(m), end);
    return sct_span_text(text_of(m), (sct_span){ start, end });
}

/* From a line to the next that starts as it does: an entity, a document, a section or an item. */
static sct_str any_block(mutation *m) {
    sct_str line = any_lines(m, 1), rest = sct_str_between(sct_str_end(line), m->bytes + m->size);
    size_t next = sct_str_find(rest, sct_str_head(line, 3 + below(m, 8)));
    return (sct_str){ line.ptr, line.len + sct_str_head(rest, next).len };
}

static sct_str odd_word(mutation *m) {
    static const char *const words[] = {
        "0",
        "1",
        "2",
        "3",
        "-1",
        "0.5",
        "-0",
        "255",
        "65536",
        "2147483647",
        "-2147483648",
        "4294967296",
        "9223372036854775807",
        "-9223372036854775808",
        "18446744073709551615",
        "1e38",
        "-1e300",
        "1e-40",
        "nan",
        "inf",
        "",
        ".",
        "..",
        "[]",
        "{}",
        "\"\"",
        "null",
        "true",
        "false",
        "a # b",
        "&a 1",
        "*a",
        "\xc3\xa9",
        "\xe9",
    };
    return sct_str_of(words[below(m, SCT_COUNT(words))]);
}

/* `old` is a part of the input. With `everywhere`, all that reads the same changes alike, which keeps an ID
 * and its references, or the three versions of a merge, in step. */
static void replace(mutation *m, sct_arena *arena, sct_str old, sct_str new, bool everywhere) {
    sct_buf out = { .arena = arena };
    sct_str rest = text_of(m);
    everywhere = everywhere && old.len > 2;
    for (size_t at = everywhere ? sct_str_find(rest, old) : (size_t)(old.ptr - m->bytes); at != SCT_NO_INDEX;
         at = everywhere ? sct_str_find(rest, old) : SCT_NO_INDEX) {
        sct_buf_add(&out, sct_str_head(rest, at));
        sct_buf_add(&out, new);
        rest = sct_str_from(rest, at + old.len);
    }
    sct_buf_add(&out, rest);
    if (out.len && out.len <= m->most) memcpy(m->bytes, out.ptr, m->size = out.len);
}

static sct_str mutated_bytes(sct_arena *arena, sct_str text) {
    enum { ROOM = 32 };
    char *bytes = memcpy(sct_alloc(arena, text.len + ROOM), text.ptr, text.len);
    return (sct_str){ bytes, LLVMFuzzerMutate((uint8_t *)bytes, text.len, text.len + ROOM) };
}

static sct_status mutate_text(sct_arena *arena, void *context, sct_error *err) {
    (void)err;
    mutation *m = context;
    bool numeric = below(m, 2), everywhere = below(m, 3) == 0;
    sct_str word = any_word(m, numeric), line = any_lines(m, 1),
            lines = below(m, 2) ? any_block(m) : any_lines(m, 3);
    switch (below(m, 8)) {
    case 0: replace(m, arena, word, odd_word(m), everywhere); break;
    case 1:
    case 2: replace(m, arena, word, any_word(m, numeric), everywhere); break;
    case 3: replace(m, arena, word, mutated_bytes(arena, word), everywhere); break;
    case 4: replace(m, arena, line, mutated_bytes(arena, line), everywhere); break;
    case 5: replace(m, arena, lines, SCT_STR(""), everywhere); break;
    case 6: replace(m, arena, sct_str_head(lines, 0), lines, false); break;
    default:
        replace(m, arena, line, sct_str_format(arena, "%.*s%.*s", SCT_FMT(lines), SCT_FMT(line)), everywhere);
    }
    return SCT_OK;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    mutation m = { (char *)data, size, most, seed };
    if (!target->takes_lines || size == 0 || size > most || below(&m, 8) == 0)
        return LLVMFuzzerMutate(data, size, most);
    (void)sct_call(NULL, mutate_text, &m, NULL);
    return m.size;
}
