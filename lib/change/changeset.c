/* Each new text is parsed and checked, and kept in an overlay store until the commit. */
#include "change/changeset.h"

#include "base/path.h"
#include "change/undo.h"
#include "document/hierarchy.h"
#include "document/problems.h"
#include "engine/engine.h"
#include "text/sequence.h"

typedef struct sct_planned_edits {
    sct_project *project;
    sct_str path;
    sct_file *file; /* NULL for a new one */
    sct_doc *doc;   /* NULL if the workspace did not keep it; the file is then read again */
    uint64_t hash;  /* of the text that the edits are for */
    bool is_stale;  /* the file was read twice, and had changed */
    sct_edits edits;
} planned_edits;

sct_changeset *sct_changeset_new(sct_workspace *workspace) {
    sct_arena *arena = workspace->arena;
    sct_changeset *changes = SCT_NEW(arena, sct_changeset);
    *changes = (sct_changeset){ arena, workspace, sct_overlay_store_new(arena, workspace->store),
                                .planned_by_path.arena = arena, .moved.arena = arena };
    return changes;
}

/* Reading back */

static bool is_id_error(const sct_problem *problem) {
    return problem->rule == SCT_RULE_MISSING_ID || problem->rule == SCT_RULE_DUPLICATE_ID;
}

static bool is_serious(const sct_problem *problem, unsigned flags) {
    return problem->severity == SCT_ERROR ||
           (!(flags & SCT_WRITE_COPIES) &&
            (problem->rule == SCT_RULE_DANGLING_REFERENCE || problem->rule == SCT_RULE_BAD_VALUE));
}

/* Problems are counted by rule, since an edit may rename or renumber the objects that have them. A missing or
 * duplicate ID hides an object's broken links, so those that its repair reveals are not new. */
static const sct_problem *find_new_problem(sct_doc *before, sct_doc *after, unsigned flags) {
    sct_problems now = sct_structure_problems(after), old = now.count ? sct_structure_problems(before) : now;
    size_t had[SCT_RULE_COUNT] = { 0 }, has[SCT_RULE_COUNT] = { 0 }, ids_before = 0, ids_after = 0;
    sct_map known = { .arena = after->arena };
    SCT_EACH (const sct_problem, problem, old) {
        had[problem->rule] += is_serious(problem, flags);
        ids_before += is_id_error(problem);
        sct_map_tally(&known, sct_str_of(problem->text));
    }
    SCT_EACH (const sct_problem, problem, now) {
        has[problem->rule] += is_serious(problem, flags);
        ids_after += is_id_error(problem);
    }
    if (ids_after < ids_before && !(flags & SCT_WRITE_REMOVES))
        has[SCT_RULE_HIERARCHY] = has[SCT_RULE_DANGLING_REFERENCE] = 0;
    SCT_EACH (const sct_problem, problem, now) {
        if (has[problem->rule] <= had[problem->rule] || !is_serious(problem, flags)) continue;
        if (!sct_map_tallied(&known, sct_str_of(problem->text))) return problem;
        --*sct_map_at(&known, sct_str_of(problem->text));
    }
    return NULL;
}

static sct_status read_back(sct_doc *before, sct_doc *after, unsigned flags, sct_error *err) {
    bool is_marked = sct_engine_recognise(before->text, sct_str_of(before->path)) == before->engine;
    if (!(is_marked ? sct_doc_reads_back(after) : sct_doc_index(after)))
        return sct_fail(err, SCT_ERR_SYNTAX, before->path,
                        "the changed file would not parse (%s), so nothing was changed", after->error.text);
    if (!(flags & SCT_WRITE_REMOVES) && after->objects.count < before->objects.count)
        return sct_fail(err, SCT_ERR_SYNTAX, before->path,
                        "the changed file would lose objects, so nothing was changed");
    const sct_problem *problem = find_new_problem(before, after, flags);
    if (!problem) return SCT_OK;
    sct_str label = problem->object == SCT_NONE ? SCT_STR("the file")
                                                : sct_object_label(after->arena, after, problem->object);
    return sct_fail(err, SCT_ERR_ARGUMENT, before->path,
                    "the change would cause an error, so nothing was changed: %s: %s", label.ptr,
                    problem->text);
}

/* Changing */

static const char *show(const sct_changeset *changes, sct_str path) {
    return sct_workspace_show(changes->arena, changes->workspace, &(sct_file){ .path = path });
}

static void add_root(sct_changeset *changes, sct_str root) {
    sct_strs *roots = &changes->transaction.roots;
    if (!roots->count || !sct_str_eq(roots->items[roots->count - 1], root))
        SCT_PUSH(changes->arena, *roots, root);
}

static sct_file_change *set_text(sct_changeset *changes, sct_str path, sct_str before, sct_str after) {
    sct_file_changes *files = &changes->transaction.changes;
    sct_overlay_store_set(changes->overlay, (sct_overlay_file){ path, after, !before.ptr });
    path = sct_overlay_store_origin(changes->arena, changes->overlay, path);
    size_t index = sct_map_get(&changes->overlay->by_path, path);
    if (index >= files->count)
        SCT_PUSH(changes->arena, *files, (sct_file_change){ show(changes, path), .before = before });
    sct_file_change *change = &files->items[index];
    *change =
        (sct_file_change){ change->path, sct_file_change_before(changes->arena, change), .after = after };
    return change;
}

