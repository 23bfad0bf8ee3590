/* A journal that lists the drafts is written first, as a plan, and then the drafts. Renaming the journal
 * makes the change happen. If this process dies, the next one removes the drafts of a plan, or does the
 * renames that are left: see recovery.c. */
#include "base/transaction.h"

#include "base/map.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/recovery.h"

sct_status sct_state_folder_make(sct_str *out, sct_arena *arena, sct_str root, sct_error *err) {
    *out = sct_path_join(arena, root, SCT_STR(SCT_STATE_FOLDER));
    const char *ignore = sct_path_join(arena, *out, SCT_STR(".gitignore")).ptr;
    if (sct_os_stat(ignore).kind != SCT_ABSENT) return SCT_OK;
    SCT_TRY(sct_os_make_folders(arena, out->ptr, err));
    return sct_file_write(arena, ignore, SCT_STR("*\n"), err);
}

static sct_status check_unchanged(sct_arena *arena, const sct_file_change *change, sct_error *err) {
    bool same;
    SCT_TRY(sct_file_holds(&same, arena, change->path, change->before, err));
    return same ? SCT_OK : sct_fail_changed(change->path, err);
}

static void add_field(sct_buf *journal, sct_str field) {
    sct_buf_add(journal, field);
    sct_buf_add_char(journal, '\0');
}

/* The target's folder is made here, so that nothing is left to fail once the journal is written. */
static sct_status add_move(sct_buf *journal, sct_str root, const sct_file_move *move, sct_error *err) {
    sct_arena *arena = journal->arena;
    sct_str from, to;
    SCT_TRY(sct_draft_folder(arena, sct_path_folder(sct_str_of(move->to)), err));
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
    add_field(journal, SCT_STR(SCT_JOURNAL_MOVE));
    add_field(journal, sct_path_relative(arena, root, from));
    return SCT_OK;
}

/* The two names that one root's journal has in turn. */
typedef struct journal {
    const char *planned, *pending;
} journal;

static void drop_plan(void *context) {
    const journal *j = context;
    if (j->planned) (void)sct_os_remove(j->planned, NULL);
}

/* A plan that is cut short is harmless, since it has no drafts yet. */
static sct_status write_plan(journal *out, sct_arena *arena, sct_str root, sct_file_changes changes,
                             sct_draft **drafts, sct_file_moves moves, sct_error *err) {
    sct_buf text = { .arena = arena };
    sct_buf_add(&text, sct_str_of(moves.count ? SCT_JOURNAL_MOVES_HEADER : SCT_JOURNAL_HEADER));
    for (size_t i = 0; i < changes.count; i++) {
        add_field(&text, sct_path_relative(arena, root, sct_str_of(drafts[i]->target)));
        add_field(&text, sct_path_name(sct_str_of(drafts[i]->temporary)));
        add_field(&text, sct_content_mark(arena, changes.items[i].before));
    }
    SCT_EACH (const sct_file_move, move, moves) SCT_TRY(add_move(&text, root, move, err));
    sct_str folder;
    sct_os_file *file;
    SCT_TRY(sct_state_folder_make(&folder, arena, root, err));
    *out = (journal){ sct_path_join(arena, root, SCT_STR(SCT_JOURNAL_PLANNED)).ptr,
                      sct_path_join(arena, root, SCT_STR(SCT_JOURNAL_PENDING)).ptr };
    sct_arena_defer(arena, drop_plan, out);
    SCT_TRY(sct_os_create(&file, arena, out->planned, NULL, err));
    SCT_TRY(sct_os_write(file, sct_buf_str(&text), err));
    SCT_TRY(sct_os_sync(file, err));
    return sct_os_close(file, err);
}

