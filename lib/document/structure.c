/* The checks that need only one file and are the same for every engine: IDs, references and the hierarchy. */
#include "document/hierarchy.h"
#include "document/problems.h"
#include "engine/engine.h"

#define FIX_HINT "run `scenetool fix`"

static const char *label(sct_doc *doc, uint32_t object) {
    return sct_object_label(doc->arena, doc, object).ptr;
}

/* For a message that was reworded. `code` is its old format, with the same arguments: see sct_problem. */
SCT_PRINTF(3, 5)
SCT_PRINTF(4, 5)
static void report(sct_doc *doc, sct_problem problem, const char *code, const char *format, ...) {
    va_list args, again;
    va_start(args, format);
    va_copy(again, args);
    problem.code = sct_str_vformat(doc->arena, code, again).ptr;
    sct_problems_vadd(&doc->problems, doc->arena, problem, format, args);
    va_end(again);
    va_end(args);
}

static void report_bad_id(sct_doc *doc, const sct_object *object) {
    sct_problem problem = { SCT_RULE_MISSING_ID, SCT_ERROR, sct_object_index(doc, object),
                            object->id_span.start, .hint = FIX_HINT };
    if (object->id.len == 0)
        sct_doc_problem(doc, problem, "it has no ID");
    else if (object->key.len == 0)
        sct_doc_problem(doc, problem, "its ID is %.*s, which means none", SCT_FMT(object->id));
    else
        report(doc, problem, "%.*s is no ID that the engine reads", "%.*s is not a valid ID",
               SCT_FMT(object->id));
}

static void report_duplicates(sct_doc *doc, const sct_object *first, size_t entity_count,
                              sct_locator *locator) {
    const sct_object *all = doc->objects.items;
    size_t count = 1;
    for (uint32_t i = first->next_duplicate; i != SCT_NONE; i = all[i].next_duplicate) count++;
    sct_problem problem = { SCT_RULE_DUPLICATE_ID, SCT_ERROR, SCT_NONE, .hint = FIX_HINT,
                            .subject = first->key };
    problem.offset = all[first->next_duplicate].id_span.start;
    if (first->role == SCT_ROLE_ENTITY && count == entity_count && count > 2) {
        sct_doc_problem(doc, problem, "all %zu entities have the ID %.*s, a placeholder", count,
                        SCT_FMT(first->id));
        return;
    }
    uint32_t line, column;
    sct_locate(&line, &column, locator, first->id_span.start);
    const char *first_label = label(doc, sct_object_index(doc, first));
    if (first->role == SCT_ROLE_ASSET) problem.rule = SCT_RULE_DUPLICATE_ASSET_ID;
    if (!sct_object_has_id(first))
        problem =
            (sct_problem){ SCT_RULE_DUPLICATE_KEY, first->role == SCT_ROLE_FRAME ? SCT_ERROR : SCT_WARNING,
                           .hint = "keep only one", .subject = first->key };
    for (problem.object = first->next_duplicate; problem.object != SCT_NONE;
         problem.object = all[problem.object].next_duplicate) {
        problem.offset = all[problem.object].id_span.start;
        if (sct_object_has_id(first))
            report(doc, problem, "its ID, %.*s, is also that of %s on line %u",
                   "ID %.*s is also used by %s on line %u", SCT_FMT(first->id), first_label, line);
        else
            report(doc, problem, "it already stands on line %u", "it is already defined on line %u", line);
    }
}

static void check_ids(sct_doc *doc) {
    size_t entity_count = 0;
    sct_locator locator = { .text = doc->text };
    for (size_t i = 0; doc->has_bad_keys && i < doc->objects.count; i++)
        entity_count += doc->objects.items[i].role == SCT_ROLE_ENTITY;
    SCT_EACH (const sct_object, object, doc->objects) {
        if (object->flags & SCT_OBJECT_DUPLICATE) continue;
        if (object->next_duplicate != SCT_NONE)
            report_duplicates(doc, object, entity_count, &locator);
        else if (object->flags & SCT_OBJECT_BAD_ID)
            report_bad_id(doc, object);
    }
}

static void check_targets(sct_doc *doc) {
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (ref->object != SCT_NONE || ref->kind == SCT_REF_ASSET || ref->kind == SCT_REF_NUMBER) continue;
        sct_severity severity = ref->flags & SCT_REF_NEEDED ? SCT_ERROR : SCT_WARNING;
        sct_problem problem = { SCT_RULE_DANGLING_REFERENCE,
                                severity,
                                ref->referrer,
                                .subject = ref->target,
                                .offset = ref->target_span.start,
                                .hint = "restore the object, or change or remove the reference" };
        report(doc, problem, "%.*s names %.*s, which is not in this file",
               "%.*s refers to %.*s, which is not in this file", SCT_FMT(ref->field),
               SCT_FMT(sct_doc_slice(doc, ref->target_span)));
    }
}

/* A link that is stored at both of its ends. */
typedef struct relation {
    sct_ref_kind up, down;
    const char *upper, *lowers;
} relation;

static const relation relations[] = {
    { SCT_REF_PARENT, SCT_REF_CHILD, "parent", "children" },
    { SCT_REF_OWNER, SCT_REF_COMPONENT, "owner", "components" },
};

/* Links are compared by ID, since that is all that the engine has: objects with one ID count as the first. */
static uint32_t first_with_key(const sct_doc *doc, uint32_t object) {
    const sct_object *o = &doc->objects.items[object];
    return doc->has_bad_keys && o->flags & SCT_OBJECT_DUPLICATE
               ? sct_object_index(doc, sct_doc_find(doc, o->key))
               : object;
}

