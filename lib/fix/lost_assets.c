/* Assets that have no ID. The old ID is looked for first, since a new one would leave the references to it
 * dangling, and hide why. */
#include "base/path.h"
#include "fix/fixer.h"
#include "git/git.h"

enum { MAX_USES = 32, MAX_COMPARED = 1 << 24 };

/* An ID that is referred to, and that no asset has. */
typedef struct unclaimed {
    sct_str id;
    sct_file_refs uses;
    size_t fitting[SCT_FITS_EXACTLY + 1]; /* how many lost assets fit it in each way */
} unclaimed;

typedef struct lost {
    sct_file *file;
    sct_sidecar sidecar;
    SCT_VEC(unclaimed *) fits[SCT_FITS_EXACTLY + 1];
    bool done;
} lost;

typedef struct finder {
    sct_fixer *fixer;
    sct_project *project;
    const sct_asset_id_rules *rules;
    SCT_VEC(lost) lost;
    SCT_VEC(unclaimed) unclaimed;
    sct_map unclaimed_by_id, given;
    sct_git *git;
    bool has_deleted;
    sct_git_deleted deleted;
} finder;

static sct_str sidecar_path(const finder *f, const lost *l) {
    return sct_str_format(f->fixer->arena, "%s%s", l->file->path.ptr, l->sidecar.suffix);
}

static bool is_free(finder *f, sct_str id) {
    return id.len && !sct_project_target_by_id(f->project, id).file && !sct_map_has(&f->given, id);
}

/* `text` is a whole sidecar with the ID. It is not used if the sidecar exists and only lacks the ID. */
static void give(finder *f, lost *l, sct_str id, sct_str text, const char *reason) {
    sct_fixer *fixer = f->fixer;
    sct_file *owner = l->sidecar.file;
    l->done = true;
    if (owner && owner->doc->engine) {
        if (!f->rules->insert(sct_changeset_edit(fixer->changes, f->project, owner), owner->doc, id)) {
            sct_fixer_report(fixer, owner,
                             (sct_problem){ SCT_RULE_MISSING_ID, SCT_ERROR, .object = SCT_NONE },
                             "the file has no field to write an ID into");
            return;
        }
    } else {
        if (owner)
            sct_edit_replace(sct_changeset_edit(fixer->changes, f->project, owner),
                             (sct_span){ 0, (uint32_t)owner->doc->text.len }, text);
        else
            sct_changeset_create(fixer->changes, f->project, sidecar_path(f, l), text);
        f->project->has_sidecars = true;
    }
    sct_map_add(&f->given, id, 0);
    sct_repair_note note = { sct_project_path(f->project, l->file), .new_id = id, .reason = reason };
    sct_fixer_note(fixer, l->file, 0, note);
}

static sct_new_sidecar make_sidecar(const finder *f, const lost *l, sct_str id) {
    if (l->sidecar.file && l->sidecar.file->doc->engine) return (sct_new_sidecar){ 0 };
    size_t index = sct_map_get(&f->unclaimed_by_id, id);
    sct_file_refs uses = index == SCT_NO_INDEX ? (sct_file_refs){ 0 } : f->unclaimed.items[index].uses;
    return f->rules->new_sidecar(f->project, l->file, id, uses);
}

/* A sidecar with the wrong settings would pass for the right one, so then none is made. */
static bool give_new(finder *f, lost *l, sct_str id, const char *reason) {
    sct_new_sidecar made = make_sidecar(f, l, id);
    if (!made.caveat) give(f, l, id, made.text, reason);
    if (!made.caveat) return true;
    sct_problem problem = { SCT_RULE_MISSING_SIDECAR,
                            l->sidecar.severity == SCT_ERROR ? SCT_ERROR : SCT_WARNING, SCT_NONE,
                            .hint = "open the project in the editor, and commit the file that it creates" };
    if (sct_map_has(&f->unclaimed_by_id, id))
        problem.hint =
            sct_str_format(f->fixer->arena,
                           "to keep the references to it, run `scenetool fix --bind %s=%.*s`, and then set "
                           "its import settings in the editor",
                           sct_fixer_show(f->fixer, l->file), SCT_FMT(id))
                .ptr;
    sct_fixer_report(f->fixer, l->file, problem, "no %s file was made for this asset, because %s",
                     l->sidecar.suffix, made.caveat);
    l->done = true;
    return false;
}

