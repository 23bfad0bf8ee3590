/* The review page is page.html, with one JSON value in the place of its marker. types.js describes that
 * value. Scenes are drawn in the order of how much they changed, until there are as many as a page can hold.
 */
#include "render/review/review.h"

#include "base/file.h"
#include "base/path.h"
#include "change/output.h"
#include "document/hierarchy.h"

/* page.html with its styles and scripts in it, as the build joins them. */
extern const char sct_review_page[];

#define MARKER "@REVIEW@"

/* Once a page is this large, further scenes get no close-ups. */
#define MOST_BYTES_WITH_CLOSE_UPS ((size_t)48 << 20)

/* A file that changed, or a level that shows one. */
typedef struct changed_file {
    const char *path, *old_path;
    sct_listed_changes changes;
    SCT_VEC(const char *) uses; /* changed files */
    double amount;              /* of change */
} changed_file;

typedef struct review {
    const sct_draw_call *call;
    sct_arena *arena, *assets_arena;
    const char *revisions[SCT_VERSIONS];
    sct_assets *assets[SCT_VERSIONS];
    SCT_VEC(changed_file) files;
    sct_map file_by_path;
    sct_buf page;
    sct_json json;
    size_t drawn;
} review;

typedef struct side {
    sct_file *file;
    sct_project *project;
    const char *absent; /* why it has no picture, or NULL */
} side;

/* The files */

static changed_file *file_at(review *r, const char *path) {
    if (sct_map_add(&r->file_by_path, sct_str_of(path), r->files.count))
        SCT_PUSH(r->arena, r->files, (changed_file){ .path = path, .old_path = path });
    return &r->files.items[sct_map_get(&r->file_by_path, sct_str_of(path))];
}

static bool is_to_file(const sct_change *change) {
    return !*change->name && !*change->id && !*change->component && !*change->field;
}

/* Ten entities that changed once count for more than one that changed ten times, or than ten cells. */
static double amount_of_change(sct_listed_changes changes) {
    double amount = 0;
    for (size_t i = 0, end = 0; i < changes.count; i = end) {
        size_t count = 0;
        for (; end < changes.count && strcmp(changes.items[end]->id, changes.items[i]->id) == 0; end++)
            count += 1 + changes.items[end]->cell_count;
        amount += sqrt((double)count);
    }
    return amount;
}

/* A scene that was added is one change, but all of its entities are new. */
static size_t count_added_entities(const review *r, const changed_file *f) {
    sct_workspace *workspace = r->assets[SCT_AFTER]->workspace;
    sct_file *file;
    if (!f->changes.count || f->changes.items[0]->kind != SCT_ADDED || !is_to_file(f->changes.items[0]) ||
        sct_workspace_locate(&file, workspace, f->path, NULL) != SCT_OK)
        return 0;
    sct_doc *doc = sct_workspace_doc(workspace, file, NULL);
    return sct_doc_index(doc) && sct_doc_has_entities(doc) ? sct_doc_hierarchy(doc)->entities.count : 0;
}

/* Of the levels with no change of their own, those that show more changed files come first. */
static int compare_files(const void *left, const void *right) {
    const changed_file *a = left, *b = right;
    if (a->amount != b->amount) return SCT_ORDER(b->amount, a->amount);
    return a->uses.count != b->uses.count ? SCT_ORDER(b->uses.count, a->uses.count)
                                          : strcmp(a->path, b->path);
}

static void gather_files(review *r) {
    const sct_change *change;
    const sct_asset_change *asset;
    for (size_t i = 0; (change = sct_changes_at(r->call->changes, i)); i++) {
        changed_file *f = file_at(r, change->file);
        SCT_PUSH(r->arena, f->changes, change);
        if (change->kind == SCT_RENAMED && is_to_file(change) && change->before) f->old_path = change->before;
    }
    for (size_t i = 0; (asset = sct_changes_asset(r->call->changes, i)); i++) {
        file_at(r, asset->file);
        for (size_t k = 0; k < asset->level_count; k++) {
            changed_file *level = file_at(r, asset->levels[k]);
            SCT_PUSH(r->arena, level->uses, asset->file);
        }
    }
    SCT_EACH (changed_file, f, r->files)
        f->amount = amount_of_change(f->changes) + 2 * sqrt((double)count_added_entities(r, f));
    SCT_SORT(r->files, compare_files);
}

/* The assets */

