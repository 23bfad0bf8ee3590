/* Making, copying, renaming, moving and removing nodes. A node's ID is its path, so a new one needs a free
 * name. */
#include "base/number.h"
#include "base/path.h"
#include "common/script.h"
#include "godot/edit/edit.h"
#include "godot/ids/ids.h"
#include "godot/merge/merge.h"
#include "godot/project/node_refs.h"
#include "text/lines.h"

/* The new path of a removed node. No name can contain it, so it marks every path that led there. */
#define GONE "@gone@"

static const char *error_of_name(sct_str name) {
    for (size_t i = 0; i < name.len; i++)
        if (strchr(".:@/\"%\n\r", name.ptr[i]))
            return "a node's name cannot contain . : @ / \" % or a line break";
    if (sct_find_invalid_utf8(name) != SCT_NO_INDEX) return "a node's name must be UTF-8";
    return name.len ? NULL : "a node needs a name";
}

/* Reserves a path. If a sibling has the name, this numbers it, as the editor does. Each name that was tried
 * remembers how many after it are taken, so that numbering many siblings takes linear time. */
static sct_str claim_path(sct_scene_editor *editor, sct_str parent, sct_str *name) {
    typedef struct attempt {
        sct_str key;
        size_t number;
    } attempt;
    sct_arena *arena = editor->arena;
    const sct_object model = { .tag = SCT_GODOT_NODE, .name = *name };
    SCT_VEC(attempt) tried = { 0 };
    for (size_t number = 0;;) {
        sct_str path = sct_str_copy(arena, sct_godot_child_path(arena, parent, *name));
        if (!sct_editor_find(editor, path) && sct_editor_claim(editor, path)) {
            SCT_EACH (const attempt, taken, tried)
                *sct_map_at(&editor->marks, taken->key) = number - taken->number;
            return path;
        }
        sct_str key = SCT_CONCAT(arena, SCT_STR("/"), path);
        SCT_PUSH(arena, tried, (attempt){ key, number });
        number += sct_map_tallied(&editor->marks, key);
        *name = editor->doc->engine->ids->next_id(arena, editor->doc, &model, number++);
    }
}

/* The unique_name_in_owner property of a node that this section creates, if it is true; else NULL. */
static const sct_node *unique_name_flag(sct_doc *doc, const sct_object *object) {
    const sct_node *body = object && object->tag == SCT_GODOT_NODE ? sct_doc_body(doc, object) : NULL,
                   *flag = sct_node_get(body, "unique_name_in_owner");
    bool is_set = sct_str_is(sct_node_text(flag), "true");
    return is_set && sct_node_get_any(sct_node_first(body), "type instance instance_placeholder") ? flag
                                                                                                  : NULL;
}

static bool mark_unique_name(sct_scene_editor *editor, sct_str name) {
    return sct_map_add(&editor->marks, sct_str_join(editor->arena, SCT_STR(""), '%', name), 0);
}

/* Returns false if another node of the scene has this unique name. */
static bool claim_unique_name(sct_scene_editor *editor, sct_str name) {
    if (mark_unique_name(editor, SCT_STR("")))
        SCT_EACH (const sct_object, object, editor->doc->objects)
            if (unique_name_flag(editor->doc, object)) mark_unique_name(editor, object->name);
    return mark_unique_name(editor, name);
}

/* The property by which a node works on its parent unless it names another node; or NULL. */
static const char *parent_property(const struct sct_scene_entity *entity) {
    const struct sct_scene_component *node = entity->components;
    if (sct_str_among(node->type, "AnimationPlayer AnimationTree"))
        return sct_node_get(node->fields, "anim_player") ? NULL : "root_node";
    if (sct_str_is(node->type, "MultiplayerSynchronizer")) return "root_path";
    if (sct_str_starts(node->type, "VisibleOnScreenEnabler")) return "enable_node_path";
    bool is_skinned = sct_str_among(node->type, "MeshInstance3D MeshInstance") &&
                      sct_str_among(entity->parent->components->type, "Skeleton3D Skeleton");
    return is_skinned ? "skeleton" : NULL;
}

/* Written out, that path follows the move. */
static void write_parent_path(sct_scene_editor *editor, const struct sct_scene_entity *entity) {
    const char *property = parent_property(entity);
    if (property && !sct_node_get(entity->components->fields, property))
        sct_godot_add_property(editor, entity,
                               sct_str_format(editor->arena, "%s = NodePath(\"..\")", property));
}

