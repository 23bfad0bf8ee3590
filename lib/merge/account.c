#include "merge/account.h"

#include "merge/compare.h"

static sct_changes *changes_from_base(sct_arena *arena, sct_workspace *workspace, const char *path,
                                      sct_str base, sct_str other) {
    sct_changes *changes = sct_changes_new(arena);
    const char *const names[2] = { path, path };
    return sct_compare(changes, workspace, path, (const sct_str[]){ base, other }, names, 0, NULL) == SCT_OK
               ? changes
               : NULL;
}

/* From the most exact to the least: where an entity's ID is its path, the other side may have changed that;
 * and the index of a list's item may have shifted. */
enum { EXACT, ANY_ENTITY, ANY_FIELD, LOOSENESSES };

static sct_str describe(sct_arena *arena, const sct_change *change, int looseness) {
    return sct_str_format(arena, "%d %d\n%s\n%s\n%s\n%s", looseness, (int)change->kind,
                          looseness == ANY_ENTITY ? "" : change->id, change->component,
                          looseness == ANY_FIELD ? "" : change->field,
                          looseness == ANY_ENTITY && change->after ? change->after : "");
}

sct_changes *sct_account_for(sct_arena *arena, const sct_merge_opts *opts, const sct_str texts[SCT_SIDES],
                             sct_str result) {
    sct_workspace *workspace;
    if (sct_workspace_open(&workspace, arena, &sct_disk, NULL, NULL) != SCT_OK) workspace = NULL;
    sct_map origins = { .arena = arena };
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        const sct_changes *made =
            changes_from_base(arena, workspace, opts->path, texts[SCT_BASE], texts[side]);
        if (!made) return NULL;
        SCT_EACH (const sct_change, change, made->list) {
            for (int looseness = EXACT; looseness < LOOSENESSES; looseness++) {
                size_t *origin = sct_map_at(&origins, describe(arena, change, looseness));
                *origin = (*origin == SCT_NO_INDEX ? 0 : *origin) |
                          (side == SCT_OURS ? SCT_FROM_OURS : SCT_FROM_THEIRS);
            }
        }
    }
    sct_changes *account = changes_from_base(arena, workspace, opts->path, texts[SCT_BASE], result);
    for (size_t i = 0; account && i < account->list.count; i++) {
        sct_change *change = &account->list.items[i];
        for (int looseness = EXACT; looseness < LOOSENESSES && !change->origin; looseness++)
            change->origin = (unsigned)sct_map_tallied(&origins, describe(arena, change, looseness));
        unsigned by_value = (unsigned)sct_map_tallied(&origins, describe(arena, change, ANY_ENTITY));
        if (change->origin & by_value)
            change->origin &= by_value; /* of two that set a field, the one whose value stands */
    }
    return account;
}
