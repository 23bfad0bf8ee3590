/* The changes inside one object, field by field. */
#include "compare/names.h"
#include "diff/diff.h"
#include "document/hierarchy.h"
#include "scene/expansion.h"
#include "text/sequence.h"

/* A value to show: a reference becomes the name of its target. */
static sct_str name_value(sct_comparer *comparer, sct_side side, const sct_object *referrer,
                          const sct_node *value) {
    const sct_doc *doc = comparer->versions.docs[side];
    const sct_ref *ref = sct_ref_of_value(sct_doc_refs_of(doc, sct_object_index(doc, referrer)), value);
    sct_str name = sct_name_target(&comparer->versions, side, ref);
    return name.len ? name : sct_describe_briefly(comparer->arena, value);
}

typedef struct walker {
    sct_comparer *comparer;
    sct_rulebook book, strict; /* the first finds changes; the second says whether they are more than noise */
    sct_components components[2];
    sct_buf path;
    size_t path_start; /* what comes before is the component's name */
    bool in_derived;
    const sct_field_triple *collection; /* whose entries are being walked */
} walker;

/* Whether a change is part of one already reported: a rename, a move, or an added or removed child. */
static bool is_reported(const walker *w, const sct_node *const values[SCT_SIDES]) {
    const sct_comparer *c = w->comparer;
    bool renames = c->renamed, links = false;
    for (sct_side side = SCT_BASE; side <= SCT_OURS; side++) {
        const sct_doc *doc = c->versions.docs[side];
        const sct_object *object = c->triple->objects[side];
        renames &= !values[side] || sct_str_eq(sct_node_text(values[side]), object->name);
        sct_refs refs = sct_doc_refs_of(doc, sct_object_index(doc, object));
        const sct_ref *ref = values[side] ? sct_only_ref_in(refs, values[side]->span) : NULL;
        if (!ref || sct_ref_opposite(ref->kind) < 0) continue;
        links |= ref->kind == SCT_REF_PARENT ? c->moved : sct_map_has(&c->reported, ref->target);
    }
    return renames || links;
}

static sct_str field_path(walker *w) {
    sct_str field = sct_str_from(sct_buf_str(&w->path), w->path_start);
    return sct_str_from(field, sct_str_starts(field, "."));
}

static void report(walker *w, const sct_node *parent, const sct_node *const entries[SCT_SIDES]) {
    sct_comparer *c = w->comparer;
    const sct_node *values[SCT_SIDES] = { entries[SCT_BASE], entries[SCT_OURS] };
    for (sct_side side = SCT_BASE; side <= SCT_OURS && w->book.rules->display_value; side++)
        if (values[side]) values[side] = w->book.rules->display_value(values[side]);
    if (is_reported(w, values)) return;
    sct_change_kind kind = sct_kind_of_change(values);
    sct_str field = field_path(w), texts[2] = { { 0 } };
    for (sct_side side = SCT_BASE; side <= SCT_OURS && (field.len || kind == SCT_CHANGED); side++)
        texts[side] = name_value(c, side, c->triple->objects[side], values[side]);
    if (kind == SCT_CHANGED && sct_str_eq(texts[0], texts[1])) /* two targets with one name */
        for (sct_side side = SCT_BASE; side <= SCT_OURS; side++)
            texts[side] = sct_describe_briefly(c->arena, entries[side]);
    sct_change *change = sct_comparer_add(c, kind, field, texts[0], texts[1]);
    change->is_noise |=
        w->in_derived ||
        (w->book.exact && sct_values_equal(&w->strict, parent, entries[SCT_BASE], entries[SCT_OURS]));
}

static void walk(walker *w, const sct_node *parent, const sct_node *const values[SCT_SIDES]);

static void walk_entries(walker *w, const sct_field_rule *rule, const sct_node *const values[SCT_SIDES]) {
    const sct_node *parent = sct_any_version(values);
    sct_entry_triples entries = sct_entry_triples_of(&w->book, rule, values);
    size_t length = w->path.len;
    SCT_EACH (const sct_entry_triple, entry, entries) {
        sct_path_add_step(&w->path, &w->book, parent, entry->key);
        walk(w, parent, entry->values);
        w->path.len = length;
    }
    if (rule->shape == SCT_ORDERED && sct_entries_reordered(w->book.arena, entries, SCT_BASE, SCT_OURS))
        sct_comparer_add(w->comparer, SCT_REORDERED, field_path(w), (sct_str){ 0 }, (sct_str){ 0 })
            ->is_noise |= w->in_derived;
}

/* With a summary, the single cells are its details. */
static void walk_cells(walker *w, const sct_field_rule *rule, const sct_node *const values[SCT_SIDES]) {
    sct_comparer *c = w->comparer;
    sct_sum_up_cells(c, &w->strict, field_path(w), sct_any_version(values),
                     sct_entry_triples_of(&w->book, rule, values));
    c->template.change.is_detail = true;
    if (c->with_noise) walk_entries(w, rule, values);
    c->template.change.is_detail = false;
}

static bool holds_cells(const walker *w, const sct_field_rule *rule,
                        const sct_node *const values[SCT_SIDES]) {
    const sct_word_rules *words = sct_word_rules_of(w->comparer->versions.docs[SCT_OURS]->engine);
    return words->holds_cells && words->holds_cells(w->book.type, sct_any_version(values)->key) &&
           sct_has_keyed_entries(rule, values);
}

static void walk_items(walker *w, const sct_node *const lists[SCT_SIDES]) {
    sct_arena *arena = w->book.arena;
    sct_hunks hunks = sct_sequence_diff(arena, sct_describe_items(arena, lists[SCT_BASE]),
                                        sct_describe_items(arena, lists[SCT_OURS]));
    const sct_node *old = lists[SCT_BASE]->first, *new = lists[SCT_OURS]->first;
    size_t old_at = 0, new_at = 0, length = w->path.len;
    SCT_EACH (const sct_hunk, hunk, hunks) {
        for (; old_at < hunk->old_start && old && new; old_at++, new_at++) old = old->next, new = new->next;
        while (old_at < hunk->old_end || new_at < hunk->new_end) {
            const sct_node *items[SCT_SIDES] = { old_at < hunk->old_end ? old : NULL,
                                                 new_at < hunk->new_end ? new : NULL };
            sct_buf_format(&w->path, "[%zu]", items[SCT_OURS] ? new_at : old_at);
            walk(w, lists[SCT_OURS], items);
            w->path.len = length;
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
            c->template.change.component = sct_str_copy(c->kept, own->type).ptr;
        w->path_start = w->path.len;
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
    size_t path_start = w->path_start;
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
    w->path_start = path_start;
    w->collection = collection;
    w->in_derived = was_derived;
}

void sct_compare_fields(sct_comparer *comparer) {
    walker w = { .comparer = comparer, .book = comparer->book, .path.arena = comparer->book.arena };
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
