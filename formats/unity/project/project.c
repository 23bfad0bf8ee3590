/* A Unity project: each asset's GUID is in the .meta file beside it. */
#include "base/path.h"
#include "common/classes.h"
#include "engine/engine.h"
#include "project/embedded.h"
#include "project/selection.h"
#include "unity/unity.h"

/* Assets that have no .meta in any project: Unity's own, and the commonest ones of its own packages. */
static const char *const built_in_guids =
    "0000000000000000d000000000000000 0000000000000000e000000000000000 0000000000000000f000000000000000 "
    "f70555f144d8491a825f0804e09c671c f5f67c52d1564df4a8936ccd202a3bd8 fe87c0e1cc204ed48ad3b37840f39efc "
    "5f7201a12d95ffc409449d95f23cf332 1344c3c82d62a2a41a3576d8abb8e3ea 0cd44c1031e13a943bb63640046fad76 "
    "f4688fdb7df04437aeb418b961361dc5 073797afb82c5a1438f328866b10b3f0 933532a4fcc9baf4fa0491de14d08ed7 "
    "31321ba15b8f8eb4c954353edc038b1d a97c105638bdf8b4a8650670310a4cd3 311925a002f4447b3a28927169b83ea6 "
    "a86470a33a6bf42c4b3595704624658b";

static sct_file *find(sct_workspace *workspace, sct_file *folder, const char *path) {
    return sct_workspace_find(workspace, folder, sct_str_of(path), NULL);
}

static sct_file *find_settings(sct_workspace *workspace, sct_file *folder) {
    sct_file *settings = find(workspace, folder, "ProjectSettings");
    if (!settings || !settings->is_folder || !find(workspace, folder, "Assets")) return NULL;
    sct_file *version = find(workspace, settings, "ProjectVersion.txt");
    return version ? version : settings;
}

/* A package outside any project is a project of its own. */
static sct_file *find_project_file(sct_workspace *workspace, sct_file *folder) {
    sct_file *settings = find_settings(workspace, folder);
    if (settings || !find(workspace, folder, "package.json.meta")) return settings;
    for (sct_file *above = folder->parent; above; above = above->parent)
        if (find_settings(workspace, above) || sct_str_is(above->name, "Assets")) return NULL;
    return find(workspace, folder, "package.json");
}

bool sct_unity_is_package(const sct_project *project) {
    return project->project_file && sct_str_is(project->project_file->name, "package.json");
}

static bool ignores(sct_workspace *workspace, const sct_project *project, sct_file *file) {
    (void)workspace;
    if (file->parent == project->root && !sct_unity_is_package(project))
        return file->is_folder &&
               sct_str_among(file->name, "Library Temp Logs obj Obj Build Builds UserSettings");
    bool hidden = sct_str_starts(file->name, ".") && !sct_str_has(file->path, "/StreamingAssets/");
    return hidden || sct_str_ends(file->name, "~") || sct_str_eq_nocase(file->name, SCT_STR("cvs")) ||
           sct_str_ends(file->name, ".tmp");
}

static bool has_package_json(const sct_file *folder) {
    SCT_EACH (sct_file *const, child, folder->children)
        if (sct_str_is((*child)->name, "package.json")) return true;
    return false;
}

/* Unity copies StreamingAssets without reading it. The manifest may name a package in any folder. */
static bool loads(const sct_project *project, const sct_file *file) {
    const sct_engine *expected = sct_engine_expected(file->name);
    if (expected && expected != project->engine && !file->is_folder) return false;
    if (project->root_kind != SCT_ROOT_PROJECT_FILE || sct_unity_is_package(project) || file == project->root)
        return true;
    sct_str path = sct_file_path_from(project->root, file);
    if (sct_str_starts(path, "Assets/StreamingAssets/"))
        return file->is_folder || sct_str_ends(path, ".meta");
    if (sct_str_among(sct_str_cut(&path, '/'), "Assets Packages ProjectSettings")) return true;
    while (file != project->root && !has_package_json(file)) file = file->parent;
    return file != project->root;
}

