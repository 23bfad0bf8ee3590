/* Node paths in scenes, animations and scripts, and the nodes that they lead to. */
#ifndef SCT_GODOT_PROJECT_NODE_REFS_H
#define SCT_GODOT_PROJECT_NODE_REFS_H

#include "common/classes.h"
#include "godot/godot.h"
#include "scene/entity_refs.h"

/* lookups.c */

/* A place where a script asks for a node: `$Path`, `%Name`, `get_node("Path")` and the like. */
typedef struct sct_godot_lookup {
    sct_str path;  /* a part of the script's text */
    sct_str start; /* the path from the script's node to the one that is asked */
    sct_str field; /* how it asks */
    unsigned flags;
} sct_godot_lookup;

typedef struct sct_lookups {
    sct_godot_lookup *items;
    size_t count, capacity;
} sct_lookups;

sct_lookups sct_godot_lookups(sct_project *project, sct_script *script);

/* node_refs.c */

void sct_godot_add_paths(sct_entity_refs *out, sct_expansion *x);
void sct_godot_add_script_paths(sct_entity_refs *out, sct_project *project, sct_file *file);

/* The paths that these nodes and the scene's resources hold. Those in headers are left out, since expanding
 * has followed them. */
sct_entity_refs sct_godot_paths_of(sct_expansion *x, sct_entities nodes);

/* A node's script, which may be built in; or NULL. */
sct_script *sct_godot_script_of(sct_expansion *x, const struct sct_scene_entity *node);

/* The root of the scene in which a node's unique name counts; NULL for the root of the expansion. */
struct sct_scene_entity *sct_godot_owner(const struct sct_scene_entity *node);
bool sct_godot_has_unique_name(sct_expansion *x, const struct sct_scene_entity *node);

/* node_checks.c */
void sct_godot_check_scene(sct_expansion *x);
bool sct_godot_is_global_name(sct_project *project, sct_str name);
size_t sct_godot_count_class_uses(sct_arena *arena, sct_str path, sct_str text, sct_str name);
sct_files sct_godot_users_of_lost_class(sct_project *before, sct_file *old, sct_project *project);
void sct_godot_check_script(sct_project *project, sct_project *earlier, sct_file *file, sct_doc *doc);
bool sct_godot_edit_affects_scenes(sct_project *before, sct_file *old, sct_project *project, sct_file *file);

#endif
