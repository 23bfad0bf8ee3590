/* A commit can break a file that it does not touch: by taking away an asset, an ID or an object that the file
 * names, or by changing a source whose save IDs the file inherits. */
#include "base/path.h"
#include "check/checker.h"
#include "project/holders.h"
#include "scene/format.h"

typedef struct impact {
    sct_project *project;
    sct_strs lost, changed_sources;
    bool everything;
} impact;

typedef struct tracing {
    const sct_staged *staged;
    sct_arena *arena;
    SCT_VEC(impact) impacts;
} tracing;

static impact *impact_on(tracing *t, sct_project *project) {
    SCT_EACH (impact, known, t->impacts)
        if (known->project == project) return known;
    SCT_PUSH(t->arena, t->impacts, (impact){ .project = project });
    return &t->impacts.items[t->impacts.count - 1];
}

static bool has_lost_an_object(const sct_doc *old, const sct_doc *now) {
    SCT_EACH (const sct_object, object, old->objects)
        if (object->role != SCT_ROLE_SETTINGS && object->key.len && !sct_doc_find(now, object->key))
            return true;
    return false;
}

static void trace_deletion(impact *i, sct_workspace *parent, sct_file *old) {
    sct_arena *arena = parent->arena;
    const sct_asset *asset = sct_project_asset_of(sct_project_of(parent, old, i->project->format), old);
    SCT_PUSH(arena, i->lost, old->name);
    if (asset) SCT_PUSH(arena, i->lost, asset->id);
    if (sct_project_is_sidecar(i->project, old))
        SCT_PUSH(arena, i->lost, sct_workspace_doc(parent, old, NULL)->asset_id);
}

static void trace_edit(impact *i, sct_workspace *parent, sct_file *old, sct_file *file) {
    if (!sct_is_worth_reading(parent->arena, i->project->workspace, file)) return;
    const sct_doc *now = sct_workspace_doc(i->project->workspace, file, NULL),
                  *before = sct_workspace_doc(parent, old, NULL);
    if (before->asset_id.len && !sct_str_eq(before->asset_id, now->asset_id))
        SCT_PUSH(parent->arena, i->lost, before->asset_id);
    i->everything |= now->kind == SCT_DOC_REGISTRY;
    if (now->kind != i->project->format->project->placed_kind || !i->project->format->project->expansion)
        return;
    sct_project_add_names(&i->changed_sources, i->project, file);
    if (has_lost_an_object(before, now)) sct_project_add_names(&i->lost, i->project, file);
}

static void trace(tracing *t, sct_workspace *parent, sct_str path) {
    sct_workspace *index = t->staged->workspace;
    sct_file *old = sct_workspace_at(parent, path), *file = sct_workspace_at(index, path), *near = file;
    if (!old || old->is_folder) return;
    for (sct_str at = path; !near && sct_path_folder(at).len < at.len; near = sct_workspace_at(index, at))
        at = sct_path_folder(at);
    sct_project *project = sct_project_around(index, near, NULL);
    if (!project) return;
    if (file && !file->is_folder)
        trace_edit(impact_on(t, project), parent, old, file);
    else
        trace_deletion(impact_on(t, project), parent, old);
}

static void add_all(sct_files *out, sct_arena *arena, sct_files more) {
    SCT_EACH (sct_file *const, file, more) SCT_PUSH(arena, *out, *file);
}

sct_status sct_affected_files(sct_files *out, const sct_staged *staged, const char *const *id_fields,
                              sct_error *err) {
    tracing t = { .staged = staged, .arena = staged->workspace->arena };
    *out = sct_staged_files(staged);
    SCT_EACH (const sct_parent, parent, staged->parents)
        SCT_EACH (const sct_str, path, staged->changed) trace(&t, parent->workspace, *path);
    SCT_EACH (const impact, i, t.impacts) {
        sct_id_fields fields;
        sct_project_index(i->project);
        SCT_TRY(sct_id_fields_gather(&fields, i->project, id_fields, err));
        add_all(out, t.arena,
                i->everything ? sct_project_files(i->project) : sct_project_holders(i->project, i->lost));
        if (fields.count) add_all(out, t.arena, sct_project_all_holders(i->project, i->changed_sources));
        if (i->lost.count && i->project->registry) SCT_PUSH(t.arena, *out, i->project->registry);
    }
    sct_files_sort(out);
    return SCT_OK;
}
