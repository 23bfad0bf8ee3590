/* One pass over a draw list: clear, draw, read back. Items become vertices that carry their entity, and
 * consecutive items with the same GL state are drawn in one call. */
#include "render/gl/gl.h"

enum { BATCH_VERTICES = 16384 };

typedef struct batcher {
    sct_gl *gl;
    sct_arena *arena;
    float alpha_threshold;
    sct_projection world, screen;
    sct_vec3 light;
    sct_item state; /* the first item of the pending batch */
    SCT_VEC(sct_gl_vertex) vertices;
    SCT_VEC(uint32_t) indexes;
} batcher;

static batcher start_batch(sct_gl *gl, sct_arena *arena, const sct_list *list, float alpha_threshold) {
    sct_affine eye = sct_unscaled(list->view.pose);
    sct_vec3 shoulder = sct_plus(sct_map_direction(&eye, SCT_VEC3(-0.45f, 0.1f, 0.5f)), SCT_VEC3(0, 0.8f, 0));
    sct_vec3 light = sct_unit(sct_length(list->light) > 0 ? list->light : shoulder);
    sct_projection world = sct_list_projection(list, false), screen = sct_list_projection(list, true);
    return (batcher){ gl, arena, alpha_threshold, world, screen, .light = light };
}

typedef struct upload {
    sct_gl *gl;
    GLuint handle;
} upload;

static void delete_upload(void *resource) {
    upload *u = resource;
    if (sct_gl_enter(u->gl)) u->gl->DeleteTextures(1, &u->handle);
    sct_gl_leave(u->gl);
}

static void bind_texture(sct_gl *gl, sct_texture *texture, unsigned flags) {
    bool is_new = texture->handle == 0;
    if (is_new) gl->GenTextures(1, &texture->handle);
    gl->BindTexture(GL_TEXTURE_2D, texture->handle);
    if (is_new) {
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)texture->width, (GLsizei)texture->height, 0,
                       GL_RGBA, GL_UNSIGNED_BYTE, texture->pixels);
        upload *u = SCT_NEW(texture->arena, upload);
        *u = (upload){ gl, texture->handle };
        sct_arena_defer(texture->arena, delete_upload, u);
    }
    if (flags & SCT_MIPMAPS && !texture->has_mipmaps) gl->GenerateMipmap(GL_TEXTURE_2D);
    texture->has_mipmaps |= (flags & SCT_MIPMAPS) != 0;
    GLint filter = flags & SCT_NEAREST ? GL_NEAREST : GL_LINEAR,
          wrap = flags & SCT_REPEAT ? GL_REPEAT : GL_CLAMP_TO_EDGE;
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                      flags & SCT_MIPMAPS ? GL_LINEAR_MIPMAP_LINEAR : filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
}

static bool is_lines(const sct_item *item) {
    return item->mesh && item->mesh->is_lines;
}

static void set_state(const batcher *batch, const sct_item *state) {
    sct_gl *gl = batch->gl;
    unsigned flags = state->flags, variant = state->shading | (flags & SCT_OPAQUE ? SCT_GL_OPAQUE : 0);
    if (state->texture) variant |= flags & SCT_REPEAT ? SCT_GL_TEXTURED : SCT_GL_CLAMPED;
    if (state->texture) bind_texture(gl, state->texture, flags);
    sct_gl_use_program(gl, variant);
    (flags & SCT_TEST_DEPTH ? gl->Enable : gl->Disable)(GL_DEPTH_TEST);
    (flags & SCT_ONE_SIDED ? gl->Enable : gl->Disable)(GL_CULL_FACE);
    gl->DepthMask((flags & SCT_WRITE_DEPTH) != 0);
    gl->BlendFunc(GL_SRC_ALPHA, flags & SCT_ADDITIVE ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    GLboolean has_id = !(flags & SCT_OVERLAY);
    gl->ColorMaski(1, has_id, has_id, has_id, has_id);
}

static void flush(batcher *batch) {
    sct_gl *gl = batch->gl;
    if (batch->indexes.count) {
        set_state(batch, &batch->state);
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->vertices.count * sizeof(sct_gl_vertex)),
                       batch->vertices.items, GL_STREAM_DRAW);
        gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(batch->indexes.count * sizeof(uint32_t)),
                       batch->indexes.items, GL_STREAM_DRAW);
        gl->DrawElements(is_lines(&batch->state) ? GL_LINES : GL_TRIANGLES, (GLsizei)batch->indexes.count,
                         GL_UNSIGNED_INT, NULL);
    }
    batch->vertices.count = batch->indexes.count = 0;
}

