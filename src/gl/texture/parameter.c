/* gl/texture/parameter.c: setting and querying the parameters of textures and their levels (GL 4.6 §8.10, §8.11). */
#include "gl/context.h"
#include "gl/pixel/internal_format.h"
#include "gl/texture/border.h"
#include "gl/texture/commands.h"
#include "gl/texture/handle.h"
#include "gl/texture/levels.h"

static bool set_sampling(gl_call *call, gl_texture_ref ref, gl_sampling *sampling, const gl_parameter *parameter) {
    ir_texture_target target = ref.texture->target;
    if (gl_targets[target].is_multisample)
        return gl_reject(call, ref.is_direct ? GL_INVALID_OPERATION : GL_INVALID_ENUM,
                         "a multisample texture is not filtered, so it has no %s", gl_enum_name(parameter->name));
    if (!gl_set_sampling_parameter(call, sampling, parameter))
        return false;
    if (target != IR_TARGET_RECTANGLE)
        return true;
    bool repeats = false;
    for (int axis = 0; axis < 3; axis++)
        repeats |= sampling->wrap[axis] != GL_CLAMP_TO_EDGE && sampling->wrap[axis] != GL_CLAMP_TO_BORDER &&
                   sampling->wrap[axis] != GL_CLAMP;
    if (repeats || gl_sampling_uses_mipmaps(sampling))
        return gl_reject(call, GL_INVALID_ENUM, "a rectangle texture neither repeats nor has mipmaps");
    return true;
}

static int32_t limit_level(const gl_texture *texture, int32_t level) {
    return texture->immutable ? UTIL_MIN(level, (int32_t)texture->immutable_levels - 1) : level;
}

static bool set_base_level(gl_call *call, const gl_texture *texture, int32_t *base_level, int32_t level) {
    ir_texture_target target = texture->target;
    if (!gl_validate_not_negative(call, "base level", level))
        return false;
    if (level && !gl_targets[target].has_mipmaps)
        return gl_reject(call, GL_INVALID_OPERATION, "a %s has only level 0", gl_enum_name(gl_targets[target].name));
    *base_level = limit_level(texture, level);
    return true;
}

static bool set_swizzle(gl_call *call, GLenum *swizzle, uint32_t count, const gl_parameter *parameter) {
    for (uint32_t c = 0; c < count; c++) {
        swizzle[c] = gl_parameter_int(parameter, c);
        if (swizzle[c] > GL_ONE && (swizzle[c] < GL_RED || swizzle[c] > GL_ALPHA))
            return gl_reject_enum(call, "swizzle", swizzle[c]);
    }
    return true;
}

static bool has_parameter(const gl_context *ctx, GLenum name) {
    switch (name) {
    case GL_DEPTH_TEXTURE_MODE:
    case GL_GENERATE_MIPMAP:
    case GL_TEXTURE_PRIORITY:
    case GL_TEXTURE_RESIDENT:
        return gl_is_compatibility(ctx);
    case GL_TEXTURE_SWIZZLE_RGBA:
    case GL_TEXTURE_TARGET:
        return !gl_is_es(ctx);
    default:
        return true;
    }
}

/* `out` is a copy, which is thrown away after an error. */
static bool set_parameter(gl_call *call, gl_texture_ref ref, const gl_parameter *parameter,
                          gl_texture_parameters *out) {
    if (gl_is_sampling_parameter(call->ctx, parameter->name))
        return set_sampling(call, ref, &out->sampling, parameter);
    int32_t value = gl_parameter_int(parameter, 0);
    switch (has_parameter(call->ctx, parameter->name) ? parameter->name : GL_NONE) {
    case GL_TEXTURE_BASE_LEVEL:
        return set_base_level(call, ref.texture, &out->base_level, value);
    case GL_TEXTURE_MAX_LEVEL:
        out->max_level = limit_level(ref.texture, value);
        return gl_validate_not_negative(call, "maximum level", value);
    case GL_TEXTURE_SWIZZLE_R:
    case GL_TEXTURE_SWIZZLE_G:
    case GL_TEXTURE_SWIZZLE_B:
    case GL_TEXTURE_SWIZZLE_A:
        return set_swizzle(call, &out->swizzle[parameter->name - GL_TEXTURE_SWIZZLE_R], 1, parameter);
    case GL_TEXTURE_SWIZZLE_RGBA:
        return parameter->is_vector ? set_swizzle(call, out->swizzle, 4, parameter)
                                    : gl_reject(call, GL_INVALID_ENUM, "GL_TEXTURE_SWIZZLE_RGBA takes four values");
    case GL_DEPTH_TEXTURE_MODE:
        out->depth_mode = value;
        return value == GL_RED || value == GL_LUMINANCE || value == GL_INTENSITY || value == GL_ALPHA ||
               gl_reject_enum(call, "depth texture mode", value);
    case GL_DEPTH_STENCIL_TEXTURE_MODE:
        out->depth_stencil_mode = value;
        return value == GL_DEPTH_COMPONENT || value == GL_STENCIL_INDEX ||
               gl_reject_enum(call, "depth-stencil texture mode", value);
    case GL_GENERATE_MIPMAP:
        out->generates_mipmaps = gl_parameter_float(parameter, 0) != 0;
        return true;
    case GL_TEXTURE_PRIORITY:
        out->priority = UTIL_CLAMP(gl_parameter_float(parameter, 0), 0.0f, 1.0f);
        return true;
    default:
        return gl_reject_enum(call, "texture parameter", parameter->name);
    }
}

