/* A build starts from project.godot, which names the main scene, the autoloads and the defaults. */
#include "base/path.h"
#include "godot/godot.h"
#include "godot/ids/ids.h"
#include "godot/project/node_refs.h"
#include "project/selection.h"
#include "text/lines.h"

#define SCRIPTS "gd cs"
#define SHADERS "shader gdshader gdshaderinc"
#define SETTINGS "cfg json import gdextension gdnlib gdns"

static bool is_asset(const sct_project *project, sct_str path) {
    (void)project;
    /* An exported game is not an asset, and the export presets may contain the passwords of signing keys. */
    return !sct_str_starts(sct_path_name(path), ".") && !sct_str_is(path, "export_presets.cfg") &&
           !sct_path_has_extension(path, "pck");
}

static const char *why_root(const sct_project *project, const sct_asset_node *node) {
    if (node->file == project->project_file) return "the project file";
    if (sct_str_among(node->path, SCT_GODOT_READ_AT_START)) return "loaded by the engine at its start";
    if (sct_path_has_extension(node->path, "gdextension")) return "a plug-in";
    return sct_path_has_extension(node->path, "cs") ? "a script of the assembly" : NULL;
}

/* The editor saves the pictures inside `cart.glb` beside it, as `cart_NAME.png`. */
static const sct_asset_node *model_of_picture(const sct_graph *graph, const sct_asset_node *node) {
    for (size_t end = node->path.len;
         node->type == SCT_ASSET_TEXTURE && end-- > 0 && node->path.ptr[end] != '/';) {
        for (sct_str types = SCT_STR("glb gltf fbx blend"); types.len && node->path.ptr[end] == '_';) {
            const sct_asset_node *model =
                sct_graph_at(graph, sct_str_join(graph->arena, sct_str_head(node->path, end), '.',
                                                 sct_str_cut(&types, ' ')));
            if (model && model->reached) return model;
        }
    }
    return NULL;
}

static const char *why_kept(const sct_graph *graph, const sct_asset_node *node) {
    sct_workspace *workspace = graph->project->workspace;
    for (sct_file *folder = node->file->parent; folder != graph->project->root; folder = folder->parent)
        if (sct_workspace_find(workspace, folder, SCT_STR("plugin.cfg"), NULL))
            return "it is part of an editor plug-in";
    if (sct_str_is(node->path, "export_presets.cfg") || sct_path_has_extension(node->path, "csproj sln"))
        return "the game is built with it";
    const sct_asset_node *model = model_of_picture(graph, node),
                         *import = sct_path_has_extension(node->path, "csv")
                                       ? sct_graph_sidecar(graph, node, SCT_STR("import"))
                                       : NULL;
    for (size_t i = 0; import && i < import->uses.count; i++)
        if (import->uses.items[i].target && import->uses.items[i].target->reached)
            return "translations are made from it";
    return model ? sct_str_format(graph->arena, "the editor extracted it from %s", model->path.ptr).ptr
                 : NULL;
}

/* An add-on may keep paths in a text file of any kind. Notes for people and leftovers are left alone. */
static bool is_other_text(sct_str path, sct_str head) {
    return head.len && !sct_is_binary(head) && !sct_path_has_extension(path, "md rst html log svg pot uid") &&
           !sct_is_backup_name(path) && !sct_godot_recognise(head, path);
}

static bool scans(const sct_asset_node *node, sct_str head) {
    return sct_godot_is_binary(head) || sct_godot_has_binary_name(node->path) ||
           is_other_text(node->path, head) ||
           sct_path_has_extension(node->path, SCRIPTS " " SHADERS " " SETTINGS);
}

/* A game may load whatever is in a folder that it names, but in project.godot and .import files the editor
 * names folders of its own. In a document, a path that is no reference is like those in the list of classes.
 */
static bool is_only_mentioned(const sct_scan *scan, sct_str path) {
    if (sct_path_extension(path).len) return scan->doc && scan->doc->kind != SCT_DOC_SIDECAR;
    return scan->doc && (scan->doc->kind == SCT_DOC_PROJECT || scan->doc->kind == SCT_DOC_SIDECAR);
}

