/* Undo and redo. Doing a step and taking it back are one operation: make some changes, and store their
 * opposite. The history file is in the same transaction as the changes, so the two never disagree. */
#include "edit/journal.h"

#include "base/path.h"
#include "edit/ledger.h"
#include "project/selection.h"

#include <scenetool/edit.h>

/* Paths are absolute. A change whose `after` has a NULL ptr deletes its file. */
typedef struct deed {
    sct_strs roots;
    sct_file_changes changes;
    sct_file_moves moves;
} deed;

static void add_action(sct_ledger_step *step, const sct_ledger *ledger, sct_action action) {
    action.path = sct_path_relative(ledger->arena, ledger->root, action.path);
    SCT_PUSH(ledger->arena, step->actions, action);
}

static sct_str after_moves(sct_arena *arena, sct_str path, sct_file_moves moves) {
    SCT_EACH (const sct_file_move, move, moves)
        if (sct_path_within(path, sct_str_of(move->from)))
            path = sct_str_format(arena, "%s%s", move->to, path.ptr + strlen(move->from));
    return path;
}

static void prune_new_folders(sct_ledger_step *step, const sct_ledger *ledger, sct_str path) {
    while ((path = sct_str_copy(ledger->arena, sct_path_folder(path))).len > ledger->root.len &&
           sct_os_stat(path.ptr).kind == SCT_ABSENT)
        add_action(step, ledger, (sct_action){ SCT_ACTION_PRUNE, .path = path });
}

static void add_opposite(sct_ledger_step *step, const sct_ledger *ledger, const deed *d) {
    sct_arena *arena = ledger->arena;
    SCT_EACH (const sct_file_change, change, d->changes) {
        if (!sct_path_within(sct_str_of(change->path), ledger->root)) continue;
        sct_action_kind kind = !change->before.ptr  ? SCT_ACTION_DELETE
                               : !change->after.ptr ? SCT_ACTION_CREATE
                                                    : SCT_ACTION_PATCH;
        add_action(step, ledger,
                   (sct_action){ kind, after_moves(arena, sct_str_of(change->path), d->moves),
                                 sct_hash(change->after, 0),
                                 change->before.ptr ? sct_delta_make(arena, change->after, change->before)
                                                    : SCT_STR("") });
    }
    for (size_t i = d->moves.count; i-- > 0;)
        add_action(
            step, ledger,
            (sct_action){ SCT_ACTION_MOVE, sct_str_of(d->moves.items[i].to), 0,
                          sct_path_relative(arena, ledger->root, sct_str_of(d->moves.items[i].from)) });
    SCT_EACH (const sct_file_move, move, d->moves) prune_new_folders(step, ledger, sct_str_of(move->to));
    SCT_EACH (const sct_file_change, change, d->changes)
        if (!change->before.ptr) prune_new_folders(step, ledger, sct_str_of(change->path));
}

/* A transaction cannot delete, so such a file is moved into the state folder and deleted there. */
static sct_status perform(sct_arena *arena, const deed *d, sct_file_changes ledgers, sct_error *err) {
    sct_file_changes changes = { 0 };
    sct_file_moves moves = { 0 };
    SCT_EACH (const sct_file_change, change, d->changes) {
        sct_str bin =
            sct_str_format(arena, "%s/" SCT_STATE_FOLDER "/deleted-%zu", d->roots.items[0].ptr, moves.count);
        if (change->after.ptr) SCT_PUSH(arena, changes, *change);
        if (change->after.ptr) continue;
        SCT_TRY(sct_os_remove(bin.ptr, err));
        SCT_PUSH(arena, moves, (sct_file_move){ change->path, bin.ptr });
    }
    size_t deleted = moves.count;
    SCT_EACH (const sct_file_move, move, d->moves) SCT_PUSH(arena, moves, *move);
    SCT_EACH (const sct_file_change, ledger, ledgers) SCT_PUSH(arena, changes, *ledger);
    SCT_TRY(moves.count ? sct_transaction_move(arena, d->roots.items[0], changes, moves, err)
                        : sct_transaction_commit(arena, d->roots, changes, err));
    for (size_t i = 0; i < deleted; i++) (void)sct_os_remove(moves.items[i].to, NULL);
    return SCT_OK;
}

