/* Which node of a side is which of the base. A unique_id decides where there is one, and else the path. What
 * is then left over may have been renamed or moved. */
#include "base/path.h"
#include "compare/pairing.h"
#include "document/hierarchy.h"
#include "godot/merge/merge.h"
#include "text/lines.h"

/* The base is 0, and the side is 1. */
typedef struct pairer {
    sct_arena *arena;
    sct_versions *versions;
    sct_doc *docs[2];
    sct_godot_node_pairs pairs;
    sct_str *unique_ids[2]; /* for each node that differs from the other version */
} pairer;

static const sct_object *node_at(const pairer *p, int doc, uint32_t index) {
    return &p->docs[doc]->objects.items[index];
}

static uint32_t *partners(const pairer *p, int doc) {
    return doc ? p->pairs.in_base : p->pairs.in_side;
}

static void join(pairer *p, uint32_t old, uint32_t new) {
    p->pairs.in_side[old] = new;
    p->pairs.in_base[new] = old;
    p->pairs.any_moved |= !sct_str_eq(node_at(p, 0, old)->key, node_at(p, 1, new)->key);
}

bool sct_godot_makes_node(sct_doc *doc, const sct_object *node) {
    return node->flags & SCT_OBJECT_INSTANCE || sct_godot_attribute(sct_doc_body(doc, node), "type");
}

sct_str sct_godot_path_in_base(const sct_godot_node_pairs *pairs, sct_str path) {
    for (sct_str at = path; !sct_str_is(at, "."); at = sct_godot_parent_path(at)) {
        const sct_object *node = sct_doc_find(pairs->side, at);
        uint32_t old = node ? pairs->in_base[sct_object_index(pairs->side, node)] : SCT_NONE;
        if (node && old == SCT_NONE && sct_godot_makes_node(pairs->side, node)) return SCT_STR("");
        if (old == SCT_NONE) continue;
        sct_str key = pairs->base->objects.items[old].key;
        return sct_str_eq(key, at) ? path : SCT_CONCAT(pairs->side->arena, key, sct_str_from(path, at.len));
    }
    return path;
}

/* Returns each ID's node, or SCT_NONE if it has several. An override has the unique_id of its source, which
 * does not count. */
static sct_map read_unique_ids(pairer *p, int d) {
    sct_doc *doc = p->docs[d];
    sct_map owners = { .arena = p->arena };
    sct_reader reader = { .nodes = sct_arena_child(p->arena), .strings = p->arena, .text = doc->text };
    size_t guess = 0;
    p->unique_ids[d] = SCT_NEW_ARRAY(p->arena, sct_str, doc->objects.count);
    SCT_EACH (const sct_object, node, doc->objects) {
        if (node->tag != SCT_GODOT_NODE) continue;
        const sct_object *peer = sct_doc_find_next(p->docs[!d], node, &guess);
        if ((peer && sct_objects_identical(doc, node, p->docs[!d], peer)) || sct_str_is(node->key, ".") ||
            !sct_str_has(sct_doc_slice(doc, node->span), "unique_id"))
            continue;
        sct_arena_reset(reader.nodes);
        const sct_node *header = sct_godot_read_header(&reader, node->body_span.start);
        sct_str id = sct_node_text(sct_node_get(header, "unique_id"));
        if (!id.len || !sct_node_get_any(header, "type instance instance_placeholder")) continue;
        p->unique_ids[d][sct_object_index(doc, node)] = id;
        if (!sct_map_add(&owners, id, sct_object_index(doc, node))) *sct_map_at(&owners, id) = SCT_NONE;
    }
    return owners;
}

static void pair_by_unique_id(pairer *p) {
    sct_map old_owners = read_unique_ids(p, 0), new_owners = read_unique_ids(p, 1);
    for (uint32_t i = 0; i < p->docs[1]->objects.count && old_owners.count; i++) {
        size_t old = sct_map_get(&old_owners, p->unique_ids[1][i]);
        if (old < SCT_NONE && sct_map_get(&new_owners, p->unique_ids[1][i]) == i &&
            !sct_object_is_shared(node_at(p, 0, (uint32_t)old)) && !sct_object_is_shared(node_at(p, 1, i)))
            join(p, (uint32_t)old, i);
    }
}

