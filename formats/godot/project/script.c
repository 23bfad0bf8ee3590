/* The assets that a script or another text needs: the paths in its strings, and the classes that it names. */
#include "base/path.h"
#include "common/tokens.h"
#include "godot/godot.h"
#include "text/lines.h"

#define LOADERS                                                                                              \
    "load preload Load change_scene change_scene_to_file ChangeScene ChangeSceneToFile "                     \
    "load_threaded_request"

#define FILE_CLASSES "FileAccess DirAccess ResourceLoader"

/* What ends a path depends on what opened it: a quote, a BBCode tag, or nothing. A colon starts a locale or
 * the ID of a built-in resource. */
static sct_str path_at(sct_str text, size_t start) {
    const char *before = start ? &text.ptr[start - 1] : " ";
    const char *ends = *before == '"'    ? ":\"\\\r\n"
                       : *before == '\'' ? ":\"'\\\r\n"
                       : *before == ']'  ? ":\"[\\\r\n"
                                         : ":\"'\\\r\n\t []()<>,;|";
    size_t end = start + strlen(SCT_GODOT_RES);
    while (end < text.len && !strchr(ends, text.ptr[end])) end++;
    return sct_str_trim(sct_str_between(text.ptr + start, text.ptr + end));
}

void sct_godot_scan_text(sct_scan *scan, sct_str text) {
    for (size_t at = 0, found;
         (found = sct_str_find(sct_str_from(text, at), SCT_STR("://"))) != SCT_NO_INDEX;) {
        at += found + strlen("://");
        if (at < strlen(SCT_GODOT_RES)) continue;
        sct_str path = path_at(text, at - strlen(SCT_GODOT_RES));
        sct_use use = { .asset = sct_godot_uid(scan->arena, path),
                        .field = SCT_STR("text"),
                        .offset = sct_scan_span(scan, path).start,
                        .flags = SCT_USE_GUESS | SCT_USE_LOOSE };
        if (sct_str_starts(path, SCT_GODOT_RES) && !sct_str_starts(path, SCT_GODOT_RES ".")) {
            use.path = path;
            use.path_span = sct_scan_span(scan, path);
            if (sct_path_extension(path).len == 0) use.flags |= SCT_USE_MENTION;
        }
        if (sct_use_text(&use).len) sct_scan_add(scan, use);
    }
}

/* The engine's function that is given `argument` to load, or empty. `config.load(x)` and `func load(x)` are
 * not the engine's, but `ResourceLoader.load(x)` is. */
static sct_str loader_of(const sct_token *argument) {
    const sct_token *name = sct_token_callee(argument - 1);
    bool is_other = sct_token_is_sign(name - 1, ".") && sct_token_is_word(name, "load Load") &&
                    !sct_token_is_word(name - 2, "ResourceLoader GD");
    bool is_loader =
        sct_token_is_word(name, LOADERS) && !is_other && !sct_token_is_word(name - 1, "func void");
    return is_loader ? name->text : SCT_STR("");
}

/* The same for a function that reads a file or a folder as it is. */
static sct_str opener_of(const sct_token *argument) {
    const sct_token *name = sct_token_callee(argument - 1);
    return sct_token_is_sign(name - 1, ".") && sct_token_is_word(name - 2, FILE_CLASSES) ? name->text
                                                                                         : SCT_STR("");
}

static void add_computed(sct_scan *scan, const sct_token *argument, sct_str function) {
    sct_use use = { .field = function,
                    .offset = sct_scan_span(scan, argument->text).start,
                    .flags = SCT_USE_COMPUTED };
    use.asset = sct_str_format(scan->arena, "%u", (unsigned)use.offset); /* keeps the uses distinct */
    sct_scan_add(scan, use);
}

/* For a pattern such as `res://levels/%d.tscn`, the folder that every match is in. The root is never
 * packed whole, so `"res://levels" + rest` is taken for a folder itself. */
static sct_str fixed_part(sct_str path, bool is_part) {
    size_t fixed = 0;
    while (fixed < path.len && path.ptr[fixed] != '%' && path.ptr[fixed] != '{') fixed++;
    if (fixed == path.len && !(is_part && sct_path_extension(path).len == 0)) return path;
    sct_str folder = sct_str_head(path, sct_str_find_last(sct_str_head(path, fixed), '/') + 1);
    return sct_str_is(folder, SCT_GODOT_RES) ? sct_str_head(path, fixed) : folder;
}

void sct_godot_scan_bare_paths(sct_scan *scan, sct_str string) {
    while (string.len) {
        sct_str path = sct_str_trim(sct_str_cut(&string, ','));
        if (!sct_str_has(path, "/") || strchr("/.", path.ptr[0]) || sct_path_extension(path).len == 0)
            continue;
        sct_span span = sct_scan_span(scan, path);
        sct_scan_add(scan, (sct_use){ .path = path,
                                      .field = SCT_STR("a string"),
                                      .path_span = span,
                                      .offset = span.start,
                                      .flags = SCT_USE_GUESS | SCT_USE_FROM_ROOT | SCT_USE_TAIL });
    }
}

