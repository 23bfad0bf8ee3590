/* Files and randomness on POSIX systems. */
#include "base/os.h"

#include "base/map.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

struct sct_os_file {
    int fd;
    uint64_t size;
    const char *path;
};

sct_os_info sct_os_stat(const char *path) {
    struct stat st;
    if (stat(path, &st) != 0) return (sct_os_info){ .kind = SCT_ABSENT };
    /* The mode is read as well because root may write anything, and a hook may run as root. */
    bool read_only = !(st.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(path, W_OK) != 0;
    sct_file_kind kind = S_ISREG(st.st_mode) ? SCT_REGULAR : S_ISDIR(st.st_mode) ? SCT_FOLDER : SCT_SPECIAL;
    return (sct_os_info){ kind, read_only, (uint64_t)st.st_size };
}

uint64_t sct_os_file_id(const char *path) {
    struct stat st;
    return stat(path, &st) == 0 ? st.st_ino : 0;
}

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

uint64_t sct_os_file_version(const char *path) {
    struct stat st;
    if (stat(path, &st) != 0) return 0;
    const uint64_t facts[] = { st.st_ino, (uint64_t)st.st_size, (uint64_t)st.st_mtim.tv_sec,
                               (uint64_t)st.st_mtim.tv_nsec };
    return sct_hash(SCT_BYTES_OF(facts), 0);
}

uint64_t sct_os_write_time(const char *path) {
    struct stat st;
    return stat(path, &st) == 0 && st.st_mtime > 0 ? (uint64_t)st.st_mtime : 0;
}

static void close_folder(void *folder) {
    closedir(folder);
}

static sct_os_entry describe_entry(sct_arena *arena, const char *folder, const struct dirent *found) {
    sct_os_entry entry = { .name = sct_str_copy(arena, sct_str_of(found->d_name)) };
    if (found->d_type == DT_REG || found->d_type == DT_DIR) {
        entry.kind = found->d_type == DT_REG ? SCT_REGULAR : SCT_FOLDER;
        return entry;
    }
    const char *path = sct_str_format(arena, "%s/%s", folder, found->d_name).ptr;
    struct stat st;
    entry.is_link = lstat(path, &st) == 0 && S_ISLNK(st.st_mode);
    entry.kind = sct_os_stat(path).kind;
    return entry;
}

sct_status sct_os_list(sct_os_entries *out, sct_arena *arena, const char *path, sct_error *err) {
    sct_arena *scope = sct_arena_child(arena);
    DIR *folder = opendir(path);
    if (!folder) return sct_posix_fail(err, path, "list the folder");
    sct_arena_defer(scope, close_folder, folder);
    for (;;) {
        errno = 0;
        const struct dirent *found = readdir(folder);
        if (!found) break;
        if (strcmp(found->d_name, ".") == 0 || strcmp(found->d_name, "..") == 0) continue;
        sct_os_entry entry = describe_entry(arena, path, found);
        SCT_PUSH(arena, *out, entry);
    }
    sct_status status = errno ? sct_posix_fail(err, path, "list the folder") : SCT_OK;
    sct_arena_free(scope);
    return status;
}

sct_status sct_os_real_path(sct_str *out, sct_arena *arena, const char *path, sct_error *err) {
    char real[PATH_MAX];
    if (realpath(path, real)) {
        *out = sct_str_copy(arena, sct_str_of(real));
        return SCT_OK;
    }
    if (errno != ENOENT) return sct_posix_fail(err, path, "follow the path");
    sct_str folder = sct_path_folder(sct_str_of(path));
    if (!realpath(folder.len ? sct_str_copy(arena, folder).ptr : ".", real))
        return sct_posix_fail(err, path, "find its folder");
    *out = sct_path_join(arena, sct_str_of(real), sct_path_name(sct_str_of(path)));
    return SCT_OK;
}

sct_status sct_os_make_folders(sct_arena *arena, const char *path, sct_error *err) {
    if (sct_os_stat(path).kind == SCT_FOLDER) return SCT_OK;
    sct_str above = sct_path_folder(sct_str_of(path));
    if (above.len && above.len < strlen(path))
        SCT_TRY(sct_os_make_folders(arena, sct_str_copy(arena, above).ptr, err));
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && sct_os_stat(path).kind == SCT_FOLDER)) return SCT_OK;
    return sct_posix_fail(err, path, "make the folder");
}

sct_status sct_os_rename(const char *from, const char *to, sct_error *err) {
    return rename(from, to) == 0 ? SCT_OK : sct_posix_fail(err, to, "replace the file");
}

bool sct_os_link(const char *path, const char *second) {
    return link(path, second) == 0;
}

sct_status sct_os_remove(const char *path, sct_error *err) {
    return remove(path) == 0 || errno == ENOENT ? SCT_OK : sct_posix_fail(err, path, "remove it");
}

bool sct_os_is_executable(const char *path) {
    return access(path, X_OK) == 0;
}

sct_status sct_os_make_executable(const char *path, sct_error *err) {
    struct stat st;
    bool done = stat(path, &st) == 0 && chmod(path, st.st_mode | (st.st_mode & 0444) >> 2) == 0;
    return done ? SCT_OK : sct_posix_fail(err, path, "make it executable");
}

static void close_file(void *file) {
    (void)sct_os_close(file, NULL);
}

static sct_os_file *new_file(sct_arena *arena, const char *path) {
    sct_os_file *file = SCT_NEW(arena, sct_os_file);
    *file = (sct_os_file){ .fd = -1, .path = sct_str_copy(arena, sct_str_of(path)).ptr };
    sct_arena_defer(arena, close_file, file);
    return file;
}

