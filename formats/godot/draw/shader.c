/* What a ShaderMaterial's source and parameters tell of its look. */
#include "godot/draw/draw.h"

#include "base/number.h"

static bool is_in_name(char c) {
    return sct_is_letter(c) || sct_is_digit(c) || c == '_';
}

/* How often the code reads and assigns a built-in variable. */
typedef struct uses {
    size_t reads, writes, alpha_writes;
} uses;

static uses find_uses(sct_str code, const char *name) {
    uses found = { 0 };
    sct_str rest = code;
    for (size_t at; (at = sct_str_find(rest, sct_str_of(name))) != SCT_NO_INDEX;) {
        bool starts = rest.ptr + at == code.ptr || !is_in_name(rest.ptr[(ptrdiff_t)at - 1]);
        rest = sct_str_from(rest, at + strlen(name));
        if (!starts || (rest.len && is_in_name(*rest.ptr))) continue;
        size_t end = 0;
        while (end < rest.len && (rest.ptr[end] == '.' || sct_is_letter(rest.ptr[end]))) end++;
        sct_str after = sct_str_trim(sct_str_head(sct_str_from(rest, end), 16));
        if (sct_str_is(sct_str_head(rest, end), ".a") && sct_str_has(sct_str_head(after, 2), "="))
            found.alpha_writes++;
        else if (sct_str_starts(after, "=") && !sct_str_starts(after, "=="))
            found.writes++;
        else
            found.reads++;
    }
    return found;
}

static void read_code(sct_godot_shader *out, sct_str code) {
    uses color = find_uses(code, "COLOR");
    bool is_additive = sct_str_has(code, "blend_add");
    out->base.is_filter = sct_str_has(code, "SCREEN_TEXTURE") || sct_str_has(code, "hint_screen_texture");
    out->base.is_translucent = color.alpha_writes || find_uses(code, "ALPHA").writes || is_additive ||
                               sct_str_has(code, "blend_mul") || sct_str_has(code, "blend_sub");
    out->base.ignores_image = color.writes && !color.reads && !find_uses(code, "TEXTURE").reads;
    out->places_itself = find_uses(code, "POSITION").writes && !sct_str_has(code, "PROJECTION_MATRIX *");
    out->is_additive = is_additive;
    if (sct_str_has(code, "unshaded")) out->lacks |= SCT_LIT;
    if (sct_str_has(code, "cull_disabled")) out->lacks |= SCT_ONE_SIDED;
    out->is_inside_out = sct_str_has(code, "cull_front");
}

/* `vec4 NAME : source_color = vec4(R, G, B, A)`, which counts where the material sets no better colour. */
static void read_default_color(sct_shader *out, sct_str uniform) {
    sct_str declared = sct_str_trim(sct_str_cut(&uniform, ':')), hints = sct_str_cut(&uniform, '=');
    int rank = sct_parameter_rank(sct_str_from(declared, sct_str_find_last(declared, ' ') + 1));
    if (rank <= out->color_rank || !sct_str_has(hints, "_color")) return;
    sct_str_cut(&uniform, '(');
    sct_str arguments = sct_str_cut(&uniform, ')');
    double c[] = { 0, 0, 0, 1 };
    size_t count = 0;
    for (; arguments.len && count < SCT_COUNT(c); count++)
        if (!sct_parse_double(&c[count], sct_str_trim(sct_str_cut(&arguments, ',')))) return;
    if (count < 3) return;
    out->color = (sct_color){ (float)c[0], (float)c[1], (float)c[2], (float)c[3] };
    out->color_rank = rank;
}

static void read_defaults(sct_shader *out, sct_str code) {
    while (code.len) {
        sct_str statement = sct_str_cut(&code, ';');
        if (sct_str_has(statement, "uniform ")) read_default_color(out, statement);
    }
}

static void read_parameters(sct_shader *out, sct_godot_scene *s, sct_resolved material) {
    SCT_EACH_CHILD (value, material.fields) {
        if (!sct_str_starts(value->key, "shader_param")) continue;
        int rank = sct_parameter_rank(sct_str_from(value->key, sct_str_find_last(value->key, '/') + 1));
        if (sct_str_is(value->text, "Color") && rank > out->color_rank) {
            out->color = sct_read_color(value, SCT_WHITE);
            out->color_rank = rank;
        } else if (sct_str_ends(value->text, "Resource") && rank > out->image_rank) {
            sct_resolved texture = sct_godot_follow(s, material, value);
            if (texture.fields && rank != SCT_SURELY_MAIN) continue; /* noise, a curve or a ramp */
            sct_image image = sct_godot_texture_of(s, texture).image;
            if (image.texture) out->image = image, out->image_rank = rank;
        }
    }
}

const sct_godot_shader *sct_godot_shader_of(sct_godot_scene *s, sct_resolved material) {
    if (!sct_str_is(material.type, "ShaderMaterial")) return NULL;
    void **slot = sct_draw_slot(&s->base, material.fields, 0, SCT_STR("shader"));
    if (*slot) return *slot;
    sct_godot_shader *shader = *slot = SCT_NEW(s->arena, sct_godot_shader);
    sct_resolved source = sct_godot_resource(s, material, "shader");
    sct_str code = sct_shader_code(s->arena, source.fields ? SCT_TEXT_AT(source.fields, "code")
                                                           : sct_assets_bytes(s->list->assets, source.file));
    read_code(shader, code);
    read_parameters(&shader->base, s, material);
    read_defaults(&shader->base, code);
    return shader;
}
