/* A tilemap or an animation clip is one object with a very long list, of which few items change. The runs of
 * items that all versions share are cut out of the texts before anything is parsed, and put back into the
 * result. A run keeps its first and last item, so that new items find their places, and the first gets one
 * more field, with the run's number. */
#include "base/number.h"
#include "base/simd.h"
#include "compare/versions.h"
#include "text/lines.h"
#include "text/sequence.h"

#define MARK "scenetool_omitted: "

enum { MIN_OMITTED_BYTES = 4096 };

/* One field of an object, as lines. */
typedef struct list {
    sct_str name;
    sct_strs items; /* each with its last line end */
} list;
typedef SCT_VEC(list) lists;

typedef struct omitter {
    sct_versions *versions;
    sct_arena *scratch;
    size_t count; /* of the versions */
    sct_edits *edits;
} omitter;

/* The next line that has something in this column, or `end`. */
static const char *next_line_at(const char *p, const char *end, size_t column) {
    for (; (size_t)(end - p) > column + SCT_LANES; p += SCT_LANES) {
        size_t at = sct_first_lane((sct_load_lanes(p) == '\n') & (sct_load_lanes(p + 1 + column) != ' '));
        if (at < SCT_LANES) return p + at + 1;
    }
    for (; (size_t)(end - p) > column + 1; p++)
        if (*p == '\n' && p[1 + column] != ' ') return p + 1;
    return end;
}

static size_t indent_of(sct_str line) {
    size_t indent = 0;
    while (indent < line.len && line.ptr[indent] == ' ') indent++;
    return indent;
}

/* The fields are the lines below the object's type, and a list's dashes are in their column. The last field
 * or item has no line end, and is left out. There are none if a line is further left, as in a folded text. */
static lists split_lists(sct_arena *arena, const sct_doc *doc, const sct_object *object) {
    sct_str text = sct_doc_slice(doc, object->body_span);
    text = sct_str_from(text, sct_line_after(text, 0));
    size_t column = indent_of(text);
    lists found = { 0 };
    for (const char *at = text.ptr, *end = sct_str_end(text), *next;
         (next = next_line_at(at, end, column)) < end; at = next) {
        sct_str lines = sct_str_between(at, next), entry = sct_str_from(lines, column);
        if (indent_of(lines) != column) return (lists){ 0 };
        if (found.count && sct_str_starts(entry, "- "))
            SCT_PUSH(arena, found.items[found.count - 1].items, lines);
        else
            SCT_PUSH(arena, found, (list){ .name = sct_str_cut(&entry, ':') });
    }
    return found;
}

/* None if the name is not that of exactly one. */
static sct_strs items_of(lists all, sct_str name) {
    sct_strs items = { 0 };
    size_t count = 0;
    SCT_EACH (const list, field, all)
        if (sct_str_eq(field->name, name)) items = field->items, count++;
    return count == 1 ? items : (sct_strs){ 0 };
}

/* Whether the item is a block map, so that one more key can follow its lines. */
static bool takes_mark(sct_str item) {
    sct_str first = sct_str_from(item, indent_of(item) + strlen("- "));
    size_t length = 0;
    while (length < first.len && (sct_is_letter(first.ptr[length]) || first.ptr[length] == '_')) length++;
    return length && sct_str_starts(sct_str_from(first, length), ":");
}

static void omit_run(omitter *o, sct_shared_run run, const sct_strs items[SCT_SIDES],
                     const sct_region *region) {
    sct_versions *versions = o->versions;
    sct_str first = items[SCT_BASE].items[region->start[SCT_BASE]];
    run.text = sct_str_between(sct_str_end(first), items[SCT_BASE].items[region->end[SCT_BASE] - 1].ptr);
    if (run.text.len < MIN_OMITTED_BYTES || !takes_mark(first)) return;
    sct_str mark = sct_str_format(versions->arena, "%*s  " MARK "%zu%s", (int)indent_of(first), "",
                                  versions->omitted.count, versions->line_end.ptr);
    for (size_t side = 0; side < o->count; side++) {
        uint32_t start =
            (uint32_t)(sct_str_end(items[side].items[region->start[side]]) - versions->docs[side]->text.ptr);
        sct_edit_replace(&o->edits[side], (sct_span){ start, start + (uint32_t)run.text.len }, mark);
    }
    SCT_PUSH(versions->arena, versions->omitted, run);
}

