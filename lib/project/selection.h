/* From the paths that a user gave to the documents under them, each with its project. */
#ifndef SCT_PROJECT_SELECTION_H
#define SCT_PROJECT_SELECTION_H

#include "project/project.h"

typedef struct sct_selected {
    sct_file *file;
    sct_project *project; /* NULL if the file is no engine's */
    sct_doc *doc;         /* indexed, or with an error; NULL if sct_select_lean dropped it */
    bool has_entities;
} sct_selected;

typedef struct sct_selection {
    sct_files scopes;                /* what the paths name */
    SCT_VEC(sct_selected) items;     /* in the order of the paths, and in byte order under each */
    sct_files unlisted;              /* folders that could not be listed */
    SCT_VEC(sct_project *) projects; /* those of the items and the paths, each once */
    sct_map covered;                 /* by path: whether all under it is too */
} sct_selection;

/* No paths means the working directory. A file that is named is always selected; under a folder, only files
 * that an engine reads, or ought to. A change to several files that was cut short is finished first. */
sct_status sct_select(sct_selection *out, sct_workspace *workspace, const char *const *paths, size_t count,
                      sct_error *err);

/* Whether a job can do without an indexed document. Any thread may call it. */
typedef bool sct_doc_filter(const void *context, const sct_file *file, sct_doc *doc);

/* The same as sct_select, but once the workspace has no room, it drops the documents that `may_drop` accepts.
 */
sct_status sct_select_lean(sct_selection *out, sct_workspace *workspace, const char *const *paths,
                           size_t count, sct_doc_filter *may_drop, const void *context, sct_error *err);

/* These files alone, and of a folder among them nothing that it holds. What a project ignores is left out. */
sct_status sct_select_files(sct_selection *out, sct_workspace *workspace, sct_files files, sct_error *err);

/* Every document under a project's root. */
sct_status sct_select_whole_project(sct_selection *out, sct_project *project, sct_error *err);

/* Whether the paths take in this file or folder. */
bool sct_selection_covers(const sct_selection *selection, const sct_file *file);

/* The one project that `path` lies in or, failing that, holds. It fails if there is none, or are several. */
sct_status sct_select_project(sct_project **out, sct_workspace *workspace, const char *path, sct_error *err);

/* Whether a file is an engine's, or ought to be. Any thread may call it. */
bool sct_is_worth_reading(sct_arena *arena, const sct_workspace *workspace, const sct_file *file);

/* Whether the name is that of a template, or of a copy that an editor or a version control system left. */
bool sct_is_backup_name(sct_str name);

/* Whether the name alone shows that a file is no scene or resource: a picture, a sound, source code, a
 * leftover. */
bool sct_is_never_document(sct_str name);

/* Whether the engine might read a file of this project, by its name and place. Any thread may call it.
 */
bool sct_may_be_document(const sct_project *project, const sct_file *file);

#endif
