/* Every use of a buffer, past its first 4 GiB. Only the pages that are touched are ever committed. */
#include "support/render.h"

#include <string.h>

static const GLsizeiptr size = (GLsizeiptr)9 << 29;
static const GLintptr far = size - 64, near = (size - 64) % ((GLsizeiptr)1 << 32); /* where `far` would wrap to */

/* Bound to GL_ARRAY_BUFFER, with `words` at `far`. */
static GLuint begin_with_huge_buffer(const uint32_t words[4]) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint buffer = render_buffer(GL_ARRAY_BUFFER, size, NULL);
    if (glGetError() == GL_OUT_OF_MEMORY)
        skip(); /* the system lends no more address space than it has memory */
    glBufferSubData(GL_ARRAY_BUFFER, far, 16, words);
    glEnable(GL_RASTERIZER_DISCARD);
    return buffer;
}

static void expect_words(GLintptr offset, const uint32_t expected[4]) {
    uint32_t words[4];
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glGetBufferSubData(GL_ARRAY_BUFFER, offset, sizeof words, words);
    EXPECT_NO_ERROR();
    assert_memory_equal(words, expected, sizeof words);
}

TEST(huge_buffers_are_copied_cleared_and_mapped) {
    GLuint buffer = begin_with_huge_buffer((uint32_t[]){1, 2, 3, 4});
    glCopyNamedBufferSubData(buffer, buffer, far, far + 16, 16);
    glClearBufferSubData(GL_ARRAY_BUFFER, GL_R32UI, far + 20, 4, GL_RED_INTEGER, GL_UNSIGNED_INT, &(uint32_t){9});
    uint32_t *mapped = glMapBufferRange(GL_ARRAY_BUFFER, far + 16, 16, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    mapped[2] += 40;
    glUnmapBuffer(GL_ARRAY_BUFFER);
    expect_words(far + 16, (uint32_t[]){1, 9, 43, 4});
    expect_words(near + 16, (uint32_t[4]){0});
    GLint64 reported;
    glGetBufferParameteri64v(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &reported);
    assert_int_equal(reported, size);
}

TEST(huge_buffers_hold_vertex_arrays_and_unsized_storage_arrays) {
    GLuint buffer = begin_with_huge_buffer((uint32_t[]){10, 20, 5, 7});
    RENDER_PROGRAM(.vertex = GLSL(
                       450, layout(location = 0) in uint given; struct Item { uint words[4]; };
                       layout(std430) buffer Out {
                           uvec4 header;
                           Item items[];
                       };
                       void main() {
                           items[gl_VertexID - 1].words[given % 2u] += given;
                           atomicAdd(items[gl_VertexID - 1].words[2], items[301989883].words[3]);
                           items[gl_VertexID - 1].words[0] += given > 0u ? uint(items.length()) : 0u;
                       }));
    glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, 16, (const void *)12);
    glEnableVertexAttribArray(0);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    assert_int_equal(far / 16 - 1, 301989883);
    glDrawArrays(GL_POINTS, (GLint)(far / 16), 50); /* most are past the end */
    expect_words(far, (uint32_t[]){10 + size / 16 - 1, 27, 12, 7});
    expect_words(near, (uint32_t[4]){0});
}

TEST(huge_buffers_hold_indices_uniform_blocks_commands_and_feedback) {
    GLuint buffer = begin_with_huge_buffer((uint32_t[]){6, 2, 8, 3});
    RENDER_PROGRAM(.vertex = GLSL(
                       450, uniform In { uvec4 given; }; flat out uint sum;
                       void main() { sum = uint(gl_VertexID) * 100u + given.z; }), .feedback = {"sum"});
    const uint32_t command[] = {4, 1, far / 4, 0, 0};
    glBufferSubData(GL_ARRAY_BUFFER, far - 32, sizeof command, command);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, far, 16);
    glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer, far + 32, 32);
    glBeginTransformFeedback(GL_POINTS);
    glDrawElementsIndirect(GL_POINTS, GL_UNSIGNED_INT, (const void *)(far - 32));
    glDrawElements(GL_POINTS, 3, GL_UNSIGNED_INT, (const void *)(far + 4));
    glEndTransformFeedback();
    expect_words(far + 32, (uint32_t[]){608, 208, 808, 308});
    expect_words(far + 48, (uint32_t[]){208, 808, 308, 0});
}

TEST(huge_buffers_are_orphaned_without_being_committed) {
    GLuint buffer = begin_with_huge_buffer((uint32_t[]){1, 2, 3, 4});
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, (const void *)far);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_POINTS, 0, 1);
    size_t before = render_resident_bytes();
    glInvalidateBufferData(buffer);
    glBufferSubData(GL_ARRAY_BUFFER, far, 16, (uint32_t[]){1, 2, 3, 4});
    glFinish();
    glBufferData(GL_ARRAY_BUFFER, size, NULL, GL_STATIC_DRAW);
    expect_words(far, (uint32_t[4]){0});
    assert_true(render_resident_bytes() < before + (size_t)size / 4); /* sanitizers commit an eighth */
}
