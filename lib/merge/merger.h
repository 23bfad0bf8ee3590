/* One pass of a merge by ID. A pass resolves every conflict, as the caller decided or else for the `winner`,
 * so its result is always a whole file. Conflict markers come from comparing the results of two passes. */
#ifndef SCT_MERGE_MERGER_H
#define SCT_MERGE_MERGER_H

#include <scenetool/merge.h>

#include "compare/noise.h"
#include "text/sequence.h"

typedef struct sct_conflict_record {
    sct_str key, field;
    const char *reason;
    /* Stored decisions name a conflict by its key, which is a hash of its object, field and reason. So when
     * rewording a reason, keep the old text here, and that is hashed instead. */
    const char *code;
    sct_str values[SCT_SIDES];       /* a NULL ptr where a version has none */
    const sct_object_triple *triple; /* the object that it is about */
    const sct_object_triple *other;  /* the object whose name follows the reason, or NULL */
    sct_str cause;       /* later conflicts of its list that have the same one become a part of it */
    sct_strs others;     /* their fields */
    bool separates;      /* keeping both is the engine's `separate` */
    uint32_t choices;    /* beyond the three versions, as in sct_conflict */
    sct_choice choice;   /* the caller's, or SCT_UNDECIDED */
    sct_choice keeping;  /* the one that keeps what another file uses, if it is about that */
    const char *refusal; /* why the value that was typed for it cannot be used, or NULL */
} sct_conflict_record;
typedef SCT_VEC(sct_conflict_record) sct_conflict_records;

/* What would have been a conflict, if a person had written both sides. */
typedef struct sct_settled_record {
    const sct_object_triple *triple;
    sct_str field;
    const char *reason;
    sct_side winner; /* SCT_SIDES if both are kept */
} sct_settled_record;
typedef SCT_VEC(sct_settled_record) sct_settled_records;

/* Of a conflict that has several. */
enum { SCT_MAX_FIELDS_SHOWN = 4 };

enum {
    SCT_VERSION_CHOICES = 1U << SCT_TAKE_OURS | 1U << SCT_TAKE_THEIRS | 1U << SCT_TAKE_BASE,
    SCT_BOTH_CHOICES = 1U << SCT_TAKE_BOTH | 1U << SCT_TAKE_BOTH_REVERSED
};

/* The side whose addition comes first if both are kept; SCT_SIDES for any other choice. */
static inline sct_side sct_first_of_both(sct_choice choice) {
    return choice == SCT_TAKE_BOTH ? SCT_OURS : choice == SCT_TAKE_BOTH_REVERSED ? SCT_THEIRS : SCT_SIDES;
}

/* The fields that mention `word` are taken from one side. */
typedef struct sct_pin {
    sct_str word;
    sct_side side;
} sct_pin;

typedef struct sct_object_conflicts {
    sct_conflict_records records;
    SCT_VEC(sct_pin) pins;
} sct_object_conflicts;

/* One object of the result. */
typedef struct sct_slot {
    const sct_object_triple *triple;
    sct_str text;                    /* a NULL ptr if it is not in the result */
    sct_object_conflicts *conflicts; /* NULL for none, as in most slots */
    sct_settled_records *settled;    /* the same */
    const sct_generated_rule *cache; /* whose fields are taken from `cache_side`; or NULL */
    uint8_t cache_side;
    bool done;
    bool by_winner;  /* a derived field was taken from the winner */
    bool needed;     /* something refers to it, so a side that only stopped using it does not delete it */
    bool hides_edit; /* a side changed it, and it was left out only because it seemed unused */
    bool pinned;     /* the whole object, or its absence, is taken from `side` */
    sct_side side;
    uint32_t precedence; /* over other pins: 0, unless it resolved a contradiction between decisions */
} sct_slot;

/* Whether both sides have a collection sorted by key. */
typedef enum sct_sortedness { SCT_NOT_CHECKED, SCT_SORTED, SCT_UNSORTED } sct_sortedness;

