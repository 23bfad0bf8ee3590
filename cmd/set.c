#include "support/selection.h"

static sct_status set(sct_edited **out, const invocation *call, const sct_filter *filter,
                      const sct_edit_opts *opts, sct_error *err) {
    return sct_set(out, call->operands[0], filter, call->operands + 1, opts, err);
}

static int run(const invocation *call) {
    return run_edit(call, set, true, "set");
}

const command set_command = {
    .name = "set",
    .operands = "SCENE SELECTION FIELD=VALUE...",
    .summary = "set fields of the selected entities",
    .details =
        "Sets a whole value or one axis; += -= *= and /= change the current value. `name`,\n"
        "`parent`, `enabled` and Godot's `groups` are fields too; the paths in scenes, animations and\n"
        "scripts follow a new name or parent. Inside an instance, it writes an override. Either all\n"
        "entities change or none does, and `undo` reverts them in one step.\n",
    .example = "scenetool set Level.hazel --name 'Pine*' Transform.Translation.y+=0.5 'Transform.Scale*=2'\n"
               "scenetool pick Level.hazel --rect 0,0,200,200 | scenetool set Level.hazel --id - name=Corner",
    .options =
        (const option[]){ SELECTION_OPTIONS, ALL_OPTION, FORCE_OPTION, DRY_RUN_OPTION, FORMAT_OPTION, { 0 } },
    .min_operands = 2,
    .max_operands = ANY_NUMBER,
    .run = run,
};
