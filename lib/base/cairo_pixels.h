/* Cairo's pixels are premultiplied ARGB, each in one word. */
#ifndef SCT_BASE_CAIRO_PIXELS_H
#define SCT_BASE_CAIRO_PIXELS_H

#include <stdint.h>
#include <string.h>

/* Turns them into bytes of RGBA that are not premultiplied. */
static inline void sct_cairo_to_rgba(uint8_t *pixels, size_t count) {
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        uint32_t word;
        memcpy(&word, pixel, sizeof word);
        uint32_t alpha = word >> 24;
        for (unsigned channel = 0; alpha && channel < 3; channel++)
            pixel[channel] = (uint8_t)((word >> (16 - 8 * channel) & 255) * 255 / alpha);
        pixel[3] = (uint8_t)alpha;
    }
}

#endif
