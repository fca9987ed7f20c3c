#include "kernel/convert.h"

#include "ir/math.h"

enum {
    SMALL_FLOAT_EXPONENT_BITS = 5, /* of 10- and 11-bit floats, halves and the shared exponent alike */
    SMALL_FLOAT_BIAS = 15,
    HALF_MAGNITUDE_BITS = 15,
    SHARED_MANTISSA_BITS = 9,
    SHARED_EXPONENT_SHIFT = 27,
    FLOAT_MANTISSA_BITS = 23,
    FLOAT_BIAS = 127,
};

static uint32_t low_bits(uint32_t count) {
    return count >= 32 ? UINT32_MAX : (1u << count) - 1;
}

static ir_value shift_left(ir_builder *b, ir_value x, uint32_t count) {
    return count ? ir_shl(b, x, ir_u32(b, count)) : x;
}

static ir_value shift_right(ir_builder *b, ir_value x, uint32_t count) {
    return count ? ir_ushr(b, x, ir_u32(b, count)) : x;
}

/* Memory */

/* The part of a texel that starts `start` bytes into it. */
static ir_memory texel_part(ir_builder *b, const format_layout *layout, ir_memory texel, uint32_t start) {
    uint32_t size = layout->size_bytes;
    bool is_one_access = size <= 2 || (size % 4 == 0 && size <= 16);
    if (!is_one_access && (texel.access & IR_ACCESS_STEPS_WITH_LANE)) {
        if (texel.offset != IR_NONE)
            texel.base = ir_pointer_add(b, texel.base, texel.offset);
        ir_value lane = ir_lane_index(b);
        texel.offset = ir_imul(b, lane, ir_u32(b, size));
        texel.access &= ~(uint32_t)IR_ACCESS_STEPS_WITH_LANE;
    }
    texel.displacement += start;
    return texel;
}

void kernel_emit_load_texel(ir_builder *b, const format_layout *layout, ir_memory from, ir_value *words) {
    uint32_t whole = layout->size_bytes / 4, rest = layout->size_bytes % 4;
    if (whole == 1)
        words[0] = ir_load(b, IR_I32, texel_part(b, layout, from, 0));
    for (uint32_t word = 0; whole > 1 && word < whole; word += 4)
        ir_load_vector(b, IR_I32, UTIL_MIN(whole - word, 4), texel_part(b, layout, from, word * 4), words + word);
    if (rest)
        words[whole] = ir_load_narrow(b, UTIL_MIN(rest, 2), texel_part(b, layout, from, whole * 4));
    if (rest == 3) {
        ir_value third = ir_load_narrow(b, 1, texel_part(b, layout, from, whole * 4 + 2));
        words[whole] = ir_ior(b, words[whole], shift_left(b, third, 16));
    }
}

void kernel_emit_store_texel(ir_builder *b, const format_layout *layout, ir_memory to, const ir_value *words) {
    uint32_t whole = layout->size_bytes / 4, rest = layout->size_bytes % 4;
    if (whole == 1)
        ir_store(b, texel_part(b, layout, to, 0), words[0]);
    for (uint32_t word = 0; whole > 1 && word < whole; word += 4)
        ir_store_vector(b, UTIL_MIN(whole - word, 4), texel_part(b, layout, to, word * 4), words + word);
    if (rest)
        ir_store_narrow(b, UTIL_MIN(rest, 2), texel_part(b, layout, to, whole * 4), words[whole]);
    if (rest == 3) {
        ir_value third = shift_right(b, words[whole], 16);
        ir_store_narrow(b, 1, texel_part(b, layout, to, whole * 4 + 2), third);
    }
}

/* Its own inverse. */
static ir_value swap_bytes(ir_builder *b, const format_layout *layout, ir_value word) {
    if (layout->swap_bytes < 2)
        return word;
    return ir_shuffle_bytes(b, word, layout->swap_bytes == 2 ? 0x02030001 : 0x00010203);
}

/* sRGB (GL 4.6 §8.24 and §17.3.7) */

static const float SRGB_TOE_SLOPE = 12.92f;

