/* Loading shared objects. One that is loaded stays so: few of them survive being unloaded. */
#ifndef SCT_BASE_OS_MODULE_H
#define SCT_BASE_OS_MODULE_H

#include "base/str.h"

typedef struct sct_os_module sct_os_module;
typedef void sct_os_function(void);

/* `name` is a path, or a name for the system to look for. It fails with SCT_ERR_UNAVAILABLE. */
sct_status sct_os_module_load(sct_os_module **out, const char *name, sct_error *err);

/* NULL if the module has no such function. */
sct_os_function *sct_os_module_function(sct_os_module *module, const char *name);

/* The folder of the program or shared object that this code is linked into; empty if it cannot be told. */
sct_str sct_os_own_folder(sct_arena *arena);

#endif
