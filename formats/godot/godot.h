/* Godot 3 and 4's text files. Each section is an object, and its `tag` is its sct_godot_section.
 *
 * A body is a map whose first entry is the header, itself a map of attributes, and whose other entries are
 * the properties. A node's key is its path from the root, which is ".". Every other key holds a colon, which
 * no node's name can: `ext:ID`, `sub:ID`, `:resource`. */
#ifndef SCT_GODOT_GODOT_H
#define SCT_GODOT_GODOT_H

#include "base/os.h"
#include "engine/assets.h"
#include "engine/engine.h"
#include "engine/instances.h"
#include "engine/project.h"
#include "scene/expansion.h"

extern const sct_engine sct_engine_godot;

/* The engine's tables, each in the subfolder of its capability. */
extern const sct_syntax sct_godot_syntax;
extern const sct_expansion_rules sct_godot_expansion_rules;
extern const struct sct_project_rules sct_godot_project_rules;
extern const struct sct_asset_rules sct_godot_asset_rules;
extern const struct sct_package_rules sct_godot_package_rules;
extern const struct sct_id_rules sct_godot_id_rules;
extern const struct sct_merge_rules sct_godot_merge_rules;
extern const struct sct_entity_rules sct_godot_entity_rules;
extern const struct sct_edit_rules sct_godot_edit_rules;

#define SCT_GODOT_RES "res://"
#define SCT_GODOT_READ_AT_START "default_bus_layout.tres override.cfg"
#define SCT_GODOT_PNG_TAG "PNG " /* before a PNG file inside a texture */

/* The key of a body's first entry. */
#define SCT_GODOT_HEADER "(header)"

/* In the order in which they are written. */
typedef enum sct_godot_section {
    SCT_GODOT_FILE,
    SCT_GODOT_EXTERNAL,
    SCT_GODOT_INTERNAL,
    SCT_GODOT_RESOURCE,
    SCT_GODOT_NODE,
    SCT_GODOT_CONNECTION,
    SCT_GODOT_EDITABLE,
    SCT_GODOT_SETTINGS /* a section of project.godot or of an .import file; its body has no header */
} sct_godot_section;

/* A document's `dialect` is its `format`: 2 for Godot 3; 3 or 4 for Godot 4; 0 for a file of settings. */
enum { SCT_GODOT_3 = 2 };

static inline const sct_node *sct_godot_attribute(const sct_node *body, const char *name) {
    return sct_node_get(sct_node_get(body, SCT_GODOT_HEADER), name);
}

/* read/value.c */

/* Reads a section: a header if `with_header`, and then `key = value` pairs. */
const sct_node *sct_godot_read_section(sct_reader *reader, sct_span range, bool with_header);

/* Read only the value or the header that starts at `start`. The value may be any word, as an item may. */
const sct_node *sct_godot_read_value(sct_reader *reader, uint32_t start);
const sct_node *sct_godot_read_header(sct_reader *reader, uint32_t start);

/* The quote that closes the one at `open`, or `end`. */
const char *sct_godot_string_end(bool *has_escapes, const char *open, const char *end);

/* The key of the object that an `ExtResource(..)` or `SubResource(..)` value refers to; else empty. */
sct_str sct_godot_resource_key(sct_arena *arena, const sct_node *value);

/* Appends a string in quotes. */
void sct_godot_quote(sct_buf *out, sct_str text);

/* read/split.c */
bool sct_godot_recognise(sct_str text, sct_str path);
void sct_godot_split(sct_doc *doc);
const sct_node *sct_godot_parse(sct_reader *reader, const sct_doc *doc, const sct_object *object);

/* The path of the node named `name` under the one at `parent`, and the path of a node's parent. */
sct_str sct_godot_child_path(sct_arena *arena, sct_str parent, sct_str name);
sct_str sct_godot_parent_path(sct_str path);

/* read/cells.c: the packed arrays of a TileMap's, TileMapLayer's or GridMap's cells, twelve bytes each. */

typedef struct sct_godot_cell_record {
    uint32_t words[3];
} sct_godot_cell_record;
typedef SCT_VEC(sct_godot_cell_record) sct_godot_cell_records;

/* Appends the cells of an array of integers, or of bytes in decimal or base 64. Returns false unless the
 * array holds whole cells. */
bool sct_godot_read_cell_records(sct_godot_cell_records *out, sct_arena *arena, const sct_node *array);

/* Appends a number, after a comma unless its `index` is 0. */
void sct_godot_add_argument(sct_buf *out, size_t index, int64_t number);

/* Appends the array as a file of this `format` writes it. */
void sct_godot_format_cell_records(sct_buf *out, sct_godot_cell_records cells, bool as_bytes,
                                   unsigned format);

/* ids/uid.c */

