/* Writing a fix of git's index. A working file that differs from the staged one gets the same changes by a
 * three-way merge, so its unstaged edits stay out of the commit and are not lost.
 *
 * The working files and the index cannot change in one step. So the files go first, as an undo step, and the
 * seed of the new IDs is kept until the index has followed: a run that finds it makes the same IDs again. */
#include "base/number.h"
#include "base/path.h"
#include "change/undo.h"
#include "fix/fixer.h"
#include "text/sequence.h"

#include <inttypes.h>

/* Runs of letters and digits, and each other byte alone. */
static sct_strs split_words(sct_arena *arena, sct_str text) {
    sct_strs words = { 0 };
    while (text.len) {
        size_t length = 0;
        while (length < text.len && (sct_is_letter(text.ptr[length]) || sct_is_digit(text.ptr[length])))
            length++;
        SCT_PUSH(arena, words, sct_str_head(text, length ? length : 1));
        text = sct_str_from(text, length ? length : 1);
    }
    return words;
}

static sct_str text_of(const sct_region *region, const sct_strs pieces[3], int side) {
    if (region->start[side] == region->end[side]) return SCT_STR("");
    return sct_str_between(pieces[side].items[region->start[side]].ptr,
                           sct_str_end(pieces[side].items[region->end[side] - 1]));
}

/* The texts are the staged, the working and the fixed one. Lines that both changed are tried word by word,
 * and what the working file has deleted needs no repair. */
static bool merge_texts(sct_buf *out, const sct_str texts[3], bool by_words) {
    sct_strs pieces[3];
    for (int side = 0; side < 3; side++)
        pieces[side] =
            by_words ? split_words(out->arena, texts[side]) : sct_split_lines(out->arena, texts[side]);
    sct_regions regions = sct_sequence_diff3(out->arena, pieces, false);
    SCT_EACH (const sct_region, region, regions) {
        const sct_str parts[3] = { text_of(region, pieces, 0), text_of(region, pieces, 1),
                                   text_of(region, pieces, 2) };
        if (!region->changed[2] || sct_str_eq(parts[1], parts[2]) ||
            (!by_words && region->changed[1] && !parts[1].len))
            sct_buf_add(out, parts[1]);
        else if (!region->changed[1])
            sct_buf_add(out, parts[2]);
        else if (by_words || !merge_texts(out, parts, true))
            return false;
    }
    return true;
}

static sct_status carry_over(sct_file_changes *out, const sct_workspace *workspace,
                             const sct_file_change *staged, sct_error *err) {
    sct_arena *arena = workspace->arena;
    const char *path = sct_path_in(arena, workspace->working_folder.ptr, staged->path);
    sct_file_change change = { .path = staged->path, .after = staged->after };
    sct_str base = sct_file_change_before(arena, staged);
    bool exists = sct_os_stat(path).kind != SCT_ABSENT;
    const char *asset = sct_str_copy(arena, sct_path_stem(sct_str_of(path))).ptr; /* only sidecars are new */
    if (!exists && (base.ptr || sct_os_stat(asset).kind == SCT_ABSENT)) return SCT_OK;
    if (exists) SCT_TRY(sct_file_read(&change.before, arena, path, err));
    if (exists && !sct_str_eq(change.before, base)) {
        sct_str ending = sct_line_ending(change.before);
        bool converts = !sct_str_eq(ending, sct_line_ending(staged->after));
        const sct_str texts[3] = { converts ? sct_with_line_ending(arena, base, ending) : base, change.before,
                                   converts ? sct_with_line_ending(arena, staged->after, ending)
                                            : staged->after };
        sct_buf merged = { .arena = arena };
        if (!merge_texts(&merged, texts, false) ||
            (sct_text_is_valid(arena, change.path, change.before) &&
             !sct_text_is_valid(arena, change.path, sct_buf_str(&merged))))
            return sct_fail(err, SCT_ERR_CHANGED, change.path,
                            "unstaged edits touch the IDs that must change, so nothing was changed; "
                            "stage them, or set them aside with `git stash --keep-index`");
        change.after = sct_buf_str(&merged);
    }
    if (!sct_str_eq(change.before, change.after)) SCT_PUSH(arena, *out, change);
    return SCT_OK;
}

