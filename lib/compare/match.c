/* Which object of one version is which of another. */
#include "compare/pairing.h"
#include "compare/versions.h"
#include "document/hierarchy.h"

typedef SCT_VEC(uint32_t) indexes;

/* Pairs the objects of the base, which is 0, with those of one side. */
typedef struct matcher {
    sct_arena *arena;
    const sct_doc *docs[2];
    uint32_t *partner[2]; /* in the end, the side's are the indexes of their triples */
    uint32_t *likeliest;  /* for each doubtful object of the base, one that it may be; or NULL */
    indexes left[2];      /* those that keys could not pair */
    sct_rulebook book;
    sct_arena *tree; /* of the object whose features are being read */
} matcher;

static bool has_unique_key(const sct_object *object) {
    return object->key.len && !sct_object_is_shared(object);
}

static const sct_object *left_at(const matcher *m, int doc, size_t index) {
    return &m->docs[doc]->objects.items[m->left[doc].items[index]];
}

static void join(matcher *m, uint32_t old, uint32_t now) {
    m->partner[0][old] = now;
    m->partner[1][now] = old;
}

/* An object with a unique key that the other version lacks is simply new or gone, unless it had no unique key
 * in that version: then `fix` was run in between. */
static bool may_pair(const sct_object *old, const sct_object *now) {
    return old->role == now->role && (sct_str_eq(old->key, now->key) || !has_unique_key(old));
}

static sct_str whole_text(const sct_doc *doc, const sct_object *object) {
    return sct_doc_slice(doc, object->body_span);
}

/* Each object's text, without its ID unless the other version has the same text with it. */
static void list_contents(sct_strs contents[2], const matcher *m) {
    for (int d = 0; d < 2; d++) {
        sct_map others = { .arena = m->arena };
        for (size_t i = 0; i < m->left[!d].count; i++)
            sct_map_add(&others, whole_text(m->docs[!d], left_at(m, !d, i)), i);
        for (size_t i = 0; i < m->left[d].count; i++) {
            sct_str text = whole_text(m->docs[d], left_at(m, d, i));
            SCT_PUSH(m->arena, contents[d],
                     sct_map_has(&others, text) ? text : sct_object_after_id(m->docs[d], left_at(m, d, i)));
        }
    }
}

static bool is_name(const sct_object *object, const sct_node *field) {
    return object->name.len && sct_str_eq(field->text, object->name);
}

/* Its name is its key, so the field that holds the name is left out, as is the ID. */
static void add_fields(sct_features *features, const matcher *m, const sct_object *object,
                       const sct_node *map) {
    SCT_EACH_CHILD (field, map) {
        bool holds_name = false;
        SCT_EACH_CHILD (inner, field) holds_name |= is_name(object, inner);
        if (holds_name)
            add_fields(features, m, object, field);
        else if (field->span.start != object->id_span.start && !is_name(object, field))
            sct_features_add_value(features, &m->book, field->key, field);
    }
}

static sct_features features_of(void *context, int doc, size_t index) {
    matcher *m = context;
    const sct_object *object = left_at(m, doc, index);
    sct_features features = { 0 };
    if (object->name.len) features.keys[SCT_BY_NAME] = sct_hash(object->name, object->role);
    m->book.type = object->type;
    add_fields(&features, m, object, sct_doc_peek(m->tree, m->docs[doc], object));
    sct_arena_reset(m->tree);
    return features;
}

static void pair_by_content(matcher *m) {
    sct_pairing_input input = { .features = features_of, .context = m, .follows_renames = true };
    list_contents(input.contents, m);
    m->book = sct_rulebook_make(m->arena, m->docs[1]->engine, NULL);
    m->tree = sct_arena_child(m->arena);
    sct_pairing pairing = sct_pair_items(m->arena, &input);
    m->likeliest = sct_indexes_none(m->arena, m->docs[0]->objects.count);
    for (size_t old = 0; old < m->left[0].count; old++) {
        uint32_t now = pairing.partners[0][old];
        bool is_paired = now != SCT_NONE && may_pair(left_at(m, 0, old), left_at(m, 1, now));
        if (is_paired) join(m, m->left[0].items[old], m->left[1].items[now]);
        if (pairing.doubtful[old] && (is_paired || !has_unique_key(left_at(m, 0, old))))
            m->likeliest[m->left[0].items[old]] = m->left[1].items[pairing.likeliest[old]];
    }
}

