/* What Unity's editor calls the things in its files. */
#include "base/number.h"
#include "base/path.h"
#include "unity/merge/merge.h"

/* Common scripts from Unity's own packages, which are not in the repository. */
static const char *const package_scripts[][2] = {
    { "86710e43de46f6f4bac7c8e50813a599", "AspectRatioFitter" },
    { "4e29b1a8efbd4b44bb3f3716e73f07ff", "Button" },
    { "0cd44c1031e13a943bb63640046fad76", "CanvasScaler" },
    { "3245ec927659c4140ac4f8d17403cc18", "ContentSizeFitter" },
    { "0d0b652f32a2cc243917e4028fa0f046", "Dropdown" },
    { "76c392e42b5098c458856cdf6ecaaaa1", "EventSystem" },
    { "d0b148fe25e99eb48b9724523833bab1", "EventTrigger" },
    { "dc42784cf147c0c48a680349fa168899", "GraphicRaycaster" },
    { "8a8695521f0d02e499659fee002a26c2", "GridLayoutGroup" },
    { "30649d3a9faa99c48a7b1166b86bf2a0", "HorizontalLayoutGroup" },
    { "fe87c0e1cc204ed48ad3b37840f39efc", "Image" },
    { "d199490a83bb2b844b9695cbf13b01ef", "InputField" },
    { "306cc8c2b49d7114eaa3623786fc2126", "LayoutElement" },
    { "31a19414c41e5ae4aae2af33fee712f6", "Mask" },
    { "e19747de3f5aca642ab2be37e372fb86", "Outline" },
    { "56666c5a40171f54783dd416a44f42bf", "Physics2DRaycaster" },
    { "c49b4cc203aa6414fae5c798d1d0e7d6", "PhysicsRaycaster" },
    { "1344c3c82d62a2a41a3576d8abb8e3ea", "RawImage" },
    { "3312d7739989d2b4e91e6319e9a96d76", "RectMask2D" },
    { "1aa08ab6e0800fa44ae55d278d1423e3", "ScrollRect" },
    { "2a4db7a114972834c8e4117be1d82ba3", "Scrollbar" },
    { "cfabb0440166ab443bba8876756fdfa9", "Shadow" },
    { "67db9e8f0e2ae9c40bc1e2b64352a6b4", "Slider" },
    { "4f231c4fb786f3946a6b90b886c48677", "StandaloneInputModule" },
    { "7b743370ac3e4ec2a1668f5455a8ef8a", "TMP_Dropdown" },
    { "71c1514a6bd24e1e882cebbe1904ce04", "TMP_FontAsset" },
    { "2da0c512f12947e489f739169773d7ca", "TMP_InputField" },
    { "058cba836c1846c3aa1c5fd2e28aea77", "TMP_SubMeshUI" },
    { "5f7201a12d95ffc409449d95f23cf332", "Text" },
    { "9541d86e2fd84c1d9990edf0852d74ab", "TextMeshPro" },
    { "f4688fdb7df04437aeb418b961361dc5", "TextMeshProUGUI" },
    { "9085046f02f69544eb97fd06b6048fe2", "Toggle" },
    { "2fafe2cfe61f6974895a912c3755e8f1", "ToggleGroup" },
    { "59f8146938fff824cb5fd77236b75775", "VerticalLayoutGroup" },
    { "073797afb82c5a1438f328866b10b3f0", "Light2D" },
    { "a79441f348de89743a2939f4d699eac1", "UniversalAdditionalCameraData" },
    { "474bcb49853aa07438625e644c072ee6", "UniversalAdditionalLightData" },
    { "bf2edee5c58d82540a51f03df9d42094", "UniversalRenderPipelineAsset" },
    { "172515602e62fb746b5d573b38a5fe58", "Volume" },
    { "d7fd9488000d3734a9e00ee676215985", "VolumeProfile" },
    { "62899f850307741f2a39c98a8b639597", "PlayerInput" },
    { "01614664b831546d2ae94a42149d80ac", "InputSystemUIInputModule" },
    { "72ece51f2901e7445ab60da3685d6b5f", "CinemachineBrain" },
    { "45e653bab7fb20e499bda25e1b646fea", "CinemachineVirtualCamera" },
};

/* By their fileIDs in the editor's own resources. */
static const char *const built_in_objects[][2] = {
    { "10202", "Cube" },           { "10206", "Cylinder" },        { "10207", "Sphere" },
    { "10208", "Capsule" },        { "10209", "Plane" },           { "10210", "Quad" },
    { "10102", "Arial" },          { "46", "Standard" },           { "10303", "Default-Material" },
    { "10304", "Default-Skybox" }, { "10754", "Sprites-Default" }, { "10901", "Checkmark" },
    { "10905", "UISprite" },       { "10907", "Background" },      { "10911", "InputFieldBackground" },
    { "10913", "Knob" },           { "10915", "DropdownArrow" },   { "10917", "UIMask" },
};

