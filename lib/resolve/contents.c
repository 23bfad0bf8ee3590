/* The text of each file of an asset. Where git's result is right, it stands. */
#include "resolve/resolve.h"

#include "base/path.h"
#include "engine/assets.h"
#include "text/lines.h"

uint64_t sct_hash_without_markers(sct_str text) {
    uint64_t hash = 0;
    if (sct_is_binary(text)) return sct_hash(text, 0);
    while (text.len) {
        sct_str line = sct_str_cut(&text, '\n');
        if (sct_find_conflict_marker(line, false) != 0)
            hash = sct_hash(sct_str_head(line, line.len - sct_str_ends(line, "\r")), hash);
    }
    return hash;
}

sct_str sct_planned_text(sct_operation *op, const sct_planned_file *file) {
    return file->text.ptr ? file->text : sct_operation_text(op, file->entry.object);
}

static sct_str object_of(const sct_planned_asset *planned, size_t index, sct_side side) {
    return planned->versions[side].files[index].object;
}

static sct_outside_uses outside_uses_of(const sct_planned_asset *planned, size_t index) {
    return index ? (sct_outside_uses){ 0 } : planned->asset->outside_uses;
}

static sct_str followed_text(sct_plan *plan, const sct_planned_asset *planned, size_t index, sct_side side) {
    sct_str object = object_of(planned, index, side),
            text = object.len ? sct_plan_follow(plan, planned, index, side) : (sct_str){ 0 };
    return text.ptr ? text : sct_operation_text(plan->op, object);
}

static bool is_document(sct_str text, sct_str path) {
    return sct_engine_recognise(text, path) || sct_engine_expected(path);
}

bool sct_plan_has_edits(sct_plan *plan, const sct_planned_asset *planned, size_t index, sct_side side) {
    sct_str before = object_of(planned, index, SCT_BASE), after = object_of(planned, index, side);
    if (!before.len || !after.len || sct_str_eq(before, after)) return false;
    if (!index && !sct_asset_file_is_text(planned->asset, planned->path)) return true;
    const sct_str texts[] = { followed_text(plan, planned, index, SCT_BASE),
                              followed_text(plan, planned, index, side) };
    if (sct_str_eq(texts[0], texts[1])) return false;
    sct_str path = sct_asset_file_path(plan->arena, planned->asset, planned->path, index);
    return !sct_is_only_resaved(plan->arena, plan->op->present, sct_operation_show(plan->op, path), texts[0],
                                texts[1]);
}

/* The side whose version stands, or SCT_BASE if both changed it. */
static sct_side choose_side(sct_str base, sct_str ours, sct_str theirs) {
    return sct_str_eq(ours, theirs) || sct_str_eq(base, theirs) ? SCT_OURS
           : sct_str_eq(base, ours)                             ? SCT_THEIRS
                                                                : SCT_BASE;
}

static void take_version(sct_plan *plan, sct_planned_asset *planned, size_t index, sct_side side) {
    sct_planned_file *file = &planned->files[index];
    file->entry = planned->versions[side].files[index];
    file->state = file->entry.object.len ? SCT_FILE_STAGED : SCT_FILE_ABSENT;
    file->text = file->entry.object.len ? sct_plan_follow(plan, planned, index, side) : (sct_str){ 0 };
    file->follows = file->text.ptr;
}

static void keep_hand_work(sct_plan *plan, const sct_planned_asset *planned, sct_planned_file *file) {
    file->entry = sct_operation_index(plan->op, file->path).merged;
    if (plan->unified.count && sct_asset_file_is_text(planned->asset, file->path))
        file->text = sct_plan_follow_ids(plan, planned, sct_operation_text(plan->op, file->entry.object));
    file->is_by_hand = true;
    file->follows = file->text.ptr;
    file->state = file->follows ? SCT_FILE_STAGED : SCT_FILE_LEFT;
}

/* Whether git merged these three versions, at this path. */
static bool git_paired_alike(sct_plan *plan, const sct_planned_asset *planned, size_t index) {
    sct_str paths[SCT_SIDES], path = planned->files[index].path;
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        paths[side] =
            object_of(planned, index, side).len
                ? sct_asset_file_path(plan->arena, planned->asset, planned->versions[side].path, index)
                : path;
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++)
        if (!sct_str_eq(paths[side], paths[SCT_BASE]) &&
            !sct_str_eq(sct_operation_renamed_from(plan->op, side, paths[side]), paths[SCT_BASE]))
            return false;
    return sct_str_eq(path, paths[SCT_OURS]) || sct_str_eq(path, paths[SCT_THEIRS]);
}

