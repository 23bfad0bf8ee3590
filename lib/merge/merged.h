/* The result of merging one file, for the jobs that build on it. */
#ifndef SCT_MERGE_MERGED_H
#define SCT_MERGE_MERGED_H

#include <scenetool/merge.h>

#include "engine/merge.h"
#include "workspace/workspace.h"

/* The key of the one conflict of a file that could not be merged in parts. */
#define SCT_WHOLE_FILE_KEY "file"

typedef SCT_VEC(sct_conflict) sct_conflicts;

/* A side's new use, in another file, of an entity that the other side deleted. */
typedef struct sct_outside_use {
    sct_side side;
    uint32_t entity;  /* its index in the hierarchy of that side's version */
    const char *user; /* as it is shown */
} sct_outside_use;
typedef SCT_VEC(sct_outside_use) sct_outside_uses;

struct sct_merged {
    sct_arena *arena;
    sct_str text;
    sct_conflicts conflicts;
    SCT_VEC(sct_settled) settled;
    size_t unresolved;
    bool is_union; /* both sides added the file, and each has something that the other lacks */
    SCT_VEC(sct_decision) keeping; /* the answers that keep what has an outside use */
    sct_str separated[SCT_SIDES];  /* a side's text, if keeping both additions has rewritten it */
    sct_changes *provenance;
    const char *ours_path; /* or NULL */
    const char *own_path;
    const char *folder; /* that relative paths count from, or NULL */
    sct_str inputs[SCT_SIDES];
};

/* As sct_merge, for texts with terminators. The file's project and settings are those in `workspace`. */
sct_status sct_merge_in(sct_merged **out, sct_workspace *workspace, const sct_str texts[SCT_SIDES],
                        sct_outside_uses uses, const sct_merge_opts *opts, sct_error *err);

/* Whether `after` differs from `before` only in what nobody wrote: generated values, and what a newer editor
 * or script changes when it saves. It is false if either is no engine's file, or is damaged. The file's own
 * ID is not compared where it is in a Godot header. `workspace` may be NULL for the disk. Both texts must
 * have terminators. It keeps nothing in `arena`. */
bool sct_is_only_resaved(sct_arena *arena, sct_workspace *workspace, const char *path, sct_str before,
                         sct_str after);

/* How the result differs from the base, each change with its origin; NULL if no engine reads the texts. */
sct_changes *sct_find_provenance(sct_arena *arena, const sct_merge_opts *opts, const sct_str texts[SCT_SIDES],
                                 sct_str result);

static inline sct_choice sct_choice_of(sct_side side) {
    return side == SCT_OURS ? SCT_TAKE_OURS : SCT_TAKE_THEIRS;
}

static inline bool sct_merged_is_whole_conflict(const sct_merged *merged) {
    return merged->conflicts.count == 1 && strcmp(merged->conflicts.items->key, SCT_WHOLE_FILE_KEY) == 0;
}

#endif
