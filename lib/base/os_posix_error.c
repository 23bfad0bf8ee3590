#include "base/os_posix.h"

#include "base/str.h"

#include <errno.h>

sct_status sct_posix_fail(sct_error *err, const char *path, const char *action) {
    int code = errno;
    char reason[128] = "unknown error";
    (void)strerror_r(code, reason, sizeof reason);
    reason[0] = sct_to_lower(reason[0]);
    sct_status status = code == ENOENT ? SCT_ERR_NOT_FOUND : code == ENOMEM ? SCT_ERR_MEMORY : SCT_ERR_IO;
    return sct_fail(err, status, path, "cannot %s: %s", action, reason);
}
