/* The changes between two versions of a file, object by object, in the order of the editor's hierarchy. */
#include "diff/diff.h"
#include "document/hierarchy.h"
#include "project/settings.h"

typedef struct places {
    uint32_t *in_walk[2]; /* each entity's place in its version's hierarchy */
    uint32_t
        *user[2]; /* for a resource that is saved only while in use, an object that uses it; else SCT_NONE */
} places;

sct_changes *sct_changes_new(sct_arena *arena) {
    sct_changes *changes = SCT_NEW(arena, sct_changes);
    changes->arena = arena;
    return changes;
}

sct_change *sct_changes_add_file(sct_changes *changes, sct_change_kind kind, const char *file,
                                 const char *before, const char *after) {
    SCT_PUSH(changes->arena, changes->list,
             (sct_change){ kind, file, "", "", "", "", before, after, false, false, 0, "", "", "",
                           .summary = NULL });
    return &changes->list.items[changes->list.count - 1];
}

sct_change *sct_comparer_add(sct_comparer *comparer, sct_change_kind kind, sct_str field, sct_str before,
                             sct_str after) {
    sct_sorted_change added = comparer->template;
    added.serial = comparer->changes.count;
    added.change.kind = kind;
    added.change.field = field.len ? sct_comparer_keep(comparer, field) : "";
    added.change.before = sct_comparer_keep(comparer, before);
    added.change.after = sct_comparer_keep(comparer, after);
    SCT_PUSH(comparer->arena, comparer->changes, added);
    return &comparer->changes.items[added.serial].change;
}

static uint32_t entity_of(const sct_comparer *c, sct_side side, const sct_object *object) {
    sct_doc *doc = c->versions.docs[side];
    return object ? sct_doc_hierarchy(doc)->entity_of[sct_object_index(doc, object)] : SCT_NONE;
}

static const sct_object *object_of(const sct_comparer *c, sct_side side, uint32_t entity) {
    sct_doc *doc = c->versions.docs[side];
    return entity == SCT_NONE ? NULL
                              : &doc->objects.items[sct_doc_hierarchy(doc)->entities.items[entity].object];
}

static uint32_t parent_of(const sct_comparer *c, sct_side side, uint32_t entity) {
    return sct_doc_hierarchy(c->versions.docs[side])->entities.items[entity].parent;
}

/* A resource that is saved only while in use is reported as part of what uses it. */
static const sct_object *owner_of(const sct_comparer *c, const places *p, sct_side side,
                                  const sct_object *object) {
    const sct_doc *doc = c->versions.docs[side];
    uint32_t at = sct_object_index(doc, object);
    while (p->user[side][at] != SCT_NONE) at = p->user[side][at];
    return &doc->objects.items[at];
}

static bool has_owner_in_both(const sct_comparer *c, const places *p, sct_side side, uint32_t object) {
    return sct_doc_find_peer(c->versions.docs[!side],
                             owner_of(c, p, side, &c->versions.docs[side]->objects.items[object]));
}

/* The first user is taken, or rather the first whose owner both versions have, since nothing in a new entity
 * is shown as changed. Users come after what they use, so going backwards finds their own owners first. */
static void find_users(places *p, const sct_comparer *c, sct_side side) {
    const sct_doc *doc = c->versions.docs[side];
    p->user[side] = sct_indexes_none(c->arena, doc->objects.count);
    for (size_t i = doc->refs.count; i-- > 0;) {
        const sct_ref *ref = &doc->refs.items[i];
        if (ref->object == SCT_NONE || ref->referrer <= ref->object ||
            sct_lifetime_of(c->book.rules, &doc->objects.items[ref->object]) != SCT_WHEN_USED)
            continue;
        uint32_t *user = &p->user[side][ref->object];
        if (*user == SCT_NONE || has_owner_in_both(c, p, side, ref->referrer) ||
            !has_owner_in_both(c, p, side, *user))
            *user = ref->referrer;
    }
}

static places find_places(const sct_comparer *c) {
    places p;
    for (sct_side side = SCT_BASE; side <= SCT_OURS; side++) {
        const sct_hierarchy *hierarchy = sct_doc_hierarchy(c->versions.docs[side]);
        p.in_walk[side] = SCT_NEW_ARRAY(c->arena, uint32_t, hierarchy->entities.count);
        for (uint32_t i = 0; i < hierarchy->entities.count; i++) p.in_walk[side][hierarchy->walk[i]] = i;
        find_users(&p, c, side);
    }
    return p;
}