/* The index also has a duplicate when a move is half staged. The work tree then has only one owner of the ID,
 * and the repair would take away an ID that everything refers to. */
typedef struct work_tree {
    sct_fixer *fixer;
    sct_workspace *before, *after; /* the tracked files, without and with the repair */
    sct_overlay_store *repaired;
    bool has_stash;
} work_tree;

static sct_status fail_half_staged(const work_tree *w, const sct_file *file, sct_str id,
                                   const sct_file *keeper, sct_error *err) {
    sct_arena *arena = w->fixer->arena;
    const char *why = w->has_stash ? "whose unstaged changes pre-commit has stashed"
                                   : "which has it only in git's index",
               *advice = w->has_stash ? "run `scenetool fix --staged`, and commit again"
                                      : "stage that file's removal or change too";
    return sct_fail(err, SCT_ERR_CHANGED, sct_workspace_show(arena, w->before, file),
                    "this file shares the ID %.*s with %s, %s. This may be a half-staged move, so nothing "
                    "was changed; %s",
                    SCT_FMT(id), sct_workspace_show(arena, w->before, keeper), why, advice);
}

static sct_status check_assets_kept(const work_tree *w, sct_project *index, sct_project *before,
                                    sct_project *after, sct_error *err) {
    sct_project_index(before);
    SCT_EACH (const sct_asset, asset, before->assets) {
        if (!sct_map_has(&w->repaired->by_path, asset->id_file->path)) continue;
        sct_target keeper = sct_project_target_by_id(index, asset->id),
                   left = sct_project_target_by_id(after, asset->id);
        if ((keeper.file && !left.file) || (keeper.asset && !left.asset))
            return fail_half_staged(w, asset->id_file, asset->id,
                                    keeper.file ? keeper.file : keeper.asset->id_file, err);
    }
    return SCT_OK;
}

static sct_status check_save_ids_kept(const work_tree *w, sct_project *index, sct_project *before,
                                      sct_project *after, sct_error *err) {
    sct_id_fields fields;
    SCT_TRY(sct_id_fields_gather(&fields, index, w->fixer->opts.id_fields, err));
    sct_save_ids staged = sct_save_ids_read(index, fields), old = sct_save_ids_read(before, fields),
                 left = sct_save_ids_read(after, fields);
    sct_map keepers = { .arena = w->fixer->arena };
    for (size_t i = 0; i < staged.all.count; i++) sct_map_add(&keepers, staged.all.items[i].value, i);
    SCT_EACH (const sct_save_id, id, left.all) *sct_map_at(&keepers, id->value) = SCT_NO_INDEX;
    SCT_EACH (const sct_save_id, id, old.all) {
        size_t keeper = id->value.len ? sct_map_get(&keepers, id->value) : SCT_NO_INDEX;
        if (keeper != SCT_NO_INDEX)
            return fail_half_staged(w, id->author->file, id->value, staged.all.items[keeper].author->file,
                                    err);
    }
    return SCT_OK;
}

static sct_status check_objects_kept(const work_tree *w, sct_str path, sct_error *err) {
    sct_file *file = sct_workspace_at(w->before, path);
    if (!file) return SCT_OK;
    sct_workspace *index = w->fixer->changes->workspace;
    const sct_doc *old = sct_workspace_doc(w->before, file, NULL),
                  *left = sct_workspace_doc(w->after, sct_workspace_at(w->after, path), NULL),
                  *staged = sct_workspace_doc(index, sct_workspace_at(index, path), NULL);
    SCT_EACH (const sct_object, object, old->objects)
        if (object->key.len && sct_doc_find(staged, object->key) && !sct_doc_find(left, object->key))
            return sct_fail(err, SCT_ERR_CHANGED, old->path,
                            "the ID %.*s is a duplicate only in git's index, as after a half-staged move, "
                            "so nothing was changed; stage the rest of the file",
                            SCT_FMT(object->id));
    return SCT_OK;
}

