/* The `fix` job: plans every edit, reads each result back, and only then writes them all at once. */
#include "document/problems.h"
#include "fix/fixer.h"

struct sct_repairs {
    sct_fixer fixer;
    size_t file_count;
    sct_str patch;
};

typedef struct fixing {
    sct_repairs **out;
    const char *const *paths;
    size_t count;
    sct_fix_opts opts;
    sct_files staged_files;
} fixing;

/* Lost IDs are restored before new ones are made, and save IDs are read once the other IDs are valid. */
static sct_fix_step *const steps[] = {
    sct_fix_markers, sct_fix_lost_assets, sct_fix_copied_assets, sct_fix_renewed_assets,
    sct_fix_objects, sct_fix_links,       sct_fix_lost_save_ids, sct_fix_copied_save_ids,
};

static size_t count_of(const char *const *list) {
    size_t count = 0;
    while (list && list[count]) count++;
    return count;
}

/* A typo in an option would otherwise go unnoticed, and in --keep it would give an ID to the wrong object. */
static sct_status check_options(const sct_fixer *fixer, sct_error *err) {
    const sct_fix_opts *opts = &fixer->opts;
    for (size_t i = 0; fixer->repairs.count && i < count_of(opts->keep); i++)
        if (!fixer->keep_was_used[i])
            return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                            "--keep %s matches nothing that has a duplicate ID, so nothing was changed",
                            opts->keep[i]);
    for (size_t i = 0; i < count_of(opts->renew); i++)
        if (!fixer->renew_was_used[i])
            return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                            "--renew %s is not an asset in the given paths, so nothing was changed",
                            opts->renew[i]);
    if (fixer->bound < count_of(opts->bind))
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                        "--bind takes PATH=ID, for an asset of the project that has no ID");
    if (opts->flags & SCT_FIX_SAVE_IDS && !fixer->has_id_fields)
        return sct_fail(
            err, SCT_ERR_ARGUMENT, NULL,
            "no field is named as a save ID: give --id-field SCRIPT:FIELD, or list it in " SCT_SETTINGS_FILE
            "; `scenetool check --verbose` suggests some");
    return sct_unmatched_fields_report(&fixer->unmatched, opts->log, err);
}

/* The steps that go through the selection would find nothing to repair or to report in such a document. */
static bool has_nothing_to_fix(const void *changes, const sct_file *file, sct_doc *doc) {
    const sct_id_rules *rules = doc->engine->ids;
    if (!rules || !rules->needs_no_repair || sct_structure_problems(doc).count) return false;
    return rules->needs_no_repair(doc, sct_changeset_has_changed(changes, file));
}

static sct_status select_files(sct_fixer *fixer, const fixing *call, sct_error *err) {
    if (!fixer->staged)
        return sct_select_lean(&fixer->selection, fixer->changes->workspace, call->paths, call->count,
                               has_nothing_to_fix, fixer->changes, err);
    sct_files files = { 0 };
    SCT_EACH (sct_file *const, file, call->staged_files)
        SCT_PUSH(fixer->arena, files, sct_workspace_at(fixer->changes->workspace, (*file)->path));
    return sct_select_files(&fixer->selection, fixer->changes->workspace, files, err);
}

/* The next step gets the documents that are unchanged, so that each is in memory once. A staged repair
 * compares the two versions, and so needs both. */
static void share_documents(sct_fixer *fixer) {
    sct_changeset *changes = fixer->changes;
    if (fixer->staged || changes->transaction.moves.count) return;
    SCT_EACH (const sct_selected, item, fixer->selection.items) {
        sct_file *same = sct_workspace_at(changes->workspace, item->file->path);
        if (same && !sct_changeset_has_changed(changes, item->file)) same->doc = item->file->doc;
    }
}

static sct_status run_step(sct_fixer *fixer, const fixing *call, sct_fix_step *step, sct_error *err) {
    SCT_EACH (sct_project *const, project, fixer->selection.projects) {
        SCT_TRY(sct_engine_require((*project)->engine, (*project)->engine->ids, "fixing IDs", NULL, err));
        fixer->repository = sct_fixer_repository(fixer, (*project)->root->path);
        sct_status status = step(fixer, *project, err);
        SCT_TRY(sct_git_status(fixer->repository->git, err));
        SCT_TRY(sct_workspace_status(fixer->changes->workspace, err));
        SCT_TRY(status);
    }
    const sct_workspace *before = fixer->changes->workspace;
    SCT_TRY(sct_changeset_apply(fixer->changes, err));
    if (fixer->changes->workspace == before) return SCT_OK;
    share_documents(fixer);
    return select_files(fixer, call, err);
}

/* Damage that a parent commit already had is not reported. */
static void report_damage(sct_fixer *fixer, const sct_selected *item) {
    for (size_t i = 0; fixer->staged && i < fixer->staged->parents.count; i++)
        if (sct_parent_file(fixer->staged, &fixer->staged->parents.items[i], item->file->path) &&
            !sct_fixer_base_doc(fixer, i, item->file))
            return;
    sct_log_problem(fixer->opts.log, item->doc, &item->doc->error);
    fixer->left += item->doc->error.severity == SCT_ERROR;
}

