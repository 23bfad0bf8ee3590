#ifndef CMD_STEPS_H
#define CMD_STEPS_H

#include "command.h"

/* Prints what `init` did or `doctor` found, frees it, and returns the exit status. */
int report_steps(const invocation *call, sct_setup *steps);

#endif