ir_value kernel_emit_srgb_to_linear(ir_builder *b, ir_value encoded) {
    /* The curve is 1 + (1 - x) P(x), which keeps white exact, to within 0.011%. */
    static const float SERIES[] = {-0.99913919f, -0.964192152f, -0.47177577f,
                                   0.329401642f, -0.278641164f, 0.112830207f};
    ir_value one = ir_f32(b, 1);
    ir_value slope = ir_fpolynomial(b, encoded, SERIES, UTIL_COUNT(SERIES));
    ir_value curve = ir_ffma(b, ir_fsub(b, one, encoded), slope, one);
    ir_value toe = ir_fmul(b, encoded, ir_f32(b, 1 / SRGB_TOE_SLOPE));
    return ir_select(b, ir_fle(b, encoded, ir_f32(b, 0.04045f)), toe, curve);
}

ir_value kernel_emit_linear_to_srgb(ir_builder *b, ir_value linear) {
    /* A polynomial in the square root, to within a twenty-fifth of an 8-bit step. */
    static const float SERIES[] = {-0.0422282152f, 1.57519375f, -1.89893054f, 3.89666825f,
                                   -5.00028202f,   3.41639704f, -0.946966915f};
    ir_value root = ir_fsqrt(b, linear);
    ir_value curve = ir_fpolynomial(b, root, SERIES, UTIL_COUNT(SERIES));
    ir_value toe = ir_fmul(b, linear, ir_f32(b, SRGB_TOE_SLOPE));
    return ir_select(b, ir_flt(b, linear, ir_f32(b, 0.0031308f)), toe, curve);
}

static bool byte_is_on_curve(const format_layout *layout, uint32_t byte) {
    for (uint32_t c = 0; c < 3; c++)
        if (layout->swizzle[c] <= FORMAT_W && layout->shift[layout->swizzle[c]] == 8 * byte)
            return true;
    return false;
}

/* The sRGB curve as its straight toe, plus a quartic in how far the code is past that. It is right to a fifth of a
 * code's step, or 1/2000 if that is less, and exact for black and white. Alpha is all toe, with a slope of one. */
void kernel_emit_srgb_to_fixed(ir_builder *b, const format_layout *layout, ir_value word, uint32_t count,
                               ir_value *parts) {
    enum { TOE_CODES = 10, TOE_SLOPE = 5080, UNIT_SLOPE = 65281, SQUARE = 39440, CUBE = 34792, MINUS_FOURTH = 8286 };
    uint32_t toes = 0, slopes[4];
    for (uint32_t byte = 0; byte < 4; byte++) {
        toes |= (byte_is_on_curve(layout, byte) ? TOE_CODES : 0xffu) << 8 * byte;
        slopes[byte] = byte_is_on_curve(layout, byte) ? TOE_SLOPE : UNIT_SLOPE;
    }
    ir_value inverse = ir_inot(b, word);
    ir_value excess = ir_inot(b, ir_uadd_saturate_8x4(b, inverse, ir_u32(b, toes)));
    for (uint32_t part = 0; part < count; part++) {
        uint32_t doubled = kernel_halves(part, part + count) * 0x101; /* which makes a byte a 16-bit fraction */
        ir_value t = ir_shuffle_bytes(b, excess, doubled), code = ir_shuffle_bytes(b, word, doubled);
        ir_value series = ir_umul_high_16x2(b, t, ir_u32(b, kernel_halves(MINUS_FOURTH, MINUS_FOURTH)));
        series = ir_umul_high_16x2(b, t, ir_sub_16x2(b, ir_u32(b, kernel_halves(CUBE, CUBE)), series));
        series = ir_add_16x2(b, series, ir_u32(b, kernel_halves(SQUARE, SQUARE)));
        ir_value curve = ir_umul_high_16x2(b, series, ir_umul_high_16x2(b, t, t));
        ir_value toe = ir_umul_high_16x2(b, code, ir_u32(b, kernel_halves(slopes[part], slopes[part + count])));
        parts[part] = ir_add_16x2(b, toe, curve);
    }
}

