/* Summing up: a few words in the place of many changes. */
#include "base/number.h"
#include "base/path.h"
#include "diff/diff.h"
#include "document/hierarchy.h"

#include <inttypes.h>

enum { KINDS = SCT_CHANGED + 1, AXES = 3 };

/* What a reader takes in at a glance. */
enum { LONG_BYTES = 120, MANY = 8, FEW_NAMES = 5 };

/* `14 cells painted, 1 erased`, from a count and a verb for each kind of change. */
static void add_counts(sct_buf *out, const size_t counts[KINDS], const char *noun,
                       const char *const verbs[KINDS]) {
    for (size_t kind = 0, start = out->len; kind < KINDS; kind++) {
        if (counts[kind] == 0) continue;
        if (out->len == start)
            sct_buf_format(out, "%zu %s%s %s", counts[kind], noun, sct_plural(counts[kind]), verbs[kind]);
        else
            sct_buf_format(out, ", %zu %s", counts[kind], verbs[kind]);
    }
}

/* Tiles. */

static sct_cell_change cell_change_of(const sct_entry_triple *entry) {
    sct_str rest = sct_str_from(entry->key, sct_str_find_last(entry->key, '\n') + 1);
    int64_t at[AXES] = { 0 };
    for (size_t axis = 0; axis < AXES; axis++)
        (void)sct_parse_i64(&at[axis], sct_str_trim(sct_str_cut(&rest, ',')));
    return (sct_cell_change){ sct_kind_of_change(entry->values), (int32_t)at[0], (int32_t)at[1],
                              (int32_t)at[2] };
}

/* Cells that lie close together have one place. The others have the corners of the box around them. */
static void add_area(sct_buf *out, const sct_cell_change *cells, size_t count) {
    enum { CLOSE = 16 };
    int64_t low[AXES], high[AXES], middle[AXES];
    bool is_close = true;
    for (size_t axis = 0; axis < AXES; axis++) {
        low[axis] = INT64_MAX, high[axis] = INT64_MIN;
        for (size_t i = 0; i < count; i++) {
            int64_t at = (const int32_t[]){ cells[i].x, cells[i].y, cells[i].z }[axis];
            if (at < low[axis]) low[axis] = at;
            if (at > high[axis]) high[axis] = at;
        }
        middle[axis] = (low[axis] + high[axis]) / 2;
        is_close &= high[axis] - low[axis] < CLOSE;
    }
    const int64_t *points[] = { is_close ? middle : low, high };
    const char *const words[] = { count == 1 ? ", at" : is_close ? ", around" : ", from", " to" };
    for (size_t i = 0; i < (is_close ? 1 : 2); i++) {
        sct_buf_format(out, "%s %" PRId64 ",%" PRId64, words[i], points[i][0], points[i][1]);
        if (low[2] || high[2]) sct_buf_format(out, ",%" PRId64, points[i][2]);
    }
}

void sct_sum_up_cells(sct_comparer *comparer, const sct_rulebook *book, sct_str field, const sct_node *parent,
                      sct_entry_triples cells) {
    SCT_VEC(sct_cell_change) changed = { 0 };
    size_t counts[KINDS] = { 0 };
    SCT_EACH (const sct_entry_triple, cell, cells) {
        if (sct_values_equal(book, parent, cell->values[SCT_BASE], cell->values[SCT_OURS])) continue;
        SCT_PUSH(comparer->kept, changed, cell_change_of(cell));
        counts[sct_kind_of_change(cell->values)]++;
    }
    if (changed.count == 0) return;
    sct_buf words = { .arena = comparer->kept };
    add_counts(&words, counts, "cell", (const char *const[]){ "painted", "erased", "repainted" });
    add_area(&words, changed.items, changed.count);
    sct_change *change = sct_comparer_add(comparer, SCT_CHANGED, field, (sct_str){ 0 }, (sct_str){ 0 });
    change->summary = sct_buf_str(&words).ptr;
    change->cells = changed.items;
    change->cell_count = changed.count;
}

