/* A .pck: a header, a directory of paths with their offsets and MD5s, and the files. Godot 3 reads version 1,
 * and every Godot 4 reads version 2. */
#include "base/parallel.h"
#include "base/path.h"
#include "godot/package/package.h"

/* A patch of ours ends the reserved bytes with the identity of its base. */
enum { ALIGNMENT = 16, RESERVED_BYTES = 64, BASE_BYTES = 8 };
enum { FILE_IS_REMOVED = 2 };

typedef struct pck_writer {
    sct_pack_inputs items;
    bool is_godot_4;
    uint8_t *sums; /* of each item */
} pck_writer;

static sct_status add_to_md5(void *md5, sct_str bytes, sct_error *err) {
    (void)err;
    sct_md5_add(md5, bytes);
    return SCT_OK;
}

static size_t padding(uint64_t size, size_t alignment) {
    return (size_t)(-size % alignment);
}

static size_t path_bytes(const sct_pack_input *item) {
    size_t length = strlen(SCT_GODOT_RES) + item->path.len;
    return length + padding(length, 4);
}

static void add_header(sct_buf *out, const pck_writer *p, uint64_t base) {
    sct_buf_add(out, SCT_STR("GDPC"));
    sct_buf_add_le(out, 4, p->is_godot_4 ? 2 : 1);
    sct_buf_add_le(out, 4, p->is_godot_4 ? 4 : 3); /* as x.0.0, since Godot refuses only newer versions */
    sct_buf_add_le(out, 8, 0);
    if (p->is_godot_4) sct_buf_add_repeated(out, '\0', 4 + 8); /* no flags, and absolute offsets */
    sct_buf_add_repeated(out, '\0', RESERVED_BYTES - BASE_BYTES);
    sct_buf_add_le(out, BASE_BYTES, base);
    sct_buf_add_le(out, 4, p->items.count);
}

static sct_status sum_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    const pck_writer *p = context;
    sct_arena *scratch = sct_arena_child(arena);
    sct_md5 *md5;
    SCT_TRY(sct_md5_open(&md5, scratch, err));
    SCT_TRY(sct_pack_input_stream(scratch, &p->items.items[index], add_to_md5, md5, err));
    sct_md5_take(p->sums + index * SCT_MD5_SIZE, md5);
    sct_arena_free(scratch);
    return SCT_OK;
}

static void add_directory(sct_buf *out, const pck_writer *p) {
    unsigned flag_bytes = p->is_godot_4 ? 4 : 0;
    uint64_t offset = out->len;
    SCT_EACH (const sct_pack_input, item, p->items)
        offset += 4 + path_bytes(item) + 8 + 8 + SCT_MD5_SIZE + flag_bytes;
    SCT_EACH (const sct_pack_input, item, p->items) {
        offset += padding(offset, ALIGNMENT);
        sct_buf_add_le(out, 4, path_bytes(item));
        sct_buf_format(out, SCT_GODOT_RES "%s", item->path.ptr);
        sct_buf_add_repeated(out, '\0', padding(out->len, 4));
        sct_buf_add_le(out, 8, offset);
        sct_buf_add_le(out, 8, item->size);
        sct_buf_add(
            out, (sct_str){ (const char *)p->sums + (item - p->items.items) * SCT_MD5_SIZE, SCT_MD5_SIZE });
        sct_buf_add_le(out, flag_bytes, item->flags & SCT_ENTRY_REMOVED ? FILE_IS_REMOVED : 0);
        offset += item->size;
    }
}

/* These two kinds of file send the engine to another. */
sct_str sct_godot_hidden_by(sct_str path) {
    return sct_path_has_extension(path, "remap import") ? sct_path_stem(path) : SCT_STR("");
}

bool sct_godot_patch_can_remove(sct_project *project) {
    return sct_godot_is_4(project) && sct_godot_minor_version(project) >= 4;
}

/* A file that a patch cannot remove does harm only if it hides a new one. */
static sct_status drop_unknown_removals(sct_package_job *job, sct_error *err) {
    if (sct_godot_patch_can_remove(job->graph->project)) return SCT_OK;
    sct_map paths = { .arena = job->graph->arena };
    sct_pack_inputs kept = { 0 };
    SCT_EACH (const sct_pack_input, item, job->items) {
        if (item->flags & SCT_ENTRY_REMOVED) continue;
        sct_map_add(&paths, item->path, 0);
        SCT_PUSH(paths.arena, kept, *item);
    }
    SCT_EACH (const sct_pack_input, item, job->items)
        if (item->flags & SCT_ENTRY_REMOVED && sct_map_has(&paths, sct_godot_hidden_by(item->path)))
            return sct_fail(err, SCT_ERR_ARGUMENT, job->temp_file->path,
                            "the patch must remove %s, which takes Godot 4.4 or later; build a whole package",
                            item->path.ptr);
    job->items = kept;
    return SCT_OK;
}

