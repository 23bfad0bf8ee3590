/* Merging the values inside one object. The result is text, put together from the text of the versions. */
#ifndef SCT_MERGE_FIELDS_H
#define SCT_MERGE_FIELDS_H

#include "merge/merger.h"

typedef struct sct_field_merger {
    sct_merger *merger;
    sct_slot *slot;
    sct_arena *arena; /* lasts for this object */
    const sct_rulebook *book;
    sct_buf path;                  /* of the field being merged */
    const sct_node *const *bodies; /* of the object, by side */
} sct_field_merger;

/* The versions of one value. */
typedef struct sct_field {
    const sct_node *parent; /* any version of its collection, or NULL */
    const sct_node *values[SCT_SIDES];
    bool in_block[SCT_SIDES]; /* it has its last line to itself, so a comment on that line is its own */
} sct_field;

/* An entry of a map or list in the result: its key or dash, and its value. */
typedef struct sct_merged_entry {
    sct_str text;         /* a NULL ptr if the result lacks it */
    sct_side side;        /* whose indentation it has */
    const sct_node *node; /* and its node there */
    sct_str gap;          /* the text between it and the entry before, or a NULL ptr for the default */
} sct_merged_entry;
typedef SCT_VEC(sct_merged_entry) sct_merged_entries;

/* entries.c */

/* The field for one entry of a collection. */
sct_field sct_field_of_entries(const sct_field *collection, const sct_node *const entries[SCT_SIDES]);

/* A field exactly as one side has it, or its absence there. */
sct_merged_entry sct_entry_take(const sct_field_merger *fm, const sct_field *field, sct_side side);

/* The same, with the comment after it merged. */
sct_merged_entry sct_entry_take_value(const sct_field_merger *fm, const sct_field *field, sct_side side);

/* A field with another value. */
sct_merged_entry sct_entry_with_value(const sct_field_merger *fm, const sct_field *field, sct_side side,
                                      sct_str value);

/* The text between an entry and the one before it, with its comments. */
sct_str sct_entry_gap(const sct_field_merger *fm, const sct_field *field,
                      const sct_node *const previous[SCT_SIDES]);

/* Whether entries can move between these versions of a collection, which may be in block or flow style. */
bool sct_entries_can_join(const sct_field *collection);

/* A collection with these entries, formatted like its versions. */
sct_merged_entry sct_entries_join(const sct_field_merger *fm, const sct_field *collection,
                                  sct_merged_entries entries);

/* fields.c */

/* With `as_whole`, the value's parts are not mixed. */
sct_merged_entry sct_merge_field(sct_field_merger *fm, const sct_field *field, bool as_whole);

/* Records a conflict of the current field, as sct_merger_resolve does. */
sct_side sct_field_resolve(sct_decision *taken, sct_field_merger *fm, sct_conflict_record conflict);

/* Settles the current field without a conflict, if what differs in these parts of it is generated. It returns
 * the side that wins, or SCT_SIDES. */
sct_side sct_field_settle(sct_field_merger *fm, const sct_field_triple *parts, size_t count);

/* lists.c */

/* Merges a list by its items, or a text by its lines. It returns false if the sides' changes cannot be
 * separated. Where both inserted at one place, that of `first` comes first; with SCT_SIDES it is a conflict.
 * With `out` NULL it only tries. */
bool sct_merge_parts(sct_merged_entry *out, sct_field_merger *fm, const sct_field *field, sct_side first);

/* Whether that would succeed with a `first`. */
bool sct_can_keep_both(sct_field_merger *fm, const sct_field *field);

/* field_groups.c: for each entry, the side that its whole group is taken from, or SCT_SIDES. Where both
 * sides' additions are kept, the entry's result is put in `merged`. */
sct_side *sct_resolve_groups(sct_merged_entry *merged, sct_field_merger *fm, const sct_field *collection,
                             const sct_field_rule *rule, sct_entry_triples entries);

#endif
