/* New IDs for assets: for those that share one, and those that --renew names or whose old ID is restored from
 * the base. References follow. */
#include "base/path.h"
#include "fix/fixer.h"
#include "git/git.h"

typedef struct reassignment {
    sct_fixer *fixer;
    sct_project *project;
    const sct_asset_id_rules *rules;
    sct_arena *scratch; /* for one file */
    sct_str *new_ids;   /* for each asset of the project; empty for one that keeps its ID */
    sct_map keepers; /* from each ID that an asset gives up, to the asset that references to it default to */
    sct_map guessed; /* the IDs whose keeper was chosen only by the order of the paths */
    bool everywhere; /* an ID leaves the project, so every file that has it must change */
    bool has_ages;
    sct_map ages;      /* see sct_git_commit_order */
    uint32_t *fitting; /* for each asset with a shared ID, how many references fit it exactly; or NULL */
} reassignment;

/* A file that is being changed. Its document may last only until the scratch arena is reset. */
typedef struct open_file {
    sct_file *file;
    sct_doc *doc;
    sct_edits *edits; /* NULL before the first */
    sct_locator locator;
    sct_map reported; /* IDs */
} open_file;

static sct_doc *peek(const reassignment *r, sct_file *file) {
    return sct_workspace_peek_doc(r->scratch, r->fixer->changes->workspace, file);
}

static open_file open_for_change(const reassignment *r, sct_file *file) {
    sct_doc *doc = peek(r, file);
    return (open_file){ file, doc, .locator.text = doc->text, .reported.arena = r->scratch };
}

static void replace(const reassignment *r, open_file *in, sct_span span, sct_str text) {
    if (!in->edits) in->edits = sct_changeset_edit_doc(r->fixer->changes, r->project, in->file, in->doc);
    sct_edit_replace(in->edits, span, text);
}

static void note(const reassignment *r, open_file *in, uint32_t offset, sct_repair_note repair) {
    uint32_t line, column;
    sct_locate(&line, &column, &in->locator, offset);
    sct_fixer_note_line(r->fixer, in->file, line, repair);
}

static size_t asset_index(const reassignment *r, const sct_asset *asset) {
    return (size_t)(asset - r->project->assets.items);
}

static const sct_asset *first_owner(const reassignment *r, sct_str id) {
    return sct_project_asset(r->project, id);
}

static const sct_asset *next_owner(const reassignment *r, const sct_asset *asset) {
    return asset->next_duplicate == SCT_NONE ? NULL : &r->project->assets.items[asset->next_duplicate];
}

static bool is_first_duplicate(const reassignment *r, const sct_asset *asset) {
    return asset->next_duplicate != SCT_NONE && first_owner(r, asset->id) == asset;
}

/* Which asset keeps an ID. */

/* Higher is more likely the original. */
typedef int64_t evidence(reassignment *r, const sct_asset *asset);

static bool had_id(const reassignment *r, size_t index, const sct_asset *asset) {
    sct_workspace *workspace = sct_fixer_bases(r->fixer).items[index];
    sct_file *old = sct_workspace_at(workspace, asset->id_file->path);
    return old && sct_str_eq(sct_workspace_peek_doc(r->scratch, workspace, old)->asset_id, asset->id);
}

static int64_t cannot_change(reassignment *r, const sct_asset *asset) {
    return sct_project_is_read_only(r->project, asset->id_file);
}

static int64_t is_there(reassignment *r, const sct_asset *asset) {
    (void)r;
    return asset->file != NULL;
}

static int64_t is_kept(reassignment *r, const sct_asset *asset) {
    return sct_fixer_keeps_file(r->fixer, asset->file) || sct_fixer_keeps_file(r->fixer, asset->id_file);
}

static int64_t was_in_base(reassignment *r, const sct_asset *asset) {
    size_t count = sct_fixer_bases(r->fixer).count;
    for (size_t index = 0; index < count; index++)
        if (had_id(r, index, asset)) return (int64_t)(count - index);
    return 0;
}

