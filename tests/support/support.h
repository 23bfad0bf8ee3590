/* What the C tests share. Include it first. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/str.h"

/* An arena that lasts until the program ends. */
sct_arena *test_arena(void);

/* A file's bytes. Tests run from the repository's root. */
sct_str test_read(const char *path);

/* A seeded generator: a number below `bound`. */
uint64_t test_random(uint64_t *state, uint64_t bound);

#define assert_str(got, wanted) assert_string_equal(sct_str_copy(test_arena(), got).ptr, wanted)

#endif
