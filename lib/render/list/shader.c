/* What is drawn in place of a custom shader. */
#include "render/list/shader.h"

#define MAIN_WORDS "albedo diffuse base main"
#define MAIN_NAMES "color colour tint texture tex"
#define MINOR_WORDS                                                                                          \
    "normal bump noise mask emis rough metal spec gloss smooth occlu height parallax detail edge line "      \
    "shadow glow flash burn rim fresnel foam dissolve curve ramp palette lut screen depth lightmap key "     \
    "replace flow distort"

static bool has_any(sct_str name, const char *words) {
    for (sct_str rest = sct_str_of(words); rest.len;)
        if (sct_str_has_nocase(name, sct_str_cut(&rest, ' '))) return true;
    return false;
}

int sct_parameter_rank(sct_str name) {
    if (has_any(name, MINOR_WORDS)) return 0;
    while (sct_str_starts(name, "_")) name = sct_str_from(name, 1);
    for (sct_str rest = SCT_STR(MAIN_NAMES); rest.len;)
        if (sct_str_eq_nocase(name, sct_str_cut(&rest, ' '))) return SCT_SURELY_MAIN;
    return has_any(name, MAIN_WORDS) ? SCT_SURELY_MAIN : SCT_MAYBE_MAIN;
}

sct_str sct_shader_code(sct_arena *arena, sct_str source) {
    sct_buf code = { .arena = arena };
    while (source.len) {
        sct_buf_add(&code, sct_str_cut(&source, '/'));
        bool is_line = sct_str_starts(source, "/"), is_comment = is_line || sct_str_starts(source, "*");
        if (source.len) sct_buf_add_char(&code, is_comment ? ' ' : '/');
        if (!is_comment) continue;
        sct_str end = is_line ? SCT_STR("\n") : SCT_STR("*/");
        source = sct_str_from(sct_str_from(source, sct_str_find(source, end)), end.len);
    }
    return sct_buf_str(&code);
}

static void omit_effect(sct_list *list, uint32_t entity) {
    sct_list_omit(list, entity, "the effect %.*s, whose shader cannot be run",
                  SCT_FMT(list->entities.items[entity].name));
}

static bool has_look(const sct_shader *shader) {
    return shader->image.texture || shader->color_rank;
}

/* A colour that may have another use does not tint a texture. */
static sct_color main_color(const sct_shader *shader) {
    return shader->color_rank >= (shader->image.texture ? SCT_SURELY_MAIN : SCT_MAYBE_MAIN) ? shader->color
                                                                                            : SCT_WHITE;
}

static bool is_held_by_camera(const sct_list *list, uint32_t entity) {
    while (entity != SCT_NONE && entity != list->camera) entity = list->entities.items[entity].parent;
    return entity != SCT_NONE;
}

static bool is_effect(const sct_list *list, const sct_item *item, const sct_shader *shader) {
    if (!shader->is_filter && !shader->is_translucent) return false;
    bool is_quad = item->mesh->indexes.count <= 6;
    return (!has_look(shader) && (shader->is_filter || is_quad)) ||
           (!shader->image.texture && is_held_by_camera(list, item->entity));
}

bool sct_shade_mesh(sct_list *list, sct_item *item, const sct_shader *shader) {
    if (is_effect(list, item, shader)) {
        omit_effect(list, item->entity);
        return false;
    }
    sct_list_omit(list, item->entity, "custom shaders");
    item->texture = shader->image.texture;
    item->flags |= shader->image.flags & SCT_NEAREST;
    item->color = main_color(shader);
    if (!shader->is_translucent && !shader->is_filter) return true;
    if (shader->image_rank == SCT_SURELY_MAIN && item->color.a >= 1 && !shader->is_filter) {
        item->cutoff = 0.5f; /* leaves, or a thing that can fade away */
    } else {
        item->flags &= (uint16_t) ~(SCT_OPAQUE | SCT_WRITE_DEPTH);
        item->color.a = fminf(item->color.a, has_look(shader) ? 0.6f : 0.3f);
    }
    return true;
}

float sct_list_area(const sct_list *list, size_t first) {
    float area = 0;
    for (size_t i = first; i < list->items.count; i++)
        if (!list->items.items[i].tile) area += sct_item_area(&list->items.items[i]);
    return area;
}

/* Whether an image would hide nearly all that is behind it. */
static bool is_opaque(const sct_texture *texture) {
    return texture && sct_texture_mean(texture, SCT_WHOLE_TEXTURE).a > 0.9f;
}

void sct_shade_flat(sct_list *list, size_t first, const sct_shader *shader, float screens) {
    if (first == list->items.count) return;
    sct_item *items = list->items.items + first;
    bool shows_image = (items->texture || items->tile) && !shader->ignores_image;
    if (!shows_image && (shader->is_filter || (shader->ignores_image && !has_look(shader)))) {
        omit_effect(list, items->entity);
        list->items.count = first;
        return;
    }
    sct_list_omit(list, items->entity, "custom shaders");
    bool may_cover =
        screens >= 0.25f &&
        (!shows_image || ((shader->is_filter || shader->is_translucent) && is_opaque(items->texture)));
    for (sct_item *item = items; item < list->items.items + list->items.count; item++) {
        if (may_cover) item->flags |= SCT_EFFECT;
        if (!shader->ignores_image || item->shading == SCT_GLYPH || item->flags & SCT_OVERLAY) continue;
        item->shading = SCT_TEXTURED;
        item->texture = item->mesh ? NULL : shader->image.texture;
        item->uv = SCT_WHOLE_TEXTURE;
        item->color = sct_tint(item->color, main_color(shader));
    }
}

void sct_list_drop_effects(sct_list *list) {
    size_t kept = 0;
    bool has_ground = false;
    SCT_EACH (const sct_item, item, list->items) {
        if (item->flags & SCT_EFFECT && has_ground) {
            omit_effect(list, item->entity);
            continue;
        }
        has_ground |= !(item->flags & (SCT_EFFECT | SCT_OVERLAY));
        if (item != &list->items.items[kept]) list->items.items[kept] = *item;
        kept++;
    }
    list->items.count = kept;
}