static matcher pair_up(sct_arena *arena, const sct_doc *old, const sct_doc *now) {
    matcher m = { .arena = arena, .docs = { old, now } };
    for (int d = 0; d < 2; d++) m.partner[d] = sct_indexes_none(arena, m.docs[d]->objects.count);
    size_t guess = 0;
    for (uint32_t i = 0; i < now->objects.count; i++) {
        const sct_object *object = &now->objects.items[i];
        const sct_object *partner = sct_doc_find_next(old, object, &guess);
        if (partner && has_unique_key(object) && has_unique_key(partner))
            join(&m, sct_object_index(old, partner), i);
    }
    if (!old->has_bad_keys && !now->has_bad_keys) return m;
    for (int d = 0; d < 2; d++)
        for (uint32_t i = 0; i < m.docs[d]->objects.count; i++)
            if (m.partner[d][i] == SCT_NONE) SCT_PUSH(arena, m.left[d], i);
    pair_by_content(&m);
    return m;
}

/* What both sides added is one object if it has the same unique key, or else exactly the same text. */
static sct_str addition_key(const sct_doc *doc, const sct_object *object) {
    return has_unique_key(object) ? object->key : whole_text(doc, object);
}

/* An object with no unique key that both sides seem to lack may be any of those that a side seems to have
 * added. It would then be in the result twice. */
static void add_doubts(sct_versions *versions, sct_object_triples triples, sct_side side, const matcher *m) {
    const char *what = "may have replaced it, since it has no ID of its own";
    sct_doubt unpaired = { .side = side, .what = what };
    size_t gone = 0;
    for (uint32_t i = 0; i < triples.count; i++) {
        const sct_object *const *objects = triples.items[i].objects;
        bool is_doubtful = objects[SCT_BASE] && m->likeliest[i] != SCT_NONE;
        uint32_t likely = is_doubtful ? m->partner[1][m->likeliest[i]] : SCT_NONE;
        if (is_doubtful && (objects[side] || triples.items[likely].objects[SCT_BASE])) {
            sct_doubt own = { .side = side, .what = what };
            SCT_PUSH(versions->arena, own.triples, i);
            SCT_PUSH(versions->arena, own.triples, likely);
            SCT_PUSH(versions->arena, versions->doubts, own);
        }
        bool is_gone =
            objects[SCT_BASE] && !objects[side] &&
            (is_doubtful || (!objects[sct_other_side(side)] && !has_unique_key(objects[SCT_BASE])));
        if (is_gone || (!objects[SCT_BASE] && objects[side])) SCT_PUSH(versions->arena, unpaired.triples, i);
        gone += is_gone;
    }
    if (gone && unpaired.triples.count > gone) SCT_PUSH(versions->arena, versions->doubts, unpaired);
}

/* Of objects that shared an ID, each side may have kept a different one. Merged one by one, both would be
 * lost, or both stay. */
static void doubt_survivors(sct_versions *versions, sct_object_triples triples, const matcher *ours) {
    for (uint32_t i = 0; i < ours->docs[0]->objects.count; i++) {
        const sct_object *const *objects = triples.items[i].objects;
        if (objects[SCT_OURS] || !objects[SCT_THEIRS] || !has_unique_key(objects[SCT_THEIRS])) continue;
        const sct_object *rival = sct_doc_find_peer(ours->docs[1], objects[SCT_THEIRS]);
        uint32_t other = rival && has_unique_key(rival)
                             ? ours->partner[1][sct_object_index(ours->docs[1], rival)]
                             : SCT_NONE;
        if (other >= ours->docs[0]->objects.count || triples.items[other].objects[SCT_THEIRS]) continue;
        sct_doubt doubt = { .side = SCT_THEIRS,
                            .what = "deleted another object with the same ID and kept this one" };
        SCT_PUSH(versions->arena, doubt.triples, i);
        SCT_PUSH(versions->arena, doubt.triples, other);
        SCT_PUSH(versions->arena, versions->doubts, doubt);
    }
}

