/* Each asset's path and ID. While a question is open, the plan has the answer that loses nothing, and the
 * asset's files are unmerged. */
#include "resolve/resolve.h"

#include "base/path.h"
#include "engine/assets.h"

/* Questions */

const char *sct_plan_key(sct_plan *plan, const sct_planned_asset *planned, const char *word) {
    return sct_str_format(plan->arena, "%s %.*s", word, SCT_FMT(sct_asset_first_path(planned->asset))).ptr;
}

static sct_asset_file *open_first_file(sct_plan *plan, const sct_planned_asset *planned) {
    return sct_asset_file_open(plan->op, plan->state, planned->asset,
                               sct_first_file(planned->asset->versions));
}

sct_choice sct_plan_answer(sct_plan *plan, const sct_planned_asset *planned, const char *word) {
    return sct_asset_file_answer(open_first_file(plan, planned), sct_plan_key(plan, planned, word));
}

sct_choice sct_plan_ask(sct_plan *plan, sct_planned_asset *planned, sct_conflict question,
                        sct_choice favored) {
    question.choice = sct_plan_answer(plan, planned, question.key);
    question.key = sct_plan_key(plan, planned, question.key);
    question.id = question.name = question.field = "";
    if (!(question.choices & 1U << question.choice)) question.choice = SCT_UNDECIDED;
    if (question.choice == SCT_UNDECIDED && sct_plan_favors(plan, planned)) {
        question.choice = favored;
        sct_asset_file_decide(open_first_file(plan, planned), plan->op->arena,
                              &(sct_decision){ question.key, favored, NULL }, 1);
    }
    SCT_PUSH(plan->arena, planned->questions, question);
    return question.choice;
}

static const char *show(const sct_plan *plan, sct_str path) {
    return path.len ? sct_operation_show(plan->op, path) : NULL;
}

/* The user's own work */

bool sct_plan_is_by_hand(const sct_plan *plan, sct_str path) {
    const sct_operation *op = plan->op;
    sct_index_entry entry = sct_operation_index(op, path);
    if (!op->has_work_tree || entry.is_unmerged) return false;
    sct_str object = entry.merged.object;
    sct_written_files written = sct_resolve_state_at(plan->state, path);
    SCT_EACH (const sct_written_file, file, written)
        if (file->is_staged && sct_str_eq(file->object, object)) return false;
    if (entry.was_unmerged) return true;
    if (op->git_result) return !sct_str_eq(object, sct_operation_git_result(op, path));
    sct_str ours = sct_operation_file(op, SCT_OURS, path).object;
    bool takes_theirs = sct_str_eq(ours, sct_operation_file(op, SCT_BASE, path).object);
    return !sct_str_eq(object, takes_theirs ? sct_operation_file(op, SCT_THEIRS, path).object : ours);
}

/* If the user has resolved the asset's first file, it is where the user put it, or is gone. */
static void find_hand_work(const sct_plan *plan, sct_planned_asset *planned, sct_str path) {
    const sct_asset_version *versions = planned->versions;
    const sct_str candidates[] = { path, versions[SCT_OURS].path, versions[SCT_THEIRS].path,
                                   versions[SCT_BASE].path };
    sct_str found = { 0 };
    bool is_by_hand = false;
    for (size_t i = 0; i < SCT_COUNT(candidates); i++) {
        if (!candidates[i].len) continue;
        sct_str file =
            sct_asset_file_path(plan->arena, planned->asset, candidates[i], sct_first_file(versions));
        sct_index_entry entry = sct_operation_index(plan->op, file);
        if (entry.is_unmerged) return;
        bool is_own = i == 0 || sct_plan_is_by_hand(plan, file);
        is_by_hand |=
            sct_plan_is_by_hand(plan, file) && (i == 0 || entry.merged.object.len || entry.was_unmerged);
        if (!found.len && entry.merged.object.len && is_own) found = candidates[i];
    }
    planned->is_by_hand = is_by_hand;
    if (!is_by_hand) return;
    planned->stays = found.len > 0;
    planned->path = found.len ? found : path;
}

