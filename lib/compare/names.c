#include "compare/names.h"

#include "base/number.h"
#include "base/path.h"
#include "document/hierarchy.h"
#include "engine/instances.h"

const sct_ref *sct_only_ref_in(sct_refs refs, sct_span span) {
    size_t first = 0;
    for (size_t end = refs.count; first < end;) { /* a tilemap or an instance can hold very many */
        size_t middle = first + (end - first) / 2;
        if (sct_ref_offset(&refs.items[middle]) < span.start)
            first = middle + 1;
        else
            end = middle;
    }
    bool has_one = first < refs.count && sct_ref_offset(&refs.items[first]) < span.end;
    bool has_two = first + 1 < refs.count && sct_ref_offset(&refs.items[first + 1]) < span.end;
    return has_one && !has_two ? &refs.items[first] : NULL;
}

bool sct_has_long_number(sct_str text, size_t min_digits) {
    for (size_t i = 0, digits = 0; i < text.len; i++)
        if ((digits = sct_is_digit(text.ptr[i]) ? digits + 1 : 0) == min_digits) return true;
    return false;
}

/* A scalar, or a few of them that together are one reference. */
static bool is_flat(const sct_node *value) {
    SCT_EACH_CHILD (child, value)
        if (child->first) return false;
    return value->kind != SCT_LIST && (value->flags & SCT_NODE_INLINE || sct_node_count(value) <= 1);
}

const sct_ref *sct_ref_of_value(sct_refs refs, const sct_node *value) {
    return value && is_flat(value) ? sct_only_ref_in(refs, value->span) : NULL;
}

/* A long collection ends after a whole entry, so that no reference is cut in two. */
static void add_value(sct_buf *out, const sct_word_rules *words, sct_value_site site) {
    enum { MAX_BYTES = 400 };
    const sct_node *value = site.value;
    if (words->describe && words->describe(out, site)) return;
    if (is_flat(value)) {
        sct_buf_add(out, sct_describe_briefly(out->arena, value));
        return;
    }
    const char *brackets = value->kind == SCT_MAP ? "{}" : value->kind == SCT_LIST ? "[]" : "()";
    sct_buf_add(out, value->text);
    sct_buf_add_char(out, brackets[0]);
    SCT_EACH_CHILD (child, value) {
        if (out->len <= MAX_BYTES) {
            if (value->kind == SCT_MAP || child->key.len) sct_buf_format(out, "%.*s: ", SCT_FMT(child->key));
            add_value(out, words,
                      (sct_value_site){ child, site.fields,
                                        sct_node_lookup(child->key.len ? site.base : NULL, child->key) });
        } else {
            sct_buf_add(out, SCT_STR("…"));
        }
        if (out->len > MAX_BYTES && sct_str_ends(sct_buf_str(out), "…")) return;
        if (child->next) sct_buf_add(out, SCT_STR(", "));
    }
    sct_buf_add_char(out, brackets[1]);
}

sct_str sct_describe_value(const sct_rulebook *book, sct_arena *arena, sct_value_site site) {
    sct_buf text = { .arena = arena };
    if (!site.value) return (sct_str){ 0 };
    add_value(&text, book->words, site);
    return sct_buf_str(&text);
}

sct_str sct_name_item(const sct_rulebook *book, const sct_node *list, const sct_entry_triple *item) {
    if (!book->words->name_item || list->kind == SCT_MAP || sct_str_has(item->key, "\n")) return SCT_STR("");
    return book->words->name_item(book->arena, list, sct_any_version(item->values), item->key);
}

/* The version's project and its expanded scene. */

static sct_arena *arena_of(const sct_namer *namer) {
    return namer->version->versions->arena;
}

static const sct_word_rules *words_of(const sct_namer *namer) {
    return sct_word_rules_of(sct_namer_doc(namer)->engine);
}

static bool is_in_merge(const sct_namer *namer) {
    return namer->version->versions->docs[SCT_THEIRS] != NULL;
}