/* Source code that conflicts is git's to show. Without a work tree no merge driver has run, so git's result
 * for a document is only a merge by lines. */
static bool takes_git_result(sct_plan *plan, sct_planned_asset *planned, size_t index, bool is_source) {
    sct_planned_file *file = &planned->files[index];
    sct_index_entry entry = sct_operation_index(plan->op, file->path);
    bool was_written = sct_resolve_state_at(plan->state, file->path).count > 0;
    if (is_source && !planned->questions.count && !sct_follows_separated(planned) && !was_written &&
        sct_str_eq(entry.stages[SCT_OURS].object, object_of(planned, index, SCT_OURS)) &&
        sct_str_eq(entry.stages[SCT_THEIRS].object, object_of(planned, index, SCT_THEIRS))) {
        *file = (sct_planned_file){ file->path, SCT_FILE_LEFT,
                                    .entry.object = sct_operation_git_result(plan->op, file->path) };
        return true;
    }
    /* The driver does not see the IDs in sidecars, so it may have blended two different files. */
    bool may_be_blended =
        !is_source && sct_is_added_twice(planned) && sct_asset_has_two_ids(planned->versions);
    if (file->follows || may_be_blended || !entry.merged.object.len || entry.was_unmerged || was_written ||
        !(is_source || plan->op->has_work_tree) || !git_paired_alike(plan, planned, index))
        return false;
    file->entry = entry.merged;
    return true;
}

static void free_content(void *file) {
    sct_merged_free(((sct_asset_file *)file)->content);
}

typedef struct file_merge {
    sct_str path;
    const sct_str *texts;
    sct_outside_uses outside_uses;
} file_merge;

static sct_status merge_with_decisions(sct_plan *plan, sct_asset_file *kept, const file_merge *job,
                                       sct_error *err) {
    const sct_str path = job->path, *texts = job->texts;
    uint64_t hash = sct_hash(path, 0);
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) hash = sct_hash(texts[side], hash);
    SCT_EACH (const sct_decision, decision, kept->decisions)
        hash = sct_hash(sct_str_of(decision->key),
                        sct_hash(sct_str_of(decision->value), hash + decision->choice));
    if (kept->content && kept->content_hash == hash) return SCT_OK;

    sct_operation *op = plan->op;
    sct_merge_opts opts =
        SCT_MERGE_OPTS(.log = plan->op->log,
                       .flags = is_document(texts[SCT_OURS], path) ? 0 : SCT_MERGE_PLAIN_TEXT,
                       .path = sct_operation_show(op, path), .repository = op->present->working_folder.ptr,
                       .decisions = kept->decisions.items, .decision_count = kept->decisions.count);
    sct_merged *merged;
    SCT_TRY(sct_merge_in(&merged, op->present, texts, job->outside_uses, &opts, err));
    if (!kept->content) kept->first_hash = sct_hash_without_markers(merged->text);
    if (!kept->content) sct_arena_defer(op->arena, free_content, kept);
    sct_merged_free(kept->content);
    kept->content = merged;
    kept->content_hash = hash;
    return SCT_OK;
}

/* Favouring a side deletes no entity that another file still uses. */
static sct_decision favored_decision(const sct_plan *plan, const sct_merged *content, const char *key) {
    SCT_EACH (const sct_decision, answer, content->keeping)
        if (strcmp(answer->key, key) == 0) return *answer;
    return (sct_decision){ key, plan->favor, NULL };
}

/* Answers may bring up other conflicts. If they leave only the choice between whole files, they are taken
 * back. */
static sct_status favor_side(sct_plan *plan, sct_asset_file *kept, const file_merge *job, sct_error *err) {
    for (size_t decided = SIZE_MAX; kept->content->unresolved && kept->decisions.count != decided;) {
        sct_decisions before = kept->decisions, answers = { 0 };
        decided = before.count;
        SCT_EACH (const sct_conflict, conflict, kept->content->conflicts)
            if (conflict->choice == SCT_UNDECIDED)
                SCT_PUSH(plan->arena, answers, favored_decision(plan, kept->content, conflict->key));
        sct_asset_file_decide(kept, plan->op->arena, answers.items, answers.count);
        SCT_TRY(merge_with_decisions(plan, kept, job, err));
        if (!kept->content->unresolved || !sct_merged_is_whole_conflict(kept->content)) continue;
        kept->decisions = before;
        return merge_with_decisions(plan, kept, job, err);
    }
    return SCT_OK;
}

