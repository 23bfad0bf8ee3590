/* How Hazel's files are compared and merged. */
#include "base/path.h"
#include "hazel/hazel.h"

#define SCRIPT_KEYS "ClassName ClassHandle ScriptID ModuleName"
#define SCRIPT_FIELD_KEYS "ScriptFields StoredFields Fields"

static const sct_field_rule fields[] = {
    { .names = "Children", .shape = SCT_ORDERED },
    { .names = SCRIPT_FIELD_KEYS, .shape = SCT_SET, .keys = "ID Name" },
    { .names = "CompoundedColliderEntities", .shape = SCT_SET },
    { .names = "Tag tag Name TextString Text text Scene", .shape = SCT_TEXT },
    { .names = "Translation Position Rotation Scale Offset Size HalfSize",
      .shape = SCT_WHOLE,
      .is_geometry = true },
    { .names = "ColliderHandle", .shape = SCT_DERIVED }, /* regenerated at each load */
    { 0 },
};

/* A vector or a colour is up to four scalars. Forks have lists of their own whose items have names. */
static const sct_field_rule *infer_rule(sct_str type, const sct_node *parent, const sct_node *value) {
    static const sct_field_rule vector = { .shape = SCT_WHOLE },
                                named = { .shape = SCT_ORDERED, .keys = "Name name", .keys_are_names = true };
    (void)type, (void)parent;
    if (value->kind != SCT_LIST || !value->first) return NULL;
    size_t count = 0, scalars = 0, names = 0;
    SCT_EACH_CHILD (item, value) {
        count++;
        scalars += item->kind == SCT_SCALAR;
        names += item->kind == SCT_MAP && sct_node_get_any(item, named.keys);
    }
    return names == count ? &named : scalars == count && count <= 4 ? &vector : NULL;
}

/* A replaced script is grouped with its fields, and a count with what it counts. */
static void group_fields(sct_str *groups, const sct_rulebook *book,
                         const sct_node *const collection[SCT_SIDES], const sct_entry_triples *entries) {
    static const char *const counted[][2] = { { "Children", "ChildrenCount" }, { "Data", "Length" } };
    bool has_new_script = false;
    SCT_EACH (const sct_entry_triple, entry, *entries)
        has_new_script |= sct_str_among(entry->key, SCRIPT_KEYS) && sct_entry_differs(book, entry);
    for (size_t i = 0; i < entries->count && has_new_script; i++)
        if (sct_str_among(entries->items[i].key, SCRIPT_KEYS " " SCRIPT_FIELD_KEYS))
            groups[i] = SCT_STR("script");
    for (size_t c = 0; c < SCT_COUNT(counted); c++) {
        if (!sct_node_get(sct_any_version(collection), counted[c][1])) continue;
        for (size_t i = 0; i < entries->count; i++)
            if (sct_str_is(entries->items[i].key, counted[c][0]) ||
                sct_str_is(entries->items[i].key, counted[c][1]))
                groups[i] = sct_str_of(counted[c][0]);
    }
}

/* Entities and registry entries are in the list that the frame before them opens. */
static sct_str container(const sct_doc *doc, const sct_object *object, sct_str last) {
    if (last.len || object->role == SCT_ROLE_SETTINGS || object->role == SCT_ROLE_FRAME) return SCT_STR("");
    return doc->objects.items[object->tag].key;
}

static const char *gap(const sct_object *before, const sct_object *after) {
    bool list_is_empty = before->role == SCT_ROLE_FRAME && (!after || after->role != before->tag);
    return list_is_empty ? "\n  []" : "";
}

static int64_t item_indent(const sct_doc *doc) {
    SCT_EACH (const sct_object, object, doc->objects)
        if (object->role == SCT_ROLE_ENTITY || object->role == SCT_ROLE_ASSET)
            return (int64_t)strspn(doc->text.ptr + object->body_span.start, " ");
    return -1;
}

/* Other YAML writers put a list's dashes at its key's indentation. Items can only mix if they are indented
 * alike. */
static void normalize(sct_versions *versions) {
    int64_t wanted = item_indent(versions->docs[SCT_OURS]);
    for (sct_side side = SCT_BASE; side < SCT_SIDES && wanted >= 0; side++) {
        sct_doc *doc = versions->docs[side];
        int64_t indent = doc && !doc->irregular ? item_indent(doc) : -1;
        if (indent < 0 || indent == wanted) continue;
        sct_edits edits = { .arena = versions->arena };
        SCT_EACH (const sct_object, object, doc->objects) {
            if (object->role != SCT_ROLE_ENTITY && object->role != SCT_ROLE_ASSET) continue;
            sct_span span = { object->span.start - 1, object->span.end }; /* so the first line moves too */
            sct_buf shifted = { .arena = versions->arena };
            sct_buf_add_shifted(&shifted, sct_doc_slice(doc, span), wanted - indent);
            sct_edit_replace(&edits, span, sct_buf_str(&shifted));
        }
        versions->docs[side] = sct_doc_edited(versions->arena, doc, &edits);
    }
}

