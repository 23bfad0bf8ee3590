/* The bytes of a pack, for its reader and its writer. scenetool-pack(5) is the specification.
 *
 * All content forms one stream, which is cut into blocks. The index that follows them is three tables of
 * rows. Each row ends with a sum of its own, so that it can be trusted without any other being read. */
#ifndef SCT_READER_LAYOUT_H
#define SCT_READER_LAYOUT_H

#include <scenetool/pack_reader.h>

#define SCT_PACK_MAGIC "\x89SCTPAK\n"

enum {
    SCT_PACK_VERSION = 1,
    SCT_PACK_MAGIC_BYTES = 8,
    SCT_PACK_HEADER_BYTES = 16,
    SCT_PACK_MOST_BLOCK_BYTES = 1 << 20,
    SCT_PACK_MOST_EXTENSION_BYTES = 1 << 16,
    SCT_ROW_SUM_BYTES = 4
};

/* Where each field starts, and last the size of the whole. */
/* clang-format off */
enum { SCT_BLOCK_START = 0, SCT_BLOCK_PLACE = 8, SCT_BLOCK_SUM = 16, SCT_BLOCK_SIZE = 24, SCT_BLOCK_STORED = 28,
       SCT_BLOCK_BYTES = 36 };
enum { SCT_RECORD_LOW = 0, SCT_RECORD_HIGH = 8, SCT_RECORD_START = 16, SCT_RECORD_SIZE = 24, SCT_RECORD_HASH = 32,
       SCT_RECORD_FIRST_LINK = 40, SCT_RECORD_LINK_COUNT = 44, SCT_RECORD_EXTENSION = 48, SCT_RECORD_TYPE = 50,
       SCT_RECORD_FLAGS = 51, SCT_RECORD_BYTES = 56 };
enum { SCT_LINK_KEY = 0, SCT_LINK_RECORD = 8, SCT_LINK_BYTES = 16 };
enum { SCT_FOOTER_FILE_SIZE = 0, SCT_FOOTER_INDEX = 8, SCT_FOOTER_BLOCKS = 16, SCT_FOOTER_RECORDS = 20,
       SCT_FOOTER_LINKS = 24, SCT_FOOTER_EXTENSIONS = 28, SCT_FOOTER_PATHS_START = 32, SCT_FOOTER_PATHS_SIZE = 40,
       SCT_FOOTER_IDENTITY = 48, SCT_FOOTER_BASE = 56, SCT_FOOTER_INDEX_SUM = 64, SCT_FOOTER_EXTENSIONS_SUM = 72,
       SCT_FOOTER_ID_STYLE = 80, SCT_FOOTER_ENGINE = 84, SCT_FOOTER_SUM = 96, SCT_FOOTER_BYTES = 104 };
/* clang-format on */

/* Records with one of these flags have no place in the stream. */
#define SCT_ENTRY_NO_CONTENT (SCT_ENTRY_REMOVED | SCT_ENTRY_ELSEWHERE | SCT_ENTRY_SAME_CONTENT)

/* Little-endian numbers of `size` bytes, at any alignment. */
static inline uint64_t sct_load_le(const char *bytes, unsigned size) {
    uint64_t value = 0;
    while (size--) value = value << 8 | (unsigned char)bytes[size];
    return value;
}

static inline void sct_store_le(char *bytes, unsigned size, uint64_t value) {
    for (unsigned i = 0; i < size; i++) bytes[i] = (char)(value >> 8 * i & 0xff);
}

/* XXH3, 64 bits. */
uint64_t sct_pack_sum(const void *bytes, size_t size, uint64_t seed);

/* What ends a row that lies at `place` in the file. */
static inline uint32_t sct_row_sum(const char *row, size_t size, uint64_t place) {
    return (uint32_t)sct_pack_sum(row, size - SCT_ROW_SUM_BYTES, place);
}

/* What a link is filed under. */
static inline uint64_t sct_link_key(sct_str reference) {
    return sct_pack_sum(reference.ptr, reference.len, 0);
}

#endif
