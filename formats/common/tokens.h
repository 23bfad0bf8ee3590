/* Cutting GDScript and C# into words, strings and signs. Comments are dropped, and nothing is parsed. */
#ifndef SCT_COMMON_TOKENS_H
#define SCT_COMMON_TOKENS_H

#include "base/str.h"

typedef enum sct_language {
    SCT_GDSCRIPT,
    SCT_BUILT_IN_GDSCRIPT, /* inside a string of a scene, where its quotes and back slashes are escaped */
    SCT_CSHARP
} sct_language;

typedef enum sct_token_kind {
    SCT_TOKEN_NONE,
    SCT_TOKEN_WORD, /* numbers too */
    SCT_TOKEN_STRING,
    SCT_TOKEN_SIGN
} sct_token_kind;

typedef struct sct_token {
    sct_str text; /* a part of the code; of a string, what is between the quotes */
    uint8_t kind;
    bool after_space, starts_line;
    bool is_indented;     /* its line is */
    bool is_interpolated; /* a C# string with code in braces */
} sct_token;

/* There are this many tokens of no kind on either side of a list, so a neighbour can always be looked at. */
enum { SCT_TOKEN_MARGIN = 6 };

typedef SCT_VEC(sct_token) sct_tokens;

/* A byte-order mark is passed over. */
sct_tokens sct_tokenize(sct_arena *arena, sct_str code, sct_language language);

static inline bool sct_is_word_byte(char c) {
    return sct_is_letter(c) || sct_is_digit(c) || c == '_' || c & 0x80;
}

/* Whether it is one of these words, or one of these signs. */
static inline bool sct_token_is_word(const sct_token *token, const char *words) {
    return token->kind == SCT_TOKEN_WORD && sct_str_among(token->text, words);
}

static inline bool sct_token_is_sign(const sct_token *token, const char *signs) {
    return token->kind == SCT_TOKEN_SIGN && strchr(signs, token->text.ptr[0]);
}

/* The name of the function that an opening bracket calls, before any `<types>`; or a token of no kind. */
const sct_token *sct_token_callee(const sct_token *bracket);

#endif
