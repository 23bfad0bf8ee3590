/* Carrying a rename, a move or a removal through to the other files of a project. What would be left behind
 * is listed, and stops the edit. */
#include "edit/edit.h"
#include "text/lines.h"

typedef struct follower {
    sct_changeset *changes;
    const sct_entity_changes *changed;
    sct_scene_editors movers; /* the editors whose entities get a new parent */
    sct_map mover_by_path;
    bool force;
    size_t left;
} follower;

static void report(follower *f, const sct_path_problem *problem) {
    sct_workspace *workspace = f->changes->workspace;
    sct_finding finding = { problem->is_doubt || f->force ? SCT_WARNING : SCT_ERROR,
                            .file = sct_workspace_show(workspace->arena, workspace, problem->file),
                            .message = problem->message };
    sct_locate(&finding.line, &finding.column, &(sct_locator){ .text = problem->text }, problem->offset);
    f->left += finding.severity == SCT_ERROR;
    sct_log_finding(workspace->log, &finding);
}

/* An edited scene has dealt with its own references, except those in its scripts. */
static void list_users(follower *f, sct_project *project) {
    sct_arena *arena = f->changes->arena;
    sct_entity_refs users = sct_entity_set_users(&f->changed->entities, project, false);
    SCT_EACH (const sct_entity_ref, ref, users)
        if (!(ref->flags & (SCT_PATH_OPTIONAL | SCT_PATH_PARTIAL)) &&
            (ref->kind == SCT_IN_SCRIPT || !sct_changeset_has_changed(f->changes, ref->file)))
            report(f, &(sct_path_problem){ ref->file, ref->text, ref->span.start,
                                           .message = sct_why(arena, "this refers to %s, which is removed",
                                                              sct_entity_path(arena, ref->target).ptr) });
}

/* The paths in a scene whose entities move change in the same step as the move. */
static void update_paths(follower *f, sct_project *project) {
    sct_path_updates updates = sct_update_paths(project, f->changed);
    SCT_EACH (const sct_path_problem, problem, updates.problems) report(f, problem);
    SCT_EACH (const sct_path_edit, edit, updates.edits) {
        size_t mover = sct_map_get(&f->mover_by_path, edit->file->path);
        sct_edit_replace(mover < f->movers.count ? &f->movers.items[mover]->edits
                                                 : sct_changeset_edit(f->changes, project, edit->file),
                         edit->span, edit->text);
    }
}

sct_status sct_follow_changes(sct_changeset *changes, const sct_entity_changes *changed,
                              sct_scene_editors editors, bool force, sct_error *err) {
    sct_arena *arena = changes->arena;
    follower f = { changes, changed, .mover_by_path.arena = arena, .force = force };
    bool removes = changed->count && !changed->items[0].new_name.ptr;
    SCT_EACH (sct_scene_editor *const, editor, editors)
        if ((*editor)->moving && sct_map_add(&f.mover_by_path, (*editor)->file->path, f.movers.count))
            SCT_PUSH(arena, f.movers, *editor);
    /* Where the name is no field, the edited texts still have the old names, and are the ones to change. */
    if (changed->count && !removes && sct_changeset_file_count(changes) && editors.items[0]->rules->rename)
        changes->workspace = sct_workspace_version(changes->workspace, &changes->overlay->store);
    sct_map seen = { .arena = arena };
    SCT_EACH (sct_scene_editor *const, editor, editors) {
        const sct_project *project = (*editor)->project;
        sct_file *file = sct_workspace_at(changes->workspace, (*editor)->file->path);
        if (file && sct_map_has(&changed->entities.by_file, file->path) &&
            sct_map_add(&seen, project->root->path, 0))
            (removes ? list_users : update_paths)(&f,
                                                  sct_project_of(changes->workspace, file, project->engine));
    }
    if (f.left)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                        "nothing was changed: %zu reference%s would break; change %s first, or use --force",
                        f.left, sct_plural(f.left), f.left == 1 ? "it" : "them");
    SCT_EACH (sct_scene_editor *const, editor, f.movers) SCT_TRY(sct_editor_finish_moves(*editor, err));
    return sct_changeset_apply(changes, err);
}
