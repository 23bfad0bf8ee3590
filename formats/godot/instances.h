/* Instanced and inherited scenes. An actor's ID is its path from the scene's root, which is ".". It has one
 * component, whose type is the node's class and whose fields are the header of the section that made the
 * node, and then its properties. */
#ifndef SCT_GODOT_INSTANCES_H
#define SCT_GODOT_INSTANCES_H

#include "godot/godot.h"
#include "project/expansion_rules.h"

extern const sct_expansion_rules sct_godot_expansion_rules;

#endif
