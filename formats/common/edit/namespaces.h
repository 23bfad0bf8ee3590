/* Telling C# classes of one name apart. A script's family has them all, which is safe for a check, but an
 * edit must not change the data of another class. */
#ifndef SCT_COMMON_EDIT_NAMESPACES_H
#define SCT_COMMON_EDIT_NAMESPACES_H

#include "common/classes.h"

/* The script that declares a class, which is given with its namespace; or NULL. */
sct_script *sct_class_named(sct_project *project, sct_str full);

/* Whether the script's class is that of `file`, or extends it. `script` may be NULL. */
bool sct_script_has_fields_of(sct_project *project, sct_script *script, sct_file *file);

#endif
