/* The `set`, `add`, `dup` and `rm` jobs. Each edits scenes in memory, and commits them as one undo step. */
#include "edit/edit.h"

#include "text/lines.h"

#include <scenetool/edit.h>
#include <scenetool/pack.h>

struct sct_edited {
    sct_arena *arena;
    size_t count, file_count;
    SCT_VEC(sct_match) created;
    sct_str patch;
};

typedef struct edit_call edit_call;

struct edit_call {
    const char *verb, *path;
    sct_status (*edit)(edit_call *e, sct_scene_editor *editor, sct_entities selected, sct_error *err);
    bool selects; /* else the path must be one scene */
    const sct_filter *filter;
    const char *const *words;
    const char *text;

    sct_edit_opts opts;
    SCT_VEC(sct_assignment) assignments; /* of `set`, without `parent=`, whose value is in `opts` */
    bool reparents;
    sct_changeset *changes;
    sct_scene_editors editors;
    sct_entity_changes changed;
    sct_edited *result;
    const struct sct_scene_entity *first; /* of the selection */
};

static sct_status prepare(const edit_call *e, sct_scene_editor *editor, sct_error *err) {
    SCT_TRY(sct_engine_require(editor->doc->engine, editor->rules, "editing", editor->doc->path, err));
    editor->force = e->opts.flags & SCT_EDIT_FORCE;
    sct_id_source source = { e->opts.flags & SCT_EDIT_SEEDED, e->opts.seed };
    return sct_id_source_draw(&editor->seed, &source, sct_project_path(editor->project, editor->file),
                              editor->doc->objects.count, err);
}

static sct_status open_other(sct_scene_editor **out, edit_call *e, const char *path, sct_error *err) {
    sct_file *file;
    SCT_TRY(sct_workspace_locate(&file, e->changes->workspace, path, err));
    SCT_EACH (sct_scene_editor *const, editor, e->editors) {
        *out = *editor;
        if ((*editor)->file == file) return SCT_OK;
    }
    SCT_TRY(sct_editor_open(out, e->changes, file, (sct_str){ 0 }, err));
    SCT_PUSH(e->changes->workspace->arena, e->editors, *out);
    return prepare(e, *out, err);
}

static sct_status find_parent(const struct sct_scene_entity **out, const edit_call *e,
                              sct_scene_editor *editor, sct_error *err) {
    sct_str word = sct_str_of(e->opts.parent);
    *out = e->opts.parent ? sct_editor_find(editor, word) : NULL;
    if (!e->opts.parent || *out) return SCT_OK;
    SCT_EACH (struct sct_scene_entity *const, entity, editor->x->entities) {
        if (!sct_entity_name_matches(*entity, word)) continue;
        if (*out)
            return sct_fail(err, SCT_ERR_ARGUMENT, editor->doc->path,
                            "several entities are called %s; give the parent's ID", word.ptr);
        *out = *entity;
    }
    if (*out) return SCT_OK;
    return sct_fail(err, SCT_ERR_NOT_FOUND, editor->doc->path, "there is no entity %s to be the parent",
                    word.ptr);
}

static void add_created(edit_call *e, sct_scene_editor *editor, sct_strs ids) {
    SCT_EACH (const sct_str, id, ids)
        SCT_PUSH(editor->arena, e->result->created, sct_match_of(editor, sct_editor_find(editor, *id)));
    e->result->count += ids.count;
}

static sct_status read_assignments(edit_call *e, sct_arena *arena, sct_error *err) {
    for (const char *const *word = e->words; word && *word; word++) {
        sct_assignment assignment;
        SCT_TRY(sct_assignment_parse(&assignment, arena, sct_str_of(*word), err));
        assignment.force = e->opts.flags & SCT_EDIT_FORCE;
        bool is_parent = sct_str_is(assignment.field, "parent");
        if (assignment.op != '=' && (is_parent || sct_str_is(assignment.field, "name")))
            return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                            "%.*s takes only `=`, since its value is not a number",
                            SCT_FMT(assignment.field));
        e->reparents |= is_parent;
        if (is_parent)
            e->opts.parent = assignment.text.len ? assignment.text.ptr : NULL;
        else
            SCT_PUSH(arena, e->assignments, assignment);
    }
    return SCT_OK;
}