static sct_status check_ids_kept(sct_fixer *fixer, sct_file_changes on_disk, sct_strs stashed,
                                 sct_error *err) {
    sct_git *git = fixer->staged->git;
    sct_strs unstaged = { 0 };
    sct_str paths = sct_git_ask(git, SCT_GIT_ARGS("diff-files", "--name-only", "-z", "--ignore-submodules"));
    while (paths.len) SCT_PUSH(fixer->arena, unstaged, sct_str_cut(&paths, '\0'));
    if (unstaged.count + stashed.count == 0) return SCT_OK;
    const sct_store *store = sct_git_store_with(fixer->staged->workspace->store, unstaged, stashed);
    work_tree w = { fixer, sct_workspace_version(fixer->changes->workspace, store),
                    .repaired = sct_overlay_store_new(fixer->arena, store), .has_stash = stashed.count > 0 };
    SCT_EACH (const sct_file_change, change, on_disk) {
        sct_str path = sct_path_join(fixer->arena, w.before->working_folder, sct_str_of(change->path));
        sct_overlay_store_set(w.repaired,
                              (sct_overlay_file){ path, change->after, !sct_workspace_at(w.before, path) });
    }
    w.after = sct_workspace_version(fixer->changes->workspace, &w.repaired->store);
    SCT_EACH (sct_project *const, index, fixer->selection.projects) {
        sct_project *before = sct_project_version(*index, w.before),
                    *after = sct_project_version(*index, w.after);
        if (!before || !after) continue;
        SCT_TRY(check_assets_kept(&w, *index, before, after, err));
        SCT_TRY(check_save_ids_kept(&w, *index, before, after, err));
    }
    SCT_EACH (const sct_overlay_file, file, w.repaired->files)
        SCT_TRY(check_objects_kept(&w, file->path, err));
    return SCT_OK;
}

static sct_str path_at(const sct_fixer *fixer, size_t change) {
    return fixer->changes->overlay->files.items[change].path;
}

static sct_str staged_object(const sct_fixer *fixer, sct_str path) {
    return sct_git_store_object(fixer->staged->workspace->store, path);
}

static sct_status plan_working_files(sct_file_changes *out, sct_fixer *fixer, sct_error *err) {
    sct_git *git = fixer->staged->git;
    if (sct_git_ask(git, SCT_GIT_ARGS("ls-files", "--unmerged")).len)
        return sct_fail(err, SCT_ERR_CHANGED, NULL,
                        "the index has unmerged files, so nothing was changed; resolve them first");
    sct_strs stashed = sct_pre_commit_stashed(git);
    SCT_EACH (const sct_str, path, stashed) {
        size_t index =
            sct_map_get(&fixer->changes->overlay->by_path, sct_path_join(fixer->arena, git->top, *path));
        if (index != SCT_NO_INDEX)
            return sct_fail(err, SCT_ERR_CHANGED, fixer->changes->transaction.changes.items[index].path,
                            "this file's IDs need repair, but pre-commit has stashed its unstaged edits "
                            "and would lose them, so nothing was changed; run `scenetool fix --staged`, "
                            "and commit again");
    }
    for (size_t i = 0; i < fixer->changes->transaction.changes.count; i++) {
        const sct_file_change *change = &fixer->changes->transaction.changes.items[i];
        if (change->before.ptr && !sct_git_store_mode(fixer->staged->workspace->store, path_at(fixer, i)).len)
            return sct_fail(err, SCT_ERR_READ_ONLY, change->path,
                            "this file would have to change too, but is in a submodule or behind a "
                            "symbolic link, so nothing was changed");
        SCT_TRY(carry_over(out, fixer->changes->workspace, change, err));
    }
    SCT_TRY(check_ids_kept(fixer, *out, stashed, err));
    return sct_git_status(git, err);
}

/* All blobs go through one process. What was read from the index has been through git's filters already,
 * except the content of an LFS pointer, which shows by a size that is not its blob's. */
