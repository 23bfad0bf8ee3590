/* Adding and removing sections: where new ones go, unused resources, and load_steps. */
#include "godot/edit/edit.h"
#include "godot/merge/merge.h"

typedef struct new_section {
    sct_godot_section kind;
    uint32_t after; /* the index of an object */
    sct_str text;
    size_t serial;
} new_section;

typedef struct pending {
    SCT_VEC(new_section) sections;
    uint32_t last[SCT_GODOT_EDITABLE + 1]; /* the last object of each kind or an earlier one */
    uint32_t *section_of;                  /* for each entity, or SCT_NONE */
    sct_map first_under, last_under;       /* for a path, the first and last section at or under it */
    sct_map externals, renamed;            /* for a path, an index in `strings` */
    sct_map stale;                         /* the keys that broken references use */
    sct_strs strings;
    uint32_t *kept; /* for each object, the last one up to it that is not cut; or NULL */
    bool *dropped;  /* for each reference, whether its property goes; or NULL */
    int resources, more_resources;
} pending;

static void index_node(pending *p, const sct_scene_editor *editor, uint32_t index) {
    const struct sct_scene_component *component = editor->x->scene->components[index];
    if (component && component->entity && !component->entity->removed)
        p->section_of[component->entity->index] = index;
    for (sct_str at = editor->doc->objects.items[index].key; !sct_str_is(at, ".");
         at = sct_godot_parent_path(at)) {
        sct_map_add(&p->first_under, at, index);
        *sct_map_at(&p->last_under, at) = index;
    }
}

static void remember(pending *p, sct_map *map, sct_str key, sct_str value) {
    if (sct_map_add(map, key, p->strings.count)) SCT_PUSH(map->arena, p->strings, value);
}

static pending *pending_of(sct_scene_editor *editor) {
    if (editor->pending) return editor->pending;
    pending *p = editor->pending = SCT_NEW(editor->arena, pending);
    p->stale.arena = editor->arena;
    sct_doc_add_stale_keys(&p->stale, editor->doc);
    p->first_under.arena = p->last_under.arena = p->externals.arena = p->renamed.arena = editor->arena;
    p->section_of = sct_indexes_none(editor->arena, editor->x->entities.count);
    for (uint32_t i = 0; i < editor->doc->objects.count; i++) {
        const sct_object *object = &editor->doc->objects.items[i];
        for (uint32_t kind = object->tag; kind <= SCT_GODOT_EDITABLE; kind++) p->last[kind] = i;
        p->resources += object->role == SCT_ROLE_RESOURCE;
        if (object->tag == SCT_GODOT_NODE) index_node(p, editor, i);
        if (object->tag == SCT_GODOT_EXTERNAL) remember(p, &p->externals, object->name, object->id);
    }
    return p;
}

const char *sct_godot_quoted(sct_arena *arena, sct_str text) {
    sct_buf out = { .arena = arena };
    sct_godot_quote(&out, text);
    return sct_buf_str(&out).ptr;
}

sct_str sct_godot_format_key(sct_arena *arena, sct_str name) {
    for (size_t i = 0; i < name.len; i++)
        if ((unsigned char)name.ptr[i] > '~') return sct_str_of(sct_godot_quoted(arena, name));
    return name;
}

void sct_godot_add_section(sct_scene_editor *editor, sct_godot_section kind, sct_str section) {
    pending *p = pending_of(editor);
    p->more_resources += kind < SCT_GODOT_RESOURCE;
    SCT_PUSH(editor->arena, p->sections, (new_section){ kind, p->last[kind], section, p->sections.count });
}

static void add_under(sct_scene_editor *editor, sct_str parent, sct_str section) {
    sct_godot_add_section(editor, SCT_GODOT_NODE, section);
    pending *p = editor->pending;
    while (!sct_str_is(parent, ".") && !sct_map_has(&p->last_under, parent))
        parent = sct_godot_parent_path(parent);
    if (!sct_str_is(parent, "."))
        p->sections.items[p->sections.count - 1].after = (uint32_t)sct_map_get(&p->last_under, parent);
}

/* Without Editable Children, the editor would drop an override or an added child at its next save. */
static void make_editable(sct_scene_editor *editor, const struct sct_scene_entity *entity) {
    for (const sct_instance *at = entity->instance; at->outer; at = at->outer) {
        sct_str path = at->root->id;
        if (at->root == entity || sct_str_is(path, ".") ||
            !sct_editor_claim(editor, sct_str_format(editor->arena, ":editable %.*s", SCT_FMT(path))))
            continue;
        sct_str section =
            sct_str_format(editor->arena, "[editable path=%s]", sct_godot_quoted(editor->arena, path));
        sct_godot_add_section(editor, SCT_GODOT_EDITABLE, section);
    }
}

void sct_godot_add_node(sct_scene_editor *editor, const struct sct_scene_entity *parent, sct_str section) {
    add_under(editor, parent->id, section);
    make_editable(editor, parent);
}

