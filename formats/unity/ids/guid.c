/* GUIDs: making them, finding them in text, matching references to files, and writing .meta files. */
#include "base/path.h"
#include "unity/ids/ids.h"

#include <inttypes.h>

enum { GUID_DIGITS = 32 };

static sct_str make(sct_arena *arena, sct_entropy entropy) {
    return sct_str_format(arena, "%016" PRIx64 "%016" PRIx64, entropy.bits[0], entropy.bits[1]);
}

static sct_span find(sct_str text, uint32_t from) {
    for (uint32_t start = from, at = from; at <= text.len; at++) {
        if (at < text.len && sct_hex_value(text.ptr[at]) >= 0) continue;
        if (at - start == GUID_DIGITS) return (sct_span){ start, at };
        start = at + 1;
    }
    return (sct_span){ 0, 0 };
}

static bool insert(sct_edits *edits, sct_doc *doc, sct_str id) {
    if (doc->asset_id_span.end)
        sct_unity_replace_scalar(edits, doc, doc->asset_id_span, id);
    else
        sct_edit_insert(edits, sct_line_end(doc->text, 0),
                        SCT_CONCAT(edits->arena, sct_line_ending(doc->text), SCT_STR("guid: "), id));
    return true;
}

/* The fileID of an asset's main object shows its type; where that is a hash, the field does. */
static const struct {
    const char *extensions, *file_ids, *fields;
} asset_types[] = {
    { "cs js", "11500000", "" },
    { "dll", "", "m_Script" },
    { "mat", "2100000", "" },
    { "asset", "11400000 11200000 112000000 112000002 23800000 15600000", "m_Mesh" },
    { "anim", "7400000", "" },
    { "controller", "9100000", "" },
    { "png jpg jpeg psd tga tif tiff bmp gif exr hdr", "2800000 21300000 8900000", "m_Sprite m_Texture" },
    { "wav mp3 ogg aif aiff", "8300000", "" },
    { "shader", "4800000", "" },
    { "ttf otf", "12800000", "" },
    { "txt json xml bytes csv", "4900000", "" },
    { "unity", "102900000", "m_Scenes guid" },
    { "prefab", "100100000", "" },
    { "fbx obj blend dae", "100100000 4300000", "m_Mesh" },
};

static bool is_of_type(const sct_ref *ref, const sct_file *file) {
    for (size_t i = 0; i < SCT_COUNT(asset_types); i++)
        if (sct_path_has_extension(file->name, asset_types[i].extensions))
            return sct_str_among(ref->target, asset_types[i].file_ids) ||
                   sct_str_among(ref->field, asset_types[i].fields);
    return !file->is_folder && sct_str_is(ref->target, "11400000");
}

/* The build settings give each scene's path on the line above its GUID. */
static bool has_path_above(sct_project *project, const sct_doc *doc, const sct_ref *ref,
                           const sct_file *file) {
    uint32_t start = sct_line_start(doc->text, ref->asset_span.start);
    if (ref->target.len || start == 0) return false;
    sct_str above =
        sct_str_trim(sct_doc_slice(doc, (sct_span){ sct_line_start(doc->text, start - 1), start }));
    return sct_str_starts(above, "path: ") &&
           sct_str_eq(sct_str_from(above, strlen("path: ")), sct_project_path(project, file));
}

/* Since Unity 6, a component has the name of its class. Before that, all its fields must be in the script. */
static bool is_class_of(sct_project *project, sct_doc *doc, const sct_ref *ref, sct_file *script) {
    enum { MIN_LETTERS = 14 }; /* fewer could be in any script by chance */
    const sct_node *fields = sct_unity_fields(doc, &doc->objects.items[ref->referrer]);
    const sct_node *identifier = sct_node_get(fields, "m_EditorClassIdentifier");
    sct_str name = sct_node_text(identifier),
            stem = sct_str_head(script->name, script->name.len - strlen(".cs"));
    while (sct_str_has(name, ":") || sct_str_has(name, ".")) name = sct_str_from(name, 1);
    if (name.len) return sct_str_eq(name, stem);
    sct_str source = sct_workspace_doc(project->workspace, script, NULL)->text;
    size_t letters = 0;
    for (const sct_node *field = identifier ? identifier->next : NULL; field; field = field->next) {
        if (sct_str_find(source, field->key) == SCT_NO_INDEX) return false;
        letters += field->key.len;
    }
    return letters >= MIN_LETTERS;
}

