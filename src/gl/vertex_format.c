/* The formats of vertex attributes: which are allowed where, and how their bits lie. */
#include "gl/dispatch.h"

#include <math.h>

typedef enum {
    BYTE = 1 << 0,
    UNSIGNED_BYTE = 1 << 1,
    SHORT = 1 << 2,
    UNSIGNED_SHORT = 1 << 3,
    INT = 1 << 4,
    UNSIGNED_INT = 1 << 5,
    HALF = 1 << 6,
    FLOAT = 1 << 7,
    DOUBLE = 1 << 8,
    FIXED = 1 << 9,
    PACKED = 1 << 10,
    UNSIGNED_PACKED = 1 << 11,
    PACKED_FLOAT = 1 << 12,
    UNSIGNED_INT64 = 1 << 13,
    SIGNED_TYPES = BYTE | SHORT | INT | PACKED,
    INTEGER_TYPES = BYTE | UNSIGNED_BYTE | SHORT | UNSIGNED_SHORT | INT | UNSIGNED_INT,
    REAL_TYPES = HALF | FLOAT | DOUBLE,
    PACKED_TYPES = PACKED | UNSIGNED_PACKED,
} type_set;

static type_set classify(GLenum type) {
    if (type >= GL_BYTE && type <= GL_UNSIGNED_INT)
        return BYTE << (type - GL_BYTE);
    switch (type) {
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
        return HALF;
    case GL_FLOAT:
        return FLOAT;
    case GL_DOUBLE:
        return DOUBLE;
    case GL_UNSIGNED_INT64_ARB:
        return UNSIGNED_INT64;
    case GL_FIXED:
        return FIXED;
    case GL_INT_2_10_10_10_REV:
        return PACKED;
    case GL_UNSIGNED_INT_2_10_10_10_REV:
        return UNSIGNED_PACKED;
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
        return PACKED_FLOAT;
    default:
        return 0;
    }
}

typedef struct {
    uint32_t types;
    GLint min_size, max_size;
    bool takes_bgra;
} format_choice;

/* GL 4.6 compatibility table 10.3 */
static format_choice choice_for(uint32_t attribute, gl_attribute_reading reading) {
    switch (attribute) {
    case GL_ATTRIBUTE_POSITION:
        return (format_choice){SHORT | INT | REAL_TYPES | PACKED_TYPES, 2, 4};
    case GL_ATTRIBUTE_NORMAL:
        return (format_choice){BYTE | SHORT | INT | REAL_TYPES | PACKED_TYPES, 3, 3};
    case GL_ATTRIBUTE_COLOR:
    case GL_ATTRIBUTE_SECONDARY_COLOR:
        return (format_choice){INTEGER_TYPES | REAL_TYPES | PACKED_TYPES, 3, 4, true};
    case GL_ATTRIBUTE_FOG_COORD:
        return (format_choice){REAL_TYPES, 1, 1};
    case GL_ATTRIBUTE_COLOR_INDEX:
        return (format_choice){UNSIGNED_BYTE | SHORT | INT | FLOAT | DOUBLE, 1, 1};
    case GL_ATTRIBUTE_EDGE_FLAG:
        return (format_choice){UNSIGNED_BYTE, 1, 1};
    default:
        break;
    }
    if (attribute >= GL_ATTRIBUTE_TEX_COORD)
        return (format_choice){SHORT | INT | REAL_TYPES | PACKED_TYPES, 1, 4};
    if (reading == GL_READ_AS_INTEGER || reading == GL_READ_AS_DOUBLE)
        return (format_choice){reading == GL_READ_AS_INTEGER ? INTEGER_TYPES : DOUBLE | UNSIGNED_INT64, 1, 4};
    return (format_choice){INTEGER_TYPES | REAL_TYPES | FIXED | PACKED_TYPES | PACKED_FLOAT, 1, 4, true};
}

static bool validate_bgra(gl_call *call, gl_attribute_format format) {
    if (!(classify(format.type) & (UNSIGNED_BYTE | PACKED_TYPES)))
        return gl_reject(call, GL_INVALID_OPERATION, "GL_BGRA does not go with %s", gl_enum_name(format.type));
    return format.reading == GL_READ_AS_NORMALIZED ||
           gl_reject(call, GL_INVALID_OPERATION, "GL_BGRA must be normalized");
}

