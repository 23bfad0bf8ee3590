#include "base/recovery.h"

#include "base/map.h"
#include "base/path.h"

#include <inttypes.h>

sct_str sct_content_mark(sct_arena *arena, sct_str content) {
    return content.ptr ? sct_str_format(arena, "%016" PRIx64, sct_hash(content, 0)) : SCT_STR("absent");
}

static sct_status read_if_present(sct_str *out, sct_arena *arena, const char *path, sct_error *err) {
    *out = (sct_str){ 0 };
    return sct_os_stat(path).kind == SCT_ABSENT ? SCT_OK : sct_file_read(out, arena, path, err);
}

/* A journal can come with a download, so its moves are not trusted to stay inside. The path need not exist.
 */
static bool leads_inside(sct_arena *arena, sct_str root, sct_str path) {
    sct_str real, rest = SCT_STR("");
    while (sct_os_stat(path.ptr).kind == SCT_ABSENT && sct_path_folder(path).len < path.len) {
        rest = sct_path_join(arena, sct_path_name(path), rest);
        path = sct_str_copy(arena, sct_path_folder(path));
    }
    if (sct_os_real_path(&real, arena, path.ptr, NULL) != SCT_OK) return false;
    real = sct_path_join(arena, real, rest);
    return sct_path_within(real, root) && !sct_str_has(sct_str_from(real, root.len), "/.git/");
}

static sct_status finish_move(sct_arena *arena, sct_str root, sct_str from, sct_str to, const sct_log *log,
                              sct_error *err) {
    if (sct_os_stat(from.ptr).kind == SCT_ABSENT) return SCT_OK;
    if (sct_os_stat(to.ptr).kind == SCT_ABSENT && leads_inside(arena, root, from) &&
        leads_inside(arena, root, to)) {
        SCT_TRY(sct_draft_folder(arena, sct_path_folder(to), err));
        return sct_os_rename(from.ptr, to.ptr, err);
    }
    sct_log_note(log, SCT_WARNING, from.ptr,
                 "an interrupted command meant to move it to %s, which cannot be done now", to.ptr);
    return SCT_OK;
}

typedef struct entry {
    sct_str target, name, mark;
    const char *draft; /* NULL unless the entry has one, and it is still there */
} entry;

static entry take_entry(sct_arena *arena, sct_str root, sct_str *entries) {
    entry e = { .target = sct_path_join(arena, root, sct_str_cut(entries, '\0')) };
    e.name = sct_str_cut(entries, '\0');
    e.mark = sct_str_cut(entries, '\0');
    const char *draft = sct_path_join(arena, sct_path_folder(e.target), e.name).ptr;
    if (sct_is_draft_name(e.name) && sct_os_stat(draft).kind == SCT_REGULAR) e.draft = draft;
    return e;
}

static sct_status finish_entry(sct_arena *arena, sct_str root, entry e, const sct_log *log, sct_error *err) {
    if (sct_str_is(e.name, SCT_JOURNAL_MOVE))
        return finish_move(arena, root, sct_path_join(arena, root, e.mark), e.target, log, err);
    if (!e.draft) return SCT_OK;
    sct_str now;
    SCT_TRY(read_if_present(&now, arena, e.target.ptr, err));
    if (sct_str_eq(sct_content_mark(arena, now), e.mark)) return sct_os_rename(e.draft, e.target.ptr, err);
    sct_log_note(log, SCT_WARNING, e.target.ptr,
                 "edited since an interrupted command meant to change it, so it is left as it is; "
                 "that command's version is %s",
                 e.draft);
    return SCT_OK;
}

static sct_status roll_back(sct_arena *arena, sct_str root, sct_error *err) {
    const char *path = sct_path_join(arena, root, SCT_STR(SCT_JOURNAL_PLANNED)).ptr;
    sct_str journal;
    SCT_TRY(read_if_present(&journal, arena, path, err));
    if (!journal.ptr) return SCT_OK;
    for (sct_str entries = sct_str_from(journal, strlen(SCT_JOURNAL_HEADER)); entries.len;) {
        entry e = take_entry(arena, root, &entries);
        if (e.draft) SCT_TRY(sct_os_remove(e.draft, err));
    }
    return sct_os_remove(path, err);
}

static sct_status finish(sct_arena *arena, sct_str root, const sct_log *log, sct_error *err) {
    const char *path = sct_path_join(arena, root, SCT_STR(SCT_JOURNAL_PENDING)).ptr;
    sct_str journal;
    SCT_TRY(read_if_present(&journal, arena, path, err));
    if (!journal.ptr) return SCT_OK;
    bool has_moves = sct_str_starts(journal, SCT_JOURNAL_MOVES_HEADER);
    if (!has_moves && !sct_str_starts(journal, SCT_JOURNAL_HEADER))
        return sct_fail(err, SCT_ERR_FORMAT, path,
                        "a later release left this change unfinished; run that release");
    for (sct_str entries = sct_str_from(journal, strlen(SCT_JOURNAL_HEADER)); entries.len;)
        SCT_TRY(finish_entry(arena, root, take_entry(arena, root, &entries), log, err));
    sct_log_note(log, SCT_WARNING, root.ptr, "finished the changes of a command that was interrupted");
    SCT_TRY(sct_os_remove(path, err));
    return has_moves
               ? sct_fail(err, SCT_ERR_CHANGED, NULL, "files have moved meanwhile; run the command again")
               : SCT_OK;
}

sct_status sct_recover_locked(sct_arena *arena, sct_str root, const sct_log *log, sct_error *err) {
    SCT_TRY(roll_back(arena, root, err));
    return finish(arena, root, log, err);
}

static bool is_left(sct_arena *arena, sct_str root, const char *name) {
    return sct_os_stat(sct_path_join(arena, root, sct_str_of(name)).ptr).kind != SCT_ABSENT;
}

/* A journal whose writer is still running is gone by the time that the lock is had. */
sct_status sct_transaction_recover(sct_arena *arena, sct_str root, const sct_log *log, sct_error *err) {
    if (!is_left(arena, root, SCT_JOURNAL_PLANNED) && !is_left(arena, root, SCT_JOURNAL_PENDING))
        return SCT_OK;
    SCT_TRY(sct_os_real_path(&root, arena, sct_str_copy(arena, root).ptr, err));
    sct_arena *scope = sct_arena_child(arena);
    sct_os_lock_folder(scope, root.ptr);
    sct_status status = sct_recover_locked(scope, root, log, err);
    sct_arena_free(scope);
    return status;
}
