/* A Transform3D is nine numbers of a basis, row by row, and then the origin. The basis is a rotation, about
 * Z, then X, then Y, of the scaled axes. */
#include "base/number.h"
#include "godot/edit/edit.h"

#include <math.h>

#define DEGREE (3.14159265358979323846 / 180)

enum { ORIGIN = 9, NUMBERS = 12 };

static const sct_node *transform_of(const struct sct_scene_entity *entity) {
    const struct sct_scene_component *node = entity->components;
    const sct_node *saved = sct_node_get(node->fields, "transform"),
                   *transform = saved ? saved : sct_node_get(node->info->defaults, "transform");
    bool is_known =
        saved || node->object != SCT_NONE || node->instance->root == entity; /* not so within a model */
    bool has_parts = sct_node_get_any(
        node->fields, "position translation rotation rotation_degrees scale basis quaternion");
    return is_known && !has_parts ? transform : NULL;
}

/* A mirrored basis has a negative scale on all three axes, as in the editor. */
static void get_scale(double scale[3], const double m[NUMBERS]) {
    double determinant = m[0] * (m[4] * m[8] - m[5] * m[7]) - m[1] * (m[3] * m[8] - m[5] * m[6]) +
                         m[2] * (m[3] * m[7] - m[4] * m[6]);
    for (int i = 0; i < 3; i++)
        scale[i] =
            copysign(sqrt(m[i] * m[i] + m[3 + i] * m[3 + i] + m[6 + i] * m[6 + i]), determinant < 0 ? -1 : 1);
}

static void set_basis(double m[NUMBERS], const double degrees[3], const double scale[3]) {
    double sx = sin(degrees[0] * DEGREE), cx = cos(degrees[0] * DEGREE), sy = sin(degrees[1] * DEGREE),
           cy = cos(degrees[1] * DEGREE), sz = sin(degrees[2] * DEGREE), cz = cos(degrees[2] * DEGREE);
    const double rotation[ORIGIN] = {
        cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx, cx * sz, cx * cz, -sx,
        cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx
    };
    for (int i = 0; i < ORIGIN; i++) m[i] = fabs(rotation[i]) < 1e-12 ? 0 : rotation[i] * scale[i % 3];
}

/* Returns false if the basis is flat or sheared, and so is no rotation of scaled axes. */
static bool get_rotation(double degrees[3], const double m[NUMBERS]) {
    double scale[3], r[ORIGIN], again[NUMBERS];
    get_scale(scale, m);
    if (scale[0] == 0 || scale[1] == 0 || scale[2] == 0) return false;
    for (int i = 0; i < ORIGIN; i++) r[i] = m[i] / scale[i % 3];
    bool is_upright = hypot(r[3], r[4]) < 1e-6;
    degrees[0] = atan2(-r[5], hypot(r[3], r[4])) / DEGREE;
    degrees[1] = (is_upright ? atan2(-r[6], r[0]) : atan2(r[2], r[8])) / DEGREE;
    degrees[2] = is_upright ? 0 : atan2(r[3], r[4]) / DEGREE;
    set_basis(again, degrees, scale);
    for (int i = 0; i < ORIGIN; i++)
        if (fabs(again[i] - m[i]) > 1e-3 * fabs(scale[i % 3])) return false;
    return true;
}

/* The saved numbers have about seven digits, so what is computed from them is rounded to what was meant. */
static bool get_part(double part[3], const double m[NUMBERS], sct_str name) {
    if (sct_str_is(name, "position")) {
        memcpy(part, m + ORIGIN, 3 * sizeof *m);
        return true;
    }
    bool is_scale = sct_str_is(name, "scale");
    if (is_scale) get_scale(part, m);
    if (!is_scale && !get_rotation(part, m)) return false;
    for (int i = 0; i < 3; i++) {
        double unit = is_scale && part[i] != 0 ? pow(10, floor(log10(fabs(part[i]))) - 5) : 1e-3;
        part[i] = round(part[i] / unit) * unit + 0.0;
    }
    return true;
}

