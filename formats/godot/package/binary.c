/* A text scene or resource as a binary one. This follows the engine's text loader, and gives up on whatever
 * the editor would not have written. Each function that returns a bool says whether it could convert its
 * part. */
#include "base/number.h"
#include "godot/package/package.h"
#include "godot/package/resource.h"
#include "godot/read/grammar.h"

#include <math.h>

/* Values that follow one another, as the items of an array do. */
typedef struct value_list {
    sct_buf bytes;
    uint32_t count;
} value_list;

/* A PackedScene keeps its nodes and connections as numbers, most of which are indexes of the other lists. */
typedef struct scene_tables {
    sct_strs names;
    sct_map name_indexes;
    value_list values, paths, id_paths, editables;
    sct_buf nodes, node_ids, connections;
    uint32_t node_count, connection_count, base_scene;
} scene_tables;

typedef struct converter {
    sct_arena *arena;
    sct_doc *doc;
    unsigned version;
    const sct_map *collections; /* see sct_godot_text_to_binary */
    sct_godot_resource_writer writer;
    uint32_t *indexes; /* for each section that defines a resource, its index in the binary file */
    scene_tables scene;
} converter;

/* Values. */

/* The numbers of the types that are made of numbers. */
static const struct {
    const char *name;
    unsigned number;
} numeric_types[] = {
    { "Vector2", 10 },
    { "Rect2", 11 },
    { "Vector3", 12 },
    { "Plane", 13 },
    { "Quaternion", 14 },
    { "AABB", 15 },
    { "Basis", 16 },
    { "Transform3D", 17 },
    { "Transform2D", 18 },
    { "Color", 20 },
    { "PackedByteArray", SCT_GODOT_BYTES },
    { "PackedInt32Array", SCT_GODOT_INT32S },
    { "PackedFloat32Array", 33 },
    { "PackedVector3Array", 35 },
    { "PackedColorArray", 36 },
    { "PackedVector2Array", 37 },
    { "Vector2i", 45 },
    { "Rect2i", 46 },
    { "Vector3i", 47 },
    { "PackedInt64Array", SCT_GODOT_INT64S },
    { "PackedFloat64Array", 49 },
    { "Vector4", 50 },
    { "Vector4i", 51 },
    { "Projection", 52 },
    { "PackedVector4Array", 53 },
};

static bool is_integer(sct_str word) {
    size_t at = sct_str_starts(word, "-");
    while (at < word.len && sct_is_digit(word.ptr[at])) at++;
    return at == word.len;
}

/* The engine keeps 18 digits, with any zeroes that lead, and scales them in steps that each round. */
static double read_decimal(sct_str word) {
    enum { MAX_DIGITS = 18 };
    static const double powers[] = { 1e1, 1e2, 1e4, 1e8, 1e16, 1e32, 1e64, 1e128, 1e256 };
    bool is_negative = sct_str_starts(word, "-"), is_fraction = false;
    int64_t mantissa = 0, exponent = 0, written = 0;
    size_t at = is_negative;
    for (size_t digits = 0; at < word.len && sct_to_lower(word.ptr[at]) != 'e'; at++) {
        if (word.ptr[at] == '.') {
            is_fraction = true;
        } else if (digits++ < MAX_DIGITS) {
            mantissa = 10 * mantissa + (word.ptr[at] - '0');
            exponent -= is_fraction;
        } else {
            exponent += !is_fraction;
        }
    }
    sct_str power = sct_str_from(word, at + (at < word.len));
    if (sct_parse_i64(&written, sct_str_from(power, sct_str_starts(power, "+")))) exponent += written;
    uint64_t steps = (uint64_t)(exponent < 0 ? -exponent : exponent);
    double scale = steps >> SCT_COUNT(powers) ? INFINITY : 1;
    for (size_t i = 0; i < SCT_COUNT(powers); i++)
        if (steps >> i & 1) scale *= powers[i];
    double value = exponent < 0 ? (double)mantissa / scale : (double)mantissa * scale;
    return is_negative ? -value : value;
}

