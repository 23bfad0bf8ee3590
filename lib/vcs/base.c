#include "vcs/base.h"

#include "base/file.h"
#include "project/patched.h"
#include "vcs/git.h"

static sct_status patch_with_file(const sct_store **out, sct_workspace *present, const sct_file *scope,
                                  const char *base, sct_error *err) {
    sct_patched *patched = sct_patched_new(present->arena, present->store);
    sct_patched_file file = { .path = scope->path };
    if (scope->is_folder)
        return sct_fail(err, SCT_ERR_ARGUMENT, base,
                        "a file can be the base of one file only; name that one");
    SCT_TRY(sct_file_read(&file.text, present->arena, base, err));
    sct_patched_set(patched, file);
    *out = &patched->store;
    return SCT_OK;
}

sct_status sct_base_open(sct_workspace **out, sct_workspace *present, const sct_file *scope, const char *base,
                         sct_error *err) {
    sct_file_kind kind = base ? sct_os_stat(base).kind : SCT_ABSENT;
    sct_git *git = sct_git_find(present->arena, scope->path);
    const sct_store *store = NULL;
    *out = NULL;
    if (kind == SCT_REGULAR || kind == SCT_SPECIAL)
        SCT_TRY(patch_with_file(&store, present, scope, base, err));
    else if (base && !git)
        return sct_fail(err, SCT_ERR_NOT_FOUND, base,
                        "no such file, and no git repository in which it could be a revision");
    else if (base)
        SCT_TRY(sct_git_store(&store, git, base, err));
    else if (!git || sct_git_store(&store, git, "HEAD", NULL) != SCT_OK)
        return SCT_OK;
    *out = sct_workspace_version(present, store);
    return SCT_OK;
}
