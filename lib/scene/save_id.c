/* Finding a project's save IDs and their duplicates, and making new ones. */
#include "scene/save_id.h"

#include "base/number.h"
#include "base/path.h"
#include "engine/entities.h"
#include "engine/merge.h"
#include "project/referrers.h"
#include "project/selection.h"
#include "text/lines.h"

#include <inttypes.h>

sct_status sct_id_fields_gather(sct_id_fields *out, sct_project *project, const char *const *more,
                                sct_error *err) {
    sct_arena *arena = project->workspace->arena;
    const sct_settings *settings;
    SCT_TRY(sct_project_settings(&settings, project, err));
    *out = (sct_id_fields){ 0 };
    for (; more && *more; more++) {
        sct_str text = sct_str_of(*more);
        sct_id_field field = { 0 };
        size_t colon = sct_str_find_last(text, ':');
        if (colon != SCT_NO_INDEX && sct_str_among(sct_str_from(text, colon + 1), "scene project") &&
            sct_str_has(sct_str_head(text, colon), ":")) {
            field.within_scene = sct_str_ends(text, ":scene");
            text.len = colon;
            colon = sct_str_find_last(text, ':');
        }
        if (colon == SCT_NO_INDEX || colon == 0 || colon + 1 == text.len)
            return sct_fail(err, SCT_ERR_ARGUMENT, NULL,
                            "an ID field is SCRIPT:FIELD, such as Coin:id, not %s", *more);
        field.script = sct_str_copy(arena, sct_str_head(text, colon));
        field.field = sct_str_copy(arena, sct_str_from(text, colon + 1));
        SCT_PUSH(arena, *out, field);
    }
    SCT_EACH (const sct_id_field, field, settings->id_fields) SCT_PUSH(arena, *out, *field);
    return SCT_OK;
}

void sct_unmatched_fields_add(sct_unmatched_fields *unmatched, sct_project *project,
                              const sct_save_ids *ids) {
    for (size_t i = 0; i < ids->fields.count && sct_engine_has_any(project->engine, SCT_FILE_SCRIPT); i++) {
        sct_unmatched_field item = { ids->fields.items[i], project->settings, ids->unmatched[i] },
                            *known = NULL;
        SCT_EACH (sct_unmatched_field, other, *unmatched)
            if (sct_str_eq(other->field.script, item.field.script) &&
                sct_str_eq(other->field.field, item.field.field))
                known = other;
        if (!known) SCT_PUSH(project->workspace->arena, *unmatched, item);
        if (known && !item.text) known->text = NULL;
    }
}

sct_status sct_unmatched_fields_report(const sct_unmatched_fields *unmatched, const sct_log *log,
                                       sct_error *err) {
    SCT_EACH (const sct_unmatched_field, item, *unmatched) {
        if (!item->text) continue;
        if (!item->field.offset) return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "%s", item->text);
        sct_finding finding = { SCT_WARNING, .file = item->settings->path, .message = item->text,
                                .hint = "no save IDs of this field were checked" };
        sct_locate(&finding.line, &finding.column, &(sct_locator){ .text = item->settings->text },
                   item->field.offset);
        sct_log_finding(log, &finding);
    }
    return SCT_OK;
}

/* A class `SavePoint` is in SavePoint.cs or in save_point.gd. */
static bool is_same_name(sct_str a, sct_str b) {
    for (;; a = sct_str_from(a, 1), b = sct_str_from(b, 1)) {
        while (sct_str_starts(a, "_")) a = sct_str_from(a, 1);
        while (sct_str_starts(b, "_")) b = sct_str_from(b, 1);
        if (!a.len || !b.len || sct_to_lower(*a.ptr) != sct_to_lower(*b.ptr)) return !a.len && !b.len;
    }
}

bool sct_script_is(sct_project *project, sct_link script, sct_str name) {
    if (script.asset.len && sct_str_eq_nocase(script.asset, name)) return true;
    if (!script.file) return false;
    sct_str own = script.file->name;
    size_t scheme = sct_str_find(name, SCT_STR("://"));
    if (scheme != SCT_NO_INDEX) name = sct_str_from(name, scheme + strlen("://"));
    if (sct_str_has(name, "\\")) name = sct_path_forward(project->workspace->arena, name);
    return sct_str_eq(name, sct_project_path(project, script.file)) || sct_str_eq(name, own) ||
           is_same_name(name, sct_path_stem(own));
}

