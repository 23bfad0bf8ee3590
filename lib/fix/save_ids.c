/* New save IDs. One that is committed may be in players' saves, so only --save-ids changes it. */
#include "base/path.h"
#include "fix/fixer.h"

typedef struct base_ids {
    sct_save_ids ids;
    sct_map by_identity, owners; /* `owners` counts each value */
} base_ids;

typedef struct assigner {
    sct_fixer *fixer;
    sct_project *project;
    sct_save_ids ids;
    sct_map taken;
    bool has_bases;
    SCT_VEC(base_ids) bases;
    const sct_save_id **examples; /* for each field, the owner that best shows its form */
} assigner;

static sct_str value_key(sct_arena *arena, const sct_save_id *id) {
    return sct_str_format(arena, "%s %s %s\n%.*s", id->field->script.ptr, id->field->field.ptr,
                          id->field->within_scene ? id->expansion->scene->file->name.ptr : "",
                          SCT_FMT(id->value));
}

static void read_bases(assigner *a) {
    sct_arena *arena = a->fixer->arena;
    sct_workspaces workspaces = a->has_bases ? (sct_workspaces){ 0 } : sct_fixer_bases(a->fixer);
    a->has_bases = true;
    SCT_EACH (sct_workspace *const, workspace, workspaces) {
        sct_project *project = sct_project_version(a->project, *workspace);
        if (!project) continue;
        base_ids p = { sct_save_ids_read(project, a->ids.fields), { .arena = arena }, { .arena = arena } };
        for (size_t i = 0; i < p.ids.all.count; i++) {
            sct_map_add(&p.by_identity, p.ids.all.items[i].identity, i);
            sct_map_tally(&p.owners, value_key(arena, &p.ids.all.items[i]));
        }
        SCT_PUSH(arena, a->bases, p);
    }
}

/* Higher for an earlier base version in which this object had this value; 0 if it never had. */
static size_t seniority(assigner *a, const sct_save_id *id) {
    read_bases(a);
    for (size_t i = 0; i < a->bases.count; i++) {
        const base_ids *p = &a->bases.items[i];
        size_t old = sct_map_get(&p->by_identity, id->identity);
        if (old != SCT_NO_INDEX && sct_str_eq(p->ids.all.items[old].value, id->value))
            return a->bases.count - i;
    }
    return 0;
}

static sct_save_value value_like(const assigner *a, const sct_save_id *id) {
    const sct_save_id *example = a->examples[id->field - a->ids.fields.items];
    sct_save_value like =
        sct_save_value_like(a->project, sct_component_script(id->expansion, id->component).file,
                            id->field->field, id->value.len || !example ? id->node : example->node);
    like.is_bytes |= example && example->form == SCT_SAVE_BYTES;
    return like;
}

static void report(assigner *a, const sct_save_id *id, sct_severity severity, const char *what,
                   const char *hint) {
    sct_rule rule = id->value.len ? SCT_RULE_DUPLICATE_SAVE_ID : SCT_RULE_MISSING_SAVE_ID;
    sct_str subject = id->value.len ? sct_str_join(a->fixer->arena, SCT_STR("save ID"), ' ', id->value)
                                    : SCT_STR("the empty save ID");
    sct_fixer_report(a->fixer, id->author->file,
                     (sct_problem){ rule, severity, SCT_NONE, id->offset, .hint = hint }, "%s: %s in %s %s",
                     sct_entity_path(a->fixer->arena, id->component->entity).ptr, subject.ptr,
                     id->field->field.ptr, what);
}

