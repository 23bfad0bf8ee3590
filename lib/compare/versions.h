/* Opening the versions of a file, and matching their objects. */
#ifndef SCT_COMPARE_VERSIONS_H
#define SCT_COMPARE_VERSIONS_H

#include <scenetool/diff.h>

#include "engine/merge.h"
#include "project/project.h"

typedef struct sct_read_inputs {
    sct_str texts[SCT_SIDES]; /* with terminators */
    sct_doc *docs[SCT_SIDES]; /* NULL, unless that text is open already */
    const char *folder;       /* that relative paths count from; NULL for the working directory */
    sct_workspace *workspace; /* that has the file's project; NULL to look on the disk */
    bool keeps_all_items;     /* nothing may be omitted */
} sct_read_inputs;

/* `path` is the file's own, or NULL to open nothing yet. */
sct_status sct_inputs_read(sct_read_inputs *out, sct_arena *arena, const char *folder, const char *path,
                           const sct_input *inputs, size_t count, sct_error *err);

/* Opens `count` versions, all with the line endings of ours, and lets their engine normalize them. An empty
 * text is a version with no objects. `path` is the file's own. Returns the first version that cannot be read
 * or is of another engine, with its error; or NULL. */
const sct_doc *sct_versions_open(sct_versions *out, sct_arena *arena, const char *path,
                                 const sct_read_inputs *inputs, size_t count);

/* The file's project on the disk, and the file there; NULL if either is not found. It is only a hint: during
 * a merge, the disk has our versions of the other files. */
sct_project *sct_versions_project(sct_file **file, sct_versions *versions);

/* The same in any workspace. It sets `*file` unless that is known already. */
sct_project *sct_project_near(sct_file **file, sct_workspace *workspace, const char *path,
                              const sct_engine *engine);

/* Whether that project has the asset at this path; SCT_NO_TARGET if there is no project. */
sct_outcome sct_versions_find_path(sct_versions *versions, sct_str path);

/* The first version that has an error, or NULL. */
const sct_doc *sct_versions_unreadable(const sct_versions *versions);

/* A base that has conflict markers, without the text between them: what its own bases disagreed on is then
 * new on both sides. Returns a NULL ptr if one of them had deleted something, which that would hide. */
sct_str sct_without_conflicts(sct_arena *arena, sct_str text);

/* omit.c */

/* Leaves out the items of bulk lists that all `count` versions share. */
void sct_versions_omit(sct_versions *versions, size_t count);

/* Puts them back into a text that was made from the versions. It returns a NULL ptr unless each has exactly
 * one place there. */
sct_str sct_versions_restore(const sct_versions *versions, sct_str text);

/* Whether a description, which may be NULL, is of a value that lacks items. */
bool sct_shows_omitted(const char *description);

/* match.c */

/* One object, in each version that has it. */
typedef struct sct_object_triple {
    const sct_object *objects[SCT_SIDES];
} sct_object_triple;
typedef SCT_VEC(sct_object_triple) sct_object_triples;

/* Matches objects by key. Where a key is missing or duplicated, it indexes the versions and uses names and
 * content. The base's objects come first, in their order. */
sct_object_triples sct_match_objects(sct_versions *versions);

/* For a diff of indexed versions: where an unmatched entity has the same path in both, gives it the new ID in
 * the base, records that as a key change, and matches again. */
sct_object_triples sct_match_again_by_name(sct_versions *versions, sct_object_triples triples);

/* What the engine finds reordered from one version to another. */
sct_reorderings sct_find_reorderings(sct_arena *arena, const sct_versions *versions,
                                     sct_object_triples triples, sct_side before, sct_side after);

/* A version that has the object: ours, else theirs, else the base. */
static inline sct_side sct_triple_side(const sct_object_triple *triple) {
    return triple->objects[SCT_OURS] ? SCT_OURS : triple->objects[SCT_THEIRS] ? SCT_THEIRS : SCT_BASE;
}

static inline const sct_object *sct_triple_any(const sct_object_triple *triple) {
    return triple->objects[sct_triple_side(triple)];
}

#endif
