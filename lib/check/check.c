/* The `check` job: selects the files, checks them, and reports the problems that are neither switched off nor
 * known from a baseline or from a parent of the commit. */
#include "base/file.h"
#include "base/path.h"
#include "change/changeset.h"
#include "check/checker.h"
#include "document/problems.h"
#include "project/referrers.h"
#include "project/revisions.h"
#include "resolve/resolve.h"
#include "text/lines.h"
#include "text/yaml.h"

#include <inttypes.h>

struct sct_report {
    sct_arena *arena;
    SCT_VEC(sct_finding) findings;
    size_t counts[SCT_ERROR + 1], file_count, known_count;
};

typedef struct checking {
    sct_report **out;
    const char *const *paths;
    size_t count;
    sct_check_opts opts;
    sct_git *git;       /* or NULL */
    sct_staged *staged; /* or NULL */
    sct_files files;    /* that the commit affects */
    sct_workspaces earlier;
    sct_checker *parents; /* each is run when a problem first needs it */
    sct_map *inherited;   /* for each parent, how many of each problem it has left to excuse */
    sct_map baseline;
    bool knows_lfs_pointers; /* a baseline has only the first, which stands for the others */
} checking;

static sct_str fingerprint_key(sct_arena *arena, uint64_t fingerprint) {
    return sct_str_format(arena, "%016" PRIx64, fingerprint);
}

/* In version 1 many fingerprints came from the words of the message, which have changed. Those findings are
 * known by their rule, their file's name and their entity. */
static sct_str version_1_key(sct_arena *arena, sct_str rule, sct_str file, sct_str message,
                             bool names_object) {
    sct_str object = names_object ? sct_str_cut(&message, ':') : SCT_STR("");
    return sct_str_format(arena, "%.*s %.*s %.*s", SCT_FMT(rule), SCT_FMT(sct_path_name(file)),
                          SCT_FMT(object));
}

sct_status sct_baseline_read(sct_map *out, const char *path, sct_error *err) {
    sct_reader reader = { .nodes = out->arena, .strings = out->arena };
    SCT_TRY(sct_file_read(&reader.text, out->arena, path, err));
    sct_span all = { sct_bom_length(reader.text), (uint32_t)reader.text.len };
    const sct_node *report = sct_is_binary(reader.text) ? NULL : sct_yaml_read(&reader, all, 0);
    const sct_node *findings = sct_node_get(report, "findings");
    if (!findings || findings->kind != SCT_LIST)
        return sct_fail(err, SCT_ERR_FORMAT, path,
                        "this is no baseline; make one, in UTF-8, with `scenetool check --format json`");
    double version = sct_node_number(sct_node_get(report, "version"), 1);
    if (version != 1 && version != 2)
        return sct_fail(err, SCT_ERR_FORMAT, path,
                        "this baseline is from a newer scenetool; upgrade, or make it again");
    SCT_EACH_CHILD (finding, findings) {
        sct_map_tally(out, sct_node_text(sct_node_get(finding, "fingerprint")));
        for (int names_object = 0; names_object < 2 && version == 1; names_object++)
            sct_map_tally(out, version_1_key(out->arena, sct_node_text(sct_node_get(finding, "rule")),
                                             sct_node_text(sct_node_get(finding, "file")),
                                             sct_node_text(sct_node_get(finding, "message")), names_object));
    }
    return SCT_OK;
}

static bool is_excluded(const sct_selected *item) {
    if (!item->project) return false;
    SCT_EACH (const sct_str, pattern, item->project->settings->check_exclude) {
        sct_str trimmed = sct_str_head(*pattern, pattern->len - sct_str_ends(*pattern, "/"));
        for (const sct_file *at = item->file; at && at != item->project->root; at = at->parent)
            if (sct_str_matches(sct_project_path(item->project, at), trimmed)) return true;
    }
    return false;
}

static sct_problems all_problems(sct_doc *doc) {
    if (doc->error.text) SCT_PUSH(doc->arena, doc->problems, doc->error);
    sct_problems_sort(&doc->problems);
    return doc->problems;
}

static bool take_one(sct_map *tally, sct_str key) {
    if (sct_map_tallied(tally, key) == 0) return false;
    --*sct_map_at(tally, key);
    return true;
}

static sct_str inheritance_key(sct_arena *arena, const sct_file *file, uint64_t signature) {
    return fingerprint_key(arena, sct_hash(file->path, signature));
}

