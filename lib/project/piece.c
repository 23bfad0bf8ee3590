/* Reading an expansion: fields, links and names. */
#include "project/expansion_rules.h"

#include "scene/format.h"

static const sct_expansion_rules *rules_of(const sct_expansion *x) {
    return x->project->format->project->expansion;
}

sct_piece *sct_expansion_find(sct_expansion *expansion, sct_instance *instance, sct_str key) {
    const sct_object *object = instance->doc ? sct_doc_find(instance->doc, key) : NULL;
    uint32_t index = object ? sct_doc_index(instance->doc, object) : SCT_NONE;
    if (object && (object->role == SCT_ROLE_RESOURCE || object->role == SCT_ROLE_SETTINGS))
        return sct_expansion_piece(expansion, instance, index);
    if (object) return instance->pieces[index];
    const sct_expansion_rules *rules = rules_of(expansion);
    return rules && rules->find ? rules->find(expansion, instance, key) : NULL;
}

const sct_node *sct_piece_fields(sct_expansion *expansion, sct_piece *piece) {
    static const sct_node none = { .kind = SCT_MAP };
    if (piece->fields) return piece->fields;
    const sct_expansion_rules *rules = rules_of(expansion);
    sct_doc *doc = piece->instance->doc;
    const sct_node *own =
        piece->object == SCT_NONE ? NULL : sct_doc_body(doc, &doc->objects.items[piece->object]);
    if (own && rules && rules->fields) own = rules->fields(own);
    piece->fields = own ? own : &none;
    if (!rules || !piece->overrides) return piece->fields;
    sct_node *overlay = sct_overlay_new(expansion, piece->fields, piece->instance);
    rules->apply(expansion, overlay, piece->overrides);
    return piece->fields = overlay;
}

sct_link sct_expansion_link(sct_expansion *x, sct_instance *origin, const sct_ref *ref) {
    sct_target target = sct_project_resolve(x->project, origin->file, ref);
    return (sct_link){ target.outcome, NULL, target.file, target.asset ? target.asset->id : ref->asset,
                       ref->kind == SCT_REF_ASSET ? ref->target : SCT_STR("") };
}

/* With no overrides, the survey has already read the reference that stands at this place. */
static sct_link follow_plain(sct_expansion *x, sct_piece *piece, const sct_node *value) {
    sct_refs refs = sct_doc_refs_of(piece->instance->doc, piece->object);
    SCT_EACH (const sct_ref, ref, refs) {
        if (sct_ref_offset(ref) < value->span.start || sct_ref_offset(ref) >= value->span.end) continue;
        bool is_local =
            ref->object != SCT_NONE || (ref->kind != SCT_REF_ASSET && ref->kind != SCT_REF_NUMBER);
        return is_local ? sct_link_to(sct_expansion_find(x, piece->instance, ref->target))
                        : sct_expansion_link(x, piece->instance, ref);
    }
    return (sct_link){ 0 };
}

sct_link sct_piece_follow(sct_expansion *expansion, sct_piece *piece, const sct_node *value) {
    const sct_expansion_rules *rules = rules_of(expansion);
    sct_instance *origin = sct_piece_origin(piece, value);
    if (!value || !origin->doc) return (sct_link){ 0 };
    return rules ? rules->follow(expansion, piece, origin, value) : follow_plain(expansion, piece, value);
}

sct_link sct_piece_script(sct_expansion *expansion, sct_piece *piece) {
    const sct_expansion_rules *rules = rules_of(expansion);
    if (!rules) return (sct_link){ 0 };
    return sct_piece_follow(expansion, piece,
                            sct_node_get(sct_piece_fields(expansion, piece), rules->script_key));
}

sct_piece *sct_actor_component(const sct_actor *actor, const char *types) {
    sct_piece *piece = actor->components;
    while (piece && !(piece->type.len && sct_str_among(piece->type, types))) piece = piece->next;
    return piece;
}

sct_str sct_actor_path(sct_arena *arena, const sct_actor *actor) {
    const sct_actor *chain[32];
    size_t count = 0;
    for (; actor && count < SCT_COUNT(chain); actor = actor->parent) chain[count++] = actor;
    sct_buf path = { .arena = arena };
    if (actor) sct_buf_add(&path, SCT_STR("…/"));
    while (count-- > 0) {
        sct_buf_add(&path, chain[count]->name.len ? chain[count]->name : chain[count]->id);
        if (count) sct_buf_add_char(&path, '/');
    }
    return sct_buf_str(&path);
}