/* With an empty `value`, a new one is made. */
static sct_status assign(assigner *a, const sct_save_id *id, sct_str value, const char *reason,
                         sct_error *err) {
    sct_fixer *fixer = a->fixer;
    const sct_id_rules *rules = a->project->engine->ids;
    if (!value.len && rules->derived_fields && sct_str_among(id->field->field, rules->derived_fields)) {
        report(a, id, SCT_ERROR, "is computed by the engine, so it was not changed",
               "open the scene in the editor and save it");
        return SCT_OK;
    }
    sct_save_value made = value_like(a, id);
    sct_str place = sct_str_format(fixer->arena, "save %s %.*s",
                                   sct_project_path(a->project, id->expansion->scene->file).ptr,
                                   SCT_FMT(id->component->entity->id));
    made.text = value;
    for (uint64_t attempt = 0; !made.text.len; attempt++) {
        sct_entropy entropy;
        SCT_TRY(sct_id_source_draw(&entropy, &fixer->ids, place, attempt, err));
        sct_str random = sct_save_value_new(fixer->arena, made, id->value, entropy);
        if (sct_map_add(&a->taken, random, 0)) made.text = random;
    }
    if (id->form == SCT_SAVE_OTHER || sct_project_is_read_only(a->project, id->author->file) ||
        !rules->set_save_id(sct_changeset_edit(fixer->changes, a->project, id->author->file), id, made))
        report(a, id, SCT_ERROR, "cannot be written here", "set it in the editor");
    else
        sct_fixer_note(fixer, id->author->file, id->offset,
                       (sct_repair_note){ sct_entity_path(fixer->arena, id->component->entity), id->value,
                                          made.text, reason });
    return SCT_OK;
}

static bool is_selected(const assigner *a, const sct_save_id *id) {
    return sct_selection_covers(&a->fixer->selection, id->author->file) ||
           sct_selection_covers(&a->fixer->selection, id->expansion->scene->file);
}

static uint64_t priority(assigner *a, const sct_save_id *id) {
    sct_fixer *fixer = a->fixer;
    const sct_file *file = id->author->file;
    bool kept = sct_fixer_keeps_name(fixer, id->component->entity->name) ||
                sct_fixer_keeps_name(fixer, sct_entity_path(fixer->arena, id->component->entity)) ||
                sct_fixer_keeps_file(fixer, file) ||
                sct_fixer_keeps(fixer, file, &file->doc->objects.items[id->object],
                                &(sct_locator){ .text = file->doc->text });
    return (uint64_t)kept << 32 | seniority(a, id) << 1 | !is_selected(a, id);
}

static const sct_save_id *choose_keeper(bool *guessed, assigner *a, uint32_t first) {
    const sct_save_id *all = a->ids.all.items, *keeper = &all[first];
    uint64_t best = priority(a, keeper);
    for (uint32_t i = keeper->next_duplicate; i != SCT_NONE; i = all[i].next_duplicate) {
        uint64_t own = priority(a, &all[i]);
        if (own >= best) *guessed = own == best;
        if (own > best || (own == best && sct_path_compare_by_name(all[i].author->file->path,
                                                                   keeper->author->file->path) < 0))
            keeper = &all[i];
        if (own > best) best = own;
    }
    return keeper;
}

/* How many duplicates can change without losing a committed value. Counting also works after renames. */
static size_t count_new(assigner *a, uint32_t first) {
    const sct_save_id *all = a->ids.all.items;
    size_t count = 0, committed = 1;
    for (uint32_t i = first; i != SCT_NONE; i = all[i].next_duplicate) count++;
    SCT_EACH (const base_ids, p, a->bases) {
        size_t had = sct_map_tallied(&p->owners, value_key(a->fixer->arena, &all[first]));
        if (had > committed) committed = had;
    }
    return a->fixer->opts.flags & SCT_FIX_SAVE_IDS ? count : count > committed ? count - committed : 0;
}

