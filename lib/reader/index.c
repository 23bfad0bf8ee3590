/* Finding entries and links, by binary search of the tables where they lie. */
#include "reader/layer.h"

#include <inttypes.h>

static sct_status checked_row(const char **out, const sct_layer *layer, sct_table table, uint64_t index,
                              sct_error *err) {
    if (index >= table.count) return sct_layer_damaged(err, layer, "its index points past its own end");
    uint64_t place = table.place + index * table.row_bytes;
    *out = layer->bytes.ptr + place;
    if (sct_load_le(*out + table.row_bytes - SCT_ROW_SUM_BYTES, SCT_ROW_SUM_BYTES) ==
        sct_row_sum(*out, table.row_bytes, place))
        return SCT_OK;
    return sct_layer_damaged(err, layer, "the row of its index at byte %" PRIu64 " is wrong", place);
}

sct_status sct_layer_block(sct_block *out, const sct_layer *layer, size_t index, sct_error *err) {
    const char *row;
    SCT_TRY(checked_row(&row, layer, layer->blocks, index, err));
    uint64_t place = sct_load_le(row + SCT_BLOCK_PLACE, 8), stored = sct_load_le(row + SCT_BLOCK_STORED, 4);
    *out = (sct_block){ .start = sct_load_le(row + SCT_BLOCK_START, 8),
                        .sum = sct_load_le(row + SCT_BLOCK_SUM, 8),
                        .size = (uint32_t)sct_load_le(row + SCT_BLOCK_SIZE, 4) };
    if (stored == 0 || stored > out->size || out->size > SCT_PACK_MOST_BLOCK_BYTES ||
        out->start > INT64_MAX || place > layer->blocks.place || stored > layer->blocks.place - place)
        return sct_layer_damaged(err, layer, "block %zu does not fit the file", index);
    out->stored = (sct_str){ layer->bytes.ptr + place, (size_t)stored };
    return SCT_OK;
}

sct_status sct_layer_record(sct_record *out, const sct_layer *layer, size_t index, sct_error *err) {
    const char *row;
    SCT_TRY(checked_row(&row, layer, layer->records, index, err));
    *out = (sct_record){
        .entry = { .id = { sct_load_le(row + SCT_RECORD_HIGH, 8), sct_load_le(row + SCT_RECORD_LOW, 8) },
                   .size = sct_load_le(row + SCT_RECORD_SIZE, 8),
                   .hash = sct_load_le(row + SCT_RECORD_HASH, 8),
                   .number = layer->first_number + index,
                   .type = (unsigned char)row[SCT_RECORD_TYPE],
                   .flags = (unsigned char)row[SCT_RECORD_FLAGS] & (SCT_ENTRY_HIDDEN - 1U),
                   .link_count = (uint32_t)sct_load_le(row + SCT_RECORD_LINK_COUNT, 4) },
        .layer = layer,
        .start = sct_load_le(row + SCT_RECORD_START, 8),
        .first_link = (uint32_t)sct_load_le(row + SCT_RECORD_FIRST_LINK, 4),
    };
    uint64_t extension = sct_load_le(row + SCT_RECORD_EXTENSION, 2),
             most = (uint64_t)layer->blocks.count * SCT_PACK_MOST_BLOCK_BYTES;
    bool fits = out->entry.flags & SCT_ENTRY_NO_CONTENT ||
                (out->start <= most && out->entry.size <= most - out->start);
    if (!fits || extension >= layer->extensions.len ||
        (uint64_t)out->first_link + out->entry.link_count > layer->links.count)
        return sct_layer_damaged(err, layer, "entry %zu does not fit the file", index);
    out->entry.extension = layer->extensions.ptr + extension;
    return SCT_OK;
}

sct_status sct_record_link(uint64_t *key, sct_asset_id *target, const sct_record *record, size_t index,
                           sct_error *err) {
    const char *row;
    sct_record other;
    SCT_TRY(
        checked_row(&row, record->layer, record->layer->links, (uint64_t)record->first_link + index, err));
    SCT_TRY(sct_layer_record(&other, record->layer, (size_t)sct_load_le(row + SCT_LINK_RECORD, 4), err));
    *key = sct_load_le(row + SCT_LINK_KEY, 8);
    *target = other.entry.id;
    return SCT_OK;
}

sct_status sct_pack_record(sct_record *out, const sct_pack *pack, size_t number, sct_error *err) {
    for (size_t i = 0; i < pack->count; i++) {
        const sct_layer *layer = &pack->layers[i];
        if (number - layer->first_number < layer->records.count)
            return sct_layer_record(out, layer, number - layer->first_number, err);
    }
    return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "the pack has no entry %zu", number);
}

