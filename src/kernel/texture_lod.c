/* The level of detail (GL 4.6 §8.14.1). */
#include "kernel/texture_stages.h"

#include "ir/math.h"

#include <float.h>

enum { LEVEL_ONE = 1 << KERNEL_SUBTEXEL_BITS };

/* A step across the screen, as it moves the coordinates. */
typedef struct {
    ir_value change[3];
    ir_value squared_length; /* in texels */
} screen_step;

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

/* A quad has one level of detail, so its second lane measures the step to the right while its third measures the step
 * upward. */
static void measure_quad(const kernel_lookup *lookup, screen_step steps[2]) {
    ir_builder *b = lookup->b;
    ir_value change[3] = {IR_NONE};
    for (uint32_t axis = 0; axis < lookup->axes; axis++) {
        ir_value coord = lookup->intrinsic->sources[IR_SOURCE_COORD + axis];
        change[axis] = ir_fsub(b, coord, ir_quad_swizzle(b, coord, IR_QUAD(0, 0, 0, 0)));
    }
    screen_step both = measure_step(lookup, change);
    steps[0] = step_in_lane(lookup, both, 1);
    steps[1] = step_in_lane(lookup, both, 2);
}

/* The pixels of a quad may look at different faces of a cube, so each has a level of detail of its own. */
static void measure_pixels(const kernel_lookup *lookup, screen_step steps[2]) {
    for (uint32_t upward = 0; upward < 2; upward++) {
        ir_value change[3];
        for (uint32_t axis = 0; axis < 3; axis++)
            change[axis] = (upward ? ir_ddy : ir_ddx)(lookup->b, lookup->intrinsic->sources[IR_SOURCE_COORD + axis]);
        steps[upward] = measure_step(lookup, change);
    }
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

/* The squared length, in texels, of the step that decides the level. It fills in all of `lod` that follows from that.
 */
static ir_value measure(const kernel_lookup *lookup, kernel_lod *lod) {
    const ir_intrinsic *intrinsic = lookup->intrinsic;
    screen_step steps[2];
    if (intrinsic->mode == IR_TEXTURE_SAMPLE_GRAD) {
        steps[0] = measure_step(lookup, intrinsic->sources + IR_SOURCE_DDX);
        steps[1] = measure_step(lookup, intrinsic->sources + IR_SOURCE_DDY);
    } else if (kernel_target_is_cube(lookup->key->target)) {
        measure_pixels(lookup, steps);
    } else {
        measure_quad(lookup, steps);
        lod->sharing = KERNEL_LEVEL_BY_QUAD;
    }
    ir_value squared = ir_fmax(lookup->b, steps[0].squared_length, steps[1].squared_length);
    return lookup->key->anisotropic ? spread_probes(lookup, steps, squared, lod) : squared;
}

static ir_value total_bias(const kernel_lookup *lookup) {
    ir_value given = lookup->intrinsic->sources[IR_SOURCE_LOD], bias = KERNEL_TEXTURE_FIELD(lookup, IR_F32, lod_bias);
    return given == IR_NONE ? bias : ir_fadd(lookup->b, bias, given);
}

static ir_value clamp_lod(const kernel_lookup *lookup, ir_value lod) {
    ir_value raised = ir_fmax(lookup->b, lod, KERNEL_TEXTURE_FIELD(lookup, IR_F32, min_lod));
    return ir_fmin(lookup->b, raised, KERNEL_TEXTURE_FIELD(lookup, IR_F32, max_lod));
}

/* §8.14.3: half-way between two levels, the larger one is taken. */
static ir_value choose_level(const kernel_lookup *lookup, ir_value lod) {
    ir_builder *b = lookup->b;
    ir_value clamped = clamp_lod(lookup, lod);
    bool rounds = lookup->key->mip_filter == KERNEL_FILTER_NEAREST;
    return rounds ? ir_fceil(b, ir_fsub(b, clamped, ir_f32(b, 0.5f))) : clamped;
}

static ir_value to_fixed_point(ir_builder *b, ir_value lod) {
    return ir_f32_to_i32_rounded(b, ir_fmul(b, lod, ir_f32(b, LEVEL_ONE)));
}

/* log2(sqrt(squared)) + bias in fixed point. A float's bits, read as an integer, are its logarithm to within 0.09, and
 * half of that is too little to see in a choice of level. */
static ir_value log2_of_root(const kernel_lookup *lookup, ir_value squared) {
    enum { DROPPED_BITS = 24 - KERNEL_SUBTEXEL_BITS, MAX_BIAS = 32, FLOAT_BIAS = 127 };
    ir_builder *b = lookup->b;
    ir_value bias = to_fixed_point(b, ir_fclamp(b, total_bias(lookup), -MAX_BIAS, MAX_BIAS));
    ir_value offset = ir_shl(b, bias, ir_u32(b, DROPPED_BITS));
    offset = ir_iadd(b, offset, ir_i32(b, (1 << (DROPPED_BITS - 1)) - (FLOAT_BIAS << 23)));
    ir_value magnitude = ir_fabs(b, squared); /* the sign of a NaN depends on the processor */
    ir_value sum = ir_iadd(b, ir_bitcast(b, IR_I32, magnitude), offset);
    return ir_sshr(b, sum, ir_u32(b, DROPPED_BITS));
}

static void follow_derivatives(const kernel_lookup *lookup, kernel_lod *lod) {
    ir_builder *b = lookup->b;
    ir_value fixed = log2_of_root(lookup, measure(lookup, lod));
    lod->is_minified = ir_sgt(b, fixed, ir_u32(b, 0));
    fixed = ir_smax(b, fixed, to_fixed_point(b, KERNEL_TEXTURE_FIELD(lookup, IR_F32, min_lod)));
    fixed = ir_smin(b, fixed, to_fixed_point(b, KERNEL_TEXTURE_FIELD(lookup, IR_F32, max_lod)));
    lod->weight =
        lookup->key->mip_filter == KERNEL_FILTER_NEAREST ? ir_iadd(b, fixed, ir_u32(b, LEVEL_ONE / 2 - 1)) : fixed;
}

kernel_lod kernel_emit_lod(const kernel_lookup *lookup) {
    ir_builder *b = lookup->b;
    ir_value given = lookup->intrinsic->sources[IR_SOURCE_LOD];
    kernel_lod lod = {.sharing = KERNEL_LEVEL_BY_LANE,
                      .follows_derivatives = lookup->intrinsic->mode != IR_TEXTURE_SAMPLE_LOD};
    if (lod.follows_derivatives) {
        follow_derivatives(lookup, &lod);
    } else {
        ir_value bias = total_bias(lookup);
        lod.is_minified = ir_fgt(b, bias, ir_f32(b, 0));
        lod.weight = to_fixed_point(b, choose_level(lookup, bias));
        lod.sharing = KERNEL_LEVEL_UNIFORM;
    }
    uint64_t constant;
    if (given != IR_NONE && !ir_match_constant(b, given, &constant))
        lod.sharing = KERNEL_LEVEL_BY_LANE;
    lod.level = ir_ushr(b, lod.weight, ir_u32(b, KERNEL_SUBTEXEL_BITS));
    return lod;
}

/* A query reports the number itself, so it takes a true logarithm. */
void kernel_emit_lod_query(const kernel_lookup *lookup, ir_value results[2]) {
    ir_builder *b = lookup->b;
    ir_value squared = measure(lookup, &(kernel_lod){0});
    ir_value logarithm = ir_flog2(b, ir_fmax(b, squared, ir_f32(b, FLT_MIN)));
    results[1] = ir_ffma(b, logarithm, ir_f32(b, 0.5f), total_bias(lookup));
    results[0] = choose_level(lookup, results[1]);
}
