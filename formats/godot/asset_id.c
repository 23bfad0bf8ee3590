/* UIDs in a fix: making them, finding them in text, and the files that hold them. */
#include "godot/repair.h"

sct_str sct_godot_escape(sct_arena *arena, sct_str text) {
    sct_buf quoted = { .arena = arena };
    sct_godot_spell(&quoted, text);
    return sct_str_copy(arena, (sct_str){ quoted.ptr + 1, quoted.len - 2 });
}

static sct_str make(sct_arena *arena, sct_entropy entropy) {
    return sct_godot_spell_uid(arena, entropy.bits[0]);
}

static sct_span find(sct_str text, uint32_t from) {
    size_t at = sct_str_find(sct_str_from(text, from), SCT_STR("uid://"));
    if (at == SCT_NO_INDEX) return (sct_span){ 0, 0 };
    sct_span span = { from + (uint32_t)at, from + (uint32_t)(at + strlen("uid://")) };
    while (span.end < text.len && (sct_is_letter(text.ptr[span.end]) || sct_is_digit(text.ptr[span.end])))
        span.end++;
    return span;
}

static sct_str spell_path(sct_project *project, const sct_file *file) {
    sct_arena *arena = project->workspace->arena;
    return sct_str_format(arena, "res://%s", sct_godot_escape(arena, sct_project_path(project, file)).ptr);
}

/* The editor imports the file again, keeps the UID, and fills in the rest. */
static sct_str new_sidecar(sct_project *project, const sct_file *file, sct_str id) {
    const sct_godot_import *how = sct_godot_importer(file->name);
    if (!how) return sct_str_format(project->workspace->arena, "%.*s\n", SCT_FMT(id));
    return sct_str_format(
        project->workspace->arena,
        "[remap]\n\nimporter=\"%s\"\ntype=\"%s\"\nuid=\"%.*s\"\n\n[deps]\n\nsource_file=\"%s\"\n",
        how->importer, how->type, SCT_FMT(id), spell_path(project, file).ptr);
}

static bool insert(sct_edits *edits, sct_doc *doc, sct_str id) {
    const sct_node *body = doc->objects.count ? sct_doc_body(doc, doc->objects.items) : NULL;
    const sct_node *header = sct_node_get(body, SCT_GODOT_HEADER),
                   *type = sct_node_get_any(body, "type importer");
    const sct_node *old = sct_node_get(header ? header : body, "uid");
    if (old)
        sct_edit_replace(edits, old->span, sct_str_format(edits->arena, "\"%.*s\"", SCT_FMT(id)));
    else if (doc->asset_id_span.end)
        sct_edit_replace(edits, doc->asset_id_span, id);
    else if (header)
        sct_edit_insert(edits, header->span.end - 1,
                        sct_str_format(edits->arena, " uid=\"%.*s\"", SCT_FMT(id)));
    else if (type)
        sct_edit_insert(
            edits, type->span.end,
            sct_str_format(edits->arena, "%suid=\"%.*s\"", sct_line_ending(doc->text).ptr, SCT_FMT(id)));
    return doc->asset_id_span.end || header || type;
}

static sct_fit fit(sct_project *project, sct_file *holder, const sct_ref *ref, sct_file *file) {
    return sct_project_resolve_path(project, holder, ref).file == file ? SCT_FITS_SURELY : SCT_FITS_NOT;
}

const sct_asset_id_rules sct_godot_asset_id_rules = {
    .make = make,
    .read = sct_godot_uid,
    .find = find,
    .new_sidecar = new_sidecar,
    .insert = insert,
    .fit = fit,
    .spell_path = spell_path,
};