/* A removed entity is listed after its nearest remaining ancestor. */
static uint64_t place_of(const sct_comparer *c, const places *p, sct_side side, uint32_t entity) {
    enum { MAX_ANCESTORS = 64 };
    if (side == SCT_OURS) return ((uint64_t)p->in_walk[SCT_OURS][entity] + 1) << 32;
    uint64_t among_removed = (uint64_t)p->in_walk[SCT_BASE][entity] + 1;
    for (uint32_t at = entity, steps = 0; at != SCT_NONE && steps < MAX_ANCESTORS;
         at = parent_of(c, SCT_BASE, at), steps++) {
        uint32_t now =
            entity_of(c, SCT_OURS, sct_doc_find(c->versions.docs[SCT_OURS], object_of(c, SCT_BASE, at)->key));
        if (now != SCT_NONE) return place_of(c, p, SCT_OURS, now) + (at == entity ? 0 : among_removed);
    }
    return ((uint64_t)(SCT_NONE - 1) << 32) + among_removed;
}

/* Whether an instance had its name from a source that the new version lacks. */
static bool has_lost_name(sct_comparer *c, const sct_object *new) {
    if (!(new->flags &SCT_OBJECT_INSTANCE) || sct_name_root(&c->namers[SCT_OURS], new)) return false;
    const sct_object *old = sct_doc_find_peer(c->versions.docs[SCT_BASE], new);
    const struct sct_scene_entity *root = old ? sct_name_root(&c->namers[SCT_BASE], old) : NULL;
    return root && !sct_str_eq(root->name, old->name);
}

/* An entity that is still there goes by its new name. */
static sct_str name_entity(sct_comparer *c, sct_side side, uint32_t entity) {
    const sct_object *own = object_of(c, side, entity),
                     *new = side == SCT_OURS ? own : sct_doc_find_peer(c->versions.docs[SCT_OURS], own);
    sct_side wanted =
        new &&entity_of(c, SCT_OURS, new) != SCT_NONE && !has_lost_name(c, new) ? SCT_OURS : SCT_BASE;
    if (wanted != side) entity = entity_of(c, wanted, sct_doc_find_peer(c->versions.docs[wanted], own));
    return sct_name_entity(&c->namers[wanted], entity);
}

static void set_template(sct_comparer *c, const places *p, sct_side side) {
    sct_namer *namer = &c->namers[side];
    const sct_object *object = c->triple->objects[side];
    uint32_t entity = entity_of(c, side, owner_of(c, p, side, object));
    c->template =
        (sct_sorted_change){ .entity = entity,
                             .place = entity == SCT_NONE ? UINT64_MAX : place_of(c, p, side, entity) };
    sct_change *change = &c->template.change;
    *change = (sct_change){
        .file = c->path, .component = "", .part = "", .part_id = "", .is_entity = entity != SCT_NONE
    };
    change->id = change->old_id =
        sct_str_copy(c->kept, (change->is_entity ? object_of(c, side, entity) : object)->id).ptr;
    if (c->only)
        c->namers[SCT_BASE].is_local = c->namers[SCT_OURS].is_local =
            !sct_map_has(c->only, sct_str_of(change->id));
    if (change->is_entity && object->role != SCT_ROLE_ENTITY)
        change->component = sct_comparer_keep(c, sct_name_type(namer, object));
    sct_str name = change->is_entity ? name_entity(c, side, entity) : sct_name_object(namer, object);
    change->name = sct_str_copy(c->kept, name).ptr;
    c->template.is_nameless =
        !change->is_entity && !object->name.len && object->id.len && sct_str_ends(name, change->id);
}

static bool has_moved(const sct_comparer *c, uint32_t old_entity, uint32_t new_entity) {
    if (old_entity == SCT_NONE || new_entity == SCT_NONE || c->book.rules->keys_are_paths) return false;
    const sct_object *old = object_of(c, SCT_BASE, parent_of(c, SCT_BASE, old_entity)),
                     *new = object_of(c, SCT_OURS, parent_of(c, SCT_OURS, new_entity));
    return old && new ? !sct_str_eq(old->key, new->key) : old != new;
}

/* Under an instance, the parent is one of its parts. */
static sct_str parent_path(sct_comparer *c, sct_side side, uint32_t entity) {
    if (parent_of(c, side, entity) == SCT_NONE) return SCT_STR("(top level)");
    const struct sct_scene_component *own = sct_name_component(&c->namers[side], object_of(c, side, entity));
    return own && own->entity->parent && own->entity->parent->is_inner
               ? sct_entity_path(c->arena, own->entity->parent)
               : sct_name_entity(&c->namers[side], parent_of(c, side, entity));
}