/* A node is the base's node of the same name under the same parent, wherever that parent has gone. */
static bool pair_by_path(pairer *p, uint32_t new, size_t *guess) {
    const sct_object *node = node_at(p, 1, new), *old = NULL;
    if (!p->pairs.any_moved || sct_str_is(node->key, ".")) {
        old = sct_doc_find_near(p->docs[0], node, *guess);
    } else {
        sct_str parent = sct_godot_path_in_base(&p->pairs, sct_godot_parent_path(node->key));
        if (parent.len) old = sct_doc_find(p->docs[0], sct_godot_child_path(p->arena, parent, node->name));
    }
    if (!old || p->pairs.in_side[sct_object_index(p->docs[0], old)] != SCT_NONE) return false;
    *guess = sct_object_index(p->docs[0], old) + 1;
    join(p, sct_object_index(p->docs[0], old), new);
    return true;
}

/* A node that was changed, added or removed, and that no unique_id identifies. */
typedef struct candidate {
    uint32_t node;
    sct_features features;
    uint64_t own; /* a hash of its class and its properties */
    bool is_bare; /* no properties or children tell it from other nodes of its class */
} candidate;

typedef struct comparison {
    SCT_VEC(candidate) candidates[2];
    sct_pairing pairing;
} comparison;

/* A resource's ID may differ between versions, so it is identified by its path or its content. */
static sct_str resource_text(const sct_doc *doc, const sct_doc *other, const sct_object *resource) {
    if (resource->tag == SCT_GODOT_EXTERNAL) return sct_path_name(resource->name);
    if (sct_godot_has_stable_id(resource) && sct_doc_find_peer(other, resource)) return resource->id;
    uint32_t start = sct_line_end(doc->text, resource->id_span.end);
    return start < resource->span.end ? sct_doc_slice(doc, (sct_span){ start, resource->span.end })
                                      : resource->type;
}

static void add_property(candidate *c, const pairer *p, int d, const sct_node *property) {
    sct_arena *arena = p->arena;
    const sct_doc *doc = p->docs[d];
    const sct_object *resource = sct_doc_find(doc, sct_godot_resource_key(arena, property));
    sct_node text = { .flags = SCT_NODE_QUOTED,
                      .text = resource ? resource_text(doc, p->docs[!d], resource) : SCT_STR("") };
    uint64_t hash = sct_hash(sct_describe(arena, resource ? &text : property), sct_hash(property->key, 0));
    c->own += hash;
    SCT_PUSH(arena, c->features.values, hash);
    if (resource || property->flags & SCT_NODE_QUOTED) c->features.keys[SCT_BY_LABELS] += hash;
}

static candidate describe_node(const pairer *p, int d, uint32_t index) {
    sct_doc *doc = p->docs[d];
    const sct_object *node = node_at(p, d, index);
    const sct_node *body = sct_doc_peek(p->arena, doc, node);
    const sct_ref *source = sct_godot_external_ref(doc, sct_godot_attribute(body, "instance"));
    uint32_t old = d ? p->pairs.in_base[index] : p->pairs.in_side[index] == SCT_NONE ? SCT_NONE : index;
    candidate c = { .node = index, .own = sct_hash(source ? sct_path_name(source->path) : node->type, 0) };
    c.features.keys[SCT_BY_NAME] =
        old == SCT_NONE ? sct_hash(node->name, 0) : sct_hash(node_at(p, 0, old)->key, 1);
    c.features.keys[SCT_BY_LABELS] = c.own;
    for (const sct_node *property = body->first->next; property; property = property->next)
        add_property(&c, p, d, property);
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(doc);
    const sct_hierarchy_node *all = hierarchy->entities.items;
    for (uint32_t child = all[hierarchy->entity_of[index]].first_child; child != SCT_NONE;
         child = all[child].next_sibling)
        SCT_PUSH(p->arena, c.features.values, sct_hash(node_at(p, d, all[child].object)->name, 0));
    c.is_bare = c.features.values.count == 0;
    if (!c.is_bare)
        SCT_PUSH(p->arena, c.features.values, sct_hash(sct_path_name(sct_godot_parent_path(node->key)), 1));
    return c;
}

