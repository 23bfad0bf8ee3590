#include "command.h"
#include "output.h"
#include "rework.h"

#include <stdlib.h>

static void print_as_json(const sct_repairs *repairs) {
    size_t count = 0;
    fputs("{\"repairs\": ", stdout);
    for (const sct_repair *repair; (repair = sct_repairs_at(repairs, count)); count++) {
        begin_json_item(stdout, count);
        print_json_field(stdout, "", "file", repair->file);
        printf(", \"line\": %u", (unsigned)repair->line);
        print_json_field(stdout, ", ", "name", repair->name);
        print_json_field(stdout, ", ", "old", repair->old_id);
        print_json_field(stdout, ", ", "new", repair->new_id);
        print_json_field(stdout, ", ", "reason", repair->reason);
    }
    end_json_list(stdout, count);
    printf(", \"files\": %zu, \"left\": %zu}\n", sct_repairs_file_count(repairs),
           sct_repairs_left_count(repairs));
}

static void print_repair(const sct_repair *repair) {
    print_text(stdout, repair->file);
    printf(":%u: ", (unsigned)repair->line);
    print_text(stdout, repair->name);
    fputs(": ", stdout);
    print_text(stdout, *repair->old_id ? repair->old_id : "(none)");
    fputs(" -> ", stdout);
    print_text(stdout, repair->new_id);
    printf(" (%s)\n", repair->reason);
}

/* After a dry run the patch has standard output to itself, so that it can be applied. */
static void print_as_text(const sct_repairs *repairs, bool dry_run, bool quiet) {
    size_t count = 0, files = sct_repairs_file_count(repairs), left = sct_repairs_left_count(repairs);
    fflush(stderr);
    for (const sct_repair *repair; (repair = sct_repairs_at(repairs, count)); count++)
        if (!dry_run && !quiet) print_repair(repair);
    print_file_text(stdout, sct_repairs_patch(repairs));
    if (quiet) return;
    FILE *out = dry_run ? stderr : stdout;
    fprintf(out, "%zu repair%s in %zu file%s%s", count, plural(count), files, plural(files),
            dry_run ? ", not written" : "");
    if (left) fprintf(out, "; %zu fault%s left", left, plural(left));
    fputc('\n', out);
}

static int run(const invocation *call) {
    if (has_option(call, "register") || has_option(call, "to-handles")) return register_assets(call);
    bool dry_run = has_option(call, "dry-run");
    sct_fix_opts opts = SCT_FIX_OPTS(.log = &call->log, .base = option_value(call, "base"));
    if (!option_number(&opts.seed, call, "seed", 0, UINT64_MAX)) return EXIT_FAILED;
    opts.flags = (dry_run ? SCT_FIX_DRY_RUN : 0U) | (has_option(call, "seed") ? SCT_FIX_SEEDED : 0U);
    const char **keep = option_values(call, "keep");
    if (!keep) return usage_error(call, "out of memory");
    opts.keep = keep;

    sct_repairs *repairs;
    sct_error err;
    sct_status status = sct_fix(&repairs, call->operands, call->operand_count, &opts, &err);
    free(keep);
    if (status != SCT_OK) return print_error(&err);
    if (option_is(call, "format", "json"))
        print_as_json(repairs);
    else
        print_as_text(repairs, dry_run, has_option(call, "quiet"));
    bool all_mended = sct_repairs_left_count(repairs) == 0;
    sct_repairs_free(repairs);
    return all_mended ? EXIT_FINE : EXIT_FOUND;
}

const command fix_command = {
    .name = "fix",
    .operands = "[PATH...]",
    .summary = "replace missing and duplicated IDs, with their references",
    .details =
        "Gives a new ID to whatever has none or has another's, and changes nothing else. The original\n"
        "keeps its ID, and the references inside a pasted group follow the copies. All files change or\n"
        "none does. Exits 1 if a fault is left.\n",
    .example = "scenetool fix Assets/Scenes\nscenetool fix Level.hazel --keep Door --dry-run",
    .options =
        (const option[]){
            { "base", "REV|FILE", "the version that shows who had an ID first (default: HEAD)", 0 },
            { "keep", "NAME|FILE:LINE", "this one keeps its ID; may be repeated", 0 },
            { "seed", "N", "make the same new IDs on every run", 0 },
            { "register", NULL, "instead, list a Hazel project's assets in a registry", 0 },
            { "to-handles", NULL, "instead, turn its texture paths into the registry's handles", 0 },
            DRY_RUN_OPTION,
            FORMAT_OPTION,
            { 0 },
        },
    .most_operands = ANY_NUMBER,
    .run = run,
};
