/* Reading C# and GDScript, for the engines that use them. */
#ifndef SCT_COMMON_SCRIPT_H
#define SCT_COMMON_SCRIPT_H

#include "engine/edit.h"

/* The type with which a script declares a field. */
sct_save_type sct_script_field_type(sct_str source, sct_str field);

/* For sct_merge_rules, from C#. */
sct_str sct_script_initial_value(sct_str source, sct_str field);
bool sct_script_renames(sct_arena *arena, sct_str source, sct_str old_field, sct_str new_field);

/* For sct_edit_rules. */
sct_field_renames sct_script_field_renames(sct_arena *arena, sct_str path, sct_str before, sct_str after);
bool sct_script_has_field(sct_project *project, sct_file *file, sct_str field);

#endif
