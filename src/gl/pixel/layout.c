#include "gl/pixel/layout.h"

#include "gl/context.h"

typedef struct {
    GLenum name;
    uint8_t apis, kind, count;
    uint8_t swizzle[4];
} pixel_format;

typedef struct {
    GLenum name;
    uint8_t apis, bytes;
    uint8_t normalized, integer; /* its encoding in each sort of format */
    uint8_t count;               /* of the components packed into it; 0 if it holds just one */
    uint8_t bits[4], shift[4];
} pixel_type;

enum { X = FORMAT_X, Y = FORMAT_Y, Z = FORMAT_Z, W = FORMAT_W, ZERO = FORMAT_ZERO, ONE = FORMAT_ONE };
enum { ALL = GL_IN_ALL, DESKTOP = GL_IN_DESKTOP, LEGACY = GL_IN_COMPATIBILITY, NOT_CORE = LEGACY | GL_IN_ES };

static const pixel_format formats[] = {
    {GL_RGBA, ALL, GL_PIXELS_COLOR, 4, {X, Y, Z, W}},
    {GL_RGB, ALL, GL_PIXELS_COLOR, 3, {X, Y, Z, ONE}},
    {GL_BGRA, ALL, GL_PIXELS_COLOR, 4, {Z, Y, X, W}},
    {GL_RED, ALL, GL_PIXELS_COLOR, 1, {X, ZERO, ZERO, ONE}},
    {GL_DEPTH_COMPONENT, ALL, GL_PIXELS_DEPTH, 1, {X, ZERO, ZERO, ONE}},
    {GL_RG, ALL, GL_PIXELS_COLOR, 2, {X, Y, ZERO, ONE}},
    {GL_BGR, DESKTOP, GL_PIXELS_COLOR, 3, {Z, Y, X, ONE}},
    {GL_ABGR_EXT, DESKTOP, GL_PIXELS_COLOR, 4, {W, Z, Y, X}},
    {GL_GREEN, DESKTOP, GL_PIXELS_COLOR, 1, {ZERO, X, ZERO, ONE}},
    {GL_BLUE, DESKTOP, GL_PIXELS_COLOR, 1, {ZERO, ZERO, X, ONE}},
    {GL_ALPHA, ALL, GL_PIXELS_COLOR, 1, {ZERO, ZERO, ZERO, X}},
    {GL_LUMINANCE, NOT_CORE, GL_PIXELS_COLOR, 1, {X, X, X, ONE}},
    {GL_LUMINANCE_ALPHA, NOT_CORE, GL_PIXELS_COLOR, 2, {X, X, X, Y}},
    {GL_RGBA_INTEGER, ALL, GL_PIXELS_INTEGER, 4, {X, Y, Z, W}},
    {GL_RGB_INTEGER, ALL, GL_PIXELS_INTEGER, 3, {X, Y, Z, ONE}},
    {GL_RG_INTEGER, ALL, GL_PIXELS_INTEGER, 2, {X, Y, ZERO, ONE}},
    {GL_RED_INTEGER, ALL, GL_PIXELS_INTEGER, 1, {X, ZERO, ZERO, ONE}},
    {GL_BGRA_INTEGER, DESKTOP, GL_PIXELS_INTEGER, 4, {Z, Y, X, W}},
    {GL_BGR_INTEGER, DESKTOP, GL_PIXELS_INTEGER, 3, {Z, Y, X, ONE}},
    {GL_GREEN_INTEGER, DESKTOP, GL_PIXELS_INTEGER, 1, {ZERO, X, ZERO, ONE}},
    {GL_BLUE_INTEGER, DESKTOP, GL_PIXELS_INTEGER, 1, {ZERO, ZERO, X, ONE}},
    {GL_ALPHA_INTEGER, DESKTOP, GL_PIXELS_INTEGER, 1, {ZERO, ZERO, ZERO, X}},
    {GL_LUMINANCE_INTEGER_EXT, LEGACY, GL_PIXELS_INTEGER, 1, {X, X, X, ONE}},
    {GL_LUMINANCE_ALPHA_INTEGER_EXT, LEGACY, GL_PIXELS_INTEGER, 2, {X, X, X, Y}},
    {GL_STENCIL_INDEX, ALL, GL_PIXELS_STENCIL, 1, {X, ZERO, ZERO, ONE}},
    {GL_DEPTH_STENCIL, ALL, GL_PIXELS_DEPTH_STENCIL, 1, {X, ZERO, ZERO, ONE}},
    {GL_COLOR_INDEX, LEGACY, GL_PIXELS_COLOR_INDEX, 1, {X, ZERO, ZERO, ONE}},
};