static sct_fit fit(sct_project *project, sct_file *referrer, sct_doc *doc, const sct_ref *ref,
                   sct_file *file) {
    (void)referrer;
    if (file->is_folder) return SCT_NO_FIT;
    if (has_path_above(project, doc, ref, file)) return SCT_FITS_EXACTLY;
    bool is_random_id = ref->target.len > 5 && !sct_str_ends(ref->target, "00000");
    if (is_random_id && sct_engine_expected(file->name) &&
        sct_doc_find(sct_workspace_doc(project->workspace, file, NULL), ref->target))
        return SCT_FITS_EXACTLY;
    if (!is_of_type(ref, file)) return SCT_NO_FIT;
    bool is_script = ref->flags & SCT_REF_SCRIPT && sct_path_has_extension(file->name, "cs");
    return is_script && is_class_of(project, doc, ref, file) ? SCT_FITS_EXACTLY : SCT_FITS_TYPE;
}

/* New .meta files. Unity applies its defaults, the project's presets and its 2D mode only to an asset that
 * has no .meta. One without an importer's block is read as that importer's oldest version instead, which is
 * harmless only where the importer has no settings. */

#define TEXTURES "png jpg jpeg psd psb tga tif tiff bmp gif exr hdr iff pic pict"

/* Models, sound, video, fonts and plug-ins: their defaults change with the version, or come from the file. */
#define OTHERS_WITH_SETTINGS                                                                                 \
    "fbx obj blend dae 3ds dxf max ma mb c4d skp spm st st9 dds ktx astc pvr "                               \
    "wav mp3 ogg aif aiff flac mod it s3m xm mp4 m4v mov webm ogv avi wmv mpg mpeg ttf otf ttc dfont "       \
    "dll so dylib a aar jar jslib jspre bundle framework xcframework plugin androidlib"

/* Bits of a project's `dialect`. */
enum { IS_READ = 1, IS_2D = 2, IS_BEFORE_2020 = 4, HAS_OWN_DEFAULTS = 8 };

static bool file_has(sct_project *project, const sct_file *file, const char *words) {
    sct_arena *scratch = sct_arena_child(project->workspace->arena);
    sct_str text;
    bool has = file &&
               sct_workspace_read(&text, scratch, project->workspace, file, SIZE_MAX, NULL) == SCT_OK &&
               sct_str_has(text, words);
    sct_arena_free(scratch);
    return has;
}

static bool setting_has(sct_project *project, const char *name, const char *words) {
    sct_str path = sct_str_format(project->workspace->arena, "ProjectSettings/%s", name);
    return file_has(project, sct_workspace_find(project->workspace, project->root, path, NULL), words);
}

static unsigned read_defaults(sct_project *project) {
    if (project->dialect & IS_READ) return project->dialect;
    project->dialect |= IS_READ;
    if (setting_has(project, "EditorSettings.asset", "m_DefaultBehaviorMode: 1")) project->dialect |= IS_2D;
    if (setting_has(project, "ProjectVersion.txt", "m_EditorVersion: 201") ||
        setting_has(project, "ProjectVersion.txt", "m_EditorVersion: 5."))
        project->dialect |= IS_BEFORE_2020;
    bool has_own = setting_has(project, "PresetManager.asset", "m_Preset:");
    sct_files files = sct_project_files(project);
    SCT_EACH (sct_file *const, file, files)
        has_own = has_own ||
                  (sct_str_ends((*file)->name, ".cs") && file_has(project, *file, "importSettingsMissing"));
    if (has_own) project->dialect |= HAS_OWN_DEFAULTS;
    return project->dialect;
}

