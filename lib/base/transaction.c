/* Committing a transaction. A journal that lists the changes is written first, as a plan, and then the temp
 * files. Renaming the journal lets the changes begin. If this process dies, recovery.c takes over. */
#include "base/transaction.h"

#include "base/delta.h"
#include "base/map.h"
#include "base/parallel.h"
#include "base/path.h"

#include <inttypes.h>

void sct_file_change_shrink(sct_arena *arena, sct_file_change *change) {
    if (!change->before.ptr || change->delta.len) return;
    bool is_same = sct_str_eq(change->before, change->after);
    if (!is_same) change->delta = sct_delta_make(arena, change->after, change->before);
    change->before = is_same ? change->after : SCT_STR("");
}

sct_str sct_file_change_before(sct_arena *arena, const sct_file_change *change) {
    sct_str before = change->before;
    if (change->delta.len && !sct_delta_apply(&before, arena, change->after, change->delta))
        sct_arena_exhausted(arena);
    return before;
}

sct_status sct_state_folder_make(sct_str *out, sct_arena *arena, sct_str root, sct_error *err) {
    *out = sct_path_join(arena, root, SCT_STR(SCT_STATE_FOLDER));
    const char *ignore = sct_path_child(arena, *out, ".gitignore");
    if (sct_os_exists(ignore)) return SCT_OK;
    SCT_TRY(sct_os_make_folders(arena, out->ptr, err));
    return sct_file_write(arena, ignore, SCT_STR("*\n"), err);
}

sct_str sct_content_stamp(sct_arena *arena, sct_str content) {
    if (!content.ptr) return SCT_STR(SCT_STAMP_ABSENT);
    return sct_str_format(arena, "%016" PRIx64, sct_hash(content, 0));
}

sct_str sct_file_stamp(sct_arena *arena, const char *path) {
    return sct_str_format(arena, "%016" PRIx64, sct_os_file_id(path));
}

sct_str sct_journal_backup(sct_arena *arena, sct_str root, size_t index) {
    sct_str folder = sct_path_join(arena, root, SCT_STR(SCT_STATE_FOLDER));
    return sct_path_join(arena, folder, sct_temp_file_name(arena, index));
}

typedef struct transaction transaction;

/* One root's journal, under the two names that it has in turn. */
typedef struct journal {
    const transaction *transaction;
    sct_str root;
    const char *planned, *pending; /* the first is NULL once the changes have begun */
} journal;

struct transaction {
    sct_arena *arena;
    sct_file_changes changes;
    sct_file_moves moves;
    sct_temp_file **temp_files;              /* one for each change; that of a deletion is only planned */
    uint64_t *versions;                      /* of each file, when it was last compared */
    SCT_VEC(sct_journal_entry) move_entries; /* with those for their new folders */
    SCT_VEC(journal) journals;
};

static bool deletes(const sct_file_change *change) {
    return !change->after.ptr;
}

/* A long list of changes is cut into parts, with a thread for each. */

typedef struct part {
    const transaction *transaction;
    size_t first, end;
} part;

typedef struct parts {
    const transaction *transaction;
    size_t count;
    sct_job *job;
} parts;

static sct_status run_part(sct_arena *arena, void *context, size_t index, sct_error *err) {
    const parts *all = context;
    size_t changes = all->transaction->changes.count;
    return all->job(
        arena, &(part){ all->transaction, changes * index / all->count, changes * (index + 1) / all->count },
        err);
}

/* Calls `job` with each part. They are the same in every call. */
static sct_status for_each_part(const transaction *t, sct_job *job, sct_error *err) {
    enum { MIN_CHANGES = 256, MAX_PARTS = 8 };
    size_t count = t->changes.count / MIN_CHANGES;
    if (count > MAX_PARTS) count = MAX_PARTS;
    if (count > 1 && count > sct_os_core_count()) count = sct_os_core_count();
    parts all = { t, count ? count : 1, job };
    return sct_parallel_for(t->arena, all.count, 0, run_part, &all, err);
}

/* Planning */

static sct_status check_folder_of(sct_arena *arena, sct_str path, const char *shown, sct_error *err) {
    if (!sct_os_stat(sct_str_copy(arena, sct_path_folder(path)).ptr).read_only) return SCT_OK;
    return sct_fail(err, SCT_ERR_READ_ONLY, shown, "the old or new folder is read-only; nothing was changed");
}

/* Each part's temp files are a batch. */
static sct_status plan_changes(sct_arena *arena, void *context, sct_error *err) {
    const part *p = context;
    sct_temp_file **temp_files = p->transaction->temp_files;
    for (size_t i = p->first; i < p->end; i++) {
        const sct_file_change *change = &p->transaction->changes.items[i];
        SCT_TRY(sct_temp_file_plan(&temp_files[i], arena, change->path,
                                   i > p->first ? temp_files[i - 1] : NULL, err));
        if (!temp_files[i]->temporary)
            return sct_fail(err, SCT_ERR_IO, change->path, "cannot edit in place: not a regular file");
        if (deletes(change))
            SCT_TRY(check_folder_of(arena, sct_str_of(temp_files[i]->target), change->path, err));
    }
    return SCT_OK;
}