/* An instance has the name of its root, if both versions know which that is. */
static void find_names(sct_comparer *c) {
    const sct_object *const *objects = c->triple->objects;
    const struct sct_scene_entity *old = sct_name_root(&c->namers[SCT_BASE], objects[SCT_BASE]),
                                  *new = sct_name_root(&c->namers[SCT_OURS], objects[SCT_OURS]);
    c->names[SCT_BASE] = old && new ? old->name : objects[SCT_BASE]->name;
    c->names[SCT_OURS] = old && new ? new->name : objects[SCT_OURS]->name;
}

/* Whether the object only overrides an entity that an instance has in any case. */
static bool is_override(sct_comparer *c, sct_side side, const sct_object *object) {
    if (!c->book.words->overrides_are_entities || object->flags & SCT_OBJECT_INSTANCE) return false;
    const struct sct_scene_component *component = sct_name_component(&c->namers[side], object);
    return component && component->instance->outer;
}

static void report_added_or_removed(sct_comparer *c, const places *p, sct_side side) {
    const sct_object *object = c->triple->objects[side],
                     *entity = object_of(c, side, entity_of(c, side, object));
    bool with_its_entity = entity && entity != object && !sct_doc_find(c->versions.docs[!side], entity->key);
    bool is_used = p->user[side][sct_object_index(c->versions.docs[side], object)] != SCT_NONE;
    bool is_noise = sct_lifetime_of(c->book.rules, object) == SCT_POINTER || is_used ||
                    sct_object_is_generated(c->noise, side, object);
    if (with_its_entity || object->role == SCT_ROLE_FRAME || (is_noise && !c->with_noise)) return;
    set_template(c, p, side);
    if (is_override(c, side, object)) {
        sct_list_fields(c, side);
        return;
    }
    sct_change *change = sct_comparer_add(c, side == SCT_OURS ? SCT_ADDED : SCT_REMOVED, SCT_STR(""),
                                          (sct_str){ 0 }, (sct_str){ 0 });
    change->is_noise = is_noise;
    sct_str summary = is_noise || side == SCT_BASE || c->namers[side].is_local
                          ? SCT_STR("")
                          : sct_describe_object(&c->namers[side], object);
    if (summary.len) change->summary = sct_comparer_keep(c, summary);
}

static void report_key_change(sct_comparer *c, const sct_key_change *key_change) {
    c->template.change.old_id = sct_comparer_keep(c, key_change->old_key);
    bool shows_ids = !c->is_brief || c->with_noise;
    if (!key_change->old_name.len && !key_change->old_parent.len)
        sct_comparer_add(c, SCT_ID_CHANGED, SCT_STR(""), shows_ids ? key_change->old_key : (sct_str){ 0 },
                         shows_ids ? c->triple->objects[SCT_OURS]->id : (sct_str){ 0 });
    if (key_change->old_name.len)
        sct_comparer_add(c, SCT_RENAMED, SCT_STR(""), key_change->old_name,
                         c->triple->objects[SCT_OURS]->name);
    if (key_change->old_parent.len)
        sct_comparer_add(c, SCT_MOVED, SCT_STR(""), key_change->old_parent,
                         parent_path(c, SCT_OURS, entity_of(c, SCT_OURS, c->triple->objects[SCT_OURS])));
}

static void report_object(sct_comparer *c, const places *p, const sct_key_change *key_change) {
    const sct_object *old = c->triple->objects[SCT_BASE], *new = c->triple->objects[SCT_OURS];
    if (!old || !new) {
        report_added_or_removed(c, p, new ? SCT_OURS : SCT_BASE);
        return;
    }
    uint32_t old_entity = entity_of(c, SCT_BASE, old), new_entity = entity_of(c, SCT_OURS, new);
    bool is_entity = old->role == SCT_ROLE_ENTITY && new->role == SCT_ROLE_ENTITY;
    c->moved = has_moved(c, old_entity, new_entity);
    bool same = sct_objects_identical(c->versions.docs[SCT_BASE], old, c->versions.docs[SCT_OURS], new);
    if (same && !key_change && !(is_entity && c->moved)) return;
    const sct_object *entity = object_of(c, SCT_OURS, entity_of(c, SCT_OURS, owner_of(c, p, SCT_OURS, new)));
    if (entity && entity != new && !sct_doc_find_peer(c->versions.docs[SCT_BASE], entity))
        return; /* all of it is new */
    set_template(c, p, SCT_OURS);
    if (key_change) report_key_change(c, key_change);
    find_names(c);
    if (is_entity && !sct_str_eq(c->names[SCT_BASE], c->names[SCT_OURS]))
        sct_comparer_add(c, SCT_RENAMED, SCT_STR(""), sct_str_copy(c->arena, c->names[SCT_BASE]),
                         sct_str_copy(c->arena, c->names[SCT_OURS]));
    else
        c->names[SCT_BASE] = c->names[SCT_OURS] = (sct_str){ 0 };
    if (is_entity && c->moved)
        sct_comparer_add(c, SCT_MOVED, SCT_STR(""), parent_path(c, SCT_BASE, old_entity),
                         parent_path(c, SCT_OURS, new_entity));
    if (!same) sct_compare_fields(c);
}

