/* The fields that a script declares, and those that a new version may have renamed. */
#include "common/script.h"

#include "base/path.h"
#include "common/classes.h"

typedef struct version {
    sct_tokens tokens;
    sct_strs fields;
    sct_map only_here; /* those of them that the other version lacks */
} version;

/* `int Size => size;` is not one. */
static bool is_csharp_field(const sct_token *token) {
    return sct_token_is_sign(token + 1, ";=,{") && !sct_token_is_sign(token + 2, ">") &&
           (token[-1].kind == SCT_TOKEN_WORD || sct_token_is_sign(token - 1, ">]?,"));
}

/* A C# field is declared right inside the braces of the class that has the script's name. */
static version read_version(sct_arena *arena, sct_str path, sct_str text) {
    sct_language language = sct_path_has_extension(path, "cs") ? SCT_CSHARP : SCT_GDSCRIPT;
    version v = { sct_tokenize(arena, text, language), .only_here.arena = arena };
    sct_str name = sct_path_stem(sct_path_name(path));
    SCT_VEC(bool) is_class = { 0 }; /* for each open bracket */
    bool starts_class = false;
    SCT_EACH (const sct_token, token, v.tokens) {
        if (sct_token_is_sign(token, "{(")) SCT_PUSH(arena, is_class, starts_class);
        if (sct_token_is_sign(token, "})") && is_class.count) is_class.count--;
        starts_class |= sct_token_is_word(token, "class") && sct_str_eq(token[1].text, name);
        starts_class &= !sct_token_is_sign(token, "{;");
        bool in_class = is_class.count && is_class.items[is_class.count - 1];
        if (token->kind == SCT_TOKEN_WORD &&
            (language == SCT_CSHARP ? in_class && is_csharp_field(token)
                                    : !token->is_indented && sct_token_is_word(token - 1, "var")))
            SCT_PUSH(arena, v.fields, token->text);
    }
    return v;
}

bool sct_script_has_field(sct_project *project, sct_file *file, sct_str field) {
    sct_scripts family = sct_script_family(project, sct_script_of(project, file));
    SCT_EACH (sct_script *const, member, family) {
        if (sct_str_find((*member)->text, field) == SCT_NO_INDEX) continue;
        const sct_str paths[] = { (*member)->file->path, file->path }; /* the second for a partial class */
        for (size_t i = 0; i < SCT_COUNT(paths); i++) {
            version v = read_version(project->workspace->arena, paths[i], (*member)->text);
            SCT_EACH (const sct_str, own, v.fields)
                if (sct_str_eq(*own, field)) return true;
        }
    }
    return false;
}

/* '[' 'FormerlySerializedAs' '(' ['oldName' ':'] old ')' ']' ... new (';' | '=') */
static bool has_former_name(sct_tokens tokens, sct_str old, sct_str new) {
    SCT_EACH (const sct_token, token, tokens) {
        const sct_token *attribute = token - (sct_token_is_sign(token - 1, ":") ? 4 : 2);
        if (token->kind != SCT_TOKEN_STRING || !sct_str_eq(token->text, old) ||
            !sct_token_is_word(attribute, "FormerlySerializedAs FormerlySerializedAsAttribute"))
            continue;
        for (const sct_token *at = token; at->kind && !sct_token_is_sign(at, ";"); at++)
            if (sct_str_eq(at->text, new) && is_csharp_field(at)) return true;
    }
    return false;
}

bool sct_script_renames(sct_arena *arena, sct_str source, sct_str old_field, sct_str new_field) {
    sct_arena *scratch = sct_arena_child(arena);
    bool is_former =
        sct_str_find(source, SCT_CONCAT(scratch, SCT_STR("\""), old_field, SCT_STR("\""))) != SCT_NO_INDEX &&
        has_former_name(sct_tokenize(scratch, source, SCT_CSHARP), old_field, new_field);
    sct_arena_free(scratch);
    return is_former;
}

static sct_strs find_only_here(version *v, const version *other) {
    sct_map shared = { .arena = v->only_here.arena };
    sct_strs names = { 0 };
    SCT_EACH (const sct_str, field, other->fields) sct_map_add(&shared, *field, 0);
    SCT_EACH (const sct_str, field, v->fields)
        if (!sct_map_has(&shared, *field) && sct_map_add(&v->only_here, *field, 0))
            SCT_PUSH(shared.arena, names, *field);
    return names;
}

/* The lines that have the field, without its name or any other that may have changed. */
static sct_strs lines_with(sct_arena *arena, const version *v, sct_str field) {
    sct_strs lines = { 0 };
    sct_buf line = { .arena = arena };
    bool has_field = false;
    SCT_EACH (const sct_token, token, v->tokens) {
        bool is_field = token->kind == SCT_TOKEN_WORD && sct_str_eq(token->text, field);
        has_field |= is_field;
        sct_buf_add(&line, is_field                                  ? SCT_STR("\1")
                           : sct_map_has(&v->only_here, token->text) ? SCT_STR("\2")
                                                                     : token->text);
        if (token[1].kind && !token[1].starts_line) continue;
        if (has_field) SCT_PUSH(arena, lines, sct_str_copy(arena, sct_buf_str(&line)));
        line.len = 0;
        has_field = false;
    }
    return lines;
}

/* A declaration alone shows nothing, since unrelated fields are often declared alike. */
static bool is_used_alike(sct_strs old, sct_strs new) {
    size_t kept = 0;
    SCT_EACH (const sct_str, line, old) {
        size_t i = 0;
        while (i < new.count && !sct_str_eq(*line, new.items[i])) i++;
        kept += i < new.count;
    }
    return kept >= 2 && 2 * kept > old.count;
}

sct_field_renames sct_script_field_renames(sct_arena *arena, sct_str path, sct_str before, sct_str after) {
    sct_field_renames found = { 0 };
    if (!sct_path_has_extension(path, "gd cs")) return found;
    version old = read_version(arena, path, before), new = read_version(arena, path, after);
    sct_strs lost = find_only_here(&old, &new), gained = find_only_here(&new, &old);
    sct_strs *new_lines = SCT_NEW_ARRAY(arena, sct_strs, gained.count);
    for (size_t i = 0; i < gained.count; i++) new_lines[i] = lines_with(arena, &new, gained.items[i]);
    SCT_EACH (const sct_str, name, lost) {
        sct_strs lines = lines_with(arena, &old, *name);
        for (size_t i = 0; i < gained.count; i++)
            SCT_PUSH(arena, found,
                     (sct_field_rename){ *name, gained.items[i],
                                         is_used_alike(lines, new_lines[i]) ||
                                             has_former_name(new.tokens, *name, gained.items[i]) });
    }
    return found;
}