sct_status sct_godot_write_pck(sct_package_job *job, sct_error *err) {
    static const char zeroes[ALIGNMENT];
    sct_graph *graph = job->graph;
    SCT_TRY(drop_unknown_removals(job, err));
    pck_writer p = { job->items, sct_godot_is_4(graph->project),
                     sct_alloc_zeroed(graph->arena, job->items.count + 1, SCT_MD5_SIZE) };
    SCT_TRY(sct_parallel_for(graph->arena, p.items.count, graph->threads, sum_task, &p, err));

    sct_buf head = { .arena = graph->arena };
    add_header(&head, &p, job->base);
    add_directory(&head, &p);
    SCT_TRY(sct_temp_file_write(job->temp_file, sct_buf_str(&head), err));
    uint64_t size = head.len;
    SCT_EACH (const sct_pack_input, item, job->items) {
        SCT_TRY(sct_temp_file_write(job->temp_file, (sct_str){ zeroes, padding(size, ALIGNMENT) }, err));
        SCT_TRY(sct_pack_input_stream(graph->arena, item, sct_temp_file_sink, job->temp_file, err));
        size += padding(size, ALIGNMENT) + item->size;
        sct_packer_advance(job->packer, item->size);
    }
    return SCT_OK;
}

/* Ours have the version x.0.0 and, in Godot 4, absolute offsets. The editor's have neither. */
bool sct_godot_is_our_pck(sct_str head) {
    enum { MINOR = 12, ZEROES = 20 };
    return sct_str_starts(head, "GDPC") && sct_str_eq(sct_str_head(sct_str_from(head, MINOR), ZEROES),
                                                      (sct_str){ (const char[ZEROES]){ 0 }, ZEROES });
}

/* Reading. From version 3 on, the directory may lie anywhere. */

typedef struct pck_reader {
    sct_str bytes;
    const char *name;
    sct_binary_reader in;
    uint64_t version, first_offset, content_size;
    sct_pack_inputs files;
    sct_strs sums;
} pck_reader;

#define pck_damaged(err, r, ...)                                                                             \
    sct_fail(err, SCT_ERR_SYNTAX, (r)->name, "the package is damaged: " __VA_ARGS__)

static sct_status read_header(uint64_t *base, pck_reader *r, sct_error *err) {
    enum { NEWEST = 4, IS_ENCRYPTED = 1, IS_SPARSE = 4 };
    sct_binary_take_bytes(&r->in, strlen("GDPC"));
    r->version = sct_binary_take_le(&r->in, 4);
    sct_binary_take_bytes(&r->in, 12); /* the engine's version */
    uint64_t flags = sct_binary_take_le(&r->in, r->version >= 2 ? 4 : 0);
    r->first_offset = sct_binary_take_le(&r->in, r->version >= 2 ? 8 : 0);
    uint64_t directory = sct_binary_take_le(&r->in, r->version >= 3 ? 8 : 0);
    sct_binary_take_bytes(&r->in, RESERVED_BYTES - BASE_BYTES);
    *base = sct_binary_take_le(&r->in, BASE_BYTES);
    if (r->in.failed) return pck_damaged(err, r, "the file is cut short");
    if (r->version == 0 || r->version > NEWEST)
        return sct_fail(err, SCT_ERR_FORMAT, r->name,
                        "the package has version %u, and scenetool reads 1 to %d", (unsigned)r->version,
                        NEWEST);
    if (flags & (IS_ENCRYPTED | IS_SPARSE))
        return sct_fail(err, SCT_ERR_UNAVAILABLE, r->name, "the package is %s, so it cannot be read",
                        flags & IS_ENCRYPTED ? "encrypted" : "only a list of files that lie elsewhere");
    if (r->version >= 3)
        r->in.rest = sct_str_from(r->bytes, directory < r->bytes.len ? (size_t)directory : r->bytes.len);
    return SCT_OK;
}

