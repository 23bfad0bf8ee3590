/* What differs between two versions of a scene, judged by their draw lists. This also finds what no line of
 * the scene's file says: a child that moved with its parent, or a sprite whose texture was repainted. */
#include "render/review/review.h"
#include "scene/expansion.h"

/* An entity that changed without a visible difference is marked with what is under it, unless that is more
 * drawn entities than this. */
enum { MOST_IN_SMALL_GROUP = 24 };

enum { MANY_CELLS = 2000 };

#define AMBIGUOUS (SCT_NO_INDEX - 1)

typedef struct sct_compared_cell {
    uint32_t entity;
    uint64_t hashes[SCT_VERSIONS]; /* 0 where it is empty */
} compared_cell;

/* Pairing the entities */

static void add_key(sct_map *map, sct_str key, uint32_t entity) {
    size_t *found = sct_map_at(map, key);
    *found = *found == SCT_NO_INDEX ? entity : AMBIGUOUS;
}

static uint32_t look_up(const sct_map *map, sct_str key) {
    size_t found = sct_map_get(map, key);
    return found >= AMBIGUOUS ? SCT_NONE : (uint32_t)found;
}

static void index_side(sct_comparison *c, size_t side) {
    const sct_list *list = c->lists[side];
    c->by_id[side].arena = c->by_path[side].arena = c->arena;
    if (!list) return;
    c->compared[side] = SCT_NEW_ARRAY(c->arena, uint32_t, list->entities.count);
    for (uint32_t i = 0; i < list->entities.count; i++) {
        add_key(&c->by_id[side], list->entities.items[i].id, i);
        add_key(&c->by_path[side], sct_list_path(c->arena, list, i), i);
    }
}

static bool is_whole(const sct_change *change, sct_change_kind kind) {
    return change->kind == kind && change->is_entity && !*change->component && !*change->field;
}

/* A part of an instance may have another ID in the list than in the file, so its path is tried too. */
static uint32_t find_in_list(const sct_comparison *c, size_t side, const sct_change *change) {
    const char *id = side == SCT_BEFORE && change->old_id && *change->old_id ? change->old_id : change->id;
    uint32_t found = look_up(&c->by_id[side], sct_str_of(change->part_id));
    if (found == SCT_NONE) found = look_up(&c->by_id[side], sct_str_of(id));
    return found == SCT_NONE ? look_up(&c->by_path[side], sct_str_of(change->name)) : found;
}

uint32_t sct_comparison_find(const sct_comparison *c, const sct_change *change) {
    size_t side = is_whole(change, SCT_REMOVED) ? SCT_BEFORE : SCT_AFTER;
    uint32_t found = change->is_entity ? find_in_list(c, side, change) : SCT_NONE;
    return found == SCT_NONE ? SCT_NONE : c->compared[side][found];
}

static uint32_t compared_at(const sct_comparison *c, size_t side, uint32_t entity) {
    return entity == SCT_NONE ? SCT_NONE : c->compared[side][entity];
}

static void add_compared(sct_comparison *c, size_t side, uint32_t index) {
    const sct_list_entity *entity = &c->lists[side]->entities.items[index];
    sct_compared added = { .parent = compared_at(c, side, entity->parent),
                           .instance = compared_at(c, side, entity->instance),
                           .owner = SCT_NONE };
    added.sides[side] = entity;
    c->compared[side][index] = (uint32_t)c->entities.count;
    SCT_PUSH(c->arena, c->entities, added);
}

/* An ID that is a path changes when an ancestor is renamed, so the name under the same parent counts too. */
static uint32_t find_successor(const sct_comparison *c, const sct_list_entity *old) {
    uint32_t found = look_up(&c->by_id[SCT_AFTER], old->id), parent = compared_at(c, SCT_BEFORE, old->parent);
    if (found != SCT_NONE || parent == SCT_NONE || !c->entities.items[parent].sides[SCT_AFTER]) return found;
    sct_str path =
        sct_str_join(c->arena, sct_list_path(c->arena, c->lists[SCT_AFTER], parent), '/', old->name);
    found = look_up(&c->by_path[SCT_AFTER], path);
    bool was_there = found != SCT_NONE &&
                     sct_map_has(&c->by_id[SCT_BEFORE], c->entities.items[found].sides[SCT_AFTER]->id);
    return was_there ? SCT_NONE : found;
}

