#include "gl/pixel/internal_format.h"

#include "engine/transfer.h"
#include "format/compression.h"
#include "gl/context.h"

typedef struct {
    GLenum name, generic_compressed, sized;
    bool is_in_es;
} unsized_format;

/* Generic compressed formats are stored uncompressed, which samples faster and loses nothing. */
static const unsized_format unsized_formats[] = {
    {GL_RGBA, GL_COMPRESSED_RGBA, GL_RGBA8, true},
    {GL_RGB, GL_COMPRESSED_RGB, GL_RGB8, true},
    {GL_RG, GL_COMPRESSED_RG, GL_RG8, true},
    {GL_RED, GL_COMPRESSED_RED, GL_R8, true},
    {GL_ALPHA, GL_COMPRESSED_ALPHA, GL_ALPHA8, true},
    {GL_LUMINANCE, GL_COMPRESSED_LUMINANCE, GL_LUMINANCE8, true},
    {GL_LUMINANCE_ALPHA, GL_COMPRESSED_LUMINANCE_ALPHA, GL_LUMINANCE8_ALPHA8, true},
    {GL_INTENSITY, GL_COMPRESSED_INTENSITY, GL_INTENSITY8},
    {GL_SRGB, GL_COMPRESSED_SRGB, GL_SRGB8},
    {GL_SRGB_ALPHA, GL_COMPRESSED_SRGB_ALPHA, GL_SRGB8_ALPHA8},
    {GL_SLUMINANCE, GL_COMPRESSED_SLUMINANCE, GL_SLUMINANCE8},
    {GL_SLUMINANCE_ALPHA, GL_COMPRESSED_SLUMINANCE_ALPHA, GL_SLUMINANCE8_ALPHA8},
    {GL_DEPTH_COMPONENT, GL_NONE, GL_DEPTH_COMPONENT24, true},
    {GL_DEPTH_STENCIL, GL_NONE, GL_DEPTH24_STENCIL8, true},
    {GL_STENCIL_INDEX, GL_NONE, GL_STENCIL_INDEX8},
    {GL_RED_SNORM, GL_NONE, GL_R8_SNORM},
    {GL_RG_SNORM, GL_NONE, GL_RG8_SNORM},
    {GL_RGB_SNORM, GL_NONE, GL_RGB8_SNORM},
    {GL_RGBA_SNORM, GL_NONE, GL_RGBA8_SNORM},
    {GL_ALPHA_SNORM, GL_NONE, GL_ALPHA8_SNORM},
    {GL_LUMINANCE_SNORM, GL_NONE, GL_LUMINANCE8_SNORM},
    {GL_LUMINANCE_ALPHA_SNORM, GL_NONE, GL_LUMINANCE8_ALPHA8_SNORM},
    {GL_INTENSITY_SNORM, GL_NONE, GL_INTENSITY8_SNORM},
};

/* GL 1.0 gave the number of components. */
static const GLenum formats_by_count[] = {GL_LUMINANCE8, GL_LUMINANCE8_ALPHA8, GL_RGB8, GL_RGBA8};

const format_info *gl_find_sized_format(const gl_context *ctx, GLenum name) {
    if (gl_is_es(ctx) && name == GL_BGRA8_EXT)
        name = GL_RGBA8;
    if (gl_is_es(ctx) && name == GL_ETC1_RGB8_OES) /* a subset of ETC2 */
        name = GL_COMPRESSED_RGB8_ETC2;
    const format_info *format = format_find(name);
    if (!format)
        return NULL;
    if (gl_is_es(ctx))
        return format->capabilities & FORMAT_IN_ES ? format : NULL;
    return gl_is_core(ctx) && format->capabilities & FORMAT_IS_LEGACY ? NULL : format;
}

