/* All that the library knows of an engine is one sct_engine, in formats/NAME/engine.c. Only reading is
 * required. Each further capability is a table, which has a header in this folder. scenetool-architecture(7)
 * has an example. */
#ifndef SCT_ENGINE_ENGINE_H
#define SCT_ENGINE_ENGINE_H

#include "document/document.h"

/* What an engine's `index_object` reports to. It runs on several threads, so it may change only its own
 * object, may read the rest of the document, and must allocate from `arena`. */
typedef struct sct_indexer {
    sct_arena *arena;
    const sct_doc *doc;
    sct_object *object;
    sct_refs refs;
    sct_problems problems;
} sct_indexer;

enum {
    SCT_FILE_SCENE = 1 << 0, /* binary ones too */
    SCT_FILE_PREFAB = 1 << 1,
    SCT_FILE_OWN = 1 << 2,     /* such a file must be in this engine's format */
    SCT_FILE_BINARY = 1 << 3,  /* an editor setting can make it binary */
    SCT_FILE_MIXED = 1 << 4,   /* some are always binary, so git must not treat all as text */
    SCT_FILE_MERGED = 1 << 5,  /* `init` sets up the merge driver for it */
    SCT_FILE_SIDECAR = 1 << 6, /* it lies beside an asset, whose name it extends */
    SCT_FILE_SCRIPT = 1 << 7,
    SCT_FILE_CLASS = 1 << 8 /* it may declare a name, as of a class, which others use without a path */
};

typedef struct sct_file_type {
    const char *extension; /* NULL ends a table */
    unsigned flags;
    const char *only_name; /* if only this file is merged */
} sct_file_type;

#define SCT_EACH_FILE_TYPE(type, engine, wanted)                                                             \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                                                         \
    for (const sct_file_type *type = sct_next_file_type((engine)->file_types, wanted); (type);               \
         (type) = sct_next_file_type((type) + 1, wanted))

/* The first from `type` on that has any of these flags, or NULL. */
static inline const sct_file_type *sct_next_file_type(const sct_file_type *type, unsigned wanted) {
    while (type->extension && !(type->flags & wanted)) type++;
    return type->extension ? type : NULL;
}

struct sct_answer;

/* How values are written. */
typedef struct sct_syntax {
    void (*format_text)(sct_buf *out, sct_str text);

    /* Formats a value that the user typed to resolve a conflict, or returns why it is invalid. */
    const char *(*format_answer)(sct_str *out, sct_arena *arena, const struct sct_answer *answer);

    /* Optional: what goes between the entries of a collection in brackets. */
    const char *(*separator)(const sct_node *collection);

    const char *reference_key; /* a map with this key is a reference, and is written on one line; or NULL */
    int dash_indent;           /* of a YAML list's items, from its key */
    bool empty_on_own_line;    /* `[]` goes under its key, not beside it */
    bool typed_scalars;        /* text is always in quotes, so what is not is a number or a word */
    bool quotes_word_ids;      /* an ID that is not a number must be in quotes */
    char comment;              /* the character that starts a comment, or 0 */
} sct_syntax;

struct sct_components;

struct sct_engine {
    const char *name;  /* in options and JSON */
    const char *title; /* in messages */
    int priority;      /* the engine with the lowest is the first to be offered a file */
    const sct_file_type *file_types;

    /* Whether a file is in this engine's format. The path is a hint, for small files with no header. */
    bool (*recognise)(sct_str text, sct_str path);

    /* Step one: sets the kind and adds the objects, or sets the error. */
    void (*split)(sct_doc *doc);

    /* Optional, for when a body cannot be read alone: makes the objects from a tree of the whole file. */
    bool (*split_whole)(sct_doc *doc);

    /* Step two: one object's tree, or NULL with the reader's error set. */
    const sct_node *(*parse)(sct_reader *reader, const sct_doc *doc, const sct_object *object);

    /* Reports an object's name, references and problems. The tree is then freed, but not its strings. */
    void (*index_object)(sct_indexer *indexer, const sct_node *body);