static bool validate_has_parameters(gl_call *call, gl_texture_ref ref) {
    return gl_validate_texture_target(call, ref, GL_TARGETS_ANY & ~GL_TARGET_BIT(BUFFER));
}

void gl_set_texture_parameter(gl_call *call, gl_texture_ref ref, gl_parameter parameter) {
    if (!validate_has_parameters(call, ref) || !gl_validate_no_handles(call, &ref.texture->handles))
        return;
    gl_texture_parameters changed = ref.texture->parameters;
    /* Programs set the same values again every frame. */
    if (set_parameter(call, ref, &parameter, &changed) &&
        memcmp(&changed, &ref.texture->parameters, sizeof changed) != 0) {
        ref.texture->parameters = changed;
        gl_texture_changed(call->ctx, ref.texture);
    }
}

/* Negative if there is no such parameter. */
static int64_t find_number(const gl_texture *texture, GLenum name) {
    const gl_texture_parameters *parameters = &texture->parameters;
    switch (name) {
    case GL_TEXTURE_BASE_LEVEL:
        return parameters->base_level;
    case GL_TEXTURE_MAX_LEVEL:
        return parameters->max_level;
    case GL_TEXTURE_SWIZZLE_R:
    case GL_TEXTURE_SWIZZLE_G:
    case GL_TEXTURE_SWIZZLE_B:
    case GL_TEXTURE_SWIZZLE_A:
        return parameters->swizzle[name - GL_TEXTURE_SWIZZLE_R];
    case GL_DEPTH_TEXTURE_MODE:
        return parameters->depth_mode;
    case GL_DEPTH_STENCIL_TEXTURE_MODE:
        return parameters->depth_stencil_mode;
    case GL_GENERATE_MIPMAP:
        return parameters->generates_mipmaps;
    case GL_TEXTURE_RESIDENT:
        return GL_TRUE;
    case GL_TEXTURE_TARGET:
        return gl_targets[texture->target].name;
    case GL_TEXTURE_IMMUTABLE_FORMAT:
        return texture->immutable;
    case GL_TEXTURE_IMMUTABLE_LEVELS:
        return texture->storage_levels;
    case GL_TEXTURE_VIEW_MIN_LEVEL:
        return texture->view_level;
    case GL_TEXTURE_VIEW_NUM_LEVELS:
        return texture->immutable_levels;
    case GL_TEXTURE_VIEW_MIN_LAYER:
        return texture->view_layer;
    case GL_TEXTURE_VIEW_NUM_LAYERS:
        return texture->view_layers;
    case GL_IMAGE_FORMAT_COMPATIBILITY_TYPE:
        return GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE;
    default:
        return -1;
    }
}

void gl_get_texture_parameter(gl_call *call, gl_texture_ref ref, GLenum name, gl_parameter_type type, void *out) {
    if (!validate_has_parameters(call, ref))
        return;
    const gl_texture_parameters *parameters = &ref.texture->parameters;
    const GLenum *swizzle = parameters->swizzle;
    GLenum known = has_parameter(call->ctx, name) ? name : GL_NONE;
    int64_t number = find_number(ref.texture, known);
    gl_sampling sampling = parameters->sampling;
    /* ARB_color_buffer_float: while fragment colours are clamped, so are the colours that queries return. */
    bool clamps = name == GL_TEXTURE_BORDER_COLOR && type == GL_GIVEN_FLOAT && gl_is_compatibility(call->ctx) &&
                  gl_clamps_fragment_color(call->ctx);
    for (int c = 0; c < 4 && clamps; c++)
        sampling.border.f[c] = UTIL_CLAMP(sampling.border.f[c], 0.0f, 1.0f);
    if (gl_is_sampling_parameter(call->ctx, name))
        gl_get_sampling_parameter(&sampling, name, type, out);
    else if (known == GL_TEXTURE_SWIZZLE_RGBA)
        gl_return_parameter(&(gl_state_value){GL_STATE_ENUM, 4, .u = {swizzle[0], swizzle[1], swizzle[2], swizzle[3]}},
                            type, out);
    else if (known == GL_TEXTURE_PRIORITY)
        gl_return_parameter(&(gl_state_value){GL_STATE_NORMALIZED, 1, .f = {parameters->priority}}, type, out);
    else if (number >= 0)
        gl_return_int_parameter(number, type, out);
    else
        gl_reject_enum(call, "texture parameter", name);
}

