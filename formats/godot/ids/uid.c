/* UIDs: 63-bit numbers in base 34. The engine also reads `z` and `9` and lets a long one overflow, so two
 * texts can be the same number. */
#include "base/path.h"
#include "godot/ids/ids.h"
#include "packread/id.h"

#define PREFIX "uid://"
enum { BASE = 34, LETTERS = 25 };

sct_str sct_godot_format_uid(sct_arena *arena, uint64_t number) {
    sct_asset_id id = { .low = number & INT64_MAX };
    return sct_str_copy(arena, sct_str_of(sct_asset_id_format(SCT_ID_BASE34, id).text));
}

uint64_t sct_godot_uid_number(sct_str text) {
    if (!sct_str_starts(text, PREFIX) || text.len == strlen(PREFIX)) return SCT_GODOT_NO_UID;
    uint64_t number = 0;
    for (size_t i = strlen(PREFIX); i < text.len; i++) {
        char c = text.ptr[i];
        if (!sct_is_digit(c) && (c < 'a' || c > 'z')) return SCT_GODOT_NO_UID;
        number = number * BASE + (uint64_t)(sct_is_digit(c) ? c - '0' + LETTERS : c - 'a');
    }
    return number & INT64_MAX;
}

sct_str sct_godot_uid(sct_arena *arena, sct_str text) {
    uint64_t number = sct_godot_uid_number(text);
    return number == SCT_GODOT_NO_UID ? SCT_STR("") : sct_godot_format_uid(arena, number);
}

sct_span sct_godot_find_own_uid(sct_str text) {
    for (uint32_t at = sct_bom_length(text); at < text.len; at = sct_line_after(text, at)) {
        sct_str line = sct_str_trim(sct_span_text(text, (sct_span){ at, sct_line_end(text, at) }));
        bool is_header = sct_str_starts(line, "[gd_");
        if (is_header && !sct_str_has(line, "]")) { /* it goes on over the next lines */
            sct_str onwards = sct_str_between(line.ptr, sct_str_end(text));
            line = sct_str_cut(&onwards, ']');
        }
        if (!is_header && sct_str_starts(line, "[") && !sct_str_is(line, "[remap]")) break;
        if (!is_header && !sct_str_starts(line, "uid")) continue;
        sct_str rest = sct_str_from(line, sct_str_find(line, SCT_STR(PREFIX)));
        if (rest.len == 0) break;
        uint32_t start = (uint32_t)(rest.ptr - text.ptr);
        return (sct_span){ start, start + (uint32_t)sct_str_cut(&rest, '"').len };
    }
    return (sct_span){ 0, 0 };
}

/* UIDs in `fix`: making them, finding them in text, and writing .import and .uid files. */

sct_str sct_godot_string(sct_arena *arena, sct_str text) {
    sct_buf quoted = { .arena = arena };
    sct_godot_quote(&quoted, text);
    return sct_buf_str(&quoted);
}

sct_str sct_godot_escape(sct_arena *arena, sct_str text) {
    sct_str quoted = sct_godot_string(arena, text);
    return sct_str_copy(arena, (sct_str){ quoted.ptr + 1, quoted.len - 2 });
}

static sct_str make(sct_arena *arena, sct_entropy entropy) {
    return sct_godot_format_uid(arena, entropy.bits[0]);
}

static sct_span find(sct_str text, uint32_t from) {
    size_t at = sct_str_find(sct_str_from(text, from), SCT_STR("uid://"));
    if (at == SCT_NO_INDEX) return (sct_span){ 0, 0 };
    sct_span span = { from + (uint32_t)at, from + (uint32_t)(at + strlen("uid://")) };
    while (span.end < text.len && (sct_is_letter(text.ptr[span.end]) || sct_is_digit(text.ptr[span.end])))
        span.end++;
    return span;
}

static sct_str format_path(sct_project *project, const sct_file *file) {
    sct_arena *arena = project->workspace->arena;
    return sct_str_format(arena, "res://%s", sct_godot_escape(arena, sct_project_path(project, file)).ptr);
}

/* The editor applies the project's defaults only to an asset without an .import file. From 4.2 to 4.5 it also
 * uses the oldest way of naming nodes for a model whose .import file does not say. */
