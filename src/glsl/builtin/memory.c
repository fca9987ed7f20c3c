/* GLSL 4.60 §8.10 to §8.12 and §8.17: atomic counters, atomics, images and memory barriers. */
#include "glsl/builtin/shorthand.h"

/* An operation is an ir_atomic_op, with those of int standing for every kind, or one of these. */
enum { SUBTRACT = IR_ATOMIC_OP_COUNT, INCREMENT, DECREMENT, READ, IMAGE_STORE, IMAGE_SIZE, IMAGE_SAMPLES };

static ir_atomic_op atomic_op(uint32_t operation, ir_kind kind) {
    bool is_float = kind == IR_KIND_FLOAT, is_unsigned = kind == IR_KIND_UINT;
    switch (operation) {
    case IR_ATOMIC_ADD:
        return is_float ? IR_ATOMIC_FADD : operation;
    case IR_ATOMIC_SMIN:
        return is_float ? IR_ATOMIC_FMIN : is_unsigned ? IR_ATOMIC_UMIN : operation;
    case IR_ATOMIC_SMAX:
        return is_float ? IR_ATOMIC_FMAX : is_unsigned ? IR_ATOMIC_UMAX : operation;
    case IR_ATOMIC_COMPARE_EXCHANGE:
        return is_float ? IR_ATOMIC_FCOMPARE_EXCHANGE : operation;
    default:
        return operation;
    }
}

/* The value is the last argument; a comparison takes what it expects just before. */
static ir_value operand(const glsl_call *call, uint32_t from_last) {
    if (from_last && call->mode != IR_ATOMIC_COMPARE_EXCHANGE)
        return IR_NONE;
    return ir_bitcast(call->b, IR_I32, *call->in[call->count - 1 - from_last]);
}

static void emit_atomic(const glsl_call *call) {
    ir_value value = operand(call, 0), expected = operand(call, 1);
    ir_value old = glsl_emit_atomic(call->l, call->place, atomic_op(call->mode, call->kind), value, expected);
    *call->result = ir_bitcast(call->b, glsl_ir_type(call->kind), old);
}

/* A counter is a uint in a buffer, at four bytes for each counter before it in its variable. */
static void emit_counter(const glsl_call *call) {
    ir_builder *b = call->b;
    glsl_offset slot = call->place->slot;
    glsl_place place = {GLSL_UINT, GLSL_PLACE_STORAGE, .variable = call->place->variable,
                        .offset = {slot.constant * 4}};
    if (slot.dynamic != IR_NONE)
        place.offset.dynamic = ir_imul(b, slot.dynamic, ir_u32(b, 4));
    if (call->mode == READ) {
        glsl_load_memory(call->l, &place, call->result);
        return;
    }
    ir_value value = call->count > 1 ? operand(call, 0) : ir_i32(b, call->mode == INCREMENT ? 1 : -1);
    ir_atomic_op op = call->mode >= SUBTRACT ? IR_ATOMIC_ADD : atomic_op(call->mode, IR_KIND_UINT);
    ir_value expected = operand(call, 1);
    *call->result = glsl_emit_atomic(call->l, &place, op, call->mode == SUBTRACT ? ir_ineg(b, value) : value, expected);
    if (call->mode == DECREMENT)
        *call->result = ir_iadd(b, *call->result, value);
}

static uint32_t coordinate_count(ir_texture_target target) {
    return UTIL_MIN(glsl_target_dimensions(target) + glsl_target_is_array(target), 3);
}

