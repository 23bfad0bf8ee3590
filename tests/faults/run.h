/* Running the command, which is linked into this program, in a process of its own. */
#ifndef TESTS_FAULTS_RUN_H
#define TESTS_FAULTS_RUN_H

#include "base/str.h"
#include "faults/shim.h"

typedef struct run {
    pid_t pid;
    int streams[2];
    fault *fault;

    /* From run_wait: */
    int status; /* as a shell gives it; -1 while it is stopped */
    long steps;
    sct_str output, messages;
} run;

/* `words` follow the command's name, and end with NULL. */
run run_start(sct_arena *arena, char **words, const fault *planned);

/* Waits until it has ended or stopped. */
void run_wait(run *r, sct_arena *arena);

#endif