static const char *rename_node(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                               sct_str name) {
    SCT_TRY_WHY(error_of_name(name));
    if (!entity->parent) {
        sct_edit_replace(&editor->edits, sct_doc_find(editor->doc, SCT_STR("."))->id_span,
                         sct_str_of(sct_godot_quoted(editor->arena, name)));
        sct_editor_note_change(editor, entity, name);
        return NULL;
    }
    const struct sct_scene_entity *parent = sct_editor_new_parent(editor, entity);
    if (parent != entity->parent) write_parent_path(editor, entity);
    claim_path(editor, parent->id, &name);
    if (sct_str_eq(name, entity->name)) return NULL;
    sct_str change = sct_str_join(editor->arena, SCT_STR("name"), '=', name); /* with the number it got */
    if (entity->is_inner && !sct_editor_inherits(editor, entity->components, NULL, change))
        return "this node is part of an instance, and can be renamed only in its own scene";
    sct_editor_propagate(editor, entity->components, change);
    if (unique_name_flag(editor->doc, sct_doc_find(editor->doc, entity->id)) &&
        !claim_unique_name(editor, name))
        return sct_why(editor->arena, "another node has the unique name %%%.*s", SCT_FMT(name));
    sct_editor_note_change(editor, entity, name);
    if (!editor->changed) sct_godot_plan_rename(editor, entity->id, name);
    return NULL;
}

/* Whether it can follow a `$` as it is. Godot 3 allows only ASCII there. */
static bool is_plain_path(sct_str path) {
    for (size_t i = 0; i < path.len; i++) {
        char c = path.ptr[i];
        bool starts_name = i == 0 || path.ptr[i - 1] == '/' || path.ptr[i - 1] == '%';
        if (!sct_is_letter(c) && !strchr("_/%", c) && (!sct_is_digit(c) || starts_name)) return false;
    }
    return true;
}

static sct_str format_path(sct_arena *arena, const sct_entity_ref *ref, sct_str path) {
    if (ref->kind != SCT_IN_SCRIPT) return sct_godot_escape(arena, path);
    bool needs_quotes = ref->flags & SCT_PATH_UNQUOTED && !is_plain_path(path);
    sct_str before = sct_str_head(ref->text, ref->span.start);
    while (needs_quotes && sct_str_ends(before, " ")) before.len--;
    sct_buf out = { .arena = arena };
    if (needs_quotes) sct_buf_add(&out, sct_str_ends(before, "$") ? SCT_STR("\"") : SCT_STR("$\""));
    for (size_t i = 0; i < path.len; i++) {
        if (path.ptr[i] == '\\' || (path.ptr[i] == '\'' && sct_str_ends(before, "'")))
            sct_buf_add_char(&out, '\\');
        sct_buf_add_char(&out, path.ptr[i]);
    }
    if (needs_quotes) sct_buf_add_char(&out, '"');
    return ref->flags & SCT_PATH_BUILT_IN ? sct_godot_escape(arena, sct_buf_str(&out)) : sct_buf_str(&out);
}

static const char *write_path(sct_edits *edits, const sct_entity_ref *ref, sct_str path) {
    sct_edit_replace(edits, ref->span, format_path(edits->arena, ref, path));
    return NULL;
}

static sct_str class_of(sct_scene_editor *editor, const sct_new_entity *new_entity) {
    sct_str type = new_entity->type;
    return type.len && !sct_godot_script_named(editor->project, type) ? type : SCT_STR("Node");
}

static void assign_id(sct_scene_editor *editor, sct_new_entity *new_entity) {
    if (!new_entity->parent && editor->x->entities.count) new_entity->parent = editor->x->first_root;
    if (!new_entity->name.len) new_entity->name = class_of(editor, new_entity);
    new_entity->id =
        new_entity->parent ? claim_path(editor, new_entity->parent->id, &new_entity->name) : SCT_STR(".");
}

static sct_str new_unique_id(sct_scene_editor *editor) {
    bool is_first = sct_editor_mark(editor, "unique", 0);
    for (size_t i = 0; is_first && i < editor->doc->objects.count; i++) {
        const sct_node *taken = sct_godot_unique_id(editor->doc, &editor->doc->objects.items[i]);
        uint64_t number;
        if (sct_parse_digits(&number, sct_node_text(taken), 10))
            sct_editor_mark(editor, "unique", (uint32_t)number);
    }
    uint32_t id = 0;
    while (!sct_editor_mark(editor, "unique", id))
        id = (uint32_t)(sct_editor_random(editor).bits[0] & INT32_MAX);
    return sct_str_format(editor->arena, "%u", (unsigned)id);
}

