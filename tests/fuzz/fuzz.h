/* Fuzz targets. Each feeds one input to a part of the library, and aborts if a promise is broken. libFuzzer
 * drives them in `make fuzz`, and `make test` replays the inputs in testdata/fuzz. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "base/str.h"

/* The input has a terminator. The arena is freed afterwards. */
typedef void fuzz_function(sct_arena *arena, sct_str input);
fuzz_function fuzz_yaml, fuzz_small, fuzz_stored, fuzz_pack, fuzz_project, fuzz_merge, fuzz_resolve,
    fuzz_package, fuzz_import, fuzz_terrain;

typedef struct fuzz_target {
    const char *name;
    fuzz_function *run;
    bool takes_lines; /* its inputs are text, which is best mutated by the line and the word */
} fuzz_target;

/* target.c */

/* It ends with a NULL name. */
extern const fuzz_target fuzz_targets[];

/* Runs a target in an empty working directory. */
void fuzz_run(const fuzz_target *target, sct_str input);

_Noreturn void fuzz_fail(const char *format, ...) SCT_PRINTF(1, 2);
#define FUZZ_REQUIRE(condition, ...) ((condition) ? (void)0 : fuzz_fail(__VA_ARGS__))

/* Several files as one input: a head, and then for each file a line `== PATH` and its bytes. The line end
 * before each `==` belongs to no file. All strings have terminators. */
typedef struct fuzz_file {
    sct_str path, text;
} fuzz_file;
typedef SCT_VEC(fuzz_file) fuzz_files;

fuzz_files fuzz_unbundle(sct_str *head, sct_arena *arena, sct_str input);

/* A file under testdata/, which lasts as long as the program. */
sct_str fuzz_sample(const char *path);

/* sandbox.c */

void fuzz_sandbox_enter(void);
void fuzz_sandbox_allow_git(void); /* until it is left */
void fuzz_sandbox_leave(sct_arena *arena);

/* Writes a file below the working directory, and says whether that path could be had. */
bool fuzz_write(sct_arena *arena, sct_str path, sct_str bytes);

/* Every file below the working directory but those that the tool keeps, in byte order. */
fuzz_files fuzz_snapshot(sct_arena *arena);
bool fuzz_same_files(fuzz_files a, fuzz_files b);

/* drawing.c: makes a scene's draw list, which needs no OpenGL. */
void fuzz_draw(sct_arena *arena, const char *path);

#endif
