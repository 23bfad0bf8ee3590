/* pixel PNG X Y prints that pixel as #rrggbb; pixel PNG prints each colour with its count. It reads with the
 * system's own stb, not the product's. */
#include <stb/stb_image.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned color_of(const unsigned char *pixel) {
    return (unsigned)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static void print_counts(const unsigned char *pixels, size_t count) {
    static unsigned counts[1 << 24];
    for (size_t i = 0; i < count; i++) counts[color_of(pixels + 3 * i)]++;
    for (unsigned color = 0; color < 1 << 24; color++)
        if (counts[color]) printf("#%06x %u\n", color, counts[color]);
}

int main(int argc, char **argv) {
    int width, height, channels;
    unsigned char *pixels = argc > 1 ? stbi_load(argv[1], &width, &height, &channels, 3) : NULL;
    if (!pixels) return 2;
    if (argc == 4)
        printf("#%06x\n",
               color_of(pixels + 3 * (strtol(argv[3], NULL, 10) * width + strtol(argv[2], NULL, 10))));
    else
        print_counts(pixels, (size_t)width * (size_t)height);
    stbi_image_free(pixels);
    return 0;
}