static sct_str link_key(sct_arena *arena, const sct_doc *doc, const sct_ref *ref, bool upward) {
    uint32_t referrer = first_with_key(doc, ref->referrer);
    uint32_t ends[2] = { upward ? referrer : ref->object, upward ? ref->object : referrer };
    return sct_str_copy(arena, SCT_BYTES_OF(ends));
}

static void report_one_sided(sct_doc *doc, const relation *r, const sct_ref *ref, size_t back_links) {
    sct_problem problem = {
        SCT_RULE_HIERARCHY,     SCT_ERROR,
        ref->referrer,          .offset = ref->target_span.start,
        .subject = ref->target, .hint = "make the two objects refer to each other, once each"
    };
    const char *other = label(doc, ref->object);
    if (ref->kind == r->up)
        sct_doc_problem(doc, problem, "its %s, %s, does not list it among its %s", r->upper, other,
                        r->lowers);
    else if (back_links)
        sct_doc_problem(doc, problem, "it lists %s twice among its %s", other, r->lowers);
    else
        report(doc, problem, "it lists %s among its %s, but is not that one's %s",
               "it lists %s among its %s, but that object's %s is set differently", other, r->lowers,
               r->upper);
}

/* The link from one child or component, as each of its two ends stores it. */
typedef struct link_ends {
    uint32_t upper[2]; /* the index plus one; SCT_NONE if that end stores the link twice */
    bool is_two_way;
} link_ends;

static bool is_link(const sct_doc *doc, const relation *r, const sct_ref *ref) {
    /* Nothing can link back to an object with no key, and its missing ID is reported instead. */
    return (ref->kind == r->up || ref->kind == r->down) && ref->object != SCT_NONE &&
           (!doc->has_bad_keys || doc->objects.items[ref->referrer].key.len);
}

static bool ends_agree(const link_ends *c) {
    if (c->upper[0] == SCT_NONE || c->upper[1] == SCT_NONE) return false;
    return c->upper[0] == c->upper[1] || !c->is_two_way;
}

/* Returns NULL if all links clearly agree, as in nearly every file. */
static const link_ends *find_link_ends(sct_arena *arena, const sct_doc *doc, const relation *r) {
    link_ends *all = SCT_NEW_ARRAY(arena, link_ends, doc->objects.count);
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (!is_link(doc, r, ref)) continue;
        bool upward = ref->kind == r->up;
        uint32_t referrer = first_with_key(doc, ref->referrer);
        link_ends *c = &all[upward ? referrer : ref->object];
        c->upper[upward] = c->upper[upward] ? SCT_NONE : (upward ? ref->object : referrer) + 1;
        c->is_two_way |= !(ref->flags & SCT_REF_ONE_WAY);
    }
    for (size_t i = 0; i < doc->objects.count; i++)
        if (!ends_agree(&all[i])) return all;
    return NULL;
}

static void check_relation(sct_doc *doc, const relation *r) {
    sct_arena *scratch = sct_arena_child(doc->arena);
    sct_map stored[2] = { { .arena = scratch }, { .arena = scratch } },
            seen[2] = { { .arena = scratch }, { .arena = scratch } };
    const link_ends *ends = find_link_ends(scratch, doc, r);
    for (int pass = 0; pass < 2 && ends; pass++) {
        SCT_EACH (const sct_ref, ref, doc->refs) {
            bool upward = ref->kind == r->up;
            if (!is_link(doc, r, ref) ||
                ends_agree(&ends[upward ? first_with_key(doc, ref->referrer) : ref->object]))
                continue;
            sct_str key = link_key(scratch, doc, ref, upward);
            size_t earlier = sct_map_tally(pass ? &seen[upward] : &stored[upward], key);
            size_t back_links = ref->flags & SCT_REF_ONE_WAY ? (upward ? SIZE_MAX : 1)
                                                             : sct_map_tallied(&stored[!upward], key);
            if (pass && earlier >= back_links) report_one_sided(doc, r, ref, back_links);
        }
    }
    sct_arena_free(scratch);
}

static void check_cycles(sct_doc *doc) {
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(doc);
    SCT_EACH (const sct_hierarchy_node, node, hierarchy->entities) {
        const sct_object *object = &doc->objects.items[node->object];
        if (!node->in_cycle || sct_object_is_shared(object)) continue;
        sct_problem problem = { SCT_RULE_HIERARCHY, SCT_ERROR, node->object, object->id_span.start,
                                .hint = "give one entity of the cycle another parent" };
        sct_doc_problem(doc, problem, "it is its own ancestor, so the engine would loop without end");
    }
}

void sct_check_structure(sct_doc *doc) {
    check_ids(doc);
    check_targets(doc);
    bool has_links = false;
    for (size_t i = 0; i < doc->refs.count && !has_links; i++)
        has_links = sct_ref_opposite(doc->refs.items[i].kind) >= 0;
    if (!has_links) return;
    for (size_t i = 0; i < SCT_COUNT(relations); i++) check_relation(doc, &relations[i]);
    check_cycles(doc);
}

sct_problems sct_structure_problems(sct_doc *doc) {
    size_t indexed = doc->problems.count;
    sct_check_structure(doc);
    sct_problems all = doc->problems;
    doc->problems.count = indexed;
    return all;
}
