/* KHR_shader_subgroup, ARB_shader_ballot and the votes of GLSL 4.60 §8.19. A subgroup is the lanes that run together,
 * and there are at most 32, so a ballot is one dword. */
#include "glsl/builtin/shorthand.h"

#include <math.h>

static ir_value ballot(const glsl_call *call, ir_value condition) {
    call->l->linker->shader->info.uses_subgroups = true;
    return ir_ballot(call->b, condition);
}

static ir_value active_lanes(const glsl_call *call) {
    return ballot(call, ir_bool(call->b, true));
}

static ir_value has_bit(ir_builder *b, ir_value bits, ir_value index) {
    ir_value shifted = ir_ushr(b, bits, index);
    return glsl_emit_convert(b, IR_KIND_BOOL, IR_KIND_UINT, ir_iand(b, shifted, ir_u32(b, 1)));
}

/* From `lane`, or from the first active lane if that is IR_NONE. Lanes exchange dwords. */
static ir_value read_lane(const glsl_call *call, ir_value x, ir_value lane) {
    ir_builder *b = call->b;
    ir_type type = glsl_ir_type(call->kind);
    bool wide = ir_kind_is_64_bit(call->kind);
    ir_value dwords[2] = {type == IR_BOOL ? glsl_emit_convert(b, IR_KIND_INT, IR_KIND_BOOL, x) : x};
    call->l->linker->shader->info.uses_subgroups = true;
    if (wide)
        glsl_emit_split(b, x, dwords);
    for (uint32_t i = 0; i <= wide; i++)
        dwords[i] = lane == IR_NONE ? ir_read_first_lane(b, dwords[i]) : ir_read_lane(b, dwords[i], lane);
    if (wide)
        return glsl_emit_join(b, type, dwords[0], dwords[1]);
    return type == IR_BOOL ? glsl_emit_convert(b, IR_KIND_BOOL, IR_KIND_INT, dwords[0]) : dwords[0];
}

static void emit_elect(const glsl_call *call) {
    ir_value first = ir_find_lsb(call->b, active_lanes(call));
    *call->result = ir_ieq(call->b, first, ir_lane_index(call->b));
}

static void emit_all_equal(const glsl_call *call) {
    ir_value same = ir_bool(call->b, true);
    for (uint32_t i = 0; i < call->size; i++) {
        ir_value x = call->in[0][i];
        same = ir_iand(call->b, same,
                       glsl_emit_operator(call->b, GLSL_TOKEN_EQUAL, call->kind, x, read_lane(call, x, IR_NONE)));
    }
    *call->result = ir_all(call->b, same);
}

static ir_value emit_vote(const glsl_call *call, ir_value *x) {
    call->l->linker->shader->info.uses_subgroups = true;
    return call->mode == GLSL_TOKEN_AND ? ir_all(call->b, x[0]) : ir_any(call->b, x[0]);
}

static void emit_ballot(const glsl_call *call) {
    glsl_emit_lane_mask(call->b, call->expression->type, ballot(call, *call->in[0]), call->result);
}

typedef enum { OWN_BIT, GIVEN_BIT, COUNT, COUNT_INCLUSIVE, COUNT_EXCLUSIVE, LOWEST, HIGHEST } ballot_query;

static void emit_ballot_query(const glsl_call *call) {
    ir_builder *b = call->b;
    ir_value bits = *call->in[0], lane = ir_lane_index(b);
    call->l->linker->shader->info.uses_subgroups = true;
    if (call->mode == COUNT_INCLUSIVE || call->mode == COUNT_EXCLUSIVE) {
        ir_value from = ir_shl(b, ir_u32(b, call->mode == COUNT_INCLUSIVE ? ~1u : ~0u), lane);
        bits = ir_iand(b, bits, ir_inot(b, from));
    }
    if (call->mode == OWN_BIT || call->mode == GIVEN_BIT)
        *call->result = has_bit(b, bits, call->mode == OWN_BIT ? lane : *call->in[1]);
    else if (call->mode == LOWEST || call->mode == HIGHEST)
        *call->result = call->mode == LOWEST ? ir_find_lsb(b, bits) : ir_find_umsb(b, bits);
    else
        *call->result = ir_bit_count(b, bits);
}

/* The mode is the operator that gives the source lane from the lane's own index and the argument, if there is one. */
static ir_value emit_shuffle(const glsl_call *call, ir_value *x) {
    ir_value lane = x[1];
    if (call->mode)
        lane = glsl_emit_operator(call->b, call->mode, IR_KIND_UINT, ir_lane_index(call->b), x[1]);
    return read_lane(call, x[0], lane);
}

/* The mode is the bits of the lane's index that a swap flips; 0 for a broadcast. */
static ir_value emit_quad(const glsl_call *call, ir_value *x) {
    ir_builder *b = call->b;
    ir_value lane = ir_lane_index(b);
    if (call->mode)
        return read_lane(call, x[0], ir_ixor(b, lane, ir_u32(b, call->mode)));
    return read_lane(call, x[0], ir_ior(b, ir_iand(b, lane, ir_u32(b, ~3u)), x[1]));
}

