/* Members that only make sense together: those that a format ties, such as the three overrides of one
 * position, and lists that run in parallel. If both sides changed such a group, all of it comes from one
 * side. */
#include "merge/pieces.h"

typedef struct group {
    sct_str name;
    SCT_VEC(uint32_t) members;
    bool parallel; /* found by its lengths, not named by the format */
} group;
typedef SCT_VEC(group) groups;

static size_t length_of(const sct_node *list) {
    sct_str packed = sct_node_packed(list);
    size_t count = 0;
    for (; packed.len; count++) sct_str_cut(&packed, ',');
    return count ? count : sct_node_count(list);
}

/* A typed or named list holds its items in its last child. */
static const sct_node *list_in(const sct_node *value) {
    if (value && value->kind == SCT_CALL && value->first && value->first->next &&
        value->first->next->kind == SCT_LIST)
        return value->first->next;
    return value && (value->kind == SCT_LIST || value->flags & SCT_NODE_PACKED) ? value : NULL;
}

/* Lists that have had one length in every version are taken to be parallel. */
static sct_str lengths_of(const sct_weaver *w, const sct_field *collection, const sct_member *member) {
    const sct_node *base = list_in(member->values[SCT_BASE]), *ours = list_in(member->values[SCT_OURS]),
                   *theirs = list_in(member->values[SCT_THEIRS]);
    if (!base || !ours || !theirs) return SCT_STR("");
    sct_shape shape = sct_rule_for(w->book, sct_any_version(collection->values), member->values).shape;
    if (shape != SCT_PLAIN && base == member->values[SCT_BASE] && !(base->flags & SCT_NODE_PACKED))
        return SCT_STR("");
    return sct_str_format(w->arena, "%zu %zu %zu", length_of(base), length_of(ours), length_of(theirs));
}

static groups find_groups(const sct_weaver *w, const sct_field *collection, sct_members members) {
    const sct_node *parent = sct_any_version(collection->values);
    sct_map by_name = { .arena = w->arena };
    sct_map key_counts = { .arena = w->arena };
    for (size_t i = 0; i < members.count && parent->kind == SCT_MAP; i++)
        sct_map_tally(&key_counts, sct_any_version(members.items[i].values)->key);
    groups found = { 0 };
    for (uint32_t i = 0; i < members.count; i++) {
        const sct_member *member = &members.items[i];
        sct_str name = w->book->rules->tie
                           ? w->book->rules->tie(w->arena, parent, sct_any_version(member->values))
                           : SCT_STR("");
        sct_str key = sct_any_version(member->values)->key;
        bool repeated =
            sct_map_tallied(&key_counts, key) > 1 && sct_str_eq(sct_str_head(member->key, key.len), key);
        if (repeated) name = key; /* the engine reads one of them, which would hide an edit to the other */
        bool parallel = name.len == 0 && parent->kind == SCT_MAP;
        if (parallel) name = lengths_of(w, collection, member);
        if (name.len == 0) continue;
        size_t *index = sct_map_at(&by_name, name);
        if (*index >= found.count) {
            *index = found.count;
            SCT_PUSH(w->arena, found, (group){ .name = name, .parallel = parallel });
        }
        group *g = &found.items[*index];
        SCT_PUSH(w->arena, g->members, i);
    }
    return found;
}

static bool differs(const sct_weaver *w, const sct_field *collection, sct_members members, const group *g,
                    sct_side a, sct_side b) {
    SCT_EACH (const uint32_t, i, g->members)
        if (!sct_values_equal(w->book, sct_any_version(collection->values), members.items[*i].values[a],
                              members.items[*i].values[b]))
            return true;
    return false;
}

/* Whether a side has moved items to other indexes, as opposed to editing them where they are. */
static bool shifts(const sct_weaver *w, const sct_member *member, sct_side side) {
    const sct_node *base = list_in(member->values[SCT_BASE]), *list = list_in(member->values[side]);
    if (length_of(base) != length_of(list)) return true;
    sct_strs before = sct_describe_items(w->arena, base), after = sct_describe_items(w->arena, list);
    sct_map displaced = { .arena = w->arena };
    for (size_t i = 0; i < before.count && before.count == after.count; i++)
        if (!sct_str_eq(before.items[i], after.items[i])) sct_map_add(&displaced, before.items[i], i);
    for (size_t i = 0; i < after.count && displaced.count; i++)
        if (!sct_str_eq(before.items[i], after.items[i]) && sct_map_has(&displaced, after.items[i]))
            return true;
    return false;
}

static bool clashes(const sct_weaver *w, const sct_field *collection, sct_members members, const group *g) {
    if (g->members.count < 2 || !differs(w, collection, members, g, SCT_BASE, SCT_OURS) ||
        !differs(w, collection, members, g, SCT_BASE, SCT_THEIRS) ||
        !differs(w, collection, members, g, SCT_OURS, SCT_THEIRS))
        return false;
    SCT_EACH (const uint32_t, i, g->members) {
        const sct_member *member = &members.items[*i];
        if (!g->parallel) return true;
        if (sct_values_equal(w->book, NULL, member->values[SCT_OURS], member->values[SCT_THEIRS]))
            continue; /* both saw the same indexes */
        if (shifts(w, member, SCT_OURS) || shifts(w, member, SCT_THEIRS)) return true;
    }
    return false;
}

static sct_str describe_group(const sct_weaver *w, sct_members members, const group *g, sct_side side) {
    enum { MOST_BYTES = 400 };
    sct_buf text = { .arena = w->arena };
    SCT_EACH (const uint32_t, i, g->members) {
        const sct_member *member = &members.items[*i];
        const sct_node *value = member->values[side];
        if (!value || text.len > MOST_BYTES) continue;
        const sct_node *(*essence)(const sct_node *) = w->book->rules->essence;
        sct_str shown = sct_str_from(member->key, sct_str_find_last(member->key, '\n') + 1),
                label = sct_str_cut(&shown, ' ');
        sct_buf_format(&text, "%s%.*s: %s", text.len ? ", " : "", SCT_FMT(label),
                       sct_describe_briefly(w->arena, essence ? essence(value) : value).ptr);
    }
    return text.len ? sct_buf_str(&text) : (sct_str){ 0 };
}

static sct_side settle_group(sct_weaver *w, const sct_field *collection, sct_members members,
                             const group *g) {
    size_t path_length = w->path.len;
    sct_path_add_step(&w->path, w->book, sct_any_version(collection->values),
                      g->parallel ? members.items[g->members.items[0]].key : g->name);
    sct_clash clash = { .field = sct_buf_str(&w->path), .match = w->slot->match };
    clash.reason = g->parallel ? "both sides changed lists that run in parallel" : "both sides changed it";
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        clash.values[side] = describe_group(w, members, g, side);
    sct_side winner =
        sct_merger_settle(NULL, w->merger, &sct_open_dispute(w->merger, w->slot)->clashes, clash);
    w->path.len = path_length;
    return winner;
}

sct_side *sct_settle_ties(sct_weaver *w, const sct_field *collection, sct_members members) {
    sct_side *forced = SCT_NEW_ARRAY(w->arena, sct_side, members.count);
    for (size_t i = 0; i < members.count; i++) forced[i] = SCT_SIDES;
    groups found = find_groups(w, collection, members);
    SCT_EACH (const group, g, found) {
        if (!clashes(w, collection, members, g)) continue;
        sct_side winner = settle_group(w, collection, members, g);
        SCT_EACH (const uint32_t, i, g->members) forced[*i] = winner;
    }
    return forced;
}
