/* What an engine supplies so that its instances can be expanded, and the functions that it calls. */
#ifndef SCT_ENGINE_INSTANCES_H
#define SCT_ENGINE_INSTANCES_H

#include "scene/expansion.h"

typedef struct sct_placement {
    bool places, deferred;
    const sct_ref *source; /* may be NULL */
} sct_placement;

typedef struct sct_expansion_rules {
    /* The source that an object with SCT_OBJECT_INSTANCE instantiates. */
    sct_placement (*placement)(sct_doc *doc, const sct_object *object);

    /* Makes the entities and components of an instance whose source was read, and sets its root. It calls
     * itself for each instance that sct_expansion_instantiate gives it. */
    void (*build)(sct_expansion *x, sct_instance *instance);

    /* Optional: finds a key that no object of the instance's own file has. */
    struct sct_scene_component *(*find)(sct_expansion *x, sct_instance *instance, sct_str key);

    const char *removal_fields; /* that list the parts of its source which an instance lacks; or NULL */

    /* An object's fields within its body. */
    const sct_node *(*fields)(const sct_node *body);

    /* Applies a component's overrides to an overlay of its fields. */
    void (*apply)(sct_expansion *x, sct_node *fields, const sct_override *overrides);

    sct_link (*follow)(sct_expansion *x, struct sct_scene_component *component, sct_instance *origin,
                       const sct_node *value);

    const char *script_key;
    sct_doc_kind placed_kind; /* of the files that can be instantiated */
} sct_expansion_rules;

/* The instance for an object, not yet built; NULL if the object is not an instance. */
sct_instance *sct_expansion_instantiate(sct_expansion *x, sct_instance *outer, uint32_t object);

/* The component for an object of the instance's file, made if need be; and one inside an opaque source. */
struct sct_scene_component *sct_expansion_component(sct_expansion *x, sct_instance *instance,
                                                    uint32_t object);
struct sct_scene_component *sct_expansion_opaque_component(sct_expansion *x, sct_instance *instance,
                                                           sct_str key);

/* `object` is the one of the instance's file that makes the entity, if there is one. */
struct sct_scene_entity *sct_expansion_entity(sct_expansion *x, sct_instance *instance, uint32_t object);

/* Inserts a new entity at `position` among the children of `parent`, which is NULL for the roots. A position
 * past the end, such as SCT_NONE, appends it. */
void sct_entity_attach(sct_expansion *x, struct sct_scene_entity *entity, struct sct_scene_entity *parent,
                       uint32_t position);
void sct_component_override(sct_expansion *x, struct sct_scene_component *component, sct_override override);

/* A table for the engine's own names of components. The first component keeps a name, which is borrowed. */
void sct_expansion_name(sct_expansion *x, sct_str name, struct sct_scene_component *component);
struct sct_scene_component *sct_expansion_named(const sct_expansion *x, sct_str name);

/* The link for a reference to an asset in the file of `origin`. */
sct_link sct_expansion_link(sct_expansion *x, sct_instance *origin, const sct_ref *ref);

static inline sct_link sct_link_to(struct sct_scene_component *component) {
    return (sct_link){ .outcome = component && !component->removed ? SCT_FOUND : SCT_MISSING,
                       .component = component && !component->removed ? component : NULL };
}

/* An overlay is a tree of fields that shares its unchanged nodes with a document. Each function below takes a
 * node of an overlay. */

sct_node *sct_overridden_new(sct_expansion *x, const sct_node *model, sct_instance *origin);

/* Copies the node's children so that they can be changed, and returns the link to the first. */
sct_node **sct_overridden_children(sct_expansion *x, sct_node *node);

/* The map's entry with this key, which is added if need be. */
sct_node *sct_overridden_entry(sct_expansion *x, sct_node *map, sct_str key);

/* Gives the node a value from the file of `origin`. */
void sct_overridden_set(sct_expansion *x, sct_node *node, const sct_node *value, sct_instance *origin);

/* Records which file set a list's length. Its items keep their own origins. */
void sct_overridden_claim(sct_expansion *x, sct_node *list, sct_instance *origin);

#endif
