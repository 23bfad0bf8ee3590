/* Each side may give a GameObject a component of which it can have only one. */
#include "unity/merging.h"

/* By class number. Those of one kind exclude each other. */
static const struct {
    uint32_t number, kind;
} single_components[] = {
    { SCT_UNITY_TRANSFORM, 1 },
    { SCT_UNITY_RECT_TRANSFORM, 1 },
    { 23, 2 },         /* MeshRenderer */
    { 96, 2 },         /* TrailRenderer */
    { 120, 2 },        /* LineRenderer */
    { 137, 2 },        /* SkinnedMeshRenderer */
    { 212, 2 },        /* SpriteRenderer */
    { 483693784, 2 },  /* TilemapRenderer */
    { 20, 3 },         /* Camera */
    { 33, 4 },         /* MeshFilter */
    { 50, 5 },         /* Rigidbody2D */
    { 54, 6 },         /* Rigidbody */
    { 81, 7 },         /* AudioListener */
    { 95, 8 },         /* Animator */
    { 108, 9 },        /* Light */
    { 111, 10 },       /* Animation */
    { 143, 11 },       /* CharacterController */
    { 195, 12 },       /* NavMeshAgent */
    { 198, 13 },       /* ParticleSystem */
    { 199, 14 },       /* ParticleSystemRenderer */
    { 205, 15 },       /* LODGroup */
    { 210, 16 },       /* SortingGroup */
    { 218, 17 },       /* Terrain */
    { 222, 18 },       /* CanvasRenderer */
    { 223, 19 },       /* Canvas */
    { 225, 20 },       /* CanvasGroup */
    { 156049354, 21 }, /* Grid */
    { SCT_UNITY_TILEMAP, 22 },
};

/* 0 for a component of which there may be many. */
static uint32_t kind_of(const sct_object *object) {
    if (object->role != SCT_ROLE_COMPONENT || object->tag == SCT_UNITY_MONO_BEHAVIOUR) return 0;
    for (size_t i = 0; i < SCT_COUNT(single_components); i++)
        if (single_components[i].number == object->tag) return single_components[i].kind;
    return 0;
}

void sct_unity_find_rival_components(sct_doc *doc) {
    typedef struct single {
        uint32_t object, kind, earlier; /* the owner's last before it, plus one */
    } single;
    const sct_object *objects = doc->objects.items;
    SCT_VEC(single) singles = { 0 };
    SCT_GROW(doc->arena, singles, doc->objects.count);
    uint32_t *latest = SCT_NEW_ARRAY(doc->arena, uint32_t, doc->objects.count); /* each owner's, plus one */
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (ref->kind != SCT_REF_OWNER || ref->object == SCT_NONE) continue;
        uint32_t kind = kind_of(&objects[ref->holder]), rival = latest[ref->object];
        if (!kind || (rival && singles.items[rival - 1].object == ref->holder)) continue;
        SCT_PUSH(doc->arena, singles, (single){ ref->holder, kind, rival });
        latest[ref->object] = (uint32_t)singles.count;
        while (rival && singles.items[rival - 1].kind != kind) rival = singles.items[rival - 1].earlier;
        if (!rival) continue;
        const sct_object *other = &objects[singles.items[rival - 1].object];
        sct_flaw flaw = { SCT_RULE_HIERARCHY, SCT_ERROR, ref->holder, ref->target_span.start,
                          .subject = other->key };
        sct_flaws_add(&doc->flaws, doc->arena, flaw, "its object also has a %.*s, and may have only one",
                      SCT_FMT(other->type));
    }
}
