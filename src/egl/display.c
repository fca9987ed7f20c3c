/* Displays, and the one device behind them all. */
#include "egl/egl.h"

#include <stdlib.h>

static const char client_extensions[] = "EGL_EXT_client_extensions EGL_EXT_device_base EGL_EXT_device_enumeration "
                                        "EGL_EXT_device_query EGL_EXT_platform_base "
                                        "EGL_KHR_client_get_all_proc_addresses";

#define DISPLAY_EXTENSIONS \
    "EGL_EXT_buffer_age EGL_EXT_create_context_robustness EGL_EXT_swap_buffers_with_damage " \
    "EGL_KHR_config_attribs EGL_KHR_context_flush_control EGL_KHR_create_context " \
    "EGL_KHR_create_context_no_error EGL_KHR_fence_sync EGL_KHR_get_all_proc_addresses EGL_KHR_gl_colorspace " \
    "EGL_KHR_gl_renderbuffer_image EGL_KHR_gl_texture_2D_image EGL_KHR_gl_texture_3D_image " \
    "EGL_KHR_gl_texture_cubemap_image EGL_KHR_image_base EGL_KHR_no_config_context EGL_KHR_surfaceless_context " \
    "EGL_KHR_swap_buffers_with_damage EGL_KHR_wait_sync EGL_MESA_configless_context EGL_MESA_query_driver"

static char device; /* only its address matters */
static egl_display *displays;
static _Thread_local EGLint last_error = EGL_SUCCESS;

EGLBoolean egl_report(EGLint error) {
    last_error = error;
    return error == EGL_SUCCESS;
}

EGLint eglGetError(void) {
    EGLint error = last_error;
    last_error = EGL_SUCCESS;
    return error;
}

bool egl_next_attribute(egl_attributes *list) {
    if (list->narrow && list->narrow[0] != EGL_NONE) {
        list->name = *list->narrow++;
        list->value = *list->narrow++;
        return true;
    }
    if (list->wide && list->wide[0] != EGL_NONE) {
        list->name = *list->wide++;
        list->value = *list->wide++;
        return true;
    }
    return false;
}

void *egl_find_object(const winsys_list *list, const void *handle, EGLint error) {
    void *object = winsys_list_find(list, handle);
    if (!object)
        egl_report(error);
    return object;
}

static egl_display *find_any_display(EGLDisplay handle) {
    egl_display *display = displays;
    while (display && display != handle)
        display = display->next;
    egl_report(display ? EGL_SUCCESS : EGL_BAD_DISPLAY);
    return display;
}

egl_display *egl_find_display(EGLDisplay handle) {
    egl_display *display = find_any_display(handle);
    if (display && !display->initialized) {
        egl_report(EGL_NOT_INITIALIZED);
        return NULL;
    }
    return display;
}

static EGLint check_display(egl_display *wanted, egl_attributes attributes) {
    switch (wanted->platform) {
    case EGL_NONE:
    case EGL_PLATFORM_X11_KHR:
    case EGL_PLATFORM_XCB_EXT:
    case EGL_PLATFORM_WAYLAND_KHR:
        break;
    case EGL_PLATFORM_SURFACELESS_MESA:
    case EGL_PLATFORM_DEVICE_EXT:
        if (wanted->native != (wanted->platform == EGL_PLATFORM_DEVICE_EXT ? &device : EGL_DEFAULT_DISPLAY))
            return EGL_BAD_PARAMETER;
        break;
    default:
        return EGL_BAD_PARAMETER;
    }
    while (egl_next_attribute(&attributes)) {
        if ((wanted->platform != EGL_PLATFORM_X11_KHR || attributes.name != EGL_PLATFORM_X11_SCREEN_KHR) &&
            (wanted->platform != EGL_PLATFORM_XCB_EXT || attributes.name != EGL_PLATFORM_XCB_SCREEN_EXT))
            return EGL_BAD_ATTRIBUTE;
        wanted->asked_screen = attributes.value;
    }
    return EGL_SUCCESS;
}

/* libglvnd passes the platform EGL_NONE for eglGetDisplay(EGL_DEFAULT_DISPLAY). */
EGLDisplay egl_get_display(EGLenum platform, void *native, const EGLAttrib *attributes) {
    WINSYS_LOCK_SCOPE();
    egl_display wanted = {.next = displays, .platform = platform, .native = native, .asked_screen = -1};
    if (!egl_report(check_display(&wanted, (egl_attributes){.wide = attributes})))
        return EGL_NO_DISPLAY;
    for (egl_display *display = displays; display; display = display->next)
        if (display->platform == platform && display->native == native && display->asked_screen == wanted.asked_screen)
            return display;
    egl_display *display = malloc(sizeof *display);
    if (!egl_report(display ? EGL_SUCCESS : EGL_BAD_ALLOC) || !display)
        return EGL_NO_DISPLAY;
    *display = wanted;
    displays = display;
    return display;
}