/* The engine reads an integer as one first, so `-0` has no sign. */
static bool read_real(double *out, sct_str word) {
    int64_t integer;
    if (is_integer(word)) {
        if (!sct_parse_i64(&integer, word)) return false;
        *out = (double)integer;
    } else if (sct_str_among(word, "nan inf -inf inf_neg")) {
        *out = sct_str_is(word, "nan") ? NAN : sct_str_is(word, "inf") ? INFINITY : -INFINITY;
    } else {
        if (!sct_parse_double(out, word)) return false;
        *out = read_decimal(word);
    }
    return true;
}

static bool add_number(sct_buf *out, sct_str word, const sct_godot_constructor *kind) {
    union {
        int64_t integer;
        double real;
        float single;
        uint32_t single_bits;
    } number;
    bool is_real = kind->arguments == SCT_GODOT_REALS, is_single = is_real && kind->bits == 32;
    if (!(is_real ? read_real(&number.real, word) : sct_parse_i64(&number.integer, word))) return false;
    if (is_single) number.single = (float)number.real;
    sct_buf_add_le(out, kind->bits / 8, is_single ? number.single_bits : (uint64_t)number.integer);
    return true;
}

/* An argument is one number, all the numbers of a packed array, or bytes in base 64. */
static bool add_numbers(sct_buf *out, const sct_node *call, const sct_godot_constructor *kind) {
    SCT_EACH_CHILD (argument, call) {
        if (argument->flags & SCT_NODE_QUOTED) return sct_base64_decode(out, argument->text);
        for (sct_str rest = argument->text; rest.len;)
            if (!add_number(out, sct_str_trim(sct_str_cut(&rest, ',')), kind)) return false;
    }
    return true;
}

static bool put_numbers(sct_buf *out, const sct_node *call, const sct_godot_constructor *kind) {
    size_t row = 0;
    while (row < SCT_COUNT(numeric_types) && strcmp(numeric_types[row].name, kind->type) != 0) row++;
    if (row == SCT_COUNT(numeric_types)) return false;
    sct_buf_add_le(out, 4, numeric_types[row].number);
    if (!kind->is_packed) return add_numbers(out, call, kind);
    sct_buf_add_le(out, 4, 0);
    size_t start = out->len, item_size = kind->count * kind->bits / 8;
    if (!add_numbers(out, call, kind)) return false;
    size_t size = out->len - start;
    sct_store_le(out->ptr + start - 4, 4, size / item_size);
    sct_buf_add_repeated(out, '\0', -size % 4);
    return size % item_size == 0;
}

static bool put_word(sct_buf *out, sct_str word) {
    int64_t integer;
    double real;
    if (sct_str_among(word, "null nil"))
        sct_buf_add_le(out, 4, SCT_GODOT_NIL);
    else if (sct_str_among(word, "true false"))
        sct_godot_put_bool(out, sct_str_is(word, "true"));
    else if (sct_parse_i64(&integer, word))
        sct_godot_put_int(out, integer);
    else if (read_real(&real, word))
        sct_godot_put_real(out, real);
    else
        return false;
    return true;
}

static bool put_reference(sct_buf *out, const converter *c, const sct_node *call) {
    const sct_object *section = sct_doc_find(c->doc, sct_godot_resource_key(c->arena, call));
    uint32_t index = section ? c->indexes[sct_object_index(c->doc, section)] : SCT_NONE;
    if (index == SCT_NONE) return false;
    (section->tag == SCT_GODOT_EXTERNAL ? sct_godot_put_external : sct_godot_put_object)(out, index);
    return true;
}

static bool put_call(sct_buf *out, const converter *c, const sct_node *call) {
    const sct_godot_constructor *kind = sct_godot_constructor_named(call->text);
    sct_strs strings = { 0 };
    switch (kind->arguments) {
    case SCT_GODOT_REALS:
    case SCT_GODOT_INTEGERS: return put_numbers(out, call, kind);
    case SCT_GODOT_NODE_PATH: return sct_godot_put_node_path(out, call->first->text);
    case SCT_GODOT_RESOURCE_ID: return put_reference(out, c, call);
    case SCT_GODOT_STRINGS:
        SCT_EACH_CHILD (string, call) SCT_PUSH(c->arena, strings, string->text);
        sct_godot_put_strings(out, strings);
        return true;
    default: return false;
    }
}

