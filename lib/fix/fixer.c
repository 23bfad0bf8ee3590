/* What the steps of a fix share. */
#include "fix/fixer.h"

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "document/hierarchy.h"
#include "document/problems.h"

void sct_fixer_note_line(sct_fixer *fixer, const sct_file *file, uint32_t line, sct_repair_note note) {
    sct_arena *arena = fixer->arena;
    sct_repair repair = { sct_fixer_show(fixer, file),
                          sct_str_copy(arena, note.name).ptr,
                          sct_str_copy(arena, note.old_id).ptr,
                          sct_str_copy(arena, note.new_id).ptr,
                          .reason = note.reason,
                          .line = line };
    SCT_PUSH(arena, fixer->repairs, repair);
}

void sct_fixer_note(sct_fixer *fixer, const sct_file *file, uint32_t offset, sct_repair_note note) {
    sct_str text = offset ? file->doc->text : SCT_STR("");
    if (fixer->locator.text.ptr != text.ptr) fixer->locator = (sct_locator){ .text = text };
    uint32_t line, column;
    sct_locate(&line, &column, &fixer->locator, offset);
    sct_fixer_note_line(fixer, file, line, note);
}

void sct_fixer_report(sct_fixer *fixer, sct_file *file, sct_problem problem, const char *format, ...) {
    va_list args;
    va_start(args, format);
    problem.text = sct_str_vformat(fixer->arena, format, args).ptr;
    va_end(args);
    sct_doc bare = { fixer->arena, .path = sct_fixer_show(fixer, file), .text = SCT_STR("") };
    if (problem.offset) sct_workspace_doc(fixer->changes->workspace, file, NULL);
    sct_log_problem(fixer->opts.log, file->doc ? file->doc : &bare, &problem);
    fixer->left += problem.severity == SCT_ERROR;
}

sct_repository *sct_fixer_repository(sct_fixer *fixer, sct_str path) {
    sct_git *git = fixer->staged ? fixer->staged->git : sct_git_find(fixer->arena, path);
    SCT_EACH (sct_repository *const, known, fixer->repositories)
        if (git && (*known)->git ? sct_str_eq(git->top, (*known)->git->top) : git == (*known)->git)
            return *known;
    sct_repository *repository = SCT_NEW(fixer->arena, sct_repository);
    repository->git = git;
    SCT_PUSH(fixer->arena, fixer->repositories, repository);
    return repository;
}

static void add_base(sct_fixer *fixer, sct_workspace *workspace, sct_str commit) {
    SCT_PUSH(fixer->arena, fixer->repository->bases, workspace);
    SCT_PUSH(fixer->arena, fixer->repository->commits, commit);
}

static void open_bases(sct_fixer *fixer, sct_git *git) {
    if (fixer->staged) {
        SCT_EACH (const sct_parent, parent, fixer->staged->parents)
            add_base(fixer, parent->workspace, parent->commit);
        return;
    }
    sct_str commit = { 0 };
    if (git && fixer->base && !sct_base_path(fixer->changes->workspace, fixer->opts.base))
        (void)sct_git_find_revision(&commit, git, fixer->opts.base, NULL);
    if (fixer->base) add_base(fixer, fixer->base, commit);
    const sct_store *store;
    commit = git ? sct_git_head(git) : SCT_STR("");
    if (commit.len && sct_git_store(&store, git, commit.ptr, NULL) == SCT_OK)
        add_base(fixer, sct_workspace_version(fixer->changes->workspace, store), commit);
}

sct_workspaces sct_fixer_bases(sct_fixer *fixer) {
    sct_repository *repository = fixer->repository;
    if (!repository->has_bases) open_bases(fixer, repository->git);
    repository->has_bases = true;
    return repository->bases;
}

sct_file *sct_fixer_base_file(sct_fixer *fixer, size_t index, const sct_file *file) {
    if (fixer->staged)
        return sct_parent_file(fixer->staged, &fixer->staged->parents.items[index], file->path);
    return sct_base_file(sct_fixer_bases(fixer).items[index], fixer->changes->workspace, file->path);
}

sct_doc *sct_fixer_base_doc(sct_fixer *fixer, size_t index, const sct_file *file) {
    sct_file *old = sct_fixer_base_file(fixer, index, file);
    sct_doc *doc =
        old && !old->is_folder ? sct_workspace_doc(sct_fixer_bases(fixer).items[index], old, NULL) : NULL;
    return doc && sct_doc_index(doc) ? doc : NULL;
}

static sct_str absolute(sct_fixer *fixer, sct_str path) {
    return sct_path_join(fixer->arena, fixer->changes->workspace->working_folder, path);
}

static bool is_place_of(sct_fixer *fixer, sct_str keep, const sct_file *file, const sct_object *object,
                        sct_locator *locator) {
    size_t colon = sct_str_find_last(keep, ':');
    uint64_t line;
    if (colon == SCT_NO_INDEX || !sct_parse_digits(&line, sct_str_from(keep, colon + 1), 10)) return false;
    if (!sct_str_eq(absolute(fixer, sct_str_head(keep, colon)), file->path)) return false;
    uint32_t first, last, column;
    sct_locate(&first, &column, locator, object->span.start);
    sct_locate(&last, &column, locator, object->span.end);
    return line >= first && line <= last;
}

