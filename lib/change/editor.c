/* Opening scenes, applying each step's edits, and propagating changes from prefabs to their instances. */
#include "change/editor.h"

#include "base/parallel.h"
#include "engine/edit.h"
#include "engine/engine.h"
#include "project/selection.h"
#include "text/lines.h"

enum { TASK_OBJECTS = 2048 };

static sct_status parse_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    (void)err;
    sct_doc *doc = context;
    for (size_t i = index * TASK_OBJECTS; i < doc->objects.count && i < (index + 1) * TASK_OBJECTS; i++) {
        sct_object *object = &doc->objects.items[i];
        if (!object->body) object->body = sct_doc_peek(arena, doc, object);
    }
    return SCT_OK;
}

/* The workspace keeps the original document, so that other editors see these edits only once published. */
static sct_status read_entities(sct_scene_editor *editor, sct_doc *doc, sct_error *err) {
    if (doc->objects.count > TASK_OBJECTS && !doc->keeps_trees)
        SCT_TRY(sct_parallel_for(doc->arena, doc->objects.count / TASK_OBJECTS + 1, 0, parse_task, doc, err));
    sct_doc *on_disk = editor->file->doc;
    editor->file->doc = editor->doc = doc;
    sct_status status = sct_expand(&editor->x, editor->arena, editor->project, editor->file, err);
    editor->file->doc = on_disk;
    SCT_TRY(status);
    if (!sct_doc_has_entities(doc)) sct_entity_rules_of(doc->engine)->add_objects(editor->x);
    editor->types.doc = doc;
    sct_expansion_find_types(editor->x, &editor->types);
    editor->by_id = editor->marks = (sct_map){ .arena = editor->arena };
    editor->edits = (sct_edits){ .arena = editor->arena };
    editor->pending = NULL;
    editor->copying = false;
    return SCT_OK;
}

void sct_editor_publish(sct_scene_editor *editor) {
    editor->file->doc = editor->doc;
}

sct_status sct_editor_refresh(sct_scene_editor *editor, sct_error *err) {
    SCT_EACH (sct_instance *const, instance, editor->x->instances)
        if ((*instance)->outer && (*instance)->doc && (*instance)->doc != (*instance)->file->doc)
            return read_entities(editor, editor->doc, err);
    return SCT_OK;
}

static bool can_open(const sct_doc *doc, bool takes_assets) {
    return sct_doc_has_entities(doc) ||
           (takes_assets && doc->objects.count && sct_entity_rules_of(doc->engine)->add_objects);
}

static sct_status open_file(sct_scene_editor **out, sct_changeset *changes, sct_file *file, sct_str text,
                            bool takes_assets, sct_error *err) {
    sct_workspace *workspace = changes->workspace;
    sct_arena *arena = workspace->arena;
    const char *shown = sct_workspace_show(arena, workspace, file);
    if (file->is_folder) return sct_fail(err, SCT_ERR_ARGUMENT, shown, "this is a folder, not a scene");
    sct_doc *doc =
        text.ptr ? sct_doc_open(arena, shown, text, NULL) : sct_workspace_doc(workspace, file, NULL);
    if (!sct_doc_index(doc)) return sct_doc_fail(doc, err);
    if (!can_open(doc, takes_assets))
        return sct_fail(err, SCT_ERR_FORMAT, shown, "only a scene or a prefab has entities");
    sct_project *project = sct_project_of(workspace, file, doc->engine);
    sct_scene_editor *editor = *out = SCT_NEW(arena, sct_scene_editor);
    *editor = (sct_scene_editor){ arena,
                                  doc->engine->edit,
                                  sct_syntax_of(doc->engine),
                                  .changes = changes,
                                  .project = project,
                                  .file = file,
                                  .text = doc->text,
                                  .eol = sct_line_ending(doc->text),
                                  .claimed.arena = arena,
                                  .types = { arena, .project = project } };
    return read_entities(editor, doc, err);
}

sct_status sct_editor_open(sct_scene_editor **out, sct_changeset *changes, sct_file *file, sct_str text,
                           sct_error *err) {
    return open_file(out, changes, file, text, false, err);
}

