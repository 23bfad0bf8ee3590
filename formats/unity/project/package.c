/* A .unitypackage is a gzipped tar with a folder for each GUID, which holds `asset`, `asset.meta` and
 * `pathname`. A folder's has no `asset`. Every name is short and every other field is fixed, so the bytes
 * never vary. */
#include "engine/package.h"
#include "base/number.h"
#include "base/path.h"
#include "text/lines.h"
#include "text/yaml.h"
#include "unity/unity.h"

#include <inttypes.h>
#include <stdio.h>

#define ZLIB_CONST
#include <zlib.h>

/* Offsets in a ustar header. */
enum { MODE = 100, OWNER = 108, GROUP = 116, SIZE = 124, TIME = 136, SUM = 148, KIND = 156, MAGIC = 257 };

enum { TAR_BLOCK = 512 };
#define MAX_TAR_BYTES ((UINT64_C(1) << 33) - 1)

typedef struct archive {
    sct_package_job *job;
    sct_arena *arena;
    sct_str prefix; /* of every path */
    z_stream zlib;
    gz_header header;
    sct_pack_inputs written;
    char buffer[1 << 16];
} archive;

static sct_status write_compressed(archive *a, sct_str bytes, int flush, sct_error *err) {
    a->zlib.next_in = (const Bytef *)bytes.ptr;
    a->zlib.avail_in = (uInt)bytes.len;
    do {
        a->zlib.next_out = (Bytef *)a->buffer;
        a->zlib.avail_out = sizeof a->buffer;
        (void)deflate(&a->zlib, flush); /* with room for its output, it cannot fail */
        SCT_TRY(sct_temp_file_write(a->job->temp_file,
                                    (sct_str){ a->buffer, sizeof a->buffer - a->zlib.avail_out }, err));
    } while (a->zlib.avail_out == 0);
    return SCT_OK;
}

static sct_status add_bytes(void *context, sct_str bytes, sct_error *err) {
    return write_compressed(context, bytes, Z_NO_FLUSH, err);
}

static sct_status add_zeroes(archive *a, size_t count, sct_error *err) {
    static const char zeroes[2 * TAR_BLOCK];
    return add_bytes(a, (sct_str){ zeroes, count }, err);
}

/* An empty `name` is the GUID's folder. */
static sct_status add_header(archive *a, const char *guid, const char *name, uint64_t size, sct_error *err) {
    char block[TAR_BLOCK] = "";
    snprintf(block, MODE, "%s/%s", guid, name);
    snprintf(block + MODE, 8, "%07o", *name ? 0644U : 0755U);
    snprintf(block + OWNER, 8, "%07o", 0U);
    snprintf(block + GROUP, 8, "%07o", 0U);
    snprintf(block + SIZE, 12, "%011" PRIo64, size);
    snprintf(block + TIME, 12, "%011o", 0U);
    memset(block + SUM, ' ', 8);
    block[KIND] = *name ? '0' : '5';
    snprintf(block + MAGIC, 9, "ustar%c00", '\0');
    unsigned sum = 0;
    for (size_t i = 0; i < sizeof block; i++) sum += (unsigned char)block[i];
    snprintf(block + SUM, 7, "%06o", sum);
    return add_bytes(a, (sct_str){ block, sizeof block }, err);
}

static sct_status add_file(archive *a, const char *guid, const char *name, const sct_pack_input *item,
                           sct_error *err) {
    if (item->size > MAX_TAR_BYTES)
        return sct_fail(err, SCT_ERR_LIMIT, item->source,
                        "a .unitypackage cannot contain a file of 8 GiB or more");
    SCT_TRY(add_header(a, guid, name, item->size, err));
    SCT_TRY(item->source ? sct_pack_input_stream(a->arena, item, add_bytes, a, err)
                         : add_bytes(a, item->bytes, err));
    if (item->source) {
        SCT_PUSH(a->arena, a->written, *item);
        a->written.items[a->written.count - 1].path = SCT_CONCAT(a->arena, a->prefix, item->path);
        sct_packer_advance(a->job->packer, item->size);
    }
    return add_zeroes(a, (size_t)(-item->size % TAR_BLOCK), err);
}

/* `content` is NULL for a folder. If `meta` is NULL, a default one is generated. */
static sct_status add_asset(archive *a, const sct_asset_node *node, const sct_pack_input *content,
                            const sct_pack_input *meta, sct_error *err) {
    const sct_graph *graph = a->job->graph;
    sct_asset_id_text guid = sct_graph_format_id(graph, node->id);
    sct_str made = node->declared && meta
                       ? SCT_STR("")
                       : sct_unity_default_meta(graph->project, node->file, sct_str_of(guid.text));
    if (!node->declared)
        sct_log_note(graph->project->workspace->log, SCT_WARNING, sct_graph_show(graph, node),
                     "this asset has no .meta file with a GUID, so the package gives it %s", guid.text);
    SCT_TRY(add_header(a, guid.text, "", 0, err));
    if (content) SCT_TRY(add_file(a, guid.text, "asset", content, err));
    SCT_TRY(add_file(a, guid.text, "asset.meta",
                     made.len ? &(sct_pack_input){ .bytes = made, .size = made.len } : meta, err));
    sct_str path = SCT_CONCAT(a->arena, a->prefix, node->path);
    return add_file(a, guid.text, "pathname", &(sct_pack_input){ .bytes = path, .size = path.len }, err);
}

