#include "project/project.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "engine/project.h"
#include "project/referrers.h"
#include "text/lines.h"

static sct_project *add_project(sct_workspace *workspace, sct_file *root, const sct_engine *engine,
                                sct_root_kind kind) {
    sct_project *project = SCT_NEW(workspace->arena, sct_project);
    *project = (sct_project){
        .workspace = workspace,
        .engine = engine,
        .root_kind = kind,
        .root = root,
        .asset_folder = root,
        .asset_by_id.arena = workspace->arena,
        .asset_by_path.arena = workspace->arena,
    };
    SCT_PUSH(workspace->arena, workspace->projects, project);
    return project;
}

static sct_project *project_rooted_at(sct_workspace *workspace, sct_file *folder) {
    if (folder->probed || !folder->is_folder) return folder->project;
    folder->probed = true;
    for (const sct_engine *const *engine = sct_engines; *engine && !folder->project; engine++) {
        const sct_project_rules *rules = sct_project_rules_of(*engine);
        sct_file *project_file =
            rules->find_project_file ? rules->find_project_file(workspace, folder) : NULL;
        if (!project_file) continue;
        folder->project = add_project(workspace, folder, *engine, SCT_ROOT_PROJECT_FILE);
        folder->project->project_file = project_file;
    }
    return folder->project;
}

sct_project *sct_project_around(sct_workspace *workspace, sct_file *file, const sct_engine *engine) {
    for (; file; file = file->parent) {
        sct_project *project = project_rooted_at(workspace, file);
        if (project && (!engine || project->engine == engine)) return project;
    }
    return NULL;
}

static sct_file *find_root(sct_root_kind *kind, sct_workspace *workspace, sct_file *folder) {
    *kind = SCT_ROOT_SETTINGS;
    for (sct_file *at = folder; at; at = at->parent)
        if (sct_workspace_find(workspace, at, SCT_STR(SCT_SETTINGS_FILE), NULL)) return at;
    *kind = SCT_ROOT_ASSETS_FOLDER;
    for (sct_file *at = folder; at && at->parent; at = at->parent)
        if (sct_str_eq_nocase(at->name, SCT_STR("assets"))) return at->parent;
    *kind = SCT_ROOT_LONE;
    return folder;
}

sct_project *sct_project_above(sct_workspace *workspace, sct_str path, const sct_engine *engine) {
    while (sct_path_folder(path).len < path.len) {
        sct_file *folder = sct_workspace_at(workspace, path = sct_path_folder(path));
        if (folder) return sct_project_around(workspace, folder, engine);
    }
    return NULL;
}

sct_project *sct_project_of(sct_workspace *workspace, sct_file *file, const sct_engine *engine) {
    sct_project *project = sct_project_around(workspace, file, engine);
    if (project) return project;
    sct_root_kind kind;
    sct_file *root = find_root(&kind, workspace, file->is_folder ? file : file->parent);
    for (size_t i = workspace->projects.count; i-- > 0;) {
        project = workspace->projects.items[i];
        if (project->root == root && project->engine == engine && project->root_kind == kind) return project;
    }
    return add_project(workspace, root, engine, kind);
}

sct_project *sct_project_version(const sct_project *project, sct_workspace *other) {
    sct_file *root = sct_workspace_at(other, project->root->path);
    if (!root || !root->is_folder) return NULL;
    SCT_EACH (sct_project *const, known, other->projects)
        if ((*known)->root == root && (*known)->engine == project->engine) return *known;
    sct_project *around = sct_project_around(other, root, project->engine);
    return around ? around : add_project(other, root, project->engine, project->root_kind);
}

bool sct_project_ignores(sct_workspace *workspace, const sct_project *project, sct_file *file) {
    const sct_project_rules *rules = sct_project_rules_of(project->engine);
    return rules->ignores && rules->ignores(workspace, project, file);
}

bool sct_project_excludes(const sct_project *project, sct_file *file) {
    if (!sct_file_within(file, project->root)) return false;
    for (; file != project->root; file = file->parent)
        if (sct_project_ignores(project->workspace, project, file)) return true;
    return false;
}

bool sct_project_loads(const sct_project *project, const sct_file *file) {
    const sct_project_rules *rules = sct_project_rules_of(project->engine);
    return !rules->loads || !sct_file_within(file, project->root) || rules->loads(project, file);
}

