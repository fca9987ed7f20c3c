/* gl/texture/format_query.c: glGetInternalformativ, which tells what a target can do with a format (GL 4.6 §22.3). */
#include "gl/context.h"
#include "gl/pixel/internal_format.h"
#include "gl/texture/region.h"

typedef struct {
    const gl_context *ctx;
    GLenum internal_format;
    const format_info *format; /* NULL if the target cannot have it, and every answer is then zero */
    ir_texture_target target;  /* a renderbuffer counts as a multisample 2D texture that is no texture */
    bool is_texture;
} resource;

enum { NO_SUCH_QUERY = -1 };

static const format_info *find_format(const resource *r) {
    format_layout layout;
    if (r->target == IR_TARGET_BUFFER)
        return gl_find_buffer_format(r->ctx, r->internal_format, &layout);
    if (gl_targets[r->target].is_multisample) {
        const format_info *format = gl_choose_renderable_format(r->ctx, r->internal_format);
        return format && gl_can_render(r->ctx, format) ? format : NULL;
    }
    const format_info *format = gl_choose_format(r->ctx, r->internal_format);
    return format && gl_target_takes_format(r->target, format) ? format : NULL;
}

static bool can_render(const resource *r) {
    return r->target != IR_TARGET_BUFFER && gl_can_render(r->ctx, r->format);
}

static bool has_levels(const resource *r) {
    return r->target != IR_TARGET_BUFFER && !gl_targets[r->target].is_multisample;
}

static bool can_filter(const resource *r) {
    return has_levels(r) && !format_is_integer(&r->format->layout) && r->format->base != GL_STENCIL_INDEX;
}

static bool can_be_image(const resource *r) {
    return r->is_texture && r->format->capabilities & FORMAT_CAN_IMAGE && r->format->name == r->internal_format;
}

static bool can_gather(const resource *r) {
    return has_levels(r) && r->target != IR_TARGET_3D && gl_target_of_layer(r->target) != IR_TARGET_1D;
}

/* Whether it has the ability that `name` asks about. */
static int find_ability(const resource *r, GLenum name) {
    const format_info *format = r->format;
    bool is_srgb = format->layout.encoding == FORMAT_SRGB;
    switch (name) {
    case GL_VERTEX_TEXTURE:
    case GL_TESS_CONTROL_TEXTURE:
    case GL_TESS_EVALUATION_TEXTURE:
    case GL_GEOMETRY_TEXTURE:
    case GL_FRAGMENT_TEXTURE:
    case GL_COMPUTE_TEXTURE:
        return r->is_texture;
    case GL_FRAMEBUFFER_RENDERABLE:
    case GL_READ_PIXELS:
        return can_render(r);
    case GL_FRAMEBUFFER_RENDERABLE_LAYERED:
        return can_render(r) && gl_target_of_layer(r->target) != r->target;
    case GL_FRAMEBUFFER_BLEND:
        return can_render(r) && gl_pixel_kind_of(format) == GL_PIXELS_COLOR;
    case GL_AUTO_GENERATE_MIPMAP:
    case GL_MANUAL_GENERATE_MIPMAP:
    case GL_GENERATE_MIPMAP:
        return (name == GL_MANUAL_GENERATE_MIPMAP || gl_is_compatibility(r->ctx)) && can_filter(r) &&
               gl_targets[r->target].has_mipmaps && !format_has_stencil(format) && gl_can_compress_to(format);
    case GL_SRGB_READ:
    case GL_SRGB_DECODE_ARB:
        return is_srgb && r->is_texture;
    case GL_SRGB_WRITE:
        return is_srgb && can_render(r);
    case GL_FILTER:
        return can_filter(r);
    case GL_TEXTURE_SHADOW:
        return has_levels(r) && format_has_depth(format);
    case GL_TEXTURE_GATHER:
        return can_gather(r);
    case GL_TEXTURE_GATHER_SHADOW:
        return can_gather(r) && format_has_depth(format);
    case GL_SHADER_IMAGE_LOAD:
    case GL_SHADER_IMAGE_STORE:
        return can_be_image(r);
    case GL_SHADER_IMAGE_ATOMIC:
        return can_be_image(r) && (format->name == GL_R32I || format->name == GL_R32UI);
    case GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_TEST:
        return r->is_texture && format_has_depth(format);
    case GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_TEST:
        return r->is_texture && format_has_stencil(format);
    case GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_WRITE:
    case GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_WRITE:
        return false;
    case GL_CLEAR_BUFFER:
        return r->target == IR_TARGET_BUFFER;
    case GL_CLEAR_TEXTURE:
        return r->is_texture && r->target != IR_TARGET_BUFFER && !format_is_compressed(format) &&
               !gl_is_generic_compressed_format(r->internal_format);
    case GL_TEXTURE_VIEW:
        return r->is_texture && r->target != IR_TARGET_BUFFER && format->name == r->internal_format;
    default:
        return NO_SUCH_QUERY;
    }
}

