#include "base/number.h"

#include "base/str.h"

#include <float.h>
#include <math.h>

bool sct_parse_digits(uint64_t *out, sct_str text, unsigned base) {
    size_t never_overflows = base <= 10 ? 19 : 16; /* digits */
    uint64_t value = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned digit = (unsigned)(base <= 10 ? text.ptr[i] - '0' : sct_hex_value(text.ptr[i]));
        if (digit >= base) return false;
        if (i >= never_overflows && value > (UINT64_MAX - digit) / base) return false;
        value = value * base + digit;
    }
    *out = value;
    return text.len > 0;
}

bool sct_parse_i64(int64_t *out, sct_str text) {
    bool negative = sct_str_starts(text, "-");
    uint64_t size;
    if (!sct_parse_digits(&size, sct_str_from(text, negative), 10)) return false;
    if (size > (uint64_t)INT64_MAX + negative) return false;
    *out = negative && size ? -(int64_t)(size - 1) - 1 : (int64_t)size;
    return true;
}

static bool take_sign(sct_str *text) {
    bool negative = sct_str_starts(*text, "-");
    if (negative || sct_str_starts(*text, "+")) *text = sct_str_from(*text, 1);
    return negative;
}

static double times_power_of_ten(double value, int64_t exponent) {
    double power = 1, square = 10;
    for (int64_t left = exponent < 0 ? -exponent : exponent; left; left /= 2) {
        if (left % 2) power *= square;
        square *= square;
    }
    return value == 0 ? 0 : exponent < 0 ? value / power : value * power;
}

bool sct_parse_double(double *out, sct_str text) {
    bool negative = take_sign(&text), after_point = false;
    uint64_t mantissa = 0;
    int64_t exponent = 0;
    size_t at = 0, digits = 0;
    for (; at < text.len; at++) {
        if (text.ptr[at] == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if (!sct_is_digit(text.ptr[at])) break;
        digits++;
        bool fits = mantissa < UINT64_MAX / 10 - 9;
        if (fits) mantissa = mantissa * 10 + (uint64_t)(text.ptr[at] - '0');
        exponent += fits ? -after_point : !after_point;
    }
    if (digits == 0) return false;
    if (at < text.len) {
        sct_str power = sct_str_from(text, at + 1);
        bool tiny = take_sign(&power);
        uint64_t size;
        if (sct_to_lower(text.ptr[at]) != 'e' || power.len > 4 || !sct_parse_digits(&size, power, 10))
            return false;
        exponent += tiny ? -(int64_t)size : (int64_t)size;
    }
    double value = times_power_of_ten((double)mantissa, exponent);
    *out = negative ? -value : value;
    return fabs(value) <= DBL_MAX;
}

/* Engines print a float with a point or a signed exponent. Hexadecimal text such as `12e4` has neither. */
static bool looks_like_float(sct_str text) {
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == '.' || (i > 0 && (text.ptr[i] == '-' || text.ptr[i] == '+'))) return true;
    return sct_str_is(text, "-0");
}

bool sct_numbers_close(sct_str a, sct_str b) {
    const double noise = 1e-5;
    double x, y;
    if (a.len + b.len > 64 || (!looks_like_float(a) && !looks_like_float(b))) return false;
    if (!sct_parse_double(&x, a) || !sct_parse_double(&y, b)) return false;
    double gap = fabs(x - y);
    return gap <= noise || gap <= noise * fabs(x) || gap <= noise * fabs(y);
}
