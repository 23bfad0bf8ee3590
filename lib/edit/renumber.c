/* New IDs for the objects of one file, and for the references to them, here and in other files. */
#include "check/finding.h"
#include "check/structure.h"
#include "edit/fixer.h"
#include "edit/recover.h"
#include "edit/twins.h"
#include "scene/format.h"
#include "scene/hierarchy.h"

typedef struct renumbering {
    sct_fixer *fixer;
    const sct_selected *item;
    sct_doc *doc;
    sct_twins twins;
    sct_recovered *recovered;
    sct_str *new_ids; /* for each object; empty for one that keeps its own */
    sct_map taken;
    uint64_t attempts;
    sct_locator locator;
} renumbering;

static bool has_id_fault(const sct_object *object) {
    return sct_object_has_id(object) && (object->flags & SCT_OBJECT_BAD_ID || sct_object_is_shared(object));
}

static void warn(const renumbering *r, sct_doc *doc, sct_flaw flaw, sct_str text) {
    flaw.text = text.ptr;
    sct_log_flaw(r->fixer->opts.log, doc, &flaw);
}

static sct_status make_id(sct_str *out, renumbering *r, const sct_object *object, sct_error *err) {
    sct_str place = sct_project_path(r->item->project, r->item->file);
    do {
        sct_entropy entropy;
        SCT_TRY(sct_id_source_draw(&entropy, &r->fixer->ids, place, r->attempts++, err));
        *out = r->doc->format->ids->make(r->fixer->arena, r->doc, object, entropy);
    } while (out->len == 0 || sct_doc_find(r->doc, *out) || !sct_map_add(&r->taken, *out, 0));
    return SCT_OK;
}

static bool write_id(renumbering *r, const sct_object *object, sct_str id) {
    sct_edits *edits = sct_fixer_edits(r->fixer, r->item->project, r->item->file);
    const sct_id_rules *rules = r->doc->format->ids;
    if (object->id_span.start == object->id_span.end && rules->insert)
        return rules->insert(edits, r->doc, object, id);
    sct_edit_replace(edits, object->id_span, id);
    return true;
}

static sct_status renumber(renumbering *r, uint32_t index, sct_error *err) {
    sct_arena *arena = r->fixer->arena;
    const sct_object *object = &r->doc->objects.items[index];
    sct_recovered found = r->recovered[index];
    sct_str id = found.id;
    if (id.len == 0) SCT_TRY(make_id(&id, r, object, err));
    sct_flaw flaw = { SCT_RULE_MISSING_ID, SCT_ERROR, index, object->id_span.start,
                      .hint = "write one by hand" };
    if (!write_id(r, object, id)) {
        warn(r, r->doc, flaw, SCT_STR("there is no place in it for an ID"));
        r->fixer->left++;
        return SCT_OK;
    }
    r->new_ids[index] = id;
    const char *reason = found.reason                        ? found.reason
                         : object->flags & SCT_OBJECT_BAD_ID ? "it had no usable ID"
                                                             : "its ID was a duplicate";
    sct_repair repair = { r->doc->path,
                          sct_object_label(arena, r->doc, index).ptr,
                          sct_str_copy(arena, object->id).ptr,
                          sct_str_copy(arena, id).ptr,
                          reason,
                          0 };
    uint32_t column;
    sct_locate(&repair.line, &column, &r->locator, object->id_span.start);
    SCT_PUSH(arena, r->fixer->repairs, repair);
    flaw = (sct_flaw){ SCT_RULE_MISSING_ID, SCT_WARNING, index, flaw.offset,
                       .hint = "check that the references to that ID did mean this one" };
    if (found.guessed)
        warn(r, r->doc, flaw,
             sct_str_format(arena, "it takes the ID %.*s, which is referred to but which nothing has",
                            SCT_FMT(id)));
    return SCT_OK;
}

/* Once for a pasted group: its top entity speaks for it. */
static void warn_of_guess(renumbering *r, uint32_t keeper) {
    const sct_object *object = &r->doc->objects.items[keeper];
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(r->doc);
    uint32_t entity = hierarchy->entity_of[keeper];
    if (entity != SCT_NONE && object->role == SCT_ROLE_ENTITY)
        entity = hierarchy->entities.items[entity].parent;
    if (entity != SCT_NONE && r->twins.guessed[hierarchy->entities.items[entity].object]) return;
    sct_flaw flaw = { object->role == SCT_ROLE_ASSET ? SCT_RULE_DUPLICATE_ASSET_ID : SCT_RULE_DUPLICATE_ID,
                      SCT_WARNING, keeper, object->id_span.start,
                      .hint = "nothing shows which is the original; --keep or --base can say" };
    warn(r, r->doc, flaw,
         sct_str_format(r->fixer->arena, "it keeps the ID %.*s because it comes first", SCT_FMT(object->id)));
}

