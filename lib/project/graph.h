/* Every file of a project with its ID, and which files use which. Files are read only when asked about. */
#ifndef SCT_PROJECT_GRAPH_H
#define SCT_PROJECT_GRAPH_H

#include "base/blob_cache.h"
#include "base/str.h"
#include "packread/id.h"
#include "project/project.h"

typedef struct sct_asset_node sct_asset_node;
typedef SCT_VEC(sct_asset_node *) sct_asset_nodes;

enum {
    SCT_USE_NEEDED = 1 << 0,    /* without its target, the game breaks */
    SCT_USE_MENTION = 1 << 1,   /* it must follow a move, but does not bring its target into a pack */
    SCT_USE_GUESS = 1 << 2,     /* it is a reference only if it leads to something */
    SCT_USE_START = 1 << 3,     /* to a scene that the game starts from */
    SCT_USE_COMPUTED = 1 << 4,  /* a script loads a path that it works out */
    SCT_USE_RELATIVE = 1 << 5,  /* the path counts from its referrer's folder */
    SCT_USE_FROM_ROOT = 1 << 6, /* the path counts from the project's root */
    SCT_USE_URI = 1 << 7,       /* the path is written with %20 for a space */
    SCT_USE_BINARY = 1 << 8,    /* the path lies where its length cannot change */
    SCT_USE_CLASS = 1 << 9,     /* `asset` is a name that a file declares, such as that of a class */
    SCT_USE_SIDECAR = 1 << 10,  /* `asset` is the sidecar's extension */
    SCT_USE_CONTENT = 1 << 11,  /* from a folder to what it holds */
    SCT_USE_WRONG_CASE = 1 << 12,
    SCT_USE_OUTSIDE = 1 << 13, /* it leads to a file that is not the project's */
    SCT_USE_LOOSE = 1 << 14,   /* it is in free text, which the engine may never read as a reference */
    SCT_USE_WEAK =
        1 << 15,           /* a guess only because the engine looks elsewhere too, so a lost target matters */
    SCT_USE_TAIL = 1 << 16 /* a script may put something before the path, so it cannot be rewritten */
};

/* One place where a file names another. */
typedef struct sct_use {
    sct_str asset, path; /* an ID or a path or both */
    sct_str field;
    sct_span path_span;
    uint32_t offset, line, column, flags;

    sct_outcome outcome;
    sct_asset_node *target;  /* when found */
    const sct_file *outside; /* with SCT_USE_OUTSIDE */
    sct_str lost;            /* when missing: the path that the project lists for the ID, if any */
} sct_use;
typedef SCT_VEC(sct_use) sct_uses;

struct sct_asset_node {
    sct_file *file;
    sct_str path; /* from the root, with a terminator */
    sct_asset_id id;
    sct_asset_id embedded_id;       /* in a binary file, or zero; references to it lead here too */
    bool declared;                  /* the engine knows the ID; else it came from a path */
    bool escapes;                   /* a link leads from it to outside the project */
    bool is_ignored;                /* by git; see private.h */
    bool is_left_out;               /* by the settings of an engine's package */
    sct_asset_node *owner;          /* of a sidecar */
    sct_asset_node *next_duplicate; /* another with the same ID */

    /* From sct_graph_scan: */
    bool scanned;
    bool is_pack;    /* an output of an earlier build, or an entry of its cache */
    bool is_secret;  /* a key or a credential */
    bool is_damaged; /* it is no document, and the engine cannot load it */
    sct_asset_type type;
    sct_uses uses;
    sct_strs names;       /* that it declares; of a GDScript, its class */
    sct_digest cache_key; /* zero if it has none */
    bool read_whole;      /* then these three are those of the text that the spans of the uses are in */
    sct_digest text_digest;
    uint64_t text_hash, text_size;
    sct_finding error; /* why it cannot be read; its message is NULL if it can */

    /* From sct_reach: */
    bool reached, is_start;
    bool is_optional;     /* it is packed in case the game loads it, but no root of the game leads to it */
    bool is_named;        /* by a pattern that is to be included */
    bool is_withheld;     /* it would have been reached, but is secret or ignored */
    const char *why_root; /* or NULL */
    sct_asset_node *via;  /* the user through which it was first reached */
    const sct_use *via_use;
};

typedef struct sct_graph {
    sct_arena *arena;
    sct_project *project;
    const struct sct_asset_rules *rules;
    unsigned threads;
    sct_asset_nodes nodes; /* in byte order; then those in ignored folders that references lead to */
    sct_map by_file, by_id, by_class;
    SCT_VEC(sct_asset_nodes) classes; /* the nodes that declare each name in `by_class` */
    bool knows_classes;
    sct_blob_cache *cache; /* for scans; may be NULL */
    sct_str id_map_text;   /* the text of the recorded IDs; a NULL ptr without that file */
} sct_graph;

