/* The `log` job: the commits that changed one entity. */
#include "base/path.h"
#include "diff/diff.h"
#include "git/git.h"

#include <scenetool/vcs.h>

struct sct_history {
    sct_arena *arena;
    SCT_VEC(sct_commit) commits;
};

/* One version of the file. It has no document if it is empty. */
typedef struct blob {
    sct_str object, text;
    sct_doc *doc;
} blob;

/* A version borrows from the one after it, so several are freed together. */
enum { MAX_HELD_VERSIONS = 16, MAX_HELD_BYTES = 64 << 20 };

typedef struct log_call {
    sct_history **out;
    const char *scene, *id;
    sct_diff_opts opts;

    sct_history *history;
    sct_git *git;
    sct_workspace *workspace;
    sct_strs ids;   /* all that the entity has had: branches interleave, so an old ID can return */
    sct_map traced; /* the same */

    sct_arena *versions;
    size_t held_count, held_bytes;
    blob last; /* the one before the last commit, which is mostly the one after the next */
} log_call;

static const char *keep(const log_call *t, const char *text) {
    return text ? sct_str_copy(t->history->arena, sct_str_of(text)).ptr : NULL;
}

static void trace_id(log_call *t, sct_str id) {
    if (sct_map_add(&t->traced, id, 0)) SCT_PUSH(t->history->arena, t->ids, id);
}

/* Where IDs are paths, renaming an ancestor changes the entity's ID too. */
static void learn_old_ids(log_call *t, const sct_change *change) {
    sct_str id = sct_str_of(change->id);
    if (!id.len || sct_str_is(id, change->old_id)) return;
    for (size_t i = 0, count = t->ids.count; i < count; i++) {
        if (!sct_path_within(t->ids.items[i], id)) continue;
        sct_str old = sct_str_format(t->history->arena, "%s%.*s", change->old_id,
                                     SCT_FMT(sct_str_from(t->ids.items[i], id.len)));
        trace_id(t, old);
    }
}

static sct_changes *select_changes(log_call *t, const sct_changes *all) {
    sct_changes *own = sct_changes_new(t->history->arena);
    SCT_EACH (const sct_change, change, all->list) {
        if (!sct_map_has(&t->traced, sct_str_of(change->id))) continue;
        sct_change kept = *change;
        const char **const strings[] = { &kept.file,      &kept.id,      &kept.old_id, &kept.name,
                                         &kept.component, &kept.field,   &kept.before, &kept.after,
                                         &kept.part,      &kept.part_id, &kept.summary };
        for (size_t i = 0; i < SCT_COUNT(strings); i++) *strings[i] = keep(t, *strings[i]);
        sct_str cells = { (const char *)kept.cells, kept.cell_count * sizeof *kept.cells };
        if (cells.len) kept.cells = memcpy(sct_alloc(own->arena, cells.len), cells.ptr, cells.len);
        SCT_PUSH(own->arena, own->list, kept);
    }
    SCT_EACH (const sct_change, change, all->list) learn_old_ids(t, change);
    return own;
}

/* A commit's version of the file, and that of each parent. An object is empty where there is no file. */
typedef struct revision {
    sct_str path, object;
    sct_strs parents;
} revision;

/* merge: {':'} mode {' ' mode} {' ' ID} ' ' status NUL path NUL, with a colon for each parent */
static bool take_revision(revision *out, sct_arena *arena, sct_str *log) {
    sct_git_change change;
    *out = (revision){ 0 };
    if (!sct_str_starts(*log, "::")) {
        if (!sct_git_take_change(&change, log)) return false;
        *out = (revision){ change.path.len ? change.path : change.old_path, .object = change.object };
        SCT_PUSH(arena, out->parents, change.old_object);
        return true;
    }
    size_t count = strspn(log->ptr, ":");
    sct_str modes = sct_str_from(sct_str_cut(log, '\0'), count), objects = modes;
    for (size_t i = 0; i <= count; i++) sct_str_cut(&objects, ' ');
    for (size_t i = 0; i <= count; i++) {
        sct_str object = sct_str_cut(&objects, ' ');
        out->object = sct_str_starts(sct_str_cut(&modes, ' '), "100") ? object : SCT_STR("");
        if (i < count) SCT_PUSH(arena, out->parents, out->object);
    }
    out->path = sct_str_cut(log, '\0');
    return true;
}