static int64_t was_committed_first(reassignment *r, const sct_asset *asset) {
    sct_git *git = r->fixer->repository->git;
    if (!git || !was_in_base(r, asset)) return INT64_MIN;
    if (!r->has_ages) r->ages = sct_git_commit_order(git, r->project->root->path);
    r->has_ages = true;
    size_t age = sct_map_get(&r->ages, sct_git_path(git, asset->id_file->path));
    return age == SCT_NO_INDEX ? INT64_MIN : -(int64_t)age;
}

static void count_fits_in(reassignment *r, sct_file *file) {
    sct_doc *doc = peek(r, file);
    (void)sct_doc_index(doc);
    SCT_EACH (const sct_ref, ref, doc->refs) {
        const sct_asset *first = ref->asset.len ? first_owner(r, ref->asset) : NULL;
        if (!first || !next_owner(r, first)) continue;
        for (const sct_asset *asset = first; asset; asset = next_owner(r, asset))
            r->fitting[asset_index(r, asset)] +=
                asset->file && r->rules->fit(r->project, file, doc, ref, asset->file) == SCT_FITS_EXACTLY;
    }
}

/* All are counted at once, since a large scene refers to many of them. */
static void count_fits(reassignment *r) {
    sct_strs ids = { 0 };
    SCT_EACH (const sct_asset, asset, r->project->assets)
        if (is_first_duplicate(r, asset)) SCT_PUSH(r->fixer->arena, ids, asset->id);
    r->fitting = SCT_NEW_ARRAY(r->fixer->arena, uint32_t, r->project->assets.count);
    sct_files referrers = sct_project_referrers(r->project, ids);
    SCT_EACH (sct_file *const, referrer, referrers) {
        sct_arena_reset(r->scratch);
        count_fits_in(r, *referrer);
    }
}

static int64_t fits_references(reassignment *r, const sct_asset *asset) {
    if (!r->fitting) count_fits(r);
    return r->fitting[asset_index(r, asset)];
}

/* If the original was moved as well as copied, it is the one that still has its content or its name. */
static int64_t is_like_base(reassignment *r, const sct_asset *asset) {
    sct_workspaces bases = sct_fixer_bases(r->fixer);
    sct_project *base = bases.count && asset->file ? sct_project_version(r->project, bases.items[0]) : NULL;
    sct_file *old = base ? sct_project_target_by_id(base, asset->id).file : NULL;
    if (!old) return 0;
    bool same_content = !old->is_folder && !asset->file->is_folder &&
                        sct_str_eq(sct_workspace_peek_doc(r->scratch, base->workspace, old)->text,
                                   peek(r, asset->file)->text);
    return 2 * same_content + sct_str_eq(old->name, asset->file->name);
}

/* A user who names only one of the assets wants that one changed. */
static int64_t is_unselected(reassignment *r, const sct_asset *asset) {
    const sct_selection *selection = &r->fixer->selection;
    return !sct_selection_covers(selection, asset->id_file) && !sct_selection_covers(selection, asset->file);
}

static const sct_asset *choose_keeper(reassignment *r, const sct_asset *first) {
    static evidence *const order[] = { cannot_change,       is_there,        is_kept,      was_in_base,
                                       was_committed_first, fits_references, is_like_base, is_unselected };
    SCT_VEC(const sct_asset *) candidates = { 0 };
    for (const sct_asset *asset = first; asset; asset = next_owner(r, asset))
        SCT_PUSH(r->fixer->arena, candidates, asset);
    for (size_t i = 0; i < SCT_COUNT(order) && candidates.count > 1; i++) {
        int64_t best = INT64_MIN;
        size_t kept = 0;
        SCT_EACH (const sct_asset *const, candidate, candidates) {
            sct_arena_reset(r->scratch);
            int64_t weight = order[i](r, *candidate);
            if (weight > best) kept = 0;
            if (weight >= best) candidates.items[kept++] = *candidate;
            if (weight > best) best = weight;
        }
        candidates.count = kept;
    }
    const sct_asset *keeper = first;
    for (size_t i = 0; i < candidates.count; i++)
        if (i == 0 || sct_path_compare_by_name(candidates.items[i]->path, keeper->path) < 0)
            keeper = candidates.items[i];
    if (candidates.count > 1) sct_map_add(&r->guessed, first->id, 0);
    return keeper;
}