static sct_status set_fields(edit_call *e, sct_scene_editor *editor, sct_entities selected, sct_error *err) {
    e->result->count += selected.count;
    sct_entity_assignments assignments = { 0 };
    const struct sct_scene_entity *parent;
    if (e->reparents) {
        SCT_TRY(find_parent(&parent, e, editor, err));
        SCT_TRY(sct_editor_start_moves(&assignments, editor, selected, parent, err));
    }
    SCT_EACH (const sct_assignment, assignment, e->assignments)
        SCT_EACH (struct sct_scene_entity *const, entity, selected)
            SCT_PUSH(editor->arena, assignments, (sct_entity_assignment){ (*entity)->index, assignment });
    return sct_editor_set(editor, assignments, !editor->moving, err);
}

static sct_status add_described(edit_call *e, sct_scene_editor *editor, sct_entities selected,
                                sct_error *err) {
    (void)selected;
    const sct_node *description;
    const struct sct_scene_entity *parent;
    sct_strs ids = { 0 };
    SCT_TRY(sct_description_read(&description, editor->arena, e->text, err));
    SCT_TRY(find_parent(&parent, e, editor, err));
    SCT_TRY(sct_editor_add_described(&ids, editor, description, parent, sct_str_of(e->opts.name), err));
    add_created(e, editor, ids);
    return SCT_OK;
}

static sct_status add_from(edit_call *e, sct_scene_editor *editor, sct_entities selected, sct_error *err) {
    (void)selected;
    sct_scene_editor *source;
    const struct sct_scene_entity *parent;
    sct_strs ids = { 0 };
    SCT_TRY(open_other(&source, e, e->text, err));
    SCT_TRY(find_parent(&parent, e, editor, err));
    SCT_TRY(sct_editor_instantiate(&ids, editor, source, parent, sct_str_of(e->opts.name), err));
    add_created(e, editor, ids);
    return SCT_OK;
}

static size_t count_components(const struct sct_scene_entity *entity, const sct_type_info *info) {
    size_t count = 0;
    SCT_EACH_COMPONENT (component, entity) count += component->info == info;
    return count;
}

/* Reloads instances to show the components that their sources gained. The entities keep their indexes. */
static sct_status inherit_components(sct_scene_editor *editor, sct_entities selected, sct_error *err) {
    const sct_expansion *before = editor->x;
    SCT_TRY(sct_editor_refresh(editor, err));
    if (editor->x == before) return SCT_OK;
    SCT_EACH (struct sct_scene_entity *, entity, selected)
        *entity = sct_editor_entity(editor, (*entity)->index);
    SCT_EACH (struct sct_scene_entity *const, old, before->entities) {
        SCT_EACH_COMPONENT (component, *old) {
            if (count_components(sct_editor_entity(editor, (*old)->index), component->info) <=
                count_components(*old, component->info))
                continue;
            const char *why = sct_why(
                editor->arena,
                "this instance has its own %s, and would get a second from its source; remove its own first",
                component->info->name.ptr);
            return sct_editor_refuse(editor, *old, why, err);
        }
    }
    return SCT_OK;
}

static sct_status add_components(edit_call *e, sct_scene_editor *editor, sct_entities selected,
                                 sct_error *err) {
    const sct_node *description;
    SCT_TRY(sct_description_read(&description, editor->arena, e->text, err));
    if (description->kind != SCT_MAP || sct_node_get_any(description, "name children"))
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                        "a selection can be given only components, not a name or children");
    sct_entity_specs specs = { 0 };
    SCT_EACH (struct sct_scene_entity *const, entity, selected) {
        if (sct_editor_find(editor, (*entity)->id) != *entity)
            return sct_editor_refuse(editor, *entity, "its ID is a duplicate; run `scenetool fix` first",
                                     err);
        SCT_PUSH(editor->arena, specs, (sct_entity_spec){ { .id = (*entity)->id }, description });
    }
    e->result->count += selected.count;
    SCT_TRY(sct_editor_add_components(editor, specs, err));
    sct_editor_publish(editor);
    return SCT_OK;
}

