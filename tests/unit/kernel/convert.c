#include "kernel/convert.h"

#include "format/table.h"
#include "reference.h"
#include "support/lanes.h"

#include <math.h>

/* Inputs are a texel's words, then a colour. Outputs are the texel's colour, the texel again, and the colour's words.
 */
enum { COLOR_INPUT = 4, REPACKED = 4, PACKED = 8 };

static void emit_both_ways(ir_builder *b, const void *data) {
    const format_layout *layout = data;
    ir_value words[4], rgba[4], color[4], repacked[4], packed[4];
    for (uint32_t i = 0; i < 4; i++) {
        words[i] = lane_input(b, IR_I32, i);
        color[i] = lane_input(b, format_is_integer(layout) ? IR_I32 : IR_F32, COLOR_INPUT + i);
    }
    kernel_emit_unpack(b, layout, words, rgba);
    kernel_emit_pack(b, layout, rgba, repacked);
    kernel_emit_pack(b, layout, color, packed);
    for (uint32_t i = 0; i < 4; i++)
        lane_output(b, i, rgba[i]);
    for (uint32_t i = 0; i < kernel_texel_words(layout); i++) {
        lane_output(b, REPACKED + i, repacked[i]);
        lane_output(b, PACKED + i, packed[i]);
    }
}

static double lane_number(const format_layout *layout, const lane_values *values, uint32_t index, uint32_t lane) {
    if (layout->encoding == FORMAT_SINT)
        return values->i[index][lane];
    return layout->encoding == FORMAT_UINT ? (double)values->u[index][lane] : values->f[index][lane];
}

static void unpack_lane(const format_layout *layout, const lane_values *values, uint32_t first, uint32_t lane,
                        double rgba[4]) {
    uint32_t words[4];
    for (uint32_t i = 0; i < 4; i++)
        words[i] = values->u[first + i][lane];
    reference_unpack(layout, words, rgba);
}

static void randomize(const format_layout *layout, uint64_t *seed, lane_data *data) {
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        uint32_t words[4] = {0};
        reference_random_texel(layout, seed, words);
        for (uint32_t i = 0; i < 4; i++) {
            data->in.u[i][lane] = words[i];
            data->in.f[COLOR_INPUT + i][lane] = test_random_between(seed, -1.25f, 1.25f);
            if (format_is_integer(layout))
                data->in.i[COLOR_INPUT + i][lane] = (int32_t)test_random(seed) >> lane * 2;
        }
    }
}

static void check_packed(const format_layout *layout, const lane_data *data, uint32_t lane) {
    double stored[4];
    unpack_lane(layout, &data->out, PACKED, lane, stored);
    UTIL_FOR_EACH_BIT(c, format_stored_components(layout)) {
        double value = lane_number(layout, &data->in, COLOR_INPUT + c, lane), tolerance = 0;
        double range = ldexp(1, layout->bits[layout->swizzle[c]]);
        if (layout->encoding == FORMAT_UINT) {
            value = fmin(value, range - 1);
        } else if (layout->encoding == FORMAT_SINT) {
            value = fmax(fmin(value, range / 2 - 1), -range / 2);
        } else if (layout->encoding == FORMAT_SHARED_EXPONENT) {
            value = fmax(value, 0);
            tolerance = fmax(fmax(stored[0], stored[1]), stored[2]) / 511;
        } else {
            value = layout->encoding == FORMAT_FLOAT && layout->bits[0] < 16 ? fmax(value, 0)
                                                                             : reference_clamp(layout, value);
            tolerance = reference_rounding(layout, c, value) + 0x1p-24;
        }
        if (!(fabs(stored[c] - value) <= tolerance))
            fail_msg("encoding %d, %d bits: %g is stored as %g", layout->encoding, layout->bits[0], value, stored[c]);
    }
}

