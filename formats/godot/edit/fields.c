/* Setting properties. One that the scene's own file lacks is written whole: its text from the source or the
 * default, with the new values in it. */
#include "base/number.h"
#include "base/path.h"
#include "common/script.h"
#include "engine/merge.h"
#include "godot/edit/edit.h"
#include "godot/project/node_refs.h"
#include "text/lines.h"

sct_value_type sct_godot_value_type(const sct_node *parent, const sct_node *node) {
    sct_value_type inferred = sct_infer_type(node);
    if (node->kind != SCT_SCALAR) {
        bool is_vector =
            inferred == SCT_TYPE_VECTOR && node->kind == SCT_CALL && !sct_str_has(node->text, "Array");
        return is_vector ? SCT_TYPE_VECTOR : SCT_TYPE_LITERAL;
    }
    if (inferred == SCT_TYPE_TEXT) return node->flags & SCT_NODE_QUOTED ? SCT_TYPE_TEXT : SCT_TYPE_LITERAL;
    if (inferred != SCT_TYPE_FLOAT) return inferred;
    if (parent && parent->kind == SCT_CALL && !node->key.len)
        return sct_str_ends(parent->text, "i") || sct_str_has(parent->text, "Int") ? SCT_TYPE_INTEGER
                                                                                   : SCT_TYPE_FLOAT;
    int64_t whole;
    return sct_parse_i64(&whole, node->text) ? SCT_TYPE_INTEGER : SCT_TYPE_DOUBLE;
}

/* One assignment to one node. */
typedef struct writer {
    sct_scene_editor *editor;
    const struct sct_scene_entity *entity;
    const sct_field_ref *ref;
    sct_str source; /* the text that the field's nodes were parsed from */
    bool is_own;    /* that is the scene's own file */
    const sct_write *write;
    sct_godot_style style;
} writer;

sct_str sct_godot_class_of_file(sct_str name, bool is_3) {
    static const char *const classes[][3] = {
        { "tscn scn escn glb gltf dae fbx blend", "PackedScene", "PackedScene" },
        { "gd cs", "Script", "Script" },
        { "png jpg jpeg webp svg bmp tga exr hdr", "Texture", "Texture2D" },
        { "wav ogg mp3", "AudioStream", "AudioStream" },
        { "ttf otf woff woff2", "DynamicFontData", "FontFile" },
        { "shader gdshader", "Shader", "Shader" },
    };
    for (size_t i = 0; i < SCT_COUNT(classes); i++)
        if (sct_path_has_extension(name, classes[i][0])) return sct_str_of(classes[i][is_3 ? 1 : 2]);
    return SCT_STR("");
}

static const char *format_resource(sct_str *out, void *context, sct_str path) {
    const writer *w = context;
    sct_scene_editor *editor = w->editor;
    sct_file *file = sct_workspace_find(editor->project->workspace, editor->project->root,
                                        sct_str_from(path, strlen("res://")), NULL);
    if (!file || file->is_folder || !sct_file_within(file, editor->project->root))
        return sct_why(editor->arena, "the project has no file %.*s", SCT_FMT(path));
    const sct_object *old =
        w->is_own ? sct_doc_find(editor->doc, sct_godot_resource_key(editor->arena, w->write->node)) : NULL;
    sct_str class = sct_godot_class_of_file(file->name, w->style.is_3),
            old_class = old ? sct_godot_class_of_file(old->name, w->style.is_3) : SCT_STR("");
    if (sct_str_is(w->ref->step, "script")) old_class = SCT_STR("Script");
    if (class.len && old_class.len && !sct_str_eq(class, old_class))
        return sct_why(editor->arena, "the property takes a %s, but %.*s is a %s", old_class.ptr,
                       SCT_FMT(path), class.ptr);
    if (sct_path_has_extension(file->name, "tres")) {
        sct_doc *doc = sct_workspace_doc(editor->project->workspace, file, NULL);
        if (doc->objects.count)
            class = sct_node_text(sct_godot_attribute(sct_doc_body(doc, doc->objects.items), "type"));
    }
    if (class.len == 0)
        class = old && old->tag == SCT_GODOT_EXTERNAL && !old_class.len ? old->type : SCT_STR("Resource");
    *out = sct_godot_ext_resource(editor, class, file);
    return NULL;
}