/* Long values. */

static size_t count_numbers(sct_str packed) {
    size_t count = 0;
    for (; packed.len; count++) sct_str_cut(&packed, ',');
    return count;
}

static bool is_hexadecimal(sct_str text) {
    for (size_t i = 0; i < text.len; i++)
        if (sct_hex_value(text.ptr[i]) < 0) return false;
    return true;
}

/* How much a long run of numbers or bytes holds; NULL for any other value. */
static const char *size_of_data(sct_arena *arena, const sct_node *value) {
    sct_str packed = sct_node_packed(value), text = sct_node_text(value);
    if (packed.len > LONG_BYTES / 2) return sct_str_format(arena, "%zu numbers", count_numbers(packed)).ptr;
    if (text.len > LONG_BYTES && value->kind == SCT_SCALAR && is_hexadecimal(text))
        return sct_str_format(arena, "%zu bytes of data", text.len / 2).ptr;
    return NULL;
}

/* For data of one size. It returns NULL if only the type differs. */
static const char *sum_up_data(sct_arena *arena, const sct_node *old, const sct_node *new, const char *size) {
    sct_str before = sct_node_packed(old), after = sct_node_packed(new);
    if (!before.len) return size;
    size_t changed = 0;
    while (before.len)
        changed += !sct_numbers_equal(sct_str_trim(sct_str_cut(&before, ',')),
                                      sct_str_trim(sct_str_cut(&after, ',')));
    return changed ? sct_str_format(arena, "%zu of %s changed", changed, size).ptr : NULL;
}

/* The text from a little before `start`. */
static const char *excerpt(sct_arena *arena, sct_str text, size_t start) {
    enum { CONTEXT_BYTES = 24 };
    start = start > 2 * (size_t)CONTEXT_BYTES ? start - CONTEXT_BYTES : 0;
    while (start && (text.ptr[start] & 0xc0) == 0x80) start--;
    return SCT_CONCAT(arena, start ? SCT_STR("…") : SCT_STR(""),
                      sct_str_shorten(arena, sct_str_from(text, start), LONG_BYTES))
        .ptr;
}

void sct_sum_up_values(sct_comparer *comparer, sct_change *change, const sct_node *const values[SCT_SIDES]) {
    sct_arena *kept = comparer->kept;
    const sct_node *old = values[SCT_BASE], *new = values[SCT_OURS];
    sct_str texts[2] = { sct_str_of(change->before), sct_str_of(change->after) };
    if (texts[0].len <= LONG_BYTES && texts[1].len <= LONG_BYTES) return;
    const char *sizes[2] = { size_of_data(kept, old), size_of_data(kept, new) };
    if (sizes[0] && sizes[1] && strcmp(sizes[0], sizes[1]) == 0) {
        if ((change->summary = sum_up_data(kept, old, new, sizes[0]))) {
            change->before = change->after = NULL;
            return;
        }
        sizes[0] = sizes[1] = NULL;
    }
    bool are_scalars = old && new && old->kind == SCT_SCALAR &&new->kind == SCT_SCALAR;
    if (are_scalars || sct_str_eq(texts[0], texts[1])) /* they may differ past the cut */
        texts[0] = sct_describe(comparer->arena, old), texts[1] = sct_describe(comparer->arena, new);
    size_t shared = sizes[0] || sizes[1] ? 0 : sct_str_shared_start(texts[0], texts[1]);
    if (change->before) change->before = sizes[0] ? sizes[0] : excerpt(kept, texts[0], shared);
    if (change->after) change->after = sizes[1] ? sizes[1] : excerpt(kept, texts[1], shared);
}

/* Many changes. */

static bool is_whole_entity(const sct_change *change) {
    return change->is_entity && change->kind <= SCT_REMOVED && !*change->component && !*change->field &&
           !*change->part;
}

/* The first few different names of a list. Start it with `text.arena` and `seen.arena`. */
typedef struct name_list {
    sct_buf text;
    sct_map seen;
} name_list;

