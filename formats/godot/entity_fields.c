/* Properties. One that the scene's own file does not have is written whole: the text of its source or its
 * default, with the new values in it. */
#include "godot/entities.h"

#include "base/number.h"
#include "text/lines.h"

static sct_value_type type(const sct_node *parent, const sct_node *node) {
    sct_value_type looks = sct_type_by_looks(node);
    if (node->kind != SCT_SCALAR) {
        bool is_vector =
            looks == SCT_TYPE_VECTOR && node->kind == SCT_CALL && !sct_str_has(node->text, "Array");
        return is_vector ? SCT_TYPE_VECTOR : SCT_TYPE_LITERAL;
    }
    if (looks == SCT_TYPE_TEXT) return node->flags & SCT_NODE_QUOTED ? SCT_TYPE_TEXT : SCT_TYPE_LITERAL;
    if (looks != SCT_TYPE_FLOAT) return looks;
    if (parent && parent->kind == SCT_CALL)
        return sct_str_ends(parent->text, "i") || sct_str_has(parent->text, "Int") ? SCT_TYPE_WHOLE
                                                                                   : SCT_TYPE_FLOAT;
    int64_t whole;
    return sct_parse_i64(&whole, node->text) ? SCT_TYPE_WHOLE : SCT_TYPE_DOUBLE;
}

static bool is_null(const sct_node *node) {
    return !node || (node->kind == SCT_SCALAR && !(node->flags & SCT_NODE_QUOTED) &&
                     sct_str_among(node->text, "null nil"));
}

static bool is_resource(const sct_node *node) {
    return node && node->kind == SCT_CALL && sct_str_ends(node->text, "Resource");
}

static bool is_same_sort(const sct_node *a, const sct_node *b) {
    if (is_null(a) || is_null(b) || (is_resource(a) && is_resource(b))) return true;
    return a->kind == b->kind && (a->kind == SCT_SCALAR ? sct_type_by_looks(a) == sct_type_by_looks(b)
                                                        : sct_str_eq(a->text, b->text));
}

static const char *spell_resource(sct_str *out, sct_sheet *sheet, const sct_write *write) {
    sct_file *file = sct_workspace_find(sheet->project->workspace, sheet->project->root,
                                        sct_str_from(write->text, strlen("res://")), NULL);
    if (!file || file->is_folder)
        return sct_str_format(sheet->arena, "the project has no file %.*s", SCT_FMT(write->text)).ptr;
    const sct_object *old = sct_doc_find(
        sheet->doc, write->node ? sct_godot_resource_key(sheet->arena, write->node) : SCT_STR(""));
    *out = sct_godot_external_value(
        sheet, old && old->tag == SCT_GODOT_EXTERNAL ? old->type : SCT_STR("Resource"), file);
    return NULL;
}

/* Typed as Godot writes it; but a string needs no quotes, a resource may be a path, and a vector its numbers.
 */
static const char *spell_literal(sct_str *out, sct_sheet *sheet, const sct_write *write) {
    const sct_node *old = write->node, *value = sct_godot_typed_value(sheet->arena, write->text);
    if (sct_str_starts(write->text, "res://") && (is_null(old) || is_resource(old)))
        return spell_resource(out, sheet, write);
    bool is_word = value && value->kind == SCT_SCALAR && !(value->flags & SCT_NODE_QUOTED) &&
                   !is_null(value) && sct_type_by_looks(value) == SCT_TYPE_TEXT;
    const char *pad = sheet->doc->dialect == SCT_GODOT_3 ? " " : "";
    *out = sct_str_trim(write->text);
    if (old && old->kind == SCT_CALL && sct_str_is(old->text, "NodePath") &&
        !sct_str_starts(*out, "NodePath("))
        *out = sct_str_format(sheet->arena, "NodePath(%s)", sct_godot_quoted(sheet->arena, write->text));
    else if (old && type(NULL, old) == SCT_TYPE_VECTOR && write->tree &&
             sct_node_count(write->tree) == sct_node_count(old))
        *out = sct_str_format(sheet->arena, "%.*s(%s%.*s%s)", SCT_FMT(old->text), pad,
                              (int)sct_value_shown(sheet->arena, write->tree).len - 2,
                              sct_value_shown(sheet->arena, write->tree).ptr + 1, pad);
    else if (!value || is_word || (old && old->flags & SCT_NODE_QUOTED))
        *out = sct_str_of(sct_godot_quoted(sheet->arena, write->text));
    value = sct_godot_typed_value(sheet->arena, *out);
    if (value && is_same_sort(old, value)) return NULL;
    return sct_str_format(sheet->arena, "it takes a value like %.60s", sct_value_shown(sheet->arena, old).ptr)
        .ptr;
}

