/* The nodes and their IDs. An ID is the engine's; else a recorded one; else a hash of the path. A sidecar's
 * is a hash of its owner's, so that it too outlives a move. */
#include "project/graph.h"

#include "base/path.h"
#include "engine/assets.h"
#include "engine/engine.h"
#include "project/embedded.h"
#include "project/selection.h"
#include "workspace/workspace.h"

static sct_asset_node *node_at(const sct_graph *graph, size_t index) {
    return index < graph->nodes.count ? graph->nodes.items[index] : NULL;
}

sct_asset_node *sct_graph_at(const sct_graph *graph, sct_str path) {
    return node_at(graph, sct_map_get(&graph->by_file, path));
}

sct_asset_node *sct_graph_find(const sct_graph *graph, sct_asset_id id) {
    return node_at(graph, sct_map_get(&graph->by_id, sct_asset_id_key(&id)));
}

sct_asset_id_text sct_graph_format_id(const sct_graph *graph, sct_asset_id id) {
    return sct_asset_id_format(graph->rules->id_style, id);
}

sct_asset_node *sct_graph_sidecar(const sct_graph *graph, const sct_asset_node *node, sct_str extension) {
    sct_str path = sct_str_format(graph->arena, "%s.%.*s", node->path.ptr, SCT_FMT(extension));
    sct_asset_node *sidecar = sct_graph_at(graph, path);
    return sidecar && sidecar->owner == node ? sidecar : NULL;
}

static sct_asset_node *add_node(sct_graph *graph, sct_file *file) {
    sct_asset_node *node = SCT_NEW(graph->arena, sct_asset_node);
    node->file = file;
    node->path = sct_file_path_from(graph->project->root, file);
    node->escapes = sct_file_escapes(graph->arena, graph->project->root, file);
    if (sct_project_is_sidecar(graph->project, file))
        node->owner = sct_graph_at(graph, sct_path_stem(node->path));
    sct_map_add(&graph->by_file, node->path, graph->nodes.count);
    SCT_PUSH(graph->arena, graph->nodes, node);
    return node;
}

static bool has_id(const sct_asset_node *node) {
    return node->id.high || node->id.low;
}

/* With `node` NULL the ID is only kept from others. A node's first ID is its own, and later ones lead to
 * it. */
static void claim(sct_graph *graph, sct_asset_node *node, sct_asset_id id) {
    enum { RESERVED = SCT_NONE };
    sct_asset_id *key = SCT_NEW(graph->arena, sct_asset_id);
    *key = id;
    size_t *referrer = sct_map_at(&graph->by_id, sct_asset_id_key(key));
    sct_asset_node *other = node_at(graph, *referrer);
    if (!other) *referrer = node ? sct_map_get(&graph->by_file, node->path) : RESERVED;
    if (!node || other == node) return;
    if (other) node->next_duplicate = other, other->next_duplicate = node;
    if (!has_id(node)) node->id = id;
}

static sct_asset_id hash_id(sct_id_style style, sct_str text, uint64_t attempt) {
    sct_asset_id id = { .low = sct_hash(text, 2 * attempt) };
    if (style == SCT_ID_HEX) id.high = sct_hash(text, 2 * attempt + 1);
    if (style == SCT_ID_BASE34) id.low &= INT64_MAX;
    return id;
}

sct_asset_id sct_graph_path_id(const sct_graph *graph, sct_str path) {
    return hash_id(graph->rules->id_style, path, 0);
}

/* A new file at a moved asset's old path must not get that asset's ID. */
static void derive_id(sct_graph *graph, sct_asset_node *node) {
    sct_str text = node->path;
    if (node->owner)
        text = sct_str_format(graph->arena, "%s%s", sct_graph_format_id(graph, node->owner->id).text,
                              sct_path_extension(node->path).ptr);
    for (uint64_t attempt = 0; !has_id(node); attempt++) {
        sct_asset_id id = hash_id(graph->rules->id_style, text, attempt);
        if (!sct_map_has(&graph->by_id, sct_asset_id_key(&id))) claim(graph, node, id);
    }
}

static void claim_declared(sct_graph *graph) {
    sct_project *project = graph->project;
    sct_project_index(project);
    SCT_EACH (const sct_asset, asset, project->assets) {
        if (asset->id.len == 0) continue;
        sct_asset_id id;
        if (!sct_asset_id_parse(&id, graph->rules->id_style, asset->id))
            id = hash_id(graph->rules->id_style, asset->id, 0);
        sct_asset_node *node = asset->file ? sct_graph_at(graph, asset->path) : NULL;
        claim(graph, node, id);
        if (node) node->declared = true;
    }
}

static sct_status claim_recorded(sct_graph *graph, sct_error *err) {
    sct_workspace *workspace = graph->project->workspace;
    const sct_file *file =
        sct_workspace_find(workspace, graph->project->root, SCT_STR(SCT_ID_MAP_FILE), NULL);
    if (!file) return SCT_OK;
    sct_id_map ids;
    SCT_TRY(sct_workspace_read(&graph->id_map_text, graph->arena, workspace, file, SIZE_MAX, err));
    SCT_TRY(sct_id_map_parse(&ids, graph->arena, graph->id_map_text, graph->rules->id_style,
                             sct_workspace_show(graph->arena, workspace, file), err));
    SCT_EACH (const sct_id_map_entry, entry, ids) {
        sct_asset_node *node = sct_graph_at(graph, entry->path);
        claim(graph, node && !node->declared ? node : NULL, entry->id);
    }
    return SCT_OK;
}

/* Stored packs know a binary file by the ID of its path, so this is only a second one. Of copies, the first
 * gets it. */
