/* An entity as people and games see it, whatever its engine: a name, tags, and components that have types and
 * fields. Queries, edits and worlds all find fields here. */
#ifndef SCT_SCENE_ENTITY_H
#define SCT_SCENE_ENTITY_H

#include <scenetool/query.h>

#include "scene/expansion.h"

/* What the components of one type have in common. */
typedef struct sct_type_info {
    sct_str name;
    const char *aliases;      /* other names, separated by spaces */
    const sct_node *defaults; /* the default fields; may be NULL */
    sct_str defaults_text;    /* the text that `defaults` was parsed from */
    const sct_node *types;    /* by field, the engine's names for types that no default shows; may be NULL */
} sct_type_info;

/* The component types of one scene. Start it with the first three fields. */
typedef struct sct_type_cache {
    sct_arena *arena;
    sct_project *project; /* NULL for a document alone */
    sct_doc *doc;
    sct_map by_key;
    SCT_VEC(sct_type_info *) all;
} sct_type_cache;

/* The type under this key. A new one is zeroed, for the caller to fill in. */
sct_type_info *sct_type_cache_at(sct_type_cache *cache, sct_str key);

/* Gives components their fields and `info`, and entities their tags. The rest of this header needs them. */
void sct_expansion_find_types(sct_expansion *x, sct_type_cache *cache);

/* Visits the components whose types are known. */
#define SCT_EACH_COMPONENT(component, entity)                                                                \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                                                         \
    for (struct sct_scene_component *component = sct_first_known((entity)->components); (component);         \
         (component) = sct_first_known((component)->next))

static inline struct sct_scene_component *sct_first_known(struct sct_scene_component *component) {
    while (component && !component->info) component = component->next;
    return component;
}

/* The result of looking up a field by name. */
typedef struct sct_field_ref {
    struct sct_scene_component *component; /* NULL if it is not there */
    const sct_node *top;                   /* the component's top-level field that is or contains the node */
    const sct_node *node;                  /* NULL if it is not there */
    const sct_node *parent;
    sct_str step;    /* the last part of the name that was looked for */
    bool is_default; /* the nodes are among the type's defaults */
} sct_field_ref;

bool sct_type_is(const sct_type_info *info, sct_str name);
struct sct_scene_component *sct_entity_component(const struct sct_scene_entity *entity, sct_str name);
bool sct_entity_has_tag(const struct sct_scene_entity *entity, sct_str tag);
sct_field_ref sct_entity_field(const struct sct_scene_entity *entity, sct_str field);

struct sct_entity_rules;

/* The child of a vector or a colour that a letter such as `x` or `g` names, or NULL. */
const sct_node *sct_find_axis(const struct sct_entity_rules *rules, const sct_node *vector, char axis);

/* A field's value, or NULL. `name`, `id`, `path`, `parent` and a `tag_list` count as fields; their node is
 * made in `*spare`. */
const sct_node *sct_entity_value(sct_node *spare, sct_arena *arena, const struct sct_scene_entity *entity,
                                 sct_str field);

/* Fails with a message that names the missing component or field, and suggests a similar name. */
sct_status sct_entity_fail_no_field(sct_arena *arena, const struct sct_scene_entity *entity, sct_str field,
                                    const char *file, sct_error *err);

/* Whether `pattern` matches the name, or the end of the path. */
bool sct_entity_name_matches(const struct sct_scene_entity *entity, sct_str pattern);

/* Whether an entry of a component is a field, and not the file's own bookkeeping. */
bool sct_entity_shows_field(const struct sct_scene_entity *entity, const sct_node *entry);

/* Lists the nodes from a child of `root` down to `node`, and returns how many; 0 if it is not within. */
size_t sct_node_chain(const sct_node *chain[SCT_MAX_DEPTH], const sct_node *root, const sct_node *node);

/* Values that people type, and comparing them with those in a file. */

typedef enum sct_value_type {
    SCT_TYPE_TEXT,
    SCT_TYPE_BOOL,
    SCT_TYPE_INTEGER,
    SCT_TYPE_FLOAT, /* of 32 bits; also a number that may be either */
    SCT_TYPE_DOUBLE,
    SCT_TYPE_VECTOR, /* a fixed count of numbers */
    SCT_TYPE_MAP,    /* a map, whose entries are set one by one */
    SCT_TYPE_LITERAL /* replaced whole; the engine formats the typed text */
} sct_value_type;

/* Parses YAML that a person typed; NULL if it is invalid. `error` may be NULL. */
const sct_node *sct_parse_yaml(sct_parse_error *error, sct_arena *arena, sct_str text);

/* Reads `[1, 2]`, `{x: 1}`, `Vector2(1, 2)` or `1,2`; NULL for anything else. */
const sct_node *sct_parse_collection(sct_arena *arena, sct_str text);

/* The type that a value appears to have, for when the engine's rules do not say. */
sct_value_type sct_infer_type(const sct_node *node);

/* 1 for true and 0 for false, as any engine writes them; else -1. */
int sct_bool_of(sct_str text);

/* Equal except for formatting, and for rounding errors in a vector's axes. `a` is the one from a file. */
bool sct_values_equivalent(const sct_node *a, const sct_node *b);

/* Whether they have the same keys and texts, however those are quoted. Neither may be NULL. */
bool sct_values_match(const sct_node *a, const sct_node *b);

/* The value on one line, as a person would type it: text in a collection keeps its quotes. */
sct_str sct_value_as_input(sct_arena *arena, const sct_node *node);

/* The value on one line for display, with a terminator. */
sct_str sct_value_display(sct_arena *arena, const sct_node *node);

/* An sct_filter, parsed once to be tested against many entities. */

typedef struct sct_condition {
    sct_str field, op;
    sct_node scalar;
    const sct_node *tree; /* the value as a collection; may be NULL */
} sct_condition;

typedef struct sct_compiled_filter {
    sct_arena *scratch;
    bool expand, by_id;
    sct_map ids;
    sct_strs names, tags, with, without, under;
    SCT_VEC(sct_condition) where;
} sct_compiled_filter;

/* Keeps nothing of `filter`, which may be NULL. */
sct_status sct_filter_compile(sct_compiled_filter *out, sct_arena *arena, const sct_filter *filter,
                              sct_error *err);

bool sct_filter_passes(const sct_compiled_filter *compiled, const struct sct_scene_entity *entity);

#endif
