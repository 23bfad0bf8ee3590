/* A breadth-first walk, so that the chain to each node is a shortest one and each level is scanned at once.
 */
#include "project/reach.h"

#include "base/path.h"
#include "engine/assets.h"
#include "engine/engine.h"
#include "project/settings.h"

/* A pattern with a slash fits a path from the root, and one without fits a name. A folder takes in all under
 * it. */
static bool fits(sct_str path, sct_str pattern) {
    if (sct_str_starts(pattern, "./")) pattern = sct_str_from(pattern, 2);
    pattern.len -= sct_str_ends(pattern, "/");
    bool anywhere = !sct_str_has(pattern, "/");
    pattern = sct_str_from(pattern, sct_str_starts(pattern, "/"));
    for (; path.len; path = sct_path_folder(path))
        if (sct_str_matches(anywhere ? sct_path_name(path) : path, pattern)) return true;
    return false;
}

static bool is_excluded(const sct_reach *reach, const sct_asset_node *node) {
    SCT_EACH (const sct_str, pattern, reach->exclude)
        if (fits(node->path, *pattern)) return true;
    SCT_EACH (const sct_str, product, reach->products)
        if (sct_path_within(node->file->path, *product)) return true;
    return node->escapes || node->is_left_out;
}

static bool is_asset(const sct_reach *reach, const sct_asset_node *node) {
    const sct_graph *graph = reach->graph;
    return !node->file->is_folder && !node->owner && graph->rules->is_asset(graph->project, node->path);
}

bool sct_reach_may_take(const sct_reach *reach, const sct_asset_node *node) {
    return is_asset(reach, node) && !node->is_pack && !node->is_withheld && !is_excluded(reach, node);
}

/* `by_name` says that this very file was asked for, and not its folder or its kind. */
static bool take(sct_reach *reach, sct_asset_node *node, bool by_name) {
    if (node->reached || is_excluded(reach, node)) return false;
    node->is_withheld = node->is_ignored && !node->file->is_folder && !by_name;
    if (node->is_withheld) return false;
    node->reached = true;
    SCT_PUSH(reach->graph->arena, reach->nodes, node);
    return true;
}

static void take_root(sct_reach *reach, sct_asset_node *node, bool by_name, const char *why) {
    if (take(reach, node, by_name)) node->why_root = why;
}

/* A key may be known only by its content, so it is put back once it has been read. */
static void withhold_secrets(sct_reach *reach, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < reach->nodes.count; i++) {
        sct_asset_node *node = reach->nodes.items[i];
        node->is_withheld = node->is_secret && !node->is_named;
        node->reached = !node->is_withheld;
        if (node->reached) reach->nodes.items[kept++] = node;
    }
    reach->nodes.count = kept;
}

static void follow(sct_reach *reach, sct_asset_node *user, const sct_use *use) {
    sct_asset_node *target = sct_use_needs(use);
    if (target && use->flags & SCT_USE_START) target->is_start = true;
    if (target && target->is_start && !reach->start) reach->start = target;
    if (!target || !take(reach, target, !(use->flags & SCT_USE_CONTENT))) return;
    target->is_optional = user->is_optional;
    target->via = user;
    target->via_use = use;
}

/* Follows the uses of the nodes from `first` on. */
static void spread(sct_reach *reach, size_t first) {
    while (first < reach->nodes.count) {
        sct_graph_scan(reach->graph,
                       (sct_asset_nodes){ reach->nodes.items + first, reach->nodes.count - first, 0 });
        if (reach->withholds) withhold_secrets(reach, first);
        for (size_t end = reach->nodes.count; first < end; first++) {
            sct_asset_node *user = reach->nodes.items[first];
            SCT_EACH (const sct_use, use, user->uses) follow(reach, user, use);
        }
    }
}

void sct_reach_add(sct_reach *reach, sct_asset_node *node, const char *why) {
    size_t first = reach->nodes.count;
    take_root(reach, node, true, why);
    spread(reach, first);
}

void sct_reach_add_roots(sct_reach *reach, sct_asset_nodes roots, const char *why) {
    size_t first = reach->nodes.count;
    SCT_EACH (sct_asset_node *const, node, roots) take_root(reach, *node, false, why);
    spread(reach, first);
}