/* The type of the current value, or else the declared type, or else that of another node's value. A typed
 * container refers to resources by ID, which is valid only in its own file. */
static sct_str wanted_type(const writer *w) {
    const sct_node *node = w->write->node;
    bool is_quoted = node && w->ref->top && node->flags & SCT_NODE_QUOTED;
    sct_str own = sct_godot_type_of(w->editor->arena, w->is_own || is_quoted ? w->source : SCT_STR(""), node);
    if (w->ref->top && (own.len || node != w->ref->top)) return own;
    sct_str declared = sct_godot_declared_type(w->entity, w->ref->step);
    return declared.len ? declared : own.len || w->write->type != SCT_TYPE_TEXT ? own : SCT_STR("String");
}

static const char *format_literal(sct_str *out, const writer *w) {
    const sct_write *write = w->write;
    sct_str type = wanted_type(w);
    if (write->node && write->node->flags & SCT_NODE_QUOTED &&
        sct_str_among(type, "String StringName NodePath")) {
        *out = sct_godot_format_text(&w->style, type, write->text);
        return NULL;
    }
    SCT_TRY_WHY(sct_godot_format_value(out, &w->style, type, write->text, write->tree));
    bool is_node = sct_str_starts(*out, "NodePath(") && type.len && !sct_str_among(type, "NodePath Variant");
    return is_node ? "a variable that holds a node must be given its first value in the editor" : NULL;
}

/* Numbers and booleans are already formatted, but may be too large for their type. */
static const char *format_any(sct_str *out, const writer *w) {
    const sct_write *write = w->write;
    bool is_argument = write->parent && write->parent->kind == SCT_CALL && !write->node->key.len;
    int64_t whole;
    *out = write->text;
    switch (write->type) {
    case SCT_TYPE_INTEGER:
        if (sct_parse_i64(&whole, write->text) && (!is_argument || whole == (int32_t)whole)) return NULL;
        return sct_why(w->editor->arena, "%.*s is too large for a whole number of %d bits",
                       SCT_FMT(write->text), is_argument ? 32 : 64);
    case SCT_TYPE_DOUBLE: return sct_godot_format_value(out, &w->style, SCT_STR("float"), write->text, NULL);
    case SCT_TYPE_TEXT:
    case SCT_TYPE_LITERAL: return format_literal(out, w);
    default: return NULL;
    }
}

/* project.godot and .import files have no resources, and no spaces around their `=`. */
static bool is_settings(const sct_doc *doc) {
    return doc->kind == SCT_DOC_PROJECT || doc->kind == SCT_DOC_SIDECAR;
}

static const char *add_property(writer *w) {
    sct_arena *arena = w->editor->arena;
    sct_str name = sct_str_copy(arena, w->ref->step), formatted;
    for (size_t i = 0; i < name.len; i++)
        if ((unsigned char)name.ptr[i] <= ' ' || strchr("=\";,()[]{}", name.ptr[i]))
            return "that is not a valid property name";
    if (name.len == 0) return "that is not a valid property name";
    if (sct_str_is(name, "name")) return "a node's name is set with name=NEW";
    SCT_TRY_WHY(format_literal(&formatted, w));
    const char *key = sct_godot_format_key(arena, name).ptr;
    sct_godot_add_property(
        w->editor, w->entity,
        sct_str_format(arena, is_settings(w->editor->doc) ? "%s=%s" : "%s = %s", key, formatted.ptr));
    return NULL;
}

/* A part of a constructor, such as a class name or base64 data, cannot take just any value. */
static const char *check_property(const writer *w, const sct_edits *edits) {
    sct_span span = w->ref->top->span;
    bool is_number = w->write->type != SCT_TYPE_TEXT && w->write->type != SCT_TYPE_LITERAL;
    if (is_number || w->write->node == w->ref->top ||
        sct_godot_value_error(&w->style, sct_span_text(w->source, span)))
        return NULL;
    return sct_godot_value_error(&w->style, sct_splice_span(w->editor->arena, w->source, span, edits));
}

/* The editor does not save a default. Some change between releases, so they are trusted only for the release
 * that the table is from. In an instance, what counts is the source's value. A Control's preset, which is set
 * first, overwrites the defaults of its layout. */