const sct_object *sct_godot_section_of(sct_scene_editor *editor, const struct sct_scene_entity *entity) {
    uint32_t index =
        sct_doc_has_entities(editor->doc) ? pending_of(editor)->section_of[entity->index] : entity->object;
    return index == SCT_NONE ? NULL : &editor->doc->objects.items[index];
}

void sct_godot_add_override(sct_scene_editor *editor, const struct sct_scene_entity *entity, sct_str rest) {
    sct_str parent = sct_godot_parent_path(entity->id);
    sct_arena *arena = editor->arena;
    const char *name = sct_godot_quoted(arena, entity->name), *above = sct_godot_quoted(arena, parent);
    add_under(editor, parent, sct_str_format(arena, "[node name=%s parent=%s%s", name, above, rest.ptr));
    pending *p = editor->pending;
    size_t first_below = sct_map_get(&p->first_under, entity->id); /* a parent comes before its children */
    if (first_below != SCT_NO_INDEX)
        p->sections.items[p->sections.count - 1].after = (uint32_t)first_below - 1;
    make_editable(editor, entity);
}

void sct_godot_add_property(sct_scene_editor *editor, const struct sct_scene_entity *entity, sct_str line) {
    const sct_object *section = sct_godot_section_of(editor, entity);
    if (section)
        sct_editor_insert(editor, section->span.end, "\n%s", line.ptr);
    else
        sct_godot_add_override(editor, entity, SCT_CONCAT(editor->arena, SCT_STR("]\n"), line));
}

sct_str sct_godot_new_resource_id(sct_scene_editor *editor, sct_godot_section kind, sct_str type) {
    const pending *p = pending_of(editor);
    sct_object model = { .tag = kind, .type = type };
    model.id = sct_str_format(editor->arena, "%zu", p->externals.count + 1);
    const sct_id_rules *ids = editor->doc->engine->ids;
    for (unsigned number = 1;; number++) {
        sct_str id = editor->doc->dialect == SCT_GODOT_3
                         ? sct_str_format(editor->arena, "%u", number)
                         : ids->make(editor->arena, editor->doc, &model, sct_editor_random(editor));
        sct_str key = ids->key_of(editor->arena, &model, id);
        if (!sct_map_has(&p->stale, key) && sct_editor_claim(editor, key)) return id;
    }
}

sct_str sct_godot_ext_resource_id(sct_scene_editor *editor, sct_str type, sct_str path, sct_str uid) {
    pending *p = pending_of(editor);
    sct_arena *arena = editor->arena;
    if (sct_map_has(&p->externals, path)) return p->strings.items[sct_map_get(&p->externals, path)];
    sct_str id = sct_godot_new_resource_id(editor, SCT_GODOT_EXTERNAL, type);
    const char *of_type = sct_godot_quoted(arena, type), *at = sct_godot_quoted(arena, path);
    remember(p, &p->externals, path, id);
    if (uid.len) uid = sct_str_format(arena, " uid=%s", sct_godot_quoted(arena, uid));
    sct_str section = editor->doc->dialect == SCT_GODOT_3
                          ? sct_str_format(arena, "[ext_resource path=%s type=%s id=%s]", at, of_type, id.ptr)
                          : sct_str_format(arena, "[ext_resource type=%s%.*s path=%s id=\"%s\"]", of_type,
                                           SCT_FMT(uid), at, id.ptr);
    sct_godot_add_section(editor, SCT_GODOT_EXTERNAL, section);
    return id;
}

sct_str sct_godot_ext_resource(sct_scene_editor *editor, sct_str type, const sct_file *file) {
    const sct_asset *asset = sct_project_asset_of(editor->project, file);
    sct_str path =
        sct_str_format(editor->arena, "res://%.*s", SCT_FMT(sct_project_path(editor->project, file)));
    sct_str id = sct_godot_ext_resource_id(editor, type, path, asset ? asset->id : SCT_STR(""));
    return editor->doc->dialect == SCT_GODOT_3
               ? sct_str_format(editor->arena, "ExtResource( %.*s )", SCT_FMT(id))
               : sct_str_format(editor->arena, "ExtResource(%s)", sct_godot_quoted(editor->arena, id));
}

void sct_godot_drop_property(sct_scene_editor *editor, const sct_object *section, const sct_node *property) {
    pending *p = pending_of(editor);
    sct_span span = sct_node_entry_span(property);
    sct_refs refs = sct_doc_refs_of(editor->doc, sct_object_index(editor->doc, section));
    if (!p->dropped) p->dropped = SCT_NEW_ARRAY(editor->arena, bool, editor->doc->refs.count);
    SCT_EACH (const sct_ref, ref, refs)
        p->dropped[ref - editor->doc->refs.items] |=
            sct_ref_offset(ref) >= span.start && sct_ref_offset(ref) < span.end;
    sct_edit_remove_lines(&editor->edits, editor->doc->text, span);
}

