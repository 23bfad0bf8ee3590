/* Listing folders on demand, finding files by path, and opening them as documents. */
#include "workspace/workspace.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/transaction.h"
#include "engine/engine.h"

#if defined(__SANITIZE_ADDRESS__) || defined(SCT_EXACT_ALLOCATIONS)
/* So that the sanitizer sees any use of a document that was not kept. */
static const size_t max_kept_bytes = 0;
#else
static const size_t max_kept_bytes = 32 << 20;
#endif

sct_status sct_workspace_open_in(sct_workspace **out, sct_arena *arena, const sct_store *store,
                                 const char *folder, const sct_log *log, sct_error *err) {
    sct_workspace *workspace = *out = SCT_NEW(arena, sct_workspace);
    *workspace = (sct_workspace){ .arena = arena, .store = store, .log = log };
    workspace->unreadable = SCT_NEW(arena, _Atomic(const sct_file *));
    return sct_working_folder(&workspace->working_folder, arena, folder, err);
}

sct_workspace *sct_workspace_version(sct_workspace *present, const sct_store *store) {
    sct_workspace *workspace = SCT_NEW(present->arena, sct_workspace);
    *workspace =
        (sct_workspace){ present->arena, store, present->log, .working_folder = present->working_folder };
    workspace->show_absolute = present->show_absolute;
    workspace->unreadable = present->unreadable;
    workspace->present = present->present ? present->present : present;
    return workspace;
}

static sct_file *new_file(sct_arena *arena, sct_file *parent, sct_os_entry entry) {
    sct_buf path = { .arena = arena };
    sct_buf_reserve(&path, (parent ? parent->path.len + 1 : 0) + entry.name.len);
    if (parent) sct_buf_add(&path, parent->path);
    if (parent && parent->parent) sct_buf_add_char(&path, '/');
    sct_buf_add(&path, entry.name);
    sct_file *file = SCT_NEW(arena, sct_file);
    file->path = sct_buf_str(&path);
    file->name = sct_str_from(file->path, file->path.len - entry.name.len);
    file->parent = parent;
    file->is_folder = entry.kind == SCT_FOLDER;
    file->is_link = entry.is_link;
    file->is_absent = entry.is_absent;
    return file;
}

static int compare_paths(const void *a, const void *b) {
    return sct_str_compare((*(sct_file *const *)a)->path, (*(sct_file *const *)b)->path);
}

void sct_files_sort(sct_files *files) {
    size_t kept = 0;
    SCT_SORT(*files, compare_paths);
    SCT_EACH (sct_file *const, file, *files)
        if (kept == 0 || files->items[kept - 1] != *file) files->items[kept++] = *file;
    files->count = kept;
}

static void list_folder(sct_arena *arena, const sct_store *store, sct_file *folder) {
    if (folder->listed || !folder->is_folder) return;
    folder->listed = true;
    sct_arena *scratch = sct_arena_child(arena);
    sct_os_entries entries = { 0 };
    sct_error err;
    if (store->list(store, &entries, scratch, folder->path.ptr, &err) != SCT_OK)
        folder->failure = sct_str_copy(arena, sct_str_of(err.text)).ptr;
    SCT_RESERVE(arena, folder->children, entries.count);
    SCT_EACH (const sct_os_entry, entry, entries)
        if (entry->kind == SCT_REGULAR || entry->kind == SCT_FOLDER)
            folder->children.items[folder->children.count++] = new_file(arena, folder, *entry);
    SCT_SORT(folder->children, compare_paths);
    sct_arena_free(scratch);
}

sct_files sct_workspace_children(sct_workspace *workspace, sct_file *folder) {
    list_folder(workspace->arena, workspace->store, folder);
    return folder->children;
}