static bool becomes_default(const writer *w, const sct_edits *edits) {
    const char *lasting = "position rotation scale skew transform visible modulate self_modulate z_index";
    const sct_node *top = w->ref->top,
                   *standard = sct_node_lookup(w->entity->components->info->defaults, top->key);
    sct_str key = top->key;
    if (sct_str_among(sct_str_cut(&key, '_'), "anchor anchors grow offset layout")) return false;
    if (!standard || w->style.is_3 || w->entity->instance != w->editor->x->scene ||
        sct_str_is(standard->text, "null") || !sct_godot_class_named(w->entity->components->type) ||
        (w->style.version != SCT_GODOT_CLASSES_VERSION && !sct_str_among(top->key, lasting)))
        return false;
    return sct_str_eq(sct_splice_span(w->editor->arena, w->source, top->span, edits),
                      sct_span_text(w->entity->components->info->defaults_text, standard->span));
}

const char *sct_godot_write(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                            const sct_field_ref *ref, sct_writes writes) {
    sct_arena *arena = editor->arena;
    writer w = { editor, entity, ref, .write = writes.items,
                 .style = sct_godot_style_of(arena, editor->project, editor->doc) };
    if (!is_settings(editor->doc)) w.style.format_resource = format_resource;
    w.style.context = &w;
    if (!ref->top) return add_property(&w);
    if (ref->is_default && !sct_node_lookup(ref->component->info->defaults, ref->top->key))
        return sct_godot_write_transform_part(editor, entity, ref, writes);
    if (!sct_entity_shows_field(entity, ref->top)) return "a node's header cannot be set";
    const sct_instance *origin = ref->is_default ? NULL : sct_component_origin(ref->component, ref->top);
    w.source = origin ? origin->doc->text : ref->component->info->defaults_text;
    w.is_own = origin == editor->x->scene;
    sct_edits edits = { .arena = arena };
    SCT_EACH (const sct_write, write, writes) {
        sct_str formatted;
        w.write = write;
        SCT_TRY_WHY(format_any(&formatted, &w));
        sct_edit_replace(&edits, write->node->span, formatted);
    }
    SCT_TRY_WHY(check_property(&w, &edits));
    if (becomes_default(&w, &edits)) {
        if (w.is_own) sct_godot_drop_property(editor, &editor->doc->objects.items[entity->object], ref->top);
        return NULL;
    }
    if (w.is_own) {
        SCT_EACH (const sct_edit, edit, edits) sct_edit_replace(&editor->edits, edit->span, edit->text);
        return NULL;
    }
    if (writes.items->node != ref->top && sct_str_has(sct_span_text(w.source, ref->top->span), "Resource("))
        return "that value refers to resources in the instanced scene, so it can only be set whole";
    sct_godot_add_property(editor, entity,
                           sct_splice_span(arena, w.source, sct_node_entry_span(ref->top), &edits));
    return NULL;
}

/* Groups */

static void add_groups(sct_map *out, const sct_node *header) {
    SCT_EACH_CHILD (group, sct_node_get(header, "groups")) sct_map_add(out, group->text, 0);
}

/* The groups that a node has from the scenes that it comes from. */
static sct_map inherited_groups(sct_scene_editor *editor, const struct sct_scene_component *node) {
    const sct_instance *source = node->instance;
    sct_map groups = { .arena = editor->arena };
    if (source != editor->x->scene && node->object != SCT_NONE)
        add_groups(&groups, sct_doc_body(source->doc, &source->doc->objects.items[node->object])->first);
    for (const sct_override *at = node->overrides; at; at = at->next)
        if (at->author != editor->x->scene && sct_str_is(at->path, SCT_GODOT_HEADER))
            add_groups(&groups, at->entry);
    return groups;
}

/* The attribute with the space before it, or nothing. Godot 3.2 gives each group a line. */
static sct_str format_groups(sct_scene_editor *editor, sct_strs groups) {
    bool has_lines = editor->doc->dialect == SCT_GODOT_3 && !sct_str_has(editor->doc->text, " groups=[\"");
    sct_buf out = { .arena = editor->arena };
    SCT_SORT(groups, sct_compare_strs);
    for (size_t i = 0; i < groups.count; i++) {
        sct_buf_format(&out, "%s%s", i ? "," : " groups=[", has_lines ? "\n" : i ? " " : "");
        sct_godot_quote(&out, groups.items[i]);
    }
    if (groups.count) sct_buf_add(&out, sct_str_of(has_lines ? ",\n]" : "]"));
    return sct_buf_str(&out);
}