/* The later version comes first, so its entities keep their indexes. */
static void pair_entities(sct_comparison *c, sct_listed_changes changes) {
    const sct_list *before = c->lists[SCT_BEFORE], *after = c->lists[SCT_AFTER];
    for (uint32_t i = 0; after && i < after->entities.count; i++) add_compared(c, SCT_AFTER, i);
    if (!before) return;
    const sct_change **fates = SCT_NEW_ARRAY(c->arena, const sct_change *, before->entities.count);
    SCT_EACH (const sct_change *const, entry, changes) {
        const sct_change *change = *entry;
        if (*change->part) continue; /* its IDs are the instance's */
        bool has_new_id =
            change->is_entity && change->old_id && *change->old_id && strcmp(change->old_id, change->id) != 0;
        uint32_t old = find_in_list(c, SCT_BEFORE, change);
        if (old != SCT_NONE && (has_new_id || is_whole(change, SCT_REMOVED))) fates[old] = change;
    }
    for (uint32_t i = 0; i < before->entities.count; i++) {
        const sct_list_entity *old = &before->entities.items[i];
        uint32_t successor = !fates[i]                         ? find_successor(c, old)
                             : is_whole(fates[i], SCT_REMOVED) ? SCT_NONE
                                                               : find_in_list(c, SCT_AFTER, fates[i]);
        if (successor == SCT_NONE || c->entities.items[successor].sides[SCT_BEFORE]) {
            add_compared(c, SCT_BEFORE, i);
        } else {
            c->entities.items[successor].sides[SCT_BEFORE] = old;
            c->compared[SCT_BEFORE][i] = successor;
        }
    }
}

const uint32_t *sct_comparison_match(const sct_comparison *c, size_t side, const sct_list *list) {
    const sct_list *own = c->lists[side];
    uint32_t *matches = SCT_NEW_ARRAY(c->arena, uint32_t, list->entities.count);
    for (uint32_t i = 0; i < list->entities.count; i++) {
        const sct_list_entity *entity = &list->entities.items[i];
        bool is_in_place = i < own->entities.count && sct_str_eq(own->entities.items[i].id, entity->id);
        matches[i] = compared_at(c, side, is_in_place ? i : look_up(&c->by_id[side], entity->id));
        if (matches[i] == SCT_NONE && entity->parent != SCT_NONE) matches[i] = matches[entity->parent];
    }
    return matches;
}

/* What they draw */

/* Only the part of the texture that the item shows counts, so that one repainted tile is one difference. */
static uint64_t hash_pixels(sct_comparison *c, const sct_item *item) {
    const sct_texture *texture = item->texture;
    if (!texture) return 0;
    sct_rect uv = item->mesh || item->flags & SCT_REPEAT ? (sct_rect){ 0, 0, 1, 1 } : item->uv;
    const float edges[] = { fminf(uv.x, uv.x + uv.width), fminf(uv.y, uv.y + uv.height),
                            fmaxf(uv.x, uv.x + uv.width), fmaxf(uv.y, uv.y + uv.height) };
    size_t key[] = { 0, 0, 0, 0, (uintptr_t)texture }; /* the edges in pixels */
    for (size_t i = 0; i < SCT_COUNT(edges); i++)
        key[i] =
            (size_t)roundf(sct_clamp(edges[i], 0, 1) * (float)(i % 2 ? texture->height : texture->width));
    void **slot = sct_slots_at(&c->hashes, c->arena, SCT_BYTES_OF(key));
    if (*slot) return *(uint64_t *)*slot;
    uint64_t *hash = *slot = SCT_NEW(c->arena, uint64_t);
    for (size_t y = key[1]; y < key[3]; y++) {
        const uint8_t *row = texture->pixels + 4 * (y * texture->width + key[0]);
        *hash = sct_hash((sct_str){ (const char *)row, 4 * (key[2] - key[0]) }, *hash);
    }
    return *hash;
}

