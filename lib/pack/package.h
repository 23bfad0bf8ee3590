/* Packages of an engine's own kind, which its format writes. */
#ifndef SCT_PACK_PACKAGE_H
#define SCT_PACK_PACKAGE_H

#include "pack/stream.h"

typedef struct sct_shipment {
    sct_graph *graph;
    sct_items items; /* digested, and in the order of their paths; the writer leaves here what it wrote */
    sct_draft *draft;
    sct_packer *packer;
} sct_shipment;

typedef struct sct_package_rules {
    const char *extension;
    sct_status (*write)(sct_shipment *shipment, sct_error *err);
} sct_package_rules;

typedef sct_status sct_sink(void *context, sct_str bytes, sct_error *err);

/* Gives an item's content to `sink`, a chunk at a time. */
sct_status sct_item_pour(sct_arena *arena, const sct_item *item, sct_sink *sink, void *context,
                         sct_error *err);

void sct_items_sort_by_path(sct_items items);

#endif
