/* libyaml as the oracle of our own YAML scanner. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "text/node.h"

typedef enum test_agreement { TEST_AGREES, TEST_DIFFERS, TEST_ONE_CANNOT_READ } test_agreement;

/* Reads a text both ways, and compares the trees; with `spans`, every offset too. It prints a difference. */
test_agreement test_scanner_agrees(sct_str text, bool spans);

#endif
