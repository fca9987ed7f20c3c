/* gl/texture/image_unit.c: binding levels of textures to image units (GL 4.6 §8.26). */
#include "gl/context.h"
#include "gl/texture/texture.h"

static void bind_image(gl_context *ctx, uint32_t unit, gl_image_unit binding) {
    gl_object_bind(&ctx->texture.image_units[unit].texture, binding.texture);
    ctx->texture.image_units[unit] = binding;
    ctx->dirty |= GL_DIRTY_IMAGES;
}

void gl_reset_image_unit(gl_context *ctx, uint32_t unit) {
    bind_image(ctx, unit, (gl_image_unit){.access = GL_READ_ONLY, .format = gl_is_es(ctx) ? GL_R32UI : GL_R8});
}

static bool is_image_format(const format_info *format) {
    return format && format->capabilities & FORMAT_CAN_IMAGE;
}

bool gl_validate_image_format(gl_call *call, GLenum format) {
    return is_image_format(format_find(format)) ||
           gl_reject(call, GL_INVALID_VALUE, "%s is no image format", gl_enum_name(format));
}

static bool validate_image_binding(gl_call *call, GLuint name, const gl_image_unit *binding) {
    const gl_texture *texture = binding->texture;
    if (!gl_validate_not_negative(call, "level", binding->level) ||
        !gl_validate_not_negative(call, "layer", binding->layer))
        return false;
    if (binding->access < GL_READ_ONLY || binding->access > GL_READ_WRITE)
        return gl_reject(call, GL_INVALID_VALUE, "%s is no kind of access", gl_enum_name(binding->access));
    if (!gl_validate_image_format(call, binding->format))
        return false;
    if (name && !texture)
        return gl_reject(call, GL_INVALID_VALUE, "there is no texture %u", name);
    if (gl_is_es(call->ctx) && texture && !texture->immutable && texture->target != IR_TARGET_BUFFER)
        return gl_reject(call, GL_INVALID_OPERATION, "texture %u does not have immutable storage", name);
    return true;
}

void gl_api_BindImageTexture(gl_call *call, GLuint unit, GLuint texture, GLint level, GLboolean layered, GLint layer,
                             GLenum access, GLenum format) {
    gl_image_unit binding = {gl_find_texture(call->ctx, texture), level, layer, layered, access, format};
    if (gl_validate_index(call, "image unit", unit, GL_LIMIT_IMAGE_UNITS) &&
        validate_image_binding(call, texture, &binding))
        bind_image(call->ctx, unit, binding);
}

static void bind_whole_image(gl_call *call, uint32_t unit, GLuint name) {
    gl_texture *texture = gl_named_texture(call, name).texture;
    if (!texture)
        return;
    bool is_buffer = texture->target == IR_TARGET_BUFFER;
    const gl_image *image = gl_texture_image(texture, 0, 0);
    const format_info *format = is_buffer ? format_find(texture->buffer_format) : image->format;
    bool layered = gl_target_of_layer(texture->target) != texture->target;
    if (!is_image_format(format) || (!is_buffer && gl_image_is_empty(image)))
        gl_reject(call, GL_INVALID_OPERATION, "level 0 of texture %u is empty, or not of an image format", name);
    else
        bind_image(call->ctx, unit, (gl_image_unit){texture, 0, 0, layered, GL_READ_WRITE, format->name});
}

void gl_api_BindImageTextures(gl_call *call, GLuint first, GLsizei count, const GLuint *textures) {
    if (!gl_validate_unit_range(call, first, count, GL_LIMIT_IMAGE_UNITS))
        return;
    for (GLsizei i = 0; i < count; i++) {
        if (textures && textures[i])
            bind_whole_image(call, first + i, textures[i]);
        else
            gl_reset_image_unit(call->ctx, first + i);
    }
}