static sct_project *project_of(sct_namer *namer) {
    if (namer->is_located || namer->is_local) return namer->project;
    namer->is_located = true;
    return namer->project = namer->workspace ? sct_project_near(&namer->file, namer->workspace, namer->path,
                                                                sct_namer_doc(namer)->engine)
                                             : sct_versions_project(&namer->file, namer->version->versions);
}

/* A merge leaves references to assets out of its index, so they come from a document of their own. */
sct_refs sct_namer_refs(sct_namer *namer, const sct_object *object) {
    const sct_doc *doc = sct_namer_doc(namer);
    if (!is_in_merge(namer)) return sct_doc_refs_of(doc, sct_object_index(doc, object));
    if (!namer->with_assets)
        namer->with_assets = sct_doc_open(arena_of(namer), doc->path, doc->text, doc->engine);
    return sct_doc_index_one(namer->with_assets, sct_object_index(doc, object));
}

/* A diff's document may have only the objects that it needs, and then only their sources are read. */
static sct_expansion *scene_of(sct_namer *namer) {
    if (namer->is_expanded || namer->is_local || !sct_namer_doc(namer)->engine->instances)
        return namer->scene;
    namer->is_expanded = true;
    if (is_in_merge(namer)) return namer->scene = sct_site_scene(&(sct_site){ .version = namer->version });
    sct_project *project = project_of(namer);
    if (sct_expand_version(&namer->scene, arena_of(namer), project, project ? namer->file : NULL,
                           sct_namer_doc(namer), NULL) != SCT_OK)
        namer->scene = NULL;
    return namer->scene;
}

static bool has_source(sct_namer *namer, const sct_object *instance) {
    if (namer->is_expanded || is_in_merge(namer)) return true; /* the expansion will tell */
    if (instance == namer->without_source) return false;
    sct_doc *doc = sct_namer_doc(namer);
    sct_project *project = doc->engine->instances ? project_of(namer) : NULL;
    const sct_ref *source = project ? doc->engine->instances->placement(doc, instance).source : NULL;
    if (source && sct_project_resolve(project, namer->file, source).file) return true;
    namer->without_source = instance;
    return false;
}

static bool is_in_instance(sct_namer *namer, const sct_object *object, bool needs_source) {
    sct_doc *doc = sct_namer_doc(namer);
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(doc);
    uint32_t at = hierarchy->entity_of[sct_object_index(doc, object)];
    for (size_t depth = 0; at != SCT_NONE && depth < SCT_MAX_PATH_NAMES; depth++) {
        const sct_object *entity = &doc->objects.items[hierarchy->entities.items[at].object];
        if (entity->flags & SCT_OBJECT_INSTANCE && (!needs_source || has_source(namer, entity))) return true;
        at = hierarchy->entities.items[at].parent;
    }
    return false;
}

static struct sct_scene_component *component_of(sct_namer *namer, const sct_object *object,
                                                bool needs_source) {
    if (sct_object_is_shared(object) || !is_in_instance(namer, object, needs_source)) return NULL;
    sct_expansion *x = scene_of(namer);
    struct sct_scene_component *component = x ? sct_expansion_find(x, x->scene, object->key) : NULL;
    return component && component->entity ? component : NULL;
}

struct sct_scene_component *sct_name_component(sct_namer *namer, const sct_object *object) {
    return component_of(namer, object, false);
}

const struct sct_scene_entity *sct_name_root(sct_namer *namer, const sct_object *object) {
    const struct sct_scene_component *root =
        object->flags & SCT_OBJECT_INSTANCE ? component_of(namer, object, true) : NULL;
    return root && root->instance->file ? root->entity : NULL;
}

/* Objects. */

/* Whether a component is the one that has its entity's own fields. */
static bool is_entity(const struct sct_scene_component *component) {
    return component->object == SCT_NONE
               ? component == component->entity->components
               : component->instance->doc->objects.items[component->object].role == SCT_ROLE_ENTITY;
}

