/* What a caller does with the result of a merge: read it, write it and free it. */
#include "merge/merged.h"

#include "base/file.h"
#include "base/path.h"
#include "change/output.h"

const char *sct_choice_name(sct_choice choice) {
    static const char *const names[] = { NULL, "ours", "theirs", "base", "value", "both", "both-reversed" };
    return (size_t)choice < SCT_COUNT(names) ? names[choice] : NULL;
}

void sct_merged_free(sct_merged *merged) {
    if (merged) sct_arena_free(merged->arena);
}

sct_str sct_merged_text(const sct_merged *merged) {
    return merged->text;
}

typedef struct writing {
    const sct_merged *merged;
    const char *path;
    sct_str text;
} writing;

static sct_status write_result(sct_arena *arena, void *context, sct_error *err) {
    const writing *call = context;
    const sct_merged *merged = call->merged;
    const char *path = sct_path_in(arena, merged->folder, call->path);
    bool is_written;
    if (sct_file_equals(&is_written, arena, path, call->text, NULL) == SCT_OK && is_written) return SCT_OK;
    sct_outputs outputs = { arena, merged->own_path, .versions = { (sct_str *)merged->inputs, SCT_SIDES, 0 },
                            .folder = merged->folder };
    if (!sct_str_is(sct_str_of(merged->ours_path), call->path))
        SCT_TRY(sct_output_claim(&outputs, call->path, SCT_OUTPUT_DOCUMENT, err));
    return sct_file_write(arena, path, call->text, err);
}

sct_status sct_merged_write(const sct_merged *merged, const char *path, sct_error *err) {
    return sct_call(NULL, write_result, &(writing){ merged, path, merged->text }, err);
}

static sct_status claim_report(sct_arena *arena, void *context, sct_error *err) {
    const writing *call = context;
    return sct_output_claim(
        &(sct_outputs){ arena, .input = call->merged->ours_path, .folder = call->merged->folder }, call->path,
        SCT_OUTPUT_CONFLICTS, err);
}

sct_status sct_merged_check_report(const sct_merged *merged, const char *path, sct_error *err) {
    return sct_call(NULL, claim_report, &(writing){ merged, .path = path }, err);
}

const sct_conflict *sct_merged_conflict(const sct_merged *merged, size_t index) {
    return index < merged->conflicts.count ? &merged->conflicts.items[index] : NULL;
}

size_t sct_merged_unsettled_count(const sct_merged *merged) {
    return merged->unresolved;
}

const sct_settled *sct_merged_settled(const sct_merged *merged, size_t index) {
    return index < merged->settled.count ? &merged->settled.items[index] : NULL;
}

const sct_changes *sct_merged_account(const sct_merged *merged) {
    return merged->provenance;
}
