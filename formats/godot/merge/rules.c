/* How Godot's files are compared and merged. */
#include "base/number.h"
#include "document/hierarchy.h"
#include "godot/merge/merge.h"

#include <inttypes.h>

#define NODE_GEOMETRY                                                                                        \
    "position rotation rotation_degrees scale skew translation rect_position rect_size rect_scale "          \
    "rect_rotation rect_pivot_offset pivot_offset anchor_left anchor_top anchor_right anchor_bottom "        \
    "region_rect " SCT_GODOT_EDGES

#define DERIVED_ATTRIBUTES                                                                                   \
    "load_steps format uid unique_id index parent_id_path owner_uid_path from_uid_path to_uid_path"

static const sct_field_rule fields[] = {
    { .names = "animations",
      .shape = SCT_SET,
      .keys = "name",
      .types = "SpriteFrames resource",
      .keys_are_names = true },
    { .names = "_global_script_classes", .shape = SCT_SET, .keys = "class", .unique = "path" },
    { .names = "enabled locale/translations",
      .shape = SCT_SET,
      .types = "editor_plugins internationalization" },
    { .names = "translations", .shape = SCT_SET, .types = "locale" },
    { .names = "locale/translations_pot_files", .shape = SCT_SET, .types = "internationalization" },
    { .names = "events", .types = "input", .is_unordered = true },
    /* In these, several consecutive items make one entry. */
    { .names = "transitions node_connections",
      .shape = SCT_WHOLE,
      .types = "AnimationNodeStateMachine AnimationNodeBlendTree resource" },
    { .names = "items", .shape = SCT_WHOLE, .types = "PopupMenu OptionButton MenuButton ItemList" },
    { 0 },
};

static const sct_field_rule *rule_for_attribute(const sct_node *header, const sct_node *attribute) {
    static const sct_field_rule derived = { .shape = SCT_DERIVED }, set = { .shape = SCT_SET };
    if (sct_str_among(attribute->key, "groups node_paths")) return &set;
    if (sct_str_among(attribute->key, DERIVED_ATTRIBUTES)) return &derived;
    return sct_str_is(attribute->key, "type") && sct_str_is(header->text, "ext_resource") ? &derived : NULL;
}

/* A script can export numbers and vectors too. They are geometry only where they position a node, or in one
 * of the engine's shape resources. */
static bool is_geometry(sct_str type, const sct_node *parent, const sct_node *value) {
    if (sct_node_first(parent) && sct_str_is(parent->first->text, "node") &&
        sct_str_among(value->key, NODE_GEOMETRY))
        return true;
    if (value->kind != SCT_CALL) return false;
    return sct_str_among(value->text, "Transform Transform2D Transform3D Basis Quat Quaternion AABB") ||
           (sct_str_has(value->text, "Vector") &&
            (sct_str_has(type, "Shape") || sct_str_has(type, "Polygon") || sct_str_ends(type, "Mesh") ||
             sct_str_starts(type, "Curve")));
}

static const sct_field_rule *infer_rule(sct_str type, const sct_node *parent, const sct_node *value) {
    static const sct_field_rule whole = { .shape = SCT_WHOLE }, wrapper = { .shape = SCT_POSITIONAL },
                                ordered = { .shape = SCT_ORDERED }, text = { .shape = SCT_TEXT },
                                geometry = { .shape = SCT_WHOLE, .is_geometry = true },
                                reference = { .shape = SCT_WHOLE, .is_reference = true };
    const sct_field_rule *rule =
        parent && sct_str_is(parent->key, SCT_GODOT_HEADER) ? rule_for_attribute(parent, value) : NULL;
    if (rule) return rule;
    if (!parent && value->kind == SCT_MAP && (sct_str_is(type, "autoload") || sct_godot_has_tracks(value)))
        return &ordered; /* the order of autoloads and of tracks matters */
    if (is_geometry(type, parent, value)) return &geometry;
    if (value->kind == SCT_SCALAR && sct_str_starts(value->key, "metadata/"))
        return &text; /* it has no declared type, so 2 and 2.0 divide differently */
    if (value->kind != SCT_CALL) return NULL;
    if (sct_str_among(value->text, "ExtResource SubResource NodePath")) return &reference;
    return sct_str_among(value->text, "Array Dictionary") ? &wrapper : &whole;
}

