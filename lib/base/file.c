/* Reading files that others may be writing, and writing through temp files. */
#include "base/file.h"

#include "base/number.h"
#include "base/path.h"
#include "base/transaction.h"

#include <inttypes.h>
#include <stdio.h>

sct_status sct_working_folder(sct_str *out, sct_arena *arena, const char *folder, sct_error *err) {
    if (folder && sct_os_stat(folder).kind != SCT_FOLDER)
        return sct_fail(err, SCT_ERR_NOT_FOUND, folder, "no such folder");
    return sct_os_real_path(out, arena, folder ? folder : ".", err);
}

sct_status sct_fail_changed(const char *path, sct_error *err) {
    return sct_fail(
        err, SCT_ERR_CHANGED, path,
        "another program changed this file meanwhile, so nothing was written; run the command again");
}

static sct_status read_up_to(sct_str *out, sct_arena *arena, sct_os_file *file, size_t max, sct_error *err) {
    sct_buf buf = { .arena = arena };
    size_t wanted = (size_t)(sct_os_size(file) < max ? sct_os_size(file) + 1 : max), got;
    do { /* more than once only for a pipe, or a file that is growing */
        SCT_TRY(sct_os_read(&got, file, sct_buf_reserve(&buf, wanted), wanted, err));
        buf.len += got;
        if (got < wanted) break;
        wanted = buf.len + 4096 < max - buf.len ? buf.len + 4096 : max - buf.len;
    } while (wanted);
    *out = sct_buf_str(&buf);
    return SCT_OK;
}

static sct_status read_once(sct_str *out, sct_arena *arena, const char *path, size_t max, sct_error *err) {
    sct_os_file *file;
    SCT_TRY(sct_os_open(&file, arena, path, err));
    bool too_large = max > SCT_MAX_FILE_BYTES && sct_os_size(file) > SCT_MAX_FILE_BYTES;
    sct_status status = too_large ? SCT_OK : read_up_to(out, arena, file, max, err);
    (void)sct_os_close(file, NULL);
    if (status == SCT_OK && (too_large || out->len > SCT_MAX_FILE_BYTES))
        return sct_fail(err, SCT_ERR_LIMIT, path, "the file is larger than the limit of 2 GiB");
    /* A file that an editor has only half saved can look like a whole one with objects deleted. */
    uint64_t expected = sct_os_size(file) < max ? sct_os_size(file) : max;
    if (status == SCT_OK && expected && out->len != expected)
        return sct_fail(err, SCT_ERR_CHANGED, path, "cannot read the file: it changed meanwhile");
    return status;
}

sct_status sct_file_read_head(sct_str *out, sct_arena *arena, const char *path, size_t max, sct_error *err) {
    enum { TRIES = 4 };
    sct_status status = SCT_ERR_CHANGED;
    for (int i = 0; i < TRIES && status == SCT_ERR_CHANGED; i++)
        status = read_once(out, arena, path, max, err);
    return status;
}

sct_status sct_file_read(sct_str *out, sct_arena *arena, const char *path, sct_error *err) {
    return sct_file_read_head(out, arena, path, SCT_MAX_FILE_BYTES + 1, err);
}

static sct_status compare_with(bool *out, sct_arena *arena, const char *path, sct_str bytes, sct_error *err) {
    enum { PIECE = 256 << 10 }; /* it stays in the processor's cache */
    size_t size = bytes.len < PIECE ? bytes.len + 1 : PIECE, got;
    char *piece = sct_alloc(arena, size);
    sct_os_file *file;
    SCT_TRY(sct_os_open(&file, arena, path, err));
    do {
        SCT_TRY(sct_os_read(&got, file, piece, size, err));
        *out = sct_str_eq((sct_str){ piece, got }, sct_str_head(bytes, size));
        bytes = sct_str_from(bytes, size);
    } while (*out && got == size);
    return SCT_OK;
}

sct_status sct_file_equals(bool *out, sct_arena *arena, const char *path, sct_str bytes, sct_error *err) {
    sct_os_info info = sct_os_stat(path);
    *out = info.kind == SCT_ABSENT && !bytes.ptr;
    if (info.kind != SCT_REGULAR || !bytes.ptr || info.size != bytes.len) return SCT_OK;
    sct_arena *scratch = sct_arena_child(arena);
    sct_status status = compare_with(out, scratch, path, bytes, err);
    sct_arena_free(scratch);
    return status;
}

sct_status sct_future_real_path(sct_str *out, sct_arena *arena, sct_str path, sct_error *err) {
    sct_str folder = sct_str_copy(arena, sct_path_folder(path));
    if (folder.len == 0 || folder.len == path.len || sct_os_exists(folder.ptr))
        return sct_os_real_path(out, arena, sct_str_copy(arena, path).ptr, err);
    SCT_TRY(sct_future_real_path(&folder, arena, folder, err));
    *out = sct_path_join(arena, folder, sct_path_name(path));
    return SCT_OK;
}

#define TEMP_FILE_PREFIX ".scenetool-draft-"

