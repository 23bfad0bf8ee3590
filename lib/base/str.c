/* Searching, comparing and building strings. */
#include "base/str.h"

#include "base/simd.h"

#include <stdio.h>

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

int sct_str_compare(sct_str a, sct_str b) {
    size_t shared = smaller(a.len, b.len);
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : SCT_ORDER(a.len, b.len);
}

static size_t skip_equal_lanes(sct_str a, sct_str b, size_t same, size_t max) {
    for (size_t lane = SCT_LANES; lane == SCT_LANES && max - same >= SCT_LANES; same += lane)
        lane = sct_first_lane(sct_load_lanes(a.ptr + same) != sct_load_lanes(b.ptr + same));
    return same;
}

/* memcmp is quicker over a long run, but does not say where it stopped. */
int sct_compare_strs(const void *a, const void *b) {
    return sct_str_compare(*(const sct_str *)a, *(const sct_str *)b);
}

size_t sct_str_shared_start(sct_str a, sct_str b) {
    enum { NEAR = 512, FAR = 8192 };
    size_t max = smaller(a.len, b.len), same = skip_equal_lanes(a, b, 0, smaller(max, NEAR));
    for (size_t step = same == NEAR ? FAR : 0; step >= NEAR; step /= FAR / NEAR)
        while (max - same >= step && memcmp(a.ptr + same, b.ptr + same, step) == 0) same += step;
    same = skip_equal_lanes(a, b, same, max);
    while (same < max && a.ptr[same] == b.ptr[same]) same++;
    return same;
}

bool sct_str_eq_nocase(sct_str a, sct_str b) {
    if (a.len != b.len) return false;
    for (size_t i = 0; i < a.len; i++)
        if (sct_to_lower(a.ptr[i]) != sct_to_lower(b.ptr[i])) return false;
    return true;
}

bool sct_str_has_nocase(sct_str text, sct_str word) {
    for (; text.len >= word.len; text = sct_str_from(text, 1))
        if (sct_str_eq_nocase(sct_str_head(text, word.len), word)) return true;
    return false;
}

/* Skips, for a limited stretch and not beyond `last`, positions whose first or last byte cannot match. */
static const char *skip_mismatches(const char *p, const char *last, sct_str needle) {
    enum { STRETCH = 1024 };
    const unsigned char first_byte = (unsigned char)needle.ptr[0],
                        last_byte = (unsigned char)needle.ptr[needle.len - 1];
    for (size_t skipped = 0; skipped < STRETCH && last - p >= SCT_LANES;
         skipped += SCT_LANES, p += SCT_LANES) {
        size_t found = sct_first_lane((sct_load_lanes(p) == first_byte) &
                                      (sct_load_lanes(p + needle.len - 1) == last_byte));
        if (found < SCT_LANES) return p + found;
    }
    return p;
}

/* memchr is quickest while the first byte is rare. */
size_t sct_str_find(sct_str s, sct_str needle) {
    if (needle.len == 0) return 0;
    if (needle.len > s.len) return SCT_NO_INDEX;
    const char *last = sct_str_end(s) - needle.len;
    for (const char *p = s.ptr; p <= last && (p = memchr(p, needle.ptr[0], (size_t)(last - p) + 1));
         p = skip_mismatches(p + 1, last, needle))
        if (memcmp(p, needle.ptr, needle.len) == 0) return (size_t)(p - s.ptr);
    return SCT_NO_INDEX;
}

size_t sct_str_find_last(sct_str s, char c) {
    for (size_t i = s.len; i-- > 0;)
        if (s.ptr[i] == c) return i;
    return SCT_NO_INDEX;
}

bool sct_str_among(sct_str word, const char *list) {
    for (const char *p = list; p && *p; p += *p == ' ') {
        size_t same = 0;
        while (same < word.len && p[same] == word.ptr[same] && p[same] != ' ' && p[same]) same++;
        p += same;
        if (same == word.len && (*p == ' ' || !*p)) return true;
        while (*p != ' ' && *p) p++;
    }
    return false;
}

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

sct_str sct_str_trim(sct_str s) {
    while (s.len && is_space(s.ptr[0])) s = sct_str_from(s, 1);
    while (s.len && is_space(s.ptr[s.len - 1])) s.len--;
    return s;
}

sct_str sct_str_cut(sct_str *rest, char separator) {
    const char *hit = rest->len ? memchr(rest->ptr, separator, rest->len) : NULL;
    sct_str part = hit ? sct_str_between(rest->ptr, hit) : *rest;
    *rest = sct_str_from(*rest, part.len + 1);
    return part;
}

bool sct_str_matches(sct_str s, sct_str pattern) {
    size_t at = 0, p = 0, star = SCT_NO_INDEX, resume = 0;
    while (at < s.len) {
        if (p < pattern.len && pattern.ptr[p] == '*') {
            star = ++p;
            resume = at;
        } else if (p < pattern.len && (pattern.ptr[p] == '?' || pattern.ptr[p] == s.ptr[at])) {
            p++;
            at++;
        } else if (star != SCT_NO_INDEX) {
            p = star;
            at = ++resume;
        } else {
            return false;
        }
    }
    while (p < pattern.len && pattern.ptr[p] == '*') p++;
    return p == pattern.len;
}

