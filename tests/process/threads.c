/* Many contexts on many threads. CI also runs these under ThreadSanitizer. */
#include "process/guest.h"

#include <pthread.h>

enum { THREADS = 5, ROUNDS = 4, INSTANCES = 2 };

typedef struct {
    EGLDisplay display;
    EGLContext share;
    guest_objects objects;
    GLuint common; /* a buffer of which each thread writes a word */
    int number;
    uint64_t expected;
    int wrong_count;
} guest;

static guest begin_test(void) {
    guest g = {render_display()};
    g.share = guest_begin_context(g.display, EGL_NO_CONTEXT);
    g.objects = guest_create_objects(0);
    g.common = render_buffer(GL_ARRAY_BUFFER, THREADS * sizeof(int), (int[THREADS]){0});
    guest_set_up(g.objects);
    guest_draw(INSTANCES);
    g.expected = guest_hash_picture();
    assert_int_not_equal(g.expected, 0);
    return g;
}

static void run_on_threads(void *(*run)(void *), const guest *first) {
    pthread_t threads[THREADS];
    guest guests[THREADS];
    for (int i = 0; i < THREADS; i++) {
        guests[i] = *first;
        guests[i].number = i;
        assert_int_equal(pthread_create(&threads[i], NULL, run, &guests[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(guests[i].wrong_count, 0);
}

static void draw_and_check(guest *g, guest_objects objects) {
    guest_set_up(objects);
    guest_draw(INSTANCES);
    g->wrong_count += guest_hash_picture() != g->expected;
}

static void *draw_apart(void *data) {
    guest *g = data;
    for (int round = 0; round < ROUNDS; round++) {
        EGLContext context = guest_begin_context(g->display, EGL_NO_CONTEXT);
        draw_and_check(g, guest_create_objects(g->number));
        guest_draw(INSTANCES); /* left for the context's end to deal with */
        guest_end_context(g->display, context);
    }
    eglReleaseThread();
    return NULL;
}

TEST(threads_with_contexts_of_their_own_come_and_go) {
    IN_A_NEW_PROCESS;
    guest g = begin_test();
    guest_end_context(g.display, g.share); /* so that the pool is at times stopped and started */
    run_on_threads(draw_apart, &g);
}

static void *draw_with_shared_objects(void *data) {
    guest *g = data;
    EGLContext context = guest_begin_context(g->display, g->share);
    for (int round = 1; round <= ROUNDS; round++) {
        draw_and_check(g, g->objects);
        glNamedBufferSubData(g->common, g->number * (GLintptr)sizeof round, sizeof round, &round);
        guest_objects own = guest_create_objects(g->number);
        draw_and_check(g, own);
        guest_draw(INSTANCES);
        guest_delete_objects(own);
    }
    guest_end_context(g->display, context);
    eglReleaseThread();
    return NULL;
}

TEST(threads_draw_with_the_same_objects_while_making_and_deleting_others) {
    IN_A_NEW_PROCESS;
    guest g = begin_test();
    run_on_threads(draw_with_shared_objects, &g);
    int words[THREADS];
    glGetNamedBufferSubData(g.common, 0, sizeof words, words);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(words[i], ROUNDS);
}

typedef struct {
    guest g;
    GLsync drawn;
    pthread_barrier_t handed_over, checked;
} handover;

static void *produce(void *data) {
    handover *h = data;
    EGLContext context = guest_begin_context(h->g.display, h->g.share);
    for (int round = 0; round < ROUNDS; round++) {
        h->g.objects = guest_create_objects(round);
        h->drawn = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        pthread_barrier_wait(&h->handed_over);
        pthread_barrier_wait(&h->checked);
        guest_delete_objects(h->g.objects);
    }
    guest_end_context(h->g.display, context);
    eglReleaseThread();
    return NULL;
}

TEST(threads_hand_over_new_objects_with_a_fence) {
    IN_A_NEW_PROCESS;
    handover h = {begin_test()};
    pthread_barrier_init(&h.handed_over, NULL, 2);
    pthread_barrier_init(&h.checked, NULL, 2);
    pthread_t producer;
    assert_int_equal(pthread_create(&producer, NULL, produce, &h), 0);
    for (int round = 0; round < ROUNDS; round++) {
        pthread_barrier_wait(&h.handed_over);
        glWaitSync(h.drawn, 0, GL_TIMEOUT_IGNORED);
        glDeleteSync(h.drawn);
        guest_set_up(h.g.objects);
        guest_draw(INSTANCES);
        pthread_barrier_wait(&h.checked); /* they are deleted while the draw may still be running */
        h.g.wrong_count += guest_hash_picture() != h.g.expected;
    }
    pthread_join(producer, NULL);
    assert_int_equal(h.g.wrong_count, 0);
}

typedef struct {
    EGLDisplay display;
    EGLContext context;
    GLuint buffer;
    pthread_barrier_t has_begun;
} reader;

static void *read_until_the_buffer_goes(void *data) {
    enum { SIZE_BYTES = 20 << 20 };
    reader *r = data;
    void *bytes = calloc(1, SIZE_BYTES);
    r->context = guest_begin_context(r->display, EGL_NO_CONTEXT);
    glCreateBuffers(1, &r->buffer);
    glNamedBufferData(r->buffer, SIZE_BYTES, bytes, GL_STATIC_DRAW);
    pthread_barrier_wait(&r->has_begun);
    while (glGetError() == GL_NO_ERROR)
        glGetNamedBufferSubData(r->buffer, 0, SIZE_BYTES, bytes);
    guest_end_context(r->display, r->context);
    eglReleaseThread();
    free(bytes);
    return NULL;
}

TEST(threads_may_begin_to_share_and_delete_in_the_middle_of_a_command) {
    IN_A_NEW_PROCESS;
    for (int round = 0; round < ROUNDS; round++) {
        reader r = {render_display()};
        pthread_barrier_init(&r.has_begun, NULL, 2);
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, read_until_the_buffer_goes, &r), 0);
        pthread_barrier_wait(&r.has_begun);
        EGLContext context = guest_begin_context(r.display, r.context);
        glDeleteBuffers(1, &r.buffer);
        pthread_join(thread, NULL);
        assert_false(glIsBuffer(r.buffer));
        guest_end_context(r.display, context);
    }
}

enum { FLAT_PATCHES = 20000, FINE_PATCHES = 90 };

typedef struct {
    uint64_t picture;
    GLuint primitives, samples;
} tally;

/* The blending shows any change of order, and the texture and buffer are written again straight after each draw. */
static tally draw_fine_patches(int at_once) {
    const GLenum targets[] = {GL_PRIMITIVES_GENERATED, GL_SAMPLES_PASSED};
    static const float tint[4] = {1, 0.5f, 0.25f, 0.1f}, zeros[4];
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_PATCHES, FINE_PATCHES, FLAT_PATCHES);
    glFinish();
    for (GLuint i = 0; i < 2; i++)
        glBeginQuery(targets[i], i + 1);
    for (int first = 0; first < FINE_PATCHES; first += at_once) {
        glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof tint, tint);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_FLOAT, tint);
        glDrawArrays(GL_PATCHES, first, at_once);
        glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof zeros, zeros);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_FLOAT, zeros);
        glFinish();
    }
    for (GLuint i = 0; i < 2; i++)
        glEndQuery(targets[i]);
    tally result = {guest_hash_picture()};
    glGetQueryObjectuiv(1, GL_QUERY_RESULT, &result.primitives);
    glGetQueryObjectuiv(2, GL_QUERY_RESULT, &result.samples);
    return result;
}

