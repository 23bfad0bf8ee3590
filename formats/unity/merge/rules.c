/* How Unity's files are compared and merged. */
#include "common/script.h"
#include "compare/entries.h"
#include "unity/merge/merge.h"

#define DERIVED_FIELDS "m_RootOrder m_LocalEulerAnglesHint m_IndirectSpecularColor"
#define GEOMETRY_FIELDS                                                                                      \
    "m_LocalPosition m_LocalRotation m_LocalScale m_AnchoredPosition m_AnchorMin m_AnchorMax m_SizeDelta "   \
    "m_Pivot"
#define QUALITY_LEVELS "m_QualitySettings"

/* `- component: {fileID: N}`, or up to Unity 5.4 `- 4: {fileID: N}`. */
static sct_str component_key(sct_arena *arena, const sct_node *item) {
    (void)arena;
    const sct_node *id = sct_node_get(item->first, "fileID");
    return id ? id->text : (sct_str){ 0 };
}

static sct_str reference_key(sct_arena *arena, const sct_node *item) {
    (void)arena;
    const sct_node *id = sct_node_get(item, "fileID");
    return id && !id->next ? id->text : (sct_str){ 0 };
}

static sct_str override_path(const sct_node *item) {
    return item->kind == SCT_MAP && sct_node_get(item, "objectReference")
               ? sct_node_text(sct_node_get(item, "propertyPath"))
               : SCT_STR("");
}

static sct_str targeted(sct_arena *arena, const sct_node *override, sct_str path) {
    const sct_node *target = sct_node_get(override, "target");
    sct_str id = sct_node_text(sct_node_get(target, "fileID")),
            guid = sct_node_text(sct_node_get(target, "guid"));
    return SCT_CONCAT(arena, id, SCT_STR(" "), guid, SCT_STR("\n"), path, SCT_STR(" of "), id);
}

static sct_str override_key(sct_arena *arena, const sct_node *item) {
    return targeted(arena, item, override_path(item));
}

/* `- _Color: v`; in Unity 5.5 `- first: {name: _Color}`; before that, the same under repeated `data`. */
static sct_str property_key(sct_arena *arena, const sct_node *item) {
    (void)arena;
    const sct_node *first = sct_node_get(item, "first");
    if (first) return sct_node_text(first->kind == SCT_MAP ? sct_node_get(first, "name") : first);
    return item->first && !item->key.len ? item->first->key : (sct_str){ 0 };
}

/* Old versions have no GUID here, and some write zeros. */
static sct_str scene_key(sct_arena *arena, const sct_node *item) {
    sct_str guid = sct_unity_guid(arena, sct_node_text(sct_node_get(item, "guid")));
    return guid.len ? guid : sct_node_text(sct_node_get(item, "path"));
}

/* Old versions have no ID here, or write zeros. */
static sct_str sprite_key(sct_arena *arena, const sct_node *item) {
    sct_str id = sct_node_text(sct_node_get(item, "internalID"));
    if (!id.len || sct_str_is(id, "0"))
        id = sct_unity_guid(arena, sct_node_text(sct_node_get(item, "spriteID")));
    return id.len ? id : sct_node_text(sct_node_get(item, "name"));
}

