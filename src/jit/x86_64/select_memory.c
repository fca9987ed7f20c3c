/* jit/x86_64/select_memory.c: loads and stores of eight lanes. The processor's gathers are slower than loading each
 * lane by itself, so we move the widest pieces that the access allows and shuffle them into place. */
#include "jit/code.h"
#include "jit/x86_64/instructions.h"

typedef struct {
    jit_program *p;
    const jit_access *access;
    jit_reg *offsets;  /* by lane, or NULL */
    jit_reg mask_bits; /* if lanes must be guarded one by one */
} mover;

static jit_reg to_scalar(jit_program *p, x86_op op, jit_reg vector) {
    jit_instr *instr = jit_emit(p, op, vector, 0);
    instr->immediate = 1;
    return jit_add_result(p, instr, JIT_SCALAR);
}

/* Through registers, two at a time: reading them back from a stored vector takes nearly twice as long on Zen 3. */
static void split_quad(jit_program *p, jit_vector offsets, uint32_t quad, jit_reg lanes[4]) {
    jit_reg low = quad ? x86_unary(p, X86_EXTRACTF128, offsets.low, 1) : offsets.low;
    jit_reg high = quad && offsets.high ? x86_unary(p, X86_EXTRACTF128, offsets.high, 1) : offsets.high;
    for (uint32_t lane = 0; lane < 4; lane += 2) {
        if (high) {
            lanes[lane] = to_scalar(p, X86_MOVQ_TO_SCALAR, lane ? high : low);
            lanes[lane + 1] = to_scalar(p, X86_PEXTRQ, lane ? high : low);
            continue;
        }
        jit_reg pair[3] = {to_scalar(p, lane ? X86_PEXTRQ : X86_MOVQ_TO_SCALAR, low), jit_scalar_constant(p, 32)};
        lanes[lane] = jit_select_scalar_op(p, (ir_operation){IR_TRUNCATE, IR_I64}, pair);
        lanes[lane + 1] = jit_select_scalar_op(p, (ir_operation){IR_USHR, IR_I64}, pair);
    }
}

static jit_reg offset_of_lane(const mover *m, uint32_t lane) {
    if (!m->offsets[lane])
        split_quad(m->p, m->access->offsets, lane / 4, &m->offsets[lane & ~3u]);
    return m->offsets[lane];
}

static mover make_mover(jit_program *p, const jit_access *access) {
    return (mover){p, access, access->offsets.low ? jit_find_split(p, access->offsets.low)->lanes : NULL};
}

static jit_instr *emit_at_lane(const mover *m, x86_op op, jit_reg value, uint32_t lane, uint32_t bytes_on) {
    jit_lane_offset where = jit_offset_for_lane(m->access->detail, lane, 0);
    jit_reg offset = m->offsets ? offset_of_lane(m, where.lane) : m->access->offset;
    uint32_t step_count = m->access->second_row ? jit_column_of_lane(lane) : lane;
    if (m->access->second_row && lane & 2)
        offset = m->access->second_row;
    jit_instr *instr = jit_emit_access(m->p, op, m->access, value);
    instr->displacement += (int32_t)(where.step_bytes + bytes_on) + (int32_t)step_count * m->access->step_bytes;
    instr->sources[JIT_INDEX] = offset;
    if (m->mask_bits) {
        instr->sources[2] = m->mask_bits;
        instr->guard = 1u << lane;
    }
    return instr;
}

static jit_reg load_into(const mover *m, x86_op op, jit_reg into, uint32_t element, uint32_t lane, uint32_t bytes_on) {
    jit_instr *instr = emit_at_lane(m, op, into, lane, bytes_on);
    instr->immediate = element;
    return jit_add_result(m->p, instr, JIT_VECTOR);
}

static jit_reg load(const mover *m, x86_op op, uint32_t lane, uint32_t bytes_on) {
    return load_into(m, op, 0, 0, lane, bytes_on);
}

static jit_reg join(const mover *m, jit_reg low, jit_reg high) {
    return x86_with_byte(m->p, X86_INSERTF128, low, high, 1);
}

