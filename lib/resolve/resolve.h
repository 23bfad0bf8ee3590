/* Merging a whole project, by asset. Git merges path by path, so it can part an asset from its sidecar, and
 * it sees neither IDs nor references. This looks at all three trees, and corrects git's result:
 *
 *     operation.c   the three trees, and what git made of them
 *     markers.c     the same for files that were committed with conflict markers
 *     assets.c      which files of each tree are one asset
 *     entities.c    other files' uses of entities that a side renamed or deleted
 *     fields.c      values of script fields that the other side renamed
 *     plan.c        each asset's path and ID
 *     follow.c      references to assets whose path or ID changes
 *     contents.c    each file's text
 *     deletions.c   assets that one side deleted, and who still uses them
 *     steps.c       how the plan differs from the index
 *     apply.c       writing the plan to the index and the work tree, or as a tree
 *     authors.c     who changed each side of a conflict
 *     state.c       what is kept between runs
 *
 * A plan depends only on the trees, the decisions, and what the user has resolved by hand. So it can be
 * applied again after an interruption or another decision. Paths are git's, unless they are said to be
 * absolute. */
#ifndef SCT_RESOLVE_RESOLVE_H
#define SCT_RESOLVE_RESOLVE_H

#include <scenetool/vcs.h>

#include "engine/ids.h"
#include "engine/merge.h"
#include "git/git.h"
#include "merge/merged.h"
#include "project/graph.h"

/* With no object, the tree has no such file. */
typedef struct sct_tree_entry {
    sct_str mode, object;
} sct_tree_entry;

typedef struct sct_index_entry {
    sct_str path;
    sct_tree_entry merged, stages[SCT_SIDES];
    bool is_unmerged;
    bool was_unmerged; /* somebody has staged it since */
} sct_index_entry;

typedef struct sct_operation {
    sct_arena *arena;
    sct_git *git;
    const sct_log *log;
    sct_map warnings;
    sct_workspace *present; /* the work tree or, without one, our tree */
    bool has_work_tree;
    sct_str merging; /* for the hook of a clean merge, which runs before git has written MERGE_HEAD */

    /* Where git does not say what it is merging, there are no commits, and the trees are made of the index.
     */
    sct_str commits[SCT_SIDES];
    const char *names[SCT_SIDES]; /* of the sides, for people */
    sct_str rebase_end;           /* the last commit that a rebase has to apply */
    sct_workspace *trees[SCT_SIDES];
    sct_strs changed;   /* the paths at which a side differs from the base */
    sct_map is_changed; /* the same */
    sct_map not_files;  /* those of them that are a link or a submodule in some tree */

    sct_str git_tree;            /* what git made of them, with its markers; empty if that is not known */
    const sct_store *git_result; /* the same */
    sct_strs relocated;          /* its paths that neither side has */

    SCT_VEC(sct_index_entry) index; /* only where it differs from our tree, or has been unmerged */
    sct_map index_by_path;

    /* Each is found on first use. */
    sct_git_changes renames[SCT_SIDES];
    sct_map renames_by_target[SCT_SIDES];
    SCT_VEC(sct_graph *) graphs;
    sct_map text_by_object, in_lfs;
    sct_strs texts;
    sct_str later_patch;
} sct_operation;

/* The merge, rebase, cherry-pick, revert or stash that has stopped in the work tree. If there is none, the
 * files under `paths` that were committed with markers take its place. */
sct_status sct_operation_open(sct_operation *op, sct_strs paths, sct_error *err);
sct_status sct_operation_reopen_marked(sct_operation *op, const sct_store *index, sct_strs paths,
                                       sct_error *err);

/* A merge of two revisions, which needs no work tree. */
sct_status sct_operation_merge(sct_operation *op, const char *ours, const char *theirs, sct_error *err);

static inline bool sct_index_has(sct_index_entry entry) {
    return entry.is_unmerged || entry.merged.object.len;
}

/* Notes what has been written to the index. */
void sct_operation_set_index(sct_operation *op, sct_index_entry entry);

sct_tree_entry sct_operation_file(const sct_operation *op, sct_side side, sct_str path);
sct_index_entry sct_operation_index(const sct_operation *op, sct_str path);

/* Whether the commits that a rebase has yet to apply change a file with this path, or a line with this ID. */
bool sct_operation_is_named_later(sct_operation *op, sct_str name);

