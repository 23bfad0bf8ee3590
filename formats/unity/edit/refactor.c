/* Unity's part in `replace` and `rename-field`, and the paths that follow a GameObject. */
#include "base/path.h"
#include "common/edit/namespaces.h"
#include "unity/edit/edit.h"

typedef struct sct_scene_entity scene_entity;
typedef struct sct_scene_component scene_component;

#define WHOLE_PREFAB_ID "100100000"

static bool are_prefabs(const sct_replacement *replacement) {
    return sct_path_has_extension(replacement->old->name, "prefab") &&
           sct_path_has_extension(replacement->new->name, "prefab");
}

/* The script of a ScriptableObject; else empty. */
static sct_str script_id(sct_project *project, sct_file *file) {
    sct_doc *doc = sct_path_has_extension(file->name, "asset")
                       ? sct_workspace_doc(project->workspace, file, NULL)
                       : NULL;
    const sct_node *fields = doc ? sct_unity_fields(doc, sct_doc_find(doc, SCT_STR("11400000"))) : NULL;
    return sct_node_text(sct_node_get(sct_node_get(fields, "m_Script"), "guid"));
}

bool sct_unity_can_replace(sct_replacement *replacement) {
    sct_project *project = replacement->project;
    sct_str id = sct_unity_main_id(project, replacement->old);
    return are_prefabs(replacement) ||
           (id.len && sct_str_eq(id, sct_unity_main_id(project, replacement->new)) &&
            sct_str_eq(script_id(project, replacement->old), script_id(project, replacement->new)));
}

/* The entity of the other prefab with the same path of names below the root, if only one has it. */
static const scene_entity *entity_like(const sct_expansion *other, const scene_entity *entity) {
    if (!entity->parent) return other->scene->root;
    const scene_entity *parent = entity_like(other, entity->parent), *found = NULL;
    size_t count = 0, twins = 0;
    for (const scene_entity *at = parent ? parent->first_child : NULL; at; at = at->next_sibling)
        if (sct_str_eq(at->name, entity->name)) found = at, count++;
    for (const scene_entity *at = entity->parent->first_child; at; at = at->next_sibling)
        twins += sct_str_eq(at->name, entity->name);
    return count == 1 && twins == 1 ? found : NULL;
}

/* Its one component of the same class and script as `model`, which is of the expansion `home`. */
static scene_component *only_component(sct_expansion *x, const scene_entity *entity, sct_expansion *home,
                                       scene_component *model) {
    scene_component *found = NULL;
    size_t count = 0;
    for (scene_component *at = entity ? entity->components : NULL; at; at = at->next)
        if (at->tag == model->tag &&
            sct_str_eq(sct_component_script(x, at).asset, sct_component_script(home, model).asset))
            found = at, count++;
    return count == 1 ? found : NULL;
}

/* The fileID in the new prefab for one in the old. One that was stale already stays as it is. */
static const char *find_in_prefab(sct_str *id, sct_replacement *r) {
    sct_arena *arena = r->project->workspace->arena;
    if ((!r->old_scene && sct_expand(&r->old_scene, arena, r->project, r->old, NULL) != SCT_OK) ||
        (!r->new_scene && sct_expand(&r->new_scene, arena, r->project, r->new, NULL) != SCT_OK))
        return "one of the two prefabs cannot be read";
    if (sct_str_is(*id, WHOLE_PREFAB_ID)) return NULL;
    scene_component *old = sct_expansion_find(r->old_scene, r->old_scene->scene, *id);
    if (!old || !old->entity)
        return r->old_scene->scene->contains_opaque
                   ? "this may refer to a part of a model, which cannot be matched"
                   : NULL;
    const scene_component *new =
        only_component(r->new_scene, entity_like(r->new_scene, old->entity), r->old_scene, old);
    if (!new || only_component(r->old_scene, old->entity, r->old_scene, old) != old)
        return sct_why(arena,
                       "this refers to the %.*s of %s, and the new prefab does not have exactly one like it",
                       SCT_FMT(old->type), sct_entity_path(arena, old->entity).ptr);
    *id = sct_unity_id_in_prefab(arena, new);
    return NULL;
}

