/* `smalti play`: runs a sketch. It uses only public OpenGL, on whichever driver libglvnd finds. */
#include "files.h"
#include "run.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, LARGEST_SIZE = 16384 };

static const char usage[] =
    "usage: smalti play [OPTION...] SKETCH\n"
    "SKETCH is a .lua script, a fragment shader, or one of: fountain culling targets storage triangle\n"
    "  --size WxH        the size of the picture (960x540)\n"
    "  --png FILE        run headless, and save the last frame; or every frame, if FILE has ### for its number\n"
    "  --frames N        run headless, for N frames of 1/60 s (1)\n"
    "  --system-driver   draw with the system's OpenGL driver in place of Smalti\n";

/* Reads a whole number up to `most` that ends with `end`. Gives 0 if there is none. */
static int read_count(const char *text, char end, int most) {
    char *rest;
    long value = strtol(text, &rest, 10);
    return *rest == end && value > 0 && value <= most ? (int)value : 0;
}

static bool take_option(int option, play_request *request) {
    if (option == 'p') {
        request->png = optarg;
    } else if (option == 'f') {
        request->frames = read_count(optarg, '\0', INT_MAX);
        return request->frames;
    } else if (option == 's') {
        play_host.width = read_count(optarg, 'x', LARGEST_SIZE);
        play_host.height = play_host.width ? read_count(strchr(optarg, 'x') + 1, '\0', LARGEST_SIZE) : 0;
        return play_host.height;
    }
    return true;
}

/* The bundled sketches lie beside this program. A file of the user's comes first. */
static const char *find_sketch(const char *given) {
    static char bundled[2 * PATH_MAX];
    char own[PATH_MAX];
    if (access(given, F_OK) == 0 || !realpath("/proc/self/exe", own))
        return given;
    *strrchr(own, '/') = '\0';
    snprintf(bundled, sizeof bundled, "%s/sketches/%s.lua", own, given);
    return access(bundled, F_OK) == 0 ? bundled : given;
}

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"png", required_argument, NULL, 'p'},  {"frames", required_argument, NULL, 'f'},
        {"size", required_argument, NULL, 's'}, {"system-driver", no_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},       {NULL},
    };
    play_request request = {0};
    play_host.width = 960;
    play_host.height = 540;
    argv[0] = "smalti play";
    for (int option, which; (option = getopt_long(argc, argv, "h", options, &which)) != -1;) {
        if (option == 'h')
            return fputs(usage, stdout) < 0;
        if (option != '?' && take_option(option, &request))
            continue;
        if (option != '?')
            fprintf(stderr, "smalti play: --%s cannot be '%s'\n", options[which].name, optarg);
        optind = argc;
        break;
    }
    if (optind != argc - 1) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    request.path = find_sketch(argv[optind]);
    if (access(request.path, R_OK) != 0) {
        fprintf(stderr, "smalti play: cannot read %s: %s\n", request.path, strerror(errno));
        return EXIT_FAILURE;
    }
    request.name = play_set_sketch_path(request.path);
    if (!request.png && !request.frames)
        return play_in_window(&request);
    request.frames = request.frames ? request.frames : 1;
    return play_headless(&request);
}
