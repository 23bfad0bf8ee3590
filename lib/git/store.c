/* A revision or the index as a store. Git lists all of its files at once, in byte order, so a folder's
 * entries are one run of that list. */
#include "base/file.h"
#include "base/path.h"
#include "git/git.h"

typedef struct tracked {
    sct_str path, object, mode;
    sct_git *git; /* that has the object */
} tracked;

typedef struct git_store {
    sct_store store;
    sct_git *git;
    SCT_VEC(tracked) files;
    bool follows_links;
} git_store;

/* The first file whose path is not less than `path`. */
static size_t lower_bound(const git_store *s, sct_str path) {
    size_t low = 0;
    for (size_t high = s->files.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sct_str_compare(s->files.items[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const tracked *find(const git_store *s, sct_str path) {
    if (!sct_path_within(path, s->git->top)) return NULL;
    path = sct_git_path(s->git, path);
    size_t i = lower_bound(s, path);
    return i < s->files.count && sct_str_eq(s->files.items[i].path, path) ? &s->files.items[i] : NULL;
}

static bool is_regular(const tracked *file) {
    return file && sct_str_starts(file->mode, "100");
}

/* Files in a submodule or behind a link are not in the index, but the commit's files do refer to them. */
static bool is_on_disk_only(const git_store *s, sct_str path) {
    for (; s->follows_links && path.len > s->git->top.len; path = sct_path_folder(path))
        if (find(s, path)) return !is_regular(find(s, path));
    return false;
}

static void add_listed(sct_os_entries *out, sct_arena *arena, const git_store *s, const tracked *file,
                       sct_str name, bool is_folder) {
    sct_os_entry entry = { .name = name, .kind = is_folder ? SCT_FOLDER : SCT_REGULAR };
    if (!is_folder && !is_regular(file)) {
        entry.is_link = sct_str_starts(file->mode, "120");
        const char *path = sct_path_join(arena, s->git->top, file->path).ptr;
        entry.kind = s->follows_links ? sct_os_stat(path).kind : SCT_ABSENT;
    }
    if (entry.kind != SCT_ABSENT) SCT_PUSH(arena, *out, entry);
}

static sct_status list(const sct_store *store, sct_os_entries *out, sct_arena *arena, const char *path,
                       sct_error *err) {
    const git_store *s = (const git_store *)store;
    sct_str folder = sct_str_of(path);
    if (!sct_path_within(folder, s->git->top)) { /* above the work tree there is only the way down to it */
        if (!sct_path_within(s->git->top, folder)) return SCT_OK;
        sct_str down = sct_path_relative(arena, folder, s->git->top);
        SCT_PUSH(arena, *out, (sct_os_entry){ .name = sct_str_cut(&down, '/'), .kind = SCT_FOLDER });
        return SCT_OK;
    }
    if (is_on_disk_only(s, folder)) return sct_disk.list(&sct_disk, out, arena, path, err);
    sct_str prefix = sct_git_path(s->git, folder), last = { 0 };
    if (prefix.len) prefix = sct_str_format(arena, "%.*s/", SCT_FMT(prefix));
    for (size_t i = lower_bound(s, prefix); i < s->files.count; i++) {
        if (!sct_str_eq(sct_str_head(s->files.items[i].path, prefix.len), prefix)) break;
        sct_str rest = sct_str_from(s->files.items[i].path, prefix.len), name = sct_str_cut(&rest, '/');
        if (!sct_str_eq(name, last)) add_listed(out, arena, s, &s->files.items[i], name, rest.len > 0);
        last = name;
    }
    return SCT_OK;
}

sct_str sct_git_store_object(const sct_store *store, sct_str path) {
    const tracked *file = find((const git_store *)store, path);
    return is_regular(file) ? file->object : SCT_STR("");
}

sct_str sct_git_store_mode(const sct_store *store, sct_str path) {
    const tracked *file = find((const git_store *)store, path);
    return is_regular(file) ? file->mode : SCT_STR("");
}

static sct_status read_blob(const sct_store *store, sct_str *out, sct_arena *arena, const char *path,
                            size_t max, sct_error *err) {
    const git_store *s = (const git_store *)store;
    const tracked *file = find(s, sct_str_of(path));
    if (is_regular(file) && file->object.len) return sct_git_read(out, arena, file->git, file->object, err);
    if (is_on_disk_only(s, sct_str_of(path))) return sct_disk.read(&sct_disk, out, arena, path, max, err);
    return sct_fail(err, SCT_ERR_NOT_FOUND, path, "git does not have this file");
}

/* ls-tree:  mode ' ' type ' ' ID '\t' path.   ls-files:  mode ' ' ID ' ' stage '\t' path.
 * For an unmerged file, our side is used. */
static void add_entry(git_store *s, sct_str entry, bool from_index) {
    sct_str facts = sct_str_cut(&entry, '\t'), mode = sct_str_cut(&facts, ' '),
            second = sct_str_cut(&facts, ' ');
    if (from_index && !sct_str_is(facts, "0") && !sct_str_is(facts, "2")) return;
    SCT_PUSH(s->git->arena, s->files, (tracked){ entry, from_index ? second : facts, mode, s->git });
}

sct_status sct_git_store(const sct_store **out, sct_git *git, const char *revision, sct_error *err) {
    sct_str tree = { 0 };
    if (revision) SCT_TRY(sct_git_find_revision(&tree, git, revision, err));
    const char *const *args =
        revision ? SCT_GIT_ARGS("ls-tree", "-r", "-z", tree.ptr) : SCT_GIT_ARGS("ls-files", "--stage", "-z");
    sct_str listing = sct_git_ask(git, args);
    SCT_TRY(sct_git_status(git, err));
    git_store *s = SCT_NEW(git->arena, git_store);
    *s = (git_store){ { list, read_blob, 1, .version = sct_git_store_object },
                      git,
                      .follows_links = !revision };
    while (listing.len) add_entry(s, sct_str_cut(&listing, '\0'), !revision);
    *out = &s->store;
    return SCT_OK;
}

typedef struct lazy_store {
    sct_store store;
    sct_git *git;
    const char *revision;
    const sct_store **opened;
} lazy_store;

static sct_status open_lazily(const sct_store **store, sct_error *err) {
    const lazy_store *s = (const lazy_store *)*store;
    if (!*s->opened) SCT_TRY(sct_git_store(s->opened, s->git, s->revision, err));
    *store = *s->opened;
    return SCT_OK;
}

static sct_status list_lazily(const sct_store *store, sct_os_entries *out, sct_arena *arena, const char *path,
                              sct_error *err) {
    SCT_TRY(open_lazily(&store, err));
    return list(store, out, arena, path, err);
}

static sct_status read_lazily(const sct_store *store, sct_str *out, sct_arena *arena, const char *path,
                              size_t max, sct_error *err) {
    SCT_TRY(open_lazily(&store, err));
    return read_blob(store, out, arena, path, max, err);
}

static sct_str lazy_version(const sct_store *store, sct_str path) {
    return open_lazily(&store, NULL) == SCT_OK ? sct_git_store_object(store, path) : SCT_STR("");
}

const sct_store *sct_git_lazy_store(sct_git *git, const char *revision) {
    lazy_store *s = SCT_NEW(git->arena, lazy_store);
    *s = (lazy_store){ { list_lazily, read_lazily, 1, .version = lazy_version },
                       git,
                       revision,
                       SCT_NEW(git->arena, const sct_store *) };
    return &s->store;
}

static int compare_paths(const void *a, const void *b) {
    return sct_str_compare(((const tracked *)a)->path, ((const tracked *)b)->path);
}

const sct_store *sct_git_store_before(const sct_store *store, sct_git_changes changes) {
    const git_store *now = (const git_store *)store;
    sct_arena *arena = now->git->arena;
    SCT_VEC(tracked) old = { 0 };
    sct_map changed = { .arena = arena };
    SCT_EACH (const sct_git_change, change, changes) {
        sct_map_add(&changed, change->path, 0);
        sct_str object = change->old_commit.len ? change->old_commit : change->old_object;
        if (change->old_path.len)
            SCT_PUSH(arena, old, (tracked){ change->old_path, object, change->old_mode, now->git });
    }
    SCT_SORT(old, compare_paths);
    git_store *s = SCT_NEW(arena, git_store);
    *s = (git_store){ now->store, now->git, .follows_links = now->follows_links };
    SCT_RESERVE(arena, s->files, now->files.count + old.count);
    for (size_t i = 0, j = 0; i < now->files.count || j < old.count;) {
        bool takes_old = i == now->files.count ||
                         (j < old.count && compare_paths(&old.items[j], &now->files.items[i]) < 0);
        const tracked *file = takes_old ? &old.items[j++] : &now->files.items[i++];
        if (takes_old || !sct_map_has(&changed, file->path)) SCT_PUSH(arena, s->files, *file);
    }
    return &s->store;
}

/* Git keeps the repository of a submodule that was removed, under the name that .gitmodules gave it.
 * entry: 'submodule.' name '.path\n' path NUL */
static sct_git *open_removed_submodule(const git_store *s, sct_str path) {
    sct_arena *arena = s->git->arena;
    const tracked *list = find(s, sct_git_absolute(s->git, SCT_STR(".gitmodules")));
    if (!is_regular(list)) return NULL;
    const char *blob = sct_str_copy(arena, list->object).ptr, *keys = "^submodule\\..*\\.path$";
    sct_str entries =
        sct_git_look_up(s->git, SCT_GIT_ARGS("config", "-z", "--blob", blob, "--get-regexp", keys));
    while (entries.len) {
        sct_str name = sct_str_from(sct_path_stem(sct_str_cut(&entries, '\n')), strlen("submodule."));
        if (!sct_str_eq(sct_str_cut(&entries, '\0'), path)) continue;
        sct_git *git = SCT_NEW(arena, sct_git);
        *git = (sct_git){ arena, s->git->top, .environment = s->git->environment };
        sct_git_set_variable(git, "GIT_DIR", sct_path_join(arena, sct_git_own_path(s->git, "modules"), name));
        sct_git_set_variable(git, "GIT_WORK_TREE", git->top);
        return git;
    }
    return NULL;
}

/* NULL if the submodule is unchanged, or the disk has a different commit from the index. */
static sct_git *open_submodule(const git_store *s, const tracked *old, const git_store *index) {
    sct_str path = sct_git_absolute(s->git, old->path);
    const tracked *now = index ? find(index, path) : NULL;
    if (now && sct_str_eq(now->object, old->object)) return NULL;
    sct_git *git = sct_git_find(s->git->arena, path);
    if (git && sct_str_eq(git->top, path))
        return !now || sct_str_eq(sct_git_head(git), now->object) ? git : NULL;
    bool is_removed = index ? !now : sct_os_stat(path.ptr).kind == SCT_ABSENT;
    return is_removed ? open_removed_submodule(s, old->path) : NULL;
}

static bool add_submodule(git_store *s, const tracked *submodule, sct_git *git) {
    sct_arena *arena = s->git->arena;
    git_store inner = { .git = git };
    sct_str listing;
    const char *const *args = SCT_GIT_ARGS("ls-tree", "-r", "-z", sct_str_copy(arena, submodule->object).ptr);
    if (!git || sct_git_run(&listing, git, args, SCT_STR(""), NULL) != SCT_OK) return false;
    while (listing.len) add_entry(&inner, sct_str_cut(&listing, '\0'), false);
    SCT_EACH (tracked, file, inner.files) {
        file->path = sct_str_join(arena, submodule->path, '/', file->path);
        SCT_PUSH(arena, s->files, *file);
    }
    return true;
}

const sct_store *sct_git_store_with_submodules(const sct_store *store, const sct_store *index) {
    const git_store *old = (const git_store *)store;
    git_store *s = SCT_NEW(old->git->arena, git_store);
    *s = (git_store){ old->store, old->git, .follows_links = old->follows_links };
    sct_map opened = { .arena = old->git->arena };
    SCT_EACH (const tracked, file, old->files)
        if (sct_str_is(file->mode, SCT_GIT_SUBMODULE_MODE) &&
            add_submodule(s, file, open_submodule(old, file, (const git_store *)index)))
            sct_map_add(&opened, file->path, 0);
    if (opened.count == 0) return store;
    SCT_EACH (const tracked, file, old->files)
        if (!sct_map_has(&opened, file->path)) SCT_PUSH(opened.arena, s->files, *file);
    SCT_SORT(s->files, compare_paths);
    return &s->store;
}

/* A file with a submodule's mode is read from the disk. */
const sct_store *sct_git_store_with(const sct_store *index, sct_strs from_disk, sct_strs left_out) {
    sct_arena *arena = ((const git_store *)index)->git->arena;
    sct_git_changes changes = { 0 };
    SCT_EACH (const sct_str, path, from_disk)
        SCT_PUSH(arena, changes, (sct_git_change){ *path, SCT_STR(SCT_GIT_SUBMODULE_MODE), .path = *path });
    SCT_EACH (const sct_str, path, left_out) SCT_PUSH(arena, changes, (sct_git_change){ .path = *path });
    return sct_git_store_before(index, changes);
}

/* A sparse checkout: the disk, and from git the files that are tracked but left off it. */

static sct_status list_sparse(const sct_store *store, sct_os_entries *out, sct_arena *arena, const char *path,
                              sct_error *err) {
    sct_os_entries left_out = { 0 };
    sct_map on_disk = { .arena = arena };
    sct_status status = sct_disk.list(&sct_disk, out, arena, path, err);
    SCT_TRY(list(store, &left_out, arena, path, err));
    SCT_EACH (const sct_os_entry, entry, *out) sct_map_add(&on_disk, entry->name, 0);
    bool is_above = !sct_path_within(sct_str_of(path), ((const git_store *)store)->git->top);
    SCT_EACH (sct_os_entry, entry, left_out) {
        entry->is_absent = !is_above;
        if (!sct_map_has(&on_disk, entry->name)) SCT_PUSH(arena, *out, *entry);
    }
    return left_out.count && !sct_os_exists(path) ? SCT_OK : status;
}

static sct_status read_sparse(const sct_store *store, sct_str *out, sct_arena *arena, const char *path,
                              size_t max, sct_error *err) {
    if (is_regular(find((const git_store *)store, sct_str_of(path))) && !sct_os_exists(path))
        return read_blob(store, out, arena, path, max, err);
    return sct_disk.read(&sct_disk, out, arena, path, max, err);
}

/* Asking git would cost every command a process. In a linked work tree, `.git` is `gitdir: PATH`. */
static bool has_sparse_patterns(const sct_git *git) {
    sct_str folder = sct_path_join(git->arena, git->top, SCT_STR(".git")), link;
    if (sct_os_stat(folder.ptr).kind == SCT_REGULAR &&
        sct_file_read(&link, git->arena, folder.ptr, NULL) == SCT_OK)
        folder = sct_path_join(git->arena, git->top, sct_str_trim(sct_str_from(link, strlen("gitdir:"))));
    return sct_os_exists(sct_path_child(git->arena, folder, "info/sparse-checkout"));
}

/* entry: tag ' ' what add_entry reads, where the tag `S` marks a file that is left out */
sct_status sct_git_add_sparse_files(sct_workspace *workspace, sct_error *err) {
    sct_git *git = sct_git_find(workspace->arena, workspace->working_folder);
    if (!git || !has_sparse_patterns(git)) return SCT_OK;
    sct_str listing = sct_git_ask(git, SCT_GIT_ARGS("ls-files", "-t", "--stage", "-z"));
    SCT_TRY(sct_git_status(git, err));
    git_store *s = SCT_NEW(git->arena, git_store);
    *s = (git_store){ { list_sparse, read_sparse, 1, .is_disk = true }, .git = git };
    while (listing.len) {
        sct_str entry = sct_str_cut(&listing, '\0');
        if (sct_str_is(sct_str_cut(&entry, ' '), "S")) add_entry(s, entry, true);
    }
    if (s->files.count) workspace->store = &s->store;
    return SCT_OK;
}
