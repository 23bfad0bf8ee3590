/* A scene that is running: entities that change, and systems that work on those that match them.
 *
 * One thread may use a world at a time. Removals, and changes in what matches, take effect at a safe point:
 * before and after each system's turn, and in sct_world_settle. Fields are named as in scenetool-query(1).
 * A removed entity's memory is given back only when its world is freed. */
#ifndef SCENETOOL_WORLD_H
#define SCENETOOL_WORLD_H

#include <scenetool/query.h>
#include <scenetool/render.h>
#include <scenetool/scene.h>
#include <scenetool/state.h>

SCT_BEGIN_DECLS

typedef struct sct_world sct_world;

/* An entity of a world, and of the world's copies. 0 is none, and none is used twice. */
typedef uint32_t sct_handle;

enum { SCT_WORLD_SEEDED = 1 /* take new IDs from `seed`, not from the system's generator */ };

typedef struct sct_world_opts {
    size_t size;
    const sct_log *log; /* is told what of the state does not apply; it must outlive the world */
    uint64_t flags, seed;
    const char *scene;      /* in a pack or a project's folder: which one, by ID or path */
    const sct_state *state; /* to apply */

    /* Save IDs besides those of the settings file, which a pack lacks: each `SCRIPT:FIELD`, ending with NULL.
     */
    const char *const *id_fields;
} sct_world_opts;
#define SCT_WORLD_OPTS(...) ((sct_world_opts){ .size = sizeof(sct_world_opts), __VA_ARGS__ })

/* Loads a scene, with its instances expanded. Its IDs must be unique. */
SCT_API sct_status sct_world_load(sct_world **out, const char *path, const sct_world_opts *opts,
                                  sct_error *err);

/* The copy has every ID and handle, no system, and no memory in common. It reads instances' sources again,
 * and fails with SCT_ERR_CHANGED if their entities are no longer the same. */
SCT_API sct_status sct_world_copy(sct_world **out, const sct_world *world, sct_error *err);

/* Calls each system's `destroy` for all that it has. Not for a callback to call. */
SCT_API void sct_world_free(sct_world *world);

/* The scene's asset ID, which is the same in the project and in its packs. */
SCT_API const char *sct_world_scene_id(const sct_world *world);

/* Entities. For a handle of none, or of one that is gone, these give NULL, 0 or the fallback. */

/* By ID or save ID, in constant time. */
SCT_API sct_handle sct_world_find(const sct_world *world, const char *id);

/* The first entity after `previous`, which is 0 to begin. */
SCT_API sct_handle sct_world_next(const sct_world *world, sct_handle previous);

SCT_API const char *sct_world_id(const sct_world *world, sct_handle entity);
SCT_API const char *sct_world_name(const sct_world *world, sct_handle entity);
SCT_API sct_handle sct_world_parent(const sct_world *world, sct_handle entity);
SCT_API bool sct_world_has_tag(const sct_world *world, sct_handle entity, const char *tag);

/* A field or a whole component. The value is good until the entity next changes. */
SCT_API const sct_value *sct_world_get(const sct_world *world, sct_handle entity, const char *field);
SCT_API double sct_world_number(const sct_world *world, sct_handle entity, const char *field,
                                double fallback);

/* `assignment` is as for sct_set, and is checked as there. */
SCT_API sct_status sct_world_set(sct_world *world, sct_handle entity, const char *assignment, sct_error *err);
SCT_API sct_status sct_world_set_number(sct_world *world, sct_handle entity, const char *field, double number,
                                        sct_error *err);

/* Gives or takes a tag. It is for matching only, and is not saved. */
SCT_API sct_status sct_world_tag(sct_world *world, sct_handle entity, const char *tag, bool on,
                                 sct_error *err);

/* Gives a component, with its defaults, or takes one. */
SCT_API sct_status sct_world_attach(sct_world *world, sct_handle entity, const char *component,
                                    sct_error *err);
SCT_API sct_status sct_world_detach(sct_world *world, sct_handle entity, const char *component,
                                    sct_error *err);

/* Creates an entity from a description, as for sct_add. `out` may be NULL, and `parent` 0. */
SCT_API sct_status sct_world_spawn(sct_handle *out, sct_world *world, sct_handle parent,
                                   const char *description, sct_error *err);

/* The entity and all under it go at the next safe point. Until then they can be read, but get no more turns.
 */
SCT_API sct_status sct_world_remove(sct_world *world, sct_handle entity, sct_error *err);

/* Systems. */

typedef void sct_system_call(sct_world *world, sct_handle entity, void *user);
typedef void sct_system_update(sct_world *world, sct_handle entity, double seconds, void *user);

/* Any callback may be NULL, and may change the world. */
typedef struct sct_system {
    size_t size;
    const sct_filter *filter; /* it always reaches inside instances */
    void *user;
    sct_system_call *load; /* when an entity starts to match */
    sct_system_update *update;
    sct_system_call *draw;
    sct_system_call *destroy; /* when it stops, or is about to go */
} sct_system;
#define SCT_SYSTEM(...) ((sct_system){ .size = sizeof(sct_system), __VA_ARGS__ })

/* Systems take their turns in the order in which they were added, and each visits its entities in the order
 * in which they came to match. From a callback, these four fail with SCT_ERR_ARGUMENT. */
SCT_API sct_status sct_world_add_system(sct_world *world, const sct_system *system, sct_error *err);
SCT_API sct_status sct_world_update(sct_world *world, double seconds, sct_error *err);
SCT_API sct_status sct_world_draw(sct_world *world, sct_error *err);
SCT_API sct_status sct_world_settle(sct_world *world, sct_error *err);

/* The world as a scene. */

/* The scene's file with the world's changes made in it, for sct_diff or sct_scene_parse. It is good until the
 * next such call. A part of an instance that is gone is disabled there, and references to what is gone are
 * cleared. */
SCT_API sct_status sct_world_text(sct_str *out, sct_world *world, sct_error *err);
SCT_API sct_status sct_world_save(sct_world *world, const char *path, sct_error *err);

/* As sct_render and sct_pick. */
SCT_API sct_status sct_world_render(sct_picture **out, sct_world *world, sct_renderer *renderer,
                                    const sct_render_opts *opts, sct_error *err);
SCT_API sct_status sct_world_pick(sct_picture **out, sct_world *world, sct_renderer *renderer, sct_area area,
                                  const sct_render_opts *opts, sct_error *err);

/* Notes in the state which of the scene's own entities are gone, and the fields that were set. Spawned
 * entities, tags, and components given or taken are not remembered. */
SCT_API sct_status sct_world_remember(sct_world *world, sct_state *state, sct_error *err);

/* Finds the memories whose scene, entity or field the project or pack at `path` no longer has, and calls
 * `lost` with each and a few words on why. Of `opts`, `scene` and `state` are not used. */
typedef void sct_memory_lost(void *user, const sct_memory *memory, const char *why);
SCT_API sct_status sct_state_check(const sct_state *state, const char *path, const sct_world_opts *opts,
                                   sct_memory_lost *lost, void *user, sct_error *err);

SCT_END_DECLS

#endif
