/* The checks that only Godot's files need. None of these problems stops our reader, or a merge. */
#include "document/hierarchy.h"
#include "godot/godot.h"
#include "godot/read/grammar.h"
#include "text/lines.h"

const sct_node *sct_godot_unique_id(sct_doc *doc, const sct_object *object) {
    if (object->tag != SCT_GODOT_NODE) return NULL;
    if (!object->body && !sct_str_has(sct_doc_slice(doc, object->span), "unique_id")) return NULL;
    const sct_node *body = sct_doc_body(doc, object), *id = sct_godot_attribute(body, "unique_id");
    bool made_here = object->flags & SCT_OBJECT_INSTANCE || sct_godot_attribute(body, "type");
    return made_here && sct_node_number(id, 0) != 0 ? id : NULL;
}

static void check_unique_ids(sct_doc *doc) {
    sct_map first = { .arena = doc->arena };
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        const sct_node *id = sct_godot_unique_id(doc, &doc->objects.items[i]);
        if (!id || sct_map_add(&first, id->text, i)) continue;
        sct_problem problem = { SCT_RULE_DUPLICATE_ID, SCT_ERROR, i, id->span.start,
                                .hint = "run `scenetool fix`" };
        problem.subject = sct_str_format(doc->arena, "unique_id %.*s", SCT_FMT(id->text));
        sct_problems_add(&doc->problems, doc->arena, problem, "unique_id %.*s is also used by %s",
                         SCT_FMT(id->text),
                         sct_object_label(doc->arena, doc, (uint32_t)sct_map_get(&first, id->text)).ptr);
    }
}

static void report(sct_doc *doc, sct_problem problem) {
    if (problem.text) sct_problems_add(&doc->problems, doc->arena, problem, "%s", problem.text);
}

static void report_error(sct_doc *doc, uint32_t object, size_t offset, const char *text, const char *hint) {
    sct_problem problem = { SCT_RULE_SYNTAX,          SCT_ERROR, object, (uint32_t)offset, text, hint,
                            .values = SCT_LITERAL("") };
    report(doc, problem);
}

/* Godot reads a byte-order mark as part of the first name. A game still runs without its config_version. */
static void check_bytes(sct_doc *doc, unsigned version) {
    const char *nul = memchr(doc->text.ptr, '\0', doc->text.len);
    size_t invalid = sct_find_invalid_utf8(doc->text);
    if (nul)
        report_error(doc, SCT_NONE, (size_t)(nul - doc->text.ptr), "the file contains a NUL byte",
                     "restore the file from version control");
    if (invalid != SCT_NO_INDEX && version >= SCT_GODOT_V4)
        report(doc, (sct_problem){ SCT_RULE_BAD_VALUE, SCT_WARNING, SCT_NONE, (uint32_t)invalid,
                                   "this text is not UTF-8, so Godot 4 replaces the character",
                                   .hint = "save the file as UTF-8", .values = SCT_LITERAL("") });
    if (!sct_bom_length(doc->text)) return;
    sct_problem mark = { SCT_RULE_SYNTAX, doc->kind == SCT_DOC_PROJECT ? SCT_WARNING : SCT_ERROR, SCT_NONE,
                         .hint = "save it as UTF-8 without the mark", .values = SCT_LITERAL("") };
    const char *effect = "will not load it";
    if (doc->kind == SCT_DOC_PROJECT) effect = "loses its first setting";
    if (doc->kind == SCT_DOC_SIDECAR) effect = "loses its [remap] section";
    sct_problems_add(&doc->problems, doc->arena, mark, "the file starts with a byte-order mark, so Godot %s",
                     effect);
}

/* The first version that reads a scene's `format`, or a project's `config_version`. */
static unsigned first_to_read(const sct_node *number) {
    double value = sct_node_number(number, 0);
    if (sct_str_is(number->key, "config_version")) return value < 6 ? SCT_GODOT_V3 : SCT_GODOT_NEWEST + 1;
    if (value >= 5) return SCT_GODOT_NEWEST + 1;
    return value < 3 ? SCT_GODOT_V3 : value < 4 ? SCT_GODOT_V4 : SCT_GODOT_V4 + 3;
}

