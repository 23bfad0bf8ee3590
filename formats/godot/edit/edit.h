/* Godot's nodes, for queries and edits. */
#ifndef SCT_GODOT_EDIT_EDIT_H
#define SCT_GODOT_EDIT_EDIT_H

#include "engine/edit.h"
#include "godot/godot.h"
#include "godot/read/grammar.h"

/* fields.c */
sct_value_type sct_godot_value_type(const sct_node *parent, const sct_node *node);
const char *sct_godot_write(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                            const sct_field_ref *ref, sct_writes writes);

const char *sct_godot_set_groups(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                 sct_strs groups, bool is_inherited);

/* The ext_resource type for a file of this name, or empty. Godot fails to load it as another type. */
sct_str sct_godot_class_of_file(sct_str name, bool is_3);

/* transform.c: a 3D node's `position`, `rotation_degrees` and `scale`, which are saved as its `transform`. */
const sct_node *sct_godot_transform_part(const struct sct_scene_entity *entity, sct_str name);
const char *sct_godot_write_transform_part(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                           const sct_field_ref *ref, sct_writes writes);

sct_local_transform sct_godot_local_transform(const struct sct_scene_entity *entity);
bool sct_godot_transform_fields(sct_field_numbers out[SCT_MAX_TRANSFORM_FIELDS],
                                const struct sct_scene_entity *entity, const sct_matrix *transform);

/* refactor.c */
bool sct_godot_can_replace(sct_replacement *replacement);
const char *sct_godot_retarget(sct_replacement *replacement, sct_edits *edits, sct_doc *doc,
                               const sct_ref *ref);
void sct_godot_find_field(sct_field_renaming *renaming, sct_expansion *x);

/* types.c */
void sct_godot_add_objects(sct_expansion *x);
void sct_godot_find_type(sct_type_cache *cache, sct_expansion *x, struct sct_scene_component *component);
const sct_type_info *sct_godot_type_named(sct_type_cache *cache, sct_str name);

/* The project's script with this name, less its extension; or NULL. */
sct_file *sct_godot_script_named(sct_project *project, sct_str name);

/* The type that a node's script or class declares for a property; empty if it is not known. */
sct_str sct_godot_declared_type(const struct sct_scene_entity *entity, sct_str property);

/* sections.c: new sections are inserted at the end of a step, after what is added to existing ones. */

/* A property's name as a key. Godot puts one that is not ASCII in quotes. */
sct_str sct_godot_format_key(sct_arena *arena, sct_str name);

const char *sct_godot_quoted(sct_arena *arena, sct_str text);

/* Adds a property to a node's section. A node inside an instance gets a section if it has none. */
void sct_godot_add_property(sct_scene_editor *editor, const struct sct_scene_entity *entity, sct_str line);

/* The node's section in the scene's own file, or NULL. */
const sct_object *sct_godot_section_of(sct_scene_editor *editor, const struct sct_scene_entity *entity);

/* Gives a node inside an instance a section. `rest` is what follows the parent in its header. */
void sct_godot_add_override(sct_scene_editor *editor, const struct sct_scene_entity *entity, sct_str rest);

/* Adds a node's section after those of all the descendants of `parent`. */
void sct_godot_add_node(sct_scene_editor *editor, const struct sct_scene_entity *parent, sct_str section);

/* Adds a sub_resource, a connection or an editable. */
void sct_godot_add_section(sct_scene_editor *editor, sct_godot_section kind, sct_str section);

/* A free ID for a resource. */
sct_str sct_godot_new_resource_id(sct_scene_editor *editor, sct_godot_section kind, sct_str type);

/* The ID of the ext_resource for a path, which is added if need be; and a value that uses one. */
sct_str sct_godot_ext_resource_id(sct_scene_editor *editor, sct_str type, sct_str path, sct_str uid);
sct_str sct_godot_ext_resource(sct_scene_editor *editor, sct_str type, const sct_file *file);

void sct_godot_drop_property(sct_scene_editor *editor, const sct_object *section, const sct_node *property);

/* Removes the text of the marked sections. */
void sct_godot_cut_sections(sct_scene_editor *editor, const bool *marked);

/* Removes the marked sections, and the resources that only they and the dropped properties used. */
void sct_godot_drop_sections(sct_scene_editor *editor, bool *removed);

void sct_godot_plan_rename(sct_scene_editor *editor, sct_str path, sct_str name);
void sct_godot_finish(sct_scene_editor *editor);

/* literal.c: values that people type, formatted as Godot writes them.
 *
 * A type is named as in Godot 4's GDScript: `float`, `Vector2`, `Array[int]`. Any other name is a class or an
 * enum. An empty name means unknown, and the type is then inferred from the value. */

typedef struct sct_godot_style {
    sct_arena *arena;
    unsigned version;
    bool is_3;         /* the file is laid out as Godot 3 does it, whichever version reads it */
    sct_str eol, text; /* the file's */

    /* Optional: formats a reference to the file at a `res://` path, or says why it cannot. */
    const char *(*format_resource)(sct_str *out, void *context, sct_str path);
    void *context;
} sct_godot_style;

sct_godot_style sct_godot_style_of(sct_arena *arena, sct_project *project, sct_doc *doc);

/* The value that is the whole of `text`, which must have a terminator; or NULL. */
const sct_node *sct_godot_read_whole_value(sct_arena *arena, sct_str text);

/* The type of a value in a file. `source` is the text that it was parsed from, and may be empty. */
sct_str sct_godot_type_of(sct_arena *arena, sct_str source, const sct_node *value);

/* Any text, as a String or a StringName. */
sct_str sct_godot_format_text(const sct_godot_style *style, sct_str type, sct_str text);

/* Accepts Godot's syntax, or YAML's, in which text needs no quotes and a vector is a list. `tree` is the text
 * as sct_parse_collection reads it, or NULL. Returns NULL, or why the value does not fit the type. */
const char *sct_godot_format_value(sct_str *out, const sct_godot_style *style, sct_str type, sct_str text,
                                   const sct_node *tree);

/* NULL if the engine parses this text as one value; else why not. */
const char *sct_godot_value_error(const sct_godot_style *style, sct_str text);

#endif
