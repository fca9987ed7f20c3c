/* Times one scene on whatever driver libglvnd finds, and prints the figures as JSON. With no arguments, lists them. */
#include "kit.h"
#include "surface.h"
#include "usage.h"

#include <string.h>

enum { PICTURE_FRAMES = 3, MIN_FRAMES = 3, MAX_FRAMES = 20000, MINIATURE_SIDE = 200 };

static double time_frame(const scene *timed, int frame) {
    double start = seconds_now();
    scene_draw(timed, frame);
    surface_present(timed);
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

static void list_scenes(void) {
#define KIND_AS_NAME(id, name) name,
    const char *kinds[] = {"untimed", SCENE_KIND_LIST(KIND_AS_NAME)};
    const char *surfaces[] = {
        [ON_PBUFFER] = "EGL", [ON_GLX_WINDOW] = "GLX", [ON_EGL_WINDOW] = "EGL-X11", [ON_OSMESA] = "OSMesa"};
    for (const scene *listed = scene_list(); listed; listed = listed->next) {
        const char *profile = listed->es_version ? "ES" : listed->core_version ? "core" : "compatibility";
        printf("%s %s %s %s %s\n", listed->name, listed->twin ? listed->twin : listed->name, kinds[listed->kind],
               profile, surfaces[listed->surface]);
    }
}

/* One frame as raw RGBA, always from a pbuffer. */
static void write_frame(const scene *drawn) {
    scene_open_headless(drawn);
    scene_start(drawn);
    scene_draw(drawn, 0);
    uint8_t *pixels = scene_read_pixels();
    fwrite(pixels, 4, (size_t)drawn->width * drawn->height, stdout);
    free(pixels);
}

/* Little enough work for an interpreter or an emulator. */
static const scene *miniature_of(const scene *original) {
    static scene small;
    small = *original;
    int divisor = 1 + (original->width - 1) / MINIATURE_SIDE;
    small.width /= divisor;
    small.height /= divisor;
    shrink_amounts();
    return &small;
}

static void run(const scene *timed, const char *seconds, const char *picture_path) {
    surface_open(timed);
    scene_start(timed);
    if (strcmp(seconds, "picture") != 0)
        measure(timed, atof(seconds));
    if (!picture_path)
        return;
    for (int frame = 0; frame < PICTURE_FRAMES; frame++)
        scene_draw(timed, frame);
    scene_save_png(picture_path);
}

int main(int argc, char **argv) {
    if (argc == 1)
        list_scenes();
    else if (argc == 3 && strcmp(argv[2], "miniature") == 0)
        write_frame(miniature_of(scene_find(argv[1])));
    else if (argc == 3 && strcmp(argv[2], "frame") == 0)
        write_frame(scene_find(argv[1]));
    else if (argc == 3 || argc == 4)
        run(scene_find(argv[1]), argv[2], argv[3]);
    else
        die("usage: %s [SCENE SECONDS [PNG] | SCENE picture PNG | SCENE frame | SCENE miniature]", argv[0]);
    return EXIT_SUCCESS;
}
