/* The `resolve` and `merge-tree` jobs. Each decision makes the plan anew, and the lists that callers see
 * follow it. */
#include "resolve/resolve.h"

#include "base/file.h"
#include "base/path.h"

typedef struct listed_file {
    sct_changed_asset *asset;
    size_t index;
    const sct_planned_asset *planned;
    sct_str path; /* as shown */
    const sct_merged *merged;
} listed_file;

struct sct_resolution {
    sct_arena *arena;
    sct_resolve_opts opts;
    sct_operation op;
    sct_resolve_state state;
    sct_changed_assets assets;
    sct_strs paths;             /* that narrow it */
    SCT_VEC(listed_file) files; /* it only grows, so that callers' indexes hold */
    sct_strs left;

    /* These are in the plan's arena. */
    sct_plan plan;
    sct_plan_steps steps;
    SCT_VEC(sct_settled) settled;
};

/* What the callers see */

static bool is_selected(const sct_resolution *r, sct_str path) {
    SCT_EACH (const sct_str, selected, r->paths)
        if (!selected->len || sct_path_within(path, *selected)) return true;
    return r->paths.count == 0;
}

/* The paths that one of an asset's files has in the plan and in the trees. */
static sct_strs paths_of(const sct_resolution *r, const sct_planned_asset *planned, size_t index) {
    sct_strs paths = { 0 };
    SCT_PUSH(r->plan.arena, paths, planned->files[index].path);
    for (const sct_asset_version *version = planned->versions; version < planned->versions + SCT_SIDES;
         version++)
        if (version->files[index].object.len)
            SCT_PUSH(r->plan.arena, paths,
                     sct_asset_file_path(r->plan.arena, planned->asset, version->path, index));
    return paths;
}

static void select_assets(sct_resolution *r) {
    SCT_EACH (sct_planned_asset *const, planned, r->plan.assets) {
        for (size_t i = 0; i < (*planned)->asset->suffixes.count; i++) {
            sct_strs paths = paths_of(r, *planned, i);
            SCT_EACH (const sct_str, path, paths) (*planned)->asset->is_selected |= is_selected(r, *path);
        }
    }
}

static bool has_questions(const sct_planned_asset *planned, size_t index) {
    return planned->questions.count && index == sct_first_file(planned->asset->versions);
}

/* Source code with conflict markers, which the user resolves with git. */
static bool has_source_conflict(const sct_planned_file *file) {
    return file->state == SCT_FILE_UNMERGED && !file->content;
}

/* Where both sides added the file, and a conflict in it cannot keep both values, `both` keeps both files. */
static bool offers_both_files(const sct_resolution *r, const sct_planned_asset *planned, size_t index,
                              size_t conflict) {
    const sct_merged *content = planned->files[index].content;
    return index == 0 && r->op.commits[SCT_OURS].len && sct_is_added_twice(planned) && content &&
           conflict < content->conflicts.count &&
           !(content->conflicts.items[conflict].choices & SCT_BOTH_SIDES);
}

/* Questions about the whole asset come before the conflicts in its text. */
static const sct_merged *gather_conflicts(sct_resolution *r, const sct_planned_asset *planned, size_t index) {
    const sct_planned_file *file = &planned->files[index];
    if (file->content && !has_questions(planned, index) && !sct_is_added_twice(planned) &&
        !r->op.rebase_end.len)
        return file->content;
    sct_merged *merged = SCT_NEW(r->plan.arena, sct_merged);
    if (file->content) *merged = *file->content;
    merged->text =
        sct_asset_file_is_text(planned->asset, file->path) ? sct_planned_text(&r->op, file) : SCT_STR("");
    merged->conflicts = (sct_conflicts){ 0 };
    for (size_t i = 0; i < planned->questions.count && has_questions(planned, index); i++) {
        SCT_PUSH(r->plan.arena, merged->conflicts, planned->questions.items[i]);
        merged->unresolved += planned->questions.items[i].choice == SCT_UNDECIDED;
    }
    for (size_t i = 0; file->content && i < file->content->conflicts.count; i++) {
        sct_conflict conflict = file->content->conflicts.items[i];
        if (offers_both_files(r, planned, index, i))
            conflict.choices |= SCT_BOTH_SIDES;
        else if (!*conflict.field &&
                 sct_operation_is_named_later(&r->op, sct_path_name(sct_str_of(conflict.name))))
            conflict.choices &= ~(1U << SCT_TAKE_BOTH); /* later commits would still use the old name */
        SCT_PUSH(r->plan.arena, merged->conflicts, conflict);
    }
    return merged;
}

