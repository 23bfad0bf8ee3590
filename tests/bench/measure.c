/* measure RUNS COMMAND...: prints the shortest wall time of a whole process in microseconds, and its peak
 * memory in KiB. The command's output is dropped, and it may exit 0 or 1; with ANY_STATUS set, anything. */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

static long microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(int argc, char **argv) {
    if (argc < 3) errx(2, "usage: measure RUNS COMMAND...");
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, 1, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&quiet, 1, 2);
    long shortest = LONG_MAX, peak = 0;
    for (long runs = strtol(argv[1], NULL, 10); runs > 0; runs--) {
        long start = microseconds();
        pid_t pid;
        int status;
        struct rusage usage;
        if (posix_spawn(&pid, argv[2], &quiet, NULL, argv + 2, environ) != 0 ||
            wait4(pid, &status, 0, &usage) < 0 || !WIFEXITED(status) ||
            (WEXITSTATUS(status) > 1 && !getenv("ANY_STATUS")))
            errx(1, "%s failed", argv[2]);
        long taken = microseconds() - start;
        if (taken < shortest) shortest = taken;
        if (usage.ru_maxrss > peak) peak = usage.ru_maxrss;
    }
    printf("%ld %ld\n", shortest, peak);
    return 0;
}
