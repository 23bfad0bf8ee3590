/* References, and the order that sections must be in. */
#include "base/path.h"
#include "godot/godot.h"

#define SECTION_ORDER                                                                                        \
    "the order is: file header, ext_resources, sub_resources, and then the nodes or the resource"

static sct_span inside_quotes(const sct_node *string) {
    uint32_t quote = string->flags & SCT_NODE_QUOTED ? 1 : 0;
    return (sct_span){ string->span.start + quote, string->span.end - quote };
}

static void add_object_ref(sct_indexer *indexer, sct_ref_kind kind, uint8_t flags, sct_str target,
                           const sct_node *value, sct_str field) {
    sct_ref ref = { target, .field = field, .kind = (uint8_t)kind, .flags = flags };
    ref.target_span = inside_quotes(value);
    sct_index_ref(indexer, ref);
}

static void add_asset(sct_indexer *indexer, const sct_node *uid, const sct_node *path, sct_str field,
                      uint8_t flags) {
    sct_ref ref = { .kind = SCT_REF_ASSET, .flags = flags, .field = field };
    const sct_node *only = uid ? uid : path;
    uint32_t star = sct_str_starts(only->text, "*"); /* an autoload with a global name */
    if (uid) {
        ref.asset = sct_godot_uid(indexer->arena, sct_str_from(uid->text, star));
        ref.asset_span = inside_quotes(uid);
        ref.asset_span.start += star;
    }
    if (path) {
        ref.path = sct_str_from(path->text, star);
        ref.path_span = inside_quotes(path);
        ref.path_span.start += star;
    }
    if (ref.asset.len || ref.path.len) sct_index_ref(indexer, ref);
}

/* A path in an exported string. Folders, patterns and generated files are not assets. */
static void index_string(sct_indexer *indexer, const sct_node *value, sct_str field, uint8_t flags) {
    sct_str text = sct_str_from(value->text, sct_str_starts(value->text, "*"));
    if (sct_str_starts(text, "uid://")) add_asset(indexer, value, NULL, field, flags);
    if (!sct_str_starts(text, "res://") || sct_str_starts(text, "res://.") ||
        sct_path_extension(text).len < 2)
        return;
    sct_str path = sct_str_from(text, strlen("res://"));
    for (const char *odd = "\n%*{:"; *odd; odd++)
        if (memchr(path.ptr, *odd, path.len)) return;
    add_asset(indexer, NULL, value, field, flags);
}

/* `Resource(..)` has a path, a UID or both, and the file does not load without that resource. */
static void index_inline_path(sct_indexer *indexer, const sct_node *call, sct_str field, uint8_t flags) {
    const sct_node *uid = NULL, *path = NULL;
    SCT_EACH_CHILD (argument, call)
        if (argument->flags & SCT_NODE_QUOTED)
            *(sct_str_starts(argument->text, "uid://") ? &uid : &path) = argument;
    if (uid || path) add_asset(indexer, uid, path, field, flags | SCT_REF_NEEDED);
}

static void index_value(sct_indexer *indexer, const sct_node *value, sct_str field, uint8_t flags);

/* A dictionary's keys are not in the tree, but may be resources too. */
static void index_key(sct_indexer *indexer, const sct_node *entry, sct_str field) {
    if (!sct_str_ends(entry->key, ")") && !sct_str_ends(entry->key, "]") && !sct_str_ends(entry->key, "}"))
        return;
    if (!sct_str_has(entry->key, "Resource(")) return;
    sct_reader reader = { .nodes = indexer->arena, .strings = indexer->arena, .text = indexer->doc->text };
    const sct_node *key = sct_godot_read_value(&reader, entry->entry);
    if (key) index_value(indexer, key, field, 0);
}

