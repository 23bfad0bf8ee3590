/* From the assets that were reached to the files that a game opens. */
#include "base/path.h"
#include "document/problems.h"
#include "godot/package/package.h"
#include "text/lines.h"

const sct_node *sct_godot_section_body(sct_doc *doc, const char *name) {
    const sct_object *section = doc ? sct_doc_find(doc, sct_str_format(doc->arena, ":%s", name)) : NULL;
    return section ? sct_doc_body(doc, section) : NULL;
}

static sct_status start(sct_package_build *build, sct_error *err) {
    sct_arena *arena = build->graph->arena;
    sct_project *project = build->graph->project;
    sct_godot_exporter *exporter = build->state = SCT_NEW(arena, sct_godot_exporter);
    bool is_godot_4 = sct_godot_is_4(project),
         is_visible = sct_str_is(sct_node_text(sct_godot_project_setting(
                                     project, "application", "config/use_hidden_project_data_directory")),
                                 "false");
    const char *folder = &(is_godot_4 ? ".godot" : ".import")[is_visible];
    *exporter = (sct_godot_exporter){ build,
                                      project,
                                      arena,
                                      is_godot_4,
                                      folder,
                                      is_godot_4 ? sct_str_format(arena, "%s/imported", folder).ptr : folder,
                                      .features.arena = arena,
                                      .excluded_sources.arena = arena,
                                      .import_by_path.arena = arena,
                                      .generated.arena = arena,
                                      .libraries.arena = arena };
    return sct_godot_read_preset(exporter, err);
}

static sct_severity load_severity(const sct_godot_exporter *exporter) {
    return exporter->build->packer->opts.flags & SCT_PACK_ALLOW_MISSING ? SCT_WARNING : SCT_ERROR;
}

/* Gives a scene or a resource the first of its errors for which the engine refuses to load it. The scan has
 * found those of scripts and binary resources. */
static void find_load_error(const sct_godot_exporter *exporter, sct_asset_node *node) {
    if (node->is_damaged) node->error.severity = load_severity(exporter);
    if (node->error.message || node->file->is_folder || !sct_path_has_extension(node->path, "tscn tres"))
        return;
    sct_arena *arena = exporter->arena, *scratch = sct_arena_child(arena);
    sct_doc *doc = sct_workspace_open_doc(scratch, exporter->project->workspace, node->file, NULL);
    if (sct_doc_index(doc)) {
        sct_check_structure(doc);
        sct_godot_check_doc(exporter->project, node->file, doc);
    }
    SCT_EACH (const sct_problem, problem, doc->problems) {
        if (problem->severity != SCT_ERROR ||
            (problem->rule != SCT_RULE_SYNTAX && problem->rule != SCT_RULE_DANGLING_REFERENCE))
            continue;
        node->error = sct_finding_make(arena, doc, problem, &(sct_locator){ .text = doc->text });
        node->error.hint = sct_str_copy(arena, sct_str_of(node->error.hint)).ptr;
        node->error.severity = load_severity(exporter);
        break;
    }
    sct_arena_free(scratch);
}

static sct_status prepare(sct_package_build *build, sct_error *err) {
    sct_godot_exporter *exporter = build->state;
    sct_godot_reach_preset(exporter);
    SCT_TRY(sct_godot_import_reached(exporter, err));
    SCT_EACH (sct_asset_node *const, node, build->reach->nodes) find_load_error(exporter, *node);
    if (exporter->is_godot_4) sct_godot_place_libraries(exporter);
    SCT_EACH (sct_asset_node *const, node, build->reach->nodes) {
        if (!sct_path_has_extension((*node)->path, "cs")) continue;
        sct_log_note(exporter->project->workspace->log, SCT_WARNING, NULL,
                     "C# scripts are not compiled here, so the game needs its assembly too");
        break;
    }
    return SCT_OK;
}

