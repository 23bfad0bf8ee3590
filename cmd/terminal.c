#include "terminal.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void prepare_streams(void) {
    static char buffer[BUFSIZ];
    setvbuf(stderr, buffer, is_terminal(stderr) ? _IOLBF : _IOFBF, sizeof buffer);
    signal(SIGXFSZ, SIG_IGN); /* so that a write past the limit fails, and its draft is removed */
}

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool path_exists(const char *path) {
    struct stat st;
    return stat(path, &st) == 0;
}

char *path_unless_installed(const char *program) {
    for (const char *folder = getenv("PATH"); folder && *folder; folder += *folder == ':') {
        char candidate[PATH_MAX];
        int length = (int)strcspn(folder, ":");
        snprintf(candidate, sizeof candidate, "%.*s/scenetool", length, folder);
        if (folder[0] == '/' && access(candidate, X_OK) == 0 && !is_folder(candidate)) return NULL;
        folder += length;
    }
    return realpath(program, NULL);
}
