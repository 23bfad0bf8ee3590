/* Loads a game's start scene and all that it needs, by ID alone.
 *
 *     cc load_scene.c -lscenetool-pack -lzstd
 *     ./a.out game.pack update.pack
 */
#include <scenetool/pack_reader.h>

#include <stdio.h>
#include <stdlib.h>

static sct_error err;

static void check(sct_status status) {
    if (status == SCT_OK) return;
    fprintf(stderr, "%s: %s\n", err.file, err.text);
    exit(1);
}

static void load(const sct_pack *pack, sct_pack_cursor *cursor, const sct_pack_entry *asset, bool *loaded) {
    if (loaded[asset->number]) return; /* assets may need one another */
    loaded[asset->number] = true;
    for (size_t i = 0; i < asset->link_count; i++) {
        sct_asset_id id;
        sct_pack_entry needed;
        check(sct_pack_link(&id, pack, asset, i, &err));
        check(sct_pack_find(&needed, pack, id, &err));
        load(pack, cursor, &needed, loaded);
    }
    char *bytes = malloc(asset->size + 1);
    if (!bytes) abort();
    check(sct_pack_read(bytes, asset->size, cursor, asset, 0, &err));
    printf("%s %s, %zu bytes\n", sct_asset_type_name(asset->type), sct_pack_spell_id(pack, asset->id).text,
           (size_t)asset->size);
    free(bytes); /* a game would decode them first */
}

int main(int argc, char **argv) {
    sct_pack *pack;
    sct_pack_cursor *cursor; /* one for each thread */
    check(sct_pack_open(&pack, NULL, &err));
    for (int i = 1; i < argc; i++) check(sct_pack_mount(pack, argv[i], &err));
    check(sct_pack_cursor_new(&cursor, pack, &err));
    bool *loaded = calloc(sct_pack_count(pack) + 1, sizeof *loaded);
    if (!loaded) abort();

    for (size_t i = 0; i < sct_pack_count(pack); i++) {
        sct_pack_entry entry;
        check(sct_pack_at(&entry, pack, i, &err));
        if (entry.flags & SCT_ENTRY_START && !(entry.flags & SCT_ENTRY_NO_ASSET))
            load(pack, cursor, &entry, loaded);
    }
    free(loaded);
    sct_pack_cursor_free(cursor);
    sct_pack_close(pack);
    return 0;
}