static sct_str look_up(const char *const (*table)[2], size_t count, sct_str key) {
    for (size_t i = 0; i < count; i++)
        if (sct_str_is(key, table[i][0])) return sct_str_of(table[i][1]);
    return SCT_STR("");
}

static sct_str text_at(const sct_node *map, const char *key) {
    return sct_node_text(sct_node_get(map, key));
}

sct_str sct_unity_script_class(sct_str guid, const sct_node *fields) {
    sct_str name = look_up(package_scripts, SCT_COUNT(package_scripts), guid),
            full = text_at(fields, "m_EditorClassIdentifier");
    full = sct_str_from(full, sct_str_find_last(full, ':') + 1);
    return name.len ? name : sct_str_from(full, sct_str_find_last(full, '.') + 1);
}

sct_str sct_unity_imported_name(const sct_node *importer, sct_str file_id) {
    SCT_EACH_CHILD (entry, sct_node_get(importer, "internalIDToNameTable"))
        if (sct_str_eq(sct_node_text(sct_node_first(sct_node_get(entry, "first"))), file_id))
            return text_at(entry, "second");
    SCT_EACH_CHILD (entry, sct_node_get(sct_node_get(importer, "spriteSheet"), "nameFileIdTable"))
        if (sct_str_eq(entry->text, file_id)) return entry->key;
    return sct_node_text(sct_node_lookup(sct_node_get(importer, "fileIDToRecycleName"), file_id));
}

static sct_str name_in_asset(sct_arena *arena, sct_project *project, sct_file *file, const sct_ref *ref) {
    if (!file && sct_str_matches(ref->asset, SCT_STR("0000000000000000?000000000000000"))) {
        sct_str name = look_up(built_in_objects, SCT_COUNT(built_in_objects), ref->target);
        return sct_str_join(arena, SCT_STR("built-in"), ' ', name.len ? name : ref->target);
    }
    if (!file) return look_up(package_scripts, SCT_COUNT(package_scripts), ref->asset);
    sct_file *meta = sct_engine_expected(file->name) ? NULL : sct_project_sidecar(project, file).file;
    sct_doc *doc = meta ? sct_workspace_doc(project->workspace, meta, NULL) : NULL;
    SCT_EACH_CHILD (entry, doc && doc->objects.count ? sct_doc_body(doc, doc->objects.items) : NULL)
        if (sct_str_ends(entry->key, "Importer")) return sct_unity_imported_name(entry, ref->target);
    return SCT_STR("");
}

/* A file has one of each kind of settings. A transition is known by where it leads. */
static sct_str name_object(sct_arena *arena, sct_doc *doc, const sct_object *object) {
    if (object->name.len) return SCT_STR("");
    if (sct_field_is_among(object->type, "*Settings *Manager SceneRoots")) return object->type;
    if (!sct_str_among(object->type, "AnimatorStateTransition AnimatorTransition")) return SCT_STR("");
    const sct_node *fields = sct_unity_fields(doc, object);
    const sct_object *state = sct_doc_find(doc, sct_unity_file_id(sct_node_get(fields, "m_DstState")));
    if (!state) state = sct_doc_find(doc, sct_unity_file_id(sct_node_get(fields, "m_DstStateMachine")));
    return SCT_CONCAT(arena, object->type, SCT_STR(" to "),
                      state ? text_at(sct_unity_fields(doc, state), "m_Name") : SCT_STR("Exit"));
}

/* `list.Array.data[2]` is `list[2]`, and `list.Array.size` is `list.size`. */
static sct_str without_array_steps(sct_arena *arena, sct_str path) {
    sct_buf out = { .arena = arena };
    for (size_t at; (at = sct_str_find(path, SCT_STR(".Array."))) != SCT_NO_INDEX;) {
        sct_buf_add(&out, sct_str_head(path, at));
        path = sct_str_from(path, at + strlen(".Array"));
        if (sct_str_starts(path, ".data[")) path = sct_str_from(path, strlen(".data"));
    }
    sct_buf_add(&out, path);
    return sct_buf_str(&out);
}

/* override: '[' property ' of ' fileID ']'      removal: 'm_Removed' kind '[' fileID ' ' guid ']' */
static sct_field_name name_field(sct_arena *arena, sct_str type, const sct_node *fields, sct_str path) {
    (void)fields;
    if (!sct_str_among(type, "PrefabInstance Prefab") || !sct_str_has(path, "["))
        return (sct_field_name){ .field = path };
    sct_str key = path, list = sct_str_cut(&key, '[');
    if (sct_str_starts(list, "m_Added")) return (sct_field_name){ path, .role = SCT_FIELD_LINK };
    if (sct_str_starts(list, "m_Removed"))
        return (sct_field_name){ SCT_STR(""), sct_str_cut(&key, ' '), SCT_FIELD_REMOVAL };
    key = sct_str_head(key, sct_str_find_last(key, ']'));
    if (sct_str_ends(key, ")")) key = sct_str_head(key, sct_str_find_last(key, ' ')); /* it is there twice */
    size_t space = sct_str_find_last(key, ' ');
    sct_str property = sct_str_head(key, space);
    if (list.len || !sct_str_ends(property, " of")) return (sct_field_name){ .field = path };
    return (sct_field_name){ without_array_steps(arena, sct_str_head(property, space - strlen(" of"))),
                             .target = sct_str_from(key, space + 1) };
}

