/* A revision or the index as a store. Git lists all of its files at once, in byte order, so a folder's
 * entries are one run of that list. */
#include "vcs/git.h"

#include "base/path.h"

typedef struct tracked {
    sct_str path, object;
} tracked;

typedef struct git_store {
    sct_store store;
    sct_git *git;
    SCT_VEC(tracked) files;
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

static sct_status list(const sct_store *store, sct_os_entries *out, sct_arena *arena, const char *path,
                       sct_error *err) {
    (void)err;
    const git_store *s = (const git_store *)store;
    sct_str folder = sct_str_of(path);
    if (!sct_path_within(folder, s->git->top)) { /* above the work tree there is only the way down to it */
        sct_str down = sct_path_within(s->git->top, folder) ? sct_path_relative(arena, folder, s->git->top)
                                                            : SCT_STR("");
        if (down.len)
            SCT_PUSH(arena, *out, (sct_os_entry){ .name = sct_str_cut(&down, '/'), .kind = SCT_FOLDER });
        return SCT_OK;
    }
    sct_str prefix = sct_git_path(s->git, folder), last = { 0 };
    if (prefix.len) prefix = sct_str_format(arena, "%.*s/", SCT_FMT(prefix));
    for (size_t i = lower_bound(s, prefix); i < s->files.count; i++) {
        if (!sct_str_eq(sct_str_head(s->files.items[i].path, prefix.len), prefix)) break;
        sct_str rest = sct_str_from(s->files.items[i].path, prefix.len), name = sct_str_cut(&rest, '/');
        if (!sct_str_eq(name, last))
            SCT_PUSH(arena, *out,
                     (sct_os_entry){ .name = name, .kind = rest.len ? SCT_FOLDER : SCT_REGULAR });
        last = name;
    }
    return SCT_OK;
}

sct_str sct_git_store_object(const sct_store *store, sct_str path) {
    const git_store *s = (const git_store *)store;
    if (!sct_path_within(path, s->git->top)) return SCT_STR("");
    path = sct_git_path(s->git, path);
    size_t i = lower_bound(s, path);
    return i < s->files.count && sct_str_eq(s->files.items[i].path, path) ? s->files.items[i].object
                                                                          : SCT_STR("");
}

static sct_status read_blob(const sct_store *store, sct_str *out, sct_arena *arena, const char *path,
                            size_t most, sct_error *err) {
    (void)most;
    sct_str object = sct_git_store_object(store, sct_str_of(path));
    if (object.len == 0) return sct_fail(err, SCT_ERR_NOT_FOUND, path, "git does not have this file");
    return sct_git_read(out, arena, ((const git_store *)store)->git, object, err);
}

/* ls-tree:  mode ' ' type ' ' ID '\t' path.   ls-files:  mode ' ' ID ' ' stage '\t' path.
 * Links and submodules are left out. Of an unmerged file, our side stands for it. */
static void add_entry(git_store *s, sct_str entry, bool from_index) {
    sct_str facts = sct_str_cut(&entry, '\t'), mode = sct_str_cut(&facts, ' '),
            second = sct_str_cut(&facts, ' ');
    if (!sct_str_starts(mode, "100") || (from_index && !sct_str_among(facts, "0 2"))) return;
    SCT_PUSH(s->git->arena, s->files, (tracked){ entry, from_index ? second : facts });
}

sct_status sct_git_store(const sct_store **out, sct_git *git, const char *revision, sct_error *err) {
    sct_str tree = { 0 }, listing;
    if (revision) SCT_TRY(sct_git_find_tree(&tree, git, revision, err));
    const char *const *args =
        revision ? SCT_GIT_ARGS("ls-tree", "-r", "-z", tree.ptr) : SCT_GIT_ARGS("ls-files", "--stage", "-z");
    SCT_TRY(sct_git_run(&listing, git, args, SCT_STR(""), err));
    git_store *s = SCT_NEW(git->arena, git_store);
    *s = (git_store){ .store = { .list = list, .read = read_blob, .threads = 1 }, .git = git };
    while (listing.len) add_entry(s, sct_str_cut(&listing, '\0'), !revision);
    *out = &s->store;
    return SCT_OK;
}
