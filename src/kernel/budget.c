#include "kernel/budget.h"

#include "ir/passes.h"
#include "ir/report.h"
#include "kernel/group.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

/* Work is in the units of ir_instr_cost. */
enum {
    DEFAULT_SECONDS = 5,
    WORK_PER_MILLISECOND = 3000000,
    WORK_PER_TICK = IR_SHORT_RUN_COST,
    WORK_PER_TRIP = 4, /* besides that of its body */
    WORK_PER_STORE = 12,
    WORK_PER_EFFECT = 100, /* any other, such as an atomic or a barrier: lane by lane, or by way of C */
    WORK_PER_PRINT = 2000,
    LEAST_CHARGE = 32, /* a smaller part of a loop is counted with the code around it, whether it runs or not */
    MAX_NAMED_DEPTH = 8,
    MAX_LANES = 32,
};

/* In the kernel's frame. Generated code writes the members up to `is_over`, and reads that. */
typedef struct {
    int64_t work_until_tick;
    uint8_t has_begun[1 + MAX_NAMED_DEPTH]; /* since the last tick: the invocation, then a loop at each depth */
    uint32_t active_lanes;
    uint32_t is_over;

    uint64_t began_at[1 + MAX_NAMED_DEPTH]; /* likewise, in ticks */
    uint64_t ticks, ticks_by_lane[MAX_LANES];
} meter;

/* A loop, and those around it. */
typedef struct {
    uint32_t stage, depth;
    uint32_t lines[1 + MAX_NAMED_DEPTH]; /* by depth */
} nest;

void kernel_init_budget(kernel_budget *budget) {
    budget->seconds = DEFAULT_SECONDS;
    const char *text = getenv("SMALTI_SHADER_BUDGET");
    locale_t plain = text && *text ? newlocale(LC_NUMERIC_MASK, "C", NULL) : NULL;
    if (!plain)
        return;
    char *end;
    double seconds = strtod_l(text, &end, plain);
    freelocale(plain);
    if (*end || !isfinite(seconds) || seconds < 0)
        fprintf(stderr, "Smalti: ignoring SMALTI_SHADER_BUDGET=%s, which is not a number of seconds\n", text);
    else
        budget->seconds = seconds;
}

static _Thread_local uint64_t last_abandoned;

static _Atomic uint64_t *place_of(const kernel_watch *watch) {
    return &watch->budget->draws[watch->draw % UTIL_COUNT(watch->budget->draws)];
}

bool kernel_has_abandoned(const kernel_watch *watch) {
    return last_abandoned == watch->draw || *place_of(watch) == watch->draw;
}

/* Returns the most that any active lane has spent. */
static uint64_t charge_active_lanes(meter *m) {
    if (m->has_begun[0])
        memset(m->began_at, 0, sizeof *m - offsetof(meter, began_at));
    for (uint32_t depth = 0; depth <= MAX_NAMED_DEPTH; depth++)
        m->began_at[depth] = m->has_begun[depth] ? m->ticks : m->began_at[depth];
    memset(m->has_begun, 0, sizeof m->has_begun);

    uint64_t ticks = 1 - m->work_until_tick / WORK_PER_TICK, most = 0;
    m->work_until_tick += (int64_t)ticks * WORK_PER_TICK;
    m->ticks += ticks;
    UTIL_FOR_EACH_BIT(lane, m->active_lanes) {
        m->ticks_by_lane[lane] += ticks;
        most = UTIL_MAX(most, m->ticks_by_lane[lane]);
    }
    return most;
}

/* The loop to blame is the innermost that has gone on for half of the budget, and not one that it keeps starting. */
static void report(const meter *m, const nest *loops, uint64_t spent, double seconds) {
    uint32_t depth = loops->depth;
    while (depth > 1 && m->ticks - m->began_at[depth] < spent / 2)
        depth--;
    fprintf(stderr,
            "Smalti: abandoned a %s: the loop at line %u of the %s shader did not end within its budget "
            "(SMALTI_SHADER_BUDGET=%g)\n",
            loops->stage == IR_STAGE_COMPUTE ? "dispatch" : "draw", loops->lines[depth], ir_stage_name(loops->stage),
            seconds);
}