/* Whether the list has this change too, or adds or removes the entity or component that it is about. */
static bool covers(const sct_changes *changes, const sct_change *change) {
    SCT_EACH (const sct_change, other, changes->list) {
        bool is_whole = !*other->field && (other->kind == SCT_ADDED || other->kind == SCT_REMOVED);
        bool same_component =
            strcmp(other->component, change->component) == 0 && strcmp(other->part_id, change->part_id) == 0;
        if (is_whole ? same_component || (!*other->component && !*other->part)
                     : same_component && strcmp(other->field, change->field) == 0)
            return true;
    }
    return false;
}

/* A merge's own changes are those that differ from all of its parents. If the first parent did not have the
 * entity, the second gives the details. */
static sct_changes *common_changes(log_call *t, const sct_changes *first, const sct_changes *second) {
    sct_changes *common = sct_changes_new(t->history->arena);
    bool first_is_whole =
        first->list.count == 1 && !*first->list.items[0].component && !*first->list.items[0].field;
    SCT_EACH (const sct_change, change, (first_is_whole ? second : first)->list)
        if (covers(first_is_whole ? first : second, change)) SCT_PUSH(common->arena, common->list, *change);
    return common;
}

/* `later` is another version, or NULL. */
static sct_status read_blob(blob *out, log_call *t, sct_str object, const sct_doc *later, sct_error *err) {
    *out = (blob){ sct_str_copy(t->versions, object), .text = SCT_STR("") };
    if (object.len) SCT_TRY(sct_git_read(&out->text, t->versions, t->git, object, err));
    if (out->text.len)
        out->doc = later ? sct_doc_open_incremental(t->versions, out->text, NULL, later)
                         : sct_doc_open(t->versions, t->scene, out->text, NULL);
    t->held_count++;
    t->held_bytes += out->text.len;
    return SCT_OK;
}

static sct_status read_after(blob *out, log_call *t, sct_str object, sct_error *err) {
    *out = t->last;
    if (out->doc && sct_str_eq(out->object, object) && t->held_count < MAX_HELD_VERSIONS &&
        t->held_bytes < MAX_HELD_BYTES)
        return SCT_OK;
    sct_arena_reset(t->versions);
    t->last = (blob){ 0 };
    t->held_count = t->held_bytes = 0;
    return read_blob(out, t, object, NULL, err);
}

/* Names come from a commit's own files. All that is read of those is freed with `scratch`. */
static sct_name_sources sources_of(const log_call *t, sct_arena *scratch, const char *commit, size_t parent,
                                   sct_str path) {
    sct_git *git = SCT_NEW(scratch, sct_git);
    *git = (sct_git){ scratch, t->git->top, .environment = t->git->environment };
    const char *const revisions[2] = { sct_str_format(scratch, "%s^%zu", commit, parent + 1).ptr, commit };
    sct_name_sources sources = { .only = &t->traced };
    for (size_t i = 0; i < 2; i++) {
        sources.workspaces[i] = sct_workspace_version(t->workspace, sct_git_lazy_store(git, revisions[i]));
        sources.workspaces[i]->arena = scratch;
        sources.paths[i] = sct_git_absolute(git, path).ptr;
    }
    return sources;
}

