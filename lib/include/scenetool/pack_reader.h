/* Reading packs. This is all of libscenetool-pack, which a game links with zstd and nothing else;
 * libscenetool has the same functions. See libscenetool-pack(3), and scenetool-pack(5) for the layout.
 *
 * Whatever is read is checked first, so damage gives SCT_ERR_SYNTAX and never wrong bytes. Once all is
 * mounted, any number of threads may use one pack, each with a cursor of its own. */
#ifndef SCENETOOL_PACK_READER_H
#define SCENETOOL_PACK_READER_H

#include <scenetool/base.h>

SCT_BEGIN_DECLS

/* An engine's 64-bit ID is `low`. A GUID's first 16 digits are `high`. */
typedef struct sct_asset_id {
    uint64_t high, low;
} sct_asset_id;

/* Later releases may add types. */
typedef enum sct_asset_type {
    SCT_ASSET_OTHER = 0,
    SCT_ASSET_SCENE = 1,
    SCT_ASSET_PREFAB = 2,
    SCT_ASSET_RESOURCE = 3, /* any other file in the engine's own format */
    SCT_ASSET_TEXTURE = 4,
    SCT_ASSET_MODEL = 5,
    SCT_ASSET_AUDIO = 6,
    SCT_ASSET_FONT = 7,
    SCT_ASSET_SCRIPT = 8,
    SCT_ASSET_SHADER = 9,
    SCT_ASSET_SETTINGS = 10,
    SCT_ASSET_SIDECAR = 11 /* the import settings or the ID of another asset */
} sct_asset_type;

/* "scene", "texture" and so on; "other" for a type that this release does not know. */
SCT_API const char *sct_asset_type_name(uint32_t type);

enum {
    SCT_ENTRY_ROOT = 1,          /* packed for its own sake */
    SCT_ENTRY_START = 2,         /* the scene that the game starts from */
    SCT_ENTRY_REMOVED = 4,       /* a patch takes it away */
    SCT_ENTRY_ELSEWHERE = 8,     /* it is needed here, and is in another pack */
    SCT_ENTRY_SAME_CONTENT = 16, /* a patch changes its path or links, and its bytes are in the base */
    SCT_ENTRY_HIDDEN = 32        /* another mounted pack has the entry that counts */
};

/* An entry with none of these flags is an asset of the mounted packs. */
#define SCT_ENTRY_NO_ASSET (SCT_ENTRY_REMOVED | SCT_ENTRY_ELSEWHERE | SCT_ENTRY_HIDDEN)

/* The caller's, to copy at will. Its layout is fixed. */
typedef struct sct_pack_entry {
    sct_asset_id id;
    uint64_t size;
    uint64_t hash;         /* XXH3, 64 bits, of the content */
    const char *extension; /* without its dot, or empty; it lives as long as the pack */
    size_t number;         /* for sct_pack_at */
    uint32_t type, flags, link_count, reserved;
} sct_pack_entry;

/* One pack file, or several that are mounted over one another. */
typedef struct sct_pack sct_pack;

/* Maps the file, which must not be changed in place while it is open. With `path` NULL, nothing is mounted.
 */
SCT_API sct_status sct_pack_open(sct_pack **out, const char *path, sct_error *err);
SCT_API void sct_pack_close(sct_pack *pack);

/* Lays another pack over those that are there. A patch is refused unless its base is among them, or it is the
 * first. No other thread may be using the pack. Memory must outlive it, and `name` is for messages. */
SCT_API sct_status sct_pack_mount(sct_pack *pack, const char *path, sct_error *err);
SCT_API sct_status sct_pack_mount_memory(sct_pack *pack, const void *bytes, size_t size, const char *name,
                                         sct_error *err);

/* Whether the first pack that was mounted is a patch, whose base is therefore absent. */
SCT_API bool sct_pack_is_patch(const sct_pack *pack);

/* SCT_ERR_NOT_FOUND if no mounted pack has the asset, or a patch has removed it. */
SCT_API sct_status sct_pack_find(sct_pack_entry *out, const sct_pack *pack, sct_asset_id id, sct_error *err);

/* Every entry of every mounted pack, also those with a flag of SCT_ENTRY_NO_ASSET. */
SCT_API size_t sct_pack_count(const sct_pack *pack);
SCT_API sct_status sct_pack_at(sct_pack_entry *out, const sct_pack *pack, size_t number, sct_error *err);

/* One of the `link_count` assets that an entry needs. */
SCT_API sct_status sct_pack_link(sct_asset_id *out, const sct_pack *pack, const sct_pack_entry *entry,
                                 size_t index, sct_error *err);

/* The asset that `reference` means, which is a path or an ID just as the entry's content has it. The answer
 * was worked out when the pack was built. */
SCT_API sct_status sct_pack_follow(sct_asset_id *out, const sct_pack *pack, const sct_pack_entry *entry,
                                   sct_str reference, sct_error *err);

/* One thread's means of reading. It keeps the last block, which neighbouring reads often share. */
typedef struct sct_pack_cursor sct_pack_cursor;

SCT_API sct_status sct_pack_cursor_new(sct_pack_cursor **out, const sct_pack *pack, sct_error *err);
SCT_API void sct_pack_cursor_free(sct_pack_cursor *cursor);

/* Reads exactly `size` bytes from `offset`, which must lie within the asset. */
SCT_API sct_status sct_pack_read(void *into, size_t size, sct_pack_cursor *cursor,
                                 const sct_pack_entry *entry, uint64_t offset, sct_error *err);

/* Checks every byte of every mounted pack. `missing` may be NULL, and gets the number of assets that are
 * needed and are in no mounted pack. */
SCT_API sct_status sct_pack_verify(size_t *missing, const sct_pack *pack, sct_error *err);

/* IDs as the pack's engine spells them. 32 hexadecimal digits are always read. */
typedef struct sct_asset_id_text {
    char text[40];
} sct_asset_id_text;

SCT_API sct_asset_id_text sct_pack_spell_id(const sct_pack *pack, sct_asset_id id);
SCT_API bool sct_pack_parse_id(sct_asset_id *out, const sct_pack *pack, sct_str text);

SCT_END_DECLS

#endif