static sct_status check_parent(checking *call, size_t index, sct_error *err) {
    const sct_parent *parent = &call->staged->parents.items[index];
    sct_checker *checker = &call->parents[index];
    sct_arena *arena = parent->workspace->arena;
    sct_files files = { 0 };
    SCT_EACH (sct_file *const, file, call->files) {
        sct_file *old = sct_parent_file(call->staged, parent, (*file)->path);
        if (old) SCT_PUSH(arena, files, old);
    }
    sct_files_sort(&files);
    *checker = (sct_checker){
        arena,           parent->workspace, .opts = &call->opts, .is_staged = true, .earlier = call->earlier,
        .git = call->git
    };
    SCT_TRY(sct_select_files(&checker->selection, parent->workspace, files, err));
    SCT_TRY(sct_checker_run(checker, err));
    call->inherited[index].arena = arena;
    SCT_EACH (const sct_selected, item, checker->judged) {
        sct_problems problems = all_problems(item->doc);
        SCT_EACH (const sct_problem, problem, problems)
            sct_map_tally(&call->inherited[index],
                          inheritance_key(arena, item->file, sct_problem_signature(item->doc, problem)));
    }
    return SCT_OK;
}

static sct_status find_inherited(bool *out, checking *call, const sct_file *file, uint64_t signature,
                                 sct_error *err) {
    for (size_t i = 0; call->staged && i < call->staged->parents.count; i++) {
        const sct_file *old = sct_parent_file(call->staged, &call->staged->parents.items[i], file->path);
        if (old && !call->parents[i].workspace) SCT_TRY(check_parent(call, i, err));
        if (old) *out |= take_one(&call->inherited[i], inheritance_key(call->baseline.arena, old, signature));
    }
    return SCT_OK;
}

/* One command fetches them all, so the first pointer is reported for the others. */
static void join_lfs_pointers(sct_report *report) {
    sct_finding *first = NULL;
    size_t kept = 0, others = 0;
    SCT_EACH (const sct_finding, finding, report->findings) {
        bool is_pointer = strcmp(finding->rule, sct_rule_id(SCT_RULE_LFS_POINTER)) == 0;
        if (is_pointer && first && first->severity == finding->severity) {
            others++;
            continue;
        }
        if (is_pointer && !first) first = &report->findings.items[kept];
        report->findings.items[kept++] = *finding;
    }
    if (!others) return;
    report->findings.count = kept;
    report->counts[first->severity] -= others;
    first->message = sct_str_format(report->arena, "%s; the same goes for %zu more file%s", first->message,
                                    others, others == 1 ? "" : "s")
                         .ptr;
}

static sct_status report_doc(sct_report *report, checking *call, const sct_selected *item, sct_error *err) {
    sct_locator locator = { .text = item->doc->text };
    sct_str path = item->project ? sct_project_path(item->project, item->file) : item->file->name;
    sct_problems problems = all_problems(item->doc);
    SCT_EACH (const sct_problem, problem, problems) {
        sct_rule_setting setting =
            item->project ? item->project->settings->rules[problem->rule] : (sct_rule_setting){ 0 };
        if (setting.off) continue;
        sct_finding finding = sct_finding_make(report->arena, item->doc, problem, &locator);
        if (setting.given) finding.severity = setting.severity;
        bool known = false;
        SCT_TRY(find_inherited(&known, call, item->file, sct_problem_signature(item->doc, problem), err));
        finding.fingerprint = sct_hash(path, finding.fingerprint);
        known |= take_one(&call->baseline, fingerprint_key(report->arena, finding.fingerprint));
        if (!known && problem->values.ptr && call->baseline.count)
            known = take_one(&call->baseline,
                             version_1_key(report->arena, sct_str_of(finding.rule), item->file->name,
                                           sct_str_of(finding.message), problem->object != SCT_NONE));
        if (problem->rule == SCT_RULE_LFS_POINTER) known = call->knows_lfs_pointers |= known;
        report->known_count += known;
        report->counts[finding.severity] += !known;
        if (!known) SCT_PUSH(report->arena, report->findings, finding);
    }
    return SCT_OK;
}

/* Git may merge without a conflict, and still put an edit on another asset or break a new reference. */
static sct_status report_merge(sct_report *report, const checking *call, sct_error *err) {
    const sct_staged *staged = call->staged;
    sct_strs paths = { 0 };
    SCT_TRY(sct_find_merge_changes(&paths, report->arena, staged->git->top, staged->parents.items[1].commit,
                                   err));
    SCT_EACH (const sct_str, path, paths) {
        const sct_project *project = sct_project_above(staged->workspace, *path, NULL);
        sct_rule_setting setting =
            project ? project->settings->rules[SCT_RULE_MERGED_BY_PATH] : (sct_rule_setting){ 0 };
        sct_file *file = project ? sct_workspace_at(staged->workspace, *path) : NULL;
        if (setting.off || (file && sct_project_excludes(project, file))) continue;
        sct_finding finding = {
            setting.given ? setting.severity : SCT_ERROR,
            .rule = sct_rule_id(SCT_RULE_MERGED_BY_PATH),
            .file = sct_path_relative(report->arena, staged->workspace->working_folder, *path).ptr,
            .message = "git merged by path, and a merge by asset ID gives another result for this file",
            .hint = "run `scenetool resolve`, and then commit",
            .excerpt = "",
            .fingerprint = sct_hash(sct_git_path(staged->git, *path), SCT_RULE_MERGED_BY_PATH)
        };
        report->counts[finding.severity]++;
        SCT_PUSH(report->arena, report->findings, finding);
    }
    return SCT_OK;
}

