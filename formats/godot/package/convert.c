/* The engine cannot read compressed text, so a large scene or resource is stored in binary. The editor
 * exports them all so. We leave as text whatever gains little, or might then work otherwise than in the
 * project. */
#include "base/parallel.h"
#include "base/path.h"
#include "godot/package/package.h"
#include "godot/read/grammar.h"

enum { LARGE_BYTES = 64 << 10 };

typedef struct conversions {
    const sct_graph *graph;
    unsigned version;
    SCT_VEC(size_t) chosen; /* indexes of the files */
    sct_pack_inputs files;
} conversions;

/* Before 4.4 a patch could not remove the .remap file of a scene that has become small. */
static bool project_allows(const sct_godot_exporter *exporter) {
    sct_project *project = exporter->project;
    SCT_EACH_CHILD (feature, sct_godot_project_setting(project, "application", "config/features"))
        if (sct_str_is(feature->text, "Double Precision")) return false;
    const sct_node *wanted =
        sct_godot_project_setting(project, "editor", "export/convert_text_resources_to_binary");
    return exporter->is_godot_4 && sct_godot_minor_version(project) >= 4 &&
           !sct_str_is(sct_node_text(wanted), "false");
}

/* A script that lists the folder would find the .remap file there, and may not expect it. */
static bool may_be_listed(const sct_graph *graph, const sct_asset_node *node) {
    const sct_asset_node *folder = sct_graph_at(graph, sct_path_folder(node->path));
    return folder && folder->reached && !folder->is_optional;
}

/* A text scene loads without a file that it needs, where a binary one fails. */
static bool has_all_it_needs(sct_arena *arena, const sct_asset_node *node) {
    sct_map seen = { .arena = arena };
    SCT_VEC(const sct_asset_node *) queue = { 0 };
    SCT_PUSH(arena, queue, node);
    for (size_t i = 0; i < queue.count; i++) {
        if (queue.items[i]->error.message) return false;
        SCT_EACH (const sct_use, use, queue.items[i]->uses) {
            if (!(use->flags & SCT_USE_NEEDED)) continue;
            if (!use->target || !use->target->reached) return false;
            if (sct_map_add(&seen, use->target->path, 0)) SCT_PUSH(arena, queue, use->target);
        }
    }
    return true;
}

static bool is_large_text(const sct_pack_input *file) {
    return !file->bytes.ptr && sct_path_has_extension(file->path, "tscn tres") && file->node->read_whole &&
           file->node->text_size >= LARGE_BYTES;
}

/* It leaves the file's `bytes` NULL if the file stays text. */
static sct_status convert_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    const conversions *c = context;
    sct_pack_input *file = &c->files.items[c->chosen.items[index]];
    sct_arena *scratch = sct_arena_child(arena);
    if (has_all_it_needs(scratch, file->node)) {
        sct_str text;
        SCT_TRY(sct_graph_text(&text, scratch, c->graph, file->node, err));
        sct_str binary = sct_godot_text_to_binary(scratch, text, c->version);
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
    SCT_EACH (const sct_pack_input, file, *files)
        if (is_large_text(file) && !may_be_listed(graph, file->node) &&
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