static bool describe_image(const glsl_builtin_function *row, const glsl_call_site *site, glsl_signature *signature) {
    const glsl_type *image = site->types[0];
    if (image->kind != IR_KIND_IMAGE)
        return false;
    glsl_add_parameter(signature, image, false);
    uint8_t *tolerated = &signature->parameters[0].memory;
    *tolerated = IR_COHERENT | IR_VOLATILE | IR_RESTRICT;
    if (row->mode == IMAGE_SIZE || row->mode == IMAGE_SAMPLES) {
        *tolerated |= IR_READ_ONLY | IR_WRITE_ONLY;
        signature->result =
            GLSL_VECTOR(IR_KIND_INT, row->mode == IMAGE_SIZE ? glsl_target_size_components(image->target) : 1);
        return row->mode == IMAGE_SIZE || glsl_target_is_multisample(image->target);
    }
    glsl_add_parameter(signature, GLSL_VECTOR(IR_KIND_INT, coordinate_count(image->target)), false);
    if (glsl_target_is_multisample(image->target))
        glsl_add_parameter(signature, GLSL_INT, false);
    if (row->mode == READ || row->mode == IMAGE_STORE) {
        const glsl_type *texel = GLSL_VECTOR(image->sampled_kind, 4);
        *tolerated |= row->mode == READ ? IR_READ_ONLY : IR_WRITE_ONLY;
        signature->result = row->mode == READ ? texel : GLSL_VOID;
        if (row->mode == IMAGE_STORE)
            glsl_add_parameter(signature, texel, false);
        return true;
    }
    signature->result = GLSL_SCALAR(image->sampled_kind);
    for (uint32_t i = 0; i <= (row->mode == IR_ATOMIC_COMPARE_EXCHANGE); i++)
        glsl_add_parameter(signature, signature->result, false);
    return image->sampled_kind != IR_KIND_FLOAT ||
           (row->mode == IR_ATOMIC_EXCHANGE && site->language->has[GLSL_FLOAT_EXCHANGE]) ||
           (row->mode == IR_ATOMIC_ADD && site->language->has[GLSL_FLOAT_ATOMIC_ADD]);
}

static void emit_image(const glsl_call *call) {
    const glsl_type *type = call->place->type, *result = call->expression->type;
    ir_intrinsic image = glsl_sampler_intrinsic(call->l, call->place, IR_INTRINSIC_IMAGE);
    image.target = type->target;
    image.type = glsl_ir_type(result == GLSL_VOID ? type->sampled_kind : result->kind);
    image.result_count = result->rows;
    if (call->count > 1)
        memcpy(&image.sources[IR_SOURCE_COORD], call->in[1], coordinate_count(type->target) * sizeof(ir_value));
    if (call->count > 1 && glsl_target_is_multisample(type->target))
        image.sources[IR_SOURCE_SAMPLE] = *call->in[2];
    if (call->mode == IMAGE_STORE) {
        image.mode = IR_IMAGE_STORE;
        memcpy(&image.sources[IR_SOURCE_VALUE], call->in[call->count - 1], 4 * sizeof(ir_value));
    } else if (call->mode == READ) {
        image.mode = IR_IMAGE_LOAD;
    } else if (call->mode == IMAGE_SIZE || call->mode == IMAGE_SAMPLES) {
        image.mode = call->mode == IMAGE_SIZE ? IR_IMAGE_SIZE : IR_IMAGE_SAMPLES;
    } else {
        image.mode = IR_IMAGE_ATOMIC;
        image.type = IR_I32;
        image.component = atomic_op(call->mode, type->sampled_kind);
        image.sources[IR_SOURCE_VALUE] = operand(call, 0);
        image.sources[IR_SOURCE_VALUE + 1] = operand(call, 1);
    }
    ir_emit_intrinsic(call->b, &image, call->result);
    if (image.mode == IR_IMAGE_ATOMIC)
        *call->result = ir_bitcast(call->b, glsl_ir_type(result->kind), *call->result);
}

/* We never reorder memory accesses, and one thread runs a whole work group. */
void glsl_emit_nothing(const glsl_call *call) {
}

#ifdef __x86_64__
#define emit_fence glsl_emit_nothing /* since it shows one thread's stores to the others in order */
#else
static void order_memory(void *first, void *second, void *third) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static void emit_fence(const glsl_call *call) {
    ir_call(call->b, ir_address(call->b, (const void *)order_memory), IR_NONE, IR_NONE, IR_NONE);
}
#endif

/* clang-format off */
#define COUNTER(name, feature, operation, ...) \
    {"atomicCounter" name, GLSL_##feature, ONCE, UINT, {GLSL_SHAPE_COUNTER, __VA_ARGS__}, GLSL_COSTLY, \
     .mode = (operation), .whole = emit_counter}
#define COUNTER_OPERATION(name, operation, ...) \
    COUNTER(name, V460, operation, __VA_ARGS__), \
    COUNTER(name "ARB", ATOMIC_COUNTER_OPS_ARB, operation, __VA_ARGS__)
#define CHECKED_IMAGE(name, feature, operation, checked) \
    {"image" name, GLSL_##feature, ONCE, .cost = GLSL_COSTLY, .check = (checked), .mode = (operation), \
     .describe = describe_image, .whole = emit_image}
