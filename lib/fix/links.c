/* Other errors that have only one possible repair: references whose ID and path disagree, and whatever the
 * engine can repair. */
#include "fix/fixer.h"
#include "project/embedded.h"
#include "text/lines.h"

static void repair_reference(sct_fixer *fixer, const sct_selected *item, const sct_ref *ref) {
    sct_project *project = item->project;
    sct_file *target = sct_project_resolve(project, item->file, ref).file;
    sct_target by_path = sct_project_resolve_path(project, item->file, ref);
    if (!target || by_path.outcome == SCT_ELSEWHERE) return;
    sct_str actual = sct_project_path(project, target);
    sct_problem problem = { SCT_RULE_ID_MISMATCH, SCT_WARNING, ref->referrer, ref->path_span.start,
                            .hint = "correct the path or the ID, whichever is wrong" };
    if (by_path.file && by_path.file != target) {
        sct_fixer_report(fixer, item->file, problem,
                         "the reference has the path %.*s but the ID of %.*s, so it was not changed",
                         SCT_FMT(ref->path), SCT_FMT(actual));
        return;
    }
    const sct_asset *own = sct_project_asset_of(project, target);
    if (!by_path.file || by_path.wrong_case) {
        sct_str path = project->engine->ids->assets->format_path(project, target);
        sct_edit_replace(sct_changeset_edit(fixer->changes, project, item->file), ref->path_span, path);
        const char *reason = by_path.file ? "its letter case was wrong" : "the asset has moved";
        sct_fixer_note(fixer, item->file, ref->path_span.start,
                       (sct_repair_note){ actual, ref->path, path, reason });
    }
    sct_str id = sct_project_id_of(project, target);
    if (!id.len || !ref->asset.len || sct_str_eq(id, ref->asset)) return;
    if (own && sct_has_opening_marker(sct_workspace_doc(project->workspace, own->id_file, NULL)->text))
        return; /* it has two IDs */
    sct_edit_replace(sct_changeset_edit(fixer->changes, project, item->file), ref->asset_span, id);
    sct_fixer_note(fixer, item->file, ref->asset_span.start,
                   (sct_repair_note){ actual, ref->asset, id, "no asset had that ID" });
}

static sct_docs base_versions(const sct_repairer *repairer) {
    sct_fixer *fixer = repairer->job;
    sct_docs docs = { 0 };
    for (size_t i = 0; i < sct_fixer_bases(fixer).count; i++)
        SCT_PUSH(fixer->arena, docs, sct_fixer_base_doc(fixer, i, repairer->file));
    return docs;
}

static bool keeps(const sct_repairer *repairer, const sct_object *object) {
    return sct_fixer_keeps(repairer->job, repairer->file, object,
                           &(sct_locator){ .text = repairer->doc->text });
}

static bool had_key(const sct_repairer *repairer, sct_str key) {
    sct_workspace *now = repairer->changes->workspace, *first = now->present ? now->present : now;
    sct_file *original = sct_workspace_at(first, repairer->file->path);
    return original && sct_doc_find(sct_workspace_doc(first, original, NULL), key);
}

static void report(const sct_repairer *repairer, uint32_t offset, sct_repair_note note) {
    sct_fixer_note(repairer->job, repairer->file, offset, note);
}

static sct_status run_engine_repairs(sct_fixer *fixer, const sct_selected *item, sct_error *err) {
    sct_repairer repairer = { .changes = fixer->changes,
                              .project = item->project,
                              .file = item->file,
                              .doc = item->doc,
                              .ids = &fixer->ids,
                              .is_commit = fixer->staged != NULL,
                              .base_versions = base_versions,
                              .keeps = keeps,
                              .had_key = had_key,
                              .report = report,
                              .job = fixer };
    return item->project->engine->ids->repair(&repairer, err);
}

sct_status sct_fix_links(sct_fixer *fixer, sct_project *project, sct_error *err) {
    const sct_id_rules *rules = project->engine->ids;
    bool repairs_paths = rules->assets && rules->assets->format_path && !fixer->staged &&
                         project->root_kind == SCT_ROOT_PROJECT_FILE;
    SCT_EACH (const sct_selected, item, fixer->selection.items) {
        if (item->project != project || !item->doc || !item->doc->indexed ||
            sct_project_is_read_only(project, item->file))
            continue;
        SCT_EACH (const sct_ref, ref, item->doc->refs)
            if (repairs_paths && ref->path.len) repair_reference(fixer, item, ref);
        if (rules->repair) SCT_TRY(run_engine_repairs(fixer, item, err));
    }
    return SCT_OK;
}