/* An item that no override has set keeps its value from the packed text. */
static bool read_bytes(sct_buf *hex, const sct_node *list) {
    double numbers[SCT_SAVE_ID_BYTES + 1];
    size_t count = sct_node_numbers(numbers, SCT_COUNT(numbers), list);
    bool overridden = list->kind == SCT_LIST && list->flags & SCT_NODE_OVERLAID;
    if (overridden ? sct_node_count(list) > SCT_SAVE_ID_BYTES || !list->first : count != SCT_SAVE_ID_BYTES)
        return false;
    for (size_t i = 0; i < SCT_SAVE_ID_BYTES; i++) {
        double byte = overridden ? sct_node_number(sct_node_at(list, i), -1) : numbers[i];
        if (byte > UINT8_MAX || (byte < 0 && (!overridden || sct_node_text(sct_node_at(list, i)).len)))
            return false;
        if (byte < 0 && list->text.len >= 2 * i + 2)
            sct_buf_add(hex, (sct_str){ list->text.ptr + 2 * i, 2 });
        else
            sct_buf_format(hex, "%02x", byte < 0 ? 0U : (unsigned)byte);
    }
    return true;
}

static bool is_all_zeroes(sct_str text) {
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != '0' && text.ptr[i] != '-') return false;
    return true;
}

sct_str sct_save_id_value(sct_save_form *form, sct_arena *arena, const sct_node *node) {
    sct_buf text = { .arena = arena };
    *form = !node || node->kind == SCT_SCALAR         ? SCT_SAVE_TEXT
            : !node->first || read_bytes(&text, node) ? SCT_SAVE_BYTES
                                                      : SCT_SAVE_OTHER;
    if (*form == SCT_SAVE_OTHER) {
        text.len = 0;
        sct_node_describe(&text, node);
    }
    sct_str value = *form == SCT_SAVE_TEXT ? sct_node_text(node) : sct_buf_str(&text);
    return is_all_zeroes(value) ? SCT_STR("") : value;
}

uint32_t sct_save_id_offset(uint32_t *object, const struct sct_scene_component *component,
                            const sct_node *node, sct_instance *author) {
    const sct_node *leaf = sct_node_first(node) ? node->first : node;
    *object = component->object;
    for (const sct_instance *at = component->instance; at != author; at = at->outer) *object = at->object;
    bool written_here = leaf && leaf->span.end && sct_component_origin(component, leaf) == author;
    return written_here ? leaf->span.start : author->doc->objects.items[*object].id_span.start;
}

typedef struct reader {
    sct_project *project;
    sct_arena *arena;
    sct_save_ids ids;
    sct_map instanced; /* the scenes that another instantiates */
} reader;

static bool is_outside(const sct_instance *outer, const sct_instance *inner) {
    while (inner && inner->outer != outer) inner = inner->outer;
    return inner != NULL;
}

/* A value may still be saved under a former name that the script declares. The outermost file's counts. */
static const sct_node *find_value(sct_expansion *x, struct sct_scene_component *component, sct_file *script,
                                  sct_str path) {
    const sct_merge_rules *rules = sct_merge_rules_of(x->project->engine);
    const sct_node *fields = sct_component_fields(x, component), *value = sct_node_find(fields, path);
    if (!script || !rules->was_renamed || (value && !component->overrides)) return value;
    sct_str source = sct_workspace_doc(x->project->workspace, script, NULL)->text,
            name = sct_str_cut(&path, '.');
    SCT_EACH_CHILD (field, fields) {
        if (!rules->was_renamed(x->arena, source, field->key, name)) continue;
        const sct_node *former = path.len ? sct_node_find(field, path) : field;
        if (former && (!value || is_outside(sct_component_origin(component, former),
                                            sct_component_origin(component, value))))
            value = former;
    }
    return value;
}

static void read_component(reader *r, sct_expansion *x, struct sct_scene_component *component) {
    sct_link script = sct_component_script(x, component);
    size_t first = r->ids.all.count;
    SCT_EACH (const sct_id_field, field, r->ids.fields) {
        bool wanted = sct_script_is(r->project, script, field->script);
        for (size_t i = first; i < r->ids.all.count; i++)
            wanted &= !sct_str_eq(r->ids.all.items[i].field->field, field->field);
        if (!wanted) continue;
        sct_save_id id = { field, x, component, .node = find_value(x, component, script.file, field->field) };
        id.value = sct_save_id_value(&id.form, r->arena, id.node);
        id.identity =
            sct_str_format(r->arena, "%s\n%.*s\n%.*s\n%s", x->scene->file->path.ptr,
                           SCT_FMT(component->entity->id), SCT_FMT(component->key), field->field.ptr);
        SCT_PUSH(r->arena, r->ids.all, id);
    }
}

