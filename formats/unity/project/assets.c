/* What Unity puts in every build, and the GUIDs that lie outside its YAML. */
#include "engine/assets.h"
#include "base/path.h"
#include "text/lines.h"
#include "text/yaml.h"
#include "unity/unity.h"

#define SHADERS "shader cginc hlsl compute raytrace glslinc"
#define UI_FILES "uxml uss tss"
#define GUID_REFERRERS "asmdef asmref shadergraph shadersubgraph " UI_FILES
#define MAY_BE_BINARY "unity prefab asset mat anim controller"

enum { GUID_DIGITS = 32 };

static bool is_asset(const sct_project *project, sct_str path) {
    if (project->root_kind != SCT_ROOT_PROJECT_FILE || sct_unity_is_package(project))
        return !sct_str_starts(path, ".");
    return sct_str_among(sct_str_cut(&path, '/'), "Assets Packages ProjectSettings");
}

static const char *why_root(const sct_project *project, const sct_asset_node *node) {
    static const struct {
        const char *folder, *why;
    } folders[] = { { "/StreamingAssets/", "in StreamingAssets" },
                    { "/Resources/", "in a Resources folder" },
                    { "/AddressableAssetsData/", "among the Addressables settings" },
                    { "/Plugins/", "a plug-in" } };
    sct_str path = node->path;
    if (!is_asset(project, path) || sct_str_ends(path, ".meta")) return NULL;
    if (sct_unity_is_package(project)) return "a part of the package";
    if (sct_str_among(sct_path_folder(path), "ProjectSettings Packages"))
        return "among the project's settings";
    if (sct_path_has_extension(path, "cs rsp") || sct_str_is(node->file->name, "link.xml")) return "a script";
    if (sct_path_has_extension(path, "asmdef asmref")) return "an assembly definition";
    if (sct_path_has_extension(path, "dll so dylib a aar jar jslib jspre") || sct_str_has(path, ".bundle/"))
        return "a plug-in";
    if (sct_str_starts(path, "Packages/") && sct_str_is(node->file->name, "package.json"))
        return "a package's manifest";
    for (size_t i = 0; i < SCT_COUNT(folders) && !sct_str_has(path, "/Editor/"); i++)
        if (sct_str_has(path, folders[i].folder)) return folders[i].why;
    return NULL;
}

static bool names_bundle(const sct_graph *graph, const sct_asset_node *node) {
    const sct_asset_node *meta = node ? sct_graph_sidecar(graph, node, SCT_STR("meta")) : NULL;
    sct_str text = meta ? sct_workspace_doc(graph->project->workspace, meta->file, NULL)->text : SCT_STR("");
    text = sct_str_from(text, sct_str_find(text, SCT_STR("assetBundleName:")));
    sct_str_cut(&text, ':');
    return sct_str_trim(sct_str_cut(&text, '\n')).len > 0;
}

/* The compiler, the plug-ins' own editor code and the platforms' builds find these by their names. */
static bool is_for_build(sct_str name) {
    return sct_path_has_extension(name, "ruleset globalconfig additionalfile config pdb mdb plist xcprivacy "
                                        "entitlements gradle") ||
           sct_str_is(name, "google-services.json") || sct_str_ends(name, "Dependencies.xml") ||
           sct_str_has(name, ".so.");
}

/* UI Toolkit loads `icon@2x.png` in place of `icon.png` on a dense screen. */
static bool is_denser_picture(const sct_graph *graph, sct_str path) {
    size_t at = sct_str_find(path, SCT_STR("@2x."));
    if (at == SCT_NO_INDEX) return false;
    const sct_asset_node *plain = sct_graph_at(
        graph, SCT_CONCAT(graph->arena, sct_str_head(path, at), sct_str_from(path, at + strlen("@2x"))));
    return plain && plain->reached;
}

