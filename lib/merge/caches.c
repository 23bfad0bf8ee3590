/* Caches: values in several fields and objects of a file that only make sense together, such as a font's
 * tables of glyphs and the texture that they point into. Two sets of changes to one can merge without a
 * conflict and still be garbage, so all of it comes from one side. */
#include "merge/merger.h"

typedef struct cache {
    sct_merger *merger;
    const sct_generated_rule *rule;
    sct_slot *owner; /* the object that has the cache's fields */
    sct_site sites[SCT_SIDES];
    bool is_generated; /* on either side */
} cache;

static bool is_part(const cache *c, const sct_slot *slot) {
    return sct_str_among(sct_triple_any(slot->triple)->type, c->rule->parts);
}

static bool fields_differ(const cache *c, const sct_node *a, const sct_node *b) {
    SCT_EACH_CHILD (field, a)
        if (sct_field_is_among(field->key, c->rule->fields) &&
            !sct_values_equal(&c->merger->book, a, field, sct_node_lookup(b, field->key)))
            return true;
    return false;
}

static bool parts_differ(const cache *c, sct_side a, sct_side b) {
    sct_doc *const *docs = c->merger->versions->docs;
    for (size_t i = 0; i < c->merger->triples.count; i++) {
        const sct_object *const *objects = c->merger->triples.items[i].objects;
        if (!is_part(c, &c->merger->slots[i]) || objects[a] == objects[b]) continue;
        if (!objects[a] || !objects[b] || !sct_objects_identical(docs[a], objects[a], docs[b], objects[b]))
            return true;
    }
    return false;
}

/* Where the values are not generated, a person may edit the fields one by one. Then only a change to the
 * parts as well shows that the whole was made anew. */
static bool differs(const cache *c, sct_side a, sct_side b) {
    const sct_node *in_a = c->sites[a].fields, *in_b = c->sites[b].fields;
    bool in_fields = fields_differ(c, in_a, in_b) || fields_differ(c, in_b, in_a);
    return c->is_generated ? in_fields || parts_differ(c, a, b) : in_fields && parts_differ(c, a, b);
}

static sct_side choose_side(cache *c) {
    sct_merger *merger = c->merger;
    sct_str fields = sct_str_of(c->rule->fields), first = sct_str_cut(&fields, ' ');
    sct_side side = sct_fitting_side(&merger->book, c->rule, c->sites);
    if (side != SCT_SIDES && sct_site_proves(&c->sites[sct_other_side(side)], c->rule)) {
        sct_merger_settle(merger, &merger->settled,
                          (sct_settled_record){ c->owner->triple, first, c->rule->reason, side });
        return side;
    }
    sct_conflict_record conflict = { .field = first,
                                     .reason =
                                         "both sides generated it anew, with the data that belongs to it",
                                     .triple = c->owner->triple };
    for (side = SCT_BASE; side < SCT_SIDES; side++)
        if (c->sites[side].fields)
            conflict.values[side] = sct_str_format(
                merger->arena, "%zu items", sct_node_count(sct_node_lookup(c->sites[side].fields, first)));
    return sct_merger_resolve(NULL, merger, &merger->conflicts, conflict);
}

static void take_from_one_side(sct_merger *merger, const sct_generated_rule *rule, const sct_object *owner) {
    cache c = { merger, rule, .owner = sct_merger_slot(merger, owner->key) };
    if (!c.owner || c.owner->pinned) return;
    /* With a duplicate ID, this may be the slot of another object. */
    if (!c.owner->triple->objects[SCT_OURS] || !c.owner->triple->objects[SCT_THEIRS]) return;
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        const sct_object *object = c.owner->triple->objects[side];
        if (object) c.sites[side] = sct_site_at(&merger->noise->evidence[side], object, SCT_STR(""), NULL);
        if (object && !sct_site_read(&c.sites[side])) return;
    }
    c.is_generated = sct_site_proves(&c.sites[SCT_OURS], rule) || sct_site_proves(&c.sites[SCT_THEIRS], rule);
    merger->book.type = owner->type;
    if (!differs(&c, SCT_OURS, SCT_THEIRS) || !differs(&c, SCT_BASE, SCT_OURS) ||
        !differs(&c, SCT_BASE, SCT_THEIRS))
        return;
    c.owner->cache = rule;
    c.owner->cache_side = (uint8_t)choose_side(&c);
    for (size_t i = 0; i < merger->triples.count; i++)
        if (is_part(&c, &merger->slots[i])) sct_slot_pin(&merger->slots[i], c.owner->cache_side);
    c.owner->done = false;
}

void sct_merger_resolve_caches(sct_merger *merger) {
    SCT_EACH (const sct_generated_rule, rule, merger->noise->rules) {
        const sct_object *owner =
            rule->scope == SCT_ONE_CACHE ? sct_noise_anchor(merger->noise, rule, SCT_OURS) : NULL;
        if (owner) take_from_one_side(merger, rule, owner);
    }
}

/* Whether a side changed more of a generated file than the fields that change by themselves. */
static bool has_new_content(sct_merger *merger, sct_side side) {
    sct_doc *const *docs = merger->versions->docs;
    SCT_EACH (const sct_object_triple, triple, merger->triples) {
        const sct_object *old = triple->objects[SCT_BASE], *new = triple->objects[side];
        if (!old != !new) return true;
        sct_field_triple bodies = { triple, .path = SCT_STR("") };
        bodies.values[SCT_BASE] = old ? sct_doc_body(docs[SCT_BASE], old) : NULL;
        bodies.values[side] = new ? sct_doc_body(docs[side], new) : NULL;
        if (old && !sct_change_is_generated(merger->noise, &merger->book, &bodies, side)) return true;
    }
    return false;
}

const char *sct_merger_find_generated_file(sct_side *side, sct_merger *merger) {
    const char *reason = sct_file_is_generated(merger->noise, SCT_OURS);
    if (!reason || !sct_file_is_generated(merger->noise, SCT_THEIRS)) return NULL;
    *side = has_new_content(merger, SCT_THEIRS) && !has_new_content(merger, SCT_OURS) ? SCT_THEIRS : SCT_OURS;
    return reason;
}
