/* Pbuffers, windows and pixmaps: making them, and their attributes. */
#include "egl/egl.h"

#include <errno.h>
#include <stdlib.h>

egl_surface *egl_find_surface(const egl_display *display, EGLSurface handle) {
    return display ? egl_find_object(&display->surfaces, handle, EGL_BAD_SURFACE) : NULL;
}

static EGLint read_pbuffer_attribute(egl_surface *surface, EGLAttrib name, EGLAttrib value) {
    switch (name) {
    case EGL_WIDTH:
    case EGL_HEIGHT:
        *(name == EGL_WIDTH ? &surface->base.width : &surface->base.height) = (uint32_t)value;
        return value < 0 ? EGL_BAD_PARAMETER : EGL_SUCCESS;
    case EGL_LARGEST_PBUFFER:
        surface->largest = value != EGL_FALSE;
        return EGL_SUCCESS;
    case EGL_TEXTURE_FORMAT:
        surface->texture_format = (EGLint)value;
        if (value == EGL_TEXTURE_RGBA)
            return surface->config->visual.color_bits[3] ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
        return value == EGL_NO_TEXTURE || value == EGL_TEXTURE_RGB ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
    case EGL_TEXTURE_TARGET:
        surface->texture_target = (EGLint)value;
        return value == EGL_NO_TEXTURE || value == EGL_TEXTURE_2D ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
    case EGL_MIPMAP_TEXTURE:
        surface->has_mipmaps = value != EGL_FALSE;
        return EGL_SUCCESS;
    default:
        return EGL_BAD_ATTRIBUTE;
    }
}

static EGLint read_attribute(egl_surface *surface, EGLAttrib name, EGLAttrib value) {
    switch (name) {
    case EGL_GL_COLORSPACE:
        surface->colorspace = (EGLint)value;
        if (value == EGL_GL_COLORSPACE_SRGB)
            return surface->config->visual.srgb_capable ? EGL_SUCCESS : EGL_BAD_MATCH;
        return value == EGL_GL_COLORSPACE_LINEAR ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
    case EGL_RENDER_BUFFER:
        surface->render_buffer = (EGLint)value;
        if (surface->type != EGL_WINDOW_BIT)
            return EGL_BAD_ATTRIBUTE;
        return value == EGL_BACK_BUFFER || value == EGL_SINGLE_BUFFER ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
    case EGL_PRESENT_OPAQUE_EXT:
        surface->is_opaque = (EGLint)value;
        if (surface->type != EGL_WINDOW_BIT)
            return EGL_BAD_ATTRIBUTE;
        return value == EGL_TRUE || value == EGL_FALSE ? EGL_SUCCESS : EGL_BAD_PARAMETER;
    case EGL_VG_COLORSPACE:
        return value == EGL_VG_COLORSPACE_sRGB ? EGL_SUCCESS : EGL_BAD_MATCH;
    case EGL_VG_ALPHA_FORMAT:
        return value == EGL_VG_ALPHA_FORMAT_NONPRE ? EGL_SUCCESS : EGL_BAD_MATCH;
    default:
        return surface->type == EGL_PBUFFER_BIT ? read_pbuffer_attribute(surface, name, value) : EGL_BAD_ATTRIBUTE;
    }
}

static EGLint fit_pbuffer(egl_surface *surface) {
    winsys_surface *base = &surface->base;
    if ((surface->texture_format == EGL_NO_TEXTURE) != (surface->texture_target == EGL_NO_TEXTURE))
        return EGL_BAD_MATCH;
    if (UTIL_MAX(base->width, base->height) > WINSYS_MAX_SURFACE_SIZE && !surface->largest)
        return EGL_BAD_ALLOC;
    base->width = UTIL_MIN(base->width, WINSYS_MAX_SURFACE_SIZE);
    base->height = UTIL_MIN(base->height, WINSYS_MAX_SURFACE_SIZE);
    return EGL_SUCCESS;
}

static EGLint bad_native(const egl_surface *surface) {
    return surface->type == EGL_WINDOW_BIT ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_NATIVE_PIXMAP;
}

static EGLint open_native(const egl_display *display, egl_surface *surface) {
    for (const winsys_object *other = display->surfaces.first; other; other = other->next)
        if (((const egl_surface *)other)->native == surface->native)
            return EGL_BAD_ALLOC;
    bool is_opaque = surface->is_opaque || !surface->config->visual.color_bits[3];
    errno = 0;
    surface->base.output = egl_open_output(display, surface->type, surface->native, is_opaque);
    surface->base.is_pixmap = surface->type == EGL_PIXMAP_BIT;
    if (surface->base.output)
        return EGL_SUCCESS;
    return errno == ENOMEM ? EGL_BAD_ALLOC : bad_native(surface);
}

