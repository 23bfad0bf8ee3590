/* Printing the results that several commands have. */
#ifndef CMD_RESULTS_H
#define CMD_RESULTS_H

#include "command.h"

/* As a hierarchy, under the name of each file if `with_files`. */
void print_changes(FILE *out, const sct_changes *changes, bool with_files);

/* The levels that each changed file changes. Neighbours that change the same ones share a list. */
void print_asset_changes(FILE *out, const sct_changes *changes, size_t most_levels);
bool change_same_levels(const sct_asset_change *a, const sct_asset_change *b); /* `b` may be NULL */

/* Adds the array "levels_changed_by" to an open object. */
void write_asset_changes(sct_json *json, const sct_changes *changes);

/* What --all, --stat and --format ask of a diff. Only people get summaries; scripts and counts get every
 * change. */
uint64_t diff_flags(const invocation *call);

/* Adds the array "changes" to an open object. */
void write_changes(sct_json *json, const sct_changes *changes);

/* A line for each file, with counts of entities. */
void print_change_counts(FILE *out, const sct_changes *changes);

/* Which entity, which field, why, and the three values. `number` counts from 1; 0 prints none. */
void print_conflict(FILE *out, const char *file, const sct_conflict *conflict, size_t number);

/* These add to an open object: one conflict's members, and the array "conflicts". */
void write_conflict(sct_json *json, const sct_conflict *conflict);
void write_conflicts(sct_json *json, const sct_merged *merged);

/* One thing that a merge settled without asking: as a line, and as an object in an open array. */
void print_settled(FILE *out, const sct_settled *settled);
void write_settled(sct_json *json, const sct_settled *settled);

/* These print a result, free it, and return the exit status: of `mv` and `fix --register`, of `replace` and
 * `rename-field`, and of `init` and `doctor`. */
int report_rework(const invocation *call, sct_rework *rework);
int report_edits(const invocation *call, sct_rework *rework);
int report_setup(const invocation *call, sct_setup *steps);

#endif