/* Where the order of siblings is the order of the file, no field holds it. */
static void report_child_order(sct_comparer *c, const places *p, sct_object_triples triples) {
    size_t count = sct_doc_hierarchy(c->versions.docs[SCT_OURS])->entities.count;
    uint32_t *latest = SCT_NEW_ARRAY(c->arena, uint32_t, count);
    SCT_EACH (const sct_object_triple, triple, triples) { /* in the old order */
        uint32_t old = entity_of(c, SCT_BASE, triple->objects[SCT_BASE]),
                 new = entity_of(c, SCT_OURS, triple->objects[SCT_OURS]);
        if (old == SCT_NONE || new == SCT_NONE || has_moved(c, old, new)) continue;
        uint32_t parent = parent_of(c, SCT_OURS, new);
        if (parent == SCT_NONE || latest[parent] == SCT_NONE ||
            sct_map_has(&c->reported, triple->objects[SCT_OURS]->key))
            continue;
        latest[parent] = new < latest[parent] ? SCT_NONE : new;
        if (latest[parent] != SCT_NONE) continue;
        c->triple = &(sct_object_triple){ { NULL, object_of(c, SCT_OURS, parent) } };
        set_template(c, p, SCT_OURS);
        sct_comparer_add(c, SCT_REORDERED, SCT_STR("children"), (sct_str){ 0 }, (sct_str){ 0 });
    }
    c->triple = NULL;
}

static void report_other_reorderings(sct_comparer *c, const places *p, sct_object_triples triples) {
    sct_doc *doc = c->versions.docs[SCT_OURS];
    sct_reorderings found = sct_find_reorderings(c->arena, &c->versions, triples, SCT_BASE, SCT_OURS);
    SCT_EACH (const sct_reordering, reordering, found) {
        sct_str now = { 0 },
                where = reordering->object < reordering->other ? SCT_STR("before") : SCT_STR("after");
        if (reordering->other != SCT_NONE)
            now = sct_str_join(c->arena, where, ' ',
                               sct_name_object(&c->namers[SCT_OURS], &doc->objects.items[reordering->other]));
        c->triple = &(sct_object_triple){ { NULL, &doc->objects.items[reordering->object] } };
        set_template(c, p, SCT_OURS);
        sct_comparer_add(c, SCT_REORDERED, sct_str_of(reordering->what), (sct_str){ 0 }, now);
    }
    c->triple = NULL;
}

static int compare_places(const void *left, const void *right) {
    const sct_sorted_change *a = left, *b = right;
    if (a->place != b->place) return SCT_ORDER(a->place, b->place);
    if (a->part_place != b->part_place) return SCT_ORDER(a->part_place, b->part_place);
    return a->serial != b->serial ? SCT_ORDER(a->serial, b->serial) : SCT_ORDER(b->level, a->level);
}

void sct_sort_changes(sct_comparer *comparer) {
    SCT_SORT(comparer->changes, compare_places);
}

static void report_all(sct_comparer *c, sct_object_triples triples) {
    places p = find_places(c);
    sct_map rekeyed = { .arena = c->arena };
    const sct_key_change *key_changes = c->versions.key_changes.items;
    for (size_t i = 0; i < c->versions.key_changes.count; i++) {
        sct_map_add(&rekeyed, key_changes[i].key, i);
        if (key_changes[i].old_parent.len) sct_map_add(&c->reported, key_changes[i].key, 0);
    }
    SCT_EACH (const sct_object_triple, triple, triples) {
        const sct_object *old = triple->objects[SCT_BASE], *new = triple->objects[SCT_OURS];
        if (!old || !new || has_moved(c, entity_of(c, SCT_BASE, old), entity_of(c, SCT_OURS, new)))
            sct_map_add(&c->reported, sct_triple_any(triple)->key, 0);
    }
    SCT_EACH (const sct_object_triple, triple, triples) {
        size_t index = sct_map_get(&rekeyed, sct_triple_any(triple)->key);
        c->triple = triple;
        report_object(c, &p, index == SCT_NO_INDEX ? NULL : &key_changes[index]);
    }
    if (c->book.rules->nested_order_matters) report_child_order(c, &p, triples);
    report_other_reorderings(c, &p, triples);
    sct_sort_changes(c);
}

