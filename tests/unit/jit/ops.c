/* Every arithmetic op, at every type that it takes, with each source varying, uniform or constant. */
#include "ir/emit.h"
#include "ir/math.h"
#include "unit/jit/harness.h"

#include <math.h>

typedef enum { VARYING, UNIFORM, CONSTANT, SOURCE_KIND_COUNT } source_kind;

static bool takes_type(ir_op op, ir_type type) {
    if (op == IR_SELECT || op == IR_BITCAST)
        return type != IR_BOOL || op == IR_SELECT;
    if (op <= IR_FLE || (op >= IR_FLOAT_TO_S32 && op <= IR_FLOAT_TO_U64))
        return ir_type_is_float(type);
    if (op == IR_F32_TO_HALF || op == IR_F32_TO_I32_ROUNDED || op == IR_F32_TO_I32_TRUNCATED || op == IR_F32_TO_F64)
        return type == IR_F32;
    if (op == IR_F64_TO_F32 || op == IR_TRUNCATE)
        return type == (op == IR_TRUNCATE ? IR_I64 : IR_F64);
    if (type == IR_BOOL)
        return op == IR_IAND || op == IR_IOR || op == IR_IXOR || op == IR_IEQ || op == IR_INE;
    bool takes_i64 = op <= IR_SLE || (op >= IR_SIGNED_TO_F32 && op <= IR_UNSIGNED_TO_F64);
    return type == IR_I32 || (type == IR_I64 && takes_i64);
}

static ir_type result_type(ir_op op, ir_type type) {
    static const ir_type same_size[] = {[IR_I32] = IR_F32, [IR_F32] = IR_I32, [IR_I64] = IR_F64, [IR_F64] = IR_I64};
    return op == IR_BITCAST ? same_size[type] : ir_ops[op].result_type ? ir_ops[op].result_type : type;
}

static ir_value make_source(harness *h, uint64_t *seed, ir_type type, source_kind kind, uint32_t *input_bytes) {
    if (kind == CONSTANT)
        return ir_constant(h->b, type, type == IR_BOOL ? test_random(seed) % 2 : harness_random_bits(seed, type));
    ir_memory from = {ir_parameter(h->b, 0), IR_NONE, *input_bytes, kind == VARYING ? IR_ACCESS_STEPS_WITH_LANE : 0};
    for (uint32_t lane = 0; lane < h->lanes; lane++) {
        uint64_t bits = type == IR_BOOL ? test_random(seed) % 2 : harness_random_bits(seed, type);
        memcpy(h->input + *input_bytes, &bits, ir_type_bytes(type));
        *input_bytes += ir_type_bytes(type);
    }
    return ir_load(h->b, type, from);
}

static bool op_agrees(ir_op op, ir_type type, uint32_t kinds, uint64_t seed) {
    harness *h = harness_create(16);
    ir_builder *b = h->b;
    h->input[0] = 1;
    ir_value one = ir_load_field(b, IR_I32, ir_parameter(b, 0), 0);
    uint32_t input_bytes = 32;
    for (uint32_t round = 0; round < 10; round++) {
        ir_value sources[3] = {0};
        for (uint32_t i = 0, rest = kinds; i < ir_ops[op].source_count; i++, rest /= SOURCE_KIND_COUNT) {
            ir_type source_type = op == IR_SELECT && i == 2 ? IR_BOOL : type;
            sources[i] = make_source(h, &seed, source_type, rest % SOURCE_KIND_COUNT, &input_bytes);
        }
        uint32_t pattern = op == IR_SHUFFLE_BYTES ? test_random(&seed) & 0x83038303 : 0;
        /* Appended as it is, so that the interpreter's answer owes nothing to the builder's algebra. */
        ir_instr instr = {op, result_type(op, type), ir_ops[op].source_count, .sources = sources, .details = {pattern}};
        ir_value result = harness_canonical(b, ir_append(b, &instr), one);
        ir_store(b, (ir_memory){ir_parameter(b, 1), IR_NONE, round * 128, IR_ACCESS_STEPS_WITH_LANE}, result);
    }
    bool agrees = harness_run(h);
    harness_destroy(h);
    return agrees;
}

static uint32_t count_failures(ir_op op, ir_type type) {
    static const uint32_t combinations[] = {0, 3, 9, 27};
    uint32_t failures = 0;
    for (uint32_t kinds = 0; kinds < combinations[ir_ops[op].source_count]; kinds++) {
        for (uint64_t seed = 0; seed < 12 / ir_ops[op].source_count; seed++) {
            if (op_agrees(op, type, kinds, seed + 100 * (uint64_t)kinds))
                continue;
            print_error("%s of type %u, with source kinds %u, seed %u\n", ir_ops[op].name, type, kinds, (unsigned)seed);
            failures++;
            break;
        }
    }
    return failures;
}

TEST(every_op_has_its_stated_meaning_when_compiled) {
    uint32_t failures = 0;
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        for (ir_type type = IR_BOOL; type <= IR_F64 && ir_op_is_arithmetic(op); type++)
            failures += takes_type(op, type) ? count_failures(op, type) : 0;
    }
    assert_int_equal(failures, 0);
}

/* These go by way of estimates, which only some numbers would show to be too far out. */
TEST(wide_divisions_and_conversions_are_exact) {
    static const ir_op ops[] = {IR_UDIV, IR_SDIV, IR_UREM, IR_SREM, IR_SIGNED_TO_F32, IR_UNSIGNED_TO_F32};
    for (uint64_t seed = 0; seed < 1200; seed++)
        assert_true(op_agrees(ops[seed % 6], IR_I64, seed / 6 % 2 * SOURCE_KIND_COUNT * CONSTANT, 5000 + seed));
}

TEST(division_by_a_constant_is_exact_for_integers) {
    for (uint64_t seed = 0; seed < 600; seed++)
        assert_true(
            op_agrees(seed % 2 ? IR_UDIV : IR_SREM, seed % 3 ? IR_I32 : IR_I64, SOURCE_KIND_COUNT * CONSTANT, seed));
}

static void divide_quickly(const float dividends[32], float divisor, float quotients[32]) {
    harness *h = harness_create(32);
    memcpy(h->input, dividends, 32 * sizeof(float));
    ir_value x = ir_load(h->b, IR_F32, (ir_memory){ir_parameter(h->b, 0), .access = IR_ACCESS_STEPS_WITH_LANE});
    ir_value quotient = ir_fdiv_quickly(h->b, x, ir_f32(h->b, divisor));
    ir_store(h->b, (ir_memory){ir_parameter(h->b, 1), .access = IR_ACCESS_STEPS_WITH_LANE}, quotient);
    assert_true(harness_run(h));
    memcpy(quotients, h->output, 32 * sizeof(float));
    harness_destroy(h);
}

TEST(division_by_a_constant_is_exact_for_its_multiples_and_within_an_ulp_elsewhere) {
    uint64_t seed = 1;
    for (int32_t whole = -300; whole <= 300; whole++) {
        float divisor = whole ? (float)whole : 0.1f, dividends[32] = {INFINITY, 0}, quotients[32];
        for (uint32_t i = 2; i < 32; i++)
            dividends[i] = i < 16 ? (float)((int32_t)(test_random(&seed) % 50000) * whole) : (float)test_random(&seed);
        divide_quickly(dividends, divisor, quotients);
        for (uint32_t i = 0; i < 32; i++) {
            uint32_t exact = util_float_bits(dividends[i] / divisor), slack = i >= 16;
            assert_in_range(util_float_bits(quotients[i]), exact - slack, exact + slack);
        }
    }
}
