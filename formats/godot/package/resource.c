/* A binary resource: a header, a table of names, the other files that it uses, the places of its objects, and
 * the objects. We write format 5, which every Godot 4 reads, and put each name where it is used. */
#include "godot/package/resource.h"

#include <zstd.h>

#define INLINE_NAME UINT32_C(0x80000000)

enum { FORMAT = 5, HAS_NAMED_IDS = 1, HAS_UIDS = 2, RESERVED_BYTES = 44 };
enum { INTERNAL_OBJECT = 2, EXTERNAL_OBJECT = 3 };

static void add_text(sct_buf *out, sct_str text, uint32_t flags) {
    sct_buf_add_le(out, 4, (text.len + 1) | flags);
    sct_buf_add(out, text);
    sct_buf_add_char(out, '\0');
}

sct_godot_resource_writer sct_godot_resource_new(sct_arena *arena) {
    return (sct_godot_resource_writer){ .objects.arena = arena,
                                        .externals.arena = arena,
                                        .uid = SCT_GODOT_NO_UID };
}

void sct_godot_begin_named_object(sct_godot_resource_writer *resource, sct_str type, sct_str id) {
    SCT_PUSH(resource->objects.arena, resource->places,
             (sct_godot_object_place){ id, resource->objects.len });
    add_text(&resource->objects, type, 0);
    resource->type = type;
    resource->count_place = resource->objects.len;
    sct_buf_add_le(&resource->objects, 4, 0);
}

void sct_godot_begin_object(sct_godot_resource_writer *resource, const char *type) {
    sct_godot_begin_named_object(resource, sct_str_of(type),
                                 sct_str_format(resource->objects.arena, "%zu", resource->places.count + 1));
}

sct_buf *sct_godot_property(sct_godot_resource_writer *resource, const char *name) {
    char *count = resource->objects.ptr + resource->count_place;
    sct_store_le(count, 4, sct_load_le(count, 4) + 1);
    add_text(&resource->objects, sct_str_of(name), INLINE_NAME);
    return &resource->objects;
}

static void put_number(sct_buf *out, sct_godot_variant type, unsigned size, uint64_t number) {
    sct_buf_add_le(out, 4, type);
    sct_buf_add_le(out, size, number);
}

void sct_godot_put_bool(sct_buf *out, bool value) {
    put_number(out, SCT_GODOT_BOOL, 4, value);
}

void sct_godot_put_int(sct_buf *out, int64_t value) {
    put_number(out, SCT_GODOT_INT64, 8, (uint64_t)value);
}

void sct_godot_put_real(sct_buf *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_number(out, SCT_GODOT_DOUBLE, 8, bits);
}

void sct_godot_put_string(sct_buf *out, sct_str text) {
    sct_buf_add_le(out, 4, SCT_GODOT_STRING);
    add_text(out, text, 0);
}

void sct_godot_put_string_name(sct_buf *out, sct_str text) {
    sct_buf_add_le(out, 4, SCT_GODOT_STRING_NAME);
    add_text(out, text, 0);
}

void sct_godot_put_collection(sct_buf *out, sct_godot_variant type, size_t count) {
    put_number(out, type, 4, count);
}

void sct_godot_put_bytes(sct_buf *out, sct_str bytes) {
    sct_godot_put_collection(out, SCT_GODOT_BYTES, bytes.len);
    sct_buf_add(out, bytes);
    sct_buf_add_repeated(out, '\0', -bytes.len % 4);
}

void sct_godot_put_strings(sct_buf *out, sct_strs strings) {
    sct_godot_put_collection(out, SCT_GODOT_STRING_ARRAY, strings.count);
    SCT_EACH (const sct_str, text, strings) add_text(out, *text, 0);
}

/* Returns how many there are. */
static size_t add_names(sct_buf *out, sct_str names, char separator) {
    size_t count = 0;
    while (names.len) {
        sct_str name = sct_str_cut(&names, separator);
        if (name.len) add_text(out, name, INLINE_NAME);
        count += name.len > 0;
    }
    return count;
}

/* `/root/Hero:position:x` is stored as the numbers of its nodes and of its properties, and their names. */
bool sct_godot_put_node_path(sct_buf *out, sct_str path) {
    enum { IS_ABSOLUTE = 0x8000 };
    sct_str properties = path, nodes = sct_str_cut(&properties, ':');
    put_number(out, SCT_GODOT_PATH, 4, 0);
    size_t counts = out->len - 4, node_count = add_names(out, nodes, '/'),
           property_count = add_names(out, properties, ':');
    sct_store_le(out->ptr + counts, 2, node_count);
    sct_store_le(out->ptr + counts + 2, 2, property_count | (sct_str_starts(path, "/") ? IS_ABSOLUTE : 0));
    return node_count + property_count < IS_ABSOLUTE && !sct_str_has(path, "::");
}