static const char *why_kept(const sct_graph *graph, const sct_asset_node *node) {
    if (sct_path_has_extension(node->path, "spriteatlas spriteatlasv2")) return "Unity packs sprites into it";
    if (sct_path_has_extension(node->path, "c cpp h m mm swift java kt")) return "it is a plug-in's source";
    if (is_for_build(node->file->name)) return "the game is built with it";
    if (is_denser_picture(graph, node->path)) return "it replaces a picture on a dense screen";
    if (sct_str_has(node->path, "/TextMesh Pro/Shaders/")) return "TextMesh Pro finds it by its name";
    if (sct_str_starts(node->path, "Assets/WebGLTemplates/")) return "it is part of a WebGL template";
    for (sct_str path = node->path; path.len; path = sct_path_folder(path)) {
        sct_str name = sct_path_name(path);
        if (sct_str_among(name, "Editor Gizmos") || sct_str_is(name, "Editor Default Resources"))
            return "the editor may load it";
        if (sct_path_has_extension(name, "framework xcframework androidlib androidpack plugin"))
            return "it is part of a plug-in";
        if (names_bundle(graph, sct_graph_at(graph, path))) return "it is in an asset bundle";
    }
    return NULL;
}

/* A script uses only names, which `check` does not follow. */
static bool scans(const sct_asset_node *node, sct_str head) {
    if (sct_path_has_extension(node->path, "cs")) return head.len > 0;
    return sct_path_has_extension(node->path,
                                  sct_is_binary(head) ? MAY_BE_BINARY : SHADERS " " GUID_REFERRERS);
}

static void guess_guid(sct_scan *scan, sct_str digits, size_t offset) {
    sct_str guid = sct_unity_guid(scan->arena, digits);
    if (guid.len)
        sct_scan_add(scan, (sct_use){ .asset = guid,
                                      .field = SCT_STR("guid"),
                                      .offset = (uint32_t)offset,
                                      .flags = SCT_USE_GUESS });
}

/* A GUID within a URL has been added with that URL. */
static void scan_text_guids(sct_scan *scan) {
    sct_map known = { .arena = scan->arena };
    SCT_EACH (const sct_use, use, scan->uses) sct_map_add(&known, use->asset, 0);
    for (size_t start = 0, end = 0; end <= scan->text.len; end++) {
        if (sct_hex_value(scan->text.ptr[end]) >= 0) continue;
        sct_str digits = { scan->text.ptr + start, end - start };
        if (digits.len == GUID_DIGITS && !sct_map_has(&known, digits)) guess_guid(scan, digits, start);
        start = end + 1;
    }
}

/* The URL at the start of `text`, without its quotes, which are escaped inside an attribute. */
static sct_str unquote_url(sct_str text) {
    text = sct_str_trim(sct_str_cut(&text, '\n'));
    for (sct_str quotes = SCT_STR("\" ' &quot; &apos; &#34; &#39;"); quotes.len;) {
        sct_str quote = sct_str_cut(&quotes, ' '), inside = sct_str_from(text, quote.len);
        if (sct_str_eq(sct_str_head(text, quote.len), quote))
            return sct_str_head(inside, sct_str_find(inside, quote));
    }
    return sct_str_trim(sct_str_cut(&text, ')'));
}

/* A back slash is an escape of USS. */
static sct_str decode_url(sct_arena *arena, sct_str url) {
    sct_buf out = { .arena = arena };
    while (url.len) {
        if (url.ptr[0] != '\\') sct_buf_add_char(&out, url.ptr[0]);
        url = sct_str_from(url, sct_str_starts(url, "&amp;") ? strlen("&amp;") : 1);
    }
    return sct_decode_uri(arena, sct_buf_str(&out));
}

/* url = ['project://database' | 'project://'] '/' path from the root | path from the file's folder, and then
 * perhaps a query with the GUID. A package may be on another disk. */
static void scan_url(sct_scan *scan, sct_str whole, uint32_t flags) {
    sct_str query = whole, url = sct_str_cut(&query, '?');
    url = sct_str_head(url, sct_str_find(url, SCT_STR("#")));
    bool has_scheme = sct_str_starts(url, "project://");
    if (has_scheme) url = sct_str_from(url, strlen("project://"));
    if (has_scheme && sct_str_starts(url, "database/")) url = sct_str_from(url, strlen("database"));
    bool from_root = sct_str_starts(url, "/");
    url = sct_str_from(url, from_root);
    query = sct_str_from(query, sct_str_find(query, SCT_STR("guid=")));
    sct_use use = { .asset = sct_unity_guid(scan->arena,
                                            sct_str_head(sct_str_from(query, strlen("guid=")), GUID_DIGITS)),
                    .path = decode_url(scan->arena, url),
                    .field = SCT_STR("url"),
                    .path_span = sct_scan_span(scan, url),
                    .flags = flags | SCT_USE_URI | (from_root ? SCT_USE_FROM_ROOT : SCT_USE_RELATIVE) };
    bool is_own = from_root ? sct_str_starts(url, "Assets/") : !sct_str_has(url, ":");
    if (!is_own && !flags) use.flags |= SCT_USE_GUESS | SCT_USE_WEAK;
    if (url.len) sct_scan_add(scan, use);
}

