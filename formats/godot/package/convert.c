/* The engine cannot read compressed text, so a large scene or resource is stored in binary. The editor
 * exports them all so. We leave as text whatever gains little, or might then work otherwise than in the
 * project. */
#include "base/parallel.h"
#include "base/path.h"
#include "common/tokens.h"
#include "godot/package/package.h"
#include "godot/read/grammar.h"

enum { LARGE_BYTES = 64 << 10 };

typedef SCT_VEC(const sct_asset_node *) node_list;

typedef struct conversions {
    const sct_graph *graph;
    unsigned version;
    sct_pack_inputs files;
    SCT_VEC(size_t) chosen; /* indexes of the files */
} conversions;

/* A patch must be able to remove the .remap file of a scene that has become small. */
static bool project_allows(const sct_godot_exporter *exporter) {
    sct_project *project = exporter->project;
    SCT_EACH_CHILD (feature, sct_godot_project_setting(project, "application", "config/features"))
        if (sct_str_is(feature->text, "Double Precision")) return false;
    const sct_node *wanted =
        sct_godot_project_setting(project, "editor", "export/convert_text_resources_to_binary");
    return sct_godot_patch_can_remove(project) && !sct_str_is(sct_node_text(wanted), "false");
}

/* A script that lists the folder would find the .remap file there, and may not expect it. */
static bool may_be_listed(const sct_graph *graph, const sct_asset_node *node) {
    const sct_asset_node *folder = sct_graph_at(graph, sct_path_folder(node->path));
    return folder && folder->reached && !folder->is_optional;
}

static bool is_large_text(const sct_asset_node *node) {
    return sct_path_has_extension(node->path, "tscn tres") && node->read_whole &&
           node->text_size >= LARGE_BYTES;
}

static bool names_large_text(const sct_use *use) {
    return use->flags & SCT_USE_GUESS && use->target && is_large_text(use->target);
}

/* The paths of the large files that are named in a string, by a script that opens files or looks for them. */
static sct_status find_opened(sct_map *out, const sct_godot_exporter *exporter, sct_error *err) {
    const sct_package_build *build = exporter->build;
    sct_arena *scratch = sct_arena_child(exporter->arena);
    SCT_EACH (sct_asset_node *const, user, build->reach->nodes) {
        sct_strs named = { 0 };
        SCT_EACH (const sct_use, use, (*user)->uses)
            if (names_large_text(use)) SCT_PUSH(scratch, named, use->target->path);
        if (named.count == 0 || !(*user)->read_whole) continue;
        sct_str text;
        SCT_TRY(sct_graph_text(&text, scratch, build->graph, *user, err));
        if (sct_str_has(text, "FileAccess") || sct_str_has(text, "DirAccess"))
            SCT_EACH (const sct_str, path, named) sct_map_add(out, *path, 0);
        sct_arena_reset(scratch);
    }
    sct_arena_free(scratch);
    return SCT_OK;
}

/* Lists the file and all that is loaded with it. Returns false if one of those may fail to load, which a text
 * scene survives and a binary one does not. One that leads back to the file may, as the engine refuses a file
 * that it is still loading. */
static bool list_needed(node_list *out, sct_arena *arena, const sct_asset_node *node) {
    sct_map seen = { .arena = arena };
    SCT_PUSH(arena, *out, node);
    for (size_t i = 0; i < out->count; i++) {
        if (out->items[i]->error.message) return false;
        SCT_EACH (const sct_use, use, out->items[i]->uses) {
            if (!(use->flags & SCT_USE_NEEDED || (use->flags & SCT_USE_CLASS && use->target))) continue;
            if (!use->target || !use->target->reached || use->target == node) return false;
            if (sct_map_add(&seen, use->target->path, 0)) SCT_PUSH(arena, *out, use->target);
        }
    }
    return true;
}

/* export = "@export..." ... "var" name [":" type] */
static void read_exports(sct_map *collections, sct_tokens tokens) {
    bool is_exported = false;
    SCT_EACH (const sct_token, token, tokens) {
        is_exported |= sct_token_is_sign(token - 1, "@") && sct_str_starts(token->text, "export");
        if (!is_exported || !sct_token_is_word(token, "var")) continue;
        size_t *is_collection = sct_map_at(collections, token[1].text);
        *is_collection = *is_collection != false && sct_token_is_sign(token + 2, ":") &&
                         sct_token_is_word(token + 3, "Array Dictionary");
        is_exported = false;
    }
}

