/* The YAML scanner against libyaml: what both read, they read alike. */
#include "support/support.h"

#include "fuzz/fuzz.h"
#include "support/oracle.h"
#include "text/lines.h"
#include "text/yaml.h"

static void check_spans(const sct_node *node, sct_str text) {
    FUZZ_REQUIRE(node->span.start <= node->span.end && node->span.end <= text.len && node->entry <= text.len,
                 "a value at %u lies outside the text", node->entry);
    SCT_EACH_CHILD (child, node->flags & SCT_NODE_ALIAS ? NULL : node) check_spans(child, text);
}

static void read_with(sct_arena *arena, sct_str text, unsigned flags) {
    sct_reader reader = { .nodes = arena, .strings = arena, .text = text };
    const sct_node *root = sct_yaml_read(&reader, (sct_span){ 0, (uint32_t)text.len }, flags);
    FUZZ_REQUIRE(root || (reader.error.what && reader.error.offset <= text.len), "a fault without a place");
    if (root) check_spans(root, text);
}

static void check_spelling(sct_arena *arena, sct_str text) {
    sct_buf line = { .arena = arena };
    sct_buf_add(&line, SCT_STR("k: "));
    sct_yaml_format_text(&line, text);
    sct_reader reader = { .nodes = arena, .strings = arena, .text = sct_buf_str(&line) };
    const sct_node *value = sct_node_get(sct_yaml_read(&reader, (sct_span){ 0, (uint32_t)line.len }, 0), "k");
    FUZZ_REQUIRE(value && sct_str_eq(sct_node_text(value), text), "`%s` does not read back", line.ptr);
    FUZZ_REQUIRE(test_scanner_agrees(reader.text, false) != TEST_DIFFERS, "libyaml reads that otherwise");
}

void fuzz_yaml(sct_arena *arena, sct_str input) {
    read_with(arena, input, 0);
    read_with(arena, input, SCT_YAML_NO_COMMENTS);
    FUZZ_REQUIRE(test_short_cut_agrees(input) != TEST_DIFFERS, "the short cut and the scanner differ");
    /* libyaml takes the `?` of `[?2]` for an indicator, which by the specification it is not. */
    FUZZ_REQUIRE(sct_str_has(input, "?") || test_scanner_agrees(input, false) != TEST_DIFFERS,
                 "the scanner and libyaml differ");
    sct_str line = sct_str_cut(&input, '\n');
    if (sct_find_invalid_utf8(line) == SCT_NO_INDEX) check_spelling(arena, line); /* edits refuse the rest */
}
