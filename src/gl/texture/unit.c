/* gl/texture/unit.c: what shaders find on each texture unit and image unit. */
#include "gl/context.h"
#include "gl/texture/border.h"
#include "gl/texture/levels.h"

static const uint8_t identity_swizzle[4] = {FORMAT_X, FORMAT_Y, FORMAT_Z, FORMAT_W};

static const gl_sampling *sampling_of(const gl_texture *texture, const gl_sampler *sampler) {
    return sampler ? &sampler->sampling : &texture->parameters.sampling;
}

static gl_plane sampled_plane(const gl_texture *texture, const format_info *format) {
    bool stencil = format->base == GL_STENCIL_INDEX ||
                   (format->base == GL_DEPTH_STENCIL && texture->parameters.depth_stencil_mode == GL_STENCIL_INDEX);
    return stencil ? GL_PLANE_STENCIL : GL_PLANE_MAIN;
}

static bool samples_depth(const gl_texture *texture, const format_info *format) {
    return (format->base == GL_DEPTH_COMPONENT || format->base == GL_DEPTH_STENCIL) &&
           sampled_plane(texture, format) == GL_PLANE_MAIN;
}

static bool can_filter(const gl_context *ctx, const gl_texture *texture, const gl_image *image,
                       const gl_sampling *sampling) {
    if (format_is_integer(&image->format->layout) || sampled_plane(texture, image->format) == GL_PLANE_STENCIL)
        return false;
    bool is_sized_depth = samples_depth(texture, image->format) && image->internal_format != image->format->base;
    return !gl_is_es(ctx) || !is_sized_depth || sampling->compare_mode != GL_NONE;
}

/* GL 4.6 §8.17. */
static bool is_complete(const gl_context *ctx, const gl_texture *texture, const gl_sampling *sampling,
                        gl_texture_levels levels) {
    if (!levels.base_complete || gl_targets[texture->target].is_multisample)
        return levels.base_complete;
    if (gl_sampling_uses_mipmaps(sampling) && !levels.mipmap_complete)
        return false;
    bool is_nearest = sampling->mag_filter == GL_NEAREST &&
                      (sampling->min_filter == GL_NEAREST || sampling->min_filter == GL_NEAREST_MIPMAP_NEAREST);
    return is_nearest || can_filter(ctx, texture, gl_texture_image(texture, levels.base, 0), sampling);
}

static GLenum depth_mode_of(const gl_context *ctx, const gl_texture *texture, const gl_image *image) {
    /* OES_depth_texture's unsized formats read as luminance. */
    if (gl_is_es(ctx) && image->internal_format == image->format->base)
        return GL_LUMINANCE;
    return texture->parameters.depth_mode;
}

static const uint8_t *depth_swizzle(GLenum depth_mode) {
    switch (depth_mode) {
    case GL_LUMINANCE:
        return format_find(GL_LUMINANCE8)->layout.swizzle;
    case GL_INTENSITY:
        return format_find(GL_INTENSITY8)->layout.swizzle;
    case GL_ALPHA:
        return format_find(GL_ALPHA8)->layout.swizzle;
    default:
        return format_find(GL_R8)->layout.swizzle;
    }
}

static void compose_swizzle(const GLenum chosen[4], const uint8_t components[4], uint8_t out[4]) {
    for (int c = 0; c < 4; c++) {
        if (chosen[c] == GL_ZERO || chosen[c] == GL_ONE)
            out[c] = chosen[c] == GL_ZERO ? FORMAT_ZERO : FORMAT_ONE;
        else
            out[c] = components[chosen[c] - GL_RED];
    }
}

uint32_t gl_describe_buffer_texture(const gl_texture *texture, engine_texture *out) {
    const format_info *format = format_find(texture->buffer_format);
    out->layout = format->layout;
    out->layout.size_bytes = format_nominal_bytes(format);
    const gl_buffer_binding *binding = &texture->buffer;
    if (!binding->buffer || binding->offset >= binding->buffer->size)
        return 0;
    size_t available_bytes = binding->buffer->size - binding->offset;
    size_t bytes = binding->size ? UTIL_MIN((size_t)binding->size, available_bytes) : available_bytes;
    uint32_t texels = UTIL_MIN(bytes / out->layout.size_bytes, GL_LIMIT_TEXTURE_BUFFER_TEXELS);
    out->buffer.buffer = binding->buffer->storage;
    out->buffer.offset_bytes = binding->offset;
    out->buffer.size_bytes = (size_t)texels * out->layout.size_bytes;
    return texels;
}

static void describe_surface(engine_surface surface, uint32_t levels, uint32_t slices, engine_texture *out) {
    out->image = surface.image;
    out->layout = surface.layout;
    out->first_level = surface.level;
    out->level_count = levels;
    out->first_slice = surface.first_slice;
    out->slice_count = slices;
}

static void describe_nothing(ir_texture_target target, engine_texture *out) {
    memset(out, 0, sizeof *out);
    out->target = target;
    memcpy(out->swizzle, identity_swizzle, sizeof out->swizzle);
}

static float limit_bias(float bias) {
    return UTIL_CLAMP(bias, (float)-GL_LIMIT_TEXTURE_LOD_BIAS, (float)GL_LIMIT_TEXTURE_LOD_BIAS);
}

