/* How an engine's editor words what its files hold, for diffs and conflicts. Every member is optional. */
#ifndef SCT_ENGINE_WORDS_H
#define SCT_ENGINE_WORDS_H

#include "engine/engine.h"

typedef struct sct_word_rules {
    /* Whether the entries of this field are the cells of a tile map. The last line of each one's key must be
     * its coordinates: `x, y` or `x, y, z`. */
    bool (*holds_cells)(sct_str type, sct_str field);
} sct_word_rules;

const sct_word_rules *sct_word_rules_of(const sct_engine *engine);

#endif
