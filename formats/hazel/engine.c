/* Hazel's file types and capabilities. */
#include "hazel/hazel.h"

enum { YAML = SCT_FILE_OWN | SCT_FILE_MERGED };

static const sct_file_type file_types[] = {
    { "hazel", .flags = SCT_FILE_SCENE | YAML },
    { "hscene", .flags = SCT_FILE_SCENE | YAML },
    { "hprefab", .flags = SCT_FILE_PREFAB | YAML },
    { "hproj", .flags = YAML },
    { "hzr", .flags = SCT_FILE_MERGED },
    { "scene", .flags = SCT_FILE_SCENE },
    { "prefab", .flags = SCT_FILE_PREFAB },
    { 0 },
};

const sct_engine sct_engine_hazel = {
    .name = "hazel",
    .title = "Hazel",
    .priority = 9, /* last, since its files are recognised only by their shape */
    .file_types = file_types,
    .recognise = sct_hazel_recognise,
    .split = sct_hazel_split,
    .split_whole = sct_hazel_split_whole,
    .parse = sct_hazel_parse,
    .index_object = sct_hazel_index_object,
    .finish_index = sct_hazel_finish_index,
    .components = sct_hazel_list_components,
    .syntax = &sct_hazel_syntax,
    .assets = &sct_hazel_asset_rules,
    .project = &sct_hazel_project_rules,
    .entities = &sct_hazel_entity_rules,
    .edit = &sct_hazel_edit_rules,
    .merge = &sct_hazel_merge_rules,
    .ids = &sct_hazel_id_rules,
};
