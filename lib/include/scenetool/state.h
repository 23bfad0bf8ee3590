/* What a game remembers of each scene: which entities are gone, and which fields have changed.
 *
 * A scene is known by sct_world_scene_id, and an entity by its save ID or, with none, by its ID. Strings that
 * a state hands out live until it is freed. scenetool-state(5) has the file's format. */
#ifndef SCENETOOL_STATE_H
#define SCENETOOL_STATE_H

#include <scenetool/base.h>

SCT_BEGIN_DECLS

typedef struct sct_state sct_state;

typedef struct sct_memory {
    const char *scene, *id;
    const char *field; /* empty if the entity is gone */
    const char *value; /* as an assignment has it */
} sct_memory;

SCT_API sct_status sct_state_new(sct_state **out, sct_error *err);

/* SCT_ERR_NOT_FOUND if there is no such file, and SCT_ERR_SYNTAX if it is damaged. */
SCT_API sct_status sct_state_load(sct_state **out, const char *path, sct_error *err);

/* Replaces the file in one step, once the new one is on the disk. */
SCT_API sct_status sct_state_save(const sct_state *state, const char *path, sct_error *err);
SCT_API void sct_state_free(sct_state *state);

SCT_API sct_status sct_state_mark_gone(sct_state *state, const char *scene, const char *id, sct_error *err);
SCT_API bool sct_state_is_gone(const sct_state *state, const char *scene, const char *id);

SCT_API sct_status sct_state_set(sct_state *state, const char *scene, const char *id, const char *field,
                                 const char *value, sct_error *err);

/* NULL if the field, so spelled, is not remembered. */
SCT_API const char *sct_state_get(const sct_state *state, const char *scene, const char *id,
                                  const char *field);

/* Forgets all of an entity or, with `id` NULL, of a scene. Returns how many memories that was. */
SCT_API size_t sct_state_forget(sct_state *state, const char *scene, const char *id);

/* In the order in which they are applied; NULL past the end. One is good until the state next changes. */
SCT_API const sct_memory *sct_state_at(const sct_state *state, size_t index);

SCT_END_DECLS

#endif