/* Adds each `res://` path that is not a use yet. It ends at a quote or, in a binary file, at a NUL. */
static void scan_paths(sct_scan *scan, char end, uint32_t flags) {
    size_t known = scan->uses.count, next = 0;
    sct_str rest = scan->text;
    for (size_t at; (at = sct_str_find(rest, SCT_STR(SCT_GODOT_RES))) != SCT_NO_INDEX;) {
        rest = sct_str_from(rest, at);
        bool quoted = rest.ptr > scan->text.ptr && (rest.ptr[-1] == '"' || rest.ptr[-1] == '*');
        sct_str path = sct_str_cut(&rest, end);
        sct_span span = sct_scan_span(scan, path);
        while (next < known && scan->uses.items[next].offset < span.start) next++;
        if ((next < known && scan->uses.items[next].offset == span.start) || (end && !quoted) ||
            sct_str_starts(path, SCT_GODOT_RES ".") || sct_str_has(path, "\n") || sct_str_has(path, "\\"))
            continue;
        sct_use use = { .path = path, .field = SCT_STR("a string"), .path_span = span, .flags = flags };
        use.flags |= SCT_USE_GUESS | (is_only_mentioned(scan, path) ? SCT_USE_MENTION : 0);
        sct_scan_add(scan, use);
    }
}

static void set_flags(const sct_scan *scan, sct_use *use) {
    if (use->path.len && !sct_str_has(use->path, "://")) use->flags |= SCT_USE_RELATIVE;
    if (scan->doc->kind != SCT_DOC_PROJECT) return;
    if (sct_str_is(use->field, "run/main_scene")) use->flags |= SCT_USE_START;
    if (sct_str_ends(use->path, "/plugin.cfg") || sct_str_starts(use->field, "movie_writer/") ||
        sct_str_ends(use->field, "_pot_files"))
        use->flags |= SCT_USE_MENTION;
}

static int compare_offsets(const void *a, const void *b) {
    return SCT_ORDER(((const sct_use *)a)->offset, ((const sct_use *)b)->offset);
}

/* Paths within longer strings, as in BBCode. */
static void scan_strings(sct_scan *scan, const sct_node *value) {
    SCT_EACH_CHILD (child, value) scan_strings(scan, child);
    size_t scheme = sct_str_find(sct_node_text(value), SCT_STR("://"));
    if (scheme != SCT_NO_INDEX && scheme > strlen("*res"))
        sct_godot_scan_text(scan, sct_span_text(scan->text, value->span));
}

/* A line that starts with `#` is a comment in most such files, as in the places that a .po file lists. */
static void scan_other_text(sct_scan *scan) {
    for (sct_str rest = scan->text; rest.len;) {
        sct_str line = sct_str_cut(&rest, '\n');
        if (!sct_str_starts(line, "#")) sct_godot_scan_text(scan, line);
    }
}

/* The strings that are whole properties. Add-ons keep the paths of their sources in metadata. */
static void scan_string_properties(sct_scan *scan) {
    for (sct_str rest = scan->text; rest.len;) {
        sct_str value = sct_str_cut(&rest, '\n'), key = sct_str_cut(&value, ' ');
        if (!sct_str_starts(value, "= \"") || sct_str_starts(key, "metadata/") || sct_str_has(value, "://"))
            continue;
        sct_str_cut(&value, '"');
        sct_godot_scan_bare_paths(scan, sct_str_cut(&value, '"'));
    }
}

static void scan_doc(sct_scan *scan) {
    SCT_EACH (sct_use, use, scan->uses) set_flags(scan, use);
    SCT_EACH (const sct_object, object, scan->doc->objects) {
        const sct_node *source = sct_godot_built_in_source(scan->doc, object);
        if (source && source->flags & SCT_NODE_QUOTED)
            sct_godot_scan_script(scan, (sct_span){ source->span.start + 1, source->span.end - 1 }, true);
        else if (object->tag != SCT_GODOT_EXTERNAL &&
                 sct_str_has(sct_doc_slice(scan->doc, object->span), "://"))
            scan_strings(scan, sct_doc_body(scan->doc, object));
    }
    scan_string_properties(scan);
    SCT_SORT(scan->uses, compare_offsets);
    scan_paths(scan, '"', 0);
}

