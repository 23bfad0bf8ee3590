/* A Godot project: `res://` is the folder of project.godot, and a UID that is known beats the path beside it.
 */
#include "godot/instances.h"

#include "base/path.h"
#include "project/project.h"

static sct_file *find_project_file(sct_workspace *workspace, sct_file *folder) {
    return sct_workspace_find(workspace, folder, SCT_STR("project.godot"), NULL);
}

static bool ignores(sct_workspace *workspace, const sct_project *project, sct_file *file) {
    (void)project;
    return file->is_folder && (sct_str_starts(file->name, ".") ||
                               sct_workspace_find(workspace, file, SCT_STR(".gdignore"), NULL));
}

static sct_declared read_own_uid(sct_arena *arena, sct_str head) {
    sct_span uid = sct_godot_find_own_uid(head);
    return (sct_declared){ sct_godot_uid(arena, sct_span_text(head, uid)), uid.start };
}

static void index_assets(sct_project *project) {
    if (project->root_kind == SCT_ROOT_LONE) return;
    sct_files files = sct_project_files(project);
    sct_declarers declarers = { 0 };
    SCT_EACH (sct_file *const, entry, files) {
        sct_file *file = *entry;
        bool is_sidecar = sct_path_has_extension(file->name, "import uid");
        project->incomplete |=
            sct_path_has_extension(file->name, "scn res mesh material"); /* their UIDs are in binary */
        if (file->is_folder || (!is_sidecar && !sct_path_has_extension(file->name, "tscn tres"))) continue;
        SCT_PUSH(project->workspace->arena, declarers,
                 (sct_declarer){ file, is_sidecar ? sct_path_extension(file->name).len : 0 });
    }
    sct_project_declare_all(project, declarers, read_own_uid);
}

static sct_target resolve_path(sct_project *project, sct_file *holder, sct_str path) {
    path = sct_path_forward(project->workspace->arena, path);
    if (sct_str_starts(path, "res://"))
        return sct_project_target_by_path(project, project->root, sct_str_from(path, strlen("res://")));
    if (sct_str_has(path, "://")) return (sct_target){ .outcome = SCT_ELSEWHERE };
    return sct_project_target_by_path(project, holder->parent, path);
}

/* Of several files with one UID, the path tells which was meant. */
static sct_target resolve(sct_project *project, sct_file *holder, const sct_ref *ref) {
    sct_target by_path =
        ref->path.len ? resolve_path(project, holder, ref->path) : (sct_target){ .outcome = SCT_MISSING };
    const sct_asset *at_path = by_path.file ? sct_project_asset_of(project, by_path.file) : NULL;
    if (at_path && sct_str_eq(at_path->id, ref->asset))
        return (sct_target){ .outcome = SCT_FOUND, .file = by_path.file, .asset = at_path };
    sct_target by_id = sct_project_target_by_id(project, ref->asset);
    if (by_id.file) return by_id;
    if (by_path.outcome != SCT_MISSING) return by_path;
    if (project->root_kind != SCT_ROOT_PROJECT_FILE) return (sct_target){ .outcome = SCT_ELSEWHERE };
    bool doubtful = project->incomplete && ref->path.len == 0 && !by_id.asset;
    return doubtful ? (sct_target){ .outcome = SCT_ELSEWHERE, .doubtful = true } : by_id;
}

const sct_project_rules sct_godot_project_rules = {
    .find_project_file = find_project_file,
    .ignores = ignores,
    .index = index_assets,
    .resolve = resolve,
    .expansion = &sct_godot_expansion_rules,
    .wrong_case = SCT_ERROR, /* it opens in the editor on Windows, and not once exported */
};
