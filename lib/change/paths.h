/* What happens to the paths of names in a project's scenes, animations and scripts when entities get new
 * names or new parents. Nothing here changes a file. */
#ifndef SCT_CHANGE_PATHS_H
#define SCT_CHANGE_PATHS_H

#include "scene/entity_refs.h"

typedef struct sct_entity_change {
    sct_str old_name, new_name;
    bool is_moved;
    sct_str parent;        /* the new one's sct_entity_key; empty for the top of a scene */
    sct_str new_ancestors; /* between the two, and not in the scene yet: their names, each after a slash */
} sct_entity_change;

/* Start one as { .entities.arena = arena }. */
typedef struct sct_entity_changes {
    sct_entity_set entities;
    sct_entity_change *items; /* by their numbers in the set */
    size_t count, capacity;
} sct_entity_changes;

/* The entity's change, which at first changes nothing. It is valid until another is added. */
sct_entity_change *sct_entity_change_of(sct_entity_changes *changes, const sct_expansion *x,
                                        const struct sct_scene_entity *entity);

/* `parent` is of the same expansion, or NULL. */
void sct_entity_changes_move(sct_entity_changes *changes, const sct_expansion *x,
                             const struct sct_scene_entity *entity, const struct sct_scene_entity *parent);

typedef struct sct_path_edit {
    sct_file *file;
    sct_span span;
    sct_str text;
} sct_path_edit;
typedef SCT_VEC(sct_path_edit) sct_path_edits;

/* A place that cannot be made to follow. */
typedef struct sct_path_problem {
    sct_file *file;
    sct_str text; /* the whole file's */
    uint32_t offset;
    bool is_doubt; /* it probably means another entity */
    const char *message;
} sct_path_problem;

typedef struct sct_path_updates {
    sct_path_edits edits;
    SCT_VEC(sct_path_problem) problems;
} sct_path_updates;

/* `project` must still have the old names and parents. Where names are IDs, the edits include those that give
 * the entities their new ones, but they do not reorder a file. The result is in the workspace's arena. */
sct_path_updates sct_update_paths(sct_project *project, const sct_entity_changes *changes);

#endif
