/* EGL's view of the shared config table. */
#include "egl/egl.h"

#include <xcb/xproto.h>

/* EGL 1.5 table 3.4. */
static const winsys_rule rules[] = {
    {EGL_CONFIG_ID, EGL_DONT_CARE, WINSYS_MATCH_EXACT},
    {EGL_RED_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_LARGER_IF_ASKED},
    {EGL_GREEN_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_LARGER_IF_ASKED},
    {EGL_BLUE_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_LARGER_IF_ASKED},
    {EGL_ALPHA_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_LARGER_IF_ASKED},
    {EGL_BUFFER_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_SMALLER_FIRST},
    {EGL_SAMPLES, 0, WINSYS_MATCH_AT_LEAST, WINSYS_SMALLER_FIRST},
    {EGL_DEPTH_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_SMALLER_FIRST},
    {EGL_STENCIL_SIZE, 0, WINSYS_MATCH_AT_LEAST, WINSYS_SMALLER_FIRST},
    {EGL_SAMPLE_BUFFERS, 0, WINSYS_MATCH_AT_LEAST},
    {EGL_LUMINANCE_SIZE, 0, WINSYS_MATCH_AT_LEAST},
    {EGL_ALPHA_MASK_SIZE, 0, WINSYS_MATCH_AT_LEAST},
    {EGL_BIND_TO_TEXTURE_RGB, EGL_DONT_CARE, WINSYS_MATCH_EXACT},
    {EGL_BIND_TO_TEXTURE_RGBA, EGL_DONT_CARE, WINSYS_MATCH_EXACT},
    {EGL_COLOR_BUFFER_TYPE, EGL_RGB_BUFFER, WINSYS_MATCH_EXACT},
    {EGL_CONFIG_CAVEAT, EGL_DONT_CARE, WINSYS_MATCH_EXACT},
    {EGL_CONFORMANT, 0, WINSYS_MATCH_MASK},
    {EGL_LEVEL, 0, WINSYS_MATCH_EXACT},
    {EGL_MAX_SWAP_INTERVAL, EGL_DONT_CARE, WINSYS_MATCH_EXACT},
    {EGL_MIN_SWAP_INTERVAL, EGL_DONT_CARE, WINSYS_MATCH_EXACT},
    {EGL_NATIVE_RENDERABLE, EGL_DONT_CARE, WINSYS_MATCH_EXACT},
    {EGL_NATIVE_VISUAL_TYPE, EGL_DONT_CARE, WINSYS_MATCH_EXACT},
    {EGL_TRANSPARENT_TYPE, EGL_NONE, WINSYS_MATCH_EXACT},
    {EGL_SURFACE_TYPE, EGL_WINDOW_BIT, WINSYS_MATCH_MASK},
    {EGL_RENDERABLE_TYPE, 0, WINSYS_MATCH_MASK},
    {EGL_TRANSPARENT_RED_VALUE},
    {EGL_TRANSPARENT_GREEN_VALUE},
    {EGL_TRANSPARENT_BLUE_VALUE},
    {EGL_MATCH_NATIVE_PIXMAP},
    {EGL_MAX_PBUFFER_WIDTH},
    {EGL_MAX_PBUFFER_HEIGHT},
    {EGL_MAX_PBUFFER_PIXELS},
    {EGL_NATIVE_VISUAL_ID},
};

void egl_add_configs(egl_display *display, const xcb_visualtype_t *root_visual) {
    display->config_count = 0;
    for (uint32_t i = 0; i < WINSYS_CONFIG_COUNT; i++) {
        egl_config config = {
            .visual = winsys_config(i), .surface_types = EGL_PBUFFER_BIT, .native_visual_type = EGL_NONE};
        if (!config.visual.double_buffered || config.visual.stereo) /* in EGL, the surface decides the buffers */
            continue;
        if (root_visual && (config.visual.color_bits[0] == 8) == (root_visual->red_mask > UINT16_MAX)) {
            config.surface_types |= EGL_WINDOW_BIT | EGL_PIXMAP_BIT;
            config.native_visual_id = (EGLint)root_visual->visual_id;
            config.native_visual_type = root_visual->_class;
        }
        if (display->wayland)
            config.surface_types |= EGL_WINDOW_BIT;
        if (config.surface_types & EGL_WINDOW_BIT)
            config.surface_types |= EGL_SWAP_BEHAVIOR_PRESERVED_BIT;
        config.id = (EGLint)display->config_count + 1;
        display->configs[display->config_count++] = config;
    }
}