sct_status sct_changeset_require_present(const sct_changeset *changes, const sct_file *file, sct_error *err) {
    if (!file || !file->is_absent) return SCT_OK;
    return sct_fail(
        err, SCT_ERR_NOT_FOUND, show(changes, file->path),
        "this file must change too, but is outside the sparse checkout, so nothing was changed; add "
        "its folder with `git sparse-checkout add`");
}

sct_status sct_changeset_write(sct_doc **after, sct_changeset *changes, sct_project *project, sct_str path,
                               sct_doc *before, sct_str text, unsigned flags, sct_error *err) {
    SCT_TRY(sct_changeset_require_present(changes, sct_workspace_at(changes->workspace, path), err));
    if (before && sct_doc_index(before)) {
        sct_doc *doc = sct_doc_open(changes->arena, before->path, text, before->engine);
        doc->keeps_trees = flags & SCT_WRITE_KEEPS_TREES;
        SCT_TRY(read_back(before, doc, flags, err));
        if (after)
            *after = doc;
        else
            sct_arena_free(doc->arena);
    }
    sct_file_change *change = set_text(changes, path, before ? before->text : (sct_str){ 0 }, text);
    if (flags & SCT_WRITE_DROPS_BEFORE) sct_file_change_shrink(changes->arena, change);
    add_root(changes, project->root->path);
    return SCT_OK;
}

static planned_edits *plan(sct_changeset *changes, sct_project *project, sct_str path) {
    size_t *index = sct_map_at(&changes->planned_by_path, path);
    if (*index >= changes->planned.count) {
        planned_edits *planned = SCT_NEW(changes->arena, planned_edits);
        *planned = (planned_edits){ project, path, .edits.arena = changes->arena };
        *index = changes->planned.count;
        SCT_PUSH(changes->arena, changes->planned, planned);
    }
    return changes->planned.items[*index];
}

sct_edits *sct_changeset_edit_doc(sct_changeset *changes, sct_project *project, sct_file *file,
                                  sct_doc *doc) {
    planned_edits *planned = plan(changes, project, file->path);
    if (planned->doc == doc) return &planned->edits;
    uint64_t hash = sct_hash(doc->text, 0);
    planned->is_stale |= planned->file && planned->hash != hash;
    planned->file = file;
    planned->hash = hash;
    if (doc == file->doc) planned->doc = doc;
    return &planned->edits;
}

sct_edits *sct_changeset_edit(sct_changeset *changes, sct_project *project, sct_file *file) {
    return sct_changeset_edit_doc(changes, project, file, sct_workspace_doc(changes->workspace, file, NULL));
}

void sct_changeset_create(sct_changeset *changes, sct_project *project, sct_str path, sct_str text) {
    sct_edit_insert(&plan(changes, project, path)->edits, 0, text);
}

void sct_changeset_remap(sct_changeset *changes, sct_project *project, const sct_file *asset,
                         sct_remap *remap, const void *context) {
    sct_file_refs uses = sct_project_refs_to(project, asset);
    SCT_EACH (const sct_file_ref, use, uses) {
        sct_str id = use->ref->target_span.end ? remap(context, *use) : SCT_STR("");
        if (id.len)
            sct_edit_replace(sct_changeset_edit(changes, project, use->referrer), use->ref->target_span, id);
    }
}

static sct_status read_again(sct_doc **out, sct_arena *arena, const sct_changeset *changes,
                             const planned_edits *planned, sct_error *err) {
    const char *shown = sct_workspace_show(arena, changes->workspace, planned->file);
    sct_str text;
    SCT_TRY(sct_workspace_read(&text, arena, changes->workspace, planned->file, SIZE_MAX, err));
    if (sct_hash(text, 0) != planned->hash) return sct_fail_changed(shown, err);
    *out = sct_doc_open(arena, shown, text, NULL);
    return SCT_OK;
}

static sct_status apply_edits(sct_changeset *changes, sct_arena *scratch, planned_edits *planned,
                              sct_error *err) {
    if (planned->is_stale) return sct_fail_changed(show(changes, planned->path), err);
    sct_doc *doc = planned->doc;
    if (!doc && planned->file) SCT_TRY(read_again(&doc, scratch, changes, planned, err));
    sct_str text = sct_splice(changes->arena, doc ? doc->text : SCT_STR(""), &planned->edits);
    return sct_changeset_write(NULL, changes, planned->project, planned->path, doc, text,
                               planned->doc ? 0 : SCT_WRITE_DROPS_BEFORE, err);
}

