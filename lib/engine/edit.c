#include "engine/edit.h"

#include "text/lines.h"

static int compare_places(const void *left, const void *right) {
    const sct_field_place *a = left, *b = right;
    if (a->file != b->file) return sct_str_compare(a->file->path, b->file->path);
    return a->span.start != b->span.start ? SCT_ORDER(a->span.start, b->span.start)
                                          : SCT_ORDER(a->owner, b->owner);
}

sct_field_places sct_renaming_places(sct_field_renaming *renaming) {
    sct_field_places places = { 0 };
    SCT_SORT(renaming->places, compare_places);
    const sct_field_place *all = renaming->places.items;
    for (size_t first = 0, end = 0; first < renaming->places.count; first = end) {
        while (end < renaming->places.count && all[end].file == all[first].file &&
               all[end].span.start == all[first].span.start)
            end++;
        sct_field_place place = all[first];
        place.owner = all[end - 1].owner == SCT_OTHER_FIELD ? SCT_SHARED_FIELD : all[end - 1].owner;
        if (all[first].owner != SCT_OTHER_FIELD) SCT_PUSH(renaming->project->workspace->arena, places, place);
    }
    return places;
}

sct_span sct_key_span(sct_str text, const sct_node *entry) {
    sct_str rest = sct_str_from(text, entry->entry + 1);
    char quote = text.ptr[entry->entry];
    size_t length = quote == '"' || quote == '\'' ? sct_str_cut(&rest, quote).len + 2 : entry->key.len;
    return (sct_span){ entry->entry, entry->entry + (uint32_t)length };
}

sct_str sct_field_place_value(const sct_field_place *place) {
    sct_str text = place->file->doc->text;
    sct_str rest = sct_span_text(text, (sct_span){ place->span.end, sct_line_end(text, place->span.end) });
    while (rest.len && strchr(" :=", rest.ptr[0])) rest = sct_str_from(rest, 1);
    return sct_str_trim(rest);
}
