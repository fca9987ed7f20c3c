/* Contexts, and making them current. */
#include "egl/egl.h"

#include <stdlib.h>

typedef struct {
    gl_context_desc desc;
    EGLAttrib major, minor, profile_mask;
} context_request;

static EGLint read_choice(EGLAttrib value, EGLAttrib off, EGLAttrib on, bool *result) {
    *result = value == on;
    return value == on || value == off ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
}

static EGLint read_flags(gl_context_desc *desc, EGLAttrib flags) {
    EGLAttrib allowed = EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR | EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR;
    if (desc->profile != GL_PROFILE_ES)
        allowed |= EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR;
    desc->debug |= (flags & EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR) != 0;
    desc->robust_access |= (flags & EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR) != 0;
    desc->forward_compatible |= (flags & EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR) != 0;
    return flags & ~allowed ? EGL_BAD_ATTRIBUTE : EGL_SUCCESS;
}

static EGLint read_attribute(context_request *request, EGLAttrib name, EGLAttrib value) {
    gl_context_desc *desc = &request->desc;
    bool is_es = desc->profile == GL_PROFILE_ES;
    switch (name) {
    case EGL_CONTEXT_MAJOR_VERSION:
        request->major = value;
        return EGL_SUCCESS;
    case EGL_CONTEXT_MINOR_VERSION:
        request->minor = value;
        return EGL_SUCCESS;
    case EGL_CONTEXT_OPENGL_PROFILE_MASK:
        request->profile_mask = value;
        return is_es ? EGL_BAD_ATTRIBUTE : EGL_SUCCESS;
    case EGL_CONTEXT_FLAGS_KHR:
        return read_flags(desc, value);
    case EGL_CONTEXT_OPENGL_DEBUG:
        return read_choice(value, EGL_FALSE, EGL_TRUE, &desc->debug);
    case EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE:
        return is_es ? EGL_BAD_ATTRIBUTE : read_choice(value, EGL_FALSE, EGL_TRUE, &desc->forward_compatible);
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS:
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT:
        return read_choice(value, EGL_FALSE, EGL_TRUE, &desc->robust_access);
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY:
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT:
        return read_choice(value, EGL_NO_RESET_NOTIFICATION, EGL_LOSE_CONTEXT_ON_RESET, &desc->notify_reset);
    case EGL_CONTEXT_OPENGL_NO_ERROR_KHR:
        return read_choice(value, EGL_FALSE, EGL_TRUE, &desc->no_error);
    case EGL_CONTEXT_RELEASE_BEHAVIOR_KHR:
        return read_choice(value, EGL_CONTEXT_RELEASE_BEHAVIOR_NONE_KHR, EGL_CONTEXT_RELEASE_BEHAVIOR_FLUSH_KHR,
                           &desc->flush_on_release);
    default:
        return EGL_BAD_ATTRIBUTE;
    }
}

static EGLint init_context(egl_context *context, const egl_context *share, const EGLint *attributes) {
    bool is_es = egl_glvnd->getCurrentApi() == EGL_OPENGL_ES_API;
    context_request request = {
        .desc = {.profile = is_es ? GL_PROFILE_ES : GL_PROFILE_CORE, .flush_on_release = true},
        .major = 1,
        .profile_mask = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
    };
    for (egl_attributes list = {.narrow = attributes}; egl_next_attribute(&list);) {
        EGLint error = read_attribute(&request, list.name, list.value);
        if (error != EGL_SUCCESS)
            return error;
    }
    request.desc.version = winsys_version(request.major, request.minor);
    if (request.profile_mask == EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT)
        request.desc.profile = GL_PROFILE_COMPATIBILITY;
    else if (request.profile_mask != EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT && request.desc.version >= 32)
        return EGL_BAD_MATCH;
    context->asked_major = (EGLint)request.major;
    winsys_status status = winsys_context_init(&context->base, request.desc, share ? &share->base : NULL);
    return status == WINSYS_OK ? EGL_SUCCESS : status == WINSYS_NO_MEMORY ? EGL_BAD_ALLOC : EGL_BAD_MATCH;
}