/* The bias is not yet limited. */
static bool describe_texture(gl_call *call, gl_texture *texture, const gl_sampler *sampler, engine_texture *out) {
    gl_context *ctx = call->ctx;
    ir_texture_target target = texture->target;
    describe_nothing(target, out);
    if (target == IR_TARGET_BUFFER) {
        gl_describe_buffer_texture(texture, out);
        return true;
    }
    const gl_sampling *sampling = sampling_of(texture, sampler);
    gl_texture_levels levels = gl_gather_levels(call, texture);
    if (!is_complete(ctx, texture, sampling, levels))
        return false;

    const gl_image *image = gl_texture_image(texture, levels.base, 0);
    gl_plane plane = sampled_plane(texture, image->format);
    bool decodes = sampling->srgb_decode == GL_DECODE_EXT;
    describe_surface(decodes ? gl_image_surface(image, plane) : gl_image_raw_surface(image, plane),
                     levels.mipmap_complete ? levels.last - levels.base + 1 : 1,
                     image->slices * gl_target_faces(target), out);

    if (texture->borders)
        out->borders = gl_gather_borders(call, texture, levels.base, out->level_count, plane);

    bool is_depth = samples_depth(texture, image->format);
    const uint8_t *components = is_depth ? depth_swizzle(depth_mode_of(ctx, texture, image)) : identity_swizzle;
    compose_swizzle(texture->parameters.swizzle, components, out->swizzle);

    out->sampler = gl_translate_sampling(sampling);
    out->sampler.compares &= is_depth;
    return true;
}

bool gl_describe_texture(gl_call *call, gl_texture *texture, const gl_sampler *sampler, engine_texture *out) {
    bool is_complete = describe_texture(call, texture, sampler, out);
    out->sampler.lod_bias = limit_bias(out->sampler.lod_bias);
    return is_complete;
}

void gl_describe_texture_unit(gl_call *call, uint32_t unit, ir_texture_target target, engine_texture *out) {
    gl_context *ctx = call->ctx;
    describe_texture(call, gl_unit_texture(ctx, unit, target), ctx->texture.units[unit].sampler, out);
    out->sampler.seamless_cube |= ctx->texture.seamless_cube || gl_is_es(ctx);
    out->sampler.lod_bias = limit_bias(out->sampler.lod_bias + ctx->texture.units[unit].lod_bias);
}

gl_texture_summary gl_summarize_texture_unit(gl_context *ctx, uint32_t unit, ir_texture_target target) {
    const gl_texture *texture = gl_unit_texture(ctx, unit, target);
    const gl_sampling *sampling = sampling_of(texture, ctx->texture.units[unit].sampler);
    gl_texture_levels levels = texture->is_gathered ? texture->gathered : gl_inspect_levels(texture);
    if (!is_complete(ctx, texture, sampling, levels))
        return (gl_texture_summary){0};
    const gl_image *image = gl_texture_image(texture, levels.base, 0);
    if (!samples_depth(texture, image->format))
        return (gl_texture_summary){image->format->base, false};
    return (gl_texture_summary){depth_mode_of(ctx, texture, image), sampling->compare_mode != GL_NONE};
}

bool gl_texture_update(gl_call *call) {
    gl_context *ctx = call->ctx;
    if (!ctx->texture.images_moved)
        return true;
    /* The framebuffer was described first, and may have one of those images attached. */
    ctx->texture.images_moved = false;
    return gl_framebuffer_update(call);
}

/* GL 4.6 §8.26: an image is seen through the unit's format, which must be of the same size. */
static bool describe_image(gl_call *call, const gl_image_unit *unit, engine_texture *out) {
    gl_texture *texture = unit->texture;
    const format_info *format = format_find(unit->format);
    if (texture->target == IR_TARGET_BUFFER) {
        gl_describe_buffer_texture(texture, out);
        bool same_size = out->layout.size_bytes == format->layout.size_bytes;
        out->layout = format->layout;
        return same_size;
    }
    gl_texture_levels levels = gl_gather_levels(call, texture);
    uint32_t level = unit->level;
    if (level < levels.base || level > levels.last)
        return false;
    if (!(level == levels.base ? levels.base_complete : levels.mipmap_complete))
        return false;
    gl_image image = gl_whole_level(texture, level);
    if (!(image.format->capabilities & FORMAT_CAN_IMAGE) ||
        image.format->layout.size_bytes != format->layout.size_bytes)
        return false;

    ir_texture_target layer_target = gl_target_of_layer(texture->target);
    if (!unit->layered && layer_target != texture->target) {
        if ((uint32_t)unit->layer >= image.slices)
            return false;
        image.first_slice += unit->layer;
        image.slices = 1;
        out->target = layer_target;
    }
    image.format = format;
    describe_surface(gl_image_surface(&image, GL_PLANE_MAIN), 1, image.slices, out);
    return true;
}

bool gl_describe_image(gl_call *call, const gl_image_unit *binding, engine_texture *out) {
    ir_texture_target target = binding->texture ? binding->texture->target : IR_TARGET_2D;
    describe_nothing(target, out);
    if (binding->texture && describe_image(call, binding, out))
        return true;
    describe_nothing(target, out);
    return false;
}

void gl_describe_image_unit(gl_call *call, uint32_t unit, engine_texture *out) {
    gl_describe_image(call, &call->ctx->texture.image_units[unit], out);
}
