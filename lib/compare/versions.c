#include "compare/versions.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "text/lines.h"
#include "text/sequence.h"

static sct_status read_input(sct_str *out, sct_arena *arena, sct_input input, sct_error *err) {
    if (!input.text.ptr && !input.path)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "an input has neither a path nor a text");
    if (!input.text.ptr) return sct_file_read(out, arena, input.path, err);
    if (input.text.len > SCT_MAX_FILE_BYTES)
        return sct_fail(err, SCT_ERR_LIMIT, input.path, "the file is larger than the limit of 2 GiB");
    *out = sct_str_copy(arena, input.text);
    return SCT_OK;
}

/* Below this size, starting a thread costs more than it gains. */
static unsigned threads_for(uint64_t bytes) {
    return bytes < (256 << 10) || sct_os_core_count() == 1 ? 1 : 2;
}

typedef struct reading {
    sct_read_inputs *out;
    const sct_input *inputs;
    size_t count;
    const char *path;
    bool opens_ours;
} reading;

static sct_status read_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    const reading *r = context;
    sct_str *texts = r->out->texts;
    if (index == 0) {
        SCT_TRY(read_input(&texts[SCT_BASE], arena, r->inputs[SCT_BASE], err));
        return r->count > SCT_THEIRS ? read_input(&texts[SCT_THEIRS], arena, r->inputs[SCT_THEIRS], err)
                                     : SCT_OK;
    }
    SCT_TRY(read_input(&texts[SCT_OURS], arena, r->inputs[SCT_OURS], err));
    if (r->opens_ours) r->out->docs[SCT_OURS] = sct_doc_open(arena, r->path, texts[SCT_OURS], NULL);
    return SCT_OK;
}

sct_status sct_inputs_read(sct_read_inputs *out, sct_arena *arena, const char *folder, const char *path,
                           const sct_input *inputs, size_t count, sct_error *err) {
    sct_input located[SCT_SIDES] = { 0 };
    for (size_t i = 0; i < count; i++)
        located[i] = (sct_input){ sct_path_in(arena, folder, inputs[i].path), inputs[i].text };
    const sct_input *ours = &located[SCT_OURS];
    unsigned threads =
        threads_for(ours->text.ptr || !ours->path ? ours->text.len : sct_os_stat(ours->path).size);
    *out = (sct_read_inputs){ .folder = folder };
    return sct_parallel_for(arena, 2, threads, read_task,
                            &(reading){ out, located, count, path, path && threads > 1 }, err);
}

const sct_doc *sct_versions_unreadable(const sct_versions *versions) {
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        if (versions->docs[side] && versions->docs[side]->error.text) return versions->docs[side];
    return NULL;
}

/* The file itself may be gone. It then stands in the nearest folder that is there. */
static sct_file *find_file(sct_workspace *workspace, const char *path) {
    sct_file *found;
    if (sct_workspace_locate(&found, workspace, path, NULL) == SCT_OK) return found->parent ? found : NULL;
    sct_file *file = SCT_NEW(workspace->arena, sct_file);
    file->path =
        sct_path_join(workspace->arena, workspace->working_folder, sct_path_given(workspace->arena, path));
    file->name = sct_path_name(file->path);
    for (sct_str at = file->path; !file->parent && sct_path_folder(at).len < at.len;)
        file->parent = sct_workspace_at(workspace, at = sct_path_folder(at));
    return file->parent ? file : NULL;
}

sct_project *sct_project_near(sct_file **file, sct_workspace *workspace, const char *path,
                              const sct_engine *engine) {
    if (!*file) *file = find_file(workspace, path);
    return *file ? sct_project_around(workspace, (*file)->parent, engine) : NULL;
}

sct_project *sct_versions_project(sct_file **file, sct_versions *versions) {
    const sct_doc *ours = versions->docs[SCT_OURS];
    sct_error err;
    if (!versions->workspace && sct_workspace_open_in(&versions->workspace, versions->arena, &sct_disk,
                                                      versions->folder, NULL, &err) != SCT_OK)
        return NULL;
    sct_project *project = sct_project_near(&versions->file, versions->workspace, ours->path, ours->engine);
    *file = versions->file;
    return project;
}

sct_outcome sct_versions_find_path(sct_versions *versions, sct_str path) {
    sct_file *file;
    sct_project *project = sct_versions_project(&file, versions);
    const sct_ref ref = { .kind = SCT_REF_ASSET, .path = path };
    return project ? sct_project_resolve(project, file, &ref).outcome : SCT_NO_TARGET;
}

static sct_doc *open_empty(sct_arena *arena, const char *path, const sct_engine *engine) {
    sct_doc *doc = sct_doc_open(arena, path, SCT_STR(""), NULL);
    *doc = (sct_doc){ doc->arena, engine, path, SCT_STR(""), .indexed = true };
    return doc;
}

typedef struct opening {
    sct_versions *versions;
    const char *path;
    const sct_read_inputs *inputs;
    bool is_merge;
} opening;