/* An imported file has its source's name before a hash. */
static sct_asset_type type_by_path(sct_str path) {
    sct_str name = sct_path_name(path);
    if (sct_path_has_extension(name, "import uid remap")) return SCT_ASSET_SIDECAR;
    if (sct_str_among(sct_path_name(sct_path_folder(path)), "imported .import"))
        name = sct_str_head(name, sct_str_find_last(name, '-'));
    if (sct_path_has_extension(name, "tres res translation")) return SCT_ASSET_RESOURCE;
    if (sct_path_has_extension(name, "godot binary cfg") || sct_str_is(name, "uid_cache.bin"))
        return SCT_ASSET_SETTINGS;
    return sct_path_has_extension(name, "gdc") ? SCT_ASSET_SCRIPT
                                               : sct_asset_type_by_name(&sct_engine_godot, name);
}

/* entry = length path offset size md5 [flags].  Entries may share their bytes, but not without a limit. */
static sct_status read_entry(pck_reader *r, sct_arena *arena, sct_error *err) {
    enum { MAX_PATH_BYTES = 4096, MAX_SHARING = 16 };
    sct_str padded = sct_binary_take_bytes(&r->in, (size_t)sct_binary_take_le(&r->in, 4)),
            path = sct_str_cut(&padded, '\0');
    uint64_t offset = sct_binary_take_le(&r->in, 8), size = sct_binary_take_le(&r->in, 8);
    SCT_PUSH(arena, r->sums, sct_binary_take_bytes(&r->in, SCT_MD5_SIZE));
    uint64_t flags = sct_binary_take_le(&r->in, r->version >= 2 ? 4 : 0);
    if (sct_str_starts(path, SCT_GODOT_RES)) path = sct_godot_from_root(path);
    if (r->in.failed || path.len == 0 || path.len >= MAX_PATH_BYTES)
        return pck_damaged(err, r, "its list of files is cut short or corrupt");
    sct_pack_input file = { .path = sct_str_copy(arena, path),
                            .type = type_by_path(path),
                            .bytes = SCT_STR("") };
    if (flags & FILE_IS_REMOVED) {
        file.flags = SCT_ENTRY_REMOVED;
    } else if (flags) {
        return sct_fail(err, SCT_ERR_UNAVAILABLE, r->name,
                        "%s is encrypted or is a delta, so it cannot be read", file.path.ptr);
    } else if (r->first_offset > r->bytes.len || offset > r->bytes.len - r->first_offset ||
               size > r->bytes.len - r->first_offset - offset) {
        return pck_damaged(err, r, "%s lies past the end of the file", file.path.ptr);
    } else {
        file.bytes = (sct_str){ r->bytes.ptr + r->first_offset + offset, (size_t)size };
    }
    r->content_size += file.bytes.len;
    if (r->content_size / MAX_SHARING > r->bytes.len) return pck_damaged(err, r, "its files overlap");
    SCT_PUSH(arena, r->files, file);
    return SCT_OK;
}

/* Some tools write zeroes in place of the sum. */
static sct_status check_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    static const uint8_t none[SCT_MD5_SIZE];
    const pck_reader *r = context;
    const sct_pack_input *file = &r->files.items[index];
    const char *stored = r->sums.items[index].ptr;
    if (file->flags || memcmp(stored, none, sizeof none) == 0) return SCT_OK;
    sct_arena *scratch = sct_arena_child(arena);
    sct_md5 *md5;
    uint8_t sum[SCT_MD5_SIZE];
    SCT_TRY(sct_md5_open(&md5, scratch, err));
    sct_md5_add(md5, file->bytes);
    sct_md5_take(sum, md5);
    sct_arena_free(scratch);
    return memcmp(stored, sum, sizeof sum) == 0
               ? SCT_OK
               : pck_damaged(err, r, "the content of %s does not match its MD5", file->path.ptr);
}

sct_status sct_godot_read_pck(sct_package_contents *out, sct_arena *arena, sct_str bytes, const char *name,
                              sct_error *err) {
    pck_reader r = { bytes, name, .in.rest = bytes };
    SCT_TRY(read_header(&out->base, &r, err));
    uint64_t count = sct_binary_take_le(&r.in, 4);
    if (r.in.failed) return pck_damaged(err, &r, "the file is cut short");
    while (count--) SCT_TRY(read_entry(&r, arena, err));
    out->files = r.files;
    return sct_parallel_for(arena, r.files.count, 0, check_task, &r, err);
}
