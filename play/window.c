/* A window, its input, and the wall clock. */
#include "library.h"
#include "live.h"
#include "run.h"

#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>

#define GLFW_FUNCTIONS(X) \
    X(glfwInit) \
    X(glfwTerminate) \
    X(glfwGetError) \
    X(glfwWindowHint) \
    X(glfwCreateWindow) \
    X(glfwMakeContextCurrent) \
    X(glfwSwapInterval) \
    X(glfwSwapBuffers) \
    X(glfwPollEvents) \
    X(glfwWaitEventsTimeout) \
    X(glfwGetTime) \
    X(glfwWindowShouldClose) \
    X(glfwSetWindowShouldClose) \
    X(glfwGetFramebufferSize) \
    X(glfwGetWindowSize) \
    X(glfwGetKeyName) \
    X(glfwGetMouseButton) \
    X(glfwGetCursorPos) \
    X(glfwSetKeyCallback) X(glfwSetCursorPosCallback) X(glfwSetMouseButtonCallback) X(glfwSetScrollCallback)

typedef struct {
    GLFW_FUNCTIONS(PLAY_FUNCTION_POINTER)
} glfw_functions;

enum { CALL_SECONDS = 10, MOST_FRAMES_PER_SECOND = 240 };
#define DEGREES_PER_PIXEL 0.4f
#define DOUBLINGS_PER_NOTCH 0.15f

static glfw_functions glfw;
static play_live live;

static const char *name_of_key(int key, int scancode) {
    static const play_choice names[] = {
        {"space", GLFW_KEY_SPACE}, {"enter", GLFW_KEY_ENTER}, {"tab", GLFW_KEY_TAB}, {"backspace", GLFW_KEY_BACKSPACE},
        {"left", GLFW_KEY_LEFT},   {"right", GLFW_KEY_RIGHT}, {"up", GLFW_KEY_UP},   {"down", GLFW_KEY_DOWN},
    };
    for (size_t i = 0; i < COUNT(names); i++)
        if (names[i].value == (GLenum)key)
            return names[i].name;
    return glfw.glfwGetKeyName(key, scancode);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    const char *name = name_of_key(key, scancode);
    if (key == GLFW_KEY_ESCAPE)
        glfw.glfwSetWindowShouldClose(window, true);
    else if (name && live.current)
        play_send_key(live.current, name, action != GLFW_RELEASE);
}

/* The sketch is told in the screen's pixels, from the lower left corner. */
static void on_motion(GLFWwindow *window, double x, double y) {
    static double last_x, last_y;
    bool is_down = glfw.glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
    if (is_down) {
        play_host.yaw -= (float)(x - last_x) * DEGREES_PER_PIXEL;
        play_host.pitch += (float)(y - last_y) * DEGREES_PER_PIXEL;
    }
    last_x = x;
    last_y = y;
    int width, height;
    glfw.glfwGetWindowSize(window, &width, &height);
    if (live.current && width && height)
        play_send_pointer(live.current, x * play_host.width / width, (height - y) * play_host.height / height, is_down);
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    double x, y;
    glfw.glfwGetCursorPos(window, &x, &y);
    on_motion(window, x, y);
}

static void on_scroll(GLFWwindow *window, double across, double up) {
    play_host.zoom -= (float)up * DOUBLINGS_PER_NOTCH;
}

/* Gives why it cannot, or NULL. */
static const char *open_window(const char *title, GLFWwindow **window) {
    void *library = dlopen("libglfw.so.3", RTLD_LAZY);
    if (!library)
        return "it needs the GLFW library (Debian's libglfw3)";
    glfw = (glfw_functions){GLFW_FUNCTIONS(PLAY_FIND_FUNCTION)};
    if (glfw.glfwInit()) {
        glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
        glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
        glfw.glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_COMPAT_PROFILE);
        *window = glfw.glfwCreateWindow(play_host.width, play_host.height, title, NULL, NULL);
    }
    const char *problem = NULL;
    if (!*window) {
        glfw.glfwGetError(&problem);
        return problem ? problem : "GLFW does not say why";
    }
    glfw.glfwMakeContextCurrent(*window);
    glfw.glfwSwapInterval(1);
    glfw.glfwSetKeyCallback(*window, on_key);
    glfw.glfwSetCursorPosCallback(*window, on_motion);
    glfw.glfwSetMouseButtonCallback(*window, on_button);
    glfw.glfwSetScrollCallback(*window, on_scroll);
    return NULL;
}

/* After a frame that failed, the window keeps what it shows. */
static void show_frame(GLFWwindow *window, play_clock clock) {
    int width, height;
    glfw.glfwGetFramebufferSize(window, &width, &height);
    if (!width || !height)
        return;
    play_host.width = width;
    play_host.height = height;
    if (!play_live_frame(&live, clock))
        return;
    play_read_screen(live.current);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glfw.glfwSwapBuffers(window);
}

int play_in_window(const play_request *request) {
    GLFWwindow *window = NULL;
    const char *problem = open_window(request->path, &window);
    if (problem) {
        fprintf(stderr, "smalti play: cannot open a window: %s\nWith --png FILE it runs without one.\n", problem);
        return EXIT_FAILURE;
    }
    play_listen_to_gl();
    play_limit_calls(CALL_SECONDS);
    live.name = request->name;
    for (play_clock clock = {glfw.glfwGetTime(), 1.0 / 60}; !glfw.glfwWindowShouldClose(window);) {
        show_frame(window, clock);
        /* Swapping does not always wait: on a server with no screen, say, or after an error. */
        double rest = clock.time + 1.0 / MOST_FRAMES_PER_SECOND - glfw.glfwGetTime();
        if (rest > 0)
            glfw.glfwWaitEventsTimeout(rest);
        glfw.glfwPollEvents();
        double now = glfw.glfwGetTime();
        clock = (play_clock){now, now - clock.time};
    }
    play_live_end(&live);
    glfw.glfwTerminate();
    return EXIT_SUCCESS;
}
