/* holder FILE: keeps a file open as an editor would, until its input ends. It prints a line once it has. */
#include <stdio.h>
#include <windows.h>

int main(int argc, char **argv) {
    if (argc != 2 || CreateFileA(argv[1], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL) ==
                         INVALID_HANDLE_VALUE)
        return 2;
    puts("held");
    fflush(stdout);
    while (getchar() != EOF) continue;
    return 0;
}
