/* Times one scene on whatever driver libglvnd finds, and prints the figures as JSON. With no arguments, lists them. */
#include "common/scene.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { PICTURE_FRAMES = 3, MIN_FRAMES = 3, MAX_FRAMES = 20000 };

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* getrusage would count the memory of the process that started us. */
static double peak_megabytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    long kilobytes = 0;
    for (char line[256]; status && fgets(line, sizeof line, status);)
        sscanf(line, "VmHWM: %ld", &kilobytes);
    if (status)
        fclose(status);
    return (double)kilobytes / 1024;
}

static double time_frame(const scene *timed, int frame) {
    double start = seconds_now();
    scene_draw(timed, frame);
    glFinish();
    return seconds_now() - start;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(const scene *timed, double seconds) {
    static double times[MAX_FRAMES];
    double first = time_frame(timed, 0);
    time_frame(timed, 1);
    int count = 0;
    double end = seconds_now() + seconds, cpu_start = cpu_seconds();
    for (; count < MIN_FRAMES || (count < MAX_FRAMES && seconds_now() < end); count++)
        times[count] = time_frame(timed, 2 + count);
    double cpu = (cpu_seconds() - cpu_start) / count;
    scene_check_errors();
    qsort(times, count, sizeof times[0], compare_doubles);
    printf("{\"renderer\": \"%s\", \"version\": \"%s\", \"wall_ms\": %g, \"cpu_ms\": %g, \"first_ms\": %g, "
           "\"peak_mb\": %g}\n",
           glGetString(GL_RENDERER), glGetString(GL_VERSION), times[count / 2] * 1000, cpu * 1000, first * 1000,
           peak_megabytes());
}

int main(int argc, char **argv) {
    if (argc == 1) {
        for (const scene *listed = scene_list(); listed; listed = listed->next)
            if (!listed->is_unique)
                printf("%s %s\n", listed->name, listed->twin ? listed->twin : listed->name);
        return EXIT_SUCCESS;
    }
    if (argc != 3 && argc != 4)
        die("usage: %s [SCENE SECONDS [PNG] | SCENE picture PNG]", argv[0]);
    const scene *timed = scene_find(argv[1]);
    scene_open_headless(timed);
    scene_start(timed);
    if (strcmp(argv[2], "picture") != 0)
        measure(timed, atof(argv[2]));
    if (argc == 4) {
        for (int frame = 0; frame < PICTURE_FRAMES; frame++)
            scene_draw(timed, frame);
        scene_save_png(argv[3]);
    }
    return EXIT_SUCCESS;
}
