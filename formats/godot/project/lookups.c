/* Where a script asks for nodes. A path is known only where it is written out in the call, or in a
 * constant of the same script. */
#include "base/path.h"
#include "godot/project/node_refs.h"

#define KEYWORDS "return if elif while in and or not await else match is as assert"

static const struct function {
    const char *names;
    unsigned flags;
} functions[] = {
    { "get_node GetNode", 0 },
    { "get_node_or_null has_node GetNodeOrNull HasNode", SCT_PATH_OPTIONAL },
    { "find_child find_node FindChild FindNode", SCT_PATH_OPTIONAL | SCT_PATH_SEARCH },
};

typedef struct finder {
    sct_arena *arena;
    sct_lookups found;
    const sct_token *last_end; /* the last token of the last lookup */
    sct_map path_variables;    /* those that are given to a function such as get_node */
    bool in_inner_class, at_start;
} finder;

static void add(finder *f, sct_godot_lookup lookup, const sct_token *end) {
    if (f->in_inner_class || sct_str_starts(lookup.path, "/")) lookup.flags |= SCT_PATH_LOOSE;
    if (f->at_start) lookup.flags |= SCT_PATH_AT_START;
    if (sct_str_has(lookup.path, "\\")) return;
    SCT_PUSH(f->arena, f->found, lookup);
    if (!(lookup.flags & (SCT_PATH_LOOSE | SCT_PATH_PARTIAL | SCT_PATH_SEARCH))) f->last_end = end;
}

/* After a value, `%` takes a remainder or formats a string. */
static bool starts_unique_name(const sct_token *sign) {
    const sct_token *before = sign - 1;
    bool is_after_value = before->kind == SCT_TOKEN_STRING || sct_token_is_sign(before, ")]}") ||
                          (before->kind == SCT_TOKEN_WORD && !sct_token_is_word(before, KEYWORDS));
    return sct_token_is_sign(sign, "%") && !sign[1].after_space &&
           (!is_after_value || (sign->starts_line && before->kind != SCT_TOKEN_STRING));
}

/* '$' (string | ['/'] ['%'] name {'/' ['%'] name}), where a first `%` needs no `$`. Returns the last token.
 */
static const sct_token *take_short_path(finder *f, const sct_token *sign) {
    bool has_dollar = sct_token_is_sign(sign, "$");
    sct_godot_lookup lookup = { sign[1].text, .field = sign->text };
    if (sign[1].kind == SCT_TOKEN_STRING) {
        if (!has_dollar) lookup.start = SCT_STR("%");
        add(f, lookup, sign + 1);
        return sign + 1;
    }
    const sct_token *first = sign + has_dollar, *end = NULL;
    for (const sct_token *at = first; (at == first || !at->after_space); at++) {
        if (at->kind != SCT_TOKEN_WORD && !sct_token_is_sign(at, "/%")) break;
        if (at->kind == SCT_TOKEN_WORD) end = at;
        if (at->kind == SCT_TOKEN_WORD && !sct_token_is_sign(at + 1, "/")) break;
    }
    if (!end) return sign;
    lookup.path = sct_str_between(first->text.ptr, sct_str_end(end->text));
    lookup.flags = SCT_PATH_UNQUOTED;
    add(f, lookup, end);
    return end;
}

/* What is before a function's name: nothing, `self`, another lookup, or any of these and `get_parent()`. */
static bool find_start(sct_str *out, const finder *f, const sct_token *name, size_t depth) {
    const sct_token *before = name - 2;
    *out = SCT_STR("");
    if (!sct_token_is_sign(name - 1, ".")) return true;
    if (before == f->last_end) {
        const sct_godot_lookup *last = &f->found.items[f->found.count - 1];
        *out = sct_str_is(last->start, "%") ? SCT_CONCAT(f->arena, last->start, last->path)
                                            : sct_str_join(f->arena, last->start, '/', last->path);
        return true;
    }
    if (sct_token_is_word(before, "self this")) return !sct_token_is_sign(before - 1, ".");
    const sct_token *called = sct_token_callee(before - 1);
    if (!sct_token_is_sign(before, ")") || !sct_token_is_word(called, "get_parent GetParent") ||
        depth == SCT_MAX_DEPTH || !find_start(out, f, called, depth + 1))
        return false;
    *out = sct_str_join(f->arena, *out, '/', SCT_STR(".."));
    return true;
}

/* What comes before the first `%d` or `{0}` of a pattern. */
static sct_str fixed_part(const sct_token *string) {
    bool has_percent = sct_token_is_sign(string + 1, "%");
    return sct_str_head(string->text, sct_str_find(string->text, has_percent ? SCT_STR("%") : SCT_STR("{")));
}

/* `var name: NodePath = "A"`, or the variable of `var name = "A"` or `for name in ["A", "B"]` is looked up.
 */
static bool is_value_of_path_variable(const finder *f, const sct_token *string) {
    const sct_token *at = string - 1;
    while (at->kind == SCT_TOKEN_STRING || sct_token_is_sign(at, "[,")) at--;
    if (!sct_token_is_sign(at, "=") && !sct_token_is_word(at, "in")) return false;
    at -= 1 + sct_token_is_sign(at - 1, ":");
    if (sct_token_is_sign(at - 1, ":") && sct_token_is_word(at, "NodePath")) return true;
    if (sct_token_is_sign(at - 1, ":")) at -= 2;
    return sct_token_is_word(at - 1, "var for") && sct_map_has(&f->path_variables, at->text);
}