static bool is_candidate(const pairer *p, int d, uint32_t index) {
    const sct_object *node = node_at(p, d, index);
    uint32_t partner = partners(p, d)[index];
    if (node->tag != SCT_GODOT_NODE || sct_object_is_shared(node)) return false;
    if (partner == SCT_NONE) return !sct_str_is(node->key, ".");
    if (p->unique_ids[d][index].len && sct_str_eq(p->unique_ids[d][index], p->unique_ids[!d][partner]))
        return false;
    return !sct_str_is(node->key, ".") &&
           !sct_objects_identical(p->docs[d], node, p->docs[!d], node_at(p, !d, partner));
}

static sct_features features_of(void *context, int list, size_t index) {
    return ((const comparison *)context)->candidates[list].items[index].features;
}

static comparison compare_candidates(const pairer *p) {
    comparison a = { 0 };
    sct_pairing_input input = { .features = features_of, .context = &a };
    for (int d = 0; d < 2; d++) {
        for (uint32_t i = 0; i < p->docs[d]->objects.count; i++) {
            if (!is_candidate(p, d, i)) continue;
            candidate c = describe_node(p, d, i);
            uint64_t content = c.features.keys[SCT_BY_NAME] + c.own;
            SCT_EACH (const uint64_t, value, c.features.values) content += *value;
            SCT_PUSH(p->arena, a.candidates[d], c);
            SCT_PUSH(p->arena, input.contents[d], sct_str_copy(p->arena, SCT_BYTES_OF(content)));
        }
    }
    a.pairing = sct_pair_items(p->arena, &input);
    return a;
}

static bool have_other_ids(const pairer *p, uint32_t old, uint32_t new) {
    return p->unique_ids[0][old].len && p->unique_ids[1][new].len &&
           !sct_str_eq(p->unique_ids[0][old], p->unique_ids[1][new]);
}

/* Similar nodes have children of the same names. So a child whose old parent is gone and whose new parent is
 * new has only moved there if its name is unique. */
static bool may_have_moved(const pairer *p, const sct_map *name_counts, const sct_object *old,
                           const sct_object *new) {
    const sct_object *parent = sct_doc_find(p->docs[0], sct_godot_parent_path(old->key));
    return !parent || p->pairs.in_side[sct_object_index(p->docs[0], parent)] != SCT_NONE ||
           sct_godot_path_in_base(&p->pairs, sct_godot_parent_path(new->key)).len ||
           sct_map_tallied(name_counts, old->name) == 1;
}

/* A diff only shows a pair, but a merge applies edits across it, and so must be certain. */
static bool is_same_node(const pairer *p, const sct_map *name_counts, const candidate *old,
                         const candidate *new, bool is_doubtful) {
    const sct_object *before = node_at(p, 0, old->node), *after = node_at(p, 1, new->node);
    bool is_merge = p->versions->docs[SCT_THEIRS];
    if (p->pairs.in_side[old->node] != SCT_NONE || have_other_ids(p, old->node, new->node) ||
        !sct_str_eq(before->type, after->type) || !sct_godot_makes_node(p->docs[0], before) ||
        !sct_godot_makes_node(p->docs[1], after))
        return false;
    bool has_same_labels = old->features.keys[SCT_BY_LABELS] == new->features.keys[SCT_BY_LABELS];
    if (sct_str_eq(before->name, after->name))
        return has_same_labels && (!is_merge || !is_doubtful || old->own == new->own) &&
               may_have_moved(p, name_counts, before, after);
    return !old->is_bare && (is_merge ? old->own == new->own : has_same_labels) &&
           sct_str_eq(sct_godot_parent_path(before->key),
                      sct_godot_path_in_base(&p->pairs, sct_godot_parent_path(after->key)));
}