static void read_scene(reader *r, sct_file *file) {
    if (sct_workspace_doc(r->project->workspace, file, NULL)->kind != SCT_DOC_SCENE) return;
    sct_arena *arena = sct_arena_child(r->arena);
    sct_expansion *x;
    size_t before = r->ids.all.count;
    if (sct_expand(&x, arena, r->project, file, NULL) == SCT_OK) {
        SCT_EACH (sct_instance *const, instance, x->instances)
            if ((*instance)->outer && (*instance)->doc)
                sct_map_add(&r->instanced, (*instance)->file->path, 0);
        SCT_EACH (struct sct_scene_entity *const, entity, x->entities)
            for (struct sct_scene_component *component = (*entity)->components; component;
                 component = component->next)
                read_component(r, x, component);
    }
    if (r->ids.all.count == before) sct_arena_free(arena);
}

static bool source_has(const reader *r, const sct_file *script, sct_str field) {
    sct_str source, key = sct_str_cut(&field, '.');
    if (sct_str_starts(key, "<")) key = sct_str_from(sct_str_cut(&key, '>'), 1);
    return sct_workspace_read(&source, r->arena, r->project->workspace, script, SIZE_MAX, NULL) == SCT_OK &&
           sct_str_find(source, key) != SCT_NO_INDEX;
}

/* A field that no object has may be a typo, and `fix` must not write a typo into every scene. */
static const char *why_unmatched(const reader *r, const sct_id_field *field, const sct_file *script) {
    const sct_save_id *owner = NULL;
    SCT_EACH (const sct_save_id, id, r->ids.all) {
        if (id->field == field && id->node) return NULL;
        if (id->field == field) owner = id;
    }
    if (!owner && !script)
        return sct_str_format(r->arena, "the project has no script %s", field->script.ptr).ptr;
    if (!owner || (script && source_has(r, script, field->field))) return NULL;
    SCT_VEC(const char *) keys = { 0 };
    SCT_EACH_CHILD (entry, sct_component_fields(owner->expansion, owner->component))
        SCT_PUSH(r->arena, keys, sct_str_copy(r->arena, entry->key).ptr);
    size_t similar = sct_suggest(field->field.ptr, keys.items, keys.count);
    sct_buf why = { .arena = r->arena };
    sct_buf_format(&why, "%s has no field %s", field->script.ptr, field->field.ptr);
    if (similar < keys.count) sct_buf_format(&why, "; did you mean %s?", keys.items[similar]);
    return sct_buf_str(&why).ptr;
}

/* A key for the object within the file of `instance`. With `in_scope`, it includes the scene within which the
 * ID must be unique. */
static sct_str site_of(const reader *r, const sct_save_id *id, const sct_instance *instance, bool in_scope) {
    bool has_prefix = instance->prefix.len && !sct_str_is(instance->prefix, ".");
    sct_str local = sct_str_from(id->component->entity->id, has_prefix ? instance->prefix.len + 1 : 0);
    return sct_str_format(r->arena, "%td %s\n%s\n%.*s\n%.*s", id->field - r->ids.fields.items,
                          in_scope && id->field->within_scene ? id->expansion->scene->file->path.ptr : "",
                          instance->file->path.ptr, SCT_FMT(local), SCT_FMT(id->component->key));
}

/* A value in a scene's root is the default for all of that scene's instances. */
static bool may_be_author(const sct_save_id *id, const sct_instance *instance) {
    return instance->outer && instance->doc && instance->doc->kind == SCT_DOC_SCENE &&
           instance->root != id->component->entity;
}

static void choose_authors(reader *r) {
    sct_map uses = { .arena = r->arena }, sites = { .arena = r->arena };
    SCT_EACH (const sct_save_id, id, r->ids.all)
        for (const sct_instance *at = id->component->instance; at; at = at->outer)
            if (may_be_author(id, at)) sct_map_tally(&uses, site_of(r, id, at, true));
    SCT_EACH (sct_save_id, id, r->ids.all) {
        sct_instance *at = sct_component_origin(id->component, id->node);
        while (at->outer && !(may_be_author(id, at) && sct_map_tallied(&uses, site_of(r, id, at, true)) == 1))
            at = at->outer;
        id->author = at;
        id->offset = sct_save_id_offset(&id->object, id->component, id->node, at);
        id->is_repeat = at->outer && !sct_map_add(&sites, site_of(r, id, at, false), 0);
    }
}

