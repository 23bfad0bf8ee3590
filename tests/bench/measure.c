/* measure RUNS COMMAND... [-- PEER...]: runs the commands in turn, and prints the wall time in microseconds
 * and the peak memory in KiB of each, from the turn whose ratio is the median. Alone, a command's median time
 * is printed. A command may exit 0 or 1; with ANY_STATUS set, anything. */
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { MAX_RUNS = 1000, MIN_FLUSHED_BYTES = 1 << 20 };

typedef struct turn {
    long times[2], peaks[2];
    double ratio;
} turn;

static long microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* The output goes to a file. A large one is flushed within the time; a small one would only time the disk. */
static long run(long *peak, char **command) {
    FILE *output = tmpfile();
    if (!output) err(1, "no file for the output");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), 1);
    posix_spawn_file_actions_addopen(&actions, 2, "/dev/null", O_WRONLY, 0);
    long start = microseconds();
    pid_t pid;
    int status;
    struct rusage usage;
    struct stat written;
    if (posix_spawnp(&pid, command[0], &actions, NULL, command, environ) != 0 ||
        wait4(pid, &status, 0, &usage) < 0 || !WIFEXITED(status) ||
        (WEXITSTATUS(status) > 1 && !getenv("ANY_STATUS")))
        errx(1, "%s failed", command[0]);
    if (fstat(fileno(output), &written) != 0 ||
        (written.st_size >= MIN_FLUSHED_BYTES && fsync(fileno(output)) != 0))
        err(1, "cannot flush the output");
    long taken = microseconds() - start;
    posix_spawn_file_actions_destroy(&actions);
    fclose(output);
    *peak = usage.ru_maxrss;
    return taken;
}

static int compare_turns(const void *left, const void *right) {
    const turn *a = left, *b = right;
    return (a->ratio > b->ratio) - (a->ratio < b->ratio);
}

int main(int argc, char **argv) {
    static turn turns[MAX_RUNS];
    long runs = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
    if (runs < 1 || runs > MAX_RUNS) errx(2, "usage: measure RUNS COMMAND... [-- PEER...]");
    char **peer = argv + 2;
    while (*peer && strcmp(*peer, "--") != 0) peer++;
    if (*peer) *peer++ = NULL;
    for (turn *t = turns; t < turns + runs; t++) {
        bool is_peer_first = *peer && (t - turns) % 2; /* the second of a pair finds memory ready for use */
        if (is_peer_first) t->times[1] = run(&t->peaks[1], peer);
        t->times[0] = run(&t->peaks[0], argv + 2);
        if (!is_peer_first) t->times[1] = *peer ? run(&t->peaks[1], peer) : 1;
        t->ratio = (double)t->times[0] / (double)t->times[1];
    }
    qsort(turns, (size_t)runs, sizeof *turns, compare_turns);
    for (int i = 0; i <= (*peer != NULL); i++)
        printf("%ld %ld\n", turns[runs / 2].times[i], turns[runs / 2].peaks[i]);
    return 0;
}
