/* Text, from left to right, with kerning but no shaping. */
#include "render/assets/assets.h"

typedef struct typesetter {
    const sct_text *text;
    sct_font *font;
    float size;
} typesetter;

static uint32_t take_character(sct_str *rest) {
    static const uint8_t first_bits[] = { 0, 0x7f, 0x1f, 0x0f, 0x07 };
    size_t length = sct_utf8_length(*rest);
    uint32_t character = length ? (uint8_t)rest->ptr[0] & first_bits[length] : '?';
    for (size_t i = 1; i < length; i++) character = character << 6 | ((uint8_t)rest->ptr[i] & 0x3fu);
    *rest = sct_str_from(*rest, length ? length : 1);
    return character;
}

/* From a character to the first of those that follow it. */
static float advance(const typesetter *s, uint32_t character, sct_str rest) {
    if (character == '\t') return 4 * advance(s, ' ', SCT_STR(""));
    if (character < ' ') return 0;
    float ems = sct_font_glyph(s->font, character)->advance;
    if (rest.len) ems += sct_font_kerning(s->font, character, take_character(&rest));
    return (s->text->has_whole_pixels ? roundf(ems * s->size) : ems * s->size) + s->text->letter_gap;
}

/* Takes the next line. One that is too wide breaks at its last space. */
static sct_str take_line(float *width, const typesetter *s, sct_str *rest) {
    sct_str all = *rest, after_space = { 0 };
    float before_space = 0;
    for (*width = 0; rest->len;) {
        uint32_t character = take_character(rest);
        if (character == '\n') return sct_str_between(all.ptr, rest->ptr - 1);
        if (character == ' ') after_space = *rest, before_space = *width;
        *width += advance(s, character, *rest);
        if (s->text->wraps && *width > s->text->box.width && after_space.ptr) {
            *rest = after_space;
            *width = before_space;
            return sct_str_between(all.ptr, rest->ptr - 1);
        }
    }
    return all;
}

static typesetter set_up(sct_list *list, const sct_text *text) {
    typesetter s = { text, text->font ? text->font : sct_default_font(list->assets), text->size };
    if (s.font && s.size == 0) s.size = 1 / sct_font_metrics(s.font).height;
    return s;
}

static float line_step(const typesetter *s) {
    float own = s->text->line_height;
    return (own > 0 ? own : sct_font_metrics(s->font).height * s->size) + s->text->line_gap;
}

sct_vec2 sct_text_size(sct_list *list, const sct_text *text) {
    typesetter s = set_up(list, text);
    sct_vec2 size = { 0, -text->line_gap };
    if (!s.font) return SCT_VEC2(0, 0);
    sct_str rest = text->string;
    do {
        float width;
        take_line(&width, &s, &rest);
        size = SCT_VEC2(fmaxf(size.x, width), size.y + line_step(&s));
    } while (rest.len);
    return size;
}

static void add_line(sct_list *list, sct_item item, const typesetter *s, sct_str line, sct_vec2 pen) {
    while (line.len) {
        uint32_t character = take_character(&line);
        const sct_glyph *glyph = character > ' ' ? sct_font_glyph(s->font, character) : NULL;
        if (glyph && glyph->is_missing) sct_list_omit(list, item.entity, "characters that the font lacks");
        if (glyph && (item.texture = glyph->texture))
            sct_add_rect(list, item,
                         (sct_rect){ pen.x + glyph->box.x * s->size, pen.y + glyph->box.y * s->size,
                                     glyph->box.width * s->size, glyph->box.height * s->size });
        pen.x += advance(s, character, line);
    }
}

void sct_add_text(sct_list *list, sct_item item, const sct_text *text) {
    if (text->string.len == 0) return;
    typesetter s = set_up(list, text);
    if (!s.font) {
        sct_list_omit(list, item.entity, "text, since Open Sans is not installed (package fonts-open-sans)");
        return;
    }
    item.shading = SCT_GLYPH;
    item.flags &= (uint16_t) ~(SCT_NEAREST | SCT_REPEAT);
    float y = text->box.y + (text->box.height - sct_text_size(list, text).y) * text->align.y;
    bool snaps = text->line_height > 0;
    if (!text->on_baseline)
        y = snaps ? floorf(y) + text->ascent : y + sct_font_metrics(s.font).ascent * s.size;
    for (sct_str rest = text->string; rest.len; y += line_step(&s)) {
        float width;
        sct_str line = take_line(&width, &s, &rest);
        float indent = (text->box.width - width) * text->align.x;
        add_line(list, item, &s, line, SCT_VEC2(text->box.x + (snaps ? floorf(indent) : indent), y));
    }
}

sct_str sct_strip_markup(sct_arena *arena, sct_str text, const char brackets[2]) {
    enum { MAX_TAG_BYTES = 256 };
    sct_buf plain = { .arena = arena };
    for (size_t i = 0; i < text.len; i++) {
        sct_str tag = sct_str_head(sct_str_from(text, i + 1), MAX_TAG_BYTES);
        bool opens = text.ptr[i] == brackets[0] && tag.len &&
                     (sct_is_letter(*tag.ptr) || *tag.ptr == '/' || *tag.ptr == '#');
        size_t length = opens ? sct_str_find(tag, (sct_str){ brackets + 1, 1 }) : SCT_NO_INDEX;
        if (length == SCT_NO_INDEX) {
            sct_buf_add_char(&plain, text.ptr[i]);
            continue;
        }
        if (sct_str_is(sct_str_head(tag, length), "br")) sct_buf_add_char(&plain, '\n');
        i += length + 1;
    }
    return sct_buf_str(&plain);
}
