/* Godot's part in `replace` and `rename-field`. */
#include "base/path.h"
#include "common/edit/namespaces.h"
#include "godot/edit/edit.h"
#include "godot/ids/ids.h"
#include "godot/project/node_refs.h"

/* The class that an ext_resource gives the file; or empty. */
static sct_str class_of(sct_project *project, sct_file *file, bool is_3) {
    if (!sct_path_has_extension(file->name, "tres")) return sct_godot_class_of_file(file->name, is_3);
    sct_doc *doc = sct_workspace_doc(project->workspace, file, NULL);
    return sct_node_text(
        doc->objects.count ? sct_godot_attribute(sct_doc_body(doc, doc->objects.items), "type") : NULL);
}

/* A script must suit the class of its node. Among resources, a property takes any of one family. */
bool sct_godot_can_replace(sct_replacement *replacement) {
    sct_project *project = replacement->project;
    sct_script *old = sct_script_of(project, replacement->old),
               *new = sct_script_of(project, replacement->new);
    if (sct_script_family(project, old).count && sct_script_family(project, new).count) {
        const sct_godot_class *class = sct_godot_class_named(old->engine_class);
        while (class && !sct_str_is(new->engine_class, class->name)) class = sct_godot_base_class(class);
        return class || sct_str_eq(old->engine_class, new->engine_class);
    }
    sct_str a = class_of(project, replacement->old, false), b = class_of(project, replacement->new, false);
    for (sct_str families =
             SCT_STR("*Material* *Mesh *Shape2D *Shape3D StyleBox* AudioStream* *Texture2D Font*");
         families.len;) {
        sct_str family = sct_str_cut(&families, ' ');
        if (sct_str_matches(a, family) && sct_str_matches(b, family)) return true;
    }
    return sct_str_eq(a, b) && (a.len || sct_str_eq(sct_path_extension(replacement->old->name),
                                                    sct_path_extension(replacement->new->name)));
}

static const sct_token *class_name_of(sct_project *project, sct_file *file) {
    const sct_script *script = sct_script_of(project, file);
    return script ? sct_script_declaration(script, script->language == SCT_CSHARP ? "class" : "class_name",
                                           SCT_STR(""))
                  : NULL;
}

/* The header of a resource repeats its script's class, and the editor offers the file for that class. */
static void update_script_class(sct_replacement *replacement, sct_edits *edits, sct_doc *doc) {
    const sct_node *class = sct_godot_attribute(sct_doc_body(doc, doc->objects.items), "script_class");
    const sct_token *old = class_name_of(replacement->project, replacement->old),
                    *new = class_name_of(replacement->project, replacement->new);
    if (!class || !old || !sct_str_eq(class->text, old->text)) return;
    if (new)
        sct_edit_replace(edits, class->span, sct_str_of(sct_godot_quoted(edits->arena, new->text)));
    else
        sct_edit_replace(edits, (sct_span){ class->entry - 1, class->span.end }, SCT_STR(""));
}

/* Whether the ext_resource is the script of the file's own resource. */
static bool is_main_script(sct_doc *doc, const sct_ref *ref) {
    const sct_object *resource = sct_doc_find(doc, SCT_STR(":resource"));
    const sct_node *value = resource ? sct_node_get(sct_doc_body(doc, resource), "script") : NULL;
    const sct_ref *script = value ? sct_godot_external_ref(doc, value) : NULL;
    return script && script->referrer == ref->referrer;
}

const char *sct_godot_retarget(sct_replacement *replacement, sct_edits *edits, sct_doc *doc,
                               const sct_ref *ref) {
    sct_project *project = replacement->project;
    const sct_asset *asset = sct_project_asset_of(project, replacement->new);
    const sct_object *section = &doc->objects.items[ref->referrer];
    const sct_node *body = section->tag == SCT_GODOT_EXTERNAL ? sct_doc_body(doc, section) : NULL,
                   *uid = sct_godot_attribute(body, "uid"), *type = sct_godot_attribute(body, "type");
    sct_str path = sct_godot_escape(edits->arena, SCT_CONCAT(edits->arena, SCT_STR(SCT_GODOT_RES),
                                                             sct_project_path(project, replacement->new)));
    if (ref->path_span.end) sct_edit_replace(edits, ref->path_span, path);
    if (uid && !asset)
        sct_edit_replace(edits, (sct_span){ uid->entry - 1, uid->span.end }, SCT_STR(""));
    else if (ref->asset_span.end)
        sct_edit_replace(edits, ref->asset_span, asset ? asset->id : path);
    if (body && is_main_script(doc, ref)) update_script_class(replacement, edits, doc);
    bool is_3 = doc->dialect == SCT_GODOT_3;
    sct_str old = class_of(project, replacement->old, is_3), new = class_of(project, replacement->new, is_3);
    if (type && new.len && !sct_str_eq(old, new) && !sct_str_among(type->text, "Resource Material"))
        sct_edit_replace(edits, type->span, sct_str_of(sct_godot_quoted(edits->arena, new)));
    return NULL;
}

