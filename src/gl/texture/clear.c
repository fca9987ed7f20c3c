/* gl/texture/clear.c: filling and invalidating texture images (GL 4.6 §8.20, §8.21). */
#include "gl/context.h"
#include "gl/pixel/internal_format.h"
#include "gl/texture/levels.h"
#include "gl/texture/region.h"

static bool validate_value(gl_call *call, const gl_image *image, const gl_pixel_layout *layout) {
    if (format_is_compressed(image->format) || gl_is_generic_compressed_format(image->internal_format))
        return gl_reject(call, GL_INVALID_OPERATION, "a compressed image cannot be cleared");
    if (layout->kind != gl_pixel_kind_of(image->format) || layout->type == GL_BITMAP)
        return gl_reject(call, GL_INVALID_OPERATION, "%s cannot be cleared with a value of format %s",
                         gl_enum_name(image->format->name), gl_enum_name(layout->format));
    return true;
}

static void clear_box(gl_call *call, const gl_image *image, engine_box box, const gl_pixel_layout *layout,
                      const void *data) {
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT && !gl_box_is_empty(box); plane++) {
        engine_surface surface = gl_image_raw_surface(image, plane);
        if (!surface.image)
            continue;
        uint32_t texel[FORMAT_MAX_WORDS] = {0};
        engine_pixels to = {.pointer = texel, .layout = surface.layout};
        engine_pixels from = {.pointer = (void *)data, .layout = layout->layouts[plane]};
        if (data && !engine_convert_pixels(&to, &from, 1, 1, 1))
            gl_reject_memory(call);
        else
            engine_clear_to_texel(call->ctx->queue, &surface, box, texel);
    }
}

static void clear_texture(gl_call *call, GLuint name, gl_texture_region region, bool is_whole_level, GLenum format,
                          GLenum type, const void *data) {
    gl_texture_ref ref = gl_named_texture(call, name);
    if (!gl_validate_texture_target(call, ref, GL_TARGETS_ANY & ~GL_TARGET_BIT(BUFFER)))
        return;
    ref = gl_narrow_to_face(ref, &region);
    gl_image image;
    gl_pixel_layout layout;
    if (!gl_find_level(call, ref, region.level, &image) || !gl_parse_pixel_layout(call, format, type, &layout) ||
        !validate_value(call, &image, &layout))
        return;
    engine_box box = gl_image_box(&image);
    if (is_whole_level || gl_validate_region(call, ref.texture->target, &image, &region, GL_INVALID_OPERATION, &box))
        clear_box(call, &image, box, &layout, data);
}

void gl_api_ClearTexImage(gl_call *call, GLuint texture, GLint level, GLenum format, GLenum type, const void *data) {
    clear_texture(call, texture, (gl_texture_region){.level = level}, true, format, type, data);
}

void gl_api_ClearTexSubImage(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLint yoffset, GLint zoffset,
                             GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type,
                             const void *data) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, depth}};
    clear_texture(call, texture, region, false, format, type, data);
}

/* Invalidated texels may hold anything, and keeping what they had costs nothing in main memory. */
static const gl_texture *find_invalidated(gl_call *call, GLuint name, GLint level) {
    const gl_texture *texture = gl_find_texture(call->ctx, name);
    if (!texture)
        gl_reject(call, GL_INVALID_VALUE, "there is no texture %u", name);
    return texture && gl_validate_texture_level(call, texture, level) ? texture : NULL;
}

void gl_api_InvalidateTexImage(gl_call *call, GLuint texture, GLint level) {
    find_invalidated(call, texture, level);
}

void gl_api_InvalidateTexSubImage(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLint yoffset,
                                  GLint zoffset, GLsizei width, GLsizei height, GLsizei depth) {
    const gl_texture *object = find_invalidated(call, texture, level);
    if (!object || object->target == IR_TARGET_BUFFER)
        return;
    gl_image image = *gl_texture_image(object, level, 0);
    image.slices *= gl_target_faces(object->target);
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, depth}};
    engine_box box;
    gl_validate_region(call, object->target, &image, &region, GL_INVALID_VALUE, &box);
}