static void change_id(reassignment *r, const sct_asset *asset, const sct_asset *keeper, sct_str id,
                      const char *reason) {
    sct_arena_reset(r->scratch);
    open_file in = open_for_change(r, asset->id_file);
    replace(r, &in, in.doc->asset_id_span, id);
    r->new_ids[asset_index(r, asset)] = id;
    sct_map_add(&r->keepers, asset->id, asset_index(r, keeper));
    note(r, &in, asset->offset, (sct_repair_note){ asset->path, asset->id, id, reason });
}

static const char *why_unchangeable(reassignment *r, const sct_asset *asset) {
    if (cannot_change(r, asset)) return "downloaded packages are never changed";
    if (is_unselected(r, asset)) return "it is outside the given paths";
    return sct_doc_index(peek(r, asset->id_file)) ? NULL : "it is damaged";
}

static bool is_old_error(sct_fixer *fixer, const sct_asset *asset, const sct_asset *keeper) {
    for (size_t index = 0; fixer->staged && index < sct_fixer_bases(fixer).count; index++) {
        const sct_doc *own = sct_fixer_base_doc(fixer, index, asset->id_file);
        const sct_doc *other = sct_fixer_base_doc(fixer, index, keeper->id_file);
        if (own && other && own != other && sct_str_eq(own->asset_id, asset->id) &&
            sct_str_eq(other->asset_id, asset->id))
            return true;
    }
    return false;
}

/* Each side of a merge gave the ID to an asset of its own. Only the merge knows which one a reference means.
 */
static bool is_for_resolve(reassignment *r, const sct_asset *asset, const sct_asset *keeper) {
    size_t only_asset = 0, only_keeper = 0, both = 0;
    for (size_t index = 0; index < sct_fixer_bases(r->fixer).count; index++) {
        bool had_asset = had_id(r, index, asset), had_keeper = had_id(r, index, keeper);
        only_asset += had_asset && !had_keeper;
        only_keeper += had_keeper && !had_asset;
        both += had_asset && had_keeper;
    }
    sct_str id = asset->id;
    return only_asset && only_keeper && !both &&
           sct_project_referrers(r->project, (sct_strs){ &id, 1, 1 }).count;
}

static sct_status repair_duplicates(reassignment *r, const sct_asset *first, sct_error *err) {
    sct_fixer *fixer = r->fixer;
    bool is_selected = false, changed = false;
    for (const sct_asset *asset = first; asset; asset = next_owner(r, asset))
        is_selected |= !is_unselected(r, asset);
    if (!is_selected) return SCT_OK;
    const sct_asset *keeper = choose_keeper(r, first);
    for (const sct_asset *asset = first; asset; asset = next_owner(r, asset)) {
        if (asset == keeper || (asset->file && asset->file == keeper->file) ||
            is_old_error(fixer, asset, keeper) || (fixer->staged && is_unselected(r, asset)))
            continue;
        const char *why = is_for_resolve(r, asset, keeper)
                              ? "the two come from different sides of a merge; run `scenetool resolve`"
                              : why_unchangeable(r, asset);
        sct_str id;
        if (why) {
            sct_fixer_report(fixer, asset->id_file,
                             (sct_problem){ SCT_RULE_DUPLICATE_ASSET_ID, SCT_ERROR, .object = SCT_NONE },
                             "this file still has the same ID as %.*s, because %s", SCT_FMT(keeper->path),
                             why);
            continue;
        }
        SCT_TRY(sct_fixer_new_asset_id(&id, fixer, r->project, asset->id_file, err));
        change_id(r, asset, keeper, id,
                  sct_str_format(fixer->arena, "it had the same ID as %.*s", SCT_FMT(keeper->path)).ptr);
        changed = true;
    }
    const sct_asset *folder = changed ? sct_project_asset_of(r->project, keeper->id_file->parent) : NULL;
    sct_problem problem = { SCT_RULE_DUPLICATE_ASSET_ID, SCT_WARNING, SCT_NONE, .hint = SCT_KEEP_HINT };
    if (changed && sct_map_has(&r->guessed, first->id) && !(folder && sct_map_has(&r->guessed, folder->id)))
        sct_fixer_report(fixer, keeper->id_file, problem, "%.*s keeps the ID %.*s because it comes first",
                         SCT_FMT(keeper->path), SCT_FMT(first->id));
    return SCT_OK;
}

