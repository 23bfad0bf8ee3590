/* Looking up an entity's components and fields by name.
 *
 *     field: component ('.' step)* | 'name' | 'enabled'
 *     step:  key | index | axis | the name of a list's item */
#include "scene/entity.h"

#include "base/number.h"
#include "engine/entities.h"

sct_type_info *sct_type_cache_at(sct_type_cache *cache, sct_str key) {
    cache->by_key.arena = cache->arena;
    size_t index = sct_map_get(&cache->by_key, key);
    if (index != SCT_NO_INDEX) return cache->all.items[index];
    sct_map_add(&cache->by_key, sct_str_copy(cache->arena, key), cache->all.count);
    SCT_PUSH(cache->arena, cache->all, SCT_NEW(cache->arena, sct_type_info));
    return cache->all.items[cache->all.count - 1];
}

bool sct_type_is(const sct_type_info *info, sct_str name) {
    return sct_str_eq(info->name, name) || (name.len && info->aliases && sct_str_among(name, info->aliases));
}

struct sct_scene_component *sct_entity_component(const struct sct_scene_entity *entity, sct_str name) {
    SCT_EACH_COMPONENT (component, entity)
        if (sct_type_is(component->info, name)) return component;
    return NULL;
}

bool sct_entity_has_tag(const struct sct_scene_entity *entity, sct_str tag) {
    SCT_EACH (const sct_str, own, entity->tags)
        if (sct_str_eq(*own, tag)) return true;
    return false;
}

static const sct_node *find_key(const sct_entity_rules *rules, const sct_node *map, sct_str step) {
    const sct_node *found = sct_node_lookup(map, step);
    if (found || !rules->key_prefix) return found;
    SCT_EACH_CHILD (child, map)
        if (sct_str_starts(child->key, rules->key_prefix) &&
            sct_str_eq_nocase(sct_str_from(child->key, strlen(rules->key_prefix)), step))
            return child;
    return NULL;
}

const sct_node *sct_find_axis(const sct_entity_rules *rules, const sct_node *vector, char axis) {
    const char *const sets[] = { rules->axes ? rules->axes(vector) : "xyzw", "rgba" };
    for (size_t i = 0; i < SCT_COUNT(sets) && sct_node_count(vector) <= 4; i++) {
        const char *at = strchr(sets[i], axis);
        if (at) return sct_node_at(vector, (size_t)(at - sets[i]));
    }
    return NULL;
}

static const sct_node *find_step(const sct_entity_rules *rules, const sct_node *node, sct_str step) {
    uint64_t index;
    if (!node || node->kind == SCT_SCALAR || node->flags & SCT_NODE_PACKED || !step.len) return NULL;
    if (node->kind == SCT_MAP) return find_key(rules, node, step);
    if (sct_parse_digits(&index, step, 10)) return sct_node_at(node, (size_t)index);
    SCT_EACH_CHILD (item, rules->item_name ? node : NULL)
        if (item->first && sct_str_eq(sct_node_text(sct_node_get(item, rules->item_name)), step)) return item;
    SCT_EACH_CHILD (item, node) /* a map that is saved as a list, as a material's properties are */
        if (item->kind == SCT_MAP && item->first && !item->first->next && sct_str_eq(item->first->key, step))
            return item->first;
    return step.len == 1 ? sct_find_axis(rules, node, step.ptr[0]) : NULL;
}

sct_field_ref sct_entity_field(const struct sct_scene_entity *entity, sct_str field) {
    const sct_entity_rules *rules = sct_entity_rules_of(entity->engine);
    if (sct_str_is(field, "enabled") && rules->enabled_field) field = sct_str_of(rules->enabled_field);
    if (sct_str_is(field, "name") && rules->name_field) field = sct_str_of(rules->name_field(entity));
    sct_field_ref ref = { .step = sct_str_cut(&field, '.') };
    if (!(ref.component = sct_entity_component(entity, ref.step))) return ref;
    ref.node = ref.component->fields;
    while (ref.node && field.len) {
        ref.parent = ref.node;
        ref.step = sct_str_cut(&field, '.');
        ref.node = find_step(rules, ref.parent, ref.step);
        if (ref.top) continue;
        ref.is_default = !ref.node;
        if (!ref.node) ref.node = find_step(rules, ref.component->info->defaults, ref.step);
        if (!ref.node && rules->computed_field) ref.node = rules->computed_field(entity, ref.step);
        ref.top = ref.node;
    }
    return ref;
}

static void read_tags(struct sct_scene_entity *entity, sct_arena *arena) {
    const sct_entity_rules *rules = sct_entity_rules_of(entity->engine);
    const sct_node *tags = sct_entity_field(entity, sct_str_of(rules->tag_field)).node;
    if (!tags || (rules->no_tag && sct_str_is(tags->text, rules->no_tag))) return;
    SCT_RESERVE(arena, entity->tags, sct_node_count(tags) + 1);
    if (sct_node_text(tags).len) SCT_PUSH(arena, entity->tags, tags->text);
    SCT_EACH_CHILD (tag, tags) SCT_PUSH(arena, entity->tags, tag->text);
}

static void find_plain_type(sct_type_cache *cache, sct_expansion *x, struct sct_scene_component *component) {
    (void)x;
    sct_type_info *info = sct_type_cache_at(cache, component->type);
    if (!info->name.ptr) info->name = sct_str_copy(cache->arena, component->type);
    component->info = info;
}

void sct_expansion_find_types(sct_expansion *x, sct_type_cache *cache) {
    const sct_entity_rules *rules = sct_entity_rules_of(x->scene->doc->engine);
    SCT_EACH (struct sct_scene_entity *const, entity, x->entities) {
        for (struct sct_scene_component *component = (*entity)->components; component;
             component = component->next) {
            (void)sct_component_fields(x, component);
            if (!component->info)
                (rules->find_type ? rules->find_type : find_plain_type)(cache, x, component);
        }
        read_tags(*entity, x->arena);
    }
}

