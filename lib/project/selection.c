#include "project/selection.h"

#include "base/number.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/transaction.h"
#include "engine/engine.h"
#include "text/lines.h"

/* How much of a file with an unknown name is read to tell whether it is an engine's. */
enum { SNIFF_BYTES = 64 << 10 };

typedef struct candidate {
    sct_file *file;
    bool named;
    /* What is known of a document that was dropped: */
    bool has_entities;
    const sct_engine *engine;
} candidate;

typedef struct reading {
    sct_workspace *workspace;
    sct_doc_filter *may_drop; /* or NULL */
    const void *context;
    SCT_VEC(candidate) candidates;
} reading;

/* Subversion leaves each side of a conflict as NAME.r123. */
bool sct_is_backup_name(sct_str name) {
    sct_str extension = sct_path_extension(name);
    uint64_t revision;
    return sct_str_ends(name, "~") || sct_str_ends(name, "#") ||
           (sct_str_starts(extension, ".r") && sct_parse_digits(&revision, sct_str_from(extension, 2), 10)) ||
           sct_path_has_extension(
               name, "tmp temp orig bak backup old rej swp swo auto autosave disabled mine working "
                     "tmpl template in j2 jinja mustache");
}

bool sct_is_never_document(sct_str name) {
    return sct_path_has_extension(
               name, "png jpg jpeg gif bmp tga psd tif tiff exr hdr webp svg ico wav ogg mp3 flac mp4 "
                     "fbx obj glb gltf blend dae ttf otf dll so a o lib exe pdb zip pdf md txt rst html "
                     "c h cpp hpp cs gd py js lua glsl hlsl shader json xml") ||
           sct_is_backup_name(name);
}

static bool is_hidden_below(const sct_file *folder, const sct_file *file) {
    for (; file && file != folder; file = file->parent)
        if (sct_str_starts(file->name, ".")) return true;
    return false;
}

static bool is_loaded(const sct_project *project, const sct_file *file) {
    return !is_hidden_below(project->root, file) && sct_project_loads(project, file);
}

bool sct_may_be_document(const sct_project *project, const sct_file *file) {
    return !sct_is_never_document(file->name) && is_loaded(project, file);
}

bool sct_is_worth_reading(sct_arena *arena, const sct_workspace *workspace, const sct_file *file) {
    if (sct_engine_expected(file->name)) return true;
    if (sct_is_never_document(file->name)) return false;
    sct_arena *scratch = sct_arena_child(arena);
    sct_str head;
    bool worth = sct_workspace_read(&head, scratch, workspace, file, SNIFF_BYTES, NULL) == SCT_OK &&
                 !sct_is_binary(head) && sct_engine_recognise(head, file->path);
    sct_arena_free(scratch);
    return worth;
}

static sct_status read_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    (void)err;
    const reading *r = context;
    candidate *c = &r->candidates.items[index];
    if (c->file->doc) return SCT_OK;
    if (!c->named && !sct_is_worth_reading(arena, r->workspace, c->file)) return SCT_OK;
    sct_arena *own = r->may_drop && !sct_workspace_has_room(r->workspace) ? sct_arena_child(arena) : NULL;
    sct_doc *doc = sct_workspace_open_doc(own ? own : arena, r->workspace, c->file, NULL);
    if (sct_doc_index(doc) && own && r->may_drop(r->context, c->file, doc)) {
        c->engine = doc->engine;
        c->has_entities = sct_doc_has_entities(doc);
        c->file->is_dropped = true;
        sct_arena_free(own);
    } else {
        sct_workspace_keep_doc(r->workspace, c->file, doc);
    }
    return SCT_OK;
}

/* Any folder above or under a path may be a root that holds a journal. */
static sct_status recover(sct_workspace *workspace, sct_file *folder, sct_error *err) {
    if (!workspace->store->is_disk || !sct_workspace_find(workspace, folder, SCT_STR(SCT_STATE_FOLDER), NULL))
        return SCT_OK;
    return sct_transaction_recover(workspace->arena, folder->path, workspace->log, err);
}

