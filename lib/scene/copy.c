/* Two versions of a file are nearly all the same objects, so what reading one has found is copied to the
 * other: comparing bytes is far quicker than reading them. */
#include "scene/format.h"
#include "scene/reading.h"

static size_t shared_start(sct_str a, sct_str b) {
    size_t most = a.len < b.len ? a.len : b.len, same = 0;
    for (size_t step = 4096; step; step /= 16)
        while (most - same >= step && memcmp(a.ptr + same, b.ptr + same, step) == 0) same += step;
    return same;
}

static sct_span shifted(sct_span span, uint32_t shift) {
    return span.end ? (sct_span){ span.start + shift, span.end + shift } : span;
}

static void add_copy(sct_doc *doc, const sct_object *like, uint32_t shift) {
    sct_object *copy = sct_doc_add_object(doc, like->role, shifted(like->span, shift));
    copy->body_span = shifted(like->body_span, shift);
    copy->id_span = shifted(like->id_span, shift);
    copy->id = like->id;
    copy->key = like->key;
    copy->type = like->type;
    copy->tag = like->tag;
    copy->key_hash = like->key_hash;
    copy->flags = (like->flags & SCT_OBJECT_BAD_ID) | SCT_OBJECT_COPY;
}

/* The run is looked for after the model's object that has the key of our last. */
uint32_t sct_doc_copy_objects(sct_doc *doc, uint32_t start) {
    const sct_doc *model = doc->model;
    const sct_object *before = model && doc->objects.count
                                   ? sct_doc_find(model, doc->objects.items[doc->objects.count - 1].key)
                                   : NULL;
    if (!before) return start;
    const sct_object *like = before + 1, *end = model->objects.items + model->objects.count;
    if (like == end) return start;
    uint32_t shift = start - like->span.start;
    size_t same_until = like->span.start + shared_start(sct_str_from(doc->text, start),
                                                        sct_str_from(model->text, like->span.start));
    for (; like + 1 < end && like[1].id_span.start <= same_until; like++) add_copy(doc, like, shift);
    sct_span run = { start, like->span.start + shift };
    if (run.end > run.start) SCT_PUSH(doc->arena, doc->copied, run);
    return run.end;
}

bool sct_doc_any_fresh(const sct_doc *doc, bool (*test)(sct_str text)) {
    uint32_t from = 0;
    SCT_EACH (const sct_span, run, doc->copied) {
        if (test(sct_doc_slice(doc, (sct_span){ from, run->start }))) return true;
        from = run->end;
    }
    return test(sct_str_from(doc->text, from));
}

typedef struct move {
    sct_survey *survey;
    sct_str from;   /* the model's object */
    uint32_t shift; /* from there to ours, modulo 2^32 */
} move;

static sct_str moved_text(const move *m, sct_str text) {
    uintptr_t offset = (uintptr_t)text.ptr - (uintptr_t)m->from.ptr;
    if (offset <= m->from.len)
        return (sct_str){ m->survey->doc->text.ptr + m->survey->object->span.start + offset, text.len };
    return text.len ? sct_str_copy(m->survey->arena, text) : SCT_STR("");
}

bool sct_survey_copy(sct_survey *survey, const sct_doc *model, size_t *guess) {
    sct_object *object = survey->object;
    const sct_object *like = sct_doc_find_near(model, object->key, *guess);
    if (!like) return false;
    *guess = sct_doc_index(model, like) + 1;
    move m = { survey, sct_doc_slice(model, like->span), object->span.start - like->span.start };
    sct_refs refs = sct_doc_refs_of(model, sct_doc_index(model, like));
    if (!sct_objects_identical(model, like, survey->doc, object) ||
        !model->format->survey_stands_alone(model, refs))
        return false;
    object->role = like->role;
    object->flags |= like->flags & SCT_OBJECT_INSTANCE;
    object->rank = like->rank;
    object->name = moved_text(&m, like->name);
    SCT_EACH (const sct_ref, ref, refs) {
        sct_ref moved = { moved_text(&m, ref->target),
                          moved_text(&m, ref->asset),
                          moved_text(&m, ref->path),
                          moved_text(&m, ref->field),
                          shifted(ref->target_span, m.shift),
                          shifted(ref->asset_span, m.shift),
                          shifted(ref->path_span, m.shift),
                          .kind = ref->kind,
                          .flags = ref->flags };
        sct_survey_ref(survey, moved);
    }
    return true;
}