static sct_status store_blobs(sct_str *objects, const sct_fixer *fixer, sct_error *err) {
    sct_git *git = fixer->staged->git;
    const sct_file_change *changes = fixer->changes->transaction.changes.items;
    sct_buf olds = { .arena = fixer->arena }, script = { .arena = fixer->arena };
    sct_str sizes, marks;
    for (size_t i = 0; i < fixer->changes->transaction.changes.count; i++)
        sct_buf_format(&olds, "%.*s\n", SCT_FMT(staged_object(fixer, path_at(fixer, i))));
    SCT_TRY(sct_git_run(&sizes, git, SCT_GIT_ARGS("cat-file", "--batch-check=%(objectsize)"),
                        sct_buf_str(&olds), err));
    for (size_t i = 0; i < fixer->changes->transaction.changes.count; i++) {
        uint64_t size;
        if (sct_parse_digits(&size, sct_str_cut(&sizes, '\n'), 10) &&
            size == sct_file_change_before(fixer->arena, &changes[i]).len) {
            sct_buf_format(&script, "blob\nmark :%zu\ndata %zu\n", i + 1, changes[i].after.len);
            sct_buf_add(&script, changes[i].after);
            sct_buf_format(&script, "\nget-mark :%zu\n", i + 1);
            continue;
        }
        const char *path = sct_git_path(git, path_at(fixer, i)).ptr;
        SCT_TRY(sct_git_run(&objects[i], git, SCT_GIT_ARGS("hash-object", "-w", "--stdin", "--path", path),
                            changes[i].after, err));
    }
    SCT_TRY(sct_git_run(&marks, git, SCT_GIT_ARGS("fast-import", "--quiet"), sct_buf_str(&script), err));
    for (size_t i = 0; i < fixer->changes->transaction.changes.count; i++)
        objects[i] = objects[i].len ? sct_str_trim(objects[i]) : sct_str_cut(&marks, '\n');
    return SCT_OK;
}

/* An entry that is no longer the one that was repaired is left alone. */
static sct_status update_index(const sct_fixer *fixer, sct_git *git, const sct_store *index,
                               const sct_str *objects, sct_error *err) {
    sct_buf entries = { .arena = fixer->arena };
    for (size_t i = 0; i < fixer->changes->transaction.changes.count; i++) {
        sct_str path = path_at(fixer, i), mode = sct_git_store_mode(index, path);
        if (sct_str_eq(sct_git_store_object(index, path), staged_object(fixer, path)))
            sct_buf_format(&entries, "%.*s %.*s\t%s%c", SCT_FMT(mode.len ? mode : SCT_STR("100644")),
                           SCT_FMT(objects[i]), sct_git_path(git, path).ptr, 0);
    }
    return sct_git_run(NULL, git, SCT_GIT_ARGS("update-index", "-z", "--add", "--index-info"),
                       sct_buf_str(&entries), err);
}

/* `git commit PATH` gives its hooks an index of their own, and holds the real one as index.lock until it is
 * done. Unless it is updated too, the real index would stage the error again. */
static sct_status update_real_index(sct_fixer *fixer, const sct_str *objects, sct_error *err) {
    sct_arena *arena = fixer->arena;
    sct_git *git = fixer->staged->git;
    sct_str ours = sct_path_join(arena, git->top, sct_git_variable(git, "GIT_INDEX_FILE"));
    sct_str lock = sct_path_join(arena, sct_path_folder(ours), SCT_STR("index.lock"));
    if (!sct_str_starts(sct_path_name(ours), "next-index-") || sct_os_stat(lock.ptr).kind != SCT_REGULAR)
        return SCT_OK;
    sct_git real = { arena, git->top, .environment = git->environment };
    sct_git_set_variable(&real, "GIT_INDEX_FILE", lock);
    const sct_store *index;
    SCT_TRY(sct_git_store(&index, &real, NULL, err));
    return update_index(fixer, &real, index, objects, err);
}

static const char *seed_path(const sct_fixer *fixer) {
    return sct_path_join(fixer->arena, fixer->staged->folder, SCT_STR("scenetool-seed")).ptr;
}