static const char *add_node(sct_scene_editor *editor, const sct_new_entity *new_entity, sct_str type,
                            sct_str source) {
    SCT_TRY_WHY(error_of_name(new_entity->name));
    if (!new_entity->parent) return "the scene has no root node";
    sct_buf header = { .arena = editor->arena };
    sct_buf_format(&header, "[node name=%s", sct_godot_quoted(editor->arena, new_entity->name));
    if (type.len) sct_buf_format(&header, " type=%s", sct_godot_quoted(editor->arena, type));
    sct_buf_format(&header, " parent=%s", sct_godot_quoted(editor->arena, new_entity->parent->id));
    if (sct_godot_attribute(sct_doc_body(editor->doc, sct_doc_find(editor->doc, SCT_STR("."))), "unique_id"))
        sct_buf_format(&header, " unique_id=%s", new_unique_id(editor).ptr);
    sct_buf_format(&header, "%s%.*s]", source.len ? " instance=" : "", SCT_FMT(source));
    sct_godot_add_node(editor, new_entity->parent, sct_buf_str(&header));
    return NULL;
}

static const char *create(sct_scene_editor *editor, const sct_new_entity *new_entity) {
    if (new_entity->type.len && !sct_godot_type_named(&editor->types, new_entity->type))
        return sct_why(editor->arena, "%.*s is neither a class nor a script of the project",
                       SCT_FMT(new_entity->type));
    return add_node(editor, new_entity, class_of(editor, new_entity), SCT_STR(""));
}

static bool can_instantiate(const sct_scene_editor *source) {
    return source->doc->kind == SCT_DOC_SCENE;
}

static const char *instantiate(sct_scene_editor *editor, const sct_new_entity *new_entity,
                               sct_scene_editor *source) {
    return add_node(editor, new_entity, SCT_STR(""),
                    sct_godot_ext_resource(editor, SCT_STR("PackedScene"), source->file));
}

static const char *add_component(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                 sct_str name, const sct_node *fields) {
    (void)fields;
    sct_file *script = sct_godot_script_named(editor->project, name);
    if (!script)
        return sct_why(editor->arena, "a node has one class, and the project has no script %.*s",
                       SCT_FMT(name));
    const sct_node *old = sct_node_get(entity->components->fields, "script");
    if (old && old->kind != SCT_SCALAR) return "this node already has a script, and can have only one";
    sct_str value = sct_godot_ext_resource(editor, SCT_STR("Script"), script);
    if (old && sct_component_origin(entity->components, old) == editor->x->scene)
        sct_edit_replace(&editor->edits, old->span, value);
    else
        sct_godot_add_property(editor, entity, sct_str_format(editor->arena, "script = %s", value.ptr));
    return NULL;
}

/* Where the nodes under some roots go. */
typedef struct relocation {
    sct_arena *arena;
    sct_map roots;          /* by path */
    const sct_str *targets; /* for each root; NULL if they are removed */
    bool drops_outside_paths;
} relocation;

static size_t root_above(const relocation *r, sct_str *root, sct_str path) {
    for (*root = path; !sct_str_is(*root, "."); *root = sct_godot_parent_path(*root))
        if (sct_map_has(&r->roots, *root)) return sct_map_get(&r->roots, *root);
    return SCT_NO_INDEX;
}

static sct_str relocate(void *context, sct_str path) {
    const relocation *r = context;
    sct_str root;
    size_t index = root_above(r, &root, path);
    if (index == SCT_NO_INDEX) return r->drops_outside_paths ? SCT_STR(GONE) : path;
    return sct_str_format(r->arena, "%s%.*s", r->targets ? r->targets[index].ptr : GONE,
                          SCT_FMT(sct_str_from(path, root.len)));
}

/* How many of a connection's or an editable's nodes are under the roots, and how many it names. */
static size_t ends_within(size_t *ends, const relocation *r, sct_doc *doc, const sct_object *object) {
    size_t within = 0;
    sct_str root;
    *ends = 0;
    SCT_EACH_CHILD (end, object->tag > SCT_GODOT_NODE ? sct_doc_body(doc, object)->first : NULL) {
        if (!sct_str_among(end->key, "from to path")) continue;
        ++*ends;
        within += root_above(r, &root, end->text) != SCT_NO_INDEX;
    }
    return within;
}

