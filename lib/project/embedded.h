/* IDs that lie within a file that is no document: the UID of a binary Godot resource, or the name of a Unity
 * assembly. References use them like any other, but they cannot be rewritten, so they are not among the
 * project's declared assets. Files are read only when an answer depends on them. */
#ifndef SCT_PROJECT_EMBEDDED_H
#define SCT_PROJECT_EMBEDDED_H

#include "project/project.h"

/* Empty for none. The ptr is NULL if the file may have one, but its content is not here. */
sct_str sct_project_embedded_id(sct_project *project, const sct_file *file);

/* The same for a file of any workspace, without the cache. */
sct_str sct_read_embedded_id(const sct_engine *engine, sct_workspace *workspace, const sct_file *file);

/* A file's ID, whether it is declared or embedded; or empty. */
sct_str sct_project_id_of(sct_project *project, const sct_file *file);

/* The files with this ID, in byte order. Those of downloaded packages come last. */
sct_files sct_project_files_embedding(sct_project *project, sct_str id);

/* For an engine's `resolve`. An ID that is not found is doubtful if some file could not be read. */
sct_target sct_project_target_by_embedded_id(sct_project *project, sct_str id);

#endif
