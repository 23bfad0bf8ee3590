/* Drawing a scene straight from a pack, with the pack's assets in place of the disk's. */
#include "pack/store.h"
#include "render/output/output.h"

typedef struct errand {
    sct_arena *scope; /* for all but the picture */
    sct_draw_call *call;
} errand;

static sct_status draw(sct_arena *arena, void *context, sct_error *err) {
    const errand *e = context;
    sct_draw_call *call = e->call;
    sct_pack_store *store;
    const char *scene;
    SCT_TRY(sct_pack_store_open(&store, e->scope, call->path, call->opts.mounts, err));
    SCT_TRY(sct_pack_store_scene(&scene, store, call->opts.scene, err));
    SCT_TRY(sct_assets_open(&call->renderer->assets, e->scope, sct_pack_store_base(store),
                            call->renderer->log, err));
    sct_file *file = sct_workspace_at(call->renderer->assets->workspace, sct_str_of(scene));
    if (!file)
        return sct_fail(err, SCT_ERR_SYNTAX, call->path,
                        "the scene's path is also that of another asset's folder");
    return sct_draw_file(&call->picture, arena, call, file, true, err);
}

sct_status sct_draw_packed(sct_arena *arena, void *context, sct_error *err) {
    sct_draw_call *call = context;
    sct_assets *of_disk = call->renderer->assets;
    sct_arena *scope = sct_arena_child(arena);
    errand e = { scope, call };
    sct_status status = sct_arena_run(arena, draw, &e, err);
    call->renderer->assets = of_disk;
    sct_arena_free(scope);
    return status;
}
