/* Reading asset IDs from the many small files that hold one each. */
#include "base/parallel.h"
#include "project/project.h"

/* An ID is always among a file's first lines. */
enum { HEAD_BYTES = 2048 };

typedef struct reading {
    const sct_workspace *workspace;
    sct_declarers declarers;
    sct_declared (*read)(sct_arena *arena, sct_str head);
    sct_declared *found;
} reading;

static sct_status read_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    (void)err;
    const reading *r = context;
    const sct_file *file = r->declarers.items[index].file;
    sct_arena *scratch = sct_arena_child(arena);
    sct_str head = file->doc ? sct_str_head(file->doc->text, HEAD_BYTES) : SCT_STR("");
    if (file->doc || sct_workspace_read(&head, scratch, r->workspace, file, HEAD_BYTES, NULL) == SCT_OK) {
        r->found[index] = r->read(scratch, head);
        r->found[index].id = sct_str_copy(arena, r->found[index].id);
    }
    sct_arena_free(scratch);
    return SCT_OK;
}

void sct_project_declare_all(sct_project *project, sct_declarers declarers,
                             sct_declared (*read)(sct_arena *arena, sct_str head)) {
    sct_workspace *workspace = project->workspace;
    reading r = { workspace, declarers, read,
                  SCT_NEW_ARRAY(workspace->arena, sct_declared, declarers.count) };
    (void)sct_parallel_for(workspace->arena, declarers.count, workspace->store->threads, read_task, &r, NULL);
    SCT_RESERVE(workspace->arena, project->assets, project->assets.count + declarers.count);
    for (size_t i = 0; i < declarers.count; i++) {
        sct_file *declarer = declarers.items[i].file;
        size_t suffix = declarers.items[i].suffix;
        if (r.found[i].id.len == 0) continue;
        sct_str path = sct_project_path(project, declarer),
                name = sct_str_head(declarer->name, declarer->name.len - suffix);
        sct_project_declare(
            project, (sct_asset){
                         .id = r.found[i].id,
                         .path = sct_str_head(path, path.len - suffix),
                         .file = suffix == 0 ? declarer
                                 : name.len  ? sct_workspace_find(workspace, declarer->parent, name, NULL)
                                             : NULL,
                         .declarer = declarer,
                         .offset = r.found[i].offset,
                     });
    }
}
