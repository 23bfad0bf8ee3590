/* The types that a script needs in order to compile, its assembly, and the shaders that it finds. Names are
 * only matched, not resolved, so this may find a file too many, which does no harm. */
#include "base/path.h"
#include "common/classes.h"
#include "engine/assets.h"
#include "unity/unity.h"

#define TYPE_FIELD "the code"
#define SHADER_FIELD "a shader's name"

/* `name` is a part of the text. */
static void add_use(sct_scan *scan, sct_str name, const char *field, uint32_t flags) {
    sct_scan_add(scan, (sct_use){ .asset = name,
                                  .field = sct_str_of(field),
                                  .offset = sct_scan_span(scan, name).start,
                                  .flags = flags });
}

/* Scripts */

/* The name of a delegate comes before its brackets, and after a result that may have brackets of its own. */
static const sct_token *declared_type(const sct_token *token) {
    if (sct_token_is_word(token, "class struct interface enum record"))
        return token[1].kind == SCT_TOKEN_WORD && !sct_token_is_word(token + 1, "class struct where")
                   ? token + 1
                   : NULL;
    if (!sct_token_is_word(token, "delegate")) return NULL;
    const sct_token *name = NULL;
    for (token += 2; token->kind != SCT_TOKEN_NONE && !sct_token_is_sign(token, ";{"); token++)
        if (!name && sct_token_is_sign(token, "(") && sct_token_callee(token)->kind == SCT_TOKEN_WORD)
            name = sct_token_callee(token);
    return name;
}

/* An attribute is used without the end of its name. */
static void declare(sct_scan *scan, sct_str name) {
    SCT_PUSH(scan->arena, scan->names, name);
    if (sct_str_ends(name, "Attribute"))
        SCT_PUSH(scan->arena, scan->names, sct_str_head(name, name.len - strlen("Attribute")));
}

/* The outermost types, and the extension methods. A nested type is used through the one around it, and many
 * have names such as `State`. */
static void add_declarations(sct_scan *scan, sct_tokens tokens) {
    size_t depth = 0; /* of braces, within a type */
    bool in_heading = false;
    SCT_EACH (const sct_token, token, tokens) {
        const sct_token *name = depth == 0 && !in_heading ? declared_type(token) : NULL;
        in_heading |= name != NULL;
        if (depth == 1 && sct_token_is_word(token, "this") && token[1].kind == SCT_TOKEN_WORD)
            name = sct_token_callee(token - 1);
        if (name && name->kind == SCT_TOKEN_WORD) declare(scan, name->text);
        if (sct_token_is_sign(token, "{") && (depth || in_heading)) depth++;
        if (sct_token_is_sign(token, "}") && depth) depth--;
        if (sct_token_is_sign(token, "{;")) in_heading = false;
    }
}

static void add_word(sct_scan *scan, sct_map *seen, sct_str word) {
    if (sct_map_add(seen, word, 0)) add_use(scan, word, TYPE_FIELD, SCT_USE_CLASS);
}

static void add_interpolated_words(sct_scan *scan, sct_map *seen, sct_str text) {
    for (size_t start = 0, end = 0, braces = 0; end < text.len; end++) {
        if (sct_is_word_byte(text.ptr[end])) continue;
        if (braces && end > start) add_word(scan, seen, sct_str_from(sct_str_head(text, end), start));
        if (text.ptr[end] == '{') braces++;
        if (text.ptr[end] == '}' && braces) braces--;
        start = end + 1;
    }
}

/* As in `new Util`, `List<Util>`, `Util util` and `Util[] all`. */
static bool stands_as_type(const sct_token *word) {
    return sct_token_is_word(word - 1, "new as is") ||
           sct_token_is_word(sct_token_callee(word - 1), "typeof") ||
           (sct_token_is_sign(word - 1, "<:") && sct_token_is_sign(word + 1, ">,{")) ||
           (sct_token_is_sign(word + 1, "[") && sct_token_is_sign(word + 2, "]")) ||
           (word[1].kind == SCT_TOKEN_WORD && !sct_token_is_word(word + 1, "in is as and or when switch"));
}

/* A name before a dot is a type, unless the file has a member of that name. */
size_t sct_unity_count_class_uses(sct_arena *arena, sct_str path, sct_str text, sct_str name) {
    if (!sct_path_has_extension(path, "cs")) return 0;
    sct_tokens tokens = sct_tokenize(arena, text, SCT_CSHARP);
    size_t as_type = 0, before_dot = 0;
    bool is_member = false;
    SCT_EACH (const sct_token, word, tokens) {
        if (word->is_interpolated)
            before_dot +=
                sct_str_find(word->text, sct_str_format(arena, "{%.*s.", SCT_FMT(name))) != SCT_NO_INDEX;
        if (word->kind != SCT_TOKEN_WORD || !sct_str_eq(word->text, name)) continue;
        if (declared_type(word - 1) == word) return 0;
        as_type += stands_as_type(word);
        before_dot += sct_token_is_sign(word + 1, ".") && !sct_token_is_sign(word - 1, ".");
        is_member |=
            word[-1].kind == SCT_TOKEN_WORD && !stands_as_type(word) && sct_token_is_sign(word + 1, "{=;,)");
    }
    return as_type + (is_member ? 0 : before_dot);
}

bool sct_unity_has_class(sct_project *project, sct_str name) {
    return sct_class_files(project, name, SCT_CSHARP).count > 0;
}

