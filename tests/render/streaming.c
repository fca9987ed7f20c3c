/* Buffers that change between draws. Whether a write is made at once, renames, is queued or has draws copy what they
 * read, each draw sees what was there when it was called. */
#include "support/render.h"

#include <string.h>

enum { DRAWS = 3000, WIDTH = 60, WORDS = 4 };

typedef struct {
    GLuint name;
    GLsizeiptr size_bytes;
    uint32_t words[WORDS]; /* what its first bytes should be */
} stream;

static void map_and_write(stream *s, GLintptr offset, GLsizeiptr size, GLbitfield access) {
    memcpy(glMapNamedBufferRange(s->name, offset, size, GL_MAP_WRITE_BIT | access), (uint8_t *)s->words + offset, size);
    glUnmapNamedBuffer(s->name);
}

static void change(stream *s, uint32_t limit, GLuint scratch, uint64_t *seed) {
    uint32_t word = test_random(seed) % WORDS;
    GLintptr offset = word * sizeof *s->words;
    s->words[word] = test_random(seed) % limit;
    switch (test_random(seed) % 12) {
    case 0:
        glNamedBufferData(s->name, s->size_bytes, NULL, GL_STREAM_DRAW);
        glNamedBufferSubData(s->name, 0, sizeof s->words, s->words);
        break;
    case 1:
        map_and_write(s, 0, sizeof s->words, GL_MAP_INVALIDATE_BUFFER_BIT);
        break;
    case 2:
        map_and_write(s, offset, sizeof *s->words, test_random(seed) % 2 ? GL_MAP_INVALIDATE_RANGE_BIT : 0);
        break;
    case 3:
        glNamedBufferSubData(scratch, 0, sizeof s->words, s->words);
        glCopyNamedBufferSubData(scratch, s->name, offset, offset, sizeof *s->words);
        break;
    default:
        glNamedBufferSubData(s->name, offset, sizeof *s->words, &s->words[word]);
    }
}

static stream create_stream(GLenum target, GLsizeiptr size_bytes) {
    stream s = {render_buffer(target, size_bytes, NULL), size_bytes};
    glBufferSubData(target, 0, sizeof s.words, s.words);
    return s;
}

/* Each draw is a point that shows a vertex, chosen by an index, and a word of a block as either stage sees it. */
static void check_streaming(GLsizeiptr size_bytes, uint32_t draws_for_a_change, uint64_t seed) {
    static uint32_t expected[DRAWS][4], drawn[DRAWS][4];
    render_begin(RENDER_CORE, 1, 1);
    render_framebuffer(WIDTH, DRAWS / WIDTH, GL_RGBA32UI, GL_NONE, 0);
    RENDER_PROGRAM(.vertex = GLSL(
                       460, layout(location = 0) in uint given; uniform Block { uvec4 words; }; flat out uvec3 seen;
                       void main() {
                           seen = uvec3(given, gl_VertexID, words[gl_BaseInstance % 4]);
                           vec2 pixel = vec2(gl_BaseInstance % 60, gl_BaseInstance / 60) + 0.5;
                           gl_Position = vec4(pixel / vec2(30, 25) - 1, 0, 1);
                       }),
                   .fragment = GLSL(
                       460, uniform Block { uvec4 words; }; flat in uvec3 seen; out uvec4 color;
                       void main() { color = uvec4(seen, words.y); }));
    GLuint scratch = render_buffer(GL_COPY_READ_BUFFER, WORDS * sizeof(uint32_t), NULL);
    stream streams[] = {create_stream(GL_ELEMENT_ARRAY_BUFFER, size_bytes), create_stream(GL_ARRAY_BUFFER, size_bytes),
                        create_stream(GL_UNIFORM_BUFFER, size_bytes)};
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, streams[2].name);
    glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, 0, NULL);
    glEnableVertexAttribArray(0);
    for (uint32_t draw = 0; draw < DRAWS; draw++) {
        uint32_t which = test_random(&seed) % (3 * draws_for_a_change), element = test_random(&seed) % WORDS;
        if (which < 3)
            change(&streams[which], which ? UINT32_MAX : WORDS, scratch, &seed);
        glDrawElementsInstancedBaseInstance(GL_POINTS, 1, GL_UNSIGNED_INT, (const void *)(element * sizeof(uint32_t)),
                                            1, draw);
        uint32_t index = streams[0].words[element], *block = streams[2].words;
        memcpy(expected[draw], (uint32_t[]){streams[1].words[index], index, block[draw % 4], block[1]},
               sizeof *expected);
    }
    glReadPixels(0, 0, WIDTH, DRAWS / WIDTH, GL_RGBA_INTEGER, GL_UNSIGNED_INT, drawn);
    EXPECT_NO_ERROR();
    assert_memory_equal(drawn, expected, sizeof drawn);
}

TEST(streamed_vertices_indices_and_blocks_are_seen_as_they_were_at_each_draw) {
    check_streaming(16, 1, 1);
    check_streaming(300 << 10, 1, 2);
    check_streaming(16, 30, 3);
    check_streaming(300 << 10, 30, 4);
}

TEST(streaming_through_feedback_keeps_the_order_of_small_draws) {
    enum { STEPS = 1000 };
    render_begin(RENDER_CORE, 1, 1);
    RENDER_PROGRAM(.vertex = GLSL(450, layout(location = 0) in uint given; flat out uint next;
                                  void main() { next = given * 3u + 1u; }), .feedback = {"next"});
    GLuint buffers[] = {create_stream(GL_ARRAY_BUFFER, 16).name, create_stream(GL_ARRAY_BUFFER, 16).name};
    glEnable(GL_RASTERIZER_DISCARD);
    glEnableVertexAttribArray(0);
    uint32_t expected = 0, result;
    for (uint32_t step = 0; step < STEPS; step++, expected = expected * 3 + 1) {
        glBindBuffer(GL_ARRAY_BUFFER, buffers[step % 2]);
        if (step % 400 == 7)
            glBufferSubData(GL_ARRAY_BUFFER, 4, 4, &step);
        glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, 0, NULL);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[(step + 1) % 2]);
        glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, 0, 2);
        glEndTransformFeedback();
    }
    glGetNamedBufferSubData(buffers[STEPS % 2], 0, sizeof result, &result);
    assert_int_equal(result, expected);
}
