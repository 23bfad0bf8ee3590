/* A Godot project: `res://` is the folder of project.godot, and a known UID wins over the path beside it. */
#include "project/project.h"
#include "base/number.h"
#include "base/path.h"
#include "common/classes.h"
#include "godot/godot.h"
#include "godot/project/node_refs.h"
#include "godot/read/grammar.h"
#include "project/embedded.h"

static sct_file *find_project_file(sct_workspace *workspace, sct_file *folder) {
    return sct_workspace_find(workspace, folder, SCT_STR("project.godot"), NULL);
}

static bool ignores(sct_workspace *workspace, const sct_project *project, sct_file *file) {
    (void)project;
    return sct_str_starts(file->name, ".") ||
           (file->is_folder && sct_workspace_find(workspace, file, SCT_STR(".gdignore"), NULL));
}

/* The engine goes by a file's name, whatever is in it. */
static bool loads(const sct_project *project, const sct_file *file) {
    return file->is_folder || sct_path_has_extension(file->name, "tscn tres escn import uid") ||
           (file->parent == project->root && sct_str_among(file->name, "project.godot override.cfg"));
}

static sct_declared read_own_uid(sct_arena *arena, sct_str head) {
    sct_span uid = sct_godot_find_own_uid(head);
    return (sct_declared){ sct_godot_uid(arena, sct_span_text(head, uid)), uid.start };
}

static sct_str read_binary_uid(sct_arena *arena, sct_str head) {
    uint64_t uid = sct_godot_binary_uid(arena, head);
    return uid == SCT_GODOT_NO_UID ? SCT_STR("") : sct_godot_format_uid(arena, uid);
}

/* Bits of a project's `dialect`. */
enum { HAS_UIDS = 1, HAS_UID_FILES = 2, KEEPS_IMPORT_FILES = 4 };

static const sct_node *find_setting(sct_doc *settings, const char *section, const char *key) {
    const sct_object *object = sct_doc_find(settings, sct_str_of(section));
    return object ? sct_node_get(sct_doc_body(settings, object), key) : NULL;
}

/* These two return 0 if the file does not say. */
static unsigned version_among_features(sct_doc *settings) {
    SCT_EACH_CHILD (feature, find_setting(settings, ":application", "config/features")) {
        sct_str rest = feature->text;
        uint64_t major, minor;
        if (sct_parse_digits(&major, sct_str_cut(&rest, '.'), 10) && major >= 4 && major < 100 &&
            sct_parse_digits(&minor, sct_str_cut(&rest, '.'), 10) && minor < 100)
            return (unsigned)(major * 100 + minor);
    }
    return 0;
}

/* Godot 4 has config_version 5. */
static unsigned version_named_in(sct_doc *settings) {
    double config_version = sct_node_number(find_setting(settings, ":", "config_version"), 0);
    if (config_version > 0 && config_version < 5) return SCT_GODOT_V3;
    unsigned named = version_among_features(settings);
    return named || config_version <= 0 ? named : SCT_GODOT_NEWEST;
}

unsigned sct_godot_version(sct_project *project, sct_doc *doc) {
    sct_doc *settings = doc->kind == SCT_DOC_PROJECT && !project ? doc : sct_project_file_doc(project);
    unsigned version = settings ? version_named_in(settings) : 0;
    if (version) return version;
    bool is_3 = doc->dialect == SCT_GODOT_3 ||
                (doc->kind == SCT_DOC_SIDECAR && sct_str_has(doc->text, "res://.import/"));
    return is_3 ? SCT_GODOT_V3 : SCT_GODOT_NEWEST;
}

const sct_node *sct_godot_project_setting(sct_project *project, const char *section, const char *key) {
    sct_doc *settings = sct_project_file_doc(project);
    return settings ? find_setting(settings, sct_str_format(settings->arena, ":%s", section).ptr, key) : NULL;
}

unsigned sct_godot_minor_version(sct_project *project) {
    sct_doc *settings = sct_project_file_doc(project);
    return settings ? version_among_features(settings) % 100 : 0;
}

bool sct_godot_is_4(sct_project *project) {
    sct_doc *settings = sct_project_file_doc(project);
    return !settings || version_named_in(settings) != SCT_GODOT_V3;
}

/* Scripts have had .uid files since 4.4. */
static unsigned read_dialect(sct_project *project) {
    sct_doc *settings = sct_project_file_doc(project);
    if (!settings || version_named_in(settings) < SCT_GODOT_V4) return 0;
    return HAS_UIDS | (version_among_features(settings) >= SCT_GODOT_V4 + 4 ? HAS_UID_FILES : 0);
}

/* A reference has a path beside its UID, so a project without these files still loads. */
static sct_sidecar sidecar(sct_project *project, sct_file *file) {
    if (file->is_folder || !(project->dialect & HAS_UIDS) || sct_str_starts(file->name, "."))
        return (sct_sidecar){ 0 };
    if (sct_path_has_extension(file->name, "tscn tres")) return (sct_sidecar){ "", .optional = true };
    if (sct_path_has_extension(file->name, "gd cs gdshader gdshaderinc gdextension"))
        return (sct_sidecar){ ".uid", SCT_WARNING, !(project->dialect & HAS_UID_FILES),
                              .always_has_id = true };
    if (!sct_godot_importer(file->name)) return (sct_sidecar){ 0 };
    return (sct_sidecar){ ".import",
                          .severity = project->dialect & KEEPS_IMPORT_FILES ? SCT_WARNING : SCT_INFO };
}

