/* gl/texture/unit.c: what shaders find on each texture unit and image unit, and the queries of that state. */
#include "gl/context.h"
#include "gl/pixel/internal_format.h"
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

void gl_describe_texture_unit(gl_call *call, uint32_t unit, ir_texture_target target, engine_texture *out) {
    gl_context *ctx = call->ctx;
    gl_texture *texture = gl_unit_texture(ctx, unit, target);
    describe_nothing(target, out);
    if (target == IR_TARGET_BUFFER) {
        gl_describe_buffer_texture(texture, out);
        return;
    }
    const gl_sampling *sampling = sampling_of(texture, ctx->texture.units[unit].sampler);
    gl_texture_levels levels = gl_gather_levels(call, texture);
    if (!is_complete(ctx, texture, sampling, levels))
        return;

    const gl_image *image = gl_texture_image(texture, levels.base, 0);
    gl_plane plane = sampled_plane(texture, image->format);
    bool decodes = sampling->srgb_decode == GL_DECODE_EXT;
    describe_surface(decodes ? gl_image_surface(image, plane) : gl_image_raw_surface(image, plane),
                     levels.mipmap_complete ? levels.last - levels.base + 1 : 1,
                     image->slices * gl_target_faces(target), out);

    bool is_depth = samples_depth(texture, image->format);
    const uint8_t *components = is_depth ? depth_swizzle(depth_mode_of(ctx, texture, image)) : identity_swizzle;
    compose_swizzle(texture->parameters.swizzle, components, out->swizzle);

    out->sampler = gl_translate_sampling(sampling);
    out->sampler.compares &= is_depth;
    out->sampler.seamless_cube |= ctx->texture.seamless_cube || gl_is_es(ctx);
    float bias = out->sampler.lod_bias + ctx->texture.units[unit].lod_bias;
    out->sampler.lod_bias = UTIL_CLAMP(bias, (float)-GL_LIMIT_TEXTURE_LOD_BIAS, (float)GL_LIMIT_TEXTURE_LOD_BIAS);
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

void gl_describe_image_unit(gl_call *call, uint32_t unit, engine_texture *out) {
    const gl_image_unit *binding = &call->ctx->texture.image_units[unit];
    ir_texture_target target = binding->texture ? binding->texture->target : IR_TARGET_2D;
    describe_nothing(target, out);
    if (binding->texture && !describe_image(call, binding, out))
        describe_nothing(target, out);
}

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

static bool validate_image_binding(gl_call *call, GLuint name, const gl_image_unit *binding) {
    const gl_texture *texture = binding->texture;
    if (!gl_validate_not_negative(call, "level", binding->level) ||
        !gl_validate_not_negative(call, "layer", binding->layer))
        return false;
    if (binding->access < GL_READ_ONLY || binding->access > GL_READ_WRITE)
        return gl_reject(call, GL_INVALID_VALUE, "%s is no kind of access", gl_enum_name(binding->access));
    if (!is_image_format(format_find(binding->format)))
        return gl_reject(call, GL_INVALID_VALUE, "%s is no image format", gl_enum_name(binding->format));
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

static bool get_active_texture(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->u[0] = GL_TEXTURE0 + call->ctx->texture.active_unit;
    return true;
}

static bool get_buffer_texture(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    const gl_texture *texture = gl_unit_texture(call->ctx, call->ctx->texture.active_unit, IR_TARGET_BUFFER);
    value->u[0] =
        row->name == GL_TEXTURE_BUFFER_FORMAT_ARB ? texture->buffer_format : gl_object_name(texture->buffer.buffer);
    return true;
}

/* Desktop GL lists only the formats that suit any picture: not those of one or two channels, floats or sRGB. */
static bool is_listed_as_compressed(const gl_context *ctx, const format_info *format) {
    if (!format_is_compressed(format) || !gl_find_sized_format(ctx, format->name))
        return false;
    bool is_s3tc =
        format->layout.compression >= FORMAT_COMPRESSION_DXT1 && format->layout.compression <= FORMAT_COMPRESSION_DXT5;
    if (is_s3tc && !gl_is_es(ctx))
        return format->layout.encoding == FORMAT_UNORM && format->layout.compression != FORMAT_COMPRESSION_DXT1_ALPHA;
    return gl_is_es(ctx) || (format->layout.compression >= FORMAT_COMPRESSION_ETC2 &&
                             format->layout.compression <= FORMAT_COMPRESSION_EAC_RG);
}

static bool get_compressed_formats(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    size_t count;
    const format_info *table = format_table(&count);
    value->count = 0;
    for (size_t i = 0; i < count; i++)
        if (is_listed_as_compressed(call->ctx, &table[i]))
            value->u[value->count++] = table[i].name;
    if (row->name == GL_NUM_COMPRESSED_TEXTURE_FORMATS) {
        value->u[0] = value->count;
        value->count = 1;
    }
    return true;
}

#define UNIT_FIELD(member) \
    GL_FIELD(NAME, 1, texture.units[0].member), GL_INDEXED(texture.units), GL_SELECTED_BY(texture.active_unit)
#define IMAGE_FIELD(type, member) \
    GL_FIELD(type, 1, texture.image_units[0].member), GL_INDEXED(texture.image_units), .needs_index = true

const gl_state_row gl_texture_state_rows[] = {
    {GL_ACTIVE_TEXTURE, GL_IN_ALL, GL_COMPUTED(ENUM, 1, get_active_texture)},
    {GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_IN_DESKTOP, GL_SWITCH(texture.seamless_cube, GL_DIRTY_TEXTURES)},
    {GL_SAMPLER_BINDING, GL_IN_ALL, UNIT_FIELD(sampler)},
    {GL_TEXTURE_BINDING_1D, GL_IN_DESKTOP, UNIT_FIELD(bound[IR_TARGET_1D])},
    {GL_TEXTURE_BINDING_2D, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_2D])},
    {GL_TEXTURE_BINDING_3D, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_3D])},
    {GL_TEXTURE_BINDING_CUBE_MAP, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_CUBE])},
    {GL_TEXTURE_BINDING_RECTANGLE, GL_IN_DESKTOP, UNIT_FIELD(bound[IR_TARGET_RECTANGLE])},
    {GL_TEXTURE_BINDING_1D_ARRAY, GL_IN_DESKTOP, UNIT_FIELD(bound[IR_TARGET_1D_ARRAY])},
    {GL_TEXTURE_BINDING_2D_ARRAY, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_2D_ARRAY])},
    {GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_CUBE_ARRAY])},
    {GL_TEXTURE_BINDING_BUFFER, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_BUFFER])},
    {GL_TEXTURE_BINDING_2D_MULTISAMPLE, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_2D_MULTISAMPLE])},
    {GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_2D_MULTISAMPLE_ARRAY])},
    {GL_TEXTURE_BUFFER_DATA_STORE_BINDING, GL_IN_ALL, GL_COMPUTED(UINT, 1, get_buffer_texture)},
    {GL_TEXTURE_BUFFER_FORMAT_ARB, GL_IN_DESKTOP, GL_COMPUTED(ENUM, 1, get_buffer_texture)},

    {GL_IMAGE_BINDING_NAME, GL_IN_ALL, IMAGE_FIELD(NAME, texture)},
    {GL_IMAGE_BINDING_LEVEL, GL_IN_ALL, IMAGE_FIELD(INT, level)},
    {GL_IMAGE_BINDING_LAYERED, GL_IN_ALL, IMAGE_FIELD(BOOL, layered)},
    {GL_IMAGE_BINDING_LAYER, GL_IN_ALL, IMAGE_FIELD(INT, layer)},
    {GL_IMAGE_BINDING_ACCESS, GL_IN_ALL, IMAGE_FIELD(ENUM, access), GL_INITIALLY(GL_READ_ONLY)},
    {GL_IMAGE_BINDING_FORMAT, GL_IN_ALL, IMAGE_FIELD(ENUM, format)},

    {GL_NUM_COMPRESSED_TEXTURE_FORMATS, GL_IN_ALL, GL_COMPUTED(INT, 1, get_compressed_formats)},
    {GL_COMPRESSED_TEXTURE_FORMATS, GL_IN_ALL, GL_COMPUTED(ENUM, 1, get_compressed_formats)},
    {GL_MAX_TEXTURE_SIZE, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_SIZE)},
    {GL_MAX_CUBE_MAP_TEXTURE_SIZE, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_SIZE)},
    {GL_MAX_RECTANGLE_TEXTURE_SIZE, GL_IN_DESKTOP, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_SIZE)},
    {GL_MAX_3D_TEXTURE_SIZE, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_3D_TEXTURE_SIZE)},
    {GL_MAX_ARRAY_TEXTURE_LAYERS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_LAYERS)},
    {GL_MAX_TEXTURE_BUFFER_SIZE, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_BUFFER_TEXELS)},
    {GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_BUFFER_OFFSET_ALIGNMENT)},
    {GL_MAX_TEXTURE_LOD_BIAS, GL_IN_ALL, GL_STATE_CONSTANT(FLOAT, GL_LIMIT_TEXTURE_LOD_BIAS)},
    {GL_MAX_TEXTURE_MAX_ANISOTROPY, GL_IN_ALL, GL_STATE_CONSTANT(FLOAT, GL_LIMIT_ANISOTROPY)},
    {GL_MAX_COLOR_TEXTURE_SAMPLES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_SAMPLES)},
    {GL_MAX_DEPTH_TEXTURE_SAMPLES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_SAMPLES)},
    {GL_MAX_INTEGER_SAMPLES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_SAMPLES)},
    {GL_MAX_IMAGE_UNITS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_IMAGE_UNITS)},
    GL_STATE_END,
};
