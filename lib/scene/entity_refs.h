/* The places that refer to the entities of an expanded scene: by ID, or by a path of names. `check`, `refs`,
 * renaming and `rm` all read this one list. */
#ifndef SCT_SCENE_ENTITY_REFS_H
#define SCT_SCENE_ENTITY_REFS_H

#include "scene/expansion.h"

typedef enum sct_entity_ref_kind {
    SCT_IN_FIELD,
    SCT_IN_ANIMATION, /* or in another resource whose paths count from its user */
    SCT_IN_SCRIPT,
    SCT_IN_HEADER /* a parent, an end of a connection, or the name of an entity or of its override */
} sct_entity_ref_kind;

enum {
    SCT_PATH_OPTIONAL = 1 << 0, /* it may lead nowhere, and no harm is done */
    SCT_PATH_AT_START = 1 << 1, /* a script always follows it when its entity starts */
    SCT_PATH_PARTIAL = 1 << 2,  /* a script appends to it, so its last name is only the start of one */
    SCT_PATH_SEARCH = 1 << 3,   /* one name, which is looked for among all descendants */
    SCT_PATH_LOOSE = 1 << 4,    /* only the running game knows for sure where it starts */
    SCT_PATH_GUESS = 1 << 5,    /* a string that may be no path at all */
    SCT_PATH_UNQUOTED = 1 << 6,
    SCT_PATH_BUILT_IN = 1 << 7 /* its script is a string in a scene */
};

typedef struct sct_path_step {
    sct_str name;                    /* a part of the path */
    struct sct_scene_entity *entity; /* NULL if it was not found */
    bool is_foreign;                 /* it is inside a model, or another source that cannot be read */
    bool is_anywhere;                /* it is found by its name alone, whatever its parent */
} sct_path_step;

typedef struct sct_entity_ref {
    sct_entity_ref_kind kind;
    unsigned flags;
    sct_file *file;
    sct_str text;  /* the whole file's */
    sct_span span; /* of the path, or of the ID */
    sct_str field;
    sct_str path;                    /* decoded; empty for a reference by ID */
    struct sct_scene_entity *holder; /* whose field, animation or script it is; may be NULL */

    SCT_VEC(sct_path_step) steps; /* the names on the path, or one step for an ID */
    sct_outcome outcome;          /* SCT_ELSEWHERE if it leaves what is known of the scene */
    struct sct_scene_entity *target;

    struct sct_scene_entity *start; /* that the path counts from; NULL for the top, or if it is not known */
    sct_entities climbed;           /* those whose parents a script asks for, to get to the start */
    struct sct_scene_entity *child; /* in a header, the entity whose name or parent this is */
} sct_entity_ref;
typedef SCT_VEC(sct_entity_ref) sct_entity_refs;

/* In the expansion's arena. A place comes once for each entity that holds it. */
sct_entity_refs sct_expansion_entity_refs(sct_expansion *x);

/* Finds entities by name. Start one as { x }. */
typedef struct sct_entity_finder {
    sct_expansion *x;
    sct_map children;
} sct_entity_finder;

struct sct_scene_entity *sct_find_child(sct_entity_finder *finder, const struct sct_scene_entity *parent,
                                        sct_str name);

/* The same text for the same place in every expansion. */
sct_str sct_entity_ref_key(sct_arena *arena, const sct_entity_ref *ref);

/* The same text for an entity of `within`, or of an instance in it, in every expansion that has that file. */
sct_str sct_entity_key(sct_arena *arena, const struct sct_scene_entity *entity, const sct_instance *within);

/* The scenes and prefabs that use this file, directly or through others, in byte order. */
sct_files sct_scenes_using(sct_project *project, const sct_file *file);

/* Some entities of some scenes, which are recognised again wherever those scenes are placed. Start one as
 * { arena }. */
typedef struct sct_entity_set {
    sct_arena *arena;
    sct_strs paths; /* of the scenes */
    sct_map by_file, by_key;
    size_t count; /* of the calls to add one, by which they are numbered */
} sct_entity_set;

void sct_entity_set_add(sct_entity_set *set, const sct_expansion *x, const struct sct_scene_entity *entity);

/* The entity's number in the set, or SCT_NO_INDEX. With `by_name`, the root of a scene does not count where
 * that scene is placed, since it has another name there. */
size_t sct_entity_set_find(const sct_entity_set *set, sct_arena *scratch,
                           const struct sct_scene_entity *entity, bool by_name);

/* The project's scenes that are in the set and, `with_users`, those that use them. */
sct_files sct_entity_set_scenes(const sct_entity_set *set, sct_project *project, bool with_users);

/* The places that lead to or through an entity of the set, in order of file and offset. That entity is their
 * `target`. Those that the set's own entities hold count only `with_own`. */
sct_entity_refs sct_entity_set_users(const sct_entity_set *set, sct_project *project, bool with_own);

#endif