static sct_status repair_duplicates(assigner *a, uint32_t first, sct_error *err) {
    const sct_save_id *all = a->ids.all.items;
    bool any_selected = false, guessed = false;
    for (uint32_t i = first; i != SCT_NONE; i = all[i].next_duplicate)
        any_selected |= is_selected(a, &all[i]);
    if (!any_selected) return SCT_OK;
    const sct_save_id *keeper = choose_keeper(&guessed, a, first);
    size_t allowed = count_new(a, first), repairs = a->fixer->repairs.count;
    for (int seniors = 0; seniors < 2; seniors++) {
        for (uint32_t i = first; i != SCT_NONE; i = all[i].next_duplicate) {
            if (&all[i] == keeper || all[i].is_repeat || (seniority(a, &all[i]) > 0) != seniors) continue;
            if (is_selected(a, &all[i]) && allowed) {
                allowed--;
                SCT_TRY(assign(a, &all[i], SCT_STR(""), "its save ID was a duplicate", err));
            } else if (!a->fixer->staged) {
                report(a, &all[i], SCT_ERROR,
                       allowed ? "is a duplicate outside the given paths"
                               : "is a duplicate, but may be in players' saves",
                       allowed ? NULL : "--save-ids changes it anyway");
            }
        }
    }
    if (guessed && a->fixer->repairs.count > repairs)
        report(a, keeper, SCT_WARNING, "was kept here because this object comes first",
               "the original could not be identified; choose it with --keep");
    return SCT_OK;
}

/* The base's value is restored if the field is now empty or a duplicate, or if --base was given and something
 * refers to the value. */
static sct_status repair_lost(assigner *a, sct_error *err) {
    sct_fixer *fixer = a->fixer;
    const sct_str *lost = NULL;
    for (size_t i = 0; i < a->ids.all.count; i++) {
        const sct_save_id *id = &a->ids.all.items[i];
        bool shared = id->first != i || id->next_duplicate != SCT_NONE;
        if (id->is_repeat || !is_selected(a, id) || (id->value.len && !fixer->opts.base && !shared)) continue;
        read_bases(a);
        if (!lost && a->bases.count) lost = sct_save_ids_lost(fixer->arena, &a->ids, &a->bases.items[0].ids);
        if (lost && lost[i].len &&
            (!id->value.len || shared || sct_save_id_referrers(a->project, id->field, lost[i]).count))
            SCT_TRY(assign(a, id, lost[i], "its save ID was restored from the base", err));
        else if (id->value.len)
            continue;
        else if (!seniority(a, id) || fixer->opts.flags & SCT_FIX_SAVE_IDS)
            SCT_TRY(assign(a, id, SCT_STR(""), "it had no save ID", err));
        else if (!fixer->staged)
            report(a, id, SCT_WARNING, "was already committed", "--save-ids fills it in");
    }
    return SCT_OK;
}

static sct_status start(assigner *a, sct_fixer *fixer, sct_project *project, sct_error *err) {
    *a = (assigner){ fixer, project, .taken.arena = fixer->arena };
    sct_id_fields fields;
    SCT_TRY(sct_id_fields_gather(&fields, project, fixer->opts.id_fields, err));
    bool any_entities = false;
    SCT_EACH (const sct_selected, item, fixer->selection.items)
        any_entities |= item->project == project && item->has_entities;
    fixer->has_id_fields |= fields.count > 0;
    a->ids = sct_save_ids_read(project, any_entities ? fields : (sct_id_fields){ 0 });
    sct_unmatched_fields_add(&fixer->unmatched, project, &a->ids);
    a->examples = SCT_NEW_ARRAY(fixer->arena, const sct_save_id *, fields.count);
    SCT_EACH (const sct_save_id, id, a->ids.all) {
        const sct_save_id **example = &a->examples[id->field - a->ids.fields.items];
        sct_map_add(&a->taken, id->value, 0);
        if (id->node &&
            (!*example || id->form == SCT_SAVE_BYTES || (id->value.len && !(*example)->value.len)))
            *example = id;
    }
    return SCT_OK;
}

sct_status sct_fix_lost_save_ids(sct_fixer *fixer, sct_project *project, sct_error *err) {
    assigner a;
    SCT_TRY(start(&a, fixer, project, err));
    return repair_lost(&a, err);
}

sct_status sct_fix_copied_save_ids(sct_fixer *fixer, sct_project *project, sct_error *err) {
    assigner a;
    SCT_TRY(start(&a, fixer, project, err));
    for (uint32_t i = 0; i < a.ids.all.count; i++)
        if (a.ids.all.items[i].first == i && a.ids.all.items[i].next_duplicate != SCT_NONE)
            SCT_TRY(repair_duplicates(&a, i, err));
    return SCT_OK;
}
