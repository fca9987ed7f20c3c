/* The level of detail (GL 4.6 §8.14.1). */
#include "kernel/texture_stages.h"

#include "ir/math.h"

#include <float.h>

/* A step across the screen, as it moves the coordinates. */
typedef struct {
    ir_value change[3];
    ir_value squared_length; /* in texels */
} screen_step;

static uint32_t shader_axes(const kernel_lookup *lookup) {
    return kernel_target_is_cube(lookup->key->target) ? 3 : lookup->axes;
}

static screen_step measure_step(const kernel_lookup *lookup, const ir_value *change) {
    ir_builder *b = lookup->b;
    screen_step step = {{IR_NONE}};
    if (kernel_target_is_cube(lookup->key->target))
        kernel_emit_cube_derivative(lookup, change, step.change);
    else
        memcpy(step.change, change, lookup->axes * sizeof *change);
    for (uint32_t axis = 0; axis < lookup->axes; axis++) {
        ir_value texels = ir_fmul(b, step.change[axis], KERNEL_TEXTURE_FIELD(lookup, IR_F32, lod_scale[axis]));
        step.squared_length = axis ? ir_ffma(b, texels, texels, step.squared_length) : ir_fmul(b, texels, texels);
    }
    return step;
}

static screen_step step_in_lane(const kernel_lookup *lookup, screen_step step, uint8_t lane) {
    uint8_t pattern = IR_QUAD(lane, lane, lane, lane);
    step.squared_length = ir_quad_swizzle(lookup->b, step.squared_length, pattern);
    for (uint32_t axis = 0; lookup->key->anisotropic && axis < lookup->axes; axis++)
        step.change[axis] = ir_quad_swizzle(lookup->b, step.change[axis], pattern);
    return step;
}

/* A quad has one level of detail, so its first lane measures the step to the right while its second measures the step
 * upward. */
static void measure_quad(const kernel_lookup *lookup, screen_step steps[2]) {
    ir_builder *b = lookup->b;
    ir_value change[3] = {IR_NONE};
    for (uint32_t axis = 0; axis < shader_axes(lookup); axis++) {
        ir_value coord = lookup->intrinsic->sources[IR_SOURCE_COORD + axis];
        ir_value neighbor = ir_quad_swizzle(b, coord, IR_QUAD(1, 2, 1, 2));
        change[axis] = ir_fsub(b, neighbor, ir_quad_swizzle(b, coord, IR_QUAD(0, 0, 0, 0)));
    }
    screen_step both = measure_step(lookup, change);
    steps[0] = step_in_lane(lookup, both, 0);
    steps[1] = step_in_lane(lookup, both, 1);
}

/* Probes along the longer step share its length, so each can use a sharper level. Gives their squared length. */
static ir_value spread_probes(const kernel_lookup *lookup, const screen_step steps[2], ir_value longer,
                              kernel_lod *lod) {
    ir_builder *b = lookup->b;
    ir_value one = ir_f32(b, 1);
    ir_value shorter = ir_fmin(b, steps[0].squared_length, steps[1].squared_length);
    ir_value ratio = ir_fsqrt(b, ir_fdiv(b, longer, ir_fmax(b, shorter, one)));
    ratio = ir_fmax(b, ratio, one);
    ratio = ir_fmin(b, ratio, KERNEL_TEXTURE_FIELD(lookup, IR_F32, max_anisotropy));
    lod->probes = ir_fround(b, ratio);

    ir_value share = ir_fdiv(b, one, ratio);
    ir_value rest = ir_fsub(b, one, share);
    ir_value first_is_longer = ir_fgt(b, steps[0].squared_length, steps[1].squared_length);
    for (uint32_t axis = 0; axis < 2; axis++)
        lod->spread[axis] =
            ir_fmul(b, ir_select(b, first_is_longer, steps[0].change[axis], steps[1].change[axis]), rest);
    return ir_fmul(b, longer, ir_fmul(b, share, share));
}

/* log2(sqrt(squared)) + bias. A float's bits, read as an integer, are its logarithm to within 0.09: half of that is too
 * little to see in a choice of level, but a query reports the number itself. */
static ir_value log2_of_root(const kernel_lookup *lookup, ir_value squared, ir_value bias) {
    ir_builder *b = lookup->b;
    if (lookup->intrinsic->mode == IR_TEXTURE_QUERY_LOD) {
        ir_value logarithm = ir_flog2(b, ir_fmax(b, squared, ir_f32(b, FLT_MIN)));
        return ir_ffma(b, logarithm, ir_f32(b, 0.5f), bias);
    }
    ir_value bits = ir_convert_signed(b, IR_F32, ir_bitcast(b, IR_I32, squared));
    ir_value offset = ir_fsub(b, bias, ir_f32(b, 127 * 0.5f));
    return ir_ffma(b, bits, ir_f32(b, 0x1p-24f), offset);
}

kernel_lod kernel_emit_lod(const kernel_lookup *lookup) {
    ir_builder *b = lookup->b;
    const ir_intrinsic *intrinsic = lookup->intrinsic;
    ir_value given = intrinsic->sources[IR_SOURCE_LOD];
    ir_value bias = KERNEL_TEXTURE_FIELD(lookup, IR_F32, lod_bias);
    if (given != IR_NONE)
        bias = ir_fadd(b, bias, given);
    if (intrinsic->mode == IR_TEXTURE_SAMPLE_LOD)
        return (kernel_lod){bias};

    kernel_lod lod = {IR_NONE};
    screen_step steps[2];
    if (intrinsic->mode == IR_TEXTURE_SAMPLE_GRAD) {
        steps[0] = measure_step(lookup, intrinsic->sources + IR_SOURCE_DDX);
        steps[1] = measure_step(lookup, intrinsic->sources + IR_SOURCE_DDY);
    } else {
        measure_quad(lookup, steps);
        uint64_t constant;
        lod.access = given == IR_NONE || ir_match_constant(b, given, &constant) ? IR_ACCESS_SAME_IN_QUAD : 0;
    }
    ir_value squared = ir_fmax(b, steps[0].squared_length, steps[1].squared_length);
    if (lookup->key->anisotropic)
        squared = spread_probes(lookup, steps, squared, &lod);
    lod.lod = log2_of_root(lookup, squared, bias);
    return lod;
}

ir_value kernel_emit_clamped_lod(const kernel_lookup *lookup, ir_value lod) {
    ir_value raised = ir_fmax(lookup->b, lod, KERNEL_TEXTURE_FIELD(lookup, IR_F32, min_lod));
    return ir_fmin(lookup->b, raised, KERNEL_TEXTURE_FIELD(lookup, IR_F32, max_lod));
}

/* §8.14.3: half-way between two levels, the larger one is taken. */
ir_value kernel_emit_nearest_level(const kernel_lookup *lookup, ir_value lod) {
    ir_builder *b = lookup->b;
    ir_value clamped = kernel_emit_clamped_lod(lookup, lod);
    return ir_fceil(b, ir_fsub(b, clamped, ir_f32(b, 0.5f)));
}
