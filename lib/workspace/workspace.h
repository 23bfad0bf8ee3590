/* The files that one command looks at, as a tree whose folders are listed when they are first needed.
 * Apart from sct_workspace_read, only the thread that made a workspace may use it. */
#ifndef SCT_WORKSPACE_WORKSPACE_H
#define SCT_WORKSPACE_WORKSPACE_H

#include "document/document.h"
#include "workspace/store.h"

typedef struct sct_project sct_project;
typedef struct sct_file sct_file;
typedef SCT_VEC(sct_file *) sct_files;

struct sct_file {
    sct_str path; /* absolute, with a terminator */
    sct_str name;
    sct_file *parent;
    bool is_folder, is_link;
    bool is_absent;  /* a sparse checkout leaves it off the disk, so it can only be read */
    bool is_dropped; /* it was read, and its document was not kept */

    /* For a folder: */
    bool listed, probed;
    const char *failure;  /* why it could not be listed, or NULL */
    sct_files children;   /* in byte order */
    sct_project *project; /* the one whose project file lies here, or NULL */

    sct_doc *doc; /* see sct_workspace_doc */
};

typedef struct sct_workspace {
    sct_arena *arena;
    const sct_store *store;
    const sct_log *log;
    sct_str working_folder;
    bool show_absolute; /* the user gave absolute paths */
    bool keeps_trees;   /* for the documents that are opened from now on */
    bool will_expand;   /* the same, for the scenes whose expansion parses nearly every object */
    bool is_contained;  /* scenes may use nothing from outside their projects */
    sct_files tops;     /* `/`, or each drive */
    SCT_VEC(sct_project *) projects;
    struct sct_workspace *present; /* for another version: the workspace whose settings and caches it uses */
    SCT_VEC(struct sct_cache *) caches;
    _Atomic size_t kept_bytes;             /* see sct_workspace_has_room */
    _Atomic(const sct_file *) *unreadable; /* see sct_workspace_status */
} sct_workspace;

/* Relative paths count from `folder`, or with NULL from the working directory. `log` may be NULL. */
sct_status sct_workspace_open_in(sct_workspace **out, sct_arena *arena, const sct_store *store,
                                 const char *folder, const sct_log *log, sct_error *err);

static inline sct_status sct_workspace_open(sct_workspace **out, sct_arena *arena, const sct_store *store,
                                            const sct_log *log, sct_error *err) {
    return sct_workspace_open_in(out, arena, store, NULL, log, err);
}

/* The file or folder at a path that a user gave; SCT_ERR_NOT_FOUND if there is none. */
sct_status sct_workspace_locate(sct_file **out, sct_workspace *workspace, const char *path, sct_error *err);

/* The file or folder at a normalised absolute path, or NULL. */
sct_file *sct_workspace_at(sct_workspace *workspace, sct_str path);

/* A workspace for another version of the same files. */
sct_workspace *sct_workspace_version(sct_workspace *present, const sct_store *store);

/* Sorts by path, and keeps each file once. */
void sct_files_sort(sct_files *files);

/* A folder's entries. One that cannot be listed has none, and a `failure`. */
sct_files sct_workspace_children(sct_workspace *workspace, sct_file *folder);

/* The file or folder at `path` from `folder`, or NULL. With `wrong_case` not NULL, letter case may differ,
 * and it is set to whether it did. */
sct_file *sct_workspace_find(sct_workspace *workspace, sct_file *folder, sct_str path, bool *wrong_case);

/* Lists these folders, on all cores. */
void sct_workspace_list_all(sct_workspace *workspace, sct_files folders);

/* As the store's `read`. Any thread may call it, within the store's limit. */
sct_status sct_workspace_read(sct_str *out, sct_arena *arena, const sct_workspace *workspace,
                              const sct_file *file, size_t max, sct_error *err);

/* The file as a document, which is kept. It is not indexed, and may have an error. `engine` may be NULL. */
sct_doc *sct_workspace_doc(sct_workspace *workspace, sct_file *file, const sct_engine *engine);

/* The same, but in `arena` and not kept, so that any thread may call it. */
sct_doc *sct_workspace_open_doc(sct_arena *arena, const sct_workspace *workspace, const sct_file *file,
                                const sct_engine *engine);

/* Makes such a document the file's own. Any thread may call it. */
void sct_workspace_keep_doc(sct_workspace *workspace, sct_file *file, sct_doc *doc);

/* False once so much text is kept, by all versions together, that a job should read a file again in place of
 * keeping it. Only a very large project gets there. Any thread may call it. */
bool sct_workspace_has_room(sct_workspace *workspace);

/* The file's document, which is kept while there is room. After that it is in `scratch`, and is not the
 * file's `doc`. */
sct_doc *sct_workspace_peek_doc(sct_arena *scratch, sct_workspace *workspace, sct_file *file);

/* Fails if a dropped file could not be read again. A job has then taken it for one with no references. */
sct_status sct_workspace_status(const sct_workspace *workspace, sct_error *err);

/* The path for messages: it opens from `working_folder`. */
const char *sct_workspace_show(sct_arena *arena, const sct_workspace *workspace, const sct_file *file);

static inline bool sct_file_within(const sct_file *file, const sct_file *folder) {
    while (file && file != folder) file = file->parent;
    return file != NULL;
}

/* The path of a file within `folder`, relative to that. */
static inline sct_str sct_file_path_from(const sct_file *folder, const sct_file *file) {
    return sct_str_from(file->path, folder->path.len + (folder->parent != NULL));
}

/* Whether a path leads through a version control folder, or through our own state folder. */
bool sct_is_version_control(sct_str path);

/* Whether a file lies outside `root` or in such a folder, by its path or through a link. A scene can refer to
 * any file, and such a file must never end up in a pack or a picture. */
bool sct_file_escapes(sct_arena *arena, const sct_file *root, const sct_file *file);

#endif
