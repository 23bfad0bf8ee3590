/* The `diff` job, on two revisions of a project. */
#include "base/file.h"
#include "base/path.h"
#include "merge/compare.h"
#include "project/selection.h"
#include "scene/format.h"
#include "vcs/git.h"

typedef struct diffing {
    sct_changes **out;
    const char *revisions[2];
    const char *const *paths;
    size_t count;
    sct_diff_opts opts;

    sct_git *git;
    sct_workspace *workspace;
    sct_changes *changes;
    sct_str trees[2]; /* the second is empty for the work tree */
} diffing;

static const char *shown(const diffing *d, sct_str path) {
    sct_arena *arena = d->changes->arena;
    return sct_path_relative(arena, d->workspace->working_folder, sct_path_join(arena, d->git->top, path))
        .ptr;
}

static sct_status read_version(sct_str *out, sct_arena *arena, const diffing *d, int version, sct_str path,
                               sct_error *err) {
    *out = SCT_STR("");
    if (path.len == 0) return SCT_OK;
    sct_str on_disk = sct_path_join(arena, d->git->top, path);
    if (d->trees[version].len == 0)
        return sct_os_stat(on_disk.ptr).kind == SCT_REGULAR ? sct_file_read(out, arena, on_disk.ptr, err)
                                                            : SCT_OK;
    sct_status status = sct_git_read(
        out, arena, d->git, sct_str_format(arena, "%s:%.*s", d->trees[version].ptr, SCT_FMT(path)), err);
    if (status == SCT_ERR_NOT_FOUND) *out = SCT_STR(""); /* a submodule */
    return status == SCT_ERR_NOT_FOUND ? SCT_OK : status;
}

static sct_status compare_file(sct_arena *arena, const diffing *d, const sct_str paths[2], sct_error *err) {
    sct_str texts[2], path = paths[paths[1].len > 0];
    if (sct_is_plainly_no_document(path)) return SCT_OK;
    for (int i = 0; i < 2; i++) SCT_TRY(read_version(&texts[i], arena, d, i, paths[i], err));
    if (!sct_format_recognise(texts[0], path) && !sct_format_recognise(texts[1], path) &&
        !sct_format_expected(path))
        return SCT_OK;
    const char *file = shown(d, path), *names[2];
    if (!paths[0].len || !paths[1].len)
        sct_changes_add_file(d->changes, paths[1].len ? SCT_ADDED : SCT_REMOVED, file, NULL, NULL);
    if (!paths[0].len || !paths[1].len) return SCT_OK;
    if (!sct_str_eq(paths[0], paths[1]))
        sct_changes_add_file(d->changes, SCT_RENAMED, file, shown(d, paths[0]), file);
    for (int i = 0; i < 2; i++)
        names[i] =
            d->revisions[i] ? sct_str_format(arena, "%s:%.*s", d->revisions[i], SCT_FMT(paths[i])).ptr : file;
    if (sct_str_eq(texts[0], texts[1]) ||
        sct_compare(d->changes, d->workspace, file, texts, names, d->opts.flags, err) == SCT_OK)
        return SCT_OK;
    sct_log_finding(d->opts.log, &(sct_finding){ SCT_WARNING, err->line, err->column, .rule = err->rule,
                                                 .file = err->file, .message = err->text });
    sct_changes_add_file(d->changes, SCT_CHANGED, file, NULL, "it cannot be compared by ID");
    return SCT_OK;
}

static sct_status list_changed(sct_str *out, diffing *d, sct_error *err) {
    sct_arena *arena = d->git->arena;
    SCT_VEC(const char *) args = { 0 };
    const char *const *start = SCT_GIT_ARGS("diff", "--name-status", "-z", "--find-renames", "--no-ext-diff",
                                            "--no-relative", "--ignore-submodules");
    for (; *start; start++) SCT_PUSH(arena, args, *start);
    for (int i = 0; i < 2 && d->revisions[i]; i++) {
        SCT_TRY(sct_git_find_tree(&d->trees[i], d->git, d->revisions[i], err));
        SCT_PUSH(arena, args, d->trees[i].ptr);
    }
    SCT_PUSH(arena, args, "--");
    for (size_t i = 0; i < d->count; i++)
        SCT_PUSH(arena, args,
                 sct_path_join(arena, d->workspace->working_folder, sct_str_of(d->paths[i])).ptr);
    SCT_PUSH(arena, args, NULL);
    return sct_git_run(out, d->git, args.items, SCT_STR(""), err);
}

/* entry: status NUL path NUL [new-path NUL] */
static sct_status diff_revisions(sct_arena *arena, void *context, sct_error *err) {
    diffing *d = context;
    sct_arena *scratch = sct_arena_child(arena);
    sct_str listing;
    d->changes = sct_changes_new(arena);
    SCT_TRY(sct_git_open(&d->git, scratch, ".", err));
    SCT_TRY(sct_workspace_open(&d->workspace, scratch, &sct_disk, d->opts.log, err));
    SCT_TRY(list_changed(&listing, d, err));
    for (sct_arena *for_file = sct_arena_child(scratch); listing.len; sct_arena_reset(for_file)) {
        sct_str status = sct_str_cut(&listing, '\0'), path = sct_str_cut(&listing, '\0'),
                paths[2] = { path, path };
        if (sct_str_starts(status, "R") || sct_str_starts(status, "C"))
            paths[1] = sct_str_cut(&listing, '\0');
        if (sct_str_starts(status, "A")) paths[0].len = 0;
        if (sct_str_starts(status, "D")) paths[1].len = 0;
        SCT_TRY(compare_file(for_file, d, paths, err));
    }
    sct_arena_free(scratch);
    *d->out = d->changes;
    return SCT_OK;
}

sct_status sct_diff_revisions(sct_changes **out, const char *before, const char *after,
                              const char *const *paths, size_t count, const sct_diff_opts *opts,
                              sct_error *err) {
    diffing call = {
        .out = out, .revisions = { before ? before : "HEAD", after }, .paths = paths, .count = count
    };
    sct_arena *kept;
    *out = NULL;
    SCT_TRY(sct_opts_read(&call.opts, sizeof call.opts, opts, err));
    return sct_call(&kept, diff_revisions, &call, err);
}
