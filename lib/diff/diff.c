/* The `diff` job, on two files or on two revisions of a project. */
#include "diff/diff.h"

#include "base/file.h"
#include "base/path.h"
#include "git/git.h"
#include "project/embedded.h"
#include "project/referrers.h"
#include "project/selection.h"

typedef struct diffing {
    sct_changes **out;
    sct_input inputs[2];
    sct_diff_opts opts;
} diffing;

const char *sct_change_kind_name(sct_change_kind kind) {
    static const char *const names[] = { "added", "removed",   "changed",   "renamed",
                                         "moved", "reordered", "id-changed" };
    return (size_t)kind < SCT_COUNT(names) ? names[kind] : "changed";
}

static sct_status diff(sct_arena *arena, void *context, sct_error *err) {
    const diffing *call = context;
    sct_arena *scratch = sct_arena_child(arena);
    sct_read_inputs read;
    const sct_str *texts = read.texts;
    const char *names[2] = { call->inputs[0].path ? call->inputs[0].path : "before",
                             call->inputs[1].path ? call->inputs[1].path : "after" };
    SCT_TRY(sct_inputs_read(&read, scratch, call->opts.repository, NULL, call->inputs, 2, err));
    sct_workspace *workspace;
    SCT_TRY(
        sct_workspace_open_in(&workspace, scratch, &sct_disk, call->opts.repository, call->opts.log, err));
    sct_changes *changes = sct_changes_new(arena);
    SCT_TRY(sct_compare(changes, workspace, call->opts.path ? call->opts.path : names[texts[1].len > 0],
                        texts, names, call->opts.flags, err));
    sct_arena_free(scratch);
    *call->out = changes;
    return SCT_OK;
}

sct_status sct_diff(sct_changes **out, sct_input before, sct_input after, const sct_diff_opts *opts,
                    sct_error *err) {
    diffing call = { .out = out, .inputs = { before, after } };
    sct_arena *kept;
    *out = NULL;
    SCT_TRY(sct_opts_read(&call.opts, sizeof call.opts, opts, err));
    return sct_call(&kept, diff, &call, err);
}

void sct_changes_free(sct_changes *changes) {
    if (changes) sct_arena_free(changes->arena);
}

const sct_change *sct_changes_at(const sct_changes *changes, size_t index) {
    return index < changes->list.count ? &changes->list.items[index] : NULL;
}

const sct_asset_change *sct_changes_asset(const sct_changes *changes, size_t index) {
    return index < changes->assets.count ? &changes->assets.items[index] : NULL;
}

/* Two revisions. */

typedef struct sidecars {
    size_t first, count;
} sidecars;

typedef struct revision_diff {
    sct_changes **out;
    const char *revisions[2];
    const char *const *paths;
    size_t count;
    sct_diff_opts opts;

    sct_git *git;
    sct_workspace *workspace; /* the disk */
    sct_level_finder sides[2];
    sct_changes *changes;
    sct_git_changes files;
    sct_map by_old_path;                /* to an index in `files` */
    sct_map assets;                     /* the paths of those in `changes` */
    sidecars sidecars[SCT_RENAMED + 1]; /* by the kind of change */
} revision_diff;

static const char *shown(const revision_diff *d, sct_str path) {
    sct_arena *arena = d->changes->arena;
    return sct_path_relative(arena, d->workspace->working_folder, sct_path_join(arena, d->git->top, path))
        .ptr;
}

/* A link and a submodule have no text. */
static sct_status read_versions(sct_str texts[2], sct_arena *arena, const revision_diff *d,
                                const sct_git_change *change, sct_error *err) {
    const char *on_disk = sct_path_join(arena, d->git->top, change->path).ptr;
    texts[0] = texts[1] = SCT_STR("");
    if (change->old_object.len) SCT_TRY(sct_git_read(&texts[0], arena, d->git, change->old_object, err));
    if (d->revisions[1])
        return change->object.len ? sct_git_read(&texts[1], arena, d->git, change->object, err) : SCT_OK;
    return sct_os_stat(on_disk).kind == SCT_REGULAR ? sct_file_read(&texts[1], arena, on_disk, err) : SCT_OK;
}

