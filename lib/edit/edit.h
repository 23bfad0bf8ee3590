/* Making, copying and removing the entities and components of an open scene. Each call applies its own edits,
 * after which earlier pointers to entities are stale. */
#ifndef SCT_EDIT_EDIT_H
#define SCT_EDIT_EDIT_H

#include "engine/edit.h"

/* One entity of a description: a map of components, which may also have a `name` and `children`. */
typedef struct sct_entity_spec {
    sct_new_entity new_entity;
    const sct_node *components;
} sct_entity_spec;
typedef SCT_VEC(sct_entity_spec) sct_entity_specs;

/* Parses a description: a map, or a list of maps. A bare word is a component with no values. */
sct_status sct_description_read(const sct_node **out, sct_arena *arena, const char *text, sct_error *err);
bool sct_description_is_component(const sct_node *entry);

/* Leaves the ID for the engine's `assign_id`. */
sct_entity_spec sct_entity_spec_of(const sct_node *description, const struct sct_scene_entity *parent);

/* An assignment that gives a field this value. */
sct_assignment *sct_assignment_of(sct_arena *arena, sct_str field, const sct_node *value);

/* Creates entities whose IDs have been assigned, without their children. */
sct_status sct_editor_create(sct_scene_editor *editor, sct_entity_specs specs, sct_error *err);

/* Adds each spec's components to the entity that has the spec's ID. */
sct_status sct_editor_add_components(sct_scene_editor *editor, sct_entity_specs specs, sct_error *err);

/* These fill an empty list with the IDs of the topmost entities that they make. `name` may be empty, and
 * `parent` NULL. */
sct_status sct_editor_add_described(sct_strs *ids, sct_scene_editor *editor, const sct_node *description,
                                    const struct sct_scene_entity *parent, sct_str name, sct_error *err);
sct_status sct_editor_copy(sct_strs *ids, sct_scene_editor *to, sct_scene_editor *from, sct_entities selected,
                           const struct sct_scene_entity *parent, sct_str name, sct_error *err);
sct_status sct_editor_instantiate(sct_strs *ids, sct_scene_editor *to, sct_scene_editor *from,
                                  const struct sct_scene_entity *parent, sct_str name, sct_error *err);

/* Removes a component from the entities. If `component` is empty, it removes the entities themselves and adds
 * their number to `*count`. */
sct_status sct_editor_remove(size_t *count, sct_scene_editor *editor, sct_entities selected,
                             sct_str component, bool clear, sct_error *err);

/* One of the project's ID fields, as an entity has it. */
typedef struct sct_save_field {
    sct_str path, field;  /* with the component, and without */
    sct_file *script;     /* may be NULL */
    const sct_node *node; /* NULL if it is not written */
} sct_save_field;
typedef SCT_VEC(sct_save_field) sct_save_fields;

sct_save_fields sct_entity_save_fields(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                       sct_id_fields fields);

/* Gives each save ID in the subtrees with these IDs a new value. */
sct_status sct_editor_new_save_ids(sct_scene_editor *editor, sct_strs ids, bool only_unset, sct_error *err);

/* An entity as the public calls show it. */
sct_match sct_match_of(const sct_scene_editor *editor, const struct sct_scene_entity *entity);

/* The file at `path`, or the scene in the pack there, in a change set of its own. */
sct_status sct_scene_locate(sct_file **file, sct_changeset **changes, sct_arena *arena, const char *path,
                            const sct_query_opts *opts, sct_error *err);

/* An assignment for one entity, which is given by its index so that it stays valid over several steps. */
typedef struct sct_entity_assignment {
    size_t entity;
    const sct_assignment *assignment;
} sct_entity_assignment;
typedef SCT_VEC(sct_entity_assignment) sct_entity_assignments;

/* Makes the assignments, with at most one for each entity in a step. Names change last. */
sct_status sct_editor_set(sct_scene_editor *editor, sct_entity_assignments assignments, bool last,
                          sct_error *err);

/* Marks entities as moving to `parent`, which may be NULL, and adds the assignments that keep them in place.
 * They move in sct_editor_finish_moves, so no step before that may be the `last`. */
sct_status sct_editor_start_moves(sct_entity_assignments *out, sct_scene_editor *editor,
                                  sct_entities selected, const struct sct_scene_entity *parent,
                                  sct_error *err);
sct_status sct_editor_finish_moves(sct_scene_editor *editor, sct_error *err);

/* Once the editors have finished: makes their moves, and plans what other files need, or lists what would
 * break and fails. With `force`, those are only warnings. */
sct_status sct_follow_changes(sct_changeset *changes, const sct_entity_changes *changed,
                              sct_scene_editors editors, bool force, sct_error *err);

#endif