/* The nearest definition above the script says which assembly it is in, and which others it may use. */
static void add_assembly(sct_scan *scan) {
    const sct_file *root = scan->graph->project->root;
    for (const sct_file *folder = scan->node->file->parent; sct_file_within(folder, root);
         folder = folder->parent)
        SCT_EACH (sct_file *const, file, folder->children) {
            if (!sct_path_has_extension((*file)->name, "asmdef asmref")) continue;
            sct_scan_add(scan, (sct_use){ .asset = sct_file_path_from(root, *file),
                                          .field = SCT_STR("its assembly"),
                                          .flags = SCT_USE_CLASS });
            return;
        }
}

/* The name for Shader.Find is often a constant. One that is computed, as in `"Hidden/" + effect`, stands for
 * all the shaders of its group. */
static void add_shader_name(sct_scan *scan, const sct_token *string, bool finds_shaders) {
    sct_str name = string->text;
    if (finds_shaders && (sct_str_has(name, "{") || sct_token_is_sign(string + 1, "+"))) {
        name = sct_str_cut(&name, '{');
        name = sct_str_head(name, sct_str_find_last(name, '/') + 1);
    }
    if (name.len && (finds_shaders || sct_str_has(name, "/") || sct_token_is_word(string - 3, "string")))
        add_use(scan, name, SHADER_FIELD, SCT_USE_CLASS | SCT_USE_GUESS);
}

void sct_unity_scan_script(sct_scan *scan) {
    sct_tokens tokens = sct_tokenize(scan->arena, scan->text, SCT_CSHARP);
    sct_map seen = { .arena = scan->arena };
    bool finds_shaders = sct_str_has(scan->text, "Shader.Find");
    add_declarations(scan, tokens);
    if (scan->graph) add_assembly(scan);
    SCT_EACH (const sct_token, token, tokens) {
        if (token->kind == SCT_TOKEN_WORD) add_word(scan, &seen, token->text);
        if (token->is_interpolated) add_interpolated_words(scan, &seen, token->text);
        if (token->kind == SCT_TOKEN_STRING) add_shader_name(scan, token, finds_shaders);
    }
}

/* Assembly definitions, which are JSON */

/* The first token of the value of one of the outermost object's keys, or NULL. */
static const sct_token *find_value(sct_tokens tokens, const char *keys) {
    int depth = 0;
    SCT_EACH (const sct_token, token, tokens) {
        depth += sct_token_is_sign(token, "{") - sct_token_is_sign(token, "}");
        if (depth == 1 && sct_token_is_sign(token + 1, ":") && sct_str_among(token->text, keys))
            return token + 2;
    }
    return NULL;
}

sct_str sct_unity_assembly_name(sct_arena *arena, sct_str definition) {
    const sct_token *name = find_value(sct_tokenize(arena, definition, SCT_CSHARP), "name");
    return name && name->kind == SCT_TOKEN_STRING ? name->text : SCT_STR("");
}

/* A reference is a name or `GUID:digits`. Unity ignores one that it cannot find. */
void sct_unity_scan_assembly(sct_scan *scan) {
    SCT_PUSH(scan->arena, scan->names, scan->node->path);
    const sct_token *at =
        find_value(sct_tokenize(scan->arena, scan->text, SCT_CSHARP), "references reference");
    if (!at) return;
    bool is_list = sct_token_is_sign(at, "[");
    for (at += is_list; at->kind == SCT_TOKEN_STRING; at += 2) {
        if (at->text.len && !sct_str_starts(at->text, "GUID:"))
            add_use(scan, at->text, "references", SCT_USE_GUESS);
        if (!is_list || !sct_token_is_sign(at + 1, ",")) break;
    }
}

/* Shaders */

/* The name, and each group that it is in. */
static void declare_shader(sct_scan *scan, sct_str name) {
    SCT_PUSH(scan->arena, scan->names, name);
    for (size_t i = 0; i < name.len; i++)
        if (name.ptr[i] == '/') SCT_PUSH(scan->arena, scan->names, sct_str_head(name, i + 1));
}

/* Shader "name" { ... UsePass "name/PASS" ... Fallback "name" ... Dependency "role" = "name" } */
void sct_unity_scan_shader(sct_scan *scan) {
    sct_tokens tokens = sct_tokenize(scan->arena, scan->text, SCT_CSHARP);
    SCT_EACH (const sct_token, string, tokens) {
        if (string->kind != SCT_TOKEN_STRING) continue;
        sct_str keyword = string[-1].text, name = string->text;
        bool is_pass = sct_str_eq_nocase(keyword, SCT_STR("UsePass"));
        if (is_pass) name = sct_str_head(name, sct_str_find_last(name, '/'));
        if (sct_str_eq_nocase(keyword, SCT_STR("Shader")))
            declare_shader(scan, name);
        else if (is_pass || sct_str_eq_nocase(keyword, SCT_STR("Fallback")) ||
                 sct_token_is_word(string - 3, "Dependency"))
            add_use(scan, name, SHADER_FIELD, SCT_USE_CLASS);
    }
}

static bool is_for_editor(const sct_asset_node *node) {
    return sct_str_starts(node->path, "Editor/") || sct_str_has(node->path, "/Editor/");
}

bool sct_unity_may_name(const sct_asset_node *user, const sct_use *use, const sct_asset_node *target) {
    if (sct_str_is(use->field, SHADER_FIELD)) return target->type == SCT_ASSET_SHADER;
    return !sct_str_is(use->field, TYPE_FIELD) ||
           (target->type == SCT_ASSET_SCRIPT && (is_for_editor(user) || !is_for_editor(target)));
}