static const char *spell(sct_str *out, sct_sheet *sheet, sct_str source, const sct_write *write) {
    if (write->type == SCT_TYPE_LITERAL) return spell_literal(out, sheet, write);
    *out = write->text;
    if (write->type == SCT_TYPE_DOUBLE && !sct_str_has(*out, ".") && !sct_str_has(*out, "e"))
        *out = sct_str_format(sheet->arena, "%.*s.0", SCT_FMT(*out));
    if (write->type != SCT_TYPE_TEXT) return NULL;
    sct_str old = sct_span_text(source, write->node->span);
    *out = sct_str_format(sheet->arena, "%.*s%s", SCT_FMT(sct_str_cut(&old, '"')),
                          sct_godot_quoted(sheet->arena, write->text));
    return NULL;
}

static const char *write_values(sct_sheet *sheet, const sct_record *record, const sct_place *place,
                                sct_writes writes) {
    sct_arena *arena = sheet->arena;
    sct_str spelled;
    if (!place->top) {
        if (strpbrk(sct_str_copy(arena, place->step).ptr, " \t\r\n=\";[]"))
            return "that is no name of a property";
        SCT_TRY_WHY(spell_literal(&spelled, sheet, writes.items));
        sct_godot_add_property(sheet, record,
                               sct_str_format(arena, "%.*s = %.*s", SCT_FMT(place->step), SCT_FMT(spelled)));
        return NULL;
    }
    if (!sct_record_shows(record, place->top)) return "a node's header cannot be set";
    const sct_instance *origin = place->is_default ? NULL : sct_piece_origin(place->trait->piece, place->top);
    sct_str source = origin ? origin->doc->text : place->trait->kind->defaults_text;
    sct_edits foreign = { .arena = arena };
    SCT_EACH (const sct_write, write, writes) {
        SCT_TRY_WHY(spell(&spelled, sheet, source, write));
        sct_edit_replace(origin == sheet->x->scene ? &sheet->edits : &foreign, write->node->span, spelled);
    }
    if (origin == sheet->x->scene) return NULL;
    if (writes.items->node != place->top && sct_str_has(sct_span_text(source, place->top->span), "Resource("))
        return "that value names resources of the instance's source, so it can only be set whole";
    sct_godot_add_property(sheet, record,
                           sct_splice_span(arena, source, sct_node_entry_span(place->top), &foreign));
    return NULL;
}

const sct_entity_rules sct_godot_entity_rules = {
    .hidden_keys = SCT_GODOT_HEADER " __meta__",
    .enabled_field = "Node.visible",
    .tag_field = "Node." SCT_GODOT_HEADER ".groups",
    .writes_any_field = true,
    .born_with = "",
    .traits = sct_godot_traits,
    .kind_named = sct_godot_kind_named,
    .type = type,
    .write = write_values,
    .rename = sct_godot_rename,
    .baptise = sct_godot_baptise,
    .create = sct_godot_create,
    .can_place = sct_godot_can_place,
    .place = sct_godot_place,
    .add_component = sct_godot_add_component,
    .copy = sct_godot_copy,
    .remove = sct_godot_remove,
    .finish = sct_godot_finish,
};