static void link_duplicates(reader *r) {
    sct_map last = { .arena = r->arena };
    for (uint32_t i = 0; i < r->ids.all.count; i++) {
        sct_save_id *id = &r->ids.all.items[i];
        id->first = i;
        id->next_duplicate = SCT_NONE;
        if (id->value.len == 0) continue;
        const char *scope = id->field->within_scene ? id->expansion->scene->file->path.ptr : "";
        ptrdiff_t field = id->field - r->ids.fields.items;
        size_t *earlier =
            sct_map_at(&last, sct_str_format(r->arena, "%td %s\n%.*s", field, scope, SCT_FMT(id->value)));
        if (*earlier != SCT_NO_INDEX) {
            r->ids.all.items[*earlier].next_duplicate = i;
            id->first = r->ids.all.items[*earlier].first;
        }
        *earlier = i;
    }
}

static const sct_file *find_scripts(sct_strs *names, sct_project *project, const sct_id_field *field) {
    const sct_asset *by_id = sct_project_asset(project, field->script);
    const sct_file *found = by_id ? by_id->file : NULL;
    sct_files files = sct_project_files(project);
    SCT_PUSH(project->workspace->arena, *names, field->script);
    if (found) sct_project_add_names(names, project, found);
    SCT_EACH (sct_file *const, file, files) {
        if ((*file)->is_folder || !sct_script_is(project, (sct_link){ .file = *file }, field->script) ||
            !sct_engine_has_type(project->engine, (*file)->name, SCT_FILE_SCRIPT))
            continue;
        sct_project_add_names(names, project, found = *file);
    }
    return found;
}

sct_save_ids sct_save_ids_read(sct_project *project, sct_id_fields fields) {
    sct_arena *arena = project->workspace->arena;
    reader r = { project, arena, .ids.fields = fields, .instanced.arena = arena };
    r.ids.unmatched = SCT_NEW_ARRAY(arena, const char *, fields.count);
    if (!sct_engine_has_any(project->engine, SCT_FILE_SCRIPT) || fields.count == 0) return r.ids;
    const sct_file **scripts = SCT_NEW_ARRAY(arena, const sct_file *, fields.count);
    sct_strs names = { 0 };
    for (size_t i = 0; i < fields.count; i++) scripts[i] = find_scripts(&names, project, &fields.items[i]);
    sct_files scenes = sct_project_all_referrers(project, names);
    SCT_EACH (sct_file *const, scene, scenes) read_scene(&r, *scene);
    for (size_t i = 0; i < fields.count; i++)
        r.ids.unmatched[i] = why_unmatched(&r, &fields.items[i], scripts[i]);
    size_t kept = 0;
    SCT_EACH (const sct_save_id, id, r.ids.all)
        if (!sct_map_has(&r.instanced, id->expansion->scene->file->path) &&
            !r.ids.unmatched[id->field - fields.items])
            r.ids.all.items[kept++] = *id;
    r.ids.all.count = kept;
    choose_authors(&r);
    link_duplicates(&r);
    return r.ids;
}

sct_save_value sct_save_value_like(sct_project *project, sct_file *script, sct_str field,
                                   const sct_node *model) {
    const sct_entity_rules *rules = sct_entity_rules_of(project->engine);
    sct_str text = sct_node_text(model),
            source = script ? sct_workspace_doc(project->workspace, script, NULL)->text : SCT_STR("");
    sct_save_type declared = rules->save_id_type ? rules->save_id_type(source, field) : SCT_SAVE_AS_UNKNOWN;
    sct_save_form form;
    (void)sct_save_id_value(&form, project->workspace->arena, model);
    int64_t number;
    bool is_number = text.len
                         ? !(model->flags & SCT_NODE_QUOTED) && text.len < 32 && sct_parse_i64(&number, text)
                         : declared == SCT_SAVE_AS_NUMBER;
    bool is_bytes =
        form == SCT_SAVE_BYTES || (declared == SCT_SAVE_AS_BYTES && text.len % (2 * SCT_SAVE_ID_BYTES) == 0);
    return (sct_save_value){ .is_bytes = is_bytes, .is_number = is_number, .model = model };
}

/* Without the digits that made an earlier copy unique, so that copies of copies do not grow. */
static sct_str typed_part(sct_str name) {
    enum { DIGITS = 8 };
    uint64_t number;
    size_t length = sct_str_find_last(name, '_');
    bool has_digits = length && length + 1 + DIGITS == name.len && length != SCT_NO_INDEX &&
                      sct_parse_digits(&number, sct_str_from(name, length + 1), 16);
    return has_digits ? sct_str_head(name, length) : name;
}

