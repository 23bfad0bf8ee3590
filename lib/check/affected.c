/* A commit can break a file that it does not touch: by taking away an asset, an ID or an object that the file
 * names, by changing its script or its animation, or by changing a source whose save IDs the file inherits.
 */
#include "base/path.h"
#include "check/checker.h"
#include "engine/engine.h"
#include "engine/instances.h"
#include "engine/project.h"
#include "project/embedded.h"
#include "project/referrers.h"

typedef struct impact {
    sct_project *project;
    sct_strs lost, changed_sources;
    sct_files users; /* of a lost class, or of an edited script or animation */
    bool everything;
} impact;

typedef struct tracing {
    const sct_staged *staged;
    sct_arena *arena;
    SCT_VEC(impact) impacts;
    sct_map hidden; /* the folders that the commit makes the engine ignore */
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

static void add_all(sct_files *out, sct_arena *arena, sct_files more) {
    SCT_EACH (sct_file *const, file, more) SCT_PUSH(arena, *out, *file);
}

static void trace_class(impact *i, sct_project *before, sct_file *old) {
    const sct_project_rules *rules = sct_project_rules_of(i->project->engine);
    if (rules->users_of_lost_class)
        add_all(&i->users, before->workspace->arena, rules->users_of_lost_class(before, old, i->project));
}

static void trace_deletion(impact *i, sct_project *before, sct_file *old) {
    sct_workspace *parent = before->workspace;
    sct_arena *arena = parent->arena;
    sct_project_add_names(&i->lost, before, old);
    trace_class(i, before, old);
    i->everything |= old == before->registry;
    if (sct_project_is_sidecar(i->project, old))
        SCT_PUSH(arena, i->lost, sct_workspace_doc(parent, old, NULL)->asset_id);
}

static bool is_same_place(const sct_file *a, const sct_file *b) {
    return a && b ? sct_str_eq(a->path, b->path) : a == b;
}

/* A project file says where the assets and their registry lie. */
static bool has_same_folders(sct_project *a, sct_project *b) {
    sct_project_index(a);
    sct_project_index(b);
    return is_same_place(a->asset_folder, b->asset_folder) && is_same_place(a->registry, b->registry);
}

/* A scene may play an animation through other assets, such as a controller or a library. */
static void trace_users(impact *i, sct_file *edited) {
    sct_project *project = i->project;
    sct_map seen = { .arena = project->workspace->arena };
    bool is_script = sct_engine_has_type(project->engine, edited->name, SCT_FILE_SCRIPT);
    sct_strs names = { 0 };
    sct_project_add_script_names(&names, project, edited);
    while (names.count) {
        sct_files users = sct_project_referrers(project, names);
        names.count = 0;
        add_all(&i->users, seen.arena, users);
        SCT_EACH (sct_file *const, user, users)
            if (!is_script && sct_map_add(&seen, (*user)->path, 0) &&
                !sct_engine_has_type(project->engine, (*user)->name, SCT_FILE_SCENE | SCT_FILE_PREFAB))
                sct_project_add_names(&names, project, *user);
    }
}

static void trace_edit(impact *i, sct_project *earlier, sct_file *old, sct_file *file) {
    sct_workspace *parent = earlier->workspace;
    if (file == i->project->project_file) i->everything |= !has_same_folders(earlier, i->project);
    const sct_project_rules *rules = sct_project_rules_of(i->project->engine);
    if (rules->edit_affects_scenes && rules->edit_affects_scenes(earlier, old, i->project, file))
        trace_users(i, file);
    trace_class(i, earlier, old);
    sct_str embedded = sct_project_embedded_id(earlier, old);
    if (embedded.len && !sct_str_eq(embedded, sct_project_embedded_id(i->project, file)))
        SCT_PUSH(parent->arena, i->lost, embedded);
    if (!sct_is_worth_reading(parent->arena, i->project->workspace, file)) return;
    const sct_doc *now = sct_workspace_doc(i->project->workspace, file, NULL),
                  *before = sct_workspace_doc(parent, old, NULL);
    if (before->asset_id.len && !sct_str_eq(before->asset_id, now->asset_id))
        SCT_PUSH(parent->arena, i->lost, before->asset_id);
    i->everything |= now->kind == SCT_DOC_REGISTRY;
    if (!i->project->engine->instances || now->kind != i->project->engine->instances->placed_kind) return;
    sct_project_add_names(&i->changed_sources, i->project, file);
    if (has_lost_an_object(before, now)) sct_project_add_names(&i->lost, i->project, file);
}

/* Git names a submodule as one path, and says nothing of the files that a new .gdignore hides. */
static void trace_folder(impact *i, sct_project *earlier, sct_file *old) {
    sct_files files = { 0 };
    sct_workspace_walk(&files, earlier->workspace, old);
    SCT_EACH (sct_file *const, was, files) {
        sct_file *file = sct_workspace_at(i->project->workspace, (*was)->path);
        const sct_asset *asset = sct_project_asset_of(earlier, *was);
        if (!file || sct_project_excludes(i->project, file) ||
            (asset && !sct_project_asset(i->project, asset->id)))
            trace_deletion(i, earlier, *was);
    }
}

static void trace_addition(tracing *t, sct_workspace *parent, sct_file *folder) {
    sct_project *project = sct_project_around(t->staged->workspace, folder, NULL);
    sct_file *old =
        project && sct_project_excludes(project, folder) ? sct_workspace_at(parent, folder->path) : NULL;
    sct_project *earlier = old ? sct_project_of(parent, old, project->engine) : NULL;
    if (earlier && !sct_project_excludes(earlier, old) && sct_map_add(&t->hidden, old->path, 0))
        trace_folder(impact_on(t, project), earlier, old);
}

static void trace(tracing *t, sct_workspace *parent, sct_str path) {
    sct_workspace *index = t->staged->workspace;
    sct_file *old = sct_workspace_at(parent, path), *file = sct_workspace_at(index, path), *near = file;
    if (!old && file) trace_addition(t, parent, file->parent);
    if (!old) return;
    for (sct_str at = path; !near && sct_path_folder(at).len < at.len; near = sct_workspace_at(index, at))
        at = sct_path_folder(at);
    const sct_project *around = sct_project_around(index, near, NULL);
    /* With no project file, any engine's scenes may lie around it. */
    for (const sct_engine *const *engine = sct_engines; *engine; engine++) {
        if (around && around->engine != *engine) continue;
        sct_project *project = sct_project_of(index, near, *engine),
                    *earlier = sct_project_of(parent, old, *engine);
        if (project->root_kind == SCT_ROOT_LONE) continue;
        if (old->is_folder)
            trace_folder(impact_on(t, project), earlier, old);
        else if (file && !file->is_folder)
            trace_edit(impact_on(t, project), earlier, old, file);
        else
            trace_deletion(impact_on(t, project), earlier, old);
    }
}

sct_status sct_affected_files(sct_files *out, const sct_staged *staged, const char *const *id_fields,
                              sct_error *err) {
    tracing t = { .staged = staged,
                  .arena = staged->workspace->arena,
                  .hidden.arena = staged->workspace->arena };
    *out = sct_staged_files(staged);
    for (size_t i = 0; staged->parents.count && i < staged->changed.count; i++)
        trace(&t, staged->parents.items[0].workspace, staged->changed.items[i]);
    SCT_EACH (const impact, i, t.impacts) {
        sct_id_fields fields;
        sct_project_index(i->project);
        SCT_TRY(sct_id_fields_gather(&fields, i->project, id_fields, err));
        add_all(out, t.arena,
                i->everything ? sct_project_files(i->project) : sct_project_referrers(i->project, i->lost));
        if (!i->everything) add_all(out, t.arena, sct_project_other_referrers(i->project, i->lost));
        add_all(out, t.arena, i->users);
        if (fields.count) add_all(out, t.arena, sct_project_all_referrers(i->project, i->changed_sources));
        if (i->lost.count && i->project->registry) SCT_PUSH(t.arena, *out, i->project->registry);
    }
    sct_files_sort(out);
    return SCT_OK;
}
