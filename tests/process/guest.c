#include "process/guest.h"

#include <stdio.h>

enum { SIZE = 192, VERTICES = 3000 };

EGLContext guest_begin_context(EGLDisplay display, EGLContext share) {
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, share, NULL);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    return context;
}

void guest_end_context(EGLDisplay display, EGLContext context) {
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
}

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint create_program(int variant) {
    char fragment[300];
    snprintf(fragment, sizeof fragment, "%s const float limit = %d; %s",
             GLSL(330, in vec2 uv; uniform sampler2D image; out vec4 color;), variant + 9,
                  "void main() { color = uv.x > limit ? vec4(0) : texture(image, uv) * 0.7; }");
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, GLSL(330, layout(location = 0) in vec2 given; out vec2 uv; void main() {
               uv = fract(float(gl_VertexID / 3 + 977 * gl_InstanceID) * vec2(0.0171, 0.0037));
               gl_Position = vec4(2.0 * uv - 1.0 + given / 2048.0, 0, 1);
           }));
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    return program;
}

guest_objects guest_create_objects(int variant) {
    uint8_t noise[VERTICES * 2];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)test_random(&seed);
    guest_objects objects = {create_program(variant), render_buffer(GL_ARRAY_BUFFER, sizeof noise, noise)};
    glGenTextures(1, &objects.texture);
    glBindTexture(GL_TEXTURE_2D, objects.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 32, 32, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise);
    glGenerateMipmap(GL_TEXTURE_2D);
    return objects;
}

void guest_delete_objects(guest_objects objects) {
    glDeleteProgram(objects.program);
    glDeleteBuffers(1, &objects.buffer);
    glDeleteTextures(1, &objects.texture);
}

void guest_set_up(guest_objects objects) {
    GLuint framebuffer, renderbuffer;
    glCreateRenderbuffers(1, &renderbuffer);
    glNamedRenderbufferStorage(renderbuffer, GL_RGBA8, SIZE, SIZE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glViewport(0, 0, SIZE, SIZE);
    glUseProgram(objects.program);
    glBindTexture(GL_TEXTURE_2D, objects.texture);
    glBindBuffer(GL_ARRAY_BUFFER, objects.buffer);
    glVertexAttribPointer(0, 2, GL_UNSIGNED_BYTE, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

void guest_draw(int instances) {
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArraysInstanced(GL_TRIANGLES, 0, VERTICES, instances);
    for (int first = 0; first < VERTICES; first += 30)
        glDrawArrays(GL_TRIANGLES, first, 6);
}

uint64_t guest_hash_picture(void) {
    uint32_t pixels[SIZE * SIZE];
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    uint64_t hash = 0;
    for (size_t i = 0; i < (size_t)SIZE * SIZE; i++)
        hash = (hash ^ pixels[i]) * 0x100000001b3;
    return glGetError() == GL_NO_ERROR ? hash : 0;
}