/* graph.c */

/* The graph of the project that `path` lies in or holds. `threads` 0 is one a core. */
sct_status sct_graph_open(sct_graph **out, sct_arena *arena, const char *path, unsigned threads,
                          const sct_log *log, sct_error *err);
sct_status sct_graph_of(sct_graph **out, sct_project *project, unsigned threads, sct_error *err);

/* The same, where `path` may be an asset of a project that has no project file. */
sct_status sct_graph_around(sct_graph **out, sct_workspace *workspace, const char *path, sct_error *err);

/* The ID that a path gives, if that is free. */
sct_asset_id sct_graph_path_id(const sct_graph *graph, sct_str path);

/* NULL for a file that is outside the root, or is the version control system's. */
sct_asset_node *sct_graph_node(sct_graph *graph, sct_file *file);

/* These two give NULL for none. */
sct_asset_node *sct_graph_at(const sct_graph *graph, sct_str path);
sct_asset_node *sct_graph_find(const sct_graph *graph, sct_asset_id id);

/* What a user means by a word: a path from the working directory or from the root, or an ID. Or NULL. */
sct_asset_node *sct_graph_named(sct_graph *graph, const char *word);

/* The node's sidecar with this extension, or NULL. */
sct_asset_node *sct_graph_sidecar(const sct_graph *graph, const sct_asset_node *node, sct_str extension);

sct_asset_id_text sct_graph_format_id(const sct_graph *graph, sct_asset_id id);

/* What the path of a use in `text` must say once its user and its target have these paths from the root; a
 * NULL ptr if it may stay. */
sct_str sct_use_after_move(const sct_graph *graph, const sct_asset_node *user, const sct_use *use,
                           sct_str text, sct_str user_path, sct_str target_path);

static inline const char *sct_graph_show(const sct_graph *graph, const sct_asset_node *node) {
    return sct_workspace_show(graph->arena, graph->project->workspace, node->file);
}

/* scan.c */

/* Reads those that have not been read, on all cores, and resolves their uses. */
void sct_graph_scan(sct_graph *graph, sct_asset_nodes nodes);
void sct_graph_scan_all(sct_graph *graph);

/* For a file that is no document, or is a binary or damaged one. */
sct_asset_type sct_asset_type_by_name(const sct_engine *engine, sct_str path);

/* Sets the outcome and the target of a use that no scan has found. */
void sct_graph_resolve_use(sct_graph *graph, const sct_asset_node *referrer, sct_use *use);

/* Reads a scanned node's text again, and fails if it is no longer what was scanned. */
sct_status sct_graph_text(sct_str *out, sct_arena *arena, const sct_graph *graph, const sct_asset_node *node,
                          sct_error *err);

/* Whether this is a file that is no document but may name assets: a script, a shader, a model, an assembly
 * definition. */
bool sct_is_source(const sct_project *project, sct_file *file);

/* Such a file as a document with no format, which has only its text and its references. It needs no graph,
 * and any thread may call it. */
sct_doc *sct_source_open(sct_arena *arena, const sct_project *project, sct_file *file);

static inline bool sct_path_would_end_string(const sct_use *use, sct_str text, sct_str path) {
    return use->path_span.start && text.ptr[use->path_span.start - 1] == '\'' && sct_str_has(path, "'");
}

/* The first name that a scanned script declares, or empty. */
static inline sct_str sct_class_of(const sct_asset_node *script) {
    return script->names.count ? script->names.items[0] : SCT_STR("");
}

/* The path or else the ID, as written. */
static inline sct_str sct_use_text(const sct_use *use) {
    return use->path.len ? use->path : use->asset;
}

/* The target, if the use is one that brings it into a pack; else NULL. */
static inline sct_asset_node *sct_use_needs(const sct_use *use) {
    return use->flags & SCT_USE_MENTION ? NULL : use->target;
}

/* The file that keeps an ID which came from a path that the asset no longer has. See scenetool-ids(5). */

#define SCT_ID_MAP_FILE ".scenetool-ids"

typedef struct sct_id_map_entry {
    sct_asset_id id;
    sct_str path;
} sct_id_map_entry;
typedef SCT_VEC(sct_id_map_entry) sct_id_map;

/* `file` is for messages. The paths point into `text`. */
sct_status sct_id_map_parse(sct_id_map *out, sct_arena *arena, sct_str text, sct_id_style style,
                            const char *file, sct_error *err);

/* The file's new text, with the comments and line ends of `old`. It sorts `ids`. */
sct_str sct_id_map_print(sct_arena *arena, sct_id_map ids, sct_id_style style, sct_str old);

#endif