/* For each object, the edits that lie in it. */
static sct_edits *edits_by_object(sct_doc *doc, const sct_edits *all) {
    sct_edits *edits = SCT_NEW_ARRAY(all->arena, sct_edits, doc->objects.count);
    for (size_t i = 0; i < doc->objects.count; i++) edits[i].arena = all->arena;
    SCT_EACH (const sct_edit, edit, *all)
        sct_edit_replace(&edits[sct_doc_object_at(doc, edit->span.start)], edit->span, edit->text);
    return edits;
}

static void drop_attribute(sct_edits *edits, const sct_node *attribute) {
    sct_edit_replace(edits, (sct_span){ attribute->entry - 1, attribute->span.end }, SCT_STR(""));
}

typedef struct copier {
    sct_copying *copying;
    relocation moved;
    sct_edits *edits; /* for each object */
    sct_str *resource_ids;
} copier;

static sct_str copy_section(copier *c, uint32_t index);

static sct_str copy_resource(copier *c, uint32_t index) {
    sct_scene_editor *from = c->copying->from, *to = c->copying->to;
    const sct_object *object = &from->doc->objects.items[index];
    if (c->resource_ids[index].len) return c->resource_ids[index];
    if (object->tag == SCT_GODOT_EXTERNAL) {
        sct_str path = object->name, folder = sct_path_folder(sct_project_path(from->project, from->file));
        sct_str uid = sct_node_text(sct_godot_attribute(sct_doc_body(from->doc, object), "uid"));
        if (!sct_str_has(path, "://"))
            path = SCT_CONCAT(to->arena, SCT_STR("res://"), sct_path_join(to->arena, folder, path));
        return c->resource_ids[index] = sct_godot_ext_resource_id(to, object->type, path, uid);
    }
    sct_str id = c->resource_ids[index] = sct_godot_new_resource_id(to, SCT_GODOT_INTERNAL, object->type);
    sct_edit_replace(&c->edits[index], object->id_span,
                     to->doc->dialect == SCT_GODOT_3 ? id : sct_str_of(sct_godot_quoted(to->arena, id)));
    sct_godot_add_section(to, SCT_GODOT_INTERNAL, copy_section(c, index));
    return id;
}

static sct_str copy_section(copier *c, uint32_t index) {
    sct_scene_editor *from = c->copying->from, *to = c->copying->to;
    const sct_object *object = &from->doc->objects.items[index];
    sct_edits *edits = &c->edits[index];
    SCT_EACH (sct_edit, edit, *edits) {
        if (!sct_str_has(edit->text, GONE)) continue;
        edit->text = SCT_STR("\"\"");
        sct_copying_report_cleared(c->copying, index, SCT_STR("NodePath"));
    }
    sct_refs refs = sct_doc_refs_of(from->doc, index);
    SCT_EACH (const sct_ref, ref, refs)
        if (from != to && ref->object < index &&
            from->doc->objects.items[ref->object].role == SCT_ROLE_RESOURCE)
            sct_edit_replace(edits, ref->target_span, copy_resource(c, ref->object));
    const sct_node *flag = unique_name_flag(from->doc, object); /* the original keeps it, as in the editor */
    if (flag && !claim_unique_name(to, sct_path_name(relocate(&c->moved, object->key)))) {
        const sct_node *before = sct_doc_body(from->doc, object)->first;
        while (before->next != flag) before = before->next;
        sct_edit_replace(edits, (sct_span){ before->span.end, flag->span.end }, SCT_STR(""));
    }
    const sct_node *unique = sct_godot_unique_id(from->doc, object);
    if (unique) sct_edit_replace(edits, unique->span, new_unique_id(to));
    SCT_EACH_CHILD (attribute, sct_doc_body(from->doc, object)->first) /* these would refer to the original */
        if (sct_str_ends(attribute->key, "id_path") ||
            (sct_str_is(attribute->key, "index") && sct_map_has(&c->moved.roots, object->key)))
            drop_attribute(edits, attribute);
    return sct_splice_span(to->arena, from->doc->text, object->body_span, edits);
}

