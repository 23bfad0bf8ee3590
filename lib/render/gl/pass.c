/* One pass over a draw list: clear, draw, read back. */
#include "render/gl/batch.h"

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

static void add_sky(sct_batch *batch, const sct_list *list) {
    sct_color top = list->sky, bottom = list->background;
    sct_vertex corners[] = { { .position = { 0, 0, 0 }, .color = top },
                             { .position = { 1, 0, 0 }, .color = top },
                             { .position = { 0, 1, 0 }, .color = bottom },
                             { .position = { 1, 1, 0 }, .color = bottom } };
    uint32_t halves[] = { 0, 1, 2, 2, 1, 3 };
    sct_mesh mesh = { .vertices = { corners, SCT_COUNT(corners), 0 },
                      .indexes = { halves, SCT_COUNT(halves), 0 } };
    sct_item item =
        sct_item_of(SCT_NONE, sct_scaled(SCT_IDENTITY, SCT_VEC3((float)list->width, (float)list->height, 1)),
                    SCT_ON_SCREEN | SCT_OVERLAY | SCT_OPAQUE);
    item.mesh = &mesh;
    sct_batch_add(batch, &item);
    sct_batch_flush(batch);
    batch->look.mesh = NULL;
}

static void draw_items(sct_gl *gl, const sct_list *list, const sct_pass *pass) {
    sct_arena *scratch = sct_arena_child(list->arena);
    sct_batch batch = sct_batch_start(gl, scratch, list, pass->alpha_threshold);
    if (pass->rgba && list->sky.a > 0) add_sky(&batch, list);
    SCT_EACH (const sct_item, item, list->items)
        if (!(item->flags & SCT_OVERLAY) && !(pass->hidden && pass->hidden[item->entity]))
            sct_batch_add(&batch, item);
    SCT_EACH (const sct_item, item, list->items)
        if (item->flags & SCT_OVERLAY && pass->rgba) sct_batch_add(&batch, item);
    sct_batch_flush(&batch);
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
    bool has_room = resize(gl, list->width * pass->scale, list->height * pass->scale);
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
