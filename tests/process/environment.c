/* The application's floating-point mode and signals are neither changed nor felt. */
#include "process/guest.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { SIZE = 32 };

typedef struct {
    float pixels[SIZE * SIZE * 4], matrix[16], color[4];
    uint8_t bytes[SIZE * SIZE * 4];
} results;

/* Arithmetic on the calling thread: in the compiler, the matrix stack, conversions, and kernels. This function does
 * none itself. */
static void calculate(results *out) {
    glUseProgram(0);
    glClearColor(0.1f, 1e-40f, 0.7f, NAN);
    glClearDepth(0.3);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glEnable(GL_COLOR_MATERIAL);
    glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 77);
    glLoadIdentity();
    glScalef(0, 1e30f, 1e-30f);
    glScalef(1, 1e30f, 1e-10f);
    glRectf(0, 0, INFINITY, 1);
    glLoadIdentity();
    glOrtho(-1.1, 1.3, -1.7, 1.9, -3, 7);
    glRotatef(33, 0.1f, 0.2f, 1);
    glBegin(GL_TRIANGLES);
    glColor4ub(1, 7, 11, 113);
    glVertex2d(-0.9, -0.7);
    glColor3s(12345, 7, 1);
    glVertex3f(1, -0.3f, 0.1f);
    glVertex2i(0, 1);
    glEnd();
    glGetFloatv(GL_MODELVIEW_MATRIX, out->matrix);
    glGetFloatv(GL_CURRENT_COLOR, out->color);
    RENDER_PROGRAM(
            .vertex = render_quad_vertex_shader,
            .fragment = GLSL(330, in vec2 uv; out vec4 color; void main() { color = vec4(0.1 + 1.0 / 3.0, sin(0.7) / uv.x, sqrt(uv.y - 0.1), 1e-30 * uv.x * 1e-10);
                   }));
    render_rect(-1, -1, 0, 0, 0);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_FLOAT, out->pixels);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, out->bytes);
}

static void flush_denormals(void) {
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
    __asm__ volatile("mrs x9, fpcr\norr x9, x9, #0x1000000\nmsr fpcr, x9" : : : "x9");
#endif
}

/* Without the flags of the exceptions so far, which any library may raise. */
static uint64_t read_mode(void) {
    uint64_t mode = (uint64_t)(fegetround() | fegetexcept()) << 32;
#ifdef __x86_64__
    mode |= __builtin_ia32_stmxcsr() & ~0x3fu;
#else
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    mode |= control;
#endif
    return mode;
}

static void calculate_in_mode(int rounding, bool is_odd, results *out) {
    render_begin(RENDER_COMPATIBILITY, 1, 1);
    render_framebuffer(SIZE, SIZE, GL_RGBA32F, GL_DEPTH_COMPONENT24, 0);
    fesetround(rounding);
    if (is_odd) {
        flush_denormals();
        feclearexcept(FE_ALL_EXCEPT);
        feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
    }
    uint64_t before = read_mode();
    calculate(out);
    uint64_t after = read_mode();
    fesetenv(FE_DFL_ENV);
    assert_int_equal(after, before);
    EXPECT_NO_ERROR();
}

TEST(the_floating_point_mode_and_traps_are_neither_changed_nor_felt) {
    IN_A_NEW_PROCESS; /* so that the first to compile each kernel has an odd mode */
    static results upward, downward, plain;
    calculate_in_mode(FE_UPWARD, true, &upward);
    calculate_in_mode(FE_DOWNWARD, false, &downward);
    calculate_in_mode(FE_TONEAREST, false, &plain);
    assert_memory_equal(&upward, &plain, sizeof plain);
    assert_memory_equal(&downward, &plain, sizeof plain);
}

static pid_t main_thread;
static volatile sig_atomic_t signal_count, stray_count;

static void count_signal(int number) {
    signal_count++;
    stray_count += gettid() != main_thread;
}

static void read_signal_state(struct sigaction actions[NSIG], sigset_t *mask) {
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &actions[number]);
    pthread_sigmask(SIG_BLOCK, NULL, mask);
}

TEST(signals_are_left_to_the_application_and_do_not_disturb_drawing) {
    IN_A_NEW_PROCESS;
    main_thread = gettid();
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL); /* which interrupts system calls */
    static struct sigaction actions[2][NSIG];
    static sigset_t masks[2];
    read_signal_state(actions[0], &masks[0]);
    guest_begin_context(render_display(), EGL_NO_CONTEXT);
    guest_set_up(guest_create_objects(0));
    guest_draw(4);
    uint64_t expected = guest_hash_picture();

    setitimer(ITIMER_REAL, &(struct itimerval){.it_interval.tv_usec = 200, .it_value.tv_usec = 200}, NULL);
    while (signal_count < 100) {
        guest_draw(4);
        assert_int_equal(guest_hash_picture(), expected);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    assert_int_equal(stray_count, 0);
    read_signal_state(actions[1], &masks[1]);
    for (int number = 1; number < NSIG; number++) {
        assert_true(actions[1][number].sa_handler == actions[0][number].sa_handler);
        assert_int_equal(sigismember(&masks[1], number), sigismember(&masks[0], number));
    }

    /* Blocked here, a signal could only go to one of the driver's threads, and this one would end the process. */
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    kill(getpid(), SIGUSR1);
    assert_int_equal(sigwaitinfo(&blocked, NULL), SIGUSR1);
}