/* Allocates nothing, so that running out of memory cannot stop it half way. */
static sct_status publish_all(sct_draft **drafts, size_t count, sct_file_moves moves, bool has_journal,
                              sct_error *err) {
    sct_status status = SCT_OK;
    for (size_t i = 0; i < count; i++) {
        if (status == SCT_OK) status = sct_draft_publish(drafts[i], err);
        if (has_journal) drafts[i]->temporary = NULL; /* now the journal's */
    }
    for (size_t i = 0; i < moves.count && status == SCT_OK; i++)
        status = sct_os_rename(moves.items[i].from, moves.items[i].to, err);
    if (status == SCT_OK || !has_journal) return status;
    sct_error said = *err;
    return sct_fail(err, status, said.file, "%s; the next command will finish the change", said.text);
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

static sct_status plan_draft(sct_draft **out, sct_arena *arena, const sct_file_change *change,
                             sct_error *err) {
    if (!change->before.ptr) SCT_TRY(sct_draft_folder(arena, sct_path_folder(sct_str_of(change->path)), err));
    SCT_TRY(sct_draft_plan(out, arena, change->path, err));
    if ((*out)->temporary) return SCT_OK;
    return sct_fail(err, SCT_ERR_IO, change->path, "cannot change it in place: it is not an ordinary file");
}

typedef struct drafting {
    sct_file_changes changes;
    sct_draft **drafts;
    sct_str *composed;
} drafting;

static sct_status write_draft(sct_draft *draft, sct_arena *arena, sct_str bytes, sct_error *err) {
    SCT_TRY(sct_draft_create(draft, arena, err));
    SCT_TRY(sct_draft_write(draft, bytes, err));
    return sct_draft_finish(draft, err);
}

static sct_status write_or_compose(sct_arena *arena, void *context, size_t composes, sct_error *err) {
    const drafting *d = context;
    for (size_t i = 0; i < d->changes.count; i++) {
        const sct_file_change *change = &d->changes.items[i];
        if (composes && change->compose) d->composed[i] = change->compose(arena, change->context);
        if (!composes && !change->compose) SCT_TRY(write_draft(d->drafts[i], arena, change->after, err));
    }
    return SCT_OK;
}

static sct_status write_drafts(sct_arena *arena, sct_file_changes changes, sct_draft **drafts,
                               sct_error *err) {
    enum { WORTH_A_THREAD = 1 << 20 };
    drafting d = { changes, drafts, SCT_NEW_ARRAY(arena, sct_str, changes.count) };
    size_t bytes = 0;
    bool composes = false;
    SCT_EACH (const sct_file_change, change, changes) {
        bytes += change->after.len;
        composes |= change->compose != NULL;
    }
    SCT_TRY(
        sct_parallel_for(arena, 2, composes && bytes >= WORTH_A_THREAD ? 2 : 1, write_or_compose, &d, err));
    for (size_t i = 0; i < changes.count; i++)
        if (changes.items[i].compose) SCT_TRY(write_draft(drafts[i], arena, d.composed[i], err));
    return SCT_OK;
}

static sct_status commit(sct_arena *arena, sct_strs given_roots, sct_file_changes changes,
                         sct_file_moves moves, sct_error *err) {
    sct_strs roots = { 0 };
    SCT_TRY(lock_roots(&roots, arena, given_roots, err));
    SCT_EACH (const sct_str, root, roots) SCT_TRY(sct_recover_locked(arena, *root, NULL, err));
    sct_draft **drafts = SCT_NEW_ARRAY(arena, sct_draft *, changes.count);
    for (size_t i = 0; i < changes.count; i++) SCT_TRY(plan_draft(&drafts[i], arena, &changes.items[i], err));
    size_t journal_count = changes.count > 1 || moves.count ? roots.count : 0;
    journal *journals = SCT_NEW_ARRAY(arena, journal, journal_count);
    for (size_t i = 0; i < journal_count; i++)
        SCT_TRY(write_plan(&journals[i], arena, roots.items[i], changes, drafts, moves, err));
    SCT_TRY(write_drafts(arena, changes, drafts, err));
    SCT_EACH (const sct_file_change, change, changes) SCT_TRY(check_unchanged(arena, change, err));
    for (journal *j = journals; j < journals + journal_count; j++) {
        SCT_TRY(sct_os_rename(j->planned, j->pending, err));
        j->planned = NULL;
    }
    SCT_TRY(publish_all(drafts, changes.count, moves, journal_count, err));
    for (size_t i = 0; i < journal_count; i++) (void)sct_os_remove(journals[i].pending, NULL);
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
