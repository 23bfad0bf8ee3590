/* Godot's file types and capabilities. */
#include "godot/godot.h"

enum { TEXT = SCT_FILE_OWN | SCT_FILE_MERGED };

static const sct_file_type file_types[] = {
    { "tscn", .flags = SCT_FILE_SCENE | TEXT },
    { "tres", .flags = TEXT },
    { "import", .flags = SCT_FILE_SIDECAR | SCT_FILE_MERGED },
    { "godot", .flags = TEXT, .only_name = "project.godot" },
    { "uid", .flags = SCT_FILE_SIDECAR },
    { "scn", .flags = SCT_FILE_SCENE },
    { "gd", .flags = SCT_FILE_SCRIPT | SCT_FILE_CLASS },
    { "cs", .flags = SCT_FILE_SCRIPT },
    { "gdns", .flags = SCT_FILE_SCRIPT },
    { 0 },
};

const sct_engine sct_engine_godot = {
    .name = "godot",
    .title = "Godot",
    .priority = 2,
    .file_types = file_types,
    .recognise = sct_godot_recognise,
    .split = sct_godot_split,
    .parse = sct_godot_parse,
    .index_object = sct_godot_index_object,
    .finish_index = sct_godot_finish_index,
    .indexes_alone = true,
    .expands_from_trees = true,
    .components = sct_godot_list_components,
    .syntax = &sct_godot_syntax,
    .instances = &sct_godot_expansion_rules,
    .assets = &sct_godot_asset_rules,
    .project = &sct_godot_project_rules,
    .ids = &sct_godot_id_rules,
    .entities = &sct_godot_entity_rules,
    .edit = &sct_godot_edit_rules,
    .merge = &sct_godot_merge_rules,
};
