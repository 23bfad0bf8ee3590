/* Which side each change of a merge came from. It is found by diffing the files, apart from the merge. */
#include "diff/diff.h"
#include "merge/merged.h"

/* Ways to match a change, most exact first. Where an entity's ID is its path, the other side may have changed
 * that; and the index of a list item may have shifted. */
enum { EXACT, ANY_ENTITY, ANY_FIELD, MATCH_KINDS };

static sct_str describe(sct_arena *arena, const sct_change *change, int match_by) {
    return sct_str_format(arena, "%d %d\n%s\n%s\n%s\n%s\n%s", match_by, (int)change->kind, change->part_id,
                          match_by == ANY_ENTITY ? "" : change->id, change->component,
                          match_by == ANY_FIELD ? "" : change->field,
                          match_by == ANY_ENTITY && change->after ? change->after : "");
}

sct_changes *sct_find_provenance(sct_arena *arena, const sct_merge_opts *opts, const sct_str texts[SCT_SIDES],
                                 sct_str result) {
    sct_workspace *workspace;
    if (sct_workspace_open_in(&workspace, arena, &sct_disk, opts->repository, NULL, NULL) != SCT_OK)
        workspace = NULL;
    sct_map origins = { .arena = arena };
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        const sct_changes *made =
            sct_changes_between(arena, workspace, opts->path, texts[SCT_BASE], texts[side], 0);
        if (!made) return NULL;
        SCT_EACH (const sct_change, change, made->list) {
            for (int match_by = EXACT; match_by < MATCH_KINDS; match_by++) {
                size_t *origin = sct_map_at(&origins, describe(arena, change, match_by));
                *origin = (*origin == SCT_NO_INDEX ? 0 : *origin) |
                          (side == SCT_OURS ? SCT_FROM_OURS : SCT_FROM_THEIRS);
            }
        }
    }
    sct_changes *provenance = sct_changes_between(arena, workspace, opts->path, texts[SCT_BASE], result, 0);
    for (size_t i = 0; provenance && i < provenance->list.count; i++) {
        sct_change *change = &provenance->list.items[i];
        for (int match_by = EXACT; match_by < MATCH_KINDS && !change->origin; match_by++)
            change->origin = (unsigned)sct_map_tallied(&origins, describe(arena, change, match_by));
        unsigned by_value = (unsigned)sct_map_tallied(&origins, describe(arena, change, ANY_ENTITY));
        if (change->origin & by_value)
            change->origin &= by_value; /* if both set the field, the side whose value was kept */
    }
    return provenance;
}
