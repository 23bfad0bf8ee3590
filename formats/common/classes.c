/* Declarations are found among the tokens, by the words around them. */
#include "common/classes.h"

#include "base/path.h"
#include "project/embedded.h"
#include "project/referrers.h"
#include "text/lines.h"

typedef struct class_table {
    sct_map by_name;
    SCT_VEC(sct_files) files;
} class_table;

typedef struct sct_script_cache {
    sct_scripts all;
    sct_map by_key;
    class_table classes[SCT_CSHARP + 1];
} sct_script_cache;

static sct_script_cache *cache_of(sct_project *project) {
    if (project->scripts) return project->scripts;
    project->scripts = SCT_NEW(project->workspace->arena, sct_script_cache);
    project->scripts->by_key.arena = project->workspace->arena;
    return project->scripts;
}

/* A new one is zeroed. */
static sct_script *script_at(sct_project *project, sct_str key) {
    sct_script_cache *cache = cache_of(project);
    sct_arena *arena = project->workspace->arena;
    if (sct_map_add(&cache->by_key, key, cache->all.count))
        SCT_PUSH(arena, cache->all, SCT_NEW(arena, sct_script));
    return cache->all.items[sct_map_get(&cache->by_key, key)];
}

static sct_language language_of(const sct_file *file) {
    return sct_path_has_extension(file->name, "cs") ? SCT_CSHARP : SCT_GDSCRIPT;
}

static bool is_script(const sct_file *file) {
    return file && !file->is_folder && sct_path_has_extension(file->name, "gd cs");
}

static sct_script read_script(sct_arena *arena, const sct_project *project, sct_file *file) {
    sct_script script = { file, .language = language_of(file) };
    if (sct_workspace_read(&script.text, arena, project->workspace, file, SIZE_MAX, NULL) != SCT_OK ||
        sct_is_binary(script.text) || sct_is_lfs_pointer(script.text))
        script.text = SCT_STR("");
    script.tokens = sct_tokenize(arena, script.text, script.language);
    return script;
}

sct_script *sct_script_of(sct_project *project, sct_file *file) {
    if (!is_script(file)) return NULL;
    sct_script *script = script_at(project, file->path);
    if (!script->file) *script = read_script(project->workspace->arena, project, file);
    return script;
}

sct_script *sct_script_built_in(sct_project *project, sct_file *file, sct_str text, sct_span string) {
    sct_arena *arena = project->workspace->arena;
    sct_str code = sct_span_text(text, (sct_span){ string.start + 1, string.end - 1 });
    sct_script *script = script_at(project, sct_str_format(arena, "%p", (const void *)code.ptr));
    if (!script->file)
        *script = (sct_script){ file, text, SCT_BUILT_IN_GDSCRIPT,
                                .tokens = sct_tokenize(arena, code, SCT_BUILT_IN_GDSCRIPT) };
    return script;
}

const sct_token *sct_script_declaration(const sct_script *script, const char *keyword, sct_str name) {
    SCT_EACH (const sct_token, token, script->tokens)
        if (token->kind == SCT_TOKEN_WORD && (!name.len || sct_str_eq(token->text, name)) &&
            sct_token_is_word(token - 1, keyword) && !sct_token_is_sign(token - 2, "."))
            return token;
    return NULL;
}

/* 'extends' (class | path), at the start of a line or after the script's own name. An inner class, as in
 * `extends Tools.Hammer`, is not followed. */
static const sct_token *gdscript_base(const sct_script *script) {
    SCT_EACH (const sct_token, token, script->tokens) {
        if (token->starts_line && sct_token_is_word(token, "class func")) break;
        if (sct_token_is_word(token, "extends")) return sct_token_is_sign(token + 2, ".") ? NULL : token + 1;
    }
    return NULL;
}

/* 'class' name ['<' types '>'] ':' {namespace '.'} base */
static const sct_token *csharp_base(const sct_script *script, sct_str name) {
    const sct_token *at = sct_script_declaration(script, "class", name);
    while (at && at->kind && !sct_token_is_sign(at, ":{;") && !sct_token_is_word(at, "where")) at++;
    if (!at || !sct_token_is_sign(at, ":")) return NULL;
    for (at++; sct_token_is_sign(at + 1, ".");) at += 2;
    return at->kind == SCT_TOKEN_WORD ? at : NULL;
}