/* A resource ends with the four letters that it starts with. A path may also be the value of a property. */
static void scan_binary(sct_scan *scan) {
    sct_str file = scan->text, body;
    bool is_read = sct_godot_binary_body(&body, scan->arena, file);
    if (!sct_godot_is_binary(sct_str_from(file, file.len - strlen("RSRC"))))
        scan->damage = (sct_problem){ SCT_RULE_SYNTAX,
                                      SCT_ERROR,
                                      SCT_NONE,
                                      .subject = SCT_STR("damaged"),
                                      .text = "this binary resource is cut short, so it will not load",
                                      .hint = "restore the file from version control" };
    else if (!is_read)
        scan->unfollowed = "this resource cannot be decompressed, so the assets that it uses are not known";
    if (!is_read) return;
    if (sct_str_starts(file, "RSCC")) scan->text = body;
    sct_godot_externals externals = sct_godot_binary_externals(scan->arena, body);
    SCT_EACH (const sct_godot_external, external, externals) {
        if (!sct_str_starts(external->path, SCT_GODOT_RES)) continue;
        sct_use use = { .path = external->path,
                        .field = SCT_STR("an external resource"),
                        .path_span = sct_scan_span(scan, external->path),
                        .flags = SCT_USE_BINARY | SCT_USE_NEEDED };
        if (external->uid != SCT_GODOT_NO_UID) use.asset = sct_godot_format_uid(scan->arena, external->uid);
        sct_scan_add(scan, use);
    }
    scan_paths(scan, '\0', SCT_USE_BINARY);
    scan->text = file;
}

/* A native extension may name its libraries from its own folder. Its icons are for the editor. */
static void scan_extension(sct_scan *scan) {
    scan_paths(scan, '"', 0);
    for (sct_str rest = scan->text; rest.len;) {
        sct_str_cut(&rest, '"');
        sct_str path = sct_str_cut(&rest, '"');
        if (sct_path_extension(path).len && !sct_str_has(path, "://") && !sct_str_has(path, "\n"))
            sct_scan_add(scan, (sct_use){ .path = path,
                                          .field = SCT_STR("a string"),
                                          .path_span = sct_scan_span(scan, path),
                                          .flags = SCT_USE_GUESS | SCT_USE_RELATIVE });
    }
    SCT_EACH (sct_use, use, scan->uses)
        if (sct_path_has_extension(use->path, "svg png")) use->flags |= SCT_USE_MENTION;
}

/* Godot includes only .gdshaderinc files, so any other is for a preprocessor of the game's own. */
static uint32_t include_flags(sct_str path) {
    return (sct_path_has_extension(path, "gdshaderinc") ? SCT_USE_NEEDED : SCT_USE_GUESS) |
           (sct_str_has(path, "://") ? 0 : SCT_USE_RELATIVE);
}

static void scan(sct_scan *scan) {
    if (scan->doc)
        scan_doc(scan);
    else if (sct_godot_is_binary(scan->text))
        scan_binary(scan);
    else if (sct_path_has_extension(scan->node->path, SCRIPTS))
        sct_godot_scan_script(scan, (sct_span){ 0, (uint32_t)scan->text.len }, false);
    else if (sct_path_has_extension(scan->node->path, SHADERS))
        sct_scan_includes(scan, include_flags);
    else if (sct_path_has_extension(scan->node->path, "gdextension"))
        scan_extension(scan);
    else if (sct_path_has_extension(scan->node->path, "import gdnlib gdns"))
        scan_paths(scan, '"', 0);
    else if (!sct_is_binary(scan->text))
        scan_other_text(scan);
}

/* The translations of a table are made beside it, and are named after it. */
static sct_str format_moved_path(sct_project *project, const sct_use *use, sct_str old, sct_str path) {
    if (sct_path_has_extension(use->path, "translation") && sct_path_has_extension(path, "csv"))
        path = SCT_CONCAT(project->workspace->arena, sct_path_stem(path),
                          sct_str_from(use->path, sct_path_stem(sct_path_stem(use->path)).len));
    return sct_str_format(project->workspace->arena, SCT_GODOT_RES "%.*s%s", SCT_FMT(path),
                          sct_str_ends(old, "/") ? "/" : "");
}