/* Groups: the properties of a section that only make sense together. */

static const sct_entry_triple *entry_named(const sct_entry_triples *entries, const char *key) {
    SCT_EACH (const sct_entry_triple, entry, *entries)
        if (sct_str_is(entry->key, key)) return entry;
    return NULL;
}

/* A script's variables are saved after it, and a shader's parameters after the shader. */
static void group_with_code(sct_str *groups, const sct_rulebook *book, const sct_entry_triples *entries,
                            const char *key) {
    const sct_entry_triple *code = entry_named(entries, key);
    if (!code || !sct_entry_differs(book, code)) return;
    for (size_t i = 0; i < entries->count; i++) {
        const sct_entry_triple *entry = &entries->items[i];
        for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
            if (entry->values[side] && code->values[side] && entry->places[side] >= code->places[side] &&
                !sct_str_starts(entry->key, "metadata/") && !sct_str_is(entry->key, "__meta__") &&
                !sct_str_has(entry->key, " "))
                groups[i] = code->key;
    }
}

/* What one side has newly set on a node may not be a property of the class that the other side gave it. */
static void group_with_class(sct_str *groups, const sct_node *const bodies[SCT_SIDES],
                             const sct_entry_triples *entries) {
    sct_str classes[SCT_SIDES];
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        classes[side] = sct_node_text(sct_godot_attribute(bodies[side], "type"));
    sct_side keeper = sct_str_eq(classes[SCT_BASE], classes[SCT_OURS]) ? SCT_OURS : SCT_THEIRS;
    if (!bodies[SCT_BASE] || sct_str_eq(classes[SCT_OURS], classes[SCT_THEIRS]) ||
        !sct_str_eq(classes[SCT_BASE], classes[keeper]))
        return;
    bool has_new = false;
    for (size_t i = 0; i < entries->count; i++) {
        const sct_node *const *values = entries->items[i].values;
        if (values[SCT_BASE] || values[sct_other_side(keeper)]) continue;
        groups[i] = SCT_STR("type");
        has_new = true;
    }
    if (has_new) groups[0] = SCT_STR("type");
}

/* A state, a node of a blend tree and a tile are saved under their names or coordinates. */
static sct_str named_prefix(sct_str key) {
    size_t from = sct_str_starts(key, "states/")  ? strlen("states/")
                  : sct_str_starts(key, "nodes/") ? strlen("nodes/")
                                                  : 0;
    size_t slash = sct_str_find(sct_str_from(key, from), SCT_STR("/"));
    sct_str prefix = slash == SCT_NO_INDEX ? SCT_STR("") : sct_str_head(key, from + slash);
    return from || sct_str_has(prefix, ":") ? prefix : SCT_STR("");
}

/* A large tile covers cells at which the other side may have added tiles. */
static void find_overlaps(sct_map *grouped, const sct_map present[SCT_SIDES], const sct_entry_triple *entry) {
    enum { MAX_CELLS = 256 }; /* along each side */
    int64_t x, y;
    sct_str prefix = named_prefix(entry->key), rest = prefix;
    if (!sct_str_ends(entry->key, "/size_in_atlas") || !sct_parse_i64(&x, sct_str_cut(&rest, ':')) ||
        !sct_parse_i64(&y, rest) || x < 0 || x > INT32_MAX || y < 0 || y > INT32_MAX)
        return;
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        double size[2] = { 1, 1 };
        sct_node_numbers(size, 2, entry->values[side]);
        for (int across = 0; across < size[0] && across < MAX_CELLS; across++) {
            for (int down = 0; down < size[1] && down < MAX_CELLS; down++) {
                sct_str cell = sct_str_format(grouped->arena, "%" PRId64 ":%" PRId64, x + across, y + down);
                if (sct_map_has(&present[side], cell) || sct_map_has(&present[SCT_BASE], cell) ||
                    !sct_map_has(&present[sct_other_side(side)], cell))
                    continue;
                sct_map_add(grouped, prefix, 0);
                sct_map_add(grouped, cell, 0);
            }
        }
    }
}