static void add_name(name_list *list, sct_str name) {
    if (list->seen.count > FEW_NAMES || !sct_map_add(&list->seen, name, 0)) return;
    if (list->text.len) sct_buf_add(&list->text, SCT_STR(", "));
    sct_buf_add(&list->text, list->seen.count > FEW_NAMES ? SCT_STR("…") : name);
}

/* An entity that was added or removed, with the descendants that share its fate. */
typedef struct subtree {
    sct_change *root;
    uint32_t entity;
    SCT_VEC(sct_change *) under;
    name_list children;
} subtree;

static void sum_up_subtree(sct_comparer *c, subtree *tree) {
    sct_change *root = tree->root;
    SCT_EACH (sct_change *const, change, tree->under) (*change)->is_detail = true;
    root->covered[root->kind] = tree->under.count;
    root->summary =
        sct_str_format(c->kept, "%s%swith %zu under it: %s", root->summary ? root->summary : "",
                       root->summary ? "; " : "", tree->under.count, sct_buf_str(&tree->children.text).ptr)
            .ptr;
}

/* Siblings may have one name, so only the hierarchy tells what is under what. A parent's change comes before
 * those of its children. */
static void sum_up_subtrees(sct_comparer *c, sct_side side, sct_change_kind kind) {
    SCT_VEC(subtree *) trees = { 0 };
    const sct_hierarchy *hierarchy = NULL;
    subtree **tree_of = NULL;
    SCT_EACH (sct_sorted_change, sorted, c->changes) {
        sct_change *change = &sorted->change;
        if (change->kind != kind || !is_whole_entity(change)) continue;
        if (!hierarchy) {
            hierarchy = sct_doc_hierarchy(c->versions.docs[side]);
            tree_of = SCT_NEW_ARRAY(c->arena, subtree *, hierarchy->entities.count);
        }
        uint32_t parent = hierarchy->entities.items[sorted->entity].parent;
        subtree *tree = parent == SCT_NONE ? NULL : tree_of[parent];
        if (tree) {
            SCT_PUSH(c->arena, tree->under, change);
            if (parent == tree->entity) add_name(&tree->children, sct_path_name(sct_str_of(change->name)));
        } else {
            tree = SCT_NEW(c->arena, subtree);
            *tree = (subtree){ change, sorted->entity,
                               .children = { .text.arena = c->arena, .seen.arena = c->arena } };
            SCT_PUSH(c->arena, trees, tree);
        }
        tree_of[sorted->entity] = tree;
    }
    SCT_EACH (subtree *const, tree, trees)
        if ((*tree)->under.count > MANY) sum_up_subtree(c, *tree);
}

/* A change as one of a group: what the group has in common, and what tells its members apart. */
typedef struct membership {
    sct_str field;
    sct_str member;       /* empty if the change is in no group */
    sct_change_kind kind; /* of the change to the member as a whole */
} membership;

static membership by_item(const sct_change *change, bool is_numbered) {
    sct_str field = sct_str_of(change->field);
    for (size_t i = 0; i < field.len; i++) {
        if (field.ptr[i] != '[') continue;
        sct_str rest = sct_str_from(field, i + 1), item = sct_str_cut(&rest, ']');
        uint64_t number;
        if (!is_numbered || sct_parse_digits(&number, item, 10))
            return (membership){ sct_str_head(field, i), item, rest.len ? SCT_CHANGED : change->kind };
    }
    return (membership){ 0 };
}

static membership by_numbered_item(const sct_sorted_change *sorted) {
    return by_item(&sorted->change, true);
}

static membership by_named_item(const sct_sorted_change *sorted) {
    return by_item(&sorted->change, false);
}

static membership by_part(const sct_sorted_change *sorted) {
    sct_str field = sct_str_of(sorted->change.field), part = sct_path_name(sct_str_of(sorted->change.part));
    return field.len ? (membership){ sct_str_cut(&field, '.'), part, SCT_CHANGED } : (membership){ 0 };
}

