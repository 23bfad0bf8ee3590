/* Little-endian numbers of up to 8 bytes, at any alignment. */
#ifndef SCT_BASE_BYTES_H
#define SCT_BASE_BYTES_H

#include "base/str.h"

static inline uint64_t sct_load_le(const char *bytes, unsigned size) {
    uint64_t value = 0;
    while (size--) value = value << 8 | (unsigned char)bytes[size];
    return value;
}

/* The same for 8 bytes, spelled so that compilers make it one load. */
static inline uint64_t sct_load_word(const void *bytes) {
    const unsigned char *b = bytes;
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
}

static inline void sct_store_le(char *bytes, unsigned size, uint64_t value) {
    for (unsigned i = 0; i < size; i++) bytes[i] = (char)(value >> 8 * i & 0xff);
}

static inline void sct_buf_add_le(sct_buf *out, unsigned size, uint64_t value) {
    sct_store_le(sct_buf_reserve(out, size), size, value);
    out->len += size;
}

#endif
