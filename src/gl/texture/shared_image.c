/* gl/texture/shared_image.c: images that contexts share without sharing objects: EGL images (KHR_gl_image,
 * OES_EGL_image). Each object that holds one is a sibling, until it is given other storage. */
#include "gl/context.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/texture/levels.h"
#include "gl/texture/region.h"

#include <stdlib.h>

struct gl_shared_image {
    gl_image image;
    const void *owner;
    gl_shared_image *next;
};

/* Handles come from the application, so they are looked up here before they are used. */
static gl_shared_image *live_images;
static pthread_mutex_t live_lock = PTHREAD_MUTEX_INITIALIZER;

static gl_share_status find_renderbuffer_image(gl_context *ctx, const gl_share_request *request, gl_image *out) {
    const gl_renderbuffer *renderbuffer = gl_names_find(&ctx->shared->renderbuffers, request->name);
    if (!renderbuffer || gl_image_is_empty(&renderbuffer->image) || renderbuffer->image.samples)
        return GL_SHARE_BAD_OBJECT;
    *out = renderbuffer->image;
    return GL_SHARE_DONE;
}

static gl_share_status find_texture_image(gl_context *ctx, const gl_share_request *request, gl_image *out) {
    gl_texture_ref ref;
    gl_texture *texture = gl_find_texture(ctx, request->name);
    if (!texture || texture->target != gl_parse_texture_target(ctx, request->target, &ref))
        return GL_SHARE_BAD_OBJECT;
    if (request->level >= gl_target_levels(texture->target))
        return GL_SHARE_BAD_LEVEL;
    /* Gathering later would move the level away from its siblings. */
    gl_texture_levels levels = gl_gather_levels(&(gl_call){ctx, "eglCreateImage"}, texture);
    if (!levels.base_complete || (request->level != levels.base && !levels.mipmap_complete))
        return GL_SHARE_BAD_OBJECT;
    *out = *gl_texture_image(texture, request->level, ref.face);
    if (gl_image_is_empty(out))
        return GL_SHARE_BAD_LEVEL;
    if (request->slice >= out->slices)
        return GL_SHARE_BAD_OBJECT;
    out->first_slice += request->slice;
    out->slices = 1;
    texture->has_siblings = true;
    return GL_SHARE_DONE;
}

gl_share_status gl_shared_image_create(gl_context *ctx, const gl_share_request *request, gl_shared_image **out) {
    gl_image image;
    gl_share_status status = request->target == GL_RENDERBUFFER ? find_renderbuffer_image(ctx, request, &image)
                                                                : find_texture_image(ctx, request, &image);
    if (status != GL_SHARE_DONE)
        return status;
    *out = malloc(sizeof **out);
    if (!*out)
        return GL_SHARE_NO_MEMORY;
    gl_image_retain(&image);
    pthread_mutex_lock(&live_lock);
    **out = (gl_shared_image){image, request->owner, live_images};
    live_images = *out;
    pthread_mutex_unlock(&live_lock);
    return GL_SHARE_DONE;
}

bool gl_shared_images_destroy(const void *owner, const void *handle) {
    bool found = false;
    pthread_mutex_lock(&live_lock);
    for (gl_shared_image **link = &live_images; *link;) {
        gl_shared_image *shared = *link;
        if (shared->owner != owner || (handle && shared != handle)) {
            link = &shared->next;
            continue;
        }
        *link = shared->next;
        gl_image_release(&shared->image);
        free(shared);
        found = true;
    }
    pthread_mutex_unlock(&live_lock);
    return found;
}

/* The caller gets a reference. */
static bool take_image(gl_call *call, const void *handle, gl_image *out) {
    pthread_mutex_lock(&live_lock);
    const gl_shared_image *shared = live_images;
    while (shared && shared != handle)
        shared = shared->next;
    *out = shared ? shared->image : (gl_image){0};
    gl_image_retain(out);
    pthread_mutex_unlock(&live_lock);
    return shared || gl_reject(call, GL_INVALID_VALUE, "%p is no EGL image", handle);
}

void gl_api_EGLImageTargetTexture2DOES(gl_call *call, GLenum target, GLeglImageOES image) {
    gl_texture_ref ref = gl_bound_texture(call, target);
    gl_image taken;
    if (!gl_validate_texture_target(call, ref, GL_TARGET_BIT(2D)) || !gl_validate_mutable(call, ref) ||
        !take_image(call, image, &taken))
        return;
    gl_define_all_levels(call->ctx, ref.texture, &taken, 1);
    ref.texture->has_siblings = true;
    gl_image_release(&taken);
}

static void use_as_storage(gl_call *call, gl_texture_ref ref, GLeglImageOES image, const GLint *attributes) {
    gl_image taken;
    if (!ref.texture)
        return;
    if (ref.target != GL_TEXTURE_2D) {
        gl_reject(call, GL_INVALID_OPERATION, "an EGL image cannot be a %s", gl_enum_name(ref.target));
    } else if (attributes && *attributes != GL_NONE) {
        gl_reject(call, GL_INVALID_VALUE, "attribute 0x%04X is not defined", *attributes);
    } else if (gl_validate_can_become_immutable(call, ref) && take_image(call, image, &taken)) {
        gl_make_immutable(call->ctx, ref.texture, &taken, 1);
        gl_image_release(&taken);
    }
}

void gl_api_EGLImageTargetTexStorageEXT(gl_call *call, GLenum target, GLeglImageOES image, const GLint *attributes) {
    use_as_storage(call, gl_bound_texture(call, target), image, attributes);
}

void gl_api_EGLImageTargetTextureStorageEXT(gl_call *call, GLuint texture, GLeglImageOES image,
                                            const GLint *attributes) {
    use_as_storage(call, gl_named_texture(call, texture), image, attributes);
}

void gl_api_EGLImageTargetRenderbufferStorageOES(gl_call *call, GLenum target, GLeglImageOES image) {
    gl_renderbuffer *renderbuffer = gl_bound_renderbuffer(call, target);
    gl_image taken;
    if (!renderbuffer || !take_image(call, image, &taken))
        return;
    gl_image_release(&renderbuffer->image);
    renderbuffer->image = taken;
    gl_shared_changed(call->ctx, GL_DIRTY_FRAMEBUFFER);
}
