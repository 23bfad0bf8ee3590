#include "merge/versions.h"

#include "base/file.h"
#include "scene/format.h"
#include "text/lines.h"

sct_status sct_input_read(sct_str *out, sct_arena *arena, sct_input input, sct_error *err) {
    if (!input.text.ptr && !input.path)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "an input has neither a path nor a text");
    if (!input.text.ptr) return sct_file_read(out, arena, input.path, err);
    if (input.text.len > SCT_MOST_FILE_BYTES)
        return sct_fail(err, SCT_ERR_LIMIT, input.path, "it is larger than the limit of 2 GiB");
    *out = sct_str_copy(arena, input.text);
    return SCT_OK;
}

const sct_doc *sct_versions_faulty(const sct_versions *versions) {
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        if (versions->docs[side] && versions->docs[side]->fault.text) return versions->docs[side];
    return NULL;
}

static sct_doc *open_empty(sct_arena *arena, const char *path, const sct_format *format) {
    sct_doc *doc = sct_doc_open(arena, path, SCT_STR(""), NULL);
    *doc = (sct_doc){
        .arena = doc->arena, .path = path, .text = SCT_STR(""), .format = format, .surveyed = true
    };
    return doc;
}

const sct_doc *sct_versions_open(sct_versions *out, sct_arena *arena, const char *path, const sct_str *texts,
                                 size_t count) {
    *out = (sct_versions){ .arena = arena, .line_end = sct_line_ending(texts[SCT_OURS]) };
    const sct_format *format = NULL;
    for (size_t side = 0; side < count; side++) {
        if (texts[side].len == 0) continue;
        bool as_it_is = side == SCT_OURS || sct_is_binary(texts[side]);
        sct_doc *doc = out->docs[side] = sct_doc_open(
            arena, path, as_it_is ? texts[side] : sct_with_line_ending(arena, texts[side], out->line_end),
            NULL);
        if (!doc->fault.text && format && doc->format != format)
            sct_doc_set_fault(doc, 0, "it is another engine's file than the other version");
        if (doc->fault.text) return doc;
        format = doc->format;
    }
    bool has_all = true;
    for (size_t side = 0; side < count; side++) {
        has_all &= out->docs[side] || (side == SCT_BASE && count == SCT_SIDES);
        if (!out->docs[side]) out->docs[side] = open_empty(arena, path, format);
    }
    memcpy(out->originals, out->docs, sizeof out->docs);
    if (has_all && format && format->merge->align) format->merge->align(out);
    return sct_versions_faulty(out);
}
