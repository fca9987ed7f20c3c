/* Fence syncs, in their EGL 1.5 and KHR spellings. */
#include "egl/egl.h"

#include <stdlib.h>

typedef struct {
    winsys_object object;
    engine_fence *fence;
} egl_sync;

static void destroy_sync(winsys_object *object) {
    engine_fence_destroy(((egl_sync *)object)->fence);
}

static bool has_current_context(const egl_display *display) {
    const egl_context *context = (egl_context *)winsys_get_current()->context;
    bool found = context && context == egl_glvnd->getCurrentContext() && context->display == display;
    return egl_report(found ? EGL_SUCCESS : EGL_BAD_MATCH);
}

static EGLSync create_sync(EGLDisplay dpy, EGLint type_error, egl_attributes attributes) {
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(dpy);
    if (!display || !egl_report(egl_next_attribute(&attributes) ? EGL_BAD_ATTRIBUTE : type_error) ||
        !has_current_context(display))
        return EGL_NO_SYNC;
    egl_sync *sync = malloc(sizeof *sync);
    engine_fence *fence = sync ? engine_fence_create(gl_context_queue(winsys_get_current()->context->gl)) : NULL;
    if (!fence) {
        free(sync);
        egl_report(EGL_BAD_ALLOC);
        return EGL_NO_SYNC;
    }
    *sync = (egl_sync){.object.destroy = destroy_sync, .fence = fence};
    winsys_list_add(&display->syncs, &sync->object);
    return sync;
}

EGLSync eglCreateSync(EGLDisplay dpy, EGLenum type, const EGLAttrib *attrib_list) {
    return create_sync(dpy, type == EGL_SYNC_FENCE ? EGL_SUCCESS : EGL_BAD_PARAMETER,
                       (egl_attributes){.wide = attrib_list});
}

EGLSyncKHR eglCreateSyncKHR(EGLDisplay dpy, EGLenum type, const EGLint *attrib_list) {
    return create_sync(dpy, type == EGL_SYNC_FENCE ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE,
                       (egl_attributes){.narrow = attrib_list});
}

static egl_sync *find_sync(const egl_display *display, EGLSync handle) {
    return display ? egl_find_object(&display->syncs, handle, EGL_BAD_PARAMETER) : NULL;
}

EGLBoolean eglDestroySync(EGLDisplay dpy, EGLSync handle) {
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(dpy);
    egl_sync *sync = find_sync(display, handle);
    if (!sync)
        return EGL_FALSE;
    winsys_list_remove(&display->syncs, &sync->object);
    return EGL_TRUE;
}

static egl_sync *hold_sync(EGLDisplay dpy, EGLSync handle) {
    WINSYS_LOCK_SCOPE();
    egl_sync *sync = find_sync(egl_find_display(dpy), handle);
    winsys_object_ref((winsys_object *)sync);
    return sync;
}

/* Making the fence flushed, so the flag that asks for a flush changes nothing. */
EGLint eglClientWaitSync(EGLDisplay dpy, EGLSync handle, EGLint flags, EGLTime timeout) {
    egl_sync *sync = hold_sync(dpy, handle);
    if (!sync)
        return EGL_FALSE;
    bool signalled = engine_fence_wait(sync->fence, timeout);
    WINSYS_LOCK_SCOPE();
    winsys_object_unref(&sync->object);
    return signalled ? EGL_CONDITION_SATISFIED : EGL_TIMEOUT_EXPIRED;
}

static bool can_wait_on_server(EGLDisplay dpy, EGLSync handle, EGLint flags) {
    WINSYS_LOCK_SCOPE();
    const egl_display *display = egl_find_display(dpy);
    return find_sync(display, handle) && has_current_context(display) &&
           egl_report(flags ? EGL_BAD_PARAMETER : EGL_SUCCESS);
}

/* The workers are the only server there is, and a waiting thread works with them. */
EGLBoolean eglWaitSync(EGLDisplay dpy, EGLSync sync, EGLint flags) {
    return can_wait_on_server(dpy, sync, flags) && eglClientWaitSync(dpy, sync, 0, EGL_FOREVER);
}

EGLBoolean eglGetSyncAttrib(EGLDisplay dpy, EGLSync handle, EGLint attribute, EGLAttrib *value) {
    WINSYS_LOCK_SCOPE();
    const egl_sync *sync = find_sync(egl_find_display(dpy), handle);
    if (!sync)
        return EGL_FALSE;
    if (!value)
        return egl_report(EGL_BAD_PARAMETER);
    switch (attribute) {
    case EGL_SYNC_TYPE:
        *value = EGL_SYNC_FENCE;
        return EGL_TRUE;
    case EGL_SYNC_CONDITION:
        *value = EGL_SYNC_PRIOR_COMMANDS_COMPLETE;
        return EGL_TRUE;
    case EGL_SYNC_STATUS:
        *value = engine_fence_wait(sync->fence, 0) ? EGL_SIGNALED : EGL_UNSIGNALED;
        return EGL_TRUE;
    default:
        return egl_report(EGL_BAD_ATTRIBUTE);
    }
}

EGLBoolean eglGetSyncAttribKHR(EGLDisplay dpy, EGLSyncKHR sync, EGLint attribute, EGLint *value) {
    EGLAttrib wide = 0;
    if (!eglGetSyncAttrib(dpy, sync, attribute, value ? &wide : NULL) || !value)
        return EGL_FALSE;
    *value = (EGLint)wide;
    return EGL_TRUE;
}