static membership by_stale_part(const sct_sorted_change *sorted) {
    return (membership){ .member = sct_str_of(sorted->is_stale ? sorted->change.part : ""),
                         .kind = SCT_CHANGED };
}

static membership by_field(const sct_sorted_change *sorted) {
    return (membership){ .member = sct_str_of(sorted->change.field), .kind = sorted->change.kind };
}

static membership by_nameless_object(const sct_sorted_change *sorted) {
    const sct_change *change = &sorted->change;
    return (membership){ .member = sct_str_of(sorted->is_nameless ? change->id : ""),
                         .kind = *change->field ? SCT_CHANGED : change->kind };
}

/* What a group lies within. */
typedef enum scope { IN_COMPONENT, IN_INSTANCE, IN_FILE } scope;

typedef struct grouping {
    membership (*of)(const sct_sorted_change *sorted);
    size_t most; /* members that are still listed one by one */
    const char *lead, *noun;
    scope scope;
    bool names_members;
} grouping;

/* Each is tried on what the ones before it have left. */
static const grouping groupings[] = {
    { by_nameless_object, MANY, "", "unnamed object", IN_FILE, false },
    { by_stale_part, 0, "the leftover overrides of ", "deleted part", IN_INSTANCE, false },
    { by_numbered_item, MANY / 2, "", "item", IN_COMPONENT, false },
    { by_named_item, (size_t)2 * MANY, "", "item", IN_COMPONENT, true },
    { by_part, MANY, "", "part", IN_INSTANCE, true },
    { by_field, (size_t)3 * MANY, "", "field", IN_COMPONENT, true },
};

typedef struct group {
    sct_sorted_change summary;
    SCT_VEC(size_t) changes;
    sct_map changed; /* the members that have counted as changed */
    size_t counts[KINDS];
    name_list names;
} group;

/* The change that would stand for this one's group, as yet without words. */
static sct_sorted_change widened(sct_sorted_change sorted, scope to) {
    sct_change *change = &sorted.change;
    sorted.level++;
    sorted.is_stale = sorted.is_nameless = false;
    change->kind = SCT_CHANGED;
    change->before = change->after = NULL;
    if (to >= IN_INSTANCE) change->part = change->part_id = "", sorted.part_place = 0;
    if (to == IN_FILE) change->id = change->old_id = change->name = change->component = "";
    return sorted;
}

/* A member may have many changes. An added or removed one has a single change, and may share its name or
 * number with another. */
static void add_to_group(group *g, size_t index, const sct_change *change, membership m) {
    sct_arena *arena = g->changed.arena;
    sct_change_kind kind = m.kind < SCT_CHANGED ? m.kind : SCT_CHANGED;
    sct_str part = sct_str_of(*change->part_id ? change->part_id : change->part);
    SCT_PUSH(arena, g->changes, index);
    if (kind == SCT_CHANGED && !sct_map_add(&g->changed, sct_str_join(arena, part, '\n', m.member), 0))
        return;
    g->counts[kind]++;
    add_name(&g->names, m.member);
}

static void add_summary(sct_comparer *c, group *g, const grouping *how) {
    sct_buf words = { .arena = c->kept };
    sct_buf_add(&words, sct_str_of(how->lead));
    add_counts(&words, g->counts, how->noun, (const char *const[]){ "added", "removed", "changed" });
    if (how->names_members) sct_buf_format(&words, ": %s", sct_buf_str(&g->names.text).ptr);
    g->summary.change.field =
        sct_str_copy(c->kept, how->of(&c->changes.items[g->changes.items[0]]).field).ptr;
    g->summary.change.summary = sct_buf_str(&words).ptr;
    if (how->scope == IN_FILE) memcpy(g->summary.change.covered, g->counts, sizeof g->counts);
    SCT_EACH (const size_t, index, g->changes) c->changes.items[*index].change.is_detail = true;
    SCT_PUSH(c->arena, c->changes, g->summary);
}

