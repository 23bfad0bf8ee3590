/* Rich text. BBCode becomes words and images, each with its own style, which are then broken into lines. */
#include "godot/draw/controls.h"

enum { MAX_NESTING = 32, MAX_TAG_BYTES = 512, MAX_EFFECT_BYTES = 4096, SPACES_PER_INDENT = 4 };

#define PARAGRAPH_TAGS "p left center right fill indent ul ol"
#define OTHER_TAGS                                                                                           \
    "b i u s code char br hr lb rb img url hint color bgcolor fgcolor font font_size outline_size "          \
    "outline_color table cell dropcap lang opentype_features otf wave shake tornado fade rainbow pulse"

typedef struct style {
    sct_str tag; /* that began it */
    bool is_bold, is_italic, is_code, has_bullets;
    float size; /* 0 for the theme's */
    float align, indents;
    sct_color color;
} style;

/* A word with the spaces after it, an image, or the end of a paragraph. */
typedef struct piece {
    sct_text text;
    sct_godot_texture image;
    style style;
    float width, spaces; /* the second is a part of the first */
    bool ends_paragraph;
} piece;

typedef struct parser {
    sct_godot_scene *s;
    const sct_godot_node *n;
    style stack[MAX_NESTING];
    size_t depth;
    SCT_VEC(piece) pieces;
} parser;

static sct_color read_color(sct_str name, sct_color fallback) {
    static const char *const named[][2] = {
        { "black", "000" },   { "white", "fff" },     { "red", "f00" },       { "green", "0f0" },
        { "blue", "00f" },    { "yellow", "ff0" },    { "cyan", "0ff" },      { "aqua", "0ff" },
        { "magenta", "f0f" }, { "fuchsia", "f0f" },   { "lime", "0f0" },      { "orange", "ffa500" },
        { "gold", "ffd700" }, { "gray", "bebebe" },   { "purple", "a020f0" }, { "pink", "ffc0cb" },
        { "teal", "008080" }, { "silver", "c0c0c0" }, { "brown", "a52a2a" },
    };
    for (size_t i = 0; i < SCT_COUNT(named); i++)
        if (sct_str_eq_nocase(name, sct_str_of(named[i][0]))) name = sct_str_of(named[i][1]);
    if (sct_str_starts(name, "#")) name = sct_str_from(name, 1);
    if (name.len != 3 && name.len != 4 && name.len != 6 && name.len != 8) return fallback;
    float channels[] = { 0, 0, 0, 1 };
    for (size_t i = 0, digits = name.len > 4 ? 2 : 1; i < name.len; i += digits) {
        int high = sct_hex_value(name.ptr[i]), low = sct_hex_value(name.ptr[i + digits - 1]);
        if (high < 0 || low < 0) return fallback;
        channels[i / digits] = (float)(16 * high + low) / 255;
    }
    return (sct_color){ channels[0], channels[1], channels[2], channels[3] };
}

/* The whole number that the text starts with, or 0. */
static float read_size(sct_str text) {
    float number = 0;
    for (size_t i = 0; i < text.len && i < 4 && sct_is_digit(text.ptr[i]); i++)
        number = 10 * number + (float)(text.ptr[i] - '0');
    return number;
}

static piece start_piece(const parser *p) {
    const style *now = &p->stack[p->depth];
    const char *font = now->is_code     ? "mono_"
                       : now->is_bold   ? (now->is_italic ? "bold_italics_" : "bold_")
                       : now->is_italic ? "italics_"
                                        : "normal_";
    piece made = { sct_godot_font(p->s, p->n, font), .style = *now };
    if (now->size > 0) sct_godot_set_font_size(p->s, &made.text, now->size);
    return made;
}

static float width_of(const parser *p, sct_text text, sct_str string) {
    text.string = string;
    return sct_text_size(p->s->list, &text).x;
}

static void add_words(parser *p, sct_str text) {
    const piece blank = text.len ? start_piece(p) : (piece){ 0 };
    while (text.len) {
        size_t letters = 0, end;
        while (letters < text.len && !strchr(" \n", text.ptr[letters])) letters++;
        for (end = letters; end < text.len && text.ptr[end] != '\n' && strchr(" ", text.ptr[end]);) end++;
        piece word = blank;
        word.text.string = sct_str_head(text, letters);
        word.spaces = width_of(p, word.text, sct_str_from(sct_str_head(text, end), letters));
        word.width = width_of(p, word.text, word.text.string) + word.spaces;
        word.ends_paragraph = end < text.len && text.ptr[end] == '\n';
        SCT_PUSH(p->s->arena, p->pieces, word);
        text = sct_str_from(text, end + word.ends_paragraph);
    }
}

