#include "driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From the command's own folder. */
static const struct layout {
    const char *driver_folder, *vendor_file;
} layouts[] = {
    {INSTALLED_DRIVER_FOLDER, INSTALLED_VENDOR_FILE},
    {"../lib", "../share/glvnd/egl_vendor.d/60_smalti.json"}, /* a build tree */
};

static char folder[PATH_MAX], vendor_file[PATH_MAX];

void fail(const char *subject) {
    fprintf(stderr, "smalti: %s: %s\n", subject, strerror(errno));
    exit(EXIT_OWN_FAILURE);
}

const char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        fail("memory");
    va_end(arguments);
    return text;
}

static bool is_readable(const char *parent, const char *name) {
    return access(format_text("%s/%s", parent, name), R_OK) == 0;
}

static void find_driver(void) {
    char command[PATH_MAX];
    if (!realpath("/proc/self/exe", command))
        fail("/proc/self/exe");
    const char *home = dirname(command);
    for (const struct layout *layout = layouts; layout < layouts + sizeof layouts / sizeof *layouts; layout++) {
        if (!realpath(format_text("%s/%s", home, layout->driver_folder), folder) ||
            !is_readable(folder, "libsmalti.so.0"))
            continue;
        const char *file = format_text("%s/%s", home, layout->vendor_file);
        if (!realpath(file, vendor_file))
            fail(file);
        return;
    }
    fail(format_text("%s/%s/libsmalti.so.0", home, layouts[0].driver_folder));
}

const char *driver_folder(void) {
    if (*folder)
        return folder;
    find_driver();
    if (strpbrk(folder, ":;") || strchr(vendor_file, ':')) {
        fprintf(stderr, "smalti: libraries cannot be loaded from %s, whose name has a colon or semicolon\n", folder);
        exit(EXIT_OWN_FAILURE);
    }
    /* Programs that lack one of these names would go on to look for Mesa's. */
    const char *names[] = {"libEGL_smalti.so.0", "libGLX_smalti.so.0", "libOSMesa.so.8"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (!is_readable(folder, names[i]))
            fail(format_text("%s/%s", folder, names[i]));
    return folder;
}

/* A package brings libglvnd along. Its libGL needs libX11, so a system without that gets one that has no GLX. */
static const char *own_library_path(void) {
    const char *own = driver_folder();
    if (!is_readable(own, "glvnd"))
        return own;
    bool has_x11 = dlopen("libX11.so.6", RTLD_LAZY);
    return format_text("%s:%s/glvnd:%s/glvnd/%s", own, own, own, has_x11 ? "x11" : "no-x11");
}

/* An empty entry would stand for the working folder. */
static const char *library_path(void) {
    const char *own = own_library_path(), *present = getenv("LD_LIBRARY_PATH");
    if (!present || !*present)
        return own;
    size_t length = strlen(own);
    bool leads_already = strncmp(present, own, length) == 0 && (present[length] == ':' || !present[length]);
    return leads_already ? present : format_text("%s:%s", own, present);
}

void driver_list_settings(void (*set)(const char *name, const char *value)) {
    set("LD_LIBRARY_PATH", library_path());
    set("__EGL_VENDOR_LIBRARY_FILENAMES", vendor_file);
    set("__GLX_VENDOR_LIBRARY_NAME", "smalti");
    /* libglvnd lets a setting for one screen override that. */
    enum { X_MAX_SCREENS = 16 };
    for (int screen = 0; screen < X_MAX_SCREENS; screen++) {
        const char *name = format_text("__GLX_FORCE_VENDOR_LIBRARY_%d", screen);
        if (getenv(name))
            set(name, NULL);
    }
}
