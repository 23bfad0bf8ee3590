/* Runs each kind of check on the files that were selected. */
#include "check/checker.h"

#include "base/path.h"
#include "document/problems.h"
#include "engine/project.h"
#include "project/graph.h"

static sct_doc *judge(sct_checker *checker, sct_selected item) {
    if (sct_map_add(&checker->judged_by_path, item.file->path, checker->judged.count))
        SCT_PUSH(checker->arena, checker->judged, item);
    return checker->judged.items[sct_map_get(&checker->judged_by_path, item.file->path)].doc;
}

/* A file that was not selected gets a document with its text at most, and so with no problems but these. */
void sct_checker_problem(sct_checker *checker, sct_project *project, sct_file *file, sct_problem problem,
                         const char *format, ...) {
    sct_doc *bare = SCT_NEW(checker->arena, sct_doc);
    *bare = (sct_doc){ checker->arena, .path = sct_workspace_show(checker->arena, checker->workspace, file) };
    bare->text = problem.offset ? sct_workspace_doc(checker->workspace, file, NULL)->text : SCT_STR("");
    sct_doc *doc = judge(checker, (sct_selected){ file, project, .doc = bare });
    va_list args;
    va_start(args, format);
    sct_problems_add(&doc->problems, doc->arena, problem, "%s",
                     sct_str_vformat(checker->arena, format, args).ptr);
    va_end(args);
}

static void check_doc(sct_checker *checker, sct_asset_checker *assets, sct_likely *likely,
                      const sct_selected *item) {
    const sct_project_rules *rules = sct_project_rules_of(item->project->engine);
    sct_arena *scratch = sct_arena_child(checker->arena);
    sct_expansion *x = NULL;
    sct_error why;
    if (item->project->engine->instances && sct_doc_has_entities(item->doc) &&
        sct_expand(&x, scratch, item->project, item->file, &why) != SCT_OK) {
        sct_problem problem = { SCT_RULE_UNREADABLE, SCT_WARNING, SCT_NONE, .hint = "split the scene" };
        sct_checker_problem(checker, item->project, item->file, problem,
                            "its instances and save IDs were not checked: %s", why.text);
        x = NULL;
    }
    if (x) sct_name_instances(x);
    if (x) sct_check_instances(x);
    if (x && rules->check_scene) rules->check_scene(x);
    if (x && !checker->is_staged) sct_likely_gather(likely, x);
    sct_arena_free(scratch);
    sct_check_structure(item->doc);
    sct_check_asset_refs(assets, item->file, item->doc);
    if (rules->check_doc) rules->check_doc(item->project, item->file, item->doc);
}

static sct_project *compared_version(const sct_asset_checker *assets) {
    return assets->earlier.count && !assets->is_parent ? assets->earlier.items[0] : NULL;
}

/* Wavefront files are large, and hold only guesses, which need an earlier version to be reported. */
static bool is_worth_checking(const sct_checker *checker, const sct_project *project, sct_file *file) {
    return sct_selection_covers(&checker->selection, file) && sct_is_source(project, file) &&
           (checker->earlier.count || !sct_path_has_extension(file->name, "obj"));
}

/* Scripts, models and the like name assets too. */
static void check_sources(sct_checker *checker, sct_asset_checker *assets) {
    sct_project *project = assets->project;
    if (project->root_kind == SCT_ROOT_LONE) return;
    sct_files files = sct_project_files(project);
    SCT_EACH (sct_file *const, file, files) {
        if (!is_worth_checking(checker, project, *file)) continue;
        sct_doc *doc = sct_source_open(sct_arena_child(checker->arena), project, *file);
        sct_check_asset_refs(assets, *file, doc);
        if (sct_project_rules_of(project->engine)->check_source)
            sct_project_rules_of(project->engine)
                ->check_source(project, compared_version(assets), *file, doc);
        SCT_EACH (const sct_problem, problem, doc->problems)
            sct_checker_problem(checker, project, *file, *problem, "%s", problem->text);
        if (doc->problems.count == 0) sct_arena_free(doc->arena);
    }
}

static sct_status check_project(sct_checker *checker, sct_project *project, sct_unmatched_fields *unmatched,
                                sct_error *err) {
    sct_asset_checker assets = { project,
                                 { .arena = checker->arena },
                                 checker->is_staged,
                                 .git = checker->git,
                                 .is_parent = checker->workspace->present != NULL };
    SCT_EACH (sct_workspace *const, earlier, checker->earlier)
        SCT_PUSH(checker->arena, assets.earlier, sct_base_project(*earlier, project, checker->git));
    sct_likely likely = { .checker = checker, .project = project };
    SCT_TRY(sct_id_fields_gather(&likely.configured, project, checker->opts->id_fields, err));
    bool any_entities = false;
    SCT_EACH (const sct_selected, item, checker->selection.items) {
        if (item->project != project || !item->doc->indexed) continue;
        any_entities |= sct_doc_has_entities(item->doc);
        check_doc(checker, &assets, &likely, item);
    }
    check_sources(checker, &assets);
    sct_check_renamed_fields(checker, project, compared_version(&assets));
    sct_likely_report(&likely);
    sct_check_asset_ids(checker, project);
    sct_save_ids ids = sct_save_ids_read(project, any_entities ? likely.configured : (sct_id_fields){ 0 });
    sct_unmatched_fields_add(unmatched, project, &ids);
    sct_check_save_ids(checker, project, &ids);
    if (checker->base) sct_check_changed_ids(checker, project, &ids);
    return SCT_OK;
}