bool sct_fixer_keeps(sct_fixer *fixer, const sct_file *file, const sct_object *object, sct_locator *locator) {
    bool keeps = false;
    for (size_t i = 0; fixer->opts.keep && fixer->opts.keep[i]; i++) {
        sct_str keep = sct_str_of(fixer->opts.keep[i]);
        if (sct_str_eq(keep, object->name) || is_place_of(fixer, keep, file, object, locator) ||
            sct_str_eq(keep, sct_object_label(fixer->arena, file->doc, sct_object_index(file->doc, object))))
            keeps = fixer->keep_was_used[i] = true;
    }
    return keeps;
}

bool sct_fixer_keeps_name(sct_fixer *fixer, sct_str name) {
    bool keeps = false;
    for (size_t i = 0; fixer->opts.keep && fixer->opts.keep[i]; i++)
        if (sct_str_is(name, fixer->opts.keep[i])) keeps = fixer->keep_was_used[i] = true;
    return keeps;
}

bool sct_fixer_keeps_file(sct_fixer *fixer, const sct_file *file) {
    bool keeps = false;
    for (size_t i = 0; file && fixer->opts.keep && fixer->opts.keep[i]; i++)
        if (sct_path_within(file->path, absolute(fixer, sct_str_of(fixer->opts.keep[i]))))
            keeps = fixer->keep_was_used[i] = true;
    return keeps;
}

bool sct_fixer_renews(sct_fixer *fixer, const sct_file *file) {
    bool renews = false;
    for (size_t i = 0; fixer->opts.renew && fixer->opts.renew[i]; i++)
        if (sct_str_eq(file->path, absolute(fixer, sct_str_of(fixer->opts.renew[i]))))
            renews = fixer->renew_was_used[i] = true;
    return renews;
}

/* Two files never get the same ID: it is random, or depends on the path. */
sct_status sct_fixer_new_asset_id(sct_str *out, sct_fixer *fixer, sct_project *project, const sct_file *file,
                                  sct_error *err) {
    sct_str place = sct_str_format(fixer->arena, "asset %s", sct_project_path(project, file).ptr);
    for (uint64_t attempt = 0;; attempt++) {
        sct_entropy entropy;
        SCT_TRY(sct_id_source_draw(&entropy, &fixer->ids, place, attempt, err));
        *out = project->engine->ids->assets->make(fixer->arena, entropy);
        if (!sct_project_asset(project, *out)) return SCT_OK;
    }
}

/* The history of a file. */

#define MAX_COMMITS "200"

static void add_version(sct_file_history *history, sct_str text) {
    sct_arena *arena = history->fixer->arena;
    sct_doc *doc = sct_doc_open(arena, history->file->path.ptr, text, NULL);
    (void)sct_doc_index(doc);
    SCT_PUSH(arena, history->versions, doc);
}

static void start_history(sct_file_history *history) {
    sct_fixer *fixer = history->fixer;
    sct_str text;
    history->started = true;
    const char *path = fixer->base ? NULL : sct_base_path(fixer->changes->workspace, fixer->opts.base);
    if (path) {
        if (sct_file_read(&text, fixer->arena, path, NULL) == SCT_OK) add_version(history, text);
        return;
    }
    sct_workspaces bases = sct_fixer_bases(fixer);
    for (size_t index = 0; index < bases.count && history->versions.count == 0; index++) {
        sct_file *old = sct_fixer_base_file(fixer, index, history->file);
        if (!old || old->is_folder) continue;
        add_version(history, sct_workspace_doc(bases.items[index], old, NULL)->text);
        history->commit = fixer->repository->commits.items[index];
        history->path = old->path;
    }
}

/* commit: '@' NUL {change} */
static void list_commits(sct_file_history *history, sct_git *git) {
    sct_str log =
        sct_git_ask(git, SCT_GIT_ARGS(SCT_GIT_LOG, "-n", MAX_COMMITS, "--follow", "-M", "--format=tformat:@",
                                      history->commit.ptr, "--", sct_git_path(git, history->path).ptr));
    history->commit.len = 0;
    while (log.len) {
        sct_str_cut(&log, '\0');
        for (sct_git_change change; sct_git_take_change(&change, &log);)
            SCT_PUSH(git->arena, history->objects, change.object);
    }
}

sct_doc *sct_history_version(sct_file_history *history, size_t age) {
    sct_git *git = history->fixer->repository->git;
    if (!history->started) start_history(history);
    if (age > 0 && history->commit.len) list_commits(history, git);
    while (history->versions.count <= age && history->versions.count - 1 < history->objects.count) {
        sct_str object = history->objects.items[history->versions.count - 1], text;
        bool found = object.len && sct_git_read(&text, git->arena, git, object, NULL) == SCT_OK;
        add_version(history, found ? text : SCT_STR(""));
    }
    return age < history->versions.count ? history->versions.items[age] : NULL;
}