static void end_zlib(void *zlib) {
    deflateEnd(zlib);
}

static void start_zlib(archive *a) {
    enum { GZIP_WINDOW = 16 + MAX_WBITS, MEMORY_LEVEL = 8, ANY_SYSTEM = 255 };
    const sct_pack_opts *opts = &a->job->packer->opts;
    int level = opts->flags & SCT_PACK_STORE       ? 0
                : opts->level < Z_BEST_COMPRESSION ? (int)opts->level
                                                   : Z_BEST_COMPRESSION;
    if (deflateInit2(&a->zlib, level, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        sct_arena_exhausted(a->arena);
    sct_arena_defer(a->arena, end_zlib, &a->zlib);
    /* The editor's own name for the tar. Some versions are reported to import nothing under another. */
    a->header = (gz_header){ .os = ANY_SYSTEM, .name = (Bytef *)"archtemp.tar" };
    deflateSetHeader(&a->zlib, &a->header);
}

static bool is_importable(sct_str path) {
    bool in_package = sct_str_starts(path, "Packages/") && !sct_str_is(sct_path_folder(path), "Packages");
    return in_package || sct_str_starts(path, "Assets/");
}

static sct_status add_items(archive *a, sct_pack_inputs items, sct_error *err) {
    sct_map metas = { .arena = a->arena };
    size_t outside = 0;
    SCT_EACH (const sct_pack_input, item, items)
        if (item->node->owner) sct_map_add(&metas, item->node->owner->path, (size_t)(item - items.items));
    SCT_EACH (const sct_pack_input, item, items) {
        const sct_asset_node *owner = item->node->owner;
        size_t meta = sct_map_get(&metas, item->path);
        if (!a->prefix.len && !is_importable(item->path))
            outside++;
        else if (owner && owner->file->is_folder)
            SCT_TRY(add_asset(a, owner, NULL, item, err));
        else if (!sct_str_ends(item->path, ".meta"))
            SCT_TRY(add_asset(a, item->node, item, meta == SCT_NO_INDEX ? NULL : &items.items[meta], err));
    }
    if (outside)
        sct_log_note(a->job->graph->project->workspace->log, SCT_WARNING, a->job->temp_file->path,
                     "left out: %zu file%s outside Assets, such as the project's settings, which a "
                     ".unitypackage cannot contain",
                     outside, outside == 1 ? "" : "s");
    return SCT_OK;
}

/* A package that has no project around it goes into a folder of its name. JSON is YAML, but for its tabs. */
static sct_status find_prefix(sct_str *out, sct_arena *arena, const sct_project *project, sct_error *err) {
    *out = SCT_STR("");
    if (!sct_unity_is_package(project)) return SCT_OK;
    sct_str text;
    SCT_TRY(sct_workspace_read(&text, arena, project->workspace, project->project_file, SIZE_MAX, err));
    text = sct_str_copy(arena, sct_str_from(text, sct_bom_length(text)));
    for (char *c = (char *)text.ptr; (c = strchr(c, '\t'));) *c = ' ';
    sct_reader reader = { .nodes = arena, .strings = arena, .text = text };
    sct_str name =
        sct_node_text(sct_node_get(sct_yaml_read(&reader, (sct_span){ 0, (uint32_t)text.len }, 0), "name"));
    if (name.len == 0 || !sct_is_letter(name.ptr[0]) || sct_str_has(name, "/") || sct_str_has(name, "\\"))
        return sct_fail(err, SCT_ERR_SYNTAX,
                        sct_workspace_show(arena, project->workspace, project->project_file),
                        "the package needs a \"name\" such as com.example.tools");
    *out = sct_str_format(arena, "Packages/%.*s/", SCT_FMT(name));
    return SCT_OK;
}

static sct_status write_package(sct_package_job *job, sct_error *err) {
    archive *a = SCT_NEW(job->graph->arena, archive);
    a->job = job;
    a->arena = job->graph->arena;
    SCT_TRY(find_prefix(&a->prefix, a->arena, job->graph->project, err));
    start_zlib(a);
    SCT_TRY(add_items(a, job->items, err));
    if (a->written.count == 0)
        return sct_fail(err, SCT_ERR_NOT_FOUND, job->temp_file->path,
                        "there is nothing under Assets to put in the package");
    job->items = a->written;
    SCT_TRY(add_zeroes(a, 2 * TAR_BLOCK, err));
    return write_compressed(a, SCT_STR(""), Z_FINISH, err);
}

/* Our gzip header has a name, no time and no system. */
static bool is_ours(sct_str head) {
    return head.len > 9 && memcmp(head.ptr, "\x1f\x8b\x08\x08\0\0\0\0", 8) == 0 && head.ptr[9] == '\xff';
}

/* Reading. */

typedef struct member {
    sct_str path, asset, meta; /* a NULL ptr for one that is absent */
} member;

#define archive_damaged(err, name, why) sct_fail(err, SCT_ERR_SYNTAX, name, "the package is damaged: " why)

static void end_inflating(void *zlib) {
    inflateEnd(zlib);
}

static sct_status inflate_all(sct_str *out, sct_arena *arena, sct_str bytes, const char *name,
                              sct_error *err) {
    enum { STEP = 1 << 20 };
    z_stream *zlib = SCT_NEW(arena, z_stream);
    sct_buf tar = { .arena = arena };
    if (inflateInit2(zlib, 16 + MAX_WBITS) != Z_OK) sct_arena_exhausted(arena);
    sct_arena_defer(arena, end_inflating, zlib);
    zlib->next_in = (const Bytef *)bytes.ptr;
    zlib->avail_in = (uInt)sct_str_head(bytes, SCT_MAX_FILE_BYTES).len;
    int result = Z_OK;
    while (result == Z_OK && tar.len < SCT_MAX_FILE_BYTES) {
        zlib->next_out = (Bytef *)sct_buf_reserve(&tar, STEP);
        zlib->avail_out = STEP;
        result = inflate(zlib, Z_NO_FLUSH);
        tar.len += STEP - zlib->avail_out;
    }
    if (result == Z_MEM_ERROR) sct_arena_exhausted(arena);
    if (result == Z_OK || bytes.len > SCT_MAX_FILE_BYTES)
        return sct_fail(err, SCT_ERR_LIMIT, name, "the package holds 2 GiB or more, which cannot be read");
    *out = sct_buf_str(&tar);
    return result == Z_STREAM_END ? SCT_OK : archive_damaged(err, name, "the file is cut short or corrupt");
}

static sct_str tar_field(sct_str header, size_t start, size_t end) {
    sct_str field = sct_str_from(sct_str_head(header, end), start);
    return sct_str_trim(sct_str_cut(&field, '\0'));
}

static void add_read_file(sct_package_contents *out, sct_arena *arena, sct_str path, sct_str bytes) {
    sct_asset_type type =
        sct_str_ends(path, ".meta") ? SCT_ASSET_SIDECAR : sct_asset_type_by_name(&sct_engine_unity, path);
    if (bytes.ptr)
        SCT_PUSH(arena, out->files, (sct_pack_input){ .path = path, .type = type, .bytes = bytes });
}

/* The editor may write `./` before a GUID, and a second line after a path. */
static sct_status read_package(sct_package_contents *out, sct_arena *arena, sct_str bytes, const char *name,
                               sct_error *err) {
    enum { MAX_PATH_BYTES = 4000 };
    sct_str tar;
    SCT_TRY(inflate_all(&tar, arena, bytes, name, err));
    SCT_VEC(member) members = { 0 };
    sct_map by_guid = { .arena = arena };
    while (tar.len && tar.ptr[0]) {
        sct_str entry = tar_field(tar, 0, MODE), guid = sct_path_name(sct_path_folder(entry)),
                part = sct_path_name(entry);
        uint64_t size;
        if (tar.len < TAR_BLOCK || !sct_parse_digits(&size, tar_field(tar, SIZE, TIME), 8) ||
            size > tar.len - TAR_BLOCK)
            return archive_damaged(err, name, "its archive is cut short or corrupt");
        sct_str content = { tar.ptr + TAR_BLOCK, (size_t)size };
        tar = sct_str_from(tar, TAR_BLOCK + content.len + -content.len % TAR_BLOCK);
        size_t *index = sct_map_at(&by_guid, guid);
        if (*index >= members.count) {
            *index = members.count;
            SCT_PUSH(arena, members, (member){ 0 });
        }
        member *m = &members.items[*index];
        if (sct_str_is(part, "asset")) m->asset = content;
        if (sct_str_is(part, "asset.meta")) m->meta = content;
        if (sct_str_is(part, "pathname")) m->path = tar_field(sct_str_cut(&content, '\n'), 0, MAX_PATH_BYTES);
    }
    SCT_EACH (const member, m, members) {
        if (m->path.len == 0 && m->asset.ptr) return archive_damaged(err, name, "an asset has no path");
        if (m->path.len == 0) continue;
        add_read_file(out, arena, sct_str_copy(arena, m->path), m->asset);
        add_read_file(out, arena, SCT_CONCAT(arena, m->path, SCT_STR(".meta")), m->meta);
    }
    return SCT_OK;
}

const sct_package_rules sct_unity_package_rules = {
    .extension = "unitypackage",
    .is_ours = is_ours,
    .write = write_package,
    .read = read_package,
};