#define UNSIGNED FORMAT_UNORM, FORMAT_UINT
#define SIGNED FORMAT_SNORM, FORMAT_SINT
#define FLOATING FORMAT_FLOAT, FORMAT_FLOAT

/* GL 4.6 tables 8.2 and 8.5 to 8.9. The depth-stencil types have depth first and stencil second. */
static const pixel_type types[] = {
    {GL_UNSIGNED_BYTE, ALL, 1, UNSIGNED},
    {GL_FLOAT, ALL, 4, FLOATING},
    {GL_BYTE, ALL, 1, SIGNED},
    {GL_UNSIGNED_SHORT, ALL, 2, UNSIGNED},
    {GL_SHORT, ALL, 2, SIGNED},
    {GL_UNSIGNED_INT, ALL, 4, UNSIGNED},
    {GL_INT, ALL, 4, SIGNED},
    {GL_HALF_FLOAT, ALL, 2, FLOATING},
    {GL_HALF_FLOAT_OES, GL_IN_ES, 2, FLOATING},
    {GL_UNSIGNED_BYTE_3_3_2, DESKTOP, 1, UNSIGNED, 3, {3, 3, 2}, {5, 2, 0}},
    {GL_UNSIGNED_BYTE_2_3_3_REV, DESKTOP, 1, UNSIGNED, 3, {3, 3, 2}, {0, 3, 6}},
    {GL_UNSIGNED_SHORT_5_6_5, ALL, 2, UNSIGNED, 3, {5, 6, 5}, {11, 5, 0}},
    {GL_UNSIGNED_SHORT_5_6_5_REV, DESKTOP, 2, UNSIGNED, 3, {5, 6, 5}, {0, 5, 11}},
    {GL_UNSIGNED_SHORT_4_4_4_4, ALL, 2, UNSIGNED, 4, {4, 4, 4, 4}, {12, 8, 4, 0}},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, DESKTOP, 2, UNSIGNED, 4, {4, 4, 4, 4}, {0, 4, 8, 12}},
    {GL_UNSIGNED_SHORT_5_5_5_1, ALL, 2, UNSIGNED, 4, {5, 5, 5, 1}, {11, 6, 1, 0}},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, DESKTOP, 2, UNSIGNED, 4, {5, 5, 5, 1}, {0, 5, 10, 15}},
    {GL_UNSIGNED_INT_8_8_8_8, DESKTOP, 4, UNSIGNED, 4, {8, 8, 8, 8}, {24, 16, 8, 0}},
    {GL_UNSIGNED_INT_8_8_8_8_REV, DESKTOP, 4, UNSIGNED, 4, {8, 8, 8, 8}, {0, 8, 16, 24}},
    {GL_UNSIGNED_INT_10_10_10_2, DESKTOP, 4, UNSIGNED, 4, {10, 10, 10, 2}, {22, 12, 2, 0}},
    {GL_UNSIGNED_INT_2_10_10_10_REV, ALL, 4, UNSIGNED, 4, {10, 10, 10, 2}, {0, 10, 20, 30}},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, ALL, 4, FLOATING, 3, {11, 11, 10}, {0, 11, 22}},
    {GL_UNSIGNED_INT_5_9_9_9_REV, ALL, 4, FORMAT_SHARED_EXPONENT, FORMAT_FLOAT, 3, {9, 9, 9}, {0, 9, 18}},
    {GL_UNSIGNED_INT_24_8, ALL, 4, UNSIGNED, 2, {24, 8}, {8, 0}},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, ALL, 8, FLOATING, 2, {32, 8}, {0, 32}},
    {GL_BITMAP, LEGACY, 0, UNSIGNED},
};