/* Which asset each reference to an old ID should point to. */

/* The only owner that the reference's path or object identifies, or NULL. */
static const sct_asset *identified_target(const reassignment *r, const open_file *in, const sct_ref *ref) {
    const sct_asset *found = NULL;
    for (const sct_asset *asset = first_owner(r, ref->asset); asset; asset = next_owner(r, asset)) {
        if (!asset->file ||
            r->rules->fit(r->project, in->file, in->doc, ref, asset->file) != SCT_FITS_EXACTLY)
            continue;
        if (found) return NULL;
        found = asset;
    }
    return found;
}

/* `file` is a copy of `original`, which is in another folder. If a copy of `target` has the same relative
 * path from `file` as `target` has from `original`, they were copied together. */
static const sct_asset *copied_along(const reassignment *r, const sct_file *file, const sct_file *original,
                                     const sct_asset *target) {
    sct_str relative = sct_path_relative(r->scratch, original->parent->path, target->file->parent->path);
    sct_str folder = sct_path_join(r->scratch, file->parent->path, relative);
    if (sct_str_eq(folder, target->file->parent->path)) return NULL;
    const sct_asset *found = NULL;
    for (const sct_asset *asset = first_owner(r, target->id); asset; asset = next_owner(r, asset))
        if (asset->file && sct_str_eq(asset->file->parent->path, folder) &&
            (!found || sct_str_eq(asset->file->name, target->file->name)))
            found = asset;
    return found;
}

/* For a file that has no ID: whether the original folder has a file of its name at the same place. */
static const sct_asset *copied_with_folder(const reassignment *r, const sct_file *file,
                                           const sct_asset *target) {
    for (const sct_asset *asset = first_owner(r, target->id); asset; asset = next_owner(r, asset)) {
        sct_file *copy = asset->file, *original = target->file;
        while (copy && copy != original && copy->parent && original->parent &&
               sct_str_eq(copy->name, original->name)) {
            copy = copy->parent;
            original = original->parent;
        }
        if (copy && copy->is_folder && sct_file_within(file, copy) && !sct_file_within(target->file, copy) &&
            sct_workspace_find(r->fixer->changes->workspace, original, sct_file_path_from(copy, file), NULL))
            return asset;
    }
    return NULL;
}

static const sct_asset *owner_of(const reassignment *r, const sct_file *file) {
    sct_str name = sct_path_stem(file->name);
    if (sct_project_is_sidecar(r->project, file))
        file = sct_workspace_find(r->fixer->changes->workspace, file->parent, name, NULL);
    return file ? sct_project_asset_of(r->project, file) : NULL;
}

static const sct_asset *follow_copy(const reassignment *r, const sct_file *file, const sct_asset *target) {
    const sct_asset *own = owner_of(r, file);
    if (own && sct_str_eq(own->id, target->id)) return own;
    if (r->fixer->opts.flags & SCT_FIX_KEEP_REFERENCES || !target->file) return NULL;
    if (!own) return copied_with_folder(r, file, target);
    for (const sct_asset *original = first_owner(r, own->id); original; original = next_owner(r, original)) {
        const sct_asset *copy =
            original != own && original->file ? copied_along(r, file, original->file, target) : NULL;
        if (copy) return copy;
    }
    return NULL;
}

