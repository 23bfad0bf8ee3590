/* Following references, and reading Godot's kinds of value. */
#include "base/binary_io.h"
#include "base/path.h"
#include "godot/draw/draw.h"

#include <stdio.h>

const sct_node *sct_godot_setting(sct_doc *settings, const char *keys) {
    const sct_node *found = NULL;
    for (size_t i = 0; settings && !found && i < settings->objects.count; i++)
        found = sct_node_get_any(sct_doc_body(settings, &settings->objects.items[i]), keys);
    return found;
}

sct_doc *sct_godot_import_settings(sct_godot_scene *s, const sct_file *file) {
    return sct_list_doc(s->list, s->base.entity, sct_draw_sidecar(&s->base, file, ".import"));
}

/* Of an image, a font or a model, only the file is known. */
static sct_resolved main_resource(sct_godot_scene *s, sct_file *file) {
    if (!sct_path_has_extension(file->name, "tres res mesh material meshlib theme tex"))
        return (sct_resolved){ .file = file };
    sct_resolved resource = sct_resolve_in_file(&s->base, file, SCT_STR(":resource"));
    if (resource.fields)
        resource.type =
            sct_node_text(sct_godot_attribute(sct_doc_body(file->doc, file->doc->objects.items), "type"));
    return resource;
}

sct_resolved sct_godot_named_resource(sct_godot_scene *s, sct_str named) {
    sct_ref ref = { .kind = SCT_REF_ASSET, .asset = sct_godot_uid(s->arena, named) };
    if (!ref.asset.len) ref.path = named;
    sct_project *project = s->list->project;
    sct_file *referrer = project->project_file ? project->project_file : s->base.expansion->scene->file;
    sct_file *file = named.len ? sct_project_resolve(project, referrer, &ref).file : NULL;
    return file ? main_resource(s, file) : (sct_resolved){ 0 };
}

sct_resolved sct_godot_project_resource(sct_godot_scene *s, const char *keys) {
    void **slot = sct_draw_slot(&s->base, s->settings, 0, sct_str_of(keys));
    if (!*slot) {
        sct_resolved *found = *slot = SCT_NEW(s->arena, sct_resolved);
        *found = sct_godot_named_resource(s, sct_node_text(sct_godot_setting(s->settings, keys)));
    }
    return *(sct_resolved *)*slot;
}

sct_resolved sct_godot_follow(sct_godot_scene *s, sct_resolved referrer, const sct_node *value) {
    sct_link link = sct_follow(referrer, value);
    if (link.component) return sct_resolve(referrer.expansion, link.component);
    if (link.outcome == SCT_NO_TARGET) return (sct_resolved){ 0 };
    if (!link.file) {
        const sct_ref *ref =
            sct_godot_external_ref(sct_component_origin(referrer.component, value)->doc, value);
        sct_list_omit(s->list, s->base.entity, "%.*s: the file is missing",
                      SCT_FMT(ref ? ref->path : value->text));
        return (sct_resolved){ .is_missing = true };
    }
    return main_resource(s, link.file);
}

sct_resolved sct_godot_resource(sct_godot_scene *s, sct_resolved referrer, const char *keys) {
    return sct_godot_follow(s, referrer, sct_node_get_any(referrer.fields, keys));
}

const sct_node *sct_godot_field(const sct_node *fields, const char *format, ...) {
    char key[256];
    va_list args;
    va_start(args, format);
    vsnprintf(key, sizeof key, format, args);
    va_end(args);
    return sct_node_get(fields, key);
}

sct_rect sct_godot_rect(const sct_node *value) {
    float v[4] = { 0 };
    sct_read_floats(v, 4, value);
    return (sct_rect){ v[0], v[1], v[2], v[3] };
}

sct_affine sct_godot_transform_2d(const sct_node *value) {
    float v[] = { 1, 0, 0, 1, 0, 0 };
    sct_read_floats(v, SCT_COUNT(v), value);
    return (sct_affine){ { v[0], v[1], 0 }, { v[2], v[3], 0 }, { 0, 0, 1 }, { v[4], v[5], 0 } };
}

/* Unlike a 2D transform, its basis is written row by row. */
sct_affine sct_godot_transform_3d(const sct_node *value) {
    float v[] = { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 };
    sct_read_floats(v, SCT_COUNT(v), value);
    return (sct_affine){
        { v[0], v[3], v[6] }, { v[1], v[4], v[7] }, { v[2], v[5], v[8] }, { v[9], v[10], v[11] }
    };
}

static size_t read_all_numbers(double **out, sct_arena *arena, const sct_node *value) {
    size_t max = sct_node_packed(value).len / 2 + sct_node_count(value);
    *out = SCT_NEW_ARRAY(arena, double, max);
    return sct_node_numbers(*out, max, value);
}

float *sct_godot_floats(size_t *count, sct_arena *arena, const sct_node *value) {
    double *numbers;
    *count = read_all_numbers(&numbers, arena, value);
    float *floats = SCT_NEW_ARRAY(arena, float, *count);
    for (size_t i = 0; i < *count; i++) floats[i] = (float)numbers[i];
    return floats;
}

sct_points sct_godot_points(sct_arena *arena, const sct_node *value) {
    double *numbers;
    sct_points points = { 0 };
    size_t count = read_all_numbers(&numbers, arena, value);
    for (size_t i = 0; i + 1 < count; i += 2)
        SCT_PUSH(arena, points, SCT_VEC2((float)numbers[i], (float)numbers[i + 1]));
    return points;
}

sct_str sct_godot_bytes(sct_arena *arena, const sct_node *value) {
    sct_buf bytes = { .arena = arena };
    const sct_node *first = sct_node_first(value);
    if (!first) return SCT_STR("");
    if (first->flags & SCT_NODE_QUOTED) {
        sct_base64_decode(&bytes, first->text);
        return sct_buf_str(&bytes);
    }
    double *numbers;
    size_t count = read_all_numbers(&numbers, arena, value), size = sct_str_has(value->text, "Byte") ? 1 : 4;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = fabs(numbers[i]) < 1e18 ? (uint64_t)(int64_t)numbers[i] : 0;
        for (size_t k = 0; k < size; k++) sct_buf_add_char(&bytes, (char)(bits >> 8 * k));
    }
    return sct_buf_str(&bytes);
}
