/* jit/aarch64/select_memory.c: loads and stores of one quad. NEON has no gathers and no masked accesses, so we move the
 * widest pieces that the access allows and shuffle them into place. */
#include "jit/aarch64/instructions.h"
#include "jit/code.h"

typedef struct {
    jit_program *p;
    jit_access access;
    jit_reg *offsets;  /* by lane, or NULL */
    jit_reg mask_bits; /* if lanes must be guarded one by one */
} mover;

/* An address has an index or a displacement but not both, so where lanes have offsets they share one sum. */
static mover make_mover(jit_program *p, const jit_access *access) {
    mover m = {p, *access};
    if (!access->offsets.low)
        return m;
    m.offsets = jit_find_split(p, access->offsets.low)->lanes;
    int32_t displacement = (int32_t)access->detail.displacement;
    if (!access->base) {
        m.access.base = jit_select_frame_address(p, displacement);
    } else if (displacement) {
        jit_reg terms[3] = {access->base, jit_scalar_constant(p, (int64_t)displacement)};
        m.access.base = jit_select_scalar_op(p, (ir_operation){IR_IADD, IR_PTR}, terms);
    }
    m.access.detail.displacement = 0;
    return m;
}

static jit_reg offset_of_lane(const mover *m, uint32_t lane) {
    jit_vector offsets = m->access.offsets;
    if (!m->offsets[lane] && offsets.high)
        m->offsets[lane] =
            a64_unary(m->p, A64_UMOV, a64_element(A64_64, lane % 2), lane < 2 ? offsets.low : offsets.high);
    else if (!m->offsets[lane])
        m->offsets[lane] = a64_unary(m->p, A64_UMOV, a64_element(A64_32, lane), offsets.low);
    return m->offsets[lane];
}

/* Some bytes at a lane's address, and the element of a register that they go to or come from. */
typedef struct {
    a64_size size;
    uint32_t element, lane, bytes_on;
} piece;

static jit_instr *emit_piece(const mover *m, a64_op op, jit_reg value, piece at) {
    const jit_access *access = &m->access;
    jit_lane_offset where = jit_offset_for_lane(access->detail, at.lane, 0);
    jit_reg offset = m->offsets ? offset_of_lane(m, where.lane) : access->offset;
    uint32_t step_count = access->second_row ? jit_column_of_lane(at.lane) : at.lane;
    jit_instr *instr = jit_emit_access(m->p, op, access, value);
    instr->immediate = a64_element(at.size, at.element);
    instr->displacement += (int32_t)(where.step_bytes + at.bytes_on) + (int32_t)step_count * access->step_bytes;
    instr->sources[JIT_INDEX] = access->second_row && at.lane >= 2 ? access->second_row : offset;
    instr->sources[2] = m->mask_bits;
    instr->guard = m->mask_bits ? 1u << at.lane : 0;
    return instr;
}

static jit_reg load_into(const mover *m, jit_reg into, piece at) {
    return jit_add_result(m->p, emit_piece(m, into ? A64_LOAD_ELEMENT : A64_LOAD, into, at), JIT_VECTOR);
}

static jit_reg load_row(const mover *m, uint32_t lane, uint32_t bytes_on) {
    return load_into(m, 0, (piece){A64_128, 0, lane, bytes_on});
}

static void store(const mover *m, jit_reg value, piece at) {
    emit_piece(m, at.element ? A64_STORE_ELEMENT : A64_STORE, value, at);
}

static uint32_t bytes_per_lane(const mover *m) {
    return (uint32_t)m->access.detail.size_bytes * m->access.detail.count;
}

/* Of a 4x4 matrix. */
static void transpose(jit_program *p, jit_reg rows[4]) {
    jit_vector even = a64_interleave(p, rows[0], rows[2]);
    jit_vector odd = a64_interleave(p, rows[1], rows[3]);
    jit_vector first = a64_interleave(p, even.low, odd.low);
    jit_vector second = a64_interleave(p, even.high, odd.high);
    memcpy(rows, (jit_reg[]){first.low, first.high, second.low, second.high}, 4 * sizeof *rows);
}

