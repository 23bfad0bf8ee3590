/* A binary file is a big-endian header, a layout for each class, a table of objects, a table of other files,
 * and the objects' bytes. Versions 15 (Unity 5.0) to 22 differ in the sizes of some fields. */
#include "unity/draw/serialized.h"

#include "base/binary_io.h"

enum { OLDEST = 15, NEWEST = 22, MONO_BEHAVIOUR = 114, MAX_DEPTH = 32, HASH = 16 };

struct sct_unity_layout {
    sct_str name; /* empty if it is one of those that the engine has built in */
    const sct_unity_layout *first, *next;
    uint32_t size;  /* if it has no members */
    bool is_array;  /* its members are the count and the element */
    bool is_padded; /* to four bytes */
};

typedef struct class_entry {
    uint64_t id;
    const sct_unity_layout *layout;
} class_entry;

typedef struct parser {
    sct_binary_reader in;
    sct_arena *arena;
    sct_str bytes;
    uint64_t version, data_start;
    SCT_VEC(class_entry) classes;
} parser;

static uint64_t take(parser *p, unsigned size) {
    return sct_binary_take_le(&p->in, size);
}

static uint64_t take_big_endian(parser *p, unsigned size) {
    uint64_t value = 0;
    while (size--) value = value << 8 | take(p, 1);
    return value;
}

static void skip(parser *p, uint64_t size) {
    sct_binary_take_bytes(&p->in, (size_t)size);
}

static void skip_string(parser *p) {
    while (take(p, 1)) continue;
}

static void align(parser *p) {
    skip(p, (p->in.rest.len - p->bytes.len) % 4);
}

static bool read_header(parser *p) {
    skip(p, 8);
    p->version = take_big_endian(p, 4);
    p->data_start = take_big_endian(p, 4);
    bool is_big_endian = take(p, 4) & 0xff;
    if (p->version >= 22) {
        skip(p, 12);
        p->data_start = take_big_endian(p, 8);
        skip(p, 8);
    }
    skip_string(p); /* Unity's version */
    skip(p, 4);     /* the platform */
    bool has_layouts = take(p, 1);
    return p->version >= OLDEST && p->version <= NEWEST && !is_big_endian && has_layouts &&
           p->data_start <= p->bytes.len;
}

/* The nodes of a tree, each with its depth, and then their names. */
static const sct_unity_layout *read_layout(parser *p) {
    size_t count = take(p, 4), names_size = take(p, 4), node_size = p->version >= 19 ? 32 : 24;
    sct_str nodes = sct_binary_take_bytes(&p->in, count * node_size),
            names = sct_binary_take_bytes(&p->in, names_size);
    if (p->in.failed || !count) return NULL;
    sct_unity_layout *all = SCT_NEW_ARRAY(p->arena, sct_unity_layout, count), *open[MAX_DEPTH] = { 0 };
    for (size_t i = 0, last_depth = 0; i < count; i++) {
        const char *node = nodes.ptr + i * node_size;
        size_t depth = (uint8_t)node[2];
        if (depth >= MAX_DEPTH || depth > last_depth + 1 || !depth != !i) return NULL;
        sct_str name = sct_str_from(names, sct_load_le(node + 8, 4));
        all[i] =
            (sct_unity_layout){ sct_str_cut(&name, '\0'), .size = (uint32_t)sct_load_le(node + 12, 4),
                                .is_array = node[3] & 1, .is_padded = sct_load_le(node + 20, 4) & 0x4000 };
        if (depth) *(depth > last_depth ? &open[depth - 1]->first : &open[depth]->next) = &all[i];
        open[last_depth = depth] = &all[i];
    }
    return all;
}

static void read_classes(parser *p) {
    for (uint64_t left = take(p, 4); left && !p->in.failed; left--) {
        uint64_t id = take(p, 4);
        bool is_script = p->version >= 16 ? id == MONO_BEHAVIOUR : id >> 31;
        skip(p, (p->version >= 17 ? 3u : p->version >= 16) + (is_script ? 2 * HASH : HASH));
        SCT_PUSH(p->arena, p->classes, (class_entry){ id, read_layout(p) });
        if (p->version >= 21) skip(p, 4 * take(p, 4));
    }
}

/* An object names its class by its number until version 16, and by its place in the table from then on. */
static const sct_unity_layout *find_class(const parser *p, uint64_t key) {
    if (p->version >= 16) return key < p->classes.count ? p->classes.items[key].layout : NULL;
    SCT_EACH (const class_entry, entry, p->classes)
        if (entry->id == key) return entry->layout;
    return NULL;
}

