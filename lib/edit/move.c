/* The `mv` job: where each file goes, the paths that must be updated, and the IDs that must be recorded. */
#include "base/path.h"
#include "change/rework.h"
#include "engine/engine.h"
#include "project/graph.h"
#include "project/referrers.h"
#include "text/lines.h"

#define IGNORED_PATH "the engine does not look for this project's assets here"

typedef struct request {
    const char *const *sources;
    size_t count;
    const char *destination;
} request;

typedef struct mover {
    sct_rework *rework;
    sct_graph *graph;
    sct_asset_nodes sources;
    sct_strs targets;       /* from the root */
    sct_map target_by_path; /* of each node that moves */
    sct_map claimed;        /* the sources' and sidecars' targets */
} mover;

static sct_str absolute(const mover *m, sct_str path) {
    return sct_path_join(m->graph->arena, m->graph->project->root->path, path);
}

static bool moves(const mover *m, const sct_asset_node *node) {
    return sct_map_has(&m->target_by_path, node->path);
}

static sct_str final_path(const mover *m, const sct_asset_node *node) {
    return moves(m, node) ? m->targets.items[sct_map_get(&m->target_by_path, node->path)] : node->path;
}

/* Such characters would need different escapes in each file type, and Windows does not allow them anyway. */
static bool is_portable(sct_str path) {
    for (size_t i = 0; i < path.len; i++)
        if ((unsigned char)path.ptr[i] < ' ' || strchr("\"\\", path.ptr[i])) return false;
    return sct_find_invalid_utf8(path) == SCT_NO_INDEX;
}

/* Whether the engine would ignore the path, or one of the folders that must be created for it. */
static bool would_be_ignored(const mover *m, sct_str path, bool is_folder) {
    sct_project *project = m->graph->project;
    for (sct_file *at = project->root; path.len;) {
        sct_str name = sct_str_cut(&path, '/');
        sct_file *next = sct_workspace_find(project->workspace, at, name, NULL);
        if (!next) {
            next = SCT_NEW(m->graph->arena, sct_file);
            *next = (sct_file){ sct_path_join(m->graph->arena, at->path, name), name, at,
                                .is_folder = is_folder || path.len, .listed = true };
            if (sct_project_ignores(project->workspace, project, next)) return true;
        }
        at = next;
    }
    return false;
}

static sct_status check_target(mover *m, const sct_asset_node *node, sct_str path, sct_error *err) {
    sct_project *project = m->graph->project;
    const char *shown = sct_rework_show(m->rework, path);
    if (!is_portable(path))
        return sct_fail(err, SCT_ERR_ARGUMENT, shown,
                        "a new name must be UTF-8, with no double quote, back slash or control character");
    if (sct_path_within(path, node->path))
        return sct_fail(err, SCT_ERR_ARGUMENT, sct_graph_show(m->graph, node),
                        "a file or folder cannot be moved onto or into itself");
    const sct_asset_node *there = sct_graph_at(m->graph, path);
    if (sct_os_stat(absolute(m, path).ptr).kind != SCT_ABSENT || (there && there->file->is_absent) ||
        !sct_map_add(&m->claimed, path, 0))
        return sct_fail(err, SCT_ERR_ARGUMENT, shown, "this path already exists, so nothing was moved");
    for (sct_str above = sct_path_folder(path); above.len; above = sct_path_folder(above)) {
        const sct_file *file = sct_workspace_find(project->workspace, project->root, above, NULL);
        const sct_asset_node *folder = sct_graph_at(m->graph, above);
        if (file && !file->is_folder)
            return sct_fail(err, SCT_ERR_ARGUMENT, sct_rework_show(m->rework, above), "this is not a folder");
        if (file && (!folder || file->is_link))
            return sct_fail(err, SCT_ERR_ARGUMENT, sct_rework_show(m->rework, above), IGNORED_PATH);
    }
    if (sct_is_version_control(path) || would_be_ignored(m, path, node->file->is_folder))
        return sct_fail(err, SCT_ERR_ARGUMENT, shown, IGNORED_PATH);
    return SCT_OK;
}

