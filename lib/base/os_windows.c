/* Paths, folders, threads and randomness on Windows. */
#include "base/os.h"

#include "base/map.h"
#include "base/os_windows.h"
#include "base/path.h"

#include <bcrypt.h>
#include <process.h>
#include <stdio.h>
#include <wchar.h>

sct_str sct_win_narrow(sct_arena *arena, const wchar_t *text) {
    size_t capacity = 3 * wcslen(text) + 1;
    char *narrow = sct_alloc(arena, capacity);
    narrow[0] = '\0';
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, (int)capacity, NULL, NULL);
    return sct_str_of(narrow);
}

sct_str sct_win_plain_path(sct_arena *arena, const wchar_t *path) {
    return sct_path_join(arena, sct_path_given(arena, sct_win_narrow(arena, path).ptr), SCT_STR(""));
}

/* On a folder, the read-only attribute means only that Explorer customises its view. */
static sct_os_info describe(DWORD attributes, DWORD size_high, DWORD size_low) {
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) return (sct_os_info){ .kind = SCT_FOLDER };
    return (sct_os_info){ .kind = SCT_REGULAR,
                          .read_only = attributes & FILE_ATTRIBUTE_READONLY,
                          .size = (uint64_t)size_high << 32 | size_low };
}

static sct_os_info describe_link_target(const char *path) {
    HANDLE file = sct_win_open(path, 0, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE) return (sct_os_info){ .kind = SCT_ABSENT };
    BY_HANDLE_FILE_INFORMATION info;
    bool is_on_disk = GetFileInformationByHandle(file, &info);
    CloseHandle(file);
    return is_on_disk ? describe(info.dwFileAttributes, info.nFileSizeHigh, info.nFileSizeLow)
                      : (sct_os_info){ .kind = SCT_SPECIAL };
}

static bool is_device(const sct_win_path *path) {
    return path->text[2] == L'.' && path->text[4] && path->text[5] != L':';
}

sct_os_info sct_os_stat(const char *path) {
    sct_win_path wide;
    WIN32_FILE_ATTRIBUTE_DATA info;
    if (sct_win_standard_stream(path)) return (sct_os_info){ .kind = SCT_SPECIAL };
    if (!sct_win_path_of(&wide, path)) return (sct_os_info){ .kind = SCT_ABSENT };
    if (is_device(&wide)) return (sct_os_info){ .kind = SCT_SPECIAL };
    if (!GetFileAttributesExW(wide.text, GetFileExInfoStandard, &info))
        return (sct_os_info){ .kind = SCT_ABSENT };
    if (info.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) return describe_link_target(path);
    return describe(info.dwFileAttributes, info.nFileSizeHigh, info.nFileSizeLow);
}

static BY_HANDLE_FILE_INFORMATION identify(const char *path) {
    BY_HANDLE_FILE_INFORMATION id = { 0 };
    HANDLE file = sct_win_open(path, 0, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE) return id;
    GetFileInformationByHandle(file, &id);
    CloseHandle(file);
    return id;
}

uint64_t sct_os_file_id(const char *path) {
    BY_HANDLE_FILE_INFORMATION id = identify(path);
    return (uint64_t)id.nFileIndexHigh << 32 | id.nFileIndexLow;
}

uint64_t sct_os_file_version(const char *path) {
    BY_HANDLE_FILE_INFORMATION id = identify(path);
    const DWORD facts[] = { id.nFileIndexHigh, id.nFileIndexLow, id.nFileSizeLow,
                            id.ftLastWriteTime.dwHighDateTime, id.ftLastWriteTime.dwLowDateTime };
    return id.nNumberOfLinks ? sct_hash(SCT_BYTES_OF(facts), 0) : 0;
}

