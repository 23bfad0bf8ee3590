/* Replays testdata/fuzz: for each fuzz target, its seeds and every input that has ever broken it. */
#include "support/support.h"

#include "base/os.h"
#include "fuzz/fuzz.h"

#include <stdio.h>

static void test_every_saved_fuzz_input_passes(void **state) {
    const fuzz_target *target = *state;
    const char *folder = sct_str_format(test_arena(), "testdata/fuzz/%s", target->name).ptr;
    sct_os_entries inputs = { 0 };
    assert_int_equal(sct_os_list(&inputs, test_arena(), folder, NULL), SCT_OK);
    assert_int_not_equal(inputs.count, 0);
    SCT_EACH (const sct_os_entry, input, inputs) {
        const char *path = sct_str_format(test_arena(), "%s/%.*s", folder, SCT_FMT(input->name)).ptr;
        fprintf(stderr, "%s\n", path); /* a target aborts, so the last one named is at fault */
        fuzz_run(target, test_read(path));
    }
}

static void test_every_folder_of_inputs_has_a_target(void **state) {
    (void)state;
    sct_os_entries folders = { 0 };
    assert_int_equal(sct_os_list(&folders, test_arena(), "testdata/fuzz", NULL), SCT_OK);
    SCT_EACH (const sct_os_entry, folder, folders) {
        const fuzz_target *target = fuzz_targets;
        while (target->name && !sct_str_is(folder->name, target->name)) target++;
        if (!target->name) fail_msg("no target is named %.*s", SCT_FMT(folder->name));
    }
}

int main(void) {
    const struct CMUnitTest folders[] = { cmocka_unit_test(test_every_folder_of_inputs_has_a_target) };
    int failed = cmocka_run_group_tests(folders, NULL, NULL);
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        const struct CMUnitTest tests[] = { cmocka_unit_test_prestate(test_every_saved_fuzz_input_passes,
                                                                      (void *)target) };
        failed += cmocka_run_group_tests_name(target->name, tests, NULL, NULL);
    }
    return failed;
}