static int64_t find_size(const resource *r, GLenum name) {
    const gl_target_info *info = &gl_targets[r->target];
    int64_t sizes[3] = {info->max_size};
    for (uint32_t axis = 1; axis < info->dimensions; axis++)
        sizes[axis] = info->is_array && axis + 1 == info->dimensions ? GL_LIMIT_TEXTURE_LAYERS : info->max_size;
    int64_t copies = info->is_multisample && r->is_texture ? GL_LIMIT_SAMPLES : gl_target_faces(r->target);
    if (r->target == IR_TARGET_CUBE_ARRAY)
        copies = GL_CUBE_FACES;
    switch (name) {
    case GL_MAX_WIDTH:
    case GL_MAX_HEIGHT:
    case GL_MAX_DEPTH:
        return sizes[name - GL_MAX_WIDTH];
    case GL_MAX_LAYERS:
        return info->is_array ? GL_LIMIT_TEXTURE_LAYERS : 0;
    case GL_MAX_COMBINED_DIMENSIONS:
        return sizes[0] * UTIL_MAX(sizes[1], 1) * UTIL_MAX(sizes[2], 1) * copies;
    default:
        return NO_SUCH_QUERY;
    }
}

static GLenum find_view_class(const format_info *format) {
    static const GLenum by_bytes[] = {
        [1] = GL_VIEW_CLASS_8_BITS,   [2] = GL_VIEW_CLASS_16_BITS,  [3] = GL_VIEW_CLASS_24_BITS,
        [4] = GL_VIEW_CLASS_32_BITS,  [6] = GL_VIEW_CLASS_48_BITS,  [8] = GL_VIEW_CLASS_64_BITS,
        [12] = GL_VIEW_CLASS_96_BITS, [16] = GL_VIEW_CLASS_128_BITS};
    static const GLenum by_compression[FORMAT_COMPRESSION_COUNT] = {
        [FORMAT_COMPRESSION_RGTC1] = GL_VIEW_CLASS_RGTC1_RED,
        [FORMAT_COMPRESSION_RGTC2] = GL_VIEW_CLASS_RGTC2_RG,
        [FORMAT_COMPRESSION_DXT1] = GL_VIEW_CLASS_S3TC_DXT1_RGB,
        [FORMAT_COMPRESSION_DXT1_ALPHA] = GL_VIEW_CLASS_S3TC_DXT1_RGBA,
        [FORMAT_COMPRESSION_DXT3] = GL_VIEW_CLASS_S3TC_DXT3_RGBA,
        [FORMAT_COMPRESSION_DXT5] = GL_VIEW_CLASS_S3TC_DXT5_RGBA,
        [FORMAT_COMPRESSION_BPTC] = GL_VIEW_CLASS_BPTC_UNORM,
        [FORMAT_COMPRESSION_BPTC_UNSIGNED_FLOAT] = GL_VIEW_CLASS_BPTC_FLOAT,
        [FORMAT_COMPRESSION_BPTC_SIGNED_FLOAT] = GL_VIEW_CLASS_BPTC_FLOAT};
    if (!(format->capabilities & FORMAT_CAN_VIEW))
        return GL_NONE;
    return format_is_compressed(format) ? by_compression[format->layout.compression]
                                        : by_bytes[format_nominal_bytes(format)];
}

