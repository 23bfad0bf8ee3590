/* Numbers as the engines print them: like `%g`, whatever the locale. */
#include "entity/value.h"

#include "base/number.h"

#include <float.h>
#include <stdio.h>

enum { ROOM = 32 };

static sct_str print_number(char text[ROOM], double number, int digits) {
    snprintf(text, ROOM, "%.*g", digits, number);
    char *point = text + strspn(text, "-0123456789"), *decimals = point + strcspn(point, "0123456789");
    if (*point != 'e' && *decimals) { /* the caller's locale has spelled it, perhaps in several bytes */
        *point = '.';
        memmove(point + 1, decimals, strlen(decimals) + 1);
    }
    return sct_str_of(text);
}

/* The same, five times as fast, for the sizes that scenes have. A float times a power of ten up to the
 * twelfth is exact in a double, so its digits can be rounded just as printf rounds them. */
static sct_str print_float(char text[ROOM], float number, int digits) {
    static const double powers[] = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12 };
    double size = number < 0 ? -number : number;
    if (!(size > 1e-4 && size < 1e5) || digits > FLT_DECIMAL_DIG) return print_number(text, number, digits);
    size_t decimals = 0;
    while (size * powers[decimals] < powers[digits - 1]) decimals++;
    uint64_t whole = (uint64_t)(size * powers[decimals]);
    double rest = size * powers[decimals] - (double)whole;
    whole += rest > 0.5 || (rest == 0.5 && whole % 2);
    for (; decimals && whole % 10 == 0; decimals--) whole /= 10;
    char *p = text + ROOM;
    for (size_t place = 0; whole || place <= decimals; place++, whole /= 10) {
        if (place && place == decimals) *--p = '.';
        *--p = (char)('0' + whole % 10);
    }
    if (number < 0) *--p = '-';
    return sct_str_between(p, text + ROOM);
}

sct_str sct_spell_number(sct_arena *arena, double number, bool is_double, int least) {
    char text[ROOM];
    if (is_double) return sct_str_copy(arena, print_number(text, number, DBL_DIG));
    double back;
    for (int digits = least > FLT_DIG ? least : FLT_DIG;; digits++) {
        sct_str spelled = print_float(text, (float)number, digits);
        if (digits >= FLT_DECIMAL_DIG || !sct_parse_double(&back, spelled) || (float)back == (float)number)
            return sct_str_copy(arena, spelled);
    }
}
