#include "support/command.h"
#include "support/output.h"
#include "support/results.h"

static void print_as_json(const sct_history *history) {
    const sct_commit *commit;
    sct_json json = begin_json_list("commits");
    for (size_t i = 0; (commit = sct_history_commit(history, i)); i++) {
        sct_json_begin_object(&json, NULL);
        sct_json_string(&json, "commit", commit->id);
        sct_json_string(&json, "author", commit->author);
        sct_json_string(&json, "date", commit->date);
        sct_json_string(&json, "subject", commit->subject);
        write_changes(&json, commit->changes);
        sct_json_end_object(&json);
    }
    end_json_list(&json);
}

static void print_commit(const sct_commit *commit) {
    set_colour(stdout, YELLOW);
    printf("%.10s ", commit->id);
    set_colour(stdout, PLAIN);
    printf("%s ", commit->date);
    print_text(stdout, commit->author);
    fputs(": ", stdout);
    print_text(stdout, commit->subject);
    putchar('\n');
    print_changes(stdout, commit->changes, false);
}

static int report_history(const invocation *call, const char *id) {
    sct_history *history;
    sct_error err;
    sct_diff_opts opts = SCT_DIFF_OPTS(.log = &call->log, .flags = diff_flags(call));
    if (sct_history_read(&history, call->operands[0], id, &opts, &err) != SCT_OK) return print_error(&err);
    bool json = option_is(call, "format", "json");
    size_t count = 0;
    for (const sct_commit *commit; (commit = sct_history_commit(history, count)); count++)
        if (!json) print_commit(commit);
    if (json) print_as_json(history);
    if (count == 0)
        print_finding(stderr, &(sct_finding){ .severity = SCT_WARNING,
                                              .file = call->operands[0],
                                              .message = "no commit has an entity with that ID" });
    sct_history_free(history);
    return count ? EXIT_OK : EXIT_FOUND;
}

static int run(const invocation *call) {
    const char *id = option_value(call, "id"), *name = option_value(call, "name");
    if (!id == !name) return usage_error(call, "log needs --id or --name; `scenetool query` lists both");
    if (id) return report_history(call, id);
    sct_matches *matches;
    sct_error err;
    if (sct_query(&matches, call->operands[0], &SCT_FILTER(.names = SCT_WORDS(name)), NULL, &err) != SCT_OK)
        return print_error(&err);
    size_t count = 0;
    while (sct_matches_at(matches, count)) count++;
    int status =
        count == 1
            ? report_history(call, sct_matches_at(matches, 0)->id)
            : usage_error(call,
                          "%zu entities are named %s; choose one with --id (`scenetool query` lists the IDs)",
                          count, name);
    sct_matches_free(matches);
    return status;
}

const command log_command = {
    .name = "log",
    .operands = "SCENE --id ID\nSCENE --name GLOB",
    .summary = "list the commits that changed one entity, and how",
    .details = "Follows the file across renames, and a Godot node across renames and moves. Exits 1 if no\n"
               "commit has the entity.\n",
    .example = "scenetool log Levels/Cave.tscn --id Level/Door",
    .options =
        (const option[]){ { "id", "ID", "the entity's ID", 0 },
                          { "name", "GLOB", "the entity's current name, which must match only one", 0 },
                          { "all", NULL, "show save noise too, and all that a summary stands for", 0 },
                          FORMAT_OPTION,
                          { 0 } },
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
