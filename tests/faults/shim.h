/* Stands between the command and the C library, by the linker's --wrap, and makes one call go wrong. */
#ifndef TESTS_FAULTS_SHIM_H
#define TESTS_FAULTS_SHIM_H

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

/* Each kind counts the calls that it can spoil, and spoils the chosen one. */
typedef enum fault_kind {
    FAULT_NONE,
    FAULT_KILL,       /* the process is killed at a call that changes the disk; a write gets half way */
    FAULT_FULL,       /* from that call on, there is no room */
    FAULT_IO,         /* one call that changes the disk fails */
    FAULT_MEMORY,     /* one allocation fails */
    FAULT_SHRINK,     /* a file is cut in half while it is read, as when an editor saves it */
    FAULT_UNREADABLE, /* a file cannot be opened for reading */
    FAULT_SAVE, /* after a rename, a line is added to the file $FAULT_SAVED, as when an editor saves it */
    FAULT_RACE /* the process stops at a call that reads, changes or locks a file, and another overtakes it */
} fault_kind;

/* It lies in memory that is shared with the process that suffers it. */
typedef struct fault {
    fault_kind kind;
    long step;
    atomic_long steps;     /* how many such calls there have been */
    char shrunk[PATH_MAX]; /* a mapped file, which stays cut */
    pid_t overtaken;       /* a stopped process, which goes on when this one has to wait for its lock */
} fault;

void shim_arm(fault *planned);

#endif