bool gl_validate_attribute_format(gl_call *call, uint32_t attribute, gl_attribute_format format) {
    format_choice choice = choice_for(attribute, format.reading);
    type_set type = classify(format.type);
    bool is_es = gl_is_es(call->ctx);
    if (!(type & choice.types) || (is_es && type & (DOUBLE | PACKED_FLOAT)) ||
        (!is_es && format.type == GL_HALF_FLOAT_OES))
        return gl_reject_enum(call, "type for this array", format.type);
    if (format.size == GL_BGRA && choice.takes_bgra && !is_es)
        return validate_bgra(call, format);
    if (format.size < choice.min_size || format.size > choice.max_size)
        return gl_reject(call, GL_INVALID_VALUE, "size %d is not from %d to %d", format.size, choice.min_size,
                         choice.max_size);
    GLint needed = type & PACKED_TYPES ? choice.max_size : type == PACKED_FLOAT ? 3 : format.size;
    if (format.size != needed)
        return gl_reject(call, GL_INVALID_OPERATION, "%s needs size %d, not %d", gl_enum_name(format.type), needed,
                         format.size);
    return true;
}

static format_encoding encoding_of(type_set type, gl_attribute_reading reading) {
    if (type & (REAL_TYPES | PACKED_FLOAT))
        return FORMAT_FLOAT;
    if (type == FIXED)
        return FORMAT_FIXED;
    bool is_signed = type & SIGNED_TYPES;
    if (reading == GL_READ_AS_INTEGER)
        return is_signed ? FORMAT_SINT : FORMAT_UINT;
    if (reading == GL_READ_AS_NORMALIZED)
        return is_signed ? FORMAT_SNORM : FORMAT_UNORM;
    return is_signed ? FORMAT_SSCALED : FORMAT_USCALED;
}

static uint32_t bits_of(type_set type) {
    if (type & (BYTE | UNSIGNED_BYTE))
        return 8;
    if (type & (SHORT | UNSIGNED_SHORT | HALF))
        return 16;
    return type == DOUBLE ? 64 : 32;
}

format_layout gl_attribute_layout(gl_attribute_format format) {
    if (format.reading == GL_READ_AS_DOUBLE) /* as words; gl_bind_upper_halves sees to a third and a fourth */
        return format_array_layout(FORMAT_UINT, 32, 2 * UTIL_MIN(format.size, 2));
    type_set type = classify(format.type);
    format_encoding encoding = encoding_of(type, format.reading);
    format_layout layout = format_array_layout(encoding, bits_of(type), format.size == GL_BGRA ? 4 : format.size);
    if (type & (PACKED_TYPES | PACKED_FLOAT)) {
        static const uint8_t bits[2][4] = {{10, 10, 10, 2}, {11, 11, 10, 0}};
        static const uint8_t shifts[2][4] = {{0, 10, 20, 30}, {0, 11, 22, 0}};
        layout.size_bytes = 4;
        memcpy(layout.bits, bits[type == PACKED_FLOAT], sizeof layout.bits);
        memcpy(layout.shift, shifts[type == PACKED_FLOAT], sizeof layout.shift);
    }
    if (format.size == GL_BGRA) {
        layout.swizzle[0] = FORMAT_Z;
        layout.swizzle[2] = FORMAT_X;
    }
    return layout;
}

/* GL 4.6 §2.3.4.3 and §2.3.4.4: five bits of exponent, and no sign. */
static float unpack_small_float(uint32_t bits, uint32_t mantissa_bits) {
    uint32_t mantissa = bits & ((1U << mantissa_bits) - 1);
    int exponent = (int)(bits >> mantissa_bits);
    if (exponent == 31)
        return mantissa ? NAN : INFINITY;
    uint32_t significand = exponent ? mantissa | 1U << mantissa_bits : mantissa;
    return ldexpf((float)significand, UTIL_MAX(exponent, 1) - 15 - (int)mantissa_bits);
}

static float unpack_channel(const format_layout *layout, uint32_t channel, uint32_t packed) {
    uint32_t width = layout->bits[channel];
    uint32_t largest = (1U << width) - 1;
    uint32_t bits = packed >> layout->shift[channel] & largest;
    int32_t signed_bits = (int32_t)(bits << (32 - width)) >> (32 - width);
    switch (layout->encoding) {
    case FORMAT_FLOAT:
        return unpack_small_float(bits, width - 5);
    case FORMAT_UNORM:
        return gl_unorm_to_float(bits, largest);
    case FORMAT_SNORM:
        return gl_snorm_to_float(signed_bits, (int32_t)(largest / 2));
    case FORMAT_SSCALED:
        return (float)signed_bits;
    default:
        return (float)bits;
    }
}

bool gl_unpack_attribute(gl_call *call, GLenum type, bool normalized, uint32_t size, GLuint packed, gl_vec4 *value) {
    if (!(classify(type) & (size < 4 ? PACKED_TYPES | PACKED_FLOAT : PACKED_TYPES)))
        return gl_reject_enum(call, "packed type", type);
    format_layout layout =
        gl_attribute_layout((gl_attribute_format){4, type, normalized ? GL_READ_AS_NORMALIZED : GL_READ_AS_FLOAT});
    *value = (gl_vec4){0, 0, 0, 1};
    for (uint32_t i = 0; i < size; i++)
        (*value)[i] = unpack_channel(&layout, i, packed);
    return true;
}