static bool is_worth_listing(const sct_resolution *r, const sct_planned_asset *planned, size_t index,
                             bool has_steps) {
    const sct_planned_file *file = &planned->files[index];
    if (!planned->asset->is_selected || file->state == SCT_FILE_LEFT) return false;
    bool has_conflicts = has_questions(planned, index) || (file->content && file->content->conflicts.count);
    if (has_conflicts)
        return has_steps || file->state == SCT_FILE_UNMERGED || r->opts.flags & SCT_RESOLVE_FINISHED ||
               !r->op.has_work_tree;
    return r->op.has_work_tree && !planned->questions.count && !has_source_conflict(file) &&
           sct_operation_index(&r->op, file->path).is_unmerged;
}

static void list_files(sct_resolution *r, sct_planned_asset *planned, bool has_steps) {
    for (size_t i = 0; i < planned->asset->suffixes.count && !planned->is_copy; i++) {
        sct_asset_file *kept = &planned->asset->files[i];
        if (!kept->number && !is_worth_listing(r, planned, i, has_steps)) continue;
        if (!kept->number) SCT_PUSH(r->arena, r->files, (listed_file){ planned->asset, .index = i });
        if (!kept->number) kept->number = r->files.count;
        listed_file *file = &r->files.items[kept->number - 1];
        const char *path = sct_operation_show(&r->op, planned->files[i].path);
        if (!sct_str_is(file->path, path)) file->path = sct_str_of(path);
        file->planned = planned;
        file->merged = gather_conflicts(r, planned, i);
    }
}

static void add_settled(sct_resolution *r, sct_str path, const char *reason) {
    SCT_PUSH(r->plan.arena, r->settled,
             (sct_settled){ sct_operation_show(&r->op, path), "", "", "", reason });
}

/* For an asset whose files change, though nothing about it had to be decided. */
static const char *describe_move(const sct_resolution *r, const sct_planned_asset *planned) {
    sct_str old = planned->versions[SCT_BASE].path;
    if (sct_resolve_state_at(&r->state, planned->files[0].path).count)
        return "it follows an answer that has changed";
    if (!old.len || !planned->stays || sct_str_eq(old, planned->path))
        return "git had mixed it up with a similar file, so it is restored";
    return sct_str_format(r->plan.arena, "it was moved from %s, and has the edits of both sides",
                          sct_operation_show(&r->op, old))
        .ptr;
}

static void list_settled(sct_resolution *r, const sct_planned_asset *planned, sct_plan_steps steps) {
    bool is_explained = planned->questions.count || planned->note;
    if (planned->note && steps.count)
        add_settled(r, planned->files[sct_first_file(planned->versions)].path, planned->note);
    for (size_t i = 0; i < planned->asset->suffixes.count; i++) {
        const sct_planned_file *file = &planned->files[i];
        bool changes = false;
        SCT_EACH (const sct_plan_step, step, steps) changes |= step->index == i && step->changes_index;
        for (size_t j = 0;
             file->content && j < file->content->settled.count && (changes || !r->op.has_work_tree); j++)
            SCT_PUSH(r->plan.arena, r->settled, file->content->settled.items[j]);
        if (changes && file->follows && !planned->note)
            add_settled(r, file->path, "its references were updated to new names, paths or IDs");
        is_explained |= file->follows || file->content || (file->state == SCT_FILE_UNMERGED && changes);
    }
    if (steps.count && !is_explained && r->op.commits[SCT_OURS].len)
        add_settled(r, planned->files[steps.items->index].path, describe_move(r, planned));
}