/* What all of an item's vertices share. UVs stop half a pixel inside its part of the texture. */
static sct_gl_vertex shared_part(const batcher *batch, const sct_item *item) {
    sct_gl_vertex v = { .limits = { item->thickness, item->fade }, .entity = (int32_t)item->entity };
    v.cutoff = item->flags & SCT_OPAQUE ? (item->cutoff > 0 ? item->cutoff : -1)
                                        : fmaxf(item->cutoff, batch->alpha_threshold);
    if (!item->texture) return v;
    sct_rect uv = item->uv;
    float across = fmaxf(0, fabsf(uv.width) - 1 / (float)item->texture->width);
    float down = fmaxf(0, fabsf(uv.height) - 1 / (float)item->texture->height);
    v.limits[0] = uv.x + (uv.width - across) / 2;
    v.limits[1] = uv.y + (uv.height - down) / 2;
    v.limits[2] = v.limits[0] + across;
    v.limits[3] = v.limits[1] + down;
    return v;
}

/* A sun that wraps round, and a little more from the sky, so that no two sides of a box look alike. */
static sct_color lit(const batcher *batch, sct_vec3 normal, sct_color color) {
    float sun = sct_dot(normal, batch->light);
    float level = 0.6f + 0.24f * fmaxf(0, sun) + 0.14f * sun + 0.05f * normal.y;
    return sct_tint(color, (sct_color){ level, level, level, 1 });
}

static void add_vertices(batcher *batch, const sct_item *item, const sct_vertex *vertices, size_t count) {
    const sct_projection *p = item->flags & SCT_ON_SCREEN ? &batch->screen : &batch->world;
    const sct_affine *m = &item->transform;
    sct_affine normals = { sct_cross(m->y, m->z), sct_cross(m->z, m->x), sct_cross(m->x, m->y), SCT_ZERO };
    float outwards = sct_dot(m->x, normals.x) < 0 ? -1 : 1;
    sct_gl_vertex v = shared_part(batch, item);
    SCT_RESERVE(batch->arena, batch->vertices, batch->vertices.count + count);
    for (const sct_vertex *from = vertices; from < vertices + count; from++) {
        sct_vec3 position = sct_map_point(m, from->position), clip = sct_map_point(&p->to_clip, position);
        v.clip[0] = clip.x, v.clip[1] = clip.y, v.clip[2] = clip.z;
        v.clip[3] = sct_dot(p->w_axis, position) + p->w_origin;
        if (item->flags & SCT_OVERLAY) v.clip[2] = fminf(v.clip[2], v.clip[3]); /* no far plane */
        v.uv = SCT_VEC2(item->uv.x + from->uv.x * item->uv.width, item->uv.y + from->uv.y * item->uv.height);
        v.color = sct_tint(item->color, from->color);
        if (item->flags & SCT_LIT)
            v.color =
                lit(batch, sct_unit(sct_times(sct_map_direction(&normals, from->normal), outwards)), v.color);
        batch->vertices.items[batch->vertices.count++] = v;
    }
}

/* A mirror flips triangles, so they are then wound the other way. */
static void add_indexes(batcher *batch, const sct_item *item, const uint32_t *indexes, size_t count) {
    bool is_mirrored =
        item->flags & SCT_ONE_SIDED && (sct_determinant(&item->transform) < 0) != batch->world.mirrors;
    SCT_RESERVE(batch->arena, batch->indexes, batch->indexes.count + count);
    for (size_t i = 0; i < count; i++)
        batch->indexes.items[batch->indexes.count++] =
            (uint32_t)batch->vertices.count + indexes[is_mirrored ? i + 2 - 2 * (i % 3) : i];
}

