/* Every example's main: shows its scene in a window, or writes a picture of it. */
#include "common/scene.h"

#include <GLFW/glfw3.h>
#include <stdio.h>
#include <string.h>

enum { TIMED_FRAMES = 10 };

static void start(const scene *shown) {
    scene_start(shown);
    printf("%s, OpenGL %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
}

static void write_picture(const scene *shown, const char *path) {
    scene_open_headless(shown);
    start(shown);
    scene_draw(shown, 0);
    glFinish();
    double start_time = seconds_now();
    for (int frame = 1; frame <= TIMED_FRAMES; frame++) {
        scene_draw(shown, frame);
        glFinish();
    }
    double frame_ms = (seconds_now() - start_time) * 1000 / TIMED_FRAMES;
    scene_save_png(path);
    printf("%dx%d at %.1f ms a frame: wrote %s\n", shown->width, shown->height, frame_ms, path);
}

static void show_window(const scene *shown) {
    if (!glfwInit())
        die("there is no display: pass --png FILE");
    glfwWindowHint(GLFW_SAMPLES, shown->samples);
    if (shown->core_version) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, shown->core_version / 10);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, shown->core_version % 10);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    }
    GLFWwindow *window = glfwCreateWindow(shown->width, shown->height, shown->name, NULL, NULL);
    if (!window)
        die("cannot open a window for %s", shown->name);
    glfwMakeContextCurrent(window);
    start(shown);
    for (int frame = 0; !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE); frame++) {
        double next_frame = seconds_now() + 1.0 / 60;
        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        scene_resize(width, height);
        scene_draw(shown, frame);
        glfwSwapBuffers(window);
        scene_check_errors();
        glfwPollEvents();
        for (double left; (left = next_frame - seconds_now()) > 0;)
            glfwWaitEventsTimeout(left);
    }
    glfwTerminate();
}

static _Noreturn void print_usage(const char *program) {
    fprintf(stderr, "usage: %s [SCENE] [--png FILE]\nscenes:", program);
    for (const scene *listed = scene_list(); listed; listed = listed->next)
        fprintf(stderr, " %s", listed->name);
    die("%s", "");
}

int main(int argc, char **argv) {
    const scene *shown = scene_list();
    const char *path = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--png") == 0 && i + 1 < argc)
            path = argv[++i];
        else if (argv[i][0] != '-')
            shown = scene_find(argv[i]);
        else
            print_usage(argv[0]);
    }
    if (path)
        write_picture(shown, path);
    else
        show_window(shown);
    return EXIT_SUCCESS;
}
