#include "edit/recover.h"

#include "edit/id_rules.h"
#include "scene/format.h"
#include "scene/likeness.h"

/* More candidates than this are a scene that never had IDs. */
enum { MOST_COMPARED = 1 << 16 };

typedef struct recovery {
    sct_arena *arena;
    sct_doc *doc;
    sct_recovered *found;
    SCT_VEC(uint32_t) lost;
    sct_map given;
} recovery;

static void give(recovery *r, uint32_t object, sct_recovered found) {
    const sct_id_rules *rules = r->doc->format->ids;
    if (rules->is_readable && !rules->is_readable(r->doc, found.id)) return;
    if (found.id.len && !r->found[object].id.len && sct_map_add(&r->given, found.id, object))
        r->found[object] = found;
}

static bool dangles(const recovery *r, const sct_ref *ref) {
    return ref->object == SCT_NONE && ref->kind != SCT_REF_ASSET && ref->kind != SCT_REF_NUMBER &&
           !sct_map_has(&r->given, ref->target);
}

/* The one ID that the dangling references of this kind name; nothing if they name several. */
static sct_str only_dangling(const recovery *r, sct_refs refs, int kind) {
    sct_str only = { 0 };
    SCT_EACH (const sct_ref, ref, refs) {
        if (!dangles(r, ref) || (kind >= 0 && ref->kind != kind)) continue;
        if (only.len && !sct_str_eq(only, ref->target)) return SCT_STR("");
        only = ref->target;
    }
    return only;
}

static void recover_from_base(recovery *r, const sct_doc *base) {
    SCT_VEC(const sct_object *) gone = { 0 };
    SCT_EACH (const sct_object, old, base->objects)
        if (!(old->flags & SCT_OBJECT_BAD_ID) && !sct_object_is_shared(old) &&
            !sct_doc_find(r->doc, old->key))
            SCT_PUSH(r->arena, gone, old);
    if (gone.count * r->lost.count > MOST_COMPARED) return;
    SCT_EACH (const uint32_t, lost, r->lost) {
        const sct_object *now = &r->doc->objects.items[*lost], *best = NULL;
        unsigned best_likeness = SCT_ALIKE / 2;
        SCT_EACH (const sct_object *const, old, gone) {
            if ((*old)->role != now->role || !sct_str_eq((*old)->name, now->name)) continue;
            unsigned likeness = sct_object_likeness(r->arena, base, *old, r->doc, now);
            if (likeness >= best_likeness) best = likeness > best_likeness ? *old : NULL;
            if (likeness > best_likeness) best_likeness = likeness;
        }
        if (best) give(r, *lost, (sct_recovered){ best->key, "recovered from the base", false });
    }
}

static size_t count_lost_with_link(const recovery *r, const sct_ref *link) {
    size_t count = 0;
    SCT_EACH (const uint32_t, lost, r->lost) {
        sct_refs refs = sct_doc_refs_of(r->doc, *lost);
        SCT_EACH (const sct_ref, ref, refs)
            count += ref->kind == link->kind && ref->object == link->object && !r->found[*lost].id.len;
    }
    return count;
}

/* A link is stored at both ends, and the other end still names the lost ID. */
static void recover_from_links(recovery *r, uint32_t lost) {
    sct_refs refs = sct_doc_refs_of(r->doc, lost);
    SCT_EACH (const sct_ref, link, refs) {
        int back = sct_ref_opposite(link->kind);
        if (back < 0 || link->object == SCT_NONE) continue;
        sct_str id = only_dangling(r, sct_doc_refs_of(r->doc, link->object), back);
        if (id.len && count_lost_with_link(r, link) == 1)
            give(r, lost, (sct_recovered){ id, "recovered from the hierarchy", false });
    }
}

sct_recovered *sct_recover_ids(sct_arena *arena, sct_doc *doc, sct_earlier *earlier) {
    recovery r = { .arena = arena,
                   .doc = doc,
                   .found = SCT_NEW_ARRAY(arena, sct_recovered, doc->objects.count),
                   .given.arena = arena };
    SCT_EACH (const sct_object, object, doc->objects)
        if (object->flags & SCT_OBJECT_BAD_ID) SCT_PUSH(arena, r.lost, sct_doc_index(doc, object));
    const sct_doc *base = r.lost.count ? sct_earlier_version(earlier, 0) : NULL;
    if (base) recover_from_base(&r, base);
    for (size_t i = 0; i < r.lost.count && r.lost.count * r.lost.count <= MOST_COMPARED; i++)
        recover_from_links(&r, r.lost.items[i]);
    if (r.lost.count == 1)
        give(&r, r.lost.items[0],
             (sct_recovered){ only_dangling(&r, doc->refs, -1),
                              "recovered from the only reference that leads nowhere", true });
    return r.found;
}
