/* Names in place of IDs, as the editor shows them. Diffs, logs and conflicts all take their words from here.
 * The project is opened, and instances are expanded, only when a name needs it. */
#ifndef SCT_COMPARE_NAMES_H
#define SCT_COMPARE_NAMES_H

#include "compare/entries.h"
#include "compare/evidence.h"

/* A list item's key with this many digits is taken for an ID. */
enum { SCT_MIN_KEY_ID_DIGITS = 7 };

bool sct_has_long_number(sct_str text, size_t min_digits);

/* The one reference in a span; NULL if there is none, or several. */
const sct_ref *sct_only_ref_in(sct_refs refs, sct_span span);

/* The reference that a value is as a whole, or NULL. `refs` are those of its object. */
const sct_ref *sct_ref_of_value(sct_refs refs, const sct_node *value);

/* A value on one line, cut short if it is long; a NULL ptr for none. References stay as they are written. */
sct_str sct_describe_value(const sct_rulebook *book, sct_arena *arena, sct_value_site site);

/* What the engine calls an item of a list, if its key is not fit to show; else nothing. */
sct_str sct_name_item(const sct_rulebook *book, const sct_node *list, const sct_entry_triple *item);

/* The names in one version of a file, which must be indexed. Start it with the fields of the first group. */
typedef struct sct_namer {
    sct_evidence *version;
    sct_workspace
        *workspace; /* of its own revision, with the file's `path` there; NULL for that of the versions */
    const char *path;
    struct sct_namer *other; /* for an asset that only another revision has; may be NULL */
    bool is_local;           /* it opens no other file */

    sct_project *project;
    sct_file *file;
    sct_doc *with_assets;
    sct_expansion *scene;
    bool is_located, is_expanded;
    const sct_object *without_source; /* the last such instance, which is not worth expanding for a name */
    const sct_object *last; /* whose references are in `spellings`, by how a described value has them */
    sct_refs last_refs;
    sct_map spellings;
} sct_namer;

/* `Level/Door`, for an entity of the document's hierarchy. */
sct_str sct_name_entity(sct_namer *namer, uint32_t entity);

/* The name of an object's script, or else its type. */
sct_str sct_name_type(sct_namer *namer, const sct_object *object);

/* `Level/Door`, `Level/Door (Lock)` for a component, and `Weapon Sword` for a resource. */
sct_str sct_name_object(sct_namer *namer, const sct_object *object);

/* What a reference leads to, or nothing. `ref` may be NULL. */
sct_str sct_name_target(sct_namer *namer, const sct_ref *ref);

/* A described value or a field's path, with a name for each of the object's references that has one. */
sct_str sct_name_references(sct_namer *namer, const sct_object *object, sct_str text);

/* A field as the editor shows it. The rest is empty, unless the field is an override whose target is known.
 */
typedef struct sct_named_field {
    sct_str field;
    sct_field_role role;
    sct_str part, type; /* the path of the target's entity; and the target's type, if it is known */
    const struct sct_scene_entity *entity;
    bool is_override; /* whether or not its target is known */
    bool is_entity;   /* the target is the entity itself, not a component */
    bool is_stale;    /* the source no longer has the target */
} sct_named_field;

/* `path` does not start with the object's type. */
sct_named_field sct_name_field(sct_namer *namer, const sct_object *object, sct_str path);

/* What an object is in the expanded scene, if it is an instance or lies in one; else NULL. */
struct sct_scene_component *sct_name_component(sct_namer *namer, const sct_object *object);

/* The root of an instance whose source is there; else NULL. Only the source can tell which of the names that
 * the instance overrides is its own. */
const struct sct_scene_entity *sct_name_root(sct_namer *namer, const sct_object *object);

/* What an entity, a component or a resource is, where it is, and what sets it apart:
 * `Sprite2D at (12, 40); texture: door.png`. It leaves out the type of a component, which its name has. */
sct_str sct_describe_object(sct_namer *namer, const sct_object *object);

/* The same for a component that is a part of its entity's object. */
sct_str sct_describe_component(sct_namer *namer, const sct_object *object, const sct_node *fields);

/* For the two above, which are in features.c. */

static inline sct_doc *sct_namer_doc(const sct_namer *namer) {
    return namer->version->versions->docs[namer->version->side];
}

sct_refs sct_namer_refs(sct_namer *namer, const sct_object *object);

#endif
