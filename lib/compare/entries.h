/* Values as the merge rules see them: which entry of a collection is which, and when two values are equal. */
#ifndef SCT_COMPARE_ENTRIES_H
#define SCT_COMPARE_ENTRIES_H

#include "engine/merge.h"

struct sct_settings;

/* An engine's rules, and a project's own, which take precedence. */
typedef struct sct_rulebook {
    sct_arena *arena; /* for scratch work */
    const sct_merge_rules *rules;
    const sct_syntax *syntax;
    const sct_word_rules *words;
    sct_map first_rules; /* for each name, the first of the engine's rules that has it */
    SCT_VEC(sct_field_rule) project;
    sct_str type;          /* of the current object */
    bool ignores_removals; /* the second value may lack or reorder the items of an ordered list */
    bool exact;            /* derived fields and the formatting of numbers count as differences */
    bool in_geometry;      /* the value is inside one whose rule has `is_geometry` */
} sct_rulebook;

/* `settings` may be NULL. */
sct_rulebook sct_rulebook_make(sct_arena *arena, const sct_engine *engine,
                               const struct sct_settings *settings);

/* The rule for the versions of one value, at least one of which exists. `parent` may be NULL. */
sct_field_rule sct_rule_for(const sct_rulebook *book, const sct_node *parent,
                            const sct_node *const values[SCT_SIDES]);

/* The same for a value with no other versions. */
static inline sct_field_rule sct_rule_of(const sct_rulebook *book, const sct_node *parent,
                                         const sct_node *value) {
    return sct_rule_for(book, parent, (const sct_node *[SCT_SIDES]){ value });
}

/* One entry of a map or list, in each version that has it. */
typedef struct sct_entry_triple {
    sct_str key;
    const sct_node *values[SCT_SIDES];
    const sct_node *previous[SCT_SIDES]; /* the entry before it */
    uint32_t places[SCT_SIDES];          /* SCT_NONE where it is absent */
} sct_entry_triple;

typedef struct sct_entry_triples {
    sct_entry_triple *items;
    size_t count, capacity;
} sct_entry_triples;

/* Whether the rule gives keys to the entries of these collections. A version may be NULL or blank. */
bool sct_has_keyed_entries(const sct_field_rule *rule, const sct_node *const values[SCT_SIDES]);

/* Ours come first, in their order; then those that only theirs has, and then those only in the base. */
sct_entry_triples sct_entry_triples_of(const sct_rulebook *book, const sct_field_rule *rule,
                                       const sct_node *const values[SCT_SIDES]);

/* Whether the entries that both versions have are in a different order. */
bool sct_entries_reordered(sct_arena *arena, sct_entry_triples entries, sct_side a, sct_side b);

/* Whether two values mean the same. Either may be NULL. */
bool sct_values_equal(const sct_rulebook *book, const sct_node *parent, const sct_node *a, const sct_node *b);

/* Whether the base has an entry, and the two sides differ in it. */
static inline bool sct_entry_differs(const sct_rulebook *book, const sct_entry_triple *entry) {
    return entry->values[SCT_BASE] &&
           !sct_values_equal(book, NULL, entry->values[SCT_OURS], entry->values[SCT_THEIRS]);
}

/* Any version that exists: ours, else theirs, else the base. */
static inline const sct_node *sct_any_version(const sct_node *const values[SCT_SIDES]) {
    return values[SCT_OURS] ? values[SCT_OURS] : values[SCT_THEIRS] ? values[SCT_THEIRS] : values[SCT_BASE];
}

/* A value on one line, and the same for each item of a list. */
sct_str sct_describe(sct_arena *arena, const sct_node *value);
sct_strs sct_describe_items(sct_arena *arena, const sct_node *list);

enum { SCT_MAX_BRIEF_BYTES = 400 };

/* A value on one line, cut short if it is long; a NULL ptr for NULL. */
sct_str sct_describe_briefly(sct_arena *arena, const sct_node *value);

/* Appends an entry to a field's path: `.key` in a map, `[key]` in a list. */
void sct_path_add_step(sct_buf *path, const sct_rulebook *book, const sct_node *parent, sct_str key);

/* A field's path without the type of its object, which some engines write as a key around all fields. */
sct_str sct_field_path_in(sct_str path, sct_str type);

/* The same for an object's body, which may be NULL. */
static inline const sct_node *sct_fields_in(const sct_node *body, sct_str type) {
    const sct_node *only = sct_node_first(body);
    return only && !only->next && only->kind == SCT_MAP && sct_str_eq(only->key, type) ? only : body;
}

#endif
