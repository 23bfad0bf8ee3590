#include "vcs/staged.h"

#include "base/file.h"
#include "base/path.h"
#include "project/project.h"

typedef struct opening {
    sct_staged *staged;
    sct_map scopes, seen;
} opening;

static void note_changed(opening *o, sct_str path) {
    sct_git *git = o->staged->git;
    if (path.len == 0) return;
    path = sct_path_join(git->arena, git->top, path);
    sct_str at = path;
    while (!sct_map_has(&o->scopes, at) && sct_path_folder(at).len < at.len) at = sct_path_folder(at);
    if (sct_map_has(&o->scopes, at) && sct_map_add(&o->seen, path, 0))
        SCT_PUSH(git->arena, o->staged->changed, path);
}

/* record: ':' old-mode ' ' new-mode ' ' old-ID ' ' new-ID ' ' status NUL path NUL [new-path NUL] */
static sct_status read_changes(sct_git_changes *out, sct_git *git, sct_str commit, sct_error *err) {
    sct_str raw;
    SCT_TRY(sct_git_run(&raw, git,
                        SCT_GIT_ARGS("diff-index", "--cached", "--raw", "-z", "--no-abbrev", "-M", "-l200",
                                     "--ita-invisible-in-index", commit.ptr, "--"),
                        SCT_STR(""), err));
    while (raw.len) {
        sct_str facts = sct_str_from(sct_str_cut(&raw, '\0'), 1),
                status = sct_str_from(facts, sct_str_find_last(facts, ' ') + 1);
        sct_git_change change = { .old_mode = sct_str_cut(&facts, ' ') };
        sct_str_cut(&facts, ' ');
        change.old_object = sct_str_cut(&facts, ' ');
        change.old_path = change.path = sct_str_cut(&raw, '\0');
        if (sct_str_starts(status, "R")) change.path = sct_str_cut(&raw, '\0');
        if (sct_str_is(change.old_mode, "000000")) change.old_path = SCT_STR("");
        if (sct_str_is(status, "D")) change.path = SCT_STR("");
        SCT_PUSH(git->arena, *out, change);
    }
    return SCT_OK;
}

static sct_status add_parent(opening *o, sct_str commit, bool is_real, sct_error *err) {
    sct_staged *staged = o->staged;
    sct_arena *arena = staged->git->arena;
    sct_parent parent = { .commit = sct_str_copy(arena, commit), .renamed.arena = arena };
    SCT_TRY(read_changes(&parent.changes, staged->git, parent.commit, err));
    for (size_t i = 0; i < parent.changes.count; i++) {
        const sct_git_change *change = &parent.changes.items[i];
        note_changed(o, change->path);
        note_changed(o, change->old_path);
        if (change->old_path.len && change->path.len) sct_map_add(&parent.renamed, change->path, i);
    }
    if (!is_real) return SCT_OK;
    parent.workspace = sct_workspace_version(staged->workspace,
                                             sct_git_store_before(staged->workspace->store, parent.changes));
    SCT_PUSH(arena, staged->parents, parent);
    return SCT_OK;
}

static sct_status add_parents(opening *o, sct_error *err) {
    sct_git *git = o->staged->git;
    sct_str head = sct_git_ask(git, SCT_GIT_ARGS("rev-parse", "--verify", "--quiet", "HEAD")), others;
    if (!head.len)
        return add_parent(o, sct_git_ask(git, SCT_GIT_ARGS("hash-object", "-t", "tree", "--stdin")), false,
                          err);
    SCT_TRY(add_parent(o, head, true, err));
    sct_str list = sct_git_ask(git, SCT_GIT_ARGS("rev-parse", "--git-path", "MERGE_HEAD"));
    if (sct_file_read(&others, git->arena, sct_path_join(git->arena, git->top, list).ptr, NULL) != SCT_OK)
        return SCT_OK;
    while (others.len) {
        sct_str commit = sct_str_trim(sct_str_cut(&others, '\n'));
        if (commit.len && sct_hex_value(commit.ptr[0]) >= 0) SCT_TRY(add_parent(o, commit, true, err));
    }
    return SCT_OK;
}

/* A path may be in the index alone, or in a parent alone. */
static bool is_known(const sct_staged *staged, sct_str path) {
    bool known = sct_os_stat(path.ptr).kind != SCT_ABSENT || sct_workspace_at(staged->workspace, path);
    SCT_EACH (const sct_parent, parent, staged->parents)
        known = known || sct_workspace_at(parent->workspace, path);
    return known;
}

sct_status sct_staged_open(sct_staged **out, sct_arena *arena, const char *const *paths, size_t count,
                           const sct_log *log, sct_error *err) {
    opening o = { *out = SCT_NEW(arena, sct_staged), { .arena = arena }, { .arena = arena } };
    sct_str *scopes = SCT_NEW_ARRAY(arena, sct_str, count + 1);
    const sct_store *index;
    SCT_TRY(sct_os_real_path(&scopes[count], arena, ".", err));
    for (size_t i = 0; i < count; i++)
        if (sct_os_real_path(&scopes[i], arena, paths[i], NULL) != SCT_OK)
            scopes[i] = sct_path_join(arena, scopes[count], sct_str_of(paths[i]));
    for (size_t i = 0; i < (count ? count : 1); i++) sct_map_add(&o.scopes, scopes[i], 0);
    o.staged->git = sct_git_find(arena, scopes[0]);
    if (!o.staged->git)
        return sct_fail(err, SCT_ERR_NOT_FOUND, scopes[0].ptr,
                        "this is not in a git repository, so nothing is staged");
    SCT_TRY(sct_git_store(&index, o.staged->git, NULL, err));
    SCT_TRY(sct_workspace_open(&o.staged->workspace, arena, index, log, err));
    SCT_TRY(add_parents(&o, err));
    for (size_t i = 0; i < count; i++)
        if (!is_known(o.staged, scopes[i]))
            return sct_fail(err, SCT_ERR_NOT_FOUND, paths[i], "no such file or folder");
    return SCT_OK;
}

sct_file *sct_parent_file(const sct_staged *staged, const sct_parent *parent, sct_str path) {
    size_t change = sct_map_get(&parent->renamed, sct_git_path(staged->git, path));
    if (change != SCT_NO_INDEX)
        path = sct_path_join(staged->git->arena, staged->git->top, parent->changes.items[change].old_path);
    return sct_workspace_at(parent->workspace, path);
}

sct_files sct_staged_files(const sct_staged *staged) {
    sct_workspace *workspace = staged->workspace;
    sct_map seen = { .arena = workspace->arena };
    sct_files files = { 0 };
    SCT_EACH (const sct_str, changed, staged->changed) {
        for (sct_str path = *changed; path.len > staged->git->top.len && sct_map_add(&seen, path, 0);
             path = sct_path_folder(path)) {
            sct_file *file = sct_workspace_at(workspace, path);
            if (file) SCT_PUSH(workspace->arena, files, file);
            sct_add_companions(&files, workspace, sct_workspace_at(workspace, sct_path_folder(path)),
                               sct_path_name(path));
        }
    }
    sct_files_sort(&files);
    return files;
}
