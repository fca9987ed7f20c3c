/* jit/interpreter.c: runs IR directly and in the plainest way, every value in every lane. It is what the back ends are
 * tested against, and what runs where there is none. */
#include "jit/code.h"

#include <stdlib.h>

typedef struct {
    jit_code head;
    util_arena memory;
    const ir_function *function;
    uint32_t lanes;
    /* A run's memory is in rows of a word for each lane: one for each instruction, then variables and scratch. */
    size_t *first_row_of_var;
    size_t row_count;
} interpreted_code;

typedef uint32_t lane_set;

/* The head of the frame; the rows follow it. */
typedef struct {
    _Alignas(JIT_FRAME_ALIGNMENT) const interpreted_code *code;
    const ir_instr *instrs;
    uint32_t lanes;
    uint64_t *rows;
    lane_set active;
    ir_value next;
    ir_label construct; /* the innermost one that is open */
} machine;

/* A construct's row holds no value. It has the lanes that wait for its end and for its ELSE, and the one around it. */
enum { WAITING_FOR_END, WAITING_FOR_ELSE, OUTER_CONSTRUCT };

static uint64_t *row(const machine *m, size_t index) {
    return m->rows + index * m->lanes;
}

static void fill(const machine *m, ir_value at, uint64_t bits) {
    for (uint32_t lane = 0; lane < m->lanes; lane++)
        row(m, at)[lane] = bits;
}

static uint64_t first_active(const machine *m, ir_value value) {
    return row(m, value)[__builtin_ctz(m->active)];
}

static lane_set active_where(const machine *m, ir_value condition) {
    lane_set set = 0;
    for (uint32_t lane = 0; lane < m->lanes; lane++)
        set |= (lane_set)row(m, condition)[lane] << lane;
    return set & m->active;
}

static void run_arithmetic(const machine *m, ir_value at) {
    const ir_instr *instr = &m->instrs[at];
    const uint64_t *sources[3];
    for (uint32_t i = 0; i < 3; i++)
        sources[i] = row(m, i < instr->source_count ? instr->sources[i] : IR_NONE);
    ir_evaluate(ir_operation_of(m->code->function, instr), m->lanes, sources, row(m, at));
}

static void run_var_access(const machine *m, ir_value at) {
    const ir_instr *instr = &m->instrs[at];
    size_t first_row = m->code->first_row_of_var[instr->var];
    uint32_t length = m->code->function->vars[instr->var].length;
    bool is_indexed = instr->op == IR_GET_ELEMENT || instr->op == IR_SET_ELEMENT;
    for (uint32_t lane = 0; lane < m->lanes; lane++) {
        uint64_t index = is_indexed ? row(m, instr->sources[0])[lane] : 0;
        if (!ir_op_writes_var(instr->op)) {
            row(m, at)[lane] = index < length ? row(m, first_row + index)[lane] : 0;
        } else if (m->active >> lane & 1 && instr->op == IR_CLEAR) {
            for (uint32_t i = 0; i < length; i++)
                row(m, first_row + i)[lane] = 0;
        } else if (m->active >> lane & 1 && index < length) {
            row(m, first_row + index)[lane] = row(m, instr->sources[instr->source_count - 1])[lane];
        }
    }
}

static uint8_t *address_for_lane(const machine *m, const ir_instr *instr, uint32_t lane) {
    jit_lane_offset where = jit_offset_for_lane(instr->memory, lane, __builtin_ctz(m->active));
    uint64_t offset = row(m, instr->sources[1])[where.lane] + where.step_bytes + instr->memory.displacement;
    return (uint8_t *)(uintptr_t)(first_active(m, instr->sources[0]) + offset);
}

static void load_into(const machine *m, const ir_instr *load, uint32_t index, ir_value at) {
    size_t size = load->memory.size_bytes;
    fill(m, at, 0);
    for (uint32_t lane = 0; lane < m->lanes; lane++) {
        if (m->active >> lane & 1 || load->memory.access & IR_ACCESS_IN_BOUNDS)
            memcpy(&row(m, at)[lane], address_for_lane(m, load, lane) + index * size, size);
    }
}

