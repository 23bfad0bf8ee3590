#include "project/fence.h"

#include "base/path.h"
#include "base/transaction.h"

bool sct_is_version_control(sct_str path) {
    while (path.len)
        if (sct_str_among(sct_str_cut(&path, '/'), ".git .hg .svn " SCT_STATE_FOLDER)) return true;
    return false;
}

bool sct_file_escapes(sct_arena *arena, const sct_file *root, const sct_file *file) {
    if (!sct_file_within(file, root)) return true;
    const sct_file *link = file;
    while (link != root && !link->is_link) link = link->parent;
    if (link == root) return sct_is_version_control(sct_file_path_from(root, file));
    sct_str real, real_root;
    return sct_os_real_path(&real, arena, file->path.ptr, NULL) != SCT_OK ||
           sct_os_real_path(&real_root, arena, root->path.ptr, NULL) != SCT_OK ||
           !sct_path_within(real, real_root) || sct_is_version_control(sct_str_from(real, real_root.len));
}