static EGLint init_surface(const egl_display *display, egl_surface *surface, egl_attributes attributes) {
    if (surface->type == EGL_PIXMAP_BIT && display->wayland)
        return EGL_BAD_PARAMETER; /* as EGL_KHR_platform_wayland has it */
    if (surface->type != EGL_PBUFFER_BIT && (!(display->connection || display->wayland) || !surface->native))
        return bad_native(surface);
    if (!egl_find_config(display, (EGLConfig)surface->config))
        return EGL_BAD_CONFIG;
    if (!(surface->config->surface_types & surface->type))
        return EGL_BAD_MATCH;
    surface->colorspace = EGL_GL_COLORSPACE_LINEAR;
    surface->swap_behavior = EGL_BUFFER_DESTROYED;
    surface->texture_format = surface->texture_target = EGL_NO_TEXTURE;
    surface->render_buffer = surface->type == EGL_PIXMAP_BIT ? EGL_SINGLE_BUFFER : EGL_BACK_BUFFER;
    EGLint error = EGL_SUCCESS;
    while (error == EGL_SUCCESS && egl_next_attribute(&attributes))
        error = read_attribute(surface, attributes.name, attributes.value);
    if (error == EGL_SUCCESS)
        error = surface->type == EGL_PBUFFER_BIT ? fit_pbuffer(surface) : open_native(display, surface);
    if (error != EGL_SUCCESS)
        return error;
    if (display->wayland) /* a commit has effects that only a swap may have */
        surface->render_buffer = EGL_BACK_BUFFER;
    gl_visual *visual = &surface->base.visual;
    *visual = surface->config->visual;
    visual->double_buffered = surface->type == EGL_WINDOW_BIT && surface->render_buffer == EGL_BACK_BUFFER;
    visual->srgb_capable = surface->colorspace == EGL_GL_COLORSPACE_SRGB;
    return winsys_surface_init(&surface->base) ? EGL_SUCCESS : EGL_BAD_ALLOC;
}

static EGLSurface create_surface(EGLDisplay dpy, EGLConfig config, EGLint type, uintptr_t native,
                                 egl_attributes attributes) {
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(dpy);
    if (!display)
        return EGL_NO_SURFACE;
    egl_surface *surface = malloc(sizeof *surface);
    if (surface)
        *surface = (egl_surface){.config = config, .type = type, .native = native};
    if (!egl_report(surface ? init_surface(display, surface, attributes) : EGL_BAD_ALLOC) || !surface) {
        free(surface);
        return EGL_NO_SURFACE;
    }
    winsys_list_add(&display->surfaces, &surface->base.object);
    return surface;
}

static EGLSurface create_platform_surface(EGLDisplay dpy, EGLConfig config, EGLint type, const void *native,
                                          egl_attributes attributes) {
    WINSYS_LOCK_SCOPE();
    const egl_display *display = egl_find_display(dpy);
    return create_surface(dpy, config, type, display ? egl_native_of_pointer(display, native) : 0, attributes);
}

EGLSurface eglCreatePbufferSurface(EGLDisplay dpy, EGLConfig config, const EGLint *attrib_list) {
    return create_surface(dpy, config, EGL_PBUFFER_BIT, 0, (egl_attributes){.narrow = attrib_list});
}

EGLSurface eglCreateWindowSurface(EGLDisplay dpy, EGLConfig config, EGLNativeWindowType win,
                                  const EGLint *attrib_list) {
    return create_surface(dpy, config, EGL_WINDOW_BIT, win, (egl_attributes){.narrow = attrib_list});
}

EGLSurface eglCreatePixmapSurface(EGLDisplay dpy, EGLConfig config, EGLNativePixmapType pixmap,
                                  const EGLint *attrib_list) {
    return create_surface(dpy, config, EGL_PIXMAP_BIT, pixmap, (egl_attributes){.narrow = attrib_list});
}

EGLSurface eglCreatePlatformWindowSurface(EGLDisplay dpy, EGLConfig config, void *native_window,
                                          const EGLAttrib *attrib_list) {
    return create_platform_surface(dpy, config, EGL_WINDOW_BIT, native_window, (egl_attributes){.wide = attrib_list});
}

EGLSurface eglCreatePlatformWindowSurfaceEXT(EGLDisplay dpy, EGLConfig config, void *native_window,
                                             const EGLint *attrib_list) {
    return create_platform_surface(dpy, config, EGL_WINDOW_BIT, native_window, (egl_attributes){.narrow = attrib_list});
}

EGLSurface eglCreatePlatformPixmapSurface(EGLDisplay dpy, EGLConfig config, void *native_pixmap,
                                          const EGLAttrib *attrib_list) {
    return create_platform_surface(dpy, config, EGL_PIXMAP_BIT, native_pixmap, (egl_attributes){.wide = attrib_list});
}

EGLSurface eglCreatePlatformPixmapSurfaceEXT(EGLDisplay dpy, EGLConfig config, void *native_pixmap,
                                             const EGLint *attrib_list) {
    return create_platform_surface(dpy, config, EGL_PIXMAP_BIT, native_pixmap, (egl_attributes){.narrow = attrib_list});
}

/* The only client buffers in EGL 1.5 are OpenVG's. */
EGLSurface eglCreatePbufferFromClientBuffer(EGLDisplay dpy, EGLenum buftype, EGLClientBuffer buffer, EGLConfig config,
                                            const EGLint *attrib_list) {
    WINSYS_LOCK_SCOPE();
    if (egl_find_config(egl_find_display(dpy), config))
        egl_report(EGL_BAD_PARAMETER);
    return EGL_NO_SURFACE;
}

