/* Seeded programs with every kind of control flow, variable and memory access. SMALTI_TEST_SEEDS=FIRST,COUNT runs
 * others than the usual ones. */
#include "ir/emit.h"
#include "ir/passes.h"
#include "unit/jit/harness.h"

#include <stdlib.h>

enum {
    MAX_VALUES = 4096,
    MAX_DEPTH = 5,
    VAR_COUNT = 12,
    ARRAY_COUNT = 3,
    ARRAY_LENGTH = 5,
    SCATTER_BYTES = 2048, /* the start of the output is for stores at random places; checksums follow */
};

typedef struct {
    harness *h;
    ir_builder *b;
    uint64_t seed;
    ir_value values[MAX_VALUES];
    uint32_t value_count;
    ir_var vars[VAR_COUNT], arrays[ARRAY_COUNT];
    ir_label labels[2 * MAX_DEPTH];
    uint32_t label_count, depth;
    uint32_t statements_left, output_bytes;
    bool uses_wide_types;
    ir_value one;
} generator;

static uint32_t below(generator *g, uint32_t limit) {
    return test_random(&g->seed) % limit;
}

static ir_type random_type(generator *g) {
    static const ir_type types[] = {IR_I32, IR_F32, IR_I32, IR_F32, IR_BOOL, IR_I64, IR_F64};
    return types[below(g, g->uses_wide_types ? 7 : 5)];
}

static ir_value keep(generator *g, ir_value value) {
    if (g->value_count < MAX_VALUES)
        g->values[g->value_count++] = value;
    return value;
}

static ir_value load_input(generator *g, ir_type type, bool varies) {
    uint32_t access = IR_ACCESS_TABLE | (varies ? IR_ACCESS_STEPS_WITH_LANE : 0);
    ir_value word = ir_load(g->b, IR_I32, (ir_memory){ir_parameter(g->b, 0), IR_NONE, 4 * below(g, 512), access});
    if (type == IR_BOOL)
        return ir_ine(g->b, ir_iand(g->b, word, ir_u32(g->b, 1u << below(g, 3))), ir_u32(g->b, 0));
    ir_value number = ir_convert_signed(g->b, type, word);
    return type == IR_F32 && below(g, 2) ? ir_bitcast(g->b, IR_F32, word) : number;
}

static ir_value pick(generator *g, ir_type type) {
    if (below(g, 8) == 0)
        return ir_constant(g->b, type, harness_random_bits(&g->seed, type));
    for (uint32_t attempt = 0; attempt < 12 && g->value_count; attempt++) {
        uint32_t reach = below(g, 3) ? UTIL_MIN(g->value_count, 8) : g->value_count;
        ir_value value = g->values[g->value_count - 1 - below(g, reach)];
        if (ir_type_of(g->b, value) == type)
            return value;
    }
    return keep(g, load_input(g, type, below(g, 2)));
}

static ir_value pick_defined(generator *g, ir_type type) {
    return harness_canonical(g->b, pick(g, type), g->one);
}

static ir_value pick_condition(generator *g) {
    uint32_t kind = below(g, 6);
    return kind < 3 ? load_input(g, IR_BOOL, kind) : kind == 3 ? ir_any(g->b, pick(g, IR_BOOL)) : pick(g, IR_BOOL);
}

static ir_value emit_op_between(generator *g, ir_op first, ir_op last, ir_type type) {
    ir_op op = first + below(g, last - first + 1);
    ir_value sources[3] = {0};
    for (uint32_t i = 0; i < ir_ops[op].source_count; i++)
        sources[i] = pick(g, type);
    return ir_emit_arithmetic(g->b, op, ir_ops[op].result_type ? ir_ops[op].result_type : type, sources, 0);
}

