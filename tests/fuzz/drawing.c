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

#define TERRAIN_GUID "33333333333333333333333333333333"

/* The input is the data of a Unity scene's terrain. */
void fuzz_terrain(sct_arena *arena, sct_str input) {
    const sct_str scene = SCT_STR("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
                                  "--- !u!1 &1\nGameObject:\n"
                                  "  m_Component: [{component: {fileID: 2}}, {component: {fileID: 3}}]\n"
                                  "--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n"
                                  "--- !u!218 &3\nTerrain:\n  m_GameObject: {fileID: 1}\n"
                                  "  m_TerrainData: {fileID: 15600000, guid: " TERRAIN_GUID ", type: 2}\n");
    FUZZ_REQUIRE(fuzz_write(arena, SCT_STR("Assets/a.unity"), scene) &&
                     fuzz_write(arena, SCT_STR("Assets/a.asset"), input) &&
                     fuzz_write(arena, SCT_STR("Assets/a.asset.meta"),
                                SCT_STR("fileFormatVersion: 2\nguid: " TERRAIN_GUID "\n")),
                 "the terrain cannot be written");
    fuzz_draw(arena, "Assets/a.unity");
}
