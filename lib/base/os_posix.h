/* What the os_posix*.c files share. */
#ifndef SCT_BASE_OS_POSIX_H
#define SCT_BASE_OS_POSIX_H

#include <scenetool/base.h>

/* Reports the failure that errno tells of. */
sct_status sct_posix_fail(sct_error *err, const char *path, const char *action);

#endif
