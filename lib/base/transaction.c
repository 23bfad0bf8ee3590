/* Committing a transaction. A journal that lists the changes is written first, as a plan, and then the temp
 * files. Renaming the journal lets the changes begin. If this process dies, recovery.c takes over. */
#include "base/transaction.h"

#include "base/map.h"
#include "base/parallel.h"
#include "base/path.h"

#include <inttypes.h>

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

static sct_status check_unchanged(sct_arena *arena, const sct_file_change *change, sct_error *err) {
    bool same;
    SCT_TRY(sct_file_equals(&same, arena, change->path, change->before, err));
    return same ? SCT_OK : sct_fail_changed(change->path, err);
}

/* One root's journal, under the two names that it has in turn. */
typedef struct journal {
    const char *planned, *pending; /* the first is NULL once the changes have begun */
    sct_strs backups;
} journal;

typedef struct transaction {
    sct_arena *arena;
    sct_file_changes changes;
    sct_file_moves moves;
    sct_temp_file **temp_files; /* one for each change; that of a deletion is only planned */
    SCT_VEC(sct_journal_entry) entries;
} transaction;

static bool deletes(const sct_file_change *change) {
    return !change->after.ptr;
}

/* The new text around the first byte that changes. */
static sct_str excerpt_of(const sct_file_change *change) {
    enum { MARGIN = 40 };
    size_t first = sct_str_shared_start(change->before, change->after);
    size_t start = first > MARGIN ? first - MARGIN : 0;
    sct_str around = sct_str_from(sct_str_head(change->after, first + MARGIN), start);
    return sct_str_find(around, SCT_STR("\0")) != SCT_NO_INDEX ? SCT_STR("") : around;
}

static sct_status check_folder_of(sct_arena *arena, sct_str path, const char *shown, sct_error *err) {
    if (!sct_os_stat(sct_str_copy(arena, sct_path_folder(path)).ptr).read_only) return SCT_OK;
    return sct_fail(err, SCT_ERR_READ_ONLY, shown, "the old or new folder is read-only; nothing was changed");
}

static sct_status plan_change(transaction *t, size_t index, sct_error *err) {
    const sct_file_change *change = &t->changes.items[index];
    if (!change->before.ptr)
        SCT_TRY(sct_temp_file_folder(t->arena, sct_path_folder(sct_str_of(change->path)), err));
    SCT_TRY(sct_temp_file_plan(&t->temp_files[index], t->arena, change->path,
                               index ? t->temp_files[index - 1] : NULL, err));
    const sct_temp_file *temp_file = t->temp_files[index];
    if (!temp_file->temporary)
        return sct_fail(err, SCT_ERR_IO, change->path, "cannot edit in place: not a regular file");
    if (!deletes(change)) return SCT_OK;
    return check_folder_of(t->arena, sct_str_of(temp_file->target), change->path, err);
}

static sct_journal_entry describe_change(const transaction *t, size_t index) {
    const sct_file_change *change = &t->changes.items[index];
    const sct_temp_file *temp_file = t->temp_files[index];
    sct_str action = sct_path_name(sct_str_of(deletes(change) ? SCT_JOURNAL_DELETE : temp_file->temporary));
    return (sct_journal_entry){ sct_str_of(temp_file->target), action,
                                sct_content_stamp(t->arena, change->before),
                                sct_content_stamp(t->arena, change->after), excerpt_of(change) };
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
    SCT_PUSH(t->arena, t->entries, (sct_journal_entry){ to, SCT_STR(SCT_JOURNAL_MOVE), from, .after = id });
    while (!sct_os_exists((to = sct_str_copy(t->arena, sct_path_folder(to))).ptr))
        SCT_PUSH(t->arena, t->entries, (sct_journal_entry){ to, .action = SCT_STR(SCT_JOURNAL_FOLDER) });
    return SCT_OK;
}

