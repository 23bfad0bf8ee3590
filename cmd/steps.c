#include "steps.h"

#include "output.h"

#include <string.h>

static void print_step_as_json(const sct_setup_step *step, size_t index) {
    begin_json_item(stdout, index);
    print_json_field(stdout, "", "severity", sct_severity_name(step->severity));
    print_json_field(stdout, ", ", "file", step->file);
    print_json_field(stdout, ", ", "message", step->message);
    print_json_field(stdout, ", ", "lines", step->lines);
}

/* All but the lines is a comment to a shell, so that `init --global` can be piped into one. */
static void print_step(const sct_setup_step *step) {
    FILE *out = step->severity == SCT_INFO ? stdout : stderr;
    fflush(out == stdout ? stderr : stdout);
    if (step->severity == SCT_INFO) {
        if (*step->lines) fputs("# ", out);
        if (print_text(out, step->file)) fputs(": ", out);
        print_text(out, step->message);
        fputc('\n', out);
    } else {
        const char *hint = step->severity == SCT_ERROR && *step->lines ? "run `scenetool init`" : NULL;
        print_finding(out, &(sct_finding){ .severity = step->severity,
                                           .file = step->file,
                                           .message = step->message,
                                           .hint = hint });
    }
    fflush(out);
    if (step->severity != SCT_ERROR) print_file_text(stdout, (sct_str){ step->lines, strlen(step->lines) });
}

int report_steps(const invocation *call, sct_setup *steps) {
    bool json = option_is(call, "format", "json"), faulty = false;
    size_t count = 0;
    if (json) fputs("{\"steps\": ", stdout);
    for (const sct_setup_step *step; (step = sct_setup_step_at(steps, count)); count++) {
        faulty |= step->severity == SCT_ERROR;
        if (json)
            print_step_as_json(step, count);
        else if (step->severity == SCT_ERROR || call->log.min_severity < SCT_ERROR)
            print_step(step);
    }
    if (json) end_json_list(stdout, count);
    if (json) puts("}");
    sct_setup_free(steps);
    return faulty ? EXIT_FOUND : EXIT_FINE;
}