static sct_status duplicate(edit_call *e, sct_scene_editor *editor, sct_entities selected, sct_error *err) {
    sct_scene_editor *to = editor;
    const struct sct_scene_entity *parent;
    sct_strs ids = { 0 };
    if (e->opts.into) SCT_TRY(open_other(&to, e, e->opts.into, err));
    SCT_TRY(find_parent(&parent, e, to, err));
    SCT_TRY(sct_editor_copy(&ids, to, editor, selected, parent, sct_str_of(e->opts.name), err));
    add_created(e, to, ids);
    return SCT_OK;
}

/* An entity may have several components of one name, and each is removed in a step of its own. */
static sct_status remove_component(edit_call *e, sct_scene_editor *editor, sct_entities selected,
                                   sct_str name, sct_error *err) {
    for (const char *before = NULL; before != editor->text.ptr;) {
        before = editor->text.ptr;
        SCT_EACH (struct sct_scene_entity *, entity, selected)
            *entity = sct_editor_entity(editor, (*entity)->index);
        SCT_TRY(sct_editor_remove(NULL, editor, selected, name, e->opts.flags & SCT_EDIT_CLEAR_REFS, err));
    }
    return SCT_OK;
}

static sct_status remove_selected(edit_call *e, sct_scene_editor *editor, sct_entities selected,
                                  sct_error *err) {
    if (!e->words)
        return sct_editor_remove(&e->result->count, editor, selected, SCT_STR(""),
                                 e->opts.flags & SCT_EDIT_CLEAR_REFS, err);
    SCT_EACH (struct sct_scene_entity *const, entity, selected) {
        bool has_any = false;
        for (const char *const *word = e->words; *word; word++)
            has_any |= sct_entity_component(*entity, sct_str_of(*word)) != NULL;
        e->result->count += has_any;
    }
    for (const char *const *word = e->words; *word; word++)
        if (**word) SCT_TRY(remove_component(e, editor, selected, sct_str_of(*word), err));
    return SCT_OK;
}

static const char *step_name(const edit_call *e) {
    enum { MAX_BYTES = 120 };
    sct_buf name = { .arena = e->result->arena };
    sct_buf_add(&name, sct_str_of(e->verb));
    for (const char *const *word = e->words; word && *word && name.len + strlen(*word) < MAX_BYTES; word++)
        sct_buf_format(&name, " %s", *word);
    const char *link = e->words ? " on" : "";
    if (e->result->count != 1)
        sct_buf_format(&name, "%s %zu entities", link, e->result->count);
    else
        sct_buf_format(&name, "%s %s", link,
                       e->result->created.count ? e->result->created.items->name
                                                : sct_entity_path(name.arena, e->first).ptr);
    return sct_buf_str(&name).ptr;
}

static sct_status commit(const edit_call *e, sct_error *err) {
    bool dry_run = e->opts.flags & SCT_EDIT_DRY_RUN;
    e->result->file_count = sct_changeset_file_count(e->changes);
    e->result->patch = dry_run ? sct_changeset_patch(e->changes) : SCT_STR("");
    return dry_run || !e->result->file_count ? SCT_OK : sct_changeset_commit(e->changes, step_name(e), err);
}

/* Without a warning, an edit of fewer entities than were named would look like a success. */
static void log_unknown_ids(const edit_call *e) {
    for (const char *const *id = e->filter ? e->filter->ids : NULL; id && *id; id++) {
        bool found = false;
        SCT_EACH (sct_scene_editor *const, editor, e->editors)
            found = found || sct_editor_find(*editor, sct_str_of(*id));
        if (!found) sct_log_note(e->opts.log, SCT_WARNING, e->path, "there is no entity with the ID %s", *id);
    }
}

