/* The rules of `check`: one list of constants, names and summaries. scenetool-rules(7) explains each. */
#ifndef SCT_DOCUMENT_RULE_H
#define SCT_DOCUMENT_RULE_H

/* clang-format off */
#define SCT_RULES(X) \
    X(SYNTAX,             "syntax",             "The file cannot be read as its format") \
    X(CONFLICT_MARKERS,   "conflict-markers",   "A merge was left unfinished in the file") \
    X(MERGED_BY_PATH,     "merged-by-path",     "Git merged files by path, and a merge by ID differs") \
    X(LFS_POINTER,        "lfs-pointer",        "The file is a Git LFS pointer, not its content") \
    X(BINARY,             "binary",             "The file is binary, and was not checked") \
    X(UNREADABLE,         "unreadable",         "The file could not be opened, or is in an unknown format") \
    X(MISSING_ID,         "missing-id",         "An object's ID is missing or invalid") \
    X(DUPLICATE_ID,       "duplicate-id",       "Two objects in one file have the same ID") \
    X(DUPLICATE_KEY,      "duplicate-key",      "A key appears twice in an object, so one value is ignored") \
    X(MISSING_FIELD,      "missing-field",      "A field that the engine requires is missing") \
    X(BAD_VALUE,          "bad-value",          "A value is not of the type that the engine requires") \
    X(DANGLING_REFERENCE, "dangling-reference", "A reference points to an object that does not exist") \
    X(HIERARCHY,          "hierarchy",          "Parents and children, or entities and components, disagree") \
    X(MISSING_ASSET,      "missing-asset",      "A reference points to a file that is not in the project") \
    X(PATH_CASE,          "path-case",          "A path differs from the file's in letter case") \
    X(ABSOLUTE_PATH,      "absolute-path",      "A path is absolute, so it works on one machine only") \
    X(DUPLICATE_ASSET_ID, "duplicate-asset-id", "Two assets have the same ID") \
    X(ID_MISMATCH,        "id-mismatch",        "A reference's ID and path point to different assets") \
    X(INVENTED_ID,        "invented-id",        "An asset's ID is not random, so it may not be unique") \
    X(CHANGED_ID,         "changed-id",         "An ID that others rely on has changed since the base") \
    X(MISSING_SIDECAR,    "missing-sidecar",    "An asset has no .meta, .import or .uid file for its ID") \
    X(ORPHANED_SIDECAR,   "orphaned-sidecar",   "A .meta, .import or .uid file has no asset") \
    X(INSTANCE_CYCLE,     "instance-cycle",     "A prefab or scene contains an instance of itself") \
    X(STALE_OVERRIDE,     "stale-override",     "An instance overrides something that its source lacks") \
    X(DUPLICATE_SAVE_ID,  "duplicate-save-id",  "Two objects have the same save ID") \
    X(MISSING_SAVE_ID,    "missing-save-id",    "An object's save ID is not set") \
    X(LIKELY_SAVE_ID,     "likely-save-id",     "A field looks like a save ID, but is not declared as one") \
    X(REGISTRY,           "registry",           "An entry of the asset registry is invalid") \
    X(NODE_PATH,          "node-path",          "A path in a scene, an animation or a script leads nowhere") \
    X(MISSING_METHOD,     "missing-method",     "A signal or an event is connected to a method that does not exist") \
    X(DUPLICATE_NAME,     "duplicate-name",     "Two scripts have one class name, or two nodes one unique name") \
    X(RENAMED_FIELD,      "renamed-field",      "A script's field was renamed, and values are saved under its old name")
/* clang-format on */

typedef enum sct_rule {
#define SCT_RULE_CONSTANT(constant, name, summary) SCT_RULE_##constant,
    SCT_RULES(SCT_RULE_CONSTANT)
#undef SCT_RULE_CONSTANT
        SCT_RULE_COUNT
} sct_rule;

const char *sct_rule_id(sct_rule rule);

#endif