static void check_unpacked(const format_layout *layout, const lane_data *data, uint32_t lane) {
    double expected[4], again[4];
    unpack_lane(layout, &data->in, 0, lane, expected);
    unpack_lane(layout, &data->out, REPACKED, lane, again);
    double precision = layout->encoding == FORMAT_SRGB ? 2e-4 : format_is_integer(layout) ? 0 : 0x1p-23;
    for (uint32_t c = 0; c < 4; c++) {
        assert_true(fabs(lane_number(layout, &data->out, c, lane) - expected[c]) <= precision * fabs(expected[c]));
        bool fits_a_float = layout->bits[0] <= 24 || layout->encoding >= FORMAT_UINT;
        assert_true(again[c] == expected[c] || !fits_a_float);
    }
}

static void check_layout(const format_layout *layout, uint64_t *seed) {
    jit_code *code = lanes_compile(emit_both_ways, layout);
    for (int round = 0; round < 40; round++) {
        lane_data data = {0};
        randomize(layout, seed, &data);
        lanes_run(code, NULL, &data);
        for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
            check_unpacked(layout, &data, lane);
            check_packed(layout, &data, lane);
        }
    }
    jit_code_destroy(code);
}

TEST(every_format_unpacks_and_packs_as_the_specification_says) {
    uint64_t seed = 1;
    size_t count;
    const format_info *formats = format_table(&count);
    for (size_t i = 0; i < count; i++)
        if (formats[i].layout.size_bytes && !formats[i].layout.compression)
            check_layout(&formats[i].layout, &seed);
    format_layout unorm32 = format_array_layout(FORMAT_UNORM, 32, 3),
                  snorm32 = format_array_layout(FORMAT_SNORM, 32, 2);
    check_layout(&unorm32, &seed);
    check_layout(&snorm32, &seed);
}

static lane_data convert_once(format_layout layout, uint32_t word, float color) {
    jit_code *code = lanes_compile(emit_both_ways, &layout);
    lane_data data = {0};
    data.in.u[0][0] = word;
    data.in.f[COLOR_INPUT][0] = color;
    lanes_run(code, NULL, &data);
    jit_code_destroy(code);
    return data;
}

TEST(the_largest_code_of_any_width_is_exactly_one) {
    for (uint8_t bits = 1; bits <= 32; bits++) {
        format_layout layout = format_array_layout(FORMAT_UNORM, 32, 1);
        layout.bits[0] = bits;
        lane_data data = convert_once(layout, UINT32_MAX, 1);
        assert_true(data.out.f[0][0] == 1);
        assert_int_equal(data.out.u[PACKED][0], UINT32_MAX >> (32 - bits));
    }
    assert_true(convert_once(format_array_layout(FORMAT_SRGB, 8, 1), 255, 0).out.f[0][0] == 1);
}

TEST(nan_is_stored_as_zero_in_fixed_point) {
    assert_int_equal(convert_once(format_array_layout(FORMAT_UNORM, 8, 1), 0, NAN).out.u[PACKED][0], 0);
    assert_int_equal(convert_once(format_array_layout(FORMAT_SNORM, 16, 1), 0, NAN).out.u[PACKED][0], 0);
}

TEST(small_floats_keep_infinity_and_nan_but_never_round_up_to_them) {
    format_layout layout = format_array_layout(FORMAT_FLOAT, 16, 1);
    layout.bits[0] = 11;
    assert_int_equal(convert_once(layout, 0, INFINITY).out.u[PACKED][0], 0x7c0);
    assert_int_equal(convert_once(layout, 0, -INFINITY).out.u[PACKED][0], 0);
    assert_int_equal(convert_once(layout, 0, 1e9f).out.u[PACKED][0], 0x7bf);
    assert_true(convert_once(layout, 0, NAN).out.u[PACKED][0] > 0x7c0);
}

TEST(swapped_bytes_are_put_right_both_ways) {
    format_layout layout = format_array_layout(FORMAT_UINT, 16, 2);
    layout.swap_bytes = 2;
    lane_data data = convert_once(layout, 0x11223344, 0);
    assert_int_equal(data.out.u[0][0], 0x4433);
    assert_int_equal(data.out.u[1][0], 0x2211);
    assert_int_equal(data.out.u[REPACKED][0], 0x11223344);
}
