/* Building and sorting a draw list. */
#include "render/list/list.h"

#include "document/hierarchy.h"

sct_list sct_list_start(sct_arena *arena, sct_assets *assets, const sct_render_opts *opts) {
    sct_list list = { arena, assets, .opts = opts, .camera = SCT_NONE, .view.pose = SCT_IDENTITY };
    list.width = opts->width ? opts->width : 1280;
    list.height = opts->height ? opts->height : 720;
    list.omission_by_text.arena = list.omitted.arena = arena;
    return list;
}

uint32_t sct_list_add_entity(sct_list *list, sct_str id, sct_str name, uint32_t parent, uint32_t instance) {
    SCT_PUSH(list->arena, list->entities,
             (sct_list_entity){ .id = id, .name = name, .parent = parent, .instance = instance });
    return (uint32_t)list->entities.count - 1;
}

void sct_list_set_position(sct_list *list, uint32_t entity, sct_vec3 position, bool on_screen) {
    list->entities.items[entity].on_screen = on_screen;
    list->entities.items[entity].position = position;
    list->entities.items[entity].has_position = true;
}

void sct_list_place(sct_list *list, uint32_t entity, sct_vec3 position, bool on_screen) {
    sct_list_set_position(list, entity, position, on_screen);
    list->entities.items[entity].is_placed = true;
}

sct_str sct_list_path(sct_arena *arena, const sct_list *list, uint32_t entity) {
    sct_str names[SCT_MAX_PATH_NAMES];
    size_t count = 0;
    for (; entity != SCT_NONE && count < SCT_COUNT(names); entity = list->entities.items[entity].parent)
        names[count++] = list->entities.items[entity].name;
    return count == 1 ? sct_str_copy(arena, names[0])
                      : sct_join_names(arena, names, count, entity != SCT_NONE);
}

bool sct_list_matches(const sct_list *list, uint32_t entity, const char *pattern) {
    const sct_list_entity *e = &list->entities.items[entity];
    sct_str wanted = sct_str_of(pattern);
    return sct_str_eq(e->id, wanted) || sct_str_matches(e->name, wanted) ||
           (strchr(pattern, '/') && sct_str_matches(sct_list_path(list->arena, list, entity), wanted));
}

void sct_list_choose_descendants(const sct_list *list, bool *chosen) {
    for (size_t i = 0; i < list->entities.count; i++) {
        uint32_t parent = list->entities.items[i].parent;
        chosen[i] |= parent != SCT_NONE && chosen[parent];
    }
}

const char *sct_list_choose(bool **chosen, const sct_list *list, const char *const *patterns) {
    const char *unknown = NULL;
    *chosen = SCT_NEW_ARRAY(list->arena, bool, list->entities.count);
    for (; *patterns; patterns++) {
        bool any = false;
        for (uint32_t i = 0; i < list->entities.count; i++)
            if (sct_list_matches(list, i, *patterns)) any = (*chosen)[i] = true;
        if (!any && !unknown) unknown = *patterns;
    }
    sct_list_choose_descendants(list, *chosen);
    return unknown;
}

void sct_list_hide(sct_list *list, const bool *chosen) {
    size_t kept = 0;
    SCT_EACH (const sct_item, item, list->items)
        if (!chosen[item->entity]) list->items.items[kept++] = *item;
    list->items.count = kept;
    for (size_t i = 0; i < list->entities.count; i++) list->entities.items[i].is_placed &= !chosen[i];
}

void sct_list_keep_layer(sct_list *list, bool on_screen) {
    size_t kept = 0;
    SCT_EACH (sct_item, item, list->items) {
        if (!(item->flags & SCT_ON_SCREEN) == on_screen) continue;
        item->flags &= (uint16_t)~SCT_ON_SCREEN;
        list->items.items[kept++] = *item;
    }
    list->items.count = kept;
    if (on_screen) list->view.pose = sct_scaling(1, -1, 1);
    /* Copies of a list share its entities. */
    sct_list_entity *entities = SCT_NEW_ARRAY(list->arena, sct_list_entity, list->entities.count);
    for (size_t i = 0; i < list->entities.count; i++) {
        entities[i] = list->entities.items[i];
        entities[i].is_placed &= entities[i].on_screen == on_screen;
        entities[i].has_position &= entities[i].on_screen == on_screen;
        entities[i].on_screen = false;
    }
    list->entities.items = entities;
    list->entities.capacity = list->entities.count;
}

const float *sct_list_weights(sct_arena *arena, const sct_list *list) {
    float *weights = SCT_NEW_ARRAY(arena, float, list->entities.count);
    bool *has_text = SCT_NEW_ARRAY(arena, bool, list->entities.count);
    SCT_EACH (const sct_item, item, list->items) {
        if (!sct_is_level(item)) continue;
        weights[item->entity]++;
        has_text[item->entity] |= item->shading == SCT_GLYPH;
    }
    for (size_t i = 0; i < list->entities.count; i++)
        if (weights[i] > 0) weights[i] = 1 / (has_text[i] ? weights[i] : sqrtf(weights[i]));
    return weights;
}

