/* The undo history, whose format is in scenetool-history(5). Each step holds the actions that undo it or,
 * once it is undone, those that redo it. */
#include "change/undo.h"

#include "base/binary_io.h"
#include "base/delta.h"
#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "project/selection.h"

#include <scenetool/edit.h>

#define KIND "history"
#define HISTORY_FILE SCT_STATE_FOLDER "/history"

typedef enum action_kind {
    ACTION_PATCH = 'P',
    ACTION_CREATE = 'C',
    ACTION_DELETE = 'D',
    ACTION_MOVE = 'M',
    ACTION_PRUNE = 'F' /* remove a folder, if it is empty */
} action_kind;

typedef struct undo_action {
    action_kind kind;
    sct_str path;  /* from the root */
    uint64_t hash; /* of the content that the file must have */
    sct_str data;  /* a delta, or where to move to */
} undo_action;

typedef struct stored_step {
    sct_str name;
    bool undone;
    SCT_VEC(undo_action) actions;
} stored_step;

typedef struct undo_file {
    sct_arena *arena;
    sct_str root;
    const char *path;
    sct_str bytes; /* as read; a NULL ptr if there is no file */
    SCT_VEC(stored_step) steps;
} undo_file;

enum { MAX_STEPS = 100, MAX_BYTES = 16 << 20 };

static stored_step read_step(sct_arena *arena, sct_binary_reader *reader) {
    stored_step step = { .name = sct_str_copy(arena, sct_binary_read_str(reader)) };
    step.undone = sct_binary_read_number(reader) != 0;
    for (uint64_t count = sct_binary_read_number(reader); count > 0 && !reader->failed; count--) {
        undo_action action = { .kind = (action_kind)(sct_binary_read_number(reader) & 0x7f) };
        action.path = sct_binary_read_str(reader);
        action.hash = sct_binary_read_number(reader);
        action.data = sct_binary_read_str(reader);
        reader->failed |= !action.kind || !strchr("PCDMF", (int)action.kind);
        SCT_PUSH(arena, step.actions, action);
    }
    return step;
}

/* A damaged file is SCT_ERR_SYNTAX, and leaves the undo file with its bytes and no steps. */
static sct_status undo_file_read(undo_file *out, sct_arena *arena, sct_str root, sct_error *err) {
    *out = (undo_file){ arena, root, .path = sct_path_join(arena, root, SCT_STR(HISTORY_FILE)).ptr };
    if (sct_os_stat(out->path).kind == SCT_ABSENT) return SCT_OK;
    sct_binary_reader reader;
    SCT_TRY(sct_file_read(&out->bytes, arena, out->path, err));
    if (!sct_str_starts(out->bytes, "scenetool " KIND))
        return sct_fail(err, SCT_ERR_SYNTAX, out->path, "this history file is damaged");
    SCT_TRY(sct_binary_open(&reader, out->bytes, KIND, out->path, err));
    while (reader.rest.len) SCT_PUSH(arena, out->steps, read_step(arena, &reader));
    if (!reader.failed) return SCT_OK;
    out->steps.count = 0;
    return sct_fail(err, SCT_ERR_SYNTAX, out->path, "this history file is damaged");
}

/* Only steps that are done are dropped, and never the newest of them. */
static size_t first_kept(const undo_file *undo) {
    size_t first = undo->steps.count, bytes = 0, done = 0;
    for (; first > 0; first--) {
        const stored_step *step = &undo->steps.items[first - 1];
        SCT_EACH (const undo_action, action, step->actions) bytes += action->path.len + action->data.len;
        if (step->undone) return 0;
        if (++done > MAX_STEPS || (done > 1 && bytes > MAX_BYTES)) break;
    }
    return first;
}

