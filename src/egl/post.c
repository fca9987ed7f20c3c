/* Where a surface's colour buffer can go: to its window, to a pixmap, or into a texture. */
#include "egl/egl.h"

static bool is_current_draw_surface(EGLDisplay dpy, EGLSurface surface) {
    WINSYS_LOCK_SCOPE();
    return egl_find_surface(egl_find_display(dpy), surface) &&
           egl_report(surface == winsys_get_current()->draw ? EGL_SUCCESS : EGL_BAD_SURFACE);
}

static int32_t clamp_coordinate(int64_t value) {
    return (int32_t)UTIL_CLAMP(value, 0, WINSYS_MAX_SURFACE_SIZE);
}

/* Each is x, y, width and height. */
static util_rect bounds_of(const EGLint *rects, EGLint count) {
    util_rect bounds = UTIL_NO_RECT;
    for (const EGLint *r = rects; r < rects + 4 * (size_t)count; r += 4) {
        util_rect rect = {clamp_coordinate(r[0]), clamp_coordinate(r[1]), clamp_coordinate((int64_t)r[0] + r[2]),
                          clamp_coordinate((int64_t)r[1] + r[3])};
        if (!util_rect_is_empty(rect))
            bounds = util_rect_union(bounds, rect);
    }
    return bounds;
}

EGLBoolean eglSwapBuffersWithDamageKHR(EGLDisplay dpy, EGLSurface surface, const EGLint *rects, EGLint n_rects) {
    if (!is_current_draw_surface(dpy, surface))
        return EGL_FALSE;
    if (n_rects < 0 || (n_rects > 0 && !rects))
        return egl_report(EGL_BAD_PARAMETER);
    winsys_surface_swap(surface, n_rects ? bounds_of(rects, n_rects) : WINSYS_WHOLE_SURFACE);
    return EGL_TRUE;
}

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface) {
    return eglSwapBuffersWithDamageKHR(dpy, surface, NULL, 0);
}

EGLBoolean eglSwapInterval(EGLDisplay dpy, EGLint interval) {
    WINSYS_LOCK_SCOPE();
    const winsys_current *current = winsys_get_current();
    if (!egl_find_display(dpy))
        return EGL_FALSE;
    if (!current->context || !current->draw)
        return egl_report(current->context ? EGL_BAD_SURFACE : EGL_BAD_CONTEXT);
    current->draw->swap_interval = UTIL_CLAMP(interval, 0, EGL_LONGEST_SWAP_INTERVAL);
    return EGL_TRUE;
}

static EGLint copy_to_pixmap(const winsys_current *current, winsys_output *pixmap) {
    uint32_t width, height;
    pixmap->get_size(pixmap, &width, &height);
    engine_surface color = gl_drawable_color(current->draw->drawable, current->context->gl);
    if (!color.image)
        return EGL_BAD_MATCH;
    const engine_image_desc *image = engine_image_describe(color.image);
    if (image->width != width || image->height != height)
        return EGL_BAD_MATCH;
    util_rect whole = {0, 0, (int32_t)width, (int32_t)height};
    pixmap->present(pixmap, gl_context_queue(current->context->gl), &color, whole);
    return EGL_SUCCESS;
}

EGLBoolean eglCopyBuffers(EGLDisplay dpy, EGLSurface surface, EGLNativePixmapType target) {
    if (!is_current_draw_surface(dpy, surface))
        return EGL_FALSE;
    winsys_output *pixmap = egl_open_output(dpy, EGL_PIXMAP_BIT, target, false);
    if (!pixmap)
        return egl_report(EGL_BAD_NATIVE_PIXMAP);
    EGLint error = copy_to_pixmap(winsys_get_current(), pixmap);
    pixmap->destroy(pixmap);
    return egl_report(error);
}

static egl_surface *find_bindable_surface(EGLDisplay dpy, EGLSurface handle, EGLint buffer) {
    egl_surface *surface = egl_find_surface(egl_find_display(dpy), handle);
    if (!surface)
        return NULL;
    EGLint error = EGL_SUCCESS;
    if (buffer != EGL_BACK_BUFFER)
        error = EGL_BAD_PARAMETER;
    else if (surface->type != EGL_PBUFFER_BIT)
        error = EGL_BAD_SURFACE;
    else if (surface->texture_format == EGL_NO_TEXTURE)
        error = EGL_BAD_MATCH;
    return egl_report(error) ? surface : NULL;
}

EGLBoolean eglBindTexImage(EGLDisplay dpy, EGLSurface handle, EGLint buffer) {
    WINSYS_LOCK_SCOPE();
    egl_surface *surface = find_bindable_surface(dpy, handle, buffer);
    const winsys_context *context = winsys_get_current()->context;
    if (!surface || !context)
        return surface != NULL;
    if (gl_drawable_is_still_bound(surface->base.bound))
        return egl_report(EGL_BAD_ACCESS);
    gl_unbind_drawable(context->gl, surface->base.bound);
    gl_binding_request request = {.has_alpha = surface->texture_format == EGL_TEXTURE_RGBA,
                                  .is_srgb = surface->colorspace == EGL_GL_COLORSPACE_SRGB,
                                  .has_mipmaps = surface->has_mipmaps};
    surface->base.bound = gl_bind_drawable(context->gl, surface->base.drawable, request);
    return egl_report(surface->base.bound ? EGL_SUCCESS : EGL_BAD_ALLOC);
}

EGLBoolean eglReleaseTexImage(EGLDisplay dpy, EGLSurface handle, EGLint buffer) {
    WINSYS_LOCK_SCOPE();
    egl_surface *surface = find_bindable_surface(dpy, handle, buffer);
    const winsys_context *context = winsys_get_current()->context;
    if (!surface)
        return EGL_FALSE;
    gl_unbind_drawable(context ? context->gl : NULL, surface->base.bound);
    surface->base.bound = NULL;
    return EGL_TRUE;
}