/* Where the step is kept. One that spans several roots under the working directory is kept there, whole. */
static sct_strs homes_of(sct_arena *arena, sct_strs roots, sct_str here) {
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

/* A damaged history must not stop people's work, so it is started afresh. */
static sct_status record_in(sct_file_changes *ledgers, sct_arena *arena, sct_str home, const char *name,
                            const deed *d, sct_error *err) {
    sct_ledger ledger;
    sct_status status = sct_ledger_read(&ledger, arena, home, err);
    if (status != SCT_OK && status != SCT_ERR_SYNTAX) return status;
    while (ledger.steps.count && ledger.steps.items[ledger.steps.count - 1].undone) ledger.steps.count--;
    sct_ledger_step step = { .name = sct_str_of(name) };
    add_opposite(&step, &ledger, d);
    if (step.actions.count == 0) return SCT_OK;
    SCT_PUSH(arena, ledger.steps, step);
    SCT_PUSH(arena, *ledgers, sct_ledger_change(&ledger));
    sct_str folder;
    return sct_state_folder_make(&folder, arena, home, err);
}

static void drop_state_folder(sct_arena *arena, sct_str home) {
    sct_os_entries entries = { 0 };
    sct_str folder = sct_path_join(arena, home, SCT_STR(SCT_STATE_FOLDER));
    if (sct_os_list(&entries, arena, folder.ptr, NULL) != SCT_OK || entries.count != 1) return;
    (void)sct_os_remove(sct_path_join(arena, folder, SCT_STR(".gitignore")).ptr, NULL);
    (void)sct_os_remove(folder.ptr, NULL);
}

static sct_status record(sct_arena *arena, sct_strs homes, const char *name, const deed *d, sct_error *err) {
    enum { ATTEMPTS = 100 };
    for (int attempt = 1;; attempt++) {
        sct_file_changes ledgers = { 0 };
        SCT_EACH (const sct_str, home, homes) SCT_TRY(record_in(&ledgers, arena, *home, name, d, err));
        sct_status status = perform(arena, d, ledgers, err);
        bool lost_race = status == SCT_ERR_CHANGED && sct_str_ends(sct_str_of(err->file), SCT_LEDGER_FILE);
        if (!lost_race || attempt == ATTEMPTS) return status;
    }
}

/* Messages name a file as the caller spelled it. */
static void respell_error(sct_error *err, sct_file_changes absolute, sct_file_changes given) {
    for (size_t i = 0; i < given.count; i++)
        if (strcmp(err->file, absolute.items[i].path) == 0) {
            sct_error said = *err;
            sct_error_set(err, given.items[i].path, "%s", said.text);
        }
}

static sct_status commit(sct_arena *arena, const char *name, deed given, sct_error *err) {
    if (given.changes.count + given.moves.count == 0) return SCT_OK;
    sct_str here;
    SCT_TRY(sct_os_real_path(&here, arena, ".", err));
    deed d = { 0 };
    SCT_EACH (const sct_file_change, change, given.changes) {
        SCT_PUSH(arena, d.changes, *change);
        d.changes.items[d.changes.count - 1].path = sct_path_join(arena, here, sct_str_of(change->path)).ptr;
    }
    SCT_EACH (const sct_file_move, move, given.moves)
        SCT_PUSH(arena, d.moves,
                 (sct_file_move){ sct_path_join(arena, here, sct_str_of(move->from)).ptr,
                                  sct_path_join(arena, here, sct_str_of(move->to)).ptr });
    SCT_EACH (const sct_str, root, given.roots) SCT_PUSH(arena, d.roots, sct_path_join(arena, here, *root));
    sct_strs homes = homes_of(arena, d.roots, here);
    SCT_EACH (const sct_str, home, homes) SCT_PUSH(arena, d.roots, *home);
    sct_status status = record(arena, homes, name, &d, err);
    if (status == SCT_OK) return SCT_OK;
    SCT_EACH (const sct_str, home, homes) drop_state_folder(arena, *home);
    respell_error(err, d.changes, given.changes);
    return status;
}

sct_status sct_journal_commit(sct_arena *arena, const char *name, sct_strs roots, sct_file_changes changes,
                              sct_error *err) {
    return commit(arena, name, (deed){ roots, .changes = changes }, err);
}

sct_status sct_journal_move(sct_arena *arena, const char *name, sct_str root, sct_file_changes changes,
                            sct_file_moves moves, sct_error *err) {
    return commit(arena, name, (deed){ { &root, 1, 0 }, changes, moves }, err);
}

struct sct_journal {
    sct_ledger ledger;
    sct_str working_folder;
    sct_undo_step *steps;
};

typedef struct travel {
    sct_journal *history;
    const char *path;
    const sct_log *log;
    bool back, dry_run;
    const sct_undo_step *step;
} travel;

/* The nearest folder with a history, but none above a project's root; else the root of the project within. */
static sct_status find_home(sct_file **out, sct_workspace *workspace, const char *path, sct_error *err) {
    sct_file *start;
    SCT_TRY(sct_workspace_locate(&start, workspace, path, err));
    const sct_project *around = sct_project_around(workspace, start, NULL);
    for (*out = start->is_folder ? start : start->parent; *out; *out = (*out)->parent)
        if (sct_workspace_find(workspace, *out, SCT_STR(SCT_LEDGER_FILE), NULL) ||
            (around && *out == around->root))
            return SCT_OK;
    sct_project *within;
    sct_status status = sct_select_project(&within, workspace, path, err);
    *out = status == SCT_OK ? within->root : start->is_folder ? start : start->parent;
    return status == SCT_ERR_NOT_FOUND ? SCT_OK : status;
}

static sct_status open_history(sct_arena *arena, void *context, sct_error *err) {
    travel *t = context;
    sct_journal *history = t->history = SCT_NEW(arena, sct_journal);
    sct_workspace *workspace;
    sct_file *home;
    SCT_TRY(sct_workspace_open(&workspace, arena, &sct_disk, t->log, err));
    SCT_TRY(find_home(&home, workspace, t->path, err));
    sct_status recovered = sct_transaction_recover(arena, home->path, t->log, err);
    if (recovered != SCT_OK && recovered != SCT_ERR_CHANGED) return recovered;
    SCT_TRY(sct_ledger_read(&history->ledger, arena, home->path, err));
    history->working_folder = workspace->working_folder;
    sct_undo_step *shown = history->steps = SCT_NEW_ARRAY(arena, sct_undo_step, history->ledger.steps.count);
    SCT_EACH (const sct_ledger_step, step, history->ledger.steps) {
        *shown = (sct_undo_step){ step->name.ptr, 0, step->undone };
        SCT_EACH (const sct_action, action, step->actions)
            shown->file_count += action->kind != SCT_ACTION_PRUNE;
        shown++;
    }
    return SCT_OK;
}

sct_status sct_journal_open(sct_journal **out, const char *path, const sct_log *log, sct_error *err) {
    travel t = { .path = path, .log = log };
    sct_arena *kept;
    sct_status status = sct_call(&kept, open_history, &t, err);
    *out = status == SCT_OK ? t.history : NULL;
    return status;
}

void sct_journal_free(sct_journal *history) {
    if (history) sct_arena_free(history->ledger.arena);
}

const sct_undo_step *sct_journal_step(const sct_journal *history, size_t index) {
    return index < history->ledger.steps.count ? &history->steps[index] : NULL;
}

/* A history can come with a download, so it is not trusted to reach outside its project. */
static bool is_inside(const sct_ledger *ledger, sct_str path) {
    return sct_path_within(path, ledger->root) && path.len > ledger->root.len &&
           !sct_str_has(sct_str_from(path, ledger->root.len), "/.git/") && !memchr(path.ptr, '\0', path.len);
}

static sct_status plan_action(deed *d, const travel *t, const sct_action *action, sct_error *err) {
    const sct_ledger *ledger = &t->history->ledger;
    sct_arena *arena = ledger->arena;
    bool moves = action->kind == SCT_ACTION_MOVE;
    sct_str path = sct_path_join(arena, ledger->root, action->path), now = { 0 }, next = { 0 };
    sct_str to = moves ? sct_path_join(arena, ledger->root, action->data) : path;
    if (!is_inside(ledger, path) || !is_inside(ledger, to))
        return sct_fail(err, SCT_ERR_SYNTAX, ledger->path, "it names a file outside its project");
    if (action->kind == SCT_ACTION_PRUNE) return SCT_OK;
    const char *shown = sct_path_relative(arena, t->history->working_folder, path).ptr;
    sct_os_info info = sct_os_stat(path.ptr);
    if (!moves && info.kind == SCT_REGULAR) SCT_TRY(sct_file_read(&now, arena, path.ptr, err));
    bool as_left = moves ? info.kind != SCT_ABSENT && sct_os_stat(to.ptr).kind == SCT_ABSENT
                   : action->kind == SCT_ACTION_CREATE ? info.kind == SCT_ABSENT
                                                       : now.ptr && sct_hash(now, 0) == action->hash;
    if (!as_left)
        return sct_fail(err, SCT_ERR_CHANGED, shown, "%s since `%s`, so nothing was %s",
                        moves ? "it has gone, or its other place has been taken," : "it has changed",
                        t->step->name, t->back ? "undone" : "redone");
    if (now.ptr && info.read_only)
        return sct_fail(err, SCT_ERR_READ_ONLY, shown, "it is read-only, so nothing was changed");
    if (!moves && action->kind != SCT_ACTION_DELETE && !sct_delta_apply(&next, arena, now, action->data))
        return sct_fail(err, SCT_ERR_SYNTAX, ledger->path, "this history file is damaged");
    if (moves)
        SCT_PUSH(arena, d->moves, (sct_file_move){ path.ptr, to.ptr });
    else
        SCT_PUSH(arena, d->changes, (sct_file_change){ .path = path.ptr, .before = now, .after = next });
    return SCT_OK;
}

static sct_status take_step(sct_ledger *ledger, size_t index, const deed *d, sct_error *err) {
    sct_ledger_step taken = ledger->steps.items[index], opposite = { taken.name, .undone = !taken.undone };
    add_opposite(&opposite, ledger, d);
    ledger->steps.items[index] = opposite;
    sct_file_change stored = sct_ledger_change(ledger);
    ledger->steps.items[index] = taken;
    SCT_TRY(perform(ledger->arena, d, (sct_file_changes){ &stored, 1, 0 }, err));
    ledger->steps.items[index] = opposite;
    ledger->bytes = stored.after;
    SCT_EACH (const sct_action, action, taken.actions) {
        const char *path = sct_path_join(ledger->arena, ledger->root, action->path).ptr;
        if (action->kind == SCT_ACTION_PRUNE && sct_os_stat(path).kind == SCT_FOLDER)
            (void)sct_os_remove(path, NULL);
    }
    return SCT_OK;
}

static sct_status go(sct_arena *arena, void *context, sct_error *err) {
    (void)arena;
    travel *t = context;
    sct_ledger *ledger = &t->history->ledger;
    size_t index = 0;
    while (index < ledger->steps.count && !ledger->steps.items[index].undone) index++;
    index -= t->back;
    if (index >= ledger->steps.count) return SCT_OK;
    t->step = &t->history->steps[index];
    deed d = { .roots = { &ledger->root, 1, 0 } };
    SCT_EACH (const sct_action, action, ledger->steps.items[index].actions)
        SCT_TRY(plan_action(&d, t, action, err));
    if (t->dry_run) return SCT_OK;
    SCT_TRY(take_step(ledger, index, &d, err));
    t->history->steps[index].undone = t->back;
    return SCT_OK;
}

static sct_status run_travel(const sct_undo_step **out, travel t, sct_error *err) {
    sct_status status = sct_arena_run(t.history->ledger.arena, go, &t, err);
    *out = status == SCT_OK ? t.step : NULL;
    return status;
}

sct_status sct_undo(const sct_undo_step **out, sct_journal *history, uint64_t flags, sct_error *err) {
    return run_travel(out, (travel){ history, .back = true, .dry_run = flags & SCT_EDIT_DRY_RUN }, err);
}

sct_status sct_redo(const sct_undo_step **out, sct_journal *history, uint64_t flags, sct_error *err) {
    return run_travel(out, (travel){ history, .dry_run = flags & SCT_EDIT_DRY_RUN }, err);
}
