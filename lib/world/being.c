/* Changing one entity. Its trees are the file's until they are written to; a node is then copied, and from
 * there on has room for its text, so that setting a number every tick takes no more memory. */
#include "world/world.h"

enum { NODE_OWNED = 64, NODE_OWNS_TEXT = 32, LEAST_ROOM = 24 };

static const sct_node no_fields = { .kind = SCT_MAP };

static sct_node *clone(sct_world *world, const sct_node *node, bool deep) {
    sct_node *copy = SCT_NEW(world->arena, sct_node), **tail = &copy->first;
    *copy = *node;
    copy->next = NULL;
    copy->flags &= (uint8_t) ~(SCT_NODE_OVERLAID | NODE_OWNS_TEXT | NODE_OWNED);
    if (!deep) return copy;
    copy->flags |= NODE_OWNED;
    copy->key = sct_str_copy(world->arena, node->key);
    copy->text = sct_str_copy(world->arena, node->text);
    SCT_EACH_CHILD (child, node) tail = &(*tail = clone(world, child, true))->next;
    return copy;
}

/* Makes one entry of a component the world's own, or adds it. */
static void own_entry(sct_world *world, sct_trait *trait, const sct_node *entry) {
    if (!(trait->fields->flags & NODE_OWNED)) {
        sct_node *fields = clone(world, trait->fields, false), **tail = &fields->first;
        SCT_EACH_CHILD (child, trait->fields) tail = &(*tail = clone(world, child, false))->next;
        fields->flags |= NODE_OWNED;
        fields->kind = SCT_MAP;
        trait->fields = fields;
    }
    sct_node **link = &((sct_node *)trait->fields)->first, *own = clone(world, entry, true);
    while (*link && !sct_str_eq((*link)->key, entry->key)) link = &(*link)->next;
    own->next = *link ? (*link)->next : NULL;
    *link = own;
}

static void write_node(sct_world *world, const sct_write *write) {
    sct_node *node = (sct_node *)write->node;
    if (write->type == SCT_TYPE_LITERAL) {
        sct_node *value = clone(world, write->tree ? write->tree : &(sct_node){ .text = write->text }, true);
        value->key = node->key;
        value->next = node->next;
        *node = *value;
        return;
    }
    if (!(node->flags & NODE_OWNS_TEXT) || node->entry < write->text.len + 2) { /* `entry` is the room */
        uint32_t room = (uint32_t)write->text.len + LEAST_ROOM;
        node->text.ptr = sct_alloc(world->arena, room);
        node->entry = room;
        node->flags |= NODE_OWNS_TEXT;
    }
    char *text = (char *)node->text.ptr;
    if (write->text.len) memcpy(text, write->text.ptr, write->text.len);
    node->text.len = write->text.len;
    if (write->type != SCT_TYPE_DOUBLE || sct_str_has(node->text, ".") || sct_str_has(node->text, "e"))
        return;
    text[node->text.len++] = '.'; /* or it would be taken for a whole number from now on */
    text[node->text.len++] = '0';
}

static void note_delta(sct_world *world, sct_being *being, sct_delta delta) {
    size_t kept = 0;
    sct_str field = { 0 };
    SCT_EACH (const sct_delta, old, being->deltas) {
        bool repeats =
            old->kind == SCT_FIELD_SET && delta.kind == SCT_FIELD_SET && sct_str_eq(old->field, delta.field);
        if (repeats) field = old->field;
        bool is_replaced = delta.literal.ptr && old->kind == SCT_FIELD_SET &&
                           !sct_record_find(&being->record, old->field).node;
        if (!repeats && !is_replaced) being->deltas.items[kept++] = *old;
    }
    being->deltas.count = kept;
    delta.field = field.ptr ? field : sct_str_copy(world->arena, delta.field);
    if (delta.literal.ptr) delta.literal = sct_str_copy(world->arena, delta.literal);
    SCT_PUSH(world->arena, being->deltas, delta);
}

sct_order *sct_delta_order(sct_arena *arena, const sct_being *being, const sct_delta *delta) {
    const sct_node *value = delta->literal.ptr ? &(sct_node){ .text = delta->literal }
                                               : sct_record_find(&being->record, delta->field).node;
    sct_order *order =
        sct_order_of(arena, delta->field, &(sct_node){ .text = sct_value_shown(arena, value) });
    order->force = true;
    return order;
}

static void each_below(sct_world *world, sct_being *top, void (*visit)(sct_world *world, sct_being *being)) {
    for (sct_being *at = top; at;) {
        visit(world, at);
        sct_being *next = at->first_child;
        for (; at != top && !next; at = sct_being_above(at)) next = at->next_sibling;
        at = next;
    }
}

