/* What the commands about packs and assets share. */
#ifndef CMD_PACKS_H
#define CMD_PACKS_H

#include "command.h"

/* Mounts the first `count` operands in order. */
sct_status open_packs(sct_pack **out, const invocation *call, size_t count, sct_error *err);

/* A switch and the flag that it stands for. A list of them ends with a NULL name. */
typedef struct flag_option {
    const char *name;
    uint64_t flag;
} flag_option;

uint64_t option_flags(const invocation *call, const flag_option *flags);

typedef struct size_text {
    char text[16];
} size_text;

/* Such as `1.5 MiB`. */
size_text spell_size(uint64_t bytes);

/* pack_diff.c: `diff` of two packs. */
int diff_packs(const invocation *call);

#endif