const format_info *gl_choose_format(const gl_context *ctx, GLenum name) {
    if (name >= 1 && name <= UTIL_COUNT(formats_by_count))
        return gl_is_compatibility(ctx) ? format_find(formats_by_count[name - 1]) : NULL;
    if (gl_is_es(ctx) && name == GL_BGRA)
        name = GL_RGBA;
    for (size_t i = 0; i < UTIL_COUNT(unsized_formats) && name != GL_NONE; i++) {
        const unsized_format *row = &unsized_formats[i];
        if (gl_is_es(ctx) ? name == row->name && row->is_in_es : name == row->name || name == row->generic_compressed)
            return gl_find_sized_format(ctx, row->sized);
    }
    return gl_find_sized_format(ctx, name);
}

bool gl_is_generic_compressed_format(GLenum name) {
    for (size_t i = 0; i < UTIL_COUNT(unsized_formats) && name != GL_NONE; i++)
        if (name == unsized_formats[i].generic_compressed)
            return true;
    return false;
}

static GLenum canonical_type(GLenum type) {
    return type == GL_HALF_FLOAT_OES ? GL_HALF_FLOAT : type;
}

static GLenum natural_type(const format_info *format) {
    GLenum pixel_format, type;
    gl_natural_pixel_format(format, &pixel_format, &type);
    return type;
}

/* ES 3.2 table 8.3, and the extensions for float and depth textures. */
static bool es_can_be_unsized(const format_info *format) {
    const format_layout *layout = &format->layout;
    if (!(format->capabilities & FORMAT_IN_ES) || format_is_compressed(format))
        return false;
    if (layout->encoding == FORMAT_FLOAT)
        return layout->bits[0] >= 16;
    return layout->encoding == FORMAT_UNORM && format->name != GL_LUMINANCE4_ALPHA4 &&
           (layout->bits[0] < 16 || format_has_depth(format));
}

const format_info *gl_choose_format_for(const gl_context *ctx, GLenum name, const gl_pixel_layout *pixels) {
    const format_info *chosen = gl_choose_format(ctx, name);
    if (!gl_is_es(ctx) || !chosen || chosen->base != name)
        return chosen;
    size_t count;
    const format_info *table = format_table(&count);
    for (const format_info *format = table; format < table + count; format++)
        if (format->base == name && es_can_be_unsized(format) && natural_type(format) == canonical_type(pixels->type))
            return format;
    return chosen;
}

bool gl_can_compress_to(const format_info *format) {
    return !format_is_compressed(format) || format_can_encode(format->layout.compression);
}

bool gl_can_render(const gl_context *ctx, const format_info *format) {
    return format->capabilities & (gl_is_es(ctx) ? FORMAT_RENDERS_IN_ES : FORMAT_CAN_RENDER);
}

const format_info *gl_choose_renderable_format(const gl_context *ctx, GLenum name) {
    if (name <= UTIL_COUNT(formats_by_count) || gl_is_generic_compressed_format(name))
        return NULL;
    const format_info *format = gl_is_es(ctx) ? gl_find_sized_format(ctx, name) : gl_choose_format(ctx, name);
    /* EXT_texture_shared_exponent lets them have its format, though a framebuffer need not support it. */
    bool is_tolerated = name == GL_RGB9_E5 && !gl_is_es(ctx);
    return format && (gl_can_render(ctx, format) || is_tolerated) ? format : NULL;
}

static bool es_type_suits(const format_info *format, GLenum type) {
    if (type == natural_type(format))
        return true;
    switch (format->name) {
    case GL_RGB5_A1:
        return type == GL_UNSIGNED_BYTE || type == GL_UNSIGNED_INT_2_10_10_10_REV;
    case GL_RGBA4:
        return type == GL_UNSIGNED_BYTE;
    case GL_RGB565:
    case GL_RGB8: /* the second is from OES_required_internalformat */
        return type == GL_UNSIGNED_BYTE || type == GL_UNSIGNED_INT_2_10_10_10_REV;
    case GL_DEPTH_COMPONENT16:
        return type == GL_UNSIGNED_INT;
    case GL_R11F_G11F_B10F:
    case GL_RGB9_E5:
        return type == GL_HALF_FLOAT || type == GL_FLOAT;
    default:
        return type == GL_FLOAT && format->layout.encoding == FORMAT_FLOAT;
    }
}

