/* What an engine supplies so that its entities can be edited. A function that returns `const char *` returns
 * NULL when it has planned its edits, or else the reason why it cannot. */
#ifndef SCT_ENGINE_EDIT_H
#define SCT_ENGINE_EDIT_H

#include "change/editor.h"
#include "engine/entities.h"
#include "scene/matrix.h"

/* Returns from the calling function if `call` gives a reason. */
#define SCT_TRY_WHY(call)                                                                                    \
    do {                                                                                                     \
        const char *refusal = (call);                                                                        \
        if (refusal) return refusal;                                                                         \
    } while (0)

/* An entity to make. */
typedef struct sct_new_entity {
    sct_str id, name;
    sct_str type;                          /* the first component that is asked for; may be empty */
    const struct sct_scene_entity *parent; /* may be NULL */
} sct_new_entity;

/* Subtrees to copy. */
typedef struct sct_copying {
    sct_scene_editor *from, *to; /* may be the same */
    sct_entities roots;
    sct_str name;            /* for the copied roots, if the engine needs it now; may be empty */
    const uint32_t *root_of; /* for each object of `from`, the root that it is copied with, or SCT_NONE */
    const struct sct_scene_entity *parent; /* in `to`; if NULL, a copy in the same file keeps its parent */
    sct_str *ids;                          /* to fill in: the ID of each root's copy */
} sct_copying;

/* The parent for the copy of a root; may be NULL. */
static inline const struct sct_scene_entity *sct_copying_parent(const sct_copying *copying,
                                                                const struct sct_scene_entity *root) {
    return copying->parent || copying->from != copying->to ? copying->parent : root->parent;
}

/* Entities or components to remove. */
typedef struct sct_removal {
    sct_scene_editor *editor;
    sct_entities roots;                  /* the topmost entities that go, or those that lose a component */
    sct_str component;                   /* empty if the entities go */
    bool *removed;                       /* for each object */
    bool clear;                          /* clear references to them, instead of failing */
    SCT_VEC(const sct_node *) shortened; /* lists that lose an item: see yaml_edit.h */
} sct_removal;

/* The messages for a reference that stops a removal, and for one that a copy could not keep. */
const char *sct_removal_blocked(const sct_removal *removal, uint32_t referrer, sct_str field);
void sct_copying_report_cleared(const sct_copying *copying, uint32_t referrer, sct_str field);

/* Where an entity is in its parent's space. */
typedef struct sct_local_transform {
    int space; /* 0 if it has no place; a parent's transform counts only if it has the same number */
    enum { SCT_KNOWN_NOTHING, SCT_KNOWN_POSITION, SCT_KNOWN_WHOLE } known;
    bool ignores_parent;
    sct_matrix value;
} sct_local_transform;

/* A field, and the numbers that it is to have. */
typedef struct sct_field_numbers {
    const char *name;
    size_t count;
    double values[12];
} sct_field_numbers;
enum { SCT_MAX_TRANSFORM_FIELDS = 3 };

static inline sct_field_numbers sct_field_numbers_of(const char *name, const double *values, size_t count) {
    sct_field_numbers field = { name, .count = count };
    memcpy(field.values, values, count * sizeof *values);
    return field;
}

/* Reads a field that has exactly this many numbers. */
static inline bool sct_entity_numbers(double *out, size_t count, const struct sct_scene_entity *entity,
                                      const char *field) {
    const sct_node *value = sct_entity_field(entity, sct_str_of(field)).node;
    return sct_node_count(value) == count && sct_node_numbers(out, count, value) == count;
}

/* One asset that takes the place of another. */
typedef struct sct_replacement {
    sct_project *project;
    sct_file *old, *new;
    sct_expansion *old_scene, *new_scene; /* for the engine's use */
} sct_replacement;

#define SCT_NOT_REGISTERED "this needs a handle, and the new asset has none; run `scenetool fix --register`"

typedef enum sct_field_owner {
    SCT_THIS_FIELD,
    SCT_BOTH_FIELDS,  /* the object has the new name too */
    SCT_HASHED_FIELD, /* the engine finds it by a hash of its name, which cannot be computed */
    SCT_OTHER_FIELD,  /* it has that name in another script */
    SCT_SHARED_FIELD
} sct_field_owner;

/* A span of a document that must change if a field is renamed. One place may be found several times. */
typedef struct sct_field_place {
    sct_file *file;
    sct_span span;
    sct_str text;
    sct_field_owner owner;
} sct_field_place;
typedef SCT_VEC(sct_field_place) sct_field_places;

typedef struct sct_field_renaming {
    sct_project *project;
    sct_file *script;
    sct_str old, new;
    sct_field_places places; /* in the workspace's arena */
} sct_field_renaming;

/* Each place once, in order of file and offset. One that also serves another script is SCT_SHARED_FIELD, and
 * one that serves only others is left out. */
