/* New text copies the indentation and the style of the lines around it. */
#include "change/yaml_edit.h"

#include "engine/merge.h"
#include "text/lines.h"

void sct_yaml_single_quote(sct_buf *out, sct_str text) {
    sct_buf_add_char(out, '\'');
    for (size_t i = 0; i < text.len; i++) sct_buf_add_repeated(out, text.ptr[i], text.ptr[i] == '\'' ? 2 : 1);
    sct_buf_add_char(out, '\'');
}

static void format_flow(sct_buf *out, const sct_syntax *syntax, const sct_node *node, bool in_flow) {
    if (node->kind == SCT_SCALAR) {
        size_t start = out->len;
        syntax->format_text(out, node->text);
        sct_str text = sct_str_from(sct_buf_str(out), start);
        if (!in_flow || (text.len && (strchr("\"'", text.ptr[0]) || !strpbrk(text.ptr, ",[]{}?:")))) return;
        out->len = start;
        sct_yaml_single_quote(out, node->text);
        return;
    }
    sct_buf_add_char(out, node->kind == SCT_MAP ? '{' : '[');
    SCT_EACH_CHILD (child, node) {
        if (node->kind == SCT_MAP) {
            format_flow(out, syntax, &(sct_node){ .text = child->key }, true);
            sct_buf_add(out, SCT_STR(": "));
        }
        format_flow(out, syntax, child, true);
        if (child->next) sct_buf_add(out, SCT_STR(", "));
    }
    sct_buf_add_char(out, node->kind == SCT_MAP ? '}' : ']');
}

sct_str sct_yaml_format_write(sct_arena *arena, const sct_syntax *syntax, const sct_write *write) {
    if (write->type != SCT_TYPE_TEXT && write->type != SCT_TYPE_LITERAL) return write->text;
    sct_buf out = { .arena = arena };
    bool in_flow = write->parent && write->parent->flags & SCT_NODE_INLINE;
    bool is_tree = write->type == SCT_TYPE_LITERAL && write->tree;
    format_flow(&out, syntax, is_tree ? write->tree : &(sct_node){ .text = write->text }, in_flow);
    return sct_buf_str(&out);
}

static bool is_vector(const sct_node *node) {
    return node && sct_infer_type(node) == SCT_TYPE_VECTOR;
}

static bool has_same_keys(const sct_node *a, const sct_node *b) {
    for (a = a->first, b = b->first; a && b && sct_str_eq(a->key, b->key); a = a->next) b = b->next;
    return !a && !b;
}

/* Text may be typed in quotes or without. */
const char *sct_yaml_format_answer(sct_str *out, sct_arena *arena, const sct_answer *answer) {
    const sct_syntax *syntax = sct_syntax_of(answer->doc->engine);
    sct_str text = sct_str_trim(answer->text);
    const sct_node *old = answer->value, *rival = answer->rival ? answer->rival : old,
                   *given = sct_parse_yaml(NULL, arena, text);
    if (sct_find_invalid_utf8(text) != SCT_NO_INDEX) return "the value is not valid UTF-8";
    if (given && (given->span.start > 0 || given->span.end < text.len)) given = NULL;
    bool takes_scalar = old->kind == SCT_SCALAR && rival->kind == SCT_SCALAR;
    sct_node plain = { .text = text };
    if (takes_scalar && !(given && given->flags & SCT_NODE_QUOTED)) given = &plain;
    bool fits = given && (given->kind == old->kind || given->kind == rival->kind);
    if (fits && old->kind == SCT_MAP && has_same_keys(old, rival) && is_vector(old))
        fits = has_same_keys(old, given);
    if (fits && is_vector(old) && is_vector(rival) && has_same_keys(old, rival)) fits = is_vector(given);
    if (fits && is_vector(answer->parent)) fits = sct_infer_type(given) == SCT_TYPE_FLOAT;
    if (!fits) return sct_why(arena, "the field takes a value like %.60s", sct_value_display(arena, old).ptr);
    *out = sct_yaml_format_write(arena, syntax,
                                 &(sct_write){ old, answer->parent, SCT_TYPE_LITERAL, .tree = given });
    return NULL;
}