/* Loads */

static jit_reg gather(const mover *m, a64_size size, uint32_t bytes_on) {
    jit_reg quad = 0;
    for (uint32_t lane = 0; lane < 4; lane++)
        quad = load_into(m, quad, (piece){size, 4 * lane >> size, lane, bytes_on});
    return quad;
}

static jit_reg load_two_qwords(const mover *m, uint32_t lane, uint32_t other_lane, uint32_t bytes_on) {
    jit_reg first = load_into(m, 0, (piece){A64_64, 0, lane, bytes_on});
    return load_into(m, first, (piece){A64_64, 1, other_lane, bytes_on});
}

/* Two lanes at once if they are neighbours in memory. */
static jit_vector gather_qwords(const mover *m, uint32_t bytes_on) {
    bool are_neighbours = jit_access_steps(&m->access) ? bytes_per_lane(m) == 8 : m->access.step_bytes == 8;
    jit_reg pairs[2];
    for (uint32_t lane = 0; lane < 4; lane += 2)
        pairs[lane / 2] = are_neighbours && !m->mask_bits ? load_row(m, lane, bytes_on)
                                                          : load_two_qwords(m, lane, lane + 1, bytes_on);
    return (jit_vector){pairs[0], pairs[1]};
}

static void load_dwords_by_lane(const mover *m, uint32_t wanted, jit_vector *values) {
    if (m->access.detail.count == 4 && util_log2(wanted) - __builtin_ctz(wanted) >= 2) {
        jit_reg rows[4];
        for (uint32_t lane = 0; lane < 4; lane++)
            rows[lane] = load_row(m, lane, 0);
        transpose(m->p, rows);
        UTIL_FOR_EACH_BIT(i, wanted) {
            values[i].low = rows[i];
        }
        return;
    }
    while (wanted) {
        uint32_t i = __builtin_ctz(wanted);
        if (wanted >> i & 2) {
            jit_vector pairs = gather_qwords(m, 4 * i);
            for (uint32_t dword = 0; dword < 2; dword++)
                values[i + dword].low = a64_deinterleave(m->p, pairs, dword);
        } else {
            values[i].low = gather(m, A64_32, 4 * i);
        }
        wanted &= ~(3u << i);
    }
}

static void load_dwords_for_quad(const mover *m, uint32_t wanted, jit_vector *values) {
    jit_reg row = m->access.detail.count == 4 ? load_row(m, 0, 0) : 0;
    UTIL_FOR_EACH_BIT(i, wanted) {
        if (row)
            values[i].low = a64_unary(m->p, A64_DUP, a64_element(A64_32, i), row);
        else
            values[i].low =
                jit_add_result(m->p, emit_piece(m, A64_LOAD_SPLAT, 0, (piece){A64_32, 0, 0, 4 * i}), JIT_VECTOR);
    }
}

static jit_instr *emit_masked(const mover *m, a64_op op, jit_reg value) {
    jit_reg bits = jit_select_mask_bits(m->p, m->access.mask);
    jit_instr *instr = emit_piece(m, op, value, (piece){A64_128});
    instr->sources[1] = bits;
    return instr;
}

void jit_select_load(jit_program *p, const jit_access *access, uint32_t wanted, jit_vector *values) {
    mover m = make_mover(p, access);
    a64_size size = util_log2(access->detail.size_bytes);
    bool steps = jit_access_steps(access);
    if (steps && bytes_per_lane(&m) == 4 && access->mask) {
        values->low = jit_add_result(p, emit_masked(&m, A64_LOAD_MASKED, 0), JIT_VECTOR);
        return;
    }
    if (access->mask)
        m.mask_bits = jit_select_mask_bits(p, access->mask);

    if (steps && bytes_per_lane(&m) <= 4 && !access->mask) {
        values->low = a64_spread(p, size, load_into(&m, 0, (piece){size + 2}));
    } else if (access->second_row && access->step_bytes == 4) {
        UTIL_FOR_EACH_BIT(i, wanted) {
            values[i].low = load_two_qwords(&m, 0, 2, 4 * i);
        }
    } else if (size == A64_64) {
        *values = gather_qwords(&m, 0);
    } else if (size < A64_32) {
        values->low = gather(&m, size, 0);
    } else if (access->detail.access & IR_ACCESS_SAME_IN_QUAD && !steps && !access->mask) {
        load_dwords_for_quad(&m, wanted, values);
    } else {
        load_dwords_by_lane(&m, wanted, values);
    }
}