/* seed '\n' {object ' ' path NUL}, with the staged files as they were before the repair */
static sct_status keep_seed(const sct_fixer *fixer, sct_error *err) {
    sct_buf text = { .arena = fixer->arena };
    sct_buf_format(&text, "%" PRIu64 "\n", fixer->ids.seed);
    SCT_EACH (const sct_overlay_file, file, fixer->changes->overlay->files)
        sct_buf_format(&text, "%.*s %s%c", SCT_FMT(staged_object(fixer, file->path)),
                       sct_git_path(fixer->staged->git, file->path).ptr, 0);
    return sct_file_write(fixer->arena, seed_path(fixer), sct_buf_str(&text), err);
}

/* The seed of another repair would give two branches the same IDs. */
static bool find_kept_seed(uint64_t *out, const sct_fixer *fixer) {
    sct_str kept;
    if (sct_file_read(&kept, fixer->arena, seed_path(fixer), NULL) != SCT_OK ||
        !sct_parse_digits(out, sct_str_cut(&kept, '\n'), 10))
        return false;
    while (kept.len) {
        sct_str object = sct_str_cut(&kept, ' '),
                path = sct_path_join(fixer->arena, fixer->staged->git->top, sct_str_cut(&kept, '\0'));
        if (object.len && sct_str_eq(object, staged_object(fixer, path))) return true;
    }
    return false;
}

sct_status sct_fixer_start_staged(sct_fixer *fixer, sct_error *err) {
    if (fixer->ids.seeded) return SCT_OK;
    fixer->ids.seeded = true;
    if (find_kept_seed(&fixer->ids.seed, fixer)) return SCT_OK; /* it finishes its own interrupted repair */
    SCT_TRY(sct_staged_check_whole(fixer->staged, err));
    return sct_os_random(&fixer->ids.seed, sizeof fixer->ids.seed, err);
}

static sct_status write_repair(sct_fixer *fixer, sct_error *err) {
    sct_arena *arena = fixer->arena;
    sct_file_changes on_disk = { 0 };
    sct_str *objects = SCT_NEW_ARRAY(arena, sct_str, fixer->changes->transaction.changes.count);
    SCT_EACH (const sct_str, root, fixer->changes->transaction.roots)
        SCT_TRY(sct_transaction_recover(arena, *root, fixer->opts.log, err));
    SCT_TRY(plan_working_files(&on_disk, fixer, err));
    SCT_TRY(store_blobs(objects, fixer, err));
    if (!(fixer->opts.flags & SCT_FIX_SEEDED)) SCT_TRY(keep_seed(fixer, err));
    SCT_TRY(sct_commit_with_undo(arena, "fix --staged",
                                 &(sct_transaction){ fixer->changes->transaction.roots, .changes = on_disk },
                                 fixer->changes->workspace->working_folder, err));
    sct_error why;
    sct_status status =
        update_index(fixer, fixer->staged->git, fixer->staged->workspace->store, objects, &why);
    if (status == SCT_OK) status = update_real_index(fixer, objects, &why);
    if (status == SCT_OK) return SCT_OK;
    return sct_fail(err, status, NULL,
                    "the working files are repaired, and the next `scenetool fix --staged` will stage "
                    "the repair: %s",
                    why.text);
}

sct_status sct_fixer_stage(sct_fixer *fixer, sct_error *err) {
    bool has_changes = fixer->changes->transaction.changes.count > 0;
    if (fixer->opts.flags & SCT_FIX_DRY_RUN)
        return has_changes ? plan_working_files(&(sct_file_changes){ 0 }, fixer, err) : SCT_OK;
    sct_caches_save(fixer->staged->workspace);
    if (has_changes) SCT_TRY(write_repair(fixer, err));
    /* The index of `git commit -a` or `git commit PATH` is thrown away if the commit is aborted. */
    if (!sct_str_ends(sct_git_variable(fixer->staged->git, "GIT_INDEX_FILE"), ".lock"))
        (void)sct_os_remove(seed_path(fixer), NULL);
    return SCT_OK;
}