/* The change that writes the undo file. The oldest steps are dropped if it has grown too large. */
static sct_file_change undo_file_change(const undo_file *undo) {
    sct_buf out = sct_binary_start(undo->arena, KIND);
    for (size_t i = first_kept(undo); i < undo->steps.count; i++) {
        const stored_step *step = &undo->steps.items[i];
        sct_binary_add_str(&out, step->name);
        sct_binary_add_number(&out, step->undone);
        sct_binary_add_number(&out, step->actions.count);
        SCT_EACH (const undo_action, action, step->actions) {
            sct_binary_add_number(&out, action->kind);
            sct_binary_add_str(&out, action->path);
            sct_binary_add_number(&out, action->hash);
            sct_binary_add_str(&out, action->data);
        }
    }
    return (sct_file_change){ .path = undo->path, .before = undo->bytes, .after = sct_binary_seal(&out) };
}

/* Committing, undoing and redoing are one operation: make some changes, and store their inverse. The undo
 * file is written in the same transaction as the changes, so the two always agree. */

static void add_action(stored_step *step, const undo_file *undo, undo_action action) {
    action.path = sct_path_relative(undo->arena, undo->root, action.path);
    SCT_PUSH(undo->arena, step->actions, action);
}

static sct_str after_moves(sct_arena *arena, sct_str path, sct_file_moves moves) {
    SCT_EACH (const sct_file_move, move, moves)
        if (sct_path_within(path, sct_str_of(move->from)))
            path = sct_str_format(arena, "%s%s", move->to, path.ptr + strlen(move->from));
    return path;
}

static void prune_new_folders(stored_step *step, const undo_file *undo, sct_str path) {
    while ((path = sct_str_copy(undo->arena, sct_path_folder(path))).len > undo->root.len &&
           sct_os_stat(path.ptr).kind == SCT_ABSENT)
        add_action(step, undo, (undo_action){ ACTION_PRUNE, .path = path });
}

/* Adds the actions that undo a transaction, whose paths are absolute. */
static void add_inverse(stored_step *step, const undo_file *undo, const sct_transaction *files) {
    sct_arena *arena = undo->arena;
    SCT_EACH (const sct_file_change, change, files->changes) {
        if (!sct_path_within(sct_str_of(change->path), undo->root)) continue;
        action_kind kind = !change->before.ptr  ? ACTION_DELETE
                           : !change->after.ptr ? ACTION_CREATE
                                                : ACTION_PATCH;
        sct_str path = after_moves(arena, sct_str_of(change->path), files->moves);
        sct_str delta = change->delta;
        if (change->before.ptr && !delta.len) delta = sct_delta_make(arena, change->after, change->before);
        add_action(step, undo, (undo_action){ kind, path, sct_hash(change->after, 0), delta });
    }
    for (size_t i = files->moves.count; i-- > 0;) {
        sct_str from = sct_path_relative(arena, undo->root, sct_str_of(files->moves.items[i].from));
        add_action(step, undo,
                   (undo_action){ ACTION_MOVE, sct_str_of(files->moves.items[i].to), .data = from });
    }
    SCT_EACH (const sct_file_move, move, files->moves) prune_new_folders(step, undo, sct_str_of(move->to));
    SCT_EACH (const sct_file_change, change, files->changes)
        if (!change->before.ptr) prune_new_folders(step, undo, sct_str_of(change->path));
}

/* The folders whose undo files get the step: each project's root, or only the working directory if several
 * projects lie under it. */
static sct_strs history_folders(sct_arena *arena, sct_strs roots, sct_str here) {
    sct_strs homes = { 0 };
    sct_map seen = { .arena = arena };
    bool all_here = true;
    SCT_EACH (const sct_str, root, roots) {
        all_here = all_here && sct_path_within(*root, here);
        if (sct_map_add(&seen, *root, 0)) SCT_PUSH(arena, homes, *root);
    }
    if (homes.count > 1 && all_here) {
        homes.items[0] = here;
        homes.count = 1;
    }
    return homes;
}

