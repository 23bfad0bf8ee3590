/* YAML's scalars: escapes and line folding. */
#include "text/yaml.h"

#include "base/number.h"

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static bool is_break(char c) {
    return c == '\n' || c == '\r';
}

/* Skips a line end and the blank lines after it. One line end reads as a space, and n as n - 1 newlines. */
static const char *fold(sct_buf *out, const char *p, const char *end, bool escaped) {
    size_t breaks = 0;
    for (; p < end && (is_blank(*p) || is_break(*p)); p++)
        breaks += *p == '\n' || (*p == '\r' && p[1] != '\n');
    if (breaks == 1 && !escaped) sct_buf_add_char(out, ' ');
    sct_buf_add_repeated(out, '\n', breaks - 1);
    return p;
}

/* `p` is after the back slash. Returns what follows the escape, or NULL. */
static const char *unescape(sct_buf *out, const char *p, const char *end) {
    static const char names[] = "0abt\tnvfre \"/\\N_LP";
    static const uint32_t codes[] = { 0,  7,   8,   9,   9,    10,   11,   12,     13,
                                      27, ' ', '"', '/', '\\', 0x85, 0xa0, 0x2028, 0x2029 };
    if (is_break(*p)) return fold(out, p, end, true);
    const char *name = memchr(names, *p, sizeof names - 1);
    if (name) {
        sct_buf_add_utf8(out, codes[name - names]);
        return p + 1;
    }
    size_t digits = *p == 'x' ? 2 : *p == 'u' ? 4 : *p == 'U' ? 8 : 0;
    uint64_t code;
    if (digits >= (size_t)(end - p) || !sct_parse_digits(&code, (sct_str){ p + 1, digits }, 16)) return NULL;
    if (code > 0x10ffff) return NULL;
    sct_buf_add_utf8(out, (uint32_t)code);
    return p + 1 + digits;
}

sct_str sct_yaml_decode(sct_arena *arena, sct_str source, bool quoted, const char **bad) {
    char quote = (char)(quoted ? source.ptr[0] : '\0');
    const char *p = source.ptr + quoted, *end = sct_str_end(source) - quoted;
    sct_buf out = { .arena = arena };
    sct_buf_reserve(&out, source.len);
    size_t solid = 0; /* blanks after this much are dropped at a line's end */
    while (p < end) {
        if (is_break(*p)) {
            out.len = solid;
            p = fold(&out, p, end, false);
        } else if (quote == '"' && *p == '\\') {
            const char *after = unescape(&out, p + 1, end);
            if (!after) *bad = p;
            p = after ? after : end;
        } else {
            char c = *p;
            sct_buf_add_char(&out, c);
            p += quote == '\'' && c == '\'' ? 2 : 1;
            if (is_blank(c)) continue;
        }
        solid = out.len;
    }
    return sct_buf_str(&out);
}

static bool may_be_plain(sct_str text) {
    if (text.len == 0 || sct_str_trim(text).len != text.len || sct_str_among(text, "~ null Null NULL - ? :"))
        return false;
    if (strchr("[]{},#&*!|>'\"%@`", text.ptr[0]) || sct_str_starts(text, "- ") || sct_str_starts(text, "? "))
        return false;
    for (size_t i = 0; i < text.len; i++)
        if ((unsigned char)text.ptr[i] < ' ' || text.ptr[i] == 0x7f) return false;
    return !sct_str_has(text, ": ") && !sct_str_has(text, " #") && !sct_str_ends(text, ":");
}

void sct_yaml_spell(sct_buf *out, sct_str text) {
    if (may_be_plain(text)) {
        sct_buf_add(out, text);
        return;
    }
    sct_buf_add_char(out, '"');
    for (size_t i = 0; i < text.len; i++) {
        static const char escaped[] = "\"\\\n\r\t", names[] = "\"\\nrt";
        const char *known = memchr(escaped, text.ptr[i], sizeof escaped - 1);
        if (known)
            sct_buf_format(out, "\\%c", names[known - escaped]);
        else if ((unsigned char)text.ptr[i] < ' ' || text.ptr[i] == 0x7f)
            sct_buf_format(out, "\\x%02x", (unsigned char)text.ptr[i]);
        else
            sct_buf_add_char(out, text.ptr[i]);
    }
    sct_buf_add_char(out, '"');
}