static ir_value emit_arithmetic(generator *g) {
    ir_type type = random_type(g);
    uint32_t kind = below(g, 12);
    if (kind == 0) {
        ir_value condition = pick(g, IR_BOOL);
        ir_value if_true = pick(g, type);
        return ir_select(g->b, condition, if_true, pick(g, type));
    }
    if (kind == 1) {
        ir_value x = pick(g, random_type(g));
        return below(g, 2) ? ir_convert_signed(g->b, type, x) : ir_convert_unsigned(g->b, type, x);
    }
    if (type == IR_BOOL)
        return kind < 4 ? ir_inot(g->b, pick(g, type)) : emit_op_between(g, IR_IAND, IR_IXOR, type);
    if (ir_type_is_float(type))
        return kind == 2 ? ir_bitcast(g->b, type == IR_F32 ? IR_I32 : IR_I64, pick_defined(g, type))
                         : emit_op_between(g, kind < 6 ? IR_FNEG : IR_FADD, kind < 9 ? IR_FLE : IR_FFMA, type);
    if (kind == 2 && type == IR_I32)
        return emit_op_between(g, IR_ADD_16X2, IR_UADD_SATURATE_8X4, type);
    return emit_op_between(g, kind < 6 ? IR_IABS : IR_IAND, IR_SLE, type);
}

static ir_value emit_across_lanes(generator *g) {
    uint32_t kind = below(g, g->depth ? 4 : 6);
    ir_value x = pick(g, kind < 2 ? IR_BOOL : random_type(g));
    switch (kind) {
    case 0:
        return ir_all(g->b, x);
    case 1:
        return ir_ballot(g->b, x);
    case 2:
        return ir_read_first_lane(g->b, x);
    case 3:
        return ir_lane_index(g->b);
    case 4:
        return ir_read_lane(g->b, x, pick(g, IR_I32));
    default:
        return ir_quad_swizzle(g->b, x, below(g, 256));
    }
}

/* Made as a compute shader's offsets are, from the lane's index, so that they often step evenly. */
static ir_value offset_from_lane(generator *g, uint32_t alignment) {
    ir_builder *b = g->b;
    ir_value group = ir_iand(b, load_input(g, IR_I32, false), ir_u32(b, 3));
    ir_value index = ir_iadd(b, ir_lane_index(b), ir_shl(b, group, ir_u32(b, below(g, 2) ? 5 : below(g, 5))));
    for (uint32_t count = below(g, 3); count; count--) {
        uint32_t kind = below(g, 4);
        if (kind == 0)
            index = ir_iand(b, index, ir_u32(b, below(g, 2) ? 15 : below(g, 64)));
        else if (kind == 1)
            index = ir_ushr(b, index, ir_u32(b, below(g, 5)));
        else
            index = kind == 2 ? ir_isub(b, index, group) : ir_imul(b, index, ir_u32(b, below(g, 3)));
    }
    ir_value offset = ir_imul(b, index, ir_u32(b, alignment));
    ir_value limit = below(g, 2) ? ir_u32(b, 512) : ir_shl(b, group, ir_u32(b, 7));
    return ir_select(b, ir_ult(b, offset, limit), offset, ir_u32(b, 0));
}

static ir_memory random_place(generator *g, uint32_t parameter, uint32_t size) {
    static const uint32_t patterns[] = {
        0, 0, 0, IR_ACCESS_STEPS_WITH_LANE, IR_ACCESS_STEPS_IN_QUAD, IR_ACCESS_SAME_IN_QUAD};
    ir_builder *b = g->b;
    uint32_t pattern = patterns[below(g, UTIL_COUNT(patterns))];
    uint32_t alignment = 1u << util_log2(2 * size - 1);
    ir_value offset = ir_iand(b, pick(g, IR_I32), ir_u32(b, 255 & -alignment));
    if (pattern == IR_ACCESS_STEPS_WITH_LANE) {
        offset = ir_read_first_lane(b, offset);
    } else if (!pattern && below(g, 2)) {
        offset = offset_from_lane(g, alignment);
    } else if (pattern) {
        /* Made afresh, since a quad's first lane need not be active. */
        offset = ir_iand(b, load_input(g, IR_I32, true), ir_u32(b, 255 & -(4 * alignment)));
        offset = ir_quad_swizzle(b, offset, IR_QUAD(0, 0, 0, 0));
    }
    if (pattern == IR_ACCESS_STEPS_IN_QUAD) {
        ir_value in_quad = ir_iand(b, ir_lane_index(b), ir_u32(b, 3));
        offset = ir_iadd(b, offset, ir_imul(b, in_quad, ir_u32(b, size)));
    }
    if (g->uses_wide_types && below(g, 4) == 0)
        offset = ir_convert_unsigned(b, IR_I64, offset);
    uint32_t promise = below(g, 2) ? 0 : parameter ? IR_ACCESS_EXCLUSIVE : IR_ACCESS_TABLE;
    return (ir_memory){ir_parameter(b, parameter), offset, 16 * below(g, 64), pattern | promise};
}

