/* Users' text is always inside <code>, where no host makes a mention or a link to an issue of it, and
 * whatever Markdown or HTML could read in it is written as a character reference. */
#include "markdown.h"

#include "results.h"

#include <ctype.h>
#include <string.h>

/* A comment on GitHub may have 65,536 characters. No line is started past these sizes, and the longest line
 * fits in what is left. */
enum { TABLE_END = 12000, LEVELS_END = 20000, DETAILS_END = 52000, MAX_TEXT_BYTES = 300 };
enum { MAX_ROWS = 30, MAX_LEVELS = 5, MAX_LINES_OF_FILE = 60 };

static size_t written;

static void put_markup(FILE *out, const char *markup) {
    written += fwrite(markup, 1, strlen(markup), out);
}

static void put_count(FILE *out, const char *before, size_t count, const char *noun, const char *after) {
    written += (size_t)fprintf(out, "%s%zu %s%s%s", before, count, noun, plural(count), after);
}

static bool is_markup(const char *text, size_t at) {
    if (text[at] == '_')
        return !at || !isalnum((unsigned char)text[at - 1]) || !isalnum((unsigned char)text[at + 1]);
    if (text[at] == ':') return text[at + 1] == '/';
    if (text[at] == '.') return at >= 3 && strncmp(text + at - 3, "www", 3) == 0;
    return strchr("`*[]\\|~$@#", text[at]) != NULL;
}

static void put_text(FILE *out, const char *text, colour wanted) {
    (void)wanted;
    size_t size = strlen(text), at = 0;
    for (size_t length; at < size && at < MAX_TEXT_BYTES; at += length ? length : 1) {
        char character[8] = { 0 };
        length = sct_utf8_length((sct_str){ text + at, size - at });
        memcpy(character, text + at, length ? length : 1);
        if (strchr("<>&", *character)) {
            put_markup(out, *character == '<' ? "&lt;" : *character == '>' ? "&gt;" : "&amp;");
        } else if (is_markup(text, at)) {
            written += (size_t)fprintf(out, "&#%d;", *character);
        } else {
            size_t columns = print_text(out, character); /* more than one for an escape */
            written += columns > length ? columns : length;
        }
    }
    if (at < size) put_markup(out, "…");
}

static void put_code(FILE *out, const char *before, const char *text) {
    put_markup(out, before);
    put_markup(out, "<code>");
    put_text(out, text, PLAIN);
    put_markup(out, "</code>");
}

static void put_row(FILE *out, const sct_change *first, file_changes file) {
    put_code(out, "| ", first->file);
    if (file.is_whole) {
        put_markup(out, first->kind == SCT_ADDED ? " | file added" : " | file removed");
        if (first->summary) put_code(out, ": ", first->summary);
    } else {
        written += (size_t)fprintf(out, " | %zu added, %zu removed, %zu changed", file.counts[SCT_ADDED],
                                   file.counts[SCT_REMOVED], file.counts[SCT_CHANGED]);
    }
    put_markup(out, " |\n");
}

static void put_table(FILE *out, const sct_changes *changes) {
    size_t files = 0, left_out = 0;
    const sct_change *first;
    for (file_changes file = { 0 }; (first = sct_changes_at(changes, file.end)); files++) {
        file = count_file_changes(changes, file.end);
        if (files == 0) put_markup(out, "\n| File | Changes |\n| --- | --- |\n");
        if (files < MAX_ROWS && written < TABLE_END)
            put_row(out, first, file);
        else
            left_out++;
    }
    if (left_out) put_count(out, "| and ", left_out, "more file", " | |\n");
}

static void put_levels(FILE *out, const sct_changes *changes) {
    size_t left_out = 0;
    const sct_asset_change *asset;
    for (size_t i = 0; (asset = sct_changes_asset(changes, i)); i++) {
        if (i == 0) put_markup(out, "\n**Levels that change with these files**\n\n");
        if (i >= MAX_ROWS || written >= LEVELS_END) {
            left_out++;
            continue;
        }
        put_code(out, "- ", asset->file);
        for (size_t level = 0; level < asset->level_count && level < MAX_LEVELS; level++)
            put_code(out,
                     level                        ? ", "
                     : asset->kind == SCT_REMOVED ? " (removed): "
                                                  : ": ",
                     asset->levels[level]);
        if (asset->level_count > MAX_LEVELS)
            put_count(out, " and ", asset->level_count - MAX_LEVELS, "more level", "");
        put_markup(out, "\n");
    }
    if (left_out) put_count(out, "- and ", left_out, "more file", "\n");
}

static void put_change(FILE *out, const sct_change *last, const sct_change *change) {
    const char *verb = change->kind == SCT_ADDED     ? "- added <code>"
                       : change->kind == SCT_REMOVED ? "- removed <code>"
                                                     : "- <code>";
    if (starts_heading(last, change)) {
        put_markup(out, is_added_or_removed(change) ? verb : "- <code>");
        word_heading(out, change, put_text);
        put_markup(out, "</code>\n");
    }
    if (is_added_or_removed(change)) return;
    if (*change->name) put_markup(out, "  ");
    put_markup(out, verb);
    word_detail(out, change, put_text);
    put_markup(out, "</code>\n");
}

/* Returns how many changes it has left out. */
static size_t put_details(FILE *out, const sct_changes *changes, size_t start, size_t end) {
    if (written >= DETAILS_END) return end - start;
    put_code(out, "\n<details><summary>", sct_changes_at(changes, start)->file);
    put_markup(out, "</summary>\n\n");
    size_t at = start;
    for (; at < end && at - start < MAX_LINES_OF_FILE && written < DETAILS_END; at++)
        put_change(out, at > start ? sct_changes_at(changes, at - 1) : NULL, sct_changes_at(changes, at));
    if (at < end) put_count(out, "- and ", end - at, "more change", "\n");
    put_markup(out, "\n</details>\n");
    return end - at;
}

void print_markdown(FILE *out, const sct_changes *changes, bool with_details) {
    written = 0;
    put_markup(out, "### Scene changes\n");
    if (!sct_changes_at(changes, 0) && !sct_changes_asset(changes, 0))
        put_markup(out, "\nNo scene has changed.\n");
    put_table(out, changes);
    put_levels(out, changes);
    size_t left_out = 0;
    for (size_t start = 0; with_details && sct_changes_at(changes, start);) {
        file_changes file = count_file_changes(changes, start);
        if (!file.is_whole) left_out += put_details(out, changes, start, file.end);
        start = file.end;
    }
    if (left_out)
        put_count(out, "\nThis leaves out ", left_out, "change", ". `scenetool diff` lists them all.\n");
}
