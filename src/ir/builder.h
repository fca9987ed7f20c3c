/* ir/builder.h: how the front ends and kernel/ write IR.
 *
 * The IR is scalar SSA with structured control flow. A function runs on several lanes at once and one lane is one
 * invocation. Nobody declares what is the same across lanes: constants and parameters are, so is whatever is computed
 * from them alone, and the back end keeps it out of the vectors. The builder folds and shares values as they are
 * emitted, so emitting a thing twice, or emitting what is never used, costs nothing at run time. */
#pragma once

#include "util/arena.h"

typedef enum { IR_VOID, IR_BOOL, IR_I32, IR_I64, IR_F32, IR_F64, IR_PTR } ir_type;

typedef uint32_t ir_value; /* usable to the end of the if-branch, block or loop that made it */
typedef uint32_t ir_var;   /* mutable, one per lane; carries values out of control flow */
typedef uint32_t ir_label;
#define IR_NONE ((ir_value)0)

typedef struct ir_builder ir_builder;
typedef struct ir_function ir_function;

/* Everything is allocated from `arena`. Parameters are pointers. */
ir_builder *ir_builder_create(util_arena *arena);
ir_function *ir_builder_finish(ir_builder *b);
util_arena *ir_builder_arena(const ir_builder *b);
uint32_t ir_builder_size(const ir_builder *b); /* instructions so far, for budgets and limits */
ir_value ir_parameter(ir_builder *b, uint32_t index);
void ir_set_source_line(ir_builder *b, uint32_t line);
uint32_t ir_source_line(const ir_builder *b);

ir_function *ir_function_copy(util_arena *arena, const ir_function *function);
ir_function *ir_optimize(util_arena *arena, const ir_function *function);

/* Constants. */
ir_value ir_bool(ir_builder *b, bool value);
ir_value ir_u32(ir_builder *b, uint32_t value);
ir_value ir_i32(ir_builder *b, int32_t value);
ir_value ir_u64(ir_builder *b, uint64_t value);
ir_value ir_f32(ir_builder *b, float value);
ir_value ir_f64(ir_builder *b, double value);
ir_value ir_constant(ir_builder *b, ir_type type, uint64_t bits);
ir_value ir_undefined(ir_builder *b, ir_type type);                       /* whatever suits the back end */
ir_value ir_constant_data(ir_builder *b, const void *bytes, size_t size); /* a pointer to a copy */
ir_value ir_address(ir_builder *b, const void *address); /* of a static table or function in the driver */

ir_type ir_type_of(const ir_builder *b, ir_value value);
bool ir_match_constant(const ir_builder *b, ir_value value, uint64_t *bits);

/* Arithmetic takes its width from its sources. No op traps. Shift counts wrap at the width.
 * fmin and fmax give their second source when either is NaN, so fmax(x, 0) also removes NaN.
 * Integer division by zero gives all ones. Comparisons with NaN are false, but for fne.
 * iand, ior, ixor, inot, ieq and ine take booleans too. */
#define IR_UNARY_BUILDERS(X) \
    X(fneg) \
    X(fabs) \
    X(fsqrt) \
    X(ffloor) \
    X(fceil) \
    X(ftrunc) \
    X(fround) /* ties to even */ \
    X(ineg) \
    X(iabs) \
    X(inot) \
    X(bit_count) \
    X(bit_reverse) \
    X(find_lsb) \
    X(find_umsb) /* -1 for zero */ \
    X(f32_to_half) \
    X(half_to_f32)                                /* in the low 16 bits of an i32 */ \
    X(f32_to_i32_rounded) X(f32_to_i32_truncated) /* one instruction; INT32_MIN for NaN or out of range */