static bool is_srgb_component(const format_layout *layout, int component) {
    return layout->encoding == FORMAT_SRGB && component >= 0 && component < 3;
}

/* Unpacking */

ir_value kernel_emit_unsigned_field(ir_builder *b, ir_value word, uint32_t shift, uint32_t count) {
    if (shift + count == 32)
        return shift_right(b, word, shift);
    if (shift && shift % 8 == 0 && count == 8)
        return ir_shuffle_bytes(b, word, 0x80808000 | shift / 8);
    ir_value shifted = shift_right(b, word, shift);
    return ir_iand(b, shifted, ir_u32(b, low_bits(count)));
}

ir_value kernel_emit_signed_field(ir_builder *b, ir_value word, uint32_t shift, uint32_t count) {
    if (count == 32)
        return word;
    ir_value at_top = shift_left(b, word, 32 - shift - count);
    return ir_sshr(b, at_top, ir_u32(b, 32 - count));
}

/* code / largest (GL 4.6 §2.3.5.1). A reciprocal serves only where the largest code still gives exactly 1. */
static ir_value normalize(ir_builder *b, ir_value code, uint32_t largest) {
    if (largest >> 24) {
        ir_value wide = largest >> 31 ? ir_convert_unsigned(b, IR_F64, code) : ir_convert_signed(b, IR_F64, code);
        return ir_convert_signed(b, IR_F32, ir_fmul(b, wide, ir_f64(b, 1.0 / largest)));
    }
    ir_value number = ir_convert_signed(b, IR_F32, code);
    float reciprocal = 1 / (float)largest;
    if (largest >> 16 || reciprocal * (float)largest != 1)
        return ir_fdiv(b, number, ir_f32(b, (float)largest));
    return ir_fmul(b, number, ir_f32(b, reciprocal));
}

static ir_value unpack_double(ir_builder *b, const ir_value words[2]) {
    ir_value low = ir_convert_unsigned(b, IR_I64, words[0]);
    ir_value high = ir_convert_unsigned(b, IR_I64, words[1]);
    ir_value bits = ir_ior(b, low, ir_shl(b, high, ir_u64(b, 32)));
    return ir_convert_signed(b, IR_F32, ir_bitcast(b, IR_F64, bits));
}

static ir_value unpack_float(ir_builder *b, ir_value code, uint32_t bits) {
    if (bits == 32)
        return ir_bitcast(b, IR_F32, code);
    return ir_half_to_f32(b, bits == 16 ? code : shift_left(b, code, HALF_MAGNITUDE_BITS - bits));
}

/* 2^exponent, for exponent + offset in the range of normal floats. */
static ir_value power_of_two(ir_builder *b, ir_value exponent, int32_t offset) {
    ir_value biased = ir_iadd(b, exponent, ir_i32(b, FLOAT_BIAS + offset));
    return ir_bitcast(b, IR_F32, shift_left(b, biased, FLOAT_MANTISSA_BITS));
}

static ir_value unpack_shared_exponent(ir_builder *b, ir_value word, ir_value mantissa) {
    ir_value exponent = shift_right(b, word, SHARED_EXPONENT_SHIFT);
    ir_value scale = power_of_two(b, exponent, -SMALL_FLOAT_BIAS - SHARED_MANTISSA_BITS);
    return ir_fmul(b, ir_convert_signed(b, IR_F32, mantissa), scale);
}

static bool has_signed_codes(const format_layout *layout) {
    format_encoding encoding = layout->encoding;
    return encoding == FORMAT_SNORM || encoding == FORMAT_SINT || encoding == FORMAT_SSCALED ||
           encoding == FORMAT_FIXED;
}