static sct_status list_entries(transaction *t, sct_error *err) {
    sct_map changed = { .arena = t->arena };
    for (size_t i = 0; i < t->changes.count; i++) {
        SCT_PUSH(t->arena, t->entries, describe_change(t, i));
        sct_map_add(&changed, t->entries.items[i].path, i);
    }
    SCT_EACH (const sct_file_move, move, t->moves) SCT_TRY(plan_move(t, move, &changed, err));
    return SCT_OK;
}

static sct_status remove_backup(sct_arena *arena, void *backups, size_t index, sct_error *err) {
    (void)arena, (void)err;
    (void)sct_os_remove(((const sct_str *)backups)[index].ptr, NULL);
    return SCT_OK;
}

/* Freeing a file's blocks can wait for the disk, so many are freed at once. */
static sct_status remove_backups(sct_arena *arena, void *context, sct_error *err) {
    enum { FILES_PER_THREAD = 64 };
    const journal *j = context;
    return sct_parallel_for(arena, j->backups.count, (unsigned)(j->backups.count / FILES_PER_THREAD + 1),
                            remove_backup, j->backups.items, err);
}

/* Backups that stay are cleared later, as temp files are. */
static void remove_journal(journal *j, const char *path) {
    if (sct_os_remove(path, NULL) == SCT_OK) (void)sct_call(NULL, remove_backups, j, NULL);
}

static void drop_plan(void *context) {
    journal *j = context;
    if (j->planned) remove_journal(j, j->planned);
}

static void write_entry(sct_buf *out, sct_str root, sct_journal_entry entry) {
    if (sct_str_is(entry.action, SCT_JOURNAL_MOVE))
        entry.before = sct_path_relative(out->arena, root, entry.before);
    const sct_str fields[] = { sct_path_relative(out->arena, root, entry.path), entry.action, entry.before,
                               entry.after, entry.excerpt };
    for (size_t i = 0; i < SCT_COUNT(fields); i++) {
        sct_buf_add(out, fields[i]);
        sct_buf_add_char(out, '\0');
    }
}

/* A partly written plan is harmless, since it has no temp files yet. */
static sct_status write_plan(journal *out, const transaction *t, sct_str root, sct_error *err) {
    sct_buf text = { .arena = t->arena };
    sct_buf_add(&text, SCT_STR(SCT_JOURNAL_HEADER));
    SCT_EACH (const sct_journal_entry, entry, t->entries) write_entry(&text, root, *entry);
    sct_str folder;
    sct_os_file *file;
    SCT_TRY(sct_state_folder_make(&folder, t->arena, root, err));
    *out = (journal){ .planned = sct_path_child(t->arena, root, SCT_JOURNAL_PLANNED),
                      .pending = sct_path_child(t->arena, root, SCT_JOURNAL_PENDING) };
    sct_arena_defer(t->arena, drop_plan, out);
    SCT_TRY(sct_os_create(&file, t->arena, out->planned, NULL, err));
    SCT_TRY(sct_os_write(file, sct_buf_str(&text), err));
    SCT_TRY(sct_os_sync(file, err));
    return sct_os_close(file, err);
}

/* A hard link keeps the old content at no cost. Only recovery needs it, and that reports a missing one. */
static void keep_backups(journal *j, const transaction *t, sct_str root) {
    for (size_t i = 0; i < t->changes.count; i++) {
        const char *target = t->temp_files[i]->target;
        if (!t->changes.items[i].before.ptr || !sct_path_within(sct_str_of(target), root)) continue;
        SCT_PUSH(t->arena, j->backups, sct_journal_backup(t->arena, root, i));
        (void)sct_os_link(target, j->backups.items[j->backups.count - 1].ptr);
    }
}