static bool put_value(sct_buf *out, const converter *c, const sct_node *value);

/* The reader keeps only the text of a dictionary's key, so that is read again. */
static bool put_items(sct_buf *out, const converter *c, const sct_node *items) {
    bool has_keys = items->kind == SCT_MAP;
    sct_reader reader = { .nodes = c->arena, .strings = c->arena, .text = c->doc->text };
    sct_godot_put_collection(out, has_keys ? SCT_GODOT_DICTIONARY : SCT_GODOT_ARRAY, sct_node_count(items));
    SCT_EACH_CHILD (item, items)
        if ((has_keys && !put_value(out, c, sct_godot_read_value(&reader, item->entry))) ||
            !put_value(out, c, item))
            return false;
    return true;
}

static bool put_value(sct_buf *out, const converter *c, const sct_node *value) {
    if (!value) return false;
    if (value->kind == SCT_CALL) return put_call(out, c, value);
    if (value->kind != SCT_SCALAR) return put_items(out, c, value);
    if (!(value->flags & SCT_NODE_QUOTED)) return put_word(out, value->text);
    bool is_name = c->doc->text.ptr[value->span.start] != '"';
    (is_name ? sct_godot_put_string_name : sct_godot_put_string)(out, value->text);
    return true;
}

/* Whether the property is declared as an array or a dictionary, by a script or by a class of the engine's. A
 * name with a slash, as metadata has, may hold anything. */
static bool is_collection(const converter *c, const sct_node *body, sct_str name) {
    bool is_instance = sct_node_get(body->first, "name") && !sct_node_get(body->first, "type");
    if (is_instance || sct_node_get(body, "script")) return sct_map_get(c->collections, name) == true;
    return !sct_str_has(name, "/");
}

/* A binary file has no typed arrays or dictionaries. The engine gives one the type that its property is
 * declared with, so it cannot do that for a Variant or for an item of another. */
static bool put_property_value(sct_buf *out, const converter *c, const sct_node *body,
                               const sct_node *property) {
    bool is_typed = property->kind == SCT_CALL && sct_str_among(property->text, "Array Dictionary");
    if (!is_typed) return put_value(out, c, property);
    return is_collection(c, body, property->key) && put_items(out, c, property->first->next);
}

/* Scenes. */

enum {
    IS_PATH = 1 << 30,        /* of a node's parent or owner, or of an end of a connection */
    IS_PLACEHOLDER = 1 << 30, /* of a node's instance */
    HOLDS_NODE = 1 << 30,     /* of the name of a property that is stored as a path */
    NO_TYPE = INT32_MAX,      /* of a node that comes from another scene */
    NAME_BITS = 18            /* a node's position among its siblings is stored above its name */
};

static scene_tables new_scene_tables(sct_arena *arena) {
    sct_buf empty = { .arena = arena };
    return (scene_tables){ .name_indexes.arena = arena,
                           .values.bytes = empty,
                           .paths.bytes = empty,
                           .id_paths.bytes = empty,
                           .editables.bytes = empty,
                           .nodes = empty,
                           .node_ids = empty,
                           .connections = empty };
}

static sct_buf *next_value(value_list *list) {
    list->count++;
    return &list->bytes;
}

static uint32_t name_index(converter *c, sct_str name) {
    size_t *index = sct_map_at(&c->scene.name_indexes, name);
    if (*index == SCT_NO_INDEX) {
        *index = c->scene.names.count;
        SCT_PUSH(c->arena, c->scene.names, name);
    }
    return (uint32_t)*index;
}

/* Leaves `out` as it is if the header lacks the attribute. */
static bool read_attribute(int64_t *out, const sct_node *header, const char *name) {
    const sct_node *attribute = sct_node_get(header, name);
    return !attribute || sct_parse_i64(out, attribute->text);
}

