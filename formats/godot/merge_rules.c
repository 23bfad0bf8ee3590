/* How Godot's files are compared and merged. */
#include "godot/merging.h"

static const sct_field_rule fields[] = {
    { .names = "animations", .shape = SCT_SET, .keys = "name", .types = "SpriteFrames resource" },
    { .names = "_global_script_classes", .shape = SCT_SET, .keys = "class" },
    { .names = "enabled locale/translations",
      .shape = SCT_SET,
      .types = "editor_plugins internationalization" },
    { 0 },
};

static const sct_field_rule *rule_by_looks(const sct_node *parent, const sct_node *value) {
    static const sct_field_rule whole = { .shape = SCT_WHOLE }, derived = { .shape = SCT_DERIVED },
                                set = { .shape = SCT_SET };
    static const sct_field_rule wrapper = { .shape = SCT_POSITIONAL };
    if (parent && sct_str_is(parent->key, SCT_GODOT_HEADER)) {
        if (sct_str_among(value->key, "groups node_paths")) return &set;
        bool is_hint = sct_str_among(
            value->key,
            "load_steps format uid unique_id index parent_id_path owner_uid_path from_uid_path to_uid_path");
        if (is_hint || (sct_str_is(value->key, "type") && sct_str_is(parent->text, "ext_resource")))
            return &derived;
    }
    if (value->kind != SCT_CALL) return NULL;
    return sct_str_among(value->text, "Array Dictionary") ? &wrapper : &whole;
}

/* A track's key frames are parallel arrays. */
static sct_str tie(sct_arena *arena, const sct_node *parent, const sct_node *member) {
    (void)arena;
    bool is_column = sct_str_among(member->key, "times transitions values points handle_modes clips");
    return is_column && sct_node_get(parent, "times") ? SCT_STR("key frames") : SCT_STR("");
}

static sct_demand demand(const sct_object *object) {
    return object->tag == SCT_GODOT_EXTERNAL   ? SCT_POINTER
           : object->tag == SCT_GODOT_INTERNAL ? SCT_WHEN_USED
                                               : SCT_ALWAYS;
}

static sct_str container(const sct_doc *doc, const sct_object *object, sct_str last) {
    (void)doc;
    sct_str path = last.len ? last : object->key;
    return object->tag != SCT_GODOT_NODE || sct_str_is(path, ".") ? SCT_STR("") : sct_godot_parent_path(path);
}

static unsigned rank(const sct_object *object) {
    return object->tag;
}

static const char *gap(const sct_object *before, const sct_object *after) {
    bool is_one_line = before->tag == SCT_GODOT_EXTERNAL || before->tag == SCT_GODOT_CONNECTION ||
                       before->tag == SCT_GODOT_EDITABLE;
    return !after || (is_one_line && after->tag == before->tag) ? "" : "\n";
}

static const char *separator(const sct_node *collection) {
    return sct_str_is(collection->key, SCT_GODOT_HEADER) ? " " : collection->kind == SCT_MAP ? ",\n" : ", ";
}

static bool has_sections(const sct_doc *doc) {
    return doc->kind == SCT_DOC_SCENE || doc->kind == SCT_DOC_ASSET;
}

static void align(sct_versions *versions) {
    static void (*const steps[])(sct_versions *) = { sct_godot_align_nodes, sct_godot_align_resources,
                                                     sct_godot_unpack };
    for (size_t i = 0;
         i < SCT_COUNT(steps) && has_sections(versions->docs[SCT_OURS]) && sct_versions_survey(versions); i++)
        steps[i](versions);
}

static size_t count_resources(const sct_doc *doc) {
    size_t count = 0;
    SCT_EACH (const sct_object, object, doc->objects) count += object->role == SCT_ROLE_RESOURCE;
    return count;
}

static const sct_node *file_attribute(sct_doc *doc, const char *name) {
    return doc->objects.count ? sct_godot_attribute(sct_doc_body(doc, doc->objects.items), name) : NULL;
}

/* A count that was wrong on our side, and that the merge has not touched, is not the merge's to mend. */
static void mend_header(sct_edits *edits, const sct_versions *versions, sct_doc *result) {
    sct_doc *ours = versions->docs[SCT_OURS], *theirs = versions->docs[SCT_THEIRS];
    const sct_node *steps = file_attribute(result, "load_steps"), *format = file_attribute(result, "format");
    size_t count = count_resources(result);
    bool untouched = count == count_resources(ours) &&
                     sct_str_eq(sct_node_text(steps), sct_node_text(file_attribute(ours, "load_steps")));
    if (steps && !untouched && count)
        sct_edit_replace(edits, steps->span, sct_str_format(edits->arena, "%zu", count + 1));
    if (steps && !untouched && !count)
        sct_edit_replace(edits, (sct_span){ steps->entry - 1, steps->span.end }, SCT_STR(""));
    unsigned highest = ours->dialect > theirs->dialect ? ours->dialect : theirs->dialect;
    if (format && result->dialect < highest)
        sct_edit_replace(edits, format->span, sct_str_format(edits->arena, "%u", highest));
}