/* The engine reads its icon and splash screen as files. So may a script read a table, or a model's data. */
static bool reads_as_file(const sct_godot_exporter *exporter, const sct_asset_node *user,
                          const sct_use *use) {
    if (sct_godot_import_of(exporter, user->owner ? user->owner : user)) return false;
    if (use->target->type == SCT_ASSET_TEXTURE) return user->file == exporter->project->project_file;
    if (sct_path_has_extension(use->target->path, "csv"))
        return user->file != exporter->project->project_file && !sct_str_ends(use->path, ".translation");
    return !sct_godot_import_of(exporter, use->target);
}

static sct_map find_read_files(const sct_godot_exporter *exporter) {
    sct_map paths = { .arena = exporter->arena };
    SCT_EACH (sct_asset_node *const, node, exporter->build->reach->nodes)
        SCT_EACH (const sct_use, use, (*node)->uses)
            if (sct_use_needs(use) && reads_as_file(exporter, *node, use))
                sct_map_add(&paths, use->target->path, 0);
    return paths;
}

static bool is_shipped(const sct_godot_exporter *exporter, const sct_map *read_files,
                       const sct_asset_node *node) {
    if (node->owner) return !sct_godot_import_of(exporter, node->owner);
    if (sct_map_has(&exporter->excluded_sources, node->path)) return false;
    const sct_godot_imported *import = sct_godot_import_of(exporter, node);
    if (import && import->files.count == 0 && sct_str_among(import->importer, "keep skip"))
        return sct_str_is(import->importer, "keep");
    bool is_part_of_model = node->via && sct_godot_import_of(exporter, node->via) &&
                            sct_path_has_extension(node->path, SCT_GODOT_MODEL_PARTS);
    if (import || is_part_of_model) return sct_map_has(read_files, node->path);
    return !node->is_left_out && !sct_map_has(&exporter->libraries, node->path);
}

static int compare_uid_entries(const void *left, const void *right) {
    const sct_godot_uid_entry *a = left, *b = right;
    int order = sct_str_compare(a->path, b->path);
    return order ? order : SCT_ORDER(a->uid, b->uid);
}

/* A game cannot scan for UIDs. The list is a count, and then each UID with its path's length and bytes. */
static sct_str list_uids(const sct_godot_exporter *exporter, sct_pack_inputs assets) {
    SCT_VEC(sct_godot_uid_entry) entries = { 0 };
    SCT_EACH (const sct_godot_uid_entry, entry, exporter->uids) SCT_PUSH(exporter->arena, entries, *entry);
    SCT_EACH (const sct_pack_input, asset, assets) {
        const sct_asset_node *node = asset->node;
        if (node->declared || node->embedded_id.low)
            SCT_PUSH(
                exporter->arena, entries,
                (sct_godot_uid_entry){ node->declared ? node->id.low : node->embedded_id.low, node->path });
    }
    sct_map seen = { .arena = exporter->arena };
    sct_buf out = { .arena = exporter->arena };
    sct_buf_add_le(&out, 4, 0);
    SCT_SORT(entries, compare_uid_entries);
    SCT_EACH (const sct_godot_uid_entry, entry, entries) {
        if (!sct_map_add(&seen, SCT_BYTES_OF(entry->uid), 0)) continue;
        sct_buf_add_le(&out, 8, entry->uid);
        sct_buf_add_le(&out, 4, strlen(SCT_GODOT_RES) + entry->path.len);
        sct_buf_format(&out, SCT_GODOT_RES "%.*s", SCT_FMT(entry->path));
    }
    sct_store_le(out.ptr, 4, seen.count);
    return sct_buf_str(&out);
}

static sct_str list_extensions(const sct_godot_exporter *exporter, sct_pack_inputs assets) {
    sct_buf out = { .arena = exporter->arena };
    SCT_EACH (const sct_pack_input, asset, assets)
        if (sct_path_has_extension(asset->path, "gdextension"))
            sct_buf_format(&out, SCT_GODOT_RES "%s\n", asset->path.ptr);
    return sct_buf_str(&out);
}

static void add_list(sct_pack_inputs *files, const sct_godot_exporter *exporter, const char *name,
                     sct_str bytes) {
    if (bytes.len == 0) return;
    SCT_PUSH(exporter->arena, *files,
             (sct_pack_input){ .path = sct_str_format(exporter->arena, "%s/%s", exporter->data_folder, name),
                               .type = SCT_ASSET_SETTINGS,
                               .bytes = bytes });
}

