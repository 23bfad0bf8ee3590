/* Hazel's part in `replace` and `rename-field`. */
#include "base/path.h"
#include "common/edit/namespaces.h"
#include "hazel/edit/edit.h"

/* The registry's type tells a mesh from an animation in one kind of file. */
bool sct_hazel_can_replace(sct_replacement *replacement) {
    sct_project *project = replacement->project;
    const sct_asset *old = sct_project_asset_of(project, replacement->old),
                    *new = sct_project_asset_of(project, replacement->new);
    if (old && new) return sct_str_eq(old->type, new->type);
    sct_str a = replacement->old->name, b = replacement->new->name;
    return sct_str_eq_nocase(sct_path_extension(a), sct_path_extension(b)) ||
           (sct_asset_type_by_name(project->engine, a) == SCT_ASSET_TEXTURE &&
            sct_asset_type_by_name(project->engine, b) == SCT_ASSET_TEXTURE);
}

const char *sct_hazel_retarget(sct_replacement *replacement, sct_edits *edits, sct_doc *doc,
                               const sct_ref *ref) {
    sct_project *project = replacement->project;
    const sct_asset *asset = sct_project_asset_of(project, replacement->new);
    if (ref->path.len) {
        sct_asset_node old = { .path = sct_project_path(project, replacement->old) };
        sct_edit_replace(
            edits, ref->path_span,
            sct_hazel_asset_rules.format_moved_path(project, &(sct_use){ .path = ref->path, .target = &old },
                                                    sct_doc_slice(doc, ref->path_span),
                                                    sct_project_path(project, replacement->new)));
        return NULL;
    }
    if (!asset) return SCT_NOT_REGISTERED;
    if (ref->target.len)
        return "this entity is a copy of one in the old prefab; remove it, and add the new one with "
               "`scenetool add --from`";
    sct_edit_replace(edits, ref->asset_span, asset->id);
    return NULL;
}

/* A component names its class with the namespace, which matters if several classes have that name. */
static bool has_script(const sct_field_renaming *renaming, const sct_node *component) {
    sct_project *project = renaming->project;
    sct_str full = sct_node_text(sct_node_get_any(component, "ClassName ModuleName ScriptName Name")),
            name = sct_str_from(full, sct_str_find_last(full, '.') + 1);
    sct_files files = name.len ? sct_class_files(project, name, SCT_CSHARP) : (sct_files){ 0 };
    sct_script *script =
        files.count == 1 ? sct_script_of(project, files.items[0]) : sct_class_named(project, full);
    return sct_script_has_fields_of(project, script, renaming->script);
}

static const sct_node *field_named(const sct_node *fields, sct_str name) {
    SCT_EACH_CHILD (field, fields)
        if (sct_str_eq(sct_node_text(sct_node_get(field, "Name")), name)) return field;
    return NULL;
}

/* Later versions find a field by its ID, which is a hash of its name. */
void sct_hazel_find_field(sct_field_renaming *renaming, sct_expansion *x) {
    SCT_EACH (struct sct_scene_entity *const, entity, x->entities) {
        struct sct_scene_component *script = sct_entity_component_of_class(*entity, "ScriptComponent");
        const sct_node *component = script ? sct_component_fields(x, script) : NULL,
                       *fields = sct_node_get_any(component, "ScriptFields StoredFields Fields"),
                       *field = field_named(fields, renaming->old);
        if (!field || !has_script(renaming, component)) continue;
        sct_field_owner owner = field_named(fields, renaming->new) ? SCT_BOTH_FIELDS
                                : sct_node_get(field, "ID")        ? SCT_HASHED_FIELD
                                                                   : SCT_THIS_FIELD;
        sct_renaming_add(renaming, (sct_field_place){ x->scene->file, sct_node_get(field, "Name")->span,
                                                      renaming->new, owner });
    }
}
