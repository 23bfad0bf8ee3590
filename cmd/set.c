#include "selecting.h"

#include <stdlib.h>

static sct_status set(sct_edited **out, const invocation *call, const sct_filter *filter,
                      const sct_edit_opts *opts, sct_error *err) {
    const char **assignments = calloc(call->operand_count, sizeof *assignments);
    if (!assignments) return out_of_memory(err);
    for (size_t i = 1; i < call->operand_count; i++) assignments[i - 1] = call->operands[i];
    sct_status status = sct_set(out, call->operands[0], filter, assignments, opts, err);
    free(assignments);
    return status;
}

static int run(const invocation *call) {
    return run_edit(call, set, true, "set");
}

const command set_command = {
    .name = "set",
    .operands = "SCENE SELECTION FIELD=VALUE...",
    .summary = "write fields of all the selected entities",
    .details = "Sets a whole value or one axis; += -= *= and /= are relative. `name` and `enabled` are "
               "fields too. Inside\n"
               "an instance it writes an override. All change or none does, as one step for `undo`.\n",
    .example = "scenetool set Level.hazel --name 'Pine*' Transform.Translation.y+=0.5 'Transform.Scale*=2'\n"
               "scenetool pick Level.hazel --rect 0,0,200,200 | scenetool set Level.hazel --id - name=Corner",
    .options =
        (const option[]){ SELECTION_OPTIONS, ALL_OPTION, FORCE_OPTION, DRY_RUN_OPTION, FORMAT_OPTION, { 0 } },
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .run = run,
};
