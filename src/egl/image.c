/* EGL images made from GL's textures and renderbuffers, in their EGL 1.5 and KHR spellings. GL keeps the list. */
#include "egl/egl.h"

#include <GL/glcorearb.h>

/* GL_NONE for what is no source of images. */
static GLenum gl_target_of(EGLenum target) {
    if (target >= EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Z)
        return GL_TEXTURE_CUBE_MAP_POSITIVE_X + (target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X);
    switch (target) {
    case EGL_GL_TEXTURE_2D:
        return GL_TEXTURE_2D;
    case EGL_GL_TEXTURE_3D:
        return GL_TEXTURE_3D;
    case EGL_GL_RENDERBUFFER:
        return GL_RENDERBUFFER;
    default:
        return GL_NONE;
    }
}

static EGLint share_image(const egl_context *context, gl_share_request request, egl_attributes attributes,
                          gl_shared_image **image) {
    while (egl_next_attribute(&attributes)) {
        if (attributes.name == EGL_GL_TEXTURE_LEVEL)
            request.level = (uint32_t)attributes.value;
        else if (attributes.name == EGL_GL_TEXTURE_ZOFFSET)
            request.slice = request.target == GL_TEXTURE_3D ? (uint32_t)attributes.value : 0;
        else if (attributes.name != EGL_IMAGE_PRESERVED) /* contents always are */
            return EGL_BAD_PARAMETER;
    }
    if (context->base.thread && context->base.thread != winsys_get_current())
        return EGL_BAD_ACCESS;
    static const EGLint errors[] = {
        [GL_SHARE_DONE] = EGL_SUCCESS,
        [GL_SHARE_BAD_OBJECT] = EGL_BAD_PARAMETER,
        [GL_SHARE_BAD_LEVEL] = EGL_BAD_MATCH,
        [GL_SHARE_NO_MEMORY] = EGL_BAD_ALLOC,
    };
    return errors[gl_shared_image_create(context->base.gl, &request, image)];
}

static EGLImage create_image(EGLDisplay dpy, EGLContext ctx, EGLenum target, EGLClientBuffer buffer,
                             egl_attributes attributes) {
    WINSYS_LOCK_SCOPE();
    const egl_display *display = egl_find_display(dpy);
    gl_share_request request = {.owner = display, .target = gl_target_of(target), .name = (uint32_t)(uintptr_t)buffer};
    if (!display || !egl_report(request.target ? EGL_SUCCESS : EGL_BAD_PARAMETER))
        return EGL_NO_IMAGE;
    const egl_context *context = egl_find_object(&display->contexts, ctx, EGL_BAD_CONTEXT);
    gl_shared_image *image = NULL;
    return context && egl_report(share_image(context, request, attributes, &image)) ? image : EGL_NO_IMAGE;
}

EGLImage eglCreateImage(EGLDisplay dpy, EGLContext ctx, EGLenum target, EGLClientBuffer buffer,
                        const EGLAttrib *attrib_list) {
    return create_image(dpy, ctx, target, buffer, (egl_attributes){.wide = attrib_list});
}

EGLImageKHR eglCreateImageKHR(EGLDisplay dpy, EGLContext ctx, EGLenum target, EGLClientBuffer buffer,
                              const EGLint *attrib_list) {
    return create_image(dpy, ctx, target, buffer, (egl_attributes){.narrow = attrib_list});
}

EGLBoolean eglDestroyImage(EGLDisplay dpy, EGLImage image) {
    WINSYS_LOCK_SCOPE();
    const egl_display *display = egl_find_display(dpy);
    return display && egl_report(image && gl_shared_images_destroy(display, image) ? EGL_SUCCESS : EGL_BAD_PARAMETER);
}