/* Broken links with no single repair are reported, but they are not ID errors and do not count as left. */
static void report_broken_links(sct_fixer *fixer, sct_doc *doc) {
    sct_check_structure(doc);
    sct_problems_sort(&doc->problems);
    SCT_EACH (sct_problem, problem, doc->problems) {
        bool is_link = problem->rule == SCT_RULE_DANGLING_REFERENCE || problem->rule == SCT_RULE_HIERARCHY;
        if (!is_link || problem->severity != SCT_ERROR) continue;
        problem->severity = SCT_WARNING;
        problem->text = sct_str_format(fixer->arena, "%s; repair this by hand", problem->text).ptr;
        sct_log_problem(fixer->opts.log, doc, problem);
    }
}

/* When repairing a folder, a base file is the earlier version of each scene, and says nothing of assets. */
static sct_status open_base(sct_fixer *fixer, sct_error *err) {
    const sct_file *scope = fixer->selection.scopes.items[0];
    const char *path = sct_base_path(fixer->changes->workspace, fixer->opts.base);
    if (scope->is_folder && path) return sct_os_open(&(sct_os_file *){ NULL }, fixer->arena, path, err);
    return sct_base_open(&fixer->base, fixer->changes->workspace, scope,
                         sct_fixer_repository(fixer, scope->path)->git, fixer->opts.base, err);
}

static sct_status start(sct_fixer *fixer, fixing *call, sct_error *err) {
    if (call->opts.flags & SCT_FIX_STAGED) {
        if (call->opts.project)
            return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                            "a repair of what is staged cannot be part of a batch");
        if (call->opts.base)
            return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "with --staged, the commit's parents are the base");
        SCT_TRY(sct_staged_open(&fixer->staged, fixer->arena, call->paths, call->count, call->opts.repository,
                                call->opts.log, err));
        fixer->changes = sct_changeset_new(fixer->staged->workspace);
        fixer->repository = sct_fixer_repository(fixer, fixer->staged->git->top);
        call->staged_files = sct_staged_files(fixer->staged);
        SCT_TRY(sct_fixer_start_staged(fixer, err));
    } else {
        SCT_TRY(sct_changeset_open(&fixer->changes, fixer->arena, call->opts.project, call->opts.repository,
                                   call->opts.log, err));
    }
    fixer->keep_was_used = SCT_NEW_ARRAY(fixer->arena, bool, count_of(call->opts.keep));
    fixer->renew_was_used = SCT_NEW_ARRAY(fixer->arena, bool, count_of(call->opts.renew));
    SCT_TRY(select_files(fixer, call, err));
    return call->opts.base ? open_base(fixer, err) : SCT_OK;
}

static sct_status apply(sct_repairs *repairs, sct_error *err) {
    sct_fixer *fixer = &repairs->fixer;
    bool dry_run = fixer->opts.flags & SCT_FIX_DRY_RUN;
    repairs->file_count = sct_changeset_file_count(fixer->changes);
    repairs->patch = dry_run ? sct_changeset_patch(fixer->changes) : SCT_STR("");
    if (fixer->staged) return sct_fixer_stage(fixer, err);
    return dry_run ? SCT_OK : sct_changeset_commit(fixer->changes, "fix", err);
}

static sct_status fix(sct_arena *arena, void *context, sct_error *err) {
    fixing *call = context;
    sct_repairs *repairs = SCT_NEW(arena, sct_repairs);
    sct_fixer *fixer = &repairs->fixer;
    *fixer = (sct_fixer){ .arena = arena,
                          .opts = call->opts,
                          .ids = { call->opts.flags & SCT_FIX_SEEDED, call->opts.seed } };
    SCT_TRY(start(fixer, call, err));
    for (size_t i = 0; i < SCT_COUNT(steps); i++) SCT_TRY(run_step(fixer, call, steps[i], err));
    SCT_EACH (const sct_selected, item, fixer->selection.items)
        if (item->doc && !item->doc->indexed)
            report_damage(fixer, item);
        else if (item->doc && !fixer->staged)
            report_broken_links(fixer, item->doc);
    SCT_EACH (sct_repository *const, repository, fixer->repositories)
        SCT_TRY(sct_git_status((*repository)->git, err));
    SCT_TRY(check_options(fixer, err));
    SCT_TRY(apply(repairs, err));
    *call->out = repairs;
    return SCT_OK;
}

sct_status sct_fix(sct_repairs **out, const char *const *paths, size_t count, const sct_fix_opts *opts,
                   sct_error *err) {
    fixing call = { .out = out, .paths = paths, .count = count };
    sct_arena *kept;
    *out = NULL;
    SCT_TRY(sct_opts_read(&call.opts, sizeof call.opts, opts, err));
    return sct_call(&kept, fix, &call, err);
}

void sct_repairs_free(sct_repairs *repairs) {
    if (repairs) sct_arena_free(repairs->fixer.arena);
}

const sct_repair *sct_repairs_at(const sct_repairs *repairs, size_t index) {
    return index < repairs->fixer.repairs.count ? &repairs->fixer.repairs.items[index] : NULL;
}

size_t sct_repairs_file_count(const sct_repairs *repairs) {
    return repairs->file_count;
}

size_t sct_repairs_left_count(const sct_repairs *repairs) {
    return repairs->fixer.left;
}

sct_str sct_repairs_patch(const sct_repairs *repairs) {
    return repairs->patch;
}
