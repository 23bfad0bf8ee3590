/* What the files that draw and lay out controls share. */
#ifndef SCT_GODOT_DRAW_CONTROLS_H
#define SCT_GODOT_DRAW_CONTROLS_H

#include "godot/draw/draw.h"

static inline sct_rect sct_godot_inset(sct_rect rect, sct_edges by) {
    return (sct_rect){ rect.x + by.left, rect.y + by.top, rect.width - by.left - by.right,
                       rect.height - by.top - by.bottom };
}

static inline sct_vec2 sct_godot_padded(sct_vec2 size, sct_edges by) {
    return SCT_VEC2(size.x + by.left + by.right, size.y + by.top + by.bottom);
}

static inline sct_rect sct_godot_box(const sct_godot_node *n) {
    return (sct_rect){ 0, 0, n->rect.width, n->rect.height };
}

/* theme.c. An item is looked up by any of the words of `names`, which are its names in Godot 4 and 3. */

float sct_godot_constant(sct_godot_scene *s, const sct_godot_node *n, const char *names, float fallback);
sct_color sct_godot_color(sct_godot_scene *s, const sct_godot_node *n, const char *names, sct_color fallback);

/* It has no size if only the engine's own theme has it. */
sct_godot_texture sct_godot_icon(sct_godot_scene *s, const sct_godot_node *n, const char *names);

/* A style box: a resource, or else one of the engine's own theme. */
typedef struct sct_godot_style_box {
    sct_resolved resource;
    sct_edges margins; /* round its content */
    sct_color color;   /* of the engine's own */
} sct_godot_style_box;

sct_godot_style_box sct_godot_find_style(sct_godot_scene *s, const sct_godot_node *n, const char *names);
void sct_godot_draw_style(sct_godot_scene *s, sct_item item, sct_godot_style_box style, sct_rect rect);
void sct_godot_fill(sct_list *list, sct_item item, sct_rect rect, float radius, sct_color color);

/* The font and the size for a style of text: "" for most controls, or for rich text one such as "bold_". */
sct_text sct_godot_font(sct_godot_scene *s, const sct_godot_node *n, const char *style);

/* Sets the size, and the height of a line as the engine rounds it. */
void sct_godot_set_font_size(sct_godot_scene *s, sct_text *text, float size);

/* Adds text with the control's outline and shadow. */
void sct_godot_add_text(sct_godot_scene *s, const sct_godot_node *n, sct_item item, const sct_text *text,
                        sct_color color);

/* controls.c */

/* The size that a control's own text or image needs. Text wraps at the control's width, once it has one. */
sct_vec2 sct_godot_content_size(sct_godot_scene *s, const sct_godot_node *n);

/* Of the row of tabs at the top of a TabContainer. */
float sct_godot_tabs_height(sct_godot_scene *s, const sct_godot_node *n);

/* Of the scroll bar of a ScrollContainer. */
static inline float sct_godot_bar_width(const sct_godot_scene *s) {
    return s->is_3 ? 12 : 8;
}

/* rich_text.c. It returns the size of a RichTextLabel's text at a width, and draws it unless `item` is NULL.
 */
sct_vec2 sct_godot_rich_text(sct_godot_scene *s, const sct_godot_node *n, const sct_item *item, sct_rect box);

#endif
