/* New fileIDs. A scene's are 31 bits, and a prefab's 63 since 2018.3. */
#include "base/number.h"
#include "unity/ids/ids.h"

#include <inttypes.h>

static sct_str make(sct_arena *arena, const sct_doc *doc, const sct_object *object, sct_entropy entropy) {
    enum { SAMPLE = 16 };
    (void)object;
    bool wide = false;
    for (size_t i = 0; doc->kind != SCT_DOC_SCENE && i < doc->objects.count && i < SAMPLE; i++)
        wide |= sct_unity_id_bits(doc->objects.items[i].id) > INT32_MAX;
    uint64_t number = entropy.bits[0] & (wide ? INT64_MAX : INT32_MAX);
    return number == 0 || number == INT64_MAX ? SCT_STR("") : sct_str_format(arena, "%" PRIu64, number);
}

static bool is_readable(const sct_doc *doc, sct_str key) {
    (void)doc;
    int64_t number;
    return sct_parse_i64(&number, key) && number != 0;
}

static uint32_t instance_of(const sct_doc *doc, const sct_duplicates *duplicates, uint32_t stand_in) {
    const sct_ref *owner = sct_unity_ref_of(doc, stand_in, SCT_REF_OWNER, 0);
    return owner ? duplicates->targets[owner - doc->refs.items] : SCT_NONE;
}

/* A scene has one of each settings object, and an instance one stand-in for each object, so a second one is
 * not a copy. */
static sct_duplicate_action duplicate_action(sct_doc *doc, const sct_duplicates *duplicates, uint32_t index) {
    static const uint32_t once_a_scene[] = { 29, 104, 157, 196, SCT_UNITY_SCENE_ROOTS };
    uint32_t keeper = duplicates->keeper[index];
    const sct_object *object = &doc->objects.items[index], *kept = &doc->objects.items[keeper];
    if (keeper == index) return SCT_REASSIGN;
    for (size_t i = 0; i < SCT_COUNT(once_a_scene); i++)
        if (object->tag == once_a_scene[i] && kept->tag == object->tag) return SCT_LEAVE;
    if (object->role != SCT_ROLE_STAND_IN) return SCT_REASSIGN;
    uint32_t instance = instance_of(doc, duplicates, index);
    if (doc->kind == SCT_DOC_PREFAB)
        return instance != SCT_NONE && duplicates->keeper[instance] != instance ? SCT_REASSIGN : SCT_LEAVE;
    bool is_same_class = kept->role == SCT_ROLE_STAND_IN && kept->tag == object->tag;
    return is_same_class && instance == instance_of(doc, duplicates, keeper) ? SCT_LEAVE : SCT_REASSIGN;
}

static sct_str derive(sct_arena *arena, sct_doc *doc, const sct_duplicates *duplicates,
                      const sct_str *new_ids, uint32_t index) {
    const sct_object *object = &doc->objects.items[index];
    uint32_t instance = object->role == SCT_ROLE_STAND_IN ? instance_of(doc, duplicates, index) : SCT_NONE;
    if (doc->kind != SCT_DOC_PREFAB || instance == SCT_NONE) return SCT_STR("");
    sct_str source =
        sct_unity_file_id(sct_node_get(sct_unity_fields(doc, object), "m_CorrespondingSourceObject"));
    sct_str owner = new_ids[instance].len ? new_ids[instance] : doc->objects.items[instance].id;
    if (!source.len) return SCT_STR("");
    return sct_str_format(arena, "%" PRIu64,
                          sct_unity_derived_id(sct_unity_id_bits(owner), sct_unity_id_bits(source)));
}

static bool is_of_linked_class(const sct_ref *ref, const sct_object *object) {
    bool is_instance = object->tag == SCT_UNITY_PREFAB_INSTANCE,
         is_game_object = object->tag == SCT_UNITY_GAME_OBJECT;
    if (ref->kind == SCT_REF_OWNER)
        return sct_str_is(ref->field, "m_GameObject") ? is_game_object : is_instance;
    if (ref->kind == SCT_REF_COMPONENT) return !is_game_object && !is_instance;
    return sct_unity_is_transform(object) || (is_instance && sct_str_is(ref->field, "m_Roots"));
}

/* Two objects that got the same ID in a merge may differ in class, and a link fits only one of them. */
static uint32_t target_by_class(const sct_doc *doc, const sct_ref *ref) {
    uint32_t found = SCT_NONE;
    for (uint32_t i = ref->object; i != SCT_NONE; i = doc->objects.items[i].next_duplicate) {
        if (!is_of_linked_class(ref, &doc->objects.items[i])) continue;
        if (found != SCT_NONE) return SCT_NONE;
        found = i;
    }
    return found;
}

/* Roots and stand-ins do not link back. A list with the ID once for each duplicate has them in order. */
static uint32_t target_by_order(const sct_doc *doc, const sct_ref *ref) {
    const sct_object *all = doc->objects.items;
    if (ref->kind != SCT_REF_CHILD || !(ref->flags & SCT_REF_ONE_WAY) ||
        sct_object_is_shared(&all[ref->referrer]))
        return SCT_NONE;
    sct_refs listed = sct_doc_refs_of(doc, ref->referrer);
    uint32_t next = ref->object, found = SCT_NONE;
    SCT_EACH (const sct_ref, item, listed) {
        if (item->kind != SCT_REF_CHILD || item->object != ref->object) continue;
        if (next == SCT_NONE) return SCT_NONE;
        if (item == ref) found = next;
        next = all[next].next_duplicate;
    }
    return next == SCT_NONE ? found : SCT_NONE;
}

static uint32_t find_target(sct_doc *doc, const sct_ref *ref) {
    if (sct_ref_opposite(ref->kind) < 0) return SCT_NONE;
    uint32_t found = target_by_class(doc, ref);
    return found == SCT_NONE ? target_by_order(doc, ref) : found;
}

static const char *keep_reason(const sct_doc *doc, const sct_object *object) {
    bool is_only_instance =
        object->flags & SCT_OBJECT_INSTANCE && !(sct_doc_find(doc, object->key)->flags & SCT_OBJECT_INSTANCE);
    return doc->kind == SCT_DOC_PREFAB && is_only_instance ? "other files derive IDs from it" : NULL;
}

const sct_id_rules sct_unity_id_rules = {
    .make = make,
    .is_readable = is_readable,
    .duplicate_action = duplicate_action,
    .derive = derive,
    .find_target = find_target,
    .keep_reason = keep_reason,
    .repair = sct_unity_repair,
    .needs_no_repair = sct_unity_needs_no_repair,
    .assets = &sct_unity_asset_id_rules,
    .set_save_id = sct_unity_set_save_id,
    .derived_fields = "GlobalObjectIdHash InScenePlacedSourceGlobalObjectIdHash sceneId",
};