/* Two sides that register one file give it two handles, and the engine then knows it by only one of them. */
static void check_handles(sct_doc *doc) {
    sct_map by_path = { .arena = doc->arena };
    SCT_EACH (const sct_object, entry, doc->objects) {
        if (entry->role != SCT_ROLE_ASSET) continue;
        sct_str path = sct_path_forward(
            doc->arena, sct_node_text(sct_node_get_any(sct_doc_body(doc, entry), SCT_HAZEL_PATH_KEYS)));
        if (path.len == 0 || sct_map_add(&by_path, path, sct_object_index(doc, entry))) continue;
        const sct_object *first = &doc->objects.items[sct_map_get(&by_path, path)];
        bool is_lesser = sct_str_compare(first->key, entry->key) < 0; /* the same problem in any order */
        sct_merge_problem(doc, SCT_RULE_REGISTRY, is_lesser ? entry : first, (is_lesser ? first : entry)->key,
                          SCT_STR(""), "%.*s has two handles", SCT_FMT(path));
    }
}

typedef SCT_VEC(const sct_object *) entities;

static entities find_primary_cameras(sct_doc *doc) {
    entities primary = { 0 };
    SCT_EACH (const sct_object, entity, doc->objects) {
        if (!sct_str_has(sct_doc_slice(doc, entity->span), "Primary: true")) continue;
        const sct_node *flag = sct_node_find(sct_doc_body(doc, entity), SCT_STR("CameraComponent.Primary"));
        if (sct_str_is(sct_node_text(flag), "true")) SCT_PUSH(doc->arena, primary, entity);
    }
    return primary;
}

/* Only the order of the file decides between two primary cameras. A new camera is primary by default, so this
 * is only about two that the sides have chosen. */
static void check_primary_cameras(const sct_versions *versions, sct_doc *doc) {
    entities primary = sct_str_has(doc->text, "Primary: true") ? find_primary_cameras(doc) : (entities){ 0 };
    if (primary.count < 2 || find_primary_cameras(versions->docs[SCT_OURS]).count > 1 ||
        find_primary_cameras(versions->docs[SCT_THEIRS]).count > 1)
        return;
    if (!sct_doc_find_peer(versions->docs[SCT_BASE], primary.items[0]) ||
        !sct_doc_find_peer(versions->docs[SCT_BASE], primary.items[1]))
        return;
    bool is_lesser = sct_str_compare(primary.items[0]->key, primary.items[1]->key) < 0;
    sct_merge_problem(doc, SCT_RULE_BAD_VALUE, primary.items[is_lesser], primary.items[!is_lesser]->key,
                      SCT_STR("Primary"), "there are two primary cameras");
}

static void find_problems(sct_versions *versions, sct_doc *doc) {
    check_handles(doc);
    check_primary_cameras(versions, doc);
}

static sct_str name_item(sct_arena *arena, const sct_node *list, const sct_node *item, sct_str key) {
    (void)arena, (void)key;
    return sct_str_among(list->key, SCRIPT_FIELD_KEYS) ? sct_node_text(sct_node_get(item, "Name"))
                                                       : SCT_STR("");
}

static const sct_word_rules words = {
    .name_item = name_item,
    .common_types = "TagComponent TransformComponent RelationshipComponent IDComponent",
    .place_fields = "Translation Position",
    .key_fields = "ClassName ScriptName ModuleName TextString TexturePath Prefab",
    .dull_fields = "Tag Name Entity",
    .saves_defaults = true,
};

const sct_merge_rules sct_hazel_merge_rules = {
    .fields = fields,
    .words = &words,
    .resave = &(const sct_resave_rules){ 0 },
    .infer_rule = infer_rule,
    .group_fields = group_fields,
    .container = container,
    .find_reorderings = sct_hazel_find_reorderings,
    .saves_reversed = true,
    .gap = gap,
    .doctor_sample = { "Scene: Trial\nEntities:\n  - Entity: 1\n    TrialComponent:\n      A: ",
                       "\n      B: ", "\n" },
    .normalize = normalize,
    .find_problems = find_problems,
};
