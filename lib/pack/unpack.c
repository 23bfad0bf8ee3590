/* The `unpack` job. A pack's paths are not trusted: each is checked as text, and against the symbolic links
 * on the disk, before anything is written. */
#include "base/file.h"
#include "base/path.h"
#include "pack/pack.h"

typedef struct out_file {
    const sct_pack_entry *entry;
    sct_record content;
    sct_str name, path; /* relative to the folder, and to the working directory */
    bool is_up_to_date;
    sct_temp_file *temp_file;
} out_file;

typedef struct unpacker {
    const sct_pack *pack;
    const char *folder;
    sct_unpack_opts opts;
    sct_arena *arena;
    sct_pack_cursor *cursor;
    sct_str real_folder;
    SCT_VEC(out_file) files;
    sct_map names; /* to IS_FILE or IS_FOLDER */
    sct_strs folders;
    sct_temp_file *last_temp_file;
} unpacker;

enum { IS_FILE, IS_FOLDER };

/* Windows also splits at a back slash, and drops the dots and spaces that end a name. */
static bool is_safe_name(sct_arena *arena, sct_str name) {
    sct_str rest = sct_path_forward(arena, name);
    if (rest.len == 0 || sct_str_ends(rest, "/") || (rest.len > 1 && rest.ptr[1] == ':')) return false;
    while (rest.len) {
        sct_str part = sct_str_cut(&rest, '/');
        while (sct_str_ends(part, ".") || sct_str_ends(part, " ")) part.len--;
        if (part.len == 0) return false;
        for (sct_str kept = SCT_STR(".git .hg .svn .scenetool"); kept.len;)
            if (sct_str_eq_nocase(part, sct_str_cut(&kept, ' '))) return false;
    }
    return true;
}

static sct_str path_of(const unpacker *u, sct_str name) {
    return sct_str_format(u->arena, "%s%s%.*s", u->folder,
                          sct_str_ends(sct_str_of(u->folder), "/") ? "" : "/", SCT_FMT(name));
}

static sct_status claim_name(unpacker *u, sct_str name, size_t kind, sct_error *err) {
    size_t *claimed = sct_map_at(&u->names, name);
    if (*claimed == IS_FOLDER && kind == IS_FOLDER) return SCT_OK;
    if (*claimed != SCT_NO_INDEX)
        return sct_fail(err, SCT_ERR_SYNTAX, NULL, "nothing was unpacked: two assets have the path %.*s",
                        SCT_FMT(name));
    *claimed = kind;
    if (sct_path_folder(name).len) SCT_TRY(claim_name(u, sct_path_folder(name), IS_FOLDER, err));
    sct_str path = path_of(u, name), real;
    if (kind == IS_FOLDER) SCT_PUSH(u->arena, u->folders, path);
    sct_file_kind there = sct_os_stat(path.ptr).kind;
    if (there == SCT_ABSENT) return SCT_OK;
    SCT_TRY(sct_os_real_path(&real, u->arena, path.ptr, err));
    if (!sct_str_eq_nocase(real, sct_path_join(u->arena, u->real_folder, name)) ||
        !sct_path_within(real, u->real_folder))
        return sct_fail(err, SCT_ERR_IO, path.ptr,
                        "nothing was unpacked: this is a symbolic link, which is never written through");
    if (there == (kind == IS_FILE ? SCT_REGULAR : SCT_FOLDER)) return SCT_OK;
    return sct_fail(err, SCT_ERR_IO, path.ptr, "nothing was unpacked: this is in the way of a %s",
                    kind == IS_FILE ? "file" : "folder");
}

static sct_status check_present(const unpacker *u, out_file *f, sct_error *err) {
    if (sct_os_stat(f->path.ptr).kind == SCT_ABSENT) return SCT_OK;
    sct_pack_input there = { .source = f->path.ptr };
    SCT_TRY(sct_pack_inputs_digest(u->arena, (sct_pack_inputs){ &there, 1, 0 }, 1, err));
    f->is_up_to_date = there.size == f->entry->size && there.hash == f->entry->hash;
    if (f->is_up_to_date || u->opts.flags & SCT_UNPACK_REPLACE) return SCT_OK;
    return sct_fail(err, SCT_ERR_CHANGED, f->path.ptr,
                    "nothing was unpacked: this file differs from the pack's; use --force to overwrite it");
}