static sct_status move_node(mover *m, const sct_asset_node *node, sct_str path, sct_error *err) {
    sct_project *project = m->graph->project;
    const sct_asset_rules *rules = m->graph->rules;
    const char *shown = sct_graph_show(m->graph, node);
    if (node->file == project->project_file || node->file == project->registry ||
        node->file == project->asset_folder)
        return sct_fail(err, SCT_ERR_ARGUMENT, shown, "this defines the project, so it cannot be moved");
    if (!node->owner && rules->is_asset(project, node->path) && !rules->is_asset(project, path))
        return sct_fail(err, SCT_ERR_ARGUMENT, sct_rework_show(m->rework, path), IGNORED_PATH);
    SCT_TRY(sct_changeset_require_present(m->rework->changes, node->file, err));
    if (node->file->is_link)
        return sct_fail(err, SCT_ERR_ARGUMENT, shown,
                        "this is a symbolic link, which might point elsewhere once moved");
    if (sct_os_stat(node->file->path.ptr).read_only)
        return sct_fail(
            err, SCT_ERR_READ_ONLY, shown,
            "the file is read-only, so nothing was changed; check it out or unlock it, and try again");
    if (!sct_map_add(&m->target_by_path, node->path, m->targets.count))
        return sct_fail(err, SCT_ERR_ARGUMENT, shown, "this is given twice, or together with its folder");
    SCT_PUSH(m->graph->arena, m->targets, path);
    return SCT_OK;
}

/* One rename, which also moves everything under a folder. */
static sct_status add_move(mover *m, const sct_asset_node *top, sct_str path, sct_error *err) {
    sct_arena *arena = m->graph->arena;
    SCT_TRY(check_target(m, top, path, err));
    SCT_TRY(move_node(m, top, path, err));
    for (size_t i = 0; top->file->is_folder && i < m->graph->nodes.count; i++) {
        const sct_asset_node *node = m->graph->nodes.items[i];
        if (node != top && sct_file_within(node->file, top->file))
            SCT_TRY(move_node(m, node,
                              sct_str_format(arena, "%s%s", path.ptr, node->path.ptr + top->path.len), err));
    }
    const char *from = sct_graph_show(m->graph, top);
    sct_changeset_move(m->rework->changes, m->graph->project, top->file, absolute(m, path));
    sct_rework_add_step(m->rework, SCT_STEP_MOVE, from, 0, sct_str_of(from),
                        sct_str_of(sct_rework_show(m->rework, path)));
    return SCT_OK;
}

static bool is_named_by_project_file(const mover *m, const sct_asset_node *node) {
    sct_project *project = m->graph->project;
    sct_file_refs uses = sct_project_refs_to(project, node->file);
    SCT_EACH (const sct_file_ref, use, uses)
        if (use->referrer == project->project_file) return true;
    return false;
}

/* An engine chooses a file's loader by its extension. A lost one is usually a folder without its slash. */
static sct_status check_still_loads(const mover *m, const sct_asset_node *node, sct_str path,
                                    sct_error *err) {
    const char *shown = sct_graph_show(m->graph, node);
    sct_str old = sct_path_extension(node->path), new = sct_path_extension(path);
    if (node->file->is_folder || m->rework->opts.flags & SCT_MOVE_FORCE) return SCT_OK;
    if (old.len && !new.len)
        return sct_fail(
            err, SCT_ERR_ARGUMENT, shown,
            "the file would lose its extension; end a new folder's name with a slash, or give --force");
    if (sct_engine_has_type(m->graph->project->engine, node->path, SCT_FILE_OWN | SCT_FILE_SCRIPT) &&
        !sct_path_has_extension(path, sct_str_copy(m->graph->arena, sct_str_from(old, 1)).ptr))
        return sct_fail(
            err, SCT_ERR_ARGUMENT, shown,
            "the engine would not load the file with the extension %.*s; keep %.*s, or give --force",
            SCT_FMT(new), SCT_FMT(old));
    if (sct_str_among(node->path, m->graph->rules->fixed_paths) && !is_named_by_project_file(m, node))
        return sct_fail(err, SCT_ERR_ARGUMENT, shown,
                        "the engine looks for this file at this path; leave it there, or give --force and "
                        "name the new path in the project's settings");
    return SCT_OK;
}

