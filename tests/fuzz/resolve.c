/* A merge of a whole project, in real git. The input is a bundle of the base's files. A path that starts with
 * `ours/` or `theirs/` is that side's version, and an empty one is that side's deletion. */
#include "fuzz/fuzz.h"

#include "document/document.h"
#include "git/git.h"
#include "text/sequence.h"

#include <scenetool/vcs.h>

/* `branch` is empty for the base. */
static void add_commit(sct_buf *stream, fuzz_files files, const char *branch) {
    sct_buf_format(stream, "commit refs/heads/%s\ncommitter a <a@example.com> 0 +0000\ndata 0\n%s",
                   *branch ? branch : "base", *branch ? "from refs/heads/base\n" : "");
    SCT_EACH (const fuzz_file, file, files) {
        sct_str path = file->path, side = SCT_STR("");
        if (sct_str_starts(path, "ours/") || sct_str_starts(path, "theirs/")) side = sct_str_cut(&path, '/');
        if (!sct_str_is(side, branch) || path.len == 0 || sct_str_has(path, ".git")) continue;
        const char *quoted = sct_quote_path(stream->arena, path, "").ptr;
        if (side.len && file->text.len == 0) {
            sct_buf_format(stream, "D %s\n", quoted);
            continue;
        }
        sct_buf_format(stream, "M 100644 inline %s\ndata %zu\n", quoted, file->text.len);
        sct_buf_add(stream, file->text);
        sct_buf_add_char(stream, '\n');
    }
}

/* NULL if git refuses a path. */
static sct_git *make_repository(sct_arena *arena, fuzz_files files) {
    sct_buf stream = { .arena = arena };
    sct_git *git;
    sct_str output;
    fuzz_write(arena, SCT_STR(".git/HEAD"), SCT_STR("ref: refs/heads/ours\n"));
    fuzz_write(arena, SCT_STR(".git/objects/info/packs"), SCT_STR(""));
    fuzz_write(arena, SCT_STR(".git/refs/tags/.keep"), SCT_STR(""));
    fuzz_write(arena, SCT_STR(".git/config"),
               SCT_STR("[core]\nfsync = none\n[fastimport]\nunpackLimit = 0\n"));
    add_commit(&stream, files, "");
    add_commit(&stream, files, "ours");
    add_commit(&stream, files, "theirs");
    FUZZ_REQUIRE(sct_git_open(&git, arena, NULL, NULL) == SCT_OK, "no repository");
    const char *const *args = SCT_GIT_ARGS("fast-import", "--quiet");
    return sct_git_run(&output, git, args, sct_buf_str(&stream), NULL) == SCT_OK ? git : NULL;
}

/* Returns false if there is no open conflict. The seed picks among its choices. */
static bool answer_next(sct_resolution *resolution, size_t seed) {
    for (size_t file = 0; sct_resolution_path(resolution, file); file++) {
        const sct_conflict *conflict;
        for (size_t i = 0; (conflict = sct_merged_conflict(sct_resolution_merged(resolution, file), i));
             i++) {
            if (conflict->choice != SCT_UNDECIDED) continue;
            const sct_choice all[] = { SCT_TAKE_OURS, SCT_TAKE_THEIRS, SCT_TAKE_BASE, SCT_TAKE_BOTH,
                                       SCT_TAKE_BOTH_REVERSED };
            sct_choice choice = SCT_UNDECIDED;
            for (size_t k = seed; k < seed + SCT_COUNT(all); k++)
                if (conflict->choices & 1U << all[k % SCT_COUNT(all)]) choice = all[k % SCT_COUNT(all)];
            sct_error err;
            FUZZ_REQUIRE(sct_resolution_decide(resolution, file, i, choice, NULL, &err) == SCT_OK,
                         "a choice on offer cannot be taken: %s", err.text);
            return true;
        }
    }
    return false;
}

static bool is_damaged(sct_arena *arena, sct_str path, sct_str text) {
    const sct_doc *doc = sct_doc_open(arena, sct_str_copy(arena, path).ptr, text, NULL);
    return text.len && (doc->engine ? !sct_text_is_valid(arena, doc->path, text)
                                    : doc->error.rule != SCT_RULE_UNREADABLE);
}

static void require_sound(sct_arena *arena, sct_git *git, const char *tree) {
    sct_str paths, text;
    FUZZ_REQUIRE(sct_git_run(&paths, git, SCT_GIT_ARGS("ls-tree", "-rz", "--name-only", tree), SCT_STR(""),
                             NULL) == SCT_OK,
                 "no tree");
    while (paths.len) {
        sct_str path = sct_str_cut(&paths, '\0');
        if (sct_git_read(&text, arena, git, sct_str_format(arena, "%s:%.*s", tree, SCT_FMT(path)), NULL) ==
            SCT_OK)
            FUZZ_REQUIRE(!is_damaged(arena, path, text), "%.*s is damaged now:\n%s", SCT_FMT(path), text.ptr);
    }
}

/* Every conflict has an answer, and sound files give a sound result. */
void fuzz_resolve(sct_arena *arena, sct_str input) {
    enum { MOST_ANSWERS = 200 };
    sct_str head;
    fuzz_files files = fuzz_unbundle(&head, arena, input);
    sct_arena *own = sct_arena_child(arena);
    sct_resolution *resolution = NULL;
    const char *tree;
    fuzz_sandbox_allow_git();
    sct_git *git = make_repository(own, files);
    if (git && sct_resolution_open_revisions(&resolution, "ours", "theirs", NULL, NULL) == SCT_OK) {
        for (size_t count = 0; answer_next(resolution, input.len >> count % 8); count++)
            FUZZ_REQUIRE(count < MOST_ANSWERS, "the questions do not end");
        bool is_sound = sct_resolution_left_count(resolution) == 0;
        SCT_EACH (const fuzz_file, file, files) is_sound &= !is_damaged(arena, file->path, file->text);
        if (sct_resolution_write_tree(&tree, resolution, NULL) == SCT_OK && is_sound)
            require_sound(arena, git, tree);
    }
    sct_resolution_free(resolution);
    sct_arena_free(own);
}
