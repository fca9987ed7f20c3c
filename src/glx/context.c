/* Contexts, and making them current. */
#include "glx/glx.h"

#include <GL/glxproto.h>
#include <stdlib.h>

typedef struct {
    gl_context_desc desc;
    int major, minor, profile_mask, screen;
} context_request;

static int read_choice(int value, int off, int on, bool *result) {
    *result = value == on;
    return value == on || value == off ? Success : BadValue;
}

static int read_flags(gl_context_desc *desc, int flags) {
    desc->debug = flags & GLX_CONTEXT_DEBUG_BIT_ARB;
    desc->forward_compatible = flags & GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB;
    desc->robust_access = flags & GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB;
    int known = GLX_CONTEXT_DEBUG_BIT_ARB | GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB | GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB;
    return flags & ~known ? BadValue : Success;
}

static int read_attribute(context_request *request, int name, int value) {
    switch (name) {
    case GLX_CONTEXT_MAJOR_VERSION_ARB:
        request->major = value;
        return Success;
    case GLX_CONTEXT_MINOR_VERSION_ARB:
        request->minor = value;
        return Success;
    case GLX_CONTEXT_PROFILE_MASK_ARB:
        request->profile_mask = value;
        return Success;
    case GLX_SCREEN:
        request->screen = value;
        return Success;
    case GLX_CONTEXT_FLAGS_ARB:
        return read_flags(&request->desc, value);
    case GLX_RENDER_TYPE:
        return value == GLX_RGBA_TYPE ? Success : value == GLX_COLOR_INDEX_TYPE ? BadMatch : BadValue;
    case GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB:
        return read_choice(value, GLX_NO_RESET_NOTIFICATION_ARB, GLX_LOSE_CONTEXT_ON_RESET_ARB,
                           &request->desc.notify_reset);
    case GLX_CONTEXT_RELEASE_BEHAVIOR_ARB:
        return read_choice(value, GLX_CONTEXT_RELEASE_BEHAVIOR_NONE_ARB, GLX_CONTEXT_RELEASE_BEHAVIOR_FLUSH_ARB,
                           &request->desc.flush_on_release);
    case GLX_CONTEXT_OPENGL_NO_ERROR_ARB:
        return read_choice(value, False, True, &request->desc.no_error);
    default:
        return BadValue;
    }
}

static bool read_profile(context_request *request) {
    switch (request->profile_mask) {
    case GLX_CONTEXT_CORE_PROFILE_BIT_ARB:
        request->desc.profile = GL_PROFILE_CORE;
        return true;
    case GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB:
        request->desc.profile = GL_PROFILE_COMPATIBILITY;
        return true;
    case GLX_CONTEXT_ES_PROFILE_BIT_EXT:
        request->desc.profile = GL_PROFILE_ES;
        return true;
    default:
        return false;
    }
}

/* GLX's errors and X's are both numbered from 0, so GLX's are kept negative. The macro is its own inverse. */
#define GLX_ERROR(code) (-1 - (code))

static int init_context(glx_context *context, GLXContext share, const int *attributes) {
    context_request request = {
        .desc.flush_on_release = true,
        .major = 1,
        .profile_mask = GLX_CONTEXT_CORE_PROFILE_BIT_ARB,
        .screen = context->config.screen,
    };
    for (const int *pair = attributes; pair && pair[0] != None; pair += 2) {
        int error = read_attribute(&request, pair[0], pair[1]);
        if (error != Success)
            return error;
    }
    if (!read_profile(&request))
        return GLX_ERROR(GLXBadProfileARB);
    if (share && glx_glvnd->vendorFromContext(share) != glx_vendor)
        return GLX_ERROR(GLXBadContext);
    context->config.screen = request.screen;
    request.desc.version = winsys_version(request.major, request.minor);
    winsys_status status = winsys_context_init(&context->base, request.desc, (winsys_context *)share);
    bool is_bad_version = status == WINSYS_NO_SUCH_VERSION || status == WINSYS_UNSUPPORTED_VERSION;
    if (is_bad_version && request.desc.profile == GL_PROFILE_ES)
        return GLX_ERROR(GLXBadProfileARB);
    switch (status) {
    case WINSYS_OK:
        return Success;
    case WINSYS_UNSUPPORTED_VERSION:
        return GLX_ERROR(GLXBadFBConfig);
    case WINSYS_NO_MEMORY:
        return BadAlloc;
    default:
        return BadMatch;
    }
}

static GLXContext create_context(Display *dpy, const glx_config *config, GLXContext share, const int *attributes,
                                 int opcode) {
    WINSYS_LOCK_SCOPE();
    glx_display *display = glx_find_display(dpy);
    glx_context *context = display ? calloc(1, sizeof *context) : NULL;
    if (context && config)
        context->config = *config;
    int error = context ? init_context(context, share, attributes) : BadAlloc;
    if (error == Success) {
        winsys_list_add(&display->contexts, &context->base.object);
        return (GLXContext)context;
    }
    free(context);
    if (error > 0)
        glx_raise_core_error(dpy, error, opcode, None);
    else
        glx_raise_error(dpy, GLX_ERROR(error), opcode, None);
    return NULL;
}