/* An arithmetic function's mode is one of these plus its operator, with LESS and GREATER for minimum and maximum. */
enum { REDUCE = 0, INCLUSIVE = 1 << 8, EXCLUSIVE = 2 << 8, OPERATOR_MASK = 0xff };

static ir_value identity(const glsl_call *call) {
    uint32_t op = call->mode & OPERATOR_MASK;
    uint64_t ones = ir_kind_is_64_bit(call->kind) ? UINT64_MAX : UINT32_MAX;
    if (op == GLSL_TOKEN_AMPERSAND)
        return glsl_emit_number(call->b, call->kind, -1);
    if (op != GLSL_TOKEN_LESS && op != GLSL_TOKEN_GREATER)
        return glsl_emit_number(call->b, call->kind, op == GLSL_TOKEN_STAR);
    if (glsl_kind_is_float(call->kind))
        return glsl_emit_number(call->b, call->kind, op == GLSL_TOKEN_LESS ? INFINITY : -INFINITY);
    uint64_t greatest = glsl_kind_is_signed(call->kind) ? ones >> 1 : ones;
    return ir_constant(call->b, glsl_ir_type(call->kind), op == GLSL_TOKEN_LESS ? greatest : ~greatest & ones);
}

static ir_value combine(const glsl_call *call, ir_value x, ir_value y) {
    uint32_t op = call->mode & OPERATOR_MASK;
    if (op == GLSL_TOKEN_LESS || op == GLSL_TOKEN_GREATER)
        return (op == GLSL_TOKEN_LESS ? glsl_emit_min : glsl_emit_max)(call, (ir_value[]){x, y});
    return glsl_emit_operator(call->b, op, call->kind, x, y);
}

/* The value `distance` lanes down, or the identity where that lane is outside the cluster. */
static ir_value from_below(const glsl_call *call, ir_value x, uint32_t distance, uint32_t cluster) {
    ir_builder *b = call->b;
    ir_value lane = ir_lane_index(b), step = ir_u32(b, distance);
    ir_value is_inside = ir_uge(b, ir_iand(b, lane, ir_u32(b, cluster - 1)), step);
    ir_value below = read_lane(call, x, ir_isub(b, lane, step));
    return ir_select(b, is_inside, below, identity(call));
}

/* A scan by doubling distances. Inactive lanes take part, holding the identity. */
static ir_value emit_arithmetic(const glsl_call *call, ir_value *x) {
    ir_builder *b = call->b;
    uint64_t cluster = IR_SUBGROUP_SIZE;
    if (call->count == 2 && (!ir_match_constant(b, x[1], &cluster) || !util_is_pow2(cluster)))
        glsl_give_up(call->l, "the size of a cluster must be a power of two");
    cluster = UTIL_MIN(cluster, IR_SUBGROUP_SIZE);
    ir_value active = active_lanes(call), lane = ir_lane_index(b), is_active = has_bit(b, active, lane);
    ir_value sum = ir_select(b, is_active, x[0], identity(call));
    for (uint32_t distance = 1; distance < cluster; distance *= 2)
        sum = combine(call, from_below(call, sum, distance, (uint32_t)cluster), sum);
    if (call->mode & (INCLUSIVE | EXCLUSIVE))
        return call->mode & INCLUSIVE ? sum : from_below(call, sum, 1, IR_SUBGROUP_SIZE);
    ir_value last = ir_find_umsb(b, active);
    if (cluster < IR_SUBGROUP_SIZE)
        last = ir_umin(b, last, ir_ior(b, lane, ir_u32(b, (uint32_t)cluster - 1)));
    return read_lane(call, sum, last);
}