/* A NULL `name` stands for any. */
static bool is_bulk(const sct_merge_rules *rules, sct_str type, const sct_str *name) {
    for (const sct_field_rule *rule = rules->fields; rule->names; rule++)
        if (rule->is_bulk && sct_str_among(type, rule->types) && (!name || sct_str_among(*name, rule->names)))
            return true;
    return false;
}

/* An object that two versions share is never parsed anyway. */
static void omit_in_object(omitter *o, const sct_object *ours) {
    sct_doc *const *docs = o->versions->docs;
    const sct_merge_rules *rules = sct_merge_rules_of(docs[SCT_OURS]->engine);
    const sct_object *objects[SCT_SIDES] = { NULL };
    if (!is_bulk(rules, ours->type, NULL)) return;
    for (size_t side = 0; side < o->count; side++) {
        const sct_object *own = objects[side] = sct_doc_find_peer(docs[side], ours);
        if (!own || sct_object_is_shared(own) || !sct_str_eq(own->type, ours->type)) return;
        for (size_t earlier = 0; earlier < side; earlier++)
            if (sct_objects_identical(docs[earlier], objects[earlier], docs[side], own)) return;
    }
    lists fields[SCT_SIDES] = { { 0 } };
    for (size_t side = 0; side < o->count; side++)
        fields[side] = split_lists(o->scratch, docs[side], objects[side]);
    SCT_EACH (const list, field, fields[SCT_OURS]) {
        if (!is_bulk(rules, ours->type, &field->name)) continue;
        sct_strs items[SCT_SIDES];
        for (size_t side = 0; side < SCT_SIDES; side++)
            items[side] = items_of(fields[side < o->count ? side : SCT_BASE], field->name);
        sct_regions regions = sct_sequence_diff3(o->scratch, items, true);
        SCT_EACH (const sct_region, region, regions)
            if (!region->changed[SCT_OURS] && !region->changed[SCT_THEIRS] &&
                region->end[SCT_BASE] - region->start[SCT_BASE] > 2)
                omit_run(o, (sct_shared_run){ .object = ours->key, .field = field->name }, items, region);
    }
}

sct_str sct_versions_restore(const sct_versions *versions, sct_str text) {
    size_t count = versions->omitted.count;
    if (count == 0) return text;
    bool *is_back = SCT_NEW_ARRAY(versions->arena, bool, count);
    sct_edits edits = { .arena = versions->arena };
    for (size_t from = 0, at; (at = sct_str_find(sct_str_from(text, from), SCT_STR(MARK))) != SCT_NO_INDEX;) {
        uint32_t start = (uint32_t)(from + at);
        sct_span line = { sct_line_start(text, start), sct_line_after(text, start) },
                 digits = { start + (uint32_t)strlen(MARK), sct_line_end(text, start) };
        uint64_t number;
        if (!sct_parse_digits(&number, sct_span_text(text, digits), 10) || number >= count || is_back[number])
            return (sct_str){ 0 };
        is_back[number] = true;
        sct_edit_replace(&edits, line, versions->omitted.items[number].text);
        from = line.end;
    }
    return edits.count == count ? sct_splice(versions->arena, text, &edits) : (sct_str){ 0 };
}

bool sct_shows_omitted(const char *description) {
    return description && strstr(description, MARK);
}

void sct_versions_omit(sct_versions *versions, size_t count) {
    omitter o = { versions, sct_arena_child(versions->arena), count, sct_versions_new_edits(versions) };
    SCT_EACH (const sct_object, object, versions->docs[SCT_OURS]->objects) {
        if (object->span.end - object->span.start < MIN_OMITTED_BYTES) continue;
        omit_in_object(&o, object);
        sct_arena_reset(o.scratch);
    }
    sct_arena_free(o.scratch);
    sct_versions_apply(versions, o.edits);
}