uint64_t sct_comparison_hash_mesh(sct_comparison *c, const sct_mesh *mesh) {
    if (!mesh) return 0;
    const uintptr_t key = (uintptr_t)mesh;
    void **slot = sct_slots_at(&c->hashes, c->arena, SCT_BYTES_OF(key));
    if (*slot) return *(uint64_t *)*slot;
    uint64_t *hash = *slot = SCT_NEW(c->arena, uint64_t);
    sct_str vertices = { (const char *)mesh->vertices.items, mesh->vertices.count * sizeof(sct_vertex) };
    sct_str indexes = { (const char *)mesh->indexes.items, mesh->indexes.count * sizeof(uint32_t) };
    *hash = sct_hash(vertices, sct_hash(indexes, 0));
    return *hash;
}

/* Rounds away the error of a subtraction. The odd offset keeps round numbers off the steps. */
static float coarse(float value) {
    return floorf(value * 256 + 0.37f) + 0.0f;
}

/* A cell's coordinates stand for its place, and its tile for its part of the texture. */
static uint64_t hash_shape(const sct_item *item, sct_vec3 origin, uint64_t mesh) {
    const sct_affine *m = &item->transform;
    sct_vec3 offset = item->tile ? SCT_ZERO : sct_minus(m->origin, origin);
    sct_rect uv = item->tile ? (sct_rect){ 0 } : item->uv;
    float numbers[] = { m->x.x,          m->x.y,        m->x.z,        m->y.x,        m->y.y,
                        m->y.z,          m->z.x,        m->z.y,        m->z.z,        offset.x,
                        offset.y,        offset.z,      uv.x,          uv.y,          uv.width,
                        uv.height,       item->color.r, item->color.g, item->color.b, item->color.a,
                        item->thickness, item->fade,    item->cutoff,  item->shading };
    for (size_t i = 0; i < SCT_COUNT(numbers); i++) numbers[i] = coarse(numbers[i]);
    return sct_hash(SCT_BYTES_OF(numbers), mesh + ((uint64_t)item->tile << 32) + item->flags);
}

static compared_cell *cell_at(sct_comparison *c, uint32_t entity, uint32_t cell) {
    const uint32_t key[] = { entity, cell };
    size_t index = sct_map_get(&c->cell_indexes, SCT_BYTES_OF(key));
    if (index != SCT_NO_INDEX) return &c->cells.items[index];
    sct_map_add(&c->cell_indexes, sct_str_copy(c->arena, SCT_BYTES_OF(key)), c->cells.count);
    SCT_PUSH(c->arena, c->cells, (compared_cell){ .entity = entity });
    return &c->cells.items[c->cells.count - 1];
}

bool sct_comparison_cell(sct_change_kind *out, const sct_comparison *c, uint32_t entity, uint32_t cell) {
    const uint32_t key[] = { entity, cell };
    size_t index = sct_map_get(&c->cell_indexes, SCT_BYTES_OF(key));
    if (index == SCT_NO_INDEX) return false;
    const uint64_t *hashes = c->cells.items[index].hashes;
    *out = !hashes[SCT_BEFORE] ? SCT_ADDED : !hashes[SCT_AFTER] ? SCT_REMOVED : SCT_CHANGED;
    return hashes[SCT_BEFORE] != hashes[SCT_AFTER];
}

static void add_appearances(sct_comparison *c, size_t side) {
    SCT_EACH (const sct_item, item, c->lists[side]->items) {
        if (item->entity == SCT_NONE) continue;
        uint32_t index = c->compared[side][item->entity];
        sct_compared *e = &c->entities.items[index];
        /* A part of a model has no position, so it counts from the nearest ancestor that has one. */
        const sct_list_entity *placed = e->sides[side];
        while (!placed->has_position && placed->parent != SCT_NONE)
            placed = &c->lists[side]->entities.items[placed->parent];
        uint64_t shape = hash_shape(item, placed->position, sct_comparison_hash_mesh(c, item->mesh));
        uint64_t pixels = hash_pixels(c, item);
        sct_appearance *appearance = &e->appearances[side];
        appearance->shape += sct_hash(SCT_BYTES_OF(item->cell), shape);
        appearance->pixels += pixels;
        appearance->is_drawn = true;
        appearance->has_cells |= item->tile != 0;
        if (item->tile) cell_at(c, index, item->cell)->hashes[side] += shape ^ pixels;
    }
}