static sct_declared read_meta(sct_arena *arena, sct_str head) {
    sct_span guid = sct_unity_find_meta_guid(head);
    return (sct_declared){ sct_unity_guid(arena, sct_span_text(head, guid)), guid.start };
}

static bool is_imported(const sct_project *project, const sct_file *file) {
    sct_str path = sct_project_path(project, file);
    return project->root_kind != SCT_ROOT_PROJECT_FILE || sct_unity_is_package(project) ||
           sct_str_starts(path, "Assets/") || sct_str_starts(path, "Packages/") ||
           sct_str_starts(path, "Library/PackageCache/");
}

static sct_str read_manifest(sct_project *project) {
    sct_workspace *workspace = project->workspace;
    const sct_file *manifest = find(workspace, project->root, "Packages/manifest.json");
    sct_str text;
    if (manifest &&
        sct_workspace_read(&text, workspace->arena, workspace, manifest, SIZE_MAX, NULL) == SCT_OK)
        return text;
    return SCT_STR("");
}

/* A local package's path is relative to the manifest's folder. */
static sct_strs local_packages(sct_project *project) {
    sct_arena *arena = project->workspace->arena;
    sct_str folder = sct_path_join(arena, project->root->path, SCT_STR("Packages"));
    sct_strs paths = { 0 };
    for (sct_str text = read_manifest(project); text.len;) {
        sct_str_cut(&text, '"');
        sct_str word = sct_str_cut(&text, '"');
        if (sct_str_is(sct_str_cut(&word, ':'), "file") && word.len)
            SCT_PUSH(arena, paths, sct_path_join(arena, folder, sct_path_forward(arena, word)));
    }
    return paths;
}

/* The manifest's keys that have a dot. The modules that are built into the editor do not count. */
static sct_strs package_names(sct_project *project) {
    sct_strs names = { 0 };
    for (sct_str text = read_manifest(project); text.len;) {
        sct_str_cut(&text, '"');
        sct_str word = sct_str_cut(&text, '"');
        if (sct_str_has(word, ".") && sct_str_starts(sct_str_trim(text), ":") &&
            !sct_str_starts(word, "com.unity.modules."))
            SCT_PUSH(project->workspace->arena, names, word);
    }
    return names;
}

static bool has_new_package(sct_project *project, sct_project *earlier) {
    sct_strs had = package_names(earlier), has = package_names(project);
    sct_map known = { .arena = project->workspace->arena };
    SCT_EACH (const sct_str, name, had) sct_map_add(&known, *name, 0);
    SCT_EACH (const sct_str, name, has)
        if (!sct_map_has(&known, *name)) return true;
    return false;
}

static sct_str letters_and_digits(sct_arena *arena, sct_str text) {
    sct_buf out = { .arena = arena };
    for (size_t i = 0; i < text.len; i++)
        if (sct_is_letter(text.ptr[i]) || sct_is_digit(text.ptr[i]))
            sct_buf_add_char(&out, sct_to_lower(text.ptr[i]));
    return sct_buf_str(&out);
}

/* A vendor's files keep their GUIDs when `Assets/Post Processing` makes way for `com.unity.postprocessing`.
 */
static bool may_be_in_package(sct_project *project, sct_str path) {
    if (!sct_unity_is_package(project) && !sct_str_starts(path, "Assets/")) return true;
    sct_arena *arena = project->workspace->arena;
    sct_str folders = letters_and_digits(arena, sct_path_folder(path));
    sct_strs packages = package_names(project);
    SCT_EACH (const sct_str, package, packages) {
        sct_str name = *package;
        sct_str_cut(&name, '.');
        sct_str_cut(&name, '.');
        name = letters_and_digits(arena, name);
        if (name.len && sct_str_has(folders, name.ptr)) return true;
    }
    return false;
}

