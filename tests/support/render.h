/* support/render.h: tests through the public API, on the driver that this tree builds.
 * Setting __EGL_VENDOR_LIBRARY_FILENAMES runs them on another, for a second opinion. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>

#include "support/test.h"

/* GLSL(330 core, void main() { ... }) is a source string. For other directives, join it to a plain string. */
#define GLSL(version, ...) "#version " #version "\n" #__VA_ARGS__

typedef enum { RENDER_CORE, RENDER_COMPATIBILITY, RENDER_ES } render_profile;

/* Drops the last test's context and makes a new one current, on an RGBA8 pbuffer with depth and stencil.
 * A core context has a vertex array object bound. */
void render_begin(render_profile profile, int width, int height);
EGLDisplay render_display(void);
bool render_has_extension(const char *name);

/* These fail the test, showing the log, unless the shaders compile and link. */
GLuint render_shader(GLenum stage, const char *source);
void render_link(GLuint program);
GLint render_program_value(GLuint program, GLenum name);
/* The program is not linked, and its log has `mention`. */
void render_expect_refused(GLuint program, const char *mention);

typedef struct {
    const char *vertex, *control, *evaluation, *geometry, *fragment, *compute, *task, *mesh;
    const char *feedback[8]; /* captured interleaved */
} render_sources;

/* Also puts it in use. An attribute called `position` is at location 0. */
GLuint render_program_from(render_sources sources);
#define RENDER_PROGRAM(...) render_program_from((render_sources){__VA_ARGS__})

/* Passes on `vec4 position`, and gives `vec2 uv` from 0 to 1 over the viewport. GLSL 3.30. */
extern const char render_quad_vertex_shader[];

/* A rectangle in clip space, from attribute 0. */
void render_rect(float x0, float y0, float x1, float y1, float z);
void render_quad(void); /* over the viewport, at z = 0 */

GLuint render_buffer(GLenum target, size_t size_bytes, const void *data); /* leaves it bound */

/* Binds a new framebuffer of renderbuffers and sets the viewport. `depth_format` may be GL_NONE. */
GLuint render_framebuffer(int width, int height, GLenum color_format, GLenum depth_format, int samples);

size_t render_resident_bytes(void); /* of the process */

void render_expect_rect(int x, int y, int width, int height, const float rgba[4], float tolerance, const char *file,
                        int line);

/* Colours are floats, and may be off by 1.5 steps of 255. */
#define EXPECT_RECT(x, y, width, height, ...) \
    render_expect_rect(x, y, width, height, (const float[4]){__VA_ARGS__}, 1.5f / 255, __FILE__, __LINE__)
#define EXPECT_PIXEL(x, y, ...) EXPECT_RECT(x, y, 1, 1, __VA_ARGS__)
#define EXPECT_ERROR(error) assert_int_equal(glGetError(), error)
#define EXPECT_NO_ERROR() EXPECT_ERROR(GL_NO_ERROR)