static bool is_ignored(sct_workspace *workspace, const sct_project *project, sct_file *file) {
    if (sct_is_version_control(file->name) || sct_is_temp_file_name(file->name)) return true;
    return project && sct_project_ignores(workspace, project, file);
}

void sct_workspace_walk(sct_files *out, sct_workspace *workspace, sct_file *folder) {
    size_t first = out->count;
    sct_files folders = { 0 };
    SCT_PUSH(workspace->arena, folders, folder);
    while (folders.count) {
        sct_workspace_list_all(workspace, folders);
        sct_files next = { 0 };
        SCT_EACH (sct_file *const, parent, folders) {
            const sct_project *project = sct_project_around(workspace, *parent, NULL);
            SCT_EACH (sct_file *const, child, (*parent)->children) {
                if (workspace->store->is_disk && sct_is_temp_file_name((*child)->name))
                    sct_temp_file_clear(workspace->arena, (*child)->path);
                if (is_ignored(workspace, project, *child)) continue;
                SCT_PUSH(workspace->arena, *out, *child);
                if ((*child)->is_folder && !(*child)->is_link) SCT_PUSH(workspace->arena, next, *child);
            }
        }
        folders = next;
    }
    if (out->count > first) sct_files_sort(&(sct_files){ out->items + first, out->count - first, 0 });
}

sct_files sct_project_files(sct_project *project) {
    if (project->walked) return project->files;
    project->walked = true;
    sct_workspace *workspace = project->workspace;
    sct_files all = { 0 };
    sct_workspace_walk(&all, workspace, project->root);
    SCT_EACH (sct_file *const, file, all) {
        const sct_project *nearest = sct_project_around(workspace, *file, project->engine);
        if (!nearest || nearest == project) SCT_PUSH(workspace->arena, project->files, *file);
    }
    return project->files;
}

sct_str sct_project_path(const sct_project *project, const sct_file *file) {
    if (sct_file_within(file, project->root)) return sct_file_path_from(project->root, file);
    return sct_path_relative(project->workspace->arena, project->root->path, file->path);
}

void sct_project_declare(sct_project *project, sct_asset asset) {
    if (asset.file) asset.path = sct_project_path(project, asset.file);
    asset.next_duplicate = SCT_NONE;
    SCT_PUSH(project->workspace->arena, project->assets, asset);
}

void sct_project_index(sct_project *project) {
    if (project->indexed) return;
    project->indexed = true;
    if (sct_project_rules_of(project->engine)->index) sct_project_rules_of(project->engine)->index(project);
    sct_map_reserve(&project->asset_by_id, project->assets.count);
    sct_map_reserve(&project->asset_by_path, project->assets.count);
    for (size_t i = project->assets.count; i-- > 0;) {
        sct_asset *asset = &project->assets.items[i];
        *sct_map_at(&project->asset_by_path, asset->path) = i;
        if (asset->id.len == 0) continue;
        size_t *first = sct_map_at(&project->asset_by_id, asset->id);
        if (*first != SCT_NO_INDEX) asset->next_duplicate = (uint32_t)*first;
        *first = i;
    }
}

static const sct_asset *asset_at(const sct_project *project, size_t index) {
    return index == SCT_NO_INDEX ? NULL : &project->assets.items[index];
}

const sct_asset *sct_project_asset(sct_project *project, sct_str id) {
    sct_project_index(project);
    return asset_at(project, sct_map_get(&project->asset_by_id, id));
}

const sct_asset *sct_project_asset_of(sct_project *project, const sct_file *file) {
    sct_project_index(project);
    return asset_at(project, sct_map_get(&project->asset_by_path, sct_project_path(project, file)));
}

sct_target sct_project_target_by_id(sct_project *project, sct_str id) {
    const sct_asset *first = sct_project_asset(project, id);
    for (const sct_asset *asset = first; asset;
         asset = asset->next_duplicate == SCT_NONE ? NULL : asset_at(project, asset->next_duplicate))
        if (asset->file) return (sct_target){ .outcome = SCT_FOUND, .file = asset->file, .asset = asset };
    return (sct_target){ .outcome = SCT_MISSING, .asset = first };
}