/* A name ends with 16 hexadecimal digits: the batch's, which are random, and then a count from 0. */
#define FIRST_COUNT "000000"
enum { COUNT_MASK = 0xffffff };

sct_str sct_temp_file_name(sct_arena *arena, uint64_t number) {
    return sct_str_format(arena, TEMP_FILE_PREFIX "%016" PRIx64, number);
}

bool sct_is_temp_file_name(sct_str name) {
    uint64_t number;
    return name.len == strlen(TEMP_FILE_PREFIX) + 2 * sizeof number &&
           sct_str_starts(name, TEMP_FILE_PREFIX) &&
           sct_parse_digits(&number, sct_str_from(name, strlen(TEMP_FILE_PREFIX)), 16);
}

void sct_temp_file_discard(void *context) {
    sct_temp_file *temp_file = context;
    (void)sct_temp_file_close(temp_file, NULL);
    if (temp_file->hold) (void)sct_os_close(temp_file->hold, NULL);
    if (temp_file->temporary) (void)sct_os_remove(temp_file->temporary, NULL);
}

/* Errors name the real file, not the temp file. */
static sct_status name_in_error(const sct_temp_file *temp_file, sct_status status, sct_error *err) {
    if (status != SCT_OK && err) snprintf(err->file, sizeof err->file, "%s", temp_file->path);
    return status;
}

sct_status sct_temp_file_plan(sct_temp_file **out, sct_arena *arena, const char *path,
                              const sct_temp_file *previous, sct_error *err) {
    sct_temp_file *temp_file = *out = SCT_NEW(arena, sct_temp_file);
    temp_file->path = temp_file->target = sct_str_copy(arena, sct_str_of(path)).ptr;
    sct_os_info info = sct_os_stat(path);
    if (info.kind == SCT_FOLDER)
        return sct_fail(err, SCT_ERR_IO, path, "cannot write a file here: this is a folder");
    if (info.kind == SCT_SPECIAL) return SCT_OK;
    if (info.read_only)
        return sct_fail(
            err, SCT_ERR_READ_ONLY, path,
            "the file is read-only, so nothing was changed; check it out or unlock it, and try again");
    sct_str target;
    SCT_TRY(sct_os_real_path(&target, arena, path, err));
    if (previous && previous->number) {
        temp_file->number = previous->number + 1;
    } else {
        SCT_TRY(sct_os_random(&temp_file->number, sizeof temp_file->number, err));
        temp_file->number &= ~(uint64_t)COUNT_MASK;
    }
    temp_file->target = target.ptr;
    sct_str name = sct_temp_file_name(arena, temp_file->number);
    temp_file->temporary = sct_path_join(arena, sct_path_folder(target), name).ptr;
    return SCT_OK;
}

/* Another process may remove a temp file in the moment before it is held. */
static sct_status create_and_hold(sct_temp_file *temp_file, sct_arena *arena, sct_error *err) {
    do {
        SCT_TRY(sct_os_create(&temp_file->file, arena, temp_file->temporary, temp_file->target, err));
        if (temp_file->number & COUNT_MASK) return SCT_OK;
        SCT_TRY(sct_os_hold(&temp_file->hold, arena, temp_file->file, err));
    } while (!sct_os_exists(temp_file->temporary));
    return SCT_OK;
}

sct_status sct_temp_file_create(sct_temp_file *temp_file, sct_arena *arena, sct_error *err) {
    if (!temp_file->temporary) return sct_os_open_special(&temp_file->file, arena, temp_file->path, err);
    return name_in_error(temp_file, create_and_hold(temp_file, arena, err), err);
}

static bool is_abandoned(sct_arena *arena, sct_str path) {
    sct_str name = sct_path_name(path), batch = sct_str_head(name, name.len - strlen(FIRST_COUNT));
    sct_str first = SCT_CONCAT(arena, batch, SCT_STR(FIRST_COUNT));
    while (sct_path_folder(path).len < path.len) {
        path = sct_path_folder(path);
        const char *held = sct_path_join(arena, path, first).ptr;
        if (sct_has_journal(arena, path) ||
            (sct_os_stat(held).kind == SCT_REGULAR && !sct_os_lock_unheld(arena, held)))
            return false;
    }
    return true;
}

void sct_temp_file_clear(sct_arena *arena, sct_str path) {
    sct_arena *scope = sct_arena_child(arena);
    if (is_abandoned(scope, path)) (void)sct_os_remove(path.ptr, NULL);
    sct_arena_free(scope);
}

void sct_temp_files_clear(sct_arena *arena, sct_str folder) {
    sct_arena *scratch = sct_arena_child(arena);
    sct_os_entries entries = { 0 };
    if (sct_os_real_path(&folder, scratch, sct_str_copy(scratch, folder).ptr, NULL) == SCT_OK)
        (void)sct_os_list(&entries, scratch, folder.ptr, NULL);
    SCT_EACH (const sct_os_entry, entry, entries)
        if (sct_is_temp_file_name(entry->name))
            sct_temp_file_clear(scratch, sct_path_join(scratch, folder, entry->name));
    sct_arena_free(scratch);
}

