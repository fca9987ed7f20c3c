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
    OWN(glXQueryDrawable),
    OWN(glXQueryExtensionsString),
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
enum { SWAP_INTERVAL_EXT, SWAP_INTERVAL_MESA, SWAP_INTERVAL_SGI, GET_SWAP_INTERVAL_MESA, SLOT_COUNT };
static int dispatch_indices[SLOT_COUNT];

static void *fetch(__GLXvendorInfo *vendor, int slot) {
    return vendor ? (void *)glx_glvnd->fetchDispatchEntry(vendor, dispatch_indices[slot]) : NULL;
}

static void dispatch_swap_interval_ext(Display *dpy, GLXDrawable drawable, int interval) {
    PFNGLXSWAPINTERVALEXTPROC function = fetch(glx_glvnd->vendorFromDrawable(dpy, drawable), SWAP_INTERVAL_EXT);
    if (function)
        function(dpy, drawable, interval);
}

static int dispatch_swap_interval_mesa(unsigned int interval) {
    PFNGLXSWAPINTERVALMESAPROC function = fetch(glx_glvnd->getCurrentDynDispatch(), SWAP_INTERVAL_MESA);
    return function ? function(interval) : GLX_BAD_CONTEXT;
}

static int dispatch_swap_interval_sgi(int interval) {
    PFNGLXSWAPINTERVALSGIPROC function = fetch(glx_glvnd->getCurrentDynDispatch(), SWAP_INTERVAL_SGI);
    return function ? function(interval) : GLX_BAD_CONTEXT;
}

static int dispatch_get_swap_interval_mesa(void) {
    PFNGLXGETSWAPINTERVALMESAPROC function = fetch(glx_glvnd->getCurrentDynDispatch(), GET_SWAP_INTERVAL_MESA);
    return function ? function() : 0;
}

static const winsys_entry_point dispatchers[SLOT_COUNT] = {
    [SWAP_INTERVAL_EXT] = {"glXSwapIntervalEXT", dispatch_swap_interval_ext},
    [SWAP_INTERVAL_MESA] = {"glXSwapIntervalMESA", dispatch_swap_interval_mesa},
    [SWAP_INTERVAL_SGI] = {"glXSwapIntervalSGI", dispatch_swap_interval_sgi},
    [GET_SWAP_INTERVAL_MESA] = {"glXGetSwapIntervalMESA", dispatch_get_swap_interval_mesa},
};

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
    if (GLX_VENDOR_ABI_GET_MAJOR_VERSION(version) != GLX_VENDOR_ABI_MAJOR_VERSION || !winsys_x11_load())
        return False;
    glx_glvnd = exports;
    glx_vendor = vendor;
    imports->isScreenSupported = supports_screen;
    imports->getProcAddress = get_proc_address;
    imports->getDispatchAddress = get_dispatch_address;
    imports->setDispatchIndex = set_dispatch_index;
    return True;
}