/* Of other strings, `^"Path"`, `NodePath("Path")` and `name == "Name"` name nodes, and any might. */
static void add_other_string(finder *f, const sct_token *string) {
    bool is_compared = sct_token_is_sign(string - 1, "=") && sct_token_is_sign(string - 2, "=!") &&
                       sct_token_is_word(string - 3, "name Name");
    bool is_path = sct_token_is_sign(string - 1, "^") ||
                   sct_token_is_word(sct_token_callee(string - 1), "NodePath") ||
                   is_value_of_path_variable(f, string);
    unsigned flags = SCT_PATH_LOOSE | (is_compared ? SCT_PATH_SEARCH : is_path ? 0 : SCT_PATH_GUESS);
    if (string->text.len && !sct_str_has(string->text, "://"))
        add(f, (sct_godot_lookup){ string->text, .field = SCT_STR("a string"), .flags = flags }, string);
}

static const struct function *function_named(const sct_token *name) {
    for (const struct function *function = functions; function < functions + SCT_COUNT(functions); function++)
        if (sct_token_is_word(name, function->names)) return function;
    return NULL;
}

static void add_string(finder *f, const sct_token *string) {
    const sct_token *name = sct_token_callee(string - 1 - sct_token_is_sign(string - 1, "^&@"));
    const struct function *function = function_named(name);
    if (!function) {
        add_other_string(f, string);
        return;
    }
    sct_godot_lookup lookup = { string->text, .field = name->text, .flags = function->flags };
    if (string->is_interpolated || !sct_token_is_sign(string + 1, ",)")) {
        lookup.path = fixed_part(string);
        lookup.flags |= SCT_PATH_PARTIAL;
    }
    if (!find_start(&lookup.start, f, name, 0)) lookup.flags |= SCT_PATH_LOOSE;
    add(f, lookup, string + 1);
}

static bool is_whole_path(const sct_token *word) {
    return sct_token_is_sign(word + 1, ",)") && function_named(sct_token_callee(word - 1));
}

/* 'const' [type] name [':' [type]] '=' ['^' | '&'] string. Returns the string, or NULL. */
static const sct_token *declared_string(const sct_token *name) {
    if (!sct_token_is_word(name - 1 - sct_token_is_word(name - 1, "string"), "const")) return NULL;
    const sct_token *at = name + 1;
    if (sct_token_is_sign(at, ":")) at += 1 + (at[1].kind == SCT_TOKEN_WORD);
    if (!sct_token_is_sign(at, "=")) return NULL;
    at += 1 + sct_token_is_sign(at + 1, "^&@");
    bool is_last = !at[1].kind || at[1].starts_line || sct_token_is_sign(at + 1, ";");
    return at->kind == SCT_TOKEN_STRING && !at->is_interpolated && is_last ? at : NULL;
}

/* A constant that has any other use cannot be rewritten for a rename, so it stays a string like any other. */
static void add_constant(finder *f, sct_tokens tokens, const sct_token *word) {
    const sct_token *string = NULL, *name = sct_token_callee(word - 1);
    SCT_EACH (const sct_token, other, tokens) {
        if (other->kind != SCT_TOKEN_WORD || !sct_str_eq(other->text, word->text) || is_whole_path(other))
            continue;
        if (string || !(string = declared_string(other))) return;
    }
    const struct function *function = function_named(name);
    if (!string || !function) return;
    sct_godot_lookup lookup = { string->text, .field = name->text, .flags = function->flags };
    if (!find_start(&lookup.start, f, name, 0)) lookup.flags |= SCT_PATH_LOOSE;
    add(f, lookup, word + 1);
}

/* The code between the braces of a C# string. */
static void add_interpolated(finder *f, sct_str text) {
    for (sct_str_cut(&text, '{'); text.len; sct_str_cut(&text, '{')) {
        sct_tokens tokens = sct_tokenize(f->arena, sct_str_cut(&text, '}'), SCT_CSHARP);
        SCT_EACH (const sct_token, token, tokens)
            if (token->kind == SCT_TOKEN_STRING) add_string(f, token);
    }
}

/* The code of an inner class is for other objects. A variable that is `@onready` is always set, unless a
 * condition or a function comes into it. */
static void note_place(finder *f, const sct_token *token) {
    if (token->starts_line && !token->is_indented) f->in_inner_class = sct_token_is_word(token, "class");
    if (token->starts_line) f->at_start = false;
    if (!sct_token_is_word(token, "onready")) return;
    f->at_start = true;
    for (const sct_token *at = token + 1; at->kind && !at->starts_line; at++)
        f->at_start &= !sct_token_is_word(at, "if func");
}

sct_lookups sct_godot_lookups(sct_project *project, sct_script *script) {
    if (script->lookups) return *script->lookups;
    finder f = { .arena = project->workspace->arena };
    f.path_variables.arena = f.arena;
    SCT_EACH (const sct_token, token, script->tokens)
        if (token->kind == SCT_TOKEN_WORD && is_whole_path(token))
            sct_map_add(&f.path_variables, token->text, 0);
    bool is_gdscript = script->language != SCT_CSHARP;
    for (const sct_token *token = script->tokens.items; token->kind; token++) {
        if (is_gdscript) note_place(&f, token);
        if (token->is_interpolated) add_interpolated(&f, token->text);
        if (token->kind == SCT_TOKEN_STRING)
            add_string(&f, token);
        else if (token->kind == SCT_TOKEN_WORD && is_whole_path(token))
            add_constant(&f, script->tokens, token);
        else if (is_gdscript && (sct_token_is_sign(token, "$") || starts_unique_name(token)))
            token = take_short_path(&f, token);
    }
    script->lookups = SCT_NEW(f.arena, sct_lookups);
    return *script->lookups = f.found;
}
