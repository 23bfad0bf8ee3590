/* Each quick way of reading, held against a plainer one. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "text/node.h"

typedef enum test_agreement { TEST_AGREES, TEST_DIFFERS, TEST_ONE_CANNOT_READ } test_agreement;

/* Holds the reader of usual text against the scanner, whose tree it must make exactly. */
test_agreement test_short_cut_agrees(sct_str text);

/* Does that, then compares the scanner's tree with libyaml's; with `spans`, every offset too. Both print a
 * difference. */
test_agreement test_scanner_agrees(sct_str text, bool spans);

/* Whether a text that is read like `model`, copying and skipping what it can, gives the same document as when
 * every byte is read. Both have terminators. */
bool test_copying_agrees(sct_str text, sct_str model);

#endif
