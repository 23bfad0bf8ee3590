/* An object in a few words: what it is, where it is, and what sets it apart from others of its type. */
#include "base/number.h"
#include "base/path.h"
#include "compare/names.h"
#include "engine/instances.h"
#include "scene/entity.h"

#include <float.h>
#include <math.h>

enum { MAX_FEATURES = 3, MAX_FEATURE_BYTES = 48, MAX_TYPES = 6 };

/* A field that may be worth showing. */
typedef struct feature {
    const sct_object *object;
    sct_str name;
    const sct_node *value;
} feature;

typedef struct description {
    sct_namer *namer;
    sct_arena *arena;
    const sct_word_rules *words;
    SCT_VEC(feature) key, other;
    sct_buf text;
} description;

static description start(sct_namer *namer) {
    sct_arena *arena = namer->version->versions->arena;
    return (description){ namer, arena, sct_word_rules_of(sct_namer_doc(namer)->engine),
                          .text.arena = arena };
}

/* A file goes by its name alone. Of the nameless resources in one another, only the first is described. */
static sct_str describe_feature(description *d, feature f) {
    const sct_doc *doc = sct_namer_doc(d->namer);
    const sct_ref *ref = sct_ref_of_value(sct_namer_refs(d->namer, f.object), f.value);
    const sct_object *target = ref && ref->object != SCT_NONE ? &doc->objects.items[ref->object] : NULL;
    if (target && sct_lifetime_of(sct_merge_rules_of(doc->engine), target) == SCT_WHEN_USED)
        return f.object->role == SCT_ROLE_ENTITY ? sct_name_target(d->namer, ref) : target->type;
    if (ref) return sct_path_name(ref->path.len ? ref->path : sct_name_target(d->namer, ref));
    sct_buf text = { .arena = d->arena };
    if (d->words->describe && d->words->describe(&text, (sct_value_site){ .value = f.value }))
        return sct_buf_str(&text);
    if (f.value->kind == SCT_SCALAR) return sct_str_shorten(d->arena, f.value->text, MAX_FEATURE_BYTES);
    double numbers[4];
    size_t count = sct_node_numbers(numbers, SCT_COUNT(numbers), f.value);
    bool is_vector = count > 1 && count == sct_node_count(f.value);
    return is_vector ? sct_describe(d->arena, f.value) : SCT_STR("");
}

static void consider(description *d, feature f, bool is_override) {
    if (sct_field_is_among(f.name, d->words->key_fields)) {
        SCT_PUSH(d->arena, d->key, f);
        return;
    }
    if (sct_field_is_among(f.name, d->words->dull_fields) ||
        sct_field_is_among(f.name, d->words->place_fields))
        return;
    double number;
    bool is_text = f.value->kind == SCT_SCALAR && !sct_parse_double(&number, f.value->text) &&
                   sct_bool_of(f.value->text) < 0;
    if (is_override || !d->words->saves_defaults || is_text ||
        sct_ref_of_value(sct_namer_refs(d->namer, f.object), f.value))
        SCT_PUSH(d->arena, d->other, f);
}

static void consider_fields(description *d, const sct_object *object, const sct_node *fields) {
    SCT_EACH_CHILD (field, fields) consider(d, (feature){ object, field->key, field }, false);
}

static sct_str finish(description *d) {
    size_t shown = 0;
    for (size_t i = 0; i < d->key.count + d->other.count && shown <= MAX_FEATURES; i++) {
        feature f = i < d->key.count ? d->key.items[i] : d->other.items[i - d->key.count];
        sct_str value = describe_feature(d, f);
        if (!value.len) continue;
        if (d->text.len) sct_buf_add(&d->text, shown ? SCT_STR(", ") : SCT_STR("; "));
        if (shown++ < MAX_FEATURES)
            sct_buf_format(&d->text, "%.*s: %.*s", SCT_FMT(f.name), SCT_FMT(value));
        else
            sct_buf_add(&d->text, SCT_STR("…"));
    }
    return sct_buf_str(&d->text);
}

