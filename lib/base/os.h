/* All that the library asks of the operating system. A port is a new set of os_*.c files. */
#ifndef SCT_BASE_OS_H
#define SCT_BASE_OS_H

#include "base/str.h"

/* Files and folders */

typedef enum sct_file_kind { SCT_ABSENT, SCT_REGULAR, SCT_FOLDER, SCT_SPECIAL } sct_file_kind;

typedef struct sct_os_info {
    sct_file_kind kind; /* of what a link leads to */
    bool read_only;
    uint64_t size;
} sct_os_info;

typedef struct sct_os_entry {
    sct_str name;
    sct_file_kind kind; /* of what a link leads to */
    bool is_link;
    bool is_absent; /* a sparse checkout leaves it off the disk */
} sct_os_entry;
typedef SCT_VEC(sct_os_entry) sct_os_entries;

sct_os_info sct_os_stat(const char *path);

static inline bool sct_os_exists(const char *path) {
    return sct_os_stat(path).kind != SCT_ABSENT;
}

/* A number that stays with a file or folder when it is renamed; 0 if nothing is there. */
uint64_t sct_os_file_id(const char *path);

/* When a file was last written, in a unit that serves only for comparing; 0 if nothing is there. */
uint64_t sct_os_write_time(const char *path);

/* A number that changes when a file is written or replaced; 0 if nothing is there. */
uint64_t sct_os_file_version(const char *path);

/* Appends a folder's entries, in no order and without `.` and `..`. */
sct_status sct_os_list(sct_os_entries *out, sct_arena *arena, const char *path, sct_error *err);

/* The absolute path with links followed. The last part need not exist. */
sct_status sct_os_real_path(sct_str *out, sct_arena *arena, const char *path, sct_error *err);

/* Makes a folder and those above it, unless they are there. */
sct_status sct_os_make_folders(sct_arena *arena, const char *path, sct_error *err);

/* Replaces `to` in one step. */
sct_status sct_os_rename(const char *from, const char *to, sct_error *err);

/* Gives a file a second name. Some file systems cannot. */
bool sct_os_link(const char *path, const char *second);

/* Removes a file or an empty folder. That it is absent already is no failure. */
sct_status sct_os_remove(const char *path, sct_error *err);

/* Whether the system would run this file; and making it so. */
bool sct_os_is_executable(const char *path);
sct_status sct_os_make_executable(const char *path, sct_error *err);

/* Waits until no other process holds this folder's lock, and holds it until `arena` is freed. */
void sct_os_lock_folder(sct_arena *arena, const char *path);

/* An open file. It is closed with its arena, if not before. */
typedef struct sct_os_file sct_os_file;

sct_status sct_os_open(sct_os_file **out, sct_arena *arena, const char *path, sct_error *err);

/* Creates a file that must not exist, with the permissions of `replaced` if that is not NULL and exists. */
sct_status sct_os_create(sct_os_file **out, sct_arena *arena, const char *path, const char *replaced,
                         sct_error *err);

/* Opens a device or a pipe for writing. */
sct_status sct_os_open_special(sct_os_file **out, sct_arena *arena, const char *path, sct_error *err);

/* Marks a file as in use until `*out` is closed or the process dies, even if `file` is closed before. */
sct_status sct_os_hold(sct_os_file **out, sct_arena *arena, const sct_os_file *file, sct_error *err);

/* Whether no process holds a file. If so, none can until `arena` is freed, but the file can be removed. */
bool sct_os_lock_unheld(sct_arena *arena, const char *path);

/* The size when it was opened; 0 for a pipe. */
uint64_t sct_os_size(const sct_os_file *file);

/* Reads the next bytes. `*got` is less than `size` only at the end of the file. */
sct_status sct_os_read(size_t *got, sct_os_file *file, void *into, size_t size, sct_error *err);
sct_status sct_os_seek(sct_os_file *file, uint64_t offset, sct_error *err);
sct_status sct_os_write(sct_os_file *file, sct_str bytes, sct_error *err);