/* A property that one side adds to an item that the other has removed would bring part of it back. */
static void group_named_items(sct_str *groups, sct_arena *arena, const sct_entry_triples *entries) {
    sct_map present[SCT_SIDES] = { { .arena = arena }, { .arena = arena }, { .arena = arena } },
            overlapping = { .arena = arena };
    SCT_EACH (const sct_entry_triple, entry, *entries) {
        sct_str prefix = named_prefix(entry->key);
        for (sct_side side = SCT_BASE; side < SCT_SIDES && prefix.len; side++)
            if (entry->values[side]) sct_map_add(&present[side], prefix, 0);
    }
    SCT_EACH (const sct_entry_triple, entry, *entries) find_overlaps(&overlapping, present, entry);
    for (size_t i = 0; i < entries->count; i++) {
        sct_str prefix = named_prefix(entries->items[i].key);
        if (sct_map_has(&overlapping, prefix))
            groups[i] = SCT_STR("tiles that overlap");
        else if (sct_map_has(&present[SCT_BASE], prefix) &&
                 !(sct_map_has(&present[SCT_OURS], prefix) && sct_map_has(&present[SCT_THEIRS], prefix)))
            groups[i] = prefix;
    }
}

static void group_fields(sct_str *groups, const sct_rulebook *book,
                         const sct_node *const collection[SCT_SIDES], const sct_entry_triples *entries) {
    bool is_track = sct_node_get(sct_any_version(collection), "times");
    for (size_t i = 0; i < entries->count && is_track; i++)
        if (sct_str_among(entries->items[i].key, "times transitions values points handle_modes clips"))
            groups[i] = SCT_STR("key frames");
    if (entries->count == 0 || !sct_str_is(entries->items[0].key, SCT_GODOT_HEADER)) return;
    group_named_items(groups, book->arena, entries);
    sct_godot_group_numbered(groups, book, collection, entries);
    group_with_class(groups, collection, entries);
    group_with_code(groups, book, entries, "script");
    group_with_code(groups, book, entries, "shader");
}

/* Sections, and the steps around a merge. */

static bool find_override(sct_site *site, const sct_node *entry) {
    (void)entry;
    return site->object->tag == SCT_GODOT_NODE && sct_str_is(site->object->type, "Node") &&
           !sct_godot_attribute(sct_doc_body(sct_site_doc(site), site->object), "type");
}

static sct_str cause_of(const sct_object *const objects[SCT_SIDES], sct_str path) {
    const sct_object *object = objects[SCT_OURS] ? objects[SCT_OURS] : objects[SCT_THEIRS];
    size_t cells = sct_str_find(path, SCT_STR(" cells."));
    if (cells != SCT_NO_INDEX) return sct_str_head(path, cells);
    if (!objects[SCT_BASE] && sct_str_is(object->type, "TileSetAtlasSource")) return object->type;
    bool moves_instance = object->flags & SCT_OBJECT_INSTANCE && sct_str_among(path, "position rotation");
    return moves_instance || sct_str_among(path, SCT_GODOT_EDGES) ? SCT_STR("place") : SCT_STR("");
}

static sct_lifetime lifetime(const sct_object *object) {
    return object->tag == SCT_GODOT_EXTERNAL   ? SCT_POINTER
           : object->tag == SCT_GODOT_INTERNAL ? SCT_WHEN_USED
                                               : SCT_ALWAYS;
}

static sct_str container(const sct_doc *doc, const sct_object *object, sct_str last) {
    (void)doc;
    sct_str path = last.len ? last : object->key;
    return object->tag != SCT_GODOT_NODE || sct_str_is(path, ".") ? SCT_STR("") : sct_godot_parent_path(path);
}

static size_t count_siblings(sct_doc *doc, const sct_object *node) {
    const sct_hierarchy *hierarchy = sct_doc_hierarchy(doc);
    const sct_hierarchy_node *all = hierarchy->entities.items;
    uint32_t parent = all[hierarchy->entity_of[sct_object_index(doc, node)]].parent;
    size_t count = 0;
    for (uint32_t at = parent == SCT_NONE ? parent : all[parent].first_child; at != SCT_NONE;
         at = all[at].next_sibling)
        count++;
    return count;
}

