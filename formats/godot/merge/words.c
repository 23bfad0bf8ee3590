/* What Godot's editor calls the things in its files. */
#include "godot/merge/merge.h"

static bool holds_cells(sct_str type, sct_str field) {
    (void)type;
    return sct_str_ends(field, "data" SCT_GODOT_CELLS) || sct_str_is(field, "cells" SCT_GODOT_CELLS);
}

const sct_word_rules sct_godot_words = {
    .holds_cells = holds_cells,
};
