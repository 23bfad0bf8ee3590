/* What only Godot's files can get wrong. */
#include "godot/instances.h"

#include "scene/hierarchy.h"

const sct_node *sct_godot_unique_id(sct_doc *doc, const sct_object *object) {
    if (object->tag != SCT_GODOT_NODE || !sct_str_has(sct_doc_slice(doc, object->span), "unique_id"))
        return NULL;
    const sct_node *body = sct_doc_body(doc, object), *id = sct_godot_attribute(body, "unique_id");
    bool made_here = object->flags & SCT_OBJECT_INSTANCE || sct_godot_attribute(body, "type");
    return made_here && sct_node_number(id, 0) != 0 ? id : NULL;
}

void sct_godot_check_doc(sct_project *project, sct_file *file, sct_doc *doc) {
    (void)project;
    (void)file;
    sct_map first = { .arena = doc->arena };
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        const sct_node *id = sct_godot_unique_id(doc, &doc->objects.items[i]);
        if (!id || sct_map_add(&first, id->text, i)) continue;
        sct_flaw flaw = { SCT_RULE_DUPLICATE_ID, SCT_ERROR, i, id->span.start,
                          .hint = "run `scenetool fix`" };
        flaw.subject = sct_str_format(doc->arena, "unique_id %.*s", SCT_FMT(id->text));
        sct_flaws_add(&doc->flaws, doc->arena, flaw, "its unique_id, %.*s, is also that of %s",
                      SCT_FMT(id->text),
                      sct_object_label(doc->arena, doc, (uint32_t)sct_map_get(&first, id->text)).ptr);
    }
}
