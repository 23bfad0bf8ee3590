/* A node's identity is its path, so a rename or a move looks like a deletion and an addition. Here each
 * side's new nodes are matched with those that it lacks, and every version is given the paths that the result
 * will have. Where the two sides may disagree about a node's parent or name, each version gets them as
 * properties, so that it is a conflict like any other. */
#include "godot/merging.h"

#include "base/path.h"
#include "scene/hierarchy.h"
#include "text/lines.h"

/* No real property has a space in its key. */
#define PARENT_KEY "its parent"
#define NAME_KEY "its name"

enum { MOST_COMPARED = 1 << 18, MOST_DEPTH = 2000 };

typedef struct aligner {
    sct_versions *versions;
    sct_arena *arena;
    uint32_t *in_base[SCT_SIDES]; /* for each object of a side, the base's node, or SCT_NONE */
    uint32_t *in_side[SCT_SIDES]; /* and the other way */
    sct_str *final_paths;         /* for each node of the base, once it is known */
    unsigned depth;
    bool any_moved, failed;
    bool in_cycle; /* the two sides' moves cannot both hold, so only ours shape the paths */
} aligner;

static const sct_object *node_at(const aligner *a, sct_side side, uint32_t index) {
    return index == SCT_NONE ? NULL : &a->versions->docs[side]->objects.items[index];
}

/* The path that the base has, or would have, for a node of a side. */
static sct_str path_in_base(const aligner *a, sct_side side, sct_str path) {
    const sct_doc *doc = a->versions->docs[side];
    for (sct_str at = path; !sct_str_is(at, "."); at = sct_godot_parent_path(at)) {
        const sct_object *node = sct_doc_find(doc, at),
                         *old =
                             node ? node_at(a, SCT_BASE, a->in_base[side][sct_doc_index(doc, node)]) : NULL;
        if (old)
            return sct_str_eq(old->key, at) ? path
                                            : sct_str_format(a->arena, "%.*s%.*s", SCT_FMT(old->key),
                                                             SCT_FMT(sct_str_from(path, at.len)));
    }
    return path;
}

/* What a node is made from: its class, or the scene that it is an instance of. Nothing for an override. */
static sct_str kind_of(sct_doc *doc, const sct_object *node) {
    const sct_node *body = sct_doc_body(doc, node);
    const sct_ref *source = sct_godot_external_ref(doc, sct_godot_attribute(body, "instance"));
    return source ? sct_path_name(source->path) : sct_node_text(sct_godot_attribute(body, "type"));
}

/* Its properties, with resources by their type or path since their IDs may differ, and its children's names.
 */
static sct_strs traits_of(sct_arena *arena, sct_doc *doc, const sct_object *node) {
    sct_strs traits = { 0 };
    for (const sct_node *property = sct_doc_body(doc, node)->first->next; property;
         property = property->next) {
        const sct_object *resource = sct_doc_find(doc, sct_godot_resource_key(arena, property));
        sct_buf text = { .arena = arena };
        sct_buf_add(&text, property->key);
        sct_buf_add_char(&text, '=');
        if (resource)
            sct_buf_add(&text, resource->name.len ? resource->name : resource->type);
        else
            sct_node_describe(&text, property);
        SCT_PUSH(arena, traits, sct_buf_str(&text));
    }
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(doc);
    const sct_branch *all = hierarchy->entities.items;
    for (uint32_t child = all[hierarchy->entity_of[sct_doc_index(doc, node)]].first_child; child != SCT_NONE;
         child = all[child].next_sibling)
        SCT_PUSH(arena, traits, doc->objects.items[all[child].object].name);
    return traits;
}

typedef struct candidate {
    const sct_object *node;
    sct_str kind, unique_id;
    sct_strs traits;
} candidate;
typedef SCT_VEC(candidate) candidates;

static candidates nodes_missing_from(const aligner *a, sct_side side, sct_side other) {
    sct_doc *doc = a->versions->docs[side];
    candidates found = { 0 };
    SCT_EACH (const sct_object, node, doc->objects) {
        if (node->tag != SCT_GODOT_NODE || sct_object_is_shared(node) || sct_str_is(node->key, ".") ||
            sct_doc_find_peer(a->versions->docs[other], node))
            continue;
        sct_str unique_id = sct_node_text(sct_godot_attribute(sct_doc_body(doc, node), "unique_id"));
        SCT_PUSH(a->arena, found,
                 (candidate){ node, kind_of(doc, node), unique_id, traits_of(a->arena, doc, node) });
    }
    return found;
}

