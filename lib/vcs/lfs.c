#include "vcs/lfs.h"

#include "text/lines.h"

/* What is not in the local store is fetched, as a checkout of that side would. */
static sct_str content_of(sct_git *git, const char *path, sct_str pointer) {
    sct_str content = sct_git_follow_pointer(git->arena, git, pointer);
    if (sct_is_lfs_pointer(content) &&
        sct_git_run(&content, git, SCT_GIT_ARGS("lfs", "smudge", "--", path), pointer, NULL) != SCT_OK)
        return pointer;
    return content;
}

sct_git *sct_lfs_unwrap(sct_arena *arena, const char *path, sct_str *texts, size_t count) {
    sct_str *contents = SCT_NEW_ARRAY(arena, sct_str, count);
    sct_git *git = NULL;
    for (size_t i = 0; i < count; i++) {
        contents[i] = texts[i];
        if (!sct_is_lfs_pointer(texts[i])) continue;
        if (!git && sct_git_open(&git, arena, ".", NULL) != SCT_OK) return NULL;
        contents[i] = content_of(git, path, texts[i]);
        if (sct_is_lfs_pointer(contents[i])) return NULL;
    }
    memcpy(texts, contents, count * sizeof *texts);
    return git;
}

sct_status sct_lfs_wrap(sct_str *text, sct_git *git, sct_error *err) {
    return sct_git_run(text, git, SCT_GIT_ARGS("lfs", "clean"), *text, err);
}
