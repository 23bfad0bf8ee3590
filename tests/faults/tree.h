/* All that is under the working directory, held in memory. */
#ifndef TESTS_FAULTS_TREE_H
#define TESTS_FAULTS_TREE_H

#include "base/str.h"

#include <sys/types.h>

typedef struct tree_entry {
    sct_str path;
    mode_t mode;
    sct_str bytes;   /* a file's, or where a link leads */
    sct_str meaning; /* the same, except that git's index is without its file times */
} tree_entry;

/* In the order of their paths. Git's objects are left out. */
typedef SCT_VEC(tree_entry) tree;

tree tree_read(sct_arena *arena);

/* Makes the disk, which holds `now`, hold `wanted`. */
void tree_restore(tree now, tree wanted);

typedef enum tree_view {
    TREE_WORK,    /* people's files, and the history */
    TREE_LEFTOVER /* also drafts and journals */
} tree_view;

/* The path of something that is neither as in `a` nor as in `b`, or NULL. */
const char *tree_stray(tree now, tree a, tree b, tree_view view);

/* The same for people's files, but wherever they lie: one that is to move is changed first. */
const char *tree_torn(tree now, tree a, tree b);

#endif