/* A file that is changed before it moves has been replaced by then, so it has no stamp. */
static sct_status plan_move(transaction *t, const sct_file_move *move, const sct_map *changed,
                            sct_error *err) {
    sct_str from, to;
    SCT_TRY(sct_os_real_path(&from, t->arena, move->from, err));
    SCT_TRY(sct_future_real_path(&to, t->arena, sct_str_of(move->to), err));
    if (!sct_os_exists(from.ptr) || sct_os_exists(to.ptr))
        return sct_fail(err, SCT_ERR_CHANGED, move->from,
                        "another program removed the file or took its new path, so nothing was changed");
    SCT_TRY(check_folder_of(t->arena, from, move->from, err));
    SCT_TRY(check_folder_of(t->arena, to, move->from, err));
    sct_str id = sct_map_has(changed, from) ? SCT_STR("") : sct_file_stamp(t->arena, from.ptr);
    SCT_PUSH(t->arena, t->move_entries,
             (sct_journal_entry){ to, SCT_STR(SCT_JOURNAL_MOVE), from, .after = id });
    while (!sct_os_exists((to = sct_str_copy(t->arena, sct_path_folder(to))).ptr))
        SCT_PUSH(t->arena, t->move_entries, (sct_journal_entry){ to, .action = SCT_STR(SCT_JOURNAL_FOLDER) });
    return SCT_OK;
}

static sct_status plan(transaction *t, sct_error *err) {
    SCT_EACH (const sct_file_change, change, t->changes)
        if (!change->before.ptr)
            SCT_TRY(sct_temp_file_folder(t->arena, sct_path_folder(sct_str_of(change->path)), err));
    SCT_TRY(for_each_part(t, plan_changes, err));
    sct_map changed = { .arena = t->arena };
    for (size_t i = 0; t->moves.count && i < t->changes.count; i++)
        sct_map_add(&changed, sct_str_of(t->temp_files[i]->target), i);
    SCT_EACH (const sct_file_move, move, t->moves) SCT_TRY(plan_move(t, move, &changed, err));
    return SCT_OK;
}

/* The journal and its backups */

static bool has_backup(const journal *j, size_t index) {
    const transaction *t = j->transaction;
    return t->changes.items[index].before.ptr &&
           sct_path_within(sct_str_of(t->temp_files[index]->target), j->root);
}

/* A hard link keeps the old content at no cost. Only recovery needs it, and that reports a missing one. */
static void keep_backups(const journal *j) {
    const transaction *t = j->transaction;
    sct_arena *scratch = sct_arena_child(t->arena);
    for (size_t i = 0; i < t->changes.count; i++, sct_arena_reset(scratch))
        if (has_backup(j, i))
            (void)sct_os_link(t->temp_files[i]->target, sct_journal_backup(scratch, j->root, i).ptr);
}

static sct_status remove_backup(sct_arena *arena, void *context, size_t index, sct_error *err) {
    (void)err;
    const journal *j = context;
    sct_arena *scratch = sct_arena_child(arena);
    if (has_backup(j, index)) (void)sct_os_remove(sct_journal_backup(scratch, j->root, index).ptr, NULL);
    sct_arena_free(scratch);
    return SCT_OK;
}

/* Freeing a file's blocks can wait for the disk, so many are freed at once. */
static sct_status remove_backups(sct_arena *arena, void *context, sct_error *err) {
    enum { FILES_PER_THREAD = 64 };
    journal *j = context;
    size_t count = j->transaction->changes.count;
    return sct_parallel_for(arena, count, (unsigned)(count / FILES_PER_THREAD + 1), remove_backup, j, err);
}

/* Backups that stay are cleared later, as temp files are. */
static void remove_journal(journal *j, const char *path) {
    if (sct_os_remove(path, NULL) == SCT_OK) (void)sct_call(NULL, remove_backups, j, NULL);
}

static void drop_plan(void *context) {
    journal *j = context;
    if (j->planned) remove_journal(j, j->planned);
}

/* The new text around the first byte that changes. */
static sct_str excerpt_of(sct_str before, sct_str after) {
    enum { MARGIN = 40 };
    size_t first = sct_str_shared_start(before, after);
    size_t start = first > MARGIN ? first - MARGIN : 0;
    sct_str around = sct_str_from(sct_str_head(after, first + MARGIN), start);
    return sct_str_find(around, SCT_STR("\0")) != SCT_NO_INDEX ? SCT_STR("") : around;
}

