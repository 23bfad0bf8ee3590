/* Running importers. Their products are cached by the content of the source and by the settings. */
#include "engine/import.h"

#include "base/binary_io.h"
#include "base/parallel.h"
#include "base/path.h"

typedef struct queued_task {
    sct_import_task *task;
    uint64_t size;
} queued_task;

typedef struct queue {
    SCT_VEC(queued_task) tasks;
    const sct_workspace *workspace;
    sct_blob_cache *cache;
    sct_str libraries;
} queue;

/* products = {name bytes}, each with its length first */
static bool read_products(sct_products *out, sct_arena *arena, sct_str bytes) {
    sct_binary_reader reader = { .rest = bytes };
    *out = (sct_products){ 0 };
    while (reader.rest.len && !reader.failed) {
        sct_str name = sct_binary_read_str(&reader);
        SCT_PUSH(arena, *out, (sct_product){ name, sct_binary_read_str(&reader) });
    }
    return !reader.failed;
}

static bool get_products(sct_products *out, sct_arena *arena, const sct_blob_cache *cache, sct_digest key) {
    sct_str bytes;
    return sct_blob_cache_read(&bytes, arena, cache, key) && read_products(out, arena, bytes);
}

/* Returns a copy that lies in `arena`. */
static sct_products put_products(sct_blob_cache *cache, sct_arena *arena, sct_digest key,
                                 sct_products products) {
    sct_buf entry = { .arena = arena };
    size_t size = 0;
    SCT_EACH (const sct_product, product, products)
        size += 2 * sizeof(uint64_t) + product->name.len + product->bytes.len;
    sct_buf_reserve(&entry, SCT_BLOB_HEADER_BYTES + size);
    sct_buf_add_repeated(&entry, '\0', SCT_BLOB_HEADER_BYTES);
    SCT_EACH (const sct_product, product, products) {
        sct_binary_add_str(&entry, product->name);
        sct_binary_add_str(&entry, product->bytes);
    }
    sct_arena *scratch = sct_arena_child(arena);
    sct_blob_cache_put(cache, scratch, key, entry.ptr, size);
    sct_arena_free(scratch);
    (void)read_products(&products, arena, (sct_str){ entry.ptr + SCT_BLOB_HEADER_BYTES, size });
    return products;
}

static sct_digest key_of(const queue *q, const sct_importer *importer, const sct_import *import) {
    sct_digest content = sct_digest_of(import->source.ptr, import->source.len);
    sct_buf key = { .arena = import->arena };
    sct_buf_format(&key, "import 3 " SCT_VERSION " %s %s %s\n", q->libraries.ptr, importer->name,
                   import->extension.ptr);
    sct_buf_add_le(&key, 8, content.low);
    sct_buf_add_le(&key, 8, content.high);
    sct_node_describe(&key, import->settings);
    return sct_digest_of(key.ptr, key.len);
}

static sct_str extension_of(sct_arena *arena, sct_str path) {
    sct_str extension = sct_str_copy(arena, sct_str_from(sct_path_extension(path), 1));
    for (char *c = (char *)extension.ptr; *c; c++) *c = sct_to_lower(*c);
    return extension;
}

static sct_status run_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    const queue *q = context;
    sct_import_task *task = q->tasks.items[index].task;
    sct_arena *scratch = sct_arena_child(arena);
    sct_import import = { scratch, .extension = extension_of(scratch, task->node->path),
                          .settings = task->settings };
    SCT_TRY(sct_workspace_read(&import.source, scratch, q->workspace, task->node->file, SIZE_MAX, err));
    task->key = key_of(q, task->importer, &import);
    task->was_cached = get_products(&task->products, arena, q->cache, task->key);
    sct_error why;
    if (!task->was_cached && task->importer->run(&import, &why) != SCT_OK)
        task->failure = sct_str_copy(arena, sct_str_of(why.text)).ptr;
    else if (!task->was_cached)
        task->products = put_products(q->cache, arena, task->key, import.products);
    sct_arena_free(scratch);
    return SCT_OK;
}

/* With the largest first, no core is left alone with a long task at the end. */
static int compare_sizes(const void *left, const void *right) {
    const queued_task *a = left, *b = right;
    return a->size != b->size ? SCT_ORDER(b->size, a->size)
                              : sct_str_compare(a->task->node->path, b->task->node->path);
}

sct_status sct_imports_run(sct_import_tasks tasks, const sct_import_module *module, sct_graph *graph,
                           sct_blob_cache *cache, sct_error *err) {
    if (tasks.count == 0) return SCT_OK;
    queue q = { .workspace = graph->project->workspace, cache, module->libraries(graph->arena) };
    SCT_EACH (sct_import_task *const, task, tasks)
        SCT_PUSH(graph->arena, q.tasks,
                 (queued_task){ *task, sct_os_stat((*task)->node->file->path.ptr).size });
    SCT_SORT(q.tasks, compare_sizes);
    SCT_TRY(sct_parallel_for(graph->arena, tasks.count, graph->threads, run_task, &q, err));
    SCT_EACH (sct_import_task *const, task, tasks) sct_blob_cache_will_use(cache, (*task)->key);
    return SCT_OK;
}
