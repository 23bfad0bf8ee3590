/* What `mv` shares with `fix --register` and `fix --to-handles`. */
#ifndef CMD_REWORK_H
#define CMD_REWORK_H

#include "packs.h"

/* Prints and frees it, and returns the exit status. */
int finish_rework(const invocation *call, sct_rework *rework);

int register_assets(const invocation *call);

#endif
