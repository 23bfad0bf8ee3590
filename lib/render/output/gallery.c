/* Every scene of a folder, and a contact sheet, which is itself a draw list. */
#include "base/file.h"
#include "base/path.h"
#include "change/output.h"
#include "project/selection.h"
#include "render/output/output.h"

enum { THUMB_WIDTH = 320, THUMB_HEIGHT = 180, CAPTION = 24, GAP = 12 };

typedef struct shot {
    const char *file;
    sct_str name; /* from the folder */
    sct_texture thumb;
} shot;

typedef struct gallery {
    sct_draw_call call; /* first, so that a job's context can be cast to this struct */
    sct_arena *arena;
    SCT_VEC(shot) shots;
    size_t current;
} gallery;

static bool is_drawable(const sct_doc *doc) {
    return doc->engine && sct_doc_has_entities(doc) && (!doc->error.text || doc->error.severity == SCT_ERROR);
}

static sct_status find_scenes(sct_arena *arena, void *context, sct_error *err) {
    gallery *g = context;
    sct_workspace *workspace = g->call.renderer->assets->workspace;
    sct_selection selection;
    SCT_TRY(sct_select(&selection, workspace, &g->call.path, 1, err));
    sct_file *folder = selection.scopes.items[0];
    if (!folder->is_folder) return sct_fail(err, SCT_ERR_ARGUMENT, g->call.path, "this is not a folder");
    SCT_EACH (const sct_selected, item, selection.items) {
        if (item->doc->error.text && item->doc->error.rule == SCT_RULE_BINARY)
            sct_log_note(workspace->log, SCT_INFO, item->doc->path, "not drawn: the file is binary");
        if (is_drawable(item->doc))
            SCT_PUSH(arena, g->shots,
                     (shot){ .file = sct_str_copy(arena, sct_str_of(item->doc->path)).ptr,
                             .name = sct_str_copy(arena, sct_file_path_from(folder, item->file)) });
    }
    if (g->shots.count) return SCT_OK;
    return sct_fail(err, SCT_ERR_NOT_FOUND, g->call.path, "there is no scene or prefab in this folder");
}

static sct_str shot_path(sct_arena *arena, const gallery *g, const shot *s) {
    return sct_str_format(arena, "%s.png", sct_path_join(arena, sct_str_of(g->call.output), s->name).ptr);
}

static sct_str sheet_path(sct_arena *arena, const gallery *g) {
    return sct_path_join(arena, sct_str_of(g->call.output), SCT_STR(SCT_CONTACT_SHEET));
}

static sct_status claim_outputs(sct_arena *arena, const gallery *g, sct_error *err) {
    sct_outputs outputs = { arena, .input = g->call.path };
    SCT_EACH (const shot, s, g->shots)
        SCT_TRY(sct_output_claim(&outputs, shot_path(arena, g, s).ptr, SCT_OUTPUT_PICTURE, err));
    return sct_output_claim(&outputs, sheet_path(arena, g).ptr, SCT_OUTPUT_PICTURE, err);
}

static sct_status save(sct_arena *arena, sct_full_picture *picture, sct_str path, sct_error *err) {
    sct_str folder = sct_path_folder(path);
    if (folder.len) SCT_TRY(sct_os_make_folders(arena, sct_str_copy(arena, folder).ptr, err));
    return sct_file_write(arena, path.ptr, sct_png_screenshot(arena, picture), err);
}

/* The sheet is for recognising scenes, so it has the fitted view where the main camera shows little. */
static sct_status make_thumb(gallery *g, sct_arena *arena, sct_file *file, sct_full_picture *picture,
                             sct_error *err) {
    sct_render_opts fitted = g->call.opts;
    fitted.flags |= SCT_RENDER_FIT;
    if (picture->shows_little && !fitted.camera)
        SCT_TRY(sct_draw_quietly(&picture, arena, g->call.renderer, file, &fitted, err));
    const sct_picture *p = &picture->shown;
    uint32_t across = p->width / THUMB_WIDTH, down = p->height / THUMB_HEIGHT,
             factor = across < down ? across : down;
    g->shots.items[g->current].thumb =
        sct_shrink(g->arena, p->rgba, p->width, p->height, factor ? factor : 1);
    return SCT_OK;
}

