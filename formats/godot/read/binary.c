/* The start of a binary resource, which has its UID and the files that it uses. The objects are not read. */
#include "base/binary_io.h"
#include "base/path.h"
#include "godot/godot.h"

#include <zstd.h>

#define EXTENSIONS                                                                                           \
    "scn res mesh material anim tex theme shape occ lmbake meshlib multimesh stylebox translation fontdata " \
    "sample atlastex curvetex dpitex meshtex mp3str oggvorbisstr phymat repl image"

enum { MAGIC_BYTES = 4 };

bool sct_godot_is_binary(sct_str head) {
    return sct_str_starts(head, "RSRC") || sct_str_starts(head, "RSCC");
}

bool sct_godot_has_binary_name(sct_str name) {
    return sct_path_has_extension(name, EXTENSIONS);
}

static sct_str take_text(sct_binary_reader *in) {
    sct_str bytes = sct_binary_take_bytes(in, (size_t)sct_binary_take_le(in, 4));
    return sct_str_cut(&bytes, '\0');
}

/* "RSCC", method, block size, whole size, each block's stored size, the blocks. */
static bool inflate(sct_str *out, sct_arena *arena, sct_str file, bool only_first_block) {
    enum { METHOD_ZSTD = 2, MAX_BYTES = 256 << 20 };
    sct_binary_reader in = { .rest = sct_str_from(file, MAGIC_BYTES) };
    uint64_t method = sct_binary_take_le(&in, 4);
    size_t block = (size_t)sct_binary_take_le(&in, 4), size = (size_t)sct_binary_take_le(&in, 4), stored = 0;
    if (method != METHOD_ZSTD || block == 0 || size > MAX_BYTES) return false;
    for (size_t i = 0; i <= size / block && !in.failed; i++) {
        size_t block_stored = (size_t)sct_binary_take_le(&in, 4);
        if (i == 0 || !only_first_block) stored += block_stored;
    }
    if (only_first_block && block < size) size = block;
    sct_str frames = sct_binary_take_bytes(&in, stored);
    if (in.failed) return false;
    char *bytes = sct_alloc(arena, size + 1);
    *out = (sct_str){ bytes, size };
    return ZSTD_decompress(bytes, size, frames.ptr, frames.len) == size;
}

bool sct_godot_binary_body(sct_str *out, sct_arena *arena, sct_str file) {
    *out = sct_str_from(file, MAGIC_BYTES);
    return sct_str_starts(file, "RSRC") || (sct_str_starts(file, "RSCC") && inflate(out, arena, file, false));
}

/* header = byte_order float_size major minor format type metadata flags uid [script_class] reserved
 * Godot 3 has zeroes from the flags on. It returns whether references have UIDs. */
static bool take_header(uint64_t *uid, sct_binary_reader *in) {
    enum { HAS_UIDS = 2, HAS_SCRIPT_CLASS = 8, RESERVED_BYTES = 44 };
    in->failed |= sct_binary_take_le(in, 4) != 0; /* big-endian */
    sct_binary_take_bytes(in, 16);
    take_text(in);
    sct_binary_take_le(in, 8);
    uint64_t flags = sct_binary_take_le(in, 4);
    *uid = sct_binary_take_le(in, 8);
    if (!(flags & HAS_UIDS) || in->failed || *uid > INT64_MAX) *uid = SCT_GODOT_NO_UID;
    if (flags & HAS_SCRIPT_CLASS) take_text(in);
    sct_binary_take_bytes(in, RESERVED_BYTES);
    return flags & HAS_UIDS;
}

uint64_t sct_godot_binary_uid(sct_arena *arena, sct_str head) {
    sct_binary_reader in = { .rest = sct_str_from(head, MAGIC_BYTES) };
    uint64_t uid = SCT_GODOT_NO_UID;
    if (sct_str_starts(head, "RSRC") ||
        (sct_str_starts(head, "RSCC") && inflate(&in.rest, arena, head, true)))
        take_header(&uid, &in);
    return uid;
}

/* body = header count {name} count {type path [uid]} ... */
sct_godot_externals sct_godot_binary_externals(sct_arena *arena, sct_str body) {
    sct_binary_reader in = { .rest = body };
    sct_godot_externals externals = { 0 };
    uint64_t own_uid;
    bool has_uids = take_header(&own_uid, &in);
    for (uint64_t names = sct_binary_take_le(&in, 4); names && !in.failed; names--) take_text(&in);
    for (uint64_t count = sct_binary_take_le(&in, 4); count && !in.failed; count--) {
        take_text(&in);
        sct_godot_external external = { take_text(&in), SCT_GODOT_NO_UID };
        uint64_t uid = has_uids ? sct_binary_take_le(&in, 8) : SCT_GODOT_NO_UID;
        if (uid <= INT64_MAX) external.uid = uid;
        if (!in.failed) SCT_PUSH(arena, externals, external);
    }
    return externals;
}
