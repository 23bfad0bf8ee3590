#include "check/assets.h"

#include "base/path.h"
#include "scene/format.h"
#include "text/lines.h"

typedef struct use {
    sct_project *project;
    sct_doc *doc;
    const sct_ref *ref;
    sct_target target;
    sct_str wanted; /* the path or ID, as written */
} use;

static sct_flaw flaw_at(const use *u, sct_rule rule, sct_severity severity, const char *hint) {
    return (sct_flaw){ rule,           severity,
                       u->ref->holder, sct_ref_offset(u->ref),
                       .hint = hint,   .subject = u->wanted };
}

static const char *noun(const sct_ref *ref) {
    return ref->flags & SCT_REF_SOURCE ? "prefab" : ref->flags & SCT_REF_SCRIPT ? "script" : "asset";
}

static const char *hint_for_missing(const use *u) {
    sct_str name = sct_path_name(
        sct_path_forward(u->doc->arena, u->target.asset ? u->target.asset->path : u->ref->path));
    sct_files files =
        name.len && u->project->root_kind != SCT_ROOT_LONE ? sct_project_files(u->project) : (sct_files){ 0 };
    for (size_t i = 0; i < files.count; i++)
        if (sct_str_eq_nocase(files.items[i]->name, name))
            return sct_str_format(u->doc->arena, "has it moved to %.*s?",
                                  SCT_FMT(sct_project_path(u->project, files.items[i])))
                .ptr;
    return "restore the file, or point the reference at another";
}

static void report_missing(const use *u) {
    sct_doc *doc = u->doc;
    bool breaks = u->ref->flags & SCT_REF_NEEDED && u->project->root_kind != SCT_ROOT_LONE;
    sct_flaw flaw = flaw_at(u, SCT_RULE_MISSING_ASSET, breaks ? SCT_ERROR : SCT_WARNING, hint_for_missing(u));
    if (u->target.asset)
        sct_flaws_add(&doc->flaws, doc->arena, flaw, "%.*s names %.*s, which has an ID but is not there",
                      SCT_FMT(u->ref->field), SCT_FMT(u->target.asset->path));
    else if (u->ref->path.len)
        sct_flaws_add(&doc->flaws, doc->arena, flaw, "%.*s names %.*s, which is not there",
                      SCT_FMT(u->ref->field), SCT_FMT(u->wanted));
    else
        sct_flaws_add(&doc->flaws, doc->arena, flaw,
                      "%.*s names the %s %.*s, and none in the project has that ID", SCT_FMT(u->ref->field),
                      noun(u->ref), SCT_FMT(u->wanted));
}

/* Packages hold scripts, shaders and materials, but seldom the prefabs that a scene places. */
static void report_doubtful(const use *u) {
    sct_severity severity = u->ref->flags & SCT_REF_NEEDED ? SCT_WARNING : SCT_INFO;
    sct_flaw flaw =
        flaw_at(u, SCT_RULE_MISSING_ASSET, severity,
                "it was deleted, unless it is in a package or a binary file that cannot be read here");
    sct_flaws_add(&u->doc->flaws, u->doc->arena, flaw, "%.*s names the %s %.*s, which is not on this disk",
                  SCT_FMT(u->ref->field), noun(u->ref), SCT_FMT(u->wanted));
}

static bool is_lfs_pointer(const use *u) {
    sct_arena *scratch = sct_arena_child(u->doc->arena);
    sct_str head;
    bool pointer =
        !u->target.file->is_folder &&
        sct_workspace_read(&head, scratch, u->project->workspace, u->target.file, 1024, NULL) == SCT_OK &&
        sct_is_lfs_pointer(head);
    sct_arena_free(scratch);
    return pointer;
}

static void check_found(sct_asset_checker *checker, const use *u) {
    sct_doc *doc = u->doc;
    sct_str field = u->ref->field, actual = sct_project_path(u->project, u->target.file);
    if (u->target.wrong_case)
        sct_flaws_add(&doc->flaws, doc->arena,
                      flaw_at(u, SCT_RULE_PATH_CASE, u->project->format->project->wrong_case,
                              "spell the path as the file is spelled: only Windows and macOS ignore case"),
                      "%.*s names %.*s, but the file is %.*s", SCT_FMT(field), SCT_FMT(u->wanted),
                      SCT_FMT(actual));
    if (u->target.absolute)
        sct_flaws_add(&doc->flaws, doc->arena,
                      flaw_at(u, SCT_RULE_ABSOLUTE_PATH, SCT_WARNING, "make the path relative"),
                      "%.*s is an absolute path, which opens on one machine only; here it is %.*s",
                      SCT_FMT(field), SCT_FMT(actual));
    if (sct_map_add(&checker->told, u->target.file->path, 0) && !u->target.file->doc && is_lfs_pointer(u))
        sct_flaws_add(&doc->flaws, doc->arena,
                      flaw_at(u, SCT_RULE_LFS_POINTER, SCT_ERROR, "run `git lfs pull`"),
                      "LFS content not fetched: %.*s is only its pointer", SCT_FMT(actual));
}

void sct_check_asset_refs(sct_asset_checker *checker, sct_file *file, sct_doc *doc) {
    sct_map told_here = { .arena = doc->arena };
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (ref->flags & SCT_REF_ECHO || (ref->kind != SCT_REF_ASSET && ref->kind != SCT_REF_NUMBER))
            continue;
        use u = { checker->project, doc, ref,
                  .wanted = ref->path.len    ? ref->path
                            : ref->asset.len ? ref->asset
                                             : ref->target };
        size_t *told = sct_map_at(&told_here, u.wanted), weight = ref->flags & SCT_REF_NEEDED;
        if (*told != SCT_NO_INDEX && *told >= weight)
            continue; /* once a file, unless a later use matters more */
        *told = weight;
        u.target = sct_project_resolve(u.project, file, ref);
        if (u.target.outcome == SCT_FOUND) check_found(checker, &u);
        if (u.target.outcome == SCT_MISSING) report_missing(&u);
        if (u.target.doubtful && (sct_map_add(&checker->told, u.wanted, 0) || weight)) report_doubtful(&u);
    }
}
