/* How libglvnd finds our GLX and GL entry points. */
#include "glx/glx.h"

const __GLXapiExports *glx_glvnd;
__GLXvendorInfo *glx_vendor;

#define OWN(name) \
    { #name, name }
static const winsys_entry_point entry_points[] = {
    OWN(glXChooseFBConfig),
    OWN(glXChooseVisual),
    OWN(glXCopyContext),
    OWN(glXCreateContext),
    OWN(glXCreateContextAttribsARB),
    OWN(glXCreateGLXPixmap),
    OWN(glXCreateNewContext),
    OWN(glXCreatePbuffer),
    OWN(glXCreatePixmap),
    OWN(glXCreateWindow),
    OWN(glXDestroyContext),
    OWN(glXDestroyPbuffer),
    OWN(glXDestroyPixmap),
    OWN(glXDestroyWindow),
    OWN(glXGetClientString),
    OWN(glXGetConfig),
    OWN(glXGetFBConfigAttrib),
    OWN(glXGetFBConfigs),
    OWN(glXGetSelectedEvent),
    OWN(glXGetSwapIntervalMESA),
    OWN(glXGetVisualFromFBConfig),
    OWN(glXIsDirect),
    OWN(glXMakeContextCurrent),
    OWN(glXMakeCurrent),
    OWN(glXQueryContext),
    OWN(glXQueryCurrentRendererIntegerMESA),
    OWN(glXQueryCurrentRendererStringMESA),
    OWN(glXQueryDrawable),
    OWN(glXQueryExtensionsString),
    OWN(glXQueryRendererIntegerMESA),
    OWN(glXQueryRendererStringMESA),
    OWN(glXQueryServerString),
    OWN(glXSelectEvent),
    OWN(glXSwapBuffers),
    OWN(glXSwapIntervalEXT),
    OWN(glXSwapIntervalMESA),
    OWN(glXSwapIntervalSGI),
    OWN(glXUseXFont),
    OWN(glXWaitGL),
    OWN(glXWaitX),
    {"glXDestroyGLXPixmap", glXDestroyPixmap},
};

/* For an extension that libglvnd does not know, a vendor supplies the function that finds the right vendor. */
#define BY_CONTEXT glx_glvnd->getCurrentDynDispatch()
#define BY_SCREEN glx_glvnd->getDynDispatch(dpy, screen)
#define DISPATCHED_LIST(X) /* name, result, result without a vendor, vendor, parameters, arguments */ \
    X(glXSwapIntervalEXT, void, (void)0, glx_glvnd->vendorFromDrawable(dpy, drawable), \
      (Display * dpy, GLXDrawable drawable, int interval), (dpy, drawable, interval)) \
    X(glXSwapIntervalMESA, int, GLX_BAD_CONTEXT, BY_CONTEXT, (unsigned int interval), (interval)) \
    X(glXSwapIntervalSGI, int, GLX_BAD_CONTEXT, BY_CONTEXT, (int interval), (interval)) \
    X(glXGetSwapIntervalMESA, int, 0, BY_CONTEXT, (void), ()) \
    X(glXQueryCurrentRendererIntegerMESA, Bool, False, BY_CONTEXT, (int name, unsigned int *value), (name, value)) \
    X(glXQueryCurrentRendererStringMESA, const char *, NULL, BY_CONTEXT, (int name), (name)) \
    X(glXQueryRendererIntegerMESA, Bool, False, BY_SCREEN, \
      (Display * dpy, int screen, int index, int name, unsigned int *value), (dpy, screen, index, name, value)) \
    X(glXQueryRendererStringMESA, const char *, NULL, BY_SCREEN, (Display * dpy, int screen, int index, int name), \
      (dpy, screen, index, name))

#define AS_SLOT(name, ...) SLOT_##name,
enum { DISPATCHED_LIST(AS_SLOT) SLOT_COUNT };
static int dispatch_indices[SLOT_COUNT];

static void *fetch(__GLXvendorInfo *vendor, int slot) {
    return vendor ? (void *)glx_glvnd->fetchDispatchEntry(vendor, dispatch_indices[slot]) : NULL;
}

#define AS_DISPATCHER(name, result, failure, vendor, parameters, arguments) \
    static result dispatch_##name parameters { \
        __typeof__(name) *function = fetch(vendor, SLOT_##name); \
        return function ? function arguments : failure; \
    }
DISPATCHED_LIST(AS_DISPATCHER)

#define AS_ROW(name, ...) {#name, dispatch_##name},
static const winsys_entry_point dispatchers[] = {DISPATCHED_LIST(AS_ROW)};

static void *get_dispatch_address(const GLubyte *name) {
    int slot = winsys_find_entry_point(dispatchers, SLOT_COUNT, (const char *)name);
    return slot < 0 ? NULL : dispatchers[slot].address;
}

static void set_dispatch_index(const GLubyte *name, int index) {
    int slot = winsys_find_entry_point(dispatchers, SLOT_COUNT, (const char *)name);
    if (slot >= 0)
        dispatch_indices[slot] = index;
}

static void *get_proc_address(const GLubyte *name) {
    if (strncmp((const char *)name, "glX", 3) != 0)
        return (void *)gl_find_entry_point((const char *)name);
    int row = winsys_find_entry_point(entry_points, UTIL_COUNT(entry_points), (const char *)name);
    return row < 0 ? NULL : entry_points[row].address;
}

static Bool supports_screen(Display *dpy, int screen) {
    return True;
}

SMALTI_EXPORT Bool __glx_Main(uint32_t version, const __GLXapiExports *exports, __GLXvendorInfo *vendor,
                              __GLXapiImports *imports) {
    if (GLX_VENDOR_ABI_GET_MAJOR_VERSION(version) != GLX_VENDOR_ABI_MAJOR_VERSION)
        return False;
    winsys_x11_require(); /* without it we offer no configs; if we refused, libglvnd would try another driver */
    glx_glvnd = exports;
    glx_vendor = vendor;
    imports->isScreenSupported = supports_screen;
    imports->getProcAddress = get_proc_address;
    imports->getDispatchAddress = get_dispatch_address;
    imports->setDispatchIndex = set_dispatch_index;
    return True;
}
