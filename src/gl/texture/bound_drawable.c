/* gl/texture/bound_drawable.c: eglBindTexImage (EGL 1.5 §3.6). The texture gets a copy of the colour buffer, which
 * nobody can tell from sharing it, as a surface may be neither drawn to nor read while it is bound. */
#include "engine/transfer.h"
#include "gl/context.h"
#include "gl/texture/commands.h"
#include "gl/texture/levels.h"
#include "gl/texture/region.h"

#include <stdlib.h>

struct gl_bound_drawable {
    gl_texture *texture; /* referenced, like the next */
    engine_image *copy;
};

static bool define_copy(gl_context *ctx, gl_texture *texture, const engine_surface *color, GLenum internal_format) {
    const engine_image_desc *size = engine_image_describe(color->image);
    gl_image image = {format_find(internal_format), internal_format, size->width, size->height, 1, 0, true};
    if (!gl_image_allocate(&image, (gl_chain_shape){.levels = 1, .slices = 1}))
        return false;
    util_rect whole = {0, 0, (int32_t)size->width, (int32_t)size->height};
    engine_blit(gl_context_queue(ctx), &(engine_blit_desc){.to = gl_image_raw_surface(&image, GL_PLANE_MAIN),
                                                           .from = *color,
                                                           .to_rect = whole,
                                                           .from_rect = whole,
                                                           .scissor = whole,
                                                           .unconditional = true});
    gl_define_all_levels(ctx, texture, &image, 1);
    gl_image_release(&image);
    return true;
}

gl_bound_drawable *gl_bind_drawable(gl_context *ctx, gl_drawable *drawable, gl_binding_request request) {
    gl_call call = {ctx, "eglBindTexImage"};
    gl_texture_ref ref = gl_bound_texture(&call, GL_TEXTURE_2D);
    engine_surface color = gl_drawable_color(drawable, ctx);
    gl_bound_drawable *bound = color.image && gl_validate_mutable(&call, ref) ? malloc(sizeof *bound) : NULL;
    GLenum linear = request.has_alpha ? GL_RGBA8 : GL_RGB8, srgb = request.has_alpha ? GL_SRGB8_ALPHA8 : GL_SRGB8;
    if (!bound || !define_copy(ctx, ref.texture, &color, request.is_srgb ? srgb : linear)) {
        free(bound);
        return NULL;
    }
    ref.texture->has_siblings = false;
    if (request.has_mipmaps)
        gl_generate_mipmaps(&call, ref);
    ref.texture->has_siblings = true; /* so that specifying any level again moves it to other storage */
    bound->texture = gl_object_ref(ref.texture);
    bound->copy = engine_image_ref(gl_texture_image(ref.texture, 0, 0)->planes[GL_PLANE_MAIN]);
    return bound;
}

bool gl_drawable_is_still_bound(const gl_bound_drawable *bound) {
    return bound && !bound->texture->object.deleted &&
           gl_texture_image(bound->texture, 0, 0)->planes[GL_PLANE_MAIN] == bound->copy;
}

void gl_unbind_drawable(gl_context *ctx, gl_bound_drawable *bound) {
    if (!bound)
        return;
    if (ctx && gl_drawable_is_still_bound(bound)) {
        gl_context_flush(ctx);
        gl_define_all_levels(ctx, bound->texture, NULL, 0);
    }
    gl_object_unref(bound->texture);
    engine_image_unref(bound->copy);
    free(bound);
}