void sct_reach_add_optional(sct_reach *reach, sct_asset_nodes roots, const char *why) {
    size_t first = reach->nodes.count;
    SCT_EACH (sct_asset_node *const, node, roots) take_root(reach, *node, false, why);
    for (size_t i = first; i < reach->nodes.count; i++) reach->nodes.items[i]->is_optional = true;
    spread(reach, first);
}

/* What was optional is no longer so once the game is known to use it. */
static void require_uses(sct_arena *arena, sct_asset_node *user) {
    sct_asset_nodes queue = { 0 };
    SCT_PUSH(arena, queue, user);
    for (size_t i = 0; i < queue.count; i++)
        SCT_EACH (const sct_use, use, queue.items[i]->uses) {
            if (!sct_use_needs(use) || !use->target->is_optional) continue;
            use->target->is_optional = false;
            SCT_PUSH(arena, queue, use->target);
        }
}

/* The uses are copied and not moved, because other nodes point to them. */
void sct_reach_add_use(sct_reach *reach, sct_asset_node *user, sct_use use) {
    sct_uses uses = user->uses;
    if (uses.count == uses.capacity) {
        user->uses = (sct_uses){ 0 };
        SCT_RESERVE(reach->graph->arena, user->uses, 2 * uses.count + 1);
        SCT_EACH (const sct_use, old, uses) SCT_PUSH(reach->graph->arena, user->uses, *old);
    }
    SCT_PUSH(reach->graph->arena, user->uses, use);
    size_t first = reach->nodes.count;
    if (!user->is_optional && use.target && use.target->is_optional) require_uses(reach->graph->arena, user);
    follow(reach, user, &user->uses.items[uses.count]);
    spread(reach, first);
}

static sct_strs gather(sct_arena *arena, const char *const *given, sct_strs from_settings) {
    sct_strs all = { 0 };
    for (; given && *given; given++) SCT_PUSH(arena, all, sct_path_forward(arena, sct_str_of(*given)));
    SCT_EACH (const sct_str, word, from_settings) SCT_PUSH(arena, all, sct_path_forward(arena, *word));
    return all;
}

static sct_asset_nodes fitting(const sct_graph *graph, sct_str pattern) {
    sct_asset_nodes found = { 0 };
    SCT_EACH (sct_asset_node *const, node, graph->nodes)
        if (!(*node)->file->is_folder && !(*node)->owner && fits((*node)->path, pattern))
            SCT_PUSH(graph->arena, found, *node);
    return found;
}

/* A root of the settings file counts from the project's root, wherever the command is run. */
static sct_status take_named(sct_reach *reach, sct_str word, bool given, sct_error *err) {
    sct_graph *graph = reach->graph;
    sct_asset_node *named = given ? sct_graph_named(graph, word.ptr) : sct_graph_at(graph, word);
    sct_asset_nodes found = { &named, 1, 0 };
    if (!named || named->file->is_folder)
        found = fitting(graph, named ? sct_str_format(graph->arena, "/%s", named->path.ptr) : word);
    if (found.count == 0 || (named && named->escapes))
        return sct_fail(err, SCT_ERR_NOT_FOUND, NULL, "the root %s is no file of the project", word.ptr);
    SCT_EACH (sct_asset_node *const, node, found) {
        take_root(reach, *node, named && !named->file->is_folder,
                  given ? "named as a root" : "a root in " SCT_SETTINGS_FILE);
        if ((*node)->reached) SCT_PUSH(graph->arena, reach->named, *node);
    }
    return SCT_OK;
}

static void take_engine_roots(sct_reach *reach) {
    const sct_graph *graph = reach->graph;
    SCT_EACH (sct_asset_node *const, node, graph->nodes) {
        const char *why =
            (*node)->file->is_folder || (*node)->owner ? NULL : graph->rules->why_root(graph->project, *node);
        const sct_file *file = (*node)->file;
        if (why)
            take_root(reach, *node, file == graph->project->project_file || file == graph->project->registry,
                      why);
    }
}

static bool has_start(const sct_reach *reach) {
    SCT_EACH (sct_asset_node *const, node, reach->nodes)
        SCT_EACH (const sct_use, use, (*node)->uses)
            if (use->flags & SCT_USE_START) return true;
    return reach->named.count > 0;
}