static sct_status fail_on_version(const sct_comparer *c, const sct_doc *unreadable,
                                  const char *const names[2], sct_error *err) {
    sct_doc named = *unreadable;
    named.path = names[unreadable != c->versions.docs[SCT_BASE]];
    return sct_doc_fail(&named, err);
}

/* A diff needs only the objects that differ, what they refer to, and what it takes to name and place those.
 * The rest of a large scene is never parsed. */

/* With more, indexing everything on all cores is quicker. */
enum { MAX_CHANGED = 4096 };

typedef struct queued {
    sct_side side;
    uint32_t object;
} queued;

typedef struct narrowing {
    sct_arena *arena;
    sct_doc *const *docs;
    bool *wanted[2];
    SCT_VEC(queued) queue;
} narrowing;

static void want(narrowing *n, sct_side side, const sct_object *object) {
    uint32_t index = object ? sct_object_index(n->docs[side], object) : SCT_NONE;
    if (!object || n->wanted[side][index]) return;
    n->wanted[side][index] = true;
    SCT_PUSH(n->arena, n->queue, (queued){ side, index });
}

static void want_key(narrowing *n, sct_str key) {
    for (sct_side side = SCT_BASE; side <= SCT_OURS; side++) want(n, side, sct_doc_find(n->docs[side], key));
}

/* Returns false if keys do not tell which object is which. */
static bool want_changed(narrowing *n) {
    for (sct_side side = SCT_BASE; side <= SCT_OURS; side++) {
        const sct_doc *doc = n->docs[side], *other = n->docs[!side];
        size_t guess = 0;
        if (doc->has_bad_keys) return false;
        SCT_EACH (const sct_object, object, doc->objects) {
            const sct_object *partner = sct_doc_find_next(other, object, &guess);
            if (!partner || !sct_objects_identical(doc, object, other, partner)) want(n, side, object);
        }
    }
    return n->queue.count <= MAX_CHANGED;
}

static bool leads_up(const sct_ref *ref) {
    return ref->kind == SCT_REF_OWNER || ref->kind == SCT_REF_COMPONENT || ref->kind == SCT_REF_PARENT;
}

/* Replaces the two documents with ones that have only the objects needed, if it can. */
static bool narrow_versions(sct_versions *versions) {
    narrowing n = { versions->arena, versions->docs, .wanted = { NULL } };
    const sct_engine *engine = n.docs[SCT_OURS]->engine;
    if (!engine || !sct_merge_rules_of(engine)->hierarchy_root_key || n.docs[SCT_BASE]->indexed ||
        n.docs[SCT_OURS]->indexed)
        return false;
    for (sct_side side = SCT_BASE; side <= SCT_OURS; side++)
        n.wanted[side] = SCT_NEW_ARRAY(n.arena, bool, n.docs[side]->objects.count);
    if (!want_changed(&n)) return false;
    for (size_t i = 0, changed = n.queue.count; i < n.queue.count; i++) {
        queued next = n.queue.items[i];
        sct_refs refs = sct_doc_index_one(n.docs[next.side], next.object);
        SCT_EACH (const sct_ref, ref, refs)
            if (ref->object != SCT_NONE && (i < changed || leads_up(ref))) want_key(&n, ref->target);
    }
    want_key(&n, sct_str_of(sct_merge_rules_of(engine)->hierarchy_root_key));
    for (sct_side side = SCT_BASE; side <= SCT_OURS; side++) {
        /* An instance's parent lists it by a stand-in, which the instance itself does not refer to. */
        const sct_doc *doc = versions->docs[side];
        for (size_t i = 0; i < doc->objects.count && sct_doc_has_role(doc, SCT_ROLE_STAND_IN); i++)
            n.wanted[side][i] |= doc->objects.items[i].role == SCT_ROLE_STAND_IN;
        versions->docs[side] = sct_doc_narrowed(doc, n.wanted[side]);
    }
    return true;
}