/* Paths */

/* The one that differs from the base; a NULL ptr if both do, and differ from each other. */
static sct_str merge_part(sct_str base, sct_str ours, sct_str theirs) {
    return sct_str_eq(ours, base)                                 ? theirs
           : sct_str_eq(theirs, base) || sct_str_eq(ours, theirs) ? ours
                                                                  : (sct_str){ 0 };
}

static size_t shared_end(sct_str a, sct_str b) {
    size_t count = 0;
    while (count < a.len && count < b.len && a.ptr[a.len - 1 - count] == b.ptr[b.len - 1 - count]) count++;
    return count;
}

/* Git moves a file along if it is new in a folder that the other side moved. */
static sct_str find_relocation(const sct_plan *plan, sct_planned_asset *planned, sct_side side) {
    const sct_operation *op = plan->op;
    const sct_asset_version *version = &planned->versions[side];
    size_t file = sct_first_file(planned->versions), best = 0;
    sct_str path = version->path, own = sct_asset_file_path(plan->arena, planned->asset, path, file);
    if (!op->relocated.count || sct_operation_git_result(op, own).len ||
        sct_workspace_at(op->trees[sct_other_side(side)], sct_operation_absolute(op, sct_path_folder(path))))
        return path;
    SCT_EACH (const sct_str, other, op->relocated) {
        if (!sct_str_eq(sct_path_name(*other), sct_path_name(own))) continue;
        size_t likeness =
            shared_end(*other, own) +
            (sct_str_eq(sct_operation_git_result(op, *other), version->files[file].object) ? own.len : 0);
        if (likeness > best)
            path = sct_str_head(*other, other->len - planned->asset->suffixes.items[file].len);
        best = likeness > best ? likeness : best;
    }
    if (best)
        planned->note =
            sct_str_format(plan->arena, "%s put it in %s, a folder that %s moved, so it moves too",
                           sct_side_pronoun(side), show(plan, sct_path_folder(own)),
                           sct_side_pronoun(sct_other_side(side)))
                .ptr;
    return path;
}

/* A move to another folder and a new name do not conflict. It is a NULL ptr where two moves do. */
static sct_str merge_paths(const sct_plan *plan, sct_planned_asset *planned) {
    sct_str base = planned->versions[SCT_BASE].path, ours = planned->versions[SCT_OURS].path,
            theirs = planned->versions[SCT_THEIRS].path;
    if (planned->deleter != SCT_BASE) return planned->deleter == SCT_OURS ? theirs : ours;
    if (sct_str_eq(ours, theirs)) return ours.len ? ours : base;
    if (!ours.len || sct_str_eq(ours, base))
        return theirs.len ? find_relocation(plan, planned, SCT_THEIRS) : ours;
    if (!theirs.len || sct_str_eq(theirs, base)) return find_relocation(plan, planned, SCT_OURS);
    sct_str folder = merge_part(sct_path_folder(base), sct_path_folder(ours), sct_path_folder(theirs)),
            name = merge_part(sct_path_name(base), sct_path_name(ours), sct_path_name(theirs));
    if (!base.len || !folder.ptr || !name.ptr) return (sct_str){ 0 };
    planned->note = "one side renamed it and the other moved it, so it has the new name in the new folder";
    return sct_path_join(plan->arena, folder, name);
}

/* The three paths without the end that they share. It is the same for all that was in one moved folder. */
static sct_str name_moves(sct_arena *arena, const sct_asset_version versions[SCT_SIDES]) {
    sct_str base = versions[SCT_BASE].path, ours = versions[SCT_OURS].path,
            theirs = versions[SCT_THEIRS].path;
    while (base.len && sct_str_eq(sct_path_name(base), sct_path_name(ours)) &&
           sct_str_eq(sct_path_name(base), sct_path_name(theirs))) {
        base = sct_path_folder(base);
        ours = sct_path_folder(ours);
        theirs = sct_path_folder(theirs);
    }
    return sct_str_format(arena, "%.*s\n%.*s\n%.*s", SCT_FMT(base), SCT_FMT(ours), SCT_FMT(theirs));
}

