/* GLX's view of the shared config table, and the X visuals that stand for configs in GLX 1.2. */
#include "glx/glx.h"

#include <stdlib.h>

#define DONT_CARE WINSYS_DONT_CARE

/* GLX 1.4 table 3.4. Multisampling costs most, so it is never chosen for the sake of a later rule. */
static const winsys_rule rules[] = {
    {GLX_FBCONFIG_ID, DONT_CARE, WINSYS_MATCH_EXACT},
    {GLX_RED_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_LARGER_IF_ASKED},
    {GLX_GREEN_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_LARGER_IF_ASKED},
    {GLX_BLUE_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_LARGER_IF_ASKED},
    {GLX_ALPHA_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_LARGER_IF_ASKED},
    {GLX_BUFFER_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_SMALLER_FIRST},
    {GLX_DOUBLEBUFFER, DONT_CARE, WINSYS_MATCH_EXACT, WINSYS_SMALLER_FIRST},
    {GLX_SAMPLES, 0, WINSYS_MATCH_AT_LEAST, WINSYS_SMALLER_FIRST},
    {GLX_DEPTH_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_LARGER_ELSE_SMALLER},
    {GLX_STENCIL_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_SMALLER_FIRST},
    {GLX_SAMPLE_BUFFERS, 0, WINSYS_MATCH_AT_LEAST},
    {GLX_AUX_BUFFERS, 0, WINSYS_MATCH_AT_LEAST},
    {GLX_ACCUM_RED_SIZE, 0, WINSYS_MATCH_AT_LEAST},
    {GLX_ACCUM_GREEN_SIZE, 0, WINSYS_MATCH_AT_LEAST},
    {GLX_ACCUM_BLUE_SIZE, 0, WINSYS_MATCH_AT_LEAST},
    {GLX_ACCUM_ALPHA_SIZE, 0, WINSYS_MATCH_AT_LEAST},
    {GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, False, WINSYS_MATCH_AT_LEAST},
    {GLX_LEVEL, 0, WINSYS_MATCH_EXACT},
    {GLX_STEREO, False, WINSYS_MATCH_EXACT},
    {GLX_RENDER_TYPE, GLX_RGBA_BIT, WINSYS_MATCH_MASK},
    {GLX_DRAWABLE_TYPE, GLX_WINDOW_BIT, WINSYS_MATCH_MASK},
    {GLX_X_RENDERABLE, DONT_CARE, WINSYS_MATCH_EXACT},
    {GLX_X_VISUAL_TYPE, DONT_CARE, WINSYS_MATCH_EXACT},
    {GLX_CONFIG_CAVEAT, DONT_CARE, WINSYS_MATCH_EXACT},
    {GLX_TRANSPARENT_TYPE, GLX_NONE, WINSYS_MATCH_EXACT},
    {GLX_TRANSPARENT_INDEX_VALUE},
    {GLX_TRANSPARENT_RED_VALUE},
    {GLX_TRANSPARENT_GREEN_VALUE},
    {GLX_TRANSPARENT_BLUE_VALUE},
    {GLX_TRANSPARENT_ALPHA_VALUE},
    {GLX_MAX_PBUFFER_WIDTH},
    {GLX_MAX_PBUFFER_HEIGHT},
    {GLX_MAX_PBUFFER_PIXELS},
    {GLX_VISUAL_ID},
    {GLX_SCREEN},
    {GLX_RGBA},
    {GLX_USE_GL},
};

static int32_t config_value(const void *handle, int32_t name) {
    const glx_config *config = handle;
    switch (name) {
    case GLX_FBCONFIG_ID:
        return config->id;
    case GLX_SCREEN:
        return config->screen;
    case GLX_RED_SIZE:
    case GLX_GREEN_SIZE:
    case GLX_BLUE_SIZE:
    case GLX_ALPHA_SIZE:
        return config->visual.color_bits[name - GLX_RED_SIZE];
    case GLX_BUFFER_SIZE:
        return winsys_color_bits(&config->visual);
    case GLX_DEPTH_SIZE:
        return config->visual.depth_bits;
    case GLX_STENCIL_SIZE:
        return config->visual.stencil_bits;
    case GLX_SAMPLES:
        return config->visual.samples;
    case GLX_SAMPLE_BUFFERS:
        return config->visual.samples > 0;
    case GLX_DOUBLEBUFFER:
        return config->visual.double_buffered;
    case GLX_STEREO:
        return config->visual.stereo;
    case GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB:
        return config->visual.srgb_capable;
    case GLX_AUX_BUFFERS:
        return 4;
    case GLX_ACCUM_RED_SIZE:
    case GLX_ACCUM_GREEN_SIZE:
    case GLX_ACCUM_BLUE_SIZE:
    case GLX_ACCUM_ALPHA_SIZE:
        return 16;
    case GLX_VISUAL_ID:
        return (int32_t)config->visual_id;
    case GLX_X_RENDERABLE:
        return config->visual_id != None;
    case GLX_X_VISUAL_TYPE:
        return config->visual_id ? GLX_TRUE_COLOR : GLX_NONE;
    case GLX_DRAWABLE_TYPE:
        return GLX_PBUFFER_BIT | (config->visual_id ? GLX_WINDOW_BIT | GLX_PIXMAP_BIT : 0);
    case GLX_RENDER_TYPE:
        return GLX_RGBA_BIT;
    case GLX_RGBA:
    case GLX_USE_GL:
        return True;
    case GLX_CONFIG_CAVEAT:
    case GLX_TRANSPARENT_TYPE:
        return GLX_NONE;
    case GLX_MAX_PBUFFER_WIDTH:
    case GLX_MAX_PBUFFER_HEIGHT:
        return WINSYS_MAX_SURFACE_SIZE;
    case GLX_MAX_PBUFFER_PIXELS:
        return WINSYS_MAX_SURFACE_SIZE * WINSYS_MAX_SURFACE_SIZE;
    default:
        return 0;
    }
}