/* An instance is never left half with one prefab and half with the other, so the GUID changes in any case. */
const char *sct_unity_retarget(sct_replacement *replacement, sct_edits *edits, sct_doc *doc,
                               const sct_ref *ref) {
    sct_project *project = replacement->project;
    sct_str id = ref->target, main = sct_unity_main_id(project, replacement->old);
    const char *why = NULL;
    (void)doc;
    if (id.len && are_prefabs(replacement))
        why = find_in_prefab(&id, replacement);
    else if (sct_str_is(main, SCT_UNITY_TEXTURE_ID) && sct_str_is(id, SCT_UNITY_SPRITE_ID))
        why = sct_unity_is_one_sprite(project, replacement->new)
                  ? NULL
                  : "this refers to a sprite, and the new picture is not imported as a single one";
    else if (id.len && !sct_str_eq(id, main))
        why =
            "this refers to a part of the asset, such as a sprite of a sheet, which the new one may not have";
    sct_edit_replace(edits, ref->asset_span, sct_project_asset_of(project, replacement->new)->id);
    if (!sct_str_eq(id, ref->target)) sct_edit_replace(edits, ref->target_span, id);
    return why;
}

/* Fields */

static bool is_in_field(sct_str path, sct_str field) {
    return sct_str_eq(sct_str_cut(&path, '.'), field);
}

static bool has_script(const sct_field_renaming *renaming, sct_link script) {
    return sct_script_has_fields_of(renaming->project, sct_script_of(renaming->project, script.file),
                                    renaming->script);
}

static sct_str format_text(sct_arena *arena, sct_str text) {
    return sct_yaml_format_write(arena, &sct_unity_syntax,
                                 &(sct_write){ .type = SCT_TYPE_TEXT, .text = text });
}

/* A name that is not ASCII needs quotes round the whole path. */
static void add_property_path(sct_field_renaming *renaming, sct_file *file, const sct_node *path,
                              sct_field_owner owner) {
    sct_arena *arena = renaming->project->workspace->arena;
    sct_str name = format_text(arena, renaming->new);
    sct_field_place place = { file, path->span, name, owner };
    if (path->flags & SCT_NODE_QUOTED || name.len != renaming->new.len)
        place.text =
            format_text(arena, SCT_CONCAT(arena, renaming->new, sct_str_from(path->text, renaming->old.len)));
    else
        place.span.end = place.span.start + (uint32_t)renaming->old.len;
    sct_renaming_add(renaming, place);
}

static void find_in_overrides(sct_field_renaming *renaming, sct_expansion *x, scene_component *component) {
    sct_field_owner owner = SCT_THIS_FIELD;
    for (const sct_override *at = component->overrides; at; at = at->next)
        if (at->author == x->scene && is_in_field(at->path, renaming->new)) owner = SCT_BOTH_FIELDS;
    for (const sct_override *at = component->overrides; at; at = at->next)
        if (at->author == x->scene && is_in_field(at->path, renaming->old) &&
            has_script(renaming, sct_component_script(x, component)))
            add_property_path(renaming, x->scene->file, sct_node_get(at->entry, "propertyPath"), owner);
}

/* CRC-32, as a number in text. */
static sct_str hash_name(sct_arena *arena, sct_str name) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < 8 * name.len; i++) {
        if (i % 8 == 0) crc ^= (unsigned char)name.ptr[i / 8];
        crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return sct_str_format(arena, "%lu", (unsigned long)(uint32_t)~crc);
}

static bool animates_script(const sct_field_renaming *renaming, sct_expansion *x, scene_component *clip,
                            const sct_node *curve) {
    return has_script(renaming, sct_component_follow(x, clip, sct_node_get(curve, "script")));
}

