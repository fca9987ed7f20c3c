#include "winsys/context.h"

#include <stdlib.h>

static _Thread_local winsys_current current;

static void get_pbuffer_size(void *owner, uint32_t *width, uint32_t *height) {
    const winsys_surface *surface = owner;
    *width = surface->width;
    *height = surface->height;
}

void winsys_surface_get_size(winsys_surface *surface, uint32_t *width, uint32_t *height) {
    if (surface->output)
        surface->output->get_size(surface->output, width, height);
    else
        get_pbuffer_size(surface, width, height);
}

void winsys_surface_disconnect(winsys_surface *surface) {
    if (surface->output && surface->output->disconnect)
        surface->output->disconnect(surface->output);
}

/* Benchmark scripts set this variable of Mesa's. */
static bool user_forbids_waiting(void) {
    const char *mode = getenv("vblank_mode");
    return mode && strcmp(mode, "0") == 0;
}

void winsys_surface_swap(winsys_surface *surface, util_rect damage) {
    gl_context *ctx = current.context ? current.context->gl : NULL;
    if (!surface->visual.double_buffered) {
        if (ctx)
            gl_context_flush(ctx);
        return;
    }
    winsys_output *output = surface->output;
    if (ctx) /* the workers draw while this thread waits for the window */
        engine_flush(gl_context_queue(ctx));
    if (output && output->pace && surface->swap_interval && !user_forbids_waiting())
        output->pace(output, surface->swap_interval);
    gl_drawable_swap(surface->drawable, ctx, damage);
}

static void destroy_surface(winsys_object *object) {
    winsys_surface *surface = (winsys_surface *)object;
    gl_unbind_drawable(NULL, surface->bound);
    if (surface->drawable)
        gl_drawable_release(surface->drawable);
    if (surface->output)
        surface->output->destroy(surface->output);
}

bool winsys_surface_init(winsys_surface *surface) {
    winsys_output *output = surface->output;
    gl_drawable_hooks hooks = {.get_size = get_pbuffer_size, .owner = surface};
    if (output)
        hooks = (gl_drawable_hooks){output->get_size, output->present, output->fetch, .owner = output};
    surface->object.destroy = destroy_surface;
    surface->swap_interval = output && output->pace;
    surface->drawable = gl_drawable_create(&surface->visual, &hooks);
    if (!surface->drawable)
        destroy_surface(&surface->object);
    return surface->drawable;
}

uint32_t winsys_version(int64_t major, int64_t minor) {
    return major < 0 || major > 9 || minor < 0 || minor > 9 ? 0 : (uint32_t)(major * 10 + minor);
}

static bool version_exists(const gl_context_desc *desc) {
    static const uint32_t last_desktop[] = {[1] = 15, 21, 33, 46};
    static const uint32_t last_es[] = {[1] = 11, 20, 32, 0};
    uint32_t major = desc->version / 10;
    if (major < 1 || major > 4 || (desc->forward_compatible && major < 3))
        return false;
    return desc->version <= (desc->profile == GL_PROFILE_ES ? last_es : last_desktop)[major];
}

static bool version_is_supported(const gl_context_desc *desc) {
    /* OpenGL ES 2 and later cannot stand in for 1. */
    if (desc->profile == GL_PROFILE_ES && desc->version < 20)
        return false;
    return desc->version <= gl_max_version(desc->profile);
}

/* Profiles begin at 3.2. Before that, a core context answers for one that is forward-compatible. */
static gl_profile settle_profile(const gl_context_desc *desc) {
    if (desc->profile == GL_PROFILE_ES || desc->version >= 32)
        return desc->profile;
    return desc->forward_compatible ? GL_PROFILE_CORE : GL_PROFILE_COMPATIBILITY;
}

static void destroy_context(winsys_object *object) {
    gl_context_destroy(((winsys_context *)object)->gl);
}

winsys_status winsys_context_init(winsys_context *context, gl_context_desc desc, const winsys_context *share) {
    if (!version_exists(&desc))
        return WINSYS_NO_SUCH_VERSION;
    desc.profile = settle_profile(&desc);
    if (!version_is_supported(&desc))
        return WINSYS_UNSUPPORTED_VERSION;
    if (desc.no_error && (desc.debug || desc.robust_access))
        return WINSYS_MISMATCH;
    if (share && (share->desc.notify_reset != desc.notify_reset || share->desc.no_error != desc.no_error))
        return WINSYS_MISMATCH;
    desc.share = share ? share->gl : NULL;
    desc.share_is_busy = share && share->thread && share->thread != &current;
    context->object.destroy = destroy_context;
    context->desc = desc;
    context->gl = gl_context_create(&desc);
    return context->gl ? WINSYS_OK : WINSYS_NO_MEMORY;
}

const winsys_current *winsys_get_current(void) {
    return &current;
}

static void mark_thread(const winsys_current *objects, const winsys_current *thread) {
    if (objects->context)
        objects->context->thread = thread;
    if (objects->draw)
        objects->draw->thread = thread;
    if (objects->read)
        objects->read->thread = thread;
}

static void for_each_object(const winsys_current *objects, void (*visit)(winsys_object *)) {
    visit((winsys_object *)objects->draw);
    visit((winsys_object *)objects->read);
    visit((winsys_object *)objects->context); /* last, since a surface's output may be a part of it */
}

bool winsys_make_current(winsys_context *context, winsys_surface *draw, winsys_surface *read) {
    if (context && context->thread && context->thread != &current)
        return false;
    gl_make_current(context ? context->gl : NULL, draw ? draw->drawable : NULL, read ? read->drawable : NULL);
    winsys_current previous = current;
    current = (winsys_current){context, draw, read};
    mark_thread(&previous, NULL);
    mark_thread(&current, &current);
    for_each_object(&current, winsys_object_ref);
    for_each_object(&previous, winsys_object_unref);
    return true;
}

void winsys_check_size(void) {
    winsys_make_current(current.context, current.draw, current.read);
}

void winsys_wait_for_gl(void) {
    if (current.context)
        gl_context_finish(current.context->gl);
    if (current.draw && current.draw->output)
        current.draw->output->wait(current.draw->output);
}

void winsys_wait_for_native(void) {
    if (current.draw && current.draw->is_pixmap)
        gl_drawable_forget_front(current.draw->drawable, current.context->gl);
    if (current.read && current.read->is_pixmap)
        gl_drawable_forget_front(current.read->drawable, current.context->gl);
}
