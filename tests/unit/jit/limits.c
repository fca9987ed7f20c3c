/* Functions that are very long, very deep or very greedy, and the rarer kinds of memory. */
#include "unit/jit/harness.h"

static harness *begin_with_lane_numbers(ir_value *numbers) {
    harness *h = harness_create(16);
    for (uint32_t lane = 0; lane < h->lanes; lane++)
        ((uint32_t *)h->input)[lane] = lane * 211;
    *numbers = ir_load(h->b, IR_I32, (ir_memory){ir_parameter(h->b, 0), .access = IR_ACCESS_STEPS_WITH_LANE});
    return h;
}

static void finish(harness *h, ir_value result, uint32_t expected_in_last_lane) {
    ir_store(h->b, (ir_memory){ir_parameter(h->b, 1), .access = IR_ACCESS_STEPS_WITH_LANE}, result);
    assert_true(harness_run(h));
    assert_int_equal(((uint32_t *)h->output)[h->lanes - 1], expected_in_last_lane);
    harness_destroy(h);
}

TEST(twenty_thousand_values_may_be_live_at_once) {
    enum { COUNT = 20000 };
    static ir_value values[COUNT];
    ir_value x;
    harness *h = begin_with_lane_numbers(&x);
    uint32_t expected = 0, last = 15 * 211;
    for (uint32_t i = 0; i < COUNT; i++) {
        x = values[i] = ir_iadd(h->b, ir_imul(h->b, x, ir_u32(h->b, 3)), ir_u32(h->b, i));
        last = last * 3 + i;
        expected += last;
    }
    ir_value sum = ir_u32(h->b, 0);
    for (uint32_t i = COUNT; i-- > 0;)
        sum = ir_iadd(h->b, sum, values[i]);
    finish(h, sum, expected);
}

TEST(branches_may_be_nested_thousands_deep) {
    enum { DEPTH = 4000 };
    ir_value x;
    harness *h = begin_with_lane_numbers(&x);
    ir_builder *b = h->b;
    ir_var result = ir_new_var(b, IR_I32);
    ir_label function = ir_begin_block(b);
    for (uint32_t i = 0; i < DEPTH; i++) {
        ir_begin_if(b, ir_ieq(b, x, ir_u32(b, i)));
        ir_set(b, result, ir_u32(b, 7 * i));
        ir_leave(b, function);
        ir_begin_else(b);
    }
    for (uint32_t i = 0; i < DEPTH; i++)
        ir_end_if(b);
    ir_set(b, result, x);
    ir_end_block(b);
    finish(h, ir_get(b, result), 7 * 15 * 211);
}

TEST(variation_that_takes_many_trips_to_spread_is_found) {
    enum { LENGTH = 40 };
    ir_value x;
    harness *h = begin_with_lane_numbers(&x);
    ir_builder *b = h->b;
    ir_var chain[LENGTH];
    for (uint32_t i = 0; i < LENGTH; i++)
        chain[i] = ir_new_var(b, IR_I32);
    ir_var counter = ir_new_var(b, IR_I32);
    ir_label loop = ir_begin_loop(b);
    for (uint32_t i = 0; i < LENGTH; i++)
        ir_set(b, chain[i], i + 1 < LENGTH ? ir_get(b, chain[i + 1]) : x);
    ir_value trips = ir_iadd(b, ir_get(b, counter), ir_u32(b, 1));
    ir_set(b, counter, trips);
    ir_leave_if(b, ir_ieq(b, trips, ir_u32(b, LENGTH)), loop);
    ir_end_loop(b);
    finish(h, ir_get(b, chain[0]), 15 * 211);
}

TEST(an_array_may_be_larger_than_a_threads_stack) {
    ir_value x;
    harness *h = begin_with_lane_numbers(&x);
    ir_builder *b = h->b;
    ir_var array = ir_new_array(b, IR_I32, 140000);
    ir_value index = ir_imul(b, x, ir_u32(b, 44));
    ir_set_element(b, array, index, x);
    ir_set_element(b, array, ir_inot(b, index), ir_u32(b, 1));
    ir_value untouched = ir_get_element(b, array, ir_iadd(b, index, ir_u32(b, 1)));
    ir_value outside = ir_get_element(b, array, ir_inot(b, index));
    ir_value sum = ir_iadd(b, untouched, outside);
    finish(h, ir_iadd(b, sum, ir_get_element(b, array, index)), 15 * 211);
}

TEST(constant_data_and_scratch_memory_are_addressable) {
    static const uint16_t squares[] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196, 225};
    ir_value x;
    harness *h = begin_with_lane_numbers(&x);
    ir_builder *b = h->b;
    ir_value table = ir_constant_data(b, squares, sizeof squares);
    ir_value offset = ir_shl(b, ir_lane_index(b), ir_u32(b, 1));
    ir_value scratch = ir_scratch(b, 64);
    ir_value square = ir_load_narrow(b, 2, (ir_memory){table, offset, 0, IR_ACCESS_TABLE});
    ir_store(b, (ir_memory){scratch, .access = IR_ACCESS_STEPS_WITH_LANE}, square);
    ir_value other = ir_load(b, IR_I32, (ir_memory){scratch, .displacement = 4 * 12});
    finish(h, ir_iadd(b, square, other), 225 + 144);
}

TEST(atomics_take_effect_lowest_lane_first) {
    ir_value x;
    harness *h = begin_with_lane_numbers(&x);
    ir_builder *b = h->b;
    ir_value offset = ir_iand(b, ir_lane_index(b), ir_u32(b, 4));
    ir_value old = ir_atomic(b, IR_ATOMIC_ADD, (ir_memory){ir_parameter(b, 1), offset, 256}, x, IR_NONE);
    finish(h, old, (4 + 5 + 6 + 7 + 12 + 13 + 14) * 211);
}

TEST(many_results_and_many_ways_out_do_not_multiply) {
    enum { COUNT = 300 };
    ir_value x;
    harness *h = begin_with_lane_numbers(&x);
    h->is_inlined = true;
    ir_builder *b = h->b;
    ir_var vars[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        vars[i] = ir_new_var(b, IR_I32);
    ir_label loop = ir_begin_loop(b);
    for (uint32_t i = 0; i < COUNT; i++) {
        ir_value sum = ir_iadd(b, ir_get(b, vars[i]), ir_u32(b, 10 * i));
        ir_set(b, vars[i], sum);
        ir_leave_if(b, ir_ugt(b, sum, x), loop);
    }
    ir_end_loop(b);
    ir_value total = ir_u32(b, 0);
    for (uint32_t i = 0; i < COUNT; i++)
        total = ir_iadd(b, total, ir_get(b, vars[i]));
    ir_store(b, (ir_memory){ir_parameter(b, 1), .displacement = 256}, total);
    assert_in_range(ir_optimize(&h->arena, ir_builder_finish(b))->count, COUNT, 20 * COUNT);
    finish(h, total, 10 * (299 * 300 / 2 + 159 * 160 / 2));
}