static sct_journal_entry describe_change(sct_arena *arena, const transaction *t, size_t index) {
    const sct_file_change *change = &t->changes.items[index];
    const sct_temp_file *temp_file = t->temp_files[index];
    sct_str before = sct_file_change_before(arena, change);
    sct_str action = sct_path_name(sct_str_of(deletes(change) ? SCT_JOURNAL_DELETE : temp_file->temporary));
    return (sct_journal_entry){ sct_str_of(temp_file->target), action, sct_content_stamp(arena, before),
                                sct_content_stamp(arena, change->after), excerpt_of(before, change->after) };
}

static void add_entry(sct_buf *out, sct_arena *scratch, sct_str root, sct_journal_entry entry) {
    if (sct_str_is(entry.action, SCT_JOURNAL_MOVE))
        entry.before = sct_path_relative(scratch, root, entry.before);
    const sct_str fields[] = { sct_path_relative(scratch, root, entry.path), entry.action, entry.before,
                               entry.after, entry.excerpt };
    for (size_t i = 0; i < SCT_COUNT(fields); i++) {
        sct_buf_add(out, fields[i]);
        sct_buf_add_char(out, '\0');
    }
}

static sct_status write_entries(sct_os_file *file, const journal *j, sct_error *err) {
    enum { BUFFER_BYTES = 256 << 10 };
    const transaction *t = j->transaction;
    sct_arena *scratch = sct_arena_child(t->arena);
    sct_buf text = { .arena = t->arena };
    sct_buf_add(&text, SCT_STR(SCT_JOURNAL_HEADER));
    for (size_t i = 0; i < t->changes.count; i++, sct_arena_reset(scratch)) {
        add_entry(&text, scratch, j->root, describe_change(scratch, t, i));
        if (text.len < BUFFER_BYTES) continue;
        SCT_TRY(sct_os_write(file, sct_buf_str(&text), err));
        text.len = 0;
    }
    SCT_EACH (const sct_journal_entry, entry, t->move_entries) add_entry(&text, scratch, j->root, *entry);
    return sct_os_write(file, sct_buf_str(&text), err);
}

/* A partly written plan is harmless, since it has no temp files yet. */
static sct_status write_plan(journal *j, sct_error *err) {
    sct_arena *arena = j->transaction->arena;
    sct_str folder;
    sct_os_file *file;
    SCT_TRY(sct_state_folder_make(&folder, arena, j->root, err));
    j->planned = sct_path_child(arena, j->root, SCT_JOURNAL_PLANNED);
    j->pending = sct_path_child(arena, j->root, SCT_JOURNAL_PENDING);
    sct_arena_defer(arena, drop_plan, j);
    SCT_TRY(sct_os_create(&file, arena, j->planned, NULL, err));
    SCT_TRY(write_entries(file, j, err));
    SCT_TRY(sct_os_sync(file, err));
    return sct_os_close(file, err);
}

/* Writing */

static void discard_temp_files(void *context) {
    const transaction *t = context;
    for (size_t i = 0; i < t->changes.count; i++) sct_temp_file_discard(t->temp_files[i]);
}

/* All are on the disk when this returns. Waiting for each would take most of the time, so for many files it
 * waits once for each volume, through the first file there. That also waits for what other programs wrote. */
static sct_status write_temp_files(sct_arena *arena, void *context, sct_error *err) {
    enum { MAX_SYNCED_SINGLY = 16 };
    const part *p = context;
    const transaction *t = p->transaction;
    SCT_VEC(sct_temp_file *) firsts = { 0 };
    sct_map volumes = { .arena = arena };
    for (size_t i = p->first; i < p->end; i++) {
        sct_temp_file *temp_file = t->temp_files[i];
        if (deletes(&t->changes.items[i])) continue;
        sct_arena *scope = sct_arena_child(arena);
        SCT_TRY(sct_temp_file_create(temp_file, scope, err));
        SCT_TRY(sct_temp_file_write(temp_file, t->changes.items[i].after, err));
        uint64_t volume = t->changes.count > MAX_SYNCED_SINGLY ? sct_os_volume(temp_file->file) : 0;
        if (volume && sct_map_add(&volumes, sct_str_copy(scope, SCT_BYTES_OF(volume)), 0))
            SCT_PUSH(arena, firsts, temp_file);
        else
            SCT_TRY(volume ? sct_temp_file_close(temp_file, err) : sct_temp_file_finish(temp_file, err));
        if (!temp_file->file && !temp_file->hold) sct_arena_free(scope);
    }
    SCT_EACH (sct_temp_file *const, first, firsts) SCT_TRY(sct_temp_file_finish_volume(*first, err));
    return SCT_OK;
}

