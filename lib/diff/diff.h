/* Comparing two versions of one file. */
#ifndef SCT_DIFF_DIFF_H
#define SCT_DIFF_DIFF_H

#include <scenetool/diff.h>

#include "compare/noise.h"

struct sct_changes {
    sct_arena *arena;
    SCT_VEC(sct_change) list;
    SCT_VEC(sct_asset_change) assets;
};

sct_changes *sct_changes_new(sct_arena *arena);

/* A change to a whole file. */
void sct_changes_add_file(sct_changes *changes, sct_change_kind kind, const char *file, const char *before,
                          const char *after);

/* Appends the changes between two texts, which have terminators. `path` is the file's own, and gives the
 * project whose settings and asset names are used; `workspace` may be NULL for none. It fails if a version
 * cannot be read, and then the error's file is that version's name in `names`. */
sct_status sct_compare(sct_changes *changes, sct_workspace *workspace, const char *path,
                       const sct_str texts[2], const char *const names[2], uint64_t flags, sct_error *err);

/* levels.c. Start it with the first field. */
typedef struct sct_level_finder {
    sct_workspace *workspace;
    sct_map by_path; /* to an index in `shown` */
    SCT_VEC(sct_files) shown;
} sct_level_finder;

/* The scenes that show the file at an absolute path, or the asset of the sidecar there, directly or through
 * other files. `*asset` gets that file. */
sct_files sct_find_levels(sct_file **asset, sct_level_finder *finder, sct_str path);

/* The rest is shared by objects.c and fields.c. */

typedef struct sct_sorted_change {
    sct_change change;
    uint64_t place; /* in the editor's hierarchy */
    size_t serial;
} sct_sorted_change;

typedef struct sct_comparer {
    sct_arena *arena, *kept; /* `kept` is for the strings of the result */
    sct_workspace *workspace;
    const char *path;
    bool with_noise, is_brief;
    sct_versions versions;
    sct_rulebook book;
    sct_noise *noise;
    sct_map reported; /* the keys of objects that are reported as added, removed or moved */
    SCT_VEC(sct_sorted_change) changes;

    /* The current object, and the template for its changes. */
    const sct_object_triple *triple;
    sct_sorted_change template;
    bool renamed, moved;
} sct_comparer;

static inline sct_change_kind sct_kind_of_change(const sct_node *const values[SCT_SIDES]) {
    return !values[SCT_BASE] ? SCT_ADDED : !values[SCT_OURS] ? SCT_REMOVED : SCT_CHANGED;
}

/* Adds a change, filled in from the template. A string with a NULL ptr is an absent value. */
sct_change *sct_comparer_add(sct_comparer *comparer, sct_change_kind kind, sct_str field, sct_str before,
                             sct_str after);

/* summary.c: adds one change for all the cells of a tile map that differ, if any do. */
void sct_sum_up_cells(sct_comparer *comparer, const sct_rulebook *book, sct_str field, const sct_node *parent,
                      sct_entry_triples cells);

/* Adds the changes inside the current object. */
void sct_compare_fields(sct_comparer *comparer);

#endif