static void read_objects(sct_unity_binary *out, parser *p) {
    for (uint64_t left = take(p, 4); left && !p->in.failed; left--) {
        align(p);
        uint64_t id = take(p, 8), start = take(p, p->version >= 22 ? 8 : 4), size = take(p, 4);
        sct_str bytes = sct_str_head(sct_str_from(sct_str_from(p->bytes, p->data_start), start), size);
        SCT_PUSH(p->arena, out->objects,
                 (sct_unity_binary_object){ id, { find_class(p, take(p, 4)), bytes, 0 } });
        skip(p, p->version == 15 ? 5 : p->version == 16 ? 3 : 0);
    }
    for (uint64_t scripts = take(p, 4); scripts && !p->in.failed; scripts--) {
        align(p);
        skip(p, 12);
    }
}

/* Each byte of a GUID has its low digit first. */
static void read_guids(sct_unity_binary *out, parser *p) {
    for (uint64_t left = take(p, 4); left && !p->in.failed; left--) {
        sct_buf guid = { .arena = p->arena };
        skip_string(p);
        for (size_t i = 0; i < HASH; i++) {
            unsigned byte = (unsigned)take(p, 1);
            sct_buf_format(&guid, "%x%x", byte & 15, byte >> 4);
        }
        skip(p, 4);
        skip_string(p);
        SCT_PUSH(p->arena, out->guids, sct_buf_str(&guid));
    }
}

bool sct_unity_binary_open(sct_unity_binary *out, sct_arena *arena, sct_str bytes) {
    parser p = { { bytes, false }, arena, .bytes = bytes };
    *out = (sct_unity_binary){ 0 };
    if (!read_header(&p)) return false;
    read_classes(&p);
    read_objects(out, &p);
    read_guids(out, &p);
    return !p.in.failed;
}

sct_unity_value sct_unity_binary_find(const sct_unity_binary *file, uint64_t id) {
    SCT_EACH (const sct_unity_binary_object, object, file->objects)
        if (object->id == id) return object->value;
    return (sct_unity_value){ 0 };
}

/* Values */

static uint64_t count_of(sct_unity_value array) {
    sct_str rest = sct_str_from(array.object, array.offset);
    return sct_take_le(&rest, 4);
}

static const sct_unity_layout *element_of(const sct_unity_layout *array) {
    return array && array->is_array && array->first ? array->first->next : NULL;
}

/* Where a value ends, which is past the end of its object if that is cut short. */
static uint64_t end_of(sct_unity_value v) {
    const sct_unity_layout *element = element_of(v.layout);
    uint64_t at = v.offset;
    if (element && !element->first) {
        at += 4 + count_of(v) * element->size;
    } else if (element) {
        at += 4;
        for (uint64_t left = count_of(v), start = 0; left && at <= v.object.len && at > start; left--)
            start = at, at = end_of((sct_unity_value){ element, v.object, at });
    } else {
        if (!v.layout->first) at += v.layout->size;
        for (const sct_unity_layout *member = v.layout->first; member && at <= v.object.len;
             member = member->next)
            at = end_of((sct_unity_value){ member, v.object, at });
    }
    if (at > v.object.len) return v.object.len + 1; /* so that no sum of sizes wraps round */
    return v.layout->is_padded ? (at + 3) / 4 * 4 : at;
}

sct_unity_value sct_unity_member(sct_unity_value value, const char *name) {
    for (value.layout = value.layout ? value.layout->first : NULL; value.layout;
         value.layout = value.layout->next) {
        if (sct_str_is(value.layout->name, name)) return value;
        value.offset = end_of(value);
    }
    return value;
}

/* A vector is a value whose only member is the array. */
static sct_unity_value unwrap(sct_unity_value value) {
    const sct_unity_layout *first = value.layout ? value.layout->first : NULL;
    if (first && element_of(first) && !first->next) value.layout = first;
    return value;
}

sct_unity_value sct_unity_element(sct_unity_value array, size_t index) {
    array = unwrap(array);
    sct_unity_value value = { index < count_of(array) ? element_of(array.layout) : NULL, array.object,
                              array.offset + 4 };
    while (value.layout && index--) value.offset = end_of(value);
    return value;
}

sct_str sct_unity_value_bytes(sct_unity_value value) {
    if (!value.layout) return SCT_STR("");
    value = unwrap(value);
    const sct_unity_layout *element = element_of(value.layout);
    if (element)
        return sct_str_head(sct_str_from(value.object, value.offset + 4), count_of(value) * element->size);
    return sct_str_from(sct_str_head(value.object, end_of(value)), value.offset);
}
