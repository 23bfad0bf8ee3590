/* scenetool-index(5) has the format. */
#include "base/path.h"
#include "base/transaction.h"
#include "engine/engine.h"
#include "project/referrers.h"

#define CACHE_FILE SCT_STATE_FOLDER "/index"
#define HEADER "scenetool index 1 " SCT_VERSION "\n"

enum { KEY_BYTES = 16, LENGTH_BYTES = 4, SUM_BYTES = 8, UNUSED_ALLOWED = 10000 };

typedef struct entry {
    sct_str key, value;
    bool used;
} entry;

typedef struct sct_cache {
    sct_arena *arena;
    sct_str root;
    SCT_VEC(entry) entries;
    sct_map by_key;
    bool grown;
} sct_cache;

void sct_cache_add_number(sct_buf *out, uint64_t number, size_t bytes) {
    char *at = sct_buf_reserve(out, bytes);
    for (size_t i = 0; i < bytes; i++) at[i] = (char)(number >> 8 * i);
    out->len += bytes;
}

uint64_t sct_cache_take_number(sct_str *rest, size_t bytes) {
    uint64_t number = 0;
    for (size_t i = 0; i < bytes && i < rest->len; i++)
        number |= (uint64_t)(unsigned char)rest->ptr[i] << 8 * i;
    *rest = sct_str_from(*rest, bytes);
    return number;
}

static void add_entry(sct_cache *cache, entry added) {
    if (sct_map_add(&cache->by_key, added.key, cache->entries.count))
        SCT_PUSH(cache->arena, cache->entries, added);
}

static void load(sct_cache *cache) {
    sct_str text, path = sct_path_join(cache->arena, cache->root, SCT_STR(CACHE_FILE));
    if (sct_os_stat(path.ptr).kind != SCT_REGULAR ||
        sct_file_read(&text, cache->arena, path.ptr, NULL) != SCT_OK)
        return;
    if (!sct_str_starts(text, HEADER) || text.len < strlen(HEADER) + SUM_BYTES) return;
    sct_str body = sct_str_head(text, text.len - SUM_BYTES), sum = sct_str_from(text, body.len);
    if (sct_hash(body, 0) != sct_cache_take_number(&sum, SUM_BYTES)) return;
    for (sct_str rest = sct_str_from(body, strlen(HEADER)); rest.len >= KEY_BYTES + LENGTH_BYTES;) {
        sct_str key = sct_str_head(rest, KEY_BYTES);
        rest = sct_str_from(rest, KEY_BYTES);
        size_t length = (size_t)sct_cache_take_number(&rest, LENGTH_BYTES);
        add_entry(cache, (entry){ key, sct_str_head(rest, length), false });
        rest = sct_str_from(rest, length);
    }
}

/* Every revision of a project shares one. */
static sct_cache *cache_of(sct_project *project) {
    sct_workspace *owner = project->workspace->present ? project->workspace->present : project->workspace;
    for (size_t i = 0; !project->cache && i < owner->caches.count; i++)
        if (sct_str_eq(owner->caches.items[i]->root, project->root->path))
            project->cache = owner->caches.items[i];
    if (project->cache) return project->cache;
    sct_cache *cache = project->cache = SCT_NEW(owner->arena, sct_cache);
    *cache = (sct_cache){ owner->arena, sct_str_copy(owner->arena, project->root->path),
                          .by_key.arena = owner->arena };
    SCT_PUSH(owner->arena, owner->caches, cache);
    load(cache);
    return cache;
}

/* How content is read also depends on the engine and on the file's extension. */
static bool make_key(char key[KEY_BYTES], const sct_project *project, const sct_file *file, sct_cached what) {
    const sct_store *store = project->workspace->store;
    sct_str version = store->version ? store->version(store, file->path) : SCT_STR("");
    if (version.len == 0) return false;
    uint64_t seed =
        sct_hash(sct_path_extension(file->name), sct_hash(sct_str_of(project->engine->name), what));
    const uint64_t halves[] = { sct_hash(version, seed), sct_hash(version, ~seed) };
    for (size_t i = 0; i < KEY_BYTES; i++) key[i] = (char)(halves[i / 8] >> 8 * (i % 8));
    return true;
}

sct_str sct_cache_get(sct_project *project, const sct_file *file, sct_cached what) {
    char key[KEY_BYTES];
    if (!make_key(key, project, file, what)) return (sct_str){ 0 };
    sct_cache *cache = cache_of(project);
    size_t index = sct_map_get(&cache->by_key, (sct_str){ key, sizeof key });
    if (index == SCT_NO_INDEX) return (sct_str){ 0 };
    cache->entries.items[index].used = true;
    return cache->entries.items[index].value;
}

void sct_cache_put(sct_project *project, const sct_file *file, sct_cached what, sct_str value) {
    char key[KEY_BYTES];
    if (!make_key(key, project, file, what)) return;
    sct_cache *cache = cache_of(project);
    add_entry(cache, (entry){ sct_str_copy(cache->arena, (sct_str){ key, sizeof key }),
                              sct_str_copy(cache->arena, value), true });
    cache->grown = true;
}

static void save(const sct_cache *cache) {
    size_t used = 0;
    SCT_EACH (const entry, e, cache->entries) used += e->used;
    bool prune = cache->entries.count > 4 * used + UNUSED_ALLOWED;
    sct_buf out = { .arena = cache->arena };
    sct_buf_add(&out, SCT_STR(HEADER));
    SCT_EACH (const entry, e, cache->entries) {
        if (prune && !e->used) continue;
        sct_buf_add(&out, e->key);
        sct_cache_add_number(&out, e->value.len, LENGTH_BYTES);
        sct_buf_add(&out, e->value);
    }
    sct_cache_add_number(&out, sct_hash(sct_buf_str(&out), 0), SUM_BYTES);
    sct_str folder, path = sct_path_join(cache->arena, cache->root, SCT_STR(CACHE_FILE));
    if (sct_os_stat(cache->root.ptr).kind == SCT_FOLDER && sct_os_stat(path.ptr).kind != SCT_SPECIAL &&
        sct_state_folder_make(&folder, cache->arena, cache->root, NULL) == SCT_OK)
        (void)sct_file_write(cache->arena, path.ptr, sct_buf_str(&out), NULL);
}

void sct_caches_save(sct_workspace *workspace) {
    SCT_EACH (sct_cache *const, cache, workspace->caches)
        if ((*cache)->grown) save(*cache);
}

void sct_caches_update(sct_workspace *workspace) {
    SCT_EACH (sct_cache *const, cache, workspace->caches)
        if ((*cache)->grown &&
            sct_os_exists(sct_path_child(workspace->arena, (*cache)->root, SCT_STATE_FOLDER)))
            save(*cache);
}