static void run_store(const machine *m, const ir_instr *store) {
    size_t size = store->memory.size_bytes;
    UTIL_FOR_EACH_BIT(lane, store->memory.access & IR_ACCESS_EVERY_LANE ? UINT32_MAX >> (32 - m->lanes) : m->active) {
        for (uint32_t i = 0; i < store->memory.count; i++)
            memcpy(address_for_lane(m, store, lane) + i * size, &row(m, store->sources[2 + i])[lane], size);
    }
}

static void run_atomic(const machine *m, ir_value at) {
    const ir_value *sources = m->instrs[at].sources;
    jit_atomic_request request = jit_describe_atomic(m->instrs, at, m->active);
    jit_atomic_rows rows = {0};
    for (uint32_t lane = 0; lane < m->lanes; lane++) {
        jit_write_row(&rows.offsets, request.offset_bytes, lane, row(m, sources[1])[lane]);
        jit_write_row(&rows.values, request.size_bytes, lane, row(m, sources[2])[lane]);
        jit_write_row(&rows.expected, request.size_bytes, lane, row(m, sources[3])[lane]);
    }
    uint64_t base = first_active(m, sources[0]) + m->instrs[at].memory.displacement;
    jit_run_atomics(&rows, request.bits, (uint8_t *)(uintptr_t)base);
    for (uint32_t lane = 0; lane < m->lanes; lane++)
        row(m, at)[lane] = jit_read_row(&rows.old, request.size_bytes, lane);
}

static void run_call(const machine *m, const ir_instr *call) {
    void *pointers[4];
    for (uint32_t i = 0; i < 4; i++)
        pointers[i] = (void *)(uintptr_t)first_active(m, call->sources[i]);
    ((void (*)(void *, void *, void *))pointers[0])(pointers[1], pointers[2], pointers[3]);
}

static void run_permutation(const machine *m, ir_value at) {
    const ir_instr *instr = &m->instrs[at];
    for (uint32_t lane = 0; lane < m->lanes; lane++) {
        uint64_t from = instr->op == IR_READ_LANE ? row(m, instr->sources[1])[lane] % m->lanes
                                                  : (lane & ~3u) + (instr->immediate >> lane % 4 * 2 & 3);
        row(m, at)[lane] = row(m, instr->sources[0])[from];
    }
}

static void run_other(const machine *m, ir_value at) {
    const ir_instr *instr = &m->instrs[at];
    switch (instr->op) {
    case IR_ANY:
        fill(m, at, active_where(m, instr->sources[0]) != 0);
        break;
    case IR_BALLOT:
        fill(m, at, active_where(m, instr->sources[0]));
        break;
    case IR_READ_FIRST_LANE:
        fill(m, at, first_active(m, instr->sources[0]));
        break;
    case IR_READ_LANE:
    case IR_QUAD_SWIZZLE:
        run_permutation(m, at);
        break;
    case IR_LOAD:
        load_into(m, instr, 0, at);
        break;
    case IR_RESULT:
        load_into(m, &m->instrs[instr->sources[0]], instr->immediate, at);
        break;
    case IR_STORE:
        run_store(m, instr);
        break;
    case IR_ATOMIC:
        run_atomic(m, at);
        break;
    case IR_CALL:
        run_call(m, instr);
        break;
    default:
        break;
    }
}

/* Returns the next instruction. */
static ir_value run_control(machine *m, ir_value at) {
    const ir_instr *instr = &m->instrs[at];
    if (ir_op_begins_construct(instr->op)) {
        lane_set entering = instr->op == IR_IF ? active_where(m, instr->sources[0]) : m->active;
        row(m, at)[WAITING_FOR_END] = 0;
        row(m, at)[WAITING_FOR_ELSE] = m->active & ~entering;
        row(m, at)[OUTER_CONSTRUCT] = m->construct;
        m->construct = at;
        m->active = entering;
        return at + 1;
    }
    uint64_t *state = row(m, instr->begin);
    if (instr->op == IR_END && m->instrs[instr->begin].op == IR_LOOP && m->active)
        return instr->begin + 1;
    state[WAITING_FOR_END] |= m->active;
    m->active = 0;
    if (instr->op == IR_LEAVE)
        return at + 1;
    m->active = state[WAITING_FOR_ELSE];
    state[WAITING_FOR_ELSE] = 0;
    if (instr->op == IR_END) {
        m->active |= state[WAITING_FOR_END];
        m->construct = state[OUTER_CONSTRUCT];
    }
    return at + 1;
}

