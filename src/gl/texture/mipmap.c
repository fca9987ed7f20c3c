/* gl/texture/mipmap.c: making a texture's smaller levels from its base level (GL 4.6 §8.14.4). */
#include "gl/context.h"
#include "gl/pixel/internal_format.h"
#include "gl/texture/levels.h"
#include "gl/texture/region.h"

static bool can_average(const gl_context *ctx, const gl_image *image) {
    const format_info *format = image->format;
    if (format_is_integer(&format->layout) || format_has_stencil(format) || !gl_can_compress_to(format))
        return false;
    bool is_unsized = image->internal_format == format->base;
    return !gl_is_es(ctx) || (format_has_color(format) && (is_unsized || gl_can_render(ctx, format)));
}

static void generate(gl_call *call, gl_texture *texture, gl_texture_levels levels) {
    if (levels.last == levels.base || !gl_define_mipmaps(call, texture, levels.base, levels.last))
        return;
    gl_image base = gl_whole_level(texture, levels.base);
    bool decodes = texture->parameters.sampling.srgb_decode == GL_DECODE_EXT;
    engine_surface surface =
        decodes ? gl_image_surface(&base, GL_PLANE_MAIN) : gl_image_raw_surface(&base, GL_PLANE_MAIN);
    engine_generate_mipmaps(call->ctx->queue, &surface, base.level + levels.last - levels.base, base.slices);
}

void gl_generate_mipmaps(gl_call *call, gl_texture_ref ref) {
    uint32_t targets = GL_TARGET_BIT(1D) | GL_TARGET_BIT(2D) | GL_TARGET_BIT(3D) | GL_TARGET_BIT(CUBE) |
                       GL_TARGET_BIT(1D_ARRAY) | GL_TARGET_BIT(2D_ARRAY) | GL_TARGET_BIT(CUBE_ARRAY);
    if (!gl_validate_texture_target(call, ref, targets))
        return;
    gl_texture *texture = ref.texture;
    gl_texture_levels levels = gl_inspect_levels(texture);
    const gl_image *base = gl_texture_image(texture, levels.base, 0);
    if (!levels.base_complete && texture->target == IR_TARGET_CUBE)
        gl_reject(call, GL_INVALID_OPERATION, "the faces of texture %u differ or are missing", texture->object.name);
    else if (!base->format)
        gl_reject(call, GL_INVALID_OPERATION, "the base level of texture %u is missing", texture->object.name);
    else if (!can_average(call->ctx, base))
        gl_reject(call, GL_INVALID_OPERATION, "%s cannot be filtered into mipmaps", gl_enum_name(base->format->name));
    else if (levels.base_complete)
        generate(call, texture, levels);
}

void gl_level_written(gl_call *call, gl_texture *texture, GLint level) {
    if (!texture->parameters.generates_mipmaps || level != texture->parameters.base_level)
        return;
    gl_texture_levels levels = gl_inspect_levels(texture);
    if (levels.base_complete && can_average(call->ctx, gl_texture_image(texture, levels.base, 0)))
        generate(call, texture, levels);
}
