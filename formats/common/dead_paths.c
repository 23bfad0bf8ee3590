#include "common/dead_paths.h"

#include "engine/engine.h"
#include "text/lines.h"

sct_str sct_missing_name(const sct_entity_ref *ref) {
    SCT_EACH (const sct_path_step, step, ref->steps)
        if (!step->entity) return step->name;
    return SCT_STR("");
}

void sct_add_live_paths(sct_map *live, sct_project *project, const sct_file *file,
                        sct_entity_refs (*paths_in)(sct_expansion *x)) {
    if (!sct_map_add(live, file->path, 0)) return;
    sct_files scenes = sct_scenes_using(project, file);
    SCT_EACH (sct_file *const, scene, scenes) {
        if (!sct_map_add(live, SCT_CONCAT(live->arena, SCT_STR("in "), (*scene)->path), 0)) continue;
        sct_arena *scratch = sct_arena_child(live->arena);
        sct_expansion *x;
        sct_entity_refs refs = { 0 };
        if (sct_expand(&x, scratch, project, *scene, NULL) == SCT_OK) refs = paths_in(x);
        SCT_EACH (const sct_entity_ref, ref, refs)
            if (ref->outcome == SCT_FOUND && !sct_map_has(live, sct_entity_ref_key(scratch, ref)))
                sct_map_add(live, sct_entity_ref_key(live->arena, ref), 0);
        sct_arena_free(scratch);
    }
}

/* The rest of the next line that has `mark`, from there on; or empty. */
static sct_str take_value(sct_str *text, const char *mark) {
    *text = sct_str_from(*text, sct_str_find(*text, sct_str_of(mark)));
    return sct_str_trim(sct_str_cut(text, '\n'));
}

bool sct_has_new_value(sct_arena *arena, sct_str old, sct_str now, const char *mark) {
    sct_map had = { .arena = arena };
    sct_str value;
    while ((value = take_value(&old, mark)).len) sct_map_add(&had, value, 0);
    while ((value = take_value(&now, mark)).len)
        if (!sct_map_has(&had, value)) return true;
    return false;
}

void sct_report_dead_path(sct_expansion *x, const sct_entity_ref *ref, uint32_t object, sct_severity severity,
                          const char *noun) {
    sct_doc *doc = x->scene->doc;
    bool is_here = ref->file == x->scene->file;
    sct_str path = sct_str_head(ref->path, sct_str_find(ref->path, SCT_STR(":"))), place = ref->field;
    uint32_t line = 0, column;
    if (is_here) object = sct_doc_object_at(doc, ref->span.start);
    sct_problem problem = { SCT_RULE_NODE_PATH, severity, object,
                            is_here ? ref->span.start : doc->objects.items[object].id_span.start,
                            .hint =
                                sct_str_format(doc->arena, "correct the path, or restore the %s", noun).ptr };
    problem.subject =
        is_here ? sct_str_copy(doc->arena, path) : sct_str_join(doc->arena, ref->file->name, ' ', path);
    if (ref->kind == SCT_IN_SCRIPT) place = SCT_STR("the script");
    if (!is_here) {
        sct_locate(&line, &column, &(sct_locator){ .text = ref->text }, ref->span.start);
        place = sct_str_format(x->arena, "%.*s:%u", SCT_FMT(sct_project_path(x->project, ref->file)),
                               (unsigned)line);
    }
    sct_problems_add(&doc->problems, doc->arena, problem, "%.*s has the path %.*s, which leads to no %s",
                     SCT_FMT(place), SCT_FMT(path), noun);
}