/* GL 4.6 table 8.27. The classes go from four channels to one, and within those from 32 bits to 8. */
static GLenum find_image_class(const format_layout *layout) {
    if (layout->bits[0] % 8)
        return layout->bits[0] == 11 ? GL_IMAGE_CLASS_11_11_10 : GL_IMAGE_CLASS_10_10_10_2;
    uint32_t channels = layout->size_bytes * 8 / layout->bits[0];
    return GL_IMAGE_CLASS_4_X_32 + 3 * util_log2(32 / layout->bits[0]) + util_log2(4 / channels);
}

static int64_t find_pixel_fact(const resource *r, GLenum name) {
    GLenum pixel_format, type;
    gl_natural_pixel_format(r->format, &pixel_format, &type);
    switch (name) {
    case GL_READ_PIXELS_FORMAT:
    case GL_READ_PIXELS_TYPE:
        return can_render(r) * (name == GL_READ_PIXELS_FORMAT ? pixel_format : type);
    case GL_TEXTURE_IMAGE_FORMAT:
    case GL_GET_TEXTURE_IMAGE_FORMAT:
        return has_levels(r) ? pixel_format : GL_NONE;
    case GL_TEXTURE_IMAGE_TYPE:
    case GL_GET_TEXTURE_IMAGE_TYPE:
        return has_levels(r) ? type : GL_NONE;
    case GL_IMAGE_PIXEL_FORMAT:
        return can_be_image(r) ? pixel_format : GL_NONE;
    case GL_IMAGE_PIXEL_TYPE:
        return can_be_image(r) ? type : GL_NONE;
    case GL_IMAGE_TEXEL_SIZE:
        return can_be_image(r) ? r->format->layout.size_bytes * 8 : 0;
    case GL_IMAGE_COMPATIBILITY_CLASS:
        return can_be_image(r) ? find_image_class(&r->format->layout) : GL_NONE;
    case GL_IMAGE_FORMAT_COMPATIBILITY_TYPE:
        return r->is_texture && r->target != IR_TARGET_BUFFER ? GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE : GL_NONE;
    case GL_VIEW_COMPATIBILITY_CLASS:
        return find_ability(r, GL_TEXTURE_VIEW) ? find_view_class(r->format) : GL_NONE;
    default:
        return NO_SUCH_QUERY;
    }
}

static int64_t find_component_fact(const format_info *format, GLenum name) {
    static const format_component components[] = {FORMAT_RED,   FORMAT_GREEN, FORMAT_BLUE,
                                                  FORMAT_ALPHA, FORMAT_DEPTH, FORMAT_STENCIL};
    if (name >= GL_INTERNALFORMAT_RED_SIZE && name <= GL_INTERNALFORMAT_STENCIL_SIZE)
        return format_component_bits(format, components[name - GL_INTERNALFORMAT_RED_SIZE]);
    if (name < GL_INTERNALFORMAT_RED_TYPE || name > GL_INTERNALFORMAT_STENCIL_TYPE)
        return NO_SUCH_QUERY;
    format_component component = components[name - GL_INTERNALFORMAT_RED_TYPE];
    const format_layout *layout = component == FORMAT_STENCIL ? &format_stencil_layout : &format->layout;
    return format_component_bits(format, component) ? gl_component_type(layout) : GL_NONE;
}

