/* Numbers read from text, whatever the locale. Each function takes the whole string or fails. */
#ifndef SCT_BASE_NUMBER_H
#define SCT_BASE_NUMBER_H

#include <scenetool/base.h>

/* Digits of `base`, up to 16, with no sign or prefix. */
bool sct_parse_digits(uint64_t *out, sct_str text, unsigned base);

/* Decimal, with an optional minus sign. */
bool sct_parse_i64(int64_t *out, sct_str text);

/* A finite decimal such as `-1.5e3` or `.5`, correct to about 15 digits. */
bool sct_parse_double(double *out, sct_str text);

/* Whether it is up to 16 bytes like `-12.5`, as nearly all numbers in a scene are. It takes no arithmetic. */
bool sct_is_plain_decimal(sct_str text);

/* Whether two spellings are one number but for the noise that saving adds: 1e-5, absolute or relative. Two
 * integers are never close, so that IDs and counts are compared exactly. */
bool sct_numbers_close(sct_str a, sct_str b);

#endif
