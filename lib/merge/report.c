#include "merge/report.h"

static sct_versions *versions_of(const sct_reporter *r) {
    return r->noise->versions;
}

static bool index_version(const sct_reporter *r, sct_side side) {
    return sct_doc_index_incremental(versions_of(r)->docs[side], r->result);
}

static sct_namer *namer_of(sct_reporter *r, sct_side side) {
    r->namers[side].version = &r->noise->evidence[side];
    return &r->namers[side];
}

static sct_str label_of(sct_reporter *r, const sct_object_triple *triple) {
    sct_side side = sct_triple_side(triple);
    return sct_str_copy(versions_of(r)->arena, sct_name_object(namer_of(r, side), triple->objects[side]));
}

/* A described value or a field's path, with a name for each reference that has one. */
static const char *with_names(sct_reporter *r, sct_side side, const sct_object *object, sct_str text) {
    return object && index_version(r, side) ? sct_name_references(namer_of(r, side), object, text).ptr
                                            : text.ptr;
}

/* The item of a list that has this ID in one of its fields, or NULL. A short key is a position or a name. */
static const sct_node *item_with_id(const sct_node *list, sct_str key) {
    if (key.len < SCT_MIN_KEY_ID_DIGITS || sct_str_has(key, " ")) return NULL;
    SCT_EACH_CHILD (item, list)
        SCT_EACH_CHILD (field, item)
            if (sct_str_eq(field->text, key)) return item;
    return NULL;
}

/* A field's path, with the names of items in place of the IDs by which they are merged. */
static sct_str with_item_names(sct_reporter *r, sct_side side, const sct_object *object, sct_str path) {
    sct_doc *doc = versions_of(r)->docs[side];
    const sct_word_rules *words = sct_word_rules_of(doc->engine);
    const sct_node *value = sct_fields_in(sct_doc_body(doc, object), object->type);
    sct_buf named = { .arena = versions_of(r)->arena };
    for (sct_str rest = path; words->name_item && rest.len; path = rest) {
        sct_str fields = sct_str_cut(&rest, '['), key = sct_str_cut(&rest, ']');
        for (sct_str steps = sct_str_from(fields, sct_str_starts(fields, ".")); steps.len;)
            value = sct_node_lookup(value, sct_str_cut(&steps, '.'));
        const sct_node *item = item_with_id(value, key);
        if (!item) break;
        sct_str name = words->name_item(named.arena, value, item, key);
        sct_buf_format(&named, "%.*s[%.*s]", SCT_FMT(fields), SCT_FMT(name.len ? name : key));
        value = item;
    }
    sct_buf_add(&named, path);
    return sct_buf_str(&named);
}

/* The names that head a conflict. For an override they are those of its target. */
typedef struct heading {
    sct_str name, field;
} heading;

static heading heading_of(sct_reporter *r, const sct_object_triple *triple, sct_side side, sct_str path) {
    sct_arena *arena = versions_of(r)->arena;
    const sct_object *object = triple->objects[side];
    sct_named_field named = sct_name_field(namer_of(r, side), object, sct_field_path_in(path, object->type));
    heading h = { named.part,
                  sct_str_copy(arena, named.role == SCT_FIELD_REMOVAL && !named.field.len ? SCT_STR("removed")
                                                                                          : named.field) };
    if (sct_str_has(h.field, "["))
        h.field = sct_str_of(with_names(r, side, object, with_item_names(r, side, object, h.field)));
    if (!h.name.len)
        h.name = label_of(r, triple);
    else if (named.type.len && !named.is_entity)
        h.name = SCT_CONCAT(arena, h.name, SCT_STR(" ("), named.type, SCT_STR(")"));
    return h;
}

/* The first version that has the field, which can then name it; or else the first that has the object. */
static sct_side side_of(const sct_conflict_record *conflict) {
    for (size_t i = 0; i < SCT_SIDES; i++)
        if (conflict->values[sct_preferred_side(i)].ptr && conflict->triple->objects[sct_preferred_side(i)])
            return sct_preferred_side(i);
    return sct_triple_side(conflict->triple);
}

static const char *fields_of(sct_reporter *r, const sct_conflict_record *conflict, heading first) {
    sct_buf fields = { .arena = versions_of(r)->arena };
    sct_buf_add(&fields, first.field);
    size_t shown = 0;
    for (; !conflict->other && shown < conflict->others.count && shown + 1 < SCT_MAX_FIELDS_SHOWN; shown++) {
        heading h = heading_of(r, conflict->triple, side_of(conflict), conflict->others.items[shown]);
        sct_buf_format(&fields, "; %s",
                       sct_str_eq(h.name, first.name) ? h.field.ptr
                                                      : sct_str_join(fields.arena, h.name, '.', h.field).ptr);
    }
    if (shown < conflict->others.count)
        sct_buf_format(&fields, " and %zu more", conflict->others.count - shown);
    return sct_buf_str(&fields).ptr;
}