static const winsys_chooser blank_chooser = {rules, UTIL_COUNT(rules), config_value};

/* Each config takes a visual of its own while the server has any left, and then shares the first. So the screen's
 * usual visual, which programs that never chose one end up with, has the first and fullest config. */
void glx_add_configs(glx_display *display, int screen) {
    XVisualInfo wanted = {.screen = screen, .depth = DefaultDepth(display->x11, screen), .class = TrueColor};
    int count = 0, next = 0;
    XVisualInfo *visuals =
        winsys_x11.XGetVisualInfo(display->x11, VisualScreenMask | VisualDepthMask | VisualClassMask, &wanted, &count);
    for (uint32_t i = 0; i < WINSYS_CONFIG_COUNT; i++) {
        glx_config config = {.id = display->config_count + 1, .screen = screen, .visual = winsys_config(i)};
        if ((config.visual.color_bits[0] == 8) != (wanted.depth > 16))
            continue;
        if (visuals)
            config.visual_id = visuals[next < count ? next++ : 0].visualid;
        display->configs[display->config_count++] = config;
    }
    if (visuals)
        winsys_x11.XFree(visuals);
}

/* A visual that no config took is served by the screen's first. */
const glx_config *glx_config_of_visual(const glx_display *display, const XVisualInfo *visual) {
    const glx_config *first = NULL;
    for (int i = 0; display && visual && i < display->config_count; i++) {
        const glx_config *config = &display->configs[i];
        if (config->screen == visual->screen && config->visual_id == visual->visualid)
            return config;
        if (config->screen == visual->screen && !first)
            first = config;
    }
    bool is_usable = first && (visual->class == TrueColor || visual->class == DirectColor) && visual->depth >= 15;
    return is_usable ? first : NULL;
}

/* `chooser` may be NULL, for all of them. The program frees the list with XFree, which is free. */
static GLXFBConfig *list_configs(Display *dpy, int screen, const winsys_chooser *chooser, int *count) {
    WINSYS_LOCK_SCOPE();
    glx_display *display = glx_find_display(dpy);
    GLXFBConfig *configs = display ? calloc(WINSYS_CONFIG_COUNT, sizeof(GLXFBConfig)) : NULL;
    *count = 0;
    for (int i = 0; configs && i < display->config_count; i++)
        if (display->configs[i].screen == screen)
            configs[(*count)++] = &display->configs[i];
    if (configs && chooser)
        *count = (int)winsys_choose(chooser, (void **)configs, *count);
    if (*count)
        return configs;
    free(configs);
    return NULL;
}

GLXFBConfig *glXGetFBConfigs(Display *dpy, int screen, int *nelements) {
    return list_configs(dpy, screen, NULL, nelements);
}

/* Toolkits pass attributes of extensions that they never checked for, so unknown ones are passed over. */
GLXFBConfig *glXChooseFBConfig(Display *dpy, int screen, const int *attribList, int *nitems) {
    winsys_chooser chooser = blank_chooser;
    winsys_chooser_reset(&chooser);
    for (const int *pair = attribList; pair && pair[0] != None; pair += 2)
        winsys_chooser_wish(&chooser, pair[0], pair[1]);
    return list_configs(dpy, screen, attribList ? &chooser : NULL, nitems);
}

XVisualInfo *glXGetVisualFromFBConfig(Display *dpy, GLXFBConfig config) {
    XVisualInfo wanted = {.visualid = config->visual_id, .screen = config->screen};
    int count;
    return winsys_x11.XGetVisualInfo(dpy, VisualIDMask | VisualScreenMask, &wanted, &count);
}

/* Here the boolean attributes have no value, and being absent means false. */
XVisualInfo *glXChooseVisual(Display *dpy, int screen, int *attribList) {
    winsys_chooser chooser = blank_chooser;
    winsys_chooser_reset(&chooser);
    winsys_chooser_wish(&chooser, GLX_DOUBLEBUFFER, False);
    winsys_chooser_wish(&chooser, GLX_RENDER_TYPE, GLX_COLOR_INDEX_BIT);
    for (const int *next = attribList; next && *next != None;) {
        int name = *next++;
        if (name == GLX_RGBA)
            winsys_chooser_wish(&chooser, GLX_RENDER_TYPE, GLX_RGBA_BIT);
        else if (name == GLX_DOUBLEBUFFER || name == GLX_STEREO || name == GLX_USE_GL)
            winsys_chooser_wish(&chooser, name, True);
        else
            winsys_chooser_wish(&chooser, name, *next++);
    }
    int count;
    GLXFBConfig *configs = list_configs(dpy, screen, &chooser, &count);
    XVisualInfo *visual = configs ? glXGetVisualFromFBConfig(dpy, configs[0]) : NULL;
    free(configs);
    return visual;
}

static int get_attribute(const glx_config *config, int attribute, int *value) {
    if (!winsys_chooser_knows(&blank_chooser, attribute))
        return GLX_BAD_ATTRIBUTE;
    *value = config_value(config, attribute);
    return Success;
}

int glXGetFBConfigAttrib(Display *dpy, GLXFBConfig config, int attribute, int *value) {
    return get_attribute(config, attribute, value);
}

int glXGetConfig(Display *dpy, XVisualInfo *visual, int attrib, int *value) {
    WINSYS_LOCK_SCOPE();
    const glx_config *config = glx_config_of_visual(glx_find_display(dpy), visual);
    if (config)
        return get_attribute(config, attrib, value);
    if (attrib != GLX_USE_GL)
        return GLX_BAD_VISUAL;
    *value = False;
    return Success;
}
