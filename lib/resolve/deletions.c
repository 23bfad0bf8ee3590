/* Assets that one side deleted. One goes without a question only if the other side has neither edited it nor
 * found a new use for it. Whatever is decided, it stays while a file of the result would lose it. */
#include "resolve/resolve.h"

#include "base/path.h"
#include "engine/assets.h"

static size_t count_in(sct_str text, sct_str word) {
    size_t count = 0;
    for (size_t at; word.len && (at = sct_str_find(text, word)) != SCT_NO_INDEX; count++)
        text = sct_str_from(text, at + word.len);
    return count;
}

/* `word` is how `text` spells the mention. The name of a class is also found in comments and longer names. */
static size_t count_mentions(sct_plan *plan, const sct_planned_asset *user, const sct_mention *mention,
                             sct_str word, sct_str text) {
    if (!mention->is_class) return count_in(text, word);
    return sct_asset_rules_of(user->asset->engine)->count_class_uses(plan->arena, user->path, text, word);
}

static sct_str version_text(sct_plan *plan, const sct_planned_asset *planned, size_t file, sct_side side) {
    return sct_operation_text(plan->op, planned->versions[side].files[file].object);
}

static void add_uses_in(sct_plan *plan, const sct_planned_asset *planned, size_t index, sct_side side) {
    sct_mentions mentions = sct_plan_mentions(plan, planned, index, side);
    sct_map seen = { .arena = plan->arena };
    SCT_EACH (const sct_mention, mention, mentions) {
        sct_planned_asset *target = mention->target;
        if (!target || !target->wants_users || target->asset == planned->asset ||
            (side != SCT_BASE && target->deleter == side) || !sct_map_add(&seen, mention->text, 0))
            continue;
        const sct_planned_file *file = &planned->files[index];
        size_t count =
            count_mentions(plan, planned, mention, mention->text, sct_planned_text(plan->op, file));
        if (count == 0) continue;
        sct_str text = version_text(plan, planned, index, side), written = sct_span_text(text, mention->span);
        bool is_decided = file->is_by_hand || (file->content && file->content->conflicts.count);
        sct_asset_user user = { planned, file->path, .side = side };
        user.is_new = !is_decided || count_mentions(plan, planned, mention, written, text) >
                                         count_mentions(plan, planned, mention, written,
                                                        version_text(plan, planned, index, SCT_BASE));
        user.is_broken = side != SCT_BASE &&
                         count_mentions(plan, planned, mention, written,
                                        version_text(plan, planned, index, sct_other_side(side))) >= count;
        SCT_PUSH(plan->arena, target->users, user);
    }
}

static bool takes_base(const sct_merged *content) {
    for (size_t i = 0; content && i < content->conflicts.count; i++)
        if (content->conflicts.items[i].choice == SCT_TAKE_BASE) return true;
    return false;
}

static void add_uses(sct_plan *plan, const sct_planned_asset *planned) {
    for (size_t i = 0; i < planned->asset->suffixes.count; i++) {
        const sct_planned_file *file = &planned->files[i];
        for (sct_side side = takes_base(file->content) ? SCT_BASE : SCT_OURS; side < SCT_SIDES; side++)
            if (file->state != SCT_FILE_ABSENT && planned->versions[side].files[i].object.len)
                add_uses_in(plan, planned, i, side);
    }
}

static void add_folders(sct_map *folders, const sct_planned_asset *planned) {
    sct_str folder = sct_path_folder(planned->path);
    while (folder.len && sct_map_add(folders, folder, 0)) folder = sct_path_folder(folder);
}

static bool has_path(const sct_plan *plan, sct_side side, sct_str path) {
    return sct_workspace_at(plan->op->trees[side], sct_operation_absolute(plan->op, path)) != NULL;
}

/* To move a whole folder says nothing about one asset in it. */
static bool was_moved_alone(const sct_plan *plan, const sct_planned_asset *planned) {
    sct_str old = planned->versions[SCT_BASE].path, new = planned->versions[planned->source].path;
    return !sct_str_eq(old, new) && (!sct_str_eq(sct_path_name(old), sct_path_name(new)) ||
                                     has_path(plan, planned->source, sct_path_folder(old)));
}

/* One deleted asset. */
typedef struct deletion {
    sct_planned_asset *planned;
    const char *edit; /* what the other side did to it, or NULL */
    bool is_folder;
} deletion;

static deletion examine(sct_plan *plan, sct_planned_asset *planned) {
    deletion d = { planned, .is_folder = sct_first_file(planned->versions) > 0 };
    for (size_t i = 0; i < planned->asset->suffixes.count && !d.edit; i++)
        if (sct_plan_has_edits(plan, planned, i, planned->source))
            d.edit = i && !d.is_folder ? "changed its import settings" : "changed it";
    if (!d.edit && !d.is_folder && was_moved_alone(plan, planned)) d.edit = "moved it";
    return d;
}

/* With `only_certain`, a user that may yet be deleted does not count. */
static const sct_asset_user *find_user(const sct_planned_asset *planned, bool only_new, bool only_certain) {
    SCT_EACH (const sct_asset_user, user, planned->users)
        if (!user->is_broken && (user->is_new || !only_new) &&
            (user->asset->deleter == SCT_BASE || user->asset->is_by_hand || !only_certain))
            return user;
    return NULL;
}

