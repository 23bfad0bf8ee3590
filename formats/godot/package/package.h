/* Building a .pck. A running game loads the files that were imported from its images, sounds and models, and
 * never those sources. It also relies on lists that the editor keeps. All of these are made here. */
#ifndef SCT_GODOT_PACKAGE_PACKAGE_H
#define SCT_GODOT_PACKAGE_PACKAGE_H

#include "engine/import.h"
#include "engine/package.h"
#include "godot/godot.h"

/* The files that only a model's importer reads. */
#define SCT_GODOT_MODEL_PARTS "bin mtl"

/* What the package has in place of a source. */
typedef struct sct_godot_imported {
    sct_asset_node *node;
    sct_doc *settings; /* its .import file, or NULL */
    sct_str importer;  /* empty if only the editor knows */
    sct_import_task task;
    const char *obstacle; /* why we cannot import it ourselves */

    bool is_done;
    sct_pack_inputs files;
} sct_godot_imported;

typedef struct sct_godot_uid_entry {
    uint64_t uid;
    sct_str path;
} sct_godot_uid_entry;

typedef struct sct_godot_exporter {
    sct_package_build *build;
    sct_project *project;
    sct_arena *arena;
    bool is_godot_4;
    const char *data_folder, *imported_folder; /* from the root */

    /* From the preset: */
    sct_doc *presets; /* NULL without one */
    const sct_node *preset;
    sct_strs custom_features;
    sct_map features;         /* of the platform */
    sct_map excluded_sources; /* the paths of files that are not packed, but that an import may read */

    SCT_VEC(sct_godot_imported *) imports;
    sct_map import_by_path;
    sct_map generated; /* from the path or UID of a file that an import makes, to the import */
    SCT_VEC(sct_godot_uid_entry) uids; /* of such files */
    sct_map libraries;                 /* the paths of native libraries, for any platform */
} sct_godot_exporter;

/* The entries of a section in a file of settings. `doc` may be NULL. */
const sct_node *sct_godot_section_body(sct_doc *doc, const char *name);

static inline sct_str sct_godot_from_root(sct_str path) {
    return sct_str_starts(path, SCT_GODOT_RES) ? sct_str_from(path, strlen(SCT_GODOT_RES)) : SCT_STR("");
}

/* preset.c */

/* Sets the features, and marks the files that the preset leaves out. */
sct_status sct_godot_read_preset(sct_godot_exporter *exporter, sct_error *err);
void sct_godot_reach_preset(sct_godot_exporter *exporter);

/* imports.c: imports all that was reached, and reaches what the results need. An asset that cannot be
 * imported gets an error. */
sct_status sct_godot_import_reached(sct_godot_exporter *exporter, sct_error *err);

/* NULL unless the asset has been imported. */
const sct_godot_imported *sct_godot_import_of(const sct_godot_exporter *exporter, const sct_asset_node *node);

/* Adds a file to what replaces the source. */
void sct_godot_add_product(sct_godot_exporter *exporter, sct_godot_imported *import, sct_str path,
                           sct_str bytes);

/* editor.c: what the editor has imported, in the project or in a copy of it. */

typedef struct sct_godot_editor_cache {
    sct_file *root;
    sct_map settings_sums; /* from an asset's path to its place in `sums` */
    sct_strs sums;         /* the MD5s that the .import files had */
} sct_godot_editor_cache;

sct_godot_editor_cache sct_godot_editor_cache_open(sct_godot_exporter *exporter, sct_file *root);

/* Takes the asset's imported files if they are up to date, and says whether it did. */
bool sct_godot_take_cached(sct_godot_exporter *exporter, sct_godot_imported *import,
                           const sct_godot_editor_cache *cache);

/* Copies the project to a folder that goes with the arena, and has the editor import that. */
sct_status sct_godot_run_editor(sct_file **root, sct_godot_exporter *exporter, sct_error *err);

/* libraries.c: puts the libraries of native extensions beside the package. */
void sct_godot_place_libraries(sct_godot_exporter *exporter);

/* classes.c: the list of the named classes among these files. */
sct_status sct_godot_list_classes(sct_str *out, const sct_godot_exporter *exporter, sct_pack_inputs assets,
                                  sct_error *err);

/* convert.c: replaces large text scenes and resources by binary ones, each with a .remap file. */
sct_status sct_godot_convert_large_files(sct_pack_inputs *files, const sct_godot_exporter *exporter,
                                         sct_error *err);

/* binary.c: a text scene or resource as a compressed binary one. The result's ptr is NULL if the text has
 * anything that the engine, in this `version`, might read otherwise than we do. `collections` has the names
 * of the scripts' exported variables, with true for those that are declared as arrays or dictionaries. */
sct_str sct_godot_text_to_binary(sct_arena *arena, sct_str text, unsigned version,
                                 const sct_map *collections);

/* pck.c */
bool sct_godot_patch_can_remove(sct_project *project);
sct_status sct_godot_write_pck(sct_package_job *job, sct_error *err);
sct_status sct_godot_read_pck(sct_package_contents *out, sct_arena *arena, sct_str bytes, const char *name,
                              sct_error *err);
sct_str sct_godot_hidden_by(sct_str path);
bool sct_godot_is_our_pck(sct_str head);

#endif
