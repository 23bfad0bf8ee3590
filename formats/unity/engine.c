/* Unity's file types and capabilities. */
#include "unity/unity.h"

enum { YAML = SCT_FILE_OWN | SCT_FILE_BINARY | SCT_FILE_MERGED };

static const sct_file_type file_types[] = {
    { "unity", .flags = SCT_FILE_SCENE | YAML },
    { "prefab", .flags = SCT_FILE_PREFAB | YAML },
    { "asset", .flags = SCT_FILE_MIXED | SCT_FILE_MERGED },
    { "mat", .flags = YAML },
    { "anim", .flags = YAML },
    { "controller", .flags = YAML },
    { "overrideController", .flags = SCT_FILE_MERGED },
    { "physicMaterial", .flags = SCT_FILE_MERGED },
    { "physicsMaterial2D", .flags = SCT_FILE_MERGED },
    { "meta", .flags = SCT_FILE_SIDECAR | SCT_FILE_MERGED },
    { "scene", .flags = SCT_FILE_SCENE },
    { "cs", .flags = SCT_FILE_SCRIPT | SCT_FILE_CLASS },
    { "asmdef", .flags = SCT_FILE_CLASS },
    { "asmref", .flags = SCT_FILE_CLASS },
    { "shader", .flags = SCT_FILE_CLASS },
    { "js", .flags = SCT_FILE_SCRIPT },
    { 0 },
};

const sct_engine sct_engine_unity = {
    .name = "unity",
    .title = "Unity",
    .priority = 1,
    .file_types = file_types,
    .recognise = sct_unity_recognise,
    .split = sct_unity_split,
    .parse = sct_unity_parse,
    .index_object = sct_unity_index_object,
    .finish_index = sct_unity_finish_index,
    .indexes_alone = true,
    .components = sct_unity_list_components,
    .syntax = &sct_unity_syntax,
    .instances = &sct_unity_expansion_rules,
    .assets = &sct_unity_asset_rules,
    .project = &sct_unity_project_rules,
    .ids = &sct_unity_id_rules,
    .entities = &sct_unity_entity_rules,
    .edit = &sct_unity_edit_rules,
    .merge = &sct_unity_merge_rules,
};
