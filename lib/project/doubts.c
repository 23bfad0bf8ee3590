/* What no reference reaches may still be needed: by a script that works out its path, by the editor, or by
 * law. People delete what is listed as unused, so such files are kept apart, each with the reason. */
#include "base/path.h"
#include "engine/assets.h"
#include "engine/engine.h"
#include "project/embedded.h"
#include "project/reach.h"

typedef struct doubter {
    sct_reach *reach;
    sct_graph *graph;
    sct_map by_name; /* the assets that were not reached, by their names with and without the extension */
    SCT_VEC(sct_asset_nodes) named;
    sct_asset_nodes unreached;
    bool has_unknown_id; /* a reference may be to a file whose ID cannot be read */
} doubter;

static void add_name(doubter *d, sct_str name, sct_asset_node *node) {
    if (sct_map_add(&d->by_name, name, d->named.count))
        SCT_PUSH(d->graph->arena, d->named, (sct_asset_nodes){ 0 });
    sct_asset_nodes *nodes = &d->named.items[sct_map_get(&d->by_name, name)];
    SCT_PUSH(d->graph->arena, *nodes, node);
}

static bool is_notice(sct_str name) {
    for (sct_str words = SCT_STR("license licence copying copyright readme credits ofl.txt"); words.len;)
        if (sct_str_has_nocase(name, sct_str_cut(&words, ' ')))
            return sct_path_extension(name).len == 0 || sct_path_has_extension(name, "txt md pdf license");
    return false;
}

/* `used` has the names of the files that `user` is known to mean. */
static void keep_named(doubter *d, const sct_asset_node *user, const sct_map *used, sct_str name) {
    size_t index = sct_map_has(used, name) ? SCT_NO_INDEX : sct_map_get(&d->by_name, name);
    if (index >= d->named.count) return;
    SCT_EACH (sct_asset_node *const, node, d->named.items[index])
        if (!(*node)->reached)
            sct_reach_add(d->reach, *node,
                          sct_str_format(d->graph->arena, "its name is in %s", user->path.ptr).ptr);
}

/* Where the `%02d` or `{name}` at the start of `text` ends; 0 if there is none. */
static size_t placeholder_length(sct_str text) {
    size_t end = 1;
    if (text.ptr[0] == '{') return sct_str_has(text, "}") ? sct_str_find(text, SCT_STR("}")) + 1 : 0;
    while (end < text.len && sct_is_digit(text.ptr[end])) end++;
    return text.ptr[0] == '%' && end < text.len && sct_is_letter(text.ptr[end]) ? end + 1 : 0;
}

/* `name` ends a string of a script, which may complete it: `"level_%d.tscn"`, `"/level_" + n` or
 * `kind + "_icon.png"`. An extension alone would fit too much. */
static void keep_completed(doubter *d, const sct_asset_node *user, sct_str text, sct_str name) {
    sct_str before = sct_str_between(text.ptr, name.ptr - 1),
            after = sct_str_between(sct_str_end(name) + 1, sct_str_end(text));
    bool is_in_path = name.ptr[-1] == '/';
    if (!is_in_path && sct_path_extension(name).len == 0) return;
    sct_arena *scratch = sct_arena_child(d->graph->arena);
    sct_buf out = { .arena = scratch };
    if (!is_in_path && sct_str_ends(sct_str_trim(before), "+")) sct_buf_add_char(&out, '*');
    bool has_letter = false, in_extension = false;
    for (sct_str rest = name; rest.len;) {
        size_t length = placeholder_length(rest);
        in_extension |= rest.ptr[0] == '.';
        has_letter |= !length && !in_extension && (sct_is_letter(rest.ptr[0]) || rest.ptr[0] & 0x80);
        sct_buf_add(&out, length ? SCT_STR("*") : sct_str_head(rest, 1));
        rest = sct_str_from(rest, length ? length : 1);
    }
    if (is_in_path && !in_extension && sct_str_starts(sct_str_trim(after), "+")) sct_buf_add_char(&out, '*');
    sct_str pattern = sct_buf_str(&out);
    for (size_t i = 0, count = has_letter && sct_str_has(pattern, "*") ? d->unreached.count : 0; i < count;
         i++) {
        sct_asset_node *node = d->unreached.items[i];
        if (!node->reached && !node->file->is_folder && sct_str_matches(node->file->name, pattern))
            sct_reach_add(d->reach, node,
                          sct_str_format(d->graph->arena, "%s may compute its name", user->path.ptr).ptr);
    }
    sct_arena_free(scratch);
}

/* In a binary file, any byte may follow a name, so each length of extension is tried. A script may add the
 * extension itself. */