/* `ids` has the unique IDs of the nodes on the way, and may be NULL. */
static bool add_path(sct_buf *table, converter *c, sct_str path, const sct_node *ids) {
    sct_buf_add_le(table, 4, c->scene.paths.count | IS_PATH);
    sct_buf *id_path = next_value(&c->scene.id_paths);
    if (!ids) sct_godot_put_collection(id_path, SCT_GODOT_INT32S, 0);
    return (!ids || put_value(id_path, c, ids)) && sct_godot_put_node_path(next_value(&c->scene.paths), path);
}

/* The root owns every node that the scene itself creates. */
static bool add_parent_and_owner(converter *c, const sct_node *header) {
    sct_buf *nodes = &c->scene.nodes;
    const sct_node *parent = sct_node_get(header, "parent"), *owner = sct_node_get(header, "owner");
    if (parent) {
        bool has_period = sct_str_is(parent->text, ".") || sct_str_starts(parent->text, "./");
        sct_str path = has_period ? parent->text : SCT_CONCAT(c->arena, SCT_STR("./"), parent->text);
        if (!add_path(nodes, c, path, sct_node_get(header, "parent_id_path"))) return false;
    } else {
        sct_buf_add_le(nodes, 4, SCT_NONE);
    }
    if (owner) return add_path(nodes, c, owner->text, sct_node_get(header, "owner_uid_path"));
    sct_buf_add_le(nodes, 4,
                   parent && sct_node_get_any(header, "type instance instance_placeholder") ? 0 : SCT_NONE);
    return true;
}

static bool add_type_and_name(converter *c, const sct_node *header) {
    const sct_node *type = sct_node_get(header, "type");
    uint32_t name = name_index(c, sct_node_get(header, "name")->text);
    int64_t position = -1;
    if (!read_attribute(&position, header, "index") || position < -1 ||
        position >= (1 << (32 - NAME_BITS)) - 1 || name >> NAME_BITS)
        return false;
    sct_buf_add_le(&c->scene.nodes, 4, type ? name_index(c, type->text) : NO_TYPE);
    sct_buf_add_le(&c->scene.nodes, 4, name | (uint64_t)(position + 1) << NAME_BITS);
    return true;
}

/* What the root is an instance of is the scene's base. */
static bool add_instance(converter *c, const sct_node *header) {
    scene_tables *scene = &c->scene;
    const sct_node *placeholder = sct_node_get(header, "instance_placeholder"),
                   *source = placeholder ? placeholder : sct_node_get(header, "instance");
    uint32_t index = source ? scene->values.count | (placeholder ? IS_PLACEHOLDER : 0) : SCT_NONE;
    bool is_root = scene->node_count == 0;
    if (is_root) scene->base_scene = index;
    sct_buf_add_le(&scene->nodes, 4, is_root ? SCT_NONE : index);
    return !(is_root && placeholder) && (!source || put_value(next_value(&scene->values), c, source));
}

static bool has_item(const sct_node *list, sct_str text) {
    SCT_EACH_CHILD (item, list)
        if (sct_str_eq(item->text, text)) return true;
    return false;
}

/* node = parent owner type name instance count {property value} count {group} */
static bool add_node(converter *c, const sct_node *body) {
    scene_tables *scene = &c->scene;
    const sct_node *header = body->first, *groups = sct_node_get(header, "groups");
    int64_t id = 0;
    if (!read_attribute(&id, header, "unique_id") || !add_parent_and_owner(c, header) ||
        !add_type_and_name(c, header) || !add_instance(c, header))
        return false;
    sct_buf_add_le(&scene->node_ids, 4, (uint64_t)id);
    sct_buf_add_le(&scene->nodes, 4, sct_node_count(body) - 1);
    for (const sct_node *property = header->next; property; property = property->next) {
        bool holds_node = has_item(sct_node_get(header, "node_paths"), property->key);
        sct_buf_add_le(&scene->nodes, 4, name_index(c, property->key) | (holds_node ? HOLDS_NODE : 0));
        sct_buf_add_le(&scene->nodes, 4, scene->values.count);
        if (!put_property_value(next_value(&scene->values), c, body, property)) return false;
    }
    sct_buf_add_le(&scene->nodes, 4, sct_node_count(groups));
    SCT_EACH_CHILD (group, groups) sct_buf_add_le(&scene->nodes, 4, name_index(c, group->text));
    scene->node_count++;
    return true;
}