static const sct_field_rule fields[] = {
    { .names = DERIVED_FIELDS, .shape = SCT_DERIVED },
    { .names = "m_Name m_Text m_text bundleVersion", .shape = SCT_TEXT },
    { .names = "m_Component", .shape = SCT_ORDERED, .types = "GameObject", .key_of = component_key },
    { .names = "m_Children m_Roots",
      .shape = SCT_ORDERED,
      .types = "Transform RectTransform SceneRoots",
      .key_of = reference_key },
    { .names = "m_Modifications",
      .shape = SCT_SET,
      .types = "PrefabInstance Prefab",
      .key_of = override_key },
    { .names = "m_RemovedComponents m_RemovedGameObjects", .shape = SCT_SET, .keys = "fileID+guid" },
    { .names = "m_AddedGameObjects m_AddedComponents", .shape = SCT_ORDERED, .keys = "addedObject.fileID" },
    { .names = "RefIds", .shape = SCT_SET, .keys = "rid" },
    { .names = "m_Materials", .shape = SCT_POSITIONAL },
    { .names = "m_TexEnvs m_Floats m_Colors m_Ints",
      .shape = SCT_SET,
      .types = "Material",
      .key_of = property_key },
    { .names = "m_ValidKeywords m_InvalidKeywords disabledShaderPasses",
      .shape = SCT_SET,
      .types = "Material" },
    { .names = "m_Tiles m_AnimatedTiles",
      .shape = SCT_SET,
      .types = "Tilemap",
      .key_of = sct_unity_cell_key,
      .is_bulk = true },
    { .names = "second", .shape = SCT_WHOLE, .types = "Tilemap" },
    { .names = "m_Origin m_Size", .shape = SCT_DERIVED, .types = "Tilemap" },
    { .names = "m_AnimatorParameters m_AnimatorLayers",
      .shape = SCT_ORDERED,
      .keys = "m_Name",
      .keys_are_names = true },
    { .names = "m_ChildStates m_ChildStateMachines", .shape = SCT_SET, .keys = "m_State m_StateMachine" },
    { .names = "m_Transitions m_AnyStateTransitions m_EntryTransitions m_StateMachineBehaviours",
      .shape = SCT_ORDERED,
      .types = "AnimatorState AnimatorStateMachine" },
    { .names = "m_FloatCurves m_PPtrCurves m_EditorCurves m_EulerEditorCurves m_PositionCurves "
               "m_RotationCurves m_EulerCurves m_ScaleCurves",
      .shape = SCT_SET,
      .keys = "path+attribute+classID+script path",
      .types = "AnimationClip",
      .keys_are_names = true,
      .is_bulk = true },
    { .names = "m_TableData m_Entries", .shape = SCT_SET, .keys = "m_Id", .unique = "m_Key" },
    { .names = "m_SerializeEntries", .shape = SCT_ORDERED, .keys = "m_GUID" },
    { .names = "tags", .shape = SCT_SET, .types = "TagManager" },
    { .names = "layers", .shape = SCT_POSITIONAL, .types = "TagManager", .unique = "" },
    { .names = "m_SortingLayers", .shape = SCT_ORDERED, .keys = "uniqueID", .unique = "name" },
    { .names = "m_Scenes",
      .shape = SCT_ORDERED,
      .types = "EditorBuildSettings",
      .key_of = scene_key,
      .unique = "path" },
    { .names = "m_AlwaysIncludedShaders preloadedAssets", .shape = SCT_SET },
    { .names = "sprites",
      .shape = SCT_SET,
      .types = "meta",
      .key_of = sprite_key,
      .unique = "name",
      .keys_are_names = true },
    { .names = "platformSettings", .shape = SCT_SET, .keys = "buildTarget", .types = "meta" },
    { .names = "labels", .shape = SCT_SET, .types = "meta" },
    { .names = "genericBindings pptrCurveMapping", .types = "AnimationClip", .is_unordered = true },
    { .names = "packables",
      .shape = SCT_ORDERED,
      .is_unordered = true,
      .types = "SpriteAtlas SpriteAtlasAsset" },

    /* Localization: the entries that share a piece of metadata, such as the tag of a smart string. */
    { .names = "m_SharedEntries", .shape = SCT_SET, .keys = "id", .when = "m_Entries" },
    { .names = "m_GroupAssets", .shape = SCT_ORDERED, .is_unordered = true, .when = SCT_UNITY_ADDRESSABLES },
    { .names = "m_SerializedLabels", .shape = SCT_SET, .when = "m_GUID m_Address" },

    /* The prefabs that can be spawned: Fish-Net's, Netcode's, Mirror's and UNet's. A game derives its own
     * script from the last two, so their other fields tell. */
    { .names = "_prefabs",
      .shape = SCT_ORDERED,
      .is_unordered = true,
      .when = SCT_UNITY_SCRIPT "3ad70174b079c2f4ebc7931d3dd1af6f,4489d77032a81ef42b0067acf2737d4d" },
    { .names = "List",
      .shape = SCT_ORDERED,
      .is_unordered = true,
      .keys = "Prefab+SourcePrefabToOverride+SourceHashToOverride",
      .when = SCT_UNITY_SCRIPT "e651dbb3fbac04af2b8f5abf007ddc23" },
    { .names = "spawnPrefabs",
      .shape = SCT_ORDERED,
      .is_unordered = true,
      .when = "playerPrefab autoCreatePlayer playerSpawnMethod" },
    { .names = "m_SpawnPrefabs",
      .shape = SCT_ORDERED,
      .is_unordered = true,
      .when = "m_PlayerPrefab m_AutoCreatePlayer m_PlayerSpawnMethod" },
    { .names =
          "_networkBehaviours NetworkBehaviours _sceneNetworkObjects <ChildNetworkObjects>k__BackingField",
      .shape = SCT_ORDERED,
      .when = SCT_UNITY_FISH_NET_OBJECT },
    { 0 },
};

static bool is_vector(const sct_node *map) {
    const char *axes = sct_node_get(map, "r") && sct_node_get(map, "g") ? "r g b a" : "x y z w";
    size_t count = 0;
    SCT_EACH_CHILD (axis, map) {
        if (axis->kind != SCT_SCALAR || !sct_str_among(axis->key, axes)) return false;
        count++;
    }
    return count > 1;
}

static bool is_pair(const sct_node *item) {
    return item && item->first && sct_str_is(item->first->key, "first") && item->first->next &&
           sct_str_is(item->first->next->key, "second");
}

