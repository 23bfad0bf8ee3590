#include "edit/earlier.h"

#include "base/file.h"

#define MOST_COMMITS "200"

static bool is_file(const char *base) {
    return base && sct_os_stat(base).kind != SCT_ABSENT && sct_os_stat(base).kind != SCT_FOLDER;
}

sct_status sct_earlier_check_base(sct_workspace *workspace, const sct_file *scope, const char *base,
                                  sct_error *err) {
    sct_str text;
    if (!base) return SCT_OK;
    if (is_file(base))
        return sct_os_stat(base).kind == SCT_REGULAR
                   ? sct_file_read_head(&text, workspace->arena, base, 1, err)
                   : SCT_OK;
    sct_git *git = sct_git_find(workspace->arena, scope->path);
    if (!git)
        return sct_fail(err, SCT_ERR_NOT_FOUND, base,
                        "no such file, and no git repository in which it could be a revision");
    return sct_git_find_tree(&text, git, base, err);
}

static void add_version(sct_earlier *earlier, sct_str text) {
    sct_arena *arena = earlier->workspace->arena;
    sct_doc *doc = sct_doc_open(arena, earlier->file->path.ptr, text, NULL);
    (void)sct_doc_survey(doc);
    SCT_PUSH(arena, earlier->versions, doc);
}

static void start(sct_earlier *earlier) {
    sct_arena *arena = earlier->workspace->arena;
    sct_str text;
    earlier->started = true;
    if (is_file(earlier->base)) {
        if (sct_file_read(&text, arena, earlier->base, NULL) == SCT_OK) add_version(earlier, text);
        return;
    }
    earlier->git = sct_git_find(arena, earlier->file->path);
    if (!earlier->git) return;
    sct_str path = sct_git_path(earlier->git, earlier->file->path);
    SCT_PUSH(arena, earlier->names,
             sct_str_format(arena, "%s:%s", earlier->base ? earlier->base : "HEAD", path.ptr));
}

/* Each commit gives `ID NUL newline PATH NUL`, the path being the one that the file had then. */
static void read_log(sct_earlier *earlier) {
    sct_git *git = earlier->git;
    earlier->has_log = true;
    sct_str log =
        sct_git_ask(git, SCT_GIT_ARGS("log", "-z", "-n", MOST_COMMITS, "--follow", "--no-show-signature",
                                      "--name-only", "--format=%H", earlier->base ? earlier->base : "HEAD",
                                      "--", sct_git_path(git, earlier->file->path).ptr));
    while (log.len) {
        sct_str commit = sct_str_cut(&log, '\0');
        if (!sct_str_starts(log, "\n")) continue;
        sct_str path = sct_str_from(sct_str_cut(&log, '\0'), 1);
        SCT_PUSH(git->arena, earlier->names,
                 sct_str_format(git->arena, "%.*s:%.*s", SCT_FMT(commit), SCT_FMT(path)));
    }
}

sct_doc *sct_earlier_version(sct_earlier *earlier, size_t age) {
    if (!earlier->started) start(earlier);
    if (earlier->git && age > 0 && !earlier->has_log) read_log(earlier);
    while (earlier->git && earlier->versions.count <= age && earlier->versions.count < earlier->names.count) {
        /* A repository of its own for each read, so that fixing many files does not leave a process for each.
         */
        sct_git git = { .arena = sct_arena_child(earlier->workspace->arena), .top = earlier->git->top };
        sct_str text;
        bool found = sct_git_read(&text, git.arena, &git, earlier->names.items[earlier->versions.count],
                                  NULL) == SCT_OK;
        add_version(earlier, found ? sct_str_copy(earlier->workspace->arena, text) : SCT_STR(""));
        sct_arena_free(git.arena);
    }
    return age < earlier->versions.count ? earlier->versions.items[age] : NULL;
}
