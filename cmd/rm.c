#include "selecting.h"

#include <stdlib.h>

static sct_status take_out(sct_edited **out, const invocation *call, const sct_filter *filter,
                           const sct_edit_opts *opts, sct_error *err) {
    const char **components = option_values(call, "component");
    if (!components) return out_of_memory(err);
    sct_status status =
        sct_remove(out, call->operands[0], filter, *components ? components : NULL, opts, err);
    free(components);
    return status;
}

static int run(const invocation *call) {
    return run_edit(call, take_out, true, has_option(call, "component") ? "removed from" : "removed");
}

const command rm_command = {
    .name = "rm",
    .operands = "SCENE SELECTION",
    .summary = "remove the selected entities with their children, or their components",
    .details = "It refuses to leave a reference dangling, unless --clear-refs is given.\n",
    .example = "scenetool rm Level.hazel --name 'Firefly*'\nscenetool rm Level.unity --tag Prop --component "
               "Rigidbody",
    .options =
        (const option[]){ SELECTION_OPTIONS,
                          ALL_OPTION,
                          { "component", "COMPONENT", "remove only this component; may be repeated", 0 },
                          { "clear-refs", NULL, "clear the references to what is removed", 0 },
                          DRY_RUN_OPTION,
                          FORMAT_OPTION,
                          { 0 } },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