/* What Unity 2020 writes for a new texture, or for a single sprite. Later versions upgrade it. */
static void add_texture_importer(sct_buf *out, bool is_sprite) {
    int wrap = is_sprite; /* clamp, and not repeat */
    sct_buf_format(out,
                   "TextureImporter:\n"
                   "  serializedVersion: 11\n"
                   "  mipmaps:\n"
                   "    enableMipMap: %d\n"
                   "    sRGBTexture: 1\n"
                   "  isReadable: 0\n"
                   "  maxTextureSize: 2048\n"
                   "  textureSettings:\n"
                   "    serializedVersion: 2\n"
                   "    filterMode: 1\n"
                   "    aniso: 1\n"
                   "    mipBias: 0\n"
                   "    wrapU: %d\n"
                   "    wrapV: %d\n"
                   "    wrapW: %d\n"
                   "  nPOTScale: %d\n"
                   "  spriteMode: %d\n"
                   "  spriteExtrude: 1\n"
                   "  spriteMeshType: 1\n"
                   "  alignment: 0\n"
                   "  spritePivot: {x: 0.5, y: 0.5}\n"
                   "  spritePixelsToUnits: 100\n"
                   "  spriteGenerateFallbackPhysicsShape: 1\n"
                   "  alphaUsage: 1\n"
                   "  alphaIsTransparency: %d\n"
                   "  textureType: %d\n"
                   "  textureShape: 1\n"
                   "  applyGammaDecoding: 0\n"
                   "  platformSettings:\n"
                   "  - serializedVersion: 3\n"
                   "    buildTarget: DefaultTexturePlatform\n"
                   "    maxTextureSize: 2048\n"
                   "    textureFormat: -1\n"
                   "    textureCompression: 1\n"
                   "    compressionQuality: 50\n"
                   "    overridden: 0\n",
                   !is_sprite, wrap, wrap, wrap, !is_sprite, is_sprite, is_sprite, is_sprite ? 8 : 0);
}

/* A reference is to the texture, its single sprite, or something that only the lost settings created. */
static const char *add_texture(sct_buf *out, sct_project *project, sct_file_refs uses) {
    unsigned defaults = read_defaults(project);
    bool is_sprite = false, is_other = false;
    SCT_EACH (const sct_file_ref, use, uses) {
        is_sprite |= sct_str_is(use->ref->target, "21300000");
        is_other |= !sct_str_among(use->ref->target, "21300000 2800000");
    }
    if (defaults & IS_BEFORE_2020) return "the import defaults of this Unity version are not known";
    add_texture_importer(out, is_sprite || defaults & IS_2D);
    if (is_other) return "it is used as a sprite sheet or a cubemap, whose settings are lost";
    if (defaults & HAS_OWN_DEFAULTS) return "the project's presets or scripts choose its import settings";
    return defaults & IS_2D && !is_sprite ? "in a 2D project only the editor can cut it into sprites" : NULL;
}

static sct_new_sidecar new_meta(sct_project *project, const sct_file *file, sct_str id, sct_file_refs uses) {
    sct_buf out = { .arena = project->workspace->arena };
    sct_buf_format(&out, "fileFormatVersion: 2\nguid: %.*s\n%s", SCT_FMT(id),
                   file->is_folder ? "folderAsset: yes\n" : "");
    bool is_imported = !sct_str_starts(sct_project_path(project, file), "Assets/StreamingAssets/");
    const char *caveat = NULL;
    if (is_imported && !file->is_folder && sct_path_has_extension(file->name, TEXTURES))
        caveat = add_texture(&out, project, uses);
    else if (is_imported && sct_path_has_extension(file->name, OTHERS_WITH_SETTINGS))
        caveat = "only the editor knows the import settings for this kind of asset";
    return (sct_new_sidecar){ sct_buf_str(&out), caveat };
}

sct_str sct_unity_default_meta(sct_project *project, const sct_file *file, sct_str guid) {
    return new_meta(project, file, guid, (sct_file_refs){ 0 }).text;
}

const sct_asset_id_rules sct_unity_asset_id_rules = {
    .make = make,
    .read = sct_unity_guid,
    .find = find,
    .new_sidecar = new_meta,
    .insert = insert,
    .fit = fit,
};