static void add_item(batcher *batch, const sct_item *item) {
    static const uint32_t halves[] = { 0, 1, 2, 2, 3, 0 };
    static const sct_vertex corners[] = {
        { { 0, 0, 0 }, { 0, 0, 1 }, { 0, 0 }, { 1, 1, 1, 1 } },
        { { 1, 0, 0 }, { 0, 0, 1 }, { 1, 0 }, { 1, 1, 1, 1 } },
        { { 1, 1, 0 }, { 0, 0, 1 }, { 1, 1 }, { 1, 1, 1, 1 } },
        { { 0, 1, 0 }, { 0, 0, 1 }, { 0, 1 }, { 1, 1, 1, 1 } },
    };
    const sct_item *state = &batch->state;
    if (item->texture != state->texture || item->flags != state->flags || item->shading != state->shading ||
        is_lines(item) != is_lines(state) || batch->vertices.count >= BATCH_VERTICES) {
        flush(batch);
        batch->state = *item;
    }
    const sct_mesh *mesh = item->mesh;
    add_indexes(batch, item, mesh ? mesh->indexes.items : halves,
                mesh ? mesh->indexes.count : SCT_COUNT(halves));
    add_vertices(batch, item, mesh ? mesh->vertices.items : corners,
                 mesh ? mesh->vertices.count : SCT_COUNT(corners));
}

static void describe_vertices(sct_gl *gl) {
    static const struct {
        GLint floats;
        size_t offset;
    } attributes[] = { { 4, offsetof(sct_gl_vertex, clip) },   { 4, offsetof(sct_gl_vertex, color) },
                       { 2, offsetof(sct_gl_vertex, uv) },     { 4, offsetof(sct_gl_vertex, limits) },
                       { 1, offsetof(sct_gl_vertex, cutoff) }, { 0, offsetof(sct_gl_vertex, entity) } };
    GLuint array, buffers[2];
    gl->GenVertexArrays(1, &array);
    gl->BindVertexArray(array);
    gl->GenBuffers(2, buffers);
    gl->BindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    for (GLuint i = 0; i < SCT_COUNT(attributes); i++) {
        const void *offset = (const void *)attributes[i].offset; /* NOLINT(performance-no-int-to-ptr) */
        gl->EnableVertexAttribArray(i);
        if (attributes[i].floats)
            gl->VertexAttribPointer(i, attributes[i].floats, GL_FLOAT, GL_FALSE, sizeof(sct_gl_vertex),
                                    offset);
        else
            gl->VertexAttribIPointer(i, 1, GL_INT, sizeof(sct_gl_vertex), offset);
    }
}

static void set_up(sct_gl *gl) {
    GLuint framebuffer;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->GenRenderbuffers(SCT_COUNT(gl->attachments), gl->attachments);
    gl->DrawBuffers(2, (const GLenum[]){ GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1 });
    gl->Enablei(GL_BLEND, 0); /* IDs are never blended */
    gl->Enable(GL_SCISSOR_TEST);
    gl->FrontFace(GL_CW); /* the picture is drawn upside down */
    describe_vertices(gl);
}