/* It is an overlay, so that it tells which file the transform came from. */
const sct_node *sct_godot_transform_part(const struct sct_scene_entity *entity, sct_str name) {
    if (!sct_str_among(name, "position rotation_degrees scale")) return NULL;
    const sct_node *transform = transform_of(entity);
    double m[NUMBERS], part[3];
    if (!transform || !sct_str_is(transform->text, "Transform3D") ||
        sct_node_numbers(m, NUMBERS, transform) != NUMBERS || !get_part(part, m, name) ||
        (sct_str_is(name, "rotation_degrees") && sct_node_get(entity->components->fields, "rotation_order")))
        return NULL;
    const sct_instance *scene = entity->instance;
    while (scene->outer) scene = scene->outer;
    sct_expansion x = { .arena = scene->doc->arena };
    sct_str text = sct_str_format(
        x.arena, "Vector3(%s, %s, %s)", sct_format_number(x.arena, part[0], false, 0).ptr,
        sct_format_number(x.arena, part[1], false, 0).ptr, sct_format_number(x.arena, part[2], false, 0).ptr);
    const sct_node *value = sct_godot_read_whole_value(x.arena, text);
    if (!value) return NULL;
    sct_instance *origin = sct_component_origin(entity->components, transform);
    sct_node *field = sct_overridden_new(&x, &(sct_node){ .key = sct_str_copy(x.arena, name) }, origin);
    sct_overridden_set(&x, field, value, origin);
    return field;
}

static const char *set_part(double m[NUMBERS], sct_str name, const double old[3], const double part[3]) {
    double scale[3];
    get_scale(scale, m);
    if (sct_str_is(name, "rotation_degrees")) set_basis(m, part, scale);
    for (int axis = 0; axis < 3; axis++) {
        if (part[axis] == old[axis]) continue;
        if (sct_str_is(name, "position")) m[ORIGIN + axis] = part[axis];
        if (!sct_str_is(name, "scale")) continue;
        if (scale[axis] == 0)
            return "that axis has no length, so its direction is not known; set the whole transform";
        for (int i = axis; i < ORIGIN; i += 3) m[i] = m[i] / scale[axis] * part[axis] + 0.0;
    }
    return NULL;
}

/* Only the numbers that change are written. */
const char *sct_godot_write_transform_part(sct_scene_editor *editor, const struct sct_scene_entity *entity,
                                           const sct_field_ref *ref, sct_writes writes) {
    double before[NUMBERS] = { 0 }, m[NUMBERS], old[3] = { 0 }, part[3];
    sct_field_ref whole = sct_entity_field(entity, SCT_STR("Node.transform"));
    sct_node_numbers(before, NUMBERS, whole.node);
    sct_node_numbers(old, 3, ref->top);
    memcpy(m, before, sizeof m);
    memcpy(part, old, sizeof part);
    bool changes = false;
    SCT_EACH (const sct_write, write, writes) {
        for (size_t axis = 0; axis < 3; axis++) {
            if (write->node != sct_node_at(ref->top, axis)) continue;
            if (!sct_parse_double(&part[axis], write->text)) return "the field takes three numbers";
            changes |= part[axis] != old[axis];
        }
    }
    if (!changes) return NULL;
    SCT_TRY_WHY(set_part(m, ref->top->key, old, part));
    sct_writes numbers = { 0 };
    for (size_t i = 0; i < NUMBERS; i++) {
        if (!isfinite((float)m[i])) return "the result is too large";
        if ((float)m[i] != (float)before[i])
            SCT_PUSH(editor->arena, numbers,
                     (sct_write){ sct_node_at(whole.node, i), whole.node, SCT_TYPE_FLOAT,
                                  .text = sct_format_number(editor->arena, m[i], false, 0) });
    }
    return numbers.count ? sct_godot_write(editor, entity, &whole, numbers) : NULL;
}

