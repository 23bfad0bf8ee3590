#include "text/sequence.h"

enum { CONTEXT = 3 };

static void add_lines(sct_buf *out, char mark, sct_strs lines, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        sct_buf_add_char(out, mark);
        sct_buf_add(out, lines.items[i]);
        if (!sct_str_ends(lines.items[i], "\n"))
            sct_buf_add(out, SCT_STR("\n\\ No newline at end of file\n"));
    }
}

static void add_group(sct_buf *out, sct_strs old, sct_strs new, const sct_hunk *first, const sct_hunk *last) {
    size_t before = first->old_start < CONTEXT ? first->old_start : CONTEXT;
    size_t after = old.count - last->old_end < CONTEXT ? old.count - last->old_end : CONTEXT;
    size_t at = first->old_start - before, old_count = last->old_end + after - at;
    size_t new_at = first->new_start - before, new_count = last->new_end + after - new_at;
    sct_buf_format(out, "@@ -%zu,%zu +%zu,%zu @@\n", at + (old_count > 0), old_count,
                   new_at + (new_count > 0), new_count);
    for (const sct_hunk *hunk = first; hunk <= last; at = hunk++->old_end) {
        add_lines(out, ' ', old, at, hunk->old_start);
        add_lines(out, '-', old, hunk->old_start, hunk->old_end);
        add_lines(out, '+', new, hunk->new_start, hunk->new_end);
    }
    add_lines(out, ' ', old, at, at + after);
}

void sct_unified_diff(sct_buf *out, const char *path, sct_str before, sct_str after) {
    sct_arena *scratch = sct_arena_child(out->arena);
    sct_strs old = sct_split_lines(scratch, before), new = sct_split_lines(scratch, after);
    sct_hunks hunks = sct_sequence_diff(scratch, old, new);
    const char *end_of_name = strchr(path, ' ') ? "\t" : "";
    if (hunks.count && before.ptr) sct_buf_format(out, "--- a/%s%s\n", path, end_of_name);
    if (hunks.count)
        sct_buf_format(out, "%s+++ b/%s%s\n", before.ptr ? "" : "--- /dev/null\n", path, end_of_name);
    for (size_t first = 0, i = 0; i < hunks.count; i++) {
        if (i + 1 < hunks.count &&
            hunks.items[i + 1].old_start - hunks.items[i].old_end <= 2 * (size_t)CONTEXT)
            continue;
        add_group(out, old, new, &hunks.items[first], &hunks.items[i]);
        first = i + 1;
    }
    sct_arena_free(scratch);
}
