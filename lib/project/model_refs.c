/* The files that models and shaders name: glTF's buffers and images, OBJ's materials and theirs, and
 * includes. */
#include "base/binary_io.h"
#include "base/path.h"
#include "engine/assets.h"
#include "text/lines.h"
#include "text/yaml.h"

enum { GLB_JSON_SIZE = 12, GLB_JSON = 20 };

bool sct_is_model_or_shader(sct_str name) {
    return sct_path_has_extension(name, "gltf glb obj mtl");
}

sct_str sct_decode_uri(sct_arena *arena, sct_str uri) {
    sct_buf out = { .arena = arena };
    for (size_t i = 0; i < uri.len; i++) {
        bool escaped = uri.ptr[i] == '%' && i + 2 < uri.len && sct_hex_value(uri.ptr[i + 1]) >= 0 &&
                       sct_hex_value(uri.ptr[i + 2]) >= 0;
        if (escaped)
            sct_buf_add_char(&out,
                             (char)(sct_hex_value(uri.ptr[i + 1]) * 16 + sct_hex_value(uri.ptr[i + 2])));
        if (escaped) i += 2;
        if (!escaped) sct_buf_add_char(&out, uri.ptr[i]);
    }
    return sct_buf_str(&out);
}

/* `uri` is the inside of a JSON string, whose escapes are among YAML's. */
static sct_str gltf_path(sct_arena *arena, sct_str uri) {
    const char *bad = NULL;
    sct_str text = sct_yaml_decode(arena, sct_str_format(arena, "\"%.*s\"", SCT_FMT(uri)), true, &bad);
    return sct_path_forward(arena, sct_decode_uri(arena, bad ? uri : text));
}

/* "uri" : "path". One with no extension may be something else, among a model's extras. */
static void scan_gltf(sct_scan *scan, sct_str json, uint32_t flags) {
    for (size_t at; (at = sct_str_find(json, SCT_STR("\"uri\""))) != SCT_NO_INDEX;) {
        json = sct_str_from(json, at + strlen("\"uri\""));
        if (!sct_str_is(sct_str_trim(sct_str_cut(&json, '"')), ":")) continue;
        sct_str uri = sct_str_cut(&json, '"');
        if (uri.len == 0 || sct_str_has(sct_str_head(uri, 8), ":")) continue;
        uint32_t doubt = sct_path_extension(uri).len ? 0 : SCT_USE_GUESS;
        sct_scan_add(scan, (sct_use){ .path = gltf_path(scan->arena, uri),
                                      .field = SCT_STR("uri"),
                                      .path_span = sct_scan_span(scan, uri),
                                      .flags = flags | doubt | SCT_USE_RELATIVE | SCT_USE_URI });
    }
}

/* `mtllib path`, or `map_Kd [-option value...] path`. Only a path without options before it can hold spaces.
 */
static void scan_wavefront(sct_scan *scan) {
    for (sct_str rest = scan->text; rest.len;) {
        sct_str line = sct_str_trim(sct_str_cut(&rest, '\n')), keyword = sct_str_cut(&line, ' ');
        if (keyword.len < 4 ||
            !(sct_str_starts(keyword, "map_") || sct_str_among(keyword, "mtllib bump norm disp")))
            continue;
        if (sct_str_starts(line, "-")) line = sct_str_from(line, sct_str_find_last(line, ' ') + 1);
        line = sct_str_trim(line);
        if (line.len)
            sct_scan_add(scan, (sct_use){ .path = line,
                                          .field = keyword,
                                          .path_span = sct_scan_span(scan, line),
                                          .flags = SCT_USE_RELATIVE | SCT_USE_GUESS | SCT_USE_WEAK });
    }
}

size_t sct_scan_size(sct_str head) {
    bool is_glb = sct_str_starts(head, "glTF") && head.len > GLB_JSON;
    return is_glb ? GLB_JSON + (size_t)sct_load_le(head.ptr + GLB_JSON_SIZE, 4) : SIZE_MAX;
}

void sct_scan_model_or_shader(sct_scan *scan) {
    sct_str text = scan->text;
    size_t size = sct_scan_size(text);
    if (size != SIZE_MAX)
        scan_gltf(scan, sct_str_from(sct_str_head(text, size), GLB_JSON), SCT_USE_BINARY);
    else if (sct_path_has_extension(scan->node->path, "gltf"))
        scan_gltf(scan, text, 0);
    else
        scan_wavefront(scan);
}

/* Whether a block comment is open at the end of a line. */
static bool ends_in_comment(sct_str line, bool in_comment) {
    for (; line.len && (in_comment || !sct_str_starts(line, "//")); line = sct_str_from(line, 1)) {
        if (!sct_str_starts(line, in_comment ? "*/" : "/*")) continue;
        in_comment = !in_comment;
        line = sct_str_from(line, 1);
    }
    return in_comment;
}

/* Conditions are not evaluated, so a shader may compile without a file that it includes under one. */
void sct_scan_includes(sct_scan *scan, uint32_t (*flags_of)(sct_str path)) {
    size_t conditions = 0;
    bool in_comment = false;
    for (sct_str rest = sct_str_from(scan->text, sct_bom_length(scan->text)); rest.len;) {
        sct_str line = sct_str_trim(sct_str_cut(&rest, '\n'));
        uint32_t doubt = in_comment ? SCT_USE_GUESS : 0;
        in_comment = ends_in_comment(line, in_comment);
        if (sct_str_starts(line, "#if")) conditions++;
        if (sct_str_starts(line, "#endif") && conditions) conditions--;
        uint32_t dropped = doubt ? SCT_USE_NEEDED | SCT_USE_WEAK : conditions ? SCT_USE_NEEDED : 0;
        if (!sct_str_starts(sct_str_cut(&line, '"'), "#include")) continue;
        sct_str path = sct_str_cut(&line, '"');
        if (path.len)
            sct_scan_add(scan, (sct_use){ .path = path,
                                          .field = SCT_STR("#include"),
                                          .path_span = sct_scan_span(scan, path),
                                          .flags = (flags_of(path) & ~dropped) | doubt });
    }
}