static void add_base_line(sct_buf *out, const sct_token *base) {
    if (base) sct_buf_format(out, ":%.*s\n", SCT_FMT(sct_path_name(base->text)));
}

/* A line with the name of each class, and one with a colon and the class, file name or UID of each base. */
static sct_str read_classes(sct_project *project, sct_file *file) {
    sct_str names = sct_cache_get(project, file, SCT_CACHED_CLASSES);
    if (names.ptr) return names;
    sct_buf out = { .arena = project->workspace->arena };
    sct_arena *scratch = sct_arena_child(out.arena);
    sct_script script = read_script(scratch, project, file);
    bool is_csharp = script.language == SCT_CSHARP;
    SCT_EACH (const sct_token, token, script.tokens) {
        if (token->kind != SCT_TOKEN_WORD ||
            !sct_token_is_word(token - 1, is_csharp ? "class" : "class_name") ||
            sct_token_is_sign(token - 2, ".") || (token->is_indented && !is_csharp))
            continue;
        sct_buf_format(&out, "%.*s\n", SCT_FMT(token->text));
        if (is_csharp) add_base_line(&out, csharp_base(&script, token->text));
    }
    if (!is_csharp) add_base_line(&out, gdscript_base(&script));
    if (script.text.len) sct_cache_put(project, file, SCT_CACHED_CLASSES, sct_buf_str(&out));
    sct_arena_free(scratch);
    return sct_buf_str(&out);
}

static void fill_table(class_table *table, sct_project *project, sct_language language) {
    sct_arena *arena = table->by_name.arena = project->workspace->arena;
    sct_files files = project->root_kind == SCT_ROOT_LONE ? (sct_files){ 0 } : sct_project_files(project);
    SCT_EACH (sct_file *const, file, files) {
        if (!is_script(*file) || language_of(*file) != language) continue;
        for (sct_str names = read_classes(project, *file); names.len;) {
            sct_str name = sct_str_cut(&names, '\n');
            if (sct_map_add(&table->by_name, name, table->files.count))
                SCT_PUSH(arena, table->files, (sct_files){ 0 });
            sct_files *declaring = &table->files.items[sct_map_get(&table->by_name, name)];
            SCT_PUSH(arena, *declaring, *file);
        }
    }
}

sct_files sct_class_files(sct_project *project, sct_str name, sct_language language) {
    language = language == SCT_CSHARP ? SCT_CSHARP : SCT_GDSCRIPT;
    class_table *table = &cache_of(project)->classes[language];
    if (!table->by_name.arena) fill_table(table, project, language);
    size_t index = sct_map_get(&table->by_name, name);
    return index < table->files.count ? table->files.items[index] : (sct_files){ 0 };
}

static bool add_member(sct_project *project, sct_script *first, sct_script *script) {
    SCT_EACH (sct_script *const, known, first->family)
        if (*known == script) return false;
    SCT_PUSH(project->workspace->arena, first->family, script);
    return true;
}

static sct_script *script_at_path(sct_project *project, sct_file *referrer, sct_str path) {
    sct_ref ref = { .kind = SCT_REF_ASSET };
    *(sct_str_starts(path, "uid://") ? &ref.asset : &ref.path) = path;
    return sct_script_of(project, sct_project_resolve(project, referrer, &ref).file);
}

static void add_gdscript_bases(sct_project *project, sct_script *first) {
    for (sct_script *script = first; script && add_member(project, first, script);) {
        const sct_token *base = gdscript_base(script);
        if (!base) return;
        if (base->kind == SCT_TOKEN_STRING) {
            script = script_at_path(project, script->file, base->text);
            continue;
        }
        sct_files files = sct_class_files(project, base->text, SCT_GDSCRIPT);
        if (files.count == 0) first->engine_class = base->text;
        script = files.count == 1 ? sct_script_of(project, files.items[0]) : NULL;
    }
}