sct_str sct_save_value_new(sct_arena *arena, sct_save_value like, sct_str old, sct_entropy entropy) {
    sct_str model = sct_node_text(like.model);
    if (like.is_bytes)
        return sct_str_format(arena, "%016" PRIx64 "%016" PRIx64, entropy.bits[0], entropy.bits[1]);
    if (like.is_number)
        return sct_str_format(arena, "%" PRIu64,
                              1 + entropy.bits[0] % (model.len > 10 ? (uint64_t)INT64_MAX : INT32_MAX));
    if (old.len && !sct_is_uuid(old))
        return sct_str_format(arena, "%.*s_%08" PRIx64, SCT_FMT(typed_part(old)), entropy.bits[0] >> 32);
    if (!sct_is_uuid(model)) return sct_uuid_format(arena, entropy, "-");
    sct_str uuid = sct_uuid_format(arena, entropy, model.len == 32 ? "" : "-");
    bool has_capitals = false;
    for (size_t i = 0; i < model.len; i++) has_capitals |= model.ptr[i] != sct_to_lower(model.ptr[i]);
    for (char *c = (char *)uuid.ptr; has_capitals && *c; c++)
        *c = (char)(sct_is_letter(*c) ? *c - 'a' + 'A' : *c);
    return uuid;
}

/* Save IDs that were lost since an earlier version, and the files that still use them */

const sct_str *sct_save_ids_lost(sct_arena *arena, const sct_save_ids *now, const sct_save_ids *before) {
    sct_map in_use = { .arena = arena }, earlier = { .arena = arena };
    SCT_EACH (const sct_save_id, id, now->all) sct_map_add(&in_use, id->value, 0);
    for (size_t i = 0; i < before->all.count; i++) sct_map_add(&earlier, before->all.items[i].identity, i);
    sct_str *lost = SCT_NEW_ARRAY(arena, sct_str, now->all.count);
    for (size_t i = 0; i < now->all.count; i++) {
        size_t old = sct_map_get(&earlier, now->all.items[i].identity);
        if (old != SCT_NO_INDEX && sct_map_add(&in_use, before->all.items[old].value, 0))
            lost[i] = before->all.items[old].value;
    }
    return lost;
}

typedef struct search {
    sct_expansion *x;
    const sct_id_field *field;
    sct_str value;
} search;

static bool contains_value(const search *s, const sct_node *node, const sct_node *except) {
    sct_save_form form;
    if (node == except) return false;
    if ((node->kind == SCT_SCALAR || node->flags & SCT_NODE_OVERLAID) &&
        sct_str_eq(sct_save_id_value(&form, s->x->arena, node), s->value))
        return true;
    SCT_EACH_CHILD (child, node)
        if (contains_value(s, child, except)) return true;
    return false;
}

static bool component_refers(const search *s, struct sct_scene_component *component) {
    const sct_node *fields = sct_component_fields(s->x, component);
    bool has_id = sct_script_is(s->x->project, sct_component_script(s->x, component), s->field->script);
    return contains_value(s, fields, has_id ? sct_node_find(fields, s->field->field) : NULL);
}

/* Bytes that are spread over several overrides can be compared only once those are applied. */
static bool refers(search s, const sct_selected *item) {
    sct_arena *scratch = sct_arena_child(item->project->workspace->arena);
    bool found = false, in_text = sct_str_find(item->doc->text, s.value) != SCT_NO_INDEX;
    if ((in_text || sct_is_uuid(s.value)) &&
        sct_expand(&s.x, scratch, item->project, item->file, NULL) == SCT_OK) {
        SCT_EACH (const sct_object, object, item->doc->objects) {
            struct sct_scene_component *component =
                in_text ? sct_expansion_find(s.x, s.x->scene, object->key) : NULL;
            found = found || (component && component_refers(&s, component));
        }
        SCT_EACH (struct sct_scene_entity *const, entity, s.x->entities)
            for (struct sct_scene_component *component = (*entity)->components; component;
                 component = component->next)
                found = found || (component->overrides && component_refers(&s, component));
    }
    sct_arena_free(scratch);
    return found;
}

sct_files sct_save_id_referrers(sct_project *project, const sct_id_field *field, sct_str value) {
    enum { MIN_LENGTH = 4 };
    sct_selection all;
    sct_files found = { 0 };
    if (value.len < MIN_LENGTH || sct_select_whole_project(&all, project, NULL) != SCT_OK) return found;
    SCT_EACH (const sct_selected, item, all.items)
        if (item->project == project && item->doc->kind != SCT_DOC_SIDECAR &&
            refers((search){ NULL, field, value }, item))
            SCT_PUSH(project->workspace->arena, found, item->file);
    return found;
}