/* An engine names the objects of its doubts by their keys. */
static void find_doubted_triples(sct_versions *versions, sct_object_triples triples) {
    sct_map by_key = { .arena = versions->arena };
    for (size_t i = 0; i < triples.count && versions->doubts.count; i++)
        sct_map_add(&by_key, sct_triple_any(&triples.items[i])->key, i);
    SCT_EACH (sct_doubt, doubt, versions->doubts)
        SCT_EACH (const sct_str, key, doubt->keys)
            if (sct_map_has(&by_key, *key))
                SCT_PUSH(versions->arena, doubt->triples, (uint32_t)sct_map_get(&by_key, *key));
}

sct_object_triples sct_match_objects(sct_versions *versions) {
    sct_arena *arena = versions->arena, *scratch = sct_arena_child(arena);
    sct_doc *const *docs = versions->docs;
    if (docs[SCT_BASE]->has_bad_keys || docs[SCT_OURS]->has_bad_keys ||
        (docs[SCT_THEIRS] && docs[SCT_THEIRS]->has_bad_keys))
        (void)sct_versions_index(versions);
    sct_object_triples triples = { 0 };
    SCT_RESERVE(arena, triples, docs[SCT_BASE]->objects.count / 8 * 9);
    SCT_EACH (const sct_object, object, docs[SCT_BASE]->objects)
        SCT_PUSH(arena, triples, (sct_object_triple){ { object } });
    sct_map added = { .arena = arena };
    matcher matchers[SCT_SIDES] = { 0 };
    for (sct_side side = SCT_OURS; side < SCT_SIDES && docs[side]; side++) {
        matcher m = matchers[side] = pair_up(scratch, docs[SCT_BASE], docs[side]);
        for (size_t i = 0; i < docs[side]->objects.count; i++) {
            const sct_object *object = &docs[side]->objects.items[i];
            size_t index = m.partner[1][i];
            if (index == SCT_NONE) index = sct_map_get(&added, addition_key(docs[side], object));
            if (index >= triples.count || triples.items[index].objects[side]) {
                *sct_map_at(&added, addition_key(docs[side], object)) = index = triples.count;
                SCT_PUSH(arena, triples, (sct_object_triple){ { NULL } });
            }
            triples.items[index].objects[side] = object;
            m.partner[1][i] = (uint32_t)index;
        }
    }
    if (docs[SCT_THEIRS]) find_doubted_triples(versions, triples);
    for (sct_side side = SCT_OURS; side < SCT_SIDES && docs[SCT_THEIRS]; side++)
        if (matchers[side].likeliest) add_doubts(versions, triples, side, &matchers[side]);
    if (docs[SCT_THEIRS] && docs[SCT_BASE]->has_bad_keys)
        doubt_survivors(versions, triples, &matchers[SCT_OURS]);
    sct_arena_free(scratch);
    return triples;
}

sct_reorderings sct_find_reorderings(sct_arena *arena, const sct_versions *versions,
                                     sct_object_triples triples, sct_side before, sct_side after) {
    sct_doc *const *docs = versions->docs;
    const sct_merge_rules *rules = sct_merge_rules_of(docs[after]->engine);
    /* An earlier call may have found a version damaged, which then has no objects. */
    if (!rules->find_reorderings || sct_versions_unreadable(versions)) return (sct_reorderings){ 0 };
    uint32_t *old_indexes = sct_indexes_none(arena, docs[after]->objects.count);
    SCT_EACH (const sct_object_triple, triple, triples)
        if (triple->objects[before] && triple->objects[after])
            old_indexes[sct_object_index(docs[after], triple->objects[after])] =
                sct_object_index(docs[before], triple->objects[before]);
    return rules->find_reorderings(arena, docs[before], docs[after], old_indexes);
}