static void tick(meter *m, const nest *loops, const kernel_resources *resources) {
    const kernel_watch *watch = &resources->watch;
    kernel_budget *budget = watch->budget;
    uint64_t spent = charge_active_lanes(m);
    bool is_spent =
        budget->seconds > 0 && (double)spent * WORK_PER_TICK > budget->seconds * 1000 * WORK_PER_MILLISECOND;
    m->is_over = is_spent || kernel_is_abandoned(watch) || (budget->stops_for_good && budget->overruns);
    if (!m->is_over)
        return;
    last_abandoned = watch->draw;
    bool is_first = atomic_exchange(place_of(watch), watch->draw) != watch->draw;
    if (is_first && is_spent) {
        report(m, loops, spent, budget->seconds);
        budget->overruns++;
    }
}

typedef struct {
    ir_builder *b;
    const ir_function *function;
    ir_value meter, resources;
    uint64_t *charges; /* by instruction: what is counted just after it */
    nest loops;
    uint32_t depth;
} metering;

/* Checks are not the shader's own work. */
static uint64_t work_of(const ir_instr *instr) {
    switch (instr->op == IR_INTRINSIC ? instr->intrinsic.op : IR_INTRINSIC_COUNT) {
    case IR_INTRINSIC_REPORT:
        return instr->intrinsic.mode == IR_REPORT_PRINT ? WORK_PER_PRINT : 0;
    case IR_INTRINSIC_STORE_STORAGE:
    case IR_INTRINSIC_STORE_SHARED:
        return WORK_PER_STORE;
    default:
        return ir_instr_has_side_effect(instr) ? WORK_PER_EFFECT : ir_instr_cost(instr);
    }
}

static bool is_barrier(const ir_instr *instr) {
    return instr->op == IR_INTRINSIC && instr->intrinsic.op == IR_INTRINSIC_BARRIER;
}

/* Whether each instruction begins code that may run less often than what is before it. After a construct that is so
 * only if lanes may `continue` or `return` from it, since leaving a loop skips just a part of one trip. */
static bool *find_stretches(util_arena *arena, const ir_function *function) {
    bool *begins = UTIL_NEW(arena, bool, function->count);
    ir_value last_skip = IR_NONE;
    for (ir_value at = 1; at < function->count; at++) {
        const ir_instr *instr = &function->instrs[at];
        if (instr->op == IR_LEAVE && function->instrs[instr->begin].op == IR_BLOCK)
            last_skip = at;
        begins[at] = instr->op == IR_IF || instr->op == IR_ELSE || (instr->op == IR_END && last_skip > instr->begin);
    }
    return begins;
}

/* Backwards, so that a stretch of code is charged for where it begins. */
static uint64_t *find_charges(util_arena *arena, const ir_function *function) {
    uint64_t *charges = UTIL_NEW(arena, uint64_t, function->count);
    uint64_t *work_after = UTIL_NEW(arena, uint64_t, function->count); /* by construct */
    const bool *begins_stretch = find_stretches(arena, function);
    uint64_t work = 0;
    for (ir_value at = function->count; at-- > 1;) {
        const ir_instr *instr = &function->instrs[at];
        if (instr->op == IR_LOOP || (begins_stretch[at] && work >= LEAST_CHARGE)) {
            charges[at] = work + (instr->op == IR_LOOP ? WORK_PER_TRIP : 0);
            work = 0;
        }
        if (instr->op == IR_END || instr->op == IR_ELSE) {
            work_after[instr->begin] += work;
            work = 0;
        }
        work += work_of(instr) + work_after[at];
    }
    return charges;
}

