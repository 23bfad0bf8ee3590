/* Ogg Vorbis and MP3, which the game decodes as it plays. They are only checked, and put in a resource. */
#include "godot/import/import.h"

#include <mpg123.h>
#include <vorbis/codec.h>

static void add_playback(sct_godot_resource_writer *r, const sct_node *settings) {
    sct_godot_put_real(sct_godot_property(r, "bpm"), sct_godot_real_setting(settings, "bpm", 0));
    sct_godot_put_int(sct_godot_property(r, "beat_count"), sct_godot_int_setting(settings, "beat_count", 0));
    sct_godot_put_int(sct_godot_property(r, "bar_beats"), sct_godot_int_setting(settings, "bar_beats", 4));
    sct_godot_put_bool(sct_godot_property(r, "loop"), sct_godot_int_setting(settings, "loop", false));
    sct_godot_put_real(sct_godot_property(r, "loop_offset"),
                       sct_godot_real_setting(settings, "loop_offset", 0));
}

/* The engine keeps the packets of the first Vorbis stream page by page, with each page's last sample. */

enum { VORBIS_HEADERS = 3 };

typedef struct ogg_reader {
    ogg_sync_state sync;
    ogg_stream_state stream;
    vorbis_info info;
    vorbis_comment comment;
    size_t packet_count, page_count;
    sct_buf pages, positions; /* as the items of two arrays */
} ogg_reader;

static void close_ogg(void *reader) {
    ogg_reader *r = reader;
    ogg_sync_clear(&r->sync);
    ogg_stream_clear(&r->stream);
    vorbis_comment_clear(&r->comment);
    vorbis_info_clear(&r->info);
}

static bool starts_vorbis(const ogg_page *page) {
    return sct_str_starts((sct_str){ (const char *)page->body, (size_t)page->body_len }, "\1vorbis");
}

static sct_status read_page(ogg_reader *r, ogg_page *page, sct_error *err) {
    if (r->packet_count == 0 && !starts_vorbis(page)) return SCT_OK;
    if (r->packet_count == 0) ogg_stream_reset_serialno(&r->stream, ogg_page_serialno(page));
    if (ogg_stream_pagein(&r->stream, page) != 0) return SCT_OK; /* it is another stream's */
    size_t start = r->pages.len, first = r->packet_count;
    sct_godot_put_collection(&r->pages, SCT_GODOT_ARRAY, 0);
    ogg_packet packet;
    for (int got; (got = ogg_stream_packetout(&r->stream, &packet)) != 0;) {
        if (got < 0) return sct_godot_damaged(err, "the Ogg file is damaged: a page is missing or wrong");
        if (packet.bytes == 0) continue;
        if (r->packet_count++ < VORBIS_HEADERS &&
            vorbis_synthesis_headerin(&r->info, &r->comment, &packet) != 0)
            return sct_godot_damaged(err, "the Ogg file is damaged: its Vorbis headers are wrong");
        sct_godot_put_bytes(&r->pages, (sct_str){ (const char *)packet.packet, (size_t)packet.bytes });
    }
    if (r->packet_count == first) {
        r->pages.len = start;
        return SCT_OK;
    }
    sct_store_le(r->pages.ptr + start + 4, 4, r->packet_count - first);
    sct_buf_add_le(&r->positions, 8, (uint64_t)ogg_page_granulepos(page));
    r->page_count++;
    return SCT_OK;
}

/* Programs put tags before the pages and after them, but nothing that starts as a page does. */
static sct_status read_ogg(ogg_reader *r, sct_arena *arena, sct_str file, sct_error *err) {
    char *buffer = file.len < INT32_MAX / 2 ? ogg_sync_buffer(&r->sync, (long)file.len + 1) : NULL;
    if (!buffer) sct_arena_exhausted(arena);
    memcpy(buffer, file.ptr, file.len);
    ogg_sync_wrote(&r->sync, (long)file.len);
    size_t at = 0, end = 0;
    ogg_page page;
    for (long size; (size = ogg_sync_pageseek(&r->sync, &page)) != 0;) {
        at += (size_t)(size < 0 ? -size : size);
        if (size > 0) end = at;
        if (size > 0) SCT_TRY(read_page(r, &page, err));
    }
    if (sct_str_starts(sct_str_from(file, end), "OggS"))
        return sct_godot_damaged(err, "the Ogg file is cut short or damaged after byte %zu", end);
    if (r->packet_count == 0)
        return sct_fail(err, SCT_ERR_FORMAT, NULL,
                        "it holds no Ogg Vorbis sound, the only kind that Godot reads");
    return r->packet_count < VORBIS_HEADERS
               ? sct_godot_damaged(err, "the Ogg file is cut short in its headers")
               : SCT_OK;
}