/* A name counts as a collection only if every script that exports it declares it so. */
static sct_status find_collections(sct_map *out, const sct_graph *graph, node_list needed, sct_error *err) {
    SCT_EACH (const sct_asset_node *const, node, needed) {
        if (!sct_path_has_extension((*node)->path, "gd") || !(*node)->read_whole) continue;
        sct_str code;
        SCT_TRY(sct_graph_text(&code, out->arena, graph, *node, err));
        read_exports(out, sct_tokenize(out->arena, code, SCT_GDSCRIPT));
    }
    return SCT_OK;
}

/* It leaves the file's `bytes` NULL if the file stays text. */
static sct_status convert_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    const conversions *c = context;
    sct_pack_input *file = &c->files.items[c->chosen.items[index]];
    sct_arena *scratch = sct_arena_child(arena);
    node_list needed = { 0 };
    if (list_needed(&needed, scratch, file->node)) {
        sct_map collections = { .arena = scratch };
        sct_str text;
        SCT_TRY(sct_graph_text(&text, scratch, c->graph, file->node, err));
        if (sct_str_has(text, "Array[") || sct_str_has(text, "Dictionary["))
            SCT_TRY(find_collections(&collections, c->graph, needed, err));
        sct_str binary = sct_godot_text_to_binary(scratch, text, c->version, &collections);
        if (binary.ptr) file->bytes = sct_str_copy(arena, binary);
    }
    sct_arena_free(scratch);
    return SCT_OK;
}

/* Moves the file to the data folder, and returns the file that sends the engine there. */
static sct_pack_input remap(sct_pack_input *file, const sct_godot_exporter *exporter) {
    sct_arena *arena = exporter->arena;
    sct_str source = file->path;
    file->path = sct_str_format(arena, "%s/exported/%s.%s", exporter->data_folder,
                                sct_godot_imported_stem(arena, source).ptr,
                                sct_path_has_extension(source, "tscn") ? "scn" : "res");
    file->chunks = NULL;
    sct_buf text = { .arena = arena };
    sct_buf_add(&text, SCT_STR("[remap]\n\npath="));
    sct_godot_quote(&text, SCT_CONCAT(arena, SCT_STR(SCT_GODOT_RES), file->path));
    sct_buf_add_char(&text, '\n');
    return (sct_pack_input){ .path = SCT_CONCAT(arena, source, SCT_STR(".remap")),
                             .type = SCT_ASSET_SIDECAR,
                             .node = file->node,
                             .bytes = sct_buf_str(&text) };
}

sct_status sct_godot_convert_large_files(sct_pack_inputs *files, const sct_godot_exporter *exporter,
                                         sct_error *err) {
    if (!project_allows(exporter)) return SCT_OK;
    sct_arena *arena = exporter->arena;
    const sct_graph *graph = exporter->build->graph;
    conversions c = { graph, SCT_GODOT_V4 + sct_godot_minor_version(exporter->project), .files = *files };
    sct_map opened = { .arena = arena };
    SCT_TRY(find_opened(&opened, exporter, err));
    SCT_EACH (const sct_pack_input, file, *files)
        if (!file->bytes.ptr && file->node && is_large_text(file->node) &&
            !may_be_listed(graph, file->node) && !sct_map_has(&opened, file->path) &&
            !sct_graph_at(graph, SCT_CONCAT(arena, file->path, SCT_STR(".remap"))))
            SCT_PUSH(arena, c.chosen, (size_t)(file - files->items));
    SCT_TRY(sct_parallel_for(arena, c.chosen.count, graph->threads, convert_task, &c, err));
    SCT_EACH (const size_t, index, c.chosen) {
        if (!files->items[*index].bytes.ptr) continue;
        sct_pack_input pointer = remap(&files->items[*index], exporter);
        SCT_PUSH(arena, *files, pointer);
    }
    return SCT_OK;
}