static void keep_names_in(doubter *d, const sct_asset_node *user, sct_str text, const sct_map *used) {
    enum { MAX_EXTENSION = 16 };
    for (size_t start = 0, at = 0; at < text.len; at++) {
        char c = text.ptr[at];
        if (user->type == SCT_ASSET_SCRIPT && c == '"' && start && strchr("\"/", text.ptr[start - 1])) {
            sct_str name = sct_str_between(text.ptr + start, text.ptr + at);
            keep_named(d, user, used, name);
            keep_completed(d, user, text, name);
        }
        if ((unsigned char)c < ' ' || strchr("\"'/\\=<>", c)) start = at + 1;
        if (c != '.' || at + 1 == text.len || !sct_is_letter(text.ptr[at + 1])) continue;
        for (size_t end = at + 1; end < text.len && end < at + MAX_EXTENSION &&
                                  (sct_is_letter(text.ptr[end]) || sct_is_digit(text.ptr[end]));)
            keep_named(d, user, used, sct_str_trim(sct_str_between(text.ptr + start, text.ptr + ++end)));
    }
}

static bool may_hold_names(const sct_graph *graph, const sct_asset_node *node) {
    return !node->file->is_folder && !node->owner && node->file != graph->project->project_file &&
           node->type != SCT_ASSET_TEXTURE && node->type != SCT_ASSET_AUDIO &&
           node->type != SCT_ASSET_SETTINGS && !sct_path_has_extension(node->path, "md");
}

/* A damaged file, or one of which only the LFS pointer is here, may use whatever one of its kind can. */
static void keep_for_unreadable(doubter *d, const sct_asset_node *user) {
    const sct_graph *graph = d->graph;
    bool uses_any = sct_engine_expected(user->path) == graph->project->engine ||
                    (graph->rules->scans && graph->rules->scans(user, SCT_STR("")));
    if (!uses_any && user->type != SCT_ASSET_MODEL) return;
    const char *why = sct_str_format(graph->arena, "%s cannot be read, and may use it", user->path.ptr).ptr;
    SCT_EACH (sct_asset_node *const, node, d->unreached)
        if (!(*node)->reached && (uses_any || (*node)->type == SCT_ASSET_TEXTURE ||
                                  sct_path_has_extension((*node)->path, "bin mtl")))
            sct_reach_add(d->reach, *node, why);
}

static void keep_what_it_may_load(doubter *d, const sct_asset_node *user) {
    if (!may_hold_names(d->graph, user)) return;
    if (user->error.message) keep_for_unreadable(d, user);
    sct_arena *scratch = sct_arena_child(d->graph->arena);
    sct_map used = { .arena = scratch };
    SCT_EACH (const sct_use, use, user->uses) {
        d->has_unknown_id |= use->outcome == SCT_ELSEWHERE && use->path.len == 0;
        if (use->target) sct_map_add(&used, use->target->file->name, 0);
        if (use->target && use->target->file->is_folder && !use->target->reached)
            sct_reach_add(d->reach, use->target,
                          sct_str_format(d->graph->arena, "%s names its folder", user->path.ptr).ptr);
    }
    sct_str text;
    if (sct_workspace_read(&text, scratch, d->graph->project->workspace, user->file, SIZE_MAX, NULL) ==
        SCT_OK)
        keep_names_in(d, user, text, &used);
    sct_arena_free(scratch);
}

static const char *why_kept(const doubter *d, const sct_asset_node *node) {
    const sct_graph *graph = d->graph;
    const char *why = graph->rules->why_kept ? graph->rules->why_kept(graph, node) : NULL;
    if (why) return why;
    if (sct_project_is_sidecar(graph->project, node->file))
        return "it has the ID of a file that is not here, which others may have";
    if (d->has_unknown_id && !sct_project_embedded_id(graph->project, node->file).ptr)
        return "its ID cannot be read, and may be one that is used";
    return is_notice(node->file->name) ? "it is a licence or a notice" : NULL;
}

void sct_reach_add_doubts(sct_reach *reach) {
    sct_graph *graph = reach->graph;
    doubter d = { reach, graph, .by_name.arena = graph->arena };
    SCT_EACH (sct_asset_node *const, node, graph->nodes) {
        if ((*node)->reached || !sct_reach_may_take(reach, *node)) continue;
        SCT_PUSH(graph->arena, d.unreached, *node);
        add_name(&d, (*node)->file->name, *node);
        add_name(&d, sct_path_stem((*node)->file->name), *node);
    }
    size_t next = 0;
    do {
        for (; next < reach->nodes.count; next++) keep_what_it_may_load(&d, reach->nodes.items[next]);
        for (size_t i = 0; i < graph->nodes.count; i++) {
            sct_asset_node *node = graph->nodes.items[i];
            if (node->reached || node->owner || node->file->is_folder) continue;
            const char *why = why_kept(&d, node);
            if (why) sct_reach_add(reach, node, why);
        }
    } while (next < reach->nodes.count);
}

const char *sct_reach_doubt(const sct_reach *reach, const sct_asset_node *node) {
    while (node->via && node->via->file->is_folder) node = node->via;
    if (!node->via) return node->why_root;
    return sct_str_format(reach->graph->arena, "%s uses it, and may be needed", node->via->path.ptr).ptr;
}
