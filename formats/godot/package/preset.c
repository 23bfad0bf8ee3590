/* An export preset says which files go in, and which features the platform has. */
#include "base/path.h"
#include "godot/package/package.h"

#define PRESETS "export_presets.cfg"

/* What the editor takes for a resource, besides each file that has an .import file. */
#define RESOURCES                                                                                            \
    "tscn tres gd gdc cs gdns gdnlib gdextension shader gdshader gdshaderinc json po mo crt ogv webm dds "   \
    "ktx"

static const struct {
    const char *names, *features;
} platforms[] = {
    { "Linux Linux/X11", "linux linuxbsd x11 pc x86_64 x86 64 s3tc bptc" },
    { "Windows", "windows pc x86_64 x86 64 s3tc bptc" },
    { "macOS Mac", "macos pc universal x86_64 arm64 64 s3tc bptc" },
    { "Android", "android mobile arm64 arm 64 etc etc2 astc" },
    { "iOS", "ios mobile arm64 arm 64 etc2 astc pvrtc" },
    { "Web HTML5", "web wasm32 wasm 32 s3tc bptc" },
};

/* Without a preset, the package is for the three desktop systems. */
#define DESKTOP_FEATURES "linux linuxbsd windows macos pc x86_64 64 universal threads single"

static void add_features(sct_godot_exporter *exporter, const char *words) {
    for (sct_str rest = sct_str_of(words); rest.len;)
        sct_map_add(&exporter->features, sct_str_cut(&rest, ' '), 0);
}

static sct_str setting(const sct_node *section, const char *key) {
    return sct_node_text(sct_node_get(section, key));
}

static void add_platform(sct_godot_exporter *exporter, const char *features, const sct_node *options) {
    sct_str architecture = setting(options, "binary_format/architecture");
    for (sct_str rest = sct_str_of(features); rest.len;) {
        sct_str feature = sct_str_cut(&rest, ' ');
        bool is_replaced = architecture.len && !sct_str_is(architecture, "universal") &&
                           sct_str_among(feature, "x86_64 x86 arm64");
        if (!is_replaced) sct_map_add(&exporter->features, feature, 0);
    }
    if (architecture.len) sct_map_add(&exporter->features, architecture, 0);
    if (sct_str_is(setting(options, "texture_format/etc2_astc"), "true") ||
        sct_str_is(setting(options, "vram_texture_compression/for_mobile"), "true"))
        add_features(exporter, "etc2 astc");
    add_features(exporter, sct_str_is(setting(options, "variant/thread_support"), "false")
                               ? "single nothreads"
                               : "single threads");
}

static sct_strs split_at_commas(sct_arena *arena, sct_str list) {
    sct_strs items = { 0 };
    while (list.len) {
        sct_str item = sct_str_trim(sct_str_cut(&list, ','));
        if (item.len) SCT_PUSH(arena, items, item);
    }
    return items;
}

static sct_status read_features(sct_godot_exporter *exporter, const sct_node *options, const char *file,
                                sct_error *err) {
    sct_str platform = setting(exporter->preset, "platform"), rest = platform,
            first_word = sct_str_cut(&rest, ' ');
    exporter->custom_features =
        split_at_commas(exporter->arena, setting(exporter->preset, "custom_features"));
    if (sct_str_is(setting(exporter->preset, "dedicated_server"), "true"))
        SCT_PUSH(exporter->arena, exporter->custom_features, SCT_STR("dedicated_server"));
    SCT_EACH (const sct_str, feature, exporter->custom_features)
        sct_map_add(&exporter->features, *feature, 0);
    for (size_t i = 0; i < SCT_COUNT(platforms); i++) {
        if (!sct_str_among(first_word, platforms[i].names)) continue;
        add_platform(exporter, platforms[i].features, options);
        return SCT_OK;
    }
    return sct_fail(err, SCT_ERR_FORMAT, file,
                    "the preset is for the platform %.*s, which scenetool does not know", SCT_FMT(platform));
}