static jit_reg gather_quad(const mover *m, uint32_t size, uint32_t first, uint32_t bytes_on) {
    jit_reg quad = size == 4 ? load(m, X86_LOAD_32, first, bytes_on) : jit_splat32(m->p, 0);
    for (uint32_t i = size == 4; i < 4; i++) {
        x86_op op = size == 4 ? X86_INSERT_32 : size == 2 ? X86_INSERT_16 : X86_INSERT_8;
        quad = load_into(m, op, quad, size == 4 ? i << 4 : i * 4 / size, first + i, bytes_on);
    }
    return quad;
}

static jit_reg gather(const mover *m, uint32_t size, uint32_t bytes_on) {
    jit_reg low = gather_quad(m, size, 0, bytes_on);
    return join(m, low, gather_quad(m, size, 4, bytes_on));
}

static jit_vector gather_qwords(const mover *m, uint32_t bytes_on) {
    jit_reg pairs[4];
    for (uint32_t i = 0; i < 4; i++)
        pairs[i] = load_into(m, X86_INSERT_64, load(m, X86_LOAD_64, 2 * i, bytes_on), 0, 2 * i + 1, bytes_on);
    jit_reg low = join(m, pairs[0], pairs[2]);
    return (jit_vector){low, join(m, pairs[1], pairs[3])};
}

/* Sixteen bytes from lane `lane`'s address, and sixteen from that of the same lane of the other quad. */
static jit_reg load_rows(const mover *m, uint32_t lane) {
    return load_into(m, X86_INSERT_128, load(m, X86_LOAD_128, lane, 0), 1, lane + 4, 0);
}

/* Of the 4x4 matrix in each half of the registers. It is its own inverse. */
static void transpose(jit_program *p, jit_reg rows[4]) {
    jit_vector first = x86_interleave(p, rows[0], rows[1]);
    jit_vector second = x86_interleave(p, rows[2], rows[3]);
    rows[0] = x86_binary(p, X86_UNPCKLPD, first.low, second.low);
    rows[1] = x86_binary(p, X86_UNPCKHPD, first.low, second.low);
    rows[2] = x86_binary(p, X86_UNPCKLPD, first.high, second.high);
    rows[3] = x86_binary(p, X86_UNPCKHPD, first.high, second.high);
}

static void load_dwords_by_lane(const mover *m, uint32_t wanted, jit_vector *values) {
    uint32_t first = __builtin_ctz(wanted), last = util_log2(wanted);
    if (m->access->detail.count == 4 && last - first >= 2) {
        jit_reg rows[4];
        for (uint32_t lane = 0; lane < 4; lane++)
            rows[lane] = load_rows(m, lane);
        transpose(m->p, rows);
        for (uint32_t i = 0; i < 4; i++)
            values[i].low = rows[i];
        return;
    }
    for (uint32_t i = first; i <= last; i++) {
        if ((wanted >> i & 3) == 3) {
            jit_vector pairs = gather_qwords(m, 4 * i);
            values[i].low = x86_deinterleave(m->p, pairs, 0);
            values[++i].low = x86_deinterleave(m->p, pairs, 1);
        } else if (wanted >> i & 1) {
            values[i].low = gather(m, 4, 4 * i);
        }
    }
}

static void load_dwords_by_quad(const mover *m, uint32_t wanted, jit_vector *values) {
    jit_reg rows = m->access->detail.count == 4 ? load_rows(m, 0) : 0;
    UTIL_FOR_EACH_BIT(i, wanted) {
        if (rows) {
            values[i].low = x86_unary(m->p, X86_PSHUFD, rows, IR_QUAD(i, i, i, i));
        } else {
            jit_reg low = load(m, X86_LOAD_SPLAT_32, 0, 4 * i);
            values[i].low = x86_with_byte(m->p, X86_PBLENDD, low, load(m, X86_LOAD_SPLAT_32, 4, 4 * i), 0xf0);
        }
    }
}

static jit_vector load_consecutive_qwords(const mover *m) {
    jit_reg low = load_rows(m, 0);
    return (jit_vector){low, load_rows(m, 2)};
}