/* Favouring a side deletes nothing that is still named, even by what that side itself left dangling. */
static sct_choice favored_answer(const sct_plan *plan, const sct_planned_asset *planned) {
    return planned->users.count ? sct_choice_of(planned->source) : plan->favor;
}

static bool holds_files(const sct_plan *plan, const deletion *d, const sct_map *folders) {
    return d->is_folder && sct_map_has(folders, d->planned->path) &&
           !has_path(plan, d->planned->deleter, d->planned->path);
}

static bool must_stay(sct_plan *plan, const deletion *d, const sct_map *folders) {
    const sct_planned_asset *planned = d->planned;
    if (find_user(planned, false, false) || holds_files(plan, d, folders)) return true;
    if (!d->edit) return false;
    sct_choice answer = sct_plan_answer(plan, planned, "deleted");
    if (answer == SCT_UNDECIDED && sct_plan_favors(plan, planned)) answer = favored_answer(plan, planned);
    return answer != sct_choice_of(planned->deleter);
}

static sct_str list_users(sct_plan *plan, const sct_planned_asset *planned) {
    enum { MAX_NAMED = 5 };
    sct_buf list = { .arena = plan->arena };
    sct_map seen = { .arena = plan->arena };
    SCT_EACH (const sct_asset_user, user, planned->users)
        if (sct_map_add(&seen, user->path, 0) && seen.count <= MAX_NAMED)
            sct_buf_format(&list, "%s%s", list.len ? ", " : "", sct_operation_show(plan->op, user->path));
    if (seen.count > MAX_NAMED) sct_buf_format(&list, " and %zu more", seen.count - MAX_NAMED);
    return sct_buf_str(&list);
}

static void ask(sct_plan *plan, const deletion *d) {
    sct_planned_asset *planned = d->planned;
    const char *deleter = sct_side_pronoun(planned->deleter), *keeper = sct_side_pronoun(planned->source);
    bool is_needed = find_user(planned, false, true);
    sct_buf reason = { .arena = plan->arena };
    sct_buf_format(&reason, "%s deleted it, and %s %s; ", deleter, keeper,
                   d->edit ? d->edit : "made a new use of it");
    if (planned->users.count)
        sct_buf_format(&reason, "it is still used by %s", list_users(plan, planned).ptr);
    else
        sct_buf_add(&reason, SCT_STR("no scene or resource uses it"));
    if (is_needed) sct_buf_add(&reason, SCT_STR(", so it must be kept"));
    sct_conflict question = { "deleted", .reason = sct_buf_str(&reason).ptr,
                              .choices = 1U << sct_choice_of(planned->source) |
                                         (is_needed ? 0 : 1U << sct_choice_of(planned->deleter)) };
    (void)sct_plan_ask(plan, planned, question, favored_answer(plan, planned));
}

static void explain(sct_plan *plan, const deletion *d) {
    sct_planned_asset *planned = d->planned;
    const char *deleter = sct_side_pronoun(planned->deleter), *keeper = sct_side_pronoun(planned->source);
    bool asks = d->edit || find_user(planned, true, true);
    if (asks) ask(plan, d);
    if (asks && (!planned->stays || planned->questions.items[planned->questions.count - 1].choice !=
                                        sct_choice_of(planned->deleter)))
        return;
    sct_str note =
        !planned->stays
            ? sct_str_format(plan->arena, "%s deleted it, and %s made no edit to it, so it is deleted",
                             deleter, keeper)
        : planned->users.count
            ? sct_str_format(plan->arena, "%s deleted it, but it is kept because it is used by %s", deleter,
                             list_users(plan, planned).ptr)
            : sct_str_format(plan->arena, "%s deleted this folder, but it is kept because it has files",
                             deleter);
    planned->note = note.ptr;
}

sct_status sct_plan_deletions(sct_plan *plan, sct_error *err) {
    SCT_VEC(deletion) deletions = { 0 };
    sct_map folders = { .arena = plan->arena };
    bool wants_users = false;
    SCT_EACH (sct_planned_asset *const, planned, plan->assets) {
        wants_users |= (*planned)->wants_users;
        if ((*planned)->deleter != SCT_BASE && !(*planned)->is_by_hand)
            SCT_PUSH(plan->arena, deletions, examine(plan, *planned));
    }
    SCT_EACH (sct_planned_asset *const, planned, plan->assets) {
        if (!wants_users || !(*planned)->stays) continue;
        add_uses(plan, *planned);
        add_folders(&folders, *planned);
    }
    for (bool grows = true; grows;) {
        grows = false;
        SCT_EACH (const deletion, d, deletions) {
            if (d->planned->stays || !must_stay(plan, d, &folders)) continue;
            grows = d->planned->stays = true;
            SCT_TRY(sct_plan_files(plan, d->planned, err));
            add_uses(plan, d->planned);
            add_folders(&folders, d->planned);
        }
    }
    SCT_EACH (const deletion, d, deletions) explain(plan, d);
    SCT_EACH (sct_planned_asset *const, planned, plan->assets)
        if ((*planned)->deleter == SCT_BASE && (*planned)->users.count)
            SCT_TRY(sct_plan_files(plan, *planned, err));
    return SCT_OK;
}