static size_t scratch_rows(const interpreted_code *code, const ir_instr *scratch) {
    return util_div_up(scratch->scratch.size, code->lanes * sizeof(uint64_t));
}

static void set_up_values(const machine *m, const void *const parameters[2]) {
    size_t next_scratch_row = m->code->function->count;
    for (ir_value at = 1; at < m->code->function->count; at++) {
        const ir_instr *instr = &m->instrs[at];
        if (instr->op == IR_CONSTANT) {
            fill(m, at, instr->immediate);
        } else if (instr->op == IR_PARAMETER) {
            fill(m, at, (uintptr_t)parameters[instr->immediate]);
        } else if (instr->op == IR_DATA) {
            fill(m, at, (uintptr_t)instr->data.bytes);
        } else if (instr->op == IR_SCRATCH) {
            fill(m, at, (uintptr_t)row(m, next_scratch_row));
            next_scratch_row += scratch_rows(m->code, instr);
        }
        for (uint32_t lane = 0; instr->op == IR_LANE_INDEX && lane < m->lanes; lane++)
            row(m, at)[lane] = lane;
    }
}

static ir_value end_of_region(const machine *m, ir_value at) {
    const ir_instr *begin = &m->instrs[m->construct];
    return at <= begin->otherwise ? begin->otherwise : begin->end;
}

static bool resume(const jit_code *head, const void *first, void *second, void *frame) {
    machine *m = frame;
    while (m->next < m->code->function->count) {
        ir_value at = m->next++;
        ir_op op = m->instrs[at].op;
        if (op == IR_SUSPEND)
            return true;
        if (op == IR_ABANDON && first_active(m, m->instrs[at].sources[0]))
            return false;
        if (ir_op_is_arithmetic(op))
            run_arithmetic(m, at);
        else if (ir_op_uses_var(op))
            run_var_access(m, at);
        else if (ir_ops[op].flags & IR_CONTROL)
            m->next = run_control(m, at);
        else
            run_other(m, at);
        if (!m->active)
            m->next = end_of_region(m, m->next);
    }
    return false;
}

static bool start(const jit_code *head, const void *first, void *second, void *frame) {
    const interpreted_code *code = (const interpreted_code *)head;
    machine *m = memset(frame, 0, head->frame_bytes);
    *m = (machine){code, code->function->instrs, code->lanes, (uint64_t *)(m + 1), UINT32_MAX >> (32 - code->lanes), 1};
    set_up_values(m, (const void *[]){first, second});
    return resume(head, NULL, NULL, frame);
}

static void destroy(jit_code *head) {
    util_arena_free(&((interpreted_code *)head)->memory);
    free(head);
}

static bool keep_function(interpreted_code *code, const ir_function *function) {
    if (setjmp(code->memory.on_exhausted))
        return false;
    code->function = ir_function_copy(&code->memory, function);
    code->first_row_of_var = UTIL_NEW(&code->memory, size_t, function->var_count);
    return true;
}

jit_code *jit_create_interpreted(const ir_function *function, uint32_t lanes) {
    interpreted_code *code = calloc(1, sizeof *code);
    if (!code)
        return NULL;
    if (!keep_function(code, function)) {
        destroy(&code->head);
        return NULL;
    }
    code->lanes = lanes;
    code->row_count = function->count;
    for (ir_value at = 1; at < function->count; at++)
        code->row_count += function->instrs[at].op == IR_SCRATCH ? scratch_rows(code, &function->instrs[at]) : 0;
    for (ir_var var = 1; var < function->var_count; var++) {
        code->first_row_of_var[var] = code->row_count;
        code->row_count += function->vars[var].length;
    }
    size_t frame_bytes = sizeof(machine) + code->row_count * lanes * sizeof(uint64_t);
    code->head = (jit_code){{jit_run_with_heap_frame}, destroy, code->memory.total_bytes, start, resume, frame_bytes};
    return &code->head;
}
