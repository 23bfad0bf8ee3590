/* Pictures of one object in two revisions of its scene, each drawn with that revision's assets. */
#include "base/binary_io.h"
#include "base/path.h"
#include "document/hierarchy.h"
#include "render/output/output.h"

enum { SIDES = 2, MAX_RESOURCE_DEPTH = 8 };

typedef struct side {
    sct_list list;
    sct_render_opts opts;
    uint32_t entity; /* of the list; SCT_NONE if this side lacks the object, or it is no entity's */
    bool *is_shown;  /* for each entity: it is that one, or under it */
    sct_close_up_side *out;
} side;

/* The object */

static uint32_t find_user(const sct_doc *doc, uint32_t object) {
    SCT_EACH (const sct_ref, ref, doc->refs)
        if (ref->object == object && ref->referrer != object) return ref->referrer;
    return SCT_NONE;
}

/* The entity of the document that an object is or belongs to. A resource is shown by its first user. */
static uint32_t find_owner(sct_doc *doc, sct_str id) {
    uint32_t object = SCT_NONE;
    for (uint32_t i = 0; id.len && object == SCT_NONE && i < doc->objects.count; i++)
        if (sct_str_eq(doc->objects.items[i].id, id)) object = i;
    const uint32_t *entity_of = sct_doc_hierarchy(doc)->entity_of;
    for (int depth = 0; depth < MAX_RESOURCE_DEPTH && object != SCT_NONE; depth++) {
        if (entity_of[object] != SCT_NONE) return entity_of[object];
        object = find_user(doc, object);
    }
    return SCT_NONE;
}

/* A part of an instance may have another ID in the list than in the file. */
static uint32_t find_entity(const sct_list *list, sct_str id) {
    uint32_t owner = find_owner(list->doc, id);
    if (owner == SCT_NONE) return SCT_NONE;
    sct_str own_id = list->doc->objects.items[sct_doc_hierarchy(list->doc)->entities.items[owner].object].id;
    for (uint32_t i = 0; i < list->entities.count; i++)
        if (sct_str_eq(list->entities.items[i].id, own_id)) return i;
    sct_str path = sct_hierarchy_path(list->arena, list->doc, owner);
    for (uint32_t i = 0; i < list->entities.count; i++)
        if (sct_str_eq(sct_list_path(list->arena, list, i), path)) return i;
    return SCT_NONE;
}

static bool shows(const side *s, const sct_item *item) {
    return item->entity != SCT_NONE && s->is_shown[item->entity];
}

/* The lists */

static void drop_other_colliders(side *s) {
    size_t kept = 0;
    SCT_EACH (const sct_item, item, s->list.items)
        if (!(item->flags & SCT_OVERLAY) || shows(s, item)) s->list.items.items[kept++] = *item;
    s->list.items.count = kept;
}

static sct_status list_side(side *s, sct_arena *arena, sct_assets *assets, sct_file *file, sct_str id,
                            sct_error *err) {
    s->opts = SCT_RENDER_OPTS(.flags = SCT_RENDER_FIT | SCT_RENDER_SMOOTH | SCT_RENDER_COLLIDERS,
                              .alpha_threshold = SCT_FAINT_ALPHA);
    SCT_TRY(sct_list_all_layers(&s->list, arena, NULL, assets, file, &s->opts, err));
    s->entity = find_entity(&s->list, id);
    s->is_shown = SCT_NEW_ARRAY(arena, bool, s->list.entities.count);
    if (s->entity != SCT_NONE) s->is_shown[s->entity] = true;
    sct_list_choose_descendants(&s->list, s->is_shown);
    drop_other_colliders(s);
    s->list.width = SCT_CLOSE_UP_WIDTH, s->list.height = SCT_CLOSE_UP_HEIGHT;
    return SCT_OK;
}

/* Fills in the sides that can be drawn, and returns how many those are. */
static size_t list_sides(side *sides, const sct_close_ups *c, sct_close_up *wanted) {
    size_t count = 0;
    for (size_t i = 0; i < SIDES; i++) {
        sct_close_up_side *out = &wanted->sides[i];
        sct_file *file = sct_workspace_at(c->assets[i]->workspace,
                                          sct_path_join(c->scratch, sct_str_of(c->repository), out->path));
        sct_error why;
        if (!out->path.len || !file) {
            out->note = "the file is not there";
        } else if (list_side(&sides[count], c->scratch, c->assets[i], file, wanted->id, &why) != SCT_OK) {
            out->note = sct_str_copy(c->scratch, sct_str_of(why.text)).ptr;
        } else {
            sides[count++].out = out;
        }
    }
    return count;
}