/* What git first left in the work tree at a path; no object if that is not known. */
sct_str sct_operation_git_result(const sct_operation *op, sct_str path);

/* The path in the base that git takes this path of a side to be renamed from, or nothing. */
sct_str sct_operation_renamed_from(sct_operation *op, sct_side side, sct_str path);

/* A blob's text, which is kept. If git cannot read it, it is empty and sct_git_status fails. */
sct_str sct_operation_text(sct_operation *op, sct_str object);

sct_str sct_operation_absolute(const sct_operation *op, sct_str path);
const char *sct_operation_show(const sct_operation *op, sct_str path);

/* Each warning is logged once, however often the plan is made. */
void sct_operation_warn(sct_operation *op, sct_str path, sct_str message);

/* For IDs that assets carry, or that a registry gives them; else NULL. */
static inline const sct_asset_id_rules *sct_asset_id_rules_of(const sct_engine *engine) {
    return !engine->ids ? NULL : engine->ids->assets ? engine->ids->assets : engine->ids->handles;
}

/* An asset's own file comes first, and then one for each of its engine's sidecars. */
enum { SCT_MAX_ASSET_FILES = 4 };

typedef struct sct_asset_version {
    sct_str path; /* of its own file, even if only a sidecar is there; empty if nothing is */
    sct_str id;
    sct_tree_entry files[SCT_MAX_ASSET_FILES];
} sct_asset_version;

typedef SCT_VEC(sct_decision) sct_decisions;

/* What lasts from one plan to the next about one file of an asset. */
typedef struct sct_asset_file {
    uint64_t name; /* of its three versions, under which its decisions are stored; 0 until they are read */
    sct_decisions decisions;
    bool has_new_decisions;
    sct_merged *content;   /* its last merge, or NULL */
    uint64_t content_hash; /* of all that went into that */
    uint64_t first_hash;   /* of its first merge's text: see sct_hash_without_markers */
    size_t number;         /* in the resolution's list, from 1; 0 if it is not there */
    struct sct_file_history *histories[SCT_SIDES]; /* see authors.c */
} sct_asset_file;

/* A place where a file names something that the merge may change. */
typedef struct sct_mention {
    struct sct_planned_asset *target; /* NULL if it is no use of another asset of the plan */
    sct_span span;
    sct_str text; /* what it must say in the result */
    bool is_class;
} sct_mention;
typedef SCT_VEC(sct_mention) sct_mentions;

typedef struct sct_changed_asset {
    const sct_engine *engine;
    sct_asset_version versions[SCT_SIDES];
    sct_strs suffixes; /* of its files */
    bool is_selected;  /* by the paths that the user gave */
    sct_asset_file files[SCT_MAX_ASSET_FILES];
    sct_mentions renamed[SCT_SIDES]; /* in its own file, the entities and fields that a side renamed */
    sct_outside_uses outside_uses;   /* of its entities */
} sct_changed_asset;
typedef SCT_VEC(sct_changed_asset *) sct_changed_assets;

/* The assets that a side has changed, and others that name an asset which has two IDs or may be deleted. */
sct_changed_assets sct_find_changed_assets(sct_operation *op);

/* Each adds to their `renamed` for what `side` has renamed. */
void sct_follow_renamed_entities(sct_operation *op, sct_changed_assets assets, sct_side side);
void sct_follow_renamed_fields(sct_operation *op, sct_changed_assets assets, sct_side side);

/* Adds to their `outside_uses` for the entities that `side` has deleted. */
void sct_find_uses_of_deleted(sct_operation *op, sct_changed_assets assets, sct_side side);

/* The project around its own file in that side's tree, and that file expanded. Either may be NULL. */
sct_project *sct_asset_own_project(sct_operation *op, const sct_changed_asset *asset, sct_side side);
struct sct_expansion *sct_asset_expand(sct_arena *arena, sct_operation *op, const sct_changed_asset *asset,
                                       sct_side side);

/* Names are followed in the other side's tree. They may mean something else where `side` has given an entity
 * another script or source. This adds the paths of the scenes that use such a scene. */
void sct_add_users_of_replaced(sct_map *paths, sct_operation *op, sct_changed_assets assets, sct_side side);

/* Adds the paths of the scenes that use an asset in that side's tree. */
void sct_add_users(sct_map *paths, sct_operation *op, const sct_changed_asset *asset, sct_side side);