sct_target sct_project_target_by_path(sct_project *project, sct_file *folder, sct_str path) {
    sct_target target = { 0 };
    /* Engines drop `name/..` from the text, without looking for that folder. */
    if (sct_str_has(path, "/../")) path = sct_path_join(project->workspace->arena, SCT_STR(""), path);
    target.file = sct_workspace_find(project->workspace, folder, path, &target.wrong_case);
    target.outcome = target.file ? SCT_FOUND : SCT_MISSING;
    return target;
}

static sct_target follow_in_store(sct_workspace *workspace, const sct_file *referrer, const sct_ref *ref) {
    sct_str reference = ref->path.len ? ref->path : ref->asset.len ? ref->asset : ref->target;
    sct_str path = workspace->store->follow(workspace->store, referrer->path, reference);
    sct_file *file = path.len ? sct_workspace_at(workspace, path) : NULL;
    return (sct_target){ .outcome = file                         ? SCT_FOUND
                                    : ref->kind == SCT_REF_ASSET ? SCT_ELSEWHERE
                                                                 : SCT_NO_TARGET,
                         .file = file };
}

/* An ID beside such a path still comes first. */
static sct_target resolve_with_start(sct_project *project, sct_file *referrer, sct_ref ref) {
    sct_file *folder = ref.path_start == SCT_START_AT_FOLDER ? referrer->parent : project->root;
    ref.path_start = SCT_START_BY_ENGINE;
    sct_target by_id = ref.asset.len ? sct_project_resolve(project, referrer, &ref) : (sct_target){ 0 };
    if (by_id.file) return by_id;
    sct_target by_path =
        sct_project_target_by_path(project, folder, sct_path_forward(project->workspace->arena, ref.path));
    return by_path.file || !by_id.asset ? by_path : by_id;
}

sct_target sct_project_resolve(sct_project *project, sct_file *referrer, const sct_ref *ref) {
    if (ref->path_start != SCT_START_BY_ENGINE) return resolve_with_start(project, referrer, *ref);
    bool may_be_asset =
        ref->kind == SCT_REF_ASSET || (ref->kind == SCT_REF_NUMBER && ref->object == SCT_NONE);
    if (project->workspace->store->follow && may_be_asset)
        return follow_in_store(project->workspace, referrer, ref);
    if (ref->kind == SCT_REF_NUMBER && ref->object == SCT_NONE && sct_project_asset(project, ref->target))
        return sct_project_target_by_id(project, ref->target);
    if (ref->kind != SCT_REF_ASSET) return (sct_target){ .outcome = SCT_NO_TARGET };
    sct_project_index(project);
    return sct_project_rules_of(project->engine)->resolve(project, referrer, ref);
}

sct_target sct_project_resolve_path(sct_project *project, sct_file *referrer, const sct_ref *ref) {
    sct_ref by_path = *ref;
    by_path.asset = SCT_STR("");
    return ref->path.len ? sct_project_resolve(project, referrer, &by_path)
                         : (sct_target){ .outcome = SCT_NO_TARGET };
}

/* Sidecars: files that lie beside an asset, have its name with a suffix, and hold its ID. */

bool sct_project_is_sidecar(const sct_project *project, const sct_file *file) {
    return !file->is_folder && sct_engine_has_type(project->engine, file->name, SCT_FILE_SIDECAR);
}

sct_sidecar sct_project_sidecar(sct_project *project, sct_file *file) {
    const sct_project_rules *rules = sct_project_rules_of(project->engine);
    if (!rules->sidecar || project->root_kind == SCT_ROOT_LONE || file == project->root ||
        sct_project_is_sidecar(project, file))
        return (sct_sidecar){ 0 };
    sct_project_index(project);
    sct_sidecar sidecar = rules->sidecar(project, file);
    if (!sidecar.suffix) return sidecar;
    sct_workspace *workspace = project->workspace;
    sct_str name = sct_str_format(workspace->arena, "%.*s%s", SCT_FMT(file->name), sidecar.suffix);
    sidecar.file = sct_workspace_find(workspace, file->parent, name, NULL);
    return sidecar;
}

bool sct_project_is_read_only(const sct_project *project, const sct_file *file) {
    const char *cache = sct_project_rules_of(project->engine)->package_cache;
    return cache && sct_path_within(sct_project_path(project, file), sct_str_of(cache));
}