EGLBoolean eglInitialize(EGLDisplay dpy, EGLint *major, EGLint *minor) {
    WINSYS_LOCK_SCOPE();
    egl_display *display = find_any_display(dpy);
    if (!display)
        return EGL_FALSE;
    if (!display->initialized && !egl_connect(display))
        return egl_report(EGL_NOT_INITIALIZED);
    display->initialized = true;
    if (major)
        *major = 1;
    if (minor)
        *minor = 5;
    return EGL_TRUE;
}

/* What is current lives on until it is released, but programs close their X connection next. */
EGLBoolean eglTerminate(EGLDisplay dpy) {
    WINSYS_LOCK_SCOPE();
    egl_display *display = find_any_display(dpy);
    if (!display)
        return EGL_FALSE;
    for (winsys_object *object = display->surfaces.first; object; object = object->next)
        winsys_surface_disconnect((winsys_surface *)object);
    gl_shared_images_destroy(display, NULL);
    winsys_list_clear(&display->syncs);
    winsys_list_clear(&display->contexts);
    winsys_list_clear(&display->surfaces);
    egl_disconnect(display);
    display->initialized = false;
    return EGL_TRUE;
}

const char *eglQueryString(EGLDisplay dpy, EGLint name) {
    WINSYS_LOCK_SCOPE();
    if (dpy == EGL_NO_DISPLAY && name == EGL_EXTENSIONS && egl_report(EGL_SUCCESS))
        return client_extensions;
    const egl_display *display = egl_find_display(dpy);
    if (!display)
        return NULL;
    switch (name) {
    case EGL_VENDOR:
        return "Smalti";
    case EGL_VERSION:
        return "1.5 Smalti " SMALTI_VERSION;
    case EGL_CLIENT_APIS:
        return "OpenGL OpenGL_ES";
    case EGL_EXTENSIONS:
        return display->wayland ? DISPLAY_EXTENSIONS " EGL_EXT_present_opaque" : DISPLAY_EXTENSIONS;
    default:
        egl_report(EGL_BAD_PARAMETER);
        return NULL;
    }
}

const char *eglGetDisplayDriverName(EGLDisplay dpy) {
    WINSYS_LOCK_SCOPE();
    return egl_find_display(dpy) ? "smalti" : NULL;
}

/* The options that a settings dialogue could offer: none. The caller frees the text. */
char *eglGetDisplayDriverConfig(EGLDisplay dpy) {
    WINSYS_LOCK_SCOPE();
    if (!egl_find_display(dpy))
        return NULL;
    char *options = strdup("<?xml version=\"1.0\" standalone=\"yes\"?>\n<driinfo>\n</driinfo>\n");
    egl_report(options ? EGL_SUCCESS : EGL_BAD_ALLOC);
    return options;
}

EGLBoolean eglQueryDevicesEXT(EGLint max_devices, EGLDeviceEXT *devices, EGLint *num_devices) {
    if (!num_devices || (devices && max_devices <= 0))
        return egl_report(EGL_BAD_PARAMETER);
    if (devices)
        devices[0] = &device;
    *num_devices = 1;
    return egl_report(EGL_SUCCESS);
}

EGLBoolean eglQueryDeviceAttribEXT(EGLDeviceEXT handle, EGLint attribute, EGLAttrib *value) {
    return egl_report(handle == &device ? EGL_BAD_ATTRIBUTE : EGL_BAD_DEVICE_EXT);
}

const char *eglQueryDeviceStringEXT(EGLDeviceEXT handle, EGLint name) {
    if (!egl_report(handle == &device ? EGL_SUCCESS : EGL_BAD_DEVICE_EXT))
        return NULL;
    if (name == EGL_EXTENSIONS)
        return "EGL_EXT_device_query_name EGL_MESA_device_software";
    return egl_report(name == EGL_VENDOR || name == EGL_RENDERER_EXT ? EGL_SUCCESS : EGL_BAD_PARAMETER) ? "Smalti"
                                                                                                        : NULL;
}

EGLBoolean eglQueryDisplayAttribEXT(EGLDisplay dpy, EGLint attribute, EGLAttrib *value) {
    WINSYS_LOCK_SCOPE();
    if (!egl_find_display(dpy))
        return EGL_FALSE;
    if (attribute != EGL_DEVICE_EXT)
        return egl_report(EGL_BAD_ATTRIBUTE);
    if (!value)
        return egl_report(EGL_BAD_PARAMETER);
    *value = (EGLAttrib)&device;
    return EGL_TRUE;
}