/* The URL after `url(`, `@import` or `src=` at the start of `text`; or empty. */
static sct_str url_at(sct_str text) {
    if (sct_str_starts(text, "url(")) return unquote_url(sct_str_from(text, strlen("url(")));
    sct_str rest = SCT_STR("");
    if (sct_str_starts(text, "@import")) rest = sct_str_trim(sct_str_from(text, strlen("@import")));
    if ((unsigned char)text.ptr[0] <= ' ' && sct_str_starts(sct_str_from(text, 1), "src")) {
        rest = sct_str_from(text, strlen(" src"));
        if (sct_str_trim(sct_str_cut(&rest, '=')).len) return SCT_STR("");
        rest = sct_str_trim(rest);
    }
    return sct_str_starts(rest, "\"") || sct_str_starts(rest, "'") ? unquote_url(rest) : SCT_STR("");
}

/* A URL in a comment follows a move, but need not lead anywhere. Nor need one with no extension, which may be
 * a label's text or an attribute of the game's own element. */
static void scan_urls(sct_scan *scan) {
    bool is_xml = sct_path_has_extension(scan->node->path, "uxml"), in_comment = false;
    const char *comment_marks[] = { is_xml ? "<!--" : "/*", is_xml ? "-->" : "*/" };
    for (sct_str rest = scan->text; rest.len; rest = sct_str_from(rest, 1)) {
        if (sct_str_starts(rest, comment_marks[in_comment])) in_comment = !in_comment;
        sct_str url = url_at(rest);
        if (url.len) scan_url(scan, url, in_comment || !sct_str_has(url, ".") ? SCT_USE_GUESS : 0);
    }
}

/* A binary file lists the assets that it uses before its objects, as 16 bytes each with the nibbles swapped.
 * The layout changes with the version, so every offset there is tried against the project's GUIDs. */
static void scan_binary_guids(sct_scan *scan) {
    enum { MAX_METADATA = 1 << 20 };
    sct_str head = sct_str_head(scan->text, MAX_METADATA);
    sct_asset_id id = { 0 };
    for (size_t i = 0; i < head.len; i++) {
        unsigned byte = (unsigned char)head.ptr[i];
        id = (sct_asset_id){ id.high << 8 | id.low >> 56, id.low << 8 | (byte & 15) << 4 | byte >> 4 };
        if (id.high && sct_graph_find(scan->graph, id))
            guess_guid(scan, sct_str_copy(scan->arena, sct_str_of(sct_graph_format_id(scan->graph, id).text)),
                       i);
    }
}

static uint32_t include_flags(sct_str path) {
    bool from_root = sct_str_starts(path, "Assets/") || sct_str_starts(path, "Packages/");
    return SCT_USE_GUESS | SCT_USE_WEAK | (from_root ? SCT_USE_FROM_ROOT : SCT_USE_RELATIVE);
}

/* A listed scene has a path and, since 5.6, a GUID. One that is not enabled is not built. */
static void scan_listed_scene(sct_scan *scan, const sct_node *scene) {
    const sct_node *path = sct_node_get(scene, "path");
    size_t kept = 0;
    scan->asked_graph = true;
    SCT_EACH (const sct_use, use, scan->uses)
        if (use->offset < scene->span.start || use->offset >= scene->span.end)
            scan->uses.items[kept++] = *use;
    scan->uses.count = kept;
    if (sct_node_text(path).len == 0) return;
    sct_str guid = sct_unity_guid(scan->arena, sct_node_text(sct_node_get(scene, "guid")));
    sct_asset_id id;
    bool known = sct_asset_id_parse(&id, SCT_ID_HEX, guid) && sct_graph_find(scan->graph, id);
    bool enabled = sct_node_number(sct_node_get(scene, "enabled"), 1) != 0;
    sct_scan_add(scan, (sct_use){ .asset = known ? guid : SCT_STR(""),
                                  .path = path->text,
                                  .field = SCT_STR("m_Scenes"),
                                  .path_span = path->span,
                                  .flags = SCT_USE_FROM_ROOT |
                                           (enabled ? SCT_USE_START | SCT_USE_NEEDED : SCT_USE_MENTION) });
}