sct_status sct_editors_open(sct_scene_editors *out, sct_changeset *changes, sct_file *scope, unsigned flags,
                            sct_error *err) {
    sct_workspace *workspace = changes->workspace;
    sct_scene_editor *editor;
    sct_selection selection = { 0 };
    const char *path = sct_workspace_show(workspace->arena, workspace, scope);
    workspace->keeps_trees = !scope->is_folder;
    if (scope->is_folder || workspace->store->is_disk)
        SCT_TRY(sct_select(&selection, workspace, &path, 1, err));
    workspace->keeps_trees = false;
    if (!scope->is_folder) {
        SCT_TRY(open_file(&editor, changes, scope, (sct_str){ 0 }, flags & SCT_OPEN_ASSET, err));
        SCT_PUSH(workspace->arena, *out, editor);
        return SCT_OK;
    }
    SCT_EACH (const sct_selected, item, selection.items) {
        if (item->doc->indexed ? !can_open(item->doc, flags & SCT_OPEN_ALL_ASSETS)
                               : item->doc->error.severity != SCT_ERROR)
            continue;
        if (item->project && sct_project_is_read_only(item->project, item->file)) continue;
        sct_status status = open_file(&editor, changes, item->file, (sct_str){ 0 }, true, err);
        if (status != SCT_OK && flags & SCT_OPEN_STRICT) return status;
        if (status == SCT_OK)
            SCT_PUSH(workspace->arena, *out, editor);
        else
            sct_log_note(workspace->log, SCT_WARNING, item->doc->path, "file skipped: %s", err->text);
    }
    return SCT_OK;
}

sct_status sct_editor_apply(sct_scene_editor *editor, bool last, sct_error *err) {
    if (editor->rules->finish) editor->rules->finish(editor);
    if (editor->edits.count == 0) return SCT_OK;
    const char *path = editor->doc->path;
    if (editor->doc->irregular)
        return sct_fail(err, SCT_ERR_FORMAT, path,
                        "the file is not in the engine's usual layout; save it in the editor first");
    editor->text = sct_splice(editor->arena, editor->doc->text, &editor->edits);
    sct_doc *after;
    unsigned flags =
        SCT_WRITE_REMOVES | (editor->copying ? SCT_WRITE_COPIES : 0) | (last ? 0 : SCT_WRITE_KEEPS_TREES);
    SCT_TRY(sct_changeset_write(&after, editor->changes, editor->project, editor->file->path, editor->doc,
                                editor->text, flags, err));
    return last ? SCT_OK : read_entities(editor, after, err);
}

sct_entities sct_editor_select(sct_scene_editor *editor, const sct_compiled_filter *selection) {
    sct_entities selected = { 0 };
    for (size_t i = 0; i < editor->x->entities.count; i++)
        if (sct_filter_passes(selection, sct_editor_entity(editor, i)))
            SCT_PUSH(editor->arena, selected, sct_editor_entity(editor, i));
    return selected;
}

struct sct_scene_entity *sct_editor_find(sct_scene_editor *editor, sct_str id) {
    if (editor->by_id.count == 0)
        for (size_t i = 0; i < editor->x->entities.count; i++)
            sct_map_add(&editor->by_id, sct_editor_entity(editor, i)->id, i);
    size_t index = sct_map_get(&editor->by_id, id);
    return index == SCT_NO_INDEX ? NULL : sct_editor_entity(editor, index);
}

sct_status sct_editor_refuse(const sct_scene_editor *editor, const struct sct_scene_entity *entity,
                             const char *why, sct_error *err) {
    if (!why) return SCT_OK;
    if (!entity) return sct_fail(err, SCT_ERR_ARGUMENT, editor->doc->path, "%s", why);
    return sct_fail(err, SCT_ERR_ARGUMENT, editor->doc->path, "%s: %s",
                    sct_entity_path(editor->arena, entity).ptr, why);
}

void sct_editor_warn(const sct_scene_editor *editor, const struct sct_scene_entity *entity,
                     const char *text) {
    sct_log_note(editor->project->workspace->log, SCT_WARNING, editor->doc->path, "%s: %s",
                 sct_entity_path(editor->arena, entity).ptr, text);
}

void sct_editor_note_change(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                            sct_str new_name) {
    if (editor->changed && editor->project->engine->instances)
        sct_entity_change_of(editor->changed, editor->x, entity)->new_name = new_name;
}

const char *sct_why(sct_arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    sct_str text = sct_str_vformat(arena, format, args);
    va_end(args);
    return text.ptr;
}

sct_entropy sct_editor_random(sct_scene_editor *editor) {
    const uint64_t state[] = { editor->seed.bits[0], editor->seed.bits[1], editor->random_count++ };
    sct_str bytes = { (const char *)state, sizeof state };
    return (sct_entropy){ { sct_hash(bytes, 0), sct_hash(bytes, 1) } };
}

bool sct_editor_claim(sct_scene_editor *editor, sct_str key) {
    return key.len && !sct_doc_find(editor->doc, key) && sct_map_add(&editor->claimed, key, 0);
}

sct_str sct_editor_new_id(sct_scene_editor *editor) {
    sct_str id = { 0 };
    while (!sct_editor_claim(editor, id))
        id = editor->doc->engine->ids->make(editor->arena, editor->doc, NULL, sct_editor_random(editor));
    return id;
}

