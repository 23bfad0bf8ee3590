/* From an asset to the documents that refer to it. The answer may hold a document too many, never one too
 * few, so read each before relying on it. Sidecars are left out. Results are in byte order. */
#ifndef SCT_PROJECT_REFERRERS_H
#define SCT_PROJECT_REFERRERS_H

#include "project/project.h"

/* The documents that mention any of these asset IDs, or a path that ends in any of these names. */
sct_files sct_project_referrers(sct_project *project, sct_strs names);

/* The same for the other files that name assets: sidecars, and what sct_is_source takes. */
sct_files sct_project_other_referrers(sct_project *project, sct_strs names);

/* Appends what a file can be mentioned by. */
void sct_project_add_names(sct_strs *names, sct_project *project, const sct_file *file);

/* The same for a script, and for those that extend it. */
void sct_project_add_script_names(sct_strs *names, sct_project *project, sct_file *script);

/* The same as sct_project_referrers, with those that refer to them in turn, and so on. */
sct_files sct_project_all_referrers(sct_project *project, sct_strs names);

/* A reference, and the document that has it. */
typedef struct sct_file_ref {
    sct_file *referrer;
    const sct_ref *ref;
} sct_file_ref;
typedef SCT_VEC(sct_file_ref) sct_file_refs;

/* Exactly the references, in documents and sidecars, that lead to this asset. */
sct_file_refs sct_project_refs_to(sct_project *project, const sct_file *asset);

/* The index cache: what has been read from files, by the version that their store gives them. A version names
 * content, so an entry is never out of date. A cache that cannot be read or written is no failure. */

/* What is kept about a file. Stored keys depend on these numbers. When more is found in a file than before,
 * its kind gets a new number, so that no older entry is taken for it. */
typedef enum sct_cached {
    SCT_CACHED_ID = 1,
    SCT_CACHED_MENTIONS = 4,
    SCT_CACHED_EMBEDDED_ID = 8,
    SCT_CACHED_CLASSES = 9,
    SCT_CACHED_OTHER_MENTIONS = 10
} sct_cached;

/* Has a NULL ptr if the cache lacks it. */
sct_str sct_cache_get(sct_project *project, const sct_file *file, sct_cached what);

/* Copies `value`. It does nothing if the store gives the file no version. */
void sct_cache_put(sct_project *project, const sct_file *file, sct_cached what, sct_str value);

/* Writes the cache of each project that has added to it. */
void sct_caches_save(sct_workspace *workspace);

/* The same for a job that only reads, which leaves out a project that has no state folder yet. */
void sct_caches_update(sct_workspace *workspace);

/* Numbers in values are little-endian. */
void sct_cache_add_number(sct_buf *out, uint64_t number, size_t bytes);
uint64_t sct_cache_take_number(sct_str *rest, size_t bytes);

#endif