/* Offsets that step as they are said to, unless a few lanes stray. */
static void emit_row_loads(generator *g) {
    static const uint8_t steps[] = {1, 2, 4, 4, 8, 12, 16};
    ir_builder *b = g->b;
    uint8_t step = steps[below(g, UTIL_COUNT(steps))];
    ir_value stray = ir_iand(b, pick(g, IR_I32), ir_u32(b, below(g, 2) ? 4 : 0x40));
    ir_value lane = ir_lane_index(b), one = ir_u32(b, 1);
    ir_value pair = ir_iand(b, ir_ushr(b, lane, one), ir_u32(b, ~1u));
    ir_value column = ir_iadd(b, pair, ir_iand(b, lane, one));
    ir_value row_start = ir_imul(b, ir_iand(b, lane, ir_u32(b, 2)), ir_u32(b, 300));
    ir_value offset = ir_iadd(b, ir_iadd(b, ir_imul(b, column, ir_u32(b, step)), row_start), stray);
    for (uint32_t loads = 1 + below(g, 2); loads; loads--) {
        ir_value values[4];
        uint32_t count = 1 + below(g, 4);
        ir_load_vector(b, IR_I32, count,
                       (ir_memory){ir_parameter(b, 0), offset, 4 * below(g, 99), IR_ACCESS_TABLE, step}, values);
        for (uint32_t i = 0; i < count; i++)
            keep(g, values[i]);
    }
}

static void emit_load(generator *g) {
    uint32_t parameter = below(g, 2);
    uint32_t kind = below(g, g->uses_wide_types ? 7 : 6);
    if (below(g, 5) == 0) {
        emit_row_loads(g);
    } else if (kind < 2) {
        keep(g, ir_load_narrow(g->b, 1 + kind, random_place(g, parameter, 1 + kind)));
    } else if (kind == 6) {
        keep(g, ir_load(g->b, IR_I64, random_place(g, parameter, 8)));
    } else {
        ir_value values[4];
        ir_load_vector(g->b, IR_I32, kind - 1, random_place(g, parameter, 4 * (kind - 1)), values);
        for (uint32_t i = 0; i < kind - 1; i++)
            keep(g, values[i]);
    }
}

static void emit_atomic(generator *g, ir_type type) {
    ir_memory at = random_place(g, 1, ir_type_bytes(type));
    at.access &= ~IR_ACCESS_STEPS_WITH_LANE;
    ir_atomic_op op = below(g, 3) ? below(g, IR_ATOMIC_COMPARE_EXCHANGE + 1) : IR_ATOMIC_ADD;
    ir_value value = pick(g, type);
    keep(g, ir_atomic(g->b, op, at, value, pick(g, type)));
}