/* clang-format off */
#define WHOLE(name, feature, kinds, result, how, emit, ...) \
    {name, GLSL_##feature, kinds, result, {__VA_ARGS__}, GLSL_COSTLY, .mode = (how), .whole = (emit)}
#define EACH(name, feature, kinds, how, emit, ...) \
    {name, GLSL_##feature, kinds, T, {__VA_ARGS__}, GLSL_COSTLY, .mode = (how), .each = (emit)}
#define VOTES(any, all, all_equal, feature, kinds, compared) \
    EACH(any, feature, ONCE, GLSL_TOKEN_OR, emit_vote, BOOL), \
    EACH(all, feature, ONCE, GLSL_TOKEN_AND, emit_vote, BOOL), \
    WHOLE(all_equal, feature, kinds, BOOL, 0, emit_all_equal, compared)
#define ARITHMETIC(name, kinds, op) \
    EACH("subgroup" name, SUBGROUP_ARITHMETIC, kinds, REDUCE | GLSL_TOKEN_##op, emit_arithmetic, T), \
    EACH("subgroupInclusive" name, SUBGROUP_ARITHMETIC, kinds, INCLUSIVE | GLSL_TOKEN_##op, emit_arithmetic, T), \
    EACH("subgroupExclusive" name, SUBGROUP_ARITHMETIC, kinds, EXCLUSIVE | GLSL_TOKEN_##op, emit_arithmetic, T), \
    EACH("subgroupClustered" name, SUBGROUP_CLUSTERED, kinds, REDUCE | GLSL_TOKEN_##op, emit_arithmetic, T, \
     CONSTANT | UINT)
#define BALLOT_QUERY(name, result, query, ...) \
    WHOLE("subgroup" name, SUBGROUP_BALLOT, ONCE, result, query, emit_ballot_query, __VA_ARGS__)
#define BARRIER(name) WHOLE("subgroup" name, SUBGROUP_BASIC, ONCE, NONE, 0, glsl_emit_nothing, NONE)

const glsl_builtin_function glsl_subgroup_functions[] = {
    BARRIER("Barrier"),
    BARRIER("MemoryBarrier"),
    BARRIER("MemoryBarrierBuffer"),
    BARRIER("MemoryBarrierShared"),
    BARRIER("MemoryBarrierImage"),
    WHOLE("subgroupElect", SUBGROUP_BASIC, ONCE, BOOL, 0, emit_elect, NONE),

    VOTES("subgroupAny", "subgroupAll", "subgroupAllEqual", SUBGROUP_VOTE, BASIC, T),
    VOTES("anyInvocation", "allInvocations", "allInvocationsEqual", V460, ONCE, BOOL),
    VOTES("anyInvocationEXT", "allInvocationsEXT", "allInvocationsEqualEXT", GROUP_VOTE_EXT, ONCE, BOOL),
    VOTES("anyInvocationARB", "allInvocationsARB", "allInvocationsEqualARB", GROUP_VOTE_ARB, ONCE, BOOL),

    WHOLE("subgroupBallot", SUBGROUP_BALLOT, ONCE, UVEC4, 0, emit_ballot, BOOL),
    WHOLE("ballotARB", BALLOT_ARB, ONCE, GLSL_FIXED(UINT64, 1), 0, emit_ballot, BOOL),
    BALLOT_QUERY("InverseBallot", BOOL, OWN_BIT, UVEC4),
    BALLOT_QUERY("BallotBitExtract", BOOL, GIVEN_BIT, UVEC4, UINT),
    BALLOT_QUERY("BallotBitCount", UINT, COUNT, UVEC4),
    BALLOT_QUERY("BallotInclusiveBitCount", UINT, COUNT_INCLUSIVE, UVEC4),
    BALLOT_QUERY("BallotExclusiveBitCount", UINT, COUNT_EXCLUSIVE, UVEC4),
    BALLOT_QUERY("BallotFindLSB", UINT, LOWEST, UVEC4),
    BALLOT_QUERY("BallotFindMSB", UINT, HIGHEST, UVEC4),

    EACH("subgroupBroadcast", SUBGROUP_BALLOT, BASIC, 0, emit_shuffle, T, UINT),
    EACH("subgroupBroadcastFirst", SUBGROUP_BALLOT, BASIC, 0, emit_shuffle, T),
    EACH("readInvocationARB", BALLOT_ARB, I32 | F32, 0, emit_shuffle, T, UINT),
    EACH("readFirstInvocationARB", BALLOT_ARB, I32 | F32, 0, emit_shuffle, T),
    EACH("subgroupShuffle", SUBGROUP_SHUFFLE, BASIC, 0, emit_shuffle, T, UINT),
    EACH("subgroupShuffleXor", SUBGROUP_SHUFFLE, BASIC, GLSL_TOKEN_CARET, emit_shuffle, T, UINT),
    EACH("subgroupShuffleUp", SUBGROUP_SHUFFLE_RELATIVE, BASIC, GLSL_TOKEN_MINUS, emit_shuffle, T, UINT),
    EACH("subgroupShuffleDown", SUBGROUP_SHUFFLE_RELATIVE, BASIC, GLSL_TOKEN_PLUS, emit_shuffle, T, UINT),
    EACH("subgroupQuadBroadcast", SUBGROUP_QUAD, BASIC, 0, emit_quad, T, UINT),
    EACH("subgroupQuadSwapHorizontal", SUBGROUP_QUAD, BASIC, 1, emit_quad, T),
    EACH("subgroupQuadSwapVertical", SUBGROUP_QUAD, BASIC, 2, emit_quad, T),
    EACH("subgroupQuadSwapDiagonal", SUBGROUP_QUAD, BASIC, 3, emit_quad, T),

    ARITHMETIC("Add", NUMBER, PLUS),
    ARITHMETIC("Mul", NUMBER, STAR),
    ARITHMETIC("Min", NUMBER, LESS),
    ARITHMETIC("Max", NUMBER, GREATER),
    ARITHMETIC("And", INTEGER | GLSL_KIND(BOOL), AMPERSAND),
    ARITHMETIC("Or", INTEGER | GLSL_KIND(BOOL), BAR),
    ARITHMETIC("Xor", INTEGER | GLSL_KIND(BOOL), CARET),
    {0},
};
/* clang-format on */
