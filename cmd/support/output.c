#include "output.h"

#include "command.h"
#include "os.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static FILE *colour_stream;
static bool has_colour;

void allow_colour(FILE *out, bool allowed) {
    colour_stream = out;
    has_colour = allowed;
}

static bool uses_colour(FILE *out) {
    if (out == colour_stream) return has_colour;
    const char *no_color = getenv("NO_COLOR"), *term = getenv("TERM");
    allow_colour(out,
                 supports_escapes(out) && !(no_color && *no_color) && !(term && strcmp(term, "dumb") == 0));
    return has_colour;
}

void set_colour(FILE *out, colour wanted) {
    static const char *const codes[] = { [PLAIN] = "0",  [BOLD] = "1",    [FAINT] = "2", [RED] = "31",
                                         [GREEN] = "32", [YELLOW] = "33", [CYAN] = "36" };
    if (uses_colour(out)) fprintf(out, "\033[%sm", codes[wanted]);
}

/* U+202A to U+202E and U+2066 to U+2069, which would reorder the rest of the line. */
static bool sets_direction(const unsigned char *p) {
    return p[0] == 0xe2 &&
           ((p[1] == 0x80 && p[2] >= 0xaa && p[2] <= 0xae) || (p[1] == 0x81 && p[2] >= 0xa6 && p[2] <= 0xa9));
}

static bool is_control(const char *text, size_t length) {
    const unsigned char *p = (const unsigned char *)text;
    return length == 0 || p[0] < ' ' || p[0] == 0x7f || (p[0] == 0xc2 && p[1] < 0xa0) || sets_direction(p);
}

/* With `out` NULL, it only measures. */
static size_t print_bytes(FILE *out, const char *p, size_t size) {
    size_t columns = 0;
    for (const char *end = p + size; p < end;) {
        const char *start = p;
        for (size_t length; p < end; p += length, columns++) {
            length = (unsigned char)*p < 0x80 ? 1 : sct_utf8_length((sct_str){ p, (size_t)(end - p) });
            if (is_control(p, length)) break;
        }
        if (out) fwrite(start, 1, (size_t)(p - start), out);
        if (p == end) break;
        char escape[8];
        if (*p == '\n' || *p == '\t' || *p == '\r')
            snprintf(escape, sizeof escape, "\\%c", *p == '\n' ? 'n' : *p == '\t' ? 't' : 'r');
        else
            snprintf(escape, sizeof escape, "\\x%02x", (unsigned char)*p);
        if (out) fputs(escape, out);
        columns += strlen(escape);
        p++;
    }
    return columns;
}

size_t print_text(FILE *out, const char *text) {
    return print_bytes(out, text, strlen(text));
}

void print_file_text(FILE *out, sct_str text) {
    if (!is_terminal(out)) {
        fwrite(text.ptr, 1, text.len, out);
        return;
    }
    for (const char *p = text.ptr, *end = p + text.len; p < end; p++) {
        const char *start = p;
        while (p < end && *p != '\n') p++;
        print_bytes(out, start, (size_t)(p - start) - (p > start && p[-1] == '\r'));
        fputc('\n', out);
    }
}

static void write_to_stream(void *out, sct_str bytes) {
    fwrite(bytes.ptr, 1, bytes.len, out);
}

sct_json json_writer(FILE *out) {
    return (sct_json){ .write = write_to_stream, .user = out };
}

sct_json begin_json(FILE *out) {
    sct_json json = json_writer(out);
    sct_json_begin_object(&json, NULL);
    return json;
}

sct_json begin_json_list(const char *key) {
    sct_json json = begin_json(stdout);
    sct_json_begin_array(&json, key);
    return json;
}

void end_json_list(sct_json *json) {
    sct_json_end_array(json);
    sct_json_end_object(json);
}

void write_hash(sct_json *json, const char *key, uint64_t hash, const char *suffix) {
    char text[32];
    snprintf(text, sizeof text, "%016" PRIx64 "%s", hash, suffix);
    sct_json_string(json, key, text);
}

static bool has_text(const char *text) {
    return text && *text;
}

static void print_excerpt(FILE *out, const sct_finding *finding) {
    size_t length = strlen(finding->excerpt), before = finding->excerpt_column - 1;
    int margin = fprintf(out, "%6u", (unsigned)finding->line);
    fputs(" | ", out);
    print_text(out, finding->excerpt);
    fprintf(out, "\n%*s | %*s", margin, "",
            (int)print_bytes(NULL, finding->excerpt, before < length ? before : length), "");
    set_colour(out, GREEN);
    fputs("^", out);
    set_colour(out, PLAIN);
    fputc('\n', out);
}

/* Windows does not buffer a terminal by lines. */
static void end_message(FILE *out) {
    static FILE *asked;
    static bool is_interactive;
    if (out != asked) is_interactive = is_terminal(asked = out);
    if (is_interactive) fflush(out);
}

void print_finding(FILE *out, const sct_finding *finding) {
    static const colour colours[] = { [SCT_INFO] = CYAN, [SCT_WARNING] = YELLOW, [SCT_ERROR] = RED };
    set_colour(out, BOLD);
    print_text(out, has_text(finding->file) ? finding->file : "scenetool");
    if (finding->line) fprintf(out, ":%u:%u", (unsigned)finding->line, (unsigned)finding->column);
    fputs(": ", out);
    set_colour(out, colours[finding->severity]);
    fprintf(out, "%s: ", sct_severity_name(finding->severity));
    set_colour(out, PLAIN);
    print_text(out, finding->message);
    if (has_text(finding->rule)) fprintf(out, " [%s]", finding->rule);
    fputc('\n', out);
    if (has_text(finding->excerpt)) print_excerpt(out, finding);
    if (has_text(finding->hint)) {
        fputs("       = ", out);
        print_text(out, finding->hint);
        fputc('\n', out);
    }
    end_message(out);
}

int print_error(const sct_error *err) {
    print_finding(stderr, &(sct_finding){ SCT_ERROR, err->line, err->column, err->rule, err->file, err->text,
                                          NULL, NULL, 0, 0 });
    return EXIT_FAILED;
}

int print_out_of_memory(void) {
    return print_error(&(sct_error){ .text = "out of memory" });
}

size_text format_size(uint64_t bytes) {
    static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB" };
    size_t unit = 0;
    double size = (double)bytes;
    for (; size >= 1024 && unit + 1 < COUNT(units); unit++) size /= 1024;
    size_text out;
    snprintf(out.text, sizeof out.text, "%.*f %s", unit > 0, size, units[unit]);
    return out;
}
