#include "project/patched.h"

#include "base/path.h"

static sct_status list(const sct_store *store, sct_os_entries *out, sct_arena *arena, const char *path,
                       sct_error *err) {
    const sct_patched *patched = (const sct_patched *)store;
    sct_str folder = sct_str_of(path);
    SCT_EACH (const sct_patched_file, file, patched->files)
        if (file->added && sct_str_eq(sct_path_folder(file->path), folder))
            SCT_PUSH(arena, *out, (sct_os_entry){ .name = sct_path_name(file->path), .kind = SCT_REGULAR });
    return patched->under->list(patched->under, out, arena, path, err);
}

static sct_status read_file(const sct_store *store, sct_str *out, sct_arena *arena, const char *path,
                            size_t most, sct_error *err) {
    const sct_patched *patched = (const sct_patched *)store;
    size_t index = sct_map_get(&patched->by_path, sct_str_of(path));
    if (index == SCT_NO_INDEX) return patched->under->read(patched->under, out, arena, path, most, err);
    *out = patched->files.items[index].text;
    return SCT_OK;
}

static sct_str version(const sct_store *store, sct_str path) {
    const sct_patched *patched = (const sct_patched *)store;
    const sct_store *under = patched->under;
    return !under->version || sct_map_has(&patched->by_path, path) ? SCT_STR("")
                                                                   : under->version(under, path);
}

sct_patched *sct_patched_new(sct_arena *arena, const sct_store *under) {
    sct_patched *patched = SCT_NEW(arena, sct_patched);
    patched->store =
        (sct_store){ .list = list, .read = read_file, .threads = under->threads, .version = version };
    patched->under = under;
    patched->by_path.arena = arena;
    return patched;
}

void sct_patched_set(sct_patched *patched, sct_patched_file file) {
    if (sct_map_add(&patched->by_path, file.path, patched->files.count))
        SCT_PUSH(patched->by_path.arena, patched->files, file);
    else
        patched->files.items[sct_map_get(&patched->by_path, file.path)].text = file.text;
}
