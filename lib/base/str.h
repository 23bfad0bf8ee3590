/* Borrowed strings, and buffers that grow. Nothing here depends on the locale. */
#ifndef SCT_BASE_STR_H
#define SCT_BASE_STR_H

#include "base/arena.h"
#include "base/error.h"

#include <stdarg.h>

/* SCT_LITERAL initialises static data; SCT_STR is an expression. */
#define SCT_LITERAL(text)                                                                                    \
    { "" text, sizeof(text) - 1 }
#define SCT_STR(text) ((sct_str)SCT_LITERAL(text))

/* The bytes of a variable, as the key of a map. */
#define SCT_BYTES_OF(variable) ((sct_str){ (const char *)&(variable), sizeof(variable) })

/* The two arguments of "%.*s". */
#define SCT_FMT(s) (int)(s).len, (s).ptr ? (s).ptr : ""

typedef SCT_VEC(sct_str) sct_strs;

static inline sct_str sct_str_of(const char *text) {
    return (sct_str){ text, text ? strlen(text) : 0 };
}

static inline sct_str sct_str_between(const char *start, const char *end) {
    return (sct_str){ start, (size_t)(end - start) };
}

static inline const char *sct_str_end(sct_str s) {
    return s.len ? s.ptr + s.len : s.ptr;
}

/* The first `count` bytes, or all. */
static inline sct_str sct_str_head(sct_str s, size_t count) {
    return (sct_str){ s.ptr, count < s.len ? count : s.len };
}

/* What follows the first `count` bytes, or nothing. */
static inline sct_str sct_str_from(sct_str s, size_t count) {
    return count < s.len ? (sct_str){ s.ptr + count, s.len - count } : (sct_str){ sct_str_end(s), 0 };
}

/* Whether the first and the last `size` bytes are equal. With a constant size this is four loads. */
static inline bool sct_ends_equal(const char *a, const char *b, size_t length, size_t size) {
    return memcmp(a, b, size) == 0 && memcmp(a + length - size, b + length - size, size) == 0;
}

/* Keys and IDs are short, and a call would cost more than comparing them. */
static inline bool sct_str_eq(sct_str a, sct_str b) {
    if (a.len != b.len) return false;
    if (a.len >= 8 && a.len <= 16) return sct_ends_equal(a.ptr, b.ptr, a.len, 8);
    if (a.len >= 4 && a.len < 8) return sct_ends_equal(a.ptr, b.ptr, a.len, 4);
    return a.len == 0 || (a.ptr[0] == b.ptr[0] && memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool sct_str_is(sct_str s, const char *text) {
    return s.len == strlen(text) && (s.len == 0 || memcmp(s.ptr, text, strlen(text)) == 0);
}

static inline bool sct_str_starts(sct_str s, const char *prefix) {
    return sct_str_is(sct_str_head(s, strlen(prefix)), prefix);
}

static inline bool sct_str_ends(sct_str s, const char *suffix) {
    return s.len >= strlen(suffix) && sct_str_is(sct_str_from(s, s.len - strlen(suffix)), suffix);
}

static inline bool sct_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char sct_to_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool sct_is_letter(char c) {
    return sct_to_lower(c) >= 'a' && sct_to_lower(c) <= 'z';
}

/* The value of a hexadecimal digit, or -1. */
static inline int sct_hex_value(char c) {
    char lower = sct_to_lower(c);
    return sct_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* For `%zu file%s`. */
static inline const char *sct_plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* Byte order. */
int sct_str_compare(sct_str a, sct_str b);

/* The same, for sorting an sct_strs. */
int sct_compare_strs(const void *a, const void *b);

/* The length of the common prefix. */
size_t sct_str_shared_start(sct_str a, sct_str b);

/* Equal but for the case of ASCII letters. */
bool sct_str_eq_nocase(sct_str a, sct_str b);
bool sct_str_has_nocase(sct_str text, sct_str word);

/* The offset of the first `needle` or the last `c`, or SCT_NO_INDEX. */
size_t sct_str_find(sct_str s, sct_str needle);
size_t sct_str_find_last(sct_str s, char c);

static inline bool sct_str_has(sct_str s, const char *needle) {
    return sct_str_find(s, sct_str_of(needle)) != SCT_NO_INDEX;
}

/* Whether `word` is in `list`, whose words are separated by single spaces. A NULL list is empty. */
bool sct_str_among(sct_str word, const char *list);

/* Without the spaces, tabs and line ends at both ends. */
sct_str sct_str_trim(sct_str s);

/* Returns the part of `*rest` before the first `separator`, and leaves the part after it in `*rest`. */
sct_str sct_str_cut(sct_str *rest, char separator);

/* Whether `s` matches `pattern`, in which `*` is any run of bytes and `?` is any one byte. */
bool sct_str_matches(sct_str s, sct_str pattern);

/* The edit distance between short words, ignoring letter case. Swapping two neighbours is one edit. */
size_t sct_str_distance(sct_str a, sct_str b);

/* These give strings with a terminator. */
sct_str sct_str_copy(sct_arena *arena, sct_str s);
sct_str sct_str_join(sct_arena *arena, sct_str a, char between, sct_str b);
sct_str sct_str_concat(sct_arena *arena, const sct_str *parts, size_t count);
sct_str sct_str_vformat(sct_arena *arena, const char *format, va_list args) SCT_PRINTF(2, 0);
sct_str sct_str_format(sct_arena *arena, const char *format, ...) SCT_PRINTF(2, 3);

/* The string itself; or, if it is longer, its whole characters within `max` bytes and then `…`. */
sct_str sct_str_shorten(sct_arena *arena, sct_str s, size_t max);

/* Concatenates strings, several times faster than sct_str_format. */
#define SCT_CONCAT(arena, ...)                                                                               \
    sct_str_concat(arena, (const sct_str[]){ __VA_ARGS__ }, SCT_COUNT(((const sct_str[]){ __VA_ARGS__ })))

/* Start one as { .arena = arena }. */
typedef struct sct_buf {
    sct_arena *arena;
    char *ptr;
    size_t len, capacity;
} sct_buf;

/* Makes room for `more` bytes and a terminator, and returns where they go. */
char *sct_buf_reserve(sct_buf *buf, size_t more);
void sct_buf_add(sct_buf *buf, sct_str s);
void sct_buf_add_char(sct_buf *buf, char c);
void sct_buf_add_repeated(sct_buf *buf, char c, size_t count);
void sct_buf_add_utf8(sct_buf *buf, uint32_t code_point);
void sct_buf_add_integer(sct_buf *buf, int64_t number);
void sct_buf_format(sct_buf *buf, const char *format, ...) SCT_PRINTF(2, 3);

/* sct_buf_add, as the `write` of an sct_json. */
static inline void sct_buf_write(void *buf, sct_str s) {
    sct_buf_add(buf, s);
}

/* The contents, with a terminator. They move if the buffer grows again. */
sct_str sct_buf_str(sct_buf *buf);

#endif