static void follow_plan(sct_resolution *r) {
    r->steps = sct_plan_find_steps(&r->plan);
    r->settled.items = NULL;
    r->settled.count = r->settled.capacity = 0;
    size_t next = 0;
    SCT_EACH (sct_planned_asset *const, planned, r->plan.assets) {
        sct_plan_steps own = { next < r->steps.count ? &r->steps.items[next] : NULL, 0, 0 };
        for (; next < r->steps.count && r->steps.items[next].planned == *planned; next++) own.count++;
        list_files(r, *planned, own.count > 0);
        list_settled(r, *planned, own);
    }
}

static void add_left(sct_resolution *r, sct_str path) {
    SCT_PUSH(r->arena, r->left, sct_str_of(sct_operation_show(&r->op, path)));
    sct_operation_warn(&r->op, path,
                       SCT_STR("this conflict is not in a scene, a resource or a sidecar, so it is left for "
                               "you to resolve with git"));
}

static void list_left(sct_resolution *r) {
    sct_map handled = { .arena = r->plan.arena };
    r->left.count = 0;
    SCT_EACH (const sct_plan_step, step, r->steps) sct_map_add(&handled, step->file.path, 0);
    SCT_EACH (sct_planned_asset *const, entry, r->plan.assets) {
        const sct_planned_asset *planned = *entry;
        for (const sct_planned_file *file = planned->files; file < planned->files + SCT_MAX_ASSET_FILES;
             file++) {
            if (file->state != SCT_FILE_UNMERGED) continue;
            sct_map_add(&handled, file->path, 0);
            if (!file->content && !sct_has_open_question(planned)) add_left(r, file->path);
        }
    }
    SCT_EACH (const sct_index_entry, entry, r->op.index)
        if (entry->is_unmerged && !sct_map_has(&handled, entry->path) && is_selected(r, entry->path))
            add_left(r, entry->path);
}

static sct_status make_plan(sct_resolution *r, sct_choice favor, sct_error *err) {
    sct_arena *old = r->plan.arena;
    r->plan = (sct_plan){ sct_arena_child(r->arena), &r->op, &r->state, .favor = favor };
    SCT_TRY(sct_plan_make(&r->plan, r->assets, err));
    if (!old) select_assets(r);
    follow_plan(r);
    list_left(r);
    if (old) sct_arena_free(old);
    return sct_git_status(r->op.git, err);
}

/* Opening */

typedef struct request {
    sct_resolution **out;
    const sct_resolve_opts *opts;
    const char *const *paths;
    size_t count;
    sct_str merging;
    const char *ours, *theirs; /* NULL for the operation that has stopped */
} request;

static sct_status read_paths(sct_resolution *r, const request *call, sct_error *err) {
    for (size_t i = 0; i < call->count; i++) {
        sct_str path =
            sct_path_join(r->arena, r->op.present->working_folder, sct_path_given(r->arena, call->paths[i]));
        if (!sct_path_within(path, r->op.git->top)) SCT_TRY(sct_future_real_path(&path, r->arena, path, err));
        if (!sct_path_within(path, r->op.git->top))
            return sct_fail(err, SCT_ERR_ARGUMENT, call->paths[i], "this is outside the repository");
        SCT_PUSH(r->arena, r->paths, sct_git_path(r->op.git, path));
    }
    return SCT_OK;
}

static sct_status open_resolution(sct_arena *arena, void *context, sct_error *err) {
    const request *call = context;
    sct_resolution *r = SCT_NEW(arena, sct_resolution);
    sct_operation *op = &r->op;
    r->arena = op->arena = arena;
    SCT_TRY(sct_opts_read(&r->opts, sizeof r->opts, call->opts, err));
    op->log = r->opts.log;
    SCT_TRY(sct_workspace_open_in(&op->present, arena, &sct_disk, r->opts.repository, r->opts.log, err));
    if (call->ours) {
        SCT_TRY(sct_git_open_any(&op->git, arena, r->opts.repository, err));
        SCT_TRY(sct_operation_merge(op, call->ours, call->theirs, err));
    } else {
        SCT_TRY(sct_git_open(&op->git, arena, r->opts.repository, err));
        op->merging = call->merging;
        SCT_TRY(read_paths(r, call, err));
        SCT_TRY(sct_operation_open(op, r->paths, err));
        r->state =
            sct_resolve_state_read(arena, op->git->top,
                                   SCT_CONCAT(arena, op->commits[SCT_BASE], SCT_STR(" "),
                                              op->commits[SCT_OURS], SCT_STR(" "), op->commits[SCT_THEIRS]));
    }
    r->assets = sct_find_changed_assets(op);
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        sct_follow_renamed_entities(op, r->assets, side);
        sct_follow_renamed_fields(op, r->assets, side);
        sct_find_uses_of_deleted(op, r->assets, side);
    }
    SCT_TRY(make_plan(r, SCT_UNDECIDED, err));
    *call->out = r;
    return SCT_OK;
}

