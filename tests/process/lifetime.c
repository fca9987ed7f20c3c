/* Forking, exiting and unloading at awkward times, and what is left running in between. */
#include "process/guest.h"

#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { INSTANCES = 4, HANG_SECONDS = 120 };

static uint64_t draw_and_hash(void) {
    guest_draw(INSTANCES);
    return guest_hash_picture();
}

static uint64_t draw_in_new_context(EGLDisplay display, int variant) {
    EGLContext context = guest_begin_context(display, EGL_NO_CONTEXT);
    guest_set_up(guest_create_objects(variant));
    uint64_t hash = draw_and_hash();
    guest_end_context(display, context);
    return hash;
}

static void expect_success(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool goes_on_after_fork(EGLDisplay display, EGLContext old, uint64_t expected) {
    bool is_right = guest_hash_picture() == expected && draw_and_hash() == expected;
    is_right &= draw_in_new_context(display, 1) == expected;
    return is_right && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, old) && draw_and_hash() == expected;
}

TEST(after_a_fork_both_sides_finish_what_was_in_flight_and_use_old_and_new_contexts) {
    IN_A_NEW_PROCESS;
    EGLDisplay display = render_display();
    EGLContext context = guest_begin_context(display, EGL_NO_CONTEXT);
    guest_set_up(guest_create_objects(0));
    uint64_t expected = draw_and_hash();
    assert_int_not_equal(expected, 0);
    for (int flushes = 0; flushes < 2; flushes++) {
        guest_draw(INSTANCES);
        if (flushes)
            glFlush();
        pid_t child = fork();
        alarm(HANG_SECONDS);
        bool is_right = goes_on_after_fork(display, context, expected);
        if (!child)
            _exit(!is_right);
        assert_true(is_right);
        expect_success(child);
    }
}

static atomic_bool should_stop;

static void *keep_drawing(void *display) {
    for (int variant = 0; !should_stop; variant++)
        draw_in_new_context(display, variant);
    eglReleaseThread();
    return NULL;
}

/* libglvnd resets its own locks in a child. The allocators of the sanitizers do not. */
TEST(a_child_renders_though_another_thread_was_in_the_driver_at_the_fork) {
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
    IN_A_NEW_PROCESS;
    EGLDisplay display = render_display();
    uint64_t expected = draw_in_new_context(display, 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, keep_drawing, display), 0);
    for (int round = 0; round < 20; round++) {
        usleep(100 * round);
        pid_t child = fork();
        alarm(HANG_SECONDS);
        if (!child)
            _exit(draw_in_new_context(display, round) != expected);
        expect_success(child);
    }
    should_stop = true;
    pthread_join(thread, NULL);
}

static EGLDisplay open_display(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    assert_true(eglInitialize(display, NULL, NULL));
    return display;
}

TEST(a_process_may_exit_with_work_in_flight) {
    IN_A_NEW_PROCESS;
    alarm(HANG_SECONDS);
    guest_begin_context(open_display(), EGL_NO_CONTEXT);
    guest_set_up(guest_create_objects(0));
    guest_draw(10 * INSTANCES);
    glFlush();
    exit(glGetError() != GL_NO_ERROR);
}

static void exit_at_once(int number) {
    exit(0); // NOLINT(bugprone-signal-handler): programs do, on SIGINT
}

/* The signal arrives while this thread is in the middle of a job that the others wait for. */
TEST(a_signal_handler_may_exit_from_inside_a_draw) {
    IN_A_NEW_PROCESS;
    alarm(HANG_SECONDS);
    guest_begin_context(open_display(), EGL_NO_CONTEXT);
    guest_set_up(guest_create_objects(0));
    RENDER_PROGRAM(.vertex = GLSL(330, void main() {}), .geometry = GLSL(
                       330, layout(points) in; layout(points, max_vertices = 1) out; out float value; void main() {
                           value = 1.0;
                           for (int i = 0; i < 50; i++)
                               value = sin(value + float(gl_PrimitiveIDIn));
                           EmitVertex();
                       }),
                   .feedback = {"value"});
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, render_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 4, NULL));
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 1 << 18);
    glFinish(); /* by now nothing more is allocated, so the handler cannot interrupt malloc */
    signal(SIGVTALRM, exit_at_once);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
    while (glGetError() == GL_NO_ERROR)
        glDrawArrays(GL_POINTS, 0, 1 << 20);
    fail();
}

#define CALL(library, type, name, ...) ((type)dlsym(library, #name))(__VA_ARGS__)

TEST(the_library_may_be_unloaded_with_work_in_flight) {
    IN_A_NEW_PROCESS;
    static uint32_t pixels[3][512 * 512];
    static void *contexts[3];
    static const float corners[] = {-1, -1, 1, -1, -1, 1};
    for (int round = 0; round < 3; round++) {
        void *library = dlopen(BUILD_FOLDER "/lib/libOSMesa.so", RTLD_NOW);
        assert_non_null(library);
        if (round) {
            ((void (*)(void))dlsym(library, "glFinish"))();
            assert_int_equal(pixels[round - 1][0], UINT32_MAX);
        }
        contexts[round] = CALL(library, void *(*)(GLenum, void *), OSMesaCreateContext, GL_RGBA, NULL);
        assert_true(CALL(library, GLboolean(*)(void *, void *, GLenum, GLsizei, GLsizei), OSMesaMakeCurrent,
                         contexts[round], pixels[round], GL_UNSIGNED_BYTE, 512, 512));
        CALL(library, PFNGLVERTEXATTRIBPOINTERPROC, glVertexAttribPointer, 0, 2, GL_FLOAT, GL_FALSE, 0, corners);
        CALL(library, PFNGLENABLEVERTEXATTRIBARRAYPROC, glEnableVertexAttribArray, 0);
        CALL(library, PFNGLDRAWARRAYSINSTANCEDPROC, glDrawArraysInstanced, GL_TRIANGLES, 0, 3, 300);
        CALL(library, PFNGLMEMORYBARRIERPROC, glMemoryBarrier, GL_ALL_BARRIER_BITS); /* which starts the work */
        assert_int_equal(dlclose(library), 0);
    }
}

static int count_threads(void) {
    DIR *threads = opendir("/proc/self/task");
    assert_non_null(threads);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(threads));)
        count += entry->d_name[0] != '.';
    closedir(threads);
    return count;
}

static long others_cpu_us(void) {
    struct timespec own, all;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &all);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
    return (all.tv_sec - own.tv_sec) * 1000000 + (all.tv_nsec - own.tv_nsec) / 1000;
}

static bool others_rest_for_a_while(void) {
    long before = others_cpu_us();
    usleep(100000);
    return others_cpu_us() - before < 100; /* the two clocks are not read at once */
}

/* These loops wait for a state, however long the machine takes to get there. */
TEST(the_pool_sleeps_while_a_context_is_idle_and_ends_with_the_last_context) {
    IN_A_NEW_PROCESS;
    alarm(HANG_SECONDS);
    int threads_before = count_threads();
    EGLDisplay display = render_display();
    EGLContext context = guest_begin_context(display, EGL_NO_CONTEXT);
    guest_set_up(guest_create_objects(0));
    uint64_t expected = draw_and_hash();
    assert_true(count_threads() > threads_before);
    while (!others_rest_for_a_while())
        continue;
    guest_end_context(display, context);
    while (count_threads() > threads_before)
        usleep(1000);
    assert_int_equal(draw_in_new_context(display, 0), expected);
}
