#include "vcs/decisions.h"

#include "base/transaction.h"

#include <inttypes.h>

#define HEADER "scenetool decisions 1\n"

static const char *const choice_names[] = { [SCT_TAKE_OURS] = "ours",
                                            [SCT_TAKE_THEIRS] = "theirs",
                                            [SCT_TAKE_BASE] = "base",
                                            [SCT_TAKE_VALUE] = "value" };

static const char *path_of(sct_arena *arena, sct_str root, uint64_t name) {
    return sct_str_format(arena, "%.*s/" SCT_STATE_FOLDER "/decisions-%016" PRIx64, SCT_FMT(root), name).ptr;
}

sct_decisions sct_decisions_load(sct_arena *arena, sct_str root, uint64_t name) {
    sct_decisions decisions = { 0 };
    sct_str text;
    if (sct_file_read(&text, arena, path_of(arena, root, name), NULL) != SCT_OK ||
        !sct_str_starts(text, HEADER))
        return decisions;
    for (text = sct_str_from(text, strlen(HEADER)); text.len;) {
        sct_str key = sct_str_cut(&text, '\0'), choice = sct_str_cut(&text, '\0'),
                value = sct_str_cut(&text, '\0');
        for (sct_choice known = SCT_TAKE_OURS; known <= SCT_TAKE_VALUE; known++)
            if (sct_str_is(choice, choice_names[known]))
                SCT_PUSH(arena, decisions, (sct_decision){ key.ptr, known, value.ptr });
    }
    return decisions;
}

sct_status sct_decisions_save(sct_arena *arena, sct_str root, uint64_t name, sct_decisions decisions,
                              sct_error *err) {
    if (decisions.count == 0) return sct_os_remove(path_of(arena, root, name), err);
    sct_buf text = { .arena = arena };
    sct_buf_add(&text, SCT_STR(HEADER));
    SCT_EACH (const sct_decision, decision, decisions)
        sct_buf_format(&text, "%s%c%s%c%s%c", decision->key, 0, choice_names[decision->choice], 0,
                       decision->value ? decision->value : "", 0);
    sct_str folder;
    SCT_TRY(sct_state_folder_make(&folder, arena, root, err));
    return sct_file_write(arena, path_of(arena, root, name), sct_buf_str(&text), err);
}
