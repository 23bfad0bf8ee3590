#include "base/file.h"

#include "base/path.h"

#include <inttypes.h>
#include <stdio.h>

#define DRAFT_PREFIX ".scenetool-draft-"

static sct_status read_up_to(sct_str *out, sct_arena *arena, sct_os_file *file, size_t most, sct_error *err) {
    sct_buf buf = { .arena = arena };
    size_t wanted = (size_t)(sct_os_size(file) < most ? sct_os_size(file) + 1 : most), got;
    do { /* more than once only for a pipe, or a file that is growing */
        SCT_TRY(sct_os_read(&got, file, sct_buf_reserve(&buf, wanted), wanted, err));
        buf.len += got;
        if (got < wanted) break;
        wanted = buf.len + 4096 < most - buf.len ? buf.len + 4096 : most - buf.len;
    } while (wanted);
    *out = sct_buf_str(&buf);
    return SCT_OK;
}

static sct_status read_file(sct_str *out, sct_arena *arena, const char *path, size_t most, sct_error *err) {
    sct_os_file *file;
    SCT_TRY(sct_os_open(&file, arena, path, err));
    bool too_large = most > SCT_MOST_FILE_BYTES && sct_os_size(file) > SCT_MOST_FILE_BYTES;
    sct_status status = too_large ? SCT_OK : read_up_to(out, arena, file, most, err);
    (void)sct_os_close(file, NULL);
    if (status == SCT_OK && (too_large || out->len > SCT_MOST_FILE_BYTES))
        return sct_fail(err, SCT_ERR_LIMIT, path, "it is larger than the limit of 2 GiB");
    return status;
}

sct_status sct_file_read(sct_str *out, sct_arena *arena, const char *path, sct_error *err) {
    return read_file(out, arena, path, SCT_MOST_FILE_BYTES + 1, err);
}

sct_status sct_file_read_head(sct_str *out, sct_arena *arena, const char *path, size_t most, sct_error *err) {
    return read_file(out, arena, path, most, err);
}

bool sct_is_draft_name(sct_str name) {
    return sct_str_starts(name, DRAFT_PREFIX);
}

static void discard(void *context) {
    const sct_draft *draft = context;
    if (draft->temporary) (void)sct_os_remove(draft->temporary, NULL);
}

/* People know the file by its own name, not by the draft's. */
static sct_status blame_path(const sct_draft *draft, sct_status status, sct_error *err) {
    if (status != SCT_OK && err) snprintf(err->file, sizeof err->file, "%s", draft->path);
    return status;
}

sct_status sct_draft_open(sct_draft **out, sct_arena *arena, const char *path, sct_error *err) {
    sct_draft *draft = *out = SCT_NEW(arena, sct_draft);
    draft->path = draft->target = sct_str_copy(arena, sct_str_of(path)).ptr;
    sct_os_info info = sct_os_stat(path);
    if (info.kind == SCT_FOLDER) return sct_fail(err, SCT_ERR_IO, path, "cannot write it: it is a folder");
    if (info.kind == SCT_SPECIAL) return sct_os_open_special(&draft->file, arena, path, err);
    if (info.read_only)
        return sct_fail(err, SCT_ERR_READ_ONLY, path,
                        "it is read-only, so nothing was changed; check it out or unlock it, and try again");
    sct_str target;
    uint64_t unique;
    SCT_TRY(sct_os_real_path(&target, arena, path, err));
    SCT_TRY(sct_os_random(&unique, sizeof unique, err));
    sct_str name = sct_str_format(arena, DRAFT_PREFIX "%016" PRIx64, unique);
    draft->target = target.ptr;
    draft->temporary = sct_path_join(arena, sct_path_folder(target), name).ptr;
    sct_arena_defer(arena, discard, draft);
    return blame_path(draft, sct_os_create(&draft->file, arena, draft->temporary, draft->target, err), err);
}

sct_status sct_draft_write(sct_draft *draft, sct_str bytes, sct_error *err) {
    return blame_path(draft, sct_os_write(draft->file, bytes, err), err);
}

sct_status sct_draft_publish(sct_draft *draft, sct_error *err) {
    sct_status status = sct_os_close(draft->file, err);
    if (status == SCT_OK && draft->temporary) status = sct_os_rename(draft->temporary, draft->target, err);
    if (status == SCT_OK) draft->temporary = NULL;
    return blame_path(draft, status, err);
}

sct_status sct_file_write(sct_arena *arena, const char *path, sct_str bytes, sct_error *err) {
    sct_draft *draft;
    SCT_TRY(sct_draft_open(&draft, arena, path, err));
    SCT_TRY(sct_draft_write(draft, bytes, err));
    return sct_draft_publish(draft, err);
}
