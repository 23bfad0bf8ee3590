/* A scratch folder for each input. The linker puts the wrappers here between the library and the system, so
 * that a run sees nothing outside that folder, starts no thread and no program but git, and aborts before it
 * would change anything elsewhere. */
#include "fuzz/fuzz.h"

#include "base/file.h"
#include "base/path.h"
#include "base/transaction.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[PATH_MAX];
static int home = -1;
static bool inside, allows_git;

static void remove_folder(void) {
    rmdir(folder);
}

static void make_folder(void) {
    char made[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    snprintf(made, sizeof made, "%s/scenetool-fuzz-XXXXXX", temporary ? temporary : "/tmp");
    home = open(".", O_RDONLY);
    FUZZ_REQUIRE(home >= 0 && mkdtemp(made) && realpath(made, folder), "cannot make %s", made);
    atexit(remove_folder);
}

void fuzz_sandbox_enter(void) {
    if (home < 0) make_folder();
    FUZZ_REQUIRE(chdir(folder) == 0, "cannot enter %s", folder);
    inside = true;
}

void fuzz_sandbox_allow_git(void) {
    allows_git = true;
}

/* Folders come after what they hold. */
static void list_all(sct_os_entries *out, sct_arena *arena, const char *path) {
    sct_os_entries entries = { 0 };
    (void)sct_os_list(&entries, arena, path, NULL);
    SCT_EACH (sct_os_entry, entry, entries) {
        entry->name = sct_str_format(arena, "%s/%.*s", path, SCT_FMT(entry->name));
        if (entry->kind == SCT_FOLDER) list_all(out, arena, entry->name.ptr);
        SCT_PUSH(arena, *out, *entry);
    }
}

/* From within, since a move can leave a path that is too long to name. */
static void remove_all_here(sct_arena *arena) {
    sct_os_entries entries = { 0 };
    (void)sct_os_list(&entries, arena, ".", NULL);
    SCT_EACH (const sct_os_entry, entry, entries) {
        const char *name = sct_str_copy(arena, entry->name).ptr;
        if (entry->kind == SCT_FOLDER && !entry->is_link) {
            FUZZ_REQUIRE(chdir(name) == 0, "cannot enter %s", name);
            remove_all_here(arena);
            FUZZ_REQUIRE(chdir("..") == 0, "cannot leave %s", name);
        }
        FUZZ_REQUIRE(remove(name) == 0, "cannot remove %s", name);
    }
}

void fuzz_sandbox_leave(sct_arena *arena) {
    remove_all_here(arena);
    inside = allows_git = false;
    FUZZ_REQUIRE(fchdir(home) == 0, "cannot leave %s", folder);
}

bool fuzz_write(sct_arena *arena, sct_str path, sct_str bytes) {
    enum { MOST_PATH_BYTES = 200 };
    if (path.len > MOST_PATH_BYTES || sct_path_is_absolute(path) || sct_str_has(path, "..")) return false;
    sct_str parent = sct_str_copy(arena, sct_path_folder(path));
    if (parent.len && sct_os_make_folders(arena, parent.ptr, NULL) != SCT_OK) return false;
    int file = open(sct_str_copy(arena, path).ptr, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (file < 0) return false;
    FUZZ_REQUIRE(write(file, bytes.ptr, bytes.len) == (ssize_t)bytes.len && close(file) == 0, "cannot write");
    return true;
}

static int compare_files(const void *a, const void *b) {
    return sct_str_compare(((const fuzz_file *)a)->path, ((const fuzz_file *)b)->path);
}

fuzz_files fuzz_snapshot(sct_arena *arena) {
    sct_os_entries entries = { 0 };
    fuzz_files files = { 0 };
    list_all(&entries, arena, ".");
    SCT_EACH (const sct_os_entry, entry, entries) {
        fuzz_file file = { .path = sct_str_from(entry->name, strlen("./")) };
        if (entry->kind != SCT_REGULAR || sct_str_has(entry->name, "/" SCT_STATE_FOLDER "/")) continue;
        if (sct_is_temp_file_name(sct_path_name(file.path))) continue; /* any command may clear those */
        FUZZ_REQUIRE(sct_file_read(&file.text, arena, file.path.ptr, NULL) == SCT_OK, "cannot read");
        SCT_PUSH(arena, files, file);
    }
    SCT_SORT(files, compare_files);
    return files;
}

bool fuzz_same_files(fuzz_files a, fuzz_files b) {
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (!sct_str_eq(a.items[i].path, b.items[i].path) || !sct_str_eq(a.items[i].text, b.items[i].text))
            return false;
    return a.count == b.count;
}

static sct_status judge_path(sct_arena *arena, void *path, sct_error *err) {
    (void)err;
    sct_str whole = sct_path_join(arena, sct_str_of(folder), sct_str_of(path));
    bool is_drive = sct_path_is_absolute(whole) && whole.ptr[0] != '/'; /* here, that is only a name */
    return is_drive || sct_path_within(whole, sct_str_of(folder)) ? SCT_OK : SCT_ERR_ARGUMENT;
}

static bool is_reachable(const char *path) {
    return !inside || sct_call(NULL, judge_path, (void *)path, NULL) == SCT_OK;
}

static const char *to_change(const char *path) {
    FUZZ_REQUIRE(is_reachable(path), "a change to %s, outside the project", path);
    return path;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#define WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name
WRAPPED(sct_os_list);
WRAPPED(sct_os_create);
WRAPPED(sct_os_make_folders);
WRAPPED(sct_os_rename);
WRAPPED(sct_os_remove);
WRAPPED(sct_os_sync);
WRAPPED(sct_os_sync_volume);
WRAPPED(sct_os_spawn);
WRAPPED(sct_os_core_count);

/* A folder above ours holds only the way down. */
sct_status __wrap_sct_os_list(sct_os_entries *out, sct_arena *arena, const char *path, sct_error *err) {
    if (is_reachable(path)) return __real_sct_os_list(out, arena, path, err);
    if (!sct_path_within(sct_str_of(folder), sct_str_of(path))) return SCT_OK;
    sct_str below = sct_path_relative(arena, sct_str_of(path), sct_str_of(folder));
    SCT_PUSH(arena, *out, (sct_os_entry){ .name = sct_str_cut(&below, '/'), .kind = SCT_FOLDER });
    return SCT_OK;
}

sct_status __wrap_sct_os_create(sct_os_file **out, sct_arena *arena, const char *path, const char *model,
                                sct_error *err) {
    return __real_sct_os_create(out, arena, to_change(path), model, err);
}

sct_status __wrap_sct_os_make_folders(sct_arena *arena, const char *path, sct_error *err) {
    return __real_sct_os_make_folders(arena, to_change(path), err);
}

sct_status __wrap_sct_os_rename(const char *from, const char *to, sct_error *err) {
    return __real_sct_os_rename(to_change(from), to_change(to), err);
}

sct_status __wrap_sct_os_remove(const char *path, sct_error *err) {
    return __real_sct_os_remove(to_change(path), err);
}

sct_status __wrap_sct_os_sync(sct_os_file *file, sct_error *err) {
    (void)file, (void)err;
    return SCT_OK;
}

sct_status __wrap_sct_os_sync_volume(sct_os_file *file, sct_error *err) {
    return __wrap_sct_os_sync(file, err);
}

sct_status __wrap_sct_os_spawn(sct_os_process **out, sct_arena *arena, const char *const *argv,
                               sct_strs environment, sct_error *err) {
    if (allows_git && strcmp(argv[0], "git") == 0)
        return __real_sct_os_spawn(out, arena, argv, environment, err);
    return sct_fail(err, SCT_ERR_UNAVAILABLE, NULL, "%s is not installed", argv[0]);
}

unsigned __wrap_sct_os_core_count(void) {
    return 1;
}
/* NOLINTEND(bugprone-reserved-identifier) */
