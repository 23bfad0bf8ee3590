/* `quads scene` prints a Hazel scene of 100,000 sprites. `quads draw` is the peer: a bare OSMesa program that
 * draws the same quads at 1920x1080, in one call, and reads both buffers back. */
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 100000, WIDTH = 1920, HEIGHT = 1080 };

typedef struct vertex {
    float position[3], color[4];
    int32_t id;
} vertex;

typedef struct quad {
    float x, y, z, side, red, green, blue;
} quad;

static float between(uint64_t *state, float least, float most) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return least + (most - least) * (float)(*state >> 40) / (1 << 24);
}

/* The camera spans 16 by 9 units. */
static quad next_quad(uint64_t *state) {
    static const float ranges[][2] = { { -8, 8 }, { -4.5f, 4.5f }, { -0.9f, 0.9f }, { 0.03f, 0.15f },
                                       { 0, 1 },  { 0, 1 },        { 0, 1 } };
    float v[7];
    for (size_t i = 0; i < 7; i++) v[i] = between(state, ranges[i][0], ranges[i][1]);
    return (quad){ v[0], v[1], v[2], v[3], v[4], v[5], v[6] };
}

static void print_scene(void) {
    uint64_t state = 1;
    puts("Scene: Untitled\nEntities:\n  - Entity: 1\n    CameraComponent:\n      Camera:\n        "
         "ProjectionType: 1\n"
         "        OrthographicSize: 9\n      Primary: true");
    for (int i = 0; i < COUNT; i++) {
        quad q = next_quad(&state);
        printf(
            "  - Entity: %llu\n    TagComponent:\n      Tag: Sprite %d\n    TransformComponent:\n"
            "      Translation: [%.9g, %.9g, %.9g]\n      Rotation: [0, 0, 0]\n      Scale: [%.9g, %.9g, 1]\n"
            "    SpriteRendererComponent:\n      Color: [%.9g, %.9g, %.9g, 1]\n      TilingFactor: 1\n",
            (unsigned long long)state, i, q.x, q.y, q.z, q.side, q.side, q.red, q.green, q.blue);
    }
}

static void use_program(void) {
    static const char *const sources[] = {
        "#version 330 core\nlayout(location = 0) in vec3 p; layout(location = 1) in vec4 c;\n"
        "layout(location = 2) in int i; out vec4 color; flat out int id;\n"
        "void main() { gl_Position = vec4(p, 1); color = c; id = i; }",
        "#version 330 core\nin vec4 color; flat in int id;\n"
        "layout(location = 0) out vec4 c; layout(location = 1) out int i; void main() { c = color; i = id; }",
    };
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
}

static void use_framebuffer(void) {
    static const GLenum formats[] = { GL_RGBA8, GL_R32I, GL_DEPTH_COMPONENT24 };
    static const GLenum points[] = { GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_DEPTH_ATTACHMENT };
    GLuint framebuffer, buffers[3];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(3, buffers);
    for (int i = 0; i < 3; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, formats[i], WIDTH, HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, points[i], GL_RENDERBUFFER, buffers[i]);
    }
    glDrawBuffers(2, points);
    glViewport(0, 0, WIDTH, HEIGHT);
    glClearBufferfv(GL_COLOR, 0, (const float[]){ 0.1f, 0.1f, 0.1f, 1 });
    glClearBufferiv(GL_COLOR, 1, (const GLint[]){ -1, -1, -1, -1 });
    glClear(GL_DEPTH_BUFFER_BIT);
}

static void draw_quads(void) {
    static vertex vertices[4 * COUNT];
    static GLuint indexes[6 * COUNT];
    uint64_t state = 1;
    for (int i = 0; i < COUNT; i++) {
        quad q = next_quad(&state);
        for (int k = 0; k < 4; k++) {
            float x = q.x + (k & 1 ? q.side : -q.side) / 2, y = q.y + (k & 2 ? q.side : -q.side) / 2;
            vertices[4 * i + k] = (vertex){ { x / 8, y / 4.5f, -q.z }, { q.red, q.green, q.blue, 1 }, i };
        }
        for (int k = 0; k < 6; k++) indexes[6 * i + k] = 4 * i + (k < 3 ? k : k - 2);
    }
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(vertex), vertices->position);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(vertex), vertices->color);
    glVertexAttribIPointer(2, 1, GL_INT, sizeof(vertex), &vertices->id);
    for (GLuint i = 0; i < 3; i++) glEnableVertexAttribArray(i);
    glEnable(GL_DEPTH_TEST);
    glEnablei(GL_BLEND, 0);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDrawElements(GL_TRIANGLES, 6 * COUNT, GL_UNSIGNED_INT, indexes);
}

/* Prints how many pixels are covered, so that the benchmark can tell that both drew the same. */
static int draw(void) {
    static int32_t colors[WIDTH * HEIGHT], ids[WIDTH * HEIGHT], unused;
    OSMesaContext context = OSMesaCreateContext(OSMESA_RGBA, NULL);
    if (!context || !OSMesaMakeCurrent(context, &unused, GL_UNSIGNED_BYTE, 1, 1)) return 2;
    use_program();
    use_framebuffer();
    draw_quads();
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, colors);
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RED_INTEGER, GL_INT, ids);
    int covered = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) covered += ids[i] >= 0;
    printf("%d\n", covered);
    return glGetError() ? 2 : 0;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "draw") == 0) return draw();
    print_scene();
    return 0;
}