static bool resize(sct_gl *gl, uint32_t width, uint32_t height) {
    static const GLenum formats[] = { GL_RGBA8, GL_R32I, GL_DEPTH_COMPONENT24 };
    static const GLenum points[] = { GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_DEPTH_ATTACHMENT };
    if (gl->width == 0) set_up(gl);
    for (size_t i = 0; (width != gl->width || height != gl->height) && i < SCT_COUNT(formats); i++) {
        gl->BindRenderbuffer(GL_RENDERBUFFER, gl->attachments[i]);
        gl->RenderbufferStorage(GL_RENDERBUFFER, formats[i], (GLsizei)width, (GLsizei)height);
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, points[i], GL_RENDERBUFFER, gl->attachments[i]);
    }
    gl->width = width;
    gl->height = height;
    gl->Viewport(0, 0, (GLsizei)width, (GLsizei)height);
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static void clear(sct_gl *gl, sct_color color) {
    gl->DepthMask(GL_TRUE);
    gl->ColorMaski(1, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->ClearBufferfv(GL_COLOR, 0, (const float[]){ color.r, color.g, color.b, 1 });
    gl->ClearBufferiv(GL_COLOR, 1, (const GLint[]){ -1, -1, -1, -1 });
    gl->ClearBufferfv(GL_DEPTH, 0, (const float[]){ 1 });
}

static void add_sky(batcher *batch, const sct_list *list) {
    sct_color top = list->sky, bottom = list->background;
    sct_vertex corners[] = { { .position = { 0, 0, 0 }, .color = top },
                             { .position = { 1, 0, 0 }, .color = top },
                             { .position = { 0, 1, 0 }, .color = bottom },
                             { .position = { 1, 1, 0 }, .color = bottom } };
    uint32_t halves[] = { 0, 1, 2, 2, 1, 3 };
    sct_mesh mesh = { .vertices = { corners, SCT_COUNT(corners), 0 },
                      .indexes = { halves, SCT_COUNT(halves), 0 } };
    sct_item item = sct_item_of(SCT_NONE, sct_scaling((float)list->width, (float)list->height, 1),
                                SCT_ON_SCREEN | SCT_OVERLAY | SCT_OPAQUE);
    item.mesh = &mesh;
    add_item(batch, &item);
    flush(batch);
    batch->state.mesh = NULL;
}

static void draw_items(sct_gl *gl, const sct_list *list, const sct_pass *pass) {
    sct_arena *scratch = sct_arena_child(list->arena);
    batcher batch = start_batch(gl, scratch, list, pass->alpha_threshold);
    if (pass->rgba && list->sky.a > 0) add_sky(&batch, list);
    SCT_EACH (const sct_item, item, list->items)
        if (!(item->flags & SCT_OVERLAY) && !(pass->hidden && pass->hidden[item->entity]))
            add_item(&batch, item);
    SCT_EACH (const sct_item, item, list->items)
        if (item->flags & SCT_OVERLAY && pass->rgba) add_item(&batch, item);
    flush(&batch);
    sct_arena_free(scratch);
}

static void read_back(sct_gl *gl, GLenum attachment, sct_area area, GLenum format, GLenum type, void *into) {
    if (!into) return;
    gl->ReadBuffer(attachment);
    gl->ReadPixels((GLint)area.x, (GLint)area.y, (GLsizei)area.width, (GLsizei)area.height, format, type,
                   into);
}

sct_status sct_gl_draw(sct_gl *gl, const sct_list *list, const sct_pass *pass, sct_error *err) {
    if (!sct_gl_enter(gl))
        return sct_fail(err, SCT_ERR_UNAVAILABLE, NULL, "the OpenGL context cannot be used");
    uint32_t divisor = pass->shrinking ? pass->shrinking : 1;
    bool has_room = resize(gl, list->width * pass->scale / divisor, list->height * pass->scale / divisor);
    if (has_room) {
        sct_area area = pass->area;
        gl->Scissor((GLint)area.x, (GLint)area.y, (GLsizei)area.width, (GLsizei)area.height);
        gl->DepthFunc(list->first_wins ? GL_LESS : GL_LEQUAL);
        gl->LineWidth((float)pass->scale);
        clear(gl, list->background);
        draw_items(gl, list, pass);
        read_back(gl, GL_COLOR_ATTACHMENT0, area, GL_RGBA, GL_UNSIGNED_BYTE, pass->rgba);
        read_back(gl, GL_COLOR_ATTACHMENT1, area, GL_RED_INTEGER, GL_INT, pass->ids);
    }
    GLenum failure = gl->GetError();
    sct_gl_leave(gl);
    if (!has_room || failure == GL_OUT_OF_MEMORY)
        return sct_fail(err, SCT_ERR_MEMORY, NULL, "OpenGL has no room for a picture of this size");
    return failure ? sct_fail(err, SCT_ERR_UNAVAILABLE, NULL, "OpenGL failed with error 0x%x", failure)
                   : SCT_OK;
}
