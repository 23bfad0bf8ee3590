#include "text/marks.h"

enum { BLOCK = 32 };

/* Eight bytes at a time, in one word. */
static uint64_t equal_bytes(uint64_t word, char wanted) {
    const uint64_t ones = 0x0101010101010101U, low = ones * 0x7f, difference = word ^ ones * (uint8_t)wanted;
    return ~(((difference & low) + low) | difference | low);
}

void sct_mark_portably(unsigned char *bits, const char *bytes, size_t count) {
    for (size_t i = 0; i < count * BLOCK / 8; i++) {
        uint64_t word = sct_load_word(bytes + 8 * i), folded = word | 0x2020202020202020U;
        uint64_t tops = equal_bytes(word, '\0') | equal_bytes(word, '\n') | equal_bytes(word, '\r') |
                        equal_bytes(word, ':') | equal_bytes(word, '#') | equal_bytes(word, ',') |
                        equal_bytes(folded, '{') | equal_bytes(folded, '}');
        bits[i] = (unsigned char)(tops * 0x0002040810204081U >> 56);
    }
}

#if defined(__x86_64__)
#include <immintrin.h>

/* glibc has asked the processor already. Asking again slows every start, above all in a virtual machine. */
#if __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#define HAS_AVX2() CPU_FEATURE_ACTIVE(AVX2)
#else
#define HAS_AVX2() __builtin_cpu_supports("avx2")
#endif

/* Each half of a byte looks up the rows of the ASCII table in which it is part of a mark. */
__attribute__((target("avx2"))) static void mark_with_avx2(unsigned char *bits, const char *bytes,
                                                           size_t count) {
    enum { CONTROL = 1, SIGN = 2, DIGIT = 4, BRACKET = 8 };
    const __m256i by_high = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(CONTROL, 0, SIGN, DIGIT, 0, BRACKET, 0, BRACKET, 0, 0, 0, 0, 0, 0, 0, 0));
    const __m256i by_low = _mm256_broadcastsi128_si256(_mm_setr_epi8(
        CONTROL, 0, 0, SIGN, 0, 0, 0, 0, 0, 0, CONTROL | DIGIT, BRACKET, SIGN, CONTROL | BRACKET, 0, 0));
    for (size_t i = 0; i < count; i++) {
        __m256i block = _mm256_loadu_si256((const void *)(bytes + i * BLOCK));
        __m256i high = _mm256_and_si256(_mm256_srli_epi16(block, 4), _mm256_set1_epi8(15));
        __m256i rows =
            _mm256_and_si256(_mm256_shuffle_epi8(by_low, block), _mm256_shuffle_epi8(by_high, high));
        int marked = ~_mm256_movemask_epi8(_mm256_cmpeq_epi8(rows, _mm256_setzero_si256()));
        memcpy(bits + i * sizeof marked, &marked, sizeof marked);
    }
}

sct_marker *sct_fastest_marker(void) {
    return HAS_AVX2() ? mark_with_avx2 : sct_mark_portably;
}
#else
sct_marker *sct_fastest_marker(void) {
    return sct_mark_portably;
}
#endif

sct_marks sct_marks_find(sct_arena *arena, sct_str text, sct_span range, sct_marker *marker) {
    enum { SPARE = 8 };
    const char *start = text.ptr + range.start;
    size_t count = (range.end - range.start) / BLOCK + 1, left = text.len - range.start;
    size_t in_place = count * BLOCK <= left ? count : count - 1;
    unsigned char *bits = sct_alloc(arena, count * BLOCK / 8 + SPARE);
    marker(bits, start, in_place);
    if (in_place < count) {
        char last[BLOCK] = { 0 };
        memcpy(last, start + in_place * BLOCK, left - in_place * BLOCK);
        marker(bits + in_place * BLOCK / 8, last, 1);
    }
    memset(bits + count * BLOCK / 8, 0xff, SPARE);
    return (sct_marks){ start, bits };
}
