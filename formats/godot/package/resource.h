/* Writing a binary resource, such as an imported sound or a .scn file. */
#ifndef SCT_GODOT_PACKAGE_RESOURCE_H
#define SCT_GODOT_PACKAGE_RESOURCE_H

#include "base/binary_io.h"
#include "godot/godot.h"

/* The numbers by which the file tells the types of values. */
typedef enum sct_godot_variant {
    SCT_GODOT_NIL = 1,
    SCT_GODOT_BOOL = 2,
    SCT_GODOT_STRING = 5,
    SCT_GODOT_PATH = 22,
    SCT_GODOT_OBJECT = 24,
    SCT_GODOT_DICTIONARY = 26,
    SCT_GODOT_ARRAY = 30,
    SCT_GODOT_BYTES = 31,
    SCT_GODOT_INT32S = 32,
    SCT_GODOT_STRING_ARRAY = 34,
    SCT_GODOT_INT64 = 40,
    SCT_GODOT_DOUBLE = 41,
    SCT_GODOT_STRING_NAME = 44,
    SCT_GODOT_INT64S = 48
} sct_godot_variant;

typedef struct sct_godot_object_place {
    sct_str id;
    size_t start;
} sct_godot_object_place;

/* Start one with sct_godot_resource_new. Its last object is the resource itself. */
typedef struct sct_godot_resource_writer {
    sct_buf objects, externals;
    SCT_VEC(sct_godot_object_place) places;
    size_t count_place; /* of the last object's number of properties */
    uint32_t external_count;
    sct_str type;
    uint64_t uid;
} sct_godot_resource_writer;

sct_godot_resource_writer sct_godot_resource_new(sct_arena *arena);

/* An object's ID is what follows `::` in its path. The first of these takes the object's number for it. */
void sct_godot_begin_object(sct_godot_resource_writer *resource, const char *type);
void sct_godot_begin_named_object(sct_godot_resource_writer *resource, sct_str type, sct_str id);

/* Begins a property of the last object. Its value must be put in the buffer that this returns. */
sct_buf *sct_godot_property(sct_godot_resource_writer *resource, const char *name);

void sct_godot_put_bool(sct_buf *out, bool value);
void sct_godot_put_int(sct_buf *out, int64_t value);
void sct_godot_put_real(sct_buf *out, double value);
void sct_godot_put_string(sct_buf *out, sct_str text);
void sct_godot_put_string_name(sct_buf *out, sct_str text);
void sct_godot_put_strings(sct_buf *out, sct_strs strings);
void sct_godot_put_bytes(sct_buf *out, sct_str bytes);

/* Returns false if the engine would not take the text for a path. */
bool sct_godot_put_node_path(sct_buf *out, sct_str path);

/* Begins a collection, whose items, or keys and values, must follow. */
void sct_godot_put_collection(sct_buf *out, sct_godot_variant type, size_t count);

/* Lists another file that the resource needs, and returns its index. */
size_t sct_godot_add_external(sct_godot_resource_writer *resource, sct_str type, sct_str path, uint64_t uid);

/* These refer to an earlier object of the file, and to another file. */
void sct_godot_put_object(sct_buf *out, size_t index);
void sct_godot_put_external(sct_buf *out, size_t index);

/* The file, plain or compressed. */
sct_str sct_godot_resource_finish(const sct_godot_resource_writer *resource);
sct_str sct_godot_resource_compress(const sct_godot_resource_writer *resource);

#endif