static void scan_build_settings(sct_scan *scan) {
    SCT_EACH (const sct_object, object, scan->doc->objects)
        if (sct_str_is(object->type, "EditorBuildSettings"))
            SCT_EACH_CHILD (scene, sct_node_get(sct_unity_fields(scan->doc, object), "m_Scenes"))
                scan_listed_scene(scan, scene);
}

static void scan_text(sct_scan *scan) {
    sct_str path = scan->node->path;
    if (sct_path_has_extension(path, "cs")) sct_unity_scan_script(scan);
    if (sct_path_has_extension(path, "asmdef asmref")) sct_unity_scan_assembly(scan);
    if (sct_path_has_extension(path, "shader")) sct_unity_scan_shader(scan);
    if (sct_path_has_extension(path, SHADERS)) sct_scan_includes(scan, include_flags);
    if (sct_path_has_extension(path, UI_FILES)) scan_urls(scan);
    if (sct_path_has_extension(path, GUID_REFERRERS)) scan_text_guids(scan);
}

static void scan(sct_scan *scan) {
    if (scan->doc)
        scan_build_settings(scan);
    else if (!sct_is_binary(scan->text))
        scan_text(scan);
    else if (scan->graph)
        scan_binary_guids(scan);
}

/* Unity decodes UTF-8 only between double quotes. */
static sct_str format_moved_path(sct_project *project, const sct_use *use, sct_str old, sct_str path) {
    (void)old;
    if (!sct_str_is(use->field, "m_Scenes")) return path;
    sct_buf out = { .arena = project->workspace->arena };
    for (size_t i = 0; i < path.len; i++)
        if (path.ptr[i] & 0x80) return sct_str_format(out.arena, "\"%.*s\"", SCT_FMT(path));
    sct_yaml_format_text(&out, path);
    return sct_buf_str(&out);
}

/* A resource is loaded by its path without the extension. */
static sct_str load_name(const sct_project *project, sct_str path) {
    (void)project;
    while (path.len) {
        sct_str folder = sct_str_cut(&path, '/');
        if (sct_str_is(folder, "Resources")) return sct_path_stem(path);
        if (sct_str_is(folder, "StreamingAssets")) break;
    }
    return path;
}

static bool is_loaded_by_name(sct_str path) {
    while (path.len)
        if (sct_str_among(sct_str_cut(&path, '/'), "Resources StreamingAssets")) return true;
    return false;
}

/* These settings decide how a scene looks, and each file is named after its class. */
static sct_str settings_path(sct_arena *arena, sct_str extension, sct_str head) {
    while (sct_str_is(extension, "asset") && head.len) {
        sct_str line = sct_str_cut(&head, '\n'), type = sct_str_cut(&line, ':');
        if (sct_str_is(type, "PlayerSettings")) return SCT_STR("ProjectSettings/ProjectSettings.asset");
        if (sct_str_among(type, "TagManager GraphicsSettings QualitySettings"))
            return sct_str_format(arena, "ProjectSettings/%.*s.asset", SCT_FMT(type));
    }
    return SCT_STR("");
}

const sct_asset_rules sct_unity_asset_rules = {
    .id_style = SCT_ID_HEX,
    .secret_names = "*.ulf .upmconfig.toml",
    .is_asset = is_asset,
    .why_root = why_root,
    .why_kept = why_kept,
    .may_name = sct_unity_may_name,
    .count_class_uses = sct_unity_count_class_uses,
    .has_class = sct_unity_has_class,
    .scans = scans,
    .scan = scan,
    .format_moved_path = format_moved_path,
    .settings_path = settings_path,
    .is_loaded_by_name = is_loaded_by_name,
    .load_name = load_name,
    .loaders = "Resources.Load streamingAssetsPath",
    .package = &sct_unity_package_rules,
};