/* Notes that a span of one version of its own file must have this text. */
void sct_asset_add_renamed(sct_operation *op, sct_changed_asset *asset, sct_side side, sct_span span,
                           sct_str text);

static inline sct_str sct_asset_own_object(const sct_changed_asset *asset, sct_side side) {
    return asset->versions[side].files[0].object;
}

static inline sct_str sct_asset_own_text(sct_operation *op, const sct_changed_asset *asset, sct_side side) {
    return sct_operation_text(op, sct_asset_own_object(asset, side));
}

/* In that side's tree; NULL if it is not there. */
sct_file *sct_asset_own_file(sct_operation *op, const sct_changed_asset *asset, sct_side side);

/* Whether the side has added or changed its own file. */
static inline bool sct_asset_is_edited_by(const sct_changed_asset *asset, sct_side side) {
    sct_str object = sct_asset_own_object(asset, side);
    return object.len && !sct_str_eq(object, sct_asset_own_object(asset, SCT_BASE));
}

/* The path that it has in the first tree that has it. */
sct_str sct_asset_first_path(const sct_changed_asset *asset);

/* Its project in our tree, or NULL. */
sct_project *sct_asset_project(sct_operation *op, const sct_changed_asset *asset);

/* Whether git has left any of its files unmerged. */
bool sct_asset_is_unmerged(const sct_operation *op, const sct_changed_asset *asset);

/* The side that deleted an asset which the other still has; else SCT_BASE. */
sct_side sct_asset_deleter(const sct_asset_version versions[SCT_SIDES]);

static inline sct_str sct_asset_file_path(sct_arena *arena, const sct_changed_asset *asset, sct_str path,
                                          size_t file) {
    return file ? SCT_CONCAT(arena, path, asset->suffixes.items[file]) : path;
}

/* The file that stands for a whole asset: its own or, for a folder, its sidecar. */
size_t sct_first_file(const sct_asset_version versions[SCT_SIDES]);

/* The ID that this text gives the asset, as its file with this index; or nothing. */
sct_str sct_asset_read_id(sct_arena *arena, const sct_changed_asset *asset, size_t file, sct_str text);

/* Whether a file may be a document or name other files, by its name. */
bool sct_asset_file_is_text(const sct_changed_asset *asset, sct_str path);

static inline bool sct_asset_has_two_ids(const sct_asset_version versions[SCT_SIDES]) {
    sct_str base = versions[SCT_BASE].id, ours = versions[SCT_OURS].id, theirs = versions[SCT_THEIRS].id;
    return ours.len && theirs.len && !sct_str_eq(ours, theirs) && !sct_str_eq(ours, base) &&
           !sct_str_eq(theirs, base);
}

/* state.c. scenetool-files(5) has the formats. */

/* A file that scenetool wrote, which is therefore not the user's work. With no object, it removed it. */
typedef struct sct_written_file {
    sct_str path, object;
    bool is_staged; /* else it is only in the work tree, or holds the user's work too */
} sct_written_file;
typedef SCT_VEC(sct_written_file) sct_written_files;

/* The decisions that led to a staged file. They can be changed until the commit. */
typedef struct sct_finished_file {
    uint64_t name;
    sct_str path, object;
    sct_decisions decisions;
} sct_finished_file;

typedef struct sct_resolve_state {
    sct_str operation;
    sct_written_files written; /* in the order of their paths */
    SCT_VEC(sct_finished_file) finished;
} sct_resolve_state;

/* A file that is absent, damaged or of another operation holds nothing. */
sct_resolve_state sct_resolve_state_read(sct_arena *arena, sct_str root, sct_str operation);
sct_status sct_resolve_state_write(sct_resolve_state *state, sct_arena *arena, sct_str root, sct_error *err);
sct_written_files sct_resolve_state_at(const sct_resolve_state *state, sct_str path);

sct_decisions sct_decisions_load(sct_arena *arena, sct_str root, uint64_t name);

/* With no decisions, it removes their file. */
sct_status sct_decisions_save(sct_arena *arena, sct_str root, uint64_t name, sct_decisions decisions,
                              sct_error *err);

/* A file with its decisions, which are read on first use. */
sct_asset_file *sct_asset_file_open(sct_operation *op, const sct_resolve_state *state,
                                    sct_changed_asset *asset, size_t index);

sct_choice sct_asset_file_answer(const sct_asset_file *file, const char *key);

