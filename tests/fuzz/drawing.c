#include "fuzz/fuzz.h"

#include "render/output/output.h"

void fuzz_draw(sct_arena *arena, const char *path) {
    sct_assets *assets;
    sct_file *file;
    sct_list list;
    sct_render_opts opts = SCT_RENDER_OPTS(.flags = SCT_RENDER_COLLIDERS);
    if (sct_assets_open(&assets, arena, &sct_disk, NULL, NULL) != SCT_OK ||
        sct_workspace_locate(&file, assets->workspace, path, NULL) != SCT_OK ||
        sct_list_scene(&list, arena, NULL, assets, file, &opts, NULL) != SCT_OK)
        return;
    if (!list.has_view) sct_fit_views(&list, 1);
    SCT_EACH (const sct_item, item, list.items)
        FUZZ_REQUIRE(item->entity == SCT_NONE || item->entity < list.entities.count, "a shape of no entity");
}
