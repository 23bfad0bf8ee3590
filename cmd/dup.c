#include "selecting.h"

static sct_status copy(sct_edited **out, const invocation *call, const sct_filter *filter,
                       const sct_edit_opts *opts, sct_error *err) {
    return sct_dup(out, call->operands[0], filter, opts, err);
}

static int run(const invocation *call) {
    return run_edit(call, copy, true, "copied");
}

const command dup_command = {
    .name = "dup",
    .operands = "SCENE SELECTION",
    .summary = "copy the selected entities, with all that is under them",
    .details = "The copies have fresh IDs and save IDs, and references among them follow. Prints "
               "`ID<tab>name` for each.\n",
    .example = "scenetool dup Level.hazel --name Crate | scenetool set Level.hazel --id - "
               "Transform.Translation.x+=2",
    .options = (const option[]){ SELECTION_OPTIONS,
                                 ALL_OPTION,
                                 { "into", "SCENE", "put the copies in this scene", 0 },
                                 PARENT_OPTION,
                                 AS_OPTION,
                                 SEED_OPTION,
                                 DRY_RUN_OPTION,
                                 FORMAT_OPTION,
                                 { 0 } },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