sct_status sct_review_open_assets(sct_assets **out, sct_arena *arena, const char *repository,
                                  const char *const *revisions, const sct_log *log, sct_error *err) {
    sct_str folder;
    sct_git *git = NULL;
    SCT_TRY(sct_working_folder(&folder, arena, repository, err));
    if (revisions) SCT_TRY(sct_git_open(&git, arena, folder.ptr, err));
    for (size_t i = 0; i < (git ? SCT_VERSIONS : 1); i++) {
        const sct_store *store = &sct_disk;
        if (git && revisions[i]) SCT_TRY(sct_git_store(&store, git, revisions[i], err));
        SCT_TRY(sct_assets_open(&out[i], arena, store, log, err));
        out[i]->workspace->working_folder = folder;
        out[i]->workspace->is_contained = true;
        out[i]->shared = out[SCT_BEFORE];
    }
    if (git)
        out[SCT_BEFORE]->workspace->present = out[SCT_AFTER]->workspace; /* so each asset's ID is read once */
    else
        out[SCT_AFTER] = out[SCT_BEFORE];
    return SCT_OK;
}

static bool compares_files(const review *r) {
    return r->call->review.flags & SCT_REVIEW_FILES;
}

static sct_status open_assets(review *r, sct_error *err) {
    sct_arena_reset(r->assets_arena);
    return sct_review_open_assets(r->assets, r->assets_arena, r->call->review.repository,
                                  compares_files(r) ? NULL : r->revisions, r->call->renderer->log, err);
}

/* Returns whether the file is a scene or a prefab. A copy that was saved outside the project uses the other
 * side's assets. */
static bool find_sides(side *sides, const review *r, const changed_file *f) {
    const char *const own_paths[] = { f->old_path, f->path };
    const char *const *paths = compares_files(r) ? r->revisions : own_paths;
    bool is_scene = false;
    for (size_t i = 0; i < SCT_VERSIONS; i++) {
        sct_workspace *workspace = r->assets[i]->workspace;
        if (sct_workspace_locate(&sides[i].file, workspace, paths[i], NULL) != SCT_OK) {
            sides[i].absent = "the file is not there";
            continue;
        }
        const sct_doc *doc = sct_workspace_doc(workspace, sides[i].file, NULL);
        if (doc->engine) sides[i].project = sct_project_of(workspace, sides[i].file, doc->engine);
        is_scene |= doc->engine && sct_doc_has_entities(doc);
    }
    for (size_t i = 0; compares_files(r) && i < SCT_VERSIONS; i++) {
        sct_project *own = sides[i].project, *other = sides[!i].project;
        if (own && other && own->root_kind == SCT_ROOT_LONE && own->engine == other->engine)
            sides[i].project = other->root_kind == SCT_ROOT_LONE ? own : other;
    }
    return is_scene;
}

/* The views of a scene */

/* The lists of a view, side by side in memory so that they can be fitted together. */
typedef struct view_lists {
    sct_list storage[SCT_VERSIONS];
    size_t count;
    sct_view_request request;
} view_lists;

/* Both sides get the same size. A side that cannot be listed becomes absent. */
static void list_sides(view_lists *out, sct_arena *arena, const review *r, side *sides, uint64_t flags) {
    sct_render_opts *opts = SCT_NEW(arena, sct_render_opts);
    *opts = SCT_RENDER_OPTS(.flags = flags | SCT_RENDER_COLLIDERS);
    for (size_t i = 0; i < SCT_VERSIONS; i++) {
        sct_list *list = &out->storage[out->count];
        sct_error why;
        if (sides[i].absent) continue;
        if (sct_list_all_layers(list, arena, sides[i].project, r->assets[i], sides[i].file, opts, &why) !=
            SCT_OK) {
            sides[i].absent = sct_str_copy(arena, sct_str_of(why.text)).ptr;
            continue;
        }
        opts->width = list->width, opts->height = list->height;
        out->request.lists[i] = list;
        out->count++;
    }
}

/* Whether any item, overlays aside, has one of the flags in `with` (if that has any) and none in `without`.
 */
static bool has_items(const view_lists *lists, unsigned with, unsigned without) {
    for (size_t i = 0; i < lists->count; i++)
        SCT_EACH (const sct_item, item, lists->storage[i].items)
            if ((!with || item->flags & with) && !(item->flags & (without | SCT_OVERLAY))) return true;
    return false;
}

/* The view that shows more comes first. A menu has only the screen, and a prefab with no camera only itself.
 */
