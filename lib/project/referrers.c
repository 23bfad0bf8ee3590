/* Each document is boiled down to the hashes of what it mentions, which the cache keeps. */
#include "project/referrers.h"

#include "base/parallel.h"
#include "base/path.h"
#include "engine/project.h"
#include "project/embedded.h"
#include "project/graph.h"
#include "project/selection.h"

enum { HASH_BYTES = 8 };

typedef struct referrer {
    sct_file *file;
    sct_str mentions;
    bool to_cache;
} referrer;

typedef struct mention {
    size_t referrer, next;
} mention;

typedef struct sct_referrers {
    sct_workspace *workspace;
    const sct_project *project;
    sct_cached kind;
    SCT_VEC(referrer) all;
    SCT_VEC(mention) mentions;
    sct_map first_mention;
} sct_referrers;

/* A path in the wrong letter case is still a mention. */
static sct_str hash_name(sct_arena *arena, sct_str name) {
    sct_buf text = { .arena = arena };
    for (size_t i = 0; i < name.len; i++) sct_buf_add_char(&text, sct_to_lower(name.ptr[i]));
    uint64_t hash = sct_hash(sct_buf_str(&text), 0);
    text.len = 0;
    sct_cache_add_number(&text, hash, HASH_BYTES);
    return sct_buf_str(&text);
}

static void add_mention(sct_buf *out, sct_map *seen, sct_str name) {
    if (name.len && sct_map_add(seen, name, 0)) sct_buf_add(out, hash_name(seen->arena, name));
}

static sct_str list_mentions(sct_arena *arena, const sct_doc *doc) {
    sct_buf out = { .arena = arena };
    sct_map seen = { .arena = arena };
    SCT_EACH (const sct_ref, ref, doc->refs) {
        add_mention(&out, &seen, ref->asset);
        if (ref->path.len) add_mention(&out, &seen, sct_path_name(sct_path_forward(arena, ref->path)));
        if (ref->kind == SCT_REF_NUMBER && ref->object == SCT_NONE) add_mention(&out, &seen, ref->target);
    }
    return sct_buf_str(&out);
}

static sct_status read_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    (void)err;
    const sct_referrers *referrers = context;
    referrer *h = &referrers->all.items[index];
    if (h->mentions.ptr) return SCT_OK;
    sct_arena *scratch = sct_arena_child(arena);
    sct_doc *doc = h->file->doc;
    if (referrers->kind == SCT_CACHED_OTHER_MENTIONS && sct_is_source(referrers->project, h->file)) {
        doc = sct_source_open(scratch, referrers->project, h->file);
    } else if (!doc && sct_is_worth_reading(scratch, referrers->workspace, h->file)) {
        doc = sct_workspace_open_doc(scratch, referrers->workspace, h->file, NULL);
        (void)sct_doc_index(doc);
    }
    h->mentions = sct_str_copy(arena, doc ? list_mentions(scratch, doc) : SCT_STR(""));
    h->to_cache = !doc || !doc->error.text;
    sct_arena_free(scratch);
    return SCT_OK;
}

static void note_mentions(sct_referrers *referrers, size_t index) {
    for (sct_str rest = referrers->all.items[index].mentions; rest.len;
         rest = sct_str_from(rest, HASH_BYTES)) {
        size_t *first = sct_map_at(&referrers->first_mention, sct_str_head(rest, HASH_BYTES));
        SCT_PUSH(referrers->workspace->arena, referrers->mentions, (mention){ index, *first });
        *first = referrers->mentions.count - 1;
    }
}

static bool is_of_kind(const sct_project *project, sct_file *file, sct_cached kind) {
    if (kind == SCT_CACHED_OTHER_MENTIONS)
        return sct_project_is_sidecar(project, file) || sct_is_source(project, file);
    return !file->is_folder && !sct_project_is_sidecar(project, file) && sct_may_be_document(project, file);
}

