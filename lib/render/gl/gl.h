/* The one renderer: OpenGL 3.3 in software, with a colour attachment and a signed 32-bit ID attachment. */
#ifndef SCT_RENDER_GL_H
#define SCT_RENDER_GL_H

#include "render/list/list.h"

#include <GL/glcorearb.h>

/* That header brings in <windows.h>, which defines these as nothing. */
#undef near
#undef far

typedef struct sct_gl sct_gl;

/* The functions that are used, with their types' names. */
/* clang-format off */
#define SCT_GL_FUNCTIONS(X)                                                                                  \
    X(AttachShader, ATTACHSHADER) X(BindBuffer, BINDBUFFER) X(BindFramebuffer, BINDFRAMEBUFFER)              \
    X(BindRenderbuffer, BINDRENDERBUFFER) X(BindTexture, BINDTEXTURE) X(BindVertexArray, BINDVERTEXARRAY)    \
    X(BlendFunc, BLENDFUNC) X(BufferData, BUFFERDATA) X(CheckFramebufferStatus, CHECKFRAMEBUFFERSTATUS)      \
    X(ClearBufferfv, CLEARBUFFERFV) X(ClearBufferiv, CLEARBUFFERIV) X(ColorMaski, COLORMASKI)                \
    X(CompileShader, COMPILESHADER) X(CreateProgram, CREATEPROGRAM) X(CreateShader, CREATESHADER)            \
    X(DeleteTextures, DELETETEXTURES) X(DepthFunc, DEPTHFUNC) X(DepthMask, DEPTHMASK) X(Disable, DISABLE)    \
    X(DrawBuffers, DRAWBUFFERS) X(DrawElements, DRAWELEMENTS) X(Enable, ENABLE) X(Enablei, ENABLEI)          \
    X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) X(FramebufferRenderbuffer, FRAMEBUFFERRENDERBUFFER)  \
    X(FrontFace, FRONTFACE) X(GenBuffers, GENBUFFERS) X(GenFramebuffers, GENFRAMEBUFFERS)                    \
    X(GenRenderbuffers, GENRENDERBUFFERS) X(GenTextures, GENTEXTURES) X(GenVertexArrays, GENVERTEXARRAYS)    \
    X(GenerateMipmap, GENERATEMIPMAP) X(GetError, GETERROR) X(LineWidth, LINEWIDTH)                          \
    X(LinkProgram, LINKPROGRAM) X(ReadBuffer, READBUFFER) X(ReadPixels, READPIXELS)                          \
    X(RenderbufferStorage, RENDERBUFFERSTORAGE) X(Scissor, SCISSOR) X(ShaderSource, SHADERSOURCE)            \
    X(TexImage2D, TEXIMAGE2D) X(TexParameteri, TEXPARAMETERI) X(UseProgram, USEPROGRAM)                      \
    X(VertexAttribIPointer, VERTEXATTRIBIPOINTER) X(VertexAttribPointer, VERTEXATTRIBPOINTER)                \
    X(Viewport, VIEWPORT)
/* clang-format on */

/* A shader is made for each combination of a shading and these. */
enum { SCT_GL_TEXTURED = 4, SCT_GL_CLAMPED = 8, SCT_GL_OPAQUE = 16, SCT_GL_VARIANTS = 32 };

struct sct_gl {
#define SCT_GL_MEMBER(name, type) PFNGL##type##PROC name;
    SCT_GL_FUNCTIONS(SCT_GL_MEMBER)
#undef SCT_GL_MEMBER
    const char *backend;
    struct sct_gl_context *context;
    GLuint programs[SCT_GL_VARIANTS];
    GLuint attachments[3];
    uint32_t width, height; /* of the attachments; 0 before the first pass */
};

/* What the shaders take. */
typedef struct sct_gl_vertex {
    float clip[4];
    sct_color color;
    sct_vec2 uv;
    float limits[4]; /* the least and greatest UV; or a circle's thickness and fade */
    float cutoff;
    int32_t entity;
} sct_gl_vertex;

/* context.c */

/* `wanted` names a back end, or is NULL. The context is destroyed with the arena; textures that it has drawn
 * must be freed first. */
sct_status sct_gl_open(sct_gl **out, sct_arena *arena, const char *wanted, sct_error *err);

/* Makes the context current on this thread, and releases it. */
bool sct_gl_enter(sct_gl *gl);
void sct_gl_leave(sct_gl *gl);

/* shaders.c */
void sct_gl_use_program(sct_gl *gl, unsigned variant);

/* pass.c */

typedef struct sct_pass {
    uint32_t scale;        /* the list's size times this is drawn */
    sct_area area;         /* that is drawn and read back, in pixels of that size */
    float alpha_threshold; /* nothing is drawn, in either buffer, that is no more opaque than this */
    const bool *hidden;    /* for each entity; or NULL */
    uint8_t *rgba;         /* either may be NULL */
    int32_t *ids;
    uint32_t shrinking; /* unless it is 0, the size is also divided by this */
} sct_pass;

/* Draws the list's items in their present order, and then its overlays. Its view must be final. */
sct_status sct_gl_draw(sct_gl *gl, const sct_list *list, const sct_pass *pass, sct_error *err);

#endif