static void emit_store(generator *g) {
    uint32_t kind = below(g, g->uses_wide_types ? 8 : 7);
    ir_value values[4];
    for (uint32_t i = 0; i < 4; i++)
        values[i] = pick(g, kind == 7 ? IR_I64 : IR_I32);
    if (kind < 2) {
        ir_store_narrow(g->b, 1 + kind, random_place(g, 1, 1 + kind), values[0]);
    } else if (kind == 6) {
        emit_atomic(g, g->uses_wide_types && below(g, 2) ? IR_I64 : IR_I32);
    } else if (kind == 7) {
        ir_store(g->b, random_place(g, 1, 8), values[0]);
    } else {
        ir_store_vector(g->b, kind - 1, random_place(g, 1, 4 * (kind - 1)), values);
    }
}

static void emit_output(generator *g, ir_value value) {
    uint32_t bytes = g->h->lanes * ir_type_bytes(ir_type_of(g->b, value));
    if (g->output_bytes + bytes > HARNESS_OUTPUT_BYTES)
        g->output_bytes = SCATTER_BYTES;
    ir_memory to = {ir_parameter(g->b, 1), IR_NONE, g->output_bytes, IR_ACCESS_STEPS_WITH_LANE | IR_ACCESS_EXCLUSIVE};
    ir_store(g->b, to, harness_canonical(g->b, value, g->one));
    g->output_bytes += bytes;
}

static void count_call(void *counter, void *second, void *third) {
    *(uint32_t *)counter += 1 + (second != third);
}

static void emit_var_access(generator *g) {
    ir_builder *b = g->b;
    if (below(g, 5)) {
        ir_var var = g->vars[below(g, VAR_COUNT)];
        if (below(g, 2))
            keep(g, ir_get(b, var));
        else
            ir_set(b, var, pick(g, b->function.vars[var].type));
        return;
    }
    uint32_t which = below(g, ARRAY_COUNT);
    ir_var array = g->arrays[which];
    ir_value index = ir_u32(b, below(g, ARRAY_LENGTH + 1));
    if (which && below(g, 2))
        index = ir_iadd(b, ir_iand(b, pick(g, IR_I32), ir_u32(b, 7)), ir_i32(b, -1));
    if (below(g, 2))
        keep(g, ir_get_element(b, array, index));
    else
        ir_set_element(b, array, index, pick(g, b->function.vars[array].type));
}

static void emit_statement(generator *g);

static void emit_region(generator *g, uint32_t leave_odds) {
    uint32_t value_count = g->value_count;
    g->depth++;
    for (uint32_t count = below(g, below(g, 4) ? 6 : 24); count && g->statements_left; count--)
        emit_statement(g);
    if (g->label_count && below(g, leave_odds) == 0)
        ir_leave(g->b, g->labels[g->label_count - 1 - (below(g, 2) ? 0 : below(g, g->label_count))]);
    g->depth--;
    g->value_count = value_count;
}

static void emit_if(generator *g) {
    ir_value condition = pick_condition(g);
    (below(g, 4) ? ir_begin_if : ir_begin_rare_if)(g->b, condition);
    emit_region(g, 3);
    if (below(g, 2)) {
        ir_begin_else(g->b);
        emit_region(g, 6);
    }
    ir_end_if(g->b);
}

static void emit_block(generator *g) {
    g->labels[g->label_count++] = ir_begin_block(g->b);
    emit_region(g, 12);
    g->label_count--;
    ir_end_block(g->b);
}

static void emit_loop(generator *g) {
    ir_builder *b = g->b;
    uint32_t value_count = g->value_count;
    ir_value trips = ir_iand(b, below(g, 2) ? pick(g, IR_I32) : ir_u32(b, below(g, 4)), ir_u32(b, 3));
    ir_var counter = ir_new_var(b, IR_I32);
    if (below(g, 3) == 0)
        ir_set(b, counter, ir_iand(b, pick(g, IR_I32), ir_u32(b, 1)));
    ir_label loop = ir_begin_loop(b);
    g->labels[g->label_count++] = loop;
    bool tests_first = below(g, 3);
    ir_value trip = keep(g, ir_get(b, counter));
    if (tests_first)
        ir_leave_if(b, ir_sge(b, trip, trips), loop);
    if (below(g, 3))
        emit_region(g, 20);
    else
        emit_block(g);
    ir_set(b, counter, ir_iadd(b, trip, ir_u32(b, 1)));
    if (!tests_first)
        ir_leave_if(b, ir_uge(b, trip, trips), loop);
    g->label_count--;
    ir_end_loop(b);
    g->value_count = value_count;
    keep(g, ir_get(b, counter));
}

