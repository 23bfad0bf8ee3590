/* All that names a node by its path: headers, connections, NodePath values, and animation tracks. */
#include "godot/merging.h"

#include "base/path.h"

typedef struct visitor {
    sct_arena *arena;
    sct_doc *doc;
    const sct_object *holder;
    sct_str origin; /* the node that paths count from */
    void (*visit)(struct visitor *visitor, const sct_node *string, sct_str target, sct_str property);
    void *context;
} visitor;

/* The root is ".", and a path that climbs above it starts with "..". */
static sct_str follow(sct_arena *arena, sct_str origin, sct_str path) {
    sct_str joined = sct_path_join(arena, origin, path);
    return joined.len ? joined : SCT_STR(".");
}

static void visit_value(visitor *v, const sct_node *value) {
    if (value->kind != SCT_CALL || !sct_str_is(value->text, "NodePath")) {
        SCT_EACH_CHILD (child, value)
            if (child->first) visit_value(v, child);
        return;
    }
    sct_str whole = value->first->text, path = sct_str_head(whole, sct_str_find(whole, SCT_STR(":")));
    if (path.len == 0 || path.ptr[0] == '/' || sct_str_has(path, "%")) return;
    sct_str target = follow(v->arena, v->origin, path);
    if (!sct_str_starts(target, "..")) v->visit(v, value->first, target, sct_str_from(whole, path.len));
}

/* Tracks count from their player's root_node. Other resources' paths count from what only the game knows. */
static sct_str origin_of(sct_arena *arena, sct_doc *doc, const sct_object *object, const uint32_t *user) {
    if (object->tag == SCT_GODOT_NODE) return object->key;
    while (object->tag == SCT_GODOT_INTERNAL && user[sct_doc_index(doc, object)])
        object = &doc->objects.items[user[sct_doc_index(doc, object)]];
    if (object->tag != SCT_GODOT_NODE ||
        !(sct_str_starts(object->type, "Animation") || sct_str_is(object->type, "Node")))
        return SCT_STR("");
    const sct_node *root = sct_node_first(sct_node_get(sct_doc_body(doc, object), "root_node"));
    return follow(arena, object->key, root ? root->text : SCT_STR(".."));
}

static void visit_paths(visitor *v) {
    uint32_t *user = SCT_NEW_ARRAY(v->arena, uint32_t, v->doc->objects.count);
    SCT_EACH (const sct_ref, ref, v->doc->refs)
        if (ref->object < ref->holder && !user[ref->object]) user[ref->object] = ref->holder;
    SCT_EACH (const sct_object, object, v->doc->objects) {
        bool may_count = object->tag == SCT_GODOT_NODE || sct_str_is(object->type, "Animation");
        if (!may_count || !sct_str_has(sct_doc_slice(v->doc, object->span), "NodePath(")) continue;
        v->holder = object;
        v->origin = origin_of(v->arena, v->doc, object, user);
        if (v->origin.len && !sct_str_starts(v->origin, "..")) visit_value(v, sct_doc_body(v->doc, object));
    }
}

typedef struct mover {
    sct_edits *edits;
    sct_godot_repath *repath;
    void *context;
} mover;

static void respell(sct_edits *edits, const sct_node *string, sct_str text) {
    if (!string || sct_str_eq(string->text, text)) return;
    sct_buf spelled = { .arena = edits->arena };
    sct_godot_spell(&spelled, text);
    sct_edit_replace(edits, string->span, sct_buf_str(&spelled));
}

static sct_str rooted(sct_arena *arena, sct_str path) {
    return sct_path_join(arena, SCT_STR("/"), path);
}

/* The same way there, through nodes that have been renamed. */
static sct_str with_new_names(const visitor *v, sct_str path) {
    const mover *m = v->context;
    sct_buf renamed = { .arena = v->arena };
    for (sct_str at = v->origin; path.len;) {
        sct_str step = sct_str_cut(&path, '/');
        at = follow(v->arena, at, step);
        if (!sct_str_among(step, ". ..")) step = sct_path_name(m->repath(m->context, at));
        sct_buf_format(&renamed, "%s%.*s", renamed.len ? "/" : "", SCT_FMT(step));
    }
    return sct_buf_str(&renamed);
}

static void move_path(visitor *v, const sct_node *string, sct_str target, sct_str property) {
    const mover *m = v->context;
    sct_str origin = m->repath(m->context, v->origin), moved = m->repath(m->context, target);
    sct_str path = sct_str_head(string->text, string->text.len - property.len);
    if (sct_str_eq(follow(v->arena, origin, path), moved)) return;
    path = with_new_names(v, path);
    if (!sct_str_eq(follow(v->arena, origin, path), moved))
        path = sct_path_relative(v->arena, rooted(v->arena, origin), rooted(v->arena, moved));
    respell(m->edits, string, sct_str_format(v->arena, "%s%.*s", path.ptr, SCT_FMT(property)));
}

void sct_godot_move_nodes(sct_edits *edits, sct_doc *doc, sct_godot_repath *repath, void *context) {
    SCT_EACH (const sct_object, object, doc->objects) {
        if (object->tag < SCT_GODOT_NODE || sct_str_is(object->key, ".")) continue;
        sct_str path = object->tag == SCT_GODOT_NODE ? repath(context, object->key) : object->key;
        if (object->tag == SCT_GODOT_NODE && sct_str_eq(path, object->key)) continue;
        const sct_node *header = sct_doc_body(doc, object)->first;
        if (object->tag == SCT_GODOT_NODE) {
            respell(edits, sct_node_get(header, "name"), sct_path_name(path));
            respell(edits, sct_node_get(header, "parent"), sct_godot_parent_path(path));
        }
        SCT_EACH_CHILD (end, object->tag == SCT_GODOT_NODE ? NULL : header)
            if (sct_str_among(end->key, "from to path")) respell(edits, end, repath(context, end->text));
    }
    visit_paths(&(visitor){ .arena = edits->arena,
                            .doc = doc,
                            .visit = move_path,
                            .context = &(mover){ edits, repath, context } });
}

/* A path that passes through an instance may lead to a node that has no section here. */
static void check_path(visitor *v, const sct_node *string, sct_str target, sct_str property) {
    (void)property;
    if (sct_doc_find(v->doc, target)) return;
    sct_str missing = target;
    for (sct_str at = target; !sct_str_is(at, ".");) {
        at = sct_godot_parent_path(at);
        const sct_object *node = sct_doc_find(v->doc, at);
        if (node && node->flags & SCT_OBJECT_INSTANCE) return;
        if (!node) missing = at;
    }
    sct_flaw flaw = { SCT_RULE_DANGLING_REFERENCE, SCT_WARNING, sct_doc_index(v->doc, v->holder),
                      string->span.start, .subject = missing };
    sct_flaws_add(&v->doc->flaws, v->arena, flaw, "its NodePath %.*s leads nowhere", SCT_FMT(string->text));
}

void sct_godot_find_dead_paths(sct_doc *doc) {
    visit_paths(&(visitor){ .arena = doc->arena, .doc = doc, .visit = check_path });
}