/* A path that is preloaded or extended is relative to the script, and must exist. One that is loaded is
 * relative to the root. */
static void scan_string(sct_scan *scan, const sct_token *string, bool is_gdscript) {
    sct_str text = string->text, loader = loader_of(string);
    bool extends = is_gdscript && sct_token_is_word(string - 1, "extends"),
         is_static = extends || (is_gdscript && sct_str_is(loader, "preload"));
    /* Escapes are not decoded, so such a path counts as computed. */
    bool has_escape = is_gdscript && (sct_str_has(text, "\\u") || sct_str_has(text, "\\'"));
    bool is_part =
        has_escape || string->is_interpolated || (!extends && sct_token_is_sign(string + 1, "+%."));
    bool is_named = (extends || loader.len) && !is_part, has_scheme = sct_str_has(text, "://");
    sct_str opener = opener_of(string);
    bool is_opened = opener.len && !is_part && !sct_str_starts(text, "/");
    if (is_part && loader.len)
        add_computed(scan, string, loader);
    else if (is_part && opener.len && sct_str_is(fixed_part(text, true), SCT_GODOT_RES))
        add_computed(scan, string, opener);
    sct_use use = { .field = !is_named ? SCT_STR("a string")
                             : extends ? string[-1].text
                                       : loader,
                    .offset = sct_scan_span(scan, text).start };
    use.flags = !is_named ? SCT_USE_GUESS : is_static ? SCT_USE_NEEDED : 0;
    if (sct_str_starts(text, "uid://")) use.asset = sct_godot_uid(scan->arena, text);
    if (sct_str_starts(text, SCT_GODOT_RES) || (!has_scheme && (is_named || is_opened))) {
        use.path = is_named ? text : fixed_part(text, is_part);
        use.path = sct_str_head(use.path, sct_str_find(use.path, SCT_STR("::")));
        use.path_span = sct_scan_span(scan, use.path);
        if (sct_path_extension(use.path).len == 0) use.flags = SCT_USE_GUESS; /* a folder */
        if (!has_scheme) use.flags |= is_static ? SCT_USE_RELATIVE : SCT_USE_FROM_ROOT;
    }
    if (sct_use_text(&use).len)
        sct_scan_add(scan, use);
    else if (has_scheme)
        sct_godot_scan_text(scan, text);
    else if (!is_part)
        sct_godot_scan_bare_paths(scan, text);
}

static void scan_word(sct_scan *scan, const sct_token *word, sct_language language) {
    if (loader_of(word).len) add_computed(scan, word, loader_of(word));
    if (language == SCT_CSHARP || sct_token_is_sign(word - 1, ".")) return;
    sct_use use = { .asset = word->text, .field = SCT_STR("class"), .flags = SCT_USE_CLASS };
    use.offset = sct_scan_span(scan, word->text).start;
    if (sct_token_is_word(word - 1, "class_name") && language == SCT_GDSCRIPT)
        SCT_PUSH(scan->arena, scan->names, word->text);
    else
        sct_scan_add(scan, use);
}

static void scan_marker(sct_scan *scan, const sct_token *sign) {
    uint32_t start = sct_scan_span(scan, sign->text).start;
    sct_str line = sct_span_text(scan->text, (sct_span){ start, sct_line_after(scan->text, start) });
    if (scan->damage.text || sct_find_conflict_marker(line, false) != 0) return;
    scan->damage =
        (sct_problem){ SCT_RULE_CONFLICT_MARKERS, SCT_ERROR, SCT_NONE, start, .subject = SCT_STR("markers") };
    scan->damage.text = "unresolved merge conflict, so the script will not load";
    scan->damage.hint = "keep one side of each conflict, and delete the markers";
}

void sct_godot_scan_script(sct_scan *scan, sct_span range, bool embedded) {
    sct_language language = sct_path_has_extension(scan->node->path, "cs") ? SCT_CSHARP
                            : embedded                                     ? SCT_BUILT_IN_GDSCRIPT
                                                                           : SCT_GDSCRIPT;
    sct_tokens tokens = sct_tokenize(scan->arena, sct_span_text(scan->text, range), language);
    SCT_EACH (const sct_token, token, tokens) {
        if (!embedded && token->kind == SCT_TOKEN_SIGN && token->starts_line && !token->is_indented)
            scan_marker(scan, token);
        if (token->kind == SCT_TOKEN_WORD) scan_word(scan, token, language);
        if (token->kind == SCT_TOKEN_STRING) scan_string(scan, token, language != SCT_CSHARP);
    }
}

const sct_node *sct_godot_built_in_source(sct_doc *doc, const sct_object *object) {
    return sct_str_is(object->type, "GDScript") ? sct_node_get(sct_doc_body(doc, object), "script/source")
                                                : NULL;
}
