/* New IDs for the objects of one file, and for the references to them, here and in other files. */
#include "document/hierarchy.h"
#include "document/problems.h"
#include "fix/fixer.h"

typedef struct renumbering {
    sct_fixer *fixer;
    sct_project *project;
    sct_file *file;
    sct_doc *doc;
    const sct_id_rules *rules;
    sct_duplicates duplicates;
    sct_recovered *recovered;
    sct_str *new_ids;     /* for each object; empty for one that keeps its own */
    bool *committed;      /* for each object: its error was there before this commit */
    sct_map taken, stale; /* keys */
    uint64_t attempts;
} renumbering;

static bool has_id_error(const sct_object *object) {
    return sct_object_has_id(object) && (object->flags & SCT_OBJECT_BAD_ID || sct_object_is_shared(object));
}

static sct_str key_for(const renumbering *r, const sct_object *object, sct_str id) {
    return r->rules->key_of ? r->rules->key_of(r->fixer->arena, object, id) : id;
}

static bool take(renumbering *r, const sct_object *object, sct_str id) {
    sct_str key = key_for(r, object, id);
    return id.len && !sct_doc_find(r->doc, key) && sct_map_add(&r->taken, key, 0);
}

static sct_status make_id(sct_str *out, renumbering *r, const sct_object *object, sct_error *err) {
    sct_str place = sct_project_path(r->project, r->file);
    for (uint64_t attempt = 0;; attempt++) {
        sct_entropy entropy;
        *out = r->rules->next_id ? r->rules->next_id(r->fixer->arena, r->doc, object, attempt) : SCT_STR("");
        if (out->len == 0) {
            SCT_TRY(sct_id_source_draw(&entropy, &r->fixer->ids, place, r->attempts++, err));
            *out = r->rules->make(r->fixer->arena, r->doc, object, entropy);
        }
        if (!sct_map_has(&r->stale, key_for(r, object, *out)) && take(r, object, *out)) return SCT_OK;
    }
}

static bool write_id(renumbering *r, const sct_object *object, sct_str id) {
    sct_edits *edits = sct_changeset_edit(r->fixer->changes, r->project, r->file);
    if (object->id_span.start == object->id_span.end && r->rules->insert)
        return r->rules->insert(edits, r->doc, object, id);
    if (!r->rules->write) sct_edit_replace(edits, object->id_span, id);
    return true;
}

static void renumber(renumbering *r, uint32_t index) {
    sct_arena *arena = r->fixer->arena;
    const sct_object *object = &r->doc->objects.items[index];
    sct_recovered found = r->recovered[index];
    sct_str id =
        r->rules->derive ? r->rules->derive(arena, r->doc, &r->duplicates, r->new_ids, index) : SCT_STR("");
    if (!take(r, object, id)) id = r->new_ids[index];
    sct_problem problem = { SCT_RULE_MISSING_ID, SCT_ERROR, index, object->id_span.start,
                            .hint = "write one by hand" };
    r->new_ids[index] = write_id(r, object, id) ? id : SCT_STR("");
    if (r->new_ids[index].len == 0) {
        sct_fixer_report(r->fixer, r->file, problem, "this entry has no field to write an ID into");
        return;
    }
    sct_repair_note note = { sct_object_label(arena, r->doc, index), object->id, id, found.reason };
    if (object->role == SCT_ROLE_ENTITY) note.new_id = key_for(r, object, id);
    if (!note.reason)
        note.reason = object->flags & SCT_OBJECT_BAD_ID ? "it had no usable ID" : "its ID was a duplicate";
    sct_fixer_note(r->fixer, r->file, problem.offset, note);
    problem = (sct_problem){ SCT_RULE_MISSING_ID, SCT_WARNING, index, problem.offset,
                             .hint = "check that those references should point to this object" };
    if (found.guessed)
        sct_fixer_report(r->fixer, r->file, problem,
                         "assigned ID %.*s, the only missing ID that the file still refers to", SCT_FMT(id));
}

static sct_status choose_id(renumbering *r, uint32_t index, sct_error *err) {
    const sct_object *object = &r->doc->objects.items[index];
    if (!has_id_error(object) || r->committed[index] ||
        (r->duplicates.keeper[index] == index && !(object->flags & SCT_OBJECT_BAD_ID)))
        return SCT_OK;
    sct_duplicate_action duplicate_action =
        r->rules->duplicate_action ? r->rules->duplicate_action(r->doc, &r->duplicates, index) : SCT_REASSIGN;
    sct_problem problem = { SCT_RULE_DUPLICATE_ID, SCT_ERROR, index, object->id_span.start,
                            .hint = "delete one of the two" };
    if (duplicate_action == SCT_LEAVE)
        sct_fixer_report(r->fixer, r->file, problem,
                         "this is in the file twice, and a new ID would not help");
    if (duplicate_action != SCT_REASSIGN) return SCT_OK;
    r->new_ids[index] = r->recovered[index].id;
    return r->new_ids[index].len ? SCT_OK : make_id(&r->new_ids[index], r, object, err);
}