/* Namespaces are not followed, so all classes of one name count as parts of one. */
static void add_csharp_bases(sct_project *project, sct_script *first) {
    sct_map seen = { .arena = project->workspace->arena };
    add_member(project, first, first);
    for (sct_str name = sct_path_stem(first->file->name); name.len && sct_map_add(&seen, name, 0);) {
        sct_files files = sct_class_files(project, name, SCT_CSHARP);
        const sct_token *base = NULL;
        if (files.count == 0 && seen.count > 1) first->engine_class = name;
        SCT_EACH (sct_file *const, file, files) {
            sct_script *part = sct_script_of(project, *file);
            add_member(project, first, part);
            if (!base || part == first) base = csharp_base(part, name);
        }
        name = base ? base->text : SCT_STR("");
    }
}

sct_scripts sct_script_family(sct_project *project, sct_script *script) {
    if (script && script->family.count == 0)
        (script->language == SCT_CSHARP ? add_csharp_bases : add_gdscript_bases)(project, script);
    return script ? script->family : (sct_scripts){ 0 };
}

bool sct_script_extends(sct_project *project, sct_script *script, const sct_file *file) {
    sct_scripts family = sct_script_family(project, script);
    SCT_EACH (sct_script *const, member, family)
        if ((*member)->file == file) return true;
    return false;
}

/* The scripts that declare a class of this one's, or have a base that may be this one. */
static sct_files near_relatives(sct_project *project, sct_file *file) {
    sct_arena *arena = project->workspace->arena;
    sct_strs keys = { 0 };
    SCT_PUSH(arena, keys, sct_str_format(arena, ":%s", file->name.ptr));
    SCT_PUSH(arena, keys,
             sct_str_format(arena, ":%.*s", SCT_FMT(sct_path_name(sct_project_id_of(project, file)))));
    for (sct_str lines = read_classes(project, file); lines.len;) {
        sct_str name = sct_str_cut(&lines, '\n');
        if (sct_str_starts(name, ":")) continue;
        SCT_PUSH(arena, keys, name);
        SCT_PUSH(arena, keys, sct_str_format(arena, ":%.*s", SCT_FMT(name)));
    }
    sct_files relatives = { 0 };
    SCT_EACH (const sct_str, key, keys) {
        sct_files files = sct_class_files(project, *key, language_of(file));
        SCT_EACH (sct_file *const, relative, files) SCT_PUSH(arena, relatives, *relative);
    }
    return relatives;
}

sct_files sct_subclass_files(sct_project *project, sct_file *file) {
    sct_files found = { 0 };
    sct_map seen = { .arena = project->workspace->arena };
    sct_map_add(&seen, file->path, 0);
    for (size_t i = 0; i <= found.count && is_script(file); i++) {
        sct_files relatives = near_relatives(project, i ? found.items[i - 1] : file);
        SCT_EACH (sct_file *const, other, relatives)
            if (sct_map_add(&seen, (*other)->path, 0) &&
                sct_script_extends(project, sct_script_of(project, *other), file))
                SCT_PUSH(seen.arena, found, *other);
    }
    return found;
}

static bool is_method(const sct_script *script, const sct_token *token) {
    if (token->kind != SCT_TOKEN_WORD) return false;
    return script->language == SCT_CSHARP ? sct_token_is_sign(token + 1, "(<")
                                          : sct_token_is_word(token - 1, "func");
}

bool sct_script_has_method(const sct_script *script, sct_str name) {
    SCT_EACH (const sct_token, token, script->tokens)
        if (sct_str_eq(token->text, name) && is_method(script, token)) return true;
    return false;
}

/* In C#, a type comes before the name of a method that is declared. */
static bool declares_member(const sct_script *script, const sct_token *token) {
    if (script->language != SCT_CSHARP) return sct_token_is_word(token - 1, "func signal extends");
    return is_method(script, token) && sct_token_is_sign(token + 1, "(") &&
           token[-1].kind == SCT_TOKEN_WORD && !sct_token_is_word(token - 1, "new return else await in");
}

bool sct_script_has_lost_member(const sct_script *old, const sct_script *now) {
    SCT_EACH (const sct_token, token, old->tokens) {
        bool is_kept = !declares_member(old, token);
        for (size_t i = 0; i < now->tokens.count && !is_kept; i++)
            is_kept = sct_str_eq(now->tokens.items[i].text, token->text) &&
                      declares_member(now, &now->tokens.items[i]);
        if (!is_kept) return true;
    }
    return false;
}