/* Giving the base new IDs needs all of its references, so that cannot be done on a narrowed file. */
static bool match_narrowly(sct_object_triples *out, sct_versions *versions) {
    sct_versions narrow = *versions;
    if (!narrow_versions(&narrow) || !sct_versions_index(&narrow)) return false;
    *out = sct_match_again_by_name(&narrow, sct_match_objects(&narrow));
    if (narrow.key_changes.count > versions->key_changes.count) return false;
    *versions = narrow;
    return true;
}

static sct_status compare(sct_comparer *c, sct_doc *const docs[2], const sct_str texts[2],
                          const char *const names[2], sct_error *err) {
    sct_object_triples triples;
    const char *folder = c->workspace ? c->workspace->working_folder.ptr : NULL;
    const sct_read_inputs inputs = {
        { texts[0], texts[1] }, { docs[0], docs[1] }, .folder = folder, .workspace = c->workspace
    };
    const sct_doc *unreadable = sct_versions_open(&c->versions, c->arena, c->path, &inputs, 2);
    bool is_narrow = !unreadable && match_narrowly(&triples, &c->versions);
    if (!unreadable && !sct_versions_index(&c->versions)) unreadable = sct_versions_unreadable(&c->versions);
    if (unreadable) return fail_on_version(c, unreadable, names, err);
    const sct_engine *engine = c->versions.docs[SCT_OURS]->engine;
    if (!engine) return SCT_OK; /* both are empty */
    const sct_settings *settings;
    SCT_TRY(sct_settings_near(&settings, c->arena, folder, c->path, err));
    c->book = sct_rulebook_make(c->arena, engine, settings);
    c->book.arena = sct_arena_child(c->arena);
    c->noise = sct_noise_open(&c->versions, settings);
    for (sct_side side = SCT_BASE; side <= SCT_OURS; side++) {
        c->namers[side].version = &c->noise->evidence[side];
        c->namers[side].other = &c->namers[!side];
    }
    report_all(c,
               is_narrow ? triples : sct_match_again_by_name(&c->versions, sct_match_objects(&c->versions)));
    return SCT_OK;
}

sct_status sct_compare(sct_changes *changes, sct_workspace *workspace, const char *path,
                       const sct_str texts[2], const char *const names[2], uint64_t flags, sct_error *err) {
    const sct_name_sources sources = { { workspace, workspace }, .paths = { path, path } };
    return sct_compare_revisions(changes, workspace, path, &sources, texts, names, flags, err);
}

sct_status sct_compare_revisions(sct_changes *changes, sct_workspace *workspace, const char *path,
                                 const sct_name_sources *sources, const sct_str texts[2],
                                 const char *const names[2], uint64_t flags, sct_error *err) {
    sct_arena *arena = sct_arena_child(changes->arena);
    sct_comparer c = { arena,
                       changes->arena,
                       workspace,
                       .only = sources->only,
                       .with_noise = flags & SCT_DIFF_ALL,
                       .is_brief = flags & SCT_DIFF_BRIEF,
                       .reported.arena = arena };
    c.path = sct_comparer_keep(&c, sct_str_of(path));
    for (sct_side side = SCT_BASE; side <= SCT_OURS; side++)
        c.namers[side] = (sct_namer){ .workspace = sources->workspaces[side],
                                      .path = sources->paths[side],
                                      .is_local = flags & SCT_DIFF_UNNAMED };
    sct_status status = compare(&c, sources->docs, texts, names, err);
    if (c.is_brief) sct_sum_up_changes(&c);
    SCT_RESERVE(changes->arena, changes->list, changes->list.count + c.changes.count);
    SCT_EACH (const sct_sorted_change, sorted, c.changes)
        SCT_PUSH(changes->arena, changes->list, sorted->change);
    if (status == SCT_OK && c.with_noise && c.changes.count == 0 && !sct_str_eq(texts[0], texts[1]))
        sct_changes_add_file(changes, SCT_CHANGED, c.path, NULL, "only in order, layout or numbering")
            ->is_noise = true;
    sct_arena_free(arena);
    return status;
}

sct_changes *sct_changes_between(sct_arena *arena, sct_workspace *workspace, const char *path, sct_str before,
                                 sct_str after, uint64_t flags) {
    sct_changes *changes = sct_changes_new(arena);
    const char *const names[2] = { path, path };
    const sct_str texts[2] = { before, after };
    return sct_compare(changes, workspace, path, texts, names, flags, NULL) == SCT_OK ? changes : NULL;
}
