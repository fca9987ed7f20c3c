/* jit/lower.c: values, arithmetic, and the walk over the schedule. */
#include "jit/lower.h"

static jit_vector *parts_of(const jit_lowering *l, ir_value value) {
    return &l->vectors[(size_t)value * l->parts];
}

static uint64_t constant_bits(const ir_instr *instr) {
    return instr->type == IR_BOOL && instr->immediate ? UINT32_MAX : instr->immediate;
}

static bool is_constant(const ir_instr *instr) {
    return instr->op == IR_CONSTANT || instr->op == IR_UNDEFINED || instr->op == IR_NOTHING;
}

static void set_all_parts(jit_lowering *l, ir_value value, jit_vector vector) {
    for (uint32_t part = 0; part < l->parts; part++)
        parts_of(l, value)[part] = vector;
}

jit_vector jit_vector_of(jit_lowering *l, ir_value value, uint32_t part) {
    const ir_instr *instr = &l->instrs[value];
    if (!parts_of(l, value)[part].low && is_constant(instr)) {
        bool is_wide = ir_type_is_wide(instr->type);
        jit_reg reg = is_wide ? jit_splat64(l->p, instr->immediate) : jit_splat32(l->p, constant_bits(instr));
        set_all_parts(l, value, (jit_vector){reg, is_wide ? reg : 0});
    }
    return parts_of(l, value)[part];
}

jit_reg jit_scalar_of(jit_lowering *l, ir_value value) {
    const ir_instr *instr = &l->instrs[value];
    if (!l->scalars[value] && is_constant(instr))
        l->scalars[value] = jit_scalar_constant(l->p, constant_bits(instr));
    if (l->scalars[value])
        return l->scalars[value];
    if (jit_varies(l, value) && l->mask.parts[0])
        return jit_read_first_lane(l, value);
    return jit_select_first_lane(l->p, instr->type, parts_of(l, value)[0]);
}

void jit_define_part(jit_lowering *l, ir_value value, uint32_t part, jit_vector vector) {
    parts_of(l, value)[part] = vector;
}

/* Both forms are made here, so that they leave a loop together with the value. */
void jit_define_uniform(jit_lowering *l, ir_value value, jit_reg scalar, jit_vector vector) {
    ir_type type = l->instrs[value].type;
    if (!scalar && !ir_type_is_float(type))
        scalar = jit_select_first_lane(l->p, type, vector);
    l->scalars[value] = scalar;
    set_all_parts(l, value, vector.low ? vector : jit_select_broadcast(l->p, type, scalar));
}

jit_vector jit_vector_op(jit_lowering *l, ir_op op, ir_type type, jit_vector x, jit_vector y) {
    return jit_select_vector_op(l->p, (ir_operation){op, type}, (jit_vector[3]){x, y});
}

jit_reg jit_scalar_op(jit_lowering *l, ir_op op, ir_type type, jit_reg x, uint64_t y) {
    return jit_select_scalar_op(l->p, (ir_operation){op, type}, (jit_reg[3]){x, jit_scalar_constant(l->p, y)});
}

jit_vector jit_splat(jit_lowering *l, uint32_t bits) {
    return (jit_vector){jit_splat32(l->p, bits)};
}

jit_vector jit_scale(jit_lowering *l, jit_vector x, uint32_t power_of_two) {
    return jit_vector_op(l, IR_SHL, IR_I32, x, jit_splat(l, util_log2(power_of_two)));
}

jit_vector jit_lane_indices(jit_lowering *l, uint32_t part) {
    uint32_t indices[JIT_VECTOR_LANES];
    for (uint32_t lane = 0; lane < JIT_VECTOR_LANES; lane++)
        indices[lane] = part * JIT_VECTOR_LANES + lane;
    return (jit_vector){jit_vector_constant(l->p, indices)};
}

static jit_vector lower_in_vectors(jit_lowering *l, const ir_instr *instr, uint32_t part) {
    jit_vector sources[3] = {0};
    for (uint32_t i = 0; i < instr->source_count; i++)
        sources[i] = jit_vector_of(l, instr->sources[i], part);
    if (instr->op == IR_QUAD_SWIZZLE)
        return jit_select_quad_swizzle(l->p, instr->type, sources[0], instr->immediate);
    jit_vector result = jit_select_vector_op(l->p, ir_operation_of(l->function, instr), sources);
    return result.low ? result : jit_lower_by_call(l, instr, sources);
}