sct_status sct_resolution_open(sct_resolution **out, const char *const *paths, size_t count,
                               const sct_resolve_opts *opts, sct_error *err) {
    sct_arena *kept;
    *out = NULL;
    return sct_call(&kept, open_resolution, &(request){ out, opts, paths, .count = count }, err);
}

sct_status sct_resolution_open_revisions(sct_resolution **out, const char *ours, const char *theirs,
                                         const sct_resolve_opts *opts, sct_error *err) {
    sct_arena *kept;
    *out = NULL;
    if (!ours || !theirs) return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "name two revisions");
    return sct_call(&kept, open_resolution, &(request){ out, opts, .ours = ours, .theirs = theirs }, err);
}

sct_status sct_find_merge_changes(sct_strs *out, sct_arena *arena, sct_str top, sct_str merging,
                                  sct_error *err) {
    sct_resolution *r;
    sct_arena *scratch = sct_arena_child(arena);
    SCT_TRY(open_resolution(
        scratch, &(request){ &r, &SCT_RESOLVE_OPTS(.repository = top.ptr), .merging = merging }, err));
    const sct_planned_asset *last = NULL;
    SCT_EACH (const sct_plan_step, step, r->steps) {
        if (!step->changes_index || !step->planned || step->planned == last) continue;
        last = step->planned;
        SCT_PUSH(arena, *out, sct_str_copy(arena, sct_operation_absolute(&r->op, step->file.path)));
    }
    sct_arena_free(scratch);
    return SCT_OK;
}

void sct_resolution_free(sct_resolution *resolution) {
    if (resolution) sct_arena_free(resolution->arena);
}

const char *sct_resolution_path(const sct_resolution *resolution, size_t file) {
    return file < resolution->files.count ? resolution->files.items[file].path.ptr : NULL;
}

const sct_merged *sct_resolution_merged(const sct_resolution *resolution, size_t file) {
    return file < resolution->files.count ? resolution->files.items[file].merged : NULL;
}

bool sct_resolution_is_staged(const sct_resolution *resolution, size_t file) {
    if (file >= resolution->files.count) return false;
    const listed_file *listed = &resolution->files.items[file];
    SCT_EACH (const sct_plan_step, step, resolution->steps)
        if (step->planned == listed->planned && step->index == listed->index && !step->is_done) return false;
    return listed->planned->files[listed->index].state != SCT_FILE_UNMERGED;
}

const sct_settled *sct_resolution_settled(const sct_resolution *resolution, size_t index) {
    return index < resolution->settled.count ? &resolution->settled.items[index] : NULL;
}

size_t sct_resolution_left_count(const sct_resolution *resolution) {
    return resolution->left.count;
}

const char *sct_resolution_left_path(const sct_resolution *resolution, size_t index) {
    return index < resolution->left.count ? resolution->left.items[index].ptr : NULL;
}

const char *sct_resolution_side_name(const sct_resolution *resolution, sct_choice side) {
    return side == SCT_TAKE_OURS || side == SCT_TAKE_THEIRS
               ? resolution->op.names[side == SCT_TAKE_OURS ? SCT_OURS : SCT_THEIRS]
               : NULL;
}

sct_plan *sct_resolution_plan(sct_resolution *resolution) {
    return &resolution->plan;
}