/* Nothing, if an instance on the way has neither a source nor a name. */
static sct_str path_of(sct_namer *namer, const struct sct_scene_entity *entity) {
    const struct sct_scene_entity *at = entity;
    for (size_t depth = 0; at && depth < SCT_MAX_PATH_NAMES; depth++, at = at->parent)
        if (at->instance->state == SCT_SOURCE_MISSING && !at->is_inner &&
            !namer->scene->scene->doc->objects.items[at->object].name.len)
            return SCT_STR("");
    return sct_entity_path(arena_of(namer), entity);
}

sct_str sct_name_entity(sct_namer *namer, uint32_t entity) {
    sct_doc *doc = sct_namer_doc(namer);
    const struct sct_scene_component *component =
        component_of(namer, &doc->objects.items[sct_doc_hierarchy(doc)->entities.items[entity].object], true);
    sct_str path = component ? path_of(namer, component->entity) : SCT_STR("");
    return path.len ? path : sct_hierarchy_path(arena_of(namer), doc, entity);
}

static const sct_asset *asset_of(sct_namer **home, sct_str id) {
    for (int tries = 0; tries < 2; tries++) {
        sct_project *project = project_of(*home);
        const sct_asset *asset = project ? sct_project_asset(project, id) : NULL;
        if (asset || !(*home)->other) return asset;
        *home = (*home)->other;
    }
    return NULL;
}

/* The class of the script with this ID, or nothing. */
static sct_str name_script(sct_namer *namer, sct_str id, const sct_node *fields) {
    const sct_word_rules *words = words_of(namer);
    const sct_engine *engine = sct_namer_doc(namer)->engine;
    const sct_asset *asset = id.len ? asset_of(&namer, id) : NULL;
    bool is_source = asset && sct_engine_has_type(engine, asset->path, SCT_FILE_SCRIPT);
    sct_str known = !is_source && words->name_script ? words->name_script(id, fields) : SCT_STR("");
    return known.len || !asset ? known : sct_path_stem(sct_path_name(asset->path));
}

static sct_str type_of_component(sct_namer *namer, struct sct_scene_component *component) {
    if (words_of(namer)->overrides_are_entities) return component->type;
    sct_str script = name_script(namer, sct_component_script(namer->scene, component).asset,
                                 sct_component_fields(namer->scene, component));
    return script.len ? script : component->type;
}

sct_str sct_name_type(sct_namer *namer, const sct_object *object) {
    bool is_borrowed = object->role == SCT_ROLE_STAND_IN ||
                       (object->role == SCT_ROLE_ENTITY && words_of(namer)->overrides_are_entities);
    struct sct_scene_component *component = is_borrowed ? sct_name_component(namer, object) : NULL;
    if (component && component->object != SCT_NONE) return type_of_component(namer, component);
    sct_refs refs = object->role == SCT_ROLE_ENTITY ? (sct_refs){ 0 } : sct_namer_refs(namer, object);
    SCT_EACH (const sct_ref, ref, refs) {
        if (ref->kind != SCT_REF_ASSET || !(ref->flags & SCT_REF_SCRIPT)) continue;
        sct_str script = name_script(namer, ref->asset,
                                     sct_fields_in(sct_doc_body(sct_namer_doc(namer), object), object->type));
        if (script.len) return script;
    }
    return words_of(namer)->class_of ? words_of(namer)->class_of(sct_namer_doc(namer), object) : object->type;
}

static sct_str name_resource(sct_namer *namer, const sct_object *object) {
    sct_arena *arena = arena_of(namer);
    sct_doc *doc = sct_namer_doc(namer);
    sct_str own =
        words_of(namer)->name_object ? words_of(namer)->name_object(arena, doc, object) : SCT_STR("");
    if (own.len) return own;
    if (object->role != SCT_ROLE_RESOURCE && object->role != SCT_ROLE_COMPONENT)
        return sct_object_label(arena, doc, sct_object_index(doc, object));
    sct_str type = sct_name_type(namer, object), name = object->name.len ? object->name : object->id;
    return sct_str_eq(type, name) || !name.len ? sct_str_copy(arena, type)
                                               : sct_str_join(arena, type, ' ', name);
}

