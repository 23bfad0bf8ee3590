/* A page on which to review changes by eye. */
#ifndef SCENETOOL_REVIEW_H
#define SCENETOOL_REVIEW_H

#include <scenetool/diff.h>
#include <scenetool/render.h>

SCT_BEGIN_DECLS

enum { SCT_REVIEW_FILES = 1 /* the two sides are files, not revisions */ };

/* The scenes that changed most get pictures, and the changes of the rest are only listed. */
enum { SCT_REVIEW_MOST_SCENES = 40 };

typedef struct sct_review_opts {
    size_t size;
    uint64_t flags;
    const char *before, *after; /* as they were given to sct_diff_revisions, or the paths given to sct_diff */
    const char *repository;     /* optional; see base.h */
} sct_review_opts;
#define SCT_REVIEW_OPTS(...) ((sct_review_opts){ .size = sizeof(sct_review_opts), __VA_ARGS__ })

/* Writes one self-contained HTML file, with each changed scene before and after, and its changes beside it.
 * Each revision is drawn with its own assets. A side that cannot be drawn is said so on the page. With
 * changes that were found with SCT_DIFF_LEVELS, it also draws the levels that show a changed file. */
SCT_API sct_status sct_review_save(sct_renderer *renderer, const sct_changes *changes, const char *path,
                                   const sct_review_opts *opts, sct_error *err);

SCT_END_DECLS

#endif