/* A damaged undo file must not stop people's work, so it is replaced by a new one. */
static sct_status record_in(sct_file_changes *undo_files, sct_arena *arena, sct_str home, const char *name,
                            const sct_transaction *files, sct_error *err) {
    undo_file undo;
    sct_status status = undo_file_read(&undo, arena, home, err);
    if (status != SCT_OK && status != SCT_ERR_SYNTAX) return status;
    while (undo.steps.count && undo.steps.items[undo.steps.count - 1].undone) undo.steps.count--;
    stored_step step = { .name = sct_str_of(name) };
    add_inverse(&step, &undo, files);
    if (step.actions.count == 0) return SCT_OK;
    SCT_PUSH(arena, undo.steps, step);
    SCT_PUSH(arena, *undo_files, undo_file_change(&undo));
    sct_str folder;
    return sct_state_folder_make(&folder, arena, home, err);
}

static void drop_state_folder(sct_arena *arena, sct_str root) {
    sct_os_entries entries = { 0 };
    sct_str folder = sct_path_join(arena, root, SCT_STR(SCT_STATE_FOLDER));
    if (sct_os_list(&entries, arena, folder.ptr, NULL) != SCT_OK || entries.count != 1) return;
    (void)sct_os_remove(sct_path_join(arena, folder, SCT_STR(".gitignore")).ptr, NULL);
    (void)sct_os_remove(folder.ptr, NULL);
}

static sct_status record(sct_arena *arena, sct_strs homes, const char *name, const sct_transaction *files,
                         sct_error *err) {
    enum { ATTEMPTS = 100 };
    for (int attempt = 1;; attempt++) {
        sct_transaction whole = { files->roots, .moves = files->moves };
        SCT_EACH (const sct_file_change, change, files->changes) SCT_PUSH(arena, whole.changes, *change);
        SCT_EACH (const sct_str, home, homes)
            SCT_TRY(record_in(&whole.changes, arena, *home, name, files, err));
        sct_status status = sct_transaction_commit(arena, &whole, err);
        bool lost_race = status == SCT_ERR_CHANGED && sct_str_ends(sct_str_of(err->file), HISTORY_FILE);
        if (!lost_race || attempt == ATTEMPTS) return status;
    }
}

/* Messages name a file as the caller gave it. */
static void use_given_path(sct_error *err, sct_file_changes absolute, sct_file_changes given) {
    for (size_t i = 0; i < given.count; i++)
        if (strcmp(err->file, absolute.items[i].path) == 0) {
            sct_error original = *err;
            sct_error_set(err, given.items[i].path, "%s", original.text);
        }
}

sct_status sct_commit_with_undo(sct_arena *arena, const char *name, const sct_transaction *given,
                                sct_str here, sct_error *err) {
    if (given->changes.count + given->moves.count == 0) return SCT_OK;
    sct_transaction files = { 0 };
    SCT_EACH (const sct_file_change, change, given->changes) {
        sct_file_change absolute = *change;
        absolute.path = sct_path_join(arena, here, sct_str_of(change->path)).ptr;
        SCT_PUSH(arena, files.changes, absolute);
    }
    SCT_EACH (const sct_file_move, move, given->moves)
        SCT_PUSH(arena, files.moves,
                 (sct_file_move){ sct_path_join(arena, here, sct_str_of(move->from)).ptr,
                                  sct_path_join(arena, here, sct_str_of(move->to)).ptr });
    SCT_EACH (const sct_str, root, given->roots)
        SCT_PUSH(arena, files.roots, sct_path_join(arena, here, *root));
    sct_strs homes = history_folders(arena, files.roots, here);
    SCT_EACH (const sct_str, home, homes) SCT_PUSH(arena, files.roots, *home);
    sct_status status = record(arena, homes, name, &files, err);
    if (status == SCT_OK) return SCT_OK;
    SCT_EACH (const sct_str, root, files.roots) drop_state_folder(arena, *root);
    use_given_path(err, files.changes, given->changes);
    return status;
}

/* Undo and redo */

struct sct_journal {
    undo_file undo;
    sct_str working_folder;
    sct_undo_step *steps;
};

