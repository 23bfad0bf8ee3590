/* The `rename-field` job. The engine finds each place that has the field's name, and says whose it is. */
#include "base/path.h"
#include "change/rework.h"
#include "engine/edit.h"
#include "text/lines.h"

typedef struct request {
    const char *script, *old, *new;
} request;

static bool is_field_name(sct_str name) {
    for (size_t i = 0; i < name.len; i++)
        if (!sct_is_letter(name.ptr[i]) && !(name.ptr[i] & 0x80) && !strchr("_<>", name.ptr[i]) &&
            !(i && sct_is_digit(name.ptr[i])))
            return false;
    return name.len && name.ptr[0] != '>' && sct_find_invalid_utf8(name) == SCT_NO_INDEX;
}

/* By its path, or else by its class or its file's name. */
static sct_status find_script(sct_file **out, sct_graph *graph, const char *word, sct_error *err) {
    const sct_asset_node *named = sct_graph_named(graph, word);
    *out = named && named->type == SCT_ASSET_SCRIPT ? named->file : NULL;
    for (size_t i = 0, count = *out ? 0 : graph->nodes.count; i < count; i++) {
        const sct_asset_node *node = graph->nodes.items[i];
        if (!sct_path_has_extension(node->path, "gd cs") ||
            (!sct_str_is(sct_class_of(node), word) && !sct_str_is(sct_path_stem(node->file->name), word)))
            continue;
        if (*out)
            return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "several scripts are called %s; give the path",
                            word);
        *out = node->file;
    }
    return *out ? SCT_OK : sct_fail(err, SCT_ERR_NOT_FOUND, NULL, "the project has no script %s", word);
}

/* Other letters may be saved as escapes. */
static sct_str ascii_start(sct_str name) {
    size_t length = 0;
    while (length < name.len && !(name.ptr[length] & 0x80)) length++;
    return sct_str_head(name, length);
}

/* A scene may play an animation of the field that lies in another file, and so not have the name itself. */
static void search(sct_rework *rework, sct_field_renaming *renaming, const sct_asset_node *node) {
    sct_project *project = renaming->project;
    if (node->file->is_folder || node->escapes || node->owner ||
        (node->type != SCT_ASSET_SCENE && node->type != SCT_ASSET_PREFAB &&
         node->type != SCT_ASSET_RESOURCE && !node->error.message))
        return;
    sct_doc *doc = sct_workspace_doc(project->workspace, node->file, NULL);
    sct_str start = ascii_start(renaming->old);
    if (start.len && sct_str_find(doc->text, start) == SCT_NO_INDEX &&
        !sct_entity_rules_of(project->engine)->names_are_ids)
        return;
    sct_arena *scratch = sct_arena_child(rework->arena);
    sct_expansion *x;
    if (sct_expand(&x, scratch, project, node->file, NULL) == SCT_OK)
        project->engine->edit->find_field(renaming, x);
    else if (sct_str_has(doc->text, renaming->old.ptr))
        sct_rework_skip(rework, rework->opts.flags & SCT_REWORK_FORCE ? SCT_WARNING : SCT_ERROR, node, NULL,
                        "this file cannot be read, and may have the field");
    sct_arena_free(scratch);
}

static void update(sct_rework *rework, const sct_field_place *place) {
    static const char *const reasons[] = {
        [SCT_BOTH_FIELDS] = "this object has a value under the new name too",
        [SCT_HASHED_FIELD] =
            "the engine finds this value by a hash of its name; enter it again in the editor",
        [SCT_SHARED_FIELD] = "this also serves an object with another script",
    };
    const sct_asset_node *node = sct_graph_node(rework->graph, place->file);
    sct_str text = place->file->doc->text;
    sct_use at = { 0 };
    if (!node) return;
    sct_locate(&at.line, &at.column, &(sct_locator){ .text = text }, place->span.start);
    if (place->owner != SCT_THIS_FIELD) {
        sct_rework_skip(rework, rework->opts.flags & SCT_REWORK_FORCE ? SCT_WARNING : SCT_ERROR, node, &at,
                        "%s", reasons[place->owner]);
        return;
    }
    sct_edit_replace(sct_changeset_edit(rework->changes, rework->graph->project, place->file), place->span,
                     place->text);
    sct_rework_add_step(rework, SCT_STEP_EDIT, sct_graph_show(rework->graph, node), at.line,
                        sct_span_text(text, place->span), place->text);
}

static sct_status plan(sct_rework *rework, const void *context, sct_error *err) {
    const request *asked = context;
    sct_graph *graph = rework->graph;
    const sct_edit_rules *rules = graph->project->engine->edit;
    sct_field_renaming renaming = { graph->project, .old = sct_str_of(asked->old),
                                    .new = sct_str_of(asked->new) };
    rework->name = "rename-field";
    SCT_TRY(sct_engine_require(graph->project->engine, rules && rules->find_field ? rules : NULL,
                               "renaming a field", NULL, err));
    if (!is_field_name(renaming.old) || !is_field_name(renaming.new) ||
        sct_str_eq(renaming.old, renaming.new))
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                        "give two different names, of letters, digits and underscores");
    SCT_TRY(find_script(&renaming.script, graph, asked->script, err));
    for (size_t i = 0; i < graph->nodes.count; i++) search(rework, &renaming, graph->nodes.items[i]);
    sct_field_places places = sct_renaming_places(&renaming);
    SCT_EACH (const sct_field_place, place, places) update(rework, place);
    SCT_TRY(sct_rework_require_whole(rework, err));
    return sct_changeset_apply(rework->changes, err);
}

sct_status sct_rename_field(sct_rework **out, const char *script, const char *old_name, const char *new_name,
                            const sct_rework_opts *opts, sct_error *err) {
    *out = NULL;
    if (!script) return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "name the script");
    return sct_rework_run(out, sct_os_stat(script).kind == SCT_REGULAR ? script : ".", plan,
                          &(request){ script, old_name, new_name }, opts, err);
}
