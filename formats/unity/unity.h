/* Unity's text files. Each YAML document is an object, whose ID is its fileID and whose `tag` is its class
 * ID. A body is a map with one key, the class name. A .meta file is one object. */
#ifndef SCT_UNITY_UNITY_H
#define SCT_UNITY_UNITY_H

#include "engine/engine.h"
#include "engine/instances.h"
#include "engine/project.h"
#include "scene/entity_refs.h"
#include "scene/expansion.h"

extern const sct_engine sct_engine_unity;

/* The engine's tables, each in the subfolder of its capability. */
extern const sct_syntax sct_unity_syntax;
extern const sct_expansion_rules sct_unity_expansion_rules;
extern const struct sct_project_rules sct_unity_project_rules;
extern const struct sct_asset_rules sct_unity_asset_rules;
extern const struct sct_package_rules sct_unity_package_rules;
extern const struct sct_id_rules sct_unity_id_rules;
extern const struct sct_merge_rules sct_unity_merge_rules;
extern const struct sct_entity_rules sct_unity_entity_rules;
extern const struct sct_edit_rules sct_unity_edit_rules;

/* Class IDs. Names have changed between versions; these have not. */
enum {
    SCT_UNITY_GAME_OBJECT = 1,
    SCT_UNITY_TRANSFORM = 4,
    SCT_UNITY_MONO_BEHAVIOUR = 114,
    SCT_UNITY_RECT_TRANSFORM = 224,
    SCT_UNITY_PREFAB_INSTANCE = 1001,
    SCT_UNITY_SCENE_ROOTS = 1660057539,
    SCT_UNITY_TILEMAP = 1839735485
};

static inline bool sct_unity_is_transform(const sct_object *object) {
    return object->tag == SCT_UNITY_TRANSFORM || object->tag == SCT_UNITY_RECT_TRANSFORM;
}

/* An object's fields, which are under its class name. */
static inline const sct_node *sct_unity_fields(sct_doc *doc, const sct_object *object) {
    return object ? sct_node_first(sct_doc_body(doc, object)) : NULL;
}

/* The fileID of a `{fileID: N, ...}` value; empty for null and for anything else. */
static inline sct_str sct_unity_file_id(const sct_node *reference) {
    sct_str id = sct_node_text(sct_node_get(reference, "fileID"));
    return sct_str_is(id, "0") ? SCT_STR("") : id;
}

#define SCT_UNITY_SCENE_ROOTS_ID "9223372036854775807"

/* read/split.c */
bool sct_unity_recognise(sct_str text, sct_str path);
void sct_unity_split(sct_doc *doc);
const sct_node *sct_unity_parse(sct_reader *reader, const sct_doc *doc, const sct_object *object);

/* A fileID without leading zeroes; nothing for 0, and for other text that starts with one. */
sct_str sct_unity_key_of(sct_arena *arena, sct_str id);

/* Whether the text is 32 hexadecimal digits that are not all 0; and the same in lower case, or nothing. */
bool sct_unity_is_guid(sct_str text);
sct_str sct_unity_guid(sct_arena *arena, sct_str text);

/* Where the GUID is in the text of a .meta file; empty if it has none. */
sct_span sct_unity_find_meta_guid(sct_str text);

/* read/index.c */
void sct_unity_index_object(sct_indexer *indexer, const sct_node *body);
void sct_unity_finish_index(sct_doc *doc);
void sct_unity_list_components(sct_components *out, sct_arena *arena, sct_doc *doc, uint32_t object);

/* ids/guid.c: a .meta file that is as close as possible to the one that the editor would create. */
sct_str sct_unity_default_meta(sct_project *project, const sct_file *file, sct_str guid);

/* read/instances.c. Inside a prefab instance, an entity's ID is `INSTANCE:OBJECT`: the fileID of the instance
 * in the scene, and the fileID that an override of the object would have as its target. */

/* The fileIDs of a model's root, unless its .meta file numbers them the old way. */
#define SCT_UNITY_MODEL_ROOT "919132149155446097"
#define SCT_UNITY_MODEL_ROOT_TRANSFORM "-8679921383154817045"

/* The fileID that a prefab uses for an object inside one of its instances. */
static inline uint64_t sct_unity_derived_id(uint64_t instance, uint64_t object) {
    return (instance ^ object) & INT64_MAX;
}

/* The bits of a fileID; 0 if the text is not one. */
uint64_t sct_unity_id_bits(sct_str file_id);

/* The fileID that the scene's own overrides of this component have as their target. */
sct_str sct_unity_override_target(sct_arena *arena, const struct sct_scene_component *component);

/* An instance's m_Modifications, or another list of its m_Modification. */
static inline const sct_node *sct_unity_modification(const sct_node *fields, const char *list) {
    return sct_node_get(sct_node_get(fields, "m_Modification"), list);
}

/* An object's first reference of this kind that has these flags, or NULL. */
const sct_ref *sct_unity_ref_of(const sct_doc *doc, uint32_t referrer, sct_ref_kind kind, uint8_t flags);

/* project/checks.c */
typedef SCT_VEC(uint32_t) sct_objects;

/* The transforms and instances with no parent that a scene's SceneRoots leaves out. */
sct_objects sct_unity_unlisted_roots(sct_arena *arena, sct_doc *doc);
void sct_unity_check_doc(sct_project *project, sct_file *file, sct_doc *doc);

/* project/object_refs.c */
void sct_unity_add_paths(sct_entity_refs *out, sct_expansion *x);
void sct_unity_add_script_paths(sct_entity_refs *out, sct_project *project, sct_file *file);

/* The path in an item of one of the lists of a clip or of an avatar mask; or NULL. */
const sct_node *sct_unity_animated_path(const sct_node *list, const sct_node *item);

void sct_unity_check_scene(sct_expansion *x);
bool sct_unity_edit_affects_scenes(sct_project *before, sct_file *old, sct_project *project, sct_file *file);

/* read/components.c */

/* Whether Unity refuses a component of one class on an object that has one of the other. */
bool sct_unity_components_conflict(uint32_t a_class, uint32_t b_class);

/* For a merge: adds a problem for each component that conflicts with another on its GameObject, or that
 * requires one which the GameObject has in `base` and has lost. */
void sct_unity_find_component_problems(sct_doc *base, sct_doc *doc);

/* merge/words.c */

/* The class of a script that is not among the project's sources, by its GUID or its user's fields; or
 * nothing. */
sct_str sct_unity_script_class(sct_str guid, const sct_node *fields);

/* The name that an importer's settings give to an object of its asset, or nothing. */
sct_str sct_unity_imported_name(const sct_node *importer, sct_str file_id);

/* project/project.c: whether the project is a package with no project around it. */
bool sct_unity_is_package(const sct_project *project);

/* project/scripts.c: what C#, assembly definitions and shaders declare, and use, by name. */
struct sct_scan;
struct sct_use;
struct sct_asset_node;
void sct_unity_scan_script(struct sct_scan *scan);
size_t sct_unity_count_class_uses(sct_arena *arena, sct_str path, sct_str text, sct_str name);
bool sct_unity_has_class(sct_project *project, sct_str name);
void sct_unity_scan_assembly(struct sct_scan *scan);
void sct_unity_scan_shader(struct sct_scan *scan);
bool sct_unity_may_name(const struct sct_asset_node *user, const struct sct_use *use,
                        const struct sct_asset_node *target);
sct_str sct_unity_assembly_name(sct_arena *arena, sct_str definition);

#endif
