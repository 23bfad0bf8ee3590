/* From the roots to all that they need, and what is wrong on the way. */
#ifndef SCT_PROJECT_REACH_H
#define SCT_PROJECT_REACH_H

#include "project/graph.h"

/* Each list ends with NULL, and may be NULL. The settings file adds to them. */
typedef struct sct_root_options {
    const char *const *roots, *const *include, *const *exclude;
    bool all;
    bool adds_to_engine_roots; /* else `roots` replace them */
    bool withholds;            /* keys and what git ignores are left out, unless they are named */
    sct_strs products;         /* absolute paths that the caller is going to write, which are no assets */
} sct_root_options;

typedef struct sct_reach {
    sct_graph *graph;
    sct_asset_nodes nodes;       /* folders too, nearest to the roots first */
    sct_asset_nodes named;       /* the roots that the user named */
    const sct_asset_node *start; /* the first of the scenes that the settings list; or NULL */
    size_t essential;            /* how many nodes were reached without `all` and `include` */
    sct_strs exclude, products;
    bool withholds;
} sct_reach;

/* Once for a graph. It fails only if a root or the settings are wrong, or git fails. */
sct_status sct_reach_find(sct_reach *out, sct_graph *graph, const sct_root_options *options, sct_error *err);

/* These reach more, once the rest has been found. The use must be resolved, and becomes one of the user's. */
void sct_reach_add_roots(sct_reach *reach, sct_asset_nodes roots, const char *why);
void sct_reach_add_optional(sct_reach *reach, sct_asset_nodes roots, const char *why);
void sct_reach_add_use(sct_reach *reach, sct_asset_node *user, sct_use use);
void sct_reach_add_folder_sidecars(sct_reach *reach);

/* Whether it is an asset that `all` would take. The node must have been scanned. */
bool sct_reach_may_take(const sct_reach *reach, const sct_asset_node *node);

/* Adds one more root, with all that it needs. */
void sct_reach_add(sct_reach *reach, sct_asset_node *node, const char *why);

/* doubts.c. Adds what may be needed although no reference reaches it; and gives the reason for such a node.
 * All nodes must have been scanned. */
void sct_reach_add_doubts(sct_reach *reach);
const char *sct_reach_doubt(const sct_reach *reach, const sct_asset_node *node);

/* errors.c. Logs what is wrong with what was reached, each with its chain from a root, and fails with the
 * rule of the first error. With `allow_missing`, absent files and LFS pointers are only warnings. The
 * project's own faults in optional nodes always are. If the output `is_game`, it is an error to exclude a
 * needed file. `*elsewhere` gets the number of assets that are the engine's or a package's. */
sct_status sct_reach_check(size_t *elsewhere, const sct_reach *reach, bool allow_missing, bool is_game,
                           sct_error *err);

/* Files that are not meant to leave a developer's machine: keys and credentials, and what git ignores. */

/* Whether a file holds a key or a credential, by its path from the root and the start of its content. */
bool sct_is_secret(sct_arena *arena, const struct sct_asset_rules *rules, sct_str path, sct_str head);

/* Sets `is_ignored` of each node that git ignores and does not track, or is a link to such a file. Outside
 * a repository there is none.
 */
sct_status sct_graph_find_ignored(sct_graph *graph, sct_error *err);

#endif