static sct_field_owner owner_of(const sct_field_renaming *renaming, sct_script *script) {
    return sct_script_has_fields_of(renaming->project, script, renaming->script) ? SCT_THIS_FIELD
                                                                                 : SCT_OTHER_FIELD;
}

/* A placeholder is not expanded, but its values go to the root of its scene when the game loads that. */
static sct_script *script_of_node(sct_expansion *x, const struct sct_scene_entity *node) {
    sct_script *script = sct_godot_script_of(x, node);
    const sct_node *path = NULL;
    for (const sct_override *own = node->components->overrides; own && !path; own = own->next)
        if (sct_str_is(own->path, SCT_GODOT_HEADER)) path = sct_node_get(own->entry, "instance_placeholder");
    if (script || !path) return script;
    sct_ref ref = { .kind = SCT_REF_ASSET, .asset = sct_godot_uid(x->arena, path->text) };
    if (ref.asset.len == 0) ref.path = path->text;
    sct_file *file = sct_project_resolve(x->project, x->scene->file, &ref).file;
    sct_expansion *placed;
    return file && sct_expand(&placed, x->arena, x->project, file, NULL) == SCT_OK && placed->scene->root
               ? sct_godot_script_of(placed, placed->scene->root)
               : NULL;
}

/* An exported node is also listed in the header. */
static void find_in_section(sct_field_renaming *renaming, sct_expansion *x, uint32_t index) {
    const sct_instance *scene = x->scene;
    const sct_object *section = &scene->doc->objects.items[index];
    const sct_node *body = sct_doc_body(scene->doc, section),
                   *property = sct_node_lookup(body, renaming->old);
    if (!property || section->tag < SCT_GODOT_INTERNAL || section->tag > SCT_GODOT_NODE) return;
    struct sct_scene_component *component = section->tag == SCT_GODOT_NODE
                                                ? scene->components[index]
                                                : sct_expansion_component(x, x->scene, index);
    if (!component) return;
    sct_script *script = component->entity
                             ? script_of_node(x, component->entity)
                             : sct_script_of(x->project, sct_component_script(x, component).file);
    if (owner_of(renaming, script) != SCT_THIS_FIELD) return;
    sct_field_owner owner = sct_node_lookup(body, renaming->new) ? SCT_BOTH_FIELDS : SCT_THIS_FIELD;
    sct_arena *arena = x->project->workspace->arena;
    sct_renaming_add(renaming, (sct_field_place){ scene->file, sct_key_span(scene->doc->text, property),
                                                  sct_godot_format_key(arena, renaming->new), owner });
    SCT_EACH_CHILD (name, owner == SCT_THIS_FIELD ? sct_godot_attribute(body, "node_paths") : NULL)
        if (sct_str_eq(name->text, renaming->old))
            sct_renaming_add(renaming, (sct_field_place){ scene->file,
                                                          { name->span.start + 1, name->span.end - 1 },
                                                          renaming->new,
                                                          owner });
}

/* path: nodes ':' field [':' part] */
void sct_godot_find_field(sct_field_renaming *renaming, sct_expansion *x) {
    for (uint32_t i = 0; i < x->scene->doc->objects.count; i++) find_in_section(renaming, x, i);
    sct_entity_refs refs = sct_expansion_entity_refs(x);
    SCT_EACH (const sct_entity_ref, ref, refs) {
        sct_str rest = sct_span_text(ref->text, ref->span);
        sct_str_cut(&rest, ':');
        sct_str field = sct_str_cut(&rest, ':');
        if (!ref->target || ref->kind == SCT_IN_SCRIPT || !sct_str_eq(field, renaming->old)) continue;
        uint32_t start = (uint32_t)(field.ptr - ref->text.ptr);
        sct_renaming_add(renaming, (sct_field_place){ ref->file,
                                                      { start, start + (uint32_t)field.len },
                                                      renaming->new,
                                                      owner_of(renaming, script_of_node(x, ref->target)) });
    }
}
