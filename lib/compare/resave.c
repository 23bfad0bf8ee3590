/* What a change to a class does to its objects at the next save: fields come, go and get other names. The
 * script says so if it is at hand; otherwise the file's other objects of the class do. */
#include "base/number.h"
#include "compare/noise.h"
#include "engine/instances.h"

static const sct_node *script_in(const sct_noise *noise, const sct_node *fields) {
    const sct_expansion_rules *rules = noise->versions->docs[SCT_OURS]->engine->instances;
    return rules ? sct_node_get(fields, rules->script_key) : NULL;
}

static sct_str class_of(const sct_noise *noise, sct_str type, const sct_node *fields) {
    sct_buf name = { .arena = noise->versions->arena };
    sct_buf_add(&name, type);
    sct_node_describe(&name, script_in(noise, fields));
    return sct_buf_str(&name);
}

static bool is_zero(const sct_noise *noise, const sct_node *value) {
    if (value->kind == SCT_SCALAR)
        return value->text.len == 0 || sct_node_number(value, 1) == 0 || sct_str_is(value->text, "false");
    if (value->kind != SCT_MAP) return !value->first;
    SCT_EACH_CHILD (entry, value)
        if (!is_zero(noise, entry) &&
            !(noise->resave && sct_str_among(entry->key, noise->resave->version_key)))
            return false;
    return true;
}

/* The counts have these keys, each after the name of a class:
 *
 *     +field          objects that gained it         -field          objects that lost it
 *     +field=value    those that gained this value   -field>other    those in which `other` gained its value
 *                                                    -field>other!   those of them in which that is not zero
 */
static sct_str count_key(const sct_noise *noise, sct_str class, char sign, sct_str field, const char *between,
                         sct_str rest) {
    return SCT_CONCAT(noise->versions->arena, class, (sct_str){ &sign, 1 }, field, sct_str_of(between), rest);
}

static sct_str spelled(const sct_noise *noise, const sct_node *value) {
    return sct_describe_briefly(noise->versions->arena, value);
}

static void count_fields(sct_map *counts, const sct_noise *noise, sct_str class, const sct_node *before,
                         const sct_node *after) {
    SCT_VEC(const sct_node *) gained = { 0 };
    SCT_EACH_CHILD (new, after) {
        if (sct_node_lookup(before, new->key)) continue;
        SCT_PUSH(counts->arena, gained, new);
        sct_map_tally(counts, count_key(noise, class, '+', new->key, "", SCT_STR("")));
        sct_map_tally(counts, count_key(noise, class, '+', new->key, "=", spelled(noise, new)));
    }
    SCT_EACH_CHILD (old, before) {
        if (sct_node_lookup(after, old->key)) continue;
        sct_map_tally(counts, count_key(noise, class, '-', old->key, "", SCT_STR("")));
        for (size_t i = 0; i < gained.count; i++) {
            if (!sct_nodes_identical(old, gained.items[i])) continue;
            sct_str key = count_key(noise, class, '-', old->key, ">", gained.items[i]->key);
            sct_map_tally(counts, key);
            if (!is_zero(noise, old)) sct_map_tally(counts, SCT_CONCAT(counts->arena, key, SCT_STR("!")));
        }
    }
}

static size_t count_of(sct_noise *noise, sct_side side, sct_str key) {
    sct_map *counts = &noise->field_counts[side];
    if (counts->arena) return sct_map_tallied(counts, key);
    counts->arena = noise->versions->arena;
    const sct_doc *base = noise->versions->docs[SCT_BASE], *doc = noise->versions->docs[side];
    sct_arena *scratch = sct_arena_child(counts->arena);
    SCT_EACH (const sct_object, new, doc->objects) {
        const sct_object *old = sct_doc_find_peer(base, new);
        if (!old || sct_objects_identical(base, old, doc, new)) continue;
        const sct_node *before = sct_fields_in(sct_doc_peek(scratch, base, old), old->type),
                       *after = sct_fields_in(sct_doc_peek(scratch, doc, new), new->type);
        sct_str class = class_of(noise, new->type, after);
        if (sct_str_eq(class, class_of(noise, old->type, before)))
            count_fields(counts, noise, class, before, after);
        sct_arena_reset(scratch);
    }
    sct_arena_free(scratch);
    return sct_map_tallied(counts, key);
}