/* NULL unless the inputs have a document for this text. */
static sct_doc *find_open(const sct_read_inputs *inputs, sct_str text) {
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        if (inputs->docs[side] && inputs->docs[side]->text.ptr == text.ptr) return inputs->docs[side];
    return NULL;
}

static sct_doc *open_incremental(sct_arena *arena, const opening *o, sct_str text) {
    sct_doc *open = find_open(o->inputs, text);
    if (open) return open;
    const sct_doc *ours = o->versions->docs[SCT_OURS];
    return ours ? sct_doc_open_incremental(arena, text, NULL, ours)
                : sct_doc_open(arena, o->path, text, NULL);
}

/* Opens a version with the line endings of ours. If its first line has those, only the text that it does not
 * share with ours is searched for others. */
static sct_doc *open_other(sct_arena *arena, const opening *o, sct_str text) {
    sct_str ending = o->versions->line_end;
    if (text.len == 0) return NULL;
    if (sct_is_binary(text) && !sct_engine_recognise(text, sct_str_of(o->path)))
        return open_incremental(arena, o, text);
    sct_doc *doc = sct_str_eq(sct_line_ending(text), ending) ? open_incremental(arena, o, text) : NULL;
    if (doc && !sct_doc_any_changed(doc, ending.len == 1 ? sct_has_crlf : sct_has_bare_lf)) return doc;
    return open_incremental(arena, o, sct_with_line_ending(arena, text, ending));
}

sct_str sct_without_conflicts(sct_arena *arena, sct_str text) {
    sct_buf out = { .arena = arena };
    size_t enclosed = 0;
    bool inside = false;
    sct_strs lines = sct_split_lines(arena, text);
    SCT_EACH (const sct_str, line, lines) {
        if (sct_find_conflict_marker(*line, false) != 0) {
            enclosed++;
            if (!inside) sct_buf_add(&out, *line);
            continue;
        }
        if (inside && enclosed == 0) return (sct_str){ 0 };
        inside = line->ptr[0] != '>';
        enclosed = 0;
    }
    return sct_buf_str(&out);
}

/* The base of a merge may hold markers, where git has merged several bases into one. */
static sct_status open_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    (void)err;
    const opening *o = context;
    sct_side side = index ? SCT_THEIRS : SCT_BASE;
    sct_str text = o->inputs->texts[side];
    sct_doc *doc = open_other(arena, o, text);
    bool may_unmark = o->is_merge && side == SCT_BASE && doc && doc->error.text &&
                      sct_find_conflict_marker(text, true) != SCT_NO_INDEX;
    if (may_unmark && (text = sct_without_conflicts(arena, text)).ptr) doc = open_other(arena, o, text);
    o->versions->docs[side] = doc;
    return SCT_OK;
}

const sct_doc *sct_versions_open(sct_versions *out, sct_arena *arena, const char *path,
                                 const sct_read_inputs *inputs, size_t count) {
    const sct_str *texts = inputs->texts;
    *out = (sct_versions){ .arena = arena,
                           .line_end = sct_line_ending(texts[SCT_OURS]),
                           .folder = inputs->folder,
                           .workspace = inputs->workspace };
    opening o = { out, path, inputs, count == SCT_SIDES };
    if (texts[SCT_OURS].len) out->docs[SCT_OURS] = open_incremental(arena, &o, texts[SCT_OURS]);
    if (out->docs[SCT_OURS]) out->docs[SCT_OURS]->ignores_assets = count == SCT_SIDES;
    (void)sct_parallel_for(arena, count - 1, threads_for(texts[SCT_OURS].len), open_task, &o, NULL);
    const sct_engine *engine = NULL;
    for (size_t side = 0; side < count; side++) {
        sct_doc *doc = out->docs[side];
        if (!doc) continue;
        if (!doc->error.text && engine && doc->engine != engine)
            sct_doc_set_error(doc, 0, "the versions of this file belong to different engines");
        if (doc->error.text) return doc;
        engine = doc->engine;
    }
    bool has_all = true;
    for (size_t side = 0; side < count; side++) {
        has_all &= out->docs[side] || (side == SCT_BASE && count == SCT_SIDES);
        if (!out->docs[side]) out->docs[side] = open_empty(arena, path, engine);
    }
    if (has_all && !inputs->keeps_all_items) sct_versions_omit(out, count);
    memcpy(out->originals, out->docs, sizeof out->docs);
    if (has_all && engine && sct_merge_rules_of(engine)->normalize && !sct_versions_unreadable(out))
        sct_merge_rules_of(engine)->normalize(out);
    if (out->omitted.count == 0 || (!out->needs_all_items && !sct_versions_unreadable(out)))
        return sct_versions_unreadable(out);
    sct_read_inputs whole = *inputs; /* an error must have its true line, too */
    whole.keeps_all_items = true;
    return sct_versions_open(out, arena, path, &whole, count);
}
