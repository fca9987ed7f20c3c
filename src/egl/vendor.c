/* How libglvnd finds our EGL and GL entry points. */
#include "egl/egl.h"

const __EGLapiExports *egl_glvnd;

#define OWN(name) \
    { #name, name }
static const winsys_entry_point entry_points[] = {
    OWN(eglBindTexImage),
    OWN(eglChooseConfig),
    OWN(eglClientWaitSync),
    OWN(eglCopyBuffers),
    OWN(eglCreateContext),
    OWN(eglCreateImage),
    OWN(eglCreateImageKHR),
    OWN(eglCreatePbufferFromClientBuffer),
    OWN(eglCreatePbufferSurface),
    OWN(eglCreatePixmapSurface),
    OWN(eglCreatePlatformPixmapSurface),
    OWN(eglCreatePlatformPixmapSurfaceEXT),
    OWN(eglCreatePlatformWindowSurface),
    OWN(eglCreatePlatformWindowSurfaceEXT),
    OWN(eglCreateSync),
    OWN(eglCreateSyncKHR),
    OWN(eglCreateWindowSurface),
    OWN(eglDestroyContext),
    OWN(eglDestroyImage),
    OWN(eglDestroySurface),
    OWN(eglDestroySync),
    OWN(eglGetConfigAttrib),
    OWN(eglGetConfigs),
    OWN(eglGetDisplayDriverConfig),
    OWN(eglGetDisplayDriverName),
    OWN(eglGetError),
    OWN(eglGetSyncAttrib),
    OWN(eglGetSyncAttribKHR),
    OWN(eglInitialize),
    OWN(eglMakeCurrent),
    OWN(eglQueryContext),
    OWN(eglQueryDeviceAttribEXT),
    OWN(eglQueryDeviceStringEXT),
    OWN(eglQueryDevicesEXT),
    OWN(eglQueryDisplayAttribEXT),
    OWN(eglQueryString),
    OWN(eglQuerySurface),
    OWN(eglReleaseTexImage),
    OWN(eglReleaseThread),
    OWN(eglSurfaceAttrib),
    OWN(eglSwapBuffers),
    OWN(eglSwapBuffersWithDamageKHR),
    OWN(eglSwapInterval),
    OWN(eglTerminate),
    OWN(eglWaitClient),
    OWN(eglWaitNative),
    OWN(eglWaitSync),
    {"eglClientWaitSyncKHR", eglClientWaitSync},
    {"eglDestroyImageKHR", eglDestroyImage},
    {"eglDestroySyncKHR", eglDestroySync},
    {"eglSwapBuffersWithDamageEXT", eglSwapBuffersWithDamageKHR},
    {"eglWaitGL", eglWaitClient},
    {"eglWaitSyncKHR", eglWaitSync},
};

/* For an extension that libglvnd does not know, a vendor supplies the function that finds the handle's vendor. */
#define DISPATCHED_LIST(X) /* name, result, kind of handle, parameters, arguments */ \
    X(eglCreateSyncKHR, EGLSyncKHR, display, (EGLDisplay handle, EGLenum type, const EGLint *list), \
      (handle, type, list)) \
    X(eglCreateImageKHR, EGLImageKHR, display, \
      (EGLDisplay handle, EGLContext ctx, EGLenum target, EGLClientBuffer buffer, const EGLint *list), \
      (handle, ctx, target, buffer, list)) \
    X(eglDestroyImageKHR, EGLBoolean, display, (EGLDisplay handle, EGLImageKHR image), (handle, image)) \
    X(eglDestroySyncKHR, EGLBoolean, display, (EGLDisplay handle, EGLSyncKHR sync), (handle, sync)) \
    X(eglWaitSyncKHR, EGLint, display, (EGLDisplay handle, EGLSyncKHR sync, EGLint flags), (handle, sync, flags)) \
    X(eglClientWaitSyncKHR, EGLint, display, (EGLDisplay handle, EGLSyncKHR sync, EGLint flags, EGLTimeKHR timeout), \
      (handle, sync, flags, timeout)) \
    X(eglGetSyncAttribKHR, EGLBoolean, display, (EGLDisplay handle, EGLSyncKHR sync, EGLint name, EGLint * value), \
      (handle, sync, name, value)) \
    X(eglSwapBuffersWithDamageKHR, EGLBoolean, display, \
      (EGLDisplay handle, EGLSurface surface, const EGLint *rects, EGLint count), (handle, surface, rects, count)) \
    X(eglSwapBuffersWithDamageEXT, EGLBoolean, display, \
      (EGLDisplay handle, EGLSurface surface, const EGLint *rects, EGLint count), (handle, surface, rects, count)) \
    X(eglGetDisplayDriverName, const char *, display, (EGLDisplay handle), (handle)) \
    X(eglGetDisplayDriverConfig, char *, display, (EGLDisplay handle), (handle)) \
    X(eglQueryDeviceStringEXT, const char *, device, (EGLDeviceEXT handle, EGLint name), (handle, name)) \
    X(eglQueryDeviceAttribEXT, EGLBoolean, device, (EGLDeviceEXT handle, EGLint name, EGLAttrib * value), \
      (handle, name, value))

#define AS_SLOT(name, ...) SLOT_##name,
enum { DISPATCHED_LIST(AS_SLOT) SLOT_QUERY_DISPLAY, SLOT_COUNT };
static int dispatch_indices[SLOT_COUNT];

static void *fetch(__EGLvendorInfo *vendor, int slot, EGLint error) {
    void *function = vendor ? (void *)egl_glvnd->fetchDispatchEntry(vendor, dispatch_indices[slot]) : NULL;
    if (!function)
        egl_glvnd->setEGLError(error);
    return function && egl_glvnd->setLastVendor(vendor) ? function : NULL;
}

static void *fetch_for_display(EGLDisplay dpy, int slot) {
    egl_glvnd->threadInit();
    return fetch(egl_glvnd->getVendorFromDisplay(dpy), slot, EGL_BAD_DISPLAY);
}

static void *fetch_for_device(EGLDeviceEXT device, int slot) {
    egl_glvnd->threadInit();
    return fetch(egl_glvnd->getVendorFromDevice(device), slot, EGL_BAD_DEVICE_EXT);
}

#define AS_DISPATCHER(name, result, kind, parameters, arguments) \
    static result dispatch_##name parameters { \
        __typeof__(name) *function = fetch_for_##kind(handle, SLOT_##name); \
        return function ? function arguments : 0; \
    }
