#include "output.h"
#include "rework.h"

static int run(const invocation *call) {
    static const flag_option flags[] = { { "dry-run", SCT_REWORK_DRY_RUN },
                                         { "force", SCT_MOVE_FORCE },
                                         { 0 } };
    size_t count = call->operand_count - 1;
    sct_rework *rework;
    sct_error err;
    if (sct_move(&rework, call->operands, count, call->operands[count],
                 &SCT_REWORK_OPTS(.log = &call->log, .flags = option_flags(call, flags)), &err) != SCT_OK)
        return print_error(&err);
    return finish_rework(call, rework);
}

const command mv_command = {
    .name = "mv",
    .operands = "SOURCE DEST\nSOURCE... FOLDER",
    .summary = "move an asset or a folder, and keep its ID and references",
    .details =
        "Moves the sidecars too, and mends every path that names what is moved. An ID that came from the\n"
        "old path is recorded in .scenetool-ids, which you commit. All of this happens, or none.\n",
    .example = "scenetool mv Assets/Door.png Assets/Props/",
    .options = (const option[]){ { "force", NULL, "move even if a file that names it cannot be mended", 'f' },
                                 DRY_RUN_OPTION,
                                 FORMAT_OPTION,
                                 { 0 } },
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .run = run,
};
