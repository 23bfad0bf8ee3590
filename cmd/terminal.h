/* All that the command asks of the operating system itself. */
#ifndef CMD_TERMINAL_H
#define CMD_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

/* Readies the standard streams. Call it first. */
void prepare_streams(void);

bool is_terminal(FILE *stream);

/* Whether there is anything at a path. */
bool path_exists(const char *path);

/* The absolute path of the program that was started as `program`, for the caller to free; or NULL if its bare
 * name is enough, because it is on the PATH. */
char *path_unless_installed(const char *program);
bool is_folder(const char *path);

#endif
