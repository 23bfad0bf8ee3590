/* Duplicate unique_ids. Overrides and ID paths repeat the number, here and in the scenes that instance this
 * one. Those that refer to the renumbered node change with it. */
#include "document/hierarchy.h"
#include "godot/ids/ids.h"

#include <inttypes.h>

typedef struct renumbering {
    const sct_repairer *repairer;
    sct_arena *arena;
    sct_docs bases;       /* read only if there is a duplicate */
    const sct_node **old; /* for each object */
    sct_str *new_ids;
} renumbering;

/* The new number of the node that an entity is, if it was `old` and is one of this file's. */
static sct_str new_id_of(const renumbering *r, const struct sct_scene_entity *entity, sct_str old) {
    const struct sct_scene_component *component = entity->components;
    uint32_t object = component->object;
    for (const sct_instance *at = component->instance; at;
         object = at->object, at = at->root == entity ? at->outer : NULL)
        if (at->file == r->repairer->file && object != SCT_NONE && r->new_ids[object].len &&
            sct_str_eq(r->old[object]->text, old))
            return r->new_ids[object];
    return SCT_STR("");
}

/* An ID path lists the instances on the way to a node, and then the node. */
static void follow_id_path(const renumbering *r, sct_expansion *x, const sct_node *ids,
                           const sct_node *path) {
    const struct sct_scene_component *end = ids && path ? sct_expansion_find(x, x->scene, path->text) : NULL;
    for (const struct sct_scene_entity *entity = end ? end->entity : NULL; entity; entity = entity->parent) {
        sct_str rest = sct_doc_slice(x->scene->doc, ids->span);
        sct_str_cut(&rest, '(');
        for (rest = sct_str_cut(&rest, ')'); rest.len;) {
            sct_str old = sct_str_trim(sct_str_cut(&rest, ',')), id = new_id_of(r, entity, old);
            uint32_t start = (uint32_t)(old.ptr - x->scene->doc->text.ptr);
            if (id.len)
                sct_edit_replace(sct_changeset_edit(r->repairer->changes, x->project, x->scene->file),
                                 (sct_span){ start, start + (uint32_t)old.len }, id);
        }
    }
}

static void follow_in(const renumbering *r, sct_file *file) {
    sct_expansion *x;
    if (sct_expand(&x, r->arena, r->repairer->project, file, NULL) != SCT_OK) return;
    for (uint32_t i = 0; i < file->doc->objects.count; i++) {
        const sct_object *object = &file->doc->objects.items[i];
        const sct_node *body = object->tag >= SCT_GODOT_NODE ? sct_doc_body(file->doc, object) : NULL;
        const sct_node *own = sct_godot_attribute(body, "unique_id");
        const struct sct_scene_component *component = x->scene->components[i];
        bool is_override = own && component && !sct_godot_unique_id(file->doc, object);
        sct_str id = is_override ? new_id_of(r, component->entity, own->text) : SCT_STR("");
        if (id.len)
            sct_edit_replace(sct_changeset_edit(r->repairer->changes, x->project, file), own->span, id);
        follow_id_path(r, x, sct_godot_attribute(body, "parent_id_path"),
                       sct_godot_attribute(body, "parent"));
        follow_id_path(r, x, sct_godot_attribute(body, "from_uid_path"), sct_godot_attribute(body, "from"));
        follow_id_path(r, x, sct_godot_attribute(body, "to_uid_path"), sct_godot_attribute(body, "to"));
    }
}

/* Whether the node had this number in an earlier version, which may be NULL. */
static bool had_it(const renumbering *r, sct_doc *old, uint32_t index) {
    const sct_object *node = old ? sct_doc_find(old, r->repairer->doc->objects.items[index].key) : NULL;
    return node && sct_str_eq(sct_node_text(sct_godot_unique_id(old, node)), r->old[index]->text);
}

/* A node that an earlier step renamed is a copy. */
static unsigned priority(renumbering *r, uint32_t index) {
    const sct_repairer *repairer = r->repairer;
    const sct_object *node = &repairer->doc->objects.items[index];
    if (!r->bases.count) r->bases = repairer->base_versions(repairer);
    bool had = false;
    SCT_EACH (sct_doc *const, old, r->bases) had |= had_it(r, *old, index);
    return 4U * repairer->keeps(repairer, node) + 2U * had + repairer->had_key(repairer, node->key);
}

static bool is_old_error(const renumbering *r, uint32_t index, uint32_t keeper) {
    SCT_EACH (sct_doc *const, old, r->bases)
        if (r->repairer->is_commit && had_it(r, *old, index) && had_it(r, *old, keeper)) return true;
    return false;
}

static sct_status renumber(const renumbering *r, sct_map *keepers, uint32_t index, sct_error *err) {
    const sct_repairer *repairer = r->repairer;
    sct_doc *doc = repairer->doc;
    sct_str path = sct_project_path(repairer->project, repairer->file);
    sct_str place = sct_str_join(r->arena, path, ' ', doc->objects.items[index].key);
    for (uint64_t attempt = 0; !r->new_ids[index].len; attempt++) {
        sct_entropy entropy;
        SCT_TRY(sct_id_source_draw(&entropy, repairer->ids, place, attempt, err));
        sct_str id = sct_str_format(r->arena, "%" PRIu64, 1 + entropy.bits[0] % INT32_MAX);
        if (sct_map_add(keepers, id, index)) r->new_ids[index] = id;
    }
    sct_edit_replace(sct_changeset_edit(repairer->changes, repairer->project, repairer->file),
                     r->old[index]->span, r->new_ids[index]);
    repairer->report(repairer, r->old[index]->span.start,
                     (sct_repair_note){ sct_object_label(r->arena, doc, index), r->old[index]->text,
                                        r->new_ids[index], "its unique_id was a duplicate" });
    return SCT_OK;
}

sct_status sct_godot_repair(const sct_repairer *repairer, sct_error *err) {
    sct_doc *doc = repairer->doc;
    renumbering r = { repairer, .arena = repairer->changes->arena };
    r.old = SCT_NEW_ARRAY(r.arena, const sct_node *, doc->objects.count);
    r.new_ids = SCT_NEW_ARRAY(r.arena, sct_str, doc->objects.count);
    sct_map keepers = { .arena = r.arena };
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        if (!(r.old[i] = sct_godot_unique_id(doc, &doc->objects.items[i]))) continue;
        size_t *keeper = sct_map_at(&keepers, r.old[i]->text);
        if (*keeper == SCT_NO_INDEX || priority(&r, i) > priority(&r, (uint32_t)*keeper)) *keeper = i;
    }
    size_t kept = keepers.count;
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        uint32_t keeper = r.old[i] ? (uint32_t)sct_map_get(&keepers, r.old[i]->text) : i;
        if (keeper != i && !is_old_error(&r, i, keeper)) SCT_TRY(renumber(&r, &keepers, i, err));
    }
    if (keepers.count == kept) return SCT_OK;
    sct_strs names = { 0 };
    sct_project_add_names(&names, repairer->project, repairer->file);
    sct_files referrers = sct_project_all_referrers(repairer->project, names);
    follow_in(&r, repairer->file);
    SCT_EACH (sct_file *const, referrer, referrers) follow_in(&r, *referrer);
    return SCT_OK;
}