static bool is_numbers(const sct_node *value) {
    SCT_EACH_CHILD (axis, value)
        if (axis->key.len != 1 || axis->first) return false;
    return value->kind != SCT_LIST;
}

bool sct_is_at_default(sct_noise *noise, sct_site *site, const sct_node *value) {
    enum { MIN_ALIKE = 3 };
    sct_arena *arena = noise->versions->arena;
    const sct_merge_rules *rules = sct_merge_rules_of(sct_site_doc(site)->engine);
    bool zero = is_zero(noise, value);
    if (zero && value->kind != SCT_SCALAR && !is_numbers(value)) return true; /* no reference, or no items */
    if (!sct_site_read(site) || !sct_str_eq(site->field, value->key)) return zero;
    if (value->kind == SCT_SCALAR && rules->initial_value && script_in(noise, site->fields)) {
        sct_str initial = rules->initial_value(sct_site_script_text(site), value->key);
        if (initial.ptr)
            return initial.len ? sct_str_eq(initial, value->text) || sct_numbers_equal(initial, value->text)
                               : zero;
    }
    for (sct_str rest = sct_str_of(noise->resave->defaults); rest.len;) {
        sct_str initial = sct_str_cut(&rest, ' ');
        if (sct_str_eq(sct_str_cut(&initial, '='), value->key))
            return sct_str_eq(initial, sct_node_text(value));
    }
    sct_str class = class_of(noise, site->type, site->fields);
    sct_side side = site->version->side;
    size_t all = count_of(noise, side, count_key(noise, class, '+', value->key, "", SCT_STR(""))),
           alike =
               count_of(noise, side,
                        count_key(noise, class, '+', value->key, "=", sct_describe_briefly(arena, value)));
    return zero ? 2 * alike > all || all == 0 : is_numbers(value) && alike == all && all >= MIN_ALIKE;
}

/* Without what only styles a name: `m_Speed`, `_speed` and `<Speed>k__BackingField` are all `speed`. */
static sct_str plain_name(sct_arena *arena, sct_str name) {
    sct_buf plain = { .arena = arena };
    name = sct_str_from(name, sct_str_starts(name, "m_") ? 2 : 0);
    for (size_t i = 0; i < name.len && name.ptr[i] != '>'; i++)
        if (name.ptr[i] != '_' && name.ptr[i] != '<') sct_buf_add_char(&plain, sct_to_lower(name.ptr[i]));
    return sct_buf_str(&plain);
}

static bool was_renamed(sct_noise *noise, sct_site *site, const sct_node *old, const sct_node *new) {
    enum { MIN_OBJECTS = 2 };
    sct_arena *arena = noise->versions->arena;
    if (sct_str_eq(plain_name(arena, old->key), plain_name(arena, new->key))) return true;
    sct_side side = site->version->side;
    sct_str class = class_of(noise, site->type, site->fields),
            key = count_key(noise, class, '-', old->key, ">", new->key);
    size_t count = count_of(noise, side, key);
    if (count >= MIN_OBJECTS && count_of(noise, side, SCT_CONCAT(arena, key, SCT_STR("!"))) &&
        count == count_of(noise, side, count_key(noise, class, '-', old->key, "", SCT_STR(""))))
        return true;
    const sct_merge_rules *rules = sct_merge_rules_of(sct_site_doc(site)->engine);
    return rules->was_renamed && rules->was_renamed(arena, sct_site_script_text(site), old->key, new->key);
}

const sct_node *sct_find_renamed_field(sct_noise *noise, sct_side side, const sct_object *object,
                                       const sct_node *before, const sct_node *after, const sct_node *old) {
    const sct_node *script = script_in(noise, after), *old_script = script_in(noise, before), *found = NULL;
    sct_site site = sct_site_at(&noise->evidence[side], object, SCT_STR(""), NULL);
    if (!script || !old_script || !sct_nodes_identical(script, old_script) ||
        old->entry < old_script->entry || !sct_site_read(&site))
        return NULL;
    for (const sct_node *new = script->next; new; new = new->next) { /* a script's own fields follow it */
        if (sct_node_lookup(before, new->key) || !sct_nodes_identical(old, new) ||
            !was_renamed(noise, &site, old, new))
            continue;
        if (found) return NULL;
        found = new;
    }
    return found;
}