GLXContext glXCreateContextAttribsARB(Display *dpy, GLXFBConfig config, GLXContext share_context, Bool direct,
                                      const int *attrib_list) {
    return create_context(dpy, config, share_context, attrib_list, X_GLXCreateContextAttribsARB);
}

GLXContext glXCreateNewContext(Display *dpy, GLXFBConfig config, int renderType, GLXContext shareList, Bool direct) {
    const int attributes[] = {GLX_RENDER_TYPE, renderType, None};
    return create_context(dpy, config, shareList, attributes, X_GLXCreateNewContext);
}

GLXContext glXCreateContext(Display *dpy, XVisualInfo *vis, GLXContext shareList, Bool direct) {
    WINSYS_LOCK_SCOPE();
    const glx_config *config = glx_config_of_visual(glx_find_display(dpy), vis);
    if (config)
        return create_context(dpy, config, shareList, NULL, X_GLXCreateContext);
    glx_raise_core_error(dpy, BadValue, X_GLXCreateContext, vis->visualid);
    return NULL;
}

/* libglvnd passes on only contexts of ours, though the display need not be the one that made them. */
void glXDestroyContext(Display *dpy, GLXContext ctx) {
    WINSYS_LOCK_SCOPE();
    glx_display *display = glx_find_display(dpy);
    if (display && winsys_list_find(&display->contexts, ctx))
        winsys_list_remove(&display->contexts, (winsys_object *)ctx);
}

static Bool make_current(Display *dpy, GLXDrawable draw_id, GLXDrawable read_id, glx_context *context, int opcode) {
    WINSYS_LOCK_SCOPE();
    if (!context)
        return winsys_make_current(NULL, NULL, NULL);
    glx_display *display = glx_find_display(dpy);
    if (!display || !draw_id != !read_id) {
        glx_raise_core_error(dpy, BadMatch, opcode, None);
        return False;
    }
    glx_drawable *draw = draw_id ? glx_adopt_or_raise(dpy, draw_id, &context->config, opcode) : NULL;
    glx_drawable *read = draw ? glx_adopt_or_raise(dpy, read_id, &context->config, opcode) : NULL;
    if (draw_id && !read)
        return False;
    if (!winsys_make_current(&context->base, (winsys_surface *)draw, (winsys_surface *)read)) {
        glx_raise_core_error(dpy, BadAccess, opcode, None);
        return False;
    }
    context->current_display = dpy;
    return True;
}

Bool glXMakeContextCurrent(Display *dpy, GLXDrawable draw, GLXDrawable read, GLXContext ctx) {
    return make_current(dpy, draw, read, (glx_context *)ctx, X_GLXMakeContextCurrent);
}

Bool glXMakeCurrent(Display *dpy, GLXDrawable drawable, GLXContext ctx) {
    return make_current(dpy, drawable, drawable, (glx_context *)ctx, X_GLXMakeCurrent);
}

int glXQueryContext(Display *dpy, GLXContext ctx, int attribute, int *value) {
    const glx_config *config = &((glx_context *)ctx)->config;
    switch (attribute) {
    case GLX_FBCONFIG_ID:
        *value = config->id;
        return Success;
    case GLX_SCREEN:
        *value = config->screen;
        return Success;
    case GLX_VISUAL_ID:
        *value = (int)config->visual_id;
        return Success;
    case GLX_RENDER_TYPE:
        *value = GLX_RGBA_TYPE;
        return Success;
    default:
        return GLX_BAD_ATTRIBUTE;
    }
}

Bool glXIsDirect(Display *dpy, GLXContext ctx) {
    return True;
}

static int copy_context(const glx_context *from, glx_context *to, unsigned long mask) {
    if (from->config.screen != to->config.screen)
        return BadMatch;
    if (to->base.thread)
        return BadAccess;
    if (from->base.thread == winsys_get_current())
        gl_context_flush(from->base.gl);
    return gl_context_copy(to->base.gl, from->base.gl, (uint32_t)mask) ? Success : BadAlloc;
}

/* libglvnd has checked only the source. */
void glXCopyContext(Display *dpy, GLXContext src, GLXContext dst, unsigned long mask) {
    WINSYS_LOCK_SCOPE();
    if (glx_glvnd->vendorFromContext(dst) != glx_vendor) {
        glx_raise_error(dpy, GLXBadContext, X_GLXCopyContext, None);
        return;
    }
    int error = copy_context((glx_context *)src, (glx_context *)dst, mask);
    if (error != Success)
        glx_raise_core_error(dpy, error, X_GLXCopyContext, None);
}

void glXWaitGL(void) {
    winsys_wait_for_gl();
}

void glXWaitX(void) {
    winsys_x11.XSync(((const glx_context *)winsys_get_current()->context)->current_display, False);
    winsys_wait_for_native();
}
