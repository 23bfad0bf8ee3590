/* In place of module.c in the static program. A module would bring a second C library into the process. */
#include "base/module.h"

sct_status sct_module_load(const void **table, sct_arena *arena, const char *folder, const char *name,
                           sct_error *err) {
    (void)arena, (void)folder;
    *table = NULL;
    return sct_fail(err, SCT_ERR_UNAVAILABLE, NULL,
                    "the static build of scenetool has no %s module; use the full build, as in "
                    "scenetool-install(7)",
                    name);
}
