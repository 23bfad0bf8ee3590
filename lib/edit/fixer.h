/* The state of one `fix`: the edits planned for each file, and what to tell of them. */
#ifndef SCT_EDIT_FIXER_H
#define SCT_EDIT_FIXER_H

#include <scenetool/fix.h>

#include "edit/id_rules.h"
#include "project/selection.h"
#include "text/lines.h"

typedef struct sct_planned {
    sct_project *project;
    sct_file *file;
    sct_edits edits; /* of the file's document */
} sct_planned;

typedef struct sct_fixer {
    sct_arena *arena;
    sct_workspace *workspace;
    sct_fix_opts opts;
    sct_id_source ids;
    SCT_VEC(sct_planned *) planned;
    sct_map planned_by_path;
    SCT_VEC(sct_repair) repairs;
    size_t left;
    bool *keep_was_used; /* for each of opts.keep */
} sct_fixer;

/* The edits of a file whose document is open. */
sct_edits *sct_fixer_edits(sct_fixer *fixer, sct_project *project, sct_file *file);

/* Whether --keep names the object, or gives one of its lines. */
bool sct_fixer_keeps(sct_fixer *fixer, const sct_file *file, const sct_object *object, sct_locator *locator);

/* renumber.c: plans new IDs for the objects of one file that need them. */
sct_status sct_fix_objects(sct_fixer *fixer, const sct_selected *item, sct_error *err);

#endif