typedef struct undo_call {
    sct_journal *history;
    const char *path;
    const sct_log *log;
    bool is_undo, dry_run;
    const sct_undo_step *step;
} undo_call;

/* Finds the nearest folder with an undo file, going no higher than a project's root. Failing that, it takes
 * the root of the project below `path`. */
static sct_status find_home(sct_file **out, sct_workspace *workspace, const char *path, sct_error *err) {
    sct_file *start;
    SCT_TRY(sct_workspace_locate(&start, workspace, path, err));
    const sct_project *around = sct_project_around(workspace, start, NULL);
    for (*out = start->is_folder ? start : start->parent; *out; *out = (*out)->parent)
        if (sct_workspace_find(workspace, *out, SCT_STR(HISTORY_FILE), NULL) ||
            (around && *out == around->root))
            return SCT_OK;
    sct_project *within;
    sct_status status = sct_select_project(&within, workspace, path, err);
    *out = status == SCT_OK ? within->root : start->is_folder ? start : start->parent;
    return status == SCT_ERR_NOT_FOUND ? SCT_OK : status;
}

static sct_status open_history(sct_arena *arena, void *context, sct_error *err) {
    undo_call *t = context;
    sct_journal *history = t->history = SCT_NEW(arena, sct_journal);
    sct_workspace *workspace;
    sct_file *home;
    SCT_TRY(sct_workspace_open(&workspace, arena, &sct_disk, t->log, err));
    SCT_TRY(find_home(&home, workspace, t->path, err));
    sct_status recovered = sct_transaction_recover(arena, home->path, t->log, err);
    if (recovered != SCT_OK && recovered != SCT_ERR_CHANGED) return recovered;
    SCT_TRY(undo_file_read(&history->undo, arena, home->path, err));
    history->working_folder = workspace->working_folder;
    sct_undo_step *shown = history->steps = SCT_NEW_ARRAY(arena, sct_undo_step, history->undo.steps.count);
    SCT_EACH (const stored_step, step, history->undo.steps) {
        *shown = (sct_undo_step){ step->name.ptr, 0, step->undone };
        SCT_EACH (const undo_action, action, step->actions) shown->file_count += action->kind != ACTION_PRUNE;
        shown++;
    }
    return SCT_OK;
}

sct_status sct_journal_open(sct_journal **out, const char *path, const sct_log *log, sct_error *err) {
    undo_call t = { .path = path, .log = log };
    sct_arena *kept;
    sct_status status = sct_call(&kept, open_history, &t, err);
    *out = status == SCT_OK ? t.history : NULL;
    return status;
}

void sct_journal_free(sct_journal *history) {
    if (history) sct_arena_free(history->undo.arena);
}

const sct_undo_step *sct_journal_step(const sct_journal *history, size_t index) {
    return index < history->undo.steps.count ? &history->steps[index] : NULL;
}

/* An undo file can come with a download, so it must not reach outside its project. */
static bool is_inside(const undo_file *undo, sct_str path) {
    return sct_path_within(path, undo->root) && path.len > undo->root.len &&
           !sct_str_has(sct_str_from(path, undo->root.len), "/.git/") && !memchr(path.ptr, '\0', path.len);
}

