/* Runs a command again and again in the working directory, with a fault at each of its steps in turn, and
 * holds it to the promises. It leaves the files as it found them.
 *
 *     faulty FAULT[,FAULT...] [--most N] [--once N] [--loose] WORD... [--then WORD...] [--against WORD...]
 *
 * --most     try no more than N steps, evenly spread; FAULT_STEPS in the environment overrides it
 * --once     spoil only step N, judge nothing, leave the files, and exit as the command did
 * --loose    there is no journal: only a second run of the command need finish the change
 * --then     the next command, which must leave all files old or all new; `check` by default
 * --against  for a race, the command that overtakes */
#include "faults/run.h"
#include "faults/tree.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { KILLED = 128 + SIGKILL, FAILED = 2 };

static const char *const fault_names[] = { "none",   "kill",       "full", "io",  "memory",
                                           "shrink", "unreadable", "save", "race" };

typedef struct trial {
    char **command, **next, **rival;
    long most, once;
    bool loose;

    sct_arena *arena; /* of one step */
    fault fault;
    tree old, new;
    run sound; /* with no fault */

    tree serial[2][2]; /* for a race: by which command went first, and whether the other followed it */
} trial;

static void demand(bool holds, const trial *t, const run *r, const char *complaint, const char *path) {
    if (holds) return;
    errx(1, "%s, with %s at step %ld: %s %s\nexit %d\n%s%s", t->command[0], fault_names[t->fault.kind],
         t->fault.step, complaint, path ? path : "", r->status, r->output.ptr, r->messages.ptr);
}

static run run_whole(sct_arena *arena, char **words, const fault *planned) {
    run r = run_start(arena, words, planned ? planned : &(fault){ FAULT_NONE });
    run_wait(&r, arena);
    return r;
}

static void demand_tree(const trial *t, const run *r, tree now, tree wanted, tree_view view,
                        const char *complaint) {
    const char *stray = tree_stray(now, wanted, wanted, view);
    demand(!stray, t, r, complaint, stray);
}

/* The test cut it, and not the command. */
static void mend_shrunk(const trial *t, const run *r, tree now) {
    tree mended = { 0 };
    SCT_EACH (const tree_entry, entry, now) SCT_PUSH(t->arena, mended, *entry);
    SCT_EACH (tree_entry, entry, mended)
        SCT_EACH (const tree_entry, old, t->old)
            if (sct_str_eq(entry->path, old->path) &&
                sct_str_ends(sct_str_of(r->fault->shrunk), old->path.ptr) &&
                sct_str_eq(entry->bytes, sct_str_head(old->bytes, entry->bytes.len)))
                *entry = *old;
    tree_restore(now, mended);
}

static void judge_answer(const trial *t, const run *r, tree now) {
    const char *torn = t->loose ? tree_stray(now, t->old, t->new, TREE_WORK) : tree_torn(now, t->old, t->new);
    demand(!torn, t, r, "neither old nor new:", torn);
    if (r->status == KILLED && t->fault.kind == FAULT_KILL) return;
    demand(r->status >= 0 && r->status <= FAILED, t, r, "it crashed", NULL);
    bool as_ever = r->status == t->sound.status && sct_str_eq(r->output, t->sound.output);
    bool tells_why = sct_str_has(r->messages, "meanwhile") || sct_str_has(r->output, "meanwhile") ||
                     (r->status == FAILED && r->messages.len);
    demand(as_ever || tells_why, t, r, "the answer is another, and it does not say why", NULL);
    if (r->status == 0) demand_tree(t, r, now, t->new, TREE_WORK, "it said yes, and did not change");
    if (r->status == FAILED && !t->loose && !sct_str_has(r->messages, "the next "))
        demand_tree(t, r, now, t->old, TREE_WORK, "it said no, and changed");
}

static void judge_next(const trial *t, const run *r) {
    run next = run_whole(t->arena, t->loose ? t->command : t->next, NULL);
    if (sct_str_has(next.messages, "run the command again")) next = run_whole(t->arena, t->next, NULL);
    demand(next.status >= 0 && next.status < FAILED, t, &next, "the next command failed", NULL);
    tree now = tree_read(t->arena);
    bool is_old = !t->loose && !tree_stray(now, t->old, t->old, TREE_WORK);
    /* A call that removes a draft may itself be what fails. */
    bool may_litter = t->fault.kind == FAULT_IO;
    demand_tree(t, r, now, is_old ? t->old : t->new, may_litter ? TREE_WORK : TREE_LEFTOVER,
                "the next command left it half done:");
    tree_restore(now, t->old);
}