static const char *name_copies(copier *c) {
    sct_copying *copying = c->copying;
    for (size_t i = 0; i < copying->roots.count; i++) {
        const struct sct_scene_entity *root = copying->roots.items[i];
        if (!root->parent)
            return "the root node cannot be copied; `scenetool add --from` makes an instance of its scene";
        sct_new_entity new_entity = { .name = copying->name.len ? copying->name : root->name,
                                      .parent = sct_copying_parent(copying, root) };
        SCT_TRY_WHY(error_of_name(new_entity.name));
        assign_id(copying->to, &new_entity);
        if (!new_entity.parent) return "the scene has no root node";
        copying->ids[i] = new_entity.id;
        sct_map_add(&c->moved.roots, root->id, i);
    }
    return NULL;
}

static const char *copy(sct_copying *copying) {
    sct_arena *arena = copying->to->arena;
    sct_doc *doc = copying->from->doc;
    copier c = { copying,
                 { arena, { .arena = arena }, copying->ids, copying->from != copying->to },
                 .resource_ids = SCT_NEW_ARRAY(arena, sct_str, doc->objects.count) };
    if ((doc->dialect == SCT_GODOT_3) != (copying->to->doc->dialect == SCT_GODOT_3))
        return "the two scenes are of different versions of Godot";
    SCT_TRY_WHY(name_copies(&c));
    sct_edits all = { .arena = arena };
    sct_godot_move_nodes(&all, doc, relocate, &c.moved);
    c.edits = edits_by_object(doc, &all);
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        const sct_object *object = &doc->objects.items[i];
        sct_str root,
            source = sct_node_text(sct_node_get_any(sct_node_first(sct_doc_body(doc, object)), "from path"));
        size_t ends, within = ends_within(&ends, &c.moved, doc, object);
        size_t index =
            object->tag == SCT_GODOT_NODE ? root_above(&c.moved, &root, object->key) : SCT_NO_INDEX;
        if (index != SCT_NO_INDEX)
            sct_godot_add_node(copying->to,
                               sct_editor_find(copying->to, sct_godot_parent_path(copying->ids[index])),
                               copy_section(&c, i));
        else if (within && (within == ends || (!c.moved.drops_outside_paths &&
                                               root_above(&c.moved, &root, source) != SCT_NO_INDEX)))
            sct_godot_add_section(copying->to, (sct_godot_section)object->tag, copy_section(&c, i));
    }
    return NULL;
}

static bool asks_for_parent(sct_scene_editor *editor, const struct sct_scene_entity *node) {
    sct_scripts family = sct_script_family(editor->project, sct_godot_script_of(editor->x, node));
    SCT_EACH (sct_script *const, script, family)
        SCT_EACH (const sct_token, token, (*script)->tokens)
            if (sct_token_is_word(token, "get_parent GetParent") && !sct_token_is_sign(token - 1, "."))
                return true;
    return false;
}

/* The headers have their new paths, so it remains to put the sections after the new parent's. A node's
 * `index` and `parent_id_path` told of the old one. */
static const char *reparent(sct_scene_editor *editor, sct_entities moved,
                            const struct sct_scene_entity *parent) {
    sct_arena *arena = editor->arena;
    sct_doc *doc = editor->doc;
    relocation roots = { arena, .roots.arena = arena };
    sct_edits *edits = edits_by_object(doc, &editor->edits);
    sct_strs *sections = SCT_NEW_ARRAY(arena, sct_strs, moved.count);
    bool *is_cut = SCT_NEW_ARRAY(arena, bool, doc->objects.count);
    for (size_t i = 0; i < moved.count; i++) sct_map_add(&roots.roots, moved.items[i]->id, i);
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        const sct_object *object = &doc->objects.items[i];
        sct_str root;
        size_t index = object->tag == SCT_GODOT_NODE ? root_above(&roots, &root, object->key) : SCT_NO_INDEX;
        if (index >= moved.count) continue;
        SCT_EACH_CHILD (attribute, root.len == object->key.len ? sct_doc_body(doc, object)->first : NULL)
            if (sct_str_among(attribute->key, "index parent_id_path")) drop_attribute(&edits[i], attribute);
        SCT_PUSH(arena, sections[index], sct_splice_span(arena, doc->text, object->span, &edits[i]));
        is_cut[i] = true;
    }
    sct_godot_cut_sections(editor, is_cut);
    for (size_t i = 0; i < moved.count; i++) {
        SCT_EACH (const sct_str, section, sections[i]) sct_godot_add_node(editor, parent, *section);
        if (asks_for_parent(editor, moved.items[i]))
            sct_editor_warn(editor, moved.items[i],
                            "its script asks for its parent, and will get the new one");
    }
    return NULL;
}

