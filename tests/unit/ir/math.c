#include "ir/math.h"

#include "support/lanes.h"

#include <math.h>

typedef enum { SIN, COS, ASIN, ACOS, ATAN2, EXP2, LOG2, POW, CUBE, FUNCTION_COUNT } function;

static void emit_all(ir_builder *b, const void *data) {
    ir_value x = lane_input(b, IR_F32, 0), y = lane_input(b, IR_F32, 1);
    lane_output(b, SIN, ir_fsin(b, x));
    lane_output(b, COS, ir_fcos(b, x));
    lane_output(b, ASIN, ir_fasin(b, x));
    lane_output(b, ACOS, ir_facos(b, x));
    lane_output(b, ATAN2, ir_fatan2(b, x, y));
    lane_output(b, EXP2, ir_fexp2(b, x));
    lane_output(b, LOG2, ir_flog2(b, x));
    lane_output(b, POW, ir_fpow(b, x, y));
    lane_output(b, CUBE, ir_fpow(b, x, ir_f32(b, 3)));
}

static float evaluate(function f, float x, float y) {
    static jit_code *code;
    if (!code)
        code = lanes_compile(emit_all, NULL);
    lane_data data = {.in.f = {{x}, {y}}};
    lanes_run(code, NULL, &data);
    return data.out.f[f][0];
}

static void expect_close(function f, double (*reference)(double), float low, float high, double absolute,
                         double relative) {
    uint64_t seed = f;
    for (int i = 0; i < 2000; i++) {
        float x = test_random_between(&seed, low, high);
        double expected = reference(x), actual = evaluate(f, x, 0);
        if (!(fabs(actual - expected) <= absolute + relative * fabs(expected)))
            fail_msg("function %d of %.9g is %.9g, not %.9g", f, x, actual, expected);
    }
}

TEST(math_functions_are_within_a_few_units_of_the_last_place) {
    expect_close(SIN, sin, -1000, 1000, 2e-7, 0);
    expect_close(SIN, sin, -1e-3f, 1e-3f, 0, 2e-7);
    expect_close(COS, cos, -1000, 1000, 2e-7, 0);
    expect_close(ASIN, asin, -1, 1, 0, 6e-7);
    expect_close(ACOS, acos, -1, 1, 0, 6e-7);
    expect_close(EXP2, exp2, -125, 127.9f, 0, 3e-7);
    expect_close(LOG2, log2, 0.5f, 2, 0, 4e-7);
    expect_close(LOG2, log2, 2, 1e9f, 0, 2e-7);
}

TEST(math_functions_of_two_arguments_are_close) {
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        float x = test_random_between(&seed, -4, 4), y = test_random_between(&seed, -4, 4);
        assert_true(fabs(evaluate(ATAN2, x, y) - atan2(x, y)) < 2e-6);
        assert_true(fabs(evaluate(POW, fabsf(x), y) / pow(fabsf(x), y) - 1) < 4e-6);
    }
}

TEST(math_functions_are_exact_where_programs_count_on_it) {
    assert_true(evaluate(SIN, 0, 0) == 0);
    assert_true(evaluate(COS, 0, 0) == 1);
    assert_true(evaluate(SIN, (float)M_PI_2, 0) == 1);
    assert_true(evaluate(COS, (float)M_PI, 0) == -1);
    assert_true(evaluate(ACOS, 1, 0) == 0);
    assert_true(evaluate(ACOS, 1.0000001f, 0) == 0);
    assert_true(evaluate(ATAN2, 0, 0) == 0);
    for (int exponent = -126; exponent < 128; exponent++) {
        assert_true(evaluate(EXP2, (float)exponent, 0) == ldexpf(1, exponent));
        assert_true(evaluate(LOG2, ldexpf(1, exponent), 0) == (float)exponent);
    }
    assert_true(evaluate(POW, 0, 0.01f) == 0);
    assert_true(evaluate(POW, 0, 0) == 1);
    assert_true(evaluate(POW, 1, 77.7f) == 1);
    assert_true(evaluate(CUBE, -3, 0) == -27);
}

TEST(math_functions_stay_sensible_at_the_extremes) {
    assert_true(evaluate(EXP2, 128, 0) == INFINITY);
    assert_true(evaluate(EXP2, -INFINITY, 0) == 0);
    assert_true(isnan(evaluate(EXP2, NAN, 0)));
    assert_true(evaluate(LOG2, 0, 0) == -INFINITY);
    assert_true(evaluate(LOG2, INFINITY, 0) == INFINITY);
    assert_true(fabs(evaluate(ATAN2, INFINITY, -INFINITY) - 3 * M_PI_4) < 2e-6);
    for (int exponent = 20; exponent < 127; exponent++) {
        assert_true(fabsf(evaluate(SIN, ldexpf(1.3f, exponent), 0)) <= 1);
        assert_true(fabsf(evaluate(COS, ldexpf(1.3f, exponent), 0)) <= 1);
    }
}
