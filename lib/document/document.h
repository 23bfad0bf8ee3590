/* A file of any engine, as objects that refer to one another.
 *
 * Reading takes two steps. sct_doc_open only finds each object's bounds and ID. sct_doc_index then parses
 * every body, and keeps its name, references and problems but not its tree, which is parsed again on demand.
 * A document allocates from its own arena, so only one thread may use it at a time. */
#ifndef SCT_DOCUMENT_DOCUMENT_H
#define SCT_DOCUMENT_DOCUMENT_H

#include "base/map.h"
#include "document/rule.h"
#include "text/node.h"

typedef struct sct_engine sct_engine;

/* No object, or no entity. */
#define SCT_NONE UINT32_MAX

static inline size_t sct_public_index(uint32_t index) {
    return index == SCT_NONE ? SCT_NO_INDEX : index;
}

/* An array of indexes that are all SCT_NONE. */
static inline uint32_t *sct_indexes_none(sct_arena *arena, size_t count) {
    return memset(sct_alloc(arena, count * sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

typedef enum sct_role {
    SCT_ROLE_SETTINGS,  /* a part of the file that has a name but no ID */
    SCT_ROLE_FRAME,     /* text that only introduces the objects after it; it has no body */
    SCT_ROLE_ENTITY,    /* a node of the hierarchy */
    SCT_ROLE_COMPONENT, /* in engines whose components are objects of their own */
    SCT_ROLE_RESOURCE,  /* data that other objects refer to */
    SCT_ROLE_STAND_IN,  /* a local ID for an object inside an instance: Unity's stripped objects */
    SCT_ROLE_ASSET      /* a registry's entry, whose ID is an asset's */
} sct_role;

enum {
    SCT_OBJECT_BAD_ID = 1,    /* its ID is missing, zero or invalid */
    SCT_OBJECT_DUPLICATE = 2, /* an earlier object has its key */
    SCT_OBJECT_INSTANCE = 4,  /* an instance of a prefab or of another scene */
    SCT_OBJECT_COPY = 8,      /* it is unchanged from the previous version, and borrows its strings */
    SCT_OBJECT_NO_REUSE = 16  /* it has a problem, or `finish_index` changed its references */
};

typedef struct sct_object {
    sct_span span;      /* whole lines, with the comments above them, but without the last line end */
    sct_span body_span; /* what its engine parses */
    sct_span id_span;   /* empty where there is no ID */
    sct_str id;         /* as shown to the user */
    sct_str key;        /* the normalised ID, or empty for none */
    sct_str type;
    const sct_node *body;    /* NULL until sct_doc_body */
    uint32_t tag;            /* for the engine's use */
    uint32_t next_duplicate; /* the next object with the same key, or SCT_NONE */
    uint32_t key_hash;       /* 0 until the document has indexed it */
    uint8_t role, flags;
    /* From the index: */
    uint32_t rank; /* its position among its siblings, if it stores one; else SCT_NONE */
    sct_str name;
} sct_object;

typedef enum sct_ref_kind {
    SCT_REF_OBJECT, /* to an object of this file */
    SCT_REF_PARENT,
    SCT_REF_CHILD,
    SCT_REF_OWNER,     /* from a component or a stand-in to its entity */
    SCT_REF_COMPONENT, /* from an entity to a component */
    SCT_REF_ASSET,     /* to a file, by ID or path or both, and perhaps to an object in it */
    SCT_REF_NUMBER     /* a large number, which is a reference only if an object or asset has that ID */
} sct_ref_kind;

/* The kind of the reference that links back, or -1 if this kind has none. */
static inline int sct_ref_opposite(int kind) {
    return kind == SCT_REF_PARENT || kind == SCT_REF_OWNER      ? kind + 1
           : kind == SCT_REF_CHILD || kind == SCT_REF_COMPONENT ? kind - 1
                                                                : -1;
}

enum {
    SCT_REF_NEEDED = 1,     /* the engine breaks or loses data without the target */
    SCT_REF_SOURCE = 2,     /* to the file that its referrer is an instance of */
    SCT_REF_SCRIPT = 4,     /* to its referrer's script */
    SCT_REF_ONE_WAY = 8,    /* a parent or owner that does not list its referrer */
    SCT_REF_REDUNDANT = 16, /* repeats another reference, whose errors are reported instead */
    SCT_REF_UNUSED = 32,    /* the game never follows it, as with a disabled entry of a build list */
    SCT_REF_GUESS = 64      /* text that looks like an asset's ID, and may be anything else */
};

typedef enum sct_path_start {
    SCT_START_BY_ENGINE,
    SCT_START_AT_FOLDER, /* of the referrer */
    SCT_START_AT_ROOT
} sct_path_start;

typedef struct sct_ref {
    sct_str target; /* an object's key, in this file or in the asset */
    sct_str asset;  /* an asset's normalised ID */
    sct_str path;   /* decoded, but otherwise as written */
    sct_str field;  /* the nearest key */
    sct_span target_span, asset_span, path_span;
    uint32_t referrer;
    uint32_t object; /* the first object of this file with the target's key, or SCT_NONE */
    uint8_t kind, flags;
    uint8_t own_flags; /* without those that `finish_index` has added */
    uint8_t path_start;
} sct_ref;
typedef SCT_VEC(sct_ref) sct_refs;

/* Something wrong, at an offset in one file. */
typedef struct sct_problem {
    sct_rule rule;
    sct_severity severity;
    uint32_t object, offset; /* the object may be SCT_NONE */
    const char *text, *hint; /* the text does not name the object; the hint may be NULL */
    sct_str subject;         /* with the rule and the object, identifies the problem in any revision */
    sct_str names;           /* for a merge: words, one a line, that only the fields involved have */

    /* Without a subject: the names and numbers that the fingerprint is made from. They default to the
     * format's arguments, so set this if an argument is prose. */
    sct_str values;

    const char *code; /* set when rewording a text that a merge can report: the old text, for conflict keys */
} sct_problem;
typedef SCT_VEC(sct_problem) sct_problems;

typedef enum sct_doc_kind {
    SCT_DOC_SCENE,
    SCT_DOC_PREFAB,
    SCT_DOC_ASSET,
    SCT_DOC_PROJECT,
    SCT_DOC_REGISTRY,
    SCT_DOC_SIDECAR /* lies beside an asset, and holds its ID */
} sct_doc_kind;

typedef struct sct_doc {
    sct_arena *arena;
    const sct_engine *engine; /* NULL if no engine recognises the file */
    const char *path;         /* for messages */
    sct_str text;
    sct_doc_kind kind;
    unsigned dialect; /* for the engine's use */
    bool irregular;   /* its objects cannot be moved or read one by one */

    /* Set these before indexing. sct_doc_open_incremental inherits the second. */
    bool keeps_trees;    /* nearly every body will be wanted */
    bool ignores_assets; /* an engine may leave references to assets out */

    /* Why it cannot be read; `text` is NULL if it can. A document with an error has no objects. */
    sct_problem error;

    /* The ID that the file gives itself or, in a sidecar, its asset. */
    sct_str asset_id;
    sct_span asset_id_span;

    const struct sct_doc *previous; /* only while it is being split */
    SCT_VEC(sct_span) copied;       /* the runs of text that are unchanged from `previous` */
    bool may_open_conflict;         /* false if no line is an opening marker */
    SCT_VEC(sct_object) objects;
    struct sct_key_slot *key_slots; /* the hash table from keys to objects */
    size_t key_mask;
    unsigned roles;    /* a bit for each role that an object had before indexing */
    bool has_bad_keys; /* some object has no key, or shares one */

    /* From the index, in file order: */
    bool indexed;
    bool checked; /* a job has already added its own problems */
    sct_refs refs;
    uint32_t *first_refs; /* for each object, and one past the last */
    sct_problems problems;

    struct sct_hierarchy *hierarchy; /* see hierarchy.h */
} sct_doc;
typedef SCT_VEC(sct_doc *) sct_docs;

/* `text` and `path` must outlive the document, and have terminators. With `engine` NULL the content decides.
 * The document has a child of `arena` to itself. */
sct_doc *sct_doc_open(sct_arena *arena, const char *path, sct_str text, const sct_engine *engine);

/* The same, but reuses what is unchanged from `previous`, another version of the file that outlives it. */
sct_doc *sct_doc_open_incremental(sct_arena *arena, sct_str text, const sct_engine *engine,
                                  const sct_doc *previous);

/* Whether `test` is true for any run of lines that was not copied from the previous version. */
bool sct_doc_any_changed(const sct_doc *doc, bool (*test)(sct_str text));

/* A document with only the wanted objects of one that is not indexed yet. */
sct_doc *sct_doc_narrowed(const sct_doc *doc, const bool *wanted);

/* Parses every body, once. Returns false if the document has an error, which may be new. Pointers to objects
 * are not stable until it has succeeded. */
bool sct_doc_index(sct_doc *doc);

/* The same, but reuses what is unchanged from `previous`, another version of the file or NULL. */
bool sct_doc_index_incremental(sct_doc *doc, const sct_doc *previous);

/* The references of one object, before the index. There are none if it cannot be read. */
sct_refs sct_doc_index_one(sct_doc *doc, uint32_t object);

/* Indexes an edited document, and fails if its engine would no longer recognise the text. */
bool sct_doc_reads_back(sct_doc *doc);

/* Whether `text` would index without an error as the file at `path`. It keeps nothing in `arena`. */
bool sct_text_is_valid(sct_arena *arena, const char *path, sct_str text);

static inline bool sct_doc_has_role(const sct_doc *doc, sct_role role) {
    return doc->roles >> role & 1;
}

static inline bool sct_doc_has_entities(const sct_doc *doc) {
    return doc->kind == SCT_DOC_SCENE || doc->kind == SCT_DOC_PREFAB;
}

/* The object's tree, which is kept. NULL for a frame, and for a body that does not parse. */
const sct_node *sct_doc_body(sct_doc *doc, const sct_object *object);

/* The same, but in `arena` and not kept, so that any thread may call it. */
const sct_node *sct_doc_peek(sct_arena *arena, const sct_doc *doc, const sct_object *object);

/* The first object with this key, or NULL. */
sct_object *sct_doc_find(const sct_doc *doc, sct_str key);

/* The same for the key of another document's object. The second is quicker if that has the index `guess`. */
sct_object *sct_doc_find_peer(const sct_doc *doc, const sct_object *object);
sct_object *sct_doc_find_near(const sct_doc *doc, const sct_object *object, size_t guess);

/* The index of the object in which, or after which, an offset lies. */
uint32_t sct_doc_object_at(const sct_doc *doc, uint32_t offset);

static inline sct_str sct_doc_slice(const sct_doc *doc, sct_span span) {
    return sct_span_text(doc->text, span);
}

static inline uint32_t sct_object_index(const sct_doc *doc, const sct_object *object) {
    return (uint32_t)(object - doc->objects.items);
}

/* Whether two objects have the same bytes. Copies are known without looking. */
static inline bool sct_objects_identical(const sct_doc *a_doc, const sct_object *a, const sct_doc *b_doc,
                                         const sct_object *b) {
    return ((a->flags | b->flags) & SCT_OBJECT_COPY && a->key.len && a->key.ptr == b->key.ptr) ||
           sct_str_eq(sct_doc_slice(a_doc, a->span), sct_doc_slice(b_doc, b->span));
}

/* Adds the keys that an indexed document refers to but lacks. A new object must not take one, or it would
 * inherit those references. */
void sct_doc_add_stale_keys(sct_map *keys, const sct_doc *doc);

/* Whether another object has the same key. */
static inline bool sct_object_is_shared(const sct_object *object) {
    return object->next_duplicate != SCT_NONE || object->flags & SCT_OBJECT_DUPLICATE;
}

/* One object's references, as a view into `doc->refs`. */
static inline sct_refs sct_doc_refs_of(const sct_doc *doc, uint32_t referrer) {
    if (!doc->first_refs || referrer >= doc->objects.count) return (sct_refs){ 0 };
    size_t first = doc->first_refs[referrer], count = doc->first_refs[referrer + 1] - first;
    return (sct_refs){ count ? doc->refs.items + first : NULL, count, count };
}

/* The offset at which to report a reference. */
static inline uint32_t sct_ref_offset(const sct_ref *ref) {
    return ref->path_span.end    ? ref->path_span.start
           : ref->asset_span.end ? ref->asset_span.start
                                 : ref->target_span.start;
}

/* Copies the document's error into `err`, and returns its status. */
sct_status sct_doc_fail(const sct_doc *doc, sct_error *err);

/* An object's text after the line with its ID. */
sct_str sct_object_after_id(const sct_doc *doc, const sct_object *object);

enum { SCT_IDENTICAL = 1000 };

/* Matches objects where IDs cannot: the share of lines that two have in common, from 0 to SCT_IDENTICAL. The
 * line with the ID is left out. */
unsigned sct_object_similarity(sct_arena *arena, const sct_doc *a_doc, const sct_object *a,
                               const sct_doc *b_doc, const sct_object *b);

#endif
