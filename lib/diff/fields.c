/* The changes inside one object, field by field. */
#include "diff/diff.h"
#include "text/sequence.h"

typedef struct walker {
    sct_comparer *comparer;
    sct_rulebook book, strict; /* the first finds changes; the second says whether they are more than noise */
    sct_components components[2];
    sct_buf path, shown; /* the second has names in place of the IDs in keys */
    size_t shown_start;  /* what comes before is the component's name */
    bool in_derived;
    const sct_field_triple *collection; /* whose entries are being walked */
} walker;

static const sct_ref *ref_of(sct_comparer *c, sct_side side, const sct_node *value) {
    return value ? sct_ref_of_value(sct_namer_refs(&c->namers[side], c->triple->objects[side]), value) : NULL;
}

/* A value to show: a reference becomes the name of its target. */
static sct_str name_value(sct_comparer *c, sct_side side, const sct_node *value) {
    const sct_object *object = c->triple->objects[side];
    if (!value) return (sct_str){ 0 };
    sct_str name = sct_name_target(&c->namers[side], ref_of(c, side, value));
    if (name.len) return name;
    const sct_node *fields = sct_fields_in(sct_doc_body(c->versions.docs[side], object), object->type);
    sct_str text = sct_describe_value(&c->book, c->book.arena, (sct_value_site){ value, .fields = fields });
    const char *null = c->book.words->null_reference;
    if (c->is_brief && null && sct_str_is(text, null)) return SCT_STR("None");
    return value->first ? sct_name_references(&c->namers[side], object, text) : text;
}

/* Whether a change is part of one already reported: a rename, a move, or an added or removed child. */
static bool is_reported(const walker *w, const sct_node *const values[SCT_SIDES]) {
    sct_comparer *c = w->comparer;
    bool renames = c->names[SCT_BASE].ptr || c->names[SCT_OURS].ptr, links = false;
    for (sct_side side = SCT_BASE; side <= SCT_OURS; side++) {
        renames &= !values[side] || sct_str_eq(sct_node_text(values[side]), c->names[side]);
        sct_refs refs = sct_namer_refs(&c->namers[side], c->triple->objects[side]);
        const sct_ref *ref = values[side] ? sct_only_ref_in(refs, values[side]->span) : NULL;
        if (!ref || sct_ref_opposite(ref->kind) < 0) continue;
        links |= ref->kind == SCT_REF_PARENT ? c->moved : sct_map_has(&c->reported, ref->target);
    }
    return renames || links;
}

/* The target of an override may be in the source of only one revision. */
static sct_named_field name_field(walker *w, sct_side side) {
    sct_comparer *c = w->comparer;
    sct_str path = sct_str_from(sct_buf_str(&w->shown), w->shown_start);
    path = sct_str_from(path, sct_str_starts(path, "."));
    sct_named_field named = sct_name_field(&c->namers[SCT_OURS], c->triple->objects[SCT_OURS], path);
    if (named.entity || (!named.is_override && side == SCT_OURS)) return named;
    sct_named_field old = sct_name_field(&c->namers[SCT_BASE], c->triple->objects[SCT_BASE], path);
    return old.entity ? old : named;
}

/* Adds a change to the field. That of an override goes to the part and the component that it overrides. */
static sct_change *add(walker *w, sct_change_kind kind, sct_named_field field, const sct_str texts[2]) {
    sct_comparer *c = w->comparer;
    bool is_removal = field.role == SCT_FIELD_REMOVAL && field.part.len;
    if (is_removal && kind != SCT_CHANGED) kind = kind == SCT_ADDED ? SCT_REMOVED : SCT_ADDED;
    sct_change *change = sct_comparer_add(c, kind, field.field, is_removal ? (sct_str){ 0 } : texts[0],
                                          is_removal ? (sct_str){ 0 } : texts[1]);
    change->is_noise |= w->in_derived;
    if (!field.part.len) return change;
    /* A program takes a change with no component and no field for one to the instance itself. */
    if (c->is_brief || field.type.len || field.field.len)
        change->component =
            c->is_brief && is_removal && field.is_entity ? "" : sct_str_copy(c->kept, field.type).ptr;
    else
        change->component = sct_comparer_keep(c, sct_triple_any(c->triple)->type);
    if (field.entity && !field.entity->is_inner) return change;
    change->part = sct_comparer_keep(c, field.part);
    change->part_id = field.entity ? sct_comparer_keep(c, field.entity->id) : "";
    sct_sorted_change *sorted = &c->changes.items[c->changes.count - 1];
    sorted->is_stale = field.is_stale;
    sorted->part_place = field.entity && field.entity->index != SCT_NONE ? field.entity->index + 1 : SCT_NONE;
    return change;
}

