/* The engines' packages, Godot's binary resources, and the sources that we import. */
#include "fuzz/fuzz.h"

#include <scenetool/pack.h>

#include "base/path.h"
#include "godot/import/import.h"
#include "godot/package/package.h"
#include "godot/read/grammar.h"

#include <zlib.h>

static void read_resource(sct_arena *arena, sct_str file) {
    enum { MAX_BYTES = 1 << 20, WHOLE_SIZE = 12 };
    sct_str body;
    if (sct_str_starts(file, "RSCC") && file.len >= WHOLE_SIZE + 4 &&
        sct_load_le(file.ptr + WHOLE_SIZE, 4) > MAX_BYTES)
        return;
    (void)sct_godot_binary_uid(arena, file);
    if (!sct_godot_binary_body(&body, arena, file)) return;
    sct_godot_externals externals = sct_godot_binary_externals(arena, body);
    SCT_EACH (const sct_godot_external, external, externals)
        FUZZ_REQUIRE(external->path.ptr >= body.ptr && sct_str_end(external->path) <= sct_str_end(body),
                     "a path lies outside its resource");
}

static void mount(sct_arena *arena, const char *name, sct_str input) {
    sct_pack *pack;
    sct_listing *listing;
    sct_error err = { 0 };
    if (!fuzz_write(arena, sct_str_of(name), input) || sct_pack_open(&pack, NULL, NULL) != SCT_OK) return;
    if (sct_is_package(name) && sct_pack_mount_package(pack, name, &err) != SCT_OK) {
        FUZZ_REQUIRE(*err.file && *err.text, "a fault of a package has no place");
    } else {
        FUZZ_REQUIRE(sct_pack_verify(NULL, pack, &err) == SCT_OK &&
                         sct_pack_list(&listing, pack, &err) == SCT_OK,
                     "a package was mounted and cannot be read: %s", err.text);
        sct_listing_free(listing);
    }
    sct_pack_close(pack);
}

/* An archive is compressed here, since a mutation of its gzip would only break the checksum. */
static sct_str gzip(sct_arena *arena, sct_str bytes) {
    z_stream zlib = { .next_in = (Bytef *)bytes.ptr, .avail_in = (uInt)bytes.len };
    FUZZ_REQUIRE(deflateInit2(&zlib, 0, Z_DEFLATED, 16 + MAX_WBITS, 1, Z_DEFAULT_STRATEGY) == Z_OK,
                 "no zlib");
    zlib.avail_out = (uInt)deflateBound(&zlib, bytes.len);
    char *out = sct_alloc(arena, zlib.avail_out);
    zlib.next_out = (Bytef *)out;
    deflate(&zlib, Z_FINISH);
    deflateEnd(&zlib);
    return (sct_str){ out, zlib.total_out };
}

static void convert_text(sct_arena *arena, sct_str text) {
    sct_map collections = { .arena = arena };
    sct_map_add(&collections, SCT_STR("counts"), true);
    sct_str binary =
                sct_godot_text_to_binary(arena, sct_str_copy(arena, text), SCT_GODOT_NEWEST, &collections),
            body;
    FUZZ_REQUIRE(!binary.ptr || sct_godot_binary_body(&body, arena, binary),
                 "a converted file cannot be read");
}

void fuzz_package(sct_arena *arena, sct_str input) {
    read_resource(arena, input);
    if (sct_str_starts(input, "[gd_"))
        convert_text(arena, input);
    else if (sct_str_starts(input, "GDPC"))
        mount(arena, "game.pck", input);
    else
        mount(arena, "game.unitypackage", gzip(arena, input));
}

/* The decoder allocates what the header claims, up to a limit that is far above the fuzzer's. */
static bool is_small_png(sct_str file) {
    enum { WIDTH = 16, HEIGHT = 20 };
    return file.len > HEIGHT + 4 && sct_str_starts(sct_str_from(file, WIDTH - 4), "IHDR") &&
           sct_load_le(file.ptr + WIDTH, 3) == 0 && sct_load_le(file.ptr + HEIGHT, 3) == 0;
}

/* The head has the settings. Of the images, only small PNGs are tried: they reach all of our own code. */
void fuzz_import(sct_arena *arena, sct_str input) {
    sct_str head;
    fuzz_files files = fuzz_unbundle(&head, arena, input);
    sct_reader reader = { .nodes = arena, .strings = arena, .text = head };
    const sct_node *settings = sct_godot_read_section(&reader, (sct_span){ 0, (uint32_t)head.len }, false);
    const fuzz_file *source = files.items;
    for (const sct_importer *row = sct_godot_import_module.importers; settings && source && row->name;
         row++) {
        if (!sct_path_has_extension(source->path, row->extensions) ||
            (row->unsupported && row->unsupported(settings)))
            continue;
        sct_import import = { arena, source->text, sct_str_from(sct_path_extension(source->path), 1),
                              settings };
        if (strcmp(row->name, "texture") == 0 &&
            !(sct_str_is(import.extension, "png") && is_small_png(source->text)))
            return;
        sct_error err = { 0 };
        FUZZ_REQUIRE(row->run(&import, &err) == SCT_OK || *err.text, "an import failed without a reason");
        SCT_EACH (const sct_product, product, import.products) {
            FUZZ_REQUIRE(!sct_str_has(product->name, "/"), "a product's name leads to another folder");
            read_resource(arena, product->bytes);
        }
    }
}
