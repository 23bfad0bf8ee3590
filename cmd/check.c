#include "command.h"
#include "output.h"

static void print_as_json(const sct_report *report, sct_severity least) {
    size_t count = 0;
    const sct_finding *finding;
    fputs("{\"findings\": ", stdout);
    for (size_t i = 0; (finding = sct_report_finding(report, i)); i++) {
        if (finding->severity < least) continue;
        begin_json_item(stdout, count++);
        print_json_field(stdout, "", "rule", finding->rule);
        print_json_field(stdout, ", ", "severity", sct_severity_name(finding->severity));
        print_json_field(stdout, ", ", "file", finding->file);
        printf(", \"line\": %u, \"column\": %u", (unsigned)finding->line, (unsigned)finding->column);
        print_json_field(stdout, ", ", "message", finding->message);
        print_json_field(stdout, ", ", "hint", finding->hint);
    }
    end_json_list(stdout, count);
    puts("}");
}

static void print_as_text(const sct_report *report, sct_severity least) {
    const sct_finding *finding;
    for (size_t i = 0; (finding = sct_report_finding(report, i)); i++)
        if (finding->severity >= least) print_finding(stderr, finding);
    if (least == SCT_ERROR) return;
    size_t files = sct_report_file_count(report), errors = sct_report_count(report, SCT_ERROR);
    size_t warnings = sct_report_count(report, SCT_WARNING), infos = sct_report_count(report, SCT_INFO);
    fflush(stderr);
    printf("%zu file%s checked: %zu error%s, %zu warning%s", files, plural(files), errors, plural(errors),
           warnings, plural(warnings));
    if (infos) printf(", %zu info%s%s", infos, plural(infos), least > SCT_INFO ? " (see --verbose)" : "");
    putchar('\n');
}

static int run(const invocation *call) {
    sct_report *report;
    sct_error err;
    if (sct_check(&report, call->operands, call->operand_count, &SCT_CHECK_OPTS(.log = &call->log), &err) !=
        SCT_OK)
        return print_error(&err);
    bool filtered = has_option(call, "min-severity") || has_option(call, "quiet");
    if (option_is(call, "format", "json"))
        print_as_json(report, filtered ? call->log.min_severity : SCT_INFO);
    else
        print_as_text(report, call->log.min_severity);
    bool failed = sct_report_count(report, SCT_ERROR) > 0;
    sct_report_free(report);
    return failed ? EXIT_FOUND : EXIT_FINE;
}

const command check_command = {
    .name = "check",
    .operands = "[PATH...]",
    .summary = "find what would break a scene or a project",
    .details =
        "Validates scenes, prefabs, registries and project files. PATH is a file or a folder, and is the\n"
        "working directory by default. Exits 1 if there is an error.\n",
    .example = "scenetool check Assets/Scenes",
    .options = (const option[]){ FORMAT_OPTION, { 0 } },
    .most_operands = ANY_NUMBER,
    .run = run,
};