static bool is_on_both_sides(const sct_compared *e) {
    return e->sides[SCT_BEFORE] && e->sides[SCT_AFTER];
}

static bool has_moved(const sct_comparison *c, const sct_compared *e) {
    if (!is_on_both_sides(e)) return false;
    const sct_list_entity *before = e->sides[SCT_BEFORE], *after = e->sides[SCT_AFTER];
    if (!before->has_position || !after->has_position)
        return e->parent != SCT_NONE && c->entities.items[e->parent].has_moved;
    /* Saving under another parent changes the last digits. */
    return sct_length(sct_minus(after->position, before->position)) >
           1e-4f + 1e-6f * sct_length(after->position);
}

static const char *describe(const sct_comparison *c, const sct_compared *e) {
    const sct_compared *parent = e->parent == SCT_NONE ? NULL : &c->entities.items[e->parent];
    const sct_appearance *before = &e->appearances[SCT_BEFORE], *after = &e->appearances[SCT_AFTER];
    if (!e->sides[SCT_BEFORE])
        return parent && !parent->sides[SCT_BEFORE] ? "added with its parent" : "added";
    if (!e->sides[SCT_AFTER])
        return parent && !parent->sides[SCT_AFTER] ? "removed with its parent" : "removed";
    if (e->has_moved) return parent && parent->has_moved ? "moved with its parent" : "moved";
    if (before->is_drawn != after->is_drawn) return after->is_drawn ? "now shown" : "no longer shown";
    if (before->shape != after->shape) return "looks different";
    return before->pixels != after->pixels ? "its texture changed" : NULL;
}

static const sct_file *changed_source(const sct_list_entity *entity, const sct_map *changed_files) {
    for (const sct_instance *i = entity->root_of; i && i->outer && i->root == entity->root_of->root;
         i = i->outer)
        if (i->file && sct_map_has(changed_files, i->file->path)) return i->file;
    return NULL;
}

/* A large map in which most cells differ, as after a new tint or texture, is marked whole. So is one that
 * shows on one side only: it may just be hidden, and then no cell was painted or erased. */
static void find_changed_cells(sct_comparison *c) {
    size_t *same = SCT_NEW_ARRAY(c->arena, size_t, c->entities.count);
    size_t *changed = SCT_NEW_ARRAY(c->arena, size_t, c->entities.count);
    SCT_EACH (const compared_cell, cell, c->cells)
        (cell->hashes[SCT_BEFORE] == cell->hashes[SCT_AFTER] ? same : changed)[cell->entity]++;
    for (size_t i = 0; i < c->entities.count; i++) {
        sct_compared *map = &c->entities.items[i];
        bool is_few = changed[i] <= MANY_CELLS || changed[i] < same[i];
        bool is_in_place = map->appearances[SCT_BEFORE].has_cells && map->appearances[SCT_AFTER].has_cells &&
                           !map->has_moved;
        map->has_changed_cells = changed[i] && is_few && is_in_place;
    }
}

static void find_differences(sct_comparison *c, const sct_map *changed_files) {
    for (size_t side = 0; side < SCT_VERSIONS; side++) add_appearances(c, side);
    SCT_EACH (sct_compared, e, c->entities) {
        e->has_moved = has_moved(c, e);
        e->difference = describe(c, e);
        if (is_on_both_sides(e)) e->source = changed_source(e->sides[SCT_BEFORE], changed_files);
    }
    find_changed_cells(c);
}

/* Whom they belong to */

/* Of an entity and all that is under it. */
typedef struct subtree {
    size_t drawn, drawn_the_same;
    bool has_cells;
} subtree;

