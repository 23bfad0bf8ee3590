/* The state of one `fix`. It works in steps, each of which plans edits. The next step sees the files with
 * those edits applied, but nothing is written until all have run. */
#ifndef SCT_FIX_FIXER_H
#define SCT_FIX_FIXER_H

#include <scenetool/fix.h>

#include "engine/engine.h"
#include "engine/ids.h"
#include "engine/project.h"
#include "project/revisions.h"
#include "project/selection.h"

/* A repository that contains projects. One with no `git` is for the files outside any repository. */
typedef struct sct_repository {
    sct_git *git;
    bool has_bases;
    sct_workspaces bases;
    sct_strs commits; /* of each base version; empty for one that is a file */
} sct_repository;

typedef struct sct_fixer {
    sct_arena *arena;
    sct_fix_opts opts;
    sct_id_source ids;
    sct_staged *staged; /* or NULL */

    sct_changeset *changes;
    sct_selection selection; /* in the change set's current workspace */

    bool has_id_fields;
    sct_unmatched_fields unmatched;

    sct_workspace *base; /* what --base names, or NULL */
    SCT_VEC(sct_repository *) repositories;
    sct_repository *repository; /* of the project that a step is working on */

    SCT_VEC(sct_repair) repairs;
    size_t left, bound;
    bool *keep_was_used, *renew_was_used; /* for each of opts.keep and opts.renew */
    sct_locator locator;
} sct_fixer;

#define SCT_KEEP_HINT "the original could not be identified; choose it with --keep or --base"
#define SCT_COPY_HINT "change the reference if it should point to the copy"

/* A file's path, for a message. */
static inline const char *sct_fixer_show(const sct_fixer *fixer, const sct_file *file) {
    return sct_workspace_show(fixer->arena, fixer->changes->workspace, file);
}

/* Adds to the list of repairs. With an offset, the file's document must be open. */
void sct_fixer_note(sct_fixer *fixer, const sct_file *file, uint32_t offset, sct_repair_note note);
void sct_fixer_note_line(sct_fixer *fixer, const sct_file *file, uint32_t line, sct_repair_note note);

/* Logs a guess or, if the problem is an error, something that was not repaired. */
void sct_fixer_report(sct_fixer *fixer, sct_file *file, sct_problem problem, const char *format, ...)
    SCT_PRINTF(4, 5);

/* The repository around an absolute path. Nothing is written if a git command in it has failed. */
sct_repository *sct_fixer_repository(sct_fixer *fixer, sct_str path);

/* The versions that show who had an ID first: the commit's parents; or else --base, and then HEAD. */
sct_workspaces sct_fixer_bases(sct_fixer *fixer);

/* A file in one of those, or NULL; and its document, if that can be indexed. */
sct_file *sct_fixer_base_file(sct_fixer *fixer, size_t index, const sct_file *file);
sct_doc *sct_fixer_base_doc(sct_fixer *fixer, size_t index, const sct_file *file);

/* Whether --keep names the object, or gives one of its lines. */
bool sct_fixer_keeps(sct_fixer *fixer, const sct_file *file, const sct_object *object, sct_locator *locator);

/* Whether --keep gives this name; and whether it names the file or a folder above it. */
bool sct_fixer_keeps_name(sct_fixer *fixer, sct_str name);
bool sct_fixer_keeps_file(sct_fixer *fixer, const sct_file *file);

/* Whether --renew names the file. */
bool sct_fixer_renews(sct_fixer *fixer, const sct_file *file);

/* An ID for the file that no asset has. */
sct_status sct_fixer_new_asset_id(sct_str *out, sct_fixer *fixer, sct_project *project, const sct_file *file,
                                  sct_error *err);

/* The steps, in their order. Each is run for every project. */
typedef sct_status sct_fix_step(sct_fixer *fixer, sct_project *project, sct_error *err);
sct_fix_step sct_fix_markers;                                /* markers.c */
sct_fix_step sct_fix_lost_assets;                            /* lost_assets.c */
sct_fix_step sct_fix_copied_assets, sct_fix_renewed_assets;  /* copied_assets.c */
sct_fix_step sct_fix_objects;                                /* objects.c */
sct_fix_step sct_fix_links;                                  /* links.c */
sct_fix_step sct_fix_lost_save_ids, sct_fix_copied_save_ids; /* save_ids.c */

/* stage.c: before the steps, checks the index and chooses the seed of the new IDs. After them, writes the
 * changes to the working files and the index, or in a dry run only checks that it could. */
sct_status sct_fixer_start_staged(sct_fixer *fixer, sct_error *err);
sct_status sct_fixer_stage(sct_fixer *fixer, sct_error *err);

/* The earlier versions of a file. Set the first two fields; nothing is read until it is needed. */
typedef struct sct_file_history {
    sct_fixer *fixer;
    const sct_file *file;

    bool started;
    sct_str commit, path; /* where its history starts, until that has been listed */
    sct_strs objects;     /* of the commits that changed it */
    SCT_VEC(sct_doc *) versions;
} sct_file_history;

/* The base at age 0, and then the commits that changed the file, newest first; NULL past the oldest. A
 * version is indexed, or has an error and no objects. */
sct_doc *sct_history_version(sct_file_history *history, size_t age);

/* duplicates.c. `named` says for each object whether the user wants it to keep its ID. */
sct_duplicates sct_resolve_duplicates(sct_arena *arena, sct_doc *doc, const bool *named,
                                      sct_file_history *history);

typedef struct sct_recovered {
    sct_str id; /* empty if it was not found */
    const char *reason;
    bool guessed;
} sct_recovered;

/* lost_ids.c: one for each object, set for those with a bad ID. Each ID is given once, and is not in the file
 * already. */
sct_recovered *sct_recover_ids(sct_arena *arena, sct_doc *doc, sct_file_history *history);

#endif