/* Removing a script also removes the values of its variables, as in the editor. */
static void remove_script_properties(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                     const struct sct_scene_component *component) {
    const sct_object *section = sct_doc_find(editor->doc, entity->id);
    SCT_EACH_CHILD (property, section ? sct_doc_body(editor->doc, section) : NULL)
        if (sct_str_is(property->key, "script") || sct_node_lookup(component->info->defaults, property->key))
            sct_godot_drop_property(editor, section, property);
}

static const char *remove_script(sct_removal *removal, const struct sct_scene_entity *entity) {
    sct_scene_editor *editor = removal->editor;
    const struct sct_scene_component *component = sct_entity_component(entity, removal->component);
    const sct_node *script = sct_node_get(component->fields, "script");
    if (component == entity->components) return "a node's class cannot be removed";
    remove_script_properties(editor, entity, component);
    if (sct_editor_inherits(editor, component, script, SCT_WHOLE_COMPONENT)) return NULL;
    if (sct_component_origin(component, script) != editor->x->scene)
        sct_godot_add_property(editor, entity, SCT_STR("script = null"));
    return NULL;
}

/* A connection is removed with either of its nodes, as in the editor. */
static const char *remove_entities(sct_removal *removal) {
    sct_scene_editor *editor = removal->editor;
    sct_doc *doc = editor->doc;
    relocation gone = { editor->arena, .roots.arena = editor->arena };
    if (removal->component.len) {
        SCT_EACH (struct sct_scene_entity *const, entity, removal->roots)
            SCT_TRY_WHY(remove_script(removal, *entity));
        sct_godot_drop_sections(editor, removal->removed);
        return NULL;
    }
    SCT_EACH (struct sct_scene_entity *const, entity, removal->roots) {
        if (!(*entity)->parent) return "the root node of a scene cannot be removed";
        if ((*entity)->is_inner &&
            !sct_editor_inherits(editor, (*entity)->components, NULL, SCT_WHOLE_COMPONENT))
            return "Godot cannot remove a node from an instance; set enabled=false instead";
        sct_map_add(&gone.roots, (*entity)->id, 0);
    }
    for (size_t i = 0, ends; i < doc->objects.count; i++) {
        const sct_object *object = &doc->objects.items[i];
        sct_str root;
        removal->removed[i] = object->tag == SCT_GODOT_NODE
                                  ? root_above(&gone, &root, object->key) != SCT_NO_INDEX
                                  : ends_within(&ends, &gone, doc, object) > 0;
    }
    sct_godot_drop_sections(editor, removal->removed);
    sct_edits paths = { .arena = editor->arena };
    sct_godot_move_nodes(&paths, doc, relocate, &gone);
    SCT_EACH (const sct_edit, edit, paths) {
        uint32_t referrer = sct_doc_object_at(doc, edit->span.start);
        if (removal->removed[referrer] || !sct_str_has(edit->text, GONE)) continue;
        sct_str field = SCT_CONCAT(editor->arena, SCT_STR("the NodePath "), sct_doc_slice(doc, edit->span));
        if (!removal->clear) return sct_removal_blocked(removal, referrer, field);
        sct_edit_replace(&editor->edits, edit->span, SCT_STR("\"\""));
    }
    return NULL;
}

const sct_edit_rules sct_godot_edit_rules = {
    .has_one_root = true,
    .writes_any_field = true,
    .default_components = "",
    .type_named = sct_godot_type_named,
    .type = sct_godot_value_type,
    .write = sct_godot_write,
    .rename = rename_node,
    .write_path = write_path,
    .reparent = reparent,
    .local_transform = sct_godot_local_transform,
    .transform_fields = sct_godot_transform_fields,
    .set_tags = sct_godot_set_groups,
    .assign_id = assign_id,
    .create = create,
    .can_instantiate = can_instantiate,
    .instantiate = instantiate,
    .add_component = add_component,
    .copy = copy,
    .remove = remove_entities,
    .can_replace = sct_godot_can_replace,
    .retarget = sct_godot_retarget,
    .find_field = sct_godot_find_field,
    .find_field_renames = sct_script_field_renames,
    .has_field = sct_script_has_field,
    .finish = sct_godot_finish,
};
