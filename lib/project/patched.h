/* A store that is another with some files replaced or added, in memory. */
#ifndef SCT_PROJECT_PATCHED_H
#define SCT_PROJECT_PATCHED_H

#include "base/map.h"
#include "project/store.h"

typedef struct sct_patched_file {
    sct_str path, text; /* both with terminators */
    bool added;
} sct_patched_file;

typedef struct sct_patched {
    sct_store store;
    const sct_store *under;
    SCT_VEC(sct_patched_file) files; /* in the order in which they were first set */
    sct_map by_path;
} sct_patched;

sct_patched *sct_patched_new(sct_arena *arena, const sct_store *under);

/* The file's strings are borrowed, and its folder must exist. A workspace that is open does not notice. */
void sct_patched_set(sct_patched *patched, sct_patched_file file);

#endif