static void write_groups(sct_scene_editor *editor, const sct_node *header, sct_strs groups) {
    const sct_node *old = sct_node_get(header, "groups"), *before = header->first;
    while (before->next && before->next != old && !sct_str_starts(before->next->key, "instance"))
        before = before->next;
    sct_span span =
        old ? (sct_span){ old->entry - 1, old->span.end } : (sct_span){ before->span.end, before->span.end };
    sct_edit_replace(&editor->edits, span,
                     sct_with_line_ending(editor->arena, format_groups(editor, groups), editor->eol));
}

const char *sct_godot_set_groups(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                 sct_strs groups, bool is_inherited) {
    const sct_object *section = sct_godot_section_of(editor, entity);
    const sct_node *header = section ? sct_doc_body(editor->doc, section)->first : NULL;
    sct_map inherited = inherited_groups(editor, entity->components), had = { .arena = editor->arena },
            wanted = had;
    sct_strs own = { 0 };
    bool gains = false;
    add_groups(&had, header);
    SCT_EACH (const sct_str, group, groups) {
        if (group->len == 0) return "a group needs a name";
        bool is_new = !sct_map_has(&had, *group);
        sct_map_add(&wanted, *group, 0);
        if (is_new && (is_inherited || sct_map_has(&inherited, *group))) continue;
        SCT_PUSH(editor->arena, own, *group);
        gains |= is_new;
    }
    SCT_EACH (const sct_str, group, entity->tags)
        if (!is_inherited && sct_map_has(&inherited, *group) && !sct_map_has(&wanted, *group))
            return sct_why(editor->arena,
                           "the group %.*s comes from the node's own scene, and can be removed only there",
                           SCT_FMT(*group));
    if (header && (gains || own.count != had.count)) write_groups(editor, header, own);
    if (!header && gains)
        sct_godot_add_override(editor, entity,
                               SCT_CONCAT(editor->arena, format_groups(editor, own), SCT_STR("]")));
    return NULL;
}

/* Merges run on several threads, and finding the version reads a project's settings, so it gets a copy. */
static const char *format_answer(sct_str *out, sct_arena *arena, const sct_answer *answer) {
    const sct_doc *doc = answer->doc;
    sct_godot_style style =
        sct_godot_style_of(arena, NULL, sct_doc_open(arena, doc->path, doc->text, doc->engine));
    sct_str type = sct_godot_type_of(arena, doc->text, answer->value);
    bool has_same_type = !answer->rival || sct_str_eq(sct_godot_type_of(arena, SCT_STR(""), answer->value),
                                                      sct_godot_type_of(arena, SCT_STR(""), answer->rival));
    return sct_godot_format_value(out, &style, has_same_type ? type : SCT_STR(""), answer->text,
                                  sct_parse_collection(arena, answer->text));
}

static const char *separator(const sct_node *collection) {
    return sct_str_is(collection->key, SCT_GODOT_HEADER) ? " " : collection->kind == SCT_MAP ? ",\n" : ", ";
}

const sct_syntax sct_godot_syntax = {
    .format_text = sct_godot_quote,
    .format_answer = format_answer,
    .separator = separator,
    .typed_scalars = true,
    .quotes_word_ids = true,
    .comment = ';',
};

/* A node's class and its script share their properties, and the script comes second. */
static struct sct_scene_component *script_component(struct sct_scene_component *first) {
    return first->next ? first->next : first;
}

const sct_entity_rules sct_godot_entity_rules = {
    .save_id_type = sct_script_field_type,
    .hidden_keys = SCT_GODOT_HEADER " __meta__",
    .enabled_field = "Node.visible",
    .tag_field = "Node." SCT_GODOT_HEADER ".groups",
    .tag_list = "groups",
    .script_component = script_component,
    .find_type = sct_godot_find_type,
    .add_paths = sct_godot_add_paths,
    .names_are_ids = true,
    .computed_field = sct_godot_transform_part,
    .add_objects = sct_godot_add_objects,
    .add_script_paths = sct_godot_add_script_paths,
};
