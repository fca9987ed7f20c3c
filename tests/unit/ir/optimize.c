/* What the builder and ir_optimize make of small functions. That they keep meaning is tested in unit/jit/. */
#include "ir/passes.h"
#include "ir/shader.h"
#include "support/test.h"

#include <math.h>

static util_arena arena;

static ir_builder *begin(void) {
    util_arena_free(&arena);
    return ir_builder_create(&arena);
}

static ir_value varying(ir_builder *b, ir_type type, uint32_t which) {
    ir_memory from = {ir_parameter(b, 0), IR_NONE, 128 * which, IR_ACCESS_TABLE | IR_ACCESS_STEPS_WITH_LANE};
    return ir_load(b, type, from);
}

static ir_value uniform(ir_builder *b, ir_type type, uint32_t which) {
    return ir_load_field(b, type, ir_parameter(b, 0), 4 * (size_t)which);
}

static void output(ir_builder *b, ir_value value) {
    ir_store(b, (ir_memory){ir_parameter(b, 1), IR_NONE, 0, IR_ACCESS_STEPS_WITH_LANE}, value);
}

static const ir_function *optimized(ir_builder *b) {
    const ir_function *function = ir_optimize(&arena, ir_builder_finish(b));
    assert_null(ir_validate(&arena, function));
    return function;
}

static uint32_t count_ops(const ir_function *function, ir_op op) {
    uint32_t count = 0;
    for (ir_value at = 1; at < function->count; at++)
        count += function->instrs[at].op == op;
    return count;
}

static ir_value find_op(const ir_function *function, ir_op op) {
    for (ir_value at = 1; at < function->count; at++) {
        if (function->instrs[at].op == op)
            return at;
    }
    fail_msg("there is no %s", ir_ops[op].name);
    return IR_NONE;
}

static uint64_t bits_of(const ir_builder *b, ir_value value) {
    uint64_t bits = 0;
    assert_true(ir_match_constant(b, value, &bits));
    return bits;
}

typedef struct {
    ir_var counter;
    ir_label label;
    ir_value index;
} counted_loop;

static counted_loop begin_counted_loop(ir_builder *b, ir_value trips) {
    counted_loop loop = {ir_new_var(b, IR_I32)};
    loop.label = ir_begin_loop(b);
    loop.index = ir_get(b, loop.counter);
    ir_leave_if(b, ir_sge(b, loop.index, trips), loop.label);
    return loop;
}

static void end_counted_loop(ir_builder *b, counted_loop loop) {
    ir_set(b, loop.counter, ir_iadd(b, loop.index, ir_u32(b, 1)));
    ir_end_loop(b);
}

TEST(constants_fold_by_the_stated_rules) {
    ir_builder *b = begin();
    ir_value nan = ir_f32(b, NAN), two = ir_f32(b, 2), zero = ir_u32(b, 0), least = ir_i32(b, INT32_MIN);
    assert_int_equal(ir_fmax(b, nan, two), two);
    assert_int_equal(bits_of(b, ir_fne(b, nan, nan)), 1);
    assert_int_equal(bits_of(b, ir_udiv(b, least, zero)), UINT32_MAX);
    assert_int_equal(ir_sdiv(b, least, ir_i32(b, -1)), least);
    assert_int_equal(ir_convert_signed(b, IR_I32, nan), zero);
    assert_int_equal(bits_of(b, ir_convert_signed(b, IR_I32, ir_f32(b, 1e20f))), INT32_MAX);
    assert_int_equal(bits_of(b, ir_fround(b, ir_f32(b, 2.5f))), util_float_bits(2));
    assert_int_equal(bits_of(b, ir_fdiv(b, ir_f32(b, 0x1p-126f), two)), 0);
    assert_int_equal(bits_of(b, ir_f32_to_half(b, ir_f32(b, 65519))), 0x7bff);
    assert_int_equal(bits_of(b, ir_ushr(b, least, ir_u32(b, 63))), 1);
}

TEST(a_value_is_shared_only_while_its_region_is_open) {
    ir_builder *b = begin();
    ir_value x = varying(b, IR_F32, 0), y = varying(b, IR_F32, 1);
    ir_value sum = ir_fadd(b, x, y);
    ir_begin_if(b, ir_flt(b, x, y));
    assert_int_equal(ir_fadd(b, y, x), sum);
    ir_value product = ir_fmul(b, x, y);
    ir_end_if(b);
    assert_int_not_equal(ir_fmul(b, x, y), product);
}

TEST(float_algebra_that_would_change_bits_is_left_alone) {
    ir_builder *b = begin();
    ir_value x = varying(b, IR_F32, 0), zero = ir_f32(b, 0);
    assert_int_equal(ir_fsub(b, x, zero), x);
    assert_int_not_equal(ir_fadd(b, x, zero), x);
    assert_int_not_equal(ir_fmul(b, x, zero), zero);
    assert_int_not_equal(ir_fsub(b, x, x), zero);
    output(b, ir_fdiv(b, ir_fdiv(b, x, ir_f32(b, 4)), ir_f32(b, 3)));
    assert_int_equal(count_ops(optimized(b), IR_FDIV), 1);
}