sct_status sct_checker_run(sct_checker *checker, sct_error *err) {
    sct_unmatched_fields unmatched = { 0 };
    checker->judged_by_path.arena = checker->arena;
    SCT_EACH (const sct_selected, item, checker->selection.items) judge(checker, *item);
    SCT_EACH (sct_file *const, folder, checker->selection.unlisted)
        sct_checker_problem(checker, NULL, *folder,
                            (sct_problem){ SCT_RULE_UNREADABLE, SCT_ERROR, .object = SCT_NONE }, "%s",
                            (*folder)->failure);
    SCT_EACH (sct_project *const, project, checker->selection.projects)
        SCT_TRY(check_project(checker, *project, &unmatched, err));
    return checker->workspace->present ? SCT_OK
                                       : sct_unmatched_fields_report(&unmatched, checker->opts->log, err);
}

/* The checks that need a file's instances expanded. */

void sct_name_instances(const sct_expansion *expansion) {
    SCT_EACH (sct_instance *const, entry, expansion->instances)
        if ((*entry)->outer == expansion->scene && (*entry)->root)
            expansion->scene->doc->objects.items[(*entry)->object].name = (*entry)->root->name;
}

static void report_cycle(sct_expansion *x, sct_instance *instance) {
    sct_doc *doc = x->scene->doc;
    sct_str chain = instance->file->name;
    for (const sct_instance *at = instance->outer; at; at = at->outer)
        chain = sct_str_format(x->arena, "%.*s > %.*s", SCT_FMT(at->file->name), SCT_FMT(chain));
    uint32_t object = sct_instance_outermost(instance)->object;
    sct_problem problem = { SCT_RULE_INSTANCE_CYCLE,
                            SCT_ERROR,
                            object,
                            doc->objects.items[object].id_span.start,
                            .hint = "remove one instance of the cycle",
                            .subject = SCT_STR("cycle") };
    sct_problems_add(&doc->problems, doc->arena, problem,
                     "the file holds an instance of itself, so it will not load: %.*s", SCT_FMT(chain));
}

/* The index has told of a name that no instance could supply. */
static bool is_told(const sct_doc *doc, const sct_stale_ref *stray) {
    sct_refs refs = sct_doc_refs_of(doc, stray->object);
    SCT_EACH (const sct_ref, ref, refs)
        if (ref->kind != SCT_REF_ASSET && ref->object == SCT_NONE && sct_str_eq(ref->field, stray->field))
            return true;
    return false;
}

/* An editor leaves overrides behind whenever a source loses an object, and drops them unseen. A stray that is
 * a whole object of the file takes its children, its references or its signal with it. */
static void report_stray(sct_expansion *x, const sct_stale_ref *stray) {
    sct_doc *doc = x->scene->doc;
    const sct_object *object = &doc->objects.items[stray->object];
    sct_problem problem = {
        SCT_RULE_STALE_OVERRIDE,
        SCT_WARNING,
        stray->object,
        stray->offset,
        .hint = "it was removed or renamed in the source; point this at what took its place, or delete it",
        .subject = stray->target
    };
    if (object->role == SCT_ROLE_SETTINGS) problem.rule = SCT_RULE_DANGLING_REFERENCE;
    if (stray->kind == SCT_STALE_PARENT) problem.rule = SCT_RULE_HIERARCHY;
    if (stray->kind == SCT_STALE_FIELD) problem.severity = SCT_INFO;
    if (stray->kind == SCT_STALE_FIELD)
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "it overrides %.*s of %.*s, which its source no longer has", SCT_FMT(stray->field),
                         SCT_FMT(stray->target));
    else if (stray->kind == SCT_STALE_OBJECT)
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "it stands for %.*s, which its source no longer has", SCT_FMT(stray->target));
    else
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "%.*s names %.*s, which is in neither this file nor its instances",
                         SCT_FMT(stray->field), SCT_FMT(stray->target));
}

void sct_check_instances(sct_expansion *expansion) {
    sct_map told = { .arena = expansion->arena };
    SCT_EACH (sct_instance *const, instance, expansion->instances)
        if ((*instance)->state == SCT_SOURCE_CYCLE && (*instance)->file == expansion->scene->file &&
            sct_map_add(&told, sct_instance_outermost(*instance)->file->path, 0))
            report_cycle(expansion, *instance);
    SCT_EACH (const sct_stale_ref, stray, expansion->stale_refs) {
        if (stray->author != expansion->scene || stray->doubtful || is_told(expansion->scene->doc, stray))
            continue;
        if (sct_map_add(
                &told, sct_str_format(told.arena, "%u %.*s", (unsigned)stray->object, SCT_FMT(stray->target)),
                0))
            report_stray(expansion, stray);
    }
}