static void list_tags(sct_node *list, sct_arena *arena, const struct sct_scene_entity *entity) {
    sct_node *items = SCT_NEW_ARRAY(arena, sct_node, entity->tags.count);
    *list = (sct_node){ .kind = SCT_LIST, .flags = SCT_NODE_INLINE };
    for (size_t i = entity->tags.count; i-- > 0; list->first = &items[i])
        items[i] = (sct_node){ .next = list->first, .text = entity->tags.items[i], .flags = SCT_NODE_QUOTED };
}

const sct_node *sct_entity_value(sct_node *spare, sct_arena *arena, const struct sct_scene_entity *entity,
                                 sct_str field) {
    *spare = (sct_node){ .flags = SCT_NODE_QUOTED };
    if (sct_str_is(field, "name"))
        spare->text = entity->name;
    else if (sct_str_is(field, "id"))
        spare->text = entity->id;
    else if (sct_str_is(field, "path"))
        spare->text = sct_entity_path(arena, entity);
    else if (sct_str_is(field, "parent"))
        spare->text = entity->parent ? sct_entity_path(arena, entity->parent) : SCT_STR("");
    else if (sct_str_among(field, sct_entity_rules_of(entity->engine)->tag_list))
        list_tags(spare, arena, entity);
    else
        return sct_entity_field(entity, field).node;
    return spare;
}

bool sct_entity_shows_field(const struct sct_scene_entity *entity, const sct_node *entry) {
    return !sct_str_among(entry->key, sct_entity_rules_of(entity->engine)->hidden_keys);
}

typedef SCT_VEC(const char *) words;

static void add_keys(words *known, sct_arena *arena, const struct sct_scene_entity *entity,
                     const sct_node *map, const sct_node *listed) {
    SCT_EACH_CHILD (child, map)
        if (child->key.len && sct_entity_shows_field(entity, child) && !sct_node_lookup(listed, child->key))
            SCT_PUSH(arena, *known, sct_str_copy(arena, child->key).ptr);
}

static words choices_at(sct_arena *arena, const struct sct_scene_entity *entity, const sct_field_ref *ref) {
    words known = { 0 };
    add_keys(&known, arena, entity, ref->parent, NULL);
    if (ref->component && !ref->top)
        add_keys(&known, arena, entity, ref->component->info->defaults, ref->parent);
    if (ref->component) return known;
    SCT_PUSH(arena, known, "name");
    const sct_entity_rules *rules = sct_entity_rules_of(entity->engine);
    if (rules->enabled_field) SCT_PUSH(arena, known, "enabled");
    if (rules->tag_list) SCT_PUSH(arena, known, rules->tag_list);
    SCT_EACH_COMPONENT (component, entity) {
        SCT_PUSH(arena, known, sct_str_copy(arena, component->info->name).ptr);
        for (sct_str rest = sct_str_of(component->info->aliases); rest.len;)
            SCT_PUSH(arena, known, sct_str_copy(arena, sct_str_cut(&rest, ' ')).ptr);
    }
    return known;
}

sct_status sct_entity_fail_no_field(sct_arena *arena, const struct sct_scene_entity *entity, sct_str field,
                                    const char *file, sct_error *err) {
    enum { MAX_LISTED = 12 };
    sct_field_ref ref = sct_entity_field(entity, field);
    words known = choices_at(arena, entity, &ref);
    const char *typed = sct_str_copy(arena, ref.step).ptr,
               *prefix = sct_entity_rules_of(entity->engine)->key_prefix;
    size_t similar = sct_suggest(typed, known.items, known.count);
    if (similar == SCT_NO_INDEX && prefix)
        similar = sct_suggest(sct_str_format(arena, "%s%s", prefix, typed).ptr, known.items, known.count);
    sct_buf hint = { .arena = arena };
    if (similar != SCT_NO_INDEX) sct_buf_format(&hint, "; did you mean %s?", known.items[similar]);
    for (size_t i = 0; similar == SCT_NO_INDEX && i < known.count && i <= MAX_LISTED; i++)
        sct_buf_format(&hint, "%s%s", i ? ", " : "; it has ", i < MAX_LISTED ? known.items[i] : "…");
    return sct_fail(err, SCT_ERR_NOT_FOUND, file, "%s has no %s %.*s%s", sct_entity_path(arena, entity).ptr,
                    ref.component ? "field" : "component", SCT_FMT(ref.component ? field : ref.step),
                    sct_buf_str(&hint).ptr);
}

bool sct_entity_name_matches(const struct sct_scene_entity *entity, sct_str pattern) {
    for (; entity; entity = entity->parent) {
        if (sct_str_matches(entity->name, pattern)) return true;
        size_t slash = sct_str_find_last(pattern, '/');
        if (slash == SCT_NO_INDEX || !sct_str_matches(entity->name, sct_str_from(pattern, slash + 1))) break;
        pattern.len = slash;
    }
    return false;
}

static size_t descend(const sct_node **chain, size_t depth, const sct_node *at, const sct_node *node) {
    SCT_EACH_CHILD (child, depth < SCT_MAX_DEPTH ? at : NULL) {
        chain[depth] = child;
        size_t count = child == node ? depth + 1 : descend(chain, depth + 1, child, node);
        if (count) return count;
    }
    return 0;
}

size_t sct_node_chain(const sct_node *chain[SCT_MAX_DEPTH], const sct_node *root, const sct_node *node) {
    return descend(chain, 0, root, node);
}
