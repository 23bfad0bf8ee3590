/* One scene, open for reading and editing as entities.
 *
 * Editing goes in steps. Edits are planned against the current text, and sct_editor_apply makes them and
 * reads the entities again. Each new text goes to a change set, which checks it and finally writes it. */
#ifndef SCT_CHANGE_EDITOR_H
#define SCT_CHANGE_EDITOR_H

#include "change/paths.h"
#include "engine/ids.h"
#include "scene/entity.h"

/* `FIELD=VALUE`, or the same with `+=`, `-=`, `*=` or `/=`. */
typedef struct sct_assignment {
    sct_str field, text;
    const sct_node *tree; /* `text` parsed as a collection, or NULL */
    char op;              /* one of `=+-*` and the slash */
    bool force;
    bool is_quoted; /* the value was in quotes in a description */
} sct_assignment;

/* One node that an assignment changes. */
typedef struct sct_write {
    const sct_node *node, *parent;
    sct_value_type type;
    sct_str text;         /* a string is not yet quoted */
    const sct_node *tree; /* of a literal; may be NULL */
} sct_write;
typedef SCT_VEC(sct_write) sct_writes;

sct_status sct_assignment_parse(sct_assignment *out, sct_arena *arena, sct_str text, sct_error *err);

/* The value for a field that the component does not have yet. It is text, unless it is in brackets or is the
 * numbers of a vector. `model` is another entity's value of that field, or NULL. */
sct_write sct_assignment_new_field(const sct_assignment *assignment, const sct_node *model);

/* Appends the writes for an existing field. Returns NULL, or why the value does not fit the field. */
const char *sct_assignment_plan(sct_writes *out, sct_arena *arena, const sct_engine *engine,
                                const sct_assignment *assignment, const sct_field_ref *ref);

typedef struct sct_scene_editor {
    sct_arena *arena;
    const struct sct_edit_rules *rules;
    const struct sct_syntax *syntax;
    sct_changeset *changes;
    sct_project *project;
    sct_file *file;
    sct_str text; /* after the last step */
    sct_str eol;
    bool force;       /* descriptions may give fields that are not known */
    sct_entropy seed; /* of new IDs */
    uint64_t random_count;
    sct_map claimed; /* the IDs that have been given out */
    sct_type_cache types;
    sct_map *propagated; /* shared by the editors of a folder; NULL for a scene that is edited alone */
    sct_entity_changes *changed; /* NULL if no other file is to follow; a removal's new name has a NULL ptr */
    bool *moving;                /* for each entity, whether it is to get a new parent; NULL if none is */
    uint32_t new_parent;         /* the index of that entity, or SCT_NONE */

    /* These are reset at each step: */
    sct_doc *doc;
    sct_expansion *x;
    sct_map by_id;
    sct_edits edits;
    sct_map marks; /* see sct_editor_mark */
    void *pending; /* what the engine keeps for its `finish` */
    bool copying;  /* see SCT_WRITE_COPIES */
} sct_scene_editor;
typedef SCT_VEC(sct_scene_editor *) sct_scene_editors;

static inline struct sct_scene_entity *sct_editor_entity(const sct_scene_editor *editor, size_t index) {
    return editor->x->entities.items[index];
}

/* The parent that an entity will have when the command has finished; may be NULL. */
static inline const struct sct_scene_entity *sct_editor_new_parent(const sct_scene_editor *editor,
                                                                   const struct sct_scene_entity *entity) {
    if (!editor->moving || !editor->moving[entity->index]) return entity->parent;
    return editor->new_parent == SCT_NONE ? NULL : sct_editor_entity(editor, editor->new_parent);
}

/* Opens a scene or a prefab. Unless `text.ptr` is NULL, `text` is used in place of the file's content. */
sct_status sct_editor_open(sct_scene_editor **out, sct_changeset *changes, sct_file *file, sct_str text,
                           sct_error *err);