void sct_godot_put_object(sct_buf *out, size_t index) {
    put_number(out, SCT_GODOT_OBJECT, 4, INTERNAL_OBJECT);
    sct_buf_add_le(out, 4, index);
}

size_t sct_godot_add_external(sct_godot_resource_writer *resource, sct_str type, sct_str path, uint64_t uid) {
    add_text(&resource->externals, type, 0);
    add_text(&resource->externals, path, 0);
    sct_buf_add_le(&resource->externals, 8, uid);
    return resource->external_count++;
}

void sct_godot_put_external(sct_buf *out, size_t index) {
    put_number(out, SCT_GODOT_OBJECT, 4, EXTERNAL_OBJECT);
    sct_buf_add_le(out, 4, index);
}

static void add_header(sct_buf *out, const sct_godot_resource_writer *resource) {
    sct_buf_add_le(out, 8, 0); /* little-endian, with floats of 32 bits */
    sct_buf_add_le(out, 4, 4);
    sct_buf_add_le(out, 4, 0);
    sct_buf_add_le(out, 4, FORMAT);
    add_text(out, resource->type, 0);
    sct_buf_add_le(out, 8, 0); /* no metadata */
    sct_buf_add_le(out, 4, HAS_NAMED_IDS | HAS_UIDS);
    sct_buf_add_le(out, 8, resource->uid);
    sct_buf_add_repeated(out, '\0', RESERVED_BYTES);
    sct_buf_add_le(out, 4, 0); /* no names */
    sct_buf_add_le(out, 4, resource->external_count);
    sct_buf_add(out, (sct_str){ resource->externals.ptr, resource->externals.len });
}

/* Places count from the start of what `magic` begins. */
static sct_str lay_out(const sct_godot_resource_writer *resource, const char *magic) {
    sct_buf out = { .arena = resource->objects.arena };
    size_t count = resource->places.count, *slots = SCT_NEW_ARRAY(out.arena, size_t, count);
    sct_buf_add(&out, sct_str_of(magic));
    add_header(&out, resource);
    sct_buf_add_le(&out, 4, count);
    for (size_t i = 0; i < count; i++) {
        add_text(&out, sct_str_format(out.arena, "local://%.*s", SCT_FMT(resource->places.items[i].id)), 0);
        slots[i] = out.len;
        sct_buf_add_le(&out, 8, 0);
    }
    for (size_t i = 0; i < count; i++)
        sct_store_le(out.ptr + slots[i], 8, out.len + resource->places.items[i].start);
    sct_buf_reserve(&out, resource->objects.len + strlen("RSRC"));
    sct_buf_add(&out, (sct_str){ resource->objects.ptr, resource->objects.len });
    sct_buf_add(&out, SCT_STR("RSRC"));
    return sct_buf_str(&out);
}

sct_str sct_godot_resource_finish(const sct_godot_resource_writer *resource) {
    return lay_out(resource, "RSRC");
}

/* "RSCC", method, block size, whole size, each block's stored size, the blocks, "RSCC". */
sct_str sct_godot_resource_compress(const sct_godot_resource_writer *resource) {
    enum { METHOD_ZSTD = 2, BLOCK_BYTES = 256 << 10, LEVEL = 3 };
    sct_str whole = lay_out(resource, "");
    sct_buf out = { .arena = resource->objects.arena };
    sct_buf_add(&out, SCT_STR("RSCC"));
    sct_buf_add_le(&out, 4, METHOD_ZSTD);
    sct_buf_add_le(&out, 4, BLOCK_BYTES);
    sct_buf_add_le(&out, 4, whole.len);
    size_t sizes = out.len, count = whole.len / BLOCK_BYTES + 1;
    sct_buf_add_repeated(&out, '\0', 4 * count);
    for (size_t i = 0; i < count; i++) {
        sct_str block = sct_str_head(sct_str_from(whole, i * BLOCK_BYTES), BLOCK_BYTES);
        size_t room = ZSTD_compressBound(block.len),
               size = ZSTD_compress(sct_buf_reserve(&out, room), room, block.ptr, block.len, LEVEL);
        if (ZSTD_isError(size)) sct_arena_exhausted(out.arena);
        sct_store_le(out.ptr + sizes + 4 * i, 4, size);
        out.len += size;
    }
    sct_buf_add(&out, SCT_STR("RSCC"));
    return sct_buf_str(&out);
}
