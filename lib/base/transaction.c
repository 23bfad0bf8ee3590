/* Every file is first written whole as a draft. A journal that lists the drafts is then published, and from
 * that moment the change has happened: if this process dies, the next one does the renames that are left. */
#include "base/transaction.h"

#include "base/map.h"
#include "base/path.h"

#include <inttypes.h>

#define JOURNAL SCT_STATE_FOLDER "/pending"
#define JOURNAL_HEADER "scenetool pending 1\n"
#define MOVES_HEADER "scenetool pending 2\n"
#define MOVE_MARK "move"

sct_status sct_state_folder_make(sct_str *out, sct_arena *arena, sct_str root, sct_error *err) {
    *out = sct_path_join(arena, root, SCT_STR(SCT_STATE_FOLDER));
    const char *ignore = sct_path_join(arena, *out, SCT_STR(".gitignore")).ptr;
    if (sct_os_stat(ignore).kind != SCT_ABSENT) return SCT_OK;
    SCT_TRY(sct_os_make_folders(arena, out->ptr, err));
    return sct_file_write(arena, ignore, SCT_STR("*\n"), err);
}

/* Names a file's content in the journal. */
static sct_str content_mark(sct_arena *arena, sct_str content) {
    return content.ptr ? sct_str_format(arena, "%016" PRIx64, sct_hash(content, 0)) : SCT_STR("absent");
}

static sct_status read_if_present(sct_str *out, sct_arena *arena, const char *path, sct_error *err) {
    *out = (sct_str){ 0 };
    return sct_os_stat(path).kind == SCT_ABSENT ? SCT_OK : sct_file_read(out, arena, path, err);
}

static sct_status check_unchanged(sct_arena *arena, const sct_file_change *change, sct_error *err) {
    sct_arena *scratch = sct_arena_child(arena);
    sct_str now;
    SCT_TRY(read_if_present(&now, scratch, change->path, err));
    bool same = !now.ptr == !change->before.ptr && sct_str_eq(now, change->before);
    sct_arena_free(scratch);
    if (same) return SCT_OK;
    return sct_fail(err, SCT_ERR_CHANGED, change->path,
                    "another program changed it meanwhile, so nothing was written; run the command again");
}

static sct_status write_draft(sct_draft **out, sct_arena *arena, const char *path, sct_str bytes,
                              sct_error *err) {
    SCT_TRY(sct_draft_open(out, arena, path, err));
    SCT_TRY(sct_draft_write(*out, bytes, err));
    SCT_TRY(sct_os_sync((*out)->file, err));
    return sct_os_close((*out)->file, err);
}

static void add_field(sct_buf *journal, sct_str field) {
    sct_buf_add(journal, field);
    sct_buf_add_char(journal, '\0');
}

/* The target's folder is made here, so that nothing is left to fail once the journal is written. */
static sct_status add_move(sct_buf *journal, sct_str root, const sct_file_move *move, sct_error *err) {
    sct_arena *arena = journal->arena;
    sct_str from, to, folder = sct_str_copy(arena, sct_path_folder(sct_str_of(move->to)));
    if (folder.len) SCT_TRY(sct_os_make_folders(arena, folder.ptr, err));
    SCT_TRY(sct_os_real_path(&from, arena, move->from, err));
    SCT_TRY(sct_os_real_path(&to, arena, move->to, err));
    if (sct_os_stat(from.ptr).kind == SCT_ABSENT || sct_os_stat(to.ptr).kind != SCT_ABSENT)
        return sct_fail(err, SCT_ERR_CHANGED, move->from,
                        "another program got in the way of its move, so nothing was changed");
    if (sct_os_stat(sct_str_copy(arena, sct_path_folder(from)).ptr).read_only ||
        sct_os_stat(sct_str_copy(arena, sct_path_folder(to)).ptr).read_only)
        return sct_fail(err, SCT_ERR_READ_ONLY, move->from,
                        "its old or new folder is read-only, so nothing was changed");
    add_field(journal, sct_path_relative(arena, root, to));
    add_field(journal, SCT_STR(MOVE_MARK));
    add_field(journal, sct_path_relative(arena, root, from));
    return SCT_OK;
}