/* These two set no error for SCT_ERR_NOT_FOUND. */
static sct_status search_layer(sct_record *out, const sct_layer *layer, sct_asset_id id, sct_error *err) {
    for (size_t low = 0, high = layer->records.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        SCT_TRY(sct_layer_record(out, layer, middle, err));
        int order = sct_asset_id_compare(id, out->entry.id);
        if (order == 0) return SCT_OK;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return SCT_ERR_NOT_FOUND;
}

/* The uppermost record among the first `layers` that has none of the `skipped` flags. */
static sct_status search(sct_record *out, const sct_pack *pack, size_t layers, sct_asset_id id,
                         uint32_t skipped, sct_error *err) {
    while (layers--) {
        sct_status status = search_layer(out, &pack->layers[layers], id, err);
        if (status == SCT_OK ? !(out->entry.flags & skipped) : status != SCT_ERR_NOT_FOUND) return status;
    }
    return SCT_ERR_NOT_FOUND;
}

static const char *top_name(const sct_pack *pack) {
    return pack->count ? pack->layers[pack->count - 1].name : NULL;
}

sct_status sct_pack_find(sct_pack_entry *out, const sct_pack *pack, sct_asset_id id, sct_error *err) {
    sct_record record;
    sct_status status = search(&record, pack, pack->count, id, SCT_ENTRY_ELSEWHERE, err);
    if (status == SCT_ERR_NOT_FOUND || (status == SCT_OK && record.entry.flags & SCT_ENTRY_REMOVED))
        return sct_fail(err, SCT_ERR_NOT_FOUND, top_name(pack), "it has no asset %s",
                        sct_pack_spell_id(pack, id).text);
    if (status == SCT_OK) *out = record.entry;
    return status;
}

sct_status sct_pack_at(sct_pack_entry *out, const sct_pack *pack, size_t number, sct_error *err) {
    sct_record record, winner;
    SCT_TRY(sct_pack_record(&record, pack, number, err));
    *out = record.entry;
    if (pack->count == 1) return SCT_OK;
    sct_status status = search(&winner, pack, pack->count, out->id, SCT_ENTRY_ELSEWHERE, err);
    if (status == SCT_ERR_NOT_FOUND) status = search(&winner, pack, pack->count, out->id, 0, err);
    if (status == SCT_ERR_NOT_FOUND)
        return sct_layer_damaged(err, record.layer, "its entries are out of order");
    if (status == SCT_OK && winner.entry.number != number) out->flags |= SCT_ENTRY_HIDDEN;
    return status;
}

sct_status sct_pack_content(sct_record *out, const sct_pack *pack, const sct_pack_entry *entry,
                            sct_error *err) {
    SCT_TRY(sct_pack_record(out, pack, entry->number, err));
    if (!(out->entry.flags & SCT_ENTRY_NO_CONTENT)) return SCT_OK;
    const sct_record own = *out;
    sct_status status = SCT_ERR_NOT_FOUND;
    if (own.entry.flags & SCT_ENTRY_SAME_CONTENT)
        status =
            search(out, pack, (size_t)(own.layer - pack->layers), own.entry.id, SCT_ENTRY_NO_CONTENT, err);
    if (status == SCT_OK ? out->entry.hash == own.entry.hash && out->entry.size == own.entry.size
                         : status != SCT_ERR_NOT_FOUND)
        return status;
    return sct_fail(err, SCT_ERR_NOT_FOUND, own.layer->name,
                    "the content of %s is in a pack that must come before it",
                    sct_pack_spell_id(pack, own.entry.id).text);
}

sct_status sct_pack_link(sct_asset_id *out, const sct_pack *pack, const sct_pack_entry *entry, size_t index,
                         sct_error *err) {
    sct_record record;
    uint64_t key;
    SCT_TRY(sct_pack_record(&record, pack, entry->number, err));
    if (index >= record.entry.link_count)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "the entry has no link %zu", index);
    return sct_record_link(&key, out, &record, index, err);
}

sct_status sct_pack_follow(sct_asset_id *out, const sct_pack *pack, const sct_pack_entry *entry,
                           sct_str reference, sct_error *err) {
    sct_record record;
    SCT_TRY(sct_pack_record(&record, pack, entry->number, err));
    uint64_t wanted = sct_link_key(reference), key;
    for (size_t low = 0, high = record.entry.link_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        SCT_TRY(sct_record_link(&key, out, &record, middle, err));
        if (key == wanted) return SCT_OK;
        if (wanted < key)
            high = middle;
        else
            low = middle + 1;
    }
    if (sct_pack_parse_id(out, pack, reference)) return SCT_OK;
    return sct_fail(err, SCT_ERR_NOT_FOUND, record.layer->name, "%s has no link for %.*s",
                    sct_pack_spell_id(pack, entry->id).text, SCT_FMT(reference));
}