static sct_span span_in(sct_str text, sct_str part) {
    return (sct_span){ (uint32_t)(part.ptr - text.ptr), (uint32_t)(sct_str_end(part) - text.ptr) };
}

sct_str sct_godot_take_md5(sct_arena *arena, sct_md5 *md5) {
    uint8_t digest[SCT_MD5_SIZE];
    sct_buf digits = { .arena = arena };
    sct_md5_take(digest, md5);
    for (size_t i = 0; i < sizeof digest; i++) sct_buf_format(&digits, "%02x", digest[i]);
    return sct_buf_str(&digits);
}

sct_str sct_godot_imported_stem(sct_arena *arena, sct_str path) {
    sct_md5 *md5;
    if (sct_md5_open(&md5, arena, NULL) != SCT_OK) return SCT_STR("");
    sct_md5_add(md5, SCT_STR(SCT_GODOT_RES));
    sct_md5_add(md5, path);
    return sct_str_join(arena, sct_path_name(path), '-', sct_godot_take_md5(arena, md5));
}

static void place_sidecar(sct_edits *edits, sct_str text, sct_str path) {
    enum { HASH_DIGITS = 2 * SCT_MD5_SIZE };
    sct_arena *arena = edits->arena;
    sct_str source = SCT_CONCAT(arena, SCT_STR(SCT_GODOT_RES), path),
            name = sct_godot_escape(arena, sct_godot_imported_stem(arena, path));
    if (name.len == 0) return;
    for (sct_str rest = text; rest.len;) {
        sct_str before = sct_str_cut(&rest, '"'), string = sct_str_cut(&rest, '"'),
                file = sct_path_name(string);
        if (sct_str_ends(before, "\nsource_file="))
            sct_edit_replace(edits, span_in(text, string), sct_godot_escape(arena, source));
        if (!sct_str_starts(string, SCT_GODOT_RES ".import/") &&
            !sct_str_starts(string, SCT_GODOT_RES ".godot/imported/") &&
            !sct_str_starts(string, SCT_GODOT_RES "godot/imported/"))
            continue;
        size_t end = file.len;
        while (end && file.ptr[end - 1] != '-') end--;
        if (end && end + HASH_DIGITS < file.len && file.ptr[end + HASH_DIGITS] == '.')
            sct_edit_replace(edits, span_in(text, sct_str_head(file, end + HASH_DIGITS)), name);
    }
}

/* An .import file keeps its settings, but loses the paths of its source and of its imported files. */
static void strip(sct_edits *edits, sct_str text, const sct_use *use, sct_str id) {
    if (!sct_str_starts(sct_str_from(text, sct_line_start(text, use->offset)), "source_file=")) {
        sct_edit_replace(edits, use->path_span, id);
        return;
    }
    for (uint32_t at = 0; at < text.len; at = sct_line_after(text, at)) {
        sct_str line = sct_span_text(text, (sct_span){ at, sct_line_end(text, at) }),
                key = sct_str_cut(&line, '=');
        if (sct_str_among(sct_str_cut(&key, '.'), "path source_file dest_files files"))
            sct_edit_replace(edits, (sct_span){ at, sct_line_after(text, at) }, SCT_STR(""));
    }
}

static sct_str settings_path(sct_arena *arena, sct_str extension, sct_str head) {
    (void)arena, (void)head;
    return sct_str_is(extension, "godot") ? SCT_STR("project.godot") : SCT_STR("");
}

const sct_asset_rules sct_godot_asset_rules = {
    .id_style = SCT_ID_BASE34,
    .has_path_ids = true,
    .secret_names = "export_credentials.cfg export_presets.cfg *.gdkey",
    .fixed_paths = SCT_GODOT_READ_AT_START,
    .is_asset = is_asset,
    .why_root = why_root,
    .why_kept = why_kept,
    .count_class_uses = sct_godot_count_class_uses,
    .has_class = sct_godot_is_global_name,
    .scans = scans,
    .scan = scan,
    .format_moved_path = format_moved_path,
    .place_sidecar = place_sidecar,
    .strip = strip,
    .settings_path = settings_path,
    .package = &sct_godot_package_rules,
};
