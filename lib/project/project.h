/* A project: its root, its assets by ID, and what its references lead to. */
#ifndef SCT_PROJECT_PROJECT_H
#define SCT_PROJECT_PROJECT_H

#include "workspace/workspace.h"

#define SCT_SETTINGS_FILE ".scenetool.yaml"

/* An ID that the project's own files give to an asset. */
typedef struct sct_asset {
    sct_str id;              /* in its one spelling */
    sct_str path;            /* from the root */
    sct_str type;            /* as the project says it, or empty */
    sct_file *file;          /* NULL if it is not there */
    sct_file *id_file;       /* holds the ID: a registry, a sidecar, or the asset itself */
    uint32_t offset;         /* of the ID in the id_file */
    uint32_t next_duplicate; /* the next asset with the same ID, or SCT_NONE */
} sct_asset;

typedef enum sct_root_kind {
    SCT_ROOT_PROJECT_FILE,
    SCT_ROOT_SETTINGS,
    SCT_ROOT_ASSETS_FOLDER,
    SCT_ROOT_LONE /* only the folder of a file: nothing says what else the project has */
} sct_root_kind;

struct sct_project {
    sct_workspace *workspace;
    const sct_engine *engine;
    sct_root_kind root_kind;
    sct_file *root;
    sct_file *project_file; /* or NULL */

    /* From sct_project_index: */
    bool indexed;
    bool incomplete;        /* it uses assets that are not on this disk, such as downloaded packages */
    bool has_sidecars;      /* even if none of them holds an ID */
    sct_file *asset_folder; /* the root, if the project names no other */
    sct_file *registry;     /* or NULL */
    SCT_VEC(sct_asset) assets;
    sct_map asset_by_id, asset_by_path; /* to the first of each */

    bool walked;
    sct_files files; /* see sct_project_files */

    unsigned dialect; /* the engine's own, from sct_project_index */

    const struct sct_settings *settings;               /* see settings.h */
    struct sct_cache *cache;                           /* see cache.h */
    struct sct_referrers *referrers, *other_referrers; /* see referrers.h */
    struct sct_embedded_ids *embedded_ids;             /* see embedded.h */
    sct_map live_paths;               /* for an engine's checks; its arena is NULL until they need it */
    struct sct_script_cache *scripts; /* the engine's own */
};

typedef enum sct_outcome {
    SCT_NO_TARGET, /* it is no reference to an asset after all */
    SCT_FOUND,
    SCT_MISSING,
    SCT_ELSEWHERE /* built into the engine, or in a package that is not on this disk */
} sct_outcome;

typedef struct sct_target {
    sct_outcome outcome;
    sct_file *file;         /* when found */
    const sct_asset *asset; /* the declared asset that the ID names, even if its file is missing; or NULL */
    bool wrong_case;        /* the path was found only by ignoring letter case */
    bool absolute;          /* the path was found only by dropping the folders of another machine */
    bool doubtful;          /* taken to be elsewhere only because the project is incomplete */
    bool is_generated;      /* the editor will make it from `file` */
} sct_target;

/* Where the engine keeps the ID of a file. */
typedef struct sct_sidecar {
    const char *suffix;    /* empty if it is in the file itself; NULL if the file has no ID */
    sct_severity severity; /* of its absence */
    bool optional;         /* this version of the engine does without */
    bool always_has_id;
    sct_file *file; /* NULL if it is not there; set by sct_project_sidecar */
} sct_sidecar;

/* The project whose project file is nearest above `file`, or NULL. `engine` NULL takes any engine's. */
sct_project *sct_project_around(sct_workspace *workspace, sct_file *file, const sct_engine *engine);

/* The same for an absolute path, at which there need be no file. */
sct_project *sct_project_above(sct_workspace *workspace, sct_str path, const sct_engine *engine);

/* The project of a file of this engine. With no project file, its root is the nearest folder with a settings
 * file; else the parent of the nearest `assets` folder; else the file's own folder. */
sct_project *sct_project_of(sct_workspace *workspace, sct_file *file, const sct_engine *engine);

bool sct_project_ignores(sct_workspace *workspace, const sct_project *project, sct_file *file);
bool sct_project_loads(const sct_project *project, const sct_file *file);

/* Whether the engine ignores the file, or a folder that it lies in. */
bool sct_project_excludes(const sct_project *project, sct_file *file);

/* Appends all under `folder` that no project's rules ignore, folders too, in byte order of their paths. It
 * lists on all cores, and does not go through links to folders. It clears away the temp files that killed
 * processes have left. */
void sct_workspace_walk(sct_files *out, sct_workspace *workspace, sct_file *folder);

/* All that belongs to the project, folders too, in byte order: what is ignored, or is another project's, is
 * not. */
sct_files sct_project_files(sct_project *project);

/* Finds the declared assets, once. The look-ups below do it themselves. */
void sct_project_index(sct_project *project);

/* The first declared asset with this ID, or of this file; or NULL. */
const sct_asset *sct_project_asset(sct_project *project, sct_str id);
const sct_asset *sct_project_asset_of(sct_project *project, const sct_file *file);

/* What any reference in `referrer` leads to among the assets. */
sct_target sct_project_resolve(sct_project *project, sct_file *referrer, const sct_ref *ref);

/* The same, by its path alone. */
sct_target sct_project_resolve_path(sct_project *project, sct_file *referrer, const sct_ref *ref);

/* The same project in a workspace of another version, or NULL. */
sct_project *sct_project_version(const sct_project *project, sct_workspace *other);

/* sidecar.c */
bool sct_project_is_sidecar(const sct_project *project, const sct_file *file);
sct_sidecar sct_project_sidecar(sct_project *project, sct_file *file);
bool sct_project_is_read_only(const sct_project *project, const sct_file *file);

/* Appends the sidecars of the asset with this name in `folder`, or the asset of such a sidecar, by any
 * engine's rules. `folder` may be NULL. */
void sct_add_companions(sct_files *out, sct_workspace *workspace, sct_file *folder, sct_str name);

/* A file's path from the root. It starts with `..` for one outside. */
sct_str sct_project_path(const sct_project *project, const sct_file *file);

/* The document of the project file; NULL if there is none, or `project` is NULL. */
static inline sct_doc *sct_project_file_doc(const sct_project *project) {
    return project && project->project_file
               ? sct_workspace_doc(project->workspace, project->project_file, NULL)
               : NULL;
}

#endif