/* `[img=WIDTH]PATH[/img]` */
static void add_image(parser *p, sct_str path, float width) {
    piece made = start_piece(p);
    made.image = sct_godot_texture_of(p->s, sct_godot_named_resource(p->s, path));
    made.width = width > 0 ? width : made.image.size.x;
    if (made.image.size.x > 0) SCT_PUSH(p->s->arena, p->pieces, made);
}

static void open_tag(parser *p, sct_str name, sct_str value) {
    if (p->pieces.count && sct_str_among(name, PARAGRAPH_TAGS))
        p->pieces.items[p->pieces.count - 1].ends_paragraph = true;
    style next = p->stack[p->depth];
    next.tag = name;
    next.is_bold |= sct_str_is(name, "b");
    next.is_italic |= sct_str_is(name, "i");
    next.is_code |= sct_str_is(name, "code");
    next.has_bullets |= sct_str_among(name, "ul ol");
    next.indents += (float)sct_str_among(name, "indent ul ol");
    if (sct_str_is(name, "color")) next.color = read_color(value, next.color);
    if (sct_str_is(name, "font_size")) next.size = read_size(value);
    sct_str alignment = sct_str_is(name, "p") ? value : name;
    if (sct_str_among(name, "p left center right"))
        next.align = sct_str_has(alignment, "center") ? 0.5f : (float)sct_str_has(alignment, "right");
    if (p->depth + 1 < MAX_NESTING) p->stack[++p->depth] = next;
}

static sct_str name_of(sct_str tag) {
    size_t length = 0;
    while (length < tag.len && !strchr("= ", tag.ptr[length])) length++;
    return sct_str_head(tag, length);
}

/* The engine shows other text in brackets, as in `Press [E]`. What is closed later is a script's effect. */
static bool is_tag(const parser *p, sct_str name, sct_str rest) {
    return name.len && (*name.ptr == '/' || sct_str_among(name, PARAGRAPH_TAGS " " OTHER_TAGS) ||
                        sct_str_has(sct_str_head(rest, MAX_EFFECT_BYTES),
                                    sct_str_format(p->s->arena, "[/%.*s]", SCT_FMT(name)).ptr));
}

/* Takes what follows the tag too, if that belongs to it. */
static void read_tag(parser *p, sct_str tag, sct_str *rest) {
    sct_str name = name_of(tag), value = sct_str_from(tag, name.len + 1);
    if (sct_str_among(name, "lb rb br")) {
        add_words(p, sct_str_of(sct_str_is(name, "lb") ? "[" : sct_str_is(name, "rb") ? "]" : "\n"));
    } else if (sct_str_is(name, "img")) {
        sct_str path = sct_str_head(*rest, sct_str_find(*rest, SCT_STR("[")));
        add_image(p, path, read_size(sct_str_from(value, sct_str_starts(value, "width=") ? 6 : 0)));
        *rest = sct_str_from(*rest, path.len);
    } else if (!sct_str_starts(name, "/")) {
        open_tag(p, name, value);
    } else {
        for (size_t depth = p->depth; depth > 0; depth--) {
            if (!sct_str_eq(p->stack[depth].tag, sct_str_from(name, 1))) continue;
            p->depth = depth - 1;
            break;
        }
    }
}

static void parse(parser *p, sct_str rest) {
    while (rest.len) {
        sct_str plain = sct_str_head(rest, sct_str_find(rest, SCT_STR("[")));
        add_words(p, plain);
        rest = sct_str_from(rest, plain.len);
        size_t end = sct_str_find(sct_str_head(rest, MAX_TAG_BYTES), SCT_STR("]"));
        sct_str tag = sct_str_from(sct_str_head(rest, end), 1);
        if (end != SCT_NO_INDEX && is_tag(p, name_of(tag), rest)) {
            rest = sct_str_from(rest, end + 1);
            read_tag(p, tag, &rest);
        } else {
            add_words(p, sct_str_head(rest, 1));
            rest = sct_str_from(rest, 1);
        }
    }
}

/* Lines */

typedef struct line {
    const piece *first, *end;
    float indent, width, ascent, descent;
} line;