/* Two values that read alike: two targets may have one name, and a description may leave something out. */
static void tell_apart(sct_str texts[2], sct_comparer *c, const sct_node *const values[SCT_SIDES]) {
    if (ref_of(c, SCT_BASE, values[SCT_BASE]) && ref_of(c, SCT_OURS, values[SCT_OURS]))
        texts[SCT_OURS] = SCT_CONCAT(c->arena, texts[SCT_OURS], SCT_STR(" (another one)"));
    else
        for (sct_side side = SCT_BASE; side <= SCT_OURS; side++)
            texts[side] = sct_describe_briefly(c->arena, values[side]);
    bool has_quotes = sct_str_has(sct_doc_slice(c->versions.docs[SCT_BASE], values[SCT_BASE]->span), "\"") ||
                      sct_str_has(sct_doc_slice(c->versions.docs[SCT_OURS], values[SCT_OURS]->span), "\"");
    if (!has_quotes || !sct_str_eq(texts[SCT_BASE], texts[SCT_OURS])) return;
    for (sct_side side = SCT_BASE; side <= SCT_OURS; side++)
        texts[side] = sct_str_shorten(c->arena, sct_doc_slice(c->versions.docs[side], values[side]->span),
                                      SCT_MAX_BRIEF_BYTES);
}

/* A parent that was made anew under its old name has that change for itself. */
static bool follows_parent(sct_comparer *c, const sct_node *const values[SCT_SIDES]) {
    const sct_ref *ref = ref_of(c, SCT_BASE, values[SCT_BASE]);
    return ref && ref->kind == SCT_REF_PARENT && values[SCT_OURS] && ref->object != SCT_NONE &&
           !sct_doc_find(c->versions.docs[SCT_OURS], ref->target);
}

static void report(walker *w, const sct_node *parent, const sct_node *const entries[SCT_SIDES]) {
    sct_comparer *c = w->comparer;
    const sct_node *values[SCT_SIDES] = { entries[SCT_BASE], entries[SCT_OURS] };
    for (sct_side side = SCT_BASE; side <= SCT_OURS && w->book.rules->display_value; side++)
        if (values[side]) values[side] = w->book.rules->display_value(values[side]);
    if (is_reported(w, values)) return;
    sct_change_kind kind = sct_kind_of_change(values);
    sct_side side = values[SCT_OURS] ? SCT_OURS : SCT_BASE;
    sct_named_field field = name_field(w, side);
    bool is_whole = !field.field.len && !field.part.len && kind != SCT_CHANGED;
    sct_str texts[2] = { { 0 } };
    for (sct_side each = SCT_BASE; each <= SCT_OURS && !is_whole; each++)
        texts[each] = name_value(c, each, values[each]);
    bool read_alike = kind == SCT_CHANGED && sct_str_eq(texts[0], texts[1]);
    bool is_implied =
        (field.role == SCT_FIELD_LINK && kind != SCT_CHANGED) || (read_alike && follows_parent(c, values));
    if (is_implied && !c->with_noise) return;
    if (read_alike) tell_apart(texts, c, values);
    sct_change *change = add(w, kind, field, texts);
    change->is_noise |=
        is_implied ||
        (w->book.exact && sct_values_equal(&w->strict, parent, entries[SCT_BASE], entries[SCT_OURS]));
    sct_str summary = is_whole && side == SCT_OURS
                          ? sct_describe_component(&c->namers[side], c->triple->objects[side], values[side])
                          : SCT_STR("");
    if (summary.len) change->summary = sct_comparer_keep(c, summary);
    if (c->is_brief && !c->with_noise) sct_sum_up_values(c, change, values);
}

/* The name of the first target in a value that has one. */
static sct_str first_target(sct_comparer *c, sct_side side, const sct_node *value) {
    sct_str name = sct_name_target(&c->namers[side], ref_of(c, side, value));
    for (const sct_node *child = value->first; child && !name.len; child = child->next)
        name = first_target(c, side, child);
    return name;
}