enum {
    SCT_OPEN_STRICT = 1,    /* a damaged file in a folder is a failure, and is not just logged and skipped */
    SCT_OPEN_ASSET = 2,     /* a file that is named may be any of the engine's */
    SCT_OPEN_ALL_ASSETS = 4 /* and so may those under a folder */
};

/* Most selections are meant for scenes, so a folder's other files are opened only for one by component. */
static inline unsigned sct_open_assets_for(const sct_compiled_filter *selection) {
    return SCT_OPEN_ASSET | (selection->with.count ? SCT_OPEN_ALL_ASSETS : 0);
}

/* Opens a file, or every scene and prefab under a folder. */
sct_status sct_editors_open(sct_scene_editors *out, sct_changeset *changes, sct_file *scope, unsigned flags,
                            sct_error *err);

/* Makes this scene's edits visible in the instances that are expanded from now on. */
void sct_editor_publish(sct_scene_editor *editor);

/* Reads the entities again if the source of an instance has been published since. */
sct_status sct_editor_refresh(sct_scene_editor *editor, sct_error *err);

/* Applies the planned edits. After the `last` step, only `text` is up to date. */
sct_status sct_editor_apply(sct_scene_editor *editor, bool last, sct_error *err);

sct_entities sct_editor_select(sct_scene_editor *editor, const sct_compiled_filter *selection);

/* The first entity with this ID, or NULL. */
struct sct_scene_entity *sct_editor_find(sct_scene_editor *editor, sct_str id);

/* Fails with `why`, unless that is NULL. The message starts with the path of `entity`, which may be NULL. */
sct_status sct_editor_refuse(const sct_scene_editor *editor, const struct sct_scene_entity *entity,
                             const char *why, sct_error *err);

void sct_editor_warn(const sct_scene_editor *editor, const struct sct_scene_entity *entity, const char *text);

/* For engines: */

/* Adds to `changed`, if there is one. The engine then leaves the paths to a renamed entity as they are. */
void sct_editor_note_change(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                            sct_str new_name);

/* Formats the reason for refusing an edit. */
const char *sct_why(sct_arena *arena, const char *format, ...) SCT_PRINTF(2, 3);

sct_entropy sct_editor_random(sct_scene_editor *editor);

/* Reserves a key for a new object. Returns false if it is in use or already reserved. */
bool sct_editor_claim(sct_scene_editor *editor, sct_str key);

/* Makes and reserves a random ID, in an engine whose IDs are their own keys. */
sct_str sct_editor_new_id(sct_scene_editor *editor);

/* Sets the flag called `what` for a number, such as an offset. Returns false if this step had set it. */
bool sct_editor_mark(sct_scene_editor *editor, const char *what, uint32_t number);

/* Whether this step has set that flag. */
bool sct_editor_is_marked(const sct_scene_editor *editor, const char *what, uint32_t number);

/* Inserts text whose lines end with "\n", with the file's own line ends. */
void sct_editor_insert(sct_scene_editor *editor, uint32_t offset, const char *format, ...) SCT_PRINTF(3, 4);

/* The text of a span, after the edits that lie within it. */
sct_str sct_splice_span(sct_arena *arena, sct_str text, sct_span span, const sct_edits *edits);

/* An edit of a folder changes prefabs together with their instances. Sources are edited first and record
 * their changes. An instance that inherits the same change from its source gets no override. */

/* As `what` below, it means that the component is removed. Otherwise `what` is a field's name. */
#define SCT_WHOLE_COMPONENT SCT_STR("")

/* The same editors, each after the sources of its instances. From now on they share `propagated`. */
sct_scene_editors sct_editors_sources_first(sct_arena *arena, sct_scene_editors editors);

void sct_editor_propagate(sct_scene_editor *editor, const struct sct_scene_component *component,
                          sct_str what);

/* Whether a source has propagated `what` to this component. `value` is NULL, or the node that changes: no
 * file between that source and this one may then override any part of it. */
bool sct_editor_inherits(const sct_scene_editor *editor, const struct sct_scene_component *component,
                         const sct_node *value, sct_str what);

#endif