/* A clip lists its bindings once more, each with the hash of its attribute. */
static void find_in_curve(sct_field_renaming *renaming, sct_expansion *x, scene_component *clip,
                          const sct_node *curve) {
    sct_arena *arena = renaming->project->workspace->arena;
    const sct_node *attribute = sct_node_get(curve, "attribute");
    if (!attribute || !is_in_field(attribute->text, renaming->old) ||
        !animates_script(renaming, x, clip, curve))
        return;
    add_property_path(renaming, x->scene->file, attribute, SCT_THIS_FIELD);
    sct_str old = hash_name(arena, attribute->text),
            new = hash_name(
                arena, SCT_CONCAT(arena, renaming->new, sct_str_from(attribute->text, renaming->old.len)));
    SCT_EACH_CHILD (binding, sct_node_find(clip->fields, SCT_STR("m_ClipBindingConstant.genericBindings"))) {
        const sct_node *hash = sct_node_get(binding, "attribute");
        if (hash && sct_str_eq(hash->text, old) && animates_script(renaming, x, clip, binding))
            sct_renaming_add(renaming, (sct_field_place){ x->scene->file, hash->span, new, SCT_THIS_FIELD });
    }
}

static void find_in_object(sct_field_renaming *renaming, sct_expansion *x, uint32_t index) {
    const sct_object *object = &x->scene->doc->objects.items[index];
    bool is_clip = sct_str_is(object->type, "AnimationClip");
    if (object->role == SCT_ROLE_STAND_IN || (!is_clip && object->tag != SCT_UNITY_MONO_BEHAVIOUR)) return;
    scene_component *component = sct_expansion_component(x, x->scene, index);
    const sct_node *fields = sct_component_fields(x, component),
                   *field = sct_node_lookup(fields, renaming->old);
    SCT_EACH_CHILD (curves, is_clip ? fields : NULL)
        SCT_EACH_CHILD (curve, sct_str_ends(curves->key, "Curves") ? curves : NULL)
            find_in_curve(renaming, x, component, curve);
    if (field && has_script(renaming, sct_component_script(x, component)))
        sct_renaming_add(
            renaming,
            (sct_field_place){ x->scene->file, sct_key_span(x->scene->doc->text, field),
                               format_text(renaming->project->workspace->arena, renaming->new),
                               sct_node_lookup(fields, renaming->new) ? SCT_BOTH_FIELDS : SCT_THIS_FIELD });
}

/* Unity saves these for every script, and they are not the script's. */
#define OWN_FIELDS                                                                                           \
    "m_ObjectHideFlags m_CorrespondingSourceObject m_PrefabInstance m_PrefabAsset m_PrefabParentObject "     \
    "m_PrefabInternal m_GameObject m_Enabled m_EditorHideFlags m_Script m_Name m_EditorClassIdentifier"

void sct_unity_find_field(sct_field_renaming *renaming, sct_expansion *x) {
    if (sct_str_among(renaming->old, OWN_FIELDS)) return;
    for (uint32_t i = 0; i < x->scene->doc->objects.count; i++) find_in_object(renaming, x, i);
    SCT_EACH (scene_entity *const, entity, x->entities)
        for (scene_component *component = (*entity)->components; component; component = component->next)
            find_in_overrides(renaming, x, component);
}

/* Paths */

/* The string that a name is given where it is declared, or NULL. */
static const sct_token *declared_string(const sct_script *script, const sct_token *word) {
    const sct_token *name = sct_script_declaration(script, "string", word->text);
    return name && sct_token_is_sign(name + 1, "=") && name[2].kind == SCT_TOKEN_STRING ? name + 2 : NULL;
}

/* One that sct_unity_add_script_paths finds. `call` is the function's name. */
static bool is_plain_lookup(const sct_token *call) {
    return sct_token_is_word(call - 2, "transform parent root GameObject") &&
           sct_token_is_word(call, "Find") && call[2].kind == SCT_TOKEN_STRING && !call[2].is_interpolated &&
           sct_token_is_sign(call + 3, ")");
}