/* Warns once for a pasted group, at its top entity. */
static void warn_of_guess(renumbering *r, uint32_t keeper) {
    const sct_object *object = &r->doc->objects.items[keeper];
    const char *reason = r->rules->keep_reason ? r->rules->keep_reason(r->doc, object) : NULL;
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(r->doc);
    uint32_t entity = hierarchy->entity_of[keeper];
    if (entity != SCT_NONE && object->role == SCT_ROLE_ENTITY)
        entity = hierarchy->entities.items[entity].parent;
    if (entity != SCT_NONE && r->duplicates.guessed[hierarchy->entities.items[entity].object]) return;
    sct_rule rule = object->role == SCT_ROLE_ASSET ? SCT_RULE_DUPLICATE_ASSET_ID : SCT_RULE_DUPLICATE_ID;
    sct_problem problem = { rule, SCT_WARNING, keeper, object->id_span.start, .hint = SCT_KEEP_HINT };
    sct_fixer_report(r->fixer, r->file, problem, "it keeps the ID %.*s because %s", SCT_FMT(object->id),
                     reason ? reason : "it comes first");
}

static void update_local_references(renumbering *r) {
    sct_edits *edits = sct_changeset_edit(r->fixer->changes, r->project, r->file);
    if (r->rules->write) r->rules->write(edits, r->doc, &r->duplicates, r->new_ids);
    for (size_t i = 0; i < r->doc->refs.count; i++) {
        const sct_ref *ref = &r->doc->refs.items[i];
        bool repeats_own_id = ref->kind == SCT_REF_NUMBER && ref->target.len == 0;
        uint32_t target = repeats_own_id ? ref->referrer : r->duplicates.targets[i];
        if (target == SCT_NONE) continue;
        if (r->new_ids[target].len && !r->rules->write)
            sct_edit_replace(edits, ref->target_span, r->new_ids[target]);
        bool from_outside =
            !sct_object_is_shared(&r->doc->objects.items[ref->referrer]) && sct_ref_opposite(ref->kind) < 0;
        if (!from_outside || !r->duplicates.guessed[target] || r->new_ids[target].len ||
            r->committed[target] || (r->rules->find_target && r->rules->find_target(r->doc, ref) != SCT_NONE))
            continue;
        sct_problem problem = { SCT_RULE_DUPLICATE_ID, SCT_WARNING, ref->referrer, ref->target_span.start,
                                .hint = SCT_COPY_HINT };
        sct_fixer_report(r->fixer, r->file, problem, "%.*s still points to %s", SCT_FMT(ref->field),
                         sct_object_label(r->fixer->arena, r->doc, target).ptr);
    }
}

/* Where instances are saved in full, each object has the name of the one that it is a copy of. That can
 * identify which duplicate it came from; if not, the reference stays with the original. */
static sct_str new_id_for_instance(const void *context, sct_file_ref use) {
    const renumbering *r = context;
    sct_str old_key = use.ref->target, name = use.referrer->doc->objects.items[use.ref->referrer].name;
    size_t owners = 0, same_names = 0;
    sct_str only = { 0 }, by_name_id = { 0 };
    SCT_EACH (const sct_object, object, r->doc->objects) {
        if (!has_id_error(object) || !sct_str_eq(object->key, old_key)) continue;
        owners++;
        only = r->new_ids[sct_object_index(r->doc, object)];
        if (sct_str_eq(object->name, name) && same_names++ == 0) by_name_id = only;
    }
    bool by_name = same_names == 1 && r->rules->copies_prefabs;
    return owners == 1 ? only : by_name ? by_name_id : SCT_STR("");
}

static size_t count_owners(const sct_doc *doc, const sct_object *first) {
    size_t count = 1;
    for (; first->next_duplicate != SCT_NONE; first = &doc->objects.items[first->next_duplicate]) count++;
    return count;
}