void sct_add_companions(sct_files *out, sct_workspace *workspace, sct_file *folder, sct_str name) {
    for (const sct_engine *const *engine = sct_engines; *engine; engine++) {
        SCT_EACH_FILE_TYPE (type, *engine, SCT_FILE_SIDECAR) {
            sct_str suffix = sct_str_format(workspace->arena, ".%s", type->extension);
            sct_str other = sct_str_ends(name, suffix.ptr)
                                ? sct_str_head(name, name.len - suffix.len)
                                : sct_str_format(workspace->arena, "%.*s%s", SCT_FMT(name), suffix.ptr);
            sct_file *file = other.len ? sct_workspace_find(workspace, folder, other, NULL) : NULL;
            if (file) SCT_PUSH(workspace->arena, *out, file);
        }
    }
}

/* Reading asset IDs from the many small files that hold one each. */

/* An ID is always among a file's first lines. */
enum { HEAD_BYTES = 2048, OFFSET_BYTES = 4 };

typedef struct unread {
    size_t index;
    bool lasting; /* the same version will always read the same */
} unread;

typedef struct reading {
    const sct_workspace *workspace;
    sct_id_files id_files;
    sct_declared (*read)(sct_arena *arena, sct_str head);
    sct_declared *found;
    SCT_VEC(unread) unread;
} reading;

static sct_status read_task(sct_arena *arena, void *context, size_t task, sct_error *err) {
    (void)err;
    const reading *r = context;
    size_t index = r->unread.items[task].index;
    const sct_file *file = r->id_files.items[index].file;
    sct_arena *scratch = sct_arena_child(arena);
    sct_str head = file->doc ? file->doc->text : SCT_STR("");
    if (head.len || sct_workspace_read(&head, scratch, r->workspace, file, HEAD_BYTES, NULL) == SCT_OK) {
        r->found[index] = r->read(scratch, sct_str_head(head, HEAD_BYTES));
        r->found[index].id = sct_str_copy(arena, r->found[index].id);
        r->unread.items[task].lasting = !sct_is_lfs_pointer(head);
    }
    sct_arena_free(scratch);
    return SCT_OK;
}

static void read_all(reading *r, sct_project *project) {
    sct_arena *arena = project->workspace->arena;
    for (size_t i = 0; i < r->id_files.count; i++) {
        sct_str cached = sct_cache_get(project, r->id_files.items[i].file, SCT_CACHED_ID);
        if (!cached.ptr) SCT_PUSH(arena, r->unread, (unread){ .index = i });
        r->found[i].offset = (uint32_t)sct_cache_take_number(&cached, OFFSET_BYTES);
        r->found[i].id = cached;
    }
    (void)sct_parallel_for(arena, r->unread.count, r->workspace->store->threads, read_task, r, NULL);
    sct_buf value = { .arena = arena };
    SCT_EACH (const unread, u, r->unread) {
        value.len = 0;
        sct_cache_add_number(&value, r->found[u->index].offset, OFFSET_BYTES);
        sct_buf_add(&value, r->found[u->index].id);
        if (u->lasting)
            sct_cache_put(project, r->id_files.items[u->index].file, SCT_CACHED_ID, sct_buf_str(&value));
    }
}

void sct_project_declare_all(sct_project *project, sct_id_files id_files) {
    sct_workspace *workspace = project->workspace;
    reading r = { workspace, id_files, sct_project_rules_of(project->engine)->read_id,
                  .found = SCT_NEW_ARRAY(workspace->arena, sct_declared, id_files.count) };
    read_all(&r, project);
    SCT_RESERVE(workspace->arena, project->assets, project->assets.count + id_files.count);
    for (size_t i = 0; i < id_files.count; i++) {
        sct_file *id_file = id_files.items[i].file;
        size_t suffix = id_files.items[i].suffix;
        project->has_sidecars |= suffix > 0;
        if (r.found[i].id.len == 0) continue;
        sct_str path = sct_project_path(project, id_file),
                name = sct_str_head(id_file->name, id_file->name.len - suffix);
        sct_project_declare(
            project, (sct_asset){
                         .id = r.found[i].id,
                         .path = sct_str_head(path, path.len - suffix),
                         .file = suffix == 0 ? id_file
                                 : name.len  ? sct_workspace_find(workspace, id_file->parent, name, NULL)
                                             : NULL,
                         .id_file = id_file,
                         .offset = r.found[i].offset,
                     });
    }
}