size_t sct_str_distance(sct_str a, sct_str b) {
    enum { LONGEST = 63 };
    if (a.len > LONGEST || b.len > LONGEST) return sct_str_eq_nocase(a, b) ? 0 : a.len + b.len;
    size_t rows[3][LONGEST + 1] = { { 0 } };
    for (size_t j = 0; j <= b.len; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a.len; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.len; j++) {
            char x = sct_to_lower(a.ptr[i - 1]), y = sct_to_lower(b.ptr[j - 1]);
            row[j] = smaller(smaller(row[j - 1], above[j]) + 1, above[j - 1] + (x != y));
            if (i > 1 && j > 1 && x == sct_to_lower(b.ptr[j - 2]) && y == sct_to_lower(a.ptr[i - 2]))
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.len % 3][b.len];
}

size_t sct_suggest(const char *typed, const char *const *words, size_t count) {
    size_t best = SCT_NO_INDEX, length = strlen(typed), best_distance = length / 3 + 2;
    for (size_t i = 0; i < count; i++) {
        sct_str word = sct_str_of(words[i]);
        size_t distance = sct_str_distance(sct_str_of(typed), word);
        if (length >= 3 && distance > 1 && sct_str_starts(word, typed)) distance = 1;
        if (distance < best_distance && distance < length) {
            best = i;
            best_distance = distance;
        }
    }
    return best;
}

size_t sct_utf8_length(sct_str text) {
    if (text.len == 0) return 0;
    const unsigned char *bytes = (const unsigned char *)text.ptr;
    if (bytes[0] < 0x80) return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || text.len < length) return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallest[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

sct_str sct_str_copy(sct_arena *arena, sct_str s) {
    char *copy = sct_alloc(arena, s.len + 1);
    if (s.len) memcpy(copy, s.ptr, s.len);
    copy[s.len] = '\0';
    return (sct_str){ copy, s.len };
}

char *sct_buf_reserve(sct_buf *buf, size_t more) {
    if (more >= buf->capacity - buf->len)
        buf->ptr = sct_grow(buf->arena, buf->ptr, &buf->capacity, buf->len + (more < 24 ? 24 : more) + 1, 1);
    return buf->ptr + buf->len;
}

void sct_buf_add(sct_buf *buf, sct_str s) {
    if (s.len) memcpy(sct_buf_reserve(buf, s.len), s.ptr, s.len);
    buf->len += s.len;
}

void sct_buf_add_char(sct_buf *buf, char c) {
    *sct_buf_reserve(buf, 1) = c;
    buf->len++;
}

void sct_buf_add_repeated(sct_buf *buf, char c, size_t count) {
    memset(sct_buf_reserve(buf, count), c, count);
    buf->len += count;
}

void sct_buf_add_integer(sct_buf *buf, int64_t number) {
    char digits[20], *end = digits + sizeof digits, *first = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0) *--first = '-';
    sct_buf_add(buf, sct_str_between(first, end));
}

void sct_buf_add_utf8(sct_buf *buf, uint32_t code_point) {
    static const uint32_t lead[] = { 0, 0xc0, 0xe0, 0xf0 };
    unsigned trailing = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    sct_buf_add_char(buf, (char)(lead[trailing] | code_point >> 6 * trailing));
    while (trailing-- > 0) sct_buf_add_char(buf, (char)(0x80 | (code_point >> 6 * trailing & 0x3f)));
}

SCT_PRINTF(2, 0) static void buf_vformat(sct_buf *buf, const char *format, va_list args) {
    char small[256];
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(small, sizeof small, format, again);
    va_end(again);
    if (length < 0) sct_arena_exhausted(buf->arena);
    char *room = sct_buf_reserve(buf, (size_t)length);
    if ((size_t)length < sizeof small)
        memcpy(room, small, (size_t)length);
    else
        vsnprintf(room, (size_t)length + 1, format, args);
    buf->len += (size_t)length;
}

void sct_buf_format(sct_buf *buf, const char *format, ...) {
    va_list args;
    va_start(args, format);
    buf_vformat(buf, format, args);
    va_end(args);
}

sct_str sct_buf_str(sct_buf *buf) {
    *sct_buf_reserve(buf, 0) = '\0';
    return (sct_str){ buf->ptr, buf->len };
}

sct_str sct_str_concat(sct_arena *arena, const sct_str *parts, size_t count) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) length += parts[i].len;
    char *whole = sct_alloc(arena, length + 1), *end = whole;
    for (size_t i = 0; i < count; end += parts[i++].len)
        if (parts[i].len) memcpy(end, parts[i].ptr, parts[i].len);
    *end = '\0';
    return (sct_str){ whole, length };
}

sct_str sct_str_join(sct_arena *arena, sct_str a, char between, sct_str b) {
    return SCT_CONCAT(arena, a, { &between, 1 }, b);
}

sct_str sct_str_shorten(sct_arena *arena, sct_str s, size_t max) {
    if (s.len <= max) return s;
    while (max && (s.ptr[max] & 0xc0) == 0x80) max--;
    return SCT_CONCAT(arena, sct_str_head(s, max), SCT_STR("…"));
}

sct_str sct_str_vformat(sct_arena *arena, const char *format, va_list args) {
    sct_buf buf = { .arena = arena };
    buf_vformat(&buf, format, args);
    return sct_buf_str(&buf);
}

sct_str sct_str_format(sct_arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    sct_str text = sct_str_vformat(arena, format, args);
    va_end(args);
    return text;
}