static const subtree *count_subtrees(const sct_comparison *c) {
    subtree *all = SCT_NEW_ARRAY(c->arena, subtree, c->entities.count);
    for (size_t i = c->entities.count; i-- > 0;) {
        const sct_compared *e = &c->entities.items[i];
        bool is_drawn = e->appearances[SCT_BEFORE].is_drawn || e->appearances[SCT_AFTER].is_drawn;
        all[i].drawn += is_drawn;
        all[i].drawn_the_same += is_drawn && !e->difference;
        all[i].has_cells |= e->appearances[SCT_AFTER].has_cells;
        if (e->parent == SCT_NONE) continue;
        all[e->parent].drawn += all[i].drawn;
        all[e->parent].drawn_the_same += all[i].drawn_the_same;
        all[e->parent].has_cells |= all[i].has_cells;
    }
    return all;
}

/* `cause` is the nearest ancestor that is listed or is an instance of a changed file. It explains a
 * difference in its own parts, or in all that is under it. Any other difference gets an entry of its own. */
static uint32_t owner_of_difference(const sct_comparison *c, uint32_t index, uint32_t cause,
                                    const subtree *subtrees) {
    const sct_compared *all = c->entities.items, *e = &all[index];
    const sct_compared *parent = e->parent == SCT_NONE ? NULL : &all[e->parent];
    if (parent && parent->owner != SCT_NONE &&
        (!is_on_both_sides(parent) || (parent->has_moved && e->has_moved)))
        return parent->owner;
    if (cause != SCT_NONE && (all[cause].source || cause == e->instance || !subtrees[cause].drawn_the_same))
        return cause;
    return e->instance == SCT_NONE ? index : e->instance;
}

static void assign_differences(sct_comparison *c, const subtree *subtrees, bool *shows_difference) {
    sct_compared *all = c->entities.items;
    uint32_t *causes = SCT_NEW_ARRAY(c->arena, uint32_t, c->entities.count);
    for (uint32_t i = 0; i < c->entities.count; i++) {
        sct_compared *e = &all[i];
        causes[i] = e->is_listed || e->source ? i : e->parent == SCT_NONE ? SCT_NONE : causes[e->parent];
        if (causes[i] == i)
            e->owner = i;
        else if (e->difference)
            e->owner = owner_of_difference(c, i, causes[i], subtrees);
        if (!e->difference) continue;
        all[e->owner].owner = e->owner;
        shows_difference[e->owner] |=
            e->appearances[SCT_BEFORE].is_drawn || e->appearances[SCT_AFTER].is_drawn;
    }
}

/* A character whose speed has changed is shown by its sprite, and a trigger by its shape. */
static void assign_small_groups(sct_comparison *c, const subtree *subtrees, const bool *shows_difference) {
    SCT_EACH (sct_compared, e, c->entities) {
        uint32_t owner = e->parent == SCT_NONE ? SCT_NONE : c->entities.items[e->parent].owner;
        if (e->owner == SCT_NONE && owner != SCT_NONE && !shows_difference[owner] &&
            subtrees[owner].drawn <= MOST_IN_SMALL_GROUP && !subtrees[owner].has_cells)
            e->owner = owner;
    }
}

sct_comparison *sct_comparison_new(sct_arena *arena, const sct_list *const lists[SCT_VERSIONS],
                                   sct_listed_changes changes, const sct_map *changed_files) {
    sct_comparison *c = SCT_NEW(arena, sct_comparison);
    *c = (sct_comparison){ arena, { lists[SCT_BEFORE], lists[SCT_AFTER] }, .cell_indexes.arena = arena };
    for (size_t side = 0; side < SCT_VERSIONS; side++) index_side(c, side);
    pair_entities(c, changes);
    SCT_EACH (const sct_change *const, change, changes) {
        uint32_t entity = sct_comparison_find(c, *change);
        if (entity != SCT_NONE) c->entities.items[entity].is_listed = true;
    }
    if (lists[SCT_BEFORE] && lists[SCT_AFTER]) find_differences(c, changed_files);
    const subtree *subtrees = count_subtrees(c);
    bool *shows_difference = SCT_NEW_ARRAY(arena, bool, c->entities.count);
    assign_differences(c, subtrees, shows_difference);
    assign_small_groups(c, subtrees, shows_difference);
    return c;
}