const sct_planned_asset *sct_resolution_asset(size_t *index, const sct_resolution *resolution, size_t file) {
    *index = resolution->files.items[file].index;
    return resolution->files.items[file].planned;
}

sct_strs *sct_resolution_left(sct_resolution *resolution) {
    return &resolution->left;
}

typedef struct author_request {
    sct_resolution *resolution;
    const listed_file *file;
    const sct_conflict *conflict;
    sct_side side;
    const sct_commit *found;
} author_request;

static sct_status find_author(sct_arena *arena, void *context, sct_error *err) {
    (void)arena, (void)err;
    author_request *call = context;
    call->found = sct_find_author(&call->resolution->op, call->file->asset, call->file->index, call->conflict,
                                  call->side);
    return SCT_OK;
}

const sct_commit *sct_resolution_author(sct_resolution *resolution, size_t file, size_t conflict,
                                        sct_choice side) {
    if (file >= resolution->files.count || !sct_resolution_side_name(resolution, side)) return NULL;
    const listed_file *listed = &resolution->files.items[file];
    author_request call = { resolution, listed, sct_merged_conflict(listed->merged, conflict),
                            .side = side == SCT_TAKE_OURS ? SCT_OURS : SCT_THEIRS };
    if (call.conflict) (void)sct_arena_run(resolution->arena, find_author, &call, NULL);
    return call.found;
}

/* Deciding */

typedef struct change {
    sct_resolution *resolution;
    size_t file, conflict;
    sct_decision decision;
} change;

static sct_status decide(sct_arena *arena, void *context, sct_error *err) {
    const change *call = context;
    sct_resolution *r = call->resolution;
    const listed_file listed = r->files.items[call->file];
    sct_asset_file *kept = &listed.asset->files[listed.index], before = *kept;
    sct_decision decision = call->decision;
    size_t questions = has_questions(listed.planned, listed.index) ? listed.planned->questions.count : 0;
    bool is_in_text = call->conflict >= questions;
    if (is_in_text && SCT_BOTH_SIDES & 1U << decision.choice &&
        offers_both_files(r, listed.planned, listed.index, call->conflict - questions))
        decision.key = sct_plan_key(&r->plan, listed.planned, SCT_ADDED_KEY);
    sct_asset_file_decide(kept, arena, &decision, 1);
    SCT_TRY(make_plan(r, SCT_UNDECIDED, err));

    const sct_merged *content = r->files.items[call->file].planned->files[listed.index].content;
    if (!is_in_text || decision.choice == SCT_UNDECIDED || !content || !content->unresolved ||
        !sct_merged_is_whole_conflict(content))
        return SCT_OK;
    sct_status status = sct_fail(err, SCT_ERR_ARGUMENT, listed.path.ptr, "with that choice, %s",
                                 content->conflicts.items->reason);
    kept->decisions = before.decisions;
    kept->has_new_decisions = before.has_new_decisions;
    SCT_TRY(make_plan(r, SCT_UNDECIDED, err));
    return status;
}

static sct_status find_conflict(const sct_conflict **out, const sct_resolution *r, size_t file,
                                size_t conflict, sct_error *err) {
    *out = file < r->files.count ? sct_merged_conflict(sct_resolution_merged(r, file), conflict) : NULL;
    return *out ? SCT_OK
                : sct_fail(err, SCT_ERR_NOT_FOUND, sct_resolution_path(r, file), "it has no conflict %zu",
                           conflict + 1);
}

static sct_status refuse_choice(sct_arena *arena, void *context, sct_error *err) {
    const change *call = context;
    const listed_file *file = &call->resolution->files.items[call->file];
    sct_buf offered = { .arena = arena };
    for (sct_choice choice = SCT_TAKE_OURS; sct_choice_name(choice); choice++)
        if (file->merged->conflicts.items[call->conflict].choices & 1U << choice)
            sct_buf_format(&offered, "%s%s", offered.len ? ", " : "", sct_choice_name(choice));
    return sct_fail(err, SCT_ERR_ARGUMENT, file->path.ptr,
                    "conflict %zu cannot be resolved that way; its choices are: %s", call->conflict + 1,
                    sct_buf_str(&offered).ptr);
}