static ir_value unpack_channel(ir_builder *b, const format_layout *layout, const ir_value *words, uint32_t channel) {
    uint32_t bits = layout->bits[channel], shift = layout->shift[channel] % 32;
    words += layout->shift[channel] / 32;
    if (bits == 64)
        return unpack_double(b, words);
    ir_value word = swap_bytes(b, layout, words[0]);
    ir_value code = has_signed_codes(layout) ? kernel_emit_signed_field(b, word, shift, bits)
                                             : kernel_emit_unsigned_field(b, word, shift, bits);
    ir_value value;
    switch (layout->encoding) {
    case FORMAT_UNORM:
    case FORMAT_SRGB:
        value = normalize(b, code, low_bits(bits));
        if (is_srgb_component(layout, format_stored_component(layout, channel)))
            value = kernel_emit_srgb_to_linear(b, value);
        return value;
    case FORMAT_SNORM:
        value = normalize(b, code, low_bits(bits - 1));
        return ir_fmax(b, value, ir_f32(b, -1));
    case FORMAT_FLOAT:
        return unpack_float(b, bits == 16 ? shift_right(b, word, shift) : code, bits); /* a half needs no mask */
    case FORMAT_USCALED:
        return bits == 32 ? ir_convert_unsigned(b, IR_F32, code) : ir_convert_signed(b, IR_F32, code);
    case FORMAT_SSCALED:
        return ir_convert_signed(b, IR_F32, code);
    case FORMAT_FIXED:
        value = ir_convert_signed(b, IR_F32, code);
        return ir_fmul(b, value, ir_f32(b, 0x1p-16f));
    case FORMAT_SHARED_EXPONENT:
        return unpack_shared_exponent(b, word, code);
    default:
        return code;
    }
}

ir_value kernel_emit_swizzle(ir_builder *b, const ir_value channels[4], uint32_t swizzle, bool is_integer) {
    if (swizzle <= FORMAT_W)
        return channels[swizzle];
    bool is_one = swizzle == FORMAT_ONE;
    return is_integer ? ir_u32(b, is_one) : ir_f32(b, is_one);
}

void kernel_emit_unpack(ir_builder *b, const format_layout *layout, const ir_value *words, ir_value rgba[4]) {
    ir_value channels[4] = {IR_NONE};
    for (uint32_t channel = 0; channel < 4; channel++)
        if (format_stored_component(layout, channel) >= 0)
            channels[channel] = unpack_channel(b, layout, words, channel);
    for (uint32_t component = 0; component < 4; component++)
        rgba[component] = kernel_emit_swizzle(b, channels, layout->swizzle[component], format_is_integer(layout));
}

/* Packing */

static float largest_small_float(uint32_t mantissa_bits) {
    return 65536.0f - (float)(32768u >> mantissa_bits);
}

/* A NaN goes through, and later packs as zero. */
static ir_value clamp_signed_fraction(ir_builder *b, ir_value value) {
    ir_value raised = ir_fmax(b, ir_f32(b, -1), value);
    return ir_fmin(b, ir_f32(b, 1), raised);
}

static ir_value clamp_integer(ir_builder *b, ir_value value, uint32_t bits, bool is_signed) {
    if (bits >= 32)
        return value;
    if (!is_signed)
        return ir_umin(b, value, ir_u32(b, low_bits(bits)));
    ir_value lowered = ir_smin(b, value, ir_u32(b, low_bits(bits - 1)));
    return ir_smax(b, lowered, ir_u32(b, ~low_bits(bits - 1)));
}

ir_value kernel_emit_clamp_to_format(ir_builder *b, const format_layout *layout, uint32_t component, ir_value value) {
    uint32_t channel = layout->swizzle[component];
    switch (layout->encoding) {
    case FORMAT_UNORM:
    case FORMAT_SRGB:
        return ir_fsaturate(b, value);
    case FORMAT_SNORM:
        return clamp_signed_fraction(b, value);
    case FORMAT_UINT:
    case FORMAT_SINT:
        return channel > FORMAT_W ? value : clamp_integer(b, value, layout->bits[channel], has_signed_codes(layout));
    case FORMAT_SHARED_EXPONENT:
        return ir_fclamp(b, value, 0, largest_small_float(SHARED_MANTISSA_BITS - 1));
    default:
        return value;
    }
}

/* Bits for a channel, with some above it that may be set: those are known, so one xor clears them for a whole word. */
typedef struct {
    ir_value bits;
    uint32_t known_excess;
} packed_code;