static sct_status add_commit(log_call *t, sct_arena *scratch, sct_str facts, const revision *r,
                             sct_error *err) {
    sct_commit commit = { 0 };
    const char **const fields[] = { &commit.id, &commit.author, &commit.date, &commit.subject };
    for (size_t i = 0; i < SCT_COUNT(fields); i++)
        *fields[i] = sct_str_copy(t->history->arena, sct_str_cut(&facts, '\n')).ptr;
    const char *names[2] = { sct_str_format(scratch, "%s^:%.*s", commit.id, SCT_FMT(r->path)).ptr,
                             sct_str_format(scratch, "%s:%.*s", commit.id, SCT_FMT(r->path)).ptr };
    blob after;
    SCT_TRY(read_after(&after, t, r->object, err));
    SCT_EACH (const sct_str, parent, r->parents) {
        SCT_TRY(read_blob(&t->last, t, *parent, after.doc, err));
        const sct_str texts[2] = { t->last.text, after.text };
        sct_changes *all = sct_changes_new(scratch);
        sct_name_sources sources =
            sources_of(t, scratch, commit.id, (size_t)(parent - r->parents.items), r->path);
        sources.docs[0] = t->last.doc;
        sources.docs[1] = after.doc;
        if (sct_compare_revisions(all, t->workspace, t->scene, &sources, texts, names, t->opts.flags, err) !=
            SCT_OK)
            sct_log_note(t->opts.log, SCT_WARNING, err->file, "skipped commit %.10s: %s", commit.id,
                         err->text);
        sct_changes *own = select_changes(t, all);
        commit.changes = commit.changes ? common_changes(t, commit.changes, own) : own;
        if (commit.changes->list.count == 0) return SCT_OK;
    }
    SCT_PUSH(t->history->arena, t->history->commits, commit);
    return SCT_OK;
}

/* commit: facts NUL {change}  |  facts NUL NUL {merge} */
static sct_status trace(sct_arena *arena, void *context, sct_error *err) {
    log_call *t = context;
    sct_arena *scratch = sct_arena_child(arena);
    t->history = SCT_NEW(arena, sct_history);
    t->history->arena = arena;
    t->traced.arena = arena;
    trace_id(t, sct_str_of(t->id));
    t->versions = sct_arena_child(scratch);
    sct_str log;
    SCT_TRY(sct_git_open(&t->git, scratch, t->opts.repository, err));
    SCT_TRY(sct_workspace_open_in(&t->workspace, scratch, &sct_disk, t->opts.repository, t->opts.log, err));
    const char *path = sct_path_join(scratch, t->workspace->working_folder, sct_str_of(t->scene)).ptr;
    const char *const *args = SCT_GIT_ARGS(SCT_GIT_LOG, "--follow", "-M", "-c", "--date=short",
                                           "--format=%H%n%an%n%ad%n%s", "--", path);
    SCT_TRY(sct_git_run(&log, t->git, args, SCT_STR(""), err));
    bool has_file = false;
    for (sct_arena *for_commit = sct_arena_child(scratch); log.len; sct_arena_reset(for_commit)) {
        sct_str facts = sct_str_cut(&log, '\0');
        if (log.len && log.ptr[0] == '\0') log = sct_str_from(log, 1);
        for (revision r; take_revision(&r, for_commit, &log); has_file = true)
            SCT_TRY(add_commit(t, for_commit, facts, &r, err));
    }
    if (!has_file) return sct_fail(err, SCT_ERR_NOT_FOUND, t->scene, "no commit has this file");
    sct_arena_free(scratch);
    *t->out = t->history;
    return SCT_OK;
}

sct_status sct_history_read(sct_history **out, const char *scene, const char *id, const sct_diff_opts *opts,
                            sct_error *err) {
    log_call call = { .out = out, .scene = scene, .id = id };
    sct_arena *kept;
    *out = NULL;
    SCT_TRY(sct_opts_read(&call.opts, sizeof call.opts, opts, err));
    return sct_call(&kept, trace, &call, err);
}

void sct_history_free(sct_history *history) {
    if (history) sct_arena_free(history->arena);
}

const sct_commit *sct_history_commit(const sct_history *history, size_t index) {
    return index < history->commits.count ? &history->commits.items[index] : NULL;
}