static const pixel_format *find_format(GLenum name, uint32_t apis) {
    for (size_t i = 0; i < UTIL_COUNT(formats); i++)
        if (formats[i].name == name && formats[i].apis & apis)
            return &formats[i];
    return NULL;
}

static const pixel_type *find_type(GLenum name, uint32_t apis) {
    for (size_t i = 0; i < UTIL_COUNT(types); i++)
        if (types[i].name == name && types[i].apis & apis)
            return &types[i];
    return NULL;
}

static bool packed_type_suits(const gl_context *ctx, const pixel_format *format, const pixel_type *type) {
    if (type->count == 2) /* NV_read_depth also reads depth alone into one */
        return format->kind == GL_PIXELS_DEPTH_STENCIL ||
               (gl_is_es(ctx) && format->kind == GL_PIXELS_DEPTH && type->name == GL_UNSIGNED_INT_24_8);
    if (type->count == 3)
        return format->name == GL_RGB || (format->name == GL_RGB_INTEGER && type->integer != FORMAT_FLOAT);
    if (format->name == GL_ABGR_EXT) /* its extension knows only the packed types of equal channels */
        return type->bits[0] == type->bits[3];
    /* EXT_texture_type_2_10_10_10_REV */
    if (gl_is_es(ctx) && format->name == GL_RGB && type->name == GL_UNSIGNED_INT_2_10_10_10_REV)
        return true;
    return format->count == 4;
}

/* GL_NO_ERROR if they go together. */
static GLenum pair_error(const gl_context *ctx, const pixel_format *format, const pixel_type *type) {
    GLenum mismatch = gl_is_es(ctx) ? GL_INVALID_OPERATION : GL_INVALID_ENUM;
    if (type->name == GL_BITMAP)
        return format->kind == GL_PIXELS_COLOR_INDEX || format->kind == GL_PIXELS_STENCIL ? GL_NO_ERROR : mismatch;
    if (format->kind == GL_PIXELS_DEPTH_STENCIL && type->count != 2)
        return mismatch;
    if (type->count && !packed_type_suits(ctx, format, type))
        return GL_INVALID_OPERATION;
    if (format->kind == GL_PIXELS_INTEGER && type->integer == FORMAT_FLOAT)
        return mismatch;
    return GL_NO_ERROR;
}

static format_layout compose(const pixel_format *format, const pixel_type *type) {
    bool holds_integers =
        format->kind == GL_PIXELS_INTEGER || format->kind == GL_PIXELS_COLOR_INDEX || format->kind == GL_PIXELS_STENCIL;
    format_encoding encoding = holds_integers ? type->integer : type->normalized;
    format_layout layout = {.size_bytes = type->bytes, .encoding = encoding};
    if (type->count) {
        memcpy(layout.bits, type->bits, format->count);
        memcpy(layout.shift, type->shift, format->count);
    } else {
        layout = format_array_layout(encoding, type->bytes * 8, format->count);
    }
    memcpy(layout.swizzle, format->swizzle, sizeof layout.swizzle);
    return layout;
}

static format_layout packed_stencil(const pixel_type *type) {
    format_layout layout = format_stencil_layout;
    layout.size_bytes = type->bytes;
    layout.shift[0] = type->shift[1];
    return layout;
}

bool gl_pixel_layout_exists(const gl_context *ctx, GLenum format_name, GLenum type_name) {
    const pixel_format *format = find_format(format_name, 1u << ctx->profile);
    const pixel_type *type = find_type(type_name, 1u << ctx->profile);
    return format && type && !pair_error(ctx, format, type);
}