static bool is_derived_path(sct_str path) {
    return sct_str_among(sct_str_cut(&path, '.'), DERIVED_FIELDS);
}

static bool is_geometry_path(sct_str path) {
    return sct_str_among(sct_str_cut(&path, '.'), GEOMETRY_FIELDS);
}

/* A gradient's keys, a matrix's entries and the first form of managed references are numbered, not named. */
static bool is_numbered(const sct_node *map) {
    return sct_node_get(map, "key0") || sct_str_is(map->first->key, "e00") ||
           (sct_str_is(map->key, "references") && sct_node_get(map, "00000000"));
}

static const sct_field_rule *rule_for_map(sct_str type, const sct_node *map) {
    static const sct_field_rule whole = { .shape = SCT_WHOLE }, derived = { .shape = SCT_DERIVED },
                                geometry = { .shape = SCT_WHOLE, .is_geometry = true },
                                reference = { .shape = SCT_WHOLE, .is_reference = true };
    sct_str path = sct_str_is(map->first->key, "target") ? override_path(map) : SCT_STR("");
    if (path.len) return is_derived_path(path) ? &derived : is_geometry_path(path) ? &geometry : &whole;
    if (sct_str_is(map->first->key, "fileID")) return sct_unity_file_id(map).len ? &reference : &whole;
    if (!is_vector(map)) return is_numbered(map) ? &whole : NULL;
    return sct_node_get(map, "x") && !sct_str_is(type, "MonoBehaviour") ? &geometry : &whole;
}

static const sct_field_rule *infer_rule(sct_str type, const sct_node *parent, const sct_node *value) {
    static const sct_field_rule derived = { .shape = SCT_DERIVED },
                                pairs = { .shape = SCT_SET, .keys = "first" };
    if (value->kind == SCT_SCALAR)
        return sct_str_is(value->key, "type") && sct_node_get(parent, "fileID") ? &derived : NULL;
    if (is_pair(value->first) && (value->kind == SCT_LIST || sct_str_is(value->first->key, "data")))
        return &pairs;
    return value->kind == SCT_MAP && value->first ? rule_for_map(type, value) : NULL;
}

/* The overrides of one vector, or of one array. */
static sct_str group_of_override(sct_arena *arena, const sct_node *override) {
    sct_str path = override_path(override);
    if (sct_str_starts(path, "m_LocalEulerAnglesHint."))
        return targeted(arena, override, SCT_STR("m_LocalRotation"));
    if (path.len < 3 || is_derived_path(path)) return SCT_STR("");
    size_t array = sct_str_find(path, SCT_STR(".Array."));
    if (array != SCT_NO_INDEX) return targeted(arena, override, sct_str_head(path, array));
    return sct_str_among(sct_str_from(path, path.len - 2), ".x .y .z .w .r .g .b .a")
               ? targeted(arena, override, sct_str_head(path, path.len - 2))
               : SCT_STR("");
}

/* `managedReferences[5].power` belongs to the object that `managedReferences[5]` makes. */
static sct_str managed_reference(sct_arena *arena, const sct_node *override) {
    sct_str path = override_path(override);
    return sct_str_starts(path, "managedReferences[") ? targeted(arena, override, sct_str_cut(&path, '.'))
                                                      : SCT_STR("");
}

static void group_overrides(sct_str *groups, const sct_rulebook *book, const sct_entry_triples *entries) {
    sct_map replaced = { .arena = book->arena };
    SCT_EACH (const sct_entry_triple, entry, *entries)
        if (sct_str_eq(managed_reference(book->arena, sct_any_version(entry->values)), entry->key) &&
            sct_entry_differs(book, entry))
            sct_map_add(&replaced, entry->key, 0);
    for (size_t i = 0; i < entries->count; i++) {
        const sct_node *override = sct_any_version(entries->items[i].values);
        sct_str reference = replaced.count ? managed_reference(book->arena, override) : SCT_STR("");
        groups[i] = sct_map_has(&replaced, reference) ? reference : group_of_override(book->arena, override);
    }
}

/* Whether a side has given an object another script, with other fields. With the same ones, it may only be
 * the script's GUID that is new. */
static bool has_new_script(const sct_rulebook *book, const sct_entry_triples *entries) {
    bool is_new = false, has_other_fields = false;
    SCT_EACH (const sct_entry_triple, entry, *entries) {
        is_new |= sct_str_is(entry->key, "m_Script") && sct_entry_differs(book, entry);
        has_other_fields |= !entry->values[SCT_OURS] != !entry->values[SCT_THEIRS];
    }
    return is_new && has_other_fields;
}