/* Parents come first, so the children of a renamed or moved node are found by path. */
static bool pair_leftovers(pairer *p, const comparison *a) {
    sct_map name_counts = { .arena = p->arena };
    SCT_EACH (const sct_object, node, p->docs[0]->objects) sct_map_tally(&name_counts, node->name);
    bool found = false;
    for (size_t i = 0, guess = 0; i < a->candidates[1].count; i++) {
        const candidate *new = &a->candidates[1].items[i];
        uint32_t old = a->pairing.partners[1][i];
        if (p->pairs.in_base[new->node] != SCT_NONE || pair_by_path(p, new->node, &guess) ||
            old == SCT_NONE ||
            !is_same_node(p, &name_counts, &a->candidates[0].items[old], new, a->pairing.doubtful[old]))
            continue;
        join(p, a->candidates[0].items[old].node, new->node);
        found = true;
    }
    return found;
}

static void add_doubts(pairer *p, const comparison *a) {
    for (size_t i = 0; i < a->candidates[0].count; i++) {
        const candidate *old = &a->candidates[0].items[i];
        uint32_t new = p->pairs.in_side[old->node], likeliest = a->pairing.likeliest[i];
        const candidate *likely = likeliest == SCT_NONE ? NULL : &a->candidates[1].items[likeliest];
        bool is_doubtful = a->pairing.doubtful[i];
        if (new == SCT_NONE)
            is_doubtful = likely && !old->is_bare && !have_other_ids(p, old->node, likely->node) &&
                          sct_str_eq(node_at(p, 0, old->node)->type, node_at(p, 1, likely->node)->type);
        else if (have_other_ids(p, old->node, new))
            is_doubtful |= !likely || likely->own != old->own;
        if (is_doubtful)
            SCT_PUSH(p->versions->arena, p->pairs.doubts,
                     (sct_godot_node_doubt){ old->node, likely ? likely->node : SCT_NONE });
    }
}

sct_godot_node_pairs sct_godot_pair_nodes(sct_versions *versions, sct_side side) {
    sct_doc *base = versions->docs[SCT_BASE], *doc = versions->docs[side];
    pairer p = {
        sct_arena_child(versions->arena), versions, { base, doc }, .pairs = { .base = base, .side = doc }
    };
    p.pairs.in_base = sct_indexes_none(versions->arena, doc->objects.count);
    p.pairs.in_side = sct_indexes_none(versions->arena, base->objects.count);
    pair_by_unique_id(&p);
    size_t guess = 0, counts[2] = { 0 }, left[2] = { 0 }, other_ids = 0;
    for (uint32_t i = 0; i < doc->objects.count; i++)
        if (doc->objects.items[i].tag == SCT_GODOT_NODE && p.pairs.in_base[i] == SCT_NONE &&
            pair_by_path(&p, i, &guess))
            other_ids += have_other_ids(&p, p.pairs.in_base[i], i);
    for (int d = 0; d < 2; d++) {
        for (uint32_t i = 0; i < p.docs[d]->objects.count; i++) {
            bool may_differ = is_candidate(&p, d, i);
            counts[d] += may_differ;
            left[d] += may_differ && partners(&p, d)[i] == SCT_NONE;
        }
    }
    bool may_be_confused = other_ids || (counts[0] && counts[1] && counts[0] + counts[1] > 2);
    if ((left[0] && left[1]) || (may_be_confused && versions->docs[SCT_THEIRS])) {
        comparison a = compare_candidates(&p);
        if (left[0] && left[1] && pair_leftovers(&p, &a)) a = compare_candidates(&p);
        if (versions->docs[SCT_THEIRS]) add_doubts(&p, &a);
    }
    sct_arena_free(p.arena);
    return p.pairs;
}
