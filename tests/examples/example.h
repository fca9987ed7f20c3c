/* tests/examples/example.h: each file here includes an example's source, runs a frame of it, and works out on the CPU
 * what its buffers must then hold. */
#pragma once

#include "common/scene.h"
#include "support/render.h"

static inline const scene *example_start(const char *name) {
    const scene *started = scene_find(name);
    eglReleaseThread();
    eglTerminate(render_display());
    scene_open_headless(started);
    scene_start(started);
    return started;
}

/* The caller frees it. */
static inline void *example_read(GLuint buffer, size_t size_bytes) {
    void *data = allocate(size_bytes, 1);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size_bytes, data);
    EXPECT_NO_ERROR();
    return data;
}

static inline GLuint example_attribute_buffer(GLuint vertex_array, GLuint location) {
    GLint buffer = 0;
    glBindVertexArray(vertex_array);
    glGetVertexAttribiv(location, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &buffer);
    return buffer;
}

static inline GLuint example_storage_buffer(GLuint binding) {
    GLint buffer = 0;
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, binding, &buffer);
    return buffer;
}
