#include "base/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool sct_base64_decode(sct_buf *bytes, sct_str text) {
    uint8_t values[256] = { 0 }; /* plus one */
    for (uint8_t i = 0; digits[i]; i++) values[(uint8_t)digits[i]] = (uint8_t)(i + 1);
    sct_buf_reserve(bytes, text.len / 4 * 3 + 2);
    uint32_t bits = 0;
    for (size_t i = 0; i < text.len && text.ptr[i] != '='; i++) {
        uint8_t value = values[(uint8_t)text.ptr[i]];
        if (!value) return false;
        bits = bits << 6 | (value - 1U);
        if (i % 4) bytes->ptr[bytes->len++] = (char)(bits >> (6 - 2 * (i % 4)));
    }
    return true;
}

void sct_base64_encode(sct_buf *out, sct_str bytes) {
    char *next = sct_buf_reserve(out, bytes.len / 3 * 4 + 4);
    for (size_t at = 0; at < bytes.len; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < bytes.len ? (unsigned char)bytes.ptr[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *next++ = (char)(at + i <= bytes.len ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
    out->len = (size_t)(next - out->ptr);
}
