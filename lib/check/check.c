/* The `check` job: selects the files, runs each kind of check, and turns their flaws into a report. */
#include <scenetool/check.h>

#include "check/assets.h"
#include "check/finding.h"
#include "check/structure.h"
#include "scene/format.h"

struct sct_report {
    sct_arena *arena;
    SCT_VEC(sct_finding) findings;
    size_t counts[SCT_ERROR + 1], file_count;
};

typedef struct checking {
    sct_report **out;
    const char *const *paths;
    size_t count;
    sct_check_opts opts;
} checking;

static void add_finding(sct_report *report, sct_finding finding) {
    SCT_PUSH(report->arena, report->findings, finding);
    report->counts[finding.severity]++;
}

static void report_doc(sct_report *report, sct_doc *doc) {
    sct_locator locator = { .text = doc->text };
    report->file_count++;
    if (doc->fault.text) add_finding(report, sct_finding_make(report->arena, doc, &doc->fault, &locator));
    sct_flaws_sort(&doc->flaws);
    SCT_EACH (const sct_flaw, flaw, doc->flaws)
        add_finding(report, sct_finding_make(report->arena, doc, flaw, &locator));
}

static void check_project(sct_project *project, const sct_selection *selection) {
    const sct_project_rules *rules = project->format->project;
    sct_asset_checker assets = { project, { .arena = project->workspace->arena } };
    SCT_EACH (const sct_selected, item, selection->items) {
        if (item->project != project || !item->doc->surveyed) continue;
        sct_check_structure(item->doc);
        sct_check_asset_refs(&assets, item->file, item->doc);
        if (rules->check_doc) rules->check_doc(project, item->file, item->doc);
    }
}

static sct_status check(sct_arena *arena, void *context, sct_error *err) {
    const checking *call = context;
    sct_workspace *workspace;
    sct_selection selection;
    SCT_TRY(sct_workspace_open(&workspace, arena, &sct_disk, call->opts.log, err));
    SCT_TRY(sct_select(&selection, workspace, call->paths, call->count, err));
    SCT_EACH (sct_project *const, project, selection.projects) check_project(*project, &selection);

    sct_report *report = SCT_NEW(arena, sct_report);
    report->arena = arena;
    SCT_EACH (sct_file *const, folder, selection.unlisted)
        add_finding(report, (sct_finding){ SCT_ERROR, 0, 0, sct_rule_id(SCT_RULE_UNREADABLE),
                                           sct_workspace_show(arena, workspace, *folder), (*folder)->failure,
                                           "", "", 0, 0 });
    SCT_EACH (const sct_selected, item, selection.items) report_doc(report, item->doc);
    *call->out = report;
    return SCT_OK;
}

sct_status sct_check(sct_report **out, const char *const *paths, size_t count, const sct_check_opts *opts,
                     sct_error *err) {
    checking call = { .out = out, .paths = paths, .count = count };
    sct_arena *kept;
    *out = NULL;
    SCT_TRY(sct_opts_read(&call.opts, sizeof call.opts, opts, err));
    return sct_call(&kept, check, &call, err);
}

void sct_report_free(sct_report *report) {
    if (report) sct_arena_free(report->arena);
}

const sct_finding *sct_report_finding(const sct_report *report, size_t index) {
    return index < report->findings.count ? &report->findings.items[index] : NULL;
}

size_t sct_report_count(const sct_report *report, sct_severity severity) {
    return (size_t)severity < SCT_COUNT(report->counts) ? report->counts[severity] : 0;
}

size_t sct_report_file_count(const sct_report *report) {
    return report->file_count;
}