bool gl_parse_pixel_layout(gl_call *call, GLenum format_name, GLenum type_name, gl_pixel_layout *out) {
    const pixel_format *format = find_format(format_name, 1u << call->ctx->profile);
    const pixel_type *type = find_type(type_name, 1u << call->ctx->profile);
    if (!format)
        return gl_reject_enum(call, "pixel format", format_name);
    if (!type)
        return gl_reject_enum(call, "pixel type", type_name);
    GLenum error = pair_error(call->ctx, format, type);
    if (error)
        return gl_reject(call, error, "type %s does not go with format %s", gl_enum_name(type_name),
                         gl_enum_name(format_name));

    *out = (gl_pixel_layout){format_name, type_name, format->kind, .element_bytes = UTIL_CLAMP(type->bytes, 1, 4)};
    if (type_name == GL_BITMAP)
        return true;
    format_layout layout = compose(format, type);
    out->pixel_bytes = layout.size_bytes;
    out->layouts[format->kind == GL_PIXELS_STENCIL ? GL_PLANE_STENCIL : GL_PLANE_MAIN] = layout;
    if (format->kind == GL_PIXELS_DEPTH_STENCIL)
        out->layouts[GL_PLANE_STENCIL] = packed_stencil(type);
    return true;
}

bool gl_is_integer_pixel_format(GLenum format) {
    const pixel_format *found = find_format(format, GL_IN_ALL);
    return found && found->kind == GL_PIXELS_INTEGER;
}

gl_pixel_kind gl_pixel_kind_of(const format_info *format) {
    switch (format->base) {
    case GL_DEPTH_COMPONENT:
        return GL_PIXELS_DEPTH;
    case GL_STENCIL_INDEX:
        return GL_PIXELS_STENCIL;
    case GL_DEPTH_STENCIL:
        return GL_PIXELS_DEPTH_STENCIL;
    default:
        return format_is_integer(&format->layout) ? GL_PIXELS_INTEGER : GL_PIXELS_COLOR;
    }
}

static GLenum natural_format(const format_info *format) {
    gl_pixel_kind kind = gl_pixel_kind_of(format);
    if (kind != GL_PIXELS_COLOR && kind != GL_PIXELS_INTEGER)
        return format->base;
    for (size_t i = 0; i < UTIL_COUNT(formats); i++)
        if (formats[i].kind == kind && memcmp(formats[i].swizzle, format->layout.swizzle, 4) == 0)
            return formats[i].name;
    return kind == GL_PIXELS_INTEGER ? GL_RGBA_INTEGER : GL_RGBA;
}

static bool type_matches(const pixel_type *type, const format_layout *layout) {
    uint32_t encoding = layout->encoding == FORMAT_SRGB ? FORMAT_UNORM : layout->encoding;
    if (encoding != type->normalized && encoding != type->integer)
        return false;
    if (!type->count) {
        bool whole_bytes = layout->bits[0] % 8 == 0 || layout->compression;
        return whole_bytes && type->bytes == (layout->bits[0] > 16 ? 4 : util_div_up(layout->bits[0], 8));
    }
    return memcmp(type->bits, layout->bits, 3) == 0 && memcmp(type->shift, layout->shift, 3) == 0;
}

static GLenum natural_type(const format_info *format) {
    if (format->base == GL_DEPTH_STENCIL)
        return format->layout.encoding == FORMAT_FLOAT ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : GL_UNSIGNED_INT_24_8;
    for (size_t i = 0; i < UTIL_COUNT(types) && format->base != GL_STENCIL_INDEX; i++)
        if (type_matches(&types[i], &format->layout))
            return types[i].name;
    return GL_UNSIGNED_BYTE;
}

void gl_natural_pixel_format(const format_info *format, GLenum *pixel_format_name, GLenum *type) {
    *pixel_format_name = natural_format(format);
    *type = natural_type(format);
    if (*pixel_format_name == GL_RGB && *type == GL_UNSIGNED_INT_2_10_10_10_REV)
        *pixel_format_name = GL_RGBA;
}