/* `*differs` gets whether the content has changed by more than saving it. */
static sct_status compare_file(bool *differs, sct_arena *arena, const revision_diff *d,
                               const sct_git_change *change, sct_error *err) {
    const sct_str paths[2] = { change->old_path, change->path };
    sct_str texts[2], path = paths[paths[1].len > 0];
    *differs = !change->object.len || !sct_str_eq(change->object, change->old_object);
    if (sct_is_never_document(path)) return SCT_OK;
    SCT_TRY(read_versions(texts, arena, d, change, err));
    if (!sct_engine_recognise(texts[0], path) && !sct_engine_recognise(texts[1], path) &&
        !sct_engine_expected(path))
        return SCT_OK;
    const char *file = shown(d, path), *names[2];
    if (!paths[0].len || !paths[1].len) {
        sct_change *whole =
            sct_changes_add_file(d->changes, paths[1].len ? SCT_ADDED : SCT_REMOVED, file, NULL, NULL);
        if (paths[1].len)
            whole->summary = sct_sum_up_file(d->changes->arena, d->sides[1].workspace, file, texts[1]);
        return SCT_OK;
    }
    if (!sct_str_eq(paths[0], paths[1]))
        sct_changes_add_file(d->changes, SCT_RENAMED, file, shown(d, paths[0]), file);
    for (int i = 0; i < 2; i++)
        names[i] =
            d->revisions[i] ? sct_str_format(arena, "%s:%.*s", d->revisions[i], SCT_FMT(paths[i])).ptr : file;
    size_t first = d->changes->list.count;
    const sct_name_sources sources = { { d->sides[0].workspace, d->sides[1].workspace },
                                       .paths = { shown(d, paths[0]), file } };
    if (sct_str_eq(texts[0], texts[1]) ||
        sct_compare_revisions(d->changes, d->sides[1].workspace, file, &sources, texts, names, d->opts.flags,
                              err) == SCT_OK) {
        *differs = false;
        for (size_t i = first; i < d->changes->list.count; i++)
            *differs |= !d->changes->list.items[i].is_noise;
        return SCT_OK;
    }
    sct_log_finding(d->opts.log, &(sct_finding){ SCT_WARNING, err->line, err->column, .rule = err->rule,
                                                 .file = err->file, .message = err->text });
    sct_changes_add_file(d->changes, SCT_CHANGED, file, NULL, "the file cannot be compared by ID");
    return SCT_OK;
}

static bool is_sidecar(sct_str path) {
    for (const sct_engine *const *engine = sct_engines; *engine; engine++)
        if (sct_engine_has_type(*engine, path, SCT_FILE_SIDECAR)) return true;
    return false;
}

static void add_asset(revision_diff *d, const sct_file *asset, sct_files levels) {
    sct_arena *arena = d->changes->arena;
    if (levels.count == 0 || !sct_map_add(&d->assets, asset->path, 0)) return;
    const char **paths = SCT_NEW_ARRAY(arena, const char *, levels.count);
    for (size_t i = 0; i < levels.count; i++) paths[i] = shown(d, levels.items[i]->path);
    sct_change_kind kind = sct_workspace_at(d->sides[1].workspace, asset->path) ? SCT_CHANGED : SCT_REMOVED;
    SCT_PUSH(arena, d->changes->assets,
             (sct_asset_change){ kind, shown(d, asset->path), paths, levels.count });
}

static sct_str id_in(const sct_level_finder *side, sct_str path) {
    sct_project *project = sct_project_above(side->workspace, path, NULL);
    const sct_file *file = project ? sct_workspace_at(side->workspace, path) : NULL;
    return file ? sct_project_id_of(project, file) : SCT_STR("");
}

/* What a file of the old revision is in the new one, or NULL. */
static sct_file *successor_of(const revision_diff *d, const sct_file *old) {
    size_t index = sct_map_get(&d->by_old_path, sct_git_path(d->git, old->path));
    if (index == SCT_NO_INDEX) return sct_workspace_at(d->sides[1].workspace, old->path);
    sct_str path = d->files.items[index].path;
    return path.len ? sct_workspace_at(d->sides[1].workspace, sct_git_absolute(d->git, path)) : NULL;
}

/* The levels that showed the file in the old revision, and are still there, but are not among `kept`. */
static sct_files find_lost_levels(sct_file **asset, revision_diff *d, sct_str path, sct_files kept) {
    sct_files before = sct_find_levels(asset, &d->sides[0], path), lost = { 0 };
    sct_map is_kept = { .arena = d->assets.arena };
    SCT_EACH (sct_file *const, level, kept) sct_map_add(&is_kept, (*level)->path, 0);
    SCT_EACH (sct_file *const, level, before) {
        sct_file *now = successor_of(d, *level);
        if (now && !sct_map_has(&is_kept, now->path)) SCT_PUSH(is_kept.arena, lost, now);
    }
    return lost;
}

/* A file changes the levels that show it, if its content `differs`. If it is removed, or gets another path or
 * ID, it also changes those that no longer find it. */
static void add_levels(revision_diff *d, const sct_git_change *change, bool differs) {
    bool has_left = !sct_str_eq(change->path, change->old_path);
    if (!differs && !has_left) return;
    sct_file *asset = NULL, *old = NULL;
    sct_files levels = { 0 }, lost = { 0 };
    if (change->path.len)
        levels = sct_find_levels(&asset, &d->sides[1], sct_git_absolute(d->git, change->path));
    bool has_new_id = !has_left && asset && is_sidecar(change->path) &&
                      !sct_str_eq(id_in(&d->sides[0], asset->path), id_in(&d->sides[1], asset->path));
    if (has_left || has_new_id)
        lost = find_lost_levels(&old, d, sct_git_absolute(d->git, change->old_path), levels);
    if (has_new_id)
        SCT_EACH (sct_file *const, level, lost) SCT_PUSH(d->assets.arena, levels, *level);
    else
        add_asset(d, old, lost);
    if (differs) add_asset(d, asset, levels);
}