/* connection = from to signal method flags count {bound value} unbinds */
static bool add_connection(converter *c, const sct_node *header) {
    enum { PERSISTS = 2 };
    sct_buf *table = &c->scene.connections;
    const sct_node *binds = sct_node_get(header, "binds");
    int64_t flags = PERSISTS, unbinds = 0;
    if (!read_attribute(&flags, header, "flags") || !read_attribute(&unbinds, header, "unbinds") ||
        !add_path(table, c, sct_node_get(header, "from")->text, sct_node_get(header, "from_uid_path")) ||
        !add_path(table, c, sct_node_get(header, "to")->text, sct_node_get(header, "to_uid_path")))
        return false;
    sct_buf_add_le(table, 4, name_index(c, sct_node_get(header, "signal")->text));
    sct_buf_add_le(table, 4, name_index(c, sct_node_get(header, "method")->text));
    sct_buf_add_le(table, 4, (uint64_t)flags);
    sct_buf_add_le(table, 4, sct_node_count(binds));
    SCT_EACH_CHILD (value, binds) {
        sct_buf_add_le(table, 4, c->scene.values.count);
        if (!put_value(next_value(&c->scene.values), c, value)) return false;
    }
    sct_buf_add_le(table, 4, (uint64_t)unbinds);
    c->scene.connection_count++;
    return true;
}

static sct_buf *entry(sct_buf *out, const char *key) {
    sct_godot_put_string(out, sct_str_of(key));
    return out;
}

static void put_list(sct_buf *out, value_list *list) {
    sct_godot_put_collection(out, SCT_GODOT_ARRAY, list->count);
    sct_buf_add(out, sct_buf_str(&list->bytes));
}

static void put_table(sct_buf *out, sct_buf *table) {
    sct_godot_put_collection(out, SCT_GODOT_INT32S, table->len / 4);
    sct_buf_add(out, sct_buf_str(table));
}

/* Before 4.6 the engine passes over the IDs. */
static void add_packed_scene(sct_godot_resource_writer *writer, scene_tables *scene) {
    enum { ENTRIES = 12, VERSION = 3 };
    sct_godot_begin_object(writer, "PackedScene");
    sct_buf *out = sct_godot_property(writer, "_bundled");
    sct_godot_put_collection(out, SCT_GODOT_DICTIONARY, ENTRIES);
    sct_godot_put_int(entry(out, "version"), VERSION);
    sct_godot_put_strings(entry(out, "names"), scene->names);
    put_list(entry(out, "variants"), &scene->values);
    sct_godot_put_int(entry(out, "base_scene"), (int32_t)scene->base_scene);
    sct_godot_put_int(entry(out, "node_count"), scene->node_count);
    put_table(entry(out, "nodes"), &scene->nodes);
    put_table(entry(out, "node_ids"), &scene->node_ids);
    sct_godot_put_int(entry(out, "conn_count"), scene->connection_count);
    put_table(entry(out, "conns"), &scene->connections);
    put_list(entry(out, "node_paths"), &scene->paths);
    put_list(entry(out, "id_paths"), &scene->id_paths);
    put_list(entry(out, "editable_instances"), &scene->editables);
}

/* Sections. */

/* The attributes that each section may have, by the form of their values. */
static const struct {
    const char *scalars, *lists, *calls;
} known_attributes[] = {
    [SCT_GODOT_FILE] = { "type script_class load_steps format uid", "", "" },
    [SCT_GODOT_EXTERNAL] = { "type uid path id", "", "" },
    [SCT_GODOT_INTERNAL] = { "type id", "", "" },
    [SCT_GODOT_RESOURCE] = { "", "", "" },
    [SCT_GODOT_NODE] = { "name type parent owner index unique_id instance_placeholder", "groups",
                         "instance node_paths parent_id_path owner_uid_path" },
    [SCT_GODOT_CONNECTION] = { "signal from to method flags unbinds", "binds", "from_uid_path to_uid_path" },
    [SCT_GODOT_EDITABLE] = { "path", "", "" },
};