typedef struct sct_merger {
    sct_arena *arena;
    sct_versions *versions;
    sct_rulebook book;
    const sct_merge_opts *opts;
    sct_side winner; /* of the conflicts that the caller has not decided */
    sct_object_triples triples;
    sct_noise *noise;        /* NULL on other threads, which leave every conflict to the first */
    const uint32_t *numbers; /* of the triples in the keys of conflicts, if not their indexes; see merge.c */
    const char **outside_users;     /* for each triple, a file with an sct_outside_use or NULL; may be NULL */
    sct_slot *slots;                /* one for each triple */
    sct_conflict_records conflicts; /* those that involve several slots */
    sct_settled_records settled;    /* the same */
    const char *error;              /* the last that a result had and neither side has */
    const sct_doc *previous;        /* an earlier result, from which the next is quicker to index; or NULL */
    struct sct_merge_cache *cache;  /* see validate.c; NULL until it is needed */
    sct_map rekeyed;                /* the slots of objects that have other keys in the latest result */
    sct_sortedness top_sorted;      /* of the top-level objects */
    unsigned round;
    uint32_t contradictions; /* between decisions, so far */
    bool found_unreadable;   /* an object could not be parsed */
} sct_merger;

/* A slot's conflicts, to read and to add to. */
static inline sct_object_conflicts sct_conflicts_of(const sct_slot *slot) {
    return slot->conflicts ? *slot->conflicts : (sct_object_conflicts){ 0 };
}

static inline sct_object_conflicts *sct_edit_conflicts(sct_merger *merger, sct_slot *slot) {
    return slot->conflicts ? slot->conflicts
                           : (slot->conflicts = SCT_NEW(merger->arena, sct_object_conflicts));
}

/* Takes a whole object from `side`. Returns false if the slot is NULL or pinned already. */
static inline bool sct_slot_pin(sct_slot *slot, sct_side side) {
    if (!slot || slot->pinned) return false;
    slot->pinned = true;
    slot->side = side;
    slot->done = false;
    return true;
}

static inline sct_side sct_side_chosen(sct_choice choice, sct_side undecided) {
    return choice == SCT_UNDECIDED                                         ? undecided
           : choice == SCT_TAKE_THEIRS || choice == SCT_TAKE_BOTH_REVERSED ? SCT_THEIRS
           : choice == SCT_TAKE_BASE                                       ? SCT_BASE
                                                                           : SCT_OURS;
}

/* For spacing and comments, which never conflict: theirs if only they changed it, else ours. */
static inline sct_str sct_pick_layout(const sct_str texts[SCT_SIDES]) {
    bool ours_unchanged = texts[SCT_BASE].ptr && sct_str_eq(texts[SCT_OURS], texts[SCT_BASE]);
    if (texts[SCT_THEIRS].ptr && (!texts[SCT_OURS].ptr || ours_unchanged)) return texts[SCT_THEIRS];
    return texts[SCT_OURS].ptr ? texts[SCT_OURS] : texts[SCT_BASE];
}

/* The side to take a region from, or SCT_SIDES if the sides changed it differently. */
static inline sct_side sct_region_side(const sct_region *region, const sct_strs versions[SCT_SIDES]) {
    if (!region->changed[SCT_OURS]) return SCT_THEIRS;
    bool merges = !region->changed[SCT_THEIRS] || sct_region_agrees(region, versions, SCT_OURS, SCT_THEIRS);
    return merges ? SCT_OURS : SCT_SIDES;
}

/* merger.c */

/* Runs the pass and returns its result, indexed; or NULL if an input is unreadable or no mix of the sides is
 * valid. Unless NULL, `earlier` is a pass with another winner, whose work is reused. */
sct_doc *sct_merger_run(sct_merger *merger, const sct_merger *earlier);

/* Records a conflict in `list`, and returns the side that wins it. Unless NULL, `taken` gets the decision. */
sct_side sct_merger_resolve(sct_decision *taken, sct_merger *merger, sct_conflict_records *list,
                            sct_conflict_record conflict);