static void lower_uniform_arithmetic(jit_lowering *l, ir_value at) {
    const ir_instr *instr = &l->instrs[at];
    ir_operation operation = ir_operation_of(l->function, instr);
    jit_reg scalar = 0;
    if (!ir_type_is_float(instr->type) && !ir_type_is_float(operation.source_type)) {
        jit_reg sources[3] = {0};
        for (uint32_t i = 0; i < instr->source_count; i++)
            sources[i] = jit_scalar_of(l, instr->sources[i]);
        scalar = jit_select_scalar_op(l->p, operation, sources);
    }
    jit_define_uniform(l, at, scalar, scalar ? (jit_vector){0} : lower_in_vectors(l, instr, 0));
}

static void define_as_source(jit_lowering *l, ir_value at) {
    ir_value source = l->instrs[at].sources[0];
    jit_define_uniform(l, at, l->scalars[source], jit_vector_of(l, source, 0));
}

/* As a pixel's row is, in a span: it comes from the lane's place in its quad. */
static bool is_same_as_in_first_part(jit_lowering *l, const ir_instr *instr, uint32_t part) {
    const ir_instr *last = &l->instrs[instr->sources[instr->source_count - 1]];
    if (instr->op == IR_IAND && l->instrs[instr->sources[0]].op == IR_LANE_INDEX && last->op == IR_CONSTANT)
        return last->immediate < JIT_VECTOR_LANES;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        ir_value source = instr->sources[i];
        if (jit_varies(l, source) && jit_vector_of(l, source, part).low != jit_vector_of(l, source, 0).low)
            return false;
    }
    return true;
}

static void lower_part(jit_lowering *l, ir_value at, uint32_t part) {
    const ir_instr *instr = &l->instrs[at];
    if (instr->op == IR_RESULT)
        return;
    if (l->lines && (part == 0 || jit_varies(l, at)))
        jit_follow_line(l, at, part);
    if (jit_varies(l, at)) {
        if (ir_op_is_load(instr->op))
            jit_lower_load(l, at, part);
        else if (part && is_same_as_in_first_part(l, instr, part))
            jit_define_part(l, at, part, jit_vector_of(l, at, 0));
        else
            jit_define_part(l, at, part, lower_in_vectors(l, instr, part));
    } else if (part == 0) {
        if (ir_op_is_load(instr->op))
            jit_lower_uniform_load(l, at);
        else if (instr->op == IR_QUAD_SWIZZLE)
            define_as_source(l, at);
        else
            lower_uniform_arithmetic(l, at);
    }
}

/* Whether each part of the result needs only the same part of the sources. */
static bool is_separable(const jit_lowering *l, ir_value at) {
    const ir_instr *instr = &l->instrs[at];
    if (ir_op_is_load(instr->op))
        return !jit_depends_on_mask(&l->uniformity, instr) && !jit_may_load_row(l, at);
    return ir_op_is_arithmetic(instr->op) || instr->op == IR_QUAD_SWIZZLE || instr->op == IR_RESULT;
}

/* Of the varying values made since `first`, how many the instruction at `position` is the last to read. */
static uint32_t count_last_reads(const jit_lowering *l, uint32_t first, uint32_t position) {
    const ir_instr *instr = &l->instrs[l->schedule.order[position]];
    uint32_t count = 0;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        ir_value source = instr->sources[i];
        bool is_repeated = (i > 0 && source == instr->sources[0]) || (i > 1 && source == instr->sources[1]);
        count += jit_varies(l, source) && !is_repeated && l->schedule.position[source] >= first &&
                 l->schedule.last_use[source] == position;
    }
    return count;
}

/* What a run makes for later ones is held for every part at once, and often stored. So it ends where that is least for
 * the work done. */
static uint32_t end_of_run(const jit_lowering *l, uint32_t first) {
    enum { LEAST_COST = 16, MOST_COST = 64 };
    struct {
        int32_t cost, held;
        uint32_t end;
    } run = {.end = first}, best = {0};
    do {
        ir_value at = l->schedule.order[run.end];
        run.cost += (int32_t)ir_instr_cost(&l->instrs[at]);
        run.held += jit_varies(l, at) - (int32_t)count_last_reads(l, first, run.end);
        run.end++;
        if (best.cost < LEAST_COST || run.held * best.cost < best.held * run.cost)
            best = run;
    } while (run.end < l->schedule.count && run.cost < MOST_COST && is_separable(l, l->schedule.order[run.end]));
    return best.end;
}

/* Parts take turns over short runs of instructions. The processor overlaps the turns, while what a run uses only
 * within itself takes registers for one part at a time. */
