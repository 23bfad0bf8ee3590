/* The file that keeps an ID which came from a path that the asset no longer has. See scenetool-ids(5). */
#ifndef SCT_ASSET_RECORDED_H
#define SCT_ASSET_RECORDED_H

#include "base/str.h"
#include "reader/id.h"

#define SCT_RECORDED_FILE ".scenetool-ids"

typedef struct sct_recorded_id {
    sct_asset_id id;
    sct_str path;
} sct_recorded_id;
typedef SCT_VEC(sct_recorded_id) sct_recorded_ids;

/* `file` is for messages. The paths point into `text`. */
sct_status sct_recorded_parse(sct_recorded_ids *out, sct_arena *arena, sct_str text, sct_id_style style,
                              const char *file, sct_error *err);

/* The file's new text, with the comments and line ends of `old`. It sorts `ids`. */
sct_str sct_recorded_print(sct_arena *arena, sct_recorded_ids ids, sct_id_style style, sct_str old);

#endif