static float image_height(const piece *at) {
    return at->image.size.x > 0 ? at->width * at->image.size.y / at->image.size.x : 0;
}

/* A word that changes its style is several pieces. */
static float word_width(const parser *p, const piece *at) {
    float width = 0;
    for (; at + 1 < p->pieces.items + p->pieces.count && at->spaces == 0 && !at->ends_paragraph; at++)
        width += at->width;
    return width + at->width - at->spaces;
}

static line take_line(const parser *p, const piece *first, float room) {
    line l = {
        first, first, first->style.indents * SPACES_PER_INDENT * width_of(p, first->text, SCT_STR(" ")),
        0,     0,     0
    };
    float used = l.indent;
    for (; l.end < p->pieces.items + p->pieces.count; used += l.end++->width) {
        const piece *at = l.end;
        if (at > first && (at[-1].ends_paragraph || (at[-1].spaces > 0 && used + word_width(p, at) > room)))
            break;
        float overhang = fmaxf(0, image_height(at) - at->text.line_height) / 2;
        l.ascent = fmaxf(l.ascent, at->text.ascent + overhang);
        l.descent = fmaxf(l.descent, at->text.line_height - at->text.ascent + overhang);
        l.width = used + at->width - at->spaces;
    }
    return l;
}

static void draw_piece(const parser *p, sct_item item, piece at, sct_vec2 pen) {
    float height = image_height(&at), top = pen.y - at.text.ascent + (at.text.line_height - height) / 2;
    sct_godot_add_texture(p->s->list, item, (sct_rect){ pen.x, top, at.width, height }, at.image);
    at.text.box = (sct_rect){ pen.x, pen.y - at.text.ascent, 0, 0 };
    sct_godot_add_text(p->s, p->n, item, &at.text, at.style.color);
}

static void draw_line(const parser *p, sct_item item, line l, sct_rect box) {
    sct_vec2 pen = { box.x + l.indent + floorf((box.width - l.width) * l.first->style.align),
                     box.y + l.ascent };
    if (l.first->style.has_bullets && l.width > l.indent &&
        (l.first == p->pieces.items || l.first[-1].ends_paragraph)) {
        piece bullet = { l.first->text, .style = l.first->style };
        bullet.text.string = SCT_STR("• ");
        draw_piece(p, item, bullet, SCT_VEC2(pen.x - width_of(p, bullet.text, bullet.text.string), pen.y));
    }
    for (const piece *at = l.first; at < l.end; pen.x += at++->width) draw_piece(p, item, *at, pen);
}

/* Returns the size of all the lines. */
static sct_vec2 set_lines(const parser *p, const sct_item *item, sct_rect box) {
    float gap = sct_godot_constant(p->s, p->n, "line_separation", p->s->is_3),
          room = box.width > 0 && SCT_INT_AT(p->n->object.fields, "autowrap_mode", 1) ? box.width : INFINITY;
    sct_vec2 size = { 0, 0 };
    for (size_t done = 0; done < p->pieces.count;) {
        line l = take_line(p, p->pieces.items + done, room);
        if (item) draw_line(p, *item, l, (sct_rect){ box.x, box.y + size.y, box.width, 0 });
        size = SCT_VEC2(fmaxf(size.x, l.width), size.y + l.ascent + l.descent + gap);
        done = (size_t)(l.end - p->pieces.items);
    }
    return size;
}

sct_vec2 sct_godot_rich_text(sct_godot_scene *s, const sct_godot_node *n, const sct_item *item,
                             sct_rect box) {
    const sct_node *fields = n->object.fields;
    parser p = { s, n, .stack[0].color = sct_godot_color(s, n, "default_color", SCT_WHITE) };
    p.stack[0].align = fmodf(SCT_FLOAT_AT(fields, "horizontal_alignment", 0), 3) / 2;
    if (SCT_BOOL_AT(fields, "bbcode_enabled", false))
        parse(&p, SCT_TEXT_ANY(fields, "bbcode_text text"));
    else
        add_words(&p, SCT_TEXT_AT(fields, "text"));
    sct_vec2 size = set_lines(&p, NULL, box);
    box.y +=
        floorf(fmaxf(0, box.height - size.y) * fmodf(SCT_FLOAT_AT(fields, "vertical_alignment", 0), 3) / 2);
    return item ? set_lines(&p, item, box) : size;
}