static void index_value(sct_indexer *indexer, const sct_node *value, sct_str field, uint8_t flags) {
    if (value->kind == SCT_SCALAR && !(value->flags & SCT_NODE_QUOTED)) return;
    sct_str key = sct_godot_resource_key(indexer->arena, value);
    if (key.len) {
        add_object_ref(indexer, SCT_REF_OBJECT, flags | SCT_REF_NEEDED, key, value->first, field);
    } else if (value->flags & SCT_NODE_QUOTED) {
        index_string(indexer, value, field, flags & (SCT_REF_NEEDED | SCT_REF_UNUSED));
    } else if (sct_str_is(value->text, "Resource")) {
        index_inline_path(indexer, value, field, flags);
    } else {
        SCT_EACH_CHILD (child, value) {
            index_key(indexer, child, field);
            index_value(indexer, child, field, flags & SCT_REF_UNUSED);
        }
    }
}

static void add_node_ref(sct_indexer *indexer, const sct_node *path, sct_ref_kind kind) {
    sct_str target = sct_str_starts(path->text, "./") ? sct_str_from(path->text, 2) : path->text;
    uint8_t flags = kind == SCT_REF_PARENT ? SCT_REF_ONE_WAY | SCT_REF_NEEDED : 0;
    add_object_ref(indexer, kind, flags, target, path, path->key);
}

static void index_header(sct_indexer *indexer, const sct_node *header) {
    uint32_t section = indexer->object->tag;
    if (section == SCT_GODOT_EXTERNAL)
        add_asset(indexer, sct_node_get(header, "uid"), sct_node_get(header, "path"), SCT_STR("path"),
                  SCT_REF_NEEDED);
    if (section < SCT_GODOT_NODE) return;
    SCT_EACH_CHILD (attribute, header) {
        if (sct_str_is(attribute->key, "name") || sct_str_is(attribute->key, "type"))
            continue; /* the most common */
        if (sct_str_is(attribute->key, "parent"))
            add_node_ref(indexer, attribute, SCT_REF_PARENT);
        else if (sct_str_among(attribute->key, "from to path") && !sct_str_starts(attribute->text, ".."))
            add_node_ref(indexer, attribute, SCT_REF_OBJECT);
        else if (attribute->kind != SCT_SCALAR || sct_str_is(attribute->key, "instance_placeholder"))
            index_value(indexer, attribute, attribute->key,
                        sct_str_is(attribute->key, "instance") ? SCT_REF_SOURCE : 0);
    }
}

/* "res://sign.png": PackedStringArray("res://sign_fi.png:fi") */
static void index_remaps(sct_indexer *indexer, const sct_node *remaps) {
    SCT_EACH_CHILD (original, remaps) {
        SCT_EACH_CHILD (remap, original) {
            sct_node path = *remap;
            path.text = sct_str_head(remap->text, sct_str_find_last(remap->text, ':'));
            path.span.end -= (uint32_t)(remap->text.len - path.text.len);
            if (remap->flags & SCT_NODE_QUOTED) index_string(indexer, &path, remaps->key, 0);
        }
    }
}

/* What an import reads besides its source: a script to run, and a model's materials. Since 4.4 a material is
 * named by its UID, with a path to fall back on. */
static void index_import_settings(sct_indexer *indexer, const sct_node *settings) {
    const sct_node *script = sct_node_get(settings, "import_script/path");
    if (script) index_value(indexer, script, script->key, 0);
    SCT_EACH_CHILD (material, sct_node_get(sct_node_get(settings, "_subresources"), "materials")) {
        const sct_node *path = sct_node_get(material, "use_external/path"),
                       *fallback = sct_node_get(material, "use_external/fallback_path");
        if (!path || !sct_str_is(sct_node_text(sct_node_get(material, "use_external/enabled")), "true"))
            continue;
        if (sct_str_starts(path->text, "uid://") && sct_str_starts(sct_node_text(fallback), SCT_GODOT_RES))
            add_asset(indexer, path, fallback, path->key, 0);
        else
            index_value(indexer, path, path->key, 0);
    }
}