/* Whether a file is a sidecar that has come, gone or moved together with its asset. */
static bool follows_asset(const revision_diff *d, const sct_git_change *change) {
    bool exists = change->path.len;
    sct_str path = exists ? change->path : change->old_path;
    if (!is_sidecar(path)) return false;
    sct_str asset = sct_git_absolute(d->git, sct_path_stem(path));
    return sct_workspace_at(d->sides[exists].workspace, asset) &&
           !sct_workspace_at(d->sides[!exists].workspace, asset);
}

/* Such sidecars say little, and an import makes hundreds. The first of each kind of change stands for the
 * rest. `index` is that of the only change that the file has. */
static void sum_up_sidecar(revision_diff *d, size_t index) {
    sct_change *all = d->changes->list.items;
    if (all[index].kind > SCT_RENAMED) return;
    sidecars *same = &d->sidecars[all[index].kind];
    if (same->count++ == 0) {
        same->first = index;
        return;
    }
    all[same->first].summary =
        sct_str_format(d->changes->arena, "and %zu more sidecar%s, %s with the assets", same->count - 1,
                       sct_plural(same->count - 1), sct_change_kind_name(all[index].kind))
            .ptr;
    d->changes->list.count--;
}

/* Git does not hash a file on the disk, so one with a new mode would pass for changed. */
static sct_status list_changed(sct_str *out, revision_diff *d, sct_error *err) {
    sct_arena *arena = d->git->arena;
    SCT_VEC(const char *) args = { 0 };
    const char *const *start =
        SCT_GIT_ARGS("-c", "core.fileMode=false", "diff", SCT_GIT_RAW, "-M", "--ignore-submodules");
    for (; *start; start++) SCT_PUSH(arena, args, *start);
    for (int i = 0; i < 2 && d->revisions[i]; i++) {
        sct_str tree;
        SCT_TRY(sct_git_find_revision(&tree, d->git, d->revisions[i], err));
        SCT_PUSH(arena, args, tree.ptr);
    }
    SCT_PUSH(arena, args, "--");
    for (size_t i = 0; i < d->count; i++)
        SCT_PUSH(arena, args,
                 sct_path_join(arena, d->workspace->working_folder, sct_str_of(d->paths[i])).ptr);
    SCT_PUSH(arena, args, NULL);
    return sct_git_run(out, d->git, args.items, SCT_STR(""), err);
}

static sct_status diff_revisions(sct_arena *arena, void *context, sct_error *err) {
    revision_diff *d = context;
    sct_arena *scratch = sct_arena_child(arena);
    sct_str listing;
    d->changes = sct_changes_new(arena);
    SCT_TRY(sct_git_open(&d->git, scratch, d->opts.repository, err));
    SCT_TRY(sct_workspace_open_in(&d->workspace, scratch, &sct_disk, d->opts.repository, d->opts.log, err));
    SCT_TRY(list_changed(&listing, d, err));
    sct_arena *for_file = sct_arena_child(scratch);
    for (int i = 0; i < 2; i++)
        d->sides[i].workspace =
            d->revisions[i] ? sct_workspace_version(d->workspace, sct_git_lazy_store(d->git, d->revisions[i]))
                            : d->workspace;
    d->assets.arena = d->by_old_path.arena = scratch;
    for (sct_git_change change; sct_git_take_change(&change, &listing);) {
        sct_map_add(&d->by_old_path, change.old_path, d->files.count);
        SCT_PUSH(scratch, d->files, change);
    }
    bool sums_up = (d->opts.flags & (SCT_DIFF_BRIEF | SCT_DIFF_ALL)) == SCT_DIFF_BRIEF;
    SCT_EACH (const sct_git_change, change, d->files) {
        bool differs;
        size_t first = d->changes->list.count;
        SCT_TRY(compare_file(&differs, for_file, d, change, err));
        if (sums_up && d->changes->list.count == first + 1 && follows_asset(d, change))
            sum_up_sidecar(d, first);
        if (change->old_path.len && d->opts.flags & SCT_DIFF_LEVELS) add_levels(d, change, differs);
        sct_arena_reset(for_file);
    }
    sct_caches_update(d->workspace);
    sct_arena_free(scratch);
    *d->out = d->changes;
    return SCT_OK;
}

sct_status sct_diff_revisions(sct_changes **out, const char *before, const char *after,
                              const char *const *paths, size_t count, const sct_diff_opts *opts,
                              sct_error *err) {
    revision_diff call = {
        .out = out, .revisions = { before ? before : "HEAD", after }, .paths = paths, .count = count
    };
    sct_arena *kept;
    *out = NULL;
    SCT_TRY(sct_opts_read(&call.opts, sizeof call.opts, opts, err));
    return sct_call(&kept, diff_revisions, &call, err);
}
