#include "output.h"
#include "packs.h"

#include <inttypes.h>

static sct_status print_links(const sct_pack *pack, const sct_pack_entry *entry, sct_error *err) {
    fputs(", \"dependencies\": [", stdout);
    for (size_t i = 0; i < entry->link_count; i++) {
        sct_asset_id id;
        sct_status status = sct_pack_link(&id, pack, entry, i, err);
        if (status != SCT_OK) return status;
        printf("%s\"%s\"", i ? ", " : "", sct_pack_spell_id(pack, id).text);
    }
    putchar(']');
    return SCT_OK;
}

/* The rows whose flags of SCT_ENTRY_NO_ASSET are `kind`. */
static sct_status print_json_rows(const sct_pack *pack, const sct_listing *listing, uint32_t kind,
                                  sct_error *err) {
    size_t count = 0;
    const sct_listed *row;
    for (size_t i = 0; (row = sct_listing_at(listing, i)); i++) {
        const sct_pack_entry *entry = &row->entry;
        if ((entry->flags & SCT_ENTRY_NO_ASSET) != kind) continue;
        begin_json_item(stdout, count++);
        print_json_field(stdout, "", "id", sct_pack_spell_id(pack, entry->id).text);
        print_json_field(stdout, ", ", "path", row->path);
        if (kind) continue;
        printf(", \"size\": %" PRIu64 ", \"type\": \"%s\", \"hash\": \"%016" PRIx64
               "\", \"root\": %s, \"start\": %s",
               entry->size, sct_asset_type_name(entry->type), entry->hash,
               entry->flags & SCT_ENTRY_ROOT ? "true" : "false",
               entry->flags & SCT_ENTRY_START ? "true" : "false");
        sct_status status = print_links(pack, entry, err);
        if (status != SCT_OK) return status;
    }
    end_json_list(stdout, count);
    return SCT_OK;
}

static sct_status print_as_json(const sct_pack *pack, const sct_listing *listing, sct_error *err) {
    static const struct {
        const char *opening;
        uint32_t kind;
    } lists[] = { { "{\"assets\": ", 0 },
                  { ", \"removed\": ", SCT_ENTRY_REMOVED },
                  { ", \"elsewhere\": ", SCT_ENTRY_ELSEWHERE } };
    for (size_t i = 0; i < COUNT(lists); i++) {
        fputs(lists[i].opening, stdout);
        sct_status status = print_json_rows(pack, listing, lists[i].kind, err);
        if (status != SCT_OK) return status;
    }
    puts("}");
    return SCT_OK;
}

static void print_as_text(const sct_pack *pack, const sct_listing *listing) {
    const sct_listed *row;
    for (size_t i = 0; (row = sct_listing_at(listing, i)); i++) {
        const sct_pack_entry *entry = &row->entry;
        if (entry->flags & SCT_ENTRY_ELSEWHERE) continue;
        printf("%s\t%s\t%" PRIu64 "\t", sct_pack_spell_id(pack, entry->id).text,
               entry->flags & SCT_ENTRY_REMOVED ? "removed" : sct_asset_type_name(entry->type), entry->size);
        print_text(stdout, row->path);
        putchar('\n');
    }
}

static int run(const invocation *call) {
    sct_pack *pack;
    sct_listing *listing = NULL;
    sct_error err;
    sct_status status = open_packs(&pack, call, call->operand_count, &err);
    if (status == SCT_OK) status = sct_pack_list(&listing, pack, &err);
    if (status == SCT_OK && option_is(call, "format", "json"))
        status = print_as_json(pack, listing, &err);
    else if (status == SCT_OK)
        print_as_text(pack, listing);
    sct_listing_free(listing);
    sct_pack_close(pack);
    return status == SCT_OK ? EXIT_FINE : print_error(&err);
}

const command ls_command = {
    .name = "ls",
    .operands = "PACK...",
    .summary = "list the assets of a pack",
    .details =
        "Prints each asset's ID, type, size and path, with tabs between them. Later packs are laid over\n"
        "earlier ones, as patches are.\n",
    .example = "scenetool ls game.pack",
    .options = (const option[]){ FORMAT_OPTION, { 0 } },
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .run = run,
};
