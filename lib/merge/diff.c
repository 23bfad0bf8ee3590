/* The `diff` job, on two files. */
#include "merge/compare.h"
#include "merge/versions.h"

typedef struct diffing {
    sct_changes **out;
    sct_input inputs[2];
    sct_diff_opts opts;
} diffing;

const char *sct_change_kind_name(sct_change_kind kind) {
    static const char *const names[] = { "added", "removed",   "changed",   "renamed",
                                         "moved", "reordered", "id-changed" };
    return (size_t)kind < SCT_COUNT(names) ? names[kind] : "changed";
}

static sct_status diff(sct_arena *arena, void *context, sct_error *err) {
    const diffing *call = context;
    sct_arena *scratch = sct_arena_child(arena);
    sct_read_inputs read;
    const sct_str *texts = read.texts;
    const char *names[2] = { call->inputs[0].path ? call->inputs[0].path : "before",
                             call->inputs[1].path ? call->inputs[1].path : "after" };
    SCT_TRY(sct_inputs_read(&read, scratch, NULL, call->inputs, 2, err));
    sct_workspace *workspace;
    SCT_TRY(sct_workspace_open(&workspace, scratch, &sct_disk, call->opts.log, err));
    sct_changes *changes = sct_changes_new(arena);
    SCT_TRY(sct_compare(changes, workspace, call->opts.path ? call->opts.path : names[texts[1].len > 0],
                        texts, names, call->opts.flags, err));
    sct_arena_free(scratch);
    *call->out = changes;
    return SCT_OK;
}

sct_status sct_diff(sct_changes **out, sct_input before, sct_input after, const sct_diff_opts *opts,
                    sct_error *err) {
    diffing call = { .out = out, .inputs = { before, after } };
    sct_arena *kept;
    *out = NULL;
    SCT_TRY(sct_opts_read(&call.opts, sizeof call.opts, opts, err));
    return sct_call(&kept, diff, &call, err);
}

void sct_changes_free(sct_changes *changes) {
    if (changes) sct_arena_free(changes->arena);
}

const sct_change *sct_changes_at(const sct_changes *changes, size_t index) {
    return index < changes->list.count ? &changes->list.items[index] : NULL;
}