static sct_str ask_about_moves(sct_plan *plan, sct_planned_asset *planned) {
    const sct_asset_version *versions = planned->versions;
    sct_str moves = name_moves(plan->arena, versions);
    if (!planned->stays || sct_map_add(&plan->asked_moves, moves, plan->assets.count - 1)) {
        sct_conflict question = { "moved",
                                  .reason = versions[SCT_BASE].path.len
                                                ? "both sides moved it, to different places"
                                                : "both sides added it, in different places",
                                  show(plan, versions[SCT_BASE].path),
                                  show(plan, versions[SCT_OURS].path),
                                  show(plan, versions[SCT_THEIRS].path),
                                  .choices = SCT_EITHER_SIDE };
        return versions[sct_plan_ask(plan, planned, question, plan->favor) == SCT_TAKE_THEIRS ? SCT_THEIRS
                                                                                              : SCT_OURS]
            .path;
    }
    const sct_planned_asset *first = plan->assets.items[sct_map_get(&plan->asked_moves, moves)];
    first->questions.items->reason = "both sides moved it, to different places; the other files that were "
                                     "moved with it follow this answer";
    planned->note =
        sct_str_format(plan->arena, "it follows the answer about %s", show(plan, first->path)).ptr;
    return versions[first->questions.items->choice == SCT_TAKE_THEIRS ? SCT_THEIRS : SCT_OURS].path;
}

static sct_planned_asset *add_planned(sct_plan *plan, sct_changed_asset *asset) {
    sct_planned_asset *planned = SCT_NEW(plan->arena, sct_planned_asset);
    planned->asset = asset;
    memcpy(planned->versions, asset->versions, sizeof planned->versions);
    SCT_PUSH(plan->arena, plan->assets, planned);
    return planned;
}

bool sct_is_added_twice(const sct_planned_asset *planned) {
    const sct_asset_version *versions = planned->versions;
    sct_str ours = versions[SCT_OURS].files[0].object, theirs = versions[SCT_THEIRS].files[0].object;
    return !versions[SCT_BASE].files[0].object.len && ours.len && theirs.len && !sct_str_eq(ours, theirs) &&
           !planned->is_by_hand;
}

/* What refers to a document also names the objects in it, so the other side's cannot stand in for it. */
static uint32_t choices_left_by_users(const sct_planned_asset *planned) {
    uint32_t choices = SCT_EITHER_SIDE | SCT_BOTH_SIDES;
    SCT_EACH (const sct_asset_user, user, planned->users)
        if (!user->is_broken &&
            sct_engine_has_type(planned->asset->engine, planned->path, SCT_FILE_SCENE | SCT_FILE_PREFAB))
            choices &= ~(1U << sct_choice_of(sct_other_side(user->side)));
    return choices;
}

static void ask_about_additions(sct_plan *plan, sct_planned_asset *planned) {
    uint32_t choices = choices_left_by_users(planned);
    bool is_edited_later = sct_operation_is_named_later(plan->op, planned->versions[SCT_THEIRS].path);
    if (is_edited_later) choices &= ~(1U << SCT_TAKE_BOTH); /* git would put those edits in the other file */
    sct_choice keeping_both =
        plan->favor == SCT_TAKE_OURS && !is_edited_later ? SCT_TAKE_BOTH : SCT_TAKE_BOTH_REVERSED;
    sct_conflict question = {
        SCT_ADDED_KEY,
        .reason = "each side added a different file with this name; keeping both gives the second a new name",
        .choices = choices
    };
    (void)sct_plan_ask(plan, planned, question, choices & 1U << plan->favor ? plan->favor : keeping_both);
}

