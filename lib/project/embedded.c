#include "project/embedded.h"

#include "engine/project.h"
#include "project/referrers.h"
#include "text/lines.h"

/* A compressed resource starts with a table of its blocks. */
enum { HEAD_BYTES = 256 << 10 };

typedef struct sct_embedded_ids {
    sct_map by_id;
    SCT_VEC(sct_files) files;
    bool is_incomplete;
} sct_embedded_ids;

static bool may_embed(const sct_engine *engine, const sct_file *file) {
    const sct_project_rules *rules = sct_project_rules_of(engine);
    return rules->embeds_id && !file->is_folder && rules->embeds_id(file->path);
}

sct_str sct_read_embedded_id(const sct_engine *engine, sct_workspace *workspace, const sct_file *file) {
    if (!may_embed(engine, file)) return SCT_STR("");
    sct_arena *scratch = sct_arena_child(workspace->arena);
    sct_str head, id = { 0 };
    if (sct_workspace_read(&head, scratch, workspace, file, HEAD_BYTES, NULL) == SCT_OK && head.len &&
        !sct_is_lfs_pointer(head))
        id = sct_str_copy(workspace->arena, sct_project_rules_of(engine)->read_embedded_id(scratch, head));
    sct_arena_free(scratch);
    return id;
}

sct_str sct_project_embedded_id(sct_project *project, const sct_file *file) {
    if (!may_embed(project->engine, file)) return SCT_STR("");
    sct_str id = sct_cache_get(project, file, SCT_CACHED_EMBEDDED_ID);
    if (id.ptr) return id;
    id = sct_read_embedded_id(project->engine, project->workspace, file);
    if (id.ptr) sct_cache_put(project, file, SCT_CACHED_EMBEDDED_ID, id);
    return id;
}

sct_str sct_project_id_of(sct_project *project, const sct_file *file) {
    const sct_asset *asset = sct_project_asset_of(project, file);
    return asset ? asset->id : sct_project_embedded_id(project, file);
}

static void add_file(sct_embedded_ids *ids, sct_project *project, sct_file *file) {
    sct_arena *arena = project->workspace->arena;
    sct_str id = sct_project_embedded_id(project, file);
    ids->is_incomplete |= !id.ptr;
    if (id.len == 0) return;
    if (sct_map_add(&ids->by_id, id, ids->files.count)) SCT_PUSH(arena, ids->files, (sct_files){ 0 });
    sct_files *files = &ids->files.items[sct_map_get(&ids->by_id, id)];
    SCT_PUSH(arena, *files, file);
}

static const sct_embedded_ids *read_all(sct_project *project) {
    if (project->embedded_ids) return project->embedded_ids;
    sct_embedded_ids *ids = project->embedded_ids = SCT_NEW(project->workspace->arena, sct_embedded_ids);
    ids->by_id.arena = project->workspace->arena;
    if (project->root_kind == SCT_ROOT_LONE) return ids;
    sct_files files = sct_project_files(project);
    SCT_EACH (sct_file *const, file, files) add_file(ids, project, *file);
    sct_project_index(project);
    SCT_EACH (const sct_asset, asset, project->assets)
        if (asset->file && may_embed(project->engine, asset->file) &&
            sct_project_is_read_only(project, asset->file))
            add_file(ids, project, asset->file);
    return ids;
}

sct_files sct_project_files_embedding(sct_project *project, sct_str id) {
    const sct_embedded_ids *ids = read_all(project);
    size_t index = sct_map_get(&ids->by_id, id);
    return index < ids->files.count ? ids->files.items[index] : (sct_files){ 0 };
}

sct_target sct_project_target_by_embedded_id(sct_project *project, sct_str id) {
    sct_files files = sct_project_files_embedding(project, id);
    if (files.count) return (sct_target){ .outcome = SCT_FOUND, .file = files.items[0] };
    bool doubtful = read_all(project)->is_incomplete;
    return (sct_target){ .outcome = doubtful ? SCT_ELSEWHERE : SCT_MISSING, .doubtful = doubtful };
}