TEST(integer_division_by_a_constant_becomes_multiplication) {
    ir_builder *b = begin();
    ir_value x = varying(b, IR_I32, 0);
    output(b, ir_srem(b, x, ir_u32(b, 7)));
    output(b, ir_udiv(b, x, ir_u32(b, 0)));
    const ir_function *function = optimized(b);
    assert_int_equal(count_ops(function, IR_SREM) + count_ops(function, IR_UREM), 0);
    assert_int_equal(count_ops(function, IR_UDIV), 1);
}

TEST(a_small_if_becomes_a_select_unless_it_has_effects) {
    for (uint32_t stores = 0; stores < 2; stores++) {
        ir_builder *b = begin();
        ir_value x = varying(b, IR_F32, 0);
        ir_var var = ir_new_var(b, IR_F32);
        ir_begin_if(b, ir_flt(b, x, ir_f32(b, 1)));
        ir_set(b, var, ir_fmul(b, x, x));
        if (stores)
            output(b, x);
        ir_end_if(b);
        output(b, ir_get(b, var));
        assert_int_equal(count_ops(optimized(b), IR_IF), stores);
    }
}

TEST(a_short_counted_loop_is_unrolled_and_its_array_becomes_values) {
    for (uint32_t trips = 4; trips <= 400; trips *= 100) {
        ir_builder *b = begin();
        ir_var array = ir_new_array(b, IR_F32, trips);
        counted_loop loop = begin_counted_loop(b, ir_u32(b, trips));
        ir_value factor = ir_convert_signed(b, IR_F32, loop.index);
        ir_set_element(b, array, loop.index, ir_fmul(b, varying(b, IR_F32, 0), factor));
        end_counted_loop(b, loop);
        output(b, ir_get_element(b, array, ir_u32(b, 3)));

        const ir_function *function = optimized(b);
        assert_int_equal(count_ops(function, IR_LOOP), trips > 4);
        assert_int_equal(count_ops(function, IR_SET_ELEMENT), trips > 4);
        assert_int_equal(count_ops(function, IR_FMUL), 1);
    }
}

TEST(a_loop_whose_results_are_unused_goes) {
    ir_builder *b = begin();
    end_counted_loop(b, begin_counted_loop(b, varying(b, IR_I32, 0)));
    assert_int_equal(optimized(b)->count, 1);
}

TEST(a_loop_that_may_not_end_stays_though_nothing_uses_it) {
    ir_builder *b = begin();
    ir_label loop = ir_begin_loop(b);
    ir_leave_if(b, varying(b, IR_BOOL, 0), loop);
    ir_end_loop(b);
    const ir_function *function = optimized(b);
    assert_true(ir_count_trips(function, find_op(function, IR_LOOP)) == IR_UNKNOWN_TRIPS);
}

TEST(only_loops_with_small_known_bounds_count_as_short) {
    static const struct {
        uint32_t outer, inner; /* zero for a bound that is not known */
        bool may_run_long;
    } cases[] = {{100, 100, false}, {100, 100000, true}, {0, 100, true}, {100, 0, true}, {100, INT32_MAX, true}};
    for (uint32_t i = 0; i < UTIL_COUNT(cases); i++) {
        ir_builder *b = begin();
        counted_loop outer = begin_counted_loop(b, cases[i].outer ? ir_u32(b, cases[i].outer) : uniform(b, IR_I32, 0));
        counted_loop inner = begin_counted_loop(b, cases[i].inner ? ir_u32(b, cases[i].inner) : uniform(b, IR_I32, 1));
        output(b, inner.index);
        end_counted_loop(b, inner);
        end_counted_loop(b, outer);
        assert_int_equal(ir_may_cost_more_than(optimized(b), IR_SHORT_RUN_COST), cases[i].may_run_long);
    }
}

TEST(a_nest_whose_inner_bound_is_the_outer_counter_is_unrolled) {
    ir_builder *b = begin();
    ir_var array = ir_new_array(b, IR_F32, 8);
    counted_loop outer = begin_counted_loop(b, ir_u32(b, 8)), inner = begin_counted_loop(b, outer.index);
    ir_value element = ir_get_element(b, array, inner.index);
    ir_set_element(b, array, inner.index, ir_fadd(b, element, varying(b, IR_F32, 0)));
    end_counted_loop(b, inner);
    end_counted_loop(b, outer);
    output(b, ir_get_element(b, array, ir_u32(b, 0)));
    const ir_function *function = optimized(b);
    assert_int_equal(count_ops(function, IR_LOOP) + count_ops(function, IR_GET_ELEMENT), 0);
    assert_int_equal(count_ops(function, IR_FADD), 7);
}