/* Each duplicate that a parent commit had accounts for the most similar one now. */
static void mark_committed_duplicates(renumbering *r, const sct_object *first, const sct_doc *base) {
    const sct_object *all = r->doc->objects.items, *old = sct_doc_find(base, first->key);
    if (!old || old->next_duplicate == SCT_NONE) return;
    bool has_grown = count_owners(r->doc, first) > count_owners(base, old);
    for (; old; old = has_grown && old->next_duplicate != SCT_NONE ? &base->objects.items[old->next_duplicate]
                                                                   : NULL) {
        uint32_t best = SCT_NONE;
        unsigned best_score = 0;
        for (uint32_t i = sct_object_index(r->doc, first); i != SCT_NONE; i = all[i].next_duplicate) {
            r->committed[i] |= !has_grown;
            unsigned score =
                r->committed[i] ? 0 : 1 + sct_object_similarity(r->fixer->arena, base, old, r->doc, &all[i]);
            if (score > best_score) best = i;
            if (score > best_score) best_score = score;
        }
        if (best != SCT_NONE) r->committed[best] = true;
    }
}

static void mark_committed(renumbering *r, const sct_doc *base) {
    sct_map without_id = { .arena = r->fixer->arena };
    SCT_EACH (const sct_object, old, base->objects)
        if (old->flags & SCT_OBJECT_BAD_ID) sct_map_tally(&without_id, old->name);
    for (uint32_t i = 0; i < r->doc->objects.count; i++) {
        const sct_object *object = &r->doc->objects.items[i];
        if (object->next_duplicate != SCT_NONE && !(object->flags & SCT_OBJECT_DUPLICATE))
            mark_committed_duplicates(r, object, base);
        if (!(object->flags & SCT_OBJECT_BAD_ID) || !sct_map_tallied(&without_id, object->name)) continue;
        --*sct_map_at(&without_id, object->name);
        r->committed[i] = true;
    }
}

static void analyse(renumbering *r) {
    sct_arena *arena = r->fixer->arena;
    sct_doc *doc = r->doc;
    sct_file_history history = { r->fixer, .file = r->file };
    sct_locator locator = { .text = doc->text };
    bool *named = SCT_NEW_ARRAY(arena, bool, doc->objects.count);
    for (size_t i = 0; i < doc->objects.count; i++)
        named[i] = sct_object_is_shared(&doc->objects.items[i]) &&
                   sct_fixer_keeps(r->fixer, r->file, &doc->objects.items[i], &locator);
    r->duplicates = sct_resolve_duplicates(arena, doc, named, &history);
    r->recovered = sct_recover_ids(arena, doc, &history);
    r->new_ids = SCT_NEW_ARRAY(arena, sct_str, doc->objects.count);
    r->committed = SCT_NEW_ARRAY(arena, bool, doc->objects.count);
    for (size_t i = 0; r->fixer->staged && i < r->fixer->staged->parents.count; i++) {
        const sct_doc *base = sct_fixer_base_doc(r->fixer, i, r->file);
        if (base) mark_committed(r, base);
    }
}

static sct_status fix_file(sct_fixer *fixer, const sct_selected *item, sct_error *err) {
    sct_doc *doc = item->doc;
    size_t errors = 0, bad_ids = 0;
    SCT_EACH (const sct_object, object, doc->objects) {
        errors += has_id_error(object);
        bad_ids += has_id_error(object) && object->flags & SCT_OBJECT_BAD_ID;
    }
    if (errors == 0) return SCT_OK;
    if (!doc->engine->ids || sct_project_is_read_only(item->project, item->file)) {
        sct_problem problem = { SCT_RULE_DUPLICATE_ID, SCT_ERROR, .object = SCT_NONE };
        sct_fixer_report(fixer, item->file, problem, "the file has ID errors, but %s",
                         doc->engine->ids ? "downloaded packages are never changed"
                                          : "fix does not support its engine");
        return SCT_OK;
    }
    renumbering r = { fixer, item->project, item->file, doc, .rules = doc->engine->ids };
    r.taken.arena = r.stale.arena = fixer->arena;
    sct_doc_add_stale_keys(&r.stale, doc);
    analyse(&r);
    for (uint32_t i = 0; i < doc->objects.count; i++) SCT_TRY(choose_id(&r, i, err));
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        if (r.new_ids[i].len)
            renumber(&r, i);
        else if (has_id_error(&doc->objects.items[i]) && r.duplicates.guessed[i] && !r.committed[i])
            warn_of_guess(&r, i);
    }
    update_local_references(&r);
    bool others_may_change = doc->kind == SCT_DOC_PREFAB && (bad_ids || doc->engine->ids->copies_prefabs);
    if (others_may_change && sct_project_asset_of(item->project, item->file))
        sct_changeset_remap(fixer->changes, item->project, item->file, new_id_for_instance, &r);
    return SCT_OK;
}

sct_status sct_fix_objects(sct_fixer *fixer, sct_project *project, sct_error *err) {
    SCT_EACH (const sct_selected, item, fixer->selection.items)
        if (item->project == project && item->doc && item->doc->indexed) SCT_TRY(fix_file(fixer, item, err));
    return SCT_OK;
}
