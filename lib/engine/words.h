/* How an engine's editor words what its files hold, for diffs and conflicts. Every member is optional, and a
 * function that has nothing to say returns an empty string. Patterns are as for sct_field_is_among. */
#ifndef SCT_ENGINE_WORDS_H
#define SCT_ENGINE_WORDS_H

#include "engine/engine.h"
#include "project/project.h"

typedef enum sct_field_role {
    SCT_FIELD_VALUE,
    SCT_FIELD_REMOVAL, /* it says that the instance does without its target */
    SCT_FIELD_LINK     /* it only lists an object that the file has in any case */
} sct_field_role;

typedef struct sct_field_name {
    sct_str field;
    sct_str target; /* of an override: the key of the object in the instance's source */
    sct_field_role role;
} sct_field_name;

/* A value to describe. The last two may be NULL. */
typedef struct sct_value_site {
    const sct_node *value;
    const sct_node *fields; /* of its object */
    const sct_node *base;   /* in a conflict, the version that it was made from */
} sct_value_site;

typedef struct sct_word_rules {
    /* An object that is no part of an entity, where its name, or its type and ID, would say little. */
    sct_str (*name_object)(sct_arena *arena, sct_doc *doc, const sct_object *object);

    /* An object's class, where its type is not that. */
    sct_str (*class_of)(sct_doc *doc, const sct_object *object);

    /* The class of a script that is not among the project's sources. */
    sct_str (*name_script)(sct_str asset, const sct_node *fields);

    /* The object that a reference names inside an asset. `file` is NULL for an asset that is not there. */
    sct_str (*name_in_asset)(sct_arena *arena, sct_project *project, sct_file *file, const sct_ref *ref);

    /* A field, from its path in an object. `fields` may be NULL. */
    sct_field_name (*name_field)(sct_arena *arena, sct_str type, const sct_node *fields, sct_str path);

    /* An item of a list, if its key is not fit to show. */
    sct_str (*name_item)(sct_arena *arena, const sct_node *list, const sct_node *item, sct_str key);

    /* Appends a value that is stored in a code, and returns whether it was one. */
    bool (*describe)(sct_buf *out, sct_value_site site);

    /* Whether the entries of this field are the cells of a tile map. The last line of each one's key must be
     * its coordinates: `x, y` or `x, y, z`. */
    bool (*holds_cells)(sct_str type, sct_str field);

    const char *null_reference; /* as it is described; people see `None` */

    /* For describing a new entity: */
    const char *common_types; /* of the components that go without saying */
    const char *place_fields; /* where it is; the first that it has counts */
    const char *key_fields;   /* these set it apart most */
    const char *dull_fields;  /* these never do, unless they are among the former */
    bool saves_defaults;      /* so a field sets it apart only if it is text or a reference */

    /* An object that overrides a part of an instance is an entity, and has a type that means nothing. */
    bool overrides_are_entities;
} sct_word_rules;

const sct_word_rules *sct_word_rules_of(const sct_engine *engine);

#endif