sct_status sct_changeset_apply(sct_changeset *changes, sct_error *err) {
    sct_arena *scratch = sct_arena_child(changes->arena);
    bool has_any = false;
    SCT_EACH (planned_edits *const, file, changes->planned) {
        if ((*file)->edits.count == 0) continue;
        SCT_TRY(apply_edits(changes, scratch, *file, err));
        sct_arena_reset(scratch);
        has_any = true;
    }
    sct_arena_free(scratch);
    changes->planned.count = 0;
    changes->planned_by_path = (sct_map){ .arena = changes->arena };
    if (has_any) changes->workspace = sct_workspace_version(changes->workspace, &changes->overlay->store);
    return SCT_OK;
}

static void mark_moved(sct_changeset *changes, sct_str path) {
    *sct_map_at(&changes->moved, path) = true;
    while (path.len > sct_path_root(path).len && sct_map_add(&changes->moved, sct_path_folder(path), false))
        path = sct_path_folder(path);
}

static void add_move(sct_changeset *changes, sct_str from, sct_str to, sct_file_kind kind) {
    sct_overlay_store_move(changes->overlay, from, to, kind);
    mark_moved(changes, from);
    mark_moved(changes, to);
    SCT_PUSH(changes->arena, changes->transaction.moves,
             (sct_file_move){ show(changes, from), show(changes, to) });
}

void sct_changeset_move(sct_changeset *changes, sct_project *project, const sct_file *file, sct_str to) {
    add_move(changes, file->path, to, file->is_folder ? SCT_FOLDER : SCT_REGULAR);
    add_root(changes, project->root->path);
}

/* Results */

static bool is_change(const sct_file_change *change) {
    return !change->before.ptr || change->delta.len || !sct_str_eq(change->before, change->after);
}

size_t sct_changeset_file_count(const sct_changeset *changes) {
    size_t count = 0;
    SCT_EACH (const sct_file_change, change, changes->transaction.changes) count += is_change(change);
    return count;
}

sct_str sct_changeset_patch(const sct_changeset *changes) {
    sct_buf patch = { .arena = changes->arena };
    sct_arena *scratch = sct_arena_child(changes->arena);
    SCT_EACH (const sct_file_change, change, changes->transaction.changes) {
        if (is_change(change))
            sct_unified_diff(&patch, change->path, sct_file_change_before(scratch, change), change->after);
        sct_arena_reset(scratch);
    }
    sct_arena_free(scratch);
    return sct_buf_str(&patch);
}

static sct_str absolute(sct_changeset *batch, const char *path) {
    return sct_path_join(batch->arena, batch->workspace->working_folder, sct_str_of(path));
}

/* A transaction makes all its moves at once, after its writes, so a path can be part of only one move. */
static sct_status check_not_moved(sct_changeset *batch, const char *shown, sct_error *err) {
    sct_str path = absolute(batch, shown);
    bool is_moved = sct_map_has(&batch->moved, path);
    for (; path.len > sct_path_root(path).len; path = sct_path_folder(path))
        is_moved |= sct_map_get(&batch->moved, path) == true;
    return is_moved ? sct_fail(err, SCT_ERR_ARGUMENT, shown,
                               "an earlier move in this batch affects this path; commit the batch first")
                    : SCT_OK;
}

static sct_status add_to_batch(sct_arena *arena, void *context, sct_error *err) {
    const sct_changeset *changes = context;
    const sct_transaction *t = &changes->transaction;
    sct_changeset *batch = changes->batch;
    SCT_EACH (const sct_file_change, change, t->changes)
        if (!change->before.ptr) SCT_TRY(check_not_moved(batch, change->path, err));
    SCT_EACH (const sct_file_move, move, t->moves) {
        SCT_TRY(check_not_moved(batch, move->from, err));
        SCT_TRY(check_not_moved(batch, move->to, err));
    }
    SCT_EACH (const sct_file_change, change, t->changes) {
        sct_str path = absolute(batch, change->path);
        sct_str origin = sct_overlay_store_origin(arena, batch->overlay, path), before = change->before;
        if (before.ptr && !sct_map_has(&batch->overlay->by_path, origin))
            before = sct_str_copy(arena, sct_file_change_before(arena, change));
        set_text(batch, path, before, sct_str_copy(arena, change->after));
    }
    SCT_EACH (const sct_file_move, move, t->moves) {
        sct_str from = absolute(batch, move->from);
        add_move(batch, from, absolute(batch, move->to),
                 sct_workspace_at(changes->workspace, from)->is_folder ? SCT_FOLDER : SCT_REGULAR);
    }
    SCT_EACH (const sct_str, root, t->roots) add_root(batch, sct_str_copy(arena, *root));
    return SCT_OK;
}

sct_status sct_changeset_commit(sct_changeset *changes, const char *name, sct_error *err) {
    if (changes->batch) return sct_arena_run(changes->batch->arena, add_to_batch, changes, err);
    sct_transaction t = { changes->transaction.roots, .moves = changes->transaction.moves };
    SCT_EACH (const sct_file_change, change, changes->transaction.changes)
        if (is_change(change)) SCT_PUSH(changes->arena, t.changes, *change);
    return sct_commit_with_undo(changes->arena, name, &t, changes->workspace->working_folder, err);
}
