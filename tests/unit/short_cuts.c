/* Ways of doing less work, each held against the plain way on seeded input. */
#include "support/support.h"

#include "base/delta.h"
#include "base/number.h"
#include "base/simd.h"
#include "scene/entity.h"
#include "support/oracle.h"
#include "text/lines.h"

#include <stdlib.h>

static sct_str random_text(uint64_t *seed, const char *letters, size_t most) {
    sct_buf text = { .arena = test_arena() };
    for (size_t left = test_random(seed, most + 1); left; left--)
        sct_buf_add_char(&text, letters[test_random(seed, strlen(letters))]);
    return sct_buf_str(&text);
}

/* Replaces a line by nothing, by another line, or by something odd. */
static sct_str edit_a_line(uint64_t *seed, sct_str text) {
    static const char *const odd[] = { "<<<<<<< a\n=======\n>>>>>>> b\n",
                                       "    deeper: 1\n",
                                       "  - item\n",
                                       "--- !u!4 &7 stripped\n",
                                       "\n",
                                       "; note\n",
                                       "a = [\n",
                                       "b = \"\n",
                                       "[editable path=\"A\"] " };
    uint32_t at = sct_line_start(text, (uint32_t)test_random(seed, text.len)),
             other = sct_line_start(text, (uint32_t)test_random(seed, text.len));
    sct_str lines[] = { SCT_STR(""), sct_span_text(text, (sct_span){ other, sct_line_after(text, other) }),
                        sct_str_of(odd[test_random(seed, SCT_COUNT(odd))]) },
            line = lines[test_random(seed, SCT_COUNT(lines))];
    return sct_str_format(test_arena(), "%.*s%.*s%s", (int)at, text.ptr, SCT_FMT(line),
                          text.ptr + (test_random(seed, 2) ? at : sct_line_after(text, at)));
}

static void test_a_version_read_like_another_is_the_same_document(void **state) {
    (void)state;
    const sct_str samples[] = { test_read("testdata/instances/unity/Assets/Level.unity"),
                                test_read("testdata/instances/unity/Assets/Chest.prefab"),
                                test_read("testdata/pack/unity/Assets/Hall.unity"),
                                test_read("testdata/instances/godot/level.tscn"),
                                test_read("testdata/pack/godot3/main.tscn") };
    uint64_t seed = 1;
    for (size_t i = 0; i < 2500; i++) {
        sct_str model = samples[i % SCT_COUNT(samples)], text = edit_a_line(&seed, model);
        assert_true(test_copying_agrees(text, i % 4 ? model : edit_a_line(&seed, model)));
    }
}

static void test_simd_searches_and_comparisons_agree_with_plain_ones(void **state) {
    (void)state;
    uint64_t seed = 6;
    for (int i = 0; i < 3000; i++) {
        sct_str text = random_text(&seed, "aaab", i % 10 ? 80 : 9000), needle = random_text(&seed, "ab", 9);
        const char *found = strstr(text.ptr, needle.ptr);
        assert_int_equal(sct_str_find(text, needle), found ? (size_t)(found - text.ptr) : SCT_NO_INDEX);
        size_t same = test_random(&seed, text.len + 1);
        sct_str other =
            SCT_CONCAT(test_arena(), sct_str_head(text, same), SCT_STR("c"), sct_str_from(text, same));
        assert_int_equal(sct_str_shared_start(text, other), same);
    }
}

static void test_a_delta_gives_back_the_text(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int i = 0; i < 2000; i++) {
        sct_str from = random_text(&seed, "abcdefghijklmnopqrstuvwxyz\n", i % 10 ? 400 : 20000), to = from,
                back;
        for (size_t edits = test_random(&seed, 6); edits; edits--) {
            size_t at = test_random(&seed, to.len + 1);
            to = SCT_CONCAT(test_arena(), sct_str_head(to, at), random_text(&seed, i % 2 ? "ab" : "ab\n", 4),
                            sct_str_from(to, at + test_random(&seed, 3)));
        }
        assert_true(sct_delta_apply(&back, test_arena(), from, sct_delta_make(test_arena(), from, to)));
        assert_true(sct_str_eq(back, to));
    }
}

