#include "support/render.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char render_quad_vertex_shader[] = "#version 330\n"
                                         "in vec4 position;\n"
                                         "out vec2 uv;\n"
                                         "void main() { uv = position.xy * 0.5 + 0.5; gl_Position = position; }\n";

__attribute__((constructor)) static void select_driver(void) {
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", BUILD_FOLDER "/share/glvnd/egl_vendor.d/60_smalti.json", false);
}

static void end_rendering(void) {
    eglReleaseThread();
    eglTerminate(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL));
}

EGLDisplay render_display(void) {
    static bool will_end;
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    assert_true(eglInitialize(display, NULL, NULL));
    if (!will_end)
        will_end = atexit(end_rendering) == 0;
    return display;
}

void render_begin(render_profile profile, int width, int height) {
    end_rendering();
    EGLDisplay display = render_display();
    const EGLint wishes[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_BUFFER_SIZE,
                             32,
                             EGL_STENCIL_SIZE,
                             8,
                             EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    assert_true(eglChooseConfig(display, wishes, &config, 1, &count) && count == 1);
    const EGLint versions[][5] = {
        [RENDER_CORE] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE},
        [RENDER_COMPATIBILITY] = {EGL_NONE},
        [RENDER_ES] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE},
    };
    assert_true(eglBindAPI(profile == RENDER_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, versions[profile]);
    EGLSurface surface =
        eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE});
    assert_true(context && surface && eglMakeCurrent(display, surface, surface, context));
    if (profile == RENDER_CORE) {
        GLuint vertex_array;
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
    }
}

bool render_has_extension(const char *name) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, i), name) == 0)
            return true;
    return false;
}

GLuint render_shader(GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[900] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled)
        fail_msg("a shader of stage 0x%x did not compile:\n%s", stage, log);
    return shader;
}

void render_link(GLuint program) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    char log[900] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        fail_msg("the program did not link:\n%s", log);
}

GLint render_program_value(GLuint program, GLenum name) {
    GLint value = -1;
    glGetProgramiv(program, name, &value);
    return value;
}

void render_expect_refused(GLuint program, const char *mention) {
    char log[900] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (render_program_value(program, GL_LINK_STATUS) || !strstr(log, mention))
        fail_msg("expected a refusal with \"%s\", but the log is \"%s\"", mention, log);
}

static void attach(GLuint program, GLenum stage, const char *source) {
    if (!source)
        return;
    GLuint shader = render_shader(stage, source);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint render_program_from(render_sources sources) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, sources.vertex);
    attach(program, GL_TESS_CONTROL_SHADER, sources.control);
    attach(program, GL_TESS_EVALUATION_SHADER, sources.evaluation);
    attach(program, GL_GEOMETRY_SHADER, sources.geometry);
    attach(program, GL_FRAGMENT_SHADER, sources.fragment);
    attach(program, GL_COMPUTE_SHADER, sources.compute);
    attach(program, GL_TASK_SHADER_NV, sources.task);
    attach(program, GL_MESH_SHADER_NV, sources.mesh);
    GLsizei captured = 0;
    while (captured < 8 && sources.feedback[captured])
        captured++;
    if (captured)
        glTransformFeedbackVaryings(program, captured, sources.feedback, GL_INTERLEAVED_ATTRIBS);
    glBindAttribLocation(program, 0, "position");
    render_link(program);
    glUseProgram(program);
    return program;
}

GLuint render_buffer(GLenum target, size_t size_bytes, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size_bytes, data, GL_DYNAMIC_DRAW);
    return buffer;
}

void render_rect(float x0, float y0, float x1, float y1, float z) {
    const float corners[4][3] = {{x0, y0, z}, {x1, y0, z}, {x0, y1, z}, {x1, y1, z}};
    GLuint buffer = render_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisableVertexAttribArray(0);
    glDeleteBuffers(1, &buffer);
}

void render_quad(void) {
    render_rect(-1, -1, 1, 1, 0);
}

static void attach_renderbuffer(GLenum attachment, GLenum format, int width, int height, int samples) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

GLuint render_framebuffer(int width, int height, GLenum color_format, GLenum depth_format, int samples) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, color_format, width, height, samples);
    bool has_stencil = depth_format == GL_DEPTH24_STENCIL8 || depth_format == GL_DEPTH32F_STENCIL8;
    if (depth_format != GL_NONE)
        attach_renderbuffer(has_stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT, depth_format, width,
                            height, samples);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    glViewport(0, 0, width, height);
    return framebuffer;
}

size_t render_resident_bytes(void) {
    FILE *file = fopen("/proc/self/statm", "r");
    char line[128], *resident;
    assert_true(file && fgets(line, sizeof line, file));
    fclose(file);
    strtoul(line, &resident, 10);
    return strtoul(resident, NULL, 10) * (size_t)getpagesize();
}

static bool is_near(const float *actual, const float *expected, float tolerance) {
    for (int channel = 0; channel < 4; channel++)
        if (!(fabsf(actual[channel] - expected[channel]) <= tolerance))
            return false;
    return true;
}

void render_expect_rect(int x, int y, int width, int height, const float rgba[4], float tolerance, const char *file,
                        int line) {
    int count = width * height, wrong = 0;
    float(*pixels)[4] = test_calloc(count, sizeof *pixels);
    glReadPixels(x, y, width, height, GL_RGBA, GL_FLOAT, pixels);
    while (wrong < count && is_near(pixels[wrong], rgba, tolerance))
        wrong++;
    if (wrong < count)
        print_error("pixel (%d, %d) is (%g, %g, %g, %g), not (%g, %g, %g, %g)\n", x + wrong % width, y + wrong / width,
                    pixels[wrong][0], pixels[wrong][1], pixels[wrong][2], pixels[wrong][3], rgba[0], rgba[1], rgba[2],
                    rgba[3]);
    test_free(pixels);
    if (wrong < count)
        _fail(file, line);
}