sct_status sct_godot_import_ogg(sct_import *import, sct_error *err) {
    ogg_reader *ogg = SCT_NEW(import->arena, ogg_reader);
    ogg->pages.arena = ogg->positions.arena = import->arena;
    sct_arena_defer(import->arena, close_ogg, ogg);
    vorbis_info_init(&ogg->info);
    if (ogg_stream_init(&ogg->stream, 0) != 0) sct_arena_exhausted(import->arena);
    SCT_TRY(read_ogg(ogg, import->arena, import->source, err));

    sct_godot_resource_writer r = sct_godot_resource_new(import->arena);
    sct_godot_begin_object(&r, "OggPacketSequence");
    sct_godot_put_collection(sct_godot_property(&r, "packet_data"), SCT_GODOT_ARRAY, ogg->page_count);
    sct_buf_add(&r.objects, sct_buf_str(&ogg->pages));
    sct_godot_put_collection(sct_godot_property(&r, "granule_positions"), SCT_GODOT_INT64S, ogg->page_count);
    sct_buf_add(&r.objects, sct_buf_str(&ogg->positions));
    sct_godot_put_real(sct_godot_property(&r, "sampling_rate"), (double)ogg->info.rate);
    sct_godot_begin_object(&r, "AudioStreamOggVorbis");
    sct_godot_put_object(sct_godot_property(&r, "packet_sequence"), 0);
    add_playback(&r, import->settings);
    SCT_PUSH(import->arena, import->products,
             (sct_product){ SCT_STR(".oggvorbisstr"), sct_godot_resource_finish(&r) });
    return SCT_OK;
}

static void close_mp3(void *mp3) {
    mpg123_delete(mp3);
}

/* The frames are found but not decoded. Only a file whose first frame gives its length can be told to be cut
 * short, and editors leave that a little off. */
static sct_status check_mp3(sct_arena *arena, sct_str file, sct_error *err) {
    enum { FRAME_HEADER_BYTES = 4 };
    mpg123_handle *mp3 = mpg123_new(NULL, NULL);
    if (!mp3) sct_arena_exhausted(arena);
    sct_arena_defer(arena, close_mp3, mp3);
    (void)mpg123_param(mp3, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_SKIP_ID3V2, 0);
    (void)mpg123_param(mp3, MPG123_RESYNC_LIMIT, -1, 0);
    if (mpg123_open_feed(mp3) != MPG123_OK ||
        mpg123_feed(mp3, (const unsigned char *)file.ptr, file.len) != MPG123_OK)
        sct_arena_exhausted(arena);
    int64_t frames = 0, claimed = 0, gaps = 0, end = 0;
    size_t bytes = 0;
    for (int got; (got = mpg123_framebyframe_next(mp3)) == MPG123_OK || got == MPG123_NEW_FORMAT; frames++) {
        size_t size = 0;
        if (frames == 0) claimed = mpg123_framelength(mp3);
        (void)mpg123_framedata(mp3, NULL, NULL, &size);
        bytes += size;
        gaps += frames > 0 && mpg123_framepos(mp3) != end;
        end = mpg123_framepos(mp3) + FRAME_HEADER_BYTES + (int64_t)size;
    }
    if (frames == 0 || (frames < 3 && bytes < file.len / 2))
        return sct_godot_damaged(err, "it holds no MP3 sound");
    if (gaps > 2 && gaps > frames / 4)
        return sct_godot_damaged(
            err, "the MP3 file has other bytes between its frames, as when its line ends were converted");
    if (frames >= claimed - claimed / 10 - 2) return SCT_OK;
    return sct_godot_damaged(err, "the MP3 file is cut short: it has %lld of its %lld frames",
                             (long long)frames, (long long)claimed);
}

sct_status sct_godot_import_mp3(sct_import *import, sct_error *err) {
    SCT_TRY(check_mp3(import->arena, import->source, err));
    sct_godot_resource_writer r = sct_godot_resource_new(import->arena);
    sct_godot_begin_object(&r, "AudioStreamMP3");
    sct_godot_put_bytes(sct_godot_property(&r, "data"), import->source);
    add_playback(&r, import->settings);
    SCT_PUSH(import->arena, import->products,
             (sct_product){ SCT_STR(".mp3str"), sct_godot_resource_finish(&r) });
    return SCT_OK;
}
