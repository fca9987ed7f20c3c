/* GLSL 4.60 §8.13 to §8.16: the functions that belong to one stage, and noise. */
#include "glsl/builtin/shorthand.h"
#include "ir/math.h"

static ir_value emit_width(ir_builder *b, ir_value x) {
    ir_value across = ir_fabs(b, ir_ddx(b, x));
    return ir_fadd(b, across, ir_fabs(b, ir_ddy(b, x)));
}

static void emit_on_stream(const glsl_call *call) {
    uint64_t stream = 0;
    if (call->count)
        ir_match_constant(call->b, *call->in[0], &stream);
    if (stream >= IR_MAX_STREAMS)
        glsl_give_up(call->l, "there is no stream %d", (int32_t)stream);
    if (stream && call->l->linker->shader->info.output_topology != IR_POINTS)
        glsl_give_up(call->l, "only points can be sent to streams other than 0");
    if (call->mode == IR_INTRINSIC_EMIT_VERTEX)
        glsl_store_outputs(call->l);
    ir_emit_intrinsic(call->b, &(ir_intrinsic){(uint8_t)call->mode, .index = (uint32_t)stream}, NULL);
}

static void emit_barrier(const glsl_call *call) {
    ir_emit_intrinsic(call->b, &(ir_intrinsic){IR_INTRINSIC_BARRIER}, NULL);
}

/* The rasteriser keeps overlapping fragments in order for the whole shader. The mode counts the calls before this. */
static void emit_interlock(const glsl_call *call) {
    call->l->linker->shader->info.interlocks = true;
}

/* The system value may have been read before the last demotion. */
static void emit_is_helper(const glsl_call *call) {
    ir_value at_some_time = *glsl_lower_system_value(call->l, IR_SYSTEM_HELPER_INVOCATION, GLSL_BOOL);
    *call->result = ir_ior(call->b, at_some_time, ir_get(call->b, call->l->demoted));
}

static void store_control(ir_builder *b, ir_control control, ir_value element, ir_value value) {
    ir_emit_intrinsic(
        b, &(ir_intrinsic){IR_INTRINSIC_STORE_CONTROL, IR_I32, .index = control, .sources = {value, element}}, NULL);
}

static void emit_packed_indices(const glsl_call *call) {
    ir_builder *b = call->b;
    for (uint32_t i = 0; i < 4; i++) {
        ir_value shifted = ir_ushr(b, *call->in[1], ir_u32(b, 8 * i));
        ir_value index = ir_iand(b, shifted, ir_u32(b, UINT8_MAX));
        store_control(b, IR_CONTROL_PRIMITIVE_INDEX, glsl_emit_offset(b, i, *call->in[0]), index);
    }
}

static void emit_mesh_counts(const glsl_call *call) {
    store_control(call->b, IR_CONTROL_VERTEX_COUNT, IR_NONE, *call->in[0]);
    store_control(call->b, IR_CONTROL_PRIMITIVE_COUNT, IR_NONE, *call->in[1]);
}

static void emit_mesh_tasks(const glsl_call *call) {
    for (uint32_t axis = 0; axis < 3; axis++)
        store_control(call->b, IR_CONTROL_TASK_COUNT, ir_u32(call->b, axis), *call->in[axis]);
    ir_leave(call->b, call->l->end_of_main);
}

static void emit_interpolation(const glsl_call *call) {
    glsl_place place = *call->place;
    place.mode &= ~(IR_INTERPOLATE_SAMPLE | IR_INTERPOLATE_CENTROID);
    if (call->count == 1)
        place.mode |= IR_INTERPOLATE_CENTROID;
    else if (call->expression->operands[1]->type == GLSL_INT)
        place.at_sample = *call->in[1];
    else
        memcpy(place.at_offset, call->in[1], sizeof place.at_offset);
    memcpy(call->result, glsl_load(call->l, &place), call->size * sizeof(ir_value));
}

/* GLSL 4.60 §8.15 defines noise as zero. */
static void emit_noise(const glsl_call *call) {
    for (uint32_t i = 0; i < call->expression->type->rows; i++)
        call->result[i] = ir_f32(call->b, 0);
}