static void add_params(sct_buf *out, sct_project *project, const sct_file *file,
                       const sct_godot_import *how) {
    const sct_node *defaults = sct_godot_project_setting(project, "importer_defaults", how->importer);
    unsigned minor = sct_godot_minor_version(project);
    sct_buf_add(out, SCT_STR("\n[params]\n\n"));
    SCT_EACH_CHILD (entry, defaults) {
        sct_str value = sct_doc_slice(project->project_file->doc, entry->span);
        sct_buf_format(out, "%.*s=%.*s\n", SCT_FMT(entry->key),
                       SCT_FMT(sct_with_line_ending(out->arena, value, SCT_STR("\n"))));
    }
    if (sct_path_has_extension(file->name, "glb gltf") && minor >= 2 && minor <= 5 &&
        !sct_node_get(defaults, "gltf/naming_version"))
        sct_buf_format(out, "gltf/naming_version=%d\n", minor < 5 ? 1 : 2);
}

/* A scene says what type it expects, which shows whether the asset had another importer. */
static const char *caveat_of(const sct_godot_import *how, sct_file_refs uses) {
    SCT_EACH (const sct_file_ref, use, uses) {
        const sct_doc *doc = use->referrer->doc;
        if (use->ref->referrer == SCT_NONE) continue;
        const sct_object *object = &doc->objects.items[use->ref->referrer];
        if (object->tag == SCT_GODOT_EXTERNAL && object->type.len && !sct_str_is(object->type, how->type) &&
            !sct_str_among(object->type, "Resource Texture Texture2D AudioStream Font"))
            return sct_str_format(doc->arena, "%s uses it as a %.*s, and those import settings are lost",
                                  doc->path, SCT_FMT(object->type))
                .ptr;
    }
    return NULL;
}

/* The editor imports the file again, keeps the UID, and fills in the rest. */
static sct_new_sidecar new_sidecar(sct_project *project, const sct_file *file, sct_str id,
                                   sct_file_refs uses) {
    const sct_godot_import *how = sct_godot_importer(file->name);
    sct_buf out = { .arena = project->workspace->arena };
    if (!how) return (sct_new_sidecar){ .text = sct_str_format(out.arena, "%.*s\n", SCT_FMT(id)) };
    sct_buf_format(&out,
                   "[remap]\n\nimporter=\"%s\"\ntype=\"%s\"\nuid=\"%.*s\"\n\n[deps]\n\nsource_file=\"%s\"\n",
                   how->importer, how->type, SCT_FMT(id), format_path(project, file).ptr);
    add_params(&out, project, file, how);
    return (sct_new_sidecar){ sct_buf_str(&out), caveat_of(how, uses) };
}

static bool insert(sct_edits *edits, sct_doc *doc, sct_str id) {
    const sct_node *body = doc->objects.count ? sct_doc_body(doc, doc->objects.items) : NULL;
    const sct_node *header = sct_node_get(body, SCT_GODOT_HEADER),
                   *type = sct_node_get_any(body, "type importer");
    const sct_node *old = sct_node_get(header ? header : body, "uid");
    sct_str attribute = sct_str_format(edits->arena, "uid=\"%.*s\"", SCT_FMT(id));
    if (old)
        sct_edit_replace(edits, old->span, sct_godot_string(edits->arena, id));
    else if (doc->asset_id_span.end)
        sct_edit_replace(edits, doc->asset_id_span, id);
    else if (header)
        sct_edit_insert(edits, header->span.end - 1, SCT_CONCAT(edits->arena, SCT_STR(" "), attribute));
    else if (type)
        sct_edit_insert(edits, type->span.end,
                        SCT_CONCAT(edits->arena, sct_line_ending(doc->text), attribute));
    return doc->asset_id_span.end || header || type;
}

static sct_fit fit(sct_project *project, sct_file *referrer, sct_doc *doc, const sct_ref *ref,
                   sct_file *file) {
    (void)doc;
    return sct_project_resolve_path(project, referrer, ref).file == file ? SCT_FITS_EXACTLY : SCT_NO_FIT;
}

const sct_asset_id_rules sct_godot_asset_id_rules = {
    .make = make,
    .read = sct_godot_uid,
    .find = find,
    .new_sidecar = new_sidecar,
    .insert = insert,
    .fit = fit,
    .format_path = format_path,
};