static sct_str lower_case(sct_arena *arena, sct_str text) {
    sct_str copy = sct_str_copy(arena, text);
    for (char *c = (char *)copy.ptr; *c; c++) *c = sct_to_lower(*c);
    return copy;
}

static sct_strs read_filter(const sct_godot_exporter *exporter, const char *key) {
    return split_at_commas(exporter->arena, lower_case(exporter->arena, setting(exporter->preset, key)));
}

/* A pattern matches the whole path, with or without `res://`, in any letter case. */
static bool matches(sct_arena *arena, sct_strs filter, sct_str path) {
    sct_str whole = filter.count ? lower_case(arena, SCT_CONCAT(arena, SCT_STR(SCT_GODOT_RES), path)) : path;
    SCT_EACH (const sct_str, pattern, filter)
        if (sct_str_matches(whole, *pattern) || sct_str_matches(sct_godot_from_root(whole), *pattern))
            return true;
    return false;
}

/* The mode of the file, or else of the nearest folder that has one. */
static bool is_removed(const sct_node *modes, sct_str path) {
    const sct_node *nearest = NULL;
    SCT_EACH_CHILD (mode, modes) {
        sct_str place = sct_godot_from_root(mode->key);
        bool applies = sct_str_ends(mode->key, "/") ? sct_str_eq(sct_str_head(path, place.len), place)
                                                    : sct_str_eq(path, place);
        if (applies && (!nearest || mode->key.len > nearest->key.len)) nearest = mode;
    }
    return sct_str_is(sct_node_text(nearest), "remove");
}

static sct_map listed_files(const sct_godot_exporter *exporter) {
    sct_map paths = { .arena = exporter->arena };
    SCT_EACH_CHILD (file, sct_node_get(exporter->preset, "export_files")) {
        const sct_asset *asset =
            sct_project_asset(exporter->project, sct_godot_uid(exporter->arena, file->text));
        sct_map_add(&paths, asset ? asset->path : sct_godot_from_root(file->text), 0);
    }
    return paths;
}

/* The editor exports a model without its other files, and a table's translations unless they are excluded
 * too. The table has not been read yet, so one locale stands for them all. */
static bool is_read_by_import(const sct_godot_exporter *exporter, sct_strs filter,
                              const sct_asset_node *node) {
    if (!sct_path_has_extension(node->path, "csv"))
        return sct_path_has_extension(node->path, SCT_GODOT_MODEL_PARTS);
    sct_str translation = SCT_CONCAT(exporter->arena, sct_path_stem(node->path), SCT_STR(".en.translation"));
    return matches(exporter->arena, filter, node->path) && !matches(exporter->arena, filter, translation);
}

static void leave_out_files(sct_godot_exporter *exporter) {
    sct_strs filter = read_filter(exporter, "exclude_filter");
    sct_str mode = setting(exporter->preset, "export_filter");
    sct_map listed = listed_files(exporter);
    const sct_node *modes =
        sct_str_is(mode, "customized") ? sct_node_get(exporter->preset, "customized_files") : NULL;
    SCT_EACH (sct_asset_node *const, each, exporter->build->graph->nodes) {
        sct_asset_node *node = *each;
        if (node->file->is_folder || node->owner || node->file == exporter->project->project_file) continue;
        if (!matches(exporter->arena, filter, node->path) && !is_removed(modes, node->path) &&
            !(sct_str_is(mode, "exclude") && sct_map_has(&listed, node->path)))
            continue;
        if (is_read_by_import(exporter, filter, node))
            sct_map_add(&exporter->excluded_sources, node->path, 0);
        else
            node->is_left_out = true;
    }
}