static uint32_t lower_run(jit_lowering *l, uint32_t first) {
    const ir_value *order = l->schedule.order;
    uint32_t end = end_of_run(l, first);
    for (uint32_t part = 0; part < l->parts; part++) {
        for (uint32_t position = first; position < end; position++)
            lower_part(l, order[position], part);
    }
    return end - first;
}

static void lower_reduction(jit_lowering *l, ir_value at) {
    const ir_instr *instr = &l->instrs[at];
    ir_value source = instr->sources[0];
    if (instr->op == IR_BALLOT) {
        jit_define_uniform(l, at, jit_active_bits(l, source), (jit_vector){0});
    } else if (!jit_varies(l, source)) {
        define_as_source(l, at);
    } else if (instr->op == IR_ANY) {
        jit_reg bits = jit_select_mask_bits(l->p, jit_active_union(l, source));
        jit_define_uniform(l, at, jit_scalar_op(l, IR_INE, IR_I32, bits, 0), (jit_vector){0});
    } else if (instr->op == IR_READ_LANE) {
        jit_lower_read_lane(l, at);
    } else {
        jit_define_uniform(l, at, jit_scalar_of(l, source), (jit_vector){0});
    }
}

/* Returns how many instructions of the schedule it has dealt with. */
static uint32_t lower_next(jit_lowering *l, uint32_t position) {
    ir_value at = l->schedule.order[position];
    ir_op op = l->instrs[at].op;
    if (ir_ops[op].flags & IR_CONTROL)
        return jit_lower_control(l, at);
    if (op == IR_SET)
        return jit_lower_set(l, at);
    if (jit_may_load_row(l, at))
        return jit_lower_row_loads(l, position);
    if (op == IR_GET)
        jit_lower_get(l, at);
    else if (ir_op_uses_var(op))
        jit_lower_array_access(l, at);
    else if (ir_ops[op].flags & IR_REDUCES || op == IR_READ_LANE)
        lower_reduction(l, at);
    else if (op == IR_STORE)
        jit_lower_store(l, at);
    else if (op == IR_ATOMIC)
        jit_lower_atomic(l, at);
    else if (op == IR_CALL)
        jit_lower_call(l, at);
    else if (op == IR_SUSPEND)
        jit_select_suspend(l->p);
    else if (op == IR_ABANDON)
        jit_jump_on_uniform(l, at, true, l->exit);
    else
        return lower_run(l, position);
    return 1;
}

static jit_reg lower_pointer(jit_lowering *l, const ir_instr *instr) {
    jit_program *p = l->p;
    if (instr->op == IR_DATA)
        return jit_select_data_address(p, jit_data_constant(p, instr->data.bytes, instr->data.size));
    if (instr->op == IR_SCRATCH)
        return jit_select_frame_address(p, jit_reserve_frame(p, instr->scratch.size));
    jit_access parameter = {.detail = {JIT_FRAME_PARAMETERS + 8 * instr->immediate, .size_bytes = 8}};
    return jit_select_scalar_load(p, &parameter);
}

static void lower_everywhere_instrs(jit_lowering *l) {
    for (ir_value at = 1; at < l->function->count; at++) {
        const ir_instr *instr = &l->instrs[at];
        if (instr->op == IR_PARAMETER || instr->op == IR_DATA || instr->op == IR_SCRATCH)
            jit_define_uniform(l, at, lower_pointer(l, instr), (jit_vector){0});
        if (instr->op != IR_LANE_INDEX)
            continue;
        l->lines = UTIL_NEW(l->p->arena, jit_line, (size_t)l->function->count * l->parts);
        for (uint32_t part = 0; part < l->parts; part++)
            jit_define_part(l, at, part, jit_lane_indices(l, part));
    }
}

void jit_lower(jit_program *p, const ir_function *function, uint32_t lanes) {
    util_arena *arena = p->arena;
    const ir_label *parents = ir_find_parents(arena, function);
    jit_lowering l = {
        .p = p,
        .function = function,
        .instrs = function->instrs,
        .uniformity = ir_find_uniformity(arena, function, parents),
        .exit = jit_new_label(p),
        .lanes = lanes,
        .parts = lanes / JIT_VECTOR_LANES,
        .scalars = UTIL_NEW(arena, jit_reg, function->count),
    };
    l.vectors = UTIL_NEW(arena, jit_vector, (size_t)function->count * l.parts);
    l.schedule = jit_make_schedule(arena, function, parents, &l.uniformity);
    jit_prepare_variables(&l, parents);
    jit_prepare_control(&l);
    lower_everywhere_instrs(&l);
    for (uint32_t position = 0; position < l.schedule.count;)
        position += lower_next(&l, position);
    jit_emit_label(p, l.exit, false);
}
