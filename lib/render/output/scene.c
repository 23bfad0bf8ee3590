/* From a scene file to a picture. The renderer keeps its assets from one picture to the next. */
#include "engine/engine.h"
#include "render/list/shader.h"
#include "render/output/output.h"

void sct_drop_assets(void *renderer) {
    sct_renderer *r = renderer;
    if (r->assets) sct_arena_free(r->assets->arena);
    r->assets = NULL;
}

typedef struct inner_call {
    sct_arena *arena;
    sct_job *job;
    sct_draw_call *call;
} inner_call;

static sct_status run_inner(sct_arena *renderer_arena, void *context, sct_error *err) {
    const inner_call *e = context;
    sct_renderer *renderer = e->call->renderer;
    if (!renderer->assets)
        SCT_TRY(sct_assets_open(&renderer->assets, sct_arena_child(renderer_arena), &sct_disk, renderer->log,
                                err));
    return sct_arena_run(e->arena, e->job, e->call, err);
}

sct_status sct_with_assets(sct_arena *arena, sct_job *job, sct_draw_call *call, sct_error *err) {
    sct_renderer *renderer = call->renderer;
    sct_status status = sct_arena_run(renderer->arena, run_inner, &(inner_call){ arena, job, call }, err);
    if (renderer->assets && (status == SCT_ERR_MEMORY || renderer->assets->bytes > SCT_MAX_KEPT_BYTES))
        sct_drop_assets(renderer);
    return status;
}

/* A prefab's HUD is as large as the screen, whatever size the prefab is. */
static bool wants_world_alone(const sct_list *list) {
    return list->opts->flags & SCT_RENDER_FIT || (!list->has_view && list->doc->kind == SCT_DOC_PREFAB);
}

/* A menu that a script would hide must not cover the level that was asked for. */
static void drop_screen_layers(sct_list *list) {
    bool has_world = false;
    SCT_EACH (const sct_item, item, list->items) has_world |= !(item->flags & (SCT_ON_SCREEN | SCT_OVERLAY));
    if (has_world) sct_list_keep_layer(list, false);
}

sct_status sct_list_all_layers(sct_list *out, sct_arena *arena, sct_project *project, sct_assets *assets,
                               sct_file *file, const sct_render_opts *opts, sct_error *err) {
    sct_doc *doc = sct_workspace_doc(assets->workspace, file, NULL);
    if (!sct_doc_index(doc)) return sct_doc_fail(doc, err);
    const sct_draw_rules *rules = sct_all_draw_rules;
    while (rules->engine && rules->engine != doc->engine) rules++;
    SCT_TRY(sct_engine_require(doc->engine, rules->engine, "drawing", doc->path, err));
    if (!sct_doc_has_entities(doc))
        return sct_fail(err, SCT_ERR_FORMAT, doc->path, "only a scene or a prefab can be drawn");
    assets->bytes += doc->text.len;
    *out = sct_list_start(arena, assets, opts);
    out->file = file;
    out->doc = doc;
    out->project = project ? project : sct_project_of(assets->workspace, file, doc->engine);
    assets->root = out->project->root;
    SCT_TRY(rules->draw(out, err));
    sct_list_sort(out, 0);
    sct_list_drop_effects(out);
    sct_list_mark_ground(out);
    return SCT_OK;
}

sct_status sct_list_scene(sct_list *out, sct_arena *arena, sct_project *project, sct_assets *assets,
                          sct_file *file, const sct_render_opts *opts, sct_error *err) {
    SCT_TRY(sct_list_all_layers(out, arena, project, assets, file, opts, err));
    if (wants_world_alone(out)) drop_screen_layers(out);
    return SCT_OK;
}

static void log_omissions(const sct_log *log, const sct_full_picture *picture, const sct_list *list) {
    SCT_EACH (const sct_omission, omission, picture->omissions) {
        sct_buf text = { .arena = list->arena };
        sct_buf_format(&text, "not drawn: %s", omission->what);
        if (omission->entity != SCT_NO_INDEX) {
            sct_buf_format(&text, " (%s", picture->entities.items[omission->entity].name);
            if (omission->count > 1) sct_buf_format(&text, " and %zu more", omission->count - 1);
            sct_buf_add_char(&text, ')');
        }
        sct_finding finding = { SCT_WARNING, .rule = "not-drawn", .file = list->doc->path };
        finding.message = sct_buf_str(&text).ptr;
        sct_log_finding(log, &finding);
    }
}

