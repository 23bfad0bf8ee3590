/* stb's libraries are headers, and this is where they become code. */
#include <stdlib.h>

#ifdef SCT_WITH_LIBDEFLATE
#include <libdeflate.h>

/* Several times as fast as stb's own, and smaller. */
static unsigned char *deflate_fast(unsigned char *data, int size, int *packed_size, int quality) {
    (void)quality;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size_t room = libdeflate_zlib_compress_bound(NULL, (size_t)size);
    unsigned char *packed = compressor ? malloc(room) : NULL;
    if (packed) *packed_size = (int)libdeflate_zlib_compress(compressor, data, (size_t)size, packed, room);
    libdeflate_free_compressor(compressor);
    return packed;
}

#define STBIW_ZLIB_COMPRESS deflate_fast
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, (size_t)(size))
#endif

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#endif
#define STBI_NO_STDIO
#define STBI_WRITE_NO_STDIO
#define STBI_ASSERT(condition) ((void)0) /* they fire on damaged files, which must not end the program */
#define STBTT_assert(condition) ((void)0)
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_truetype.h>

/* Trying all five filters on each row costs more than drawing does. "Up" suits both kinds of picture. */
__attribute__((constructor)) static void choose_png_filter(void) {
    stbi_write_force_png_filter = 2;
}