/* In hundredths; two nodes with no traits have none in common. */
static size_t share_of_traits(const candidate *old, const candidate *new) {
    size_t shared = 0, total = old->traits.count + new->traits.count;
    SCT_EACH (const sct_str, trait, old->traits)
        for (size_t i = 0; i < new->traits.count &&i < 256; i++)
            shared += sct_str_eq(*trait, new->traits.items[i]);
    return total ? 200 * shared / total : 0;
}

/* 0 unless there is good reason to take the two for one node: a wrong match would carry an edit to a
 * stranger. */
static size_t score(const aligner *a, sct_side side, const candidate *old, const candidate *new) {
    const sct_doc *base = a->versions->docs[SCT_BASE], *doc = a->versions->docs[side];
    if (a->in_side[side][sct_doc_index(base, old->node)] != SCT_NONE ||
        a->in_base[side][sct_doc_index(doc, new->node)] != SCT_NONE)
        return 0;
    if (old->kind.len == 0 || !sct_str_eq(old->kind, new->kind)) return 0;
    if (old->unique_id.len && new->unique_id.len)
        return sct_str_eq(old->unique_id, new->unique_id) ? 1000 : 0;
    size_t share = share_of_traits(old, new);
    if (sct_str_eq(old->node->name, new->node->name))
        return share >= 50 || old->traits.count + new->traits.count <= 1 ? 200 + share : 0;
    bool same_parent = sct_str_eq(sct_godot_parent_path(old->node->key),
                                  path_in_base(a, side, sct_godot_parent_path(new->node->key)));
    return same_parent && share >= 65 ? share : 0;
}

/* The only one with the best score, or NULL. */
static const candidate *best_among(const aligner *a, sct_side side, const candidate *one, bool one_is_old,
                                   candidates others) {
    const candidate *best = NULL;
    size_t best_score = 0;
    SCT_EACH (const candidate, other, others) {
        size_t points = one_is_old ? score(a, side, one, other) : score(a, side, other, one);
        if (points >= best_score) best = points > best_score ? other : NULL;
        if (points > best_score) best_score = points;
    }
    return best;
}

static void join(aligner *a, sct_side side, const sct_object *old, const sct_object *new) {
    uint32_t old_index = sct_doc_index(a->versions->docs[SCT_BASE], old),
             new_index = sct_doc_index(a->versions->docs[side], new);
    if (a->in_side[side][old_index] != SCT_NONE) return;
    a->in_side[side][old_index] = new_index;
    a->in_base[side][new_index] = old_index;
    a->any_moved |= !sct_str_eq(old->key, new->key);
}

