/* The state of one `check` of one version of the files. Each kind of check adds to the problems of documents.
 */
#ifndef SCT_CHECK_CHECKER_H
#define SCT_CHECK_CHECKER_H

#include <scenetool/check.h>

#include "project/revisions.h"
#include "project/selection.h"
#include "scene/save_id.h"

typedef struct sct_checker {
    sct_arena *arena;
    sct_workspace *workspace;
    const sct_check_opts *opts;
    bool is_staged; /* the files are those of the index, or of a parent of the commit */
    sct_selection selection;
    sct_workspace *base;    /* or NULL */
    sct_workspaces earlier; /* the parents of the commit, and the base */
    sct_git *git;           /* that has them, or NULL */

    SCT_VEC(sct_selected) judged; /* every file that may have problems */
    sct_map judged_by_path;
} sct_checker;

/* Fills in `judged`. The fields above it must be set. */
sct_status sct_checker_run(sct_checker *checker, sct_error *err);

/* Adds a problem to any file. One that is no document must be given no object and no offset. */
void sct_checker_problem(sct_checker *checker, sct_project *project, sct_file *file, sct_problem problem,
                         const char *format, ...) SCT_PRINTF(5, 6);

/* asset_ids.c: duplicated and invented IDs, and sidecars that are missing or left over. */
void sct_check_asset_ids(sct_checker *checker, sct_project *project);

/* instances.c: cycles, and what a file names in an instance that is not there. */
void sct_check_instances(sct_expansion *expansion);

/* Gives the instances of the expanded file the names that their roots have. */
void sct_name_instances(const sct_expansion *expansion);

/* save_ids.c */
sct_problem sct_save_id_problem(sct_arena *arena, const sct_save_id *id, sct_rule rule,
                                sct_severity severity);
void sct_check_save_ids(sct_checker *checker, sct_project *project, const sct_save_ids *ids);

/* changes.c: IDs that differ from the base's. */
void sct_check_changed_ids(sct_checker *checker, sct_project *project, const sct_save_ids *ids);

/* fields.c: values that are still saved under a name which a script had in `earlier`. That may be NULL. */
void sct_check_renamed_fields(sct_checker *checker, sct_project *project, sct_project *earlier);

/* likely.c: fields that look like save IDs. Start with { checker, project, configured }, show it each
 * expansion, and then let it report. */
typedef struct sct_likely {
    sct_checker *checker;
    sct_project *project;
    sct_id_fields configured;
    SCT_VEC(struct sct_likely_field *) fields;
    sct_map by_name;
} sct_likely;

void sct_likely_gather(sct_likely *likely, sct_expansion *expansion);
void sct_likely_report(const sct_likely *likely);

/* affected.c: the files of a commit, and those that it may have broken without changing them. */
sct_status sct_affected_files(sct_files *out, const sct_staged *staged, const char *const *id_fields,
                              sct_error *err);

/* Tallies the findings of a baseline: an earlier report in JSON. */
sct_status sct_baseline_read(sct_map *out, const char *path, sct_error *err);

/* The checks that hold a file against its project. They add to the document's problems. */

typedef SCT_VEC(sct_project *) sct_projects;

/* Start one with the fields above the gap. */
typedef struct sct_asset_checker {
    sct_project *project;
    sct_map told;         /* so that an error which the documents share is told once */
    bool staged;          /* then a pointer is what an asset in LFS should be */
    sct_projects earlier; /* what these had was the project's own, so its loss is an error; any may be NULL */
    sct_git *git;         /* that has those versions, or NULL */
    bool is_parent;       /* of the commit, so none of its references is new */

    /* Each is found when it is first needed. */
    sct_project *on_disk, *unstaged[2]; /* the second has edited files too */
    sct_workspaces older;
    sct_map package_ids;
    sct_deleted_assets deleted;
    bool has_unstaged[2], has_older;
} sct_asset_checker;

/* A guess is reported only if its asset was the project's own. */
void sct_check_asset_refs(sct_asset_checker *checker, sct_file *file, sct_doc *doc);

#endif