static bool es_pixels_suit(const gl_pixel_layout *pixels, const format_info *format) {
    GLenum pixel_format, type;
    gl_natural_pixel_format(format, &pixel_format, &type);
    if (format->name == GL_RGB10) /* it is read with an alpha, but given without */
        pixel_format = GL_RGB;
    bool is_bgra = pixels->format == GL_BGRA && format->name == GL_RGBA8;
    return (pixels->format == pixel_format || is_bgra) && es_type_suits(format, canonical_type(pixels->type));
}

static bool has_depth(gl_pixel_kind kind) {
    return kind == GL_PIXELS_DEPTH || kind == GL_PIXELS_DEPTH_STENCIL;
}

bool gl_validate_pixels_suit(gl_call *call, const gl_pixel_layout *pixels, const format_info *format) {
    gl_pixel_kind given = pixels->kind == GL_PIXELS_COLOR_INDEX ? GL_PIXELS_COLOR : pixels->kind;
    gl_pixel_kind stored = gl_pixel_kind_of(format);
    bool suits = given == stored || (has_depth(given) && has_depth(stored));
    if (!suits || (gl_is_es(call->ctx) && !format_is_compressed(format) && !es_pixels_suit(pixels, format)))
        return gl_reject(call, GL_INVALID_OPERATION, "pixels of format %s and type %s cannot be stored as %s",
                         gl_enum_name(pixels->format), gl_enum_name(pixels->type), gl_enum_name(format->name));
    return true;
}

GLenum gl_component_type(const format_layout *layout) {
    switch (layout->encoding) {
    case FORMAT_SNORM:
        return GL_SIGNED_NORMALIZED;
    case FORMAT_UINT:
        return GL_UNSIGNED_INT;
    case FORMAT_SINT:
        return GL_INT;
    case FORMAT_FLOAT:
    case FORMAT_SHARED_EXPONENT:
        return GL_FLOAT;
    default:
        return GL_UNSIGNED_NORMALIZED;
    }
}

const format_info *gl_find_buffer_format(const gl_context *ctx, GLenum name, format_layout *layout) {
    const format_info *format = gl_find_sized_format(ctx, name);
    if (!format || !(format->capabilities & FORMAT_CAN_BUFFER))
        return NULL;
    if (format->capabilities & FORMAT_IS_LEGACY && !gl_is_compatibility(ctx))
        return NULL;
    *layout = format->layout;
    layout->size_bytes = format_nominal_bytes(format);
    return format;
}

bool gl_formats_share_view_class(const format_info *a, const format_info *b) {
    if (a == b)
        return true;
    if (!(a->capabilities & b->capabilities & FORMAT_CAN_VIEW))
        return false;
    if (format_is_compressed(a) && a->layout.encoding == FORMAT_FLOAT)
        return format_is_compressed(b) && b->layout.encoding == FORMAT_FLOAT;
    return a->layout.compression == b->layout.compression && format_nominal_bytes(a) == format_nominal_bytes(b);
}

bool gl_pack_buffer_texel(gl_call *call, GLenum internal_format, GLenum format, GLenum type, const void *data,
                          uint8_t texel[16], uint32_t *texel_bytes) {
    engine_pixels to = {.pointer = texel};
    const format_info *stored = gl_find_buffer_format(call->ctx, internal_format, &to.layout);
    if (!stored)
        return gl_reject_enum(call, "buffer texture format", internal_format);
    gl_pixel_layout given;
    if (!gl_pixel_layout_exists(call->ctx, format, type) || !gl_parse_pixel_layout(call, format, type, &given) ||
        (given.kind != GL_PIXELS_COLOR && given.kind != GL_PIXELS_INTEGER))
        return gl_reject(call, GL_INVALID_VALUE, "format %s and type %s do not describe a colour", gl_enum_name(format),
                         gl_enum_name(type));
    if (!gl_validate_pixels_suit(call, &given, stored))
        return false;

    *texel_bytes = to.layout.size_bytes;
    memset(texel, 0, 16);
    engine_pixels from = {.pointer = (void *)data, .layout = given.layouts[GL_PLANE_MAIN]};
    return !data || engine_convert_pixels(&to, &from, 1, 1, 1) || gl_reject_memory(call);
}
