#include "command.h"
#include "output.h"

static const char *const status_names[] = {
    [SCT_ID_OK] = "ok", [SCT_ID_MISSING] = "missing", [SCT_ID_DUPLICATE] = "duplicate"
};

static void print_row_as_json(const sct_id_row *row, size_t index) {
    begin_json_item(stdout, index);
    print_json_field(stdout, "", "id", row->id);
    print_json_field(stdout, ", ", "name", row->name);
    print_json_field(stdout, ", ", "file", row->file);
    printf(", \"line\": %u", (unsigned)row->line);
    print_json_field(stdout, ", ", "status", status_names[row->status]);
}

static void print_row(const sct_id_row *row) {
    print_text(stdout, *row->id ? row->id : "-");
    putchar('\t');
    print_text(stdout, row->name);
    putchar('\t');
    print_text(stdout, row->file);
    printf(":%u\t", (unsigned)row->line);
    set_colour(stdout, row->status == SCT_ID_OK ? FAINT : RED);
    fputs(status_names[row->status], stdout);
    set_colour(stdout, PLAIN);
    putchar('\n');
}

static int run(const invocation *call) {
    sct_ids *ids;
    sct_error err;
    sct_ids_opts opts =
        SCT_IDS_OPTS(.log = &call->log, .flags = has_option(call, "assets") ? SCT_IDS_ASSETS : 0);
    if (sct_ids_list(&ids, call->operands, call->operand_count, &opts, &err) != SCT_OK)
        return print_error(&err);
    bool json = option_is(call, "format", "json"), faulty = sct_ids_unread_count(ids) > 0;
    size_t count = 0;
    if (json) fputs("{\"ids\": ", stdout);
    for (const sct_id_row *row; (row = sct_ids_row(ids, count)); count++) {
        faulty |= row->status != SCT_ID_OK;
        if (json)
            print_row_as_json(row, count);
        else
            print_row(row);
    }
    if (json) end_json_list(stdout, count);
    if (json) puts("}");
    sct_ids_free(ids);
    return faulty ? EXIT_FOUND : EXIT_FINE;
}

const command ids_command = {
    .name = "ids",
    .operands = "[PATH...]",
    .summary = "list the IDs of entities or assets",
    .details = "Prints a row for each entity: its ID, name, place and status, parted by tabs.\n"
               "Exits 1 if an ID is missing or duplicated, or a file is too damaged to list.\n",
    .example = "scenetool ids Assets/Scenes/Level.hazel",
    .options = (const option[]){ { "assets", NULL, "list assets instead", 0 }, FORMAT_OPTION, { 0 } },
    .most_operands = ANY_NUMBER,
    .run = run,
};
