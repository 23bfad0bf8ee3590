#include "merge/match.h"

#include "scene/likeness.h"
#include "text/lines.h"

/* Past this many pairs, objects that neither content nor name has matched are not compared one with another.
 */
enum { MOST_COMPARED = 1 << 18 };

typedef SCT_VEC(uint32_t) indexes;

/* Pairs the objects of an older document with those of a newer. */
typedef struct pairing {
    sct_arena *arena;
    const sct_doc *docs[2];
    uint32_t *partner[2];
    indexes left[2]; /* those that keys could not pair */
} pairing;

static bool has_sure_key(const sct_object *object) {
    return object->key.len && !sct_object_is_shared(object);
}

static const sct_object *object_at(const pairing *p, int doc, uint32_t index) {
    return &p->docs[doc]->objects.items[index];
}

static void join(pairing *p, uint32_t old, uint32_t new) {
    p->partner[0][old] = new;
    p->partner[1][new] = old;
}

/* An object with a sure key that the other version lacks is simply new or gone, unless that version had no
 * sure key for it: then `fix` has been run in between. */
static bool may_pair(const pairing *p, uint32_t old, uint32_t new) {
    const sct_object *a = object_at(p, 0, old), *b = object_at(p, 1, new);
    if (p->partner[0][old] != SCT_NONE || p->partner[1][new] != SCT_NONE || a->role != b->role) return false;
    return sct_str_eq(a->key, b->key) || !has_sure_key(a);
}

static sct_str whole_text(const sct_doc *doc, const sct_object *object) {
    return sct_doc_slice(doc, object->body_span);
}

static sct_str text_after_id(const sct_doc *doc, const sct_object *object) {
    uint32_t start = sct_line_after(doc->text, object->id_span.start);
    return sct_doc_slice(doc,
                         (sct_span){ start < object->span.end ? start : object->span.end, object->span.end });
}

static sct_str name_of(const sct_doc *doc, const sct_object *object) {
    (void)doc;
    return object->name;
}

/* Pairs those that have the same trait. With `interchangeable`, several with one trait pair off in order. */
static void pair_by(pairing *p, sct_str (*trait)(const sct_doc *, const sct_object *), bool interchangeable) {
    sct_map first = { .arena = p->arena }, counts[2] = { { .arena = p->arena }, { .arena = p->arena } };
    size_t *next = SCT_NEW_ARRAY(p->arena, size_t, p->docs[0]->objects.count);
    for (int d = 0; d < 2; d++) {
        for (size_t i = p->left[d].count; i-- > 0;) {
            uint32_t index = p->left[d].items[i];
            if (p->partner[d][index] != SCT_NONE) continue;
            sct_str key = trait(p->docs[d], object_at(p, d, index));
            sct_map_tally(&counts[d], key);
            if (d == 1) continue;
            next[index] = sct_map_get(&first, key);
            *sct_map_at(&first, key) = index;
        }
    }
    SCT_EACH (const uint32_t, new, p->left[1]) {
        sct_str key = trait(p->docs[1], object_at(p, 1, *new));
        size_t old = sct_map_get(&first, key);
        bool is_sure = interchangeable || (key.len && sct_map_tallied(&counts[0], key) == 1 &&
                                           sct_map_tallied(&counts[1], key) == 1);
        if (old == SCT_NO_INDEX || !is_sure || !may_pair(p, (uint32_t)old, *new)) continue;
        join(p, (uint32_t)old, *new);
        *sct_map_at(&first, key) = next[old];
    }
}

/* The one that is clearly most like `index` among the other document's, or SCT_NONE. */
static uint32_t most_alike(const pairing *p, int doc, uint32_t index) {
    uint32_t best = SCT_NONE;
    unsigned best_score = SCT_ALIKE * 3 / 4;
    SCT_EACH (const uint32_t, other, p->left[!doc]) {
        uint32_t old = doc ? *other : index, new = doc ? index : *other;
        if (!may_pair(p, old, new)) continue;
        const sct_object *a = object_at(p, 0, old), *b = object_at(p, 1, new);
        unsigned score = sct_object_likeness(p->arena, p->docs[0], a, p->docs[1], b) +
                         (sct_str_eq(a->name, b->name) ? SCT_ALIKE / 2 : 0);
        if (score >= best_score) best = score > best_score ? *other : SCT_NONE;
        if (score > best_score) best_score = score;
    }
    return best;
}