static sct_status merge_texts(sct_plan *plan, sct_planned_asset *planned, size_t index,
                              const sct_str texts[SCT_SIDES], sct_error *err) {
    sct_planned_file *file = &planned->files[index];
    sct_asset_file *kept = sct_asset_file_open(plan->op, plan->state, planned->asset, index);
    file_merge job = { file->path, texts, outside_uses_of(planned, index) };
    SCT_TRY(merge_with_decisions(plan, kept, &job, err));
    bool is_doc = is_document(texts[SCT_OURS], file->path);
    if (is_doc) file->content = kept->content;
    if (is_doc && sct_plan_favors(plan, planned) && (index || !sct_are_unrelated(planned))) {
        SCT_TRY(favor_side(plan, kept, &job, err));
        file->content = kept->content;
    }
    file->text = kept->content->text;
    file->state = kept->content->unresolved ? SCT_FILE_UNMERGED : SCT_FILE_STAGED;
    return SCT_OK;
}

static void choose_binary(sct_plan *plan, sct_planned_asset *planned, size_t index) {
    sct_asset_file *kept = sct_asset_file_open(plan->op, plan->state, planned->asset, index);
    sct_conflict conflict = { SCT_WHOLE_FILE_KEY,
                              "",
                              "",
                              "",
                              "both sides changed it, and it is binary, so only one side's can be kept",
                              .choices = SCT_EITHER_SIDE };
    conflict.choice = sct_asset_file_answer(kept, conflict.key);
    if (conflict.choice == SCT_UNDECIDED && sct_plan_favors(plan, planned) &&
        object_of(planned, index, SCT_BASE).len)
        sct_asset_file_decide(kept, plan->op->arena,
                              &(sct_decision){ conflict.key, conflict.choice = plan->favor, NULL }, 1);
    take_version(plan, planned, index, conflict.choice == SCT_TAKE_THEIRS ? SCT_THEIRS : SCT_OURS);
    sct_planned_file *file = &planned->files[index];
    file->content = SCT_NEW(plan->arena, sct_merged);
    file->content->unresolved = conflict.choice == SCT_UNDECIDED;
    SCT_PUSH(plan->arena, file->content->conflicts, conflict);
    if (file->content->unresolved) file->state = SCT_FILE_UNMERGED;
}

/* The sides' sidecars may differ only in what follows from the paths at which they had the asset. */
static void place_sidecars(sct_plan *plan, const sct_planned_asset *planned, sct_str texts[SCT_SIDES]) {
    const sct_asset_rules *rules = sct_asset_rules_of(planned->asset->engine);
    const sct_project *project = rules->place_sidecar ? sct_asset_project(plan->op, planned->asset) : NULL;
    for (sct_side side = SCT_BASE; side < SCT_SIDES && project; side++) {
        sct_edits edits = { .arena = plan->arena };
        rules->place_sidecar(&edits, texts[side],
                             sct_path_relative(plan->arena, project->root->path,
                                               sct_operation_absolute(plan->op, planned->path)));
        if (edits.count) texts[side] = sct_splice(plan->arena, texts[side], &edits);
    }
}

/* A version whose bytes are the base's may still mean other assets by them, so the texts are compared once
 * their references follow. */
