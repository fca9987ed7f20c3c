#include "kernel/blend.h"

#include "format/table.h"
#include "kernel/convert.h"
#include "reference.h"
#include "support/lanes.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <math.h>

enum { SOURCE, SECOND, CONSTANT, TARGET }; /* four inputs each */

typedef struct {
    kernel_blend blend;
    format_layout layout;
} blend_case;

static void emit_case(ir_builder *b, const void *data) {
    const blend_case *c = data;
    kernel_blend normalized = kernel_blend_normalize(&c->blend, &c->layout);
    ir_value stored[4], words[4];
    kernel_blend_inputs inputs = {.stored = kernel_blend_reads_target(&normalized, &c->layout) ? stored : NULL};
    for (uint32_t i = 0; i < 4; i++) {
        inputs.color[i] = lane_input(b, IR_F32, SOURCE * 4 + i);
        inputs.second_color[i] = lane_input(b, IR_F32, SECOND * 4 + i);
        inputs.constant[i] = lane_input(b, IR_F32, CONSTANT * 4 + i);
        stored[i] = lane_input(b, IR_I32, TARGET * 4 + i);
    }
    kernel_emit_blend(b, &normalized, &c->layout, &inputs, words);
    for (uint32_t i = 0; i < kernel_texel_words(&c->layout); i++)
        lane_output(b, i, words[i]);
}

static double factor_value(uint32_t factor, double colors[4][4], uint32_t c) {
    const double values[] = {0,
                             colors[SOURCE][c],
                             colors[SOURCE][3],
                             colors[TARGET][c],
                             colors[TARGET][3],
                             colors[CONSTANT][c],
                             colors[CONSTANT][3],
                             colors[SECOND][c],
                             colors[SECOND][3],
                             c == 3 ? 1 : fmin(colors[SOURCE][3], 1 - colors[TARGET][3])};
    double value = values[factor & ~KERNEL_FACTOR_ONE_MINUS];
    return factor & KERNEL_FACTOR_ONE_MINUS ? 1 - value : value;
}

static double blended_value(const blend_case *test, double colors[4][4], uint32_t c) {
    kernel_blend_equation equation = c == 3 ? test->blend.alpha : test->blend.rgb;
    double source = colors[SOURCE][c] * factor_value(equation.src_factor, colors, c);
    double target = colors[TARGET][c] * factor_value(equation.dst_factor, colors, c);
    const double results[] = {source + target, source - target, target - source,
                              fmin(colors[SOURCE][c], colors[TARGET][c]), fmax(colors[SOURCE][c], colors[TARGET][c])};
    return test->blend.write_mask >> c & 1 ? reference_clamp(&test->layout, results[equation.op]) : colors[TARGET][c];
}

static uint8_t random_factor(uint64_t *seed) {
    uint8_t factor = test_random(seed) % (KERNEL_FACTOR_SRC_ALPHA_SATURATE + 1);
    bool inverts = factor != KERNEL_FACTOR_SRC_ALPHA_SATURATE && test_random(seed) % 2;
    return inverts ? factor | KERNEL_FACTOR_ONE_MINUS : factor;
}

static kernel_blend_equation random_equation(uint64_t *seed) {
    kernel_blend_equation equation = {test_random(seed) % 2 ? KERNEL_BLEND_ADD : test_random(seed) % 5};
    equation.src_factor = random_factor(seed);
    equation.dst_factor = random_factor(seed);
    if (test_random(seed) % 3 == 0 && equation.src_factor != KERNEL_FACTOR_SRC_ALPHA_SATURATE)
        equation.dst_factor = equation.src_factor ^ KERNEL_FACTOR_ONE_MINUS;
    return equation;
}

static void check_once(const blend_case *test, const jit_code *code, uint64_t *seed) {
    lane_data data = {0};
    double colors[4][4], result[4];
    uint32_t words[4] = {0};
    reference_random_texel(&test->layout, seed, words);
    reference_unpack(&test->layout, words, colors[TARGET]);
    for (uint32_t i = 0; i < TARGET * 4; i++) {
        data.in.f[i][0] = test_random_between(seed, -0.5f, 1.25f);
        colors[i / 4][i % 4] = reference_clamp(&test->layout, data.in.f[i][0]);
    }
    for (uint32_t i = 0; i < 4; i++)
        data.in.u[TARGET * 4 + i][0] = words[i];
    lanes_run(code, NULL, &data);
    for (uint32_t i = 0; i < 4; i++)
        words[i] = data.out.u[i][0];
    reference_unpack(&test->layout, words, result);
    UTIL_FOR_EACH_BIT(c, format_stored_components(&test->layout)) {
        double expected = blended_value(test, colors, c);
        double slack = test->layout.encoding == FORMAT_SRGB ? 3e-4
                       : format_is_unorm8(&test->layout)    ? 0.012 / 255
                                                            : 1e-6;
        assert_true(fabs(result[c] - expected) <= reference_rounding(&test->layout, c, expected) + slack);
    }
}