static void drop_paired(pairing *p) {
    for (int d = 0; d < 2; d++) {
        size_t kept = 0;
        SCT_EACH (const uint32_t, index, p->left[d])
            if (p->partner[d][*index] == SCT_NONE) p->left[d].items[kept++] = *index;
        p->left[d].count = kept;
    }
}

static void pair_by_content(pairing *p) {
    pair_by(p, whole_text, true);
    pair_by(p, text_after_id, true);
    pair_by(p, name_of, false);
    drop_paired(p);
    if (p->left[0].count * p->left[1].count > MOST_COMPARED) return;
    SCT_EACH (const uint32_t, old, p->left[0]) {
        uint32_t new = most_alike(p, 0, *old);
        if (new != SCT_NONE && most_alike(p, 1, new) == *old) join(p, *old, new);
    }
}

/* For each object of `new`, its partner in `old`, or SCT_NONE. */
static const uint32_t *pair_up(sct_arena *arena, const sct_doc *old, const sct_doc *new) {
    pairing p = { .arena = arena, .docs = { old, new } };
    for (int d = 0; d < 2; d++) {
        size_t size = p.docs[d]->objects.count * sizeof(uint32_t);
        p.partner[d] = memset(sct_alloc(arena, size), 0xff, size);
    }
    for (uint32_t i = 0, guess = 0; i < new->objects.count; i++) {
        const sct_object *object = &new->objects.items[i];
        const sct_object *partner = sct_doc_find_near(old, object, guess);
        if (partner) guess = sct_doc_index(old, partner) + 1;
        if (partner && has_sure_key(object) && has_sure_key(partner))
            join(&p, sct_doc_index(old, partner), i);
    }
    if (!old->has_unsure_keys && !new->has_unsure_keys) return p.partner[1];
    for (int d = 0; d < 2; d++)
        for (uint32_t i = 0; i < p.docs[d]->objects.count; i++)
            if (p.partner[d][i] == SCT_NONE) SCT_PUSH(arena, p.left[d], i);
    pair_by_content(&p);
    return p.partner[1];
}

/* What both sides added is one object if it has one sure key, or else the very same text. */
static sct_str addition_key(const sct_doc *doc, const sct_object *object) {
    return has_sure_key(object) ? object->key : whole_text(doc, object);
}

sct_matches sct_match_objects(sct_versions *versions) {
    sct_arena *arena = versions->arena;
    sct_doc *const *docs = versions->docs;
    if (docs[SCT_BASE]->has_unsure_keys || docs[SCT_OURS]->has_unsure_keys ||
        (docs[SCT_THEIRS] && docs[SCT_THEIRS]->has_unsure_keys))
        (void)sct_versions_survey(versions);
    sct_matches matches = { 0 };
    SCT_RESERVE(arena, matches, docs[SCT_BASE]->objects.count / 8 * 9);
    SCT_EACH (const sct_object, object, docs[SCT_BASE]->objects)
        SCT_PUSH(arena, matches, (sct_match){ { object } });
    sct_map added = { .arena = arena };
    for (sct_side side = SCT_OURS; side < SCT_SIDES && docs[side]; side++) {
        sct_arena *scratch = sct_arena_child(arena);
        const uint32_t *partners = pair_up(scratch, docs[SCT_BASE], docs[side]);
        for (size_t i = 0; i < docs[side]->objects.count; i++) {
            const sct_object *object = &docs[side]->objects.items[i];
            size_t index = partners[i];
            if (index == SCT_NONE) index = sct_map_get(&added, addition_key(docs[side], object));
            if (index >= matches.count || matches.items[index].objects[side]) {
                *sct_map_at(&added, addition_key(docs[side], object)) = index = matches.count;
                SCT_PUSH(arena, matches, (sct_match){ { NULL } });
            }
            matches.items[index].objects[side] = object;
        }
        sct_arena_free(scratch);
    }
    return matches;
}