/* The canonical form of a `uid://` text, or empty if it is not a valid UID. */
sct_str sct_godot_uid(sct_arena *arena, sct_str text);
sct_str sct_godot_format_uid(sct_arena *arena, uint64_t number);

/* The number that a `uid://` text stands for, or SCT_GODOT_NO_UID. */
uint64_t sct_godot_uid_number(sct_str text);
#define SCT_GODOT_NO_UID UINT64_MAX

/* Where a file's own UID is in the start of its text: a header's, an .import file's, or a .uid file's. */
sct_span sct_godot_find_own_uid(sct_str text);

/* read/classes.c */

/* The release that the table is from. */
enum { SCT_GODOT_CLASSES_VERSION = 406 };

/* The lists are of the class's own members, with spaces between them. */
typedef struct sct_godot_class {
    const char *name, *base, *methods, *signals;
    const char *defaults;  /* lines as in a scene, for what its base lacks or has another default for */
    const char *resources; /* the properties that take a resource */
} sct_godot_class;

/* One of Godot 4's classes of nodes, and the class that it extends; or NULL. */
const sct_godot_class *sct_godot_class_named(sct_str name);
const sct_godot_class *sct_godot_base_class(const sct_godot_class *class);

/* read/binary.c: binary resources, such as .scn and .res files. */

bool sct_godot_is_binary(sct_str head);
bool sct_godot_has_binary_name(sct_str name);

/* The resource's own UID, or SCT_GODOT_NO_UID, also if `head` is too short. */
uint64_t sct_godot_binary_uid(sct_arena *arena, sct_str head);

/* What follows the first four bytes, decompressed if need be. It returns false if that cannot be done. */
bool sct_godot_binary_body(sct_str *out, sct_arena *arena, sct_str file);

/* A file that the resource needs. The path points into the body. */
typedef struct sct_godot_external {
    sct_str path;
    uint64_t uid;
} sct_godot_external;
typedef SCT_VEC(sct_godot_external) sct_godot_externals;

sct_godot_externals sct_godot_binary_externals(sct_arena *arena, sct_str body);

/* read/index.c */
void sct_godot_index_object(sct_indexer *indexer, const sct_node *body);
void sct_godot_finish_index(sct_doc *doc);
void sct_godot_list_components(sct_components *out, sct_arena *arena, sct_doc *doc, uint32_t object);

/* The asset reference of the ext_resource that `value` names, or NULL. The document must be indexed. */
const sct_ref *sct_godot_external_ref(sct_doc *doc, const sct_node *value);

/* project/project.c */

/* How Godot 4 imports a file of this name by default; or NULL. */
typedef struct sct_godot_import {
    const char *extensions, *importer, *type;
} sct_godot_import;
const sct_godot_import *sct_godot_importer(sct_str name);

/* A value in project.godot, or NULL; and the 4 of 4.4, which is the project's first feature. */
const sct_node *sct_godot_project_setting(sct_project *project, const char *section, const char *key);
unsigned sct_godot_minor_version(sct_project *project);

/* Whether the project is for Godot 4, as one that does not say is taken to be. */
bool sct_godot_is_4(sct_project *project);

/* Besides an .import file's own settings, an importer gets the project's minor version under this name. */
#define SCT_GODOT_MINOR_SETTING "(minor version)"

/* project/assets.c */

/* The MD5 of what was added, in hexadecimal. */
sct_str sct_godot_take_md5(sct_arena *arena, sct_md5 *md5);

/* An imported file is named `NAME-HASH.SUFFIX`, after its source's name and the MD5 of its source's path.
 * This is the part before the suffix, or empty if the system has no MD5. */
sct_str sct_godot_imported_stem(sct_arena *arena, sct_str path);

/* project/checks.c */

/* The unique_id of a node that this section creates, or NULL. An override only repeats its source's. */
const sct_node *sct_godot_unique_id(sct_doc *doc, const sct_object *object);
void sct_godot_check_doc(sct_project *project, sct_file *file, sct_doc *doc);

/* project/script.c: adds what the GDScript or C# in `range` loads, and the classes that it uses. `embedded`
 * code is inside a string of a scene, where its quotes are escaped. */
void sct_godot_scan_script(sct_scan *scan, sct_span range, bool embedded);

/* Adds the `res://` paths and the UIDs in a part of the scan's text that has no known syntax. */
void sct_godot_scan_text(sct_scan *scan, sct_str text);

/* Adds the paths without `res://` that a string may hold, such as "sounds/a.ogg, sounds/b.ogg". */
void sct_godot_scan_bare_paths(sct_scan *scan, sct_str string);

/* The string with the code of a built-in script; NULL for any other object. */
const sct_node *sct_godot_built_in_source(sct_doc *doc, const sct_object *object);

#endif