/* Allocates nothing, so that running out of memory cannot stop it half way. */
static sct_status publish_all(const transaction *t, bool has_journal, sct_error *err) {
    sct_status status = SCT_OK;
    for (size_t i = 0; i < t->changes.count; i++) {
        const sct_file_change *change = &t->changes.items[i];
        if (status == SCT_OK)
            status = deletes(change) ? sct_os_remove(change->path, err)
                                     : sct_temp_file_publish(t->temp_files[i], err);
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

/* All are on the disk when this returns. Waiting for each would take most of the time, so for many files it
 * waits once for each volume, through the first file there. That also waits for what other programs wrote. */
static sct_status write_temp_files(const transaction *t, sct_error *err) {
    enum { MAX_SYNCED_SINGLY = 16 };
    SCT_VEC(sct_temp_file *) firsts = { 0 };
    sct_map volumes = { .arena = t->arena };
    for (size_t i = 0; i < t->changes.count; i++) {
        sct_temp_file *temp_file = t->temp_files[i];
        if (deletes(&t->changes.items[i])) continue;
        SCT_TRY(sct_temp_file_create(temp_file, t->arena, err));
        SCT_TRY(sct_temp_file_write(temp_file, t->changes.items[i].after, err));
        uint64_t volume = t->changes.count > MAX_SYNCED_SINGLY ? sct_os_volume(temp_file->file) : 0;
        if (volume && sct_map_add(&volumes, sct_str_copy(t->arena, SCT_BYTES_OF(volume)), 0))
            SCT_PUSH(t->arena, firsts, temp_file);
        else
            SCT_TRY(volume ? sct_temp_file_close(temp_file, err) : sct_temp_file_finish(temp_file, err));
    }
    SCT_EACH (sct_temp_file *const, first, firsts) SCT_TRY(sct_temp_file_finish_volume(*first, err));
    return SCT_OK;
}

static sct_status commit(sct_arena *arena, sct_strs given_roots, sct_file_changes changes,
                         sct_file_moves moves, sct_error *err) {
    sct_strs roots = { 0 };
    SCT_TRY(lock_roots(&roots, arena, given_roots, err));
    SCT_EACH (const sct_str, root, roots) SCT_TRY(sct_recover_locked(arena, *root, NULL, err));
    transaction t = { arena, changes, moves,
                      .temp_files = SCT_NEW_ARRAY(arena, sct_temp_file *, changes.count) };
    for (size_t i = 0; i < changes.count; i++) SCT_TRY(plan_change(&t, i, err));
    size_t journal_count = changes.count > 1 || moves.count ? roots.count : 0;
    journal *journals = SCT_NEW_ARRAY(arena, journal, journal_count);
    if (journal_count) SCT_TRY(list_entries(&t, err));
    for (size_t i = 0; i < journal_count; i++) SCT_TRY(write_plan(&journals[i], &t, roots.items[i], err));
    SCT_EACH (const sct_file_move, move, moves)
        SCT_TRY(sct_temp_file_folder(arena, sct_path_folder(sct_str_of(move->to)), err));
    SCT_TRY(write_temp_files(&t, err));
    for (size_t i = 0; i < journal_count; i++) keep_backups(&journals[i], &t, roots.items[i]);
    SCT_EACH (const sct_file_change, change, changes) SCT_TRY(check_unchanged(arena, change, err));
    for (journal *j = journals; j < journals + journal_count; j++) {
        SCT_TRY(sct_os_rename(j->planned, j->pending, err));
        j->planned = NULL;
    }
    SCT_TRY(publish_all(&t, journal_count, err));
    for (size_t i = 0; i < journal_count; i++) remove_journal(&journals[i], journals[i].pending);
    return SCT_OK;
}

sct_status sct_transaction_commit(sct_arena *arena, const sct_transaction *t, sct_error *err) {
    if (t->changes.count + t->moves.count == 0) return SCT_OK;
    sct_arena *scope = sct_arena_child(arena);
    sct_status status = commit(scope, t->moves.count ? (sct_strs){ t->roots.items, 1, 0 } : t->roots,
                               t->changes, t->moves, err);
    sct_arena_free(scope);
    return status;
}
