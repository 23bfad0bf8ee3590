/* Reading a file whole, and replacing one in a single step. */
#ifndef SCT_BASE_FILE_H
#define SCT_BASE_FILE_H

#include "base/os.h"

/* The most that is read whole. Offsets into such a file fit 32 bits with room to spare. */
#define SCT_MOST_FILE_BYTES ((size_t)2 << 30)

/* The bytes have a terminator after them. */
sct_status sct_file_read(sct_str *out, sct_arena *arena, const char *path, sct_error *err);

/* The same, but only the first `most` bytes. */
sct_status sct_file_read_head(sct_str *out, sct_arena *arena, const char *path, size_t most, sct_error *err);

/* New content for a path, written beside it and put in its place when it is whole. A link is written
 * through, permissions are kept, and a read-only file is refused. A device or a pipe is written directly.
 * A draft that is not published is removed with its arena. */
typedef struct sct_draft {
    sct_os_file *file;     /* write here */
    const char *path;      /* as the caller spelled it */
    const char *target;    /* with links followed */
    const char *temporary; /* NULL when there is nothing to remove */
} sct_draft;

sct_status sct_draft_open(sct_draft **out, sct_arena *arena, const char *path, sct_error *err);
sct_status sct_draft_write(sct_draft *draft, sct_str bytes, sct_error *err);
sct_status sct_draft_publish(sct_draft *draft, sct_error *err);

/* Whether a file's name is that of a draft, which a killed process may have left. */
bool sct_is_draft_name(sct_str name);

/* Writes a whole file through a draft. */
sct_status sct_file_write(sct_arena *arena, const char *path, sct_str bytes, sct_error *err);

#endif