static sct_status write_journal(sct_arena *arena, sct_str root, sct_file_changes changes, sct_draft **drafts,
                                sct_file_moves moves, sct_error *err) {
    sct_buf journal = { .arena = arena };
    sct_buf_add(&journal, sct_str_of(moves.count ? MOVES_HEADER : JOURNAL_HEADER));
    for (size_t i = 0; i < changes.count; i++) {
        add_field(&journal, sct_path_relative(arena, root, sct_str_of(drafts[i]->target)));
        add_field(&journal, sct_path_name(sct_str_of(drafts[i]->temporary)));
        add_field(&journal, content_mark(arena, changes.items[i].before));
    }
    SCT_EACH (const sct_file_move, move, moves) SCT_TRY(add_move(&journal, root, move, err));
    sct_str folder;
    sct_draft *draft;
    SCT_TRY(sct_state_folder_make(&folder, arena, root, err));
    SCT_TRY(write_draft(&draft, arena, sct_path_join(arena, root, SCT_STR(JOURNAL)).ptr,
                        sct_buf_str(&journal), err));
    return sct_draft_publish(draft, err);
}

/* Allocates nothing, so that running out of memory cannot stop it half way. */
static sct_status publish_all(sct_draft **drafts, size_t count, sct_file_moves moves, sct_error *err) {
    sct_status status = SCT_OK;
    for (size_t i = 0; i < count; i++) {
        if (status == SCT_OK) status = sct_draft_publish(drafts[i], err);
        if (count + moves.count > 1) drafts[i]->temporary = NULL; /* now the journal's */
    }
    for (size_t i = 0; i < moves.count && status == SCT_OK; i++)
        status = sct_os_rename(moves.items[i].from, moves.items[i].to, err);
    return status;
}

static int compare_strs(const void *a, const void *b) {
    return sct_str_compare(*(const sct_str *)a, *(const sct_str *)b);
}

/* Locks are taken in one order, so that two commands cannot wait for each other. */
static sct_status lock_roots(sct_strs *out, sct_arena *arena, sct_strs roots, sct_error *err) {
    sct_map seen = { .arena = arena };
    SCT_EACH (const sct_str, root, roots) {
        sct_str real;
        SCT_TRY(sct_os_real_path(&real, arena, sct_str_copy(arena, *root).ptr, err));
        if (sct_map_add(&seen, real, 0)) SCT_PUSH(arena, *out, real);
    }
    SCT_SORT(*out, compare_strs);
    SCT_EACH (const sct_str, root, *out) sct_os_lock_folder(arena, root->ptr);
    return SCT_OK;
}

static sct_status commit(sct_arena *arena, sct_strs given_roots, sct_file_changes changes,
                         sct_file_moves moves, sct_error *err) {
    sct_strs roots = { 0 }, journals = { 0 };
    SCT_TRY(lock_roots(&roots, arena, given_roots, err));
    sct_draft **drafts = SCT_NEW_ARRAY(arena, sct_draft *, changes.count);
    for (size_t i = 0; i < changes.count; i++) {
        const sct_file_change *change = &changes.items[i];
        if (sct_os_stat(change->path).kind == SCT_SPECIAL)
            return sct_fail(err, SCT_ERR_IO, change->path,
                            "cannot change it in place: it is not an ordinary file");
        SCT_TRY(write_draft(&drafts[i], arena, change->path, change->after, err));
    }
    SCT_EACH (const sct_file_change, change, changes) SCT_TRY(check_unchanged(arena, change, err));
    for (size_t i = 0; i < roots.count && (changes.count > 1 || moves.count); i++) {
        sct_str journal = sct_path_join(arena, roots.items[i], SCT_STR(JOURNAL));
        SCT_PUSH(arena, journals, journal);
        SCT_TRY(write_journal(arena, roots.items[i], changes, drafts, moves, err));
    }
    SCT_TRY(publish_all(drafts, changes.count, moves, err));
    SCT_EACH (const sct_str, journal, journals) SCT_TRY(sct_os_remove(journal->ptr, err));
    return SCT_OK;
}

sct_status sct_transaction_commit(sct_arena *arena, sct_strs roots, sct_file_changes changes,
                                  sct_error *err) {
    if (changes.count == 0) return SCT_OK;
    sct_arena *scope = sct_arena_child(arena);
    sct_status status = commit(scope, roots, changes, (sct_file_moves){ 0 }, err);
    sct_arena_free(scope);
    return status;
}