static const struct {
    GLenum size, type;
} component_queries[] = {
    [FORMAT_RED] = {GL_TEXTURE_RED_SIZE, GL_TEXTURE_RED_TYPE},
    [FORMAT_GREEN] = {GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_GREEN_TYPE},
    [FORMAT_BLUE] = {GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_BLUE_TYPE},
    [FORMAT_ALPHA] = {GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_ALPHA_TYPE},
    [FORMAT_LUMINANCE] = {GL_TEXTURE_LUMINANCE_SIZE, GL_TEXTURE_LUMINANCE_TYPE},
    [FORMAT_INTENSITY] = {GL_TEXTURE_INTENSITY_SIZE, GL_TEXTURE_INTENSITY_TYPE},
    [FORMAT_DEPTH] = {GL_TEXTURE_DEPTH_SIZE, GL_TEXTURE_DEPTH_TYPE},
    [FORMAT_STENCIL] = {GL_TEXTURE_STENCIL_SIZE, GL_TEXTURE_STENCIL_SIZE},
};

static int64_t find_component_number(const gl_context *ctx, const format_info *format, GLenum name) {
    for (format_component component = 0; component < UTIL_COUNT(component_queries); component++) {
        if ((component == FORMAT_LUMINANCE || component == FORMAT_INTENSITY) && !gl_is_compatibility(ctx))
            continue;
        uint32_t bits = format ? format_component_bits(format, component) : 0;
        if (name == component_queries[component].size)
            return bits;
        if (name == component_queries[component].type)
            return bits ? gl_component_type(&format->layout) : GL_NONE;
    }
    return -1;
}

static GLenum reported_format(const gl_image *image) {
    if (!image->internal_format)
        return GL_RGBA;
    return gl_is_generic_compressed_format(image->internal_format) ? image->format->base : image->internal_format;
}

static int64_t find_level_number(const gl_context *ctx, const gl_texture *texture, const gl_image *image, GLenum name) {
    const format_info *format = image->format;
    const gl_buffer_binding *buffer = &texture->buffer;
    gl_extent size = gl_extent_of_image(texture->target, image);
    switch (name) {
    case GL_TEXTURE_WIDTH:
        return size.width;
    case GL_TEXTURE_HEIGHT:
        return size.height;
    case GL_TEXTURE_DEPTH:
        return size.depth;
    case GL_TEXTURE_INTERNAL_FORMAT:
        return reported_format(image);
    case GL_TEXTURE_SAMPLES:
        return image->samples;
    case GL_TEXTURE_FIXED_SAMPLE_LOCATIONS:
        return !format || image->fixed_sample_locations;
    case GL_TEXTURE_SHARED_SIZE:
        return format && format->layout.encoding == FORMAT_SHARED_EXPONENT ? 5 : 0;
    case GL_TEXTURE_COMPRESSED:
        return format && format_is_compressed(format);
    case GL_TEXTURE_COMPRESSED_IMAGE_SIZE:
        return (int64_t)gl_compressed_bytes(format, size);
    case GL_TEXTURE_BUFFER_DATA_STORE_BINDING:
        return gl_object_name(buffer->buffer);
    case GL_TEXTURE_BUFFER_OFFSET:
        return buffer->offset;
    case GL_TEXTURE_BUFFER_SIZE:
        return buffer->buffer && !buffer->size ? buffer->buffer->size : buffer->size;
    default:
        return find_component_number(ctx, format, name);
    }
}

static gl_image queried_image(gl_texture_ref ref, GLint level) {
    const gl_texture *texture = ref.texture;
    const gl_image *frame = gl_find_frame(ref, level);
    if (texture->target != IR_TARGET_BUFFER)
        return *(frame ? frame : gl_texture_image(texture, level, ref.face));
    if (!texture->buffer.buffer)
        return (gl_image){.internal_format = texture->buffer_format};
    engine_texture described;
    gl_extent size = {(GLsizei)gl_describe_buffer_texture(texture, &described), 1, 1};
    return gl_image_of_extent(IR_TARGET_BUFFER, format_find(texture->buffer_format), texture->buffer_format, size);
}

void gl_get_level_parameter(gl_call *call, gl_texture_ref ref, GLint level, GLenum name, gl_parameter_type type,
                            void *out) {
    uint32_t targets = GL_TARGETS_ANY | GL_TARGETS_FACES | GL_TARGETS_PROXIES;
    if (!ref.is_proxy && !ref.is_direct)
        targets &= ~GL_TARGET_BIT(CUBE);
    if (!gl_validate_texture_target(call, ref, targets) || !gl_validate_texture_level(call, ref.texture, level))
        return;
    gl_image image = queried_image(ref, level);
    if (name == GL_TEXTURE_COMPRESSED_IMAGE_SIZE &&
        (ref.is_proxy || !image.format || !format_is_compressed(image.format))) {
        gl_reject(call, GL_INVALID_OPERATION, "level %d holds no compressed image", level);
        return;
    }
    bool asks_for_border = name == GL_TEXTURE_BORDER && gl_is_compatibility(call->ctx);
    int64_t number =
        asks_for_border ? gl_find_frame(ref, level) != NULL : find_level_number(call->ctx, ref.texture, &image, name);
    if (number >= 0)
        gl_return_int_parameter(number, type, out);
    else
        gl_reject_enum(call, "texture level parameter", name);
}
