/* Loading each asset once, and remembering why it failed. */
#include "render/assets/assets.h"

#include "text/lines.h"

sct_status sct_assets_open(sct_assets **out, sct_arena *arena, const sct_store *store, const sct_log *log,
                           sct_error *err) {
    sct_assets *assets = SCT_NEW(arena, sct_assets);
    assets->arena = arena;
    assets->shared = assets;
    SCT_TRY(sct_workspace_open(&assets->workspace, arena, store, log, err));
    *out = assets;
    return SCT_OK;
}

void **sct_slots_at(sct_slots *slots, sct_arena *arena, sct_str key) {
    slots->by_key.arena = arena;
    size_t index = sct_map_get(&slots->by_key, key);
    if (index != SCT_NO_INDEX) return slots->all.items[index];
    SCT_PUSH(arena, slots->all, SCT_NEW(arena, void *));
    sct_map_add(&slots->by_key, sct_str_copy(arena, key), slots->all.count - 1);
    return slots->all.items[slots->all.count - 1];
}

void **sct_assets_slot(sct_assets *assets, const char *kind, sct_str key) {
    const uint64_t digest[] = { sct_hash(key, 0), sct_hash(key, sct_hash(sct_str_of(kind), 0)) };
    return sct_slots_at(&assets->slots, assets->arena, SCT_BYTES_OF(digest));
}

typedef struct outcome {
    void *asset;
    const char *failure;
} outcome;

static sct_status read_asset(sct_str *bytes, sct_arena *arena, sct_assets *assets, sct_file *file,
                             sct_error *err) {
    SCT_TRY(sct_workspace_read(bytes, arena, assets->workspace, file, SIZE_MAX, err));
    if (bytes->len == 0) return sct_fail(err, SCT_ERR_FORMAT, NULL, "the file is empty");
    if (sct_is_lfs_pointer(*bytes)) return sct_fail(err, SCT_ERR_FORMAT, NULL, "LFS content not fetched");
    return SCT_OK;
}

static outcome *load_once(sct_assets *assets, sct_file *file, sct_asset_loader *load, const void *how) {
    outcome *result = SCT_NEW(assets->arena, outcome);
    sct_arena *scratch = sct_arena_child(assets->arena);
    sct_str bytes;
    sct_error err;
    if (read_asset(&bytes, scratch, assets, file, &err) != SCT_OK ||
        load(&result->asset, assets, file, bytes, how, &err) != SCT_OK)
        *result = (outcome){ NULL, sct_str_copy(assets->arena, sct_str_of(err.text)).ptr };
    sct_arena_free(scratch);
    return result;
}

static void omit_file(sct_list *list, uint32_t entity, const sct_file *file, const char *why) {
    sct_list_omit(list, entity, "%.*s: %s", SCT_FMT(sct_project_path(list->project, file)), why);
}

bool sct_assets_may_read(const sct_assets *assets, const sct_file *file) {
    return !assets->workspace->is_contained || !sct_file_escapes(assets->arena, assets->root, file);
}

static bool is_allowed(sct_list *list, uint32_t entity, const sct_file *file) {
    if (sct_assets_may_read(list->assets, file)) return true;
    omit_file(list, entity, file, "the file is outside the project");
    return false;
}

void *sct_asset_get(sct_list *list, uint32_t entity, sct_file *file, const char *kind, sct_asset_loader *load,
                    const void *how) {
    if (!is_allowed(list, entity, file)) return NULL;
    void **slot = sct_assets_slot(list->assets, kind, file->path);
    if (!*slot) *slot = load_once(list->assets, file, load, how);
    const outcome *result = *slot;
    if (result->failure) omit_file(list, entity, file, result->failure);
    return result->asset;
}

sct_str sct_assets_bytes(sct_assets *assets, sct_file *file) {
    if (!file || !sct_assets_may_read(assets, file)) return SCT_STR("");
    void **slot = sct_assets_slot(assets, "bytes", file->path);
    if (*slot) return *(sct_str *)*slot;
    sct_str *bytes = SCT_NEW(assets->arena, sct_str);
    if (read_asset(bytes, assets->arena, assets, file, NULL) != SCT_OK) *bytes = SCT_STR("");
    assets->bytes += bytes->len;
    *slot = bytes;
    return *bytes;
}

sct_doc *sct_list_doc(sct_list *list, uint32_t entity, sct_file *file) {
    if (!file || !is_allowed(list, entity, file)) return NULL;
    sct_doc *doc = sct_workspace_doc(list->assets->workspace, file, list->project->engine);
    if (sct_doc_index(doc)) return doc;
    omit_file(list, entity, file, sct_is_binary(doc->text) ? "the file is binary" : doc->error.text);
    return NULL;
}