static sct_status open_file(sct_os_file **out, sct_arena *arena, const char *path, int flags,
                            sct_error *err) {
    sct_os_file *file = *out = new_file(arena, path);
    file->fd = open(path, flags | O_CLOEXEC, 0666);
    return file->fd >= 0 ? SCT_OK : sct_posix_fail(err, path, flags == O_RDONLY ? "read it" : "write it");
}

void sct_os_lock_folder(sct_arena *arena, const char *path) {
    /* Some network file systems have no locks. Writers also check that a file is as they read it. */
    sct_os_file *folder;
    if (open_file(&folder, arena, path, O_RDONLY, NULL) != SCT_OK) return;
    while (flock(folder->fd, LOCK_EX) != 0 && errno == EINTR) continue;
}

sct_status sct_os_open(sct_os_file **out, sct_arena *arena, const char *path, sct_error *err) {
    SCT_TRY(open_file(out, arena, path, O_RDONLY, err));
    struct stat st;
    if (fstat((*out)->fd, &st) != 0) return sct_posix_fail(err, path, "read it");
    (*out)->size = S_ISREG(st.st_mode) ? (uint64_t)st.st_size : 0;
    return SCT_OK;
}

sct_status sct_os_create(sct_os_file **out, sct_arena *arena, const char *path, const char *replaced,
                         sct_error *err) {
    SCT_TRY(open_file(out, arena, path, O_WRONLY | O_CREAT | O_EXCL, err));
    struct stat st;
    if (!replaced || stat(replaced, &st) != 0) return SCT_OK;
    /* Only root may give a file away, and some file systems have no modes: neither is worth failing for. */
    bool same_owner = fchown((*out)->fd, st.st_uid, st.st_gid) == 0;
    bool same_group = same_owner || fchown((*out)->fd, (uid_t)-1, st.st_gid) == 0;
    (void)fchmod((*out)->fd, st.st_mode & (same_owner ? 07777 : same_group ? 02777 : 0777));
    return SCT_OK;
}

sct_status sct_os_open_special(sct_os_file **out, sct_arena *arena, const char *path, sct_error *err) {
    return open_file(out, arena, path, O_WRONLY, err);
}

sct_status sct_os_hold(sct_os_file **out, sct_arena *arena, const sct_os_file *file, sct_error *err) {
    sct_os_file *hold = *out = new_file(arena, file->path);
    hold->fd = fcntl(file->fd, F_DUPFD_CLOEXEC, 0);
    if (hold->fd < 0) return sct_posix_fail(err, file->path, "write it");
    while (flock(hold->fd, LOCK_EX) != 0 && errno == EINTR) continue;
    return SCT_OK;
}

bool sct_os_lock_unheld(sct_arena *arena, const char *path) {
    sct_os_file *file;
    return open_file(&file, arena, path, O_RDONLY, NULL) == SCT_OK && flock(file->fd, LOCK_SH | LOCK_NB) == 0;
}

uint64_t sct_os_size(const sct_os_file *file) {
    return file->size;
}

sct_status sct_os_read(size_t *got, sct_os_file *file, void *into, size_t size, sct_error *err) {
    for (*got = 0; *got < size;) {
        ssize_t count = read(file->fd, (char *)into + *got, size - *got);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return sct_posix_fail(err, file->path, "read it");
        if (count > 0) *got += (size_t)count;
    }
    return SCT_OK;
}

sct_status sct_os_seek(sct_os_file *file, uint64_t offset, sct_error *err) {
    bool done = lseek(file->fd, (off_t)offset, SEEK_SET) >= 0;
    return done ? SCT_OK : sct_posix_fail(err, file->path, "read it");
}

sct_status sct_os_write(sct_os_file *file, sct_str bytes, sct_error *err) {
    while (bytes.len) {
        ssize_t count = write(file->fd, bytes.ptr, bytes.len);
        if (count < 0 && errno != EINTR) return sct_posix_fail(err, file->path, "write it");
        if (count > 0) bytes = sct_str_from(bytes, (size_t)count);
    }
    return SCT_OK;
}

sct_status sct_os_sync(sct_os_file *file, sct_error *err) {
    return fsync(file->fd) == 0 || errno == EINVAL ? SCT_OK : sct_posix_fail(err, file->path, "write it");
}

#ifdef __linux__
int syncfs(int fd); /* declared only with _GNU_SOURCE, which would change strerror_r */

uint64_t sct_os_volume(const sct_os_file *file) {
    struct stat st;
    return fstat(file->fd, &st) == 0 ? st.st_dev : 0;
}

sct_status sct_os_sync_volume(sct_os_file *file, sct_error *err) {
    return syncfs(file->fd) == 0 ? SCT_OK : sct_posix_fail(err, file->path, "write it");
}
#else
uint64_t sct_os_volume(const sct_os_file *file) {
    (void)file;
    return 0;
}

sct_status sct_os_sync_volume(sct_os_file *file, sct_error *err) {
    return sct_os_sync(file, err);
}
#endif

sct_status sct_os_close(sct_os_file *file, sct_error *err) {
    int fd = file->fd;
    file->fd = -1;
    return fd < 0 || close(fd) == 0 ? SCT_OK : sct_posix_fail(err, file->path, "write it");
}

sct_status sct_os_random(void *into, size_t size, sct_error *err) {
    return getentropy(into, size) == 0 ? SCT_OK : sct_posix_fail(err, NULL, "get random numbers");
}

void sct_os_use_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    (void)madvise(memory, size, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}