static bool is_for_editor(const sct_object *section, sct_str key) {
    return sct_str_is(section->key, ":editor_plugins") || sct_str_starts(key, "movie_writer/") ||
           sct_str_ends(key, "_pot_files");
}

void sct_godot_index_object(sct_indexer *indexer, const sct_node *body) {
    if (indexer->doc->kind == SCT_DOC_SIDECAR) {
        if (sct_str_is(indexer->object->key, ":params")) index_import_settings(indexer, body);
        return;
    }
    sct_index_repeated_keys(indexer, body, "the last one wins");
    bool autoloads = sct_str_is(indexer->object->key, ":autoload");
    SCT_EACH_CHILD (entry, body) {
        uint8_t flags = sct_str_is(entry->key, "script") ? SCT_REF_SCRIPT : 0;
        if (autoloads || sct_str_is(entry->key, "run/main_scene")) flags = SCT_REF_NEEDED;
        if (indexer->doc->kind == SCT_DOC_PROJECT && is_for_editor(indexer->object, entry->key))
            flags = SCT_REF_UNUSED;
        if (sct_str_is(entry->key, SCT_GODOT_HEADER))
            index_header(indexer, entry);
        else if (sct_str_is(entry->key, "locale/translation_remaps") ||
                 sct_str_is(entry->key, "translation_remaps"))
            index_remaps(indexer, entry);
        else if (!sct_str_starts(entry->key, "_global_script_class") && !sct_str_is(entry->key, "load_path"))
            index_value(indexer, entry, entry->key, flags);
    }
}

static const char *misplacement(const sct_doc *doc, const sct_object *object, uint32_t latest) {
    uint32_t section = object->tag;
    if (section == SCT_GODOT_FILE && object != doc->objects.items) return "a second file header";
    if (doc->kind == SCT_DOC_SCENE && section == SCT_GODOT_RESOURCE) return "a [resource] section in a scene";
    if (doc->kind == SCT_DOC_ASSET && (section > SCT_GODOT_RESOURCE || latest == SCT_GODOT_RESOURCE))
        return "a section where a resource file must end";
    if (section < SCT_GODOT_RESOURCE && latest >= SCT_GODOT_NODE) return "a resource after the first node";
    if (section == SCT_GODOT_EXTERNAL && latest == SCT_GODOT_INTERNAL && doc->dialect != SCT_GODOT_3)
        return "an ext_resource after a sub_resource";
    return NULL;
}

static void check_section_order(sct_doc *doc) {
    uint32_t latest = SCT_GODOT_FILE;
    SCT_EACH (const sct_object, object, doc->objects) {
        const char *what = misplacement(doc, object, latest);
        sct_problem problem = { SCT_RULE_SYNTAX, SCT_ERROR, sct_object_index(doc, object),
                                object->body_span.start, .hint = SECTION_ORDER };
        problem.values = SCT_STR("section order");
        if (what)
            sct_problems_add(&doc->problems, doc->arena, problem, "this is %s, so the file will not load",
                             what);
        if (object->tag > latest) latest = object->tag;
    }
    bool is_scene = doc->kind == SCT_DOC_SCENE;
    if (is_scene ? sct_doc_find(doc, SCT_STR(".")) != NULL : latest >= SCT_GODOT_RESOURCE) return;
    sct_problem problem = { is_scene ? SCT_RULE_HIERARCHY : SCT_RULE_SYNTAX, SCT_ERROR, SCT_NONE,
                            .hint = "restore the file from version control",
                            .values = SCT_STR("no main section") };
    sct_problems_add(&doc->problems, doc->arena, problem, "the file has no %s, so it will not load",
                     is_scene ? "root node" : "[resource] section");
}