static sct_status merge_versions(sct_plan *plan, sct_planned_asset *planned, size_t index, sct_error *err) {
    sct_planned_file *file = &planned->files[index];
    sct_side side = choose_side(object_of(planned, index, SCT_BASE), object_of(planned, index, SCT_OURS),
                                object_of(planned, index, SCT_THEIRS));
    take_version(plan, planned, index, side == SCT_BASE ? SCT_OURS : side);
    bool is_same_edit =
        sct_str_eq(object_of(planned, index, SCT_OURS), object_of(planned, index, SCT_THEIRS)) &&
        !sct_str_eq(object_of(planned, index, SCT_OURS), object_of(planned, index, SCT_BASE));
    bool has_outside_uses = outside_uses_of(planned, index).count > 0;
    if (side != SCT_BASE && !file->follows && !has_outside_uses &&
        !(is_same_edit && sct_plan_follow(plan, planned, index, SCT_THEIRS).ptr))
        return SCT_OK;

    sct_str texts[SCT_SIDES];
    for (side = SCT_BASE; side < SCT_SIDES; side++) {
        texts[side] = followed_text(plan, planned, index, side);
        file->follows |=
            texts[side].ptr != sct_operation_text(plan->op, object_of(planned, index, side)).ptr &&
            texts[side].len;
    }
    if (has_outside_uses) return merge_texts(plan, planned, index, texts, err);
    side = choose_side(texts[SCT_BASE], texts[SCT_OURS], texts[SCT_THEIRS]);
    bool is_doc = is_document(texts[SCT_OURS], file->path),
         is_binary = sct_is_binary(texts[SCT_OURS]) || sct_is_binary(texts[SCT_THEIRS]) ||
                     sct_is_lfs_pointer(texts[SCT_OURS]) || sct_is_lfs_pointer(texts[SCT_THEIRS]);
    if (side != SCT_BASE) take_version(plan, planned, index, side);
    if (side != SCT_BASE || takes_git_result(plan, planned, index, !is_doc && !is_binary)) return SCT_OK;
    if (is_binary && !is_doc) {
        choose_binary(plan, planned, index);
        return SCT_OK;
    }
    if (index) place_sidecars(plan, planned, texts);
    return merge_texts(plan, planned, index, texts, err);
}

/* A sidecar that one side removed from an asset stays if the other side edited it, or needs its ID. */
static bool keeps_sidecar(sct_plan *plan, sct_planned_asset *planned, size_t index, sct_side keeper) {
    bool is_needed = false;
    SCT_EACH (const sct_asset_user, user, planned->users)
        is_needed |= !user->is_broken && !sct_asset_rules_of(planned->asset->engine)->has_path_ids;
    if (!is_needed && !sct_plan_has_edits(plan, planned, index, keeper)) return false;
    planned->note =
        sct_str_format(plan->arena, "%s have no %s file for it, but that is kept because %s %s it",
                       sct_side_pronoun(sct_other_side(keeper)), planned->asset->suffixes.items[index].ptr,
                       sct_side_pronoun(keeper), is_needed ? "use" : "changed")
            .ptr;
    return true;
}

static sct_status plan_file(sct_plan *plan, sct_planned_asset *planned, size_t index, sct_error *err) {
    sct_planned_file *file = &planned->files[index];
    *file =
        (sct_planned_file){ .path = sct_asset_file_path(plan->arena, planned->asset, planned->path, index) };
    bool in_base = object_of(planned, index, SCT_BASE).len, in_ours = object_of(planned, index, SCT_OURS).len,
         in_theirs = object_of(planned, index, SCT_THEIRS).len;
    sct_side source = planned->source, deleter = planned->deleter, holder = in_ours ? SCT_OURS : SCT_THEIRS;
    if (!planned->stays) {
        if (deleter != SCT_BASE && sct_str_eq(planned->versions[deleter].path, planned->path))
            take_version(plan, planned, index, deleter);
    } else if (sct_plan_is_by_hand(plan, file->path)) {
        keep_hand_work(plan, planned, file);
    } else if (source != SCT_BASE) {
        take_version(plan, planned, index, object_of(planned, index, source).len ? source : holder);
    } else if (in_ours && in_theirs) {
        SCT_TRY(merge_versions(plan, planned, index, err));
        const sct_asset_version *versions = planned->versions;
        sct_side side =
            choose_side(versions[SCT_BASE].files[index].mode, versions[SCT_OURS].files[index].mode,
                        versions[SCT_THEIRS].files[index].mode);
        file->entry.mode = versions[side == SCT_BASE ? SCT_OURS : side].files[index].mode;
    } else if (!in_base || keeps_sidecar(plan, planned, index, holder)) {
        take_version(plan, planned, index, holder);
    }
    return SCT_OK;
}

sct_status sct_plan_files(sct_plan *plan, sct_planned_asset *planned, sct_error *err) {
    for (size_t i = 0; i < planned->asset->suffixes.count; i++) SCT_TRY(plan_file(plan, planned, i, err));
    return SCT_OK;
}