/* Of two files that were added at one path, takes the one that was chosen, or plans both. */
static void follow_answer_on_additions(sct_plan *plan, sct_planned_asset *planned) {
    sct_choice choice = sct_plan_answer(plan, planned, SCT_ADDED_KEY);
    if (choice == SCT_UNDECIDED) return;
    ask_about_additions(plan, planned);
    planned->source = choice == SCT_TAKE_THEIRS || choice == SCT_TAKE_BOTH_REVERSED ? SCT_THEIRS : SCT_OURS;
    if (!(SCT_BOTH_SIDES & 1U << choice)) return;
    sct_planned_asset *copy = add_planned(plan, planned->asset);
    copy->source = sct_other_side(planned->source);
    copy->path = planned->path;
    copy->stays = copy->is_copy = copy->wants_users = true;
    copy->versions[planned->source] = copy->versions[SCT_BASE] = planned->versions[copy->source] =
        (sct_asset_version){ 0 };
}

static void place_asset(sct_plan *plan, sct_changed_asset *asset) {
    sct_planned_asset *planned = add_planned(plan, asset);
    const sct_asset_version *versions = planned->versions;
    planned->deleter = sct_asset_deleter(versions);
    planned->stays =
        planned->deleter == SCT_BASE && (versions[SCT_OURS].path.len || versions[SCT_THEIRS].path.len);
    if (planned->deleter != SCT_BASE) planned->source = sct_other_side(planned->deleter);
    planned->path = merge_paths(plan, planned);
    find_hand_work(plan, planned, planned->path.ptr ? planned->path : versions[SCT_OURS].path);
    if (!planned->path.ptr) planned->path = ask_about_moves(plan, planned);
    bool may_lose_id =
        versions[SCT_BASE].id.len && !versions[SCT_OURS].id.len != !versions[SCT_THEIRS].id.len;
    planned->wants_users = planned->deleter != SCT_BASE || may_lose_id || sct_is_added_twice(planned);
    if (sct_is_added_twice(planned)) follow_answer_on_additions(plan, planned);
}

/* Letter case is ignored, as on Windows and macOS. */
static bool is_in_a_tree(const sct_plan *plan, sct_str path) {
    const sct_operation *op = plan->op;
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        sct_file *top = sct_workspace_at(op->trees[side], op->git->top);
        if (top && sct_workspace_find(op->trees[side], top, path, &(bool){ false })) return true;
    }
    return false;
}

static sct_str find_free_path(const sct_plan *plan, sct_str path) {
    for (unsigned number = 2;; number++) {
        sct_str other = sct_str_format(plan->arena, "%.*s_%u%.*s", SCT_FMT(sct_path_stem(path)), number,
                                       SCT_FMT(sct_path_extension(path)));
        if (!sct_map_has(&plan->by_path, other) && !is_in_a_tree(plan, other)) return other;
    }
}

static sct_str own_object(const sct_planned_asset *planned) {
    return planned
        ->versions[sct_str_eq(planned->versions[SCT_OURS].path, planned->path) ? SCT_OURS : SCT_THEIRS]
        .files[0]
        .object;
}

/* Two folders are one folder, and two copies of a file are one file. */
static void resolve_collision(sct_plan *plan, sct_planned_asset *planned, const sct_planned_asset *owner) {
    bool is_same = sct_str_eq(own_object(planned), own_object(owner));
    if (planned->is_by_hand || (is_same && (planned->stays || !own_object(planned).len))) {
        planned->stays = planned->wants_users = false;
        planned->deleter = SCT_BASE;
        planned->note =
            "both sides have it at this path under different IDs; one is kept, and references follow";
        return;
    }
    const char *reason =
        sct_str_format(plan->arena,
                       "each side put a different asset at %s; keeping both gives this one a new name",
                       show(plan, planned->path))
            .ptr;
    if (planned->stays && !planned->is_copy)
        (void)sct_plan_ask(plan, planned,
                           (sct_conflict){ "taken", .reason = reason, .choices = 1U << SCT_TAKE_BOTH },
                           SCT_TAKE_BOTH);
    if (planned->is_copy)
        planned->note = sct_str_format(plan->arena, "it is the %s that %s added", show(plan, planned->path),
                                       sct_side_pronoun(planned->source))
                            .ptr;
    planned->path = find_free_path(plan, planned->path);
}