static sct_status add_source(mover *m, const request *r, const char *source, sct_error *err) {
    sct_graph *graph = m->graph;
    sct_workspace *workspace = graph->project->workspace;
    sct_file *file;
    SCT_TRY(sct_workspace_locate(&file, workspace, source, err));
    sct_asset_node *node = sct_graph_at(graph, sct_project_path(graph->project, file));
    if (!node || node->escapes)
        return sct_fail(err, SCT_ERR_ARGUMENT, source, "this is not an asset of the project");
    if (node->owner)
        return sct_fail(err, SCT_ERR_ARGUMENT, source, "this file moves with its asset; move %s instead",
                        sct_graph_show(graph, node->owner));
    sct_str destination = sct_path_given(graph->arena, r->destination),
            target = sct_path_join(graph->arena, workspace->working_folder, destination);
    const sct_file *there = sct_workspace_at(workspace, target);
    if (r->count > 1 || sct_str_ends(destination, "/") ||
        (there ? there->is_folder : sct_os_stat(target.ptr).kind == SCT_FOLDER))
        target = sct_path_join(graph->arena, target, file->name);
    if (!sct_path_within(target, graph->project->root->path))
        return sct_fail(err, SCT_ERR_ARGUMENT, r->destination, "this is outside the project");
    sct_str path = sct_path_relative(graph->arena, graph->project->root->path, target);
    SCT_PUSH(graph->arena, m->sources, node);
    SCT_TRY(add_move(m, node, path, err));
    SCT_TRY(check_still_loads(m, node, path, err));
    SCT_EACH_FILE_TYPE (type, graph->project->engine, SCT_FILE_SIDECAR) {
        sct_str extension = sct_str_of(type->extension),
                beside = sct_str_format(graph->arena, "%s.%.*s", path.ptr, SCT_FMT(extension));
        const sct_asset_node *sidecar = sct_graph_sidecar(graph, node, extension);
        /* A sidecar that is already at the target would give the asset another ID. */
        SCT_TRY(sidecar ? add_move(m, sidecar, beside, err) : check_target(m, node, beside, err));
    }
    return SCT_OK;
}

static sct_severity blocking_severity(const mover *m) {
    return m->rework->opts.flags & SCT_MOVE_FORCE ? SCT_WARNING : SCT_ERROR;
}

static void update_use(const mover *m, const sct_asset_node *user, const sct_use *use, sct_str text,
                       sct_edits *edits) {
    sct_str path =
        sct_use_after_move(m->graph, user, use, text, final_path(m, user), final_path(m, use->target));
    if (!path.ptr || (use->flags & SCT_USE_BINARY && use->target == user)) return;
    if (use->flags & SCT_USE_BINARY) {
        bool has_id_too = use->target->declared && !(use->flags & SCT_USE_RELATIVE);
        sct_rework_skip(m->rework, has_id_too ? SCT_WARNING : blocking_severity(m), user, use,
                        "this file refers to %s, but is binary and cannot be updated", use->path.ptr);
    } else if (use->flags & SCT_USE_TAIL) {
        sct_rework_skip(m->rework, blocking_severity(m), user, use,
                        "this string may be a path to %s, or the end of another path; change it by hand",
                        use->target->path.ptr);
    } else if (sct_path_would_end_string(use, text, path)) {
        sct_rework_skip(m->rework, blocking_severity(m), user, use,
                        "the new path has an apostrophe, which would end this string");
    } else if (use->flags & SCT_USE_LOOSE && !sct_str_has(use->path, " ") && sct_str_has(path, " ") &&
               !(use->path_span.start && strchr("\"']", text.ptr[use->path_span.start - 1]))) {
        sct_rework_skip(m->rework, blocking_severity(m), user, use,
                        "the new path has a space, which may end it in this text");
    } else {
        sct_edit_replace(edits, use->path_span, path);
        sct_rework_add_step(m->rework, SCT_STEP_EDIT, sct_rework_show(m->rework, final_path(m, user)),
                            use->line, sct_span_text(text, use->path_span), path);
    }
}

static const sct_asset_node *source_under(const mover *m, const sct_asset_node *folder) {
    SCT_EACH (sct_asset_node *const, source, m->sources)
        if (!moves(m, folder) && sct_file_within((*source)->file, folder->file)) return *source;
    return NULL;
}