static void update_local_references(renumbering *r) {
    sct_edits *edits = sct_fixer_edits(r->fixer, r->item->project, r->item->file);
    for (size_t i = 0; i < r->doc->refs.count; i++) {
        const sct_ref *ref = &r->doc->refs.items[i];
        bool repeats_own_id = ref->kind == SCT_REF_NUMBER && ref->target.len == 0;
        uint32_t meant = repeats_own_id ? ref->holder : r->twins.meant[i];
        if (meant == SCT_NONE) continue;
        if (r->new_ids[meant].len) sct_edit_replace(edits, ref->target_span, r->new_ids[meant]);
        bool from_outside =
            !sct_object_is_shared(&r->doc->objects.items[ref->holder]) && sct_ref_opposite(ref->kind) < 0;
        if (!from_outside || !r->twins.guessed[meant] || r->new_ids[meant].len) continue;
        sct_flaw flaw = { SCT_RULE_DUPLICATE_ID, SCT_WARNING, ref->holder, ref->target_span.start,
                          .hint = "change it if it meant the copy" };
        warn(r, r->doc, flaw,
             sct_str_format(r->fixer->arena, "%.*s still names %s", SCT_FMT(ref->field),
                            sct_object_label(r->fixer->arena, r->doc, meant).ptr));
    }
}

/* An instance in another file has the name of the object that it is a copy of. That tells the holders of one
 * ID apart; if it does not, the reference stays with the original. */
static sct_str new_id_for_instance(const renumbering *r, sct_str old_key, sct_str name) {
    size_t holders = 0, namesakes = 0;
    sct_str only = { 0 }, namesake = { 0 };
    SCT_EACH (const sct_object, object, r->doc->objects) {
        if (!has_id_fault(object) || !sct_str_eq(object->key, old_key)) continue;
        holders++;
        only = r->new_ids[sct_doc_index(r->doc, object)];
        if (sct_str_eq(object->name, name) && namesakes++ == 0) namesake = only;
    }
    return holders == 1 ? only : namesakes == 1 ? namesake : SCT_STR("");
}

static sct_status update_other_files(const renumbering *r, sct_error *err) {
    sct_project *project = r->item->project;
    if (!sct_project_asset_of(project, r->item->file)) return SCT_OK; /* nothing can name it */
    sct_selection all;
    SCT_TRY(sct_select_whole_project(&all, project, err));
    SCT_EACH (const sct_selected, other, all.items) {
        SCT_EACH (const sct_ref, ref, other->doc->refs) {
            if (ref->kind != SCT_REF_ASSET || ref->target_span.end == 0 || other->project != project)
                continue;
            if (sct_project_resolve(project, other->file, ref).file != r->item->file) continue;
            sct_str id = new_id_for_instance(r, ref->target, other->doc->objects.items[ref->holder].name);
            if (id.len)
                sct_edit_replace(sct_fixer_edits(r->fixer, project, other->file), ref->target_span, id);
        }
    }
    return SCT_OK;
}

static void study(renumbering *r) {
    sct_arena *arena = r->fixer->arena;
    sct_doc *doc = r->doc;
    sct_earlier earlier = { .workspace = r->fixer->workspace,
                            .file = r->item->file,
                            .base = r->fixer->opts.base };
    bool *named = SCT_NEW_ARRAY(arena, bool, doc->objects.count);
    for (size_t i = 0; i < doc->objects.count; i++)
        named[i] = sct_object_is_shared(&doc->objects.items[i]) &&
                   sct_fixer_keeps(r->fixer, r->item->file, &doc->objects.items[i], &r->locator);
    r->twins = sct_twins_tell_apart(arena, doc, named, &earlier);
    r->recovered = sct_recover_ids(arena, doc, &earlier);
    r->new_ids = SCT_NEW_ARRAY(arena, sct_str, doc->objects.count);
}

sct_status sct_fix_objects(sct_fixer *fixer, const sct_selected *item, sct_error *err) {
    sct_doc *doc = item->doc;
    size_t faults = 0;
    SCT_EACH (const sct_object, object, doc->objects) faults += has_id_fault(object);
    if (faults == 0) return SCT_OK;
    if (!doc->format->ids) {
        sct_log_note(fixer->opts.log, SCT_ERROR, doc->path,
                     "its IDs are faulty, and those of %s files cannot be repaired", doc->format->title);
        fixer->left++;
        return SCT_OK;
    }
    renumbering r = {
        .fixer = fixer, .item = item, .doc = doc, .taken.arena = fixer->arena, .locator.text = doc->text
    };
    study(&r);
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        if (!has_id_fault(&doc->objects.items[i])) continue;
        if (r.twins.keeper[i] != i || doc->objects.items[i].flags & SCT_OBJECT_BAD_ID)
            SCT_TRY(renumber(&r, i, err));
        else if (r.twins.guessed[i])
            warn_of_guess(&r, i);
    }
    update_local_references(&r);
    return doc->kind == SCT_DOC_PREFAB ? update_other_files(&r, err) : SCT_OK;
}
