/* Godot's own steps around a merge. Before it, they rewrite the versions so that one thing has one key in all
 * of them, and what is packed or numbered has keys too; after it, they put the result back in Godot's own
 * form. */
#ifndef SCT_GODOT_MERGING_H
#define SCT_GODOT_MERGING_H

#include "godot/cell_data.h"
#include "godot/godot.h"
#include "merge/rules.h"
#include "text/splice.h"

/* merge_nodes.c: a node that a side renamed or moved gets its new path in the other versions too. */
void sct_godot_align_nodes(sct_versions *versions);
bool sct_godot_is_displaced(sct_doc *doc, const sct_object *node);
sct_doc *sct_godot_finish_nodes(sct_doc *result);

/* node_paths.c */

/* Gives the path that a node will have. */
typedef sct_str sct_godot_repath(void *context, sct_str path);

/* Plans the edits that give every node its new path, with all that names it following. */
void sct_godot_move_nodes(sct_edits *edits, sct_doc *doc, sct_godot_repath *repath, void *context);

/* Adds a flaw for each NodePath that leads to no node of the file. */
void sct_godot_find_dead_paths(sct_doc *doc);

/* merge_resources.c: one ID for each resource, whatever each version calls it. */
void sct_godot_align_resources(sct_versions *versions);

/* merge_cells.c: each version's cells as a dictionary by position, and back. What all versions share is
 * added to `aside`. A GridMap's cells are `in_space`. */
void sct_godot_spell_cell_maps(sct_str *out, sct_godot_cell_records *aside, sct_arena *arena,
                               const sct_godot_cell_records *versions, size_t count, bool in_space);
sct_godot_cell_records sct_godot_read_cell_map(sct_arena *arena, const sct_node *dictionary,
                                               sct_godot_cell_records aside);

/* merge_packed.c: tile cells and animation tracks as dictionaries, and back. */
void sct_godot_unpack(sct_versions *versions);
void sct_godot_repack(sct_edits *edits, const sct_versions *versions, sct_doc *result);

#endif
