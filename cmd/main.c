#include "command.h"
#include "merge.h"
#include "output.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

#define COMMAND(name) &name##_command,
const command *const commands[] = {
#include "commands.def"
};
const size_t command_count = COUNT(commands);

static const command *find_command(const char *name) {
    const char *names[COUNT(commands)];
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) return commands[i];
        names[i] = commands[i]->name;
    }
    size_t meant = sct_suggest(name, names, COUNT(commands));
    if (meant < COUNT(commands))
        usage_error(&(invocation){ 0 }, "unknown command '%s'; did you mean '%s'?", name, names[meant]);
    else
        usage_error(&(invocation){ 0 }, "unknown command '%s'", name);
    return NULL;
}

static void log_to_stderr(void *user, const sct_finding *finding) {
    (void)user;
    print_finding(stderr, finding);
}

static sct_severity chosen_severity(const invocation *call) {
    for (sct_severity severity = SCT_INFO; severity <= SCT_ERROR; severity++)
        if (option_is(call, "min-severity", sct_severity_name(severity))) return severity;
    return has_option(call, "quiet") ? SCT_ERROR : has_option(call, "verbose") ? SCT_INFO : SCT_WARNING;
}

static int run_parsed(invocation *call) {
    const command *chosen = call->command;
    if (has_option(call, "help")) {
        print_help(stdout, chosen);
        return EXIT_FINE;
    }
    const char *operands = *chosen->operands ? chosen->operands : "no operands";
    if (call->operand_count < chosen->fewest_operands || call->operand_count > chosen->most_operands)
        return usage_error(call, "%s takes %.*s", chosen->name, (int)strcspn(operands, "\n"), operands);
    call->log = (sct_log){ .write = log_to_stderr, .min_severity = chosen_severity(call) };
    return chosen->run(call);
}

static int run_command(const char *program, const char *name, int argc, char **argv) {
    invocation call = { .program = program, .command = find_command(name) };
    if (!call.command) return EXIT_FAILED;
    call.operands = calloc((size_t)argc + 1, sizeof *call.operands);
    call.given = calloc((size_t)argc + 1, sizeof *call.given);
    int status = EXIT_FAILED;
    if (!call.operands || !call.given)
        fputs("scenetool: error: out of memory\n", stderr);
    else if (parse_arguments(&call, argc, argv))
        status = run_parsed(&call);
    free(call.operands);
    free(call.given);
    return status;
}

static bool is_started_as(const char *program, const char *name) {
    const char *found = strstr(program, name);
    return found && !strpbrk(found, "/\\");
}

static int dispatch(int argc, char **argv) {
    const char *first = argc > 1 ? argv[1] : "";
    const sct_log log = { .write = log_to_stderr, .min_severity = SCT_WARNING };
    if (argc > 0 && is_started_as(argv[0], "scenetool-unityyamlmerge"))
        return merge_for_unity(argc - 1, argv + 1, &log);
    if (strcmp(first, "-E") == 0) return merge_for_subversion(argc - 1, argv + 1, &log);
    bool wants_help = strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
    if (wants_help && argc > 2) return run_command(argv[0], argv[2], 1, (char *[]){ "--help" });
    if (wants_help || argc < 2) {
        print_overview(wants_help ? stdout : stderr);
        return wants_help ? EXIT_FINE : EXIT_FAILED;
    }
    if (strcmp(first, "--version") != 0) return run_command(argv[0], first, argc - 2, argv + 2);
    printf("scenetool %s\n", sct_version());
    return EXIT_FINE;
}

int main(int argc, char **argv) {
    prepare_streams();
    prepare_memory();
    int status = dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fputs("scenetool: error: cannot write to standard output\n", stderr);
    return EXIT_FAILED;
}
