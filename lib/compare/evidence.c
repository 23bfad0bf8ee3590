#include "compare/evidence.h"

#include "compare/entries.h"
#include "scene/save_id.h"

static bool matches_any(sct_str text, sct_str patterns) {
    while (patterns.len)
        if (sct_str_matches(text, sct_str_cut(&patterns, ','))) return true;
    return false;
}

bool sct_fields_match(const sct_node *fields, const char *conditions) {
    for (sct_str rest = sct_str_of(conditions); rest.len;) {
        sct_str patterns = sct_str_cut(&rest, ' '), path = sct_str_cut(&patterns, '=');
        bool is_negated = sct_str_ends(path, "!");
        const sct_node *value = sct_node_find(fields, sct_str_head(path, path.len - is_negated));
        if ((value && (patterns.len == 0 || matches_any(sct_node_text(value), patterns))) == is_negated)
            return false;
    }
    return true;
}

bool sct_field_is_among(sct_str field, const char *patterns) {
    for (sct_str rest = sct_str_of(patterns); rest.len;) {
        sct_str pattern = sct_str_cut(&rest, ' ');
        if (pattern.len && pattern.ptr[0] != '*' && pattern.ptr[0] != '?' &&
            (field.len == 0 || field.ptr[0] != pattern.ptr[0]))
            continue;
        for (size_t end = 0; end <= field.len; end++)
            if ((end == field.len || field.ptr[end] == '.' || field.ptr[end] == '[') &&
                sct_str_matches(sct_str_head(field, end), pattern))
                return true;
    }
    return false;
}

sct_str sct_site_path(const sct_site *site) {
    return site->version->path;
}

sct_doc *sct_site_doc(const sct_site *site) {
    return site->version->versions->docs[site->version->side];
}

/* The document is opened anew, since a merge leaves references to assets out and a diff most objects. */
static sct_doc *open_in_full(sct_versions *versions, const sct_doc *own) {
    const sct_doc *previous = versions->expanded;
    sct_doc *doc = previous ? sct_doc_open_incremental(versions->arena, own->text, own->engine, previous)
                            : sct_doc_open(versions->arena, own->path, own->text, own->engine);
    doc->path = own->path;
    if (sct_doc_index_incremental(doc, previous)) versions->expanded = doc;
    return doc;
}

sct_expansion *sct_site_scene(const sct_site *site) {
    sct_evidence *version = site->version;
    if (version->is_expanded) return version->scene;
    version->is_expanded = true;
    sct_arena *arena = version->versions->arena;
    sct_doc *doc = open_in_full(version->versions, sct_site_doc(site));
    sct_file *file = NULL;
    sct_project *project = sct_versions_project(&file, version->versions);
    if (sct_expand_version(&version->scene, arena, project, project ? file : NULL, doc, NULL) != SCT_OK)
        return version->scene = NULL;
    version->placed = SCT_NEW_ARRAY(arena, sct_instance *, doc->objects.count);
    SCT_EACH (sct_instance *const, instance, version->scene->instances)
        if ((*instance)->outer == version->scene->scene) version->placed[(*instance)->object] = *instance;
    return version->scene;
}

struct sct_scene_component *sct_site_component(const sct_site *site) {
    sct_expansion *x = sct_site_scene(site);
    const sct_object *object = x ? sct_doc_find(x->scene->doc, site->object->key) : NULL;
    if (!object || sct_object_is_shared(object)) return NULL;
    if (site->target.len == 0) return sct_expansion_find(x, x->scene, object->key);
    sct_instance *instance = site->version->placed[sct_object_index(x->scene->doc, object)];
    return instance ? sct_expansion_find(x, instance, site->target) : NULL;
}

sct_site sct_site_at(sct_evidence *version, const sct_object *object, sct_str path, const sct_node *member) {
    sct_site site = { version, object, .field = sct_field_path_in(path, object->type), .type = object->type };
    const sct_merge_rules *rules = sct_merge_rules_of(sct_site_doc(&site)->engine);
    if (rules->find_override && rules->find_override(&site, member)) site.type = (sct_str){ 0 };
    return site;
}

bool sct_site_read(sct_site *site) {
    if (site->fields) return true;
    sct_doc *doc = sct_site_doc(site);
    if (site->type.ptr) {
        site->fields = sct_fields_in(sct_doc_body(doc, site->object), site->type);
        return site->fields != NULL;
    }
    struct sct_scene_component *component = sct_site_component(site);
    if (!component || component->type.len == 0) return false;
    site->type = component->type;
    site->fields = sct_component_fields(sct_site_scene(site), component);
    return true;
}

static sct_link script_of(const sct_site *site) {
    struct sct_scene_component *component = sct_site_component(site);
    return component ? sct_component_script(sct_site_scene(site), component) : (sct_link){ 0 };
}

sct_str sct_site_script_text(const sct_site *site) {
    enum { MAX_BYTES = 1 << 20 };
    sct_versions *versions = site->version->versions;
    sct_file *file;
    sct_str text;
    if (!sct_versions_project(&file, versions) || !(file = script_of(site).file) ||
        sct_workspace_read(&text, versions->arena, versions->workspace, file, MAX_BYTES, NULL) != SCT_OK)
        return SCT_STR("");
    return text;
}

static bool path_matches(sct_str path, const char *patterns) {
    bool matches = false;
    for (sct_str rest = sct_str_of(patterns); rest.len;) {
        sct_str pattern = sct_str_cut(&rest, ' ');
        if (sct_str_starts(pattern, "!") && sct_str_matches(path, sct_str_from(pattern, 1))) return false;
        matches |= sct_str_matches(path, pattern);
    }
    return matches;
}

/* The first condition often names a script by its ID, which the object's text must then have. */
static bool may_match(const sct_site *site, const char *conditions) {
    sct_str rest = sct_str_of(conditions), value = sct_str_cut(&rest, ' '), path = sct_str_cut(&value, '=');
    if (value.len == 0 || sct_str_ends(path, "!") || sct_str_has(value, "*") || sct_str_has(value, "?"))
        return true;
    while (value.len)
        if (sct_str_find(sct_doc_slice(sct_site_doc(site), site->object->span), sct_str_cut(&value, ',')) !=
            SCT_NO_INDEX)
            return true;
    return false;
}

bool sct_site_fits(sct_site *site, const sct_generated_rule *rule) {
    if (rule->files && !path_matches(sct_site_path(site), rule->files)) return false;
    if (!rule->types && !rule->when && !rule->script && !rule->proves) return true;
    bool is_unread = site->type.ptr && !site->fields;
    if (is_unread &&
        ((rule->types && !sct_str_among(site->type, rule->types)) || !may_match(site, rule->when)))
        return false;
    if (!sct_site_read(site) || (rule->types && !sct_str_among(site->type, rule->types)) ||
        !sct_fields_match(site->fields, rule->when))
        return false;
    if (!rule->script) return true;
    sct_link script = script_of(site);
    return sct_site_scene(site) &&
           sct_script_is(sct_site_scene(site)->project, script, sct_str_of(rule->script));
}

bool sct_site_proves(sct_site *site, const sct_generated_rule *rule) {
    return sct_site_fits(site, rule) && (!rule->proves || rule->proves(site));
}
