/* Checking the paths of names in a scene, for the engines that have them. */
#ifndef SCT_COMMON_DEAD_PATHS_H
#define SCT_COMMON_DEAD_PATHS_H

#include "scene/entity_refs.h"

/* The first name on the path that no entity has. */
sct_str sct_missing_name(const sct_entity_ref *ref);

/* Adds the sct_entity_ref_key of each path that leads to an entity in a scene that uses `file`. It does each
 * file and each scene once for one map. */
void sct_add_live_paths(sct_map *live, sct_project *project, const sct_file *file,
                        sct_entity_refs (*paths_in)(sct_expansion *x));

/* Whether a line of `now` ends in a way, from `mark` on, that none of `old` does. */
bool sct_has_new_value(sct_arena *arena, sct_str old, sct_str now, const char *mark);

/* A path that is written in another file is reported at `object`, which uses that file. */
void sct_report_dead_path(sct_expansion *x, const sct_entity_ref *ref, uint32_t object, sct_severity severity,
                          const char *noun);

#endif