/* A section that only overrides a node of an instance does not create it. The instance does. */
static uint32_t creator_of(sct_doc *doc, uint32_t section) {
    sct_str path = doc->objects.items[section].key;
    for (const sct_object *at = &doc->objects.items[section];;
         at = sct_doc_find(doc, path = sct_godot_parent_path(path))) {
        if (at && (at->tag != SCT_GODOT_NODE || at->flags & SCT_OBJECT_INSTANCE ||
                   sct_godot_attribute(sct_doc_body(doc, at), "type")))
            return sct_object_index(doc, at);
        if (sct_str_is(path, ".")) return section;
    }
}

static void check_definition_order(sct_doc *doc) {
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (ref->object == SCT_NONE || ref->object < ref->referrer || !(ref->flags & SCT_REF_NEEDED) ||
            creator_of(doc, ref->object) < ref->referrer)
            continue;
        bool is_parent = ref->kind == SCT_REF_PARENT;
        sct_problem problem = { is_parent ? SCT_RULE_HIERARCHY : SCT_RULE_DANGLING_REFERENCE, SCT_ERROR,
                                ref->referrer, ref->target_span.start,
                                .hint = "move that section above this one" };
        problem.values = sct_str_join(doc->arena, ref->field, '\n', doc->objects.items[ref->object].id);
        sct_problems_add(&doc->problems, doc->arena, problem, "%.*s uses %s %.*s before it is defined",
                         SCT_FMT(ref->field), is_parent ? "node" : "resource",
                         SCT_FMT(doc->objects.items[ref->object].id));
    }
}

/* A node that has no section may still come from an instance. It is then linked to the nearest that has one,
 * and only expanding the instance can tell whether it is there. */
static void link_into_instance(sct_doc *doc, sct_ref *ref) {
    const sct_object *nearest = NULL;
    for (sct_str at = ref->target; !sct_str_is(at, ".");) {
        const sct_object *node = sct_doc_find(doc, at = sct_godot_parent_path(at));
        if (!nearest) nearest = node;
        if (!node || !(node->flags & SCT_OBJECT_INSTANCE)) continue;
        ref->target = nearest->key;
        ref->object = sct_object_index(doc, nearest);
        doc->objects.items[ref->referrer].flags |= SCT_OBJECT_NO_REUSE;
        return;
    }
}

/* Of the references to objects, only those to resources are needed. */
static bool names_a_node(const sct_ref *ref) {
    return ref->kind == SCT_REF_PARENT || (ref->kind == SCT_REF_OBJECT && !(ref->flags & SCT_REF_NEEDED));
}

void sct_godot_finish_index(sct_doc *doc) {
    if (doc->kind != SCT_DOC_SCENE && doc->kind != SCT_DOC_ASSET) return;
    SCT_EACH (sct_ref, ref, doc->refs)
        if (ref->object == SCT_NONE && names_a_node(ref)) link_into_instance(doc, ref);
    check_section_order(doc);
    check_definition_order(doc);
}

const sct_ref *sct_godot_external_ref(sct_doc *doc, const sct_node *value) {
    const sct_object *resource = sct_doc_find(doc, sct_godot_resource_key(doc->arena, value));
    if (!resource || resource->tag != SCT_GODOT_EXTERNAL) return NULL;
    while (resource->next_duplicate != SCT_NONE)
        resource = &doc->objects.items[resource->next_duplicate]; /* the last one wins */
    return sct_doc_refs_of(doc, sct_object_index(doc, resource)).items;
}

/* A script's variables are among the node's properties, so both components have the same fields. */
void sct_godot_list_components(sct_components *out, sct_arena *arena, sct_doc *doc, uint32_t object) {
    const sct_node *body = sct_doc_body(doc, &doc->objects.items[object]);
    sct_components_add(out, arena, doc->objects.items[object].type, object, body);
    const sct_ref *script = sct_godot_external_ref(doc, sct_node_get(body, "script"));
    if (!script) return;
    sct_components_add(out, arena, sct_path_stem(sct_path_name(script->path)), object, body);
}