static sct_status run_job(sct_arena *arena, void *context, sct_error *err) {
    edit_call *e = context;
    sct_compiled_filter selection;
    sct_file *scope;
    e->result = SCT_NEW(arena, sct_edited);
    e->result->arena = arena;
    e->changed.entities.arena = arena;
    SCT_TRY(sct_filter_compile(&selection, arena, e->filter, err));
    if (e->edit == set_fields) SCT_TRY(read_assignments(e, arena, err));
    if (sct_find_invalid_utf8(sct_str_of(e->opts.name)) != SCT_NO_INDEX)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                        "the name is not valid UTF-8, which the engines require");
    if (!e->opts.project && sct_is_pack(e->path))
        return sct_fail(err, SCT_ERR_FORMAT, e->path,
                        "a pack cannot be edited; edit its project and pack again");
    SCT_TRY(sct_changeset_open(&e->changes, arena, e->opts.project, NULL, e->opts.log, err));
    SCT_TRY(sct_workspace_locate(&scope, e->changes->workspace, e->path, err));
    if (scope->is_folder && (!e->selects || e->opts.into))
        return sct_fail(err, SCT_ERR_ARGUMENT, e->path, "this is a folder, not a scene");
    unsigned flags = SCT_OPEN_STRICT | (e->edit == set_fields ? sct_open_assets_for(&selection) : 0);
    SCT_TRY(sct_editors_open(&e->editors, e->changes, scope, flags, err));
    log_unknown_ids(e);
    sct_scene_editors in_order = sct_editors_sources_first(arena, e->editors);
    for (size_t i = 0; i < in_order.count; i++) {
        sct_scene_editor *editor = in_order.items[i];
        sct_entities selected = e->selects ? sct_editor_select(editor, &selection) : (sct_entities){ 0 };
        if (e->edit == add_components) SCT_TRY(inherit_components(editor, selected, err));
        if (e->selects && selected.count == 0) continue;
        if (selected.count && e->result->count == 0) e->first = selected.items[0];
        SCT_TRY(prepare(e, editor, err));
        if (e->edit == set_fields || e->edit == remove_selected) editor->changed = &e->changed;
        SCT_TRY(e->edit(e, editor, selected, err));
    }
    if (e->edit == remove_selected && e->words && *e->words && e->first && e->result->count == 0)
        return sct_entity_fail_no_field(arena, e->first, sct_str_of(*e->words), e->path, err);
    SCT_TRY(sct_follow_changes(e->changes, &e->changed, e->editors, e->opts.flags & SCT_EDIT_FORCE, err));
    return commit(e, err);
}

static sct_status run(sct_edited **out, edit_call e, const sct_edit_opts *opts, sct_error *err) {
    *out = NULL;
    sct_arena *kept;
    SCT_TRY(sct_opts_read(&e.opts, sizeof e.opts, opts, err));
    SCT_TRY(sct_call(&kept, run_job, &e, err));
    *out = e.result;
    return SCT_OK;
}

sct_status sct_set(sct_edited **out, const char *path, const sct_filter *filter,
                   const char *const *assignments, const sct_edit_opts *opts, sct_error *err) {
    return run(out, (edit_call){ "set", path, set_fields, true, filter, .words = assignments }, opts, err);
}

sct_status sct_add(sct_edited **out, const char *path, const char *description, const sct_edit_opts *opts,
                   sct_error *err) {
    return run(out, (edit_call){ "add", path, add_described, .text = description }, opts, err);
}

sct_status sct_add_from(sct_edited **out, const char *path, const char *source, const sct_edit_opts *opts,
                        sct_error *err) {
    return run(out, (edit_call){ "add", path, add_from, .text = source }, opts, err);
}

sct_status sct_add_components(sct_edited **out, const char *path, const sct_filter *filter,
                              const char *description, const sct_edit_opts *opts, sct_error *err) {
    return run(out,
               (edit_call){ "add components to", path, add_components, true, filter, .text = description },
               opts, err);
}

sct_status sct_dup(sct_edited **out, const char *path, const sct_filter *filter, const sct_edit_opts *opts,
                   sct_error *err) {
    return run(out, (edit_call){ "dup", path, duplicate, true, .filter = filter }, opts, err);
}

sct_status sct_remove(sct_edited **out, const char *path, const sct_filter *filter,
                      const char *const *components, const sct_edit_opts *opts, sct_error *err) {
    return run(out, (edit_call){ "rm", path, remove_selected, true, filter, .words = components }, opts, err);
}

void sct_edited_free(sct_edited *edited) {
    if (edited) sct_arena_free(edited->arena);
}

size_t sct_edited_count(const sct_edited *edited) {
    return edited->count;
}

size_t sct_edited_file_count(const sct_edited *edited) {
    return edited->file_count;
}

const sct_match *sct_edited_created(const sct_edited *edited, size_t index) {
    return index < edited->created.count ? &edited->created.items[index] : NULL;
}

sct_str sct_edited_patch(const sct_edited *edited) {
    return edited->patch;
}
