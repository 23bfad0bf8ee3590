/* What goes into a pack: each asset with its links, and how a split build is divided among packs. */
#include "base/path.h"
#include "engine/assets.h"
#include "pack/pack.h"

#include <stdlib.h>

static int compare_items(const void *a, const void *b) {
    return sct_asset_id_compare(((const sct_pack_input *)a)->id, ((const sct_pack_input *)b)->id);
}

void sct_pack_inputs_sort(sct_pack_inputs items) {
    SCT_SORT(items, compare_items);
}

sct_pack_input *sct_pack_inputs_find(sct_pack_inputs items, sct_asset_id id) {
    if (items.count == 0) return NULL;
    return bsearch(&(sct_pack_input){ .id = id }, items.items, items.count, sizeof(sct_pack_input),
                   compare_items);
}

static bool is_shipped(const sct_graph *graph, const sct_asset_node *node, bool strip_paths) {
    const sct_asset_rules *rules = graph->rules;
    return node->reached && !node->file->is_folder &&
           !(strip_paths && rules->lists_paths && rules->lists_paths(graph->project, node));
}

/* A folder has no entry, so a link to one is a link to each file in it. */
static void add_links(sct_links *links, const sct_graph *graph, const sct_asset_node *target,
                      bool strip_paths) {
    if (is_shipped(graph, target, strip_paths)) SCT_PUSH(graph->arena, *links, target->id);
    if (!target->file->is_folder) return;
    SCT_EACH (const sct_use, use, target->uses)
        if (use->flags & SCT_USE_CONTENT) add_links(links, graph, use->target, strip_paths);
}

static int compare_links(const void *a, const void *b) {
    return sct_asset_id_compare(*(const sct_asset_id *)a, *(const sct_asset_id *)b);
}

static int compare_aliases(const void *left, const void *right) {
    const sct_alias *a = left, *b = right;
    return a->key != b->key ? SCT_ORDER(a->key, b->key) : sct_asset_id_compare(a->target, b->target);
}

/* Sorts, drops repeats, and returns how many are left. */
static size_t sort_uniquely(void *items, size_t count, size_t size,
                            int (*compare)(const void *, const void *)) {
    sct_sort(items, count, size, compare);
    char *bytes = items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || compare(bytes + i * size, bytes + (kept - 1) * size) != 0)
            memmove(bytes + kept++ * size, bytes + i * size, size);
    return kept;
}

static bool needs_alias(const sct_graph *graph, const sct_use *use, bool strip_paths) {
    if (use->flags & SCT_USE_SIDECAR || !is_shipped(graph, use->target, strip_paths)) return false;
    if (use->path.len) return !strip_paths || use->flags & SCT_USE_BINARY;
    sct_asset_id id;
    return !sct_asset_id_parse(&id, graph->rules->id_style, use->asset) ||
           sct_asset_id_compare(id, use->target->id) != 0;
}

static void link_item(sct_pack_input *item, const sct_graph *graph, bool strip_paths) {
    SCT_EACH (const sct_use, use, item->node->uses) {
        if (!sct_use_needs(use)) continue;
        add_links(&item->links, graph, use->target, strip_paths);
        if (needs_alias(graph, use, strip_paths))
            SCT_PUSH(graph->arena, item->aliases,
                     (sct_alias){ sct_alias_key(sct_use_text(use)), use->target->id });
    }
    item->links.count =
        sort_uniquely(item->links.items, item->links.count, sizeof(sct_asset_id), compare_links);
    item->aliases.count =
        sort_uniquely(item->aliases.items, item->aliases.count, sizeof(sct_alias), compare_aliases);
}

static void report_kept_path(const sct_graph *graph, const sct_asset_node *node, const sct_use *use) {
    const char *why = use->flags & SCT_USE_BINARY ? "it is in a binary file" : "it does not lead to a file";
    sct_str message =
        sct_str_format(graph->arena, "the path %.*s stays in the pack, because %s", SCT_FMT(use->path), why);
    sct_log_finding(graph->project->workspace->log,
                    &(sct_finding){ SCT_WARNING, use->line, use->column, .file = sct_graph_show(graph, node),
                                    .message = message.ptr });
}