static egl_context *find_context(const egl_display *display, EGLContext handle) {
    return display ? egl_find_object(&display->contexts, handle, EGL_BAD_CONTEXT) : NULL;
}

EGLContext eglCreateContext(EGLDisplay dpy, EGLConfig config, EGLContext share_context, const EGLint *attrib_list) {
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(dpy);
    if (!display || (config && !egl_find_config(display, config)) ||
        (share_context && !find_context(display, share_context)))
        return EGL_NO_CONTEXT;
    egl_context *context = calloc(1, sizeof *context);
    if (!egl_report(context ? init_context(context, share_context, attrib_list) : EGL_BAD_ALLOC) || !context) {
        free(context);
        return EGL_NO_CONTEXT;
    }
    context->display = display;
    context->config = config;
    winsys_list_add(&display->contexts, &context->base.object);
    return context;
}

EGLBoolean eglDestroyContext(EGLDisplay dpy, EGLContext ctx) {
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(dpy);
    egl_context *context = find_context(display, ctx);
    if (!context)
        return EGL_FALSE;
    winsys_list_remove(&display->contexts, &context->base.object);
    return EGL_TRUE;
}

/* Any context can draw to any surface, so the only objection is another thread's. */
static bool is_taken(const egl_surface *surface) {
    return surface && surface->base.thread && surface->base.thread != winsys_get_current();
}

EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx) {
    WINSYS_LOCK_SCOPE();
    if (!ctx && !draw && !read) /* allowed on a terminated display too */
        return winsys_make_current(NULL, NULL, NULL) && egl_report(EGL_SUCCESS);
    const egl_display *display = egl_find_display(dpy);
    if (!display || (ctx && !find_context(display, ctx)) || (draw && !egl_find_surface(display, draw)) ||
        (read && !egl_find_surface(display, read)))
        return EGL_FALSE;
    if (!ctx || !draw != !read)
        return egl_report(EGL_BAD_MATCH);
    if (is_taken(draw) || is_taken(read) || !winsys_make_current(ctx, draw, read))
        return egl_report(EGL_BAD_ACCESS);
    return EGL_TRUE;
}

EGLBoolean eglQueryContext(EGLDisplay dpy, EGLContext ctx, EGLint attribute, EGLint *value) {
    WINSYS_LOCK_SCOPE();
    const egl_context *context = find_context(egl_find_display(dpy), ctx);
    if (!context)
        return EGL_FALSE;
    if (!value)
        return egl_report(EGL_BAD_PARAMETER);
    const egl_surface *draw = context->base.thread ? (egl_surface *)context->base.thread->draw : NULL;
    switch (attribute) {
    case EGL_CONFIG_ID:
        *value = context->config ? context->config->id : 0;
        return EGL_TRUE;
    case EGL_CONTEXT_CLIENT_TYPE:
        *value = context->base.desc.profile == GL_PROFILE_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API;
        return EGL_TRUE;
    case EGL_CONTEXT_CLIENT_VERSION:
        *value = context->asked_major;
        return EGL_TRUE;
    case EGL_RENDER_BUFFER:
        *value = draw ? draw->render_buffer : EGL_NONE;
        return EGL_TRUE;
    default:
        return egl_report(EGL_BAD_ATTRIBUTE);
    }
}

EGLBoolean eglWaitClient(void) {
    winsys_wait_for_gl();
    return egl_report(EGL_SUCCESS);
}

/* A pixmap is fetched on the connection that the program draws with, so after all that it has asked for. */
EGLBoolean eglWaitNative(EGLint engine) {
    if (engine != EGL_CORE_NATIVE_ENGINE)
        return egl_report(EGL_BAD_PARAMETER);
    winsys_wait_for_native();
    return egl_report(EGL_SUCCESS);
}

/* libglvnd calls this for every vendor, also on a thread whose context came from GLX. */
EGLBoolean eglReleaseThread(void) {
    WINSYS_LOCK_SCOPE();
    if (egl_glvnd->getCurrentContext() == winsys_get_current()->context)
        winsys_make_current(NULL, NULL, NULL);
    return egl_report(EGL_SUCCESS);
}
