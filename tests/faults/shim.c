#include "faults/shim.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#define WRAP(type, name, ...)                                                                                \
    type __real_##name(__VA_ARGS__);                                                                         \
    __attribute__((visibility("default"))) type __wrap_##name(__VA_ARGS__)

int __real_open64(const char *path, int flags, ...);
ssize_t __real_pread64(int fd, void *into, size_t size, off_t offset);

static fault unarmed, *armed = &unarmed;

void shim_arm(fault *planned) {
    armed = planned;
}

static bool strikes(fault_kind kind) {
    if (armed->kind != kind) return false;
    long step = armed->steps++;
    return kind == FAULT_FULL ? step >= armed->step : step == armed->step;
}

static void let_the_other_pass(void) {
    if (strikes(FAULT_RACE)) raise(SIGSTOP);
}

/* Comes before each call that changes the disk, and says whether that is to fail. */
static bool change_fails(bool needs_room) {
    let_the_other_pass();
    if (strikes(FAULT_KILL)) raise(SIGKILL);
    int code = needs_room && strikes(FAULT_FULL) ? ENOSPC : strikes(FAULT_IO) ? EIO : 0;
    if (code) errno = code;
    return code != 0;
}

static bool is_ordinary(int fd) {
    struct stat st;
    return fd > STDERR_FILENO && fstat(fd, &st) == 0 && S_ISREG(st.st_mode);
}

WRAP(int, open64, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (!(flags & O_CREAT)) let_the_other_pass();
    if (!(flags & O_CREAT) && strikes(FAULT_UNREADABLE)) {
        errno = EIO;
        return -1;
    }
    return flags & O_CREAT && change_fails(true) ? -1 : __real_open64(path, flags, mode);
}

/* The chosen one gets half way. */
WRAP(ssize_t, write, int fd, const void *bytes, size_t size) {
    if (!is_ordinary(fd)) return __real_write(fd, bytes, size);
    bool is_spoilt = armed->kind == FAULT_KILL || armed->kind == FAULT_FULL || armed->kind == FAULT_IO;
    if (is_spoilt && armed->steps == armed->step) (void)!__real_write(fd, bytes, size / 2);
    return change_fails(true) ? -1 : __real_write(fd, bytes, size);
}

/* The real one would only make the tests slow. */
WRAP(int, fsync, int fd) {
    (void)fd;
    return change_fails(true) ? -1 : 0;
}

WRAP(int, syncfs, int fd) {
    return __wrap_fsync(fd);
}

/* A network file system tells of a full disk only now. */
WRAP(int, close, int fd) {
    bool was_written = is_ordinary(fd) && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
    int result = __real_close(fd);
    return was_written && change_fails(true) ? -1 : result;
}

static void save_in_editor(const char *path) {
    FILE *file = path ? fopen(path, "a") : NULL;
    if (!file || fputs("; saved\n", file) < 0 || fclose(file) != 0) abort();
}

WRAP(int, rename, const char *from, const char *to) {
    if (change_fails(true) || __real_rename(from, to) != 0) return -1;
    if (strikes(FAULT_SAVE)) save_in_editor(getenv("FAULT_SAVED"));
    return 0;
}

WRAP(int, link, const char *path, const char *second) {
    return change_fails(true) ? -1 : __real_link(path, second);
}

WRAP(int, mkdir, const char *path, mode_t mode) {
    return change_fails(true) ? -1 : __real_mkdir(path, mode);
}

WRAP(int, chmod, const char *path, mode_t mode) {
    return change_fails(false) ? -1 : __real_chmod(path, mode);
}

WRAP(int, remove, const char *path) {
    return change_fails(false) ? -1 : __real_remove(path);
}

WRAP(int, flock, int fd, int operation) {
    let_the_other_pass();
    if (__real_flock(fd, operation | LOCK_NB) == 0) return 0;
    if (armed->overtaken) kill(armed->overtaken, SIGCONT);
    return __real_flock(fd, operation);
}

WRAP(void *, malloc, size_t size) {
    return strikes(FAULT_MEMORY) ? NULL : __real_malloc(size);
}

WRAP(void *, calloc, size_t count, size_t size) {
    return strikes(FAULT_MEMORY) ? NULL : __real_calloc(count, size);
}

WRAP(void *, realloc, void *memory, size_t size) {
    return strikes(FAULT_MEMORY) ? NULL : __real_realloc(memory, size);
}

typedef struct cut {
    int fd; /* -1 if nothing was cut */
    char *bytes;
    off_t size;
} cut;

/* It ends at a line's end if it can, since what is left is then the likeliest to pass for a whole file. */
static cut cut_file(int fd, off_t offset, char *path) {
    struct stat st;
    if (armed->kind != FAULT_SHRINK || !is_ordinary(fd) || fstat(fd, &st) != 0 || offset > st.st_size / 2 ||
        !st.st_size || !strikes(FAULT_SHRINK))
        return (cut){ -1 };
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    cut c = { __real_open64(link, O_RDWR), __real_malloc((size_t)st.st_size), st.st_size };
    if (c.fd < 0 || __real_pread64(c.fd, c.bytes, (size_t)c.size, 0) != c.size) abort();
    off_t end = c.size / 2;
    while (end > 0 && c.bytes[end - 1] != '\n') end--;
    if (ftruncate(c.fd, end) != 0 || (path && readlink(link, path, PATH_MAX - 1) < 0)) abort();
    return c;
}

static void drop(cut c) {
    if (c.fd >= 0) __real_close(c.fd);
    free(c.bytes);
}

/* The file is whole again once its reader has met the end. */
static _Thread_local cut pending = { -1 };

static ssize_t after_read(ssize_t count, size_t wanted) {
    if (pending.fd < 0 || (count > 0 && (size_t)count < wanted)) return count;
    if (pwrite(pending.fd, pending.bytes, (size_t)pending.size, 0) != pending.size) abort();
    drop(pending);
    pending = (cut){ -1 };
    return count;
}

WRAP(ssize_t, read, int fd, void *into, size_t size) {
    if (pending.fd < 0) pending = cut_file(fd, lseek(fd, 0, SEEK_CUR), NULL);
    return after_read(__real_read(fd, into, size), size);
}

WRAP(ssize_t, pread64, int fd, void *into, size_t size, off_t offset) {
    if (pending.fd < 0) pending = cut_file(fd, offset, NULL);
    return after_read(__real_pread64(fd, into, size, offset), size);
}

WRAP(void *, mmap64, void *place, size_t size, int protection, int flags, int fd, off_t offset) {
    void *memory = __real_mmap64(place, size, protection, flags, fd, offset);
    drop(cut_file(fd, offset, armed->shrunk));
    return memory;
}
/* NOLINTEND(bugprone-reserved-identifier) */