static void gather_lost(finder *f) {
    sct_fixer *fixer = f->fixer;
    sct_workspace *workspace = fixer->changes->workspace;
    sct_files files = sct_project_files(f->project);
    SCT_EACH (sct_file *const, file, files) {
        if (!sct_selection_covers(&fixer->selection, *file) || sct_project_asset_of(f->project, *file))
            continue;
        lost l = { .file = *file, .sidecar = sct_project_sidecar(f->project, *file) };
        if (!l.sidecar.suffix || ((*file)->is_folder && !l.sidecar.file && !(*file)->children.count))
            continue;
        const sct_doc *doc = l.sidecar.file ? sct_workspace_doc(workspace, l.sidecar.file, NULL) : NULL;
        bool is_blank = doc && l.sidecar.file != *file && doc->error.rule == SCT_RULE_UNREADABLE &&
                        doc->error.severity == SCT_ERROR && sct_str_trim(doc->text).len == 0;
        if (doc && doc->error.text && !is_blank) continue;
        bool other_case;
        sct_str path = sidecar_path(f, &l);
        if (!doc && (sct_workspace_find(workspace, (*file)->parent, sct_path_name(path), &other_case) ||
                     sct_os_stat(path.ptr).kind != SCT_ABSENT))
            continue; /* misspelled or unstaged, which `check` reports, but not lost */
        l.sidecar.optional |= doc && !l.sidecar.always_has_id;
        SCT_PUSH(fixer->arena, f->lost, l);
    }
}

static sct_status gather_unclaimed(finder *f, sct_error *err) {
    sct_arena *arena = f->fixer->arena;
    sct_selection all;
    SCT_TRY(sct_select_whole_project(&all, f->project, err));
    SCT_EACH (const sct_selected, item, all.items) {
        SCT_EACH (const sct_ref, ref, item->doc->refs) {
            if (item->project != f->project || !is_free(f, ref->asset)) continue;
            sct_target target = sct_project_resolve(f->project, item->file, ref);
            if (target.outcome == SCT_ELSEWHERE && !target.doubtful) continue;
            if (sct_map_add(&f->unclaimed_by_id, ref->asset, f->unclaimed.count))
                SCT_PUSH(arena, f->unclaimed, (unclaimed){ .id = ref->asset });
            unclaimed *u = &f->unclaimed.items[sct_map_get(&f->unclaimed_by_id, ref->asset)];
            if (u->uses.count < MAX_USES) SCT_PUSH(arena, u->uses, (sct_file_ref){ item->file, ref });
        }
    }
    return SCT_OK;
}

static sct_status bind(finder *f, const char *binding, sct_error *err) {
    sct_str text = sct_str_of(binding);
    size_t sign = sct_str_find_last(text, '=');
    sct_str path = sct_path_join(f->fixer->arena, f->fixer->changes->workspace->working_folder,
                                 sct_str_head(text, sign));
    if (!sct_path_within(path, f->project->root->path)) return SCT_OK;
    sct_str id = f->rules->read(f->fixer->arena, sct_str_from(text, sign + 1));
    if (!is_free(f, id))
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "--bind %s: %s", binding,
                        id.len ? "another asset has that ID"
                               : "give PATH=ID, with an ID in the engine's form");
    SCT_EACH (lost, l, f->lost) {
        if (!sct_str_eq(l->file->path, path) || l->done) continue;
        sct_new_sidecar made = make_sidecar(f, l, id);
        give(f, l, id, made.text, "bound on request");
        if (made.caveat)
            sct_fixer_report(f->fixer, l->file,
                             (sct_problem){ SCT_RULE_MISSING_SIDECAR, SCT_WARNING, .object = SCT_NONE },
                             "set its import settings in the editor, because %s", made.caveat);
        f->fixer->bound++;
        return SCT_OK;
    }
    return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "--bind %s: that path is not an asset without an ID",
                    binding);
}

/* An optional ID is only restored if something refers to it. */
static void restore(finder *f, lost *l, sct_str text, const char *reason) {
    sct_doc *doc = sct_doc_open(f->fixer->arena, sidecar_path(f, l).ptr, text, NULL);
    if (!l->done && !doc->error.text && is_free(f, doc->asset_id) &&
        (!l->sidecar.optional || sct_map_has(&f->unclaimed_by_id, doc->asset_id)))
        give(f, l, doc->asset_id, text, reason);
}

/* The last content of a file that the history has deleted, or a NULL ptr. */
static sct_str read_deleted(finder *f, sct_str path) {
    if (!f->git) return (sct_str){ 0 };
    if (!f->has_deleted) f->deleted = sct_git_deleted_files(f->git, f->project->root->path);
    f->has_deleted = true;
    size_t index = sct_map_get(&f->deleted.by_path, sct_git_path(f->git, path));
    if (index == SCT_NO_INDEX) return (sct_str){ 0 };
    sct_str text, object = f->deleted.changes.items[index].old_object;
    return sct_git_read(&text, f->fixer->arena, f->git, object, NULL) == SCT_OK ? text : (sct_str){ 0 };
}