/* Each replaces an earlier one with its key; SCT_UNDECIDED only takes that back. A copy of the list that was
 * made before does not change. */
void sct_asset_file_decide(sct_asset_file *file, sct_arena *arena, const sct_decision *decisions,
                           size_t count);

/* plan.c */

typedef enum sct_file_state {
    SCT_FILE_ABSENT,
    SCT_FILE_STAGED,
    SCT_FILE_UNMERGED,
    SCT_FILE_LEFT /* as git or the user has it */
} sct_file_state;

typedef struct sct_planned_file {
    sct_str path;
    sct_file_state state;
    sct_tree_entry entry; /* with a text, that of the version which it was made from */
    sct_str text;         /* a NULL ptr if it is that of the object */
    sct_merged *content;  /* its merge, or NULL */
    bool follows;         /* some of its references were rewritten */
    bool is_by_hand;      /* it was made from what the user staged */
} sct_planned_file;

/* A file of the result that names an asset. */
typedef struct sct_asset_user {
    const struct sct_planned_asset *asset;
    sct_str path;
    sct_side side;  /* that wrote the reference */
    bool is_new;    /* it is not just what a decision has kept */
    bool is_broken; /* the other side has as many, and has left them dangling */
} sct_asset_user;

typedef struct sct_planned_asset {
    sct_changed_asset *asset;
    sct_asset_version versions[SCT_SIDES]; /* the asset's, unless both sides' are kept apart */
    sct_str path, id;
    sct_side deleter; /* SCT_BASE for neither */
    sct_side source;  /* the side whose files are taken whole, or SCT_BASE to merge them */
    bool stays;
    bool is_by_hand; /* the user has resolved its first file */
    bool is_copy;    /* it is the renamed one of two assets that were added at one path */
    bool wants_users;
    const struct sct_planned_asset *belongs_to; /* if it is only a sidecar that a move left behind */
    SCT_VEC(sct_asset_user) users;
    sct_mentions separated[SCT_SIDES]; /* in its own file, the entities that keeping both has renamed */
    SCT_VEC(sct_conflict) questions;
    const char *note; /* what was settled about it, or NULL */
    sct_planned_file files[SCT_MAX_ASSET_FILES];
} sct_planned_asset;
typedef SCT_VEC(sct_planned_asset *) sct_planned_assets;

/* A class whose script the other side deleted. */
typedef struct sct_lost_class {
    sct_str name;
    sct_planned_asset *script;
} sct_lost_class;
typedef SCT_VEC(sct_lost_class) sct_lost_classes;

/* The keys by which one tree's files name assets, each with its index in the plan. */
typedef struct sct_asset_keys {
    sct_map by_id, by_path;
    sct_map names; /* the last parts of those paths */
    sct_lost_classes classes;
} sct_asset_keys;

typedef struct sct_plan {
    sct_arena *arena;
    sct_operation *op;
    sct_resolve_state *state;
    sct_choice favor; /* decides what is open in the selected assets */

    sct_planned_assets assets;
    sct_map by_path;                /* the assets' paths */
    sct_map asked_moves;            /* the asset that is asked about for each folder that both sides moved */
    sct_asset_keys keys[SCT_SIDES]; /* of the assets that differ there from the result, or want their users */
    sct_map unified;                /* each ID of an asset that had two */
} sct_plan;

sct_status sct_plan_make(sct_plan *plan, sct_changed_assets assets, sct_error *err);

/* Whether the index has something at this path that neither git nor scenetool put there. */
bool sct_plan_is_by_hand(const sct_plan *plan, sct_str path);

/* The key of a question about a whole asset is a word and the asset's path. */
#define SCT_ADDED_KEY "added"
const char *sct_plan_key(sct_plan *plan, const sct_planned_asset *planned, const char *word);
sct_choice sct_plan_answer(sct_plan *plan, const sct_planned_asset *planned, const char *word);

/* Adds such a question, whose key is the word, and returns its answer. `favored` is that if a side is
 * favoured. */
sct_choice sct_plan_ask(sct_plan *plan, sct_planned_asset *planned, sct_conflict question,
                        sct_choice favored);

bool sct_has_open_question(const sct_planned_asset *planned);

static inline bool sct_plan_favors(const sct_plan *plan, const sct_planned_asset *planned) {
    return plan->favor != SCT_UNDECIDED && planned->asset->is_selected;
}

