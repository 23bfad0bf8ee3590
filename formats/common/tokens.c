/* One scanner serves GDScript 1 and 2, and C#. Damaged code still gives tokens. */
#include "common/tokens.h"

#include "text/lines.h"

typedef struct lexer {
    sct_str rest;
    sct_language language;
    sct_token next; /* what is known of it from the space before it */
} lexer;

/* The character at `at`, and in `*width` the bytes that it takes in the file. */
static char peek(const lexer *l, size_t at, size_t *width) {
    *width = l->language == SCT_BUILT_IN_GDSCRIPT && at + 1 < l->rest.len && l->rest.ptr[at] == '\\' ? 2 : 1;
    if (at >= l->rest.len) return '\0';
    return l->rest.ptr[at + *width - 1];
}

static sct_str take(lexer *l, size_t count) {
    sct_str taken = sct_str_head(l->rest, count);
    l->rest = sct_str_from(l->rest, count);
    return taken;
}

/* string = quote, text, quote | three quotes, text, three quotes. It returns the text. In C#, `@` before it
 * turns escapes off, and `$` allows code in braces, which may have strings of its own. */
static sct_str take_string(lexer *l, sct_str prefix) {
    size_t width, at = 0, braces = 0;
    char quote = peek(l, 0, &width);
    bool is_verbatim = sct_str_has(prefix, "@"),
         is_triple = !is_verbatim && peek(l, width, &at) == quote && peek(l, 2 * width, &at) == quote,
         is_raw = l->language == SCT_CSHARP && (is_verbatim || is_triple);
    sct_str quotes = take(l, (is_triple ? 3 : 1) * width);
    l->next.is_interpolated = sct_str_has(prefix, "$");
    for (at = 0; at < l->rest.len; at += width) {
        char c = peek(l, at, &width);
        bool is_doubled = at + 1 < l->rest.len && l->rest.ptr[at + 1] == c;
        if (c == '\n' && l->language == SCT_CSHARP && !is_raw) return take(l, at);
        if (c == '\\' && !is_raw)
            peek(l, at += width, &width);
        else if (!braces && is_doubled && (c == '{' || (c == quote && is_verbatim)))
            at++;
        else if (l->next.is_interpolated && (c == '{' || (c == '}' && braces)))
            braces = c == '{' ? braces + 1 : braces - 1;
        else if (!braces && sct_str_eq(sct_str_head(sct_str_from(l->rest, at), quotes.len), quotes))
            break;
    }
    sct_str text = take(l, at);
    take(l, quotes.len);
    return text;
}

/* A C# directive, such as `#region Don't`, is not code either. */
static bool skip_comment(lexer *l) {
    bool is_csharp = l->language == SCT_CSHARP;
    if (l->rest.ptr[0] == '#' || (is_csharp && sct_str_starts(l->rest, "//"))) {
        while (l->rest.len && l->rest.ptr[0] != '\n' && l->rest.ptr[0] != '\r') take(l, 1);
    } else if (is_csharp && sct_str_starts(l->rest, "/*")) {
        take(l, 2);
        take(l, sct_str_find(l->rest, SCT_STR("*/")));
        take(l, 2);
    } else {
        return false;
    }
    return true;
}

/* A back slash joins the next line to this one. */
static void skip_space(lexer *l) {
    for (bool joins = false; l->rest.len; l->next.after_space = true) {
        size_t width;
        char c = peek(l, 0, &width);
        if (skip_comment(l)) continue;
        if ((unsigned char)c > ' ' && c != '\\') return;
        take(l, width);
        if (c == '\n' && !joins) l->next = (sct_token){ .starts_line = true };
        if (c == ' ' || c == '\t') l->next.is_indented |= l->next.starts_line;
        if (c == '\n' || c == '\\') joins = c == '\\';
    }
}

static sct_str take_string_prefix(lexer *l) {
    size_t length = 0;
    while (length < 3 && length < l->rest.len && (l->rest.ptr[length] == '@' || l->rest.ptr[length] == '$'))
        length++;
    return take(l, l->language == SCT_CSHARP && sct_str_starts(sct_str_from(l->rest, length), "\"") ? length
                                                                                                    : 0);
}

static sct_token take_token(lexer *l) {
    sct_str prefix = take_string_prefix(l);
    size_t width, length = 0;
    char c = peek(l, 0, &width);
    while (length < l->rest.len && sct_is_word_byte(l->rest.ptr[length])) length++;
    bool is_string = c == '"' || c == '\'';
    l->next.text = is_string ? take_string(l, prefix) : take(l, length ? length : 1);
    l->next.kind = is_string ? SCT_TOKEN_STRING : length ? SCT_TOKEN_WORD : SCT_TOKEN_SIGN;
    sct_token token = l->next;
    l->next = (sct_token){ .is_indented = token.is_indented };
    return token;
}

sct_tokens sct_tokenize(sct_arena *arena, sct_str code, sct_language language) {
    lexer l = { sct_str_from(code, sct_bom_length(code)), language, { .starts_line = true } };
    sct_tokens all = { 0 };
    for (size_t i = 0; i < SCT_TOKEN_MARGIN; i++) SCT_PUSH(arena, all, (sct_token){ 0 });
    for (skip_space(&l); l.rest.len; skip_space(&l)) {
        sct_token token = take_token(&l);
        SCT_PUSH(arena, all, token);
    }
    size_t count = all.count - SCT_TOKEN_MARGIN;
    for (size_t i = 0; i < SCT_TOKEN_MARGIN; i++) SCT_PUSH(arena, all, (sct_token){ 0 });
    return (sct_tokens){ all.items + SCT_TOKEN_MARGIN, count, count };
}

const sct_token *sct_token_callee(const sct_token *bracket) {
    static const sct_token none[2 * SCT_TOKEN_MARGIN + 1];
    const sct_token *name = bracket - 1;
    if (!sct_token_is_sign(bracket, "(")) return &none[SCT_TOKEN_MARGIN];
    for (int depth = 0; sct_token_is_sign(name, ">") || depth; name--) {
        if (name->kind != SCT_TOKEN_WORD && !sct_token_is_sign(name, "<>.,?[]")) break;
        depth += sct_token_is_sign(name, ">") - sct_token_is_sign(name, "<");
    }
    return name->kind == SCT_TOKEN_WORD ? name : &none[SCT_TOKEN_MARGIN];
}
