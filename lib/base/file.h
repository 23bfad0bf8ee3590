/* Reading a whole file, and replacing one atomically. */
#ifndef SCT_BASE_FILE_H
#define SCT_BASE_FILE_H

#include "base/os.h"

/* The largest file that is read whole. Offsets into it fit 32 bits with room to spare. */
#define SCT_MAX_FILE_BYTES ((size_t)2 << 30)

/* The bytes have a terminator after them. A file whose size keeps changing gives SCT_ERR_CHANGED. */
sct_status sct_file_read(sct_str *out, sct_arena *arena, const char *path, sct_error *err);

/* The same, but only the first `max` bytes. */
sct_status sct_file_read_head(sct_str *out, sct_arena *arena, const char *path, size_t max, sct_error *err);

/* Whether the file has exactly these bytes. A NULL ptr means that it must not exist. */
sct_status sct_file_equals(bool *out, sct_arena *arena, const char *path, sct_str bytes, sct_error *err);

/* As sct_os_real_path, but any number of the last parts may not exist yet. */
sct_status sct_future_real_path(sct_str *out, sct_arena *arena, sct_str path, sct_error *err);

/* The real path of the folder that a call's `repository` option names; for NULL, of the working directory. */
sct_status sct_working_folder(sct_str *out, sct_arena *arena, const char *folder, sct_error *err);

/* Reports that a file has changed since it was read. */
sct_status sct_fail_changed(const char *path, sct_error *err);

/* New content for a path, written beside it and renamed over it when complete. A link is followed,
 * permissions are kept, and a read-only file is refused. A device or a pipe is written directly. A temp file
 * that is not published is removed with its arena.
 *
 * Temp files come in batches, of which only the first is held open. While it is, other processes leave the
 * batch alone, so it must lie beside or above the rest, and be the last to be published. */
typedef struct sct_temp_file {
    sct_os_file *file;     /* write here; NULL once it is closed */
    const char *path;      /* as the caller gave it */
    const char *target;    /* with links followed */
    const char *temporary; /* NULL when there is nothing to remove */
    uint64_t number;       /* in its name */
    sct_os_file *hold;     /* of the first in a batch */
} sct_temp_file;

/* Starts a batch, and clears its folder of the temp files that killed processes have left. */
sct_status sct_temp_file_open(sct_temp_file **out, sct_arena *arena, const char *path, sct_error *err);

/* Adds to the batch whose last file is `previous`; with NULL, starts one. It clears nothing. */
sct_status sct_temp_file_open_next(sct_temp_file **out, sct_arena *arena, const char *path,
                                   const sct_temp_file *previous, sct_error *err);

sct_status sct_temp_file_write(sct_temp_file *temp_file, sct_str bytes, sct_error *err);
sct_status sct_temp_file_publish(sct_temp_file *temp_file, sct_error *err);

/* The two halves of opening. The first writes nothing, and only chooses the names. The caller then discards
 * the temp file itself, and needs the second `arena` only while that is open or held. */
sct_status sct_temp_file_plan(sct_temp_file **out, sct_arena *arena, const char *path,
                              const sct_temp_file *previous, sct_error *err);
sct_status sct_temp_file_create(sct_temp_file *temp_file, sct_arena *arena, sct_error *err);

/* Removes the temp file `context`, unless it was published. It suits sct_arena_defer. */
void sct_temp_file_discard(void *context);

/* Optional, before publishing: waits until the temp file would survive a power cut. */
sct_status sct_temp_file_finish(sct_temp_file *temp_file, sct_error *err);

/* The same for many at once: close all on an sct_os_volume but the first, and then finish the volume with it.
 */
sct_status sct_temp_file_close(sct_temp_file *temp_file, sct_error *err);
sct_status sct_temp_file_finish_volume(sct_temp_file *temp_file, sct_error *err);

/* Makes a folder and those above it. New ones that are still empty go with the arena. */
sct_status sct_temp_file_folder(sct_arena *arena, sct_str path, sct_error *err);

/* A new folder among the system's temporary files. It goes with the arena, and so does all that is in it. */
sct_status sct_scratch_folder(sct_str *out, sct_arena *arena, sct_error *err);

sct_str sct_temp_file_name(sct_arena *arena, uint64_t number);
bool sct_is_temp_file_name(sct_str name);

/* Removes the temp file at a real path, unless its batch is still being written or a journal may need it. */
void sct_temp_file_clear(sct_arena *arena, sct_str path);

/* The same for every temp file in a folder. */
void sct_temp_files_clear(sct_arena *arena, sct_str folder);

/* Writes a whole file through a temp file. */
sct_status sct_file_write(sct_arena *arena, const char *path, sct_str bytes, sct_error *err);

#endif