/* An item whose key is an ID goes by its name, or by what it refers to, or by its position. */
static sct_str name_item(walker *w, const sct_node *list, const sct_entry_triple *entry) {
    sct_comparer *c = w->comparer;
    sct_side side = entry->values[SCT_OURS] ? SCT_OURS : SCT_BASE;
    if (list->kind == SCT_MAP || sct_str_has(entry->key, "\n") || c->namers[side].is_local) return entry->key;
    sct_str name = sct_name_item(&w->book, list, entry);
    if (name.len) return name;
    if (!sct_has_long_number(entry->key, SCT_MIN_KEY_ID_DIGITS) && !ref_of(c, side, entry->values[side]))
        return entry->key;
    name = first_target(c, side, entry->values[side]);
    return name.len ? name : sct_str_format(w->book.arena, "%u", (unsigned)entry->places[side]);
}

static void walk(walker *w, const sct_node *parent, const sct_node *const values[SCT_SIDES]);

static void walk_entries(walker *w, const sct_field_rule *rule, const sct_node *const values[SCT_SIDES]) {
    const sct_node *parent = sct_any_version(values);
    sct_entry_triples entries = sct_entry_triples_of(&w->book, rule, values);
    size_t length = w->path.len, shown_length = w->shown.len;
    SCT_EACH (const sct_entry_triple, entry, entries) {
        if (entry->values[SCT_BASE] && entry->values[SCT_OURS] &&
            sct_nodes_identical(entry->values[SCT_BASE], entry->values[SCT_OURS]))
            continue;
        sct_path_add_step(&w->path, &w->book, parent, entry->key);
        bool repeats_item =
            w->comparer->is_brief && entries.count == 1 && !parent->key.len &&
            sct_str_ends(sct_buf_str(&w->shown),
                         SCT_CONCAT(w->book.arena, SCT_STR("["), entry->key, SCT_STR("]")).ptr);
        if (!repeats_item) sct_path_add_step(&w->shown, &w->book, parent, name_item(w, parent, entry));
        walk(w, parent, entry->values);
        w->path.len = length, w->shown.len = shown_length;
    }
    if (rule->shape == SCT_ORDERED && sct_entries_reordered(w->book.arena, entries, SCT_BASE, SCT_OURS))
        add(w, SCT_REORDERED, name_field(w, SCT_OURS), (const sct_str[2]){ { 0 } });
}

/* With a summary, the single cells are its details. */
static void walk_cells(walker *w, const sct_field_rule *rule, const sct_node *const values[SCT_SIDES]) {
    sct_comparer *c = w->comparer;
    sct_sum_up_cells(c, &w->strict, name_field(w, SCT_OURS).field, sct_any_version(values),
                     sct_entry_triples_of(&w->book, rule, values));
    c->template.change.is_detail = true;
    if (c->with_noise) walk_entries(w, rule, values);
    c->template.change.is_detail = false;
}

static bool holds_cells(const walker *w, const sct_field_rule *rule,
                        const sct_node *const values[SCT_SIDES]) {
    const sct_word_rules *words = w->book.words;
    return words->holds_cells && words->holds_cells(w->book.type, sct_any_version(values)->key) &&
           sct_has_keyed_entries(rule, values);
}

static void walk_items(walker *w, const sct_node *const lists[SCT_SIDES]) {
    sct_arena *arena = w->book.arena;
    sct_hunks hunks = sct_sequence_diff(arena, sct_describe_items(arena, lists[SCT_BASE]),
                                        sct_describe_items(arena, lists[SCT_OURS]));
    const sct_node *old = lists[SCT_BASE]->first, *new = lists[SCT_OURS]->first;
    size_t old_at = 0, new_at = 0, length = w->path.len, shown_length = w->shown.len;
    SCT_EACH (const sct_hunk, hunk, hunks) {
        for (; old_at < hunk->old_start && old && new; old_at++, new_at++) old = old->next, new = new->next;
        while (old_at < hunk->old_end || new_at < hunk->new_end) {
            const sct_node *items[SCT_SIDES] = { old_at < hunk->old_end ? old : NULL,
                                                 new_at < hunk->new_end ? new : NULL };
            sct_buf_format(&w->path, "[%zu]", items[SCT_OURS] ? new_at : old_at);
            sct_buf_add(&w->shown, sct_str_from(sct_buf_str(&w->path), length));
            walk(w, lists[SCT_OURS], items);
            w->path.len = length, w->shown.len = shown_length;
            if (items[SCT_BASE]) old = items[SCT_BASE]->next, old_at++;
            if (items[SCT_OURS]) new = items[SCT_OURS]->next, new_at++;
        }
    }
}