static void test_a_delta_of_scattered_edits_is_small(void **state) {
    (void)state;
    uint64_t seed = 8;
    sct_buf texts[2] = { { .arena = test_arena() }, { .arena = test_arena() } };
    for (int line = 0; line < 5000; line++) {
        sct_str noise = random_text(&seed, "abcdefghijklmnopqrstuvwxyz", 200);
        for (int i = 0; i < 2; i++) sct_buf_format(&texts[i], "%d%s\n", line % 10 ? 0 : i * 100, noise.ptr);
    }
    assert_in_range(sct_delta_make(test_arena(), sct_buf_str(&texts[0]), sct_buf_str(&texts[1])).len, 1,
                    texts[0].len / 50);
}

static void test_numbers_read_a_word_at_a_time_are_right(void **state) {
    (void)state;
    uint64_t seed = 2, value;
    for (int i = 0; i < 20000; i++) {
        sct_str text = random_text(&seed, "01234567890123456789012345678901234567890.-:/", 19);
        size_t digits = 0, points = 0;
        for (size_t at = 0; at < text.len; at++)
            digits += sct_is_digit(text.ptr[at]), points += text.ptr[at] == '.';
        assert_int_equal(sct_is_plain_decimal(text), digits && points <= 1 && text.len <= 16 &&
                                                         digits + points + (text.ptr[0] == '-') == text.len);
        assert_int_equal(sct_parse_digits(&value, text, 10), digits && digits == text.len);
        if (digits && digits == text.len) assert_int_equal(value, strtoull(text.ptr, NULL, 10));
    }
}

static void test_floats_are_formatted_as_printf_formats_them(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < 60000; i++) {
        uint32_t bits =
            (uint32_t)(0x38000000 + test_random(&seed, 0x11000000)) & ~0U << test_random(&seed, 22);
        float number;
        memcpy(&number, &bits, sizeof number);
        if (i % 3 == 0) number = -number;
        int least = i % 2 ? 9 : 6, digits = least;
        sct_str wanted;
        do wanted = sct_str_format(test_arena(), "%.*g", digits++, number);
        while (strtof(wanted.ptr, NULL) != number);
        assert_str(sct_format_number(test_arena(), number, false, least), wanted.ptr);
    }
}

static bool is_indented(sct_str text, uint32_t line, uint32_t indent) {
    return line + indent < text.len && text.ptr[line] == ' ' && text.ptr[line + indent] == ' ';
}

static void test_skipping_indented_lines_passes_no_other(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 5000; i++) {
        sct_str text = random_text(&seed, "            x\n", 200);
        uint32_t indent = (uint32_t)test_random(&seed, 4), line = sct_line_after(text, 0),
                 stop = sct_skip_indented(text, line, indent);
        for (; line < stop; line = sct_line_after(text, line)) assert_true(is_indented(text, line, indent));
        assert_int_equal(line, stop);
        assert_true(!is_indented(text, stop, indent) || sct_line_after(text, stop) + 2 * 16 > text.len);
    }
}

static void test_both_ways_find_the_first_lane(void **state) {
    (void)state;
    for (size_t first = 0; first <= SCT_LANES; first++) {
        sct_lane_mask mask = { 0 };
        for (size_t lane = first; lane < SCT_LANES; lane += 3) mask[lane] = -1;
        assert_int_equal(sct_first_lane(mask), first);
        assert_int_equal(sct_first_lane_portably(mask), first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_version_read_like_another_is_the_same_document),
        cmocka_unit_test(test_simd_searches_and_comparisons_agree_with_plain_ones),
        cmocka_unit_test(test_a_delta_gives_back_the_text),
        cmocka_unit_test(test_a_delta_of_scattered_edits_is_small),
        cmocka_unit_test(test_numbers_read_a_word_at_a_time_are_right),
        cmocka_unit_test(test_floats_are_formatted_as_printf_formats_them),
        cmocka_unit_test(test_skipping_indented_lines_passes_no_other),
        cmocka_unit_test(test_both_ways_find_the_first_lane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