/* Reparenting */

enum { SPACE_2D = 1, SPACE_3D };

static double number_of(const struct sct_scene_entity *entity, const char *field) {
    return sct_node_number(sct_entity_field(entity, sct_str_of(field)).node, 0);
}

static bool get_parts_2d(sct_transform_parts *out, const struct sct_scene_entity *entity) {
    double angle = number_of(entity, "Node2D.rotation");
    *out =
        (sct_transform_parts){ .rotation = { 0, 0, sin(angle / 2), cos(angle / 2) }, .scale = { 1, 1, 1 } };
    return sct_entity_numbers(out->position, 2, entity, "Node2D.position") &&
           sct_entity_numbers(out->scale, 2, entity, "Node2D.scale") &&
           !sct_node_get_any(entity->components->fields, "transform rotation_degrees");
}

/* A placeholder, a binary scene or an extension's class may have a place. Its fields or its ancestors tell
 * of which kind. */
static int space_of_unknown(const struct sct_scene_entity *entity) {
    for (; entity; entity = entity->parent) {
        const struct sct_scene_component *node = entity->components;
        if (sct_type_is(node->info, SCT_STR("Node3D")) || sct_node_get(node->fields, "transform"))
            return SPACE_3D;
        if (sct_type_is(node->info, SCT_STR("CanvasItem")) || sct_node_get(node->fields, "position"))
            return SPACE_2D;
    }
    return 0;
}

/* A Control's place depends on the sizes of those around it. */
sct_local_transform sct_godot_local_transform(const struct sct_scene_entity *entity) {
    const struct sct_scene_component *node = entity->components;
    sct_local_transform local = { .ignores_parent = sct_bool_of(sct_node_text(
                                                        sct_node_get(node->fields, "top_level"))) == 1 };
    sct_transform_parts parts;
    double m[NUMBERS];
    if (sct_type_is(node->info, SCT_STR("Node3D"))) {
        local.space = SPACE_3D;
        if (sct_node_numbers(m, NUMBERS, transform_of(entity)) != NUMBERS) return local;
        memcpy(local.value.basis, m, sizeof local.value.basis);
        memcpy(local.value.origin, m + ORIGIN, sizeof local.value.origin);
        local.known = SCT_KNOWN_WHOLE;
    } else if (sct_type_is(node->info, SCT_STR("CanvasItem"))) {
        local.space = SPACE_2D;
        if (!get_parts_2d(&parts, entity)) return local;
        local.value = sct_matrix_join(&parts);
        local.known = number_of(entity, "Node2D.skew") == 0 ? SCT_KNOWN_WHOLE : SCT_KNOWN_POSITION;
    } else if (!sct_godot_class_named(node->type) ||
               sct_node_get(sct_node_get(node->fields, SCT_GODOT_HEADER), "instance_placeholder")) {
        local.space = space_of_unknown(entity);
    }
    return local;
}

bool sct_godot_transform_fields(sct_field_numbers out[SCT_MAX_TRANSFORM_FIELDS],
                                const struct sct_scene_entity *entity, const sct_matrix *transform) {
    sct_transform_parts parts;
    if (!get_parts_2d(&parts, entity)) {
        out[0] = (sct_field_numbers){ "Node3D.transform", .count = NUMBERS };
        memcpy(out[0].values, transform->basis, sizeof transform->basis);
        memcpy(out[0].values + ORIGIN, transform->origin, sizeof transform->origin);
        return true;
    }
    bool is_whole = sct_matrix_split(&parts, transform);
    double angle = 2 * atan2(parts.rotation[2], parts.rotation[3]);
    out[0] = sct_field_numbers_of("Node2D.position", parts.position, 2);
    out[1] = sct_field_numbers_of("Node2D.rotation", &angle, 1);
    out[2] = sct_field_numbers_of("Node2D.scale", parts.scale, 2);
    return is_whole && number_of(entity, "Node2D.skew") == 0;
}