static sct_status check_unchanged(sct_arena *arena, void *context, sct_error *err) {
    const part *p = context;
    sct_arena *scratch = sct_arena_child(arena);
    for (size_t i = p->first; i < p->end; i++, sct_arena_reset(scratch)) {
        const sct_file_change *change = &p->transaction->changes.items[i];
        p->transaction->versions[i] = sct_os_file_version(change->path);
        bool same;
        SCT_TRY(sct_file_equals(&same, scratch, change->path, sct_file_change_before(scratch, change), err));
        if (!same) return sct_fail_changed(change->path, err);
    }
    return SCT_OK;
}

/* Comparing many files takes seconds, in which an editor may save one that was already compared. */
static sct_status publish(const transaction *t, size_t index, sct_error *err) {
    const sct_file_change *change = &t->changes.items[index];
    if (sct_os_file_version(change->path) != t->versions[index]) {
        if (t->journals.count == 0) return sct_fail_changed(change->path, err);
        return sct_fail(err, SCT_ERR_CHANGED, change->path, "another program changed this file meanwhile");
    }
    return deletes(change) ? sct_os_remove(change->path, err)
                           : sct_temp_file_publish(t->temp_files[index], err);
}

/* Allocates nothing, so that running out of memory cannot stop it half way. */
static sct_status publish_all(const transaction *t, sct_error *err) {
    bool has_journal = t->journals.count > 0;
    sct_status status = SCT_OK;
    for (size_t i = 0; i < t->changes.count; i++) {
        if (status == SCT_OK) status = publish(t, i, err);
        if (has_journal) t->temp_files[i]->temporary = NULL; /* now the journal's */
    }
    for (size_t i = 0; i < t->moves.count && status == SCT_OK; i++)
        status = sct_os_rename(t->moves.items[i].from, t->moves.items[i].to, err);
    if (status == SCT_OK || !has_journal) return status;
    return sct_fail(err, status, err->file, "%s; the next command will finish the change or roll it back",
                    err->text);
}

/* Locks are taken in one order, so that two commands cannot wait for each other. */
static sct_status lock_roots(sct_strs *out, sct_arena *arena, sct_strs roots, sct_error *err) {
    sct_map seen = { .arena = arena };
    SCT_EACH (const sct_str, root, roots) {
        sct_str real;
        SCT_TRY(sct_os_real_path(&real, arena, sct_str_copy(arena, *root).ptr, err));
        if (sct_map_add(&seen, real, 0)) SCT_PUSH(arena, *out, real);
    }
    SCT_SORT(*out, sct_compare_strs);
    SCT_EACH (const sct_str, root, *out) sct_os_lock_folder(arena, root->ptr);
    return SCT_OK;
}

static sct_status commit(transaction *t, sct_strs given_roots, sct_error *err) {
    sct_arena *arena = t->arena;
    sct_strs roots = { 0 };
    SCT_TRY(lock_roots(&roots, arena, given_roots, err));
    SCT_EACH (const sct_str, root, roots) {
        SCT_TRY(sct_recover_locked(arena, *root, NULL, err));
        if (t->changes.count > 1 || t->moves.count)
            SCT_PUSH(arena, t->journals, (journal){ t, .root = *root });
    }
    SCT_TRY(plan(t, err));
    SCT_EACH (journal, j, t->journals) SCT_TRY(write_plan(j, err));
    SCT_EACH (const sct_file_move, move, t->moves)
        SCT_TRY(sct_temp_file_folder(arena, sct_path_folder(sct_str_of(move->to)), err));
    sct_arena_defer(arena, discard_temp_files, t);
    SCT_TRY(for_each_part(t, write_temp_files, err));
    SCT_EACH (const journal, j, t->journals) keep_backups(j);
    SCT_TRY(for_each_part(t, check_unchanged, err));
    SCT_EACH (journal, j, t->journals) {
        SCT_TRY(sct_os_rename(j->planned, j->pending, err));
        j->planned = NULL;
    }
    SCT_TRY(publish_all(t, err));
    SCT_EACH (journal, j, t->journals) remove_journal(j, j->pending);
    return SCT_OK;
}

sct_status sct_transaction_commit(sct_arena *arena, const sct_transaction *given, sct_error *err) {
    if (given->changes.count + given->moves.count == 0) return SCT_OK;
    sct_arena *scope = sct_arena_child(arena);
    transaction *t = SCT_NEW(scope, transaction); /* its cleanups may run after this function is left */
    *t = (transaction){ scope, given->changes, given->moves,
                        .temp_files = SCT_NEW_ARRAY(scope, sct_temp_file *, given->changes.count),
                        .versions = SCT_NEW_ARRAY(scope, uint64_t, given->changes.count) };
    sct_status status =
        commit(t, given->moves.count ? (sct_strs){ given->roots.items, 1, 0 } : given->roots, err);
    sct_arena_free(scope);
    return status;
}
