#include "reference.h"

#include "support/test.h"

#include <math.h>

static uint32_t read_bits(const void *texel, uint32_t shift, uint32_t count) {
    uint32_t value = 0;
    for (uint32_t bit = 0; bit < count; bit++)
        value |= (uint32_t)(((const uint8_t *)texel)[(shift + bit) / 8] >> (shift + bit) % 8 & 1) << bit;
    return value;
}

static int mantissa_bits(uint32_t bits) {
    return bits == 32 ? 23 : bits == 16 ? 10 : (int)bits - 5;
}

static double small_float(uint32_t code, uint32_t bits) {
    int places = mantissa_bits(bits), exponent = (int)(code >> places & 31);
    double fraction = ldexp(code & ((1u << places) - 1), -places), sign = code >> 15 ? -1 : 1;
    if (exponent == 31)
        return fraction != 0 ? NAN : sign * INFINITY;
    return sign * (exponent ? ldexp(1 + fraction, exponent - 15) : ldexp(fraction, -14));
}

static double channel_value(const format_layout *layout, const void *texel, uint32_t channel) {
    uint32_t bits = layout->bits[channel], code = read_bits(texel, layout->shift[channel], bits);
    double range = ldexp(1, (int)bits), with_sign = code >= range / 2 ? code - range : code;
    double fraction = code / (range - 1);
    switch (layout->encoding) {
    case FORMAT_SRGB:
        if (format_stored_component(layout, channel) < 3)
            return fraction <= 0.04045 ? fraction / 12.92 : pow((fraction + 0.055) / 1.055, 2.4);
        return fraction;
    case FORMAT_UNORM:
        return fraction;
    case FORMAT_SNORM:
        return fmax(with_sign / (range / 2 - 1), -1);
    case FORMAT_SINT:
    case FORMAT_SSCALED:
        return with_sign;
    case FORMAT_FIXED:
        return with_sign / 65536;
    case FORMAT_FLOAT:
        return bits == 32 ? util_bits_float(code) : small_float(code, bits);
    case FORMAT_SHARED_EXPONENT:
        return ldexp(code, (int)read_bits(texel, 27, 5) - 24);
    default:
        return code;
    }
}

void reference_unpack(const format_layout *layout, const void *texel, double rgba[4]) {
    for (uint32_t c = 0; c < 4; c++) {
        uint32_t source = layout->swizzle[c];
        rgba[c] = source <= FORMAT_W ? channel_value(layout, texel, source) : source == FORMAT_ONE;
    }
}

void reference_random_texel(const format_layout *layout, uint64_t *seed, void *texel) {
    bool has_exponent = layout->encoding == FORMAT_FLOAT || layout->encoding == FORMAT_SHARED_EXPONENT;
    for (bool is_modest = false; !is_modest;) {
        for (uint32_t byte = 0; byte < layout->size_bytes; byte++)
            ((uint8_t *)texel)[byte] = (uint8_t)test_random(seed);
        for (uint32_t word = 0; has_exponent && layout->bits[0] == 32 && word < layout->size_bytes / 4u; word++) {
            float value = test_random_between(seed, -2, 2);
            memcpy((float *)texel + word, &value, sizeof value);
        }
        double rgba[4];
        reference_unpack(layout, texel, rgba);
        is_modest =
            !has_exponent || (fabs(rgba[0]) <= 2 && fabs(rgba[1]) <= 2 && fabs(rgba[2]) <= 2 && fabs(rgba[3]) <= 2);
    }
}

double reference_clamp(const format_layout *layout, double value) {
    if (layout->encoding == FORMAT_FLOAT)
        return value;
    return fmin(fmax(value, layout->encoding == FORMAT_SNORM ? -1 : 0), 1);
}

double reference_rounding(const format_layout *layout, uint32_t component, double value) {
    int bits = layout->bits[layout->swizzle[component]];
    if (layout->encoding == FORMAT_FLOAT)
        return ldexp(fmax(fabs(value), 0x1p-14), -mantissa_bits(bits) - 1);
    double half_step = 0.5 / (ldexp(1, bits - (layout->encoding == FORMAT_SNORM)) - 1);
    if (layout->encoding == FORMAT_SRGB && component < 3)
        return 1.08 * half_step * fmax(2.4 / 1.055 * pow(value, 1.4 / 2.4), 1 / 12.0); /* the curve's slope */
    return half_step;
}