/* A sub-resource moves up to just before its first user, and only if it has to. Nothing passes the header. */
static sct_doc *define_before_use(sct_doc *doc) {
    typedef struct visit {
        uint32_t object;
        sct_refs rest;
    } visit;
    SCT_VEC(uint32_t) order = { 0 };
    SCT_VEC(visit) stack = { 0 };
    bool *seen = SCT_NEW_ARRAY(doc->arena, bool, doc->objects.count);
    for (uint32_t start = 0; start < doc->objects.count; start++) {
        bool is_header = doc->objects.items[start].tag == SCT_GODOT_FILE;
        sct_refs uses = is_header ? (sct_refs){ 0 } : sct_doc_refs_of(doc, start);
        if (!seen[start]) SCT_PUSH(doc->arena, stack, (visit){ start, uses });
        for (seen[start] = true; stack.count;) {
            visit *top = &stack.items[stack.count - 1];
            if (top->rest.count == 0) {
                SCT_PUSH(doc->arena, order, stack.items[--stack.count].object);
                continue;
            }
            top->rest.count--;
            uint32_t used = top->rest.items++->object;
            if (used == SCT_NONE || seen[used] || doc->objects.items[used].tag != SCT_GODOT_INTERNAL)
                continue;
            seen[used] = true;
            SCT_PUSH(doc->arena, stack, (visit){ used, sct_doc_refs_of(doc, used) });
        }
    }
    return sct_doc_rearranged(doc->arena, doc, order.items, order.count);
}

static sct_doc *finish(const sct_versions *versions, sct_doc *result) {
    if (!has_sections(result)) return result;
    sct_edits edits = { .arena = result->arena };
    sct_godot_repack(&edits, versions, result);
    mend_header(&edits, versions, result);
    result = sct_doc_edited(result->arena, result, &edits);
    bool is_rewritten = memcmp(versions->docs, versions->originals, sizeof versions->docs) != 0;
    if (result->surveyed && is_rewritten) result = sct_godot_finish_nodes(result);
    return result->surveyed ? define_before_use(result) : result;
}

/* An override carries the unique_id of its source, so only nodes that the scene itself makes are held to
 * this. */
static void find_repeated_unique_ids(sct_doc *doc) {
    if (!sct_str_has(doc->text, "unique_id")) return;
    sct_map holders = { .arena = doc->arena };
    sct_reader reader = { .nodes = sct_arena_child(doc->arena), .strings = doc->arena, .text = doc->text };
    SCT_EACH (const sct_object, node, doc->objects) {
        if (node->tag != SCT_GODOT_NODE) continue;
        sct_arena_reset(reader.nodes);
        const sct_node *header = sct_godot_read_header(&reader, node->body_span.start),
                       *id = sct_node_get(header, "unique_id");
        if (!id || !sct_node_get_any(header, "type instance instance_placeholder") ||
            sct_map_add(&holders, id->text, sct_doc_index(doc, node)))
            continue;
        sct_str other = doc->objects.items[sct_map_get(&holders, id->text)].key;
        sct_flaw flaw = { SCT_RULE_DUPLICATE_ID, SCT_WARNING, sct_doc_index(doc, node), id->span.start,
                          .subject = other };
        sct_flaws_add(&doc->flaws, doc->arena, flaw, "it has the unique_id of %.*s", SCT_FMT(other));
    }
}

static void find_flaws(sct_doc *doc) {
    if (doc->kind != SCT_DOC_SCENE) return;
    find_repeated_unique_ids(doc);
    sct_godot_find_dead_paths(doc);
}

const sct_merge_rules sct_godot_merge_rules = {
    .fields = fields,
    .rule_by_looks = rule_by_looks,
    .tie = tie,
    .demand = demand,
    .container = container,
    .is_displaced = sct_godot_is_displaced,
    .rank = rank,
    .keys_are_paths = true,
    .nested_order_matters = true,
    .unspoken = SCT_GODOT_HEADER,
    .gap = gap,
    .separator = separator,
    .spell_text = sct_godot_spell,
    .quotes_word_ids = true,
    .comment = ';',
    .patterns = "*.tscn *.tres *.import project.godot",
    .trial = { "[gd_scene format=3]\n\n[node name=\"Trial\" type=\"Node2D\"]\nz_index = ", "\nlight_mask = ",
               "\n" },
    .align = align,
    .finish = finish,
    .find_flaws = find_flaws,
};