static void index_assets(sct_project *project) {
    sct_workspace *workspace = project->workspace;
    if (project->root_kind == SCT_ROOT_LONE) return;
    sct_file *assets = find(workspace, project->root, "Assets"),
             *cache = find(workspace, project->root, "Library/PackageCache");
    if (assets) project->asset_folder = assets;
    project->incomplete = project->root_kind != SCT_ROOT_PROJECT_FILE || sct_unity_is_package(project) ||
                          local_packages(project).count || (!cache && package_names(project).count);
    sct_files files = sct_project_files(project), cached = { 0 };
    if (cache) sct_workspace_walk(&cached, workspace, cache);
    sct_id_files id_files = { 0 };
    for (size_t i = 0; i < files.count + cached.count; i++) {
        sct_file *meta = i < files.count ? files.items[i] : cached.items[i - files.count];
        project->incomplete |= meta->is_folder && meta->is_link; /* Unity follows it, and the walk does not */
        if (meta->is_folder || !sct_str_ends(meta->name, ".meta") || !is_imported(project, meta)) continue;
        SCT_PUSH(workspace->arena, id_files, (sct_id_file){ meta, strlen(".meta") });
    }
    sct_project_declare_all(project, id_files);
}

/* Packages/ and each package's own folder have no .meta, and nor has what lies inside a plug-in's folder. */
static sct_sidecar sidecar(sct_project *project, sct_file *file) {
    const sct_file *top = file;
    size_t depth = 1;
    for (; top->parent && top->parent != project->root; top = top->parent, depth++)
        if (sct_path_has_extension(top->parent->name,
                                   "bundle framework xcframework plugin androidlib androidpack app"))
            return (sct_sidecar){ 0 };
    bool imported = sct_unity_is_package(project) || (depth > 1 && sct_str_is(top->name, "Assets")) ||
                    (depth > 2 && sct_str_is(top->name, "Packages"));
    if (!imported || sct_str_starts(file->name, ".")) return (sct_sidecar){ 0 };
    /* An installed package cannot be written to, so Unity ignores a folder there that has no .meta. */
    sct_severity severity = file->is_folder && !sct_unity_is_package(project) ? SCT_WARNING
                            : sct_is_backup_name(file->name)                  ? SCT_INFO
                                                                              : SCT_ERROR;
    return (sct_sidecar){ ".meta", severity, .optional = !project->project_file && !project->has_sidecars,
                          .always_has_id = true };
}

static bool is_assembly_definition(sct_str path) {
    return sct_path_has_extension(path, "asmdef") && !sct_str_has(path, "/Assets/StreamingAssets/");
}

static sct_target resolve(sct_project *project, sct_file *referrer, const sct_ref *ref) {
    if (referrer && sct_path_has_extension(referrer->name, "asmdef asmref") && !sct_unity_is_guid(ref->asset))
        return sct_project_target_by_embedded_id(project, ref->asset);
    sct_target target = sct_project_target_by_id(project, ref->asset);
    if (target.file || target.asset) return target;
    bool is_built_in = sct_str_among(ref->asset, built_in_guids);
    if (is_built_in || project->root_kind == SCT_ROOT_LONE) return (sct_target){ .outcome = SCT_ELSEWHERE };
    return (sct_target){ .outcome = project->incomplete ? SCT_ELSEWHERE : SCT_MISSING,
                         .doubtful = project->incomplete };
}

const sct_project_rules sct_unity_project_rules = {
    .find_project_file = find_project_file,
    .ignores = ignores,
    .loads = loads,
    .index = index_assets,
    .resolve = resolve,
    .check_doc = sct_unity_check_doc,
    .check_scene = sct_unity_check_scene,
    .subclasses = sct_subclass_files,
    .edit_affects_scenes = sct_unity_edit_affects_scenes,
    .read_id = read_meta,
    .sidecar = sidecar,
    .folder_mark = "folderAsset: yes",
    .package_cache = "Library/PackageCache",
    .local_packages = local_packages,
    .may_be_in_package = may_be_in_package,
    .has_new_package = has_new_package,
    .embeds_id = is_assembly_definition,
    .read_embedded_id = sct_unity_assembly_name,
    .embedded_id_noun = "assembly name",
    .wrong_case = SCT_WARNING,
};
