/* How an engine's IDs are made and repaired. */
#ifndef SCT_ENGINE_IDS_H
#define SCT_ENGINE_IDS_H

#include "change/changeset.h"
#include "project/referrers.h"
#include "scene/save_id.h"
#include "text/lines.h"

/* Whether a reference could be to a file: by its type, or by something that identifies it. */
typedef enum sct_fit { SCT_NO_FIT, SCT_FITS_TYPE, SCT_FITS_EXACTLY } sct_fit;

typedef struct sct_new_sidecar {
    sct_str text;
    const char *caveat; /* why the import may differ from the editor's; or NULL */
} sct_new_sidecar;

/* For an engine whose assets each carry their own ID. */
typedef struct sct_asset_id_rules {
    sct_str (*make)(sct_arena *arena, sct_entropy entropy);

    /* The canonical form of an ID, or empty if the text is not one. */
    sct_str (*read)(sct_arena *arena, sct_str text);

    /* The next span of any text that may be an ID; its end is 0 if there is none. */
    sct_span (*find)(sct_str text, uint32_t from);

    sct_new_sidecar (*new_sidecar)(sct_project *project, const sct_file *file, sct_str id,
                                   sct_file_refs uses);

    /* Writes an ID into a sidecar or an asset that has none. It returns false if it cannot. */
    bool (*insert)(sct_edits *edits, sct_doc *doc, sct_str id);

    /* How well a reference in `doc`, the document of `referrer`, fits `file`. */
    sct_fit (*fit)(sct_project *project, sct_file *referrer, sct_doc *doc, const sct_ref *ref,
                   sct_file *file);

    /* Optional: the text that a reference's path has for this file. */
    sct_str (*format_path)(sct_project *project, const sct_file *file);
} sct_asset_id_rules;

/* Objects of one file that share an ID: which is the original, and which one each reference points to. */
typedef struct sct_duplicates {
    uint32_t *keeper;  /* for each object, the one that keeps its ID: itself, unless it is a copy */
    bool *guessed;     /* for a keeper: it was chosen only because it comes first */
    uint32_t *targets; /* for each reference, the object that it should point to, or SCT_NONE */
} sct_duplicates;

/* What to do with a duplicate that does not keep its ID. */
typedef enum sct_duplicate_action {
    SCT_REASSIGN,
    SCT_FOLLOW, /* its ID changes with another's */
    SCT_LEAVE   /* no new ID would repair it */
} sct_duplicate_action;

typedef struct sct_repair_note {
    sct_str name, old_id, new_id;
    const char *reason;
} sct_repair_note;

/* One file, as `fix` hands it to an engine to repair. */
typedef struct sct_repairer {
    sct_changeset *changes;
    sct_project *project;
    sct_file *file;
    sct_doc *doc;
    const sct_id_source *ids;
    bool is_commit; /* repair only what this commit introduces */

    /* The file in each base version; NULL where it did not exist. */
    sct_docs (*base_versions)(const struct sct_repairer *repairer);

    /* Whether the user wants this object to keep its ID. */
    bool (*keeps)(const struct sct_repairer *repairer, const sct_object *object);
    bool (*had_key)(const struct sct_repairer *repairer, sct_str key); /* before this run's repairs */

    void (*report)(const struct sct_repairer *repairer, uint32_t offset, sct_repair_note note);
    void *job; /* for those four */
} sct_repairer;

typedef struct sct_id_rules {
    /* A new ID for an object, in the form that its file uses. If it is empty, the caller tries again. */
    sct_str (*make)(sct_arena *arena, const sct_doc *doc, const sct_object *object, sct_entropy entropy);

    /* Optional: writes an ID where the object has no text for one. It returns false if it cannot. */
    bool (*insert)(sct_edits *edits, sct_doc *doc, const sct_object *object, sct_str id);

    /* The rest is optional too. */

    /* Whether the engine would read this key as an ID in this file. */
    bool (*is_readable)(const sct_doc *doc, sct_str key);

    /* The ID to try next for an object whose IDs are sequential rather than random; else empty. */
    sct_str (*next_id)(sct_arena *arena, const sct_doc *doc, const sct_object *object, uint64_t attempt);

    /* The ID that follows from the new IDs of others, where the engine derives one; else nothing. */
    sct_str (*derive)(sct_arena *arena, sct_doc *doc, const sct_duplicates *duplicates,
                      const sct_str *new_ids, uint32_t object);

    /* The key that an ID would give the object, where the two differ. */
    sct_str (*key_of)(sct_arena *arena, const sct_object *object, sct_str id);

    sct_duplicate_action (*duplicate_action)(sct_doc *doc, const sct_duplicates *duplicates, uint32_t object);

    /* Which of the duplicates a reference must point to, or SCT_NONE if that is not clear. */
    uint32_t (*find_target)(sct_doc *doc, const sct_ref *ref);

    /* Why this duplicate should keep its ID although it is not the first; or NULL. */
    const char *(*keep_reason)(const sct_doc *doc, const sct_object *object);

    /* Writes the new IDs and the references to them, where that takes more than replacing their text. */
    void (*write)(sct_edits *edits, sct_doc *doc, const sct_duplicates *duplicates, const sct_str *new_ids);

    /* The engine's own repairs of a file whose objects have their IDs. */
    sct_status (*repair)(const sct_repairer *repairer, sct_error *err);

    /* Whether `repair` would surely leave a document alone, and it has no path that `fix` could correct. A
     * large project then need not keep it in memory. `is_changed` says that this run has changed the file.
     * Any thread may call it. */
    bool (*needs_no_repair)(sct_doc *doc, bool is_changed);

    const sct_asset_id_rules *assets;
    const sct_asset_id_rules
        *handles; /* instead, if a registry has the IDs; only `make`, `read` and `find` */

    /* Writes a save ID into the file that sets it. Returns false if it cannot. */
    bool (*set_save_id)(sct_edits *edits, const sct_save_id *id, sct_save_value value);

    /* An instance is a full copy of its prefab, and each of its objects refers to its original. */
    bool copies_prefabs;

    /* Fields whose values the engine computes. */
    const char *derived_fields;
} sct_id_rules;

#endif