static packed_code truncated_code(ir_builder *b, ir_value code, uint32_t bits) {
    return (packed_code){bits == 32 ? code : ir_iand(b, code, ir_u32(b, low_bits(bits)))};
}

static ir_value rounded_product(ir_builder *b, ir_value value, uint32_t factor) {
    ir_value wide = ir_convert_signed(b, IR_F64, value);
    return ir_fround(b, ir_fmul(b, wide, ir_f64(b, factor)));
}

static packed_code pack_unorm(ir_builder *b, ir_value value, uint32_t bits) {
    if (bits > 24)
        return (packed_code){ir_convert_unsigned(b, IR_I32, rounded_product(b, value, low_bits(bits)))};
    ir_value largest = ir_f32(b, (float)low_bits(bits));
    if (bits > 16)
        return (packed_code){ir_f32_to_i32_rounded(b, ir_fmul(b, value, largest))};
    /* Floats from 2^23 on are whole numbers, so this sum is rounded just once and ends in the code. */
    ir_value sum = ir_ffma(b, value, largest, ir_f32(b, 0x1p23f));
    return (packed_code){ir_bitcast(b, IR_I32, sum), util_float_bits(0x1p23f)};
}

static packed_code pack_snorm(ir_builder *b, ir_value value, uint32_t bits) {
    uint32_t largest = low_bits(bits - 1);
    if (bits > 24)
        return truncated_code(b, ir_convert_signed(b, IR_I32, rounded_product(b, value, largest)), bits);
    ir_value scaled = ir_fmul(b, value, ir_f32(b, (float)largest));
    return truncated_code(b, ir_f32_to_i32_rounded(b, scaled), bits);
}

/* GL 4.6 §2.3.4.3: negative numbers become zero and large ones the largest finite; infinity and NaN stay. */
static ir_value pack_small_float(ir_builder *b, ir_value value, uint32_t bits) {
    uint32_t mantissa_bits = bits - SMALL_FLOAT_EXPONENT_BITS;
    uint32_t dropped_bits = FLOAT_MANTISSA_BITS - mantissa_bits;
    ir_value finite = ir_fclamp(b, value, 0, largest_small_float(mantissa_bits));

    /* Adding a number whose last place is the result's rounds to that place. It is fixed among the denormals. */
    ir_value normal = ir_fmax(b, finite, ir_f32(b, 0x1p-14f));
    ir_value binade = ir_bitcast(b, IR_I32, normal);
    binade = ir_iand(b, binade, ir_u32(b, 0x7f800000));
    ir_value rounder = ir_bitcast(b, IR_F32, ir_iadd(b, binade, ir_u32(b, dropped_bits << FLOAT_MANTISSA_BITS)));
    ir_value rounded = ir_fsub(b, ir_fadd(b, finite, rounder), rounder);

    ir_value is_special = ir_inot(b, ir_fle(b, value, ir_f32(b, 0x1.fffffep127f)));
    ir_value half = ir_f32_to_half(b, ir_select(b, is_special, value, rounded));
    return kernel_emit_unsigned_field(b, half, HALF_MAGNITUDE_BITS - bits, bits);
}

static ir_value pack_float(ir_builder *b, ir_value value, uint32_t bits) {
    if (bits == 32)
        return ir_bitcast(b, IR_I32, value);
    return bits == 16 ? ir_f32_to_half(b, value) : pack_small_float(b, value, bits);
}

static packed_code pack_scaled(ir_builder *b, ir_value value, uint32_t bits, bool is_signed) {
    ir_value rounded = ir_fround(b, value);
    ir_value code = is_signed ? ir_convert_signed(b, IR_I32, rounded) : ir_convert_unsigned(b, IR_I32, rounded);
    return truncated_code(b, clamp_integer(b, code, bits, is_signed), bits);
}