/* With `scenes`, only those. */
static void take_assets(sct_reach *reach, bool scenes, const char *why) {
    sct_graph *graph = reach->graph;
    sct_asset_nodes assets = { 0 };
    SCT_EACH (sct_asset_node *const, node, graph->nodes)
        if (is_asset(reach, *node) && !is_excluded(reach, *node)) SCT_PUSH(graph->arena, assets, *node);
    sct_graph_scan(graph, assets);
    size_t first = reach->nodes.count;
    SCT_EACH (sct_asset_node *const, node, assets)
        if (scenes ? (*node)->type == SCT_ASSET_SCENE : !(*node)->is_pack)
            take_root(reach, *node, false, why);
    spread(reach, first);
}

/* `upload.keystore` and `*.keystore` name a key. A folder, `*` and `*.json` only happen to take one in. */
static bool names_secret(const sct_graph *graph, sct_str pattern, const sct_asset_node *node) {
    sct_str name = sct_path_name(pattern);
    return sct_str_eq(name, node->file->name) ||
           (sct_str_matches(node->file->name, name) &&
            sct_is_secret(graph->arena, graph->rules, name, SCT_STR("")));
}

/* A pattern that fits nothing but ignored files can only be meant for them. */
static void take_included(sct_reach *reach, sct_str pattern) {
    sct_asset_nodes found = fitting(reach->graph, pattern);
    if (found.count == 0)
        sct_log_note(reach->graph->project->workspace->log, SCT_WARNING, NULL, "no file fits the pattern %s",
                     pattern.ptr);
    size_t first = reach->nodes.count;
    bool all_ignored = true;
    SCT_EACH (sct_asset_node *const, node, found) all_ignored &= (*node)->is_ignored;
    SCT_EACH (sct_asset_node *const, node, found) {
        (*node)->is_named |= names_secret(reach->graph, pattern, *node);
        take_root(reach, *node, all_ignored || (*node)->is_named, "included by a pattern");
    }
    spread(reach, first);
}

/* A folder's sidecar has the folder's ID, which the editor would otherwise draw anew. */
void sct_reach_add_folder_sidecars(sct_reach *reach) {
    sct_graph *graph = reach->graph;
    sct_map seen = { .arena = graph->arena };
    size_t count = reach->nodes.count;
    for (size_t i = 0; i < count && sct_engine_has_any(graph->project->engine, SCT_FILE_SIDECAR); i++) {
        sct_asset_node *node = reach->nodes.items[i];
        for (sct_str path = sct_path_folder(node->path); path.len && sct_map_add(&seen, path, 0);
             path = sct_path_folder(path)) {
            const sct_asset_node *folder = sct_graph_at(graph, path);
            SCT_EACH_FILE_TYPE (type, graph->project->engine, folder ? SCT_FILE_SIDECAR : 0) {
                sct_asset_node *sidecar = sct_graph_sidecar(graph, folder, sct_str_of(type->extension));
                if (sidecar) take_root(reach, sidecar, true, "the sidecar of a folder that is packed");
            }
        }
    }
    spread(reach, count);
}

sct_status sct_reach_find(sct_reach *out, sct_graph *graph, const sct_root_options *options, sct_error *err) {
    const sct_settings *settings;
    SCT_TRY(sct_project_settings(&settings, graph->project, err));
    *out = (sct_reach){ .graph = graph,
                        .exclude = gather(graph->arena, options->exclude, settings->pack_exclude),
                        .products = options->products,
                        .withholds = options->withholds };
    if (options->withholds) SCT_TRY(sct_graph_find_ignored(graph, err));
    bool given = options->roots && *options->roots;
    sct_strs roots = gather(graph->arena, options->roots, given ? (sct_strs){ 0 } : settings->pack_roots),
             include = gather(graph->arena, options->include, settings->pack_include);
    if (!given || options->adds_to_engine_roots) take_engine_roots(out);
    SCT_EACH (const sct_str, word, roots) SCT_TRY(take_named(out, *word, given, err));
    spread(out, 0);
    if (!has_start(out)) take_assets(out, true, "a scene, and the project names no start scene");
    out->essential = out->nodes.count;
    SCT_EACH (const sct_str, pattern, include) take_included(out, *pattern);
    if (options->all) take_assets(out, false, "an asset, and all were asked for");
    sct_reach_add_folder_sidecars(out);
    return SCT_OK;
}