TEST(a_counter_is_uniform_inside_a_loop_that_lanes_leave_one_by_one) {
    ir_builder *b = begin();
    counted_loop loop = begin_counted_loop(b, varying(b, IR_I32, 0));
    output(b, ir_bit_count(b, loop.index));
    end_counted_loop(b, loop);
    output(b, ir_bit_reverse(b, ir_get(b, loop.counter)));

    const ir_function *function = optimized(b);
    ir_uniformity uniformity = ir_find_uniformity(&arena, function, ir_find_parents(&arena, function));
    assert_false(uniformity.flags[find_op(function, IR_BIT_COUNT)] & IR_VARIES);
    assert_true(uniformity.flags[find_op(function, IR_BIT_REVERSE)] & IR_VARIES);
}

TEST(a_variable_stays_uniform_if_only_uniform_branches_set_it) {
    for (uint32_t diverges = 0; diverges < 2; diverges++) {
        ir_builder *b = begin();
        ir_var var = ir_new_var(b, IR_I32);
        ir_begin_if(b, (diverges ? varying : uniform)(b, IR_BOOL, 0));
        ir_set(b, var, uniform(b, IR_I32, 1));
        output(b, ir_u32(b, 1));
        ir_end_if(b);
        output(b, ir_bit_count(b, ir_get(b, var)));

        const ir_function *function = optimized(b);
        ir_uniformity uniformity = ir_find_uniformity(&arena, function, ir_find_parents(&arena, function));
        assert_int_equal(uniformity.flags[find_op(function, IR_BIT_COUNT)] & IR_VARIES, diverges);
    }
}

TEST(the_validator_finds_escaped_values_and_mixed_types) {
    ir_builder *b = begin();
    ir_begin_if(b, varying(b, IR_BOOL, 0));
    ir_value inside = varying(b, IR_F32, 1);
    ir_end_if(b);
    output(b, inside);
    assert_non_null(strstr(ir_validate(&arena, ir_builder_finish(b)), "outside the region"));

    b = begin();
    ir_value number = varying(b, IR_F32, 0);
    ir_fadd(b, number, varying(b, IR_I32, 1));
    assert_non_null(strstr(ir_validate(&arena, ir_builder_finish(b)), "types differ"));
}

TEST(a_linked_shader_reports_only_what_live_code_uses) {
    ir_builder *b = begin();
    ir_value inputs[2], texel[4];
    for (uint32_t i = 0; i < 2; i++)
        ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_LOAD_INPUT, IR_F32, 1, .index = 100 + i}, &inputs[i]);
    ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_TEXTURE, IR_F32, 4, .index = 3, .sources = {inputs[1]}}, texel);
    ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_STORE_OUTPUT, .index = 2, .sources = {texel[2]}}, NULL);
    ir_begin_if(b, ir_bool(b, false));
    ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_DISCARD}, NULL);
    ir_end_if(b);

    ir_linked_shader *shader = ir_linked_shader_create(&(ir_stage_info){IR_STAGE_FRAGMENT}, ir_builder_finish(b));
    assert_false(ir_slot_set_has(&shader->usage.inputs, 100));
    assert_true(ir_slot_set_has(&shader->usage.inputs, 101));
    assert_true(ir_slot_set_has(&shader->usage.outputs, 2));
    assert_int_equal(shader->usage.textures, 1 << 3);
    assert_true(shader->usage.uses_quads);
    assert_false(shader->usage.discards);
    ir_linked_shader_unref(shader);
}

TEST(what_bounds_prove_needless_is_dropped) {
    ir_builder *b = begin();
    ir_value byte = ir_iand(b, varying(b, IR_I32, 0), ir_u32(b, 255));
    assert_int_equal(ir_ult(b, ir_imul(b, byte, ir_u32(b, 3)), ir_u32(b, 766)), ir_bool(b, true));
    assert_int_not_equal(ir_ult(b, ir_imul(b, byte, ir_u32(b, 3)), ir_u32(b, 765)), ir_bool(b, true));

    ir_value texel = ir_fmul(b, ir_convert_unsigned(b, IR_F32, byte), ir_f32(b, 1.0f / 255));
    ir_value zero = ir_f32(b, 0);
    assert_int_equal(ir_fmin(b, ir_fmax(b, texel, zero), ir_f32(b, 1)), texel);
    assert_int_not_equal(ir_fmin(b, texel, ir_f32(b, 0.99f)), texel);
    assert_int_equal(ir_fmul(b, texel, zero), zero);
    assert_int_not_equal(ir_fmul(b, ir_fneg(b, texel), zero), zero);
}

TEST(a_branch_on_all_the_lanes_is_never_flattened) {
    ir_builder *b = begin();
    ir_var var = ir_new_var(b, IR_I32);
    ir_begin_if(b, ir_any(b, varying(b, IR_BOOL, 0)));
    ir_set(b, var, varying(b, IR_I32, 1));
    ir_end_if(b);
    output(b, ir_get(b, var));
    assert_int_equal(count_ops(optimized(b), IR_IF), 1);
}
