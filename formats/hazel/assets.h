/* Hazel in the asset pipeline. */
#ifndef SCT_HAZEL_ASSETS_H
#define SCT_HAZEL_ASSETS_H

#include "asset/rules.h"
#include "hazel/hazel.h"

#define SCT_HAZEL_TEXTURE_PATH "TexturePath"
#define SCT_HAZEL_TEXTURE_HANDLE "TextureHandle"

/* Puts a handle in a path's place, under the key that the asset-manager dialect reads. */
void sct_hazel_path_to_handle(sct_edits *edits, sct_str text, const sct_use *use, sct_str handle);

/* A path from the root as one from the asset folder. */
sct_str sct_hazel_asset_path(const sct_project *project, sct_str path);

/* registry.c */
extern const struct sct_registry_rules sct_hazel_registry_rules;

#endif
