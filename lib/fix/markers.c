/* Sidecars that were saved with conflict markers, mostly because each side gave the asset an ID. They are
 * repaired if the sides merge, and no reference has to change. */
#include "fix/fixer.h"

#include "base/path.h"
#include "merge/merged.h"
#include "project/referrers.h"
#include "text/lines.h"

static bool is_referred_to(sct_project *project, sct_str id) {
    sct_strs names = { &id, 1, 1 };
    return sct_project_referrers(project, names).count || sct_project_other_referrers(project, names).count;
}

static bool is_another_assets(sct_project *project, const sct_file *sidecar, sct_str id) {
    const sct_asset *owner = sct_project_asset(project, id);
    return owner && (owner->id_file != sidecar || owner->next_duplicate != SCT_NONE);
}

/* The side whose ID the asset keeps, or SCT_BASE if nothing shows that. */
static sct_side choose_side(const char **reason, sct_fixer *fixer, sct_project *project,
                            const sct_file *sidecar, const sct_str ids[SCT_SIDES]) {
    *reason = "it had conflict markers, and the two sides merge";
    if (sct_str_eq(ids[SCT_OURS], ids[SCT_THEIRS])) return SCT_OURS;
    if (!ids[SCT_OURS].len || !ids[SCT_THEIRS].len) return SCT_BASE;
    bool uses_ours = is_referred_to(project, ids[SCT_OURS]),
         uses_theirs = is_referred_to(project, ids[SCT_THEIRS]);
    *reason = "it had conflict markers, and only this ID is referred to";
    if (uses_ours || uses_theirs)
        return uses_ours == uses_theirs ? SCT_BASE : uses_ours ? SCT_OURS : SCT_THEIRS;

    *reason = "it had conflict markers, and this is the ID that it had before them";
    sct_file_history history = { .fixer = fixer, .file = sidecar };
    const sct_doc *old;
    for (size_t age = 0; (old = sct_history_version(&history, age)); age++)
        for (sct_side side = SCT_OURS; side < SCT_SIDES && !old->error.text; side++)
            if (sct_str_eq(old->asset_id, ids[side])) return side;
    return SCT_BASE;
}

static sct_str with_id(sct_arena *arena, const sct_project *project, sct_str text, sct_str id) {
    sct_span span = project->engine->ids->assets->find(
        text, sct_project_rules_of(project->engine)->read_id(arena, text).offset);
    sct_edits edits = { .arena = arena };
    sct_edit_replace(&edits, span, id);
    return sct_splice(arena, text, &edits);
}

static sct_status repair(sct_fixer *fixer, sct_project *project, const sct_selected *item, sct_map *given,
                         sct_error *err) {
    sct_arena *arena = fixer->arena;
    sct_str texts[SCT_SIDES], ids[SCT_SIDES];
    if (!sct_split_conflicts(texts, arena, item->doc->text)) return SCT_OK;
    texts[SCT_BASE] = SCT_STR(""); /* so that any difference is a conflict */
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++)
        ids[side] = sct_project_rules_of(project->engine)->read_id(arena, texts[side]).id;
    const char *reason;
    sct_side keeper = choose_side(&reason, fixer, project, item->file, ids), other = sct_other_side(keeper);
    if (keeper == SCT_BASE || is_another_assets(project, item->file, ids[keeper])) return SCT_OK;
    if (!sct_str_eq(ids[keeper], ids[other]))
        texts[other] = with_id(arena, project, texts[other], ids[keeper]);

    sct_merged *merged;
    sct_merge_opts opts = SCT_MERGE_OPTS(.path = item->file->path.ptr);
    SCT_TRY(sct_merge_in(&merged, fixer->changes->workspace, texts, (sct_outside_uses){ 0 }, &opts, err));
    sct_str text = merged->unresolved ? SCT_STR("") : sct_str_copy(arena, merged->text);
    sct_merged_free(merged);
    if (!text.len || (ids[keeper].len && !sct_map_add(given, ids[keeper], 0))) return SCT_OK;
    sct_edit_replace(sct_changeset_edit(fixer->changes, project, item->file),
                     (sct_span){ 0, (uint32_t)item->doc->text.len }, text);
    sct_fixer_note(fixer, item->file, item->doc->error.offset,
                   (sct_repair_note){ sct_path_stem(sct_project_path(project, item->file)), ids[other],
                                      ids[keeper], reason });
    return SCT_OK;
}

sct_status sct_fix_markers(sct_fixer *fixer, sct_project *project, sct_error *err) {
    sct_map given = { .arena = fixer->arena };
    SCT_EACH (const sct_selected, item, fixer->selection.items)
        if (item->project == project && item->doc && item->doc->error.text &&
            item->doc->error.rule == SCT_RULE_CONFLICT_MARKERS && project->engine->ids->assets &&
            sct_project_is_sidecar(project, item->file) && !sct_project_is_read_only(project, item->file))
            SCT_TRY(repair(fixer, project, item, &given, err));
    return SCT_OK;
}