#define IR_BINARY_BUILDERS(X) \
    X(fadd) \
    X(fsub) \
    X(fmul) \
    X(fdiv) \
    X(fmin) \
    X(fmax) \
    X(feq) \
    X(fne) \
    X(flt) \
    X(fle) \
    X(fgt) \
    X(fge) \
    X(iadd) \
    X(isub) \
    X(imul) \
    X(umul_high) \
    X(smul_high) \
    X(udiv) \
    X(sdiv) \
    X(urem) \
    X(srem) \
    X(umin) \
    X(umax) \
    X(smin) \
    X(smax) \
    X(iand) \
    X(ior) \
    X(ixor) \
    X(shl) \
    X(ushr) \
    X(sshr) \
    X(ieq) \
    X(ine) \
    X(ult) \
    X(ule) \
    X(ugt) \
    X(uge) \
    X(slt) \
    X(sle) \
    X(sgt) \
    X(sge) \
    X(pointer_add) \
    /* a pointer and an unsigned i32 or an i64 of bytes */ /* An i32 as two 16-bit \
                                                              halves, for fixed-point \
                                                              filtering and blending. */ \
    X(add_16x2) \
    X(sub_16x2) \
    X(mul_16x2) \
    X(umul_high_16x2) \
    X(shl_16x2) \
    X(ushr_16x2) \
    X(sshr_16x2) \
    X(mul_q15_16x2) /* (x * y + 0x4000) >> 15, signed */ \
    X(dot_16x2)     /* x.low * y.low + x.high * y.high, signed, as an i32 */ \
    X(uadd_saturate_16x2) X(uadd_saturate_8x4)
#define IR_DECLARE_UNARY(name) ir_value ir_##name(ir_builder *b, ir_value x);
#define IR_DECLARE_BINARY(name) ir_value ir_##name(ir_builder *b, ir_value x, ir_value y);
IR_UNARY_BUILDERS(IR_DECLARE_UNARY)
IR_BINARY_BUILDERS(IR_DECLARE_BINARY)

ir_value ir_ffma(ir_builder *b, ir_value x, ir_value y, ir_value addend); /* rounded once */
ir_value ir_select(ir_builder *b, ir_value condition, ir_value if_true, ir_value if_false);

/* Result byte n is byte (pattern >> 8n & 3) of `x`, or zero where that byte of `pattern` is 0x80. */
ir_value ir_shuffle_bytes(ir_builder *b, ir_value x, uint32_t pattern);

/* Between any two number types. Integers count as signed or unsigned by the name; floats truncate and saturate. */
ir_value ir_convert_signed(ir_builder *b, ir_type type, ir_value x);
ir_value ir_convert_unsigned(ir_builder *b, ir_type type, ir_value x);
ir_value ir_bitcast(ir_builder *b, ir_type type, ir_value x); /* between types of one size */

/* A variable becomes zero where it is made, each time that a lane passes there, and may be used anywhere after.
 * An index outside an array reads zero and stores nothing. */
ir_var ir_new_var(ir_builder *b, ir_type type);
ir_value ir_get(ir_builder *b, ir_var var);
void ir_set(ir_builder *b, ir_var var, ir_value value);
ir_var ir_new_array(ir_builder *b, ir_type type, uint32_t count);
ir_value ir_get_element(ir_builder *b, ir_var array, ir_value index);
void ir_set_element(ir_builder *b, ir_var array, ir_value index, ir_value value);

/* Control flow, per lane. A loop repeats until every lane has left it; `continue` and `return` leave a block. */
void ir_begin_if(ir_builder *b, ir_value condition);
void ir_begin_rare_if(ir_builder *b, ir_value condition); /* the code around it is made fast at its expense */
void ir_begin_else(ir_builder *b);
void ir_end_if(ir_builder *b);
ir_label ir_begin_block(ir_builder *b);
void ir_end_block(ir_builder *b);
ir_label ir_begin_loop(ir_builder *b);
void ir_end_loop(ir_builder *b);
void ir_leave(ir_builder *b, ir_label enclosing);
void ir_leave_if(ir_builder *b, ir_value condition, ir_label enclosing);

/* Across lanes. Lanes 4n to 4n + 3 are a quad: (0, 0), (1, 0), (0, 1), (1, 1). */
ir_value ir_lane_index(ir_builder *b);
ir_value ir_any(ir_builder *b, ir_value condition); /* of the active lanes, like the next three */
ir_value ir_all(ir_builder *b, ir_value condition);
ir_value ir_ballot(ir_builder *b, ir_value condition); /* an i32 with a bit per lane */
ir_value ir_read_first_lane(ir_builder *b, ir_value x);
ir_value ir_read_lane(ir_builder *b, ir_value x, ir_value lane);
/* Lane n of each quad gets the value of the quad's lane (pattern >> 2n & 3), active or not. */
ir_value ir_quad_swizzle(ir_builder *b, ir_value x, uint8_t pattern);
#define IR_QUAD(a, b, c, d) ((a) | (b) << 2 | (c) << 4 | (d) << 6)

