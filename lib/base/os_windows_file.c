/* Reading, writing and replacing files on Windows, where a file that another program has open can be neither
 * replaced nor removed. Editors, indexers and virus scanners mostly let go at once, so we wait a little. */
#include "base/os.h"

#include "base/os_windows.h"

#include <wchar.h>

enum { MAX_TRANSFER = 16 << 20 }; /* network drives refuse much more in one call */

struct sct_os_file {
    HANDLE handle;
    uint64_t size;
    const char *path;
};

/* Call it after a failure, with `*pause` 0 at first. It gives up after two seconds in all. */
static bool wait_to_retry(DWORD *pause) {
    DWORD code = GetLastError();
    bool may_pass =
        code == ERROR_SHARING_VIOLATION || code == ERROR_ACCESS_DENIED || code == ERROR_LOCK_VIOLATION;
    if (!may_pass || *pause >= 1000) return false;
    *pause = *pause ? *pause * 2 : 1;
    Sleep(*pause);
    return true;
}

static HANDLE open_to_remove(const sct_win_path *path, DWORD sharing) {
    return CreateFileW(path->text, DELETE, sharing, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
}

static bool is_in_use(const sct_win_path *path, DWORD sharing) {
    DWORD earlier = GetLastError();
    HANDLE file = open_to_remove(path, sharing);
    if (file != INVALID_HANDLE_VALUE) CloseHandle(file);
    bool in_use = file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION;
    SetLastError(in_use ? ERROR_SHARING_VIOLATION : earlier);
    return in_use;
}

/* On NTFS since Windows 10 this replaces even an open file, if the program that has it allows deletion. */
static bool rename_as_posix_does(const sct_win_path *from, const sct_win_path *to) {
    enum { FILE_RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    struct {
        DWORD flags;
        HANDLE root;
        DWORD name_size;
        sct_win_path name;
    } request = { REPLACE_IF_EXISTS | POSIX_SEMANTICS, NULL, (DWORD)(wcslen(to->text) * sizeof(WCHAR)), *to };
    HANDLE file = open_to_remove(from, SCT_WIN_SHARE_ALL);
    if (file == INVALID_HANDLE_VALUE) return false;
    bool done = SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)FILE_RENAME_INFO_EX, &request,
                                           sizeof request);
    DWORD code = GetLastError();
    CloseHandle(file);
    SetLastError(code);
    return done;
}

sct_status sct_os_rename(const char *from, const char *to, sct_error *err) {
    sct_win_path source, target;
    if (!sct_win_path_of(&source, from) || !sct_win_path_of(&target, to))
        return sct_win_fail(err, to, "replace the file");
    DWORD pause = 0;
    do {
        if (rename_as_posix_does(&source, &target) ||
            MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING))
            return SCT_OK;
    } while (wait_to_retry(&pause));
    if (is_in_use(&source, 0)) return sct_win_fail(err, from, "move it");
    (void)is_in_use(&target, 0); /* which the system reports as a lack of permission */
    return sct_win_fail(err, to, "replace the file");
}

bool sct_os_link(const char *path, const char *second) {
    sct_win_path old, new;
    return sct_win_path_of(&old, path) && sct_win_path_of(&new, second) &&
           CreateHardLinkW(new.text, old.text, NULL);
}

sct_status sct_os_remove(const char *path, sct_error *err) {
    sct_win_path wide;
    if (!sct_win_path_of(&wide, path)) return sct_win_fail(err, path, "remove it");
    bool is_folder = sct_os_stat(path).kind == SCT_FOLDER;
    DWORD pause = 0;
    do {
        if (is_folder ? RemoveDirectoryW(wide.text) : DeleteFileW(wide.text)) return SCT_OK;
        if (GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND) return SCT_OK;
    } while (wait_to_retry(&pause));
    return sct_win_fail(err, path, "remove it");
}

static void close_file(void *file) {
    (void)sct_os_close(file, NULL);
}

static sct_os_file *new_file(sct_arena *arena, const char *path) {
    sct_os_file *file = SCT_NEW(arena, sct_os_file);
    *file = (sct_os_file){ INVALID_HANDLE_VALUE, .path = sct_str_copy(arena, sct_str_of(path)).ptr };
    sct_arena_defer(arena, close_file, file);
    return file;
}

static bool open_existing(sct_os_file *file, DWORD access) {
    HANDLE stream = sct_win_standard_stream(file->path), self = GetCurrentProcess();
    if (stream) return DuplicateHandle(self, stream, self, &file->handle, 0, FALSE, DUPLICATE_SAME_ACCESS);
    DWORD pause = 0;
    do file->handle = sct_win_open(file->path, access, 0);
    while (file->handle == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION &&
           wait_to_retry(&pause));
    return file->handle != INVALID_HANDLE_VALUE;
}

sct_status sct_os_open(sct_os_file **out, sct_arena *arena, const char *path, sct_error *err) {
    sct_os_file *file = *out = new_file(arena, path);
    if (!open_existing(file, GENERIC_READ)) {
        sct_status status = sct_win_fail(err, path, "read it");
        if (status == SCT_ERR_NOT_FOUND || sct_os_stat(path).kind != SCT_FOLDER) return status;
        return sct_fail(err, SCT_ERR_IO, path, "cannot read it: is a directory");
    }
    LARGE_INTEGER size;
    if (GetFileType(file->handle) == FILE_TYPE_DISK && GetFileSizeEx(file->handle, &size))
        file->size = (uint64_t)size.QuadPart;
    return SCT_OK;
}