static sct_status select_staged(sct_checker *checker, checking *call, sct_error *err) {
    checker->workspace = call->staged->workspace;
    call->git = call->staged->git;
    SCT_TRY(sct_staged_check_whole(call->staged, err));
    SCT_EACH (const sct_parent, parent, call->staged->parents)
        SCT_PUSH(checker->arena, call->earlier, parent->workspace);
    call->parents = SCT_NEW_ARRAY(checker->arena, sct_checker, call->staged->parents.count);
    call->inherited = SCT_NEW_ARRAY(checker->arena, sct_map, call->staged->parents.count);
    SCT_TRY(sct_affected_files(&call->files, call->staged, call->opts.id_fields, err));
    return sct_select_files(&checker->selection, checker->workspace, call->files, err);
}

static sct_status select_on_disk(sct_checker *checker, const checking *call, sct_error *err) {
    sct_changeset *changes;
    SCT_TRY(sct_changeset_open(&changes, checker->arena, call->opts.project, call->opts.repository,
                               call->opts.log, err));
    sct_workspace *workspace = checker->workspace = changes->workspace;
    if (!(call->opts.flags & SCT_CHECK_PRE_COMMIT)) {
        workspace->will_expand = true;
        sct_status status = sct_select(&checker->selection, workspace, call->paths, call->count, err);
        workspace->will_expand = false;
        return status;
    }
    sct_files files = { 0 };
    for (size_t i = 0; i < call->count; i++) {
        sct_file *file = sct_workspace_at(
            workspace, sct_path_join(checker->arena, workspace->working_folder, sct_str_of(call->paths[i])));
        if (file) SCT_PUSH(checker->arena, files, file);
    }
    sct_files_sort(&files);
    return sct_select_files(&checker->selection, workspace, files, err);
}

static sct_status select_files(sct_checker *checker, checking *call, sct_error *err) {
    if (call->opts.project && call->opts.flags & (SCT_CHECK_PRE_COMMIT | SCT_CHECK_STAGED))
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "a check of what is staged cannot see a batch");
    if (call->opts.flags & SCT_CHECK_PRE_COMMIT)
        SCT_TRY(sct_staged_open_listed(&call->staged, checker->arena, call->paths, call->count,
                                       call->opts.repository, call->opts.log, err));
    else if (call->opts.flags & SCT_CHECK_STAGED)
        SCT_TRY(sct_staged_open(&call->staged, checker->arena, call->paths, call->count,
                                call->opts.repository, call->opts.log, err));
    checker->is_staged = call->staged != NULL;
    SCT_TRY(call->staged ? select_staged(checker, call, err) : select_on_disk(checker, call, err));
    if (!call->opts.base) return SCT_OK;
    const sct_file *scope =
        checker->selection.scopes.count
            ? checker->selection.scopes.items[0]
            : sct_workspace_at(checker->workspace,
                               call->staged ? call->git->top : checker->workspace->working_folder);
    if (!call->git) call->git = sct_git_find(checker->arena, scope->path);
    return sct_base_open(&checker->base, checker->workspace, scope, call->git, call->opts.base, err);
}

static int compare_files(const void *a, const void *b) {
    return sct_str_compare(((const sct_selected *)a)->file->path, ((const sct_selected *)b)->file->path);
}

static sct_status check(sct_arena *arena, void *context, sct_error *err) {
    checking *call = context;
    sct_checker checker = { arena, .opts = &call->opts };
    call->baseline.arena = arena;
    const char *folder = call->opts.project ? sct_project_root(call->opts.project) : call->opts.repository,
               *baseline = sct_path_in(arena, folder, call->opts.baseline);
    if (baseline) SCT_TRY(sct_baseline_read(&call->baseline, baseline, err));
    SCT_TRY(select_files(&checker, call, err));
    if (checker.base) SCT_PUSH(arena, call->earlier, checker.base);
    checker.earlier = call->earlier;
    checker.git = call->staged || !sct_base_path(checker.workspace, call->opts.base) ? call->git : NULL;
    SCT_TRY(sct_checker_run(&checker, err));

    sct_report *report = SCT_NEW(arena, sct_report);
    *report = (sct_report){ arena, .file_count = checker.selection.items.count };
    SCT_SORT(checker.judged, compare_files);
    SCT_EACH (const sct_selected, item, checker.judged)
        if (!is_excluded(item)) SCT_TRY(report_doc(report, call, item, err));
    if (call->staged && call->staged->parents.count == 2) SCT_TRY(report_merge(report, call, err));
    join_lfs_pointers(report);
    SCT_TRY(sct_git_status(call->git, err));
    if (call->staged) sct_caches_save(checker.workspace);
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

size_t sct_report_known_count(const sct_report *report) {
    return report->known_count;
}