/* Memory. Nothing is checked here: whoever emits an access guards it or clamps its offset. */
typedef enum {
    IR_ACCESS_CONSTANT = 1 << 0,        /* does not change while the function runs, so loads are shared */
    IR_ACCESS_IN_BOUNDS = 1 << 1,       /* valid for inactive lanes too, so loads need no mask and may be hoisted */
    IR_ACCESS_EXCLUSIVE = 1 << 2,       /* in bounds and no other thread's: a masked store may load, merge and store */
    IR_ACCESS_SAME_IN_QUAD = 1 << 3,    /* a quad's lanes have one offset */
    IR_ACCESS_STEPS_IN_QUAD = 1 << 4,   /* a quad's lanes touch consecutive dwords */
    IR_ACCESS_STEPS_WITH_LANE = 1 << 5, /* lane n touches offset + n * the access's size; `offset` is uniform */
    IR_ACCESS_EVERY_LANE = 1 << 6,      /* a store: inactive lanes take part too, if any lane is active */
    IR_ACCESS_TABLE = IR_ACCESS_CONSTANT | IR_ACCESS_IN_BOUNDS,
} ir_access;

typedef struct {
    ir_value base;   /* a pointer, the same across lanes */
    ir_value offset; /* unsigned bytes, i32 (below 2 GiB where lanes differ) or i64; IR_NONE for none */
    uint32_t displacement;
    uint32_t access; /* ir_access bits */
    /* A hint for loads: how far an offset may well be from that of the lane before, or where lanes form rows, from that
     * of the pixel on its left; or zero. */
    uint8_t usual_step_bytes;
} ir_memory;

/* A hint about the whole function: its quads lie side by side, so that its lanes form two rows of pixels. */
void ir_expect_rows(ir_builder *b);
bool ir_expects_rows(const ir_builder *b);

ir_value ir_load(ir_builder *b, ir_type type, ir_memory from);
void ir_store(ir_builder *b, ir_memory to, ir_value value); /* where lanes collide, the highest wins */
/* One or two bytes, zero-extended to an i32. */
ir_value ir_load_narrow(ir_builder *b, uint32_t size_bytes, ir_memory from);
void ir_store_narrow(ir_builder *b, uint32_t size_bytes, ir_memory to, ir_value value);
/* One to four consecutive dwords for each lane, moved whole and transposed: much cheaper than one at a time. */
void ir_load_vector(ir_builder *b, ir_type type, uint32_t count, ir_memory from, ir_value *values);
void ir_store_vector(ir_builder *b, uint32_t count, ir_memory to, const ir_value *values);

/* A member of a constant structure. */
static inline ir_value ir_load_field(ir_builder *b, ir_type type, ir_value base, size_t offset) {
    return ir_load(b, type, (ir_memory){base, IR_NONE, (uint32_t)offset, IR_ACCESS_TABLE});
}

typedef enum {
    IR_ATOMIC_ADD,
    IR_ATOMIC_SMIN,
    IR_ATOMIC_SMAX,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_EXCHANGE,
    IR_ATOMIC_COMPARE_EXCHANGE,
    /* These take the bits of an i32 as a float. In a minimum or maximum, NaN loses to a number. */
    IR_ATOMIC_FADD,
    IR_ATOMIC_FMIN,
    IR_ATOMIC_FMAX,
    IR_ATOMIC_FCOMPARE_EXCHANGE,
    IR_ATOMIC_OP_COUNT,
} ir_atomic_op;

static inline bool ir_atomic_compares(ir_atomic_op op) {
    return op == IR_ATOMIC_COMPARE_EXCHANGE || op == IR_ATOMIC_FCOMPARE_EXCHANGE;
}

/* Lane by lane, lowest first. Gives the old value. */
ir_value ir_atomic(ir_builder *b, ir_atomic_op op, ir_memory at, ir_value value, ir_value expected);

/* A pointer to `size` bytes, aligned to 32, that last until the function returns. */
ir_value ir_scratch(ir_builder *b, uint32_t size);
/* Calls void function(void *, void *, void *) once, if any lane is active. Pointers are uniform, or IR_NONE. */
void ir_call(ir_builder *b, ir_value function, ir_value first, ir_value second, ir_value third);
/* If any lane is active, returns to the caller of jit_start or jit_resume, who may go on from here later. */
void ir_suspend(ir_builder *b);