/* Returns false if the file is for another version of Godot, in which case its values are not checked. */
static bool check_format(sct_doc *doc, unsigned version) {
    const sct_node *body = sct_doc_body(doc, doc->objects.items),
                   *number = doc->kind == SCT_DOC_PROJECT ? sct_node_get(body, "config_version")
                                                          : sct_godot_attribute(body, "format");
    sct_godot_grammar grammar = { doc->arena, doc->text, .version = version };
    if (!number) return true;
    bool fits = sct_godot_needs(&grammar, first_to_read(number), number->entry,
                                sct_doc_slice(doc, sct_node_entry_span(number)));
    grammar.problem.object = SCT_NONE;
    if (first_to_read(number) > SCT_GODOT_NEWEST)
        grammar.problem.hint =
            "save the file with the project's version of Godot, or restore it from version control";
    report(doc, grammar.problem);
    return fits;
}

static void check_header(sct_doc *doc, uint32_t index, const sct_node *header) {
    const sct_object *object = &doc->objects.items[index];
    bool takes_properties = object->tag >= SCT_GODOT_INTERNAL && object->tag <= SCT_GODOT_NODE;
    if (header->next && !takes_properties)
        report_error(doc, index, header->next->entry,
                     "this section takes no properties, so the file will not load",
                     "move the line to its node or resource, or remove it");
    if (object->tag == SCT_GODOT_FILE && doc->kind == SCT_DOC_ASSET && !sct_node_get(header, "type"))
        report_error(doc, SCT_NONE, header->entry, "this header has no `type`, so the file will not load",
                     "give it the class of the resource");
    if (object->tag != SCT_GODOT_NODE) return;
    const sct_node *instance = sct_node_get(header, "instance");
    if (instance && !(instance->kind == SCT_CALL && sct_str_ends(instance->text, "Resource")))
        report_error(doc, index, instance->span.start, "`instance` is not a scene",
                     "write ExtResource and the scene's ID");
    if (sct_str_is(object->key, ".") &&
        (sct_node_get(header, "instance_placeholder") || !(instance || sct_node_get(header, "type"))))
        report_error(doc, index, header->entry,
                     "a root node needs a `type` or an `instance`, and cannot be a placeholder",
                     "restore the line from version control");
}

/* The engine reads a name up to the next `]`, wherever that is. */
static void check_settings_header(sct_doc *doc, uint32_t index) {
    const sct_object *object = &doc->objects.items[index];
    sct_str header = sct_doc_slice(doc, (sct_span){ object->id_span.start, object->body_span.start });
    if (header.len && (!sct_str_ends(header, "]") || sct_str_has(header, "\n")))
        report_error(doc, SCT_NONE, object->id_span.start, "this section's name has no closing bracket",
                     "close it with `]`");
}

/* Each header and each property gets one report at most. */
static void check_sections(sct_doc *doc, unsigned version) {
    sct_arena *scratch = sct_arena_child(doc->arena);
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        bool in_settings = doc->objects.items[i].tag == SCT_GODOT_SETTINGS;
        const sct_node *body = sct_doc_peek(scratch, doc, &doc->objects.items[i]);
        if (in_settings)
            check_settings_header(doc, i);
        else
            check_header(doc, i, body->first);
        SCT_EACH_CHILD (entry, body) {
            sct_godot_grammar grammar = { scratch, doc->text, version, .in_settings = in_settings };
            (void)sct_godot_check_entry(&grammar, entry);
            if (!grammar.problem.text) continue;
            grammar.problem.object = i;
            grammar.problem.hint = sct_str_copy(doc->arena, sct_str_of(grammar.problem.hint)).ptr;
            report(doc, grammar.problem);
        }
        sct_arena_reset(scratch);
    }
    sct_arena_free(scratch);
}

/* The editor imports nothing from a hidden or .gdignore folder, so only a stale cache can load it. */
static void check_imports(sct_project *project, sct_file *file, sct_doc *doc) {
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (!(ref->flags & SCT_REF_NEEDED) || !sct_godot_importer(ref->path)) continue;
        sct_file *target = sct_project_resolve(project, file, ref).file;
        if (!target || !sct_project_excludes(project, target->parent) || sct_project_excludes(project, file))
            continue;
        sct_problem problem = { SCT_RULE_MISSING_ASSET, SCT_ERROR, ref->referrer, sct_ref_offset(ref),
                                .subject = ref->path };
        problem.hint = "move it out of that folder, or delete the folder's .gdignore";
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "%.*s refers to %.*s, which is never imported: the editor ignores its folder",
                         SCT_FMT(ref->field), SCT_FMT(ref->path));
    }
}

void sct_godot_check_doc(sct_project *project, sct_file *file, sct_doc *doc) {
    if (doc->objects.count == 0) return;
    unsigned version = sct_godot_version(project, doc);
    check_unique_ids(doc);
    if (project && project->project_file) check_imports(project, file, doc);
    check_bytes(doc, version);
    if (check_format(doc, version)) check_sections(doc, version);
}