/* Returns false if the lanes have to be loaded one by one. */
static bool load_consecutive(const mover *m, jit_vector *values) {
    ir_memory_detail detail = m->access->detail;
    uint32_t size = detail.size_bytes * detail.count;
    bool is_whole = detail.access & IR_ACCESS_STEPS_WITH_LANE;
    if (m->access->mask) {
        if (is_whole && size == 4)
            values->low = load_into(m, X86_LOAD_MASKED, m->access->mask, 0, 0, 0);
    } else if (size == 8) {
        *values = load_consecutive_qwords(m);
        jit_vector pairs = *values;
        for (uint32_t i = 0; detail.count == 2 && i < 2; i++)
            values[i] = (jit_vector){x86_deinterleave(m->p, pairs, i)};
    } else if (size == 4) {
        values->low = is_whole ? load(m, X86_LOAD_256, 0, 0) : load_rows(m, 0);
    } else if (is_whole && size < 4) {
        values->low = load(m, size == 1 ? X86_LOAD_EXTENDED_8 : X86_LOAD_EXTENDED_16, 0, 0);
    }
    return values->low;
}

/* Returns false if the lanes have to be loaded one by one. A lane's values may run on into the next column's. */
static bool load_two_rows(const mover *m, uint32_t wanted, jit_vector *values) {
    uint32_t count = m->access->detail.count;
    if (m->access->step_bytes == 4) {
        UTIL_FOR_EACH_BIT(i, wanted) {
            jit_reg rows = load_into(m, X86_INSERT_128, load(m, X86_LOAD_128, 0, 4 * i), 1, 2, 4 * i);
            values[i].low = x86_unary(m->p, X86_PERMQ, rows, IR_QUAD(0, 2, 1, 3));
        }
        return true;
    }
    if (m->access->step_bytes != 8 || count % 2)
        return false;
    for (uint32_t i = 0; i < count; i += 2) {
        jit_reg first_row = load(m, X86_LOAD_256, 0, 4 * i);
        jit_vector pairs = {first_row, load(m, X86_LOAD_256, 2, 4 * i)};
        values[i].low = x86_deinterleave(m->p, pairs, 0);
        values[i + 1].low = x86_deinterleave(m->p, pairs, 1);
    }
    return true;
}

void jit_select_load(jit_program *p, const jit_access *access, uint32_t wanted, jit_vector *values) {
    mover m = make_mover(p, access);
    uint32_t size = access->detail.size_bytes;
    if (access->second_row ? load_two_rows(&m, wanted, values)
                           : jit_access_steps(access) && load_consecutive(&m, values))
        return;
    if (access->mask)
        m.mask_bits = jit_select_mask_bits(p, access->mask);
    if (size == 8)
        *values = gather_qwords(&m, 0);
    else if (size < 4)
        values->low = gather(&m, size, 0);
    else if (access->detail.access & IR_ACCESS_SAME_IN_QUAD && !jit_access_steps(access) && !access->mask)
        load_dwords_by_quad(&m, wanted, values);
    else
        load_dwords_by_lane(&m, wanted, values);
}

static void store(const mover *m, x86_op op, jit_reg value, uint32_t element, uint32_t lane, uint32_t bytes_on) {
    emit_at_lane(m, op, value, lane, bytes_on)->immediate = element;
}

/* Stores `size` bytes from `from_byte` on in the low half of `value`. */
static void store_piece(const mover *m, jit_reg value, uint32_t from_byte, uint32_t size, uint32_t lane) {
    if (size == 16) {
        store(m, X86_STORE_128, value, 0, lane, 0);
    } else if (size >= 8) {
        store(m, from_byte ? X86_STORE_HIGH_64 : X86_STORE_64, value, 0, lane, 0);
        if (size == 12)
            store(m, X86_EXTRACT_32, value, 2, lane, 8);
    } else if (size == 4) {
        store(m, from_byte ? X86_EXTRACT_32 : X86_STORE_32, value, from_byte / 4, lane, 0);
    } else {
        store(m, size == 2 ? X86_EXTRACT_16 : X86_EXTRACT_8, value, from_byte / size, lane, 0);
    }
}

static jit_reg half_of(const mover *m, jit_reg value, uint32_t quad) {
    return quad ? x86_unary(m->p, X86_EXTRACTF128, value, 1) : value;
}

/* `regs` hold the lanes of each quad in order, in their half of 1, 2 or 4 registers. Each store takes `lanes_at_once`.
 */