/* A picture or a script is no document, but whoever names it is asking about its ID. */
static bool is_other_asset(sct_workspace *workspace, sct_file *file) {
    sct_project *project = sct_project_around(workspace, file, NULL);
    return project && sct_is_never_document(file->name) && sct_project_sidecar(project, file).suffix;
}

static void add_project(sct_selection *selection, sct_project *project) {
    for (size_t i = selection->projects.count; project && i-- > 0;)
        if (selection->projects.items[i] == project) return;
    if (project) SCT_PUSH(project->workspace->arena, selection->projects, project);
}

/* Whoever names a folder that the engine passes over wants what is in it. */
static bool is_candidate(sct_workspace *workspace, sct_file *scope, sct_file *file) {
    const sct_project *project = sct_project_around(workspace, file, NULL);
    if (project && (!sct_file_within(scope, project->root) || is_loaded(project, scope)))
        return sct_may_be_document(project, file);
    return !sct_is_never_document(file->name) && !is_hidden_below(scope, file);
}

static sct_status add_scope(sct_selection *selection, reading *r, sct_workspace *workspace, sct_file *scope,
                            sct_error *err) {
    sct_files found = { 0 };
    SCT_PUSH(workspace->arena, found, scope);
    if (scope->is_folder) sct_workspace_walk(&found, workspace, scope);
    for (sct_file *above = scope->parent; above; above = above->parent)
        SCT_TRY(recover(workspace, above, err));
    SCT_EACH (sct_file *const, entry, found) {
        sct_file *file = *entry;
        if (sct_selection_covers(selection, file) || (file->is_absent && file != scope)) continue;
        if (file->is_folder && !file->is_link) SCT_TRY(recover(workspace, file, err));
        if (file->project || file == scope) add_project(selection, sct_project_around(workspace, file, NULL));
        if (file->failure) SCT_PUSH(workspace->arena, selection->unlisted, file);
        if (!file->is_folder && (file == scope || is_candidate(workspace, scope, file)))
            SCT_PUSH(workspace->arena, r->candidates,
                     (candidate){ file, .named = file == scope && !is_other_asset(workspace, file) });
    }
    SCT_PUSH(workspace->arena, selection->scopes, scope);
    *sct_map_at(&selection->covered, scope->path) = true;
    return SCT_OK;
}

/* A fork of Hazel has files of its own with Unity's extensions, such as `.mat`. */
static bool has_foreign_name(sct_workspace *workspace, sct_file *file, const sct_engine *expected) {
    return sct_project_around(workspace, file, NULL) && !sct_project_around(workspace, file, expected);
}

static void add_item(sct_selection *selection, sct_workspace *workspace, const candidate *c) {
    sct_doc *doc = c->file->doc;
    if (!doc && !c->engine) return;
    if (doc) (void)sct_doc_index(doc);
    const sct_engine *reader = doc ? doc->engine : c->engine;
    const sct_engine *engine = reader ? reader : sct_engine_expected(c->file->name);
    if (!c->named && (!engine || (!reader && has_foreign_name(workspace, c->file, engine)))) return;
    sct_project *project = engine ? sct_project_of(workspace, c->file, engine) : NULL;
    SCT_PUSH(workspace->arena, selection->items,
             (sct_selected){ c->file, project, doc, doc ? sct_doc_has_entities(doc) : c->has_entities });
    add_project(selection, project);
}

static sct_status read_candidates(sct_selection *selection, reading *r, sct_workspace *workspace,
                                  sct_error *err) {
    SCT_TRY(sct_parallel_for(workspace->arena, r->candidates.count, workspace->store->threads, read_task, r,
                             err));
    SCT_EACH (const candidate, c, r->candidates) add_item(selection, workspace, c);
    return SCT_OK;
}

sct_status sct_select_files(sct_selection *out, sct_workspace *workspace, sct_files files, sct_error *err) {
    *out = (sct_selection){ .covered.arena = workspace->arena };
    reading r = { .workspace = workspace };
    SCT_EACH (sct_file *const, file, files) {
        sct_project *project = sct_project_around(workspace, *file, NULL);
        if (project && sct_project_excludes(project, *file)) continue;
        add_project(out, project);
        sct_map_add(&out->covered, (*file)->path, false);
        if (!(*file)->is_folder && (!project || sct_may_be_document(project, *file)))
            SCT_PUSH(workspace->arena, r.candidates, (candidate){ .file = *file });
    }
    return read_candidates(out, &r, workspace, err);
}

