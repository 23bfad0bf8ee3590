/* What the editing of Unity's fields (fields.c) gives to that of its GameObjects (tree.c). */
#ifndef SCT_UNITY_EDIT_EDIT_H
#define SCT_UNITY_EDIT_EDIT_H

#include "change/yaml_edit.h"
#include "unity/unity.h"

/* A built-in component that can be added, and what a new one holds. */
typedef struct sct_unity_class {
    const char *name;
    uint32_t id;
    const char *fields;
} sct_unity_class;

const sct_unity_class *sct_unity_class_named(sct_str name);

/* The project's script of this class, or NULL. */
const sct_asset *sct_unity_script_named(sct_project *project, sct_str name);

/* Formats a reference to an object in another file. `column` is where it starts on its line. */
sct_str sct_unity_format_link(sct_scene_editor *editor, size_t column, sct_str file_id, sct_str guid,
                              sct_str type);

/* The same, for the source object of a component in an instance. */
sct_str sct_unity_source_link(sct_scene_editor *editor, size_t column,
                              const struct sct_scene_component *component);

/* A list in the m_Modification of the scene's PrefabInstance that contains a component; or NULL. */
const sct_node *sct_unity_modification_list(sct_scene_editor *editor,
                                            const struct sct_scene_component *component, const char *list);

/* For sct_unity_edit_rules. */
const sct_type_info *sct_unity_type_named(sct_type_cache *cache, sct_str name);
sct_value_type sct_unity_value_type(const sct_node *parent, const sct_node *node);
const char *sct_unity_write(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                            const sct_field_ref *ref, sct_writes writes);

sct_local_transform sct_unity_local_transform(const struct sct_scene_entity *entity);
bool sct_unity_transform_fields(sct_field_numbers out[SCT_MAX_TRANSFORM_FIELDS],
                                const struct sct_scene_entity *entity, const sct_matrix *transform);

/* assets.c */
void sct_unity_add_objects(sct_expansion *x);

#define SCT_UNITY_TEXTURE_ID "2800000"
#define SCT_UNITY_SPRITE_ID "21300000"

/* The fileID of an asset's main object; empty if it has none, or that is not known. */
sct_str sct_unity_main_id(sct_project *project, sct_file *file);
bool sct_unity_is_one_sprite(sct_project *project, sct_file *file);

/* Another place in the file that repeats this field's value, and must change with it; or NULL. */
const sct_node *sct_unity_leftover_of(sct_doc *doc, const sct_field_ref *ref);

/* The value by which a field refers to the asset at a path from the root. Returns NULL, or why it cannot. */
const char *sct_unity_reference_to(const sct_node **out, sct_scene_editor *editor, const sct_field_ref *ref,
                                   sct_str path);

/* The fileID by which other files refer to a component of an expanded prefab. */
sct_str sct_unity_id_in_prefab(sct_arena *arena, const struct sct_scene_component *component);

/* refactor.c */
bool sct_unity_can_replace(sct_replacement *replacement);
const char *sct_unity_retarget(sct_replacement *replacement, sct_edits *edits, sct_doc *doc,
                               const sct_ref *ref);
void sct_unity_add_breakable_paths(sct_entity_refs *out, sct_project *project, sct_file *file);
const char *sct_unity_write_path(sct_edits *edits, const sct_entity_ref *ref, sct_str path);
void sct_unity_find_field(sct_field_renaming *renaming, sct_expansion *x);

#endif