static packed_code pack_channel(ir_builder *b, const format_layout *layout, ir_value value, uint32_t bits) {
    switch (layout->encoding) {
    case FORMAT_UNORM:
    case FORMAT_SRGB:
        return pack_unorm(b, value, bits);
    case FORMAT_SNORM:
        return pack_snorm(b, value, bits);
    case FORMAT_FLOAT:
        return (packed_code){pack_float(b, value, bits)};
    case FORMAT_USCALED:
    case FORMAT_SSCALED:
        return pack_scaled(b, value, bits, has_signed_codes(layout));
    case FORMAT_FIXED:
        return pack_scaled(b, ir_fmul(b, value, ir_f32(b, 0x1p16f)), bits, true);
    case FORMAT_SINT:
        return truncated_code(b, value, bits);
    default:
        return (packed_code){value};
    }
}

/* GL 4.6 §8.5.2. */
static ir_value pack_shared_exponent(ir_builder *b, const format_layout *layout, const ir_value rgb[3]) {
    ir_value largest = ir_fmax(b, ir_fmax(b, rgb[0], rgb[1]), rgb[2]);
    /* Rounding the largest mantissa first carries into the exponent when it would overflow. */
    ir_value bits = ir_bitcast(b, IR_I32, largest);
    ir_value rounded = ir_iadd(b, bits, ir_u32(b, 1u << (FLOAT_MANTISSA_BITS - SHARED_MANTISSA_BITS)));
    ir_value exponent = shift_right(b, rounded, FLOAT_MANTISSA_BITS);
    exponent = ir_isub(b, exponent, ir_u32(b, FLOAT_BIAS - SMALL_FLOAT_BIAS - 1));
    exponent = ir_smax(b, exponent, ir_u32(b, 0));
    ir_value scale = power_of_two(b, ir_ineg(b, exponent), SMALL_FLOAT_BIAS + SHARED_MANTISSA_BITS);

    ir_value word = shift_left(b, exponent, SHARED_EXPONENT_SHIFT);
    for (uint32_t component = 0; component < 3; component++) {
        ir_value mantissa = ir_f32_to_i32_truncated(b, ir_ffma(b, rgb[component], scale, ir_f32(b, 0.5f)));
        word = ir_ior(b, word, shift_left(b, mantissa, layout->shift[layout->swizzle[component]]));
    }
    return word;
}

static ir_value pack_word(ir_builder *b, const format_layout *layout, const ir_value rgba[4], uint32_t index) {
    ir_value word = ir_u32(b, 0);
    uint32_t constant = 0;
    for (uint32_t channel = 0; channel < 4; channel++) {
        uint32_t bits = layout->bits[channel], shift = layout->shift[channel] % 32;
        if (!bits || layout->shift[channel] / 32 != index)
            continue;
        int component = format_stored_component(layout, channel);
        if (component < 0) { /* padding is all ones, so that RGBX is also opaque RGBA */
            constant ^= low_bits(bits) << shift;
            continue;
        }
        ir_value value = rgba[component];
        if (is_srgb_component(layout, component))
            value = kernel_emit_linear_to_srgb(b, value);
        packed_code code = pack_channel(b, layout, value, bits);
        word = ir_ixor(b, word, shift_left(b, code.bits, shift));
        constant ^= code.known_excess << shift;
    }
    return ir_ixor(b, word, ir_u32(b, constant));
}

void kernel_emit_pack_in_range(ir_builder *b, const format_layout *layout, const ir_value rgba[4], ir_value *words) {
    for (uint32_t index = 0; index < kernel_texel_words(layout); index++) {
        ir_value word = layout->encoding == FORMAT_SHARED_EXPONENT ? pack_shared_exponent(b, layout, rgba)
                                                                   : pack_word(b, layout, rgba, index);
        words[index] = swap_bytes(b, layout, word);
    }
}

void kernel_emit_pack(ir_builder *b, const format_layout *layout, const ir_value rgba[4], ir_value *words) {
    ir_value clamped[4] = {IR_NONE};
    UTIL_FOR_EACH_BIT(component, format_stored_components(layout)) {
        clamped[component] = kernel_emit_clamp_to_format(b, layout, component, rgba[component]);
    }
    kernel_emit_pack_in_range(b, layout, clamped, words);
}