sct_status sct_temp_file_open(sct_temp_file **out, sct_arena *arena, const char *path, sct_error *err) {
    SCT_TRY(sct_temp_file_plan(out, arena, path, NULL, err));
    if ((*out)->temporary) sct_temp_files_clear(arena, sct_path_folder(sct_str_of((*out)->target)));
    sct_arena_defer(arena, sct_temp_file_discard, *out);
    return sct_temp_file_create(*out, arena, err);
}

sct_status sct_temp_file_open_next(sct_temp_file **out, sct_arena *arena, const char *path,
                                   const sct_temp_file *previous, sct_error *err) {
    SCT_TRY(sct_temp_file_plan(out, arena, path, previous, err));
    sct_arena_defer(arena, sct_temp_file_discard, *out);
    return sct_temp_file_create(*out, arena, err);
}

static void remove_if_empty(void *folder) {
    (void)sct_os_remove(folder, NULL);
}

sct_status sct_temp_file_folder(sct_arena *arena, sct_str path, sct_error *err) {
    path = sct_str_copy(arena, path);
    if (path.len == 0 || sct_os_stat(path.ptr).kind == SCT_FOLDER) return SCT_OK;
    if (sct_path_folder(path).len < path.len)
        SCT_TRY(sct_temp_file_folder(arena, sct_path_folder(path), err));
    SCT_TRY(sct_os_make_folders(arena, path.ptr, err));
    sct_arena_defer(arena, remove_if_empty, (void *)path.ptr);
    return SCT_OK;
}

sct_status sct_temp_file_close(sct_temp_file *temp_file, sct_error *err) {
    sct_os_file *file = temp_file->file;
    temp_file->file = NULL;
    return file ? name_in_error(temp_file, sct_os_close(file, err), err) : SCT_OK;
}

sct_status sct_temp_file_finish(sct_temp_file *temp_file, sct_error *err) {
    if (temp_file->temporary) SCT_TRY(name_in_error(temp_file, sct_os_sync(temp_file->file, err), err));
    return sct_temp_file_close(temp_file, err);
}

sct_status sct_temp_file_finish_volume(sct_temp_file *temp_file, sct_error *err) {
    SCT_TRY(name_in_error(temp_file, sct_os_sync_volume(temp_file->file, err), err));
    return sct_temp_file_close(temp_file, err);
}

sct_status sct_temp_file_write(sct_temp_file *temp_file, sct_str bytes, sct_error *err) {
    return name_in_error(temp_file, sct_os_write(temp_file->file, bytes, err), err);
}

sct_status sct_temp_file_publish(sct_temp_file *temp_file, sct_error *err) {
    sct_status status = sct_temp_file_close(temp_file, err);
    if (status == SCT_OK && temp_file->temporary)
        status = sct_os_rename(temp_file->temporary, temp_file->target, err);
    if (status == SCT_OK) temp_file->temporary = NULL;
    if (temp_file->hold) (void)sct_os_close(temp_file->hold, NULL);
    return name_in_error(temp_file, status, err);
}

sct_status sct_file_write(sct_arena *arena, const char *path, sct_str bytes, sct_error *err) {
    sct_temp_file *temp_file;
    SCT_TRY(sct_temp_file_open(&temp_file, arena, path, err));
    SCT_TRY(sct_temp_file_write(temp_file, bytes, err));
    return sct_temp_file_publish(temp_file, err);
}

static sct_status remove_tree(sct_arena *arena, void *path, sct_error *err) {
    sct_os_entries entries = { 0 };
    (void)sct_os_list(&entries, arena, path, NULL);
    SCT_EACH (const sct_os_entry, entry, entries) {
        const char *child = sct_str_join(arena, sct_str_of(path), '/', entry->name).ptr;
        (void)(entry->kind == SCT_FOLDER && !entry->is_link ? remove_tree(arena, (void *)child, err)
                                                            : sct_os_remove(child, err));
    }
    return sct_os_remove(path, err);
}

static void remove_scratch_folder(void *path) {
    (void)sct_call(NULL, remove_tree, path, NULL);
}

sct_status sct_scratch_folder(sct_str *out, sct_arena *arena, sct_error *err) {
    sct_strs environment = sct_os_environment(arena);
    sct_str parent = SCT_STR("/tmp");
    SCT_EACH (const sct_str, variable, environment) {
        sct_str value = *variable;
        if (sct_str_is(sct_str_cut(&value, '='), SCT_ON_WINDOWS ? "TEMP" : "TMPDIR") && value.len)
            parent = value;
    }
    unsigned long long number;
    SCT_TRY(sct_os_random(&number, sizeof number, err));
    SCT_TRY(sct_os_real_path(out, arena,
                             sct_str_format(arena, "%s/scenetool-%016llx", parent.ptr, number).ptr, err));
    SCT_TRY(sct_os_make_folders(arena, out->ptr, err));
    sct_arena_defer(arena, remove_scratch_folder, (void *)out->ptr);
    return SCT_OK;
}