static void emit_statement(generator *g) {
    g->statements_left--;
    uint32_t kind = below(g, g->depth < MAX_DEPTH ? 100 : 80);
    if (kind < 36) {
        keep(g, emit_arithmetic(g));
    } else if (kind < 60) {
        emit_var_access(g);
    } else if (kind < 63) {
        keep(g, emit_across_lanes(g));
    } else if (kind < 68) {
        emit_load(g);
    } else if (kind < 72) {
        emit_store(g);
    } else if (kind < 79) {
        emit_output(g, pick(g, random_type(g)));
    } else if (kind < 80 && below(g, 8) == 0) {
        ir_abandon_if(g->b, load_input(g, IR_BOOL, false));
    } else if (kind < 80 && g->h->suspends) {
        ir_suspend(g->b);
    } else if (kind < 80) {
        ir_value output = ir_parameter(g->b, 1);
        ir_call(g->b, ir_address(g->b, (const void *)count_call), output, output, below(g, 2) ? output : IR_NONE);
    } else if (kind < 92) {
        emit_if(g);
    } else if (kind < 95) {
        emit_block(g);
    } else {
        emit_loop(g);
    }
}

static bool run_program(uint64_t seed) {
    static generator g;
    g = (generator){.seed = seed, .output_bytes = SCATTER_BYTES, .uses_wide_types = seed % 4 == 0};
    g.h = harness_create(8u << seed % 3);
    g.h->suspends = seed % 5 == 0;
    g.h->is_inlined = seed % 7 < 3;
    g.b = g.h->b;
    ir_expect_rows(g.b);
    uint32_t *input = (uint32_t *)g.h->input;
    for (uint32_t i = 0; i < HARNESS_INPUT_BYTES / 4; i++)
        input[i] = harness_random_bits(&g.seed, below(&g, 2) ? IR_I32 : IR_F32);
    input[HARNESS_INPUT_BYTES / 4 - 1] = 1;
    g.one = ir_load_field(g.b, IR_I32, ir_parameter(g.b, 0), HARNESS_INPUT_BYTES - 4);

    for (uint32_t i = 0; i < VAR_COUNT; i++)
        g.vars[i] = ir_new_var(g.b, random_type(&g));
    for (uint32_t i = 0; i < ARRAY_COUNT; i++)
        g.arrays[i] = ir_new_array(g.b, random_type(&g), ARRAY_LENGTH);
    for (g.statements_left = 5 + below(&g, below(&g, 2) ? 30 : 300); g.statements_left;)
        emit_statement(&g);
    for (uint32_t i = below(&g, VAR_COUNT); i < VAR_COUNT; i++)
        emit_output(&g, ir_get(g.b, g.vars[i]));
    for (uint32_t i = 0; i < UTIL_MIN(g.value_count, 8); i++)
        emit_output(&g, g.values[below(&g, g.value_count)]);

    uint32_t size = ir_builder_size(g.b);
    bool agrees = harness_run(g.h);
    if (!agrees)
        print_error("seed %u, of %u instructions\n", (unsigned)seed, size);
    harness_destroy(g.h);
    return agrees;
}

TEST(random_programs_give_the_interpreters_bits) {
    char *text = getenv("SMALTI_TEST_SEEDS");
    uint64_t first = text ? strtoull(text, &text, 10) : 0;
    uint64_t count = text && *text ? strtoull(text + 1, NULL, 10) : text ? 1 : 3000;
    uint32_t failures = 0;
    for (uint64_t seed = first; seed < first + count && failures < 20; seed++)
        failures += !run_program(seed);
    assert_int_equal(failures, 0);
}