static void claim_embedded(sct_graph *graph, sct_asset_node *node) {
    sct_asset_id id;
    if (node->declared || node->escapes ||
        !sct_asset_id_parse(&id, graph->rules->id_style, sct_project_embedded_id(graph->project, node->file)))
        return;
    node->embedded_id = id;
    if (!sct_map_has(&graph->by_id, sct_asset_id_key(&id))) claim(graph, node, id);
}

sct_status sct_graph_of(sct_graph **out, sct_project *project, unsigned threads, sct_error *err) {
    sct_arena *arena = project->workspace->arena;
    sct_graph *graph = *out = SCT_NEW(arena, sct_graph);
    *graph = (sct_graph){ arena,
                          project,
                          sct_asset_rules_of(project->engine),
                          project->workspace->store->threads ? project->workspace->store->threads : threads,
                          .by_file.arena = arena,
                          .by_id.arena = arena,
                          .by_class.arena = arena };
    sct_files files = sct_project_files(project);
    sct_map_reserve(&graph->by_file, files.count);
    sct_map_reserve(&graph->by_id, files.count);
    SCT_EACH (sct_file *const, file, files) add_node(graph, *file);
    claim_declared(graph);
    SCT_TRY(claim_recorded(graph, err));
    SCT_EACH (sct_asset_node *const, node, graph->nodes) derive_id(graph, *node);
    SCT_EACH (sct_asset_node *const, node, graph->nodes) claim_embedded(graph, *node);
    return SCT_OK;
}

static sct_status open_for_user(sct_graph **out, sct_project *project, unsigned threads, sct_error *err) {
    SCT_TRY(sct_engine_require(project->engine, project->engine->assets, "following asset references", NULL,
                               err));
    return sct_graph_of(out, project, threads, err);
}

sct_status sct_graph_open(sct_graph **out, sct_arena *arena, const char *path, unsigned threads,
                          const sct_log *log, sct_error *err) {
    sct_workspace *workspace;
    sct_project *project;
    SCT_TRY(sct_workspace_open(&workspace, arena, &sct_disk, log, err));
    SCT_TRY(sct_select_project(&project, workspace, path ? path : ".", err));
    return open_for_user(out, project, threads, err);
}

/* A texture does not say whose it is, so the scenes are looked for from where the project's root would be. */
sct_status sct_graph_around(sct_graph **out, sct_workspace *workspace, const char *path, sct_error *err) {
    sct_project *project;
    sct_file *file;
    SCT_TRY(sct_workspace_locate(&file, workspace, path, err));
    sct_status status = sct_select_project(&project, workspace, path, err);
    if (status == SCT_ERR_NOT_FOUND) {
        const sct_file *root = sct_project_of(workspace, file, sct_engines[0])->root;
        status = sct_select_project(&project, workspace,
                                    sct_workspace_show(workspace->arena, workspace, root), err);
    }
    return status == SCT_OK ? open_for_user(out, project, 0, err) : status;
}

sct_asset_node *sct_graph_node(sct_graph *graph, sct_file *file) {
    if (file == graph->project->root || !sct_file_within(file, graph->project->root)) return NULL;
    sct_str path = sct_file_path_from(graph->project->root, file);
    sct_asset_node *node = sct_graph_at(graph, path);
    if (node || sct_is_version_control(path)) return node;
    node = add_node(graph, file);
    derive_id(graph, node);
    return node;
}

sct_asset_node *sct_graph_named(sct_graph *graph, const char *word) {
    sct_workspace *workspace = graph->project->workspace;
    sct_file *file;
    sct_asset_node *node =
        sct_workspace_locate(&file, workspace, word, NULL) == SCT_OK ? sct_graph_node(graph, file) : NULL;
    if (node) return node;
    sct_str path = sct_path_forward(graph->arena, sct_str_of(word));
    size_t scheme = sct_str_find(path, SCT_STR("://"));
    file = sct_workspace_find(workspace, graph->project->root,
                              sct_str_from(path, scheme == SCT_NO_INDEX ? 0 : scheme + strlen("://")), NULL);
    if (file) return sct_graph_node(graph, file);
    sct_asset_id id;
    return sct_asset_id_parse(&id, graph->rules->id_style, sct_str_of(word)) ? sct_graph_find(graph, id)
                                                                             : NULL;
}

static sct_str encode_uri(sct_arena *arena, sct_str path) {
    sct_buf out = { .arena = arena };
    for (size_t i = 0; i < path.len; i++)
        sct_buf_format(&out, strchr(" %#?[]&'", path.ptr[i]) ? "%%%02X" : "%c", (unsigned char)path.ptr[i]);
    return sct_buf_str(&out);
}

sct_str sct_use_after_move(const sct_graph *graph, const sct_asset_node *user, const sct_use *use,
                           sct_str text, sct_str user_path, sct_str target_path) {
    sct_arena *arena = graph->arena;
    sct_str root = graph->project->root->path;
    if (!(use->flags & SCT_USE_RELATIVE)) {
        if (sct_str_eq(target_path, use->target->path)) return (sct_str){ 0 };
        if (use->flags & SCT_USE_URI) return encode_uri(arena, target_path);
        return graph->rules->format_moved_path(
            graph->project, use,
            use->flags & SCT_USE_BINARY ? use->path : sct_span_text(text, use->path_span), target_path);
    }
    sct_str folder = sct_path_join(arena, root, sct_path_folder(user_path));
    sct_str path = sct_path_relative(arena, folder, sct_path_join(arena, root, target_path));
    if (sct_str_eq(path, sct_path_relative(arena, user->file->parent->path, use->target->file->path)))
        return (sct_str){ 0 };
    return use->flags & SCT_USE_URI ? encode_uri(arena, path) : path;
}
