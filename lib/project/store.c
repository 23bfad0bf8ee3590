#include "project/store.h"

#include "base/file.h"

static sct_status list_disk(const sct_store *store, sct_os_entries *out, sct_arena *arena, const char *path,
                            sct_error *err) {
    (void)store;
    return sct_os_list(out, arena, path, err);
}

static sct_status read_disk(const sct_store *store, sct_str *out, sct_arena *arena, const char *path,
                            size_t most, sct_error *err) {
    (void)store;
    return most == SIZE_MAX ? sct_file_read(out, arena, path, err)
                            : sct_file_read_head(out, arena, path, most, err);
}

const sct_store sct_disk = { .list = list_disk, .read = read_disk };
