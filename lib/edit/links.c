/* Faults other than IDs that have one provable answer: references whose ID and path disagree, and whatever
 * the format can mend. */
#include "edit/fixer.h"
#include "scene/format.h"

static void mend_reference(sct_fixer *fixer, const sct_selected *item, const sct_ref *ref) {
    sct_project *project = item->project;
    sct_file *target = sct_project_resolve(project, item->file, ref).file;
    sct_target by_path = sct_project_resolve_path(project, item->file, ref);
    if (!target || by_path.outcome == SCT_ELSEWHERE) return;
    sct_str actual = sct_project_path(project, target);
    sct_flaw flaw = { SCT_RULE_ID_MISMATCH, SCT_WARNING, ref->holder, ref->path_span.start,
                      .hint = "correct whichever is not meant" };
    if (by_path.file && by_path.file != target) {
        sct_fixer_tell(fixer, item->file, flaw, "its path names %.*s and its ID %.*s, so it is left as it is",
                       SCT_FMT(ref->path), SCT_FMT(actual));
        return;
    }
    const sct_asset *own = sct_project_asset_of(project, target);
    if (!by_path.file || by_path.wrong_case) {
        sct_str path = project->format->ids->assets->spell_path(project, target);
        sct_edit_replace(sct_fixer_edits(fixer, project, item->file), ref->path_span, path);
        sct_fixer_note(fixer, item->file, ref->path_span.start,
                       (sct_mend){ actual, ref->path, path,
                                   by_path.file ? "its letter case was wrong" : "the asset has moved" });
    }
    if (!own || !ref->asset.len || sct_str_eq(own->id, ref->asset)) return;
    sct_edit_replace(sct_fixer_edits(fixer, project, item->file), ref->asset_span, own->id);
    sct_fixer_note(fixer, item->file, ref->asset_span.start,
                   (sct_mend){ actual, ref->asset, own->id, "no asset had that ID" });
}

sct_status sct_fix_links(sct_fixer *fixer, sct_project *project, sct_error *err) {
    const sct_id_rules *rules = project->format->ids;
    bool mends_paths = rules && rules->assets && rules->assets->spell_path && !fixer->staged &&
                       project->root_kind == SCT_ROOT_PROJECT_FILE;
    SCT_EACH (const sct_selected, item, fixer->selection.items) {
        if (item->project != project || !item->doc->surveyed || sct_project_is_read_only(project, item->file))
            continue;
        SCT_EACH (const sct_ref, ref, item->doc->refs)
            if (mends_paths && ref->path.len) mend_reference(fixer, item, ref);
        if (rules && rules->mend) SCT_TRY(rules->mend(fixer, item, err));
    }
    return SCT_OK;
}
