#include "vcs/ages.h"

/* Without a work tree's own settings for the log, which could add lines to it or follow renames. */
#define PLAIN_LOG "log", "-z", "--raw", "--no-abbrev", "--no-show-signature", "--no-follow", "--root"

static const char *pathspec(sct_git *git, sct_str folder) {
    sct_str path = sct_git_path(git, folder);
    return path.len ? sct_str_copy(git->arena, path).ptr : ".";
}

/* commit: '@' NUL {['\n'] ':' modes-and-IDs ' ' status NUL path NUL [new-path NUL]} */
sct_map sct_git_ages(sct_git *git, sct_str folder) {
    sct_map ages = { .arena = git->arena };
    sct_str log =
        sct_git_ask(git, SCT_GIT_ARGS(PLAIN_LOG, "--reverse", "--date-order", "-M100%", "--diff-filter=AR",
                                      "--format=tformat:@", "HEAD", "--", pathspec(git, folder)));
    for (size_t commit = 0; log.len;) {
        sct_str facts = sct_str_trim(sct_str_cut(&log, '\0'));
        if (!sct_str_starts(facts, ":")) {
            commit++;
            continue;
        }
        sct_str path = sct_str_cut(&log, '\0');
        size_t age = sct_str_ends(facts, "R100") ? sct_map_get(&ages, path) : commit;
        if (sct_str_ends(facts, "R100")) path = sct_str_cut(&log, '\0');
        *sct_map_at(&ages, path) = age == SCT_NO_INDEX ? commit : age;
    }
    return ages;
}

sct_git_deleted sct_git_deleted_files(sct_git *git, sct_str folder) {
    sct_git_deleted deleted = { .by_path.arena = git->arena };
    sct_str log = sct_git_ask(git, SCT_GIT_ARGS(PLAIN_LOG, "--no-renames", "--diff-filter=D",
                                                "--format=", "HEAD", "--", pathspec(git, folder)));
    while (log.len) {
        sct_str facts = sct_str_trim(sct_str_cut(&log, '\0'));
        if (!sct_str_starts(facts, ":")) continue;
        sct_str_cut(&facts, ' ');
        sct_str_cut(&facts, ' ');
        if (sct_map_add(&deleted.by_path, sct_str_cut(&log, '\0'), deleted.objects.count))
            SCT_PUSH(git->arena, deleted.objects, sct_str_cut(&facts, ' '));
    }
    return deleted;
}
