/* The `fix` job: plans every edit, reads each result back, and only then writes them all at once. */
#include "base/number.h"
#include "base/path.h"
#include "base/transaction.h"
#include "check/finding.h"
#include "edit/earlier.h"
#include "edit/fixer.h"
#include "scene/hierarchy.h"
#include "text/sequence.h"

struct sct_repairs {
    sct_fixer fixer;
    size_t file_count;
    sct_str patch;
};

typedef struct fixing {
    sct_repairs **out;
    const char *const *paths;
    size_t count;
    sct_fix_opts opts;
} fixing;

sct_edits *sct_fixer_edits(sct_fixer *fixer, sct_project *project, sct_file *file) {
    if (sct_map_add(&fixer->planned_by_path, file->path, fixer->planned.count)) {
        sct_planned *planned = SCT_NEW(fixer->arena, sct_planned);
        *planned = (sct_planned){ project, file, { .arena = fixer->arena } };
        SCT_PUSH(fixer->arena, fixer->planned, planned);
    }
    return &fixer->planned.items[sct_map_get(&fixer->planned_by_path, file->path)]->edits;
}

static bool is_place_of(sct_fixer *fixer, sct_str keep, const sct_file *file, const sct_object *object,
                        sct_locator *locator) {
    size_t colon = sct_str_find_last(keep, ':');
    uint64_t line;
    if (colon == SCT_NO_INDEX || !sct_parse_digits(&line, sct_str_from(keep, colon + 1), 10)) return false;
    if (!sct_str_eq(sct_path_join(fixer->arena, fixer->workspace->working_folder, sct_str_head(keep, colon)),
                    file->path))
        return false;
    uint32_t first, last, column;
    sct_locate(&first, &column, locator, object->span.start);
    sct_locate(&last, &column, locator, object->span.end);
    return line >= first && line <= last;
}

bool sct_fixer_keeps(sct_fixer *fixer, const sct_file *file, const sct_object *object, sct_locator *locator) {
    bool keeps = false;
    for (size_t i = 0; fixer->opts.keep && fixer->opts.keep[i]; i++) {
        sct_str keep = sct_str_of(fixer->opts.keep[i]);
        if (sct_str_eq(keep, object->name) || is_place_of(fixer, keep, file, object, locator) ||
            sct_str_eq(keep, sct_object_label(fixer->arena, file->doc, sct_doc_index(file->doc, object))))
            keeps = fixer->keep_was_used[i] = true;
    }
    return keeps;
}

/* A slip in --keep would hand the ID to the wrong holder without a word. */
static sct_status check_keeps(const sct_fixer *fixer, sct_error *err) {
    for (size_t i = 0; fixer->repairs.count && fixer->opts.keep && fixer->opts.keep[i]; i++)
        if (!fixer->keep_was_used[i])
            return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                            "--keep %s names nothing that has a duplicated ID, so nothing was changed",
                            fixer->opts.keep[i]);
    return SCT_OK;
}

static sct_status plan(sct_fixer *fixer, const sct_selection *selection, sct_error *err) {
    size_t keep_count = 0;
    while (fixer->opts.keep && fixer->opts.keep[keep_count]) keep_count++;
    fixer->keep_was_used = SCT_NEW_ARRAY(fixer->arena, bool, keep_count);
    SCT_TRY(sct_earlier_check_base(fixer->workspace, selection->scopes.items[0], fixer->opts.base, err));
    SCT_EACH (const sct_selected, item, selection->items) {
        if (item->doc->surveyed) {
            SCT_TRY(sct_fix_objects(fixer, item, err));
        } else {
            sct_log_flaw(fixer->opts.log, item->doc, &item->doc->fault);
            fixer->left += item->doc->fault.severity == SCT_ERROR;
        }
    }
    return check_keeps(fixer, err);
}

static sct_status read_back(sct_arena *arena, const sct_doc *before, sct_str after, sct_error *err) {
    sct_doc *doc = sct_doc_open(arena, before->path, after, before->format);
    bool sound = sct_doc_survey(doc) && doc->objects.count == before->objects.count;
    sct_arena_free(doc->arena);
    if (sound) return SCT_OK;
    return sct_fail(err, SCT_ERR_SYNTAX, before->path,
                    "its layout is one in which the repair would not read back, so nothing was changed");
}

static sct_status apply(sct_repairs *repairs, sct_error *err) {
    sct_fixer *fixer = &repairs->fixer;
    sct_file_changes changes = { 0 };
    sct_strs roots = { 0 };
    sct_buf patch = { .arena = fixer->arena };
    bool dry_run = fixer->opts.flags & SCT_FIX_DRY_RUN;
    SCT_EACH (sct_planned *const, planned, fixer->planned) {
        const sct_doc *doc = (*planned)->file->doc;
        if ((*planned)->edits.count == 0) continue;
        sct_str after = sct_splice(fixer->arena, doc->text, &(*planned)->edits);
        SCT_TRY(read_back(fixer->arena, doc, after, err));
        SCT_PUSH(fixer->arena, changes,
                 (sct_file_change){ .path = doc->path, .before = doc->text, .after = after });
        SCT_PUSH(fixer->arena, roots, (*planned)->project->root->path);
        if (dry_run) sct_unified_diff(&patch, doc->path, doc->text, after);
    }
    repairs->file_count = changes.count;
    repairs->patch = sct_buf_str(&patch);
    return dry_run ? SCT_OK : sct_transaction_commit(fixer->arena, roots, changes, err);
}

static sct_status fix(sct_arena *arena, void *context, sct_error *err) {
    const fixing *call = context;
    sct_repairs *repairs = SCT_NEW(arena, sct_repairs);
    sct_fixer *fixer = &repairs->fixer;
    *fixer = (sct_fixer){ .arena = arena,
                          .opts = call->opts,
                          .ids = { call->opts.flags & SCT_FIX_SEEDED, call->opts.seed },
                          .planned_by_path.arena = arena };
    sct_selection selection;
    SCT_TRY(sct_workspace_open(&fixer->workspace, arena, &sct_disk, call->opts.log, err));
    SCT_TRY(sct_select(&selection, fixer->workspace, call->paths, call->count, err));
    SCT_TRY(plan(fixer, &selection, err));
    SCT_TRY(apply(repairs, err));
    *call->out = repairs;
    return SCT_OK;
}

sct_status sct_fix(sct_repairs **out, const char *const *paths, size_t count, const sct_fix_opts *opts,
                   sct_error *err) {
    fixing call = { .out = out, .paths = paths, .count = count };
    sct_arena *kept;
    *out = NULL;
    SCT_TRY(sct_opts_read(&call.opts, sizeof call.opts, opts, err));
    return sct_call(&kept, fix, &call, err);
}

void sct_repairs_free(sct_repairs *repairs) {
    if (repairs) sct_arena_free(repairs->fixer.arena);
}

const sct_repair *sct_repairs_at(const sct_repairs *repairs, size_t index) {
    return index < repairs->fixer.repairs.count ? &repairs->fixer.repairs.items[index] : NULL;
}

size_t sct_repairs_file_count(const sct_repairs *repairs) {
    return repairs->file_count;
}

size_t sct_repairs_left_count(const sct_repairs *repairs) {
    return repairs->fixer.left;
}

sct_str sct_repairs_patch(const sct_repairs *repairs) {
    return repairs->patch;
}