/* The last known content of the asset with this ID, or a NULL ptr. */
static sct_str read_last_owner(finder *f, sct_str id) {
    sct_workspaces bases = sct_fixer_bases(f->fixer);
    SCT_EACH (sct_workspace *const, base, bases) {
        sct_project *project = sct_project_version(f->project, *base);
        const sct_file *old = project ? sct_project_target_by_id(project, id).file : NULL;
        sct_str text;
        if (old && sct_workspace_read(&text, f->fixer->arena, *base, old, SIZE_MAX, NULL) == SCT_OK)
            return text;
    }
    const sct_asset *orphan = sct_project_asset(f->project, id);
    return orphan ? read_deleted(f, sct_path_join(f->fixer->arena, f->project->root->path, orphan->path))
                  : (sct_str){ 0 };
}

/* Whether the ID is known to have belonged to a file with other content. A name or a type proves nothing. */
static bool belonged_to_another(finder *f, const lost *l, sct_str id) {
    sct_arena *arena = f->fixer->arena;
    sct_str old = l->file->is_folder ? (sct_str){ 0 } : read_last_owner(f, id), now;
    if (!old.ptr) return false;
    if (sct_workspace_read(&now, arena, f->fixer->changes->workspace, l->file, SIZE_MAX, NULL) != SCT_OK)
        return true;
    return !sct_str_eq(sct_with_line_ending(arena, old, SCT_STR("\n")),
                       sct_with_line_ending(arena, now, SCT_STR("\n")));
}

static void recover_from_bases(finder *f, lost *l) {
    sct_workspaces bases = sct_fixer_bases(f->fixer);
    SCT_EACH (sct_workspace *const, base, bases) {
        sct_file *old = sct_workspace_at(*base, sidecar_path(f, l));
        if (old && !l->done)
            restore(f, l, sct_workspace_doc(*base, old, NULL)->text, "recovered from the base");
    }
    if (l->done || l->sidecar.optional || f->fixer->staged) return;
    sct_str text = read_deleted(f, sidecar_path(f, l));
    if (text.ptr) restore(f, l, text, "recovered from the history");
}

/* An asset that was moved outside the editor leaves its sidecar behind. They are matched only by a unique
 * name. */
static void recover_from_orphans(finder *f) {
    sct_map orphans = { .arena = f->fixer->arena }, name_counts = { .arena = f->fixer->arena };
    SCT_EACH (const lost, l, f->lost) sct_map_tally(&name_counts, l->file->name);
    for (size_t i = 0; i < f->project->assets.count; i++) {
        const sct_asset *asset = &f->project->assets.items[i];
        if (!asset->file && !sct_map_add(&orphans, sct_path_name(asset->path), i))
            sct_map_tally(&name_counts, sct_path_name(asset->path));
    }
    SCT_EACH (lost, l, f->lost) {
        size_t orphan = sct_map_get(&orphans, l->file->name);
        if (orphan == SCT_NO_INDEX || l->sidecar.file || sct_map_tallied(&name_counts, l->file->name) != 1)
            continue;
        const sct_asset *left_behind = &f->project->assets.items[orphan];
        size_t wanted = sct_map_get(&f->unclaimed_by_id, left_behind->id);
        if (l->done || !sct_str_ends(left_behind->id_file->name, l->sidecar.suffix)) continue;
        if (!belonged_to_another(f, l, left_behind->id))
            restore(f, l, sct_workspace_doc(f->fixer->changes->workspace, left_behind->id_file, NULL)->text,
                    "recovered from the sidecar at its old path");
        else if (wanted != SCT_NO_INDEX) /* it may have been moved and edited, so it gets no new ID either */
            SCT_PUSH(f->fixer->arena, l->fits[SCT_FITS_TYPE], &f->unclaimed.items[wanted]);
    }
}

/* A reference that was dangling before the file was added is not to that file. */
static bool predates(finder *f, const lost *l, const unclaimed *u) {
    sct_workspaces bases = sct_fixer_bases(f->fixer);
    if (bases.count == 0 || sct_workspace_at(bases.items[0], l->file->path)) return false;
    const sct_doc *old = sct_fixer_base_doc(f->fixer, 0, u->uses.items[0].referrer);
    return old && sct_str_find(old->text, u->id) != SCT_NO_INDEX;
}

static void compare_all(finder *f) {
    SCT_EACH (lost, l, f->lost) {
        for (size_t i = 0; i < f->unclaimed.count && !l->done; i++) {
            unclaimed *u = &f->unclaimed.items[i];
            sct_fit best = SCT_NO_FIT;
            SCT_EACH (const sct_file_ref, by, u->uses) {
                sct_fit fit = f->rules->fit(f->project, by->referrer, by->referrer->doc, by->ref, l->file);
                if (fit > best) best = fit;
            }
            if (best == SCT_NO_FIT || !is_free(f, u->id) || (best == SCT_FITS_TYPE && predates(f, l, u)))
                continue;
            SCT_PUSH(f->fixer->arena, l->fits[best], u);
            u->fitting[best]++;
        }
    }
}

