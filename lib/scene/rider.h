/* Work that is done on each tree while the survey has it. */
#ifndef SCT_SCENE_RIDER_H
#define SCT_SCENE_RIDER_H

#include "scene/doc.h"

/* `begin` and `visit` run on the survey's threads, for a share of the objects at a time. `gather` gets each
 * share in turn, on the caller's. */
typedef struct sct_rider {
    bool (*suits)(const struct sct_rider *rider, const sct_doc *doc);
    void *(*begin)(const struct sct_rider *rider, sct_arena *arena, sct_doc *doc);
    void (*visit)(void *share, sct_arena *scratch, sct_object *object, const sct_node *body);
    void (*gather)(struct sct_rider *rider, void *share);
} sct_rider;

#endif