/* Waits until what was written is on the disk. */
sct_status sct_os_sync(sct_os_file *file, sct_error *err);

/* A number for the file's file system, or 0 where the system cannot sync a whole one; and doing that. It
 * fails if any write there has failed since `file` was opened. */
uint64_t sct_os_volume(const sct_os_file *file);
sct_status sct_os_sync_volume(sct_os_file *file, sct_error *err);

sct_status sct_os_close(sct_os_file *file, sct_error *err);

/* Other programs */

typedef struct sct_os_process sct_os_process;

/* This process's environment, each variable as `NAME=value` with a terminator. */
sct_strs sct_os_environment(sct_arena *arena);

/* Whether there is a process with this ID. */
bool sct_os_is_running(uint32_t process_id);

/* Starts `argv[0]`, found on the PATH, with no shell and with pipes for its three standard streams.
 * SCT_ERR_UNAVAILABLE means that it is not installed. It is waited for with its arena, if not before. */
sct_status sct_os_spawn(sct_os_process **out, sct_arena *arena, const char *const *argv, sct_strs environment,
                        sct_error *err);

/* Sends all of `input` while collecting the program's output, until `output` has at least `wanted` bytes or
 * the program has closed it. */
void sct_os_exchange(sct_os_process *process, sct_str input, sct_buf *output, size_t wanted);

/* Closes the program's input, collects the rest of its output and its standard error, and returns its exit
 * status, or -1 if a signal ended it. */
int sct_os_finish(sct_os_process *process, sct_buf *output, sct_str *messages);

/* Threads */

/* The stack size is Linux's, for which the limits on nesting were chosen. Other systems give far less. */
enum { SCT_OS_MAX_THREADS = 64, SCT_OS_STACK_BYTES = 8 << 20 };

unsigned sct_os_core_count(void);

/* Calls `work` with each of `count` contexts at the same time, the first on this thread, and waits for all.
 * A context for which no thread can be started is run here afterwards. */
void sct_os_run_threads(void (*work)(void *context), void *const *contexts, unsigned count);

/* Other services */

/* Fills `into` from the system's generator; at most 256 bytes. */
sct_status sct_os_random(void *into, size_t size, sct_error *err);

/* A hint that all of this memory, which is whole huge pages, is about to be written. */
void sct_os_use_huge_pages(void *memory, size_t size);

/* For the few rules that differ by system. Use it in a plain condition, so that both branches compile. */
#ifdef _WIN32
#define SCT_ON_WINDOWS 1
#else
#define SCT_ON_WINDOWS 0
#endif

/* Maps a file read-only, without an arena, for the pack reader. An empty file gives a NULL ptr. */
sct_status sct_os_map(sct_str *out, const char *path, sct_error *err);
void sct_os_unmap(sct_str mapped);

/* For the os_posix*.c files: reports the failure in errno. */
sct_status sct_posix_fail(sct_error *err, const char *path, const char *action);

/* MD5, for the formats that store one: from libmd, or from Windows itself. */

enum { SCT_MD5_SIZE = 16 };
typedef struct sct_md5 sct_md5;

/* It lives as long as the arena. sct_md5_take resets it. */
sct_status sct_md5_open(sct_md5 **out, sct_arena *arena, sct_error *err);
void sct_md5_add(sct_md5 *md5, sct_str bytes);
void sct_md5_take(uint8_t digest[SCT_MD5_SIZE], sct_md5 *md5);

/* Shared objects. They are never unloaded, because few survive that. */

typedef struct sct_os_module sct_os_module;
typedef void sct_os_function(void);

/* `name` is a path, or a name for the system to look for. It fails with SCT_ERR_UNAVAILABLE. */
sct_status sct_os_module_load(sct_os_module **out, const char *name, sct_error *err);

/* NULL if the module has no such function. */
sct_os_function *sct_os_module_function(sct_os_module *module, const char *name);

/* The folder of the program or shared object that this code is linked into; empty if it is unknown. */
sct_str sct_os_own_folder(sct_arena *arena);

#endif