sct_status sct_resolution_decide(sct_resolution *resolution, size_t file, size_t conflict, sct_choice choice,
                                 const char *value, sct_error *err) {
    const sct_conflict *found;
    SCT_TRY(find_conflict(&found, resolution, file, conflict, err));
    bool is_offered =
        sct_choice_name(choice) && found->choices & 1U << choice && (value || choice != SCT_TAKE_VALUE);
    return sct_arena_run(resolution->arena, is_offered ? decide : refuse_choice,
                         &(change){ resolution, file, conflict, { found->key, choice, value } }, err);
}

sct_status sct_resolution_undo(sct_resolution *resolution, size_t file, size_t conflict, sct_error *err) {
    const sct_conflict *found;
    SCT_TRY(find_conflict(&found, resolution, file, conflict, err));
    return sct_arena_run(resolution->arena, decide,
                         &(change){ resolution, file, conflict, { .key = found->key } }, err);
}

static sct_status favor(sct_arena *arena, void *context, sct_error *err) {
    (void)arena;
    const change *call = context;
    return make_plan(call->resolution, call->decision.choice, err);
}

sct_status sct_resolution_favor(sct_resolution *resolution, sct_choice side, sct_error *err) {
    if (side != SCT_TAKE_OURS && side != SCT_TAKE_THEIRS)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "only ours or theirs can be favoured");
    return sct_arena_run(resolution->arena, favor, &(change){ resolution, .decision.choice = side }, err);
}

/* Writing */

/* Such an asset can wait, since no other takes its path and git will not commit without it. */
static bool can_wait(const sct_resolution *r, const sct_planned_asset *planned) {
    if (has_source_conflict(&planned->files[0]) && !planned->questions.count)
        return false; /* the user starts from the text that we write */
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        if (planned->versions[side].path.len && !sct_str_eq(planned->versions[side].path, planned->path))
            return false;
    return sct_asset_is_unmerged(&r->op, planned->asset);
}

/* With SCT_NO_INDEX for the file, it saves all. */
static sct_status save(sct_arena *arena, void *context, sct_error *err) {
    (void)arena;
    const change *call = context;
    sct_resolution *r = call->resolution;
    if (!r->op.has_work_tree)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                        "a merge of two revisions can only be written as a tree");
    SCT_EACH (sct_plan_step, step, r->steps) {
        const sct_changed_asset *asset = step->planned ? step->planned->asset : NULL;
        bool is_wanted = !asset || (call->file == SCT_NO_INDEX ? asset->is_selected
                                                               : asset == r->files.items[call->file].asset);
        step->is_skipped = !step->is_done && !is_wanted && can_wait(r, step->planned);
    }
    return sct_plan_apply(&r->plan, r->steps, r->opts.flags & SCT_RESOLVE_FORCE, err);
}

sct_status sct_resolution_save(sct_resolution *resolution, size_t file, sct_error *err) {
    if (file >= resolution->files.count)
        return sct_fail(err, SCT_ERR_NOT_FOUND, NULL, "there is no such unmerged file");
    return sct_arena_run(resolution->arena, save, &(change){ resolution, .file = file }, err);
}

sct_status sct_resolution_save_all(sct_resolution *resolution, sct_error *err) {
    return sct_arena_run(resolution->arena, save, &(change){ resolution, .file = SCT_NO_INDEX }, err);
}

typedef struct tree_request {
    const char **out;
    sct_resolution *resolution;
} tree_request;

static sct_status write_tree(sct_arena *arena, void *context, sct_error *err) {
    const tree_request *call = context;
    sct_str tree;
    if (call->resolution->op.has_work_tree)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                        "only a merge of two revisions can be written as a tree");
    SCT_TRY(sct_plan_write_tree(&tree, &call->resolution->plan, err));
    *call->out = sct_str_copy(arena, tree).ptr;
    return SCT_OK;
}

sct_status sct_resolution_write_tree(const char **out, sct_resolution *resolution, sct_error *err) {
    *out = NULL;
    return sct_arena_run(resolution->arena, write_tree, &(tree_request){ out, resolution }, err);
}
