/* What a format says about its IDs, and where new ones come from. */
#ifndef SCT_EDIT_ID_RULES_H
#define SCT_EDIT_ID_RULES_H

#include "scene/doc.h"
#include "text/splice.h"

typedef struct sct_entropy {
    uint64_t bits[2];
} sct_entropy;

typedef struct sct_id_rules {
    /* Spells a new ID for an object, in the form that its file uses; or nothing, to be asked again. The ID
     * must be its own key. */
    sct_str (*make)(sct_arena *arena, const sct_doc *doc, const sct_object *object, sct_entropy entropy);

    /* Optional: writes an ID where the object has no text for one. It returns false if it cannot. */
    bool (*insert)(sct_edits *edits, sct_doc *doc, const sct_object *object, sct_str id);
} sct_id_rules;

typedef struct sct_id_source {
    bool seeded;
    uint64_t seed;
} sct_id_source;

/* With a seed, the bits depend on it, `place` and `attempt` alone: not on the folder, or on other files. */
sct_status sct_id_source_draw(sct_entropy *out, const sct_id_source *source, sct_str place, uint64_t attempt,
                              sct_error *err);

#endif