/* A prefab that is created again has the same hierarchy under new IDs. A diff by ID alone would bury its one
 * real edit among everything removed and added. */

typedef struct leftovers {
    sct_map by_label[2]; /* to the triple; REPEATED if several have the label */
    sct_str *labels;     /* for each triple that is only in the old version */
} leftovers;

#define REPEATED (SCT_NO_INDEX - 1)

static leftovers find_leftovers(const sct_versions *versions, sct_object_triples triples) {
    sct_arena *arena = versions->arena;
    leftovers found = { { { .arena = arena }, { .arena = arena } },
                        SCT_NEW_ARRAY(arena, sct_str, triples.count) };
    for (size_t i = 0; i < triples.count; i++) {
        const sct_object_triple *triple = &triples.items[i];
        const sct_object *object = sct_triple_any(triple);
        if ((triple->objects[SCT_BASE] && triple->objects[SCT_OURS]) ||
            (object->role != SCT_ROLE_ENTITY && object->role != SCT_ROLE_COMPONENT))
            continue;
        sct_side side = triple->objects[SCT_OURS] ? SCT_OURS : SCT_BASE;
        sct_doc *doc = versions->docs[side];
        sct_str label = sct_object_label(arena, doc, sct_object_index(doc, object));
        if (!sct_map_add(&found.by_label[side], label, i))
            *sct_map_at(&found.by_label[side], label) = REPEATED;
        if (side == SCT_BASE) found.labels[i] = label;
    }
    return found;
}

/* An entity must also be similar to its successor. A component follows its entity, but only if that has a new
 * ID too: otherwise it was removed and added again, which is worth showing. */
static bool is_successor(const sct_versions *versions, const sct_object *old, const sct_object *now,
                         const sct_str *new_ids) {
    sct_doc *before = versions->docs[SCT_BASE];
    if (old->role != now->role) return false;
    if (old->role == SCT_ROLE_ENTITY)
        return sct_object_similarity(versions->arena, before, old, versions->docs[SCT_OURS], now) >=
               SCT_IDENTICAL / 2;
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(before);
    uint32_t entity = hierarchy->entity_of[sct_object_index(before, old)];
    return entity != SCT_NONE && new_ids[hierarchy->entities.items[entity].object].len;
}

sct_object_triples sct_match_again_by_name(sct_versions *versions, sct_object_triples triples) {
    sct_doc *before = versions->docs[SCT_BASE];
    if (triples.count == before->objects.count || triples.count == versions->docs[SCT_OURS]->objects.count)
        return triples; /* one of them has nothing left over */
    leftovers found = find_leftovers(versions, triples);
    sct_str *new_ids = SCT_NEW_ARRAY(versions->arena, sct_str, before->objects.count);
    size_t known = versions->key_changes.count;
    for (sct_role role = SCT_ROLE_ENTITY; role <= SCT_ROLE_COMPONENT; role++) {
        for (size_t i = 0; i < triples.count; i++) {
            const sct_object *old = triples.items[i].objects[SCT_BASE];
            sct_str label = found.labels[i];
            if (!label.len || sct_map_get(&found.by_label[SCT_BASE], label) != i) continue;
            size_t successor = sct_map_get(&found.by_label[SCT_OURS], label);
            if (successor >= REPEATED || old->role != role) continue;
            const sct_object *now = triples.items[successor].objects[SCT_OURS];
            if (!is_successor(versions, old, now, new_ids)) continue;
            new_ids[sct_object_index(before, old)] = now->id;
            if (role == SCT_ROLE_ENTITY)
                SCT_PUSH(versions->arena, versions->key_changes,
                         (sct_key_change){ .key = now->key, .old_key = old->id });
        }
    }
    if (versions->key_changes.count == known) return triples;
    sct_doc *renumbered = sct_doc_renumbered(versions->arena, before, new_ids);
    if (!renumbered->indexed) return triples;
    versions->docs[SCT_BASE] = renumbered;
    return sct_match_objects(versions);
}
