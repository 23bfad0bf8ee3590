/* Comparing two versions of one file. */
#ifndef SCT_DIFF_DIFF_H
#define SCT_DIFF_DIFF_H

#include <scenetool/diff.h>

#include "compare/names.h"
#include "compare/noise.h"

struct sct_changes {
    sct_arena *arena;
    SCT_VEC(sct_change) list;
    SCT_VEC(sct_asset_change) assets;
};

sct_changes *sct_changes_new(sct_arena *arena);

/* A change to a whole file. */
sct_change *sct_changes_add_file(sct_changes *changes, sct_change_kind kind, const char *file,
                                 const char *before, const char *after);

/* A flag that only the library itself gives: nobody will read the changes, so no other file is opened for a
 * name. */
enum { SCT_DIFF_UNNAMED = 1 << 30 };

/* Appends the changes between two texts, which have terminators. `path` is the file's own, and gives the
 * project whose settings and asset names are used; `workspace` may be NULL for none. It fails if a version
 * cannot be read, and then the error's file is that version's name in `names`. */
sct_status sct_compare(sct_changes *changes, sct_workspace *workspace, const char *path,
                       const sct_str texts[2], const char *const names[2], uint64_t flags, sct_error *err);

/* The same as a new list, or NULL if a version cannot be read. */
sct_changes *sct_changes_between(sct_arena *arena, sct_workspace *workspace, const char *path, sct_str before,
                                 sct_str after, uint64_t flags);

/* The revisions from which the two versions take their names, and the file's path in each. */
typedef struct sct_name_sources {
    sct_workspace *workspaces[2];
    const char *paths[2];
    const sct_map *only; /* the IDs of the only entities that will be shown; NULL for all */
    sct_doc *docs[2];    /* the two texts, where they are open already */
} sct_name_sources;

/* The same as sct_compare, which takes all names from its one workspace. */
sct_status sct_compare_revisions(sct_changes *changes, sct_workspace *workspace, const char *path,
                                 const sct_name_sources *sources, const sct_str texts[2],
                                 const char *const names[2], uint64_t flags, sct_error *err);

/* summary.c: what a file holds, such as `3 entities: Door, Key, Player`; or NULL if it cannot be read. */
const char *sct_sum_up_file(sct_arena *kept, sct_workspace *workspace, const char *path, sct_str text);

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
    uint32_t entity;            /* in the new version's hierarchy, or for a removal in the old one's */
    uint64_t place;             /* in the editor's hierarchy */
    uint32_t part_place;        /* the same, within an instance */
    bool is_stale, is_nameless; /* it overrides a part that is gone; its object is known by its ID alone */
    size_t serial;
    unsigned level; /* a summary has the serial of its first detail, and a higher level */
} sct_sorted_change;
typedef SCT_VEC(sct_sorted_change) sct_sorted_changes;

typedef struct sct_comparer {
    sct_arena *arena, *kept; /* `kept` is for the strings of the result */
    sct_workspace *workspace;
    const char *path;
    bool with_noise, is_brief;
    sct_versions versions;
    sct_rulebook book;
    sct_noise *noise;
    sct_namer namers[2];
    const sct_map *only; /* as in sct_name_sources */
    sct_map reported;    /* the keys of objects that are reported as added, removed or moved */
    sct_sorted_changes changes;

    /* The current object, and the template for its changes. */
    const sct_object_triple *triple;
    sct_sorted_change template;
    sct_str names[2]; /* if it is an entity that was renamed */
    bool moved;
} sct_comparer;

static inline sct_change_kind sct_kind_of_change(const sct_node *const values[SCT_SIDES]) {
    return !values[SCT_BASE] ? SCT_ADDED : !values[SCT_OURS] ? SCT_REMOVED : SCT_CHANGED;
}

/* A copy for the result; NULL for a NULL ptr. */
static inline const char *sct_comparer_keep(const sct_comparer *comparer, sct_str text) {
    return text.ptr ? sct_str_copy(comparer->kept, text).ptr : NULL;
}

/* Adds a change, filled in from the template. A string with a NULL ptr is an absent value. */
sct_change *sct_comparer_add(sct_comparer *comparer, sct_change_kind kind, sct_str field, sct_str before,
                             sct_str after);

void sct_sort_changes(sct_comparer *comparer);

/* summary.c: adds one change for all the cells of a tile map that differ, if any do. */
void sct_sum_up_cells(sct_comparer *comparer, const sct_rulebook *book, sct_str field, const sct_node *parent,
                      sct_entry_triples cells);

/* Shortens the values of a change, if they are too long to take in. */
void sct_sum_up_values(sct_comparer *comparer, sct_change *change, const sct_node *const values[SCT_SIDES]);

/* Puts summaries in the place of the sorted changes that are too many to read. */
void sct_sum_up_changes(sct_comparer *comparer);

/* Adds the fields of an object that only `side` has, each as a change. */
void sct_list_fields(sct_comparer *comparer, sct_side side);

/* Adds the changes inside the current object. */
void sct_compare_fields(sct_comparer *comparer);

#endif