/* Takes the fields that mention `word` from `side`. Returns false if that changes nothing. `slot` may be
 * NULL. */
bool sct_slot_pin_word(sct_merger *merger, sct_slot *slot, sct_str word, sct_side side);

/* The first field in which two bodies differ, as `field = value` for each. */
void sct_describe_difference(sct_str shown[2], const sct_rulebook *book, const sct_node *a,
                             const sct_node *b);

/* Records what was settled without a conflict: in `list`, or in a slot. */
void sct_merger_settle(sct_merger *merger, sct_settled_records *list, sct_settled_record settled);
void sct_slot_settle(sct_merger *merger, sct_slot *slot, sct_str field, const char *reason, sct_side winner);

/* caches.c */

/* Chooses one side for each cache that both sides changed. */
void sct_merger_resolve_caches(sct_merger *merger);

/* If nobody edits the file: returns why, and sets the side to take it from. Otherwise it returns NULL. */
const char *sct_merger_find_generated_file(sct_side *side, sct_merger *merger);

/* object_groups.c */

/* Pins the slots of each doubt that is a conflict. */
void sct_merger_resolve_doubts(sct_merger *merger);

/* Makes one conflict of merged slots that can only be deleted together. Returns whether it found any. */
bool sct_merger_group_deletions(sct_merger *merger);

/* The same for what both sides added under an object that is such a conflict itself. */
bool sct_merger_group_additions(sct_merger *merger);

/* fields.c: the merge of an object's three bodies, from the start of the body to the end of its last line. */
sct_str sct_merge_bodies(sct_merger *merger, sct_slot *slot, const sct_node *const bodies[SCT_SIDES]);

/* layout.c: joins the slots into a file. Conflicts of order go to `conflicts`. */
sct_str sct_merger_lay_out(sct_merger *merger, sct_arena *arena, sct_conflict_records *conflicts);

/* validate.c */

typedef enum sct_verdict { SCT_VALID, SCT_TRY_AGAIN, SCT_UNMERGEABLE } sct_verdict;

/* Looks for problems that the result has and neither side has, and changes the slots to remove them. */
sct_verdict sct_merger_validate(sct_merger *merger, sct_doc *result);

/* The slot of the object that has this key in any version, or NULL. */
sct_slot *sct_merger_slot(sct_merger *merger, sct_str key);

/* order.c */

typedef struct sct_order_item {
    sct_str key;
    uint32_t places[SCT_SIDES]; /* ascending in each version, with gaps; SCT_NONE where it is absent */
    uint32_t tag;               /* the caller's */
} sct_order_item;
typedef SCT_VEC(sct_order_item) sct_order_items;

/* Whether the sides have reordered their common items in ways that cannot be combined. */
bool sct_orders_conflict(sct_arena *arena, sct_order_items items);

/* Sorts the items of the result. If order `matters`, both sides' moves are kept, or `winner`'s if they
 * conflict; if not, `winner`'s order stays. A new item follows the neighbour that it has on its side, and
 * swapping the sides gives the same order. Unless NULL, `sorted` is a cache for repeated calls. */
void sct_order_merge(sct_arena *arena, sct_order_items *items, bool matters, sct_side winner,
                     sct_sortedness *sorted);

/* markers.c */

typedef struct sct_marker_style {
    uint32_t size;
    const char *ours, *theirs;
    sct_str line_end;
} sct_marker_style;

/* One text for two results that differ where there were conflicts, or a NULL ptr if they do not differ.
 * Markers enclose the smallest whole fields, and never a derived one. */
sct_str sct_mark_fields(sct_arena *arena, sct_rulebook *book, sct_doc *ours, sct_doc *theirs,
                        const sct_marker_style *style);

/* Merges by lines, as git would, and counts the conflicts. With a NULL base, every difference is one. */
sct_str sct_mark_lines(size_t *conflicts, sct_arena *arena, const sct_str texts[SCT_SIDES],
                       const sct_marker_style *style);

#endif