static sct_str mark_key(const sct_scene_editor *editor, const char *what, uint32_t number) {
    return sct_str_format(editor->arena, "%u %s", (unsigned)number, what);
}

bool sct_editor_mark(sct_scene_editor *editor, const char *what, uint32_t number) {
    return sct_map_add(&editor->marks, mark_key(editor, what, number), 0);
}

bool sct_editor_is_marked(const sct_scene_editor *editor, const char *what, uint32_t number) {
    return sct_map_has(&editor->marks, mark_key(editor, what, number));
}

void sct_editor_insert(sct_scene_editor *editor, uint32_t offset, const char *format, ...) {
    va_list args;
    va_start(args, format);
    sct_str text = sct_str_vformat(editor->arena, format, args);
    va_end(args);
    sct_edit_insert(&editor->edits, offset, sct_with_line_ending(editor->arena, text, editor->eol));
}

sct_str sct_splice_span(sct_arena *arena, sct_str text, sct_span span, const sct_edits *edits) {
    sct_edits within = { .arena = arena };
    SCT_EACH (const sct_edit, edit, *edits) {
        if (edit->span.start < span.start || edit->span.end > span.end) continue;
        sct_span shifted = { edit->span.start - span.start, edit->span.end - span.start };
        sct_edit_replace(&within, shifted, edit->text);
    }
    return sct_str_copy(arena, sct_splice(arena, sct_span_text(text, span), &within));
}

/* Propagating changes to instances */

typedef struct ranked {
    size_t depth, index;
} ranked;

static size_t depth_of(const sct_instance *instance) {
    size_t depth = 0;
    for (; instance->outer; instance = instance->outer) depth++;
    return depth;
}

static int compare_ranks(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    return a->depth != b->depth ? SCT_ORDER(a->depth, b->depth) : SCT_ORDER(a->index, b->index);
}

sct_scene_editors sct_editors_sources_first(sct_arena *arena, sct_scene_editors editors) {
    ranked *ranks = SCT_NEW_ARRAY(arena, ranked, editors.count);
    sct_map *propagated = SCT_NEW(arena, sct_map);
    propagated->arena = arena;
    for (size_t i = 0; i < editors.count; i++) {
        sct_scene_editor *editor = editors.items[i];
        ranks[i].index = i;
        if (editors.count == 1) continue;
        editor->propagated = propagated;
        SCT_EACH (sct_instance *const, instance, editor->x->instances)
            if (depth_of(*instance) > ranks[i].depth) ranks[i].depth = depth_of(*instance);
    }
    sct_sort(ranks, editors.count, sizeof *ranks, compare_ranks);
    sct_scene_editors ordered = { 0 };
    for (size_t i = 0; i < editors.count; i++) SCT_PUSH(arena, ordered, editors.items[ranks[i].index]);
    return ordered;
}

/* Within a file, a component is identified by its key and those of the instances that it is nested in. */
static sct_str change_key(sct_arena *arena, const struct sct_scene_component *component,
                          const sct_instance *within, sct_str what) {
    sct_buf key = { .arena = arena };
    sct_buf_format(&key, "%.*s\n%s\n%.*s", SCT_FMT(what), within->file->path.ptr, SCT_FMT(component->key));
    for (const sct_instance *at = component->instance; at != within; at = at->outer)
        sct_buf_format(&key, "\n%.*s", SCT_FMT(at->outer->doc->objects.items[at->object].key));
    return sct_buf_str(&key);
}

void sct_editor_propagate(sct_scene_editor *editor, const struct sct_scene_component *component,
                          sct_str what) {
    if (editor->propagated)
        sct_map_add(editor->propagated, change_key(editor->arena, component, editor->x->scene, what), 0);
}

/* The outermost instance whose file has a part of the value. */
static const sct_instance *outermost_origin(const struct sct_scene_component *component,
                                            const sct_node *value) {
    const sct_instance *last = sct_component_origin(component, value);
    SCT_EACH_CHILD (child, value && value->flags & SCT_NODE_OVERLAID ? value : NULL) {
        const sct_instance *author = outermost_origin(component, child);
        if (depth_of(author) < depth_of(last)) last = author;
    }
    return last;
}

bool sct_editor_inherits(const sct_scene_editor *editor, const struct sct_scene_component *component,
                         const sct_node *value, sct_str what) {
    if (!editor->propagated) return false;
    for (const sct_instance *at = outermost_origin(component, value); at->outer; at = at->outer)
        if (at->doc && sct_map_has(editor->propagated, change_key(editor->arena, component, at, what)))
            return true;
    return false;
}
