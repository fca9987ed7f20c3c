/* gl/gl.h: what the window-system APIs need from GL: contexts, the buffers of drawables, and entry points. */
#pragma once

#include "engine/image.h"

#define GL_VENDOR_NAME "The Smalti project"
#define GL_RENDERER_NAME "Smalti " SMALTI_VERSION " (software)"

typedef struct gl_context gl_context;

typedef enum { GL_PROFILE_COMPATIBILITY, GL_PROFILE_CORE, GL_PROFILE_ES } gl_profile;

typedef struct {
    gl_profile profile;
    uint32_t version; /* the least that will do, as major * 10 + minor; the context gets the highest we have */
    bool debug, forward_compatible, robust_access, notify_reset, no_error;
    bool flush_on_release;
    gl_context *share;
    bool share_is_busy; /* it is current on another thread, so it may be in the middle of a command */
} gl_context_desc;

/* The highest version of `profile`, or 0 if we do not have it. */
uint32_t gl_max_version(gl_profile profile);

gl_context *gl_context_create(const gl_context_desc *desc); /* NULL when memory runs out */
void gl_context_destroy(gl_context *ctx);                   /* it is not current anywhere */
engine_queue *gl_context_queue(gl_context *ctx);
/* What glPushAttrib would save, to a context that is not current. False when memory runs out. */
bool gl_context_copy(gl_context *to, gl_context *from, uint32_t groups);

typedef struct {
    uint8_t color_bits[4]; /* 8, 8, 8 and 8 or 0, stored as BGRA; 5, 6, 5, 0; 16 each; or 32, as floats */
    uint8_t depth_bits, stencil_bits;
    uint8_t samples; /* 0 for none */
    bool double_buffered, stereo, srgb_capable;
} gl_visual;

/* The default framebuffer of a window or pbuffer. Reference-counted; its images are made when first used. */
typedef struct gl_drawable gl_drawable;

typedef struct {
    /* Asked at make-current, at glViewport and after a swap. */
    void (*get_size)(void *owner, uint32_t *width, uint32_t *height);
    /* Shows a colour buffer, which differs from the last one only within `area`: at a swap, and at a flush after
     * drawing to the front. May be NULL, like the next. */
    void (*present)(void *owner, engine_queue *queue, const engine_surface *color, util_rect area);
    /* Fills a new front buffer with what is shown. A drawable that can do so keeps no front buffer across a swap. */
    void (*fetch)(void *owner, engine_queue *queue, const engine_surface *color);
    void *owner;
} gl_drawable_hooks;

gl_drawable *gl_drawable_create(const gl_visual *visual, const gl_drawable_hooks *hooks);
void gl_drawable_release(gl_drawable *drawable); /* the hooks are not called again, though contexts may still hold it */
/* `ctx` is current on this thread, or NULL. Outside `damage`, the picture is the same as at the last swap. */
void gl_drawable_swap(gl_drawable *drawable, gl_context *ctx, util_rect damage);
/* Whether the back buffer holds the last frame: with `fetch` it does, from the first swap until a resize. */
bool gl_drawable_keeps_last_frame(gl_drawable *drawable);
/* Someone else has drawn there, so the front buffer must be fetched again. `ctx` is current on this thread. */
void gl_drawable_forget_front(gl_drawable *drawable, gl_context *ctx);
/* The back buffer if there is one, or the front; no image if it has no pixels. It lasts until a swap or a resize. */
engine_surface gl_drawable_color(gl_drawable *drawable, gl_context *ctx);
/* With no image until the depth buffer has been used. It lasts until the drawable is resized. */
engine_surface gl_drawable_depth(gl_drawable *drawable);

/* A drawable's colour buffer, as the image of a 2D texture. */
typedef struct gl_bound_drawable gl_bound_drawable;

typedef struct {
    bool has_alpha, is_srgb, has_mipmaps;
} gl_binding_request;

/* To the texture that is bound in `ctx`, which is current. NULL if that is immutable, or memory runs out. */
gl_bound_drawable *gl_bind_drawable(gl_context *ctx, gl_drawable *drawable, gl_binding_request request);
bool gl_drawable_is_still_bound(const gl_bound_drawable *bound); /* until the texture is deleted or specified again */
void gl_unbind_drawable(gl_context *ctx, gl_bound_drawable *bound); /* either may be NULL */

/* One image of a texture or renderbuffer, which any context can then make its own: an EGLImage. */
typedef struct gl_shared_image gl_shared_image;

typedef struct {
    const void *owner; /* the display */
    uint32_t target;   /* GL_TEXTURE_2D, GL_TEXTURE_3D, a cube map's face, or GL_RENDERBUFFER */
    uint32_t name, level, slice;
} gl_share_request;

typedef enum { GL_SHARE_DONE, GL_SHARE_BAD_OBJECT, GL_SHARE_BAD_LEVEL, GL_SHARE_NO_MEMORY } gl_share_status;

/* `ctx` is not current on another thread. */
gl_share_status gl_shared_image_create(gl_context *ctx, const gl_share_request *request, gl_shared_image **out);
/* The owner's image at `handle`, which may be any address, or all its images for NULL. False if there was none. */
bool gl_shared_images_destroy(const void *owner, const void *handle);

/* For this thread. Any may be NULL. Cheap when nothing changes. */
void gl_make_current(gl_context *ctx, gl_drawable *draw, gl_drawable *read);
void gl_context_flush(gl_context *ctx);
void gl_context_finish(gl_context *ctx);

/* The same address for every context; NULL for a name that we do not have. */
void (*gl_find_entry_point(const char *name))(void);