static sct_status update_node(const mover *m, const sct_asset_node *user, sct_error *err) {
    sct_edits edits = { .arena = m->graph->arena };
    sct_str text = { 0 };
    SCT_EACH (const sct_use, use, user->uses) {
        if (!use->target || use->path.len == 0) continue;
        const sct_asset_node *taken = use->target->file->is_folder ? source_under(m, use->target) : NULL;
        if (taken)
            sct_rework_skip(m->rework, SCT_WARNING, user, use,
                            "a path to %s may be built from this folder's path; check it by hand",
                            taken->path.ptr);
        if (!moves(m, use->target) && !(use->flags & SCT_USE_RELATIVE && moves(m, user))) continue;
        if (!text.ptr) SCT_TRY(sct_graph_text(&text, edits.arena, m->graph, user, err));
        update_use(m, user, use, text, &edits);
    }
    return sct_rework_edit(m->rework, user, text, &edits, err);
}

/* A file that cannot be parsed blocks the move if it contains a moved name, or if it is a document that is
 * only an LFS pointer. In an engine that refers to assets by ID alone, only the settings contain paths. */
static void check_unread(const mover *m, const sct_asset_node *node) {
    const sct_asset_rules *rules = m->graph->rules;
    if (node->owner || !(rules->has_path_ids || rules->why_root(m->graph->project, node))) return;
    sct_arena *scratch = sct_arena_child(m->graph->arena);
    sct_str text;
    bool may_refer = sct_workspace_read(&text, scratch, m->graph->project->workspace, node->file, SIZE_MAX,
                                        NULL) != SCT_OK;
    for (size_t i = 0; !may_refer && i < m->sources.count; i++)
        may_refer = sct_str_find(text, m->sources.items[i]->file->name) != SCT_NO_INDEX;
    may_refer = may_refer || (sct_is_lfs_pointer(text) && sct_engine_expected(node->path));
    if (may_refer || node->error.severity == SCT_WARNING)
        sct_rework_skip(m->rework, may_refer ? blocking_severity(m) : SCT_WARNING, node, NULL,
                        "this file may refer to what is moved, and cannot be updated: %s",
                        node->error.message);
    sct_arena_free(scratch);
}

static bool has_any_word(sct_str text, const char *words) {
    for (sct_str rest = sct_str_of(words); rest.len;)
        if (sct_str_find(text, sct_str_cut(&rest, ' ')) != SCT_NO_INDEX) return true;
    return !words;
}

/* `lost_names` are those that will no longer load. */
static void check_script(const mover *m, const sct_asset_node *script, const sct_map *lost_names) {
    sct_graph *graph = m->graph;
    sct_arena *scratch = sct_arena_child(graph->arena);
    sct_str text;
    sct_status status =
        sct_workspace_read(&text, scratch, graph->project->workspace, script->file, SIZE_MAX, NULL);
    if (status != SCT_OK || sct_is_binary(text)) text = SCT_STR("");
    bool loads = has_any_word(text, graph->rules->loaders);
    for (sct_use use = { .line = 1, .column = 1 }; text.len; use.line++) {
        sct_str line = sct_str_trim(sct_str_cut(&text, '\n'));
        while (!sct_str_starts(line, "//") && sct_str_has(line, "\"")) {
            sct_str_cut(&line, '"');
            sct_str literal = sct_str_cut(&line, '"'),
                    name = sct_path_join(scratch, SCT_STR(""), sct_path_forward(scratch, literal));
            name = sct_str_from(name, sct_str_starts(name, "/"));
            bool is_path = sct_str_has(name, "/") && sct_map_has(&m->target_by_path, name);
            if (is_path || (loads && sct_map_has(lost_names, name)))
                sct_rework_skip(m->rework, blocking_severity(m), script, &use,
                                "this script loads \"%.*s\", which would be gone; change the script first",
                                SCT_FMT(literal));
        }
    }
    sct_arena_free(scratch);
}