static bool same_text(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static bool is_duplicate(const sct_object *object) {
    return object && sct_object_is_shared(object);
}

static bool needs_what_is_missing(sct_reporter *r, sct_side side, const sct_object *object) {
    sct_refs refs = object ? sct_namer_refs(namer_of(r, side), object) : (sct_refs){ 0 };
    SCT_EACH (const sct_ref, ref, refs)
        if (ref->flags & SCT_REF_NEEDED && ref->kind != SCT_REF_ASSET &&
            !sct_doc_find(versions_of(r)->docs[side], ref->target))
            return true;
    return false;
}

/* To take what the base lacks is to take nothing. A file cannot do without its root, nor a pointer without
 * its target. A duplicate or a dangling reference that neither side has would be a new error. */
static bool can_take_base(sct_reporter *r, const sct_conflict_record *conflict) {
    const sct_doc *base = versions_of(r)->docs[SCT_BASE];
    const sct_object *const *objects = conflict->triple->objects;
    if (needs_what_is_missing(r, SCT_BASE, objects[SCT_BASE]) &&
        !needs_what_is_missing(r, SCT_OURS, objects[SCT_OURS]) &&
        !needs_what_is_missing(r, SCT_THEIRS, objects[SCT_THEIRS]))
        return false;
    if (objects[SCT_BASE])
        return conflict->field.len || !is_duplicate(objects[SCT_BASE]) || is_duplicate(objects[SCT_OURS]) ||
               is_duplicate(objects[SCT_THEIRS]);
    return base->text.len &&
           sct_lifetime_of(sct_merge_rules_of(base->engine), sct_triple_any(conflict->triple)) != SCT_POINTER;
}

bool sct_report_conflict(sct_conflict *out, sct_reporter *r, const sct_conflict_record *conflict) {
    sct_arena *arena = versions_of(r)->arena;
    const sct_object_triple *triple = conflict->triple;
    if (!index_version(r, sct_triple_side(triple)) || !index_version(r, side_of(conflict)) ||
        (conflict->other && !index_version(r, sct_triple_side(conflict->other))))
        return false;
    const char *values[SCT_SIDES];
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        values[side] = with_names(r, side, triple->objects[side], conflict->values[side]);
    if (same_text(values[0], values[1]) || same_text(values[0], values[2]) || same_text(values[1], values[2]))
        for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) /* two targets may have one name */
            values[side] = conflict->values[side].ptr;
    heading h = heading_of(r, triple, side_of(conflict), conflict->field);
    *out = (sct_conflict){
        .key = conflict->key.ptr,
        .id = sct_str_copy(arena, sct_triple_any(triple)->id).ptr,
        .name = h.name.ptr,
        .field = fields_of(r, conflict, h),
        .reason = conflict->other
                      ? sct_str_format(arena, "%s %s", conflict->reason, label_of(r, conflict->other).ptr).ptr
                      : conflict->reason,
        .base = values[SCT_BASE],
        .ours = values[SCT_OURS],
        .theirs = values[SCT_THEIRS],
        .choice = conflict->choice,
        .takes_value = conflict->choices & 1U << SCT_TAKE_VALUE,
        .choices = conflict->choices | SCT_VERSION_CHOICES,
    };
    if (!can_take_base(r, conflict)) out->choices &= ~(1U << SCT_TAKE_BASE);
    return true;
}

bool sct_report_settled(sct_settled *out, sct_reporter *r, const sct_settled_record *settled) {
    sct_arena *arena = versions_of(r)->arena;
    const sct_object_triple *triple = settled->triple;
    if (!index_version(r, sct_triple_side(triple))) return false;
    const char *outcome = settled->winner == SCT_SIDES        ? ""
                          : !triple->objects[settled->winner] ? "; it stays deleted"
                          : settled->winner == SCT_OURS       ? "; took ours"
                                                              : "; took theirs";
    heading h = heading_of(r, triple, sct_triple_side(triple), settled->field);
    *out = (sct_settled){ .id = sct_str_copy(arena, sct_triple_any(triple)->id).ptr,
                          .name = h.name.ptr,
                          .field = h.field.ptr,
                          .reason = sct_str_format(arena, "%s%s", settled->reason, outcome).ptr };
    return true;
}