static const sct_referrers *referrers_of(sct_project *project, sct_cached kind) {
    sct_referrers **kept = kind == SCT_CACHED_MENTIONS ? &project->referrers : &project->other_referrers;
    if (*kept) return *kept;
    sct_workspace *workspace = project->workspace;
    sct_referrers *referrers = *kept = SCT_NEW(workspace->arena, sct_referrers);
    *referrers = (sct_referrers){ workspace, project, kind, .first_mention.arena = workspace->arena };
    sct_files files = sct_project_files(project);
    SCT_EACH (sct_file *const, entry, files) {
        sct_file *file = *entry;
        if (!is_of_kind(project, file, kind)) continue;
        if (file->doc) (void)sct_doc_index(file->doc);
        SCT_PUSH(workspace->arena, referrers->all,
                 (referrer){ file, sct_cache_get(project, file, kind), false });
    }
    (void)sct_parallel_for(workspace->arena, referrers->all.count, workspace->store->threads, read_task,
                           referrers, NULL);
    for (size_t i = 0; i < referrers->all.count; i++) {
        const referrer *h = &referrers->all.items[i];
        if (h->to_cache) sct_cache_put(project, h->file, kind, h->mentions);
        note_mentions(referrers, i);
    }
    return referrers;
}

void sct_project_add_names(sct_strs *names, sct_project *project, const sct_file *file) {
    const sct_asset *asset = sct_project_asset_of(project, file);
    SCT_PUSH(project->workspace->arena, *names, file->name);
    if (asset) SCT_PUSH(project->workspace->arena, *names, asset->id);
    sct_str embedded = sct_project_embedded_id(project, file);
    if (embedded.len) SCT_PUSH(project->workspace->arena, *names, embedded);
}

void sct_project_add_script_names(sct_strs *names, sct_project *project, sct_file *script) {
    const sct_project_rules *rules = sct_project_rules_of(project->engine);
    sct_files subclasses = rules->subclasses ? rules->subclasses(project, script) : (sct_files){ 0 };
    sct_project_add_names(names, project, script);
    SCT_EACH (sct_file *const, subclass, subclasses) sct_project_add_names(names, project, *subclass);
}

static sct_files find_referrers(sct_project *project, sct_cached kind, sct_strs given, bool onward) {
    sct_arena *arena = project->workspace->arena;
    sct_files found = { 0 };
    if (given.count == 0) return found;
    const sct_referrers *referrers = referrers_of(project, kind);
    sct_arena *scratch = sct_arena_child(arena);
    sct_map seen = { .arena = scratch }; /* and no flag for each file, since a job may ask for each asset */
    sct_strs names = { 0 };
    SCT_EACH (const sct_str, name, given) SCT_PUSH(arena, names, *name);
    for (size_t i = 0; i < names.count; i++) {
        for (size_t at = sct_map_get(&referrers->first_mention, hash_name(scratch, names.items[i]));
             at != SCT_NO_INDEX; at = referrers->mentions.items[at].next) {
            sct_file *file = referrers->all.items[referrers->mentions.items[at].referrer].file;
            if (!sct_map_add(&seen, file->path, 0)) continue;
            SCT_PUSH(arena, found, file);
            if (onward) sct_project_add_names(&names, project, file);
        }
    }
    sct_arena_free(scratch);
    sct_files_sort(&found);
    return found;
}

sct_files sct_project_referrers(sct_project *project, sct_strs names) {
    return find_referrers(project, SCT_CACHED_MENTIONS, names, false);
}

sct_files sct_project_other_referrers(sct_project *project, sct_strs names) {
    return find_referrers(project, SCT_CACHED_OTHER_MENTIONS, names, false);
}

sct_files sct_project_all_referrers(sct_project *project, sct_strs names) {
    return find_referrers(project, SCT_CACHED_MENTIONS, names, true);
}

sct_file_refs sct_project_refs_to(sct_project *project, const sct_file *asset) {
    sct_arena *arena = project->workspace->arena;
    sct_strs names = { 0 };
    sct_project_add_names(&names, project, asset);
    sct_files files = sct_project_referrers(project, names),
              others = sct_project_other_referrers(project, names);
    SCT_EACH (sct_file *const, file, others)
        if (sct_project_is_sidecar(project, *file)) SCT_PUSH(arena, files, *file);
    sct_file_refs uses = { 0 };
    SCT_EACH (sct_file *const, file, files) {
        sct_doc *doc = sct_workspace_doc(project->workspace, *file, NULL);
        (void)sct_doc_index(doc);
        SCT_EACH (const sct_ref, ref, doc->refs)
            if (ref->kind == SCT_REF_ASSET && sct_project_resolve(project, *file, ref).file == asset)
                SCT_PUSH(arena, uses, (sct_file_ref){ *file, ref });
    }
    return uses;
}