/* Whether both sides added its own file, with different contents; and whether those were made apart, and
 * neither can stand for both. */
bool sct_is_added_twice(const sct_planned_asset *planned);
bool sct_are_unrelated(const sct_planned_asset *planned);

enum {
    SCT_EITHER_SIDE = 1U << SCT_TAKE_OURS | 1U << SCT_TAKE_THEIRS,
    SCT_BOTH_SIDES = 1U << SCT_TAKE_BOTH | 1U << SCT_TAKE_BOTH_REVERSED
};

static inline const char *sct_side_pronoun(sct_side side) {
    return side == SCT_OURS ? "we" : "they";
}

/* follow.c */

/* Fills in the keys, once each asset has its path and ID. */
void sct_plan_index_keys(sct_plan *plan);

/* Those in one version of a file, which must be there. */
sct_mentions sct_plan_mentions(sct_plan *plan, const sct_planned_asset *user, size_t file, sct_side side);

/* That version's text with its references following; a NULL ptr if none has to. */
sct_str sct_plan_follow(sct_plan *plan, const sct_planned_asset *user, size_t file, sct_side side);

/* The same for a text that is of no one side. Only IDs follow. */
sct_str sct_plan_follow_ids(const sct_plan *plan, const sct_planned_asset *user, sct_str text);

/* Adds to the counts of those IDs that are in the map. */
void sct_tally_ids(sct_map *counts, const sct_engine *engine, sct_str text);

/* entities.c */

/* Once a scene is planned, adds to the `separated` of the assets whose paths must follow. */
void sct_follow_separated(sct_plan *plan, const sct_planned_asset *scene, sct_side side);

static inline bool sct_follows_separated(const sct_planned_asset *planned) {
    return planned->separated[SCT_OURS].count || planned->separated[SCT_THEIRS].count;
}

/* contents.c */

/* Plans the files of an asset whose path and ID are known. */
sct_status sct_plan_files(sct_plan *plan, sct_planned_asset *planned, sct_error *err);

/* Whether a side changed anything in a file that a person wrote. */
bool sct_plan_has_edits(sct_plan *plan, const sct_planned_asset *planned, size_t index, sct_side side);

sct_str sct_planned_text(sct_operation *op, const sct_planned_file *file);

/* It is the same whatever the markers' labels and the line ends are. */
uint64_t sct_hash_without_markers(sct_str text);

/* deletions.c */

/* Once the other assets' files are planned, finds the users, and keeps or deletes each of these. */
sct_status sct_plan_deletions(sct_plan *plan, sct_error *err);

/* authors.c */

/* The commit in which a side last changed what a conflict is about, or NULL. */
const sct_commit *sct_find_author(sct_operation *op, sct_changed_asset *asset, size_t file,
                                  const sct_conflict *conflict, sct_side side);

/* resolution.c */

/* These last until the next decision. A listed file is the one of its asset at `*index`. */
sct_plan *sct_resolution_plan(sct_resolution *resolution);
const sct_planned_asset *sct_resolution_asset(size_t *index, const sct_resolution *resolution, size_t file);

/* The paths that are left to git, as they are shown. */
sct_strs *sct_resolution_left(sct_resolution *resolution);

/* steps.c */

/* What must happen at one path. */
typedef struct sct_plan_step {
    const sct_planned_asset *planned; /* NULL for the removal of what an earlier plan wrote */
    size_t index;                     /* of the file */
    sct_planned_file file;
    bool changes_index;
    bool is_skipped, is_done;
} sct_plan_step;
typedef SCT_VEC(sct_plan_step) sct_plan_steps;

/* Those of one asset come together. */
sct_plan_steps sct_plan_find_steps(sct_plan *plan);

/* apply.c */

/* It takes the steps that are not skipped or done. An asset that has the user's own edits in the work tree is
 * left, unless `force` is set. The others are still written, and the result is then SCT_ERR_CHANGED. */
sct_status sct_plan_apply(sct_plan *plan, sct_plan_steps all, bool force, sct_error *err);

sct_status sct_plan_write_tree(sct_str *out, sct_plan *plan, sct_error *err);

/* For the hook: the absolute paths that a merge by asset ID would change in the index, one for each asset.
 * `top` is the work tree's, and `merging` is the commit that is being merged in. */
sct_status sct_find_merge_changes(sct_strs *out, sct_arena *arena, sct_str top, sct_str merging,
                                  sct_error *err);

#endif