sct_status sct_transaction_move(sct_arena *arena, sct_str root, sct_file_changes changes,
                                sct_file_moves moves, sct_error *err) {
    if (changes.count + moves.count == 0) return SCT_OK;
    sct_arena *scope = sct_arena_child(arena);
    sct_status status = commit(scope, (sct_strs){ &root, 1, 0 }, changes, moves, err);
    sct_arena_free(scope);
    return status;
}

static sct_status finish_move(sct_arena *arena, sct_str root, sct_str given_from, sct_str given_to,
                              const sct_log *log, sct_error *err) {
    sct_str from, to;
    if (sct_os_real_path(&from, arena, given_from.ptr, NULL) != SCT_OK ||
        sct_os_stat(from.ptr).kind == SCT_ABSENT)
        return SCT_OK;
    if (sct_os_real_path(&to, arena, given_to.ptr, NULL) == SCT_OK &&
        sct_os_stat(to.ptr).kind == SCT_ABSENT && sct_path_within(from, root) && sct_path_within(to, root) &&
        !sct_str_has(sct_str_from(to, root.len), "/.git/"))
        return sct_os_rename(from.ptr, to.ptr, err);
    sct_log_note(log, SCT_WARNING, from.ptr,
                 "an interrupted command meant to move it to %s, which cannot be done now", given_to.ptr);
    return SCT_OK;
}

static sct_status finish_entry(sct_arena *arena, sct_str root, sct_str *entries, const sct_log *log,
                               sct_error *err) {
    sct_str target = sct_path_join(arena, root, sct_str_cut(entries, '\0'));
    sct_str name = sct_str_cut(entries, '\0'), mark = sct_str_cut(entries, '\0'), now;
    if (sct_str_is(name, MOVE_MARK))
        return finish_move(arena, root, sct_path_join(arena, root, mark), target, log, err);
    if (!sct_is_draft_name(name) || sct_str_has(name, "/")) return SCT_OK;
    const char *draft = sct_path_join(arena, sct_path_folder(target), name).ptr;
    if (sct_os_stat(draft).kind == SCT_ABSENT) return SCT_OK;
    SCT_TRY(read_if_present(&now, arena, target.ptr, err));
    if (sct_str_eq(content_mark(arena, now), mark)) return sct_os_rename(draft, target.ptr, err);
    sct_log_note(log, SCT_WARNING, target.ptr,
                 "edited since an interrupted command meant to change it, so it is left as it is; "
                 "that command's version is %s",
                 draft);
    return SCT_OK;
}

static sct_status recover(sct_arena *arena, sct_str given_root, const sct_log *log, sct_error *err) {
    sct_str root, journal;
    SCT_TRY(sct_os_real_path(&root, arena, sct_str_copy(arena, given_root).ptr, err));
    sct_os_lock_folder(arena, root.ptr);
    const char *path = sct_path_join(arena, root, SCT_STR(JOURNAL)).ptr;
    SCT_TRY(read_if_present(&journal, arena, path, err));
    if (!journal.ptr) return SCT_OK; /* its writer was still running, and has finished */
    bool has_moves = sct_str_starts(journal, MOVES_HEADER);
    if (!has_moves && !sct_str_starts(journal, JOURNAL_HEADER))
        return sct_fail(err, SCT_ERR_FORMAT, path,
                        "a later release left this change unfinished; run that release");
    for (sct_str entries = sct_str_from(journal, strlen(JOURNAL_HEADER)); entries.len;)
        SCT_TRY(finish_entry(arena, root, &entries, log, err));
    sct_log_note(log, SCT_WARNING, root.ptr, "finished the changes of a command that was interrupted");
    SCT_TRY(sct_os_remove(path, err));
    return has_moves
               ? sct_fail(err, SCT_ERR_CHANGED, NULL, "files have moved meanwhile; run the command again")
               : SCT_OK;
}

sct_status sct_transaction_recover(sct_arena *arena, sct_str root, const sct_log *log, sct_error *err) {
    if (sct_os_stat(sct_path_join(arena, root, SCT_STR(JOURNAL)).ptr).kind == SCT_ABSENT) return SCT_OK;
    sct_arena *scope = sct_arena_child(arena);
    sct_status status = recover(scope, root, log, err);
    sct_arena_free(scope);
    return status;
}
