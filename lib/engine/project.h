/* What an engine says about its projects. By default there is no project file, no asset has an ID, and paths
 * count from the root. */
#ifndef SCT_ENGINE_PROJECT_H
#define SCT_ENGINE_PROJECT_H

#include "engine/engine.h"
#include "project/project.h"

typedef struct sct_declared {
    sct_str id; /* empty for none */
    uint32_t offset;
} sct_declared;

struct sct_expansion;

typedef struct sct_project_rules {
    /* Optional: the project file of a project whose root is `folder`, or NULL. */
    sct_file *(*find_project_file)(sct_workspace *workspace, sct_file *folder);

    /* Optional: whether the engine ignores this file or folder. */
    bool (*ignores)(sct_workspace *workspace, const sct_project *project, sct_file *file);

    /* Optional: whether the engine would load this file, or one in this folder, as a scene or a resource. A
     * file that it would not load may still be an asset. Any thread may call it. */
    bool (*loads)(const sct_project *project, const sct_file *file);

    /* Optional: declares the assets, and sets the asset folder and the registry. */
    void (*index)(sct_project *project);

    /* What an asset reference in `referrer` leads to. */
    sct_target (*resolve)(sct_project *project, sct_file *referrer, const sct_ref *ref);

    /* The severity of a path in the wrong letter case. */
    sct_severity wrong_case;

    /* Optional: checks an indexed document against its project, and adds to its problems. */
    void (*check_doc)(sct_project *project, sct_file *file, sct_doc *doc);

    /* Optional: the same for a scene whose instances are expanded, and for a file from sct_source_open.
     * `earlier` is the version that the project is compared with, or NULL. */
    void (*check_scene)(struct sct_expansion *x);
    void (*check_source)(sct_project *project, sct_project *earlier, sct_file *file, sct_doc *doc);

    /* Optional: the scripts that may use a class which `old` declared, if the project no longer has it. */
    sct_files (*users_of_lost_class)(sct_project *before, sct_file *old, sct_project *project);

    /* Optional: the scripts that extend a script, directly or not. */
    sct_files (*subclasses)(sct_project *project, sct_file *script);

    /* Optional: whether an edit of a script or an animation may give `check_scene` something new to say of
     * its users. */
    bool (*edit_affects_scenes)(sct_project *before, sct_file *old, sct_project *project, sct_file *file);

    /* For an engine with sidecars: which one a file needs, and text that only a folder's sidecar has. */
    sct_sidecar (*sidecar)(sct_project *project, sct_file *file);
    const char *folder_mark;

    /* Optional: the ID that the start of a sidecar gives its asset; and whether a document may hold its own.
     */
    sct_declared (*read_id)(sct_arena *arena, sct_str head);
    bool has_ids_in_documents;

    /* Optional, see project/embedded.h: whether a file at this path may have an ID within it, and the ID that
     * its start gives, or empty. Messages call that ID by `embedded_id_noun`. */
    bool (*embeds_id)(sct_str path);
    sct_str (*read_embedded_id)(sct_arena *arena, sct_str head);
    const char *embedded_id_noun;

    /* Optional: the folder of downloaded packages, which is never written. */
    const char *package_cache;

    /* Optional: the absolute paths of the packages that the project takes from folders of their own. */
    sct_strs (*local_packages)(sct_project *project);

    /* Optional: whether an asset that was once at this path from the root may now come from a package. */
    bool (*may_be_in_package)(sct_project *project, sct_str path);

    /* With `may_be_in_package`: whether the project depends on a package that an earlier version did not. */
    bool (*has_new_package)(sct_project *project, sct_project *earlier);
} sct_project_rules;

/* For an engine's `index`. With a file, the path is set from it. */
void sct_project_declare(sct_project *project, sct_asset asset);

/* A file that may give an asset its ID: the asset, or a sidecar whose name is `suffix` bytes longer. */
typedef struct sct_id_file {
    sct_file *file;
    size_t suffix;
} sct_id_file;
typedef SCT_VEC(sct_id_file) sct_id_files;

/* For an engine's `index`: reads the start of each file on all cores, and declares the IDs in them. */
void sct_project_declare_all(sct_project *project, sct_id_files id_files);

/* For an engine's `resolve`: the target with this ID, or at this path. */
sct_target sct_project_target_by_id(sct_project *project, sct_str id);
sct_target sct_project_target_by_path(sct_project *project, sct_file *folder, sct_str path);

#endif