static void log_poor_view(const sct_log *log, const sct_full_picture *picture, const sct_list *list) {
    bool is_blank = list->items.count > 0;
    SCT_EACH (const sct_drawn, entity, picture->entities) is_blank &= !entity->pixels;
    if (is_blank && list->opts->flags & SCT_RENDER_ANGLE)
        sct_log_note(log, SCT_WARNING, list->doc->path,
                     "nothing can be seen from this angle; if the scene is flat, use --angle front");
    else if (is_blank && list->has_view)
        sct_log_note(log, SCT_WARNING, list->doc->path, "nothing is in view; --fit shows the whole scene");
    else if (picture->shows_little)
        sct_log_note(log, SCT_WARNING, list->doc->path,
                     "little of the scene is in view, or a menu covers it; --fit shows more of it");
}

/* The entities that an option names, or NULL if it is not given. `verb` says what it does to them. */
static sct_status choose(bool **out, const sct_list *list, const char *const *patterns, const char *verb,
                         bool strict, sct_error *err) {
    *out = NULL;
    const char *unknown = patterns && *patterns ? sct_list_choose(out, list, patterns) : NULL;
    if (!strict || !unknown) return SCT_OK;
    return sct_fail(err, SCT_ERR_NOT_FOUND, list->doc->path, "there is no entity %s to %s", unknown, verb);
}

/* Hides and frames what the options name, and makes the view final. */
static sct_status set_view(sct_list *list, bool strict, sct_error *err) {
    const sct_render_opts *opts = list->opts;
    bool *hidden, *framed;
    if (strict && opts->camera && list->camera == SCT_NONE)
        return sct_fail(err, SCT_ERR_NOT_FOUND, list->doc->path, "there is no camera named %s", opts->camera);
    SCT_TRY(choose(&hidden, list, opts->hide, "hide", strict, err));
    SCT_TRY(choose(&framed, list, opts->frame, "frame", strict, err));
    if (hidden) sct_list_hide(list, hidden);
    if (framed) {
        if (sct_frame_views(list, 1, (const bool *[]){ framed }) || !strict) return SCT_OK;
        return sct_fail(err, SCT_ERR_ARGUMENT, list->doc->path,
                        "%s cannot be framed, because it is hidden or has no position", *opts->frame);
    }
    if (wants_world_alone(list)) drop_screen_layers(list);
    if (!list->has_view) sct_fit_views(list, 1);
    return SCT_OK;
}

static sct_status draw_list(sct_full_picture **out, sct_arena *arena, sct_renderer *renderer, sct_list *list,
                            bool strict, sct_error *err) {
    bool *highlighted;
    SCT_TRY(set_view(list, strict, err));
    SCT_TRY(choose(&highlighted, list, list->opts->highlight, "highlight", strict, err));
    SCT_TRY(sct_picture_draw(out, arena, renderer, list, err));
    SCT_TRY(sct_picture_judge(*out, renderer->gl, list, err));
    if (highlighted) sct_picture_outline(&(*out)->shown, highlighted);
    return SCT_OK;
}

sct_status sct_draw_quietly(sct_full_picture **out, sct_arena *arena, sct_renderer *renderer, sct_file *file,
                            const sct_render_opts *opts, sct_error *err) {
    sct_list list;
    SCT_TRY(sct_list_all_layers(&list, arena, NULL, renderer->assets, file, opts, err));
    return draw_list(out, arena, renderer, &list, false, err);
}

static sct_status draw_file(sct_full_picture **out, sct_arena *arena, const sct_draw_call *call,
                            sct_file *file, bool strict, sct_error *err) {
    sct_renderer *renderer = call->renderer;
    sct_list list;
    SCT_TRY(
        sct_list_all_layers(&list, sct_arena_child(arena), NULL, renderer->assets, file, &call->opts, err));
    SCT_TRY(draw_list(out, arena, renderer, &list, strict, err));
    if (call->area) SCT_TRY(sct_picture_pick(*out, renderer->gl, &list, *call->area, err));
    log_omissions(renderer->log, *out, &list);
    log_poor_view(renderer->log, *out, &list);
    sct_arena_free(list.arena);
    return SCT_OK;
}

/* The renderer keeps the file's own document for the next picture. */
sct_status sct_draw_file(sct_full_picture **out, sct_arena *arena, const sct_draw_call *call, sct_file *file,
                         bool strict, sct_error *err) {
    if (!call->opts.text.ptr || !strict) return draw_file(out, arena, call, file, strict, err);
    sct_doc *own = sct_workspace_doc(call->renderer->assets->workspace, file, NULL);
    file->doc = sct_doc_open(arena, own->path, sct_str_copy(arena, call->opts.text), NULL);
    sct_status status = draw_file(out, arena, call, file, strict, err);
    file->doc = own;
    return status;
}