static sct_status write_views(review *r, sct_arena *arena, sct_comparison *c, side *sides, view_lists *whole,
                              sct_error *err) {
    view_lists camera = { 0 };
    list_sides(&camera, arena, r, sides, 0);
    bool has_camera = true, has_view = true, prefers_fit;
    for (size_t i = 0; i < camera.count; i++) {
        has_camera &= camera.storage[i].camera != SCT_NONE;
        has_view &= camera.storage[i].has_view;
    }
    SCT_TRY(sct_prefers_fit(&prefers_fit, r->call->renderer->gl, &camera.storage[camera.count - 1], err));
    prefers_fit |= !has_view;
    bool wants_whole = has_items(whole, 0, SCT_ON_SCREEN) || !has_items(whole, SCT_ON_SCREEN, 0);
    bool wants_camera = has_camera || !prefers_fit || has_items(whole, SCT_ON_SCREEN | SCT_HUD, 0);
    if (wants_camera && !has_view) sct_fit_views(camera.storage, camera.count);
    camera.request.label = has_camera ? "Camera" : "Screen";
    for (size_t i = 0; wants_whole && i < whole->count; i++) sct_list_keep_layer(&whole->storage[i], false);
    if (wants_whole) sct_fit_views(whole->storage, whole->count);
    whole->request.label = "Whole scene";
    whole->request.is_fitted = true;
    whole->request.has_close_ups = r->page.len < MOST_BYTES_WITH_CLOSE_UPS;

    const sct_view_request *views[SCT_VERSIONS];
    views[prefers_fit] = wants_camera ? &camera.request : NULL;
    views[!prefers_fit] = wants_whole ? &whole->request : NULL;
    sct_json_begin_array(&r->json, "views");
    for (size_t i = 0; i < SCT_COUNT(views); i++)
        if (views[i]) SCT_TRY(sct_write_view(&r->json, r->call->renderer->gl, c, views[i], err));
    sct_json_end_array(&r->json);
    return SCT_OK;
}

/* Writing a file's entry */

static void write_entity(review *r, const sct_comparison *c, const sct_compared *e) {
    sct_json *json = &r->json;
    sct_json_begin_object(json, NULL);
    sct_json_begin_array(json, "names");
    for (size_t i = 0; i < SCT_VERSIONS; i++)
        sct_json_string(json, NULL, e->sides[i] ? sct_str_copy(c->arena, e->sides[i]->name).ptr : NULL);
    sct_json_end_array(json);
    if (e->parent != SCT_NONE) sct_json_uint(json, "parent", e->parent);
    if (e->owner != SCT_NONE) sct_json_uint(json, "owner", e->owner);
    if (e->difference) sct_json_string(json, "difference", e->difference);
    if (e->has_changed_cells) sct_json_bool(json, "by_cells", true);
    if (e->source)
        sct_json_string(
            json, "source",
            sct_path_relative(c->arena, r->assets[SCT_BEFORE]->workspace->working_folder, e->source->path)
                .ptr);
    sct_json_end_object(json);
}

static void write_entities(review *r, const sct_comparison *c) {
    sct_json_begin_array(&r->json, "entities");
    SCT_EACH (const sct_compared, e, c->entities) write_entity(r, c, e);
    sct_json_end_array(&r->json);
    sct_json_begin_array(&r->json, "not_drawn");
    for (size_t i = 0; i < SCT_VERSIONS; i++)
        for (size_t k = 0; c->lists[i] && k < c->lists[i]->omissions.count; k++)
            sct_json_string(&r->json, NULL, c->lists[i]->omissions.items[k].what.ptr);
    sct_json_end_array(&r->json);
}

static void write_change(sct_json *json, const sct_change *change, uint32_t entity) {
    const char *const fields[][2] = {
        { "kind", sct_change_kind_name(change->kind) },
        { "id", *change->part_id ? change->part_id : change->id },
        { "name", *change->part ? change->part : change->name },
        { "component", change->component },
        { "field", change->field },
        { "before", change->before },
        { "after", change->after },
        { "summary", change->summary },
    };
    sct_json_begin_object(json, NULL);
    for (size_t i = 0; i < SCT_COUNT(fields); i++) sct_json_string(json, fields[i][0], fields[i][1]);
    if (entity != SCT_NONE) sct_json_uint(json, "entity", entity);
    sct_json_end_object(json);
}

/* The files that a scene uses and that changed, by their absolute paths. */
static const sct_map *used_files(sct_arena *arena, const review *r, const changed_file *f) {
    sct_map *paths = SCT_NEW(arena, sct_map);
    paths->arena = arena;
    SCT_EACH (const char *const, used, f->uses) {
        sct_file *file;
        if (sct_workspace_locate(&file, r->assets[SCT_BEFORE]->workspace, *used, NULL) == SCT_OK)
            sct_map_add(paths, file->path, 0);
    }
    return paths;
}