static sct_status strip(sct_pack_input *item, const sct_graph *graph, sct_error *err) {
    sct_arena *scratch = sct_arena_child(graph->arena);
    sct_edits edits = { .arena = scratch };
    sct_str text = { 0 };
    SCT_EACH (const sct_use, use, item->node->uses) {
        if (use->path.len == 0) continue;
        if (!use->target || use->target->file->is_folder || use->flags & SCT_USE_BINARY) {
            report_kept_path(graph, item->node, use);
            continue;
        }
        if (!text.ptr) SCT_TRY(sct_graph_text(&text, scratch, graph, item->node, err));
        sct_str id = sct_str_copy(scratch, sct_str_of(sct_graph_format_id(graph, use->target->id).text));
        if (graph->rules->strip)
            graph->rules->strip(&edits, text, use, id);
        else
            sct_edit_replace(&edits, use->path_span, id);
    }
    if (edits.count) item->bytes = sct_splice(graph->arena, text, &edits);
    sct_arena_free(scratch);
    return SCT_OK;
}

static void reuse_digests(sct_pack_input *item, sct_asset_node *node) {
    if (!node->read_whole || sct_chunk_count(node->text_size) > 1) return;
    item->size = node->text_size;
    item->hash = node->text_hash;
    item->chunks = &node->text_digest;
}

/* Only optional files get this far with one ID between them. It stays with the file that it leads to. */
static void separate_duplicates(const sct_reach *reach) {
    SCT_EACH (sct_asset_node *const, entry, reach->nodes) {
        sct_asset_node *node = *entry;
        if (!node->next_duplicate || sct_graph_find(reach->graph, node->id) == node) continue;
        node->id = sct_graph_path_id(reach->graph, node->path);
        node->declared = false;
    }
}

sct_status sct_pack_inputs_gather(sct_pack_inputs *out, const sct_reach *reach, bool strip_paths,
                                  sct_error *err) {
    const sct_graph *graph = reach->graph;
    *out = (sct_pack_inputs){ 0 };
    separate_duplicates(reach);
    SCT_EACH (sct_asset_node *const, entry, reach->nodes) {
        const sct_asset_node *node = *entry;
        if (!is_shipped(graph, node, strip_paths)) continue;
        sct_pack_input item = { node->id, node->path, node->type, .node = node,
                                .source = node->file->path.ptr };
        if (node->why_root && !node->owner) item.flags |= SCT_ENTRY_ROOT;
        if (node == reach->start) item.flags |= SCT_ENTRY_START;
        link_item(&item, graph, strip_paths);
        if (strip_paths) SCT_TRY(strip(&item, graph, err));
        if (!item.bytes.ptr) reuse_digests(&item, *entry);
        SCT_PUSH(graph->arena, *out, item);
    }
    sct_pack_inputs_sort(*out);
    return SCT_OK;
}

void sct_pack_inputs_add_external(sct_pack_inputs *part, sct_arena *arena, sct_pack_inputs whole) {
    sct_pack_inputs_sort(*part);
    bool *needed = SCT_NEW_ARRAY(arena, bool, whole.count + 1);
    SCT_EACH (const sct_pack_input, item, *part)
        SCT_EACH (const sct_asset_id, link, item->links)
            if (!sct_pack_inputs_find(*part, *link))
                needed[sct_pack_inputs_find(whole, *link) - whole.items] = true;
    SCT_EACH (const sct_pack_input, item, whole)
        if (needed[item - whole.items])
            SCT_PUSH(arena, *part,
                     (sct_pack_input){ item->id, item->path, item->type, SCT_ENTRY_ELSEWHERE,
                                       .size = item->size, .hash = item->hash });
    sct_pack_inputs_sort(*part);
}

/* Splitting. An asset goes in the pack of the one level that needs it. If several do, or the whole game does,
 * it is common. The walk from a level stops at other levels, which a door may refer to but which load
 * separately. */

enum { COMMON = 0 };

typedef struct splitter {
    sct_arena *arena;
    sct_pack_inputs inputs;
    bool *is_level;
    size_t *pack;    /* of each item, or SCT_NO_INDEX */
    size_t *visited; /* by which walk, from 1 */
} splitter;

static size_t index_of(const splitter *s, sct_asset_id id) {
    const sct_pack_input *item = sct_pack_inputs_find(s->inputs, id);
    return item ? (size_t)(item - s->inputs.items) : SCT_NO_INDEX;
}

static void claim(splitter *s, size_t start, size_t pack) {
    sct_arena *scratch = sct_arena_child(s->arena);
    SCT_VEC(size_t) queue = { 0 };
    SCT_PUSH(scratch, queue, start);
    for (size_t i = 0; i < queue.count; i++) {
        size_t index = queue.items[i];
        if (s->visited[index] == pack + 1 || (i && s->is_level[index])) continue;
        s->visited[index] = pack + 1;
        s->pack[index] = s->pack[index] == SCT_NO_INDEX ? pack : COMMON;
        SCT_EACH (const sct_asset_id, link, s->inputs.items[index].links)
            SCT_PUSH(scratch, queue, index_of(s, *link));
    }
    sct_arena_free(scratch);
}