sct_str sct_yaml_indent(sct_arena *arena, sct_str lines, int columns) {
    sct_buf out = { .arena = arena };
    for (bool first = true; lines.len; first = false) {
        sct_str line = sct_str_cut(&lines, '\n');
        for (int i = columns; !first && i < 0 && sct_str_starts(line, " "); i++) line = sct_str_from(line, 1);
        if (!first) sct_buf_add_char(&out, '\n');
        if (!first && columns > 0 && sct_str_trim(line).len) sct_buf_add_repeated(&out, ' ', (size_t)columns);
        sct_buf_add(&out, line);
    }
    return sct_buf_str(&out);
}

static bool is_flat(const sct_syntax *syntax, const sct_node *node) {
    SCT_EACH_CHILD (child, node)
        if (child->kind != SCT_SCALAR ||
            (node->kind == SCT_MAP && child->key.len > 1 &&
             !(syntax->reference_key && sct_node_get(node, syntax->reference_key))))
            return false;
    return true;
}

void sct_yaml_format_block(sct_buf *out, const sct_syntax *syntax, const sct_node *map, int indent) {
    SCT_EACH_CHILD (child, map) {
        bool is_item = map->kind == SCT_LIST,
             shares_line = child == map->first && out->len && out->ptr[out->len - 1] == ' ';
        if (!shares_line) sct_buf_format(out, "\n%*s", indent, "");
        if (!is_item) syntax->format_text(out, child->key);
        sct_buf_add_char(out, is_item ? '-' : ':');
        if (is_item || is_flat(syntax, child)) sct_buf_add_char(out, ' ');
        if (is_flat(syntax, child))
            format_flow(out, syntax, child, false);
        else
            sct_yaml_format_block(out, syntax, child,
                                  indent + (!is_item && child->kind == SCT_LIST ? syntax->dash_indent : 2));
    }
}

static int column_of(const sct_scene_editor *editor, const sct_node *node) {
    return (int)sct_column_of(editor->doc->text, node->entry);
}

/* From the colon of a collection's key to the collection's end. */
static sct_span after_colon(const sct_scene_editor *editor, const sct_node *node) {
    sct_str entry = sct_doc_slice(editor->doc, sct_node_entry_span(node));
    size_t colon = sct_str_find(entry, SCT_STR(":"));
    return (sct_span){ colon == SCT_NO_INDEX ? node->span.start : node->entry + (uint32_t)colon + 1,
                       node->span.end };
}

static void empty_list(sct_scene_editor *editor, const sct_node *list) {
    sct_edit_replace(
        &editor->edits, after_colon(editor, list),
        editor->syntax->empty_on_own_line
            ? sct_str_format(editor->arena, "%s%*s[]", editor->eol.ptr, column_of(editor, list) + 2, "")
            : SCT_STR(" []"));
}

static const char *write_list(sct_scene_editor *editor, const sct_write *write) {
    if (!write->tree->first) {
        empty_list(editor, write->node);
        return NULL;
    }
    sct_buf lines = { .arena = editor->arena };
    sct_yaml_format_block(&lines, editor->syntax, write->tree,
                          column_of(editor, write->node) + editor->syntax->dash_indent);
    sct_edit_replace(&editor->edits, after_colon(editor, write->node),
                     sct_with_line_ending(editor->arena, sct_buf_str(&lines), editor->eol));
    return NULL;
}

const char *sct_yaml_write(sct_scene_editor *editor, const sct_write *write) {
    const sct_node *node = write->node;
    if (write->type == SCT_TYPE_LITERAL) {
        if (!write->tree || write->tree->kind != node->kind)
            return node->kind == SCT_LIST ? "the field takes a list such as [1, 2]"
                                          : "the field takes a map such as {key: value}";
        if (sct_values_match(node, write->tree)) return NULL;
        if (node->kind == SCT_LIST && node->key.len && !(node->first && node->flags & SCT_NODE_INLINE))
            return write_list(editor, write);
    }
    sct_str text = sct_yaml_format_write(editor->arena, editor->syntax, write);
    if (editor->doc->text.ptr[node->span.start - 1] == ':')
        text = sct_str_format(editor->arena, " %.*s", SCT_FMT(text));
    sct_edit_replace(&editor->edits, node->span, text);
    return NULL;
}