bool sct_list_wants_camera(const sct_list *list, uint32_t entity, bool is_main) {
    if (list->camera != SCT_NONE || list->opts->flags & SCT_RENDER_FIT) return false;
    return list->opts->camera ? sct_list_matches(list, entity, list->opts->camera) : is_main;
}

void sct_list_use_camera(sct_list *list, uint32_t entity, sct_view view) {
    list->camera = entity;
    bool has_extent = view.fov != 0 ? view.near > 0 && fabsf(tanf(view.fov / 2)) > 1e-6f : view.height != 0;
    list->has_view = has_extent && view.near != view.far && isnormal(sct_determinant(&view.pose));
    if (list->has_view)
        list->view = view;
    else
        sct_list_omit(list, entity, "a camera that can see nothing, so the view is fitted");
}

sct_item sct_item_of(uint32_t entity, sct_affine transform, unsigned flags) {
    return (sct_item){ transform, .uv = { 0, 0, 1, 1 }, .color = SCT_WHITE, .entity = entity,
                       .flags = (uint16_t)flags };
}

float sct_item_area(const sct_item *item) {
    const sct_affine *m = &item->transform;
    const sct_mesh *mesh = item->mesh;
    if (!mesh) return sct_length(sct_cross(m->x, m->y));
    float area = 0;
    for (size_t i = 0; !mesh->is_lines && i + 2 < mesh->indexes.count; i += 3) {
        sct_vec3 t[3];
        for (size_t k = 0; k < 3; k++)
            t[k] = sct_map_direction(m, mesh->vertices.items[mesh->indexes.items[i + k]].position);
        area += sct_length(sct_cross(sct_minus(t[1], t[0]), sct_minus(t[2], t[0]))) / 2;
    }
    return area;
}

void sct_list_add(sct_list *list, const sct_item *item) {
    const sct_affine *m = &item->transform;
    if (!isfinite(sct_dot(sct_plus(sct_plus(m->x, m->y), sct_plus(m->z, m->origin)), SCT_ONE) +
                  item->distance)) {
        sct_list_omit(list, item->entity, "a position or size that is not a number");
    } else if (list->items.count < SCT_MAX_ITEMS) {
        SCT_PUSH(list->arena, list->items, *item);
    } else if (!list->is_full) {
        list->is_full = true;
        sct_list_omit(list, item->entity, "all that follows the first %d shapes", SCT_MAX_ITEMS);
    }
}

void sct_list_set_cell(sct_list *list, size_t first, sct_vec3 coordinates, sct_str tile) {
    for (size_t i = first; i < list->items.count; i++) {
        list->items.items[i].cell = (uint32_t)sct_hash(SCT_BYTES_OF(coordinates), 0);
        list->items.items[i].tile = (uint32_t)sct_hash(tile, 0) | 1;
    }
}

void sct_list_set_distance(sct_list *list, size_t first, float distance) {
    for (size_t i = first; i < list->items.count; i++)
        list->items.items[i].distance = isfinite(distance) ? distance : 0;
}

typedef struct rank {
    int64_t order;
    float distance;
    uint32_t index;
} rank;

static int compare_ranks(const void *left, const void *right) {
    const rank *a = left, *b = right;
    if (a->order != b->order) return SCT_ORDER(a->order, b->order);
    return a->distance != b->distance ? SCT_ORDER(b->distance, a->distance) : SCT_ORDER(a->index, b->index);
}

void sct_list_sort(sct_list *list, size_t first) {
    size_t count = list->items.count - first;
    if (count < 2) return;
    sct_arena *scratch = sct_arena_child(list->arena);
    sct_item *items = list->items.items + first;
    rank *ranks = sct_alloc(scratch, count * sizeof *ranks);
    bool sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        ranks[i] = (rank){ items[i].order, items[i].distance, i };
        sorted = sorted && (i == 0 || compare_ranks(&ranks[i - 1], &ranks[i]) < 0);
    }
    if (!sorted) {
        sct_sort(ranks, count, sizeof *ranks, compare_ranks);
        const sct_item *copy =
            memcpy(sct_alloc(scratch, count * sizeof *items), items, count * sizeof *items);
        for (size_t i = 0; i < count; i++) items[i] = copy[ranks[i].index];
    }
    sct_arena_free(scratch);
}

void sct_list_omit(sct_list *list, uint32_t entity, const char *format, ...) {
    va_list args;
    va_start(args, format);
    sct_str what = sct_str_vformat(list->arena, format, args);
    va_end(args);
    if (sct_map_add(&list->omission_by_text, what, list->omissions.count))
        SCT_PUSH(list->arena, list->omissions, (sct_list_omission){ what, 0, entity });
    sct_list_omission *omission = &list->omissions.items[sct_map_get(&list->omission_by_text, what)];
    const uint32_t pair[] = { (uint32_t)(omission - list->omissions.items), entity };
    omission->count += sct_map_add(&list->omitted, sct_str_copy(list->arena, SCT_BYTES_OF(pair)), 0);
}