/* Whether the change's entity has enough changes for a summary. They are next to each other. */
static bool has_many(const sct_sorted_changes *changes, size_t index, size_t most) {
    size_t start = index;
    while (start && index - start < most && changes->items[start - 1].place == changes->items[index].place)
        start--;
    return start + most < changes->count && changes->items[start + most].place == changes->items[index].place;
}

static void sum_up_groups(sct_comparer *c, const grouping *how) {
    sct_arena *scratch = sct_arena_child(c->arena);
    SCT_VEC(group) groups = { 0 };
    sct_map by_key = { .arena = scratch };
    size_t count = c->changes.count;
    for (size_t i = 0; i < count; i++) {
        const sct_change *change = &c->changes.items[i].change;
        if (!has_many(&c->changes, i, how->most)) continue;
        membership m = how->of(&c->changes.items[i]);
        if (!m.member.len || change->is_detail || change->is_noise || change->cells) continue;
        group g = { widened(c->changes.items[i], how->scope), .changed.arena = scratch,
                    .names = { .text.arena = scratch, .seen.arena = scratch } };
        const sct_change *shared = &g.summary.change;
        sct_str key = sct_str_format(scratch, "%s\n%s\n%s\n%s\n%.*s", shared->id, shared->name,
                                     *shared->part_id ? shared->part_id : shared->part, shared->component,
                                     SCT_FMT(m.field));
        if (sct_map_add(&by_key, key, groups.count)) SCT_PUSH(scratch, groups, g);
        add_to_group(&groups.items[sct_map_get(&by_key, key)], i, change, m);
    }
    SCT_EACH (group, g, groups)
        if (g->counts[SCT_ADDED] + g->counts[SCT_REMOVED] + g->counts[SCT_CHANGED] > how->most)
            add_summary(c, g, how);
    sct_arena_free(scratch);
    if (c->changes.count > count) sct_sort_changes(c);
}

/* Whether a change is to one axis of a vector or a colour. */
static bool is_axis(const sct_change *change) {
    sct_str field = sct_str_of(change->field);
    return change->kind <= SCT_CHANGED && !change->summary && *change->field &&
           sct_path_has_extension(field, "x y z w r g b a");
}

static bool is_next_axis(const sct_change *a, const sct_change *b) {
    return is_axis(b) && a->kind == b->kind && strcmp(a->id, b->id) == 0 && strcmp(a->part, b->part) == 0 &&
           strcmp(a->part_id, b->part_id) == 0 && strcmp(a->component, b->component) == 0 &&
           strcmp(a->field, b->field) != 0 &&
           sct_str_eq(sct_path_stem(sct_str_of(a->field)), sct_path_stem(sct_str_of(b->field)));
}

/* Each axis of a vector is an override of its own. They read better as one value. Returns how many it joined.
 */
static size_t join_axes(sct_comparer *c, size_t start) {
    sct_change *first = &c->changes.items[start].change;
    size_t end = start + 1;
    while (is_axis(first) && end < c->changes.count && is_next_axis(first, &c->changes.items[end].change))
        end++;
    if (end == start + 1) return 1;
    sct_buf texts[2] = { { .arena = c->kept }, { .arena = c->kept } };
    for (size_t i = start; i < end; i++) {
        const sct_change *axis = &c->changes.items[i].change;
        const char *const values[2] = { axis->before, axis->after },
                          *letter = axis->field + strlen(axis->field) - 1;
        for (size_t side = 0; side < 2; side++)
            if (values[side])
                sct_buf_format(&texts[side], "%s%s: %s%s", i == start ? "{" : ", ", letter, values[side],
                               i + 1 == end ? "}" : "");
    }
    first->field = sct_comparer_keep(c, sct_path_stem(sct_str_of(first->field)));
    if (first->before) first->before = sct_buf_str(&texts[0]).ptr;
    if (first->after) first->after = sct_buf_str(&texts[1]).ptr;
    return end - start;
}