static void add_loose_path(sct_entity_refs *out, sct_arena *arena, const sct_script *script,
                           const sct_token *call) {
    const sct_token *string = call[2].kind == SCT_TOKEN_WORD ? declared_string(script, call + 2) : call + 2;
    if (!string || string->kind != SCT_TOKEN_STRING) return;
    sct_str path = string->is_interpolated
                       ? sct_str_head(string->text, sct_str_find(string->text, SCT_STR("{")))
                       : string->text;
    uint32_t start = (uint32_t)(path.ptr - script->text.ptr);
    sct_entity_ref ref = {
        SCT_IN_SCRIPT, SCT_PATH_LOOSE, script->file, script->text, { start, start + (uint32_t)path.len },
        call->text,    .path = path
    };
    if (path.len < string->text.len || !sct_token_is_sign(call + 3, ")")) ref.flags |= SCT_PATH_PARTIAL;
    if (sct_token_is_word(call - 2, "GameObject") && !sct_str_has(path, "/")) ref.flags |= SCT_PATH_SEARCH;
    while (path.len) SCT_PUSH(arena, ref.steps, (sct_path_step){ .name = sct_str_cut(&path, '/') });
    SCT_PUSH(arena, *out, ref);
}

/* Besides the paths that can be followed, an edit must know of those that it may break: a `Find` on a
 * variable or on the result of a call, and one whose path is computed or is in a variable. */
void sct_unity_add_breakable_paths(sct_entity_refs *out, sct_project *project, sct_file *file) {
    const sct_script *script = sct_project_is_read_only(project, file) ? NULL : sct_script_of(project, file);
    if (!script) return;
    sct_unity_add_script_paths(out, project, file);
    SCT_EACH (const sct_token, call, script->tokens)
        if (sct_token_is_word(call, "Find FindChild") && sct_token_is_sign(call - 1, ".") &&
            sct_token_is_sign(call + 1, "(") && !sct_token_is_word(call - 2, "Shader") &&
            !is_plain_lookup(call))
            add_loose_path(out, project->workspace->arena, script, call);
}

static void replace_scalar(sct_edits *edits, const sct_node *scalar, sct_str old, sct_str text) {
    if (scalar && sct_str_eq(scalar->text, old)) sct_edit_replace(edits, scalar->span, text);
}

/* A clip has the path in each of its curves, and as a hash in its bindings. A mask has it once. */
static void write_animated_path(sct_edits *edits, const sct_entity_ref *ref, sct_str path) {
    sct_arena *arena = edits->arena;
    sct_doc *doc = ref->file->doc;
    const sct_node *fields =
        sct_unity_fields(doc, &doc->objects.items[sct_doc_object_at(doc, ref->span.start)]);
    sct_str text = format_text(arena, path), old_hash = hash_name(arena, ref->path),
            hash = hash_name(arena, path);
    SCT_EACH_CHILD (list, fields)
        SCT_EACH_CHILD (item, list)
            replace_scalar(edits, sct_unity_animated_path(list, item), ref->path, text);
    SCT_EACH_CHILD (binding, sct_node_find(fields, SCT_STR("m_ClipBindingConstant.genericBindings")))
        replace_scalar(edits, sct_node_get(binding, "path"), old_hash, hash);
}

const char *sct_unity_write_path(sct_edits *edits, const sct_entity_ref *ref, sct_str path) {
    if (sct_str_has(SCT_CONCAT(edits->arena, SCT_STR("/"), path, SCT_STR("/")), "/../"))
        return sct_why(edits->arena,
                       "%.*s would no longer be under the GameObject that this path starts from",
                       SCT_FMT(ref->path));
    if (ref->kind != SCT_IN_SCRIPT)
        write_animated_path(edits, ref, path);
    else if (strpbrk(path.ptr, "\"\\\r\n"))
        return "the new name cannot stand in this string as it is";
    else
        sct_edit_replace(edits, ref->span, path);
    return NULL;
}
