/* Conflict markers. Keeping every first part gives one whole file, and keeping every second part another. */
#ifndef SCT_MERGE_MARKERS_H
#define SCT_MERGE_MARKERS_H

#include "merge/members.h"

typedef struct sct_marker_style {
    uint32_t size;
    const char *ours, *theirs;
    sct_str line_end;
} sct_marker_style;

/* One text for two results that differ where there were conflicts. Markers enclose the smallest whole fields,
 * and never a derived one. It gives a NULL ptr if the two do not differ. */
sct_str sct_mark_fields(sct_arena *arena, sct_rulebook *book, sct_doc *ours, sct_doc *theirs,
                        const sct_marker_style *style);

/* Merges by lines, as version control would, and counts the conflicts. With a NULL base, every difference is
 * one. */
sct_str sct_mark_lines(size_t *conflicts, sct_arena *arena, const sct_str texts[SCT_SIDES],
                       const sct_marker_style *style);

/* A base that holds markers, without the text that they enclose: what its own bases disagreed on is then new
 * on both sides. It gives a NULL ptr if one of them had deleted something, which that would hide. */
sct_str sct_unmark(sct_arena *arena, sct_str text);

#endif
