#include "fuzz/fuzz.h"

#include "base/file.h"
#include "base/map.h"

#include <stdio.h>
#include <stdlib.h>

const fuzz_target fuzz_targets[] = {
    { "yaml", fuzz_yaml, true },
    { "small", fuzz_small, true },
    { "stored", fuzz_stored, false },
    { "pack", fuzz_pack, false },
    { "hazel", fuzz_project, true },
    { "unity", fuzz_project, true },
    { "godot", fuzz_project, true },
    { "merge", fuzz_merge, true },
    { "resolve", fuzz_resolve, true },
    { "package", fuzz_package, false },
    { "import", fuzz_import, false },
    { "terrain", fuzz_terrain, false },
    { 0 },
};

static sct_arena *lasting;
static sct_str testdata;

void fuzz_fail(const char *format, ...) {
    va_list args;
    va_start(args, format);
    fputs("broken promise: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    abort();
}

static sct_status find_testdata(sct_arena *arena, void *context, sct_error *err) {
    (void)context;
    return sct_os_real_path(&testdata, arena, "testdata", err);
}

sct_str fuzz_sample(const char *path) {
    static fuzz_files known;
    SCT_EACH (const fuzz_file, file, known)
        if (sct_str_is(file->path, path)) return file->text;
    fuzz_file file = { .path = sct_str_of(path) };
    const char *whole = sct_str_format(lasting, "%s/%s", testdata.ptr, path).ptr;
    FUZZ_REQUIRE(sct_file_read(&file.text, lasting, whole, NULL) == SCT_OK, "cannot read %s", whole);
    SCT_PUSH(lasting, known, file);
    return file.text;
}

typedef struct trial {
    const fuzz_target *target;
    sct_str input;
} trial;

static sct_status run_trial(sct_arena *arena, void *context, sct_error *err) {
    (void)err;
    const trial *t = context;
    fuzz_sandbox_enter();
    t->target->run(arena, sct_str_copy(arena, t->input));
    fuzz_sandbox_leave(arena);
    return SCT_OK;
}

void fuzz_run(const fuzz_target *target, sct_str input) {
    if (!lasting) FUZZ_REQUIRE(sct_call(&lasting, find_testdata, NULL, NULL) == SCT_OK, "no testdata");
    FUZZ_REQUIRE(sct_call(NULL, run_trial, &(trial){ target, input }, NULL) == SCT_OK, "out of memory");
}

static sct_str take_part(sct_str *rest) {
    const sct_str mark = SCT_STR("\n== ");
    sct_str part = sct_str_head(*rest, sct_str_find(*rest, mark));
    *rest = sct_str_from(*rest, part.len + mark.len);
    return part;
}

fuzz_files fuzz_unbundle(sct_str *head, sct_arena *arena, sct_str input) {
    fuzz_files files = { 0 };
    *head = sct_str_copy(arena, take_part(&input));
    while (input.len) {
        sct_str text = take_part(&input), path = sct_str_cut(&text, '\n');
        SCT_PUSH(arena, files, (fuzz_file){ sct_str_copy(arena, path), sct_str_copy(arena, text) });
    }
    return files;
}