/* Sets `preset`, and returns its options. `names` gets those that were passed over. */
static const sct_node *find_preset(sct_godot_exporter *exporter, sct_buf *names, const char *name) {
    SCT_EACH (const sct_object, section, exporter->presets->objects) {
        const sct_node *body = sct_doc_body(exporter->presets, section);
        sct_str own = setting(body, "name");
        if (!sct_str_starts(section->type, "preset.") || own.len == 0) continue;
        if (sct_str_is(own, name)) {
            exporter->preset = body;
            return sct_godot_section_body(
                exporter->presets, SCT_CONCAT(exporter->arena, section->type, SCT_STR(".options")).ptr);
        }
        sct_buf_format(names, "%s\"%.*s\"", names->len ? ", " : "", SCT_FMT(own));
    }
    return NULL;
}

sct_status sct_godot_read_preset(sct_godot_exporter *exporter, sct_error *err) {
    const char *name = exporter->build->packer->opts.preset;
    if (!name) {
        add_features(exporter, DESKTOP_FEATURES);
        return SCT_OK;
    }
    sct_workspace *workspace = exporter->project->workspace;
    sct_file *file = sct_workspace_find(workspace, exporter->project->root, SCT_STR(PRESETS), NULL);
    if (!file)
        return sct_fail(err, SCT_ERR_NOT_FOUND, NULL, "the project has no " PRESETS ", so it has no presets");
    const char *shown = sct_workspace_show(exporter->arena, workspace, file);
    SCT_PUSH(exporter->arena, exporter->build->other_inputs, sct_str_of(shown));
    exporter->presets = sct_workspace_open_doc(exporter->arena, workspace, file, &sct_engine_godot);
    if (!sct_doc_index(exporter->presets)) return sct_doc_fail(exporter->presets, err);
    sct_buf names = { .arena = exporter->arena };
    const sct_node *options = find_preset(exporter, &names, name);
    if (!exporter->preset)
        return sct_fail(err, SCT_ERR_NOT_FOUND, shown, "no preset is named \"%s\"; the file has %s", name,
                        names.len ? sct_buf_str(&names).ptr : "none");
    if (sct_str_is(setting(exporter->preset, "encrypt_pck"), "true"))
        return sct_fail(err, SCT_ERR_ARGUMENT, shown,
                        "the preset asks for encryption, which only the editor can do; export it there");
    leave_out_files(exporter);
    return read_features(exporter, options, shown, err);
}

static bool is_resource(const sct_godot_exporter *exporter, const sct_asset_node *node) {
    return sct_path_has_extension(node->path, RESOURCES) || sct_godot_has_binary_name(node->path) ||
           sct_godot_importer(node->path) ||
           sct_graph_sidecar(exporter->build->graph, node, SCT_STR("import"));
}

void sct_godot_reach_preset(sct_godot_exporter *exporter) {
    if (!exporter->preset) return;
    bool takes_all = !sct_str_among(setting(exporter->preset, "export_filter"), "scenes resources");
    sct_strs filter = read_filter(exporter, "include_filter");
    sct_map listed = listed_files(exporter);
    sct_asset_nodes named = { 0 }, others = { 0 };
    SCT_EACH (sct_asset_node *const, each, exporter->build->graph->nodes) {
        const sct_asset_node *node = *each;
        if (node->file->is_folder || node->owner || sct_map_has(&exporter->excluded_sources, node->path) ||
            !sct_godot_asset_rules.is_asset(exporter->project, node->path) ||
            sct_project_excludes(exporter->project, node->file))
            continue;
        if ((!takes_all && sct_map_has(&listed, node->path)) || matches(exporter->arena, filter, node->path))
            SCT_PUSH(exporter->arena, named, *each);
        else if (takes_all && is_resource(exporter, node))
            SCT_PUSH(exporter->arena, others, *each);
    }
    sct_reach_add_roots(exporter->build->reach, named, "in the export preset");
    sct_reach_add_optional(exporter->build->reach, others,
                           "a resource, and the export preset takes them all");
}
