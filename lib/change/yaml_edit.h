/* Edits to YAML in block style, for the engines that write it. */
#ifndef SCT_CHANGE_YAML_EDIT_H
#define SCT_CHANGE_YAML_EDIT_H

#include "engine/edit.h"

void sct_yaml_single_quote(sct_buf *out, sct_str text);

/* Formats a value on one line. */
sct_str sct_yaml_format_write(sct_arena *arena, const sct_syntax *syntax, const sct_write *write);

/* The `format_answer` of a YAML engine's sct_syntax. */
const char *sct_yaml_format_answer(sct_str *out, sct_arena *arena, const struct sct_answer *answer);

/* Gives a node of the scene's own file a new value. */
const char *sct_yaml_write(sct_scene_editor *editor, const sct_write *write);

/* Adds lines to a list, after `previous` or, if that is NULL, at the end; or to the end of a map. */
const char *sct_yaml_add_item(sct_scene_editor *editor, const sct_node *list, const sct_node *previous,
                              sct_str lines);
const char *sct_yaml_add_entry(sct_scene_editor *editor, const sct_node *map, sct_str lines);

/* Adds a field that the component's text lacks, whether or not the field has a default. */
const char *sct_yaml_add_field(sct_scene_editor *editor, const sct_field_ref *ref, sct_writes writes);

/* `lines` with `columns` more spaces, or fewer, before each but the first. */
sct_str sct_yaml_indent(sct_arena *arena, sct_str lines, int columns);

/* Formats a node's entries as lines. Collections of scalars go between brackets. */
void sct_yaml_format_block(sct_buf *out, const sct_syntax *syntax, const sct_node *map, int indent);

/* Marks a list item for sct_yaml_remove to remove too. */
void sct_yaml_remove_item(sct_removal *removal, const sct_node *list, const sct_node *item);

/* Takes the marked objects out of the lists of children, and out of those under one of `list_keys`. What this
 * step adds to those lists must have been added. */
void sct_yaml_unlink(sct_scene_editor *editor, const bool *marked, const char *list_keys);

/* Removes the marked objects. Hierarchy links to them leave their lists, as do references under one of
 * `list_keys`. Any other reference is cleared, or stops the removal. */
const char *sct_yaml_remove(sct_removal *removal, const char *list_keys);

/* The text of a copied object, with its new ID and references; `new_ids` has one for each object. `link`, if
 * not NULL, is the scalar that names its parent, and becomes `parent`. */
sct_str sct_yaml_copy(sct_copying *copying, uint32_t object, const sct_str *new_ids, const sct_node *link,
                      sct_str parent);

#endif