static bool is_known_section(const converter *c, const sct_object *section, const sct_node *body) {
    sct_godot_grammar grammar = { c->arena, c->doc->text, c->version, .in_settings = false };
    SCT_EACH_CHILD (part, body)
        if (!sct_godot_check_entry(&grammar, part) || grammar.problem.text) return false;
    SCT_EACH_CHILD (attribute, body->first) {
        const char *names = attribute->kind == SCT_SCALAR ? known_attributes[section->tag].scalars
                            : attribute->kind == SCT_LIST ? known_attributes[section->tag].lists
                                                          : known_attributes[section->tag].calls;
        if (!sct_str_among(attribute->key, names) ||
            sct_node_lookup(body->first, attribute->key) != attribute)
            return false;
    }
    bool may_have_properties = section->tag >= SCT_GODOT_INTERNAL && section->tag <= SCT_GODOT_NODE;
    return may_have_properties || !body->first->next;
}

static bool add_resource(converter *c, sct_str type, sct_str id, const sct_node *body) {
    sct_godot_begin_named_object(&c->writer, type, id);
    for (const sct_node *property = body->first->next; property; property = property->next) {
        sct_buf *out = sct_godot_property(&c->writer, sct_str_copy(c->arena, property->key).ptr);
        if (!put_property_value(out, c, body, property)) return false;
    }
    return type.len > 0;
}

static uint64_t uid_in(const sct_node *header) {
    return sct_godot_uid_number(sct_node_text(sct_node_get(header, "uid")));
}

/* A game may give a script's class as the type to load, and only the text loader accepts that. */
static bool add_main_resource(converter *c, const sct_node *body) {
    const sct_node *type = sct_godot_attribute(sct_doc_body(c->doc, c->doc->objects.items), "type");
    return !sct_node_get(body, "script") && add_resource(c, sct_node_text(type), SCT_STR(""), body);
}

static bool add_section(converter *c, const sct_object *section, const sct_node *body) {
    const sct_node *header = body->first;
    sct_str path = sct_node_text(sct_node_get(header, "path"));
    uint32_t *index = &c->indexes[sct_object_index(c->doc, section)];
    switch (section->tag) {
    case SCT_GODOT_FILE: c->writer.uid = uid_in(header); return true;
    case SCT_GODOT_EXTERNAL:
        *index = (uint32_t)sct_godot_add_external(&c->writer, section->type, path, uid_in(header));
        return sct_str_has(path, "://"); /* a relative one would count from the binary file's folder */
    case SCT_GODOT_INTERNAL:
        *index = (uint32_t)c->writer.places.count;
        return add_resource(c, section->type, section->id, body);
    case SCT_GODOT_RESOURCE: return add_main_resource(c, body);
    case SCT_GODOT_NODE: return add_node(c, body);
    case SCT_GODOT_CONNECTION: return add_connection(c, header);
    default: return sct_godot_put_node_path(next_value(&c->scene.editables), path);
    }
}

sct_str sct_godot_text_to_binary(sct_arena *arena, sct_str text, unsigned version,
                                 const sct_map *collections) {
    enum { NEWEST_FORMAT = 4 };
    sct_doc *doc = sct_doc_open(arena, "", text, &sct_engine_godot);
    doc->keeps_trees = true;
    if (!sct_doc_index(doc) || doc->problems.count || doc->has_bad_keys || doc->dialect <= SCT_GODOT_3 ||
        doc->dialect > NEWEST_FORMAT)
        return (sct_str){ 0 };
    converter c = { .arena = arena,
                    .doc = doc,
                    .version = version,
                    .collections = collections,
                    .writer = sct_godot_resource_new(arena),
                    .indexes = sct_indexes_none(arena, doc->objects.count),
                    .scene = new_scene_tables(arena) };
    SCT_EACH (const sct_object, section, doc->objects) {
        const sct_node *body = sct_doc_body(doc, section);
        if (!is_known_section(&c, section, body) || !add_section(&c, section, body)) return (sct_str){ 0 };
    }
    if (doc->kind == SCT_DOC_SCENE) add_packed_scene(&c.writer, &c.scene);
    return sct_godot_resource_compress(&c.writer);
}