/* Appends ` at (x, y)` if the fields have a place. Of a whole transform, it is the last column. */
static bool add_place(description *d, const sct_node *fields) {
    enum { FLAT_MATRIX = 6, SOLID_MATRIX = 12 };
    double numbers[SOLID_MATRIX];
    const sct_node *place = d->words->place_fields ? sct_node_get_any(fields, d->words->place_fields) : NULL;
    size_t count = sct_node_numbers(numbers, SCT_COUNT(numbers), place),
           first = count == SOLID_MATRIX  ? count - 3
                   : count == FLAT_MATRIX ? count - 2
                                          : 0;
    for (size_t i = first; i < count; i++) {
        sct_buf_add(&d->text, i == first ? SCT_STR(" at (") : SCT_STR(", "));
        sct_buf_add(&d->text,
                    sct_format_number(d->arena, round(numbers[i] * 100) / 100 + 0.0, true, DBL_DIG));
    }
    if (count) sct_buf_add_char(&d->text, ')');
    return count;
}

static void describe_entity(description *d, const sct_object *object) {
    sct_doc *doc = sct_namer_doc(d->namer);
    sct_components components = { 0 };
    doc->engine->components(&components, d->arena, doc, sct_object_index(doc, object));
    size_t types = 0;
    const sct_node *last = NULL;
    SCT_EACH (const struct sct_scene_component, component, components) {
        const sct_object *own = &doc->objects.items[component->object];
        if (component->fields == last) continue; /* a script that shares its node's fields */
        consider_fields(d, own, last = component->fields);
        if (sct_field_is_among(component->type, d->words->common_types) || types++ > MAX_TYPES) continue;
        if (d->text.len) sct_buf_add(&d->text, SCT_STR(", "));
        sct_buf_add(&d->text, types > MAX_TYPES ? SCT_STR("…")
                              : own == object   ? component->type
                                                : sct_name_type(d->namer, own));
    }
    if (types == 0) sct_buf_add(&d->text, SCT_STR("empty"));
    SCT_EACH (const struct sct_scene_component, component, components)
        if (add_place(d, component->fields)) break;
}

static void consider_overrides(description *d, const sct_object *object,
                               const struct sct_scene_entity *entity) {
    const sct_merge_rules *rules = sct_merge_rules_of(entity->engine);
    for (const struct sct_scene_component *component = entity->components; component;
         component = component->next) {
        for (const sct_override *own = component->overrides; own; own = own->next) {
            if (own->author->outer || own->object != entity->object) continue;
            const sct_node *value = rules->display_value ? rules->display_value(own->entry) : own->entry;
            consider(d, (feature){ object, own->path, value }, true);
        }
    }
}

static bool is_within(const struct sct_scene_entity *entity, const struct sct_scene_entity *root) {
    while (entity && entity != root) entity = entity->parent;
    return entity != NULL;
}

static void describe_instance(description *d, const sct_object *object, const struct sct_scene_entity *root) {
    sct_doc *doc = sct_namer_doc(d->namer);
    sct_expansion *x = d->namer->scene;
    const sct_ref *source = doc->engine->instances->placement(doc, object).source;
    sct_str name =
        sct_path_name(source && source->path.len ? source->path : sct_name_target(d->namer, source));
    sct_buf_format(&d->text, "instance of %.*s",
                   SCT_FMT(name.len ? name : SCT_STR("a file that is missing")));
    struct sct_scene_component *component = root->components;
    while (component && !add_place(d, sct_component_fields(x, component))) component = component->next;
    for (size_t i = root->index; i < x->entities.count && is_within(x->entities.items[i], root); i++)
        if (x->entities.items[i]->object == root->object) consider_overrides(d, object, x->entities.items[i]);
}

sct_str sct_describe_object(sct_namer *namer, const sct_object *object) {
    description d = start(namer);
    const struct sct_scene_component *root =
        object->flags & SCT_OBJECT_INSTANCE ? sct_name_component(namer, object) : NULL;
    if (root)
        describe_instance(&d, object, root->entity);
    else if (object->role == SCT_ROLE_ENTITY)
        describe_entity(&d, object);
    else
        consider_fields(&d, object, sct_fields_in(sct_doc_body(sct_namer_doc(namer), object), object->type));
    return finish(&d);
}

sct_str sct_describe_component(sct_namer *namer, const sct_object *object, const sct_node *fields) {
    description d = start(namer);
    consider_fields(&d, object, fields);
    return finish(&d);
}