/* Stores */

static void store_rows(const mover *m, const jit_vector *values) {
    uint32_t count = m->access.detail.count;
    jit_reg rows[4] = {values[0].low, values[1].low, values[2].low, values[count - 1].low};
    transpose(m->p, rows);
    for (uint32_t lane = 0; lane < 4; lane++) {
        store(m, rows[lane], (piece){count == 4 ? A64_128 : A64_64, 0, lane});
        if (count == 3)
            store(m, rows[lane], (piece){A64_32, 2, lane, 8});
    }
}

static void store_qwords(const mover *m, jit_vector pairs) {
    bool joins_lanes = jit_access_steps(&m->access) && !m->mask_bits;
    for (uint32_t lane = 0; lane < 4; lane += joins_lanes ? 2 : 1)
        store(m, lane < 2 ? pairs.low : pairs.high, (piece){joins_lanes ? A64_128 : A64_64, lane % 2, lane});
}

static void store_consecutive_dwords(const mover *m, jit_reg value) {
    jit_reg mask = m->access.mask;
    if (mask && !(m->access.detail.access & IR_ACCESS_EXCLUSIVE)) {
        emit_masked(m, A64_STORE_MASKED, value);
        return;
    }
    if (mask)
        value = a64_ternary(m->p, A64_BLEND, A64_8, (jit_reg[]){value, load_row(m, 0, 0), mask});
    store(m, value, (piece){A64_128});
}

void jit_select_store(jit_program *p, const jit_access *access, const jit_vector *values) {
    mover m = make_mover(p, access);
    a64_size size = util_log2(bytes_per_lane(&m));
    if (jit_access_steps(access) && size == A64_32) {
        store_consecutive_dwords(&m, values->low);
        return;
    }
    if (access->mask)
        m.mask_bits = jit_select_mask_bits(p, access->mask);

    if (access->detail.count > 2) {
        store_rows(&m, values);
    } else if (size == A64_64) {
        store_qwords(&m, values->high ? *values : a64_interleave(p, values[0].low, values[1].low));
    } else if (jit_access_steps(access) && !access->mask) {
        store(&m, a64_pack(p, size, values->low), (piece){size + 2});
    } else {
        for (uint32_t lane = 0; lane < 4; lane++)
            store(&m, values->low, (piece){size, 4 * lane >> size, lane});
    }
}

/* Uniform accesses */

static jit_instr *emit_uniform(jit_program *p, a64_op op, const jit_access *access, jit_reg value) {
    jit_instr *instr = jit_emit_access(p, op, access, value);
    instr->immediate = util_log2(access->detail.size_bytes);
    return instr;
}

jit_reg jit_select_scalar_load(jit_program *p, const jit_access *access) {
    return jit_add_result(p, emit_uniform(p, A64_LOAD, access, 0), JIT_SCALAR);
}

jit_vector jit_select_broadcast_load(jit_program *p, const jit_access *access) {
    jit_reg all = jit_add_result(p, emit_uniform(p, A64_LOAD_SPLAT, access, 0), JIT_VECTOR);
    return (jit_vector){all, access->detail.size_bytes == 8 ? all : 0};
}

void jit_select_scalar_store(jit_program *p, const jit_access *access, jit_reg value) {
    emit_uniform(p, A64_STORE, access, value);
}