static uint32_t *all_none(sct_arena *arena, size_t count) {
    return memset(SCT_NEW_ARRAY(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

/* Parents come first, so what lies under a matched node is found by its path. */
static void match_side(aligner *a, sct_side side) {
    const sct_doc *base = a->versions->docs[SCT_BASE], *doc = a->versions->docs[side];
    a->in_base[side] = all_none(a->arena, doc->objects.count);
    a->in_side[side] = all_none(a->arena, base->objects.count);
    size_t guess = 0, added = 0;
    SCT_EACH (const sct_object, node, doc->objects) {
        const sct_object *old = node->tag == SCT_GODOT_NODE ? sct_doc_find_near(base, node, guess) : NULL;
        added += node->tag == SCT_GODOT_NODE && !old;
        if (!old) continue;
        guess = sct_doc_index(base, old) + 1;
        join(a, side, old, node);
    }
    if (added == 0) return;
    candidates gone = nodes_missing_from(a, SCT_BASE, side),
               fresh = gone.count ? nodes_missing_from(a, side, SCT_BASE) : gone;
    SCT_EACH (const candidate, new, fresh) {
        const sct_object *under_matched = sct_doc_find(base, path_in_base(a, side, new->node->key));
        const candidate *old = under_matched || gone.count * fresh.count > MOST_COMPARED
                                   ? NULL
                                   : best_among(a, side, new, false, gone);
        if (under_matched) join(a, side, under_matched, new->node);
        if (old && best_among(a, side, old, true, fresh) == new) join(a, side, old->node, new->node);
    }
}

typedef struct fate {
    const sct_object *node; /* on the side, or NULL */
    bool renamed, moved;
} fate;

static fate fate_on(const aligner *a, sct_side side, uint32_t base_index) {
    const sct_object *old = node_at(a, SCT_BASE, base_index),
                     *node = a->in_side[side] ? node_at(a, side, a->in_side[side][base_index]) : NULL;
    if (!node || sct_str_is(old->key, ".")) return (fate){ .node = node };
    bool same_parent =
        sct_str_eq(sct_godot_parent_path(old->key), path_in_base(a, side, sct_godot_parent_path(node->key)));
    return (fate){ node, !sct_str_eq(old->name, node->name), !same_parent };
}

static sct_str final_path(aligner *a, sct_side side, sct_str path);

static sct_str final_path_of_node(aligner *a, uint32_t base_index) {
    if (a->final_paths[base_index].len) return a->final_paths[base_index];
    fate ours = fate_on(a, SCT_OURS, base_index), theirs = fate_on(a, SCT_THEIRS, base_index);
    theirs.moved &= !a->in_cycle;
    const sct_object *old = node_at(a, SCT_BASE, base_index), *namer = ours.renamed     ? ours.node
                                                                       : theirs.renamed ? theirs.node
                                                                                        : old;
    sct_side mover = ours.moved ? SCT_OURS : theirs.moved ? SCT_THEIRS : SCT_BASE;
    sct_str parent = sct_godot_parent_path((ours.moved ? ours.node : theirs.moved ? theirs.node : old)->key);
    return a->final_paths[base_index] =
               sct_godot_child_path(a->arena, final_path(a, mover, parent), namer->name);
}

/* Each side may have moved a node under the other, and then there is no end to this. */
static sct_str final_path(aligner *a, sct_side side, sct_str path) {
    if (sct_str_is(path, ".") || sct_str_starts(path, "..") || a->failed) return path;
    a->failed = ++a->depth > MOST_DEPTH;
    const sct_doc *doc = a->versions->docs[side];
    const sct_object *node = sct_doc_find(doc, path);
    uint32_t base_index = !node              ? SCT_NONE
                          : side == SCT_BASE ? sct_doc_index(doc, node)
                                             : a->in_base[side][sct_doc_index(doc, node)];
    sct_str found = base_index != SCT_NONE
                        ? final_path_of_node(a, base_index)
                        : sct_godot_child_path(a->arena, final_path(a, side, sct_godot_parent_path(path)),
                                               sct_path_name(path));
    a->depth--;
    return found;
}

typedef struct side_of {
    aligner *aligner;
    sct_side side;
} side_of;

static sct_str repath(void *context, sct_str path) {
    const side_of *s = context;
    return final_path(s->aligner, s->side, path);
}

/* A move may have to be taken back, as when the other side has deleted the new parent. */
static bool is_contested(const aligner *a, uint32_t base_index) {
    fate ours = fate_on(a, SCT_OURS, base_index), theirs = fate_on(a, SCT_THEIRS, base_index);
    return ours.moved || theirs.moved || (ours.renamed && (!theirs.node || theirs.renamed)) ||
           (theirs.renamed && !ours.node);
}

/* Where the moves make a cycle, the base's path is spelled apart, so that each side seems to have changed it.
 */
static void mark_contested(sct_edits *edits, aligner *a, sct_side side) {
    for (uint32_t i = 0; i < a->versions->docs[SCT_BASE]->objects.count && a->versions->docs[SCT_THEIRS];
         i++) {
        const sct_object *node = node_at(a, side, side == SCT_BASE ? i : a->in_side[side][i]);
        if (!node || node->tag != SCT_GODOT_NODE || !is_contested(a, i)) continue;
        const char *const keys[] = { PARENT_KEY, NAME_KEY };
        sct_str values[] = { final_path(a, side, sct_godot_parent_path(node->key)), node->name };
        if (a->in_cycle && side == SCT_BASE)
            values[0] = sct_str_format(a->arena, "%.*s/", SCT_FMT(values[0]));
        sct_buf lines = { .arena = a->arena };
        for (size_t k = 0; k < SCT_COUNT(keys); k++) {
            sct_buf_format(&lines, "%s%s = ", a->versions->line_end.ptr, keys[k]);
            sct_godot_spell(&lines, values[k]);
        }
        sct_edit_insert(edits, node->span.end, sct_buf_str(&lines));
    }
}

static void note_rekeyings(const aligner *a) {
    sct_doc *base = a->versions->docs[SCT_BASE];
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(base);
    SCT_EACH (const sct_branch, branch, hierarchy->entities) {
        fate now = fate_on(a, SCT_OURS, branch->object);
        if (!now.renamed && !now.moved) continue;
        sct_rekeying rekeying = { .key = now.node->key, .old_key = base->objects.items[branch->object].key };
        if (now.renamed) rekeying.old_name = base->objects.items[branch->object].name;
        if (now.moved) rekeying.old_parent = sct_entity_path(a->arena, base, branch->parent);
        SCT_PUSH(a->arena, a->versions->rekeyings, rekeying);
    }
}

static size_t count_repeats(const sct_doc *doc) {
    size_t count = 0;
    SCT_EACH (const sct_object, object, doc->objects) count += (object->flags & SCT_OBJECT_REPEAT) != 0;
    return count;
}

static void find_final_paths(aligner *a) {
    const sct_doc *base = a->versions->docs[SCT_BASE];
    a->final_paths = SCT_NEW_ARRAY(a->arena, sct_str, base->objects.count);
    a->failed = false;
    SCT_EACH (const sct_object, node, base->objects)
        if (node->tag == SCT_GODOT_NODE) final_path(a, SCT_BASE, node->key);
}

/* If a new path is one that the other side has used too, nothing is aligned, and the two are a conflict as
 * they stand. */
void sct_godot_align_nodes(sct_versions *versions) {
    aligner a = { .versions = versions, .arena = versions->arena };
    for (sct_side side = SCT_OURS; side < SCT_SIDES && versions->docs[side]; side++) match_side(&a, side);
    if (!a.any_moved) return;
    find_final_paths(&a);
    a.in_cycle = a.failed;
    if (a.in_cycle) find_final_paths(&a);
    sct_doc *moved[SCT_SIDES] = { NULL };
    for (sct_side side = SCT_BASE; side < SCT_SIDES && versions->docs[side]; side++) {
        sct_edits edits = { .arena = a.arena };
        sct_godot_move_nodes(&edits, versions->docs[side], repath, &(side_of){ &a, side });
        mark_contested(&edits, &a, side);
        moved[side] = sct_doc_edited(a.arena, versions->docs[side], &edits);
        if (a.failed || !moved[side]->surveyed ||
            count_repeats(moved[side]) > count_repeats(versions->docs[side]))
            return;
    }
    note_rekeyings(&a);
    memcpy(versions->docs, moved, sizeof moved);
}

bool sct_godot_is_displaced(sct_doc *doc, const sct_object *node) {
    if (node->tag != SCT_GODOT_NODE || !sct_str_has(sct_doc_slice(doc, node->span), PARENT_KEY)) return false;
    const sct_node *parent = sct_node_get(sct_doc_body(doc, node), PARENT_KEY);
    return parent && !sct_str_eq(parent->text, sct_godot_parent_path(node->key));
}

/* The merged parent and name of each contested node. */
typedef struct settled {
    sct_doc *doc;
    sct_map index;
    sct_strs paths;
    unsigned depth;
} settled;

static sct_str settled_path(void *context, sct_str path) {
    settled *s = context;
    if (sct_str_is(path, ".") || sct_str_starts(path, "..") || s->depth > MOST_DEPTH) return path;
    size_t index = sct_map_get(&s->index, path);
    if (index < s->paths.count) path = s->paths.items[index];
    s->depth++;
    sct_str parent = settled_path(s, sct_godot_parent_path(path));
    s->depth--;
    return sct_godot_child_path(s->doc->arena, parent, sct_path_name(path));
}

/* A node that has changed its parent must come after it. */
static sct_doc *sort_nodes(sct_doc *doc) {
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(doc);
    uint32_t *order = SCT_NEW_ARRAY(doc->arena, uint32_t, doc->objects.count);
    for (uint32_t i = 0, walked = 0; i < doc->objects.count; i++)
        order[i] = doc->objects.items[i].role == SCT_ROLE_ENTITY
                       ? hierarchy->entities.items[hierarchy->walk[walked++]].object
                       : i;
    return sct_doc_rearranged(doc->arena, doc, order, doc->objects.count);
}

sct_doc *sct_godot_finish_nodes(sct_doc *result) {
    if (!sct_str_has(result->text, PARENT_KEY)) return result;
    sct_edits edits = { .arena = result->arena };
    settled s = { .doc = result, .index.arena = result->arena };
    SCT_EACH (const sct_object, node, result->objects) {
        const sct_node *body = node->tag == SCT_GODOT_NODE ? sct_doc_body(result, node) : NULL;
        const sct_node *parent = sct_node_get(body, PARENT_KEY), *name = sct_node_get(body, NAME_KEY);
        if (!parent || !name) continue;
        sct_edit_remove_lines(&edits, result->text, sct_node_entry_span(parent));
        sct_edit_remove_lines(&edits, result->text, sct_node_entry_span(name));
        sct_str path = sct_path_join(result->arena, parent->text, name->text);
        if (!sct_str_eq(path, node->key) && sct_map_add(&s.index, node->key, s.paths.count))
            SCT_PUSH(result->arena, s.paths, path);
    }
    if (s.paths.count) sct_godot_move_nodes(&edits, result, settled_path, &s);
    result = sct_doc_edited(result->arena, result, &edits);
    return s.paths.count && result->surveyed ? sort_nodes(result) : result;
}