/* Where waves take turns between barriers, each waits for the work of all. */
static void charge_for_waiting(const ir_function *function, uint64_t *charges, uint32_t waves) {
    for (ir_label loop = 1; loop < function->count; loop++) {
        if (function->instrs[loop].op != IR_LOOP)
            continue;
        ir_value end = function->instrs[loop].end, barrier = loop;
        while (barrier < end && !is_barrier(&function->instrs[barrier]))
            barrier++;
        for (ir_value at = loop; at < end && barrier < end; at++)
            charges[at] *= waves;
        loop = end;
    }
}

static ir_memory member(const metering *m, size_t offset) {
    return (ir_memory){m->meter, IR_NONE, (uint32_t)offset, IR_ACCESS_EXCLUSIVE};
}

static void emit_begun(const metering *m, uint32_t depth) {
    ir_store_narrow(m->b, 1, member(m, offsetof(meter, has_begun) + depth), ir_u32(m->b, 1));
}

static ir_value emit_charge(const metering *m, uint64_t work) {
    ir_memory counter = member(m, offsetof(meter, work_until_tick));
    ir_value before = ir_load(m->b, IR_I64, counter);
    ir_value after = ir_isub(m->b, before, ir_u64(m->b, work));
    ir_store(m->b, counter, after);
    return after;
}

static void emit_tick_if_due(const metering *m, ir_value work_until_tick) {
    ir_builder *b = m->b;
    ir_begin_rare_if(b, ir_slt(b, work_until_tick, ir_u64(b, 0)));
    ir_store(b, member(m, offsetof(meter, active_lanes)), ir_ballot(b, ir_bool(b, true)));
    ir_value loops = ir_constant_data(b, &m->loops, sizeof m->loops);
    ir_call(b, ir_address(b, (const void *)tick), m->meter, loops, m->resources);
    ir_abandon_if(b, ir_load(b, IR_BOOL, member(m, offsetof(meter, is_over))));
    ir_end_if(b);
}

static void before_control(ir_value at, void *data) {
    metering *m = data;
    const ir_instr *instr = &m->function->instrs[at];
    if (instr->op == IR_END && m->function->instrs[instr->begin].op == IR_LOOP)
        m->depth--;
    if (instr->op == IR_LOOP && ++m->depth <= MAX_NAMED_DEPTH) {
        m->loops.lines[m->depth] = instr->line;
        emit_begun(m, m->depth);
    }
    m->loops.depth = UTIL_MIN(m->depth, MAX_NAMED_DEPTH);
}

static void after_control(ir_value at, void *data) {
    const metering *m = data;
    if (!m->depth || !m->charges[at])
        return;
    ir_value work_until_tick = emit_charge(m, m->charges[at]);
    if (m->function->instrs[at].op == IR_LOOP)
        emit_tick_if_due(m, work_until_tick);
}

void kernel_emit_shader(ir_builder *b, const ir_linked_shader *shader, ir_value resources,
                        ir_intrinsic_handler *handler, void *data) {
    if (shader->usage.reports) {
        ir_value listener = ir_load_field(b, IR_PTR, resources, offsetof(kernel_resources, listener));
        kernel_handle_reports(b, shader, listener, &handler, &data);
    }
    if (!shader->usage.may_run_long) {
        ir_inline(b, shader->function, handler, data);
        return;
    }
    metering m = {b, shader->function, ir_scratch(b, sizeof(meter)), resources, .loops.stage = shader->info.stage};
    m.charges = find_charges(ir_builder_arena(b), m.function);
    if (shader->usage.has_barriers)
        charge_for_waiting(m.function, m.charges, kernel_shape_group(shader).waves_per_group);
    ir_store(b, member(&m, offsetof(meter, work_until_tick)), ir_u64(b, WORK_PER_TICK));
    emit_begun(&m, 0);
    ir_inline_observed(b, m.function, handler, data, &(ir_observer){before_control, after_control, &m});
}
