#include "support/command.h"
#include "support/output.h"

#include <string.h>

/* A pack has each path from the project's root, without a scheme such as `res://`. */
static sct_status find_by_path(sct_pack_entry *out, const sct_pack *pack, const char *word, sct_error *err) {
    const char *scheme_end = strstr(word, "://"), *path = scheme_end ? scheme_end + strlen("://") : word;
    sct_listing *listing;
    sct_status status = sct_pack_list(&listing, pack, err);
    if (status != SCT_OK) return status;
    const sct_listed *row;
    for (size_t i = 0; (row = sct_listing_at(listing, i)); i++)
        if (*path && !(row->entry.flags & SCT_ENTRY_NO_ASSET) && strcmp(row->path, path) == 0) break;
    if (row) *out = row->entry;
    status = row ? SCT_OK : SCT_ERR_NOT_FOUND;
    sct_listing_free(listing);
    return status;
}

static sct_status copy_out(const sct_pack *pack, const sct_pack_entry *entry, sct_error *err) {
    char buffer[64 << 10];
    sct_pack_cursor *cursor;
    sct_status status = sct_pack_cursor_new(&cursor, pack, err);
    for (uint64_t done = 0; status == SCT_OK && done < entry->size && !ferror(stdout);
         done += sizeof buffer) {
        size_t size = entry->size - done < sizeof buffer ? (size_t)(entry->size - done) : sizeof buffer;
        status = sct_pack_read(buffer, size, cursor, entry, done, err);
        if (status == SCT_OK) fwrite(buffer, 1, size, stdout);
    }
    sct_pack_cursor_free(cursor);
    return status;
}

static int print_asset(const invocation *call, const sct_pack *pack, const char *word) {
    sct_error err = { 0 };
    sct_asset_id id;
    sct_pack_entry entry;
    sct_status status = sct_pack_parse_id(&id, pack, (sct_str){ word, strlen(word) })
                            ? sct_pack_find(&entry, pack, id, &err)
                            : SCT_ERR_NOT_FOUND;
    if (status == SCT_ERR_NOT_FOUND) status = find_by_path(&entry, pack, word, &err);
    if (status == SCT_ERR_NOT_FOUND) {
        snprintf(err.file, sizeof err.file, "%s", call->operands[0]);
        snprintf(err.text, sizeof err.text, "no asset has the ID or the path %s; `scenetool ls` lists them",
                 word);
        print_error(&err);
        return EXIT_FOUND;
    }
    if (status == SCT_OK) status = copy_out(pack, &entry, &err);
    return status == SCT_OK ? EXIT_OK : print_error(&err);
}

static int run(const invocation *call) {
    sct_pack *pack;
    sct_error err;
    if (open_packs(&pack, call, call->operand_count - 1, &err) != SCT_OK) return print_error(&err);
    int status = print_asset(call, pack, call->operands[call->operand_count - 1]);
    sct_pack_close(pack);
    return status;
}

const command cat_command = {
    .name = "cat",
    .operands = "PACK... ID",
    .summary = "write one asset of a pack to standard output",
    .details = "ID may also be the asset's path, as `ls` shows it or with res:// before it.\n"
               "Exits 1 if there is no such asset.\n",
    .example = "scenetool cat game.pack 9147625303519382551 >logo.png",
    .min_operands = 2,
    .max_operands = ANY_NUMBER,
    .run = run,
};