static void try_fault(const trial *t) {
    run r = run_whole(t->arena, t->command, &t->fault);
    if (*r.fault->shrunk) mend_shrunk(t, &r, tree_read(t->arena));
    tree now = tree_read(t->arena);
    judge_answer(t, &r, now);
    if (!tree_stray(now, t->old, t->old, TREE_LEFTOVER) || !tree_stray(now, t->new, t->new, TREE_LEFTOVER))
        tree_restore(now, t->old);
    else
        judge_next(t, &r);
}

/* The files must be as if those that succeeded had run one after the other. */
static void try_race(const trial *t) {
    run first = run_start(t->arena, t->command, &t->fault);
    run_wait(&first, t->arena);
    bool stopped = first.status < 0;
    run second = run_whole(t->arena, t->rival, &(fault){ .overtaken = stopped ? first.pid : 0 });
    if (stopped) kill(first.pid, SIGCONT), run_wait(&first, t->arena);
    const run *both[] = { &first, &second };
    tree now = tree_read(t->arena);
    bool is_serial = false;
    for (size_t i = 0; i < 2; i++) {
        demand(both[i]->status <= FAILED, t, both[i], "it crashed", NULL);
        tree wanted = t->serial[i][both[!i]->status == 0];
        is_serial |= both[i]->status == 0 && !tree_stray(now, wanted, wanted, TREE_LEFTOVER);
    }
    demand(is_serial, t, both[first.status == 0], "no order of the two gives these files", NULL);
    tree_restore(now, t->old);
}

static void find_serial_outcomes(trial *t, sct_arena *arena) {
    char **both[] = { t->command, t->rival };
    for (size_t i = 0; i < 2; i++) {
        for (size_t follows = 0; follows < 2; follows++) {
            run_whole(arena, both[i ^ follows], NULL);
            t->serial[i][follows] = tree_read(arena);
        }
        tree_restore(t->serial[i][true], t->old);
    }
}

static void try_each_step(trial *t, sct_arena *arena, fault_kind kind) {
    t->fault = (fault){ kind, .step = LONG_MAX };
    t->sound = run_whole(arena, t->command, &t->fault);
    t->new = tree_read(arena);
    demand(t->sound.status < FAILED && t->sound.steps > 0, t, &t->sound, "it has no step to spoil", NULL);
    tree_restore(t->new, t->old);
    if (kind == FAULT_RACE) find_serial_outcomes(t, arena);
    long steps = t->sound.steps, tries = t->most && t->most < steps ? t->most : steps;
    for (long i = 0; i < tries; i++) {
        t->fault.step = (2 * i + 1) * steps / (2 * tries);
        (kind == FAULT_RACE ? try_race : try_fault)(t);
        sct_arena_reset(t->arena);
    }
    printf("%s, %s: %ld of %ld steps\n", t->command[0], fault_names[kind], tries, steps);
}

static void read_arguments(trial *t, char **words) {
    static char *check[] = { "check", NULL };
    for (; *words && **words == '-'; words++)
        if (strcmp(*words, "--loose") == 0)
            t->loose = true;
        else if (words[1] && strcmp(*words, "--once") == 0)
            t->once = strtol(*++words, NULL, 10);
        else if (words[1])
            t->most = strtol(*++words, NULL, 10);
    const char *most = getenv("FAULT_STEPS");
    if (most && *most) t->most = strtol(most, NULL, 10);
    t->command = words;
    t->next = t->rival = check;
    for (; *words; words++) {
        bool is_next = strcmp(*words, "--then") == 0;
        if (!is_next && strcmp(*words, "--against") != 0) continue;
        *(is_next ? &t->next : &t->rival) = words + 1;
        *words = NULL;
    }
}

static sct_status try_all(sct_arena *arena, void *context, sct_error *error) {
    char **argv = context;
    trial t = { .arena = sct_arena_child(arena), .once = -1 };
    read_arguments(&t, argv + 2);
    if (t.once < 0) t.old = tree_read(arena);
    for (sct_str names = sct_str_of(argv[1]); names.len;) {
        sct_str name = sct_str_cut(&names, ',');
        size_t kind = SCT_COUNT(fault_names);
        while (--kind && !sct_str_is(name, fault_names[kind])) continue;
        if (!kind) return sct_fail(error, SCT_ERR_ARGUMENT, NULL, "there is no fault %.*s", SCT_FMT(name));
        if (t.once >= 0)
            exit(run_whole(arena, t.command, &(fault){ (fault_kind)kind, .step = t.once }).status);
        try_each_step(&t, arena, (fault_kind)kind);
    }
    return SCT_OK;
}

int __wrap_main(int argc, char **argv) { /* NOLINT(bugprone-reserved-identifier): the linker's name */
    sct_error error = { .text = "usage: faulty FAULT[,FAULT...] WORD..." };
    if (argc < 3 || sct_call(NULL, try_all, argv, &error) != SCT_OK) errx(2, "%s", error.text);
    return 0;
}
