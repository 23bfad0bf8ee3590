/* Changes by entity, component and field. */
#ifndef SCENETOOL_DIFF_H
#define SCENETOOL_DIFF_H

#include <scenetool/base.h>

SCT_BEGIN_DECLS

/* One version of a file. With a NULL `text.ptr` the file at `path` is read; else `path` only names the text.
 */
typedef struct sct_input {
    const char *path;
    sct_str text;
} sct_input;

typedef enum sct_change_kind {
    SCT_ADDED = 0,
    SCT_REMOVED = 1,
    SCT_CHANGED = 2,
    SCT_RENAMED = 3,
    SCT_MOVED = 4,     /* to another parent */
    SCT_REORDERED = 5, /* the members of a list whose order matters */
    SCT_ID_CHANGED = 6
} sct_change_kind;

/* "added", "removed", "changed", "renamed", "moved", "reordered" or "id-changed". */
SCT_API const char *sct_change_kind_name(sct_change_kind kind);

enum { SCT_FROM_OURS = 1, SCT_FROM_THEIRS = 2 };

/* A cell of a tile map that was painted (SCT_ADDED), erased (SCT_REMOVED) or given another tile, in the
 * engine's own coordinates. */
typedef struct sct_cell_change {
    sct_change_kind kind;
    int32_t x, y, z;
} sct_cell_change;

/* With an empty component and field, the change is to the entity itself; with an empty name too, to the file.
 */
typedef struct sct_change {
    sct_change_kind kind;
    const char *file;
    const char
        *id; /* of the entity, or of a resource that is part of none; in the new version, if it is there */
    const char *name; /* with its ancestors': `Level/Door` */
    const char *component, *field;
    const char *before, *after; /* on one line, with names in place of IDs; NULL where there is none */
    bool is_entity;             /* else the ID and name are a resource's or a setting's */
    bool is_noise;              /* only saving made it; such changes are listed with SCT_DIFF_ALL alone */
    unsigned origin;            /* in the account of a merge: SCT_FROM_OURS, SCT_FROM_THEIRS or both */
    const char *old_id;         /* differs from `id` in a change that gave the entity another */

    /* If the entity is an instance, and the change is to a part inside it: the path of that part, and its ID
     * in the expanded scene. Else both are empty. */
    const char *part, *part_id;

    /* Words in the place of `before` and `after`, or NULL: what a new entity is, or what many changes come
     * to. */
    const char *summary;
    const sct_cell_change *cells; /* of the summary of a tile map's changes */
    size_t cell_count;
    bool is_detail; /* a summary before it covers it */

    /* How many other entities and resources the summary stands for, by their kind of change. */
    size_t covered[SCT_CHANGED + 1];
} sct_change;

/* A file that was changed or removed, such as a prefab or a texture, and the scenes that show it. */
typedef struct sct_asset_change {
    sct_change_kind kind;
    const char *file;
    const char *const *levels; /* at least one; those that are not part of another scene come first */
    size_t level_count;
} sct_asset_change;

enum {
    SCT_DIFF_ALL = 1,    /* list save noise too, and the details of each summary */
    SCT_DIFF_LEVELS = 2, /* for revisions: find the levels that show each changed file */
    SCT_DIFF_BRIEF = 4   /* sum up tiles, curves and other bulk */
};

typedef struct sct_diff_opts {
    size_t size;
    const sct_log *log;
    uint64_t flags;
    const char *path; /* the file's own path, where the inputs are temporary files; it finds the project */
    const char *repository; /* optional; see base.h */
} sct_diff_opts;
#define SCT_DIFF_OPTS(...) ((sct_diff_opts){ .size = sizeof(sct_diff_opts), __VA_ARGS__ })

typedef struct sct_changes sct_changes;

/* Compares two versions of one file. An empty one has no objects. It fails if either is damaged. */
SCT_API sct_status sct_diff(sct_changes **out, sct_input before, sct_input after, const sct_diff_opts *opts,
                            sct_error *err);

/* Compares the scenes and resources of two revisions of the repository around the working directory or
 * `repository`, following renames. `before` NULL means HEAD, and `after` NULL the work tree. Paths narrow it.
 * A damaged file is told to the log, and is one change. */
SCT_API sct_status sct_diff_revisions(sct_changes **out, const char *before, const char *after,
                                      const char *const *paths, size_t count, const sct_diff_opts *opts,
                                      sct_error *err);
SCT_API void sct_changes_free(sct_changes *changes);

/* File by file, in the order of the editor's hierarchy; NULL past the end. They live as long as the list. */
SCT_API const sct_change *sct_changes_at(const sct_changes *changes, size_t index);

/* The same for what SCT_DIFF_LEVELS has found, in the order of the paths. */
SCT_API const sct_asset_change *sct_changes_asset(const sct_changes *changes, size_t index);

SCT_END_DECLS

#endif
