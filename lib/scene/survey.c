/* Step two of reading. Objects are parsed in batches, on all cores for a large file. Each tree is built in
 * the same small piece of memory and thrown away, so the work stays in the cache. */
#include "scene/survey.h"

#include "base/parallel.h"
#include "scene/format.h"

enum { BATCH_BYTES = 512 << 10 };

typedef struct batch {
    size_t first, end;
    sct_survey survey;
    sct_fault fault;
} batch;

typedef struct surveyor {
    sct_doc *doc;
    SCT_VEC(batch) batches;
} surveyor;

void sct_survey_ref(sct_survey *survey, sct_ref ref) {
    const sct_doc *doc = survey->doc;
    const sct_object *target = ref.kind == SCT_REF_ASSET ? NULL : sct_doc_find(doc, ref.target);
    ref.holder = sct_doc_index(doc, survey->object);
    ref.object = target ? sct_doc_index(doc, target) : SCT_NONE;
    SCT_PUSH(survey->arena, survey->refs, ref);
}

SCT_PRINTF(4, 0)
static void add_flaw(sct_flaws *flaws, sct_arena *arena, sct_flaw flaw, const char *format, va_list args) {
    sct_str text = sct_str_vformat(arena, format, args);
    flaw.text = text.ptr;
    if (flaw.subject.len == 0) flaw.subject = text;
    SCT_PUSH(arena, *flaws, flaw);
}

void sct_flaws_add(sct_flaws *flaws, sct_arena *arena, sct_flaw flaw, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_flaw(flaws, arena, flaw, format, args);
    va_end(args);
}

void sct_survey_flaw(sct_survey *survey, sct_flaw flaw, const char *format, ...) {
    flaw.object = sct_doc_index(survey->doc, survey->object);
    va_list args;
    va_start(args, format);
    add_flaw(&survey->flaws, survey->arena, flaw, format, args);
    va_end(args);
}

/* Most maps are small and their keys differ in length or at an end, which spares them the hash map. */
static bool may_repeat_a_key(const sct_node *map) {
    uint64_t seen = 0;
    size_t count = 0;
    SCT_EACH_CHILD (entry, map) {
        sct_str key = entry->key;
        size_t trait = key.len ? key.len * 5 + (size_t)key.ptr[0] * 3 + (size_t)key.ptr[key.len - 1] : 0;
        uint64_t bit = (uint64_t)1 << trait % 64;
        if (++count > 48 || (seen & bit && sct_node_lookup(map, key) != entry)) return true;
        seen |= bit;
    }
    return false;
}

void sct_survey_repeated_keys(sct_survey *survey, const sct_node *map, const char *consequence) {
    if (map->kind != SCT_MAP || !may_repeat_a_key(map)) return;
    sct_map seen = { .arena = sct_arena_child(survey->arena) };
    SCT_EACH_CHILD (entry, map) {
        if (sct_map_add(&seen, entry->key, 0)) continue;
        sct_flaw flaw = { SCT_RULE_DUPLICATE_KEY, SCT_WARNING, .offset = entry->entry,
                          .hint = "delete the one that is not meant" };
        sct_survey_flaw(survey, flaw, "%.*s stands twice, and %s", SCT_FMT(entry->key), consequence);
    }
    sct_arena_free(seen.arena);
}

static sct_status survey_batch(sct_arena *arena, void *context, size_t index, sct_error *err) {
    (void)err;
    const surveyor *s = context;
    sct_doc *doc = s->doc;
    batch *b = &s->batches.items[index];
    sct_survey survey = { .arena = arena, .doc = doc };
    sct_reader reader = { .nodes = sct_arena_child(arena), .strings = arena, .text = doc->text };
    for (size_t i = b->first; i < b->end && !reader.fault.what; i++) {
        sct_object *object = survey.object = &doc->objects.items[i];
        if (object->role == SCT_ROLE_FRAME) continue;
        const sct_node *body = object->body ? object->body : doc->format->parse(&reader, doc, object);
        if (body) doc->format->survey(&survey, body);
        sct_arena_reset(reader.nodes);
    }
    sct_arena_free(reader.nodes);
    b->survey = survey;
    b->fault = reader.fault;
    return SCT_OK;
}

static void gather(sct_doc *doc, const surveyor *s) {
    size_t ref_count = 0;
    SCT_EACH (const batch, b, s->batches) ref_count += b->survey.refs.count;
    SCT_RESERVE(doc->arena, doc->refs, ref_count);
    SCT_EACH (const batch, b, s->batches) {
        SCT_EACH (const sct_ref, ref, b->survey.refs) doc->refs.items[doc->refs.count++] = *ref;
        SCT_EACH (const sct_flaw, flaw, b->survey.flaws) SCT_PUSH(doc->arena, doc->flaws, *flaw);
    }
}

/* Returns the first fault, if there is one. */
static sct_fault survey_all(sct_doc *doc) {
    surveyor s = { .doc = doc };
    for (size_t i = 0, first = 0; i < doc->objects.count; i++) {
        bool full = doc->objects.items[i].span.end - doc->objects.items[first].span.start >= BATCH_BYTES;
        if (!full && i + 1 < doc->objects.count) continue;
        SCT_PUSH(doc->arena, s.batches, (batch){ .first = first, .end = i + 1 });
        first = i + 1;
    }
    (void)sct_parallel_for(doc->arena, s.batches.count, 0, survey_batch, &s, NULL);
    SCT_EACH (const batch, b, s.batches)
        if (b->fault.what) return b->fault;
    gather(doc, &s);
    return (sct_fault){ 0 };
}

bool sct_doc_survey(sct_doc *doc) {
    if (doc->surveyed || doc->fault.text) return doc->surveyed;
    sct_fault fault = survey_all(doc);
    if (fault.what && doc->format->split_whole && doc->format->split_whole(doc)) {
        sct_doc_index_objects(doc);
        fault = survey_all(doc);
    }
    if (fault.what) {
        sct_doc_set_fault(doc, fault.offset, fault.what);
        return false;
    }
    doc->surveyed = true;
    if (doc->format->conclude) doc->format->conclude(doc);
    return true;
}

sct_refs sct_doc_refs_of(const sct_doc *doc, uint32_t holder) {
    size_t first = 0;
    for (size_t end = doc->refs.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (doc->refs.items[middle].holder < holder)
            first = middle + 1;
        else
            end = middle;
    }
    size_t count = 0;
    while (first + count < doc->refs.count && doc->refs.items[first + count].holder == holder) count++;
    return (sct_refs){ count ? doc->refs.items + first : NULL, count, count };
}

bool sct_text_is_sound(sct_arena *arena, const char *path, sct_str text) {
    sct_doc *doc = sct_doc_open(arena, path, text, NULL);
    bool sound = sct_doc_survey(doc);
    sct_arena_free(doc->arena);
    return sound;
}