/* A file that cannot be drawn is reported, and does not stop the rest. */
static sct_status take_shot(sct_arena *arena, void *context, sct_error *err) {
    gallery *g = context;
    shot *s = &g->shots.items[g->current];
    sct_gallery_entry entry = { g->current, g->shots.count, s->file, "", NULL };
    sct_file *file;
    sct_full_picture *picture;
    SCT_TRY(sct_workspace_locate(&file, g->call.renderer->assets->workspace, s->file, err));
    sct_status status = sct_draw_file(&picture, arena, &g->call, file, false, err);
    if (status == SCT_ERR_SYNTAX || status == SCT_ERR_FORMAT) {
        sct_log_finding(g->call.renderer->log, &(sct_finding){ SCT_ERROR, err->line, err->column, err->rule,
                                                               err->file, .message = err->text });
    } else {
        SCT_TRY(status);
        sct_str path = shot_path(arena, g, s);
        SCT_TRY(save(arena, picture, path, err));
        SCT_TRY(make_thumb(g, arena, file, picture, err));
        entry.picture = &picture->shown;
        entry.screenshot = path.ptr;
    }
    if (g->call.progress) g->call.progress(g->call.user, &entry);
    return SCT_OK;
}

/* A name that is too long loses its start. */
static void add_caption(sct_list *list, sct_item item, sct_str name) {
    sct_text text = {
        .string = name, .size = 12, .box = { 0, THUMB_HEIGHT, THUMB_WIDTH, CAPTION }, .align = { 0, 0.5f }
    };
    while (name.len && sct_text_size(list, &text).x > THUMB_WIDTH) {
        name = sct_str_from(name, sct_utf8_length(name) ? sct_utf8_length(name) : 1);
        text.string = sct_str_format(list->arena, "…%.*s", SCT_FMT(name));
    }
    item.color = (sct_color){ 0.85f, 0.87f, 0.9f, 1 };
    sct_add_text(list, item, &text);
}

static sct_status draw_sheet(sct_arena *arena, void *context, sct_error *err) {
    enum { CELL_WIDTH = THUMB_WIDTH + GAP, CELL_HEIGHT = THUMB_HEIGHT + CAPTION + GAP };
    gallery *g = context;
    size_t columns = (size_t)ceil(sqrt((double)g->shots.count)),
           rows = (g->shots.count + columns - 1) / columns;
    float width = (float)(columns * CELL_WIDTH + GAP), zoom = fminf(1, SCT_RENDER_MOST_PIXELS / width);
    sct_render_opts opts = SCT_RENDER_OPTS(.width = (uint32_t)(width * zoom),
                                           .height = (uint32_t)((float)(rows * CELL_HEIGHT + GAP) * zoom));
    sct_list list = sct_list_start(arena, g->call.renderer->assets, &opts);
    list.background = (sct_color){ 0.07f, 0.08f, 0.1f, 1 };
    for (size_t i = 0; i < g->shots.count; i++) {
        shot *s = &g->shots.items[i];
        size_t x = GAP + i % columns * CELL_WIDTH, y = GAP + i / columns * CELL_HEIGHT;
        sct_affine cell = sct_moved(sct_scaling(zoom, zoom, 1), SCT_VEC3((float)x, (float)y, 0));
        sct_item item = sct_item_of(sct_list_add_entity(&list, s->name, s->name, SCT_NONE, SCT_NONE), cell,
                                    SCT_ON_SCREEN);
        sct_image image = sct_image_of(s->thumb.pixels ? &s->thumb : NULL);
        sct_rect frame = { 0, 0, THUMB_WIDTH, THUMB_HEIGHT };
        sct_add_image(&list, item, sct_rect_fit(frame, SCT_VEC2(image.part.width, image.part.height), false),
                      image);
        add_caption(&list, item, s->name);
    }
    sct_fit_views(&list, 1);
    sct_full_picture *sheet;
    SCT_TRY(sct_picture_draw(&sheet, arena, g->call.renderer, &list, err));
    return save(arena, sheet, sheet_path(arena, g), err);
}

sct_status sct_gallery_job(sct_arena *arena, void *context, sct_error *err) {
    gallery g = { .call = *(sct_draw_call *)context, .arena = arena };
    SCT_TRY(sct_with_assets(arena, find_scenes, &g.call, err));
    sct_arena *scratch = sct_arena_child(arena);
    SCT_TRY(claim_outputs(scratch, &g, err));
    sct_arena_reset(scratch);
    for (; g.current < g.shots.count; g.current++) {
        SCT_TRY(sct_with_assets(scratch, take_shot, &g.call, err));
        sct_arena_reset(scratch);
    }
    return sct_with_assets(scratch, draw_sheet, &g.call, err);
}
