/* Writing an engine's own kind of package, such as a .pck, and the inputs that packs and packages share. */
#ifndef SCT_ENGINE_PACKAGE_H
#define SCT_ENGINE_PACKAGE_H

#include <scenetool/pack.h>

#include "base/file.h"
#include "packread/layout.h"
#include "project/reach.h"

typedef SCT_VEC(sct_asset_id) sct_links;

/* A way of naming an asset other than by its ID. */
typedef struct sct_alias {
    uint64_t key;
    sct_asset_id target;
} sct_alias;
typedef SCT_VEC(sct_alias) sct_aliases;

typedef struct sct_pack_input {
    sct_asset_id id;
    sct_str path; /* from the root */
    uint32_t type, flags;
    sct_links links;            /* sorted, without duplicates */
    sct_aliases aliases;        /* sorted by key, without duplicates */
    const sct_asset_node *node; /* or NULL */

    /* The content is `bytes` or, if their ptr is NULL, the file that `source` opens. */
    sct_str bytes;
    const char *source;

    /* From sct_pack_inputs_digest, which skips an item that already has them: */
    uint64_t size, hash;
    sct_digest *chunks; /* one for each SCT_PACK_MAX_BLOCK_BYTES, rounded up */
} sct_pack_input;
typedef SCT_VEC(sct_pack_input) sct_pack_inputs;

static inline size_t sct_chunk_count(uint64_t size) {
    return (size_t)((size + SCT_PACK_MAX_BLOCK_BYTES - 1) / SCT_PACK_MAX_BLOCK_BYTES);
}

static inline size_t sct_chunk_size(uint64_t size, size_t chunk) {
    uint64_t rest = size - (uint64_t)chunk * SCT_PACK_MAX_BLOCK_BYTES;
    return rest < SCT_PACK_MAX_BLOCK_BYTES ? (size_t)rest : SCT_PACK_MAX_BLOCK_BYTES;
}

/* Reads each item once, on all cores. */
sct_status sct_pack_inputs_digest(sct_arena *arena, sct_pack_inputs items, unsigned threads, sct_error *err);

/* Reads one chunk again, and fails if it is no longer what was digested. */
sct_status sct_pack_input_read(char *into, sct_arena *arena, const sct_pack_input *item, size_t chunk,
                               sct_error *err);

/* What the packs of one build share. */
typedef struct sct_packer {
    sct_pack_opts opts; /* with the defaults filled in */
    sct_blob_cache cache;
    sct_id_style id_style;
    const char *engine;
    uint64_t done, total; /* for the progress */
    sct_built_type types[SCT_ASSET_SIDECAR + 1];
    sct_built_totals totals;
} sct_packer;

void sct_packer_advance(sct_packer *packer, uint64_t bytes);

typedef struct sct_package_job {
    sct_graph *graph;
    sct_pack_inputs items; /* digested and sorted by path; the writer replaces them with what it wrote */
    sct_temp_file *temp_file;
    sct_packer *packer;
    uint64_t base; /* the identity of the package that this one patches, or 0 */
} sct_package_job;

typedef struct sct_package_contents {
    sct_pack_inputs files; /* with their paths, types, flags and bytes */
    uint64_t base;
} sct_package_contents;

/* What the outputs of one build share. */
typedef struct sct_package_build {
    sct_graph *graph;
    sct_reach *reach;
    sct_packer *packer;
    sct_strs other_inputs;  /* files that were read, and are not assets */
    sct_pack_inputs beside; /* files to put in the output's folder, by their paths from there */
    void *state;            /* the engine's own */
} sct_package_build;

typedef struct sct_package_rules {
    const char *extension;
    const char *magic;             /* how every such file starts, whatever made it; or NULL */
    bool (*is_ours)(sct_str head); /* whether `write` made it */

    /* `start` comes before the assets are found, and is there only with `convert`. `prepare` is optional, and
     * comes after: it may reach more, and give a node an error. */
    sct_status (*start)(sct_package_build *build, sct_error *err);
    sct_status (*prepare)(sct_package_build *build, sct_error *err);

    /* Optional: replaces one output's assets by the files that the game opens. `whole` has the assets of all
     * outputs for the first of them, and is NULL for the rest. Both are sorted by path. */
    sct_status (*convert)(sct_pack_inputs *items, sct_package_build *build, const sct_pack_inputs *whole,
                          sct_error *err);

    sct_status (*write)(sct_package_job *job, sct_error *err);

    /* It checks every byte that the format lets it. */
    sct_status (*read)(sct_package_contents *out, sct_arena *arena, sct_str bytes, const char *name,
                       sct_error *err);

    /* Only for a package that can be split and patched: the file that the engine would not open while this
     * one is there, or nothing. */
    sct_str (*hidden_by)(sct_str path);

    /* With `hidden_by`: why a patch may come too late to change this asset in the game, or NULL. */
    const char *(*why_not_patched)(const sct_package_build *build, const sct_asset_node *node);
} sct_package_rules;

typedef sct_status sct_sink(void *context, sct_str bytes, sct_error *err);

sct_status sct_temp_file_sink(void *temp_file, sct_str bytes, sct_error *err);

/* Gives an item's content to `sink`, a chunk at a time. */
sct_status sct_pack_input_stream(sct_arena *arena, const sct_pack_input *item, sct_sink *sink, void *context,
                                 sct_error *err);

void sct_pack_inputs_sort_by_path(sct_pack_inputs items);

#endif