static sct_status plan_action(sct_transaction *files, const undo_call *t, const undo_action *action,
                              sct_error *err) {
    const undo_file *undo = &t->history->undo;
    sct_arena *arena = undo->arena;
    bool moves = action->kind == ACTION_MOVE;
    sct_str path = sct_path_join(arena, undo->root, action->path), now = { 0 }, next = { 0 };
    sct_str to = moves ? sct_path_join(arena, undo->root, action->data) : path;
    if (!is_inside(undo, path) || !is_inside(undo, to))
        return sct_fail(err, SCT_ERR_SYNTAX, undo->path,
                        "this history file names a path outside its project");
    if (action->kind == ACTION_PRUNE) return SCT_OK;
    const char *shown = sct_path_relative(arena, t->history->working_folder, path).ptr;
    sct_os_info info = sct_os_stat(path.ptr);
    if (!moves && info.kind == SCT_REGULAR) SCT_TRY(sct_file_read(&now, arena, path.ptr, err));
    bool is_unchanged = moves ? info.kind != SCT_ABSENT && sct_os_stat(to.ptr).kind == SCT_ABSENT
                        : action->kind == ACTION_CREATE ? info.kind == SCT_ABSENT
                                                        : now.ptr && sct_hash(now, 0) == action->hash;
    if (!is_unchanged)
        return sct_fail(err, SCT_ERR_CHANGED, shown, "%s since `%s`, so nothing was %s",
                        moves ? "the file is gone, or its other path is taken," : "the file has changed",
                        t->step->name, t->is_undo ? "undone" : "redone");
    if (now.ptr && info.read_only)
        return sct_fail(err, SCT_ERR_READ_ONLY, shown, "the file is read-only, so nothing was changed");
    if (!moves && action->kind != ACTION_DELETE && !sct_delta_apply(&next, arena, now, action->data))
        return sct_fail(err, SCT_ERR_SYNTAX, undo->path, "this history file is damaged");
    if (moves)
        SCT_PUSH(arena, files->moves, (sct_file_move){ path.ptr, to.ptr });
    else
        SCT_PUSH(arena, files->changes, (sct_file_change){ .path = path.ptr, .before = now, .after = next });
    return SCT_OK;
}

static sct_status take_step(undo_file *undo, size_t index, sct_transaction *files, sct_error *err) {
    stored_step taken = undo->steps.items[index], inverse = { taken.name, .undone = !taken.undone };
    add_inverse(&inverse, undo, files);
    undo->steps.items[index] = inverse;
    sct_file_change stored = undo_file_change(undo);
    undo->steps.items[index] = taken;
    SCT_PUSH(undo->arena, files->changes, stored);
    SCT_TRY(sct_transaction_commit(undo->arena, files, err));
    undo->steps.items[index] = inverse;
    undo->bytes = stored.after;
    SCT_EACH (const undo_action, action, taken.actions) {
        const char *path = sct_path_join(undo->arena, undo->root, action->path).ptr;
        if (action->kind == ACTION_PRUNE && sct_os_stat(path).kind == SCT_FOLDER)
            (void)sct_os_remove(path, NULL);
    }
    return SCT_OK;
}

static sct_status undo_or_redo(sct_arena *arena, void *context, sct_error *err) {
    (void)arena;
    undo_call *t = context;
    undo_file *undo = &t->history->undo;
    size_t index = 0;
    while (index < undo->steps.count && !undo->steps.items[index].undone) index++;
    index -= t->is_undo;
    if (index >= undo->steps.count) return SCT_OK;
    t->step = &t->history->steps[index];
    sct_transaction files = { .roots = { &undo->root, 1, 0 } };
    SCT_EACH (const undo_action, action, undo->steps.items[index].actions)
        SCT_TRY(plan_action(&files, t, action, err));
    if (t->dry_run) return SCT_OK;
    SCT_TRY(take_step(undo, index, &files, err));
    t->history->steps[index].undone = t->is_undo;
    return SCT_OK;
}

static sct_status run(const sct_undo_step **out, undo_call t, sct_error *err) {
    sct_status status = sct_arena_run(t.history->undo.arena, undo_or_redo, &t, err);
    *out = status == SCT_OK ? t.step : NULL;
    return status;
}

sct_status sct_undo(const sct_undo_step **out, sct_journal *history, uint64_t flags, sct_error *err) {
    return run(out, (undo_call){ history, .is_undo = true, .dry_run = flags & SCT_EDIT_DRY_RUN }, err);
}

sct_status sct_redo(const sct_undo_step **out, sct_journal *history, uint64_t flags, sct_error *err) {
    return run(out, (undo_call){ history, .dry_run = flags & SCT_EDIT_DRY_RUN }, err);
}
