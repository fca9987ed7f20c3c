#include "unit/jit/harness.h"

#include "util/fp_mode.h"

#include <math.h>
#include <stdlib.h>

harness *harness_create(uint32_t lanes) {
    harness *h = aligned_alloc(32, sizeof *h);
    assert_non_null(h);
    memset(h, 0, sizeof *h);
    h->lanes = lanes;
    h->b = ir_builder_create(&h->arena);
    return h;
}

void harness_destroy(harness *h) {
    util_arena_free(&h->arena);
    free(h);
}

/* Counts the suspensions in the output's first word. */
static void run_with_suspensions(harness *h, const jit_code *code) {
    void *frame = aligned_alloc(64, jit_code_frame_bytes(code));
    assert_non_null(frame);
    memset(frame, 0xa5, jit_code_frame_bytes(code));
    for (bool more = jit_start(code, h->input, h->output, frame); more; more = jit_resume(code, frame))
        ++*(uint32_t *)h->output;
    free(frame);
}

static void run_once(harness *h, jit_code *code) {
    assert_non_null(code);
    memset(h->output, 0, sizeof h->output);
    util_fp_mode previous = util_fp_mode_enter();
    if (h->suspends)
        run_with_suspensions(h, code);
    else
        jit_run(code, h->input, h->output);
    util_fp_mode_leave(previous);
    jit_code_destroy(code);
}

static void assert_valid(harness *h, const ir_function *function) {
    const char *fault = ir_validate(&h->arena, function);
    if (fault) {
        ir_print(stderr, function);
        fail_msg("%s", fault);
    }
}

bool harness_run(harness *h) {
    const ir_function *function = ir_builder_finish(h->b);
    assert_valid(h, function);
    run_once(h, jit_create_interpreted(function, h->lanes));
    const uint32_t *expected = util_arena_copy(&h->arena, h->output, sizeof h->output);
    if (h->is_inlined) {
        ir_builder *b = ir_builder_create(&h->arena);
        ir_inline(b, ir_optimize(&h->arena, function), NULL, NULL);
        function = ir_builder_finish(b);
    }
    assert_valid(h, ir_optimize(&h->arena, function));
    run_once(h, jit_compile(&h->arena, function, h->lanes, "test"));

    const uint32_t *actual = (const uint32_t *)h->output;
    for (uint32_t word = 0; word < HARNESS_OUTPUT_BYTES / 4; word++) {
        if (actual[word] != expected[word]) {
            print_error("output byte 0x%x: 0x%08x compiled, 0x%08x interpreted\n", word * 4, actual[word],
                        expected[word]);
            return false;
        }
    }
    return true;
}

static double random_real(uint64_t *seed) {
    static const double edges[] = {0,       1,        0.5,    1.5,    2.5,    255,      65504,    65520, 0x1p-14,
                                   0x1p-25, 0x1p24,   0x1p31, 0x1p32, 0x1p63, 0x1p64,   1e-40,    3e38,  1e-310,
                                   1e300,   0x1p-126, 2,      3,      0.25,   0x1.8p31, INFINITY, NAN};
    double sign = test_random(seed) % 3 ? 1 : -1;
    if (test_random(seed) % 3 == 0)
        return sign * edges[test_random(seed) % UTIL_COUNT(edges)];
    double fraction = test_random(seed) * 0x1p-32 + test_random(seed) * 0x1p-64;
    return sign * ldexp(fraction, (int)(test_random(seed) % 4 ? test_random(seed) % 6 : test_random(seed) % 60 - 20));
}

uint64_t harness_random_bits(uint64_t *seed, ir_type type) {
    if (ir_type_is_float(type)) {
        double real = random_real(seed);
        uint64_t bits;
        memcpy(&bits, &real, sizeof bits);
        return type == IR_F32 ? util_float_bits((float)real) : bits;
    }
    uint32_t width = 8 * ir_type_bytes(type);
    uint64_t bits = test_random(seed);
    bits = bits << 32 | test_random(seed);
    switch (test_random(seed) % 7) {
    case 0:
        bits = bits % 5 - 2;
        break;
    case 1:
        bits %= 40;
        break;
    case 2:
        bits = (UINT64_C(1) << bits % width) - (bits >> 63);
        break;
    case 3:
        bits = (UINT64_C(1) << (width - 1)) - bits % 2;
        break;
    case 4:
        bits >>= test_random(seed) % 64;
        break;
    default:
        break;
    }
    return bits & ir_type_mask(type);
}

ir_value harness_canonical(ir_builder *b, ir_value x, ir_value one) {
    ir_type type = ir_type_of(b, x);
    if (!ir_type_is_float(type))
        return x;
    ir_value flushed = ir_fmul(b, x, ir_convert_signed(b, type, one));
    ir_value is_nan = ir_fne(b, x, x);
    return ir_select(b, is_nan, ir_constant(b, type, 0x7fc00000), flushed);
}