enum {
    FRAGMENT = GLSL_STAGE(FRAGMENT),
    GEOMETRY = GLSL_STAGE(GEOMETRY),
    COOPERATING = GLSL_STAGE(TESS_CONTROL) | GLSL_STAGE(COMPUTE) | GLSL_STAGE(TASK) | GLSL_STAGE(MESH),
};

/* clang-format off */
#define DERIVATIVE(name, emit) \
    {name, GLSL_DERIVATIVES, F32, T, {T}, 3, FRAGMENT, .unary = (emit)}, \
    {name "Fine", GLSL_DERIVATIVE_CONTROL, F32, T, {T}, 3, FRAGMENT, .unary = (emit)}, \
    {name "Coarse", GLSL_DERIVATIVE_CONTROL, F32, T, {T}, 3, FRAGMENT, .unary = (emit)}
#define ON_STREAM(name, feature, stream, op) \
    {name, GLSL_##feature, ONCE, NONE, {stream}, GLSL_COSTLY, GEOMETRY, .mode = IR_INTRINSIC_##op, \
     .whole = emit_on_stream}
#define INTERPOLATION(name, where) \
    {"interpolateAt" name, GLSL_SAMPLE_QUALIFIER, F32, T, {T, where}, GLSL_COSTLY, FRAGMENT, GLSL_CHECK_INTERPOLANT, \
     .whole = emit_interpolation}
#define MESH_CONTROL(name, feature, stage, emit, ...) \
    {name, GLSL_##feature, ONCE, NONE, {__VA_ARGS__}, GLSL_COSTLY, GLSL_STAGE(stage), .whole = (emit)}
#define INTERLOCK(name, order) \
    {name "InvocationInterlockARB", GLSL_INTERLOCK, ONCE, NONE, {NONE}, GLSL_COSTLY, FRAGMENT, GLSL_CHECK_BARRIER, \
     order, .whole = emit_interlock}
#define NOISE(rows) {"noise" #rows, GLSL_DESKTOP, F32, GLSL_FIXED(FLOAT, rows), {T}, GLSL_COSTLY, .whole = emit_noise}

const glsl_builtin_function glsl_stage_functions[] = {
    DERIVATIVE("dFdx", ir_ddx),
    DERIVATIVE("dFdy", ir_ddy),
    DERIVATIVE("fwidth", emit_width),
    INTERPOLATION("Centroid", NONE),
    INTERPOLATION("Sample", INT),
    INTERPOLATION("Offset", VEC2),

    {"helperInvocationEXT", GLSL_DEMOTE, ONCE, BOOL, {NONE}, GLSL_COSTLY, FRAGMENT, .whole = emit_is_helper},
    INTERLOCK("begin", 0),
    INTERLOCK("end", 1),

    ON_STREAM("EmitVertex", ALWAYS, NONE, EMIT_VERTEX),
    ON_STREAM("EndPrimitive", ALWAYS, NONE, END_PRIMITIVE),
    ON_STREAM("EmitStreamVertex", STREAMS, CONSTANT | INT, EMIT_VERTEX),
    ON_STREAM("EndStreamPrimitive", STREAMS, CONSTANT | INT, END_PRIMITIVE),
    {"barrier", GLSL_V150, ONCE, NONE, {NONE}, GLSL_COSTLY, COOPERATING, GLSL_CHECK_BARRIER, .whole = emit_barrier},

    MESH_CONTROL("writePackedPrimitiveIndices4x8NV", MESH_NV, MESH, emit_packed_indices, UINT, UINT),
    MESH_CONTROL("SetMeshOutputsEXT", MESH_EXT, MESH, emit_mesh_counts, UINT, UINT),
    MESH_CONTROL("EmitMeshTasksEXT", MESH_EXT, TASK, emit_mesh_tasks, UINT, UINT, UINT),

    NOISE(1),
    NOISE(2),
    NOISE(3),
    NOISE(4),
    {0},
};
/* clang-format on */