void sct_being_tag(sct_world *world, sct_being *being, sct_str tag, bool on) {
    sct_record *record = &being->record;
    if (sct_record_has_tag(record, tag) == on) return;
    sct_str *tags = SCT_NEW_ARRAY(world->arena, sct_str, record->tag_count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < record->tag_count; i++)
        if (!sct_str_eq(record->tags[i], tag)) tags[count++] = record->tags[i];
    if (on) tags[count++] = sct_str_copy(world->arena, tag);
    record->tags = tags;
    record->tag_count = count;
    sct_world_stir(world, being);
}

/* Some engines keep the name and the tag in fields. */
static void follow_text(sct_world *world, sct_being *being, const sct_write *write) {
    sct_record *record = &being->record;
    if (write->node == sct_record_find(record, sct_str_of(record->rules->tag_field)).node) {
        sct_being_tag(world, being, write->node->text, false);
        sct_being_tag(world, being, write->text, true);
    }
    if (write->node != sct_record_find(record, SCT_STR("name")).node) return;
    record->name = sct_str_copy(world->arena, write->text);
    each_below(world, being, sct_world_stir);
}

/* A component of which nothing is known takes any field. */
static bool gains(sct_world *world, const sct_order *order, const sct_place *place) {
    if (!place->trait || place->top || order->op != '=' ||
        sct_str_end(place->step) != sct_str_end(order->field))
        return false;
    if (!order->force && (place->trait->piece || place->trait->kind->defaults)) return false;
    sct_node entry = order->tree ? *order->tree : (sct_node){ .text = order->text };
    entry.key = place->step;
    own_entry(world, place->trait, &entry);
    return true;
}

sct_status sct_being_set(sct_world *world, sct_being *being, const sct_order *order, sct_error *err) {
    sct_record *record = &being->record;
    if (record->rules->rename && sct_str_is(order->field, "name"))
        return sct_fail(err, SCT_ERR_ARGUMENT, world->path,
                        "%s: its name is a part of its ID, which a world never changes", record->id.ptr);
    sct_place place = sct_record_find(record, order->field);
    bool is_literal = !place.node;
    if (!place.node && !gains(world, order, &place))
        return sct_record_lacks(world->scratch, record, order->field, world->path, err);
    if (place.top && !(place.top->flags & NODE_OWNED)) own_entry(world, place.trait, place.top);
    place = sct_record_find(record, order->field);
    sct_writes writes = { 0 };
    const char *wanted = sct_order_plan(&writes, world->scratch, record->rules, order, &place);
    if (wanted)
        return sct_fail(err, SCT_ERR_ARGUMENT, world->path, "%s: %.*s takes %s, not `%.*s`",
                        sct_record_path(world->scratch, record).ptr, SCT_FMT(order->field), wanted,
                        SCT_FMT(order->text));
    is_literal =
        (is_literal || record->rules->type(place.parent, place.node) >= SCT_TYPE_GROUP) && order->op == '=';
    SCT_EACH (const sct_write, write, writes) {
        if (write->type == SCT_TYPE_TEXT) follow_text(world, being, write);
        write_node(world, write);
    }
    note_delta(world, being,
               (sct_delta){ SCT_FIELD_SET, place.trait->kind, order->field,
                            is_literal ? order->text : (sct_str){ 0 } });
    if (world->watches_values) sct_world_stir(world, being);
    return SCT_OK;
}

static sct_status add_trait(sct_world *world, sct_being *being, sct_str name, sct_error *err) {
    if (!sct_map_has(&world->kind_by_name, name)) {
        name = sct_str_copy(world->arena, name);
        const sct_kind *kind = world->sheet->rules->kind_named(world->sheet, name);
        if (!kind)
            return sct_fail(err, SCT_ERR_NOT_FOUND, world->path, "%s is no component that is known",
                            name.ptr);
        SCT_PUSH(world->arena, world->kinds, kind);
        sct_map_add(&world->kind_by_name, name, world->kinds.count - 1);
    }
    sct_record *record = &being->record;
    sct_trait *traits = SCT_NEW_ARRAY(world->arena, sct_trait, record->trait_count + 1);
    for (uint32_t i = 0; i < record->trait_count; i++) traits[i] = record->traits[i];
    traits[record->trait_count++] =
        (sct_trait){ world->kinds.items[sct_map_get(&world->kind_by_name, name)], &no_fields, NULL };
    record->traits = traits;
    return SCT_OK;
}

sct_status sct_being_attach(sct_world *world, sct_being *being, sct_str name, sct_error *err) {
    if (sct_record_trait(&being->record, name)) return SCT_OK;
    SCT_TRY(add_trait(world, being, name, err));
    note_delta(
        world, being,
        (sct_delta){ SCT_ATTACHED, being->record.traits[being->record.trait_count - 1].kind, .field = name });
    sct_world_stir(world, being);
    return SCT_OK;
}

