/* The levels that show a file: by an instance of it, or through a prefab, a material or the like. */
#include "base/path.h"
#include "diff/diff.h"
#include "engine/instances.h"
#include "project/graph.h"
#include "project/referrers.h"

static bool has_type(const sct_project *project, const sct_file *file, unsigned flags) {
    return sct_engine_has_type(project->engine, file->name, flags);
}

/* A scene that a field names, such as the next level, is not on show. Where instances are not expanded, every
 * reference to a prefab is taken for one. */
static bool is_shown_by_reference(const sct_project *project, const sct_file *file) {
    return !has_type(project, file,
                     project->engine->instances ? SCT_FILE_SCENE | SCT_FILE_PREFAB : SCT_FILE_SCENE);
}

static sct_files list_shown(sct_project *project, sct_file *user, sct_doc *doc) {
    sct_arena *arena = project->workspace->arena;
    sct_files shown = { 0 };
    SCT_EACH (const sct_ref, ref, doc->refs) {
        bool is_number = ref->kind == SCT_REF_NUMBER && ref->object == SCT_NONE;
        if ((ref->kind != SCT_REF_ASSET && !is_number) || ref->flags & (SCT_REF_REDUNDANT | SCT_REF_UNUSED))
            continue;
        sct_file *file = sct_project_resolve(project, user, ref).file;
        if (file && is_shown_by_reference(project, file)) SCT_PUSH(arena, shown, file);
    }
    SCT_EACH (const sct_object, object, doc->objects) {
        if (!(object->flags & SCT_OBJECT_INSTANCE) || !doc->engine->instances) continue;
        const sct_ref *source = doc->engine->instances->placement(doc, object).source;
        sct_file *file = source ? sct_project_resolve(project, user, source).file : NULL;
        if (file) SCT_PUSH(arena, shown, file);
    }
    sct_files_sort(&shown);
    return shown;
}

/* A level is large, so only the list of what it shows is kept. */
static bool shows(sct_level_finder *finder, sct_project *project, sct_file *user, const sct_file *file) {
    sct_arena *arena = finder->by_path.arena = finder->workspace->arena;
    if (sct_map_add(&finder->by_path, user->path, finder->shown.count)) {
        sct_arena *scratch = sct_arena_child(arena);
        sct_doc *doc = user->doc ? user->doc : sct_workspace_open_doc(scratch, finder->workspace, user, NULL);
        SCT_PUSH(arena, finder->shown,
                 sct_doc_index(doc) ? list_shown(project, user, doc) : (sct_files){ 0 });
        sct_arena_free(scratch);
    }
    SCT_EACH (sct_file *const, shown, finder->shown.items[sct_map_get(&finder->by_path, user->path)])
        if (*shown == file) return true;
    return false;
}

/* Finding users reads the whole project, which a script, a note or a scene that is never placed is not worth.
 */
static bool may_be_shown(sct_project *project, const sct_file *file) {
    const sct_expansion_rules *instances = project->engine->instances;
    sct_asset_type type = sct_asset_type_by_name(project->engine, file->name);
    if (type == SCT_ASSET_SCENE) return instances && instances->placed_kind == SCT_DOC_SCENE;
    if (type == SCT_ASSET_OTHER)
        return file != project->project_file &&
               (has_type(project, file, SCT_FILE_OWN) || sct_project_asset_of(project, file));
    return type != SCT_ASSET_SCRIPT && type != SCT_ASSET_AUDIO;
}

static sct_files users_of(sct_level_finder *finder, sct_project *project, const sct_file *file) {
    sct_strs names = { 0 };
    sct_files users = { 0 };
    if (may_be_shown(project, file)) sct_project_add_names(&names, project, file);
    sct_files referrers = sct_project_referrers(project, names);
    SCT_EACH (sct_file *const, referrer, referrers)
        if (shows(finder, project, *referrer, file)) SCT_PUSH(finder->workspace->arena, users, *referrer);
    return users;
}

sct_files sct_find_levels(sct_file **asset, sct_level_finder *finder, sct_str path) {
    sct_arena *arena = finder->workspace->arena;
    sct_project *project = sct_project_above(finder->workspace, path, NULL);
    sct_files reached = { 0 }, levels = { 0 }, inner = { 0 };
    if (project && sct_engine_has_type(project->engine, path, SCT_FILE_SIDECAR)) path = sct_path_stem(path);
    *asset = project ? sct_workspace_at(finder->workspace, path) : NULL;
    if (!*asset || (*asset)->is_folder) return levels;
    sct_map seen = { .arena = arena };
    sct_map_add(&seen, (*asset)->path, 0);
    SCT_PUSH(arena, reached, *asset);
    for (size_t i = 0; i < reached.count; i++) {
        sct_file *file = reached.items[i];
        sct_files users = users_of(finder, project, file), *list = users.count ? &inner : &levels;
        if (i && has_type(project, file, SCT_FILE_SCENE)) SCT_PUSH(arena, *list, file);
        SCT_EACH (sct_file *const, user, users)
            if (sct_map_add(&seen, (*user)->path, 0)) SCT_PUSH(arena, reached, *user);
    }
    sct_files_sort(&levels);
    sct_files_sort(&inner);
    SCT_EACH (sct_file *const, level, inner) SCT_PUSH(arena, levels, *level);
    return levels;
}
