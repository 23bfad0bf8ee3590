/* How an engine names components and fields. Every member is optional. */
#ifndef SCT_ENGINE_ENTITIES_H
#define SCT_ENGINE_ENTITIES_H

#include "engine/engine.h"
#include "scene/entity.h"
#include "scene/entity_refs.h"

typedef enum sct_save_type {
    SCT_SAVE_AS_UNKNOWN,
    SCT_SAVE_AS_TEXT,
    SCT_SAVE_AS_NUMBER,
    SCT_SAVE_AS_BYTES
} sct_save_type;

typedef struct sct_entity_rules {
    const char *key_prefix;  /* may be left out of a key */
    const char *item_name;   /* the key that names an item of a list */
    const char *hidden_keys; /* keys that are not shown as fields */
    const char *enabled_field;
    const char *tag_field; /* a scalar or a list */
    const char *no_tag;
    const char *tag_list; /* the name by which people get and set a list of tags */

    /* Sets a component's `info`, and may add a component after it. By default a type has only a name. */
    void (*find_type)(sct_type_cache *cache, sct_expansion *x, struct sct_scene_component *component);

    /* Which of an entity's components has a script's fields, given the first that leads to that script. */
    struct sct_scene_component *(*script_component)(struct sct_scene_component *first);

    /* Makes entities of the objects of a file that is no scene, with sct_expansion_add_object. */
    void (*add_objects)(sct_expansion *x);

    /* A field that is not saved but follows from others, or NULL. It is written as if it were a default. */
    const sct_node *(*computed_field)(const struct sct_scene_entity *entity, sct_str name);

    /* The letters of a vector's axes, in order. */
    const char *(*axes)(const sct_node *vector);

    /* The field that holds the name. */
    const char *(*name_field)(const struct sct_scene_entity *entity);

    /* The type that a script gives a save ID. */
    sct_save_type (*save_id_type)(sct_str script, sct_str field);

    /* Adds the places that refer to entities by paths of names. With `names_are_ids` there are no others. */
    void (*add_paths)(sct_entity_refs *out, sct_expansion *x);
    bool names_are_ids;

    /* Adds the paths in a file, if it is a script, without following them. */
    void (*add_script_paths)(sct_entity_refs *out, sct_project *project, sct_file *file);
} sct_entity_rules;

#endif