static int32_t config_value(const void *handle, int32_t name) {
    const egl_config *config = handle;
    switch (name) {
    case EGL_CONFIG_ID:
        return config->id;
    case EGL_RED_SIZE:
        return config->visual.color_bits[0];
    case EGL_GREEN_SIZE:
        return config->visual.color_bits[1];
    case EGL_BLUE_SIZE:
        return config->visual.color_bits[2];
    case EGL_ALPHA_SIZE:
        return config->visual.color_bits[3];
    case EGL_BUFFER_SIZE:
        return winsys_color_bits(&config->visual);
    case EGL_DEPTH_SIZE:
        return config->visual.depth_bits;
    case EGL_STENCIL_SIZE:
        return config->visual.stencil_bits;
    case EGL_SAMPLES:
        return config->visual.samples;
    case EGL_SAMPLE_BUFFERS:
        return config->visual.samples > 0;
    case EGL_SURFACE_TYPE:
        return config->surface_types;
    case EGL_NATIVE_VISUAL_ID:
        return config->native_visual_id;
    case EGL_NATIVE_VISUAL_TYPE:
        return config->native_visual_type;
    case EGL_RENDERABLE_TYPE:
    case EGL_CONFORMANT:
        return EGL_OPENGL_BIT | EGL_OPENGL_ES2_BIT | EGL_OPENGL_ES3_BIT;
    case EGL_BIND_TO_TEXTURE_RGB:
        return EGL_TRUE;
    case EGL_BIND_TO_TEXTURE_RGBA:
        return config->visual.color_bits[3] > 0;
    case EGL_MAX_SWAP_INTERVAL:
        return EGL_LONGEST_SWAP_INTERVAL;
    case EGL_NATIVE_RENDERABLE:
        return (config->surface_types & EGL_PIXMAP_BIT) != 0;
    case EGL_COLOR_BUFFER_TYPE:
        return EGL_RGB_BUFFER;
    case EGL_CONFIG_CAVEAT:
    case EGL_TRANSPARENT_TYPE:
        return EGL_NONE;
    case EGL_MAX_PBUFFER_WIDTH:
    case EGL_MAX_PBUFFER_HEIGHT:
        return WINSYS_MAX_SURFACE_SIZE;
    case EGL_MAX_PBUFFER_PIXELS:
        return WINSYS_MAX_SURFACE_SIZE * WINSYS_MAX_SURFACE_SIZE;
    default:
        return 0;
    }
}

static const winsys_chooser blank_chooser = {rules, UTIL_COUNT(rules), config_value};

const egl_config *egl_find_config(const egl_display *display, EGLConfig handle) {
    if (!display)
        return NULL;
    for (uint32_t i = 0; i < display->config_count; i++)
        if (handle == &display->configs[i])
            return &display->configs[i];
    egl_report(EGL_BAD_CONFIG);
    return NULL;
}

/* `chooser` may be NULL, for all of them. */
static EGLBoolean list_configs(egl_display *display, const winsys_chooser *chooser, EGLConfig *configs, EGLint capacity,
                               EGLint *count) {
    if (!count)
        return egl_report(EGL_BAD_PARAMETER);
    void *chosen[WINSYS_CONFIG_COUNT];
    for (uint32_t i = 0; i < display->config_count; i++)
        chosen[i] = &display->configs[i];
    *count = (EGLint)(chooser ? winsys_choose(chooser, chosen, display->config_count) : display->config_count);
    if (configs) {
        *count = UTIL_CLAMP(capacity, 0, *count);
        memcpy(configs, chosen, *count * sizeof *configs);
    }
    return EGL_TRUE;
}

EGLBoolean eglGetConfigs(EGLDisplay dpy, EGLConfig *configs, EGLint config_size, EGLint *num_config) {
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(dpy);
    return display && list_configs(display, NULL, configs, config_size, num_config);
}

EGLBoolean eglChooseConfig(EGLDisplay dpy, const EGLint *attrib_list, EGLConfig *configs, EGLint config_size,
                           EGLint *num_config) {
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(dpy);
    if (!display)
        return EGL_FALSE;
    winsys_chooser chooser = blank_chooser;
    winsys_chooser_reset(&chooser);
    for (egl_attributes list = {.narrow = attrib_list}; egl_next_attribute(&list);) {
        /* We lack OpenGL ES 1. It is the default, and programs ask for it that go on to use desktop GL. */
        if (list.name == EGL_RENDERABLE_TYPE && list.value > 0)
            list.value &= ~EGL_OPENGL_ES_BIT;
        bool must_be_given = list.name == EGL_LEVEL || list.name == EGL_MATCH_NATIVE_PIXMAP;
        if (list.value < (must_be_given ? 0 : EGL_DONT_CARE) ||
            !winsys_chooser_wish(&chooser, (int32_t)list.name, (int32_t)list.value))
            return egl_report(EGL_BAD_ATTRIBUTE);
    }
    return list_configs(display, &chooser, configs, config_size, num_config);
}

EGLBoolean eglGetConfigAttrib(EGLDisplay dpy, EGLConfig handle, EGLint attribute, EGLint *value) {
    WINSYS_LOCK_SCOPE();
    const egl_config *config = egl_find_config(egl_find_display(dpy), handle);
    if (!config)
        return EGL_FALSE;
    if (attribute == EGL_MATCH_NATIVE_PIXMAP || !winsys_chooser_knows(&blank_chooser, attribute))
        return egl_report(EGL_BAD_ATTRIBUTE);
    if (!value)
        return egl_report(EGL_BAD_PARAMETER);
    *value = config_value(config, attribute);
    return EGL_TRUE;
}