const char *sct_yaml_add_item(sct_scene_editor *editor, const sct_node *list, const sct_node *previous,
                              sct_str lines) {
    if (!list || list->kind == SCT_MAP || sct_node_text(list).len)
        return "the list to add to is missing; save the file in the editor first";
    if (list->first && list->flags & SCT_NODE_INLINE) {
        if (sct_str_has(lines, "\n"))
            return "the list to add to is written on one line; save the file in the editor first";
        bool bare = sct_str_has(lines, ": ") && !sct_str_starts(lines, "{");
        sct_editor_insert(editor, list->span.end - 1, ", %s%.*s%s", bare ? "{" : "", SCT_FMT(lines),
                          bare ? "}" : "");
        return NULL;
    }
    int column =
        list->first ? column_of(editor, list->first) : column_of(editor, list) + editor->syntax->dash_indent;
    sct_span value = after_colon(editor, list);
    if (sct_editor_mark(editor, "opened", list->entry) && !list->first && value.start < value.end)
        sct_edit_replace(&editor->edits, value, SCT_STR(""));
    uint32_t at = sct_line_end(editor->doc->text, (previous ? previous : list)->span.end);
    sct_editor_insert(editor, at, "\n%*s- %s", column, "",
                      sct_yaml_indent(editor->arena, lines, column + 2).ptr);
    return NULL;
}

const char *sct_yaml_add_entry(sct_scene_editor *editor, const sct_node *map, sct_str lines) {
    if (!map || map->kind != SCT_MAP || !map->first || map->flags & SCT_NODE_INLINE)
        return "the YAML to add to is not in block style; save the file in the editor first";
    int column = column_of(editor, map->first);
    sct_editor_insert(editor, sct_line_end(editor->doc->text, map->span.end), "\n%*s%s", column, "",
                      sct_yaml_indent(editor->arena, lines, column).ptr);
    return NULL;
}

const char *sct_yaml_add_field(sct_scene_editor *editor, const sct_field_ref *ref, sct_writes writes) {
    sct_arena *arena = editor->arena;
    if (!ref->top) {
        sct_node field = writes.items->tree ? *writes.items->tree : (sct_node){ .text = writes.items->text };
        field.key = ref->step;
        sct_buf lines = { .arena = arena };
        sct_yaml_format_block(&lines, editor->syntax, &(sct_node){ .kind = SCT_MAP, .first = &field }, 0);
        return sct_yaml_add_entry(editor, ref->component->fields, sct_str_from(sct_buf_str(&lines), 1));
    }
    sct_edits edits = { .arena = arena };
    SCT_EACH (const sct_write, write, writes)
        sct_edit_replace(&edits, write->node->span, sct_yaml_format_write(arena, editor->syntax, write));
    return sct_yaml_add_entry(
        editor, ref->component->fields,
        sct_splice_span(arena, ref->component->info->defaults_text, sct_node_entry_span(ref->top), &edits));
}

/* The innermost list that contains an offset, and the item that does. */
static const sct_node *list_around(const sct_node **item, const sct_node *node, uint32_t offset) {
    SCT_EACH_CHILD (child, node) {
        if (offset < child->span.start || offset >= child->span.end) continue;
        const sct_node *inner = list_around(item, child, offset);
        if (inner || node->kind != SCT_LIST) return inner;
        *item = child;
        return node;
    }
    return NULL;
}

/* The same, continuing from the previous result, so that a long list is walked once. */
static const sct_node *next_list_around(const sct_node **item, const sct_node *list, const sct_node *body,
                                        uint32_t offset) {
    if (!list || offset < (*item)->span.start || offset >= list->span.end)
        return list_around(item, body, offset);
    while (offset >= (*item)->span.end && (*item)->next) *item = (*item)->next;
    const sct_node *inner = list_around(item, *item, offset);
    return inner ? inner : list;
}

typedef SCT_VEC(const sct_node *) nodes;

static void drop_items(sct_scene_editor *editor, const sct_node *list) {
    nodes removed = { 0 };
    sct_buf kept = { .arena = editor->arena };
    SCT_EACH_CHILD (item, list) {
        if (!sct_editor_mark(editor, "unlinked", item->entry))
            SCT_PUSH(editor->arena, removed, item);
        else
            sct_buf_format(&kept, "%s%.*s", kept.len ? ", " : "",
                           SCT_FMT(sct_doc_slice(editor->doc, item->span)));
    }
    if (list->flags & SCT_NODE_INLINE)
        sct_edit_replace(&editor->edits, list->span,
                         sct_str_format(editor->arena, "[%s]", sct_buf_str(&kept).ptr));
    else if (!kept.len && !sct_editor_is_marked(editor, "opened", list->entry))
        empty_list(editor, list);
    else
        SCT_EACH (const sct_node *const, item, removed)
            sct_edit_remove_lines(&editor->edits, editor->doc->text, sct_node_entry_span(*item));
}