static void rewrite(const reassignment *r, open_file *in, const sct_ref *ref) {
    const sct_asset *named = ref->kind == SCT_REF_ASSET ? identified_target(r, in, ref) : NULL;
    const sct_asset *target = named ? named : &r->project->assets.items[sct_map_get(&r->keepers, ref->asset)];
    const sct_asset *copy = follow_copy(r, in->file, target), *chosen = copy ? copy : target,
                    *own = owner_of(r, in->file);
    sct_str id = r->new_ids[asset_index(r, chosen)];
    if (id.len) replace(r, in, ref->asset_span, id);
    if (copy && copy != target && ref->path.len && r->rules->format_path)
        replace(r, in, ref->path_span, r->rules->format_path(r->project, copy->file));
    if (copy && copy != target && copy != own && sct_map_add(&in->reported, ref->asset, 0))
        note(r, in, ref->asset_span.start,
             (sct_repair_note){ copy->path, ref->asset, id.len ? id : ref->asset,
                                "references follow the copy" });
    if (named || copy || !sct_map_has(&r->guessed, ref->asset) ||
        (own && sct_map_has(&r->keepers, own->id)) || !sct_map_add(&in->reported, ref->asset, 0))
        return;
    sct_problem problem = { SCT_RULE_DUPLICATE_ASSET_ID, SCT_WARNING, SCT_NONE, ref->asset_span.start,
                            .hint = SCT_COPY_HINT };
    sct_fixer_report(r->fixer, in->file, problem, "this reference still points to %.*s",
                     SCT_FMT(target->path));
}

static bool is_text(const reassignment *r, const sct_file *file) {
    enum { HEAD_BYTES = 8000 };
    sct_str head;
    if (file->doc && file->doc->indexed) return true;
    return !file->is_folder &&
           sct_workspace_read(&head, r->scratch, r->fixer->changes->workspace, file, HEAD_BYTES, NULL) ==
               SCT_OK &&
           !sct_is_binary(head);
}

/* Scripts and other plain files can contain IDs too, so the text is searched, and not only the index. */
static sct_status rewrite_file(const reassignment *r, sct_file *file, sct_error *err) {
    if (!is_text(r, file)) return SCT_OK;
    open_file in = open_for_change(r, file);
    sct_doc *doc = in.doc;
    bool damaged = !sct_doc_index(doc) && doc->error.rule != SCT_RULE_UNREADABLE;
    size_t next_ref = 0;
    for (sct_span span = { 0, 0 }; (span = r->rules->find(doc->text, span.end)).end;) {
        sct_ref bare = { .asset = r->rules->read(r->scratch, sct_doc_slice(doc, span)), .asset_span = span };
        if (!sct_map_has(&r->keepers, bare.asset) || span.start == doc->asset_id_span.start) continue;
        if (r->everywhere && damaged) return sct_doc_fail(doc, err);
        if (damaged) return SCT_OK;
        while (next_ref < doc->refs.count && doc->refs.items[next_ref].asset_span.start < span.start)
            next_ref++;
        bool indexed = next_ref < doc->refs.count && doc->refs.items[next_ref].asset_span.start == span.start;
        rewrite(r, &in, indexed ? &doc->refs.items[next_ref] : &bare);
    }
    return SCT_OK;
}

static sct_files files_to_search(const reassignment *r) {
    sct_arena *arena = r->fixer->arena;
    sct_files files = { 0 };
    sct_strs ids = { 0 };
    if (r->everywhere) return sct_project_files(r->project);
    SCT_EACH (const sct_asset, asset, r->project->assets) {
        if (!sct_map_has(&r->keepers, asset->id) || sct_project_is_read_only(r->project, asset->id_file))
            continue;
        SCT_PUSH(arena, ids, asset->id);
        SCT_PUSH(arena, files, asset->id_file);
        if (asset->file) SCT_PUSH(arena, files, asset->file);
    }
    sct_files referrers = sct_project_referrers(r->project, ids);
    SCT_EACH (sct_file *const, referrer, referrers) SCT_PUSH(arena, files, *referrer);
    sct_files_sort(&files);
    return files;
}

