/* Godot in the asset pipeline. */
#ifndef SCT_GODOT_ASSETS_H
#define SCT_GODOT_ASSETS_H

#include "asset/rules.h"
#include "godot/godot.h"

#define SCT_GODOT_RES "res://"

/* script.c: adds what the GDScript or C# in `range` loads and the classes that it names. `embedded` code lies
 * in a string of a scene, where its quotes are escaped. */
void sct_godot_scan_script(sct_scan *scan, sct_span range, bool embedded);

/* package.c */
extern const struct sct_package_rules sct_godot_package_rules;

#endif