static sct_str name_item(sct_arena *arena, const sct_node *list, const sct_node *item, sct_str key) {
    if (sct_str_starts(list->key, "m_Removed")) return key; /* for name_field */
    sct_str path = text_at(item, "path"), attribute = text_at(item, "attribute");
    if (sct_str_ends(list->key, "Curves"))
        return !attribute.len ? (path.len ? path : SCT_STR("the root"))
               : path.len     ? sct_str_join(arena, path, ' ', attribute)
                              : attribute;
    sct_str class = text_at(sct_node_get(item, "type"), "class");
    return class.len  ? class
           : path.len ? path
                      : sct_node_text(sct_node_get_any(item, "name m_Key m_Address"));
}

/* A cell holds indexes into the tilemap's tables. */
static const sct_node *data_of(const sct_node *tilemap, const char *table, const sct_node *index) {
    uint64_t at;
    return sct_parse_digits(&at, sct_node_text(index), 10)
               ? sct_node_get(sct_node_at(sct_node_get(tilemap, table), (size_t)at), "m_Data")
               : NULL;
}

/* Appends `, LABEL (a, b, c, d)`, unless the four fields have their `usual` values. */
static void add_unusual(sct_buf *out, const char *label, const sct_node *data, const char *keys,
                        const char *usual) {
    sct_buf values = { .arena = out->arena };
    for (sct_str rest = sct_str_of(keys); data && rest.len;)
        sct_buf_format(&values, "%s%.*s", values.len ? ", " : "",
                       SCT_FMT(sct_node_text(sct_node_lookup(data, sct_str_cut(&rest, ' ')))));
    if (data && !sct_str_is(sct_buf_str(&values), usual))
        sct_buf_format(out, ", %s (%s)", label, sct_buf_str(&values).ptr);
}

/* A cell is known by its sprite, or else by its tile. */
static bool describe_cell(sct_buf *out, const sct_node *tilemap, const sct_node *cell) {
    const sct_node *asset = data_of(tilemap, "m_TileSpriteArray", sct_node_get(cell, "m_TileSpriteIndex"));
    if (!sct_unity_file_id(asset).len)
        asset = data_of(tilemap, "m_TileAssetArray", sct_node_get(cell, "m_TileIndex"));
    if (!sct_unity_file_id(asset).len) return false;
    sct_node_describe(out, asset);
    add_unusual(out, "matrix", data_of(tilemap, "m_TileMatrixArray", sct_node_get(cell, "m_TileMatrixIndex")),
                "e00 e01 e10 e11", "1, 0, 0, 1");
    add_unusual(out, "colour", data_of(tilemap, "m_TileColorArray", sct_node_get(cell, "m_TileColorIndex")),
                "r g b a", "1, 1, 1, 1");
    return true;
}

/* A scene of the build has its path for a key already. */
static bool describe(sct_buf *out, sct_value_site site) {
    const sct_node *value = site.value;
    if (sct_node_get(value, "enabled") && sct_node_get(value, "guid") &&
        sct_node_get(site.fields, "m_Scenes")) {
        sct_buf_add(out,
                    sct_str_is(text_at(value, "enabled"), "0") ? SCT_STR("disabled") : SCT_STR("enabled"));
        return true;
    }
    return describe_cell(out, site.fields,
                         sct_node_get(value, "first") ? sct_node_get(value, "second") : value);
}

static bool holds_cells(sct_str type, sct_str field) {
    return sct_str_is(type, "Tilemap") && sct_str_is(field, "m_Tiles");
}

const sct_word_rules sct_unity_words = {
    .name_object = name_object,
    .name_script = sct_unity_script_class,
    .name_in_asset = name_in_asset,
    .name_field = name_field,
    .name_item = name_item,
    .describe = describe,
    .holds_cells = holds_cells,
    .null_reference = "{fileID: 0}",
    .common_types = "GameObject Transform RectTransform CanvasRenderer",
    .place_fields = "m_AnchoredPosition m_LocalPosition",
    .key_fields = "m_text m_Text m_Sprite m_Mesh m_Texture m_Controller m_audioClip m_Shader m_Motion",
    .dull_fields = "m_* serializedVersion",
    .saves_defaults = true,
};