static int64_t find_format_fact(const resource *r, GLenum name) {
    const format_info *format = r->format;
    bool is_compressed = format_is_compressed(format);
    switch (name) {
    case GL_INTERNALFORMAT_SUPPORTED:
        return true;
    case GL_INTERNALFORMAT_PREFERRED:
        return r->internal_format;
    case GL_INTERNALFORMAT_SHARED_SIZE:
        return format->layout.encoding == FORMAT_SHARED_EXPONENT ? 5 : 0;
    case GL_COLOR_COMPONENTS:
    case GL_COLOR_RENDERABLE:
        return format_has_color(format) && (name == GL_COLOR_COMPONENTS || can_render(r));
    case GL_DEPTH_COMPONENTS:
    case GL_DEPTH_RENDERABLE:
        return format_has_depth(format);
    case GL_STENCIL_COMPONENTS:
    case GL_STENCIL_RENDERABLE:
        return format_has_stencil(format);
    case GL_COLOR_ENCODING:
        return format_has_color(format) * (format->layout.encoding == FORMAT_SRGB ? GL_SRGB : GL_LINEAR);
    case GL_MIPMAP:
        return gl_targets[r->target].has_mipmaps;
    case GL_TEXTURE_COMPRESSED:
        return is_compressed;
    case GL_TEXTURE_COMPRESSED_BLOCK_WIDTH:
        return is_compressed ? format_block_of(&format->layout).width : 0;
    case GL_TEXTURE_COMPRESSED_BLOCK_HEIGHT:
        return is_compressed ? format_block_of(&format->layout).height : 0;
    case GL_TEXTURE_COMPRESSED_BLOCK_SIZE:
        return is_compressed ? format->layout.size_bytes : 0;
    case GL_NUM_SAMPLE_COUNTS:
        return gl_targets[r->target].is_multisample ? util_log2(GL_LIMIT_SAMPLES) : 0;
    default:
        return find_component_fact(format, name);
    }
}

static int64_t find_answer(const resource *r, GLenum name) {
    int ability = find_ability(r, name);
    if (ability != NO_SUCH_QUERY)
        return ability ? GL_FULL_SUPPORT : GL_NONE;
    /* At most one of them knows the name. */
    int64_t size = find_size(r, name), pixel_fact = find_pixel_fact(r, name), format_fact = find_format_fact(r, name);
    return UTIL_MAX(size, UTIL_MAX(pixel_fact, format_fact));
}

static bool parse_resource(gl_call *call, GLenum target, GLenum internal_format, GLenum name, resource *out) {
    gl_texture_ref ref = {0};
    *out = (resource){call->ctx, internal_format, .is_texture = target != GL_RENDERBUFFER};
    out->target = out->is_texture ? gl_parse_texture_target(call->ctx, target, &ref) : IR_TARGET_2D_MULTISAMPLE;
    if (out->target == IR_TARGET_COUNT || ref.is_face || ref.is_proxy)
        return gl_reject_enum(call, "target", target);
    out->format = find_format(out);
    if (!gl_is_es(call->ctx))
        return true;
    if (!gl_targets[out->target].is_multisample || !out->format)
        return gl_reject(call, GL_INVALID_ENUM, "a %s of format %s cannot be multisampled", gl_enum_name(target),
                         gl_enum_name(internal_format));
    return name == GL_SAMPLES || name == GL_NUM_SAMPLE_COUNTS || gl_reject_enum(call, "format parameter", name);
}

static void query(gl_call *call, GLenum target, GLenum internal_format, GLenum name, GLsizei capacity,
                  gl_state_type type, void *out) {
    resource r;
    if (!parse_resource(call, target, internal_format, name, &r) || !gl_validate_not_negative(call, "count", capacity))
        return;
    gl_state_value value = {.type = GL_STATE_INT64};
    if (name == GL_SAMPLES) {
        for (int samples = GL_LIMIT_SAMPLES; samples > 1 && r.format && gl_targets[r.target].is_multisample;
             samples /= 2)
            value.i64[value.count++] = samples;
    } else {
        bool is_supported = r.format;
        r.format = is_supported ? r.format : format_find(GL_RGBA8); /* only to learn whether the name is known */
        int64_t answer = find_answer(&r, name);
        if (answer == NO_SUCH_QUERY) {
            gl_reject_enum(call, "format parameter", name);
            return;
        }
        value.i64[value.count++] = is_supported ? answer : 0;
    }
    value.count = UTIL_MIN(value.count, (uint32_t)capacity);
    gl_state_convert(&value, type, out);
}

void gl_api_GetInternalformativ(gl_call *call, GLenum target, GLenum internalformat, GLenum pname, GLsizei count,
                                GLint *params) {
    query(call, target, internalformat, pname, count, GL_STATE_INT, params);
}

void gl_api_GetInternalformati64v(gl_call *call, GLenum target, GLenum internalformat, GLenum pname, GLsizei count,
                                  GLint64 *params) {
    query(call, target, internalformat, pname, count, GL_STATE_INT64, params);
}
