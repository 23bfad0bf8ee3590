#include "base/draft.h"

#include "base/path.h"

#include <inttypes.h>
#include <stdio.h>

#define DRAFT_PREFIX ".scenetool-draft-"

bool sct_is_draft_name(sct_str name) {
    return sct_str_starts(name, DRAFT_PREFIX) && !sct_str_has(name, "/") && !sct_str_has(name, "\\");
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

sct_status sct_draft_plan(sct_draft **out, sct_arena *arena, const char *path, sct_error *err) {
    sct_draft *draft = *out = SCT_NEW(arena, sct_draft);
    draft->path = draft->target = sct_str_copy(arena, sct_str_of(path)).ptr;
    sct_os_info info = sct_os_stat(path);
    if (info.kind == SCT_FOLDER) return sct_fail(err, SCT_ERR_IO, path, "cannot write it: it is a folder");
    if (info.kind == SCT_SPECIAL) return SCT_OK;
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
    return SCT_OK;
}

sct_status sct_draft_create(sct_draft *draft, sct_arena *arena, sct_error *err) {
    if (!draft->temporary) return sct_os_open_special(&draft->file, arena, draft->path, err);
    sct_arena_defer(arena, discard, draft);
    return blame_path(draft, sct_os_create(&draft->file, arena, draft->temporary, draft->target, err), err);
}

sct_status sct_draft_open(sct_draft **out, sct_arena *arena, const char *path, sct_error *err) {
    SCT_TRY(sct_draft_plan(out, arena, path, err));
    return sct_draft_create(*out, arena, err);
}

static void remove_if_empty(void *folder) {
    (void)sct_os_remove(folder, NULL);
}

sct_status sct_draft_folder(sct_arena *arena, sct_str path, sct_error *err) {
    path = sct_str_copy(arena, path);
    if (path.len == 0 || sct_os_stat(path.ptr).kind == SCT_FOLDER) return SCT_OK;
    if (sct_path_folder(path).len < path.len) SCT_TRY(sct_draft_folder(arena, sct_path_folder(path), err));
    SCT_TRY(sct_os_make_folders(arena, path.ptr, err));
    sct_arena_defer(arena, remove_if_empty, (void *)path.ptr);
    return SCT_OK;
}

sct_status sct_draft_finish(sct_draft *draft, sct_error *err) {
    sct_status status = draft->temporary ? sct_os_sync(draft->file, err) : SCT_OK;
    return blame_path(draft, status == SCT_OK ? sct_os_close(draft->file, err) : status, err);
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