static void enter_component(walker *w, const sct_node *const values[SCT_SIDES]) {
    sct_comparer *c = w->comparer;
    sct_side side = values[SCT_OURS] ? SCT_OURS : SCT_BASE;
    SCT_EACH (const struct sct_scene_component, own, w->components[side]) {
        if (own->fields != values[side]) continue;
        if (!*c->template.change.component)
            c->template.change.component =
                sct_str_copy(c->kept, w->book.words->overrides_are_entities
                                          ? sct_name_type(&c->namers[side], c->triple->objects[side])
                                          : own->type)
                    .ptr;
        w->shown_start = w->shown.len;
        return;
    }
}

static void walk(walker *w, const sct_node *parent, const sct_node *const values[SCT_SIDES]) {
    bool was_derived = w->in_derived, both = values[SCT_BASE] && values[SCT_OURS];
    if (both ? sct_nodes_identical(values[SCT_BASE], values[SCT_OURS]) : !sct_any_version(values)) return;
    sct_field_rule rule = sct_rule_for(&w->book, parent, values);
    bool by_entry = both && sct_has_keyed_entries(&rule, values);
    bool entries_decide = by_entry && rule.shape != SCT_DERIVED; /* which avoids pairing them twice */
    if (!entries_decide && sct_values_equal(&w->book, parent, values[SCT_BASE], values[SCT_OURS])) return;
    const char *component = w->comparer->template.change.component;
    size_t shown_start = w->shown_start;
    const sct_field_triple *collection = w->collection;
    sct_field_triple own = { w->comparer->triple,
                             sct_str_copy(w->book.arena, sct_buf_str(&w->path)),
                             parent,
                             { values[SCT_BASE], values[SCT_OURS] } };
    w->in_derived = was_derived || rule.shape == SCT_DERIVED ||
                    sct_entry_is_noise(w->comparer->noise, &w->strict, collection, &own,
                                       !both || rule.shape == SCT_WHOLE);
    if (w->in_derived && !w->book.exact) {
        w->in_derived = was_derived;
        return;
    }
    w->collection = &own;
    enter_component(w, values);
    if (w->comparer->is_brief && holds_cells(w, &rule, values))
        walk_cells(w, &rule, values);
    else if (by_entry)
        walk_entries(w, &rule, values);
    else if (both && rule.shape == SCT_PLAIN && values[SCT_BASE]->kind == SCT_LIST &&
             values[SCT_OURS]->kind == SCT_LIST)
        walk_items(w, values);
    else
        report(w, parent, values);
    w->comparer->template.change.component = component;
    w->shown_start = shown_start;
    w->collection = collection;
    w->in_derived = was_derived;
}

void sct_compare_fields(sct_comparer *comparer) {
    walker w = { .comparer = comparer,
                 .book = comparer->book,
                 .path.arena = comparer->book.arena,
                 .shown.arena = comparer->book.arena };
    w.book.type = sct_triple_any(comparer->triple)->type;
    w.strict = w.book;
    w.book.exact = comparer->with_noise;
    const sct_node *bodies[SCT_SIDES] = { NULL };
    for (sct_side side = SCT_BASE; side <= SCT_OURS; side++) {
        sct_doc *doc = comparer->versions.docs[side];
        const sct_object *object = comparer->triple->objects[side];
        bodies[side] = sct_doc_body(doc, object);
        if (object->role == SCT_ROLE_ENTITY)
            doc->engine->components(&w.components[side], w.book.arena, doc, sct_object_index(doc, object));
        const sct_node *fields = sct_fields_in(bodies[side], object->type);
        if (fields != bodies[side])
            sct_components_add(&w.components[side], w.book.arena, SCT_STR(""), SCT_NONE, fields);
    }
    w.in_derived = sct_object_is_generated(comparer->noise, SCT_OURS, comparer->triple->objects[SCT_OURS]);
    walk(&w, NULL, bodies);
    sct_arena_reset(w.book.arena);
}

void sct_list_fields(sct_comparer *comparer, sct_side side) {
    sct_namer *namer = &comparer->namers[side];
    sct_doc *doc = comparer->versions.docs[side];
    const sct_object *object = comparer->triple->objects[side];
    comparer->template.change.component = sct_comparer_keep(comparer, sct_name_type(namer, object));
    SCT_EACH_CHILD (field, sct_doc_body(doc, object)) {
        if (sct_str_among(field->key, comparer->book.rules->hidden_keys)) continue;
        const sct_node *values[SCT_SIDES] = { NULL };
        sct_str texts[2] = { { 0 } };
        texts[side] = name_value(comparer, side, values[side] = field);
        sct_change *change =
            sct_comparer_add(comparer, sct_kind_of_change(values), field->key, texts[0], texts[1]);
        if (comparer->is_brief && !comparer->with_noise) sct_sum_up_values(comparer, change, values);
    }
}