sct_str sct_name_object(sct_namer *namer, const sct_object *object) {
    sct_doc *doc = sct_namer_doc(namer);
    uint32_t entity = sct_doc_hierarchy(doc)->entity_of[sct_object_index(doc, object)];
    if (entity == SCT_NONE) return name_resource(namer, object);
    if (object->role == SCT_ROLE_ENTITY) return sct_name_entity(namer, entity);
    const struct sct_scene_component *component = sct_name_component(namer, object);
    sct_str path = component ? path_of(namer, component->entity) : SCT_STR("");
    if (path.len && is_entity(component)) return path;
    return SCT_CONCAT(arena_of(namer), path.len ? path : sct_name_entity(namer, entity), SCT_STR(" ("),
                      sct_name_type(namer, object), SCT_STR(")"));
}

/* References. */

static sct_str name_asset(sct_namer *namer, const sct_ref *ref) {
    sct_arena *arena = arena_of(namer);
    const sct_word_rules *words = words_of(namer);
    const sct_asset *asset = asset_of(&namer, ref->kind == SCT_REF_NUMBER ? ref->target : ref->asset);
    sct_str inner = words->name_in_asset ? words->name_in_asset(arena_of(namer), namer->project,
                                                                asset ? asset->file : NULL, ref)
                                         : SCT_STR("");
    if (!asset) return inner;
    bool adds_nothing = !inner.len || sct_str_eq(inner, sct_path_stem(sct_path_name(asset->path)));
    return adds_nothing ? asset->path : SCT_CONCAT(arena, asset->path, SCT_STR(" ("), inner, SCT_STR(")"));
}

/* A resource that is saved for its users alone has no name, and is known by what it holds. */
sct_str sct_name_target(sct_namer *namer, const sct_ref *ref) {
    const sct_doc *doc = sct_namer_doc(namer);
    if (!ref || ref->path.len) return SCT_STR("");
    if (ref->object == SCT_NONE)
        return ref->kind == SCT_REF_ASSET || ref->kind == SCT_REF_NUMBER ? name_asset(namer, ref)
                                                                         : SCT_STR("");
    const sct_object *target = &doc->objects.items[ref->object];
    sct_lifetime lifetime = sct_lifetime_of(sct_merge_rules_of(doc->engine), target);
    if (lifetime == SCT_POINTER && target->role == SCT_ROLE_RESOURCE && target->name.len) return target->name;
    if (lifetime != SCT_WHEN_USED) return sct_name_object(namer, target);
    sct_str features = sct_describe_object(namer, target);
    return features.len ? SCT_CONCAT(arena_of(namer), target->type, SCT_STR(" ("), features, SCT_STR(")"))
                        : target->type;
}

enum { MIN_ID_DIGITS = 10 };

/* A word or a small number may also stand in a value that is no reference. */
static bool is_distinct(const sct_node *reference) {
    uint64_t id;
    return reference->first ||
           (reference->text.len >= MIN_ID_DIGITS && sct_parse_digits(&id, reference->text, 10));
}

static void find_spellings(sct_namer *namer, const sct_node *value) {
    const sct_ref *ref = sct_ref_of_value(namer->last_refs, value);
    if (ref && is_distinct(value))
        sct_map_add(&namer->spellings, sct_describe_briefly(arena_of(namer), value),
                    (size_t)(ref - namer->last_refs.items));
    SCT_EACH_CHILD (child, ref ? NULL : value) find_spellings(namer, child);
}

static bool is_word_byte(char c) {
    return sct_is_letter(c) || sct_is_digit(c) || c == '_' || c == '-';
}

/* The length of the map, call or word that `text` starts with; or 1. */
static size_t token_length(sct_str text) {
    size_t length = 0;
    while (length < text.len && is_word_byte(text.ptr[length])) length++;
    bool opens = length < text.len && text.ptr[length] == (length ? '(' : '{');
    size_t end = opens ? sct_str_find(text, length ? SCT_STR(")") : SCT_STR("}")) : SCT_NO_INDEX;
    return end != SCT_NO_INDEX ? end + 1 : length ? length : 1;
}

