/* Printing the results that several commands have. */
#ifndef CMD_RESULTS_H
#define CMD_RESULTS_H

#include "command.h"
#include "output.h"

/* Whether the whole entity, part or file was added or removed. */
bool is_added_or_removed(const sct_change *change);

/* Whether a change is not listed under the same entity as the one before it, which may be NULL. */
bool starts_heading(const sct_change *last, const sct_change *change);

/* The words of an entity's heading, and of a change under it, in any format. */
typedef void text_writer(FILE *out, const char *text, colour wanted);
void word_heading(FILE *out, const sct_change *change, text_writer *put);
void word_detail(FILE *out, const sct_change *change, text_writer *put);

/* The changes of one file, from the index of its first. */
typedef struct file_changes {
    size_t end;
    size_t counts[SCT_CHANGED + 1]; /* of entities, by the kind of change */
    bool is_whole;                  /* the file was added or removed */
} file_changes;

file_changes count_file_changes(const sct_changes *changes, size_t start);

/* As a hierarchy, under the name of each file if `with_files`. */
void print_changes(FILE *out, const sct_changes *changes, bool with_files);

/* The levels that each changed file changes. Files that change the same ones share a list. */
void print_asset_changes(FILE *out, const sct_changes *changes, size_t most_levels);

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