#define IMAGE(name, feature, operation) CHECKED_IMAGE(name, feature, operation, GLSL_CHECK_NOTHING)
#define BUFFER_ATOMIC(name, feature, kinds, operation, ...) \
    {"atomic" name, GLSL_##feature, kinds, SCALAR, {SCALAR, __VA_ARGS__}, GLSL_COSTLY, .check = GLSL_CHECK_MEMORY, \
     .mode = IR_ATOMIC_##operation, .whole = emit_atomic}
#define ATOMIC(name, float_feature, operation, ...) \
    BUFFER_ATOMIC(name, BUFFER_ATOMICS, I32, operation, __VA_ARGS__), \
    BUFFER_ATOMIC(name, float_feature, F32, operation, __VA_ARGS__), \
    CHECKED_IMAGE("Atomic" name, IMAGE_ATOMICS, IR_ATOMIC_##operation, GLSL_CHECK_ATOMIC_FORMAT)
#define BARRIER(name, feature, stages, emit) \
    {name, GLSL_##feature, ONCE, NONE, {NONE}, GLSL_COSTLY, stages, .whole = (emit)}

enum { GROUPED = GLSL_STAGE(COMPUTE) | GLSL_STAGE(TASK) | GLSL_STAGE(MESH) };

const glsl_builtin_function glsl_memory_functions[] = {
    COUNTER("", ATOMIC_COUNTERS, READ, NONE),
    COUNTER("Increment", ATOMIC_COUNTERS, INCREMENT, NONE),
    COUNTER("Decrement", ATOMIC_COUNTERS, DECREMENT, NONE),
    COUNTER_OPERATION("Add", IR_ATOMIC_ADD, UINT),
    COUNTER_OPERATION("Subtract", SUBTRACT, UINT),
    COUNTER_OPERATION("Min", IR_ATOMIC_SMIN, UINT),
    COUNTER_OPERATION("Max", IR_ATOMIC_SMAX, UINT),
    COUNTER_OPERATION("And", IR_ATOMIC_AND, UINT),
    COUNTER_OPERATION("Or", IR_ATOMIC_OR, UINT),
    COUNTER_OPERATION("Xor", IR_ATOMIC_XOR, UINT),
    COUNTER_OPERATION("Exchange", IR_ATOMIC_EXCHANGE, UINT),
    COUNTER_OPERATION("CompSwap", IR_ATOMIC_COMPARE_EXCHANGE, UINT, UINT),

    ATOMIC("Add", FLOAT_ATOMIC_ADD, ADD, SCALAR),
    ATOMIC("Min", FLOAT_ATOMIC_BOUNDS, SMIN, SCALAR),
    ATOMIC("Max", FLOAT_ATOMIC_BOUNDS, SMAX, SCALAR),
    ATOMIC("And", NEVER, AND, SCALAR),
    ATOMIC("Or", NEVER, OR, SCALAR),
    ATOMIC("Xor", NEVER, XOR, SCALAR),
    ATOMIC("Exchange", FLOAT_ATOMIC_EXCHANGE, EXCHANGE, SCALAR),
    ATOMIC("CompSwap", FLOAT_ATOMIC_BOUNDS, COMPARE_EXCHANGE, SCALAR, SCALAR),

    IMAGE("Load", IMAGES, READ),
    IMAGE("Store", IMAGES, IMAGE_STORE),
    IMAGE("Size", IMAGE_SIZE, IMAGE_SIZE),
    IMAGE("Samples", TEXTURE_SAMPLES, IMAGE_SAMPLES),

    BARRIER("memoryBarrier", MEMORY_QUALIFIERS, 0, emit_fence),
    BARRIER("memoryBarrier", COMPUTE, 0, emit_fence),
    BARRIER("memoryBarrierAtomicCounter", COMPUTE, 0, emit_fence),
    BARRIER("memoryBarrierBuffer", COMPUTE, 0, emit_fence),
    BARRIER("memoryBarrierImage", COMPUTE, 0, emit_fence),
    BARRIER("memoryBarrierShared", COMPUTE, GROUPED, glsl_emit_nothing),
    BARRIER("groupMemoryBarrier", COMPUTE, GROUPED, glsl_emit_nothing),
    {0},
};
/* clang-format on */