static sct_status add_lists(sct_pack_inputs *files, const sct_godot_exporter *exporter,
                            sct_pack_inputs assets, sct_error *err) {
    sct_str classes;
    SCT_TRY(sct_godot_list_classes(&classes, exporter, assets, err));
    add_list(files, exporter, "global_script_class_cache.cfg", classes);
    add_list(files, exporter, "uid_cache.bin", list_uids(exporter, assets));
    add_list(files, exporter, "extension_list.cfg", list_extensions(exporter, assets));
    return SCT_OK;
}

/* The engine reads the features from a setting that comes before the first section. */
static void add_features(sct_pack_input *settings, const sct_godot_exporter *exporter) {
    sct_buf features = { .arena = exporter->arena }, out = { .arena = exporter->arena };
    SCT_EACH (const sct_str, feature, exporter->custom_features)
        sct_buf_format(&features, "%s%.*s", features.len ? "," : "", SCT_FMT(*feature));
    sct_str text = sct_project_file_doc(exporter->project)->text;
    sct_buf_add(&out, SCT_STR("_custom_features="));
    sct_godot_quote(&out, sct_buf_str(&features));
    sct_buf_add(&out, sct_line_ending(text));
    sct_buf_add(&out, sct_str_from(text, sct_bom_length(text)));
    settings->bytes = sct_buf_str(&out);
    settings->chunks = NULL;
}

/* Of two files with one path the first stays, so what was made here wins over an old copy in the project. */
static sct_pack_inputs without_repeats(sct_arena *arena, sct_pack_inputs files) {
    sct_map seen = { .arena = arena };
    sct_pack_inputs kept = { 0 };
    SCT_EACH (const sct_pack_input, file, files)
        if (sct_map_add(&seen, file->path, 0)) SCT_PUSH(arena, kept, *file);
    return kept;
}

static sct_status convert(sct_pack_inputs *items, sct_package_build *build, const sct_pack_inputs *whole,
                          sct_error *err) {
    const sct_godot_exporter *exporter = build->state;
    sct_pack_inputs files = { 0 };
    if (whole && exporter->is_godot_4) SCT_TRY(add_lists(&files, exporter, *whole, err));
    SCT_EACH (const sct_pack_input, asset, *items) {
        const sct_godot_imported *import = sct_godot_import_of(exporter, asset->node);
        if (import)
            SCT_EACH (const sct_pack_input, file, import->files) SCT_PUSH(exporter->arena, files, *file);
    }
    sct_map read_files = find_read_files(exporter);
    SCT_EACH (sct_pack_input, asset, *items) {
        if (asset->node->file == exporter->project->project_file && exporter->custom_features.count)
            add_features(asset, exporter);
        if (is_shipped(exporter, &read_files, asset->node)) SCT_PUSH(exporter->arena, files, *asset);
    }
    *items = without_repeats(exporter->arena, files);
    return sct_godot_convert_large_files(items, exporter, err);
}

/* A game loads its patch from an autoload or from the main scene. */
static const char *why_not_patched(const sct_package_build *build, const sct_asset_node *node) {
    const sct_file *settings = build->graph->project->project_file;
    if (node->file == settings || sct_str_among(node->path, SCT_GODOT_READ_AT_START))
        return "the engine reads this file before a script can load the patch";
    bool is_setting = node->via && node->via->file == settings && !node->is_start;
    return is_setting ? "project.godot names this file, so the engine may have loaded it before the patch"
                      : NULL;
}

const sct_package_rules sct_godot_package_rules = {
    .extension = "pck",
    .magic = "GDPC",
    .is_ours = sct_godot_is_our_pck,
    .start = start,
    .prepare = prepare,
    .convert = convert,
    .write = sct_godot_write_pck,
    .read = sct_godot_read_pck,
    .hidden_by = sct_godot_hidden_by,
    .why_not_patched = why_not_patched,
};