/* Both sides get one view, so that a move shows, unless the object would be too small in it. */
static void frame(side *sides, size_t count) {
    const float most_shrinking = 4;
    sct_list lists[SIDES];
    const bool *chosen[SIDES];
    for (size_t i = 0; i < count; i++) lists[i] = sides[i].list, chosen[i] = sides[i].is_shown;
    sct_frame_views(lists, count, chosen);
    for (size_t i = 0; i < count; i++) sides[i].list = lists[i];
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        if (!sct_frame_views(&lists[i], 1, &chosen[i])) return;
        largest = fmaxf(largest, lists[i].view.height);
    }
    for (size_t i = 0; i < count && sides[i].list.view.height > most_shrinking * largest; i++) {
        sides[i].list.view = lists[i].view;
        sides[i].list.view.height = largest;
    }
}

/* The pictures */

/* Of the pixels that the object has. */
static sct_area find_bounds(const side *s, const sct_full_picture *picture) {
    uint32_t left = UINT32_MAX, top = UINT32_MAX, right = 0, bottom = 0;
    for (size_t i = 0; i < picture->entities.count; i++) {
        sct_area box = picture->entities.items[i].bounds;
        if (!s->is_shown[i] || !box.width) continue;
        if (box.x < left) left = box.x;
        if (box.y < top) top = box.y;
        if (box.x + box.width > right) right = box.x + box.width;
        if (box.y + box.height > bottom) bottom = box.y + box.height;
    }
    return right ? (sct_area){ left, top, right - left, bottom - top } : (sct_area){ 0 };
}

/* The pixel at the object's origin. */
static sct_area find_place(const side *s) {
    const sct_list_entity *entity = &s->list.entities.items[s->entity];
    sct_projection projection = sct_list_projection(&s->list, false);
    sct_vec3 at = sct_map_point(&projection.to_clip, entity->position);
    if (!entity->is_placed || !(fabsf(at.x) < 1 && fabsf(at.y) < 1)) return (sct_area){ 0 };
    return (sct_area){ (uint32_t)((at.x + 1) / 2 * SCT_CLOSE_UP_WIDTH),
                       (uint32_t)((at.y + 1) / 2 * SCT_CLOSE_UP_HEIGHT), 1, 1 };
}

static const char *why_unseen(const side *s) {
    bool has_collider = false;
    SCT_EACH (const sct_item, item, s->list.items) {
        if (shows(s, item) && !(item->flags & SCT_OVERLAY)) return "the object is covered or transparent";
        has_collider |= shows(s, item);
    }
    return has_collider ? "only its collider can be seen" : "the object is hidden, or draws nothing";
}

static sct_status draw_side(side *s, sct_renderer *renderer, bool is_on_a_side, sct_error *err) {
    sct_arena *arena = s->list.arena;
    sct_full_picture *picture;
    s->list.has_view = false;
    s->list.camera = SCT_NONE;
    SCT_TRY(sct_picture_draw(&picture, arena, renderer, &s->list, err));
    sct_buf png = { .arena = arena };
    sct_base64_encode(&png, sct_png_screenshot(arena, picture));
    s->out->png = sct_buf_str(&png).ptr;
    s->out->bounds = find_bounds(s, picture);
    if (s->entity == SCT_NONE) {
        s->out->note = is_on_a_side ? "the object is not there" : "the whole scene";
    } else if (!s->out->bounds.width) {
        s->out->note = why_unseen(s);
        s->out->bounds = find_place(s);
    }
    SCT_EACH (const sct_omission, omission, picture->omissions)
        SCT_PUSH(arena, s->out->not_drawn, sct_str_of(omission->what));
    return SCT_OK;
}

static sct_status open_assets(sct_close_ups *c, sct_error *err) {
    sct_arena_reset(c->assets_arena);
    c->assets[1] = NULL;
    return sct_review_open_assets(c->assets, c->assets_arena, c->repository, c->revisions, NULL, err);
}

sct_status sct_close_up_job(sct_arena *arena, void *context, sct_error *err) {
    (void)arena;
    const sct_draw_call *call = context;
    sct_close_ups *c = call->close_ups;
    sct_arena_reset(c->scratch);
    if (!c->assets[1] || c->assets[0]->bytes + c->assets[1]->bytes > SCT_MAX_KEPT_BYTES)
        SCT_TRY(open_assets(c, err));
    side sides[SIDES];
    size_t count = list_sides(sides, c, call->close_up);
    bool is_on_a_side = false;
    if (count) frame(sides, count);
    for (size_t i = 0; i < count; i++) is_on_a_side |= sides[i].entity != SCT_NONE;
    for (size_t i = 0; i < count; i++) SCT_TRY(draw_side(&sides[i], c->renderer, is_on_a_side, err));
    return SCT_OK;
}
