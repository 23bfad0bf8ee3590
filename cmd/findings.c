#include "findings.h"

#include "output.h"

#include <inttypes.h>
#include <string.h>

void print_findings_as_json(const sct_report *report, sct_severity least) {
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
        printf(", \"fingerprint\": \"%016" PRIx64 "\"", finding->fingerprint);
    }
    end_json_list(stdout, count);
    puts(", \"version\": 1}");
}

/* The runner decodes only `%`, line ends and, in a property, `:` and `,`. */
static void print_for_runner(const char *text, const char *reserved) {
    for (const char *p = text; *p; p++)
        if (strchr(reserved, *p))
            printf("%%%02X", (unsigned char)*p);
        else if ((unsigned char)*p < ' ')
            printf("\\x%02x", (unsigned char)*p);
        else
            putchar(*p);
}

void print_findings_as_annotations(const sct_report *report, sct_severity least) {
    static const char *const levels[] = {
        [SCT_INFO] = "notice", [SCT_WARNING] = "warning", [SCT_ERROR] = "error"
    };
    const sct_finding *finding;
    for (size_t i = 0; (finding = sct_report_finding(report, i)); i++) {
        if (finding->severity < least) continue;
        printf("::%s file=", levels[finding->severity]);
        print_for_runner(finding->file, "%\r\n:,");
        printf(",line=%u,col=%u,title=%s::", (unsigned)finding->line, (unsigned)finding->column,
               finding->rule);
        print_for_runner(finding->message, "%\r\n");
        if (*finding->hint) fputs("%0A", stdout);
        print_for_runner(finding->hint, "%\r\n");
        putchar('\n');
    }
}

static void print_uri(const char *path) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    putchar('"');
    if (*path >= 'A' && *path <= 'Z' && strncmp(path + 1, ":/", 2) == 0) {
        printf("file:///%c:", *path);
        path += 2;
    } else if (*path == '/') {
        fputs(path[1] == '/' ? "file:" : "file://", stdout); /* two slashes begin a server's name */
    }
    for (const char *p = path; *p; p++)
        if (strchr(plain, *p))
            putchar(*p);
        else
            printf("%%%02X", (unsigned char)*p);
    putchar('"');
}

static void print_sarif_rules(void) {
    size_t count = 0;
    for (const sct_rule_info *rule; (rule = sct_rule_at(count)); count++) {
        begin_json_item(stdout, count);
        print_json_field(stdout, "", "id", rule->name);
        print_json_field(stdout, ", \"shortDescription\": {", "text", rule->summary);
        print_json_field(stdout, "}, \"fullDescription\": {", "text", rule->summary);
        printf("}, \"help\": {\"text\": \"See %s in scenetool-rules(7).\"}", rule->name);
    }
    end_json_list(stdout, count);
}

static void print_sarif_result(const sct_finding *finding) {
    unsigned line = finding->line, column = finding->column;
    print_json_field(stdout, "", "ruleId", finding->rule);
    print_json_field(stdout, ", ", "level",
                     finding->severity == SCT_INFO ? "note" : sct_severity_name(finding->severity));
    print_json_field(stdout, ", \"message\": {", "text", finding->message);
    fputs("}, \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": ", stdout);
    print_uri(finding->file);
    printf("}, \"region\": {\"startLine\": %u, \"startColumn\": %u, \"endLine\": %u, \"endColumn\": %u}}}]",
           line, column, line, column + 1);
    printf(", \"partialFingerprints\": {\"primaryLocationLineHash\": \"%016" PRIx64 ":1\"}",
           finding->fingerprint);
}

void print_findings_as_sarif(const sct_report *report, sct_severity least) {
    size_t count = 0;
    const sct_finding *finding;
    printf("{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", \"version\": \"2.1.0\", "
           "\"runs\": [{\n"
           "\"tool\": {\"driver\": {\"name\": \"scenetool\", \"version\": \"%s\", \"rules\": ",
           sct_version());
    print_sarif_rules();
    fputs("}},\n\"results\": ", stdout);
    for (size_t i = 0; (finding = sct_report_finding(report, i)); i++) {
        if (finding->severity < least) continue;
        begin_json_item(stdout, count++);
        print_sarif_result(finding);
    }
    end_json_list(stdout, count);
    puts("}]}");
}
