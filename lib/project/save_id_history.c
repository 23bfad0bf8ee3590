/* Save IDs that an earlier version had, and who still names them. */
#include "project/save_id.h"
#include "project/selection.h"

const sct_str *sct_save_ids_lost(sct_arena *arena, const sct_save_ids *now, const sct_save_ids *before) {
    sct_map held = { .arena = arena }, earlier = { .arena = arena };
    SCT_EACH (const sct_save_id, id, now->all) sct_map_add(&held, id->value, 0);
    for (size_t i = 0; i < before->all.count; i++) sct_map_add(&earlier, before->all.items[i].identity, i);
    sct_str *lost = SCT_NEW_ARRAY(arena, sct_str, now->all.count);
    for (size_t i = 0; i < now->all.count; i++) {
        size_t old = sct_map_get(&earlier, now->all.items[i].identity);
        if (old != SCT_NO_INDEX && sct_map_add(&held, before->all.items[old].value, 0))
            lost[i] = before->all.items[old].value;
    }
    return lost;
}

static bool holds_value(sct_arena *arena, const sct_node *node, sct_str value) {
    sct_save_form form;
    if ((node->kind == SCT_SCALAR || node->flags & SCT_NODE_OVERLAID) &&
        sct_str_eq(sct_save_id_value(&form, arena, node), value))
        return true;
    SCT_EACH_CHILD (child, node)
        if (holds_value(arena, child, value)) return true;
    return false;
}

/* Bytes that are spread over overrides are whole only once those are applied. */
static bool refers(sct_project *project, const sct_selected *item, const sct_id_field *field, sct_str value) {
    sct_arena *scratch = sct_arena_child(project->workspace->arena);
    sct_expansion *x;
    bool found = false, in_text = sct_str_find(item->doc->text, value) != SCT_NO_INDEX;
    if ((in_text || sct_is_uuid(value)) && sct_expand(&x, scratch, project, item->file, NULL) == SCT_OK) {
        SCT_EACH (const sct_object, object, item->doc->objects) {
            sct_piece *piece = in_text && object->role != SCT_ROLE_ENTITY
                                   ? sct_expansion_find(x, x->scene, object->key)
                                   : NULL;
            found |= piece && !piece->actor && holds_value(scratch, sct_piece_fields(x, piece), value);
        }
        SCT_EACH (sct_actor *const, actor, x->actors)
            for (sct_piece *piece = (*actor)->components; piece && !found; piece = piece->next)
                found = (in_text || piece->overrides) &&
                        holds_value(scratch, sct_piece_fields(x, piece), value) &&
                        !sct_script_is(project, sct_piece_script(x, piece), field->script);
    }
    sct_arena_free(scratch);
    return found;
}

sct_files sct_save_id_referrers(sct_project *project, const sct_id_field *field, sct_str value) {
    enum { SHORTEST_TELLING = 4 };
    sct_selection all;
    sct_files found = { 0 };
    if (value.len < SHORTEST_TELLING || sct_select_whole_project(&all, project, NULL) != SCT_OK) return found;
    SCT_EACH (const sct_selected, item, all.items)
        if (item->project == project && item->doc->kind != SCT_DOC_SIDECAR &&
            refers(project, item, field, value))
            SCT_PUSH(project->workspace->arena, found, item->file);
    return found;
}