/* A resource comes before all its users, so one pass from the end finds those that are no longer used. */
static void remove_unused(sct_scene_editor *editor, bool *removed) {
    const sct_doc *doc = editor->doc;
    const bool *dropped = pending_of(editor)->dropped;
    bool *lost_a_user = SCT_NEW_ARRAY(editor->arena, bool, doc->objects.count),
         *used = SCT_NEW_ARRAY(editor->arena, bool, doc->objects.count);
    for (uint32_t i = (uint32_t)doc->objects.count; i-- > 0;) {
        const sct_object *object = &doc->objects.items[i];
        bool goes =
            object->role == SCT_ROLE_RESOURCE && lost_a_user[i] && !used[i] && !sct_object_is_shared(object);
        removed[i] |= goes;
        pending_of(editor)->more_resources -= goes;
        sct_refs refs = sct_doc_refs_of(doc, i);
        SCT_EACH (const sct_ref, ref, refs) {
            bool is_lost = removed[i] || (dropped && dropped[ref - doc->refs.items]);
            if (ref->object != SCT_NONE) (is_lost ? lost_a_user : used)[ref->object] = true;
        }
    }
}

/* A section is removed with the blank line above it, unless the rest of its block still needs that line. */
void sct_godot_cut_sections(sct_scene_editor *editor, const bool *marked) {
    const sct_object *all = editor->doc->objects.items;
    pending *p = pending_of(editor);
    p->kept = SCT_NEW_ARRAY(editor->arena, uint32_t, editor->doc->objects.count);
    for (uint32_t i = 1; i < editor->doc->objects.count; i++) p->kept[i] = marked[i] ? p->kept[i - 1] : i;
    for (size_t first = 1, end, count = editor->doc->objects.count; first < count; first = end + 1) {
        for (end = first; end < count && marked[end];) end++;
        if (end == first) continue;
        bool opens_block =
            end < count && all[end].tag == all[end - 1].tag && all[first - 1].tag != all[end].tag;
        sct_span span = { all[first - 1].span.end, all[end - 1].span.end };
        if (opens_block) span = (sct_span){ all[first].span.start, all[end].span.start };
        sct_edit_replace(&editor->edits, span, SCT_STR(""));
    }
}

void sct_godot_drop_sections(sct_scene_editor *editor, bool *removed) {
    remove_unused(editor, removed);
    sct_godot_cut_sections(editor, removed);
}

void sct_godot_plan_rename(sct_scene_editor *editor, sct_str path, sct_str name) {
    pending *p = pending_of(editor);
    remember(p, &p->renamed, path, name);
}

static sct_str renamed_path(void *context, sct_str path) {
    sct_scene_editor *editor = context;
    const pending *p = editor->pending;
    sct_buf out = { .arena = editor->arena };
    for (sct_str rest = path; rest.len;) {
        sct_str name = sct_str_cut(&rest, '/');
        size_t known = sct_map_get(&p->renamed, sct_str_between(path.ptr, sct_str_end(name)));
        sct_buf_format(&out, "%s%.*s", out.len ? "/" : "",
                       SCT_FMT(known == SCT_NO_INDEX ? name : p->strings.items[known]));
    }
    return sct_buf_str(&out);
}

/* Godot leaves load_steps out when it would be 1, and always since 4.6, which has unique_id. */
static void recount_load_steps(sct_scene_editor *editor, const pending *p) {
    const sct_node *body = sct_doc_body(editor->doc, editor->doc->objects.items),
                   *steps = sct_godot_attribute(body, "load_steps");
    const sct_node *format = sct_godot_attribute(body, "format");
    int count = p->resources + p->more_resources + 1;
    if (steps && count == 1)
        sct_edit_replace(&editor->edits, (sct_span){ steps->entry - 1, steps->span.end }, SCT_STR(""));
    else if (steps)
        sct_edit_replace(&editor->edits, steps->span, sct_str_format(editor->arena, "%d", count));
    else if (format && p->resources == 0 && !sct_str_has(editor->doc->text, " unique_id="))
        sct_editor_insert(editor, format->entry, "load_steps=%d ", count);
}

static int compare_sections(const void *left, const void *right) {
    const new_section *a = left, *b = right;
    return a->kind != b->kind ? SCT_ORDER(a->kind, b->kind) : SCT_ORDER(a->serial, b->serial);
}

void sct_godot_finish(sct_scene_editor *editor) {
    pending *p = editor->pending;
    if (!p) return;
    if (p->renamed.count) sct_godot_move_nodes(&editor->edits, editor->doc, renamed_path, editor);
    if (p->more_resources) recount_load_steps(editor, p);
    SCT_SORT(p->sections, compare_sections);
    SCT_EACH (const new_section, section, p->sections) {
        const sct_object *above =
            &editor->doc->objects.items[p->kept ? p->kept[section->after] : section->after];
        bool in_block = section->kind != SCT_GODOT_NODE && section->kind != SCT_GODOT_INTERNAL &&
                        (above->tag == section->kind ||
                         (section != p->sections.items && section[-1].kind == section->kind));
        sct_editor_insert(editor, above->span.end, "\n%s%s", in_block ? "" : "\n", section->text.ptr);
    }
}