/* The scenes that the user named; else the start scenes, and those that nothing uses but as a part of a
 * folder.
 */
static void find_levels(splitter *s, const sct_reach *reach) {
    SCT_EACH (const sct_pack_input, item, s->inputs)
        s->is_level[item - s->inputs.items] = reach->named.count == 0 && item->type == SCT_ASSET_SCENE;
    SCT_EACH (const sct_pack_input, item, s->inputs)
        SCT_EACH (const sct_use, use, item->node->uses) {
            const sct_asset_node *target = sct_use_needs(use);
            size_t index = target && !target->is_start ? index_of(s, target->id) : SCT_NO_INDEX;
            if (index != SCT_NO_INDEX) s->is_level[index] = false;
        }
    SCT_EACH (sct_asset_node *const, node, reach->named) {
        size_t index = index_of(s, (*node)->id);
        if (index != SCT_NO_INDEX && (*node)->type == SCT_ASSET_SCENE) s->is_level[index] = true;
    }
}

static sct_str folded_name(sct_arena *arena, const sct_pack_input *level) {
    sct_str name = sct_str_copy(arena, sct_path_stem(sct_path_name(level->path)));
    for (char *c = (char *)name.ptr; *c; c++) *c = sct_to_lower(*c);
    return name;
}

/* `game-Cave.pack`; with the ID too if two levels have the same name, ignoring letter case. */
static const char *level_path(const sct_graph *graph, const sct_map *names, const sct_pack_input *level,
                              sct_str output) {
    bool shared = sct_map_tallied(names, folded_name(graph->arena, level)) > 1;
    sct_asset_id_text id = sct_graph_format_id(graph, level->id);
    sct_str name = sct_path_stem(sct_path_name(level->path)), extension = sct_path_extension(output);
    if (shared) name = sct_str_join(graph->arena, name, '-', sct_path_name(sct_str_of(id.text)));
    return SCT_CONCAT(graph->arena, sct_path_stem(output), SCT_STR("-"), name, extension).ptr;
}

static void claim_levels(sct_output_packs *packs, splitter *s, const sct_graph *graph, const char *output) {
    sct_map names = { .arena = s->arena };
    SCT_EACH (const sct_pack_input, item, s->inputs)
        if (s->is_level[item - s->inputs.items]) sct_map_tally(&names, folded_name(s->arena, item));
    SCT_EACH (sct_asset_node *const, node, graph->nodes) {
        size_t index = index_of(s, (*node)->id);
        if (index == SCT_NO_INDEX || !s->is_level[index]) continue;
        claim(s, index, packs->count);
        const char *path = level_path(graph, &names, &s->inputs.items[index], sct_str_of(output));
        SCT_PUSH(s->arena, *packs, (sct_output_pack){ .path = path });
    }
}

sct_output_packs sct_split_into_packs(const sct_reach *reach, sct_pack_inputs inputs, const char *output,
                                      bool runs_output) {
    sct_arena *arena = reach->graph->arena;
    size_t count = inputs.count;
    splitter s = { arena, inputs, SCT_NEW_ARRAY(arena, bool, count + 1),
                   SCT_NEW_ARRAY(arena, size_t, count + 1), SCT_NEW_ARRAY(arena, size_t, count + 1) };
    for (size_t i = 0; i < count; i++) s.pack[i] = SCT_NO_INDEX;
    find_levels(&s, reach);
    for (size_t i = 0; runs_output && i < count; i++) s.is_level[i] &= !inputs.items[i].node->is_start;
    sct_output_packs packs = { 0 };
    SCT_PUSH(arena, packs, (sct_output_pack){ .path = output });
    claim_levels(&packs, &s, reach->graph, output);
    for (size_t i = 0; i < reach->nodes.count; i++) {
        size_t index = index_of(&s, reach->nodes.items[i]->id);
        if (index == SCT_NO_INDEX || s.is_level[index]) continue;
        bool always_needed = i < reach->essential && reach->nodes.items[i]->why_root;
        if (always_needed || s.pack[index] == SCT_NO_INDEX) claim(&s, index, COMMON);
    }
    for (size_t i = 0; i < count; i++) SCT_PUSH(arena, packs.items[s.pack[i]].items, inputs.items[i]);
    SCT_EACH (sct_output_pack, pack, packs) sct_pack_inputs_add_external(&pack->items, arena, inputs);
    return packs;
}
