#include "base/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool sct_base64_decode(sct_buf *bytes, sct_str text) {
    uint32_t bits = 0;
    for (size_t i = 0; i < text.len && text.ptr[i] != '='; i++) {
        const char *digit = memchr(digits, text.ptr[i], sizeof digits - 1);
        if (!digit) return false;
        bits = bits << 6 | (uint32_t)(digit - digits);
        if (i % 4) sct_buf_add_char(bytes, (char)(bits >> (6 - 2 * (i % 4))));
    }
    return true;
}

void sct_base64_encode(sct_buf *out, sct_str bytes) {
    for (size_t at = 0; at < bytes.len; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < bytes.len ? (unsigned char)bytes.ptr[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            sct_buf_add_char(out, (char)(at + i <= bytes.len ? digits[bits >> (18 - 6 * i) & 63] : '='));
    }
}