TEST(blending_rounds_the_exact_result_of_any_equation) {
    static const GLenum formats[] = {GL_RGBA8,   GL_RGB8,        GL_RGB565,  GL_RGB10_A2,   GL_SRGB8_ALPHA8,
                                     GL_RGBA16F, GL_RGBA8_SNORM, GL_RGBA32F, GL_INTENSITY8, GL_ALPHA8};
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        blend_case test = {{.blend = true}, format_find(formats[round % UTIL_COUNT(formats)])->layout};
        test.blend.rgb = random_equation(&seed);
        test.blend.alpha = random_equation(&seed);
        test.blend.write_mask = test_random(&seed) % 4 ? 0xf : test_random(&seed) % 16;
        jit_code *code = lanes_compile(emit_case, &test);
        for (int i = 0; i < 10; i++)
            check_once(&test, code, &seed);
        jit_code_destroy(code);
    }
}

TEST(logic_ops_follow_their_truth_tables_in_the_written_channels) {
    const uint8_t s = 0x33, d = 0x55;
    const uint8_t expected[16] = {0,        s & d,    s & ~d,   s,      ~s & d,   d,      s ^ d,    s | d,
                                  ~(s | d), ~(s ^ d), 0xff ^ d, s | ~d, 0xff ^ s, ~s | d, ~(s & d), 0xff};
    for (uint8_t op = 0; op < 16; op++) {
        blend_case test = {{.write_mask = 1, .logic = true, .logic_op = op}, format_find(GL_RG8)->layout};
        jit_code *code = lanes_compile(emit_case, &test);
        lane_data data = {.in.f = {{(float)s / 255}}};
        data.in.u[(size_t)TARGET * 4][0] = 0x7700 | d;
        lanes_run(code, NULL, &data);
        assert_int_equal(data.out.u[0][0], 0x7700 | expected[op]);
        jit_code_destroy(code);
    }
}

/* Opaque colours give the function itself. The values follow from ES 3.2 tables 15.3 and 15.4. */
TEST(advanced_equations_give_their_functions_where_both_colors_cover) {
    static const float source[4] = {0.2f, 0.6f, 1, 1}, target[4] = {0.8f, 0.16f, 0, 1};
    static const float expected[][3] = {{0.16f, 0.096f, 0},
                                        {0.84f, 0.664f, 1},
                                        {0.68f, 0.192f, 0},
                                        {0.2f, 0.16f, 0},
                                        {0.8f, 0.6f, 1},
                                        {1, 0.4f, 0},
                                        {0, 0, 0},
                                        {0.32f, 0.328f, 1},
                                        {0.704f, 0.20767f, 0},
                                        {0.6f, 0.44f, 1},
                                        {0.68f, 0.568f, 1},
                                        {0.0104f, 0.4104f, 0.8104f},
                                        {0.8f, 0.16f, 0},
                                        {0.0104f, 0.4104f, 0.8104f},
                                        {0.9896f, 0.3496f, 0.1896f}};
    for (size_t i = 0; i < UTIL_COUNT(expected); i++) {
        uint8_t op = (uint8_t)(KERNEL_BLEND_MULTIPLY + i);
        blend_case test = {{true, {op}, {op}, 0xf}, format_find(GL_RGBA32F)->layout};
        lane_data data = {0};
        for (uint32_t c = 0; c < 4; c++) {
            data.in.f[c][0] = source[c];
            data.in.f[c][1] = source[c] / 2;
            data.in.f[TARGET * 4 + c][0] = data.in.f[TARGET * 4 + c][1] = target[c];
        }
        jit_code *code = lanes_compile(emit_case, &test);
        lanes_run(code, NULL, &data);
        for (uint32_t c = 0; c < 3; c++) {
            assert_float_equal(data.out.f[c][0], expected[i][c], 1e-4);
            assert_float_equal(data.out.f[c][1], (expected[i][c] + target[c]) / 2, 1e-4);
        }
        assert_true(data.out.f[3][1] == 1);
        jit_code_destroy(code);
    }
}