sct_field_places sct_renaming_places(sct_field_renaming *renaming);

/* What follows the field's name on its line. */
sct_str sct_field_place_value(const sct_field_place *place);

/* A field that a script has lost, and one that it has gained. */
typedef struct sct_field_rename {
    sct_str old, new;
    bool is_sure; /* the script itself shows that they are one */
} sct_field_rename;
typedef SCT_VEC(sct_field_rename) sct_field_renames;

static inline void sct_renaming_add(sct_field_renaming *renaming, sct_field_place place) {
    SCT_PUSH(renaming->project->workspace->arena, renaming->places, place);
}

/* Where a key is, with its quotes if it has any. */
sct_span sct_key_span(sct_str text, const sct_node *entry);

typedef struct sct_edit_rules {
    int float_digits; /* the fewest that are written */
    bool bools_are_digits;
    bool numbers_may_be_text; /* a string is not quoted for looking like a number */
    bool has_one_root;        /* every scene has, and not only a prefab */
    bool writes_any_field;    /* absent fields have their defaults, so a component may be given any */

    /* The type that a new component of this name would have, or NULL. */
    const sct_type_info *(*type_named)(sct_type_cache *cache, sct_str name);

    sct_value_type (*type)(const sct_node *parent, const sct_node *node);

    /* Optional, where a reference is a bare number: the ID of the asset whose path was typed for such a
     * value, or else the same text. */
    sct_str (*id_for_path)(sct_scene_editor *editor, const sct_node *value, sct_str text);

    /* Writes values. `ref->node` is NULL for a field that the component does not have yet. */
    const char *(*write)(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                         const sct_field_ref *ref, sct_writes writes);

    /* Optional, for an engine that does not keep the name in a field. It is also called, with the name that
     * it has, for an entity that is about to get a new parent. */
    const char *(*rename)(sct_scene_editor *editor, const struct sct_scene_entity *entity, sct_str name);

    /* For an engine with `add_paths`: the edits of `ref->file` that give a place this path. */
    const char *(*write_path)(sct_edits *edits, const sct_entity_ref *ref, sct_str path);

    /* Optional: makes entities the last children of `parent`, which may be NULL. The editor already has the
     * edits of the paths in its file. */
    const char *(*reparent)(sct_scene_editor *editor, sct_entities moved,
                            const struct sct_scene_entity *parent);

    /* With `reparent`: reads an entity's transform; and lists the fields that would give it another, the one
     * with the position first. That returns false if they can hold no more than the position. */
    sct_local_transform (*local_transform)(const struct sct_scene_entity *entity);
    bool (*transform_fields)(sct_field_numbers out[SCT_MAX_TRANSFORM_FIELDS],
                             const struct sct_scene_entity *entity, const sct_matrix *transform);

    /* Optional, for an engine whose entities have a `tag_list`: gives one exactly these tags. If
     * `is_inherited`, its source is getting the same assignment. */
    const char *(*set_tags)(sct_scene_editor *editor, const struct sct_scene_entity *entity, sct_strs tags,
                            bool is_inherited);

    /* Sets the ID, and may change the name or the parent to one that the engine allows. */
    void (*assign_id)(sct_scene_editor *editor, sct_new_entity *new_entity);

    /* The components that every new entity has, separated by spaces. */
    const char *default_components;

    const char *(*create)(sct_scene_editor *editor, const sct_new_entity *new_entity);

    /* Optional: adds an instance of another file. Otherwise that file's entities are copied. */
    bool (*can_instantiate)(const sct_scene_editor *source);
    const char *(*instantiate)(sct_scene_editor *editor, const sct_new_entity *new_entity,
                               sct_scene_editor *source);

    /* `fields` is what a description gives, and may be NULL. They are set afterwards. */
    const char *(*add_component)(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                 sct_str name, const sct_node *fields);

    const char *(*copy)(sct_copying *copying);
    const char *(*remove)(sct_removal *removal);

    /* Optional, for `replace`: whether the two assets are of one kind; and the edits that point a reference
     * at the new one. A reason says why it does not fit there, and with --force the edits are made anyway. */
    bool (*can_replace)(sct_replacement *replacement);
    const char *(*retarget)(sct_replacement *replacement, sct_edits *edits, sct_doc *doc, const sct_ref *ref);

    /* Optional, for `rename-field`: adds the places in a file, and in the animations that it plays. */
    void (*find_field)(sct_field_renaming *renaming, sct_expansion *x);

    /* Optional, with `find_field`: what two versions of a script say about renamed fields. */
    sct_field_renames (*find_field_renames)(sct_arena *arena, sct_str path, sct_str before, sct_str after);

    /* With that: whether a script declares or inherits a field. */
    bool (*has_field)(sct_project *project, sct_file *script, sct_str field);

    /* Optional: plans the edits that depend on all the others of a step. */
    void (*finish)(sct_scene_editor *editor);
} sct_edit_rules;

#endif