sct_status sct_os_open_special(sct_os_file **out, sct_arena *arena, const char *path, sct_error *err) {
    *out = new_file(arena, path);
    return open_existing(*out, GENERIC_WRITE) ? SCT_OK : sct_win_fail(err, path, "write it");
}

/* NULL on a file system with no access control lists, which is not worth failing for. */
static void *read_acl(sct_arena *arena, const sct_win_path *path) {
    DWORD size = 0;
    GetFileSecurityW(path->text, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    if (size == 0) return NULL;
    void *acl = sct_alloc(arena, size);
    return GetFileSecurityW(path->text, DACL_SECURITY_INFORMATION, acl, size, &size) ? acl : NULL;
}

/* A file that cannot be replaced is best found now, before any file has changed. */
sct_status sct_os_create(sct_os_file **out, sct_arena *arena, const char *path, const char *replaced,
                         sct_error *err) {
    sct_os_file *file = *out = new_file(arena, path);
    sct_win_path wide;
    SECURITY_ATTRIBUTES security = { .nLength = sizeof security };
    DWORD attributes = replaced && sct_win_path_of(&wide, replaced) ? GetFileAttributesW(wide.text)
                                                                    : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        attributes = 0;
    } else {
        for (DWORD pause = 0; is_in_use(&wide, SCT_WIN_SHARE_ALL);)
            if (!wait_to_retry(&pause)) return sct_win_fail(err, replaced, "replace the file");
        security.lpSecurityDescriptor = read_acl(arena, &wide);
    }
    if (sct_win_path_of(&wide, path))
        file->handle = CreateFileW(wide.text, GENERIC_WRITE, SCT_WIN_SHARE_ALL, &security, CREATE_NEW,
                                   attributes & FILE_ATTRIBUTE_HIDDEN, NULL); /* a hidden file stays hidden */
    return file->handle != INVALID_HANDLE_VALUE ? SCT_OK : sct_win_fail(err, path, "write it");
}

sct_status sct_os_hold(sct_os_file **out, sct_arena *arena, const sct_os_file *file, sct_error *err) {
    HANDLE self = GetCurrentProcess();
    *out = new_file(arena, file->path);
    bool done = DuplicateHandle(self, file->handle, self, &(*out)->handle, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return done ? SCT_OK : sct_win_fail(err, file->path, "write it");
}

/* To open a file without sharing it with writers fails while there is one. */
bool sct_os_lock_unheld(sct_arena *arena, const char *path) {
    sct_os_file *file = new_file(arena, path);
    sct_win_path wide;
    if (sct_win_path_of(&wide, path))
        file->handle = CreateFileW(wide.text, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                                   OPEN_EXISTING, 0, NULL);
    return file->handle != INVALID_HANDLE_VALUE;
}

uint64_t sct_os_size(const sct_os_file *file) {
    return file->size;
}

static DWORD portion(size_t size) {
    return size < MAX_TRANSFER ? (DWORD)size : MAX_TRANSFER;
}

sct_status sct_os_read(size_t *got, sct_os_file *file, void *into, size_t size, sct_error *err) {
    for (*got = 0; *got < size;) {
        DWORD count = 0;
        if (!ReadFile(file->handle, (char *)into + *got, portion(size - *got), &count, NULL) &&
            GetLastError() != ERROR_BROKEN_PIPE && GetLastError() != ERROR_HANDLE_EOF)
            return sct_win_fail(err, file->path, "read it");
        if (count == 0) break;
        *got += count;
    }
    return SCT_OK;
}

sct_status sct_os_seek(sct_os_file *file, uint64_t offset, sct_error *err) {
    LARGE_INTEGER to = { .QuadPart = (LONGLONG)offset };
    bool done = SetFilePointerEx(file->handle, to, NULL, FILE_BEGIN);
    return done ? SCT_OK : sct_win_fail(err, file->path, "read it");
}

sct_status sct_os_write(sct_os_file *file, sct_str bytes, sct_error *err) {
    for (DWORD count; bytes.len; bytes = sct_str_from(bytes, count))
        if (!WriteFile(file->handle, bytes.ptr, portion(bytes.len), &count, NULL))
            return sct_win_fail(err, file->path, "write it");
    return SCT_OK;
}

sct_status sct_os_sync(sct_os_file *file, sct_error *err) {
    bool done = GetFileType(file->handle) != FILE_TYPE_DISK || FlushFileBuffers(file->handle) ||
                GetLastError() == ERROR_INVALID_FUNCTION;
    return done ? SCT_OK : sct_win_fail(err, file->path, "write it");
}

/* Only an administrator may flush a volume. */
uint64_t sct_os_volume(const sct_os_file *file) {
    (void)file;
    return 0;
}

sct_status sct_os_sync_volume(sct_os_file *file, sct_error *err) {
    return sct_os_sync(file, err);
}

sct_status sct_os_close(sct_os_file *file, sct_error *err) {
    HANDLE handle = file->handle;
    file->handle = INVALID_HANDLE_VALUE;
    bool done = handle == INVALID_HANDLE_VALUE || CloseHandle(handle);
    return done ? SCT_OK : sct_win_fail(err, file->path, "write it");
}