static void group_fields(sct_str *groups, const sct_rulebook *book,
                         const sct_node *const collection[SCT_SIDES], const sct_entry_triples *entries) {
    const sct_node *any = sct_any_version(collection);
    if (any->kind == SCT_LIST) group_overrides(groups, book, entries);
    bool is_script = sct_str_is(any->key, "MonoBehaviour") && has_new_script(book, entries);
    bool shifts_levels = sct_str_is(any->key, "QualitySettings") &&
                         sct_node_count(sct_node_get(collection[SCT_OURS], QUALITY_LEVELS)) !=
                             sct_node_count(sct_node_get(collection[SCT_THEIRS], QUALITY_LEVELS));
    for (size_t i = 0; i < entries->count; i++) {
        sct_str key = entries->items[i].key;
        if (is_script && !sct_str_among(key, "m_GameObject m_Enabled m_Name"))
            groups[i] = SCT_STR("m_Script");
        if (shifts_levels &&
            sct_str_among(key, QUALITY_LEVELS " m_CurrentQuality m_PerPlatformDefaultQuality"))
            groups[i] = SCT_STR(QUALITY_LEVELS);
    }
}

/* Arrays of integers and booleans are saved as hexadecimal bytes. A number has no leading zero, and is seldom
 * as long as two of those integers. */
static size_t packed_size(sct_str scalar) {
    bool may_be_number = scalar.len < 16 && !sct_str_starts(scalar, "0") && !sct_str_ends(scalar, "0000");
    for (size_t i = 0; i < scalar.len; i++) {
        if (sct_hex_value(scalar.ptr[i]) < 0) return 0;
        may_be_number &= sct_is_digit(scalar.ptr[i]);
    }
    return may_be_number || scalar.len % 2 ? 0 : scalar.len / 2;
}

static const sct_node *display_value(const sct_node *entry) {
    const sct_node *reference = sct_node_get(entry, "objectReference"), *value = sct_node_get(entry, "value");
    return !override_path(entry).len || !value ? entry : sct_unity_file_id(reference).len ? reference : value;
}

static bool find_override(sct_site *site, const sct_node *entry) {
    if (!entry || !override_path(entry).len) return false;
    site->field = override_path(entry);
    site->target = sct_unity_file_id(sct_node_get(entry, "target"));
    return true;
}

/* The overrides that change when an instance is dragged and turned. */
static sct_str cause_of(const sct_object *const objects[SCT_SIDES], sct_str path) {
    (void)objects;
    size_t target = sct_str_find(path, SCT_STR(" of "));
    sct_str field = sct_str_from(sct_str_head(path, target), sct_str_find(path, SCT_STR("[")) + 1);
    bool is_placement = sct_field_is_among(
        field, "m_LocalPosition m_LocalRotation m_AnchoredPosition m_SizeDelta m_AnchorM??");
    return target != SCT_NO_INDEX && is_placement ? sct_str_from(path, target) : SCT_STR("");
}

static sct_lifetime lifetime(const sct_object *object) {
    return object->role == SCT_ROLE_STAND_IN ? SCT_POINTER : SCT_ALWAYS;
}

static void normalize(sct_versions *versions) {
    sct_unity_normalize_ids(versions);
    sct_unity_normalize_transforms(versions);
    sct_unity_normalize_tiles(versions);
}

static sct_doc *finish(sct_key_changes *key_changes, const sct_versions *versions, sct_doc *result) {
    (void)key_changes;
    sct_edits edits = { .arena = result->arena };
    sct_unity_count_tiles(&edits, versions, result);
    sct_unity_list_new_roots(&edits, versions, result);
    return sct_doc_edited(result->arena, result, &edits);
}

static sct_doc *tidy(const sct_versions *versions, sct_doc *result) {
    sct_edits edits = { .arena = result->arena };
    sct_unity_renumber_siblings(&edits, versions, result);
    result = sct_doc_edited(result->arena, result, &edits);
    return result->indexed ? sct_unity_sort_documents(versions, result) : result;
}

const sct_merge_rules sct_unity_merge_rules = {
    .fields = fields,
    .generated = sct_unity_generated,
    .words = &sct_unity_words,
    .resave = &sct_unity_resave,
    .find_override = find_override,
    .initial_value = sct_script_initial_value,
    .was_renamed = sct_script_renames,
    .cause_of = cause_of,
    .infer_rule = infer_rule,
    .group_fields = group_fields,
    .packed_size = packed_size,
    .display_value = display_value,
    .lifetime = lifetime,
    .hierarchy_root_key = SCT_UNITY_SCENE_ROOTS_ID,
    .find_reorderings = sct_unity_find_reordered_roots,
    .hidden_keys = "m_Modification m_Modifications m_SavedProperties",
    .doctor_sample = { "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &1\nMonoBehaviour:\n  a: ",
                       "\n  b: ", "\n" },
    .normalize = normalize,
    .finish = finish,
    .tidy = tidy,
    .find_problems = sct_unity_find_merge_problems,
};