static void mark_values(sct_scene_editor *editor, const sct_node *node) {
    if (!node->first) sct_editor_mark(editor, "removed", node->span.start);
    SCT_EACH_CHILD (child, node) mark_values(editor, child);
}

void sct_yaml_remove_item(sct_removal *removal, const sct_node *list, const sct_node *item) {
    sct_scene_editor *editor = removal->editor;
    mark_values(editor, item);
    sct_editor_mark(editor, "unlinked", item->entry);
    if (sct_editor_mark(editor, "shortened", list->span.start))
        SCT_PUSH(editor->arena, removal->shortened, list);
}

void sct_yaml_unlink(sct_scene_editor *editor, const bool *marked, const char *list_keys) {
    sct_removal removal = { .editor = editor };
    sct_doc *doc = editor->doc;
    const sct_node *list = NULL, *item = NULL;
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (ref->object == SCT_NONE || !marked[ref->object] ||
            (ref->kind != SCT_REF_CHILD && !sct_str_among(ref->field, list_keys)))
            continue;
        list = next_list_around(&item, list, sct_doc_body(doc, &doc->objects.items[ref->referrer]),
                                ref->target_span.start);
        if (list) sct_yaml_remove_item(&removal, list, item);
    }
    SCT_EACH (const sct_node *const, shortened, removal.shortened) drop_items(editor, *shortened);
}

const char *sct_yaml_remove(sct_removal *removal, const char *list_keys) {
    sct_scene_editor *editor = removal->editor;
    sct_doc *doc = editor->doc;
    const sct_node *list = NULL, *item = NULL;
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (ref->object == SCT_NONE || !removal->removed[ref->object] || removal->removed[ref->referrer])
            continue;
        if (sct_object_is_shared(&doc->objects.items[ref->object]))
            return "its ID is a duplicate; run `scenetool fix` first";
        if (!sct_editor_mark(editor, "removed", ref->target_span.start)) continue;
        bool is_link = ref->kind == SCT_REF_CHILD || ref->kind == SCT_REF_COMPONENT ||
                       sct_str_among(ref->field, list_keys);
        const sct_node *body = sct_doc_body(doc, &doc->objects.items[ref->referrer]);
        list = is_link ? next_list_around(&item, list, body, ref->target_span.start) : NULL;
        if (!list && !removal->clear) return sct_removal_blocked(removal, ref->referrer, ref->field);
        if (!list) sct_edit_replace(&editor->edits, ref->target_span, SCT_STR("0"));
        if (list) sct_yaml_remove_item(removal, list, item);
    }
    SCT_EACH (const sct_node *const, shortened, removal->shortened) drop_items(editor, *shortened);
    for (size_t i = 0; i < doc->objects.count; i++)
        if (removal->removed[i]) sct_edit_remove_lines(&editor->edits, doc->text, doc->objects.items[i].span);
    return NULL;
}

sct_str sct_yaml_copy(sct_copying *copying, uint32_t object, const sct_str *new_ids, const sct_node *link,
                      sct_str parent) {
    sct_doc *doc = copying->from->doc;
    sct_edits edits = { .arena = copying->to->arena };
    sct_edit_replace(&edits, doc->objects.items[object].id_span, new_ids[object]);
    if (link) sct_edit_replace(&edits, link->span, parent);
    sct_refs refs = sct_doc_refs_of(doc, object);
    SCT_EACH (const sct_ref, ref, refs) {
        if (ref->object == SCT_NONE || (link && ref->target_span.start == link->span.start)) continue;
        if (new_ids[ref->object].len) {
            sct_edit_replace(&edits, ref->target_span, new_ids[ref->object]);
        } else if (copying->from != copying->to) {
            sct_edit_replace(&edits, ref->target_span, SCT_STR("0"));
            sct_copying_report_cleared(copying, object, ref->field);
        }
    }
    return sct_splice_span(edits.arena, doc->text, doc->objects.items[object].span, &edits);
}
