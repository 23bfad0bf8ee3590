/* The disk as a store, and the overlay store. */
#include "workspace/store.h"

#include "base/file.h"
#include "base/path.h"

static sct_status list_disk(const sct_store *store, sct_os_entries *out, sct_arena *arena, const char *path,
                            sct_error *err) {
    (void)store;
    return sct_os_list(out, arena, path, err);
}

static sct_status read_disk(const sct_store *store, sct_str *out, sct_arena *arena, const char *path,
                            size_t max, sct_error *err) {
    (void)store;
    if (max == SIZE_MAX) return sct_file_read(out, arena, path, err);
    return sct_file_read_head(out, arena, path, max, err);
}

const sct_store sct_disk = { .list = list_disk, .read = read_disk, .is_disk = true };

sct_str sct_overlay_store_origin(sct_arena *arena, const sct_overlay_store *overlay, sct_str path) {
    size_t top = sct_path_root(path).len;
    for (sct_str at = path; overlay->sources.count && at.len > top; at = sct_path_folder(at)) {
        size_t index = sct_map_get(&overlay->by_target, at);
        if (index != SCT_NO_INDEX)
            return SCT_CONCAT(arena, overlay->sources.items[index], sct_str_from(path, at.len));
    }
    return path;
}

static bool has_entry(const sct_os_entries *entries, size_t from, size_t to, sct_str name) {
    for (size_t i = from; i < to; i++)
        if (sct_str_eq(entries->items[i].name, name)) return true;
    return false;
}

static sct_status list(const sct_store *store, sct_os_entries *out, sct_arena *arena, const char *path,
                       sct_error *err) {
    const sct_overlay_store *overlay = (const sct_overlay_store *)store;
    sct_str folder = sct_overlay_store_origin(arena, overlay, sct_str_of(path));
    size_t first = out->count, kept = first, index = sct_map_get(&overlay->by_folder, folder);
    sct_status status = overlay->under->list(overlay->under, out, arena, folder.ptr, err);
    for (size_t i = first; i < out->count; i++)
        if (!overlay->sources.count ||
            !sct_map_has(&overlay->by_source, sct_path_join(arena, folder, out->items[i].name)))
            out->items[kept++] = out->items[i];
    out->count = kept;
    if (index == SCT_NO_INDEX) return status;
    SCT_EACH (const sct_os_entry, entry, overlay->listings.items[index])
        if (entry->kind != SCT_FOLDER || !has_entry(out, first, kept, entry->name))
            SCT_PUSH(arena, *out, *entry);
    return SCT_OK; /* the folder itself may be new */
}

static sct_status read_file(const sct_store *store, sct_str *out, sct_arena *arena, const char *path,
                            size_t max, sct_error *err) {
    const sct_overlay_store *overlay = (const sct_overlay_store *)store;
    sct_str origin = sct_overlay_store_origin(arena, overlay, sct_str_of(path));
    size_t index = sct_map_get(&overlay->by_path, origin);
    if (index == SCT_NO_INDEX) return overlay->under->read(overlay->under, out, arena, origin.ptr, max, err);
    *out = overlay->files.items[index].text;
    return SCT_OK;
}

static sct_str version(const sct_store *store, sct_str path) {
    const sct_overlay_store *overlay = (const sct_overlay_store *)store;
    const sct_store *under = overlay->under;
    bool is_known = under->version && !overlay->sources.count && !sct_map_has(&overlay->by_path, path);
    return is_known ? under->version(under, path) : SCT_STR("");
}

sct_overlay_store *sct_overlay_store_new(sct_arena *arena, const sct_store *under) {
    sct_overlay_store *overlay = SCT_NEW(arena, sct_overlay_store);
    *overlay =
        (sct_overlay_store){ { list, read_file, under->threads, .version = version }, arena, .under = under };
    overlay->by_path = overlay->by_source = overlay->by_target = overlay->by_folder = overlay->added =
        (sct_map){ .arena = arena };
    return overlay;
}

/* The folders above it are added too, in case they are new. */
static void add_entry(sct_overlay_store *overlay, sct_str path, sct_file_kind kind) {
    for (; path.len > sct_path_root(path).len && sct_map_add(&overlay->added, path, 0);
         path = sct_path_folder(path), kind = SCT_FOLDER) {
        size_t *index = sct_map_at(&overlay->by_folder, sct_path_folder(path));
        if (*index >= overlay->listings.count) {
            *index = overlay->listings.count;
            SCT_PUSH(overlay->arena, overlay->listings, (sct_os_entries){ 0 });
        }
        SCT_PUSH(overlay->arena, overlay->listings.items[*index],
                 (sct_os_entry){ .name = sct_path_name(path), .kind = kind });
    }
}

void sct_overlay_store_set(sct_overlay_store *overlay, sct_overlay_file file) {
    file.path = sct_overlay_store_origin(overlay->arena, overlay, file.path);
    if (!sct_map_add(&overlay->by_path, file.path, overlay->files.count)) {
        overlay->files.items[sct_map_get(&overlay->by_path, file.path)].text = file.text;
        return;
    }
    SCT_PUSH(overlay->arena, overlay->files, file);
    if (file.added) add_entry(overlay, file.path, SCT_REGULAR);
}

void sct_overlay_store_move(sct_overlay_store *overlay, sct_str from, sct_str to, sct_file_kind kind) {
    sct_map_add(&overlay->by_source, from, overlay->sources.count);
    sct_map_add(&overlay->by_target, to, overlay->sources.count);
    SCT_PUSH(overlay->arena, overlay->sources, from);
    add_entry(overlay, to, kind);
}