/* Who has the better right to a path. */
static int rank_of(const sct_planned_asset *planned) {
    if (!planned->stays) return planned->deleter != SCT_BASE && !planned->is_by_hand ? 3 : -1;
    return planned->is_copy ? 2 : planned->versions[SCT_BASE].path.len ? 0 : 1;
}

static void claim_paths(sct_plan *plan) {
    for (int rank = 0; rank <= 3; rank++) {
        for (size_t i = 0; i < plan->assets.count; i++) {
            sct_planned_asset *planned = plan->assets.items[i];
            if (rank_of(planned) != rank || sct_map_add(&plan->by_path, planned->path, i)) continue;
            resolve_collision(plan, planned, plan->assets.items[sct_map_get(&plan->by_path, planned->path)]);
            sct_map_add(&plan->by_path, planned->path, i);
        }
    }
}

/* IDs */

/* How often each ID of an asset that has two is written in the sides' files. */
static sct_map count_id_uses(sct_plan *plan) {
    sct_map counts = { .arena = plan->arena };
    SCT_EACH (sct_planned_asset *const, planned, plan->assets)
        for (sct_side side = SCT_OURS; side < SCT_SIDES && sct_asset_has_two_ids((*planned)->versions);
             side++)
            sct_map_add(&counts, (*planned)->versions[side].id, 0);
    for (size_t i = 0; i < plan->assets.count && counts.count; i++) {
        const sct_planned_asset *user = plan->assets.items[i];
        for (sct_side side = SCT_OURS; side < SCT_SIDES; side++)
            if (user->versions[side].path.len &&
                sct_asset_file_is_text(user->asset, user->versions[side].path))
                sct_tally_ids(&counts, user->asset->engine,
                              sct_operation_text(plan->op, user->versions[side].files[0].object));
    }
    return counts;
}

/* How many assets have each ID on either side. */
static sct_map count_id_owners(sct_plan *plan) {
    sct_map counts = { .arena = plan->arena };
    SCT_EACH (sct_planned_asset *const, planned, plan->assets) {
        sct_str ours = (*planned)->versions[SCT_OURS].id, theirs = (*planned)->versions[SCT_THEIRS].id;
        sct_map_tally(&counts, ours);
        if (!sct_str_eq(ours, theirs)) sct_map_tally(&counts, theirs);
    }
    return counts;
}

static sct_str find_id_by_hand(sct_plan *plan, const sct_planned_asset *planned) {
    for (size_t i = planned->asset->suffixes.count; i-- > 0;) {
        sct_str path = sct_asset_file_path(plan->arena, planned->asset, planned->path, i);
        if ((!i && !sct_engine_has_type(planned->asset->engine, path, SCT_FILE_OWN)) ||
            !sct_plan_is_by_hand(plan, path))
            continue;
        sct_str id = sct_asset_read_id(
            plan->arena, planned->asset, i,
            sct_operation_text(plan->op, sct_operation_index(plan->op, path).merged.object));
        if (id.len) return id;
    }
    return SCT_STR("");
}

/* Of two IDs, one that no other asset has is kept. Then comes one that later commits of a rebase use, and
 * then the one with more uses, so that fewer files change. */
static sct_str choose_id(sct_plan *plan, sct_planned_asset *planned, const sct_map *claims,
                         const sct_map *uses) {
    sct_str ours = planned->versions[SCT_OURS].id, theirs = planned->versions[SCT_THEIRS].id;
    if (sct_str_eq(ours, theirs)) return ours;
    sct_str id = find_id_by_hand(plan, planned);
    if (id.len) return id;
    if (planned->source != SCT_BASE && planned->versions[planned->source].id.len)
        return planned->versions[planned->source].id;
    if (!sct_asset_has_two_ids(planned->versions))
        return !ours.len || (theirs.len && sct_str_eq(ours, planned->versions[SCT_BASE].id)) ? theirs : ours;
    int order = SCT_ORDER(sct_map_tallied(claims, ours), sct_map_tallied(claims, theirs));
    if (!order) order = sct_operation_is_named_later(plan->op, theirs);
    if (!order) order = SCT_ORDER(sct_map_tallied(uses, theirs), sct_map_tallied(uses, ours));
    bool keeps_ours = order ? order < 0 : sct_str_compare(ours, theirs) < 0;
    sct_str kept = keeps_ours ? ours : theirs, dropped = keeps_ours ? theirs : ours;
    planned->note =
        sct_str_format(plan->arena,
                       sct_map_tallied(claims, dropped) > 1
                           ? "each side gave it an ID; %.*s is kept, since another asset had %.*s too"
                           : "each side gave it an ID; %.*s is kept, and references to %.*s follow",
                       SCT_FMT(kept), SCT_FMT(dropped))
            .ptr;
    return kept;
}

