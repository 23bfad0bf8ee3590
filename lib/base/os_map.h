/* A file as memory. It stands apart from os.h because the pack reader is linked without arenas. */
#ifndef SCT_BASE_OS_MAP_H
#define SCT_BASE_OS_MAP_H

#include <scenetool/base.h>

/* For reading only. An empty file gives a NULL ptr. */
sct_status sct_os_map(sct_str *out, const char *path, sct_error *err);
void sct_os_unmap(sct_str mapped);

#endif
