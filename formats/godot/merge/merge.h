/* Godot's steps around a merge. Before it, they give each node and resource the same key in every version,
 * and give keys to what is packed or numbered. After it, they put the result back in Godot's format. */
#ifndef SCT_GODOT_MERGE_MERGE_H
#define SCT_GODOT_MERGE_MERGE_H

#include "compare/entries.h"
#include "godot/godot.h"

/* node_pairs.c */

/* A node of the base that a side may have replaced or renamed, and the side's node that it may now be. */
typedef struct sct_godot_node_doubt {
    uint32_t old, new; /* `new` may be SCT_NONE */
} sct_godot_node_doubt;

typedef struct sct_godot_node_pairs {
    sct_doc *base, *side;
    uint32_t *in_base, *in_side; /* for each object of one, the other's node, or SCT_NONE */
    bool any_moved;
    SCT_VEC(sct_godot_node_doubt) doubts;
} sct_godot_node_pairs;

sct_godot_node_pairs sct_godot_pair_nodes(sct_versions *versions, sct_side side);

/* The base's path for a path of the side; empty if it goes through a new node. */
sct_str sct_godot_path_in_base(const sct_godot_node_pairs *pairs, sct_str path);

/* Whether the scene creates the node, rather than overriding one inside an instance. */
bool sct_godot_makes_node(sct_doc *doc, const sct_object *node);

/* nodes.c: a node that a side renamed or moved gets its new path in the other versions too. */
void sct_godot_normalize_nodes(sct_versions *versions);
void sct_godot_doubt_replaced_nodes(sct_versions *versions); /* after the resources */
void sct_godot_doubt_changed_connections(sct_versions *versions);
void sct_godot_name_deleted_nodes(sct_versions *versions); /* last of all */
void sct_godot_find_cycles(sct_doc *doc);
bool sct_godot_is_displaced(sct_doc *doc, const sct_object *node);
sct_doc *sct_godot_finish_nodes(sct_key_changes *key_changes, sct_doc *result);

/* edit/node_paths.c */

/* Gives the path that a node will have. */
typedef sct_str sct_godot_repath(void *context, sct_str path);

/* Plans the edits that give every node its new path, and update all paths to it. */
void sct_godot_move_nodes(sct_edits *edits, sct_doc *doc, sct_godot_repath *repath, void *context);

/* How many headers and NodePaths refer to each node, or to a node under it. */
sct_map sct_godot_count_node_uses(sct_arena *arena, sct_doc *doc);

/* Adds a problem for each path that leads to no node, and for each unique name that two nodes have. */
void sct_godot_find_path_problems(const sct_versions *versions, sct_doc *doc);

/* resources.c: gives each resource the same ID in every version. */
void sct_godot_normalize_resources(sct_versions *versions);

/* Godot 4 keeps a sub_resource's ID from save to save, unless it is a number. */
bool sct_godot_has_stable_id(const sct_object *resource);

/* numbered.c: lists that are saved as properties with numbers in their names. */
void sct_godot_normalize_numbered(sct_versions *versions);
void sct_godot_group_numbered(sct_str *groups, const sct_rulebook *book,
                              const sct_node *const bodies[SCT_SIDES], const sct_entry_triples *entries);

/* validate.c */
void sct_godot_find_merge_problems(sct_versions *versions, sct_doc *doc);

/* packed.c: tile cells and animation tracks as dictionaries, and back. */
#define SCT_GODOT_CELLS " cells" /* ends the key of a dictionary of cells */
#define SCT_GODOT_CELL "Cell"    /* its entries are calls, with the three words of a cell's record */
#define SCT_GODOT_3_CELL "OldCell"
#define SCT_GODOT_GRID_CELL "GridCell"
#define SCT_GODOT_RUN "Run" /* or with the start and the length of a run of cells that all versions share */
const sct_node *sct_godot_cell_array(const sct_node *body, sct_str key); /* or NULL */
void sct_godot_unpack(sct_versions *versions);
bool sct_godot_has_tracks(const sct_node *unpacked_body);
void sct_godot_repack(sct_edits *edits, const sct_versions *versions, sct_doc *result);

/* additions.c */
bool sct_godot_can_separate(const sct_versions *versions, const sct_object *const objects[SCT_SIDES],
                            sct_str field);
sct_str sct_godot_separate(sct_edits edits[SCT_SIDES], const sct_versions *versions,
                           const sct_object *const objects[SCT_SIDES], sct_str field, sct_side side);

/* rules.c: an object's class. That of a file's main resource is in the file's header. */
sct_str sct_godot_class_of(sct_doc *doc, const sct_object *object);

/* words.c */
extern const sct_word_rules sct_godot_words;

/* generated.c */
extern const sct_generated_rule sct_godot_generated[];

/* Numbered lists without gaps, whose items nothing outside their object names by number. */
#define SCT_GODOT_MOVABLE_LISTS "layer_ item_ popup/item_ tab_ stream_ bus/"

/* A control's rectangle, in Godot 3 and in Godot 4. */
#define SCT_GODOT_EDGES                                                                                      \
    "margin_left margin_top margin_right margin_bottom offset_left offset_top offset_right offset_bottom"

#endif