sct_status sct_select_lean(sct_selection *out, sct_workspace *workspace, const char *const *paths,
                           size_t count, sct_doc_filter *may_drop, const void *context, sct_error *err) {
    *out = (sct_selection){ .covered.arena = workspace->arena };
    reading r = { workspace, may_drop, .context = context };
    for (size_t i = 0; i < (count ? count : 1); i++) {
        sct_file *scope;
        SCT_TRY(sct_workspace_locate(&scope, workspace, count ? paths[i] : ".", err));
        SCT_TRY(add_scope(out, &r, workspace, scope, err));
    }
    return read_candidates(out, &r, workspace, err);
}

sct_status sct_select(sct_selection *out, sct_workspace *workspace, const char *const *paths, size_t count,
                      sct_error *err) {
    return sct_select_lean(out, workspace, paths, count, NULL, NULL, err);
}

sct_status sct_select_whole_project(sct_selection *out, sct_project *project, sct_error *err) {
    const char *root = sct_workspace_show(project->workspace->arena, project->workspace, project->root);
    return sct_select(out, project->workspace, &root, 1, err);
}

bool sct_selection_covers(const sct_selection *selection, const sct_file *file) {
    if (file && sct_map_has(&selection->covered, file->path)) return true;
    if (file && file->is_absent) return false;
    for (; file && selection->scopes.count; file = file->parent)
        if (sct_map_get(&selection->covered, file->path) == true) return true;
    return false;
}

static const sct_engine *sniff_engine(sct_workspace *workspace, const sct_file *file, bool named) {
    if (file->is_folder || (!named && sct_is_never_document(file->name))) return NULL;
    sct_arena *scratch = sct_arena_child(workspace->arena);
    sct_str head;
    bool is_text = sct_workspace_read(&head, scratch, workspace, file, SNIFF_BYTES, NULL) == SCT_OK &&
                   !sct_is_binary(head);
    const sct_engine *engine = is_text ? sct_engine_recognise(head, file->path) : NULL;
    sct_arena_free(scratch);
    return engine ? engine : sct_engine_expected(file->name);
}

/* Keeps the one whose root is surest, and a rival that is as sure. */
static void weigh(sct_project **best, sct_project **rival, sct_project *project) {
    if (!project || project == *best || (*best && project->root_kind > (*best)->root_kind)) return;
    bool ties = *best && project->root_kind == (*best)->root_kind;
    *rival = ties ? project : NULL;
    if (!ties) *best = project;
}

/* No document is parsed or kept: a project may be far larger than memory. */
sct_status sct_select_project(sct_project **out, sct_workspace *workspace, const char *path, sct_error *err) {
    sct_file *scope;
    SCT_TRY(sct_workspace_locate(&scope, workspace, path, err));
    sct_project *rival = NULL;
    sct_files files = { 0 };
    *out = sct_project_around(workspace, scope, NULL);
    if (!*out && scope->is_folder) sct_workspace_walk(&files, workspace, scope);
    if (!*out) SCT_PUSH(workspace->arena, files, scope);
    SCT_EACH (sct_file *const, file, files) weigh(out, &rival, sct_project_around(workspace, *file, NULL));
    for (size_t i = 0, count = *out ? 0 : files.count; i < count; i++) {
        const sct_engine *engine = sniff_engine(workspace, files.items[i], files.items[i] == scope);
        if (engine) weigh(out, &rival, sct_project_of(workspace, files.items[i], engine));
    }
    if (!*out) return sct_fail(err, SCT_ERR_NOT_FOUND, path, "there is no project or scene here");
    if (!rival) return recover(workspace, (*out)->root, err);
    return sct_fail(err, SCT_ERR_ARGUMENT, path, "it holds several projects, such as %s and %s; name one",
                    sct_workspace_show(workspace->arena, workspace, (*out)->root),
                    sct_workspace_show(workspace->arena, workspace, rival->root));
}