/* What a script does with a string is not known, so one that names a moved asset is only reported. */
static void check_scripts(const mover *m) {
    const sct_graph *graph = m->graph;
    sct_map lost_names = { .arena = graph->arena };
    SCT_EACH (sct_asset_node *const, node, graph->nodes) {
        if (!moves(m, *node) || (*node)->owner) continue;
        sct_str name = graph->rules->load_name(graph->project, (*node)->path);
        bool is_word = !graph->rules->loaders && (*node)->file->is_folder && !sct_str_has(name, "/");
        if (name.len && !is_word &&
            !sct_str_eq(name, graph->rules->load_name(graph->project, final_path(m, *node))))
            sct_map_add(&lost_names, name, 0);
    }
    SCT_EACH (sct_asset_node *const, node, graph->nodes)
        if ((*node)->type == SCT_ASSET_SCRIPT) check_script(m, *node, &lost_names);
}

/* Entries of files that are gone stay, so that their IDs are not given out again. */
static sct_status record_ids(const mover *m, sct_error *err) {
    sct_graph *graph = m->graph;
    const char *file = sct_rework_show(m->rework, SCT_STR(SCT_ID_MAP_FILE));
    sct_id_map old, ids = { 0 };
    sct_map targets = { .arena = graph->arena };
    SCT_TRY(sct_id_map_parse(&old, graph->arena, graph->id_map_text, graph->rules->id_style, file, err));
    SCT_EACH (const sct_str, target, m->targets) sct_map_add(&targets, *target, 0);
    SCT_EACH (const sct_id_map_entry, entry, old)
        if (!sct_map_has(&m->target_by_path, entry->path) && !sct_map_has(&targets, entry->path))
            SCT_PUSH(graph->arena, ids, *entry);
    size_t untouched = ids.count;
    SCT_EACH (sct_asset_node *const, entry, graph->nodes) {
        const sct_asset_node *node = *entry;
        sct_str path = final_path(m, node);
        if (!moves(m, node) || node->declared || node->owner || node->file->is_folder ||
            sct_asset_id_compare(node->id, sct_graph_path_id(graph, path)) == 0)
            continue;
        SCT_PUSH(graph->arena, ids, (sct_id_map_entry){ node->id, path });
        sct_rework_add_step(m->rework, SCT_STEP_RECORD, file, 0, path,
                            sct_str_of(sct_graph_format_id(graph, node->id).text));
    }
    if (untouched == old.count && untouched == ids.count) return SCT_OK;
    sct_str after = sct_id_map_print(graph->arena, ids, graph->rules->id_style, graph->id_map_text);
    sct_doc *before =
        graph->id_map_text.ptr ? sct_doc_open(graph->arena, file, graph->id_map_text, NULL) : NULL;
    return sct_changeset_write(NULL, m->rework->changes, graph->project,
                               absolute(m, SCT_STR(SCT_ID_MAP_FILE)), before, after, 0, err);
}

static sct_status plan(sct_rework *rework, const void *context, sct_error *err) {
    const request *r = context;
    sct_graph *graph = rework->graph;
    mover m = { rework, graph, .target_by_path.arena = graph->arena, .claimed.arena = graph->arena };
    for (size_t i = 0; i < r->count; i++) SCT_TRY(add_source(&m, r, r->sources[i], err));
    SCT_EACH (sct_asset_node *const, source, m.sources)
        if (graph->rules->is_loaded_by_name && graph->rules->is_loaded_by_name((*source)->path))
            sct_rework_skip(rework, SCT_WARNING, *source, NULL,
                            "scripts may load this asset by its path, and are not updated");
    SCT_EACH (sct_asset_node *const, node, graph->nodes) {
        SCT_TRY(update_node(&m, *node, err));
        if ((*node)->error.message) check_unread(&m, *node);
    }
    if (graph->rules->load_name) check_scripts(&m);
    if (rework->left)
        return sct_fail(err, SCT_ERR_FORMAT, NULL,
                        "nothing was moved: %zu reference%s cannot be updated; use --force to move anyway",
                        rework->left, sct_plural(rework->left));
    return record_ids(&m, err);
}

sct_status sct_move(sct_rework **out, const char *const *sources, size_t count, const char *destination,
                    const sct_rework_opts *opts, sct_error *err) {
    *out = NULL;
    if (count == 0 || !destination || !*destination)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "name what to move, and where to");
    return sct_rework_run(out, sources[0], plan, &(request){ sources, count, destination }, opts, err);
}