DISPATCHED_LIST(AS_DISPATCHER)

/* A device that the program learns of this way must be made known to libglvnd. */
static EGLBoolean dispatch_query_display(EGLDisplay dpy, EGLint name, EGLAttrib *value) {
    PFNEGLQUERYDISPLAYATTRIBEXTPROC function = fetch_for_display(dpy, SLOT_QUERY_DISPLAY);
    if (!function || !function(dpy, name, value))
        return EGL_FALSE;
    return name != EGL_DEVICE_EXT ||
           egl_glvnd->setVendorForDevice((EGLDeviceEXT)*value, egl_glvnd->getVendorFromDisplay(dpy));
}

#define AS_ROW(name, ...) {#name, dispatch_##name},
static const winsys_entry_point dispatchers[] = {
    DISPATCHED_LIST(AS_ROW){"eglQueryDisplayAttribEXT", dispatch_query_display}};

static void *get_dispatch_address(const char *name) {
    int slot = winsys_find_entry_point(dispatchers, SLOT_COUNT, name);
    return slot < 0 ? NULL : dispatchers[slot].address;
}

static void set_dispatch_index(const char *name, int index) {
    int slot = winsys_find_entry_point(dispatchers, SLOT_COUNT, name);
    if (slot >= 0)
        dispatch_indices[slot] = index;
}

static void *get_proc_address(const char *name) {
    if (name[0] != 'e')
        return (void *)gl_find_entry_point(name);
    int row = winsys_find_entry_point(entry_points, UTIL_COUNT(entry_points), name);
    return row < 0 ? NULL : entry_points[row].address;
}

static EGLBoolean supports_api(EGLenum api) {
    return api == EGL_OPENGL_API || api == EGL_OPENGL_ES_API;
}

static const char *get_vendor_string(int name) {
    if (name != __EGL_VENDOR_STRING_PLATFORM_EXTENSIONS)
        return NULL;
    return "EGL_EXT_platform_device EGL_EXT_platform_wayland EGL_EXT_platform_x11 EGL_EXT_platform_xcb "
           "EGL_KHR_platform_wayland EGL_KHR_platform_x11 EGL_MESA_platform_surfaceless";
}

SMALTI_EXPORT EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports *exports, __EGLvendorInfo *vendor,
                                    __EGLapiImports *imports) {
    if (EGL_VENDOR_ABI_GET_MAJOR_VERSION(version) != EGL_VENDOR_ABI_MAJOR_VERSION)
        return EGL_FALSE;
    egl_glvnd = exports;
    imports->getPlatformDisplay = egl_get_display;
    imports->getSupportsAPI = supports_api;
    imports->getVendorString = get_vendor_string;
    imports->getProcAddress = get_proc_address;
    imports->getDispatchAddress = get_dispatch_address;
    imports->setDispatchIndex = set_dispatch_index;
    return EGL_TRUE;
}