uint64_t sct_os_write_time(const char *path) {
    FILETIME time = identify(path).ftLastWriteTime;
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

static void close_search(void *search) {
    FindClose(search);
}

/* Links and junctions lead elsewhere. Other reparse points, such as OneDrive's, are ordinary files. */
static sct_os_entry describe_entry(sct_arena *arena, const char *folder, const WIN32_FIND_DATAW *found) {
    sct_os_entry entry = { .name = sct_win_narrow(arena, found->cFileName) };
    DWORD tag = found->dwReserved0; /* wine leaves it 0 */
    entry.is_link =
        found->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && (!tag || IsReparseTagNameSurrogate(tag));
    entry.kind = entry.is_link ? sct_os_stat(sct_str_format(arena, "%s/%s", folder, entry.name.ptr).ptr).kind
                               : describe(found->dwFileAttributes, 0, 0).kind;
    return entry;
}

sct_status sct_os_list(sct_os_entries *out, sct_arena *arena, const char *path, sct_error *err) {
    sct_win_path pattern;
    WIN32_FIND_DATAW found;
    sct_arena *scope = sct_arena_child(arena);
    if (!sct_win_path_of(&pattern, sct_str_format(scope, "%s/*", path).ptr))
        return sct_win_fail(err, path, "list the folder");
    HANDLE search = FindFirstFileExW(pattern.text, FindExInfoBasic, &found, FindExSearchNameMatch, NULL, 0);
    if (search == INVALID_HANDLE_VALUE) /* an empty drive has not even `.` */
        return GetLastError() == ERROR_FILE_NOT_FOUND ? SCT_OK : sct_win_fail(err, path, "list the folder");
    sct_arena_defer(scope, close_search, search);
    do {
        if (wcscmp(found.cFileName, L".") == 0 || wcscmp(found.cFileName, L"..") == 0) continue;
        sct_os_entry entry = describe_entry(arena, path, &found);
        SCT_PUSH(arena, *out, entry);
    } while (FindNextFileW(search, &found));
    sct_status status =
        GetLastError() == ERROR_NO_MORE_FILES ? SCT_OK : sct_win_fail(err, path, "list the folder");
    sct_arena_free(scope);
    return status;
}

/* Some RAM disks and virtual drives cannot give a file's final name, so the absolute one is used there. */
static bool follow(sct_str *out, sct_arena *arena, const char *path) {
    sct_win_path real;
    HANDLE file = sct_win_open(path, 0, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE) return false;
    DWORD length = GetFinalPathNameByHandleW(file, real.text, SCT_COUNT(real.text), 0);
    CloseHandle(file);
    if ((length == 0 || length >= SCT_COUNT(real.text)) && !sct_win_path_of(&real, path)) return false;
    *out = sct_win_plain_path(arena, real.text);
    return true;
}

static bool was_not_found(void) {
    return GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
}

sct_status sct_os_real_path(sct_str *out, sct_arena *arena, const char *path, sct_error *err) {
    sct_win_path wide;
    if (follow(out, arena, path)) return SCT_OK;
    if (!was_not_found() || !sct_win_path_of(&wide, path)) return sct_win_fail(err, path, "follow the path");
    sct_str absolute = sct_win_plain_path(arena, wide.text), folder;
    if (!follow(&folder, arena, sct_str_copy(arena, sct_path_folder(absolute)).ptr))
        return sct_win_fail(err, path, "find its folder");
    *out = sct_path_join(arena, folder, sct_path_name(absolute));
    return SCT_OK;
}

sct_status sct_os_make_folders(sct_arena *arena, const char *path, sct_error *err) {
    if (sct_os_stat(path).kind == SCT_FOLDER) return SCT_OK;
    sct_str above = sct_path_folder(sct_path_given(arena, path));
    if (above.len && above.len < strlen(path))
        SCT_TRY(sct_os_make_folders(arena, sct_str_copy(arena, above).ptr, err));
    sct_win_path wide;
    if (sct_win_path_of(&wide, path) && CreateDirectoryW(wide.text, NULL)) return SCT_OK;
    sct_error why;
    sct_status status = sct_win_fail(&why, path, "make the folder");
    return sct_os_stat(path).kind == SCT_FOLDER ? SCT_OK : sct_fail(err, status, path, "%s", why.text);
}

/* Git for Windows runs any hook that starts with `#!`: there is no mode to ask for or to set. */
bool sct_os_is_executable(const char *path) {
    return sct_os_stat(path).kind == SCT_REGULAR;
}

sct_status sct_os_make_executable(const char *path, sct_error *err) {
    (void)path, (void)err;
    return SCT_OK;
}

static void release_lock(void *mutex) {
    ReleaseMutex(mutex);
    CloseHandle(mutex);
}

/* A folder cannot be locked, so a mutex is named after it. The system releases that if its owner dies. */
void sct_os_lock_folder(sct_arena *arena, const char *path) {
    BY_HANDLE_FILE_INFORMATION id = identify(path);
    char name[64];
    snprintf(name, sizeof name, "Global\\scenetool-%08lx-%08lx%08lx", id.dwVolumeSerialNumber,
             id.nFileIndexHigh, id.nFileIndexLow);
    HANDLE mutex = CreateMutexExA(NULL, name, 0, SYNCHRONIZE);
    if (!mutex) return; /* another user's; writers also check that a file is as they read it */
    WaitForSingleObject(mutex, INFINITE);
    sct_arena_defer(arena, release_lock, mutex);
}

unsigned sct_os_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    DWORD count = system.dwNumberOfProcessors;
    return count < 1 ? 1 : count > SCT_OS_MAX_THREADS ? SCT_OS_MAX_THREADS : (unsigned)count;
}

typedef struct thread {
    HANDLE handle;
    void (*work)(void *);
    void *context;
} thread;

static unsigned __stdcall thread_main(void *argument) {
    const thread *t = argument;
    t->work(t->context);
    return 0;
}

static HANDLE start_thread(thread *t) {
    uintptr_t handle =
        _beginthreadex(NULL, SCT_OS_STACK_BYTES, thread_main, t, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return (HANDLE)handle; /* NOLINT(performance-no-int-to-ptr) */
}

void sct_os_run_threads(void (*work)(void *context), void *const *contexts, unsigned count) {
    thread threads[SCT_OS_MAX_THREADS];
    for (unsigned i = 0; i < count; i++) {
        threads[i] = (thread){ .work = work, .context = contexts[i] };
        if (i > 0) threads[i].handle = start_thread(&threads[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        if (!threads[i].handle) {
            work(contexts[i]);
            continue;
        }
        WaitForSingleObject(threads[i].handle, INFINITE);
        CloseHandle(threads[i].handle);
    }
}

sct_status sct_os_random(void *into, size_t size, sct_error *err) {
    if (BCryptGenRandom(NULL, into, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0) return SCT_OK;
    return sct_fail(err, SCT_ERR_IO, NULL, "cannot get random numbers");
}

/* Large pages take a privilege that users do not have. */
void sct_os_use_huge_pages(void *memory, size_t size) {
    (void)memory, (void)size;
}