static sct_file *find_child(sct_workspace *workspace, sct_file *folder, sct_str name, bool *wrong_case) {
    sct_files children = sct_workspace_children(workspace, folder);
    for (size_t low = 0, high = children.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = sct_str_compare(name, children.items[middle]->name);
        if (order == 0) return children.items[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    for (size_t i = 0; wrong_case && i < children.count; i++) {
        if (!sct_str_eq_nocase(name, children.items[i]->name)) continue;
        *wrong_case = true;
        return children.items[i];
    }
    return NULL;
}

sct_file *sct_workspace_find(sct_workspace *workspace, sct_file *folder, sct_str path, bool *wrong_case) {
    if (wrong_case) *wrong_case = false;
    while (folder && path.len) {
        sct_str name = sct_str_cut(&path, '/');
        if (sct_str_is(name, ".."))
            folder = folder->parent;
        else if (name.len && !sct_str_is(name, "."))
            folder = find_child(workspace, folder, name, wrong_case);
    }
    return folder;
}

static sct_file *find_top(sct_workspace *workspace, sct_str name) {
    SCT_EACH (sct_file *const, top, workspace->tops)
        if (sct_str_eq((*top)->name, name)) return *top;
    sct_file *top = new_file(workspace->arena, NULL, (sct_os_entry){ .name = name, .kind = SCT_FOLDER });
    SCT_PUSH(workspace->arena, workspace->tops, top);
    return top;
}

sct_file *sct_workspace_at(sct_workspace *workspace, sct_str path) {
    sct_str top = sct_path_root(path);
    return sct_workspace_find(workspace, find_top(workspace, top), sct_str_from(path, top.len), NULL);
}

/* Some files can be opened but are not listed: a pipe, an entry of a folder that may be entered but not read,
 * or a name in another letter case on a case-insensitive disk. */
static sct_file *find_unlisted(sct_workspace *workspace, sct_file *folder, sct_str name) {
    if (!workspace->store->is_disk) return NULL;
    sct_str path = sct_path_join(workspace->arena, folder->path, name);
    sct_os_entry entry = { .name = name, .kind = sct_os_stat(path.ptr).kind };
    if (entry.kind == SCT_ABSENT) return NULL;
    bool wrong_case;
    sct_file *listed = find_child(workspace, folder, name, &wrong_case);
    return listed ? listed : new_file(workspace->arena, folder, entry);
}

sct_status sct_workspace_locate(sct_file **out, sct_workspace *workspace, const char *path, sct_error *err) {
    sct_str given = sct_path_given(workspace->arena, path),
            absolute = sct_path_join(workspace->arena, workspace->working_folder, given);
    if (sct_path_is_absolute(given)) workspace->show_absolute = true;
    if (sct_str_has(given, "/..")) { /* after a link, `..` is not the folder that the text suggests */
        sct_str real, whole = given;
        if (!sct_path_is_absolute(given))
            whole = sct_str_join(workspace->arena, workspace->working_folder, '/', given);
        if (sct_os_real_path(&real, workspace->arena, whole.ptr, NULL) == SCT_OK) absolute = real;
    }
    sct_str top = sct_path_root(absolute);
    sct_file *file = find_top(workspace, top);
    for (sct_str rest = sct_str_from(absolute, top.len); file && rest.len;) {
        sct_str name = sct_str_cut(&rest, '/');
        sct_file *child = find_child(workspace, file, name, NULL);
        file = child ? child : find_unlisted(workspace, file, name);
    }
    *out = file;
    return file && given.len ? SCT_OK : sct_fail(err, SCT_ERR_NOT_FOUND, path, "no such file or folder");
}

typedef struct level {
    const sct_store *store;
    sct_files folders;
} level;

static sct_status list_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    (void)err;
    const level *l = context;
    list_folder(arena, l->store, l->folders.items[index]);
    return SCT_OK;
}

void sct_workspace_list_all(sct_workspace *workspace, sct_files folders) {
    enum { MIN_THREADED = 16 };
    unsigned threads = folders.count < MIN_THREADED ? 1 : workspace->store->threads;
    (void)sct_parallel_for(workspace->arena, folders.count, threads, list_task,
                           &(level){ workspace->store, folders }, NULL);
}

const char *sct_workspace_show(sct_arena *arena, const sct_workspace *workspace, const sct_file *file) {
    return workspace->show_absolute ? file->path.ptr
                                    : sct_path_relative(arena, workspace->working_folder, file->path).ptr;
}

sct_status sct_workspace_read(sct_str *out, sct_arena *arena, const sct_workspace *workspace,
                              const sct_file *file, size_t max, sct_error *err) {
    sct_status status = workspace->store->read(workspace->store, out, arena, file->path.ptr, max, err);
    if (status != SCT_OK && file->is_dropped) *workspace->unreadable = file;
    if (status != SCT_OK && err)
        sct_error_set(err, sct_workspace_show(arena, workspace, file), "%s", err->text);
    return status;
}

sct_status sct_workspace_status(const sct_workspace *workspace, sct_error *err) {
    const sct_file *unreadable = *workspace->unreadable;
    if (!unreadable) return SCT_OK;
    return sct_fail(
        err, SCT_ERR_CHANGED, sct_workspace_show(workspace->arena, workspace, unreadable),
        "this file could not be read a second time, so nothing was changed; run the command again");
}

sct_doc *sct_workspace_open_doc(sct_arena *arena, const sct_workspace *workspace, const sct_file *file,
                                const sct_engine *engine) {
    sct_str text;
    sct_error err;
    const char *shown = sct_workspace_show(arena, workspace, file);
    if (sct_workspace_read(&text, arena, workspace, file, SIZE_MAX, &err) == SCT_OK) {
        sct_doc *doc = sct_doc_open(arena, shown, text, engine);
        doc->keeps_trees =
            workspace->keeps_trees || (workspace->will_expand && doc->engine &&
                                       doc->engine->expands_from_trees && sct_doc_has_entities(doc));
        return doc;
    }
    sct_doc *doc = sct_doc_open(arena, shown, SCT_STR(""), NULL);
    doc->error = (sct_problem){ SCT_RULE_UNREADABLE, SCT_ERROR, SCT_NONE,
                                .text = sct_str_copy(arena, sct_str_of(err.text)).ptr };
    return doc;
}

static _Atomic size_t *kept_bytes(sct_workspace *workspace) {
    return &(workspace->present ? workspace->present : workspace)->kept_bytes;
}

bool sct_workspace_has_room(sct_workspace *workspace) {
    return *kept_bytes(workspace) < max_kept_bytes;
}

void sct_workspace_keep_doc(sct_workspace *workspace, sct_file *file, sct_doc *doc) {
    enum { OVERHEAD = 2 << 10 }; /* a small file's objects and tables outweigh its text */
    *kept_bytes(workspace) += doc->text.len + OVERHEAD;
    file->doc = doc;
}

sct_doc *sct_workspace_doc(sct_workspace *workspace, sct_file *file, const sct_engine *engine) {
    if (!file->doc)
        sct_workspace_keep_doc(workspace, file,
                               sct_workspace_open_doc(workspace->arena, workspace, file, engine));
    return file->doc;
}

sct_doc *sct_workspace_peek_doc(sct_arena *scratch, sct_workspace *workspace, sct_file *file) {
    if (file->doc || sct_workspace_has_room(workspace)) return sct_workspace_doc(workspace, file, NULL);
    return sct_workspace_open_doc(scratch, workspace, file, NULL);
}

bool sct_is_version_control(sct_str path) {
    while (path.len)
        if (sct_str_among(sct_str_cut(&path, '/'), ".git .hg .svn " SCT_STATE_FOLDER)) return true;
    return false;
}

bool sct_file_escapes(sct_arena *arena, const sct_file *root, const sct_file *file) {
    if (!sct_file_within(file, root)) return true;
    const sct_file *link = file;
    while (link != root && !link->is_link) link = link->parent;
    if (link == root) return sct_is_version_control(sct_file_path_from(root, file));
    sct_str real, real_root;
    return sct_os_real_path(&real, arena, file->path.ptr, NULL) != SCT_OK ||
           sct_os_real_path(&real_root, arena, root->path.ptr, NULL) != SCT_OK ||
           !sct_path_within(real, real_root) || sct_is_version_control(sct_str_from(real, real_root.len));
}
