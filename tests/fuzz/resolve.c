/* A merge of a whole project, in real git. The input is a bundle of the base's files. A path that starts with
 * `ours/` or `theirs/` is that side's version, and an empty one is that side's deletion. */
#include "fuzz/fuzz.h"

#include "document/problems.h"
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

static bool has_errors(sct_arena *arena, fuzz_files files) {
    SCT_EACH (const fuzz_file, file, files) {
        sct_doc *doc = sct_doc_open(arena, sct_str_copy(arena, file->path).ptr, file->text, NULL);
        if (!sct_doc_index(doc) && doc->engine) return true;
        sct_problems problems = doc->indexed ? sct_structure_problems(doc) : (sct_problems){ 0 };
        SCT_EACH (const sct_problem, problem, problems)
            if (problem->severity == SCT_ERROR) return true;
    }
    return false;
}

/* The seed picks among the choices. Where a version has errors, one that would bring them back is refused,
 * and then another must work. */
static void answer(sct_resolution *resolution, size_t file, size_t conflict, size_t seed, bool is_broken) {
    const sct_choice all[] = { SCT_TAKE_OURS, SCT_TAKE_THEIRS, SCT_TAKE_BASE, SCT_TAKE_BOTH,
                               SCT_TAKE_BOTH_REVERSED };
    uint32_t offered = sct_merged_conflict(sct_resolution_merged(resolution, file), conflict)->choices;
    sct_error err = { 0 };
    for (size_t k = seed; k < seed + SCT_COUNT(all); k++) {
        sct_choice choice = all[k % SCT_COUNT(all)];
        if (!(offered & 1U << choice)) continue;
        if (sct_resolution_decide(resolution, file, conflict, choice, NULL, &err) == SCT_OK) return;
        FUZZ_REQUIRE(is_broken, "a choice on offer cannot be taken: %s", err.text);
    }
    fuzz_fail("no choice can be taken: %s", err.text);
}

/* Returns false if there is no open conflict. */
static bool answer_next(sct_resolution *resolution, size_t seed, bool is_broken) {
    for (size_t file = 0; sct_resolution_path(resolution, file); file++) {
        const sct_conflict *conflict;
        for (size_t i = 0; (conflict = sct_merged_conflict(sct_resolution_merged(resolution, file), i));
             i++) {
            if (conflict->choice != SCT_UNDECIDED) continue;
            answer(resolution, file, i, seed, is_broken);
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
        bool is_broken = has_errors(arena, files);
        for (size_t count = 0; answer_next(resolution, input.len >> count % 8, is_broken); count++)
            FUZZ_REQUIRE(count < MOST_ANSWERS, "the questions do not end");
        bool is_sound = sct_resolution_left_count(resolution) == 0;
        SCT_EACH (const fuzz_file, file, files) is_sound &= !is_damaged(arena, file->path, file->text);
        if (sct_resolution_write_tree(&tree, resolution, NULL) == SCT_OK && is_sound)
            require_sound(arena, git, tree);
    }
    sct_resolution_free(resolution);
    sct_arena_free(own);
}
