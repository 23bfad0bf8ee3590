/* floor FILE...: reads each file whole and prints the last, which is the least that a merge could do. */
#include "base/file.h"

#include <stdio.h>

static sct_status copy(sct_arena *arena, void *context, sct_error *err) {
    sct_str text = { 0 };
    for (char **path = context; *path; path++) SCT_TRY(sct_file_read(&text, arena, *path, err));
    return text.ptr && fwrite(text.ptr, 1, text.len, stdout) == text.len ? SCT_OK : SCT_ERR_IO;
}

int main(int argc, char **argv) {
    return argc > 1 && sct_call(NULL, copy, argv + 1, NULL) == SCT_OK ? 0 : 2;
}
