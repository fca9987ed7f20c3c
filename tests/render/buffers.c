#include "support/render.h"

#include <string.h>

static void expect_bytes(GLenum target, GLintptr offset, const char *expected) {
    char found[64] = {0};
    glGetBufferSubData(target, offset, (GLsizeiptr)strlen(expected), found);
    assert_string_equal(found, expected);
}

TEST(buffer_writes_copies_and_maps_match_a_plain_array) {
    enum { SIZE = 5000 };
    static uint8_t model[SIZE], bytes[SIZE];
    uint64_t seed = 1;
    render_begin(RENDER_CORE, 1, 1);
    memset(model, 0, SIZE);
    render_buffer(GL_ARRAY_BUFFER, SIZE, model);
    for (int step = 0; step < 300; step++) {
        uint32_t size = 1 + test_random(&seed) % (SIZE / 2);
        uint32_t offset = test_random(&seed) % (SIZE / 2 - size + 1);
        for (uint32_t i = 0; i < size; i++)
            bytes[i] = test_random(&seed);
        if (step % 3 == 0) {
            glBufferSubData(GL_ARRAY_BUFFER, offset, size, bytes);
            memcpy(model + offset, bytes, size);
        } else if (step % 3 == 1) {
            glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, offset, SIZE / 2 + offset, size);
            memcpy(model + SIZE / 2 + offset, model + offset, size);
        } else {
            memcpy(glMapBufferRange(GL_ARRAY_BUFFER, offset, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT),
                   bytes, size);
            assert_true(glUnmapBuffer(GL_ARRAY_BUFFER));
            memcpy(model + offset, bytes, size);
        }
    }
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, SIZE, bytes);
    assert_memory_equal(bytes, model, SIZE);
    EXPECT_NO_ERROR();
}

TEST(a_range_outside_the_buffer_is_refused_even_if_its_end_overflows) {
    render_begin(RENDER_CORE, 1, 1);
    render_buffer(GL_ARRAY_BUFFER, 8, "abcdefgh");
    glBufferSubData(GL_ARRAY_BUFFER, 5, 4, "wxyz");
    EXPECT_ERROR(GL_INVALID_VALUE);
    glBufferSubData(GL_ARRAY_BUFFER, 4, INTPTR_MAX, "wxyz");
    EXPECT_ERROR(GL_INVALID_VALUE);
    assert_null(glMapBufferRange(GL_ARRAY_BUFFER, -1, 2, GL_MAP_READ_BIT));
    EXPECT_ERROR(GL_INVALID_VALUE);
    expect_bytes(GL_ARRAY_BUFFER, 0, "abcdefgh");
}

TEST(a_buffer_too_large_for_memory_is_an_error_and_keeps_its_contents) {
    render_begin(RENDER_CORE, 1, 1);
    render_buffer(GL_ARRAY_BUFFER, 4, "abcd");
    glBufferData(GL_ARRAY_BUFFER, INTPTR_MAX, NULL, GL_STATIC_DRAW);
    EXPECT_ERROR(GL_OUT_OF_MEMORY);
    expect_bytes(GL_ARRAY_BUFFER, 0, "abcd");
}

TEST(immutable_storage_allows_only_what_its_flags_say) {
    render_begin(RENDER_CORE, 1, 1);
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, 4, "abcd", GL_MAP_READ_BIT);
    glNamedBufferSubData(buffer, 0, 1, "x");
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glNamedBufferData(buffer, 8, NULL, GL_STATIC_DRAW);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    assert_null(glMapNamedBufferRange(buffer, 0, 4, GL_MAP_WRITE_BIT));
    EXPECT_ERROR(GL_INVALID_OPERATION);
    assert_memory_equal(glMapNamedBufferRange(buffer, 1, 3, GL_MAP_READ_BIT), "bcd", 3);
}

TEST(a_persistent_map_sees_commands_and_is_seen_by_them) {
    render_begin(RENDER_CORE, 1, 1);
    GLbitfield flags = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, 8, "........", flags);
    char *bytes = glMapNamedBufferRange(buffer, 0, 8, flags);
    memset(bytes, 'a', 4);
    glCopyNamedBufferSubData(buffer, buffer, 0, 4, 2);
    glClearNamedBufferSubData(buffer, GL_R8UI, 7, 1, GL_RED_INTEGER, GL_UNSIGNED_BYTE, "z");
    glFinish();
    assert_memory_equal(bytes, "aaaaaa.z", 8);
    EXPECT_NO_ERROR();
}

TEST(deleting_a_buffer_unbinds_it_but_an_unbound_vertex_array_keeps_it) {
    render_begin(RENDER_CORE, 1, 1);
    GLuint arrays[2];
    glGenVertexArrays(2, arrays);
    glBindVertexArray(arrays[0]);
    GLuint buffer = render_buffer(GL_ELEMENT_ARRAY_BUFFER, 4, "abcd");
    glBindBufferBase(GL_UNIFORM_BUFFER, 3, buffer);
    glBindVertexArray(arrays[1]);
    glDeleteBuffers(1, &buffer);

    GLint bound = -1;
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 3, &bound);
    assert_int_equal(bound, 0);
    assert_false(glIsBuffer(buffer));
    glBindVertexArray(arrays[0]);
    expect_bytes(GL_ELEMENT_ARRAY_BUFFER, 0, "abcd");
}

TEST(only_the_compatibility_profile_binds_names_that_were_not_generated) {
    render_begin(RENDER_CORE, 1, 1);
    glBindBuffer(GL_ARRAY_BUFFER, 0xFFFFFFFF);
    EXPECT_ERROR(GL_INVALID_OPERATION);

    render_begin(RENDER_COMPATIBILITY, 1, 1);
    glBindBuffer(GL_ARRAY_BUFFER, 0xFFFFFFFF);
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    GLuint generated;
    glGenBuffers(1, &generated);
    assert_int_not_equal(generated, 1);
    assert_true(glIsBuffer(0xFFFFFFFF));
    assert_false(glIsBuffer(generated));
    EXPECT_NO_ERROR();
}