static sct_status add_file(unpacker *u, const sct_listed *row, sct_error *err) {
    out_file f = { &row->entry, .name = *row->path ? sct_str_of(row->path)
                                                   : sct_entry_file_name(u->arena, u->pack, &row->entry) };
    SCT_TRY(sct_pack_content(&f.content, u->pack, f.entry, err));
    if (!is_safe_name(u->arena, f.name))
        return sct_fail(err, SCT_ERR_SYNTAX, f.content.layer->name,
                        "nothing was unpacked: the path %s is not safe to write", f.name.ptr);
    f.path = path_of(u, f.name);
    SCT_TRY(claim_name(u, f.name, IS_FILE, err));
    SCT_TRY(check_present(u, &f, err));
    SCT_PUSH(u->arena, u->files, f);
    return SCT_OK;
}

/* A batch's first temp file must be in the topmost folder, so it is a dummy that is never renamed. */
static sct_status start_batch(unpacker *u, sct_error *err) {
    SCT_TRY(sct_temp_file_plan(&u->last_temp_file, u->arena, path_of(u, SCT_STR(".scenetool-unpack")).ptr,
                               NULL, err));
    u->last_temp_file->path = u->folder;
    sct_arena_defer(u->arena, sct_temp_file_discard, u->last_temp_file);
    return sct_temp_file_create(u->last_temp_file, u->arena, err);
}

static sct_status write_file(unpacker *u, out_file *f, sct_error *err) {
    if (!u->last_temp_file) SCT_TRY(start_batch(u, err));
    SCT_TRY(sct_temp_file_open_next(&f->temp_file, u->arena, f->path.ptr, u->last_temp_file, err));
    u->last_temp_file = f->temp_file;
    for (uint64_t done = 0; done < f->entry->size;) {
        sct_str view;
        SCT_TRY(sct_cursor_view(&view, u->cursor, f->content.layer, f->content.start + done, err));
        if (view.len > f->entry->size - done) view.len = (size_t)(f->entry->size - done);
        SCT_TRY(sct_temp_file_write(f->temp_file, view, err));
        done += view.len;
    }
    return sct_temp_file_close(f->temp_file, err);
}

/* In this order each block is decompressed once. */
static int compare_offsets(const void *left, const void *right) {
    const sct_record *a = &((const out_file *)left)->content, *b = &((const out_file *)right)->content;
    if (a->layer != b->layer) return SCT_ORDER(a->layer, b->layer);
    return a->start != b->start ? SCT_ORDER(a->start, b->start) : SCT_ORDER(a->entry.number, b->entry.number);
}

static sct_status unpack(sct_arena *arena, void *context, sct_error *err) {
    unpacker *u = context;
    u->arena = u->names.arena = sct_arena_child(arena);
    sct_listing *listing;
    SCT_TRY(sct_listing_read(&listing, arena, u->pack, err));
    SCT_TRY(sct_cursor_open(&u->cursor, arena, u->pack, err));
    SCT_TRY(sct_temp_file_folder(u->arena, sct_path_given(arena, u->folder), err));
    SCT_TRY(sct_os_real_path(&u->real_folder, arena, u->folder, err));
    SCT_EACH (const sct_listed, row, listing->rows)
        if (!(row->entry.flags & SCT_ENTRY_NO_ASSET)) SCT_TRY(add_file(u, row, err));
    SCT_SORT(u->files, compare_offsets);
    sct_temp_files_clear(u->arena, u->real_folder);
    SCT_EACH (const sct_str, folder, u->folders) {
        sct_temp_files_clear(u->arena, *folder);
        SCT_TRY(sct_temp_file_folder(u->arena, *folder, err));
    }
    SCT_EACH (out_file, f, u->files)
        if (!f->is_up_to_date) SCT_TRY(write_file(u, f, err));
    SCT_EACH (const out_file, f, u->files)
        if (f->temp_file) SCT_TRY(sct_temp_file_publish(f->temp_file, err));
    return SCT_OK;
}

sct_status sct_pack_unpack(size_t *count, const sct_pack *pack, const char *folder,
                           const sct_unpack_opts *opts, sct_error *err) {
    unpacker u = { .pack = pack, .folder = folder };
    SCT_TRY(sct_opts_read(&u.opts, sizeof u.opts, opts, err));
    if (!*folder) return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "the folder's name is empty");
    SCT_TRY(sct_call(NULL, unpack, &u, err));
    if (count) *count = u.files.count;
    return SCT_OK;
}