/* `*out` is NULL if neither side can be drawn. */
static sct_status write_scene(sct_comparison **out, review *r, sct_arena *arena, const changed_file *f,
                              side *sides, sct_error *err) {
    view_lists *whole = SCT_NEW(arena, view_lists);
    for (size_t i = 0; r->drawn == SCT_REVIEW_MOST_SCENES && i < SCT_VERSIONS; i++)
        sides[i].absent =
            "only the scenes that changed most are drawn; to see this one, give its path to scenetool diff";
    list_sides(whole, arena, r, sides, SCT_RENDER_FIT);
    if (whole->count) {
        r->drawn++;
        *out = sct_comparison_new(arena, whole->request.lists, f->changes, used_files(arena, r, f));
        write_entities(r, *out);
        SCT_TRY(write_views(r, arena, *out, sides, whole, err));
    }
    sct_json_begin_array(&r->json, "absent");
    for (size_t i = 0; i < SCT_VERSIONS; i++) sct_json_string(&r->json, NULL, sides[i].absent);
    sct_json_end_array(&r->json);
    return SCT_OK;
}

static sct_status write_file(review *r, sct_arena *arena, const changed_file *f, sct_error *err) {
    side sides[SCT_VERSIONS] = { 0 };
    sct_comparison *comparison = NULL;
    if (r->assets[SCT_BEFORE]->bytes + r->assets[SCT_AFTER]->bytes > SCT_MAX_KEPT_BYTES)
        SCT_TRY(open_assets(r, err));
    sct_json_begin_object(&r->json, NULL);
    sct_json_string(&r->json, "file", f->path);
    bool is_scene = (f->changes.count || f->uses.count) && find_sides(sides, r, f);
    if (is_scene) SCT_TRY(write_scene(&comparison, r, arena, f, sides, err));
    sct_json_begin_array(&r->json, "uses");
    SCT_EACH (const char *const, used, f->uses) sct_json_string(&r->json, NULL, *used);
    sct_json_end_array(&r->json);
    sct_json_begin_array(&r->json, "changes");
    SCT_EACH (const sct_change *const, change, f->changes)
        write_change(&r->json, *change, comparison ? sct_comparison_find(comparison, *change) : SCT_NONE);
    sct_json_end_array(&r->json);
    sct_json_end_object(&r->json);
    return SCT_OK;
}

static sct_status write_data(review *r, sct_error *err) {
    sct_json_begin_object(&r->json, NULL);
    sct_json_string(&r->json, "before", r->revisions[SCT_BEFORE]);
    sct_json_string(&r->json, "after", r->revisions[SCT_AFTER] ? r->revisions[SCT_AFTER] : "work tree");
    sct_json_begin_array(&r->json, "files");
    sct_arena *scratch = sct_arena_child(r->arena);
    SCT_EACH (const changed_file, f, r->files) {
        SCT_TRY(write_file(r, scratch, f, err));
        sct_arena_reset(scratch);
    }
    sct_json_end_array(&r->json);
    sct_json_end_object(&r->json);
    return SCT_OK;
}

sct_status sct_review_job(sct_arena *arena, void *context, sct_error *err) {
    const sct_draw_call *call = context;
    const sct_review_opts *opts = &call->review;
    review r = { call,
                 arena,
                 sct_arena_child(arena),
                 { opts->before ? opts->before : "HEAD", opts->after },
                 .file_by_path.arena = arena,
                 .page.arena = arena };
    r.json = (sct_json){ sct_buf_write, &r.page, .flags = SCT_JSON_COMPACT | SCT_JSON_FOR_HTML };
    sct_outputs outputs = { sct_arena_child(arena), .input = compares_files(&r) ? opts->after : ".",
                            .folder = opts->repository };
    SCT_TRY(sct_output_claim(&outputs, call->output, SCT_OUTPUT_PAGE, err));
    sct_arena_free(outputs.arena);
    SCT_TRY(open_assets(&r, err));
    gather_files(&r);
    sct_str frame = sct_str_of(sct_review_page);
    size_t marker = sct_str_find(frame, SCT_STR(MARKER));
    sct_buf_add(&r.page, sct_str_head(frame, marker));
    SCT_TRY(write_data(&r, err));
    sct_buf_add(&r.page, sct_str_from(frame, marker + strlen(MARKER)));
    return sct_file_write(arena, sct_path_in(arena, opts->repository, call->output), sct_buf_str(&r.page),
                          err);
}
