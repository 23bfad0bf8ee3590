/* Keeping every entity's tree takes ten times a file's size in memory, and most of the time of a large edit.
 * Where an entity is one object, its edits are instead planned while the survey has its tree. What a
 * selection asks of parents is asked afterwards. Whatever is refused or needs several steps is left to a
 * whole sheet, which knows what to say. */
#include "entity/sweep.h"

#include "entity/rules.h"
#include "scene/format.h"
#include "scene/hierarchy.h"
#include "text/lines.h"

typedef struct plan {
    uint32_t object, first_edit, edit_count;
    bool is_refused, only_numbers;
    const sct_edits *edits;
} plan;

typedef struct sweep {
    sct_rider rider;
    const char *path;
    const sct_sieve *sieve;
    const sct_order *orders;
    size_t order_count;
    const plan **plans; /* for each object; NULL if it is not selected */
} sweep;

typedef struct share {
    const sweep *sweep;
    sct_sheet sheet; /* with no records, and its own kinds and edits */
    sct_instance scene;
    sct_sieve sieve;
    sct_parts parts;
    sct_writes writes;
    sct_span *touched; /* for each order */
    SCT_VEC(plan) plans;
} share;

static bool suits(const sct_rider *rider, const sct_doc *doc) {
    const sweep *s = (const sweep *)rider;
    SCT_EACH (const sct_condition, condition, s->sieve->where)
        if (sct_str_is(condition->field, "path")) return false;
    return doc->format && !doc->format->project->expansion && strcmp(doc->path, s->path) == 0;
}

static void *begin(const sct_rider *rider, sct_arena *arena, sct_doc *doc) {
    const sweep *s = (const sweep *)rider;
    share *own = SCT_NEW(arena, share);
    *own = (share){ s,
                    { arena, doc->format->entities, .eol = sct_line_ending(doc->text),
                      .kind_by_key.arena = arena, .doc = doc, .edits.arena = arena, .marks.arena = arena },
                    { .object = SCT_NONE, .doc = doc },
                    *s->sieve,
                    .touched = SCT_NEW_ARRAY(arena, sct_span, s->order_count) };
    own->sieve.scratch = sct_arena_child(arena);
    return own;
}

static sct_piece *read_pieces(share *own, sct_arena *scratch, sct_object *object, const sct_node *body) {
    sct_doc *doc = own->sheet.doc;
    const sct_node *kept = object->body;
    object->body = body;
    own->parts.count = 0;
    doc->format->parts(&own->parts, own->sheet.arena, doc, sct_doc_index(doc, object));
    object->body = kept;
    sct_piece *first = NULL;
    for (size_t i = own->parts.count; i-- > 0;) {
        const sct_part *part = &own->parts.items[i];
        sct_piece *piece = sct_alloc(scratch, sizeof *piece);
        *piece = (sct_piece){ &own->scene, part->object, .type = part->type, .next = first,
                              .fields = part->fields };
        first = piece;
    }
    return first;
}

/* Orders share a step only if each has a value of the file to itself. */
static bool stands_apart(share *own, size_t order, const sct_place *place) {
    sct_span span = own->touched[order] = place->node->span;
    for (size_t i = 0; i < order; i++)
        if (span.start <= own->touched[i].end && own->touched[i].start <= span.end) return false;
    return own->sweep->order_count == 1 || !place->is_default;
}

static bool plan_orders(share *own, const sct_record *record) {
    for (size_t i = 0; i < own->sweep->order_count; i++) {
        const sct_order *order = &own->sweep->orders[i];
        sct_place place = sct_record_find(record, order->field);
        if (!place.node || !stands_apart(own, i, &place) ||
            sct_sheet_plan(&own->sheet, &own->writes, record, order, &place, NULL) != SCT_OK)
            return false;
    }
    return true;
}

static void visit(void *context, sct_arena *scratch, sct_object *object, const sct_node *body) {
    share *own = context;
    sct_sheet *sheet = &own->sheet;
    if (object->role != SCT_ROLE_ENTITY || (own->sieve.by_id && !sct_map_has(&own->sieve.ids, object->id)))
        return;
    sct_record record = { sheet->rules, object->id, object->name, .parent = NULL };
    sct_sheet_read_traits(sheet, scratch, &record, read_pieces(own, scratch, object, body));
    if (own->sieve.tags.count) sct_record_read_tags(&record, scratch);
    if (!sct_sieve_passes_traits(&own->sieve, &record)) return;
    uint32_t first_edit = (uint32_t)sheet->edits.count;
    sheet->only_numbers = true;
    bool is_planned = plan_orders(own, &record);
    SCT_PUSH(sheet->arena, own->plans,
             (plan){ sct_doc_index(sheet->doc, object), first_edit, (uint32_t)sheet->edits.count - first_edit,
                     !is_planned, sheet->only_numbers, &sheet->edits });
}

/* A survey that starts again has made the objects anew, and such a document is irregular. */
static void gather(sct_rider *rider, void *context) {
    sweep *s = (sweep *)rider;
    const share *own = context;
    const sct_doc *doc = own->sheet.doc;
    if (doc->irregular) return;
    if (!s->plans) s->plans = SCT_NEW_ARRAY(doc->arena, const plan *, doc->objects.count);
    SCT_EACH (const plan, made, own->plans) s->plans[made->object] = made;
}

sct_rider *sct_sweep_new(sct_arena *arena, const char *path, const sct_sieve *sieve, const sct_order *orders,
                         size_t order_count) {
    sweep *s = SCT_NEW(arena, sweep);
    *s = (sweep){ { suits, begin, visit, gather }, path, sieve, orders, order_count, NULL };
    return &s->rider;
}

bool sct_sweep_finish(sct_records *selected, sct_sheet *outline) {
    const sweep *s = (const sweep *)outline->doc->rider;
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(outline->doc);
    if (!s->plans || outline->doc->irregular) return false;
    SCT_RESERVE(outline->arena, outline->edits, outline->count);
    outline->only_numbers = true;
    for (size_t i = 0; i < outline->count; i++) {
        const plan *made = s->plans[hierarchy->entities.items[hierarchy->walk[i]].object];
        if (!made || !sct_sieve_passes_outline(s->sieve, &outline->records[i])) continue;
        if (made->is_refused) return false;
        SCT_PUSH(outline->arena, *selected, &outline->records[i]);
        for (uint32_t at = made->first_edit; at < made->first_edit + made->edit_count; at++)
            sct_edit_replace(&outline->edits, made->edits->items[at].span, made->edits->items[at].text);
        outline->only_numbers &= made->only_numbers;
    }
    return true;
}