sct_str sct_name_references(sct_namer *namer, const sct_object *object, sct_str text) {
    if (!sct_str_has(text, "{") && !sct_str_has(text, "(") && !sct_has_long_number(text, MIN_ID_DIGITS))
        return text;
    if (namer->last != object) {
        namer->last = object;
        namer->last_refs = sct_namer_refs(namer, object);
        namer->spellings = (sct_map){ .arena = arena_of(namer) };
        SCT_EACH_CHILD (field, namer->last_refs.count ? sct_doc_body(sct_namer_doc(namer), object) : NULL)
            find_spellings(namer, field);
    }
    sct_buf named = { .arena = arena_of(namer) };
    while (text.len) {
        sct_str token = sct_str_head(text, token_length(text));
        size_t ref = sct_map_get(&namer->spellings, token);
        sct_str name = sct_name_target(namer, ref == SCT_NO_INDEX ? NULL : &namer->last_refs.items[ref]);
        while (name.len == 0 && token.len > 1 && !is_word_byte(token.ptr[token.len - 1])) /* look inside it */
            token.len = token.ptr[0] == '{' ? 1 : sct_str_find(token, SCT_STR("("));
        sct_buf_add(&named, name.len ? name : token);
        text = sct_str_from(text, token.len);
    }
    return sct_buf_str(&named);
}

/* Fields. */

/* Of a source that cannot be read, only the root is known, with the component that places it. Whatever else
 * is overridden has been put on that root. */
static bool is_assumed(const struct sct_scene_component *component) {
    const struct sct_scene_component *first = component->entity->components;
    return component->object == SCT_NONE && (!first || (component != first && component != first->next));
}

/* A model's parts are not known, unless its import settings list them; and a prefab may have lost the part.
 */
static void name_unknown_part(sct_named_field *out, sct_namer *namer, const sct_instance *instance,
                              sct_str target) {
    const sct_word_rules *words = words_of(namer);
    sct_str name = words->name_in_asset ? words->name_in_asset(arena_of(namer), namer->project,
                                                               instance->file, &(sct_ref){ .target = target })
                                        : SCT_STR("");
    if (!name.len)
        name =
            sct_str_format(arena_of(namer), instance->contains_opaque ? "(part %.*s)" : "(deleted part %.*s)",
                           SCT_FMT(target));
    out->is_stale = !instance->contains_opaque;
    out->part = sct_str_join(arena_of(namer), path_of(namer, instance->root), '/', name);
}

sct_named_field sct_name_field(sct_namer *namer, const sct_object *object, sct_str path) {
    const sct_word_rules *words = words_of(namer);
    if (!words->name_field || namer->is_local) return (sct_named_field){ .field = path };
    const sct_node *fields = sct_fields_in(sct_doc_body(sct_namer_doc(namer), object), object->type);
    sct_field_name name = words->name_field(arena_of(namer), object->type, fields, path);
    sct_named_field named = { name.field, .role = name.role };
    if (!name.target.len) return named;
    named.is_override = true;
    const struct sct_scene_component *root = component_of(namer, object, true);
    sct_instance *instance = root ? sct_instance_outermost(root->instance) : NULL;
    if (!instance || !instance->file || !project_of(namer))
        return (sct_named_field){ .field = path, .is_override = true };
    struct sct_scene_component *target = sct_expansion_find(namer->scene, instance, name.target);
    if (target) named.type = type_of_component(namer, target);
    if (!target || !target->entity || is_assumed(target)) {
        name_unknown_part(&named, namer, target ? target->instance : instance,
                          target ? target->key : name.target);
        return named;
    }
    named.entity = target->entity;
    named.part = path_of(namer, target->entity);
    named.is_entity = is_entity(target);
    return named;
}