TEST(threads_draw_patches_that_were_put_off_in_their_order_and_with_their_resources) {
    IN_A_NEW_PROCESS;
    guest_begin_context(render_display(), EGL_NO_CONTEXT);
    guest_set_up(guest_create_objects(0));
    RENDER_PROGRAM(.vertex = GLSL(400, out int id; void main() { id = gl_VertexID; }),
                   .control = GLSL(400, layout(vertices = 1) out; in int id[]; patch out int number; void main() {
                       float level = id[0] >= 90 ? 1 : id[0] % 7 == 3 ? 5 : 64;
                       gl_TessLevelOuter = float[](level, level, level, level);
                       gl_TessLevelInner = float[](level, level);
                       number = id[0];
                   }),
                   .evaluation = GLSL(400, layout(quads) in; patch in int number; uniform sampler2D picture;
                                      uniform Block { vec4 tint; }; out vec4 shade; void main() {
                                          shade = fract(tint * number / 7 + texelFetch(picture, ivec2(0), 0));
                                          gl_Position = vec4(gl_TessCoord.xy * gl_TessLevelInner[0] / 40 - 1, 0, 1);
                                      }),
                   .fragment = GLSL(400, in vec4 shade; out vec4 color; void main() { color = shade; }));
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, render_buffer(GL_UNIFORM_BUFFER, 1 << 16, NULL));
    glPatchParameteri(GL_PATCH_VERTICES, 1);
    tally singly = draw_fine_patches(1), together = draw_fine_patches(FINE_PATCHES);
    assert_int_equal(singly.primitives, 77 * 8192 + 13 * 50);
    assert_int_not_equal(singly.picture, 0);
    assert_memory_equal(&together, &singly, sizeof singly);
}