static void recover_from_references(finder *f, lost *l, sct_fit fit) {
    if (l->done || l->fits[fit].count != 1 || l->fits[fit].items[0]->fitting[fit] != 1) return;
    sct_str id = l->fits[fit].items[0]->id;
    bool is_guess = fit != SCT_FITS_EXACTLY;
    if (!is_free(f, id) || (is_guess && (f->project->incomplete || l->fits[SCT_FITS_EXACTLY].count ||
                                         belonged_to_another(f, l, id))))
        return;
    if (!give_new(f, l, id, "recovered from the references to it")) return;
    sct_problem problem = { SCT_RULE_MISSING_SIDECAR, SCT_WARNING, SCT_NONE,
                            .hint = "check the references, and set the asset's import settings again" };
    if (is_guess)
        sct_fixer_report(f->fixer, l->file, problem,
                         "assigned ID %.*s, the only missing ID of this asset type that is still referenced",
                         SCT_FMT(id));
}

static bool is_named(const finder *f, const sct_file *file) {
    SCT_EACH (sct_file *const, scope, f->fixer->selection.scopes)
        if (*scope == file) return true;
    return sct_fixer_renews(f->fixer, file);
}

static const unclaimed *first_candidate(finder *f, const lost *l) {
    for (int fit = SCT_FITS_EXACTLY; fit > SCT_NO_FIT; fit--)
        SCT_EACH (unclaimed *const, u, l->fits[fit])
            if (is_free(f, (*u)->id)) return *u;
    return NULL;
}

/* The editor writes a fuller sidecar, so ours is only made if something needs it or the user asks. */
static sct_status assign_new_id(finder *f, lost *l, bool compared, sct_error *err) {
    if (l->sidecar.always_has_id) /* a folder may have got its first sidecar just now */
        l->sidecar.optional = sct_project_sidecar(f->project, l->file).optional;
    bool wanted = l->sidecar.always_has_id ? !l->sidecar.optional
                                           : l->sidecar.severity == SCT_INFO && !l->sidecar.optional;
    bool renewed = sct_fixer_renews(f->fixer, l->file);
    if (l->done || !(wanted || renewed || (!l->sidecar.optional && is_named(f, l->file)))) return SCT_OK;
    const unclaimed *candidate = first_candidate(f, l);
    sct_problem problem = { SCT_RULE_MISSING_SIDECAR, SCT_ERROR, SCT_NONE,
                            .hint = "`--bind PATH=ID` gives it its old ID, and `--renew PATH` a new one" };
    if (!renewed && candidate) {
        sct_fixer_report(f->fixer, l->file, problem, "this asset has no ID, and %s may refer to it as %.*s",
                         candidate->uses.items[0].referrer->doc->path, SCT_FMT(candidate->id));
    } else if (!renewed && !compared) {
        sct_fixer_report(f->fixer, l->file, problem,
                         "this asset has no ID, and too many IDs are missing to find its old one");
    } else {
        sct_str id;
        SCT_TRY(sct_fixer_new_asset_id(&id, f->fixer, f->project, l->file, err));
        (void)give_new(f, l, id, "it had no ID");
    }
    return SCT_OK;
}

sct_status sct_fix_lost_assets(sct_fixer *fixer, sct_project *project, sct_error *err) {
    finder f = { fixer, project, project->engine->ids->assets, .git = fixer->repository->git };
    if (!f.rules || project->root_kind == SCT_ROOT_LONE) return SCT_OK;
    f.unclaimed_by_id.arena = f.given.arena = fixer->arena;
    gather_lost(&f);
    if (f.lost.count && !fixer->staged) SCT_TRY(gather_unclaimed(&f, err));
    for (size_t i = 0; fixer->opts.bind && fixer->opts.bind[i]; i++)
        SCT_TRY(bind(&f, fixer->opts.bind[i], err));
    if (f.lost.count == 0) return SCT_OK;
    SCT_EACH (lost, l, f.lost)
        if (!l->sidecar.optional || f.unclaimed.count) recover_from_bases(&f, l);
    recover_from_orphans(&f);
    if (fixer->staged) return SCT_OK; /* the editor makes a new file's sidecar, and `check` asks for it */
    bool compared = f.lost.count * f.unclaimed.count <= MAX_COMPARED;
    if (compared) compare_all(&f);
    SCT_EACH (lost, l, f.lost) recover_from_references(&f, l, SCT_FITS_EXACTLY);
    SCT_EACH (lost, l, f.lost) recover_from_references(&f, l, SCT_FITS_TYPE);
    SCT_EACH (lost, l, f.lost) SCT_TRY(assign_new_id(&f, l, compared, err));
    return SCT_OK;
}