/* Plans the edit of every reference. Fails if an ID must change everywhere, and cannot. */
static sct_status update_references(reassignment *r, sct_error *err) {
    sct_files files = files_to_search(r);
    SCT_EACH (sct_file *const, file, files) {
        sct_arena_reset(r->scratch);
        SCT_TRY(rewrite_file(r, *file, err));
        if (!r->everywhere || !sct_engine_expected((*file)->name) || (*file)->is_folder) continue;
        const sct_doc *doc = (*file)->doc;
        if (doc && doc->error.rule == SCT_RULE_UNREADABLE && doc->text.len == 0)
            return sct_doc_fail(doc, err);
        if (!is_text(r, *file))
            return sct_fail(err, SCT_ERR_FORMAT, sct_fixer_show(r->fixer, *file),
                            "this binary file may refer to an ID that would change, so nothing was changed");
    }
    return SCT_OK;
}

/* The two steps. */

static reassignment start(sct_fixer *fixer, sct_project *project) {
    sct_project_index(project);
    reassignment r = { fixer, project, project->engine->ids->assets,
                       .scratch = sct_arena_child(fixer->arena) };
    r.new_ids = SCT_NEW_ARRAY(fixer->arena, sct_str, project->assets.count);
    r.keepers.arena = r.guessed.arena = fixer->arena;
    return r;
}

sct_status sct_fix_copied_assets(sct_fixer *fixer, sct_project *project, sct_error *err) {
    if (!project->engine->ids->assets) return SCT_OK;
    reassignment r = start(fixer, project);
    SCT_EACH (const sct_asset, asset, project->assets)
        if (is_first_duplicate(&r, asset)) SCT_TRY(repair_duplicates(&r, asset, err));
    return r.keepers.count ? update_references(&r, err) : SCT_OK;
}

/* The ID that an asset had in --base, if nothing has it now and something still refers to it. */
static sct_str id_to_restore(reassignment *r, const sct_asset *asset) {
    sct_fixer *fixer = r->fixer;
    const sct_doc *old = fixer->base ? sct_fixer_base_doc(fixer, 0, asset->id_file) : NULL;
    sct_str id = old ? old->asset_id : SCT_STR("");
    bool wanted = id.len && !sct_project_asset(r->project, id) &&
                  sct_project_referrers(r->project, (sct_strs){ &id, 1, 1 }).count;
    return wanted ? id : SCT_STR("");
}

sct_status sct_fix_renewed_assets(sct_fixer *fixer, sct_project *project, sct_error *err) {
    bool is_wanted = fixer->opts.base || (fixer->opts.renew && *fixer->opts.renew);
    if (!is_wanted || !project->engine->ids->assets) return SCT_OK;
    reassignment r = start(fixer, project);
    SCT_EACH (const sct_asset, asset, project->assets) {
        if (!asset->file || is_unselected(&r, asset) ||
            sct_changeset_has_changed(fixer->changes, asset->id_file))
            continue;
        bool renewed = sct_fixer_renews(fixer, asset->file) || sct_fixer_renews(fixer, asset->id_file);
        sct_str id = renewed ? SCT_STR("") : id_to_restore(&r, asset);
        if (!renewed && !id.len) continue;
        const char *why = asset->next_duplicate != SCT_NONE || sct_project_asset(project, asset->id) != asset
                              ? "another asset has the same ID"
                              : why_unchangeable(&r, asset);
        if (why)
            return sct_fail(err, SCT_ERR_ARGUMENT, sct_fixer_show(fixer, asset->file),
                            "the ID of this asset cannot be changed, because %s", why);
        if (renewed) SCT_TRY(sct_fixer_new_asset_id(&id, fixer, project, asset->id_file, err));
        change_id(&r, asset, asset, id, renewed ? "renewed on request" : "restored from the base");
    }
    r.everywhere = true;
    return r.keepers.count ? update_references(&r, err) : SCT_OK;
}