const sct_godot_import *sct_godot_importer(sct_str name) {
    static const sct_godot_import importers[] = {
        { "png jpg jpeg webp svg bmp tga exr hdr", "texture", "CompressedTexture2D" },
        { "wav", "wav", "AudioStreamWAV" },
        { "ogg", "oggvorbisstr", "AudioStreamOggVorbis" },
        { "mp3", "mp3", "AudioStreamMP3" },
        { "ttf otf woff woff2", "font_data_dynamic", "FontFile" },
        { "glb gltf dae", "scene", "PackedScene" },
    };
    for (size_t i = 0; i < SCT_COUNT(importers); i++)
        if (sct_path_has_extension(name, importers[i].extensions)) return &importers[i];
    return NULL;
}

static void index_assets(sct_project *project) {
    if (project->root_kind == SCT_ROOT_LONE) return;
    sct_files files = sct_project_files(project);
    sct_id_files id_files = { 0 };
    project->dialect = read_dialect(project);
    SCT_EACH (sct_file *const, entry, files) {
        sct_file *file = *entry;
        bool is_sidecar = sct_path_has_extension(file->name, "import uid");
        if (sct_str_ends(file->name, ".uid")) project->dialect |= HAS_UIDS | HAS_UID_FILES;
        if (sct_str_ends(file->name, ".import")) project->dialect |= KEEPS_IMPORT_FILES;
        project->incomplete |= file->is_folder && file->is_link;
        if (file->is_folder || (!is_sidecar && !sct_path_has_extension(file->name, "tscn tres"))) continue;
        SCT_PUSH(project->workspace->arena, id_files,
                 (sct_id_file){ file, is_sidecar ? sct_path_extension(file->name).len : 0 });
    }
    sct_project_declare_all(project, id_files);
}

/* The editor makes `words.fi.translation` from `words.csv`, so a fresh clone has only the table. */
static sct_file *find_translation_table(sct_project *project, sct_str path) {
    sct_workspace *workspace = project->workspace;
    sct_str name = SCT_CONCAT(workspace->arena, sct_path_stem(sct_path_stem(path)), SCT_STR(".csv.import"));
    sct_file *import = sct_workspace_find(workspace, project->root, name, NULL);
    if (import && !sct_str_has(sct_workspace_doc(workspace, import, NULL)->text, sct_path_name(path).ptr))
        return NULL;
    return sct_workspace_find(workspace, project->root, sct_path_stem(name), NULL);
}

static sct_target resolve_from_root(sct_project *project, sct_str path) {
    sct_target target = sct_project_target_by_path(project, project->root, path);
    sct_file *table = !target.file && sct_path_has_extension(path, "translation")
                          ? find_translation_table(project, path)
                          : NULL;
    return table ? (sct_target){ .outcome = SCT_FOUND, .file = table, .is_generated = true } : target;
}

static sct_target resolve_path(sct_project *project, sct_file *referrer, sct_str path) {
    path = sct_path_forward(project->workspace->arena, path);
    if (sct_str_starts(path, "res://"))
        return resolve_from_root(project, sct_str_from(path, strlen("res://")));
    if (sct_str_has(path, "://")) return (sct_target){ .outcome = SCT_ELSEWHERE };
    return sct_project_target_by_path(project, referrer->parent, path);
}

/* The file at the path usually has the UID, which spares reading all the others. */
static sct_target find_in_binary(sct_project *project, sct_str uid, sct_target by_path) {
    if (by_path.file && sct_str_eq(sct_project_embedded_id(project, by_path.file), uid))
        return (sct_target){ .outcome = SCT_FOUND, .file = by_path.file };
    return sct_project_target_by_embedded_id(project, uid);
}

/* If several files have one UID, the path decides between them. */
static sct_target resolve(sct_project *project, sct_file *referrer, const sct_ref *ref) {
    sct_target by_path =
        ref->path.len ? resolve_path(project, referrer, ref->path) : (sct_target){ .outcome = SCT_MISSING };
    const sct_asset *at_path = by_path.file ? sct_project_asset_of(project, by_path.file) : NULL;
    if (at_path && sct_str_eq(at_path->id, ref->asset))
        return (sct_target){ .outcome = SCT_FOUND, .file = by_path.file, .asset = at_path };
    sct_target by_id = sct_project_target_by_id(project, ref->asset);
    if (by_id.file) return by_id;
    sct_target in_binary = ref->asset.len ? find_in_binary(project, ref->asset, by_path) : by_id;
    if (in_binary.file) return in_binary;
    if (by_path.outcome != SCT_MISSING) return by_path;
    if (project->root_kind != SCT_ROOT_PROJECT_FILE) return (sct_target){ .outcome = SCT_ELSEWHERE };
    bool doubtful = (project->incomplete || in_binary.doubtful) && ref->asset.len && !by_id.asset &&
                    (ref->path.len == 0 || sct_godot_has_binary_name(ref->path));
    return doubtful ? (sct_target){ .outcome = SCT_ELSEWHERE, .doubtful = true } : by_id;
}

const sct_project_rules sct_godot_project_rules = {
    .find_project_file = find_project_file,
    .ignores = ignores,
    .loads = loads,
    .index = index_assets,
    .resolve = resolve,
    .check_doc = sct_godot_check_doc,
    .check_scene = sct_godot_check_scene,
    .check_source = sct_godot_check_script,
    .users_of_lost_class = sct_godot_users_of_lost_class,
    .subclasses = sct_subclass_files,
    .edit_affects_scenes = sct_godot_edit_affects_scenes,
    .read_id = read_own_uid,
    .has_ids_in_documents = true,
    .embeds_id = sct_godot_has_binary_name,
    .read_embedded_id = read_binary_uid,
    .embedded_id_noun = "ID",
    .sidecar = sidecar,
    .wrong_case = SCT_ERROR, /* it opens in the editor on Windows, and not once exported */
};