static bool shared_id_already(const sct_planned_asset *a, const sct_planned_asset *b) {
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++)
        if (sct_str_eq(a->versions[side].id, a->id) && sct_str_eq(b->versions[side].id, a->id)) return true;
    return false;
}

/* The new ID follows from the old one and the path, so that every plan has the same. */
static sct_status renew_id(sct_plan *plan, sct_planned_asset *planned, const sct_planned_asset *owner,
                           sct_error *err) {
    const sct_asset_id_rules *rules = sct_asset_id_rules_of(planned->asset->engine);
    if (!rules) return SCT_OK;
    sct_entropy entropy;
    SCT_TRY(sct_id_source_draw(&entropy, &(sct_id_source){ true, sct_hash(planned->id, 0) }, planned->path, 0,
                               err));
    planned->id = rules->make(plan->arena, entropy);
    planned->note =
        sct_str_format(plan->arena, "the other side gave its ID to %s, so it gets %s, and references follow",
                       show(plan, owner->path), planned->id.ptr)
            .ptr;
    return SCT_OK;
}

/* A side moved the owner and left this sidecar behind. */
static bool is_left_behind(const sct_planned_asset *planned, const sct_planned_asset *owner) {
    return sct_first_file(planned->versions) > 0 && sct_first_file(owner->versions) == 0 &&
           sct_str_eq(planned->path, owner->versions[SCT_BASE].path);
}

/* Repairs one ID on two assets. `owner` has the better right to it. */
static sct_status separate_ids(sct_plan *plan, sct_planned_asset *planned, sct_planned_asset *owner,
                               sct_error *err) {
    if (is_left_behind(planned, owner)) {
        planned->belongs_to = owner;
        return SCT_OK;
    }
    if (shared_id_already(planned, owner) || find_id_by_hand(plan, planned).len ||
        sct_asset_project(plan->op, planned->asset) != sct_asset_project(plan->op, owner->asset))
        return SCT_OK;
    bool is_used_later = sct_str_eq(planned->versions[SCT_THEIRS].id, planned->id) &&
                         sct_operation_is_named_later(plan->op, planned->id);
    return is_used_later ? renew_id(plan, owner, planned, err) : renew_id(plan, planned, owner, err);
}

static sct_status choose_ids(sct_plan *plan, sct_error *err) {
    sct_map uses = count_id_uses(plan), claims = count_id_owners(plan), owners = { .arena = plan->arena };
    SCT_EACH (sct_planned_asset *const, planned, plan->assets)
        (*planned)->id = choose_id(plan, *planned, &claims, &uses);
    for (int rank = 0; rank <= 3; rank++) {
        for (size_t i = 0; i < plan->assets.count; i++) {
            sct_planned_asset *planned = plan->assets.items[i];
            if (rank_of(planned) == rank && planned->id.len && !sct_map_add(&owners, planned->id, i))
                SCT_TRY(
                    separate_ids(plan, planned, plan->assets.items[sct_map_get(&owners, planned->id)], err));
        }
    }
    SCT_EACH (sct_planned_asset *const, planned, plan->assets) {
        size_t owner = sct_map_get(&plan->by_path, (*planned)->path);
        bool has_joined = rank_of(*planned) < 0 && owner != SCT_NO_INDEX && (*planned)->deleter == SCT_BASE;
        if (has_joined && plan->assets.items[owner]->id.len) (*planned)->id = plan->assets.items[owner]->id;
    }
    return SCT_OK;
}