static void store_in_order(const mover *m, const jit_reg *regs, uint32_t reg_count, uint32_t lanes_at_once) {
    uint32_t size = m->access->detail.size_bytes * m->access->detail.count * lanes_at_once;
    uint32_t lanes_per_reg = 4 / reg_count;
    for (uint32_t lane = 0; lane < 8; lane += lanes_per_reg) {
        jit_reg whole = regs[lane % 4 / lanes_per_reg];
        if (size == 16 && lane >= 4) {
            store(m, X86_EXTRACT_128, whole, 1, lane, 0);
            continue;
        }
        jit_reg half = half_of(m, whole, lane / 4);
        for (uint32_t i = 0; i < lanes_per_reg; i += lanes_at_once)
            store_piece(m, half, i * 4 * reg_count, size, lane + i);
    }
}

/* Quad by quad, since two of them may be the same pixels under different masks. */
static void merge_quads(const mover *m, jit_reg value) {
    for (uint32_t quad = 0; quad < 2; quad++) {
        jit_reg half = half_of(m, value, quad);
        jit_reg mask = half_of(m, m->access->mask, quad);
        jit_reg old = load(m, X86_LOAD_128, 4 * quad, 0);
        store(m, X86_STORE_128, x86_ternary(m->p, X86_BLENDVPS128, old, half, mask), 0, 4 * quad, 0);
    }
}

/* Returns false if the lanes have to be stored one by one. */
static bool store_consecutive_dwords(const mover *m, jit_reg value) {
    const jit_access *access = m->access;
    bool may_merge = access->detail.access & IR_ACCESS_EXCLUSIVE;
    if (!(access->detail.access & IR_ACCESS_STEPS_WITH_LANE)) {
        if (access->mask && may_merge)
            merge_quads(m, value);
        return access->mask && may_merge;
    }
    if (access->mask && may_merge)
        value = x86_ternary(m->p, X86_BLENDVPS, load(m, X86_LOAD_256, 0, 0), value, access->mask);
    jit_reg mask = may_merge ? 0 : access->mask;
    jit_emit_access(m->p, mask ? X86_STORE_MASKED : X86_STORE_256, access, value)->sources[1] = mask;
    return true;
}

void jit_select_store(jit_program *p, const jit_access *access, const jit_vector *values) {
    static const uint8_t low_parts[2][16] = {{0, 4, 8, 12}, {0, 1, 4, 5, 8, 9, 12, 13}};
    mover m = make_mover(p, access);
    uint32_t size = access->detail.size_bytes * access->detail.count;
    if (jit_access_steps(access) && size == 4 && store_consecutive_dwords(&m, values->low))
        return;
    if (access->mask)
        m.mask_bits = jit_select_mask_bits(p, access->mask);
    bool joins_lanes = jit_access_steps(access) && !access->mask;

    if (size > 8) {
        jit_reg rows[4] = {values[0].low, values[1].low, values[2].low, values[access->detail.count - 1].low};
        transpose(p, rows);
        store_in_order(&m, rows, 4, 1);
    } else if (size == 8) {
        jit_vector pairs = values->high ? *values : x86_interleave(p, values[0].low, values[1].low);
        store_in_order(&m, (jit_reg[]){pairs.low, pairs.high}, 2, joins_lanes ? 2 : 1);
    } else {
        jit_reg value = joins_lanes && size < 4 ? x86_shuffle_bytes(p, values->low, low_parts[size - 1]) : values->low;
        store_in_order(&m, &value, 1, joins_lanes ? 4 : 1);
    }
}

jit_reg jit_select_scalar_load(jit_program *p, const jit_access *access) {
    jit_instr *instr = jit_emit_access(p, X86_LOAD_SCALAR, access, 0);
    instr->immediate = access->detail.size_bytes;
    return jit_add_result(p, instr, JIT_SCALAR);
}

jit_vector jit_select_broadcast_load(jit_program *p, const jit_access *access) {
    bool is_wide = access->detail.size_bytes == 8;
    jit_instr *instr = jit_emit_access(p, is_wide ? X86_LOAD_SPLAT_64 : X86_LOAD_SPLAT_32, access, 0);
    jit_reg all = jit_add_result(p, instr, JIT_VECTOR);
    return (jit_vector){all, is_wide ? all : 0};
}

void jit_select_scalar_store(jit_program *p, const jit_access *access, jit_reg value) {
    jit_emit_access(p, X86_STORE_SCALAR, access, value)->immediate = access->detail.size_bytes;
}