/* `index` places a node among siblings that come from another scene. It also changes when one is added. */
static sct_reorderings find_reorderings(sct_arena *arena, sct_doc *before, sct_doc *after,
                                        const uint32_t *old_indexes) {
    sct_reorderings found = { 0 };
    for (uint32_t i = 0; i < after->objects.count; i++) {
        const sct_object *new = &after->objects.items[i],
                         *old = old_indexes[i] == SCT_NONE ? NULL : &before->objects.items[old_indexes[i]];
        if (!old || new->tag != SCT_GODOT_NODE || sct_objects_identical(before, old, after, new)) continue;
        const sct_node *from = sct_godot_attribute(sct_doc_body(before, old), "index"),
                       *to = sct_godot_attribute(sct_doc_body(after, new), "index");
        if (from && to && !sct_str_eq(from->text, to->text) && sct_godot_makes_node(after, new) &&
            count_siblings(before, old) == count_siblings(after, new))
            SCT_PUSH(arena, found, (sct_reordering){ "place among its siblings", i, SCT_NONE });
    }
    return found;
}

static unsigned rank(const sct_object *object) {
    return object->tag;
}

static const char *gap(const sct_object *before, const sct_object *after) {
    bool is_one_line = before->tag == SCT_GODOT_EXTERNAL || before->tag == SCT_GODOT_CONNECTION ||
                       before->tag == SCT_GODOT_EDITABLE;
    return !after || (is_one_line && after->tag == before->tag) ? "" : "\n";
}

static bool has_sections(const sct_doc *doc) {
    return doc->kind == SCT_DOC_SCENE || doc->kind == SCT_DOC_ASSET;
}

typedef void step(sct_versions *versions);

static void normalize(sct_versions *versions) {
    static step *const steps[] = { sct_godot_normalize_nodes,      sct_godot_normalize_resources,
                                   sct_godot_doubt_replaced_nodes, sct_godot_doubt_changed_connections,
                                   sct_godot_normalize_numbered,   sct_godot_unpack,
                                   sct_godot_name_deleted_nodes };
    if (!has_sections(versions->docs[SCT_OURS])) return;
    for (size_t i = 0; i < SCT_COUNT(steps) && sct_versions_index(versions); i++) steps[i](versions);
}

static size_t count_resources(const sct_doc *doc) {
    size_t count = 0;
    SCT_EACH (const sct_object, object, doc->objects) count += object->role == SCT_ROLE_RESOURCE;
    return count;
}

static const sct_node *file_attribute(sct_doc *doc, const char *name) {
    return doc->objects.count ? sct_godot_attribute(sct_doc_body(doc, doc->objects.items), name) : NULL;
}

sct_str sct_godot_class_of(sct_doc *doc, const sct_object *object) {
    return object->tag == SCT_GODOT_RESOURCE ? sct_node_text(file_attribute(doc, "type")) : object->type;
}

/* A count that was wrong on our side, and that the merge has not changed, is left alone. */
static void update_header(sct_edits *edits, const sct_versions *versions, sct_doc *result) {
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

/* A sub-resource moves up to just before its first user, and only if it has to. The header stays first. */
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

static sct_doc *finish(sct_key_changes *key_changes, const sct_versions *versions, sct_doc *result) {
    if (!has_sections(result)) return result;
    sct_edits edits = { .arena = result->arena };
    sct_godot_repack(&edits, versions, result);
    update_header(&edits, versions, result);
    result = sct_doc_edited(result->arena, result, &edits);
    bool is_rewritten = memcmp(versions->docs, versions->originals, sizeof versions->docs) != 0;
    if (result->indexed && is_rewritten) result = sct_godot_finish_nodes(key_changes, result);
    return result->indexed ? define_before_use(result) : result;
}

const sct_merge_rules sct_godot_merge_rules = {
    .fields = fields,
    .generated = sct_godot_generated,
    .words = &sct_godot_words,
    .find_override = find_override,
    .cause_of = cause_of,
    .can_separate = sct_godot_can_separate,
    .separate = sct_godot_separate,
    .infer_rule = infer_rule,
    .group_fields = group_fields,
    .lifetime = lifetime,
    .container = container,
    .is_displaced = sct_godot_is_displaced,
    .rank = rank,
    .find_reorderings = find_reorderings,
    .keys_are_paths = true,
    .nested_order_matters = true,
    .hidden_keys = SCT_GODOT_HEADER,
    .gap = gap,
    .doctor_sample = { "[gd_scene format=3]\n\n[node name=\"Trial\" type=\"Node2D\"]\nz_index = ",
                       "\nlight_mask = ", "\n" },
    .normalize = normalize,
    .finish = finish,
    .find_problems = sct_godot_find_merge_problems,
};
