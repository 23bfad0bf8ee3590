#include "support/support.h"

#include "base/file.h"

static sct_status do_nothing(sct_arena *arena, void *context, sct_error *err) {
    (void)arena, (void)context, (void)err;
    return SCT_OK;
}

sct_arena *test_arena(void) {
    static sct_arena *arena;
    if (!arena) assert_int_equal(sct_call(&arena, do_nothing, NULL, NULL), SCT_OK);
    return arena;
}

sct_str test_read(const char *path) {
    sct_str text = { 0 };
    sct_error err;
    if (sct_file_read(&text, test_arena(), path, &err) != SCT_OK) fail_msg("%s: %s", err.file, err.text);
    return text;
}

/* SplitMix64. */
uint64_t test_random(uint64_t *state, uint64_t bound) {
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (z ^ z >> 31) % bound;
}
