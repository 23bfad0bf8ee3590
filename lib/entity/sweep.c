/* Keeping every entity's tree takes ten times a file's size in memory, and most of the time of a large edit.
 * Where an entity is one object, it is instead read, asked, edited and forgotten, on all cores. Whatever is
 * refused or needs several steps is left to a whole sheet, which knows what to say. */
#include "entity/rules.h"

#include "base/parallel.h"
#include "scene/format.h"
#include "scene/hierarchy.h"

enum { RECORDS_A_TASK = 2048 };

/* One task's. */
typedef struct share {
    sct_sheet sheet; /* with its own arena, kinds and edits */
    sct_sieve sieve;
    sct_records selected;
    sct_parts parts;
    sct_writes writes;
    sct_span *touched; /* for each order */
} share;

typedef struct sweep {
    sct_sheet *sheet;
    const sct_hierarchy *hierarchy;
    const sct_sieve *sieve;
    const sct_order *orders;
    size_t order_count;
    sct_instance scene;
    share *shares;
} sweep;

static sct_piece *read_pieces(sweep *s, share *own, sct_arena *scratch, uint32_t index) {
    sct_doc *doc = s->sheet->doc;
    sct_object *object = &doc->objects.items[index];
    const sct_node *kept = object->body;
    sct_reader reader = { .nodes = scratch, .strings = own->sheet.arena, .text = doc->text };
    if (!kept) object->body = doc->format->parse(&reader, doc, object);
    own->parts.count = 0;
    if (object->body) doc->format->parts(&own->parts, own->sheet.arena, doc, index);
    object->body = kept;
    sct_piece *first = NULL;
    for (size_t i = own->parts.count; i-- > 0;) {
        const sct_part *part = &own->parts.items[i];
        sct_piece *piece = sct_alloc(scratch, sizeof *piece);
        *piece =
            (sct_piece){ &s->scene, part->object, .type = part->type, .next = first, .fields = part->fields };
        first = piece;
    }
    return first;
}

/* Orders share a step only if each has a value of the file to itself. */
static bool stands_apart(const sweep *s, share *own, size_t order, const sct_place *place) {
    sct_span span = own->touched[order] = place->node->span;
    for (size_t i = 0; i < order; i++)
        if (span.start <= own->touched[i].end && own->touched[i].start <= span.end) return false;
    return s->order_count == 1 || !place->is_default;
}

static sct_status plan_record(const sweep *s, share *own, const sct_record *record, sct_error *err) {
    for (size_t i = 0; i < s->order_count; i++) {
        sct_place place = sct_record_find(record, s->orders[i].field);
        if (!place.node || !stands_apart(s, own, i, &place)) return SCT_ERR_ARGUMENT;
        SCT_TRY(sct_sheet_plan(&own->sheet, &own->writes, record, &s->orders[i], &place, err));
    }
    return SCT_OK;
}

static share begin_share(const sweep *s, sct_arena *arena) {
    share own = { *s->sheet, *s->sieve, .touched = SCT_NEW_ARRAY(arena, sct_span, s->order_count) };
    sct_sheet *sheet = &own.sheet;
    sheet->arena = arena;
    sheet->kind_by_key = sheet->marks = (sct_map){ .arena = arena };
    sheet->edits = (sct_edits){ .arena = arena };
    sheet->only_numbers = true;
    own.sieve.scratch = sct_arena_child(arena);
    return own;
}

static sct_status sweep_share(sct_arena *arena, void *context, size_t task, sct_error *err) {
    sweep *s = context;
    share own = begin_share(s, arena);
    sct_arena *scratch = sct_arena_child(arena);
    for (size_t i = task * RECORDS_A_TASK; i < s->sheet->count && i < (task + 1) * RECORDS_A_TASK; i++) {
        sct_record record = s->sheet->records[i];
        if (!sct_sieve_passes_outline(&own.sieve, &record)) continue;
        sct_arena_reset(scratch);
        uint32_t object = s->hierarchy->entities.items[s->hierarchy->walk[i]].object;
        sct_sheet_read_traits(&own.sheet, scratch, &record, read_pieces(s, &own, scratch, object));
        if (own.sieve.tags.count) sct_record_read_tags(&record, scratch);
        if (!sct_sieve_passes_traits(&own.sieve, &record)) continue;
        SCT_PUSH(arena, own.selected, &s->sheet->records[i]);
        SCT_TRY(plan_record(s, &own, &record, err));
    }
    sct_arena_free(scratch);
    s->shares[task] = own;
    return SCT_OK;
}

bool sct_sheet_sweep(sct_records *selected, sct_sheet *sheet, const sct_sieve *sieve, const sct_order *orders,
                     size_t order_count) {
    size_t tasks = sheet->count / RECORDS_A_TASK + 1, edit_count = 0;
    sweep s = { sheet,
                sct_doc_hierarchy(sheet->doc),
                sieve,
                orders,
                order_count,
                .scene = { .object = SCT_NONE, .file = sheet->file, .doc = sheet->doc },
                .shares = SCT_NEW_ARRAY(sheet->arena, share, tasks) };
    sct_error unsaid;
    if (sct_parallel_for(sheet->arena, tasks, 0, sweep_share, &s, &unsaid) != SCT_OK) return false;
    for (size_t i = 0; i < tasks; i++) edit_count += s.shares[i].sheet.edits.count;
    SCT_RESERVE(sheet->arena, sheet->edits, edit_count);
    sheet->only_numbers = true;
    for (const share *done = s.shares; done < s.shares + tasks; done++) {
        SCT_EACH (sct_record *const, record, done->selected) SCT_PUSH(sheet->arena, *selected, *record);
        SCT_EACH (const sct_edit, edit, done->sheet.edits)
            sct_edit_replace(&sheet->edits, edit->span, edit->text);
        sheet->only_numbers &= done->sheet.only_numbers;
    }
    return true;
}
