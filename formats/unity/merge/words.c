/* What Unity's editor calls the things in its files. */
#include "unity/merge/merge.h"

static bool holds_cells(sct_str type, sct_str field) {
    return sct_str_is(type, "Tilemap") && sct_str_is(field, "m_Tiles");
}

const sct_word_rules sct_unity_words = {
    .holds_cells = holds_cells,
};