void sct_sum_up_changes(sct_comparer *comparer) {
    sct_sorted_changes *changes = &comparer->changes;
    size_t kept = 0;
    for (size_t i = 0, joined; i < changes->count; i += joined) {
        joined = comparer->with_noise ? 1 : join_axes(comparer, i);
        changes->items[kept++] = changes->items[i];
    }
    changes->count = kept;
    if (!comparer->only) {
        sum_up_subtrees(comparer, SCT_BASE, SCT_REMOVED);
        sum_up_subtrees(comparer, SCT_OURS, SCT_ADDED);
    }
    for (size_t i = 0; i < SCT_COUNT(groupings); i++) sum_up_groups(comparer, &groupings[i]);
    kept = 0;
    SCT_EACH (const sct_sorted_change, sorted, *changes)
        if (comparer->with_noise || !sorted->change.is_detail) changes->items[kept++] = *sorted;
    changes->count = kept;
}

/* A whole file. */

static sct_str sum_up_entities(sct_namer *namer) {
    sct_doc *doc = sct_namer_doc(namer);
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(doc);
    const sct_hierarchy_node *all = hierarchy->entities.items, *root = &all[hierarchy->first_root];
    bool has_one_root = root->next_sibling == SCT_NONE;
    name_list names = { .text.arena = doc->arena, .seen.arena = doc->arena };
    for (uint32_t at = has_one_root ? root->first_child : hierarchy->first_root;
         at != SCT_NONE && names.seen.count <= FEW_NAMES; at = all[at].next_sibling) {
        sct_str name = doc->objects.items[all[at].object].name;
        add_name(&names, name.len ? name : sct_path_name(sct_name_entity(namer, at)));
    }
    const char *listed = sct_buf_str(&names.text).ptr;
    if (!has_one_root)
        return sct_str_format(doc->arena, "%zu entities: %s", hierarchy->entities.count, listed);
    sct_str own = sct_describe_object(namer, &doc->objects.items[root->object]);
    if (root->first_child == SCT_NONE) return own;
    return sct_str_format(doc->arena, "%s; with %zu under it: %s", own.ptr, hierarchy->entities.count - 1,
                          listed);
}

/* A resource's main object is the one that nothing else in the file uses. */
static sct_str sum_up_resource(sct_namer *namer) {
    sct_doc *doc = sct_namer_doc(namer);
    bool *is_used = SCT_NEW_ARRAY(doc->arena, bool, doc->objects.count);
    SCT_EACH (const sct_ref, ref, doc->refs)
        if (ref->object != SCT_NONE) is_used[ref->object] = true;
    for (size_t i = doc->objects.count; i-- > 0;) {
        const sct_object *object = &doc->objects.items[i];
        if (is_used[i] || object->role == SCT_ROLE_FRAME) continue;
        sct_str name = object->name.len ? sct_name_object(namer, object) : sct_name_type(namer, object),
                features = sct_describe_object(namer, object);
        return features.len ? SCT_CONCAT(doc->arena, name, SCT_STR("; "), features) : name;
    }
    return SCT_STR("");
}

const char *sct_sum_up_file(sct_arena *kept, sct_workspace *workspace, const char *path, sct_str text) {
    sct_arena *scratch = sct_arena_child(kept);
    sct_doc *doc = sct_doc_open(scratch, path, text, NULL);
    sct_versions versions = { scratch, { NULL, doc }, .workspace = workspace };
    sct_namer namer = { .version = &(sct_evidence){ .versions = &versions, .side = SCT_OURS } };
    sct_str words = SCT_STR("");
    if (doc->engine && (sct_doc_has_entities(doc) || doc->kind == SCT_DOC_ASSET) && sct_doc_index(doc))
        words = sct_doc_hierarchy(doc)->entities.count ? sum_up_entities(&namer) : sum_up_resource(&namer);
    const char *summary = words.len ? sct_str_copy(kept, words).ptr : NULL;
    sct_arena_free(scratch);
    return summary;
}