EGLBoolean eglDestroySurface(EGLDisplay dpy, EGLSurface handle) {
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(dpy);
    egl_surface *surface = egl_find_surface(display, handle);
    if (!surface)
        return EGL_FALSE;
    winsys_surface_disconnect(&surface->base);
    winsys_list_remove(&display->surfaces, &surface->base.object);
    return EGL_TRUE;
}

static bool get_attribute(egl_surface *surface, EGLint name, EGLint *value) {
    uint32_t width, height;
    winsys_surface_get_size(&surface->base, &width, &height);
    const struct {
        EGLint name, value;
        bool pbuffer_only;
    } attributes[] = {
        {EGL_WIDTH, (EGLint)width},
        {EGL_HEIGHT, (EGLint)height},
        {EGL_CONFIG_ID, surface->config->id},
        {EGL_GL_COLORSPACE, surface->colorspace},
        {EGL_RENDER_BUFFER, surface->render_buffer},
        {EGL_SWAP_BEHAVIOR, surface->swap_behavior},
        {EGL_BUFFER_AGE_EXT, gl_drawable_keeps_last_frame(surface->base.drawable)},
        {EGL_PRESENT_OPAQUE_EXT, surface->is_opaque},
        {EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_DEFAULT},
        {EGL_HORIZONTAL_RESOLUTION, EGL_UNKNOWN},
        {EGL_VERTICAL_RESOLUTION, EGL_UNKNOWN},
        {EGL_PIXEL_ASPECT_RATIO, EGL_UNKNOWN},
        {EGL_VG_COLORSPACE, EGL_VG_COLORSPACE_sRGB},
        {EGL_VG_ALPHA_FORMAT, EGL_VG_ALPHA_FORMAT_NONPRE},
        {EGL_LARGEST_PBUFFER, surface->largest, true},
        {EGL_TEXTURE_FORMAT, surface->texture_format, true},
        {EGL_TEXTURE_TARGET, surface->texture_target, true},
        {EGL_MIPMAP_TEXTURE, surface->has_mipmaps, true},
        {EGL_MIPMAP_LEVEL, surface->mipmap_level, true},
    };
    for (size_t i = 0; i < UTIL_COUNT(attributes); i++) {
        if (attributes[i].name != name)
            continue;
        if (!attributes[i].pbuffer_only || surface->type == EGL_PBUFFER_BIT)
            *value = attributes[i].value;
        return true;
    }
    return false;
}

EGLBoolean eglQuerySurface(EGLDisplay dpy, EGLSurface handle, EGLint attribute, EGLint *value) {
    WINSYS_LOCK_SCOPE();
    egl_surface *surface = egl_find_surface(egl_find_display(dpy), handle);
    if (!surface)
        return EGL_FALSE;
    if (!value)
        return egl_report(EGL_BAD_PARAMETER);
    if (attribute == EGL_BUFFER_AGE_EXT && surface != (egl_surface *)winsys_get_current()->draw)
        return egl_report(EGL_BAD_SURFACE);
    if (attribute == EGL_BUFFER_AGE_EXT)
        winsys_check_size();
    return egl_report(get_attribute(surface, attribute, value) ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE);
}

/* For an attribute with two values, of which the second needs a bit in the config's surface types. */
static EGLint check_choice(const egl_surface *surface, EGLint value, EGLint usual, EGLint other, EGLint bit) {
    if (value == other)
        return surface->config->surface_types & bit ? EGL_SUCCESS : EGL_BAD_MATCH;
    return value == usual ? EGL_SUCCESS : EGL_BAD_PARAMETER;
}

EGLBoolean eglSurfaceAttrib(EGLDisplay dpy, EGLSurface handle, EGLint attribute, EGLint value) {
    WINSYS_LOCK_SCOPE();
    egl_surface *surface = egl_find_surface(egl_find_display(dpy), handle);
    if (!surface)
        return EGL_FALSE;
    switch (attribute) {
    case EGL_MIPMAP_LEVEL:
        surface->mipmap_level = value;
        return EGL_TRUE;
    case EGL_MULTISAMPLE_RESOLVE:
        return egl_report(check_choice(surface, value, EGL_MULTISAMPLE_RESOLVE_DEFAULT, EGL_MULTISAMPLE_RESOLVE_BOX,
                                       EGL_MULTISAMPLE_RESOLVE_BOX_BIT));
    case EGL_SWAP_BEHAVIOR: /* a swap preserves the buffer either way */
        if (!egl_report(check_choice(surface, value, EGL_BUFFER_DESTROYED, EGL_BUFFER_PRESERVED,
                                     EGL_SWAP_BEHAVIOR_PRESERVED_BIT)))
            return EGL_FALSE;
        surface->swap_behavior = value;
        return EGL_TRUE;
    default:
        return egl_report(EGL_BAD_ATTRIBUTE);
    }
}
