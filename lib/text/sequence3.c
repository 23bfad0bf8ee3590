/* Lines up two sets of differences from one base. */
#include "text/sequence.h"

typedef struct side {
    sct_hunks hunks;
    size_t next;
} side;

static const sct_hunk *upcoming(const side *s) {
    return s->next < s->hunks.count ? &s->hunks.items[s->next] : NULL;
}

static bool joins(const sct_region *region, const sct_hunk *hunk, bool join_touching) {
    if (!hunk || hunk->old_start > region->end[0]) return false;
    bool both_insert = region->start[0] == region->end[0] && hunk->old_start == hunk->old_end;
    return hunk->old_start < region->end[0] || join_touching || both_insert;
}

/* The next hunk takes the region's ends with it; a side that it does not belong to moves along with the base.
 */
static void take_hunk(sct_region *region, side *sides, int taker) {
    const sct_hunk *hunk = &sides[taker].hunks.items[sides[taker].next++];
    size_t end = hunk->old_end > region->end[0] ? hunk->old_end : region->end[0];
    region->end[3 - taker] += end - region->end[0];
    region->end[taker] = hunk->new_end + (end - hunk->old_end);
    region->end[0] = end;
    region->changed[taker] = true;
}

static sct_region region_after(const sct_region *previous, size_t length) {
    sct_region region = { 0 };
    for (int i = 0; i < 3; i++) {
        region.start[i] = previous->end[i];
        region.end[i] = previous->end[i] + length;
    }
    return region;
}

static int earlier_side(const side *sides) {
    const sct_hunk *ours = upcoming(&sides[1]), *theirs = upcoming(&sides[2]);
    if (!ours || !theirs) return ours ? 1 : theirs ? 2 : 0;
    if (ours->old_start != theirs->old_start) return ours->old_start < theirs->old_start ? 1 : 2;
    return ours->old_end <= theirs->old_end ? 1 : 2;
}

sct_regions sct_sequence_diff3(sct_arena *arena, const sct_strs versions[3], bool join_touching) {
    side sides[3] = { [1].hunks = sct_sequence_diff(arena, versions[0], versions[1]),
                      [2].hunks = sct_sequence_diff(arena, versions[0], versions[2]) };
    sct_regions regions = { 0 };
    for (sct_region region = { 0 };;) {
        int first = earlier_side(sides);
        region = region_after(&region, (first ? upcoming(&sides[first])->old_start : versions[0].count) -
                                           region.end[0]);
        if (region.end[0] > region.start[0]) SCT_PUSH(arena, regions, region);
        if (!first) return regions;
        region = region_after(&region, 0);
        take_hunk(&region, sides, first);
        while ((first = earlier_side(sides)) && joins(&region, upcoming(&sides[first]), join_touching))
            take_hunk(&region, sides, first);
        SCT_PUSH(arena, regions, region);
    }
}

bool sct_region_agrees(const sct_region *region, const sct_strs versions[3], int a, int b) {
    size_t length = region->end[a] - region->start[a];
    if (length != region->end[b] - region->start[b]) return false;
    for (size_t i = 0; i < length; i++)
        if (!sct_str_eq(versions[a].items[region->start[a] + i], versions[b].items[region->start[b] + i]))
            return false;
    return true;
}
