/* What refs, mv and pack need from an engine, beyond the references in its documents' indexes. */
#ifndef SCT_ENGINE_ASSETS_H
#define SCT_ENGINE_ASSETS_H

#include "project/graph.h"
#include "text/splice.h"

/* One file being scanned. Scans run on several threads: one may change only this, and only read the graph. */
typedef struct sct_scan {
    sct_arena *arena;       /* freed once the uses have been copied */
    const sct_graph *graph; /* may be NULL if the file is not a document */
    const sct_asset_node *node;
    sct_str text;
    sct_doc *doc; /* indexed; NULL if the file is not a document */
    sct_uses uses;
    sct_strs names;         /* that it declares */
    bool asked_graph;       /* set it if the uses depend on other files, and so must not be cached */
    const char *unfollowed; /* set it to say why references may have been missed */
    sct_problem damage;     /* give it a text if the engine cannot load a file that is no document */
} sct_scan;

typedef struct sct_asset_rules {
    sct_id_style id_style;
    bool has_path_ids; /* an asset may have no ID from the engine, and then gets one from its path */

    const char *secret_names; /* lower-case patterns for the engine's credential files; or NULL */
    const char *fixed_paths;  /* at which the engine looks for files that nothing names; or NULL */

    /* Whether `--all` takes the file at this path from the root. */
    bool (*is_asset)(const sct_project *project, sct_str path);

    /* Why the engine puts the file in every build, to follow "it is"; or NULL. */
    const char *(*why_root)(const sct_project *project, const sct_asset_node *node);

    /* Optional: why a file that has not been reached must not be deleted all the same; or NULL. */
    const char *(*why_kept)(const sct_graph *graph, const sct_asset_node *node);

    /* Optional: whether a use with SCT_USE_CLASS can mean this one of the files that declare its name. */
    bool (*may_name)(const sct_asset_node *user, const sct_use *use, const sct_asset_node *target);

    /* Optional, both or neither: how often the code in a file surely uses a class of this name; and whether a
     * project has something by that name which code can use in its place. */
    size_t (*count_class_uses)(sct_arena *arena, sct_str path, sct_str text, sct_str name);
    bool (*has_class)(sct_project *project, sct_str name);

    /* Optional: whether a file that is not a document may refer to others. `head` is its start, or is empty
     * to ask whether its name alone makes it a source for `check`. */
    bool (*scans)(const sct_asset_node *node, sct_str head);

    /* Adds the uses of such a file. For a document, it may also change those that the index gave. */
    void (*scan)(sct_scan *scan);

    /* The text that replaces `old`, a use's path span, to refer to the file at `path` from the root. */
    sct_str (*format_moved_path)(sct_project *project, const sct_use *use, sct_str old, sct_str path);

    /* Optional: adds the edits that give a sidecar what the engine derives from this path of its asset. */
    void (*place_sidecar)(sct_edits *edits, sct_str text, sct_str path);

    /* Optional: whether scripts load what is at this path by a name that no scan finds. */
    bool (*is_loaded_by_name)(sct_str path);

    /* Optional, for engines whose scripts are not scanned: the name, besides its path, by which a script
     * would load this asset; or empty. If `loaders` is not NULL, such a script contains one of its words. */
    sct_str (*load_name)(const sct_project *project, sct_str path);
    const char *loaders;

    /* Optional, for a pack without paths: the edit that replaces a path by an ID, and which files are left
     * out because they list paths. By default the ID replaces the path span. */
    void (*strip)(sct_edits *edits, sct_str text, const sct_use *use, sct_str id);
    bool (*lists_paths)(const sct_project *project, const sct_asset_node *node);

    /* Optional, for unpacking one: the path of a settings file that starts with `head`; or empty. */
    sct_str (*settings_path)(sct_arena *arena, sct_str extension, sct_str head);

    const struct sct_package_rules *package;   /* see package.h; or NULL */
    const struct sct_registry_rules *registry; /* see change/rework.h; or NULL */
} sct_asset_rules;

/* Adds a use. Its offset is that of its path, if it has a path span. */
void sct_scan_add(sct_scan *scan, sct_use use);

/* The span of a part of the scan's text. */
static inline sct_span sct_scan_span(const sct_scan *scan, sct_str part) {
    uint32_t start = (uint32_t)(part.ptr - scan->text.ptr);
    return (sct_span){ start, start + (uint32_t)part.len };
}

/* Models and shaders, whose formats belong to no engine. */
bool sct_is_model_or_shader(sct_str name);
void sct_scan_model_or_shader(sct_scan *scan);

/* How much of a file that starts with `head` a scan needs: all of it, unless it is a binary glTF model. */
size_t sct_scan_size(sct_str head);

/* A path that is written with %20 for a space, as it is on the disk. */
sct_str sct_decode_uri(sct_arena *arena, sct_str uri);

/* Adds the path of each `#include "..."`, with these flags. */
void sct_scan_includes(sct_scan *scan, uint32_t (*flags_of)(sct_str path));

/* What a scan found in a large document, kept in the cache under the digest of its text. Parsing is otherwise
 * most of a rebuild. Only what the text alone decides is kept: where uses lead is worked out every time. */

/* Sets the node's type and uses, and says whether it could. It also sets the node's `cache_key`. */
bool sct_scan_cache_get(sct_asset_node *node, sct_arena *keep, const sct_scan *scan);

/* For a node that was not recalled, before its uses are resolved. */
void sct_scan_cache_put(const sct_asset_node *node, const sct_scan *scan);

#endif