    /* Optional: work that needs the whole index, once references have been resolved. */
    void (*finish_index)(sct_doc *doc);

    /* Set if `index_object` reads only its object and the document's kind, so that its results can be copied
     * from another version. `finish_index` may then only add flags to references; if it changes more, it must
     * set SCT_OBJECT_NO_REUSE. */
    bool indexes_alone;

    /* Set if expanding a scene needs the tree of each entity, and not only the index. */
    bool expands_from_trees;

    /* Appends an entity's components, in the order that its editor shows. */
    void (*components)(struct sct_components *out, sct_arena *arena, sct_doc *doc, uint32_t object);

    /* These are optional, and have defaults: read them through the functions below. */
    const sct_syntax *syntax;
    const struct sct_project_rules *project;
    const struct sct_entity_rules *entities;
    const struct sct_asset_rules *assets; /* needed by refs, mv and pack */
    const struct sct_merge_rules *merge;  /* needed to merge by ID */

    /* These are optional too, and may be NULL. */
    const struct sct_expansion_rules *instances;
    const struct sct_id_rules *ids;    /* needed by fix */
    const struct sct_edit_rules *edit; /* needed by set, add, dup, rm and worlds; it needs `ids` */
};

const sct_syntax *sct_syntax_of(const sct_engine *engine);
const struct sct_project_rules *sct_project_rules_of(const sct_engine *engine);
const struct sct_entity_rules *sct_entity_rules_of(const sct_engine *engine);
const struct sct_asset_rules *sct_asset_rules_of(const sct_engine *engine);
const struct sct_merge_rules *sct_merge_rules_of(const sct_engine *engine);

/* Fails with SCT_ERR_FORMAT if `table` is NULL. `job` is what it is needed for, such as "editing". */
sct_status sct_engine_require(const sct_engine *engine, const void *table, const char *job, const char *file,
                              sct_error *err);

/* Every engine, ending with NULL. The Makefile writes it. */
extern const sct_engine *const sct_engines[];

/* Whether the engine has a file type with this path's extension and any of these flags. */
bool sct_engine_has_type(const sct_engine *engine, sct_str path, unsigned flags);

static inline bool sct_engine_has_any(const sct_engine *engine, unsigned flags) {
    return sct_next_file_type(engine->file_types, flags) != NULL;
}

/* The engine that recognises this text; and the one that a file of this name must belong to. Or NULL. */
const sct_engine *sct_engine_recognise(sct_str text, sct_str path);
const sct_engine *sct_engine_expected(sct_str path);

/* For `split`. The object is valid until the next is added. */
sct_object *sct_doc_add_object(sct_doc *doc, sct_role role, sct_span span);

/* For a `split` in which an object ends only where the next one starts: copies the objects from `start` on
 * that are unchanged from the previous version, and returns where to go on. No key may be a string
 * literal. */
uint32_t sct_doc_copy_objects(sct_doc *doc, uint32_t start);

void sct_doc_set_error(sct_doc *doc, uint32_t offset, const char *what);

/* For `index_object`. The reference gets its referrer now, and its object later. */
void sct_index_ref(sct_indexer *indexer, sct_ref ref);

/* Reports a problem of the object being indexed; the format gives its text. */
void sct_index_problem(sct_indexer *indexer, sct_problem problem, const char *format, ...) SCT_PRINTF(3, 4);

/* Reports each key that appears twice in `map`. `consequence` says which value the engine uses. */
void sct_index_repeated_keys(sct_indexer *indexer, const sct_node *map, const char *consequence);

/* Adds a problem to a list; the format gives its text, which is also its subject if it has none. */
void sct_problems_add(sct_problems *problems, sct_arena *arena, sct_problem problem, const char *format, ...)
    SCT_PRINTF(4, 5);

/* The same, to a document's own list. */
void sct_doc_problem(sct_doc *doc, sct_problem problem, const char *format, ...) SCT_PRINTF(3, 4);

#endif