/* The whole plan */

/* Two files that were given IDs of their own were made apart. So their conflicts are one question, and they
 * are not blended without one. */
bool sct_are_unrelated(const sct_planned_asset *planned) {
    const sct_merged *content = planned->files[0].content;
    if (!sct_is_added_twice(planned) || !content || !(content->unresolved || content->is_union)) return false;
    return sct_asset_has_two_ids(planned->versions) || sct_merged_is_whole_conflict(content);
}

bool sct_has_open_question(const sct_planned_asset *planned) {
    SCT_EACH (const sct_conflict, question, planned->questions)
        if (question->choice == SCT_UNDECIDED) return true;
    return false;
}

static void mark_open_questions(sct_planned_asset *planned) {
    bool is_open = sct_has_open_question(planned);
    for (sct_planned_file *file = planned->files; file < planned->files + SCT_MAX_ASSET_FILES && is_open;
         file++)
        if (file->state == SCT_FILE_STAGED) file->state = SCT_FILE_UNMERGED;
}

/* An answered question about two additions is asked again before their users are known. */
static void narrow_choices_by_users(sct_planned_asset *original, const sct_planned_asset *copy) {
    SCT_EACH (sct_conflict, question, original->questions)
        if (question->choices & SCT_EITHER_SIDE && question->choices & SCT_BOTH_SIDES)
            question->choices &= choices_left_by_users(original) & choices_left_by_users(copy);
}

static sct_status follow_separated(sct_plan *plan, sct_error *err) {
    SCT_EACH (sct_planned_asset *const, scene, plan->assets)
        for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) sct_follow_separated(plan, *scene, side);
    SCT_EACH (sct_planned_asset *const, user, plan->assets)
        if (sct_follows_separated(*user)) SCT_TRY(sct_plan_files(plan, *user, err));
    return SCT_OK;
}

/* An answer about two additions changes paths and IDs, so it sets `again`. */
static sct_status make(bool *again, sct_plan *plan, sct_changed_assets assets, sct_error *err) {
    plan->assets = (sct_planned_assets){ 0 };
    plan->by_path = plan->asked_moves = (sct_map){ .arena = plan->arena };
    SCT_EACH (sct_changed_asset *const, asset, assets) place_asset(plan, *asset);
    claim_paths(plan);
    SCT_TRY(choose_ids(plan, err));
    sct_plan_index_keys(plan);
    SCT_EACH (sct_planned_asset *const, planned, plan->assets) SCT_TRY(sct_plan_files(plan, *planned, err));
    SCT_TRY(follow_separated(plan, err));
    SCT_TRY(sct_plan_deletions(plan, err));
    SCT_EACH (sct_planned_asset *const, entry, plan->assets) {
        sct_planned_asset *planned = *entry;
        if (planned->belongs_to &&
            planned->belongs_to->files[sct_first_file(planned->versions)].state != SCT_FILE_ABSENT) {
            planned->stays = false;
            planned->note = sct_str_format(plan->arena, "it goes with its asset, which is now %s",
                                           show(plan, planned->belongs_to->path))
                                .ptr;
            SCT_TRY(sct_plan_files(plan, planned, err));
        }
        if (planned->is_copy) narrow_choices_by_users(entry[-1], planned); /* a copy follows its original */
        if (sct_are_unrelated(planned)) {
            planned->note = NULL;
            ask_about_additions(plan, planned);
            *again |= sct_plan_answer(plan, planned, SCT_ADDED_KEY) != SCT_UNDECIDED;
            planned->source = SCT_OURS;
            SCT_TRY(sct_plan_files(plan, planned, err));
        }
        mark_open_questions(planned);
    }
    return sct_git_status(plan->op->git, err);
}

sct_status sct_plan_make(sct_plan *plan, sct_changed_assets assets, sct_error *err) {
    for (bool again = true; again;) {
        again = false;
        SCT_TRY(make(&again, plan, assets, err));
    }
    return SCT_OK;
}