sct_status sct_being_detach(sct_world *world, sct_being *being, sct_str name, sct_error *err) {
    sct_record *record = &being->record;
    sct_trait *trait = sct_record_trait(record, name);
    if (!trait) return SCT_OK;
    bool is_needed = trait == record->traits, was_attached = false;
    for (sct_str rest = sct_str_of(record->rules->born_with); rest.len;)
        is_needed |= sct_kind_is(trait->kind, sct_str_cut(&rest, ' '));
    if (is_needed)
        return sct_fail(err, SCT_ERR_ARGUMENT, world->path, "%s cannot do without its %.*s", record->name.ptr,
                        SCT_FMT(name));
    size_t kept = 0;
    SCT_EACH (const sct_delta, delta, being->deltas) {
        was_attached |= delta->of == trait->kind && delta->kind == SCT_ATTACHED;
        if (delta->of != trait->kind || delta->kind == SCT_DETACHED) being->deltas.items[kept++] = *delta;
    }
    being->deltas.count = kept;
    if (!was_attached) note_delta(world, being, (sct_delta){ SCT_DETACHED, trait->kind, .field = name });
    for (record->trait_count--; trait < record->traits + record->trait_count; trait++) trait[0] = trait[1];
    sct_world_stir(world, being);
    return SCT_OK;
}

static void doom_one(sct_world *world, sct_being *being) {
    if (being->fate != SCT_ALIVE) return;
    sct_world_stir(world, being);
    being->fate = SCT_DOOMED;
}

void sct_being_doom(sct_world *world, sct_being *being) {
    each_below(world, being, doom_one);
}

sct_status sct_being_make(sct_being **out, sct_world *world, const sct_birth *birth, sct_error *err) {
    const sct_entity_rules *rules = world->sheet->rules;
    sct_being *being = *out = SCT_NEW(world->arena, sct_being);
    being->record = (sct_record){ rules, birth->id, sct_str_copy(world->arena, birth->name),
                                  .parent = (sct_record *)birth->parent };
    for (sct_str rest = sct_str_of(rules->born_with); rest.len;)
        SCT_TRY(add_trait(world, being, sct_str_cut(&rest, ' '), err));
    if (!being->record.trait_count) SCT_TRY(add_trait(world, being, birth->type, err));
    sct_place name = sct_record_find(&being->record, SCT_STR("name"));
    if (name.node && !sct_str_eq(name.node->text, birth->name))
        own_entry(world, name.trait, &(sct_node){ .key = name.node->key, .text = birth->name });
    if (name.node && sct_record_find(&being->record, SCT_STR("name")).node ==
                         sct_record_find(&being->record, sct_str_of(rules->tag_field)).node)
        sct_being_tag(world, being, birth->name, true);
    sct_world_stir(world, sct_world_adopt(world, being));
    return SCT_OK;
}

static sct_status furnish(sct_world *world, sct_being *being, const sct_node *description, sct_error *err) {
    SCT_EACH_CHILD (entry, description) {
        if (sct_str_is(entry->key, "enabled"))
            SCT_TRY(sct_being_set(world, being, sct_order_of(world->scratch, entry->key, entry), err));
        if (!sct_description_is_component(entry)) continue;
        SCT_TRY(sct_being_attach(world, being, entry->key, err));
        SCT_EACH_CHILD (value, entry) {
            sct_str field =
                sct_str_format(world->scratch, "%.*s.%.*s", SCT_FMT(entry->key), SCT_FMT(value->key));
            SCT_TRY(sct_being_set(world, being, sct_order_of(world->scratch, field, value), err));
        }
    }
    return SCT_OK;
}

/* What could be made only in part is taken back. */
sct_status sct_being_spawn(sct_handle *out, sct_world *world, sct_being *parent, const sct_node *description,
                           sct_error *err) {
    sct_birth birth = sct_sketch_of(description, parent ? &parent->record : NULL).birth;
    birth.name = sct_str_copy(world->arena, birth.name);
    world->sheet->rules->baptise(world->sheet, &birth);
    if (birth.parent && !parent) parent = world->beings.items[0];
    if (parent && parent->fate != SCT_ALIVE)
        return sct_fail(err, SCT_ERR_NOT_FOUND, world->path, "the parent has been removed");
    birth.parent = parent ? &parent->record : NULL;
    sct_being *being;
    SCT_TRY(sct_being_make(&being, world, &birth, err));
    sct_status status = furnish(world, being, description, err);
    SCT_EACH_CHILD (child, sct_node_get(description, "children"))
        if (status == SCT_OK) status = sct_being_spawn(NULL, world, being, child, err);
    if (status != SCT_OK) sct_being_doom(world, being);
    if (status == SCT_OK && out) *out = being->handle;
    return status;
}
