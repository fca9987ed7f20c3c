#include "harness.h"
#include "ir/routine.h"

#include <sys/mman.h>

static ir_memory output_row(ir_builder *b, uint32_t row) {
    return (ir_memory){ir_parameter(b, 1), IR_NONE, 256 * row, IR_ACCESS_STEPS_WITH_LANE};
}

/* Gives its argument times `factor`, that of the neighbouring lane, and which lanes are active. */
static jit_code *make_routine(harness *h, uint32_t factor, bool is_interpreted) {
    ir_builder *b = ir_builder_create(&h->arena);
    ir_begin_routine(b);
    ir_value x = ir_routine_argument(b, IR_I32, 3);
    ir_set_routine_result(b, 0, ir_imul(b, x, ir_u32(b, factor)));
    ir_set_routine_result(b, 1, ir_quad_swizzle(b, x, IR_QUAD(1, 0, 3, 2)));
    ir_set_routine_result(b, 2, ir_ballot(b, ir_bool(b, true)));
    ir_end_routine(b);
    ir_function *function = ir_builder_finish(b);
    return is_interpreted ? jit_create_interpreted(function, h->lanes)
                          : jit_compile(&h->arena, function, h->lanes, "routine");
}

TEST(each_lane_calls_its_own_routine_and_sees_its_neighbours) {
    for (uint32_t lanes = 8; lanes <= 32; lanes *= 2) {
        harness *h = harness_create(lanes);
        jit_code *routines[2] = {make_routine(h, 3, false), make_routine(h, 5, true)};
        memcpy(h->input, routines, sizeof routines);

        ir_builder *b = h->b;
        ir_value lane = ir_lane_index(b), which;
        ir_label each = ir_begin_each_value(b, ir_iand(b, lane, ir_u32(b, 1)), &which);
        ir_memory slot = {ir_parameter(b, 0), ir_shl(b, which, ir_u32(b, 3)), 0, IR_ACCESS_CONSTANT};
        ir_routine_call call = {ir_load(b, IR_PTR, slot), .arguments[3] = lane,
                                .result_types = {IR_I32, IR_I32, IR_I32}};
        ir_value results[3];
        ir_call_routine(b, &call, results);
        for (uint32_t i = 0; i < 3; i++)
            ir_store(b, output_row(b, i), results[i]);
        ir_end_each_value(b, each);

        assert_true(harness_run(h));
        const uint32_t *output = (const uint32_t *)h->output;
        for (uint32_t i = 0; i < lanes; i++) {
            assert_int_equal(output[i], i * (i % 2 ? 5 : 3));
            assert_int_equal(output[64 + i], i ^ 1);
            assert_int_equal(output[128 + i], 0x55555555u << i % 2 & UINT32_MAX >> (32 - lanes));
        }
        jit_code_destroy(routines[0]);
        jit_code_destroy(routines[1]);
        harness_destroy(h);
    }
}

TEST(offsets_of_64_bits_reach_past_4_gib) {
    const uint64_t step = (UINT64_C(1) << 29) + 16, size = 12 * step;
    uint8_t *huge = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(huge != MAP_FAILED);
    harness *h = harness_create(16);
    ir_builder *b = h->b;
    ir_value lane = ir_lane_index(b);
    ir_value wide_lane = ir_convert_unsigned(b, IR_I64, lane);
    ir_value offset = ir_imul(b, wide_lane, ir_u64(b, step));
    ir_memory at = {ir_address(b, huge), offset};
    ir_begin_if(b, ir_ult(b, offset, ir_u64(b, size)));
    ir_store_vector(b, 4, at, (ir_value[]){lane, lane, lane, lane});
    ir_atomic(b, IR_ATOMIC_ADD, at, ir_u32(b, 100), IR_NONE);
    ir_value values[4];
    ir_load_vector(b, IR_I32, 4, at, values);
    ir_store(b, output_row(b, 0), ir_iadd(b, values[0], values[3]));
    ir_end_if(b);

    assert_true(harness_run(h));
    for (uint32_t i = 0; i < 12; i++) {
        assert_int_equal(((const uint32_t *)h->output)[i], 100 + 2 * i);
        assert_int_equal(*(const uint32_t *)(huge + i * step), 100 + i);
    }
    harness_destroy(h);
    munmap(huge, size);
}
